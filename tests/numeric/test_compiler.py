import mpmath
import pytest
import sympy
from flint import acb, arb, arb_series, ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Abs, Rational, exp, log, pi, sqrt

from binseq_sym.numeric.arithmetic import DOUBLES, compiled, family, multiprecision
from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.formula.evaluate import X, value
from binseq_sym.numeric.special import Phi, StudentCdf

FORMULAS = [
    1 - exp(-(X**2)),
    log(1 + exp(-X)) - X * sqrt(2 + X**2),
    -X * Phi(X) * exp(X),
    -(X + pi) / (X**2 + X + 1) ** 3,
    log(StudentCdf(Rational(9, 2), X)) - Abs(X - 1),
]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(FORMULAS), st.integers(-400, 400))
def test_each_kind_of_number_agrees_with_sympy(formula, sixteenths):
    x, truth = sixteenths / 16, formula.subs(X, Rational(sixteenths, 16)).evalf(60)
    fine = multiprecision(160)
    assert compiled((formula,), X, DOUBLES)(x)[0] == pytest.approx(float(truth), rel=1e-12, abs=1e-14)
    assert abs(compiled((formula,), X, fine)(fine.number(x))[0] - fine.number(truth)) <= 1e-44 * (1 + abs(truth))
    with ctx.workprec(128), mpmath.workdps(60):
        for ball in (compiled((formula,), X, balls(128))(arb(x))[0], value(formula, arb(x))):
            assert ball.overlaps(arb(mpmath.mpf(truth)) * arb(1, 1e-55)) and ball.rad() < 1e-30 * (1 + abs(ball))


def test_parameters_are_bound_before_the_variable():
    a, b = sympy.symbols("a b")
    assert family((a * b * X - a, 2 * b), (X, a, b), DOUBLES)(2.0, 3.0)(5.0) == (28.0, 6.0)


def test_abs_has_a_series_and_a_continuation_only_off_its_kink():
    assert value(Abs(X), arb_series([-2, 1])).coeffs() == [2, -1]
    assert not value(Abs(X), arb_series([0, 1]))[0].is_finite()
    assert not value(Abs(X), acb(arb(0, 1), 1)).is_finite()


def test_log1p_does_not_cross_the_branch_cut():
    assert not value(log(1 + X), acb(-3, arb(0, 0.1))).is_finite()
