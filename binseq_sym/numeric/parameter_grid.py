"""One of a model's methods over every combination of its arguments."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from binseq_sym.numeric.sweep import sweep

MAX_CALLS = 10**6


def over_grid(method: Callable[..., Any], arguments: dict[str, Any], progress: bool | None) -> Any:
    """`method(**arguments)`, as an array with an axis for each argument that is a list."""
    axes = {name: list(islice(values, MAX_CALLS + 1)) for name, values in arguments.items() if _is_list(values)}
    if math.prod(map(len, axes.values())) > MAX_CALLS:
        raise ValueError(f"a sweep is limited to {MAX_CALLS:,} calls")
    tasks = [({**arguments, **dict(zip(axes, point, strict=True))},) for point in product(*axes.values())]
    results = [_unpacked(x) for x in sweep(partial(_call, method), tasks, method.__name__, progress)]
    kind = float if all(isinstance(x, float) for x in results) else object
    return np.fromiter(results, dtype=kind).reshape([len(values) for values in axes.values()])


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


class _PackedBall(NamedTuple):
    """An arb, which cannot be pickled, as the mantissas and exponents of its midpoint and radius."""

    midpoint: tuple[int, int]
    radius: tuple[int, int]


def _call(method: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    result = method(**arguments)
    if not isinstance(result, arb):
        return result
    midpoint, radius = ((int(man), int(exp)) for man, exp in (result.mid().man_exp(), result.rad().man_exp()))
    return _PackedBall(midpoint, radius)


def _unpacked(result: Any) -> Any:
    return arb(*result) if isinstance(result, _PackedBall) else result
