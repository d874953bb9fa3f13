"""One lock for every public call.

flint's precision and Python's recursion limit belong to the whole process, so two threads cannot compute at once.
Do not lock a generator function, whose body runs after the call has returned: lock the call that consumes it.
"""

from collections.abc import Callable
from functools import cached_property, wraps
from inspect import isfunction
from threading import RLock
from typing import Any, ParamSpec, TypeVar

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


class _LockedCachedProperty(cached_property[T]):
    """Before Python 3.12 a cached property has a lock of its own. Taking ours first rules out a deadlock."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        with LOCK:
            return super().__get__(instance, owner)


def locked_methods(cls: type[T]) -> type[T]:
    """Lock each public method and property that the class defines, and each cached property."""
    for name, member in list(vars(cls).items()):
        if isinstance(member, cached_property):
            setattr(cls, name, replacement := _LockedCachedProperty(member.func))
            replacement.__set_name__(cls, name)
        elif name.startswith("_"):
            continue
        elif isfunction(member):
            setattr(cls, name, locked(member))
        elif isinstance(member, property) and member.fget:
            setattr(cls, name, member.getter(locked(member.fget)))
    return cls
