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
# binary sequences, and gives a condition under which that converges.
#
# ## What we found
#
# [The table of claims](../CLAIMS.md) leads from every numbered item to its claim, verdict and basis. `binseq verify`
# computes those afresh; the tables here are summaries in words.
#
# **The main finding: the density paper's histogram is not consistent in its own example, the fair coin.** Its theorem is
# right, but that example does not meet the theorem's condition.
#
# ### The errata
#
# There are 13 faults, in 17 false lines. After the main finding, the worst come first. A *slip* leaves the meaning plain,
# a line marked *hypothesis* is true with one more, and any other is an *error*.
#
# | | Where | Severity | False as printed | True |
# |---|---|---|---|---|
# | 1 | [Density, Section 4](density/05_theorem_2.ipynb) | hypothesis | The histogram converges in probability wherever the density is continuous | It does if $N\lambda \to \infty$, for the cell's reference mass $\lambda$ |
# | 2 | [Correlation, Condition B](correlation/02_conditions.ipynb) | error | The Laplace noise meets it | It does except at 0, and both propositions still hold |
# | 3 | [Correlation, proof of Theorem 1](correlation/07_theorem_1.ipynb) | error | The larger of two errors is at least their sum; so the risk is at least $R(\delta) e^{-D}/2$ | Half their sum; so $R(\delta) e^{-D}/4$ |
# | 4 | [Correlation, Section 2.1](correlation/01_model.ipynb) | hypothesis | Every model with (1) and (3) has the form (4) | Every normal one with mean 0 does |
# | 5 | [Correlation, Section 2.2](correlation/05_proposition_2.ipynb) | hypothesis | The formula for the peak of the second-order term | It is right at the threshold 0 |
# | 6 | [Correlation, Remark 1](correlation/08_remarks.ipynb) | hypothesis | The estimate from full data is root-n consistent | It is if the noise has a fourth moment |
# | 7 | [Density, Section 5](density/03_lemma_1.ipynb) | hypothesis | Every finite word lies in one set of $\Pi_3$ | Every word of at least 3 bits does |
# | 8 | [Correlation, proof of Theorem 1](correlation/07_theorem_1.ipynb) | slip | A wrong pick is an error of more than $\delta$ | Of at least $\delta$ |
# | 9 | [Density, Section 2](density/01_cantor_space.ipynb) | slip | The measure is unique up to a homeomorphism | Up to an isomorphism, off null sets |
# | 10 | [Density, Section 3.1](density/01_cantor_space.ipynb) | slip | A shorter word's cylinder contains a longer word's | It does if the shorter is a prefix |
# | 11 | [Density, Section 3.3](density/01_cantor_space.ipynb) | slip | A cylinder's diameters are $1/k$ and $2^{-k}$; so the second is its Lebesgue measure | $1/(k + 1)$ and $2^{-(k + 1)}$; so half that measure |
# | 12 | [Density, proof of Lemma 2](density/04_lemma_2.ipynb) | slip | Two displays divide $f(x)$ by the cell's mass | Only the integral is divided |
# | 13 | [Density, proof of Theorem 2](density/05_theorem_2.ipynb) | slip | The first display of the variance | Its second term needs a factor $1/N$ |
#
# ### Gaps in printed proofs
#
# No line is false here, but a step or a hypothesis is missing.
#
# | Where | What is missing |
# |---|---|
# | [Correlation, Theorem 1](correlation/07_theorem_1.ipynb) | The constant $\ell$ needs the factor's density to have no zero |
# | [Correlation, Remark 2](correlation/08_remarks.ipynb) | It needs one $\ell$ for all large $n$ |
# | [Correlation, Theorem 2](correlation/09_theorem_2.ipynb) | Its proof needs a continuous noise density. The theorem does not |
# | [Density, after Theorem 1](density/02_theorem_1.ipynb) | The theorem does not give the data a density: that is an assumption |
# | [Density, Theorem 2](density/05_theorem_2.ipynb) | "Only if" is deduced from an upper bound on the variance. It needs the exact variance, and $f(x) > 0$ |
# | [Density, Theorem 3](density/06_theorem_3.ipynb) | It needs $N\lambda$ to stay away from 0 |
#
# ### The notebooks
#
# The correlation paper's lemma, propositions and theorems are true, reading a density "supported on the whole line" as a
# positive one. Some printed lines around them are not.
#
# | Notebook | The result | Found |
# |---|---|---|
# | [The model](correlation/01_model.ipynb) | One factor gives one common correlation | Holds. The converse needs a hypothesis |
# | [The conditions](correlation/02_conditions.ipynb) | The example densities meet Conditions A to C | **The Laplace noise fails B** |
# | [Lemma 1](correlation/03_lemma_1.ipynb) | The likelihood is a Laplace integral with one peak | Holds |
# | [Proposition 1](correlation/04_proposition_1.ipynb) | To first order it is flat in $a$ | Holds |
# | [Proposition 2](correlation/05_proposition_2.ipynb) | The next term is random | Holds. The formula for its peak needs threshold 0 |
# | [Appendix C](correlation/06_proposition_2_remainder.ipynb) | Its remainder has order $1/n$ | Holds, with explicit constants |
# | [Theorem 1](correlation/07_theorem_1.ipynb) | No estimator is consistent | Holds. **Two steps and the final inequality of its proof are false**, and are repaired |
# | [The remarks](correlation/08_remarks.ipynb) | Full data suffice; a small $a$ is no easier | Remark 1 needs a fourth moment. Two thresholds make one bit enough |
# | [Theorem 2](correlation/09_theorem_2.ipynb) | Three intervals give the usual rate | Holds, and the estimator is efficient |
# | [The phase transition](correlation/10_phase_transition.ipynb) | Two intervals fail, and more suffice | Holds |
# | [The network](correlation/11_network.ipynb) | A graph cannot estimate its two correlations | Holds, but it can estimate one combination |
# | [Figures 1 to 3](correlation/12_figures.ipynb) | Simulations bear the theory out | They match exact sums. In Case 3 a plotted limit is infinite |
# | [The stocks](correlation/13_stocks.ipynb) | Three classes do nearly as well as full data | They beat two, but do about as well as a constant |
# | [Higher orders](correlation/14_higher_orders.ipynb) | Beyond the paper | The later terms, and what a kink does to them |
# | [The binary MLE](correlation/15_binary_mle.ipynb) | Beyond the paper | Its random limit, and the law of that |
# | [Sharp bounds](correlation/16_sharp_bounds.ipynb) | Beyond the paper | The limits of the divergence and of the best test's error |
# | [Many groups](correlation/17_many_groups.ipynb) | Beyond the paper | One group's information is bounded, but many groups do reveal $a$ |
# | [An error bound](correlation/18_error_bound.ipynb) | Beyond the paper | The error of Laplace's method, for every $n$ |
#
# The density paper's condition is right, but its own example does not meet it.
#
# | Notebook | The result | Found |
# |---|---|---|
# | [Cantor space](density/01_cantor_space.ipynb) | Cylinders, measures and metrics | Harmless slips, such as diameters that are off by one |
# | [Theorem 1](density/02_theorem_1.ipynb) | After a homeomorphism, a density exists | Holds, with an explicit one for a biased coin |
# | [Lemma 1](density/03_lemma_1.ipynb) | The cylinders of one depth are a fine partition | Holds |
# | [Lemma 2](density/04_lemma_2.ipynb) | Cell averages tend to the density | Holds. Two displays are misprinted |
# | [Theorem 2](density/05_theorem_2.ipynb) | When the histogram is consistent | Holds where the density is positive. **Under the fair coin the histogram is not consistent** |
# | [Theorem 3](density/06_theorem_3.ipynb) | The order of its even moments | Holds with one more hypothesis |
# | [A free depth](density/07_free_depth.ipynb) | Beyond the paper | The repair: its exact risk, rate, choice of depth and intervals |
# | [Applications](density/08_applications.ipynb) | Only proposed in the paper | Words of differing lengths, trees, and a test of randomness |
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
# A claim has hypotheses, a statement, and a proof of such steps. The machine checks that each step follows, and that
# they reach the statement. The **basis** says what else a verdict rests on, here or in any claim that this one uses.
#
# | Basis | The statement is |
# |---|---|
# | `proved` | Derived by the machine, from its hypotheses and textbook theorems |
# | `argued` | Derived across *gaps*, which are listed: steps argued in prose, or cited |
# | `instances` | Checked only at listed points, or only by numerics |
#
# Whether a statement is the paper's is for the reader to judge, so each is written out. Hypotheses that an earlier claim
# had are in small print, and unchanged definitions are folded. A comment in italics is not checked. A line marked
# *confirmed numerically* is a test beside the proof, usually against the exact likelihood.
#
# ## Where to start
#
# Read [the model](correlation/01_model.ipynb) or [Cantor space](density/01_cantor_space.ipynb) first, and follow the
# links. The guides show
# [how the numbers are computed](guides/01_likelihood.ipynb), and how to check
# [your own derivation](guides/02_your_derivation.ipynb), prove [your own theorem](guides/04_your_theorem.ipynb),
# or use [your own densities](guides/03_your_densities.ipynb).
