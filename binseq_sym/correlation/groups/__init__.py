"""The correlation and the threshold, from the counts of many independent groups.

`fit` is what users call. `surface` finds the likelihood's maximum, `profiles` its intervals, and `new_group` quantiles.
"""

from binseq_sym.correlation.groups.fit import GroupFit, fit_groups

__all__ = ["GroupFit", "fit_groups"]
