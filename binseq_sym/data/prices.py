"""Users' files of prices, in any of the usual layouts, as one table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from binseq_sym.data.reading.amounts import MARKS
from binseq_sym.data.reading.dates import EPOCH, LAST_DAY, ORDERS
from binseq_sym.data.reading.files import Progress, check_size, part_of
from binseq_sym.data.reading.price_layout import Layout, NoDates, recognise
from binseq_sym.data.reading.quotes import Quotes, Reader, Stocks
from binseq_sym.data.reading.table import Table, clean, listed, quoted, tables

MAX_PRICES = 10**8
"""Days times stocks, gaps included."""
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

Paths = Iterable[str | PathLike[str]] | str | PathLike[str]


@dataclass(frozen=True)
class Prices:
    table: pd.DataFrame
    """A row a day in order, and a column a stock, with NaN for a gap."""
    notes: list[str]
    """What was left out, or looks wrong."""


def price_files(paths: Paths) -> list[Path]:
    """The paths, with each folder replaced by the tables in it. Hidden files and Excel's lock files are left out."""
    files = []
    for path in [Path(paths)] if isinstance(paths, str | PathLike) else map(Path, paths):
        if not path.is_dir():
            files.append(path)
        elif found := [
            f for f in path.iterdir() if f.suffix.lower() in SUFFIXES and not f.name.startswith((".", "~$"))
        ]:
            files += sorted(found)
        else:
            raise ValueError(f"the folder {path} has no {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]} file")
    return files


def read_prices(
    paths: Paths,
    *,
    date_order: str | None = None,
    decimal: str | None = None,
    price: str | None = None,
    stock: str | None = None,
    sheet: str | None = None,
    progress: Progress = lambda share: None,
) -> Prices:
    """Read files or folders, with the options of `binseq estimate`: see docs/using/correlation-from-prices.md."""
    for option, value, known in (("--date-order", date_order, ORDERS), ("--decimal", decimal, tuple(MARKS))):
        if value is not None and value not in known:
            raise ValueError(f"{option} must be one of {', '.join(known)}, not {quoted(value)}")
    if not (files := price_files(paths)):
        raise ValueError("no file of prices was given")
    check_size(sum(path.stat().st_size for path in files))
    stocks, blocks, seen = Stocks(), list[tuple[Table, Quotes]](), np.zeros(LAST_DAY, bool)
    notes: dict[str, list[str]] = defaultdict(list)
    for done, path in enumerate(files):
        share = part_of(progress, done, len(files))
        for table, layout, name in _layouts(tables(path, sheet, share), price, stock, notes):
            _check_cells(table.length - layout.start, len(layout.prices))
            reader = Reader(table, layout, stocks, name, [MARKS[decimal]] if decimal else list(MARKS.values()))
            for block in reader.read(date_order, share):
                blocks.append((table, block))
                seen[block.days] = True
            _check_cells(int(np.count_nonzero(seen)), len(stocks.names))
            for note in dict.fromkeys(layout.notes + reader.notes):
                notes[note].append(table.name)
            table.head.clear()  # thousands of tables are kept, for the sake of a message
    days = np.flatnonzero(seen)
    frame = _assemble(blocks, days, stocks.names)
    if len(frame) < len(days):
        notes[f"left out {len(days) - len(frame):,} date(s) with no price at all"] = []
    remarks = [f"{_places(names)}{note}" for note, names in notes.items()]
    return Prices(frame.dropna(axis=1, how="all"), remarks + _oddities(frame))


def _places(names: list[str]) -> str:
    return "".join(f"{first}{f' and {len(names) - 1:,} more' * (len(names) > 1)}: " for first in names[:1])


def _layouts(
    sheets: list[Table], price: str | None, stock: str | None, notes: dict[str, list[str]]
) -> list[tuple[Table, Layout, str]]:
    """Each table of prices in a file, with the name that its stock has if the table gives none."""
    found, failures = [], []
    for table in sheets:
        try:
            found.append((table, recognise(table, price, stock)))
        except NoDates as error:
            failures.append(error)
            notes["left out, since it has no dates"].append(table.name)
    if not found:
        raise failures[0]
    return [(t, layout, clean(t.path.stem if len(found) == 1 else t.sheet or "")) for t, layout in found]


def _check_cells(days: int, stocks: int) -> None:
    if days * stocks > MAX_PRICES:
        raise ValueError(f"{days:,} days of {stocks:,} stocks are past the limit of {MAX_PRICES:,} prices")


def _assemble(blocks: Sequence[tuple[Table, Quotes]], days: Any, names: list[str]) -> pd.DataFrame:
    def cells() -> Iterator[tuple[Table, Any, Any, Any]]:
        """For each block, the rows of its prices, their places in the result, and the prices."""
        for table, block in blocks:
            given, places = ~np.isnan(block.prices), days.searchsorted(block.days) * len(names) + block.stocks
            yield table, block.rows[given.nonzero()[0]], places[given], block.prices[given]

    values = np.full(len(days) * len(names), np.nan)
    for _, _, places, prices in cells():
        values[places] = prices
    for table, rows, places, prices in cells():
        if (differs := values[places] != prices).any():
            place, here = places[i := differs.argmax()], table.place(rows[i])
            there = [t.place(r[p == place][-1]) for t, r, p, _ in cells() if place in p][-1]
            day, stock = date.fromordinal(days[place // len(names)]), quoted(names[place % len(names)])
            cause = f"{stock} has two prices on {day}: {prices[i]:.15g} here, and {values[place]:.15g} in {there}"
            raise ValueError(f"{here}: {cause}. If these are two stocks, name the columns with --stock or --price")
    index = pd.DatetimeIndex((days - EPOCH).astype("datetime64[D]"), name="date")
    table = pd.DataFrame(values.reshape(len(days), -1), index, names, copy=False)
    return table.dropna(how="all")


def _oddities(table: pd.DataFrame) -> list[str]:
    """Stocks with no price, and twins: a file that was downloaded twice would raise every estimate."""
    groups, empty = defaultdict[int, list[str]](list), list[str]()
    for name, prices in zip(table.columns, table.to_numpy().T, strict=True):
        (empty if np.isnan(prices).all() else groups[hash(prices.tobytes())]).append(name)
    twins = [f"{listed(names)} have the same prices, and each is counted" for names in groups.values() if names[1:]]
    return [f"left out {listed(empty)}: no prices"] * bool(empty) + twins[:5]
