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
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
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
    if size > MAX_BYTES:
        raise ValueError(f"the input is larger than the limit of {MAX_BYTES // 10**9} GB")


def texts(path: Path, sheet: str | None, progress: Progress) -> Iterator[tuple[str | None, Opener]]:
    """Each table in a file: its sheet's name if it has one, and a function that opens its text afresh."""
    check_size(path.stat().st_size)
    binary: Callable[[], Any] = partial(path.open, "rb")
    if not path.is_file():  # a pipe can be read only once
        with binary() as pipe:
            content = pipe.read(MAX_BYTES + 1)
        check_size(len(content))
        binary = partial(io.BytesIO, content)
    with binary() as file:
        sample = file.read(2**18)
        if sample.startswith(b"PK\3\4"):
            yield from ((name, partial(io.StringIO, text)) for name, text in _sheets(path, file, sheet, progress))
            return
    if sheet is not None:
        raise ValueError(f"{path} is not a workbook, so --sheet does not apply")
    # The sample must not end inside a character.
    match = from_bytes(sample.rstrip(bytes(range(128, 256))), threshold=1, cp_isolation=ENCODINGS).best()
    kind = next((kind for start, kind in _FOREIGN.items() if sample.startswith(start)), None)
    if kind or match is None:
        raise ValueError(f"{path} is {kind or 'not text'}: save it as CSV in UTF-8, or as .xlsx")
    encoding = match.encoding.replace("utf_8", "utf_8_sig")
    yield None, lambda: io.TextIOWrapper(binary(), encoding, errors="backslashreplace")


def _sheets(path: Path, file: IO[bytes], chosen: str | None, progress: Progress) -> list[tuple[str, str]]:
    """Through openpyxl, since pandas would drop the formats that hold a word's leading zeros."""
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
        if size <= MAX_WORKBOOK_BYTES:
            with warnings.catch_warnings(action="ignore"):
                pages = load_workbook(file, read_only=True, data_only=True).worksheets
                shown = [page for page in pages if (page.title == chosen if chosen else page.sheet_state == "visible")]
                sheets = [
                    (page.title, _as_csv(page, part_of(progress, done, len(shown) / UNPACKING)))
                    for done, page in enumerate(shown)
                ]
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise ValueError(f"{path} is an archive, but no sound .xlsx workbook: unpack it, or save it as CSV") from error
    if size > MAX_WORKBOOK_BYTES:
        raise ValueError(f"{path} unpacks to more than the limit of {MAX_WORKBOOK_BYTES // 10**6} MB: save it as CSV")
    if chosen and not sheets:
        raise ValueError(f"{path} has no sheet {chosen!r}, only {', '.join(repr(page.title) for page in pages)}")
    return sheets


def _as_csv(page: Any, progress: Progress) -> str:
    stated = page.max_row or 1
    page.reset_dimensions()  # some writers state too small a range
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    for done, row in enumerate(page.rows):
        writer.writerow(map(_shown, row))
        progress(done / stated if done < stated else 0)
    return text.getvalue()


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
