"""The choice of depth, by leaving out one word at a time."""

from collections.abc import Mapping

import numpy as np
from sympy import Expr

from binseq_sym.density.arithmetic import Arithmetic
from binseq_sym.density.tally import tally
from binseq_sym.density.words import Words

_TIE = 1e-12
"""Scores this close, relative to their size, differ only by rounding."""


def deepest_tried(words: Words) -> int:
    """Find the largest k such that 2^k words or more have k bits.

    Deeper than that, a word that occurs twice predicts itself, and the score can fall without end.

    Parameters
    ----------
    words : Words
        The sample.

    Returns
    -------
    int
    """
    return max(depth for depth, count in enumerate(words.reaching().tolist()) if count >= 2**depth)


def scores(words: Words, deepest: int, arithmetic: Arithmetic) -> dict[int, float | Expr]:
    """Score each depth: the squared norm of the estimate, less twice its mean at a word that was left out.

    Both are summed level by level. A level's change in that mean is taken over the words that reach the level, so
    words of differing lengths all count for as far as they go.

    Parameters
    ----------
    words : Words
        The sample.
    deepest : int
        The last depth to score.
    arithmetic : Arithmetic
        The reference measure, and whether the scores are doubles or exact.

    Returns
    -------
    dict
        The score of each depth from 0.
    """
    tree = tally(words.cut(deepest))
    above = tree.nodes(0)
    # For each node: the estimate of its mass, its reference mass, and its density without one of its own words.
    mass = size = left_out = arithmetic.ratios(above.seen, above.seen)
    found = {0: -mass[0]}
    for depth in range(1, deepest + 1):
        nodes = tree.nodes(depth)
        parent = np.searchsorted(above.first, nodes.first, side="right") - 1
        at_risk, size_above, left_out_above = above.going_on[parent], size[parent], left_out[parent]
        replaced = (mass * mass / size)[above.going_on > 0].sum()
        mass = mass[parent] * arithmetic.ratios(nodes.seen, at_risk)
        size = arithmetic.masses(tree.words[nodes.first].cut(depth))
        share = arithmetic.ratios(nodes.seen - 1, np.maximum(at_risk - 1, 1))
        left_out = np.where(at_risk > 1, left_out_above * share * (size_above / size), left_out_above)
        gain = (arithmetic.ratios(nodes.seen, nodes.seen.sum()) * (left_out - left_out_above)).sum()
        found[depth] = found[depth - 1] + (mass * mass / size).sum() - replaced - 2 * gain
        above = nodes
    return found if arithmetic.exact else {depth: float(score) for depth, score in found.items()}


def best_depth(found: Mapping[int, float | Expr]) -> int:
    """Choose the smallest depth that has the least score.

    Parameters
    ----------
    found : mapping
        The score of each depth.

    Returns
    -------
    int

    Raises
    ------
    ValueError
        If a score has a symbol in it.
    """
    try:
        values = {depth: float(score) for depth, score in found.items()}
    except TypeError:
        raise ValueError("a reference measure with symbols in it cannot choose a depth: give one") from None
    least = min(values.values())
    return min(depth for depth, value in values.items() if value <= least + _TIE * abs(least))
