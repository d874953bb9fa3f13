import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.thresholds import log_chances, log_sides, pdf, quantile

LAWS = {
    "normal": stats.norm(),
    "logistic": stats.logistic(scale=3**0.5 / np.pi),
    "laplace": stats.laplace(scale=0.5**0.5),
    "gumbel": stats.gumbel_r(-np.euler_gamma * 6**0.5 / np.pi, 6**0.5 / np.pi),
    "t(3)": stats.t(3, scale=3**-0.5),
    "1/cosh(z)": stats.hypsecant(scale=2 / np.pi),
}


@pytest.mark.parametrize("name", LAWS)
def test_densities_and_quantiles_are_scipys(name):
    density, law, small = distribution(name), LAWS[name], np.array([1e-12, 1e-3, 0.2, 0.45])
    np.testing.assert_allclose(quantile(density, small, 1 - small), law.ppf(small), rtol=1e-9)
    np.testing.assert_allclose(quantile(density, 1 - small, small), law.isf(small), rtol=1e-9)
    np.testing.assert_allclose(pdf(density, law.ppf(small)), law.pdf(law.ppf(small)), rtol=1e-11)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(list(LAWS)), st.integers(1, 10**18), st.integers(1, 10**18))
def test_the_quantile_inverts_the_odds(name, below, above):
    lower, upper = log_sides(distribution(name), quantile(distribution(name), below, above))
    assert lower - upper == pytest.approx(np.log(below / above), abs=1e-11)


def test_an_empty_side_has_an_infinite_quantile():
    np.testing.assert_equal(quantile(distribution("normal"), [0, 3, 0], [3, 0, 0]), [-np.inf, np.inf, np.nan])


def test_chances_keep_their_digits_in_both_tails():
    logs = log_chances(distribution("normal"), np.array([-51.0, -50, 50, 51]))
    outer, inner = (float(mpmath.log(mpmath.ncdf(-x))) for x in (51, 50))
    np.testing.assert_allclose(logs, [outer, inner, 0, inner, outer], rtol=1e-13)


def test_infinite_and_repeated_cuts_make_empty_intervals():
    chances = np.exp(log_chances(distribution("laplace"), np.array([-np.inf, 0, 0, np.inf])))
    np.testing.assert_allclose(chances, [0, 0.5, 0, 0.5, 0])
