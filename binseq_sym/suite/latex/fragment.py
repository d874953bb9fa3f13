"""One claim as LaTeX, which stands alone in a user's article or takes its place in the book."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Record, Step
from binseq_sym.proof.claims.widths import atoms, width
from binseq_sym.proof.language.prose import Formula, Span, listed
from binseq_sym.proof.latex.dollars import parse_dollars
from binseq_sym.proof.latex.escape import escape
from binseq_sym.suite.latex.typeset import Typesetter

_INLINE_WIDTH = 14  # ems, below which a definition goes in the line


class Writer:
    """Writes the parts of one claim. `present` are the ids that the export holds."""

    def __init__(self, entry: Entry, present: Collection[str]) -> None:
        self.entry = entry
        self.record: Record = entry.record
        self.present = present
        self.setter = Typesetter()

    def fragment(self, figures: Iterable[str]) -> Iterator[str]:
        """The lines of the claim's own file, which ends with these lines for its figures."""
        record, setter = self.record, self.setter
        yield rf"\begin{{binseqclaim}}{{{record.id}}}{{{setter.prose(record.title)}}}"
        yield rf"\binseqsource{{{escape(record.place)}}}{{{typewriter_id(record.id)}}}{setter.where()}"
        yield from self._part("Hypotheses", setter.sentence(listed(record.given, "; ")))
        yield from self._part("Definitions", *self._definitions())
        if record.states:
            yield from self._part("As stated" if record.erratum else "Statement", setter.display(record.states))
        elif record.statement and record.steps[1:]:
            yield from self._part("As stated" if record.erratum else "Statement", setter.sentence(record.statement))
        yield from self._part("Uses", ", ".join(map(self._reference, record.uses)) + "." * bool(record.uses))
        steps = ((f"{n}.", self._step(step, record.concludes(step))) for n, step in enumerate(record.steps, 1))
        verdict = rf"\binseqverdict{{{self.entry.verdict}}}{{{self.entry.basis}}}{{{self._not_run()}}}"
        *earlier, (label, last) = steps  # the verdict stays on the page of the conclusion
        proof = _list([*earlier, (label, f"{last}\n{verdict}")])
        yield from self._part("Refutation" if record.erratum else "Proof", *proof)
        if gaps := self.entry.gaps_in_brief(setter.prose, self._reference):
            yield from self._part("Gaps", "Taken on trust: " + "; ".join(gaps) + ".")
        if record.erratum:
            yield from self._part("Erratum", *_list([("", "\\par\n".join(self._erratum()))]))
        confirmations = ((r"\textbullet", self._step(step)) for step in record.confirmations)
        yield from self._part("Confirmations", *_list(confirmations))
        for note in record.notes:
            yield from self._part("Note", setter.sentence(note))
        yield from figures
        yield r"\end{binseqclaim}"

    def row(self, in_full: bool = False) -> str:
        """Its entry in the book's summary or, in full, in the errata."""
        record, setter = self.record, self.setter
        title = setter.prose(record.title) + (rf" \binseqplace{{{escape(record.place)}}}" if record.place else "")
        conclusion = (r"\emph{False:} " if record.erratum else "") + setter.sentence(record.conclusion)
        given = [Span("Given "), *listed(record.given, "; ")] if in_full and record.given else []
        defined = self._definitions() if in_full and record.definitions else []
        lines = [
            setter.sentence(given),
            " ".join(["With", *defined]) * bool(defined),
            conclusion,
            self._not_run(),
            *(self._erratum() if in_full else []),
        ]
        words = "\\par\n  ".join(filter(None, [*lines, setter.where()]))
        return f"\\binseqrow{{{record.id}}}{{{title}}}{{{self.entry.verdict}}}{{{self.entry.basis}}}\n  {{{words}}}"

    def _definitions(self) -> list[str]:
        """In the line if all are short and low. Otherwise displayed in their order, the short ones side by side."""
        definitions = self.record.definitions
        if all(_short(definition) and definition.text.count("/") < 2 for definition in definitions):
            return [self.setter.sentence(listed(([definition.span] for definition in definitions), "; "))]
        lines: list[str] = []
        for short, (*run,) in groupby(definitions, _short):
            lines += [self.setter.side_by_side(run)] if short else map(self.setter.display, run)
        return _list([("", "\\par\n".join(lines))])

    def _step(self, step: Step, concludes: bool = False) -> str:
        setter = self.setter
        lead = "False at the witness" if step.breaks else "Conclusion" if concludes else ""
        lines = [rf"\textbf{{{lead}.}}" if lead else "", setter.sentence(step.comment)]
        if step.given:
            lines.append(f"For {setter.prose(listed([hypothesis.span] for hypothesis in step.given))}:")
        if step.formula:
            lines.append(setter.display(step.formula))
        grade = f"{step.grade} false" if step.breaks else step.grade
        lines += [setter.where(), rf"\binseqgrade{{{grade}}}{{{setter.sentence(step.detail)}}}", setter.where()]
        return "\n".join(filter(None, lines))

    def _erratum(self) -> list[str]:
        erratum = self.record.erratum
        assert erratum
        return [
            rf"\emph{{Witness:}} {self.setter.sentence(erratum.witness)}",
            rf"\emph{{Severity:}} {erratum.severity}. \emph{{Corrected by}} {self._reference(erratum.corrected_by)}.",
            rf"\emph{{What survives:}} {self.setter.sentence(erratum.survives)}",
        ]

    def _reference(self, name: str) -> str:
        return (
            rf"\binseqref{{{name}}}{{{typewriter_id(name)}}}"
            if name in self.present
            else f"{typewriter_id(name)} (not run)"
        )

    def _not_run(self) -> str:
        names = ", ".join(map(typewriter_id, self.entry.not_run))
        return f"Needed but not run, so neither checked nor counted in the basis: {names}." if names else ""

    def _part(self, name: str, *lines: str) -> list[str]:
        return [rf"\binseqpart{{{name}}}%", *filter(None, [*lines, self.setter.where()])] if any(lines) else []


def figure(path: str, caption: str) -> str:
    """A figure, by its path from the file that holds this line."""
    setter = Typesetter()
    return rf"\binseqfigure{{{path}}}{{{setter.sentence(parse_dollars(caption))}{setter.where()}}}"


def typewriter_id(name: str) -> str:
    """A claim's id, in typewriter type."""
    return rf"\binseqid{{{escape(name)}}}"


def _short(definition: Formula) -> bool:
    return width(atoms(" ".join(definition.tex))) < _INLINE_WIDTH


def _list(items: Iterable[tuple[str, str]]) -> list[str]:
    lines = [rf"\item[{label}] {text}" for label, text in items]
    return [r"\begin{binseqlist}", *lines, r"\end{binseqlist}"] if lines else []
