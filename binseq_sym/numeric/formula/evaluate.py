"""A sympy formula in `X` on real balls, complex balls and power series, at flint's precision.

On a complex ball a finite result also shows that the formula is analytic there: no branch cut is ever crossed.
"""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial, reduce
from typing import Any

import sympy
from flint import acb, acb_poly, arb, arb_series, ctx
from sympy import Expr

from binseq_sym.numeric.arbs import magnitude, normal_cdf, rounded_ball
from binseq_sym.numeric.ball_arithmetic import CONSTANTS, Constant
from binseq_sym.numeric.curvature import mills_remainder
from binseq_sym.numeric.special import Phi

X = sympy.Symbol("x", real=True)
MAX_DEGREE = 40
"""A polynomial of a higher degree is never multiplied out."""


class Mills(sympy.Function):
    """r(v), where phi(v) / Phi(-v) = v + 1/(v + r). For v > 0 it lies between 0 and 2/v."""

    nargs, is_positive = 1, True

    def fdiff(self, argindex: int = 1) -> Expr:
        return self * (self.args[0] + self) - 2


class LogRatio(sympy.Function):
    """LogRatio(0, u) is log(1 + u) / u, and LogRatio(k, u) its k-th derivative. It is used for |u| < 1/2."""

    nargs, is_real = 2, True

    def fdiff(self, argindex: int = 2) -> Expr:
        return LogRatio(self.args[0] + 1, self.args[1])


class ExpRatio(sympy.Function):
    """ExpRatio(0, u) is (e^u - 1) / u, and ExpRatio(k, u) its k-th derivative: the integral of t^k e^(ut) on [0, 1]."""

    nargs, is_positive = 2, True

    @classmethod
    def eval(cls, k: Expr, u: Expr) -> Expr | None:
        return 1 / (k + 1) if u == 0 else cls.quotient(k, u) if u.is_number else None

    @classmethod
    def quotient(cls, k: Expr, u: Expr) -> Expr:
        """Its closed form, for u other than 0."""
        return (sympy.exp(u) - (k * cls.quotient(k - 1, u) if k else 1)) / u

    def fdiff(self, argindex: int = 2) -> Expr:
        return ExpRatio(self.args[0] + 1, self.args[1])


@contextmanager
def series_precision(bits: int, terms: int) -> Iterator[None]:
    """flint keeps the length of a series in a global, as it does the bits."""
    before, ctx.cap = ctx.cap, terms
    try:
        with ctx.workprec(bits):
            yield
    finally:
        ctx.cap = before


@lru_cache(maxsize=4096)
def degree(e: Expr) -> float:
    """A bound on the degree of `e` in `X`, which is infinite if it is no polynomial."""
    if e == X or not e.has(X):
        return int(e == X)
    if e.is_Add or e.is_Mul:
        return max(map(degree, e.args)) if e.is_Add else sum(map(degree, e.args))
    return degree(e.base) * int(e.exp) if e.is_Pow and e.exp.is_Integer and e.exp > 0 else math.inf


@lru_cache(maxsize=4096)
def terms_of(e: Expr) -> tuple[Expr, ...]:
    """The terms of a sum, with those that make up a polynomial kept as one, since they may cancel."""
    polynomial = [term for term in e.args if degree(term) <= MAX_DEGREE]
    if not 1 < len(polynomial) < len(e.args):
        return tuple(e.args)
    return sympy.Add(*polynomial), *(term for term in e.args if term not in polynomial)


def _whole_power(power: int, x: Any) -> Any:
    if power < 0:
        return _whole_power(-power, 1 / x)
    if power == 1:
        return x
    half = _whole_power(power // 2, x)
    return half * half * x if power % 2 else half * half


def _log(x: Any) -> Any:
    return acb(arb.nan()) if isinstance(x, acb) and not x.real > 0 else x.log()


def _power(base: Any, power: Any) -> Any:
    if isinstance(base, arb) and base.contains(0) and power > 0:
        # The base is known not to be negative: this is a cusp.
        return arb(0) if base.is_zero() else (base.abs_upper() ** power).union(arb(0))
    return (power * _log(base)).exp()


def _atan(x: Any) -> Any:
    return acb(arb.nan()) if isinstance(x, acb) and x.real.contains(0) and not abs(x.imag) < 1 else x.atan()


def _normal_cdf(x: Any) -> Any:
    if isinstance(x, arb):
        return normal_cdf(x)
    density = (-x * x / 2).exp() / (2 * arb.pi()).sqrt()
    if isinstance(x, acb):
        return normal_cdf(x.mid()) + (x - x.mid()) * density
    return _normal_cdf(x[0]) + (density * x.derivative()).integral()


def _mills_ratio(v: Any) -> Any:
    """Phi(-v) / phi(v) at a positive ball. Its slope is between -1 and 0."""
    return (v.mid() ** 2 / 2).hypgeom_u(0.5, 0.5) / arb(2).sqrt() + arb(0, v.rad()) if v > 0 else arb.nan()


def _mills(v: Any) -> Any:
    if isinstance(v, acb):
        return mills_remainder(v) if v.real > 0 else acb(arb.nan())
    first = v if isinstance(v, arb) else v[0]
    if not first > 0:
        return v * arb.nan()
    if isinstance(v, arb) and (v.rel_accuracy_bits() < 20 or 14 * magnitude(v) > ctx.prec + 32):
        return mills_remainder(acb(v)).real
    with ctx.workprec(ctx.prec + 32 + 6 * abs(magnitude(first))):
        if isinstance(v, arb):
            # The slope of r is between -1 and 0 too.
            return 1 / (1 / _mills_ratio(v.mid()) - v.mid()) - v.mid() + arb(0, v.rad())
        rise = (v * v.derivative()).integral()
        ratio = rise.exp() * (1 / (first + 1 / (first + _mills(first))) - ((-rise).exp() * v.derivative()).integral())
        return 1 / (1 / ratio - v) - v


def _log_ratio(order: Any, u: Any) -> Any:
    if isinstance(u, arb_series):
        return (u[0].log1p() + (u.derivative() / (1 + u)).integral()) / u if abs(u[0]) > 0 else u * arb.nan()
    if not abs(u) < 0.5:
        return u * arb.nan()
    k = int(order.unique_fmpz())
    return (-u).hypgeom_2f1(k + 1, k + 1, k + 2) * (-1) ** k * math.factorial(k) / (k + 1)


def _exp_ratio(order: Any, u: Any) -> Any:
    k, first = int(order.unique_fmpz()), u[0] if isinstance(u, arb_series) else u
    if abs(first) > 8:
        return (u.exp() - (k * _exp_ratio(order - 1, u) if k else 1)) / u
    if isinstance(u, arb_series):
        # Downwards, the recurrence is stable.
        slopes, top = [_exp_ratio(order + ctx.cap, first)], first.exp()
        for j in range(k + ctx.cap, k, -1):
            slopes.append((top - first * slopes[-1]) / j)
        taylor = arb_series([slope / math.factorial(j) for j, slope in enumerate(slopes[:0:-1])])
        return taylor(step) if (step := u.derivative().integral()).coeffs() else taylor[0] + 0 * u
    if not abs(u) < 64:
        return u * arb.nan()
    # Its slope is at most e^max(0, Re u) / (k + 2).
    slope = u.real.max(arb(0)).exp() / (k + 2)
    error = arb(0, (abs(u - u.mid()) * slope).upper())
    return u.mid().hypgeom_1f1(k + 1, k + 2) / (k + 1) + (acb(error, error) if isinstance(u, acb) else error)


def _polynomial(x: Any, direct: Any, *coefficients: Any) -> Any:
    """On a wide ball, a polynomial is expanded about the centre, so that large terms do not cancel."""
    if isinstance(x, arb_series) or x.rel_accuracy_bits() > ctx.prec - 16:
        return direct
    value = acb_poly(list(coefficients))(acb_poly([x.mid(), 1]))(acb(x - x.mid()))
    value = value.real if isinstance(x, arb) else value
    return value if value.rad() < direct.rad() else direct


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(operator.mul, factors),
    sympy.Pow: _power,
    sympy.log: _log,
    sympy.atan: _atan,
    Phi: _normal_cdf,
    Mills: _mills,
    LogRatio: _log_ratio,
    ExpRatio: _exp_ratio,
    **{f: operator.methodcaller(f.__name__) for f in (sympy.exp, sympy.sin, sympy.cos)},
}
_OF_CONSTANTS = {sympy.Abs: abs} | {
    f: operator.methodcaller(f.__name__) for f in (sympy.gamma, sympy.erf, sympy.asin, sympy.erfinv, sympy.tan)
}


@lru_cache(maxsize=8192)
def constant(e: Expr, bits: int) -> Any:
    """A ball for a formula without `X`."""
    with ctx.workprec(bits):
        if e.is_Rational:
            return rounded_ball(e)
        if isinstance(e, Constant):
            return e.ball(bits)
        if e in CONSTANTS:
            return CONSTANTS[e]()
        if e.is_Pow and e.exp.is_Integer:
            return _whole_power(int(e.exp), constant(e.base, bits))
        if (function := (FUNCTIONS | _OF_CONSTANTS).get(e.func)) is None:
            raise ValueError(f"{str(e)[:40]} is not a real number that can be computed")
        return function(*(constant(arg, bits) for arg in e.args))


@lru_cache(maxsize=4096)
def evaluator(*formulas: Expr) -> Callable[[Any], list[Any]]:
    """x -> the values of `formulas`. Each subexpression is computed once.

    >>> evaluator(sympy.sqrt(1 + X**2))(acb(0, 2))[0].is_finite()
    False
    """
    places, steps = {X: 0}, []
    fixed: dict[Expr, int] = {}

    def step(function: Any, arguments: Any) -> int:
        steps.append((function, [a if isinstance(a, int) else place(a) for a in arguments]))
        return len(steps)

    def place(e: Expr) -> int:
        """Constants are counted from the end."""
        if e in places:
            return places[e]
        if not e.has(X):
            return fixed.setdefault(e, -1 - len(fixed))
        if e.is_Pow and e.exp.is_Integer:
            places[e] = step(partial(_whole_power, int(e.exp)), [e.base])
        elif e.func in FUNCTIONS:
            places[e] = step(FUNCTIONS[e.func], terms_of(e) if e.is_Add else e.args)
        else:
            raise ValueError(f"{e.func.__name__} can be taken only of a constant")
        if e.is_Add and 2 <= degree(e) <= MAX_DEGREE and sum(term.has(X) for term in e.args) > 1:
            places[e] = step(_polynomial, [0, places[e], *sympy.Poly(e, X).all_coeffs()[::-1]])
        return places[e]

    results = [place(formula) for formula in formulas]

    @lru_cache(maxsize=32)
    def blank(bits: int) -> list[Any]:
        return [None] * len(steps) + [constant(e, bits) for e in reversed(fixed)]

    def function(x: Any) -> list[Any]:
        values = [x, *blank(ctx.prec)]
        for j, (operation, arguments) in enumerate(steps, 1):
            values[j] = operation(*[values[i] for i in arguments])
        return [values[j] for j in results]

    return function


def value(formula: Expr, x: Any) -> Any:
    """`formula` at `x`."""
    return evaluator(formula)(x)[0]
