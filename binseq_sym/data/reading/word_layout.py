"""The layout of a file of binary words, from its first rows: where the words start, and which columns hold them."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from binseq_sym.data.reading.spelling import ROUNDED, is_attempt, is_remark, is_word, misspelling, spelled
from binseq_sym.data.reading.table import TOTALS, Table, extent, is_counter, key, listed, quoted

NAMES = {"word", "words", "sequence", "sequences", "seq", "bits", "bitstring", "bit string", "binary", "pattern"}
LABELS = {"id", "index", "row", "no", "nr", "number", "label", "class", "group", "name", "length", "unnamed 0"}
COUNTS = {"count", "counts", "frequency", "freq", "occurrences"}
TALLIES = COUNTS | {"n", "weight", "weights"}
"""Headings that may be those of counts."""
TITLES = 5
"""Text above a column's first word counts against it only past so many cells."""
_DIGITS = re.compile(r"\d+")
_NEAR_BIT = re.compile(r".?|[01]\W+|.*[:=][01]|\W+[01]")


class NoWords(ValueError):
    """The table is not one of words."""


@dataclass(frozen=True)
class Layout:
    start: int
    """The first row of words."""
    columns: list[int]
    """One column of words, or several of a bit each."""
    names: list[str]
    width: int
    """No row of words has a cell beyond so many."""
    count: int | None = None
    """The column that says how often each word occurs."""
    followed: bool = False
    """Whether a later column has cells that would pass for words, in a row that has lost a cell."""
    notes: list[str] = field(default_factory=list)


def recognise(table: Table, wanted: str | None, count: str | None) -> Layout:
    """`wanted` names a column, or several as A,B,C or A:C. `count` names that of the words' counts."""
    kept = {row: cells for row, cells in table.head.items() if not is_remark(cells) and cells[0] not in TOTALS}
    kept = _below_details(kept)
    rows = {row: list(map(spelled, cells)) for row, cells in kept.items()}
    found = _word_columns(table, rows)
    start = _start(rows, found)
    # A heading that is known, or asked for, marks the header even if no word follows it.
    known = {key(name) for name in (wanted, re.split("[,:]", wanted)[0]) if not name.isdecimal()} if wanted else NAMES
    headed = [
        row
        for row, below in pairwise(kept)
        if (start is None or row < start or wanted) and not known.isdisjoint(filter(None, map(key, kept[row])))
        if wanted or below == start or (below == row + 1 and extent(kept[row]) >= extent(kept[below]))
    ]
    above = [row for row in rows if start is not None and row < start]
    header = headed[0 if wanted else -1] if headed else max(above, default=None)
    if header is None and start is None and not wanted:
        raise _no_words(table, rows)
    names = [""] * table.width if header is None else kept[header]
    body = [cells for row, cells in rows.items() if header is None or row > header]
    counted = table.column(names, count) if count else None
    if wanted:
        columns, notes = _asked(table, names, wanted), list[str]()
    else:
        tallies = [j for j, name in enumerate(names) if key(name) in TALLIES and (key(name) != "n" or j not in found)]
        columns, notes = _chosen(table, names, body, [j for j in found if j not in (counted, *tallies)])
        columns = [j for j in columns if j not in (counted, *tallies)]
        if not count:
            counted = _count_column(table, names, body, columns, tallies, notes)
    if counted in columns or not columns:
        raise ValueError(f"{table.name} needs a column of words beside that of their counts")
    start = header + 1 if headed and header is not None else _start(rows, columns) or 0
    used = [j for j in range(table.width) if 2 * sum(bool(cells[j]) for cells in body) > len(body)]
    width = max(1 + max(columns + used), extent(names) if len(used) > 1 or header == start - 1 else 0)
    followed = any(is_word(cell) for cells in body for cell in cells[max(columns) + 1 : width])
    if len(columns) == 2 and header is None and rows[start][: extent(rows[start])] == ["0", "1"]:
        notes.append("the first row, 0 and 1, is read as a word. If it is the header that pandas writes, remove it")
    return Layout(start, columns, names, table.width if wanted else width, counted, followed, notes)


def _below_details(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """Without rows such as "Year, 2012", if a header of several columns follows them. No word is ever dropped."""
    details = False
    for row, cells in rows.items():
        label, *rest = list(filter(None, map(spelled, cells))) or [""]
        numbers = list(filter(is_attempt, rest))
        if is_attempt(label) or (numbers and (len(rest) > 1 or _DIGITS.search(label) or is_word(rest[0]))):
            break
        if details and rest and not numbers:
            return _below_details({later: cells for later, cells in rows.items() if later >= row})
        details |= bool(numbers)
    return rows


def _count_column(
    table: Table, names: list[str], body: list[list[str]], columns: list[int], tallies: list[int], notes: list[str]
) -> int | None:
    """A table of frequencies has each word once, and nothing else but row numbers. Other counts may be of anything."""
    words = ["".join(cells[j] for j in columns) for cells in body]
    others = {j: [cells[j] for cells in body] for j in range(table.width) if j not in columns}
    others = {j: cells for j, cells in others.items() if any(cells) and (j in tallies or not is_counter(cells))}
    own = ([str(len(word)) for word in words], [str(word.count("1")) for word in words])
    for j, cells in others.items():
        plain = len(others) == 1 and len(set(words)) == len(words) and cells not in own
        if j in tallies and plain and key(names[j]) in COUNTS:
            return j
        if j in tallies and (plain or key(names[j]) != "n"):
            cause = f"{table.name} has a column {quoted(names[j])}. Give --count {j + 1} if it counts each row's word"
            raise ValueError(f"{cause}, or name the column of words with --column to go on without it")
        if plain and not names[j] and all(map(str.isdecimal, cells)) and len(set(cells)) < len(cells):
            notes.append(
                f"each row counts once. If column {j + 1} says how often its word occurs, give --count {j + 1}"
            )
    return None


def _start(rows: dict[int, list[str]], columns: list[int]) -> int | None:
    """The first row of words, or a row above it whose other cells are written alike: its word must then be wrong."""
    first = next((row for row, cells in rows.items() if _is_data(cells, columns)), None)
    if first is None:
        return None
    # pandas heads its index with nothing, and unnamed columns with their numbers.
    if rows[first][: extent(rows[first])] in (["", "0"], ["", "0", "1"]) and rows.get(first + 1, [""])[0]:
        return first + 1
    others = [j for j, cell in enumerate(rows[first]) if j not in columns and _DIGITS.search(cell)]
    for row in reversed([row for row in rows if row < first]):
        if not others or any(_DIGITS.sub("9", rows[row][j]) != _DIGITS.sub("9", rows[first][j]) for j in others):
            break
        first = row
    return first


def _word_columns(table: Table, rows: dict[int, list[str]]) -> list[int]:
    """The columns in which words are the rule, from the first word on. Numbering starts 0, 1 too, but goes on to 2."""
    found = []
    for j in range(table.width):
        cells = [cells[j] for cells in rows.values() if cells[j]]
        words = [is_word(cell) or bool(ROUNDED.fullmatch(cell)) for cell in cells]
        if any(words):
            first = words.index(True)
            others = sum(map(is_attempt, cells[:first])) + max(0, first - TITLES)
            if 2 * sum(words) >= len(cells) - first + others and not is_counter(cells[first:]):
                found.append(j)
    return found


def _is_data(cells: list[str], columns: list[int]) -> bool:
    chosen = [cells[j] for j in columns if cells[j]]
    if (len(columns) > 1 and is_counter(chosen)) or (len(columns) == 2 and chosen == ["1", "2"]):
        return False
    # Over a bit in each cell, b10 is a heading.
    attempts = [is_attempt(cell) if len(columns) == 1 else is_word(cell) for cell in chosen]
    return 2 * sum(attempts) >= len(chosen) > 0


def _no_words(table: Table, rows: dict[int, list[str]]) -> ValueError:
    for row, cells in rows.items():
        if attempts := [cell for cell in cells if is_attempt(cell) and not is_word(cell)]:
            return NoWords(
                f"{table.place(row)}: {misspelling(max(attempts, key=lambda cell: cell.count('0') + cell.count('1')))}"
            )
    if len(rows) > 1:
        row, cells = list(rows.items())[1]
        if wrong := [cell for cell in cells if cell and not is_word(cell)]:
            return NoWords(f"{table.place(row)}: {misspelling(wrong[-1])}, and no column holds words of 0 and 1")
    return NoWords(f"{table.name} has no words of 0 and 1")


def _asked(table: Table, names: list[str], wanted: str) -> list[int]:
    if wanted in names:
        return [table.column(names, wanted)]
    columns: list[int] = []
    for part in wanted.split(","):
        first, *rest = (table.column(names, end.strip()) for end in part.split(":", 1))
        last = rest[0] if rest else first
        columns += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return columns


def _chosen(table: Table, names: list[str], body: list[list[str]], found: list[int]) -> tuple[list[int], list[str]]:
    def label(j: int) -> str:
        return names[j] or str(j + 1)

    named = [j for j, name in enumerate(names) if key(name) in NAMES]
    long = [j for j in found if 2 * sum(len(cells[j]) > 1 for cells in body) > sum(bool(cells[j]) for cells in body)]
    found = [j for j in found if key(names[j]) not in LABELS] or found
    if len(named) == 1 and (named[0] in long or not (long or len(found) > 1)):
        return named, []
    if not found:
        raise ValueError(f"{table.name} has no words of 0 and 1{' in ' * bool(named)}{listed(list(map(label, named)))}")
    sparse = [j for j in found if 2 * sum(bool(cells[j]) for cells in body) <= len(body)]
    # Without a heading, a few words in a further column are strays, which the reader reports by their lines.
    long = [j for j in long if j in found and (j == found[0] or j not in sparse or names[j])]
    if len(long) > 1:
        cause = f"{table.name} has words in the columns {listed(list(map(label, long)))}"
        raise ValueError(f"{cause}. Choose one with --column, or write each word without a break")
    singles = all(len(cells[j]) <= 1 for cells in body for j in found[:1])
    if long or (len(found) == 1 and not singles) or (sparse == found[1:] and not singles):
        return (long or found)[:1], []
    return _bit_columns(table, names, body, found)


def _bit_columns(
    table: Table, names: list[str], body: list[list[str]], found: list[int]
) -> tuple[list[int], list[str]]:
    """From the first column of bits to the last, and on through any beside them that could hold a bit.

    A later word may reach an empty column, and a column of wrong symbols must not pass for one of labels.
    """

    def narrow(j: int) -> bool:
        column = [cells[j] for cells in body]
        alike = (
            _DIGITS.sub("9", names[j]) in {_DIGITS.sub("9", names[i]) for i in (found[0], found[-1])} or not names[j]
        )
        return alike and (bool(names[j]) or all(map(_NEAR_BIT.fullmatch, column))) and not is_counter(column)

    begin, end = found[0], found[-1] + 1
    while end < table.width and narrow(end):
        end += 1
    while begin and any(cells[begin - 1] for cells in body) and narrow(begin - 1):
        begin -= 1
    columns = list(range(begin, end))
    stems = {j: re.fullmatch(r"(\D*)(\d+)\D*", names[j]) for j in columns}
    numbers = {j: int(stem[2]) for j, stem in stems.items() if stem}
    if (
        len(numbers) < 2
        or 2 * len(numbers) <= len(found)
        or len({stem[1].lower() for stem in stems.values() if stem}) > 1
    ):
        return columns, []
    order = sorted(numbers, key=numbers.__getitem__)
    first, last = names[order[0]], names[order[-1]]
    if odd := [names[j] or j + 1 for j in found if j not in numbers and (names[j] or j < min(numbers))]:
        cause = f"{table.name} has bits in {listed(odd)}, beside the numbered columns"
        raise ValueError(f"{cause}. Say which make the word, as in --column {first}:{last}")
    if order[::-1] == list(numbers):
        cause = f"the columns of {table.name} are numbered backwards"
        raise ValueError(f"{cause}. Say where a word starts: --column {last}:{first} or --column {first}:{last}")
    if order != list(numbers):
        return order, ["the bits are read in the order of the numbers in their headings"]
    return [j for j in columns if j in numbers or not names[j] or j < order[-1]], []
