from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, Symbol

from binseq_sym.density.matching import matching
from binseq_sym.density.measures import bernoulli, fair, golden_mean, markov

chances = st.fractions("1/5", "4/5", max_denominator=9)
chains = st.builds(markov, chances, chances)


def inside(piece, larger):
    return all(word.startswith(larger.words) for word in piece.words)


@settings(max_examples=10, deadline=None)
@given(chains, chains)
def test_each_round_tiles_both_sides_and_refines_the_last(mu, nu):
    coarse, fine = (matching(mu, nu, "1.1", rounds) for rounds in (1, 2))
    assert all(0 < b.mass < Rational(11, 10) * a.mass for a, b in fine)
    assert all(any(inside(a, big_a) and inside(b, big_b) for big_a, big_b in coarse) for a, b in fine)
    for side in zip(*fine, strict=True):
        words = sorted(word for piece in side for word in piece.words)
        assert sum(piece.mass for piece in side) == 1
        assert not any(after.startswith(before) for before, after in pairwise(words))
        assert all(len(word) >= 2 and word[:2] == piece.words[0][:2] for piece in side for word in piece.words)


@pytest.mark.parametrize(
    ("mu", "nu", "bound", "message"),
    [(fair(), fair(), 1, "above 1"), (golden_mean(), fair(), 2, "no mass"), (fair(), bernoulli(0), 2, "atom")],
)
def test_the_hypotheses_are_needed(mu, nu, bound, message):
    with pytest.raises(ValueError, match=message):
        matching(mu, nu, bound, rounds=2)


def test_measures_may_be_named():
    assert matching("fair", "bernoulli(1/3)", "3/2", 2) == matching(fair(), bernoulli("1/3"), "3/2", 2)


def test_a_symbolic_chance_is_refused():
    for couple in [(fair(), bernoulli(Symbol("p"))), (bernoulli(Symbol("p")), fair())]:
        with pytest.raises(ValueError, match="needs a number"):
            matching(*couple, "3/2", 1)
