"""Densities with mean 0 and variance 1, by name or by formula. Knows no paper.

`base.Distribution` is the interface. `named` and `formula` implement it, and `inversion` finds quantiles of either.
"""
