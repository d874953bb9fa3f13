"""The integrand of the likelihood (5), in the variable w = (tau - sqrt(a) z) / sqrt(1 - a).

It is a kernel G(w)^(n-k) (1 - G(w))^k, which does not depend on a, times the density of w,
which does not depend on n or k. Both are handled as logarithms.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
import sympy
from flint import arb

from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.numeric.arithmetic import DOUBLES, Arithmetic, Multiple, PrecisionError, compiled, family, multiple
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.quadrature.survey import Bump
from binseq_sym.numeric.special import in_small_exponential

MAX_NEWTON_STEPS = 500
_PARAMETERS = sympy.symbols("zeros ones shift slope offset", real=True)


@cache
def logarithms(density: Distribution, side: int) -> tuple[sympy.Expr, ...]:
    """log p, log G and log(1 - G), for x <= 0 if `side` is -1 and x >= 0 if it is 1. For 0, log p on the whole line."""
    if side == 0:
        formulas = [density.density]
    else:
        tails = (density.below, 1 - density.below) if side < 0 else (1 - density.above, density.above)
        formulas = [in_small_exponential(e, X, side) for e in (density.density.subs(sympy.Abs(X), side * X), *tails)]
    return tuple(sympy.expand_log(sympy.log(formula), force=True) for formula in formulas)


def piece_of(side: int) -> int | None:
    """The sides -1, 1, 3, ... are the pieces between a density's kinks, from the left. 0 is the whole density."""
    return (side + 1) // 2 if side else None


@lru_cache(maxsize=256)
def log_pdf(density: Distribution, arithmetic: Any, side: int = 0) -> Callable[[Any], Any]:
    """x -> log p(x), for an mpf, a ball or an array of doubles. A `side` continues one piece past its kinks."""
    if standard := density.standard:
        return standard.log_pdf_doubles if arithmetic is DOUBLES else standard.log_pdf(arithmetic, piece_of(side))
    function = compiled(logarithms(density, side)[:1], X, arithmetic)
    if arithmetic is DOUBLES:
        function = _mended(function, lambda x: (log_pdf(density, multiple(64))(x),))
    return lambda x: function(x)[0]


@lru_cache(maxsize=256)
def log_tails(density: Distribution, arithmetic: Any, side: int = 0) -> Callable[[Any], Any]:
    """x -> (log G(x), log(1 - G(x))), right far into either tail. Numbers and `side` are as for `log_pdf`.

    >>> from binseq_sym.correlation.densities import distribution
    >>> log_tails(distribution("normal"), DOUBLES)(np.array([-40.0]))[0].round(4)
    array([-804.6084])
    """
    if standard := density.standard:
        return standard.log_tails_doubles if arithmetic is DOUBLES else standard.log_tails(arithmetic, piece_of(side))
    left, right = (compiled(logarithms(density, half)[1:], X, arithmetic) for half in (-1, 1))
    if side:
        return left if side < 0 else right
    if arithmetic is DOUBLES:
        return _mended(lambda x: np.where(x < 0, left(x), right(x)), log_tails(density, multiple(64)))
    return _joined(left, right, arithmetic)


def _joined(left: Callable[[Any], Any], right: Callable[[Any], Any], arithmetic: Arithmetic) -> Callable[[Any], Any]:
    """`left` below 0 and `right` above. A ball that holds 0 takes both."""
    if not isinstance(arithmetic, Balls):
        return lambda x: left(x) if x._mpf_[0] else right(x)
    zero = arb(0)
    return lambda x: left(x) if x < zero else right(x) if x >= zero else tuple(map(arb.union, left(x), right(x)))


def _mended(fast: Callable[[Any], Any], safe: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """`fast` on doubles, and `safe` in mpmath wherever a step of `fast` left the range of doubles."""

    def function(x: Any) -> Any:
        with np.errstate(all="ignore"):
            values = np.array(fast(x))
        for i in np.flatnonzero(~np.isfinite(values).all(axis=0)):
            values[:, i] = [float(value) for value in safe(multiple(64).number(x[i]))]
        return values

    return function


def log_kernel(tails: tuple[Any, Any], zeros: Any, ones: Any) -> Any:
    """log(G^zeros (1 - G)^ones), where 0 log 0 is 0."""
    if zeros and ones:
        return zeros * tails[0] + ones * tails[1]
    return zeros * tails[0] if zeros else ones * tails[1]


def kernel_bump(noise: Distribution, n: int, k: int, arithmetic: Multiple | Balls) -> Bump:
    """The kernel's mode, G(w) = 1 - k/n, and its width. For k = 0 or n, the edge at which it levels off.

    Newton's method on the log-odds, which needs no quantile function and is nearly linear in each tail.
    """
    zeros, ones = max(n - k, 0.5), max(k, 0.5)
    target, spread = math.log(zeros / ones), math.sqrt(1 / zeros + 1 / ones)
    tails, density = log_tails(noise, arithmetic), log_pdf(noise, arithmetic)
    w, low, high = arithmetic.number(0), -math.inf, math.inf
    marks = landmarks(noise, arithmetic)
    for step in range(MAX_NEWTON_STEPS):
        below, above = tails(w)
        miss, run = target - (below - above), arithmetic.exp(arithmetic.point(below + above - density(w)))
        if marks:
            # Between two modes G is level, and its slope says nothing of where it next rises.
            reach = min(arithmetic.point(abs(w - centre) + width) for centre, width in marks)
            run = min(arithmetic.point(run), 2 * reach / max(arithmetic.point(abs(miss)), spread))
        if abs(miss) < spread / 10:
            return Bump(arithmetic.point(w + miss * run), arithmetic.point(spread * run))
        low, high = (w, high) if miss > 0 else (low, w)
        w = arithmetic.point(w + miss * run)
        if not low < w < high or (step > 20 and step % 2 and -math.inf < low and high < math.inf):
            w = arithmetic.point((low + high) / 2)
    raise PrecisionError(f"the quantile of {noise.name} at {k}/{n} was not found")


@lru_cache(maxsize=256)
def landmarks(density: Distribution, arithmetic: Multiple | Balls) -> list[Bump]:
    """A formula's modes, the heaviest first, and its other narrow features. A named density needs none."""
    features = density.standard.features if density.standard else []
    return [Bump(*map(arithmetic.number, feature)) for feature in features]


@lru_cache(maxsize=256)
def _bumps(density: Distribution, arithmetic: Multiple | Balls) -> list[Bump]:
    """The landmarks, or else the mode and the width of a Gaussian that is as high."""
    if density.standard:
        return landmarks(density, arithmetic)
    mode = arithmetic.number(density.mode)
    return [Bump(mode, arithmetic.exp(-log_pdf(density, arithmetic)(mode)) / math.sqrt(2 * math.pi))]


@lru_cache(maxsize=256)
def kinks(density: Distribution, arithmetic: Multiple | Balls) -> list[Any]:
    """The points at which `density` is not analytic, ascending."""
    points = density.standard.kinks(arithmetic.bits) if density.standard else density.kinks
    return [arithmetic.number(kink) for kink in points]


def passage(factor: Distribution, tau: Fraction) -> float:
    """The least change of log sqrt(a / (1 - a)) that takes a point w across one of several features of the factor.

    At a fixed w, the slope of z in that variable is at most |z| + |tau|. With one feature there is nothing to miss.
    """
    marks = landmarks(factor, multiple(64))
    return min(
        (float(2 * width / (abs(z) + abs(float(tau)) + width)) for z, width in marks if marks[1:]), default=math.inf
    )


def sharpness(*densities: Distribution) -> int:
    """The bits that a point loses in resolving the narrowest feature of any of `densities`."""
    return max(density.standard.sharpness if density.standard else 0 for density in densities)


@dataclass(frozen=True)
class Weight:
    """The density of w = shift - loading * z, where z has the factor's density. Needs 0 < a < 1."""

    factor: Distribution
    shift: Any
    loading: Any
    arithmetic: Multiple | Balls

    @classmethod
    def of(cls, factor: Distribution, a: Fraction, tau: Fraction, arithmetic: Multiple | Balls) -> "Weight":
        number, sqrt = arithmetic.number, arithmetic.sqrt
        return cls(factor, number(tau) / sqrt(number(1 - a)), sqrt(number(a / (1 - a))), arithmetic)

    @property
    def bumps(self) -> list[Bump]:
        """Every mode or narrow feature. The first is the heaviest mode."""
        marks = _bumps(self.factor, self.arithmetic)
        return [Bump(self.shift - self.loading * centre, self.loading * width) for centre, width in marks]

    @property
    def kinks(self) -> list[Any]:
        return [self.shift - self.loading * kink for kink in kinks(self.factor, self.arithmetic)]

    def logarithm(self, arithmetic: Arithmetic, side: int = 0) -> Callable[[Any], Any]:
        """w -> the logarithm of this density, in `arithmetic`."""
        density = log_pdf(self.factor, arithmetic, side)
        shift, slope = arithmetic.number(self.shift), arithmetic.number(1 / self.loading)
        jacobian = arithmetic.log(slope)
        return lambda w: density((shift - w) * slope) + jacobian

    def _log_tails(self, start: Any, end: Any) -> tuple[Any, Any]:
        """The logarithms of the masses above `start` and below `end`. An end of None is infinite."""
        tails, zero = log_tails(self.factor, self.arithmetic), self.arithmetic.number(0)
        above = zero if start is None else tails((self.shift - start) / self.loading)[0]
        return above, zero if end is None else tails((self.shift - end) / self.loading)[1]

    def log_mass_bound(self, start: Any, end: Any) -> Any:
        """An upper bound of the logarithm of an interval's mass, exact if it is infinite."""
        return min(self._log_tails(start, end))

    def mass(self, start: Any, end: Any, unit: Any) -> Any:
        """An interval's mass over exp(unit), as a difference of the smaller tails."""
        above, below = self._log_tails(start, end)
        exp = self.arithmetic.exp
        if start is None or end is None:
            return exp(above + below - unit)
        beyond, before = self._log_tails(end, start)
        return exp(above - unit) - exp(beyond - unit) if above < below else exp(below - unit) - exp(before - unit)


@lru_cache(maxsize=256)
def _product(noise: Distribution, factor: Distribution, used: tuple[bool, bool], arithmetic: Arithmetic) -> Any:
    """The whole integrand as one formula on each side of 0. `used` says which counts are not 0."""
    *counts, shift, slope, offset = _PARAMETERS
    log_weight = logarithms(factor, 0)[0].xreplace({X: (shift - X) * slope}) + offset

    def half(side: int) -> Any:
        terms = (
            count * tail for count, tail, use in zip(counts, logarithms(noise, side)[1:], used, strict=True) if use
        )
        return family((sympy.exp(sum(terms, log_weight), evaluate=False),), (X, *_PARAMETERS), arithmetic)

    return half(-1), half(1)


def scaled(
    noise: Distribution, weight: Weight, n: int, k: int, unit: Any, arithmetic: Arithmetic
) -> Callable[[Any], Any]:
    """w -> the integrand over exp(unit), in `arithmetic`: the weight's own, or the same with fewer bits."""
    if noise.standard or weight.factor.standard:
        # Fewer bits would need tables of their own.
        own = weight.arithmetic
        tails, log_weight = log_tails(noise, own), weight.logarithm(own)
        return lambda w: arithmetic.exp(log_kernel(tails(w), n - k, k) + log_weight(w) - unit)
    slope = 1 / weight.loading
    values = arithmetic.number(n - k), arithmetic.number(k), weight.shift, slope, arithmetic.log(slope) - unit
    left, right = (half(*values) for half in _product(noise, weight.factor, (k < n, k > 0), arithmetic))
    function = _joined(left, right, arithmetic)
    return lambda w: function(w)[0]
