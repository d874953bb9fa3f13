"""A density by formula at a quadrature's nodes, with as little work for each as will do.

A node is a narrow ball in the scaled variable x. It takes the formula, or the panel, that holds at its centre.
"""

import operator
from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any

import sympy
from flint import arb, arb_poly, ctx, fmpz_poly

from binseq_sym.distributions.formula.standardised import ScaledDensity
from binseq_sym.numeric.compiler import Program
from binseq_sym.numeric.formula.ball_functions import FUNCTIONS
from binseq_sym.numeric.formula.evaluate import X, constant
from binseq_sym.numeric.formula.local_forms import MAX_DROP, exponent_and_rest

ZERO, ONE, _DROP = arb(0), arb(1), arb(MAX_DROP, MAX_DROP)
SPARE_BITS = 22
"""Of the working precision, these may be lost."""
LONG_SERIES = 36
"""A shorter one would not repay the time that it takes to economise."""
_ON_NARROW_BALLS = FUNCTIONS | {"exp": arb.exp, "log": arb.log, "pow": operator.pow, "pow_int": operator.pow}


class QuickLogs:
    """Its methods need flint's precision to be `bits`."""

    def __init__(self, scaled: ScaledDensity, bits: int) -> None:
        self.scaled, self.bits, self._widest = scaled, bits, arb((1, SPARE_BITS - bits))
        with ctx.workprec(scaled.work):
            self._kinks = [kink.mid() for kink in scaled.kinks]
            self._starts = [scaled.x(z).mid() for z in scaled.masses.starts]
        self._doubles = list(map(float, self._starts))
        self._formulas = [self._compiled(piece.formula) for piece in scaled.cover.pieces]
        self._tails: dict[int, tuple[Any, Any, Any, bool]] = {}

    def _compiled(self, formula: sympy.Expr) -> Any:
        exponent, rest = exponent_and_rest(formula)
        logarithm = exponent if rest == 1 else exponent + sympy.log(rest, evaluate=False)
        return Program([logarithm], [X], _ON_NARROW_BALLS).bind(lambda e: constant(e, self.scaled.work))()

    def log_pdf(self, start: Any, slope: Any, offset: Any) -> Callable[[Any], Any]:
        """See `Distribution.quick_log_pdf`. It takes the formula as it was typed, unless too much cancels in that."""
        scaled, formulas, kinks, widest = self.scaled, self._formulas, self._kinks, self._widest
        start, slope, offset = scaled.z(start), scaled.spread * slope, scaled.offset + offset

        def function(w: Any) -> Any:
            z = start + slope * w
            (height,) = formulas[bisect(kinks, z)](z)
            return (height if height.rad() < widest else scaled.cover.form(z.mid())(z)) + offset

        return function

    def log_kernel(self, zeros: Any, ones: Any) -> Callable[[Any], Any]:
        """See `Distribution.quick_log_kernel`. Where the running sums only bound a tail, the ball is very wide."""
        starts, doubles, tails = self._starts, self._doubles, self._tails

        def function(x: Any) -> Any:
            # Doubles are quicker to search, and rounding keeps their order. Only a tie needs the balls.
            if doubles[(i := bisect(doubles, rounded := float(x))) - 1] == rounded:
                i = bisect(starts, x)
            series, centre, scale, left = tails.get(i) or tails.setdefault(i, self._tail(i - 1))
            tail = series((x - centre) * scale)
            near, far = tail.log() if tail > ZERO else tail.upper().log() - _DROP, (ONE - tail).log()
            return zeros * near + ones * far if left else zeros * far + ones * near

        return function

    def _tail(self, i: int) -> tuple[Any, Any, Any, bool]:
        """On the i-th panel: the smaller tail as a function of t, t's centre and scale, and if it is the left tail."""
        scaled = self.scaled
        if not 0 <= i < len(self._starts) - 1:
            with ctx.workprec(scaled.work):
                bound = scaled.masses.past_bulk(-1 if i < 0 else 1).union(ZERO)

            def outside(x: Any) -> Any:
                return (mass if (mass := scaled.masses.power_tail(scaled.z(x))).is_finite() else bound) / scaled.mass

            return outside, ZERO, ONE, i < 0
        with ctx.workprec(scaled.work):
            panel, side, series = scaled.masses.tail_series(i)
            centre, scale, share = scaled.x(panel.centre), scaled.spread / panel.radius, 1 / scaled.mass
            allowed = series[0].abs_upper() * self._widest / 2
            if len(series := _cut_off(series, allowed)) > LONG_SERIES:
                series = _economised(series, allowed)
        return series * share, +centre, +scale, side < 0


def _cut_off(series: Any, allowed: Any) -> Any:
    """A shorter polynomial that holds the same values for |t| <= 1, and is wider by at most `allowed`."""
    rests = list(accumulate(map(arb.abs_upper, series.coeffs()[:0:-1]), initial=ZERO))
    cut = max(0, bisect(rests, allowed) - 1)
    return series.truncate(len(rests) - cut) + arb(0, rests[cut].upper())


def _economised(series: Any, allowed: Any) -> Any:
    """Likewise, as the remainder on division by a Chebyshev polynomial, which is at most 1 there. It saves a third."""
    length = len(series)
    first = bisect(range(length), False, 1, key=lambda j: abs(series[j]) + abs(series[j + 1]) < allowed * 2 ** (j - 3))
    for terms in range(first, length):
        quotient, remainder = divmod(series, _chebyshev(terms))
        if (error := sum(map(arb.abs_upper, quotient.coeffs()), ZERO)) < allowed:
            return remainder + arb(0, error.upper())
    return series


@lru_cache(maxsize=256)
def _chebyshev(degree: int) -> Any:
    return arb_poly(fmpz_poly.chebyshev_t(degree))
