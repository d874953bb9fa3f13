"""The LaTeX of a report: a fragment for each claim, and the main file that gathers them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files

from binseq_sym.proof.ledger import Entry
from binseq_sym.proof.record import Prose, Record, Span, Step, listed, plain
from binseq_sym.suite.escape import escape
from binseq_sym.suite.notebook import Notebook
from binseq_sym.suite.report import Report
from binseq_sym.suite.typeset import display, prose

MAIN = "main.tex"
PREAMBLE = "binseq-preamble.tex"


def sources(report: Report) -> dict[str, str]:
    """The text of each file, by its path in the export."""
    paths = _paths([entry.record.id for entry in report.entries])
    book = _Book(report, paths)
    fragments = {paths[entry.record.id]: _lines(book.fragment(entry)) for entry in report.entries}
    return {MAIN: _template(MAIN).replace("%BODY\n", _lines(book.body())), PREAMBLE: _template(PREAMBLE), **fragments}


def _paths(ids: list[str]) -> dict[str, str]:
    """Ids that differ only in case would be one file on macOS or Windows, so those with capitals get a suffix."""
    alike = Counter(name.lower() for name in ids)

    def suffix(name: str) -> str:
        clash = alike[name.lower()] > 1 and name != name.lower()
        return f"+{hashlib.sha256(name.encode()).hexdigest()[:8]}" if clash else ""

    return {name: f"claims/{name}{suffix(name)}.tex" for name in ids}


class _Book:
    def __init__(self, report: Report, paths: dict[str, str]) -> None:
        self.report = report
        self.paths = paths

    def body(self) -> Iterator[str]:
        sections = [(_heading(notebook), entries) for notebook, entries in self.report.sections if entries]
        yield rf"\par\medskip {escape(self.report.tally)}"
        for heading, entries in sections:
            yield rf"\subsection*{{{heading}}}"
            yield from map(_summary, entries)
        yield "\n\\section{Errata}"
        for entry in self.report.errata:
            yield _summary(entry, self.erratum(entry.record))
        if not self.report.errata:
            yield "None of these claims is refuted."
        for heading, entries in sections:
            yield f"\n\\section{{\\texorpdfstring{{{heading}}}{{}}}}"
            yield from (rf"\input{{{self.paths[entry.record.id]}}}" for entry in entries)

    def fragment(self, entry: Entry) -> Iterator[str]:
        record = entry.record
        yield f"% Written by binseq export. It needs {PREAMBLE} in the preamble."
        yield rf"\begin{{binseqclaim}}{{{record.id}}}{{{prose(record.title)}}}"
        yield (
            rf"\noindent{_id(record.id)}" + (rf"\quad {escape(record.place)}" if record.place else "") + r"\par\nobreak"
        )
        yield from _part("Hypotheses", _sentence(listed(record.given, "; ")))
        yield from _part("Definitions", *map(display, record.definitions))
        yield from _part("Steps", *_list((f"{number}.", _step(step)) for number, step in enumerate(record.steps, 1)))
        yield from _part("Confirmations", *_list((r"\textbullet", _step(step)) for step in record.confirmations))
        for note in record.notes:
            yield from _part("Note", prose(note))
        yield from _part("Erratum", *self.erratum(record))
        yield from _part("Uses", ", ".join(map(self.reference, record.uses)))
        yield from _part("False as stated" if record.erratum else "Conclusion", prose(record.conclusion))
        yield from _part("Verdict", f"{_verdict(entry)}.", *_not_run(entry))
        yield r"\end{binseqclaim}"

    def erratum(self, record: Record) -> list[str]:
        erratum = record.erratum
        if erratum is None:
            return []
        return [
            rf"\emph{{Witness:}} {_sentence(erratum.witness)}",
            rf"\emph{{Severity:}} {erratum.severity}.",
            rf"\emph{{Corrected by:}} {self.reference(erratum.corrected_by)}.",
            rf"\emph{{What survives:}} {_sentence(erratum.survives)}",
        ]

    def reference(self, name: str) -> str:
        return rf"\binseqref{{{name}}}{{{_id(name)}}}" if name in self.paths else f"{_id(name)} (not run)"


def _summary(entry: Entry, more: Iterable[str] = ()) -> str:
    record = entry.record
    conclusion = (r"\emph{False:} " if record.erratum else "") + prose(record.conclusion)
    words = "\\par\n  ".join([conclusion, *_not_run(entry), *more])
    title = prose([*record.title, Span(f" ({record.place})")] if record.place else record.title)
    return f"\\binseqrow{{{record.id}}}{{{_id(record.id)}}}{{{_verdict(entry)}}}\n  {{{title}}}\n  {{{words}}}"


def _step(step: Step) -> str:
    lines = [rf"\binseqgrade{{{step.grade}}}", _sentence(step.why)]
    if step.given:
        lines.append(f"For {prose(listed([hypothesis.span] for hypothesis in step.given))}:")
    if step.breaks:
        lines.append(r"\textbf{At the witness, this is false:}")
    if step.formula:
        lines.append(display(step.formula))
    if step.detail:
        lines.append(rf"\par\nobreak\binseqdetail{{{prose(step.detail)}\par}}")
    return "\n".join(filter(None, lines))


def _verdict(entry: Entry) -> str:
    return rf"\textbf{{{entry.verdict}}} (basis: {entry.basis})"


def _not_run(entry: Entry) -> list[str]:
    names = ", ".join(map(_id, entry.not_run))
    return [f"Needed but not run, so neither checked nor counted in the basis: {names}."] if names else []


def _part(name: str, *lines: str) -> list[str]:
    return [rf"\binseqpart{{{name}}}%", *lines] if any(lines) else []


def _list(items: Iterable[tuple[str, str]]) -> list[str]:
    lines = [rf"\item[{label}] {text}" for label, text in items]
    return [r"\begin{binseqlist}", *lines, r"\end{binseqlist}"] if lines else []


def _sentence(spans: Prose) -> str:
    words = plain(spans).rstrip()
    return prose(spans) + ("" if not words or words[-1] in ".:!?" else ".")


def _heading(notebook: Notebook) -> str:
    # The notebook's own heading is Markdown. Its name is better than mathematics shown raw.
    name = notebook.name if notebook.in_suite else notebook.path.stem
    return escape(notebook.heading if notebook.heading and "$" not in notebook.heading else name)


def _id(name: str) -> str:
    return rf"\binseqid{{{escape(name)}}}"


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _template(name: str) -> str:
    return files("binseq_sym.suite").joinpath(name).read_text(encoding="ascii")
