"""The search for counterexamples, and for examples that meet the hypotheses."""
