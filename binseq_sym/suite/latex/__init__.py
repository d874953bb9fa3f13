"""A report as LaTeX.

`book.sources` writes the book, with its `findings`, a `chapter` for each notebook and a `fragment` for each claim, and
`pdf.build` compiles it. The LaTeX of a claim itself comes from `proof.latex`.
"""
