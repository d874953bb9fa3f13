"""Bounds on a sympy formula over a whole ray x >= R, by the rules of `numeric.rays`."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import sympy
from flint import arb, ctx
from sympy import Expr

from binseq_sym.numeric.formula.ball_functions import FUNCTIONS, ExpRatio, LogRatio, Mills
from binseq_sym.numeric.formula.evaluate import X, constant
from binseq_sym.numeric.rays import LINEAR, UNIT, Ray, RayBound, Unbounded, product
from binseq_sym.numeric.special import Phi

OCTAVES = tuple(2**j for j in range(2, 11))
"""The values of log2 R that are tried."""


class FormulaRay(Ray):
    """The ray x >= 2^`octaves`. Its bounds are powers of x and of log x, with no exponential factor.

    >>> [round(float(end), 2) for end in FormulaRay(4).values((3 * X**2 + 1) / (X**2 + X) + sympy.exp(-X))]
    [2.82, 3.0]
    """

    def __init__(self, octaves: int) -> None:
        super().__init__(arb((1, octaves)), lambda exponent: constant(sympy.S(exponent), ctx.prec))

    def values(self, e: Expr) -> tuple[arb, arb]:
        """Bounds on `e`, which may be infinite."""
        return self.range(self.growth(e))

    def growth(self, e: Expr) -> RayBound:
        """Raises `Unbounded` unless, among other things, `e` is defined on the whole ray."""
        if e == X or not e.has(X):
            return LINEAR if e == X else UNIT.holding(constant(e, ctx.prec))
        if e.is_Pow and not e.exp.has(X):
            return self.power(self.growth(e.base), e.exp)
        parts = [self.growth(arg) for arg in e.args]
        if e.is_Mul or e.is_Add:
            return product(parts) if e.is_Mul else self.sum(parts)
        if e.func in (sympy.exp, sympy.log):
            return self.exp_as_power(parts[0]) if e.func is sympy.exp else self.log(parts[0])
        if e.func is Mills and parts[0].low > 0:
            return RayBound(arb(0), arb(2)).times(self.power(parts[0], -1))
        if e.func in (LogRatio, ExpRatio):
            return UNIT.holding(FUNCTIONS[e.func.__name__](parts[0].low, arb.union(*self.range(parts[1]))))
        if e.func in (sympy.sin, sympy.cos, sympy.atan, Phi):
            return self._bounded(e.func, parts[0])
        raise Unbounded

    def _bounded(self, function: Any, f: RayBound) -> RayBound:
        low, high = self.range(f)
        if not (low.is_finite() and high.is_finite()):
            return UNIT.holding(arb(0, 2 if function is sympy.atan else 1))
        if function is sympy.atan:
            # atan(u) / u is between 1 / (1 + u^2) and 1.
            return f.times(UNIT.holding(1 / (1 + max(-low, high) ** 2), arb(1)))
        return UNIT.holding(FUNCTIONS[function.__name__](low.union(high)))


def first_ray(holds: Callable[[FormulaRay], bool]) -> int | None:
    """A small e such that `holds` on the ray from 2^e, if there is one."""

    def passes(octaves: int) -> bool:
        try:
            with ctx.workprec(128 + 4 * octaves):
                return holds(FormulaRay(octaves))
        except Unbounded:
            return False

    high = next(filter(passes, OCTAVES), None)
    if high is None:
        return None
    return bisect_left(range(high), True, lo=max(high // 2 + 1, OCTAVES[0]), key=passes)
