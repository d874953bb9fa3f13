"""`Claim`: a result, and the steps that prove or refute it."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from binseq_sym.numeric.lock import locked
from binseq_sym.proof.checker import Instance, chains, decide
from binseq_sym.proof.claims import registry
from binseq_sym.proof.claims.evidence import Evidence
from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.markdown import claim_page, standing, step_page
from binseq_sym.proof.claims.record import Basis, Erratum, Grade, Record, Severity, Step, Verdict
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.proof.language.printer import formula, span
from binseq_sym.proof.language.prose import Prose, Span, plain
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import Term, make, subterms

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,119}")


class StepFailed(AssertionError):
    """A step or a confirmation did not pass. Catching this does not take it off the claim."""


@dataclass(frozen=True)
class Line:
    """A step, as a notebook shows it."""

    step: Step
    label: str

    def __repr__(self) -> str:
        words = self.step.formula.text if self.step.formula else plain(self.step.why)
        return f"{self.label}, {self.step.grade}{' false' if self.step.breaks else ''}: {words}"

    def _repr_markdown_(self) -> str:
        return step_page(self.step, self.label)


class Claim:
    """A result with hypotheses, and a proof whose last step is its conclusion.

    `given` are checked hypotheses, and `assume` those that only words can state. `let` defines names, `place` is where
    the result stands in its paper, and `uses` are the ids of the claims that it rests on. In any prose, a formula
    between backquotes is typeset.

    >>> claim = Claim("doc.means", "Two means", given=["x > 0", "y > 0"])
    >>> claim.step("sqrt(x*y) <= (x + y)/2", why="square both sides")
    Step 1, proved: sqrt(x*y) <= (x + y)/2
    >>> claim
    doc.means: holds, basis proved: sqrt(x*y) <= (x + y)/2
    """

    @locked
    def __init__(
        self,
        id: str,
        title: str,
        given: Iterable[Any] = (),
        *,
        let: Mapping[str, Any] | None = None,
        assume: str | Iterable[str] = "",
        place: str = "",
        uses: Iterable[str] = (),
    ) -> None:
        uses = [_checked_id(name) for name in _several(uses)]
        self.record = Record(_checked_id(id), prose(title), str(place), uses=list(dict.fromkeys(uses)), cell=_cell())
        registry.RECORDS.append(self.record)
        self._scope = Scope(let)
        self._given = chains(self._scope, given)
        self._assume = [_required(words) for words in _several(assume or ())]
        self._satisfiable = False  # whether a point is known that meets the hypotheses
        self._terms = [link for chain in self._given for link in chain]
        self._describe()

    @property
    def verdict(self) -> Verdict:
        """`undecided` while a claim that it uses has not been made in this process."""
        entry = self._entry()
        return Verdict.UNDECIDED if entry.conditional else entry.verdict

    @property
    def basis(self) -> Basis:
        return self._entry().basis

    @locked
    def step(
        self,
        statement: Any,
        why: str = "",
        given: Iterable[Any] = (),
        at: Iterable[Instance] = (),
        *,
        numerical: bool = False,
    ) -> Line:
        """Check a statement under the claim's hypotheses and any `given` for it alone; with `at`, only there.

        A statement that is only `supported` fails, unless `numerical` asks for numerical evidence.
        """
        with self._attempt(statement):
            step = self._decide(statement, why, given, at, numerical)
            if step.grade == Grade.SUPPORTED and not numerical:
                advice = Span(". It is only supported: pass numerical=True to accept that")
                step = replace(step, grade=Grade.UNDECIDED, detail=[*step.detail, advice])
        return self._add(step)

    @locked
    def cite(self, name: str, statement: str) -> Line:
        """Take a standard theorem on trust. `statement` says what it gives here, and why its hypotheses are met."""
        with self._attempt(name):
            self._require_satisfiable()
            step = Step(Grade.CITED, [*_required(name), Span(": "), *_required(statement)])
        return self._add(step)

    @locked
    def argue(self, argument: str) -> Line:
        """Join computations by prose, which no machine checks."""
        with self._attempt(argument):
            self._require_satisfiable()
            step = Step(Grade.ARGUED, _required(argument))
        return self._add(step)

    @locked
    def support(self, statement: str, evidence: Evidence) -> Line:
        """A step that rests on numerics alone."""
        with self._attempt(statement):
            self._require_satisfiable()
            step = _tested(statement, evidence)
        return self._add(step)

    @locked
    def confirm(self, statement: str, evidence: Evidence) -> Line:
        """An independent numerical test, which must pass but is no part of the proof."""
        with self._attempt(statement):
            step = _tested(statement, evidence)
        return self._add(step, confirmation=True)

    @locked
    def refute(
        self, statement: Any, *, severity: str, corrected_by: str, survives: str, at: Any = (), witness: str = ""
    ) -> Line:
        """Conclude an erratum: `statement` is false, at the point `at` if one is given.

        Where the witness is an object, earlier steps show that it meets the hypotheses, and `witness` describes it.
        """
        with self._attempt(statement):
            if severity not in list(Severity):
                raise ValueError(f"severity is one of {', '.join(Severity)}, not {severity!r}")
            step = self._decide(statement, "", (), at)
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
        self.record.erratum = erratum
        registry.ledger().changed(self.record)
        return line

    @locked
    def note(self, remark: str) -> None:
        """A misprint, or a gap in the printed proof, that leaves the claim standing."""
        self.record.notes.append(_required(remark))

    def _decide(self, statement: Any, why: str, given: Iterable[Any], at: Any, numerical: bool = False) -> Step:
        links, local = self._scope.statement(statement), chains(self._scope, given)
        result = decide(self._scope, links, self._given + local, at, numerical)
        self._satisfiable |= result.grade != Grade.UNDECIDED
        self._terms += links + [link for chain in local for link in chain]
        self._describe()
        return Step(result.grade, prose(why), result.statement, [formula(chain) for chain in local], result.detail)

    def _require_satisfiable(self) -> None:
        """A checked step finds a point that meets the hypotheses. Any other step needs one too."""
        if self._given and not self._satisfiable:
            result = decide(self._scope, parse_statement("0 = 0"), self._given)
            if not result:
                raise StepFailed(f"{self.record.id}: its hypotheses were not shown to be met. {plain(result.detail)}")
            self._satisfiable = True

    def _describe(self) -> None:
        """Keep the record's hypotheses and definitions to those that the steps rest on."""
        definitions = self._scope.mentioned(self._terms)
        parts = subterms(*self._terms, *(body for _, body in definitions))
        meanings = dict.fromkeys(part.value.meaning for part in parts if isinstance(part.value, Abstract))
        stated = [[formula(chain).span] for chain in self._given] + [[span(h)] for h in self._scope.assumed]
        self.record.given = self._assume + [prose(meaning) for meaning in meanings if meaning] + stated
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
        (self.record.confirmations if confirmation else self.record.steps).append(step)
        registry.ledger().changed(self.record)
        line = Line(step, "Confirmation" if confirmation else f"Step {len(self.record.steps)}")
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
        return formula(parse_statement(source)).span if re.search("[=<>]", source) else span(parse_term(source))
    except ValueError:
        return Span(source)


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
