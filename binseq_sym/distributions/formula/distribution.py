"""The `Distribution` of a user's formula."""

from functools import lru_cache
from typing import Any

import sympy
from flint import arb, ctx
from sympy import Expr, S

from binseq_sym.distributions.base import Distribution
from binseq_sym.distributions.formula.monotone_cells import Outline
from binseq_sym.distributions.formula.standardised import Standard
from binseq_sym.distributions.formula.validation import read
from binseq_sym.numeric.formula.ball_functions import Constant
from binseq_sym.numeric.formula.cancellation import cancelled, written_out
from binseq_sym.numeric.formula.evaluate import MAX_DEGREE, X, degree
from binseq_sym.numeric.formula.local_forms import frames, local
from binseq_sym.numeric.formula.pieces import SmoothPiece, zeros
from binseq_sym.numeric.lock import locked


@locked
@lru_cache(maxsize=32)
def from_formula(text: str) -> Distribution:
    """The density that is proportional to a formula in z, shifted and scaled to mean 0 and variance 1."""
    try:
        with ctx.workprec(128):
            shape, pieces = read(text)
            standard = Standard(Outline(pieces), axis := _axis(pieces))
    except ValueError as error:
        raise ValueError(f"{text[:60]!r} is refused as a density: {error}") from None

    def number(name: str, attribute: str) -> Expr:
        return Constant(name, lambda bits: getattr(standard.scaled(bits), attribute))

    mass, spread = number("M", "mass"), number("sigma", "spread")
    centre = number("mu", "centre") if axis is None else axis
    density = spread * cancelled(shape).xreplace({X: centre + spread * X}) / mass
    below, above = (_tail(name, standard, density, which)(X) for which, name in enumerate(("G", "G_upper")))
    return Distribution(
        text,
        density,
        below,
        above,
        None,
        standard.draw,
        from_formula,
        mode=sympy.Rational(float(standard.features[0].centre)),
        kinks=tuple((piece.start - centre) / spread for piece in pieces[1:]),
        zeros=tuple(dict.fromkeys((point - centre) / spread for piece in pieces for point in zeros(piece))),
        formula=shape,
        mass=mass,
        centre=centre,
        spread=spread,
        standard=standard,
    )


def _axis(pieces: list[SmoothPiece]) -> Expr | None:
    """The point about which the formula is symmetric, if algebra shows one."""
    centres = sorted({centre for piece in pieces for centre, _ in frames(piece.formula)})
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
        logarithm = local(moved.replace(_is_polynomial, sympy.expand), SmoothPiece(start, end, moved).inside).formula
    return start, end, logarithm.replace(_is_polynomial, sympy.expand)


def _is_polynomial(e: Expr) -> bool:
    return 1 <= degree(e) <= MAX_DEGREE


def _tail(name: str, standard: Standard, density: Expr, which: int) -> Any:
    """G, or 1 - G, as a sympy function that differentiates and evaluates itself."""

    def at_points(cls: Any, x: Expr) -> Expr | None:
        known = {-sympy.oo: S(which), sympy.oo: S(1 - which)}
        return S.Half if x == 0 and standard.centre is not None else known.get(x)

    def fdiff(self: Any, argindex: int = 1) -> Expr:
        return (1 - 2 * which) * density.xreplace({X: self.args[0]})

    @locked
    def evalf(self: Any, prec: int) -> Expr | None:
        x, bits = self.args[0], prec + 64
        if not (x.is_number and x.is_real):
            return None
        with ctx.workprec((scaled := standard.scaled(bits)).work):
            value = scaled.log_tails(scaled.z(arb(x._to_mpmath(bits, allow_ints=False))))[which].exp()
        return sympy.Float._new(value._mpf_, prec) if value.rel_accuracy_bits() > prec else None

    members = {"nargs": 1, "eval": classmethod(at_points), "fdiff": fdiff, "_eval_evalf": evalf, "is_positive": True}
    # sympy takes two classes of one name for the same function.
    members["_hashable_content"] = lambda self: (*self.args, id(standard))
    return type(sympy.Function)(name, (sympy.Function,), members)
