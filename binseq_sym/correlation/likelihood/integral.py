"""One value of the likelihood (5): by a plan with a proved error, or else by halving a trapezoid rule."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Any, TypeVar

from flint import arb

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.integrand import Weight, kernel_bump, log_kernel, scaled_integrand, sharpness
from binseq_sym.correlation.likelihood.integrand_bounds import Bounds
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError, log_of, multiprecision
from binseq_sym.numeric.ball_arithmetic import Balls, balls, real_balls
from binseq_sym.numeric.exact import MAX_DIGITS
from binseq_sym.numeric.quadrature.plan import Plan
from binseq_sym.numeric.quadrature.shared_nodes import integrate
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
    cancelled = math.log2((1 + abs(tau)) / min((a * (1 - a) for a in correlations if a), default=1)) / 2
    size = multiprecision(64).number(64 * n + 4096)
    while True:
        bits = (cutoff_for(places) + log_of(size)) / math.log(2) + cancelled + math.log2(1 + abs(tau)) / 2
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

    def quick_terms(self, arithmetic: Multiprecision, cutoff: float, floor: Any = -math.inf) -> Terms:
        """`terms` on balls, in a third of the time for a formula.

        Those serve where the integrand's error would be over exp(-cutoff) of itself, and over exp(floor).
        """
        fast, careful, zeros, ones = balls(arithmetic.bits), self.terms(arithmetic), arb(self.n - self.k), arb(self.k)
        tails, density = self.noise.quick_logs(fast)[1], self.factor.quick_logs(fast)[0]
        weight, widest = Weight.of(self.factor, self.a, self.tau, fast), arb(-cutoff).exp().mid()
        shift, slope, jacobian = weight.shift, 1 / weight.loading, -weight.loading.log()

        def terms(w: Any) -> tuple[Any, ...]:
            below, above = tails(w)
            kernel, log_weight = zeros * below + ones * above, density((shift - w) * slope) + jacobian
            error = (total := kernel + log_weight).rad()
            if not (total.is_finite() and (error < widest or (error < 1 and total + error.log() < floor))):
                return tuple(arb.neg_inf() if x == -math.inf else arb(x) for x in careful(arithmetic.number(w)))
            return kernel, log_weight

        return terms

    def survey(self, arithmetic: Multiprecision, size: Any, cutoff: float, terms: Terms | None = None) -> Survey:
        weight = Weight.of(self.factor, self.a, self.tau, arithmetic)
        bumps = [
            [kernel_bump(self.noise, self.n, self.k, arithmetic), *self.noise.landmarks(arithmetic)],
            weight.bumps,
        ]
        survey = Survey(terms or self.terms(arithmetic), bumps, cutoff, arithmetic)
        if survey.size > size:
            raise TooFewBits(survey.size)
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
        unit, total = plan.unit, arb(0)
        weight = Weight.of(self.factor, self.a, self.tau, arithmetic)
        for start, end in plan.closed:
            total += weight.mass(start, end, unit)
        for rule, depth in plan.rules:
            nodes, weights, scale = rule.rule(arithmetic)
            # A piece whose mass is exp(-depth) of the whole needs that many fewer bits.
            bits = arithmetic.bits - BITS_STEP * int(min(depth, plan.cutoff) / math.log(2) / BITS_STEP)
            with (coarse := real_balls(bits)).precision():
                values = list(map(scaled_integrand(self.noise, weight, self.n, self.k, unit, coarse), nodes))
            total += scale * sum(map(mul, values, weights), arb(0))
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
        kinks = [*self.noise.kink_points(arithmetic), *weight.kinks]
        if self.closed_form:
            survey = self.survey(arithmetic, size, cutoff)
            integrand = scaled_integrand(self.noise, weight, self.n, self.k, survey.top, arithmetic)
            return survey.top + arithmetic.log(integrate(integrand, survey.parts_with_mass(kinks), cutoff, arithmetic))

        def number(ball: Any) -> Any:
            return arithmetic.number(-math.inf) if ball == arb.neg_inf() else arithmetic.make(ball._mpf_)

        with (nodes := balls(arithmetic.bits)).precision():
            rough = self.quick_terms(arithmetic, SURVEY_CUTOFF)
            survey = self.survey(arithmetic, size, cutoff, lambda w: tuple(map(number, rough(arb(w)))))
            parts, unit = survey.parts_with_mass(kinks), -arb(survey.top)
            terms = self.quick_terms(arithmetic, cutoff + MARGIN, arb(survey.floor))
            total = integrate(lambda w: sum(terms(w), unit).exp(), parts, cutoff, arithmetic, nodes=nodes)
        return survey.top + arithmetic.log(total)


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
