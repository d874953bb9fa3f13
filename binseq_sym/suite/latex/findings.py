"""The book's answers, before its proofs: the numbered results, the errata, and the gaps in printed proofs."""

from collections.abc import Collection, Iterator

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.language.prose import Prose, Span
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.notation import needed
from binseq_sym.proof.latex.typeset import Typesetter, heading
from binseq_sym.suite.latex.chapter import BOOK_WIDTH
from binseq_sym.suite.latex.fragment import Linked
from binseq_sym.suite.runner.findings import erratum_of, located
from binseq_sym.suite.runner.report import Report

_MOST_DEFINITIONS = 5  # that an erratum repeats from its claim


def results(report: Report) -> Iterator[str]:
    """A table of the numbered results, if there are any."""
    if not report.results:
        return
    yield r"\begin{longtable}{@{}lllr>{\raggedright\arraybackslash}p{0.3\linewidth}@{}}"
    yield r"\toprule Result & Verdict & Basis & Gaps & Stated in \\ \midrule\endhead"
    for result in report.results:
        ids = [entry.record.id for entry in result.entries]
        claims = ", ".join(rf"\ref{{{id}}}" for id in ids) + rf" (p.~\pageref{{{ids[0]}}})"
        name = escape(located(result.paper.capitalize(), result.name))
        yield rf"{name} & {tinted(result.verdict)} & {tinted(result.basis)} & {len(result.gaps)} & {claims} \\"
    yield r"\bottomrule\end{longtable}"


def tinted(word: str) -> str:
    return rf"\binseqtint{{{word}}}{{{word}}}"


def errata(report: Report, present: Collection[str]) -> Iterator[str]:
    """Each fault, worst first, with the printed and the corrected line of each erratum that it gives."""
    for number, finding in enumerate(report.findings, 1):
        first = finding.entries[0].record
        place = escape("; ".join(filter(None, [located(finding.paper.capitalize(), first.place), finding.label])))
        yield "\n" + wrapped(rf"\binseqfault{{{number}}}{{{heading(first.title)}}}{{{place}}}")
        for entry in finding.entries:
            yield wrapped("\n".join(_erratum(entry, report, present, entry.record is first))) + "\n"
    if not report.findings:
        yield "None of these claims is refuted."


def _erratum(entry: Entry, report: Report, present: Collection[str], first: bool) -> Iterator[str]:
    record, erratum, writer = entry.record, erratum_of(entry), Linked(entry, present, BOOK_WIDTH)
    setter, own = writer.setter, writer.reference(record.id)
    if not first:
        place = [Span(f" ({record.place})")] * bool(record.place)
        yield rf"\emph{{The same fault:}} {setter.sentence([*record.title, *place])}"
    definitions = needed(record.definitions, (span.text for span in record.conclusion if span.tex))
    few = len(definitions) <= _MOST_DEFINITIONS
    yield from writer.notation(definitions) if few else ()
    yield f"Under the hypotheses{'' if few else ' and in the notation'} of {own}, the printed line is false:"
    yield _line(record.conclusion, setter)
    yield rf"\emph{{Witness:}} {setter.sentence(erratum.witness)}"
    yield rf"\par The corrected line is that of {writer.reference(erratum.corrected_by)}, in its notation:"
    yield _line(report.corrected(entry), setter)
    yield rf"\par \emph{{What survives:}} {setter.sentence(erratum.survives)}"


def _line(words: Prose, setter: Typesetter) -> str:
    """A conclusion, displayed if it is a formula, and then any hypotheses that come with it."""
    first, *rest = words
    if first.tex is None or (rest and not rest[0].text.startswith(", ")):
        return setter.sentence(words)
    tail = setter.sentence([Span(rest[0].text.removeprefix(", ")), *rest[1:]]) if rest else ""
    return setter.display([first.tex], "," if rest else ".") + tail


def printed_gaps(report: Report) -> Iterator[str]:
    if report.printed_gaps:
        yield r"\subsection*{Gaps in the printed proofs}"
        yield r"\begin{itemize}"
        for gap in report.printed_gaps:
            place = escape(located(gap.paper.capitalize(), gap.entry.record.place))
            words = Typesetter(BOOK_WIDTH - 3).sentence(gap.words)
            yield wrapped(rf"\item {place} (\binseqcite{{{gap.entry.record.id}}}). {words}", "  ")
        yield r"\end{itemize}"
