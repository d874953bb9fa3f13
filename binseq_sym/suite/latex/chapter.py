"""One notebook's claims as a section of the book: its main results first, its notation once, and its cases last."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Record
from binseq_sym.proof.language.prose import Formula, Prose, Span, plain
from binseq_sym.proof.latex.hypotheses import in_words, series
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.notation import defined, names
from binseq_sym.proof.latex.typeset import LIST, Typesetter
from binseq_sym.suite.latex.fragment import Linked

BOOK_WIDTH = 45  # ems. main.tex has 46
_ROUTINE = re.compile(r"(^|\.)(by-hand|example|case\d+)(\.|$)")
_FEWEST_HYPOTHESES = 4  # that are worth a name
_LONG = 24  # characters of a definition that is referred to, and not repeated


def arranged(entries: Sequence[Entry], numbered: Collection[str]) -> dict[str, list[Entry]]:
    """The claims under their headings, each group in the notebook's order.

    The main results are those that state a numbered result, which are `numbered`. If there is none, they are those that
    no other claim of the notebook uses, errata and their corrections apart.
    """
    routine = [e for e in entries if _ROUTINE.search(e.record.id) and e.record.id not in numbered]
    others = [entry for entry in entries if not any(entry is case for case in routine)]
    steps = {name for entry in others for name in entry.record.uses}
    steps |= {name for e in others if e.record.erratum for name in (e.record.id, e.record.erratum.corrected_by)}
    ids = [entry.record.id for entry in others]
    main = set(ids).intersection(numbered) or set(ids) - steps
    groups = {
        "Main results": [entry for entry in others if entry.record.id in main],
        "Steps and further results": [entry for entry in others if entry.record.id not in main],
        "Cases and examples": routine,
    }
    return {title: group for title, group in groups.items() if group}


class Notation:
    """What several claims of a section share, and where each other definition was first printed."""

    def __init__(self) -> None:
        self.definitions: dict[str, Formula] = {}
        self.hypotheses: dict[str, Mapping[str, Prose]] = {}
        self.printed: dict[str, str] = {}  # the id of a claim, by the text of a definition

    def share(self, records: Sequence[Record], rest: Sequence[Record]) -> list[str]:
        """Put in force what the `rest` of a section's claims share with any of them. Returns the lines that say so."""
        wanted = {formula.text for record in rest for formula in record.definitions}
        self.definitions = {text: formula for text, formula in _shared_definitions(records).items() if text in wanted}
        self.hypotheses = _shared_hypotheses(rest)
        return list(self._lines())

    def earlier(self, formulas: Iterable[Formula], setter: Typesetter) -> str:
        """Where these definitions were printed, as "f and g as in Claim 1"."""
        heads: dict[str, list[Prose]] = defaultdict(list)
        for formula in formulas:
            heads[self.printed[formula.text]].append([Span("", formula.tex[0])])
        return ", and ".join(rf"{setter.prose(series(own))} as in \binseqcite{{{id}}}" for id, own in heads.items())

    def _lines(self) -> Iterator[str]:
        setter = Typesetter(BOOK_WIDTH - 3)  # a list is indented
        if self.definitions or self.hypotheses:
            yield "\n" + r"\subsection*{Notation}"
        if self.definitions:
            old = [formula for text, formula in self.definitions.items() if text in self.printed]
            new = [" ".join(formula.tex) for formula in self.definitions.values() if formula not in old]
            parts = [f" define {self.earlier(old, setter)}"] * bool(old)
            parts += [" let" + setter.display(new, ".", LIST)] if new else []
            words = f"In this section, unless a claim defines a name for itself,{'; and'.join(parts)}"
            yield wrapped(words + "." * (not new))
        if self.hypotheses:
            yield "\nSeveral claims share these hypotheses.\n\\begin{description}"
            for label, given in self.hypotheses.items():
                yield wrapped(rf"\item[{label}] {setter.sentence(series(in_words(given.values())))}", "  ")
            yield r"\end{description}"


class InChapter(Linked):
    """Writes a claim that leans on its section's notation."""

    def __init__(self, entry: Entry, present: Collection[str], shared: Notation) -> None:
        super().__init__(entry, present, BOOK_WIDTH)
        self._shared = shared

    def environment(self) -> str:
        return "claim"

    def caveat(self) -> str:
        return ""  # the book says it once

    def paragraph(self, words: str) -> str:
        return wrapped(f"\\binseqremark{{{words.strip()}}}")

    def verdict(self) -> Iterator[str]:
        yield from super().verdict()
        yield rf"\binseqtag{{{self.record.id}}}"

    def notation(self, formulas: Sequence[Formula]) -> Iterator[str]:
        printed = self._shared.printed
        formulas = [formula for formula in formulas if formula.text not in self._shared.definitions]
        old = [formula for formula in formulas if formula.text in printed and len(formula.text) > _LONG]
        own = [formula for formula in formulas if formula not in old]
        for formula in own:
            printed.setdefault(formula.text, self.record.id)
        yield from [f"Define {self._shared.earlier(old, self.setter)}."] * bool(old)
        yield from super().notation(own)

    def hypotheses(self, given: Sequence[Prose]) -> Iterator[str]:
        rest, labels = {plain(hypothesis): hypothesis for hypothesis in given}, []
        for label, shared in self._shared.hypotheses.items():
            if shared.keys() <= rest.keys():
                labels.append([Span(label)])
                rest = {words: hypothesis for words, hypothesis in rest.items() if words not in shared}
        yield from super().hypotheses([*labels, *rest.values()])


def _shared_definitions(records: Sequence[Record]) -> dict[str, Formula]:
    """The commonest definition of each name, if it is repeated and no claim uses that name without defining it."""
    free = {name for record in records for name in _names(record) - set(map(defined, record.definitions))}
    formulas = {formula.text: formula for record in records for formula in record.definitions}
    counts = Counter(formula.text for record in records for formula in record.definitions)
    chosen: dict[str, str] = {}
    for words, count in counts.most_common():
        if count > 1 and (name := defined(formulas[words])) not in free:
            chosen.setdefault(name, words)
    shared: dict[str, Formula] = {}

    def add(name: str) -> None:
        """A name comes after those that it uses."""
        if words := chosen.pop(name, None):
            for used in names([words]):
                add(used)
            shared[words] = formulas[words]

    for formula in formulas.values():
        add(defined(formula))
    return shared


def _names(record: Record) -> set[str]:
    steps = [formula for step in record.steps for formula in (step.formula, *step.given)]
    texts = [formula.text for formula in (record.states, *record.definitions, *steps) if formula]
    worded = [*record.given, *(step.why for step in record.steps if not step.formula)]
    return set(names([*texts, *(span.text for words in worded for span in words if span.tex)]))


def _shared_hypotheses(records: Sequence[Record]) -> dict[str, Mapping[str, Prose]]:
    """Lists of hypotheses that three claims or more have in common, by their labels: first the one that saves most."""
    lists = [{plain(hypothesis): hypothesis for hypothesis in record.given} for record in records]
    found: dict[str, Mapping[str, Prose]] = {}
    while True:
        long = {tuple(given): given for given in lists if len(given) >= _FEWEST_HYPOTHESES}
        options = [{w: h for w, h in one.items() if w in other} for one, other in combinations(long.values(), 2)]
        savings = [
            (count * len("".join(option)), option)
            for option in [*long.values(), *options]
            if len(option) >= _FEWEST_HYPOTHESES and (count := sum(option.keys() <= g.keys() for g in lists) - 1) > 1
        ]
        if not savings:
            return found
        found[f"(H{len(found) + 1})"] = best = max(savings, key=lambda saving: saving[0])[1]
        lists = [{w: h for w, h in g.items() if w not in best} if best.keys() <= g.keys() else g for g in lists]
