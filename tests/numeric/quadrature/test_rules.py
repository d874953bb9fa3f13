import pytest
from flint import arb

from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.quadrature.rules import Ellipse, Gauss, Strip, Trapezoid, upper_bound

B = balls(256)


@pytest.fixture(autouse=True)
def _precision():
    with B.precision():
        yield


class Gaussian:
    """H = -w^2/2, for which the centred form is exact. So the bounds have little room to hide a mistake."""

    def height(self, w):
        return -w * w / 2

    def ceiling(self, start, end):
        return arb.pos_inf()

    def curvature(self, start, end, reach):
        return arb(1)


def error(rule):
    nodes, weights, scale = rule.rule(B)
    truth = (arb.pi() / 2).sqrt() * ((rule.end / arb(2).sqrt()).erf() - (rule.start / arb(2).sqrt()).erf())
    return abs(scale * sum((-w * w / 2).exp() * weight for w, weight in zip(nodes, weights, strict=True)) - truth)


@pytest.mark.parametrize(("start", "end", "top"), [(-1, 3, 0), (2, 5, -2), (-7, -4, -8)])
def test_the_chord_and_parabola_find_a_gaussians_maximum(start, end, top):
    assert upper_bound(Gaussian(), arb(start), arb(end), arb(1)).contains(top)


@pytest.mark.parametrize("size", [12, 30, 50])
def test_the_trapezoid_bound_is_true_and_within_a_factor_of_twenty(size):
    start, end = arb(-15), arb(15)
    seen = error(Trapezoid(start, end, size))
    assert seen < Strip(Gaussian(), start, end, 2 * arb.pi() * size / 30).error(size, arb(0)) < 20 * seen


def test_the_trapezoid_bound_counts_ends_that_are_not_negligible():
    start, end = arb(-3), arb(9)
    assert 1e-6 < error(Trapezoid(start, end, 200)) < Strip(Gaussian(), start, end, arb(2)).error(200, arb(0))


@pytest.mark.parametrize(("size", "aspect"), [(2, 0.5), (24, 0.7), (48, 1.25), (64, 1.5)])
def test_the_gauss_bound_is_true_and_near(size, aspect):
    start, end = arb(-7), arb(7)
    seen = error(Gauss(start, end, size))
    assert seen < Ellipse(Gaussian(), start, end, aspect).error(size, arb(0)) < 1e5 * seen
