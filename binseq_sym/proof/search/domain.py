"""The domain of a statement, made concrete: its equations solved, and its abstract functions given examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.language.abstract import EXAMPLES, Abstract
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.printer import span
from binseq_sym.proof.language.prose import Prose, listed
from binseq_sym.proof.language.terms import (
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    rebuild,
    substitute,
    subterms,
    var,
)
from binseq_sym.proof.search.sampling import Sample, Sampler


class Domain:
    """Hypotheses that some point is known to meet, for each example. Raises `ValueError` if they contradict."""

    def __init__(self, hypotheses: Sequence[Term], goals: Sequence[Term]) -> None:
        self.solved: dict[str, Term] = {}
        self.hypotheses, self.goals = list(hypotheses), list(goals)
        for index in range(len(self.hypotheses)):
            self._solve(index)
        self.prover = Prover(self.hypotheses)
        self.functions = abstract_functions(*hypotheses, *goals)
        self.worlds = [self._world(example) for example in range(EXAMPLES if self.functions else 1)]

    def _solve(self, index: int) -> None:
        """No search would hit an equation, so one that is linear in a variable is used to remove it."""
        equation = self.hypotheses[index]
        if equation.op != "=":
            return
        left, right = equation.args
        gap = add(left, neg(right))
        for name in sorted(left.free) + sorted(right.free - left.free):
            if left is var(name) and name not in right.free:
                values = {name: right}
            elif slope := self._slope(gap, name, index):
                values = {name: neg(mul(substitute(gap, {name: ZERO}), inv(slope)))}
            else:
                continue
            # The equation stays, as "this is defined".
            self.hypotheses[index] = make("=", var(name), var(name))
            self.hypotheses, self.goals = ([substitute(t, values) for t in ts] for ts in (self.hypotheses, self.goals))
            self.solved = {key: substitute(term, values) for key, term in self.solved.items()} | values
            return

    def _slope(self, gap: Term, name: str, index: int) -> Term | None:
        """The c, if the gap is built as c*name plus what is free of it, and the other hypotheses keep c from 0."""
        if all(part.op in ("var", "add", "neg", "mul") for part in subterms(gap) if name in part.free):
            slope, others = differentiate(gap, name).args[0], self.hypotheses[:index] + self.hypotheses[index + 1 :]
            if name not in slope.free and Prover(others).proves(make("!=", slope, ZERO)):
                return slope
        return None

    def _world(self, example: int) -> "World":
        hypotheses, goals = ([at_example(term, example) for term in terms] for terms in (self.hypotheses, self.goals))
        sampler = Sampler(hypotheses, goals)
        start = sampler.complete({})
        if start is None:
            if self.prover.contradictory():
                raise ValueError("the hypotheses contradict each other")
            prover = Prover(hypotheses)
            prover.contradictory()
            start = next(filter(None, (sampler.complete(hint) for hint in prover.suspects)), None)
        if start is None:
            raise OutOfReach("no rational point was found that meets the hypotheses, so they may be contradictory")
        return World(self, example, sampler, start)


@dataclass
class World:
    """The domain at one example of its abstract functions."""

    domain: Domain
    example: int
    sampler: Sampler
    start: Sample

    def samples(self, count: int) -> Iterator[Sample]:
        return self.sampler.walk(self.start, count)

    def values(self, free: dict[str, Term]) -> dict[str, Term]:
        """The point, with the variables that were solved for."""
        return free | {name: substitute(term, free) for name, term in self.domain.solved.items()}

    def describe(self, free: dict[str, Term]) -> Prose:
        equations = [make("=", var(name), value) for name, value in sorted(self.values(free).items())]
        for function in self.domain.functions:
            call = make("call", var("u"), value=function)
            equations.append(make("=", call, at_example(call, self.example)))
        return listed([span(equation)] for equation in equations)


def abstract_functions(*terms: Term) -> list[Abstract]:
    return list(dict.fromkeys(part.value for part in subterms(*terms) if isinstance(part.value, Abstract)))


def at_example(term: Term, example: int) -> Term:
    def rule(part: Term) -> Term:
        if not isinstance(part.value, Abstract):
            return part
        body = template(part.value.examples[example])
        return substitute(differentiate(body, "u", part.value.order) if part.value.order else body, {"u": part.args[0]})

    return rebuild(term, rule)
