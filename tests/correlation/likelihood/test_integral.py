import csv
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp, mpf

from binseq_sym import Model

ROWS = list(csv.DictReader((Path(__file__).parents[2] / "fixtures/likelihood.csv").read_text().splitlines()))
symmetric = st.sampled_from(["normal", "logistic", "laplace", "t(5)", "t(2.1)"])
densities = symmetric | st.just("gumbel")
correlations = st.sampled_from(["0", "1e-6", "0.001", "0.999", "0.999999"]) | st.integers(1, 99).map(lambda j: j / 100)
thresholds = st.integers(-40, 40).map(lambda j: Fraction(j, 10))


@st.composite
def counts(draw):
    n = draw(st.integers(1, 9)) * 10 ** draw(st.integers(0, 17))
    return n, draw(st.sampled_from([0, 1, n // 2, n - 1, n]) | st.integers(0, n))


@pytest.fixture(autouse=True)
def _wide():
    with mp.workdps(1100):
        yield


def assert_places(value, truth, places):
    assert isinstance(value, mpf)
    assert abs(value - truth) < mpf(10) ** -places


def log_beta(n, k):
    return mp.loggamma(k + 1) + mp.loggamma(n - k + 1) - mp.loggamma(n + 2)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: "-".join(list(row.values())[:6]))
def test_reference_rows(row):
    value = Model(row["noise"], row["factor"], row["tau"]).log_likelihood(row["a"], row["n"], row["k"], digits=40)
    assert_places(value, mpf(row["log_likelihood"]), 40)


@given(densities, densities, thresholds, correlations, st.integers(1, 4))
def test_the_probabilities_add_up_to_one(noise, factor, tau, a, n):
    model = Model(noise, factor, tau)
    assert_places(mp.fsum(mp.binomial(n, k) * model.likelihood(a, n, k, 15) for k in range(n + 1)), 1, 15)


@given(densities, densities, thresholds, correlations, counts())
def test_one_more_bit_is_0_or_1(noise, factor, tau, a, count):
    model, (n, k) = Model(noise, factor, tau), count
    low, high = sorted(model.log_likelihood(a, n + 1, ones, 25) for ones in (k, k + 1))
    assert_places(model.log_likelihood(a, n, k, 20), high + mp.log1p(mp.exp(low - high)), 20)


@given(symmetric, counts(), st.sampled_from([1, 5, 30, 60]))
def test_the_beta_identity(name, count, digits):
    assert_places(Model(name, name).log_likelihood("1/2", *count, digits), log_beta(*count), digits)


@given(symmetric, symmetric, thresholds, correlations, counts())
def test_mirror_symmetry(noise, factor, tau, a, count):
    n, k = count
    mirrored = Model(noise, factor, -tau).log_likelihood(a, n, n - k, 25)
    assert_places(Model(noise, factor, tau).log_likelihood(a, n, k, 20), mirrored, 20)


@given(correlations)
def test_the_orthant_formula(a):
    angle = mp.asin(mpf(str(a))) / mp.pi
    assert_places(Model().likelihood(a, 2, 2), mpf(1) / 4 + angle / 2, 30)
    assert_places(Model().likelihood(a, 3, 0), mpf(1) / 8 + 3 * angle / 4, 30)


@pytest.mark.parametrize("a", ["1e-30", "0.3", 1 - Fraction(1, 10**30)])
@pytest.mark.parametrize("tau", [40, 10**6, 10**18])
def test_one_normal_bit_at_a_far_threshold(a, tau):
    assert_places(Model(tau=tau).log_likelihood(a, 1, 1), mp.log(mp.erfc(tau / mp.sqrt(2)) / 2), 30)


def test_a_thousand_digits():
    n, k = 10**18, 3 * 10**17
    assert_places(Model("logistic", "logistic").log_likelihood("0.5", n, k, 1000), log_beta(n, k), 1000)


@pytest.mark.parametrize(("noise", "n", "k"), [("normal", 1000, 30), ("t(5)", 10**6, 1), ("laplace", 5, 0)])
def test_many_digits_with_a_kink_or_a_heavy_tail(noise, n, k):
    assert_places(Model(noise, noise).log_likelihood("0.5", n, k, 200), log_beta(n, k), 200)


def test_two_modes_of_like_mass():
    """Either the factor is far out in its tail, or it is near 0 and one noise is far out in its own."""
    with mp.workdps(30):
        a, tau = mpf(1) / 2, 300
        w, z = (lambda z: (tau - mp.sqrt(a) * z) / mp.sqrt(1 - a)), tau / mp.sqrt(a)

        def integrand(z):
            # t(3) with variance 1 has the density 2 / (pi (1 + x^2)^2).
            above = (mp.pi / 2 - mp.atan(w(z)) - w(z) / (1 + w(z) ** 2)) / mp.pi
            return above * (1 - above) * 2 / (mp.pi * (1 + z * z) ** 2)

        steps = [sign * 2**j for sign in (-1, 1) for j in range(-1, 16)]
        truth = mp.log(mp.quad(integrand, sorted([*steps, *(z + step for step in steps)])))
    assert_places(Model("t(3)", "t(3)", tau).log_likelihood("0.5", 2, 1, 14), truth, 14)


def test_mass_spread_thinly_over_a_plateau_that_ends_in_a_cliff():
    """So far out, every bit is 1 just when the factor passes tau / sqrt(a), and t(3)'s tail is 2 / (3 pi z^3)."""
    a, tau = mpf("0.9999993"), 10**17
    truth = mp.log(2 / (3 * mp.pi * (tau / mp.sqrt(a)) ** 3))
    assert_places(Model("laplace", "t(3)", tau).log_likelihood("0.9999993", 47, 47, 10), truth, 10)


def test_the_callers_precision_is_neither_used_nor_changed():
    def results(tau):
        model = Model("gumbel", "t(13/3)", tau)
        table = model.log_likelihood_table([0, "0.3"], 2, digits=25)
        singles = [model.log_likelihood("0.3", 7, 2), model.likelihood("0.3", 7, 2)]
        return [*singles, *table.flat, model.kl("0.3", "0.6", 2), model.bayes_error("0.3", "0.6", "inf")]

    with mp.workprec(9), flint.ctx.workprec(11):
        narrow = results("0.7")
        assert (mp.prec, flint.ctx.prec) == (9, 11)
    assert all(type(value) is mpmath.mpf for value in narrow)
    # A threshold that differs far below the digits defeats every cache of results.
    for value, truth in zip(narrow, results(Fraction(7, 10) + Fraction(1, 10**60)), strict=True):
        assert_places(value, truth, 25)


def test_every_kind_of_number_is_read_exactly():
    kinds = ["0.3", "3/10", 0.3, np.float64(0.3), Fraction(3, 10), sympy.Rational(3, 10)]
    assert len({Model().log_likelihood(a, np.int64(10), 3.0) for a in kinds}) == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"a": 1}, "less than 1"),
        ({"a": "-0.1"}, "at least 0"),
        ({"a": "1e-31"}, "10\\^-30"),
        ({"a": float("nan")}, "a must be a finite number"),
        ({"n": 0}, "n must"),
        ({"n": 10**18 + 1}, "n must"),
        ({"k": 11}, "k must"),
        ({"k": 2.5}, "k must"),
        ({"digits": 0}, "digits must"),
        ({"digits": 1001}, "digits must"),
        ({"digits": "many"}, "digits must"),
    ],
)
def test_bad_arguments(change, cause):
    with pytest.raises(ValueError, match=cause):
        Model().log_likelihood(**{"a": "0.3", "n": 10, "k": 3} | change)


@pytest.mark.parametrize("tau", ["inf", "1e19", None])
def test_bad_thresholds(tau):
    with pytest.raises(ValueError, match="tau must"):
        Model(tau=tau)


@pytest.mark.parametrize("a", [0, "0.5"])
def test_a_logarithm_too_large_to_write_down_is_refused(a):
    with pytest.raises(ValueError, match="before its point"):
        Model("gumbel", "gumbel", tau=-(10**5)).log_likelihood(a, 10, 3)
