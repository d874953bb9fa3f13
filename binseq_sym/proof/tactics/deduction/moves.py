"""Textbook moves that turn a relation into others, which the goal's form alone does not suggest."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.formulas import function, is_outcome, put
from binseq_sym.proof.language.terms import ONE, ZERO, Term, add, inv, make, mul, neg, num, subterms
from binseq_sym.proof.tactics.deduction import events, rules, values
from binseq_sym.proof.tactics.deduction.arithmetic import after_adding, algebra, related
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator, continued
from binseq_sym.proof.tactics.deduction.shapes import ORDERS, alike, ascending, is_call, key, split, unknowns
from binseq_sym.proof.tactics.deduction.termwise import term_by_term

MAX_POINTS = 5  # at which a quantified fact is tried, when no part of the goal matches it
MAX_VARIABLES = 3  # of such a fact
MAX_INSTANCES = 16


def by_simple_events(context: Context, goal: Term) -> Theorem | None:
    """The goal, with each compound event taken apart."""
    equations = []
    for mean in (part for part in unknowns(goal) if part.op == "expectation"):
        if found := events.decomposition(context, mean):
            context.note(found)
            equations.append(continued(found, values.equations(context, found.conclusion.args[1])))
    if not equations:
        return None
    for stated in filter(events.is_probability, unknowns(*context.assumed)):
        context.add(events.decomposition(context, stated))
    simple = logic.replaced(goal, values.table(equations))
    parts = rules.targets(context, simple)
    rules.instantiate(context, rules.from_library("always", *parts), parts, GLANCE)
    found = algebra(context, simple, BRIEF)
    found = found or algebra(context, simple, BRIEF, facts=[*equations, *related(context, goal, 1)])
    return found and logic.replace_equals(found, goal, equations)


def by_each_side(context: Context, goal: Term) -> Theorem | None:
    """An upper bound on a maximum or a size, or a lower one on a minimum, from a bound on each alternative."""
    if goal.op not in ORDERS:
        return None
    low, op, high = ascending(goal)
    lows = low.args if is_call(low, "max") else (low.args[0], neg(low.args[0])) if is_call(low, "abs") else (low,)
    pairs = list(product(lows, high.args if is_call(high, "min") else [high]))
    proofs = []
    for pair in pairs if pairs[1:] and goal.height else ():
        if not (found := context.prove(make(op, *pair), BRIEF)):
            return None
        proofs.append(found)
    return algebra(context, goal, BRIEF, facts=[*proofs, *values.plain_facts(context)]) if proofs else None


def by_monotone_images(context: Context, goal: Term) -> Theorem | None:
    """Two numbers compare as their images do, under a function that is known to be strictly monotone."""
    if goal.op not in (*ORDERS, "=") or goal.height:
        return None
    for rule in context.rules:
        sides = rule.pattern.args if rule.pattern.op in ("<", ">") else ()
        if not sides or any(side.op != "app" or len(side.args) != 2 for side in sides):
            continue
        (f, s), (g, t) = (side.args for side in sides)
        if f is not g or s is t or s.op != "var" or t.op != "var":
            continue
        given = rules.same_functions(context, rule)
        if rule.variables - given.keys() != {s.value, t.value}:
            continue
        images = [make("app", put(f, given), side) for side in goal.args]
        rules.instantiate(context, context.rules, rules.targets(context, *images), BRIEF, own=True)
        for first, second in (goal.args, goal.args[::-1]):
            rules.use(context, rule, given | {s.value: first, t.value: second}, GLANCE, own=True)
        facts = [*related(context, make("=", *images), 1), *related(context, goal)]
        if found := algebra(context, goal, BRIEF, facts=list(dict.fromkeys(facts))):
            return found
    return None


def by_vanishing_mean(context: Context, goal: Term) -> Theorem | None:
    """Two random variables are equal if their difference has one sign and mean 0, or if its square has mean 0."""
    outcome = context.outcome
    if goal.op != "=" or outcome is None or outcome.value not in goal.free:
        return None
    facts = (fact.conclusion for fact in context.facts.values() if fact.conclusion.op in (*ORDERS, "="))
    if not any(part.op == "expectation" and part.free & goal.free for part in unknowns(*facts)):
        return None
    gap = add(goal.args[0], neg(goal.args[1]))
    for variable in (gap, neg(gap), make("pow", gap, num(2))):
        if found := rules.cite(context, "expectation.vanishes", X=function([outcome], variable)):
            return after_adding(context, found, goal)
    return None


def by_known_totals(context: Context, goal: Term) -> Theorem | None:
    """Term by term, after adding a multiple of what is known to be 0, such as the sum of some weights less 1."""
    if goal.op not in (*ORDERS, "="):
        return None
    low, op, high = ascending(goal)
    for zero in islice(_zeros(context, goal), 4):
        with share(0.1):
            if (found := term_by_term(context, make(op, add(low, zero), high), FULL)) and (
                proof := after_adding(context, found, goal)
            ):
                return proof
    return None


def _zeros(context: Context, goal: Term) -> Iterator[Term]:
    """Multiples of known totals, less their values, that cancel the constant in the goal or in each other."""
    operators = [Operator.of(context, part) for part in unknowns(goal) if part.op in LINEAR]
    equations = (theorem.conclusion.args for theorem in context.equations.values())
    totals = [
        (total, value)
        for total, value in equations
        if any(operator.covers(total) for operator in operators) and not value.height and not alike(value, ZERO)
    ]
    low, _, high = ascending(goal)
    constants = [c for c, monomial in split(add(high, neg(low)), lambda part: part.height > 0) if monomial is ONE]
    shares = [add(mul(total, inv(value)), num(-1)) for total, value in totals]
    yield from (neg(mul(c, one)) for c in constants for one in shares)
    for first, second in combinations(shares, 2) if not constants else ():
        yield from (add(first, neg(second)), add(second, neg(first)))


def by_ground_instances(context: Context, goal: Term) -> Theorem | None:
    """From a fact such as f(s + t) = f(s) + f(t), at the points that the goal names, and at their differences."""
    calls = [part for part in unknowns(goal) if part.op == "app" and not is_outcome(part.args[-1])]
    named = [arg for call in calls for arg in call.args[1:]]
    nearby = [*named, ZERO, *(add(a, neg(b)) for a, b in combinations(named, 2)), *map(neg, named), ONE]
    points: dict[str, Term] = {}
    for point in nearby:
        if len(points) < MAX_POINTS:
            points.setdefault(key(point), in_order(point))
    heads = {call.args[0].value for call in calls}
    before = len(context.facts)
    for rule in context.rules:
        mine = [part for part in subterms(rule.pattern) if part.op == "app" and part.args[0].value in heads]
        arguments = {arg for call in mine for arg in call.args[1:]}
        if rule.namesakes or len(rule.variables) > MAX_VARIABLES or all(arg.op == "var" for arg in arguments):
            continue
        names = sorted(rule.variables)
        choices = (dict(zip(names, choice, strict=True)) for choice in product(points.values(), repeat=len(names)))
        closed = (choice for choice in choices if _stays_among(points, arguments, choice))
        for choice in sorted(closed, key=lambda choice: -_reach(arguments, choice))[:MAX_INSTANCES]:
            rules.use(context, rule, choice, GLANCE, own=True)
    if len(context.facts) == before:
        return None
    equations = values.equations(context, goal)
    found = algebra(context, logic.replaced(goal, values.table(equations)), BRIEF, reach=2)
    return found and logic.replace_equals(found, goal, equations)


def _stays_among(points: dict[str, Term], arguments: set[Term], choice: dict[str, Term]) -> bool:
    return all(key(put(argument, choice)) in points for argument in arguments)


def _reach(arguments: set[Term], choice: dict[str, Term]) -> int:
    """How many different points an instance relates."""
    return len({key(put(argument, choice)) for argument in arguments})
