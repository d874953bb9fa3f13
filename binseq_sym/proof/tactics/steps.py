"""Moves that the tactics share. Each returns a theorem whose hypotheses are among `facts`, or raises `OutOfReach`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.queries import GLANCE
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import FALSE, fresh, negation, put, strict_parts
from binseq_sym.proof.language.terms import ZERO, OutOfReach, Term, add, make, neg

Facts = Sequence[Term]
Tactic = Callable[[Term, Facts], Theorem]
ORDERS = ("<", "<=", ">", ">=")
BRIEFLY = 5 * GLANCE  # z3's work on a side condition


class NoProof(OutOfReach):
    """The tactic does not apply, or did not succeed."""


def need(condition: object) -> None:
    if not condition:
        raise NoProof


def first(attempts: Iterable[Callable[[], Theorem]]) -> Theorem:
    for attempt in attempts:
        with suppress(OutOfReach):
            return attempt()
    raise NoProof


def by_algebra(goal: Term, facts: Facts, work: int = BRIEFLY) -> Theorem:
    if (theorem := Prover(facts, work).theorem(goal)) is None:
        raise NoProof
    return theorem


def follows(goal: Term, facts: Facts, work: int = GLANCE) -> bool:
    return Prover(facts, work).proves(goal)


def paid(theorem: Theorem, facts: Facts, *proofs: Theorem) -> Theorem:
    """The theorem, with its hypotheses discharged by `proofs`, and those that are then not facts by algebra."""
    for proof in proofs[::-1]:  # a later proof may rest on an earlier one
        theorem = logic.discharge(theorem, proof)
    debts = [debt for debt in theorem.hypotheses if debt not in facts]
    sources = [*proofs, *map(logic.assume, facts)] if any(debt.op == "defined" for debt in debts) else []

    def proof_of(debt: Term) -> Theorem:
        for source in sources if debt.op == "defined" else ():
            if debt.args[0] in strict_parts(source.conclusion) and set(source.hypotheses) <= set(facts):
                return logic.defined_part(source, debt.args[0])
        return by_algebra(debt, facts)

    return logic.discharge(theorem, *map(proof_of, debts))


def using(lemmas: Sequence[Theorem], goal: Term, facts: Facts, prove: Tactic = by_algebra) -> Theorem:
    """The goal, by a tactic that is also given the lemmas' conclusions."""
    return paid(prove(goal, [*facts, *(lemma.conclusion for lemma in lemmas)]), facts, *lemmas)


def by_shape(goal: Term, facts: Facts, parts: Iterable[Term], *premises: Theorem) -> Theorem:
    """The goal from the premises, by algebra that sees each of `parts` as a mere variable."""
    names = {part: fresh("v") for part in parts if part.op != "num"}
    plain = by_algebra(logic.replaced(goal, names), [logic.replaced(p.conclusion, names) for p in premises])
    return paid(logic.instantiate(plain, {name.value: part for part, name in names.items()}), facts, *premises)


def by_cases(condition: Term, goal: Term, facts: Facts, if_true: Tactic, if_false: Tactic | None = None) -> Theorem:
    """A case that the facts plainly exclude needs no tactic."""

    def branch(case: Term, tactic: Tactic) -> Theorem:
        known = list(dict.fromkeys([*facts, case]))
        if opposite := Prover(facts, GLANCE // 4).theorem(negation(case)):
            return logic.contradiction(logic.assume(case), opposite, goal)
        return tactic(goal, known)

    proofs = branch(condition, if_true), branch(negation(condition), if_false or if_true)
    return paid(logic.cases(condition, *proofs), facts)


def by_sign(left: Term, right: Term, goal: Term, facts: Facts, below: Tactic, at: Tactic, above: Tactic) -> Theorem:
    """Three cases, as `left` is below `right`, at it, or above it."""
    not_below = partial(by_cases, make(">", left, right), if_true=above, if_false=at)
    return by_cases(make("<", left, right), goal, facts, below, not_below)


def by_absurdity(goal: Term, facts: Facts) -> Theorem:
    return logic.absurd(by_algebra(FALSE, facts), goal)


def rewriting(equations: Sequence[Theorem], goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """The goal, by a tactic that sees each equation's right side in place of its left, in the facts too."""
    table = {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in equations}
    rewritten = {logic.replaced(fact, table): fact for fact in facts}
    theorem = logic.replace_equals(prove(logic.replaced(goal, table), list(rewritten)), goal, equations)
    used = [(rewritten[new], new) for new in theorem.hypotheses if new in rewritten and new not in facts]
    return logic.discharge(theorem, *(logic.replace_equals(logic.assume(old), new, equations) for old, new in used))


def at_value(x: Term, value: Term, prove: Tactic) -> Tactic:
    """For facts that imply x = value."""
    return lambda goal, facts: rewriting([by_algebra(make("=", x, value), facts)], goal, facts, prove)


def changed_back(
    theorem: Theorem, goal: Term, facts: Facts, old: Mapping[Term, Term], new: Mapping[Term, Term]
) -> Theorem:
    """The goal, from a theorem in new variables. `old` gives the old variables by the new, and `new` the reverse."""
    values = {name.value: value for name, value in new.items()}
    equations = [by_algebra(make("=", name, put(value, values)), facts) for name, value in old.items()]
    return paid(logic.replace_equals(logic.instantiate(theorem, values), goal, equations), facts)


def gap_of(goal: Term) -> tuple[Term, str]:
    """A term, and the relation to 0 that says what the goal does. An order becomes > or >=."""
    large, small = goal.args[::-1] if goal.op in ("<", "<=") else goal.args
    return large if small is ZERO else add(large, neg(small)), goal.op.replace("<", ">")


def from_gap(theorem: Theorem, goal: Term, facts: Facts) -> Theorem:
    """The goal, from the sign of its gap."""
    return theorem if theorem.conclusion is goal else by_shape(goal, facts, goal.args, theorem)
