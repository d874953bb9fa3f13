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
# # Beyond the paper: how much endless bits can tell
#
# [Theorem 1](07_theorem_1.ipynb) bounds the divergence $D_n$ between the laws of $n$ bits under $a_1$ and $a_2$. Here
# we find its limit, the best constant in the paper's bound, and the limit of the error $e_n$ of the best test.
#
# One idea gives both limits. The bits depend on $a$ and $Y$ only through $W = c_a Y - \tau/\sqrt{1 - a}$, and their
# mean reveals $W$ in the end. So **endless bits are worth exactly one draw of $W$**, whatever the noise.

# %%
from itertools import pairwise
from math import inf

from binseq_sym import Claim, Derivation, agree, below, decays
from binseq_sym.correlation.cases import CASES
from binseq_sym.plots import curves, table

derived = Derivation()
normal = CASES[0]
given = ["0 < a1 < a2 < 1"]

# %% [markdown]
# Write $m(a)$ for the density of $W$ at $w$, which sympy derives from the model.

# %%
derived.mixing_density

# %%
general = derived.names | {"m(a)": derived.mixing_density, "K(n, k)": "(1 - G(-w))^k*G(-w)^(n - k)"}
gaussian = {"c_a": derived.names["c_a"], "c(a)": "c_a", "m(a)": normal.mixing_density}

# %% [markdown]
# For a normal factor, the limit of the divergence will be
#
# $$D = \log\frac{c_{a_2}}{c_{a_1}} + \frac{c_{a_1}^2 + d^2}{2c_{a_2}^2} - \frac12, \qquad
# d = \frac{\tau}{\sqrt{1 - a_2}} - \frac{\tau}{\sqrt{1 - a_1}}.$$
#
# ## A case by hand
#
# Take $\tau = 0$, $a_1 = 1/5$ and $a_2 = 1/2$. Then $W$ is centred normal, with standard deviation $1/2$ or 1. The
# divergence between those is $\log 2 - 3/8$, where the paper's bound is $\log 2$.

# %%
closed = {
    "d": "tau/sqrt(1 - a2) - tau/sqrt(1 - a1)",
    "D": "log(c(a2)/c(a1)) + (c(a1)^2 + d^2)/(2*c(a2)^2) - 1/2",
    "B": derived.kl_bound,
}
hand = Claim(
    "correlation.ext.kl-limit.by-hand",
    "The limit and the bound, for two centred normals",
    ["tau = 0", "a1 = 1/5", "a2 = 1/2", "ell = 1"],
    let=gaussian | closed,
)
hand.step("c(a1) = 1/2 and c(a2) = 1 and D = log(2) - 3/8 and B = log(2)")
hand

# %% [markdown]
# ## What the bits know
#
# Let $P$ and $Q$ be the probabilities of a sequence under $a_1$ and $a_2$. Each is the integral of $K\thinspace m(a)$,
# where $K$ is the chance of the sequence given $W = w$.

# %%
bits = Claim(
    "correlation.ext.mixture",
    "The bits are a noisy view of `W`",
    ["0 < a < 1", "0 <= k <= n"],
    let=general | {"W": "c_a*Y - tau/sqrt(1 - a)", "V": derived.success},
    uses=["correlation.thm1.step-d", "correlation.eq18"],
)
bits.step("K(n + 1, k) + K(n + 1, k + 1) = K(n, k)", why="So `P = P_0 + P_1`, over the two values of one more bit")
bits.step("-G_inv(1 - V) = W", why="`V` is the chance of a 1, given `Y`")
bits.argue("By (18) the mean of the bits tends to `V`. So `W_n = -G_inv(1 - Abar)` tends to `W`, with probability 1")
bits

# %% [markdown]
# ## The divergence rises to a limit
#
# Merging outcomes can only lose divergence. That follows from one tangent line.

# %%
rising = Claim(
    "correlation.ext.kl-rises",
    "The divergence rises to that of `W`",
    given,
    let=general,
    uses=["correlation.ext.mixture"],
)
rising.step(
    "x*log(x/y) - (x*log(r) + x - r*y) = x*(r*y/x - 1 - log(r*y/x)) >= 0",
    given=["x > 0", "y > 0", "r > 0"],
    why="The tangent",
)
rising.step(
    "(P_0*log(r) + P_0 - r*Q_0) + (P_1*log(r) + P_1 - r*Q_1) = (P_0 + P_1)*log(r)",
    given=["P_0 > 0", "P_1 > 0", "Q_0 > 0", "Q_1 > 0", "r = (P_0 + P_1)/(Q_0 + Q_1)"],
    why="Add the tangents for the two values of one more bit. The right side is `P*log(P/Q)`, so `D_n` cannot fall",
)
rising.step("K(n, k)*m(a1) > 0 and K(n, k)*m(a2) > 0")
rising.argue(
    "Likewise, integrate the tangent at `x = K*m(a1)`, `y = K*m(a2)` and `r = P/Q`, and sum over the sequences."
    " So `D_n` is at most the divergence between the two laws of `W`. By merging, it is at least that for `W_n`"
)
rising.cite(
    "Lower semicontinuity of the divergence",
    "`W_n` tends in law to `W` under each correlation, so `D_n` rises to"
    " `integral(m(a1)*log(m(a1)/m(a2)), w, -oo, oo)`",
)
rising

# %% [markdown]
# For a normal factor, the integrand has an antiderivative in the standardised variable $t$.

# %%
primitive = {"t": "(w + tau/sqrt(1 - a1))/c(a1)", "alpha": "d*c(a1)/c(a2)^2", "beta": "(1 - c(a1)^2/c(a2)^2)/2"}
limit = Claim(
    "correlation.ext.kl-limit",
    "The limit of the divergence",
    given,
    let=gaussian | closed | primitive,
    assume="The factor is normal, and the noise has any positive density",
    uses=["correlation.ext.kl-rises"],
)
limit.step("m(a1)*log(m(a1)/m(a2)) = diff(D*Phi(t) + (beta*t - alpha)*phi(t), w)")
limit.step(
    "x^2*phi(x) <= 1 and limit(Phi(x), x, oo) - limit(Phi(x), x, -oo) = 1",
    why="So the second term vanishes at both ends, and the first rises by `D`",
)
limit.argue("So `D_n` rises with `n` to the divergence between the two laws of `W`, which is `D`")

# %% [markdown]
# ### Against the exact divergence
#
# Take $a_1 = 0.3$, $a_2 = 0.7$ and $\tau = 1$. Cases 1 and 2 have different noises and the same normal factor, so they
# must share a limit.

# %%
pair, sizes = {"a1": "0.3", "a2": "0.7"}, [2, 3, 10, 30, 100, 300, 1000, 10**4]
decades = [10, 100, 1000, 10**4]
kl = {case: {n: case.model(tau=1).kl(**pair, n=n, digits=None) for n in [*sizes, inf]} for case in CASES}
D = normal.value("D", gaussian | closed, tau=1, **pair)
limit.confirm("Quadrature gives the closed form", agree(normal.model(1).kl(**pair, n=inf, digits=20), D, digits=19))
rises = [step for case in CASES for step in pairwise(kl[case].values())]
limit.confirm("The exact `D_n` rises, and stays under its limit", below(*zip(*rises, strict=True), digits=9))
centred = normal.value("D", gaussian | closed, tau=0, **pair)
gaps = [{n: centred - case.model().kl(**pair, n=n, digits=None) for n in (30, 300, 3000, 30000)} for case in CASES[:2]]
limit.confirm("At `tau = 0`, in Cases 1 and 2, the gap to the closed form is of order `1/n`", decays(gaps, order=1))
table({case: {n: kl[case][n] for n in decades} | {"limit": kl[case][inf]} for case in CASES})

# %%
limit

# %% [markdown]
# ## The best constant in the paper's bound
#
# The paper shows $D_n \le \log(c_{a_2}\ell/c_{a_1})$, for any $\ell$ that bounds the ratio of $g(a) = c_a m(a)$ at
# $a_1$ and $a_2$. For a normal factor the logarithm of that ratio is a parabola in $w$, so we complete the square.

# %%
square = {
    "g(a)": "c(a)*m(a)",
    "ell": "exp(tau^2/2*(sqrt(1 - a1) - sqrt(1 - a2))/(sqrt(1 - a1) + sqrt(1 - a2)))",
    "kappa": "(1/a1 - 1/a2)/2",
    "w_0": "tau*(sqrt(1 - a2)/a2 - sqrt(1 - a1)/a1)/(2*kappa)",
}
least = Claim("correlation.ext.optimal-ell", "The least `ell` for a normal factor", given, let=gaussian | square)
least.step("log(g(a1)/g(a2)) = log(ell) - kappa*(w - w_0)^2 and kappa > 0")
least.step("log(g(a1)/g(a2)) = log(ell)", given=["w = w_0"], why="No smaller constant serves")
least.step("g(a1)/g(a2) <= ell", why="This one does")
least.argue(f"So the least constant with `g(a1) <= ell*g(a2)` for every `w` is `ell = {square['ell']}`")
points = [{"a1": "0.3", "a2": "0.7", "tau": 1}, {"a1": "0.1", "a2": "0.95", "tau": -2}]
least.confirm(
    "It is the maximum that sympy finds by differentiating",
    agree(
        [normal.value("ell", gaussian | square, **point) for point in points],
        [normal.value("ell", {"ell": normal.least_ell(*point.values())}) for point in points],
        digits=19,
    ),
)
least

# %% [markdown]
# Even with that constant, the bound $B$ is never reached.

# %%
bounds = gaussian | closed | square
slack = Claim(
    "correlation.ext.kl-slack",
    "The paper's bound is not sharp",
    given,
    let=bounds,
    uses=["correlation.ext.kl-limit", "correlation.ext.optimal-ell"],
)
slack.step("B - D = kappa*(c(a1)^2 + (w_0 + tau/sqrt(1 - a1))^2) > 0")
slack

# %%
levels = {"limit, Cases 1 and 2": D, "limit, Case 3": kl[CASES[2]][inf]}
levels["bound, Cases 1 and 2"] = normal.value("B", bounds, tau=1, **pair)
caption = r"The divergence between $a_1 = 0.3$ and $a_2 = 0.7$, at $\tau = 1$, rises to a limit free of the noise"
curves(
    {f"Case {j}": {n: kl[case][n] for n in sizes} for j, case in enumerate(CASES, 1)},
    x="$n$",
    y="divergence $D_n$",
    log="x",
    dashed={label: dict.fromkeys(sizes, level) for label, level in levels.items()},
    description=caption,
)

# %% [markdown]
# ## The best test never stops erring
#
# At even odds the least chance of error, $e_n$, is half the sum of $\min(P, Q)$. Its limit is that of the best test on
# $W$.

# %%
falling = Claim(
    "correlation.ext.bayes-falls",
    "The Bayes error falls to that of `W`",
    given,
    let=general,
    uses=["correlation.ext.mixture", "correlation.thm1.step-min"],
)
falling.step("min(P_0, Q_0) + min(P_1, Q_1) <= min(P_0 + P_1, Q_0 + Q_1)", why="So one more bit cannot raise `e_n`")
falling.step("min(m(a1), m(a2)) > 0", why="So the best test on `W` errs too")
falling.cite(
    "Levy's upward theorem",
    "the bits determine `W`, and given `W` they say no more of `a`. So the posterior chance of `a1` tends to that given"
    " `W`. The mean of the smaller posterior chance is `e_n`, and it converges too, being bounded",
)
falling.argue("So `e_n` falls to `integral(min(m(a1), m(a2)), w, -oo, oo)/2 > 0`")
falling

# %% [markdown]
# For a normal factor and $\tau = 0$, the best test on $W$ says $a_1$ when $|W|$ is under some $w_1$.

# %%
crossing = {
    "c_a": gaussian["c_a"],
    "c(a)": "c_a",
    "m(a, w)": normal.mixing_density,
    "kappa": square["kappa"],
    "w_1": "sqrt(log(c(a2)/c(a1))/kappa)",
    "E(x)": "1/2 - Phi(x/c(a1)) + Phi(x/c(a2))",
    "e": "E(w_1)",
}
bayes = Claim(
    "correlation.ext.bayes-error",
    "The limit of the Bayes error",
    [*given, "tau = 0"],
    let=crossing,
    assume="The factor is normal, and the noise has any positive density",
    uses=["correlation.ext.bayes-falls"],
)
bayes.step("log(m(a1, w)/m(a2, w)) = log(c(a2)/c(a1)) - kappa*w^2")
bayes.step("kappa*w_1^2 = log(c(a2)/c(a1)) and kappa > 0", why="So `m(a1, w)` is the larger just when `abs(w) < w_1`")
bayes.step(
    "(integral(m(a1, w), w, -oo, -x) + integral(m(a2, w), w, -x, x) + integral(m(a1, w), w, x, oo))/2 = E(x)",
    given=["x > 0"],
    why="At `x = w_1` this is half the integral of the smaller density",
)
bayes.step("w_1 > 0 and e > 0")
bayes.argue("So the Bayes error `e_n` falls with `n` to `e = E(w_1) > 0`")

# %% [markdown]
# ### Against the exact error
#
# With $a_1 = 0.3$, $a_2 = 0.7$ and $\tau = 0$, the best test errs three times in ten, however many bits it sees.

# %%
error = {case: {n: case.model().bayes_error(**pair, n=n, digits=None) for n in [*sizes, inf]} for case in CASES}
e = normal.value("e", crossing, **pair)
bayes.confirm("Quadrature gives the closed form", agree(normal.model().bayes_error(**pair, n=inf, digits=20), e, 19))
bayes.confirm("It is between 0.30 and 0.31", below(["0.30", e], [e, "0.31"], digits=19))
falls = [(after, before) for case in CASES for before, after in pairwise(error[case].values())]
bayes.confirm("The exact `e_n` falls, and stays over its limit", below(*zip(*falls, strict=True), digits=9))
gaps = [{n: error[case][n] - error[case][inf] for n in decades} for case in CASES[:2]]
bayes.confirm("In Cases 1 and 2 the gap to the limit is of order `1/n`", decays(gaps, order=1))
table({case: {n: error[case][n] for n in decades} | {"limit": error[case][inf]} for case in CASES})

# %%
bayes

# %% [markdown]
# ## What was taken on trust
#
# The lower semicontinuity of the divergence and Lévy's theorem are cited. Prose carries each pointwise inequality to
# its sum or its integral. The rate $1/n$ is only observed, at these correlations.
#
# Next: [many groups](17_many_groups.ipynb), which do reveal the correlation. Or go back to the
# [overview](../00_overview.ipynb).
