"""The likelihood (5) as a series in 1/n at a fixed mean of the bits, with its digits proved by ball arithmetic.

The variable is the cut x = (tau - sqrt(a) z) / sqrt(1 - a). The phase then peaks where G(x) = 1 - mean, whatever a is.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import factorial
from typing import Any

import sympy
from flint import arb, arb_series
from sympy import Expr, Rational, log, sqrt

from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.correlation.likelihood.integrand import sharpness
from binseq_sym.correlation.symbolic.laplace import MAX_ORDER, coefficient
from binseq_sym.distributions.inversion import enclosed_quantile, exact_quantile
from binseq_sym.numeric.arbs import rounded_ball, series_precision
from binseq_sym.numeric.arithmetic import PrecisionError, to_mpf
from binseq_sym.numeric.exact import MAX_DIGITS, whole
from binseq_sym.numeric.formula.evaluate import value

MARGIN = Fraction(1, 10**30)
"""How near the mean may come to 0 and 1."""
SPARE_BITS = (128, 512, 2048, 8192)
"""The working precisions beyond the digits asked for, tried in turn."""
FORMULA_TRIES = 2
"""How many of them a formula gets, since its mass and variance must be integrated afresh for each."""
MAX_EXACT_ORDER = 3
"""Past this, sympy's derivatives are too slow to show that a coefficient is 0."""


def expansion(
    noise: Distribution, factor: Distribution, tau: Fraction, a: Fraction, mean: Fraction, order: int, digits: int
) -> list[Any]:
    """[1, K_1, ..., K_order], each an mpf to `digits` significant digits: L_n ~ leading term * sum K_j / n^j.

    A coefficient is 0 only if exact algebra shows it. One that is neither shown to be 0 nor told from 0 raises a
    `PrecisionError`. At a kink of either density there is no such series, and that raises a `ValueError`.

    >>> from binseq_sym.correlation.densities import distribution
    >>> normal, half = distribution("normal"), Fraction(1, 2)
    >>> [float(K) for K in expansion(normal, normal, Fraction(0), half, half, order=2, digits=20)]
    [1.0, -0.75, 0.78125]
    """
    order, digits = whole(order, "order", 0, MAX_ORDER), whole(digits, "digits", 1, MAX_DIGITS)
    if not 0 < a < 1:
        raise ValueError("the expansion needs 0 < a < 1: at a = 0 the likelihood is no integral")
    if not MARGIN <= mean <= 1 - MARGIN:
        raise ValueError("mean must be from 10^-30 to 1 - 10^-30: at 0 and 1 the phase has no peak")
    level = Rational(1 - mean)
    z = (Rational(tau) - sqrt(Rational(1 - a)) * X) / sqrt(Rational(a))
    exact_peak = exact_quantile(noise, level)
    for role, density, argument in (("noise", noise, X), ("factor", factor, z)):
        if exact_peak is not None and argument.subs(X, exact_peak) in density.kinks:
            raise ValueError(
                f"the peak is at the kink of the {density.name} {role}, which adds odd powers of n^(-1/2):"
                " there is no series in 1/n"
            )

    needed, zeros, closed = int(3.33 * digits) + 4, set(), noise.closed_form and factor.closed_form
    for spare in SPARE_BITS if closed else SPARE_BITS[:FORMULA_TRIES]:
        try:
            with series_precision(needed + spare + sharpness(noise, factor), 2 * order + 3):
                peak = enclosed_quantile(noise, level)
                terms = _coefficients(noise, factor, z, level, peak, order)
        except PrecisionError as error:
            cause = str(error)
            continue
        for j, ball in enumerate(terms):
            if closed and j not in zeros and ball.contains(0) and _vanishes(noise, factor.pdf(z), level, exact_peak, j):
                zeros.add(j)
        unsettled = [j for j, ball in enumerate(terms) if j not in zeros and ball.rel_accuracy_bits() < needed]
        if not unsettled:
            return [to_mpf(arb(0) if j in zeros else ball) for j, ball in enumerate(terms)]
        cause = f"K_{unsettled[0]} is 0, or too near 0 to tell"
    raise PrecisionError(f"{digits} digits were out of reach: {cause}")


def _coefficients(
    noise: Distribution, factor: Distribution, z: Expr, level: Rational, peak: Any, order: int
) -> list[Any]:
    """Balls for K_0 to K_order. G is known at the peak, so its series needs only that of the density."""
    x, below = arb_series([peak, 1]), rounded_ball(level)
    rise = _log_density(noise, x).exp().integral()
    phase = _taylor(below * (1 + rise / below).log() + (1 - below) * (1 - rise / (1 - below)).log())
    # Through its logarithm, the weight is scaled to 1 at the peak with no loss, however far out in a tail that is.
    slopes = _log_density(factor, value(z, x)).derivative()
    return _series(phase, _taylor(slopes.integral().exp()), order)


def _log_density(density: Distribution, x: Any) -> Any:
    """The logarithm of `density` at a power series."""
    if (series := density.log_series(x)) is None:
        raise PrecisionError("the peak is at a kink, or too near one to tell")
    return series


def _series(phase: Sequence[Any], weight: Sequence[Any], order: int) -> list[Any]:
    return [coefficient(phase, weight, -1 / (2 * phase[2]), j) for j in range(order + 1)]


def _vanishes(noise: Distribution, weight: Expr, level: Rational, peak: Expr | None, order: int) -> bool:
    """Whether exact algebra shows that K_order is 0. No ball can: it only ever shows that a number is small."""
    if peak is None or order > MAX_EXACT_ORDER:
        return False

    def taylor(formula: Expr) -> list[Expr]:
        derivatives = [formula]
        for _ in range(2 * order + 2):
            derivatives.append(derivatives[-1].diff(X))
        return [sympy.expand(d.subs(X, peak)) / factorial(j) for j, d in enumerate(derivatives)]

    cdf = _side(noise, level)
    phase = taylor(level * log(cdf) + (1 - level) * log(1 - cdf))
    return bool(sympy.expand(_series(phase, taylor(weight), order)[-1]) == 0)


def _side(noise: Distribution, level: Rational) -> Expr:
    """The formula for G on the side of 0 where it reaches `level`."""
    return noise.below if level < noise.cdf(0) else 1 - noise.above


def _taylor(series: Any) -> list[Any]:
    """All the coefficients: Arb drops those at the end that are 0."""
    return [series[j] for j in range(series.prec)]
