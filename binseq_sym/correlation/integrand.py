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

from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.numeric.arithmetic import DOUBLES, Arithmetic, Multiple, PrecisionError, compiled, multiple
from binseq_sym.numeric.survey import Bump

MAX_NEWTON_STEPS = 500


@cache
def _logarithms(density: Distribution) -> tuple[tuple[sympy.Expr, ...], ...]:
    """(log p,), then (log G, log(1 - G)) for x <= 0, then the same for x >= 0."""

    def log(e: sympy.Expr) -> sympy.Expr:
        return sympy.expand_log(sympy.log(e), force=True)

    below, above = density.below, density.above
    return (log(density.density),), (log(below), log(1 - below)), (log(1 - above), log(above))


@lru_cache(maxsize=256)
def log_pdf(density: Distribution, arithmetic: Arithmetic) -> Callable[[Any], Any]:
    """x -> log p(x), for an mpf, or for an array of doubles."""
    function = compiled(_logarithms(density)[0], X, arithmetic)
    if arithmetic is DOUBLES:
        function = _mended(function, lambda x: (log_pdf(density, multiple(64))(x),))
    return lambda x: function(x)[0]


@lru_cache(maxsize=256)
def log_tails(density: Distribution, arithmetic: Arithmetic) -> Callable[[Any], Any]:
    """x -> (log G(x), log(1 - G(x))), for an mpf, or for an array of doubles. Right far into either tail.

    >>> from binseq_sym.correlation.densities import distribution
    >>> log_tails(distribution("normal"), DOUBLES)(np.array([-40.0]))[0].round(4)
    array([-804.6084])
    """
    left, right = (compiled(formulas, X, arithmetic) for formulas in _logarithms(density)[1:])
    if arithmetic is DOUBLES:
        return _mended(lambda x: np.where(x < 0, left(x), right(x)), log_tails(density, multiple(64)))
    return lambda x: left(x) if x._mpf_[0] else right(x)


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


def kernel_bump(noise: Distribution, n: int, k: int, arithmetic: Multiple) -> Bump:
    """The kernel's mode, G(w) = 1 - k/n, and its width. For k = 0 or n, the edge at which it levels off.

    Newton's method on the log-odds, which needs no quantile function and is nearly linear in each tail.
    """
    zeros, ones = max(n - k, 0.5), max(k, 0.5)
    target, spread = math.log(zeros / ones), math.sqrt(1 / zeros + 1 / ones)
    tails, density = log_tails(noise, arithmetic), log_pdf(noise, arithmetic)
    w, low, high = arithmetic.number(0), -math.inf, math.inf
    for _ in range(MAX_NEWTON_STEPS):
        below, above = tails(w)
        miss, run = target - (below - above), arithmetic.exp(below + above - density(w))
        if abs(miss) < spread / 10:
            return Bump(w + miss * run, spread * run)
        low, high = (w, high) if miss > 0 else (low, w)
        w += miss * run
        if not low < w < high:
            w = (low + high) / 2
    raise PrecisionError(f"the quantile of {noise.name} at {k}/{n} was not found")


@lru_cache(maxsize=256)
def _shape(density: Distribution, arithmetic: Multiple) -> tuple[Any, Any, list[Any]]:
    """The mode, the width of a Gaussian that is as high, and the kinks."""
    mode = arithmetic.number(density.mode)
    width = arithmetic.exp(-log_pdf(density, arithmetic)(mode)) / math.sqrt(2 * math.pi)
    return mode, width, [arithmetic.number(kink) for kink in density.kinks]


def kinks(density: Distribution, arithmetic: Multiple) -> list[Any]:
    """The points at which `density` is not analytic."""
    return _shape(density, arithmetic)[2]


@dataclass(frozen=True)
class Weight:
    """The density of w = shift - loading * z, where z has the factor's density. Needs 0 < a < 1."""

    factor: Distribution
    shift: Any
    loading: Any
    arithmetic: Multiple

    @classmethod
    def of(cls, factor: Distribution, a: Fraction, tau: Fraction, arithmetic: Multiple) -> "Weight":
        number, sqrt = arithmetic.number, arithmetic.context.sqrt
        return cls(factor, number(tau) / sqrt(number(1 - a)), sqrt(number(a / (1 - a))), arithmetic)

    @property
    def bump(self) -> Bump:
        mode, width, _ = _shape(self.factor, self.arithmetic)
        return Bump(self.shift - self.loading * mode, self.loading * width)

    @property
    def kinks(self) -> list[Any]:
        return [self.shift - self.loading * kink for kink in kinks(self.factor, self.arithmetic)]

    def logarithm(self, arithmetic: Arithmetic) -> Callable[[Any], Any]:
        """w -> the logarithm of this density, in `arithmetic`."""
        density = log_pdf(self.factor, arithmetic)
        shift, slope = arithmetic.number(self.shift), arithmetic.number(1 / self.loading)
        jacobian = arithmetic.log(slope)
        return lambda w: density((shift - w) * slope) + jacobian
