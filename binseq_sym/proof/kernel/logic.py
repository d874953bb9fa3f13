"""Natural deduction, for the formulas of `language.formulas`.

Since a formula may be undefined, "A or not A" is no law. So `cases` and `implication` owe `defined(A)`, and a term
that is put for a variable owes that it is defined. The outcome is a variable like any other, which `expectation` and
`surely` bind. The traps of probability are therefore those of bound variables, and substitution avoids them.
"""

from collections.abc import Iterable, Mapping, Sequence

from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.formulas import (
    FALSE,
    between,
    bind,
    body_at,
    canonical,
    conjunction,
    conjuncts,
    defined,
    fresh,
    fresh_outcome,
    implies,
    is_formula,
    is_total,
    is_total_operation,
    negation,
    put,
    rejoined,
    strict_parts,
    surely,
)
from binseq_sym.proof.language.terms import BINDERS, INFINITIES, INFINITY, ONE, Term, add, make, parts_of


def assume(formula: Term) -> Theorem:
    """A, from A."""
    return derive(formula, owing=[formula])


def discharge(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """Replace each hypothesis that one of `proofs` concludes by that proof's own hypotheses."""
    used = {proof.conclusion: proof for proof in proofs if proof.conclusion in theorem.hypotheses}
    hypotheses = (h for own in theorem.hypotheses for h in (used[own].hypotheses if own in used else [own]))
    return derive(theorem.conclusion, theorem, *used.values(), hypotheses=hypotheses) if used else theorem


def conjoin(*theorems: Theorem) -> Theorem:
    return derive(conjunction(*(theorem.conclusion for theorem in theorems)), *theorems)


def separate(theorem: Theorem) -> list[Theorem]:
    """Each part of a conjunction."""
    return [derive(part, theorem) for part in conjuncts(theorem.conclusion)]


def implication(condition: Term, theorem: Theorem) -> Theorem:
    """From B under the hypothesis A: A implies B."""
    kept = _without(theorem, condition)
    return derive(implies(condition, theorem.conclusion), theorem, hypotheses=kept, owing=_exists(condition))


def consequent(theorem: Theorem) -> Theorem:
    """From "A implies B": B, under the hypothesis A."""
    require(theorem.conclusion.op == "implies", "it is no implication")
    condition, conclusion = theorem.conclusion.args
    return derive(conclusion, theorem, owing=conjuncts(condition))


def cases(condition: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """What follows both from A and from its negation."""
    require(is_formula(condition) and if_true.conclusion is if_false.conclusion, "the cases prove different things")
    kept = [*_without(if_true, condition), *_without(if_false, negation(condition))]
    return derive(if_true.conclusion, if_true, if_false, hypotheses=kept, owing=_exists(condition))


def contradiction(theorem: Theorem, opposite: Theorem, goal: Term) -> Theorem:
    """Anything, from A and its negation."""
    require(negation(theorem.conclusion) is opposite.conclusion, "they do not contradict each other")
    return derive(goal, theorem, opposite)


def absurd(theorem: Theorem, goal: Term) -> Theorem:
    """Anything, from 0 != 0."""
    require(theorem.conclusion is FALSE, "it is not absurd")
    return derive(goal, theorem)


def generalise(variable: Term, theorem: Theorem) -> Theorem:
    """For all x, from a proof that assumed nothing of x."""
    require(_is_arbitrary(variable, theorem.hypotheses), "a hypothesis mentions the variable")
    return derive(bind("forall", variable, theorem.conclusion), theorem)


def specialise(theorem: Theorem, value: Term) -> Theorem:
    require(theorem.conclusion.op == "forall", "it is not about all values")
    return derive(body_at(theorem.conclusion, value), theorem, owing=_exists(value))


def witness(goal: Term, value: Term) -> Theorem:
    """There is an x with A(x), under the hypothesis A(value)."""
    require(goal.op == "exists", "it does not say that something exists")
    return derive(goal, owing=[body_at(goal, value), *_exists(value)])


def obtain(existence: Theorem, variable: Term, theorem: Theorem) -> Theorem:
    """Drop the hypothesis A(x), if some x has A(x) and nothing else mentions x."""
    require(existence.conclusion.op == "exists", "it does not say that something exists")
    kept = _without(theorem, body_at(existence.conclusion, variable))
    require(_is_arbitrary(variable, [*kept, theorem.conclusion, existence.conclusion]), "the witness has escaped")
    return derive(theorem.conclusion, theorem, existence, hypotheses=[*kept, *existence.hypotheses])


def instantiate(theorem: Theorem, values: Mapping[str, Term]) -> Theorem:
    """Put terms for variables and functions for functions, in the hypotheses as in the conclusion."""
    hypotheses = [put(hypothesis, values) for hypothesis in theorem.hypotheses]
    owed = [condition for value in values.values() for condition in _exists(value)]
    return derive(put(theorem.conclusion, values), theorem, hypotheses=hypotheses, owing=owed)


def almost_surely(outcome: Term, theorem: Theorem) -> Theorem:
    """What follows at each outcome from finitely many events holds almost surely, if they do."""
    require(outcome.op == "var", "an outcome is a variable")
    hypotheses = [surely(outcome, hypothesis) for hypothesis in theorem.hypotheses]
    return derive(bind("surely", outcome, theorem.conclusion), theorem, hypotheses=hypotheses)


def certain(theorem: Theorem) -> Theorem:
    """What holds almost surely, and does not depend on the outcome, holds."""
    formula = theorem.conclusion
    require(formula.op == "surely" and formula.value not in formula.args[0].free, "it depends on the outcome")
    return derive(formula.args[0], theorem)


def countable(index: Term, condition: Term, theorem: Theorem) -> Theorem:
    """What holds almost surely for each integer that meets a condition holds almost surely for all of them."""
    require(theorem.conclusion.op == "surely" and make("integer", index) in conjuncts(condition), "it is not countable")
    kept, outcome = _without(theorem, condition), fresh_outcome()
    require(_is_arbitrary(index, kept), "a hypothesis mentions the index")
    each = bind("forall", index, implies(condition, body_at(theorem.conclusion, outcome)))
    owed = [bind("forall", index, formula) for formula in _exists(condition)]
    return derive(bind("surely", outcome, each), theorem, hypotheses=kept, owing=owed)


def induction(k: Term, low: Term, high: Term, formula: Term, step: Theorem) -> Theorem:
    """A(k) under the hypothesis that k is an integer from low to high, which may be oo. It owes A(low).

    `step` proves A(k + 1) from A(k), for such integers k and k + 1.
    """
    following = add(k, ONE)
    require(k.op == "var" and step.conclusion is put(formula, {k.value: following}), "the step is not A(k + 1)")
    kept = _without(step, formula, between(low, k, INFINITY, whole=True), between(low, following, high, whole=True))
    require(_is_arbitrary(k, [*kept, low, high]) and low not in INFINITIES, "a hypothesis mentions the variable")
    owed = [make("integer", low), put(formula, {k.value: low}), *conjuncts(between(low, k, high, whole=True))]
    return derive(formula, step, hypotheses=kept, owing=owed, methods=["induction"])


def defined_part(theorem: Theorem, part: Term) -> Theorem:
    """A part that must be defined if the theorem is to hold."""
    wholes = [formula.args[0] if formula.op == "defined" else formula for formula in conjuncts(theorem.conclusion)]
    require(part in strict_parts(*wholes), "the theorem can hold where that is undefined")
    return derive(defined(part), theorem)


def defined_by_parts(term: Term) -> Theorem:
    """A sum, a product or the like is defined if its parts are. So is a quantifier, if its body always is."""
    if is_total(term):
        return derive(defined(term))
    if term.op in ("forall", "exists"):
        x = fresh(term.value)
        return derive(defined(term), owing=[bind("forall", x, defined(body_at(term, x)))])
    require(is_total_operation(term), "it may be undefined although its parts are defined")
    return derive(defined(term), owing=[condition for arg in term.args for condition in _exists(arg)])


def defined_by_first(term: Term) -> Theorem:
    """An `if`, `and` or `implies` is defined if its first part is, and so is each later part where it is reached."""
    require(term.op in ("if", "and", "implies"), "it has no first part")
    first, *rest = term.args
    reached = zip((first, negation(first)), rest if term.op == "if" else [conjunction(*rest)], strict=False)
    return derive(defined(term), owing=[implies(case, defined(part)) for case, part in reached])


def branch(term: Term, taken: bool) -> Theorem:
    """The value of an `if`, under the hypothesis that its condition is true, or that it is false."""
    require(term.op == "if", "it has no branches")
    condition, value = (term.args[0], term.args[1]) if taken else (negation(term.args[0]), term.args[2])
    return derive(make("=", term, value), owing=[condition, *_exists(value)])


def reflexive(term: Term) -> Theorem:
    return derive(make("=", term, term), owing=_exists(term))


def replace_equals(theorem: Theorem, goal: Term, equations: Sequence[Theorem]) -> Theorem:
    """The goal, if it differs from the theorem only by equals for equals, and by the names of bound variables."""
    require(all(equation.conclusion.op == "=" for equation in equations), "that is no equation")
    table = {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in equations}
    known, wanted = ({canonical(f), canonical(replaced(f, table))} for f in (theorem.conclusion, goal))
    require(known & wanted, "the equations do not turn one into the other")
    return derive(goal, theorem, *equations)


def replaced(term: Term, table: Mapping[Term, Term]) -> Term:
    """The term, with the outermost parts that `table` lists exchanged for their values."""
    return _replaced(term, table, {}) if table else term


def _replaced(term: Term, table: Mapping[Term, Term], done: dict[Term, Term]) -> Term:
    if term in table or not term.args:
        return table.get(term, term)
    if term not in done:
        head = int(term.op in (*BINDERS, "app", "event"))
        rest = [_replaced(arg, table, done) for arg in term.args[head:]]
        if term.op in BINDERS and not parts_of(term.args[0]).keys().isdisjoint(table):
            x = fresh(term.value)
            done[term] = bind(term.op, x, _replaced(body_at(term, x), table, done), *rest)
        else:
            done[term] = rejoined(term, [*term.args[:head], *rest])
    return done[term]


def _exists(term: Term) -> list[Term]:
    """What is owed by one who needs a term or a formula to be defined. A function may be partial."""
    return [] if term.op == "lambda" or is_total(term) else [defined(term)]


def _without(theorem: Theorem, *supposed: Term) -> list[Term]:
    dropped = {*supposed, *conjuncts(*supposed)}
    return [hypothesis for hypothesis in theorem.hypotheses if hypothesis not in dropped]


def _is_arbitrary(variable: Term, terms: Iterable[Term]) -> bool:
    return variable.op == "var" and not any(variable.value in term.free for term in terms)
