"""The paper's Conditions A, B and C, graded for any density.

They do not depend on a density's scale or centre, so they are decided on its exact formula: at each kink, and in
each tail. What lies between is bounded because it is continuous.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from sympy import Expr, oo

from binseq_sym.correlation.conditions import suprema, tails
from binseq_sym.correlation.conditions.finding import Finding, decisive
from binseq_sym.correlation.conditions.kinks import smoothness
from binseq_sym.correlation.densities import Distribution
from binseq_sym.numeric.lock import locked
from binseq_sym.proof.checker import Result
from binseq_sym.proof.claims.record import Grade
from binseq_sym.proof.claims.words import prose
from binseq_sym.proof.language.prose import Formula

STATEMENTS = {
    "A": Formula("sup abs(gamma'(z)) < oo", [r"\sup_{z} \left\lvert \gamma^{\prime}(z) \right\rvert", r"< \infty"]),
    "B": Formula(
        "sup abs((log G)'''(z)) < oo and sup abs((log(1 - G))'''(z)) < oo",
        [
            r"\sup_{z} \left\lvert (\log G)^{\prime\prime\prime}(z) \right\rvert",
            r"+ \sup_{z} \left\lvert (\log(1 - G))^{\prime\prime\prime}(z) \right\rvert < \infty",
        ],
    ),
    "C": Formula(
        "gamma is continuous, and limsup gamma(b1*z + c1)/gamma(b2*z + c2) < oo for b1 > b2 > 0",
        [
            r"\gamma \text{ is continuous, and } \limsup_{\lvert z \rvert \to \infty}"
            r" \frac{\gamma(b_{1} z + c_{1})}{\gamma(b_{2} z + c_{2})}",
            r"< \infty \text{ for } b_{1} > b_{2} > 0",
        ],
    ),
}
SHOWN_DIGITS = 10


@dataclass(frozen=True, repr=False)
class Condition(Result):
    """A condition's grade, as `check` would give it. A refutation's `witness` has its place `z`, which may be infinite.

    For A and B, `bound` is the supremum and `place` is where it is reached. They come from a numerical search, and are
    None if that does not settle. For C, `bound` is the least number above the upper limit for all b1, b2, c1 and c2.
    """

    bound: float | None = None
    place: float | None = None


class Conditions(dict[str, Condition]):
    """The conditions by their letters."""

    def __repr__(self) -> str:
        return "\n".join(f"{letter}, {condition!r}" for letter, condition in self.items())

    def _repr_markdown_(self) -> str:
        return "\n".join(f"- {letter}, {condition._repr_markdown_()}" for letter, condition in self.items())


@locked
def conditions(noise: Distribution, factor: Distribution) -> Conditions:
    """B of the noise; A and C of the factor."""
    return Conditions(A=condition_a(factor), B=condition_b(noise), C=condition_c(factor))


@lru_cache(maxsize=64)
def condition_a(factor: Distribution) -> Condition:
    """The factor's density has a derivative everywhere, and that is bounded."""
    findings = decisive(smoothness(factor, 1) + tails.in_tails(tails.slope, factor.pieces))
    found = suprema.max_slope(factor) if _accepted(findings) else None
    if found and found.at_edge < found.value / 2:
        return _graded("A", factor, findings, found.value, found.place)
    return _graded("A", factor, findings)


@lru_cache(maxsize=64)
def condition_b(noise: Distribution) -> Condition:
    """log G and log(1 - G) have third derivatives everywhere, and those are bounded."""
    findings = decisive(smoothness(noise, 2) + tails.in_tails(tails.third_derivatives, noise.pieces))
    ends = [tails.third_limit(f) for f in tails.far(noise.pieces)]
    # The search stops somewhere, so it is made only where the limits beyond are known.
    if _accepted(findings) and None not in ends and (found := suprema.max_third_derivative(noise)):
        limit, end = max(zip((float(end * noise.spread**3) for end in ends), (-math.inf, math.inf), strict=True))
        if found.at_edge < max(found.value / 2, 1.01 * limit):
            return _graded("B", noise, findings, *((limit, end) if limit > found.value else (found.value, found.place)))
    return _graded("B", noise, findings)


@lru_cache(maxsize=64)
def condition_c(factor: Distribution) -> Condition:
    """The factor's density is continuous, and far out it is at most a constant times any wider copy of itself."""
    findings = decisive(smoothness(factor, 0) + tails.in_tails(tails.ratio, factor.pieces))
    powers = [tails.ratio_limit(f) for f in tails.far(factor.pieces)]
    known = _accepted(findings) and None not in powers
    return _graded("C", factor, findings, float(powers != [oo, oo]) if known else None)


def has_ell(factor: Distribution) -> bool:
    """Whether Theorem 1's ratio is shown to be bounded on the whole line. A jump does no harm, but a zero may."""
    findings = tails.in_tails(tails.ratio, factor.pieces)
    return not factor.zeros and _accepted(decisive(findings))


def _accepted(findings: list[Finding]) -> bool:
    return findings[0].grade in (Grade.PROVED, Grade.SUPPORTED)


def _graded(
    letter: str, density: Distribution, findings: list[Finding], bound: float | None = None, place: float | None = None
) -> Condition:
    first, witness = findings[0], None
    if _accepted(findings):
        words = ", and ".join(dict.fromkeys(finding.words for finding in findings))
        words = f"this is no proof: {words}" if first.grade == Grade.SUPPORTED else words
    elif first.place is None:
        words = first.words
    else:
        z = _standardised(first.place, density)
        words = f"as `z` tends to `{z}`, {first.words}" if first.place.is_infinite else f"at `z = {z}`, {first.words}"
        witness = {"z": z} if first.grade == Grade.REFUTED else None
    if bound is not None and place is None:
        words += f". The upper limit is {'at most 1' if bound else '0'}"
    elif bound is not None and place is not None:
        where = "in a tail" if math.isinf(place) else f"at `z = {round(place, 4) + 0:g}`"
        words += f". A search puts the supremum at {bound:.{SHOWN_DIGITS}g}, {where}"
    detail = prose(words[0].upper() + words[1:])
    return Condition(STATEMENTS[letter], first.grade, detail, witness, bound=bound, place=place)


def _standardised(point: Expr, density: Distribution) -> str:
    """A point of the formula, on the scale on which the density has mean 0 and variance 1."""
    if point.is_infinite:
        return str(point)
    z = (point.evalf(40) - density.centre.evalf(40)) / density.spread.evalf(40)
    return f"{round(float(z), 15) + 0:.{SHOWN_DIGITS}g}"
