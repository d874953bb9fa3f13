"""How a formula behaves as `T` grows without bound, by exact algebra on its leading terms.

Every answer is a proof. Where the leading terms cancel or oscillate, the answer gets weaker, and never wrong.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache, partial, reduce

import sympy
from sympy import Expr, S, exp, log, oo, pi, sqrt

from binseq_sym.numeric.formula.ball_functions import ExpRatio
from binseq_sym.numeric.formula.evaluate import constant
from binseq_sym.numeric.special import Phi
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.language.budget import BudgetExceeded, metered
from binseq_sym.proof.language.sympy_terms import from_sympy
from binseq_sym.proof.language.terms import ZERO, OutOfReach, make

T = sympy.Symbol("t", positive=True)
LOGS = sympy.symbols("L1:6", positive=True)
"""log T, log log T and so on, kept as symbols so that they compare at a glance."""
MAX_CANCELLATIONS, MAX_SIZE = 4, 400
FUNCTIONS = (sympy.atan, Phi, sympy.sin, sympy.cos, ExpRatio)
"""Those that a density's formula may have, beside exp and log."""

Range = tuple[Expr, Expr]


@dataclass(frozen=True)
class Growth:
    """A formula is exp(`scale`) times a function whose limit points all lie from `low` to `high`."""

    scale: Expr
    low: Expr
    high: Expr

    @property
    def sign(self) -> int | None:
        """The formula's sign from some point on, if this shows it."""
        return 1 if sign(self.low) > 0 else -1 if sign(self.high) < 0 else None

    @property
    def exponent(self) -> Expr:
        """The scale as a formula in `T`."""
        return reduce(lambda e, j: e.subs(LOGS[j], log((T, *LOGS)[j])), range(len(LOGS))[::-1], self.scale)


@lru_cache(maxsize=4096)
def sign(number: Expr) -> int:
    """The sign of an exact constant, by Arb or by the checker's algebra. Raises `OutOfReach` if neither can tell."""
    if number.is_Rational or number in (oo, -oo):
        return int(sympy.sign(number))
    with suppress(ValueError, BudgetExceeded), metered():
        for ball in (constant(number, bits) for bits in (128, 1024)):
            if ball > 0 or ball < 0:
                return 1 if ball > 0 else -1
        if ball.is_finite() and Prover([]).proves(make("=", from_sympy(number), ZERO)):
            return 0
    raise OutOfReach("a constant could not be told from 0")


def limits(formula: Expr) -> Range:
    """Bounds on the lower and the upper limit. They are -oo and oo when nothing is known.

    >>> limits((2 + sympy.sin(T)) * T / (T + 1)), limits(T**9 * exp(-sqrt(T))), limits(T * sympy.sin(T))
    ((1, 3), (0, 0), (-oo, oo))
    """
    return _limits(formula, MAX_CANCELLATIONS)


def bounded(formula: Expr) -> bool:
    return not any(end.is_infinite for end in limits(formula))


def diverges(formula: Expr) -> bool:
    """Whether it is shown to tend to oo or to -oo."""
    return limits(formula) in ((oo, oo), (-oo, -oo))


def growth(formula: Expr) -> Growth:
    """The leading term of a formula in `T`. Raises `OutOfReach`.

    >>> growth(3 * T**2 + T * sympy.cos(T)), growth(1 - sympy.cos(1 / T))
    (Growth(scale=2*L1, low=3, high=3), Growth(scale=-2*L1, low=1/2, high=1/2))
    """
    return _growth(formula, MAX_CANCELLATIONS)


@lru_cache(maxsize=4096)
def _limits(formula: Expr, depth: int) -> Range:
    try:
        slopes = [formula.coeff(symbol) for symbol in LOGS]
        if formula != 0 and all(s.is_number for s in slopes) and formula == sum(map(Expr.__mul__, slopes, LOGS)):
            end = next((sign(slope) * oo for slope in slopes if sign(slope)), S.Zero)
            return end, end
        found = _growth(formula, depth)
        if found.scale == 0:
            return found.low, found.high
        low, high = _limits(found.scale, depth)
        if high != oo:
            return _times((found.low, found.high), (exp(low), exp(high)))
        if low == oo and found.sign:
            return found.sign * oo, found.sign * oo
    except OutOfReach:
        pass
    return -oo, oo


@lru_cache(maxsize=4096)
def _growth(e: Expr, depth: int) -> Growth:
    if e.is_number:
        sign(e)  # it must be real and finite
        return Growth(S.Zero, e, e)
    if e in (T, *LOGS[:-1]):
        return Growth(LOGS[(T, *LOGS).index(e)], S.One, S.One)
    if e.is_Add:
        return _sum(e, depth)
    if e.is_Mul:
        parts = [_growth(factor, depth) for factor in e.args]
        return Growth(sympy.Add(*(p.scale for p in parts)), *reduce(_times, [(p.low, p.high) for p in parts]))
    if e.is_Pow:
        return _power(_growth(e.base, depth), e.exp) if e.exp.is_number else _exp(e.exp * log(e.base), depth)
    if e.func is exp:
        return _exp(e.args[0], depth)
    if e.func is log:
        return _log(e.args[0], depth)
    if e.func is ExpRatio:
        if not bounded(e.args[1]):
            return _growth(ExpRatio.quotient(*e.args), depth)
        return _call(partial(ExpRatio, e.args[0]), e.args[1], depth)
    if e.func in FUNCTIONS:
        return _call(e.func, e.args[0], depth)
    raise OutOfReach(f"there is no rule for the growth of {e.func.__name__}")


def _sum(e: Expr, depth: int) -> Growth:
    def add(first: Growth, second: Growth) -> Growth:
        low, high = _limits(first.scale - second.scale, depth)
        if high != oo:
            least, most = _times((first.low, first.high), (exp(low), exp(high)))
            return Growth(second.scale, least + second.low, most + second.high)
        if low == oo:
            return first
        raise OutOfReach("two terms could not be compared")

    total = reduce(add, [_growth(term, depth) for term in e.args])
    power = total.scale / LOGS[0]
    if depth and power.is_number and not sign(total.low) and not sign(total.high) and e.count_ops() < MAX_SIZE:
        # The leading terms cancel. What is left tends to 0, so it is minus the integral of its derivative.
        with suppress(OutOfReach):
            rest = sympy.Add(*(term / T**power for term in e.args))
            slope = _growth(sympy.together(rest.diff(T)), depth - 1) if rest.free_symbols == {T} else None
            if slope and (rate := slope.scale / LOGS[0] + 1).is_number and sign(rate) < 0:
                return Growth(total.scale + rate * LOGS[0], slope.high / rate, slope.low / rate)
    return total


def _power(base: Growth, power: Expr) -> Growth:
    if base.sign == 1 or (base.sign and power.is_Integer):
        ends = [base.low**power, base.high**power]
    elif sign(power) > 0 and sign(base.high) >= 0:
        # A power that is not whole has no negative base.
        ends = [S.Zero, base.high**power, *([base.low**power] if power.is_Integer else [])]
    else:
        raise OutOfReach("a divisor could not be kept from 0")
    return Growth(sympy.expand_mul(base.scale * power), *_hull(*ends))


def _exp(argument: Expr, depth: int) -> Growth:
    """The terms that stay bounded go into the coefficient, and the others into the scale."""
    scale, low, high = S.Zero, S.Zero, S.Zero
    for term in sympy.Add.make_args(argument.expand(power_exp=False, power_base=False, log=False)):
        least, most = _limits(term, depth)
        if least.is_infinite or most.is_infinite:
            scale += term.subs(log(T), LOGS[0])
        else:
            low, high = low + least, high + most
    return Growth(scale, exp(low), exp(high))


def _log(argument: Expr, depth: int) -> Growth:
    inner = _growth(argument, depth)
    if inner.sign != 1:
        raise OutOfReach("a logarithm's argument could not be kept from 0")
    if _limits(inner.scale, depth) in ((oo, oo), (-oo, -oo)):
        return _growth(inner.scale, depth)
    low, high = _limits(argument, depth)
    if high == oo or sign(low) <= 0:
        raise OutOfReach("a logarithm's argument could not be bounded")
    return _growth(argument - 1, depth) if low == high == 1 else Growth(S.Zero, log(low), log(high))


def _call(function: Callable[[Expr], Expr], u: Expr, depth: int) -> Growth:
    low, high = _limits(u, depth)
    if function is Phi and high == -oo:
        return _growth(exp(-(u**2) / 2) / (-u * sqrt(2 * pi)), depth)
    if low == high and not low.is_infinite:
        value, slope = function(low), function(T).diff(T).subs(T, low)
        return Growth(S.Zero, value, value) if sign(value) or not sign(slope) else _growth(slope * (u - low), depth)
    if function in (sympy.sin, sympy.cos):
        return Growth(S.Zero, -S.One, S.One)
    return Growth(S.Zero, function(low), function(high))  # the others rise


def _times(first: Range, second: Range) -> Range:
    return _hull(*(x * y for x in first for y in second))


def _hull(*values: Expr) -> Range:
    def compare(x: Expr, y: Expr) -> int:
        return sign(x - y)

    ordered = sorted(dict.fromkeys(values), key=cmp_to_key(compare))
    return ordered[0], ordered[-1]
