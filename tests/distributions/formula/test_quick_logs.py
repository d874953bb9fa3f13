import random

import pytest
from flint import arb

from binseq_sym.correlation.densities import distribution
from binseq_sym.numeric.ball_arithmetic import balls

BALLS = balls(128)


@pytest.mark.parametrize("formula", ["1/(1 + z^4)", "exp(-abs(z - 1)^1.5)*(2 + atan(z))", "phi(z)*(1 - Phi(3*z))"])
def test_quick_values_agree_with_the_careful_ones_beside_kinks_and_far_out(formula):
    density, rng = distribution(formula), random.Random(0)
    with BALLS.precision():
        near = [arb(rng.uniform(-2, 2)) for _ in range(40)]
        near += [(x + side * arb(1e-25)).mid() for x in density.kink_points(BALLS) for side in (-1, 1)]
        kernel = density.quick_log_kernel(BALLS, arb(3), arb(5))
        log_pdf = density.quick_log_pdf(BALLS, arb(1), arb(-2), arb(7))
        for x in near + [arb(side * far) for side in (-1, 1) for far in (6, 30, 100)]:
            below, above = density.log_tails(BALLS)(x)
            truths = 3 * below + 5 * above, density.log_pdf(BALLS)(x) + 7
            for quick, truth in zip((kernel(x), log_pdf((1 - x) / 2)), truths, strict=True):
                assert quick.overlaps(truth)
                assert quick.rad() < 1e-28 or x not in near


@pytest.mark.parametrize(
    ("formula", "breaks"),
    [
        ("z^2*exp(-z^2)", [False]),
        ("abs(z)*exp(-z^2)", [True]),
        ("(z - 1)^2*exp(-abs(z))", [True, False]),
        ("(z^2)^(1/3)*exp(-z^2)", [True]),
    ],
)
def test_only_a_zero_at_which_the_density_is_analytic_is_no_break(formula, breaks):
    assert distribution(formula).breaks == breaks
