"""The quotes of all tables as one, with a row a day and a column a stock."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from binseq_sym.data.reading.dates import EPOCH
from binseq_sym.data.reading.fields import CLOSES
from binseq_sym.data.reading.numbers import is_number
from binseq_sym.data.reading.price_layout import Layout
from binseq_sym.data.reading.quotes import Quotes
from binseq_sym.data.reading.returns import Values
from binseq_sym.data.reading.table import key, quoted


def join(blocks: Sequence[Quotes], days: NDArray[np.intp], names: list[str]) -> dict[str, pd.DataFrame]:
    """A table for each field of the `blocks`. Two different prices of a stock on one day are an error."""

    def cells(field: str) -> Iterator[tuple[Quotes, NDArray[np.bool_], NDArray[np.intp], Values]]:
        """For each block: which of its cells have a value, their places in the result, and those values."""
        for block in blocks:
            if (values := block.values.get(field)) is not None:
                given = ~np.isnan(values)
                yield block, given, (days.searchsorted(block.days) * len(names) + block.stocks)[given], values[given]

    joined = {field: np.full(len(days) * len(names), np.nan) for field in {f for b in blocks for f in b.values}}
    for field, result in joined.items():
        for _, _, places, values in cells(field):
            result[places] = values
    for block, given, places, values in cells("price"):
        for i in np.flatnonzero(joined["price"][places] != values)[:1]:
            row, place = block.rows[given.nonzero()[0][i]], places[i]
            *_, (other, there) = (
                (b, b.rows[g.nonzero()[0][p == place][-1]]) for b, g, p, _ in cells("price") if place in p
            )
            stock, day = names[place % len(names)], date.fromordinal(days[place // len(names)])
            cause = f"{quoted(stock)} has two prices on {day}: {values[i]:.15g} here, and {joined['price'][place]:.15g}"
            advice = _advice(block.layout, row, other.layout, there, stock)
            raise block.layout.table.fault(row, f"{cause} in {other.layout.table.place(there)}. {advice}")
    index = pd.DatetimeIndex((days - EPOCH).astype("datetime64[D]"), name="date")
    return {
        field: pd.DataFrame(flat.reshape(len(days), -1), index, names, copy=False) for field, flat in joined.items()
    }


def _advice(layout: Layout, row: int, other: Layout, there: int, stock: str) -> str:
    """What sets apart two rows with a price of one stock on one day."""
    if layout is not other:
        if stock in layout.prices.values():
            which = shlex.quote(stock) if len(layout.prices) == 1 else "and the heading of its closes"
            return f"If each file is one stock, give --price {which}"
        return "If these are two stocks, give their files different names, or name their column with --stock"
    if row == there:
        return "Leave one out with --ignore and its number, or if a row above names fields, choose one with --price"
    table, width = layout.table, len(layout.names)
    one, two = table.cells(row), table.cells(there)
    for i, (_, cells) in zip(range(there), table.records(), strict=False):
        if i > row and any(layout.names) and [cell.strip() for cell in cells[:width]] == layout.names:
            return f"The file has a second table: give --rows 1:{i} for the first, or --rows {i + 1}: for the rest"
    for j in (j for j in layout.stock[1:] if one[j] != two[j]):
        return f"If these are two stocks, give --stock {shlex.quote(layout.names[j])}"
    differing = [j for j in range(width) if one[j] != two[j] and j != layout.date and j not in layout.stock]
    labels = [j for j in differing if not is_number(one[j]) and ":" not in one[j]]
    for j in (labels or [j for j in differing if key(layout.names[j]).endswith(("id", "no", "number"))])[:1]:
        column = layout.names[j] or str(j + 1)
        if not layout.stock:
            return f"If that column names the stock, give --stock {shlex.quote(column)}"
        value = min((one[j], two[j]), key=lambda cell: key(cell) not in (*CLOSES, "eq"))
        return f"Choose the rows to keep, as in --where {shlex.quote(f'{column}={value}')}"
    return "Keep one row a day, or name the column that tells the stocks apart with --stock"
