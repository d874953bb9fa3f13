"""The daily intervals hold their level, in seeded simulations with a known correlation."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2, f, norm

from binseq_sym.correlation import daily_errors
from binseq_sym.correlation.daily import daily_estimates, estimates, standardise
from binseq_sym.correlation.estimators import Estimate
from binseq_sym.correlation.simulation import latent

ERRORS = ["full_se", "trinary_se", "corrected", "corrected_low", "corrected_high"]


def covered(found, a):
    trinary = found.dropna(subset="trinary")
    return (
        ((found.corrected_low < a) & (a < found.corrected_high)).mean(),
        (abs(found.full - a) < 1.96 * found.full_se).mean(),
        (abs(trinary.trinary - a) < 1.96 * trinary.trinary_se).mean(),
    )


@pytest.mark.parametrize(("a", "n", "window"), [(0.5, 10, 20), (0.2, 10, 250), (0.3, 500, 20), (0.7, 2000, 100)])
def test_coverage_on_independent_days(a, n, window):
    # Given the factor, a stock's variance in the window is a noncentral chi-squared.
    rng, df, days = np.random.default_rng(n + window), window - 1, 1500
    variances = (1 - a) * rng.noncentral_chisquare(df, a / (1 - a) * rng.chisquare(df, (days, 1)), (days, n)) / df
    found = estimates(pd.DataFrame(latent(a, n, days, seed=rng) * np.sqrt((1 + 1 / window) / variances)), window)
    corrected, full, trinary = covered(found, a)
    assert 0.93 < corrected < 0.97 and 0.93 < full < 0.975 and trinary > 0.93
    assert abs(found.corrected.mean() - a) < 3 * found.corrected.sem()


def test_coverage_from_returns():
    found = daily_estimates(log_returns=pd.DataFrame(latent(0.5, 300, 6000, seed=1) / 100), window=20)
    assert covered(found, 0.5) == pytest.approx([0.955] * 3, abs=0.02)
    assert abs(found.corrected.mean() - 0.5) < 0.015 < 0.06 < 0.5 - found.full.mean()


def test_heavy_tails_widen_the_intervals():
    returns = latent(0.3, 100, 3000, seed=1, noise="t(5)", factor="t(5)")
    assert covered(daily_estimates(log_returns=pd.DataFrame(returns / 100)), 0.3)[0] > 0.9


@pytest.mark.parametrize(("law", "window"), [("t(5)", 20), ("t(5)", 100), ("laplace", 20), ("normal", 20)])
def test_heavy_tails_do_not_bias_the_corrected_estimate(law, window):
    returns = latent(0.1, 800, 1500, seed=1, noise=law)
    found = daily_estimates(log_returns=pd.DataFrame(returns / 100), window=window)
    assert abs(found.corrected.mean() - 0.1) < 0.015
    assert covered(found, 0.1)[0] > 0.92


@pytest.mark.parametrize("law", ["t(5)", "laplace", "gumbel"])
def test_the_trinary_error_includes_the_bias_from_noise_that_is_not_normal(law):
    returns = latent(0.4, 800, 1500, seed=2, noise=law, factor=law)
    assert covered(daily_estimates(log_returns=pd.DataFrame(returns / 100)), 0.4)[2] > 0.92


def test_one_bad_price_hardly_moves_the_later_days():
    returns = pd.DataFrame(latent(0.3, 60, 500, seed=1))
    clean = estimates(returns, 100)
    returns.iloc[300, 0] = 1000
    assert abs(estimates(returns, 100).corrected - clean.corrected)[301:].max() < 0.02


def test_with_no_window_the_interval_is_the_chi_squared_one():
    found = estimates(pd.DataFrame([[-1.0, 0.0, 0.5, 1.0]])).iloc[0]
    expected = 1 - (1 - found.full) * 3 / chi2.ppf([0.025, 0.975], 3)
    assert [found.corrected, found.corrected_low, found.corrected_high] == pytest.approx([found.full, *expected], 1e-4)


def test_a_crash_blanks_no_later_day_and_later_days_change_no_earlier_one():
    returns = pd.DataFrame(latent(0.5, 10, 300, seed=1) / 100)
    returns.iloc[200] -= 0.5
    found = estimates(standardise(returns, 10))
    assert (found.corrected_low < found.corrected).all() and (found.corrected < found.corrected_high).all()
    pd.testing.assert_frame_equal(estimates(standardise(returns[:150], 10)), found[:140])


def test_a_window_too_short_for_an_interval_gives_none():
    returns = pd.DataFrame(latent(0.5, 30, 20, seed=1))
    found = estimates(standardise(returns, 4))
    assert found[ERRORS].isna().all(axis=None) and found["full"].notna().all()
    with pytest.raises(ValueError, match="2 or more"):
        estimates(returns, window=1)


@pytest.mark.parametrize("window", [None, 5, 17, 100])
@pytest.mark.parametrize(("a", "n"), [(0.3, 63), (0.99, 10), (0.5, 1000), (0, 2)])
def test_the_secant_method_finds_the_roots_that_bracketing_does(a, n, window, monkeypatch):
    returns = pd.DataFrame(latent(a, n, 200, seed=1) * np.geomspace(0.1, 30, 200)[:, None])
    returns.attrs["window"] = window
    quick = estimates(returns)[ERRORS]
    monkeypatch.setattr(daily_errors, "_SECANT_STEPS", 0)
    pd.testing.assert_frame_equal(quick, estimates(returns)[ERRORS], rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize(
    ("theta", "sample_df", "window_df"), [(7.5, 14, 1.25), (2.07, 700, 2), (1.5, 700, 2), (1.09, 5000, 2.75)]
)
def test_of_several_roots_the_outermost_is_taken(theta, sample_df, window_df):
    def confidence(share):
        return f.cdf(theta / share, sample_df, np.minimum(window_df / np.maximum(1 - share, 1e-9) ** 2, 1e7))

    law = daily_errors._NoiseShare(*np.array([[theta], [sample_df], [window_df]]))
    with np.errstate(divide="ignore", invalid="ignore"):
        high, reach = law.limit(0.975)[0], law.error(np.array([1 - theta]))[0] * norm.ppf(0.975)
    shares = np.linspace(0, theta, 20_001)[1:]
    kept, short = confidence(shares) < 0.975, confidence(shares) - confidence(2 * theta - shares) < 0.95
    assert 3 in (np.diff(kept).sum(), np.diff(short).sum())
    assert 1 - high == pytest.approx(shares[kept][0], abs=shares[0])
    assert max(theta - reach, 0) == pytest.approx(shares[short][0], abs=shares[0])


@pytest.mark.parametrize(("excess", "biased"), [(0.95, False), (1.05, True)])
def test_gaps_from_the_variance_show_a_bias_once_they_are_too_large_for_chance(excess, biased):
    n, class_df, days = 401, 380, 40
    # The gaps alternate in sign, so only their size can show a bias. A normal's square has the geometric mean 0.2807.
    sizes = np.sqrt(excess * 0.2807 * (2 / class_df - 1 / (n - 1))) * np.resize([1.001, 1.001, 0.999, 0.999], days)
    spread = 0.5 * np.exp(1 / (n - 1) + sizes * np.resize([1, -1], days))
    trinary = Estimate(1 - spread, spread * np.sqrt(2 / (class_df - 2)))
    day = {"n": n, "mean": 0.0, "kurtosis": 0.0, "full": 0.5, "squares": n / 2, "normal_squares": n / 2}
    errors = daily_errors.daily_errors(pd.DataFrame([day] * days), trinary, 0.5, None)["trinary_se"]
    # The first four days are too few to judge, and the last four repeat them.
    assert (errors[-4:] > 1.001 * errors[:4]).any() == biased
