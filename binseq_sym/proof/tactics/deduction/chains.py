"""Relations by following known ones, link by link."""

from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.terms import (
    Term,
    make,
)
from binseq_sym.proof.tactics.deduction.arithmetic import algebra, by_calculus, in_normal_form
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context
from binseq_sym.proof.tactics.deduction.shapes import (
    ORDERS,
    alike,
    ascending,
    key,
    unknowns,
)
from binseq_sym.proof.tactics.deduction.termwise import term_by_term
from binseq_sym.proof.tactics.deduction.transitivity import by_order

MAX_LINKS = 8  # of a chain


def chain(context: Context, goal: Term, effort: int, typed: bool = False) -> Theorem | None:
    """Follow known relations from either side of the goal, until what is left is plain."""
    if goal.op not in (*ORDERS, "="):
        return None
    links: list[tuple[Term, str, Term, Theorem]] = []
    for fact in list(context.facts.values())[::-1]:
        if fact.conclusion.op in (*ORDERS, "=") and fact.conclusion.free & goal.free:
            simple = fact if typed else in_normal_form(context, fact, goal)
            low, op, high = ascending(simple.conclusion)
            if not alike(low, high) and (op == "=" or goal.op != "="):
                links += [(low, op, high, simple), *[(high, op, low, simple)] * (op == "=")]
    start, op, end = ascending(goal)
    above = _reachable(start, links)
    below = _reachable(end, [(high, op, low, fact) for low, op, high, fact in links])
    meetings = [(above[place], below[place]) for place in above if place in below]
    if effort > GLANCE:
        ends = [
            (up, down) for up in list(above.values())[::-1] for down in list(below.values())[::-1] if up[1] or down[1]
        ]
        ends.sort(key=lambda pair: len(set(unknowns(pair[0][0])) ^ set(unknowns(pair[1][0]))))
        meetings += ends[: 4 if effort == FULL else 10]
    for (low, first), (high, last) in meetings:
        strict = op == "<" and not any(fact.conclusion.op in "<>" for fact in first + last)
        if not first + last or (strict and alike(low, high)):
            continue
        middle = make(op if strict or op == "=" else "<=", low, high)
        bridge = algebra(context, middle, BRIEF, typed=typed)
        bridge = bridge or (effort > GLANCE and term_by_term(context, middle, effort)) or None
        bridge = bridge or (by_calculus(context, middle, 0.1) if effort == FULL else None)
        if bridge and (found := _joined(context, goal, [*first, bridge, *last], typed)):
            return found
    return None


def _reachable(start: Term, links: list[tuple[Term, str, Term, Theorem]]) -> dict[str, tuple[Term, list[Theorem]]]:
    paths: dict[str, tuple[Term, list[Theorem]]] = {key(start): (start, [])}
    for _ in range(MAX_LINKS if start.free else 0):
        for low, _, high, fact in links:
            if key(low) in paths and key(high) not in paths and low.free:
                paths[key(high)] = high, [*paths[key(low)][1], fact]
    return paths


def _joined(context: Context, goal: Term, links: list[Theorem], typed: bool) -> Theorem | None:
    """The goal from links whose sides are alike."""
    sides: dict[str, Term] = {}
    steps = []
    for formula in [goal, *(link.conclusion for link in links)]:
        for side in formula.args:
            if (first := sides.setdefault(key(side), side)) is not side:
                steps.append(algebra(context, make("=", side, first), BRIEF, typed=typed))
    if None in steps:
        return None
    found = by_order(goal, [*links, *filter(None, steps)])
    return found and context.settle(found)
