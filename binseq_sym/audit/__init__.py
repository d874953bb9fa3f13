"""`binseq audit`: a manuscript's displayed formulas, graded link by link. It is only read, and TeX is not run.

`source` expands files and macros, `displays` finds the displays and their hypotheses, and `chains` cuts them into
links. `trial` reads a link in the light of its `surroundings`. `grading` grades it: `rescue` seeks a hypothesis that it
lacks, and `doubts` any other reason not to call it false. `report` runs them all.
"""
