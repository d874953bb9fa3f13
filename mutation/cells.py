"""Run a notebook's cells in this process, with no comparison of outputs: only a failed check counts.

With mutants on standard input, it forks before each one's cell, so that the earlier cells run once for all.
It prints a line of JSON for each, and its status is 0 if the notebook itself passes.
"""

import json
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from binseq_sym import StepFailed
from binseq_sym.proof.claims import registry
from binseq_sym.suite.runner.notebook import read

SECONDS = 300  # of CPU time, so that a busy machine catches no error by accident
OUTCOMES = {0: "survived", 3: "a claim", 4: "an exception", -signal.SIGPROF: "a time-out"}


def status(cells: Sequence[str], names: dict[str, Any], finished: bool = True) -> int:
    try:
        with redirect_stdout(StringIO()):
            for cell in cells:
                exec(cell, names)
    except StepFailed:
        return 3
    except Exception:
        return 4
    return 3 if finished and any(record.faults for record in registry.RECORDS if record.steps) else 0


def main() -> int:
    cells, mutants = read(Path(sys.argv[1])).cells, json.load(sys.stdin)
    names: dict[str, Any] = {"__name__": "__main__"}
    for number, cell in enumerate(cells):
        for key, source in [(key, source) for key, place, source in mutants if place == number]:
            if not (child := os.fork()):
                signal.setitimer(signal.ITIMER_PROF, SECONDS)
                os._exit(status([source, *cells[number + 1 :]], names))
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            print(json.dumps([key, OUTCOMES.get(code, "an exception")]), flush=True)
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        if failure := status([cell], names, finished=number == len(cells) - 1):
            return failure
        signal.setitimer(signal.ITIMER_PROF, 0)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
