"""Two quadrature rules, each with a proved bound on its error. docs/how-it-works/enclosures.md has the proofs.

Ends are exact balls.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import mul
from typing import Any, NamedTuple, Protocol

from flint import arb

from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.ball_vectors import Vector

COLUMNS = (-0.7, 0.7)
"""Where an ellipse is cut into the rectangles that cover it, as shares of its major semi-axis."""


class Analytic(Protocol):
    """The logarithm H of an integrand that is analytic, and positive on the real line."""

    def height(self, w: Any) -> Any:
        """H(w)."""

    def ceiling(self, start: Any, end: Any) -> Any:
        """An upper bound of H on an interval, which may be crude."""

    def curvature(self, start: Any, end: Any, reach: Any) -> Any:
        """A `Curvature` bound for H on [start, end] + [-reach, reach] I, finite only if exp(H) is analytic there."""


def upper_bound(f: Analytic, start: Any, end: Any, curvature: Any) -> Any:
    """An upper bound of H on an interval on which H'' >= -curvature: H lies under its chord plus a parabola."""
    left, right, crude = f.height(start), f.height(end), f.ceiling(start, end)
    bulge, rise = curvature * (end - start) ** 2 / 2, abs(right - left)
    if rise >= bulge:
        centred = left.max(right)
    elif bulge > 0:
        centred = (left + right) / 2 + bulge / 4 + rise * rise / (4 * bulge)
    else:
        centred = left.max(right) + abs(bulge) / 4
    return centred if centred < crude or not crude.is_finite() else crude


def _peak(f: Analytic, start: Any, end: Any, reach: Any) -> tuple[Any, Any]:
    """Upper bounds of Re H on a rectangle, and of its rise from the real line. Finite only if exp(H) is analytic."""
    curvature = f.curvature(start, end, reach)
    if not curvature.is_finite():
        return arb.nan(), arb.nan()
    rise = curvature.max(arb(0)) * reach * reach / 2
    return upper_bound(f, start, end, curvature) + rise, rise


class Trapezoid(NamedTuple):
    """`size` equally spaced nodes, half a step in from the ends. For a window with negligible ends."""

    start: Any
    end: Any
    size: int

    def apply(self, integrand: Callable[[Vector], Iterable[Any]], arithmetic: Balls) -> Any:
        """The rule's sum. `integrand` gives the values at ascending nodes."""
        step = (self.end - self.start) / self.size
        return step * sum(integrand(Vector.of(range(self.size), step, self.start + step / 2)), arb(0))


class Strip:
    """Bounds on exp(H) within `reach` of a window, and the bound on the trapezoid rule's error that follows."""

    def __init__(self, f: Analytic, start: Any, end: Any, reach: Any) -> None:
        self.length, self.reach = end - start, reach
        self.peak, self.rise = _peak(f, start, end, reach)
        self.ends = f.height(start).max(f.height(end))

    def size(self, floor: Any) -> float:
        """About how many nodes bring the error down to exp(floor). NaN if H may not be analytic."""
        return float((self.peak + (4 * self.length).log() - floor) * self.length / (2 * arb.pi() * self.reach))

    def error(self, size: int, unit: Any) -> Any:
        """A bound on the error with `size` nodes, over exp(unit)."""
        decay = 2 * arb.pi() * self.reach * size / self.length
        along = 2 * self.length * (self.peak - unit).exp() / decay.expm1()
        return along + 4 * self.reach * (self.ends - unit + (self.rise - decay).max(arb(0))).exp()


class Gauss(NamedTuple):
    """The Gauss-Legendre rule with an even number `size` of nodes. For a piece that ends at a kink or a cut."""

    start: Any
    end: Any
    size: int
    kept: slice = slice(None)
    """The nodes that are summed."""

    def within(self, start: Any, end: Any, arithmetic: Balls) -> "Gauss":
        """The same rule without the nodes that are proved to lie outside an interval."""
        roots = _legendre(self.size, arithmetic)[0]
        low, high = ((2 * w - self.start - self.end) / (self.end - self.start) for w in (start, end))
        first, last = bisect(roots, False, key=lambda x: not x < low), bisect(roots, False, key=lambda x: x > high)
        return self._replace(kept=slice(first, last))

    def apply(self, integrand: Callable[[Vector], Iterable[Any]], arithmetic: Balls) -> Any:
        """The rule's sum. `integrand` gives the values at ascending nodes."""
        centre, radius = (self.start + self.end) / 2, (self.end - self.start) / 2
        roots, weights = _legendre(self.size, arithmetic)
        return radius * sum(
            map(mul, integrand(Vector.of(roots[self.kept], radius, centre)), weights[self.kept]), arb(0)
        )


class Ellipse:
    """Bounds on exp(H) in the ellipse whose foci are the ends, and whose minor axis is `aspect` times their gap.

    It is covered by rectangles, which meet at `cuts` if those are given. They must ascend, and lie between the ends.
    """

    def __init__(self, f: Analytic, start: Any, end: Any, aspect: float, cuts: Sequence[Any] = ()) -> None:
        centre, self.radius = (start + end) / 2, (end - start) / 2
        major = (1 + arb(aspect) ** 2).sqrt()
        self.rho = major + aspect
        across, up = major * self.radius, aspect * self.radius
        # Columns follow the outline, so that a singularity near one end does not spoil the bound at the other.
        cuts = cuts or [(centre + x * across).mid() for x in COLUMNS]
        edges = [(centre - across).lower(), *cuts, (centre + across).upper()]
        self.peak = arb.neg_inf()
        for left, right in pairwise(edges):
            gap = (left - centre).max(centre - right).max(arb(0)) / across
            self.peak = self.peak.max(_peak(f, left, right, up * (1 - gap * gap).sqrt())[0])
            if not self.peak.is_finite():
                break

    def size(self, floor: Any) -> float:
        """About how many nodes bring the error down to exp(floor). NaN if H may not be analytic."""
        return float((self.peak + self._constant().log() - floor) / (2 * self.rho.log()))

    def error(self, size: int, unit: Any) -> Any:
        """A bound on the error with `size` >= 2 nodes, over exp(unit)."""
        return self._constant() * (self.peak - unit).exp() / self.rho ** (2 * size)

    def _constant(self) -> Any:
        return 64 * self.radius / (15 * (1 - self.rho**-2))


@lru_cache(maxsize=256)
def _legendre(size: int, arithmetic: Balls) -> tuple[list[Any], list[Any]]:
    """The roots of the Legendre polynomial, ascending, and their weights."""
    with arithmetic.precision():
        pairs = [arb.legendre_p_root(size, j, weight=True) for j in range(size // 2)]
        pairs = [(-root, weight) for root, weight in pairs] + pairs[::-1]
    return [root for root, _ in pairs], [weight for _, weight in pairs]
