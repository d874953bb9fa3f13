"""Statements, deciders, steps, claims and their LaTeX. Knows no paper."""
