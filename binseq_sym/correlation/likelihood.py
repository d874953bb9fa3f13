"""One value of the likelihood (5), in mpmath."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.integrand import Weight, kernel_bump, kinks, log_kernel, log_tails
from binseq_sym.numeric.arithmetic import MAX_DIGITS, Multiple, PrecisionError, log_of, multiple
from binseq_sym.numeric.quadrature import integrate, summed, within
from binseq_sym.numeric.survey import Survey

T = TypeVar("T")
GUARD_BITS = 24
LEAST_PLACES = 12
"""Fewer places would save little, and would leave the first rules too coarse for their agreement to mean much."""


class TooFewBits(Exception):
    """The logarithms turned out to be as large as `size`, which the working precision did not allow for."""

    def __init__(self, size: Any) -> None:
        self.size = size


def cutoff_for(places: int) -> float:
    """Minus the logarithm of the relative error that each source of error is allowed."""
    return (max(places, LEAST_PLACES) + 2) * math.log(10)


def with_enough_bits(
    compute: Callable[[Multiple, Any], T], places: int, n: int, tau: Fraction, correlations: list[Fraction]
) -> T:
    """`compute(arithmetic, size)`, run again with more bits whenever it raises `TooFewBits`.

    Bits go to the places, to the whole part of logarithms up to `size`, and to cancellation in
    z = (tau - sqrt(1 - a) w) / sqrt(a).
    """
    cancelled = math.log2((1 + abs(tau)) / min((a * (1 - a) for a in correlations if a), default=1)) / 2
    size = multiple(64).number(64 * n + 4096)
    while True:
        bits = (cutoff_for(places) + log_of(size)) / math.log(2) + cancelled + math.log2(1 + abs(tau)) / 2
        try:
            return compute(multiple(bits + GUARD_BITS), size)
        except TooFewBits as shortage:
            if not shortage.size < 10**MAX_DIGITS:
                raise PrecisionError(f"the log-likelihood has over {MAX_DIGITS:,} digits before its point") from None
            size = 16 * shortage.size


def log_likelihood(
    noise: Distribution, factor: Distribution, tau: Fraction, a: Fraction, n: int, k: int, places: int
) -> Any:
    """log L_n(a) for k ones in n, with an error below 10^-places, as an mpf of a private context."""

    def compute(arithmetic: Multiple, size: Any) -> Any:
        tails, zeros, ones = log_tails(noise, arithmetic), arithmetic.number(n - k), arithmetic.number(k)
        if a == 0:
            value = log_kernel(tails(arithmetic.number(tau)), zeros, ones)
            if abs(value) > size:
                raise TooFewBits(abs(value))
            return value
        weight = Weight.of(factor, a, tau, arithmetic)
        log_weight, cutoff = weight.logarithm(arithmetic), cutoff_for(places)
        survey = Survey(
            lambda w: (log_kernel(tails(w), zeros, ones), log_weight(w)),
            [kernel_bump(noise, n, k, arithmetic), weight.bump],
            cutoff,
            arithmetic,
        )
        if survey.size > size:
            raise TooFewBits(survey.size)
        pieces = survey.pieces([*kinks(noise, arithmetic), *weight.kinks])
        top, exp = survey.top, arithmetic.exp
        scaled = summed(lambda w: exp(log_kernel(tails(w), zeros, ones) + log_weight(w) - top), arithmetic)
        mass = integrate(scaled, within(cutoff, arithmetic), pieces, cutoff, arithmetic)
        # Rounding must not lift a probability above 1.
        return min(top + arithmetic.log(mass), arithmetic.number(0))

    return with_enough_bits(compute, places, n, tau, [a])
