"""Polynomials in numbered generators. Every proof numbers its own from the same end, so the same ones recur."""

from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import compress
from random import Random
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

GENERATORS = 96
MAX_KEPT = 30_000  # polynomials, of which what was worked out is kept
MAX_KEPT_TERMS = 200
# Later generators come first in the order, so that r^q leads the relation r^q - f of a radical r.
RING = fmpq_mpoly_ctx.get(tuple(f"x{i}" for i in range(GENERATORS)), "lex")
VARIABLES = RING.gens()
UNIT = RING.constant(1)
Poly = Any  # one of FLINT's


def generators_of(poly: Poly) -> frozenset[int]:
    return frozenset(compress(range(GENERATORS), poly.degrees()) if poly else ())


@dataclass(frozen=True, eq=False)
class Polynomial:
    """One of FLINT's, with what has been worked out of it."""

    name: str
    poly: Poly

    @cached_property
    def generators(self) -> frozenset[int]:
        return generators_of(self.poly)

    @cached_property
    def terms(self) -> list[tuple[list[tuple[int, int]], Any]]:
        """Of each term, the generators with their exponents, and the coefficient."""
        indices = sorted(self.generators)
        return [([(i, int(powers[i])) for i in indices if powers[i]], c) for powers, c in self.poly.terms()]

    def sample(self, point: int) -> Any:
        """The value at one of a sequence of arbitrary points."""
        if point not in self._samples:
            self._samples[point] = self.poly(*_point(point))
        return self._samples[point]

    @cached_property
    def _samples(self) -> dict[int, Any]:
        return {}

    @cached_property
    def bits(self) -> int:
        """The length of its longest coefficient."""
        return max((coefficient.height_bits() for coefficient in self.poly.coeffs()), default=0)

    @cached_property
    def factors(self) -> tuple[Any, list[tuple["Polynomial", int]]]:
        """A constant, and irreducible factors with coprime whole coefficients, the first of them positive."""
        poly = self.poly
        if poly.is_constant():
            return poly.leading_coefficient() if poly else fmpq(0), []
        if poly.total_degree() == 1:
            size = reduce(fmpq.gcd, poly.coeffs(), fmpq(0))
            constant = size if poly.leading_coefficient() > 0 else -size
            return constant, [(polynomial(poly / constant), 1)]
        # FLINT's time grows with the number of variables of the ring, used or not.
        ring = fmpq_mpoly_ctx.get(tuple(f"x{i}" for i in sorted(self.generators)), "lex")
        constant, factors = poly.project_to_context(ring).factor()
        if len(factors) == 1 and factors[0][1] == 1:
            return constant, [(self if constant == 1 else polynomial(poly / constant), 1)]
        return constant, [(polynomial(factor.project_to_context(RING)), int(count)) for factor, count in factors]


@cache
def _point(number: int) -> list[Any]:
    return list(map(fmpq, Random(number).sample(range(2, 10**4), GENERATORS)))


_KEPT: dict[str, Polynomial] = {}


def polynomial(poly: Poly) -> Polynomial:
    if known := _KEPT.get(name := str(poly)):
        return known
    if len(_KEPT) >= MAX_KEPT:
        _KEPT.clear()
    new = Polynomial(name, poly)
    return _KEPT.setdefault(name, new) if len(poly) <= MAX_KEPT_TERMS else new
