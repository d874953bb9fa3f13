"""Users' arrays of sizes n and counts k, read exactly."""

from collections.abc import Sized

import numpy as np
from numpy.typing import NDArray

from binseq_sym.numeric.exact import whole

MAX_N = 10**18
Integers = NDArray[np.int64]


def is_array(value: object) -> bool:
    """Whether `value` is several numbers, and not one."""
    return isinstance(value, Sized) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0


def wholes(values: object, name: str, least: int, most: int) -> Integers:
    """`values` as an array, of any shape, of integers from `least` to `most`. `name` is for the error message."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries: leave them out")
    if isinstance(values, list | tuple | range):
        # numpy would read True as 1, and would round a large integer that stands beside a float.
        plain = all(type(x) is int for x in values)
    else:
        plain = hasattr(values, "dtype")
    given = np.asarray(values, dtype=None if plain else object)
    exact = given.dtype.kind in "iu" or (
        given.dtype == float and ((abs(given) < 2**53) & (given == given.round())).all()
    )
    if exact and ((given >= least) & (given <= most)).all():
        return given.astype(np.int64)
    return np.array([whole(x, name, least, most) for x in given.flat], dtype=np.int64).reshape(given.shape)


def sizes_and_counts(n: object, k: object, least: int = 1) -> tuple[Integers, Integers]:
    """`n` and `k` as arrays of one shape, with `least` <= n and 0 <= k <= n."""
    sizes, counts = wholes(n, "n", least, MAX_N), wholes(k, "k", 0, MAX_N)
    try:
        sizes, counts = np.broadcast_arrays(sizes, counts)
    except ValueError:
        raise ValueError(f"k and n must match, but their shapes are {counts.shape} and {sizes.shape}") from None
    if (over := np.flatnonzero(counts > sizes)).size:
        raise ValueError(
            f"k counts the ones among n bits, so it cannot exceed n: at position {over[0]:,},"
            f" k = {counts.flat[over[0]]:,} and n = {sizes.flat[over[0]]:,}"
        )
    return sizes, counts
