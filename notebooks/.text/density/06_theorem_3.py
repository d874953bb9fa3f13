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
# As before, the cell of $x$ has the masses $\mu$ and $\lambda$, its average density is $f_k = \mu/\lambda$, and
# $a = N\lambda$. Theorem 3 says how far the histogram strays from its mean: for a density bounded by $K$, and each
# $m \ge 1$,
#
# $$E\,(f_N(x) - E f_N(x))^{2m} = O(a^{-m}).$$
#
# **It holds when $a$ stays away from 0, and for $m \ge 2$ it can fail otherwise.** The paper assumes "the conditions of
# Theorem 2". If those include $a \to \infty$, the theorem is right as it stands, so we record no erratum. We also find
# its constants.

# %%
from collections import Counter

import mpmath
from sympy import Symbol, factorial2, rem, symbols
from sympy.utilities.iterables import multiset_partitions

from binseq_sym import Claim, agree, below, decays
from binseq_sym.density import Cell, Point, all_samples, bernoulli, histogram, ramp, uniform
from binseq_sym.plots import curves, table

cell, orders = Cell(), (1, 2, 3, 4)
count = Cell(reference=1 / cell.size)  # With this reference mass, the estimate is the count.
let = {"f_k": "mu/lambda", "a": "N*lambda", "M": cell.mean}
given = ["integer(N)", "N >= 1", "0 <= mu <= 1"]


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
    ["N = 2", "mu = 1/3", "lambda = 1/3"],
    let={"M_4": cell.central_moment(4)},
)
hand.step("M_4 = 4/9 + (4/9)/16 + 16/9 = 9/4", why="`M_4` is the fourth central moment, from the binomial law")
hand

# %% [markdown]
# ## The proof
#
# Let $I(i)$ be 1 if the $i$th sequence lies in the cell, and 0 if not. The paper centres it, as
# $\alpha_i = I(i) - \mu$.

# %%
centred = Claim(
    "density.thm3.alpha",
    "The centred histogram is a sum",
    [*given, "lambda > 0", "function(I)"],
    let=let | {"f_N(n)": cell.estimate("n"), "alpha(i)": "I(i) - mu"},
    place="Theorem 3",
)
centred.step("f_N(sum(I(i), i, 1, N)) - M = sum(alpha(i), i, 1, N)/(N*lambda)")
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
# Next the paper bounds $A(s) = E \alpha_i^s$ above. Odd moments can be negative, and they get multiplied together, so
# the proof needs a bound on the absolute value.

# %%
power = sum(chance * (hit - cell.mass) ** Symbol("s") for hit, chance in cell.indicator.items())
one = Claim(
    "density.thm3.moment_bound",
    "The moments of one term",
    ["0 < mu < 1"],
    let={"A(s)": power},
    place="Theorem 3",
)
higher = ["integer(s)", "s >= 2"]
one.step("A(1) = 0")
one.step("A(3) = -3/32", given=["mu = 3/4"], why="An odd moment can be negative")
size, absolute = "abs((-mu)^s) = mu^s", "mu*(1 - mu)^s + (1 - mu)*mu^s"
one.step(size, given=higher)
one.step(f"abs(A(s)) <= {absolute}", given=[*higher, size])
one.step(f"{absolute} <= A(2) = mu*(1 - mu) <= mu", given=["s >= 2"])
one.step("mu <= K*lambda", given=["lambda > 0", "mu/lambda <= K"], why="An average is at most the bound on the density")
one.argue("If `mu` is 0 or 1, each term is 0")
one.argue("So for every whole `s >= 1`, the moment `A(s)` of one term has `abs(A(s)) <= mu <= K*lambda`")
one.note("The paper bounds `A(s)` only from above, which is not enough for the next step")
one.note(
    "It goes on to say that the mean of the sum is of order `lambda`. That mean is 0."
    " What the proof needs is that the sum of the `s`th moments is of order `N*lambda`"
)
one

# %% [markdown]
# The paper then says that the cross terms dominate. To see when they do, multiply out the power $2m$ of the sum. Each
# product groups its $2m$ factors by their index, and has mean 0 if some group has a single factor. Let $c_j$ count the
# ways to form $j$ groups of two or more, and let $P_m(t) = \sum_j c_j t^j$.

# %%
t = Symbol("t")
groupings = {
    m: Counter(len(groups) for groups in multiset_partitions(2 * m) if min(map(len, groups)) >= 2) for m in orders
}
polynomials = {f"P_{m}(t)": sum(ways * t**j for j, ways in groupings[m].items()) for m in orders}
polynomials

# %% [markdown]
# The exact moment $S_r$ of the sum comes from the binomial law. For even $r$ it is a polynomial in the variance
# $v = \mu(1 - \mu)$ of one term and the variance $w = Nv$ of the sum.

# %%
v, w = symbols("v w")
in_v = {m: rem(count.central_moment(2 * m), cell.mass * (1 - cell.mass) - v, cell.mass) for m in orders}
exact = {f"S_{2 * m}": in_v[m].subs(cell.size, w / v).expand() for m in orders}
cross = Claim(
    "density.thm3.cross_terms",
    "The moments of the sum",
    given,
    let=polynomials | exact | {"v": "mu*(1 - mu)", "w": "N*v"},
    place="Theorem 3",
    uses=["density.thm3.moment_bound"],
)
for m in orders:
    cross.step(f"S_{2 * m} <= P_{m}(N*mu)")
cross.argue(
    "For any `m`, a grouping into `j <= m` groups takes its indices in at most `N^j` ways. By independence each gives a"
    " mean of size at most `mu^j`"
)
cross.argue("So the centred count's moment of order `2*m` is at most `P_m(N*mu)`, a polynomial of degree `m`")
spread = skewed.mass("11") * (1 - skewed.mass("11"))
moments = [sum(chance * total ** (2 * m) for chance, total in zip(samples.values(), sums, strict=True)) for m in orders]
cross.confirm(
    "The formulas up to order 8, against the mean over every sample",
    agree(moments, [moment.subs({v: spread, w: 4 * spread}) for moment in exact.values()], 30),
)
cross.note(
    "The cross terms, with `j = m`, dominate only if `N*mu` tends to infinity. If it tends to 0, `j = 1` does", gap=True
)
cross

# %% [markdown]
# ## The theorem
#
# Divide by $a^{2m}$. Since $N\mu = a f_k$, the term with $j$ groups is of order $a^{j - 2m}$.

# %%
theorem = Claim(
    "density.thm3",
    "Theorem 3",
    ["a >= a_0 > 0", "0 < f_k <= K", "1 <= j <= m"],
    assume="`a = N*lambda` is at least `a_0` from some `k` on, and the density is at most `K`",
    place="Theorem 3",
    uses=["density.thm3.alpha", "density.thm3.cross_terms"],
)
theorem.step("(a*f_k)^j/a^(2*m) = f_k^j*a^(j - m)*a^(-m)", why="One term of `P_m(N*mu)/a^(2*m)`")
theorem.step("f_k^j*a^(j - m) <= K^j*a_0^(j - m) = (K*a_0)^j/a_0^m")
theorem.argue("Summing over `j`, the moment is at most `a^(-m)*P_m(K*a_0)/a_0^m`. If `f_k = 0` it is 0")
theorem.argue(
    "Hence if `N*lambda` stays away from 0, the central moment of order `2*m` of `f_N(x)` is at most a constant times"
    " `(N*lambda)^(-m)`"
)
top = Point("", "1")
cells = [Cell.of(ramp(), top.word(k), a * 2**k) for k in (1, 4, 12) for a in (1, 3, 1000)]
theorem.confirm(
    "The exact moments, for twice the binary expansion at 111..., with `K = 2` and `a_0 = 1`",
    below(
        [scaled_moment(at, m) for at in cells for m in orders],
        [polynomials[f"P_{m}(t)"].subs(t, ramp().bound) for _ in cells for m in orders],
        30,
    ),
)
theorem.note("Under the fair coin `a = 1`, so the theorem holds, but says only that the moments are bounded")
theorem.note("A bound on the density near `x` is enough, and continuity at `x` gives one")
theorem

# %% [markdown]
# ## Without the hypothesis
#
# Write $R_m$ for $a^m$ times the moment, so that the theorem says that $R_m$ is bounded. Take $f = 1$ against the coin
# with $P(1) = 1/3$, and $x = 111\ldots$ The density is bounded and continuous, and $N = 2^k$, but $a = (2/3)^k$.

# %%
scaled = {f"R_{m}": scaled_moment(cell, m) for m in (1, 2)}
light = Claim(
    "density.thm3.needs_hypothesis",
    "In light cells the bound fails",
    ["k >= 1"],
    let=let | scaled | {"N": "2^k", "lambda": bernoulli("1/3").mass("1") ** Symbol("k"), "mu": "lambda"},
    place="Theorem 3",
)
light.step("R_1 = 1 - lambda", why="For `m = 1` the bound needs no hypothesis")
light.step("R_2 = (1 - lambda)*(1 + 3*(N - 2)*lambda*(1 - lambda))/a and 1/a = (3/2)^k")
floor = "(2/3)*(3/2)^k"
light.step(f"R_2 >= {floor}")
light.step(f"limit({floor}, k, oo) = oo")
light.argue("So for a bounded, continuous density, the fourth central moment need not be of order `(N*lambda)^(-2)`")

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
# The two lower curves settle at 4 and at 3. In general $R_m$ is a polynomial in $\mu$, $f_k$ and $1/a$, and as the
# cell shrinks it tends to the bound $P_m(a f_k)/a^m$ that the groupings gave. We write $R_m(\mu, a)$ for its value at a
# given $f_k$.

# %%
limits = {"v": "mu*(1 - mu)", "w": "a*f_k*(1 - mu)"} | {f"R_{m}(mu, a)": f"S_{2 * m}/a^{m}" for m in orders}
constants = Claim(
    "density.ext.moment-constants",
    "The constants of Theorem 3",
    ["a > 0", "f_k >= 0"],
    let=exact | limits | polynomials,
    assume="The density is continuous at `x`, the cell's mass `mu` tends to 0, and `m <= 4`",
    uses=["density.remark1", "density.thm3.alpha"],
)
constants.step(
    " and ".join(f"R_{m}(0, a) = P_{m}(a*f_k)/a^{m}" for m in orders), why="In a small cell the bound is attained"
)
constants.step("R_1(0, a) = f_k")
constants.step("R_2(0, a) = 3*f_k^2 + f_k/a")
constants.step("R_3(0, a) = 15*f_k^3 + 25*f_k^2/a + f_k/a^2")
constants.step("R_4(0, a) = 105*f_k^4 + 490*f_k^3/a + 119*f_k^2/a^2 + f_k/a^3")
constants.step(" and ".join(f"R_{m}(0, a) = P_{m}(f_k)" for m in orders), given=["a = 1"], why="Under the fair coin")
constants.step(
    " and ".join(f"limit(R_{m}(mu, a), a, oo) = {factorial2(2 * m - 1)}*(f_k*(1 - mu))^{m}" for m in orders),
    why="If `a` tends to infinity",
)
constants.argue("Each `R_m` is a polynomial in `mu`, `f_k` and `1/a`, so these may pass to their limits together")
constants.argue(
    "So under the fair coin, `a^m` times the central moment of order `2*m` tends to `P_m(f)`, that of a Poisson"
    " variable of mean `f`. If `a` tends to infinity it tends to (2m - 1)!! `f^m`, that of a normal one of variance `f`"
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
constants.note("Both limits need the cell to shrink. At a fixed depth, the normal constant has `f_k*(1 - mu)` for `f`")
constants

# %% [markdown]
# ## What was taken on trust
#
# The count of groupings is argued in prose for a general $m$, and the bound that it gives is proved by machine for
# $m \le 4$. The constants are proved for $m \le 4$.
#
# Next, the repair: [a depth chosen apart from the sample size](07_free_depth.ipynb).
