"""The intervals have their known ends, and cover."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, chi2

from binseq_sym.density import Words, clopper_pearson, histogram, partition, ramp
from binseq_sym.density.intervals import binomial_limits
from binseq_sym.density.short_words import homogeneity


@pytest.mark.parametrize(
    ("count", "size", "ends"),
    [
        (0, 8, (0, 0.369416647553)),
        (1, 8, (0.003159723531, 0.526509670875)),
        (3, 16, (0.040473733906, 0.456456546232)),
        (8, 8, (1 - 0.369416647553, 1)),
        (0, 0, (0, 1)),
    ],
)
def test_known_ends(count, size, ends):
    assert clopper_pearson(count, size) == pytest.approx(ends, abs=1e-12)


@pytest.mark.parametrize("size", [5, 1000, 10**7])
@pytest.mark.parametrize("level", [0.5, 0.999999])
def test_each_end_leaves_half_the_error_in_a_tail(size, level):
    counts = np.array([1, size // 3, 2, 1])
    low, high = clopper_pearson(counts, size, level)
    assert binom.sf(counts - 1, size, low) == pytest.approx((1 - level) / 2, rel=1e-8)
    assert binom.cdf(counts, size, high) == pytest.approx((1 - level) / 2, rel=1e-8)


def test_an_interval_for_the_density_is_that_for_the_mass_over_the_reference():
    found = histogram(["1"] + ["0"] * 7, 1, "bernoulli(1/3)").intervals()
    assert [ends[1] for ends in found] == pytest.approx(
        [0.003159723531, 0.526509670875, 0.009479170593, 1.579529012625]
    )


def coverage(size, depth, lengths=lambda bits: None, chance=0.5, samples=300, **options):
    """The mean share of a table's intervals that cover, and how often the lengths were found to depend on the bits."""
    rng, results = np.random.default_rng(size), []
    for _ in range(samples):
        bits = rng.random((size, 12)) < chance
        if (found := histogram(Words.from_bits(bits, lengths(bits)), depth)).depth:
            ones = found.cylinders.bits().sum(axis=1)
            truth = chance**ones * (1 - chance) ** (found.cylinders.lengths - ones)
            low, high, *_ = found.intervals(**options)
            results.append((np.mean((low <= truth) & (truth <= high)), found.lengths_depend_on_bits))
    assert len(results) > samples / 8
    return np.mean(results, axis=0)


@pytest.mark.parametrize("size", [30, 1000])
def test_coverage_when_leave_one_out_is_fooled_by_a_fair_coin(size):
    assert 0.95 < coverage(size, None, samples=600)[0] < 1


@pytest.mark.parametrize(("depth", "chance"), [(12, 0.5), (8, 0.15)])
def test_coverage_when_few_cylinders_have_a_row(depth, chance):
    assert 0.95 < coverage(100, depth, chance=chance, samples=50)[0] < 1


def test_the_lower_limit_of_a_count_that_cannot_be_0():
    counts = np.array([1, 2, 5, 70])
    low, _ = binomial_limits(counts, 100, 0.025, nonzero=True)
    assert low[0] == 0
    assert binom.sf(counts[1:] - 1, 100, low[1:]) / binom.sf(0, 100, low[1:]) == pytest.approx(0.025, rel=1e-9)


@pytest.mark.parametrize("size", [20, 250])
def test_coverage_in_best_of_three_matches(size):
    covered, rejected = coverage(size, 3, lambda bits: 2 + (bits[:, 0] != bits[:, 1]), chance=0.6)
    assert 0.95 < covered < 1
    assert rejected > 0.95


def test_coverage_when_the_test_often_misses_the_dependence():
    rng = np.random.default_rng(0)
    covered, rejected = coverage(400, 3, lambda bits: np.where(rng.random(400) < 0.45 + 0.1 * bits[:, 0], 1, 3))
    assert covered > 0.95
    assert 0.1 < rejected < 0.5


def test_independent_lengths_pass_the_test():
    rng = np.random.default_rng(0)
    covered, rejected = coverage(300, 5, lambda bits: rng.integers(1, 13, 300))
    assert covered > 0.95
    assert rejected < 0.03


def test_only_the_worst_case_allows_for_a_length_that_depends_on_an_unseen_bit():
    plain, worst = (coverage(200, 1, lambda bits: bits[:, :2].max(axis=1) * 1, worst_case=w)[0] for w in (False, True))
    assert plain < 0.5 < 0.95 < worst


@settings(deadline=None, max_examples=60, derandomize=True)
@given(st.lists(st.text("01", max_size=4), max_size=12), st.integers(1, 4))
def test_the_worst_case_counts_every_word_that_could_lie_in_a_row(words, depth):
    words = [*words, "0110"]
    found = histogram(words, depth)
    rows = found.cylinders.strings().tolist()
    possible = [sum(word.startswith(row) or row.startswith(word) for word in words) for row in rows]
    assert found.intervals(worst_case=True).mass_high == pytest.approx(clopper_pearson(possible, len(words))[1])
    for low, high, *_ in (found.intervals(), found.intervals(worst_case=True)):
        assert ((low <= found.masses) & (found.masses <= high + 1e-15)).all()


def test_the_test_of_lengths_uses_the_exact_moments_of_pearson_s_statistic():
    seen = np.array([1, 2, 3, 5])
    tables = [np.bincount(ends, minlength=4) for ends in combinations(np.repeat(range(4), seen), 4)]
    statistics = np.array([((ended - seen * 4 / 11) ** 2 / (seen * 4 / 11 * 7 / 11)).sum() for ended in tables])
    scale = statistics.var() / statistics.mean() / 2
    expected = chi2.sf(statistics / scale, statistics.mean() / scale)
    assert [homogeneity(ended, seen) for ended in tables] == pytest.approx(expected)


def test_coverage_with_differing_lengths():
    masses = {word: float(ramp().mass(word)) for depth in (1, 2) for word in partition(depth)}
    missed = dict.fromkeys(partition(2), 0.0)
    for words in product(*map(partition, (1, 1, 2, 2, 2))):
        found = histogram(words, 2)
        for cell, low, high in zip(found.cylinders.strings(), *found.intervals(0.6)[:2], strict=True):
            missed[cell] += np.prod([masses[word] for word in words]) * (not low <= masses[cell] <= high)
    assert 0 < max(missed.values()) <= 0.4


@pytest.mark.parametrize("level", [0, 1, 95, -1, "most", float("nan")])
def test_a_bad_level(level):
    with pytest.raises(ValueError, match="level"):
        clopper_pearson([1], 8, level)


@pytest.mark.parametrize("counts", [[9], [-1], [0.5]])
def test_bad_counts(counts):
    with pytest.raises(ValueError, match="from 0 to 8"):
        clopper_pearson(counts, 8)


def test_the_whole_space_certainly_has_mass_1():
    assert [side.tolist() for side in histogram(["01"], depth=0).intervals()] == [[1.0]] * 4
