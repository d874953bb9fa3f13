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
    truth = (arb.pi() / 2).sqrt() * ((rule.end / arb(2).sqrt()).erf() - (rule.start / arb(2).sqrt()).erf())
    return abs(rule.apply(lambda nodes: [(-w * w / 2).exp() for w in nodes], B) - truth)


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


@pytest.mark.parametrize("cuts", [[-6], [-5, 0.5, 2], [6.5]])
def test_the_gauss_bound_is_true_wherever_the_ellipse_is_cut(cuts):
    start, end = arb(-7), arb(7)
    ellipse = Ellipse(Gaussian(), start, end, 1.25, list(map(arb, cuts)))
    assert ellipse.peak >= (7 * 1.25) ** 2 / 2 - 1e-9
    assert error(Gauss(start, end, 48)) < ellipse.error(48, arb(0))


@pytest.mark.parametrize(("start", "end"), [(2, 3), (2, 10), (7.5, 10), (4, 5)])
def test_a_gauss_rule_keeps_just_the_nodes_within_an_interval(start, end):
    rule = Gauss(arb(2), arb(10), 32)
    kept = rule.within(arb(start), arb(end), B).apply(lambda nodes: nodes, B)
    assert kept.overlaps(rule.apply(lambda nodes: [w if start < w < end else 0 for w in nodes], B)) and kept > 0
