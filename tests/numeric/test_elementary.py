import random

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


@pytest.mark.parametrize("bits", [64, *sorted(elementary.TABLED), 416])
def test_exp_and_log_agree_with_arb_at_random_points_and_at_the_ends_of_their_tables(bits):
    rng = random.Random(bits)
    mantissas = [1 << bits, (1 << bits) - 1, (1 << bits) + 1, (1 << 2 * bits) - 1, 257, 65537, 255]
    for mantissa in [*mantissas * 20, *(rng.getrandbits(bits) for _ in range(300))]:
        x = libmp.from_man_exp(mantissa, rng.choice([-500, -24, -8, 0, 1, 5, 14, 15]) - mantissa.bit_length())
        for signed in (x, libmp.mpf_neg(x)):
            assert abs(ball(elementary.exp(signed, bits)) / ball(signed).exp() - 1) < arb(2) ** (2 - bits)
        truth = ball(x).log()
        assert abs(ball(elementary.log(x, bits)) - truth) < arb(2) ** (2 - bits) * abs(truth).max(arb(1))


def test_the_logarithm_of_a_probability_is_never_positive():
    assert elementary.log(libmp.fone, 128) == libmp.fzero
    assert ball(elementary.log1p(libmp.from_man_exp(-1, -128), 128)) < 0


@pytest.mark.parametrize("x", [-1e-300, 1e-12, -0.5, 30.0])
def test_expm1_keeps_its_relative_accuracy(x):
    assert abs(ball(elementary.expm1(libmp.from_float(x), 100)) / arb(x).expm1() - 1) < arb(2) ** -97


def test_exp_of_an_astronomical_number_returns():
    assert elementary.exp(libmp.from_man_exp(-1, 10**30), 64) == libmp.fzero
