"""`fit_groups`, against lme4, closed forms, and searches of their own on `log_likelihood`."""

import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

from binseq_sym import Model, fit_groups
from binseq_sym.correlation.groups import profiles

CASES = [9, 5, 12, 4, 6, 4, 12, 12, 2, 4, 9, 3, 3, 11, 3]
CATTLE = [40, 61, 74, 35, 71, 72, 40, 34, 29, 84, 96, 29, 87, 26, 64]
SAMPLES = {
    "herds": (CASES, CATTLE),
    "mostly zeros": ([0, 0, 0, 3, 0, 1, 0, 0, 9, 0], [900, 850, 1000, 1200, 700, 950, 400, 800, 1100, 990]),
    "no spread": ([10, 11, 9, 10], [100, 100, 100, 100]),
    "nearly all or nothing": ([0, 17], [61, 20]),
    "sizes far apart": ([0, 31, 20_400, 10**7, 2], [5, 1000, 10**6, 10**9, 2]),
}


def height(densities, a, tau, k, n):
    return Model(*densities, tau).log_likelihood(a, n, k).sum()


def drop(groups, level=0.95):
    few = groups * math.log1p(stats.f.ppf(level, 1, groups - 1) / (groups - 1))
    return (few if groups < 10 else stats.chi2.ppf(level, 1)) / 2


def test_the_herds_give_what_lme4_does():
    fit = fit_groups(CASES, CATTLE)
    assert (fit.a, fit.rate) == pytest.approx((0.157416, 0.139311), abs=2e-6)
    assert fit.rate == pytest.approx(special.ndtr(-fit.tau), rel=1e-12)


@pytest.mark.parametrize("densities", [("normal", "normal"), ("logistic", "t(5)"), ("laplace", "gumbel")], ids=str)
@pytest.mark.parametrize("name", SAMPLES)
def test_no_point_nearby_or_on_a_grid_is_higher(name, densities):
    k, n = SAMPLES[name]
    fit = fit_groups(k, n, *densities)
    singles = sum(float(fit.model.log_likelihood(fit.a, *pair, 12)) for pair in zip(n, k, strict=True))
    assert fit.log_likelihood == pytest.approx(singles, rel=1e-14, abs=1e-9)
    assert fit.rate == pytest.approx(float(fit.model.likelihood(fit.a, 1, 1, 12)), rel=1e-9)
    near = [(fit.a + 1e-3, fit.tau), (abs(fit.a - 1e-3), fit.tau), (fit.a, fit.tau + 2e-3), (fit.a, fit.tau - 2e-3)]
    grid = [(a, fit.tau + move) for a in (0.001, 0.05, 0.5) for move in (-0.3, 0, 0.3)]
    assert max(height(densities, *point, k, n) for point in near + grid) < fit.log_likelihood


@pytest.mark.parametrize("name", SAMPLES)
def test_the_profile_has_fallen_by_the_allowed_drop_at_each_end(name):
    (k, n), pair = SAMPLES[name], ("normal", "normal")
    fit = fit_groups(k, n)
    falls = []
    for a in fit.a_interval:
        found = optimize.minimize_scalar(
            lambda tau, a=a: -height(pair, a, tau, k, n), (fit.tau, fit.tau + 0.1), tol=1e-6
        )
        falls += [fit.log_likelihood + found.fun] * (a > 0)
    for tau in -special.ndtri(fit.rate_interval):
        found = optimize.minimize_scalar(lambda a, tau=tau: -height(pair, a, tau, k, n), bounds=(0, 0.9999))
        falls.append(fit.log_likelihood - max(-found.fun, height(pair, 0, tau, k, n)))
    assert len(falls) >= 3
    assert falls == pytest.approx([drop(len(k))] * len(falls), abs=1e-5)


def test_the_rates_profile_holds_the_rate_fixed_for_other_densities():
    pair = "logistic", "gumbel"
    fit = fit_groups(CASES, CATTLE, *pair, level="0.9")

    def depth(a, rate):
        tau = optimize.brentq(lambda tau: Model(*pair, tau).log_likelihood(a, [1], [1])[0] - math.log(rate), 0, 3)
        return -height(pair, a, tau, CASES, CATTLE)

    for rate in fit.rate_interval:
        found = optimize.minimize_scalar(depth, bounds=(0.01, 0.9), args=(rate,))
        assert fit.log_likelihood + found.fun == pytest.approx(drop(15, 0.9), abs=1e-6)


def test_counts_with_too_little_spread_give_exactly_zero():
    fit = fit_groups(*SAMPLES["no spread"])
    assert (fit.a, fit.a_interval[0]) == (0, 0)
    assert fit.rate == pytest.approx(0.1, rel=1e-14)
    assert fit.quantile([0.01, 0.5, 0.999], 500).tolist() == stats.binom.ppf([0.01, 0.5, 0.999], 500, 0.1).tolist()


def test_of_two_maxima_the_higher_is_found():
    """The two large groups agree, which makes a = 0 a local maximum. The small ones outweigh it."""
    k, n = [10**4, 10**4, 1, 30, 2, 25, 0, 28], [10**5, 10**5, *[60] * 6]
    fit, pair = fit_groups(k, n), ("normal", "normal")
    at_zero, beside = (height(pair, a, -special.ndtri(sum(k) / sum(n)), k, n) for a in (0, 1e-5))
    assert beside < at_zero < fit.log_likelihood
    assert fit.a > 0.2


@pytest.mark.parametrize("size", [10**9, 10**18])
def test_huge_groups_show_their_factors(size):
    """Then the fit is that of a normal sample, with closed forms for the estimates and for the profile of a."""
    w = np.random.default_rng(1).normal(1.2, 0.4, 12)
    fit = fit_groups((size * special.ndtr(-w)).astype(np.int64), size)
    assert (fit.a, fit.tau) == pytest.approx((w.var() / (1 + w.var()), w.mean() / math.hypot(1, w.std())), abs=2e-7)
    ratios = np.array([w.var() * (1 - a) / a for a in fit.a_interval])
    assert 6 * (ratios - 1 - np.log(ratios)) == pytest.approx([drop(12)] * 2, abs=1e-5)
    vasicek = special.ndtr((math.sqrt(fit.a) * special.ndtri(0.999) - fit.tau) / math.sqrt(1 - fit.a))
    assert fit.quantile(0.999, size) / size == pytest.approx(vasicek, rel=1e-7)


@pytest.mark.parametrize("groups", [2, 3, 5, 9, 40])
def test_the_interval_from_a_few_huge_groups_has_its_level(groups):
    """The groups' sum of squares over the true variance is a chi-squared, so the coverage is known exactly."""
    w = np.random.default_rng(groups).normal(1, 0.4, groups)
    fit = fit_groups((10**12 * special.ndtr(-w)).astype(np.int64), 10**12)
    most, least = stats.chi2.cdf([groups * w.var() * (1 - a) / a for a in fit.a_interval], groups - 1)
    assert most - least == pytest.approx(0.95, abs=0.006)


def test_an_even_number_of_huge_groups_with_a_laplace_factor_reach_the_flat_ridge():
    w = np.sort(np.random.default_rng(2).laplace(1, 0.3, 20))
    fit = fit_groups((10**9 * special.ndtr(-w)).round().astype(np.int64), 10**9, factor="laplace")
    assert w[9] < fit.tau / math.sqrt(1 - fit.a) < w[10]
    assert math.sqrt(fit.a / (1 - fit.a)) == pytest.approx(math.sqrt(2) * abs(w - np.median(w)).mean(), rel=1e-6)


def test_a_factor_with_three_modes_and_groups_of_unlike_sizes():
    factor = "exp(-9*(z - 2)^2) + exp(-9*z^2) + exp(-9*(z + 5)^2)/2"
    k, n = [2480, 12, 112, 132, 114, 5], [10000, 20, 300, 300, 300, 20]
    # A fixed grid has its top near a = 0.035. The next maximum, at a = 0.226, is lower by 2.8.
    assert fit_groups(k, n, factor=factor).a == pytest.approx(0.035, abs=0.005)


def test_a_laplace_factor_and_huge_groups_give_the_median():
    w = np.array([0.3, 0.9, 1.0, 1.4, 2.2])
    fit = fit_groups((10**14 * special.ndtr(-w)).astype(np.int64), 10**14, factor="laplace")
    loading = math.sqrt(2) * abs(w - 1).mean()
    assert (fit.a, fit.tau) == pytest.approx((loading**2 / (1 + loading**2), 1 / math.hypot(1, loading)), abs=2e-6)


@pytest.mark.parametrize("size", [10**7, 10**9])
def test_sharp_corners_of_a_laplace_factor_need_no_simplex(monkeypatch, size):
    monkeypatch.delattr("binseq_sym.numeric.newton._simplex")
    w = np.array([0.3, 0.9, 1.0, 1.4, 2.2])
    fit = fit_groups((size * special.ndtr(-w)).astype(np.int64), size, factor="laplace", level=0.9)
    loading = math.sqrt(2) * abs(w - 1).mean()
    assert fit.tau == pytest.approx(1 / math.hypot(1, loading), abs=5 / math.sqrt(size))
    ratios = loading * np.sqrt([(1 - a) / a for a in fit.a_interval])
    assert 5 * (ratios - 1 - np.log(ratios)) == pytest.approx([drop(5, 0.9)] * 2, abs=20 / math.sqrt(size))


def test_a_formula_gives_the_named_densitys_fit():
    named, typed = (fit_groups(CASES, CATTLE, factor=factor) for factor in ("logistic", "1/cosh(z)^2"))
    assert (typed.a, typed.tau, *typed.a_interval) == pytest.approx((named.a, named.tau, *named.a_interval), abs=1e-6)


@pytest.mark.parametrize("densities", [("normal", "normal"), ("laplace", "t(3)"), ("gumbel", "laplace")], ids=str)
def test_quantiles_are_those_of_the_table(densities):
    fit, size = fit_groups(CASES, CATTLE, *densities), 400
    law = np.exp(fit.model.log_likelihood_table([fit.a], size)[:, 0]) * special.comb(size, range(size + 1))
    # Just on each side of three steps of the distribution function.
    levels = np.outer(law.cumsum()[[0, 50, 300]], [1 - 1e-10, 1 + 1e-10])
    assert fit.quantile(levels, size).tolist() == [[0, 1], [50, 51], [300, 301]]
    assert type(fit.quantile("0.5", size)) is int


@pytest.mark.parametrize("size", [10**8, 3 * 10**9, 10**12])
def test_quantiles_of_a_large_independent_group_are_binomial(size):
    levels = [1e-9, 0.3, 0.999]
    found = fit_groups(*SAMPLES["no spread"]).quantile(levels, size)
    assert (stats.binom.cdf(found - 1, size, 0.1) < levels).all()
    assert (stats.binom.cdf(found, size, 0.1) >= levels).all()


def test_order_empty_groups_and_the_kind_of_array_change_nothing():
    frame = pd.DataFrame({"k": [0, *CASES], "n": [0, *CATTLE]}, dtype=float)[::-1]
    assert repr(fit_groups(frame.k, frame.n)) == repr(fit_groups(CASES, CATTLE))


def test_swapping_ones_and_zeros_changes_the_sign_of_tau():
    fit, swapped = fit_groups(CASES, CATTLE), fit_groups(np.subtract(CATTLE, CASES), CATTLE)
    assert (swapped.a, -swapped.tau, 1 - swapped.rate_interval[0]) == pytest.approx(
        (fit.a, fit.tau, fit.rate_interval[1])
    )


@pytest.mark.parametrize(
    ("k", "n", "message"),
    [
        ([30], [100], "one group cannot show"),
        (30, 100, "one group cannot show"),
        ([30, 0], [100, 0], "one group cannot show"),
        ([], [], "no groups"),
        (CATTLE, CASES, "cannot exceed n: at position 0, k = 40 and n = 9"),
        ([1, 2, 3], [5, 5], "must match"),
        (1, [5, 5], "a count for each group"),
        ([[1], [2]], [5, 5], "one number for each group"),
        ([0, 0], [5, 9], "every bit is 0"),
        ([5, 9], [5, 9], "every bit is 1"),
        ([0, 1, 1], 1, "groups of one bit"),
        ([0, 9], [5, 9], "rises all the way to a = 1"),
        ([0.1, 0.2], [5, 9], "k must be a whole number"),
        ([1, None], [5, 9], "k must be a finite number"),
        ([1, -1], [5, 9], "k must be a whole number"),
    ],
)
def test_counts_that_have_no_estimate_are_refused_with_the_reason(k, n, message):
    with pytest.raises(ValueError, match=message):
        fit_groups(k, n)


def test_bad_levels_are_refused():
    with pytest.raises(ValueError, match="level must be"):
        fit_groups(CASES, CATTLE, level=95)
    with pytest.raises(ValueError, match="q must be"):
        fit_groups(CASES, CATTLE).quantile(99.9, 100)


@pytest.mark.parametrize("side", [1, -1])
def test_the_threshold_for_a_rate_is_bisected_where_newtons_method_overshoots(side):
    root, spreads, tried = side * 5.3, np.array([0.75]), []

    def log_odds(shifts, spreads):
        taus = shifts / np.hypot(1, spreads)
        tried.append(taus[0])
        return -np.arctan(100 * (taus - root))

    surface = SimpleNamespace(loading=lambda spreads: spreads, log_odds=log_odds)
    assert profiles._thresholds(surface, 0.0, spreads, 0.0) == pytest.approx([root], abs=1e-6)
    # Steps of 1 + |tau| pass the root. Newton's then leave the bracket, so it is halved.
    assert tried[:8] == pytest.approx(side * np.array([0, 1, 3, 7, 5, 6, 5.5, 5.25]))
