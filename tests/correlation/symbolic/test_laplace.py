"""The generic coefficients, against sympy's series and against Stirling's."""

from math import factorial

import pytest
import sympy
from sympy.polys.ring_series import rs_exp

from binseq_sym import laplace_coefficient


@pytest.mark.parametrize("order", [0, 1, 2])
def test_it_equals_the_gaussian_moments_of_sympys_series(order):
    t, e = sympy.symbols("t e")
    f, g = sympy.symbols(f"f:{2 * order + 3}"), sympy.symbols(f"g:{2 * order + 1}")
    phase = sum(f[j] * t**j * e ** (j - 2) / factorial(j) for j in range(3, len(f)))
    weight = sum(g[j] * (t * e) ** j / factorial(j) for j in range(len(g)))
    term = sympy.series(sympy.exp(phase) * weight, e, 0, 2 * order + 1).removeO().expand().coeff(e, 2 * order)
    moments = sum(c * sympy.factorial2(j - 1) for (j,), c in sympy.Poly(term, t).terms() if j % 2 == 0)
    assert laplace_coefficient(order) == moments


@pytest.mark.parametrize("order", [3, 4, 7, 12])
def test_it_gives_stirlings_series(order):
    """n! is the integral of exp(n (s - e^s)) e^s, rescaled: every f is -1, and every g is 1."""
    ring, x = sympy.ring("x", sympy.QQ)
    exponent = sum(ring(sympy.bernoulli(j + 1) / (j * (j + 1))) * x**j for j in range(1, order + 1))
    stirling = rs_exp(exponent, x, order + 1).coeff(x**order)
    formula = laplace_coefficient(order)
    values = {symbol: sympy.Integer(-1 if symbol.name[0] == "f" else 1) for symbol in formula.free_symbols}
    assert formula.xreplace(values) == sympy.QQ.to_sympy(stirling)


def test_there_is_a_term_for_each_partition_of_at_most_twice_the_order():
    assert len(laplace_coefficient(4).args) == sum(sympy.partition(j) for j in range(9)) == 67


@pytest.mark.parametrize("order", [-1, 13, 1.5, "many", None, True])
def test_a_bad_order_is_refused(order):
    with pytest.raises(ValueError, match="order"):
        laplace_coefficient(order)
