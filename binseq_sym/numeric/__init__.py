"""Exact inputs, precision, tail-safe functions and quadrature. Knows no paper."""
