"""The lines of the one-screen report. A formula is never cut short, since the part left out could be what matters."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from binseq_sym.proof.claims.record import Basis, Verdict
from binseq_sym.proof.language.prose import plain
from binseq_sym.suite.runner.findings import Finding, Result, located, paper_of
from binseq_sym.suite.runner.report import Report, counted

COLOURS = {Verdict.HOLDS: "green", Verdict.REFUTED: "yellow", Verdict.CITED: "cyan", Verdict.UNDECIDED: "bold red"}
FEW = 30  # claims, up to which each gets a line
SCREEN = 60  # lines, past which the gaps in printed proofs are only named
_NAMED = 3  # claims with gaps, past which the rest are only counted


class Line(NamedTuple):
    """`head` has the style, and the words wrap to its right."""

    head: str
    words: str = ""
    style: str = ""


def results(report: Report, listed: Collection[str]) -> Iterator[Line]:
    """Each numbered result. In a short run, also each claim that is neither one of those nor `listed` already."""
    found = report.results
    shown = {*listed, *(result.entries[0].record.id for result in found if len(result.entries) == 1)}
    rest = [(notebook, entry) for notebook, entry in report.rows if entry.record.id not in shown]
    claims = [Result(paper_of(notebook), entry.record.id, [entry]) for notebook, entry in rest if len(rest) <= FEW]
    for heading, rows in {"Results": found, "Claims": claims}.items():
        names = [located(row.paper, row.name) if rows is found else row.name for row in rows]
        if rows:
            yield Line(heading, style="bold")
        for name, row in zip(names, rows, strict=True):
            head = f"  {name:{max(map(len, names))}}  {row.verdict:7}  {row.basis:9}  "
            yield Line(head, _gaps(row), COLOURS[row.verdict])


def _gaps(result: Result) -> str:
    places = list(dict.fromkeys(name for name, _ in result.gaps))
    more = f" and {len(places) - _NAMED} more" if places[_NAMED:] else ""
    own = places == [result.name]
    gaps = counted(len(result.gaps), "gap") + ("" if own else f", in {', '.join(places[:_NAMED])}{more}")
    if result.not_run:
        return f"{gaps}; " * bool(places) + f"needs {counted(len(result.not_run), 'claim')} not run"
    return gaps if places else "no gap" if result.basis == Basis.PROVED else ""


def errata_heading(report: Report) -> str:
    """The heading of the errata, with their count."""
    faults, lines = counted(len(report.findings), "fault"), counted(len(report.errata), "false line")
    return f"Errata: {faults} in {lines}, worst first"


def finding(number: int, found: Finding, report: Report) -> Iterator[Line]:
    """A fault: what is false, and the corrected line of each of its errata."""
    first = found.entries[0].record
    place = located(found.paper, first.place) or first.id
    yield Line(f"{number:3}. ", f"{place} ({found.label}). False: {plain(first.title)}", "bold")
    for entry in found.entries:
        yield Line("     True: " if entry.record is first else "      and: ", plain(report.corrected(entry)), "green")


def printed_gaps(report: Report, places_only: bool = False) -> Iterator[Line]:
    """The gaps in printed proofs."""
    places = [located(gap.paper, gap.entry.record.place) or gap.entry.record.id for gap in report.printed_gaps]
    if places and places_only:
        yield Line("Gaps in printed proofs: ", f"{'; '.join(dict.fromkeys(places))}. --all gives each.", "bold")
    elif places:
        yield Line("Gaps in printed proofs", style="bold")
        for place, gap in zip(places, report.printed_gaps, strict=True):
            yield Line("  - ", f"{place}: {plain(gap.words)}")


def totals(report: Report, abridged: bool) -> Iterator[Line]:
    """The counts by verdict and by basis, and what the run left out."""
    yield Line("", report.tally)
    bases = Counter(entry.basis for entry in report.entries if entry.verdict == Verdict.HOLDS)
    counts = ", ".join(f"{basis} {bases[basis]}" for basis in reversed(Basis) if bases[basis])
    if abridged:
        yield Line("", f"Bases of those that hold: {counts}. " * bool(bases) + "--all lists every claim.")
    if absent := sorted({name for entry in report.entries for name in entry.not_run}):
        yield Line("", f"Needed but not run, so neither checked nor counted in a basis: {', '.join(absent)}.")
