"""A smooth formula near one end of the line, or on one side of a point, as a function of a large `T`."""

from collections.abc import Iterator
from contextlib import suppress

import sympy
from sympy import Expr, cos, exp, log, oo, pi, sin

from binseq_sym.correlation.conditions.growth import FUNCTIONS, T, bounded, diverges, growth, limits
from binseq_sym.correlation.densities import X
from binseq_sym.numeric.formula.ball_functions import ExpRatio
from binseq_sym.numeric.special import Phi
from binseq_sym.proof.language.terms import OutOfReach

_SHARES = [sympy.Rational(j, 4) for j in range(8)]


def germ(formula: Expr, x: Expr) -> Expr:
    """`formula` at X = x(T). A function that levels off is its limit and a small rest, so that nothing is lost if
    that limit cancels.

    >>> germ(1 - Phi(X), T), germ(pi / 2 + sympy.atan(X), -T)
    (Phi(-t), atan(1/t))
    """
    if not formula.has(X) or formula == X:
        return formula.subs(X, x)
    u, *_ = args = [germ(arg, x) for arg in formula.args]
    if formula.func is ExpRatio and not bounded(args[1]):
        return ExpRatio.quotient(*args)
    if formula.func is Phi and limits(u)[0] == oo:
        return 1 - Phi(-u)
    if formula.func is sympy.atan and diverges(u):
        return sympy.atan(limits(u)[0]) - sympy.atan(1 / u)
    return formula.func(*args)


def tame(formula: Expr) -> bool:
    """Whether a germ is made of powers, exp, log and `FUNCTIONS`, with sin and cos only of bounded arguments.

    Such germs lie in a Hardy field, as do their derivatives and integrals. So each is monotone from some point on,
    and has a limit, which may be infinite.
    """
    return all(call.func in (exp, log, *FUNCTIONS) for call in formula.atoms(sympy.Function) if call.has(T)) and all(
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
