"""The domain of a statement, made concrete: its equations solved, and its abstract functions given examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from binseq_sym.proof.abstract import EXAMPLES, Abstract
from binseq_sym.proof.balls import rational_value
from binseq_sym.proof.derivative import differentiate
from binseq_sym.proof.parser import template
from binseq_sym.proof.printer import span
from binseq_sym.proof.prover import Prover
from binseq_sym.proof.record import Prose, Span, listed
from binseq_sym.proof.sampling import Sample, Sampler
from binseq_sym.proof.terms import ZERO, OutOfReach, Term, add, make, mul, neg, num, rebuild, substitute, subterms, var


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
            elif slope := _constant_slope(gap, name):
                values = {name: mul(num(-1 / slope), substitute(gap, {name: ZERO}))}
            else:
                continue
            # The equation stays, as "this is defined".
            self.hypotheses[index] = make("=", var(name), var(name))
            self.hypotheses, self.goals = ([substitute(t, values) for t in ts] for ts in (self.hypotheses, self.goals))
            self.solved = {key: substitute(term, values) for key, term in self.solved.items()} | values
            return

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

    def values(self, sample: Sample) -> dict[str, Term]:
        """The point, with the variables that were solved for."""
        free = {name: num(value) for name, value in sample.items()}
        return free | {name: substitute(term, free) for name, term in self.domain.solved.items()}

    def describe(self, sample: Sample) -> Prose:
        equations = [make("=", var(name), value) for name, value in sorted(self.values(sample).items())]
        for function in self.domain.functions:
            if not function.order:
                call = make("call", var("u"), value=function)
                equations.append(make("=", call, at_example(call, self.example)))
        return listed([span(equation)] for equation in equations) or [Span("its only point")]


def abstract_functions(*terms: Term) -> list[Abstract]:
    return list(dict.fromkeys(part.value for part in subterms(*terms) if isinstance(part.value, Abstract)))


def at_example(term: Term, example: int) -> Term:
    def rule(part: Term) -> Term:
        if not isinstance(part.value, Abstract):
            return part
        body = template(part.value.examples[example])
        return substitute(differentiate(body, "u", part.value.order) if part.value.order else body, {"u": part.args[0]})

    return rebuild(term, rule)


def _constant_slope(term: Term, name: str) -> Fraction | None:
    """The rational c, if the way that `term` is built shows it to be c*name plus what is free of `name`."""
    linear = all(part.op in ("var", "add", "neg", "mul") for part in subterms(term) if name in part.free)
    return rational_value(differentiate(term, name).args[0]) if linear else None
