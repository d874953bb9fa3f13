"""A report as LaTeX.

`book.sources` writes the book, with a `fragment` for each claim, and `pdf.build` compiles it. The other modules typeset
text and formulas so that they fit the line; the site uses them too.
"""
