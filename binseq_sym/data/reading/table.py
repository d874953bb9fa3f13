"""Tables as people save them: any separator, titles, empty and ragged rows. Every cell stays text."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from binseq_sym.data.reading.files import Opener, Progress, texts

HEAD_ROWS, HEAD_CELLS = 200, 10**5
"""A layout is recognised from so many rows that are not empty, or from fewer if they are wide."""
BLOCK, FEWEST_ROWS = 2**19, 400
"""So many cells are in memory at once, or so many rows if they are wide: pandas pays dearly for each column."""
MAX_COLUMNS, MAX_CELLS = 5 * 10**4, 10**9
ALL_ROWS = range(MAX_CELLS)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u202a-\u202e\u2060]|\x1b\\[[0-9;]*m")
_KEPT_AS_TEXT = re.compile(r"""^=?"(.*)"$|^'(.*?)'?$""")
_NUMERIC = re.compile(r"[^\d;|\t]*\d[^;|\t]*$")
_UNIT = re.compile(r"[-%$€£]|[(\[][^\d,]{1,12}[)\]]|USD|EUR|GBP")
_ORNAMENT = re.compile(r"[\u0300-\u036f]|^\d\. |(?<=.)[(\[](?!adj)[^(\[]*[)\]]$")

Rows = NDArray[np.int32]


def clean(cell: str) -> str:
    """A cell without spaces around it, invisible marks, or the quoting that makes a spreadsheet keep text.

    >>> clean(' ="0010" '), clean("'0010")
    ('0010', '0010')
    """
    cell = cell.strip()
    if cell.isascii() and cell[:1] not in "='\"" and "\x1b" not in cell:
        return cell
    return _KEPT_AS_TEXT.sub(r"\1\2", _INVISIBLE.sub("", unicodedata.normalize("NFKC", cell)).strip()).strip()


def key(name: str) -> str:
    """A heading without its case, accents, punctuation and unit.

    >>> key("Adj. Close** (USD)"), key("<DATE>"), key("Close/Last")
    ('adj close', 'date', 'close last')
    """
    plain = _ORNAMENT.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return re.sub(r"[\W_]+", " ", plain).strip()


def extent(cells: Sequence[str]) -> int:
    """The number of cells as far as the last that is not empty."""
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1]), 0)


def is_counter(cells: Sequence[str]) -> bool:
    """Whether these cells number their rows or columns, from 0 or from 1."""
    return len(cells) > 2 and any(all(cell == str(i) for i, cell in enumerate(cells, first)) for first in (0, 1))


def listed(names: Sequence[object], most: int = 5) -> str:
    """A few names, as a message quotes them."""
    return ", ".join(map(quoted, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(text: object) -> str:
    """Users' text, shortened, and with nothing in it that a terminal would obey."""
    return repr(text if len(text := str(text)) <= 40 else f"{text[:37]}...")


class Table:
    """A text file or a sheet. Its rows are numbered from 0, and the empty ones count. Only the rows `kept` are read."""

    def __init__(self, path: Path, sheet: str | None, opener: Opener, kept: range = ALL_ROWS) -> None:
        self.path, self.sheet, self.open, self.kept = path, sheet, opener, kept
        self.name = f"{path}, sheet {quoted(sheet)}" if sheet else str(path)
        with opener() as file:
            lines = file.readlines(2**16) + file.readlines(2**18)[:50]
        sample = (line for line in lines if line.strip() and line[:2] != "# ")
        self.separator = _separator(list(islice(sample, HEAD_ROWS)))
        self.length, self.width = self._measure()
        self.head: dict[int, list[str]] = {}
        """The first rows that are not empty, units or a mark of the file's format, cleaned and of one width."""
        records = islice(enumerate(self.records()), kept.start, kept.stop)
        rows = ((row, cells) for row, (_, cells) in records if "".join(cells).strip())
        for row, cells in islice(rows, min(HEAD_ROWS, max(12, HEAD_CELLS // self.width))):
            if (
                any(cells := list(map(clean, cells)))
                and not cells[0].startswith(("```", "sep="))
                and not _are_units(cells)
            ):
                self.head[row] = cells + [""] * (self.width - len(cells))

    def _measure(self) -> tuple[int, int]:
        """The number of lines, and a bound on the cells in one: pandas must know it before it starts."""
        length, width = 0, 1
        with self.open() as file:
            while lines := file.readlines(2**20):
                if "\0" in "".join(lines):  # where pandas would silently end a cell
                    line = next(i for i, text in enumerate(lines, length + 1) if "\0" in text)
                    raise ValueError(f"{self.name}, line {line}: a NUL character. Save the file as text, in UTF-8")
                length += len(lines)
                width = max(width, 1 + max(map(str.count, lines, repeat(self.separator))))
                if width > MAX_COLUMNS or width * length > MAX_CELLS:
                    raise ValueError(f"{self.name} is past the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells")
        return length, width

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's first line, counted from 1, and its cells."""
        line = 1
        with self.open() as file:
            try:
                for cells in (reader := csv.reader(file, delimiter=self.separator, skipinitialspace=True)):
                    if reader.line_num > line and self._swallows(cells):
                        raise ValueError(f"{self.name}, line {line}: a quote is not closed on its line")
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error:
                cause = f"a cell of over {csv.field_size_limit():,} characters, or a quote that is never closed"
                raise ValueError(f"{self.name}, line {line}: {cause}") from None

    def _swallows(self, cells: list[str]) -> bool:
        """Whether a row of several lines has taken in other rows, and not just a line break."""
        inside = sum(cell.count(self.separator) for cell in cells if "\n" in cell)
        return len(cells) > self.width or inside >= max(3, self.width - 1)

    @cached_property
    def sizes(self) -> Rows:
        """How many cells each row has. `frames` shows a missing cell as an empty one."""
        return np.fromiter((len(cells) for _, cells in self.records()), np.int32)

    def check_whole(self, rows: Rows, suspects: Rows, least: int = 0) -> None:
        """A row that has lost a cell shows others in its place. No suspect may be shorter than most of the `rows`."""
        if len(suspects) and not self.sheet:
            usual = int(np.sort(self.sizes[rows])[len(rows) // 2])
            for row in suspects[self.sizes[suspects] < max(usual, least)][:1]:
                others = f"the header {least}" if least >= usual else f"most have {usual}"
                cause = f"the row has {self.sizes[row]} cells, and {others}"
                raise self.fault(row, f"{cause}. Mark each gap with an empty cell, or with NA")

    def cells(self, row: int) -> list[str]:
        """One row, cleaned and of the table's width. This reads the file again, so it is for messages."""
        _, cells = next(islice(self.records(), row, None))
        return list(map(clean, cells)) + [""] * (self.width - len(cells))

    def place(self, row: int) -> str:
        """Where a row is, as an editor or a spreadsheet shows it."""
        line, _ = next(islice(self.records(), row, None))
        return f"{self.name}, {'row' if self.sheet else 'line'} {line}"

    def fault(self, row: int, cause: str) -> ValueError:
        """An error that names this row's place."""
        return ValueError(f"{self.place(row)}: {cause}")

    def column(self, names: Sequence[str], wanted: str) -> int:
        """The column that an option names, by its heading or by its number from 1."""
        for matches in ([name == wanted for name in names], [key(name) == key(wanted) != "" for name in names]):
            if sum(matches) == 1:
                return matches.index(True)
        if wanted.isdecimal() and 1 <= int(wanted) <= self.width:
            return int(wanted) - 1
        headings = listed(list(filter(None, names)), 12) or "none, so give a number"
        raise ValueError(f"{self.name} has no one column {quoted(wanted)}. Its headings are: {headings}")

    def columns(self, names: Sequence[str], wanted: str) -> list[int]:
        """The columns that an option names: one, or several as A,B,C or A:C."""
        if wanted in names:
            return [self.column(names, wanted)]
        found: list[int] = []
        for part in wanted.split(","):
            ends = [self.column(names, end.strip()) for end in part.split(":", 1)]
            step = 1 if ends[0] <= ends[-1] else -1
            found += range(ends[0], ends[-1] + step, step)
        return found

    def frames(
        self, start: int, kinds: Mapping[int, object], progress: Progress, **options: Any
    ) -> Iterator[tuple[Rows, pd.DataFrame]]:
        """From the row `start` on: the numbers of some rows, and their cells as `pandas.read_csv` reads them.

        `kinds` has a type for each column that is needed, or None for pandas to choose.
        """
        # The other cells are cut to a byte, which spares making a string of each.
        types = {j: kind for j in range(self.width) if (kind := kinds.get(j, "S1"))}
        options |= {"header": None, "index_col": False, "names": range(self.width), "dtype": types}
        options |= {"sep": self.separator, "skipinitialspace": True, "skip_blank_lines": False, "low_memory": False}
        options |= {"chunksize": max(FEWEST_ROWS, BLOCK // self.width), "nrows": self.kept.stop - start}
        line, _ = next(islice(self.records(), start, None), (self.length + 1, None))
        done = start
        try:
            with self.open() as file:
                deque(islice(file, line - 1), 0)
                for frame in pd.read_csv(file, **options):
                    if len(frame):
                        yield np.arange(done, done := done + len(frame), dtype=np.int32), frame
                    progress(done / self.length)
            if done < self.length:
                deque(self.records(), 0)  # some row spans lines, and that reading checks it
        except pd.errors.ParserError as error:
            if "EOF inside string" in str(error):
                raise self.fault(len(self.sizes) - 1, "a quote is never closed") from None
            raise ValueError(f"{self.name} is not a table: {error}") from None


def _are_units(cells: list[str]) -> bool:
    """USD, EUR and GBP side by side are rather the headings of exchange rates."""
    filled = list(filter(None, cells))
    return len(filled) > 1 and all(map(_UNIT.fullmatch, filled)) and len(set(filter(str.isalpha, filled))) < 2


def _separator(lines: list[str]) -> str:
    """The separator that sets the most numbers apart. Spaces count only if no other splits half of the lines."""
    if lines and (declared := re.match(r'"?sep=([,;|\t ])', lines[0])):
        return declared[1]
    lines = lines[-40:]  # below any title
    text, scores = "".join(lines), dict[str, int]()
    for separator in filter(text.__contains__, "\t;|, "):
        rows = [row for line in lines if len(row := _split(line.strip(" \n")[:2000], separator)) > 1]
        if 2 * len(rows) > len(lines) and not (separator == " " and scores):
            scores[separator] = sum(bool(_NUMERIC.match(cell)) for row in rows for cell in row)
    # A title may outnumber the rows of a small table, and a single column has no separator at all.
    last = (separator for separator in "\t;|" if separator in "".join(lines[-1:]))
    return max(scores, key=scores.__getitem__, default=next(last, ","))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def tables(
    path: Path, sheet: str | None, encoding: str | None, progress: Progress, kept: range = ALL_ROWS
) -> list[Table]:
    """The table of a text file, or those of a workbook's visible sheets that are not empty."""
    try:
        found = [Table(path, name, opener, kept) for name, opener in texts(path, sheet, encoding, progress)]
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{path} cannot be read with --encoding {encoding}: {error}") from None
    if found := [table for table in found if table.head]:
        return found
    raise ValueError(f"{path} is empty")
