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

from binseq_sym.numeric.arbs import rounded_ball
from binseq_sym.numeric.compiler import Compiled
from binseq_sym.numeric.formula.evaluate import BallProgram, constant


class Balls:
    """Real balls. They take complex balls too."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def precision(self) -> Any:
        return ctx.workprec(self.bits)

    def number(self, value: Any) -> Any:
        if type(value) in (arb, int):
            return arb(value)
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


_balls = lru_cache(maxsize=64)(Balls)


def balls(bits: float) -> Balls:
    """The ball arithmetic with at least `bits` bits. Rounding up lets nearby requests share their caches."""
    return _balls(32 * math.ceil(bits / 32))
