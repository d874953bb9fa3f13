"""Exact arithmetic in a tower of generators: variables, radicals, and values of functions."""

from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any

from flint import fmpq, fmpq_mat

from binseq_sym.numeric.arbs import exact
from binseq_sym.proof.kernel.algebra.polynomials import GENERATORS, RING, UNIT, VARIABLES, Poly, Polynomial, polynomial
from binseq_sym.proof.kernel.enclosure.balls import MAX_EXACT_BITS, fraction
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.terms import OutOfReach

MAX_PRODUCT = 4_000_000  # pairs of terms in one multiplication
MAX_DEGREE = 2_500
_ONE = polynomial(UNIT)


def _times(left: Poly, right: Poly) -> Poly:
    if len(left) * len(right) > MAX_PRODUCT or left.total_degree() + right.total_degree() > MAX_DEGREE:
        raise OutOfReach("the polynomials grew past their budget")
    spend(6 + len(left) * len(right) / 10 + len(left) + len(right))
    product = left * right
    if product and product.leading_coefficient().height_bits() > MAX_EXACT_BITS:
        raise OutOfReach("the numbers grew past their budget")
    return product


class Field:
    """Quotients of polynomials in real generators, reduced by the relations r^q = f that some of them obey."""

    def __init__(self) -> None:
        self.unused = GENERATORS
        self.relations: dict[int, tuple[int, Poly]] = {}
        self._in_turn: list[tuple[int, tuple[int, Poly]]] = []  # the newest first

    def constant(self, value: Fraction | int) -> "Ratio":
        return Ratio(self, RING.constant(value if isinstance(value, int) else exact(value)), UNIT)

    def generator(self) -> "Ratio":
        if not self.unused:
            raise OutOfReach(f"there are more than {GENERATORS} variables, roots and values of functions")
        self.unused -= 1
        return self.by_index(self.unused)

    def by_index(self, index: int) -> "Ratio":
        return Ratio(self, VARIABLES[index], UNIT)

    def relate(self, generator: "Ratio", degree: int, value: "Ratio") -> None:
        """Record that the newest generator's power is `value`; algebra can use this only if that is a polynomial."""
        if value.bottom.is_one():
            self.relations[generator.index] = degree, value.top
            self._in_turn = sorted(self.relations.items())

    def ratio(self, top: Poly, bottom: Poly | None = None) -> "Ratio":
        """top/bottom in lowest terms, for a `bottom` that is nowhere 0. Each move keeps the value at every point."""
        top, bottom = self._reduced(top), UNIT if bottom is None else self._reduced(bottom)
        if bottom.is_one():
            return Ratio(self, top, bottom)
        for index, (degree, _) in self._in_turn if self._in_turn and not bottom.term_content().is_constant() else ():
            if bottom and not bottom.is_constant() and not bottom % VARIABLES[index]:
                clearing = VARIABLES[index] ** (degree - int(bottom.term_content().degrees()[index]))
                top, bottom = self._reduced(top * clearing), self._reduced(bottom * clearing)
        if not bottom:
            raise OutOfReach("a divisor is 0")
        if not bottom.is_constant() and not (top and top.is_constant()):
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return Ratio(self, top / bottom.leading_coefficient(), bottom / bottom.leading_coefficient())

    def _reduced(self, poly: Poly) -> Poly:
        if self.relations and poly.total_degree() > 1:
            degrees = poly.degrees()
            for index, (degree, value) in self._in_turn:
                if degrees[index] >= degree:
                    poly %= VARIABLES[index] ** degree - value
                    degrees = poly.degrees()
        return poly


class Ratio:
    """A quotient in lowest terms. It is never changed."""

    __slots__ = ("_factors", "_sides", "bottom", "field", "top")

    def __init__(self, field: Field, top: Poly, bottom: Poly) -> None:
        self.field, self.top, self.bottom = field, top, bottom
        self._sides: tuple[Polynomial, Polynomial] | None = None
        self._factors: tuple[int, list[tuple[Polynomial, int]]] | None = None

    @property
    def rational(self) -> Fraction | None:
        if self.top.is_constant() and self.bottom.is_one():
            return fraction(self.top.leading_coefficient()) if self.top else Fraction(0)
        return None

    @property
    def sides(self) -> tuple[Polynomial, Polynomial]:
        self._sides = self._sides or (polynomial(self.top), _ONE if self.bottom.is_one() else polynomial(self.bottom))
        return self._sides

    @property
    def generators(self) -> frozenset[int]:
        top, bottom = self.sides
        return top.generators | bottom.generators

    @property
    def index(self) -> int:
        """Which generator this is, or -1."""
        bare = self.bottom.is_one() and len(self.top) == 1 and self.top.total_degree() == 1
        return min(self.generators) if bare and self.top.leading_coefficient() == 1 else -1

    def __bool__(self) -> bool:
        """False only for a value that is certainly 0."""
        return bool(self.top)

    def __str__(self) -> str:
        return "/".join(f"({side.name})" for side in self.sides)

    def _like(self, other: "Ratio | Fraction | int") -> "Ratio":
        return other if isinstance(other, Ratio) else self.field.constant(other)

    def __neg__(self) -> "Ratio":
        return Ratio(self.field, -self.top, self.bottom)

    def __add__(self, other: "Ratio | Fraction | int") -> "Ratio":
        other = self._like(other)
        if self.bottom.is_one() and other.bottom.is_one():
            spend(6 + len(self.top) + len(other.top))
            return Ratio(self.field, self.top + other.top, UNIT)  # a sum has no higher power than its terms
        if self.bottom.is_one() or other.bottom.is_one():
            top = _times(self.top, other.bottom) + _times(other.top, self.bottom)
            return self.field.ratio(top, other.bottom if self.bottom.is_one() else self.bottom)
        common = self.bottom if self.bottom == other.bottom else self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        return self.field.ratio(_times(self.top, theirs) + _times(other.top, mine), _times(self.bottom, theirs))

    def __sub__(self, other: "Ratio | Fraction | int") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio | Fraction | int") -> "Ratio":
        other = self._like(other)
        whole = self.bottom.is_one() and other.bottom.is_one()
        return self.field.ratio(_times(self.top, other.top), None if whole else _times(self.bottom, other.bottom))

    def __pow__(self, exponent: int) -> "Ratio":
        if exponent < 0:
            return self.field.ratio(self.bottom, self.top) ** -exponent
        result = self.field.ratio(self.top, self.bottom) if exponent else self.field.constant(1)
        for bit in f"{exponent:b}"[1:]:
            result = result * result * self if bit == "1" else result * result
        return result

    def multiple_of(self, other: "Ratio") -> Fraction | None:
        """The rational c with self = c*other, if algebra shows one."""
        left, right = (self.field.ratio(_times(a.top, b.bottom)).top for a, b in ((self, other), (other, self)))
        if not left or not right:
            return None
        factor = left.leading_coefficient() / right.leading_coefficient()
        return fraction(factor) if left == right * factor else None

    def combination_of(self, others: list["Ratio"]) -> list[Fraction] | None:
        """Rationals by which the others add up to this, if algebra shows some."""
        # The values at a few points suggest them, and algebra then checks.
        sides = [ratio.sides for ratio in (*others, self)]
        points = range(len(sides) + 1)
        spend(len(points) * sum(2 + (len(top.poly) + len(bottom.poly)) / 4 for top, bottom in sides))
        rows = [[top.sample(point) / (bottom.sample(point) or 1) for top, bottom in sides] for point in points]
        echelon, rank = fmpq_mat(rows).rref()
        weights = [Fraction(0)] * len(sides)
        for row in echelon.tolist()[:rank]:
            weights[next(index for index, entry in enumerate(row) if entry)] = fraction(row[-1])
        if weights.pop() or sum((r * w for r, w in zip(others, weights, strict=True) if w), start=-self):
            return None
        return weights

    def factors(self) -> tuple[Fraction, list[tuple["Ratio", int]]]:
        """A constant and irreducible polynomials, with their exponents."""
        (top, bottom), (_, factors) = self.sides, self.signed_factors
        return fraction(top.factors[0] / bottom.factors[0]), [(self.field.ratio(f.poly), e) for f, e in factors]

    @property
    def signed_factors(self) -> tuple[int, list[tuple[Polynomial, int]]]:
        """As `factors`, with only the sign of the constant."""
        if self._factors is None:
            size = len(self.top) + len(self.bottom)
            spend(10 + size * int(5 + self.top.total_degree() + self.bottom.total_degree()) / 4)
            (above, tops), (below, bottoms) = self.sides[0].factors, self.sides[1].factors
            constant = above * below
            self._factors = (constant > 0) - (constant < 0), tops + [(f, -e) for f, e in bottoms]
        return self._factors

    def summands(self) -> list["Ratio"]:
        """Single terms that add up to this: those of the polynomial part, then those of the proper fraction."""
        whole, rest = divmod(self.top, self.bottom)
        parts = ((whole, None), (rest, self.bottom))
        return [self.field.ratio(RING.term(c, e), bottom) for top, bottom in parts for e, c in top.terms()]

    def at(self, values: dict[int, Any]) -> Any:
        """The value, given balls for the generators."""
        top, bottom = (
            reduce(lambda s, t: s + t[1] * prod(values[i] ** e for i, e in enumerate(t[0]) if e), poly.terms(), fmpq(0))
            for poly in (self.top, self.bottom)
        )
        return top / bottom
