"""Tactics for sums and integrals. They propose, and the rules of `kernel.analysis` check."""
