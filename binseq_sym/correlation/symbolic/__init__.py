"""The paper's formulas, derived from the model by sympy, and Laplace's expansion of the likelihood."""
