"""exp and log on mpmath's raw numbers. They are the inner loop, so at moderate precision they use tables.

Three tables each take 8 bits off the argument, and a short series in fixed point does the rest.
"""

import math
from functools import lru_cache
from itertools import accumulate, repeat
from typing import Any

from mpmath import libmp
from mpmath.libmp import MPZ_ONE, fone, from_man_exp, fzero, to_fixed

Raw = tuple[int, int, int, int]
"""mpmath's (sign, mantissa, exponent, bit count)."""

MAX_EXPONENT_BITS = 4096
"""exp(x) counts as 0 or infinity once |x| has more bits than this, before its whole part."""
TABLED = frozenset(range(96, 385, 32))
"""The precisions that get tables: those of `multiple`, while a table costs only a few milliseconds."""
GUARD_BITS, WHOLE_BITS = 24, 14
SHIFTS = (8, 16, 24)


@lru_cache(maxsize=len(TABLED))
def _exp_tables(work: int) -> tuple[Any, ...]:
    """log 2, the coefficients of exp with the highest first, and exp(j / 2^shift) for each shift."""
    one = MPZ_ONE << work
    steps = (to_fixed(libmp.mpf_exp(from_man_exp(1, -shift), work), work) for shift in SHIFTS)
    tables = (list(accumulate(repeat(step, 255), lambda x, y: x * y >> work, initial=one)) for step in steps)
    series = [one // math.factorial(j) for j in range((work - GUARD_BITS) // SHIFTS[-1], -1, -1)]
    return to_fixed(libmp.mpf_ln2(work + 8), work), series, *tables


def exp(x: Raw, bits: int) -> Raw:
    """e^x. mpmath's exponents are unbounded, so without a limit exp(-exp(10^9)) would never return."""
    sign, mantissa, exponent, length = x
    if not (mantissa and bits in TABLED and exponent + length <= WHOLE_BITS):
        if exponent + length > MAX_EXPONENT_BITS:
            return fzero if sign else libmp.finf
        return libmp.mpf_exp(x, bits)
    log_2, series, first, second, third = _exp_tables(work := bits + GUARD_BITS)
    doublings, rest = divmod(to_fixed(x, work), log_2)
    head = int(top := rest >> work - 24)
    rest -= top << work - 24
    total = 0
    for coefficient in series:
        total = (total * rest >> work) + coefficient
    total = (total * first[head >> 16] >> work) * (second[head >> 8 & 255] * third[head & 255] >> work)
    return from_man_exp(total, int(doublings) - 2 * work, bits, "n")


def expm1(x: Raw, bits: int) -> Raw:
    """e^x - 1, to `bits` bits even for a small x."""
    lost = max(0, -x[2] - x[3])
    return x if x[1] and lost > bits else libmp.mpf_sub(exp(x, bits + lost + 4), fone, bits)


@lru_cache(maxsize=len(TABLED))
def _log_tables(work: int) -> tuple[Any, ...]:
    """log 2, the coefficients of log(1 + x) / x with the highest first, and log(1 + j / 2^shift) for each shift."""
    one, tables = MPZ_ONE << work, []
    for shift in SHIFTS:
        # log(m + 1) - log(m) = 2 atanh(1 / (2m + 1)), which needs only divisions by small numbers.
        odd = range((2 << shift) + 1, (2 << shift) + 511, 2)
        steps = (sum(2 * one // (j * m**j) for j in range(1, work // shift + 1, 2)) for m in odd)
        tables.append((shift, list(accumulate(steps, initial=0))))
    series = [(-1) ** (j + 1) * (one // j) for j in range((work - GUARD_BITS) // SHIFTS[-1], 0, -1)]
    return to_fixed(libmp.mpf_ln2(work + 8), work), series, tables, one


def log(x: Raw, bits: int) -> Raw:
    """log x, to `bits` bits of the larger of itself and 1: all that a term of a logarithm needs."""
    sign, mantissa, exponent, length = x
    if sign or not (mantissa and bits in TABLED):
        return libmp.mpf_log(x, bits)
    log_2, series, tables, one = _log_tables(work := bits + GUARD_BITS)
    rest, result = (mantissa << work + 1 >> length) - one, (exponent + length - 1) * log_2
    for shift, table in tables:
        j = rest >> work - shift
        rest, result = ((rest << shift) - (j << work)) // ((1 << shift) + j), result + table[j]
    total = 0
    for coefficient in series:
        total = (total + coefficient) * rest >> work
    return from_man_exp(result + total, -work, bits, "n")


def log1p(x: Raw, bits: int) -> Raw:
    """log(1 + x), with the error of `log`."""
    return log(libmp.mpf_add(fone, x, bits, "n"), bits)
