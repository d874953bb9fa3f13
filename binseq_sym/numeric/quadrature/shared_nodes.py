"""Matrices of integrals, each of a row's function times a column's, over nodes that all the cells share.

A rule on a piece of the line is then one product of matrices. Each cell is refined until it settles, and no further,
so the product shrinks to the band of cells that the piece matters to. A single integral is a matrix with one cell.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from binseq_sym.numeric.arithmetic import DOUBLES, SMALLEST_DOUBLE, Backend, Multiprecision, PrecisionError, log_of
from binseq_sym.numeric.products import matrix_product
from binseq_sym.numeric.quadrature.regions import Region, Segment

LOWEST = -1e250
"""Stands for log 0, so that differences and multiples of logarithms are never NaN."""
HALVINGS, HALVINGS_BEFORE_SPLIT = 10, 4
CACHED_TERMS = 15_000
"""The most terms that are summed at once. The system would map fresh pages for a larger array, at twice the cost."""
NEGLIGIBLE = 1e-24
"""A term's share of the largest, at which millions of such terms are still lost in the rounding of their sum."""

Box = tuple[slice, slice]
WeightedSum = Callable[[Any, Any], Any]
"""From nodes and their weights to the sum of an integrand's values times those weights."""


@dataclass(frozen=True)
class Part:
    """A region whose nodes are measured from `origin`, so that doubles resolve a narrow peak far from 0."""

    origin: Any
    region: Region

    @classmethod
    def between(cls, start: Any, end: Any, nearest: float) -> "Part":
        half = (end - start) / 2
        return cls(start + half, Segment(-half, half, nearest))

    def halves(self) -> "list[Part]":
        """A segment as two, until it is of negligible length. Any other region has none."""
        if (
            not isinstance(region := self.region, Segment)
            or log_of((region.end - region.start) / 2) < region.nearest + 10
        ):
            return []
        points = (self.origin + x for x in (region.start, (region.start + region.end) / 2, region.end))
        return [self.between(start, end, region.nearest) for start, end in pairwise(points)]

    def rule(self, levels: range, cutoff: float, arithmetic: Backend) -> tuple[Any, Any]:
        """The offsets of the nodes that are new at `levels`, and their weights in the last of those rules."""
        rules = [self.region.rule(level, cutoff, arithmetic) for level in levels]
        weights = [weights / 2 ** (levels[-1] - level) for level, (_, weights) in zip(levels, rules, strict=True)]
        return np.concatenate([offsets for offsets, _ in rules]), np.concatenate(weights)

    def doubles(self, levels: range, cutoff: float) -> tuple[Any, Any]:
        """The same rule as `SplitNodes`, and the logarithms of its weights."""
        offsets, weights = self.rule(levels, cutoff, DOUBLES)
        return SplitNodes.at(self.origin, offsets), np.log(np.maximum(weights, SMALLEST_DOUBLE))


@dataclass(frozen=True)
class SplitNodes:
    """Points as unevaluated sums of two doubles."""

    high: Any
    low: Any

    @classmethod
    def at(cls, origin: Any, offsets: Any) -> "SplitNodes":
        """The mpf `origin`, plus each of the doubles `offsets`."""
        high = float(origin)
        return cls(np.full(len(offsets), high), float(origin - high) + offsets)

    @classmethod
    def of(cls, points: Sequence[Any]) -> "SplitNodes":
        """From a list of mpf."""
        highs = [float(point) for point in points]
        return cls(np.array(highs), np.array([float(point - high) for point, high in zip(points, highs, strict=True)]))

    @classmethod
    def joined(cls, runs: "list[SplitNodes]") -> "SplitNodes":
        return cls(np.concatenate([run.high for run in runs]), np.concatenate([run.low for run in runs]))

    @property
    def rounded(self) -> Any:
        return self.high + self.low

    @property
    def normal(self) -> "SplitNodes":
        """The same points, with `low` below the rounding of `high`: Knuth's sum, which is exact."""
        high = self.rounded
        part = high - self.high
        return SplitNodes(high, (self.high - (high - part)) + (self.low - part))

    def minus(self, other: "SplitNodes") -> "SplitNodes":
        one, two = self.normal, other.normal
        first = SplitNodes(one.high, -two.high).normal
        return SplitNodes(first.high, first.low + (one.low - two.low)).normal

    def over(self, other: "SplitNodes") -> "SplitNodes":
        """The quotient of two `normal` points, by Dekker's exact product. Past 10^299 it has one double's digits."""
        quotient = self.high / other.high
        with np.errstate(all="ignore"):
            (a, b), (c, d) = map(_halves, (quotient, other.high))
            product = quotient * other.high
            lost = ((a * c - product) + a * d + b * c) + b * d
            rest = ((self.high - product) - lost + self.low - quotient * other.low) / other.high
        return SplitNodes(quotient, np.where(np.isfinite(rest), rest, 0))

    @property
    def gaps(self) -> Any:
        return np.maximum(np.diff(self.high) + np.diff(self.low), SMALLEST_DOUBLE)


def _halves(x: Any) -> tuple[Any, Any]:
    """Two doubles of 26 bits that add up to x."""
    top = (scaled := x * (2**27 + 1)) - (scaled - x)
    return top, x - top


class Sums(Protocol):
    """A matrix of integrals as it accumulates. A `box` picks the cells that the other arguments are about."""

    first_level: int

    def band(self, part: Part, box: Box) -> Any:
        """Which cells `part` may matter to."""

    def rule(self, part: Part, levels: range, box: Box, wanted: Any) -> Any:
        """The weighted sums over the nodes that are new at `levels`. They need be right only where `wanted`."""

    def halved(self, coarse: Any, new: Any) -> Any:
        """coarse / 2 + new."""

    def settled(self, coarse: Any, fine: Any, box: Box) -> Any:
        """Where the two rules differ by a negligible share of the whole integral."""

    def add(self, values: Any, where: Any, box: Box) -> None: ...


def accumulate(sums: Sums, parts: Iterable[Part], shape: tuple[int, int], split: bool = True) -> None:
    """Add to each cell of `sums` its integral over `parts`, or raise `PrecisionError`.

    A cell takes the finer of two successive rules that agree, so no rate of convergence is assumed. With `split`, a
    segment on which some cells are slow to settle is split for those cells, since their peaks are much narrower.
    """
    whole = slice(0, shape[0]), slice(0, shape[1])
    stack = [(part, whole, np.ones(shape, dtype=bool)) for part in parts]
    # A split costs as much as several separate integrals, so past this many the caller should stop sharing nodes.
    splits_left = 100 + math.prod(shape) // 6
    while stack:
        part, box, wanted = stack.pop()
        wanted, level, fine = wanted & sums.band(part, box), sums.first_level, None
        while wanted.any():
            box, inner = tightened(box, wanted)
            wanted = wanted[inner]
            if split and level > HALVINGS_BEFORE_SPLIT and (halves := part.halves()):
                stack += [(half, box, wanted) for half in halves]
                splits_left -= 1
                break
            if level > HALVINGS or splits_left < 0:
                raise PrecisionError("the quadrature did not settle")
            if fine is None:
                fine = sums.rule(part, range(level + 1), box, wanted)
            else:
                coarse = fine[inner]
                fine = sums.halved(coarse, sums.rule(part, range(level, level + 1), box, wanted))
                done = wanted & sums.settled(coarse, fine, box)
                sums.add(fine, done, box)
                wanted = wanted & ~done
            level += 1


class _OneIntegral:
    """The `Sums` of one integrand in mpmath. It remembers each rule's sum, so a second pass costs little."""

    first_level = 0

    def __init__(self, weighted_sum: WeightedSum, cutoff: float, arithmetic: Multiprecision, nodes: Backend) -> None:
        @cache
        def new_terms(part: Part, level: int) -> Any:
            offsets, weights = part.region.rule(level, cutoff, nodes)
            points = offsets + nodes.number(part.origin) if part.origin else offsets
            return arithmetic.number(weighted_sum(points, weights))

        self.new_terms = new_terms
        self.total = self.scale = arithmetic.number(0)
        self.tolerance = arithmetic.exp(arithmetic.number(-cutoff)) / 2

    def band(self, part: Part, box: Box) -> Any:
        return True

    def rule(self, part: Part, levels: range, box: Box, wanted: Any) -> Any:
        return np.array([[self.new_terms(part, levels[0])]])

    def halved(self, coarse: Any, new: Any) -> Any:
        return coarse / 2 + new

    def settled(self, coarse: Any, fine: Any, box: Box) -> Any:
        return abs(coarse - fine) <= self.tolerance * max(self.scale, self.total, fine.item())

    def add(self, values: Any, where: Any, box: Box) -> None:
        self.total += values[where].sum()


def integrate(
    integrand: Callable[[Any], Any],
    parts: Sequence[Part],
    cutoff: float,
    arithmetic: Multiprecision,
    least: int = 0,
) -> Any:
    """One integral, with an estimated error of exp(-cutoff) times the larger of itself and `least`.

    >>> from binseq_sym.numeric.arithmetic import multiprecision
    >>> from binseq_sym.numeric.quadrature.regions import Window
    >>> m = multiprecision(64)
    >>> round(float(integrate(lambda w: m.exp(-w * w), [Part(0, Window(m.number(-6), m.number(6)))], 34, m) ** 2), 12)
    3.14159265359
    """

    def weighted_sum(points: Any, weights: Any) -> Any:
        return arithmetic.context.fdot(map(integrand, points), weights)

    return integrate_sums(weighted_sum, parts, cutoff, arithmetic, arithmetic, least)


def integrate_sums(
    weighted_sum: WeightedSum,
    parts: Sequence[Part],
    cutoff: float,
    arithmetic: Multiprecision,
    nodes: Backend,
    least: int = 0,
) -> Any:
    """`integrate`, for an integrand that takes a whole rule at a time, in the numbers of `nodes`."""
    sums = _OneIntegral(weighted_sum, cutoff, arithmetic, nodes)
    guess = arithmetic.number(0)
    for level in range(HALVINGS):
        coarse, guess = guess, guess / 2 + sum(sums.new_terms(part, level) for part in parts)
        if level and abs(guess - coarse) <= max(guess, least) / 4:
            break
    for _ in range(HALVINGS):
        sums.total, sums.scale = 0, max(guess, least)
        # One integrand's segments already end at its peaks, where their nodes are densest. Splitting would not help.
        accumulate(sums, parts, (1, 1), split=False)
        # The tolerance rests on the guess, so one that was much too high calls for another pass.
        if not max(sums.total, least) < guess / 2:
            return sums.total
        guess = sums.total
    raise PrecisionError("the quadrature did not settle")


def tightened(box: Box, wanted: Any) -> tuple[Box, Box]:
    """The least box that holds the `wanted` cells of `box`: within the whole matrix, and within `box`."""
    i, j = (np.flatnonzero(wanted.any(axis=axis)) for axis in (1, 0))
    rows, columns = slice(int(i[0]), int(i[-1]) + 1), slice(int(j[0]), int(j[-1]) + 1)
    top, left = box[0].start, box[1].start
    return (slice(top + rows.start, top + rows.stop), slice(left + columns.start, left + columns.stop)), (rows, columns)


def log_product(left: Any, right: Any, wanted: Any = True) -> Any:
    """log(exp(left) @ exp(right)), in the `wanted` cells at least.

    >>> log_product(np.array([[0.0, -2000.0]]), np.array([[-3000.0], [0.0]]))
    array([[-2000.]])
    """
    rows, columns = left.max(axis=1, keepdims=True), right.max(axis=0, keepdims=True)
    scaled = matrix_product(clipped_exp(left - rows), clipped_exp(right - columns))
    # Where a row and a column peak far apart, the clipping has swamped the product. Such a cell gets its own scale.
    lost = (scaled < 1e-120) & wanted
    logs = np.log(scaled, out=scaled)
    logs += rows
    logs += columns
    if (cells := np.flatnonzero(lost)).size:
        i, j = np.divmod(cells, lost.shape[1])
        logs[i, j] = _cell_by_cell(left, np.ascontiguousarray(right.T), i, j)
    return logs


def _cell_by_cell(left: Any, right: Any, i: Any, j: Any) -> Any:
    """For each pair of `i` and `j`, the logarithm of the sum of exp(left[i] + right[j])."""
    logs, run = np.empty(len(i)), max(1, CACHED_TERMS // left.shape[1])
    for cells in (slice(first, first + run) for first in range(0, len(i), run)):
        terms = left[i[cells]]
        terms += right[j[cells]]
        terms -= (top := terms.max(axis=1))[:, None]
        logs[cells] = np.log(clipped_exp(terms, NEGLIGIBLE) @ np.ones(left.shape[1])) + top
    return logs


def log_sum(x: Any, y: Any) -> Any:
    """log(exp(x) + exp(y)), several times as fast as `numpy.logaddexp`."""
    return np.maximum(x, y) + np.log1p(clipped_exp(-np.abs(x - y)))


def clipped_exp(x: Any, least: float = 1e-150) -> Any:
    """exp(x), held above `least`: products then never underflow, which is slow. It overwrites `x`."""
    # The exponentials are most of the cost of a sum, and those that are skipped come in long runs.
    return np.maximum(np.exp(x, out=x, where=x > math.log(least)), least, out=x)
