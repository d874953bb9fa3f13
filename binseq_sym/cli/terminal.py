"""A run of notebooks as the terminal sees it. Results go to standard output; progress and faults, to standard error."""

import re
import sys
from collections.abc import Sequence

import typer
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from binseq_sym.progress import show_progress
from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Basis, Erratum, Verdict
from binseq_sym.proof.claims.words import misprints
from binseq_sym.proof.language.prose import plain
from binseq_sym.suite.runner import index
from binseq_sym.suite.runner.catalogue import declared_elsewhere
from binseq_sym.suite.runner.kernels import Run, run_all
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import Report, build_report

_COLOURS = {Verdict.HOLDS: "green", Verdict.REFUTED: "yellow", Verdict.CITED: "cyan", Verdict.UNDECIDED: "bold red"}


def run(notebooks: Sequence[Notebook], require: Basis | None = None, for_print: bool = False) -> Report:
    """Run the notebooks, showing progress, and join their claims. A run of all that an index serves checks it too."""
    runs = run_with_progress(notebooks, for_print)
    report = build_report(runs, declared_elsewhere(notebooks), require)
    report.faults.extend(index.faults(runs))
    for entry in report.entries:
        for misprint in misprints(entry.record):
            typer.echo(f"warning: claim {entry.record.id}: {misprint}", err=True)
    return report


def run_with_progress(notebooks: Sequence[Notebook], for_print: bool = False) -> list[Run]:
    """Run the notebooks, with a count of their cells on standard error."""
    done = 0

    def advance(cells: int) -> None:
        nonlocal done
        update(done := done + cells)

    with show_progress("Running cells", sum(len(notebook.cells) for notebook in notebooks)) as update:
        return run_all(notebooks, advance, for_print)


def show(report: Report) -> None:
    """Print the table of claims, the errata and the totals."""
    console = Console()
    if report.entries:
        console.print(_table(report, console.width), "")
    if report.errata:
        console.print(_text("Errata", "bold"), "", sep="\n")
    for entry in report.errata:
        assert entry.record.erratum
        console.print(_text(f"{entry.record.id}: {plain(entry.record.title)}", "bold"))
        console.print(Padding(_erratum(entry, entry.record.erratum), (0, 0, 1, 2), expand=False))
    console.print(_text(report.tally))
    if absent := sorted({name for entry in report.entries for name in entry.not_run}):
        console.print(_text(f"Needed but not run, so neither checked nor counted in a basis: {', '.join(absent)}."))


def stop_on_faults(report: Report, outcome: str = "Not verified.") -> None:
    """If there are faults, print them and then `outcome`, and exit with status 1."""
    if report.faults:
        sys.stdout.flush()  # so that the faults come last in a log of both streams
        print(*(_text(str(fault)).plain for fault in report.faults), outcome, sep="\n", file=sys.stderr)
        raise typer.Exit(1)


def _text(words: str, style: str = "") -> Text:
    """A user's words on one line, with no control character and no markup for rich to interpret."""
    return Text(re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", words).strip(), style)


def _table(report: Report, width: int) -> Table:
    # Every column folds, since an ellipsis could hide the part of a conclusion that matters.
    table = Table(
        Column(
            "Claim", overflow="fold", width=min(max(5, *(len(e.record.id) for e in report.entries)), width * 2 // 5)
        ),
        Column("Verdict", overflow="fold"),
        Column("Basis", overflow="fold"),
        Column("Statement", overflow="fold", ratio=1),
        box=box.HORIZONTALS,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        expand=True,
    )
    for _, entries in report.sections:
        for entry in entries:
            conclusion = _text(plain(entry.record.conclusion))
            if gaps := entry.gaps_in_brief(plain, str):
                conclusion.append("\n").append(_text(f"gaps: {'; '.join(gaps)}", "cyan"))
            if entry.not_run:
                conclusion.append("\n").append(_text(f"not run: {', '.join(entry.not_run)}", "yellow"))
            table.add_row(
                _text(entry.record.id), _text(entry.verdict, _COLOURS[entry.verdict]), entry.basis, conclusion
            )
        table.add_section()
    return table


def _erratum(entry: Entry, erratum: Erratum) -> Table:
    lines = {
        "Place": entry.record.place,
        "False": plain(entry.record.conclusion),
        "Witness": plain(erratum.witness),
        "Severity": erratum.severity,
        "Corrected by": erratum.corrected_by,
        "Survives": plain(erratum.survives),
    }
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, words in lines.items():
        if words:
            table.add_row(label, _text(words))
    return table
