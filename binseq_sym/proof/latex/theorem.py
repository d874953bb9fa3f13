"""A claim as a theorem and its proof."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from binseq_sym.proof.claims.ledger import Entry, join
from binseq_sym.proof.claims.record import Grade, Record, Step
from binseq_sym.proof.claims.widths import PAGE_WIDTH
from binseq_sym.proof.language.prose import Formula, Prose, Span, plain
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.typeset import LIST, Typesetter, fits_inline, heading, inline

KINDS = ("theorem", "proposition", "lemma", "corollary")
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


def kind(record: Record) -> str | None:
    """Which kind of numbered result the claim is, if its place is one and not a part of its proof."""
    word = record.place.partition(" ")[0].lower()
    return word if word in KINDS and "proof" not in record.place else None


def series(items: Sequence[Prose]) -> Prose:
    """A, B and C; with semicolons if an item has a comma or a quantifier, whose reach would be unclear."""
    if len(items) < 2:
        return [span for item in items for span in item]
    strong = any(re.search(r"\\(colon|Rightarrow)| (or|and) ", span.tex or "") for item in items for span in item)
    strong = strong or any("," in span.text for item in items for span in item if span.tex is None)
    gaps = ["; " if strong else ", "] * (len(items) - 2) + ["; and " if strong else " and ", ""]
    return [span for item, gap in zip(items, gaps, strict=True) for span in (*item, Span(gap)) if span.text or span.tex]


class Writer:
    """Writes one claim. The export overrides the methods that mark a title, a grade and a reference."""

    def __init__(self, entry: Entry, page: float = PAGE_WIDTH) -> None:
        self.entry, self.record = entry, entry.record
        self.setter = Typesetter(page, self._text)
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
        record = self.record
        place = [Span(f"{record.place}: ")] if record.place and record.place not in plain(record.title) else []
        return heading([*place, *record.title])

    def environment(self) -> str:
        return "remark" if self.record.erratum else kind(self.record) or "lemma"

    def theorem(self) -> str:
        name, title = self.environment(), self.title()
        option = f"[{{{title}}}]" if "]" in title else f"[{title}]" * bool(title)
        opening = wrapped(rf"\begin{{{name}}}{option}") + rf"\label{{{self.record.id}}}"
        opening = opening.replace(r"\label", "\n  \\label") if len(opening.rpartition("\n")[2]) > 96 else opening
        return "\n".join(filter(None, [opening, wrapped(self.statement(), "  "), rf"\end{{{name}}}"]))

    def statement(self) -> str:
        """The definitions, the hypotheses and the conclusion."""
        record, last = self.record, self.record.steps[-1] if self.record.steps else None
        local = [[formula.span] for formula in last.given] if last and not record.states else []
        setting = [*self.notation(), *self.hypotheses([*record.given, *local])]
        formula = record.states or (last and last.formula)
        if formula:
            conclusion = ("Then" if setting else "We have") + self.setter.display([formula.span.tex or ""], ".")
        else:
            conclusion = self.setter.sentence(_capitalised(record.conclusion))
        warning = r"\emph{This is false as stated.}" if record.erratum else ""
        warning = r"\emph{This is not proved.}" if self.entry.faults else warning
        return "\n".join(filter(None, [warning, *setting, conclusion]))

    def notation(self) -> Iterator[str]:
        yield from self.definitions(self.record.definitions)

    def definitions(self, formulas: Sequence[Formula], opening: str = "Let") -> Iterator[str]:
        """In the line if all are short. Otherwise displayed in their order, the short ones side by side."""
        sources = [" ".join(formula.tex) for formula in formulas]
        if sources and len(sources) < 5 and all(fits_inline(tex, _SHORT) for tex in sources):
            yield f"{opening} {self.setter.sentence(series([[formula.span] for formula in formulas]))}"
        elif sources:
            yield opening + self.setter.display(sources, ".", LIST)

    def hypotheses(self, given: Sequence[Prose]) -> Iterator[str]:
        if given:
            yield f"Suppose that {self.setter.sentence(series(given))}"

    def proof(self) -> str:
        record = self.record
        if not record.steps:
            return ""
        # A proved step with no words of its own shares the sentence of the one before, if it has the same reason.
        runs: list[list[Step]] = []
        for step in record.steps:
            if runs and self._continues(runs[-1][-1], step):
                runs[-1].append(step)
            else:
                runs.append([step])
        numbers = {id(step): number for number, step in enumerate(record.steps, 1)}
        lines = [
            rf"\emph{{Step {numbers[id(run[0])]}.}} " * self._numbered + self.steps(run, self._concludes(run[-1]))
            for run in runs
        ]
        opening = r"\begin{proof}" + "[Refutation]" * bool(record.erratum)
        return "\n".join([opening, wrapped("\n".join(lines), "  "), r"\end{proof}"])

    def _concludes(self, step: Step) -> bool:
        return self.record.concludes(step)

    def _continues(self, before: Step, step: Step) -> bool:
        proved = all(s.grade == Grade.PROVED and s.formula and not s.breaks for s in (before, step))
        alike = (before.detail, before.given) == (step.detail, step.given)
        return proved and alike and not (before.why or step.why or self._numbered or self._concludes(step))

    def steps(self, run: Sequence[Step], concludes: bool = False, displayed: bool = False) -> str:
        """Steps with one reason, as sentences. One that the machine did not prove says so first."""
        step, sentence = run[0], self.setter.sentence
        mark = self._mark(step)
        if not step.formula:
            words = "the statement." if concludes and step.why else sentence(_capitalised(step.why))
            return " ".join(filter(None, [mark.replace(".}", ":}") if concludes else mark, words, self._how(step)]))
        opening = [mark, sentence(_capitalised(step.why))]
        if step.breaks:
            return " ".join(filter(None, [*opening, self._refutation(step)]))
        method, _, afterwards = plain(step.detail).partition("; take such ")
        by = step.grade == Grade.PROVED and method.startswith("By ") and ". " not in method
        lead = self._text(method) if by and (afterwards or len(step.detail) == 1) else ""
        closing = [Span("Take such "), *step.detail[2:]] if lead and afterwards else [] if lead else step.detail
        if concludes:
            body = f"{lead}, the statement follows." if lead else "This gives the statement."
        else:
            given = series([[hypothesis.span] for hypothesis in step.given])
            words = ", ".join(filter(None, [lead, f"for {self.setter.prose(given)}" * bool(given)]))
            words = (
                f"{words[0].upper()}{words[1:]}, we have"
                if given
                else f"{words},"
                if words
                else "Thus"
                if step.is_gap
                else "We have"
            )
            body = words + self._formulas([s.formula.span for s in run if s.formula], displayed)
        return " ".join(filter(None, [*opening, body, sentence(closing)]))

    def _formulas(self, spans: list[Span], displayed: bool) -> str:
        sources = [span.tex or "" for span in spans]
        short = all(fits_inline(tex, _SHORT) for tex in sources) and fits_inline(" ".join(sources), 2 * _SHORT)
        if short and not displayed:
            return " " + self.setter.sentence(series([[span] for span in spans]))
        return self.setter.display(sources, ".")

    def _how(self, step: Step) -> str:
        return self.setter.sentence(_capitalised(step.detail))

    def _mark(self, step: Step) -> str:
        meaning = {
            Grade.ARGUED: "Taken on trust ({})",
            Grade.CITED: "Taken on trust ({})",
            Grade.CERTIFIED: "At instances only ({})",
            Grade.SUPPORTED: "Numerically ({})",
        }.get(step.grade, "Not proved ({})")
        return "" if step.grade == Grade.PROVED else rf"\emph{{{meaning.format(self.tinted(step.grade))}.}}"

    def _refutation(self, step: Step) -> str:
        assert step.formula
        if self._concludes(step) and self.record.erratum:
            return f"The statement is false at this witness: {self.setter.sentence(self.record.erratum.witness)}"
        return f"This is false: {self.setter.sentence([step.formula.span])} {self._how(step)}"

    def remarks(self) -> Iterator[str]:
        """The paragraphs after the proof."""
        record, sentence = self.record, self.setter.sentence
        yield " ".join(filter(None, self.verdict()))
        if erratum := record.erratum:
            correction = self.reference(erratum.corrected_by)
            yield rf"\emph{{Erratum ({erratum.severity}).}} Corrected by {correction}. What survives: " + sentence(
                erratum.survives
            )
        for _, steps in groupby(record.confirmations, lambda step: step.grade):
            tests = list(steps)
            label = "Numerical checks" if tests[1:] else "Numerical check"
            words = (f"{sentence(_capitalised(step.why))} {self._how(step)}".strip() for step in tests)
            yield rf"\emph{{{label} ({self.tinted(tests[0].grade)}).}} " + "\n".join(words)
        for note in record.notes:
            yield rf"\emph{{Note.}} {sentence(note)}"

    def verdict(self) -> Iterator[str]:
        entry, record = self.entry, self.record
        condition = " if what it uses holds" * entry.conditional
        basis = "at best " * entry.conditional + self.tinted(entry.basis)
        yield rf"\emph{{Verdict:}} {self.tinted(entry.verdict)}{condition}, basis {basis}."
        yield self.caveat()
        if record.uses:
            yield f"Uses {', '.join(map(self.reference, record.uses))}."
        own = {plain(gap) for gap in record.admitted}
        if gaps := entry.gaps_in_brief(lambda gap: self._gap(gap, own), self.reference):
            yield f"Taken on trust: {'; '.join(dict.fromkeys(gaps))}."
        if entry.not_run:
            names = ", ".join(map(self.reference, entry.not_run))
            yield f"Needed but not run, so neither checked nor counted in the basis: {names}."
        for _, cause in entry.faults:
            yield f"Not settled: {self.setter.sentence([Span(cause)])}"

    def caveat(self) -> str:
        """A comment beside a proved step is the author's own."""
        commented = any(step.why and step.formula and not step.is_gap for step in self.record.steps)
        return "The machine checked the formulas, and not the comments between them." * commented

    def _gap(self, gap: Prose, own: set[str]) -> str:
        """A short formula is repeated. A long one is in its proof, where it is marked."""
        if all(span.tex is None or fits_inline(span.tex, _SHORT) for span in gap):
            return "".join(escape(span.text) if span.tex is None else inline(span.tex) for span in gap)
        return "the marked steps above" if plain(gap) in own else "the marked steps"

    def _text(self, words: str) -> str:
        """Words, in which the id of a claim that this one uses is a reference to it."""
        names = sorted((name for name in self.record.uses if "." in name), key=len, reverse=True)
        pieces = re.split(rf"(?<![\w.-])({'|'.join(map(re.escape, names))})(?![\w-]|\.\w)", words) if names else [words]
        return "".join(self.reference(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def _capitalised(words: Prose) -> Prose:
    """With a capital, unless the first word is a name such as sympy or z3, or may be a symbol."""
    first = words[0] if words else Span("")
    common = first.tex is None and not first.error and re.match(r"(?!sympy|scipy|numpy|mpmath)[a-z]{2,} ", first.text)
    return [Span(first.text[0].upper() + first.text[1:]), *words[1:]] if common else words
