import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from mpmath import mp, mpf

from binseq_sym import Model
from binseq_sym.correlation.likelihood import divergences, full_table
from binseq_sym.numeric.arithmetic import PrecisionError

# Normal noise and factor, a1 = 0.3, a2 = 0.7, by a separate trapezoid rule at 110 bits: tau, n, KL, Bayes error.
KNOWN = [
    (0, 2, "0.0536628748763667372", "0.425084997563656635"),
    (0, 3, "0.103055705423140516", "0.387627496345484952"),
    (0, 10, "0.271113923850867351", "0.339661996312912374"),
    (0, 100, "0.417333531496041775", "0.310556543896552926"),
    (0, 1000, "0.436897055292232299", "0.306786101067215035"),
    (0, math.inf, "0.439134595081081165", "0.306363396162706572"),
    (1, 2, "0.0287363291220895357", "0.461478466889955539"),
    (1, 3, "0.0581448994556925499", "0.442217700334933309"),
    (1, 10, "0.19504637411740141", "0.358046399656802193"),
    (1, 100, "0.442736181069866797", "0.296819948634293195"),
    (1, 1000, "0.513249824171464331", "0.287011938602903673"),
    (1, math.inf, "0.524323228763562796", "0.285891178428775973"),
]


@pytest.fixture(autouse=True)
def _wide():
    with mp.workdps(150):
        yield


@pytest.mark.parametrize(("tau", "n", "kl", "bayes"), KNOWN)
def test_known_values(tau, n, kl, bayes):
    model = Model(tau=tau)
    for method, truth in ((model.kl, mpf(kl)), (model.bayes_error, mpf(bayes))):
        assert abs(method("0.3", "0.7", n, 17) / truth - 1) < 1e-17
        double = method("0.3", "0.7", n, None)
        assert type(double) is float
        assert abs(double / truth - 1) < 1e-11


@pytest.mark.parametrize("a2", ["0", "0.7", "0.3000000000000000000000001"])
def test_two_normal_bits_keep_their_digits_however_close_the_laws(a2):
    p, q = (mpf(1) / 2 + mp.asin(mpf(a)) / mp.pi for a in ("0.3", a2))
    kl = p * mp.log(p / q) + (1 - p) * mp.log((1 - p) / (1 - q))
    assert abs(Model().kl("0.3", a2, 2) / kl - 1) < 1e-30
    assert abs(Model().kl("0.3", a2, 2, None) / kl - 1) < 1e-11
    assert abs(Model().bayes_error("0.3", a2, 2) / ((1 - abs(p - q)) / 2) - 1) < 1e-30


@pytest.mark.parametrize(("tau", "a1", "a2"), [(0, "0.999999", "1e-6"), (30, "0.3", "0.3000000001"), (-3, ".01", ".9")])
def test_the_normal_limit_has_its_closed_form(tau, a1, a2):
    (c1, s1), (c2, s2) = ((mp.sqrt(a / (1 - a)), 1 / mp.sqrt(1 - a)) for a in (mpf(a1), mpf(a2)))
    truth = mp.log(c2 / c1) + (c1**2 + tau**2 * (s2 - s1) ** 2) / (2 * c2**2) - 0.5
    assert abs(Model("laplace", "normal", tau).kl(a1, a2, math.inf) / truth - 1) < 1e-30


def test_doubles_keep_their_digits_at_large_n(monkeypatch):
    """The reference is in Arb. The gap to the limit falls like 1/n, which tests an n beyond its reach."""
    model = Model(tau=1)
    assert abs(model.kl("0.3", "0.7", 2500, None) / model.kl("0.3", "0.7", 2500, 14) - 1) < 1e-13
    limit = model.kl("0.3", "0.7", math.inf)
    monkeypatch.delattr(full_table, "table_arb")
    near, far = (limit - model.kl("0.3", "0.7", n, None) for n in (10**4, 10**5))
    assert 7 < near / far < 10


def test_close_laws_stay_in_doubles(monkeypatch):
    truth = Model().kl("0.3", "0.30001", 200, 12)
    monkeypatch.delattr(full_table, "table_arb")
    assert abs(Model().kl("0.3", "0.30001", 200, None) / truth - 1) < 1e-9


def test_the_limit_for_a_heavy_tail_and_for_independent_bits():
    assert abs(Model(factor="t(5)").kl("0.3", "0.7", math.inf) - mpf("0.348464440659926031")) < 1e-18
    assert (Model().kl(0, "0.5", math.inf), Model().bayes_error("0.5", 0, math.inf)) == (mp.inf, 0)


@pytest.mark.parametrize("factor", ["laplace", "gumbel"])
def test_more_bits_tell_more(factor):
    model, sizes = Model("logistic", factor, 1), [1, 10, 300, math.inf]
    kl, bayes = ([method("0.3", "0.7", n, None) for n in sizes] for method in (model.kl, model.bayes_error))
    assert kl == sorted(kl)
    assert bayes == sorted(bayes, reverse=True)
    assert (kl[-2], bayes[-2]) == pytest.approx((kl[-1], bayes[-1]), rel=0.15)


@pytest.mark.parametrize(
    ("model", "a2", "zero"),
    [
        (Model(tau=1), "0.6", True),
        (Model("laplace", "t(5)"), "0.6", True),
        (Model("gumbel", "gumbel", 1), "0.7", True),
        (Model("gumbel", "gumbel", 1), "0.6", False),
        (Model("gumbel", "normal"), "0.7", False),
        (Model("laplace", "t(5)", 1), "0.7", False),
    ],
    ids=repr,
)
def test_one_bit_gives_exactly_zero_just_where_the_laws_agree(model, a2, zero):
    assert (abs(model.likelihood("0.3", 1, 1) - model.likelihood(a2, 1, 1)) < 1e-29) == zero
    assert (model.kl("0.3", a2, 1) == 0) == zero
    assert (model.bayes_error("0.3", a2, 1) == 0.5) == zero


def test_a_value_that_cannot_be_told_from_zero_raises():
    with pytest.raises(PrecisionError, match="cannot be told from 0"):
        divergences.with_enough_places(lambda places: (mpf(0), mpf(10) ** -places), 10)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((1, 0.5, 3), "a1"), ((0.5, "x", 3), "a2"), ((0.3, 0.5, 10**9), "n must"), ((0.3, 0.5, Fraction(1, 2)), "n must")],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Model().kl(*arguments)


@pytest.mark.parametrize(("n", "k"), [(31, 7), (64, 32), (33, 32), (10**6, 32), (10**6, 400_000)])
def test_the_binomial_law_at_its_mean_is_right_to_rounding(n, k):
    with mp.workdps(40):
        exact = mp.log(mp.binomial(n, k) * (mpf(k) / n) ** k * (1 - mpf(k) / n) ** (n - k))
    assert divergences._log_modes(n, np.array([k])) == pytest.approx([float(exact)], rel=0, abs=4e-15)


def test_the_limit_of_the_bayes_error_between_very_distant_densities():
    """Each density of w is normal. Of their two crossings, only the one between the means has any mass."""
    with mpmath.workdps(120):
        tau, a1, a2 = mpmath.mpf(10) ** 15, mpmath.mpf(10) ** -30, mpmath.mpf(1) / 2
        (m1, s1), (m2, s2) = ((tau / mpmath.sqrt(1 - a), mpmath.sqrt(a / (1 - a))) for a in (a1, a2))
        start = (m2 - m1) / (s1 + s2)
        u = mpmath.findroot(lambda u: (u**2 - ((m1 + s1 * u - m2) / s2) ** 2) / 2 - mpmath.log(s2 / s1), start)
        truth = (mpmath.ncdf(-u) + mpmath.ncdf((m1 + s1 * u - m2) / s2)) / 2
        assert abs(Model(tau="1e15").bayes_error("1e-30", "1/2", math.inf) / truth - 1) < 1e-29


@pytest.mark.parametrize("digits", [None, 15])
@pytest.mark.parametrize("n", [6, 7])
@pytest.mark.parametrize(("noise", "factor"), [("laplace", "t(5)"), ("gumbel", "normal"), ("normal", "gumbel")])
def test_half_the_counts_are_summed_only_if_the_other_half_mirrors_them(noise, factor, n, digits):
    model = Model(noise, factor)
    first, second = np.exp(model.log_likelihood_table(["0.2", "0.6"], n).T) * [math.comb(n, k) for k in range(n + 1)]
    assert float(model.kl("0.2", "0.6", n, digits)) == pytest.approx(first @ np.log(first / second), rel=1e-10)
    assert float(model.bayes_error("0.2", "0.6", n, digits)) == pytest.approx(np.minimum(first, second).sum() / 2)
