"""Densities that depend on how long a sequence's first run is: the counterexamples, at the point of one endless run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy
from sympy import Expr

from binseq_sym.density.cylinders import Point, checked
from binseq_sym.density.densities import Density
from binseq_sym.density.measures import bernoulli, fair
from binseq_sym.numeric.lock import locked_methods

_J, _K = sympy.symbols("j k", cls=sympy.Dummy, integer=True, nonnegative=True)


@locked_methods
@dataclass(frozen=True, repr=False)
class Staircase(Density):
    """Against a coin: height(n, b) on the sequences that start with n times `run`, then the other bit, then b.

    At the one sequence that never leaves the run it is `summit`.
    """

    run: str
    height: Callable[[Any, int], Expr]
    summit: Expr

    def __call__(self, point: Point) -> Expr:
        if point == Point("", self.run):
            return self.summit
        return self.average(point.word(len(point.prefix) + len(point.period) + 2))

    def average(self, word: str) -> Expr:
        rest = checked(word).lstrip(self.run)
        length = sympy.Integer(len(word) - len(rest))
        if not rest:
            return self.run_average(length)
        return self.height(length, int(rest[1])) if rest[1:] else self._stair(length)

    def run_average(self, depth: Any) -> Expr:
        """The mean over the summit's cell at a depth, which may be a symbol."""
        return self._run_average.subs(_K, depth)

    @cached_property
    def _run_average(self) -> Expr:
        stay = self.reference.mass(self.run)
        stairs = sympy.Add.make_args(sympy.expand(stay**_J * (1 - stay) * self._stair(_K + _J)))
        return sympy.Add(*(sympy.summation(sympy.powsimp(stair), (_J, 0, sympy.oo)) for stair in stairs))

    def _stair(self, length: Any) -> Expr:
        return sum(self.reference.mass(str(bit)) * self.height(length, bit) for bit in (0, 1))


def vanishing() -> Staircase:
    """Continuous, and 0 at 111..., where it falls more slowly than the mass of the reference's cells.

    >>> vanishing().mass("111")
    1/64
    """
    top, fall = sympy.Rational(9, 8), sympy.Rational(3, 4)
    return Staircase("vanishing()", bernoulli("1/3"), "1", lambda n, following: top * fall**n, sympy.S.Zero)


def flickering() -> Staircase:
    """1/2 or 3/2 by the bit after the first 1, so that it is not continuous at 000..."""
    return Staircase("flickering()", fair(), "0", lambda n, following: sympy.S.Half + following, sympy.S.One)


def unbounded() -> Staircase:
    """(n + 1)/2 after n zeros, so that it is infinite at 000..."""
    return Staircase("unbounded()", fair(), "0", lambda n, following: sympy.S.Half * (n + 1), sympy.oo)
