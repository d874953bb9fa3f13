"""A sympy formula in `X` on real balls, complex balls and power series, at flint's precision.

On a complex ball a finite result also shows that the formula is analytic there: no branch cut is ever crossed.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from typing import Any

import sympy
from flint import acb, acb_poly, arb, arb_series, ctx
from sympy import Expr

from binseq_sym.numeric.arbs import rounded_ball
from binseq_sym.numeric.compiler import Compiled, Program
from binseq_sym.numeric.formula.ball_functions import FUNCTIONS, Constant
from binseq_sym.numeric.special import StudentCdf

X = sympy.Symbol("x", real=True)
MAX_DEGREE = 40
"""A polynomial of a higher degree is never multiplied out."""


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


def _polynomial(x: Any, direct: Any, *coefficients: Any) -> Any:
    """On a wide ball, a polynomial is expanded about the centre, so that large terms do not cancel."""
    if isinstance(x, arb_series) or x.rel_accuracy_bits() > ctx.prec - 16:
        return direct
    value = acb_poly(list(coefficients))(acb_poly([x.mid(), 1]))(acb(x - x.mid()))
    value = value.real if isinstance(x, arb) else value
    return value if value.rad() < direct.rad() else direct


_CONSTANTS = {sympy.pi: arb.pi, sympy.EulerGamma: arb.const_euler, sympy.E: arb.const_e}
_OF_CONSTANTS: dict[str, Callable[..., Any]] = {
    **FUNCTIONS,
    "Add": lambda *terms: reduce(operator.add, terms),
    "Mul": lambda *factors: reduce(operator.mul, factors),
    "Pow": FUNCTIONS["pow"],
    **{name: operator.methodcaller(name) for name in ("gamma", "erf", "asin", "erfinv", "tan")},
}


@lru_cache(maxsize=8192)
def constant(e: Expr, bits: int) -> Any:
    """A ball for a formula without `X`."""
    with ctx.workprec(bits):
        if e.is_Rational:
            return rounded_ball(e)
        if isinstance(e, Constant):
            return e.ball(bits)
        if e in _CONSTANTS:
            return _CONSTANTS[e]()
        if e.is_Pow and e.exp.is_Integer:
            return FUNCTIONS["pow_int"](constant(e.base, bits), int(e.exp))
        if e.func is StudentCdf or (function := _OF_CONSTANTS.get(e.func.__name__)) is None:
            raise ValueError(f"{str(e)[:40]} is not a real number that can be computed")
        return function(*(constant(arg, bits) for arg in e.args))


class BallProgram(Program):
    """Code for balls and power series, in which each polynomial in `X` is evaluated as a whole."""

    def __init__(self, formulas: Sequence[Expr], symbols: Sequence[sympy.Symbol]) -> None:
        self.only_x = tuple(symbols) == (X,)
        super().__init__(formulas, symbols, FUNCTIONS | {"polynomial": _polynomial})

    def terms(self, e: Expr) -> Sequence[Expr]:
        return terms_of(e) if self.only_x else super().terms(e)

    def code(self, e: Expr) -> str:
        direct = super().code(e)
        if self.only_x and e.is_Add and 2 <= degree(e) <= MAX_DEGREE and sum(term.has(X) for term in e.args) > 1:
            return self.call("polynomial", self.name(X), direct, *map(self.name, sympy.Poly(e, X).all_coeffs()[::-1]))
        return direct


@lru_cache(maxsize=4096)
def evaluator(*formulas: Expr) -> Compiled:
    """x -> the values of `formulas`, at whatever flint's precision then is.

    >>> evaluator(sympy.sqrt(1 + X**2))(acb(0, 2))[0].is_finite()
    False
    """
    program = BallProgram(formulas, (X,))
    at_precision = lru_cache(maxsize=32)(lambda bits: program.bind(partial(constant, bits=bits))())
    return lambda x: at_precision(ctx.prec)(x)


def value(formula: Expr, x: Any) -> Any:
    """`formula` at `x`."""
    return evaluator(formula)(x)[0]
