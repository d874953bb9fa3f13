"""Users' files of binary words: a word a line, a column of words, or a bit a cell."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from binseq_sym.data.reading.files import TOTALS, Progress
from binseq_sym.data.reading.mark import from_mark
from binseq_sym.data.reading.spelling import is_remark, is_word, misspelling, spelled, whole_number
from binseq_sym.data.reading.table import Rows, Table, clean, key, listed, quoted, tables
from binseq_sym.data.reading.word_layout import Layout, NoWords, recognise
from binseq_sym.density.words import MAX_DEPTH, BadWord, Words

MAX_WORDS, MAX_BITS = 5 * 10**7, 4 * 10**9
"""Lines in a file; and words times the longest length, which is what they take in memory."""
DIGITS = 15
"""Of a number, a spreadsheet keeps no more."""
EVIDENCE = 8
"""So many words that all look damaged are no accident."""
_GAP, _OTHER = 2, 3

Cells = NDArray[np.object_]


@dataclass(frozen=True)
class Sample:
    """What `read_words` found.

    Attributes
    ----------
    words : Words
        Each as often as it occurs, ready for `binseq_sym.density.histogram`.
    source : str
        The columns that held them.
    notes : list of str
        What was left out, or looks wrong.
    table, rows
        The table, and the row of each word in it.
    """

    words: Words
    source: str
    notes: list[str]
    table: Table
    rows: Rows

    def fault(self, error: BadWord) -> ValueError:
        """An error about one of the words, with its line."""
        return self.table.fault(self.rows[error.index], f"the word {error.cause}")


def read_words(
    path: str | PathLike[str],
    *,
    column: str | None = None,
    count: str | None = None,
    pad: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = lambda share: None,
) -> Sample:
    """Read a file of words, with the options of `binseq density`. A plain file needs none.

    Parameters
    ----------
    path : str or path
        A text file or an .xlsx workbook.
    column : str, optional
        The column of words, by heading or by number from 1. For a bit a cell, "FIRST:LAST" or "A,B,C".
    count : str, optional
        The column that says how often each word occurs, or several to add up. With "none", each row counts once.
    pad : int, optional
        Restore leading zeros up to so many bits. 0 says that none was lost.
    sheet, encoding : str, optional
        The one sheet to read of a workbook, and the encoding of text.
    progress : callable
        Is told the share of the work that is done.

    Returns
    -------
    Sample

    Raises
    ------
    ValueError
        If the file is faulty or unclear. The message names the cause, and the option that settles it.

    Examples
    --------
    >>> from binseq_sym.data import SEATTLE
    >>> read_words(SEATTLE).words
    <48 words of up to 31 bits>
    """
    if pad is not None and not 0 <= pad <= MAX_DEPTH:
        raise ValueError(f"--pad must be from 0 to {MAX_DEPTH:,}")
    table, layout = _find(tables(Path(path), sheet, encoding, progress), column, count)
    if table.length > MAX_WORDS:
        raise ValueError(f"{table.name} has {table.length:,} lines, past the limit of {MAX_WORDS:,}")
    single = len(layout.columns) == 1
    if pad and not single:
        raise ValueError(f"{table.name} has a bit in each cell, so --pad does not apply")
    reader, parts, counts = _Reader(table, layout, pad), [], []
    for rows, frame in table.frames(layout.start, dict.fromkeys(range(table.width), object), progress, na_filter=False):
        cells = frame.to_numpy(copy=True)
        reader.blank_asides(cells)
        parts.append((reader.column if single else reader.cells)(rows, cells))
        if layout.counts:
            kept = parts[-1][0]
            counts.append(sum(reader.counts(kept, cells[kept - rows[0], j]) for j in layout.counts))
        if parts[-1][1].longest * table.length > MAX_BITS:
            raise ValueError(f"{table.name} is past the limit of {MAX_BITS:,} for its lines times its longest word")
    if not any(len(rows) for rows, _ in parts):
        raise ValueError(f"{table.name} has no words of 0 and 1")
    rows, words = np.concatenate([rows for rows, _ in parts]), _joined([words for _, words in parts])
    notes = layout.notes + [f"left out {reader.blank:,} row(s) with no word"] * bool(reader.blank)
    if single and pad is None and _is_headed_by_pandas(table, words):
        rows, words = rows[1:], words[1:]
        notes.append("the first line, 0, is taken for the heading that pandas writes. If it is a word, give --pad 0")
    if single and pad != 0:
        notes += _doubts(table, rows, words, padded=bool(pad))
    source = _source(layout, words)
    if layout.counts:
        repeats = _repeats(table, np.concatenate(counts), words.longest)
        rows, words = rows[repeats], words[repeats]
        notes.append(
            f"each word is counted as often as column {' plus '.join(_heading(layout, j) for j in layout.counts)} says"
        )
    return Sample(words, source, [f"{table.name}: {note}" for note in notes], table, rows)


def _repeats(table: Table, counts: NDArray[np.int64], longest: int) -> Rows:
    """The place of each word, as often as it occurs."""
    total, limit = int(counts.sum()), min(MAX_WORDS, MAX_BITS // longest)
    if not 0 < total <= limit:
        raise ValueError(f"the counts in {table.name} add up to {total:,}, and the limits are 1 and {limit:,}")
    return np.repeat(np.arange(len(counts), dtype=np.int32), counts)


def _find(sheets: list[Table], column: str | None, count: str | None) -> tuple[Table, Layout]:
    found, failures = [], []
    for table in sheets:
        try:
            plain = from_mark(table)
            found.append((plain or table, recognise(plain or table, column, count, counted=bool(plain))))
        except NoWords as error:
            failures.append(error)
    if len(found) > 1:
        names = listed([table.sheet for table, _ in found])
        raise ValueError(f"{sheets[0].path} has words in the sheets {names}: choose with --sheet")
    if not found:
        raise failures[0]
    return found[0]


@dataclass
class _Reader:
    table: Table
    layout: Layout
    pad: int | None
    blank: int = 0
    """Rows that hold something, but no word: totals too."""

    def blank_asides(self, cells: Cells) -> None:
        """A total or a comment may have bits in the words' columns."""
        if self.table.width > 1:
            totals = pd.Index(cells[:, 0], dtype=object).isin(TOTALS)
            cells[totals], self.blank = "", self.blank + int(totals.sum())
            if "# " in "".join(cells[:, 0]):
                cells[[is_remark(row) for row in cells]] = ""

    def column(self, rows: Rows, cells: Cells) -> tuple[Rows, Words]:
        texts = cells[:, self.layout.columns[0]]
        if "".join(texts).encode().translate(None, b"01"):
            texts = texts.copy()
            for i, text in enumerate(texts):
                if text.strip("01"):
                    texts[i] = text = spelled(text)
                    if text and not is_word(text):
                        self._excuse(rows[i], cells[i], self.layout.columns[0])
                        texts[i], cells[i] = "", ""
        kept = self._kept(rows, cells, texts != "")
        if self.layout.followed:
            self.table.check_whole(rows[kept], rows[kept & (cells[:, self.layout.width - 1] == "")])
        rows, words = rows[kept], texts[kept].tolist()
        if self.pad and words:
            if len(longest := max(words, key=len)) > self.pad:
                raise self.table.fault(
                    rows[words.index(longest)], f"the word has more than the {self.pad} bits of --pad"
                )
            words = [word.zfill(self.pad) for word in words]
        return rows, Words.of(words)

    def cells(self, rows: Rows, cells: Cells) -> tuple[Rows, Words]:
        codes, texts = pd.factorize(cells[:, self.layout.columns].ravel("F"))
        meanings = [{"0": 0, "1": 1, "": _GAP}.get(spelled(text), _OTHER) for text in texts]
        bits = np.array(meanings, np.uint8)[codes].reshape(len(rows), -1, order="F")
        for i in np.flatnonzero((bits == _OTHER).any(axis=1)):
            self._excuse(rows[i], cells[i], self.layout.columns[bits[i].argmax()])
            bits[i], cells[i] = _GAP, ""
        gaps = bits == _GAP
        for i, j in np.argwhere(gaps[:, :-1] & ~gaps[:, 1:])[:1]:
            raise self.table.fault(rows[i], f"bit {j + 1} is missing, and bits follow it")
        lengths = (~gaps).sum(axis=1)
        kept = self._kept(rows, cells, lengths > 0)
        return rows[kept], Words.from_bits(bits[kept], lengths[kept])

    def counts(self, rows: Rows, cells: Cells) -> NDArray[np.int64]:
        codes, texts = pd.factorize(cells)
        numbers = [whole_number(clean(text)) for text in texts]
        if None in numbers:
            i = (codes == numbers.index(None)).argmax()
            raise self.table.fault(rows[i], f"the count {quoted(cells[i])} is not a whole number in plain digits")
        return np.array(numbers, np.int64)[codes]

    def _excuse(self, row: int, raw: Cells, column: int) -> None:
        """A row that is not a word must be a remark, or the header again."""
        cells = list(map(clean, raw))
        if not is_remark(cells) and not (
            any(self.layout.names) and list(map(key, cells)) == list(map(key, self.layout.names))
        ):
            text, columns = cells[column], self.layout.columns
            cause = f"{quoted(text)} is several bits in one cell" if is_word(spelled(text)) else misspelling(text)
            if len(columns) > 1 and whole_number(text) and not (any(cells[column + 1 :]) and column != columns[0]):
                cause += f". If that column counts each row's word, give --count {column + 1}"
            raise self.table.fault(row, cause)

    def _kept(self, rows: Rows, cells: Cells, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Checks that no word spills past its columns, and counts the rows that have none."""
        for i, j in np.argwhere(cells[:, self.layout.width :] != ""):
            if (text := clean(cells[i, self.layout.width + j])) and not is_remark(list(map(clean, cells[i]))):
                cause = f"{quoted(self.table.separator)} is not a bit, and {quoted(text)} is a cell too many"
                raise self.table.fault(rows[i], cause)
        others = cells[~kept]
        tidy = (list(map(clean, row)) for row in others[(others != "").any(axis=1)])
        self.blank += sum(any(row) and not is_remark(row) for row in tidy)
        return kept


def _joined(parts: list[Words]) -> Words:
    limbs = max(part.packed.shape[1] for part in parts)
    packed = [np.pad(part.packed, ((0, 0), (0, limbs - part.packed.shape[1]))) for part in parts]
    return Words(np.concatenate(packed), np.concatenate([part.lengths for part in parts]))


def _is_headed_by_pandas(table: Table, words: Words) -> bool:
    """Whether the file's first line is a lone 0, over many words of one greater length."""
    lone = table.width == 1 and table.head.get(0) == ["0"]
    return lone and len(words) >= EVIDENCE and words.ragged and not words[1:].ragged


def _fall_off(lengths: NDArray[np.int16]) -> bool:
    """Whether the lengths are likelier under a geometric law down from the longest than under a uniform one.

    Words of one length follow the first once they have lost their leading zeros. Each side is the exponential of
    the entropy of a fitted law.
    """
    lost = lengths.max() - lengths
    mean = float(lost.mean())
    return bool((1 + mean) * (1 + 1 / mean) ** mean <= 1 + lost.max())


def _doubts(table: Table, rows: Rows, words: Words, padded: bool) -> list[str]:
    """Signs that a program took the words for numbers. Many words make them an error, and a few a note."""
    lengths, first = words.lengths, words[: 10**4].strings().tolist()
    tails = {word: word.lstrip("0")[DIGITS:] for word in first if len(word.lstrip("0")) > DIGITS}
    if len(tails) >= EVIDENCE and len(tail := "".join(tails.values())) >= 3 * EVIDENCE and "1" not in tail:
        i = first.index(next(iter(tails)))
        cause = f"every word is 0 after {DIGITS} digits, as when a spreadsheet has rounded it. Enter them again as text"
    elif padded or not words.ragged:
        return []
    elif (words.packed[lengths > 1, 0] >> 63).all():
        i = lengths.argmin()
        cause = "the words differ in length and none begins with 0, as when a spreadsheet has dropped leading zeros"
        cause += f". Give --pad {words.longest} to restore them"
        if not _fall_off(lengths):
            return [f"{cause}, if that is what happened"]
    elif first[0] == "0" and not words[1:].ragged:
        i, cause = 0, "the only short word is the first, 0, which pandas writes as a heading. Remove it"
    elif table.width == 1 and table.head.get(0) == ["0"]:
        return ["the first line, 0, is read as a word. If it is the heading that pandas writes, remove it"]
    else:
        return []
    if len(words) < EVIDENCE:
        return [cause]
    raise table.fault(rows[i], f"{cause}, or give --pad 0 if the words are right as they stand")


def _heading(layout: Layout, column: int) -> str:
    return quoted(layout.names[column]) if layout.names[column] else str(column + 1)


def _source(layout: Layout, words: Words) -> str:
    first, last = (layout.columns[i] for i in (0, min(words.longest, len(layout.columns)) - 1))
    ends = [_heading(layout, j) for j in dict.fromkeys((first, last))]
    return f"column{'s' * (len(ends) > 1)} {' to '.join(ends)}"
