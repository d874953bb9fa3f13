"""Bounds on a formula over a whole ray x >= R, as x^p (log x)^q times an interval."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import sympy
from flint import arb, ctx
from sympy import Expr, S

from binseq_sym.numeric.formula.ball_functions import FUNCTIONS, ExpRatio, LogRatio, Mills
from binseq_sym.numeric.formula.evaluate import X, constant

INFINITY = arb.pos_inf()
STEEPEST = 4000
"""An exponential is bounded by a power of x, up to this one."""
OCTAVES = tuple(2**j for j in range(2, 11))
"""The values of log2 R that are tried."""


class Unbounded(Exception):
    """The rules give no bound from this R on."""


class PowerBound(NamedTuple):
    p: Expr
    q: Expr
    low: Any
    high: Any


def _hull(p: Expr, q: Expr, *values: Any) -> PowerBound:
    if any(v.is_nan() or not v.rad().is_finite() for v in values):
        raise Unbounded
    return PowerBound(p, q, min(v.lower() for v in values), max(v.upper() for v in values))


def _times(f: PowerBound, g: PowerBound) -> PowerBound:
    ends = (arb(0) if u.is_zero() or v.is_zero() else u * v for u in f[2:] for v in g[2:])
    return _hull(f.p + g.p, f.q + g.q, *ends)


class Ray:
    """The ray x >= 2^`octaves`.

    >>> [round(float(end), 2) for end in Ray(4).range((3 * X**2 + 1) / (X**2 + X) + sympy.exp(-X))]
    [2.82, 3.0]
    """

    def __init__(self, octaves: int) -> None:
        self.start = arb((1, octaves))
        self.log = self.start.log()

    def _scale(self, p: Expr, q: Expr) -> tuple[Any, Any]:
        """The range of x^p (log x)^q, which must be monotone."""
        power, logs = constant(p, ctx.prec), constant(q, ctx.prec)
        if p == q == 0:
            return arb(1), arb(1)
        first, slope = (power * self.log + logs * self.log.log()).exp(), power * self.log + logs
        if power <= 0 and slope < 0:
            return arb(0), first.upper()
        if power >= 0 and slope > 0:
            return first.lower(), INFINITY
        raise Unbounded

    def _over(self, f: PowerBound, p: Expr = S.Zero, q: Expr = S.Zero) -> tuple[Any, Any]:
        """The range of f over x^p (log x)^q."""
        return _times(f, PowerBound(S.Zero, S.Zero, *self._scale(f.p - p, f.q - q)))[2:]

    def range(self, e: Expr) -> tuple[Any, Any]:
        """Bounds on `e`, which may be infinite."""
        return self._over(self.growth(e))

    def growth(self, e: Expr) -> PowerBound:
        """Raises `Unbounded` unless, among other things, `e` is defined on the whole ray."""
        if e == X or not e.has(X):
            return _hull(S(int(e == X)), S.Zero, arb(1) if e == X else constant(e, ctx.prec))
        if e.is_Pow and not e.exp.has(X):
            return self._power(self.growth(e.base), e.exp)
        parts = [self.growth(arg) for arg in e.args]
        if e.is_Mul:
            return reduce(_times, parts)
        if e.is_Add:
            p, q = max(part[:2] for part in parts)
            lows, highs = zip(*(self._over(part, p, q) for part in parts), strict=True)
            return _hull(p, q, sum(lows), sum(highs))
        if e.func in (sympy.exp, sympy.log):
            return self._exp(parts[0]) if e.func is sympy.exp else self._log(parts[0])
        if e.func is Mills and parts[0].low > 0:
            return _times(_hull(S.Zero, S.Zero, arb(0), arb(2)), self._power(parts[0], S.NegativeOne))
        if e.func in (LogRatio, ExpRatio):
            return _hull(S.Zero, S.Zero, FUNCTIONS[e.func.__name__](parts[0].low, arb.union(*self._over(parts[1]))))
        return self._bounded(e.func, parts[0])

    def _bounded(self, function: Any, f: PowerBound) -> PowerBound:
        if function is Mills or function is sympy.Pow:
            raise Unbounded
        low, high = self._over(f)
        if not (low.is_finite() and high.is_finite()):
            return _hull(S.Zero, S.Zero, arb(0, 2 if function is sympy.atan else 1))
        if function is sympy.atan:
            # atan(u) / u is between 1 / (1 + u^2) and 1.
            return _times(f, _hull(S.Zero, S.Zero, 1 / (1 + max(-low, high) ** 2), arb(1)))
        return _hull(S.Zero, S.Zero, FUNCTIONS[function.__name__](low.union(high)))

    def _power(self, f: PowerBound, power: Expr) -> PowerBound:
        exponent = constant(power, ctx.prec)
        if not (f.low > 0 or (power.is_Integer and (f.high < 0 or power > 0)) or (f.low >= 0 and exponent > 0)):
            raise Unbounded

        def raised(end: Any) -> Any:
            size = abs(end) ** exponent if end.is_finite() else INFINITY if exponent > 0 else arb(0)
            return -size if end < 0 and power.is_odd else size

        return _hull(f.p * power, f.q * power, *map(raised, [f.low, f.high, *[arb(0)] * (f.low < 0 < f.high)]))

    def _exp(self, f: PowerBound) -> PowerBound:
        if f[:2] <= (0, 0):
            return _hull(S.Zero, S.Zero, *(end.exp() for end in self._over(f)))
        low, high = self._over(f, S.Zero, S.One)
        if not (high < 0 or low > 0):
            raise Unbounded
        # exp(f) is x^(f / log x).
        rate = high if high < 0 else low
        power = int(float(rate.max(arb(-STEEPEST)).min(arb(STEEPEST))) * 0.999)
        rest = ((rate - power).max(arb(-1e6)).min(arb(1e6)) * self.log).exp()
        return _hull(S(power), S.Zero, rest, arb(0) if high < 0 else INFINITY)

    def _log(self, f: PowerBound) -> PowerBound:
        if not f.low > 0:
            raise Unbounded
        ends = [end.log() for end in f[2:]]
        if f.p == f.q == 0:
            return _hull(S.Zero, S.Zero, *ends)
        # log log x / log x falls from x = 16 on.
        power = constant(f.p, ctx.prec) + constant(f.q, ctx.prec) * (self.log.log() / self.log).union(arb(0))
        return _hull(S.Zero, S.One, *(power + end / self.log if end.is_finite() else end for end in (*ends, arb(0))))


def first_ray(holds: Callable[[Ray], bool]) -> int | None:
    """A small e such that `holds` on the ray from 2^e, if there is one."""

    def passes(octaves: int) -> bool:
        try:
            with ctx.workprec(128 + 4 * octaves):
                return holds(Ray(octaves))
        except Unbounded:
            return False

    high = next(filter(passes, OCTAVES), None)
    if high is None:
        return None
    low = max(high // 2, OCTAVES[0])
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle, high)
    return high
