"""Proofs of relations: the order in which the methods are tried, cheapest first."""

from collections.abc import Iterator

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import (
    defined,
    strict_parts,
)
from binseq_sym.proof.language.terms import (
    RELATIONS,
    Term,
)
from binseq_sym.proof.tactics.deduction import consequences, extrema, moves, rules, values
from binseq_sym.proof.tactics.deduction.arithmetic import algebra, by_calculus, by_enclosure, related
from binseq_sym.proof.tactics.deduction.chains import chain
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context, simple_rules
from binseq_sym.proof.tactics.deduction.integrals import add_symmetry, change_variables
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator
from binseq_sym.proof.tactics.deduction.sequences import by_limit_laws
from binseq_sym.proof.tactics.deduction.shapes import (
    is_plain,
    is_unknown,
    key,
    unknowns,
)
from binseq_sym.proof.tactics.deduction.squeezing import by_limits
from binseq_sym.proof.tactics.deduction.substitution import (
    by_congruence,
    by_exchange,
    by_substitution,
    in_outline,
    with_values,
)
from binseq_sym.proof.tactics.deduction.termwise import add_bounds, combination, term_by_term


def prove_relation(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A relation, `integer`, or that a term with a divisor, a root or the like is defined."""
    if effort == FULL and (found := by_exchange(context, goal)):
        return found
    parts = rules.targets(context, goal)
    rules.instantiate(context, rules.from_library("always", *parts), parts, GLANCE)
    if effort == FULL and (found := by_enclosure(goal) or by_limit_laws(context, goal)):
        return found
    if not unknowns(goal) and (found := algebra(context, goal, min(effort, BRIEF))):
        return found
    parts += _anchors(context, parts) if effort > GLANCE else []
    rules.instantiate(context, context.rules, parts, max(effort - 1, GLANCE), own=True)
    if effort == FULL:
        follow_hints(context, goal)
        extrema.add_values(context, unknowns(goal))
    strict = [part for part in strict_parts(*goal.args) if is_unknown(part)]
    if missing := [part for part in strict if not values.exists(context, part)]:
        if found := _with_missing(context, goal, missing, effort):
            return found
        if not all(values.exists(context, part) for part in missing):
            context.search.lacking += [("", defined(missing[-1]))] if effort == FULL else []
            return None
    if effort > GLANCE:
        extrema.add_bounding_rules(context, unknowns(goal), parts)
    if found := next(filter(None, _as_it_stands(context, goal, effort)), None):
        return found
    equations = values.equations(context, goal)
    simple = logic.replaced(goal, values.table(equations))
    if simple is not goal:
        parts = rules.targets(context, simple)
        rules.instantiate(context, rules.from_library("always", *parts), parts, GLANCE)
        rules.instantiate(context, context.rules, rules.targets(context, simple), max(effort - 1, GLANCE), own=True)
    if found := next(filter(None, _in_normal_forms(context, goal, simple, effort)), None):
        return found if found.conclusion is goal else logic.replace_equals(found, goal, equations)
    return None


def _anchors(context: Context, parts: list[Term]) -> list[Term]:
    """The values such as f(0) that a hypothesis gives, of the functions among the parts."""
    heads = {part.args[0] for part in parts if part.op == "app"}
    known = unknowns(*(formula for formula in context.assumed if formula.op == "="))
    return [p for p in known if p.op == "app" and p.args[0] in heads and len(p.free) == 1 and p not in parts]


def _as_it_stands(context: Context, goal: Term, effort: int) -> Iterator[Theorem | None]:
    """Proofs from the facts as they were written, which is how most steps follow."""
    yield context.look_up(goal)
    if goal.op in ("=", "defined") and unknowns(goal):
        yield algebra(context, goal, GLANCE, facts=values.plain_facts(context))
    yield algebra(context, goal, min(effort, BRIEF), typed=True)
    if effort == FULL:
        yield chain(context, goal, GLANCE, typed=True)
    if effort > GLANCE and goal.height:
        yield by_substitution(context, goal) if effort == FULL else None
        yield by_congruence(context, goal)
        yield with_values(context, goal, effort)
    if goal.op != "=":
        yield term_by_term(context, goal, min(effort, BRIEF))
        yield rules.backward(context, rules.from_library("backward", goal), goal, effort) if effort > GLANCE else None
    if effort == FULL:
        yield in_outline(context, goal)
        yield algebra(context, goal, BRIEF, reach=3, typed=True)


def _in_normal_forms(context: Context, goal: Term, simple: Term, effort: int) -> Iterator[Theorem | None]:
    """Proofs of the goal or of its normal form, cheapest first."""
    yield context.look_up(simple)
    yield algebra(context, simple, min(effort, BRIEF))
    if goal.op == "=":
        yield term_by_term(context, goal, min(effort, BRIEF))
    if effort == GLANCE:
        if goal.op == "defined" and unknowns(simple):
            add_bounds(context, unknowns(simple))
            yield algebra(context, simple, GLANCE)
        return
    yield chain(context, simple, GLANCE)
    yield rules.backward(context, context.rules, goal, effort - 1, own=True)
    yield rules.backward(context, rules.from_library("backward", goal), goal, effort) if goal.op == "=" else None
    yield term_by_term(context, simple, min(effort, BRIEF)) if simple is not goal else None
    add_bounds(context, unknowns(goal, simple))
    yield algebra(context, goal, BRIEF, reach=effort, typed=True)
    if effort == FULL:
        yield from _with_full_effort(context, goal, simple)
        return
    yield algebra(context, simple, BRIEF, reach=1)
    if not unknowns(goal) and goal.op in RELATIONS and not context.search.normalising:
        yield by_calculus(context, simple, 0.04)


def _with_full_effort(context: Context, goal: Term, simple: Term) -> Iterator[Theorem | None]:
    """Proofs that bring in textbook theorems, or that take long."""
    yield moves.by_simple_events(context, goal)
    yield moves.by_each_side(context, goal)
    yield moves.by_monotone_images(context, goal)
    yield chain(context, goal, BRIEF, typed=True)
    stated = [part for part in unknowns(*context.assumed) if part.free & goal.free]
    consequences.add_mean_values(context, list(dict.fromkeys([*unknowns(simple), *stated])))
    facts = [fact.conclusion for fact in related(context, simple, 1)]
    valued = [part for part in stated if key(part) in context.equations]  # which no normal form shows
    parts, terms = rules.targets(context, goal, simple, *facts, *valued), unknowns(simple, *facts)
    rules.instantiate(context, context.rules, parts, GLANCE, own=True)
    add_bounds(context, terms[:8])
    yield algebra(context, simple, BRIEF, reach=2)
    rules.instantiate(context, rules.from_library("about", *parts), parts, BRIEF)
    change_variables(context, unknowns(goal, simple))
    consequences.add_complements(context, terms)
    yield algebra(context, goal, BRIEF, typed=True)
    yield algebra(context, simple, FULL)
    yield algebra(context, simple, FULL, reach=1)
    yield from _by_rarer_moves(context, goal, simple, stated)
    yield by_calculus(context, goal if is_plain(goal) else simple)
    yield chain(context, simple, BRIEF)
    yield algebra(context, simple, FULL, reach=3)
    yield term_by_term(context, goal, FULL)
    yield chain(context, simple, FULL)
    yield by_limits(context, goal)


def _by_rarer_moves(context: Context, goal: Term, simple: Term, stated: list[Term]) -> Iterator[Theorem | None]:
    if goal.op not in RELATIONS:
        return
    yield moves.by_ground_instances(context, goal)
    yield moves.by_vanishing_mean(context, goal)
    terms = unknowns(simple)
    consequences.add_single_terms(context, [*terms, *stated])
    rules.instantiate(context, context.rules, rules.targets(context, simple), GLANCE, own=True)
    yield moves.by_known_totals(context, goal)
    consequences.add_conditioning(context, terms)
    add_symmetry(context, terms)
    if goal.op == "=":
        consequences.add_exchanges(context, terms)
    else:
        consequences.add_second_moments(context, goal)
        consequences.add_triangles(context, terms)
        consequences.add_ranges(context, terms)
        consequences.add_tail_bounds(context, goal)
    yield algebra(context, simple, BRIEF)
    yield algebra(context, simple, BRIEF, reach=2)


def follow_hints(context: Context, goal: Term) -> None:
    """Add the instances of the hints that the goal suggests, and the earlier steps and claims as they stand."""
    parts = rules.targets(context, goal)
    names = goal.free.union(*(formula.free for formula in context.assumed))
    for rule in context.search.steps:
        if all(name.value in names for name in rule.namesakes.values()):
            rules.use(context, rule, rule.namesakes, BRIEF, own=True)
    for rule in (simple for hint in context.search.hints for simple in [hint, *simple_rules(hint)]):
        if not rule.variables:
            rules.use(context, rule, {}, FULL, own=True)
            continue
        if not rule.is_textbook and all(
            name in rule.namesakes and rule.namesakes[name].value in names for name in rule.variables
        ):
            rules.use(context, rule, rule.namesakes, BRIEF, own=True)
            if context.look_up(goal):
                return
        pattern = rule.pattern
        options = [[(pattern, [goal])]] + [
            [(side, parts)] for side in pattern.args if pattern.op in RELATIONS and is_unknown(side)
        ]
        options += [[(part, parts) for part in patterns] for patterns in rules.triggers(rule)]
        for choices in options:
            for found in rules.instances(context, rule, choices, rules.same_functions(context, rule)):
                rules.use(context, rule, found, BRIEF, own=True)


def _with_missing(context: Context, goal: Term, missing: list[Term], effort: int) -> Theorem | None:
    """A goal with a part that is not yet known to exist. The theorem that gives the goal may show that too."""
    if found := rules.backward(context, rules.from_library("backward", goal), goal, effort):
        return found
    if effort == GLANCE:
        return None
    if goal.op in RELATIONS and len(missing) == 1 and missing[0] in goal.args and missing[0].op in LINEAR:
        context.add(_like_other_side(context, goal, missing[0], effort))
    if effort == FULL:
        for part in missing:
            if part.op in LINEAR and not context.exists(part):
                context.add(_like_known_term(context, part))
        if all(context.exists(part) for part in missing):
            return None
        parts = rules.targets(context, goal)
        change_variables(context, unknowns(goal))
        rules.instantiate(context, rules.from_library("about", *parts), parts, BRIEF)
        if found := by_limits(context, goal):
            return found
    for part in missing:
        if context.exists(part):
            context.failed.pop(part, None)
    return None


def _like_other_side(context: Context, goal: Term, side: Term, effort: int) -> Theorem | None:
    """That one side exists, since its body equals that of the other side, or is dominated by it."""
    if not any(part.op == side.op and part is not side for part in unknowns(goal)):
        return None
    operator = Operator.of(context, side)
    other = combination(operator, goal.args[goal.args[0] is side])
    if other is None or not (linear := operator.linear(other)):
        return None
    context.note(linear[1])
    if goal.op == "=":
        return operator.equal(operator.body(side), linear[0], effort)
    name = "integrable.dominated" if operator.op == "expectation" else "dominated"
    return operator.law(name, operator.body(side), linear[0])


def _like_known_term(context: Context, term: Term) -> Theorem | None:
    """That the term equals one which is known to exist, and has much the same variables."""
    operator = Operator.of(context, term)
    known = [twin for twin, _ in context.existing.values() if operator.covers(twin) and twin.free & term.free]
    nearest = sorted(known, key=lambda twin: len(twin.free ^ term.free))[:2]
    return next(filter(None, (operator.equal(operator.body(term), operator.body(twin)) for twin in nearest)), None)
