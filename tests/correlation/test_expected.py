import numpy as np
import pytest
from scipy import integrate, optimize, stats

from binseq_sym import Model
from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.expected import Curves, first_limit, second_limit
from binseq_sym.correlation.factor_means import mean_over_factor
from binseq_sym.numeric.arithmetic import PrecisionError


@pytest.mark.parametrize(
    ("model", "reach", "limits"),
    [
        (Model(), 20, [-0.5, 0.984350621607651234]),
        (Model("logistic"), 20, [-0.485252070177758701, 0.95768784645730427]),
        (Model("laplace", "t(5)"), 60, [-0.48848720509664751, 3.1208755330472104]),
    ],
    ids=repr,
)
def test_known_limits(model, reach, limits):
    assert [first_limit(model, 0.5), *second_limit(model, [0.5], 0.5, reach)] == pytest.approx(limits, rel=1e-10)


def test_a_known_expected_log_likelihood():
    curves = Curves(Model(), [0.5], 0.5, 1000)
    assert curves.law @ curves.per_bit == pytest.approx(-0.503037002927138417, rel=1e-10)


def test_a_lopsided_models_curves_approach_their_limits():
    model, grid = Model("logistic", "gumbel", "0.7"), [0.1, 0.3, 0.6]
    curves = Curves(model, grid, 0.2, 5000)
    assert curves.law.sum() == pytest.approx(1, abs=1e-9)
    np.testing.assert_allclose(curves.law @ curves.per_bit, first_limit(model, 0.2), rtol=3e-3)
    np.testing.assert_allclose(curves.law @ curves.scaled, second_limit(model, grid, 0.2, 30), rtol=3e-3)


def test_panels_that_miss_a_kink_are_refused():
    with pytest.raises(PrecisionError, match="did not settle"):
        mean_over_factor(lambda y, weights: np.exp(weights) @ abs(y), distribution("normal"), np.array([-1.0, 2.0]))


@pytest.mark.parametrize(("a", "a_star", "reach", "cause"), [(0, 0.5, 9, "more than 0"), (0.5, 0.5, 10**4, "reach")])
def test_bad_arguments(a, a_star, reach, cause):
    with pytest.raises(ValueError, match=cause):
        second_limit(Model(), [a], a_star, reach)


def test_a_factors_kink_is_followed_as_the_correlation_moves_it():
    a, truth, tau = 0.15, 0.4, 0.7
    factor, noise, loading = stats.laplace(scale=0.5**0.5), stats.norm(), (a / (1 - a)) ** 0.5

    def term(y):
        x = (tau - truth**0.5 * y) / (1 - truth) ** 0.5
        width = (2 * np.pi * noise.cdf(x) * noise.sf(x)) ** 0.5 / (loading * noise.pdf(x))
        return factor.pdf(tau / a**0.5 - x / loading) * width * factor.pdf(y)

    kink = optimize.brentq(lambda y: (tau - truth**0.5 * y) / (1 - truth) ** 0.5 - tau / (1 - a) ** 0.5, -3, 3)
    expected = integrate.quad(term, -3, 3, points=[0, kink], epsrel=1e-12)[0]
    assert second_limit(Model("normal", "laplace", tau), [a], truth, 3) == pytest.approx([expected], rel=1e-10)
