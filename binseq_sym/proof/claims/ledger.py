"""Joining claims: a claim stands only if all that it uses stands, and its basis is the weakest among them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from binseq_sym.proof.claims.record import Basis, Record, Verdict, weakest


@dataclass
class Entry:
    """A claim, weighed with those that it uses."""

    record: Record
    verdict: Verdict
    basis: Basis
    faults: list[tuple[int | None, str]]  # each with the execution count of its cell; none if all is as stated
    not_run: list[str] = field(default_factory=list)  # what it rests on, at any depth, that this run left out

    def fail(self, cause: str) -> None:
        self.faults.append((self.record.cell, cause))
        self.verdict = Verdict.UNDECIDED


def join(records: Sequence[Record], elsewhere: Collection[str] = ()) -> list[Entry]:
    """An entry for each record, in order. An absent claim is a fault, unless it is known to be `elsewhere`."""
    entries = [Entry(record, record.verdict, record.basis, record.faults) for record in records]
    by_id = {entry.record.id: entry for entry in entries}
    copies = Counter(record.id for record in records)
    for entry in entries:
        if copies[entry.record.id] > 1:
            entry.fail("its id is repeated")
    for name in _dependencies_first(by_id):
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


def _weigh_uses(entry: Entry, by_id: dict[str, Entry], elsewhere: Collection[str]) -> None:
    for name in entry.record.uses:
        used = by_id.get(name)
        if used is None:
            _absent(entry, name, elsewhere)
            continue
        if used.verdict not in (Verdict.HOLDS, Verdict.CITED):
            entry.fail(f"it uses {name}, which is {used.verdict}")
        entry.basis = weakest([entry.basis, used.basis])
        entry.not_run += [absent for absent in used.not_run if absent not in entry.not_run]


def _absent(entry: Entry, name: str, elsewhere: Collection[str]) -> None:
    if name not in elsewhere:
        entry.fail(f"it needs {name}, which is missing")
    elif name not in entry.not_run:
        entry.not_run.append(name)
