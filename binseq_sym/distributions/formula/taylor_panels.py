"""A density's Taylor series on a panel, with a proved bound on the rest of it.

A panel is a part of a cell on which the density is analytic and bounded on a disc four times as wide. Cauchy's
estimate then bounds the terms that are left out.

The likelihood needs a tail's mass at every node, which the series gives as the value of a polynomial. Arb's
integrator takes 2.5 times as long even from one node to the next, so it is not used here.
"""

import math
from functools import cached_property
from typing import Any

from flint import arb, arb_poly, arb_series, ctx

from binseq_sym.distributions.formula.dominant_terms import dominant_form
from binseq_sym.distributions.formula.monotone_cells import MonotoneCover
from binseq_sym.numeric.arbs import magnitude, series_precision
from binseq_sym.numeric.formula.evaluate import evaluator
from binseq_sym.numeric.formula.formula_rays import OCTAVES
from binseq_sym.numeric.formula.local_forms import LocalForm
from binseq_sym.numeric.formula.pieces import DyadicInterval


class TaylorPanel:
    """A span of the j-th cell, to `bits` bits. It has an upper bound on its mass, and perhaps a series."""

    def __init__(self, cover: MonotoneCover, bits: int, j: int, span: DyadicInterval) -> None:
        self.cell, self.j, self.span, self.bits = cover.cell(j), j, span, bits
        self.work, self.depth, self.oscillation = bits + span.bits, cover.finest - span.scale, cover.oscillation
        self.centre, self.radius = span.point(4), arb((1, span.scale - 1))
        self._piece, self._form, self._slack = cover.pieces[self.cell.piece], self.cell.form, arb(0)
        self.ends = self._piece.clipped(span, self.work + bits)

    @cached_property
    def ceiling(self) -> Any:
        """An upper bound of the logarithm of the mass."""
        with ctx.workprec(self.work):
            top = self.cell.top if self.cell.top is not None else arb.max(*map(self.cell.form, self.ends))
            return (top + self.oscillation + (2 * self.radius).log()).upper()

    @cached_property
    def rise(self) -> float | None:
        """How far Re L may rise over the disc. None if that is too far for a series."""
        rise = self._rise()
        if rise is None and (shorter := self._dominant_form()):
            self._form, self._slack = shorter
            return self._rise()
        return rise

    def _rise(self) -> float | None:
        with ctx.workprec(self.span.bits):
            height, slope = evaluator(self._form.formula, self._form.slope)(self.span.square(2))
            rise = (abs(slope) * 4 * self.radius).upper()
        return float(rise) + 1e-9 if height.is_finite() and rise < 16 + self.bits / 8 else None

    def _dominant_form(self) -> tuple[LocalForm, Any] | None:
        """See `dominant_form`. A panel at a kink has none, since its series is also used outside it."""
        side = 1 if self.span.index >= 0 else -1
        inner, (near, far) = self.span.point(4 - 4 * side), self._piece.ends()[::side]
        if far.is_finite() or not (inner > near if side > 0 else inner < near) or not abs(inner) >= 2 ** OCTAVES[0]:
            return None
        # Far out, one ray serves many octaves.
        octaves = min(magnitude(inner) - 1, OCTAVES[-1])
        octaves = octaves if octaves < 16 else 2 ** (octaves.bit_length() - 1)
        return dominant_form(self._piece.formula, side, octaves, 2 * self.bits + 64)

    @cached_property
    def series(self) -> tuple[Any, Any, int]:
        """The mass per unit of t = (z - centre) / radius as a polynomial; its bound on |t| <= 4; and its length."""
        assert self.rise is not None
        # Close to a cusp a panel holds little of any tail, and needs that many fewer bits.
        bits = max(16, self.bits - max(0, self.depth - 12) * (self.rise < 0.1))
        terms, form = math.ceil(bits / 2 + self.rise + 4), self._form
        with ctx.workprec(self.work):
            lost = self.work - min(self.work, (height := form(self.centre)).rel_one_accuracy_bits())
            lost += max(0, magnitude(height))
        with series_precision(64 * math.ceil(max(bits + lost + 40, self.span.index.bit_length() + 64) / 64), terms):
            logarithm = form(arb_series([self.centre, self.radius])) + arb_series([0])
            density = logarithm.exp() * self.radius
            return arb_poly(density.coeffs()), density[0] * arb(self.rise).exp(), terms

    @cached_property
    def _primitive(self) -> tuple[Any, list[Any], Any]:
        with ctx.workprec(self.work):
            primitive = self.series[0].integral()
            return primitive, [primitive(self._t(end)) for end in self.ends], self._error(arb(1))

    def _t(self, z: Any) -> Any:
        return (z - self.centre) / self.radius

    def _error(self, t: Any) -> Any:
        """Of an integral of the polynomial within [-t, t], or within [-1, 1] and a rounding."""
        _, bound, terms = self.series
        t = t + 2**-10
        share = (t / 4) ** terms / (1 - t / 4) + self._slack.expm1()
        return arb(0, (2 * t * bound * share).upper()) if t < 4 else arb.nan()

    def towards(self, z: Any, side: int) -> Any:
        """The mass between z and the end on `side`. Outside the panel it is that of the analytic continuation."""
        primitive, ends, error = self._primitive
        t = self._t(z)
        mass = primitive(t) - ends[0] if side < 0 else ends[1] - primitive(t)
        return mass + (error if abs(t) < 1.0005 else self._error(abs(t).upper()))

    def series_towards(self, side: int) -> Any:
        """`towards` as a polynomial in t, within the panel."""
        primitive, ends, error = self._primitive
        return (primitive - ends[side > 0]) * -side + error

    @cached_property
    def mass(self) -> Any:
        _, (first, last), error = self._primitive
        with ctx.workprec(self.work):
            return last - first + error

    def moments(self, origin: Any) -> list[Any]:
        offset, (first, last) = arb_poly([self.centre - origin, self.radius]), map(self._t, self.ends)
        density, found, far = self.series[0], [self.mass], abs(self.centre - origin) + 2 * self.radius
        for power in (1, 2):
            primitive = (density := density * offset).integral()
            found.append(primitive(last) - primitive(first) + self._primitive[2] * far**power)
        return found
