"""The book of a report: a fragment for each claim, their figures, and the main file that gathers them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files

from binseq_sym.proof.ledger import Entry
from binseq_sym.proof.record import Prose, plain
from binseq_sym.suite import authored, outline
from binseq_sym.suite.escape import escape
from binseq_sym.suite.figures import Figure, figures
from binseq_sym.suite.fragment import Writer, figure
from binseq_sym.suite.notebook import Notebook
from binseq_sym.suite.report import Report

MAIN = "main.tex"
PREAMBLE = "binseq-preamble.tex"


def sources(report: Report) -> dict[str, bytes]:
    """The contents of each file, by its path in the export."""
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
        fields = {
            "TITLE": _title(outline.title(report)),
            "TALLY": escape(report.tally),
            "COUNTS": _lines(self.counts()),
            "SUMMARY": _lines(self.summary()),
            "ERRATA": _lines(self.errata()),
            "CLAIMS": _lines(self.in_parts(chapters)),
        }
        self.files[MAIN] = re.sub(r"<<(\w+)>>", lambda field: fields[field[1]], _template(MAIN)).encode()

    def place(self, found: Iterable[Figure]) -> dict[str | None, list[str]]:
        """Keep a notebook's figures as files. The lines that show them, by claim."""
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
        yield from authored.opening(notebook)
        yield from shown[None]
        for entry in entries:
            path = f"claims/{self.stems[entry.record.id]}.tex"
            lines = Writer(entry, self.stems).fragment(shown[entry.record.id])
            self.files[path] = _lines(
                [f"% Written by binseq export. It needs {PREAMBLE} in the preamble.", *lines]
            ).encode()
            yield rf"\input{{{path}}}"

    def in_parts(self, chapters: list[list[str]]) -> Iterator[str]:
        parts = [outline.part(notebook) for notebook, _ in self.sections]
        for previous, part, chapter in zip([None, *parts], parts, chapters, strict=False):
            if part != previous and len(set(parts)) > 1:
                yield "\n" + rf"\binseqbookpart{{{escape(part)}}}"
            yield from chapter

    def counts(self) -> Iterator[str]:
        def cells(entries: list[Entry]) -> str:
            return " & ".join(str(count or "") for count in outline.counts(entries)) + r" \\"

        for number, (notebook, entries) in enumerate(self.sections, 1):
            yield rf"\ref{{section:{number}}} & {_title(authored.heading(notebook))} & {cells(entries)}"
        yield rf"\midrule & All & {cells(self.report.entries)}"

    def summary(self) -> Iterator[str]:
        for number, (notebook, entries) in enumerate(self.sections, 1):
            yield rf"\subsection*{{\ref{{section:{number}}}\quad {_title(authored.heading(notebook))}}}"
            yield from (Writer(entry, self.stems).row() for entry in entries)

    def errata(self) -> list[str]:
        rows = [Writer(entry, self.stems).row(in_full=True) for entry in self.report.errata]
        return rows or ["None of these claims is refuted."]


def _title(words: Prose) -> str:
    """A heading has no room to define names, so a formula in it stays whole."""
    return "".join(escape(span.text) if span.tex is None else rf"\binseqmath{{{span.tex}}}" for span in words)


def _heading(notebook: Notebook) -> str:
    """With the plain words that a PDF's bookmark can hold."""
    words = authored.heading(notebook)
    bookmark = re.sub(r"[^A-Za-z0-9 ,.:;'()/=+?!-]", "", unicodedata.normalize("NFKD", plain(words)))
    return rf"\texorpdfstring{{{_title(words)}}}{{{bookmark}}}"


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _template(name: str) -> str:
    return files("binseq_sym.suite").joinpath(name).read_text(encoding="ascii")
