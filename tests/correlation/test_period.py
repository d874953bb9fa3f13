"""The period's correlation against pandas, and its interval against a known truth."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from binseq_sym.correlation import period
from binseq_sym.correlation.period import period_correlation
from binseq_sym.correlation.simulation import latent


def mean_pairwise(returns):
    return np.nanmean(returns.corr(min_periods=3).to_numpy()[np.triu_indices(returns.shape[1], 1)])


@settings(deadline=None, max_examples=40, derandomize=True)
@given(st.integers(0, 1000), st.sampled_from([0, 0.1, 0.5]))
def test_the_mean_pairwise_correlation_is_that_of_pandas(seed, missing):
    returns = pd.DataFrame(latent(0.4, 6, 25, seed=seed) * np.arange(6))  # one stock never moves
    returns = returns.mask(np.random.default_rng(seed).random(returns.shape) < missing)
    found = period_correlation(returns)
    assert found.all_pairs and found.mean_pairwise == pytest.approx(mean_pairwise(returns))


def test_many_stocks_with_gaps_give_a_sample_of_pairs():
    returns = pd.DataFrame(latent(0.4, 700, 60, seed=1))
    returns.iloc[:30, :300] = np.nan
    found = period_correlation(returns)
    assert not found.all_pairs and found.mean_pairwise == pytest.approx(mean_pairwise(returns), abs=0.002)


@pytest.mark.parametrize(
    ("a", "n", "days", "law", "late"), [(0, 2, 250, "normal", 0), (0.5, 30, 60, "normal", 0), (0.2, 10, 500, "t(5)", 5)]
)
def test_coverage(a, n, days, law, late):
    rng, hits = np.random.default_rng(n), []
    for _ in range(500):
        x = latent(a, n, days, seed=rng, noise=law, factor=law) if a else rng.standard_normal((days, n))
        x[: days // 2, :late] = np.nan
        found = period_correlation(pd.DataFrame(x))
        hits.append(found.low < a < found.high)
    assert 0.92 < np.mean(hits) < 0.975


def test_too_little_data():
    short = period_correlation(pd.DataFrame(latent(0.5, 5, 19, seed=1)))
    assert np.isfinite(short.value) and np.isnan([short.low, short.high]).all()
    assert np.isnan(period_correlation(pd.DataFrame({"A": [1, 2, 4], "B": [1, 1, 1]})).value)
    with pytest.raises(ValueError, match="finite"):
        period_correlation(pd.DataFrame([[1, np.inf]]))


def test_only_the_stocks_count_and_the_days_are_put_in_order():
    returns = pd.DataFrame(latent(0.4, 6, 80, seed=1), pd.date_range("2024-01-01", periods=80, name="date"))
    expected = pytest.approx(vars(period_correlation(returns)))
    assert vars(period_correlation(returns.reset_index())) == expected
    assert vars(period_correlation(returns.sample(frac=1, random_state=1))) == expected
    for table, cause in (
        (returns.assign(Volume=range(80)), "'Volume' is not a stock"),
        (returns.rename_axis("day").reset_index(), "'day' does not hold numbers"),
        (100 + returns, "as prices are"),
        (returns.to_numpy(), "DataFrame"),
    ):
        with pytest.raises(ValueError, match=cause):
            period_correlation(table)


def test_the_interval_is_tukeys_from_pseudo_values():
    rng, blocks, stocks = np.random.default_rng(1), period.BLOCKS, 8
    products, variances = rng.uniform(0, 0.6, (blocks, 5)), rng.uniform(0.8, 1.2, (blocks, 5))

    def fisher(r):
        return np.log((1 + (stocks - 1) * r) / (1 - r))

    whole = fisher(products.sum() / variances.sum())
    without = fisher((products.sum() - products.sum(axis=1)) / (variances.sum() - variances.sum(axis=1)))
    ends = stats.t.interval(0.95, blocks - 1, whole, stats.sem(blocks * whole - (blocks - 1) * without))
    assert fisher(np.array(period._interval(products.ravel(), variances.ravel(), stocks))) == pytest.approx(ends)
