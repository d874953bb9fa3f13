"""`log_likelihood` on arrays, against single values, whose quadrature is another."""

import mpmath
import numpy as np
import pandas as pd
import pytest

from binseq_sym import Model
from binseq_sym.correlation.likelihood.integrand_float import log_peaks
from binseq_sym.correlation.likelihood.many_counts import Counts
from binseq_sym.correlation.likelihood.peak_rule import Kernels, PeakRule

N = [1, 7, 40, 1000, 10**9, 10**9, 10**9 + 7, 10**18, 10**18]
K = [1, 0, 9, 1000, 0, 3 * 10**8, 10**9, 2, 7 * 10**17]


@pytest.mark.parametrize(
    ("model", "a"),
    [
        (Model(tau=1), "0.2"),
        (Model(tau=-2), 0),
        (Model(tau="0.3"), "1e-24"),
        (Model(tau=300), "0.5"),
        (Model("logistic", "gumbel", -1), "0.999999"),
        (Model("laplace", "t(5)", "0.1"), "0.6"),
        (Model("gumbel", "laplace", 1), "0.05"),
        (Model("t(3)", "t(3)", 9), "0.001"),
        (Model("normal", "exp(-(z - 3)^2) + exp(-(z + 3)^2)/2", 1), "0.3"),
    ],
    ids=repr,
)
def test_each_double_is_the_single_value(model, a):
    singles = [float(model.log_likelihood(a, n, k, 15)) for n, k in zip(N, K, strict=True)]
    np.testing.assert_allclose(model.log_likelihood(a, N, K), singles, rtol=1e-13, atol=1e-13)


def test_a_peak_far_out_in_gumbels_steep_tail_is_found():
    model, n, k = Model("t(3)", "gumbel", "0.5"), np.array([214_576_913, 7_455_789_561]), np.array([1192, 31_654])
    shift, loading = np.array([0.5 / 0.7**0.5]), np.array([(3 / 7) ** 0.5])
    logs, hard = Counts(model.noise, model.factor, n, k).smooth(shift, loading)
    singles = [float(model.log_likelihood("0.3", *row, 15)) for row in zip(n, k, strict=True)]
    assert not hard.size
    np.testing.assert_allclose(logs[:, 0] + log_peaks(n, k), singles, rtol=1e-13)


def test_kept_rules_give_what_new_ones_do_as_a_kink_moves_through_the_rows():
    model, n, k = Model("normal", "laplace"), np.full(9, 10**4), np.arange(1000, 10**4, 1000)
    kept = Counts(model.noise, model.factor, n, k)
    for shift in np.linspace(-2, 2, 11):
        column = np.array([shift]), np.array([0.7])
        np.testing.assert_allclose(
            kept.logs(*column), Counts(model.noise, model.factor, n, k).logs(*column), atol=1e-11
        )


def test_arrays_broadcast_and_keep_their_order():
    model = Model(tau=1)
    table = model.log_likelihood_table(["0.3"], 300)[:, 0]
    k = np.random.default_rng(0).integers(0, 301, (20, 30))
    np.testing.assert_allclose(model.log_likelihood("0.3", 300, k), table[k], rtol=2e-13)
    assert model.log_likelihood("0.3", [[5], [6]], range(3)).shape == (2, 3)
    assert model.log_likelihood("0.3", [], []).shape == (0,)
    assert model.log_likelihood("0.3", pd.Series([300.0]), ["7"])[0] == pytest.approx(table[7], rel=2e-13)


def test_with_digits_each_is_an_mpf():
    values = Model().log_likelihood("1/2", 4, [2, 0], digits=40)
    with mpmath.workdps(50):
        assert max(abs(values + np.array([mpmath.log(30), mpmath.log(5)]))) < 1e-40
    assert type(Model().log_likelihood("1/2", np.int64(4), np.array(2))) is mpmath.mpf


def test_a_large_integer_beside_a_float_is_not_rounded():
    assert Model().log_likelihood(0, [2.0, 10**17 + 1], [1, 10**17 + 1]).shape == (2,)


@pytest.mark.parametrize(
    ("n", "k", "message"),
    [
        ([5, 5], [1, 6], "position 1, k = 6 and n = 5"),
        ([5, 5], [1, 2, 3], "shapes"),
        ([5, 0], 0, "n must be a whole number"),
        (5, np.array([1.5]), "k must be a whole number"),
        (5, np.array([np.nan]), "k must be a finite number"),
        (5, [1, True], "k must be a finite number"),
        (5, [[1], [1, 2]], "k must be a finite number"),
        (5, np.ma.array([1, 2], mask=[0, 1]), "masked"),
        ([10**19], 1, "n must be a whole number"),
    ],
)
def test_bad_arrays_are_refused(n, k, message):
    with pytest.raises(ValueError, match=message):
        Model().log_likelihood("0.3", n, k)


@pytest.mark.parametrize(
    ("noise", "steps", "shift", "loading", "passes"),
    [
        ("normal", 96, 0.5, 0.02, True),
        ("normal", 24, 0.5, 0.02, False),
        ("normal", 768, 2.0, 0.02, False),
        ("normal", 96, 0.5, 1e-4, False),
        ("laplace", 768, 0.5, 0.02, True),
    ],
)
def test_a_kept_rule_fails_its_test_when_it_is_too_coarse_or_the_mass_has_left_it(noise, steps, shift, loading, passes):
    model = Model(noise)
    with np.errstate(all="ignore"):
        rule = PeakRule(Kernels.of(model.noise, np.array([100]), np.array([30])), model.factor, 0.5, 0.02)
        rule.refine(steps)
        assert rule.logs(np.array([shift]), np.array([loading]))[1].tolist() == [passes]
