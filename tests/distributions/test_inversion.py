import numpy as np
import pytest
from flint import arb, ctx
from scipy import stats
from sympy import Rational

from binseq_sym.correlation.densities import distribution
from binseq_sym.distributions.inversion import enclosed_quantile, float_quantiles


@pytest.mark.parametrize("level", [Rational(1, 10**30), Rational(3, 10), 1 - Rational(1, 10**9)])
def test_the_enclosure_holds_the_hyperbolic_secants_closed_form(level):
    with ctx.workprec(300):
        ball = enclosed_quantile(distribution("1/cosh(z)"), level)
    with ctx.workprec(600):
        assert ball.contains(2 / arb.pi() * (arb.pi() / 2 * level.p / level.q).tan().log())
    assert ball.rel_accuracy_bits() > 200


def test_doubles_reach_far_into_a_heavy_tail_and_do_not_depend_on_their_batch():
    density, log_odds = distribution("t(3)"), np.array([-200.0, -30, -1, 0, 2])
    found = float_quantiles(density, log_odds)
    np.testing.assert_allclose(stats.t.logcdf(found * 3**0.5, 3), -np.logaddexp(0, -log_odds), rtol=1e-12)
    assert found.tolist() == [float_quantiles(density, np.array([x]))[0] for x in log_odds]
