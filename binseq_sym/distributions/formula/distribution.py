"""The `Distribution` of a user's formula."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import sympy
from flint import acb, arb, arb_series, ctx
from numpy.typing import ArrayLike
from sympy import Expr, S

from binseq_sym.distributions.base import Distribution, Floats, cached
from binseq_sym.distributions.formula.log_curvature import LogCurvatures
from binseq_sym.distributions.formula.monotone_cells import MonotoneCover
from binseq_sym.distributions.formula.quick_logs import QuickLogs
from binseq_sym.distributions.formula.standardised import ScaledDensity
from binseq_sym.distributions.formula.symmetry import axis_of_symmetry
from binseq_sym.distributions.formula.validation import read
from binseq_sym.distributions.inversion import float_quantiles
from binseq_sym.numeric.arbs import magnitude
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.curvature import Curvature
from binseq_sym.numeric.formula.ball_functions import Constant
from binseq_sym.numeric.formula.cancellation import cancelled
from binseq_sym.numeric.formula.evaluate import X, constant, value
from binseq_sym.numeric.formula.pieces import BITS, SmoothPiece, cusps, zeros
from binseq_sym.numeric.interpolant import Interpolant, graded_mesh
from binseq_sym.numeric.lock import locked
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST
from binseq_sym.numeric.quadrature.survey import Bump

DOUBLE_BITS = 64


@locked
@lru_cache(maxsize=32)
def from_formula(text: str) -> "FormulaDistribution":
    """The density that is proportional to a formula in z, shifted and scaled to mean 0 and variance 1."""
    try:
        with ctx.workprec(128):
            return FormulaDistribution(text)
    except ValueError as error:
        raise ValueError(f"{text[:60]!r} is refused as a density: {error}") from None


class FormulaDistribution(Distribution):
    """A density whose constants and tails are integrated to the digits of each call.

    Here x is the scaled variable, and z = centre + spread x is the formula's own.
    """

    closed_form = monotone_past_kinks = False

    def __init__(self, text: str) -> None:
        self.name, (self.formula, pieces) = text, read(text)
        self.cover = cover = MonotoneCover(pieces)
        self._axis, self.oscillation = axis_of_symmetry(pieces), cover.oscillation
        self._scaled = lru_cache(maxsize=6)(lambda bits: ScaledDensity(cover, bits, self._axis))
        with ctx.workprec((rough := self.scaled(DOUBLE_BITS)).work):
            ratios = ((abs(z - rough.centre) + rough.spread) / width for z, width in cover.features)
            self.sharpness = max(0, *(magnitude(ratio) - 4 for ratio in ratios))
        self._double_bits = DOUBLE_BITS + self.sharpness
        with ctx.workprec((fine := self.scaled(self._double_bits)).work):
            self._features = [Bump(fine.x(z).mid(), (width / fine.spread).mid()) for z, width in cover.features]

        self.mass = Constant("M", lambda bits: self.scaled(bits).mass)
        self.spread = spread = Constant("sigma", lambda bits: self.scaled(bits).spread)
        self.centre = centre = (
            Constant("mu", lambda bits: self.scaled(bits).centre) if self._axis is None else self._axis
        )
        self.density = spread * cancelled(self.formula).xreplace({X: centre + spread * X}) / self.mass
        self.below, self.above = (_tail(name, self, which)(X) for which, name in enumerate(("G", "G_upper")))
        self.mode = sympy.Rational(float(self._features[0].centre))
        self.kinks = tuple((piece.start - centre) / spread for piece in pieces[1:])
        self.zeros = tuple(dict.fromkeys((point - centre) / spread for piece in pieces for point in zeros(piece)))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_formula, (self.name,)

    @property
    def symmetric(self) -> bool:
        return self._axis is not None

    @locked
    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> Floats:
        # The log-odds of G at a draw are logistic, so they are drawn and inverted.
        return float_quantiles(self, rng.logistic(size=size))

    def scaled(self, bits: int) -> ScaledDensity:
        """The form for results with `bits` bits. Nearby requests share one."""
        return self._scaled(32 + 64 * math.ceil((bits - 32) / 64))

    @cached
    def log_pdf(self, arithmetic: Multiprecision | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        if isinstance(arithmetic, Balls):
            return self._on_balls(ScaledDensity.log_pdf, arithmetic.bits, piece)
        function = self._in_mpmath(ScaledDensity.near_log_pdf, arithmetic)
        return lambda x: function(x)[0]

    @cached
    def log_tails(self, arithmetic: Multiprecision | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        if isinstance(arithmetic, Balls):
            return self._on_balls(ScaledDensity.log_tails, arithmetic.bits, piece)
        return self._in_mpmath(ScaledDensity.near_log_tails, arithmetic)

    @cached
    def _quick(self, bits: int) -> QuickLogs:
        return QuickLogs(self.scaled(bits), bits)

    def quick_log_pdf(self, arithmetic: Balls, start: Any, slope: Any, offset: Any) -> Callable[[Any], Any]:
        return self._quick(arithmetic.bits).log_pdf(start, slope, offset)

    def quick_log_kernel(self, arithmetic: Balls, zeros: Any, ones: Any) -> Callable[[Any], Any]:
        return self._quick(arithmetic.bits).log_kernel(zeros, ones)

    def log_pdf_float(self, x: Floats, rest: ArrayLike = 0) -> Floats:
        return np.maximum(self._log_pdf_fit(x, rest), LOWEST)

    def log_tails_float(self, x: Floats, rest: ArrayLike = 0) -> Floats:
        odds = self._log_odds_fit(x, rest)
        with np.errstate(invalid="ignore"):
            return -np.logaddexp(0, [-odds, odds])

    def log_odds_float(self, x: Floats) -> Floats:
        return np.clip(self._log_odds_fit(x), LOWEST, -LOWEST)

    def log_series(self, x: arb_series) -> arb_series | None:
        scaled = self.scaled(ctx.prec)
        with ctx.workprec(scaled.work):
            z = scaled.z(x)
            if any(map(z[0].overlaps, scaled.kinks)):
                return None
            return self.cover.form(z[0].mid())(z) + scaled.offset + 0 * x

    @property
    def pieces(self) -> Sequence[SmoothPiece]:
        return self.cover.pieces

    @cached
    def kink_points(self, arithmetic: Multiprecision | Balls) -> list[Any]:
        return [arithmetic.number(kink) for kink in self._kink_balls(arithmetic.bits)]

    @cached_property
    def cusps(self) -> list[bool]:
        pieces = self.cover.pieces
        points = [constant(point, BITS) for piece in pieces for point in (*cusps(piece), *zeros(piece))]
        return [any(map(piece.ends()[0].overlaps, points)) for piece in pieces[1:]]

    @cached_property
    def breaks(self) -> list[bool]:
        def analytic(piece: SmoothPiece) -> bool:
            near = arb(0, arb((1, -BITS // 2)))
            return bool(value(piece.formula, acb(piece.ends()[0] + near, near)).is_finite())

        with ctx.workprec(BITS):
            return [not (u.formula == v.formula and analytic(v)) for u, v in pairwise(self.cover.pieces)]

    @cached
    def bumps(self, arithmetic: Multiprecision | Balls) -> list[Bump]:
        return [Bump(*map(arithmetic.number, feature)) for feature in self._features]

    def landmarks(self, arithmetic: Multiprecision | Balls) -> list[Bump]:
        return self.bumps(arithmetic)

    @cached
    def peak_bounds(self, arithmetic: Balls) -> list[tuple[arb, arb]]:
        with ctx.workprec((scaled := self.scaled(arithmetic.bits)).work):
            return [(scaled.x(z), top + scaled.offset) for z, top in self.cover.peak_bounds]

    @cached
    def curvatures(self, piece: int | None) -> tuple[Curvature, ...]:
        return LogCurvatures(self.scaled(self._double_bits), piece or 0).curvatures

    def _kink_balls(self, bits: int) -> list[Any]:
        with ctx.workprec((scaled := self.scaled(bits)).work):
            return [scaled.x(kink) for kink in scaled.kinks]

    def _on_balls(self, method: Any, bits: int, piece: int | None) -> Callable[[Any], Any]:
        scaled = self.scaled(bits)

        def function(x: Any) -> Any:
            with ctx.workprec(scaled.work):
                return method(scaled, scaled.z(x), piece)

        return function

    def _centres(self, method: Any, bits: int, x: Any) -> Any:
        """`method` at an exact x, with more bits if too many cancel."""
        for more in (bits, 2 * bits + 128):
            with ctx.workprec((scaled := self.scaled(more)).work):
                values = method(scaled, scaled.z(x).mid())
            if all(value.rel_one_accuracy_bits() > bits - 10 or value == arb.neg_inf() for value in values):
                return values
        raise PrecisionError(f"the density could not be computed at {x.str(6, radius=False)} standard deviations")

    def _in_mpmath(self, method: Any, arithmetic: Multiprecision) -> Callable[[Any], Any]:
        make, lowest = arithmetic.context.make_mpf, arithmetic.number(-math.inf)

        def function(x: Any) -> Any:
            values = self._centres(method, arithmetic.bits, arb(x))
            return tuple(make(value._mpf_) if value.is_finite() else lowest for value in values)

        return function

    def _interpolant(self, function: Callable[[Any], Any]) -> Interpolant:
        kinks = [float(kink) for kink in self._kink_balls(self._double_bits)]
        marks = [(float(x), max(float(width), 1e-290)) for x, width in self._features]
        return Interpolant(function, graded_mesh(marks + [(kink, 1.0) for kink in kinks]), kinks)

    @cached_property
    def _log_pdf_fit(self) -> Interpolant:
        return self._interpolant(lambda x: self._centres(ScaledDensity.near_log_pdf, self._double_bits, x)[0])

    @cached_property
    def _log_odds_fit(self) -> Interpolant:
        """log(G / (1 - G)) on doubles."""

        def function(x: Any) -> Any:
            below, above = self._centres(ScaledDensity.near_log_tails, self._double_bits, x)
            with ctx.workprec(2 * DOUBLE_BITS):
                return below.mid() - above.mid()

        return self._interpolant(function)


def _tail(name: str, owner: FormulaDistribution, which: int) -> Any:
    """G, or 1 - G, as a sympy function that differentiates and evaluates itself."""

    def at_points(cls: Any, x: Expr) -> Expr | None:
        known = {-sympy.oo: S(which), sympy.oo: S(1 - which)}
        return S.Half if x == 0 and owner.symmetric else known.get(x)

    def fdiff(self: Any, argindex: int = 1) -> Expr:
        return (1 - 2 * which) * owner.density.xreplace({X: self.args[0]})

    @locked
    def evalf(self: Any, prec: int) -> Expr | None:
        x, bits = self.args[0], prec + 64
        if not (x.is_number and x.is_real):
            return None
        with ctx.workprec((scaled := owner.scaled(bits)).work):
            value = scaled.log_tails(scaled.z(arb(x._to_mpmath(bits, allow_ints=False))))[which].exp()
        return sympy.Float._new(value._mpf_, prec) if value.rel_accuracy_bits() > prec else None

    members = {"nargs": 1, "eval": classmethod(at_points), "fdiff": fdiff, "_eval_evalf": evalf, "is_positive": True}
    # sympy takes two classes of one name for the same function.
    members["_hashable_content"] = lambda self: (*self.args, id(owner))
    return type(sympy.Function)(name, (sympy.Function,), members)
