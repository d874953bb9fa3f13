import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym.correlation.moments import STANDARD, covariance, covariance_matrix, expectation, units
from binseq_sym.correlation.symbolic.derivation import a

x, y = sympy.symbols("x y")
values = st.lists(st.integers(-5, 5), min_size=1, max_size=4)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(values, values, st.lists(st.integers(-3, 3), min_size=4, max_size=4))
def test_the_mean_is_the_average_over_all_outcomes(xs, ys, c):
    polynomial = (c[0] + c[1] * x + c[2] * y) ** 2 * (x + c[3])
    laws = {v: [sympy.Rational(sum(np.power(s, j)), len(s)) for j in (1, 2, 3)] for v, s in ((x, xs), (y, ys))}
    outcomes = [polynomial.subs({x: u, y: v}) for u in xs for v in ys]
    assert expectation(polynomial, laws) == sum(outcomes) / len(outcomes)


def test_a_covariance_takes_off_the_means():
    assert covariance(x + 7, 3 * x + y, {x: (2, 9), y: (1, 4)}) == 15


def test_the_units_are_compound_symmetric():
    assert covariance_matrix(*units(4)) == (1 - a) * sympy.eye(4) + a * sympy.ones(4)


def test_a_difference_has_the_noise_s_fourth_moment():
    (first, second), laws = units(2, noise=(0, 1, 0, 6))
    assert sympy.expand(expectation(sympy.expand((first - second) ** 4), laws) - 18 * (1 - a) ** 2) == 0


@pytest.mark.parametrize(("formula", "cause"), [(x**3, "needs 3 moments of x"), (sympy.exp(x), "polynomial")])
def test_what_the_moments_do_not_give_is_refused(formula, cause):
    with pytest.raises(ValueError, match=cause):
        expectation(formula, {x: STANDARD})


@pytest.mark.parametrize("n", [0, 101, "1/2"])
def test_a_bad_number_of_units_is_refused(n):
    with pytest.raises(ValueError, match="n must be"):
        units(n)
