"""Claims and formulas as the LaTeX that a mathematician would type.

`theorem.source` writes a claim as a theorem and its proof. `typeset` sets its words, and `displays` lays out its
formulas, with the places that `line_breaks` finds and the names of `abbreviations`. Last, `idioms` respells them.
"""
