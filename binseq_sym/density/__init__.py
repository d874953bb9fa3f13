"""The density paper: cylinders, measures on Cantor space, the histogram and its risk."""
