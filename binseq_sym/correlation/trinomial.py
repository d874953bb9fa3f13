"""The trinary model (8): its likelihood, and exact means over every sample of n units.

With the largest count eliminated, the likelihood's integrand is a function of one count times a function of another.
So a block of samples takes one product of matrices, and only the blocks that have some chance are visited.
"""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, rel_entr

from binseq_sym.correlation.densities import Distribution, distribution, is_mirrored
from binseq_sym.correlation.factor_means import ORDERS, TOLERANCE, edges, mean_over_factor, rule
from binseq_sym.correlation.model import MAX_N, correlation
from binseq_sym.correlation.thresholds import (
    Floats,
    as_counts,
    as_thresholds,
    cuts,
    log_chances,
    quantile,
)
from binseq_sym.numeric.exact import Number, whole
from binseq_sym.numeric.lock import locked_methods
from binseq_sym.numeric.products import matrix_product
from binseq_sym.numeric.quadrature.shared_nodes import log_product

MAX_UNITS = 10**4
MAX_SPAN = 100
"""The most by which the cuts (tau2 - tau1)/sqrt(1 - a) may differ. The panels between them grow with it."""
SIDE = 96
CUTOFF = 36
"""Minus the logarithm of a negligible share."""
_OTHERS = ((1, 2), (0, 2), (0, 1))


class Risk(NamedTuple):
    """The mean absolute error and the mean squared error."""

    absolute: float
    squared: float


@locked_methods
class Trinary:
    """The trinary model (8), in which each latent variable is seen only as one of three intervals.

    Results are doubles, from two quadrature rules that agree to nine digits.

    Parameters
    ----------
    thresholds : iterable of Number
        The two thresholds, ascending.
    noise, factor : str or Distribution, default "normal"
        The densities, as for `Model`.

    Examples
    --------
    One unit is always a degenerate sample, for which the paper's estimate is 1:

    >>> np.round(Trinary(thresholds=[-1, 1]).risk("1/4", n=1), 9)
    array([0.75  , 0.5625])
    """

    def __init__(
        self, thresholds: Iterable[Number], noise: str | Distribution = "normal", factor: str | Distribution = "normal"
    ) -> None:
        self.thresholds, self.noise, self.factor = as_thresholds(thresholds), distribution(noise), distribution(factor)
        if len(self.thresholds) != 2:
            raise ValueError("the trinary model needs two thresholds")

    def log_likelihood(self, a: Number, counts: ArrayLike) -> Floats:
        """The logarithm of the chance of one sequence with the given counts.

        Parameters
        ----------
        a : Number
            The correlation.
        counts : array_like
            The number of units in each interval, the lowest first, along the last axis. At most 10,000 in all.

        Returns
        -------
        numpy.ndarray
            A value for each sample.
        """
        level, counts = float(correlation(a)), as_counts(counts, "counts")
        if counts.shape[-1:] != (3,):
            raise ValueError("2 thresholds need 3 counts along the last axis")
        n = whole(counts.sum(axis=-1, dtype=float).max(initial=1), "n", 1, MAX_UNITS)

        def compute(y: Floats, weights: Floats) -> Floats:
            logs, blocks = (
                self._log_chances(level, y),
                np.array_split(counts.reshape(-1, 3), 1 + counts.size // 3 // SIDE),
            )
            sums = [log_product(matrix_product(block, logs) + weights, np.zeros((len(y), 1))) for block in blocks]
            return np.concatenate(sums).reshape(counts.shape[:-1])

        return self._mean(compute, level, n, TOLERANCE)

    def expected_log_likelihood(self, a: Iterable[Number], a_star: Number, n: int) -> Floats:
        """The mean of `log_likelihood` over all samples.

        Parameters
        ----------
        a : iterable of Number
            The correlations at which the likelihood is computed.
        a_star : Number
            The true correlation.
        n : int
            The number of units, from 1 to 10,000.

        Returns
        -------
        numpy.ndarray
            The mean at each a.
        """
        truth, n = float(correlation(a_star, "a_star")), whole(n, "n", 1, MAX_UNITS)
        blocks = self._blocks(truth, n)
        law = self._mean(partial(self._law, blocks, truth), truth, n, math.exp(-CUTOFF))

        def compute(a: float, y: Floats, weights: Floats) -> Any:
            logs = self._log_chances(a, y)
            return (law * np.concatenate([block.log_likelihoods(logs, weights) for block in blocks])).sum()

        return np.array([self._mean(partial(compute, x), x, n) for x in map(float, map(correlation, a))])

    def risk(self, a_star: Number, n: int) -> Risk:
        """The mean errors of the estimate (9), which the paper takes to be 1 if an interval is empty.

        Parameters
        ----------
        a_star : Number
            The true correlation.
        n : int
            The number of units, from 1 to 10,000.

        Returns
        -------
        Risk
            The mean `absolute` error and the mean `squared` error.
        """
        truth, n = float(correlation(a_star, "a_star")), whole(n, "n", 1, MAX_UNITS)
        blocks, x = self._blocks(truth, n), quantile(self.noise, np.arange(n + 1), np.arange(n, -1, -1))
        low, middle, high = np.concatenate([block.counts for block in blocks], axis=1)
        errors, full = np.full(len(low), 1 - truth), (low > 0) & (middle > 0) & (high > 0)
        errors[full] -= (np.ptp(self.thresholds) / (x[n - high[full]] - x[low[full]])) ** 2
        losses = np.array([abs(errors), errors**2])
        means = self._mean(lambda y, weights: (losses * self._law(blocks, truth, y, weights)).sum(axis=1), truth, n)
        return Risk(*means.tolist())

    def degenerate(self, a_star: Number, n: int) -> float:
        """The chance that some interval is empty.

        Parameters
        ----------
        a_star : Number
            The true correlation.
        n : int
            The number of units, from 1 to 10^18.

        Returns
        -------
        float
            The chance.
        """
        truth, n = float(correlation(a_star, "a_star")), whole(n, "n", 1, MAX_N)

        def compute(y: Floats, weights: Floats) -> Any:
            chances = np.exp(self._log_chances(truth, y))
            others = np.roll(chances, 1, axis=0) + np.roll(chances, 2, axis=0)
            # By inclusion and exclusion: one interval is empty, less two are.
            with np.errstate(divide="ignore"):
                empty, alone = (np.exp(n * np.log1p(-np.minimum(q, 1))) for q in (chances, others))
            return (empty - alone).sum(axis=0) @ np.exp(weights)

        return float(self._mean(compute, truth, 1))

    def _log_chances(self, a: float, y: Floats) -> Floats:
        return log_chances(self.noise, cuts(a, y, self.thresholds)).T

    def _edges(self, a: float, n: int) -> Floats:
        if np.ptp(self.thresholds) > MAX_SPAN * math.sqrt(1 - a):
            raise ValueError(f"the thresholds must be within {MAX_SPAN} sqrt(1 - a) of each other")
        return edges(self.noise, self.factor, a, self.thresholds, n)

    def _mean(self, compute: Any, a: float, n: int, negligible: float = 0) -> Floats:
        return mean_over_factor(compute, self.factor, self._edges(a, n), negligible)

    def _law(self, blocks: list["_SampleBlock"], a: float, y: Floats, weights: Floats) -> Floats:
        logs = self._log_chances(a, y)
        return np.concatenate([np.exp(block.log_ways + block.log_likelihoods(logs, weights)) for block in blocks])

    def _blocks(self, a: float, n: int) -> list["_SampleBlock"]:
        """Blocks that stand for each sample at most once, and for all but a negligible chance of them."""
        mirrored = is_mirrored(self.noise, self.factor, *self.thresholds)
        y, weights = rule(self.factor, self._edges(a, n), ORDERS[0])
        # So small a side leaves no corner of a block with a negative count.
        side, chances = min(SIDE, n // 6 + 1), np.exp(self._log_chances(a, y))[:, None]
        starts = np.arange(0, n // 2 + 1, side)
        nearest = np.clip(chances, starts[:, None] / n, (starts[:, None] + side - 1) / n)
        # Chernoff's bound on the chance that each count is in each run, given the factor.
        bounds = np.exp(weights - n * (rel_entr(nearest, chances) + rel_entr(1 - nearest, 1 - chances)))
        log_factorials, blocks = gammaln(np.arange(1, n + 2)), []
        for largest, (i, j) in enumerate(_OTHERS[:2] if mirrored else _OTHERS):
            likely = np.array([np.minimum(run, bounds[j]).sum(axis=1) for run in bounds[i]]) > math.exp(-CUTOFF)
            blocks += [
                _SampleBlock(log_factorials, largest, start + np.arange(side), other + np.arange(side), mirrored)
                for start, other in starts[np.argwhere(likely)]
            ]
        return [block for block in blocks if block.counts.size]


class _SampleBlock:
    """The samples whose `largest` count is that of one interval, and whose others are among `rows` and `columns`.

    In a `mirrored` model, swapping the outer counts changes neither the likelihood nor the estimate. A sample with more
    low units than high then stands for its mirror image too, which is left out.
    """

    def __init__(self, log_factorials: Floats, largest: int, rows: Any, columns: Any, mirrored: bool) -> None:
        n = len(log_factorials) - 1
        self.n, self.largest, self.rows, self.columns = n, largest, rows, columns
        counts = [rows[:, None], columns]
        counts.insert(largest, rest := n - rows[:, None] - columns)
        # Of equal counts, the first is taken for the largest.
        self.kept = np.logical_and(*(rest >= counts[other] + (other < largest) for other in _OTHERS[largest]))
        if mirrored:
            self.kept &= counts[0] >= counts[2]
        self.counts = low, middle, high = np.array([count[self.kept] for count in np.broadcast_arrays(*counts)])
        self.log_ways = log_factorials[n] - (log_factorials[low] + log_factorials[middle] + log_factorials[high])
        if mirrored:
            self.log_ways += math.log(2) * (low > high)

    def log_likelihoods(self, log_chances: Floats, weights: Floats) -> Floats:
        """For each sample, from the logarithms of the intervals' chances and of the weights at the nodes."""
        rest, (rows, columns) = log_chances[self.largest], (self.rows, self.columns)
        first, second = (log_chances[other] for other in _OTHERS[self.largest])
        # The units that every sample has in common, and those that move. No count is negative, so nothing cancels.
        common = weights + rows[0] * first + columns[0] * second + (self.n - rows[-1] - columns[-1]) * rest
        moved = rows - rows[0]
        ends = moved[-1] * np.array([[first, rest], [second, rest]])
        best = (common + ends.sum(axis=(0, 1)) / 2).argmax()
        # The exponent is linear in the counts, so a node gains most on the best one at a corner.
        live = common - common[best] + (ends - ends[..., best, None]).max(axis=1).sum(axis=0) > -CUTOFF
        multiples = np.array([np.full(len(moved), 0.5), moved[::-1], moved]).T
        left, right = (matrix_product(multiples, np.array([common, rest, logs])[:, live]) for logs in (first, second))
        return log_product(left, right.T, self.kept)[self.kept]
