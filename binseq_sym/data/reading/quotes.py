"""The prices in one table, each with its day, its stock and its row."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from binseq_sym.data.reading import dates
from binseq_sym.data.reading.amounts import MARKS, Amounts, is_amount
from binseq_sym.data.reading.fields import ASIDES, DATES
from binseq_sym.data.reading.files import Progress
from binseq_sym.data.reading.price_layout import Layout
from binseq_sym.data.reading.table import TOTALS, Table, clean, key, quoted


class Stocks:
    """Numbers the stocks as they are met. A name in another letter case, or with a last full stop, is the same."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._numbers: dict[str, int] = {}

    def numbers(self, names: Iterable[str]) -> Any:
        return np.array([self._number(name) for name in names], np.int32)

    def _number(self, name: str) -> int:
        number = self._numbers.setdefault(name.upper().rstrip("."), len(self.names))
        if number == len(self.names):
            self.names.append(name)
        return number


@dataclass(frozen=True)
class Quotes:
    """`prices` is [row][column], with NaN for a gap. `days` and `stocks` broadcast to it."""

    rows: Any
    days: Any
    stocks: Any
    prices: Any


@dataclass
class Reader:
    """Gathers a table's blocks. Its dates and its decimal mark are settled only once all have been seen."""

    table: Table
    layout: Layout
    stocks: Stocks
    name: str
    """The stock of a table that names none."""
    marks: list[str]
    """The decimal marks that fit every number so far."""
    notes: list[str] = field(default_factory=list)
    _dates: list[str] = field(default_factory=list)
    """The distinct dates of each block in turn."""
    _blocks: list[Quotes] = field(default_factory=list)
    """Here a day is a place in `_dates`, and `prices` has an array for each of the `marks`."""
    _words: dict[int, tuple[int, str]] = field(default_factory=dict)
    """The first row and cell of each column of prices that is neither a number nor a gap."""
    _proof: str = ""
    """The number that ruled out the other mark."""

    def __post_init__(self) -> None:
        self._columns = list(self.layout.prices)
        self._headed = self.stocks.numbers([] if self.layout.stock is not None else self._names())[None, :]
        self._width = min(self.table.width, max(len(self.layout.names), self._columns[-1] + 1))
        self._priced = np.zeros(len(self._columns), bool)

    def _names(self) -> list[str]:
        return [name or self.name for name in self.layout.prices.values()]

    def read(self, order: str | None, progress: Progress) -> list[Quotes]:
        """The table in blocks, with ordinals for days."""
        layout, count = self.layout, len(self._columns)
        last = range(self._width - 1, self.table.width)
        columns = [layout.date, layout.date if layout.stock is None else layout.stock, 0, *self._columns, *last]
        for rows, cells in self.table.blocks(layout.start, columns, progress):
            codes, texts = pd.factorize(cells[:, 0])
            dated: Any = dates.all_readings(tuple(texts)).any(axis=0)
            if not dated.all():
                self._check_undated(rows[~dated[codes]], cells[~dated[codes], : 3 + count])
                rows, cells, codes = rows[dated[codes]], cells[dated[codes]], codes[dated[codes]]
            if len(rows):
                self._check_sizes(rows, cells[:, 3], cells[:, 3 + count], cells[:, 4 + count :])
                days = (len(self._dates) - 1 + dated.cumsum(dtype=np.int32))[codes, None]
                self._dates += texts[dated].tolist()
                stocks, prices = self._stocks(rows, cells[:, 1]), self._prices(rows, cells[:, 3 : 3 + count])
                self._blocks.append(Quotes(rows, days, stocks, prices))
        return self._finish(order)

    def _check_undated(self, rows: Any, cells: Any) -> None:
        """A row with no date may be empty, a remark, a total or the header again. It may not hold a price."""
        headings = [key(self.layout.names[j]) if j < len(self.layout.names) else "" for j in self._columns]
        filled = (cells != "").any(axis=1)
        for row, raw in zip(rows[filled], cells[filled], strict=True):
            day, _, first, *prices = map(clean, raw)
            if list(map(key, prices)) == headings or first.startswith("# "):
                continue
            if key(day) in DATES and any(prices):
                raise self.table.fault(row, "a second header, with other columns. Give each table a file of its own")
            if (day or first) in TOTALS:
                self.notes.append("left out a row of totals")
            elif any(map(is_amount, prices)):
                blank = "the row has a price, but no date" + ". Is its cell merged?" * bool(self.table.sheet)
                raise self.table.fault(row, f"{quoted(day)} is not a date" if day else blank)
            elif any(map(is_amount, day.replace(";", " ").replace(",", " ").split()[1:])) and day[0].isdecimal():
                raise self.table.fault(row, f"{quoted(day)} is not a date. Has this row another separator?")

    def _check_sizes(self, rows: Any, first: Any, last: Any, beyond: Any) -> None:
        """In a row with too many cells or too few, a price may stand in another's column."""
        for i, j in np.argwhere(beyond != ""):
            if is_amount(cell := clean(beyond[i, j])) or (cell and self.layout.stock is not None):
                cause = f"{quoted(cell)} has no heading. A number that holds the separator must be in quotes"
                raise self.table.fault(rows[i], cause)
        if len(suspects := rows[last == ""]):
            # One stock's rows may all stop after the price, but not if spaces separate the cells and so mark no gap.
            strict = self.table.separator == " " or len(self._columns) > 1
            if not strict:  # a date may stand alone, or with the notice of a dividend
                suspects = suspects[(first[last == ""] != "") | (self.table.sizes[suspects] > 2)]
            optional = key(self.layout.names[-1]) in ASIDES
            suspects = suspects[self.table.sizes[suspects] != self._width - 1] if optional else suspects
            self.table.check_whole(rows, suspects, strict * (self._width - optional))

    def _stocks(self, rows: Any, cells: Any) -> Any:
        if self.layout.stock is None:
            return self._headed
        codes, texts = pd.factorize(cells)
        if "" in (names := list(map(clean, texts))):
            raise self.table.fault(rows[(codes == names.index("")).argmax()], "the row names no stock")
        return self.stocks.numbers(names)[codes, None]

    def _prices(self, rows: Any, cells: Any) -> dict[str, Any]:
        amounts = Amounts(cells)
        self._priced |= amounts.numbers.any(axis=0)
        for j in np.flatnonzero(amounts.words.any(axis=0)).tolist():
            i = amounts.words[:, j].argmax()
            self._words.setdefault(j, (rows[i], cells[i, j]))
        misfits = {mark: int(bad.argmax()) for mark in self.marks if (bad := amounts.misfits(mark)).any()}
        for mark in sorted(misfits, key=misfits.__getitem__):
            i, j = divmod(misfits[mark], cells.shape[1])
            self.marks = [other for other in self.marks if other != mark]
            if not self.marks:
                cause = f"{quoted(cells[i, j])} has another decimal mark than {self._proof or '--decimal gives'}"
                raise self.table.fault(rows[i], cause)
            self._proof = f"{quoted(cells[i, j])} above it"
        values = {mark: amounts.values(mark) for mark in self.marks}
        prices = values[self.marks[0]]
        if (bad := (prices <= 0) | np.isinf(prices)).any():
            i, j = np.argwhere(bad)[0]
            raise self._not_a_price(rows[i], j, cells[i, j])
        return values

    def _not_a_price(self, row: int, j: int, cell: str) -> ValueError:
        stock = self.layout.prices[self._columns[j]]
        return self.table.fault(
            row, f"the price {quoted(cell)}{stock and f' of {quoted(stock)}'} is not a positive number"
        )

    def _finish(self, order: str | None) -> list[Quotes]:
        # A column of remarks holds no number at all. One with digits in it may be of prices that were not understood.
        remarks = [
            j for j, (_, cell) in self._words.items() if not self._priced[j] and not any(map(str.isdecimal, cell))
        ]
        remarks = remarks if self._priced.any() else []
        if faults := [(row, j, cell) for j, (row, cell) in self._words.items() if j not in remarks]:
            raise self._not_a_price(*min(faults))
        if not self._priced.any():
            raise ValueError(f"{self.table.name} holds no price")
        ordinals = dates.decide(self._dates, order, lambda i, cause: self.table.fault(self._row_of(i), cause))
        mark = self._mark()
        return [replace(block, days=ordinals[block.days], prices=block.prices[mark]) for block in self._blocks]

    def _row_of(self, day: int) -> int:
        return next(row for block in self._blocks for row in block.rows[block.days[:, 0] == day])

    def _mark(self) -> str:
        """1.234 and 1,234 fit either mark. That matters only beside a plain 987: a common factor changes no return."""
        if len(self.marks) > 1:
            pairs = [(block.rows, block.prices["."], block.prices[","]) for block in self._blocks]
            signs = {
                sign for _, point, comma in pairs for sign in np.unique(np.sign(point - comma)[point > 0]).tolist()
            }
            if len(signs) > 1 and (self.table.separator != "," or 1 in signs):
                rows, point, comma = next(pair for pair in pairs if (abs(pair[1] - pair[2]) > 0).any())
                i, j = np.argwhere(abs(point - comma) > 0)[0]
                cause = f"a price may be {point[i, j]:g} or {comma[i, j]:g}, and no number in the file decides"
                raise self.table.fault(rows[i], f"{cause}: give {' or '.join(f'--decimal {name}' for name in MARKS)}")
        return self.marks[0]
