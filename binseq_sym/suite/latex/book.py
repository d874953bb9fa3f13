"""The book of a report: a fragment for each claim, their figures, and the main file that gathers them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.language.prose import Prose, plain
from binseq_sym.proof.latex.escape import escape
from binseq_sym.suite import outline
from binseq_sym.suite.figures import Figure, figures
from binseq_sym.suite.latex import notebook_text
from binseq_sym.suite.latex.fragment import Writer, figure
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import Report

MAIN = "main.tex"
PREAMBLE = "binseq-preamble.tex"


def sources(report: Report) -> dict[str, bytes]:
    """Write the book of a report.

    Parameters
    ----------
    report : Report
        The notebooks, with their outputs and claims.

    Returns
    -------
    dict of str to bytes
        The contents of each file, by its path in the export.
    """
    return _Book(report).files


class _Book:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.stems = outline.stems([entry.record.id for entry in report.entries])
        self.files = {PREAMBLE: _template(PREAMBLE).encode()}
        self.sections: list[tuple[Notebook, list[Entry]]] = []
        chapters = []
        for run, (notebook, entries) in zip(report.runs, report.sections, strict=True):
            if entries:
                self.sections.append((notebook, entries))
                chapters.append(list(self.chapter(notebook, entries, self.place(figures(run)))))
        overview = outline.overview(report)
        fields = {
            "PREFACE": _lines(notebook_text.opening(overview, headings=1) if overview else []),
            "TITLE": _title(outline.title(report)),
            "TALLY": escape(report.tally),
            "COUNTS": _lines(self.counts()),
            "SUMMARY": _lines(self.in_parts(self.summary(), r"\subsection*")),
            "ERRATA": _lines(self.in_parts(self.errata(), r"\subsection*")) or "None of these claims is refuted.\n",
            "CLAIMS": _lines(self.in_parts(chapters, r"\binseqbookpart")),
        }
        self.files[MAIN] = re.sub(r"<<(\w+)>>", lambda field: fields[field[1]], _template(MAIN)).encode()

    def place(self, found: Iterable[Figure]) -> dict[str | None, list[str]]:
        """Add a notebook's figures to the files. Return the lines that show them, by claim."""
        lines: dict[str | None, list[str]] = defaultdict(list)
        for item in found:
            # A fragment's figures are beside it. Those that open a section are beside main.tex.
            folder, stem = ("claims/", self.stems[item.claim]) if item.claim else ("", f"section{len(self.sections)}")
            path = f"figures/{stem}-{len(lines[item.claim]) + 1}.{item.suffix}"
            self.files[folder + path] = item.content
            lines[item.claim].append(figure(path, item.caption))
        return lines

    def chapter(self, notebook: Notebook, entries: list[Entry], shown: dict[str | None, list[str]]) -> Iterator[str]:
        yield "\n" + rf"\section{{{_heading(notebook)}}}\label{{section:{len(self.sections)}}}"
        yield from notebook_text.opening(notebook)
        yield from shown[None]
        for entry in entries:
            path = f"claims/{self.stems[entry.record.id]}.tex"
            lines = Writer(entry, self.stems).fragment(shown[entry.record.id])
            self.files[path] = _lines(
                [f"% Written by binseq export. It needs {PREAMBLE} in the preamble.", *lines]
            ).encode()
            yield rf"\input{{{path}}}"

    def in_parts(self, sections: Iterable[list[str]], command: str) -> Iterator[str]:
        """The lines of each section. If there are several parts, each gets a heading from the command."""
        parts = [outline.part(notebook) for notebook, _ in self.sections]
        previous = None
        for part, lines in zip(parts, sections, strict=True):
            if lines and part != previous and len(set(parts)) > 1:
                yield rf"{command}{{{escape(part)}}}"
                previous = part
            yield from lines

    def counts(self) -> Iterator[str]:
        def cells(entries: list[Entry]) -> str:
            return " & ".join(str(count or "") for count in outline.counts(entries)) + r" \\"

        rows = (
            [rf"\ref{{section:{number}}} & {_title(notebook_text.heading(notebook))} & {cells(entries)}"]
            for number, (notebook, entries) in enumerate(self.sections, 1)
        )
        yield from self.in_parts(rows, r"\binseqtablepart")
        yield rf"\midrule & All & {cells(self.report.entries)}"

    def summary(self) -> Iterator[list[str]]:
        for number, (notebook, entries) in enumerate(self.sections, 1):
            heading = rf"\subsubsection*{{\ref{{section:{number}}}\quad {_title(notebook_text.heading(notebook))}}}"
            yield [heading, *(Writer(entry, self.stems).row() for entry in entries)]

    def errata(self) -> Iterator[list[str]]:
        for _, entries in self.sections:
            yield [Writer(entry, self.stems).row(in_full=True) for entry in entries if entry.record.erratum]


def _title(words: Prose) -> str:
    """A heading as LaTeX. Its formulas are never abbreviated, since it has no room to define the names."""
    return "".join(escape(span.text) if span.tex is None else rf"\binseqmath{{{span.tex}}}" for span in words)


def _heading(notebook: Notebook) -> str:
    """A section's title, with a plain version for the PDF's bookmark."""
    words = notebook_text.heading(notebook)
    bookmark = re.sub(r"[^A-Za-z0-9 ,.:;'()/=+?!-]", "", unicodedata.normalize("NFKD", plain(words)))
    return rf"\texorpdfstring{{{_title(words)}}}{{{bookmark}}}"


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _template(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="ascii")
