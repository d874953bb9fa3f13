"""The series in 1/n, against known values, Stirling's series and the exact likelihood."""

from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import ctx
from sympy.polys.ring_series import rs_exp

from binseq_sym import Model, agree
from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.symbolic import expansion as module
from binseq_sym.numeric.arithmetic import PrecisionError

NAMES = ["normal", "logistic", "laplace", "gumbel", "t(5)"]


def expand(noise="normal", factor="normal", tau="1/2", a="0.3", mean="0.3", order=4, digits=30):
    numbers = map(Fraction, (tau, a, mean))
    return module.expansion(distribution(noise), distribution(factor), *numbers, order, digits)


def beta_series(mean, order):
    """The series of B(k+1, n-k+1) = k! (n-k)! / (n! (n+1)), from Stirling's."""
    ring, x = sympy.ring("x", sympy.QQ)
    u = sympy.Rational(mean)
    logarithm = sum(
        ring(sympy.bernoulli(j + 1) / (j * (j + 1)) * (u**-j + (1 - u) ** -j - 1) + sympy.Rational((-1) ** j, j)) * x**j
        for j in range(1, order + 1)
    )
    series = rs_exp(logarithm, x, order + 1)
    return [str(series.coeff(x**j)) for j in range(order + 1)]


@pytest.mark.parametrize(
    ("noise", "factor", "first"),
    [
        ("normal", "normal", "-1.90793393273460017"),
        ("logistic", "normal", "-1.14826263607405191"),
        ("laplace", "t(5)", "0.193893762583821534"),
    ],
)
def test_the_first_coefficient_in_the_papers_cases(noise, factor, first):
    assert agree(expand(noise, factor, order=1), [1, first], digits=17)


@pytest.mark.parametrize("mean", ["0.3", "0.999", "1e-30", "0.5000000000000000000000000000000000000001"])
@pytest.mark.parametrize("name", ["normal", "logistic", "laplace", "t(5)", "t(2.000001)", "t(1000)"])
def test_the_beta_case_to_order_12(name, mean):
    assert agree(expand(name, name, 0, "1/2", mean, order=12, digits=50), beta_series(mean, 12), digits=50)


@pytest.mark.parametrize("name", ["normal", "t(5)"])
def test_a_thousand_digits(name):
    assert agree(expand(name, name, 0, "1/2", order=12, digits=1000), beta_series("0.3", 12), digits=1000)


@pytest.mark.parametrize("factor", NAMES)
@pytest.mark.parametrize("noise", NAMES)
def test_the_series_follows_the_exact_likelihood(noise, factor):
    """L_n exp(-n F) sqrt(n), over the series, is the same at two n: to 42 digits only if K_1 to K_4 are right."""
    model, series = Model(noise, factor, "1/2"), expand(noise, factor, order=5, digits=50)
    with mpmath.workdps(70):
        mean, constants = mpmath.mpf("0.3"), []
        for n in (10**9, 10**10):
            rate = n * (mean * mpmath.log(mean) + (1 - mean) * mpmath.log(1 - mean))
            scaled = mpmath.exp(model.log_likelihood("0.3", n, 3 * n // 10, digits=45) - rate) * mpmath.sqrt(n)
            constants.append(scaled / mpmath.polyval(series[::-1], mpmath.mpf(1) / n))
    assert agree(*constants, digits=42)


@pytest.mark.parametrize("factor", ["normal", "logistic", "laplace", "t(5)"])
@pytest.mark.parametrize(("tau", "a"), [(10**18, "1e-30"), (3, 1 - Fraction(1, 10**30))])
def test_the_mirror_symmetry_at_the_limits(factor, tau, a):
    assert agree(expand("t(3)", factor, tau, a, "0.2"), expand("t(3)", factor, -tau, a, "0.8"), digits=29)


def test_a_coefficient_is_0_only_if_algebra_shows_it():
    """With logistic densities, tau = 0 and mean 1/2, K_1 = 1/4 - (1 - a)/a."""
    for a in (Fraction(4, 5), Fraction(4, 5) + Fraction(1, 10**200)):
        first = expand("logistic", "logistic", 0, a, "1/2")[1]
        assert agree(first, Fraction(1, 4) - (1 - a) / a, digits=30)


def test_a_coefficient_that_cannot_be_told_from_0_is_refused(monkeypatch):
    monkeypatch.setattr(module, "MAX_EXACT_ORDER", 0)
    with pytest.raises(PrecisionError, match="K_1 is 0, or too near"):
        expand("logistic", "logistic", 0, "4/5", "1/2")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"noise": "laplace", "mean": "1/2"}, "kink of the laplace noise"),
        ({"noise": "t(5)", "factor": "laplace", "tau": 0, "mean": "1/2"}, "kink of the laplace factor"),
        # For t(4), G(1/2) = 20/27, which puts the peak on the kink. Only balls can see it.
        ({"noise": "t(4)", "factor": "laplace", "tau": "1/4", "a": "3/4", "mean": "7/27"}, "at a kink"),
        ({"mean": 0}, "no peak"),
        ({"mean": 1}, "no peak"),
        ({"a": 0}, "0 < a < 1"),
        ({"order": 13}, "order"),
        ({"digits": 0}, "digits"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        expand(**arguments)


def test_the_callers_precision_is_neither_read_nor_changed(monkeypatch):
    expected = expand("t(5)", "gumbel")
    monkeypatch.setattr(ctx, "cap", 2)
    with mpmath.workprec(10), ctx.workprec(10):
        assert expand("t(5)", "gumbel") == expected
        assert (mpmath.mp.prec, ctx.prec, ctx.cap) == (10, 10, 2)
