"""A tile of the likelihood's table: its two factors in doubles, and the parts of the line that hold its mass.

A row is a kernel over its own peak value, so that its logarithm is of order 1 where it matters, whatever n is.
A column is a density of w. The modes of both are known, and the mesh is finest there, so between two of its points
each lies near its values at them.
"""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from sympy import Piecewise

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integrand import Weight, kernel_bump, sharpness
from binseq_sym.correlation.likelihood.integrand_float import log_kernels
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError, log_of
from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.quadrature.regions import HalfLine, Window
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST, Part, SplitNodes, log_product
from binseq_sym.numeric.quadrature.survey import Bump, cuts, extent

ALL = slice(None)
WIDTHS_PER_CUT = 24
MAX_RATIO = 128
"""The length of a segment over the finest scale at its ends, beyond which the rounding of its nodes would show."""
MESH_RATIO = 2 ** (1 / 3)
SHARPEST, SHARPEST_JUMP = 36, 7
"""The most `sharpness` that a formula's polynomials can follow. A jump's place is only a double, so it allows less."""
SLACK = 8
"""How far, in the logarithm, a mode may rise above the points on each side of it."""


class Tile:
    """A row for each of `counts`, out of one n or an n each, with k/n ascending. A column for each of `weights`."""

    def __init__(self, noise: Distribution, weights: list[Weight], n: Any, counts: Any, fine: Multiprecision) -> None:
        self.noise, self.weights, self.n, self.counts, self.fine = noise, weights, n, counts, fine
        self.shape, self.sizes = (len(counts), len(weights)), np.broadcast_to(n, len(counts))
        self._shifts = SplitNodes.of([weight.shift for weight in weights])
        self._loadings = np.array([float(weight.loading) for weight in weights])
        if (abs(self._shifts.high) > 1e17 * self._loadings).any():
            raise PrecisionError("two doubles cannot place a node within the density of w")
        for density in (noise, weights[0].factor):
            if sharpness(density) > (SHARPEST_JUMP if density.shape.has(Piecewise) else SHARPEST):
                raise PrecisionError(f"{density.name[:60]} has a feature that is too narrow for doubles")
        self._fine_loadings = SplitNodes.of([weight.loading for weight in weights])
        self._bumps = [_kernel_bump(noise, *row, fine) for row in _spaced(self.sizes, counts)] + noise.landmarks(fine)
        self._bumps += [bump for weight in weights for bump in weight.bumps]
        self._kinks = [*noise.kink_points(fine), *(kink for weight in weights for kink in weight.kinks)]
        self._cuts = cuts(self._kinks, self._bumps)
        self._places = SplitNodes.of([bump.centre for bump in self._bumps])
        self._widths = np.array([float(bump.width) for bump in self._bumps])

    def kernels(self, nodes: SplitNodes, rows: Any = ALL) -> Any:
        """The array [k][node] of `log_kernels`."""
        tails = self.noise.log_tails_float((points := nodes.normal).high, points.low)
        return log_kernels(tails, self.sizes[rows], self.counts[rows])

    def densities(self, nodes: SplitNodes, columns: slice = ALL) -> Any:
        """The array [node][a] of the logarithms of the densities of w."""
        high, low, loadings = self._shifts.high[columns], self._shifts.low[columns], self._loadings[columns]
        if (factor := self.weights[0].factor).sharpness:
            # One double would not place z within a narrow mode that is far from 0.
            gaps = SplitNodes(high, low).minus(SplitNodes(nodes.high[:, None], nodes.low[:, None]))
            points = gaps.over(SplitNodes(loadings, self._fine_loadings.low[columns]))
            return factor.log_pdf_float(points.high, points.low) - np.log(loadings)
        z = ((high - nodes.high[:, None]) + (low - nodes.low[:, None])) / loadings
        return factor.log_pdf_float(z) - np.log(loadings)

    def layout(self, cutoff: float) -> tuple[list[Part], Any]:
        """Parts that hold all but exp(-cutoff) of every cell, and a lower bound on the logarithm of every cell."""
        mesh, start, end = self._window(cutoff)
        length, inside = end - start, [cut for cut in self._cuts if start < cut < end]
        finest = min(self._scale(w) for w in (start, *inside, end))
        if length < finest * 24 * math.sqrt(cutoff) and not any(start < kink < end for kink in self._kinks):
            return [Part(start + length / 2, Window(-length / 2, length / 2))], np.full(self.shape, LOWEST)

        nearest, parts = log_of(self.fine.number(finest)) - cutoff - 18, []
        for edge, outer in ((start, self._cuts[0]), (end, self._cuts[-1])):
            scale = self.fine.number(self._scale(outer))
            if start < outer < end and abs(edge - outer) > scale:
                parts.append(Part(outer, HalfLine(0 * outer, edge - outer, scale, extent(self._bumps), nearest)))
            else:
                inside = sorted([*inside, edge])
        for u, v in pairwise(inside):
            parts += [Part.between(x, y, nearest) for x, y in pairwise(self._graded(u, v))]
        return parts, _floor(self.kernels(mesh), self.densities(mesh), mesh.gaps)

    def _scale(self, w: Any) -> float:
        """The least distance over which a row or a column can change much, near the mpf `w`."""
        here = SplitNodes.of([w])
        distances = abs((self._places.high - here.high) + (self._places.low - here.low))
        return float(np.maximum(distances / 4, self._widths).min())

    def _graded(self, start: Any, end: Any) -> list[Any]:
        """`start`, `end`, and points between them that keep each segment within `MAX_RATIO`."""
        left, right = self._scale(start), self._scale(end)
        if end - start <= MAX_RATIO * min(left, right):
            return [start, end]
        step = min(MAX_RATIO * min(left, right) * 0.99, (end - start) / 2)
        middle = start + step if left < right else end - step
        return self._graded(start, middle)[:-1] + self._graded(middle, end)

    def _window(self, cutoff: float) -> tuple[SplitNodes, Any, Any]:
        """A mesh that resolves every row and column, and the first and last of its points that matter."""
        reach, outer = 16 * math.sqrt(cutoff) * float(extent(self._bumps)), _outermost(self.sizes, self.counts)
        while reach < 1e290:
            origins, offsets = self._mesh(reach)
            mesh = SplitNodes.joined([SplitNodes.at(*run) for run in zip(origins, offsets, strict=True)])
            kernels, densities, gaps = self.kernels(mesh, outer), self.densities(mesh), mesh.gaps
            floor = _floor(kernels, densities, gaps)
            if not (floor > LOWEST / 2).all():
                break
            ceilings = np.maximum(densities[1:], densities[:-1]) + np.log(gaps)[:, None] + SLACK + cutoff
            tops = np.maximum(kernels[:, 1:], kernels[:, :-1])
            live = np.flatnonzero((tops[:, :, None] + ceilings >= floor[:, None] * (1 + 1e-12)).any(axis=(0, 2)))
            first, last = live[0], live[-1] + 1
            if first > 0 and last < len(gaps):
                start, end = (self.fine.number(mesh.high[i]) + mesh.low[i] for i in (first, last))
                return SplitNodes(mesh.high[first : last + 1], mesh.low[first : last + 1]), start, end
            reach *= 1e10
        raise PrecisionError("the integrand's mass is beyond the range of doubles")

    def _mesh(self, reach: float) -> tuple[list[Any], list[Any]]:
        """For each cut, offsets that grow geometrically until they meet the next cut's, or are at `reach`."""
        halves, offsets = [reach, *(float(v - u) / 2 for u, v in pairwise(self._cuts)), reach], []
        for cut, sides in zip(self._cuts, pairwise(halves), strict=True):
            unit = 2 * self._scale(cut)
            steps = (np.arange(1, math.log1p(side / unit) / math.log(MESH_RATIO) - 0.1) for side in sides)
            before, after = (unit * (MESH_RATIO**powers - 1) for powers in steps)
            offsets.append(np.concatenate([-before[::-1], [0], after]))
        return self._cuts, offsets


@lru_cache(maxsize=4096)
def _kernel_bump(noise: Distribution, n: int, k: int, fine: Multiprecision) -> Bump:
    """`kernel_bump`, which is quicker in balls. A fit asks for the same rows at every step."""
    with (arithmetic := balls(fine.bits)).precision():
        return Bump(*map(fine.number, kernel_bump(noise, n, k, arithmetic)))


def _floor(kernels: Any, densities: Any, gaps: Any) -> Any:
    """The lower Riemann sums."""
    lower = np.minimum(densities[1:], densities[:-1]) + np.log(gaps)[:, None]
    return log_product(np.minimum(kernels[:, 1:], kernels[:, :-1]), lower)


def _outermost(sizes: Any, counts: Any) -> Any:
    """Rows that bound the tails of all the others: given the bits, w rises stochastically with a 0 and falls with a 1.

    >>> _outermost(np.full(4, 9), np.arange(4)).tolist()
    [0, 3]
    """
    found = []
    for fewest, most in ((counts, sizes - counts), (sizes - counts, counts)):
        order = np.lexsort((-most, fewest))
        found.append(order[np.diff(np.maximum.accumulate(most[order]), prepend=-1) > 0])
    return np.union1d(*found)


def _spaced(sizes: Any, counts: Any) -> set[tuple[int, int]]:
    """Enough rows (n, k) that every kernel is near the kernel of one of them, and about as wide."""
    found: set[tuple[int, int]] = set()
    for octave in np.unique(octaves := np.frexp(sizes)[1]):
        n, k = sizes[octaves == octave], counts[octaves == octave]
        # In the angle 2 asin(sqrt(k/n)), every kernel has the width 1/sqrt(n).
        widths = 2 * math.sqrt(n.max()) * np.arctan2(np.sqrt(k), np.sqrt(n - k))
        span = widths[-1] - widths[0]
        bins = np.floor((widths - widths[0]) / (span or 1) * math.ceil(span / WIDTHS_PER_CUT))
        # Where the counts are sparse, the last before a gap needs a cut as well as the first after it.
        chosen = (np.diff(bins, prepend=-1) > 0) | (np.diff(widths, append=math.inf) > 4)
        found.update(zip(n[chosen].tolist(), k[chosen].tolist(), strict=True))
    return found
