"""One correlation for a whole period of returns, with a confidence interval."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from binseq_sym.correlation.daily import CELLS, FLAT
from binseq_sym.correlation.estimators import LEVEL
from binseq_sym.correlation.returns import checked
from binseq_sym.correlation.thresholds import Floats

BLOCKS = 20
"""The jackknife leaves out one of so many runs of days, since volatility clusters. Fewer days get no interval."""
MIN_RETURNS = 3
"""A stock, or a pair of stocks, with fewer returns is left out."""
GROUP = 600
"""Gaps make each pair a sum of its own. Then pairs are formed only within random groups of at most so many stocks."""


@dataclass(frozen=True)
class PeriodCorrelation:
    """The correlation between stocks over a period. What is undefined is NaN.

    Attributes
    ----------
    value : float
        The common correlation: equation 11, pooled over the days.
    low, high : float
        Its 95% confidence interval, if there are 20 days or more.
    mean_pairwise : float
        The mean of Pearson's correlation over pairs of stocks, each on the days that both have. It equals `value` if
        there are no gaps.
    all_pairs : bool
        False if `mean_pairwise` is from a sample of the pairs, as it is for over 600 stocks with gaps.
    days : int
        The days on which two stocks or more have a return.
    """

    value: float
    low: float
    high: float
    mean_pairwise: float
    all_pairs: bool
    days: int


@np.errstate(divide="ignore", invalid="ignore")
def period_correlation(log_returns: pd.DataFrame) -> PeriodCorrelation:
    """Estimate the one correlation that the stocks have over the whole period.

    Each stock is standardised over the period, so no window is involved. The interval is a block jackknife's, on
    Fisher's scale, and does not assume normal returns.

    Parameters
    ----------
    log_returns : DataFrame
        A row a day in any order, and a column a stock, with NaN for a gap. The dates are its index, or a column `date`.
        A stock is left out if it has under three returns, or if they are all equal.

    Returns
    -------
    PeriodCorrelation

    Raises
    ------
    ValueError
        If a return is infinite or is no number, if a column is no stock, or if the table holds prices.

    Examples
    --------
    >>> from binseq_sym.data import EXAMPLE_PRICES  # whose true correlation is 0.5
    >>> found = period_correlation(np.log(pd.read_csv(EXAMPLE_PRICES, index_col=0)).diff())
    >>> round(found.value, 2), round(found.low, 2), round(found.high, 2)
    (0.5, 0.44, 0.55)
    """
    x = checked(log_returns, "return").to_numpy()
    # For each day: how many standardised returns it has, their sum, and the sum of their squares.
    sums, used = np.zeros((3, len(x))), []
    for stocks in np.array_split(np.arange(x.shape[1]), x.size // CELLS + 1):
        z, usable = _standardised(x[:, stocks])
        sums += np.isfinite(z).sum(axis=1), np.nansum(z, axis=1), np.nansum(z**2, axis=1)
        used += stocks[usable].tolist()
    gaps = bool(((sums[0] > 0) & (sums[0] < len(used))).any())
    n, total, squares = sums[:, sums[0] > 1]
    if not len(n):
        return PeriodCorrelation(np.nan, np.nan, np.nan, np.nan, True, 0)
    # A day weighs as much as it has degrees of freedom, n - 1.
    products, variances = (total**2 - squares) / n, squares * (n - 1) / n
    value = float(products.sum() / variances.sum())
    low, high = _interval(products, variances, n.mean())
    pairwise = _mean_pairwise(x, used) if gaps else value
    return PeriodCorrelation(value, low, high, pairwise, not gaps or len(used) <= GROUP, len(n))


def _standardised(x: Floats) -> tuple[Floats, np.ndarray]:
    """The columns that can be standardised over the period, standardised; and which those are."""
    count = np.isfinite(x).sum(axis=0)
    x = x - np.nansum(x, axis=0) / count
    spread = np.sqrt(np.nansum(x**2, axis=0) / count)
    usable = (count >= MIN_RETURNS) & (spread > FLAT)
    return x[:, usable] / spread[usable], usable


def _interval(products: Floats, variances: Floats, stocks: float) -> tuple[float, float]:
    """The jackknife's interval for the ratio of two sums over the days."""
    if len(products) < BLOCKS:
        return np.nan, np.nan
    starts = np.arange(BLOCKS) * len(products) // BLOCKS
    top, bottom = (days.sum() - np.append(0, np.add.reduceat(days, starts)) for days in (products, variances))
    # Fisher's transformation of an intraclass correlation: of all the days, and then without each block.
    whole, *without = np.log((bottom + (stocks - 1) * top) / (bottom - top))
    reach = stdtrit(BLOCKS - 1, (1 + LEVEL) / 2) * np.sqrt((BLOCKS - 1) * np.var(without))
    low, high = 1 - stocks / (np.exp([whole - reach, whole + reach]) + stocks - 1)
    return float(low), float(high)


def _mean_pairwise(x: Floats, stocks: list[int]) -> float:
    """As ``DataFrame.corr`` would give it, by matrix products, which are many times faster."""
    found = []
    for group in np.array_split(np.random.default_rng(0).permutation(stocks), -(-len(stocks) // GROUP)):
        z, _ = _standardised(x[:, group])
        present, z = np.isfinite(z).astype(float), np.nan_to_num(z, copy=False)
        # [i, j] is stock i's sum, or its sum of squares about its mean, over the days that it shares with stock j.
        days, sums = present.T @ present, z.T @ present
        squares = (z**2).T @ present - sums**2 / days
        defined = (days >= MIN_RETURNS) & (np.minimum(squares, squares.T) > FLAT)
        found.append(((z.T @ z - sums * sums.T / days) / np.sqrt(squares * squares.T))[np.triu(defined, 1)])
    pairs = np.concatenate(found)
    return float(pairs.sum() / np.float64(len(pairs)))
