"""Many independent computations, through joblib, with progress on standard error if they take long."""

import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from binseq_sym import progress as display
from binseq_sym.numeric.lock import LOCK, locked

T = TypeVar("T")

_TURN = threading.Lock()
_thread = threading.local()


def sweep(
    function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], label: str, progress: bool | None = None
) -> Iterator[T]:
    """`function(*task)` for each task, in order, on whatever back end `joblib.parallel_config` has chosen.

    With `progress=None` it reports only once it has run for a few seconds, and never in a notebook, whose stored
    output would then depend on the clock. A sweep within a task of another runs in place, and silently.

    >>> list(sweep(pow, [(2, 3), (3, 2)], "powers"))
    [8, 9]
    """
    if getattr(_thread, "busy", False) or (len(tasks) == 1 and not progress):
        return (locked(function)(*task) for task in tasks)
    from joblib import Parallel, delayed

    jobs = [_Job(partial(function, *task)) for task in tasks]
    attempts = Parallel(return_as="generator")(delayed(_Job.attempt)(job) for job in jobs)
    results = (result if done else job.run() for (done, result), job in zip(attempts, jobs, strict=True))
    if progress is None and not _in_notebook():
        return _reported(results, len(tasks), label, display.QUIET_SECONDS)
    return _reported(results, len(tasks), label, 0) if progress else results


def _in_notebook() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")


class _Job:
    """A task that runs under the lock: in a worker if the worker can get it, and otherwise in the caller."""

    def __init__(self, call: Callable[[], Any] | bytes) -> None:
        self.call = call

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpickling a density computes with Arb, so it must wait for `run`. Dask's scheduler unpickles tasks too.
        from joblib import wrap_non_picklable_objects

        if isinstance(self.call, bytes):
            return _Job, (self.call,)
        return _Job, (pickle.dumps(wrap_non_picklable_objects(self.call, keep_wrapper=False)),)

    @locked
    def run(self) -> Any:
        _thread.busy = True
        try:
            return (pickle.loads(self.call) if isinstance(self.call, bytes) else self.call)()
        finally:
            _thread.busy = False

    def attempt(self) -> tuple[bool, Any]:
        """Whether the task was run, and its result.

        A worker waits for the other tasks in its process, but never for the lock: whoever holds that may be waiting
        for this very result, as the caller is on joblib's thread back end.
        """
        with _TURN:
            if not LOCK.acquire(blocking=False):
                return False, None
            try:
                return True, self.run()
            finally:
                LOCK.release()


def _reported(results: Iterator[T], total: int, label: str, delay: float) -> Iterator[T]:
    with display.show_progress(label, total, delay) as update:
        for done, result in enumerate(results, 1):
            update(done)
            yield result
