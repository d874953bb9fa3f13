"""Densities by formula: against the named ones, against identities, and against a quadrature that shares no code."""

import csv
import math
import pickle
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from binseq_sym import Model
from binseq_sym.correlation import estimators
from binseq_sym.correlation.densities import X, distribution
from binseq_sym.correlation.likelihood import integral
from binseq_sym.numeric.arithmetic import PrecisionError, multiprecision

TWINS = {
    "normal": "7*exp(-(z - 1e6)^2*1e4)",
    "logistic": "1/cosh((z + 40)/300)^2",
    "laplace": "exp(-abs(3*z - 1))",
    "gumbel": "exp(-(z - 77)/3 - exp(-(z - 77)/3))",
    "t(5)": "(1e-6 + z^2)^(-3)",
}
with (Path(__file__).parents[2] / "fixtures" / "likelihood.csv").open() as file:
    ROWS = [row for row in csv.DictReader(file) if {row["noise"], row["factor"]} <= set(TWINS)]
TWO_MODES = "exp(-(z - 3)^2) + exp(-(z + 3)^2)/2"


@pytest.fixture(autouse=True)
def _precision():
    with mpmath.workdps(80):
        yield


def close(value, truth, digits):
    return abs(mpmath.mpf(value) - mpmath.mpf(truth)) < mpmath.mpf(10) ** -digits


@pytest.mark.parametrize("row", ROWS[::3], ids=lambda row: "-".join(list(row.values())[:6]))
def test_a_formula_for_a_named_density_gives_the_reference_values(row):
    model = Model(TWINS[row["noise"]], TWINS[row["factor"]], row["tau"])
    assert close(model.log_likelihood(row["a"], row["n"], row["k"], 40), row["log_likelihood"], 40)


@pytest.mark.parametrize(("noise", "factor"), [("laplace", "t(5)"), ("gumbel", "logistic")])
def test_every_method_agrees_with_the_named_densities(noise, factor):
    ours, named = Model(TWINS[noise], TWINS[factor], "0.4"), Model(noise, factor, "0.4")
    for method, arguments in [
        ("kl", ("0.3", "0.7", 6)),
        ("kl", ("0.3", "0.7", math.inf)),
        ("bayes_error", ("0.3", "0.7", math.inf)),
        ("log_likelihood", (0, 10, 3)),
    ]:
        assert close(*(getattr(model, method)(*arguments, 20) for model in (ours, named)), 20)
    for pair in zip(*(model.expansion("0.3", "0.3", 3, 25) for model in (ours, named)), strict=True):
        assert close(pair[0] / pair[1], 1, 24)
    balls = [model.certified_log_likelihood("0.3", 1000, 300, 25) for model in (ours, named)]
    assert balls[0].overlaps(balls[1])
    tables = [model.log_likelihood_table([0, "0.01", "0.5", "0.99"], 300) for model in (ours, named)]
    np.testing.assert_allclose(*tables, rtol=1e-13, atol=1e-13)
    assert ours.mle(100, 85) == pytest.approx(named.mle(100, 85), abs=1e-7)
    counts = [[20, 50, 30]]
    fits = [estimators.trinary(counts, [-0.5, 0.5], name) for name in (TWINS[noise], noise)]
    np.testing.assert_allclose(*([fit.value, fit.error] for fit in fits), rtol=1e-10)


@pytest.mark.parametrize(
    "formula",
    [
        "1/cosh(z)",
        "exp(-abs(z)^1.5)",
        "z^2*exp(-z^2)",
        "z/sinh(z)",
        "(1 + z^2)^(-1.51)",
        "exp(-z^2) + exp(-(z - 1000)^2)/3",
        "if(z < 1, exp(z), phi(z))",
    ],
)
@pytest.mark.parametrize(("n", "k"), [(5, 0), (3000, 2250)])
def test_a_factor_that_mirrors_the_noise_gives_a_beta_integral(formula, n, k):
    mirror = formula.replace("z", "(-z)")
    value = Model(formula, mirror).log_likelihood("1/2", n, k, 25)
    assert close(value, mpmath.log(mpmath.beta(k + 1, n - k + 1)), 25)


def mixture(parts):
    """A normal mixture of (weight, mean, deviation): its formula, and its parts once it is scaled."""
    weights, means, deviations = np.array(parts, dtype=float).T
    weights = weights / weights.sum()
    means = means - weights @ means
    spread = math.sqrt(weights @ (means**2 + deviations**2))
    text = " + ".join(f"{w}/{s}*exp(-((z - ({m}))/{s})^2/2)" for w, m, s in parts)
    return text, weights, means / spread, deviations / spread


def brute_force(noise, factor, tau, a, n):
    """Each part of the factor by a very fine trapezoid rule, with the noise's distribution function in closed form."""
    (_, *noise), (_, weights, means, deviations), t = mixture(noise), mixture(factor), np.linspace(-12, 12, 6001)
    cut = (tau - math.sqrt(a) * (means[:, None] + deviations[:, None] * t)) / math.sqrt(1 - a)
    below, above = (special.ndtr(side * (cut[..., None] - noise[1]) / noise[2]) @ noise[0] for side in (1, -1))
    return np.log([weights @ (below ** (n - k) * above**k) @ stats.norm.pdf(t) * 24 / 6000 for k in range(n + 1)])


PARTS = st.tuples(st.sampled_from([1, 0.01]), st.sampled_from([-9, 4, 30]), st.sampled_from([0.5, 1, 2]))
MIXTURES = st.lists(PARTS, min_size=1, max_size=2).map(lambda parts: [(1, 0, 1), *parts])


@settings(max_examples=4, deadline=None, derandomize=True)
@given(MIXTURES, MIXTURES, st.sampled_from([0.1, 0.4]))
def test_mixtures_agree_with_brute_force(noise, factor, a):
    model, truth = Model(mixture(noise)[0], mixture(factor)[0], "0.3"), brute_force(noise, factor, 0.3, a, 4)
    np.testing.assert_allclose(model.log_likelihood_table([a], 4)[:, 0], truth, rtol=1e-11, atol=1e-11)
    assert float(model.log_likelihood(a, 4, 1, 14)) == pytest.approx(truth[1], rel=1e-11)


@pytest.mark.parametrize("spike", [(1e-9, 1, 1e-4), (1e-3, 2, 0.01), (1e-9, 1e4, 1)])
def test_a_slight_or_distant_mode_is_not_missed(spike):
    noise, factor = [(1, 0, 1)], [(1, 0, 1), spike]
    model, truth = Model("normal", mixture(factor)[0], "0.3"), brute_force(noise, factor, 0.3, 0.5, 4)
    assert abs(truth - brute_force(noise, noise, 0.3, 0.5, 4)).max() > 1e-10
    np.testing.assert_allclose(model.log_likelihood_table(["0.5"], 4)[:, 0], truth, rtol=0, atol=1e-12)
    assert [float(model.log_likelihood("0.5", 4, k, 14)) for k in range(5)] == pytest.approx(truth, abs=1e-12)


def test_the_mle_finds_a_narrow_mode_of_the_factor():
    """With many bits the likelihood is the density of w at the kernel's mode, and here that is highest on a spike."""
    text, weights, means, deviations = mixture([(1, 0, 1), (0.03, 1.5, 0.02)])
    n, share, loadings = 10**12, 0.8, np.exp(np.linspace(-3, 3, 200_001))
    density = stats.norm.pdf(stats.norm.ppf(share) / loadings[:, None], means, deviations) @ weights / loadings
    best = loadings[density.argmax()] ** 2
    assert best < 0.5
    assert Model("normal", text).mle(n, round(share * n)) == pytest.approx(best / (1 + best), abs=2e-5)
    with pytest.raises(PrecisionError, match="too narrow"):
        Model("normal", "exp(-z^2) + exp(-1e8*(z - 1)^2)").mle(100, 80)


def test_a_factor_with_a_zero_gives_the_divergence_of_two_maxwell_laws():
    # Each law of w is w^2 exp(-w^2 / 2s^2) / s^3, and the ratio of the two s^2 is that of the odds a / (1 - a).
    ratio = mpmath.mpf(1) / 4
    truth = 3 * (ratio - 1 - mpmath.log(ratio)) / 2
    assert close(Model("normal", "z^2*exp(-z^2)").kl("1/5", "1/2", math.inf, 25), truth, 25)


@pytest.mark.parametrize("roles", [1, -1])
def test_doubles_keep_their_digits_between_far_modes(roles):
    model = Model(*["exp(-z^2) + exp(-(z - 1e5)^2)/2", "normal"][::roles], "0.3")
    truth = [float(model.log_likelihood("0.4", 300, k, 16)) for k in (0, 100, 280)]
    np.testing.assert_allclose(model.log_likelihood_table(["0.4"], 300)[[0, 100, 280], 0], truth, rtol=5e-14)


@pytest.mark.parametrize("formula", [TWO_MODES, "exp(-abs(z^2 - 2))", "phi(z)*Phi(3*z)"])
def test_the_enclosure_holds_the_value_by_halving(formula, monkeypatch):
    monkeypatch.setattr(integral, "FORMULA_LEAST_N", math.inf)
    model = Model(formula, formula, "0.2")
    ball = model.certified_log_likelihood("0.6", 400, 150, 20)
    with flint.ctx.workprec(200):
        assert ball.rad() < 1e-20
        assert ball.contains(flint.arb(model.log_likelihood("0.6", 400, 150, 32)))


def test_an_enclosure_that_cannot_be_proved_says_why(monkeypatch):
    monkeypatch.setattr(integral, "PROOF_INTERVALS", 0.1)
    with pytest.raises(PrecisionError, match="no enclosure could be proved: the integral was not bounded in"):
        Model("normal", "exp(-abs(z)^1.5)").certified_log_likelihood("0.5", 10, 5)


@pytest.mark.parametrize(
    ("formula", "mass", "centre", "variance"),
    [
        ("1/cosh(z - 5)", "pi", "5", "pi**2/4"),
        ("exp(-z^4)", "gamma(1/4)/2", "0", "gamma(3/4)/gamma(1/4)"),
        ("exp(-sqrt(abs(z - pi)))", "4", "pi", "120"),
        ("(z^2 - 2*z + 1)*exp(-(z - 1)^2)", "sqrt(pi)/2", "1", "3/2"),
        ("if(z < 0, exp(z), z*exp(-z))", "2", "1/2", "15/4"),
        ("(2 + sin(z))*exp(-abs(z))", "4", "1/4", "31/16"),
        ("log(1 + exp(-abs(z)))", "pi**2/6", "0", "7*pi**2/30"),
        ("z/sinh(z)", "pi**2/2", "0", "pi**2/2"),
        ("(z - 3)^2*csch(2*z - 6)^2", "pi**2/24", "3", "pi**2/20"),
        ("abs(z)/(e^abs(z) - 1)", "pi**2/3", "0", "2*pi**2/5"),
        ("exp(-z^2)*(z^4 - 1)/(z^2 - 1)", "3*sqrt(pi)/2", "0", "5/6"),
        ("(1 - exp(-z^2))*exp(-z^2)", "sqrt(pi)*(1 - 1/sqrt(2))", "0", "(1 - 1/sqrt(8))/(2 - sqrt(2))"),
        ("1 - tanh(z)^2", "2", "0", "pi**2/12"),
        ("tanh(z + 1) - tanh(z - 1)", "4", "0", "pi**2/12 + 1/3"),
        ("exp(-asinh(z)^2/2)/sqrt(1 + z^2)", "sqrt(2*pi)", "0", "(exp(2) - 1)/2"),
        ("1/(1 + abs(z)^3.5)", "4*pi/7/sin(2*pi/7)", "0", "sin(2*pi/7)/sin(6*pi/7)"),
        (
            "exp(-z - exp(-z)) + exp(-sqrt(abs(z)))/4",
            "2",
            "EulerGamma/2",
            "pi**2/12 + EulerGamma**2/4 + 60",
        ),
        ("1/(1 + z^4)", "pi/sqrt(2)", "0", "1"),
        ("phi(z)*(1 + erf(z/sqrt(2)))", "1", "1/sqrt(pi)", "1 - 1/pi"),
        ("if(z < 0, exp(z), exp(-2*z))", "3/2", "-1/2", "5/4"),
        ("exp(-max(abs(z) - 1, 0))", "4", "0", "8/3"),
        ("exp(-z^2)*(2 + sin(z))", "2*sqrt(pi)", "exp(-1/4)/4", "1/2 - exp(-1/2)/16"),
    ],
)
def test_the_scaling_constants_have_their_digits(formula, mass, centre, variance):
    density = distribution(formula)
    for ours, truth in ((density.mass, mass), (density.centre, centre), (density.spread**2, variance)):
        assert close(sympy.N(ours, 35), sympy.N(sympy.sympify(truth), 40), 32)


@pytest.mark.parametrize("name", TWINS)
def test_the_tails_are_right_far_out(name):
    points, fine = np.array([-500, -38.2, -6, -0.3, 0, 1e-9, 2, 38.2, 570, 1e5]), multiprecision(128)
    ours, named = distribution(TWINS[name]), distribution(name)
    for method in ("log_pdf", "log_tails"):
        np.testing.assert_allclose(*(getattr(d, f"{method}_float")(points) for d in (ours, named)), 1e-12, 1e-15)
        for x in map(fine.number, points):
            value, truth = (np.atleast_1d(getattr(density, method)(fine)(x)) for density in (ours, named))
            assert all(abs(value - truth) <= 1e-33 * (1 + abs(truth)))


def test_the_sympy_forms_agree_with_a_closed_form():
    density, x = distribution("1/cosh(z)"), sympy.Rational(-7, 5)
    cdf = 2 * sympy.atan(sympy.exp(sympy.pi * X / 2)) / sympy.pi
    assert close(density.cdf(x).evalf(30), cdf.subs(X, x).evalf(40), 30)
    assert close(density.cdf(X).diff(X).subs(X, x).evalf(30), cdf.diff(X).subs(X, x).evalf(40), 30)
    assert density.cdf(x) != distribution("exp(-z^4)").cdf(x)


def test_a_formula_has_its_limit_where_it_is_0_over_0():
    density = distribution("z/sinh(z)")
    assert density.symmetric
    assert density.kinks == density.zeros == ()
    assert close(density.pdf(0).evalf(30), mpmath.sqrt(2) / mpmath.pi, 29)


def test_draws_follow_the_distribution():
    text, weights, means, deviations = mixture([(1, 0, 1), (0.5, 30, 2)])
    draws = distribution(text).sample(np.random.default_rng(1), (2, 10_000)).ravel()
    assert stats.kstest(draws, lambda x: special.ndtr((x[:, None] - means) / deviations) @ weights).pvalue > 1e-3


def test_symmetry_gives_exact_answers_and_refusals():
    assert [distribution(TWINS[name]).symmetric for name in TWINS] == [True, True, True, False, True]
    assert Model(TWINS["normal"], "normal", 1).kl("0.2", "0.6", 1) == 0
    assert Model("1/cosh(z - 2)", "exp(-z^4)").kl("0.2", "0.6", 1) == 0
    with pytest.raises(ValueError, match="kink"):
        Model(TWINS["laplace"]).expansion("0.3", "1/2", 2)


def test_a_model_survives_pickling_and_sweeps():
    model = pickle.loads(pickle.dumps(Model("1/cosh(z)", "exp(-z^4)", Fraction(1, 3))))
    assert model.noise == distribution(" 1/cosh(z) ")
    assert model.sweep("log_likelihood", a=["0.2", "0.4"], n=500, k=100)[1] == model.log_likelihood("0.4", 500, 100)


def test_the_callers_precision_changes_nothing(monkeypatch):
    def results(formula):
        model = Model(formula, formula, "0.3")
        return model.log_likelihood("0.4", 9, 2, 20), model.log_likelihood_table(["0.4"], 3).tolist()

    truth = results("exp(-abs(z - 1/3) - z^2/7)")
    monkeypatch.setattr(flint.ctx, "prec", 5)
    monkeypatch.setattr(flint.ctx, "cap", 2)
    assert results("exp(-abs(z-1/3)-z^2/7)") == truth
    assert (flint.ctx.prec, flint.ctx.cap) == (5, 2)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("1/(1 + z^2)", "no variance"),
        ("(1 + z^2)^(-3/2)", "no variance"),
        ("if(z < 0, exp(z), 1/(1 + z)^2)", "no variance: its right tail"),
        ("1/(1 + abs(z))", "not integrable"),
        ("exp(z)", "not integrable"),
        ("exp(-z^2) + 1e-300", "not integrable"),
        ("cos(z)*exp(-z^2)", "negative at z = 1.6"),
        ("exp(-z^2) - 1e-30*exp(-(z - 100)^2)", "negative"),
        ("exp(-z^2)*(1 - 2*exp(-1e12*(z - 0.777)^2))", "negative at z = 0.777"),
        ("exp(-z^2)*((z - 1.3)^2 - 1e-20)", "negative at z = 1.3"),
        ("max(0, 1 - z^2)", "bounded support"),
        ("z/sinh(z)^2", "undefined: a denominator is 0 at z = 0"),
        ("exp(-z^2)*(2 + z/abs(z))", "undefined: a denominator is 0 at z = 0"),
        ("abs(z)/sinh(z)", "undefined: a denominator is 0 at z = 0"),
        ("z/sinh(z)/(z - 1)^2", "undefined: a denominator is 0"),
        ("exp(-z^2)*max(z, 0)/max(z, 0)", "undefined: a denominator is 0 on an interval"),
        ("exp(-sqrt(z)^2)", "undefined: the argument of sqrt is negative"),
        ("exp(-z^2 + 0*log(abs(z - 3)))", "undefined: the argument of log is 0 at z = 3"),
        ("(2 + sin(z))/(1 + z^2)^3", "could not be shown to fall steadily"),
        ("exp(-z^2 + sin(1e6*z)/1e15)", "too intricate"),
        ("(1 + cos(z))*exp(-z^2)", "could not be shown"),
        ("if(z > 0, exp(-log(z)^2)/z, 0)", "bounded support"),
        ("if(z > 0, exp(-z)/sqrt(z), exp(z))", "unbounded"),
        ("if(z >= 0, exp(-z)/sqrt(z), exp(z))", "undefined"),
        ("exp(-x^2)", "only variable must be z"),
        ("exp(-Gamma(1 + z^2))", "Gamma only of a constant"),
        ("f(z)", "may not use f"),
        ("exp(-z^2", "expected"),
        ("__import__('os').getcwd() + z", "expected"),
        ("9^9^9^9*z", "above 10,000"),
        ("((2*z)^9999)^9999", "above 10,000"),
        ("exp(-z^2)*Gamma(1e9)", "above 10,000"),
        ("cosh(" * 30 + "z" + ")" * 30, "1,000 parts"),
    ],
    ids=lambda text: text[:40],
)
def test_a_formula_that_is_no_density_is_refused_with_the_reason(formula, cause):
    with pytest.raises(ValueError, match=cause):
        distribution(formula)
