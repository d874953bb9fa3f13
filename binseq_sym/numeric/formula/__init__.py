"""A density that is known only by a formula. See docs/reference/densities-by-formula.md."""
