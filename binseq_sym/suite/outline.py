"""What the book and the site both need of a report: its title, its parts, its counts, and names for its files."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Basis, Verdict
from binseq_sym.proof.language.prose import Prose, Span
from binseq_sym.suite.latex.notebook_text import heading
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import Report

# The columns of the table of verdicts. A claim that holds is counted under its basis.
_COLUMNS = (*reversed(Basis), Verdict.CITED, Verdict.REFUTED)


def overview(report: Report) -> Notebook | None:
    """A first notebook that makes no claim, and so introduces the others."""
    notebook, entries = report.sections[0]
    return notebook if notebook.heading and not entries else None


def title(report: Report) -> Prose:
    """The title of an export: its overview's, if it has one."""
    first = overview(report)
    return heading(first) if first else [Span("Machine-checked claims")]


def part(notebook: Notebook) -> str:
    """The heading of the part that a notebook is in: its folder of the suite."""
    return notebook.name.rpartition("/")[0].capitalize() if notebook.in_suite else "Notebooks"


def counts(entries: Sequence[Entry]) -> list[int]:
    """How many of these claims fall in each column of the table of verdicts."""
    found = Counter(str(entry.basis if entry.verdict == Verdict.HOLDS else entry.verdict) for entry in entries)
    return [found[column] for column in _COLUMNS]


def stems(names: Sequence[str]) -> dict[str, str]:
    """A file name, less its suffix, for each id of a claim.

    Ids that differ only in case would be one file on macOS or Windows, so those with capitals get a hash added.
    """
    alike = Counter(name.lower() for name in names)

    def suffix(name: str) -> str:
        clash = alike[name.lower()] > 1 and name != name.lower()
        return f"+{hashlib.sha256(name.encode()).hexdigest()[:8]}" if clash else ""

    return {name: name + suffix(name) for name in names}
