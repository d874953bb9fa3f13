"""The layout of a file of binary words, from its first rows: where the words start, and which columns hold them."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from binseq_sym.data.reading.fields import REMARKS
from binseq_sym.data.reading.files import TOTALS
from binseq_sym.data.reading.numbers import is_number
from binseq_sym.data.reading.spelling import ROUNDED, is_attempt, is_remark, is_word, misspelling, spelled, whole_number
from binseq_sym.data.reading.table import HEAD_ROWS, Table, extent, is_counter, key, listed, quoted

NAMES = {"word", "words", "sequence", "sequences", "seq", "bits", "bitstring", "bit string", "binary", "pattern"}
LABELS = {"id", "index", "row", "label", "class", "group", "name", "length", "unnamed 0", "year", "month", "date"}
COUNTS = {"count", "counts", "frequency", "freq", "occurrences"}
TALLIES = COUNTS | {"n", "obs", "weight", "weights", "percent", "proportion", "share", "probability", "prob"}
"""Headings that may be those of counts, whatever stands below them."""
TITLES = 5
"""Text above a column's first word counts against it only past so many cells."""
_DIGITS = re.compile(r"\d+")
_NEAR_BIT = re.compile(r".?|[01]\W+|.*[:=][01]|\W+[01]")


class NoWords(ValueError):
    """The table is not one of words."""


@dataclass(frozen=True)
class Layout:
    """What each column of a table is. A column is known by its number from 0."""

    start: int
    """The first row of words."""
    columns: list[int]
    """One column of words, or several of a bit each."""
    names: list[str]
    width: int
    """No row of words has a cell beyond so many."""
    counts: list[int]
    """The columns whose sum says how often each word occurs."""
    followed: bool = False
    """Whether a later column has cells that would pass for words, in a row that has lost a cell."""
    notes: list[str] = field(default_factory=list)


def recognise(table: Table, wanted: str | None, count: str | None, counted: bool = False) -> Layout:
    """The layout, given the options --column and --count. `counted` says that the file's format has counts."""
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
    counts = table.columns(names, count) if count and count != "none" else []
    if wanted:
        columns, notes = table.columns(names, wanted), list[str]()
    elif counted:
        columns, notes = [0], []
    else:
        others = counts + [
            j for j, name in enumerate(names) if key(name) in TALLIES and (key(name) != "n" or j not in found)
        ]
        columns, notes = _chosen(table, names, body, [j for j in found if j not in others])
        columns = [j for j in columns if j not in others]
    if not columns or set(counts) & set(columns):
        raise ValueError(f"{table.name} needs a column of words beside that of their counts")
    if not count:
        counts = _mark_counts(table, body) if counted else _counts(table, names, body, columns)
    start = header + 1 if headed and header is not None else _start(rows, columns) or 0
    used = [j for j in range(table.width) if 2 * sum(bool(cells[j]) for cells in body) > len(body)]
    width = max(1 + max(columns + used), extent(names) if len(used) > 1 or header == start - 1 else 0)
    followed = any(is_word(cell) for cells in body for cell in cells[max(columns) + 1 : width])
    if len(columns) == 2 and header is None and [*filter(None, rows.get(start, []))] == ["0", "1"]:
        notes.append("the first row, 0 and 1, is read as a word. If it is the header that pandas writes, remove it")
    return Layout(start, columns, names, table.width if wanted else width, counts, followed, notes)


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


def _counts(table: Table, names: list[str], body: list[list[str]], columns: list[int]) -> list[int]:
    """The counts of a plain table of frequencies. Any other column that could be counts is an error."""
    body = [cells for cells in body if is_word("".join(cells[j] for j in columns))]
    words = ["".join(cells[j] for j in columns) for cells in body]
    others = {j: [cells[j] for cells in body] for j in range(table.width) if j not in columns}
    others = {j: cells for j, cells in others.items() if any(cells) and not _numbers_rows(names, j, cells)}
    whole = table.length <= HEAD_ROWS
    suspects = [j for j, cells in others.items() if _could_count(key(names[j]), cells, words, whole)]
    for j in sorted(suspects, key=lambda j: key(names[j]) not in TALLIES)[:1]:
        plain = (
            len(suspects) == 1
            and all(i == j or key(names[i]) in REMARKS for i in others)
            and key(names[j]) in COUNTS
            and len(set(words)) == len(words)
        )
        if not plain or _describes(others[j], words):
            which = f"column{'s' * (len(suspects) > 1)} {listed([names[j] or j + 1 for j in suspects])}"
            both = f", --count {','.join(str(j + 1) for j in suspects)} for their sum" * (len(suspects) > 1)
            advice = f"Give --count {j + 1} if it counts each row's word{both}, or else --count none"
            raise ValueError(f"{table.name} has numbers beside its words, in the {which}. {advice}")
    return suspects


def _numbers_rows(names: list[str], j: int, cells: list[str]) -> bool:
    """pandas and R write no heading over their row numbers, which may skip some."""
    unheaded = j == 0 and not names[0] and any(names) and len(set(cells)) == len(cells)
    first = whole_number(cells[0]) or 0
    running = len(cells) > 4 and all(whole_number(cell) == i for i, cell in enumerate(cells, first))
    return unheaded or ((running or is_counter(cells)) and key(names[j]) not in TALLIES)


def _describes(cells: list[str], words: list[str]) -> bool:
    """Whether a column holds each word's length, or its number of ones."""
    return list(map(whole_number, cells)) in ([len(word) for word in words], [word.count("1") for word in words])


def _could_count(name: str, cells: list[str], words: list[str], whole: bool) -> bool:
    """Whether a column could say how often each word occurs. `whole` says that these are all the rows."""
    if name in TALLIES - {"n"}:
        return True
    values = [value for cell in cells if (value := whole_number(cell)) is not None]
    # Distinct words that cover much of what their length allows are a table of frequencies, even beside decimals.
    listing = len(set(words)) == len(words) >= 2 ** min(30, max(map(len, words))) / 8
    if listing and name not in LABELS and not values[len(cells) // 2 :] and all(map(is_number, cells)):
        return True
    if name in LABELS or name.endswith(" id") or 2 * len(values) <= (sum(map(bool, cells)) if name else len(cells)):
        return False
    if _describes(cells, words) or all(is_word(cell) and len(cell) > 1 for cell in cells):
        return False
    # A table of frequencies may be sorted by them, and so begin with many ones. But it seldom repeats a word.
    if len(set(words)) < 0.75 * len(words):
        return max(values) > 1 and values != sorted(set(values))
    return max(values) > 1 or not whole


def _mark_counts(table: Table, body: list[list[str]]) -> list[int]:
    """MARK has a count for each group and then covariates, and the file does not say how many groups there are."""
    if (numbers := max(map(extent, body), default=0) - 1) > 1:
        cause = f"{table.name} has {numbers} numbers after each history. Say which are counts"
        raise ValueError(f"{cause}: --count 2 for one group, --count 2:3 for the sum of two, and so on")
    return [1]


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


def _chosen(table: Table, names: list[str], body: list[list[str]], found: list[int]) -> tuple[list[int], list[str]]:
    def label(j: int) -> str:
        return names[j] or str(j + 1)

    named = [j for j, name in enumerate(names) if key(name) in NAMES]
    long = [j for j in found if 2 * sum(len(cells[j]) > 1 for cells in body) > sum(bool(cells[j]) for cells in body)]
    found = [j for j in found if key(names[j]) not in LABELS | {"no", "nr", "number"}] or found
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
    if long and len(found) > 2 and not any(cells[long[0]][:1] == "0" != cells[long[0]] for cells in body):
        cause = f"{table.name} has bits beside the numbers in the column {quoted(label(long[0]))}"
        raise ValueError(f"{cause}. Give --count {long[0] + 1} if those are counts, or --column {long[0] + 1} if words")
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
