"""A formula as it is near one end of the line, or on one side of a point: there it has no cases."""

from collections.abc import Iterator
from contextlib import suppress

import sympy
from sympy import Expr, cos, exp, log, oo, pi, sin, sqrt

from binseq_sym.correlation.conditions.growth import T, bounded, diverges, growth, limits
from binseq_sym.correlation.densities import X
from binseq_sym.numeric.special import Phi
from binseq_sym.proof.terms import OutOfReach

_TAME = (exp, log, sin, cos, sympy.sinh, sympy.cosh, sympy.tanh, sympy.asin, sympy.atan, sympy.erf, sympy.gamma, Phi)
_SHARES = [sympy.Rational(j, 4) for j in range(8)]


def germ(formula: Expr, x: Expr) -> Expr:
    """`formula` at X = x(T), for all large T. Raises `OutOfReach` if no one of its cases is shown to hold there.

    A function that levels off is written as its limit and a small rest, so that a difference from the limit is exact.

    >>> germ(exp(-abs(X - 3)), -T), germ(1 + sympy.erf(X), -T)
    (exp(-t - 3), 2*Phi(-sqrt(2)*t))
    """
    if not formula.has(X) or formula == X:
        return formula.subs(X, x)
    if isinstance(formula, sympy.Piecewise):
        return germ(next(value for value, condition in formula.args if _holds(condition, x)), x)
    u, *others = args = [germ(arg, x) for arg in formula.args]
    match formula.func:
        case sympy.Abs:
            return _sign(u) * u
        case sympy.Max | sympy.Min:
            way = 1 if formula.func is sympy.Max else -1
            for other in others:
                u = other if _sign(other - u) == way else u
            return u
        case sympy.tan:
            return sin(u) / cos(u)
        case sympy.acos:
            return pi / 2 - sympy.asin(u)
        case sympy.erfc:
            return 2 * germ(Phi(-sqrt(2) * formula.args[0]), x)
        case function if function in _TAME and diverges(u):
            return _far(function, u, 1 if limits(u)[0] == oo else -1)
    return formula.func(*args)


def _far(function: type[Expr], u: Expr, side: int) -> Expr:
    """A function whose argument tends to infinity on `side`."""
    size = side * u
    forms = {
        sympy.cosh: lambda: (exp(u) + exp(-u)) / 2,
        sympy.sinh: lambda: (exp(u) - exp(-u)) / 2,
        sympy.tanh: lambda: side * (1 - 2 / (exp(2 * size) + 1)),
        sympy.atan: lambda: side * pi / 2 - sympy.atan(1 / u),
        sympy.erf: lambda: side * (1 - 2 * Phi(-sqrt(2) * size)),
        Phi: lambda: (1 + side) // 2 - side * Phi(-size),
    }
    return forms[function]() if function in forms else function(u)


def _sign(u: Expr) -> int:
    if u != 0 and not growth(u).sign:
        raise OutOfReach("the formula's cases could not be told apart")
    return growth(u).sign or 0


def _holds(condition: sympy.Basic, x: Expr) -> bool:
    if condition.is_Relational:
        return bool(condition.func(_sign(germ(condition.lhs - condition.rhs, x)), 0))
    return bool(condition.func(*(_holds(arg, x) for arg in condition.args)) if condition.args else condition)


def tame(formula: Expr) -> bool:
    """Whether a germ is made of powers, exp, log, erf and Gamma, with sin and cos only of bounded arguments.

    Such germs lie in a Hardy field, as do their derivatives and integrals. So each is monotone from some point on,
    and has a limit, which may be infinite.
    """
    return all(call.func in _TAME for call in formula.atoms(sympy.Function) if call.has(T)) and all(
        bounded(wave.args[0]) for wave in formula.atoms(sin, cos)
    )


def phases(formula: Expr) -> Iterator[tuple[Expr, dict[Expr, Expr]]]:
    """An unbounded argument of sin or cos, and the values that its waves take at one phase of it.

    The argument comes back to that phase at arbitrarily large T, so what is shown with those values put in is true
    along a sequence.
    """
    waves = sorted(formula.atoms(sin, cos), key=sympy.default_sort_key)
    for angle in filter(diverges, dict.fromkeys(wave.args[0] for wave in waves)):
        ratios = {wave.args[0]: sympy.cancel(wave.args[0] / angle) for wave in waves}
        # Multiples of the angle, rational ones too, all return to their phases together.
        tied = {u: ratio for u, ratio in ratios.items() if ratio.is_Rational}
        for share in _SHARES:
            yield angle, {wave(u): wave(ratio * share * pi) for u, ratio in tied.items() for wave in (sin, cos)}


def logarithm(formula: Expr) -> Expr:
    """The logarithm of a positive germ, with each sum divided by its largest term so that no derivative cancels."""
    if formula.func is exp:
        return formula.args[0]
    if formula.is_Mul and all(growth(factor).sign == 1 for factor in formula.args):
        return sympy.Add(*map(logarithm, formula.args))
    if formula.is_Pow and growth(formula.base).sign == 1:
        return formula.exp * logarithm(formula.base)
    for term in formula.args if formula.is_Add else ():
        with suppress(OutOfReach):
            if growth(term).sign == 1 and bounded(formula / term):
                shares = (sympy.powsimp(other / term, combine="exp") for other in formula.args)
                return logarithm(term) + log(sympy.Add(*(share.replace(exp, _expanded) for share in shares)))
    return log(formula)


def _expanded(exponent: Expr) -> Expr:
    return exp(exponent.expand())
