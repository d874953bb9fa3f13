"""exp and log on mpmath's raw numbers, where mpmath's own would not return or do not exist."""

from mpmath import libmp
from mpmath.libmp import fone

Raw = tuple[int, int, int, int]
"""mpmath's (sign, mantissa, exponent, bit count)."""

MAX_EXPONENT_BITS = 4096
"""exp(x) counts as 0 or infinity once the whole part of x has more bits than this."""


def exp(x: Raw, bits: int) -> Raw:
    """e^x. mpmath's exponents are unbounded, so without a limit exp(-exp(10^9)) would never return."""
    sign, _, exponent, length = x
    if exponent + length > MAX_EXPONENT_BITS:
        return libmp.fzero if sign else libmp.finf
    return libmp.mpf_exp(x, bits)


def expm1(x: Raw, bits: int) -> Raw:
    """e^x - 1, to `bits` bits even for a small x."""
    lost = max(0, -x[2] - x[3])
    return x if x[1] and lost > bits else libmp.mpf_sub(exp(x, bits + lost + 4), fone, bits)


def log1p(x: Raw, bits: int) -> Raw:
    """log(1 + x), to `bits` bits of the larger of itself and 1, which is all that a term of a logarithm needs."""
    return libmp.mpf_log(libmp.mpf_add(fone, x, bits, "n"), bits)
