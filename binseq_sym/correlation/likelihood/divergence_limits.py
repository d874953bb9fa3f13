"""The KL divergence and the Bayes error in the limit of many bits.

The mean of the bits then reveals w, so the test is between the two densities of w, whatever the noise.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integral import TooFewBits, cutoff_for, with_enough_bits
from binseq_sym.correlation.likelihood.integrand import Weight, sharpness
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError, multiprecision
from binseq_sym.numeric.quadrature.shared_nodes import integrate
from binseq_sym.numeric.quadrature.survey import cuts, whole_line


def kl_with_error(factor: Distribution, tau: Fraction, a1: Fraction, a2: Fraction, places: int) -> tuple[Any, Any]:
    """The integral of f1 log(f1 / f2), and its error. It is infinite if one correlation is 0, which makes w certain."""
    if not (a1 and a2):
        return multiprecision(64).number(math.inf), 0

    def compute(fine: Multiprecision, size: Any) -> tuple[Any, Any]:
        first, second, kinks, bumps = _densities(factor, tau, a1, a2, fine)

        def integrand(w: Any) -> Any:
            height = first(w)
            return fine.exp(height) * (height - second(w)) if height > -math.inf else 0

        # The integrand changes sign, so its tails are found from a positive bound on it.
        cutoff = cutoff_for(places)
        parts = whole_line(lambda w: abs(integrand(w)) + fine.exp(first(w)), cuts(kinks, bumps), bumps, cutoff, fine)
        value = integrate(integrand, parts, cutoff, fine, least=1)
        if not value < math.inf:
            raise PrecisionError("the divergence is too large to be represented")
        _check_size(fine.log(1 + abs(value)), size)
        return value, max(value, 1) / fine.number(10) ** places

    return with_enough_bits(compute, places, 1, tau, [a1, a2], sharpness(factor))


def bayes_error(factor: Distribution, tau: Fraction, a1: Fraction, a2: Fraction, digits: int) -> Any:
    """Half the integral of min(f1, f2), cut where the densities cross. If a crossing is missed, the rules disagree."""
    if not (a1 and a2):
        return multiprecision(64).number(0)

    def compute(fine: Multiprecision, size: Any) -> Any:
        first, second, kinks, bumps = _densities(factor, tau, a1, a2, fine)
        cutoff = cutoff_for(digits)

        def smaller(w: Any) -> Any:
            return fine.exp(min(first(w), second(w)))

        def larger(w: Any) -> Any:
            return fine.exp(max(first(w), second(w)))

        # The larger density reaches further, and so past every crossing that matters.
        rough = [part for f in (smaller, larger) for part in whole_line(f, cuts(kinks, bumps), bumps, cutoff, fine)]
        samples = sorted({w for part in rough for w in part.rule(range(2), cutoff, fine)[0]})
        crossings = _crossings(lambda w: 1 if first(w) > second(w) else -1, samples, fine)
        height = max((first(w) for w in crossings), default=-math.inf)
        _check_size(abs(height), size)
        parts = whole_line(smaller, cuts([*kinks, *crossings], bumps), bumps, cutoff, fine)
        return integrate(smaller, parts, cutoff, fine) / 2

    # Where a1 and a2 are close, the difference of the logarithms that places a crossing cancels.
    return with_enough_bits(compute, digits + len(str(int(1 / abs(a1 - a2)))), 1, tau, [a1, a2], sharpness(factor))


def _densities(
    factor: Distribution, tau: Fraction, a1: Fraction, a2: Fraction, fine: Multiprecision
) -> tuple[Any, ...]:
    """log f1, log f2, their kinks and their bumps."""
    one, two = (Weight.of(factor, a, tau, fine) for a in (a1, a2))
    return one.logarithm(fine), two.logarithm(fine), [*one.kinks, *two.kinks], [*one.bumps, *two.bumps]


def _check_size(logarithm: Any, size: Any) -> None:
    if logarithm > size:
        raise TooFewBits(logarithm)


def _crossings(sign: Callable[[Any], int], samples: list[Any], fine: Multiprecision) -> list[Any]:
    """A point between each two neighbouring samples at which `sign` differs. Only bisection can find a jump."""
    return [
        fine.context.findroot(sign, (low, high), solver="bisect", tol=0, maxsteps=fine.bits, verify=False)
        for (low, before), (high, after) in pairwise((w, sign(w)) for w in samples)
        if before != after
    ]
