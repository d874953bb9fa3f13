"""Exact confidence intervals for a binomial chance."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainccinv, betaincinv

from binseq_sym.numeric.exact import rational


def clopper_pearson(counts: ArrayLike, size: int, level: Any = 0.95) -> tuple[NDArray[Any], NDArray[Any]]:
    """The chances under which each count out of `size` is in neither tail. With a size of 0 that is all of them.

    >>> [ends.round(4).tolist() for ends in clopper_pearson([0, 1], 8)]
    [[0.0, 0.0032], [0.3694, 0.5265]]
    """
    tail = float((1 - rational(level, "the level")) / 2)
    if not 1e-16 <= tail < 1 / 2:
        raise ValueError(f"the level must be between 0 and 1, such as 0.95, not {str(level)[:40]}")
    counts = np.asarray(counts)
    # N words have about sqrt(2N) distinct counts at most, and each costs two searches for a root.
    distinct = np.unique(counts)
    if counts.dtype.kind not in "iu" or ((distinct < 0) | (distinct > size)).any():
        raise ValueError(f"counts must be whole numbers from 0 to {size:,}")
    low = np.where(distinct > 0, betaincinv(distinct, size - distinct + 1, tail), 0.0)
    high = np.where(distinct < size, betainccinv(distinct + 1, size - distinct, tail), 1.0)
    places = np.searchsorted(distinct, counts)
    return low[places], high[places]
