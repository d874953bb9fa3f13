"""A density that is known only by a formula: its validation, its masses and its logarithms."""
