"""Exact moments of latent variables, which are polynomials in independent ones."""

from collections.abc import Mapping, Sequence

import sympy
from sympy import Expr, Matrix, Symbol

from binseq_sym.correlation.symbolic.derivation import LATENT, Y, Y_i
from binseq_sym.numeric.exact import whole
from binseq_sym.numeric.lock import locked

MAX_UNITS = 100
STANDARD = (0, 1)
"""The first two moments of a variable with mean 0 and variance 1."""

Laws = Mapping[Symbol, Sequence[Expr | int]]


@locked
def expectation(polynomial: Expr, laws: Laws) -> Expr:
    """The mean of a polynomial in independent variables.

    Parameters
    ----------
    polynomial : sympy.Expr
        Any symbol that is not in `laws` is a constant.
    laws : mapping
        For each independent variable, a sympy symbol, its moments E X, E X^2, and so on.

    Returns
    -------
    sympy.Expr
        The exact mean.

    Raises
    ------
    ValueError
        If it is no polynomial in those variables, or needs more moments than are given.

    Examples
    --------
    >>> x, y = sympy.symbols("x y")
    >>> expectation((x + 2 * y) ** 2, {x: STANDARD, y: (1, 3)})
    13
    """
    polynomial = sympy.sympify(polynomial, strict=True)
    used = [variable for variable in laws if polynomial.has(variable)]
    if not used:
        return polynomial
    if not polynomial.is_polynomial(*used):
        raise ValueError("moments give the mean of a polynomial only")
    expanded = sympy.Poly(polynomial, *used)
    for variable in used:
        if expanded.degree(variable) > len(laws[variable]):
            raise ValueError(f"this needs {expanded.degree(variable)} moments of {variable}")
    return sympy.Add(
        *(
            coefficient * sympy.Mul(*(laws[v][power - 1] for v, power in zip(used, powers, strict=True) if power))
            for powers, coefficient in expanded.terms()
        )
    )


@locked
def covariance(first: Expr, second: Expr, laws: Laws) -> Expr:
    """The covariance of two polynomials in independent variables.

    Parameters
    ----------
    first, second : sympy.Expr
        The polynomials.
    laws : mapping
        For each independent variable, a sympy symbol, its moments E X, E X^2, and so on.

    Returns
    -------
    sympy.Expr
        The exact covariance, expanded.
    """
    return sympy.expand(expectation(first * second, laws) - expectation(first, laws) * expectation(second, laws))


def covariance_matrix(variables: Sequence[Expr], laws: Laws) -> Matrix:
    """The covariance of each pair of several polynomials in independent variables.

    Parameters
    ----------
    variables : sequence of sympy.Expr
        The polynomials.
    laws : mapping
        For each independent variable, a sympy symbol, its moments E X, E X^2, and so on.

    Returns
    -------
    sympy.Matrix
        A row and a column for each.
    """
    return Matrix([[covariance(first, second, laws) for second in variables] for first in variables])


def units(n: int, noise: Sequence[Expr | int] = STANDARD) -> tuple[list[Expr], dict[Symbol, Sequence[Expr | int]]]:
    """The first n latent variables of model (4), sqrt(1 - a) Y_i + sqrt(a) Y.

    Parameters
    ----------
    n : int
        How many, from 1 to 100.
    noise : sequence, default (0, 1)
        The moments of each Y_i, from the first on.

    Returns
    -------
    tuple
        The list of variables, and the laws of Y and the Y_i: the arguments of `covariance_matrix`.

    Examples
    --------
    >>> covariance_matrix(*units(2))
    Matrix([
    [1, a],
    [a, 1]])
    """
    noises = sympy.symbols(f"Y_1:{whole(n, 'n', 1, MAX_UNITS) + 1}", real=True)
    return [LATENT.subs(Y_i, own) for own in noises], {Y: STANDARD} | dict.fromkeys(noises, noise)
