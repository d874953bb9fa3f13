import pytest
from flint import arb, ctx
from mpmath import libmp, mp

from binseq_sym.numeric import elementary


def ball(raw):
    return arb(mp.make_mpf(raw))


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(1000):
        yield


def test_the_logarithm_of_a_probability_is_never_positive():
    assert elementary.log1p(libmp.fzero, 128) == libmp.fzero
    assert ball(elementary.log1p(libmp.from_man_exp(-1, -128), 128)) < 0


@pytest.mark.parametrize("x", [-1e-300, 1e-12, -0.5, 30.0])
def test_expm1_keeps_its_relative_accuracy(x):
    assert abs(ball(elementary.expm1(libmp.from_float(x), 100)) / arb(x).expm1() - 1) < arb(2) ** -97


def test_exp_of_an_astronomical_number_returns():
    assert elementary.exp(libmp.from_man_exp(-1, 10**30), 64) == libmp.fzero
