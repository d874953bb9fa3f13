"""Cases on the parameters of a closed form, and the tidying of its value."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.limits import LimitNotFound
from binseq_sym.proof.kernel.analysis.ranges import proved, restate
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import defined, negation
from binseq_sym.proof.language.terms import ZERO, OutOfReach, Term, make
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


def sign(term: Term, hypotheses: Sequence[Term]) -> int:
    """Raises `Undecided`, for `by_cases` to catch."""
    return 1 if decide(make(">", term, ZERO), hypotheses) else -decide(make("<", term, ZERO), hypotheses)


@contextmanager
def splitting_on_signs(hypotheses: Sequence[Term]) -> Iterator[None]:
    """Raise `Undecided` where a limit is not found for want of a sign."""
    try:
        yield
    except LimitNotFound as failure:
        for coefficient in failure.unsigned:
            sign(simplify(coefficient), hypotheses)
        raise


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
    if any(theorem.conclusion.op != "=" for theorem in theorems):
        raise OutOfReach("a limit is infinite in one case")
    values = [theorem.conclusion.args[1] for theorem in theorems]
    for value in (*values, make("if", condition, *values)):
        with suppress(OutOfReach):
            joined = logic.cases(condition, *(restate(t, value, case) for t, case in zip(theorems, cases, strict=True)))
            sides = (proved(defined(side), hypotheses) for side in condition.args)
            return logic.discharge(joined, logic.discharge(logic.defined_by_parts(condition), *sides))
    raise OutOfReach("the cases could not be joined")


def tidy(theorem: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """The equation with its value simplified, if that can be proved."""
    if theorem.conclusion.op != "=":
        return theorem
    old = theorem.conclusion.args[1]
    for split_roots in (True, False):
        with suppress(OutOfReach):
            return theorem if (value := simplify(old, split_roots)) is old else restate(theorem, value, hypotheses)
    return theorem
