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
# $$f_N(x) = \frac{n}{N \lambda}.$$
#
# Here and below $\mu$ and $\lambda$ stand for the two masses of the cell. We write $f$ for $f(x)$, $f_k = \mu/\lambda$
# for the cell's average, and $a = N\lambda$. Theorem 2 says that, where the density is continuous, the mean squared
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
from binseq_sym.density import Cell, Point, all_samples, bernoulli, fair, histogram, partition, ramp, uniform
from binseq_sym.density import hypotheses as model
from binseq_sym.density.staircase import vanishing
from binseq_sym.plots import curves, table
from binseq_sym.plots.histograms import histograms

cell, k = Cell(), Symbol("k")
let = {"f_k": "mu/lambda", "a": "N*lambda", "M": cell.mean, "V": cell.variance, "MSE": cell.mse("f")}
given = ["integer(N)", "N >= 1", "lambda > 0", "0 <= mu <= 1"]

# %% [markdown]
# ## A case by hand
#
# Let the data be fair tosses too, so that $f = 1$ everywhere. With $k = 2$ there are four cells and four sequences,
# and $f_N(x) = n/(4 \cdot \frac14)$ is just the count $n$. Of the $4^4 = 256$ equally likely samples, $3^4 = 81$ miss
# the cell of $x$ and estimate 0. Only $4 \cdot 3^3 = 108$ give the right answer.

# %%
estimates = [histogram(words, depth=2, exact=True).density("00") for words, _ in all_samples(uniform(), 4, 2)]
{value: estimates.count(value) for value in range(5)}

# %% [markdown]
# So the mean squared error is $(81 + 54 + 4 \cdot 12 + 9)/256 = 3/4$. More data do not help: each doubling of $N$ also
# halves the cell, which goes on holding one sequence on average.

# %%
coin = {"N": "2^k", "lambda": fair().mass("0") ** k}
hand = Claim(
    "density.thm2.by-hand",
    "For fair tosses the error grows with the sample",
    ["integer(k)", "k >= 1"],
    let=let | coin | {"mu": "lambda", "f": 1, "f_N": cell.estimate("n")},
    place="Section 4",
)
hand.step("a = 1 and f_N = n", why="The estimate is the count")
hand.step("MSE = (81 + 54 + 4*12 + 9)/256", given=["k = 2"], why="From the binomial law, as derived below")
hand.step("MSE = 1 - 2^(-k)")
errors = [(value - 1) ** 2 for value in estimates]
hand.confirm("The mean over the 256 samples", agree(sum(errors) / 256, Cell.of(uniform(), "00", 4).mse(1), 30))
hand

# %% [markdown]
# ## The exact error
#
# Each sequence lies in the cell with chance $\mu$, so the count is binomial. `Cell` derives the mean $M$, the variance
# $V$ and the mean squared error from that. To test it with no binomial law, we also run the estimator on every sample
# of four words of two bits, for a *ramp*: three times the binary expansion, against a coin with $P(1) = 1/3$.

# %%
skewed, top = ramp("1/3"), Point("", "1")
runs = [(histogram(words, 2, skewed.reference, exact=True), chance) for words, chance in all_samples(skewed, 4, 2)]
example = Cell.of(skewed, "11", size=4)


def mean_of(function):
    """The mean of a function of the estimate on [11], over every sample."""
    return sum(chance * function(found.density("11")) for found, chance in runs)


# %%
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
whole = Claim(
    "density.eq4.1.integral",
    "The histogram integrates to 1",
    given,
    let={"f_N": cell.estimate("n"), "F_N": "n/N"},
    place="equation 4.1",
)
whole.step("f_N = F_N/lambda and f_N*lambda = n/N", why="It is (4.1), and this is its integral over one cell")
whole.argue("Each sequence lies in just one cell, so the counts sum to `N`, and the histogram integrates to 1")
integrals = [sum(found.density(word) * skewed.reference.mass(word) for word in partition(2)) for found, _ in runs]
whole.confirm("On every sample", agree(integrals, [1] * len(runs), 30))
whole.note("The sequences must be identically distributed as well as independent, and `mu` a probability")
whole

# %%
mean = Claim(
    "density.remark1",
    "The mean of the histogram",
    given,
    let=let | {"G(s)": cell.generating("s")},
    assume="The density is continuous at `x`",
    place="Remark 1",
    uses=["density.lemma2"],
)
mean.step("M = G'(1)/(N*lambda) = f_k", given=["mu < 1"], why="`G(s)` is the mean of `s^n`")
mean.step("M = f_k", why="Also for a cell that has all the mass")
mean.argue("So the mean of `f_N(x)` is the cell's average `f_k`, which by Lemma 2 tends to `f(x)`")
mean.confirm("The mean over every sample", agree(mean_of(lambda value: value), skewed.average("11"), 30))
biases = {2**j: Cell.of(skewed, top.word(j), 2**j).bias(skewed(top)) for j in (4, 8, 12, 16)}
mean.confirm("For the ramp at 111..., the bias is `-2/N`", decays(biases, 1, -2))
mean

# %%
second = Claim(
    "density.thm2.variance2",
    "The variance",
    given,
    let=let | {"G(s)": cell.generating("s")},
    place="Theorem 2",
)
second.step("V = (G''(1) + G'(1) - G'(1)^2)/a^2", given=["mu < 1"], why="`G(s)` is the mean of `s^n`")
second.step("V = M/(N*lambda) - M^2/N", why="The second of the proof's two displays")
second.confirm("Over every sample", agree(mean_of(lambda value: (value - example.mean) ** 2), example.variance, 30))
second

# %%
bound = Claim(
    "density.thm2.variance_bound",
    "A bound on the variance",
    given,
    let=let | {"B": "M/(N*lambda)"},
    place="Theorem 2",
)
bound.step("B - V = M^2/N")
bound.step("0 <= V <= B")
bound

# %%
split = Claim("density.thm2.decomposition", "Bias and variance", given, let=let, place="Theorem 2")
split.step("MSE = (M - f)^2 + V", why="Each of the three is derived on its own")
split.step("MSE = (f_k - f)^2 + f_k/a - f_k^2/N")
squared_error = mean_of(lambda value: (value - skewed(top)) ** 2)
split.confirm("Over every sample, at 111...", agree(squared_error, example.mse(skewed(top)), 30))
split

# %% [markdown]
# That formula is the whole story. Its first term tends to 0 by Lemma 2, and its last because $N$ grows. **What is left
# is $f_k/a$.**
#
# ### An erratum: the first display of the variance
#
# The proof gives the variance twice. The first time, its second term has lost a factor $1/N$, which makes it negative
# whenever the cell expects more than one sequence. Nothing rests on it.

# %%
mended = Claim("density.thm2.variance1.corrected", "The first display, mended", given, let=let, place="Theorem 2")
mended.step("V = mu/(N*lambda^2) - mu^2/(N*lambda^2)")
mended

# %%
last = Cell.of(ramp(), "111", size=8)
slip = Claim(
    "density.thm2.variance1",
    "The first display of the variance",
    given,
    let=let | {"W": "mu/(N*lambda^2) - mu^2/lambda^2"},
    place="Theorem 2",
)
slip.step("W = (1 - N*mu)*f_k/a and V - W = f_k^2*(1 - 1/N)", why="`W` is the display as printed")
slip.refute(
    "V = W",
    at={"N": last.size, "mu": last.mass, "lambda": last.reference},
    witness="the cell [111], for twice the binary expansion against the fair coin",
    severity="slip",
    corrected_by="density.thm2.variance1.corrected",
    survives="The bound that follows it, and the second display",
)
slip

# %% [markdown]
# ## The theorem
#
# In each limit below, $k \to \infty$ with $N = 2^k$, and the density is continuous at $x$.

# %%
setting = {"assume": "`N = 2^k` grows, and the density is continuous at `x`", "place": "Theorem 2"}
known = ["density.remark1", "density.thm2.decomposition"]
small = ["0 < epsilon <= 1", "abs(f_k - f) <= epsilon"]
enough = Claim("density.thm2.sufficiency", "The condition is sufficient", given, let=let, uses=known, **setting)
ceiling = "epsilon^2 + (f + epsilon)*epsilon"
enough.step(f"0 <= MSE <= {ceiling}", given=[*small, "a >= 1/epsilon"])
enough.step(f"limit({ceiling}, epsilon, 0) = 0")
enough.argue("If `a` tends to infinity, then for each `epsilon` the hypotheses of step 1 hold from some `k` on")
enough.argue("Hence if `N*lambda` tends to infinity, the mean squared error of `f_N(x)` tends to 0")
enough.note(
    "The introduction says that the usual condition, `N` times a cell's volume tending to infinity, does not work here."
    " It is this very condition. Only its version with the diameter `d_1` fails"
)
enough.note("The paper calls it important for consistency that the measures have no atoms. No step uses that")
enough

# %% [markdown]
# For the converse the paper notes that $V \le f_k/a$ and $V \to 0$, and concludes that $f_k/a \to 0$. An upper bound
# cannot give that, but the exact variance does.

# %%
needed = Claim(
    "density.thm2.necessity",
    "The condition is necessary where the density is positive",
    [*given, "f > 0"],
    let=let | {"a_0": "f/(2*epsilon*(1 + 4*f^2))"},
    uses=known,
    **setting,
)
needed.step("f_k/a <= MSE + f_k^2/N")
needed.step("a >= a_0", given=["f/2 <= f_k <= 2*f", "f_k/a <= epsilon + f_k^2/N", "1/N <= epsilon"])
needed.step("limit(a_0, epsilon, 0, right) = oo")
needed.argue("If `MSE` tends to 0, then for each `epsilon` the hypotheses of step 2 hold from some `k` on")
needed.argue("Hence where `f(x) > 0`, the mean squared error tends to 0 only if `N*lambda` tends to infinity")
needed.note("The printed proof deduces this from an upper bound on the variance, which says nothing of `a`", gap=True)
needed

# %% [markdown]
# It does need $f(x) > 0$. Twice the binary expansion is a continuous density against the fair coin, and is 0 at
# $000\ldots$

# %%
bottom = Point("", "0")
zero = Claim(
    "density.thm2.necessity_at_zero",
    "At a zero of the density the condition is not necessary",
    ["k >= 1"],
    let=let | coin | {"mu": ramp().tail(k) * coin["lambda"], "f": ramp()(bottom)},
    place="Theorem 2",
)
falling = "2^(-k) + 4^(-k) - 8^(-k)"
zero.step(f"f = 0 and f_k = 2^(-k) and MSE = {falling}")
zero.step(f"a = 1 and limit({falling}, k, oo) = 0")
zero.argue("So at a point of continuity the mean squared error can tend to 0 while `N*lambda = 1`")
exact = [Cell.of(ramp(), bottom.word(j), 2**j).mse(0) for j in (1, 2, 3)]
zero.confirm("From the cells' own masses, for `k` up to 3", agree(exact, ["5/8", "19/64", "71/512"], 30))
zero.note(
    "This is no erratum: Section 3.4 defines continuity only for positive functions, and read so, Theorem 2 is true"
)
zero

# %% [markdown]
# A zero of the density is no guarantee, though. Against the coin with $P(1) = 1/3$, let $f = \frac98 (\frac34)^j$ on
# the sequences that start with exactly $j$ ones. It falls to 0 at $111\ldots$, but $a$ falls faster.

# %%
slow, thirds = vanishing(), {"N": "2^k", "lambda": vanishing().reference.mass("1") ** k}
worse = Claim(
    "density.thm2.diverges_at_zero",
    "At a zero of the density the error can also diverge",
    ["k >= 1"],
    let=let | thirds | {"mu": slow.run_average(k) * thirds["lambda"], "f": slow(top)},
    place="Theorem 2",
)
worse.step("f = 0 and f_k = (3/4)^k and a = (2/3)^k")
rising = "(9/8)^k"
worse.step(f"MSE >= f_k/a = {rising}")
worse.step(f"limit({rising}, k, oo) = oo")
worse.argue("So at a point of continuity where the density is 0, the mean squared error can tend to infinity")
worse

# %% [markdown]
# One statement covers every case.

# %%
theorem = Claim(
    "density.thm2",
    "Theorem 2",
    given,
    let=let,
    uses=["density.thm2.sufficiency", "density.thm2.necessity"],
    **setting,
)
theorem.step("abs(MSE - f_k/a) <= (f_k - f)^2 + f_k^2/N", why="The right side tends to 0")
theorem.argue(
    "So the mean squared error tends to 0 if and only if `f_k/a` does."
    " Where `f(x) > 0`, that is if and only if `N*lambda` tends to infinity"
)
theorem

# %% [markdown]
# ## Under the fair coin, the limit is Poisson
#
# With $a = 1$ the histogram is a count of rare events, and its noise never shrinks.

# %%
poisson = Claim(
    "density.ext.poisson-limit",
    "Under the fair coin the histogram tends to a Poisson variable",
    ["N >= 1", "0 <= s <= 1"],
    let=let | {"lambda": "1/N", "f_N": cell.estimate("n"), "G(mu, N)": cell.generating("s")},
    assume="`lambda` is the fair coin, `N = 2^k` grows, and the density is continuous at `x`",
    uses=["density.remark1", "density.thm2.by-hand"],
)
poisson.step("f_N = n and mu = f_k/N", why="So the mean of `s^f_N` is `G(f_k/N, N)`")
poisson.step("limit(G(c/N, N), N, oo) = exp(c*(s - 1))", given=["c >= 0"])
poisson.step("G'(mu, N) <= 0", given=["0 <= mu < 1"])
poisson.argue("Since `G` is monotone and `f_k` tends to `f`, `G(f_k/N, N)` is squeezed to the limit `exp(f*(s - 1))`")
poisson.cite("Continuity theorem for generating functions", "that limit generates the Poisson law of mean `f`")
poisson.step("MSE - f = (f_k - f) + (f_k - f)^2 - f_k^2/N", why="Each term tends to 0")
poisson.argue("Hence `f_N(x)` tends in law to a Poisson variable of mean `f(x)`, and its mean squared error to `f(x)`")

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
counted = [
    (samples[j][:, : j // part] == [*map(int, word)]).all(axis=1).mean() * 2 ** len(word)
    for part in (1, 3)
    for j in samples
    for word in partition(j // part)
]
poisson.confirm("Each bar of the figure, counted afresh", agree(drawn, counted, 14))
histograms(panels, truth=ramp())

# %%
poisson

# %% [markdown]
# ### An erratum: convergence in probability
#
# After the theorem the paper concludes that $f_N(x) \to f(x)$ in probability at every point of continuity, with no
# condition. Here is what is true.

# %%
when = Claim(
    "density.post.in_probability.corrected",
    "When the histogram converges in probability",
    given,
    let=let | {"P_0": cell.chance(0)},
    assume=setting["assume"],
    place="Section 4",
    uses=["density.remark1", "density.thm2.sufficiency"],
)
when.cite(
    "Markov's inequality",
    "it converges if `a` tends to infinity, since then the mean squared error tends to 0;"
    " and if `f = 0`, since it is not negative and its mean tends to 0",
)
few, concave = "N*mu <= 2*f*A", "log(1 - mu) >= -2*mu"
when.step(
    few,
    given=["a <= A", "f_k <= 2*f"],
    why="Otherwise `f > 0`, and `a` is under some `A` for infinitely many `k`. Along those, `mu` tends to 0",
)
when.step(concave, given=["mu <= 1/2"])
when.step("log(P_0) >= -4*f*A", given=["mu <= 1/2", concave, few], why="`P_0` is the chance of an empty cell")
when.argue("An empty cell makes the estimate 0. So along those `k` it is off by `f` with a chance that stays above 0")
when.argue("Hence `f_N(x)` tends to `f(x)` in probability if and only if `f(x) = 0` or `N*lambda` tends to infinity")
when

# %%
flat = Cell("N", 1 / cell.size, 1 / cell.size)
always = Claim(
    "density.post.in_probability",
    "The histogram converges in probability at every point of continuity",
    let={"f_N": flat.estimate("n"), "P": 1 - flat.chance(1)},
    place="Section 4",
    uses=["density.thm2.by-hand"],
)
always.step(
    "abs(f_N - 1) >= 1",
    given=["integer(n)", "n != 1"],
    why="For fair tosses `f = 1` is continuous, and the error is 1 or more with the chance `P` that `n != 1`",
)
always.step("limit(P, N, oo) = 1 - exp(-1)")
always.refute(
    "limit(P, N, oo) = 0",
    witness="the fair coin as both measures, at any point: the estimate is off by 1 or more with a chance near 63%",
    severity="error",
    corrected_by="density.post.in_probability.corrected",
    main=True,
    survives="Theorem 2, the convergence of the mean, and consistency almost everywhere against a biased coin",
)
missed = Rational(sum(1 for error in errors if error >= 1), 256)
always.confirm("`P` for the case by hand", agree(missed, 1 - flat.chance(1).subs("N", 4), 30))
always.note("Section 4 chooses `N = 2^k` so that `1/N` matches a cell's mass. That match is what breaks consistency")
always

# %% [markdown]
# ## To be fair: a biased coin
#
# The paper allows other reference measures, and it would be wrong to say that its estimator never works. Against a coin
# with $P(1) = p \ne 1/2$, each bit of $x$ multiplies $a$ by $r_1 = 2p$ or by $r_0 = 2(1 - p)$. A typical sequence has
# more of the likelier bit, so its cell is heavy.

# %%
biased = bernoulli(Symbol("p"))
factors = {"r_0": 2 * biased.mass("0"), "r_1": 2 * biased.mass("1"), "D": "p*log(r_1) + (1 - p)*log(r_0)"}
typical = Claim(
    "density.ext.consistency-set",
    "Against a biased coin it is consistent almost everywhere, and fails on a dense set",
    ["0 < p < 1", "p != 1/2"],
    let=factors,
    assume="`lambda` is a coin of bias `p`, `N = 2^k` grows, and the density is continuous and positive",
    uses=["density.thm2"],
)
typical.cite(
    "Strong law of large numbers",
    "`log(a)` is a sum of `k` independent terms of mean `D`, so for almost every `x`, `log(a)/k` tends to `D`",
)
tangent = "log(r) > 1 - 1/r"
typical.step(tangent, given=["r > 0", "r != 1"])
typical.step("0 < r_0 != 1 and 0 < r_1 != 1", why="So that holds for both factors")
typical.step(
    "D > 0", given=[tangent.replace("r", r) for r in ("r_0", "r_1")], why="So `a` tends to infinity at those points"
)
typical.step("0 < min(r_0, r_1) < 1", why="But where `x` ends in the rarer bit for ever, `a` tends to 0")
typical.argue("Every cylinder has such a point, and a null set of `lambda` is one of `mu`")
typical.argue("So against a biased coin the histogram is consistent almost everywhere, and inconsistent on a dense set")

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
# No choice of reference measure rescues every point.

# %%
nowhere = Claim(
    "density.ext.lighter-half",
    "No reference measure makes it consistent everywhere",
    ["N >= 1", "lambda_0 > 0", "lambda_1 > 0", "lambda = lambda_0 + lambda_1"],
    assume="`N = 2^k` grows, every cylinder has a positive reference mass, and the density is continuous",
    uses=["density.post.in_probability.corrected"],
)
nowhere.step("2*N*min(lambda_0, lambda_1) <= N*lambda", why="Going to a cell's lighter half does not raise `a`")
nowhere.argue(
    "The density is positive on some cylinder. Start there, and always take the lighter half."
    " That leads to a point where `f(x) > 0` and `a` is bounded"
)
nowhere.argue("So for any reference measure and continuous density, at some `x` the histogram is inconsistent")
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
    ["k >= 1"],
    let=let | coin | {"N": "8^k", "mu": "c*lambda"},
    assume="`lambda` is the fair coin, `N = 8^k` grows, and the density is continuous at `x`",
    uses=["density.remark1"],
)
repair.step("f_k = c and a = 4^k and MSE <= (c - f)^2 + c/4^k")
repair.argue(
    "Since `f_k` tends to `f(x)`, with `N = 8^k` and the fair coin the mean squared error tends to 0 at every point of"
    " continuity"
)
repair

# %% [markdown]
# ## What was taken on trust
#
# Markov's inequality, the strong law and the continuity theorem are cited. Prose carries each inequality to its limit.
# Lemma 2 is proved in [the previous notebook](04_lemma_2.ipynb), and [a later one](07_free_depth.ipynb) finds the best
# depth.
#
# Next: [Theorem 3](06_theorem_3.ipynb).
