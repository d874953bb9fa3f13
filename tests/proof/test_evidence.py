import math
from math import log

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb

from binseq_sym import agree, averages, below, decays, evaluate

SIZES = (10**3, 10**4, 10**5, 10**6)


def test_agreement_is_relative_and_sees_every_digit_of_an_mpf():
    third = evaluate("1/3", digits=60)
    assert agree(third, "1/3", digits=59)
    assert not agree(third, evaluate("1/3 + 10^-50", digits=60), digits=55)
    assert not agree([1, 1e-80], [1, 0], digits=5)


def test_a_bound_must_hold_by_more_than_the_error():
    assert below([1, -3], [1.001, -2], digits=6)
    assert not below([1], [1.001], digits=2)
    assert not below([1, 3], [2, 2], digits=6)


@pytest.mark.parametrize(
    ("remainder", "order", "constant", "passes"),
    [
        (lambda n: 2 / n + 1 / n**1.5, 1, 2, True),
        (lambda n: 2 / n + 7 / n**1.5, 1, 2, False),  # true, but not yet settled to 1%
        (lambda n: 2 / n, 1, 2, True),
        (lambda n: 2 / n + 7 / n**2, 1, 2.001, False),
        (lambda n: 2 / n + 7 / n**2, 1, -2, False),
        (lambda n: log(n) / n, 1, None, False),
        (lambda n: (1000 + log(n)) / n, 1, None, False),
        (lambda n: n**-0.99, 1, None, False),
        (lambda n: n**-2, 1, None, False),
        (lambda n: 0, 1, None, False),
    ],
)
def test_a_rate_is_confirmed_only_at_its_order_and_constant(remainder, order, constant, passes):
    assert decays({n: remainder(n) for n in SIZES}, order, constant).passed is passes


def test_a_simulation_must_be_both_right_and_sharp():
    draws = np.random.default_rng(1).normal(1, 1, 10**5)
    assert averages(draws, 1)
    assert not averages(draws, 1.03)
    assert not averages(draws[:100], 1)
    assert not averages(draws[:100] - 1, 0)


@pytest.mark.parametrize(
    "test",
    [
        lambda: agree([], [], 5),
        lambda: agree([1, 2], [1], 5),
        lambda: agree(same := [1.5], same, 5),
        lambda: agree([float("nan")], [1], 5),
        lambda: below([mpmath.ninf], [1], 5),
        lambda: decays({10: 0.1, 100: 0.01}, 1),
        lambda: decays([], 1),
        lambda: averages([1, 1], 1),
    ],
)
def test_a_test_that_could_not_fail_is_refused(test):
    with pytest.raises(ValueError):
        test()


def test_evaluate_gives_its_digits_or_raises():
    assert agree(evaluate("exp(10^-40) - 1"), "1e-40", digits=20)
    for formula, message in [("log(0)", "not defined"), ("x + 1", "no value for x"), ("sin(pi)", "out of reach")]:
        with pytest.raises(ValueError, match=message):
            evaluate(formula)


def test_a_ball_counts_with_its_radius():
    assert not below(arb(1, 100), 2, 10) and not below(1, arb(2, 100), 10) and below(arb(1, 0.5), 2, 10)
    assert not agree(arb(1, 1e-3), 1, 10) and not agree(1, arb(1, 1e-3), 10) and agree(arb(1, 1e-12), 1, 10)
    assert "+/-" in below(arb(1, 100), 2, 10).summary
    with pytest.raises(ValueError, match="too wide"):
        decays({10**j: arb(1, 5) / 10**j for j in range(4)}, 1)


def test_equal_exact_values_may_be_one_object():
    assert agree(math.comb(5, 2), 10, 10) and agree(sympy.Rational(2, 4), sympy.Rational(1, 2), 10)


@pytest.mark.parametrize(
    "call",
    [
        lambda: averages([], 1),
        lambda: averages(3, 1),
        lambda: averages([None, {}], 1),
        lambda: decays(3, 1),
        lambda: decays([1, 2], 1),
        lambda: decays({0: 1, 1: 1, 10: 1, 100: 1}, 1),
        lambda: decays({10**j: 1 for j in range(4)}, []),
        lambda: below(arb("nan"), 1, 5),
    ],
)
def test_input_of_the_wrong_shape_is_refused(call):
    with pytest.raises(ValueError):
        call()
