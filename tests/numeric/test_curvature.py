import random
from fractions import Fraction
from functools import partial

import mpmath
import pytest
import sympy
from flint import acb, arb, ctx

from binseq_sym.correlation.densities import distribution
from binseq_sym.numeric.arbs import normal_cdf
from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.curvature import gumbel_log_curvature, student_log_curvature
from binseq_sym.numeric.special import student_cdf


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(64), mpmath.workdps(80):
        yield


def second(function, z):
    """(log function)'' by mpmath, with no branch cut in the way."""
    step = mpmath.mpf(2) ** -50
    return mpmath.log(function(z - step) * function(z + step) / function(z) ** 2) / step**2


@pytest.mark.parametrize(
    ("bend", "function", "span"),
    [
        (partial(student_log_curvature, nu=Fraction(2)), lambda z: 1 + z / mpmath.sqrt(2 + z * z), (-20, 9)),
        (gumbel_log_curvature, lambda z: mpmath.expm1(-mpmath.exp(z)), (-8, 3)),
    ],
)
def test_a_special_form_holds_the_truth_at_the_corners_of_its_ball(bend, function, span):
    rng, finite = random.Random(1), 0
    for _ in range(150):
        x, y, radius = rng.uniform(*span), rng.uniform(0, 2), 2.0 ** -rng.randint(1, 12)
        ball = bend(acb(arb(x, radius), arb(y, radius)))
        finite += ball.is_finite()
        for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
            assert ball.contains(acb(second(function, mpmath.mpc(x, y) + radius * corner))) or not ball.is_finite()
    assert finite > 120


def student(nu):
    nu = mpmath.mpf(nu)
    height = 1 / (mpmath.sqrt(nu - 2) * mpmath.beta(nu / 2, 0.5))
    return lambda z: 0.5 + z * height * mpmath.hyp2f1(0.5, (nu + 1) / 2, 1.5, -z * z / (nu - 2))


CDFS = {
    "logistic": lambda z: 1 / (1 + mpmath.exp(-z * mpmath.pi / mpmath.sqrt(3))),
    "gumbel": lambda z: mpmath.exp(-mpmath.exp(-z * mpmath.pi / mpmath.sqrt(6) - mpmath.euler)),
    "t(4)": lambda z: 0.5 + z * (z * z + 3) / (2 * (z * z + 2) ** 1.5),
    "t(7.5)": lambda z: student(7.5)(z),
}


def curvature(name, which):
    return distribution(name).curvatures(None)[which]


@pytest.mark.parametrize("name", CDFS)
@pytest.mark.parametrize(("start", "end", "height"), [(-0.5, 0.75, 0.375), (-3, -2, 0.5), (1.5, 4, 0.25)])
def test_the_bound_on_a_rectangle_is_true_and_not_far_above(name, start, end, height):
    cdf = CDFS[name]
    for which, function in ((1, cdf), (2, lambda z: 1 - cdf(z))):
        points = [mpmath.mpc(x, y) for x in mpmath.linspace(start, end, 6) for y in (0, height / 2, -height)]
        values = [second(function, z) for z in points]
        seen, size = arb(max(-value.real for value in values)), float(max(map(abs, values)))
        assert seen <= curvature(name, which).bound(arb(start), arb(end), arb(height), arb(0)) < seen + size + 0.3


@pytest.mark.parametrize(
    ("name", "which", "centre", "height"),
    [("logistic", 1, 0, 1.733), ("t(4)", 0, 0, 1.415), ("t(7.5)", 2, 0, 2.346)],
)
def test_a_rectangle_that_holds_a_zero_or_a_pole_has_no_bound(name, which, centre, height):
    bounds = curvature(name, which)
    assert not bounds.bound(arb(centre - 0.1), arb(centre + 0.1), arb(height), arb(10**9)).is_finite()
    assert bounds.bound(arb(centre - 0.1), arb(centre + 0.1), arb(height / 3), arb(0)).is_finite()


@pytest.mark.parametrize("x", [-9, -12, -15, -20, -50])
def test_students_tail_keeps_its_accuracy_off_the_real_line(x):
    with ctx.workprec(64):
        assert student_cdf(Fraction(1000), acb(x, 2)).rel_accuracy_bits() > 50


def test_constants_are_enclosed_or_refused():
    ball = balls(128).number(sympy.gamma(sympy.Rational(1, 3)) * sympy.sqrt(sympy.pi) - sympy.log(sympy.EulerGamma))
    with ctx.workprec(300):
        assert ball.contains((arb(1) / 3).gamma() * arb.pi().sqrt() - arb.const_euler().log()) and ball.rad() < 1e-35
    with pytest.raises(ValueError, match="not a real number that can be computed"):
        balls(128).number(sympy.Float(0.1))


@pytest.mark.parametrize("nu", [Fraction(201, 100), Fraction(1000)])
def test_the_tails_in_balls_keep_their_relative_accuracy(nu):
    arithmetic = balls(128)
    for t in (-(2.0**-30), -3, -9, -12, -24, -27, -33, -1e9):
        with arithmetic.precision():
            normal, heavy = normal_cdf(arb(t)), student_cdf(nu, arb(t))
        with ctx.workprec(3000):
            degrees = arb(nu.numerator) / nu.denominator
            assert heavy.contains(
                (degrees / (degrees + arb(t) ** 2)).beta_lower(degrees / 2, 0.5, regularized=True) / 2
            )
            assert normal.contains((arb(t) ** 2 / 2).gamma_upper(0.5, regularized=True) / 2)
        assert heavy.rel_accuracy_bits() > 110 and normal.rel_accuracy_bits() > (100 if t > -100 else 60)
