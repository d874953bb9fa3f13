"""The log-likelihood of many pairs (n, k) at once, in doubles.

A row with one smooth peak takes a `PeakRule`. One with a kink, or with peaks far apart, goes to a `Tile`.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.full_table import DOUBLE_PLACES, as_cells, independent
from binseq_sym.correlation.likelihood.integral import log_likelihood, with_enough_bits
from binseq_sym.correlation.likelihood.integrand import Weight, sharpness
from binseq_sym.correlation.likelihood.integrand_float import log_peaks
from binseq_sym.correlation.likelihood.peak_rule import Kernels, PeakRule
from binseq_sym.correlation.likelihood.table_float import relative_logs
from binseq_sym.correlation.likelihood.tile import Tile
from binseq_sym.numeric.arithmetic import PrecisionError, multiprecision

ROWS, TILE_ROWS = 128, 512
"""The rows that share a number of steps, which keeps their arrays in the cache; and the rows of a tile."""
STEPS = (96, 192, 384, 768)
KEPT_RULES = 1024
"""At most this many rules are kept for the next call. Each takes from 0.2 to 1.6 MB."""
BITS = 256


def distinct(n: Any, k: Any) -> tuple[Any, Any, Any]:
    """Each pair of the vectors once, as its n and its k, and where each of the pairs went.

    Kernels of one shape come together, since they need the same number of steps.
    """
    order = np.lexsort((n, k, np.minimum(k, n - k)))
    n, k = n[order], k[order]
    first = np.ones(len(n), dtype=bool)
    first[1:] = (n[1:] != n[:-1]) | (k[1:] != k[:-1])
    places = np.empty(len(n), dtype=int)
    places[order] = np.cumsum(first) - 1
    return n[first], k[first], places


class Counts:
    """The likelihoods of vectors of n and k, as functions of the shift and the loading of w = shift - loading z."""

    def __init__(self, noise: Distribution, factor: Distribution, n: Any, k: Any, kept: int = KEPT_RULES) -> None:
        self.kernels, self.factor, self._kept = Kernels.of(noise, n, k), factor, kept
        self._rules: dict[int, tuple[PeakRule, Any]] = {}

    def logs(self, shifts: Any, loadings: Any) -> Any:
        """The array [row][column] of log L_n less `log_peaks`, or `PrecisionError`. It is quick for close columns."""
        logs, hard = self.smooth(shifts, loadings)
        if hard.size:
            fine = multiprecision(BITS)
            columns = zip(shifts, loadings, strict=True)
            weights = [
                Weight(self.factor, fine.number(shift), fine.number(loading), fine) for shift, loading in columns
            ]
            for rows in self.tiles(hard):
                logs[rows] = self.tiled(rows, weights)
        return logs

    def smooth(self, shifts: Any, loadings: Any) -> tuple[Any, Any]:
        """`logs` by a `PeakRule`, and the rows in which that failed."""
        size = len(self.kernels.n)
        logs, good = np.empty((size, len(shifts))), np.zeros(size, dtype=bool)
        # One double would not place a node within a formula's narrow feature.
        if sharpness(self.kernels.noise, self.factor) < 4:
            with np.errstate(all="ignore"):
                for first in range(0, size, ROWS):
                    logs[first : first + ROWS], good[first : first + ROWS] = self._block(first, shifts, loadings)
        return logs, np.flatnonzero(~good)

    def _block(self, first: int, shifts: Any, loadings: Any) -> tuple[Any, Any]:
        least, logs, good = 0, 0.0, np.False_
        if kept := self._rules.pop(first, None):
            rule, failed = kept
            if least := rule.steps:
                logs, good = rule.logs(shifts, loadings)
            # A new rule would not help a row that this one never served, or one that a kink has entered.
            if good.all() or (good | failed & good.any() | rule.kinked(shifts, loadings)).all():
                self._rules[first] = kept
                return logs, good
        rule = PeakRule(self.kernels.only(slice(first, first + ROWS)), self.factor, shifts[0], loadings[0])
        hopeful, good = rule.needed <= STEPS[-1], np.False_
        for steps in STEPS if hopeful.any() else ():
            if steps >= max(min(least, STEPS[1]), rule.needed[hopeful].max()):
                rule.refine(steps)
                logs, good = rule.logs(shifts, loadings)
                if good[hopeful].all():
                    break
        if len(self._rules) < self._kept:
            self._rules[first] = rule, ~good & ~rule.kinked(shifts, loadings)
        return logs, good

    def tiles(self, rows: Any) -> list[Any]:
        """`rows` in runs that may each share a tile."""
        rows = rows[np.argsort(self.kernels.k[rows] / self.kernels.n[rows], kind="stable")]
        return np.array_split(rows, -(-len(rows) // TILE_ROWS)) if rows.size else []

    def tiled(self, rows: Any, weights: list[Weight]) -> Any:
        """`logs` for one of `tiles`."""
        noise, n, k, *_ = self.kernels.only(rows)
        return relative_logs(Tile(noise, weights, n, k, multiprecision(weights[0].arithmetic.bits)))


def log_likelihoods(
    noise: Distribution, factor: Distribution, tau: Fraction, a: Fraction, n: Any, k: Any, places: int | None
) -> Any:
    """log L_n(a) for arrays n and k of one shape: as mpf right to `places` places, or as doubles if that is None."""
    sizes, counts, where = distinct(n.ravel(), k.ravel())

    def one_by_one(rows: Any) -> Any:
        pairs = zip(sizes[rows].tolist(), counts[rows].tolist(), strict=True)
        values = [log_likelihood(noise, factor, tau, a, *pair, places or DOUBLE_PLACES) for pair in pairs]
        return as_cells(values, sizes[rows], counts[rows], places)

    if places:
        return one_by_one(slice(None))[where].reshape(n.shape)
    if not sizes.size:
        return np.empty(n.shape)
    if a == 0:
        logs = with_enough_bits(lambda *bits: independent(noise, tau, sizes, counts, None, *bits), 0, 1, tau, [])
    else:
        rows, weight = Counts(noise, factor, sizes, counts, kept=0), Weight.of(factor, a, tau, multiprecision(BITS))
        logs, hard = rows.smooth(np.array([float(weight.shift)]), np.array([float(weight.loading)]))
        logs = logs[:, 0]
        for run in rows.tiles(hard):
            try:
                logs[run] = rows.tiled(run, [weight])[:, 0]
            except PrecisionError:
                logs[run] = one_by_one(run)
    # Rounding must not lift a probability above 1.
    return np.minimum(logs + log_peaks(sizes, counts), 0)[where].reshape(n.shape)
