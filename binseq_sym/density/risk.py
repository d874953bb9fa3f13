"""The exact law, moments and risk of the histogram, derived from the law of one word's indicator."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import comb
from typing import Any

import sympy
from sympy import Expr

from binseq_sym.density.arithmetic import positive
from binseq_sym.density.cylinders import partition
from binseq_sym.density.densities import Density, Separable
from binseq_sym.density.words import MAX_DEPTH
from binseq_sym.numeric.exact import rational, whole

MAX_ORDER = 24
MAX_SAMPLES = 10**5
_N, _MU, _LAMBDA = sympy.symbols("N mu lambda")


def _exact(value: Any, name: str) -> Expr:
    """A sympy formula, a name for a symbol, or a number."""
    if isinstance(value, Expr) and not value.is_Float:
        return value
    if isinstance(value, str) and value.isidentifier() and value.lower() not in ("nan", "inf"):
        return sympy.Symbol(value)
    return sympy.Rational(rational(value, name))


@dataclass(frozen=True)
class Cell:
    """The histogram of `size` independent words, on a cell that has `mass` under their law and `reference` mass.

    Each is a number or a formula. Those left out are the symbols N, mu and lambda.

    >>> Cell().variance, Cell(8, "1/8", "1/8").mse(1)
    (-mu*(mu - 1)/(N*lambda**2), 7/8)
    """

    size: Any = _N
    mass: Any = _MU
    reference: Any = _LAMBDA

    def __post_init__(self) -> None:
        for name in ("size", "mass", "reference"):
            object.__setattr__(self, name, _exact(getattr(self, name), f"the {name}"))
        if self.size.is_number and not (self.size.is_Integer and self.size >= 1):
            raise ValueError(f"the size of a sample is a whole number from 1, not {self.size}")
        if self.mass.is_number and not 0 <= self.mass <= 1:
            raise ValueError(f"a cell's mass is from 0 to 1, not {self.mass}")
        if self.reference.is_number and not self.reference > 0:
            raise ValueError(f"a cell needs a positive reference mass, not {self.reference}")

    @staticmethod
    def of(density: Density, word: str, size: Any = _N) -> "Cell":
        return Cell(size, density.mass(word), density.reference.mass(word))

    @property
    def indicator(self) -> dict[int, Expr]:
        """The law of one word: it misses the cell, or lies in it."""
        return {0: 1 - self.mass, 1: self.mass}

    def estimate(self, count: Any) -> Expr:
        """The histogram's value when `count` words lie in the cell."""
        return _exact(count, "the count") / self.size / self.reference

    def chance(self, count: Any) -> Expr:
        """The chance that `count` words lie in the cell."""
        count = _exact(count, "the count")
        if count.is_number and (not count.is_Integer or (self.size - count).is_negative or count < 0):
            return sympy.S.Zero
        ways = sympy.expand_func(sympy.binomial(self.size, count))
        return ways * self.indicator[1] ** count * self.indicator[0] ** (self.size - count)

    def generating(self, base: Any) -> Expr:
        """The mean of base^count."""
        return sum(chance * _exact(base, "the base") ** hit for hit, chance in self.indicator.items()) ** self.size

    def moment(self, order: int, about: Any = 0) -> Expr:
        """The mean of (estimate - about)^order."""
        share = _exact(about, "the centre") / self.size
        order = whole(order, "the order", 0, MAX_ORDER)
        parts = {self.estimate(hit) - share: chance for hit, chance in self.indicator.items()}
        return _moment_of_sum(parts, self.size, order)

    @property
    def mean(self) -> Expr:
        return self.moment(1)

    @property
    def variance(self) -> Expr:
        return self.central_moment(2)

    def central_moment(self, order: int) -> Expr:
        return self.moment(order, self.mean)

    def bias(self, value: Any = "f") -> Expr:
        """At a point of the cell where the density has this value."""
        return self.moment(1, value)

    def mse(self, value: Any = "f") -> Expr:
        """The mean squared error, at a point of the cell where the density has this value."""
        return self.moment(2, value)


def _moment_of_sum(law: dict[Expr, Expr], size: Expr, order: int) -> Expr:
    """If A generates one term's moments, M = A^size generates the sum's. Compare powers in A M' = size A' M."""
    field, (count, *entries) = sympy.sfield([size, *law, *law.values()])
    pairs = list(zip(entries[: len(law)], entries[len(law) :], strict=True))
    one = [field.one] + [sum(chance * value**j for value, chance in pairs) for j in range(1, order + 1)]
    moments = [field.one]
    for n in range(1, order + 1):
        moments.append(
            sum((count * comb(n - 1, j - 1) - comb(n - 1, j)) * one[j] * moments[n - j] for j in range(1, n + 1))
        )
    return sympy.factor(moments[order].as_expr())


def integrated_risk(density: Density, size: Any, depth: Any) -> Expr:
    """The mean of the integral of (estimate - f)^2 against the reference measure. Size and depth may be symbols.

    >>> from binseq_sym.density import ramp
    >>> integrated_risk(ramp(), 1024, 3)
    2305/196608
    """
    depth = _exact(depth, "the depth")
    if depth.is_number:
        depth = whole(depth, "the depth", 0, MAX_DEPTH)
    if not isinstance(density, Separable):
        raise ValueError(f"the norms of {density} are not known in closed form")
    if not positive(density.reference, depth if isinstance(depth, int) else MAX_DEPTH):
        raise ValueError(
            f"the risk needs a reference measure that gives every cell some mass, unlike {density.reference}"
        )
    # A cell adds its integral of f^2 and this, which is a multiple of mu/lambda plus one of mu^2/lambda.
    cell = Cell(size)
    share = sympy.Poly(sympy.expand(cell.reference * cell.moment(2) - 2 * cell.mass * cell.mean) * _LAMBDA, _MU)
    totals = {(1,): density.sum_of_averages(depth), (2,): density.squared_norm(depth)}
    return density.squared_norm() + sum(sympy.cancel(weight) * totals[power] for power, weight in share.terms())


def all_samples(density: Density, size: int, depth: int) -> Iterator[tuple[tuple[str, ...], Expr]]:
    """Every sample of `size` words of a depth, with its chance: for tests of a formula that use no binomial law."""
    size, depth = whole(size, "the size", 1, 64), whole(depth, "the depth", 0, 64)
    if 2 ** (size * depth) > MAX_SAMPLES:
        raise ValueError(f"there are 2^{size * depth} such samples, and at most {MAX_SAMPLES:,} are listed")
    masses = {word: density.mass(word) for word in partition(depth)}
    return ((words, sympy.Mul(*map(masses.get, words))) for words in product(masses, repeat=size))
