"""One value of the likelihood (5), as a ball that is proved to hold it: see docs/how-it-works/enclosures.md."""

from fractions import Fraction
from typing import Any

from flint import arb

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integral import Integral, cutoff_for, with_enough_bits
from binseq_sym.correlation.likelihood.integrand import sharpness
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError
from binseq_sym.numeric.ball_arithmetic import balls

EXTRA_PLACES = (0, 20, 200)
"""What each attempt adds to the places that were asked for."""


def log_likelihood(
    noise: Distribution, factor: Distribution, tau: Fraction, a: Fraction, n: int, k: int, digits: int
) -> arb:
    """A ball that holds log L_n(a) for k ones in n, with a radius under 10^-digits, or `PrecisionError`."""
    integral = Integral(noise, factor, tau, a, n, k)
    for extra in EXTRA_PLACES:

        def compute(working: Multiprecision, size: Any, places: int = digits + extra) -> arb:
            arithmetic = balls(working.bits)
            with arithmetic.precision():
                if a == 0:
                    return integral.independent(arithmetic, size)
                return integral.enclosure(integral.plan(arithmetic, size, cutoff_for(places)), arithmetic)

        try:
            ball = with_enough_bits(compute, digits + extra, n, tau, [a], sharpness(noise, factor))
        except PrecisionError as error:
            raise PrecisionError(f"no enclosure could be proved: {error}") from None
        with balls(64).precision():
            if ball.is_finite() and ball.rad() * 10**digits < 1:
                return ball
    raise PrecisionError(f"the enclosure did not narrow to {digits:,} places")
