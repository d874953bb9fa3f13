"""Cells that cover the line, on each of which a density is proved monotone or nearly level. L is its logarithm.

Each test holds on a whole cell, so no mode can be missed. The tests are made on complex squares, so the cells also
shrink around any narrow feature, however slight.
"""

from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from flint import arb, ctx

from binseq_sym.distributions.formula.tail_decay import monotone_beyond, tail
from binseq_sym.numeric.arbs import magnitude
from binseq_sym.numeric.formula.evaluate import evaluator
from binseq_sym.numeric.formula.local_forms import LocalForm, has_no_zero, local_form
from binseq_sym.numeric.formula.pieces import BITS, DyadicInterval, SearchFailed, SmoothPiece
from binseq_sym.numeric.quadrature.survey import Bump

MAX_SPANS = 8000
LEVEL = 1 / 8
"""How much the logarithm may vary on a cell that is not shown to be monotone."""
GRADING = 48
"""A cell that is this many times as narrow as its distance from every known feature is a feature itself."""


class MonotoneCell(NamedTuple):
    span: DyadicInterval
    piece: int
    form: LocalForm
    top: Any = None
    """An upper bound of the logarithm. None if it is monotone."""


class MonotoneCover:
    """The cover for `pieces` that are positive inside. `cells` reach 2^`reach`; beyond that each octave is a cell."""

    def __init__(self, pieces: list[SmoothPiece]) -> None:
        self.pieces, self.tails = pieces, {-1: tail(pieces[0], -1), 1: tail(pieces[-1], 1)}
        self.oscillation = max(end.oscillation for end in self.tails.values())
        kinks = [magnitude(piece.ends()[0]) for piece in pieces[1:]]
        self.reach = 1 + max(*kinks, *(end.octaves for end in self.tails.values()))
        self._budget, self._monotone_tails = (
            MAX_SPANS,
            {-1: monotone_beyond(pieces[0], -1), 1: monotone_beyond(pieces[-1], 1)},
        )
        self.cells = [cell for j in range(len(pieces)) for cell in self._cover(j)]
        self._starts = [self.ends(cell)[0].mid() for cell in self.cells]
        self._edge = arb((1, self.reach))

    def _cover(self, j: int) -> Iterator[MonotoneCell]:
        piece, stack = self.pieces[j], [DyadicInterval(0, self.reach), DyadicInterval(-1, self.reach)]
        while stack:
            if (ends := piece.clipped(span := stack.pop())) is None:
                continue
            with ctx.workprec(span.bits):
                at = ((ends[0] + ends[1]) / 2).mid()
                cell = self._in_monotone_tail(span, j) or self._settled(
                    MonotoneCell(span, j, local_form(piece.formula, at)), at, ends
                )
            self._budget -= 1
            if self._budget < 0 or span.index.bit_length() > 400 or span.scale < -1200:
                raise SearchFailed("it is unbounded or too intricate", at)
            if cell:
                yield cell
            else:
                stack += span.halves[::-1]

    def _in_monotone_tail(self, span: DyadicInterval, j: int) -> MonotoneCell | None:
        for side, last in ((-1, 0), (1, len(self.pieces) - 1)):
            if j == last and (clear := self._monotone_tails[side]) and side * (span.point(4 - 4 * side) - clear[0]) > 0:
                return MonotoneCell(span, j, clear[1])
        return None

    def _settled(self, cell: MonotoneCell, at: Any, ends: tuple[Any, Any]) -> MonotoneCell | None:
        form, square, width = cell.form, cell.span.square(1), arb((1, cell.span.scale))
        height, slope = evaluator(form.formula, form.slope)(square)
        if height.is_finite():
            if (slope.is_finite() and not slope.contains(0)) or has_no_zero(form.slope, at, square):
                return cell
            if abs(slope) * width < LEVEL:
                return cell._replace(top=(form(at) + abs(slope) * width).upper())
        # Beside a cusp or a zero L is analytic on no square, so it is bounded on the real line.
        if any(square.real.overlaps(end) for end in self.pieces[cell.piece].ends()):
            top, rest, simple = form.beside_zero(ends[0].union(ends[1]))
            if simple and top.is_finite() and rest.rad() < 2**-10:
                return cell._replace(top=(top + rest).upper())
        return None

    def ends(self, cell: MonotoneCell) -> Any:
        return self.pieces[cell.piece].clipped(cell.span)

    def cell(self, j: int) -> MonotoneCell:
        """The j-th cell from the left, for any integer j."""
        if 0 <= j < len(self.cells):
            return self.cells[j]
        if j < 0:
            return MonotoneCell(DyadicInterval(-2, self.reach - j - 1), 0, self.tails[-1].form)
        return MonotoneCell(
            DyadicInterval(1, self.reach + j - len(self.cells)), len(self.pieces) - 1, self.tails[1].form
        )

    def locate(self, z: Any) -> int:
        """The number of the cell that holds an exact point."""
        if -self._edge < z < self._edge:
            return bisect(self._starts, z) - 1
        mantissa, exponent = z.man_exp()
        octave = int(mantissa.bit_length() + exponent) - 1 - self.reach
        return len(self.cells) + octave if z > 0 else -1 - octave

    def log_beyond(self, z: Any, power: int = 0) -> Any:
        """An upper bound of the logarithm of the integral of |x|^power f, from a point outside `cells` outwards."""
        end = self.tails[1 if z > 0 else -1]
        return (end.form(z) + end.oscillation + (power + 1) * abs(z).log() - (end.power - power - 1).log()).upper()

    @cached_property
    def peak_bounds(self) -> list[tuple[Any, Any]]:
        """See `Distribution.peak_bounds`. These are in the formula's own variable and scale."""
        found = []
        with ctx.workprec(max(cell.span.bits for cell in self.cells)):
            for j, cell in enumerate(self.cells):
                start, end = self.ends(cell)
                if cell.top is not None:
                    found.append((start.union(end), cell.top))
                elif j and cell.piece != self.cells[j - 1].piece:
                    found.append((start, cell.form(start).upper()))
                if cell.top is None and cell.piece != self.cell(j + 1).piece:
                    found.append((end, cell.form(end).upper()))
        return found

    def form(self, z: Any, piece: int | None = None) -> LocalForm:
        """The form of L for an exact point. With a `piece`, that of the piece's nearest cell."""
        j = self.locate(z)
        if piece is not None and (found := self.cell(j).piece) != piece:
            j = self.runs[piece][found > piece]
        return self.cell(j).form

    @cached_property
    def runs(self) -> list[tuple[int, int]]:
        """The first and last of `cells` in each piece."""
        pieces = [cell.piece for cell in self.cells]
        return [(bisect(pieces, j - 1), bisect(pieces, j) - 1) for j in range(len(self.pieces))]

    def nearest(self, z: Any, piece: int) -> Any:
        """The point of a piece that is nearest to z."""
        start, end = self.pieces[piece].ends()
        return start.mid() if z < start else end.mid() if z > end else z

    def height(self, z: Any) -> Any:
        """L at an exact point."""
        return self.cell(self.locate(z)).form(z)

    @cached_property
    def modes(self) -> list[Bump]:
        """Near each local maximum, with the distance over which L falls by about 1/2. The heaviest is first."""
        found = []
        with ctx.workprec(2 * max(cell.span.bits for cell in self.cells)):
            points, heights = [], []
            for j, cell in enumerate(self.cells):
                start, end = self.ends(cell)
                for point in (start, (start + end) / 2, *[end] * (cell.piece != self.cell(j + 1).piece)):
                    points.append(point.mid())
                    heights.append(cell.form(point).mid())
            for j in range(1, len(points) - 1):
                if heights[j - 1] < heights[j] >= heights[j + 1]:
                    width = (points[j + 1] - points[j - 1]).mid()
                    for factor in (2, 0.5):
                        while (self._fall(points[j], heights[j], width) < 0.7) == (factor > 1) and width > arb(
                            (1, -BITS // 2)
                        ):
                            width = (width * factor).mid()
                    # At a jump, the point must be on the high side.
                    beside = ((points[j] + side * width / 64).mid() for side in (0, -1, 1))
                    centre = next((z for z in beside if self.height(z) > heights[j] - 0.5), points[j])
                    found.append((heights[j] + width.log(), Bump(centre, width)))
        return [bump for _, bump in sorted(found, key=lambda pair: -pair[0].mid())]

    def _fall(self, z: Any, top: Any, distance: Any) -> Any:
        """How much L changes at `distance` from a maximum at z. A side on which it jumps down does not count."""
        near, far = ([self.height((z + side * d).mid()) for side in (-1, 1)] for d in (distance / 1024, distance))
        falls = [abs(u - v).mid() for u, v in zip(near, far, strict=True) if u > top - 1]
        return max(falls, default=arb(1))

    @cached_property
    def finest(self) -> int:
        """log2 of the width of the narrowest feature."""
        return min(magnitude(width) for _, width in self.features)

    @cached_property
    def features(self) -> list[Bump]:
        """The modes, and then any other place where the density changes on a short scale."""
        found, kinks = list(self.modes), [piece.ends()[0] for piece in self.pieces[1:]]
        with ctx.workprec(max(cell.span.bits for cell in self.cells)):
            for cell in sorted(self.cells, key=lambda cell: cell.span.scale):
                centre, width = cell.span.point(4), arb((1, cell.span.scale))
                scales = [*(abs(centre - z) + w / 2 for z, w in found), *(abs(centre - kink) for kink in kinks)]
                if all(scale > GRADING * width for scale in scales):
                    found.append(Bump(centre, 4 * width))
        return found
