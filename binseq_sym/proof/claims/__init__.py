"""`Claim`, numerical evidence, and the ledger that joins claims."""
