"""`Claim`: a result, and the steps that prove or refute it."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from binseq_sym.numeric.lock import locked
from binseq_sym.proof.checker import Instance, chains, several
from binseq_sym.proof.claims import registry
from binseq_sym.proof.claims.evidence import Evidence
from binseq_sym.proof.claims.failure import failure
from binseq_sym.proof.claims.grading import Grader
from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.line import Line, culprit
from binseq_sym.proof.claims.page import claim_page, standing
from binseq_sym.proof.claims.record import Basis, Erratum, Grade, Record, Severity, Step, Verdict
from binseq_sym.proof.claims.words import prose, reason
from binseq_sym.proof.language.prose import Prose, Span, plain
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.latex.theorem import Source, source

if TYPE_CHECKING:
    from sympy import Basic

Values: TypeAlias = Mapping[str, Any] | str | Iterable[Mapping[str, Any] | str]
"""Values for some variables, hypotheses on others, or a list of both."""
Hints: TypeAlias = "str | int | Line | Claim | Mapping[Any, Any] | Iterable[Any]"

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,119}")


class Claim:
    """A result, and a proof whose steps the machine checks and joins.

    In any prose, a formula between backquotes is typeset. In a reason or a note, so is plain TeX between dollars.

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
        states: "str | Basic | None" = None,
        let: Mapping[str, Any] | None = None,
        uses: Iterable[str] = (),
        example: Values = (),
        witness: Values | None = None,
        assume: str | Iterable[str] = "",
        place: str = "",
    ) -> None:
        uses = [_checked_id(name) for name in several(uses)]
        self.record = Record(_checked_id(id), prose(title), str(place), uses=list(dict.fromkeys(uses)), cell=_cell())
        registry.RECORDS.append(self.record)
        self.record.assumed = [_required(words) for words in several(assume or ())]
        given = several(given)
        self._grader = Grader(self.record, Scope(let, states, given), given, states, example, witness)
        self._scope, self._states = self._grader.scope, self._grader.states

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
        statement: "str | Basic",
        why: str = "",
        given: Iterable[Any] = (),
        at: Iterable[Instance] = (),
        *,
        by: Hints = (),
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
            gives an instance, as in ``{"markov": {"X": "exp(u*Y)"}}``. With ``"only"`` in the list, no other step or
            claim is used, which shortens the search.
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
            step = self._grader.step(self._scope.statement(statement), why, given, at, by, numerical)
            if step.grade == Grade.SUPPORTED and not numerical:
                advice = Span(". It is only supported: pass numerical=True to accept that")
                step = replace(step, grade=Grade.UNDECIDED, detail=[*step.detail, advice])
        return self._add(step)

    @locked
    def conclude(self, why: str = "", *, by: Hints = ()) -> Line:
        """Prove the formula of `states`, as a last step.

        Parameters
        ----------
        why : str
            A comment for the reader, which is not checked.
        by : str, int, dict or list
            Hints, as for `step`.
        """
        with self._attempt("the statement"):
            if not self._states:
                raise ValueError("there is nothing to conclude: give the claim `states`")
            step = self._grader.step(self._states, why, (), (), by)
        return self._add(step)

    @locked
    def obtain(self, names: str, statement: "str | Basic", why: str = "", *, by: Hints = ()) -> Line:
        """Prove that numbers exist of which the statement is true, and let later steps use them.

        Parameters
        ----------
        names : str
            One new name, or several with commas between them.
        statement : str
            What is true of them, such as ``"M > 0 and forall t: f(t) <= M"``.
        why : str
            A comment for the reader, which is not checked.
        by : str, int, dict or list
            Hints, as for `step`.
        """
        with self._attempt(statement):
            variables = [self._scope.context.head(name) for name in str(names).split(",")]
            if not self._states or any(x.op != "var" for x in variables):
                raise ValueError('`obtain` takes names, as in "c, d", and needs a claim that has `states`')
            step = self._grader.obtain(variables, self._scope.statement(statement), why, by)
        return self._add(step)

    @contextmanager
    def suppose(self, *premises: str) -> Iterator[None]:
        """Give the same premises to every step inside a ``with`` block. It also fixes a variable, as in ``"t > 0"``.

        Parameters
        ----------
        *premises : str
            As for a step's `given`.
        """
        before, self._grader.supposed = self._grader.supposed, self._grader.supposed + chains(self._scope, premises)
        try:
            yield
        finally:
            self._grader.supposed = before

    @locked
    def cite(self, name: str, statement: str, *, admits: str | None = None, given: Iterable[Any] = ()) -> Line:
        """Take a standard theorem that the library lacks on trust. It is a gap, and makes the basis `argued`.

        Parameters
        ----------
        name : str
            The theorem.
        statement : str
            In words, what it gives here and why its hypotheses are met.
        admits : str, optional
            The formula that it gives, as for `argue`.
        given : list of str
            The premises of that formula.
        """
        with self._attempt(name):
            step = self._grader.gap(Grade.CITED, [*_required(name), Span(": "), *_required(statement)], admits, given)
        return self._add(step)

    @locked
    def argue(self, argument: str, *, admits: str | None = None, given: Iterable[Any] = ()) -> Line:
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
            step = self._grader.gap(Grade.ARGUED, _required(argument), admits, given)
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
            self._grader.require_satisfiable()
            step = _tested(statement, evidence)
        return self._add(step)

    @locked
    def confirm(self, statement: str, evidence: Evidence) -> Line:
        """Add an independent numerical test, which must pass but is no part of the proof.

        Parameters
        ----------
        statement : str
            What was tested, in words.
        evidence : Evidence
            From `agree`, `below`, `decays` or `averages`.
        """
        with self._attempt(statement):
            step = _tested(statement, evidence)
        return self._add(step, confirmation=True)

    @locked
    def refute(
        self,
        statement: "str | Basic | None" = None,
        *,
        severity: str,
        corrected_by: str,
        survives: str,
        at: Instance | Iterable[Instance] = (),
        witness: str = "",
        by: Hints = (),
        same_fault_as: str | None = None,
        main: bool = False,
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
        by : str, int, dict or list
            Hints, as for `step`.
        same_fault_as : str, optional
            The id of an erratum whose fault this one repeats, or follows from. They are listed and counted as one.
        main : bool
            List it first, whatever its severity, as a main finding.
        """
        with self._attempt(statement or "the statement"):
            origin = "" if same_fault_as is None else _checked_id(same_fault_as)
            if severity not in list(Severity):
                raise ValueError(f"severity is one of {', '.join(Severity)}, not {severity!r}")
            if (statement is None) == (self._states is None) or self._grader.supposed:
                raise ValueError("refute the claim's `states`, or else give the false line; and not inside `suppose`")
            step = self._grader.counterexample(self._states or self._scope.statement(statement), at, by)
            if step.grade == Grade.REFUTED:
                opening, *place = step.detail
                link = [Span(", at ")] if witness and opening.text.endswith("at ") else []
                found = [*reason(witness), *link, *place] if witness or place[1:] else step.detail
                correction = _checked_id(corrected_by)
                erratum = Erratum(found, Severity(severity), correction, _required(survives), origin, bool(main))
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
    def note(self, remark: str, *, gap: bool = False) -> None:
        """Record a misprint, or a gap in the printed proof, that leaves the claim standing.

        Parameters
        ----------
        remark : str
            The note.
        gap : bool
            Whether it is a gap in the printed proof. Reports list those after the errata, so word it to stand alone.
        """
        self.record.notes.append(_required(remark))
        if gap:
            self.record.gap_notes.append(len(self.record.notes) - 1)

    def latex(self) -> str:
        """The claim as LaTeX to paste: a theorem, its proof and its verdict.

        It needs amsmath, amssymb and amsthm, and the environment with which it opens, such as `lemma`.
        """
        return Source(source(self._entry()))

    @contextmanager
    def _attempt(self, source: Any) -> Iterator[None]:
        """A step that cannot even be checked stays on the claim too."""
        try:
            yield
        except BaseException as error:
            self._grader.weakest_link = None
            cause = [Span(str(error) or type(error).__name__)]
            self.record.steps.append(Step(Grade.UNDECIDED, [Span(str(source)[:200])], detail=cause, cell=_cell()))
            registry.ledger().changed(self.record)
            raise

    def _add(self, step: Step, confirmation: bool = False) -> Line:
        weakest_link, self._grader.weakest_link = self._grader.weakest_link, None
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
            raise failure(f"{self.record.id}: {line}. {plain(step.detail)}", partial(culprit, line, weakest_link))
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
        return claim_page(self._entry(), registry.before(self.record))


def _required(words: str) -> Prose:
    if not isinstance(words, str) or not words.strip():
        raise ValueError("this needs some words")
    return reason(words)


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


def _cell() -> int | None:
    """The execution count of the running notebook cell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell and shell.displayhook.prompt_count
