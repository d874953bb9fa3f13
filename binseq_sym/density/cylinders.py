"""Cantor space: words and their cylinders, the points that can be written down, and the two metrics.

A word is a string of 0 and 1, and stands for the cylinder of all sequences that start with it. Positions count from 1.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import sympy
from sympy import Expr

from binseq_sym.density.geometric import geometric_sum
from binseq_sym.numeric.exact import whole

MAX_LISTED_DEPTH = 20


def checked_word(word: object) -> str:
    """Return `word` if it is a string of 0 and 1, and raise ValueError otherwise."""
    if not isinstance(word, str):
        raise ValueError(f"a word is a string of 0 and 1, not of type {type(word).__name__}")
    if stray := re.search("[^01]", word):
        raise ValueError(f"a word has only 0 and 1, but symbol {stray.end()} of {word[:40]!r} is {stray[0]!r}")
    return word


def partition(depth: int) -> list[str]:
    """List the words of one length: the partition of Lemma 1.

    Parameters
    ----------
    depth : int
        The length, from 0 to 20.

    Returns
    -------
    list of str
        All 2^depth words, in dictionary order.

    Examples
    --------
    >>> partition(2)
    ['00', '01', '10', '11']
    """
    depth = whole(depth, "the depth of a partition that is listed", 0, MAX_LISTED_DEPTH)
    return ["".join(bits) for bits in product("01", repeat=depth)]


def words_up_to(depth: int) -> list[str]:
    """List all words of at most `depth` bits: the top of the tree of cylinders.

    Parameters
    ----------
    depth : int
        The greatest length, from 0 to 20.

    Returns
    -------
    list of str
        The shortest first, starting with the empty word.
    """
    deepest = partition(depth)
    return [word for length in range(len(deepest[0])) for word in partition(length)] + deepest


def contains(outer: str, inner: str) -> bool:
    """Whether one cylinder contains another.

    Parameters
    ----------
    outer, inner : str
        The words of the two cylinders.

    Returns
    -------
    bool
        True if `inner` starts with `outer`.
    """
    return checked_word(inner).startswith(checked_word(outer))


def digit(position: int | Expr, bit: int | Expr) -> Expr:
    """What one bit adds to a binary expansion: bit / 2^position.

    Parameters
    ----------
    position : int or sympy.Expr
        Counted from 1. It may be a symbol.
    bit : int or sympy.Expr
        0, 1, or a symbol for either.
    """
    return bit / sympy.Integer(2) ** position


def expansion(word: str) -> Expr:
    """The number 0.word in binary: the left end of the interval that the cylinder maps onto.

    Parameters
    ----------
    word : str
        A string of 0 and 1.

    Returns
    -------
    sympy.Rational
        A number in [0, 1).
    """
    return sympy.Rational(int(f"0{checked_word(word)}", 2), 2 ** len(word))


@dataclass(frozen=True)
class Point:
    """An infinite sequence that is periodic from some place on.

    It is stored in its shortest form, so `==` compares the sequences themselves.

    Parameters
    ----------
    prefix : str
        The bits that come first. It may be empty.
    period : str
        The bits that then repeat for ever. At least one.

    Examples
    --------
    >>> Point("010", "1010"), Point("0", "1").expansion, Point("1", "0").expansion
    (Point(prefix='', period='01'), 1/2, 1/2)
    """

    prefix: str
    period: str

    def __post_init__(self) -> None:
        prefix, period = checked_word(self.prefix), checked_word(self.period)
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
        """The first bits, whose cylinder is the point's cell at that depth.

        Parameters
        ----------
        depth : int
            The number of bits, up to 10^8.
        """
        depth = whole(depth, "depth", 0, 10**8)
        return (self.prefix + self.period * (depth // len(self.period) + 1))[:depth]

    def fold(
        self,
        term: Callable[[int | Expr, int], Expr],
        join: Callable[..., Expr] = sympy.Add,
        series: Callable[..., Expr] = geometric_sum,
    ) -> Expr:
        """Sum, or multiply, a term over all of the point's bits, in closed form.

        Parameters
        ----------
        term : callable
            `term(position, bit)`. It must be geometric in the position, which may be a symbol.
        join : callable
            Combines finitely many terms: `sympy.Add` or `sympy.Mul`.
        series : callable
            Combines infinitely many: `geometric_sum` or `geometric_product`.
        """
        cycle = sympy.Symbol("j", integer=True)
        head = (term(position, int(bit)) for position, bit in enumerate(self.prefix, 1))
        first_cycle = enumerate(self.period, len(self.prefix) + 1)
        cycles = (term(position + cycle * len(self.period), int(bit)) for position, bit in first_cycle)
        return join(*head, *(series(terms, (cycle, 0, sympy.oo)) for terms in cycles))

    @property
    def expansion(self) -> Expr:
        """The number in [0, 1] whose binary digits are the point's bits."""
        cycles = sympy.Rational(int(self.period, 2), 2 ** len(self.period) - 1)
        return expansion(self.prefix) + cycles / 2 ** len(self.prefix)


def first_difference(x: Point, y: Point) -> int | None:
    """The first position at which two points differ; None if they are one point."""
    # Beyond both prefixes, periodic sequences that agree for the sum of their periods agree for ever (Fine and Wilf).
    depth = max(len(x.prefix), len(y.prefix)) + len(x.period) + len(y.period)
    return next((i for i, (a, b) in enumerate(zip(x.word(depth), y.word(depth), strict=True), 1) if a != b), None)


@dataclass(frozen=True)
class Metric:
    """A distance that depends only on the position at which two points first differ.

    Call it with two `Point` objects. The paper's two are `d1`, which is 1/n at position n, and `d2`, which is 2^-n.

    Parameters
    ----------
    name : str
        Its name in the paper.
    at : callable
        The distance, as a function of that position, which may be a symbol.

    Examples
    --------
    >>> d1(Point("", "0"), Point("00", "1")), d2.diameter("010")
    (1/3, 1/16)
    """

    name: str
    at: Callable[[int | Expr], Expr]

    def __call__(self, x: Point, y: Point) -> Expr:
        position = first_difference(x, y)
        return sympy.S.Zero if position is None else self.at(position)

    def diameter(self, word: str) -> Expr:
        """The greatest distance between two points of a cylinder.

        Parameters
        ----------
        word : str
            The cylinder's word.
        """
        # Its two ends differ at the first free position, which is as early as any two of its points can.
        return self(Point(word, "0"), Point(word, "1"))


d1 = Metric("d_1", lambda position: sympy.S.One / position)  # (3.3)
d2 = Metric("d_2", lambda position: sympy.S.Half**position)  # (3.4)
