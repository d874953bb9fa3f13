import math

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from sympy import Rational

from binseq_sym.density.cylinders import partition
from binseq_sym.density.measures import bernoulli, fair, galton_watson, golden_mean, markov, measure

NAMES = ["fair", "bernoulli(1/3)", "bernoulli(0.1, 0.5, 0.8)", "markov(1/4, 1/2)", "markov(0.9, 0.2, 1)", "golden-mean"]
MEASURES = [*map(measure, NAMES), galton_watson("0.7"), galton_watson("0.6", 3), galton_watson("0.9", 1)]
each = pytest.mark.parametrize("m", MEASURES, ids=repr)


def row(word):
    return np.array([list(map(int, word))], dtype=np.uint8)


@each
def test_masses_add_up(m):
    assert m.mass("") == 1
    for word in partition(4):
        assert m.mass(word) == m.mass(word + "0") + m.mass(word + "1")
        assert sympy.expand(m.mass(word) * m.chance(word)) == m.mass(word + "1")


def test_known_masses():
    assert [markov("1/4", "1/2").mass(word) for word in partition(2)] == [Rational(1, n) for n in (2, 6, 6, 6)]
    assert [galton_watson("1/2").mass(word) * 8 for word in partition(3)] == [4, 0, 0, 0, 1, 1, 1, 1]
    assert galton_watson("1/2").mass("1100010") == 0 < galton_watson("1/2").mass("1100100")
    assert bernoulli("1/2", "1/3").mass("111") == Rational(1, 12)
    assert bernoulli(lambda i: 1 / (i + 1) ** 2).mass("0" * 10) == Rational(12, 22)
    assert float(golden_mean().mass("0101")) == pytest.approx(((1 + 5**0.5) / 2) ** -5, rel=1e-14)


def test_a_coin_s_mass_by_count():
    assert bernoulli("1/3").mass_by_count(5, 2) == bernoulli("1/3").mass("01010") == Rational(8, 243)
    with pytest.raises(ValueError, match="one chance"):
        bernoulli("1/3", "1/2").mass_by_count(5, 2)


def test_symbolic_weights():
    p, q, r = sympy.symbols("p q r")
    assert bernoulli(p).mass("011") == (1 - p) * p**2
    assert markov(p, q, r).mass("0110") == (1 - r) * p * q * (1 - q)
    with pytest.raises(ValueError, match="a number for p"):
        bernoulli(p).log_mass([[0]])


@each
@settings(max_examples=15, deadline=None)
@given(st.text("01", max_size=70), st.integers(0, 2**32))
def test_doubles_agree_with_exact_masses(m, word, seed):
    drawn = "".join(map(str, m.sample(np.random.default_rng(seed), 1, len(word))[0]))
    assert m.mass(drawn) != 0
    for case in (word, drawn):
        expected = float(sympy.log(m.mass(case).evalf(40))) if m.mass(case) else -math.inf
        assert m.log_mass(row(case))[0] == pytest.approx(expected, rel=1e-13)
        prefixes = [m.log_mass(row(case[:k]))[0] for k in range(1, len(case) + 1, 9)]
        assert list(m.running_log_mass(row(case))[0, ::9]) == pytest.approx(prefixes, rel=1e-13)


@each
def test_packed_words_may_be_longer_than_the_depth(m):
    bits = m.sample(np.random.default_rng(1), 50, 40)
    assert np.array_equal(m.packed_log_mass(np.packbits(bits, axis=1), 19), m.log_mass(bits[:, :19]))


def test_chances_beyond_doubles():
    assert bernoulli("1e-400").log_mass([[1]])[0] == pytest.approx(-400 * math.log(10), rel=1e-15)
    assert bernoulli("1e-30").log_mass([[0]])[0] == pytest.approx(-1e-30, rel=1e-15, abs=0)


@each
def test_samples_follow_the_masses(m):
    counts = np.bincount(m.sample(np.random.default_rng(2), 50_000, 5) @ 2 ** np.arange(4, -1, -1), minlength=32)
    masses = np.array([float(m.mass(word)) for word in partition(5)])
    assert not counts[masses == 0].any()
    assert chisquare(counts[masses > 0], 50_000 * masses[masses > 0]).pvalue > 1e-4


@each
def test_a_measure_is_read_back_from_its_name(m):
    assert measure(m.name) == m and measure(m) is m


def test_names_are_forgiving():
    assert measure(" Bernoulli ( 0.5 ) ") == measure("FAIR()") == fair()
    assert measure("golden mean") == measure("golden_mean") == golden_mean()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bernouli(1/3)", "Did you mean bernoulli"),
        ("", "The measures are"),
        ("bernoulli", "write bernoulli"),
        ("bernoulli(0.35", "write bernoulli"),
        ("fair(1/2)", "write fair"),
        ("markov(0.3)", "write markov"),
        ("bernoulli(1.5)", "from 0 to 1"),
        ("bernoulli(0,3)", "from 0 to 1"),
        ("bernoulli(p)", "finite number"),
        ("bernoulli(1/0)", "finite number"),
        ("markov(0, 1)", "first 1"),
        ("galton-watson(1/2, 0)", "children"),
    ],
)
def test_bad_names(name, message):
    with pytest.raises(ValueError, match=message):
        measure(name)


@pytest.mark.parametrize("bits", [[0, 1], [[0, 2]], [[-1]], [[0.5]], [[np.nan]], [["0"]], np.full((1, 1), 2, np.uint8)])
def test_bad_bits(bits):
    with pytest.raises(ValueError, match="bits"):
        fair().log_mass(bits)


def test_limits():
    with pytest.raises(ValueError, match="at most"):
        fair().sample(np.random.default_rng(0), 10**9, 64)
    with pytest.raises(ValueError, match="depth"):
        fair().packed_log_mass(np.zeros((1, 1), np.uint8), 9)
