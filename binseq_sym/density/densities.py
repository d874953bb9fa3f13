"""Densities on Cantor space whose cell averages are known exactly.

Each is typed once, as the term that one bit adds to it or multiplies it by. Masses, norms and samples are integrated
from that. A `depth` may be a sympy symbol.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import sympy
from numpy.typing import NDArray
from sympy import Expr, oo

from binseq_sym.density.bits import empty_sample
from binseq_sym.density.cylinders import Point, checked, digit
from binseq_sym.density.geometric import geometric_product, geometric_sum
from binseq_sym.density.measures import Measure, bernoulli, exactly, fair, measure, weight
from binseq_sym.numeric.lock import locked_methods

_I, _K = sympy.Symbol("i", integer=True), sympy.Dummy("k", integer=True, nonnegative=True)
_ZERO, _ONE = sympy.S.Zero, sympy.S.One


class Holder(NamedTuple):
    """abs(f(x) - f(y)) <= constant * d2(x, y)^exponent."""

    exponent: Expr
    constant: Expr


@dataclass(frozen=True)
class Density(ABC):
    """The density f of a probability against its `reference` measure."""

    name: str
    reference: Measure

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def __call__(self, point: Point) -> Expr:
        """The value at a point."""

    @abstractmethod
    def average(self, word: str) -> Expr:
        """The mean of f over a cylinder."""

    def mass(self, word: str) -> Expr:
        """The integral of f over a cylinder."""
        return self.average(word) * self.reference.mass(word)


@locked_methods
@dataclass(frozen=True, repr=False)
class Separable(Density):
    """`start`, plus or times term(position, bit) at every position. No term is smaller at 1 than at 0.

    A term depends on its own bit alone, and the bits are independent, so the integral is taken term by term.
    """

    start: Expr
    term: Callable[[Any, Any], Expr]
    join: ClassVar[Any]
    series: ClassVar[Any]

    def __call__(self, point: Point) -> Expr:
        return self.join(self.start, point.fold(self.term, self.join, self.series))

    def moment(self, position: Any, power: int = 1) -> Expr:
        """The mean of a power of one term, under the reference measure."""
        if self.gap(position) == 0:  # whatever the reference, which may have no rule for a symbolic position
            return self.term(position, 0) ** power
        rule = self.reference.rule(position)
        return sympy.expand(sum(rule.factor(bit) * self.term(position, bit) ** power for bit in (0, 1)))

    def gap(self, position: Any) -> Expr:
        """How much larger a term is at 1 than at 0."""
        return sympy.expand(self.term(position, 1) - self.term(position, 0))

    def tail(self, depth: Any) -> Expr:
        """`start`, joined with the means of all the terms beyond a depth."""
        return self._tail.subs(_K, depth)

    @cached_property
    def _tail(self) -> Expr:
        return self.join(self.start, self.series(self.moment(_I), (_I, _K + 1, oo)))

    def average(self, word: str) -> Expr:
        return self.join(*(self.term(i, int(bit)) for i, bit in enumerate(checked(word), 1)), self.tail(len(word)))

    def sum_of_averages(self, depth: Any) -> Expr:
        """The sum of the averages of all cells of a depth."""
        middle = sympy.expand((self.term(_I, 0) + self.term(_I, 1)) / 2)
        return 2**depth * self.join(self.series(middle, (_I, 1, depth)), self.tail(depth))

    @abstractmethod
    def squared_norm(self, depth: Any = oo) -> Expr:
        """The integral of f^2; or, given a depth, that of the square of the cell averages."""

    @property
    @abstractmethod
    def bound(self) -> Expr:
        """An upper bound on f."""

    @abstractmethod
    def oscillation(self, depth: Any) -> Expr:
        """An upper bound on the difference of two values of f in one cell of a depth."""

    @cached_property
    def holder(self) -> Holder:
        """Points that first differ at position n are 2^-n apart, and share a cell of depth n - 1."""
        if self.oscillation(0) == 0:
            return Holder(_ONE, _ZERO)
        ratio = sympy.simplify(self.oscillation(_K + 1) / self.oscillation(_K))
        return Holder(-sympy.log(ratio, 2), sympy.simplify(self.oscillation(0) / ratio))

    def sample(self, rng: np.random.Generator, size: int, depth: int) -> NDArray[np.uint8]:
        """The first `depth` bits of `size` independent sequences, as [word][bit]."""
        if self.oscillation(0) == 0:
            return self.reference.sample(rng, size, depth)
        if symbols := self.mass("1").free_symbols:
            raise ValueError(f"samples need a number for {min(map(str, symbols))}")
        columns = empty_sample(size, depth)
        join = np.add if self.join is sympy.Add else np.multiply
        heads = np.full(columns.shape[1], float(self.join.identity))
        for position, column in enumerate(columns, 1):
            terms = np.array([float(self.term(position, bit)) for bit in (0, 1)])
            tail, rule = float(self.tail(position)), self.reference.rule(position)
            zero, one = (float(rule.factor(bit)) * join(join(heads, terms[bit]), tail) for bit in (0, 1))
            column[:] = rng.random(len(column)) * (zero + one) < one
            heads = join(heads, terms[column])
        return np.ascontiguousarray(columns.T)


class Series(Separable):
    """A sum of terms."""

    join, series = sympy.Add, staticmethod(geometric_sum)

    def squared_norm(self, depth: Any = oo) -> Expr:
        return self.tail(0) ** 2 + geometric_sum(self.moment(_I, 2) - self.moment(_I) ** 2, (_I, 1, depth))

    @property
    def bound(self) -> Expr:
        return self(Point("", "1"))

    def oscillation(self, depth: Any) -> Expr:
        return geometric_sum(self.gap(_I), (_I, depth + 1, oo))


class Product(Separable):
    """A product of positive factors, each of mean 1, from a `start` of 1."""

    join, series = sympy.Mul, staticmethod(geometric_product)

    def squared_norm(self, depth: Any = oo) -> Expr:
        return geometric_product(self.moment(_I, 2), (_I, 1, depth))

    @property
    def bound(self) -> Expr:
        return sympy.exp(geometric_sum(self.term(_I, 1) - 1, (_I, 1, oo)))  # since u <= exp(u - 1)

    def oscillation(self, depth: Any) -> Expr:
        # Changing one bit moves f by its gap times the other factors, whose product is at most the bound.
        return self.bound * geometric_sum(self.gap(_I), (_I, depth + 1, oo))


def uniform(reference: str | Measure = "fair") -> Product:
    """f = 1: the data follow the reference measure."""
    return Product(f"uniform({measure(reference)})", measure(reference), _ONE, lambda position, bit: _ONE)


def ramp(chance: Any = "1/2") -> Series:
    """The binary expansion over its mean, against a coin with this chance of a 1.

    >>> ramp().mass("11"), ramp("1/3")(Point("", "1")), ramp("1/3").holder
    (7/16, 3, Holder(exponent=1, constant=6))
    """
    coin = bernoulli(chance)
    if coin.mass("0") * coin.mass("1") == 0:
        raise ValueError("a ramp needs a coin that can fall both ways")
    mean = Series("the expansion", coin, _ZERO, digit).average("")
    return Series(f"ramp({coin.mass('1')})", coin, _ZERO, lambda position, bit: digit(position, bit) / mean)


def rademacher(size: Any, ratio: Any) -> Series:
    """1 + size * sum of ratio^i s_i against the fair coin, where s_i = 2 x_i - 1. A smaller ratio makes it smoother.

    >>> rademacher(2, "1/4").holder
    Holder(exponent=2, constant=16/3)
    """
    c, r = exactly(size, "size"), weight(ratio, "ratio")
    if (c * r).is_number and not (0 < r < 1 and 0 <= c * r <= 1 - r):
        raise ValueError("a Rademacher series is a density only if 0 < ratio < 1 and 0 <= size <= (1 - ratio)/ratio")
    return Series(f"rademacher({c}, {r})", fair(), _ONE, lambda position, bit: c * r**position * (2 * bit - 1))


def riesz() -> Product:
    """The product of 1 + s_i 2^-i against the fair coin, where s_i = 2 x_i - 1."""
    return Product("riesz()", fair(), _ONE, lambda position, bit: 1 + digit(position, 2 * bit - 1))
