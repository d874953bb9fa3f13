"""Returns in users' tables: given in place of prices, mistaken for prices, or standing beside them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from binseq_sym.correlation.returns import JUMP, jumps
from binseq_sym.data.reading.price_layout import AS_STOCKS, Layout
from binseq_sym.data.reading.table import listed, quoted

Values = NDArray[np.float64]

TO_LOG: dict[str, Callable[[Values], Values]] = {
    "simple": np.log1p,
    "percent": lambda values: np.log1p(values / 100),
    "log": np.positive,
    "gross": np.log,
}
"""From each kind of return to the log return."""
MISSING: dict[str, list[float]] = {
    "simple": [-1, -66, -77, -88, -99],
    "percent": [-100, -99.99, -999],
    "log": [-99],
    "gross": [0],
}
"""A total loss has no logarithm. The others are the codes for a gap in CRSP and in French's library."""
FEWEST, MOST = 8, 250
"""Numbers are judged by so many of their first rows."""
TOLERANCE = 0.02
"""A file's own return that is so near to that of its prices differs by rounding, or by a small dividend."""


def _roughness(values: Values) -> float:
    """The variance of the changes over that of the values: about 2 for noise, and near 0 for prices."""
    return float(np.diff(values).var() / (values.var() or 1))


def check_prices(layout: Layout, block: Values) -> None:
    """Stop if numbers that no heading calls prices behave like gross returns, volumes, or a high and a low."""
    logs, numbers, names = np.log(block[:MOST]), list(layout.prices), list(layout.prices.values())
    series = {j: given for j, column in enumerate(logs.T) if len(given := column[~np.isnan(column)]) >= FEWEST}

    def doubt(j: int, sign: str, option: str = "") -> ValueError:
        cause = f"the numbers of {quoted(names[j]) if names[j] else 'its stock'} {sign}"
        option = option or f"--ignore {numbers[j] + 1} to leave them out"
        other = AS_STOCKS if names[j] else f"--price {numbers[j] + 1} if they are prices"
        return ValueError(f"{layout.table.name}: {cause}. Give {option}, or {other}")

    ones = [j for j, values in series.items() if abs(values.mean()) < 0.03]
    if ones and np.median([_roughness(series[j]) for j in ones]) > 1:
        raise doubt(ones[0], "hover about 1", "--returns gross if they are 1 + r" * (2 * len(ones) > len(series)))
    for j, values in series.items():
        if (abs(np.diff(values)) > np.log(JUMP)).sum() > max(2, len(values) / 5):
            raise doubt(j, "often double or halve overnight, as volumes do")
    for j in range(len(names) - 2 if len(names) < 12 else 0):
        three = logs[:, j : j + 3][~np.isnan(logs[:, j : j + 3]).any(axis=1)]
        if len(three) >= FEWEST:
            low, middle, high = three[:, three.mean(axis=0).argsort()].T
            spread, move = high - low, np.diff(middle).std()
            steady = _roughness(spread) > 0.8 or spread.std() < 0.2 * move
            if (low <= middle).all() and (middle <= high).all() and 0 < spread.mean() < 10 * move and steady:
                cause = f"{listed(names[j : j + 3])} move like the high, the low and a price of one stock"
                raise ValueError(f"{layout.table.name}: {cause}. Name its close with --price, or give {AS_STOCKS}")


def mended(
    prices: pd.DataFrame, own: pd.DataFrame | None, splits: pd.DataFrame | None
) -> tuple[pd.DataFrame, pd.DataFrame | None, int]:
    """Prices that are rescaled before each split, as the file's `own` returns or its ratios of `splits` show it.

    Also returns where the file's own returns are jumps, which are then real, and how many returns were mended.
    """
    moves = np.diff(np.log(prices.to_numpy()), axis=0, prepend=np.nan)
    change, confirmed = np.zeros_like(moves), None
    with np.errstate(all="ignore"):
        if splits is not None:  # Yahoo states the splits of a close that it has already adjusted
            steps = np.log(splits.to_numpy())
            change = np.where((abs(steps) > 0.2) & (abs(moves + steps) < abs(moves) / 2), steps, 0)
        if own is not None and (logs := _as_logs(own.to_numpy(), moves)) is not None:
            confirmed = jumps(pd.DataFrame(logs, prices.index, prices.columns)) & (abs(logs - moves) <= TOLERANCE)
            usable = np.isfinite(logs) & (abs(logs - moves) > TOLERANCE) & (change == 0)
            change = np.where(
                usable & ((abs(logs) < np.log(JUMP)) | (abs(moves) >= np.log(JUMP))), logs - moves, change
            )
    return prices * np.exp(change.cumsum(axis=0) - change.sum(axis=0)), confirmed, int(np.count_nonzero(change))


def _as_logs(own: Values, moves: Values) -> Values | None:
    """A column of returns as log returns, by the first kind that agrees with the prices on most days."""
    both = np.isfinite(own) & (abs(moves) > 0)
    if not both.any():
        return None
    errors = {
        kind: np.median(np.nan_to_num(abs(to_log(own[both]) / moves[both] - 1), nan=1))
        for kind, to_log in TO_LOG.items()
    }
    kind = next(kind for kind, error in errors.items() if error <= 2 * min(errors.values()))
    return TO_LOG[kind](own) if errors[kind] < 0.2 else None
