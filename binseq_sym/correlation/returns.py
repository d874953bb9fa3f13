"""From a table of prices to log returns, and the jumps among them that may be splits."""

import numpy as np
import pandas as pd

JUMP = 1.8
"""The least overnight factor that is suspect: a 2:1 split, on a day when the stock also gains a tenth."""
SPLIT, LESSER_SPLITS = 3 / 2, (4 / 3, 5 / 4)
"""Smaller ratios that are usual. Real falls are often as large as the lesser ones, so those are only pointed out."""
NEAR, RARE = 2.5, 10
"""A fall is like a split if it is within NEAR of the stock's standard deviations of the ratio, and is RARE of them."""
MANY_DAYS = 20
"""So many returns are never all large gains."""
CLOSES = ("adj close", "close")
PIVOT = "give a row a day and a column a stock, as DataFrame.pivot makes them, with the dates in the index"


def from_prices(prices: pd.DataFrame) -> pd.DataFrame:
    """The log returns of `checked` prices, for each day but the first. One that needs a missing price is NaN."""
    values = np.log(prices.to_numpy())
    for column in values.T:  # in place, to hold no third table
        column[1:] = np.diff(column)
    return pd.DataFrame(values[1:], prices.index[1:], prices.columns, copy=False)


def jumps(returns: pd.DataFrame) -> pd.DataFrame:
    """Where a log return is a rise or a fall by a factor of `JUMP` or more, or is like a `SPLIT`, as booleans."""
    return (returns >= np.log(JUMP)) | (returns <= -np.log(JUMP)) | like_splits(returns, (SPLIT,))


def like_splits(returns: pd.DataFrame, ratios: tuple[float, ...]) -> pd.DataFrame:
    """Where a stock falls by one of `ratios`, beyond its own usual moves and the median stock's move on that day."""
    values, falls = returns.to_numpy(), -np.log(ratios)
    found, large = np.zeros(values.shape, dtype=bool), values < falls.max() * (1 - NEAR / RARE)
    days, market = large.any(axis=1), np.zeros(len(values))
    market[days] = returns[days].median(axis=1).where(returns[days].count(axis=1) > 2, 0)
    for j in np.flatnonzero(large.any(axis=0)):
        # The median size of a normal variable is 0.6745 of its standard deviation.
        deviation = np.median(abs(values[:, j][abs(values[:, j]) > 0])) / 0.6745
        for fall in falls[falls < -RARE * deviation]:
            found[:, j] |= large[:, j] & (abs(values[:, j] - market - fall) < NEAR * deviation)
    return pd.DataFrame(found, returns.index, returns.columns, copy=False)


def describe_jumps(returns: pd.DataFrame, where: pd.DataFrame, most: int = 10) -> str:
    """The stocks, dates and factors of the first `most` returns that `where` marks."""
    rows, columns = np.nonzero(where.to_numpy())
    days, values = returns.index.astype(str), returns.to_numpy()
    first = zip(rows[:most], columns[:most], strict=True)
    named = ", ".join(f"{returns.columns[j]!r} on {days[i]} (x {np.exp(values[i, j]):.3g})" for i, j in first)
    more = f" and {len(rows) - most:,} more" * (len(rows) > most)
    return f"{len(rows):,} overnight jump(s) may be splits or bad prices: {named}{more}"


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


def stock_columns(prices: pd.DataFrame, what: str) -> pd.DataFrame:
    """The stocks of a user's table, each a column of numbers. `what` names one of those, for an error's message."""
    if not isinstance(prices, pd.DataFrame):
        raise ValueError(f"the {what}s must be a pandas DataFrame, with a row a day and a column a stock")
    prices = _stocks(prices).infer_objects()
    for stock, kind in prices.dtypes.items():
        if kind.kind not in "iuf":
            raise ValueError(f"the column {stock!r} does not hold numbers: {PIVOT}")
    return prices


def checked(prices: pd.DataFrame, what: str = "price") -> pd.DataFrame:
    """A table of prices, or of returns, as doubles in order of date, without the rows that have none."""
    prices = stock_columns(prices, what)
    days = prices.index
    if days.inferred_type == "string":
        # Text such as 01/02/2024 would be sorted wrongly, and in silence.
        days = pd.to_datetime(days, format="ISO8601", errors="coerce").rename(days.name)
    if days.nlevels > 1 or days.hasnans or days.inferred_type.startswith("mixed"):
        raise ValueError("each row's index must be a date, its ISO text or a day's number: use pandas.to_datetime")
    for labels, kind in ((days, "day"), (prices.columns, "stock")):
        if labels.has_duplicates:
            raise ValueError(f"the {kind} {labels[labels.duplicated()][0]} occurs twice")
    values = prices.to_numpy(dtype=float, na_value=np.nan)
    least, wanted = (0, "positive") if what == "price" else (-np.inf, "finite")
    if (bad := (values <= least) | np.isinf(values)).any():
        i, j = np.unravel_index(bad.argmax(), bad.shape)
        raise ValueError(f"the {what} of {prices.columns[j]} on {days[i]} is {values[i, j]:g}, not a {wanted} number")
    if what == "return" and len(values) >= MANY_DAYS and np.fmin.reduce(values, axis=None, initial=np.inf) > 0:
        _refuse_prices(values)
    table, traded = pd.DataFrame(values, days, prices.columns, copy=False), ~np.isnan(values).all(axis=1)
    return (table if traded.all() else table[traded]).sort_index()


def _refuse_prices(positive: np.ndarray) -> None:
    """Interest is always positive too, but it is small."""
    if (positive > np.log(JUMP)).sum() > (positive <= np.log(JUMP)).sum():
        raise ValueError("these returns are all positive and large, as prices are: give numpy.log(prices).diff()")
