"""How smooth a density is. It is analytic between its kinks, so only the one-sided limits at those matter."""

from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import sympy
from flint import arb, arb_series
from sympy import Expr

from binseq_sym.correlation.conditions.far_out import T, bounded, diverges, limit
from binseq_sym.correlation.conditions.finding import Finding
from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.numeric.arbs import series_precision
from binseq_sym.numeric.formula.evaluate import constant, value
from binseq_sym.numeric.formula.pieces import SmoothPiece
from binseq_sym.proof.claims.record import Grade

BITS, DIGITS = 1024, 150
_SUBJECTS = ("the density", "the density's slope", "the density's second derivative")


def smoothness(density: Distribution, order: int) -> list[Finding]:
    """Whether the density has `order` continuous derivatives on the whole line, for an order up to 2."""
    # Only an `if`, or 0^0, can make a formula jump. That settles a kink whose place has no closed form.
    jumps = density.shape.has(sympy.Piecewise) or any(power.exp.has(X) for power in density.shape.atoms(sympy.Pow))
    orders = range(0 if jumps else 1, order + 1)
    faults = (_fault(*pair, j) for j in orders for pair in pairwise(density.pieces))
    return [Finding(Grade.PROVED, f"{_SUBJECTS[order]} is continuous"), *filter(None, faults)]


def beside(piece: SmoothPiece, point: Expr, side: int, order: int) -> Expr:
    """A derivative of the piece's formula on one side of `point`, as a formula in a large `T`."""
    return piece.formula.diff(X, order).subs(X, point + side / T)


@lru_cache(maxsize=1024)
def _fault(left: SmoothPiece, right: SmoothPiece, order: int) -> Finding | None:
    """What is amiss with one derivative where two pieces meet. A derivative that exists there cannot jump."""
    subject, point, gap = _SUBJECTS[order], left.end, _gap(left, right, order)
    jump = Finding(Grade.REFUTED, f"{subject} jumps", point)
    if gap > 0 or gap < 0:
        return jump
    before, after = beside(left, point, -1, order), beside(right, point, 1, order)
    if diverges(before) or diverges(after):
        return Finding(Grade.REFUTED, f"{subject} is unbounded", point)
    if limit(before) is not None and limit(before - after) == 0:
        return None
    if bounded(before) and bounded(after) and bounded(1 / (before - after)):
        return jump
    # Where the kink has no closed form, algebra cannot see that two limits are equal.
    if abs(gap) < arb(10) ** -DIGITS:
        return Finding(Grade.SUPPORTED, f"at each kink the two limits of {subject} agree to {DIGITS} digits", point)
    return Finding(Grade.UNDECIDED, f"{subject} has no limit that could be found", point)


def _gap(left: SmoothPiece, right: SmoothPiece, order: int) -> arb:
    """The jump in a Taylor coefficient, over the density. It is NaN unless both formulas continue past the kink."""
    with suppress(ValueError, ZeroDivisionError), series_precision(BITS, order + 2):
        near = arb_series([constant(left.end, BITS), 1])
        before, after = (value(piece.formula, near) + 0 * near for piece in (left, right))
        if all(series[order + 1].is_finite() for series in (before, after)):
            return (before[order] - after[order]) / before[0]
    return arb.nan()
