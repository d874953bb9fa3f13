import itertools

import numpy as np
import pytest
from mpmath import mp, mpf
from scipy import special

from binseq_sym import Model
from binseq_sym.correlation.likelihood import full_table as tables
from binseq_sym.correlation.likelihood import table_arb, table_float

GRID = ["0.001", 0, "0.3", "0.999"]
MODELS = [Model(), Model("laplace", "t(5)", 1), Model("gumbel", "laplace", "-1.5"), Model("t(3)", "gumbel", 3)]


@pytest.fixture
def shared_nodes_only(monkeypatch):
    """The fallback is the single value, with which a comparison would show nothing."""
    monkeypatch.delattr(tables, "log_likelihood")


@pytest.mark.usefixtures("shared_nodes_only")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_cells_agree_with_single_values(model):
    rough, exact = (model.log_likelihood_table(GRID, 40, digits) for digits in (None, 25))
    assert (rough.shape, rough.dtype) == ((41, 4), float)
    np.testing.assert_allclose(rough, exact.astype(float), rtol=1e-13, atol=1e-13)
    with mp.workdps(60):
        for k in (0, 13, 39):
            for a, cell in zip(GRID, exact[k], strict=True):
                assert abs(cell - model.log_likelihood(a, 40, k)) < mpf(10) ** -25


@pytest.mark.usefixtures("shared_nodes_only")
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_each_column_of_a_table_of_several_blocks_is_a_law(model):
    n, k = 2 * tables.ROWS, np.arange(2 * tables.ROWS + 1)[:, None]
    logs = model.log_likelihood_table(GRID, n) - special.betaln(k + 1, n - k + 1) - np.log(n + 1)
    np.testing.assert_allclose(special.logsumexp(logs, axis=0), 0, atol=2e-10)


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


@pytest.mark.usefixtures("shared_nodes_only")
@pytest.mark.parametrize(
    ("model", "a"),
    [
        (Model(tau=3), "1e-5"),
        (Model(tau=-200), "0.01"),
        (Model("laplace", "t(5)", 7), "1e-28"),
        (Model("logistic", "logistic", 40), "1e-6"),
        (Model("t(3)", "gumbel", 1), "0.999999999999999999999999"),
    ],
    ids=repr,
)
def test_peaks_that_are_narrow_or_far_from_both_modes_stay_on_shared_nodes(model, a):
    table = model.log_likelihood_table([a, "0.5"], 1000)
    for k in (0, 1, 377, 1000):
        truth = [float(model.log_likelihood(x, 1000, k, 15)) for x in (a, "0.5")]
        np.testing.assert_allclose(table[k], truth, rtol=1e-13, atol=1e-13)


def test_a_threshold_beyond_shared_nodes_takes_single_values():
    model = Model("logistic", "normal", 10**12)
    truth = [[float(model.log_likelihood("0.5", 17, k))] for k in range(18)]
    np.testing.assert_allclose(model.log_likelihood_table(["0.5"], 17), truth, rtol=1e-13, atol=1e-13)


@pytest.mark.usefixtures("shared_nodes_only")
@pytest.mark.parametrize(("name", "n", "digits"), [("normal", 300, 30), ("laplace", 5, 120), ("t(5)", 5, 60)])
def test_the_beta_identity_holds_in_every_row(name, n, digits):
    column = Model(name, name).log_likelihood_table(["1/2"], n, digits)[:, 0]
    with mp.workdps(digits + 20):
        assert max(abs(x - mp.log(mp.beta(k + 1, n - k + 1))) for k, x in enumerate(column)) < mpf(10) ** -digits


def test_many_columns_come_back_in_the_order_given():
    a = np.random.default_rng(1).permutation(2 * tables.COLUMNS + 1) / (2 * tables.COLUMNS + 1)
    both_ones = 1 / 4 + np.arcsin(a) / (2 * np.pi)
    np.testing.assert_allclose(Model().log_likelihood_table(a, 2)[2], np.log(both_ones), rtol=1e-13)


def test_a_wrong_guide_is_not_trusted(monkeypatch):
    right, checked, refusals = table_float.relative_logs, table_arb.logs, []

    def watched(*arguments):
        with pytest.raises(ValueError, match="disagree") as refusal:
            checked(*arguments)
        refusals.append(refusal)
        raise refusal.value

    monkeypatch.setattr(table_float, "relative_logs", lambda tile: right(tile) + 30)
    monkeypatch.setattr(table_arb, "logs", watched)
    cell = Model().log_likelihood_table(["1/2"], 2, 25)[1, 0]
    with mp.workdps(40):
        assert refusals
        assert abs(cell + mp.log(6)) < 1e-25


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


@pytest.mark.parametrize(
    ("a", "n", "digits"),
    [
        (["0.3"] * 100, 10**6 - 1, 1000),
        (["0.3"], 2 * 10**6, 1000),
        (np.broadcast_to(0.3, 10**9), 1, None),
        (itertools.repeat("0.3"), 1000, 30),
    ],
)
def test_a_table_is_limited_by_its_memory(a, n, digits, monkeypatch):
    monkeypatch.delattr(tables, "log_likelihood_table")
    with pytest.raises(ValueError, match="800 MB of memory"):
        Model().log_likelihood_table(a, n, digits)


@pytest.mark.parametrize(("n", "digits"), [(10**8 - 1, None), (2 * 10**6, 30), (10**6, 1000)])
def test_a_table_that_fits_is_accepted(n, digits, monkeypatch):
    monkeypatch.setattr(tables, "log_likelihood_table", lambda *arguments: arguments[-2:])
    assert Model().log_likelihood_table(["0.3"], n, digits) == (n, digits)
