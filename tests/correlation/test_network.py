from dataclasses import astuple
from itertools import combinations, combinations_with_replacement, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from binseq_sym import averages
from binseq_sym.correlation.moments import covariance_matrix
from binseq_sym.correlation.network import a, b, edges, graph, pairs, ratio


def matrix(m, present):
    links = np.zeros((m, m), dtype=bool)
    links[np.triu_indices(m, 1)] = present
    return links | links.T


graphs = st.integers(5, 9).flatmap(
    lambda m: st.lists(st.booleans(), min_size=len(pairs(m)), max_size=len(pairs(m))).map(lambda x: matrix(m, x))
)
quick = settings(max_examples=40, deadline=None, derandomize=True)


def test_the_edges_have_the_covariance_2_loops_included():
    ends = list(combinations_with_replacement(range(1, 5), 2))
    printed = [[1 if set(e) == set(f) else a if set(e) & set(f) else b for f in ends] for e in ends]
    assert covariance_matrix(*edges(ends)).tolist() == printed


def test_an_edge_has_no_direction():
    (first, second), _ = edges([(1, 2), (2, 1)])
    assert first == second


def test_simulated_edges_agree_as_often_as_sheppard_s_formula_says():
    rng = np.random.default_rng(2)
    samples = np.array([graph("0.6", "0.3", m=4, seed=rng) for _ in range(3000)])
    agreements = [samples[:, 0, 1] == samples[:, i, j] for i, j in ((1, 2), (2, 3))]
    assert averages(agreements, 0.5 + np.arcsin([0.6, 0.3]) / np.pi)


def test_a_seed_fixes_the_graph_and_the_factor_its_density():
    first, again, other = (graph("0.2", "0.2", m=400, seed=seed, y=2) for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any() and not first.diagonal().any()
    assert first.sum() / (400 * 399) == pytest.approx(ndtr(1), abs=0.006)


@quick
@given(graphs)
def test_the_estimate_matches_the_share_of_wedges(links):
    r, m = float(ratio(links).value), len(links)
    share = np.mean([links[i, j] for i, j in combinations(range(m), 2)])
    if share in (0, 1):
        assert np.isnan(r)
        return
    wedges = np.mean([links[i, j] and links[i, k] for i, j, k in permutations(range(m), 3)])
    # Plackett's integral, which shares nothing with Owen's function.
    excess, _ = quad(lambda t: np.exp(-(ndtri(share) ** 2) / (1 + np.sin(t))) / (2 * np.pi), 0, np.arcsin(r))
    assert share**2 + excess == pytest.approx(wedges, abs=1e-9)


@quick
@given(graphs, st.randoms(use_true_random=False))
def test_names_of_nodes_loops_and_the_complement_change_nothing(links, random):
    order = random.sample(range(len(links)), len(links))
    first, second = ratio(links), ratio(~links[np.ix_(order, order)])
    np.testing.assert_allclose([first.value, first.error], [second.value, second.error], atol=1e-9)


def test_the_correction_is_the_jackknife_s():
    links = graph("0.3", 0, m=25, seed=1)
    found, without = ratio(links), [ratio(np.delete(np.delete(links, i, 0), i, 1)).value for i in range(25)]
    assert found.corrected == pytest.approx(25 * found.value - 24 * np.mean(without))


@pytest.mark.parametrize("links", [graph("0.3", 0, m=19, seed=1), matrix(30, np.arange(435) % 20 == 0)])
def test_a_small_or_nearly_empty_graph_has_a_value_but_no_interval(links):
    for found in (ratio(links), ratio(~links)):
        assert np.isfinite(found.value) and np.isnan([found.error, found.corrected, found.low, found.high]).all()


def test_a_matching_has_no_wedge():
    assert ratio(matrix(4, [1, 0, 0, 0, 0, 1])).value == -1


@pytest.mark.parametrize(("adjacent", "disjoint", "r"), [("0.3", 0, 0.3), ("0.49", 0, 0.49), ("0.725", "0.5", 0.45)])
def test_the_intervals_cover_and_the_correction_removes_the_bias(adjacent, disjoint, r):
    found = [astuple(ratio(graph(adjacent, disjoint, m=80, seed=seed, y=1.2))) for seed in range(150)]
    value, error, corrected, low, high = np.transpose(found)
    assert np.mean(abs(value - r) < 1.96 * error) > 0.91
    assert np.mean((low < r) & (r < high)) > 0.91
    assert np.mean(high - low) < 7 * corrected.std()
    assert abs(corrected.mean() - r) < (r - value.mean()) / 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: graph("0.6", 0, m=5, seed=1), "covariance for every m"),
        (lambda: graph("0.1", "0.2", m=5, seed=1), "covariance for every m"),
        (lambda: graph(0, "-0.1", m=5, seed=1), "covariance for every m"),
        (lambda: graph("x", 0, m=5, seed=1), "a must be a finite number"),
        (lambda: graph(0, 0, m=10**6, seed=1), "m must be"),
        (lambda: graph(0, 0, m=5, seed=1, y=np.inf), "y must be"),
        (lambda: ratio(np.ones((4, 5))), "square"),
        (lambda: ratio(np.ones((3, 3))), "4 to"),
        (lambda: ratio(np.triu(np.ones((4, 4)))), "symmetric"),
        (lambda: ratio(np.full((4, 4), 0.5)), "only 0 and 1"),
        (lambda: ratio(np.full((4, 4), "1")), "only 0 and 1"),
        (lambda: edges([(1, 2, 3)]), "pair"),
        (lambda: pairs(13), "m must be"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_sparse_matrix_is_a_graph_too():
    dense = graph("0.3", "0.1", m=40, seed=1)
    assert ratio(csr_array(dense)) == ratio(dense)


def test_a_graph_does_not_depend_on_how_many_edges_are_drawn_at_once(monkeypatch):
    whole = graph("0.44", "0.2", 50, seed=1)
    monkeypatch.setattr("binseq_sym.correlation.network._DRAWN_AT_ONCE", 150)
    assert (graph("0.44", "0.2", 50, seed=1) == whole).all()


@pytest.mark.parametrize("m", [6, 50, 2000])
def test_the_estimate_is_found_for_a_graph_with_only_two_wedges(m):
    links = np.zeros((m, m), bool)
    links[range(0, m, 2), range(1, m, 2)] = links[0, 2] = True
    r, height = float(ratio(links | links.T).value), ndtri((m // 2 + 1) / (m * (m - 1) / 2))
    both = quad(lambda x: np.exp(-(height**2) / (1 + x)) / (2 * np.pi * np.sqrt(1 - x**2)), -1, r, epsabs=0)[0]
    assert both == pytest.approx(2 / (m * (m - 1) * (m - 2) / 2), rel=1e-7)


def test_the_complement_of_a_matching_has_no_wedge_of_absent_edges():
    matching = np.kron(np.eye(4, dtype=int), [[0, 1], [1, 0]])
    assert ratio(1 - matching).value == ratio(matching).value == -1
