"""What a run of notebooks shows: their claims, joined, and every reason why verification fails."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from binseq_sym.proof.claims.ledger import Entry, join
from binseq_sym.proof.claims.record import Basis, Record, Verdict
from binseq_sym.proof.language.prose import Prose, Span, plain
from binseq_sym.suite.runner import findings
from binseq_sym.suite.runner.findings import Finding, PrintedGap, Result, Row
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import Notebook

_UNFINISHED = (None, "its notebook did not run to the end")


class _Unfinished(Record):
    """A claim of a notebook that stopped short. A cell that never ran may hold its conclusion, or a false step."""

    @property
    def faults(self) -> list[tuple[int | None, str]]:
        failed = any(step.failed for step in self.steps + self.confirmations)
        return super().faults if failed else [_UNFINISHED]


@dataclass(frozen=True)
class Fault:
    """One reason why verification fails, and where it arose."""

    notebook: str
    cell: int | None
    claim: str | None
    message: str

    def __str__(self) -> str:
        place = [self.notebook, self.cell and f"cell {self.cell}", self.claim and f"claim {self.claim}"]
        return f"{', '.join(part for part in place if part)}: {self.message}"


@dataclass(frozen=True)
class Report:
    """The result of verification: each notebook with its claims, and every fault."""

    sections: list[tuple[Notebook, list[Entry]]]
    faults: list[Fault]  # empty if verification passes
    runs: Sequence[Run] = ()

    @property
    def entries(self) -> list[Entry]:
        """Every claim, in the order of the notebooks."""
        return [entry for _, entries in self.sections for entry in entries]

    @property
    def rows(self) -> list[Row]:
        """Every claim, with its notebook."""
        return [(notebook, entry) for notebook, entries in self.sections for entry in entries]

    @property
    def results(self) -> list[Result]:
        """The numbered lemmas, propositions, theorems and corollaries, each with the claims that state it."""
        return findings.results(self.rows)

    @property
    def findings(self) -> list[Finding]:
        """The errata, grouped by fault: main findings first, and then the worst."""
        return findings.findings(self.rows)

    @property
    def printed_gaps(self) -> list[PrintedGap]:
        """The notes on gaps in printed proofs."""
        return findings.printed_gaps(self.rows)

    @property
    def errata(self) -> list[Entry]:
        """The claims that are refuted."""
        return [entry for entry in self.entries if entry.verdict == Verdict.REFUTED]

    @property
    def tally(self) -> str:
        """A sentence that counts the claims by verdict."""
        verdicts = [entry.verdict for entry in self.entries]
        counts = {verdict: f"{verdict} {verdicts.count(verdict)}" for verdict in Verdict if verdict in verdicts}
        if len(self.findings) < len(self.errata):
            counts[Verdict.REFUTED] += f" ({counted(len(self.findings), 'distinct fault')})"
        total = f"{counted(len(verdicts), 'claim')} in {counted(len(self.sections), 'notebook')}"
        return f"{total}: {', '.join(counts.values())}." if counts else f"{total}."

    def corrected(self, erratum: Entry) -> Prose:
        """The line that holds in place of an erratum's.

        Parameters
        ----------
        erratum : Entry
            One of `errata`.
        """
        name = findings.erratum_of(erratum).corrected_by
        correction = next((entry for entry in self.entries if entry.record.id == name), None)
        return findings.corrected(erratum, correction) if correction else [Span(f"see {name}, which was not run")]

    def to_json(self) -> dict[str, Any]:
        """The ledger that `binseq verify --json` prints."""
        return {
            "format": 1,
            "claims": [_row(notebook, entry) for notebook, entry in self.rows],
            "faults": [asdict(fault) for fault in self.faults],
            "results": [
                {"paper": r.paper, "name": r.name, "verdict": r.verdict, "basis": r.basis, "claims": _ids(r.entries)}
                for r in self.results
            ],
            "errata": [
                {"paper": f.paper, "severity": f.severity, "main": f.main, "claims": _ids(f.entries)}
                for f in self.findings
            ],
            "printed_gaps": [
                {"paper": gap.paper, "claim": gap.entry.record.id, "text": plain(gap.words)}
                for gap in self.printed_gaps
            ],
        }


def build_report(runs: Sequence[Run], elsewhere: Collection[str] = (), require: Basis | None = None) -> Report:
    """Join the claims of several runs, and find every fault.

    Parameters
    ----------
    runs : sequence of Run
        From `run_all`.
    elsewhere : collection of str
        The ids of claims in notebooks that were not run. Using one is no fault, unless `require` is given.
    require : Basis, optional
        A weaker basis than this is a fault.

    Returns
    -------
    Report
        Verification passes if it has no faults.
    """
    records = [_Unfinished(**vars(record)) if run.stop else record for run in runs for record in run.records]
    joined = iter(join(records, elsewhere))
    by_id = {record.id: record for record in records}
    sections, faults = [], []
    for run in runs:
        entries = [next(joined) for _ in run.records]
        for entry in entries:
            _check_shared_fault(entry, by_id, elsewhere)
            entry.faults += _shortfalls(entry, require)
        sections.append((run.notebook, entries))
        faults += _faults(run, entries)
    return Report(sections, faults, runs)


def _check_shared_fault(entry: Entry, records: Mapping[str, Record], elsewhere: Collection[str]) -> None:
    """A mistyped `same_fault_as` would change the count of faults in silence."""
    name = entry.record.erratum and entry.record.erratum.same_fault_as
    if not name or entry.faults or (name not in records and name in elsewhere):
        return
    if name not in records:
        entry.fail(f"it shares the fault of {name}, which is missing")
    elif not (first := records[name].erratum):
        entry.fail(f"it shares the fault of {name}, which is no erratum")
    elif first.same_fault_as:
        entry.fail(f"it shares the fault of {name}, which has `same_fault_as` too: name the one that has none")


def _shortfalls(entry: Entry, require: Basis | None) -> list[tuple[int | None, str]]:
    if require is None or entry.faults:
        return []
    causes = [f"it needs {name}, which was not run" for name in entry.not_run]
    if entry.basis.strength < require.strength:
        causes.append(f"its basis is {entry.basis}, but {require} is required")
    return [(entry.record.cell, cause) for cause in causes]


def _faults(run: Run, entries: list[Entry]) -> list[Fault]:
    name = run.notebook.name
    faults = [
        Fault(name, cell, entry.record.id, cause)
        for entry in entries
        for cell, cause in entry.faults
        if (cell, cause) != _UNFINISHED  # said once, below
    ]
    if run.stop:
        cell, cause = run.stop
        # A failed step's exception repeats what its claim has just said.
        repeated = cause.startswith("StepFailed") and any(fault.cell == cell for fault in faults)
        stopped = "the notebook stopped here, so none of its claims is settled"
        faults.append(Fault(name, cell, None, stopped if repeated else cause))
    elif not entries and run.notebook.needs_claims:
        faults.append(Fault(name, None, None, "no cell makes a claim"))
    return faults


def _row(notebook: Notebook, entry: Entry) -> dict[str, Any]:
    record, erratum = entry.record, entry.record.erratum
    return {
        "id": record.id,
        "title": plain(record.title),
        "notebook": notebook.name,
        "conclusion": plain(record.conclusion),
        "verdict": entry.verdict,
        "basis": entry.basis,
        "steps": record.counts,
        "confirmations": sum(not step.failed for step in record.confirmations),
        "uses": record.uses,
        "witness": erratum and plain(erratum.witness),
        "severity": erratum and erratum.severity,
        "corrected_by": erratum and erratum.corrected_by,
        "same_fault_as": (erratum and erratum.same_fault_as) or None,
        "statement": record.statement and plain(record.statement),
        "gaps": [{"claim": name, "text": plain(gap)} for name, gap in entry.gaps],
        "rests_on": entry.rests_on,
        "not_run": entry.not_run,
        "faults": [{"cell": cell, "message": cause} for cell, cause in entry.faults],
    }


def _ids(entries: Sequence[Entry]) -> list[str]:
    return [entry.record.id for entry in entries]


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 claim" and "2 claims"."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
