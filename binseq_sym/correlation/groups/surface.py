"""The log-likelihood of many groups as a surface, and its maxima.

A bit is 1 if its noise exceeds w = shift - loading z. The search runs in the shift, and in the spread
u = log(hypot(loading, grain) / grain), where the grain is the width of the narrowest kernel. That is like a near a = 0,
and like log(loading) far from it, so the surface is close to a parabola in both places.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integrand_float import log_kernels, log_peaks
from binseq_sym.correlation.likelihood.many_counts import Counts, distinct
from binseq_sym.correlation.likelihood.peak_rule import features
from binseq_sym.distributions.inversion import near_quantiles
from binseq_sym.numeric.newton import NEAREST, maximise
from binseq_sym.numeric.quadrature.shared_nodes import log_sum

SPREAD_STEP = 1 / 8
SCANNED_ROWS = 1024
MIXTURE_STEP, MIXTURE_ROWS = 1 / 32, 64
"""The same for the second rough surface of a factor with several modes, which has many narrow maxima."""
STARTS, START_DEPTH = 6, 8
"""The search starts from at most so many maxima of the rough surface, within so much of the highest and
1/4 more for each group."""
SAME = 1e-5
"""Maxima within this many units of each other are one."""


class Point(NamedTuple):
    """A place on the surface. The `height` is the log-likelihood less that of a separate rate for each group."""

    height: float
    shift: float
    spread: float


class Surface:
    """For vectors of each group's n and k, where some group has both a 0 and a 1."""

    def __init__(self, noise: Distribution, factor: Distribution, n: Any, k: Any) -> None:
        self.noise, self.factor = noise, factor
        self.n, self.k, places = distinct(n, k)
        self.repeats = np.bincount(places).astype(float)
        self.counts = Counts(noise, factor, self.n, self.k)
        self.grain = min(1.0, float(self.counts.kernels.widths.min()))
        self.pooled = math.log(self.repeats @ self.k) - math.log(self.repeats @ (self.n - self.k))
        """The log-odds of a 1 among all the bits."""

    def loading(self, spread: Any) -> Any:
        return self.grain * np.sqrt(np.expm1(2 * spread))

    def correlation(self, spread: float) -> float:
        return float((square := self.loading(spread) ** 2) / (1 + square))

    def unit(self, spread: float) -> float:
        """How far the groups' own estimates of the shift scatter, or the best of them."""
        return self.grain * math.exp(spread)

    def corner(self, spread: float) -> float:
        """The width, in units, over which the narrowest kernel rounds off a kink of the factor."""
        return math.exp(-spread) if self.factor.kinks else 1

    def heights(self, shifts: Any, spreads: Any) -> Any:
        """At close points, with a > 0."""
        return self.repeats @ self.counts.logs(shifts, self.loading(spreads))

    def log_likelihood(self, point: Point) -> float:
        return float(point.height + self.repeats @ log_peaks(self.n, self.k))

    def independent(self, log_odds: float) -> Point:
        """The point with a = 0 at which a 1 has these log-odds."""
        tails = -np.logaddexp(0, [[log_odds], [-log_odds]])
        shift = near_quantiles(self.noise, np.array([-log_odds]), np.array([1e-7]))[0]
        return Point(float(self.repeats @ log_kernels(tails, self.n, self.k)[:, 0]), float(shift[0]), 0.0)

    def log_odds(self, shifts: Any, spreads: Any) -> Any:
        """Of a 1, at close points with a > 0."""
        loadings = self.loading(spreads)
        if self.normal:
            return self.noise.log_odds_float(-shifts / np.hypot(1, loadings))
        zero, one = self._one_bit.logs(shifts, loadings)
        return one - zero

    def log_odds_at(self, point: Point) -> float:
        """The same at one of `maxima`."""
        if point.spread == 0:
            return self.pooled
        return float(self.log_odds(np.array([point.shift]), np.array([point.spread]))[0])

    @property
    def normal(self) -> bool:
        return self.noise.name == self.factor.name == "normal"

    @cached_property
    def _one_bit(self) -> Counts:
        return Counts(self.noise, self.factor, np.array([1, 1]), np.array([0, 1]))

    def maxima(self) -> list[Point]:
        """The local maxima that were found, and the best point with a = 0. The highest is first."""
        boundary = self.independent(self.pooled)
        found = [self._climb(*start) for start in self._starts()]
        # Within rounding of the boundary's height, a maximum is the boundary.
        inside = [p for p in found if p.spread > 0 and (p.spread > 2 * NEAREST or p.height > boundary.height)]
        maxima: list[Point] = []
        for point in sorted([boundary, *inside], key=lambda point: -point.height):
            if point is boundary or not any(self._same(point, higher) for higher in maxima):
                maxima.append(point)
        return maxima

    def _same(self, one: Point, other: Point) -> bool:
        """Whether two searches ended on one maximum."""
        return max(abs(one.shift - other.shift) / self.unit(one.spread), abs(one.spread - other.spread)) < SAME

    def _climb(self, shift: float, spread: float) -> Point:
        def units(x: Any) -> Any:
            return np.array([self.unit(x[1]), 1])

        place, height = maximise(
            lambda x: self.heights(*x.T), [shift, spread], units, True, lambda x: self.corner(x[1])
        )
        return Point(height, *place.tolist())

    def _starts(self) -> list[tuple[float, float]]:
        """The highest maxima of rough surfaces, in which each group's estimate of w has a normal error."""
        starts = self._rough_maxima(self._stretched, SPREAD_STEP, SCANNED_ROWS)
        if np.count_nonzero(features(self.factor)[1]) > 1:
            starts += self._rough_maxima(self._mixture, MIXTURE_STEP, MIXTURE_ROWS)
        return starts

    def _stretched(self, gaps: Any, loadings: Any, errors: Any) -> Any:
        """The log-density of the shift less an estimate, as the factor's shape with the variance of both."""
        scales = np.hypot(loadings, errors)
        return self.factor.log_pdf_float(gaps / scales) - np.log(scales)

    def _mixture(self, gaps: Any, loadings: Any, errors: Any) -> Any:
        """The same with a normal bump at each of the factor's modes. An error widens those, and does not move them."""
        (places, widths), total = features(self.factor), -np.inf
        for place, width, height in zip(places, widths, self.factor.log_pdf_float(places), strict=True):
            if width:
                scales = np.hypot(loadings * width, errors)
                total = log_sum(total, height + np.log(width / scales) - ((gaps - loadings * place) / scales) ** 2 / 2)
        return total

    def _rough_maxima(self, log_density: Callable[..., Any], step: float, most_rows: int) -> list[tuple[float, float]]:
        """On a grid of shifts and spreads."""
        rows = slice(None, None, -(-len(self.n) // most_rows))
        kernels, repeats = self.counts.kernels.only(rows), self.repeats[rows]
        widest = 2 * np.ptp(self.counts.kernels.centres) + 4 * self.grain
        spreads = np.arange(step / 2, math.log(widest / self.grain), step)
        loadings = self.loading(spreads)[:, None]
        precisions = repeats / (loadings**2 + kernels.widths**2)
        total = precisions.sum(axis=1)
        offsets = np.sqrt(repeats.sum() / total)[:, None] * self._offsets()
        shifts = ((precisions @ kernels.centres) / total)[:, None] + offsets
        rough = np.full((len(spreads) + 2, shifts.shape[1] + 2), -np.inf)
        for j, column in enumerate(shifts.T, start=1):
            rough[1:-1, j] = log_density(column[:, None] - kernels.centres, loadings, kernels.widths) @ repeats
        nearby = np.maximum(np.maximum(rough[2:], rough[:-2]), rough[1:-1])
        nearby, rough = np.maximum(np.maximum(nearby[:, 2:], nearby[:, :-2]), nearby[:, 1:-1]), rough[1:-1, 1:-1]
        peaks = np.nonzero((rough == nearby) & (rough > rough.max() - START_DEPTH - repeats.sum() / 4))
        best = np.argsort(-rough[peaks])[:STARTS]
        return list(zip(shifts[peaks][best].tolist(), spreads[peaks[0]][best].tolist(), strict=True))

    def _offsets(self) -> Any:
        """The shifts of the grid, in standard deviations from the groups' mean. A normal factor needs only 0."""
        if self.factor.name == "normal":
            return np.zeros(1)
        widths = features(self.factor)[1]
        return np.linspace(-2, 2, 1 + 2 * min(math.ceil(8 / widths[widths > 0].min()), 100))
