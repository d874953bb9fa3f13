"""Many independent computations, through joblib, with progress on standard error if they take long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
QUIET_SECONDS = 3.0
"""A sweep that ends sooner prints nothing."""

_TURN = threading.Lock()
_thread = threading.local()


def sweep(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], label: str, progress: bool | None = None
) -> Iterator[T]:
    """`function(*task)` for each task, in order, on whatever back end `joblib.parallel_config` has chosen.

    With `progress=None` it reports only once it has run for `QUIET_SECONDS`, and never in a notebook, whose stored
    output would then depend on the clock. A sweep within a task of another runs in place, and silently.

    >>> list(sweep(pow, [(2, 3), (3, 2)], "powers"))
    [8, 9]
    """
    if getattr(_thread, "busy", False) or (len(tasks) == 1 and not progress):
        return (function(*task) for task in tasks)
    from joblib import Parallel, delayed

    results = Parallel(return_as="generator")(delayed(_run)(function, task) for task in tasks)
    if progress is None and not _in_notebook():
        return _reported(results, len(tasks), label, QUIET_SECONDS)
    return _reported(results, len(tasks), label, 0) if progress else results


def _in_notebook() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")


def _run(function: Callable[..., T], task: tuple[Any, ...]) -> T:
    # Arb's precision belongs to the process, so tasks that share one must take turns.
    with _TURN:
        _thread.busy = True
        try:
            return function(*task)
        finally:
            _thread.busy = False


def _reported(results: Iterator[T], total: int, label: str, quiet: float) -> Iterator[T]:
    """`results`, counted on one line of a terminal, or on a line of a log for each tenth."""
    start, terminal, shown = time.monotonic(), sys.stderr.isatty(), None
    try:
        for done, result in enumerate(results, 1):
            mark = done * (100 if terminal else 10) // total
            if mark != shown and time.monotonic() - start >= quiet:
                line, shown = f"{label}: {done:,} of {total:,} ({done * 100 // total}%)", mark
                print(f"\r{line}" if terminal else line, end="" if terminal else "\n", file=sys.stderr, flush=True)
            yield result
    finally:
        if terminal and shown is not None:
            print(file=sys.stderr)
