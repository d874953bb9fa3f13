"""Densities with mean 0 and variance 1, by name or by formula. Knows no paper."""
