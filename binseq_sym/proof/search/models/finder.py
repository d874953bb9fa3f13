"""The search for models of the hypotheses, and for one in which a goal fails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from binseq_sym.proof.language.budget import remembered
from binseq_sym.proof.language.formulas import body_at, conjuncts, fresh, put
from binseq_sym.proof.language.printer import span
from binseq_sym.proof.language.prose import Prose, Span, listed, plain
from binseq_sym.proof.language.terms import RELATIONS, OutOfReach, Term, Undefined, make, var
from binseq_sym.proof.search.counterexamples import Counterexample, NotDefined, shown_sides
from binseq_sym.proof.search.models.candidates import Candidates, kinds, law_of
from binseq_sym.proof.search.models.evaluation import Evaluation, Oracle
from binseq_sym.proof.search.models.model import Model, Source, Truth
from binseq_sym.proof.search.models.sources import conditions

TRIES = 14  # values for one variable, before the trial is given up
MAX_UNTOLD = 4  # models that say nothing of a goal, as of most limits, before a short search is given up
MAX_PROOFS = 5  # models in which the prover is asked to settle a guess


@dataclass
class Findings:
    """What searches have worked out at some values, for later ones."""

    verdicts: dict[Term, Truth] = field(default_factory=dict)  # on hypotheses
    written: dict[Term, Term] = field(default_factory=dict)  # parts of goals


class Finder:
    """Models of `hypotheses`. They meet the `granted` ones, that each function is defined, by construction."""

    def __init__(
        self,
        hypotheses: Sequence[Term],
        goals: Sequence[Term],
        oracle: Callable[[Model], Oracle],
        examples: Mapping[str, Sequence[str]],
        findings: Findings,
    ) -> None:
        self.hypotheses, self.oracle = conjuncts(*hypotheses), oracle
        self.kinds = kinds([*hypotheses, *goals])
        self.candidates = Candidates(self.hypotheses, goals, examples)
        self._verdicts, self._written = findings.verdicts, findings.written
        self.unproved: Term | None = None  # a hypothesis that seemed to hold in some model, but was not proved there

    def models(self, trials: int, starts: Sequence[Model] = ()) -> Iterator[Model]:
        """Models that seem to meet the hypotheses. Each of `starts` is completed in turn."""
        seen = set()
        for trial in range(trials):
            self.candidates.trial = trial
            with suppress(OutOfReach):
                model = self._completed(starts[trial % len(starts)] if starts else Model())
                if model and (label := plain(describe(model))) not in seen:
                    seen.add(label)
                    yield model

    def _completed(self, model: Model) -> Model | None:
        ready = [h for h in self.hypotheses if h.free <= model.values.keys()]
        if any(self._seems(h, model) is False for h in ready):
            return None
        for name in self._order():
            if name not in model.values:
                known = {name, *model.values}
                checks = [h for h in self.hypotheses if name in h.free and h.free <= known]
                options = (
                    model | option for option in islice(self.candidates.of(name, self.kinds[name], model), TRIES)
                )
                fits = (
                    m for m in options if all(self._seems(h, m) is not False for h in [*checks, *self._laws(m, model)])
                )
                if (found := next(fits, None)) is None:
                    return None
                model = found
        return model

    def _order(self) -> list[str]:
        """Integers first, and a law's parameters before its variable. A number that an equation gives comes last."""
        return sorted(self.candidates.rng.sample(list(self.kinds), len(self.kinds)), key=self._turns.__getitem__)

    @cached_property
    def _turns(self) -> dict[str, int]:
        laws = filter(None, (law_of(name, self.hypotheses) for name in self.kinds))
        parameters = frozenset[str]().union(*(arg.free for law in laws for arg in law.args[1:]))
        solved = {side.value for h in self.hypotheses if h.op == "=" for side in h.args if side.op == "var"}

        def turn(name: str) -> int:
            if make("integer", var(name)) in self.hypotheses:
                return 0
            return 1 if name in parameters else 3 if name in solved else 2

        return {name: turn(name) for name in self.kinds}

    def _laws(self, model: Model, before: Model) -> list[Term]:
        return [c for name, source in model.sources.items() if name not in before.sources for c in conditions(source)]

    def _seems(self, hypothesis: Term, model: Model) -> Truth:
        formula = put(hypothesis, model.values)
        if formula not in self._verdicts:
            sources = [item for item in model.sources.items() if item[0] in formula.free]
            self._verdicts[formula] = _guess(formula, *sources)
        return self._verdicts[formula]

    def excludes(self, hypothesis: Term) -> bool:
        """Whether it has no variable left, and certainly fails."""
        evaluation = Evaluation(Model(), rough=True)
        return not hypothesis.free and evaluation.is_true(hypothesis) is False and not evaluation.guessed

    def confirms(self, model: Model) -> bool:
        """Whether the model certainly meets the hypotheses."""
        evaluation = Evaluation(model, self.oracle(model), rough=True)
        for hypothesis in [*self._laws(model, Model()), *self.hypotheses]:
            if not evaluation.is_true(put(hypothesis, model.values)):
                self.unproved = hypothesis
                return False
        return True

    def example(self, trials: int, starts: Sequence[Model] = ()) -> Model | None:
        """A model that certainly meets the hypotheses. Those that need least guessing are tried first."""
        doubtful: list[tuple[int, int, Model]] = []
        for model in self.models(trials, starts):
            evaluation = Evaluation(model, rough=True)
            verdicts = [
                evaluation.is_true(put(h, model.values)) for h in [*self._laws(model, Model()), *self.hypotheses]
            ]
            if (all(verdicts) and len(doubtful) < MAX_PROOFS) and (not evaluation.guessed or self.confirms(model)):
                return model
            doubtful += [(verdicts.count(None), len(doubtful), model)]
            if len(doubtful) > 2 * MAX_PROOFS:
                break
        return next((model for unknown, _, model in sorted(doubtful)[: 2 * MAX_PROOFS] if self.confirms(model)), None)

    def refute(self, goal: Term, trials: int, starts: Sequence[Model] = (), thorough: bool = False) -> None:
        """Raises `Counterexample` or `NotDefined`. If `thorough`, the prover is asked where evaluation cannot tell."""
        proofs, untold = MAX_PROOFS, 0
        for model in self.models(trials, starts):
            evaluation = Evaluation(model, written=self._written)
            try:
                verdict = evaluation.holds(goal)
                if proofs and (verdict is False or (verdict is None and thorough)) and evaluation.guessed:
                    proofs -= 1
                    evaluation = Evaluation(model, self.oracle(model))
                    verdict = evaluation.holds(goal)
            except Undefined as error:
                if not evaluation.guessed and proofs and self.confirms(model):
                    words = describe(model)
                    raise NotDefined(
                        [span(error.part), Span(" is not defined"), *(words and [Span(" at "), *words])]
                    ) from None
                proofs = max(proofs - 1, 0)
                continue
            untold = untold + 1 if verdict is None else -trials
            if untold >= max(MAX_UNTOLD, trials // 10):
                return
            if verdict is False and not evaluation.guessed:
                if self.confirms(model):
                    raise counterexample(model, goal, evaluation)
                proofs -= 1
                if proofs < -MAX_PROOFS:
                    return


@remembered
def _guess(formula: Term, *sources: tuple[str, Source]) -> Truth:
    return Evaluation(Model(sources=dict(sources)), rough=True).is_true(formula)


def opened(goal: Term) -> list[tuple[list[Term], Term]]:
    """The goal as parts, each with its own hypotheses, of which any one that fails makes the goal fail."""
    if goal.op == "forall":
        return opened(body_at(goal, fresh(goal.value)))
    if goal.op == "implies":
        return [([*conjuncts(goal.args[0]), *more], part) for more, part in opened(goal.args[1])]
    if goal.op == "and":
        return [([*goal.args[:i], *more], part) for i, arg in enumerate(goal.args) for more, part in opened(arg)]
    return [([], goal)]


def describe(model: Model) -> Prose:
    random = [name for name, value in model.values.items() if value.free]
    numbers = sorted(name for name in model.words if name not in random)
    words = listed(
        [listed(model.words[name] for name in numbers), *(model.words[name] for name in random)][not numbers :], "; "
    )
    return words + [Span(", and otherwise independent")] * (len(model.sources) > 1)


def counterexample(model: Model, goal: Term, evaluation: Evaluation) -> Counterexample:
    written = evaluation.written(put(goal, model.values))
    sides = shown_sides(written) if written.op in RELATIONS and not written.free else ""
    found = Counterexample({}, describe(model), sides)
    found.objects = {
        name.partition("#")[0].removesuffix("[]"): plain(words).partition(" = ")[2]
        if model.values[name].op != "lambda"
        else plain(words)
        for name, words in model.words.items()
    }
    return found
