"""The intervals have their known ends, and cover."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

from binseq_sym.density import clopper_pearson, histogram, partition, ramp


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


def test_short_words_do_not_narrow_an_interval_but_it_holds_the_estimate():
    found = histogram(["1"] * 1000 + ["00"] * 20 + ["11"], 2)
    low, high = clopper_pearson([20, 1], 21)
    ends = found.intervals()
    assert (ends.mass_low.tolist(), ends.mass_high.tolist()) == ([found.masses[0], low[1]], [high[0], found.masses[1]])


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
