"""Concrete models of a set of hypotheses: numbers, functions, families, and distributions on a few points."""
