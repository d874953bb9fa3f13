"""Users' files of prices or returns, in any of the usual layouts, as one table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from binseq_sym.correlation.returns import LESSER_SPLITS, describe_jumps, from_prices, jumps, like_splits
from binseq_sym.data.reading.dates import LAST_DAY, ORDERS, STAMPS
from binseq_sym.data.reading.files import Progress, check_size, part_of
from binseq_sym.data.reading.joining import join
from binseq_sym.data.reading.numbers import MARKS
from binseq_sym.data.reading.price_layout import Layout, NoDates, Options, matching, recognise
from binseq_sym.data.reading.quotes import Quotes, Reader, Stocks
from binseq_sym.data.reading.returns import TO_LOG, mended
from binseq_sym.data.reading.table import ALL_ROWS, Table, clean, listed, quoted, tables

MAX_PRICES = 10**8
"""Days times stocks, gaps included."""
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

Paths = Iterable[str | PathLike[str]] | str | PathLike[str]


@dataclass(frozen=True)
class Prices:
    """What `read_prices` found.

    Attributes
    ----------
    table : DataFrame
        A row a day in order, and a column a stock, with NaN for a gap.
    notes : list of str
        What was left out, or looks wrong.
    are_returns : bool
        Whether `table` holds log returns, and not prices.
    real_jumps : DataFrame of bool, or None
        Where the files' own returns confirm a jump in the price.
    """

    table: pd.DataFrame
    notes: list[str]
    are_returns: bool = False
    real_jumps: pd.DataFrame | None = None

    def log_returns(self, *, complete: bool = False, keep_jumps: bool = False) -> tuple[pd.DataFrame, list[str]]:
        """The log returns, as `binseq estimate` uses them.

        Parameters
        ----------
        complete : bool
            First drop each date on which a stock has no value.
        keep_jumps : bool
            Keep each overnight change by a factor of 1.8 or more, or like a 3:2 split. Otherwise it is a gap, unless
            it is one of the files' own returns.

        Returns
        -------
        returns : DataFrame
            A row a day, and a column a stock, with NaN for a gap.
        notes : list of str
            The stocks and the dates of the jumps.
        """
        table = self.table.dropna() if complete else self.table
        returns = table if self.are_returns else from_prices(table)
        found, notes = jumps(returns), []
        gaps = found & (not (keep_jumps or self.are_returns))
        if self.real_jumps is not None:
            gaps &= ~self.real_jumps.loc[returns.index]
        if (kept := found & ~gaps).any(axis=None):
            why = "--keep-jumps says" if keep_jumps else "the file's own returns have it"
            notes.append(f"{describe_jumps(returns, kept)}. Each is kept, as {why}")
        if gaps.any(axis=None):
            notes.append(f"{describe_jumps(returns, gaps)}. Each such return is a gap: --keep-jumps keeps them")
            returns.mask(gaps, inplace=True)
        trusted = keep_jumps or self.are_returns or self.real_jumps is not None
        if not trusted and (lesser := like_splits(returns, LESSER_SPLITS)).any(axis=None):
            notes.append(f"{describe_jumps(returns, lesser)}. Each is kept: if it is a split, give adjusted closes")
        return returns, notes


def price_files(paths: Paths) -> list[Path]:
    """The paths, with each folder replaced by the tables in it.

    Parameters
    ----------
    paths : path or iterable of paths
        Files or folders.

    Returns
    -------
    list of Path
        Without a folder's hidden files, or Excel's lock files.
    """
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
    returns: str | None = None,
    price: str | None = None,
    stock: str | None = None,
    ignore: Sequence[str] = (),
    as_stocks: bool = False,
    where: Sequence[str] = (),
    rows: str | None = None,
    date_order: str | None = None,
    stamps: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = lambda share: None,
) -> Prices:
    """Read daily prices, with the options of `binseq estimate`. A plain file needs none.

    Parameters
    ----------
    paths : path or iterable of paths
        Text files, .xlsx workbooks, or folders of them.
    returns : {"simple", "percent", "log", "gross"}, optional
        The files hold returns of this kind, and not prices.
    price, stock : str, optional
        The column of prices, and that which names each row's stock: a heading, or a number from 1.
    ignore : sequence of str
        Columns to leave out: headings, in which * is any text, or numbers.
    as_stocks : bool
        Each column of numbers is a stock, whatever it looks like.
    where : sequence of str
        Keep only the rows that meet these conditions, such as "SERIES=EQ".
    rows : str, optional
        Read only the rows "FIRST:LAST" of each table, counted from 1.
    date_order : {"dmy", "mdy", "ymd"}, optional
        For dates like 01/02/2024.
    stamps : {"next-day", "same-day"}, optional
        The day that a time stamp from 10:00 on belongs to.
    decimal : {"point", "comma"}, optional
        For numbers like 1,234.
    sheet, encoding : str, optional
        The one sheet to read of a workbook, and the encoding of text.
    progress : callable
        Is told the share of the work that is done.

    Returns
    -------
    Prices

    Raises
    ------
    ValueError
        If a file is faulty or unclear. The message names the cause, and the option that settles it.

    Examples
    --------
    >>> from binseq_sym.data import EXAMPLE_PRICES
    >>> read_prices(EXAMPLE_PRICES).table.shape
    (250, 40)
    """
    choices = {"returns": (returns, TO_LOG), "date-order": (date_order, ORDERS), "stamps": (stamps, STAMPS)}
    for option, (value, known) in (choices | {"decimal": (decimal, MARKS)}).items():
        if value is not None and value not in known:
            raise ValueError(f"--{option} must be one of {', '.join(known)}, not {quoted(value)}")
    if not (files := price_files(paths)):
        raise ValueError("no file of prices was given")
    check_size(sum(path.stat().st_size for path in files))
    ignore, where = ([given] if isinstance(given, str) else given for given in (ignore, where))
    options = Options(date_order, decimal, price, stock, returns, stamps, ignore, where, as_stocks)
    stocks, blocks, seen = Stocks(), list[Quotes](), np.zeros(LAST_DAY, bool)
    notes: dict[str, list[str]] = defaultdict(list)
    for done, path in enumerate(files):
        share = part_of(progress, done, len(files))
        for layout, name in _layouts(tables(path, sheet, encoding, share, _range(rows)), options, notes):
            _check_cells(layout.table.length - layout.start, len(layout.prices))
            for block in Reader(layout, options, stocks, name).read(share):
                blocks.append(block)
                seen[block.days] = True
            _check_cells(int(np.count_nonzero(seen)), len(stocks.identifiers))
            for note in dict.fromkeys(layout.notes):
                notes[note].append(layout.table.name)
            layout.table.head.clear()  # thousands of tables are kept, for the sake of a message
    for pattern in ignore:
        if not any(matching(block.layout.names, pattern) for block in blocks):
            raise ValueError(f"--ignore {quoted(pattern)} fits no column")
    joined = join(blocks, np.flatnonzero(seen), stocks.names())
    blocks.clear()
    remarks = [
        f"{names[0]}{f' and {len(names) - 1:,} more' * (len(names) > 1)}: {note}" for note, names in notes.items()
    ]
    return _finished(joined, remarks, are_returns=bool(returns))


def _range(rows: str | None) -> range:
    if rows is None:
        return ALL_ROWS
    if not (ends := re.fullmatch(r"([1-9]\d{0,8})?:([1-9]\d{0,8})?", rows)):
        raise ValueError(f"--rows must be FIRST:LAST, counted from 1, not {quoted(rows)}")
    return range(int(ends[1] or 1) - 1, int(ends[2] or ALL_ROWS.stop))


def _layouts(sheets: list[Table], options: Options, notes: dict[str, list[str]]) -> list[tuple[Layout, str]]:
    """Each table of prices in a file, with the name that its stock has if the table gives none."""
    found, failures = [], []
    for table in sheets:
        try:
            found.append(recognise(table, options))
        except NoDates as error:
            failures.append(error)
            notes["left out, since it has no dates"].append(table.name)
    if not found:
        raise failures[0]
    return [(one, clean(one.table.path.stem if len(found) == 1 else one.table.sheet or "")) for one in found]


def _check_cells(days: int, stocks: int) -> None:
    if days * stocks > MAX_PRICES:
        raise ValueError(f"{days:,} days of {stocks:,} stocks are past the limit of {MAX_PRICES:,} prices")


def _finished(fields: dict[str, pd.DataFrame], notes: list[str], are_returns: bool) -> Prices:
    """Without empty dates and stocks, and mended by the other fields. Twins are noted: they raise every estimate."""
    given = fields["price"].notna()
    days, stocks = given.any(axis=1), given.any(axis=0)
    if not days.all():
        notes.append(f"left out {(~days).sum():,} date(s) with no price at all")
    if empty := list(filter(None, stocks.index[~stocks])):
        notes.append(f"left out {listed(empty)}: no prices")
    if not (days.all() and stocks.all()):
        fields = {name: table.loc[days, stocks] for name, table in fields.items()}
    table, real_jumps = fields["price"], None
    if len(fields) > 1:
        table, real_jumps, count = mended(table, fields.get("return"), fields.get("split"))
        notes += [f"mended {count:,} change(s) of price by the file's own returns or splits"] * bool(count)
    groups = defaultdict[int, list[str]](list)
    for name, prices in zip(table.columns, table.to_numpy().T, strict=True):
        groups[hash(prices.tobytes())].append(name)
    twins = [f"{listed(names)} have the same prices, and each is counted" for names in groups.values() if names[1:]]
    return Prices(table, notes + twins[:5], are_returns, real_jumps)
