"""The budget of one check. It counts work, so that a grade is the same on every machine; the clock is a backstop."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import TypeVar, TypeVarTuple

from binseq_sym.numeric.lock import LOCK
from binseq_sym.proof.language.memory import seldom_collecting

WORK = 2_500_000  # a unit is about one operation on small numbers: a microsecond or two
BACKSTOP_SECONDS = 60  # of this thread's own time, which a busy machine does not use up
MAX_REMEMBERED = 60_000  # results of one function
Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class BudgetExceeded(Exception):
    """The check has used its budget, or one method has used its share of it."""


@dataclass(slots=True)
class _Meter:
    limit: float = math.inf
    deadline: float = math.inf
    used: float = 0
    unwatched: float = 0  # how much may be used before the limit and the clock are next looked at

    def watch(self) -> None:
        if self.used > self.limit or time.thread_time() > self.deadline:
            raise BudgetExceeded
        self.unwatched = min(self.limit, self.used + 1_000)

    def allow(self, limit: float) -> None:
        self.limit, self.unwatched = limit, min(limit, self.unwatched)


_UNLIMITED = _Meter()
_METER: ContextVar[_Meter] = ContextVar("meter", default=_UNLIMITED)
_POOL: ContextVar[_Meter] = ContextVar("pool", default=_UNLIMITED)
_SCALE: ContextVar[float] = ContextVar("scale", default=1)


def spend(units: float) -> None:
    meter = _METER.get()
    meter.used += units
    if meter.used > meter.unwatched:
        meter.watch()


def remembered(function: Callable[[*Arguments], Result], dearest: float = math.inf) -> Callable[[*Arguments], Result]:
    """Keep a pure function's results. Each is paid for as if it were new, so no grade depends on what ran before.

    Where the cost measures a result's size, `dearest` bounds the memory: one that cost more is not kept.
    """
    known: dict[tuple[*Arguments], tuple[Result, float, float]] = {}  # with its cost, and the budget's scale

    @wraps(function)
    def call(*args: *Arguments) -> Result:
        if (found := known.get(args)) and found[2] == _SCALE.get():
            spend(found[1])
            return found[0]
        meter = _METER.get()
        before, result = meter.used, function(*args)
        if len(known) >= MAX_REMEMBERED:
            known.clear()
        if (cost := meter.used - before) <= dearest:
            known[args] = result, cost, _SCALE.get()
        return result

    return call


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
    token = _POOL.set(_Meter(WORK * factor))
    try:
        yield
    finally:
        _POOL.reset(token)


@contextmanager
def metered() -> Iterator[None]:
    """A fresh budget."""
    pool, scale = _POOL.get(), _SCALE.get()
    meter = _Meter(min(WORK * scale, pool.limit - pool.used), time.thread_time() + BACKSTOP_SECONDS * max(1, scale))
    token = _METER.set(meter)
    try:
        with stack_room(), seldom_collecting():
            yield
    finally:
        pool.used += meter.used
        _METER.reset(token)


@contextmanager
def share(fraction: float) -> Iterator[None]:
    """Let the block use a fraction of a whole budget, and abandon it quietly if it needs more.

    A query to z3 is paid for once it ends, so it can overdraw the share. The rest of the budget does not pay that.
    """
    meter = _METER.get()
    if meter is _UNLIMITED:
        raise RuntimeError("a share needs a budget")
    whole, own = meter.limit, meter.used + fraction * WORK * _SCALE.get()
    meter.allow(min(whole, own))
    try:
        yield
    except BudgetExceeded:
        if own >= whole:
            raise
    finally:
        meter.allow(whole + max(0, meter.used - own) * (own < whole))
