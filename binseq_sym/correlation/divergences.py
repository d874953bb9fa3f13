"""How well n bits tell two correlations apart: the KL divergence and the Bayes error.

The count of ones is sufficient, so both are sums over k of the two laws C(n, k) L_n(a; k).
An `n` of None stands for the limit of many bits.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from binseq_sym.correlation import limits
from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.table import log_likelihood_table
from binseq_sym.numeric.arithmetic import Multiple, PrecisionError, log_of, multiple
from binseq_sym.numeric.matrices import DOUBLE_TOLERANCE

MAX_EXTRA_PLACES = 256
DOUBLE_DIGITS = 6
"""A KL divergence that a table of doubles cannot give to this many digits is computed in mpmath instead."""

Pair = tuple[Distribution, Distribution, Fraction, Fraction, Fraction]
"""The noise, the factor, tau, a1 and a2."""


def same_law(pair: Pair, n: int | None) -> bool:
    """Whether a1 and a2 give n bits the same law, for a reason that needs no computation.

    One bit is 1 with the probability that sqrt(1-a) Y_1 + sqrt(a) Y > tau. That sum is standard normal if both
    terms are normal, symmetric about tau = 0 if both are symmetric, and has one law at a and 1 - a if both are alike.
    """
    noise, factor, tau, a1, a2 = pair
    alike = noise == factor and (noise.name == "normal" or a1 + a2 == 1)
    return a1 == a2 or (n == 1 and (alike or (tau == 0 and noise.symmetric and factor.symmetric)))


def earned(compute: Callable[[int], tuple[Any, Any]], digits: int) -> Any:
    """A positive value to `digits` significant digits, from `compute(places)`, which gives it and an error bound."""
    extra = 3
    while extra <= digits + MAX_EXTRA_PLACES:
        value, error = compute(digits + extra)
        if error * 10**digits <= value:
            return value
        # A value that stands clear of its error says how many places were missing. One that does not, says nothing.
        missing = math.ceil(log_of(error * 10**digits / value) / math.log(10)) if value > 2 * error else extra + digits
        extra += missing + 1
    raise PrecisionError("the divergence cannot be told from 0, and is not known to be 0")


@lru_cache(maxsize=4)
def _laws(pair: Pair, n: int, places: int | None) -> tuple[Any, Any, Multiple]:
    """The table of log-likelihoods, log C(n, k), and an arithmetic with the bits for both."""
    noise, factor, tau, a1, a2 = pair
    table = log_likelihood_table(noise, factor, tau, [a1, a2], n, places)
    if places is None:
        from scipy.special import gammaln

        factorials = gammaln(np.arange(n + 1) + 1)
        return table, factorials[n] - factorials - factorials[::-1], multiple(64)
    fine = multiple(places * math.log2(10) + 2 * math.log2(n) + max(0, *(x.exp + x.bc for x in table.flat)) + 16)
    steps = (fine.log(fine.number(Fraction(n - k, k + 1))) for k in range(n))
    binomials = fine.array(accumulate(steps, initial=fine.number(0)))
    return fine.array(map(fine.number, table.flat)).reshape(table.shape), binomials, fine


def _masses(pair: Pair, n: int, places: int | None) -> tuple[Any, Any, Any]:
    """The two laws of k, and the logarithm of their ratio."""
    table, binomials, fine = _laws(pair, n, places)
    first, second = (np.frompyfunc(fine.exp, 1, 1) if places else np.exp)(table.T + binomials)
    return first, second, table[:, 0] - table[:, 1]


def _kl_with_error(pair: Pair, n: int, places: int | None) -> tuple[Any, Any]:
    first, second, ratio = _masses(pair, n, places)
    # Both laws have mass 1, so q - p may be added to each term p log(p/q), which makes it positive.
    # An error e in both logarithms then moves the term by about e p |log(p/q)| + e |q - p|.
    value = (first * ratio + second - first).sum()
    table, _, fine = _laws(pair, n, places)
    error = fine.number(10) ** -places if places else DOUBLE_TOLERANCE * np.maximum(1, -table.max(axis=1))
    rounding = 2.0**-50 if places is None else fine.number(2) ** (3 - fine.bits)
    return value, ((first * abs(ratio) + abs(second - first) + first * error * 4) * error).sum() + rounding


def kl(pair: Pair, n: int | None, digits: int | None) -> Any:
    """KL(P_a1 || P_a2) for n bits, to `digits` significant digits, or as a double."""
    if same_law(pair, n):
        return multiple(64).number(0)
    if n is None:
        return earned(lambda places: limits.kl_with_error(*pair[1:], places), digits or 15)
    if digits is None:
        value, error = _kl_with_error(pair, n, None)
        if error * 10**DOUBLE_DIGITS <= value:
            return value
    return earned(lambda places: _kl_with_error(pair, n, places), digits or 15)


def bayes_error(pair: Pair, n: int | None, digits: int | None) -> Any:
    """The least error of a test between a1 and a2 at even odds: half the sum over k of the smaller law."""
    if same_law(pair, n):
        return multiple(64).number(0.5)
    if n is None:
        return limits.bayes_error(*pair[1:], digits or 15)
    # The terms are positive, so places of their logarithms are digits of the sum. With 3 more it shares kl's table.
    first, second, _ = _masses(pair, n, digits and digits + 3)
    return np.minimum(first, second).sum() / 2
