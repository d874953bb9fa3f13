"""The tables' trapezoid rule and error test, on a window that is moved to each row's own peak.

Rows whose sizes differ widely have no nodes worth sharing in w. They do share them in t, where
w = centre + width STRETCH sinh(t / STRETCH). A rule keeps its kernels, so it serves again at nearby a and tau.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integrand_float import log_kernels
from binseq_sym.correlation.likelihood.table_float import CUTOFF, LARGEST, rules_agree
from binseq_sym.distributions.inversion import near_quantiles
from binseq_sym.numeric.arithmetic import multiprecision
from binseq_sym.numeric.quadrature.shared_nodes import CACHED_TERMS, LOWEST, clipped_exp

STRETCH = 3.0
"""The nodes are even within this many widths of the centre, and geometric beyond."""
FIRST_END, GROWTH, LAST_END = 6.5, 1.25, 60.0
"""The values of |t| that are tried for the ends of a window."""
SPARE = 10.0
"""A new window leaves out this much less than it may, in the logarithm, so that it lasts while a search moves."""
CENTRINGS, ZOOMS = 12, 24
_SIDES, _TRIO = np.array([-1.0, 1.0]), np.array([-1.0, 0.0, 1.0])


class Kernels(NamedTuple):
    """Rows of k ones in n bits, with each kernel's `kernel_bump`."""

    noise: Distribution
    n: Any
    k: Any
    centres: Any
    widths: Any

    @classmethod
    def of(cls, noise: Distribution, n: Any, k: Any) -> "Kernels":
        zeros, ones = np.maximum(n - k, 0.5), np.maximum(k, 0.5)
        return cls(noise, n, k, *near_quantiles(noise, np.log(zeros / ones), np.sqrt(1 / zeros + 1 / ones)))

    def only(self, rows: Any) -> "Kernels":
        return Kernels(self.noise, self.n[rows], self.k[rows], self.centres[rows], self.widths[rows])

    def logs(self, w: Any) -> Any:
        """`log_kernels`, at the points w[row][node]."""
        return log_kernels(self._tails(w), self.n, self.k)

    def beyond(self, ends: Any) -> Any:
        """The most that `logs` can be before ends[row][0], and after ends[row][1]. A kernel has one mode."""
        tails, mode = self._tails(ends), np.log(self.n - self.k) - np.log(self.k)
        return np.where((tails[0] - tails[1] - mode[:, None]) * _SIDES > 0, log_kernels(tails, self.n, self.k), 0)

    def _tails(self, w: Any) -> Any:
        return self.noise.log_tails_float(w.ravel()).reshape(2, *w.shape)


@lru_cache(maxsize=64)
def features(density: Distribution, landmarks: bool = False) -> tuple[Any, Any]:
    """The places and widths of a density's bumps, or just of its landmarks. Then its kinks, with a width of 0."""
    fine = multiprecision(64)
    bumps = density.landmarks(fine) if landmarks else density.bumps(fine)
    places, widths = np.array([*bumps, *((kink, 0) for kink in density.kink_points(fine))], float).reshape(-1, 2).T
    return places, widths


@lru_cache(maxsize=64)
def _farthest(density: Distribution, side: int) -> float:
    """A tail is bounded by its value here. Further out it may leave the range of doubles, and be slow to compute."""
    distance = 500.0
    while distance < 1e15 and density.log_tails_float(np.array([side * distance]))[int(side > 0), 0] > -300:
        distance *= 2
    return side * distance


@cache
def _grid(steps: int) -> tuple[Any, Any]:
    """Nodes from 0 to 1, and their weights in steps: in the rule on every other node, and in the whole rule."""
    j = np.arange(steps + 1)
    return j / steps, np.column_stack([2.0 * (j % 2 == 0), np.ones(steps + 1)])


def _zoomed(heights: Callable[[Any, Any], Any], centres: Any, reach: Any) -> tuple[Any, Any, Any]:
    """Columns of the place, width and height of each row's peak within `reach`, on finer and finer grids."""
    for _ in range(ZOOMS):
        step = reach / 4
        logs = np.fmax(heights(centres, step * np.arange(-5, 6)), LOWEST)
        best = logs[:, 1:-1].argmax(axis=1)[:, None]
        left, top, right = (np.take_along_axis(logs, best + j, axis=1) for j in range(3))
        centres, steep = centres + step * (best - 4), (bend := 2 * top - left - right) > 4
        if not steep.any():
            break
        reach = np.where(steep, step, reach)
    return centres, step / np.sqrt(np.clip(bend, 1 / 16, 4)), top


class PeakRule:
    """Windows for `kernels` times the density of w = shift - loading z. `refine` lays the nodes.

    Each is a guess, which `logs` tests. The caller silences numpy's warnings: a row that has a NaN fails that test.
    """

    def __init__(self, kernels: Kernels, factor: Distribution, shift: float, loading: float) -> None:
        self.kernels, self.factor, self.steps = kernels, factor, 0
        self.centres, self.widths, mass = self._peaks(shift, loading)
        self.reach, column = np.full((len(mass), 2), FIRST_END), (np.array([shift]), np.array([loading]))
        while True:
            self.ends = self.centres + self._offsets(self.reach * _SIDES)
            self.beyond = kernels.beyond(self.ends)
            short = (self._outside(*column)[0] > mass - CUTOFF - SPARE) & (self.reach < LAST_END)
            if not short.any():
                break
            self.reach[short] *= GROWTH
        self.span = self.reach.sum(axis=1, keepdims=True)
        marks = features(kernels.noise, landmarks=True)
        self._for_kernels = self._steps_for(kernels.centres[:, None], kernels.widths[:, None])
        if marks[0].size:
            self._for_kernels = np.maximum(self._for_kernels, self._steps_for(*marks))
        self.needed = self._steps_needed(*column)[0]
        """For each row, the steps that resolve every feature in its window. At a kink, no number does."""

    def refine(self, steps: int) -> None:
        """Take the rule with an even number of `steps`. Every other node makes the rule that tests it."""
        t = _grid(steps)[0] * self.span - self.reach[:, :1]
        self.steps, self.offsets = steps, self._offsets(t)
        self.terms = self.kernels.logs(self.centres + self.offsets)
        self.terms += np.log(np.cosh(t / STRETCH) * (self.widths * self.span / steps))

    def logs(self, shifts: Any, loadings: Any) -> tuple[Any, Any]:
        """The array [row][column] of log L_n less `log_peaks`, and the rows in which every cell passed its tests."""
        sums, run = np.empty((2, len(shifts), len(self.terms))), max(1, CACHED_TERMS // self.terms.size)
        for j in range(0, len(shifts), run):
            sums[:, j : j + run] = self._sums(shifts[j : j + run, None, None], loadings[j : j + run, None, None])
        coarse, fine = sums
        good = (self._outside(shifts, loadings) < (fine - CUTOFF)[..., None]).all(axis=2) & (fine > -LARGEST)
        good &= self._steps_needed(shifts, loadings) <= self.steps
        return fine.T, (good.T & rules_agree(coarse.T, fine.T, fine.T, self.kernels.n, self.kernels.k)).all(axis=1)

    def kinked(self, shifts: Any, loadings: Any) -> Any:
        """The rows whose window holds a kink in some column."""
        return np.isinf(self._steps_needed(shifts, loadings)).any(axis=0)

    def _sums(self, shifts: Any, loadings: Any) -> tuple[Any, Any]:
        """The logarithms of the rule on every other node, and of the whole rule."""
        z = (shifts - self.centres) - self.offsets
        z /= loadings
        terms = self.factor.log_pdf_float(z)
        terms += self.terms
        terms -= (top := terms.max(axis=2, keepdims=True))
        return tuple((np.log(clipped_exp(terms) @ _grid(self.steps)[1]) + (top - np.log(loadings))).transpose(2, 0, 1))

    def _offsets(self, t: Any) -> Any:
        return self.widths * STRETCH * np.sinh(t / STRETCH)

    def _peaks(self, shift: float, loading: float) -> tuple[Any, Any, Any]:
        """Columns of the place, the width and about the log of the mass of each row's peak, by successive parabolas."""
        modes, own = self.kernels.centres[:, None], self.kernels.widths[:, None]
        share = loading / np.hypot(own, loading)
        centres, widths = shift + (modes - shift) * share**2, own * share

        def heights(kernels: Kernels, centres: Any, offsets: Any) -> Any:
            return kernels.logs(centres + offsets) + self.factor.log_pdf_float((shift - centres - offsets) / loading)

        for _ in range(CENTRINGS):
            left, middle, right = heights(self.kernels, centres, widths * _TRIO).T[..., None]
            bend = np.fmax(2 * middle - left - right, 1 / 16)
            moves = np.fmax(np.fmin((right - left) / (2 * bend), 1e4), -1e4)
            mass = middle + np.log(widths / loading)
            centres = centres + widths * np.clip(moves, -(most := 4 + abs(modes - centres) / widths), most)
            widths = widths / np.sqrt(np.fmin(bend, 256))
            if (found := (abs(moves) < 1) & (abs(np.log(bend)) < 1)).all():
                return centres, widths, mass
        # Far out in a tail that is nothing like a parabola, the peak is somewhere between the two modes.
        lost, mode = np.flatnonzero(~found), shift - loading * features(self.factor)[0][0]
        reach = abs(modes[lost] - mode) / 2 + own[lost] + loading
        search = partial(heights, self.kernels.only(lost))
        centres[lost], widths[lost], top = _zoomed(search, (modes[lost] + mode) / 2, reach)
        mass[lost] = top + np.log(widths[lost] / loading)
        return centres, widths, mass

    def _outside(self, shifts: Any, loadings: Any) -> Any:
        """The array [column][row][side] of upper bounds on the logarithm of the integral beyond each window."""
        z = (shifts[:, None, None] - self.ends) / loadings[:, None, None]
        z = np.fmax(np.fmin(z, _farthest(self.factor, 1)), _farthest(self.factor, -1))
        tails = self.factor.log_tails_float(z.ravel()).reshape(2, *z.shape)
        # z falls as w rises.
        return self.beyond + np.where(_SIDES < 0, tails[1], tails[0])

    def _steps_needed(self, shifts: Any, loadings: Any) -> Any:
        """The array [column][row] of `needed`. With fewer steps, both rules could miss a narrow second peak."""
        (z, widths), scales = features(self.factor), loadings[:, None, None]
        return np.maximum(self._steps_for(shifts[:, None, None] - scales * z, scales * widths), self._for_kernels)

    def _steps_for(self, places: Any, widths: Any) -> Any:
        inside = (self.ends[:, :1] <= places) & (places <= self.ends[:, 1:])
        spacing = np.hypot(self.widths, (places - self.centres) / STRETCH)
        return np.where(inside, self.span * spacing / widths, 0).max(axis=-1)
