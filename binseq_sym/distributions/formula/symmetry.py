"""The point about which a formula is symmetric. Where algebra finds one, the mean is exact."""

from typing import Any

import sympy
from flint import ctx
from sympy import Expr, S

from binseq_sym.numeric.formula.cancellation import written_out
from binseq_sym.numeric.formula.evaluate import MAX_DEGREE, X, degree
from binseq_sym.numeric.formula.local_forms import centres_and_scales, local_form
from binseq_sym.numeric.formula.pieces import SmoothPiece


def axis_of_symmetry(pieces: list[SmoothPiece]) -> Expr | None:
    """The point about which the formula is symmetric, if algebra shows one."""
    centres = sorted({centre for piece in pieces for centre, _ in centres_and_scales(piece.formula)})
    guesses = (
        [(pieces[1].start + pieces[-1].start) / 2]
        if pieces[1:]
        else [(centres[0] + centres[-1]) / 2, S.Zero, *centres[:8]]
    )
    for point in dict.fromkeys(guesses):
        if all(
            _about(one, point, 1) == _about(other, point, -1) for one, other in zip(pieces, pieces[::-1], strict=True)
        ):
            return point
    return None


def _about(piece: SmoothPiece, point: Expr, side: int) -> tuple[Any, ...]:
    """`piece` as a function of the distance from `point` on one side, in a form that is likely to be canonical."""
    moved = written_out(piece.formula).xreplace({X: point + side * X})
    start, end = (sympy.expand(side * (end - point)) for end in (piece.start, piece.end)[::side])
    with ctx.workprec(256):
        logarithm = local_form(
            moved.replace(_is_polynomial, sympy.expand), SmoothPiece(start, end, moved).inside
        ).formula
    return start, end, logarithm.replace(_is_polynomial, sympy.expand)


def _is_polynomial(e: Expr) -> bool:
    return 1 <= degree(e) <= MAX_DEGREE
