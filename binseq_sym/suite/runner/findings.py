"""What a reader asks of a run: whether each numbered result holds, and what is wrong as printed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Basis, Erratum, Severity, Verdict, weakest
from binseq_sym.proof.language.prose import Prose, Span, listed, plain
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.places import Item, rank, stated_at

Row = tuple[Notebook, Entry]
_WORST_FIRST = (Verdict.UNDECIDED, Verdict.REFUTED, Verdict.CITED, Verdict.HOLDS)


@dataclass(frozen=True)
class Result:
    """A lemma, proposition, theorem or corollary. It is as weak as the weakest of the claims that state it."""

    paper: str
    name: str
    entries: list[Entry]

    @property
    def verdict(self) -> Verdict:
        return min((entry.verdict for entry in self.entries), key=_WORST_FIRST.index)

    @property
    def basis(self) -> Basis:
        return weakest(entry.basis for entry in self.entries)

    @property
    def gaps(self) -> list[tuple[str, Prose]]:
        """Each once, with the id of its claim."""
        return list({(name, plain(gap)): (name, gap) for entry in self.entries for name, gap in entry.gaps}.values())

    @property
    def not_run(self) -> list[str]:
        return list(dict.fromkeys(name for entry in self.entries for name in entry.not_run))


@dataclass(frozen=True)
class Finding:
    """One fault of a paper: an erratum, and then those that repeat it or follow from it."""

    paper: str
    entries: list[Entry]

    @property
    def severity(self) -> Severity:
        """The worst among them."""
        return max((erratum_of(entry).severity for entry in self.entries), key=lambda severity: severity.weight)

    @property
    def main(self) -> bool:
        return any(erratum_of(entry).main for entry in self.entries)

    @property
    def label(self) -> str:
        return f"main finding, {self.severity}" if self.main else str(self.severity)


@dataclass(frozen=True)
class PrintedGap:
    """A note on a step that a paper's proof leaves out."""

    paper: str
    entry: Entry
    words: Prose


def paper_of(notebook: Notebook) -> str:
    """A paper is a folder of notebooks. The name is empty for a notebook that was named without one."""
    return notebook.name.rpartition("/")[0].rpartition("/")[2]


def located(paper: str, place: str) -> str:
    """A place with its paper, as in "density, Section 4". Either may be empty."""
    return ", ".join(filter(None, [paper, place]))


def erratum_of(entry: Entry) -> Erratum:
    """The erratum of a claim that is refuted."""
    assert entry.record.erratum
    return entry.record.erratum


def corrected(entry: Entry, correction: Entry) -> Prose:
    """The line that holds in place of an erratum's, with the hypotheses that it adds.

    A line in words is taken to say them itself, unless a missing one was the fault.
    """
    before = {plain(hypothesis) for hypothesis in entry.record.given}
    added = [h for h in correction.record.given if plain(h) not in before and not plain(h).startswith("function(")]
    if not added or not (correction.record.statement or erratum_of(entry).severity == Severity.HYPOTHESIS):
        return correction.record.conclusion
    return [*correction.record.conclusion, Span(", given "), *listed(added, "; ")]


def results(rows: Sequence[Row]) -> list[Result]:
    """The numbered results, paper by paper."""
    placed: dict[str, dict[Item, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for notebook, entry in rows:
        for item in stated_at(entry.record.place):
            placed[paper_of(notebook)][item].append(entry)
    return [
        Result(paper, " ".join(item), _stating(" ".join(item), found[item]))
        for paper, found in placed.items()
        for item in sorted(found, key=rank)
    ]


def _stating(name: str, entries: list[Entry]) -> list[Entry]:
    """Those with the result's name for a title, or else all. A correction cannot speak for what it corrects."""
    titled = [entry for entry in entries if re.fullmatch(rf"{re.escape(name)}([:,].*)?", plain(entry.record.title))]
    corrections = {entry.record.erratum.corrected_by for entry in entries if entry.record.erratum}
    return titled if titled and corrections.isdisjoint(entry.record.id for entry in titled) else entries


def findings(rows: Sequence[Row]) -> list[Finding]:
    """The errata, by fault: main findings first, then the worst, and otherwise in the order of the run."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for notebook, entry in rows:
        if entry.verdict == Verdict.REFUTED:
            groups[erratum_of(entry).same_fault_as or entry.record.id].append((notebook, entry))
    for group in groups.values():
        group.sort(key=lambda row: bool(erratum_of(row[1]).same_fault_as))
    found = [Finding(paper_of(group[0][0]), [entry for _, entry in group]) for group in groups.values()]
    return sorted(found, key=lambda finding: (not finding.main, -finding.severity.weight))


def printed_gaps(rows: Sequence[Row]) -> list[PrintedGap]:
    """The gaps in printed proofs, in the order of the run."""
    return [PrintedGap(paper_of(book), entry, words) for book, entry in rows for words in entry.record.printed_gaps]
