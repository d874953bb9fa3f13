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
from binseq_sym.correlation.hypotheses import BITS, LIKELIHOOD, MODEL, NORMAL
from binseq_sym.plots import curves, table

derived = Derivation()
normal = CASES[0]
given = ["0 < a1 < a2 < 1"]

# %% [markdown]
# Write $m(a, w)$ for the density of $W$ at $w$, which sympy derives from the model.

# %%
derived.mixing_density

# %% [markdown]
# A word $b$ of $n$ bits has the probability $P$ under $a_1$, and $Q$ under $a_2$. At even odds the best test errs with
# the chance $e_n$, which is half the sum of the smaller of the two. $D_W$ and $e_W$ are the same for one draw of $W$.

# %%
scale = {"c_a": derived.names["c_a"], "c(a)": "c_a", "m(a, w)": str(derived.mixing_density)}
general = (BITS | scale) | {
    "P(n, b)": "P[A(a1)[1..n] = b]",
    "Q(n, b)": "P[A(a2)[1..n] = b]",
    "D[n]": "sum(P(n, b)*log(P(n, b)/Q(n, b)), b, words(n))",
    "e[n]": "sum(min(P(n, b), Q(n, b)), b, words(n))/2",
    "D_W": "integral(m(a1, w)*log(m(a1, w)/m(a2, w)), w, -oo, oo)",
    "e_W": "integral(min(m(a1, w), m(a2, w)), w, -oo, oo)/2",
}
gaussian = general | {"gamma(u)": normal.names["gamma(u)"]}
any_noise = {name: NORMAL[name] for name in ("p(t)", "G(t)")}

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
    states="D = log(2) - 3/8 and B = log(2)",
)
hand.step("c(a1) = 1/2 and c(a2) = 1")
hand.conclude()
hand

# %% [markdown]
# ## What the bits know
#
# Given $W = w$, a word with $k$ ones has the chance $K$, which is free of $a$. Its probability $M$ is the integral of
# $K$ against $m$.

# %%
mixture = general | {
    "W": "c(a)*Y - tau/sqrt(1 - a)",
    "K(n, k, w)": "(1 - G(-w))^k*G(-w)^(n - k)",
    "M(a, n, k)": "integral(K(n, k, w)*m(a, w), w, -oo, oo)",
}
bits = Claim(
    "correlation.ext.mixture",
    "The bits are a noisy view of `W`",
    [*MODEL, "0 < a < 1", "n in 1..oo"],
    let=mixture | LIKELIHOOD,
    states="(forall 0 <= k <= n: M(a, n, k) > 0) and (forall b in words(n): P[A(a)[1..n] = b] = M(a, n, ones(b)))"
    " and (sum(A(a)[i], i, 1, j)/j -> 1 - G(-W) almost surely as j -> oo)",
    example=NORMAL,
    uses=["correlation.noise", "correlation.eq5", "correlation.thm1.step-d", "correlation.eq18"],
)
bits.step(
    "0 < L(a, k) = integral(K(n, k, w)*gamma(w/c(a) + tau/sqrt(a)), w, -oo, oo)/c(a) = M(a, n, k)",
    given=["0 <= k <= n"],
    why="`L` is the likelihood (5)",
)
bits.step("forall 0 <= k <= n: 0 < L(a, k) = M(a, n, k)", by=["only", 1])
bits.step("forall b in words(n): P[A(a)[1..n] = b] = L(a, ones(b))", by="correlation.eq5")
bits.step("sum(A(a)[i], i, 1, j)/j -> 1 - G(-W) as j -> oo", by=["only", {"correlation.eq18": {"a_star": "a"}}])
bits.conclude(by=["only", 2, 3, 4])
bits

# %% [markdown]
# ## The divergence rises to a limit
#
# Merging outcomes can only lose divergence. The bits come from $W$, and $n$ bits from $n + 1$.

# %%
rises = "forall n in 1..oo: D[n] <= D[n + 1] <= D_W"
rising = Claim(
    "correlation.ext.kl-rises",
    "The divergence rises to that of `W`",
    [*MODEL, *given, "defined(D_W)"],
    let=general,
    states=f"({rises}) and (D[n] -> D_W as n -> oo)",
    example=NORMAL | {"a1": "1/5", "a2": "1/2", "tau": 0},
    uses=["correlation.ext.mixture"],
)
rising.cite("The data-processing inequality", "the chance `K` is the same under both correlations", admits=rises)
rising.cite(
    "Lower semicontinuity of the divergence",
    "under each correlation the mean of the bits tends to `1 - G(-W)`, which determines `W`. So in the limit `D[n]` is"
    " at least `D_W`, as well as at most",
    admits="D[n] -> D_W as n -> oo",
)
rising.conclude()
rising

# %% [markdown]
# For a normal factor, the integrand is a quadratic times a normal density.

# %%
value = Claim("correlation.ext.kl-limit.value", "The divergence of `W`", given, let=gaussian | closed, states="D_W = D")
value.conclude()
value

# %%
limit = Claim(
    "correlation.ext.kl-limit",
    "The limit of the divergence, for a normal factor and any noise",
    [*MODEL, *given],
    let=gaussian | closed,
    states="(forall n in 1..oo: D[n] <= D[n + 1]) and (D[n] -> D_W as n -> oo) and D_W = D",
    example=any_noise,
    uses=["correlation.ext.kl-limit.value", "correlation.ext.kl-rises"],
)
limit.conclude(by=["only", value, {rising: {"gamma(t)": "gamma(t)"}}])

# %% [markdown]
# ### Against the exact divergence
#
# Take $a_1 = 0.3$, $a_2 = 0.7$ and $\tau = 1$. Cases 1 and 2 have different noises and the same normal factor, so they
# must share a limit.

# %%
pair, sizes = {"a1": "0.3", "a2": "0.7"}, [2, 3, 10, 30, 100, 300, 1000, 10**4]
decades = [10, 100, 1000, 10**4]
kl = {case: {n: case.model(tau=1).kl(**pair, n=n, digits=None) for n in [*sizes, inf]} for case in CASES}
D = normal.value("D", scale | closed, tau=1, **pair)
limit.confirm("Quadrature gives the closed form", agree(normal.model(1).kl(**pair, n=inf, digits=20), D, digits=19))
steps = [step for case in CASES for step in pairwise(kl[case].values())]
limit.confirm("The exact `D_n` rises, and stays under its limit", below(*zip(*steps, strict=True), digits=9))
centred = normal.value("D", scale | closed, tau=0, **pair)
gaps = [{n: centred - case.model().kl(**pair, n=n, digits=None) for n in (30, 300, 3000, 30000)} for case in CASES[:2]]
limit.confirm("At `tau = 0`, in Cases 1 and 2, the gap to the closed form is of order `1/n`", decays(gaps, order=1))
table({case: {n: kl[case][n] for n in decades} | {"limit": kl[case][inf]} for case in CASES})

# %%
limit

# %% [markdown]
# ## The best constant in the paper's bound
#
# The paper shows $D_n \le \log(c_{a_2}\ell/c_{a_1})$, for any $\ell$ that bounds the ratio $R$ of $c_a m(a, w)$ at
# $a_1$ and $a_2$. For a normal factor the logarithm of that ratio is a parabola in $w$, so we complete the square.

# %%
square = {
    "R(w)": "c(a1)*m(a1, w)/(c(a2)*m(a2, w))",
    "ell": "exp(tau^2/2*(sqrt(1 - a1) - sqrt(1 - a2))/(sqrt(1 - a1) + sqrt(1 - a2)))",
    "kappa": "(1/a1 - 1/a2)/2",
    "w_0": "tau*(sqrt(1 - a2)/a2 - sqrt(1 - a1)/a1)/(2*kappa)",
}
least = Claim(
    "correlation.ext.optimal-ell",
    "The least `ell` for a normal factor",
    given,
    let=gaussian | square,
    states="(forall w: R(w) <= ell) and R(w_0) = ell",
)
least.step("R(w) = ell*exp(-kappa*(w - w_0)^2) and kappa > 0")
least.step("forall w: R(w) <= ell", why="This constant serves", by=["only", {1: {"w": "w"}}])
least.step("R(w_0) = ell", why="No smaller one does", by=["only", {1: {"w": "w_0"}}])
points = [{"a1": "0.3", "a2": "0.7", "tau": 1}, {"a1": "0.1", "a2": "0.95", "tau": -2}]
least.confirm(
    "It is the maximum that sympy finds by differentiating",
    agree(
        [normal.value("ell", scale | square, **point) for point in points],
        [normal.value("ell", {"ell": normal.least_ell(*point.values())}) for point in points],
        digits=19,
    ),
)
least

# %% [markdown]
# Even with that constant, the bound $B$ is never reached.

# %%
slack = Claim(
    "correlation.ext.kl-slack",
    "The paper's bound is not sharp",
    given,
    let=gaussian | closed | square,
    states="D_W < B",
    uses=["correlation.ext.kl-limit.value"],
)
slack.step("B - D = kappa*(c(a1)^2 + (w_0 + tau/sqrt(1 - a1))^2) > 0", by="only")
slack.conclude(by=["only", 1, value])
slack

# %%
levels = {"limit, Cases 1 and 2": D, "limit, Case 3": kl[CASES[2]][inf]}
levels["bound, Cases 1 and 2"] = normal.value("B", scale | closed | square, tau=1, **pair)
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
# The limit of $e_n$ is the error of the best test on $W$, and that is positive because both densities are.

# %%
falls = "forall n in 1..oo: e[n] >= e[n + 1]"
falling = Claim(
    "correlation.ext.bayes-falls",
    "The Bayes error falls to that of `W`",
    [*MODEL, *given],
    let=general,
    states=f"({falls}) and (e[n] -> e_W as n -> oo) and e_W > 0",
    example=NORMAL,
    uses=["correlation.ext.mixture"],
)
standardise = {"change-of-variables": {"f(t)": "gamma(t)", "c": "1/c(a1)", "d": "tau/sqrt(a1)"}}
falling.step("integral(m(a1, w), w, -oo, oo) = 1", by=standardise)
falling.step("0 < min(m(a1, w), m(a2, w)) <= m(a1, w)")
falling.step("e_W > 0")
falling.argue("A test may ignore the last bit", admits=falls)
falling.cite(
    "Levy's upward theorem",
    "the bits determine `W`, and given `W` they say no more of `a`. So the posterior chance of `a1` tends to that given"
    " `W`. The mean of the smaller posterior chance is `e[n]`, and it converges too, being bounded",
    admits="e[n] -> e_W as n -> oo",
)
falling.conclude()
falling

# %% [markdown]
# For a normal factor and $\tau = 0$, the two densities cross at some $\pm w_1$, and the best test on $W$ says $a_1$
# between those points. So the integral has three parts.

# %%
three = "integral({0}, w, -oo, -x) + integral({1}, w, -x, x) + integral({0}, w, x, oo)".format
ratio = ["function(f)", "positive(g)", "x > 0", "kappa > 0", "forall w: f(w) = g(w)*exp(kappa*(x^2 - w^2))"]
overlap = Claim(
    "correlation.ext.bayes-error.overlap",
    "The overlap of two curves that cross twice",
    [*ratio, f"{three('f(w)', 'g(w)')} = S"],
    let={"l(w)": "min(f(w), g(w))"},
    states="integral(l(w), w, -oo, oo) = S",
    example={"f(w)": "exp(1 - w^2)", "g(w)": 1, "x": 1, "kappa": 1, "S": "2 + exp(1)*sqrt(pi)*erfc(1)"},
)
overlap.step("exp(kappa*(x^2 - w^2)) >= 1", given=["abs(w) <= x"])
overlap.step("exp(kappa*(x^2 - w^2)) <= 1", given=["abs(w) >= x"])
for smaller, ends in (("f", "-oo, -x"), ("g", "-x, x"), ("f", "x, oo")):
    overlap.step(f"integral(l(w), w, {ends}) = integral({smaller}(w), w, {ends})")
joins = [{"integral.join": {"f(w)": "l(w)", **ends}} for ends in ({"m": "-x", "b": "x"}, {"m": "x"})]
overlap.conclude(by=["only", 3, 4, 5, *joins])
overlap

# %%
crossing = {
    "kappa": square["kappa"],
    "w_1": "sqrt(log(c(a2)/c(a1))/kappa)",
    "H(x)": "1/2 - Phi(x/c(a1)) + Phi(x/c(a2))",
}
floor = Claim(
    "correlation.ext.bayes-error.value",
    "The Bayes error of `W`",
    [*given, "tau = 0"],
    let=gaussian | crossing,
    states="e_W = H(w_1)",
    uses=["correlation.ext.bayes-error.overlap"],
)
floor.step("kappa > 0 and w_1 > 0 and forall w: m(a1, w) = m(a2, w)*exp(kappa*(w_1^2 - w^2))")
floor.step(f"{three('m(a1, w)', 'm(a2, w)')} = 2*H(x)", given=["x > 0"], by="only")
densities = {"f(w)": "m(a1, w)", "g(w)": "m(a2, w)", "x": "w_1", "S": "2*H(w_1)", "kappa": "kappa"}
floor.step(
    "integral(min(m(a1, w), m(a2, w)), w, -oo, oo) = 2*H(w_1)", by=["only", 1, {2: {"x": "w_1"}}, {overlap: densities}]
)
floor.conclude(by=["only", 3])
floor

# %%
bayes = Claim(
    "correlation.ext.bayes-error",
    "The limit of the Bayes error, for a normal factor, `tau = 0` and any noise",
    [*MODEL, *given, "tau = 0"],
    let=gaussian | crossing,
    states=f"({falls}) and (e[n] -> e_W as n -> oo) and 0 < e_W = H(w_1)",
    example=any_noise,
    uses=["correlation.ext.bayes-error.value", "correlation.ext.bayes-falls"],
)
bayes.conclude(by=["only", floor, {falling: {"gamma(t)": "gamma(t)"}}])

# %% [markdown]
# ### Against the exact error
#
# With $a_1 = 0.3$, $a_2 = 0.7$ and $\tau = 0$, the best test errs three times in ten, however many bits it sees.

# %%
error = {case: {n: case.model().bayes_error(**pair, n=n, digits=None) for n in [*sizes, inf]} for case in CASES}
e = normal.value("H(w_1)", scale | crossing, **pair)
bayes.confirm("Quadrature gives the closed form", agree(normal.model().bayes_error(**pair, n=inf, digits=20), e, 19))
bayes.confirm("It is between 0.30 and 0.31", below(["0.30", e], [e, "0.31"], digits=19))
steps = [(after, before) for case in CASES for before, after in pairwise(error[case].values())]
bayes.confirm("The exact `e_n` falls, and stays over its limit", below(*zip(*steps, strict=True), digits=9))
gaps = [{n: error[case][n] - error[case][inf] for n in decades} for case in CASES[:2]]
bayes.confirm("In Cases 1 and 2 the gap to the limit is of order `1/n`", decays(gaps, order=1))
table({case: {n: error[case][n] for n in decades} | {"limit": error[case][inf]} for case in CASES})

# %%
bayes

# %% [markdown]
# The rate $1/n$ is only observed, at these correlations.
#
# Next: [many groups](17_many_groups.ipynb), which do reveal the correlation. Or go back to the
# [overview](../00_overview.ipynb).
