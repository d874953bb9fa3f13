"""Linear inequalities, by the elimination of Fourier and Motzkin. Most questions of sign need nothing more.

Each monomial is taken for an unknown of its own, which only forgets facts. Every new row is a sum of positive multiples
of two others, so a row that is a false constant shows that the first rows have no solution.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import product
from typing import Any

from flint import fmpq

from binseq_sym.proof.kernel.algebra.polynomials import MAX_KEPT, Poly, Polynomial, polynomial
from binseq_sym.proof.language.budget import spend

Row = tuple[Polynomial, bool]  # the polynomial is not negative; if the flag is set, it is positive
_Monomial = tuple[tuple[int, int], ...]  # which is empty for the constant
_Terms = dict[_Monomial, Any]
_Sparse = tuple[_Terms, bool]
MAX_ROWS = 400


def rows_of(poly: Poly, relation: str) -> list[Row]:
    """Rows that follow from `poly relation 0`. Except for !=, they say all that it says."""
    signs = {">": [1], ">=": [1], "<": [-1], "<=": [-1], "=": [1, -1], "!=": []}[relation]
    return [(polynomial(poly * sign), "=" not in relation) for sign in signs]


def rounded(row: Row) -> Row:
    """For a row in integers alone: with whole coefficients, what is above 0 is at least 1."""
    poly, strict = row[0].poly, row[1]
    moving = [coefficient for exponents, coefficient in poly.terms() if any(exponents)]
    if not moving:
        return row
    unit = reduce(fmpq.gcd, moving, fmpq(0))
    constant = (sum(poly.coeffs()) - sum(moving)) / unit
    return polynomial(poly / unit - constant + (constant.ceil() - 1 if strict else constant.floor())), False


def solvable(rows: Iterable[Row]) -> bool | None:
    """Whether the rows have a solution, with the monomials as unknowns. None if they grow too many."""
    by_leader: dict[_Monomial, tuple[list[_Sparse], list[_Sparse]]] = defaultdict(lambda: ([], []))
    pending, count = [(_sparse(value), strict) for value, strict in rows], 0
    while True:
        spend(2 * len(pending))
        for terms, strict in pending:
            # The largest monomial of all leads each row that has it.
            leading = terms.get(leader := max(terms, default=()), 0)
            if leader:
                by_leader[leader][leading > 0].append((terms, strict))
            elif leading < 0 or (strict and leading == 0):
                return False
        if not by_leader:
            return True
        below, above = by_leader.pop(leader := max(by_leader))
        if (count := count + len(above) * len(below)) > MAX_ROWS:
            return None
        pending = [(_without(leader, low, high), a or b) for (low, a), (high, b) in product(below, above)]


@lru_cache(MAX_KEPT)
def _sparse(value: Polynomial) -> _Terms:
    return {tuple((-index, exponent) for index, exponent in powers): c for powers, c in value.terms}


def _without(leader: _Monomial, low: _Terms, high: _Terms) -> _Terms:
    """`high` plus the positive multiple of `low` that cancels the leader."""
    total, factor = dict(high), -high[leader] / low[leader]
    for monomial, coefficient in low.items():
        if value := total.pop(monomial, 0) + factor * coefficient:
            total[monomial] = value
    return total
