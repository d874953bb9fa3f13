import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import special

from binseq_sym import Model


@pytest.mark.parametrize(
    ("model", "n", "k"),
    [
        (Model(), 10, 2),
        (Model("laplace", "t(5)"), 10**5, 90000),
        (Model("gumbel", "laplace", 1), 63, 20),
        (Model("t(3)", "gumbel", "-0.5"), 10**9, 1),
        (Model("logistic", "logistic", 38), 7, 3),
        (Model("logistic", "laplace", 1), 10**18, 10**16),
        (Model(), 10**12, 10**12 // 2 + 10**7),
        (Model("logistic", "gumbel", "-23.43"), 10**6, 1),
    ],
    ids=repr,
)
def test_the_estimate_is_where_single_values_peak(model, n, k):
    a = model.mle(n, k)
    assert type(a) is float
    before, at, after = (model.log_likelihood(Fraction(a) * (1 + Fraction(j, 10**8)), n, k) for j in (-1, 0, 1))
    assert before < at > after


@pytest.mark.parametrize("model", [Model(tau=1), Model("laplace", "t(3)", -2), Model("t(3)", "gumbel", 3)], ids=repr)
def test_no_correlation_on_a_fine_grid_does_better(model):
    estimates = model.mle(12, range(13))
    best = model.log_likelihood_table(np.minimum(estimates, 1 - 1e-15), 12).diagonal()
    grid = [0, *special.expit(np.linspace(-14, 14, 300))]
    assert (model.log_likelihood_table(grid, 12).max(axis=1) < best + 1e-12).all()


@pytest.mark.parametrize("tau", [0, 1, -2])
def test_many_normal_bits_give_the_root_of_the_cubic(tau):
    means = np.array([0.01, 0.3, 0.62, 0.9])
    roots = [np.roots([1, -tau * w, -1 - tau**2 - w**2, -tau * w]).real.max() for w in special.ndtri(means)]
    estimates = Model(tau=tau).mle(10**14, [round(mean * 10**14) for mean in means])
    np.testing.assert_allclose(estimates, 1 - 1 / np.array(roots) ** 2, atol=1e-9)


def test_the_ends():
    assert Model().mle(10, [0, 5, 10]).tolist() == [1, 0, 1]
    assert Model().mle(10**9, [0, 10**9 // 2]).tolist() == [1, 0]
    # The score at a = 0 has the sign of (2k - n)^2 - n.
    assert (Model().mle(101, [55, 56]) > 0).tolist() == [False, True]


def test_there_is_no_estimate_where_no_one_correlation_is_best():
    assert math.isnan(Model(tau=1).mle(1, 1))
    assert math.isnan(Model("laplace", "t(5)").mle(1, 0))
    # With one density in both roles, one bit has the same law at a and at 1 - a.
    assert sorted(np.nan_to_num(Model("laplace", "laplace", 1).mle(1, [0, 1]), nan=-1).round(7)) == [-1, 0.5]
    # The likelihood is 1 to within rounding.
    assert math.isnan(Model(tau=20).mle(5, 0))


def test_an_array_of_counts_keeps_its_shape_and_order():
    k = np.random.default_rng(2).integers(0, 301, size=(40, 7))
    estimates = Model().mle(300, k)
    assert estimates.shape == k.shape
    np.testing.assert_allclose(estimates[3], [Model().mle(300, x) for x in k[3]], atol=1e-9)
    np.testing.assert_allclose(estimates, Model().mle(300, 300 - k), atol=1e-9)
    assert Model().mle(300, []).shape == (0,)


@pytest.mark.parametrize(
    ("n", "k", "cause"),
    [(0, 0, "n must"), (5, 6, "k must"), (5, np.array([1, -1]), "k must"), (5, [1.5], "k must"), (5, True, "k must")],
)
def test_bad_arguments(n, k, cause):
    with pytest.raises(ValueError, match=cause):
        Model().mle(n, k)


@pytest.mark.parametrize("densities", [("logistic", "t(5)"), ("gumbel", "normal"), ("normal", "gumbel")])
def test_the_estimates_at_a_threshold_of_0_are_those_beside_it(densities):
    at, beside = (Model(*densities, tau).mle(20, [2, 5, 15, 18]) for tau in (0, "1e-12"))
    assert at == pytest.approx(beside, abs=1e-7)
