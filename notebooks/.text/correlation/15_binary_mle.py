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
# # Beyond the paper: the binary MLE converges, to a random number
#
# The paper says that the maximum likelihood estimate $\hat a_n$ is not consistent. So what does it do? With normal
# noise and factor and $\tau = 0$, it converges to the peak $a_0$ of the term in
# [Proposition 2](05_proposition_2.ipynb), whose law is
#
# $$P(a_0 \le t) = 2\Phi(c_t/c_{a^\ast}) - 1, \qquad c_a = \sqrt{a/(1 - a)}.$$
#
# So **in the limit the estimate is too small 68% of the time, whatever $a^\ast$ is.**

# %%
from math import comb

import numpy as np

from binseq_sym import Claim, Derivation, agree, averages, below, decays
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import BITS, LIKELIHOOD, NORMAL
from binseq_sym.plots import curves, table

derived = Derivation()
normal = CASES[0]

# %% [markdown]
# ## A case by hand
#
# The bits depend on the correlation only through $W = c_{a^\ast} Y$, which is normal with standard deviation
# $c_{a^\ast}$. At best they reveal $W$. But from one draw of a centred normal, the estimate of its standard deviation
# is $|W|$. Solving $c_a = |W|$ gives $a_0 = W^2/(1 + W^2)$, and that is below $a^\ast$ just when $|Y| < 1$.
#
# ## The term is a density
#
# Let $m(a, w)$ be the density of $W$ at $w$, which sympy derives from the model.

# %%
derived.mixing_density

# %% [markdown]
# For every model and threshold, the term $P_n(a)$ of (7) is that density times a factor $S$ that is free of $a$. So the
# noise does not move its peak.

# %%
scale = {"c_a": derived.names["c_a"], "c(a)": "c_a", "W": "(sqrt(a_star)*Y - tau)/sqrt(1 - a_star)"}
peak = scale | {"a_0": "W^2/(1 + W^2)", "H(t)": "2*Phi(c(t)/c(a_star)) - 1"}
term = peak | {"m(a, w)": derived.mixing_density, "P_n(a)": derived.leading_term, "U": derived.limit_mean}
term |= {"S": "sqrt(2*pi*U*(1 - U)/n)/p(-W)"}
given = ["function(G)", "forall t: 0 < G(t) < 1", "positive(p)", "positive(gamma)", "0 < a_star < 1", "n >= 1"]
anywhere = Claim(
    "correlation.ext.mle-any-noise",
    "The peak of the term does not depend on the noise",
    [*given, "0 < a < 1"],
    let=term,
    states="S > 0 and P_n(a) = S*m(a, W)",
    example=NORMAL,
)
anywhere.conclude()

# %% [markdown]
# For a normal factor, Proposition 2's notebook found that peak as the root of a cubic.

# %%
sizes = [10**2, 10**3, 10**4, 10**5]
cubic = {"s": "1/sqrt(1 - a)", "x": "G_inv(1 - Abar)", "C": "s^3 + tau*x*s^2 - (1 + tau^2 + x^2)*s + tau*x"}
residuals = [
    {n: case.value("C", cubic, a=case.model(1.5).mle(n, 3 * n // 10), tau=1.5, Abar="0.3") for n in sizes}
    for case in CASES[:2]
]
anywhere.confirm(
    "At `tau = 1.5`, with normal or logistic noise, the exact MLE solves the cubic to order `1/n`", decays(residuals, 1)
)
anywhere

# %% [markdown]
# ## The law of the peak
#
# From here on the factor is normal, and $\tau = 0$. A centred normal density is highest at $w$ when its standard
# deviation is $|w|$.

# %%
highest = Claim(
    "correlation.ext.mle-peak",
    "The term is largest at `a_0`, and only there",
    [*given, "forall t: gamma(t) = phi(t)", "tau = 0", "Y != 0", "0 < a < 1", "a != a_0"],
    let=term,
    states="P_n(a) < P_n(a_0)",
    example=NORMAL,
    uses=["correlation.ext.mle-any-noise"],
)
highest.step("m(b, w) = phi(w/c(b))/c(b)", given=["0 < b < 1"])
highest.step("x*phi(x) < phi(1)", given=["x > 0", "x != 1"])
highest.step("phi(w/s)/s < phi(w/t)/t", given=["0 < t = abs(w)", "s > 0", "s != t"], by={2: {"x": "t/s"}})
with highest.suppose("w != 0", "b = w^2/(1 + w^2)", "a != b"):
    highest.step("0 < b < 1 and 0 < c(b) = abs(w) and c(a) > 0 and c(a) != c(b)", by="only")
    highest.step("m(a, w) < m(b, w)", by=["only", 4, {1: [{"b": "a"}, {}]}, {3: {"s": "c(a)", "t": "c(b)"}}])
highest.step("W != 0 and 0 < a_0 < 1", by="only")
highest.step("m(a, W) < m(a_0, W)", by=["only", 6, {5: {"w": "W", "b": "a_0"}}])
highest.step("u < v", given=["s > 0", "u = s*x", "v = s*y", "x < y"], by="only")
terms = {"s": "S", "u": "P_n(a)", "v": "P_n(a_0)", "x": "m(a, W)", "y": "m(a_0, W)"}
highest.conclude(by=["only", 6, 7, {anywhere: [{"a": "a"}, {"a": "a_0"}]}, {8: terms}])
highest

# %%
law = Claim(
    "correlation.ext.mle-law",
    "The law of the peak of the term",
    ["Y ~ Normal(0, 1)", "0 < a_star < 1", "tau = 0", "0 < t < 1"],
    let=peak | {"s": "c(t)/c(a_star)"},
    states="P[Y != 0] = 1 and P[a_0 <= t] = H(t) and 0.682 < H(a_star) < 0.683",
)
law.step("P[Y^2 <= x^2] = P[Y <= x] - P[Y < -x] = 2*Phi(x) - 1", given=["x > 0"], by="only")
law.step("s > 0 and indicator(a_0 <= t) = indicator(Y^2 <= s^2)", by="only")
same = {"expectation.equal": {"X": "indicator(a_0 <= t)", "Y": "indicator(Y^2 <= s^2)"}}
law.step("P[a_0 <= t] = P[Y^2 <= s^2] = H(t)", by=["only", 2, {1: {"x": "s"}}, same])
law.conclude(by=["only", 3])
law

# %% [markdown]
# ## The exact estimate follows it
#
# Proposition 2 is about one $a$ at a time, which is not enough to move a maximum. We need convergence that is uniform
# in $a$, up to the ends 0 and 1. It holds because $m$ has a bounded slope away from $w = 0$, whatever $a$ is.
#
# Let $L_n(a)$ be the likelihood (5) of the bits. It is the integral of $m(a, w)$ against a kernel that is free of $a$,
# and has the mass $Z_n$. We show that in the end $a_0$ beats every $a$ that is not near it, so every maximiser is near.

# %%
observed = {
    "N(n)": "sum(A(a_star)[i], i, 1, n)",
    "x(a, z)": LIKELIHOOD["x(a, z)"],
    "K(n, u)": "(1 - G(u))^N(n)*G(u)^(n - N(n))",
    "L(n, a)": "integral(K(n, x(a, z))*gamma(z), z, -oo, oo)",
    "Z[n]": "integral(K(n, -w), w, -oo, oo)",
    "m(a, w)": normal.mixing_density,
    "r": "abs(w)/c_a",
    "v(t)": "t/exp(t^2/2)",
}
beaten = "forall epsilon > 0: eventually n: forall 0 < a < 1: abs(a - a_0) > epsilon implies L(n, a) < L(n, a_0)"
limit = Claim(
    "correlation.ext.mle-limit",
    "The limit of the binary MLE",
    ["iid(Y)", "Y[1] ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "independent(Y, Y[1..oo])", "0 < a_star < 1", "tau = 0"],
    let=BITS | NORMAL | peak | observed,
    states=f"({beaten}) and forall 0 < t < 1: P[a_0 <= t] = H(t)",
    uses=["correlation.ext.mle-peak", "correlation.ext.mle-law", "correlation.thm1.step-d", "correlation.eq18"],
)
with limit.suppose("0 < a < 1"):
    limit.step("integral(m(a, w), w, -oo, oo) = 1", by="only")
    limit.step("w^2*abs(diff(m(a, w), w)) = (r*exp(-r^2/6))^3/sqrt(2*pi)", by="only")
    limit.step("sqrt(2*pi)*abs(w)*m(a, w) = v(r)", by="only")
limit.step("0 <= t*exp(-t^2/6) <= 2", given=["t >= 0"], why="So near `W != 0`, the slope has a bound free of `a`")
limit.step("limit(v(t), t, 0) = 0 and limit(v(t), t, oo) = 0", why="So `m(a, W)` vanishes as `a` tends to 0 or 1")
limit.cite(
    "Laplace's method",
    "by (18) the kernel over its mass gathers at `W`. Near `W` the slope of `m` is bounded. Away from it the kernel's"
    " supremum tends to 0, and `m` has the mass 1",
    admits="forall delta > 0: eventually n: forall 0 < a < 1: abs(L(n, a)/Z[n] - m(a, W)) < delta",
)
limit.cite("The argmax theorem", "that uniform limit has one peak, and vanishes at both ends", admits=beaten)
limit.step("P[a_0 <= t] = H(t)", given=["0 < t < 1"], by=["only", law])
limit.conclude(by=["only", 7, 8])

# %% [markdown]
# ### Against the exact estimate
#
# Fix the mean of the bits, and with it $W = \Phi^{-1}(\bar A)$. The table shows the exact MLE as $n$ grows.

# %%
model = normal.model()
at_mean = peak | {"W": "-G_inv(1 - Abar)"}
estimates = {j: {n: model.mle(n, j * n // 10) for n in sizes} for j in (1, 3, 8)}
peaks = {j: normal.value("a_0", at_mean, Abar=f"{j}/10") for j in estimates}
gaps = [{n: estimates[j][n] - peaks[j] for n in sizes} for j in estimates]
limit.confirm("At a fixed mean, the exact MLE is within order `1/n` of `a_0`", decays(gaps, order=1))
table({f"`Abar = 0.{j}`": estimates[j] | {"`a_0`": peaks[j]} for j in estimates}, digits=5)

# %% [markdown]
# At $a^\ast = 1/2$ the number of ones is uniform on $0, \dots, n$. So the $n + 1$ estimates, sorted, are the exact law
# of the MLE, with no simulation. It has an atom at 0, of mass about $1/\sqrt n$, from the means that are nearest $1/2$.

# %%
chances = [comb(10, k) * model.likelihood("1/2", 10, k) for k in range(11)]
limit.confirm("At `a_star = 1/2`, each number of ones in 10 bits is equally likely", agree(chances, ["1/11"] * 11, 14))
atoms = {n: np.sort(model.mle(n, range(n + 1))) for n in (10, 100, 1000)}
H = {j / 200: normal.value("H(t)", peak, t=f"{j}/200", a_star="1/2") for j in range(1, 200)}
laws = {n: {t: np.mean(atoms[n] <= t) for t in H} for n in atoms}
distances = [max(abs(laws[n][t] - H[t]) for t in H) for n in laws]
limit.confirm(
    "At `a_star = 1/2` and `n` = 10, 100 and 1000, the exact law is within `1/sqrt(n)` of `H(t)` at each plotted `t`",
    below(distances, [n**-0.5 for n in laws], digits=9),
)
limit.confirm("The atom at 0, at `n = 1000`", agree(np.mean(atoms[1000] == 0), 1000**-0.5, digits=1))
caption = "The exact law of the binary MLE at $a^* = 1/2$ tends to that of a random limit"
curves(
    {f"$n = {n}$": laws[n] for n in laws},
    x="$t$",
    y=r"$P(\hat a_n \leq t)$",
    dashed={"the limit $H(t)$": H},
    description=caption,
)

# %% [markdown]
# At another correlation, we draw the factor and the bits from the model itself.

# %%
rng, n, a_star = np.random.default_rng(8), 1000, 0.3
latent = (1 - a_star) ** 0.5 * rng.standard_normal((4000, n)) + a_star**0.5 * rng.standard_normal((4000, 1))
simulated = model.mle(n, range(n + 1))[(latent > 0).sum(axis=1)]
levels = [0.1, a_star, 0.6]
limit.confirm(
    "In 4,000 samples of 1,000 bits at `a_star = 0.3`, the share of estimates up to `t` is `H(t)`, at three `t`",
    averages([simulated <= t for t in levels], [normal.value("H(t)", peak, t=t, a_star=a_star) for t in levels]),
)
limit

# %% [markdown]
# That the exact MLE converges is argued only for normal densities and $\tau = 0$. At $\tau = 1$ it is observed, as is
# the rate $1/n$.
#
# Next: [how much endless bits can tell](16_sharp_bounds.ipynb).
