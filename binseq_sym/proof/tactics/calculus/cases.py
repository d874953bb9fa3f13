"""Cases on the parameters of a closed form, and the tidying of its value."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.ranges import proved, restate
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import defined, negation
from binseq_sym.proof.language.terms import OutOfReach, Term, make
from binseq_sym.proof.tactics.calculus.algebra import simplify

MAX_CASES = 4  # one within another


class Undecided(Exception):
    """The way on depends on a condition that the hypotheses leave open."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


def decide(condition: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether a relation is true. Raises `Undecided`, for `by_cases` to catch."""
    prover = Prover(hypotheses)
    if prover.attempt(condition):
        return True
    if prover.proves(negation(condition)):
        return False
    raise Undecided(condition)


def by_cases(tactic: Callable[[list[Term]], Theorem], hypotheses: Sequence[Term], depth: int = MAX_CASES) -> Theorem:
    """The equation that the tactic proves from hypotheses. Its value is an `if`, where cases give different ones."""
    try:
        return tidy(tactic(list(hypotheses)), hypotheses)
    except Undecided as undecided:
        condition = undecided.condition
    if not depth:
        raise OutOfReach("there are too many cases")
    cases = [[*hypotheses, case] for case in (condition, negation(condition))]
    theorems = [by_cases(tactic, case, depth - 1) for case in cases]
    values = [theorem.conclusion.args[1] for theorem in theorems]
    for value in (*values, make("if", condition, *values)):
        with suppress(OutOfReach):
            joined = logic.cases(condition, *(restate(t, value, case) for t, case in zip(theorems, cases, strict=True)))
            sides = (proved(defined(side), hypotheses) for side in condition.args)
            return logic.discharge(joined, logic.discharge(logic.defined_by_parts(condition), *sides))
    raise OutOfReach("the cases could not be joined")


def tidy(theorem: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """The equation with its value simplified, if that can be proved."""
    old = theorem.conclusion.args[1]
    for split_roots in (True, False):
        with suppress(OutOfReach):
            return theorem if (value := simplify(old, split_roots)) is old else restate(theorem, value, hypotheses)
    return theorem
