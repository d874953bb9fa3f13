import numpy as np
import pytest
from mpmath import mp, mpf
from scipy import special

from binseq_sym import Model
from binseq_sym.correlation import table as tables

GRID = ["0.001", 0, "0.3", "0.999"]
MODELS = [Model(), Model("laplace", "t(5)", 1), Model("gumbel", "laplace", "-1.5"), Model("t(3)", "gumbel", 3)]


@pytest.fixture
def shared_nodes_only(monkeypatch):
    """The fallback is the single value, with which a comparison would show nothing."""
    monkeypatch.delattr(tables, "log_likelihood")


@pytest.mark.usefixtures("shared_nodes_only")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_cells_agree_with_single_values(model):
    doubles, wide = (model.log_likelihood_table(GRID, 40, digits) for digits in (None, 25))
    assert (doubles.shape, doubles.dtype) == ((41, 4), float)
    np.testing.assert_allclose(doubles, wide.astype(float), rtol=1e-13, atol=1e-13)
    with mp.workdps(60):
        for k in (0, 13, 39):
            for a, cell in zip(GRID, wide[k], strict=True):
                assert abs(cell - model.log_likelihood(a, 40, k)) < mpf(10) ** -25


@pytest.mark.usefixtures("shared_nodes_only")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_each_column_of_a_table_of_several_blocks_is_a_law(model):
    n, k = 2048, np.arange(2049)[:, None]
    logs = model.log_likelihood_table(GRID, n) - special.betaln(k + 1, n - k + 1) - np.log(n + 1)
    np.testing.assert_allclose(special.logsumexp(logs, axis=0), 0, atol=n * 1e-13)


@pytest.mark.parametrize(
    ("model", "a"),
    [
        (Model("t(5)", "t(3)", 7), "1e-28"),
        (Model("logistic", "gumbel", "0.96"), "8e-13"),
        (Model("gumbel", "gumbel", -100), "8e-5"),
        (Model("gumbel", "gumbel", -100), "0.3"),
    ],
    ids=repr,
)
@pytest.mark.parametrize("n", [1, 2])
def test_a_peak_that_doubles_cannot_resolve_is_still_right(model, a, n):
    truth = [[float(model.log_likelihood(x, n, k)) for x in (a, "0.5")] for k in range(n + 1)]
    np.testing.assert_allclose(model.log_likelihood_table([a, "0.5"], n), truth, rtol=1e-13, atol=1e-13)


def test_a_logarithm_beyond_doubles_is_refused():
    with pytest.raises(ValueError, match="range of doubles"):
        Model("gumbel", "gumbel", -1000).log_likelihood_table(["0.5"], 1)


@pytest.mark.parametrize(
    ("a", "n", "cause"),
    [("0.3", 5, "list"), (0.3, 5, "list"), ([], 5, "list"), ([0.3, 1], 5, "less than 1"), ([0.3], 10**8, "cells")],
)
def test_bad_arguments(a, n, cause):
    with pytest.raises(ValueError, match=cause):
        Model().log_likelihood_table(a, n)
