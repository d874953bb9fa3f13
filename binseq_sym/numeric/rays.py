"""Rigorous bounds on a function over a whole ray x >= R. The checker's proofs rest on this module.

A `RayBound` says that at each x on the ray the function is defined, and equals

    c x^p (log x)^q exp(k x)

for some c in an interval and some k in a ball, both of which may depend on x. The exponents p and q are exact.

This is interval arithmetic with the growth factored out. Products and powers act on each part. A sum takes out the
scale of its fastest term, which leaves each term as its own c times a ratio of scales. `Ray.range` bounds such a ratio
only if it is shown to be monotone on the ray, and then by its value at R and its limit. So a poor choice of scale can
make an operation raise `Unbounded`, but cannot make it wrong. The ends of c are rounded outwards, and may be infinite.

The checker's terms and sympy's formulas each walk their own trees, and share these rules.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from flint import arb

from binseq_sym.numeric.arbs import rounded_ball

ZERO, ONE, INFINITY = arb(0), arb(1), arb.pos_inf()
STEEPEST = 4000
"""The highest power of x by which an exponential is bounded."""

Exact = Any
"""An int, a `Fraction` or a sympy constant."""


class Unbounded(Exception):
    """The rules give no bound on this ray. They may on one that starts further out."""


class RayBound(NamedTuple):
    """c x^p (log x)^q exp(k x), with `low` <= c <= `high`."""

    low: arb
    high: arb
    p: Exact = 0
    q: Exact = 0
    k: arb = ZERO

    def holding(self, *values: arb) -> "RayBound":
        """The same scale, with the least interval for c that holds these balls."""
        if any(value.is_nan() or not value.rad().is_finite() for value in values):
            raise Unbounded
        return self._replace(low=min(v.lower() for v in values), high=max(v.upper() for v in values))

    def times(self, other: "RayBound") -> "RayBound":
        # An infinite end is never reached, so its product with 0 is 0.
        ends = (ZERO if u.is_zero() or v.is_zero() else u * v for u in self[:2] for v in other[:2])
        return RayBound(ONE, ONE, self.p + other.p, self.q + other.q, self.k + other.k).holding(*ends)

    def absolute(self) -> "RayBound":
        return self.holding(abs(self.low), abs(self.high), *[ZERO] * (self.low < 0 < self.high))

    @property
    def levels_off(self) -> bool:
        """Whether the scale is constant or tends to 0."""
        return bool(self.k < 0 or (self.k.is_zero() and (self.p, self.q) <= (0, 0)))


UNIT, LINEAR, LOGARITHMIC = RayBound(ONE, ONE), RayBound(ONE, ONE, p=1), RayBound(ONE, ONE, q=1)


def product(factors: Sequence[RayBound]) -> RayBound:
    return reduce(RayBound.times, factors)


def finite_ball(low: arb, high: arb) -> arb:
    """A ball around an interval, which must be finite."""
    if not (low.is_finite() and high.is_finite()):
        raise Unbounded
    return low.union(high)


class Ray:
    """The ray x >= `start`, where `start` >= 16. `ball` encloses an exact exponent, at flint's precision.

    >>> ray = Ray(arb(16))
    >>> fraction = LINEAR.times(ray.power(ray.sum([LINEAR, UNIT]), -1))  # x / (x + 1)
    >>> [round(float(end), 3) for end in ray.range(fraction)]
    [0.941, 1.0]
    """

    def __init__(self, start: arb, ball: Callable[[Exact], arb] = rounded_ball) -> None:
        if not start >= 16:
            raise Unbounded
        self.start, self.log_start, self.ball = start, start.log(), ball

    def range(self, f: RayBound, scale: RayBound = UNIT) -> tuple[arb, arb]:
        """Bounds on f over the x^p (log x)^q exp(k x) of `scale`. They may be infinite."""
        ratio = f.times(RayBound(*self._range_of_scale(f.p - scale.p, f.q - scale.q, f.k - scale.k)))
        return ratio.low, ratio.high

    def _range_of_scale(self, p: Exact, q: Exact, k: arb) -> tuple[arb, arb]:
        if p == q == 0 and k.is_zero():
            return ONE, ONE
        power, logs = self.ball(p), self.ball(q)
        first = power * self.log_start + logs * self.log_start.log()
        # The scale's derivative has the sign of (k x + p) log x + q. If k x + p has one sign from the start, and
        # this has the same sign there, both keep it.
        for side, rate in ((-1, k.upper()), (1, k.lower())):
            slope = side * (rate * self.start + power)
            if side * rate >= 0 and slope >= 0 and slope * self.log_start + side * logs > 0:
                at_start = (first + rate * self.start).exp()
                return (ZERO, at_start.upper()) if side < 0 else (at_start.lower().max(ZERO), INFINITY)
        raise Unbounded

    def sum(self, terms: Sequence[RayBound]) -> RayBound:
        top, *rest = sorted(terms, key=lambda term: (float(term.k), term.p, term.q), reverse=True)
        lows, highs = zip((top.low, top.high), *(self.range(term, top) for term in rest), strict=True)
        return top.holding(sum(lows), sum(highs))

    def power(self, f: RayBound, power: Exact) -> RayBound:
        if power == 0:
            return UNIT
        exponent, whole = self.ball(power), getattr(power, "denominator", None) == 1
        nonzero = f.low > 0 or (whole and f.high < 0)
        if not ((exponent < 0 and nonzero) or (exponent > 0 and (whole or f.low >= 0))):
            raise Unbounded

        def raised(end: arb) -> arb:
            size = abs(end) ** exponent if end.is_finite() else ZERO if exponent < 0 else INFINITY
            return -size if end < 0 and power % 2 else size

        scale = RayBound(ONE, ONE, f.p * power, f.q * power, f.k * exponent)
        return scale.holding(*map(raised, [f.low, f.high, *[ZERO] * (f.low < 0 < f.high)]))

    def exp(self, f: RayBound) -> RayBound:
        if f.k > 0 or (f.k.is_zero() and (f.p, f.q) >= (1, 0)):
            # exp(f) is exp(k x), with k = f / x.
            low, high = self.range(f, LINEAR)
            if low.is_finite() and high.is_finite():
                return RayBound(ONE, ONE, k=low.union(high))
            if high < 0 or low > 0:
                return RayBound(ZERO, ONE, k=high) if high < 0 else RayBound(ONE, INFINITY, k=low)
        return self.exp_as_power(f)

    def exp_as_power(self, f: RayBound) -> RayBound:
        """exp(f), with k = 0. Such bounds are cruder, but any two of them can be compared."""
        if f.levels_off:
            return UNIT.holding(*(end.exp() for end in self.range(f)))
        low, high = self.range(f, LOGARITHMIC)
        if not (high < 0 or low > 0):
            raise Unbounded
        # exp(f) is x^(f / log x). The power is rounded towards 0, and what is left over is bounded at the start.
        rate = high if high < 0 else low
        power = int(float(rate.max(arb(-STEEPEST)).min(arb(STEEPEST))) * 0.999)
        rest = ((rate - power).max(arb(-1e6)).min(arb(1e6)) * self.log_start).exp()
        return RayBound(ONE, ONE, p=power).holding(rest, ZERO if high < 0 else INFINITY)

    def log(self, f: RayBound) -> RayBound:
        if not f.low > 0:
            raise Unbounded
        result = UNIT.holding(f.low.log(), f.high.log())
        if not f.p == f.q == 0:
            # log log x / log x falls from x = 16 on.
            power = self.ball(f.p) + self.ball(f.q) * (self.log_start.log() / self.log_start).union(ZERO)
            ends = (power + end / self.log_start if end.is_finite() else end for end in (*result[:2], ZERO))
            result = LOGARITHMIC.holding(*ends)
        return result if f.k.is_zero() else self.sum([LINEAR.holding(f.k), result])

    def integral(self, f: RayBound) -> arb:
        """A ball around the integral of f over the ray, by comparison with a power of x."""
        power = -2 if not f.k.is_zero() else f.p if f.q == 0 else (f.p - 1) / Fraction(2)
        if not (excess := -self.ball(power + 1)) > 0:
            raise Unbounded
        return finite_ball(*self.range(f, RayBound(ONE, ONE, p=power))) / (excess * self.start**excess)
