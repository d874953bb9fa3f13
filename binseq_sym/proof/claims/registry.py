"""Every claim made in this process. The runner reads it from the kernel, so no claim depends on being shown."""

from itertools import takewhile

from binseq_sym.proof.claims.ledger import RunningLedger
from binseq_sym.proof.claims.record import Record
from binseq_sym.proof.claims.statements import indexed

RECORDS: list[Record] = []
_ledger = RunningLedger(RECORDS)


def ledger() -> RunningLedger:
    """The ledger of `RECORDS`, begun anew if that list was replaced."""
    global _ledger
    if _ledger.records is not RECORDS:
        _ledger = RunningLedger(RECORDS)
    return _ledger


def before(record: Record) -> list[Record]:
    """The claims that were made before any of this id, so that running its cell again changes nothing."""
    return list(takewhile(lambda earlier: earlier.id != record.id, RECORDS))


def statement(id: str) -> str | None:
    """A claim's formal statement, from this process or else from an index. It is empty if it is only in words."""
    latest = ledger().latest(id)
    return latest.formal if latest else indexed(id)
