"""A density that is known only by a formula: its outline, its masses and its logarithms. See docs/densities.md."""
