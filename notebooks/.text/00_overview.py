# ---
# jupyter:
#   jupytext:
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#       jupytext_version: 1.19.8
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Two papers on binary sequences, checked line by line
#
# Each notebook here takes one result, derives it from the paper's model, and checks every step that a machine can check.
# Where a printed line is false, it gives a counterexample and a correction.
#
# ## What the papers claim
#
# **Correlation.** H. Weng and Y. Feng, *On the estimation of correlation in a binary sequence model*
# (arXiv:1712.09694). Hidden variables share one correlation $a$, and we see only whether each exceeds a threshold. The
# paper's surprise is that $a$ cannot be estimated from those bits, however many there are, although three intervals in
# place of two are enough.
#
# **Density.** *A note on density estimation for binary sequences.* It builds a histogram on the space of infinite
# binary sequences, and gives a condition under which that converges. The suite has no notebook on this paper yet, and
# says nothing about it.
#
# ## What we found
#
# The correlation paper's four core results are true. Four printed lines around them are not.
#
# | Notebook | The result | Found |
# |---|---|---|
# | [Lemma 1](correlation/03_lemma_1.ipynb) | The likelihood is a Laplace integral with one peak | Holds |
# | [Proposition 1](correlation/04_proposition_1.ipynb) | To first order it is flat in $a$ | Holds |
# | [Proposition 2](correlation/05_proposition_2.ipynb) | The next term is random | Holds. The formula for its peak needs threshold 0 |
# | [Theorem 1](correlation/07_theorem_1.ipynb) | No estimator is consistent | Holds. Two steps and the final inequality of its proof are false, and are repaired |
#
# Three more notebooks go beyond the paper.
#
# | Notebook | Finds |
# |---|---|
# | [Higher orders](correlation/14_higher_orders.ipynb) | The terms after Proposition 2's, and what a kink does to them |
# | [The binary MLE](correlation/15_binary_mle.ipynb) | The random limit of the maximum likelihood estimate, and its law |
# | [Sharp bounds](correlation/16_sharp_bounds.ipynb) | The limits of the divergence and of the best test's error |
#
# These tables are summaries in words. `binseq verify` runs the notebooks and computes each verdict afresh. The
# paper's conditions, remarks, Appendix C, Theorem 2 and experiments are not checked yet.
#
# ## How to read a claim
#
# `check` grades one statement. It is `proved` only if it is true on the whole domain.

# %%
from binseq_sym import check

check("sqrt(x*y) <= (x + y)/2", given=["x > 0", "y > 0"])

# %% [markdown]
# It is `refuted` only at a point that meets the hypotheses, beyond any numerical error. This line is from the proof of
# Theorem 1.

# %%
check("max(e_1, e_2) >= e_1 + e_2", given=["0 < e_1 < 1", "0 < e_2 < 1"], at={"e_1": "3/8", "e_2": "3/8"})

# %% [markdown]
# A claim is a sequence of such steps. Its **basis** is that of its weakest step, or of the weakest claim that it uses.
#
# | Basis | Meaning |
# |---|---|
# | `proved` | Every step is proved by machine |
# | `argued` | Proved steps are joined by prose, or by a standard theorem that is cited |
# | `instances` | Some step is checked only at listed points, or only by numerics |
#
# The machine checks each step. It cannot know that the steps imply the conclusion: that is for the reader, and is why
# the proofs are written out. A *confirmation* is a numerical test beside a proof, usually against the exact likelihood.
#
# ## Where to start
#
# Read [Lemma 1](correlation/03_lemma_1.ipynb) first, and follow the links. If you came for the errors, go to
# [Theorem 1](correlation/07_theorem_1.ipynb). To check a result of your own, see
# [Your own derivation](guides/02_your_derivation.ipynb). For how the numbers are computed, see
# [The exact likelihood](guides/01_likelihood.ipynb).
