"""A claim as a theorem and its proof."""

import re
from collections.abc import Iterator, Sequence

from binseq_sym.proof.claims.ledger import Entry, join
from binseq_sym.proof.claims.record import Grade, Record, Step
from binseq_sym.proof.claims.widths import PAGE_WIDTH
from binseq_sym.proof.language.prose import Formula, Prose, Span, plain
from binseq_sym.proof.latex import wording
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.hypotheses import in_words, series
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.quantifiers import spoken
from binseq_sym.proof.latex.typeset import LIST, Typesetter, fits_inline, heading, inline
from binseq_sym.proof.latex.wording import capitalised, kind

_SHORT = 15  # ems, up to which a step or a definition stands in the line


class Source(str):
    """LaTeX source. A cell shows it as it is, without quotes, ready to be copied."""

    __slots__ = ()

    def __repr__(self) -> str:
        return self.rstrip()


def source(claim: Entry | Record) -> str:
    """A claim as LaTeX to paste: a theorem, its proof and its verdict, with no macro but those of the AMS packages.

    Parameters
    ----------
    claim : Entry or Record
        An entry has been weighed with the claims that it uses. For a record, the verdict says that they were not run.

    Returns
    -------
    str
        It needs amsmath, amssymb and amsthm, and the environment with which it opens, such as `lemma`.
    """
    if isinstance(claim, Record):
        (claim,) = join([claim], [*claim.uses, *([claim.erratum.corrected_by] if claim.erratum else [])])
    return Writer(claim).source()


def step_source(step: Step) -> str:
    """One step as a sentence, with its formula displayed."""
    (entry,) = join([Record("step", [])])
    return wrapped(Writer(entry).steps([step], displayed=True)) + "\n"


class Writer:
    """Writes one claim. The export overrides the methods that mark a title, a grade and a reference."""

    def __init__(self, entry: Entry, page: float = PAGE_WIDTH) -> None:
        self.entry, self.record = entry, entry.record
        self.setter = Typesetter(page, self._text)
        self._stated = wording.statement(self.record)
        words = " ".join(plain(prose) for prose in [*(step.why for step in self.record.steps), *self.record.notes])
        self._numbered = bool(re.search(r"\b[Ss]teps? \d", words))  # whether the author refers to a step by its number

    def source(self) -> str:
        """The theorem, its proof and all that follows them."""
        return "\n".join([self.theorem(), *filter(None, [self.proof()]), *map(self.paragraph, self.remarks())]) + "\n"

    def paragraph(self, words: str) -> str:
        return "\n" + wrapped(rf"\noindent {words}")

    def reference(self, name: str) -> str:
        return rf"\texttt{{{escape(name)}}}"

    def tinted(self, word: str) -> str:
        """A grade, a verdict or a basis."""
        return word

    def title(self) -> str:
        """With its place, which comes first if it is the name of the result."""
        title, place = self.record.title, self.record.place
        if not place or place in plain(title):
            return heading(title)
        name, _, rest = place.partition(", ")
        if rest and re.match(rf"{re.escape(name)}($|[,:])", plain(title)):
            return heading([*title, Span(f"; {rest}")])
        return heading([Span(f"{place}: "), *title] if kind(self.record) or not title else [*title, Span(f"; {place}")])

    def environment(self) -> str:
        return "remark" if self.record.erratum else kind(self.record) or "lemma"

    def theorem(self) -> str:
        name, title = self.environment(), self.title()
        option = f"[{{{title}}}]" if "]" in title else f"[{title}]" * bool(title)
        opening = wrapped(rf"\begin{{{name}}}{option}") + rf"\label{{{self.record.id}}}"
        opening = opening.replace(r"\label", "\n  \\label") if len(opening.rpartition("\n")[2]) > 96 else opening
        return "\n".join(filter(None, [opening, wrapped(self.statement(), "  "), rf"\end{{{name}}}"]))

    def statement(self) -> str:
        """The hypotheses, the definitions that it needs, and the conclusion."""
        record, stated = self.record, self._stated
        parts = [lambda: self.notation(stated.definitions), lambda: self.hypotheses(stated.given)]
        if not stated.definitions_first:
            parts.reverse()
        setting = [line for part in parts for line in part()]
        if formula := stated.formula:
            conclusion = self._asserted([Span("Then ")] if setting else [], [formula.span], displayed=True)
        else:
            conclusion = self.setter.sentence(capitalised(record.conclusion))
        warning = "This is not proved." if self.entry.faults else "This is false as stated." if record.erratum else ""
        return "\n".join(filter(None, [warning and rf"\textbf{{{warning}}}", *setting, conclusion]))

    def notation(self, formulas: Sequence[Formula]) -> Iterator[str]:
        """Definitions: in the line if they are few and short, and otherwise displayed, the short ones side by side."""
        sources = [" ".join(formula.tex) for formula in formulas]
        if sources and len(sources) < 5 and all(fits_inline(tex, _SHORT) for tex in sources):
            yield f"Let {self.setter.sentence(series([[formula.span] for formula in formulas]))}"
        elif sources:
            yield "Let" + self.setter.display(sources, ".", LIST)

    def hypotheses(self, given: Sequence[Prose]) -> Iterator[str]:
        if given:
            yield f"Assume {self.setter.sentence(series(in_words(given)))}"

    def proof(self) -> str:
        record = self.record
        if not record.steps:
            return ""
        # A proved step with no words of its own shares the sentence of the one before, if it has the same reason.
        runs: list[tuple[int, list[Step]]] = []
        for number, step in enumerate(record.steps, 1):
            if runs and self._continues(runs[-1][1][-1], step):
                runs[-1][1].append(step)
            else:
                runs.append((number, [step]))
        paragraphs = [list(self.notation(self._stated.later))]
        for number, run in runs:
            words = rf"\emph{{Step {number}.}} " * self._numbered + self.steps(run, record.concludes(run[-1]))
            # A comment opens a paragraph. What is not proved has one of its own, which shows where the trust ends.
            proved = run[0].grade == Grade.PROVED
            if not proved or (wording.comments(run[0], record)[0] and not "".join(paragraphs[-1]).endswith("\n")):
                paragraphs.append([])
            paragraphs[-1].append(words)
            paragraphs += [[]] * (not proved)
        if record.reached and not record.erratum and not record.concludes(record.steps[-1]):
            paragraphs[-1].append("This gives the statement.")
        body = "\n\n".join(wrapped("\n".join(lines), "  ") for lines in paragraphs if lines)
        return "\n".join([r"\begin{proof}" + "[Refutation]" * bool(record.erratum), body, r"\end{proof}"])

    def _continues(self, before: Step, step: Step) -> bool:
        proved = all(s.grade == Grade.PROVED and s.formula and not s.breaks and not s.why for s in (before, step))
        accounts = [wording.account(s, self.record) for s in (before, step)]
        alike = before.given == step.given and accounts[0] == accounts[1] and not accounts[0][1]
        return proved and alike and not (self._numbered or self.record.concludes(step))

    def steps(self, run: Sequence[Step], concludes: bool = False, displayed: bool = False) -> str:
        """Steps with one reason, as sentences. One that the machine did not prove says so first."""
        step, sentence = run[0], self.setter.sentence
        label = f"{wording.mark(step)} ({self.tinted(step.grade)})"
        mark = "" if step.grade == Grade.PROVED else rf"\emph{{{label}:}}"
        before, after = wording.comments(step, self.record)
        why = "the statement." if concludes and not step.formula else sentence(before)
        method, remark = wording.account(step, self.record)
        if step.breaks and concludes and self.record.erratum:
            body, remark = sentence(wording.counterexample(self.record.erratum.witness)), []
        elif step.breaks and step.formula:
            body = f"This is false: {sentence([step.formula.span])}"
        elif not step.formula:
            body = ""
        elif step.failed:
            body = "The statement." if concludes else sentence([Span("The line "), step.formula.span])
        elif concludes:
            body = sentence([*method, Span("the statement follows" if method else "This gives the statement")])
        else:
            lead = [*(method or [Span("Thus ")] * step.is_gap), *wording.premises(step, self.record)]
            lead = lead or [Span("Next, ")] * (not (before or displayed or step is self.record.steps[0]))
            body = self._asserted(lead, [s.formula.span for s in run if s.formula], displayed)
        return " ".join(filter(None, [mark, why, body, sentence(capitalised(remark)), sentence(after)]))

    def _asserted(self, lead: Prose, formulas: Sequence[Span], displayed: bool) -> str:
        """A sentence that opens with these words, and ends with the formulas: in the line if they are short."""
        *words, last = spoken(formulas[0]) if len(formulas) == 1 else formulas[:1]
        sources = [span.tex or "" for span in (last, *formulas[1:])]
        opening = self.setter.prose(capitalised([*lead, *words] or [Span("We have ")]))
        short = all(fits_inline(tex, _SHORT) for tex in sources) and fits_inline(" ".join(sources), 2 * _SHORT)
        if short and not displayed:
            return opening + self.setter.sentence(series([[Span("", tex)] for tex in sources]))
        return opening.rstrip(" ") + self.setter.display(sources, ".")

    def remarks(self) -> Iterator[str]:
        """The paragraphs after the proof."""
        record, sentence = self.record, self.setter.sentence
        yield " ".join(filter(None, self.verdict()))
        if erratum := record.erratum:
            correction = self.reference(erratum.corrected_by)
            yield rf"\emph{{Erratum ({erratum.severity}).}} Corrected by {correction}. What survives: " + sentence(
                erratum.survives
            )
        for passed in (True, False):
            if tests := [step for step in record.confirmations if step.failed != passed]:
                label = "Numerical check" + "s" * bool(tests[1:]) + ", failed" * (not passed)
                words = (sentence(capitalised(part)) for step in tests for part in (step.why, step.detail))
                yield rf"\emph{{{label}.}} " + " ".join(filter(None, words))
        for index, note in enumerate(record.notes):
            yield rf"\emph{{{'A gap in the printed proof' if index in record.gap_notes else 'Note'}.}} {sentence(note)}"

    def verdict(self) -> Iterator[str]:
        entry, record = self.entry, self.record
        condition = " if what it uses holds" * entry.conditional
        basis = "at best " * entry.conditional + self.tinted(entry.basis)
        yield rf"\emph{{Verdict:}} {self.tinted(entry.verdict)}{condition}, basis {basis}."
        yield self.caveat()
        if record.uses:
            yield f"Uses {', '.join(map(self.reference, record.uses))}."
        if gaps := list(self._gaps()):
            yield f"Taken on trust: {'; '.join(gaps)}."
        if entry.not_run:
            names = ", ".join(map(self.reference, entry.not_run))
            yield f"Needed but not run, so neither checked nor counted in the basis: {names}."
        for _, cause in entry.faults:
            yield f"Not settled: {self.setter.sentence([Span(cause)])}"

    def caveat(self) -> str:
        """A comment beside a proved step is the author's own."""
        commented = wording.is_commented(self.record)
        return "The machine checked the formulas, and not the comments between them." * commented

    def _gaps(self) -> Iterator[str]:
        """Its own gaps are marked in its proof. One that it inherits is repeated, if that is a short formula."""
        yield from ["the hypotheses in words"] * bool(self.record.assumed)
        yield from ["the marked steps"] * any(step.is_gap for step in self.record.steps)
        others = []
        for record in self.entry.with_gaps.values():
            (only, *more), reference = record.admitted or [[]], self.reference(record.id)
            if not more and len(only) == len(record.gaps) == 1 and fits_inline(only[0].tex or "", _SHORT):
                yield f"{inline(only[0].tex or '')}, in {reference}"
            else:
                others.append(reference)
        yield from [f"the gaps of {', '.join(others)}"] * bool(others)

    def _text(self, words: str) -> str:
        """Words, in which the id of a claim that this one uses is a reference to it."""
        names = sorted((name for name in self.record.uses if "." in name), key=len, reverse=True)
        pieces = re.split(rf"(?<![\w.-])({'|'.join(map(re.escape, names))})(?![\w-]|\.\w)", words) if names else [words]
        return "".join(self.reference(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))
