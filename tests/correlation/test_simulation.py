import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from binseq_sym import Model, averages
from binseq_sym.correlation.simulation import counts, latent


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.integers(1, 10**18), st.sets(st.integers(-50, 50), min_size=1, max_size=6))
def test_counts_are_a_seeded_partition_of_n(percent, n, thresholds):
    first, again = (counts(percent / 100, n, sorted(thresholds), 3, seed=5, noise="gumbel") for _ in range(2))
    assert first.shape == (3, len(thresholds) + 1)
    assert (first >= 0).all() and (first.sum(axis=1) == n).all() and (first == again).all()


def test_the_ones_have_the_exact_law():
    k = np.arange(9)
    law = special.comb(8, k) * np.exp(Model("gumbel", "t(3)", "0.5").log_likelihood_table(["0.6"], 8)[:, 0])
    ones = counts("0.6", 8, "0.5", 50000, seed=1, noise="gumbel", factor="t(3)")[:, 1]
    assert stats.chisquare(np.bincount(ones), 50000 * law).pvalue > 0.001


def test_counts_have_the_law_of_thresholded_latent_variables():
    model = {"noise": "laplace", "factor": "gumbel"}
    cells = np.searchsorted([-1, 0.5], latent(0.4, 4, 30000, seed=1, **model))
    direct, drawn = (5**cells).sum(axis=1), counts(0.4, 4, [-1, 0.5], 30000, seed=2, **model) @ [1, 5, 25]
    tallies = [np.unique(codes, return_counts=True)[1] for codes in (direct, drawn)]
    assert stats.chi2_contingency(tallies).pvalue > 0.001


def test_both_far_tails_keep_their_chance():
    drawn = counts(0, 10**18, [-8.5, 8.5], 1000, seed=1)
    assert averages([drawn[:, 0], drawn[:, 2]], [10**18 * special.ndtr(-8.5)] * 2)


def test_a_given_factor_is_used():
    np.testing.assert_allclose(counts(0.5, 10**12, 0, 2, seed=1, y=[-1, 2])[:, 1] / 1e12, special.ndtr([-1, 2]), 1e-4)
    assert averages(latent(0.25, 10**4, 1, seed=1, y=2)[0], 1)


def test_a_generator_moves_on():
    rng = np.random.default_rng(1)
    assert (counts(0.5, 10**6, 0, 3, seed=rng) != counts(0.5, 10**6, 0, 3, seed=rng)).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"a": 1}, "a must"),
        ({"n": 0}, "n must"),
        ({"size": 10**9}, "size must"),
        ({"seed": None}, "seed must"),
        ({"y": [1, 2, 3]}, "one for each"),
        ({"thresholds": []}, "one or more"),
    ],
)
def test_bad_arguments(change, cause):
    with pytest.raises(ValueError, match=cause):
        counts(**{"a": 0.5, "n": 5, "thresholds": 0, "size": 2, "seed": 1} | change)
