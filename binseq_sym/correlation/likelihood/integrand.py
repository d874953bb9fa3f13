"""The integrand of the likelihood (5), in the variable w = (tau - sqrt(a) z) / sqrt(1 - a).

It is a kernel G(w)^(n-k) (1 - G(w))^k, which does not depend on a, times the density of w,
which does not depend on n or k. Both are handled as logarithms.
"""

import math
from bisect import bisect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import sympy

from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.distributions.inversion import newton_quantile
from binseq_sym.distributions.named import joined_at_zero
from binseq_sym.numeric.arithmetic import Backend, Multiprecision, family, multiprecision
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.ball_vectors import BallVectors, Vector
from binseq_sym.numeric.quadrature.survey import Bump

OVERLAP = 1.5
"""Without a kink, either side's formula is true everywhere. This far past 0 it loses only a few bits."""
_PARAMETERS = sympy.symbols("zeros ones shift slope offset", real=True)


def log_kernel(tails: tuple[Any, Any], zeros: Any, ones: Any) -> Any:
    """log(G^zeros (1 - G)^ones), where 0 log 0 is 0."""
    if zeros and ones:
        return zeros * tails[0] + ones * tails[1]
    return zeros * tails[0] if zeros else ones * tails[1]


def kernel_bump(noise: Distribution, n: int, k: int, arithmetic: Multiprecision | Balls) -> Bump:
    """The kernel's mode, G(w) = 1 - k/n, and its width. For k = 0 or n, the edge at which it levels off."""
    zeros, ones = max(n - k, 0.5), max(k, 0.5)
    return Bump(*newton_quantile(noise, math.log(zeros / ones), math.sqrt(1 / zeros + 1 / ones), arithmetic))


def feature_crossing(factor: Distribution, tau: Fraction) -> float:
    """The least change of log sqrt(a / (1 - a)) that takes a point w across one of several features of the factor.

    At a fixed w, the slope of z in that variable is at most |z| + |tau|. It is infinite for one feature.
    """
    marks = factor.landmarks(multiprecision(64))
    return min(
        (float(2 * width / (abs(z) + abs(float(tau)) + width)) for z, width in marks if marks[1:]), default=math.inf
    )


def sharpness(*densities: Distribution) -> int:
    """The bits that a point loses in resolving the narrowest feature of any of `densities`."""
    return max(density.sharpness for density in densities)


@dataclass(frozen=True)
class Weight:
    """The density of w = shift - loading * z, where z has the factor's density. Needs 0 < a < 1."""

    factor: Distribution
    shift: Any
    loading: Any
    arithmetic: Multiprecision | Balls

    @classmethod
    def of(cls, factor: Distribution, a: Fraction, tau: Fraction, arithmetic: Multiprecision | Balls) -> "Weight":
        number, sqrt, rest = arithmetic.number, arithmetic.sqrt, a.denominator - a.numerator
        shift = number(tau) * sqrt(number(a.denominator) / rest)
        return cls(factor, shift, sqrt(number(a.numerator) / rest), arithmetic)

    @property
    def bumps(self) -> list[Bump]:
        """Every mode or narrow feature. The first is the heaviest mode."""
        marks = self.factor.bumps(self.arithmetic)
        return [Bump(self.shift - self.loading * centre, self.loading * width) for centre, width in marks]

    @property
    def kinks(self) -> list[Any]:
        return [self.shift - self.loading * kink for kink in self.factor.kink_points(self.arithmetic)]

    def logarithm(self, arithmetic: Multiprecision | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        """w -> the logarithm of this density, in `arithmetic`."""
        density = self.factor.log_pdf(arithmetic, piece)
        shift, slope = arithmetic.number(self.shift), arithmetic.number(1 / self.loading)
        jacobian = arithmetic.log(slope)
        return lambda w: density((shift - w) * slope) + jacobian

    def _log_tails(self, start: Any, end: Any) -> tuple[Any, Any]:
        """The logarithms of the masses above `start` and below `end`. An end of None is infinite."""
        tails, zero = self.factor.log_tails(self.arithmetic), self.arithmetic.number(0)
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
def _product(noise: Distribution, factor: Distribution, used: tuple[bool, bool], arithmetic: Backend) -> Any:
    """The whole integrand as one formula on each side of 0. `used` says which counts are not 0."""
    *counts, shift, slope, offset = _PARAMETERS
    log_weight = factor.logarithms(0)[0].xreplace({X: (shift - X) * slope}) + offset

    def half(side: int) -> Any:
        terms = (count * tail for count, tail, use in zip(counts, noise.logarithms(side)[1:], used, strict=True) if use)
        return family((sympy.exp(sum(terms, log_weight), evaluate=False),), (X, *_PARAMETERS), arithmetic)

    return half(-1), half(1)


def _halves(noise: Distribution, weight: Weight, n: int, k: int, unit: Any, arithmetic: Backend) -> list[Any]:
    """The integrand over exp(unit) for w < 0 and for w > 0, compiled for `arithmetic`. It needs closed forms."""
    slope = 1 / weight.loading
    values = arithmetic.number(n - k), arithmetic.number(k), weight.shift, slope, arithmetic.log(slope) - unit
    return [half(*values) for half in _product(noise, weight.factor, (k < n, k > 0), arithmetic)]


def scaled_integrand(noise: Distribution, weight: Weight, n: int, k: int, unit: Any) -> Callable[[Any], Any]:
    """w -> the integrand over exp(unit), in the weight's arithmetic: mpmath's, if the densities have closed forms."""
    arithmetic = weight.arithmetic
    if noise.closed_form and weight.factor.closed_form:
        left, right = _halves(noise, weight, n, k, unit, arithmetic)
        function = joined_at_zero(left, right, arithmetic)
        return lambda w: function(w)[0]
    tails, log_weight = noise.log_tails(arithmetic), weight.logarithm(arithmetic)
    return lambda w: arithmetic.exp(log_kernel(tails(w), n - k, k) + log_weight(w) - unit)


def at_nodes(
    noise: Distribution, weight: Weight, n: int, k: int, unit: Any, arithmetic: BallVectors
) -> Callable[[Vector], Iterable[Any]]:
    """`scaled_integrand` in balls, at the ascending nodes of a rule. They must lie on one side of any kink."""
    if not (noise.closed_form and weight.factor.closed_form):
        # The weight's own precision is kept, since a formula would be integrated afresh for another.
        return partial(map, scaled_integrand(noise, weight, n, k, unit))
    left, right = _halves(noise, weight, n, k, unit, arithmetic)

    def values(nodes: Vector) -> Iterable[Any]:
        first, last = nodes[0], nodes[-1]
        if noise.kinks or first > -OVERLAP or last < OVERLAP:
            return (left if first + last < 0 else right)(nodes)[0]
        middle = bisect(nodes, 0)
        return chain(left(nodes[:middle])[0], right(nodes[middle:])[0])

    return values
