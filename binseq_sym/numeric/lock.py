"""One lock for every public call.

flint's precision and Python's recursion limit belong to the whole process, so two threads cannot compute at once.
"""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import ParamSpec, TypeVar

LOCK = RLock()
P = ParamSpec("P")
T = TypeVar("T")


def locked(function: Callable[P, T]) -> Callable[P, T]:
    """Make `function` wait until no other thread is inside a locked call."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        with LOCK:
            return function(*args, **kwargs)

    return call
