"""The network model (2): normal latent edges with mean 0, and the graph of those that are positive.

Two edges have the correlation a if they share a node, and b if not.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np
import sympy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from scipy.special import chndtrix, ndtr, ndtri, owens_t
from sympy import Expr, Symbol, sqrt

from binseq_sym.correlation.estimators import LEVEL, Estimate
from binseq_sym.correlation.moments import STANDARD
from binseq_sym.correlation.simulation import Seed, draw_factors
from binseq_sym.correlation.thresholds import Floats
from binseq_sym.numeric.exact import Number, rational, whole

MAX_NODES = 10_000
MAX_SYMBOLIC_NODES = 12
MIN_NODES = 20
"""A smaller graph gets no standard error and no interval."""
_DRAWN_AT_ONCE = 2**15

a, b, Y = sympy.symbols("a b Y", real=True)
# An edge is a factor common to all, plus one for each of its nodes, plus a noise that makes its variance 1.
COMMON, NODE = sqrt(b), sqrt(a - b)


def own_weight(nodes: int = 2) -> Expr:
    """Return the weight of an edge's own noise.

    Parameters
    ----------
    nodes : int
        How many nodes the edge has: 2, or 1 for a loop.

    Returns
    -------
    Expr
        A formula in the symbols `a` and `b`.
    """
    return sqrt(1 - COMMON**2 - nodes * NODE**2)


def pairs(m: int) -> list[tuple[int, int]]:
    """List the edges of the complete graph on the nodes 1 to m.

    Parameters
    ----------
    m : int
        The number of nodes, from 2 to 12.

    Returns
    -------
    list of (int, int)
    """
    return list(combinations(range(1, whole(m, "m", 2, MAX_SYMBOLIC_NODES) + 1), 2))


def edges(ends: Sequence[Collection[int]]) -> tuple[list[Expr], dict[Symbol, Sequence[int]]]:
    """Write each edge's latent variable in terms of independent standard normal variables.

    Parameters
    ----------
    ends : sequence of pairs of int
        Each edge's two nodes, numbered from 1. They are equal for a loop.

    Returns
    -------
    variables : list of Expr
        The latent variable of each edge.
    laws : dict
        The moments of each independent variable, as `binseq_sym.correlation.moments` takes them.

    Examples
    --------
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


def graph(adjacent: Number, disjoint: Number, m: Number, *, seed: Seed, y: float | None = None) -> NDArray[np.bool_]:
    """Draw one graph from the model.

    Parameters
    ----------
    adjacent, disjoint : number or str
        The correlations a and b, with 0 <= b <= a <= (1 + b)/2.
    m : int
        The number of nodes, from 2 to 10,000.
    seed : int or numpy.random.Generator
        The source of randomness.
    y : float, optional
        The value of the common factor. By default it is drawn.

    Returns
    -------
    ndarray of bool
        The adjacency matrix, with no loops.

    Examples
    --------
    >>> sample = graph("0.44", "0.2", m=5, seed=1)
    >>> sample.shape, bool((sample == sample.T).all())
    ((5, 5), True)
    """
    common, node, own = _weights(rational(adjacent, "a"), rational(disjoint, "b"))
    size = whole(m, "m", 2, MAX_NODES)
    rng, factor = draw_factors(seed, 1, size, "normal", y)
    halves = common * factor / 2 + node * rng.standard_normal(size)
    upper = np.zeros((size, size), dtype=bool)
    nodes, run = np.arange(size), _DRAWN_AT_ONCE // size
    for rows in (slice(first, first + run) for first in range(0, size, run)):
        later = nodes > nodes[rows, None]
        shared = (halves[rows, None] + halves)[later]
        upper[rows][later] = shared + own * rng.standard_normal(len(shared)) > 0
    return upper | upper.T


@lru_cache(maxsize=64)
def _weights(adjacent: Fraction, disjoint: Fraction) -> tuple[float, ...]:
    """The weights in an edge of the common factor, of each node, and of its own noise."""
    if not 0 <= disjoint <= adjacent <= (1 + disjoint) / 2:
        raise ValueError("(2) is a covariance for every m only if 0 <= b <= a <= (1 + b)/2")
    return tuple(float(weight.subs({a: adjacent, b: disjoint})) for weight in (COMMON, NODE, own_weight()))


@dataclass(frozen=True)
class RatioEstimate(Estimate):
    """An estimate of r = (a - b)/(1 - b). Each attribute is an array of one number, which is NaN if it is undefined.

    Attributes
    ----------
    value : ndarray
        The r that matches the graph's shares of edges and of adjacent pairs of edges. It is too low by about 1/m.
    error : ndarray
        The standard error of `value`, including that bias: `value` +- 1.96 `error` is a 95% interval.
    corrected : ndarray
        `value` without the bias.
    low, high : ndarray
        A 95% interval around `corrected`, which is the shorter of the two.
    """

    corrected: Floats
    low: Floats
    high: Floats


def ratio(adjacency: ArrayLike) -> RatioEstimate:
    """Estimate r = (a - b)/(1 - b) from one graph.

    Given the common factor, r is the correlation of two adjacent edges. The estimate is the correlation at which two
    thresholded normals have the graph's shares of edges and of adjacent pairs of edges. The jackknife over nodes gives
    its bias and its variance.

    Parameters
    ----------
    adjacency : array_like or scipy.sparse matrix
        A symmetric matrix of 0 and 1, on 4 to 10,000 nodes. The diagonal is ignored.

    Returns
    -------
    RatioEstimate
        Its `value` may be negative, and is NaN for an empty or a complete graph. The rest is NaN for under 20 nodes, or
        if the graph has fewer edges than nodes, or fewer missing edges: there the interval would not hold its level.

    Raises
    ------
    ValueError
        If `adjacency` is no such matrix.

    Examples
    --------
    >>> estimate = ratio(graph("0.44", "0.2", m=1000, seed=1))
    >>> bool(0.28 < estimate.low < 0.3 < estimate.high < 0.32)
    True
    """
    links = _links(adjacency)
    m, degrees = len(links), links.sum(axis=1)
    present, possible, wedges = degrees.sum() // 2, m * (m - 1) // 2, degrees * (degrees - 1) // 2
    value = _correlation(present, wedges.sum(), m)
    if m < MIN_NODES or not m <= present <= possible - m:
        return RatioEstimate(value, *np.full(4, np.nan))
    # Removing a node takes the wedges of which it is the middle, and those of which it is an end.
    lost = wedges + np.einsum("ij,j->i", links, degrees - 1)
    without = _correlation(present - degrees, wedges.sum() - lost, m - 1)
    bias = (m - 1) * (without.mean() - value)
    corrected, spread = value - bias, np.sqrt((m - 1) * without.var())
    # A sparse graph that happens to lack hubs gives both a low estimate and a low jackknife variance. So the model's
    # own variance is a floor: at the estimate, and then one standard error above it.
    for step in (0, 1):
        spread = np.maximum(spread, np.sqrt(_limit_variance(corrected + step * spread, present / possible) / m))
    z = ndtri((1 + LEVEL) / 2)
    error = spread * np.sqrt(chndtrix(LEVEL, 1, (bias / spread) ** 2)) / z
    return RatioEstimate(value, error, corrected, corrected - z * spread, corrected + z * spread)


def _limit_variance(r: float, share: float) -> float:
    """The limit of m times the estimate's variance, in a graph with this share of edges, by the delta method."""
    r, height = np.clip(r, 0, 0.495), -ndtri(share)  # at r = 1/2 the kernel is a step, which the grid cannot follow
    effects = np.linspace(-7, 7, 141)
    weights = np.exp(-(effects**2) / 2)
    weights /= weights.sum()
    sums = np.linspace(-14, 14, 281)  # the chance of an edge depends only on the sum of its nodes' effects
    edge = sliding_window_view(ndtr((np.sqrt(r) * sums - height) / np.sqrt(1 - 2 * r)), len(effects)).copy()
    degree = edge @ weights
    # A node's influence on the share of wedges, as their middle and as an end, less what its edges alone explain.
    influence = degree**2 + 2 * edge @ (weights * degree) - 4 * ndtr(-height * np.sqrt((1 - r) / (1 + r))) * degree
    slope = np.exp(-(height**2) / (1 + r)) / (2 * np.pi * np.sqrt(1 - r**2))
    return weights @ (influence - weights @ influence) ** 2 / slope**2


def _links(adjacency: ArrayLike) -> NDArray[np.bool_]:
    given: Any = adjacency if issparse(adjacency) else np.asarray(adjacency)
    if given.ndim != 2 or given.shape[0] != given.shape[1] or not 4 <= given.shape[0] <= MAX_NODES:
        raise ValueError(f"an adjacency matrix is square, with 4 to {MAX_NODES:,} nodes")
    given = given.toarray() if issparse(given) else given
    if given.dtype.kind not in "biuf" or not ((given == 0) | (given == 1)).all() or (given != given.T).any():
        raise ValueError("an adjacency matrix is symmetric, and holds only 0 and 1")
    links = given.astype(bool)
    np.fill_diagonal(links, False)
    return links


def _correlation(present: NDArray[np.int64], wedges: NDArray[np.int64], m: int) -> Floats:
    """The r at which a graph on m nodes is expected to have so many edges and wedges."""
    possible = m * (m - 1) // 2
    # Counted in whole numbers, the adjacent pairs with one edge present lose nothing to cancellation.
    mixed, rarer = present * (m - 2) - wedges, np.minimum(present, possible - present)
    height = ndtri(np.where(rarer > 0, rarer / possible, 0.5))
    opposite = mixed == rarer * (m - 2)
    chance = np.where(opposite, 0, mixed / (possible * (m - 2)))
    # Two normals with the correlation cos(2 angle) lie on given sides of it with chance 2 T(height, tan angle).
    # That is increasing and concave in the angle, so Newton's steps from 0 rise to the root and never pass it.
    angle, step = np.zeros_like(chance), np.inf
    while np.any(step > 1e-10):
        slope = np.exp(-((height / np.cos(angle)) ** 2) / 2) / np.pi
        step = np.maximum(chance - 2 * owens_t(height, np.tan(angle)), 0) / slope
        angle = angle + step
    return np.where(rarer == 0, np.nan, np.where(opposite, -1.0, np.cos(2 * angle)))
