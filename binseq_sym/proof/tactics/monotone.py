"""Inequalities by calculus: monotonicity away from a point, concavity between two, and balls that cover a box.

Numerics only choose what to try. Each step that is taken is proved.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

from flint import arb, ctx

from binseq_sym.numeric.arbs import exact
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.smt import WORK
from binseq_sym.proof.kernel.analysis.limits import limit_at_infinity
from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point, fraction, order, truth
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    add,
    has_binder,
    make,
    neg,
    num,
    substitute,
    subterms,
    var,
)
from binseq_sym.proof.search.domain import abstract_functions, at_example
from binseq_sym.proof.search.sampling import Sampler

MAX_DEPTH = 5  # derivatives, one after another
MAX_BOXES = 6_000
CUTS = (4, 40)  # where an unbounded interval is cut, with balls inside and another method beyond
ORDERS = ("<", "<=", ">", ">=")
Facts = Sequence[Term]


def by_monotonicity(goal: Term, facts: Facts) -> bool:
    """For a goal that is continuous wherever it is defined."""
    if goal.op == "=":
        return all(by_monotonicity(make(op, *goal.args), facts) for op in (">=", "<="))
    # Of the abstract functions, only one with a density, or its inverse, is known to have a derivative.
    unknown = any(not getattr(function.inverts or function, "density", None) for function in abstract_functions(goal))
    rough = unknown or any(part.op in ("if", *BINDERS) for part in subterms(goal))
    if goal.op not in ORDERS or rough:
        return False
    large, small = goal.args if ">" in goal.op else goal.args[::-1]
    gaps = [add(large, neg(small))]
    if all(_direct(make(">", side, ZERO), facts) for side in goal.args):
        gaps.append(add(template("log(u)", large), neg(template("log(u)", small))))
    strict = "=" not in goal.op
    for depth, gap in product((1, 2, MAX_DEPTH), gaps):
        with share(0.05 * depth):
            if _by_slopes(gap, strict, facts, depth):
                return True
    # A bound such as sin(x) < x may be plain far out, and need calculus only near 0.
    sizes = [template("abs(u)", var(name)) for name in sorted(goal.free)]
    split = (size for size in sizes if _direct(goal, [*facts, make(">", size, num(2))]))
    return any(_by_slopes(gaps[0], strict, [*facts, make("<=", size, num(2))], MAX_DEPTH) for size in split)


def _sign(gap: Term, strict: bool) -> Term:
    return make(">" if strict else ">=", gap, ZERO)


def _direct(goal: Term, facts: Facts) -> bool:
    return Prover(facts, WORK // 4).proves(goal)


def _plausible(goal: Term, facts: Facts) -> bool:
    sampler = Sampler([at_example(fact, 0) for fact in facts], [goal := at_example(goal, 0)])
    start = sampler.complete({}, attempts=4)
    try:
        points = (exact_point(sample) for sample in sampler.walk(start, 14)) if start else ()
        return all(truth(goal, point) is not False for point in points)
    except Undefined:
        return False


def _positive(gap: Term, strict: bool, facts: Facts, depth: int, along: str | None = None) -> bool:
    goal = _sign(gap, strict)
    return _plausible(goal, facts) and (_direct(goal, facts) or _by_slopes(gap, strict, facts, depth, along))


def _by_slopes(gap: Term, strict: bool, facts: Facts, depth: int, along: str | None = None) -> bool:
    # A variable that few hypotheses mention is the likeliest to be the one that moves.
    names = sorted(gap.free, key=lambda name: (sum(name in fact.free for fact in facts), name))
    for name in ([along] if along else names) if depth else []:
        with suppress(OutOfReach):
            lows, highs = bounds(name, facts)
            others = [var(other) for other in sorted(gap.free - {name})]
            constants = [part for part in subterms(gap) if not part.free and part.op in ("call", "const")]
            anchors = [*lows, *highs, ZERO, ONE, *others, *constants[:3], INFINITY, MINUS_INFINITY]
            if any(_away_from(gap, strict, facts, depth, name, anchor) for anchor in dict.fromkeys(anchors)):
                return True
            if lows and highs and _concave(gap, strict, facts, depth, name, lows[0], highs[0]):
                return True
    return False


def _away_from(gap: Term, strict: bool, facts: Facts, depth: int, name: str, anchor: Term) -> bool:
    """The gap is not negative at the anchor, and rises along the way from there to any point of the domain."""
    x, t = var(name), var(f"{name}#{depth}")
    moved, slope = (substitute(part, {name: t}) for part in (gap, differentiate(gap, name)))
    infinite = anchor in (INFINITY, MINUS_INFINITY)
    ways = []
    for rising, (low, high) in ((slope, (anchor, x)), (neg(slope), (x, anchor))):
        if low is not INFINITY and high is not MINUS_INFINITY:
            pairs = [pair for pair in ((low, t), (t, high)) if not infinite or anchor not in pair]
            inside, closed = ([*facts, *(make(op, *pair) for pair in pairs)] for op in ("<", "<="))
            if not _plausible(_sign(rising, False), inside):
                return False
            ways.append((rising, inside, closed))
    if infinite:
        start = limit_at_infinity(substitute(gap, {name: t if anchor is INFINITY else neg(t)}), t.value, Prover(facts))
    else:
        start = substitute(gap, {name: anchor})
    if not (_plausible(_sign(start, False), facts) and _direct(_sign(start, False), facts)):
        return False
    # A strict inequality comes from the anchor, or else from a strict slope over a way of some length.
    strictly = strict and not _direct(_sign(start, True), facts)
    if strictly and not infinite and not _direct(make("!=", x, anchor), facts):
        return False
    return all(
        Prover(inside, WORK // 4).contradictory()
        or (_direct(make("=", moved, moved), closed) and _positive(rising, strictly, inside, depth - 1, t.value))
        for rising, inside, closed in ways
    )


def _concave(gap: Term, strict: bool, facts: Facts, depth: int, name: str, low: Term, high: Term) -> bool:
    """A concave function is least at an end."""
    t = var(f"{name}#{depth}")
    moved, bend = (substitute(part, {name: t}) for part in (gap, differentiate(gap, name, 2)))
    inside, closed = ([*facts, make(op, low, t), make(op, t, high)] for op in ("<", "<="))
    return (
        all(_positive(substitute(gap, {name: end}), strict, facts, 0) for end in (low, high))
        and _direct(make("=", moved, moved), closed)
        and _positive(neg(bend), False, inside, depth - 1, t.value)
    )


def bounds(name: str, facts: Facts) -> tuple[list[Term], list[Term]]:
    """What the hypotheses put directly below the variable, and above it."""
    x, lows, highs = var(name), [], []
    for fact in facts:
        if fact.op in ORDERS:
            small, large = fact.args if "<" in fact.op else fact.args[::-1]
            if large is x and name not in small.free:
                lows.append(small)
            if small in (x, template("abs(u)", x)) and name not in large.free:
                highs.append(large)
                lows += [] if small is x else [neg(large)]
    return lows, highs


def by_covering(goal: Term, facts: Facts) -> bool:
    """For a goal that is known to be defined, and true with some room."""
    if goal.op == "=" or goal.op not in RELATIONS or has_binder(goal, *facts):
        return False
    box = {name: interval(name, facts) for name in sorted(goal.free)}
    relevant = [fact for fact in facts if fact.free <= goal.free and fact.op in RELATIONS]
    if all(None not in ends for ends in box.values()):
        return _covered(goal, relevant, box)
    if len(box) > 1:
        return False
    ((name, (low, high)),) = box.items()
    for cut in map(Fraction, CUTS):
        ends = (-cut if low is None else low, cut if high is None else high)
        beyond = [make(op, var(name), num(at)) for op, at, end in (("<", -cut, low), (">", cut, high)) if end is None]
        tails = (_direct(goal, [*facts, far]) or by_monotonicity(goal, [*facts, far]) for far in beyond)
        if ends[0] < ends[1] and _covered(goal, relevant, {name: ends}) and all(tails):
            return True
    return False


def interval(name: str, facts: Facts, seen: frozenset[str] = frozenset()) -> tuple[Fraction | None, Fraction | None]:
    """Rational bounds, also through other variables, as in 0 < x < y < 1."""

    def numbers(terms: list[Term], side: int) -> Iterator[Fraction]:
        for term in terms:
            if term.op == "var" and term.value not in seen:
                end = interval(term.value, facts, seen | {name})[side]
                yield from [] if end is None else [end]
            elif not term.free:
                with suppress(InsufficientPrecision, Undefined):
                    value = enclose(term, {}, 64)
                    ball = isinstance(value, arb)
                    yield fraction((value.upper() if side else value.lower()) if ball else value)

    lows, highs = bounds(name, facts)
    return max(numbers(lows, 0), default=None), min(numbers(highs, 1), default=None)


def _covered(goal: Term, facts: Facts, whole: dict[str, Any]) -> bool:
    boxes = [whole]
    for _ in range(MAX_BOXES):
        if not boxes:
            return True
        box = boxes.pop()
        with ctx.workprec(64):
            point = {name: arb(exact(low)).union(arb(exact(high))) for name, (low, high) in box.items()}
        if _throughout(goal, point) or any(_throughout(fact, point) is False for fact in facts):
            continue
        name = max(box, key=lambda key: (box[key][1] - box[key][0]) / (whole[key][1] - whole[key][0] or 1))
        low, high = box[name]
        if high - low <= (whole[name][1] - whole[name][0]) / 2**40:
            return False
        boxes += [box | {name: (low, (low + high) / 2)}, box | {name: ((low + high) / 2, high)}]
    return False


def _throughout(relation: Term, point: dict[str, Any]) -> bool | None:
    with suppress(Undefined):
        if isinstance(sign := order(relation, point, (64,)), int):
            return sign in RELATIONS[relation.op]
    return None
