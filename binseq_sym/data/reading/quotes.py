"""The prices in one table, each with its day, its stock and its row."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from binseq_sym.data.reading import dates
from binseq_sym.data.reading.fields import ASIDES, CRSP_PRICES, DATES
from binseq_sym.data.reading.files import TOTALS, Progress
from binseq_sym.data.reading.numbers import GAPS, MARKS, is_number, number
from binseq_sym.data.reading.price_layout import Layout, Options
from binseq_sym.data.reading.returns import MISSING, TO_LOG, Values, check_prices
from binseq_sym.data.reading.table import Rows, clean, key, quoted

_COMMON_GAPS = ["", "NA", "NaN", "null", "#N/A"]
"""pandas is told of these, so that it reads their columns as numbers."""


class Stocks:
    """Numbers the stocks as they are met. A name in another letter case, or with a last full stop, is the same."""

    def __init__(self) -> None:
        self.identifiers: list[str] = []
        self.tickers: dict[int, str] = {}
        self._numbers: dict[str, int] = {}

    def numbers(self, names: Iterable[str]) -> Rows:
        """The number of each of these stocks."""
        return np.array([self._number(name) for name in names], np.int32)

    def _number(self, name: str) -> int:
        found = self._numbers.setdefault(name.upper().rstrip("."), len(self.identifiers))
        if found == len(self.identifiers):
            self.identifiers.append(name)
        return found

    def names(self) -> list[str]:
        """Each stock's last ticker, with its identifier if that ticker is shared."""
        names = [self.tickers.get(i, name) for i, name in enumerate(self.identifiers)]
        uses = Counter(names)
        return [
            name if uses[name] == 1 else f"{name} ({own})" for name, own in zip(names, self.identifiers, strict=True)
        ]


@dataclass(frozen=True)
class Quotes:
    """Some rows of a table. Each field's `values` are [row][column], and `days` and `stocks` broadcast to them."""

    layout: Layout
    rows: Rows
    days: Rows
    stocks: Rows
    values: dict[str, Values]


class Reader:
    """Reads a table in blocks. `name` is the stock of a table that names none."""

    def __init__(self, layout: Layout, options: Options, stocks: Stocks, name: str) -> None:
        self.layout, self.table, self.options, self.stocks = layout, layout.table, options, stocks
        self._columns = list(layout.prices)
        self._headed = stocks.numbers([] if layout.stock else [stock or name for stock in layout.prices.values()])
        self._width = min(self.table.width, max(len(layout.names), self._columns[-1] + 1))
        self._crsp = not {*map(key, layout.names[self._columns[0] :][:1])}.isdisjoint(CRSP_PRICES)
        self._where = [self._condition(text) for text in options.where]
        self._mark, self._proof = (MARKS[options.decimal], "--decimal gives") if options.decimal else self._decimal()
        self._priced = np.zeros(len(self._columns), bool)
        self._words: dict[int, tuple[int, str]] = {}
        """The first row and cell of each column of prices that is neither a number nor a gap."""

    def _condition(self, text: str) -> tuple[int, set[str]]:
        column, equals, values = text.partition("=")
        if not equals:
            raise ValueError(f"--where needs a column and its value, as in SERIES=EQ, not {quoted(text)}")
        return self.table.column(self.layout.names, column), {v.strip().lower() for v in [values, *values.split(",")]}

    def _decimal(self) -> tuple[str, str]:
        """The decimal mark, and the first number that fits no other.

        1.234 and 1,234 fit either. That matters only beside a plain 987, since a common factor changes no return.
        """
        forms = {"": (0, "")} if self.options.returns else {}
        for row, (_, cells) in islice(enumerate(self.table.records()), self.layout.start, self.table.kept.stop):
            if len(cells) > self._columns[-1] and any(dates.readings("".join(cells[self.layout.date :][:1]))):
                for cell in (cells[j].removesuffix("%") for j in self._columns):
                    form = "," if "," in cell else "." if "." in cell else ""
                    if (form or form not in forms) and is_number(cell):
                        if len(fits := [mark for mark in ".," if number(cell, mark) is not None]) == 1:
                            return fits[0], f"{quoted(cell)} above it"
                        forms.setdefault(form, (row, cell))
        if len(forms) > 1 and ("," in forms or self.table.separator != ","):
            row, cell = forms.get(",") or forms["."]
            cause = f"a price may be {number(cell, '.'):g} or {number(cell, ','):g}, and no number in the file decides"
            raise self.table.fault(row, f"{cause}: give --decimal point or --decimal comma")
        return ".", "the others"

    def read(self, progress: Progress) -> list[Quotes]:
        """The table in blocks, with ordinals for days. The order of day and month is settled once all are seen."""
        layout, blocks, spellings = self.layout, [], list[str]()
        numeric = self._columns + [j for columns in layout.extras.values() for j in columns]
        text = [layout.date, *layout.stock, *(j for j, _ in self._where), *range(self._width, self.table.width)]
        kinds = dict.fromkeys(numeric) | dict.fromkeys(text, object)
        gaps = {j: _COMMON_GAPS for j, kind in kinds.items() if kind is None}
        parsing = {"decimal": self._mark, "keep_default_na": False, "na_values": gaps}
        for rows, frame in self.table.frames(layout.start, {0: object} | kinds, progress, **parsing):
            codes, texts = pd.factorize(frame[layout.date].to_numpy())
            dated = dates.all_readings(tuple(texts)).max(axis=0) > 0
            if not (kept := dated[codes]).all():
                self._check_undated(rows[~kept], frame[~kept])
            for j, wanted in self._where:
                kept &= frame[j].isin([cell for cell in frame[j].unique() if clean(cell).lower() in wanted]).to_numpy()
            if not kept.all():
                rows, frame, codes = rows[kept], frame[kept], codes[kept]
            if len(rows):
                self._check_sizes(rows, frame)
                days = (len(spellings) - 1 + dated.cumsum(dtype=np.int32))[codes, None]
                spellings += texts[dated].tolist()
                values = self._values(rows, frame)
                blocks.append(Quotes(layout, rows, days, self._stocks(rows, frame, values["price"]), values))
        self._check_words()
        if not (layout.labelled or self.options.returns):
            first = blocks[0]
            one = first.stocks[:, 0] == first.stocks[0, 0] if layout.stock else slice(None)
            if len(np.unique(first.days[one])) > len(first.days[one]) / 2:  # else several stocks share a column
                check_prices(layout, first.values["price"][one])

        def fault(i: int, cause: str) -> ValueError:
            rows = (row for block in blocks for row in block.rows[block.days[:, 0] == i])
            return self.table.fault(next(rows, layout.start), cause)

        ordinals = dates.decide(spellings, self.options.date_order, fault)
        if (early := dates.day_early(spellings, ordinals, self.options.stamps, fault)).any():
            ordinals = ordinals + early
            layout.notes.append("time stamps late in the day are read as the next day's midnight: see --stamps")
        return [replace(block, days=ordinals[block.days]) for block in blocks]

    def _check_undated(self, rows: Rows, frame: pd.DataFrame) -> None:
        """A row with no date may be empty, a remark, a total, a live quote or the header again, but no price."""
        names = [key(self.layout.names[j]) if j < len(self.layout.names) else "" for j in self._columns]
        cells = frame[[self.layout.date, 0, *self._columns]].to_numpy(object, na_value="")
        filled = (cells != "").any(axis=1)
        for row, raw in zip(rows[filled], cells[filled], strict=True):
            day, first, *prices = (f"{cell:.15g}" if isinstance(cell, float) else clean(str(cell)) for cell in raw)
            if any(prices) and all(key(cell) in ("", name) for cell, name in zip(prices, names, strict=True)):
                continue
            if key(day) in DATES and any(prices):
                cause = "a second header, with other columns. Give each table a file of its own"
                raise self.table.fault(row, f"{cause}, or read only the first with --rows 1:{row}")
            if (day or first) in TOTALS:
                self.layout.notes.append("left out a row of totals")
            elif re.fullmatch(r"\d\d?:\d\d(:\d\d)?( [A-Za-z ]+)?", day):
                self.layout.notes.append("left out a live quote, which has a time but no date")
            elif any(map(is_number, prices)) and not first.startswith("# "):
                blank = "the row has a price, but no date" + ". Is its cell merged?" * bool(self.table.sheet)
                raise self.table.fault(row, f"{quoted(day)} is not a date" if day else blank)
            elif any(map(is_number, day.replace(";", " ").replace(",", " ").split()[1:])) and day[0].isdecimal():
                raise self.table.fault(row, f"{quoted(day)} is not a date. Has this row another separator?")

    def _check_sizes(self, rows: Rows, frame: pd.DataFrame) -> None:
        """In a row with too many cells or too few, a price may stand in another's column."""
        if self._width < self.table.width:
            beyond = frame.iloc[:, self._width :].to_numpy()
            for i, j in np.argwhere(beyond != ""):
                if is_number(cell := clean(beyond[i, j])) or (cell and self.layout.stock):
                    cause = f"{quoted(cell)} has no heading. A number that holds the separator must be in quotes"
                    raise self.table.fault(rows[i], cause)
        if (short := _is_empty(frame[self._width - 1])).any():
            # One stock's rows may all stop after the price, but not if spaces separate the cells and so mark no gap.
            strict = self.table.separator == " " or len(self._columns) > 1
            if not strict:  # a date may stand alone, or with the notice of a dividend
                short = short & (~_is_empty(frame[self._columns[0]]) | (self.table.sizes[rows] > 2))
            if optional := key(self.layout.names[-1]) in ASIDES:
                short = short & (self.table.sizes[rows] != self._width - 1)
            self.table.check_whole(rows, rows[short], strict * (self._width - optional))

    def _stocks(self, rows: Rows, frame: pd.DataFrame, prices: Values) -> Rows:
        if not self.layout.stock:
            return self._headed[None, :]
        codes, texts = pd.factorize(frame[self.layout.stock[0]].to_numpy())
        names = list(map(clean, texts))
        if len(self.layout.stock) > 1:
            tickers = frame[self.layout.stock[1]].to_numpy()
            if (missing := np.array([name.lower() in GAPS for name in names])).any():  # the ticker then stands in
                codes, texts = pd.factorize(np.where(missing[codes], tickers, texts[codes]))
                names = list(map(clean, texts))
            last = pd.Series(tickers, codes, object)[tickers != ""].groupby(level=0).last()
            numbers = self.stocks.numbers(names)[last.index].tolist()
            self.stocks.tickers |= dict(zip(numbers, map(clean, last), strict=True))
        if "" in names:
            for row in rows[(np.array(names)[codes] == "") & ~np.isnan(prices[:, 0])][:1]:
                raise self.table.fault(row, "the row names no stock")
        return self.stocks.numbers(names)[codes, None]

    def _numbers(self, frame: pd.DataFrame, columns: list[int]) -> tuple[Values, dict[int, int]]:
        """Some columns as numbers, and the place of each one's first cell that is neither a number nor a gap."""
        values, words = np.empty((len(frame), len(columns)), order="F"), {}
        for j, column in enumerate(columns):
            if (cells := frame[column]).dtype.kind in "iuf":
                values[:, j] = cells.to_numpy()
                continue
            codes, texts = pd.factorize(cells.to_numpy(object, na_value=""))
            unit = "%" if self.options.returns == "percent" or column not in self.layout.prices else ""
            found = [number(str(text).removesuffix(unit), self._mark) for text in texts]
            if self.options.returns:  # CRSP's codes for a missing return
                found = [np.nan if text in ("B", "C") else value for text, value in zip(texts, found, strict=True)]
            values[:, j] = np.array(found, float)[codes]
            if None in found:
                words[j] = int((codes == found.index(None)).argmax())
        return values, words

    def _values(self, rows: Rows, frame: pd.DataFrame) -> dict[str, Values]:
        """The prices or log returns, and the fields that can mend the prices."""
        prices, words = self._numbers(frame, self._columns)
        self._priced |= ~np.isnan(prices).all(axis=0)
        for j, i in words.items():
            self._words.setdefault(j, (rows[i], str(frame[self._columns[j]].iloc[i])))
        if self._crsp:
            prices = np.where(prices == 0, np.nan, abs(prices))
        bad = (prices <= 0) | np.isinf(prices)
        if kind := self.options.returns:
            prices[np.isin(prices, MISSING[kind])] = np.nan
            with np.errstate(all="ignore"):
                given, prices = ~np.isnan(prices), TO_LOG[kind](prices)
            bad = given & ~np.isfinite(prices)
            if not bad.any() and given.sum() >= 10 and np.median(abs(prices[given])) > 0.2:
                cause = f"as --returns {kind}, most numbers are changes of over 20% in a day"
                raise ValueError(f"{self.table.name}: {cause}. Are they prices, or returns of another kind?")
        for i, j in np.argwhere(bad)[:1]:
            raise self._not_a_price(rows[i], j, self.table.cells(rows[i])[self._columns[j]], prices)
        values = {extra: self._numbers(frame, columns)[0] for extra, columns in self.layout.extras.items()}
        for extra, power in (("divisor", -1), ("multiplier", 1)):
            if extra in values:
                prices = prices * np.where((factor := values.pop(extra)) > 0, factor, np.nan) ** power
                self.layout.notes.append("the prices are adjusted by the file's own factors")
        return values | {"price": prices}

    def _not_a_price(self, row: int, j: int, cell: str, block: Values | None = None) -> ValueError:
        stock = self.layout.prices[self._columns[j]]
        what = f"{quoted(cell)}{stock and f' of {quoted(stock)}'}"
        if is_number(cell) and number(cell.removesuffix("%"), self._mark) is None:
            return self.table.fault(row, f"{quoted(cell)} has another decimal mark than {self._proof}")
        if kind := self.options.returns:
            advice = ". Are these --returns percent?" * (is_number(cell) and kind != "percent")
            return self.table.fault(row, f"{what} cannot be a {kind} return{advice}")
        advice = ". If these are returns, give --returns percent" * cell.endswith("%")
        if block is not None and (block < 0).sum() > (block > 0).sum() / 5:
            kind = "percent" if np.nanmedian(abs(block)) > 0.1 else "simple, or --returns log"
            advice = f". If these are returns, give --returns {kind}"
        return self.table.fault(row, f"the price {what} is not a positive number{advice}")

    def _check_words(self) -> None:
        """A column of remarks holds no number at all. One with digits may be of prices that were not understood."""
        words = [(row, j, cell) for j, (row, cell) in self._words.items()]
        if self._priced.any():
            words = [(row, j, cell) for row, j, cell in words if self._priced[j] or any(map(str.isdecimal, cell))]
        if words:
            raise self._not_a_price(*min(words))
        if not self._priced.any():
            raise ValueError(f"{self.table.name} holds no price{' in the rows of --where' * bool(self._where)}")


def _is_empty(column: pd.Series) -> NDArray[np.bool_]:
    cells = column.to_numpy()
    return (cells == b"") if cells.dtype.kind == "S" else pd.isna(cells) | (cells == "")
