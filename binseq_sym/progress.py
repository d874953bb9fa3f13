"""The one progress display. It writes to standard error: a bar on a terminal, and a line for each tenth in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock, Timer
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 3.0
"""Work that ends sooner than this shows no progress."""


@contextmanager
def show_progress(label: str, total: int | None = None, delay: float = 0) -> Iterator[Callable[[float], None]]:
    """Show the progress of the work in a `with` block.

    Parameters
    ----------
    label : str
        What the work is.
    total : int, optional
        The number of items. Without it, progress is a share from 0 to 1.
    delay : float
        Seconds to wait before showing anything. After that the label appears, even if the work never reports.

    Yields
    ------
    callable
        Call it with the number of items done so far, or with the share.
    """
    display = _Display(label, total)
    timer = Timer(delay, display.start)
    timer.daemon = True
    timer.start()
    try:
        if delay <= 0:
            timer.join()
        yield display.update
        display.update(display.end)
    finally:
        timer.cancel()
        timer.join()
        if display.bar:
            display.bar.stop()


class _Display:
    def __init__(self, label: str, total: int | None) -> None:
        self.label, self.total = label, total
        self.end = 1 if total is None else total
        self.done: float = 0
        self.bar: Progress | None = None
        self._started = False
        self._last_tenth = -1
        self._lock = Lock()  # the timer's thread starts the display, and the worker's updates it

    def start(self) -> None:
        with self._lock:
            self._started = True
            if sys.stderr.isatty():
                self.bar = _bar()
            self._show()

    def update(self, done: float) -> None:
        with self._lock:
            self.done = max(self.done, done)
            if self._started:
                self._show()

    def _show(self) -> None:
        percent = int(100 * self.done / self.end) if self.end else 100
        count = f"{percent}%" if self.total is None else f"{self.done:,} of {self.total:,} ({percent}%)"
        if self.bar:
            self.bar.update(self.bar.task_ids[0], completed=percent, description=f"{self.label}: {count}")
        elif percent // 10 > self._last_tenth:  # rich would show a log nothing until the end
            self._last_tenth = percent // 10
            print(f"{self.label}: {count}", file=sys.stderr, flush=True)


def _bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False)
    bar.add_task("", total=100)
    bar.start()
    return bar
