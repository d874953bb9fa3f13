"""Sums and products of geometric sequences, in closed form. To infinity, a symbolic ratio is taken to be below 1."""

import mpmath
import sympy
from sympy import Expr, oo

from binseq_sym.numeric.lock import locked

Limits = tuple[sympy.Symbol, int | Expr, int | Expr]


class QPochhammer(sympy.Function):
    """The product of 1 - a q^j over j >= 0. sympy's own `Product` evaluates some of these to 8 right digits of 20.

    >>> QPochhammer("-1/4", "1/4").evalf(15)
    1.35590967386348
    """

    nargs = 2

    @locked
    def _eval_evalf(self, prec: int) -> Expr | None:
        if self.free_symbols:
            return None
        with mpmath.workprec(prec + 20):
            return Expr._from_mpmath(mpmath.qp(*(argument._to_mpmath(prec + 20) for argument in self.args)), prec)


def _ratio(sequence: Expr, limits: Limits) -> Expr:
    index, _, last = limits
    ratio = sympy.powsimp(sympy.expand(sequence.subs(index, index + 1)) / sequence)
    if ratio.has(index) or (last is oo and ratio.is_number and abs(ratio) >= 1):
        raise ValueError(f"{sequence} is not a geometric sequence that can be summed")
    return ratio


@locked
def geometric_sum(terms: Expr, limits: Limits) -> Expr:
    """The sum of `terms`, each a geometric sequence in the index, over (index, first, last)."""
    index, first, last = limits
    total = sympy.S.Zero
    for part in filter(None, sympy.Add.make_args(sympy.expand(terms))):
        if (ratio := _ratio(part, limits)) == 1:
            total += part * (last - first + 1)
        else:
            total += (part.subs(index, first) - (0 if last is oo else part.subs(index, last + 1))) / (1 - ratio)
    return sympy.factor_terms(sympy.expand(total))


@locked
def geometric_product(factors: Expr, limits: Limits) -> Expr:
    """The product of 1 plus a geometric sequence, over (index, first, last)."""
    index, first, last = limits
    if sympy.S(last - first).is_Integer:
        return sympy.Mul(*(factors.subs(index, position) for position in range(first, last + 1)))
    if (excess := sympy.expand(factors - 1)) == 0:
        return sympy.S.One
    ratio = _ratio(excess, limits)
    beyond = 1 if last is oo else QPochhammer(-excess.subs(index, last + 1), ratio)
    return QPochhammer(-excess.subs(index, first), ratio) / beyond
