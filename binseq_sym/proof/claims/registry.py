"""Every claim made in this process. The runner reads it from the kernel, so no claim depends on being shown."""

from binseq_sym.proof.claims.ledger import RunningLedger
from binseq_sym.proof.claims.record import Record

RECORDS: list[Record] = []
_ledger = RunningLedger(RECORDS)


def ledger() -> RunningLedger:
    """The ledger of `RECORDS`, begun anew if that list was replaced."""
    global _ledger
    if _ledger.records is not RECORDS:
        _ledger = RunningLedger(RECORDS)
    return _ledger
