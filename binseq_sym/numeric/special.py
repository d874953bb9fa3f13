"""The normal and Student distribution functions, with their relative accuracy kept far into the lower tail.

Each is computed once, on Arb's balls; its value in mpmath is the ball's centre. Each also has a sympy function, which
sympy does not rewrite into a form that cancels. On arrays of doubles, scipy's are used.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import sympy
from flint import acb, arb, ctx
from mpmath import libmp, mp

from binseq_sym.numeric.arbs import normal_cdf, rounded_ball
from binseq_sym.numeric.elementary import MAX_EXPONENT_BITS, Raw
from binseq_sym.numeric.lock import locked

FRACTION_DEPTH = 8
_LIMITS = {libmp.fninf: libmp.fzero, libmp.finf: libmp.fone, libmp.fnan: libmp.fnan}


def student_cdf(nu: Fraction, t: Any) -> Any:
    """Student's distribution function T on a real or complex ball, at flint's precision.

    It is T(c) + (t - c) T'(t) about the centre c, so that the series' cancellation does not inflate the radius of `t`.
    For c <= 0, T(c) = I_y(nu/2, 1/2) / 2 with y = nu / (nu + c^2), and the incomplete beta function is summed as a
    hypergeometric series in y or in 1 - y. Each series is analytic on either side of the imaginary axis.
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
    return value if t.is_exact() else value + (t - centre) * student_pdf(nu, t)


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
        degrees, half = rounded_ball(nu), rounded_ball((nu + 1) / 2)
        return degrees, half, half.gamma() / ((degrees * arb.pi()).sqrt() * (degrees / 2).gamma())


def disc(radius: Any) -> Any:
    """A complex ball about 0 that holds the disc of that radius."""
    side = arb(0, radius.upper())
    return acb(side, side)


def mills_remainder(u: Any) -> Any:
    """r, where phi(u) / Phi(-u) = u + 1/(u + r), on a ball with Re u > 0.

    r = 2/(u + 3/(u + ...)). Each remainder j/(u + ...) has a positive real part, and so lies in the disc with the
    diameter [0, j / Re u]. They are followed as discs, which a division maps to discs. It would inflate rectangles.
    """
    middle, spread = u.mid(), abs(u - u.mid()).upper()
    centre = radius = FRACTION_DEPTH / (2 * u.real.lower())
    for j in range(FRACTION_DEPTH - 1, 1, -1):
        centre, radius = centre + middle, radius + spread
        scale = j / (abs(centre) ** 2 - radius * radius)
        if not scale > 0:
            return acb(arb.nan())
        centre, radius = centre.conjugate() * scale, radius * scale
    return centre + disc(radius)


def _centre(function: Callable[[Any], Any], x: Raw, bits: int) -> Raw:
    """A function of balls at an exact point, with more bits until its value has `bits` of them."""
    if x in _LIMITS:
        return _LIMITS[x]
    sign, mantissa, exponent, length = x
    point, before = arb((-int(mantissa) if sign else int(mantissa), int(exponent))), ctx.prec
    # In a tail, a relative error in the argument grows by up to its square.
    work = bits + 16 + 2 * min(max(0, int(exponent + length)), MAX_EXPONENT_BITS)
    try:
        for multiple in (1, 2, 4, 8, 16):
            ctx.prec = multiple * work
            if (value := function(point)).rel_accuracy_bits() >= bits:
                return value._mpf_
    finally:
        ctx.prec = before
    if abs(value) < arb((1, -(1 << 64))):
        return libmp.fzero
    raise ArithmeticError("Arb could not evaluate a distribution function")


def normal_cdf_raw(x: Raw, bits: int) -> Raw:
    """Phi on mpmath's raw numbers."""
    return _centre(normal_cdf, x, bits)


def student_cdf_raw(nu: Fraction, t: Raw, bits: int) -> Raw:
    """Student's distribution function on mpmath's raw numbers."""
    return _centre(partial(student_cdf, nu), t, bits)


def in_small_exponential(formula: sympy.Expr, x: sympy.Symbol, side: int) -> sympy.Expr:
    """A rational function of exponentials, factored in the one that is small where x has the sign `side`.

    Then nothing overflows or cancels, and a ball of any width stays finite. Other formulas are returned as they are.

    >>> x = sympy.Symbol("x")
    >>> in_small_exponential(1 - 1 / (1 + sympy.exp(-x)), x, -1)
    1/(exp(x) + 1)
    """
    rates = {e: e.args[0].diff(x) for e in formula.atoms(sympy.exp) if e.has(x)}
    divides = any(power.base.is_Add and power.exp.is_negative for power in formula.atoms(sympy.Pow))
    if not (rates and divides) or any(rate.has(x) for rate in rates.values()):
        return formula
    base, t = -side * min(map(abs, rates.values())), sympy.Dummy(positive=True)
    powers = {e: e.subs(x, 0) * t ** (rate / base) for e, rate in rates.items()}
    return sympy.factor(formula.xreplace(powers)).subs(t, sympy.exp(base * x))


class Phi(sympy.Function):
    """The standard normal distribution function.

    >>> sympy.log(Phi(-40)).evalf(7)
    -804.6084
    """

    nargs = 1

    @classmethod
    def eval(cls, x: sympy.Expr) -> sympy.Expr | None:
        if x.func is sympy.Mul and (u := x / sympy.sqrt(2)).func is sympy.erfinv:
            return (1 + u.args[0]) / 2
        return {sympy.S.Zero: sympy.S.Half, sympy.oo: sympy.S.One, -sympy.oo: sympy.S.Zero}.get(x)

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return sympy.exp(-(self.args[0] ** 2) / 2) / sympy.sqrt(2 * sympy.pi)

    def _eval_is_positive(self) -> bool | None:
        return self.args[0].is_real or None

    def _eval_rewrite_as_erf(self, x: sympy.Expr, **hints: Any) -> sympy.Expr:
        return (1 + sympy.erf(x / sympy.sqrt(2))) / 2

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        return _evaluate(normal_cdf_raw, self.args[0], prec)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"\Phi{f'^{{{exp}}}' if exp else ''}\left({printer._print(self.args[0])}\right)"

    @staticmethod
    @locked
    def _imp_(x: Any) -> Any:
        return mp.make_mpf(normal_cdf_raw(mp.mpf(x)._mpf_, mp.prec))


class StudentCdf(sympy.Function):
    """StudentCdf(nu, t): the distribution function of Student's t, for a rational nu.

    >>> StudentCdf(1, 1).evalf(10)
    0.7500000000
    """

    nargs = 2

    @classmethod
    def eval(cls, nu: sympy.Expr, t: sympy.Expr) -> sympy.Expr | None:
        return {sympy.S.Zero: sympy.S.Half, sympy.oo: sympy.S.One, -sympy.oo: sympy.S.Zero}.get(t)

    def fdiff(self, argindex: int = 2) -> sympy.Expr:
        if argindex != 2:
            raise sympy.core.function.ArgumentIndexError(self, argindex)
        nu, t = self.args
        constant = sympy.gamma((nu + 1) / 2) / (sympy.sqrt(nu * sympy.pi) * sympy.gamma(nu / 2))
        return constant * (1 + t**2 / nu) ** (-(nu + 1) / 2)

    def _eval_is_positive(self) -> bool | None:
        return self.args[1].is_real or None

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        nu, t = self.args
        if not nu.is_Rational:
            return None
        return _evaluate(lambda x, bits: student_cdf_raw(Fraction(nu.p, nu.q), x, bits), t, prec)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        nu, t = map(printer._print, self.args)
        return rf"T_{{{nu}}}{f'^{{{exp}}}' if exp else ''}\left({t}\right)"

    @staticmethod
    @locked
    def _imp_(nu: Any, t: Any) -> Any:
        degrees = Fraction(*map(int, libmp.to_rational(mp.mpf(nu)._mpf_)))
        return mp.make_mpf(student_cdf_raw(degrees, mp.mpf(t)._mpf_, mp.prec))


@locked
def _evaluate(kernel: Any, x: sympy.Expr, bits: int) -> sympy.Expr | None:
    rough = x.evalf(5) if x.is_number else x
    if not rough.is_Float:
        return None
    # A relative error in x grows by up to x^2 in the tail.
    extra = 20 + 2 * max(0, rough._mpf_[2] + rough._mpf_[3])
    return sympy.Float._new(kernel(x._to_mpmath(bits + extra, allow_ints=False)._mpf_, bits + 5), bits, zero=False)
