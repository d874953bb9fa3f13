"""Inequalities in one variable: balls cover the line, except for small neighbourhoods of a few points.

Those are the infinite ends, and the points where the sides touch or are not smooth. A change of variable moves each
side of such a point to just right of 0, where `germs` finds the sign.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis.covering import Uncovered, cover
from binseq_sym.proof.kernel.enclosure.balls import order, truth
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import fresh, negation, put
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    OutOfReach,
    Term,
    Undefined,
    add,
    inv,
    make,
    mul,
    neg,
    num,
    var,
)
from binseq_sym.proof.search.special_points import named
from binseq_sym.proof.tactics.germs import germ
from binseq_sym.proof.tactics.reading import approximately, interval, tidied
from binseq_sym.proof.tactics.steps import (
    ORDERS,
    Facts,
    NoProof,
    Tactic,
    at_value,
    by_absurdity,
    by_algebra,
    by_cases,
    by_sign,
    changed_back,
    first,
    from_gap,
    gap_of,
    need,
    paid,
)

MAX_POINTS = 8  # that are set apart, one within another's case
RADII = (Fraction(1, 4), Fraction(1, 2**6), Fraction(1, 2**16))  # at which algebra is tried, if no sign is found


def by_covering(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """Several variables need a bounded box, and some room between the sides."""
    need(goal.op in (*ORDERS, "!=") and not goal.height)
    box = {name: interval(name, facts) for name in sorted(goal.free)}
    if len(box) == 1:
        ((name, (low, high)),) = box.items()
        return _Line(var(name), prove, _relevant(goal, facts)).between(low or MINUS_INFINITY, high or INFINITY)(
            goal, facts
        )
    ends = {name: (low, high) for name, (low, high) in box.items() if low and high}
    need(len(ends) == len(box) and not _touches(goal, facts))
    return paid(cover(goal, ends, _relevant(goal, facts)), facts)


def _touches(goal: Term, facts: Facts) -> bool:
    """Whether the sides are the same at u = v, where u <= v is all that ties those two variables."""
    for fact in facts:
        in_turn = fact.op in ("<=", ">=") and all(side.op == "var" for side in fact.args)
        if in_turn and sum(fact.free <= other.free for other in facts) == 1:
            left, right = (in_order(put(side, {fact.args[0].value: fact.args[1]})) for side in goal.args)
            if left is right:
                return True
    return False


def _relevant(goal: Term, facts: Facts) -> list[Term]:
    plain = (fact for fact in facts if fact.op in (*RELATIONS, "integer") and not fact.height)
    return [fact for fact in plain if fact.free and fact.free <= goal.free]


class _Line:
    def __init__(self, x: Term, prove: Tactic, own: list[Term]) -> None:
        self.x, self.prove, self.own = x, prove, own
        self.points = 0

    def between(self, low: Term, high: Term) -> Tactic:
        """For facts that put x between these two."""
        return partial(self._between, low, high)

    def _between(self, low: Term, high: Term, goal: Term, facts: Facts) -> Theorem:
        if high is INFINITY:
            return self._beside(high, -1, low)(goal, facts)
        if low is MINUS_INFINITY:
            return self._beside(low, 1, high)(goal, facts)
        likely = (point for point in (low, high, ZERO, ONE) if _place(low) <= _place(point) <= _place(high))
        point = next((point for point in likely if self._is_delicate(goal, point)), None)
        if point is None:
            try:
                return paid(cover(goal, {self.x.value: (low, high)}, self.own), facts)
            except Uncovered as failure:
                point = named(failure.point)[self.x.value]
                need(point.op != "num" or point.value.denominator < 10**6)
        self.points += 1
        need(self.points <= MAX_POINTS)
        sides = self._beside(point, -1, low), at_value(self.x, point, self.prove), self._beside(point, 1, high)
        return by_sign(self.x, point, goal, facts, *sides)

    def _is_delicate(self, goal: Term, point: Term) -> bool:
        """Whether the sides meet there, or have no value, while the facts hold nearby."""
        with suppress(Undefined):
            if isinstance(sign := order(put(goal, {self.x.value: point}), {}), int) and sign:
                return False
        for nudge in (Fraction(1, 2**80), Fraction(0), Fraction(-1, 2**80)):
            with suppress(Undefined):
                if all(truth(put(f, {self.x.value: add(point, num(nudge))}), {}) is not False for f in self.own):
                    return True
        return False

    def _beside(self, point: Term, side: int, end: Term) -> Tactic:
        """For facts that put x strictly on one side of the point, and no further than `end`."""

        def tactic(goal: Term, facts: Facts) -> Theorem:
            radius, near = self._near(point, side, goal, facts)
            edge = tidied(self._moved(point, side, num(radius)))
            rest = self.between(edge, end) if side > 0 else self.between(end, edge)
            return by_cases(make("<=" if side > 0 else ">=", self.x, edge), goal, facts, near, rest)

        return tactic

    def _moved(self, point: Term, side: int, u: Term) -> Term:
        """The place that is u away from the point, on that side; or 1/u away from 0, towards an infinite one."""
        if point in INFINITIES:
            return inv(u) if side < 0 else neg(inv(u))
        return add(point, u if side > 0 else neg(u))

    def _near(self, point: Term, side: int, goal: Term, facts: Facts) -> tuple[Fraction, Tactic]:
        """A radius, and a proof within it: the goal holds there, or a fact fails."""
        x, u = self.x, fresh("u")
        distance = mul(num(-side), inv(x)) if point in INFINITIES else mul(num(side), add(x, neg(point)))
        old = {x: self._moved(point, side, u)}

        def by_germ(relation: Term) -> tuple[Fraction, Tactic]:
            moved = put(relation, {x.value: old[x]})
            radius, sign = germ(gap_of(moved)[0], u)
            need(RELATIONS[sign.conclusion.op] <= RELATIONS[gap_of(moved)[1]])
            theorem = from_gap(sign, moved, sign.hypotheses)

            def tactic(goal: Term, facts: Facts) -> Theorem:
                back = changed_back(theorem, relation, facts, old, {u: distance})
                return back if relation is goal else logic.contradiction(logic.assume(negation(relation)), back, goal)

            return radius, tactic

        def directly(radius: Fraction) -> tuple[Fraction, Tactic]:
            within = [*facts, make("<=" if side > 0 else ">=", x, self._moved(point, side, num(radius)))]
            theorem = first(partial(tactic, goal, within) for tactic in (by_absurdity, by_algebra))
            return radius, lambda _, facts: paid(theorem, facts)

        excluding = [fact for fact in self.own if self._fails(fact, self._moved(point, side, num(Fraction(1, 2**40))))]
        attempts: list[Callable[[], tuple[Fraction, Tactic]]] = [
            *(partial(by_germ, negation(fact)) for fact in excluding if fact.op in RELATIONS),
            *[partial(by_germ, goal)] * (not excluding),
            *(partial(directly, radius) for radius in RADII),
        ]
        for attempt in attempts:
            with suppress(OutOfReach):
                return attempt()
        raise NoProof

    def _fails(self, fact: Term, at: Term) -> bool:
        with suppress(Undefined):
            return fact.op in RELATIONS and truth(put(fact, {self.x.value: at}), {}) is False
        return False


def _place(constant: Term) -> Fraction:
    value = approximately(constant)
    if value is None:
        raise NoProof
    return value
