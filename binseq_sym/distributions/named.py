"""The named densities. Each is defined once in sympy, and its numpy, mpmath and Arb forms are compiled from that."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
import sympy
from flint import arb, arb_series
from numpy.typing import ArrayLike
from sympy import Abs, EulerGamma, Expr, Piecewise, Rational, S, erfinv, exp, log, pi, sqrt

from binseq_sym.distributions.base import Distribution, Floats, U, cached
from binseq_sym.numeric.arithmetic import DOUBLES, Backend, Multiprecision, compiled, multiprecision
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.curvature import Curvature, Mirrored, curvature_of
from binseq_sym.numeric.exact import rational
from binseq_sym.numeric.formula.evaluate import X, value
from binseq_sym.numeric.formula.pieces import SmoothPiece, pieces
from binseq_sym.numeric.lock import locked
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST
from binseq_sym.numeric.quadrature.survey import Bump
from binseq_sym.numeric.special import Phi, StudentCdf

MAX_DEGREES = 1000
_SIDES = {None: 0, 0: -1, 1: 1}
"""The side of 0 on which each piece lies."""


@dataclass(frozen=True, eq=False, repr=False)
class NamedDistribution(Distribution):
    """A positive density with one mode and closed forms. It is analytic, except perhaps at 0."""

    name: str
    density: Expr
    below: Expr
    above: Expr
    inverse: Expr | None = field()
    draw: Callable[[np.random.Generator, Any], Floats] = field()
    mode: Expr = S.Zero
    kinks: tuple[Expr, ...] = ()

    closed_form = monotone_past_kinks = True

    def __reduce__(self) -> tuple[Any, ...]:
        return from_name, (self.name,)

    @property
    @locked
    @cached
    def symmetric(self) -> bool:
        return bool(self.density == self.density.subs(X, -X))

    @property
    def _cdf(self) -> Expr:
        # Without a kink, `below` continues analytically to the whole line.
        return Piecewise((self.below, X < 0), (1 - self.above, True)) if self.kinks else self.below

    @locked
    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> Floats:
        return self.draw(rng, size)

    @cached
    def log_pdf(self, arithmetic: Multiprecision | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        function = compiled(self.logarithms(_SIDES[piece])[:1], X, arithmetic)
        return lambda x: function(x)[0]

    @cached
    def log_tails(self, arithmetic: Multiprecision | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        halves = self._tails_by_side(arithmetic)
        return joined_at_zero(*halves, arithmetic) if piece is None else halves[piece]

    @cached
    def _tails_by_side(self, arithmetic: Backend) -> tuple[Callable[[Any], Any], Callable[[Any], Any]]:
        return compiled(self.logarithms(-1)[1:], X, arithmetic), compiled(self.logarithms(1)[1:], X, arithmetic)

    def log_pdf_float(self, x: Floats, rest: ArrayLike = 0) -> Floats:
        with np.errstate(all="ignore"):
            logs = _without_overflow(self.logarithms(0)[0])(x)[0]
        if logs.min(initial=0) > LOWEST:
            return logs
        if not (finite := np.isfinite(logs)).all():
            fine = multiprecision(64)

            def careful(point: float) -> float:
                return float(self.log_pdf(fine)(fine.number(point)))

            for far in (~finite & (x < 0), ~finite & (x >= 0)):
                # With one mode, a density that is beyond the range of doubles stays so further out.
                if far.any():
                    logs[far] = LOWEST if careful(x[far][abs(x[far]).argmin()]) < LOWEST else list(map(careful, x[far]))
        return np.maximum(logs, LOWEST, out=logs)

    def log_tails_float(self, x: Floats, rest: ArrayLike = 0) -> Floats:
        (left, right), negative = self._tails_by_side(DOUBLES), x < 0
        with np.errstate(all="ignore"):
            if self.symmetric:
                logs = np.array(left(-np.abs(x)))
                logs = np.where(negative, logs, logs[::-1])
            else:
                logs = np.empty((2, len(x)))
                for side, function in ((negative, left), (~negative, right)):
                    logs[0][side], logs[1][side] = function(x[side])
        if not (finite := np.isfinite(logs)).all():
            # mpmath takes over wherever a step left the range of doubles.
            fine = multiprecision(64)
            for i in np.flatnonzero(~finite.all(axis=0)):
                logs[:, i] = [float(tail) for tail in self.log_tails(fine)(fine.number(x[i]))]
        return logs

    def log_series(self, x: arb_series) -> arb_series | None:
        series = value(self.logarithms(0)[0], x)
        return series if series[0].is_finite() else None

    @property
    def pieces(self) -> Sequence[SmoothPiece]:
        return pieces(self.density)

    @cached
    def kink_points(self, arithmetic: Multiprecision | Balls) -> list[Any]:
        return [arithmetic.number(kink) for kink in self.kinks]

    @property
    def cusps(self) -> list[bool]:
        return [False] * len(self.kinks)

    @cached
    def bumps(self, arithmetic: Multiprecision | Balls) -> list[Bump]:
        # The width is that of a Gaussian of the same height.
        mode = arithmetic.number(self.mode)
        return [Bump(mode, arithmetic.exp(-self.log_pdf(arithmetic)(mode)) / math.sqrt(2 * math.pi))]

    def landmarks(self, arithmetic: Multiprecision | Balls) -> list[Bump]:
        return []

    @cached
    def peak_bounds(self, arithmetic: Balls) -> list[tuple[arb, arb]]:
        mode = arithmetic.number(self.mode)
        return [(mode, self.log_pdf(arithmetic)(mode))]

    @cached
    def curvatures(self, piece: int | None) -> tuple[Curvature, ...]:
        if piece is None and self.kinks:
            raise ValueError("a density with a kink is analytic only on its pieces")
        left, right = self.logarithms(_SIDES[piece] or -1), self.logarithms(_SIDES[piece] or 1)
        density, below, above = (curvature_of(*pair, X) for pair in zip(left, right, strict=True))
        return density, below, Mirrored(below) if piece is None and self.symmetric else above


def joined_at_zero(
    left: Callable[[Any], Any], right: Callable[[Any], Any], arithmetic: Backend
) -> Callable[[Any], Any]:
    """`left` below 0 and `right` above. A ball that holds 0 takes both."""
    if not isinstance(arithmetic, Balls):
        return lambda x: left(x) if x._mpf_[0] else right(x)
    zero = arb(0)
    return lambda x: left(x) if x < zero else right(x) if x >= zero else tuple(map(arb.union, left(x), right(x)))


@lru_cache(maxsize=64)
def _without_overflow(formula: Expr) -> Callable[[Any], Any]:
    """The log-density, with the larger term taken out of each log(e^u + e^v)."""
    for call in formula.atoms(sympy.log):
        terms = sympy.Add.make_args(call.args[0])
        if [term.func for term in terms] == [sympy.exp, sympy.exp]:
            u, v = (term.args[0] for term in terms)
            formula = formula.xreplace({call: (u + v + abs(u - v)) / 2 + sympy.log(1 + sympy.exp(-abs(u - v)))})
    return compiled((formula,), X, DOUBLES)


def _symmetric(
    name: str, density: Expr, below: Expr, inverse: Expr | None, draw: Any, kinks: tuple[Expr, ...] = ()
) -> NamedDistribution:
    return NamedDistribution(name, density, below, below.subs(X, -X), inverse, draw, kinks=kinks)


@cache
def _normal() -> NamedDistribution:
    return _symmetric(
        "normal", Phi(X).diff(X), Phi(X), sqrt(2) * erfinv(2 * U - 1), lambda rng, size: rng.standard_normal(size)
    )


@cache
def _logistic() -> NamedDistribution:
    scale = sqrt(3) / pi
    cdf = 1 / (1 + exp(-X / scale))
    return _symmetric(
        "logistic",
        1 / (scale * (exp(X / scale / 2) + exp(-X / scale / 2)) ** 2),
        cdf,
        scale * log(U / (1 - U)),
        lambda rng, size: rng.logistic(0, float(scale), size),
    )


@cache
def _laplace() -> NamedDistribution:
    scale = 1 / sqrt(2)
    return _symmetric(
        "laplace",
        exp(-Abs(X) / scale) / (2 * scale),
        exp(X / scale) / 2,
        Piecewise((scale * log(2 * U), S.Half > U), (-scale * log(2 * (1 - U)), True)),
        lambda rng, size: rng.laplace(0, float(scale), size),
        kinks=(S.Zero,),
    )


@cache
def _gumbel() -> NamedDistribution:
    scale = sqrt(6) / pi
    mode = -EulerGamma * scale
    y = X / scale + EulerGamma
    cdf = exp(-exp(-y))
    return NamedDistribution(
        "gumbel",
        exp(-y - exp(-y)) / scale,
        cdf,
        1 - cdf,
        mode - scale * log(-log(U)),
        lambda rng, size: rng.gumbel(float(mode), float(scale), size),
        mode=mode,
    )


@lru_cache(maxsize=64)
def _student(degrees: Fraction) -> NamedDistribution:
    nu = Rational(degrees)
    scale = sqrt((nu - 2) / nu)
    cdf = StudentCdf(nu, X / scale)
    return _symmetric(
        f"t({degrees})", cdf.diff(X), cdf, None, lambda rng, size: float(scale) * rng.standard_t(float(nu), size)
    )


_NAMED = {"normal": _normal, "logistic": _logistic, "laplace": _laplace, "gumbel": _gumbel}
_STUDENT = re.compile(r"t\((.*)\)")


def is_formula(text: str) -> bool:
    """Whether `text`, in lower case, is meant as a formula and not as a name."""
    return not _STUDENT.fullmatch(text) and bool(re.search(r"\bz\b|[-+*/^]", text))


@locked
def from_name(text: str) -> NamedDistribution:
    """The density of that name, in lower case."""
    if text in _NAMED:
        return _NAMED[text]()
    match = _STUDENT.fullmatch(text)
    if not match:
        raise ValueError(f"unknown density {text[:40]!r}: choose {', '.join(_NAMED)}, t(NU) or a formula in z")
    nu = rational(match[1], "NU in t(NU)")
    if nu <= 2:
        raise ValueError("t(NU) has a variance only for NU > 2")
    if nu > MAX_DEGREES or nu.denominator > 10**6:
        raise ValueError(f"t(NU) needs NU at most {MAX_DEGREES:,}, with a denominator of at most 10^6")
    return _student(nu)
