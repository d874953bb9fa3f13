"""A limit by squeezing, and a bound on a limit from one on its terms."""

from itertools import permutations

from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import (
    between,
    body_at,
    fresh,
    function,
)
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    Term,
)
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.arithmetic import after_adding
from binseq_sym.proof.tactics.deduction.context import BRIEF, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import enter
from binseq_sym.proof.tactics.deduction.shapes import (
    ORDERS,
    ascending,
    unknowns,
)


def by_limits(context: Context, goal: Term) -> Theorem | None:
    """A limit, by squeezing; or a bound on a limit, from one on the terms."""
    if goal.op not in (*ORDERS, "=") or not any(side.op == "sequence limit" for side in goal.args):
        return None
    n = fresh("n")
    low, op, high = ascending(goal)
    if op == "<=":
        sides = [function([n], body_at(side, n) if side.op == "sequence limit" else side) for side in (low, high)]
        found = rules.cite(context, "limit.monotone", x_=sides[0], y_=sides[1])
        return found and after_adding(context, found, goal)
    limit, value = (low, high) if low.op == "sequence limit" else (high, low)
    m, inside = enter(context, n, between(ONE, n, INFINITY, whole=True))
    term, sequence = body_at(limit, m), function([n], body_at(limit, n))
    rules.instantiate(inside, inside.rules, rules.targets(inside, term), GLANCE, own=True)
    moving = [
        fact.conclusion
        for fact in inside.facts.values()
        if fact.conclusion.op in ORDERS and set(unknowns(term)) & set(unknowns(fact.conclusion))
    ]
    sides = list(
        dict.fromkeys(side for fact in moving for side in fact.args if not set(unknowns(term)) & set(unknowns(side)))
    )[:4]
    attempts = [("squeeze.distance", {"x_": sequence, "y_": function([m], side)}) for side in sides]
    attempts += [
        ("squeeze", {"z_": sequence, "x_": function([m], a), "y_": function([m], b)})
        for a, b in permutations([*sides, value], 2)
    ]
    for name, instance in attempts if op == "=" else ():
        if found := rules.cite(context, name, BRIEF, L=value, **instance):
            return after_adding(context, found, goal)
    return None
