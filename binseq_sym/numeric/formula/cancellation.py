"""A formula, rewritten so that its zeros and its cancellations show as factors."""

import sympy
from sympy import Add, Expr, Mul, exp

from binseq_sym.numeric.formula.ball_functions import ExpRatio
from binseq_sym.numeric.formula.evaluate import MAX_DEGREE, X, degree
from binseq_sym.numeric.special import Phi

MAX_EXPANDED = 60
"""The most operations in a numerator that is multiplied out."""


def cancelled(formula: Expr) -> Expr:
    """A formula that equals `formula` wherever that is defined, and that may have no 0/0 where that has one.

    >>> cancelled(X / (exp(X) - 1)), cancelled(1 - ((exp(X) - 1) / (exp(X) + 1)) ** 2)
    (1/ExpRatio(0, x), 4*exp(x)/(exp(x) + 1)**2)
    """
    formula = formula.replace(sympy.erf, lambda u: 2 * Phi(sympy.sqrt(2) * u) - 1)
    return formula.replace(lambda e: (e.is_Add or e.is_Mul) and e.has(X), _rewritten)


def written_out(formula: Expr) -> Expr:
    """`formula` with each `ExpRatio` as a quotient."""
    return formula.replace(ExpRatio, ExpRatio.quotient)


def _rewritten(e: Expr) -> Expr:
    if e.is_Mul:
        return _lowest_terms(e)
    quotient = any(_divides(factor) for term in e.args for factor in Mul.make_args(term))
    if not (quotient and any(term.could_extract_minus_sign() for term in e.args)):
        return _difference(e)
    # A sum such as 1 + tanh cancels in a tail, unless it has one denominator.
    top, bottom = written_out(e).as_numer_denom()
    return _lowest_terms(_difference(_multiplied_out(top)) / bottom.replace(lambda part: part.is_Add, _difference))


def _divides(factor: Expr) -> bool:
    return bool(factor.is_Pow and factor.exp.is_Integer and factor.exp < 0 and factor.base.has(exp))


def _multiplied_out(e: Expr) -> Expr:
    """`e` with its powers of sums multiplied out too, if so much cancels that at most two terms are left."""
    powers = [abs(power.exp) for power in e.atoms(sympy.Pow) if power.base.is_Add and power.exp.is_Rational]
    if e.count_ops() <= MAX_EXPANDED and sympy.prod(power for power in powers if power > 1) <= 16:
        full = sympy.powsimp(sympy.expand(e, power_exp=False, log=False), combine="exp")
        if len(Add.make_args(full)) <= 2:
            return full
    return sympy.expand_mul(e, deep=False)


def _difference(e: Expr) -> Expr:
    """c e^p - c e^q as c e^q (p - q) ExpRatio(0, p - q). Any other formula is left as it is."""
    if not (e.is_Add and len(e.args) == 2):
        return e
    for first, second in (e.args, e.args[::-1]):
        ratio = sympy.powsimp(-first / second, combine="exp")
        if ratio.func is exp and ratio.has(X) and (first.has(exp) or not second.has(exp)):
            return -second * sympy.factor_terms(ratio.args[0]) * ExpRatio(0, ratio.args[0])
    return e


def _lowest_terms(e: Expr) -> Expr:
    """A product, without the polynomial that its numerator and its denominator share."""
    factors = Mul.make_args(e)
    above, below = ([f for f in factors if 1 <= degree(f**power) <= MAX_DEGREE] for power in (1, -1))
    if not (above and below and sympy.gcd(Mul(*above), 1 / Mul(*below)).has(X)):
        return e
    return Mul(sympy.factor(Mul(*above, *below)), *(f for f in factors if f not in above + below))
