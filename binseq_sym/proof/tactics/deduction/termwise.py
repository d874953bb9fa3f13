"""Relations between sums, integrals or expectations, from the same between their bodies."""

from collections.abc import Sequence

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITIES,
    ONE,
    ZERO,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
)
from binseq_sym.proof.tactics.deduction import rules, values
from binseq_sym.proof.tactics.deduction.arithmetic import after_adding, algebra
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator
from binseq_sym.proof.tactics.deduction.shapes import (
    ORDERS,
    Parts,
    alike,
    ascending,
    outer_parts,
    split,
    unknowns,
)


def term_by_term(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A relation that is linear in sums, integrals or expectations, from the same relation between their bodies."""
    if goal.op not in (*ORDERS, "="):
        return None
    low, op, high = ascending(goal)
    if op == "=" and low.op == high.op == "prod" and (operator := Operator.of(context, high)).covers(low):
        found = operator.equal(operator.body(low), operator.body(high), effort)
        return found and rules.transport(context, found, goal)
    seen: list[Operator] = []
    for term in (part for part in unknowns(goal) if part.op in LINEAR):
        if any(operator.covers(term) for operator in seen):
            continue
        seen.append(operator := Operator.of(context, term))
        for sides in [(low, high), (add(low, neg(high)), ZERO)][: 2 if operator.op != "expectation" else 1]:
            left, right = (combination(operator, side) for side in sides)
            if left is None or right is None:
                continue
            if effort < FULL and any(c.height for c, body in left + right if body is ONE) and _is_mixed(goal):
                break
            bodies = [add(*(mul(*part) for part in parts)) for parts in (left, right)]
            if not (pointwise := operator.inside.prove(make(op, *bodies), effort)):
                break
            lower, upper = (operator.linear(parts) for parts in (left, right))
            if lower is None or upper is None:
                continue
            operator.inside.add(pointwise)
            context.note(lower[1])
            context.note(upper[1])
            law = (
                operator.equal(lower[0], upper[0])
                if op == "="
                else operator.law("strict" if op == "<" else "monotone", lower[0], upper[0])
            )
            if law:
                outer = logic.replaced(law.conclusion, values.table([lower[1], upper[1]]))
                known = logic.replace_equals(law, outer, [lower[1], upper[1]])
                context.note(known)
                found = algebra(context, goal, BRIEF, facts=[known, *values.plain_facts(context)])
                if found := found or after_adding(context, known, goal):
                    return found
    return None


def combination(operator: Operator, side: Term) -> Parts | None:
    """A side as a combination of bodies, if it is linear in the operator. A constant is spread over the range."""
    mine = {part for part in unknowns(side) if operator.covers(part)}
    parts = []
    for c, monomial in split(side, lambda term: not mine.isdisjoint(outer_parts(term))):
        if monomial is ONE and INFINITIES.keys() & operator.ends:
            return None
        if monomial is not ONE and not operator.covers(monomial):
            return None
        parts.append(
            (c if operator.size is ONE else mul(c, inv(operator.size)), ONE)
            if monomial is ONE
            else (c, operator.body(monomial))
        )
    return parts


def _is_mixed(goal: Term) -> bool:
    return len({part.op for part in unknowns(goal) if part.height}) > 1


def bounds(context: Context, term: Term, x: Term) -> tuple[list[Term], list[Term]]:
    """What the facts put below a term and above it, free of x."""
    rules.instantiate(context, context.rules, rules.targets(context, term), GLANCE, own=True)
    lows, highs = [], []
    for fact in context.facts.values():
        if fact.conclusion.op in (*ORDERS, "="):
            low, op, high = ascending(fact.conclusion)
            for small, large in [(low, high), *[(high, low)] * (op == "=")]:
                lows += [small] if alike(large, term) and x.value not in small.free else []
                if x.value not in large.free and (alike(small, term) or alike(small, template("abs(u)", term))):
                    highs.append(large)
                    lows += [] if alike(small, term) else [neg(large)]
    return lows, highs


def add_bounds(context: Context, terms: Sequence[Term]) -> None:
    """Carry a sign, or a bound on the body, to each sum, integral and expectation."""
    for term in (term for term in terms if term.op in LINEAR and ("bounds", term) not in context.instances):
        context.instances["bounds", term] = True
        operator = Operator.of(context, term)
        body = operator.body(term)
        lows, highs = bounds(operator.inside, body, operator.x)
        positive = term_by_term(context, make("<", ZERO, term), GLANCE)
        context.add(positive or term_by_term(context, make("<=", ZERO, term), GLANCE))
        if INFINITIES.keys() & operator.ends:
            continue
        for low in lows:
            context.add(term_by_term(context, make("<=", mul(low, operator.size), term), GLANCE))
        for high in [*highs, ONE] if body.op == "if" else highs:
            context.add(term_by_term(context, make("<=", term, mul(high, operator.size)), GLANCE))
    products = [term for term in terms if term.op == "prod"]
    rules.instantiate(context, rules.from_library("about", *products), products, GLANCE)
