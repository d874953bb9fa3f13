"""Exact moments of latent variables, which are polynomials in independent ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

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
    return sympy.Add(*(term.coefficient * term.mean for term in _terms(polynomial, laws)))


class _Term(NamedTuple):
    """A coefficient times a product of powers. The mean is that of the product."""

    coefficient: Expr
    powers: Counter[Symbol]
    mean: Expr


def _terms(polynomial: Expr, laws: Laws) -> list[_Term]:
    polynomial = sympy.sympify(polynomial, strict=True)
    used = [variable for variable in laws if polynomial.has(variable)]
    if not used:
        return [_Term(polynomial, Counter(), sympy.S.One)]
    if not polynomial.is_polynomial(*used):
        raise ValueError("moments give the mean of a polynomial only")
    terms = []
    for exponents, coefficient in sympy.Poly(polynomial, *used).terms():
        powers = +Counter(dict(zip(used, exponents, strict=True)))
        terms.append(_Term(coefficient, powers, _moment(powers, laws)))
    return terms


def _moment(powers: Counter[Symbol], laws: Laws) -> Expr:
    for variable, power in powers.items():
        if power > len(laws[variable]):
            raise ValueError(f"this needs {power} moments of {variable}")
    return sympy.Mul(*(laws[variable][power - 1] for variable, power in powers.items()))


def _covariance(first: list[_Term], second: list[_Term], laws: Laws) -> Expr:
    """Two terms with no variable in common are independent, and add nothing."""
    pairs = ((s, t) for s in first for t in second if not s.powers.keys().isdisjoint(t.powers))
    parts = (s.coefficient * t.coefficient * (_moment(s.powers + t.powers, laws) - s.mean * t.mean) for s, t in pairs)
    return sympy.expand(sympy.Add(*parts))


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
    return _covariance(_terms(first, laws), _terms(second, laws), laws)


@locked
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
    expanded = [_terms(variable, laws) for variable in variables]
    return Matrix([[_covariance(first, second, laws) for second in expanded] for first in expanded])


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
