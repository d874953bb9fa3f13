"""The exact moments and risk, against sums over every count or every sample."""

from math import comb

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from binseq_sym.density import (
    Cell,
    Point,
    all_samples,
    histogram,
    integrated_risk,
    partition,
    rademacher,
    ramp,
    riesz,
    uniform,
)
from binseq_sym.density.staircase import vanishing

chances = st.fractions(0, 1, max_denominator=12).map(Rational)


@settings(deadline=None, max_examples=60, derandomize=True)
@given(st.integers(1, 9), chances, chances.filter(bool), st.integers(0, 8), chances)
def test_a_moment_is_the_sum_over_the_binomial_law(size, mass, reference, order, about):
    cell = Cell(size, mass, reference)
    law = [comb(size, n) * mass**n * (1 - mass) ** (size - n) for n in range(size + 1)]
    assert [cell.chance(n) for n in range(-1, size + 2)] == [0, *law, 0]
    assert cell.generating(about) == sum(chance * about**n for n, chance in enumerate(law))
    expected = sum(chance * (n / (size * reference) - about) ** order for n, chance in enumerate(law))
    assert cell.moment(order, about) == expected
    assert (
        Cell().moment(order, "f").subs({"N": size, "mu": mass, sympy.Symbol("lambda"): reference, "f": about})
        == expected
    )


def test_known_moments():
    cell = Cell.of(ramp(), "111", 8)
    assert (cell.mean, cell.variance) == (Rational(15, 8), Rational(735, 512))
    assert (cell.bias(2), cell.mse(ramp()(Point("", "1")))) == (Rational(-1, 8), Rational(743, 512))
    assert Cell.of(uniform(), "000", 8).central_moment(4) == Rational(665, 256)


@pytest.mark.parametrize("density", [ramp(), ramp("1/3"), rademacher(2, "1/4"), uniform("markov(1/4, 1/2)")], ids=str)
def test_the_risk_is_the_mean_over_every_sample(density):
    def loss(words):
        found = histogram(words, 2, density.reference, exact=True)
        cells = ((found.density(cell), found.mass(cell), density.mass(cell)) for cell in partition(2))
        return density.squared_norm() + sum(value * (mass - 2 * true) for value, mass, true in cells)

    assert integrated_risk(density, 3, 2) == sum(chance * loss(words) for words, chance in all_samples(density, 3, 2))


def test_known_risks():
    assert integrated_risk(ramp("1/3"), "N", "k").subs({"N": 1024, "k": 3}) == Rational(1969, 98304)
    assert integrated_risk(rademacher("1/4", "3/4"), 1024, 3) == Rational(9899425, 469762048)
    assert float(integrated_risk(riesz(), 1024, 3)) == pytest.approx(0.0135279580889, rel=1e-11)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Cell(0), "size"),
        (lambda: Cell(2.5), "size"),
        (lambda: Cell(mass=2), "from 0 to 1"),
        (lambda: Cell(mass="nan"), "finite number"),
        (lambda: Cell(reference=0), "positive"),
        (lambda: Cell().moment(25), "order"),
        (lambda: integrated_risk(ramp(), 8, -1), "depth"),
        (lambda: integrated_risk(uniform("golden-mean"), 8, 2), "every cell"),
        (lambda: integrated_risk(uniform("galton-watson(1/2)"), 8, "k"), "every cell"),
        (lambda: integrated_risk(vanishing(), 8, 2), "closed form"),
        (lambda: all_samples(ramp(), 8, 3), "at most"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
