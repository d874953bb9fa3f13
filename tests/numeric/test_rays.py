"""Whatever bound the rules give must hold at every point of the ray."""

from fractions import Fraction

import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym.numeric.arbs import rounded_ball
from binseq_sym.numeric.rays import LINEAR, UNIT, Ray, RayBound, Unbounded

START = 20
POINTS = (START, 21, 30, 100, 10**3, 10**6)
POWERS = st.sampled_from([-2, -1, Fraction(-1, 2), Fraction(1, 3), 2, 3])
TREES = st.recursive(
    st.sampled_from(["x", "x", -30, -1, Fraction(1, 50), 3]),
    lambda trees: (
        st.tuples(st.sampled_from("+*"), trees, trees)
        | st.tuples(st.just("^"), trees, POWERS)
        | st.tuples(st.sampled_from(["exp", "exp_as_power", "log", "abs"]), trees)
    ),
    max_leaves=7,
)


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(200):
        yield


def bound(tree, ray):
    match tree:
        case "x":
            return LINEAR
        case ("+", u, v):
            return ray.sum([bound(u, ray), bound(v, ray)])
        case ("*", u, v):
            return bound(u, ray).times(bound(v, ray))
        case ("^", u, power):
            return ray.power(bound(u, ray), power)
        case ("abs", u):
            return bound(u, ray).absolute()
        case (name, u):
            return getattr(ray, name)(bound(u, ray))
    return UNIT.holding(rounded_ball(tree))


def value(tree, x):
    match tree:
        case "x":
            return x
        case ("+", u, v):
            return value(u, x) + value(v, x)
        case ("*", u, v):
            return value(u, x) * value(v, x)
        case ("^", u, power):
            return value(u, x) ** rounded_ball(power)
        case ("abs", u):
            return abs(value(u, x))
        case (name, u):
            return getattr(value(u, x), name[:3])()
    return rounded_ball(tree)


@settings(max_examples=250, deadline=None, derandomize=True)
@given(TREES)
def test_a_bound_holds_at_each_point(tree):
    try:
        f = bound(tree, Ray(arb(START)))
    except Unbounded:
        return
    for x in map(arb, POINTS):
        c = value(tree, x) / (x ** rounded_ball(f.p) * x.log() ** rounded_ball(f.q) * (f.k * x).exp())
        assert not (c < f.low or c > f.high)


@pytest.mark.parametrize(
    "tree",
    [
        ("^", ("+", "x", -30), -1),
        ("^", ("+", "x", -30), Fraction(1, 3)),
        ("log", ("+", "x", -30)),
        ("log", ("*", -1, "x")),
        ("+", 3, ("*", ("^", "x", 3), ("exp", ("*", -1, ("*", Fraction(1, 50), "x"))))),
    ],
)
def test_there_is_no_bound_across_a_pole_a_branch_point_or_a_peak(tree):
    with pytest.raises(Unbounded):
        bound(tree, Ray(arb(START)))


def test_integrals_are_enclosed_or_refused():
    ray, one, log = Ray(arb(START)), arb(1), arb(START).log()
    assert ray.integral(RayBound(one, one, p=-3)).overlaps(arb(1) / 800)
    assert ray.integral(RayBound(one, one, p=-3)).rad() < 1e-50
    assert ray.integral(RayBound(one, one, p=-2, q=1)).contains((1 + log) / START)
    assert ray.integral(RayBound(one, one, p=1, k=arb(-1))).contains(21 * arb(-START).exp())
    for scale in ({"p": -1}, {"p": -1, "q": -1}, {"p": -9, "k": arb(1e-9)}, {"p": -9, "k": arb(0, 1e-9)}):
        with pytest.raises(Unbounded):
            ray.integral(RayBound(one, one, **scale))
