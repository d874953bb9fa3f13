"""Cantor space: words and their cylinders, the points that can be written down, and the two metrics.

A word is a string of 0 and 1, and stands for the cylinder of all sequences that start with it. Positions count from 1.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import sympy
from sympy import Expr

from binseq_sym.density.geometric import geometric_sum
from binseq_sym.numeric.exact import whole

MAX_LISTED_DEPTH = 20


def checked(word: Any) -> str:
    """`word`, if it is a string of bits."""
    if not isinstance(word, str):
        raise ValueError(f"a word is a string of 0 and 1, not of type {type(word).__name__}")
    if stray := re.search("[^01]", word):
        raise ValueError(f"a word has only 0 and 1, but symbol {stray.end()} of {word[:40]!r} is {stray[0]!r}")
    return word


def partition(depth: int) -> list[str]:
    """The words of the partition of Lemma 1, in order.

    >>> partition(2)
    ['00', '01', '10', '11']
    """
    depth = whole(depth, "the depth of a partition that is listed", 0, MAX_LISTED_DEPTH)
    return ["".join(bits) for bits in product("01", repeat=depth)]


def words_up_to(depth: int) -> list[str]:
    """All words of at most `depth` bits, shortest first: the top of the tree of cylinders."""
    deepest = partition(depth)
    return [word for length in range(len(deepest[0])) for word in partition(length)] + deepest


def contains(outer: str, inner: str) -> bool:
    """Whether the cylinder of `outer` contains that of `inner`."""
    return checked(inner).startswith(checked(outer))


def digit(position: Any, bit: Any) -> Expr:
    """What one bit adds to a binary expansion."""
    return bit / sympy.Integer(2) ** position


def expansion(word: str) -> Expr:
    """The number 0.word in binary: the left end of the interval that the cylinder maps onto."""
    return sympy.Add(*(digit(position, int(bit)) for position, bit in enumerate(checked(word), 1)))


@dataclass(frozen=True)
class Point:
    """The sequence `prefix`, then `period` for ever. Each is kept as short as it can be, so that == compares points.

    >>> Point("010", "1010"), Point("0", "1").expansion, Point("1", "0").expansion
    (Point(prefix='', period='01'), 1/2, 1/2)
    """

    prefix: str
    period: str

    def __post_init__(self) -> None:
        prefix, period = checked(self.prefix), checked(self.period)
        if not period:
            raise ValueError("a point needs a period of at least one bit")
        period = period[: (period * 2).index(period, 1)]
        while prefix.endswith(period[-1]):
            prefix, period = prefix[:-1], period[-1] + period[:-1]
        object.__setattr__(self, "prefix", prefix)
        object.__setattr__(self, "period", period)

    def __str__(self) -> str:
        return f"{self.prefix}({self.period})"

    def word(self, depth: int) -> str:
        """The first bits, whose cylinder is the point's cell at that depth."""
        depth = whole(depth, "depth", 0, 10**8)
        return (self.prefix + self.period * (depth // len(self.period) + 1))[:depth]

    def fold(self, term: Callable[[Any, int], Expr], join: Any = sympy.Add, series: Any = geometric_sum) -> Expr:
        """The sum of term(position, bit) over all positions; with another `join` and `series`, the product."""
        lap = sympy.Symbol("j", integer=True)
        head = (term(position, int(bit)) for position, bit in enumerate(self.prefix, 1))
        first_lap = enumerate(self.period, len(self.prefix) + 1)
        laps = (term(position + lap * len(self.period), int(bit)) for position, bit in first_lap)
        return join(*head, *(series(terms, (lap, 0, sympy.oo)) for terms in laps))

    @property
    def expansion(self) -> Expr:
        """The number in [0, 1] whose binary digits are the point's bits."""
        return self.fold(digit)


def first_difference(x: Point, y: Point) -> int | None:
    """The first position at which two points differ; None if they are one point."""
    # Beyond both prefixes, periodic sequences that agree for the sum of their periods agree for ever (Fine and Wilf).
    depth = max(len(x.prefix), len(y.prefix)) + len(x.period) + len(y.period)
    return next((i for i, (a, b) in enumerate(zip(x.word(depth), y.word(depth), strict=True), 1) if a != b), None)


@dataclass(frozen=True)
class Metric:
    """A distance that depends only on where two points first differ: at a position, maybe a symbol, it is `at` that.

    >>> d1(Point("", "0"), Point("00", "1")), d2.diameter("010")
    (1/3, 1/16)
    """

    name: str
    at: Callable[[Any], Expr]

    def __call__(self, x: Point, y: Point) -> Expr:
        position = first_difference(x, y)
        return sympy.S.Zero if position is None else self.at(position)

    def diameter(self, word: str) -> Expr:
        """The diameter of a cylinder. Its two ends differ as early as any two of its points can."""
        return self(Point(word, "0"), Point(word, "1"))


d1 = Metric("d_1", lambda position: sympy.S.One / position)  # (3.3)
d2 = Metric("d_2", lambda position: sympy.S.Half**position)  # (3.4)
