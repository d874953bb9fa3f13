"""The network model (2): normal latent edges with mean 0, and the graph of those that are positive.

Two edges have the correlation a if they share a node, and b if not.
"""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from scipy.optimize.elementwise import find_root
from scipy.special import ndtri, owens_t
from sympy import Expr, Symbol, sqrt

from binseq_sym.correlation.estimators import Estimate
from binseq_sym.correlation.moments import STANDARD
from binseq_sym.correlation.simulation import Seed, draw_factors
from binseq_sym.correlation.thresholds import Floats
from binseq_sym.numeric.exact import rational, whole

MAX_NODES = 10_000
MAX_SYMBOLIC_NODES = 12

a, b, Y = sympy.symbols("a b Y", real=True)
# An edge is a factor common to all, plus one for each of its nodes, plus a noise that makes its variance 1.
COMMON, NODE = sqrt(b), sqrt(a - b)


def own_weight(nodes: int = 2) -> Expr:
    """The weight of an edge's own noise; a loop has one node."""
    return sqrt(1 - COMMON**2 - nodes * NODE**2)


def pairs(m: Any) -> list[tuple[int, int]]:
    """The edges of the complete graph on the nodes 1..m."""
    return list(combinations(range(1, whole(m, "m", 2, MAX_SYMBOLIC_NODES) + 1), 2))


def edges(ends: Sequence[Collection[int]]) -> tuple[list[Expr], dict[Symbol, Sequence[int]]]:
    """The latent variable of each edge, and the laws of the independent variables that they are made of.

    >>> from binseq_sym.correlation.moments import covariance_matrix
    >>> covariance_matrix(*edges([(1, 2), (2, 3), (3, 4)]))
    Matrix([
    [1, a, b],
    [a, 1, a],
    [b, a, 1]])
    """
    variables = []
    for edge in ends:
        if len(edge) != 2:
            raise ValueError("an edge is a pair of nodes")
        nodes = sorted({whole(node, "a node", 1, MAX_NODES) for node in edge})
        shared = sum(Symbol(f"U_{node}", real=True) for node in nodes)
        own = Symbol(f"e_{nodes[0]}_{nodes[-1]}", real=True)
        variables.append(COMMON * Y + NODE * shared + own_weight(len(nodes)) * own)
    parts = {part for variable in variables for part in variable.free_symbols} - {a, b}
    return variables, dict.fromkeys(sorted(parts, key=str), STANDARD)


def graph(adjacent: Any, disjoint: Any, m: Any, *, seed: Seed, y: Any = None) -> NDArray[np.bool_]:
    """The adjacency matrix of one graph on m nodes, with no loops, at a = `adjacent` and b = `disjoint`.

    The common factor is drawn, unless `y` gives it.

    >>> sample = graph("0.44", "0.2", m=5, seed=1)
    >>> sample.shape, bool((sample == sample.T).all())
    ((5, 5), True)
    """
    point = {a: rational(adjacent, "a"), b: rational(disjoint, "b")}
    if not 0 <= point[b] <= point[a] <= (1 + point[b]) / 2:
        raise ValueError("(2) is a covariance for every m only if 0 <= b <= a <= (1 + b)/2")
    common, node, own = (float(weight.subs(point)) for weight in (COMMON, NODE, own_weight()))
    m = whole(m, "m", 2, MAX_NODES)
    rng, factor = draw_factors(seed, 1, m, "normal", y)
    halves = common * factor / 2 + node * rng.standard_normal(m)
    upper = np.zeros((m, m), dtype=bool)
    for i in range(m - 1):
        upper[i, i + 1 :] = halves[i] + halves[i + 1 :] + own * rng.standard_normal(m - 1 - i) > 0
    return upper | upper.T


def ratio(adjacency: ArrayLike) -> Estimate:
    """The estimate of r = (a - b)/(1 - b) from one graph. It may be negative, and the diagonal is ignored.

    Given the common factor, r is the correlation of two adjacent edges. The estimate is the correlation at which two
    thresholded normals have the graph's shares of edges and of adjacent pairs of edges. It is undefined for an empty or
    a complete graph. Its error is the jackknife's, over nodes: too large near r = 0, and silent on a downward bias of
    order 1/m, which matters in a small graph or near r = 1/2.

    >>> estimate = ratio(graph("0.44", "0.2", m=1000, seed=1))
    >>> bool(abs(estimate.value - 0.3) < 3 * estimate.error < 0.03)
    True
    """
    links = _links(adjacency)
    m, degrees = len(links), links.sum(axis=1)
    wedges = degrees * (degrees - 1) // 2
    # Removing a node takes the wedges of which it is the middle, and those of which it is an end.
    lost = wedges + np.einsum("ij,j->i", links, degrees - 1)
    value = _correlation(degrees.sum() // 2, wedges.sum(), m)
    without = _correlation(degrees.sum() // 2 - degrees, wedges.sum() - lost, m - 1)
    return Estimate(value, np.asarray(np.sqrt((m - 1) * without.var())))


def _links(adjacency: ArrayLike) -> NDArray[np.bool_]:
    given = np.asarray(adjacency)
    if given.ndim != 2 or given.shape[0] != given.shape[1] or not 4 <= len(given) <= MAX_NODES:
        raise ValueError(f"an adjacency matrix is square, with 4 to {MAX_NODES:,} nodes")
    if given.dtype.kind not in "biuf" or not ((given == 0) | (given == 1)).all() or (given != given.T).any():
        raise ValueError("an adjacency matrix is symmetric, and holds only 0 and 1")
    links = given.astype(bool)
    np.fill_diagonal(links, False)
    return links


def _correlation(present: Any, wedges: Any, m: int) -> Floats:
    """The r at which a graph on m nodes is expected to have so many edges and wedges."""
    possible = m * (m - 1) // 2
    # Counted in whole numbers, the adjacent pairs with one edge present lose nothing to cancellation.
    mixed, rarer = present * (m - 2) - wedges, np.minimum(present, possible - present)
    height = ndtri(np.where(rarer > 0, rarer / possible, 0.5))
    # Two normals with the correlation cos(2 angle) lie on given sides of it with chance 2 T(height, tan angle).
    found = find_root(
        lambda angle, h, chance: 2 * owens_t(h, np.tan(angle)) - chance,
        (0.0, np.pi / 2),
        args=(height, mixed / (possible * (m - 2))),
    )
    return np.select([rarer == 0, mixed == rarer * (m - 2)], [np.nan, -1.0], np.cos(2 * found.x))
