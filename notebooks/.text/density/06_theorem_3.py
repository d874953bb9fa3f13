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
# # Theorem 3: the even moments, and the hypothesis that they need
#
# As before, the cell of $x$ has the masses $\mu$ and $\lambda$, its average density is $\bar f = \mu/\lambda$, and
# $a = N\lambda$. Theorem 3 says how far the histogram strays from its mean: for a density bounded by $K$, and each
# $m \ge 1$,
#
# $$E\,(f_N(x) - E f_N(x))^{2m} = O(a^{-m}).$$
#
# **It holds when $a$ stays away from 0, and for $m \ge 2$ it can fail otherwise.** The paper assumes "the conditions of
# Theorem 2". If those include $a \to \infty$, the theorem is right as it stands, so we record no erratum. We also find
# its constants, for $m \le 4$.

# %%
from collections import Counter

import mpmath
from sympy import Symbol, factorial2, rem, symbols
from sympy.utilities.iterables import multiset_partitions

from binseq_sym import Claim, agree, below, decays
from binseq_sym.density import Cell, Point, all_samples, histogram, ramp, uniform
from binseq_sym.density.hypotheses import DENSITY, HISTOGRAM, INTEGRABLE, POINT, REFERENCE, SAMPLE, example
from binseq_sym.plots import curves, table

cell, orders = Cell(), (1, 2, 3, 4)
count = Cell(reference=1 / cell.size)  # With this reference mass, the estimate is the count.
model = [*REFERENCE, *POINT, *INTEGRABLE, *SAMPLE, *DENSITY]  # The density need not be continuous.
central = {"M(r, N, k)": "E[(fhat(N, k) - E[fhat(N, k)])^r]"}
terms = {"I[i]": "indicator(X[i, 1..k] = x[1..k])", "alpha[i]": "I[i] - mu[k]"}
let = HISTOGRAM | central | terms | {"a[k]": "2^k*lambda[k]"}
mass = "E[f_Z*indicator(Z[1..k] = x[1..k])]"


def scaled_moment(at, m):
    """The central moment of order 2m, times a^m."""
    return at.central_moment(2 * m) * (at.size * at.reference) ** m


# %% [markdown]
# ## A case by hand
#
# Take two sequences and a cell with $\mu = \lambda = 1/3$, so that $a = 2/3$. The count is 0, 1 or 2, with chances
# $4/9$, $4/9$ and $1/9$. The histogram is then 0, $3/2$ or 3, and its mean is 1. Its fourth central moment is
#
# $$\tfrac49 \cdot 1 + \tfrac49 \cdot \tfrac1{16} + \tfrac19 \cdot 16 = \tfrac94.$$
#
# Most of that comes from the rare sample with a high count. This is how the bound will fail in light cells.

# %%
hand = Claim(
    "density.thm3.by-hand",
    "A fourth moment by hand",
    ["B ~ Binomial(2, 1/3)"],
    let={"f_N": "B/(2/3)"},
    states="E[(f_N - E[f_N])^4] = 4/9 + (4/9)*(1/16) + 16/9 = 9/4",
)
hand.conclude(why="`B` is the count")
hand

# %% [markdown]
# ## The proof
#
# Let $I_i$ be 1 if the $i$th sequence lies in the cell, and 0 if not. The paper centres it, as
# $\alpha_i = I_i - \mu$.

# %%
centred = Claim(
    "density.thm3.alpha",
    "The centred histogram is a sum",
    [*model, "N in 1..oo", "k in 1..oo"],
    let=let,
    states="fhat(N, k) - E[fhat(N, k)] = sum(alpha[i], i, 1, N)/(N*lambda[k])",
    example=example(),
    place="proof of Theorem 3",
)
centred.step("iid(prefix(k))")
centred.step("forall i in 1..N: E[I[i]] = mu[k]")
centred.step("E[count(N, k)] = sum(E[I[i]], i, 1, N) = N*mu[k]")
centred.conclude()
skewed = ramp("1/3")
samples = dict(all_samples(skewed, size=4, depth=2))
strays = [histogram(words, 2, skewed.reference, exact=True).density("11") - skewed.average("11") for words in samples]
sums = [sum(int(word == "11") - skewed.mass("11") for word in words) for words in samples]
centred.confirm(
    "On every sample of four words of two bits",
    agree(strays, [total / (4 * skewed.reference.mass("11")) for total in sums], 30),
)
centred

# %% [markdown]
# Next the paper bounds $E \alpha_i^s$ above. Odd moments can be negative, and they get multiplied together, so
# the proof needs a bound on the absolute value.

# %%
one = Claim(
    "density.thm3.moment_bound",
    "The moments of one term",
    [*model, "f_Z <= K", "i in 1..oo", "k in 1..oo", "s in 1..oo"],
    let=let | {"A(s, p)": "p*(1 - p)^s + (1 - p)*(-p)^s"},
    states="abs(E[alpha[i]^s]) <= mu[k] <= K*lambda[k]",
    example=[*example(), {"K": 1}],
    place="proof of Theorem 3",
)
one.step("E[(B - p)^s] = A(s, p)", given=["B ~ Bernoulli(p)"], by="only")
one.step("A(3, 3/4) = -3/32", why="An odd moment can be negative", by="only")
with one.suppose("0 <= p <= 1"):
    one.step("abs((-p)^s) = p^s <= p^2", given=["s >= 2"], by="only")
    one.step("abs(A(s, p)) <= A(2, p) <= p", given=["s >= 2"], by=["only", {3: [{}, {"p": "1 - p"}]}])
    one.step("s >= 2 implies abs(A(s, p)) <= p", by=["only", 4])
    one.step("s < 2 implies A(s, p) = 0", by="only")
    one.step("abs(A(s, p)) <= p", by=["only", 5, 6])
one.step("iid(prefix(k)) and I[i] ~ Bernoulli(mu[k])", by="only")
one.step("abs(E[alpha[i]^s]) <= mu[k]", by=["only", 8, {1: {"B": "I[i]", "p": "mu[k]"}, 7: {"p": "mu[k]"}}])
one.step(f"mu[k] = {mass} <= K*lambda[k]", by="only")
one.conclude(by=["only", 9, 10])
one.note("The paper bounds the moment only from above, which is not enough for the next step", gap=True)
one.note(
    "It goes on to say that the mean of the sum is of order `lambda`. That mean is 0."
    " What the proof needs is that the sum of the `s`th moments is of order `N*lambda`"
)
one

# %% [markdown]
# The paper then says that the cross terms dominate. To see when they do, multiply out the power $2m$ of the sum. Each
# product groups its $2m$ factors by their index, and has mean 0 if some group has a single factor. Let $c_j$ count the
# ways to form $j$ groups of two or more, and let $P_m(t) = \sum_j c_j t^j$. Four factors form one group, or two pairs
# in three ways, so $P_2(t) = t + 3t^2$.

# %%
t = Symbol("t")
groupings = {
    m: Counter(len(groups) for groups in multiset_partitions(2 * m) if min(map(len, groups)) >= 2) for m in orders
}
polynomials = {f"P_{m}(t)": sum(ways * t**j for j, ways in groupings[m].items()) for m in orders}

# %% [markdown]
# The sum of the $\alpha_i$ is a binomial count $B$ less its mean. sympy derives its moment $S_r$, which for even $r$
# is a polynomial in the variance $v$ of one term and the variance $w = Nv$ of the sum. With $a = 1$ the next claim is
# about the sum, and with $a = N\lambda$ it is about the histogram.

# %%
v, w = symbols("v w")
in_v = {m: rem(count.central_moment(2 * m), cell.mass * (1 - cell.mass) - v, cell.mass) for m in orders}
exact = {f"S_{2 * m}(v, w)": in_v[m].subs(cell.size, w / v).expand() for m in orders}
moment = {m: f"S_{2 * m}(p*(1 - p), N*p*(1 - p))" for m in orders}
lines = [f"E[(B/a - E[B/a])^{2 * m}] = {moment[m]}/a^{2 * m}" for m in orders]
lines += [f"{moment[m]} <= P_{m}(N*p)" for m in orders]
cross = Claim(
    "density.thm3.cross_terms",
    "The moments of the sum, up to order 8",
    ["B ~ Binomial(N, p)", "a > 0"],
    let=polynomials | exact,
    states=" and ".join(lines),
    place="proof of Theorem 3",
)
for line in lines:
    cross.step(line, by="only")
spread = skewed.mass("11") * (1 - skewed.mass("11"))
moments = [sum(chance * total ** (2 * m) for chance, total in zip(samples.values(), sums, strict=True)) for m in orders]
cross.confirm(
    "The formulas up to order 8, against the mean over every sample",
    agree(moments, [moment.subs({v: spread, w: 4 * spread}) for moment in exact.values()], 30),
)
cross.note(
    "The paper takes the cross terms, with `j = m`, to dominate. They do only if `N*mu` tends to infinity. If it tends"
    " to 0, the term with `j = 1` does",
    gap=True,
)
cross

# %% [markdown]
# ## The theorem
#
# For every $m$ at once, the moment generating function is easier than counting groupings. It shows that a centred count
# $D$ is of the size of $s$, if $s^2$ is at least the mean count *and at least 1*. The second condition is the one that
# the printed proof overlooks.

# %%
even = Claim(
    "density.thm3.binomial",
    "Every even moment of a binomial count",
    ["B ~ Binomial(N, p)", "m in 1..oo", "a > 0", "s >= 1", "s^2 >= N*p"],
    let={"D": "B - N*p"},
    states="E[(B/a - E[B/a])^(2*m)] <= 6*(2*m*s/a)^(2*m)",
)
with even.suppose("-1 <= t <= 1"):
    even.step("exp(t) - 1 <= t + t^2")
    even.step("0 < 1 - p + p*exp(t) <= exp(p*(exp(t) - 1)) <= exp(p*(t + t^2))")
    even.step("E[exp(t*B)] = (1 - p + p*exp(t))^N <= exp(N*p*(t + t^2))")
    even.step("E[exp(t*D)] = exp(-t*N*p)*E[exp(t*B)]", by=["only", 3])
    even.step("E[exp(t*D)] <= exp(N*p*t^2)", by=["only", 3, 4])
even.step("E[exp(D/s)] <= exp(N*p/s^2) <= 3", by=["only", {5: {"t": "1/s"}}])
even.step("E[exp(-D/s)] <= exp(N*p/s^2) <= 3", by=["only", {5: {"t": "-1/s"}}])
even.step("u^(2*m) = abs(u)^(2*m) <= (r*exp(abs(u)/r))^(2*m)", given=["r > 0"], by="only")
even.step(
    "(u/a)^(2*m) <= (2*m*s/a)^(2*m)*(exp(u/s) + exp(-u/s))",
    why="So the two exponentials bound a power",
    by=["only", {8: {"u": "u/a", "r": "2*m*s/a"}}],
)
even.step("E[(D/a)^(2*m)] <= (2*m*s/a)^(2*m)*(E[exp(D/s)] + E[exp(-D/s)])", by=["only", 6, 7, {9: {"u": "D"}}])
even.step("B/a - E[B/a] = D/a", by="only")
even.step("E[(B/a - E[B/a])^(2*m)] = E[(D/a)^(2*m)]", by=["only", 11])
even.conclude(by=["only", 6, 7, 10, 12])
even

# %% [markdown]
# The mean count is at most $Ka$. If we **add the hypothesis** that $a \ge a_0 > 0$ from some depth on, a multiple of
# $a$ serves for $s^2$. Below, $M(r, N, k)$ is the central moment of order $r$ of the histogram at $x$.

# %%
in_cell = {"B": "count(2^k, k)", "N": "2^k", "p": "mu[k]", "a": "a[k]"}
binomial = "count(2^k, k) ~ Binomial(2^k, mu[k])"
theorem = Claim(
    "density.thm3",
    "Theorem 3, if `N*lambda` stays away from 0",
    [*model, "f_Z <= K", "m in 1..oo", "a_0 > 0", "eventually k: a[k] >= a_0"],
    let=let | {"b": "abs(K) + 1/a_0", "C_m": "6*(2*m)^(2*m)*b^m"},
    states="exists C: eventually k: M(2*m, 2^k, k) <= C*a[k]^(-m)",
    example=[*example(), {"K": 1, "a_0": 1}],
    place="Theorem 3",
    uses=["density.count", "density.thm3.binomial"],
)
heavy, bounded = "a[k] >= a_0", "M(2*m, 2^k, k) <= C_m*a[k]^(-m)"
with theorem.suppose("k in 1..oo", heavy):
    theorem.step(binomial, by=["only", {"density.count": {"N": "2^k"}}])
    theorem.step(f"mu[k] = {mass} <= K*lambda[k]", by="only")
    theorem.step("b*a[k] >= 1 and b*a[k] >= 2^k*mu[k]", by=["only", 2])
    theorem.step(
        "M(2*m, 2^k, k) <= 6*(2*m*sqrt(b*a[k])/a[k])^(2*m)",
        by=["only", 1, 3, {"density.thm3.binomial": in_cell | {"s": "sqrt(b*a[k])"}}],
    )
    theorem.step(bounded, by=["only", 4])
theorem.step(f"forall k in 1..oo: {heavy} implies {bounded}", by=["only", 5])
theorem.step(f"eventually k: {bounded}", by=["only", 6, {"limit.eventually": {"A(k)": heavy, "B(k)": bounded}}])
theorem.conclude(by=["only", 7])
top = Point("", "1")
cells = [Cell.of(ramp(), top.word(k), a * 2**k) for k in (1, 4, 12) for a in (1, 3, 1000)]
theorem.confirm(
    "The exact moments meet even the groupings' bound `P_m(K)`, for twice the binary expansion at 111... and `a >= 1`",
    below(
        [scaled_moment(at, m) for at in cells for m in orders],
        [polynomials[f"P_{m}(t)"].subs(t, ramp().bound) for _ in cells for m in orders],
        30,
    ),
)
theorem.note(
    "The printed proof needs `N*lambda` to stay away from 0, and does not say so. Without that the bound can fail",
    gap=True,
)
theorem.note("Under the fair coin `a = 1`, so the theorem holds, but says only that the moments are bounded")
theorem

# %% [markdown]
# ## Without the hypothesis
#
# Write $R_m$ for $a^m$ times the moment, so that the theorem says that $R_m$ is bounded. Take $f = 1$ against the coin
# with $P(1) = 1/3$, and $x = 111\ldots$ The density is bounded and continuous, and $N = 2^k$, but $a = (2/3)^k$. We
# show that for $f = 1$, under any reference law, $R_2$ tends to infinity if $a$ tends to 0. First we check that these
# hypotheses can be met. The shortest example makes a whole sequence from one normal variable.

# %%
ones = {"x[j]": 1, "a[k]": let["a[k]"], "lambda[k]": let["lambda[k]"]}
coin = Claim(
    "density.thm3.light-cells",
    "Cells can be light",
    ["V ~ Normal(0, 1)"],
    let=ones | {"Z[j]": "indicator(V > j)"},
    states="(forall k in 1..oo: lambda[k] > 0) and (a[k] -> 0 as k -> oo)",
)
with coin.suppose("k in 1..oo"):
    coin.step("V > k implies Z[1..k] = x[1..k]")
    coin.step("Z[1..k] = x[1..k] implies Z[k] = 1")
    coin.step("lambda[k] = P[V > k] = Phi(-k)")
coin.step("2^k*Phi(-k) -> 0 as k -> oo")
coin.conclude()

steep = {"Z[j]": "indicator(U[1] > j)", "X[i, j]": "indicator(U[i] > j)", "x[j]": 1, "f(t)": 1}
light = Claim(
    "density.thm3.needs_hypothesis",
    "In light cells the bound fails, for `f = 1` and `m = 2`",
    [*model, "forall y[]: f(y[1..oo]) = 1", "a[k] -> 0 as k -> oo"],
    let=let | exact | {"R[k]": "a[k]^2*M(4, 2^k, k)", "q(p)": "p*(1 - p)"},
    states="R[k] -> oo as k -> oo",
    example=["iid(U)", "U[1] ~ Normal(0, 1)", steep],
    place="Theorem 3",
    uses=["density.count", "density.thm3.cross_terms", "density.thm3.light-cells"],
)
light.step("S_4(q(p), N*q(p)) >= N*p/2", given=["N >= 2", "0 <= p <= 1/2"], by="only")
small, large = "a[k] < 1/(2*abs(C) + 1)", "R[k] > C"
with light.suppose("k in 1..oo", small):
    light.step(f"mu[k] = {mass} = lambda[k] <= 1/2", by="only")
    light.step(binomial, by=["only", {"density.count": {"N": "2^k"}}])
    light.step(
        "M(4, 2^k, k) = S_4(q(mu[k]), 2^k*q(mu[k]))/a[k]^4", by=["only", 3, {"density.thm3.cross_terms": in_cell}]
    )
    light.step("R[k] >= 1/(2*a[k]) > C", by=["only", 2, 4, {1: {"N": "2^k", "p": "mu[k]"}}])
light.step(f"(eventually k: {small}) and forall k in 1..oo: {small} implies {large}", by=["only", 5])
light.step(f"eventually k: {large}", by=["only", 6, {"limit.eventually": {"A(k)": small, "B(k)": large}}])
light.step(
    "P[Z[1..k] = x[1..k]] = 3^(-k)",
    given=["iid(Z)", "Z[1] ~ Bernoulli(1/3)", "forall j in 1..oo: x[j] = 1", "k in 1..oo"],
    why="So the biased coin at 111... is such a case",
    by="only",
)
light.conclude(by=7)
coin

# %%
third = uniform("bernoulli(1/3)")
cases = {
    "biased coin at 111..., $a \\to 0$": (third, top),
    "fair coin, $a = 1$": (uniform(), top),
    "biased coin at 000..., $a \\to \\infty$": (third, Point("", "0")),
}
paths = {name: {k: Cell.of(f, x.word(k), 2**k) for k in range(1, 17)} for name, (f, x) in cases.items()}
fourth = {name: {k: scaled_moment(at, 2) for k, at in path.items()} for name, path in paths.items()}
summed = [
    sum(at.chance(n) * (n - at.size * at.mass) ** 4 for n in range(at.size + 1)) / (at.size * at.reference) ** 2
    for path in paths.values()
    for at in map(path.get, range(1, 7))
]
light.confirm(
    "The curves up to `k = 6`, by summing over the counts",
    agree([curve[k] for curve in fourth.values() for k in range(1, 7)], summed, 30),
)
curves(fourth, x="depth $k$, with $N = 2^k$", y="scaled fourth moment $R_2$", log="y")

# %%
light

# %% [markdown]
# ## The constants
#
# The two lower curves settle at 4 and at 3. For any $N$ and $k$, $R_m$ is a polynomial $T_m(v, y, u)$ in
# $v = \mu(1 - \mu)$, $y = \bar f(1 - \mu)$ and $u = 1/a$. As the cell shrinks to a point of continuity that is no atom,
# $v \to 0$ and $y \to f$. The fair coin has $u = 1$, which gives the moments $P_m(f)$ of a Poisson variable. A
# consistent histogram has $u \to 0$, which gives the moments $(2m - 1)!!\, f^m$ of a normal.

# %%
y, u = symbols("y u")
scaled = {f"T_{m}(v, y, u)": (u**m * exact[f"S_{2 * m}(v, w)"].subs(w, y / u)).expand() for m in orders}
rows = ["y", "3*y^2 + y*u", "15*y^3 + 25*y^2*u + y*u^2", "105*y^4 + 490*y^3*u + 119*y^2*u^2 + y*u^3"]
small_cells = " and ".join(
    f"T_{m}(0, y, u) = {row} and T_{m}(0, y, 1) = P_{m}(y) and T_{m}(0, y, 0) = {factorial2(2 * m - 1)}*y^{m}"
    for m, row in zip(orders, rows, strict=True)
)
lines = [f"a^{m}*M({2 * m}, N, k) = T_{m}(mu[k]*(1 - mu[k]), fbar[k]*(1 - mu[k]), 1/a)" for m in orders]
constants = Claim(
    "density.ext.moment-constants",
    "The scaled moments up to order 8 are polynomials, with Poisson and normal values in a cell of mass 0",
    [*model, "N in 1..oo", "k in 1..oo"],
    let=HISTOGRAM | central | scaled | polynomials | {"a": "N*lambda[k]"},
    states=" and ".join([*lines, f"forall y, u: {small_cells}"]),
    example=example(),
    uses=["density.count", "density.thm3.cross_terms"],
)
constants.step("count(N, k) ~ Binomial(N, mu[k])", by=["only", "density.count"])
for line in lines:
    constants.step(line, by=["only", 1, {"density.thm3.cross_terms": {"B": "count(N, k)", "p": "mu[k]", "a": "a"}}])
constants.step(f"forall y, u: {small_cells}", why="The constants in small cells", by="only")
constants.note(
    "The statement is exact at each `N` and `k`. The moments tend to those values because a polynomial is continuous."
    " That last step is not part of the statement, and the two tables test it"
)

# %% [markdown]
# Here is twice the binary expansion at $111\ldots$, where $f = 2$: first with the paper's $N = 2^k$, then with
# $N = 4^k$, which makes $a$ grow.

# %%
depths = (6, 10, 14, 18, 22)


def scaled_moments(m, base):
    """R_m against 2^k, when N = base^k."""
    cells = {2**k: Cell.of(ramp(), top.word(k), base**k) for k in depths}
    return {key: scaled_moment(at, m) for key, at in cells.items()}


poisson, normal = ({m: scaled_moments(m, base) for m in orders} for base in (2, 4))
of_poisson = [
    mpmath.fsum(mpmath.exp(-2) * 2**n / mpmath.factorial(n) * (n - 2) ** (2 * m) for n in range(60)) for m in orders
]
of_normal = [mpmath.quad(lambda z, m=m: z ** (2 * m) * mpmath.npdf(z, 0, 2**0.5), [-30, -8, 0, 8, 30]) for m in orders]
for name, found, ends in (("Poisson", poisson, of_poisson), ("normal", normal, of_normal)):
    gaps = [{size: value - end for size, value in found[m].items()} for m, end in zip(orders, ends, strict=True)]
    constants.confirm(f"The exact moments tend to those of the {name} law, found numerically", decays(gaps, 1))
table({f"`R_{m}`": poisson[m] | {"Poisson": of_poisson[m - 1]} for m in orders}, index="`2^k = N`")

# %%
table({f"`R_{m}`": normal[m] | {"normal": of_normal[m - 1]} for m in orders}, index="`2^k = sqrt(N)`")

# %%
constants

# %% [markdown]
# Next, the repair: [a depth chosen apart from the sample size](07_free_depth.ipynb).
