"""Kinds of number, each with its own precision, and sympy formulas compiled for them."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, Protocol

import mpmath
import numpy as np
import sympy
from mpmath import libmp

from binseq_sym.numeric import elementary, special
from binseq_sym.numeric.compiler import Compiled, Program

SMALLEST_DOUBLE = 1e-290
"""Below this a double is too near underflow for its digits to be trusted."""


class PrecisionError(ValueError):
    """The digits that were asked for cannot be delivered. The message names the cause."""


class Backend(Hashable, Protocol):
    """What a quadrature rule needs, beside + - * / and integer powers."""

    bits: int

    def number(self, value: Any) -> Any:
        """An int, a float, an mpf, a Fraction or a sympy constant, rounded to this precision."""

    def array(self, values: Iterable[Any]) -> Any: ...
    def exp(self, x: Any) -> Any: ...
    def log(self, x: Any) -> Any: ...
    def compile(self, formulas: Sequence[sympy.Expr], symbols: Sequence[sympy.Symbol]) -> Callable[..., Compiled]: ...


class Multiprecision:
    """mpmath numbers in a private context, so that the caller's precision is neither read nor changed."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.context = mpmath.MPContext()
        self.context.prec = bits
        self.make = self.context.make_mpf

    def number(self, value: Any) -> Any:
        if isinstance(value, Fraction):
            return self.make(libmp.from_rational(value.numerator, value.denominator, self.bits))
        if isinstance(value, sympy.Expr):
            value = value.evalf(libmp.prec_to_dps(self.bits) + 5, strict=True)
        return self.context.mpf(value)

    def array(self, values: Iterable[Any]) -> Any:
        return np.fromiter(values, dtype=object)

    def point(self, x: Any) -> Any:
        """`x` as an exact number: of a ball, its centre."""
        return x

    def sqrt(self, x: Any) -> Any:
        return self.context.sqrt(x)

    def exp(self, x: Any) -> Any:
        return self.make(elementary.exp(x._mpf_, self.bits))

    def log(self, x: Any) -> Any:
        return self.make(libmp.mpf_log(x._mpf_, self.bits))

    def compile(self, formulas: Sequence[sympy.Expr], symbols: Sequence[sympy.Symbol]) -> Callable[..., Compiled]:
        return _RawProgram(formulas, symbols, _RAW_FUNCTIONS).bind(lambda e: self.number(e)._mpf_, self)


class Doubles:
    """numpy arrays of doubles."""

    bits = 53

    def number(self, value: Any) -> Any:
        return float(value)

    def array(self, values: Iterable[Any]) -> Any:
        return np.fromiter(values, dtype=float)

    def exp(self, x: Any) -> Any:
        return np.exp(x)

    def log(self, x: Any) -> Any:
        """log x, and -inf for an x that has lost digits to underflow, so that the loss shows."""
        return np.log(np.where(x < SMALLEST_DOUBLE, 0.0, x))

    def compile(self, formulas: Sequence[sympy.Expr], symbols: Sequence[sympy.Symbol]) -> Callable[..., Compiled]:
        return Program(formulas, symbols, _FLOAT_FUNCTIONS).bind(float)


DOUBLES = Doubles()
_multiprecision = lru_cache(maxsize=64)(Multiprecision)


def multiprecision(bits: float) -> Multiprecision:
    """The mpmath arithmetic with at least `bits` bits. Rounding up lets nearby requests share their caches."""
    return _multiprecision(32 * math.ceil(bits / 32))


def to_mpf(x: Any) -> mpmath.mpf:
    """An mpf, or the centre of a ball, as an ordinary `mpmath.mpf` with all its bits."""
    return mpmath.mp.make_mpf(x._mpf_)


def log_of(x: Any) -> float:
    """log x as a double, for a positive double, or an mpf of any size."""
    if type(x) is float:
        return math.log(x)
    _, mantissa, exponent, _ = x._mpf_
    return math.log(int(mantissa)) + exponent * math.log(2)


class _RawProgram(Program):
    """Code on mpmath's raw tuples, whose functions take half the time of an mpf's operators."""

    def unpack(self, names: list[str]) -> list[str]:
        return [f"{name} = {name}._mpf_" for name in names]

    def pack(self, name: str) -> str:
        return f"context.make({name})"

    def call(self, function: str, *arguments: str) -> str:
        if function in ("add", "mul"):
            return reduce(lambda u, v: f"{function}({u}, {v}, context.bits)", arguments)
        return f"{function}({', '.join(arguments)}, context.bits)"


def _normal_cdf_float(x: Any) -> Any:
    from scipy.special import ndtr  # only on use, since it is slow to import

    return ndtr(x)


def _normal_log_cdf_float(x: Any) -> Any:
    from scipy.special import log_ndtr

    return log_ndtr(x)


def _student_cdf_float(nu: Fraction, t: Any) -> Any:
    from scipy.special import stdtr

    return stdtr(float(nu), t)


_RAW_FUNCTIONS = {
    **{name: getattr(libmp, f"mpf_{name}") for name in ("add", "mul", "neg", "log", "pow", "pow_int")},
    **{name: getattr(elementary, name) for name in ("exp", "expm1", "log1p")},
    "Abs": libmp.mpf_abs,
    "Phi": special.normal_cdf_raw,
    "StudentCdf": special.student_cdf_raw,
}
_FLOAT_FUNCTIONS = {
    **{name: getattr(np, name) for name in ("exp", "expm1", "log1p")},
    "pow": pow,
    "pow_int": pow,
    "log": DOUBLES.log,
    "Abs": abs,
    "Phi": _normal_cdf_float,
    "log_Phi": _normal_log_cdf_float,
    "StudentCdf": _student_cdf_float,
}


@lru_cache(maxsize=512)
def family(
    formulas: tuple[sympy.Expr, ...], symbols: tuple[sympy.Symbol, ...], arithmetic: Backend
) -> Callable[..., Compiled]:
    """The function from values of all but the first of `symbols` to `formulas` as a function of the first."""
    return arithmetic.compile(formulas, symbols)


def compiled(formulas: tuple[sympy.Expr, ...], x: sympy.Symbol, arithmetic: Backend) -> Compiled:
    """The function x -> tuple of `formulas`, in `arithmetic`.

    >>> x = sympy.Symbol("x")
    >>> float(compiled((1 - sympy.exp(-x),), x, DOUBLES)(1e-30)[0])
    1e-30
    """
    return family(formulas, (x,), arithmetic)()
