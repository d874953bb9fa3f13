"""`Curvature` bounds in closed form, for most logarithms of the named densities.

They take a tenth of the time of a cover by squares, or less. docs/how-it-works/enclosures.md has the proofs.
"""

from collections.abc import Callable
from typing import Any

import sympy
from flint import arb, ctx
from sympy import Expr, S

from binseq_sym.numeric.arbs import normal_cdf
from binseq_sym.numeric.formula.evaluate import constant
from binseq_sym.numeric.special import Phi

ZERO, ONE = arb(0), arb(1)
Term = tuple[Callable[..., Any], tuple[Expr, ...]]
"""A bound, as a function of the rectangle's start, end and height, and then of these constants."""


def _gap(one: Any, other: Any) -> Any:
    """A lower bound of the distance from 0 to the interval between two balls."""
    return one.min(other).max(-one.max(other)).lower().max(ZERO)


def _quadratic(start: Any, end: Any, height: Any, value: Any) -> Any:
    return value


def _exponential(start: Any, end: Any, height: Any, size: Any, rate: Any, offset: Any) -> Any:
    return size * ((rate * start).max(rate * end) + offset).upper().exp()


def _log_one_plus_exp(start: Any, end: Any, height: Any, size: Any, rate: Any, offset: Any) -> Any:
    turn = (abs(rate) * height).min(arb.pi())
    return size / (2 * (_gap(rate * start + offset, rate * end + offset).cosh() + turn.cos()))


def _log_one_minus_exp(start: Any, end: Any, height: Any, size: Any, rate: Any, offset: Any) -> Any:
    return size / (2 * (_gap(rate * start + offset, rate * end + offset).cosh() - 1))


def _log_quadratic(start: Any, end: Any, height: Any, size: Any, root: Any) -> Any:
    across, up = _gap(start, end), (root - height).lower().max(ZERO)
    return size / (across * across + up * up)


def _log_normal_cdf(start: Any, end: Any, height: Any, sign: Any) -> Any:
    """Phi has zeros, so this bounds its modulus and not the second derivative of its logarithm."""
    if not (x := (sign * start).min(sign * end).lower()) > -3:
        return ONE
    ratio = (-x * x / 2).exp() / ((2 * arb.pi()).sqrt() * normal_cdf(x))
    curvature, growth = ratio * (x + ratio), (height * height).expm1()
    excess = curvature * growth / 3 if x >= 0 else ratio * (ratio * growth - x**3 * height**2 * (1 + growth) / 4) / 3
    return bound if (bound := curvature + excess) < ONE else ONE


def _term(term: Expr, x: sympy.Symbol) -> Term | None:
    """The bound for c x^2, c e^s, c log(1 + b e^s), c log(1 + b x^2) or log Phi(+-x), where s is linear in x."""
    for sign in (S.One, S.NegativeOne):
        if term in (sympy.log(Phi(sign * x)), sympy.log(1 - Phi(-sign * x))):
            return _log_normal_cdf, (sign,)
    c, call = term.as_independent(x, as_Add=False)
    if call == x**2:
        return _quadratic, (-2 * c,)
    one, rest = call.args[0].as_coeff_Add() if call.func is sympy.log else (S.One, call)
    b, inner = rest.as_independent(x, as_Add=False)
    if one == 1 and inner == x**2 and b.is_positive:
        return _log_quadratic, (2 * abs(c), 1 / sympy.sqrt(b))
    if one != 1 or inner.func is not sympy.exp:
        return None
    offset, linear = inner.args[0].as_independent(x, as_Add=True)
    rate, variable = linear.as_independent(x, as_Add=False)
    if variable != x:
        return None
    bound = _exponential if call.func is sympy.exp else _log_one_plus_exp if b > 0 else _log_one_minus_exp
    return bound, (abs(c) * rate**2, rate, offset + sympy.log(abs(b)))


class ElementaryCurvature:
    """A `Curvature` that adds up a bound for each term."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms
        self._constants: dict[int, list[Any]] = {}

    @classmethod
    def of(cls, f: Expr, x: sympy.Symbol) -> "ElementaryCurvature | None":
        """None if some term of `f` has no closed bound."""
        bent = [term for term in sympy.Add.make_args(f) if term.as_independent(x, as_Add=False)[1] not in (1, x)]
        terms = [found for term in bent if (found := _term(term, x))]
        return cls(terms) if len(terms) == len(bent) else None

    def bound(self, start: Any, end: Any, height: Any, slack: Any) -> Any:
        if (terms := self._constants.get(bits := ctx.prec)) is None:
            terms = self._constants[bits] = [(f, [constant(c, bits) for c in values]) for f, values in self.terms]
        total = ZERO
        for function, values in terms:
            total += function(start, end, height, *values)
        return total.upper() if total.is_finite() else arb.pos_inf()
