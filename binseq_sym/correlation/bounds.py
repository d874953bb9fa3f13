"""What is provable of the integrand of (5) on intervals and rectangles: the input of a `Plan`.

It uses two facts of a density: it has one mode, and it is analytic except perhaps at 0.
"""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb

from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.correlation.integrand import Weight, log_kernel, log_pdf, log_tails, logarithms
from binseq_sym.numeric.balls import Balls
from binseq_sym.numeric.curvature import Curvature


@lru_cache(maxsize=64)
def _curvatures(density: Distribution, side: int) -> tuple[Curvature, ...]:
    """For log p, log G and log(1 - G). With a `side` of -1 or 1, for their continuations from that side of 0."""
    if any(density.kinks):
        raise ValueError(f"{density.name} has a kink away from 0")
    left, right = logarithms(density, side or -1), logarithms(density, side or 1)
    return tuple(Curvature.of(*pair, X) for pair in zip(left, right, strict=True))


class Bounds:
    """The logarithm H of the integrand, in balls. An end of None is infinite.

    `sides` picks, for the noise and the factor, the side of a kink whose formula is continued; 0 is the true function.
    """

    def __init__(
        self, noise: Distribution, weight: Weight, n: int, k: int, arithmetic: Balls, sides: tuple[int, int] = (0, 0)
    ) -> None:
        self.noise, self.weight, self.n, self.k, self.arithmetic, self.sides = noise, weight, n, k, arithmetic, sides
        self.kinks = [arb(0)] * len(noise.kinks) + weight.kinks
        self._tails, self._weight = log_tails(noise, arithmetic, sides[0]), weight.logarithm(arithmetic, sides[1])
        self._samples: dict[Any, tuple[Any, Any, Any]] = {}
        self._branches = {sides: self}
        shares = [arithmetic.number(Fraction(count, n)).log() for count in (n - k, k)]
        self._kernel_top = log_kernel((shares[0], shares[1]), n - k, k)
        self._mode_odds = shares[0] - shares[1] if 0 < k < n else arb.neg_inf() if k else arb.pos_inf()
        self._weight_mode = weight.bump.centre
        mode = arithmetic.number(weight.factor.mode)
        self._weight_top = log_pdf(weight.factor, arithmetic)(mode) - weight.loading.log()

    def _sample(self, w: Any) -> tuple[Any, Any, Any]:
        """At an exact point: the logarithms of the kernel, the weight, and the odds G / (1 - G)."""
        key = w.man_exp()
        if key not in self._samples:
            tails = self._tails(w)
            self._samples[key] = log_kernel(tails, self.n - self.k, self.k), self._weight(w), tails[0] - tails[1]
        return self._samples[key]

    def height(self, w: Any) -> Any:
        kernel, weight, _ = self._sample(w)
        return kernel + weight

    def _kernel_ceiling(self, start: Any, end: Any) -> Any:
        """The kernel rises until the odds are (n - k) / k, and then falls."""
        if start is not None and (self.k == self.n or self._sample(start)[2] > self._mode_odds):
            return self._sample(start)[0]
        if end is not None and (self.k == 0 or self._sample(end)[2] < self._mode_odds):
            return self._sample(end)[0]
        return self._kernel_top

    def ceiling(self, start: Any, end: Any) -> Any:
        # A continuation past a kink is monotone, so the weight too is largest at an end or at its mode.
        weight = self._sample(start)[1].max(self._sample(end)[1])
        if not (end < self._weight_mode or self._weight_mode < start):
            weight = weight.max(self._weight_top)
        return self._kernel_ceiling(start, end) + weight

    def curvature(self, start: Any, end: Any, reach: Any) -> Any:
        # An overestimate of `slack` costs a term about 4 in the logarithm, on the rectangle's top or along its base.
        slack = 8 / (reach * reach + (end - start) ** 2 / 16)
        shift, loading = self.weight.shift, self.weight.loading
        density = _curvatures(self.weight.factor, self.sides[1])[0]
        total = density.bound((shift - end) / loading, (shift - start) / loading, reach / loading, slack * loading**2)
        total /= loading**2
        for count, tail in zip((self.n - self.k, self.k), _curvatures(self.noise, self.sides[0])[1:], strict=True):
            if count and total.is_finite():
                total += count * tail.bound(start, end, reach, slack / count)
        return total

    def branch(self, start: Any, end: Any) -> "Bounds | None":
        noise = _side(start, end, arb(0)) if self.noise.kinks else 0
        factor = _side(start, end, self.weight.shift) if self.weight.factor.kinks else 0
        if noise is None or factor is None:
            return None
        # z falls as w rises.
        if (sides := (noise, -factor)) not in self._branches:
            self._branches[sides] = Bounds(self.noise, self.weight, self.n, self.k, self.arithmetic, sides)
        return self._branches[sides]

    def mass(self, start: Any, end: Any) -> Any:
        if start is not None and end is not None:
            return self.ceiling(start, end) + (end - start).log()
        return self._kernel_ceiling(start, end) + self.weight.log_mass_bound(start, end)

    def closed_form_error(self, start: Any, end: Any) -> Any:
        """For k = 0 or n the kernel levels off at 1, and there the integral is the weight's mass."""
        lowest = start if self.k == 0 else end if self.k == self.n else None
        if lowest is None:
            return arb.nan()
        # 1 - K <= -log K. The bound must be positive, to have a logarithm.
        shortfall = abs(self._sample(lowest)[0]).upper().max(arb((1, -4 * self.arithmetic.bits)))
        return shortfall.log() + self.weight.log_mass_bound(start, end)


def _side(start: Any, end: Any, kink: Any) -> int | None:
    return 1 if start >= kink else -1 if end <= kink else None
