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
# # Theorem 2: its condition fails in the paper's own example
#
# The paper draws $N = 2^k$ sequences from a law $\mu$, whose density against a reference measure $\lambda$ is $f$. A
# point $x$ has a *cell*: the sequences that share its first $k$ bits. If $n$ of the sample lie in that cell, the
# histogram (4.1) is
#
# $$f_N(x) = \frac{n}{N \lambda_k}.$$
#
# Here $\mu_k$ and $\lambda_k$ are the two masses of the cell. We write $\bar f_k = \mu_k/\lambda_k$ for the cell's
# average, and $a_k = 2^k\lambda_k$. Theorem 2 says that, where the density is continuous, the mean squared
# error tends to 0 if and only if $a \to \infty$.
#
# **The theorem holds wherever $f(x) > 0$. But under the fair coin $a = 2^k \cdot 2^{-k} = 1$ for every $k$, so it says
# that the histogram is not consistent.** The paper draws the opposite conclusion. The repair is to choose the depth
# apart from $N$.

# %%
from math import exp, factorial

import numpy as np
from sympy import Rational, Symbol

from binseq_sym import Claim, agree, averages, decays, evaluate
from binseq_sym.density import Cell, Point, all_samples, bernoulli, histogram, partition, ramp, uniform
from binseq_sym.density import hypotheses as model
from binseq_sym.density.hypotheses import FAIR, MODEL, TOSSES
from binseq_sym.density.staircase import vanishing
from binseq_sym.plots import curves, table
from binseq_sym.plots.histograms import histograms

cell, k = Cell(), Symbol("k")

# %% [markdown]
# ## A case by hand
#
# Let the data be fair tosses too, so that $f = 1$ everywhere. With $k = 2$ there are four cells and four sequences,
# and $f_N(x) = n/(4 \cdot \frac14)$ is just the count $n$. Of the $4^4 = 256$ equally likely samples, $3^4 = 81$ miss
# the cell of $x$ and estimate 0. Only $4 \cdot 3^3 = 108$ give the right answer.

# %%
estimates = [histogram(words, depth=2, exact=True).density("00") for words, _ in all_samples(uniform(), 4, 2)]
table({"samples": {value: estimates.count(value) for value in range(5)}}, index="estimate")

# %% [markdown]
# So the mean squared error is $(81 + 54 + 4 \cdot 12 + 9)/256 = 3/4$. More data do not help: each doubling of $N$ also
# halves the cell, which goes on holding one sequence on average.

# %%
hand = Claim(
    "density.thm2.by-hand",
    "For fair tosses the error grows with the sample",
    ["k in 1..oo", "n ~ Binomial(2^k, 2^(-k))"],
    states="E[(n - 1)^2] = 1 - 2^(-k)",
    place="Section 4",
)
hand.step("E[(n - 1)^2] = (81 + 54 + 4*12 + 9)/256", given=["k = 2"])
hand.conclude(by="only")
errors = [(value - 1) ** 2 for value in estimates]
hand.confirm("The mean over the 256 samples", agree(sum(errors) / 256, Cell.of(uniform(), "00", 4).mse(1), 30))
hand

# %% [markdown]
# ## The exact error
#
# A sequence $Z$ has the law $\lambda$, and $X_{i,j}$ is bit $j$ of sequence $i$ of the sample. The histogram of $N$
# sequences at depth $k$ is $\hat f(N, k)$. Each lies in the cell with chance $\mu_k$, so the count is binomial, and the
# mean and variance follow from that. To test them with no binomial law, we also run the estimator on every sample
# of four words of two bits, for a *ramp*: three times the binary expansion, against a coin with $P(1) = 1/3$.

# %%
skewed, top = ramp("1/3"), Point("", "1")
runs = [(histogram(words, 2, skewed.reference, exact=True), chance) for words, chance in all_samples(skewed, 4, 2)]
example = Cell.of(skewed, "11", size=4)


def mean_of(function):
    """The mean of a function of the estimate on [11], over every sample."""
    return sum(chance * function(found.density("11")) for found, chance in runs)


# %%
sized = [*(hypothesis for hypothesis in MODEL if hypothesis not in model.CONTINUOUS), "N in 1..oo", "k in 1..oo"]
let = model.HISTOGRAM | model.DIGITS
let |= {"f_N": "fhat(N, k)", "MSE[k]": "E[(fhat(2^k, k) - f_x)^2]", "a[k]": "2^k*lambda[k]"}
let |= {"J[k]": "E[f_Z*indicator(Z[1..k] = x[1..k])]"}
common = {"let": let, "example": model.example(), "place": "Theorem 2"}
binomial = Claim(
    "density.count",
    "The count in a cell is binomial",
    [*model.SAMPLE, "N in 1..oo", "k in 1..oo"],
    let=model.HISTOGRAM | {"I[i]": "indicator(X[i, 1..k] = x[1..k])"},
    states="count(N, k) ~ Binomial(N, mu[k])",
    example=model.example("X"),
    place="Section 4",
)
binomial.step("iid(prefix(k))")
binomial.step("iid(I) and I[1] ~ Bernoulli(mu[k])")
binomial.conclude()
binomial

# %%
inside = "indicator(X[i, 1..k] = w)"
whole = Claim(
    "density.eq4.1.integral",
    "The histogram of any sample integrates to 1",
    [*model.REFERENCE, model.SAMPLE[1], "N in 1..oo", "k in 1..oo", "forall w in words(k): lambda(w) > 0"],
    let={"lambda(w)": "P[Z[1..k] = w]", "n(w)": f"sum({inside}, i, 1, N)", "f_N(w)": "n(w)/(N*lambda(w))"},
    states="sum(f_N(w)*lambda(w), w, words(k)) = 1",
    example=[*FAIR, {"X[i, j]": 1, "k": 1, "N": 1}],
    place="equation 4.1",
)
one_cell = {"probability.total": {"X[j]": "X[i, j]", "n": "k"}}
whole.step(f"sum({inside}, w, words(k)) = 1", "Each sequence lies in one cell", ["i in 1..N"], by=["only", one_cell])
whole.step(f"sum(n(w), w, words(k)) = sum(sum({inside}, w, words(k)), i, 1, N)", by=["only", "sum.swap"])
whole.step("sum(n(w), w, words(k)) = N", by=["only", 1, 2])
whole.conclude(by=["only", 3])
integrals = [sum(found.density(word) * skewed.reference.mass(word) for word in partition(2)) for found, _ in runs]
whole.confirm("On every sample", agree(integrals, [1] * len(runs), 30))
whole.note("The sequences must be identically distributed as well as independent, and `mu` a probability")
whole

# %%
second = Claim(
    "density.thm2.variance2",
    "The mean and the variance",
    sized,
    states="E[f_N] = fbar[k] and Var[f_N] = E[f_N]/(N*lambda[k]) - E[f_N]^2/N",
    uses=["density.count"],
    **common,
)
second.step("E[B/c] = N*p/c and Var[B/c] = N*p*(1 - p)/c^2", given=["B ~ Binomial(N, p)", "c > 0"], by="only")
second.step("lambda[k] > 0 and mu[k] = J[k]", by="only")
second.step(
    "E[f_N] = mu[k]/lambda[k] and Var[f_N] = mu[k]*(1 - mu[k])/(N*lambda[k]^2)",
    by=["only", binomial, 2, {1: {"B": "count(N, k)", "p": "mu[k]", "c": "N*lambda[k]"}}],
)
second.conclude("The second of the proof's two displays", by=["only", 2, 3])
second.confirm("Over every sample", agree(mean_of(lambda value: (value - example.mean) ** 2), example.variance, 30))
second

# %%
mean = Claim(
    "density.remark1",
    "The mean of the histogram",
    MODEL,
    states="(forall N, k in 1..oo: E[fhat(N, k)] = fbar[k]) and (E[fhat(2^k, k)] -> f_x as k -> oo)",
    uses=["density.thm2.variance2", "density.lemma2"],
    **common | {"place": "Remark 1"},
)
mean.step("forall N, k in 1..oo: E[fhat(N, k)] = fbar[k]")
mean.step("eventually k: E[fhat(2^k, k)] = fbar[k]", by=["only", 1])
mean.conclude(by=["only", 1, 2, "density.lemma2"])
mean.confirm("The mean over every sample", agree(mean_of(lambda value: value), skewed.average("11"), 30))
biases = {2**j: Cell.of(skewed, top.word(j), 2**j).bias(skewed(top)) for j in (4, 8, 12, 16)}
mean.confirm("For the ramp at 111..., the bias is `-2/N`", decays(biases, 1, -2))
mean

# %%
exact = common | {"uses": ["density.thm2.variance2"]}
bound = Claim(
    "density.thm2.variance_bound", "A bound on the variance", sized, states="Var[f_N] <= E[f_N]/(N*lambda[k])", **exact
)
bound.conclude(by=["only", second])
bound

# %%
split = Claim(
    "density.thm2.decomposition",
    "Bias and variance",
    sized,
    states="E[(f_N - f_x)^2] = E[f_N - f_x]^2 + Var[f_N] = (fbar[k] - f_x)^2 + fbar[k]/(N*lambda[k]) - fbar[k]^2/N",
    **exact,
)
split.conclude(by=["only", second])
squared_error = mean_of(lambda value: (value - skewed(top)) ** 2)
split.confirm("Over every sample, at 111...", agree(squared_error, example.mse(skewed(top)), 30))
split

# %% [markdown]
# That formula is the whole story. Its first term tends to 0 by Lemma 2, and its last because $N$ grows. **What is left
# is $\bar f_k/a_k$.**
#
# ### An erratum: the first display of the variance
#
# The proof gives the variance twice. The first time, its second term has lost a factor $1/N$, which makes it negative
# whenever the cell expects more than one sequence. Nothing rests on it.

# %%
display = "Var[f_N] = J[k]/(N*lambda[k]^2) - J[k]^2/{}".format
mended = Claim(
    "density.thm2.variance1.corrected", "The first display, mended", sized, states=display("(N*lambda[k]^2)"), **exact
)
mended.conclude(by=["only", second])
mended

# %% [markdown]
# Our counterexamples need a sample of fair sequences. The binary digits of independent uniform numbers are one. Digit
# $j$ of $u$ is 1 where $\sin(2^j \pi u) < 0$.

# %%
masses = "forall n in 1..oo: lambda[n] = 2^(-n)"
digits = Claim(
    "density.digits",
    "The digits of a uniform number are fair tosses",
    TOSSES[:2],
    let=let | TOSSES[2],
    states=" and ".join([*FAIR, masses]),
    uses=["density.fair-cells"],
)
in_digits = {"uniform.digits": {"X": "U[1]", "Y[j]": "Z[j]", "f(t)": "flat(t)"}}
digits.step(" and ".join(FAIR), by=["only", in_digits])
digits.conclude(by=["only", 1, {"density.fair-cells": {"Z[j]": "Z[j]", "x[j]": 1}}])
digits

# %%
slip = Claim(
    "density.thm2.variance1",
    "The variance of the histogram, as first displayed",
    sized,
    let=let,
    states=display("lambda[k]^2"),
    witness=[*TOSSES, {"N": 2, "k": 1}],
    place="Theorem 2",
    uses=["density.digits", "density.thm2.variance1.corrected"],
)
slip.step(masses, by=["only", digits])
slip.step(
    "J[k] = 1/2 and Var[f_N] = 1/2", "The printed value is 0", by=["only", 1, {mended: TOSSES[2] | {"N": 2, "k": 1}}]
)
slip.refute(
    witness="two fair sequences, in two cells",
    by=["only", 1, 2],
    severity="slip",
    corrected_by="density.thm2.variance1.corrected",
    survives="The bound that follows it, and the second display",
)
slip

# %% [markdown]
# ## The theorem
#
# With $N = 2^k$, one statement covers every case: the mean squared error tends to 0 just when $\bar f_k/a_k$ does.

# %%
theorem = Claim(
    "density.thm2",
    "Theorem 2, through the exact error: it gives both halves where `f_x > 0`",
    MODEL,
    states="MSE[k] - fbar[k]/a[k] -> 0 as k -> oo",
    uses=["density.thm2.decomposition", "density.lemma2"],
    **common,
)
rest = "(fbar[k] - f_x)^2 - fbar[k]^2/2^k"
theorem.step(f"MSE[k] - fbar[k]/a[k] = {rest}", given=["k in 1..oo"], by=["only", {split: {"N": "2^k"}}])
theorem.step(f"{rest} -> 0 as k -> oo", by=["only", "density.lemma2"])
theorem.conclude(by=["only", 1, 2])
theorem

# %% [markdown]
# The printed theorem joins two conditions. Both can be met, most simply if every sequence is $111\ldots$

# %%
grows, vanishes, inverse = (f"{limit} as k -> oo" for limit in ("a[k] -> oo", "MSE[k] -> 0", "1/a[k] -> 0"))
ones = ["iid(U)", "U[1] ~ Bernoulli(1)", model.example()[2]]
infinite, reciprocal = ({f"limit.{name}": {"x[k]": "a[k]"}} for name in ("infinite", "reciprocal"))
met = Claim(
    "density.thm2.example", "A case of the theorem", ones[:2], let=let | ones[2], states=f"({grows}) and ({vanishes})"
)
met.step("P[U[1] = 1] = 1")
met.step("forall i in 1..oo: U[i] = 1", by={"iid.surely": {"X[i]": "U[i]", "C(t)": "t = 1"}})
with met.suppose("k in 1..oo"):
    met.step("Z[1..k] = x[1..k] and forall i in 1..oo: X[i, 1..k] = x[1..k]", by=["only", 2])
    met.step("lambda[k] = 1 and count(2^k, k) = sum(1, i, 1, 2^k)", by=["only", 3])
    met.step("1/a[k] = 2^(-k) and fhat(2^k, k) = f_x and MSE[k] = 0", by=["only", 4])
met.step(inverse, by=["only", 5, {"limit.equal": {"x[k]": "1/a[k]", "y[k]": "2^(-k)", "L": 0}}])
met.step(vanishes, by=["only", 5, {"limit.equal": {"x[k]": "MSE[k]", "y[k]": 0, "L": 0}}])
met.conclude(by=["only", 4, 6, 7, infinite])
met

# %%
halves = common | {"example": ones, "uses": ["density.thm2", "density.lemma2", "density.thm2.example"]}
enough = Claim("density.thm2.sufficiency", "The condition is sufficient", [*MODEL, grows], states=vanishes, **halves)
enough.step(inverse, by=["only", reciprocal])
enough.step("fbar[k]/a[k] -> 0 as k -> oo", by=["only", 1, "density.lemma2"])
enough.conclude(by=["only", 2, theorem])
enough.note(
    "The introduction says that the usual condition, `N` times a cell's volume tending to infinity, does not work here."
    " It is this very condition. Only its version with the diameter `d_1` fails"
)
enough.note("The paper calls it important for consistency that the measures have no atoms. No step uses that")
enough

# %% [markdown]
# For the converse the paper notes that the variance is at most $\bar f_k/a_k$ and tends to 0, and concludes that
# $\bar f_k/a_k \to 0$. An upper bound cannot give that, but the exact variance does.

# %%
needed = Claim(
    "density.thm2.necessity",
    "The condition is necessary where the density is positive",
    [*MODEL, "f_x > 0", vanishes],
    states=grows,
    **halves,
)
needed.step("fbar[k]/a[k] -> 0 as k -> oo", by=["only", theorem])
needed.step("eventually k: fbar[k] > 0", by=["only", "density.lemma2"])
needed.step(inverse, by=["only", 1, 2, "density.lemma2"])
needed.conclude(by=["only", 3, infinite])
needed.note(
    "The printed proof of the necessity deduces that `N*lambda` tends to infinity from an upper bound on the variance,"
    " which says nothing of it. The exact variance closes the gap",
    gap=True,
)
needed

# %% [markdown]
# It does need $f(x) > 0$. Twice the first bit is a continuous density against the fair coin, and is 0 at $000\ldots$
# To sample from it, toss the coin and set the first bit to 1.

# %%
given_one = "P[W[1..k] = y[1..k]] = E[2*Z[1]*indicator(Z[1..k] = y[1..k])]"
first_bit = Claim(
    "density.first-bit",
    "The density of fair tosses after a first 1",
    FAIR,
    let={"W[j]": "if(j = 1, 1, Z[j])", "C": "indicator(Z[1..k] = y[1..k])"},
    states=f"forall k in 1..oo: forall y[]: {given_one}",
)
with first_bit.suppose("k in 1..oo"):
    each = {"X[j]": "Z[j]", "Y[j]": "W[j]", "g(j, t)": "if(j = 1, 1, t)", "n": "k"}
    first_bit.step("independent(W[1..k])", by=["only", {"independent.each": each}])
    for V in "WZ":
        term = f"P[{V}[j] = y[j]]"
        factored = {"independent.word": {"X[j]": f"{V}[j]", "x[j]": "y[j]", "n": "k", "m": "k"}}
        first_bit.step(
            f"P[{V}[1..k] = y[1..k]] = prod({term}, j, 1, k) = P[{V}[1] = y[1]]*prod({term}, j, 2, k)",
            by=["only", 1, factored, {"prod.first": {"f(j)": term, "a": 1, "b": "k"}}],
        )
    first_bit.step("prod(P[W[j] = y[j]], j, 2, k) = prod(P[Z[j] = y[j]], j, 2, k)", by="only")
    first_bit.step("Z[1..k] = y[1..k] implies Z[1] = y[1]", by="only")
    first_bit.step("E[2*Z[1]*C] = E[2*y[1]*C] = 2*y[1]*P[Z[1..k] = y[1..k]]", by=["only", 5])
    first_bit.step("2*y[1]*P[Z[1] = y[1]] = P[W[1] = y[1]]", by="only")
    first_bit.step(given_one, by=["only", 2, 3, 4, 6, 7])
first_bit.conclude(by=["only", 8])
first_bit

# %%
at_zero = let | {"f(y)": "2*y[1]", "x[j]": 0}
drawn_so = {"Z[j]": "digit(U[1], j)", "X[i, j]": "if(j = 1, 1, digit(U[i], j))"}
sampled = Claim(
    "density.first-bit.sample",
    "A sample from it",
    TOSSES[:2],
    let=at_zero | drawn_so,
    states=" and ".join([*FAIR, *model.DENSITY]),
    uses=["density.first-bit"],
)
sampled.step(" and ".join(FAIR), by=["only", in_digits])
sampled.conclude(by=["only", 1, {first_bit: {"Z[j]": "Z[j]"}}])
sampled

# %%
zero = Claim(
    "density.thm2.necessity_at_zero",
    "At a zero of the density the condition is not necessary",
    [*FAIR, *model.SAMPLE, *model.DENSITY],
    let=at_zero,
    states=f"({model.CONTINUOUS[0]}) and f_x = 0 and forall k in 1..oo: a[k] = 1 and MSE[k] = 0",
    example=[*TOSSES[:2], drawn_so],
    place="Theorem 2",
    uses=["density.first-bit.sample", "density.count", "density.fair-cells"],
)
with zero.suppose("epsilon > 0"):
    zero.step(model.near("1", "< epsilon"), by="only")
    zero.step(f"exists s in 1..oo: {model.near('s', '< epsilon')}", by=["only", 1])
with zero.suppose("k in 1..oo"):
    zero.step("Z[1..k] = x[1..k] implies f_Z = 0", by="only")
    zero.step("mu[k] = J[k] = 0 and lambda[k] = 2^(-k)", by=["only", 3, {"density.fair-cells": {"x[j]": 0}}])
    zero.step("E[(B/c)^2] = 0", given=["B ~ Binomial(N, p)", "p = 0", "c > 0"], by="only")
    no_count = {binomial: {"N": "2^k", "x[j]": 0}, 5: {"B": "count(2^k, k)", "N": "2^k", "p": "mu[k]", "c": "a[k]"}}
    zero.step("a[k] = 1 and MSE[k] = 0", by=["only", 4, no_count])
zero.conclude(by=["only", 2, 6])
zero.confirm(
    "For twice the binary expansion, too, it falls at 000...: it is `2^(-k) + 4^(-k) - 8^(-k)`, for `k` up to 3",
    agree([Cell.of(ramp(), "0" * j, 2**j).mse(0) for j in (1, 2, 3)], ["5/8", "19/64", "71/512"], 30),
)
zero.note(
    "This is no erratum: Section 3.4 defines continuity only for positive functions, and read so, Theorem 2 is true"
)
zero

# %% [markdown]
# A zero of the density is no guarantee, though. Against the coin with $P(1) = 1/3$, let $f = \frac98 (\frac34)^j$ on
# the sequences that start with exactly $j$ ones. It falls to 0 at $111\ldots$, but $a$ falls faster.
# The package derives the two masses of the cell, and $n$ is its count.

# %%
slow = vanishing()
thirds = {"lambda": slow.reference.mass("1") ** k, "fbar": slow.run_average(k), "mu": "fbar*lambda", "f": slow(top)}
worse = Claim(
    "density.thm2.diverges_at_zero",
    "At a zero of the density the error can also diverge",
    ["k in 1..oo", "n ~ Binomial(2^k, mu)"],
    let=thirds | {"a": "2^k*lambda"},
    states="f = 0 and E[(n/a - f)^2] >= (9/8)^k",
    place="Theorem 2",
)
worse.step("f = 0 and fbar = (3/4)^k and a = (2/3)^k")
worse.step("E[(n/a - f)^2] = fbar/a + fbar^2*(1 - 2^(-k))", by="only")
worse.conclude(by=["only", 1, 2])
worse.note("The two masses are the package's. That they are those of a density continuous at `x` is not checked here")
worse

# %% [markdown]
# ## Under the fair coin, the limit is Poisson
#
# With $a = 1$ the histogram is a count of rare events, and its noise never shrinks.

# %%
fairly = ["density.digits", "density.fair-cells"]
under_fair = {"let": let, "example": TOSSES}
counted, in_law = "count(2^k, k)", "count(2^k, k) -> Y in law as k -> oo"
poisson = Claim(
    "density.ext.poisson-limit",
    "Under the fair coin the histogram tends to a Poisson variable",
    [*MODEL, *FAIR, "Y ~ Poisson(f_x)"],
    states=f"(forall k in 1..oo: fhat(2^k, k) = {counted}) and ({in_law}) and (MSE[k] -> f_x as k -> oo)",
    uses=[*fairly, "density.count", "density.lemma2", "density.thm2"],
    **under_fair,
)
poisson.step("forall k in 1..oo: lambda[k] = 2^(-k) and mu[k] = J[k] = fbar[k]/2^k", by=["only", "density.fair-cells"])
poisson.step("2^k*mu[k] -> f_x as k -> oo", by=["only", 1, "density.lemma2"])
poisson.step(
    "mu[k] -> 0 as k -> oo",
    by=["only", 1, "density.lemma2", {"limit.equal": {"x[k]": "mu[k]", "y[k]": "fbar[k]/2^k", "L": 0}}],
)
poisson.step(f"{counted} ~ Binomial(2^k, mu[k])", given=["k in 1..oo"], by=["only", {binomial: {"N": "2^k"}}])
rare = {"X[n]": "count(2^n, n)", "k[n]": "2^n", "p[n]": "mu[n]", "m": "f_x", "Y": "Y"}
poisson.step(in_law, by=["only", 2, 3, 4, {"poisson-limit": rare}])
poisson.step("fbar[k]/a[k] -> f_x as k -> oo", by=["only", 1, "density.lemma2"])
poisson.conclude(by=["only", 1, 5, 6, theorem])

# %% [markdown]
# Take twice the binary expansion at $111\ldots$, where $f = 2$.

# %%
deep = {2**j: Cell.of(ramp(), top.word(j), 2**j) for j in (3, 6, 9, 12, 15)}
limits = {f"chance of {n}": exp(-2) * 2**n / factorial(n) for n in range(3)} | {"mean squared error": 2}
rows = {size: [*(at.chance(n).evalf(30) for n in range(3)), at.mse(2)] for size, at in deep.items()}
columns = {name: {size: row[i] for size, row in rows.items()} for i, name in enumerate(limits)}
gaps = [{size: value - limits[name] for size, value in columns[name].items()} for name in limits]
poisson.confirm("Each column below is within `O(1/N)` of its limit", decays(gaps, 1))
table({name: column | {"limit": limits[name]} for name, column in columns.items()}, index="`N`", digits=5)

# %% [markdown]
# ## The picture
#
# The top row is the paper's histogram of that density, for three sample sizes. It has more bars as $N$ grows, and they
# come no nearer to the line. The bottom row uses **the same samples**, at a third of the depth.

# %%
rng = np.random.default_rng(1)
samples = {j: ramp().sample(rng, 2**j, j) for j in (3, 6, 9)}
panels = {f"$N = {2**j}$, depth {j // part}": histogram(samples[j], j // part) for part in (1, 3) for j in samples}
drawn = [found.density(word) for found in panels.values() for word in partition(found.depth)]
recounted = [
    (samples[j][:, : j // part] == [*map(int, word)]).all(axis=1).mean() * 2 ** len(word)
    for part in (1, 3)
    for j in samples
    for word in partition(j // part)
]
poisson.confirm("Each bar of the figure, counted afresh", agree(drawn, recounted, 14))
histograms(panels, truth=ramp())

# %%
poisson

# %% [markdown]
# ### An erratum: convergence in probability
#
# After the theorem the paper concludes that $f_N(x) \to f(x)$ in probability at every point of continuity, with no
# condition. Where the density is positive, it needs the theorem's own.

# %%
consistent = "fhat(2^k, k) -> f_x in probability as k -> oo"
when = Claim(
    "density.post.in_probability.corrected",
    "The histogram converges in probability if `N*lambda` tends to infinity",
    [*MODEL, grows],
    let=let,
    states=consistent,
    example=ones,
    place="Section 4",
    uses=["density.thm2.sufficiency", "density.thm2.example"],
)
when.conclude(by=["only", enough, {"in-probability.mean-square": {"X[k]": "fhat(2^k, k)", "X": "f_x"}}])
when

# %% [markdown]
# Where the density is positive, nothing less will do. A cell that expects few sequences is often empty, and the
# estimate is then 0.

# %%
empty = Claim(
    "density.post.empty-cell",
    "A light cell is often empty",
    ["B ~ Binomial(N, p)", "N*p <= b", "N >= 2*b > 0", "c > 0", "y > 0"],
    states="P[abs(B/c - y) > y/2] >= exp(-2*b)",
)
empty.step("p <= 1/2 and log(1 - p) >= -2*p")
empty.step("P[abs(B/c - y) > y/2] >= P[B = 0] = (1 - p)^N >= exp(-2*b)")
empty.conclude()
empty

# %%
only_if = Claim(
    "density.post.in_probability.necessity",
    "Where the density is positive, it converges in probability only then",
    [*MODEL, "f_x > 0"],
    let=let | {"Q[k]": "P[abs(fhat(2^k, k) - f_x) > f_x/2]", "b": "2*f_x*(abs(C) + 1)"},
    states=f"({consistent}) implies ({grows}) and ({inverse})",
    example=model.example(),
    uses=["density.count", "density.lemma2", "density.post.empty-cell"],
)
at_depth = {binomial: {"N": "2^k"}}
in_cell = {"B": counted, "N": "2^k", "p": "mu[k]", "c": "a[k]", "y": "f_x", "b": "b"}
only_if.step("defined(fhat(2^k, k))", given=["k in 1..oo"], by=["only", at_depth])
with only_if.suppose("k in 1..oo", "fbar[k] < 2*f_x", "2*b/2^k < 1"):
    only_if.step("2^k*mu[k] = 2^k*J[k] = a[k]*fbar[k] <= b", given=["a[k] <= C"], by="only")
    only_if.step("Q[k] >= exp(-2*b)", given=["a[k] <= C"], by=["only", 2, at_depth, {empty: in_cell}])
    only_if.step("a[k] <= C implies Q[k] >= exp(-2*b)", by=["only", 3])
    only_if.step("a[k] > C", given=["Q[k] < exp(-2*b)"], by=["only", 4])
only_if.step("(eventually k: fbar[k] < 2*f_x) and eventually k: 2*b/2^k < 1", by=["only", "density.lemma2"])
with only_if.suppose(consistent):
    tail = {"in-probability.random": {"X[k]": "fhat(2^k, k)", "X": "f_x", "epsilon": "f_x/2"}}
    only_if.step("Q[k] -> 0 as k -> oo", by=["only", 1, tail])
    only_if.step("eventually k: Q[k] < exp(-2*b)", by=["only", 7])
    only_if.step("eventually k: a[k] > C", by=["only", 6, 8, 5])
    only_if.step(grows, by=["only", 9])
    only_if.step(f"({grows}) and ({inverse})", by=["only", 10, reciprocal])
only_if.conclude(by=["only", 11])
only_if

# %%
flat = Cell("N", 1 / cell.size, 1 / cell.size)
always = Claim(
    "density.post.in_probability",
    "The histogram converges in probability at every point of continuity",
    MODEL,
    let=let | {"q(N)": 1 - flat.chance(1)},
    states=consistent,
    witness=TOSSES,
    place="Section 4",
    uses=["density.digits", "density.post.in_probability.necessity"],
)
always.step(masses, by=["only", digits])
always.step("1/a[k] -> 1 as k -> oo", by=["only", 1, {"limit.equal": {"x[k]": "1/a[k]", "y[k]": 1, "L": 1}}])
always.step(f"({consistent}) implies ({grows}) and ({inverse})", by=["only", 1, only_if])
always.step("limit(q(N), N, oo) = 1 - exp(-1)", "This is the chance that the estimate is off by 1 or more", by="only")
always.refute(
    witness="the fair coin as both measures: the estimate is off by 1 or more with a chance near 63%",
    severity="hypothesis",
    corrected_by="density.post.in_probability.corrected",
    main=True,
    survives="Theorem 2, the convergence of the mean, and consistency almost everywhere against a biased coin",
    by=["only", 1, 2, 3],
)
missed = Rational(sum(1 for error in errors if error >= 1), 256)
always.confirm("`q(4)` for the case by hand", agree(missed, 1 - flat.chance(1).subs("N", 4), 30))
always.note("Section 4 chooses `N = 2^k` so that `1/N` matches a cell's mass. That match is what breaks consistency")
always

# %% [markdown]
# ## To be fair: a biased coin
#
# The paper allows other reference measures, and it would be wrong to say that its estimator never works. Against a coin
# with $P(1) = p \ne 1/2$, each bit of $x$ multiplies $a$ by $r_1 = 2p$ or by $r_0 = 2(1 - p)$. A typical sequence has
# more of the likelier bit, so its cell is heavy. But every cylinder has a point $x$ that ends in the rarer bit for
# ever. By Theorem 2, where the density is continuous and positive, the histogram is consistent at the first kind of
# point and not at the second.

# %%
biased = bernoulli(Symbol("p"))
factors = {"r_0": 2 * biased.mass("0"), "r_1": 2 * biased.mass("1"), "D": "p*log(r_1) + (1 - p)*log(r_0)"}
weight = {"a(y, k)": "2^k*P[Z[1..k] = y[1..k]]"}
heavy, light = "a(Z[1..oo], k) -> oo almost surely as k -> oo", "a(x[1..oo], k) -> 0 as k -> oo"
rarer = [model.bits("x"), "s in 1..oo", "forall j in s..oo: x[j] = indicator(p < 1/2)"]
typical = Claim(
    "density.ext.consistency-set",
    "Against a biased coin the condition holds almost everywhere, and fails on a dense set",
    ["iid(Z)", "Z[1] ~ Bernoulli(p)", "0 < p < 1", "p != 1/2", *rarer],
    let=factors | weight,
    states=f"({heavy}) and ({light})",
    example={"p": "1/3", "x[j]": 1, "s": 1},
)
typical.step("log(r) > 1 - 1/r", given=["r > 0", "r != 1"], by="only")
typical.step("D > 0", by=["only", {1: [{"r": "r_0"}, {"r": "r_1"}]}])
typical.step("0 < min(r_0, r_1) < 1", by="only")
typical.cite("Strong law of large numbers", "`log(a)` is a sum of `k` independent terms of mean `D`", admits=heavy)
typical.argue("From position `s` on, each bit of `x` multiplies `a` by the smaller factor", admits=light)
typical.conclude(by=["only", 4, 5])

# %% [markdown]
# With $p = 1/3$ and $f = 1$, the histogram is consistent where the long-run share of ones is under
# $\log_2(4/3) \approx 0.415$, and not where it is over. A typical point has the share $1/3$, so it is consistent there.
# But in the long run its mean squared error falls by only 5.5% with each doubling of the sample.

# %%
third = uniform("bernoulli(1/3)")
growth = evaluate("D", {"p": "1/3"}, let=factors)
border = evaluate("log(r_0)/(log(r_0) - log(r_1))", {"p": "1/3"}, let=factors)
typical.confirm("The share of ones at which `a` stops growing", agree([border] * 2, [np.log2(4 / 3), "0.415"], 3))
logs = third.reference.log_mass(third.sample(rng, 2000, 200)) / 200 + np.log(2)
typical.confirm("`log(a)/k` at random points, for `k = 200`", averages(logs, growth))
typical.confirm("The fall with each doubling", agree(1 - exp(-growth), "0.055", 2))

periods = ("0", "001", "00101", "01", "1")
cells = {period: {j: Cell.of(third, Point("", period).word(j), 2**j) for j in range(1, 61)} for period in periods}
paths = {f"{period} repeated": {j: at.mse(1) for j, at in cells[period].items()} for period in periods}
gains = [Rational(2, 3) ** period.count("1") * Rational(4, 3) ** period.count("0") for period in periods]
expected = [gain ** (-60 // len(period)) - Rational(1, 2**60) for gain, period in zip(gains, periods, strict=True)]
typical.confirm(
    "The ends of the curves, from `MSE = 1/a - 1/N`", agree([path[60] for path in paths.values()], expected, 30)
)
curves(paths, x="depth $k$, with $N = 2^k$", y="mean squared error", log="y")

# %%
typical

# %% [markdown]
# No choice of reference measure rescues every point. A continuous density is positive on some cylinder. Start there,
# and always take the lighter half: that leads to a point where $f > 0$ and $a$ is bounded.

# %%
lighter = f"exists y[]: ({model.bits('y')}) and y[1..s] = x[1..s]"
lighter += " and forall k in s..oo: a(y[1..oo], k) <= a(x[1..oo], s)"
nowhere = Claim(
    "density.ext.lighter-half",
    "For any reference measure, the condition fails somewhere in each cylinder",
    [*model.REFERENCE, *rarer[:2]],
    let=weight,
    states=lighter,
    example=model.example("Z", "x"),
)
nowhere.step("2^(k + 1)*min(u, v) <= 2^k*(u + v)", "`u` and `v` are the masses of a cell's two halves", by="only")
nowhere.argue("Choose each bit after the first `s` so as to go to the lighter half", admits=lighter)
nowhere

# %% [markdown]
# ## The repair
#
# Nothing in the exact formula used $N = 2^k$. Let the cells shrink more slowly than the sample grows, as in the bottom
# row of the picture, and the same estimator is consistent under the fair coin.

# %%
repair = Claim(
    "density.ext.repair",
    "With a third of the depth it is consistent",
    [*MODEL, *FAIR],
    states="E[(fhat(2^(3*k), k) - f_x)^2] -> 0 as k -> oo",
    uses=[*fairly, "density.lemma2", "density.thm2.decomposition"],
    **under_fair,
)
error = "(fbar[k] - f_x)^2 + fbar[k]/4^k - fbar[k]^2/8^k"
repair.step(
    f"E[(fhat(2^(3*k), k) - f_x)^2] = {error}",
    given=["k in 1..oo"],
    by=["only", "density.fair-cells", {split: {"N": "2^(3*k)"}}],
)
repair.step(f"{error} -> 0 as k -> oo", by=["only", "density.lemma2"])
repair.conclude(by=["only", 1, 2])
repair

# %% [markdown]
# [A later notebook](07_free_depth.ipynb) finds the best depth.
#
# Next: [Theorem 3](06_theorem_3.ipynb).
