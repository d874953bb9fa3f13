"""The table from each numbered item of a paper to its claims, as Markdown."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.markdown import markdown
from binseq_sym.proof.language.prose import Prose, Span, listed
from binseq_sym.suite.runner.findings import Row, located
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.places import items, rank
from binseq_sym.suite.runner.report import Report


def claims_table(report: Report, home: Path) -> str:
    """Write the Markdown table from each numbered item to its claims, with a section for each folder.

    Parameters
    ----------
    report : Report
        The notebooks, with their outputs and claims.
    home : Path
        The folder in which the file will be. Notebooks below it are linked.
    """
    blocks = ["# Claims", f"Computed by `binseq verify --markdown`. {report.tally}"]
    if report.faults:
        blocks += ["**Not verified.**", "\n".join(f"- {_text(str(fault))}" for fault in report.faults)]
    blocks += _errata(report, home)
    for folder, group in groupby(report.rows, key=lambda row: row[0].name.rpartition("/")[0]):
        blocks += (
            [f"## {_text(folder)}"] if folder else ["## All the claims"] * bool(report.errata or report.printed_gaps)
        )
        blocks += [_table(head, lines, home) for head, lines in tables(list(group)).items()]
    return "\n\n".join(blocks) + "\n"


def tables(rows: list[Row]) -> dict[str, list[tuple[str, Row]]]:
    """A paper's claims under two headings: those of numbered items, in the items' order, and the others."""
    numbered = sorted(((item, row) for row in rows for item in items(row[1].record.place)), key=lambda p: rank(p[0]))
    others = [(row[1].record.place, row) for row in rows if not items(row[1].record.place)]
    found = {"Numbered item": [(" ".join(item), row) for item, row in numbered], "Other claims": others}
    return {head: lines for head, lines in found.items() if lines}


def _errata(report: Report, home: Path) -> list[str]:
    """A list of the faults, worst first, and one of the gaps in printed proofs."""
    rows = {row[1].record.id: row for row in report.rows}

    def named(paper: str, entry: Entry) -> str:
        return f"{_text(located(paper, entry.record.place))} ({_link(*rows[entry.record.id], home)})".strip()

    faults = []
    for number, finding in enumerate(report.findings, 1):
        faults.append(f"{number}. **{finding.label.capitalize()}.**")
        for entry in finding.entries:
            faults.append(
                f"    - {named(finding.paper, entry)}: {markdown(entry.record.title)}."
                f" *Printed:* {markdown(entry.record.conclusion)}. *Corrected:* {markdown(report.corrected(entry))}."
            )
    gaps = [f"- {named(gap.paper, gap.entry)}: {markdown(gap.words).rstrip('.')}." for gap in report.printed_gaps]
    lists = {"## Errata": faults, "## Gaps in printed proofs": gaps}
    return [block for head, lines in lists.items() if lines for block in (head, "\n".join(lines))]


def _link(notebook: Notebook, entry: Entry, home: Path) -> str:
    name = f"`{entry.record.id}`"
    if notebook.path.is_relative_to(home):
        return f"[{name}]({quote(notebook.path.relative_to(home).as_posix())})"
    return name


def _table(head: str, lines: Iterable[tuple[str, Row]], home: Path) -> str:
    rows = [[head, "Claim", "Subject", "Verdict", "Basis", "Statement", "Gaps"], ["---"] * 7]
    for place, (notebook, entry) in lines:
        name = _link(notebook, entry, home)
        given = [Span(", given "), *listed(entry.record.given, "; ")] if entry.record.given else []
        statement = _cell([*entry.record.statement, *given]) if entry.record.statement else "in words"
        gaps = "; ".join(entry.gaps_in_brief(_cell, "`{}`".format))
        rows.append([_text(place), name, _cell(entry.record.title), _verdict(entry), entry.basis, statement, gaps])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _verdict(entry: Entry) -> str:
    words = str(entry.verdict)
    if erratum := entry.record.erratum:
        words = f"**{words}** ({erratum.severity}); corrected by `{erratum.corrected_by}`"
        words += f"; same fault as `{erratum.same_fault_as}`" if erratum.same_fault_as else ""
    return words + (f"; not run: {', '.join(f'`{name}`' for name in entry.not_run)}" if entry.not_run else "")


def _cell(prose: Prose) -> str:
    """Even inside a formula, a bare bar would end the cell."""
    return markdown(prose).replace("|", r"\vert ")


def _text(words: str) -> str:
    return markdown([Span(words)])
