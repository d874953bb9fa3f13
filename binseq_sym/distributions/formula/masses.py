"""Enclosures of a density's moments and tails, as sums over panels."""

import math
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, count
from typing import Any

from flint import arb, arb_poly, ctx

from binseq_sym.distributions.formula.monotone_cells import MonotoneCover
from binseq_sym.distributions.formula.power_tails import PowerTail
from binseq_sym.distributions.formula.taylor_panels import TaylorPanel
from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.formula.evaluate import X
from binseq_sym.numeric.formula.pieces import DyadicInterval

MAX_PANELS = 40_000
DEPTH = 64
"""The bits by which a tail may be below the whole mass, and still be read from the running sums."""


def _up_to(logarithm: Any) -> Any:
    """A ball from 0 to exp(`logarithm`)."""
    return logarithm.exp().union(arb(0))


class Masses:
    """The integrals of the density that `cover` describes, to about `bits` bits."""

    def __init__(self, cover: MonotoneCover, bits: int) -> None:
        self.cover, self.bits = cover, bits
        self.work = bits + max(cell.span.bits for cell in cover.cells)
        self._panel = lru_cache(maxsize=4 * MAX_PANELS)(lambda j, span: TaylorPanel(cover, bits, j, span))
        self._outside = lru_cache(maxsize=MAX_PANELS)(self._sum_outside)
        self._at_kink, self._unit = lru_cache(maxsize=None)(self._end_panel), arb((1, 8 - bits))
        with ctx.workprec(self.work):
            self._weights = [(z, (cover.height(z) + width.log()).mid()) for z, width in cover.modes]
            self._powers = {
                side: PowerTail(piece.formula.xreplace({X: side * X}), cover.reach, bits)
                for side, piece in ((-1, cover.pieces[0]), (1, cover.pieces[-1]))
            }
            self._integrate()

    def _leaves(self, j: int, span: DyadicInterval, negligible: Any) -> Iterator[tuple[TaylorPanel, bool]]:
        """The panels of a span from left to right, and for each whether it needs its series."""
        stack = [span]
        for _ in range(MAX_PANELS):
            if not stack:
                return
            if (panel := self._panel(j, stack.pop())).ends is None:
                continue
            if (dropped := negligible(panel)) or panel.rise is not None:
                yield panel, not dropped
            else:
                stack += panel.span.halves[::-1]
        raise PrecisionError(f"the density was not integrated in {MAX_PANELS:,} panels")

    def _integrate(self) -> None:
        cover, (origin, width), unit = self.cover, self.cover.modes[0], self._weights[0][1]
        floor = unit - (self.bits + 12) * math.log(2)

        def far(panel: TaylorPanel) -> Any:
            return abs(panel.centre - origin) + panel.radius

        def negligible(panel: TaylorPanel) -> bool:
            # The tails are given DEPTH more bits, so that most of them can be read from the running sums.
            spread = 2 * (1 + far(panel) / width).log()
            return bool(panel.ceiling + spread.max(arb(DEPTH * math.log(2) * (panel.depth < self.bits + 12))) < floor)

        (first, before), (last, after) = (self._last_cell(side, floor + 2 * width.log()) for side in (-1, 1))
        self._bulk = [leaf for j in range(first, last + 1) for leaf in self._leaves(j, cover.cell(j).span, negligible)]
        masses, sums = [], [before[j] + after[j] for j in range(3)]
        for panel, exact in self._bulk:
            crude = None if exact else _up_to(panel.ceiling)
            parts = panel.moments(origin) if exact else [crude, crude * arb(0, far(panel)), crude * far(panel) ** 2]
            masses.append(parts[0])
            sums = [total + part for total, part in zip(sums, parts, strict=True)]
        self.mass, shift = sums[0], sums[1] / sums[0]
        self.centre, self.spread = origin + shift, (sums[2] / sums[0] - shift * shift).sqrt()
        self.starts = [panel.ends[0].mid() for panel, _ in self._bulk] + [self._bulk[-1][0].ends[1].mid()]
        self._sums = {
            -1: list(accumulate(masses, initial=before[0])),
            1: list(accumulate(masses[::-1], initial=after[0]))[-2::-1],
        }
        self._median = self.starts[bisect([total.mid() for total in self._sums[-1]], self.mass.mid() / 2) - 1]

    def power_tail(self, z: Any, power: int = 0) -> Any:
        """`_beyond`, by the series of a tail that falls like a power. NaN where there is none."""
        return self._powers[1 if z > 0 else -1].beyond(abs(z), power)

    def _beyond(self, z: Any, power: int = 0) -> Any:
        """The integral of |x|^power f outwards from an exact point that is outside the cover's cells."""
        series = self.power_tail(z, power)
        crude = _up_to(self.cover.log_beyond(z, power))
        return series if series.rad() < crude.rad() else crude

    def _last_cell(self, side: int, floor: Any) -> tuple[int, list[Any]]:
        """The cell beyond which the second moment is known to within exp(`floor`), and the three moments there."""
        cover, origin = self.cover, self.cover.modes[0].centre
        for octave in range(MAX_PANELS // 16):
            mass, first, second = (self._beyond(arb((side, cover.reach + octave)), power) for power in range(3))
            moments = [mass, side * first - origin * mass, second - 2 * origin * side * first + origin * origin * mass]
            if moments[2].rad() < floor.exp().max(moments[2] * self._unit / 2**20):
                return -octave if side < 0 else len(cover.cells) - 1 + octave, moments
        raise PrecisionError("the density's tail is too heavy for its variance to be computed to these digits")

    def side(self, z: Any) -> int:
        """The side of z on which there is at most about half of the mass."""
        return -1 if z.mid() < self._median else 1

    def tail(self, z: Any) -> tuple[int, Any]:
        """The `side` of a narrow ball, and the mass there."""
        side = self.side(z)
        if z.is_exact():
            return side, self._tail_at(z, side)
        if (mass := self.summed(z, side)) is not None:
            return side, mass
        # A tail is monotone.
        first, last = (self._tail_at(end, side) for end in (z.lower(), z.upper()))
        return side, first.union(last)

    def _tail_at(self, z: Any, side: int) -> Any:
        mass = self.summed(z, side)
        return self._far_tail(z, side) if mass is None else mass

    def summed(self, z: Any, side: int) -> Any:
        """A tail from the running sums. None if z is not within one panel, or if it has too few bits."""
        if not 0 <= (i := bisect(self.starts, z.mid()) - 1) < len(self._bulk):
            return None
        (panel, exact), rest = self._bulk[i], self._sums[side][i]
        if not (z.is_exact() or panel.ends[0] <= z <= panel.ends[1]):
            return None
        crude = arb(0) if exact else _up_to(panel.ceiling)
        mass = rest + (panel.towards(z, side) if exact else crude)
        return mass if rest.rad() + crude.rad() < mass * self._unit else None

    def tail_series(self, i: int) -> tuple[TaylorPanel, int, Any]:
        """The panel at `starts`[i], its `side`, and the tail there as a polynomial in the panel's t."""
        (panel, exact), side = self._bulk[i], self.side(self.starts[i])
        part = panel.series_towards(side) if exact else arb_poly([_up_to(panel.ceiling)])
        return panel, side, part + self._sums[side][i]

    def past_bulk(self, side: int) -> Any:
        """The mass before the first of `starts`, or after the last."""
        return self._sums[side][0 if side < 0 else -1]

    def continued(self, z: Any, piece: int) -> tuple[int, Any]:
        """`tail`, for the analytic continuation of a piece's formula. It is NaN too far past a kink."""
        start, end = self.cover.pieces[piece].ends()
        if start <= z <= end:
            return self.tail(z)
        panel, side, base = self._at_kink(piece, not start <= z and piece > 0 and abs(z - start) < abs(z - end))
        return side, arb.nan() if panel is None else base + panel.towards(z, side)

    def _end_panel(self, piece: int, first: bool) -> tuple[TaylorPanel | None, int, Any]:
        """The panel at one end of a piece, unless that is a cusp. With it a side, and the tail beyond the panel."""
        j = self.cover.runs[piece][not first]
        span = self.cover.cell(j).span
        for _ in range(1200):
            if (panel := self._panel(j, span)).rise is not None:
                side, mass = self.tail(kink := panel.ends[not first])
                return panel, side, mass - panel.towards(kink, side)
            halves = [half for half in span.halves if self._panel(j, half).ends is not None]
            span = halves[0 if first else -1]
        return None, 1, None

    def _far_tail(self, z: Any, side: int) -> Any:
        """The mass on one side of an exact point, however small it is."""
        j = self.cover.locate(z)
        if self._outwards(j, side) and (mass := self._beyond(z)).rad() < mass * self._unit:
            return mass
        span, floor = self.cover.cell(j).span, self._floor(z, side)
        least = self.cover.modes[0].width * self._unit * self._unit
        while (panel := self._panel(j, span)).rise is None and not panel.ceiling < floor:
            if span.index.bit_length() > 8 * self.work:
                raise PrecisionError("the density's tail is out of reach")
            if panel.cell.top is not None and panel.radius < least:
                break
            span = span.halves[bool(z >= span.point(4))]
        part = _up_to(panel.ceiling) if panel.rise is None else panel.towards(z, side)
        return part + self._outside(j, span, side)

    def _outwards(self, j: int, side: int) -> bool:
        """Whether the j-th cell is in the tail on `side`."""
        return j < 0 if side < 0 else j >= len(self.cover.cells)

    def _floor(self, z: Any, side: int) -> Any:
        """The logarithm of a mass that is negligible beside the modes beyond z."""
        weights = [weight for mode, weight in self._weights if (mode > z) == (side > 0)]
        return max(weights, default=arb.neg_inf()) - (self.bits + 12) * math.log(2)

    def _sum_outside(self, j: int, span: DyadicInterval, side: int) -> Any:
        cover, panel, total = self.cover, self._panel(j, span), arb(0)
        edge = panel.ends[side > 0].mid()
        floor = self._floor(edge, side).max(
            (panel.cell.form(edge) + panel.radius.log()).mid() - (self.bits + 16) * math.log(2)
        )

        def add(j: int, span: DyadicInterval) -> Any:
            leaves = self._leaves(j, span, lambda panel: panel.ceiling < floor)
            return sum((panel.mass if exact else _up_to(panel.ceiling) for panel, exact in leaves), arb(0))

        while span.scale < cover.cell(j).span.scale:
            if span.index % 2 == (side < 0):
                total += add(j, DyadicInterval(span.index + side, span.scale))
            span = DyadicInterval(span.index >> 1, span.scale + 1)
        for i in count(j + side, side):
            span = cover.cell(i).span
            if self._outwards(i, side):
                rest = self._beyond(span.point(4 - 4 * side))
                if rest.rad() < floor.exp().max(rest * self._unit / 256) or abs(i - j) > MAX_PANELS // 16:
                    break
            total += add(i, span)
        return total + rest
