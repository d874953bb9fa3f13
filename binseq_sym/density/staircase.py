"""Densities that depend on how long a sequence's first run is: the counterexamples, at the point of one endless run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Expr

from binseq_sym.density.cylinders import Point, checked_word
from binseq_sym.density.densities import Density
from binseq_sym.density.measures import bernoulli, fair
from binseq_sym.numeric.lock import locked_methods

_J, _K = sympy.symbols("j k", cls=sympy.Dummy, integer=True, nonnegative=True)


@locked_methods
@dataclass(frozen=True, repr=False)
class Staircase(Density):
    """A density that depends on the length of a sequence's first run, and on the second bit after it.

    Parameters
    ----------
    name : str
        How it is displayed.
    reference : Measure
        A coin.
    run : str
        The bit that the run repeats: "0" or "1".
    height : callable
        `height(n, b)` is the value on sequences that start with n times `run`, then the other bit, then b.
    endless : sympy.Expr
        The value at the one sequence whose run never ends.
    """

    run: str
    height: Callable[[int | Expr, int], Expr]
    endless: Expr

    def __call__(self, point: Point) -> Expr:
        if point == Point("", self.run):
            return self.endless
        return self.average(point.word(len(point.prefix) + len(point.period) + 2))

    def average(self, word: str) -> Expr:
        rest = checked_word(word).lstrip(self.run)
        length = sympy.Integer(len(word) - len(rest))
        if not rest:
            return self.run_average(length)
        return self.height(length, int(rest[1])) if rest[1:] else self._stair(length)

    def run_average(self, depth: int | Expr) -> Expr:
        """The mean of f over the cell of the endless run.

        Parameters
        ----------
        depth : int or sympy.Expr
            The number of bits that fix a cell. It may be a symbol.
        """
        return self._run_average.subs(_K, depth)

    @cached_property
    def _run_average(self) -> Expr:
        stay = self.reference.mass(self.run)
        stairs = sympy.Add.make_args(sympy.expand(stay**_J * (1 - stay) * self._stair(_K + _J)))
        return sympy.Add(*(sympy.summation(sympy.powsimp(stair), (_J, 0, sympy.oo)) for stair in stairs))

    def _stair(self, length: int | Expr) -> Expr:
        return sum(self.reference.mass(str(bit)) * self.height(length, bit) for bit in (0, 1))


def vanishing() -> Staircase:
    """A continuous density that is 0 at 111..., where it falls more slowly than the reference mass of the cells.

    >>> vanishing().mass("111")
    1/64
    """
    top, fall = sympy.Rational(9, 8), sympy.Rational(3, 4)
    return Staircase("vanishing()", bernoulli("1/3"), "1", lambda n, following: top * fall**n, sympy.S.Zero)


def flickering() -> Staircase:
    """A density that is not continuous at 000...: it is 1/2 or 3/2, by the bit after the first 1."""
    return Staircase("flickering()", fair(), "0", lambda n, following: sympy.S.Half + following, sympy.S.One)


def unbounded() -> Staircase:
    """A density that is infinite at 000...: it is (n + 1)/2 after n zeros."""
    return Staircase("unbounded()", fair(), "0", lambda n, following: sympy.S.Half * (n + 1), sympy.oo)
