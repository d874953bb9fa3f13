"""`binseq audit`: a manuscript's displayed formulas, graded link by link. It is only read, and TeX is not run.

`source` expands files and macros, `displays` finds the displays and their hypotheses, `chains` cuts them into links,
`grading` grades each, and `report` runs them all.
"""
