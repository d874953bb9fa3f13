"""The domain of a statement, made concrete: its equations solved, and its abstract functions given examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.enclosure.balls import rational_value, truth
from binseq_sym.proof.language.abstract import EXAMPLES, Abstract
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import is_total
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.printer import span
from binseq_sym.proof.language.prose import Prose, listed
from binseq_sym.proof.language.terms import (
    ZERO,
    OutOfReach,
    Term,
    make,
    num,
    rebuild,
    substitute,
    subterms,
    var,
)
from binseq_sym.proof.search.equations import solutions
from binseq_sym.proof.search.sampling import Sample, Sampler

_CHOICE = "#root"


class Domain:
    """Hypotheses that some point is known to meet, for each example. Raises `ValueError` if they contradict.

    No search would hit an equation, so for the search each one is used to remove a variable. Proofs use `given`.
    """

    def __init__(self, hypotheses: Sequence[Term], goals: Sequence[Term]) -> None:
        self.given, self.goals = list(hypotheses), list(goals)
        self.solved: dict[str, Term] = {}
        self.hypotheses = list(hypotheses)
        for index in range(len(self.hypotheses)):
            self._solve(index)
        self.prover = Prover(self.hypotheses)
        self.functions = abstract_functions(*hypotheses, *goals)
        self.worlds = [self._world(example) for example in range(EXAMPLES if self.functions else 1)]

    def reduced(self, term: Term) -> Term:
        """The term without the variables that were solved for."""
        return substitute(term, self.solved)

    def _solve(self, index: int) -> None:
        equation, others = self.hypotheses[index], self.hypotheses[:index] + self.hypotheses[index + 1 :]
        for name, roots in solutions(equation, others, any_root=True):
            # A further variable chooses between two roots.
            choice = make(">=", var(f"{_CHOICE}{index}"), ZERO)
            values = {name: roots[0] if len(roots) == 1 else make("if", choice, *roots)}
            # The equation stays, as "this is defined".
            exists = make("guard", var(name), *(side for side in equation.args if not is_total(side)))
            self.hypotheses[index] = make("=", exists, exists)
            self.hypotheses = [substitute(hypothesis, values) for hypothesis in self.hypotheses]
            self.solved = {key: substitute(term, values) for key, term in self.solved.items()} | values
            return

    def _world(self, example: int) -> "World":
        hypotheses = [at_example(hypothesis, example) for hypothesis in self.hypotheses]
        goals = [at_example(self.reduced(goal), example) for goal in self.goals]
        sampler = Sampler(hypotheses, goals)
        start = sampler.complete({})
        if start is None:
            if self.prover.contradictory() or (self.solved and Prover(self.given).contradictory()):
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

        def plain(part: Term) -> Term:
            if part.op == "if" and not part.free and (chosen := truth(part.args[0], {})) is not None:
                return part.args[1 if chosen else 2]
            return part if (value := rational_value(part)) is None else num(value)

        solved = {name: rebuild(substitute(term, free), plain) for name, term in self.domain.solved.items()}
        return {name: value for name, value in (free | solved).items() if not name.startswith(_CHOICE)}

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
