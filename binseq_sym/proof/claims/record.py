"""What a run leaves of a claim: plain data, from which its page, its LaTeX and its row of the ledger are made."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from binseq_sym.proof.language.prose import Formula, Prose, Span, listed, plain


class Grade(StrEnum):
    PROVED = "proved"
    CERTIFIED = "certified"
    SUPPORTED = "supported"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    CITED = "cited"
    ARGUED = "argued"


class Verdict(StrEnum):
    HOLDS = "holds"
    REFUTED = "refuted"
    CITED = "cited"
    UNDECIDED = "undecided"


class Basis(StrEnum):
    """Weakest first."""

    INSTANCES = "instances"
    ARGUED = "argued"
    PROVED = "proved"

    @property
    def strength(self) -> int:
        return list(Basis).index(self)


class Severity(StrEnum):
    """Mildest first."""

    SLIP = "slip"
    HYPOTHESIS = "hypothesis"
    ERROR = "error"

    @property
    def weight(self) -> int:
        return list(Severity).index(self)


MACHINE_GRADES = (Grade.PROVED, Grade.CERTIFIED, Grade.SUPPORTED)
_BASES = {Grade.PROVED: Basis.PROVED, Grade.CITED: Basis.ARGUED, Grade.ARGUED: Basis.ARGUED}


def weakest(bases: Iterable[Basis]) -> Basis:
    return min(bases, key=lambda basis: basis.strength, default=Basis.INSTANCES)


@dataclass(frozen=True)
class Step:
    """One line of a proof, or a confirmation beside it."""

    grade: Grade
    why: Prose  # the reason for a formula; the whole of a cited, argued or numerical step
    formula: Formula | None = None
    given: list[Formula] = field(default_factory=list)  # hypotheses of this step alone
    detail: Prose = field(default_factory=list)  # how it was decided, or why it failed
    breaks: bool = False  # what is proved is that `formula` is false at the erratum's witness
    cell: int | None = None  # the execution count of the cell that made it

    @property
    def failed(self) -> bool:
        return self.grade in (Grade.REFUTED, Grade.UNDECIDED)

    @property
    def is_gap(self) -> bool:
        """Whether it is taken on trust."""
        return self.grade in (Grade.ARGUED, Grade.CITED)

    @property
    def comment(self) -> Prose:
        """The author's words. Beside a formula they are labelled, since its grade says nothing of them."""
        label = "A gap, admitted for this reason: " if self.is_gap else "Unchecked comment: "
        return [Span(label), *self.why] if self.formula and self.why else self.why


@dataclass(frozen=True)
class Erratum:
    witness: Prose
    severity: Severity
    corrected_by: str
    survives: Prose
    same_fault_as: str = ""  # the id of the erratum whose fault this one repeats, or follows from
    main: bool = False  # whether it is a main finding


@dataclass
class Record:
    id: str
    title: Prose
    place: str = ""  # in its paper
    given: list[Prose] = field(default_factory=list)  # hypotheses
    definitions: list[Formula] = field(default_factory=list)  # those that its steps mention
    uses: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    confirmations: list[Step] = field(default_factory=list)
    notes: list[Prose] = field(default_factory=list)
    erratum: Erratum | None = None
    cell: int | None = None
    states: Formula | None = None  # the statement, if the claim made it first
    reached: bool = False  # whether the steps have reached that
    assumed: list[Prose] = field(default_factory=list)  # those of `given` that are only in words
    formal: str = ""  # the statement and its hypotheses, as `statements.written` gives them; empty if in words
    recalled: dict[str, str] = field(default_factory=dict)  # a digest of each statement that its proof took from `uses`
    rests_on: list[str] = field(default_factory=list)  # the library's theorems that its steps use
    gap_notes: list[int] = field(default_factory=list)  # the indices of those `notes` that are gaps in a printed proof

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(str(step.grade) for step in self.steps))

    @property
    def faults(self) -> list[tuple[int | None, str]]:
        """Why the claim is not settled: each cause, with the execution count of its cell."""
        failed = [step for step in self.steps + self.confirmations if step.failed]
        if failed:
            return [(s.cell, f"{s.grade}: {plain(_words(s))}. {plain(s.detail)}") for s in failed]
        if not self.steps:
            return [(self.cell, "it has no steps")]
        if self.states and not self.reached and not self.erratum:
            return [(self.cell, f"no step reaches its statement, {self.states.text}")]
        grades = {step.grade for step in self.steps}
        if grades.isdisjoint(MACHINE_GRADES) and self.steps[-1].grade != Grade.CITED:
            return [(self.cell, "none of its steps is checked by machine")]
        return []

    @property
    def verdict(self) -> Verdict:
        """From its own steps. `ledger.join` also weighs the claims that it uses."""
        if self.faults:
            return Verdict.UNDECIDED
        if self.erratum:
            return Verdict.REFUTED
        checked = any(step.grade in MACHINE_GRADES for step in self.steps)
        return Verdict.CITED if self.steps[-1].grade == Grade.CITED and not checked else Verdict.HOLDS

    @property
    def basis(self) -> Basis:
        """From its own steps. `ledger.join` also weighs the claims that it uses."""
        bases = [_BASES.get(step.grade, Basis.INSTANCES) for step in self.steps]
        return weakest([*bases, Basis.ARGUED] if self.assumed and bases else bases)

    @property
    def statement(self) -> Prose | None:
        """The result as a formula, or None if it is only in words."""
        return self.conclusion if self.states or (self.steps and self.steps[-1].formula) else None

    @property
    def gaps(self) -> list[Prose]:
        """What it takes on trust: each hypothesis in words, and each step that is argued or cited."""
        trusted = [step for step in self.steps if step.is_gap]
        reasons = [[*_words(s), Span(" ("), *s.why, Span(")")] if s.formula else s.why for s in trusted]
        return [[Span("Assumed in words: "), *words] for words in self.assumed] + reasons

    @property
    def printed_gaps(self) -> list[Prose]:
        """What the paper's own proof leaves out. Unlike `gaps`, these say nothing of this claim's proof."""
        return [self.notes[index] for index in self.gap_notes]

    @property
    def admitted(self) -> list[Prose]:
        """Those of its gaps that are formulas, without their reasons."""
        return [_words(step) for step in self.steps if step.is_gap and step.formula]

    def concludes(self, step: Step) -> bool:
        """Whether this step is the claim's statement."""
        last = bool(self.steps) and step is self.steps[-1]
        return last and (self.states is None or (step.formula, step.given) == (self.states, []))

    @property
    def conclusion(self) -> Prose:
        """The statement, or else the last step with any hypotheses of its own. Of an erratum, the false line."""
        if self.states:
            return [self.states.span]
        return _words(self.steps[-1]) if self.steps else []

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Record":
        erratum = data["erratum"] and _erratum(data["erratum"])
        parsed: dict[str, Any] = data | {"title": _prose(data["title"]), "erratum": erratum}
        parsed |= {key: [_prose(prose) for prose in data[key]] for key in ("given", "notes", "assumed")}
        parsed["states"] = data["states"] and Formula(**data["states"])
        parsed |= {key: [_step(step) for step in data[key]] for key in ("steps", "confirmations")}
        parsed["definitions"] = [Formula(**formula) for formula in data["definitions"]]
        return cls(**parsed)


def _words(step: Step) -> Prose:
    if step.formula is None:
        return step.why
    local = [Span(", for "), *listed([formula.span] for formula in step.given)] if step.given else []
    return [step.formula.span, *local]


def _prose(data: list[dict[str, Any]]) -> Prose:
    return [Span(**span) for span in data]


def _erratum(data: dict[str, Any]) -> Erratum:
    parsed: dict[str, Any] = data | {key: _prose(data[key]) for key in ("witness", "survives")}
    parsed["severity"] = Severity(data["severity"])
    return Erratum(**parsed)


def _step(data: dict[str, Any]) -> Step:
    parsed: dict[str, Any] = data | {
        "grade": Grade(data["grade"]),
        "formula": data["formula"] and Formula(**data["formula"]),
    }
    parsed |= {key: _prose(data[key]) for key in ("why", "detail")}
    parsed["given"] = [Formula(**hypothesis) for hypothesis in data["given"]]
    return Step(**parsed)
