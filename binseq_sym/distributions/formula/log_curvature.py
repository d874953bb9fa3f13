"""Enclosures of (log p)'', (log G)'' and (log(1 - G))'' on complex squares, for a density by formula.

G is known on the real line. It is carried up each column of squares by the midpoint rule, with that rule's error.
"""

from functools import lru_cache, partial
from typing import Any, NamedTuple

from flint import acb, arb, ctx

from binseq_sym.distributions.formula.standardised import ScaledDensity
from binseq_sym.numeric.curvature import TiledCurvature, square, tightened_enclosure


class _SquareBounds(NamedTuple):
    """p, L' and L'' on a square, where L = log p; and p and L' at its centre."""

    density: Any
    score: Any
    second: Any
    central_density: Any
    central_score: Any


class LogCurvatures:
    """For the analytic continuation of one piece of the density."""

    def __init__(self, scaled: ScaledDensity, piece: int) -> None:
        self.scaled, self.piece = scaled, piece
        self._square = lru_cache(maxsize=1 << 14)(self._measure)
        self._foot = lru_cache(maxsize=1 << 14)(self._tails_at_foot)
        functions = self._density, partial(self._tail, 0), partial(self._tail, 1)
        self.curvatures = tuple(TiledCurvature(partial(self._precisely, function)) for function in functions)

    def _precisely(self, function: Any, scale: int, i: int, j: int) -> Any:
        with ctx.workprec(self.scaled.work + i.bit_length()):
            return function(scale, i, j)

    def _measure(self, scale: int, i: int, j: int) -> _SquareBounds:
        scaled, tile = self.scaled, square(scale, i, j)
        z = scaled.z(tile)
        anchor = scaled.cover.nearest(z.real.mid(), self.piece)
        form = scaled.cover.form(anchor, self.piece)
        # A form is the continuation only if no branch cut lies between the square and the piece.
        if not form(acb(z.real.union(anchor), z.imag.union(arb(0)))).is_finite():
            return _SquareBounds(*[acb(arb.nan())] * 5)
        (_, slope, second), (height, central, _) = form.with_derivatives(z), form.with_derivatives(scaled.z(tile.mid()))
        density, score = (height + scaled.offset).exp(), slope * scaled.spread
        return _SquareBounds(
            density * (score * (tile - tile.mid())).exp(),
            score,
            second * scaled.spread**2,
            density,
            central * scaled.spread,
        )

    def _density(self, scale: int, i: int, j: int) -> Any:
        return self._square(scale, i, j).second

    def _tails_at_foot(self, scale: int, i: int, j: int) -> tuple[Any, Any]:
        """G and 1 - G at the middle of a square's lower side."""
        if j == 0:
            side, tail = self.scaled.tail(self.scaled.z(arb((2 * i + 1, scale - 1))), self.piece)
            return (tail, 1 - tail)[::-side]
        (below, above), under, step = (
            self._foot(scale, i, j - 1),
            self._square(scale, i, j - 1),
            acb(0, arb((1, scale))),
        )
        gain = step * under.central_density + step * step * step / 24 * under.density * (
            under.second + under.score * under.score
        )
        return below + gain, above - gain

    def _tail(self, which: int, scale: int, i: int, j: int) -> Any:
        here, sign, tile = self._square(scale, i, j), 1 - 2 * which, square(scale, i, j)
        if not (here.second.is_finite() and here.density.is_finite()):
            return acb(arb.nan())
        step, offset = acb(0, arb((1, scale - 1))), tile - tile.mid()
        bend = here.density * (here.second + here.score * here.score)
        gain = step * (here.central_density * (1 - step / 2 * here.central_score) + step * step / 6 * bend)
        centre = self._foot(scale, i, j)[which] + sign * gain
        ratio = sign * here.density / (centre + sign * offset * here.density)
        central = sign * here.central_density / centre
        return tightened_enclosure(ratio * (here.score - ratio), offset, central, here.central_score, here.second)
