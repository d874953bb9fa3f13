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
# # The repair: choose the depth apart from the sample size
#
# The paper ties the depth $k$ to the sample by $N = 2^k$, and [that is why its histogram fails](05_theorem_2.ipynb).
# Here $N$ and $k$ are free. A cell has the mass $\mu$ under the data's law and $\lambda$ under the reference measure,
# and holds $n$ of the sample. The estimate on it is still $n/(N\lambda)$, and $f_k = \mu/\lambda$ is its average
# density. The reference measure is a probability. The *risk* is the mean of $\int (f_N - f)^2 \, d\lambda$.
#
# **With a free depth the histogram is consistent, at a polynomial rate.** We find its exact risk, the best depth, a way
# to choose the depth from the data, and exact intervals. `binseq density` applies all of this to a file of words.

# %%
import numpy as np
from scipy.stats import binom
from sympy import Rational, Symbol

from binseq_sym import Claim, agree, averages, below, decays
from binseq_sym.density import (
    Cell,
    all_samples,
    clopper_pearson,
    histogram,
    integrated_risk,
    leave_one_out,
    partition,
    rademacher,
    ramp,
)
from binseq_sym.plots import curves, table
from binseq_sym.plots.histograms import FINEST, heights, histograms

cell = Cell()
let = {"f_k": "mu/lambda", "MSE(f)": cell.mse("f")}
given = ["integer(N)", "N >= 1", "0 < lambda <= 1", "0 <= mu <= 1"]

# %% [markdown]
# ## What is limited is the depth
#
# The paper concludes that the sample must grow exponentially, and calls that a restriction on sampling. Exponential in
# the *depth* is right, and $N = 2^k$ is not even enough. But we choose the depth. It is the usual condition
# $Nh \to \infty$ for bins of width $h = 2^{-k}$.

# %%
limited = Claim(
    "density.post.exponential",
    "Consistency limits the depth, and not the sample",
    given,
    let=let,
    assume="The reference measure is a probability; the density is continuous and positive, so it lies between some"
    " `b > 0` and `K`; and `k` tends to infinity",
    place="Section 4",
    uses=["density.thm2.decomposition", "density.lemma2"],
)
limited.argue(
    "Always taking the lighter half leads to a point whose cell has `lambda <= 2^(-k)` at every depth, and so in the"
    " end `mu <= 1/2`"
)
limited.step("MSE(f) >= (b/2)*2^k/N", given=["lambda <= 2^(-k)", "mu <= 1/2", "f_k >= b > 0"])
limited.step(
    "MSE(f) <= (f_k - f)^2 + K*2^k/N", given=["lambda = 2^(-k)", "f_k <= K"], why="Conversely, under the fair coin"
)
limited.step(
    "u/N <= 1/sqrt(N)", given=["sqrt(N)/2 < u <= sqrt(N)"], why="For every `N`, some depth has such a `u = 2^k`"
)
limited.argue(
    "So consistency at every point needs `N/2^k` to tend to infinity. Under the fair coin that is enough, and any"
    " growing sample allows it, with a depth that grows as `log(N)`"
)
limited.note(
    "The abstract and Section 2 say that the topology and the product measure restrict the sample size, and leave no"
    " choice. The restriction comes from setting `N = 2^k`"
)
limited

# %% [markdown]
# ## The exact risk
#
# Write $Q = \int f^2 d\lambda$. Summed over the cells, let $Q_k = \sum \mu^2/\lambda$ and $S_k = \sum \mu/\lambda$.
# Under the fair coin $S_k = 2^k$.

# %%
risk = Claim(
    "density.ext.exact-risk",
    "The risk, for any sample size and depth",
    given,
    let=let | {"B": cell.moment(2), "M": cell.mean},
    assume="The density is square-integrable",
    uses=["density.thm2.decomposition"],
)
risk.step("MSE(f) = f^2 - 2*M*f + B", why="The moments `M` and `B` of the estimate are constant on a cell")
risk.step(
    "q - 2*M*mu + B*lambda = q - mu^2/lambda + (mu/lambda - mu^2/lambda)/N",
    why="Integrate over the cell, on which `f` has the integral `mu`, and `f^2` some `q`",
)
risk.argue(
    "Hence the risk is `Q - Q_k + (S_k - Q_k)/N`, where `Q` is the integral of `f^2`, and `Q_k` and `S_k` are the sums"
    " of `mu^2/lambda` and `mu/lambda` over the cells"
)

# %% [markdown]
# To test it, we run the estimator on every sample of four words of two bits. The densities are two *ramps*: the binary
# expansion over its mean, against the fair coin and against the coin with $P(1) = 1/3$.

# %%
ramps = (ramp(), ramp("1/3"))


def loss(density, found):
    """The integral of the squared error of one histogram."""
    rows = zip(found.cylinders.strings().tolist(), found.masses, found.densities, strict=True)
    return density.squared_norm() + sum(value * (mass - 2 * density.mass(word)) for word, mass, value in rows)


risks = [
    sum(chance * loss(f, histogram(words, 2, f.reference, exact=True)) for words, chance in all_samples(f, 4, 2))
    for f in ramps
]
formula = [
    f.squared_norm() - f.squared_norm(2) + (sum(map(f.average, partition(2))) - f.squared_norm(2)) / 4 for f in ramps
]
risk.confirm("The formula, against the mean over every sample", agree(formula, risks, 30))
risk.confirm("So too `integrated_risk`", agree([integrated_risk(f, 4, 2) for f in ramps], risks, 30))
risk

# %% [markdown]
# ### A case by hand
#
# For the fair ramp the risk is a squared bias of $4^{-k}/3$, plus a variance of nearly $(2^k - 4/3)/N$. With
# $N = 1024$, depth 3 gives about $1/192 + 6.67/1024 \approx 0.0117$. The paper's depth 10 gives about 1, and so does
# its depth for any larger sample.

# %%
both = {"R(N)": integrated_risk(ramps[0], "N", "k"), "T(N)": integrated_risk(ramps[1], "N", "k")}
hand = Claim(
    "density.ext.ramp-risk",
    "The risks `R` and `T` of the two ramps",
    ["N >= 1"],
    let=both,
    uses=["density.ext.exact-risk", "density.ext.consistency-set"],
)
hand.step("R(N) = 4^(-k)/3 + (2^k - 4/3 + 4^(-k)/3)/N")
hand.step("0.0117 < R(1024) < 0.0118", given=["k = 3"])
of_fair, of_biased = "1 - (4/3)*2^(-k) + 4^(-k)/3 + 8^(-k)/3", "3/2 - (13/6)*2^(-k) + (2/3)*4^(-k) + (2/3)*8^(-k)"
hand.step(f"R(2^k) = {of_fair}", why="At the paper's depth")
hand.step(f"T(2^k) = {of_biased}")
hand.step(f"limit({of_fair}, k, oo) = 1 and limit({of_biased}, k, oo) = 3/2")
hand.argue(
    "So at the paper's depth the risk tends to 1 against the fair coin. Against the biased one it tends to `3/2`,"
    " although the estimate is consistent almost everywhere"
)

# %%
sizes = (2**6, 2**10, 2**14)
by_depth = {size: {k: integrated_risk(ramp(), size, k) for k in range(size.bit_length())} for size in sizes}
draws = ramps[0].sample(np.random.default_rng(0), 2000 * 64, 6).reshape(2000, 64, 6)
losses = {}
for k in (1, 2, 4, 6):
    bars = np.array([heights(histogram(bits, k)) for bits in draws])
    cell_averages = np.array([ramps[0].average(word) for word in partition(k)], float)
    losses[k] = float(ramps[0].squared_norm()) + (bars**2 - 2 * bars * cell_averages).mean(axis=1)
hand.confirm("The curve for `N = 64`, by simulation", averages([*losses.values()], [by_depth[64][k] for k in losses]))
paper = {"the paper's depth": {k: integrated_risk(ramp(), 2**k, k) for k in range(2, 15)}}
curves({f"$N = {size}$": curve for size, curve in by_depth.items()}, x="depth $k$", y="risk", log="y", dashed=paper)

# %%
hand

# %% [markdown]
# ## The rate
#
# Suppose that $|f(x) - f(y)| \le L\, d_2(x, y)^\alpha$ and $f \le K$. A cell has diameter $2^{-k-1}$, so with $u = 2^k$
# the risk is at most $B(u)$ below. Under the fair coin we may put $K = 1$, since $S_k = 2^k$.

# %%
rate = Claim(
    "density.ext.rate",
    "The rate for a Hölder density",
    ["alpha > 0", "L > 0", "K > 0", "N >= 1"],
    let={
        "c": "L^2*4^(-alpha)",
        "B(u)": "c*u^(-2*alpha) + K*u/N",
        "w": "(2*alpha*c*N/K)^(1/(2*alpha + 1))",
        "g(r)": "r^(-2*alpha)/(2*alpha) + r",
        "C": "2 + 1/(2*alpha)",
    },
    assume="The reference measure is a probability. The density is at most `K`, and is Hölder in `d_2` with exponent"
    " `alpha` and constant `L`",
    uses=["density.ext.exact-risk", "density.diam.d2.corrected"],
)
rate.argue(
    "`Q - Q_k` is the integral of `(f - f_k)^2`, and `abs(f - f_k) <= L*2^(-alpha*(k + 1))`. Also `S_k <= K*2^k`"
)
rate.step("(L*2^(-alpha*(k + 1)))^2 + K*2^k/N = B(2^k)", why="So this bounds the risk")
rate.step("B(r*w) = g(r)*K*w/N", given=["r > 0"])
rate.step("g(r) >= g(1)", given=["r > 0"], why="So the bound is least at `2^k = w`")
rate.step("g(r) <= C", given=["1 <= r <= 2"], why="Once `w >= 1`, some whole depth has such an `r`")
rate.step("w/N = (2*alpha*c/K)^(1/(2*alpha + 1))*N^(-2*alpha/(2*alpha + 1))")
rate.argue("So at the best depth the risk is at most `C*K*w/N`, which is a constant times `N^(-2*alpha/(2*alpha + 1))`")

# %% [markdown]
# On the real line a histogram gains nothing from $\alpha > 1$. Here it does, because cells are far apart. The density
# $1 + 2\sum_i 4^{-i}(2x_i - 1)$ has $\alpha = 2$, and reaches $N^{-4/5}$. Since the depth is whole, the scaled risk
# oscillates, so we follow it along powers of $2^{2\alpha + 1}$.

# %%
scaled, steps = {}, (2, 6, 10, 14)
for f in (ramp(), rademacher(2, "1/4")):
    (alpha, L), exact = f.holder, integrated_risk(f, "N", "k")
    power, grid = 2 * alpha / (2 * alpha + 1), {2 ** int((2 * alpha + 1) * j): j for j in steps}
    best = {size: min(exact.subs({"N": size, "k": k}) for k in range(2 * j + 4)) for size, j in grid.items()}
    column = scaled[f"risk times `N^({power})`, for `alpha = {alpha}`"] = {grid[N]: best[N] * N**power for N in grid}
    ceiling = (2 + 1 / (2 * alpha)) * (2 * alpha * L**2 * 4**-alpha) ** (1 - power)
    rate.confirm(f"For `alpha = {alpha}` the bound holds", below(max(column.values()), ceiling.evalf(30), 25))
    rate.confirm(f"For `alpha = {alpha}` the least risk has exactly that order", decays(best, power))
table(scaled, index="`j`, with `N = 2^((2*alpha + 1)*j)`")

# %%
rate.note("This is an upper bound for the histogram. We do not prove that no estimator does better")
rate

# %% [markdown]
# ## Choosing the depth from the data
#
# We do not know $\alpha$. But the risk is $Q + E\int f_N^2\, d\lambda - 2E\int f_N\, d\mu$, where $Q$ is free
# of $k$. Estimate the last integral by leaving out each word in turn, and evaluating the others' histogram at it. A
# cell with $n$ words then adds $T(n)$ to the score.

# %%
term = "(n^2/N^2 - 2*n*(n - 1)/(N*(N - 1)))/lambda"
without = Cell(size=cell.size - 1).estimate(Symbol("n") - 1)
count = Cell(reference=1 / cell.size)
score = Claim(
    "density.ext.leave-one-out",
    "The leave-one-out score is unbiased for the risk, less `Q`",
    [*given, "N >= 2"],
    let={
        "T(n)": term,
        "f_N": cell.estimate("n"),
        "g": without,
        "n_1": count.moment(1),
        "n_2": count.moment(2),
    },
    uses=["density.ext.exact-risk"],
)
score.step("f_N^2*lambda - 2*(n/N)*g = T(n)", why="Without one of its own words, the estimate on the cell is `g`")
score.step("T(n) = T'(0)*n + T''(0)*n^2/2", why="So its mean needs only the count's moments `n_1` and `n_2`")
score.step("T'(0)*n_1 + T''(0)*n_2/2 = -mu^2/lambda + (mu/lambda - mu^2/lambda)/N")
score.argue(
    "So the sum of `T(n)` over the cells is literal leave-one-out, and its mean is the risk less the integral of `f^2`"
)

# %%
eight = ["0110", "1001", "1010", "1100", "1101", "1110", "1111", "1011"]


def literal(words, depth, reference):
    found = histogram(words, depth, reference, exact=True)
    rests = (histogram(words[:i] + words[i + 1 :], depth, reference, exact=True) for i in range(len(words)))
    left_out = sum(rest.density(word) for rest, word in zip(rests, words, strict=True))
    return sum(found.masses * found.densities) - 2 * left_out / len(words)


scores = {f.reference: leave_one_out(eight, 4, f.reference, exact=True) for f in ramps}
score.confirm(
    "`leave_one_out` on eight words, against refitting eight times",
    agree(
        [[*found.values()] for found in scores.values()],
        [[literal(eight, depth, reference) for depth in range(5)] for reference in scores],
        30,
    ),
)
means = [
    sum(chance * leave_one_out(words, 2, f.reference, exact=True)[2] for words, chance in all_samples(f, 4, 2))
    for f in ramps
]
score.confirm(
    "Its mean over every sample",
    agree([mean + f.squared_norm() for mean, f in zip(means, ramps, strict=True)], risks, 30),
)
picked = [histogram(eight, reference=reference).depth for reference in scores]
score.confirm("For those words, both references choose depth 1", agree(picked, [1, 1], 30))
scores

# %% [markdown]
# Both references choose depth 1 for those eight words. Now take 4,096 words from a rougher density,
# $1 + \frac12\sum_i (\frac23)^i (2x_i - 1)$. The middle panel has the depth that the data chose, and the last has the
# paper's. To fit on the page the last one's bars are averaged in fours, so its true noise is twice what is shown.

# %%
rough = rademacher("1/2", "2/3")
words = rough.sample(np.random.default_rng(2), 4096, 12)
chosen = histogram(words)
panels = {"depth 1": histogram(words, 1), f"depth {chosen.depth}, chosen": chosen, "depth 12": histogram(words, 12)}
true_risks = {k: integrated_risk(rough, 4096, k) for k in range(13)}
score.confirm(
    "For the sample in the figure, the chosen depth has a risk within 25% of the least",
    below(true_risks[chosen.depth], Rational(5, 4) * min(true_risks.values()), 30),
)
numbers = words @ 2 ** np.arange(11, -1, -1)
shown = [min(found.depth, FINEST) for found in panels.values()]
counted = [np.bincount(numbers >> (12 - k), minlength=2**k) * 2**k / 4096 for k in shown]
score.confirm("Each bar of the figure, counted afresh", agree([*map(heights, panels.values())], counted, 14))
histograms(panels, truth=rough)

# %%
score

# %% [markdown]
# ### A trap
#
# A word that occurs twice predicts itself at every depth, so the score can fall without end. `histogram` therefore
# tries a depth $k$ only if at least $2^k$ words reach it.

# %%
trap = Claim(
    "density.ext.duplicates",
    "Repeated words can send the score to minus infinity",
    let={"N": 4, "lambda": "2^(-k)", "T(n, k)": term},
    uses=["density.ext.leave-one-out"],
)
trap.step(
    "2*T(2, k) = -2^k/6",
    why="The score of two copies each of 000... and 111..., under the fair coin, at any depth from 1",
)
trap.step("limit(2*T(2, k), k, oo) = -oo")
trap.argue("So with repeated words, the leave-one-out score can tend to minus infinity as the depth grows")
twice = ["0" * 40, "1" * 40] * 2
trap.confirm("At depth 40", agree(leave_one_out(twice, 40, exact=True)[40], -Rational(2**40, 6), 30))
trap.confirm("The depths that `histogram` tries end at 2", agree([*histogram(twice).scores], [0, 1, 2], 30))
trap

# %% [markdown]
# ## Exact intervals
#
# The count is binomial, so Clopper and Pearson's interval applies. With $G_n(\mu)$ the chance of a count of $n$ or
# more, it keeps the $\mu$ for which neither $G_n(\mu)$ nor $1 - G_{n+1}(\mu)$ is below $\gamma/2$. Dividing its ends by
# $\lambda$ gives an interval for $f_k$.

# %%
chances = {"b(j)": cell.chance("j"), "h(j)": cell.size * Cell(size=cell.size - 1).chance(Symbol("j") - 1)}
cover = Claim(
    "density.ext.intervals",
    "The intervals cover the cell's average",
    ["0 < mu < 1", "N >= 1"],
    let=chances,
    assume="The depth is fixed in advance",
)
cover.step("diff(b(j), mu) = h(j) - h(j + 1)", given=["1 <= j <= N - 1"], why="`b(j)` is the chance of the count `j`")
cover.step("diff(b(N), mu) = h(N)")
cover.step("h(n) > 0", given=["1 <= n <= N"], why="The sum telescopes, so this is the derivative of `G_n`")
cover.argue(
    "So `G_n` rises with `mu`: the values that are kept form an interval, whose ends are quantiles of beta laws."
    " It lies above the true `mu` for the counts with `G_n < gamma/2`. Those are the counts from some `n` on, and"
    " together they have the chance `G_n < gamma/2`. The same holds below"
)
cover.argue("Hence at a fixed depth the interval covers the cell's average with a chance of at least `1 - gamma`")

# %% [markdown]
# The coverage is least just outside an end of some interval. We compute it there for each $N$ up to 40, and draw it for
# $N = 16$ beside that of the usual normal approximation.


# %%
def coverage(size, low, high, masses):
    counts, masses = np.arange(size + 1), np.asarray(masses)[:, None]
    return (binom.pmf(counts, size, masses) * ((low <= masses) & (masses <= high))).sum(axis=1)


ends = {size: clopper_pearson(np.arange(size + 1), size, level=0.95) for size in range(1, 41)}
low, high = ends[16]
tails = [sum(Cell(16, low[n]).chance(j) for j in range(n, 17)) for n in range(1, 17)]
tails += [sum(Cell(16, high[n]).chance(j) for j in range(n + 1)) for n in range(16)]
cover.confirm("For `N = 16`, each end leaves `gamma/2` in its tail", agree(tails, ["0.025"] * 32, 11))
found = histogram(eight, 2).intervals(0.9)
edges = [1 - Cell(8, found.density_low[0] / 4).chance(0), binom.cdf(1, 8, found.density_high[0] / 4)]
cover.confirm("So do the ends for the density on [01], which has 1 of the eight words", agree(edges, [0.05] * 2, 11))
least = [coverage(size, lo, hi, [*(lo[1:] - 1e-12), *(hi[:-1] + 1e-12)]).min() for size, (lo, hi) in ends.items()]
cover.confirm("The least coverage is over 95%", below([0.95] * len(least), least, 9))

# %%
masses, shares = np.linspace(0.02, 0.98, 481), np.arange(17) / 16
spread = 1.96 * np.sqrt(shares * (1 - shares) / 16)
exact, usual = coverage(16, low, high, masses), coverage(16, shares - spread, shares + spread, masses)
cover.confirm(
    "The exact curve is over 95%, and the other falls under 50%", below([0.95, usual.min()], [exact.min(), 0.5], 9)
)
drawn = {"exact": dict(zip(masses, exact, strict=True)), "normal approximation": dict(zip(masses, usual, strict=True))}
curves(drawn, x="mass $\\mu$ of the cell", y="coverage", dashed={"95%": {0: 0.95, 1: 0.95}})

# %%
cover.note(
    "The interval is for `f_k`, not `f(x)`: for a Hölder density, widen it by `L*2^(-alpha*(k + 1))`."
    " It is for one cell at one depth. To cover several at once, divide `gamma` by their number"
)
cover.note(
    "A depth that leave-one-out chose is not fixed, and these intervals then cover too seldom. So the package divides"
    " `gamma` by the number of depths tried, and by at least 20"
)
cover

# %% [markdown]
# ## What was taken on trust
#
# Nothing is cited. Prose carries each formula for one cell to the sum over the cells, and gives the argument for the
# intervals' coverage.
#
# Next: [words of differing lengths, trees and tests of randomness](08_applications.ipynb).
