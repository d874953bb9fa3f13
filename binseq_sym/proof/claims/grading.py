"""`Grader`: the grade of each step of a claim, from the checker alone or from the claim's theory."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any

from binseq_sym.proof import tidying
from binseq_sym.proof.checker import chains, decide, graded, granted_derivatives, refuse_lookalikes
from binseq_sym.proof.claims import registry, statements, words
from binseq_sym.proof.claims.failure import StepFailed
from binseq_sym.proof.claims.proof import Pending, Proof, formal_alone
from binseq_sym.proof.claims.record import Grade, Record, Step
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.budget import BudgetExceeded, metered
from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.language.printer import formula, span
from binseq_sym.proof.language.prose import Prose, Span, listed, plain
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import OutOfReach, Term, make, subterms
from binseq_sym.proof.reasoning import Example


class Grader:
    """A claim's formulas as they were typed. It keeps the record's hypotheses, definitions and statement up to date."""

    def __init__(
        self, record: Record, scope: Scope, given: Iterable[Any], states: Any, example: Any, witness: Any
    ) -> None:
        self.record, self.scope = record, scope
        self._given = chains(self.scope, given)
        self.states = None if states is None else self.scope.statement(states)
        self._example = Example(self.scope, example)
        self._witness = None if witness is None else Example(self.scope, witness)
        self._satisfiable = False  # whether a point is known that meets the hypotheses
        self.supposed: list[list[Term]] = []
        self._alone: list[Pending] = []
        self.weakest_link: Callable[[], tuple[int, Step] | None] | None = None  # of the step that was last graded
        self._terms = [link for chain in self._given for link in chain] + (self.states or [])
        if self._witness and not self.states:
            raise ValueError("a `witness` needs `states`, the formula that it breaks")
        if self.states:
            with metered(), _within_limits():
                refuse_lookalikes(self._terms)
                self.record.states = formula(self.states)
                assert self._proof.statement is not None
                self.record.formal = statements.written(self._proof.premises, self._proof.statement)
        self._describe()

    @cached_property
    def _proof(self) -> Proof:
        given = [link for chain in self._given for link in chain] + self.scope.assumed
        return Proof(self.record, self.scope, given, self.states, self._example, self._witness, self._alone)

    def obtain(self, variables: list[Term], links: list[Term], why: str, by: Any) -> Step:
        local = self.supposed
        shown = [make("quantifier", make("and", *links), TRUE, *variables, value="exists")]

        def attempt() -> tuple[Grade, Prose]:
            chosen = [x.value for x in variables]
            reason = self._proof.obtain(len(self.record.steps) + 1, chosen, links, _flat(local), by)
            return Grade.PROVED, [*reason, Span("; take such "), *listed([span(x)] for x in variables)]

        return self._formal_step(shown, local, words.reason(why), attempt)

    def step(
        self, links: list[Term], why: str, given: Iterable[Any], at: Any, by: Any = (), numerical: bool = False
    ) -> Step:
        """A plain relation is first tried alone, unless the claim has a statement that its theorem must serve."""
        local = self.supposed + chains(self.scope, given)
        number, stated = len(self.record.steps) + 1, _flat(self._given + local) + self.scope.assumed
        self.weakest_link = partial(self._weakest_link, links, local, at, by)
        alone = None
        if at or numerical or not (self.states or by or not self.scope.is_elementary(links + stated)):
            if self._witness:
                raise ValueError("the steps about a witness are proved: they take neither `at` nor `numerical`")
            alone = self._alone_step(links, why, local, at, numerical)
            if alone.grade == Grade.PROVED:
                self._alone.append(Pending(number, links, _flat(local)))
                self.record.formal = self.record.formal if self.states else formal_alone(self.scope, stated, links)
            builds = self._alone or self.record.uses or "_proof" in vars(self)
            if alone.grade not in (Grade.UNDECIDED, Grade.SUPPORTED) or at or numerical or not builds:
                return alone

        def attempt() -> tuple[Grade, Prose]:
            goal, premises = self._proof.read(links, _flat(local))
            reason = self._proof.prove(number, goal, premises, by)
            self.record.formal = self.record.formal if self.states else self._proof.formal(goal, premises)
            return Grade.PROVED, reason

        step = self._formal_step(links, local, words.reason(why), attempt)
        return alone if alone and step.grade == Grade.UNDECIDED else step

    def _weakest_link(self, links: list[Term], local: list[list[Term]], at: Any, by: Any) -> tuple[int, Step] | None:
        """Of a chain that failed, the first link that is false or else unproved, with its number. Nothing is kept."""

        def attempt(link: Term) -> tuple[Grade, Prose]:
            self._proof.rehearse(*self._proof.read([link], _flat(local)), by)
            return Grade.PROVED, []

        failed = []
        for number, link in enumerate(links if links[1:] else [], 1):
            with suppress(ValueError), metered():  # a link may lack a variable that `at` names
                if at or "_proof" not in vars(self):
                    result = decide(self.scope, [link], self._given + local, at)
                    grade, detail = result.grade, result.detail
                else:
                    grade, detail, _ = graded(partial(attempt, link))
                step = Step(grade, [], formula([link]), [formula(chain) for chain in local], detail)
                failed += [(number, step)] * step.failed
        return min(failed, key=lambda found: found[1].grade != Grade.REFUTED, default=None)

    def _alone_step(
        self, links: list[Term], why: str, local: list[list[Term]], at: Any, numerical: bool = False
    ) -> Step:
        result = decide(self.scope, links, self._given + local, at, numerical)
        self._satisfiable |= result.grade != Grade.UNDECIDED
        self._mention(links + _flat(local))
        granted = granted_derivatives(self.scope, links, _flat(self._given + local))
        return Step(result.grade, words.reason(why), result.statement, [*map(formula, local), *granted], result.detail)

    def _formal_step(
        self, links: list[Term], local: list[list[Term]], why: Prose, attempt: Callable[[], tuple[Grade, Prose]]
    ) -> Step:
        with metered():
            refuse_lookalikes(_flat(self._given + local) + links + (self.states or []))
            shown = formula(links), [formula(chain) for chain in local]
            grade, detail, _ = graded(attempt)
        if grade == Grade.UNDECIDED:
            detail = [*detail, *self._unusable()]
        self._satisfiable |= grade != Grade.UNDECIDED
        self.record.reached = self._proof.reached
        self._mention(links + _flat(local))
        return Step(grade, why, shown[0], shown[1], detail)

    def gap(self, grade: Grade, reason: Prose, admits: Any, given: Iterable[Any]) -> Step:
        if admits is None:
            if given:
                raise ValueError("`given` are the premises of the formula in `admits`, which is missing")
            self.require_satisfiable()
            return Step(grade, reason)
        links, local = self.scope.statement(admits), self.supposed + chains(self.scope, given)

        def attempt() -> tuple[Grade, Prose]:
            goal, premises = self._proof.read(links, _flat(local))
            self._proof.admit(len(self.record.steps) + 1, goal, premises)
            self.record.formal = self.record.formal if self.states else self._proof.formal(goal, premises)
            return grade, []

        return self._formal_step(links, local, reason, attempt)

    def counterexample(self, links: list[Term], at: Any, by: Any) -> Step:
        if (witness := self._witness) is None:
            return self._alone_step(links, "", [], at)

        def attempt() -> tuple[Grade, Prose]:
            self._proof.refute(by)
            return Grade.REFUTED, [Span("False at "), *witness.words]

        return self._formal_step(links, [], [], attempt)

    def _unusable(self) -> Prose:
        """Which of the claims in `uses` gave the proof no statement, and why."""
        notes = []
        for id in self.record.uses:
            if (line := registry.statement(id)) is None:
                notes.append(Span(f". The statement of {id} is not known here: make it first, or run `binseq index`"))
            elif not line:
                notes.append(Span(f". {id} has no statement that a step can use: give it `states`"))
        return notes

    def _mention(self, terms: list[Term]) -> None:
        self._terms += terms
        self._describe()

    def require_satisfiable(self) -> None:
        """A checked step finds a point that meets the hypotheses. Any other step needs one too."""
        if self._given and not self._satisfiable and "_proof" in vars(self):
            with metered():
                grade, detail, _ = graded(self._example_found)
            if grade != Grade.PROVED:
                raise StepFailed(f"{self.record.id}: its hypotheses were not shown to be met. {plain(detail)}")
        elif self._given and not self._satisfiable:
            result = decide(self.scope, parse_statement("0 = 0"), self._given)
            if not result:
                raise StepFailed(f"{self.record.id}: its hypotheses were not shown to be met. {plain(result.detail)}")
            self._satisfiable = True

    def _example_found(self) -> tuple[Grade, Prose]:
        self._proof.require_example()
        return Grade.PROVED, []

    def _describe(self) -> None:
        """Keep the record's hypotheses and definitions to those that the steps rest on."""
        definitions = self.scope.mentioned(self._terms)
        parts = subterms(*self._terms, *(body for _, body in definitions))
        meanings = dict.fromkeys(part.value.meaning for part in parts if isinstance(part.value, Abstract))
        stated = [[formula(chain).span] for chain in self._given] + [[span(h)] for h in self.scope.assumed]
        implied = [words.prose(meaning) for meaning in meanings if meaning]
        if self.states:  # its proof has only what these formulas grant
            properties = (line for function in self._proof.reader.abstract.values() for line in function.statements)
            implied = [words.prose(f"`{line}`") for line in properties]
        self.record.given = self.record.assumed + implied + stated
        shown = tidying.definitions(self.scope, self._terms, _flat(self._given)) if self.scope.derived else definitions
        equations = (formula([make("=", head, body)]) for head, body in shown if not _renames(head, body))
        self.record.definitions = list(equations)


def _flat(chains: list[list[Term]]) -> list[Term]:
    return [link for chain in chains for link in chain]


@contextmanager
def _within_limits() -> Iterator[None]:
    try:
        yield
    except (BudgetExceeded, RecursionError, OutOfReach) as cause:
        raise ValueError(
            f"the statement is too large, or cannot be read: {str(cause) or 'it used the budget'}"
        ) from None


def _renames(head: Term, body: Term) -> bool:
    """Whether a definition only says that G(u) is the abstract G(u), or gives a constant its usual name."""
    abstract = isinstance(body.value, Abstract) and (head.value, head.args) == (body.value.name, body.args)
    return abstract or (not body.args and span(head).tex == span(body).tex)
