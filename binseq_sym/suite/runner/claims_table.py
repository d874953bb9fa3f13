"""The table from each numbered item of a paper to its claims, as Markdown."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.markdown import markdown
from binseq_sym.proof.language.prose import Prose, Span, listed
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import Report

KINDS = ("Definition", "Condition", "Lemma", "Proposition", "Theorem", "Corollary", "Remark", "Equation", "Figure")
_LABEL = r"\(?(?:[A-Z]\.\d+|\d+(?:\.\d+)*|[A-Z]\d*)\b\)?"
_ITEMS = re.compile(rf"\b(?i:({'|'.join(KINDS)})s?) ({_LABEL}(?:(?:,? and |, | to ){_LABEL})*)")
_RANGE = re.compile(r"\b((?:\d+\.)*)(\d{1,3}) to \1(\d{1,3})\b")

Item = tuple[str, str]
Row = tuple[Notebook, Entry]


def items(place: str) -> list[Item]:
    """The numbered items that a claim's place names.

    >>> items("proof of Theorem 2, equations 3.1 to 3.2")
    [('Theorem', '2'), ('Equation', '3.1'), ('Equation', '3.2')]
    """
    found = []
    for kind, labels in _ITEMS.findall(place):
        spelled = _RANGE.sub(_each_number, re.sub("[()]", "", labels))
        found += [(kind.capitalize(), label) for label in re.findall(_LABEL, spelled)]
    return list(dict.fromkeys(found))


def _each_number(span: re.Match[str]) -> str:
    return ", ".join(f"{span[1]}{number}" for number in range(int(span[2]), int(span[3]) + 1))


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
    rows = [(notebook, entry) for notebook, entries in report.sections for entry in entries]
    for folder, group in groupby(rows, key=lambda row: row[0].name.rpartition("/")[0]):
        if folder:
            blocks.append(f"## {_text(folder)}")
        blocks += _tables(list(group), home)
    return "\n\n".join(blocks) + "\n"


def _tables(rows: list[Row], home: Path) -> list[str]:
    numbered = sorted(
        ((item, row) for row in rows for item in items(row[1].record.place)), key=lambda pair: _rank(*pair[0])
    )
    others = [(row[1].record.place, row) for row in rows if not items(row[1].record.place)]
    tables = {"Numbered item": [(" ".join(item), row) for item, row in numbered], "Other claims": others}
    return [_table(head, lines, home) for head, lines in tables.items() if lines]


def _rank(kind: str, label: str) -> tuple[int, list[str]]:
    return KINDS.index(kind), [part.zfill(9) for part in label.split(".")]


def _table(head: str, lines: Iterable[tuple[str, Row]], home: Path) -> str:
    rows = [[head, "Claim", "Subject", "Verdict", "Basis", "Statement", "Gaps"], ["---"] * 7]
    for place, (notebook, entry) in lines:
        name = f"`{entry.record.id}`"
        if notebook.path.is_relative_to(home):
            name = f"[{name}]({quote(notebook.path.relative_to(home).as_posix())})"
        given = [Span(", given "), *listed(entry.record.given, "; ")] if entry.record.given else []
        statement = _cell([*entry.record.statement, *given]) if entry.record.statement else "in words"
        gaps = "; ".join(entry.gaps_in_brief(_cell, "`{}`".format))
        rows.append([_text(place), name, _cell(entry.record.title), _verdict(entry), entry.basis, statement, gaps])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _verdict(entry: Entry) -> str:
    words = str(entry.verdict)
    if erratum := entry.record.erratum:
        words = f"**{words}** ({erratum.severity}); corrected by `{erratum.corrected_by}`"
    return words + (f"; not run: {', '.join(f'`{name}`' for name in entry.not_run)}" if entry.not_run else "")


def _cell(prose: Prose) -> str:
    """Even inside a formula, a bare bar would end the cell."""
    return markdown(prose).replace("|", r"\vert ")


def _text(words: str) -> str:
    return markdown([Span(words)])
