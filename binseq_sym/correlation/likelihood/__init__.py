"""The likelihood (5) in numbers: one value, its enclosure, whole tables, the MLE and divergences."""
