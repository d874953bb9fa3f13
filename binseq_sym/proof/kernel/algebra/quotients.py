"""Quotients of polynomials in lowest terms, reduced by relations r^q = f among their generators.

A search reads the same hypotheses hundreds of times. So small sums and products are remembered: the same steps then
give the same object, which already knows its factors.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from binseq_sym.numeric.arbs import exact
from binseq_sym.proof.kernel.algebra.polynomials import MAX_KEPT, RING, UNIT, VARIABLES, Poly, Polynomial, polynomial
from binseq_sym.proof.kernel.enclosure.balls import MAX_EXACT_BITS, fraction
from binseq_sym.proof.language.budget import remembered, spend
from binseq_sym.proof.language.terms import OutOfReach

MAX_PRODUCT = 4_000_000  # pairs of terms in one multiplication
MAX_DEGREE = 2_500
MAX_KEPT_COST = 300  # of a result that is remembered
_ONE = polynomial(UNIT)


@dataclass(eq=False)
class Quotient:
    """top/bottom, with what has been worked out of it. It is never changed."""

    top: Poly
    bottom: Poly

    @cached_property
    def rational(self) -> Fraction | None:
        if self.top.is_constant() and self.bottom.is_one():
            return fraction(self.top.leading_coefficient()) if self.top else Fraction(0)
        return None

    @cached_property
    def sides(self) -> tuple[Polynomial, Polynomial]:
        return polynomial(self.top), _ONE if self.bottom.is_one() else polynomial(self.bottom)

    @cached_property
    def generators(self) -> frozenset[int]:
        return self.sides[0].generators | self.sides[1].generators

    @cached_property
    def index(self) -> int:
        """Which generator this is, or -1."""
        bare = self.bottom.is_one() and len(self.top) == 1 and self.top.total_degree() == 1
        return min(self.generators) if bare and self.top.leading_coefficient() == 1 else -1

    @cached_property
    def opposite(self) -> "Quotient":
        return Quotient(-self.top, self.bottom)

    @cached_property
    def factoring_cost(self) -> float:
        size = len(self.top) + len(self.bottom)
        return 10 + size * int(5 + self.top.total_degree() + self.bottom.total_degree()) / 4

    @cached_property
    def signed_factors(self) -> tuple[int, list[tuple[Polynomial, int]]]:
        """The sign of a constant, and irreducible polynomials with their exponents."""
        (above, tops), (below, bottoms) = self.sides[0].factors, self.sides[1].factors
        constant = above * below
        return (constant > 0) - (constant < 0), tops + [(f, -e) for f, e in bottoms]


BY_INDEX = [Quotient(variable, UNIT) for variable in VARIABLES]  # each generator


@lru_cache(MAX_KEPT)
def constant(value: Fraction | int) -> Quotient:
    return Quotient(RING.constant(exact(value)), UNIT)


@dataclass(frozen=True, eq=False)
class Relations:
    """Each is a generator's index, a degree, and the value of that power. The newest generator comes first."""

    each: tuple[tuple[int, int, Quotient], ...]

    def lowest(self, top: Poly, bottom: Poly | None = None) -> Quotient:
        """top/bottom in lowest terms, for a `bottom` that is nowhere 0. Each move keeps the value at every point."""
        top, bottom = self._reduced(top), UNIT if bottom is None else self._reduced(bottom)
        if bottom.is_one():
            return Quotient(top, bottom)
        for index, degree, _ in self.each if self.each and not bottom.term_content().is_constant() else ():
            if bottom and not bottom.is_constant() and not bottom % VARIABLES[index]:
                clearing = VARIABLES[index] ** (degree - int(bottom.term_content().degrees()[index]))
                top, bottom = self._reduced(top * clearing), self._reduced(bottom * clearing)
        if not bottom:
            raise OutOfReach("a divisor is 0")
        if not bottom.is_constant() and not (top and top.is_constant()):
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return Quotient(top / bottom.leading_coefficient(), bottom / bottom.leading_coefficient())

    def _reduced(self, poly: Poly) -> Poly:
        for zero in self._zeros:
            poly %= zero
        return poly

    @cached_property
    def _zeros(self) -> list[Poly]:
        return [VARIABLES[index] ** degree - value.top for index, degree, value in self.each]


relations = lru_cache(MAX_KEPT)(Relations)


def times(left: Poly, right: Poly) -> Poly:
    if len(left) * len(right) > MAX_PRODUCT or left.total_degree() + right.total_degree() > MAX_DEGREE:
        raise OutOfReach("the polynomials grew past their budget")
    spend(6 + len(left) * len(right) / 10 + len(left) + len(right))
    result = left * right
    if result and result.leading_coefficient().height_bits() > MAX_EXACT_BITS:
        raise OutOfReach("the numbers grew past their budget")
    return result


def _total(known: Relations, a: Quotient, b: Quotient) -> Quotient:
    if a.bottom.is_one() and b.bottom.is_one():
        spend(6 + len(a.top) + len(b.top))
        return Quotient(a.top + b.top, UNIT)  # a sum has no higher power than its terms
    if a.bottom.is_one() or b.bottom.is_one():
        top = times(a.top, b.bottom) + times(b.top, a.bottom)
        return known.lowest(top, b.bottom if a.bottom.is_one() else a.bottom)
    common = a.bottom if a.bottom == b.bottom else a.bottom.gcd(b.bottom)
    first, second = a.bottom / common, b.bottom / common
    return known.lowest(times(a.top, second) + times(b.top, first), times(a.bottom, second))


def _product(known: Relations, a: Quotient, b: Quotient) -> Quotient:
    whole = a.bottom.is_one() and b.bottom.is_one()
    return known.lowest(times(a.top, b.top), None if whole else times(a.bottom, b.bottom))


def _restated(known: Relations, a: Quotient, inverted: bool) -> Quotient:
    """Itself or its inverse, in lowest terms under relations that may be newer than it is."""
    spend(len(a.top) + len(a.bottom))
    return known.lowest(a.bottom, a.top) if inverted else known.lowest(a.top, a.bottom)


def _whole(known: Relations, value: Polynomial) -> Quotient:
    spend(len(value.poly))
    return known.lowest(value.poly)


total, product = remembered(_total, MAX_KEPT_COST), remembered(_product, MAX_KEPT_COST)
restated, whole = remembered(_restated, MAX_KEPT_COST), remembered(_whole, MAX_KEPT_COST)
