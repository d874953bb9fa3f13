"""Users' files as text: a CSV in its own encoding, or each sheet of a workbook as it is displayed."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

MAX_BYTES, MAX_WORKBOOK_BYTES = 2 * 10**9, 2 * 10**8
"""For all the files of one job; and for one workbook, unpacked."""
UNPACKING = 0.9
"""The share of the time for a workbook that turns it into text."""
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
"""In order of preference. A table has too few letters to tell further code pages apart, so those need --encoding."""
TOTALS = frozenset(
    case(name) + end
    for name in ("total", "totals", "grand total", "sum", "summe", "gesamt", "average", "mean")
    for case in (str.lower, str.title, str.upper)
    for end in ("", ":")
)
"""The labels of a row that sums up the others."""
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook",
    b"\x1f\x8b": "compressed",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"{\\rtf": "rich text",
}

Opener = Callable[[], IO[str]]
Progress = Callable[[float], object]
"""Is told the share of a job that is done."""


def part_of(progress: Progress, done: int, parts: float) -> Progress:
    """The progress of one among equal parts, when so many are done."""
    return lambda share: progress((done + share) / parts)


def check_size(size: int) -> None:
    """Refuse an input of more than `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise ValueError(f"the input is larger than the limit of {MAX_BYTES // 10**9} GB")


def texts(path: Path, sheet: str | None, encoding: str | None, progress: Progress) -> list[tuple[str | None, Opener]]:
    """Each table in a file: its sheet's name if it has one, and a function that opens its text afresh."""
    check_size(path.stat().st_size)
    binary: Callable[[], Any] = partial(path.open, "rb")
    if not path.is_file():  # a pipe can be read only once
        with binary() as pipe:
            content = pipe.read(MAX_BYTES + 1)
        check_size(len(content))
        binary = partial(io.BytesIO, content)
    with binary() as file:
        start = file.read(8)
        file.seek(0)
        if start.startswith(b"PK\3\4"):
            return [(name, partial(io.StringIO, text)) for name, text in _sheets(path, file, sheet, progress)]
        if sheet is not None:
            raise ValueError(f"{path} is not a workbook, so --sheet does not apply")
        if kind := next((kind for mark, kind in _FOREIGN.items() if start.startswith(mark)), None):
            raise ValueError(f"{path} is {kind}: save it as CSV in UTF-8, or as .xlsx")
        if not (encoding := encoding or _encoding(file)):
            advice = "Name its encoding, as in --encoding cp1251, or save it as CSV in UTF-8"
            raise ValueError(f"{path} does not read as text in UTF-8, UTF-16 or Windows-1252. {advice}")
    return [(None, lambda: io.TextIOWrapper(binary(), encoding))]


def _encoding(file: IO[bytes]) -> str | None:
    """The whole file decides. Its blocks of plain ASCII say nothing, and would only fill the memory."""
    evidence = b"".join(block for block in iter(partial(file.read, 4096), b"") if not block.isascii())
    fits = [match.encoding for match in from_bytes(evidence, cp_isolation=ENCODINGS)]
    return next((name.replace("utf_8", "utf_8_sig") for name in ENCODINGS if name in fits), None)


def _sheets(path: Path, file: IO[bytes], chosen: str | None, progress: Progress) -> list[tuple[str, str]]:
    """Through openpyxl, since pandas would drop the formats that hold a word's leading zeros."""
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
        if size <= MAX_WORKBOOK_BYTES:
            with warnings.catch_warnings(action="ignore"):
                typed, stored = (load_workbook(file, read_only=True, data_only=values) for values in (False, True))
                pages = typed.worksheets
                shown = [page for page in pages if (page.title == chosen if chosen else page.sheet_state == "visible")]
                sheets = [
                    (page.title, *_as_csv(page, stored[page.title], part_of(progress, done, len(shown) / UNPACKING)))
                    for done, page in enumerate(shown)
                ]
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise ValueError(f"{path} is an archive, but no sound .xlsx workbook: unpack it, or save it as CSV") from error
    if size > MAX_WORKBOOK_BYTES:
        raise ValueError(f"{path} unpacks to more than the limit of {MAX_WORKBOOK_BYTES // 10**6} MB: save it as CSV")
    if chosen and not sheets:
        raise ValueError(f"{path} has no sheet {chosen!r}, only {', '.join(repr(page.title) for page in pages)}")
    for name, _, cell in sheets:
        if cell:
            cause = f"{path}, sheet {name!r}, cell {cell}: the formula has no stored value"
            raise ValueError(f"{cause}. Open the workbook in a spreadsheet, recalculate it and save it")
    return [(name, text) for name, text, _ in sheets]


def _as_csv(typed: Any, stored: Any, progress: Progress) -> tuple[str, str | None]:
    """A sheet's text, and its first formula that was never calculated. Only `stored` has the formulas' values."""
    stated = typed.max_row or 1
    for page in (typed, stored):
        page.reset_dimensions()  # some writers state too small a range
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    values: Iterator[tuple[int, Any]] = enumerate(stored.rows)  # read only as far as there are formulas
    formulas = []
    for done, row in enumerate(typed.rows):
        if places := [j for j, cell in enumerate(row) if cell.data_type == "f"]:
            row = next(cells for i, cells in values if i == done)
            formulas += [row[j] for j in places if row[0].value not in TOTALS]
        writer.writerow(map(_shown, row))
        progress(done / stated if done < stated else 0)
    blank = [cell for cell in formulas if cell.value is None and cell.data_type == "n"]
    if len(formulas) > 1 and all(cell.value == 0 for cell in formulas):  # XlsxWriter stores 0 for each
        blank = formulas
    return text.getvalue(), blank[0].coordinate if blank else None


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if type(value) not in (int, float):
        return " ".join(str(value).split())
    if abs(value) >= 1e15:  # a spreadsheet keeps 15 digits
        return f"{value:E}"
    if value % 1:
        return f"{value!r}0" if re.search(r"\.\d{3}$", repr(value)) else repr(value)  # no one reads 1.2340 as 1234
    return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
