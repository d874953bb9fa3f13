"""The search for a counterexample, which also cross-examines every proof."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Context
from fractions import Fraction
from itertools import takewhile
from typing import Any

from flint import arb, ctx

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.queries import GLANCE
from binseq_sym.proof.kernel.enclosure.balls import PRECISIONS, TIE, enclose, exact_point, order, rational_value, truth
from binseq_sym.proof.language.budget import BudgetExceeded, share, spend
from binseq_sym.proof.language.printer import span
from binseq_sym.proof.language.prose import Prose, Span
from binseq_sym.proof.language.terms import (
    NEGATIONS,
    RELATIONS,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    make,
    num,
    substitute,
    subterms,
)
from binseq_sym.proof.search.domain import World, at_example
from binseq_sym.proof.search.sampling import Sample
from binseq_sym.proof.search.special_points import descend, far_points, lattice, margin, named, near_zeros
from binseq_sym.proof.tactics.induction import unrolled

FINE = (128, 512, 4096)
COSTLY = (80, 240)  # precisions for a statement with an integral; the second only if it has no variable
SETTLED = 4  # points beyond balls that a thorough search tries to settle by algebra
DESCENTS = 4
PLAIN = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "3", "1/4", "3/4")))


class Counterexample(Exception):
    """A point that meets the hypotheses, at which the relation is certainly false."""

    def __init__(self, values: dict[str, Term], place: Prose, sides: str) -> None:
        self.values, self.place, self.sides = values, place, sides
        self.objects: dict[str, str] = {}  # its functions, families and random variables, in words


class NotDefined(OutOfReach):
    def __init__(self, words: Prose) -> None:
        self.words = words


@dataclass
class Search:
    """Looks at one relation in one world. Raises `Counterexample` or `NotDefined`."""

    world: World
    relation: Term
    agreed: list[Sample] = field(default_factory=list)  # where it holds, or its sides are too close to tell apart
    blurred: list[Sample] = field(default_factory=list)
    touches: bool = False  # whether the sides were seen to come together
    signs: set[int] = field(default_factory=set)
    settled: int = 0

    def __post_init__(self) -> None:
        self.goal = at_example(self.relation, self.world.example)
        self.costly = any(part.op == "integral" for part in subterms(self.goal))

    def look(self, samples: Iterable[Sample], thorough: bool = False) -> None:
        for sample in samples:
            if sample not in self.agreed and sample not in self.blurred:
                try:
                    holds = self._at(sample, thorough and self.settled < SETTLED)
                except Counterexample as found:
                    raise self._plainest(sample, found) from None
                (self.agreed if holds else self.blurred).append(sample)

    def _at(self, sample: Sample, closely: bool = False) -> bool:
        point = exact_point(sample)
        return self._holds(self.goal, point, {name: num(value) for name, value in sample.items()}, closely)

    def _plainest(self, sample: Sample, found: Counterexample) -> Counterexample:
        """The counterexample, with each coordinate made as simple as it can be while it stays one."""
        with suppress(BudgetExceeded):
            for name, value in sorted(sample.items()) if not self.costly else ():
                rounded = (Fraction(Context(digits).divide(value.numerator, value.denominator)) for digits in (1, 2, 4))
                for plain in takewhile(value.__ne__, (*PLAIN, *rounded)):
                    trial = sample | {name: plain}
                    try:
                        if self.world.sampler.admits(trial):
                            self._at(trial)
                    except NotDefined:
                        continue
                    except Counterexample as simpler:
                        sample, found = trial, simpler
                        break
        return found

    def probe(self, values: dict[str, Term], exactly: bool = True) -> bool:
        """Look at a point given by formulas. Returns whether it is known to be in the domain."""
        hypotheses = (substitute(hypothesis, values) for hypothesis in self.world.sampler.hypotheses)
        try:
            inside = all(Prover([], GLANCE).proves(h) if exactly else truth(h, {}) for h in hypotheses)
        except Undefined:
            return False
        if inside:
            self._holds(substitute(self.goal, values), {}, values, exactly)
        return inside

    def follow(self, hints: Iterable[Mapping[str, Fraction]]) -> None:
        """Look where z3 saw the relation fail."""
        sampler = self.world.sampler
        for hint in hints:
            if (sample := sampler.complete(hint, attempts=2)) is not None:
                self.look([sample], thorough=True)
            self.probe(named(self.world.start | {name: x for name, x in hint.items() if name in sampler.names}))

    def probe_boundaries(self) -> None:
        """A short tour of the ends of the domain, for a relation that is dear to evaluate."""
        sampler = self.world.sampler
        scales = [("16",)] if self.goal.op == "=" else [("16",), ("10^4",), ("10^40",)]
        for values in (values for scale in scales for values in far_points(sampler, self.world.start, scale)):
            sample = {name: number for name, value in values.items() if (number := rational_value(value)) is not None}
            if len(sample) == len(values) and sampler.admits(sample):
                self.look([sample])

    def probe_zeros(self) -> bool:
        """Look where a part of the relation vanishes. Returns whether balls had something to say at each such point."""
        samples = list(filter(self.world.sampler.admits, near_zeros(self.goal, self.world.start)))
        self.look(samples)
        return not any(sample in self.blurred for sample in samples)

    def scan(self) -> None:
        """Go through the integers in order, until the budget's share is spent."""
        sampler = self.world.sampler
        names = sorted(sampler.whole & self.goal.free)
        for sample in lattice(self.world.start, names) if names else ():
            if sampler.admits(sample) and self.is_suspect(sample):
                self.look([sample], thorough=True)
            spend(1)

    def is_suspect(self, sample: Sample) -> bool:
        """Whether a glance shows the relation to fail at the point, or cannot part sides that should differ."""
        try:
            if self.goal.op not in RELATIONS:
                return truth(self.goal, exact_point(sample)) is False
            sign = order(self.goal, exact_point(sample), (64,))
        except Undefined:
            return True
        return (sign if isinstance(sign, int) else 0) not in RELATIONS[self.goal.op]

    def reach(self) -> None:
        """Go to the ends of the domain."""
        for sample in self.agreed[:2]:
            for values in far_points(self.world.sampler, sample):
                self.probe(values, exactly=False)

    def hunt(self) -> None:
        """Go down from the points at which the relation holds most narrowly."""
        sampler = self.world.sampler
        if self.goal.op not in RELATIONS or self.goal.op == "=":
            return
        margins = [(m, index) for index, sample in enumerate(self.agreed) if (m := margin(self.goal, sample))]
        ranked = [(m, self.agreed[index]) for m, index in sorted(margins)]
        moderate = [(m, sample) for m, sample in ranked if all(1e-2 < abs(x) < 1e3 for x in sample.values())]
        for value, start in ranked[:1] + moderate[:DESCENTS] + moderate[DESCENTS :: max(1, len(moderate) // DESCENTS)]:
            with share(0.1):
                sample, vanishes = descend(self.goal, sampler, start, value)
                self.look([sample])
                # Sides may meet at an edge that the domain leaves out.
                self.touches |= vanishes and self.probe(named(sample))

    def _holds(self, goal: Term, point: dict[str, Any], values: dict[str, Term], closely: bool) -> bool:
        """Raises where the goal fails; otherwise whether balls had anything to say."""
        ladder = COSTLY[:1] if self.costly else FINE if closely else PRECISIONS
        try:
            sign = order(goal, point, ladder) if goal.op in RELATIONS else None
            if self.costly and sign == TIE and not values:
                with share(0.2):
                    sign = finer if isinstance(finer := order(goal, point, COSTLY[1:]), int) else sign
            holds = truth(goal, point) if goal.op == "integer" else None
        except Undefined as error:
            place = self.world.describe(values)
            raise NotDefined([span(error.part), Span(" is not defined"), *(place and [Span(" at "), *place])]) from None
        # Far out, sides that differ may be too close for any precision.
        self.touches |= sign == TIE and bool(point or not values) and all(abs(x) < 8 for x in point.values())
        if isinstance(sign, int):
            self.signs.add(sign)
            holds = sign in RELATIONS[goal.op]
        elif closely and goal.op in RELATIONS and not self.costly:
            self.settled += 1
            if Prover([], GLANCE).proves(make(NEGATIONS[goal.op], *unrolled(substitute(goal, values)).args)):
                holds, sign = False, 0 if 0 not in RELATIONS[goal.op] and sign == TIE else None
        if holds is False:
            sides = _sides(goal, point, COSTLY if self.costly else (256, 4096), equal=sign == 0)
            raise Counterexample(self.world.values(values), self.world.describe(values), sides)
        return bool(holds) or sign == TIE


def shown_sides(relation: Term) -> str:
    """The values of the two sides of a relation that has no variable."""
    return _sides(relation, {}, (256, 4096), equal=order(relation, {}) == 0)


def _sides(goal: Term, point: dict[str, Any], ladder: tuple[int, int], equal: bool) -> str:
    if goal.op not in RELATIONS:
        return ""
    texts: list[str] = []
    for bits, digits in ((ladder[0], 10), (ladder[1], 40), (ladder[1], 120)):
        with suppress(InsufficientPrecision):
            texts = [_decimal(side, point, bits, digits) for side in goal.args]
            if equal or len(set(texts)) == len(texts):
                return " and ".join(texts)
    return " and ".join(texts) + ", to these digits" if texts else ""


def _decimal(term: Term, point: dict[str, Any], bits: int, digits: int) -> str:
    with ctx.workprec(bits):
        ball = arb(enclose(term, point, bits))
        if ball.contains(0) and ball.rad() < 1e-20:
            return "0" if ball == 0 else "about 0"
        if ball.rel_accuracy_bits() < 4:
            raise InsufficientPrecision
        mantissa, mark, exponent = ball.str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent
