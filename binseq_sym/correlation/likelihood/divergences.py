"""How well n bits tell two correlations apart: the KL divergence and the Bayes error.

The count of ones is sufficient, so both are sums over k of the two laws C(n, k) L_n(a; k).
An `n` of None stands for the limit of many bits.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any

import numpy as np

from binseq_sym.correlation.densities import Distribution, is_mirrored
from binseq_sym.correlation.likelihood import divergence_limits, full_table
from binseq_sym.correlation.likelihood.table_float import allowed_error
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError, log_of, multiprecision, to_mpf
from binseq_sym.numeric.sweep import sweep

MAX_EXTRA_PLACES = 256
DOUBLE_DIGITS = 6
"""A KL divergence that a table of doubles cannot give to this many digits is computed in mpmath instead."""
_SMALL_EXCESS = np.array([math.log(math.factorial(m) / m**m) + m for m in range(32)])

Pair = tuple[Distribution, Distribution, Fraction, Fraction, Fraction]
"""The noise, the factor, tau, a1 and a2."""


def same_law(pair: Pair, n: int | None) -> bool:
    """Whether a1 and a2 give n bits the same law, for a reason that needs no computation.

    One bit is 1 with the probability that sqrt(1-a) Y_1 + sqrt(a) Y > tau. That sum is standard normal if both
    terms are normal, symmetric about tau = 0 if both are symmetric, and has one law at a and 1 - a if both are alike.
    """
    noise, factor, tau, a1, a2 = pair
    if a1 == a2 or n != 1:
        return a1 == a2
    alike = (noise.gaussian and factor.gaussian) or (noise == factor and a1 + a2 == 1)
    return alike or is_mirrored(noise, factor, tau)


def with_enough_places(compute: Callable[[int], tuple[Any, Any]], digits: int) -> Any:
    """A positive value to `digits` significant digits, from `compute(places)`, which gives it and an error bound."""
    extra = 3
    while extra <= digits + MAX_EXTRA_PLACES:
        value, error = compute(digits + extra)
        if error * 10**digits <= value:
            return value
        # If the value exceeds its error, their ratio gives the missing places. Otherwise, double the places.
        missing = math.ceil(log_of(error * 10**digits / value) / math.log(10)) if value > 2 * error else extra + digits
        extra += missing + 1
    raise PrecisionError("the divergence cannot be told from 0, and is not known to be 0")


@lru_cache(maxsize=16)
def _sums(pair: Pair, n: int, places: int | None) -> tuple[Any, Any, Any]:
    """The KL divergence, a bound on its error, and the Bayes error. No more than a tile of the table is ever held."""
    mirrored = is_mirrored(*pair[:3])
    tasks = [(rows, mirrored) for rows in full_table.blocks(n // 2 if mirrored else n)]
    parts = zip(*sweep(partial(_block_sums, pair, n, places), tasks, "Divergence"), strict=True)
    add = math.fsum if places is None else _arithmetic(n, places).context.fsum
    value, error, bayes = map(add, parts)
    return value, error, bayes


def _arithmetic(n: int, places: int) -> Multiprecision:
    return multiprecision(places * math.log2(10) + 2 * math.log2(n) + 32)


def _block_sums(pair: Pair, n: int, places: int | None, rows: range, mirrored: bool) -> tuple[Any, Any, Any]:
    """`_sums` over the k in `rows`. If `mirrored`, each k below n/2 stands for n - k as well."""
    noise, factor, tau, a1, a2 = pair
    counts = np.arange(rows.start, rows.stop)
    logs = full_table.tile(noise, factor, tau, [a1, a2], n, rows, places)
    expm1: Callable[[Any], Any]
    if places is None:
        first, second = np.exp(logs.T + _log_modes(n, counts))
        error, expm1 = allowed_error(n, counts, logs.max(axis=1, keepdims=True))[:, 0], np.expm1
    else:
        whole_bits = max(0, *(x.exp + x.bc for x in logs.flat))
        fine = multiprecision(_arithmetic(n, places).bits + whole_bits)
        logs = fine.array(map(fine.number, logs.flat)).reshape(logs.shape)
        steps = (fine.log(fine.number(Fraction(n - k, k + 1))) for k in rows[:-1])
        binomials = fine.array(accumulate(steps, initial=fine.log(fine.context.binomial(n, rows[0]))))
        first, second = np.frompyfunc(fine.exp, 1, 1)(logs.T + binomials)
        error, expm1 = fine.number(10) ** -places, np.frompyfunc(fine.context.expm1, 1, 1)
    # Both laws have mass 1, so q - p may be added to each term p log(p/q), which makes it positive.
    # An error e in both logarithms then moves the term by about e p |log(p/q)| + e |q - p|.
    ratio = logs[:, 0] - logs[:, 1]
    # Where the laws are close, the rounding of q - p would swamp the term.
    excess, close = second - first, abs(ratio) < 1
    excess[close] = first[close] * expm1(-ratio[close])
    errors = (first * abs(ratio) + abs(excess) + first * error * 4) * error
    copies = np.where(2 * counts < n, 1 + mirrored, 1).astype(logs.dtype)
    terms = first * ratio + excess, errors, np.minimum(first, second) / 2
    value, error, bayes = ((copies * term).sum() for term in terms)
    return (value, error, bayes) if places is None else (to_mpf(value), to_mpf(error), to_mpf(bayes))


def _log_modes(n: int, counts: Any) -> Any:
    """log C(n, k) plus `log_peaks`: the binomial law at its own mean. Their terms of order n cancel exactly."""

    def excess(m: Any) -> Any:
        """log m! - m log m + m."""
        x = 1 / np.maximum(m, 32)
        stirling = np.log(2 * np.pi / x) / 2 + x * (1 / 12 - x**2 * (1 / 360 - x**2 * (1 / 1260 - x**2 / 1680)))
        return np.where(m < 32, _SMALL_EXCESS[np.minimum(m, 31)], stirling)

    return excess(np.array(n)) - excess(counts) - excess(n - counts)


def kl(pair: Pair, n: int | None, digits: int | None) -> Any:
    """KL(P_a1 || P_a2) for n bits, to `digits` significant digits, or as a double."""
    if same_law(pair, n):
        return multiprecision(64).number(0)
    if n is None:
        return with_enough_places(lambda places: divergence_limits.kl_with_error(*pair[1:], places), digits or 15)
    if digits is None:
        value, error, _ = _sums(pair, n, None)
        if error * 10**DOUBLE_DIGITS <= value:
            return value
    return with_enough_places(lambda places: _sums(pair, n, places)[:2], digits or 15)


def bayes_error(pair: Pair, n: int | None, digits: int | None) -> Any:
    """The least error of a test between a1 and a2 at even odds: half the sum over k of the smaller law."""
    if same_law(pair, n):
        return multiprecision(64).number(0.5)
    if n is None:
        return divergence_limits.bayes_error(*pair[1:], digits or 15)
    # The terms are positive, so places of their logarithms are digits of the sum. 3 more let it share a table with kl.
    return _sums(pair, n, digits and digits + 3)[2]
