"""Joining claims: a claim stands only if all that it uses stands, and its basis is the weakest among them."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from binseq_sym.proof.claims.record import Basis, Record, Verdict, weakest
from binseq_sym.proof.claims.statements import digest
from binseq_sym.proof.language.prose import Prose


@dataclass
class Entry:
    """A claim, weighed with those that it uses."""

    record: Record
    verdict: Verdict
    basis: Basis
    faults: list[tuple[int | None, str]]  # each with the execution count of its cell; none if all is as stated
    not_run: list[str] = field(default_factory=list)  # what it rests on, at any depth, that this run left out
    with_gaps: dict[str, Record] = field(default_factory=dict)  # those that it uses, at any depth, with a gap
    rests_on: list[str] = field(default_factory=list)  # the library's theorems, at any depth

    @property
    def gaps(self) -> list[tuple[str, Prose]]:
        """Its own gaps and then those that it inherits, each with the id of its claim."""
        return [(record.id, gap) for record in (self.record, *self.with_gaps.values()) for gap in record.gaps]

    def gaps_in_brief(self, write: Callable[[Prose], str], refer: Callable[[str], str]) -> list[str]:
        """Each admitted formula, and then where there are gaps in words. `refer` names a claim that it uses."""
        own, others = self.record, self.with_gaps.values()
        found = [write(gap) for gap in own.admitted]
        found += [f"{write(gap)}, in {refer(record.id)}" for record in others for gap in record.admitted]
        worded = [refer(record.id) for record in others if len(record.gaps) > len(record.admitted)]
        places = ["here"] * (len(own.gaps) > len(own.admitted)) + [f"in {', '.join(worded)}"] * bool(worded)
        return found + [f"in words, {' and '.join(places)}"] * bool(places)

    @property
    def conditional(self) -> bool:
        """Whether the verdict rests on a claim that was not run. An erratum's line is false without its correction."""
        correction = self.record.erratum and self.record.erratum.corrected_by
        return not self.faults and any(name != correction for name in self.not_run)

    def fail(self, cause: str) -> None:
        self.faults.append((self.record.cell, cause))
        self.verdict = Verdict.UNDECIDED


def join(
    records: Sequence[Record], elsewhere: Collection[str] = (), weighed: dict[str, Entry] | None = None
) -> list[Entry]:
    """An entry for each record, in order. An absent claim is a fault, unless it is `elsewhere` or already `weighed`."""
    entries = [
        Entry(record, record.verdict, record.basis, record.faults, rests_on=record.rests_on) for record in records
    ]
    own = {entry.record.id: entry for entry in entries}
    by_id = ChainMap(own, weighed or {})
    copies = Counter(record.id for record in records)
    for entry in entries:
        if copies[entry.record.id] > 1:
            entry.fail("its id is repeated")
    for name in _dependencies_first(own):
        _weigh_uses(by_id[name], by_id, elsewhere)
    corrections = Counter(record.erratum.corrected_by for record in records if record.erratum)
    for entry in entries:
        if entry.record.erratum:
            name = entry.record.erratum.corrected_by
            if corrections[name] > 1:
                entry.fail(f"it shares its correction, {name}, with another erratum")
            elif name in by_id and by_id[name].verdict != Verdict.HOLDS:
                entry.fail(f"its correction, {name}, does not hold")
            elif name not in by_id:
                _absent(entry, name, elsewhere)
    return entries


class RunningLedger:
    """The latest claim of each id in a growing list. An entry is kept until a claim that it rests on changes."""

    def __init__(self, records: list[Record]) -> None:
        self.records = records
        self._read = 0
        self._latest: dict[str, Record] = {}
        self._entries: dict[str, Entry] = {}
        self._needed_by: defaultdict[str, set[str]] = defaultdict(set)

    def changed(self, record: Record) -> None:
        for name in _needs(record):
            self._needed_by[name].add(record.id)
        self._entries.pop(record.id, None)
        stale = list(self._needed_by[record.id])
        while stale:
            if self._entries.pop(name := stale.pop(), None):
                stale += self._needed_by[name]

    def latest(self, id: str) -> Record | None:
        for new in self.records[self._read :]:
            self._latest[new.id] = new
            self.changed(new)
        self._read = len(self.records)
        return self._latest.get(id)

    def entry(self, record: Record) -> Entry:
        if self.latest(record.id) is not record:
            return RunningLedger([*self.records, record]).entry(record)
        wanted, absent, pending = {record.id: record}, set(), [record]
        while pending:
            current = pending.pop()
            # Errata are always weighed afresh, and together, since two may share a correction.
            siblings = self._needed_by[current.erratum.corrected_by] if current.erratum else ()
            for name in (*_needs(current), *(name for name in siblings if self._latest[name].erratum)):
                if name not in self._latest:
                    absent.add(name)
                elif name not in wanted and (name not in self._entries or self._latest[name].erratum):
                    wanted[name] = self._latest[name]
                    pending.append(wanted[name])
        self._entries |= zip(wanted, join(list(wanted.values()), absent, self._entries), strict=True)
        return self._entries[record.id]


def _needs(record: Record) -> list[str]:
    return [*record.uses, *([record.erratum.corrected_by] if record.erratum else [])]


def _dependencies_first(by_id: dict[str, Entry]) -> list[str]:
    """The ids in an order fit for weighing. A claim on a cycle fails, and is then ordered as if it used nothing."""
    graph = {name: [used for used in entry.record.uses if used in by_id] for name, entry in by_id.items()}
    while True:
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            for name in cycle[1:]:
                by_id[name].fail(f"its proof is circular: {' uses '.join(cycle)}")
                graph[name] = []


def _weigh_uses(entry: Entry, by_id: Mapping[str, Entry], elsewhere: Collection[str]) -> None:
    for name in entry.record.uses:
        used = by_id.get(name)
        if used is None:
            _absent(entry, name, elsewhere)
            continue
        if used.verdict not in (Verdict.HOLDS, Verdict.CITED):
            entry.fail(f"it uses {name}, which is {used.verdict}")
        if name in entry.record.recalled and entry.record.recalled[name] != digest(used.record.formal):
            entry.fail(f"it uses a statement of {name} that has since changed: run it again, after `binseq index`")
        entry.with_gaps |= ({name: used.record} if used.record.gaps else {}) | used.with_gaps
        entry.rests_on = sorted({*entry.rests_on, *used.rests_on})
        entry.basis = weakest([entry.basis, used.basis])
        entry.not_run = list(dict.fromkeys(entry.not_run + used.not_run))


def _absent(entry: Entry, name: str, elsewhere: Collection[str]) -> None:
    if name not in elsewhere:
        entry.fail(f"it needs {name}, which is missing")
    elif name not in entry.not_run:
        entry.not_run.append(name)
