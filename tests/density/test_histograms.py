"""The histogram and the choice of depth, against their definitions written out word by word."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from binseq_sym.density import BadWord, bernoulli, histogram, leave_one_out, measure, partition, ramp

EIGHT = ["0110", "1001", "1010", "1100", "1101", "1110", "1111", "1011"]
RAGGED = ["0", "1", "01", "10", "11", "110", "111", "101"]
samples = st.lists(st.text("01", max_size=4), min_size=1, max_size=12)
references = st.sampled_from(["fair", "bernoulli(1/3)", "markov(1/4, 1/2)"]).map(measure)
quick = settings(deadline=None, max_examples=60, derandomize=True)


def fractions(text):
    return [Rational(number) for number in text.split()]


def product_limit(words, cell, reference):
    mass = Rational(1)
    for end in range(1, len(cell) + 1):
        at_risk = [word for word in words if word.startswith(cell[: end - 1]) and len(word) >= end]
        if not at_risk:
            return mass * reference.mass(cell) / reference.mass(cell[: end - 1])
        if not (mass := mass * Rational(sum(word.startswith(cell[:end]) for word in at_risk), len(at_risk))):
            break
    return mass


def literal_score(words, depth, reference):
    def value(sample, cell):
        return product_limit(sample, cell, reference) / reference.mass(cell)

    score = sum(value(words, cell) ** 2 * reference.mass(cell) for cell in partition(depth)) - 2
    for level in range(1, depth + 1):
        splits = [(word, words[:i] + words[i + 1 :]) for i, word in enumerate(words) if len(word) >= level]
        score -= (
            2 * sum(value(rest, word[:level]) - value(rest, word[: level - 1]) for word, rest in splits) / len(splits)
        )
    return score


def test_a_histogram_by_hand():
    found = histogram(EIGHT, 2)
    assert found.labels().tolist() == ["[01]", "[10]", "[11]"]
    assert (found.counts.tolist(), found.masses.tolist()) == ([1, 3, 4], [1 / 8, 3 / 8, 1 / 2])
    assert found.densities.tolist() == [0.5, 1.5, 2]
    assert (found.size, found.short, found.scores, found.density("00")) == (8, 0, None, 0)
    assert histogram(EIGHT, 2, "bernoulli(1/3)", exact=True).densities.tolist() == fractions("9/16 27/16 9/2")


def test_differing_lengths_by_hand():
    found = histogram(RAGGED, 3, exact=True)
    assert found.labels().tolist() == ["[010]", "[011]", "[101]", "[110]", "[111]"]
    assert found.masses.tolist() == fractions("1/8 1/8 3/10 9/40 9/40")
    assert (found.counts.tolist(), found.short) == ([0, 0, 1, 1, 1], 5)


@quick
@given(samples, references, st.data())
def test_every_cylinder_has_the_product_limit_mass(words, reference, data):
    depth = data.draw(st.integers(0, max(map(len, words))))
    exact, doubles = (histogram(words, depth, reference, exact=kind) for kind in (True, False))
    assert exact.masses.sum() == 1
    assert exact.labels().tolist() == doubles.labels().tolist()
    assert doubles.densities == pytest.approx(exact.densities.astype(float), rel=1e-13)
    cut = [word[:depth] for word in words]
    for cell in (*partition(depth), "", "1", "01011"):
        assert exact.mass(cell) == product_limit(cut, cell, reference)
        assert doubles.mass(cell) == pytest.approx(float(exact.mass(cell)), rel=1e-13)


@pytest.mark.parametrize("depth", [1, 7, 57, 58, 59, 63, 64, 65, 128, 129, 1000])
@pytest.mark.parametrize("ragged", [False, True])
def test_any_depth(depth, ragged):
    rng = np.random.default_rng(depth)
    # Rare ones give long shared prefixes, across the limbs.
    words = ["".join(map(str, row)) for row in (rng.random((40, depth)) < 1.5 / (depth + 2)).astype(int)]
    if ragged:
        words += [word[: rng.integers(depth + 1)] for word in words] + ["1" * (depth // 2)]
    found = histogram(words, depth)
    rows = found.cylinders.strings().tolist()
    assert rows == sorted(rows)
    assert found.masses.sum() == pytest.approx(1, rel=1e-13)
    assert found.counts.tolist() == [sum(word.startswith(row) for word in words) for row in rows]
    for row, mass, density in list(zip(rows, found.masses, found.densities, strict=True))[:: 1 + len(rows) // 4]:
        assert mass == pytest.approx(float(product_limit(words, row, measure("fair"))), rel=1e-13)
        assert density == pytest.approx(mass * 2.0 ** len(row), rel=1e-13)


@pytest.mark.parametrize("depth", [0, 3, 12, 20])
def test_the_counts_are_those_of_a_counter(depth):
    bits = ramp().sample(np.random.default_rng(0), 20_000, 20)
    found = histogram(bits, depth)
    counted = Counter("".join(map(str, row[:depth])) for row in bits.tolist())
    assert dict(zip(found.cylinders.strings().tolist(), found.counts.tolist(), strict=True)) == counted


def test_a_cylinder_that_no_word_continues_stays_one_row_if_it_has_many_cells():
    found = histogram(["0", "1" * 64], 64)
    assert found.labels().tolist() == ["[0]", f"[{'1' * 64}]"]
    assert (found.masses.tolist(), found.densities.tolist()) == ([0.5, 0.5], [1, 2.0**63])
    assert found.mass("01" * 32) == 2.0**-64


def test_cells_are_split_across_limbs():
    found = histogram(["0" * 63, "1" * 65], 65)
    assert [row[63:] for row in found.cylinders.strings()] == ["00", "01", "10", "11", "11"]


def test_a_split_leaves_out_cells_without_mass():
    found = histogram(["0", "101"], 3, "galton-watson(1/2)")
    assert (found.labels().tolist(), found.masses.tolist()) == (["[000]", "[101]"], [0.5, 0.5])


def test_depth_64_costs_no_more_memory_than_the_sample():
    bits = np.random.default_rng(0).integers(0, 2, (200_000, 64), np.uint8)
    tracemalloc.start()
    rows = len(histogram(bits, 64))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == len(bits)
    assert peak < bits.nbytes


def test_symbolic_weights():
    p = sympy.Symbol("p")
    assert histogram(["1", "0"], 1, bernoulli(p), exact=True).density("1") == 1 / (2 * p)
    with pytest.raises(ValueError, match="cannot choose a depth"):
        histogram(["1", "0"], None, bernoulli(p), exact=True)


@pytest.mark.parametrize(
    ("reference", "expected"),
    [("fair", "-1 -23/16 -53/56 1/28 2"), ("bernoulli(1/3)", "-1 -279/128 -837/448 -297/1792 567/128")],
)
def test_known_scores(reference, expected):
    assert list(leave_one_out(EIGHT, 4, reference, exact=True).values()) == fractions(expected)
    found = histogram(EIGHT, reference=reference)
    assert (found.depth, list(found.scores)) == (1, [0, 1, 2, 3])


@quick
@given(samples, references)
def test_the_score_is_literal_leave_one_out(words, reference):
    deepest = max(map(len, words))
    exact = leave_one_out(words, deepest, reference, exact=True)
    assert exact == {depth: literal_score(words, depth, reference) for depth in range(deepest + 1)}
    doubles = leave_one_out(words, deepest, reference)
    assert list(doubles.values()) == pytest.approx([float(score) for score in exact.values()], abs=1e-11)


def test_duplicates_do_not_drag_the_depth_down():
    words = ["0" * 40, "1" * 40] * 2
    assert leave_one_out(words, 40, exact=True)[40] == -Rational(2**40, 6)
    assert list(histogram(words).scores) == [0, 1, 2]


def test_a_few_long_words_do_not_drag_the_depth_down():
    assert histogram(["0", "1", "1"] * 100 + ["1" * 40] * 2).depth == 1


def test_a_tie_goes_to_the_smaller_depth():
    assert histogram(["000"] * 8, reference="galton-watson(1/3)").depth == 1


@pytest.mark.parametrize("ragged", [False, True])
def test_the_chosen_depth_is_where_the_structure_ends(ragged):
    rng = np.random.default_rng(1)
    bits = bernoulli("0.3", "0.6", "0.7", *["1/2"] * 9).sample(rng, 5000, 12)
    lengths = rng.integers(1, 13, len(bits)) if ragged else [12] * len(bits)
    assert histogram(["".join(map(str, row[:end])) for row, end in zip(bits, lengths, strict=True)]).depth == 3


def test_one_word():
    assert histogram(["0101"]).labels().tolist() == ["[]"]


@pytest.mark.parametrize("exact", [False, True])
def test_a_word_without_mass_is_named(exact):
    with pytest.raises(BadWord, match=r"word 2 lies in \[011\], to which golden-mean gives no mass") as caught:
        histogram(["0101", "0110"], 1, "golden-mean", exact=exact)
    assert caught.value.index == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([],), "no words"),
        ((["01"], 3), "no word reaches depth 3"),
        ((["01"], -1), "whole number"),
        ((["01"], 1.5), "whole number"),
        ((["0" * 2000], 1001), "0 to 1,000"),
        ((["01"], 1, "coin"), "not a measure"),
        ((["1" * 900], 900, "bernoulli(1/3)"), "beyond doubles"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        histogram(*arguments)


def test_a_cell_without_mass_has_no_density():
    with pytest.raises(ValueError, match="no density"):
        histogram(["01"], 2, "golden-mean").density("11")
