"""CPU time, here and in a new process."""

import gc
import json
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


class Unavailable(Exception):
    """A baseline is not installed, so its row is skipped. The message says what it needs."""


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The result and its seconds. As in `timeit`, no call pays for collecting the garbage of earlier ones."""
    gc.disable()
    start = time.process_time()
    result = function(*arguments)
    seconds = time.process_time() - start
    gc.enable()
    return result, seconds


def peak_memory() -> float:
    """In MB. On Linux, `getrusage` would report the parent's peak if that were higher."""
    if (status := Path("/proc/self/status")).exists():
        return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def in_new_process(setup: str, expression: str) -> tuple[str, float, float]:
    """The text of `expression`, its seconds once `setup` has run, and the process's peak memory in MB."""
    program = f"""
import json, time
from clock import peak_memory
{setup}
start = time.process_time()
result = {expression}
seconds = time.process_time() - start
print(json.dumps([str(result), seconds, peak_memory()]))
"""
    output = subprocess.check_output([sys.executable, "-B", "-c", program], cwd=Path(__file__).parent)
    text, seconds, peak = json.loads(output)
    return text, seconds, peak


def shown(seconds: float) -> str:
    """A time to two or three significant digits."""
    value, unit = (seconds, "s") if seconds >= 1 else (seconds * 1000, "ms")
    return f"{value:.{1 if value < 10 else 0}f} {unit}"


def print_row(*cells: Any) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
