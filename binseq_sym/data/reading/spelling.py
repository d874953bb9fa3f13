"""One cell of a file of words: how programs write bits, and what a slip looks like."""

import re

from binseq_sym.data.reading.numbers import number
from binseq_sym.data.reading.table import clean, quoted

ROUNDED = re.compile(r"1([.,][01]*)?[eE]\+?\d+")
_NUMBER = re.compile(r"[-+]?[\d.,]*\d|0\S*|[01]+ \d+( .*)?")
_GAPS = {"na", "nan", "n/a", "#n/a", "null", "none", "<na>"}
_WRAPPED = re.compile(
    r"[\[(]*([01]*)[\])]*|0b([01]+)|([01]+)[.,]0{1,2}|([01])(?:[.,]0*)?[eE][-+]?0+|([01])\.0+|(1[01]{0,2}(?:,[01]{3})+)"
    r"|b'([01]+)'|[\[(]([01](?:,? ?[01])+)[\])]"
)


def spelled(cell: str) -> str:
    """The bits of a cell as programs write them, nothing for a gap, and else its text.

    >>> [spelled(cell) for cell in ("[0010]", "0b01", "1.000e+00", "TRUE", "NA", "0120")]
    ['0010', '01', '1', '1', '', '0120']
    """
    text = clean(cell)
    if wrapped := _WRAPPED.fullmatch(text):
        return "".join(filter(None, wrapped.groups())).replace(",", "").replace(" ", "")
    return "" if text.lower() in _GAPS else {"true": "1", "false": "0"}.get(text.lower(), text)


def whole_number(cell: str) -> int | None:
    """A cell as a count, if it can be one.

    >>> [whole_number(cell) for cell in ("17", "17.0", "1,700", "1.7e1", "1.7", "1.700", "-1")]
    [17, 17, 1700, 17, None, None, None]
    """
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell):  # thousands, or decimals?
        return None
    values = (value for mark in ".," if (value := number(cell, mark)) is not None)
    return next((int(value) for value in values if 0 <= value < 10**11 and value.is_integer()), None)


def is_word(text: str) -> bool:
    """Whether a text is one or more bits."""
    return bool(text) and not text.strip("01")


def is_remark(cells: list[str]) -> bool:
    """A comment, or a code fence."""
    return cells[0].startswith(("# ", "```"))


def misspelling(text: str) -> str:
    """Why a cell is no word."""
    if ROUNDED.fullmatch(text):
        return f"a spreadsheet has rounded a word to {quoted(text)}. Enter the words again, in cells formatted as text"
    symbol = text.lstrip("01")[0]
    return f"{quoted(symbol)}{f' in {quoted(text)}' * (symbol != text)} is not a bit"


def is_attempt(text: str) -> bool:
    """Whether a cell is a word, perhaps with a slip. It must then not pass for a heading or a title."""
    bits = text.count("0") + text.count("1")
    return bool(_NUMBER.fullmatch(text) or ROUNDED.fullmatch(text)) or 2 * bits > len(text) - (text[:1] in ("0", "1"))
