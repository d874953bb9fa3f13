"""Distribution functions that keep their relative accuracy far into the lower tail.

Each has a kernel on mpmath's raw numbers, which takes its precision in bits and reads no global state,
and a sympy function that sympy does not rewrite into a form that cancels.
"""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from mpmath import libmp, mp
from mpmath.libmp import fhalf, fone, mpf_add, mpf_div, mpf_mul, mpf_neg, mpf_shift, mpf_sub, to_fixed

from binseq_sym.numeric.elementary import Raw, exp

GRID_BITS = 3


def normal_cdf(x: Raw, bits: int) -> Raw:
    """Phi(x): from the Taylor series about the nearest point of a grid, which a quadrature's nodes share."""
    sign, mantissa, exponent, length = x
    if not mantissa or exponent + length > min(7, bits.bit_length() // 2 + 1):
        return _normal_cdf(x, bits)
    work = bits + 48
    distance = to_fixed((0, mantissa, exponent, length), work + GRID_BITS)
    index = int((distance >> work - 1) + 1) >> 1
    (_, height, scale, _), coefficients = _normal_series(index, work)
    offset, total = distance - (libmp.MPZ(index) << work), 0
    for coefficient in coefficients:
        total = (total * offset >> work) + coefficient
    tail = libmp.from_man_exp(total * height, scale - work, bits)
    return tail if sign else mpf_sub(fone, tail, bits, "n")


@lru_cache(maxsize=256)
def _normal_series(index: int, bits: int) -> tuple[Raw, list[int]]:
    """With s the grid's step: Phi(-s index), and the series in t of Phi(-s (index + t)) over it, highest term first."""
    x = libmp.from_man_exp(-index, -GRID_BITS)
    height = _normal_cdf(x, bits)
    # The j-th coefficient of the derivative is d_j, where (j + 1) d_(j+1) = -s^2 (index d_j + d_(j-1)).
    before, term = 0, -to_fixed(mpf_div(_normal_pdf(x, bits), height, bits), bits - GRID_BITS)
    coefficients = [libmp.MPZ_ONE << bits]
    while (abs(term) + abs(before)) >> len(coefficients) + 16:
        j = len(coefficients)
        coefficients.append(term // j)
        before, term = term, -(index * term + before) // (j << 2 * GRID_BITS)
    return height, coefficients[::-1]


def _normal_pdf(x: Raw, bits: int) -> Raw:
    root = libmp.mpf_sqrt(mpf_shift(libmp.mpf_pi(bits), 1), bits)
    return mpf_div(exp(mpf_neg(mpf_shift(mpf_mul(x, x), -1)), bits), root, bits)


def _normal_cdf(x: Raw, bits: int) -> Raw:
    """Phi(x), directly. mpmath's own erfc allows too few bits for its cancellation when the precision is high."""
    size = min(abs(libmp.to_float(x)), 1e9)
    if size * size < bits / 4:
        work = bits + 20 + int(size * size / 2 / math.log(2)) * x[0]
        erf = libmp.mpf_erf(mpf_mul(x, _root_half(work), work), work)
        return mpf_shift(mpf_add(fone, erf, bits), -1)
    # The tail is phi(x) / (x + 1/(x + 2/(x + ...))). The convergents lie on alternate sides of it, so the
    # gap between two bounds the error; `gap` follows its logarithm through the ratios of their denominators.
    work, depth, gap, ratio = bits + 10, 0, 0.0, size
    while gap > -work:
        depth += 1
        previous, ratio = ratio, size + depth / ratio
        gap += math.log2(depth / (ratio * previous))
    fraction = distance = to_fixed(libmp.mpf_abs(x), work)
    for j in range(depth, 0, -1):
        fraction = distance + (j << 2 * work) // fraction
    tail = mpf_div(_normal_pdf(x, work), libmp.from_man_exp(fraction, -work), bits)
    return tail if x[0] else mpf_sub(fone, tail, bits, "n")


@lru_cache(maxsize=1024)
def _root_half(bits: int) -> Raw:
    return libmp.mpf_sqrt(fhalf, bits)


def student_cdf(nu: Fraction, t: Raw, bits: int) -> Raw:
    """Student's distribution function: I_y(nu/2, 1/2) / 2 for t <= 0, with y = nu / (nu + t^2).

    I_y(p, q) = y^p (1-y)^q / (p B(p, q)) * sum_j (p+q)_j / (p+1)_j y^j has positive terms. It is summed
    at y or at 1 - y, whichever is below 1/2; the second way cancels at most nu/2 bits.
    """
    work = bits + 30 + int(nu / 2)
    degrees, square = libmp.from_rational(nu.numerator, nu.denominator, work), mpf_mul(t, t, work)
    y, rest = (mpf_div(part, mpf_add(degrees, square, work), work) for part in (degrees, square))
    far = libmp.mpf_lt(y, fhalf)
    p, argument = (nu / 2, to_fixed(y, work)) if far else (Fraction(1, 2), to_fixed(rest, work))
    unit = 2 * nu.denominator
    top, bottom = nu.numerator + nu.denominator, int((p + 1) * unit)
    total, term = 0, libmp.MPZ_ONE << work
    while term:
        total += term
        term = (term * argument >> work) * top // bottom
        top, bottom = top + unit, bottom + unit
    front = mpf_mul(libmp.mpf_pow(y, mpf_shift(degrees, -1), work), libmp.mpf_sqrt(rest, work), work)
    part = mpf_div(mpf_mul(front, libmp.from_man_exp(total, -work), work), _beta(degrees, work), work)
    tail = mpf_div(part, degrees, work) if far else mpf_sub(fhalf, part, work)
    return libmp.mpf_pos(tail, bits) if t[0] else mpf_sub(fone, tail, bits)


@lru_cache(maxsize=64)
def _beta(nu: Raw, bits: int) -> Raw:
    """B(nu/2, 1/2)."""
    p = mpf_shift(nu, -1)
    first, second, both = (libmp.mpf_gamma(x, bits) for x in (p, fhalf, mpf_add(p, fhalf)))
    return mpf_div(mpf_mul(first, second), both, bits)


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
        return _evaluate(normal_cdf, self.args[0], prec)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"\Phi{f'^{{{exp}}}' if exp else ''}\left({printer._print(self.args[0])}\right)"

    @staticmethod
    def _imp_(x: Any) -> Any:
        return mp.make_mpf(normal_cdf(mp.mpf(x)._mpf_, mp.prec))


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
        return _evaluate(lambda x, bits: student_cdf(Fraction(nu.p, nu.q), x, bits), t, prec)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        nu, t = map(printer._print, self.args)
        return rf"T_{{{nu}}}{f'^{{{exp}}}' if exp else ''}\left({t}\right)"

    @staticmethod
    def _imp_(nu: Any, t: Any) -> Any:
        degrees = Fraction(*map(int, libmp.to_rational(mp.mpf(nu)._mpf_)))
        return mp.make_mpf(student_cdf(degrees, mp.mpf(t)._mpf_, mp.prec))


def _evaluate(kernel: Any, x: sympy.Expr, bits: int) -> sympy.Expr | None:
    rough = x.evalf(5) if x.is_number else x
    if not rough.is_Float:
        return None
    # A relative error in x grows by up to x^2 in the tail.
    extra = 20 + 2 * max(0, rough._mpf_[2] + rough._mpf_[3])
    return sympy.Float._new(kernel(x._to_mpmath(bits + extra, allow_ints=False)._mpf_, bits + 5), bits, zero=False)
