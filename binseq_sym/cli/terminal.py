"""A run of notebooks as the terminal sees it. Results go to standard output; progress and faults, to standard error."""

import re
import sys
from collections.abc import Iterable, Sequence

import typer
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from binseq_sym.cli import summary
from binseq_sym.progress import show_progress
from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Basis
from binseq_sym.proof.claims.words import misprints
from binseq_sym.proof.language.prose import plain
from binseq_sym.suite.runner import index
from binseq_sym.suite.runner.catalogue import declared_elsewhere
from binseq_sym.suite.runner.findings import Finding, erratum_of
from binseq_sym.suite.runner.kernels import Run, run_all
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import Report, build_report

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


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


def show(report: Report, everything: bool = False) -> None:
    """Print the results, the errata and the totals. Only the suite's are brief, unless `everything` is set."""
    console = Console()
    listed = [entries for notebook, entries in report.sections if entries and (everything or not notebook.in_suite)]
    in_full = {entry.record.id for entries in listed for entry in entries}
    if listed:
        console.print(_table(listed, console.width), "")
    rows = _rows(console, summary.results(report, in_full))
    rows += [_text(summary.errata_heading(report), "bold")] * bool(report.errata)
    for number, finding in enumerate(report.findings, 1):
        if finding.entries[0].record.id in in_full:
            _print(console, rows)
            rows = []
            _finding(console, number, finding, report)
        else:
            rows += _rows(console, summary.finding(number, finding, report))
    gaps = _rows(console, summary.printed_gaps(report))
    totals = _rows(console, summary.totals(report, abridged=len(in_full) < len(report.entries)))
    if not listed and len(rows + gaps + totals) > summary.SCREEN:
        gaps = _rows(console, summary.printed_gaps(report, places_only=True))
    _print(console, rows + gaps + totals)


def _rows(console: Console, lines: Iterable[summary.Line]) -> list[Text]:
    """On a terminal a long line wraps under its own start. In a file or a pipe it stays one line."""
    rows = []
    for line in lines:
        head, words = Text(_CONTROL.sub(" ", line.head), line.style), _text(line.words)
        room = console.width - head.cell_len
        first, *rest = words.wrap(console, room) if console.is_terminal and room > 20 else [words]
        rows += [head + first, *(Text(" " * head.cell_len) + row for row in rest)]
    return rows


def _print(console: Console, rows: Iterable[Text]) -> None:
    for row in rows:
        row.rstrip()
        console.print(row, soft_wrap=True)


def stop_on_faults(report: Report, outcome: str = "Not verified.") -> None:
    """If there are faults, print them and then `outcome`, and exit with status 1."""
    if report.faults:
        sys.stdout.flush()  # so that the faults come last in a log of both streams
        print(*(_text(str(fault)).plain for fault in report.faults), outcome, sep="\n", file=sys.stderr)
        raise typer.Exit(1)


def _text(words: str, style: str = "") -> Text:
    """A user's words on one line, with no control character and no markup for rich to interpret."""
    return Text(" ".join(_CONTROL.sub(" ", words).split()), style)


def _table(sections: list[list[Entry]], width: int) -> Table:
    longest = max(len(entry.record.id) for entries in sections for entry in entries)
    # Every column folds, since an ellipsis could hide the part of a conclusion that matters.
    table = Table(
        Column("Claim", overflow="fold", width=min(max(5, longest), width * 2 // 5)),
        Column("Verdict", overflow="fold"),
        Column("Basis", overflow="fold"),
        Column("Statement", overflow="fold", ratio=1),
        box=box.HORIZONTALS,
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        expand=True,
    )
    for entries in sections:
        for entry in entries:
            conclusion = _text(plain(entry.record.conclusion))
            if gaps := entry.gaps_in_brief(plain, str):
                conclusion.append("\n").append(_text(f"gaps: {'; '.join(gaps)}", "cyan"))
            if entry.not_run:
                conclusion.append("\n").append(_text(f"not run: {', '.join(entry.not_run)}", "yellow"))
            table.add_row(
                _text(entry.record.id), _text(entry.verdict, summary.COLOURS[entry.verdict]), entry.basis, conclusion
            )
        table.add_section()
    return table


def _finding(console: Console, number: int, finding: Finding, report: Report) -> None:
    """One fault, with all that is known of each of its errata."""
    for entry in finding.entries:
        record, erratum = entry.record, erratum_of(entry)
        lead = f"{number}." if entry is finding.entries[0] else f"{number}, the same fault."
        lines = {
            "Place": record.place,
            "False": plain(record.conclusion),
            "Witness": plain(erratum.witness),
            "Severity": f"{erratum.severity}; a main finding" if erratum.main else erratum.severity,
            "Corrected": plain(report.corrected(entry)),
            "Corrected by": erratum.corrected_by,
            "Survives": plain(erratum.survives),
        }
        table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
        for label, words in lines.items():
            if words:
                table.add_row(label, _text(words))
        console.print(_text(f"{lead} {record.id}: {plain(record.title)}", "bold"))
        console.print(Padding(table, (0, 0, 1, 2), expand=False))
