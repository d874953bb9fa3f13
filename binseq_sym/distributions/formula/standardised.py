"""A density by formula, scaled to mass 1, mean 0 and variance 1: its logarithms in balls, mpmath and doubles.

Here x is the scaled variable, and z = centre + spread x is the formula's own. A `piece` picks the smooth formula that
is continued past its kinks; None is the true density.
"""

import math
from bisect import bisect
from collections.abc import Callable
from functools import cached_property, lru_cache, reduce
from itertools import accumulate
from typing import Any

import numpy as np
from flint import arb, arb_series, ctx
from sympy import Expr

from binseq_sym.distributions.formula.masses import Masses
from binseq_sym.distributions.formula.monotone_cells import Outline
from binseq_sym.numeric.arbs import magnitude
from binseq_sym.numeric.arithmetic import Multiple, PrecisionError
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.formula.evaluate import constant, series_precision
from binseq_sym.numeric.formula.pieces import BITS, cusps, zeros
from binseq_sym.numeric.interpolant import Interpolant, graded
from binseq_sym.numeric.quadrature.survey import Bump

DOUBLE_BITS = 64
MARGIN = 100
"""A tail's asymptotic series is tried only if the logarithm at every feature ahead is lower by this and the bits."""
LAST_BITS = 4400
"""A logarithm that this precision cannot enclose, far out in a tail, counts as minus infinity."""


class Scaled:
    """The scaled density on balls, to about `bits` bits. Its methods need flint's precision to be `work`."""

    def __init__(self, outline: Outline, bits: int, centre: Expr | None) -> None:
        self.outline, self.masses, self.bits = outline, Masses(outline, bits), bits
        self.work, self.spread, self.mass = self.masses.work, self.masses.spread, self.masses.mass
        self.centre = self.masses.centre if centre is None else constant(centre, self.work)
        if min(self.spread.rel_accuracy_bits(), self.mass.rel_accuracy_bits()) < bits - 16:
            raise PrecisionError("too many digits cancel in the formula for its mass and variance to be computed")
        with ctx.workprec(self.work):
            self.offset = (self.spread / self.mass).log()
            self.kinks = [piece.ends(self.work)[0] for piece in outline.pieces[1:]]
            self._seams = [piece.ends(min(self.work, BITS))[0] for piece in outline.pieces[1:]]
            self._peak = outline.height(outline.modes[0].centre)
            features = [(z, outline.height(z)) for z, _ in outline.features]
            marks = sorted((z.mid(), (top + outline.wave).mid()) for z, top in (*outline.summits, *features))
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
        outline = self.outline
        if piece is not None or not any(map(z.overlaps, self._seams)):
            return outline.form(z.mid(), piece)(z) + self.offset
        # Each formula holds on a part of the ball. A cusp's is enclosed as far as it is defined.
        pieces = {j + step for j, seam in enumerate(self._seams) if z.overlaps(seam) for step in (0, 1)}
        return reduce(arb.union, (outline.form(z.mid(), j)(z) for j in sorted(pieces))) + self.offset

    def tail(self, z: Any, piece: int | None = None) -> tuple[int, Any]:
        """A side, and the chance of that side of z. It is the smaller tail, or near 1/2."""
        side, mass = self.masses.tail(z) if piece is None else self.masses.continued(z, piece)
        return side, mass / self.mass

    def log_tails(self, z: Any, piece: int | None = None) -> tuple[Any, ...]:
        return _both(*self.tail(z, piece))

    def near_log_pdf(self, z: Any) -> tuple[Any]:
        """`log_pdf` at an exact point. Only its centre is meant."""
        value = self.outline.height(z) + self.offset
        if value.is_finite() and value.rel_one_accuracy_bits() > self.bits:
            return (value,)
        with ctx.workprec(2 * self.work + LAST_BITS):
            if any(map(z.overlaps, self._seams)):
                # At a zero of the density, a point that is well within the rounding of z stands in for it.
                z = (z + self.spread * arb((1, -2 * self.bits))).mid()
            value = self.outline.height(z) + self.offset
        return (
            value if value.rel_one_accuracy_bits() > 8 or self._marks[0] <= z <= self._marks[-1] else arb.neg_inf(),
        )

    def near_log_tails(self, z: Any) -> tuple[Any, ...]:
        """`log_tails` at an exact point, with a short cut far out. Only the centres are meant."""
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
            slope = self.outline.form(z)(arb_series([z, side])).derivative()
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


class Standard:
    """The density that `outline` describes, scaled. `centre` is its mean, if that is known exactly."""

    def __init__(self, outline: Outline, centre: Expr | None = None) -> None:
        self.outline, self.centre = outline, centre
        self._scaled = lru_cache(maxsize=6)(lambda bits: Scaled(outline, bits, centre))
        rough = self.scaled(DOUBLE_BITS)
        with ctx.workprec(rough.work):
            self.sharpness = max(
                0, *(magnitude((abs(z - rough.centre) + rough.spread) / width) - 4 for z, width in outline.features)
            )
            """The bits that x loses in resolving the narrowest feature."""
        self.double_bits = DOUBLE_BITS + self.sharpness
        with ctx.workprec((fine := self.scaled(self.double_bits)).work):
            self.features = [Bump(fine.x(z).mid(), (width / fine.spread).mid()) for z, width in outline.features]

    def scaled(self, bits: int) -> Scaled:
        """The form for results with `bits` bits. Nearby requests share one."""
        return self._scaled(32 + 64 * math.ceil((bits - 32) / 64))

    def log_pdf(self, arithmetic: Multiple | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        if isinstance(arithmetic, Balls):
            return self._on_balls(Scaled.log_pdf, arithmetic.bits, piece)
        function = self._in_mpmath(Scaled.near_log_pdf, arithmetic)
        return lambda x: function(x)[0]

    def log_tails(self, arithmetic: Multiple | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        if isinstance(arithmetic, Balls):
            return self._on_balls(Scaled.log_tails, arithmetic.bits, piece)
        return self._in_mpmath(Scaled.near_log_tails, arithmetic)

    def log_series(self, x: Any) -> Any:
        """The logarithm of the density at a power series. None if that may start at a kink."""
        scaled = self.scaled(ctx.prec)
        with ctx.workprec(scaled.work):
            z = scaled.z(x)
            if any(map(z[0].overlaps, scaled.kinks)):
                return None
            return self.outline.form(z[0].mid())(z) + scaled.offset + 0 * x

    def _on_balls(self, method: Any, bits: int, piece: int | None) -> Callable[[Any], Any]:
        scaled = self.scaled(bits)

        def function(x: Any) -> Any:
            with ctx.workprec(scaled.work):
                return method(scaled, scaled.z(x), piece)

        return function

    def _centres(self, method: Any, bits: int, x: Any) -> Any:
        """`method` at an exact x, with more bits if too many cancel."""
        for more in (bits, 2 * bits + 128):
            with ctx.workprec((scaled := self.scaled(more)).work):
                values = method(scaled, scaled.z(x).mid())
            if all(value.rel_one_accuracy_bits() > bits - 10 or value == arb.neg_inf() for value in values):
                return values
        raise PrecisionError(f"the density could not be computed at {x.str(6, radius=False)} standard deviations")

    def _in_mpmath(self, method: Any, arithmetic: Multiple) -> Callable[[Any], Any]:
        make, lowest = arithmetic.context.make_mpf, arithmetic.number(-math.inf)

        def function(x: Any) -> Any:
            values = self._centres(method, arithmetic.bits, arb(x))
            return tuple(make(value._mpf_) if value.is_finite() else lowest for value in values)

        return function

    def kinks(self, bits: int) -> list[Any]:
        with ctx.workprec((scaled := self.scaled(bits)).work):
            return [scaled.x(kink) for kink in scaled.kinks]

    @cached_property
    def cusps(self) -> list[bool]:
        """For each kink, whether the logarithm of a formula beside it has no analytic continuation."""
        pieces = self.outline.pieces
        points = [constant(point, BITS) for piece in pieces for point in (*cusps(piece), *zeros(piece))]
        return [any(map(piece.ends()[0].overlaps, points)) for piece in pieces[1:]]

    def summits(self, bits: int) -> list[tuple[Any, Any]]:
        """See `Outline.summits`."""
        with ctx.workprec((scaled := self.scaled(bits)).work):
            return [(scaled.x(z), top + scaled.offset) for z, top in self.outline.summits]

    def _interpolant(self, function: Callable[[Any], Any]) -> Interpolant:
        return Interpolant(function, self._edges, [float(kink) for kink in self.kinks(self.double_bits)])

    @cached_property
    def _edges(self) -> Any:
        kinks = [(kink, 1) for kink in self.kinks(self.double_bits)]
        return graded([(float(x), max(float(width), 1e-290)) for x, width in (*self.features, *kinks)])

    @cached_property
    def log_pdf_doubles(self) -> Interpolant:
        return self._interpolant(lambda x: self._centres(Scaled.near_log_pdf, self.double_bits, x)[0])

    @cached_property
    def log_odds(self) -> Interpolant:
        """log(G / (1 - G)) on doubles."""

        def function(x: Any) -> Any:
            below, above = self._centres(Scaled.near_log_tails, self.double_bits, x)
            with ctx.workprec(2 * DOUBLE_BITS):
                return below.mid() - above.mid()

        return self._interpolant(function)

    def log_tails_doubles(self, x: Any, rest: Any = 0) -> Any:
        odds = self.log_odds(x, rest)
        with np.errstate(invalid="ignore"):
            return -np.logaddexp(0, [-odds, odds])

    def draw(self, rng: np.random.Generator, size: Any) -> Any:
        """Independent draws. The log-odds of G at a draw are logistic, so they are drawn and inverted."""
        from scipy.optimize.elementwise import find_root

        targets = rng.logistic(size=size)
        # By Chebyshev's inequality these hold all but 1e-20 of the mass, which no double's draw reaches.
        edges = self._edges[abs(self._edges) < 1.5e10]
        middle = np.searchsorted(edges, 0)
        ends = [
            next((j for j in run if abs(self.log_odds(edges[j])) > 45), run[-1])
            for run in (range(middle, -1, -1), range(middle, len(edges)))
        ]
        grid = np.interp(np.arange(16 * ends[0], 16 * ends[1] + 1) / 16, np.arange(len(edges)), edges)
        upper = np.searchsorted(np.maximum.accumulate(self.log_odds(grid)), targets)
        return find_root(lambda x, target: self.log_odds(x) - target, (grid[upper - 1], grid[upper]), args=(targets,)).x
