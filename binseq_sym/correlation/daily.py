"""Section 3.2 on any prices: each day's standardised returns, and the three estimates of their correlation."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from binseq_sym.correlation import estimators
from binseq_sym.correlation.model import Model
from binseq_sym.correlation.returns import checked, describe_jumps, from_prices, jumps

THRESHOLDS = (-0.5, 0.5)
FLAT = 1e-9
"""Log returns with a smaller standard deviation differ only by rounding, and cannot be standardised."""
ROUNDING = 1e-14
"""A return this near to the mean of its window equals it."""
CELLS = 2**20
"""Work goes in blocks of this many prices, so that it needs little memory beyond the table's own."""


def standardised_returns(prices: pd.DataFrame, window: int = 100) -> pd.DataFrame:
    """Each log return, less the mean and over the standard deviation of the `window` returns before it.

    `prices` has a row a day in any order, and a column a stock, with NaN for a gap. The dates are its index, or a
    column `date`. Of yfinance's two levels of columns, the adjusted close is taken, or else the close. A row with no
    price is no day. A result is NaN if it needs a missing price, or if the returns in its window are all equal.

    >>> prices = pd.DataFrame({"A": [1, 2, 1, 4]}, index=pd.date_range("2024-01-01", periods=4))
    >>> standardised_returns(prices, window=2)
                       A
    2024-01-04  1.414214
    """
    return standardise(from_prices(checked(prices)), window)


def standardise(returns: pd.DataFrame, window: int = 100) -> pd.DataFrame:
    """`standardised_returns`, from log returns: a row a day in order, a column a stock, and NaN for a gap."""
    if not isinstance(window, Integral) or window < 2:
        raise ValueError(f"the window must be a whole number of returns, 2 or more, not {window!r}")
    if len(returns) <= window:
        days = f"{window + 2} days, and there are {len(returns) + 1}"
        raise ValueError(f"a window of {window} returns needs prices on {days}")
    values = returns.to_numpy(dtype=float)
    result, step = np.empty((len(values) - window, values.shape[1])), CELLS // len(values) + 1
    for i in range(0, values.shape[1], step):
        result[:, i : i + step] = _standardise(values[:, i : i + step], int(window))
    return pd.DataFrame(result, index=returns.index[window:], columns=returns.columns, copy=False)


def _standardise(returns: Any, window: int) -> Any:
    before = pd.DataFrame(returns[:-1]).rolling(window)
    excess = returns[window:] - before.mean().to_numpy()[window - 1 :]
    # A price that ends where it began has a mean return of exactly 0. Rounding must not decide that day's bit.
    excess[np.abs(excess) < ROUNDING] = 0
    spread = before.std().to_numpy()[window - 1 :]
    return excess / np.where(spread > FLAT, spread, np.nan)


def daily_estimates(
    prices: pd.DataFrame | None = None,
    window: int = 100,
    *,
    log_returns: pd.DataFrame | None = None,
    keep_jumps: bool = False,
) -> pd.DataFrame:
    """Section 3.2: `estimates` of the `standardised_returns`, with a row for each day that has a whole window.

    Parameters
    ----------
    prices : DataFrame, optional
        A row a day and a column a stock, with NaN for a gap.
    window : int
        How many returns standardise the next one.
    log_returns : DataFrame, optional
        In place of `prices`, and laid out as they are. Of simple returns r, give ``numpy.log1p(r)``.
    keep_jumps : bool
        Keep overnight changes of price by a factor of 1.8 or more. Otherwise each is a gap, and a warning names it.
    """
    if log_returns is not None and prices is None:
        return estimates(standardise(checked(log_returns, "return"), window))
    if prices is None or log_returns is not None:
        raise ValueError("give either prices or log_returns")
    returns = from_prices(checked(prices))
    if not keep_jumps and (where := jumps(returns)).any(axis=None):
        warnings.warn(f"{describe_jumps(returns, where)}. Each is a gap, unless keep_jumps=True", stacklevel=2)
        returns = returns.mask(where)
    return estimates(standardise(returns, window))


def estimates(returns: pd.DataFrame) -> pd.DataFrame:
    """For each row of standardised returns, the estimates of their correlation. An undefined one is NaN.

    `n` counts the row's returns. `full` is equation 11, `trinary` equation 9 with the thresholds -0.5 and 0.5, and
    `binary` the maximum likelihood estimate from the signs. Then come two standard errors, and the counts used.

    >>> estimates(pd.DataFrame([[-1.0, 0.0, 0.0, 1.0]])).iloc[:, :5].round(3)
       n   full  trinary  binary  full_se
    0  4  0.333     0.45     0.0    0.297
    """
    x = returns.to_numpy(dtype=float)
    n, positive = (~np.isnan(x)).sum(axis=1), (x > 0).sum(axis=1)
    low, high = (x <= THRESHOLDS[0]).sum(axis=1), (x > THRESHOLDS[1]).sum(axis=1)
    full = [estimators.full(block) for block in np.array_split(x, x.size // CELLS + 1)]
    trinary = estimators.trinary(np.column_stack([low, n - low - high, high]), THRESHOLDS)
    columns = {
        "n": n,
        "full": np.concatenate([block.value for block in full]),
        "trinary": trinary.value,
        "binary": estimators.binary(positive, n, Model()).value,
        "full_se": np.concatenate([block.error for block in full]),
        "trinary_se": trinary.error,
        "positive": positive,
        "low": low,
        "middle": n - low - high,
        "high": high,
    }
    return pd.DataFrame(columns, index=returns.index)
