"""Arb's balls as an `Arithmetic`: each operation encloses its true result.

python-flint has one global precision. Compute under `with balls.precision():`, which puts the caller's back.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
import sympy
from flint import arb, ctx
from mpmath import libmp

from binseq_sym.numeric.arbs import normal_cdf, rounded_ball
from binseq_sym.numeric.lock import locked

CONSTANTS = {sympy.pi: arb.pi, sympy.EulerGamma: arb.const_euler, sympy.E: arb.const_e}
_FUNCTIONS: dict[Any, Any] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: math.prod(factors),
    sympy.Pow: pow,
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.gamma: arb.gamma,
}


class Constant(sympy.AtomicExpr):
    """A real number with no closed form. `ball(bits)` encloses it, and sympy can evaluate it to any digits."""

    is_number = is_real = is_commutative = True
    _serials = count()

    def __new__(cls, name: str, ball: Callable[[int], Any]) -> "Constant":
        self = super().__new__(cls)
        # sympy calls `ball` whenever a user evaluates a formula, outside any call of ours.
        self.name, self.ball, self._serial = name, locked(ball), next(cls._serials)
        return self

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self._serial

    def _eval_is_extended_positive(self) -> bool | None:
        return True if (ball := self.ball(64)) > 0 else False if ball < 0 else None

    def _eval_is_extended_negative(self) -> bool | None:
        return True if (ball := self.ball(64)) < 0 else False if ball > 0 else None

    def _latex(self, printer: Any) -> str:
        return str(printer._print(sympy.Symbol(self.name)))

    @locked
    def _eval_evalf(self, prec: int) -> sympy.Expr:
        for bits in (prec + 16, 2 * prec + 256):
            if (ball := self.ball(bits)).rel_accuracy_bits() > prec:
                return sympy.Float._new(raw(ball), prec)
        # A mean may be 0 with no algebra to show it. It then has places, and no significant digits.
        return sympy.Float(0) if ball.contains(0) else sympy.Float._new(raw(ball), prec)

    def _sympystr(self, printer: Any) -> str:
        return str(self.name)


def raw(ball: Any) -> Any:
    """The centre of a finite ball, as one of mpmath's raw numbers."""
    mantissa, exponent = ball.mid().man_exp()
    return libmp.from_man_exp(int(mantissa), int(exponent))


def exact_ball(x: Any) -> Any:
    """A finite mpf as a ball."""
    sign, mantissa, exponent, _ = x._mpf_
    return arb((-int(mantissa) if sign else int(mantissa), int(exponent)))


def _enclose(value: Any) -> Any:
    if isinstance(value, Fraction | sympy.Rational):
        return rounded_ball(value)
    if not isinstance(value, sympy.Expr):
        return arb(value)
    if isinstance(value, Constant):
        return value.ball(ctx.prec)
    if value in CONSTANTS:
        return CONSTANTS[value]()
    if value.func not in _FUNCTIONS:
        raise ValueError(f"no enclosure is known for {value.func.__name__}")
    return _FUNCTIONS[value.func](*map(_enclose, value.args))


class Balls:
    """Real balls. They take complex balls too."""

    def __init__(self, bits: int) -> None:
        self.bits, self._tiny = bits, arb((1, -bits))

    def precision(self) -> Any:
        return ctx.workprec(self.bits)

    def number(self, value: Any) -> Any:
        if isinstance(value, arb | int | float):
            return arb(value)
        with self.precision():
            return _enclose(value)

    def array(self, values: Iterable[Any]) -> Any:
        return np.fromiter(values, dtype=object)

    def point(self, x: Any) -> Any:
        return x.mid()

    def dot(self, xs: Iterable[Any], ys: Iterable[Any]) -> Any:
        return sum((x * y for x, y in zip(xs, ys, strict=True)), arb(0))

    def sqrt(self, x: Any) -> Any:
        return x.sqrt()

    def exp(self, x: Any) -> Any:
        return x.exp()

    def expm1(self, x: Any) -> Any:
        # Arb keeps only 28 bits once the exponent of x passes a machine word, as it does far out in Gumbel's tail.
        if isinstance(x, arb) and abs(x) < self._tiny:
            return x + x * x * arb(0, 1)
        return x.expm1()

    def log(self, x: Any) -> Any:
        return x.log()

    def log1p(self, x: Any) -> Any:
        return x.log1p()

    def normal_cdf(self, x: Any) -> Any:
        return normal_cdf(x)

    def student_cdf(self, nu: Fraction, t: Any) -> Any:
        """T(c) + (t - c) T'(t) about the centre c, so that the radius of `t` escapes the series' cancellation.

        The series are those of `special.student_cdf`. Each is analytic on either side of the imaginary axis.
        """
        centre = t.mid()
        square = centre * centre
        size, rate = float(abs(square)), float(abs(1 + square / float(nu)).log()) / math.log(2)
        # The series in y gains `rate` bits a term. The other is a difference from 1/2, and cancels under `size` bits.
        far = rate > 1 or 3 * size * rate > ctx.prec
        with ctx.workprec(ctx.prec + 32 + (0 if far else 32 * (int(min(size, float(nu))) // 32))):
            degrees, half, _ = _student(nu, ctx.prec)
            total, front = degrees + centre * centre, centre * student_pdf(nu, centre)
            if far:
                # Left to choose, Arb would stop a slow complex series early. It bounds the rest either way.
                terms = {} if isinstance(t, arb) else {"n": int(ctx.prec / rate) + 2}
                series = (degrees / total).hypgeom([half, 1], [half + 0.5], **terms)
                value = int(centre.real > 0) - front * series / degrees
            else:
                value = 0.5 + front * _series(half, 1.5, centre * centre / total)
        return value + (t - centre) * student_pdf(nu, t)


def student_pdf(nu: Fraction, t: Any) -> Any:
    """Student's density on a real or complex ball, at flint's precision."""
    degrees, half, height = _student(nu, ctx.prec)
    return height * (-half * (t * t / degrees).log1p()).exp()


def _series(top: Any, bottom: Any, x: Any) -> Any:
    """The sum of (top)_j / (bottom)_j x^j. Arb allows terms in proportion to the precision, which may be too few."""
    for multiple in (1, 2, 4, 8):
        with ctx.workprec(multiple * ctx.prec):
            if (value := x.hypgeom_2f1(top, 1, bottom)).is_finite():
                break
    return value


@lru_cache(maxsize=256)
def _student(nu: Fraction, bits: int) -> tuple[Any, Any, Any]:
    """nu, (nu + 1) / 2, and the density at 0."""
    with ctx.workprec(bits):
        degrees, half = _enclose(nu), _enclose((nu + 1) / 2)
        return degrees, half, half.gamma() / ((degrees * arb.pi()).sqrt() * (degrees / 2).gamma())


_balls = lru_cache(maxsize=64)(Balls)


def balls(bits: float) -> Balls:
    """The ball arithmetic with at least `bits` bits. Rounding up lets nearby requests share their caches."""
    return _balls(32 * math.ceil(bits / 32))
