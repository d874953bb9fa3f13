from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym.density.cylinders import partition
from binseq_sym.density.measures import bernoulli, fair, markov
from binseq_sym.density.randomness import p_value, p_values, rejection_chance

chances = st.fractions(0, 1, max_denominator=7)
inner = st.fractions("1/7", "6/7", max_denominator=7)


def exact_p_value(word, alternative, null):
    return 1 / max(alternative.mass(word[:end]) / null.mass(word[:end]) for end in range(len(word) + 1))


@settings(max_examples=15, deadline=None)
@given(chances, chances, inner, inner)
def test_the_rejection_chance_against_every_word(truth, alternative, null, level):
    rejected = [w for w in partition(6) if exact_p_value(w, bernoulli(alternative), bernoulli(null)) <= level]
    assert rejection_chance(truth, alternative, null, 6, level) == sum(map(bernoulli(truth).mass, rejected))
    assert rejection_chance(null, alternative, null, 40, level) <= level


@given(st.text("01", max_size=30))
def test_p_values_against_exact_ratios(word):
    chain, coin = markov("1/5", "3/4"), bernoulli("2/5")
    assert p_value(word, chain, coin) == pytest.approx(float(exact_p_value(word, chain, coin)), rel=1e-12)


def test_a_ratio_that_just_reaches_the_threshold_rejects():
    assert rejection_chance("1/2", 1, "1/2", 2, "1/4") == Fraction(1, 4)


def test_impossible_words():
    assert p_value("0110", "fair", "golden-mean") == p_value("11", "golden-mean", "golden-mean") == 0
    assert p_value("1100", "golden-mean") == 1


def test_many_words_at_once():
    bits = fair().sample(np.random.default_rng(0), 30_000, 100)
    found = p_values(bits, "bernoulli(1/3)")
    assert found[-1] == p_value("".join(map(str, bits[-1])), "bernoulli(1/3)")
    assert len(found) == 30_000 and 0.03 < (found <= 0.05).mean() < 0.05


def test_bad_input():
    with pytest.raises(ValueError, match="strictly"):
        rejection_chance("1/2", "1/3", 0, 10, "1/20")
    with pytest.raises(ValueError, match="only 0 and 1"):
        p_value("01x", "fair")
