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
# Here $N$ and $k$ are free. The cell of a word $w$ of $k$ bits has the mass $\mu(w)$ under the data's law and
# $\lambda(w)$ under the reference measure, and holds $n(w)$ of the sample. The estimate on it is still
# $f_N(w) = n(w)/(N\lambda(w))$. The reference measure is a probability, so an integral against it is a mean over a
# sequence $Z$ that has that law. The *risk* $R$ is the mean of $\int (f_N - f)^2 \, d\lambda$, which we take cell by
# cell.
#
# **With a free depth the histogram is consistent, at a polynomial rate.** We find its exact risk, the best depth, a way
# to choose the depth from the data, and exact intervals. `binseq density` applies all of this to a file of words.

# %%
import numpy as np
from scipy.stats import binom
from sympy import Rational

from binseq_sym import Claim, agree, averages, below, decays, evaluate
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
from binseq_sym.density.hypotheses import DENSITY, HISTOGRAM, INTEGRABLE, REFERENCE, SAMPLE, bits, example
from binseq_sym.plots import curves, table
from binseq_sym.plots.histograms import FINEST, heights, histograms

density = [*REFERENCE, *INTEGRABLE, "integrable(f_Z^2)", "k in 1..oo"]
model = [*density, *SAMPLE, *DENSITY, "N in 1..oo"]
cells = [*model, "forall w in words(k): lambda(w) > 0"]
one_bit = [*example("Z", "X", "f"), {"k": 1}]
gain = {"e(p, l)": "-p^2/l + (p - p^2)/(N*l)"}
let = (
    {name: HISTOGRAM[name] for name in ("f_Z", "prefix(k)[i]")}
    | gain
    | {
        "lambda(w)": "P[Z[1..k] = w]",
        "mu(w)": "P[X[1, 1..k] = w]",
        "J(w)": "indicator(Z[1..k] = w)",
        "I(w)[i]": "indicator(X[i, 1..k] = w)",
        "n(w)": "sum(I(w)[i], i, 1, N)",
        "f_N(w)": "n(w)/(N*lambda(w))",
        "ISE(h, w)": "E[(h - f_Z)^2*J(w)]",  # The integrated squared error of a bar of height h, over its cell.
        "R": "sum(E[ISE(f_N(w), w)], w, words(k))",
        "q(w)": "E[f_Z^2*J(w)]",
        "r(w)": "q(w) + e(mu(w), lambda(w))",
        "Q": "E[f_Z^2]",
        "Q_k": "sum(mu(w)^2/lambda(w), w, words(k))",
        "S_k": "sum(mu(w)/lambda(w), w, words(k))",
    }
)
each = "forall w in words(k):"


def total(term):
    """The sum over the cells."""
    return f"sum({term}, w, words(k))"


# %% [markdown]
# ## What is limited is the depth
#
# The paper concludes that the sample must grow exponentially, and calls that a restriction on sampling. Exponential in
# the *depth* is right, and $N = 2^k$ is not even enough. But we choose the depth. It is the usual condition
# $Nh \to \infty$ for bins of width $h = 2^{-k}$. For a density between $b > 0$ and $K$, we prove that some cell has a
# variance of nearly $b \cdot 2^k/N$ or more, and that under the fair coin none has more than $K \cdot 2^k/N$.

# %%
between = ["b > 0", "b <= f_Z <= K"]
spread = Claim(
    "density.post.exponential.cell",
    "The variance in the cell of `x`",
    [*model, *between, "lambda[k] > 0"],
    let=HISTOGRAM | {"V": "Var[fhat(N, k)]", "v(p, l)": "p*(1 - p)/(N*l^2)"},
    states="b*(1/lambda[k] - K)/N <= V <= K/(N*lambda[k])",
    example=[*example(), {"b": 1, "K": 1}],
    uses=["density.count"],
)
masses = {"p": "mu[k]", "l": "lambda[k]"}
spread.step("count(N, k) ~ Binomial(N, mu[k])", by=["only", "density.count"])
spread.step("b*lambda[k] <= E[f_Z*indicator(Z[1..k] = x[1..k])] = mu[k] <= K*lambda[k]", by="only")
spread.step("Var[B/(N*l)] = v(p, l)", given=["B ~ Binomial(N, p)", "l > 0"], by="only")
spread.step("b*(1/l - K)/N <= v(p, l) <= K/(N*l)", given=["l > 0", "b*l <= p <= K*l", "p <= 1"], by="only")
spread.conclude(by=["only", 1, 2, {3: masses | {"B": "count(N, k)"}, 4: masses}])
spread

# %%
large, small = "V(w) >= b*(2^k - K)/N", "V(w) <= K/(N*lambda(w))"
limited = Claim(
    "density.post.exponential",
    "The worst cell has a variance of order `2^k/N` or more",
    [*cells, *between],
    let=let | {"V(w)": "Var[f_N(w)]"},
    states=f"(exists w in words(k): {large}) and {each} {small}",
    example=[*one_bit, {"b": 1, "K": 1}],
    place="Section 4",
    uses=["density.post.exponential.cell"],
)
limited.step(f"{each} b*(1/lambda(w) - K)/N <= {small}", by=["only", spread])
limited.step(f"{total('lambda(w)')} = 1", by="only")
limited.step("exists w in words(k): lambda(w) <= 2^(-k)", why="Some cell is light", by=["only", 2])
limited.step(f"{each} lambda(w) <= 2^(-k) implies {large}", by=["only", 1])
limited.step(f"exists w in words(k): {large}", by=["only", 3, 4])
limited.step(f"{each} {small}", why="Under the fair coin that is `K*2^k/N`", by=["only", 1])
limited.note(
    "The mean squared error is at least the variance. So for such a density, consistency in all cells at once needs"
    " `N/2^k` to tend to infinity. Any growing sample allows that, at a depth that grows as `log(N)`"
)
limited.note(
    "The abstract and Section 2 say that the topology and the product measure restrict the sample size, and leave no"
    " choice. The restriction comes from setting `N = 2^k`"
)
limited

# %% [markdown]
# ## The exact risk
#
# Start with one cell, that of a point $x$. The error of a bar is a quadratic in its height, so its mean needs only two
# moments of the count.

# %%
at_x = HISTOGRAM | {"J": "indicator(Z[1..k] = x[1..k])", "ISE(h)": "E[(h - f_Z)^2*J]", "q": "E[f_Z^2*J]"}
one = Claim(
    "density.ext.exact-risk.cell",
    "The risk in one cell",
    [*model, "lambda[k] > 0"],
    let=at_x | gain | {"f_N": "fhat(N, k)"},
    states="E[ISE(f_N)] = q + e(mu[k], lambda[k])",
    example=example(),
    uses=["density.count"],
)
quadratic = "q - 2*f_N*mu[k] + f_N^2*lambda[k]"
one.step("E[f_Z*J] = mu[k]", by="only")
one.step(f"ISE(f_N) = {quadratic}", by=["only", 1])
one.step("count(N, k) ~ Binomial(N, mu[k])", by=["only", "density.count"])
one.step("E[u - 2*p*B/(N*l) + (B/(N*l))^2*l] = u + e(p, l)", given=["B ~ Binomial(N, p)", "l > 0"], by="only")
one.step(
    f"E[{quadratic}] = q + e(mu[k], lambda[k])",
    by=["only", 3, {4: {"B": "count(N, k)", "p": "mu[k]", "l": "lambda[k]", "u": "q"}}],
)
one.conclude(by=["only", 2, 5])
one

# %% [markdown]
# Now add over the cells. Write $Q = \int f^2 d\lambda$, $Q_k = \sum \mu^2/\lambda$ and $S_k = \sum \mu/\lambda$. Under
# the fair coin $S_k = 2^k$.

# %%
gains = total("e(mu(w), lambda(w))")
risk = Claim(
    "density.ext.exact-risk",
    "The risk, for any sample size and depth",
    cells,
    let=let,
    states=f"R = {total('r(w)')} = Q - Q_k + (S_k - Q_k)/N",
    example=one_bit,
    uses=["density.ext.exact-risk.cell"],
)
risk.step(f"{each} E[ISE(f_N(w), w)] = r(w)", by=["only", one])
risk.step(f"R = {total('r(w)')}", by=["only", 1])
risk.step(f"{total('r(w)')} = {total('q(w)')} - Q_k + (S_k - Q_k)/N", by="only")
risk.step(f"{total('f_Z^2*J(w)')} = f_Z^2", why="`Z` lies in just one cell", by="only")
risk.step(f"{total('q(w)')} = E[{total('f_Z^2*J(w)')}] = Q", by=["only", 4, "expectation.sum"])
risk.conclude(by=["only", 2, 3, 5])

# %% [markdown]
# To test it, we run the estimator on every sample of four words of two bits. The densities are two *ramps*: the binary
# expansion over its mean, against the fair coin and against the coin with $P(1) = 1/3$.

# %%
ramps = (ramp(), ramp("1/3"))


def loss(f, found):
    """The integral of the squared error of one histogram."""
    rows = zip(found.cylinders.strings().tolist(), found.masses, found.densities, strict=True)
    return f.squared_norm() + sum(value * (mass - 2 * f.mass(word)) for word, mass, value in rows)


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
#
# Here is the right side of the risk formula for the ramp against any coin. The ramp's average over the cell of a
# sequence is $A(k)$ below. So $Q_k$ is the mean of its square, and $Q$ its limit. $S_k$ weighs all cells alike, as a
# fair sequence $Y$ does.

# %%
averaged = {name: f"(sum({name}[j]/2^j, j, 1, k) + p/2^k)/p" for name in "ZY"}
closed = {"v": "(1 - p)/(3*p)", "R(N, k)": "v/4^k + ((2^k - 1)/(2*p) - v*(1 - 1/4^k))/N"}
hand = Claim(
    "density.ext.ramp-risk",
    "The right side of the risk formula, for a ramp",
    ["iid(Z)", "Z[1] ~ Bernoulli(p)", "0 < p < 1", "iid(Y)", "Y[1] ~ Bernoulli(1/2)"],
    let=closed | {"A(k)": averaged["Z"], "Q[k]": "E[A(k)^2]", "S[k]": f"2^k*E[{averaged['Y']}]"},
    states="(forall k, N in 1..oo: limit(Q[m], m, oo) - Q[k] + (S[k] - Q[k])/N = R(N, k))"
    " and (R(2^k, k) -> 1/(2*p) as k -> oo)",
    example=["iid(U)", "U[1] ~ Bernoulli(1/2)", {"Z[j]": "U[j]", "Y[j]": "U[j]", "p": "1/2"}],
)
with hand.suppose("k in 1..oo"):
    hand.step("S[k] = (2^k - 1)/(2*p) + 1", by="only")
    hand.step("Q[k] = 1 + v*(1 - 1/4^k)", by="only")
same = {"x[k]": "Q[k]", "y[k]": "1 + v*(1 - 1/4^k)", "L": "1 + v"}
hand.step("Q[k] -> 1 + v as k -> oo", by=["only", 2, {"limit.equal": same}])
hand.step(
    "limit(Q[m], m, oo) - Q[k] + (S[k] - Q[k])/N = R(N, k)", given=["k in 1..oo", "N in 1..oo"], by=["only", 1, 2, 3]
)
hand.step("0.0117 < R(1024, 3) < 0.0118", given=["p = 1/2"], by="only")
hand.step("R(2^k, k) -> 1/(2*p) as k -> oo", why="At the paper's depth", by="only")
hand.conclude(by=["only", 4, 6])
hand.note(
    "That `A(k)` is the ramp's cell average, and so that `R(N, k)` is its risk, is worked by hand. The machine only"
    " tests it, on every sample of four words and by simulation"
)
hand.note("So at the paper's depth the risk tends to 1 against the fair coin, and to `3/2` against the biased one")
hand.confirm(
    "`R(4, 2)`, against the mean over every sample",
    agree([evaluate("R(4, 2)", {"p": p}, let=closed) for p in ("1/2", "1/3")], risks, 19),
)

# %%
sizes = (2**6, 2**10, 2**14)
by_depth = {size: {k: integrated_risk(ramp(), size, k) for k in range(size.bit_length())} for size in sizes}
draws = ramps[0].sample(np.random.default_rng(0), 2000 * 64, 6).reshape(2000, 64, 6)
losses = {}
for k in (1, 2, 4, 6):
    bars = np.array([heights(histogram(draw, k)) for draw in draws])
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
# Suppose that $|f(x) - f(y)| \le L\, d_2(x, y)^\alpha$. Sequences that share $s$ bits are at most $2^{-s-1}$ apart, so
# $f$ varies by at most $D = L\, 2^{-\alpha(k + 1)}$ on a cell. That bounds the cell's part of the squared bias. If also
# $f \le K$, its part of the variance is at most $K/N$.

# %%
holder = (
    f"forall s in 1..oo: forall y[]: forall z[]: ({bits('y')}) and ({bits('z')}) and y[1..s] = z[1..s]"
    " implies abs(f(y[1..oo]) - f(z[1..oo])) <= L*2^(-alpha*(s + 1))"
)
varies = {"D": "L*2^(-alpha*(k + 1))"}
bias = Claim(
    "density.ext.rate.cell",
    "A bound on the risk in one cell",
    [*model, holder, "f_Z <= K", bits("x"), "lambda[k] > 0"],
    let=at_x | gain | varies,
    states="q + e(mu[k], lambda[k]) <= D^2*lambda[k] + K/N",
    example=[*example(), {"L": 1, "K": 1}],
)
bias.step("E[f_Z*J] = mu[k] <= K*lambda[k]", by="only")
bias.step("Z[1..k] = x[1..k] implies abs(f_Z - f_x) <= D", by="only")
bias.step("abs(u) <= d implies u^2 <= d^2", by="only")
bias.step("(f_Z - f_x)^2*J <= D^2*J", by=["only", 2, {3: {"u": "f_Z - f_x", "d": "D"}}])
bias.step("q - 2*f_x*E[f_Z*J] + f_x^2*lambda[k] = E[(f_Z - f_x)^2*J] <= D^2*lambda[k]", by=["only", 4])
bias.step(
    "q - mu[k]^2/lambda[k] <= D^2*lambda[k]", why="No constant is nearer to `f` than its average", by=["only", 1, 5]
)
bias.conclude(by=["only", 1, 6])
bias

# %% [markdown]
# So the risk is at most $B(2^k)$ below, which is least at $2^k = u$. Once $u \ge 1$, some whole depth
# has $u < 2^k \le 2u$.

# %%
bound = {
    "c": "L^2*4^(-alpha)",
    "B(z)": "c*z^(-2*alpha) + K*z/N",
    "u": "(2*alpha*c*N/K)^(1/(2*alpha + 1))",
    "g(r)": "r^(-2*alpha)/(2*alpha) + r",
    "C": "(2 + 1/(2*alpha))*K*(2*alpha*c/K)^(1/(2*alpha + 1))",
}
order = "C*N^(-2*alpha/(2*alpha + 1))"
best = Claim(
    "density.ext.rate.depth",
    "The depth that balances bias and variance",
    ["alpha > 0", "L > 0", "K > 0", "N >= 1", "z > 0"],
    let=bound,
    states=f"u <= z <= 2*u implies B(u) <= B(z) <= {order}",
)
best.step("B(r*u) = g(r)*K*u/N", given=["r > 0"], by="only")
best.step("g(1) <= g(r) <= 2 + 1/(2*alpha)", given=["1 <= r <= 2"], by="only")
best.step(f"(2 + 1/(2*alpha))*K*u/N = {order}", by="only")
with best.suppose("u <= z <= 2*u"):
    best.step(f"B(u) <= B(z) <= {order}", by=["only", 3, {1: [{"r": 1}, {"r": "z/u"}], 2: {"r": "z/u"}}])
best.conclude(by=["only", 4])
best

# %%
rate = Claim(
    "density.ext.rate",
    "The rate for a Hölder density",
    [*cells, holder, "f_Z <= K", "alpha > 0", "L > 0", "K > 0"],
    let=let | varies | bound,
    states=f"R <= B(2^k) and (u <= 2^k <= 2*u implies R <= {order})",
    example=[*one_bit, {"L": 1, "K": 1}],
    uses=["density.ext.exact-risk", "density.ext.rate.cell", "density.ext.rate.depth"],
)
ceilings = total("D^2*lambda(w) + K/N")
rate.step(f"{each} r(w) <= D^2*lambda(w) + K/N", by=["only", bias])
rate.step(f"{total('r(w)')} <= {ceilings}", by=["only", 1])
rate.step(f"{ceilings} = D^2 + K*2^k/N", by="only")
rate.step("D^2 + K*2^k/N = B(2^k)", by="only")
rate.step("R <= B(2^k)", by=["only", 2, 3, 4, risk])
rate.step(f"u <= 2^k <= 2*u implies R <= {order}", by=["only", 5, {"density.ext.rate.depth": {"z": "2^k"}}])

# %% [markdown]
# On the real line a histogram gains nothing from $\alpha > 1$. Here it does, because cells are far apart. The density
# $1 + 2\sum_i 4^{-i}(2x_i - 1)$ has $\alpha = 2$, and reaches $N^{-4/5}$. Since the depth is whole, the scaled risk
# oscillates, so we follow it along powers of $2^{2\alpha + 1}$.

# %%
scaled, steps = {}, (2, 6, 10, 14)
for f in (ramp(), rademacher(2, "1/4")):
    (alpha, L), exact = f.holder, integrated_risk(f, "N", "k")
    power, grid = 2 * alpha / (2 * alpha + 1), {2 ** int((2 * alpha + 1) * j): j for j in steps}
    least = {size: min(exact.subs({"N": size, "k": k}) for k in range(2 * j + 4)) for size, j in grid.items()}
    column = scaled[f"risk times `N^({power})`, for `alpha = {alpha}`"] = {grid[N]: least[N] * N**power for N in grid}
    ceiling = (2 + 1 / (2 * alpha)) * (2 * alpha * L**2 * 4**-alpha) ** (1 - power)
    rate.confirm(
        f"For `alpha = {alpha}` the bound holds, even with `K = 1`", below(max(column.values()), ceiling.evalf(30), 25)
    )
    rate.confirm(f"For `alpha = {alpha}` the least risk has exactly that order", decays(least, power))
table(scaled, index="`j`, with `N = 2^((2*alpha + 1)*j)`")

# %%
rate.note("This is an upper bound for the histogram. We do not prove that no estimator does better")
rate

# %% [markdown]
# ## Choosing the depth from the data
#
# We do not know $\alpha$. But the risk is $Q + E\int f_N^2\, d\lambda - 2E\int f_N\, d\mu$, where $Q$ is free
# of $k$. Estimate the last integral by leaving out each word in turn, and evaluating the others' histogram at it. A
# cell with $n$ words then adds $T(n, \lambda)$ to the score. Below, $g(w)_i$ is the estimate on a cell without word
# $i$.

# %%
term = {"T(B, l)": "(B^2/N^2 - 2*B*(B - 1)/(N*(N - 1)))/l"}
left_out = {
    "g(w)[i]": "(n(w) - I(w)[i])/((N - 1)*lambda(w))",
    "L(w)": "f_N(w)^2*lambda(w) - (2/N)*sum(I(w)[i]*g(w)[i], i, 1, N)",
    "CV": total("L(w)"),
    "W": total("T(n(w), lambda(w))"),
}
score = Claim(
    "density.ext.leave-one-out",
    "The leave-one-out score is unbiased for the risk, less `Q`",
    [*cells, "N >= 2"],
    let=let | term | left_out,
    states="CV = W and E[CV] = R - Q",
    example=one_bit,
    uses=["density.count", "density.ext.exact-risk"],
)
score.step(f"{each} sum(I(w)[i]^2, i, 1, N) = n(w)", by="only")
score.step(f"{each} L(w) = T(n(w), lambda(w))", by=["only", 1])
score.step("CV = W", by=["only", 2])
score.step(f"{each} n(w) ~ Binomial(N, mu(w))", by=["only", "density.count"])
score.step("E[T(B, l)] = e(p, l)", given=["B ~ Binomial(N, p)", "l > 0"], by="only")
score.step(f"{each} E[T(n(w), lambda(w))] = e(mu(w), lambda(w))", by=["only", 4, 5])
score.step(f"E[W] = {gains}", by=["only", 6, "expectation.sum"])
score.step("E[CV] = E[W]", by=["only", 3, 7, {"expectation.equal": {"X": "CV", "Y": "W"}}])
score.step(f"{gains} = -Q_k + (S_k - Q_k)/N", by="only")
score.step("E[CV] = R - Q", by=["only", 7, 8, 9, risk])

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
table(dict(zip(("score, fair coin", "score, biased coin"), scores.values(), strict=True)), index="depth", digits=3)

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
# tries a depth $k$ only if at least $2^k$ words reach it. Take the fair coin, and two copies each of $x$ and $y$.

# %%
trap = Claim(
    "density.ext.duplicates",
    "Repeated words can send the score to minus infinity",
    [bits("x"), bits("y"), "x[1] != y[1]"],
    let=term
    | {
        "N": 4,
        "I(w, k)": "indicator(x[1..k] = w) + indicator(y[1..k] = w)",
        "CV[k]": total("T(2*I(w, k), 2^(-k))"),
    },
    states="(forall k in 1..oo: CV[k] = -2^k/6) and (CV[k] -> -oo as k -> oo)",
    example={"x[j]": 0, "y[j]": 1},
)
with trap.suppose("k in 1..oo"):
    trap.step("x[1..k] = y[1..k] implies x[1] = y[1]", by="only")
    trap.step(f"{each} T(2*I(w, k), 2^(-k)) = -2^k*I(w, k)/12", by=["only", 1])
    trap.step(f"CV[k] = {total('-2^k*I(w, k)/12')} = -2^k/6", by=["only", 2])
deep, low = "2^(-k) < 1/(6*abs(C) + 1)", "CV[k] < C"
trap.step(f"(eventually k: {deep}) and forall k in 1..oo: {deep} implies {low}", by=["only", 3])
trap.step(f"eventually k: {low}", by=["only", 4, {"limit.eventually": {"A(k)": deep, "B(k)": low}}])
trap.conclude(by=[3, 5])
twice = ["0" * 40, "1" * 40] * 2
trap.confirm("At depth 40", agree(leave_one_out(twice, 40, exact=True)[40], -Rational(2**40, 6), 30))
trap.confirm("The depths that `histogram` tries end at 2", agree([*histogram(twice).scores], [0, 1, 2], 30))
trap

# %% [markdown]
# ## Exact intervals
#
# The count $B$ is binomial, so Clopper and Pearson's interval applies. It keeps each $\mu$ under which neither tail at
# the observed count has a chance below $\gamma/2$. Dividing its ends by $\lambda$ gives an interval for the cell's
# average. It rests on this: a tail chance, taken at the observed count, is a valid p-value.

# %%
tail = Claim(
    "density.ext.intervals.tail",
    "A tail chance is seldom small",
    ["random(B)", "N in 0..oo", "B in 0..N", "function(F)", "forall n: P[B <= n] <= F(n)", "c >= 0"],
    let={"p(n)": "P[B <= n and F(B) < c]"},
    states="P[F(B) < c] <= c",
    example=["B ~ Bernoulli(1/2)", {"F(t)": 1, "N": 1}],
)
with tail.suppose("n in 0..oo"):
    tail.step("F(n) < c implies p(n) <= P[B <= n] <= c", by="only")
    with tail.suppose("F(n) >= c"):
        tail.step("B = n implies F(B) >= c", by="only")
        tail.step("B < n implies B <= n - 1", by="only")
        tail.step("p(n) <= p(n - 1)", by=["only", 2, 3])
    tail.step("p(n - 1) <= c implies p(n) <= c", by=[1, 4])
tail.step("p(-1) = 0", by="only")
tail.step("forall n in 0..oo: p(n - 1) <= c", by="induction")
tail.step("p(N) <= c", by=["only", 7, {5: {"n": "N"}}])
tail.step("P[F(B) < c] = p(N)", by="only")
tail.conclude(by=["only", 8, 9])
tail

# %%
cover = Claim(
    "density.ext.intervals",
    "The interval keeps the true mass with a chance of at least `1 - gamma`",
    ["B ~ Binomial(N, mu)", "0 < gamma < 1"],
    let={"F(n)": "P[B <= n]", "G(n)": "P[B >= n]"},
    states="P[F(B) >= gamma/2 and G(B) >= gamma/2] >= 1 - gamma",
    uses=["density.ext.intervals.tail"],
)
low, high = {"c": "gamma/2", "F(t)": "F(t)"}, {"c": "gamma/2", "B": "N - B", "F(t)": "G(N - t)"}
cover.step("P[F(B) < gamma/2] <= gamma/2", by=["only", {"density.ext.intervals.tail": low}])
cover.step("P[G(B) < gamma/2] <= gamma/2", by=["only", {"density.ext.intervals.tail": high}])
cover.step("P[U >= c and V >= c] >= 1 - P[U < c] - P[V < c]", given=["random(U, V)"], by="only")
cover.conclude(by=["only", 1, 2, {3: {"U": "F(B)", "V": "G(B)", "c": "gamma/2"}}])
cover.note("Each tail is monotone in `mu`, so the values that are kept form an interval. Its ends are beta quantiles")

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
    "The interval is for the cell's average, not `f(x)`: for a Hölder density, widen it by `L*2^(-alpha*(k + 1))`."
    " It is for one cell at one depth. To cover several at once, divide `gamma` by their number"
)
cover.note(
    "A depth that leave-one-out chose is not fixed, and these intervals then cover too seldom. So the package divides"
    " `gamma` by the number of depths tried, and by at least 20"
)
cover

# %% [markdown]
# Next: [words of differing lengths, trees and tests of randomness](08_applications.ipynb).
