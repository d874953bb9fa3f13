"""Section 3.2 on any prices: each day's standardised returns, and the three estimates of their correlation."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from binseq_sym.correlation import estimators
from binseq_sym.correlation.model import Model

THRESHOLDS = (-0.5, 0.5)
FLAT = 1e-9
"""Log returns with a smaller standard deviation differ only by rounding, and cannot be standardised."""
CLOSES = ("adj close", "close")
PIVOT = "give a row a day and a column a stock, as DataFrame.pivot makes them, with the dates in the index"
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
    if not isinstance(window, Integral) or window < 2:
        raise ValueError(f"the window must be a whole number of returns, 2 or more, not {window!r}")
    prices = _checked(prices)
    if len(prices) < window + 2:
        raise ValueError(f"a window of {window} returns needs prices on {window + 2} days, and there are {len(prices)}")
    values = prices.to_numpy()
    result, step = np.empty((len(values) - window - 1, values.shape[1])), CELLS // len(values) + 1
    for i in range(0, values.shape[1], step):
        result[:, i : i + step] = _standardise(np.log(values[:, i : i + step]), int(window))
    return pd.DataFrame(result, index=prices.index[window + 1 :], columns=prices.columns, copy=False)


def _standardise(logs: Any, window: int) -> Any:
    returns = np.diff(logs, axis=0)
    # The sum telescopes. So a price that ends where it began has a mean of exactly 0, and rounding decides no bit.
    mean = (logs[window:-1] - logs[: -window - 1]) / window
    spread = pd.DataFrame(returns[:-1]).rolling(window).std().to_numpy()[window - 1 :]
    return (returns[window:] - mean) / np.where(spread > FLAT, spread, np.nan)


def _stocks(prices: pd.DataFrame) -> pd.DataFrame:
    """The columns of prices alone, so that neither a date nor a volume passes for a stock."""
    levels = [prices.columns.get_level_values(i) for i in range(prices.columns.nlevels)]
    names = [level.map(lambda name: str(name).lower().replace("_", " ")) for level in levels]
    if (dates := names[0] == "date").any():
        return _stocks(prices.loc[:, ~dates].set_axis(pd.Index(prices.iloc[:, dates.argmax()], name="date")))
    for i, fields in enumerate(names):
        if len(names) == 2 and fields.isin(CLOSES).any():
            closes = pd.concat([prices.loc[:, fields == close].droplevel(i, axis=1) for close in CLOSES], axis=1)
            closes = closes.dropna(axis=1, how="all")
            return closes.loc[:, ~closes.columns.duplicated()]
        for name in levels[i][fields.isin((*CLOSES, "volume", "unnamed: 0"))][:1]:
            raise ValueError(f"the column {name!r} is not a stock: {PIVOT}")
    return prices


def _checked(prices: pd.DataFrame) -> pd.DataFrame:
    """The prices as doubles, in order of date, without the rows that have none."""
    if not isinstance(prices, pd.DataFrame):
        raise ValueError("the prices must be a pandas DataFrame, with a row a day and a column a stock")
    prices = _stocks(prices).infer_objects()
    for stock, kind in prices.dtypes.items():
        if kind.kind not in "iuf":
            raise ValueError(f"the column {stock!r} does not hold numbers: {PIVOT}")
    days = prices.index
    if days.inferred_type == "string":
        # Text such as 01/02/2024 would be sorted wrongly, and in silence.
        days = pd.to_datetime(days, format="ISO8601", errors="coerce").rename(days.name)
    if days.nlevels > 1 or days.hasnans or days.inferred_type.startswith("mixed"):
        raise ValueError("each row's index must be a date, its ISO text or a day's number: use pandas.to_datetime")
    for labels, what in ((days, "day"), (prices.columns, "stock")):
        if labels.has_duplicates:
            raise ValueError(f"the {what} {labels[labels.duplicated()][0]} occurs twice")
    values = prices.to_numpy(dtype=float, na_value=np.nan)
    if (bad := (values <= 0) | np.isinf(values)).any():
        i, j = np.unravel_index(bad.argmax(), bad.shape)
        raise ValueError(f"the price of {prices.columns[j]} on {days[i]} is {values[i, j]:g}, not a positive number")
    table, traded = pd.DataFrame(values, days, prices.columns, copy=False), ~np.isnan(values).all(axis=1)
    return (table if traded.all() else table[traded]).sort_index()


def daily_estimates(prices: pd.DataFrame, window: int = 100) -> pd.DataFrame:
    """Section 3.2: `estimates` of the `standardised_returns`, with a row for each day that has a whole window."""
    return estimates(standardised_returns(prices, window))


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
