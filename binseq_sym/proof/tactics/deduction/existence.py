"""Proofs that something exists: by a witness, by the intermediate value theorem, or from a total."""

from contextlib import suppress
from itertools import combinations, islice

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.formulas import FALSE, body_at, conjunction, conjuncts, fresh, function, negation
from binseq_sym.proof.language.terms import ONE, ZERO, OutOfReach, Term, add, make, mul, neg, num, subterms, var
from binseq_sym.proof.tactics.deduction import arithmetic, rules, termwise, witnesses
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import Operator
from binseq_sym.proof.tactics.deduction.shapes import ORDERS, ascending, key, unknowns

MAX_WITNESSES = (3, 12, 40)  # by effort
MAX_HARD_WITNESSES = 6  # that are tried with full effort
MAX_POINTS = 5  # between two of which a change of sign is sought


def by_witness(context: Context, goal: Term, effort: int) -> Theorem | None:
    x = fresh(goal.value)
    among_terms = effort == FULL and make("integer", x) in conjuncts(body_at(goal, x))
    if among_terms and (found := _by_total(context, goal)):  # no guess names the term of a sum that is small or large
        return found
    guesses = islice(witnesses.candidates(context, goal), MAX_WITNESSES[effort])
    options = []
    for value in guesses:
        if not context.search.refutes(context, body_at(goal, value)):
            options.append(value)
            if found := _at(context, goal, value, min(effort, BRIEF)):
                return found
    if effort < FULL:
        return None
    return (
        _by_intermediate_value(context, goal)
        or (None if among_terms else _by_total(context, goal))
        or next(filter(None, (_at(context, goal, value, FULL) for value in options[:MAX_HARD_WITNESSES])), None)
    )


def _at(context: Context, goal: Term, value: Term, effort: int) -> Theorem | None:
    with share(0.15), suppress(OutOfReach):
        return context.settle(logic.witness(goal, value), effort)
    return None


def _by_intermediate_value(context: Context, goal: Term) -> Theorem | None:
    """A root of an equation, between two points at which its sides are in opposite orders."""
    x = fresh(goal.value)
    body = body_at(goal, x)
    equations = [part for part in conjuncts(body) if part.op == "="]
    if len(equations) != 1 or make("integer", x) in conjuncts(body):
        return None
    gap = function([x], add(equations[0].args[0], neg(equations[0].args[1])))
    calls = [part for part in unknowns(*(fact.conclusion for fact in context.facts.values())) if part.op == "app"]
    points = [
        *(end for part in conjuncts(body) if part.op != "=" for end in witnesses.boundaries(part, x)),
        *(call.args[1] for call in calls if call.args[0].value in body.free),
        *map(num, (0, 1, 2, -1, 10)),
    ]
    limits = [part for part in conjuncts(body) if part.op in ORDERS and not unknowns(part)]
    closure = function([x], conjunction(*(make("<=", *ascending(limit)[::2]) for limit in limits)))
    allowed = {key(point): point for point in points if context.prove(body_at(closure, point), GLANCE)}
    for pair in combinations(list(allowed.values())[:MAX_POINTS], 2):
        if not context.prove(make("<=", mul(*(body_at(gap, end) for end in pair)), ZERO), BRIEF):
            continue
        for low, high in (pair, pair[::-1]):
            if root := rules.cite(context, "intermediate-value", f=gap, a=low, b=high, y=ZERO):
                before = set(context.names)
                context.add(root)
                for name in context.names - before:
                    if found := _at(context, goal, var(name), FULL):
                        return found
    return None


def _by_total(context: Context, goal: Term) -> Theorem | None:
    """Some term of a sum is large, since otherwise the sum would be too small."""
    facts = [fact.conclusion for fact in context.facts.values() if fact.conclusion.free & goal.free]
    sums = [part for part in (*subterms(goal), *unknowns(*facts)) if part.op == "sum" and part.free <= _names(context)]
    if not sums:
        return None
    opposite = negation(goal)
    inside = context.supposing(opposite)
    inside.catch_up()
    for total in sums:
        _add_strict_bounds(inside, total)
    if not (found := arithmetic.algebra(inside, FALSE, BRIEF, reach=1, typed=True)):
        return None
    proof = inside.close(logic.absurd(found, goal))
    return context.settle(logic.cases(opposite, proof, logic.assume(goal)))


def _add_strict_bounds(context: Context, total: Term) -> None:
    """From bounds on each term, which may themselves mention the sum."""
    operator = Operator.of(context, total)
    body = operator.body(total)
    lows, highs = termwise.bounds(operator.inside, body, operator.x)
    for bound in (*lows, *highs):
        if constant := operator.linear([(bound, ONE)]):
            context.add(constant[1])
            bodies = (constant[0], body) if bound in lows else (body, constant[0])
            context.add(operator.law("strict", *bodies) or operator.law("monotone", *bodies))


def _names(context: Context) -> frozenset[str]:
    return frozenset[str]().union(*(formula.free for formula in context.assumed))
