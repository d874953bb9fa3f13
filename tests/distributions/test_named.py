import pickle

import mpmath
import numpy as np
import pytest
import sympy
from scipy import stats

from binseq_sym.correlation.densities import X, distribution
from binseq_sym.numeric.arithmetic import multiprecision
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST

NAMES = ["normal", "logistic", "laplace", "gumbel", "t(5)", "t(9/2)"]
every_density = pytest.mark.parametrize("density", list(map(distribution, NAMES)), ids=NAMES)


@every_density
def test_mass_mean_and_variance(density):
    pdf = sympy.lambdify(X, density.pdf(X), "mpmath")
    reach = [-8, -2, 0, 2, 10, mpmath.inf] if density.name == "gumbel" else [-mpmath.inf, -5, 0, 5, mpmath.inf]
    moments = [float(mpmath.quad(lambda x, j=j: x**j * pdf(x), reach)) for j in range(3)]
    assert moments == pytest.approx([1, 0, 1], abs=1e-12)


@every_density
@pytest.mark.parametrize("x", [sympy.Rational(-7, 5), sympy.Rational(2, 3)])
def test_the_formulas_agree_with_each_other(density, x):
    assert abs((density.cdf(X).diff(X) - density.pdf(X)).subs(X, x).evalf(30)) < 1e-28
    assert abs((density.above.subs(X, abs(x)) + density.cdf(abs(x)) - 1).evalf(30)) < 1e-28
    assert density.pdf(density.mode) > max(density.pdf(density.mode + step / 1000) for step in (x, -x))
    if density.name.startswith("t"):
        with pytest.raises(ValueError, match="no closed form"):
            density.quantile(sympy.S.Half)
    else:
        assert abs(density.quantile(density.cdf(x).evalf(40)).evalf(30) - x) < 1e-28


@every_density
def test_draws_follow_the_distribution_function(density):
    draws = density.sample(np.random.default_rng(1), 50_000)
    assert stats.kstest(draws, lambda x: np.exp(density.log_tails_float(x)[0])).pvalue > 1e-3


@every_density
def test_doubles_agree_with_mpmath_far_into_both_tails(density):
    points, fine = np.array([-500, -38.2, -6, -0.3, 0, 1e-9, 2, 38.2, 570, 1e5]), multiprecision(1200)
    truth = np.array([[*density.log_tails(fine)(w), density.log_pdf(fine)(w)] for w in map(fine.number, points)])
    values = np.vstack([density.log_tails_float(points), density.log_pdf_float(points)])
    truth[:, 2] = np.maximum(truth[:, 2], LOWEST)
    np.testing.assert_allclose(values.T, truth.astype(float), rtol=1e-12, atol=1e-280)


def test_a_density_is_known_by_its_name():
    assert pickle.loads(pickle.dumps(distribution(" T(2.5) "))) == distribution("t(5/2)") != distribution("t(3)")
    assert [name for name in NAMES if not distribution(name).symmetric] == ["gumbel"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("cauchy", "unknown density"), (None, "unknown"), ("t(2)", "variance"), ("t(x)", "NU"), ("t(1e9)", "at most")],
)
def test_bad_names(name, cause):
    with pytest.raises(ValueError, match=cause):
        distribution(name)
