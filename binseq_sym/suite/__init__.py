"""Running notebooks, the ledger and the exported documents. Knows no paper."""
