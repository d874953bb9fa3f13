from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from binseq_sym import Model, averages
from binseq_sym.correlation import simulation
from binseq_sym.correlation.estimators import asymptotic_variance, binary, differences, full, intervals, trinary

quick = settings(max_examples=40, deadline=None, derandomize=True)
TWO_MODES = "exp(-(z - 2)^2) + exp(-(z + 1)^2)/2"


@quick
@given(st.lists(st.floats(-5, 5), min_size=2, max_size=9), st.integers(0, 9))
def test_full_is_the_u_statistic_of_the_values_that_are_there(x, gap):
    pairs = [(u - v) ** 2 for u, v in combinations(x, 2)]
    assert full([*x[:gap], np.nan, *x[gap:]]).value == pytest.approx(1 - np.mean(pairs) / 2, abs=1e-12)


def test_differences_pair_the_values_that_are_there():
    estimate = differences([[1, np.nan, 2, 5, 3, 7], [1, 2, 5, 3, 7, 7], [4, *[np.nan] * 5]])
    np.testing.assert_allclose(estimate.value, [1 - 5 / 4, 1 - 5 / 6, np.nan])
    assert estimate.error[0] == pytest.approx(stats.sem([1 / 2, 2]))


def test_too_few_values_give_nan():
    assert np.isnan([full([1.0]).value, full([]).value, full([1, 2, 4]).error, differences([1, 2]).error]).all()


@pytest.mark.parametrize("estimator", [full, differences])
@pytest.mark.parametrize("noise", ["normal", "laplace"])
def test_latent_estimates_are_unbiased_and_know_their_error(estimator, noise):
    estimate = estimator(simulation.latent(0.3, 201, 8000, seed=1, noise=noise, factor="t(3)"))
    assert averages([estimate.value, (estimate.value - 0.3) ** 2], [0.3, np.mean(estimate.error**2)])


@quick
@given(st.tuples(*[st.integers(1, 10**6)] * 3), st.floats(-3, 3), st.floats(0.01, 5))
def test_trinary_is_equation_9(counts, start, gap):
    low, _, high = np.array(counts) / sum(counts)
    expected = (gap / (special.ndtri(low) + special.ndtri(high))) ** 2
    assert 1 - trinary(counts, [start, start + gap]).value == pytest.approx(expected, rel=1e-7)


def test_an_empty_interval_gives_nan_and_the_papers_1():
    estimate = trinary([[0, 5, 5], [5, 0, 5], [5, 5, 0], [0, 0, 0], [1, 8, 1]], [-1, 1])
    assert np.isnan(estimate.value).tolist() == np.isnan(estimate.error).tolist() == [True] * 4 + [False]
    assert estimate.or_one.tolist() == [1, 1, 1, 1, estimate.value[-1]]


@pytest.mark.parametrize("noise", ["normal", "laplace", "gumbel", "t(3)", TWO_MODES])
@pytest.mark.parametrize("thresholds", [[-0.25, 1], [-0.25, 0, 0.5, 1, 2]])
def test_the_estimate_has_the_variance_that_it_reports(noise, thresholds):
    counts = simulation.counts(0.3, 10**6, thresholds, 6000, seed=2, noise=noise, y=0.5)
    estimate, variance = intervals(counts, thresholds, noise), asymptotic_variance(0.3, 0.5, thresholds, noise).item()
    assert averages([estimate.value, 10**6 * (estimate.value - 0.3) ** 2], [0.3, variance])
    assert 10**6 * np.mean(estimate.error**2) == pytest.approx(variance, rel=1e-3)


@pytest.mark.parametrize(
    ("noise", "thresholds", "expected"),
    [
        ("normal", [-1, 1], [0.769269973324153284, 2.21240551335017998]),
        ("logistic", [-1, 1], [1.05772683137043016, 3.16782506745624526]),
        ("laplace", [-1, 1], [1.59726402473266256, 3.77368012338725394]),
        ("normal", [-1, 0, 1], [0.769269973324153284, 1.07547969213780827]),
        ("normal", np.arange(-14, 15) / 4, [0.510438899404397024, 0.510468767959764334]),
    ],
)
def test_known_variances(noise, thresholds, expected):
    np.testing.assert_allclose(asymptotic_variance("1/2", [0, 1], thresholds, noise), expected, rtol=1e-12)


@pytest.mark.parametrize("y", [-20, 8, 20])
def test_the_variance_keeps_its_digits_for_a_far_factor(y):
    x = np.array([-1, 1]) * 2**0.5 + abs(y)
    above, p = special.ndtr(-x), stats.norm.pdf(x)
    expected = (((1 - above) * above / p / p).sum() - 2 * (1 - above[0]) * above[1] / p[0] / p[1]) / 8
    assert asymptotic_variance(0.5, y, [-1, 1]) == pytest.approx(expected, rel=1e-9)


def test_a_variance_beyond_doubles_is_infinite():
    assert asymptotic_variance(0.5, 100, [-1, 1]) == np.inf


@quick
@given(st.lists(st.integers(0, 40), min_size=5, max_size=5), st.floats(-100, 100))
def test_shifts_mirrors_and_unreached_thresholds_change_nothing(counts, shift):
    thresholds = np.array([-1, 0, 0.25, 2])
    value = intervals(counts, thresholds).value
    assert np.isnan(value) == (np.count_nonzero(counts) < 3)
    others = [(counts, thresholds + shift), (counts[::-1], -thresholds[::-1]), ([0, *counts, 0], [-9, *thresholds, 9])]
    np.testing.assert_allclose([intervals(*other).value for other in others], value, atol=1e-9, rtol=1e-9)


def test_shapes_are_kept():
    assert trinary(np.ones((4, 0, 3)), [-1, 1]).value.shape == (4, 0)
    assert full(np.ones((4, 2, 3))).error.shape == (4, 2)
    assert binary([[1], [2]], [5, 6, 7], Model()).value.shape == (2, 3)
    assert binary([], 5, Model()).value.shape == (0,)


@pytest.mark.parametrize("model", [Model(), Model("laplace", "t(5)", 1), Model("t(3)", "gumbel", -6)], ids=repr)
def test_samples_of_many_sizes_get_their_own_maximum(model):
    rng = np.random.default_rng(3)
    n = np.r_[rng.integers(2, 16, 8), rng.integers(2100, 4000, 8), 10**6, 10**6 - 1, 10**12]
    k = np.r_[rng.binomial(n[:-3], rng.beta(0.4, 0.4, 16)), 1, 10**6 - 2, 10**11]
    alone = [model.mle(*pair) for pair in zip(n, k, strict=True)]
    np.testing.assert_allclose(binary(k, n, model).value, np.where(np.equal(alone, 1), np.nan, alone), atol=1e-8)


def test_no_correlation_beats_the_estimate_for_densities_with_two_modes():
    model, k, n = Model(TWO_MODES, TWO_MODES), [3, 10, 40], [33, 50, 63]
    for ones, size, a in zip(k, n, binary(k, n, model).value, strict=True):
        best, *others = model.log_likelihood_table([a, *np.arange(50) / 50], size)[ones]
        assert best > max(others) - 1e-12


def test_bits_that_all_agree_give_no_estimate():
    estimate = binary([0, 0, 9, 1, 4], [0, 9, 9, 1, 8], Model())
    np.testing.assert_equal(estimate.value, [np.nan] * 4 + [0])
    assert np.isnan(estimate.error).all()


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (full, ([1, np.inf],), "finite"),
        (differences, (["1", "2"],), "finite"),
        (full, (3,), "array"),
        (trinary, ([1, 2, 3], [1, 1]), "above the last"),
        (trinary, ([1, 2, 3], [0, np.nan]), "a threshold"),
        (trinary, ([1, 2, 3], [0, "1e400"]), "a threshold"),
        (trinary, ([1, 2, 3, 4], [0, 1, 2]), "two thresholds"),
        (trinary, ([1, 2], [0, 1]), "3 counts"),
        (trinary, ([0.2, 0.5, 0.3], [0, 1]), "whole"),
        (trinary, ([1, -2, 3], [0, 1]), "whole"),
        (trinary, ([10**18] * 3, [0, 1]), "at most"),
        (intervals, ([1, 2], [0]), "one threshold"),
        (asymptotic_variance, (1, 0, [0, 1]), "a must"),
        (asymptotic_variance, (0.5, np.nan, [0, 1]), "y must"),
        (binary, (3, 2, Model()), "at most n"),
        (binary, (np.nan, 2, Model()), "k must"),
    ],
)
def test_bad_arguments(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


def test_the_full_error_is_exact_for_a_law_with_the_samples_moments():
    x = np.array([0.1, 0.2, -0.1, 0.0, 3.0])
    second, fourth = x.var(ddof=1), stats.moment(x, 4)
    point, chance = (fourth / second) ** 0.5, second**2 / fourth
    law = {-point: chance / 2, 0: 1 - chance, point: chance / 2}
    samples = list(product(law, repeat=len(x)))
    chances, values = np.array([np.prod([law[unit] for unit in sample]) for sample in samples]), full(samples).value
    assert full(x).error ** 2 == pytest.approx(chances @ values**2 - (chances @ values) ** 2, rel=1e-12)


def test_the_name_of_a_density_is_no_model():
    with pytest.raises(ValueError, match="must be a Model"):
        binary(3, 10, "normal")
