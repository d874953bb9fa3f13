"""Every claim made in this process. The runner reads it from the kernel, so no claim depends on being shown."""

from binseq_sym.proof.claims.record import Record

RECORDS: list[Record] = []
