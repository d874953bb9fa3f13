"""What a formula may contain, and how each function is computed on real balls, complex balls and power series.

On a complex ball a finite result also shows that the function is analytic there: no branch cut is ever crossed.
"""

import math
import operator
from collections.abc import Callable
from itertools import count
from typing import Any

import sympy
from flint import acb, arb, arb_series, ctx
from sympy import Expr

from binseq_sym.numeric.arbs import magnitude, normal_cdf
from binseq_sym.numeric.lock import locked
from binseq_sym.numeric.special import mills_remainder, student_cdf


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
                return sympy.Float._new(ball._mpf_, prec)
        # A mean may be 0 with no algebra to show it. It then has places, and no significant digits.
        return sympy.Float(0) if ball.contains(0) else sympy.Float._new(ball._mpf_, prec)

    def _sympystr(self, printer: Any) -> str:
        return str(self.name)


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


def _whole_power(x: Any, power: int) -> Any:
    """By repeated squaring, since Arb has no power of a ball that holds 0."""
    if power < 0:
        return _whole_power(1 / x, -power)
    if power == 1:
        return x
    half = _whole_power(x, power // 2)
    return half * half * x if power % 2 else half * half


def _log(x: Any) -> Any:
    return acb(arb.nan()) if isinstance(x, acb) and not x.real > 0 else x.log()


def _log1p(x: Any) -> Any:
    return x.log1p() if isinstance(x, arb) else _log(1 + x)


def _expm1(x: Any) -> Any:
    if not isinstance(x, arb):
        return x.exp() - 1
    # Arb keeps only 28 bits once the exponent of x passes a machine word, as it does far out in Gumbel's tail.
    return x + x * x * arb(0, 1) if abs(x) < arb((1, -ctx.prec)) else x.expm1()


def _abs(x: Any) -> Any:
    if isinstance(x, arb):
        return abs(x)
    first = x.real if isinstance(x, acb) else x[0]
    return x if first > 0 else -x if first < 0 else x * arb.nan()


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
    if not v > 0:
        return arb.nan()
    root = v.mid() / arb(2).sqrt()
    # Until its asymptotic series sets in, U takes up to 20 times as long as erfc.
    scaled = root.erfc() * (root * root).exp() * arb.pi().sqrt() if v < 100 else (v.mid() ** 2 / 2).hypgeom_u(0.5, 0.5)
    return scaled / arb(2).sqrt() + arb(0, v.rad())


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


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pow": _power,
    "pow_int": _whole_power,
    "log": _log,
    "log1p": _log1p,
    "expm1": _expm1,
    "Abs": _abs,
    "atan": _atan,
    "Phi": _normal_cdf,
    "StudentCdf": student_cdf,
    "Mills": _mills,
    "LogRatio": _log_ratio,
    "ExpRatio": _exp_ratio,
    **{name: operator.methodcaller(name) for name in ("exp", "sin", "cos")},
}
"""By the names that `compiler.Program` uses."""
