"""Proofs of relations: by algebra on normal forms, by chaining known relations, and term by term."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.smt import WORK
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share, spend
from binseq_sym.proof.language.formulas import (
    FALSE,
    between,
    body_at,
    defined,
    fresh,
    function,
    is_outcome,
    strict_parts,
)
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    subterms,
)
from binseq_sym.proof.library import entries
from binseq_sym.proof.tactics import relations
from binseq_sym.proof.tactics.deduction import rules, values
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context, simple_rules
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator, enter
from binseq_sym.proof.tactics.deduction.shapes import (
    Parts,
    alike,
    is_arithmetic,
    is_plain,
    is_unknown,
    key,
    linear_parts,
    outer_parts,
    split,
    unknowns,
)
from binseq_sym.proof.tactics.deduction.transitivity import by_order

WORK_BY_EFFORT = (WORK // 8, WORK // 2, 3 * WORK)
MAX_FACTS = 28  # about unknown terms, in one question to algebra
SMALL = 16  # parts of a fact
MAX_LINKS = 8  # of a chain
ORDERS = ("<", "<=", ">", ">=")


def prove_relation(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A relation, `integer`, or that a term with a divisor, a root or the like is defined."""
    parts = rules.targets(context, goal)
    rules.instantiate(context, rules.from_library("always", *parts), parts, GLANCE)
    if not unknowns(goal) and (found := algebra(context, goal, min(effort, BRIEF))):
        return found
    rules.instantiate(context, context.rules, parts, max(effort - 1, GLANCE), own=True)
    if effort == FULL:
        follow_hints(context, goal)
    strict = [part for part in strict_parts(*goal.args) if is_unknown(part)]
    if missing := [part for part in strict if not values.exists(context, part)]:
        if found := _with_missing(context, goal, missing, effort):
            return found
        if not all(values.exists(context, part) for part in missing):
            context.search.lacking += [("", defined(missing[-1]))] if effort == FULL else []
            return None
    if found := next(filter(None, _as_it_stands(context, goal, effort)), None):
        return found
    equations = values.equations(context, goal)
    simple = logic.replaced(goal, _table(equations))
    if simple is not goal:
        parts = rules.targets(context, simple)
        rules.instantiate(context, rules.from_library("always", *parts), parts, GLANCE)
        rules.instantiate(context, context.rules, rules.targets(context, simple), max(effort - 1, GLANCE), own=True)
    if found := next(filter(None, _in_normal_forms(context, goal, simple, effort)), None):
        return found if found.conclusion is goal else logic.replace_equals(found, goal, equations)
    return None


def _as_it_stands(context: Context, goal: Term, effort: int) -> Iterator[Theorem | None]:
    """Proofs from the facts as they were written, which is how most steps follow."""
    yield context.look_up(goal)
    if goal.op in ("=", "defined") and unknowns(goal):
        yield algebra(context, goal, GLANCE, facts=values.plain_facts(context))
    yield algebra(context, goal, min(effort, BRIEF), typed=True)
    if effort == FULL:
        yield chain(context, goal, GLANCE, typed=True)
    if effort > GLANCE and goal.height:
        yield _by_substitution(context, goal) if effort == FULL else None
        yield _by_congruence(context, goal)
        yield _with_values(context, goal, effort)
    if goal.op != "=":
        yield term_by_term(context, goal, min(effort, BRIEF))
        yield rules.backward(context, rules.from_library("backward", goal), goal, effort) if effort > GLANCE else None
    if effort == FULL:
        yield _in_outline(context, goal)
        yield algebra(context, goal, BRIEF, reach=3, typed=True)


def _in_normal_forms(context: Context, goal: Term, simple: Term, effort: int) -> Iterator[Theorem | None]:
    """Proofs of the goal or of its normal form, cheapest first."""
    yield context.look_up(simple)
    yield algebra(context, simple, min(effort, BRIEF))
    if goal.op == "=":
        yield term_by_term(context, goal, min(effort, BRIEF))
    if effort == GLANCE:
        if goal.op == "defined" and unknowns(simple):
            _add_bounds(context, unknowns(simple))
            yield algebra(context, simple, GLANCE)
        return
    yield chain(context, simple, GLANCE)
    yield rules.backward(context, context.rules, goal, effort - 1, own=True)
    yield rules.backward(context, rules.from_library("backward", goal), goal, effort) if goal.op == "=" else None
    yield term_by_term(context, simple, min(effort, BRIEF)) if simple is not goal else None
    _add_bounds(context, unknowns(goal, simple))
    yield algebra(context, goal, BRIEF, reach=effort, typed=True)
    if effort == FULL:
        yield chain(context, goal, BRIEF, typed=True)
        _add_mean_values(context, unknowns(simple))
        nearby = [goal, simple, *(fact.conclusion for fact in related(context, simple, 1))]
        parts = rules.targets(context, *nearby)
        rules.instantiate(context, context.rules, parts, GLANCE, own=True)
        _add_bounds(context, unknowns(*nearby[1:])[:8])
        yield algebra(context, simple, BRIEF, reach=2)
        rules.instantiate(context, rules.from_library("about", *parts), parts, BRIEF)
        _change_variables(context, unknowns(goal, simple))
        _add_complements(context, unknowns(*nearby[1:]))
        yield algebra(context, goal, BRIEF, typed=True)
    yield algebra(context, simple, effort)
    yield algebra(context, simple, effort, reach=1)
    if effort == FULL:
        yield _by_calculus(context, goal if is_plain(goal) else simple)
        yield chain(context, simple, BRIEF)
        yield algebra(context, simple, effort, reach=3)
        yield term_by_term(context, goal, FULL)
        yield chain(context, simple, FULL)
        yield _by_limits(context, goal)
    elif not unknowns(goal) and goal.op in RELATIONS and not context.search.normalising:
        yield _by_calculus(context, simple, 0.04)


def _by_substitution(context: Context, goal: Term) -> Theorem | None:
    """Where known equations turn the goal into one about a single sum, integral or expectation: term by term."""
    parts = [part for part in unknowns(goal) if part.height]
    known = [fact for fact in context.facts.values() if fact.conclusion.op == "="]
    for op in dict.fromkeys(part.op for part in parts if part.op in LINEAR):
        equations = []
        for part in (part for part in parts if part.op != op):
            for fact, (side, value) in ((f, pair) for f in known for pair in permutations(f.conclusion.args)):
                if in_order(side) is in_order(part) and any(other.op == op for other in unknowns(value)):
                    equations.append(rearrange(fact, make("=", part, value)))
        if equations and (found := term_by_term(context, logic.replaced(goal, _table(equations)), BRIEF)):
            return logic.replace_equals(found, goal, equations)
    return None


def _in_outline(context: Context, goal: Term) -> Theorem | None:
    """Algebra with one variable, and its sign, for each formula that the goal and the facts share."""
    facts = [fact for fact in related(context, goal, 2, typed=True) if unknowns(fact.conclusion)]
    known = set(outer_parts(*(fact.conclusion for fact in facts)))
    shared = [part for part in outer_parts(goal) if part in known and part.op in ("call", "pow", "add")]
    shared = [p for p in shared if p.free and not unknowns(p) and any(q.op in ("call", "pow") for q in subterms(p))]
    names = {part: fresh("t") for part in shared if not any(part in outer_parts(*other.args) for other in shared)}
    if not names:
        return None
    signs = [algebra(context, make(op, part, ZERO), GLANCE) for part in names for op in (">", ">=")]
    facts += [*filter(None, signs), *filter(None, map(context.exists, unknowns(goal)))]
    outline = [logic.replaced(formula, names) for formula in (goal, *(fact.conclusion for fact in facts))]
    inside = frozenset[str]().union(*(part.free for part in outer_parts(*outline) if part.op == "var"))
    plain = [fact for fact in values.plain_facts(context) if fact.conclusion.free <= inside]
    if found := Prover([*outline[1:], *(fact.conclusion for fact in plain)], WORK).theorem(outline[0]):
        found = logic.instantiate(found, {x.value: part for part, x in names.items()})
        return context.settle(logic.discharge(found, *facts, *plain))
    return None


def _with_values(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Put in the value of a variable that stands inside a sum or the like, where algebra cannot reach it."""
    inside = frozenset[str]().union(*(part.args[0].free for part in unknowns(goal) if part.height))
    for fact in values.plain_facts(context):
        for x, value in permutations(fact.conclusion.args) if fact.conclusion.op == "=" else ():
            if x.op == "var" and x.value in inside - value.free and (value.op != "var" or value.value < x.value):
                equation = rearrange(fact, make("=", x, value))
                found = context.prove(logic.replaced(goal, {x: value}), effort)
                return found and logic.replace_equals(found, goal, [equation])
    return None


def _by_congruence(context: Context, goal: Term) -> Theorem | None:
    """An equation whose sides differ in one sum or the like, from the equality of those."""
    left, right = goal.args if goal.op == "=" else (goal, goal)
    while not is_unknown(left) and (left.op, left.value, len(left.args)) == (right.op, right.value, len(right.args)):
        pairs = [pair for pair in zip(left.args, right.args, strict=True) if pair[0] is not pair[1]]
        if len(pairs) != 1:
            return None
        left, right = pairs[0]
    if (
        left is goal.args[0]
        or not (left.height and right.height)
        or not (inner := context.prove(make("=", left, right)))
    ):
        return None
    same = context.settle(logic.reflexive(goal.args[1]))
    return same and logic.replace_equals(same, goal, [inner])


def _table(equations: Sequence[Theorem]) -> dict[Term, Term]:
    return {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in equations}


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
        pattern = rule.pattern
        options = [[(pattern, [goal])]] + [
            [(side, parts)] for side in pattern.args if pattern.op in RELATIONS and is_unknown(side)
        ]
        options += [[(part, parts) for part in patterns] for patterns in rules.triggers(rule)]
        for choices in options:
            for found in rules.instances(context, rule, choices):
                rules.use(context, rule, found, BRIEF, own=True)


def _with_missing(context: Context, goal: Term, missing: list[Term], effort: int) -> Theorem | None:
    """A goal with a part that is not yet known to exist. The theorem that gives the goal may show that too."""
    if found := rules.backward(context, rules.from_library("backward", goal), goal, effort):
        return found
    if effort == GLANCE:
        return None
    same = [part for part in unknowns(goal) if part.op == missing[0].op]
    if goal.op in RELATIONS and len(missing) == 1 and missing[0] in goal.args and missing[0].op in LINEAR and same[1:]:
        operator = Operator.of(context, missing[0])
        other = _combination(operator, goal.args[goal.args[0] is missing[0]])
        if other is not None and (linear := operator.linear(other)):
            context.note(linear[1])
            body = operator.body(missing[0])
            name = "integrable.dominated" if operator.op == "expectation" else "dominated"
            if (
                found := operator.equal(body, linear[0], effort)
                if goal.op == "="
                else operator.law(name, body, linear[0])
            ):
                context.add(found)
    if effort == FULL:
        for part in (part for part in missing if part.op in LINEAR):
            operator = Operator.of(context, part)
            known = [twin for twin, _ in context.existing.values() if operator.covers(twin) and twin.free & part.free]
            for twin in (
                sorted(known, key=lambda twin: len(twin.free ^ part.free))[:2] if not context.exists(part) else ()
            ):
                if found := operator.equal(operator.body(part), operator.body(twin)):
                    context.add(found)
                    break
        if all(context.exists(part) for part in missing):
            return None
        parts = rules.targets(context, goal)
        _change_variables(context, unknowns(goal))
        rules.instantiate(context, rules.from_library("about", *parts), parts, BRIEF)
        if found := _by_limits(context, goal):
            return found
    for part in missing:
        if context.exists(part):
            context.failed.pop(part, None)
    return None


def related(context: Context, goal: Term, reach: int = 0, typed: bool = False) -> list[Theorem]:
    """The facts that may bear on a goal: in normal form, or as they were `typed`.

    They are about its unknown terms alone; or also about those within `reach` facts of them.
    """
    plain: list[Theorem] = []
    rich: list[Theorem] = []
    for fact in context.facts.values():
        if fact.conclusion.op != "defined" and is_arithmetic(fact.conclusion):
            (rich if unknowns(fact.conclusion) else plain).append(fact)
    spend(len(plain) + 10 * len(rich))
    names, wanted = set(goal.free), {key(part) for part in unknowns(goal)}
    chosen: dict[Term, Theorem] = {}
    for distance in range(reach, -1, -1):
        variables, reached = _variables(goal, *chosen), set(wanted)
        for fact in rich[::-1]:
            if len(chosen) < MAX_FACTS and (goal is FALSE or not names.isdisjoint(fact.conclusion.free)):
                simple = fact if typed else _in_normal_form(context, fact, goal)
                keys = {key(part) for part in unknowns(simple.conclusion)}
                ties = (not wanted or simple.conclusion.op == "=") and variables & _variables(simple.conclusion)
                if keys <= wanted or (distance and (keys & wanted or ties or goal is FALSE)):
                    chosen[simple.conclusion] = simple
                    reached |= keys
        wanted = reached
        names.update(*(formula.free for formula in chosen))
    for _ in range(3):
        names.update(*(fact.conclusion.free for fact in plain if fact.conclusion.free & names))
    found = [*(fact for fact in plain if fact.conclusion.free <= names or goal is FALSE), *chosen.values()]
    branches = {part for part in outer_parts(goal) if part.op == "if"}
    return [f for f in found if reach or all(p in branches for p in outer_parts(f.conclusion) if p.op == "if")]


def _variables(*formulas: Term) -> set[str]:
    return {part.value for part in outer_parts(*formulas) if part.op == "var" and not is_outcome(part)}


def _in_normal_form(context: Context, fact: Theorem, goal: Term) -> Theorem:
    """A large fact is worked out afresh only for a step's own goal, and none for a goal without a sum or the like."""
    small = sum(1 for _ in subterms(fact.conclusion)) <= SMALL
    afresh = goal.height and not context.search.normalising and (small or context.search.effort == FULL)
    equations = values.equations(context, fact.conclusion, cached=not afresh)
    simple = logic.replaced(fact.conclusion, _table(equations))
    return fact if simple is fact.conclusion else logic.replace_equals(fact, simple, equations)


def algebra(
    context: Context,
    goal: Term,
    effort: int,
    reach: int = 0,
    typed: bool = False,
    facts: Sequence[Theorem] | None = None,
) -> Theorem | None:
    """The goal by exact algebra and z3, with each unknown term as a variable."""
    facts = related(context, goal, reach, typed) if facts is None else facts
    hidden = unknowns(goal, *(fact.conclusion for fact in facts if fact.conclusion.op == "implies"))
    existence = [theorem for part in hidden if (theorem := _existence(context, part))]
    existence += _twins(context, unknowns(goal, *(fact.conclusion for fact in facts))) if effort > GLANCE else []

    def attempt(facts: Sequence[Theorem]) -> Theorem | None:
        known = [*facts, *existence]
        label = goal, tuple(fact.conclusion for fact in known)
        if context.failed.get(label, -1) >= effort:
            return None
        if found := Prover(label[1], WORK_BY_EFFORT[effort]).theorem(goal):
            return logic.discharge(found, *known)
        context.failed[label] = effort
        return None

    found = attempt(facts)
    # So that a proof names no famous inequality that it can do without.
    for source in sorted(found.sources if found and effort == FULL else ()):
        if source[0] == "library" and entries()[source[1]].use == "about":
            fewer = [fact for fact in facts if source not in fact.sources]
            if len(fewer) < len(facts) and (again := attempt(fewer)):
                facts, found = fewer, again
    return found


def _twins(context: Context, terms: Sequence[Term]) -> list[Theorem]:
    """Equations between sums or the like that look alike, but whose bodies are written differently."""
    first: dict[str, Term] = {}
    found = []
    for term in (term for term in terms if term.height):
        twin = first.setdefault(key(term), term)
        if in_order(twin) is not in_order(term) and ("twins", term, twin) not in context.failed:
            context.failed["twins", term, twin] = BRIEF
            same = context.settle(logic.reflexive(twin), GLANCE)
            if equation := same and values.restated(context, same, term):
                context.proved[in_order(equation.conclusion)] = equation
        found.append(context.look_up(make("=", term, twin)) if twin is not term else None)
    return [equation for equation in found if equation]


def _existence(context: Context, term: Term) -> Theorem | None:
    if (found := context.exists(term)) or term.height:
        return found
    value = values.value(context, term)
    return value and logic.defined_part(value, term)


def chain(context: Context, goal: Term, effort: int, typed: bool = False) -> Theorem | None:
    """Follow known relations from either side of the goal, until what is left is plain."""
    if goal.op not in (*ORDERS, "="):
        return None
    links: list[tuple[Term, str, Term, Theorem]] = []
    for fact in list(context.facts.values())[::-1]:
        if fact.conclusion.op in (*ORDERS, "=") and fact.conclusion.free & goal.free:
            simple = fact if typed else _in_normal_form(context, fact, goal)
            low, op, high = _ascending(simple.conclusion)
            if not alike(low, high) and (op == "=" or goal.op != "="):
                links += [(low, op, high, simple), *[(high, op, low, simple)] * (op == "=")]
    start, op, end = _ascending(goal)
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
        bridge = bridge or (_by_calculus(context, middle, 0.1) if effort == FULL else None)
        if bridge and (found := _joined(context, goal, [*first, bridge, *last], typed)):
            return found
    return None


def _ascending(relation: Term) -> tuple[Term, str, Term]:
    low, high = relation.args[::-1] if ">" in relation.op else relation.args
    return low, relation.op.replace(">", "<"), high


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


def _combination(operator: Operator, side: Term) -> Parts | None:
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


def term_by_term(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A relation that is linear in sums, integrals or expectations, from the same relation between their bodies."""
    if goal.op not in (*ORDERS, "="):
        return None
    low, op, high = _ascending(goal)
    if op == "=" and low.op == high.op == "prod" and (operator := Operator.of(context, high)).covers(low):
        found = operator.equal(operator.body(low), operator.body(high), effort)
        return found and rules.transport(context, found, goal)
    seen: list[Operator] = []
    for term in (part for part in unknowns(goal) if part.op in LINEAR):
        if any(operator.covers(term) for operator in seen):
            continue
        seen.append(operator := Operator.of(context, term))
        for sides in [(low, high), (add(low, neg(high)), ZERO)][: 2 if operator.op != "expectation" else 1]:
            left, right = (_combination(operator, side) for side in sides)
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
                outer = logic.replaced(law.conclusion, _table([lower[1], upper[1]]))
                known = logic.replace_equals(law, outer, [lower[1], upper[1]])
                context.note(known)
                found = algebra(context, goal, BRIEF, facts=[known, *values.plain_facts(context)])
                if found := found or _after_adding(context, known, goal):
                    return found
    return None


def _is_mixed(goal: Term) -> bool:
    return len({part.op for part in unknowns(goal) if part.height}) > 1


def _after_adding(context: Context, fact: Theorem, goal: Term) -> Theorem | None:
    context.add(fact)
    equations = values.equations(context, goal)
    found = algebra(context, logic.replaced(goal, _table(equations)), BRIEF)
    return found and logic.replace_equals(found, goal, equations)


def bounds(context: Context, term: Term, x: Term) -> tuple[list[Term], list[Term]]:
    """What the facts put below a term and above it, free of x."""
    rules.instantiate(context, context.rules, rules.targets(context, term), GLANCE, own=True)
    lows, highs = [], []
    for fact in context.facts.values():
        if fact.conclusion.op in (*ORDERS, "="):
            low, op, high = _ascending(fact.conclusion)
            for small, large in [(low, high), *[(high, low)] * (op == "=")]:
                lows += [small] if alike(large, term) and x.value not in small.free else []
                if x.value not in large.free and (alike(small, term) or alike(small, template("abs(u)", term))):
                    highs.append(large)
                    lows += [] if alike(small, term) else [neg(large)]
    return lows, highs


def _add_bounds(context: Context, terms: Sequence[Term]) -> None:
    """Carry a sign, or a bound on the body, to each sum, integral and expectation."""
    for term in (term for term in terms if term.op in LINEAR and ("bounds", term) not in context.instances):
        context.instances["bounds", term] = True
        operator = Operator.of(context, term)
        body = operator.body(term)
        lows, highs = bounds(operator.inside, body, operator.x)
        finite = not INFINITIES.keys() & operator.ends
        below = (
            [make(op, ZERO, term) for op in ("<", "<=")],
            *([make("<=", mul(c, operator.size), term)] for c in lows if finite),
        )
        above = [make("<=", term, mul(c, operator.size)) for c in [*highs, *[ONE] * (body.op == "if")] if finite]
        for options in (*below, *([bound] for bound in above)):
            if found := next(filter(None, (term_by_term(context, bound, GLANCE) for bound in options)), None):
                context.add(found)
    products = [term for term in terms if term.op == "prod"]
    rules.instantiate(context, rules.from_library("about", *products), products, GLANCE)


def _add_complements(context: Context, terms: Sequence[Term]) -> None:
    """How the probabilities in play compare: one event inside another, or two that cover or exclude each other."""
    events = [term for term in terms if term.op == "expectation" and term.args[0].op == "if"][:5]
    for first, second in permutations(events, 2):
        options = [make("<=", first, second)]
        options += (
            [make(op, add(first, second), ONE) for op in ("<=", ">=")]
            if events.index(first) < events.index(second)
            else []
        )
        for found in filter(None, (term_by_term(context, option, GLANCE) for option in options)):
            context.add(found)


def _add_mean_values(context: Context, terms: Sequence[Term]) -> None:
    """For two values of a function whose derivatives the rules speak of: the mean value theorem, or Taylor's."""
    t = fresh("t")
    formulas = [rule.theorem.conclusion for rule in context.rules if rule.theorem.conclusion.op != "defined"]
    slopes = [part for part in subterms(*formulas) if part.op == "derivative"]
    calls = [term for term in terms if term.op == "app" and len(term.args) == 2][:3]
    for first, second in (pair for pair in permutations(calls, 2) if pair[0].args[0] is pair[1].args[0]):
        f = function([t], first.with_args([first.args[0], t]))
        for order in sorted({slope.args[2].value for slope in slopes if first.args[0].value in slope.free}):
            useful = order in (2, 3) or (order == 1 and calls.index(first) < calls.index(second))
            name = "mean-value" if order == 1 else f"taylor.{order}"
            if useful and (found := rules.cite(context, name, f=f, x=first.args[1], y=second.args[1])):
                context.add(found)


def _change_variables(context: Context, terms: Sequence[Term]) -> None:
    """Where one integral has f(t) and another f(c*t + d), add the change of variables between them."""
    t = fresh("t")

    def lines(integral: Term) -> list[tuple[Term, tuple[Term, Term]]]:
        calls = [part for part in unknowns(body_at(integral, t)) if part.op == "app" and len(part.args) == 2]
        return [(call.args[0], line) for call in calls if (line := linear_parts(call.args[1], t))]

    known = [twin for twin, _ in context.existing.values() if twin.op == "integral"]
    for new, old in ((new, old) for new in terms if new.op == "integral" for old in known if not alike(new, old)):
        for (f, (c1, d1)), (g, (c0, d0)) in ((first, second) for first in lines(new) for second in lines(old)):
            c, d = mul(c1, inv(c0)), mul(add(d1, neg(d0)), inv(c0))
            ratio = function([t], mul(body_at(new, t), inv(body_at(old, add(mul(c, t), d)))))
            proportional = alike(body_at(ratio, fresh("t")), body_at(ratio, fresh("t")))
            if f is g and not (alike(c, ONE) and alike(d, ZERO)) and proportional:
                body = function([t], body_at(old, t))
                if all(end in INFINITIES for end in (*old.args[1:], *new.args[1:])):
                    found = rules.cite(context, "change-of-variables", f=body, c=c, d=d)
                else:
                    found = rules.cite(
                        context, "change-of-variables.interval", f=body, c=c, d=d, a=new.args[1], b=new.args[2]
                    )
                if found:
                    context.add(found)
                    values.equations(context, found.conclusion)
                    context.failed.pop(new, None)
                    break


def _by_limits(context: Context, goal: Term) -> Theorem | None:
    """A limit, by squeezing; or a bound on a limit, from one on the terms."""
    if goal.op not in (*ORDERS, "=") or not any(side.op == "sequence limit" for side in goal.args):
        return None
    n = fresh("n")
    low, op, high = _ascending(goal)
    if op == "<=":
        sides = [function([n], body_at(side, n) if side.op == "sequence limit" else side) for side in (low, high)]
        found = rules.cite(context, "limit.monotone", x_=sides[0], y_=sides[1])
        return found and _after_adding(context, found, goal)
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
            return _after_adding(context, found, goal)
    return None


def _by_calculus(context: Context, goal: Term, part: float = 0.4) -> Theorem | None:
    """The calculus tactics, with a variable for each unknown term that they cannot look into."""
    if goal.op not in RELATIONS:
        return None
    facts = [fact for fact in related(context, goal) if fact.conclusion.op in (*RELATIONS, "integer")]
    hidden = {term: fresh("t") for term in unknowns(goal, *(fact.conclusion for fact in facts)) if not is_plain(term)}
    abstract = [logic.replaced(formula, hidden) for formula in (goal, *(fact.conclusion for fact in facts))]
    if not any(part.op in ("call", "pow", "sum", "integral") for part in subterms(abstract[0])):
        return None
    with share(part), suppress(OutOfReach):
        if found := relations.prove_relation(abstract[0], [h for h in abstract[1:] if not h.height]):
            found = logic.instantiate(found, {x.value: term for term, x in hidden.items()})
            return context.settle(logic.discharge(found, *facts))
    return None
