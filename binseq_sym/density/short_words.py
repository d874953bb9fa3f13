"""Words that end before a histogram's depth: their product-limit weights, and a test of what those assume."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from binseq_sym.density.arithmetic import Arithmetic, Numbers
from binseq_sym.density.tally import Tally


class ShortWords(NamedTuple):
    """What the short words of a tally mean for each of its distinct words.

    Attributes
    ----------
    weights : ndarray
        Each word's weight, once the words that end at its prefixes have passed theirs to those that go on.
    prefixes : ndarray of int
        How many words are proper prefixes of it.
    p_value : float
        Of the hypothesis that a word's length is independent of its bits.
    """

    weights: Numbers
    prefixes: NDArray[np.int64]
    p_value: float


def short_words(tree: Tally, arithmetic: Arithmetic) -> ShortWords:
    """Account for the words that are shorter than the longest, in one pass for each length at which some end.

    Parameters
    ----------
    tree : Tally
        The sample, cut to the histogram's depth.
    arithmetic : Arithmetic
        Whether the weights are doubles or exact.

    Returns
    -------
    ShortWords
    """
    weights, steps = arithmetic.ratios(tree.counts, tree.counts), np.zeros(len(tree.counts) + 1, np.int64)
    lengths, p_values = tree.words.lengths, []
    # Past the longest prefix that a word shares with another, it passes on no weight and has none to be compared with.
    company = np.where(tree.counts > 1, lengths, np.maximum(tree.shared, np.append(tree.shared[1:], np.int16(0))))
    part, rows = tree, np.arange(len(lengths))
    for length in np.flatnonzero(np.bincount(lengths[company == lengths])[: tree.words.longest]).tolist():
        if 2 * np.count_nonzero(company >= length) < len(rows):
            rows = np.flatnonzero(company >= length)
            part = Tally(tree.words[rows], tree.counts[rows])
        first, last, seen, going_on = part.nodes(length)
        shared = np.flatnonzero(seen > 1)
        p_values.append(homogeneity(seen[shared] - going_on[shared], seen[shared]))
        passing = np.flatnonzero((going_on > 0) & (going_on < seen))
        first, last, seen, going_on = rows[first[passing]], rows[last[passing]], seen[passing], going_on[passing]
        # The product of seen/going_on along a path is what remains of the product-limit formula when it telescopes.
        spans = last - first + 1
        weights[np.repeat(first, spans) + offsets(spans)] *= np.repeat(arithmetic.ratios(seen, going_on), spans)
        steps[first + 1] += seen - going_on
        steps[last + 1] -= seen - going_on
    tested = [p for p in p_values if not np.isnan(p)]
    bonferroni = min(1.0, len(tested) * min(tested)) if tested else 1.0
    return ShortWords(weights, steps.cumsum(out=steps)[:-1], bonferroni)


def homogeneity(ended: NDArray[np.int64], seen: NDArray[np.int64]) -> float:
    """Test whether words are equally likely to end, whichever prefix of some length they have.

    Most prefixes may have few words, and Pearson's statistic is then far from chi-squared. So it is referred to the
    scaled chi-squared that has its exact mean and variance over all permutations (Haldane's and Dawson's formulas).

    Parameters
    ----------
    ended : ndarray of int
        For each prefix, the words that end with it.
    seen : ndarray of int
        For each prefix, the words that begin with it: 1 or more.

    Returns
    -------
    float
        The p-value, or NaN if no permutation of the endings could change the statistic.
    """
    from scipy.special import chdtrc  # only on use, since it is slow to import

    n, ends, rows = float(seen.sum()), float(ended.sum()), len(seen)
    if n < 4 or not 0 < ends < n or not 1 < rows < n:
        return np.nan
    statistic = max(0.0, float(ended @ (ended / seen)) - ends**2 / n) * n**2 / (ends * (n - ends))
    # Dawson's four terms: how many rows and columns the table has, and how uneven their totals are.
    nu, sigma = (rows - 1) * (n - rows) / (n - 1), (n * (1 / seen).sum() - rows**2) / (n - 2)
    mu, tau = (n - 2) / (n - 1), (n**2 / (ends * (n - ends)) - 4) / (n - 2)
    mean = n * (rows - 1) / (n - 1)
    variance = 2 * n / (n - 3) * (nu - sigma) * (mu - tau) + n**2 / (n - 1) * sigma * tau
    return float(chdtrc(2 * mean**2 / variance, 2 * mean * statistic / variance)) if variance > 1e-9 else np.nan


def offsets(spans: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return 0, 1, ..., span - 1, for each of `spans` in turn, as one array."""
    return np.arange(spans.sum()) - np.repeat(spans.cumsum() - spans, spans)
