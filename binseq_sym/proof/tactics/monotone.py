"""Inequalities by the mean value theorem: a gap that rises away from a point, or is concave between two.

Numerics only choose what to try.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.queries import GLANCE
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.analysis.limits import limit
from binseq_sym.proof.kernel.analysis.mean_value import end_value, is_continuous, mean_value
from binseq_sym.proof.kernel.enclosure.balls import exact_point, order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import between, conjuncts, defined, fresh, put
from binseq_sym.proof.language.functions import Function
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    OutOfReach,
    Term,
    Undefined,
    make,
    mul,
    subterms,
    var,
)
from binseq_sym.proof.search.domain import at_example
from binseq_sym.proof.search.sampling import Sample
from binseq_sym.proof.tactics.reading import NormalForm, bounds, is_plausible, samples
from binseq_sym.proof.tactics.splitting import kinks
from binseq_sym.proof.tactics.steps import (
    ORDERS,
    Facts,
    Tactic,
    at_value,
    by_algebra,
    by_cases,
    by_shape,
    by_sign,
    first,
    follows,
    from_gap,
    gap_of,
    need,
    paid,
    rewriting,
)

_WEAK = {">": ">=", ">=": ">=", "=": "="}
_FLIPPED = {">": "<", ">=": "<=", "=": "="}


def limit_of(term: Term, facts: Facts) -> Theorem:
    """That a limit equals a real number."""
    theorem = limit(term, facts)
    need(theorem.conclusion.op == "=")
    return theorem


def by_monotonicity(goal: Term, facts: Facts, prove: Tactic, from_zeros: bool = False) -> Theorem:
    """The gap has its sign at an anchor, and moves away from 0 along the way from there to any point.

    Anchors at which the gap vanishes come first. With `from_zeros`, no other is tried.
    """
    need(goal.op in (*ORDERS, "="))
    gap, op = gap_of(goal)
    ways = [_Way(gap, op, var(name), facts, prove) for name in _moving(gap, facts)]

    def choices() -> Iterator[Callable[[], Theorem]]:
        later = []
        for way, anchor in ((each, place) for each in ways for place in each.anchors()):
            later.append(partial(way.away_from, anchor))
            if anchor not in INFINITIES and way.vanishes(anchor):
                yield later.pop()
        yield from [] if from_zeros else later

    return from_gap(first(choices()), goal, facts)


def by_concavity(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    need(goal.op in ORDERS)
    gap, op = gap_of(goal)
    ways = (_Way(gap, op, var(name), facts, prove) for name in _moving(gap, facts))
    return from_gap(first(way.concave for way in ways), goal, facts)


def _moving(gap: Term, facts: Facts) -> list[str]:
    """A variable that few hypotheses mention is the likeliest to be the one that moves."""
    kinked = frozenset().union(*(part.free for part, _ in kinks(gap)))
    names = (name for name in gap.free - kinked if is_continuous(gap, name))
    return sorted(names, key=lambda name: (sum(name in fact.free for fact in facts), name))


class _Way:
    """The goal `gap op 0`, as a function of x."""

    def __init__(self, gap: Term, op: str, x: Term, facts: Facts, prove: Tactic) -> None:
        self.gap, self.op, self.x, self.facts, self.prove = gap, op, x, facts, prove
        self.goal, self.t = make(op, gap, ZERO), fresh(x.value)
        self.moved = put(gap, {x.value: self.t})

    def anchors(self) -> list[Term]:
        """The ends of the domain, and the places where a gap tends to vanish."""
        name, (lows, highs) = self.x.value, bounds(self.x.value, self.facts)
        others = [var(other) for other in sorted(self.gap.free - {name})]
        constants = [part for part in subterms(self.gap) if not part.free and part.op in ("call", "const")]
        found = dict.fromkeys([*lows, *highs, ZERO, ONE, *others, *self.zeros(), *constants[:3]])
        ends = [end for end, known in ((INFINITY, highs), (MINUS_INFINITY, lows)) if not known]
        return [*found, *ends]

    def vanishes(self, anchor: Term) -> bool:
        """Whether the gap seems to be 0 there."""
        value = at_example(self.at(anchor), 0)
        with suppress(Undefined):
            signs = [order(make("=", value, ZERO), exact_point(point), (128,)) for point in self.points]
            return (
                not {-1, 1}.intersection(signs) if signs else follows(make("=", self.at(anchor), ZERO), self.facts, 0)
            )
        return False

    @cached_property
    def points(self) -> list[Sample]:
        return samples(self.facts, self.gap, count=1)

    def zeros(self) -> Iterator[Term]:
        """Where a factor of the slope vanishes."""
        with suppress(OutOfReach):
            form = NormalForm(differentiate(self.gap, self.x.value), self.facts)
            for factor, exponent in form.value.factors()[1]:
                if exponent > 0 and (root := form.root(factor, self.x)):
                    yield root

    def at(self, place: Term) -> Term:
        return put(self.gap, {self.x.value: place})

    def region(self, low: Term, high: Term, facts: Facts) -> tuple[list[Term], list[Term]]:
        """The facts with t between the ends; and what they say of t, as facts about x."""
        ends = conjuncts(between(low, self.t, high, whole=False))
        inside, name = [*facts, *ends], self.x.value
        prover = Prover(inside, GLANCE // 4)
        kept = [f for f in facts if name not in f.free or (f.op in ORDERS and prover.proves(put(f, {name: self.t})))]
        kept += [put(end, {self.t.value: self.x}) for end in ends if name not in end.free]
        return inside, list(dict.fromkeys(kept))

    def slope(self, f: Term, op: str, low: Term, high: Term, facts: Facts) -> Theorem:
        """The sign of f' at t, between the ends."""
        inside, region = self.region(low, high, facts)
        slope = plain = differentiate(f, self.x.value)
        with suppress(OutOfReach):
            form = NormalForm(slope, region)
            plain = form.product(form.value)
        if plain.free < slope.free:
            sign = rewriting([by_algebra(make("=", slope, plain), region)], make(op, slope, ZERO), region, self.prove)
        else:
            sign = self.prove(make(op, slope, ZERO), region)
        return paid(logic.instantiate(sign, {self.x.value: self.t}), inside)

    def away_from(self, anchor: Term) -> Theorem:
        x, weak = self.x, _WEAK[self.op]
        sides = {1: (anchor, x), -1: (x, anchor)}
        for side, ends in sides.items():
            case = make("<", *ends)
            if anchor in INFINITIES:
                possible, case = side != INFINITIES[anchor], make("=", ZERO, ZERO)
            else:
                possible = not follows(make(">=", *ends), self.facts)
            slope = make(weak if side > 0 else _FLIPPED[weak], differentiate(self.gap, x.value), ZERO)
            need(not possible or is_plausible(slope, self.region(*ends, [*self.facts, case])[1]))
        by_limit = anchor in INFINITIES or not follows(defined(self.at(anchor)), self.facts, 5 * GLANCE)

        def towards(side: int, goal: Term, facts: Facts) -> Theorem:
            start = self.start(anchor, ("limit right" if side > 0 else "limit left") if by_limit else None, facts)
            op = self.op if start.conclusion.op == weak else weak
            slope = self.slope(self.gap, op if side > 0 else _FLIPPED[op], *sides[side], facts)
            change = mean_value(self.moved, self.t, *sides[side], slope, (by_limit and side > 0, by_limit and side < 0))
            return by_shape(goal, facts, change.conclusion.args, paid(change, facts, start), start)

        if anchor in INFINITIES:
            return towards(-INFINITIES[anchor], self.goal, self.facts)
        there = at_value(x, anchor, self.prove)
        return by_sign(x, anchor, self.goal, self.facts, partial(towards, -1), there, partial(towards, 1))

    def start(self, anchor: Term, side: str | None, facts: Facts) -> Theorem:
        """The gap's sign at the anchor: a strict one if that is wanted and can be had."""
        place = end_value(self.moved, self.t, anchor, side)
        equations = [limit_of(place, facts)] if side else []
        value = equations[0].conclusion.args[1] if side else place
        ops = dict.fromkeys([self.op, _WEAK[self.op]])
        sign = first(partial(self.prove, make(op, value, ZERO), facts) for op in ops)
        return logic.replace_equals(sign, make(sign.conclusion.op, place, ZERO), equations) if side else sign

    def concave(self) -> Theorem:
        """If the slope at x is not negative, the gap has risen from the low end. Otherwise it falls to the high one."""
        x, name, t = self.x, self.x.value, self.t
        lows, highs = bounds(name, self.facts)
        need(lows and highs)
        low, high = lows[0], highs[0]
        slope = differentiate(self.gap, name)
        goals = [make(self.op, self.at(end), ZERO) for end in (low, high)]
        need(all(is_plausible(goal, self.facts) for goal in goals))
        region = [*(fact for fact in self.facts if name not in fact.free), make("<", low, x), make("<", x, high)]
        need(is_plausible(make("<=", differentiate(slope, name), ZERO), region))
        starts = [by_algebra(goal, self.facts) for goal in goals]
        bend = self.prove(make("<=", differentiate(slope, name), ZERO), region)

        def towards(side: int, goal: Term, facts: Facts) -> Theorem:
            s = fresh(name)
            ends, span = ((low, x), (t, x)) if side > 0 else ((x, high), (x, t))
            inside = [*facts, *conjuncts(between(ends[0], t, ends[1], whole=False))]
            within = [*inside, *conjuncts(between(span[0], s, span[1], whole=False))]
            falls = mean_value(put(slope, {name: s}), s, *span, paid(logic.instantiate(bend, {name: s}), within))
            case = logic.assume(make(">=" if side > 0 else "<", slope, ZERO))
            wanted = make(">=" if side > 0 else "<=", put(slope, {name: t}), ZERO)
            sign = by_shape(wanted, inside, falls.conclusion.args, paid(falls, inside), case)
            change = paid(mean_value(self.moved, t, *ends, sign), facts, *starts)
            return by_shape(goal, facts, change.conclusion.args, change, starts[side < 0])

        def within(goal: Term, facts: Facts) -> Theorem:
            condition = make(">=", slope, ZERO)
            proofs = (towards(s, goal, [*facts, make(op, slope, ZERO)]) for s, op in ((1, ">="), (-1, "<")))
            return paid(logic.cases(condition, *proofs), facts)

        above = partial(by_cases, make("<", x, high), if_true=within, if_false=at_value(x, high, self.prove))
        return by_cases(make("<", low, x), self.goal, self.facts, above, at_value(x, low, self.prove))


def by_clearing(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Drop the factors whose sign is known. If a logarithm's coefficient goes too, one derivative removes it."""
    need(goal.op in ORDERS)
    gap, op = gap_of(goal)
    form = NormalForm(gap, facts)
    constant, factors = form.value.factors()
    core = form.forms.tower.one * (1 if constant > 0 else -1)
    for factor, exponent in factors:
        signs = form.forms.solver.signs(factor)
        if exponent % 2 and (len(signs - {0}) > 1 or (op == ">" and 0 in signs)):
            core *= factor
        elif exponent % 2 and -1 in signs:
            core = -core

    def through(reduced: Ratio) -> Theorem:
        small, multiplier = form.term(reduced), form.product(form.value * reduced**-1)
        need((multiplier.free or small.free < gap.free) and small is not gap)
        known = prove(make(op, small, ZERO), facts)
        premises = (
            known,
            by_algebra(make(op, multiplier, ZERO), facts),
            by_algebra(make("=", gap, mul(multiplier, small)), facts),
        )
        return from_gap(by_shape(make(op, gap, ZERO), facts, [gap, multiplier, small], *premises), goal, facts)

    return first(partial(through, reduced) for reduced in [*_isolating(core, form), core])


def _isolating(core: Ratio, form: NormalForm) -> Iterator[Ratio]:
    """The polynomial over its coefficient of a function that has an algebraic derivative, such as log or atan."""
    for index in sorted(core.generators):
        kind = form.forms.tower.origins.get(index, (None,))[0]
        if (
            isinstance(kind, Function)
            and kind.name in ("log", "atan", "asin", "erf")
            and core.top.degrees()[index] == 1
        ):
            coefficient = core.field.ratio(core.top.derivative(index))
            for sign, relation in ((1, ">"), (-1, "<")) if coefficient.rational is None else ():
                if form.forms.solver.entails(coefficient, relation, briefly=True):
                    yield core * (coefficient * sign) ** -1
