"""The budget of one check. It counts work, so that a grade is the same on every machine; the clock is a backstop."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from binseq_sym.numeric.lock import LOCK

WORK = 2_500_000  # a unit is about one operation on small numbers: some 4 microseconds
BACKSTOP_SECONDS = 60  # of this thread's own time, which a busy machine does not use up


class BudgetExceeded(Exception):
    """The check has used its budget, or one method has used its share of it."""


@dataclass
class _Meter:
    left: float
    deadline: float
    calls: int = 0


_METER: ContextVar[_Meter | None] = ContextVar("meter", default=None)
_POOL: ContextVar[_Meter | None] = ContextVar("pool", default=None)
_SCALE: ContextVar[float] = ContextVar("scale", default=1)


def spend(units: float) -> None:
    if meter := _METER.get():
        meter.left -= units
        meter.calls += 1
        if meter.left < 0 or ((units > 100 or meter.calls % 1024 == 0) and time.thread_time() > meter.deadline):
            raise BudgetExceeded


@contextmanager
def stack_room() -> Iterator[None]:
    """Room for a statement nested to the limit, however deep the caller is."""
    with LOCK:
        depth = sys.getrecursionlimit()
        sys.setrecursionlimit(depth + 6_000)
        try:
            yield
        finally:
            sys.setrecursionlimit(depth)


@contextmanager
def scaled(factor: float) -> Iterator[None]:
    """Give each budget in the block this multiple of the usual work."""
    token = _SCALE.set(factor)
    try:
        yield
    finally:
        _SCALE.reset(token)


@contextmanager
def pooled(factor: float) -> Iterator[None]:
    """Give the budgets in the block this multiple of the usual work between them."""
    token = _POOL.set(_Meter(WORK * factor, math.inf))
    try:
        yield
    finally:
        _POOL.reset(token)


@contextmanager
def metered() -> Iterator[None]:
    """A fresh budget."""
    pool = _POOL.get() or _Meter(math.inf, math.inf)
    work = min(WORK * _SCALE.get(), pool.left)
    meter = _Meter(work, time.thread_time() + BACKSTOP_SECONDS * max(1, _SCALE.get()))
    token = _METER.set(meter)
    try:
        with stack_room():
            yield
    finally:
        pool.left -= work - meter.left
        _METER.reset(token)


@contextmanager
def share(fraction: float, keep_rest: bool = False) -> Iterator[None]:
    """Let the block use a fraction of a whole budget, and abandon it quietly if it needs more.

    A query to z3 is paid for once it ends, so it can overdraw the share. With `keep_rest`, the rest does not pay that.
    """
    meter = _METER.get()
    if meter is None:
        raise RuntimeError("a share needs a budget")
    held = max(0.0, meter.left - fraction * WORK * _SCALE.get())
    meter.left -= held
    try:
        yield
    except BudgetExceeded:
        if not held:
            raise
    finally:
        meter.left = held + (max(meter.left, 0) if keep_rest and held else meter.left)
