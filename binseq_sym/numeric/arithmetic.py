"""Kinds of number, each with its own precision, and sympy formulas compiled for them."""

import math
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, Protocol

import mpmath
import numpy as np
import sympy
from mpmath import libmp

from binseq_sym.numeric import elementary, special

SMALLEST_DOUBLE = 1e-290
"""Below this a double is too near underflow for its digits to be trusted."""


class PrecisionError(ValueError):
    """The digits that were asked for cannot be delivered."""


class Arithmetic(Hashable, Protocol):
    """What a quadrature rule needs, beside + - * / and integer powers."""

    bits: int

    def number(self, value: Any) -> Any:
        """An int, a float, an mpf, a Fraction or a sympy constant, rounded to this precision."""

    def array(self, values: Iterable[Any]) -> Any: ...
    def exp(self, x: Any) -> Any: ...
    def log(self, x: Any) -> Any: ...


class Multiple:
    """mpmath numbers in a private context, so that the caller's precision is neither read nor changed."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.context = mpmath.MPContext()
        self.context.prec = bits
        self._make = self.context.make_mpf

    def number(self, value: Any) -> Any:
        if isinstance(value, Fraction):
            return self._make(libmp.from_rational(value.numerator, value.denominator, self.bits))
        if isinstance(value, sympy.Expr):
            value = value.evalf(libmp.prec_to_dps(self.bits) + 5, strict=True)
        return self.context.mpf(value)

    def array(self, values: Iterable[Any]) -> Any:
        return np.fromiter(values, dtype=object)

    def point(self, x: Any) -> Any:
        """`x` as an exact number: of a ball, its centre."""
        return x

    def dot(self, xs: Iterable[Any], ys: Iterable[Any]) -> Any:
        return self.context.fdot(xs, ys)

    def sqrt(self, x: Any) -> Any:
        return self.context.sqrt(x)

    def exp(self, x: Any) -> Any:
        return self._make(elementary.exp(x._mpf_, self.bits))

    def log(self, x: Any) -> Any:
        return self._make(libmp.mpf_log(x._mpf_, self.bits))


class Doubles:
    """numpy arrays of doubles."""

    bits = 53

    def number(self, value: Any) -> Any:
        return float(value)

    def array(self, values: Iterable[Any]) -> Any:
        return np.fromiter(values, dtype=float)

    def exp(self, x: Any) -> Any:
        return np.exp(x)

    def expm1(self, x: Any) -> Any:
        return np.expm1(x)

    def log(self, x: Any) -> Any:
        """log x, and -inf for an x that has lost digits to underflow, so that the loss shows."""
        return np.log(np.where(x < SMALLEST_DOUBLE, 0.0, x))

    def log1p(self, x: Any) -> Any:
        return np.log1p(x)

    def normal_cdf(self, x: Any) -> Any:
        from scipy.special import ndtr

        return ndtr(x)

    def student_cdf(self, nu: Fraction, t: Any) -> Any:
        from scipy.special import stdtr

        return stdtr(float(nu), t)


DOUBLES = Doubles()
_multiple = lru_cache(maxsize=64)(Multiple)


def multiple(bits: float) -> Multiple:
    """The mpmath arithmetic with at least `bits` bits. Rounding up lets nearby requests share their caches."""
    return _multiple(32 * math.ceil(bits / 32))


def public(x: Any) -> Any:
    """`x` as an ordinary `mpmath.mpf`, with all its bits, whatever the global precision."""
    return mpmath.mp.make_mpf(x._mpf_)


def log_of(x: Any) -> float:
    """log x as a double, for a positive mpf of any size."""
    _, mantissa, exponent, _ = x._mpf_
    return math.log(int(mantissa)) + exponent * math.log(2)


_CALLS = {sympy.exp: "exp", sympy.log: "log", sympy.Abs: "abs", special.Phi: "normal_cdf"}
_METHODS = ("exp", "expm1", "log", "log1p", "normal_cdf", "student_cdf")
_OPERATORS = {"add": "{} + {}", "mul": "{} * {}", "neg": "-{}", "pow": "{} ** {}", "pow_int": "{} ** {}"}
_RAW = {name: getattr(libmp, f"mpf_{name}") for name in (*_OPERATORS, "abs")} | {
    name: getattr(special if name.endswith("cdf") else elementary, name) for name in _METHODS
}
"""mpmath's functions on raw numbers. They take half the time of an mpf's operators."""


class _Program:
    """Straight-line code that computes each subexpression once: in `setup`, if it is free of the first symbol."""

    def __init__(self, symbols: tuple[sympy.Symbol, ...], arithmetic: Arithmetic) -> None:
        self.symbols, self.arithmetic, self.raw = symbols, arithmetic, isinstance(arithmetic, Multiple)
        self.space = dict(_RAW) if self.raw else {name: getattr(arithmetic, name) for name in _METHODS}
        self.names: dict[sympy.Expr, str] = {symbol: f"x{j}" for j, symbol in enumerate(symbols)}
        unpacking = [f"{name} = {name}._mpf_" for name in self.names.values() if self.raw]
        self.lines, self.setup = unpacking[:1], unpacking[1:]

    def constant(self, value: Any) -> str:
        self.space[label := f"c{len(self.space)}"] = value
        return label

    def call(self, function: str, *arguments: Any) -> str:
        if not self.raw and function in _OPERATORS:
            return f"({_OPERATORS[function].format(*arguments)})"
        return f"{function}({', '.join(map(str, (*arguments, self.arithmetic.bits) if self.raw else arguments))})"

    def name(self, e: sympy.Expr) -> str:
        if e not in self.names and not e.has(*self.symbols):
            value = self.arithmetic.number(e)
            self.names[e] = self.constant(value._mpf_ if self.raw else value)
        elif e not in self.names:
            text = self.code(e)
            self.names[e] = f"v{len(self.names)}"
            (self.lines if e.has(self.symbols[0]) else self.setup).append(f"{self.names[e]} = {text}")
        return self.names[e]

    def code(self, e: sympy.Expr) -> str:
        name, call = self.name, self.call
        if e.is_Add and (1 - e).func is sympy.exp:
            return call("neg", call("expm1", name((1 - e).args[0])))
        if e.func is sympy.log and e.args[0].as_coeff_Add()[0] == 1 and (1 - e.args[0]).func is not sympy.exp:
            return call("log1p", name(e.args[0] - 1))
        if e.is_Add or e.is_Mul:
            symbols = self.symbols[:1] if e.has(self.symbols[0]) else self.symbols
            fixed, varying = e.as_independent(*symbols, as_Add=e.is_Add)
            if e.is_Mul and fixed == -1:
                return call("neg", name(varying))
            parts = [*e.func.make_args(varying), *([] if fixed == e.identity else [fixed])]
            return reduce(lambda u, v: call("add" if e.is_Add else "mul", u, v), map(name, parts))
        if e.is_Pow and e.exp == 2:
            # Arb has no power of a ball that holds 0.
            return call("mul", name(e.base), name(e.base))
        if e.is_Pow:
            return call("pow_int", name(e.base), e.exp) if e.exp.is_Integer else call("pow", *map(name, e.args))
        if e.func is special.StudentCdf:
            return call("student_cdf", self.constant(Fraction(e.args[0].p, e.args[0].q)), name(e.args[1]))
        if e.func not in _CALLS:
            raise ValueError(f"no numerical form is known for {e.func.__name__}")
        return call(_CALLS[e.func], name(e.args[0]))


@lru_cache(maxsize=512)
def family(formulas: tuple[sympy.Expr, ...], symbols: tuple[sympy.Symbol, ...], arithmetic: Arithmetic) -> Any:
    """The function (values of the other `symbols`) -> `compiled` in the first."""
    program = _Program(symbols, arithmetic)
    x, *parameters = program.names.values()
    results = [program.name(formula) for formula in formulas]
    if isinstance(arithmetic, Multiple):
        results = [f"{program.constant(arithmetic.context.make_mpf)}({result})" for result in results]
    inner = "\n        ".join([f"def function({x}):", *program.lines, f"return {', '.join(results)},"])
    outer = [f"def bind({', '.join(parameters)}):", *program.setup, inner, "return function"]
    # The source holds only the names made above: no text of the user's reaches it.
    exec("\n    ".join(outer), program.space)
    return program.space["bind"]


def compiled(formulas: tuple[sympy.Expr, ...], x: sympy.Symbol, arithmetic: Arithmetic) -> Callable[[Any], Any]:
    """The function x -> tuple of `formulas`, in `arithmetic`.

    Unlike `sympy.lambdify`, it computes constants once, shares subexpressions between the formulas,
    and turns 1 - exp(y) into expm1 and log(1 + y) into log1p.

    >>> x = sympy.Symbol("x")
    >>> float(compiled((1 - sympy.exp(-x),), x, DOUBLES)(1e-30)[0])
    1e-30
    """
    return family(formulas, (x,), arithmetic)()
