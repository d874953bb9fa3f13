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
from binseq_sym.plots import curves, table

normal = CASES[0]
given = ["0 < a < 1", "0 < a_star < 1", "tau = 0"]
names = normal.names | {
    "c(a)": "c_a",
    "m(a, w)": normal.mixing_density,
    "P_n": normal.leading_term,
    "W": "c(a_star)*Y",
    "a_0": "W^2/(1 + W^2)",
    "H(t)": "2*Phi(c(t)/c(a_star)) - 1",
}

# %% [markdown]
# ## A case by hand
#
# The bits depend on the correlation only through $W = c_{a^\ast} Y$, which is normal with standard deviation
# $c_{a^\ast}$. At best they reveal $W$. But from one draw of a centred normal, the estimate of its standard deviation
# is $|W|$. Solving $c_a = |W|$ gives $a_0 = W^2/(1 + W^2)$, and that is below $a^\ast$ just when $|Y| < 1$.
#
# ## The law of the peak
#
# Let $m(a, w)$ be the density of $W$ at $w$, which sympy derives from the model.

# %%
normal.mixing_density

# %%
law = Claim(
    "correlation.ext.mle-law",
    "The law of the peak of the term",
    [*given, "Y != 0", "0 < t < 1"],
    let=names | {"r": "abs(W)/c_a"},
    assume="The noise and the factor `Y` are normal",
    uses=["correlation.prop2.constant.case1"],
)
law.step("diff(P_n/m(a, W), a) = 0 and P_n > 0", given=["n >= 1"], why="The term of (7) is a multiple of `m(a, W)`")
law.step("log(m(a_0, W)) - log(m(a, W)) = (r^2 - 1)/2 - log(r)")
law.step("(x^2 - 1)/2 - log(x) >= (x - 1)^2/2", given=["x > 0"])
law.step("(r - 1)^2 > 0", given=["a != a_0"], why="So `a_0` is the only maximiser")
law.step("a_0 <= t", given=["abs(Y) <= c(t)/c(a_star)"])
law.step("a_0 > t", given=["abs(Y) > c(t)/c(a_star)"])
law.step("integral(phi(y), y, -c(t)/c(a_star), c(t)/c(a_star)) = H(t)", why="The chance of the first of those")
law.step("H(a_star) = 2*Phi(1) - 1 and 0.682 < H(a_star) < 0.683")
law.argue("So the term is largest at `a_0`, and `a_0 <= t` with probability `H(t) = 2*Phi(c(t)/c(a_star)) - 1`")
law

# %% [markdown]
# ## The exact estimate follows it
#
# Proposition 2 is about one $a$ at a time, which is not enough to move a maximum. We need convergence that is uniform
# in $a$, up to the ends 0 and 1. It holds because $m$ has a bounded slope away from $w = 0$, whatever $a$ is.

# %%
limit = Claim(
    "correlation.ext.mle-limit",
    "The limit of the binary MLE",
    given,
    let=names | {"r": "abs(w)/c_a", "v(x)": "x/exp(x^2/2)"},
    assume="The noise and the factor are normal",
    uses=["correlation.ext.mle-law", "correlation.thm1.step-d", "correlation.lemma1.ii", "correlation.eq18"],
)
limit.argue(
    "`L_n` is the integral of `K_n(w)*m(a, w)`, where `K_n` is free of `a`. Scale `K_n` to a density, which does not"
    " move the maximiser, and call the scaled likelihood `M_n(a)`"
)
limit.cite(
    "Laplace's method",
    "by Lemma 1 and (18), with probability 1 the mass of `K_n` gathers at `W`, and outside any neighbourhood of `W`"
    " its supremum tends to 0",
)
limit.step("integral(m(a, w), w, -oo, oo) = 1", why="So the outside adds at most that supremum, for every `a`")
limit.step("w^2*abs(diff(m(a, w), w)) = (r*exp(-r^2/6))^3/sqrt(2*pi)")
limit.step("0 <= x*exp(-x^2/6) <= 2", given=["x >= 0"], why="So near `W != 0`, the slope has a bound free of `a`")
limit.step(
    "sqrt(2*pi)*abs(w)*m(a, w) = v(r) and limit(v(x), x, 0) = 0 and limit(v(x), x, oo) = 0",
    why="So `m(a, W)` vanishes at both ends of the range of `a`",
)
limit.cite(
    "The argmax theorem",
    "`M_n(a)` tends to `m(a, W)` uniformly in `a`, and that has one well separated peak, so the maximisers converge",
)
limit.step("m'(a_0, W) = 0", given=["Y != 0"], why="That peak is the peak of the term")
limit.argue(
    "With probability 1 the MLE tends to `a_0`, and `a_0 <= t` with probability `H(t) = 2*Phi(c(t)/c(a_star)) - 1`"
)

# %% [markdown]
# ### Against the exact estimate
#
# Fix the mean of the bits, and with it $W = \Phi^{-1}(\bar A)$. The table shows the exact MLE as $n$ grows.

# %%
model, sizes = normal.model(), [10**2, 10**3, 10**4, 10**5]
at_mean = names | {"W": "-G_inv(1 - Abar)"}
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
H = {j / 200: normal.value("H(t)", names, t=f"{j}/200", a_star="1/2") for j in range(1, 200)}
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
    averages([simulated <= t for t in levels], [normal.value("H(t)", names, t=t, a_star=a_star) for t in levels]),
)
limit

# %% [markdown]
# ## Any threshold, and any noise
#
# For every model, the term of (7) is the density of $W$ times a factor that is free of $a$. So the noise does not move
# its peak. For a normal factor, Proposition 2's notebook found that peak as the root of a cubic.

# %%
derived = Derivation()
anywhere = Claim(
    "correlation.ext.mle-any-noise",
    "The peak of the term does not depend on the noise",
    ["0 < a < 1", "0 < a_star < 1", "n >= 1"],
    let=derived.names
    | {"m(a, w)": derived.mixing_density, "P_n": derived.leading_term, "W": "(sqrt(a_star)*Y - tau)/sqrt(1 - a_star)"},
    uses=["correlation.prop2.argmax.general"],
)
anywhere.step("P_n = m(a, W)*sqrt(2*pi*U*(1 - U)/n)/p(-W)")
cubic = {"s": "1/sqrt(1 - a)", "x": "G_inv(1 - Abar)", "C": "s^3 + tau*x*s^2 - (1 + tau^2 + x^2)*s + tau*x"}
residuals = [
    {n: case.value("C", cubic, a=case.model(1).mle(n, 3 * n // 10), tau=1, Abar="0.3") for n in sizes}
    for case in CASES[:2]
]
anywhere.confirm(
    "At `tau = 1`, with normal or logistic noise, the exact MLE solves the cubic to order `1/n`", decays(residuals, 1)
)
anywhere

# %% [markdown]
# ## What was taken on trust
#
# The concentration of the kernel and the argmax theorem are cited. That the exact MLE converges is argued only for
# normal densities and $\tau = 0$; at $\tau = 1$ it is observed, as is the rate $1/n$.
#
# Next: [how much endless bits can tell](16_sharp_bounds.ipynb).
