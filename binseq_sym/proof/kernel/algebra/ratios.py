"""Exact arithmetic in a tower of generators: variables, radicals, and values of functions."""

from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any

from flint import fmpq, fmpq_mat

from binseq_sym.proof.kernel.algebra import quotients
from binseq_sym.proof.kernel.algebra.polynomials import GENERATORS, RING, Poly, Polynomial
from binseq_sym.proof.kernel.algebra.quotients import Quotient, times
from binseq_sym.proof.kernel.enclosure.balls import fraction
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.terms import OutOfReach


class Field:
    """Quotients of polynomials in real generators, reduced by the relations r^q = f that some of them obey."""

    def __init__(self) -> None:
        self.unused = GENERATORS
        self.relations: dict[int, tuple[int, Quotient]] = {}
        self.known = quotients.relations(())

    def constant(self, value: Fraction | int) -> "Ratio":
        return Ratio(self, quotients.constant(value))

    def generator(self) -> "Ratio":
        if not self.unused:
            raise OutOfReach(f"there are more than {GENERATORS} variables, roots and values of functions")
        self.unused -= 1
        return self.by_index(self.unused)

    def by_index(self, index: int) -> "Ratio":
        return Ratio(self, quotients.BY_INDEX[index])

    def relate(self, generator: "Ratio", degree: int, value: "Ratio") -> None:
        """Record that the newest generator's power is `value`; algebra can use this only if that is a polynomial."""
        if value.bottom.is_one():
            self.relations[generator.index] = degree, value.quotient
            self.known = quotients.relations(tuple((i, *self.relations[i]) for i in sorted(self.relations)))

    def ratio(self, top: Poly, bottom: Poly | None = None) -> "Ratio":
        """top/bottom in lowest terms, for a `bottom` that is nowhere 0."""
        return Ratio(self, self.known.lowest(top, bottom))


class Ratio:
    """A quotient in one field. It is never changed."""

    __slots__ = ("_paid", "bottom", "field", "quotient", "top")

    def __init__(self, field: Field, quotient: Quotient) -> None:
        self.field, self.quotient, self.top, self.bottom = field, quotient, quotient.top, quotient.bottom
        self._paid = False  # for its factors

    @property
    def rational(self) -> Fraction | None:
        return self.quotient.rational

    @property
    def sides(self) -> tuple[Polynomial, Polynomial]:
        return self.quotient.sides

    @property
    def generators(self) -> frozenset[int]:
        return self.quotient.generators

    @property
    def index(self) -> int:
        """Which generator this is, or -1."""
        return self.quotient.index

    def __bool__(self) -> bool:
        """False only for a value that is certainly 0."""
        return bool(self.top)

    def __str__(self) -> str:
        return "/".join(f"({side.name})" for side in self.sides)

    def __neg__(self) -> "Ratio":
        return Ratio(self.field, self.quotient.opposite)

    def __add__(self, other: "Ratio | Fraction | int") -> "Ratio":
        return Ratio(self.field, quotients.total(self.field.known, self.quotient, _quotient(other)))

    def __sub__(self, other: "Ratio | Fraction | int") -> "Ratio":
        return Ratio(self.field, quotients.total(self.field.known, self.quotient, _quotient(other).opposite))

    def __mul__(self, other: "Ratio | Fraction | int") -> "Ratio":
        return Ratio(self.field, quotients.product(self.field.known, self.quotient, _quotient(other)))

    def __pow__(self, exponent: int) -> "Ratio":
        if not exponent:
            return self.field.constant(1)
        result = base = Ratio(self.field, quotients.restated(self.field.known, self.quotient, exponent < 0))
        for bit in f"{abs(exponent):b}"[1:]:
            result = result * result * base if bit == "1" else result * result
        return result

    def multiple_of(self, other: "Ratio") -> Fraction | None:
        """The rational c with self = c*other, if algebra shows one."""
        left, right = (self.field.ratio(times(a.top, b.bottom)).top for a, b in ((self, other), (other, self)))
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
        parts = [(Ratio(self.field, quotients.whole(self.field.known, f)), e) for f, e in factors]
        return fraction(top.factors[0] / bottom.factors[0]), parts

    @property
    def signed_factors(self) -> tuple[int, list[tuple[Polynomial, int]]]:
        """As `factors`, with only the sign of the constant."""
        if not self._paid:
            spend(self.quotient.factoring_cost)
            self._paid = True
        return self.quotient.signed_factors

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


def _quotient(value: Ratio | Fraction | int) -> Quotient:
    return value.quotient if isinstance(value, Ratio) else quotients.constant(value)
