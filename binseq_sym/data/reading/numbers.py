"""The numbers that pandas leaves as text: with a currency, thousands marks or a per cent sign."""

import re
from functools import lru_cache
from math import nan

from binseq_sym.data.reading.table import clean

MARKS = {"point": ".", "comma": ","}
GAPS = "- -- \u2013 \u2014 . na n/a #n/a #nv n/d nd <na> nan null none".split() + ["", "#n/a n/a"]  # noqa: SIM905, RUF005
_ACCOUNTING = re.compile(r"^\((.*\d.*)\)$|^(.*\d)-$")
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺]|USD|EUR|GBP|GBp|JPY|CHF|CAD|AUD|CNY|HKD|INR|SEK|NOK|DKK|PLN|BRL|zł|kr\.?)?"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """India groups all but the last three digits in twos."""
    whole = rf"\d*|[1-9]\d{{0,2}}(?P<group>[{thousands}'\u2019\s])(?:\d{{2,3}}(?P=group))*\d{{3}}"
    digits = rf"(?=[{decimal}]?\d)(?:{whole})(?:[{decimal}]\d*)?(?:[eE][-+]?\d+)?"
    return re.compile(rf"(?P<prefix>[-+\u2212]?{_CURRENCY}\s*[-+]?)(?P<digits>{digits})\s*{_CURRENCY}")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


@lru_cache(maxsize=2**16)
def number(cell: str, mark: str) -> float | None:
    """The value of a cell with this decimal mark: NaN for a gap, and None for any other text.

    >>> [number(cell, ".") for cell in ("$1,234.50", "null", "1,5", "-2e3")]
    [1234.5, nan, None, -2000.0]
    """
    text = _ACCOUNTING.sub(r"-\1\2", clean(cell))
    if len(text) > 60 or not (match := _PATTERNS[mark].fullmatch(text)):
        return nan if text.lower() in GAPS else None
    value = float(match["digits"].replace(match["group"] or " ", "").replace(",", "."))
    return -value if "-" in match["prefix"] or "\u2212" in match["prefix"] else value


def is_number(cell: str) -> bool:
    """Whether a cell is a number with either decimal mark, or a percentage."""
    return any(map(str.isdecimal, cell)) and any(number(cell.removesuffix("%"), mark) is not None for mark in ".,")
