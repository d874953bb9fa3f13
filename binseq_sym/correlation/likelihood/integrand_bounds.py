"""Proved bounds on the integrand of (5) over intervals and complex rectangles: the input of a `Plan`.

It uses two facts of a density: where its maxima may be, and that it is analytic between its kinks.
"""

import math
from copy import copy
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

from flint import arb

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integrand import Weight, log_kernel
from binseq_sym.numeric.ball_arithmetic import Balls

Pieces = tuple[int | None, int | None]


class _Sample(NamedTuple):
    """An exact point, and there the logarithms of the kernel, the weight, their product, and the odds G / (1 - G)."""

    point: Any
    kernel: Any
    weight: Any
    height: Any
    odds: Any


class Bounds:
    """The logarithm H of the integrand, in balls. An end of None is infinite.

    `pieces` picks, for the noise and the factor, the piece whose formula is continued. None is the true function.
    """

    def __init__(self, noise: Distribution, weight: Weight, n: int, k: int, arithmetic: Balls) -> None:
        self.noise, self.weight, self.n, self.k, self.arithmetic = noise, weight, n, k, arithmetic
        self.kinks = noise.kink_points(arithmetic) + weight.kinks
        shares = [(arb(count) / n).log() for count in (n - k, k)]
        self._kernel_top = log_kernel((shares[0], shares[1]), n - k, k)
        self._mode_odds = shares[0] - shares[1] if 0 < k < n else arb.neg_inf() if k else arb.pos_inf()
        self._branches: dict[Pieces, Bounds] = {(None, None): self}
        self._continue((None, None))

    def _continue(self, pieces: Pieces) -> None:
        self.pieces, self._samples = pieces, dict[int, _Sample]()
        self._tails = self.noise.log_tails(self.arithmetic, pieces[0])
        self._weight = self.weight.logarithm(self.arithmetic, pieces[1])

    @cached_property
    def _weight_peaks(self) -> list[tuple[Any, Any]]:
        """The factor's `peak_bounds`, in w."""
        shift, loading = self.weight.shift, self.weight.loading
        return [
            (shift - loading * z, top - loading.log()) for z, top in self.weight.factor.peak_bounds(self.arithmetic)
        ]

    @property
    def cusps(self) -> list[Any]:
        """The kinks across which a formula has no continuation."""
        return list(compress(self.kinks, self.noise.cusps + self.weight.factor.cusps))

    def _sample(self, w: Any) -> _Sample:
        # An end is passed on as one object, and hashing its digits would cost a fifth as much as a sample does.
        if (sample := self._samples.get(id(w))) is None:
            below, above = tails = self._tails(w)
            kernel, weight = log_kernel(tails, self.n - self.k, self.k), self._weight(w)
            sample = self._samples[id(w)] = _Sample(w, kernel, weight, kernel + weight, below - above)
        return sample

    def height(self, w: Any) -> Any:
        return self._sample(w).height

    def _kernel_ceiling(self, start: Any, end: Any) -> Any:
        """The kernel rises until the odds are (n - k) / k, and then falls."""
        if start is not None and (self.k == self.n or self._sample(start).odds > self._mode_odds):
            return self._sample(start).kernel
        if end is not None and (self.k == 0 or self._sample(end).odds < self._mode_odds):
            return self._sample(end).kernel
        return self._kernel_top

    def ceiling(self, start: Any, end: Any) -> Any:
        factor = self.weight.factor
        continued = self.pieces[1] is not None and not factor.monotone_past_kinks
        if continued and self._factor_piece(start, end) != self.pieces[1]:
            return arb.pos_inf()
        weight = self._sample(start).weight.max(self._sample(end).weight)
        for place, top in self._weight_peaks:
            if not (end < place or place < start):
                weight = weight.max(top)
        return self._kernel_ceiling(start, end) + weight + factor.oscillation

    def curvature(self, start: Any, end: Any, reach: Any) -> Any:
        # An overestimate of `slack` costs a term about bits / 12 in the logarithm, on the rectangle's top or along
        # its base. That takes a few more nodes, which cost less than a closer bound would.
        slack = self.arithmetic.bits // 6 / (reach * reach + (end - start) ** 2 / 16)
        shift, loading = self.weight.shift, self.weight.loading
        density = self.weight.factor.curvatures(self.pieces[1])[0]
        total = density.bound((shift - end) / loading, (shift - start) / loading, reach / loading, slack * loading**2)
        total /= loading**2
        for count, tail in zip((self.n - self.k, self.k), self.noise.curvatures(self.pieces[0])[1:], strict=True):
            if count and total.is_finite():
                total += count * tail.bound(start, end, reach, slack / count)
        return total

    def branch(self, start: Any, end: Any) -> "Bounds | None":
        if not self.kinks:
            return self
        noise, factor = _piece(start, end, self.kinks[: len(self.noise.kinks)]), self._factor_piece(start, end)
        if noise is None or factor is None:
            return None
        pieces = noise if self.noise.kinks else None, factor if self.weight.factor.kinks else None
        if pieces not in self._branches:
            self._branches[pieces] = copy(self)
            self._branches[pieces]._continue(pieces)
        return self._branches[pieces]

    def _factor_piece(self, start: Any, end: Any) -> int | None:
        # z falls as w rises.
        return _piece(start, end, self.kinks[len(self.noise.kinks) :], falling=True)

    def mass(self, start: Any, end: Any, enough: Any = -math.inf) -> Any:
        if start is not None and end is not None:
            return self.ceiling(start, end) + (end - start).log()
        kernel = self._kernel_ceiling(start, end)
        return kernel if kernel < enough else kernel + self.weight.log_mass_bound(start, end)

    def closed_form_error(self, start: Any, end: Any) -> Any:
        """For k = 0 or n the kernel levels off at 1, and there the integral is the weight's mass."""
        lowest = start if self.k == 0 else end if self.k == self.n else None
        if lowest is None:
            return arb.nan()
        # 1 - K <= -log K. The bound must be positive, to have a logarithm.
        shortfall = abs(self._sample(lowest).kernel).upper().max(arb((1, -4 * self.arithmetic.bits)))
        return shortfall.log() + self.weight.log_mass_bound(start, end)


def _piece(start: Any, end: Any, points: list[Any], falling: bool = False) -> int | None:
    """The number of the piece, between the kinks `points`, in which an interval lies. None if it may hold a kink."""
    before, after = sum(start >= kink for kink in points), sum(end <= kink for kink in points)
    if before + after != len(points):
        return None
    return after if falling else before
