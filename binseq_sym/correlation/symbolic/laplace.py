"""Laplace's method to any order, for any phase and weight."""

from collections.abc import Sequence
from math import factorial, prod
from typing import Any

import sympy
import sympy.tensor.tensor  # sympy loads this at its first sum, which takes longer than a low order does
from flint import fmpq_mpoly_ctx

from binseq_sym.numeric.exact import whole
from binseq_sym.numeric.lock import locked

MAX_ORDER = 12


def coefficient(phase: Sequence[Any], weight: Sequence[Any], variance: Any, order: int) -> Any:
    """The coefficient of n^-order in the integral of g exp(n F), over exp(n F(0)) sqrt(2 pi variance / n).

    `phase` and `weight` are the Taylor coefficients of F and g at the peak, to the powers 2 order + 2 and 2 order,
    in any ring that holds the rationals; `variance` is -1/F''.

    Write F(s) = F(0) - s^2/(2 variance) + s^2 R(s), and expand exp(n s^2 R). The term s^(2 order) of g R^m / m!
    then meets the normal moment of degree 2 (order + m). R has no constant term, so m stops at 2 order.

    >>> from fractions import Fraction
    >>> stirling = [Fraction((-1) ** (j + 1), j) if j > 1 else 0 for j in range(7)]  # log(1 + s) - s
    >>> coefficient(stirling, [1, 0, 0, 0, 0], 1, order=2)
    Fraction(1, 288)
    """
    top = 2 * order
    series, total = list(weight[: top + 1]), 0  # g R^m / m!, from the power m on
    for m in range(top + 1):
        total += series[-1] * variance ** (order + m) * prod(range(1, 2 * (order + m), 2))
        series = [sum(series[i] * phase[j - i + 3] for i in range(j + 1)) / (m + 1) for j in range(top - m)]
    return total


@locked
def laplace_coefficient(order: int) -> sympy.Expr:
    """A coefficient of Laplace's series for the integral of g exp(n F), at a peak where F'' = -1.

    The integral is exp(n F) sqrt(2 pi / n) times the sum of these coefficients over n^order.

    Parameters
    ----------
    order : int
        The power of 1/n, from 0 to 12.

    Returns
    -------
    sympy.Expr
        A polynomial in the symbols `f3`, `f4`, ... and `g0`, `g1`, ..., which are the derivatives of F and g at
        the peak. If F'' = -A, divide the j-th derivative by A^(j/2).

    Examples
    --------
    >>> laplace_coefficient(1)
    5*f3**2*g0/24 + f3*g1/2 + f4*g0/8 + g2/2
    """
    order = whole(order, "order", 0, MAX_ORDER)
    split = 2 * order + 3
    derivatives = [("f", j) for j in range(split)] + [("g", j) for j in range(2 * order + 1)]
    names = [f"{letter}{j}" for letter, j in derivatives]
    ring = fmpq_mpoly_ctx.get(names, "lex")
    taylor = [generator / factorial(j) for generator, (_, j) in zip(ring.gens(), derivatives, strict=True)]
    symbols = [sympy.Symbol(name) for name in names]

    def term(powers: Sequence[Any], number: Any) -> sympy.Expr:
        factors = (symbol ** int(power) for symbol, power in zip(symbols, powers, strict=True) if power)
        return sympy.Mul(sympy.Rational(int(number.p), int(number.q)), *factors)

    return sympy.Add(*(term(*pair) for pair in coefficient(taylor[:split], taylor[split:], 1, order).terms()))
