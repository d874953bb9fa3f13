"""Integrals over a tail that falls like a power, by its series in 1/x or in a root of 1/x.

Panels would need thousands of octaves.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Any

from flint import acb, arb, arb_poly, arb_series, ctx
from sympy import Add, Expr, Mul, Pow, S, expand_mul

from binseq_sym.numeric.arbs import magnitude, series_precision
from binseq_sym.numeric.formula.evaluate import X, constant, value
from binseq_sym.numeric.formula.formula_rays import FormulaRay
from binseq_sym.numeric.formula.local_forms import factored, with_asymptotic_forms
from binseq_sym.numeric.rays import Unbounded

MAX_OCTAVES = 40
"""How much further out than the cover a series may begin."""
MAX_ROOT = 20


def _at_infinity(e: Expr, root: int) -> tuple[Expr, Expr]:
    """p and g, where `e` is y^p g(1/y) at x = y^`root`. Raises `Unbounded` unless g may be analytic at 0."""
    if e == X or not e.has(X):
        return (S(root), S.One) if e == X else (S.Zero, e)
    if e.is_Pow and not e.exp.has(X):
        p, g = _at_infinity(e.base, root)
        return p * e.exp, g**e.exp
    parts = [_at_infinity(arg, root) for arg in e.args]
    if e.is_Mul:
        return Add(*(p for p, _ in parts)), Mul(*(g for _, g in parts))
    top = max(p for p, _ in parts) if e.is_Add else S.Zero
    if not all((top - p).is_Integer and top >= p for p, _ in parts):
        raise Unbounded
    return top, e.func(*(g * X ** (top - p) for p, g in parts))


def _in_a_root(e: Expr) -> tuple[int, Expr, Expr]:
    """A root for which `_at_infinity` succeeds, and its result."""
    with suppress(Unbounded):
        return 1, *_at_infinity(e, 1)
    root = math.lcm(*(int(power.exp.q) for power in e.atoms(Pow) if power.exp.is_Rational and power.has(X)))
    if root > MAX_ROOT:
        raise Unbounded
    return root, *_at_infinity(e, root)


class _Series:
    """x^-power g(1/y) for y = x^(1/root) >= 2^`octaves`. g is bounded on a disc four times as wide as is needed."""

    def __init__(self, term: Expr, reach: int, bits: int) -> None:
        self.root, p, g = _in_a_root(term)
        self.power, terms = -constant(p / self.root, ctx.prec), bits // 2 + 24
        for octaves in range(first := math.ceil(reach / self.root), first + MAX_OCTAVES):
            radius = arb(0, arb((1, 2 - octaves)))
            bound = abs(value(g, acb(radius, radius))).upper()
            if self.power > 3 and bound < 16 * abs(value(g, arb(0))):
                break
        else:
            raise Unbounded
        with series_precision(ctx.prec, terms):
            series = value(g, arb_series([0, arb((1, -octaves))])) + arb_series([0])
        self.octaves, self.terms, coefficients = octaves, terms, series.coeffs()
        self.rest = arb(0, bound * arb((1, 1 - 2 * terms)))
        sums = [
            arb_poly([c / (self.power - 1 - j + arb(i) / self.root) for i, c in enumerate(coefficients)])
            for j in range(3)
        ]
        self._truncated = lru_cache(maxsize=64)(lambda j, length: sums[j].truncate(length))

    def beyond(self, x: Any, j: int) -> Any:
        excess = self.power - 1 - j
        ratio = arb((1, self.octaves)) / x.root(self.root)
        # Each halving of the ratio adds a bit to the two that a term gains, so fewer terms leave the same rest.
        terms = math.ceil(2 * self.terms / (2 + max(0, -magnitude(ratio))))
        return (self._truncated(j, terms)(ratio) + self.rest / excess) / x**excess


class PowerTail:
    """The right tail of `formula`, from 2^`reach` on. Terms of it that have no such series are only bounded."""

    def __init__(self, formula: Expr, reach: int, bits: int) -> None:
        self.series, self.others = [], []
        far = with_asymptotic_forms(formula, arb((1, reach)))
        scale, rest = (far if far == formula else expand_mul(far, deep=False)).as_independent(X, as_Add=False)
        for term in Add.make_args(rest):
            try:
                self.series.append(_Series(scale * term, reach, bits))
            except Unbounded:
                self.others.append(scale * term)
        self.start = arb((1, max((series.root * series.octaves for series in self.series), default=0) + 1))
        self._growths = lru_cache(maxsize=256)(self._bound)

    def _bound(self, octaves: int) -> list[Any] | None:
        ray = FormulaRay(octaves)
        try:
            growths = [ray.growth(factored(with_asymptotic_forms(term, ray.start), ray.start)) for term in self.others]
        except Unbounded:
            return None
        return growths if all(f.p < -3 and f.q <= 0 for f in growths) else None

    def beyond(self, x: Any, j: int = 0) -> Any:
        """The integral of x^j times the formula from an exact x on. NaN if there is no series there."""
        if not (self.series and x >= self.start) or (growths := self._growths(magnitude(x) - 2)) is None:
            return arb.nan()
        total = sum(series.beyond(x, j) for series in self.series)
        for f in growths:
            excess = -constant(S(f.p), ctx.prec) - 1 - j
            total += arb(0, (abs(f.low).max(abs(f.high)) / (excess * x**excess)).upper())
        return total
