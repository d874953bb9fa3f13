"""A density by formula, scaled to mass 1, mean 0 and variance 1: its logarithms on balls, at one precision.

Here x is the scaled variable, and z = centre + spread x is the formula's own. A `piece` picks the smooth formula that
is continued past its kinks; None is the true density.
"""

from bisect import bisect
from functools import reduce
from itertools import accumulate
from typing import Any

from flint import arb, arb_series, ctx
from sympy import Expr

from binseq_sym.distributions.formula.masses import Masses
from binseq_sym.distributions.formula.monotone_cells import MonotoneCover
from binseq_sym.numeric.arbs import magnitude, series_precision
from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.formula.evaluate import constant
from binseq_sym.numeric.formula.pieces import BITS

MARGIN = 100
"""A tail's asymptotic series is tried only if the logarithm at every feature ahead is lower by this and the bits."""
LAST_BITS = 4400
"""A logarithm that this precision cannot enclose, far out in a tail, counts as minus infinity."""


class ScaledDensity:
    """The scaled density on balls, to about `bits` bits. Its methods need flint's precision to be `work`."""

    def __init__(self, cover: MonotoneCover, bits: int, centre: Expr | None) -> None:
        self.cover, self.masses, self.bits = cover, Masses(cover, bits), bits
        self.work, self.spread, self.mass = self.masses.work, self.masses.spread, self.masses.mass
        self.centre = self.masses.centre if centre is None else constant(centre, self.work)
        if min(self.spread.rel_accuracy_bits(), self.mass.rel_accuracy_bits()) < bits - 16:
            raise PrecisionError("too many digits cancel in the formula for its mass and variance to be computed")
        with ctx.workprec(self.work):
            self.offset = (self.spread / self.mass).log()
            self.kinks = [piece.ends(self.work)[0] for piece in cover.pieces[1:]]
            self._seams = [piece.ends(min(self.work, BITS))[0] for piece in cover.pieces[1:]]
            self._peak = cover.height(cover.modes[0].centre)
            features = [(z, cover.height(z)) for z, _ in cover.features]
            marks = sorted((z.mid(), (top + cover.oscillation).mid()) for z, top in (*cover.peak_bounds, *features))
        self._marks, heights = zip(*marks, strict=True)
        self._ahead = {
            -1: list(accumulate(heights, max, initial=arb.neg_inf())),
            1: list(accumulate(heights[::-1], max, initial=arb.neg_inf()))[::-1],
        }

    def x(self, z: Any) -> Any:
        return (z - self.centre) / self.spread

    def z(self, x: Any) -> Any:
        return self.centre + self.spread * x

    def log_pdf(self, z: Any, piece: int | None = None) -> Any:
        cover = self.cover
        if piece is not None or not any(map(z.overlaps, self._seams)):
            return cover.form(z.mid(), piece)(z) + self.offset
        # Each formula holds on a part of the ball. A cusp's is enclosed as far as it is defined.
        pieces = {j + step for j, seam in enumerate(self._seams) if z.overlaps(seam) for step in (0, 1)}
        return reduce(arb.union, (cover.form(z.mid(), j)(z) for j in sorted(pieces))) + self.offset

    def tail(self, z: Any, piece: int | None = None) -> tuple[int, Any]:
        """A side, and the chance of that side of z. It is the smaller tail, or near 1/2."""
        side, mass = self.masses.tail(z) if piece is None else self.masses.continued(z, piece)
        return side, mass / self.mass

    def log_tails(self, z: Any, piece: int | None = None) -> tuple[Any, ...]:
        return _both(*self.tail(z, piece))

    def near_log_pdf(self, z: Any) -> tuple[Any]:
        """`log_pdf` at an exact point. Only the ball's centre is reliable."""
        value = self.cover.height(z) + self.offset
        if value.is_finite() and value.rel_one_accuracy_bits() > self.bits:
            return (value,)
        with ctx.workprec(2 * self.work + LAST_BITS):
            if any(map(z.overlaps, self._seams)):
                # At a zero of the density, a point that is well within the rounding of z stands in for it.
                z = (z + self.spread * arb((1, -2 * self.bits))).mid()
            value = self.cover.height(z) + self.offset
        return (
            value if value.rel_one_accuracy_bits() > 8 or self._marks[0] <= z <= self._marks[-1] else arb.neg_inf(),
        )

    def near_log_tails(self, z: Any) -> tuple[Any, ...]:
        """`log_tails` at an exact point, with a short cut far out. Only the balls' centres are reliable."""
        if (mass := self.masses.summed(z, side := self.masses.side(z))) is not None:
            return _both(side, mass / self.mass)
        (height,) = self.near_log_pdf(z)
        level, ahead = height - self.offset, self._ahead[side][bisect(self._marks, z)]
        clear = not height.is_finite() or ahead + MARGIN + self.bits < level < self._peak - MARGIN
        if clear and (tail := self._asymptotic(z, side, height)) is not None:
            return (tail, -tail.exp() if tail > -1e15 else arb(0))[::-side]
        return self.log_tails(z)

    def _asymptotic(self, z: Any, side: int, height: Any) -> Any:
        """The logarithm of a tail f R, where R = (1 + R') / -L' outwards, if that iteration settles."""
        if not height.is_finite() or magnitude(height) > self.bits + 32:
            return height
        terms = min(60, 4 + self.bits // max(4, magnitude(height) - 4))
        with series_precision(self.work, terms + 2):
            slope = self.cover.form(z)(arb_series([z, side])).derivative()
            if not slope[0] < 0:
                return None
            ratio = run = -1 / slope
            changes = [abs(run[0])]
            for _ in range(terms):
                before, ratio = ratio[0], (1 + ratio.derivative()) * run
                changes.append(abs(ratio[0] - before))
                # One term may be small by chance, as it is where L'' is 0.
                if sum(changes[-3:]) < abs(ratio[0] * height) * arb((1, -self.bits)) and len(changes) > 3:
                    return height + (ratio[0] / self.spread).log()
        return None


def _both(side: int, tail: Any) -> tuple[Any, ...]:
    """log G and log(1 - G), from the tail on one side."""
    return (tail.log(), (-tail).log1p())[::-side]
