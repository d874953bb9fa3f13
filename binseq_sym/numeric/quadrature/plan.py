"""Quadrature rules that cover the whole line, with a proved bound on all that they miss.

Heuristics choose the intervals and the numbers of nodes. They affect the cost, but never the validity of the bound.
"""

import math
from itertools import pairwise
from typing import Any, Protocol

from flint import arb

from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.quadrature.rules import Analytic, Ellipse, Gauss, Strip, Trapezoid, upper_bound
from binseq_sym.numeric.quadrature.survey import Bump

MAX_INTERVALS = 30_000
ASPECTS = (6, 4, 2.8, 2, 1.4, 1, 0.7, 0.5)
"""The shapes of ellipse that are tried. A piece that needs a flatter one is halved."""
ELLIPSE_COST = 20
"""Bounding one more ellipse takes at least as long as this many nodes."""
LARGEST_OVERHANG = 256
"""A larger rule would take longer to compute than it saves."""
OVERHANG_CUTS = (0.05, 0.2, 0.45)
"""Where an overhanging rule's ellipse is cut into rectangles, as shares of the way to the window's edge."""


class Integrand(Protocol):
    """A positive integrand exp(H) that is analytic between its kinks. An end of None is infinite."""

    kinks: list[Any]
    arithmetic: Balls

    def height(self, w: Any) -> Any:
        """H(w)."""

    def branch(self, start: Any, end: Any) -> Analytic | None:
        """The analytic function that equals H on an interval. None if a kink may be inside."""

    def mass(self, start: Any, end: Any, enough: Any = ...) -> Any:
        """An upper bound of the logarithm of the integral, which may be crude if it is under `enough`."""

    def closed_form_error(self, start: Any, end: Any) -> Any:
        """The same for the error of the integrand's own closed form. NaN if it has none."""


class Plan:
    """The integral is the sum of `rules` and of the closed form on each of `closed`, within `error` * exp(`unit`).

    `peak` is a guess at the highest peak, and `unit` at the logarithm of the integral. `error` is about exp(-cutoff).
    """

    def __init__(self, f: Integrand, peak: Bump, unit: Any, cutoff: float, budget: int | None = None) -> None:
        self.f, self.peak, self.unit, self.cutoff = f, peak, unit, cutoff
        self.rules: list[tuple[Trapezoid | Gauss, float]] = []
        """Each rule, with how far its piece's mass is below `unit` in the logarithm."""
        self.closed: list[tuple[Any, Any]] = []
        self.error, self.pieces = arb(0), 0
        self.edges = start, end = self._edge(-1), self._edge(1)
        pending = [(None, start), (end, None)]
        if not self._window(start, end):
            pending.append((start, end))
        for _ in range(budget := budget or MAX_INTERVALS):
            if not pending:
                return
            interval = pending.pop()
            if not self._settle(*interval):
                pending += self._split(*interval)
        raise PrecisionError(f"the integral was not bounded in {budget:,} intervals")

    @property
    def floor(self) -> Any:
        """The logarithm of the error allowed on the next interval. These shrink, so that their sum stays bounded."""
        return self.unit - (self.cutoff + 1.5 * math.log(1 + self.pieces / 4))

    def _spend(self, error: Any) -> bool:
        self.error, self.pieces = self.error + error, self.pieces + 1
        return True

    def _edge(self, direction: int) -> Any:
        """Where the peak has become negligible, if it is at all like a Gaussian."""
        centre, width = self.peak
        top = self.f.height(centre)
        drop = max(float(top + width.log() - self.floor), 1) + 6
        span = math.sqrt(2 * drop)
        widest, last = 4 * span, (1.0, 0.5)
        for _ in range(6):
            edge = (centre + direction * span * width).mid()
            fallen = min(max(1, float(top - self.f.height(edge))), 1e9)
            if drop <= fallen <= 1.1 * drop or (span >= widest and fallen < drop) or span == last[0]:
                break
            # The secant method, as if the fall were a power of the distance.
            power, last = max(1, math.log(fallen / last[1]) / math.log(span / last[0])), (span, fallen)
            span = min(widest, span * (1.04 * drop / fallen) ** (1 / power))
        return edge

    def _window(self, start: Any, end: Any) -> bool:
        """Take the trapezoid rule, if it suits: it needs little more than half as many nodes as Gauss's."""
        f, floor = self.f.branch(start, end), self.floor
        if f is None or not f.height(start).max(f.height(end)) + (end - start).log() < floor:
            return False
        # For a Gaussian the best strip is half as wide as the window. Start narrower, in case a singularity is near.
        reach = (self.peak.width * math.sqrt(1.3 * self.cutoff)).min((end - start) / 2.6).mid()
        best, least = None, 5 * self.cutoff
        for _ in range(4):
            strip = Strip(f, start, end, reach)
            if (size := strip.size(floor)) < least:
                best, least = strip, size
                if strip.rise < 1.5 * self.cutoff:
                    break
            elif best:
                break
            reach = (0.6 * reach).mid()
        if best is None:
            return False
        self.rules.append((rule := Trapezoid(start, end, math.ceil(max(least, 1))), 0))
        return self._spend(best.error(rule.size, self.unit))

    def _settle(self, start: Any, end: Any) -> bool:
        """Drop an interval, or give it a closed form or a rule, if that keeps within its allowance."""
        mass = self.f.mass(start, end, floor := self.floor)
        if mass < floor:
            return self._spend((mass - self.unit).exp())
        if (error := self.f.closed_form_error(start, end)) < floor:
            self.closed.append((start, end))
            return self._spend((error - self.unit).exp())
        if start is None or end is None or (f := self.f.branch(start, end)) is None:
            return False
        length = end - start
        left, middle, right = f.height(start), f.height(((start + end) / 2).mid()), f.height(end)
        seen = left.max(middle).max(right) + length.log()
        # Where one factor rises as the other falls, only the centred form shows that their product is small.
        if (
            seen < floor
            and (mass := upper_bound(f, start, end, f.curvature(start, end, length / 8)) + length.log()) < floor
        ):
            return self._spend((mass - self.unit).exp())
        need, second_difference = max(float(seen - floor), 1), abs(float(2 * middle - left - right))
        if (first := start is self.edges[0]) != (end is self.edges[1]):
            live, edge = (end, start) if first else (start, end)
            if self._overhang(live, edge, need, second_difference):
                return True
        return self._panel(f, start, end, need, second_difference)

    def _overhang(self, live: Any, edge: Any, need: float, second_difference: float) -> bool:
        """Take Gauss's rule on an interval that runs on past a negligible `edge`, and leave out its nodes there.

        So no nodes crowd at the edge, and one size of rule serves every such piece.
        """
        floor, size, span = self.floor, _rounded(2 * self.cutoff), edge - live
        if size > LARGEST_OVERHANG:
            return False
        # The rule gains twice the need. On the ellipse, H rises by about second_difference (aspect stretch)^2 / 2.
        aspect = math.sinh(need / size)
        stretch = min(max(math.sqrt(need / max(second_difference, 1e-9)) / aspect, 1.05), 30)
        cuts = sorted((live + share * span).mid() for share in OVERHANG_CUTS)
        for _ in range(3):
            far = (live + stretch * span).mid()
            if stretch <= 1 or (f := self.f.branch(*(ends := sorted([live, far])))) is None:
                return False
            # The integral past the edge, and the terms there, are each at most the rule's length times the supremum.
            if not (left_out := f.ceiling(*sorted([edge, far])) + (2 * abs(far - live)).log()) < floor + 1:
                return False
            if (ellipse := Ellipse(f, ends[0], ends[1], aspect, cuts)).size(floor) <= size:
                rule = Gauss(ends[0], ends[1], size).within(live.min(edge), live.max(edge), self.f.arithmetic)
                self.rules.append((rule, 0))
                return self._spend(ellipse.error(size, self.unit) + (left_out - self.unit).exp())
            stretch *= 0.75
        return False

    def _panel(self, f: Analytic, start: Any, end: Any, need: float, second_difference: float) -> bool:
        """Take Gauss's rule, if few enough nodes gain `need` in the logarithm. `second_difference` is H's."""
        floor, best = self.floor, None
        # Beyond this, computing the nodes would cost more than halving the piece.
        least = min(max(128, self.cutoff / 2), 2 * need + 8)

        def guess(aspect: float) -> float:
            return (need + second_difference * aspect**2) / (2 * math.asinh(aspect))

        for aspect in ASPECTS[ASPECTS.index(min(ASPECTS, key=guess)) :]:
            if not guess(aspect) < 0.85 * least - (ELLIPSE_COST if best else 0):
                break
            ellipse = Ellipse(f, start, end, aspect)
            if (size := ellipse.size(floor)) < least:
                best, least = ellipse, size
        if best is None:
            return False
        rule = Gauss(start, end, _rounded(least))
        self.rules.append((rule, max(0, float(self.unit - self.f.mass(start, end)))))
        return self._spend(best.error(rule.size, self.unit))

    def _split(self, start: Any, end: Any) -> list[tuple[Any, Any]]:
        """Cut at the kinks, or else in half. An infinite interval is cut at three times its distance from the peak."""
        if start is None or end is None:
            points = [(3 * (start if end is None else end) - 2 * self.peak.centre).mid()]
        else:
            # A kink is known only as a ball, which becomes an interval of its own.
            edges = {edge for kink in self.f.kinks for edge in (kink.lower(), kink.upper())}
            points = sorted(edge for edge in edges if start < edge < end) or [((start + end) / 2).mid()]
        if not all((start is None or start < w) and (end is None or w < end) for w in points):
            raise PrecisionError("the integrand has a feature that the working precision cannot resolve")
        return list(pairwise([start, *points, end]))


def _rounded(size: float) -> int:
    """The next of two even sizes per doubling, so that Gauss's nodes are seldom new.

    >>> [_rounded(size) for size in (-3, 4.5, 65, 128)]
    [2, 6, 96, 128]
    """
    whole = math.ceil(max(size, 2))
    step = 1 << max(1, whole.bit_length() - 2)
    return -(-whole // step) * step
