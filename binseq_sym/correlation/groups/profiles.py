"""Profile intervals: the least and greatest a, and rate, at which the surface is within `drop` of its maximum."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtri, stdtrit

from binseq_sym.correlation.groups.surface import Point, Surface
from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.newton import NEAREST, maximise

TOLERANCE = 1e-8
"""Of an end, as a share of the first step towards it."""
WIDEST_LOADING = 1e8
"""Beyond this, a is 1 as a double."""
MAX_STEPS = 100
ENOUGH_GROUPS = 10
Profile = Callable[[float], float]


def allowed_drop(level: float, groups: int) -> float:
    """How far the log-likelihood falls at an interval's end: by half the chi-squared quantile, as is usual.

    That is too little for few groups. It then falls as a normal sample's does at Student's limits, since large groups
    are such a sample.

    >>> [round(allowed_drop(0.95, groups), 2) for groups in (3, 5, 20)]
    [3.49, 2.69, 1.92]
    """
    if groups >= ENOUGH_GROUPS:
        return float(ndtri((1 + level) / 2) ** 2 / 2)
    return groups / 2 * math.log1p(stdtrit(groups - 1, (1 + level) / 2) ** 2 / (groups - 1))


class Profiles:
    """`maxima` are the surface's, with the highest first."""

    def __init__(self, surface: Surface, maxima: list[Point], level: float) -> None:
        groups = int(surface.repeats.sum())
        self.surface, self.top = surface, maxima[0].height
        self.drop = drop = allowed_drop(level, groups)
        self.maxima = [point for point in maxima if point.height > self.top - drop]
        self.boundary = next(point for point in maxima if point.spread == 0)
        self.step = math.sqrt(drop / groups)

    def spreads(self) -> tuple[float, float]:
        """The ends for the spread, which is a function of a."""
        widest = math.log(WIDEST_LOADING / self.surface.grain)
        lows, highs = (
            [self._end(self._over_shift(point), point.spread, side * self.step, limit) for point in self.maxima]
            for side, limit in ((-1, 0.0), (1, widest))
        )
        return min(lows), max(highs)

    def rates(self, widest: float) -> tuple[float, float]:
        """The ends for the rate, given the upper end for the spread."""
        surface, ends = self.surface, []
        odds = [surface.log_odds_at(point) for point in self.maxima]
        step = self.step * min(surface.unit(self.maxima[0].spread), 1)
        for side in (-1, 1):
            end = side * max(side * x for x in odds)
            # At one rate there may be a maximum near each of the surface's, and another at a larger a.
            for point in (*self.maxima, self.maxima[0]._replace(spread=widest)):
                end = self._end(self._over_spread(point), end, side * step, side * 700)
            ends.append(float(expit(end)))
        return ends[0], ends[1]

    def _end(self, profile: Profile, inside: float, step: float, limit: float) -> float:
        """Where `profile` has fallen by `drop`, from `inside` towards `limit`. If it already has, `inside`."""

        @cache
        def excess(x: float) -> float:
            # The root of the fall is nearly linear.
            return math.sqrt(max(self.top - profile(x), 0) / self.drop) - 1

        tolerance = TOLERANCE * abs(step)
        if excess(inside) > -100 * TOLERANCE:
            return inside
        while inside != limit:
            outside = min(inside + step, limit) if step > 0 else max(inside + step, limit)
            if excess(outside) >= 0:
                return float(brentq(excess, inside, outside, xtol=tolerance))
            inside, step = outside, 1.5 * step
        return limit

    def _over_shift(self, start: Point) -> Profile:
        """The greatest height at each spread. Each search starts where the last one ended."""
        surface, shift = self.surface, np.array([start.shift])

        def profile(spread: float) -> float:
            nonlocal shift
            if spread == 0:
                return self.boundary.height
            if spread < NEAREST:
                return self.boundary.height + (profile(NEAREST) - self.boundary.height) * spread / NEAREST
            shift, height = maximise(
                lambda x: surface.heights(x[:, 0], np.full(len(x), spread)),
                shift,
                lambda x: np.array([surface.unit(spread)]),
                False,
                lambda x: surface.corner(spread),
            )
            return height

        return profile

    def _over_spread(self, start: Point) -> Profile:
        """The greatest height at each log-odds of a 1."""
        surface, spread, tau = self.surface, np.array([start.spread]), start.shift

        def profile(log_odds: float) -> float:
            nonlocal spread
            boundary = surface.independent(log_odds)

            def heights(x: Any) -> Any:
                nonlocal tau
                taus = boundary.shift if surface.normal else _thresholds(surface, log_odds, x[:, 0], tau)
                tau = np.ravel(taus)[0]
                return surface.heights(taus * np.hypot(1, surface.loading(x[:, 0])), x[:, 0])

            spread, height = maximise(heights, spread, np.ones_like, True)
            return max(height, boundary.height)

        return profile


def _thresholds(surface: Surface, log_odds: float, spreads: Any, tau: float) -> Any:
    """The tau that gives a 1 these log-odds at each of several close spreads, by Newton's method from `tau`."""
    scales, taus = np.hypot(1, surface.loading(spreads)), np.full(len(spreads), tau)
    h, low, high = 1e-3 * min(surface.loading(spreads[0]), 1e-3), -math.inf, math.inf
    for _ in range(MAX_STEPS):
        odds, ahead = surface.log_odds(np.r_[taus * scales, (taus + h) * scales], np.tile(spreads, 2)).reshape(2, -1)
        misses = odds - log_odds
        moves = misses / np.maximum((odds - ahead) / h, 1e-300)
        # A last step leaves about the miss times h.
        if abs(misses).max() < max(h / 4, 1e-9):
            return taus + moves
        # The rate falls as tau rises.
        if abs(misses[0]) > 1e-9:
            low, high = (taus[0], high) if misses[0] > 0 else (low, taus[0])
        if abs(misses[0]) < 1e-3:
            taus = taus + moves
        else:
            nearer = taus[0] + np.clip(moves[0], -1 - abs(taus[0]), 1 + abs(taus[0]))
            taus = np.full(len(taus), nearer if low < nearer < high else (low + high) / 2)
    raise PrecisionError("the threshold for a rate was not found")
