import math

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, cos, exp, log, oo, sin, sqrt

from binseq_sym import Model
from binseq_sym.correlation.conditions import condition_a, condition_b, conditions, tails
from binseq_sym.correlation.conditions.far_out import T, bounded, limit, positive
from binseq_sym.correlation.densities import distribution
from binseq_sym.numeric.special import Phi

GRADES = {
    "normal": "ppp",
    "logistic": "ppp",
    "t(5/2)": "ppp",
    "laplace": "rrp",
    "gumbel": "prp",
    "1/cosh(z)": "ppp",
    "exp(-z^4)": "prp",
    "z/sinh(z)": "ppp",
    "z^4/expm1(z^4)": "prp",
    "abs(z)/expm1(abs(z))": "rrp",
    "abs(z)^3/expm1(abs(z)^3)": "ppp",
    "exp(-abs(z)^3)": "ppp",
    "exp(-abs(z)^3.01)": "prp",
    "exp(-abs(z)^1.5)": "prp",
    "exp(-sqrt(abs(z)))": "rrp",
    "exp(-abs(z)^3*log(2 + z^2))": "prp",
    "exp(-z^4/sqrt(1 + z^2))": "ppp",
    "exp(-z^2 - 1e-40*z^4)": "prp",
    "exp(-z^2 + 1e-30*abs(z - 50))": "rrp",
    "exp(-z^4) + exp(-z^2)": "ppp",
    "exp(-exp(z^2))": "prp",
    "z^2*exp(-z^2)": "ppp",
    "abs(z)*exp(-z^2)": "rrp",
    "(1 + abs(z) + z^2/3)*exp(-abs(z))": "ppp",
    "1/(1 + abs(z))^5": "rrp",
    "if(abs(z) < 1, exp(-z^2/2), exp(1/2 - abs(z)))": "prp",
    "if(z < 0, exp(-z^2), 2*exp(-z^2))": "rrr",
    "max(exp(-z^2), exp(-abs(z))/2)": "rrp",
    "exp(-z^2 - abs(z^3 - z - 1))": "rrp",
    "exp(-z^2/2)*(2 + sin(z))": "ppp",
    "exp(-z^2 + sin(z^2)/2)": "prp",
}


@pytest.mark.parametrize(("name", "expected"), GRADES.items())
def test_grades(name, expected):
    found = Model(noise=name, factor=name).conditions()
    assert "".join(str(condition.grade)[0] for condition in found.values()) == expected
    for condition in found.values():
        assert (condition.witness is not None) == (condition.grade == "refuted") == (not condition)
        assert condition.witness is None or condition.bound is None


def test_b_is_of_the_noise_and_the_others_of_the_factor():
    assert [bool(c) for c in Model(noise="laplace").conditions().values()] == [True, False, True]
    assert [bool(c) for c in Model(factor="laplace").conditions().values()] == [False, True, True]


def test_a_smooth_join_with_no_closed_form_is_only_supported():
    assert condition_a(distribution("exp(-z^2 - abs(z^3 - z - 1)^3/(1 + z^8))")).grade == "supported"


@pytest.mark.parametrize(
    ("name", "place"),
    [("laplace", "0"), ("exp(-abs(z - 100)/7)", "0"), ("gumbel", "-oo"), ("exp(z - exp(z))", "oo")],
)
def test_the_witness_is_on_the_standard_scale(name, place):
    assert condition_b(distribution(name)).witness == {"z": place}


def test_the_witness_of_a_lopsided_density():
    # Half-normals of the scales 1 and 2 have the mean sqrt(2/pi) and the second moment 3.
    witness = condition_b(distribution("if(z < 0, exp(-z^2/2), exp(-z^2/8))")).witness
    assert float(witness["z"]) == pytest.approx(-math.sqrt(2 / math.pi / (3 - 2 / math.pi)), rel=1e-9)


@pytest.mark.parametrize(
    ("name", "letter", "bound"),
    [
        ("normal", "A", 0.24197072451914335),
        ("t(5)", "A", 0.376124867125762473),
        ("gumbel", "A", 0.50829249929027326),
        ("1/cosh(z)", "A", math.pi / 8),
        ("normal", "B", 0.295718819193123096),
        ("exp(-(z - 1000)^2/8)", "B", 0.295718819193123096),
        ("logistic", "B", math.pi**3 / 54),
        ("t(3)", "B", 3.00466132091470332),
        ("(1 + abs(z))*exp(-abs(z))", "B", 2),
        ("normal", "C", 0),
        ("t(5)", "C", 1),
    ],
)
def test_best_constants(name, letter, bound):
    density = distribution(name)
    assert conditions(density, density)[letter].bound == pytest.approx(bound, rel=1e-12)


def test_a_far_peak_of_the_third_derivative_is_found():
    # The wide part takes over at z = 9.6, and the closed form of the tail gives the value there.
    found = condition_b(distribution("exp(-z^2) + 1e-30*exp(-z^2/4)"))
    with mpmath.workdps(60):
        root, share = mpmath.sqrt(2), mpmath.mpf("2e-30")
        third = mpmath.diff(
            lambda x: mpmath.log(mpmath.erfc(x / root) + share * mpmath.erfc(x / root / 2)), found.place, 3
        )
    assert found.place > 13
    assert found.bound == pytest.approx(abs(float(third)), rel=1e-10)


def test_a_formula_that_cancels_in_its_tail_gets_no_false_peak():
    assert 0.3 < condition_b(distribution("Phi(z)*Phi(-z)")).bound < 0.33


@pytest.mark.parametrize(
    ("f", "expected"),
    [
        ((2 + sin(T)) / T**6, "ppp"),
        ((2 + sin(T**6)) / T**4, "rrp"),
        ((2 + sin(T**4)) / T**4, "prp"),
        (exp(-(T**2) * (2 + sin(T))), "puu"),
        ((sin(T) ** 2 + exp(-T)) / T**6, "puu"),
        (exp(-(T**4)) * (2 + cos(T)), "prp"),
        (sin(T) ** 2 * exp(-(T**2)), "puu"),
    ],
)
def test_a_wavy_tail_is_proved_or_refuted_or_left_open(f, expected):
    deciders = (tails.slope, tails.third_derivatives, tails.ratio)
    assert "".join(str(decide(f).grade)[0] for decide in deciders) == expected


def test_samples_far_out_decide_no_more_than_support():
    # Eight orders cancel in this factor, which tends to 1/8!. The rules see through only seven.
    hidden = T**8 * (exp(1 / T) - sum(1 / (math.factorial(j) * T**j) for j in range(8)))
    assert tails.third_derivatives(exp(-T) / hidden).grade == "supported"
    assert tails.ratio(exp(-T) / hidden).grade == "supported"
    assert tails.third_derivatives(exp(-(T**3) * log(log(T))) / hidden).grade == "undecided"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (T * (sqrt(T**2 + 2) - T), 1),
        (T * log(1 + 1 / T), 1),
        (T**2 * (1 - cos(1 / T)), Rational(1, 2)),
        (log(T) / log(log(T)), oo),
        (Phi(-T) * T * exp(T**2 / 2), 1 / sqrt(2 * sympy.pi)),
        (exp(-((T - 3) ** 2)) * exp(T**2 - 6 * T), exp(-9)),
        (1 / (1 + sin(T)), None),
    ],
)
def test_limits(formula, expected):
    assert limit(formula) == expected


_LEAVES = st.sampled_from([T, 1 / T, sqrt(T), sin(T), cos(T**2), exp(-T), *map(sympy.S, (1, 2, -1, -3))])
_FORMULAS = st.recursive(
    _LEAVES,
    lambda parts: st.one_of(
        st.builds(sympy.Add, parts, parts),
        st.builds(sympy.Mul, parts, parts),
        parts.map(lambda u: 1 / (1 + u**2)),
        parts.map(lambda u: log(1 + u**2)),
        parts.map(lambda u: exp(-(u**2))),
        parts.map(sympy.atan),
    ),
    max_leaves=5,
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(_FORMULAS)
def test_limits_hold_the_values_far_out(formula):
    found = limit(formula)
    with mpmath.workdps(400):
        value = sympy.lambdify(T, formula, "mpmath")(mpmath.mpf(10) ** 100)
    # Logarithms converge slowly, so the margin is wide.
    if found is not None:
        assert value * int(sympy.sign(found)) > 4 if found.is_infinite else abs(value - float(found)) < 0.1
    assert not bounded(formula) or abs(value) < 10**4
    assert not positive(formula) or value >= 0


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.fractions("1/4", 6, max_denominator=20), st.integers(1, 1000))
def test_a_tail_meets_b_up_to_the_cube(power, rate):
    f = (1 + T**2) * exp(-(T ** Rational(power)) / rate)
    assert positive(f)
    assert tails.third_derivatives(f).grade == ("proved" if power <= 3 else "refuted")
