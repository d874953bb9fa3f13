"""Relations by putting equals for equals, where algebra cannot reach."""

from itertools import combinations, permutations

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.queries import WORK
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import (
    fresh,
)
from binseq_sym.proof.language.terms import (
    ZERO,
    Term,
    make,
    subterms,
)
from binseq_sym.proof.tactics.deduction import values
from binseq_sym.proof.tactics.deduction.arithmetic import algebra, related
from binseq_sym.proof.tactics.deduction.context import BRIEF, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import LINEAR
from binseq_sym.proof.tactics.deduction.shapes import (
    is_unknown,
    outer_parts,
    unknowns,
)
from binseq_sym.proof.tactics.deduction.termwise import term_by_term

MAX_EXCHANGES = 6  # sides of known equations, of which each set is tried


def by_exchange(context: Context, goal: Term) -> Theorem | None:
    """The goal is a known fact, once some of its parts are exchanged for what they are known to equal."""
    parts = {part for part in subterms(*goal.args) if part.args}
    known = (fact for fact in context.facts.values() if fact.conclusion.op == "=")
    sides = [(fact, pair) for fact in known for pair in permutations(fact.conclusion.args) if pair[0] in parts]
    equations = [rearrange(fact, make("=", *pair)) for fact, pair in sides[-MAX_EXCHANGES:]]
    for chosen in (chosen for size in range(len(equations)) for chosen in combinations(equations, size + 1)):
        if found := context.look_up(logic.replaced(goal, values.table(chosen))):
            return logic.replace_equals(found, goal, chosen)
    return None


def by_substitution(context: Context, goal: Term) -> Theorem | None:
    """Where known equations turn the goal into one about a single sum, integral or expectation: term by term."""
    parts = [part for part in unknowns(goal) if part.height]
    known = [fact for fact in context.facts.values() if fact.conclusion.op == "="]
    for op in dict.fromkeys(part.op for part in parts if part.op in LINEAR):
        equations = []
        for part in (part for part in parts if part.op != op):
            for fact, (side, value) in ((f, pair) for f in known for pair in permutations(f.conclusion.args)):
                if in_order(side) is in_order(part) and any(other.op == op for other in unknowns(value)):
                    equations.append(rearrange(fact, make("=", part, value)))
        if equations and (found := term_by_term(context, logic.replaced(goal, values.table(equations)), BRIEF)):
            return logic.replace_equals(found, goal, equations)
    return None


def in_outline(context: Context, goal: Term) -> Theorem | None:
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


def with_values(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Put in the value of a variable that stands inside a sum or the like, where algebra cannot reach it."""
    inside = frozenset[str]().union(*(part.args[0].free for part in unknowns(goal) if part.height))
    for fact in values.plain_facts(context):
        for x, value in permutations(fact.conclusion.args) if fact.conclusion.op == "=" else ():
            if x.op == "var" and x.value in inside - value.free and (value.op != "var" or value.value < x.value):
                equation = rearrange(fact, make("=", x, value))
                found = context.prove(logic.replaced(goal, {x: value}), effort)
                return found and logic.replace_equals(found, goal, [equation])
    return None


def by_congruence(context: Context, goal: Term) -> Theorem | None:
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
