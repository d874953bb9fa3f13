import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from binseq_sym import Model
from binseq_sym.correlation.estimators import trinary
from binseq_sym.correlation.trinomial import Trinary


@pytest.mark.parametrize(
    ("noise", "factor", "absolute", "squared", "degenerate"),
    [
        ("normal", "normal", [0.072729946466244711, 0.041461477272976745], 0.022985258624206991, 0.083054521011982345),
        ("logistic", "normal", [0.052235752493856896, 0.028098522513094953], 0.008798185420485407, 0.01960247103412666),
        ("laplace", "t(5)", [0.052404516198206895, 0.029927685108738766], 0.012544910558860466, 0.012328217024283246),
    ],
)
def test_the_papers_cases_against_sums_in_long_doubles(noise, factor, absolute, squared, degenerate):
    model = Trinary([-1, 1], noise, factor)
    assert model.risk(0.5, 1000) == pytest.approx((absolute[0], squared), rel=1e-10)
    assert model.risk(0.5, 3000).absolute == pytest.approx(absolute[1], rel=1e-10)
    assert model.degenerate(0.5, 1000) == pytest.approx(degenerate, rel=1e-10)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.sampled_from(["normal", "gumbel", "laplace", "t(3)"]),
    st.sampled_from(["normal", "gumbel", "laplace", "t(3)"]),
    st.sampled_from([0, 0.001, 0.3, 0.9]),
    st.integers(1, 25),
)
@pytest.mark.parametrize("thresholds", [(-0.5, 1.25), (-0.75, 0.75)])
def test_squares_give_the_sum_over_every_sample(thresholds, noise, factor, a, n):
    model = Trinary(thresholds, noise, factor)
    counts = np.array([(i, n - i - j, j) for i in range(n + 1) for j in range(n + 1 - i)])
    law = np.exp(special.gammaln(n + 1) - special.gammaln(counts + 1).sum(axis=1) + model.log_likelihood(a, counts))
    errors = trinary(counts, model.thresholds, noise).or_one - a
    assert law.sum() == pytest.approx(1, abs=1e-10)
    assert model.risk(a, n) == pytest.approx((law @ abs(errors), law @ errors**2), rel=1e-8)
    assert model.degenerate(a, n) == pytest.approx(law @ (counts == 0).any(axis=1), rel=1e-8)
    assert model.expected_log_likelihood([0.6], a, n) == pytest.approx(law @ model.log_likelihood(0.6, counts), 1e-8)


@pytest.mark.parametrize("a", ["0.0001", "0.4", "0.99"])
def test_a_sample_above_both_thresholds_has_the_likelihood_of_all_ones(a):
    expected = float(Model("gumbel", "laplace", 1).log_likelihood(a, 500, 500))
    assert Trinary([-1, 1], "gumbel", "laplace").log_likelihood(a, [0, 0, 500]) == pytest.approx(expected, rel=1e-9)


def test_a_sample_that_does_not_fit_the_correlation():
    def logarithm(y):
        x = (np.array([-1, 1]) - 0.95**0.5 * y) / 0.05**0.5
        logs = special.log_ndtr(x[0]), np.log(np.diff(special.ndtr(x))[0]), special.log_ndtr(-x[1])
        return np.dot([150, 200, 150], logs) + stats.norm.logpdf(y)

    area = integrate.quad(lambda y: np.exp(logarithm(y) - logarithm(0)), -0.2, 0.2, points=[0])[0]
    assert Trinary([-1, 1]).log_likelihood(0.95, [150, 200, 150]) == pytest.approx(logarithm(0) + np.log(area), 1e-10)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Trinary([0]), "two thresholds"),
        (lambda: Trinary([0, 1]).risk(0.5, 10**5), "n must"),
        (lambda: Trinary([0, 1]).risk(0.999999, 10), "within 100"),
        (lambda: Trinary([0, 1]).log_likelihood(0.5, [1, 2]), "3 counts"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
