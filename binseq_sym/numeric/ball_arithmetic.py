"""Arb's balls as a `Backend`: each operation encloses its true result.

python-flint has one global precision. Compute under `with balls.precision():`, which puts the caller's back.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from flint import arb, ctx

from binseq_sym.numeric.arbs import normal_cdf, rounded_ball
from binseq_sym.numeric.compiler import Compiled, Program
from binseq_sym.numeric.formula.ball_functions import FUNCTIONS
from binseq_sym.numeric.formula.evaluate import BallProgram, constant


class Balls:
    """Real balls. They take complex balls too."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def precision(self) -> Any:
        return ctx.workprec(self.bits)

    def number(self, value: Any) -> Any:
        if isinstance(value, sympy.Expr):
            return constant(value, self.bits)
        if not isinstance(value, Fraction):
            return arb(value)
        with self.precision():
            return rounded_ball(value)

    def array(self, values: Iterable[Any]) -> Any:
        return np.fromiter(values, dtype=object)

    def point(self, x: Any) -> Any:
        return x.mid()

    def sqrt(self, x: Any) -> Any:
        return x.sqrt()

    def exp(self, x: Any) -> Any:
        return x.exp()

    def log(self, x: Any) -> Any:
        return x.log()

    def compile(self, formulas: Sequence[sympy.Expr], symbols: Sequence[sympy.Symbol]) -> Callable[..., Compiled]:
        return BallProgram(formulas, symbols).bind(self.number)


class RealBalls(Balls):
    """For a quadrature's nodes: formulas are compiled to Arb's own methods, with no test for a complex argument."""

    def compile(self, formulas: Sequence[sympy.Expr], symbols: Sequence[sympy.Symbol]) -> Callable[..., Compiled]:
        with self.precision():
            scale, half, far = -1 / arb(2).sqrt(), arb(0.5), arb(-1000)

        def cdf(x: Any) -> Any:
            return (x * scale).erfc() * half if x > far else normal_cdf(x)

        functions = FUNCTIONS | {"exp": arb.exp, "log": arb.log, "log1p": arb.log1p, "Phi": cdf}
        return Program(formulas, symbols, functions).bind(self.number)


_balls, real_balls = lru_cache(maxsize=64)(Balls), lru_cache(maxsize=64)(RealBalls)


def balls(bits: float) -> Balls:
    """The ball arithmetic with at least `bits` bits. Rounding up lets nearby requests share their caches."""
    return _balls(32 * math.ceil(bits / 32))
