"""Users' files of binary words: a word a line, a column of words, or a bit a cell."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from binseq_sym.data.columns import Layout, NoWords, is_remark, is_word, misspelling, recognise, spelled
from binseq_sym.data.table import TOTALS, Progress, Table, clean, key, listed, quoted, tables
from binseq_sym.density.words import MAX_DEPTH, BadWord, Words

MAX_WORDS, MAX_BITS = 5 * 10**7, 4 * 10**9
"""Lines in a file; and words times the longest length, which is what they take in memory."""
DIGITS = 15
"""Of a number, a spreadsheet keeps no more."""
EVIDENCE = 8
"""So many words that all look damaged are no accident."""
_GAP, _OTHER = 2, 3


@dataclass(frozen=True)
class Sample:
    words: Words
    source: str
    """Where in the file they were found."""
    notes: list[str]
    """What was left out, or looks wrong."""
    table: Table
    rows: Any

    def fault(self, error: BadWord) -> ValueError:
        """An error about one of the words, with its line."""
        return self.table.fault(self.rows[error.index], f"the word {error.cause}")


def read_words(
    path: str | PathLike[str],
    *,
    column: str | None = None,
    pad: int | None = None,
    sheet: str | None = None,
    progress: Progress = lambda share: None,
) -> Sample:
    """Read a file of words. The options are those of `binseq density`: see docs/density.md.

    >>> from binseq_sym.data import SEATTLE
    >>> read_words(SEATTLE).words
    <48 words of up to 31 bits>
    """
    if pad is not None and not 0 <= pad <= MAX_DEPTH:
        raise ValueError(f"--pad must be from 0 to {MAX_DEPTH:,}")
    table, layout = _find(Path(path), sheet, column)
    if table.length > MAX_WORDS:
        raise ValueError(f"{table.name} has {table.length:,} lines, past the limit of {MAX_WORDS:,}")
    single = len(layout.columns) == 1
    if pad and not single:
        raise ValueError(f"{table.name} has a bit in each cell, so --pad does not apply")
    reader, parts = _Reader(table, layout, pad), []
    for rows, cells in table.blocks(layout.start, range(table.width), progress):
        reader.blank_asides(cells)
        parts.append((reader.column if single else reader.cells)(rows, cells))
        if parts[-1][1].longest * table.length > MAX_BITS:
            raise ValueError(f"{table.name} is past the limit of {MAX_BITS:,} for its lines times its longest word")
    if not any(len(rows) for rows, _ in parts):
        raise ValueError(f"{table.name} has no words of 0 and 1")
    rows, words = np.concatenate([rows for rows, _ in parts]), _joined([words for _, words in parts])
    notes = layout.notes + [f"left out {reader.blank:,} row(s) with no word"] * bool(reader.blank)
    if single and pad != 0:
        notes += _doubts(table, rows, words, padded=bool(pad))
    return Sample(words, _source(layout, words), [f"{table.name}: {note}" for note in notes], table, rows)


def _find(path: Path, sheet: str | None, column: str | None) -> tuple[Table, Layout]:
    found, failures = [], []
    for table in tables(path, sheet):
        try:
            found.append((table, recognise(table, column)))
        except NoWords as error:
            failures.append(error)
    if len(found) > 1:
        raise ValueError(f"{path} has words in the sheets {listed([t.sheet for t, _ in found])}: choose with --sheet")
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

    def blank_asides(self, cells: Any) -> None:
        """A total or a comment may have bits in the words' columns."""
        if self.table.width > 1:
            totals = pd.Index(cells[:, 0], dtype=object).isin(TOTALS)
            cells[totals], self.blank = "", self.blank + int(totals.sum())
            if "# " in "".join(cells[:, 0]):
                cells[[is_remark(row) for row in cells]] = ""

    def column(self, rows: Any, cells: Any) -> tuple[Any, Words]:
        texts = cells[:, self.layout.columns[0]]
        if "".join(texts).encode().translate(None, b"01"):
            texts = texts.copy()
            for i, text in enumerate(texts):
                if text.strip("01"):
                    texts[i] = text = spelled(text)
                    if text and not is_word(text):
                        self._excuse(rows[i], cells[i], text)
                        texts[i], cells[i] = "", ""
        kept = self._kept(rows, cells, texts != "")
        rows, words = rows[kept], texts[kept].tolist()
        if self.pad and words:
            if len(longest := max(words, key=len)) > self.pad:
                raise self.table.fault(
                    rows[words.index(longest)], f"the word has more than the {self.pad} bits of --pad"
                )
            words = [word.zfill(self.pad) for word in words]
        return rows, Words.of(words)

    def cells(self, rows: Any, cells: Any) -> tuple[Any, Words]:
        codes, texts = pd.factorize(cells[:, self.layout.columns].ravel("F"))
        meanings = [{"0": 0, "1": 1, "": _GAP}.get(spelled(text), _OTHER) for text in texts]
        bits = np.array(meanings, np.uint8)[codes].reshape(len(rows), -1, order="F")
        for i in np.flatnonzero((bits == _OTHER).any(axis=1)):
            self._excuse(rows[i], cells[i], clean(cells[i, self.layout.columns[bits[i].argmax()]]))
            bits[i], cells[i] = _GAP, ""
        gaps = bits == _GAP
        for i, j in np.argwhere(gaps[:, :-1] & ~gaps[:, 1:])[:1]:
            raise self.table.fault(rows[i], f"bit {j + 1} is missing, and bits follow it")
        lengths = (~gaps).sum(axis=1)
        kept = self._kept(rows, cells, lengths > 0)
        return rows[kept], Words.from_bits(bits[kept], lengths[kept])

    def _excuse(self, row: int, raw: Any, text: str) -> None:
        """A row that is not a word must be a remark, or the header again."""
        cells = list(map(clean, raw))
        if not is_remark(cells) and not (
            any(self.layout.names) and list(map(key, cells)) == list(map(key, self.layout.names))
        ):
            cause = f"{quoted(text)} is several bits in one cell" if is_word(text) else misspelling(text)
            raise self.table.fault(row, cause)

    def _kept(self, rows: Any, cells: Any, kept: Any) -> Any:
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


def _doubts(table: Table, rows: Any, words: Words, padded: bool) -> list[str]:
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
    elif first[0] == "0" and not words[1:].ragged:
        i, cause = 0, "the only short word is the first, 0, which pandas writes as a heading. Remove it"
    else:
        return []
    if len(words) < EVIDENCE:
        return [cause]
    raise table.fault(rows[i], f"{cause}, or give --pad 0 if the words are right as they stand")


def _source(layout: Layout, words: Words) -> str:
    first, last = (layout.columns[i] for i in (0, min(words.longest, len(layout.columns)) - 1))
    ends = [quoted(layout.names[j]) if layout.names[j] else str(j + 1) for j in dict.fromkeys((first, last))]
    return f"column{'s' * (len(ends) > 1)} {' to '.join(ends)}"
