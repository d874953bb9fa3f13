"""Where the mass of a product of bumps lies, and the pieces of the line that cover it.

The integrand is exp(f_1 + f_2 + ...). Each f_j has its maxima near known centres, or levels
off there. That alone bounds the integrand between samples, which tells the search when it may stop.
"""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from flint import arb

from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError, log_of
from binseq_sym.numeric.quadrature.regions import HalfLine, LongWindow, Segment, Window
from binseq_sym.numeric.quadrature.shared_nodes import Part

MAX_SAMPLES = 20_000
SLACK = 3
"""How far, in the logarithm, the integrand may rise above the samples that bound it."""
CORE = 4
"""A `LongWindow` has even steps for about this many widths of its finest bump."""


class Bump(NamedTuple):
    """A feature of the integrand: its place, and the distance over which the logarithm changes by about 1."""

    centre: Any
    width: Any


def cuts(kinks: Iterable[Any], bumps: Iterable[Bump], reach: float = 4) -> list[Any]:
    """Every kink, and enough centres that each bump is within `reach` of its widths of a cut. Sorted.

    >>> cuts([0], [Bump(1, 1), Bump(2, 0.01)])
    [0, 2]
    """
    kept = sorted(set(kinks))
    for centre, width in sorted(bumps, key=lambda bump: bump.width):
        i = bisect(kept, centre)
        if all(abs(centre - cut) > reach * width for cut in kept[max(i - 1, 0) : i + 1]):
            kept.insert(i, centre)
    return kept


def extent(bumps: Sequence[Bump]) -> Any:
    """The distance beyond which the integrand has only its tail left."""
    centres = [bump.centre for bump in bumps]
    return max(centres) - min(centres) + max(bump.width for bump in bumps)


def whole_line(
    bound: Callable[[Any], Any], points: Sequence[Any], bumps: Sequence[Bump], cutoff: float, arithmetic: Multiprecision
) -> list[Part]:
    """Segments between the cuts `points`, and on each side a half-line that runs until the tail is negligible.

    `bound` is a positive bound on the integrand, which falls beyond the last cut and centre. Unlike a `Survey`, this
    does not need a product of bumps. Nor does it skip what is negligible, so the likelihood would take from 1.1 to 12
    times as long with it.
    """
    finest, widest = min(bump.width for bump in bumps), extent(bumps)
    nearest = log_of(finest) - (arithmetic.bits + 16) * math.log(2)
    tolerance = arithmetic.exp(arithmetic.number(-cutoff))

    def tail(anchor: Any, direction: int) -> Part:
        edge = direction * max(direction * w for w in (anchor, *(bump.centre for bump in bumps)))
        distance, total = finest, None
        for _ in range(MAX_SAMPLES):
            # As the integrand falls, these terms add up to less than its integral.
            term = bound(edge + direction * distance) * distance / 2
            if total is not None and term <= tolerance * total:
                return Part(0, HalfLine(anchor, edge + direction * 4 * distance, finest, widest, nearest))
            distance, total = 2 * distance, term if total is None else total + term
        raise PrecisionError("the integrand's tail does not die away")

    return [tail(points[0], -1), *(Part(0, Segment(u, v, nearest)) for u, v in pairwise(points)), tail(points[-1], 1)]


class Survey:
    """Samples of `terms(w)`, down to exp(-cutoff) of the mass. It gives one f_j(w) for each list of `bumps`.

    Where the bumps and the terms are doubles, so are the samples, and they take a tenth of the time.
    """

    def __init__(
        self,
        terms: Callable[[Any], Sequence[Any]],
        bumps: Sequence[Sequence[Bump]],
        cutoff: float,
        arithmetic: Multiprecision,
    ) -> None:
        self.terms, self.groups, self.cutoff, self.arithmetic = terms, bumps, cutoff, arithmetic
        self.bumps = [bump for group in bumps for bump in group]
        self._doubles = type(self.bumps[0].centre) is float
        self._bits = 53 if self._doubles else arithmetic.bits
        self._balls = [] if self._doubles else [Bump(*map(arb, bump)) for bump in self.bumps]
        self._finest, self._widest = log_of(min(bump.width for bump in self.bumps)), extent(self.bumps)
        self.parts: dict[Any, Sequence[Any]] = {}
        self.heights: dict[Any, Any] = {}
        self.top: Any = -math.inf
        self.argmax = self.bumps[0].centre
        for bump in self.bumps:
            self.height(bump.centre)
        for bump in self.bumps:
            self._walk(bump, -1)
            self._walk(bump, 1)
        self.peaks = self._climb()

    def height(self, w: Any) -> Any:
        """The logarithm of the integrand."""
        height = self.heights.get(w)
        if height is None:
            if len(self.heights) > MAX_SAMPLES:
                raise PrecisionError(f"the integrand's mass was not located in {MAX_SAMPLES:,} samples")
            parts = self.parts[w] = self.terms(w)
            height = self.heights[w] = sum(parts[1:], parts[0])
            if height > self.top:
                self.top, self.argmax = height, w
        return height

    @property
    def size(self) -> Any:
        """The largest term at the maximum. Its whole part takes up bits of the working precision."""
        return 1 + max(map(abs, self.parts[self.argmax]))

    def _scale(self, w: Any) -> Any:
        """The spacing of the walks near `w`. Arb finds it in a fifth of mpmath's time."""
        if self._doubles:
            return min([abs(w - centre) + width for centre, width in self.bumps])
        x = arb(w)
        return self.arithmetic.make(min(abs(x - centre) + width for centre, width in self._balls)._mpf_)

    def _negligible(self, height: Any, length: Any) -> bool:
        return float(self.top - height) > self._depth(length)

    def _depth(self, length: Any) -> float:
        # No peak is narrower than the finest bump over the size of the logarithm, so the mass is at least that.
        narrowest = self._finest - log_of(1 + abs(self.top))
        return self.cutoff + 3 * SLACK + log_of(length) - narrowest

    def _walk(self, start: Bump, direction: int) -> None:
        """Sample at doubling distances from `start`, until nothing further on can matter."""
        distance = start.width
        while True:
            # The ceiling is no lower than the height, so a walk cannot end while that is near the top.
            if float(self.top - self.height(w := start.centre + direction * distance)) < self.cutoff:
                distance *= 2
                continue
            # Further on, a term is at most its value here, or at a centre that is still ahead.
            ceiling = sum(
                max(self.parts[point][j] for point in (w, *(c for c, _ in group if (c > w) == (direction > 0))))
                for j, group in enumerate(self.groups)
            )
            if ceiling == -math.inf or self._negligible(ceiling, max(distance, self._widest)):
                return
            distance *= 2

    def _climb(self) -> list[Any]:
        """Bisect around each local maximum that may matter, until it is within 2 of its neighbours."""
        ordered = sorted(self.heights)
        # Two walks may land on nearly one point, where the difference in height is only rounding.
        points = [ordered[0], *(w for u, w in pairwise(ordered) if (w - u) * 2**20 > self._scale(w))]
        peaks, i = [], 1
        while i < len(points) - 1:
            left, w, right = trio = points[i - 1 : i + 2]
            before, height, after = (self.heights[point] for point in trio)
            if before < height >= after and not self._negligible(
                sum(map(max, *(self.parts[point] for point in trio))), right - left
            ):
                # Were the logarithm concave, its rise in one gap would be bounded by its slope in the other.
                ratio = (right - w) / (w - left)
                rise = max((height - before) * max(1, ratio), (height - after) * max(1, 1 / ratio))
                middle = (w + (right if ratio > 1 else left)) / 2
                if rise > 2 + abs(height) / 2 ** (self._bits // 2) * self._needs_more_bits and middle not in trio:
                    self.height(middle)
                    points.insert(i + (ratio > 1), middle)
                    continue
                peaks.append(w)
            i += 1
        return peaks

    @property
    def _needs_more_bits(self) -> bool:
        """Whether rounding hides the maximum, in which case the caller must retry with more bits."""
        return bool(self.size > 2 ** (self._bits - 30))

    def highest_peak(self) -> tuple[Bump, Any]:
        """The highest peak, and roughly the logarithm of the mass: that of the heaviest gap between samples."""
        points = sorted(self.heights)
        levels = [float(self.heights[w] - self.top) for w in points]
        mass = max(min(levels[i : i + 2]) + log_of(v - u) for i, (u, v) in enumerate(pairwise(points)))
        return Bump(self.argmax, _width(points, levels, points.index(self.argmax))), self.top + mass

    def parts_with_mass(self, kinks: Sequence[Any]) -> list[Part]:
        """Parts that hold all but exp(-cutoff) of the mass, on each of which the integrand is analytic."""
        points = sorted(self.heights)
        levels = [float(self.heights[w] - self.top) for w in points]
        gaps = [log_of(v - u) for u, v in pairwise(points)]
        mass, heaviest = max((min(levels[i : i + 2]) + gap, points[i]) for i, gap in enumerate(gaps))
        floor, breadth = mass - self.cutoff - SLACK, self._scale(heaviest)
        features = [*self.bumps, *(Bump(w, _width(points, levels, points.index(w))) for w in self.peaks)]

        def matters(w: Any) -> bool:
            if (level := float(self.height(w) - self.top)) > floor - log_of(breadth):
                return True
            # A rule spaces its nodes by their distance from the mass, and so must not end on a plateau.
            least = floor - log_of((scale := self._scale(w)) + abs(w - heaviest) + breadth)
            return level > least or self._around(w, scale / 256) > least

        def edge(outside: Any, inside: Any, grain: Any) -> Any:
            # The length of a window sets the number of its nodes, so it is worth a few samples to trim it.
            while abs(outside - inside) > grain:
                middle = (outside + inside) / 2
                outside, inside = (outside, middle) if matters(middle) else (middle, inside)
            return outside

        found: list[Part] = []
        for live, run in groupby(range(len(points)), lambda i: matters(points[i])):
            if live:
                first, *_, last = 2 * list(run)
                if first == 0 or last == len(points) - 1:
                    raise PrecisionError("the integrand's tail does not die away")
                grain = (points[last + 1] - points[first - 1]) / 48
                start, end = edge(points[first - 1], points[first], grain), edge(points[last + 1], points[last], grain)
                found += self._cover(start, end, kinks, features, floor)
        return found

    def _around(self, w: Any, distance: Any) -> float:
        """The height at w or just beside it, below the top. At a zero or a jump, w alone would mislead."""
        return float(max(self.height(w + side * distance) for side in (-1, 0, 1)) - self.top)

    def _cover(self, start: Any, end: Any, kinks: Sequence[Any], features: Sequence[Bump], floor: float) -> list[Part]:
        length = end - start
        kinks = [kink for kink in kinks if start < kink < end]
        inside = [bump for bump in features if start < bump.centre < end]
        finest = min((bump.width for bump in inside), default=length)
        # A Gaussian's window is sqrt(8 cutoff) widths long. One much longer than that has more than one scale.
        compact = (crowding := float(length / finest) / (8 * math.sqrt(self.cutoff))) < 1
        points, exact = cuts(kinks, [] if compact else inside), self.arithmetic.number
        if not kinks and inside and length > 6 * (core := CORE * finest):
            centre = min(inside, key=lambda bump: bump.width).centre
            if all(core + abs(place - centre) < 1.5 * CORE * width for place, width in inside):
                return [Part(0, LongWindow(*map(exact, (start, end, centre, core))))]
        # A cut costs about as many nodes as a window does, so one that is fine enough throughout may be cheaper.
        if not kinks and crowding < len(points) + 1:
            return [Part(0, Window(exact(start), exact(end), max(crowding, 1)))]
        # The integrand is near its value at a cut only well within the finest width of it.
        nearest = [min(floor - self._around(w, finest / 7), log_of(finest) - 2) - SLACK for w in points]
        scale, widest = (exact(length / 7), None) if compact else (exact(finest), exact(extent(features)))
        start, *points, end = map(exact, (start, *points, end))
        return [
            Part(0, HalfLine(points[0], start, scale, widest, nearest[0])),
            *(
                Part(0, Segment(u, v, min(near)))
                for (u, v), near in zip(pairwise(points), pairwise(nearest), strict=True)
            ),
            Part(0, HalfLine(points[-1], end, scale, widest, nearest[-1])),
        ]


def _width(points: Sequence[Any], levels: Sequence[float], i: int) -> Any:
    """The distance from sample `i` to the nearest that is lower by 1/4, or else the span of the samples."""
    lower = (abs(w - points[i]) for w, level in zip(points, levels, strict=True) if level < levels[i] - 0.25)
    return min(lower, default=points[-1] - points[0])
