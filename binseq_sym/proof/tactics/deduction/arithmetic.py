"""Relations by exact algebra, z3 and calculus, with a variable for each term that those cannot look into."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.queries import WORK
from binseq_sym.proof.kernel.analysis.covering import evaluate
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import MAX_REMEMBERED, remembered, share, spend
from binseq_sym.proof.language.formulas import (
    FALSE,
    fresh,
    is_outcome,
)
from binseq_sym.proof.language.terms import (
    RELATIONS,
    OutOfReach,
    Term,
    make,
    parts_of,
    subterms,
)
from binseq_sym.proof.library import entries
from binseq_sym.proof.tactics import relations
from binseq_sym.proof.tactics.deduction import values
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context
from binseq_sym.proof.tactics.deduction.shapes import (
    ORDERS,
    is_arithmetic,
    is_plain,
    key,
    outer_parts,
    unknowns,
)

WORK_BY_EFFORT = (WORK // 8, WORK // 2, 3 * WORK)
MAX_FACTS = 28  # about unknown terms, in one question to algebra
SMALL = 16  # parts of a fact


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
        variables, reached = _variables(goal).union(*map(_variables, chosen)), set(wanted)
        for fact in rich[::-1]:
            near = goal is FALSE or not fact.conclusion.free or not names.isdisjoint(fact.conclusion.free)
            if len(chosen) < MAX_FACTS and near:
                simple = fact if typed else in_normal_form(context, fact, goal)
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


@lru_cache(MAX_REMEMBERED)
def _variables(formula: Term) -> frozenset[str]:
    return frozenset(part.value for part in outer_parts(formula) if part.op == "var" and not is_outcome(part))


def in_normal_form(context: Context, fact: Theorem, goal: Term) -> Theorem:
    """A large fact is worked out afresh only for a step's own goal, and none for a goal without a sum or the like."""
    small = len(parts_of(fact.conclusion)) <= SMALL
    afresh = goal.height and not context.search.normalising and (small or context.search.effort == FULL)
    equations = values.equations(context, fact.conclusion, cached=not afresh)
    simple = logic.replaced(fact.conclusion, values.table(equations))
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
        if found := _by_prover(*label, effort):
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


@remembered
def _by_prover(goal: Term, known: tuple[Term, ...], effort: int) -> Theorem | None:
    return Prover(known, WORK_BY_EFFORT[effort]).theorem(goal)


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


def after_adding(context: Context, fact: Theorem, goal: Term) -> Theorem | None:
    context.add(fact)
    equations = values.equations(context, goal)
    found = algebra(context, logic.replaced(goal, values.table(equations)), BRIEF)
    return found and logic.replace_equals(found, goal, equations)


def by_enclosure(goal: Term) -> Theorem | None:
    """An inequality between numbers, by balls. They can enclose a sum of integrals that have no closed form."""
    closable = goal.height == 1 and any(part.op in ("sum", "integral") for part in subterms(goal))
    if goal.op in ORDERS and not closable and not goal.free and is_plain(goal):
        with share(0.4), suppress(OutOfReach):
            return evaluate(goal, (32,))
    return None


def by_calculus(context: Context, goal: Term, part: float = 0.4) -> Theorem | None:
    """The calculus tactics, with a variable for each unknown term that they cannot look into."""
    if goal.op not in RELATIONS:
        return None
    facts = [fact for fact in related(context, goal) if fact.conclusion.op in (*RELATIONS, "integer")]
    hidden = {term: fresh("t") for term in unknowns(goal, *(fact.conclusion for fact in facts)) if not is_plain(term)}
    abstract = [logic.replaced(formula, hidden) for formula in (goal, *(fact.conclusion for fact in facts))]
    if not is_plain(abstract[0]) or not any(
        part.op in ("call", "pow", "sum", "integral") for part in subterms(abstract[0])
    ):
        return None
    with share(part), suppress(OutOfReach):
        if found := relations.prove_relation(abstract[0], [h for h in abstract[1:] if not h.height and is_plain(h)]):
            found = logic.instantiate(found, {x.value: term for term, x in hidden.items()})
            return context.settle(logic.discharge(found, *facts))
    return None
