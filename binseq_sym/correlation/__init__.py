"""Weng and Feng, "On the estimation of correlation in a binary sequence model" (arXiv:1712.09694).

`model` has `Model`, and `densities` its densities. The numbers come from `likelihood`, the formulas from `symbolic`,
the grades of Conditions A to C from `conditions`, and the page of `binseq derive` from `results`. `estimators`,
`simulation`, `daily` and `network` are for data; `cases`, `expected`, `trinomial` and `moments` serve the notebooks.
"""
