"""Prices as they are written: with a currency, thousands marks, and a decimal point or comma."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from binseq_sym.data.reading.table import clean

MARKS = {"point": ".", "comma": ","}
GAPS = {
    "",
    "-",
    "--",
    "\u2013",
    "\u2014",
    ".",
    "na",
    "n/a",
    "#n/a",
    "#n/a n/a",
    "#nv",
    "n/d",
    "<na>",
    "nan",
    "null",
    "none",
}
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺]|USD|EUR|GBP|GBp|JPY|CHF|CAD|AUD|CNY|HKD|INR|SEK|NOK|DKK|PLN|BRL|zł|kr\.?)?"
_DIGITS = str.maketrans("012345678", "9" * 9)


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """For a shape, in which a digit is 9, but a leading zero is \\1. India groups all but the last digits in twos."""
    whole = rf"\x01?9*|9{{1,3}}([{thousands}'\u2019\s])(?:9{{2,3}}\1)*999"
    amount = rf"(?=[{decimal}]?[9\x01])(?:{whole})(?:[{decimal}]9*)?(?:[eE][-+]?9+)?"
    return re.compile(rf"[-+]?{_CURRENCY}\s*[-+]?{amount}\s*{_CURRENCY}")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def _shapes(text: str) -> list[str]:
    return f"\0{text}".replace("\1", "?").replace("\0" + "0", "\0\1").translate(_DIGITS).split("\0")[1:]


@lru_cache(maxsize=2**12)
def _reading(shape: str, mark: str) -> tuple[slice, set[str]] | None:
    """Where the number stands in a cell of this shape, and the thousands marks to remove from it."""
    if len(shape) > 60 or not _PATTERNS[mark].fullmatch(shape):
        return None
    (number,) = re.finditer(rf"[{mark}]?[9\x01](.*9)?", shape)
    return slice(*number.span()), set(number[0]) - set(f"9\1{mark}eE+-")


def is_amount(cell: str) -> bool:
    """Whether a clean cell is a number, with either decimal mark."""
    return any(_reading(_shapes(cell)[0], mark) for mark in _PATTERNS)


class Amounts:
    """A block of cells. They have few shapes, so each shape is judged once and its cells are converted together."""

    def __init__(self, cells: Any) -> None:
        self._cells, self._shape = cells.ravel(), cells.shape
        codes, shapes = self._classify()
        if untidy := [i for i, shape in enumerate(shapes) if clean(shape) != shape]:
            self._cells, where = self._cells.copy(), np.isin(codes, untidy)
            self._cells[where] = list(map(clean, self._cells[where]))
            codes, shapes = self._classify()
        self._codes, self._shapes = codes, shapes
        self.numbers = self._where([any(_reading(shape, mark) for mark in _PATTERNS) for shape in shapes])
        self.words = ~self.numbers & ~self._where([shape.lower() in GAPS for shape in shapes])
        """Where a cell is neither a number nor a gap."""

    def _classify(self) -> tuple[Any, Any]:
        return pd.factorize(np.array(_shapes("\0".join(self._cells.tolist())), object))

    def _where(self, flags: list[bool]) -> Any:
        return np.array(flags)[self._codes].reshape(self._shape)

    def misfits(self, mark: str) -> Any:
        """Where a number cannot have this decimal mark."""
        return self.numbers & self._where([not _reading(shape, mark) for shape in self._shapes])

    def values(self, mark: str) -> Any:
        """The numbers that can have this decimal mark, and NaN for every other cell.

        >>> Amounts(np.array(["$1,234.50", "null", "1,5", "-2e3"], object)).values(".").tolist()
        [1234.5, nan, nan, -2000.0]
        """
        values = np.full(len(self._cells), np.nan)
        for code, shape in enumerate(self._shapes):
            if reading := _reading(shape, mark):
                (span, thousands), where = reading, self._codes == code
                cells = self._cells[where].tolist()
                if span != slice(0, len(shape)):
                    cells = [cell[span] for cell in cells]
                if thousands or mark == ",":
                    changes = str.maketrans({mark: "."} | dict.fromkeys(thousands, ""))
                    cells = "\0".join(cells).translate(changes).split("\0")
                values[where] = np.fromiter(map(float, cells), float) * (-1 if "-" in shape[: span.start] else 1)
        return values.reshape(self._shape)
