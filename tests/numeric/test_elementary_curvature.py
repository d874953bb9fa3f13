import random

import mpmath
import pytest
from flint import arb, ctx
from mpmath import euler, exp, pi, sqrt

from binseq_sym.correlation.densities import distribution
from binseq_sym.numeric.elementary_curvature import ElementaryCurvature


def gumbel(z):
    return exp(-z * pi / sqrt(6) - euler)


# Each is a density's name, its piece, which of p, G and 1 - G it is, and that function up to a constant.
FUNCTIONS = [
    ("normal", None, 0, lambda z: exp(-z * z / 2)),
    ("normal", None, 1, lambda z: mpmath.erfc(-z / sqrt(2))),
    ("logistic", None, 0, lambda z: mpmath.sech(z * pi / sqrt(12)) ** 2),
    ("logistic", None, 1, lambda z: 1 / (1 + exp(-z * pi / sqrt(3)))),
    ("laplace", 0, 2, lambda z: 2 - exp(sqrt(2) * z)),
    ("laplace", 1, 1, lambda z: 2 - exp(-sqrt(2) * z)),
    ("gumbel", None, 0, lambda z: gumbel(z) * exp(-gumbel(z))),
    ("gumbel", None, 1, lambda z: exp(-gumbel(z))),
    ("t(5)", None, 0, lambda z: (3 + z * z) ** -3),
]
MIRRORED = [
    ("normal", None, 2, lambda z: mpmath.erfc(z / sqrt(2))),
    ("logistic", None, 2, lambda z: 1 / (1 + exp(z * pi / sqrt(3)))),
]


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(128), mpmath.workdps(70):
        yield


@pytest.mark.parametrize(("name", "piece", "which", "function"), FUNCTIONS + MIRRORED)
def test_the_bound_holds_along_the_line_and_off_it_and_is_nearly_reached(name, piece, which, function):
    curvature, rng, shares = distribution(name).curvatures(piece)[which], random.Random(1), []
    assert isinstance(getattr(curvature, "original", curvature), ElementaryCurvature)

    def log(x, y=0):
        return mpmath.log(abs(function(mpmath.mpc(x, y))))

    for _ in range(60):
        start, height = rng.uniform(-5, 5), 2 ** rng.uniform(-6, 2)
        end, step = start + 2 ** rng.uniform(-6, 2), mpmath.mpf(2) ** -40
        if (bound := curvature.bound(arb(start), arb(end), arb(height), arb(0))).is_finite():
            points = mpmath.linspace(start, end, 4)
            seen = [(2 * log(x) - log(x - step) - log(x + step)) / step**2 for x in points]
            seen += [2 * (log(x, y) - log(x)) / y**2 for x in points for y in (height / 2, height)]
            shares.append(max(seen) / float(bound))
    assert len(shares) > 30 and 0.9 < max(shares) < 1 + 1e-12


@pytest.mark.parametrize(("piece", "which", "zero"), [(0, 2, 0.4901), (1, 1, -0.4901)])
def test_laplaces_continued_tail_has_no_bound_across_its_zero(piece, which, zero):
    bounds = distribution("laplace").curvatures(piece)[which]
    assert not bounds.bound(arb(zero - 0.001), arb(zero + 0.001), arb(0.01), arb(0)).is_finite()
