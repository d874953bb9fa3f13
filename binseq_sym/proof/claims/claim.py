"""`Claim`: a result, and the steps that prove or refute it."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from binseq_sym.numeric.lock import locked
from binseq_sym.proof.checker import Instance, chains, decide, graded, refuse_lookalikes
from binseq_sym.proof.claims import registry, statements
from binseq_sym.proof.claims.evidence import Evidence
from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.markdown import claim_page, standing, step_page
from binseq_sym.proof.claims.proof import Pending, Proof, formal_alone
from binseq_sym.proof.claims.record import Basis, Erratum, Grade, Record, Severity, Step, Verdict
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.budget import BudgetExceeded, metered
from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.parser import PREDICATES, STATEMENTS, parse_formula, parse_statement, parse_term
from binseq_sym.proof.language.printer import formula, span
from binseq_sym.proof.language.prose import Prose, Span, listed, plain
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import OutOfReach, Term, make, subterms
from binseq_sym.proof.reasoning import Example

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,119}")


class StepFailed(AssertionError):
    """A step or a confirmation did not pass. Catching this does not take it off the claim."""


@dataclass(frozen=True)
class Line:
    """A step, as a notebook shows it. It may be passed to `by`."""

    step: Step
    label: str
    number: int = 0

    def __repr__(self) -> str:
        words = self.step.formula.text if self.step.formula else plain(self.step.why)
        return f"{self.label}, {self.step.grade}{' false' if self.step.breaks else ''}: {words}"

    def _repr_markdown_(self) -> str:
        return step_page(self.step, self.label)


class Claim:
    """A result, and a proof whose steps the machine checks and joins.

    In any prose, a formula between backquotes is typeset.

    Parameters
    ----------
    id : str
        Up to 120 letters, digits, dots, hyphens and underscores.
    title : str
        The result in a few words.
    given : list of str
        The hypotheses.
    states : str, optional
        The result, as a formula. The claim holds once a step reaches it. Without it, the last step is the result.
    let : dict, optional
        Definitions, such as ``{"c": "sqrt(a)", "F(z)": "c*z", "S[n]": "sum(X[i], i, 1, n)"}``.
    uses : list of str
        The ids of the claims that it rests on. A step may use their statements, and owes their hypotheses.
    example : dict or list, optional
        Values such as ``{"f(t)": "t^2"}``, and hypotheses such as ``"X ~ Normal(0, 1)"``, under which `given` holds.
        It is needed only where the search finds no such example itself.
    witness : dict or list, optional
        For an erratum: values and hypotheses, as for `example`, that meet `given` and break `states`. The steps are
        then about that witness.
    assume : str or list of str
        Hypotheses that only words can state. They make the basis `argued`.
    place : str
        Where the result stands in its paper.

    Raises
    ------
    ValueError
        For bad syntax, or a formula that could be read in two ways.

    Examples
    --------
    >>> claim = Claim("doc.tail", "A tail", ["random(X)", "integrable(exp(X))"], states="P[X >= t] <= E[exp(X)]/exp(t)")
    >>> claim.step("P[X >= t] = P[exp(X) >= exp(t)]", why="the exponential is increasing")
    Step 1, proved: P[X >= t] = P[exp(X) >= exp(t)]
    >>> claim.conclude(by="markov")
    Step 2, proved: P[X >= t] <= E[exp(X)]/exp(t)
    >>> claim
    doc.tail: holds, basis proved: P[X >= t] <= E[exp(X)]/exp(t)
    """

    @locked
    def __init__(
        self,
        id: str,
        title: str,
        given: Iterable[Any] = (),
        *,
        states: Any = None,
        let: Mapping[str, Any] | None = None,
        uses: Iterable[str] = (),
        example: Any = (),
        witness: Any = None,
        assume: str | Iterable[str] = "",
        place: str = "",
    ) -> None:
        uses = [_checked_id(name) for name in _several(uses)]
        self.record = Record(_checked_id(id), prose(title), str(place), uses=list(dict.fromkeys(uses)), cell=_cell())
        registry.RECORDS.append(self.record)
        self._scope = Scope(let)
        self._given = chains(self._scope, given)
        self._states = None if states is None else self._scope.statement(states)
        self._example = Example(self._scope, example)
        self._witness = None if witness is None else Example(self._scope, witness)
        self.record.assumed = [_required(words) for words in _several(assume or ())]
        self._satisfiable = False  # whether a point is known that meets the hypotheses
        self._supposed: list[list[Term]] = []
        self._alone: list[Pending] = []
        self._terms = [link for chain in self._given for link in chain] + (self._states or [])
        if self._witness and not self._states:
            raise ValueError("a `witness` needs `states`, the formula that it breaks")
        if self._states:
            with metered(), _within_limits():
                refuse_lookalikes(self._terms)
                self.record.states = formula(self._states)
                assert self._proof.statement is not None
                self.record.formal = statements.written(self._proof.premises, self._proof.statement)
        self._describe()

    @cached_property
    def _proof(self) -> Proof:
        given = [link for chain in self._given for link in chain] + self._scope.assumed
        return Proof(self.record, self._scope, given, self._states, self._example, self._witness, self._alone)

    @property
    def verdict(self) -> Verdict:
        """`undecided` while a claim that it uses has not been made in this process."""
        entry = self._entry()
        return Verdict.UNDECIDED if entry.conditional else entry.verdict

    @property
    def basis(self) -> Basis:
        """The weakest among its steps and the claims that it uses."""
        return self._entry().basis

    @property
    def gaps(self) -> list[str]:
        """What is taken on trust, here or in a claim that it uses."""
        return [plain(gap) for _, gap in self._entry().gaps]

    @property
    def rests_on(self) -> list[str]:
        """The names of the library's theorems that its proof uses, at any depth."""
        return self._entry().rests_on

    @locked
    def step(
        self,
        statement: Any,
        why: str = "",
        given: Iterable[Any] = (),
        at: Iterable[Instance] = (),
        *,
        by: Any = (),
        numerical: bool = False,
    ) -> Line:
        """Prove a statement from the hypotheses, the earlier steps, the claims in `uses` and the library.

        Parameters
        ----------
        statement : str or sympy relation
            The line to prove.
        why : str
            A comment for the reader, which is not checked.
        given : list of str
            Premises of this step alone. Whoever uses the step owes them.
        at : list of dict
            Check only these instances. The step is then `certified`, and no later step can use it.
        by : str, int, dict or list
            Hints: a library theorem, a claim's id, a hypothesis, a step or its number, or ``"induction"``. A dict
            gives an instance, as in ``{"markov": {"X": "exp(u*Y)"}}``.
        numerical : bool
            Accept a statement that is only `supported`. No later step can use it.

        Returns
        -------
        Line

        Raises
        ------
        StepFailed
            If it is refuted or undecided. The message gives the counterexample, or the premise that is missing.
        """
        with self._attempt(statement):
            step = self._decide(self._scope.statement(statement), why, given, at, by, numerical)
            if step.grade == Grade.SUPPORTED and not numerical:
                advice = Span(". It is only supported: pass numerical=True to accept that")
                step = replace(step, grade=Grade.UNDECIDED, detail=[*step.detail, advice])
        return self._add(step)

    @locked
    def conclude(self, why: str = "", *, by: Any = ()) -> Line:
        """Prove the formula of `states`, as a last step.

        Parameters
        ----------
        why, by
            As for `step`.
        """
        with self._attempt("the statement"):
            if not self._states:
                raise ValueError("there is nothing to conclude: give the claim `states`")
            step = self._decide(self._states, why, (), (), by)
        return self._add(step)

    @locked
    def obtain(self, names: str, statement: Any, why: str = "", *, by: Any = ()) -> Line:
        """Prove that numbers exist of which the statement is true, and let later steps use them.

        Parameters
        ----------
        names : str
            One new name, or several with commas between them.
        statement : str
            What is true of them, such as ``"M > 0 and forall t: f(t) <= M"``.
        why, by
            As for `step`.
        """
        with self._attempt(statement):
            variables = [parse_term(name) for name in str(names).split(",")]
            if not self._states or any(x.op != "var" for x in variables):
                raise ValueError('`obtain` takes names, as in "c, d", and needs a claim that has `states`')
            links, local = self._scope.statement(statement), self._supposed
            shown = [make("quantifier", make("and", *links), TRUE, *variables, value="exists")]

            def attempt() -> tuple[Grade, Prose]:
                chosen = [x.value for x in variables]
                reason = self._proof.obtain(len(self.record.steps) + 1, chosen, links, _flat(local), by)
                return Grade.PROVED, [*reason, Span("; take such "), *listed([span(x)] for x in variables)]

            step = self._formal_step(shown, local, prose(why), attempt)
        return self._add(step)

    @contextmanager
    def suppose(self, *premises: Any) -> Iterator[None]:
        """Give the same premises to every step inside a ``with`` block. It also fixes a variable, as in ``"t > 0"``.

        Parameters
        ----------
        *premises : str
            As for a step's `given`.
        """
        before, self._supposed = self._supposed, self._supposed + chains(self._scope, premises)
        try:
            yield
        finally:
            self._supposed = before

    @locked
    def cite(self, name: str, statement: str, *, admits: Any = None, given: Iterable[Any] = ()) -> Line:
        """Take a standard theorem that the library lacks on trust. It is a gap, and makes the basis `argued`.

        Parameters
        ----------
        name : str
            The theorem.
        statement : str
            In words, what it gives here and why its hypotheses are met.
        admits, given
            As for `argue`.
        """
        with self._attempt(name):
            step = self._gap(Grade.CITED, [*_required(name), Span(": "), *_required(statement)], admits, given)
        return self._add(step)

    @locked
    def argue(self, argument: str, *, admits: Any = None, given: Iterable[Any] = ()) -> Line:
        """Give a reason that no machine checks. It is a gap, and makes the basis `argued`.

        Parameters
        ----------
        argument : str
            The reason.
        admits : str, optional
            The formula that it establishes. The search tries to refute it, and later steps may use it.
        given : list of str
            The premises of that formula.
        """
        with self._attempt(argument):
            step = self._gap(Grade.ARGUED, _required(argument), admits, given)
        return self._add(step)

    @locked
    def support(self, statement: str, evidence: Evidence) -> Line:
        """Add a step that rests on numerics alone, which makes the basis `instances`.

        Parameters
        ----------
        statement : str
            What was tested, in words.
        evidence : Evidence
            From `agree`, `below`, `decays` or `averages`.
        """
        with self._attempt(statement):
            self._require_satisfiable()
            step = _tested(statement, evidence)
        return self._add(step)

    @locked
    def confirm(self, statement: str, evidence: Evidence) -> Line:
        """Add an independent numerical test, which must pass but is no part of the proof.

        Parameters
        ----------
        statement, evidence
            As for `support`.
        """
        with self._attempt(statement):
            step = _tested(statement, evidence)
        return self._add(step, confirmation=True)

    @locked
    def refute(
        self,
        statement: Any = None,
        *,
        severity: str,
        corrected_by: str,
        survives: str,
        at: Any = (),
        witness: str = "",
        by: Any = (),
    ) -> Line:
        """Conclude an erratum. At the claim's `witness`, its hypotheses are proved and its statement is disproved.

        Parameters
        ----------
        statement : str, optional
            The false line, if the claim has no `states`.
        severity : {"slip", "hypothesis", "error"}
            Whether the meaning is plain, it is true with one more hypothesis, or neither.
        corrected_by : str
            The id of the claim that holds in its place.
        survives : str
            What is still true.
        at : dict, optional
            The point at which it is false, if the claim has no `witness`. With neither, the search finds one.
        witness : str
            The witness in words.
        by
            As for `step`.
        """
        with self._attempt(statement or "the statement"):
            if severity not in list(Severity):
                raise ValueError(f"severity is one of {', '.join(Severity)}, not {severity!r}")
            if (statement is None) == (self._states is None) or self._supposed:
                raise ValueError("refute the claim's `states`, or else give the false line; and not inside `suppose`")
            step = self._counterexample(self._states or self._scope.statement(statement), at, by)
            if step.grade == Grade.REFUTED:
                opening, *place = step.detail
                link = [Span(", at ")] if witness and opening.text.endswith("at ") else []
                found = [*prose(witness), *link, *place] if witness or place[1:] else step.detail
                erratum = Erratum(found, Severity(severity), _checked_id(corrected_by), _required(survives))
                step = replace(step, grade=Grade.PROVED, breaks=True)
            else:
                erratum = None
                detail = [Span(f"It was to be refuted, but is {step.grade}. "), *step.detail]
                step = replace(step, grade=Grade.UNDECIDED, detail=detail)
        line = self._add(step)
        self.record.erratum, self.record.formal = erratum, ""
        registry.ledger().changed(self.record)
        return line

    @locked
    def note(self, remark: str) -> None:
        """Record a misprint, or a gap in the printed proof, that leaves the claim standing.

        Parameters
        ----------
        remark : str
            The note.
        """
        self.record.notes.append(_required(remark))

    def _decide(
        self, links: list[Term], why: str, given: Iterable[Any], at: Any, by: Any = (), numerical: bool = False
    ) -> Step:
        """A plain relation is first tried alone, unless the claim has a statement that its theorem must serve."""
        local = self._supposed + chains(self._scope, given)
        number, stated = len(self.record.steps) + 1, _flat(self._given + local) + self._scope.assumed
        alone = None
        if at or numerical or not (self._states or by or not self._scope.is_elementary(links + stated)):
            if self._witness:
                raise ValueError("the steps about a witness are proved: they take neither `at` nor `numerical`")
            alone = self._alone_step(links, why, local, at, numerical)
            if alone.grade == Grade.PROVED:
                self._alone.append(Pending(number, links, _flat(local)))
                self.record.formal = self.record.formal if self._states else formal_alone(self._scope, stated, links)
            builds = self._alone or self.record.uses or "_proof" in vars(self)
            if alone.grade not in (Grade.UNDECIDED, Grade.SUPPORTED) or at or numerical or not builds:
                return alone

        def attempt() -> tuple[Grade, Prose]:
            goal, premises = self._proof.read(links, _flat(local))
            reason = self._proof.prove(number, goal, premises, by)
            self.record.formal = self.record.formal if self._states else self._proof.formal(goal, premises)
            return Grade.PROVED, reason

        step = self._formal_step(links, local, prose(why), attempt)
        return alone if alone and step.grade == Grade.UNDECIDED else step

    def _alone_step(
        self, links: list[Term], why: str, local: list[list[Term]], at: Any, numerical: bool = False
    ) -> Step:
        result = decide(self._scope, links, self._given + local, at, numerical)
        self._satisfiable |= result.grade != Grade.UNDECIDED
        self._mention(links + _flat(local))
        return Step(result.grade, prose(why), result.statement, [formula(chain) for chain in local], result.detail)

    def _formal_step(
        self, links: list[Term], local: list[list[Term]], why: Prose, attempt: Callable[[], tuple[Grade, Prose]]
    ) -> Step:
        with metered():
            refuse_lookalikes(_flat(self._given + local) + links + (self._states or []))
            shown = formula(links), [formula(chain) for chain in local]
            grade, detail, _ = graded(attempt)
        self._satisfiable |= grade != Grade.UNDECIDED
        self.record.reached = self._proof.reached
        self._mention(links + _flat(local))
        return Step(grade, why, shown[0], shown[1], detail)

    def _gap(self, grade: Grade, reason: Prose, admits: Any, given: Iterable[Any]) -> Step:
        if admits is None:
            if given:
                raise ValueError("`given` are the premises of the formula in `admits`, which is missing")
            self._require_satisfiable()
            return Step(grade, reason)
        links, local = self._scope.statement(admits), self._supposed + chains(self._scope, given)

        def attempt() -> tuple[Grade, Prose]:
            goal, premises = self._proof.read(links, _flat(local))
            self._proof.admit(len(self.record.steps) + 1, goal, premises)
            self.record.formal = self.record.formal if self._states else self._proof.formal(goal, premises)
            return grade, []

        return self._formal_step(links, local, reason, attempt)

    def _counterexample(self, links: list[Term], at: Any, by: Any) -> Step:
        if (witness := self._witness) is None:
            return self._alone_step(links, "", [], at)

        def attempt() -> tuple[Grade, Prose]:
            self._proof.refute(by)
            return Grade.REFUTED, [Span("False at "), *witness.words]

        return self._formal_step(links, [], [], attempt)

    def _mention(self, terms: list[Term]) -> None:
        self._terms += terms
        self._describe()

    def _require_satisfiable(self) -> None:
        """A checked step finds a point that meets the hypotheses. Any other step needs one too."""
        if self._given and not self._satisfiable and "_proof" in vars(self):
            with metered():
                grade, detail, _ = graded(self._example_found)
            if grade != Grade.PROVED:
                raise StepFailed(f"{self.record.id}: its hypotheses were not shown to be met. {plain(detail)}")
        elif self._given and not self._satisfiable:
            result = decide(self._scope, parse_statement("0 = 0"), self._given)
            if not result:
                raise StepFailed(f"{self.record.id}: its hypotheses were not shown to be met. {plain(result.detail)}")
            self._satisfiable = True

    def _example_found(self) -> tuple[Grade, Prose]:
        self._proof.require_example()
        return Grade.PROVED, []

    def _describe(self) -> None:
        """Keep the record's hypotheses and definitions to those that the steps rest on."""
        definitions = self._scope.mentioned(self._terms)
        parts = subterms(*self._terms, *(body for _, body in definitions))
        meanings = dict.fromkeys(part.value.meaning for part in parts if isinstance(part.value, Abstract))
        stated = [[formula(chain).span] for chain in self._given] + [[span(h)] for h in self._scope.assumed]
        words = [prose(meaning) for meaning in meanings if meaning]
        if self._states:  # its proof has only what these formulas grant
            properties = (line for function in self._proof.reader.abstract.values() for line in function.statements)
            words = [prose(f"`{line}`") for line in properties]
        self.record.given = self.record.assumed + words + stated
        equations = (formula([make("=", head, body)]) for head, body in definitions if not _renames(head, body))
        self.record.definitions = list(equations)

    @contextmanager
    def _attempt(self, source: Any) -> Iterator[None]:
        """A step that cannot even be checked stays on the claim too."""
        try:
            yield
        except BaseException as error:
            cause = [Span(str(error) or type(error).__name__)]
            self.record.steps.append(Step(Grade.UNDECIDED, [Span(str(source)[:200])], detail=cause, cell=_cell()))
            registry.ledger().changed(self.record)
            raise

    def _add(self, step: Step, confirmation: bool = False) -> Line:
        late = self.record.erratum is not None and not confirmation
        if late:
            step = replace(step, grade=Grade.UNDECIDED, detail=[Span("A refutation is the last step of its claim")])
        step = replace(step, cell=_cell())
        if not (
            confirmation or self._states or (step.formula and step.grade in (Grade.PROVED, Grade.ARGUED, Grade.CITED))
        ):
            self.record.formal = ""
        (self.record.confirmations if confirmation else self.record.steps).append(step)
        registry.ledger().changed(self.record)
        line = Line(step, "Confirmation" if confirmation else f"Step {len(self.record.steps)}", len(self.record.steps))
        if step.failed:
            raise StepFailed(f"{self.record.id}: {line}. {plain(step.detail)}")
        return line

    @locked
    def _entry(self) -> Entry:
        """The claim, weighed with the latest of each other claim made in this process."""
        return registry.ledger().entry(self.record)

    def __repr__(self) -> str:
        entry = self._entry()
        verdict, basis = standing(entry)
        absent = f". Not run here: {', '.join(entry.not_run)}" if entry.conditional else ""
        return f"{self.record.id}: {verdict}, basis {basis}: {plain(self.record.conclusion)}{absent}"

    def _repr_markdown_(self) -> str:
        return claim_page(self._entry())


def prose(words: str) -> Prose:
    """Text, with each formula between backquotes typeset. Whatever does not parse stays text."""
    spans = []
    for index, piece in enumerate(re.split(r"`([^`]+)`", str(words))):
        spans.append(_formula_span(piece) if index % 2 else Span(piece))
    return [span for span in spans if span.text]


def _formula_span(source: str) -> Span:
    try:
        return formula(parse_statement(source)).span if _is_statement(source) else span(parse_term(source))
    except ValueError:
        return Span(source)


def _is_statement(source: str) -> bool:
    term = parse_formula(source)
    return term.op in STATEMENTS or (term.op == "apply" and term.value in PREDICATES)


def _flat(chains: list[list[Term]]) -> list[Term]:
    return [link for chain in chains for link in chain]


@contextmanager
def _within_limits() -> Iterator[None]:
    try:
        yield
    except (BudgetExceeded, RecursionError, OutOfReach) as cause:
        raise ValueError(f"the statement is too large, or cannot be read: {cause or 'it used the budget'}") from None


def _several(items: Any) -> list[Any]:
    return [items] if isinstance(items, str) or not isinstance(items, Iterable) else list(items)


def _required(words: str) -> Prose:
    if not isinstance(words, str) or not words.strip():
        raise ValueError("this needs some words")
    return prose(words)


def _tested(statement: str, evidence: Evidence) -> Step:
    if not isinstance(evidence, Evidence):
        raise ValueError(
            f"evidence comes from agree, below, decays or averages, and is not a {type(evidence).__name__}"
        )
    grade = Grade.SUPPORTED if evidence.passed else Grade.UNDECIDED
    return Step(grade, _required(statement), detail=[Span(evidence.summary)])


def _checked_id(name: Any) -> str:
    if not isinstance(name, str) or not _ID.fullmatch(name):
        raise ValueError(f"an id is up to 120 letters, digits, dots, hyphens and underscores, not {name!r}")
    return name


def _renames(head: Term, body: Term) -> bool:
    """Whether a definition only says that G(u) is the abstract G(u), or gives a constant its usual name."""
    abstract = isinstance(body.value, Abstract) and (head.value, head.args) == (body.value.name, body.args)
    return abstract or (not body.args and span(head).tex == span(body).tex)


def _cell() -> int | None:
    """The execution count of the running notebook cell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell and shell.displayhook.prompt_count
