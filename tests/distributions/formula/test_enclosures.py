"""The proofs behind a density by formula, each held against values at points."""

import math

import mpmath
import pytest
import sympy
from flint import acb, arb, arb_series, ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Abs, Rational, atan, exp, log, oo, sin, sqrt

from binseq_sym.distributions.formula.dominant_terms import dominant_form
from binseq_sym.distributions.formula.log_curvature import LogCurvatures
from binseq_sym.distributions.formula.masses import Masses
from binseq_sym.distributions.formula.monotone_cells import MonotoneCover
from binseq_sym.distributions.formula.standardised import ScaledDensity
from binseq_sym.numeric.arbs import series_precision
from binseq_sym.numeric.curvature import square
from binseq_sym.numeric.formula.ball_functions import ExpRatio
from binseq_sym.numeric.formula.evaluate import X, value
from binseq_sym.numeric.formula.formula_rays import FormulaRay
from binseq_sym.numeric.formula.local_forms import local_form
from binseq_sym.numeric.formula.pieces import SmoothPiece, pieces, zeros
from binseq_sym.numeric.rays import Unbounded
from binseq_sym.numeric.special import Phi

SECH = 2 / (exp(X) + exp(-X))
POSITIVE = [
    SECH,
    exp(-(X**2)) + exp(-((X - 9) ** 2)) / 2,
    (1 - Phi(2 * X)) * (2 + atan(X)),
    (X + sqrt(1 + X**2)) ** Rational(1, 3) / (3 + X**4),
    log(1 + exp(-(X**2))) * (2 + sin(X)),
    (1 + X**2) ** (-log(2 + X**2)),
]
POINTS = st.floats(-30, 30).filter(lambda x: abs(x) > 1e-3)


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(128), mpmath.workdps(1000):
        yield


@pytest.mark.parametrize("formula", POSITIVE, ids=range(len(POSITIVE)))
@settings(max_examples=8, deadline=None, derandomize=True)
@given(POINTS)
def test_a_local_form_encloses_the_logarithm_and_its_derivatives(formula, x):
    function = sympy.lambdify(X, log(formula), "mpmath")
    truths = [mpmath.diff(function, mpmath.mpf(x), j, h=mpmath.mpf(10) ** -40) for j in range(3)]
    form = local_form(formula, arb(x))
    assert form(arb(x)).rel_one_accuracy_bits() > 100
    for ball, truth in zip(form.with_derivatives(acb(arb(x, 1e-6), arb(0, 1e-6))), truths, strict=True):
        assert ball.is_finite()
        assert ball.contains(acb(truth))


@pytest.mark.parametrize(
    "formula",
    [
        (3 * X**2 - 50) / (X**2 + X),
        X * exp(-sqrt(X)) + atan(X),
        log(5 * X**2 + 1) / log(X),
        X**3 / (1 + exp(X)) - sin(X),
        X * atan(1 / X),
        log(log(X)) / sqrt(X),
    ],
)
def test_the_range_on_a_ray_holds_the_values(formula):
    low, high = FormulaRay(4).values(formula)
    assert low.is_finite() and high.is_finite()
    assert not any(value(formula, arb(x)) < low or value(formula, arb(x)) > high for x in (16, 17, 40, 1e3, 1e9))


@pytest.mark.parametrize("formula", [1 / (X - 20), sqrt(20 - X), exp(-((X - 50) ** 2)), log(X - 17)])
def test_no_range_is_given_across_a_pole_or_a_feature(formula):
    with pytest.raises(Unbounded):
        FormulaRay(4).values(formula)


@pytest.mark.parametrize("formula", [sqrt(1 + X**2), log(1 + X**2), atan(X)])
def test_no_branch_cut_is_crossed(formula):
    assert not value(formula, acb(arb(0, 0.1), arb(2, 0.1))).is_finite()


def test_zeros_have_any_digits():
    found = sorted(zeros(SmoothPiece(-oo, oo, exp(X) - 3 * X)))
    truths = [-mpmath.lambertw(mpmath.mpf(-1) / 3, branch).real for branch in (0, -1)]
    assert all(abs(x.evalf(210) - truth) < 1e-200 for x, truth in zip(found, truths, strict=True))
    assert zeros(SmoothPiece(-oo, oo, exp(X) - exp(1 - 2 * X))) == [Rational(1, 3)]
    assert [piece.end for piece in pieces(Abs(Abs(X) - 2) + sqrt(Abs(X**2 - 2)))] == [-2, -sqrt(2), 0, sqrt(2), 2, oo]


def test_the_outline_shows_a_slight_narrow_feature():
    cover = MonotoneCover(pieces(exp(-Abs(X) + exp(-(10**6) * (X - 50) ** 2) / 10**15)))
    assert any(abs(centre - 50) < 0.01 and width < 0.01 for centre, width in cover.features)


@pytest.mark.parametrize("z", [-3000, -41.5, -0.2, 7, 1e9])
@pytest.mark.parametrize(
    ("formula", "upper"),
    [
        (SECH, lambda z: 2 * (-z).exp().atan()),
        ((1 + X**2) ** Rational(-5, 2), lambda z: (2 - (t := z / (1 + z * z).sqrt()) * (3 - t * t)) / 3),
    ],
    ids=["light", "heavy"],
)
def test_a_tail_is_enclosed_however_small_it_is(formula, upper, z):
    masses = Masses(MonotoneCover(pieces(formula)), 96)
    with ctx.workprec(400):
        _, mass = masses.tail(arb(z))
        assert mass.contains(upper(arb(abs(z))))
        assert mass.rel_accuracy_bits() > 85


@pytest.mark.parametrize(("scale", "i", "j"), [(-3, -9, 0), (-4, 5, 6), (-5, 70, 11), (-3, 0, 1)])
def test_the_bends_hold_the_truth_at_the_corners_of_a_square(scale, i, j):
    curvatures = LogCurvatures(ScaledDensity(MonotoneCover(pieces(SECH)), 96, None), 0).curvatures
    s = mpmath.pi / 2
    with mpmath.workdps(60):
        functions = [
            lambda x: mpmath.sech(s * x),
            *(lambda x, side=side: mpmath.atan(mpmath.exp(side * s * x)) for side in (1, -1)),
        ]
        for curvature, function in zip(curvatures, functions, strict=True):
            ball, centre = curvature.second_derivative_on_square(scale, i, j), square(scale, i, j).mid()
            assert ball.is_finite()
            for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
                x = mpmath.mpc(centre.real, centre.imag) + corner * 2.0 ** (scale - 1)
                assert ball.contains(acb(mpmath.diff(lambda x, f=function: mpmath.log(f(x)), x, 2)))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.floats(-12, 12), st.integers(0, 2))
def test_the_ratio_of_an_exponential_encloses_its_integral(x, k):
    def truth(u, order):
        with mpmath.workdps(60):
            return mpmath.quad(lambda t: t**order * mpmath.exp(u * t), [0, 1], method="gauss-legendre")

    formula = ExpRatio(k, X)
    assert value(formula, acb(arb(x, 0.25), arb(0, 0.25))).contains(acb(truth(mpmath.mpc(x + 0.24, -0.24), k)))
    with series_precision(128, 4):
        series = value(formula, arb_series([x, 1]))
    assert all(abs(series[j] * math.factorial(j) / arb(truth(x, k + j)) - 1) < 1e-30 for j in range(4))


@pytest.mark.parametrize("side", [-1, 1])
def test_a_pruned_form_is_within_its_error(side):
    density = (exp(-X) + 1 / (100 + X**4) + exp(-exp(X)) / 7).subs(X, side * X)
    form, error = dominant_form(density, side, 6, 30)
    assert not form.formula.has(exp)
    gaps = [abs(form(arb(side * x)) - value(density, arb(side * x)).log()) for x in (64, 70)]
    assert all(0 < gap < error < 2**-28 for gap in gaps)
