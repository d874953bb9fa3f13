"""Linear inequalities, by the elimination of Fourier and Motzkin. Most questions of sign need nothing more.

Each monomial is taken for an unknown of its own, which only forgets facts. Every new row is a sum of positive multiples
of two others, so a row that is a false constant shows that the first rows have no solution.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from itertools import product

from flint import fmpq

from binseq_sym.proof.kernel.algebra.polynomials import Poly
from binseq_sym.proof.language.budget import spend

Row = tuple[Poly, bool]  # the polynomial is not negative; if the flag is set, it is positive
MAX_ROWS = 400


def rows_of(poly: Poly, relation: str) -> list[Row]:
    """Rows that follow from `poly relation 0`. Except for !=, they say all that it says."""
    signs = {">": [1], ">=": [1], "<": [-1], "<=": [-1], "=": [1, -1], "!=": []}[relation]
    return [(poly * sign, "=" not in relation) for sign in signs]


def rounded(row: Row) -> Row:
    """For a row in integers alone: with whole coefficients, what is above 0 is at least 1."""
    poly, strict = row
    moving = [coefficient for exponents, coefficient in poly.terms() if any(exponents)]
    if not moving:
        return row
    unit = reduce(fmpq.gcd, moving, fmpq(0))
    constant = (sum(poly.coeffs()) - sum(moving)) / unit
    return poly / unit - constant + (constant.ceil() - 1 if strict else constant.floor()), False


def solvable(rows: Iterable[Row]) -> bool | None:
    """Whether the rows have a solution, with the monomials as unknowns. None if they grow too many."""
    by_leader: dict[tuple[int, ...], tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    pending, count = list(rows), 0
    while True:
        spend(2 * len(pending))
        for poly, strict in pending:
            leading = poly.leading_coefficient() if poly else 0
            if not poly.is_constant():
                by_leader[poly.monomial(0)][leading > 0].append((poly / abs(leading), strict))
            elif leading < 0 or (strict and leading == 0):
                return False
        if not by_leader:
            return True
        # The order of the ring is that of the tuples, so the largest monomial leads each row that has it.
        above, below = by_leader.pop(max(by_leader))
        if (count := count + len(above) * len(below)) > MAX_ROWS:
            return None
        pending = [(first + second, strict or sharp) for (first, strict), (second, sharp) in product(above, below)]
