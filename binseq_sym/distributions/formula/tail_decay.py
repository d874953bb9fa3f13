"""Proof that a density's tail falls, and fast enough for a variance, from some point on."""

import math
from functools import partial
from typing import Any, NamedTuple

from flint import arb, ctx
from sympy import Add, Expr, Rational, S, cos, sin

from binseq_sym.numeric.arbs import magnitude
from binseq_sym.numeric.formula.evaluate import X, constant
from binseq_sym.numeric.formula.formula_rays import OCTAVES, FormulaRay, first_ray
from binseq_sym.numeric.formula.local_forms import LocalForm, centres_and_scales, derivative, local_form
from binseq_sym.numeric.formula.pieces import BITS, SearchFailed, SmoothPiece
from binseq_sym.numeric.rays import Unbounded

MAX_OSCILLATION = 6
"""The most by which sines and cosines may move the logarithm in a tail that they keep from being monotone."""


class TailDecay(NamedTuple):
    """From 2^`octaves` outwards, the logarithm L of the density is a sum of two functions.

    One has x L'(x) <= -`power` < -3. The other stays in an interval of length `oscillation`.
    """

    octaves: int
    power: Any
    form: LocalForm
    oscillation: Any


def _slopes(formula: Expr, ray: FormulaRay) -> tuple[Any, Any]:
    """The range of x L'(x)."""
    form = local_form(formula, ray.start)
    ray.growth(form.formula)
    return ray.values(X * form.slope)


def _monotone(formula: Expr, ray: FormulaRay) -> tuple[Any, Any]:
    """`power` and `oscillation`, for a monotone tail."""
    return -_slopes(formula, ray)[1], arb(0)


def _oscillating(formula: Expr, ray: FormulaRay) -> tuple[Any, Any]:
    """`power` and `oscillation`, with the sines and cosines set apart. It needs a tail that is not heavy."""
    logarithm = local_form(formula, ray.start).formula
    waves = Add(*(term for term in Add.make_args(logarithm) if any(call.has(X) for call in term.atoms(sin, cos))))
    ray.growth(logarithm)
    (low, high), slope = ray.values(waves), X * derivative(logarithm - waves)
    if not (high - low < MAX_OSCILLATION and ray.growth(slope).p >= S.Half):
        raise Unbounded
    return -ray.values(slope)[1], (high - low).upper()


def _falls(formula: Expr, ray: FormulaRay, bounds: Any = _monotone) -> bool:
    return bool(bounds(formula, ray)[0] > 3)


def tail(piece: SmoothPiece, side: int) -> TailDecay:
    """The tail of the last piece on `side`. A ValueError says why there is no variance, or no proof of one."""
    formula, name = piece.formula.xreplace({X: side * X}), "left" if side < 0 else "right"
    for bounds in (_monotone, _oscillating):
        if (octaves := first_ray(partial(_falls, formula, bounds=bounds))) is not None:
            with ctx.workprec(128 + 4 * octaves):
                power, oscillation = bounds(formula, ray := FormulaRay(octaves))
                return TailDecay(
                    octaves,
                    power,
                    LocalForm(local_form(formula, ray.start).formula.xreplace({X: side * X})),
                    oscillation,
                )
    try:
        with ctx.workprec(128 + 4 * OCTAVES[-1]):
            power = -float(_slopes(formula, FormulaRay(OCTAVES[-1]))[0])
    except Unbounded:
        power = math.inf
    if power <= 0:
        raise ValueError(f"it is not integrable: its {name} tail does not fall")
    if power <= 3:
        lack = "is not integrable" if power <= 1 else "has no variance"
        raise ValueError(f"it {lack}: its {name} tail falls no faster than |z|^-{power:.4g}")
    raise SearchFailed(
        f"its {name} tail could not be shown to fall steadily, and faster than |z|^-3 as a variance needs"
    )


def monotone_beyond(piece: SmoothPiece, side: int) -> tuple[Any, LocalForm] | None:
    """A point beyond which L is monotone, and its form there. It is `tail`, about the formula's own centre."""
    found = [[constant(e, BITS) for e in frame] for frame in centres_and_scales(piece.formula)]
    with ctx.workprec(BITS):
        scale = Rational(2) ** min(magnitude(scale) for _, scale in found)
        origin = (
            scale * side * max(int((side * c / constant(scale, BITS)).mid().floor().unique_fmpz()) for c, _ in found)
        )
        formula = piece.formula.xreplace({X: origin + side * scale * X})
        if (octaves := first_ray(partial(_falls, formula))) is None:
            return None
        form = local_form(formula, arb((1, octaves))).formula.xreplace({X: side * (X - origin) / scale})
        return constant(origin + side * scale * 2 ** (octaves + 1), BITS), LocalForm(form)
