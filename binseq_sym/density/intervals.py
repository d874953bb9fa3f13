"""Exact confidence intervals for a binomial probability."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from binseq_sym.numeric.exact import Number, rational

Floats = NDArray[np.float64]
_SURELY_SEEN = 64
"""At the lower limit for this count, a count of 0 is too unlikely to matter."""


def clopper_pearson(counts: ArrayLike, size: int, level: Number = 0.95) -> tuple[Floats, Floats]:
    """Compute Clopper and Pearson's interval for each binomial count.

    Parameters
    ----------
    counts : array_like of int
        Each from 0 to `size`.
    size : int
        The number of trials. With none, the interval is from 0 to 1.
    level : number or str
        The confidence, between 0 and 1.

    Returns
    -------
    low, high : ndarray
        The ends of the intervals.

    Raises
    ------
    ValueError
        If a count or the level is out of range.

    Examples
    --------
    >>> [ends.round(4).tolist() for ends in clopper_pearson([0, 1], 8)]
    [[0.0, 0.0032], [0.3694, 0.5265]]
    """
    tail, counts = tail_probability(level), np.asarray(counts)
    if counts.dtype.kind not in "iu" or ((counts < 0) | (counts > size)).any():
        raise ValueError(f"counts must be whole numbers from 0 to {size:,}")
    return binomial_limits(counts, size, tail)


def tail_probability(level: Number) -> float:
    """Find the probability that a confidence interval leaves on each side.

    Parameters
    ----------
    level : number or str
        The confidence. Unless it is between 0 and 1, a ValueError is raised.

    Returns
    -------
    float
    """
    tail = float((1 - rational(level, "the level")) / 2)
    if not 1e-16 <= tail < 1 / 2:
        raise ValueError(f"the level must be between 0 and 1, such as 0.95, not {str(level)[:40]}")
    return tail


def binomial_limits(
    counts: NDArray[np.int64], size: int, tail: float, *, nonzero: bool = False
) -> tuple[Floats, Floats]:
    """Find the probabilities under which each count is in neither tail.

    Parameters
    ----------
    counts : ndarray of int
        Each from 0 to `size`.
    size : int
        The number of trials.
    tail : float
        The probability of each tail.
    nonzero : bool
        Whether the counts were picked for being above 0. The lower limit is then the zero-truncated binomial's.
        The usual upper limit holds for that distribution too.

    Returns
    -------
    low, high : ndarray
    """
    from scipy.special import betainccinv, betaincinv  # only on use, since it is slow to import

    # N words have about sqrt(2N) distinct counts at most, and each costs two searches for a root.
    distinct = np.unique(counts)
    low = np.where(distinct > nonzero, betaincinv(distinct, size - distinct + 1, tail), 0.0)
    high = np.where(distinct < size, betainccinv(distinct + 1, size - distinct, tail), 1.0)
    if nonzero and (few := (distinct > 1) & (distinct < _SURELY_SEEN)).any():
        # Solve P(count or more) = tail * P(1 or more). Each step divides the error by about the count.
        for _ in range(50):
            seen = -np.expm1(size * np.log1p(-low[few]))
            low[few] = betaincinv(distinct[few], size - distinct[few] + 1, tail * seen)
    places = np.searchsorted(distinct, counts)
    return low[places], high[places]
