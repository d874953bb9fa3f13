"""Taking a goal apart by its form, down to relations."""

from collections.abc import Iterator, Sequence
from itertools import islice

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.quantifiers import by_elimination, is_polynomial
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share, spend
from binseq_sym.proof.language.formulas import (
    FALSE,
    TRUE,
    body_at,
    fresh,
    fresh_outcome,
    function,
    is_formula,
    is_total,
    is_total_operation,
    negation,
)
from binseq_sym.proof.language.terms import RELATIONS, OutOfReach, Term, make, num, subterms
from binseq_sym.proof.tactics.deduction import (
    arithmetic,
    comparisons,
    existence,
    laws,
    rules,
    sequences,
    termwise,
    values,
)
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, GLANCE, Context, Rule, Search, simple_rules
from binseq_sym.proof.tactics.deduction.operators import enter
from binseq_sym.proof.tactics.deduction.shapes import is_arithmetic, is_unknown, outer_parts, unknowns

MAX_DEPTH = 48  # goals inside one another
MAX_CASES = 3  # conditions that are tried as a case distinction


def start(hypotheses: Sequence[Term], known: Sequence[Rule] = (), hints: Sequence[Rule] = ()) -> Context:
    """The context at the start of a proof. It has an outcome of its own, at which all that is sure holds."""
    context = Context(Search(_prove, rules.learn, list(hints)))
    context.outcome = fresh_outcome()
    for hypothesis in hypotheses:
        context.assume(hypothesis)
    for rule in known:
        context.add_rule(rule)
    return context


def finish(context: Context, theorem: Theorem) -> Theorem:
    """A theorem of the first context, as one that rests on its hypotheses alone."""
    return logic.certain(context.close(theorem))


def contradictory(context: Context) -> bool:
    """Whether one of the facts is seen to be at odds with the others."""
    context.catch_up()
    relations = [fact.conclusion for fact in context.facts.values() if fact.conclusion.op in RELATIONS]
    return bool(_by_elimination(context, FALSE)) or any(context.prove(negation(fact), BRIEF) for fact in relations)


def _prove(context: Context, goal: Term, effort: int) -> Theorem | None:
    context.catch_up()
    if found := context.look_up(goal):
        return found
    if context.failed.get(goal if goal.op != "defined" else (goal,), -1) >= effort or context.search.depth > MAX_DEPTH:
        return None
    spend(20)
    context.failed[goal if goal.op != "defined" else (goal,)] = effort  # which also stops a loop
    if not context.search.depth:
        formulas = [
            goal,
            *context.assumed,
            *(rule.theorem.conclusion for rule in (*context.rules, *context.search.hints)),
        ]
        context.search.bodies = [part for part in subterms(*formulas) if part.op in ("sum", "integral")]
    context.search.depth += 1
    outer, context.search.effort = context.search.effort, effort
    try:
        found = _by_form(context, goal, effort)
        if not found and effort == FULL and goal.op not in ("and", "forall", "implies", "surely"):
            found = _by_cases(context, goal)
    except OutOfReach:
        found = None
    finally:
        context.search.depth -= 1
        context.search.effort = outer
    if found:
        context.proved[in_order(goal)] = found = rearrange(found, goal)
        context.note(found)
    return found


def _by_form(context: Context, goal: Term, effort: int) -> Theorem | None:
    match goal.op:
        case "and":
            return _each(context, goal, effort)
        case "implies" | "forall":
            quantified = goal.op == "forall" and is_polynomial(goal) and any(p.op == "exists" for p in subterms(goal))
            found = _by_elimination(context, goal) if quantified else None
            return found or _for_any(context, goal, effort) or _by_rules(context, goal, effort)
        case "surely":
            outcome, inside = context.at_an_outcome()
            found = inside.prove(body_at(goal, outcome), effort)
            return (found and context.settle(inside.close(found))) or _by_rules(context, goal, effort)
        case "exists":
            found = _by_elimination(context, goal) or _by_rules(context, goal, effort)
            if not found and sequences.is_eventual(goal):
                found = sequences.from_the_latest_start(context, goal, min(effort, BRIEF))
            return found or existence.by_witness(context, goal, effort)
        case "defined":
            return _defined(context, goal, effort)
        case "fact" | "event":
            return _notion(context, goal, effort)
        case "not":
            found = _by_contradiction(context, goal, effort)
            return found or (_by_rules(context, goal, effort) if effort == FULL else None)
    if goal.op == "=" and goal.args[0] is goal.args[1]:
        return context.settle(logic.reflexive(goal.args[0]), effort)
    if goal.op in ("=", "!=") and goal.args[0].op == "tuple":
        return _by_rules(context, goal, effort) or arithmetic.algebra(context, goal, effort)
    quantified = effort == FULL and any(fact.op == "forall" and is_polynomial(fact) for fact in context.assumed)
    if quantified and (found := _by_elimination(context, goal) or _by_contraposition(context, goal)):
        return found
    found = comparisons.prove_relation(context, goal, effort)
    return found or (_by_absurdity(context, goal) if effort == FULL else None)


def _each(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Each part of a conjunction, with the earlier ones at hand."""
    parts = []
    for part in goal.args:
        if not (found := context.prove(part, effort)):
            return None
        context.add(found)
        parts.append(found)
    return logic.conjoin(*parts)


def _for_any(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op == "implies":
        inside = context.supposing(goal.args[0])
        found = inside.prove(goal.args[1], effort) or _by_absurdity(inside, goal.args[1], min(effort, BRIEF))
        return found and context.settle(logic.implication(goal.args[0], inside.close(found)), min(effort, BRIEF))
    body = body_at(goal, x := fresh(goal.value))
    x, inside = enter(context, x, body.args[0] if body.op == "implies" else TRUE)
    body = body_at(goal, x)
    condition, conclusion = body.args if body.op == "implies" else (TRUE, body)
    if not (found := inside.prove(conclusion, effort) or _by_absurdity(inside, conclusion, GLANCE)):
        return None
    found = logic.implication(condition, inside.close(found, x, condition))
    if not is_total(condition):
        bare = Context(context.search, context)
        if not (settled := bare.settle(found)):
            return None
        found = bare.close(settled)
    return context.settle(logic.generalise(x, found))


def _by_rules(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The goal as an instance of a hint, of a rule of the user's, or of the library."""
    if effort == FULL:
        comparisons.follow_hints(context, goal)
    hints = [simple for hint in context.search.hints for simple in simple_rules(hint)] if effort == FULL else []
    return (
        context.look_up(goal)
        or rules.backward(context, hints, goal, effort)
        or rules.backward(context, context.rules, goal, min(effort, BRIEF), own=True)
        or rules.backward(context, rules.from_library("backward", goal), goal, min(effort, BRIEF))
    )


def _by_elimination(context: Context, goal: Term) -> Theorem | None:
    facts = [fact for fact in context.facts.values() if is_polynomial(fact.conclusion)]
    found = by_elimination(goal, [fact.conclusion for fact in facts])
    return found and logic.discharge(found, *facts)


def _defined(context: Context, goal: Term, effort: int) -> Theorem | None:
    (term,) = goal.args
    if is_total(term):
        return logic.defined_by_parts(term)
    if is_unknown(term):
        if found := values.exists(context, term):
            return found
        return rules.backward(context, context.search.hints, goal, effort) if effort == FULL else None
    if term.op in ("if", "and", "implies"):
        return context.settle(logic.defined_by_parts(term), effort) or context.settle(
            logic.defined_by_first(term), effort
        )
    if is_formula(term) or is_total_operation(term):
        return context.settle(logic.defined_by_parts(term), effort)
    return comparisons.prove_relation(context, goal, effort)


def _notion(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.value == "bounded variable" and (found := _bounded(context, goal)):
        return found
    rules.instantiate(context, context.rules, rules.targets(context, goal), GLANCE, own=True)
    for fact in list(context.facts.values()):
        if (fact.conclusion.op, fact.conclusion.value) == (goal.op, goal.value) and (
            found := rules.transport(context, fact, goal)
        ):
            return found
    if found := _by_rules(context, goal, effort):
        return found
    if goal.value == "iid" and effort > GLANCE:
        return laws.iid_function(context, goal.args[0])
    if goal.value == "Bernoulli" and effort == FULL:
        return rules.cite(context, "bernoulli.definition", FULL, X=goal.args[0], p=goal.args[1])
    law = laws.normal_law(context, goal.args[0]) if goal.value == "Normal" and effort > GLANCE else None
    return law and rules.transport(context, law, goal)


def _bounded(context: Context, goal: Term) -> Theorem | None:
    """From bounds on the random variable, or on the one random part of it."""
    (variable,) = goal.args
    outcome, inside = context.at_an_outcome()
    body = body_at(variable, outcome)
    if outcome.value not in body.free:
        return rules.cite(context, "bounded.range", X=variable, a=body, b=body)
    if body.op == "call" and body.value.name in ("sin", "cos", "atan", "erf", "Phi", "phi", "tanh"):
        return rules.cite(context, "bounded.range", X=variable, a=num(-2), b=num(2))
    if body.op == "if" and is_total(make("add", *body.args[1:])):
        return None
    lows, highs = termwise.bounds(inside, body, outcome)
    if lows and highs:
        return rules.cite(context, "bounded.range", X=variable, a=lows[0], b=highs[0])
    leaves = [part for part in unknowns(body) if outcome.value in part.free and part is not body]
    t = fresh("t")
    for leaf in leaves:
        if outcome.value not in (outer := logic.replaced(body, {leaf: t})).free:
            if leaf.op == "tuple":
                i = fresh("i")
                family = function([i, outcome], body_at(leaf, i))
                return rules.cite(context, "bounded.bits", g=function([t], outer), X_=family, n=leaf.args[1])
            lows, highs = termwise.bounds(inside, leaf, outcome)
            if lows and highs and not is_total(outer):
                return rules.cite(
                    context,
                    "bounded.interval",
                    g=function([t], outer),
                    X=function([outcome], leaf),
                    a=lows[0],
                    b=highs[0],
                )
    return None


def _by_contradiction(context: Context, goal: Term, effort: int) -> Theorem | None:
    opposite = negation(goal)
    inside = context.supposing(opposite)
    found = _by_false_consequence(context, goal, effort) or _by_absurdity(inside, goal, effort)
    found = found or _by_absurd_step(inside, goal, opposite)
    return found and context.settle(logic.cases(opposite, inside.close(found), logic.assume(goal)))


def _by_absurd_step(context: Context, goal: Term, supposed: Term) -> Theorem | None:
    """Anything, if an earlier step supposed the same, and reached a relation that cannot hold."""
    for step in context.search.steps[::-1]:
        theorem = logic.instantiate(step.theorem, step.namesakes)
        if supposed in theorem.hypotheses and theorem.conclusion.op in RELATIONS:
            settled = context.settle(theorem, GLANCE)
            if settled and (found := arithmetic.algebra(context, FALSE, GLANCE, facts=[settled])):
                return logic.absurd(found, goal)
    return None


def _by_false_consequence(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The goal, under the hypothesis of its opposite, which is known to imply something false."""
    for fact in list(context.facts.values()):
        if fact.conclusion.op == "implies" and fact.conclusion.args[0] is negation(goal):
            for consequence in logic.separate(logic.consequent(fact)):
                if denial := context.prove(negation(consequence.conclusion), min(effort, BRIEF)):
                    return logic.contradiction(consequence, denial, goal)
    return None


def _by_contraposition(context: Context, goal: Term) -> Theorem | None:
    """If the goal were false, a hypothesis about all numbers would have an exception."""
    opposite = negation(goal)
    for hypothesis in [h for h in context.assumed if h.op == "forall" and is_polynomial(h) and h.free & goal.free]:
        inside = context.supposing(opposite)
        if exception := inside.prove(negation(hypothesis), BRIEF):
            found = logic.contradiction(logic.assume(hypothesis), exception, goal)
            return context.settle(logic.cases(opposite, inside.close(found), logic.assume(goal)))
    return None


def _by_absurdity(context: Context, goal: Term, effort: int = BRIEF) -> Theorem | None:
    """Anything, if what was supposed here cannot be."""
    if context.parent is None:
        return None
    for fact in list(context.facts.own.values()):
        formula = fact.conclusion
        if (
            formula in context.assumed
            and formula.op in (*RELATIONS, "not", "forall", "fact", "integer")
            and formula is not goal
        ):
            if formula.op in RELATIONS and (
                found := arithmetic.algebra(
                    context, FALSE, effort, facts=[fact, *arithmetic.related(context, formula, min(effort, 1))]
                )
            ):
                return logic.absurd(found, goal)
            if (
                (formula.op == "not" or effort > GLANCE)
                and formula.op != "integer"
                and (opposite := context.prove(negation(formula), min(effort, BRIEF)))
            ):
                return logic.contradiction(fact, opposite, goal)
    return None


def _by_cases(context: Context, goal: Term) -> Theorem | None:
    """Distinguish the cases of an alternative that is known, of an `if` in the goal, or of a rule's premise."""
    if sum(bool(c.cases) for c in context.lineage()) >= 2:
        return None
    for condition in islice(dict.fromkeys(_conditions(context, goal)), MAX_CASES):
        proofs = []
        for case in (condition, negation(condition)):
            inside = context.supposing(case)
            inside.cases = True
            for fact in [
                f for f in context.facts.values() if f.conclusion.op == "implies" and f.conclusion.args[0] is case
            ]:
                inside.add(logic.consequent(fact))
            with share(0.25):
                if found := _by_absurdity(inside, goal, GLANCE) or inside.prove(goal, FULL):
                    proofs.append(inside.close(found))
                    continue
            break
        else:
            return context.settle(logic.cases(condition, *proofs))
    return None


def _conditions(context: Context, goal: Term) -> Iterator[Term]:
    simple = is_arithmetic(goal) and not any(part.height for part in unknowns(goal))
    known = [fact.conclusion for fact in context.facts.values() if fact.conclusion.op == "implies"][::-1]
    options = [f.args[0] for f in known if f.free & goal.free and not (simple and is_arithmetic(f))]
    options += [part.args[0] for part in outer_parts(goal) if part.op == "if" and unknowns(*part.args[1:])]
    options += [] if simple else context.undecided[::-1]
    return (c for c in options if c is not TRUE and not context.look_up(c) and not context.look_up(negation(c)))
