"""Exact inputs, precision, tail-safe functions and quadrature. Knows no paper.

Numbers are read by `exact`, and computed as doubles or in mpmath (`arithmetic`) or as balls (`ball_arithmetic`).
`compiler` turns a sympy formula into code for any of these. `rays` and `curvature` prove bounds, `formula` analyses a
formula, and `quadrature` integrates. `lock` keeps threads apart, and `sweep` and `parameter_grid` run work in parallel.
"""
