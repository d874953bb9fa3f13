from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, ctx
from mpmath import libmp

from binseq_sym.numeric import special
from binseq_sym.numeric.special import Phi, StudentCdf


def assert_right(raw, truth, bits):
    assert abs(arb(mpmath.mp.make_mpf(raw)) / truth - 1) < arb(2) ** (3 - bits)


@pytest.mark.parametrize("bits", [64, 224, 3400])
def test_normal_cdf_agrees_with_arb_on_both_sides_of_each_switch(bits):
    switch = bits**0.5 / 2
    with ctx.workprec(3 * bits):
        for size in [
            0,
            2.0**-70,
            0.3,
            2.9,
            7.99,
            switch * 0.7,
            switch - 0.5,
            switch,
            switch + 0.25,
            3 * switch,
            1e3,
            1e20,
        ]:
            for x in (-size, size):
                # Arb's erfc gives up relative accuracy far out; its incomplete gamma function does not.
                tail = (arb(x) ** 2 / 2).gamma_upper(0.5, regularized=True) / 2
                assert_right(special.normal_cdf_raw(libmp.from_float(x), bits), tail if x < 0 else 1 - tail, bits)


@pytest.mark.parametrize("nu", [Fraction(201, 100), Fraction(4), Fraction(5), Fraction(1000)])
@pytest.mark.parametrize("bits", [64, 700])
def test_student_cdf_agrees_with_arb(nu, bits):
    with ctx.workprec(4000):
        degrees = arb(nu.numerator) / nu.denominator
        for t in [2.0**-40, 0.5, float(nu) ** 0.5 * 0.99, float(nu) ** 0.5 * 1.01, 1e9]:
            tail = (degrees / (degrees + arb(t) ** 2)).beta_lower(degrees / 2, 0.5, regularized=True) / 2
            assert_right(special.student_cdf_raw(nu, libmp.from_float(-t), bits), tail, bits)
            assert_right(special.student_cdf_raw(nu, libmp.from_float(t), bits), 1 - tail, bits)


def test_the_sympy_functions_evaluate_differentiate_and_print():
    x = sympy.Symbol("x")
    assert abs(StudentCdf(2, -sympy.sqrt(2)).evalf(40) - (2 - sympy.sqrt(2)) / 4) < 1e-39
    assert sympy.simplify(StudentCdf(1, x).diff(x) - 1 / (sympy.pi * (1 + x**2))) == 0
    assert sympy.simplify(Phi(x).diff(x) - Phi(x).rewrite(sympy.erf).diff(x)) == 0
    assert sympy.lambdify(x, Phi(x) + StudentCdf(1, x), "mpmath")(1) == pytest.approx(0.8413447460685429 + 0.75)
    assert sympy.latex(Phi(x) ** 2) == r"\Phi^{2}\left(x\right)"
