import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from sympy import Rational

from binseq_sym.density.cylinders import Point, d2, partition
from binseq_sym.density.densities import rademacher, ramp, riesz, uniform
from binseq_sym.density.staircase import flickering, unbounded, vanishing

SEPARABLE = [ramp(), rademacher(2, "1/4"), rademacher("1/4", "3/4"), riesz(), ramp("1/3"), uniform("markov(1/4, 1/2)")]
each = pytest.mark.parametrize("f", SEPARABLE, ids=repr)
points = st.builds(Point, st.text("01", max_size=6), st.text("01", min_size=1, max_size=2))


@pytest.mark.parametrize("f", [*SEPARABLE, vanishing(), flickering(), unbounded()], ids=repr)
def test_masses_add_up_and_averages_settle(f):
    assert f.mass("") == 1
    for word in (word for depth in range(5) for word in partition(depth)):
        assert f.mass(word) == f.mass(word + "0") + f.mass(word + "1")
    for x in (Point("", "01"), Point("001", "0"), Point("110", "1"), Point("", "001")):
        assert float(f.average(x.word(150))) == pytest.approx(float(f(x)), rel=1e-14)


def test_known_values():
    scales = zip(SEPARABLE, (16, 32, 256, 32, 18, 6), strict=True)
    masses = [[f.mass(word) * scale for word in partition(2)] for f, scale in scales]
    assert masses == [[1, 3, 5, 7], [3, 5, 11, 13], [43, 61, 67, 85], [3, 5, 9, 15], [2, 4, 7, 5], [3, 1, 1, 1]]
    assert (ramp().squared_norm(), ramp("1/3").squared_norm()) == (Rational(4, 3), Rational(5, 3))
    assert (ramp().holder, ramp("1/3").holder) == ((1, 4), (1, 6))
    assert str(riesz()(Point("", "1")).evalf(15)) == "2.38423102903137"


def test_the_staircases_at_their_endless_runs():
    assert [vanishing().mass("1" * k) for k in range(5)] == [Rational(1, 4**k) for k in range(5)]
    assert [unbounded().average("0" * k) * 2 for k in range(5)] == [2, 3, 4, 5, 6]
    assert {flickering().average("0" * k) for k in range(5)} == {flickering()(Point("", "0"))} == {1}


@each
def test_closed_forms_against_enumeration(f):
    k = sympy.Symbol("k")
    squares, averages = (sum(f.average(word) * g(word) for word in partition(4)) for g in (f.mass, lambda word: 1))
    assert (f.squared_norm(4), f.sum_of_averages(4)) == (squares, averages)
    assert abs((f.squared_norm(k).subs(k, 4) - squares).evalf(30)) < 1e-25
    assert f.sum_of_averages(k).subs(k, 4) == averages
    assert abs((f.squared_norm(150) - f.squared_norm()).evalf(30)) < 1e-25


@each
@settings(max_examples=15, deadline=None)
@given(points, points)
def test_bounds(f, x, y):
    exponent, constant = map(float, f.holder)
    assert 0 <= float(f(x)) <= float(f.bound)
    assert abs(float(f(x)) - float(f(y))) <= constant * float(d2(x, y)) ** exponent * (1 + 1e-12)


@each
def test_samples_follow_the_masses(f):
    counts = np.bincount(f.sample(np.random.default_rng(3), 50_000, 4) @ [8, 4, 2, 1], minlength=16)
    assert chisquare(counts, [50_000 * float(f.mass(word)) for word in partition(4)]).pvalue > 1e-4


@pytest.mark.parametrize("make", [lambda: ramp(0), lambda: rademacher(2, "1/2"), lambda: rademacher(0, 1)])
def test_what_is_no_density_is_refused(make):
    with pytest.raises(ValueError, match=r"coin|density"):
        make()


def test_symbolic_weights():
    c, r, p = sympy.symbols("c r p")
    assert sympy.simplify(rademacher(c, r).squared_norm() - 1 - c**2 * r**2 / (1 - r**2)) == 0
    assert sympy.simplify(ramp(p).mass("0") + ramp(p).mass("1")) == 1


@pytest.mark.parametrize("name", ["bernoulli(1/3, 1/2)", "markov(1/4, 1/2)", "golden-mean", "galton-watson(1/2)"])
def test_the_uniform_density_has_the_masses_of_any_reference(name):
    flat = uniform(name)
    assert [flat.mass(word) for word in partition(3)] == [flat.reference.mass(word) for word in partition(3)]
    assert flat.squared_norm(3) == 1


def test_a_decimal_size_is_exact():
    assert rademacher(sympy.Float(0.5), "1/2").mass("1") == Rational(5, 8)
