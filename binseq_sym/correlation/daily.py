"""Section 3.2 on any prices: each day's standardised returns, and the three estimates of their correlation."""

import warnings
from numbers import Integral

import numpy as np
import pandas as pd

from binseq_sym.correlation import estimators
from binseq_sym.correlation.daily_errors import daily_errors, tail_sums
from binseq_sym.correlation.model import Model
from binseq_sym.correlation.returns import (
    LESSER_SPLITS,
    checked,
    describe_jumps,
    from_prices,
    jumps,
    like_splits,
    stock_columns,
)
from binseq_sym.correlation.thresholds import Floats

THRESHOLDS = (-0.5, 0.5)
FLAT = 1e-9
"""Log returns with a smaller standard deviation differ only by rounding, and cannot be standardised."""
ROUNDING = 1e-14
"""A return this near to the mean of its window equals it."""
CELLS = 2**18
"""Work goes in blocks of this many prices, so that it needs little memory beyond the table's own."""


def standardised_returns(prices: pd.DataFrame, window: int = 100, *, keep_jumps: bool = False) -> pd.DataFrame:
    """Standardise each log return by the mean and the standard deviation of the returns before it.

    Parameters
    ----------
    prices : DataFrame
        A row a day in any order, and a column a stock, with NaN for a gap. The dates are its index, or a column `date`.
        Of yfinance's two levels of columns, the adjusted close is taken, or else the close. A row with no price is
        dropped.
    window : int
        How many returns standardise the next one: 2 or more.
    keep_jumps : bool
        Keep overnight changes that look like splits, as in `daily_estimates`.

    Returns
    -------
    DataFrame
        A row for each day that has a whole window. A value is NaN if it needs a missing price, or if the returns in its
        window are all equal. ``attrs["window"]`` records the window, for `estimates`.

    Examples
    --------
    >>> prices = pd.DataFrame({"A": [100, 110, 100, 121]}, index=pd.date_range("2024-01-01", periods=4))
    >>> standardised_returns(prices, window=2)
                       A
    2024-01-04  1.414214
    """
    return standardise(_log_returns(prices, keep_jumps), window)


def _log_returns(prices: pd.DataFrame, keep_jumps: bool) -> pd.DataFrame:
    returns = from_prices(checked(prices))
    if not keep_jumps and (where := jumps(returns)).any(axis=None):
        warnings.warn(f"{describe_jumps(returns, where)}. Each is a gap, unless keep_jumps=True", stacklevel=3)
        returns = returns.mask(where)
    if not keep_jumps and (where := like_splits(returns, LESSER_SPLITS)).any(axis=None):
        warnings.warn(f"{describe_jumps(returns, where)}. Each is kept", stacklevel=3)
    return returns


def standardise(returns: pd.DataFrame, window: int = 100) -> pd.DataFrame:
    """Do as `standardised_returns` does, from log returns.

    Parameters
    ----------
    returns : DataFrame
        A row a day in order, and a column a stock, with NaN for a gap.
    window : int
        How many returns standardise the next one: 2 or more.

    Returns
    -------
    DataFrame
    """
    _check_window(window)
    if len(returns) <= window:
        days = f"{window + 2} days, and there are {len(returns) + 1}"
        raise ValueError(f"a window of {window} returns needs prices on {days}")
    values = returns.to_numpy(dtype=float)
    result, step = np.empty((len(values) - window, values.shape[1])), CELLS // len(values) + 1
    for i in range(0, values.shape[1], step):
        result[:, i : i + step] = _standardise(values[:, i : i + step], int(window))
    table = pd.DataFrame(result, index=returns.index[window:], columns=returns.columns, copy=False)
    table.attrs["window"] = int(window)
    return table


def _check_window(window: int) -> None:
    if not isinstance(window, Integral) or window < 2:
        raise ValueError(f"the window must be a whole number of returns, 2 or more, not {window!r}")


def _standardise(returns: Floats, window: int) -> Floats:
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
        Keep overnight changes of price by a factor of 1.8 or more, or like a 3:2 split. Otherwise each is a gap, and
        a warning names it.

    Returns
    -------
    DataFrame
        The columns of `estimates`.
    """
    if log_returns is not None and prices is None:
        return estimates(standardise(checked(log_returns, "return"), window))
    if prices is None or log_returns is not None:
        raise ValueError("give either prices or log_returns")
    return estimates(standardise(_log_returns(prices, keep_jumps), window))


def estimates(returns: pd.DataFrame, window: int | None = None) -> pd.DataFrame:
    """Estimate the correlation of each day's standardised returns.

    Parameters
    ----------
    returns : DataFrame
        Standardised returns: a row a day in order, and a column a stock, with NaN for a gap.
    window : int, optional
        How many returns standardised each one. By default it is ``returns.attrs["window"]``, which
        `standardised_returns` sets. Without either, the true means and variances are taken to have been known.

    Returns
    -------
    DataFrame
        A row a day, with NaN for what is undefined. `n` counts the returns. `full` is equation 11, `trinary` equation 9
        with the thresholds -0.5 and 0.5, and `binary` the maximum likelihood estimate from the signs. `full_se` and
        `trinary_se` are standard errors that include the window's error. `positive`, `low`, `middle` and `high` are
        the counts used. `corrected` is `full` without the window's bias, and `corrected_low` to `corrected_high` is
        its 95% interval.

    Examples
    --------
    >>> estimates(pd.DataFrame([[-1.0, 0.0, 0.0, 1.0]])).iloc[:, :4].round(3)
       n   full  trinary  binary
    0  4  0.333     0.45     0.0
    """
    returns = stock_columns(returns, "standardised return")
    if (window := returns.attrs.get("window") if window is None else window) is not None:
        _check_window(window)
    x = returns.to_numpy(dtype=float)
    days = pd.concat([_moments(part, window) for part in np.array_split(x, x.size // CELLS + 1)], ignore_index=True)
    n, positive = days["n"].to_numpy(), (x > 0).sum(axis=1)
    low, high = (x <= THRESHOLDS[0]).sum(axis=1), (x > THRESHOLDS[1]).sum(axis=1)
    trinary = estimators.trinary(np.column_stack([low, n - low - high, high]), THRESHOLDS)
    errors = daily_errors(days, trinary, THRESHOLDS[1], window)
    columns = {
        "n": n,
        "full": days["full"].to_numpy(),
        "trinary": trinary.value,
        "binary": estimators.binary(positive, n, Model()).value,
        "full_se": errors.pop("full_se"),
        "trinary_se": errors.pop("trinary_se"),
        "positive": positive,
        "low": low,
        "middle": n - low - high,
        "high": high,
    }
    return pd.DataFrame(columns | errors, index=returns.index)


@np.errstate(divide="ignore", invalid="ignore")
def _moments(x: Floats, window: int | None) -> pd.DataFrame:
    """Each row's count, equation 11, mean and excess kurtosis, and its `tail_sums`."""
    if np.isinf(x).any():
        raise ValueError("a standardised return must be a finite number, or NaN for a gap")
    present = ~np.isnan(x)
    n = present.sum(axis=1)
    mean = x.sum(axis=1, where=present) / n
    squares = np.where(present, x - mean[:, None], 0) ** 2
    variance = np.where(n > 1, squares.sum(axis=1) / (n - 1), np.nan)
    # The usual correction for a small sample, which makes a normal one's kurtosis average 0.
    kurtosis = (
        (n * (n + 1) / (n - 1) * np.vecdot(squares, squares) / variance**2 - 3 * (n - 1) ** 2) / (n - 2) / (n - 3)
    )
    columns = {"n": n, "full": 1 - variance, "mean": mean, "kurtosis": np.where(n > 3, kurtosis, np.nan)}
    return pd.DataFrame(columns | tail_sums(squares, n, window))
