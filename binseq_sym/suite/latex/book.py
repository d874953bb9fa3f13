"""The book of a report: a fragment for each claim, their figures, and the main file with its sections."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Verdict
from binseq_sym.proof.language.prose import plain
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.theorem import Writer
from binseq_sym.proof.latex.typeset import heading
from binseq_sym.suite import outline
from binseq_sym.suite.figures import Figure, figures
from binseq_sym.suite.latex import findings, notebook_text
from binseq_sym.suite.latex.chapter import InChapter, Notation, arranged
from binseq_sym.suite.latex.fragment import PREAMBLE, Fragment, figure
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import Report

__all__ = ["MAIN", "PREAMBLE", "sources"]

MAIN = "main.tex"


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
        self.numbered = {entry.record.id for result in report.results for entry in result.entries}
        chapters = []
        for run, (notebook, entries) in zip(report.runs, report.sections, strict=True):
            if entries:
                groups = arranged(entries, self.numbered)
                self.sections.append((notebook, [entry for group in groups.values() for entry in group]))
                chapters.append(list(self.chapter(notebook, groups, self.place(figures(run)))))
        overview = outline.overview(report)
        fields = {
            "PREFACE": _lines(notebook_text.opening(overview, headings=1) if overview else []),
            "TITLE": heading(outline.title(report)),
            "TALLY": escape(report.tally),
            "COUNTS": _lines(self.counts()),
            "CITED": "Cited" * any(entry.verdict == Verdict.CITED for entry in report.entries),
            "RESULTS": _lines(findings.results(report)),
            "ERRATA": _lines([*findings.errata(report, self.stems), *findings.printed_gaps(report)]),
            "LIST": _lines(self.in_parts(self.listing(), r"\binseqtablepart")),
            "CLAIMS": _lines(self.in_parts(chapters, r"\binseqbookpart")),
        }
        self.files[MAIN] = re.sub(r"<<(\w+)>>", lambda field: fields[field[1]], _template(MAIN)).encode()

    def place(self, found: Iterable[Figure]) -> dict[str | None, list[tuple[str, str]]]:
        """Add a notebook's figures to the files. Return the path and caption of each, by claim."""
        placed: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
        for item in found:
            # A fragment's figures are beside it. Those that open a section are beside main.tex.
            folder, stem = ("claims/", self.stems[item.claim]) if item.claim else ("", f"section{len(self.sections)}")
            path = f"{folder}figures/{stem}-{len(placed[item.claim]) + 1}.{item.suffix}"
            self.files[path] = item.content
            placed[item.claim].append((path, item.caption))
        return placed

    def chapter(
        self, notebook: Notebook, groups: dict[str, list[Entry]], shown: dict[str | None, list[tuple[str, str]]]
    ) -> Iterator[str]:
        """The lines of a section. Each of its claims gets its own file too."""
        yield "\n" + wrapped(rf"\section{{{_heading(notebook)}}}\label{{section:{len(self.sections)}}}")
        yield from notebook_text.opening(notebook)
        yield from (figure(path, caption) for path, caption in shown[None])
        notation, records = Notation(), [entry.record for group in groups.values() for entry in group]
        # A numbered result defines all that it needs, and so comes even before the notation.
        alone = next(iter(groups.values())) if records[0].id in self.numbered else []
        rest = records[len(alone) :]
        for title, entries in groups.items():
            shared = notation.share(records, rest) if rest and entries[0].record is rest[0] else []
            yield from shared
            if shared or len(groups) > 1:
                yield "\n" + rf"\subsection*{{{title}}}"
            for entry in entries:
                id = entry.record.id
                yield "\n" + InChapter(entry, self.stems, notation).source().rstrip()
                yield from (figure(path, caption) for path, caption in shown[id])
                beside = [figure(path.removeprefix("claims/"), caption) for path, caption in shown[id]]
                self.files[f"claims/{self.stems[id]}.tex"] = Fragment(entry, self.stems).file(beside).encode()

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
            [rf"\ref{{section:{number}}} & {heading(notebook_text.heading(notebook))} & {cells(entries)}"]
            for number, (notebook, entries) in enumerate(self.sections, 1)
        )
        yield from self.in_parts(rows, r"\binseqtablepart")
        yield rf"\midrule & All & {cells(self.report.entries)}"

    def listing(self) -> Iterator[list[str]]:
        for _, entries in self.sections:
            yield [r"\addlinespace", *map(_row, entries)]


def _row(entry: Entry) -> str:
    id, ruling = entry.record.id, " & ".join(map(findings.tinted, (entry.verdict, entry.basis)))
    return wrapped(rf"\ref{{{id}}} & {Writer(entry).title()} & {ruling} & \pageref{{{id}}} \\")


def _heading(notebook: Notebook) -> str:
    """A section's title, with a plain version for the PDF's bookmark."""
    words = notebook_text.heading(notebook)
    bookmark = re.sub(r"[^A-Za-z0-9 ,.:;'()/=+?!-]", "", unicodedata.normalize("NFKD", plain(words)))
    return rf"\texorpdfstring{{{heading(words)}}}{{{bookmark}}}"


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _template(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="ascii")
