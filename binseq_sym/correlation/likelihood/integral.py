"""One value of the likelihood (5): by a plan with a proved error, or else by halving a trapezoid rule."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import compress
from operator import add, mul
from typing import Any, TypeVar, cast

from flint import arb, ctx

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integrand import (
    Weight,
    at_nodes,
    kernel_bump,
    log_kernel,
    scaled_integrand,
    sharpness,
)
from binseq_sym.correlation.likelihood.integrand_bounds import Bounds
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError, log_of, multiprecision
from binseq_sym.numeric.ball_arithmetic import Balls, balls
from binseq_sym.numeric.ball_vectors import ball_vectors
from binseq_sym.numeric.exact import MAX_DIGITS
from binseq_sym.numeric.quadrature.plan import Plan
from binseq_sym.numeric.quadrature.shared_nodes import WeightedSum, integrate, integrate_sums
from binseq_sym.numeric.quadrature.survey import Bump, Survey

T = TypeVar("T")
Terms = Callable[[Any], tuple[Any, ...]]
GUARD_BITS = 24
BITS_STEP = 256
MARGIN = math.log(30)
"""How much of `cutoff_for`'s two spare places a plan may use."""
NEAR, LIGHTEST = 12, 50
"""A survey is skipped if the modes are within NEAR widths, and the mass within exp(LIGHTEST) of its upper bound."""
SURVEY_CUTOFF = 10
"""A survey that only seeks the highest peak need not look far below it."""
DOUBLE_RANGE, DOUBLE_CUTOFF = 10**6, 250
"""A survey is in doubles if its logarithms, and its places over their widths, are within DOUBLE_RANGE. Below
DOUBLE_CUTOFF even the heaviest tail dies away within the range of doubles."""
SURVEY_ERROR = arb((1, -15))
"""The error that a survey's logarithms may have."""
FORMULA_LEAST_N, FORMULA_INTERVALS = 200, 400
"""Bounds on a formula are costly where the kernel is broad. So unless a proof is asked for, halving takes over if n is
below FORMULA_LEAST_N, or once the plan has FORMULA_INTERVALS intervals."""
PROOF_INTERVALS = 60
"""The pieces that a formula's enclosure may have, for each unit of the cutoff."""
LEAST_PLACES = 12
"""Fewer places would save little, and would leave the first rules too coarse for their agreement to mean much."""


class TooFewBits(Exception):
    """The logarithms turned out to be as large as `size`, which the working precision did not allow for."""

    def __init__(self, size: Any) -> None:
        self.size = size


def _radius(node: tuple[Any, ...]) -> float:
    return float(node[0].rad()) if node[0].is_finite() else math.inf


def cutoff_for(places: int) -> float:
    """Minus the logarithm of the relative error that each source of error is allowed."""
    return (max(places, LEAST_PLACES) + 2) * math.log(10)


def with_enough_bits(
    compute: Callable[[Multiprecision, Any], T],
    places: int,
    n: int,
    tau: Fraction,
    correlations: list[Fraction],
    lost: int = 0,
) -> T:
    """`compute(arithmetic, size)`, run again with more bits whenever it raises `TooFewBits`.

    Bits go to the places, to the whole part of logarithms up to `size`, and to cancellation in
    z = (tau - sqrt(1 - a) w) / sqrt(a). `lost` more go to a density's narrow features.
    """
    far = math.log2(abs(tau.numerator) + tau.denominator) - math.log2(tau.denominator)
    tops = ((a.numerator * (a.denominator - a.numerator), a.denominator) for a in correlations if a)
    cancelled = far + max((math.log2(bottom) - math.log2(top) / 2 for top, bottom in tops), default=0)
    size = multiprecision(64).number(64 * n + 4096)
    while True:
        bits = (cutoff_for(places) + log_of(size)) / math.log(2) + cancelled
        try:
            return compute(multiprecision(bits + lost + GUARD_BITS), size)
        except TooFewBits as shortage:
            if not shortage.size < 10**MAX_DIGITS:
                raise PrecisionError(f"the log-likelihood has over {MAX_DIGITS:,} digits before its point") from None
            size = 16 * shortage.size


@dataclass(frozen=True)
class Integral:
    """The integral (5). Its methods need flint's precision to be that of their balls."""

    noise: Distribution
    factor: Distribution
    tau: Fraction
    a: Fraction
    n: int
    k: int

    def log_kernel(self, arithmetic: Multiprecision | Balls) -> Callable[[Any], Any]:
        tails = self.noise.log_tails(arithmetic)
        return lambda w: log_kernel(tails(w), self.n - self.k, self.k)

    def independent(self, arithmetic: Multiprecision | Balls, size: Any) -> Any:
        """The logarithm at a = 0."""
        value = self.log_kernel(arithmetic)(arithmetic.number(self.tau))
        if (found := abs(multiprecision(64).number(value))) > size:
            raise TooFewBits(found)
        return value

    @property
    def closed_form(self) -> bool:
        return self.noise.closed_form and self.factor.closed_form

    def terms(self, arithmetic: Multiprecision) -> Terms:
        """w -> the logarithms of the kernel and the weight."""
        kernel = self.log_kernel(arithmetic)
        log_weight = Weight.of(self.factor, self.a, self.tau, arithmetic).logarithm(arithmetic)
        return lambda w: (kernel(w), log_weight(w))

    def quick_terms(self, arithmetic: Balls, unit: Any = 0) -> tuple[Callable[[Any], Any], Callable[[Any], Any]]:
        """A function of narrow balls for each of `terms`, with `unit` taken from the second. See `quick_log_pdf`."""
        weight = Weight.of(self.factor, self.a, self.tau, arithmetic)
        slope = 1 / weight.loading
        return (
            self.noise.quick_log_kernel(arithmetic, arb(self.n - self.k), arb(self.k)),
            self.factor.quick_log_pdf(arithmetic, weight.shift * slope, -slope, slope.log() - unit),
        )

    def weighted_sum(self, arithmetic: Multiprecision, unit: Any, allowed: Any) -> WeightedSum:
        """Of the integrand over exp(unit), on balls. mpmath serves wherever they would err by more than `allowed`."""
        kernel, log_weight = self.quick_terms(balls(arithmetic.bits), arb(unit))
        careful = cache(partial(self.terms, arithmetic))

        def carefully(w: Any) -> Any:
            height = sum(careful()(arithmetic.number(w)), -unit)
            return arb(0) if height == -math.inf else arb(height).exp()

        def total(points: Any, weights: Any) -> Any:
            terms = list(map(mul, map(arb.exp, map(add, map(kernel, points), map(log_weight, points))), weights))
            if (found := sum(terms, arb(0))).rad() < allowed:
                return found
            spent, found = arb(0), arb(0)
            for term, w, weight in sorted(zip(terms, points, weights, strict=True), key=_radius):
                found += term if (spent := spent + term.rad()) < allowed else carefully(w) * weight
            return found

        return total

    def survey(self, arithmetic: Multiprecision, size: Any, cutoff: float) -> Survey:
        """In doubles where those resolve the integrand, and otherwise in mpmath."""
        with (fast := balls(arithmetic.bits)).precision():
            noise = [kernel_bump(self.noise, self.n, self.k, fast), *self.noise.landmarks(fast)]
            groups = noise, Weight.of(self.factor, self.a, self.tau, fast).bumps
            (quick_kernel, quick_weight), careful = self.quick_terms(fast), cache(partial(self.terms, arithmetic))

            tallest, top = -min(width for _, width in groups[1]).log(), arb.neg_inf()

            def surveyed(number: Callable[[Any], Any]) -> Survey:
                def terms(w: Any) -> tuple[Any, ...]:
                    nonlocal top
                    kernel, weight = quick_kernel(x := arb(w)), quick_weight(x)
                    if (height := kernel + weight).rad() < SURVEY_ERROR and height.is_finite():
                        top = top.max(height)
                    # Far out, a formula's tail is costly. A bound will do if no weight could make up for it.
                    elif weight.rad() < SURVEY_ERROR and weight.is_finite() and kernel + tallest < top - cutoff - 50:
                        kernel = kernel.upper()
                    else:
                        kernel, weight = careful()(arithmetic.number(w))
                    return number(kernel), number(weight)

                return Survey(terms, [[Bump(*map(number, bump)) for bump in row] for row in groups], cutoff, arithmetic)

            plain = all(1 + abs(centre) < DOUBLE_RANGE * width for group in groups for centre, width in group)
            if not (plain and cutoff < DOUBLE_CUTOFF and (survey := surveyed(float)).size < DOUBLE_RANGE):
                survey = surveyed(arithmetic.number)
        if survey.size > size:
            raise TooFewBits(arithmetic.number(survey.size))
        return survey

    def plan(self, arithmetic: Balls, size: Any, cutoff: float, must_prove: bool = True) -> Plan:
        """Unless it `must_prove`, it raises `PrecisionError` wherever halving would be much faster."""
        formula = not self.closed_form
        must_prove = must_prove or not formula
        if not must_prove and self.n < FORMULA_LEAST_N:
            raise PrecisionError("the kernel is broad")
        bounds = Bounds(self.noise, Weight.of(self.factor, self.a, self.tau, arithmetic), self.n, self.k, arithmetic)
        peak, unit = self._guess(bounds, size)
        if must_prove:
            return Plan(bounds, peak, unit, cutoff, int(PROOF_INTERVALS * cutoff) if formula else None)
        # Panels must shrink all the way to a cusp, where a change of variable needs few nodes.
        if any(
            bounds.height((cusp + peak.width / 64).mid()) + peak.width.log() > unit - cutoff for cusp in bounds.cusps
        ):
            raise PrecisionError("the integrand has a cusp")
        return Plan(bounds, peak, unit, cutoff, FORMULA_INTERVALS)

    def _guess(self, bounds: Bounds, size: Any) -> tuple[Bump, Any]:
        """The highest peak, and the logarithm of the integral."""
        arithmetic = bounds.arithmetic
        peak, broad = kernel_bump(self.noise, self.n, self.k, arithmetic), bounds.weight.bumps[0]
        # A kernel that is narrower than the weight, and not far out in its tail, is itself the peak.
        if peak.width < broad.width and abs(peak.centre - broad.centre) < NEAR * broad.width:
            unit = bounds.height(peak.centre) + peak.width.log()
            if unit - bounds.mass(None, None) > -LIGHTEST:
                return peak, unit.mid()
        found, mass = self.survey(multiprecision(arithmetic.bits), size, SURVEY_CUTOFF).highest_peak()
        return Bump(*map(arithmetic.number, found)), arithmetic.number(mass)

    def total(self, plan: Plan, arithmetic: Balls) -> Any:
        """The sum that `plan` prescribes, over exp(plan.unit)."""
        total, weight = arb(0), cast(Bounds, plan.f).weight
        for start, end in plan.closed:
            total += weight.mass(start, end, plan.unit)
        for rule, depth in plan.rules:
            # A piece whose mass is exp(-depth) of the whole needs that many fewer bits.
            bits = arithmetic.bits - BITS_STEP * int(min(depth, plan.cutoff) / math.log(2) / BITS_STEP)
            with ctx.workprec(bits):
                part = rule.apply(
                    at_nodes(self.noise, weight, self.n, self.k, plan.unit, ball_vectors(bits)), arithmetic
                )
            total += part
        return total

    def planned(self, arithmetic: Multiprecision, size: Any, cutoff: float) -> Any:
        """The logarithm, as the centre of an enclosure. It raises `PrecisionError` if that is too wide."""
        with (bounding := balls(arithmetic.bits)).precision():
            plan = self.plan(bounding, size, cutoff, must_prove=False)
            if not (ball := self.enclosure(plan, bounding)).rad() < bounding.number(MARGIN - cutoff).exp():
                raise PrecisionError("the integral is smaller than its plan allowed for")
        return arithmetic.number(ball)

    def enclosure(self, plan: Plan, arithmetic: Balls) -> arb:
        """A ball that holds the logarithm of the integral."""
        return plan.unit + (self.total(plan, arithmetic) + arb(0, plan.error.upper())).log()

    def halved(self, arithmetic: Multiprecision, size: Any, cutoff: float) -> Any:
        """The logarithm, by trapezoid rules that are halved until they agree. It needs no bounds.

        It is kept beside the plan, which takes over 10 times as long on a formula with a cusp or a zero.
        """
        weight = Weight.of(self.factor, self.a, self.tau, arithmetic)
        kinks = list(
            compress(self.noise.kink_points(arithmetic) + weight.kinks, self.noise.breaks + self.factor.breaks)
        )
        with (nodes := balls(arithmetic.bits)).precision():
            survey = self.survey(arithmetic, size, cutoff)
            parts, top = survey.parts_with_mass(kinks), arithmetic.number(survey.top)
            if self.closed_form:
                total = integrate(scaled_integrand(self.noise, weight, self.n, self.k, top), parts, cutoff, arithmetic)
            else:
                allowed = arb(survey.highest_peak()[1] - survey.top - cutoff).exp() / (8 * len(parts))
                total = integrate_sums(self.weighted_sum(arithmetic, top, allowed), parts, cutoff, arithmetic, nodes)
        return top + arithmetic.log(total)


def log_likelihood(
    noise: Distribution, factor: Distribution, tau: Fraction, a: Fraction, n: int, k: int, places: int
) -> Any:
    """log L_n(a) for k ones in n, with an error below 10^-places, as an mpf of a private context."""
    integral, cutoff = Integral(noise, factor, tau, a, n, k), cutoff_for(places)

    def compute(arithmetic: Multiprecision, size: Any) -> Any:
        if a == 0:
            return integral.independent(arithmetic, size)
        try:
            value = integral.planned(arithmetic, size, cutoff)
        except PrecisionError:
            value = integral.halved(arithmetic, size, cutoff)
        # Rounding must not lift a probability above 1.
        return min(value, arithmetic.number(0))

    return with_enough_bits(compute, places, n, tau, [a], sharpness(noise, factor))
