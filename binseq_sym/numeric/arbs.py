"""Conversions and functions that python-flint lacks, shared by the checker and the numerics."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flint import arb, ctx, fmpq


def exact(value: Any) -> Any:
    """An integer, a `Fraction` or a sympy rational as flint's exact rational."""
    return fmpq(int(value.numerator), int(value.denominator))


def rounded_ball(value: Any) -> Any:
    """An exact rational as a ball, at flint's precision."""
    return arb(exact(value))


def erfc(u: Any) -> Any:
    """Far out, Arb's own erfc loses its relative accuracy, and the incomplete gamma function keeps it."""
    if isinstance(u, arb) and u > 1000 and u.rel_accuracy_bits() > 20:
        return (u * u).gamma_upper(0.5, regularized=True)
    return u.erfc()


def normal_cdf(u: Any) -> Any:
    """Phi on a real or complex ball."""
    return erfc(-u / arb(2).sqrt()) / 2


def magnitude(x: Any) -> int:
    """The least e with |x| < 2^e, for a finite ball."""
    mantissa, exponent = x.abs_upper().man_exp()
    return int(mantissa.bit_length() + exponent)


@contextmanager
def series_precision(bits: int, terms: int) -> Iterator[None]:
    """flint keeps the length of a series in a global, as it does the bits."""
    before, ctx.cap = ctx.cap, terms
    try:
        with ctx.workprec(bits):
            yield
    finally:
        ctx.cap = before
