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
# # Proposition 1: to first order, the likelihood is flat in the correlation
#
# For the maximum likelihood estimate to work, $n^{-1} \log L_n(a)$ should tend to a curve that peaks at the true
# correlation $a^\ast$. Its limit is random, and is the same for every $a$. Under Conditions A and B, for each
# $0 < a < 1$, almost surely
#
# $$n^{-1} \log L_n(a) \to U \log U + (1 - U) \log (1 - U), \qquad
# U = 1 - G\left(\frac{\tau - \sqrt{a^\ast}\thinspace Y}{\sqrt{1 - a^\ast}}\right). \qquad (6)$$
#
# **The proposition holds, and so does each line of its proof**, (14) to (19). It does not even need Conditions A and B:
# we check the printed bounds, and then prove (6) from the model alone, whose densities we take to be positive. So it
# covers the Laplace noise too.

# %%
from fractions import Fraction

import numpy as np

from binseq_sym import Claim, Derivation, agree, averages, below, decays
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import BITS, CONDITION_A, MODEL, NORMAL, NORMAL_QUANTILE, QUANTILE
from binseq_sym.plots import curves, table

derived = Derivation()

# %% [markdown]
# ## A case by hand
#
# With normal noise and factor, $a = 1/2$ and $\tau = 0$, the chance of a 1 given the factor is $\Phi(Y)$, which is
# uniform. So $L_n = k!\thinspace(n-k)!/(n+1)!$. With 300 ones in 1,000 bits, $n^{-1} \log L_n = -0.6142$, and the limit
# at $U = 0.3$ is $-0.6109$.

# %%
uniform = {
    "r(n, k)": "log(factorial(k)*factorial(n - k)/factorial(n + 1))/n",
    "l(u)": "u*log(u) + (1 - u)*log(1 - u)",
}
hand = Claim("correlation.prop1.by-hand", "A thousand bits are near the limit", let=uniform)
hand.step("abs(r(1000, 300) + 0.6142) < 0.00005 and abs(l(0.3) + 0.6109) < 0.00005")
sides = [CASES[0].value(side, uniform, a="1/2", tau=0, n=1000, k=300) for side in ("r(n, k)", "log(L_n)/n")]
hand.confirm("`r(n, k)` is the exact `log(L_n)/n`", agree(*sides, digits=19))
hand

# %% [markdown]
# ## The upper bound (14)
#
# The printed bounds need nothing of $F_n$ but what [Lemma 1](03_lemma_1.ipynb) shows. So we prove them for any $F_n$
# with those properties, and $L_n$ is the integral of Lemma 1(i). Each is then held against the exact likelihood: in the
# paper's three cases, with $a = 0.3$, $\tau = 0.5$, $\bar A = 0.3$, and $n$ from 10 to $10^6$.

# %%
density = ["positive(gamma)", "integral(gamma(t), t, -oo, oo) = 1"]
peaked = [*density, "0 < a < 1", "n >= 1", "function(F_n)", "forall t: F_n(t) <= F_n(z_star)"]
let = {"g(z)": "gamma(z + tau/sqrt(a))", "f(z)": "exp(n*F_n(z))*g(z)", "L_n": "integral(f(z), z, -oo, oo)"}
parabola = {"gamma(t)": "phi(t)", "F_n(t)": "-t^2/2", "z_star": 0}
sizes = [10**power for power in range(1, 7)]


def along(formula, names=None, sizes=sizes, a="0.3"):
    """The formula's value in each case, at each n."""
    return {case: {n: case.value(formula, names, n=n, k=3 * n // 10, a=a, tau="0.5") for n in sizes} for case in CASES}


def flat(values):
    return [list(column.values()) for column in values.values()]


# %%
upper = Claim(
    "correlation.eq14",
    "The log-likelihood per bit is at most the peak of `F_n`",
    peaked,
    let=let,
    states="L_n > 0 and log(L_n)/n <= F_n(z_star)",
    example=parabola,
    place="equation 14",
)
upper.step(
    "integral(g(z), z, -oo, oo) = 1", by={"change-of-variables": {"f(t)": "gamma(t)", "c": 1, "d": "tau/sqrt(a)"}}
)
upper.step("0 < f(z) <= exp(n*F_n(z_star))*g(z)")
upper.step("defined(L_n)", by={"integral.dominated": {"f(t)": "f(t)", "g(t)": "exp(n*F_n(z_star))*g(t)"}})
upper.step("0 < L_n <= integral(exp(n*F_n(z_star))*g(z), z, -oo, oo) = exp(n*F_n(z_star))")
upper.conclude()
exact = along("log(L_n)/n")
upper.confirm("The exact likelihood is under the bound", below(flat(exact), flat(along("F_n(z_star)")), digits=20))
upper

# %% [markdown]
# ## The lower bound, (15) to (17)
#
# Keep only a window of half-width $\epsilon$ around the peak, and expand $F_n$ there.

# %%
ends = {"a": "z_star - epsilon", "b": "z_star + epsilon"}
inside = "integral(f(z), z, z_star - epsilon, z_star + epsilon)"
expansion = "abs({t} - z_star) <= epsilon and F_n(z) = F_n(z_star) + F_n''({t})*(z - z_star)^2/2"
taylor = "min(z, z_star) <= v <= max(z, z_star) and F_n(z) = F_n(z_star) + F_n'(z_star)*(z - z_star)"
about_peak = {"f(t)": "F_n(t)", "x": "z", "y": "z_star"}
line_15 = f"exists ztilde: {expansion.format(t='ztilde')}"
smooth = [*peaked, "differentiable(F_n, 2)", "F_n'(z_star) = 0", "epsilon > 0"]
window = Claim(
    "correlation.eq15",
    "The likelihood over a window about the peak",
    smooth,
    let=let,
    states=f"L_n >= {inside} and forall z: abs(z - z_star) <= epsilon implies {line_15}",
    example=parabola,
    place="equation 15",
    uses=["correlation.eq14"],
)
window.step("L_n > 0 and forall t: f(t) > 0")
window.step(f"L_n >= {inside}", by={"integral.window": {"f(t)": "f(t)", **ends}})
with window.suppose("abs(z - z_star) <= epsilon"):
    window.obtain("v", f"{taylor} + F_n''(v)*(z - z_star)^2/2", by={"taylor.2": about_peak})
    window.step(expansion.format(t="v"), why="The slope at the peak is 0")
    window.step(line_15)
window.conclude()
part = "integral(exp(n*F_n(z))*gamma(z + tau/sqrt(a)), z, z_star - 1/4, z_star + 1/4)"
point = {"a": "0.3", "tau": "0.5", "n": 100, "k": 30}
window.confirm(
    "At `n = 100` and `epsilon = 1/4`, the window holds less than the exact likelihood",
    below([case.value(part, digits=10, **point) for case in CASES], [c.value("L_n", **point) for c in CASES], 10),
)
window

# %% [markdown]
# Condition A makes $\gamma$ Lipschitz, with a constant $L_\gamma$. Lemma 1(iii) does the same for $F_n''$, with
# $\kappa_a$, and by Lemma 1(iv) the curvature $K = -F_n''(z^\ast)$ is positive. Take any $\epsilon$ up to the paper's
# $\min\lbrace\gamma^\ast/(2L_\gamma), K/\kappa_a\rbrace$. Then neither changes by more than a factor of 2 in the
# window. We write the remainder of (15) with the third derivative, which is what $\kappa_a$ bounds.

# %%
bound = {
    "gamma_star": "gamma(z_star + tau/sqrt(a))",
    "r_n": "epsilon*sqrt(n*K)",
    "I_n": "sqrt(pi)*erf(r_n)",
    "h_n": "gamma_star/2*exp(n*F_n(z_star))",
    "B_n": "h_n*I_n/sqrt(n*K)",
}
curved = [*smooth, "F_n''(z_star) = -K", "K > 0", "forall t: abs(F_n'''(t)) <= kappa_a", *CONDITION_A]
curved += ["2*L_gamma*epsilon <= gamma_star", "kappa_a*epsilon <= K"]
setting = {"let": let | bound, "example": parabola | {"K": 1, "L_gamma": 1, "kappa_a": 1, "epsilon": "1/10", "tau": 0}}
gaussian = "exp(-n*K*(z - z_star)^2)"
choice = Claim(
    "correlation.eq16.epsilon",
    "In the window, the integrand is at least a Gaussian",
    curved,
    states=f"forall z_star - epsilon < z < z_star + epsilon: f(z) >= h_n*{gaussian}",
    **setting,
)
choice.step("L_gamma >= abs(gamma'(0)) and kappa_a >= abs(F_n'''(0))", why="So neither is negative")
choice.step("abs(g(z) - gamma_star) <= L_gamma*abs(z - z_star)")
with choice.suppose("z_star - epsilon < z < z_star + epsilon"):
    choice.step("g(z) >= gamma_star/2")
    rest = "F_n''(z_star)*(z - z_star)^2/2 + F_n'''(v)*(z - z_star)^3/6"
    choice.obtain("v", f"{taylor} + {rest}", by={"taylor.3": about_peak})
    choice.step("F_n'''(v)*(z - z_star) >= -K")
    choice.step("F_n(z) >= F_n(z_star) - K*(z - z_star)^2")
    choice.step(f"exp(n*F_n(z)) >= exp(n*F_n(z_star))*{gaussian}")
    choice.step(f"f(z) >= h_n*{gaussian}")
choice.conclude()
choice

# %% [markdown]
# We can integrate that. $I_n$ is the integral in (16), in closed form.

# %%
lower = Claim(
    "correlation.eq16",
    "A lower bound on the likelihood",
    curved,
    states="L_n >= B_n",
    place="equation 16",
    uses=["correlation.eq15", "correlation.eq16.epsilon"],
    **setting,
)
lower.step(f"L_n >= {inside}", by="correlation.eq15")
lower.step(f"forall z_star - epsilon < z < z_star + epsilon: f(z) >= h_n*{gaussian}")
lower.step(f"integral({gaussian}, z, z_star - epsilon, z_star + epsilon) = I_n/sqrt(n*K)")
lower.step(f"{inside} >= integral(h_n*{gaussian}, z, z_star - epsilon, z_star + epsilon) = B_n")
lower.step("integral(exp(-z^2), z, -r_n, r_n) = I_n")
lower.conclude()

# %% [markdown]
# To test the bound we need its constants, and the proof uses them only in the window. There $L_\gamma = 2/5$ and
# $\kappa_a = 17c_a^3$ serve in all three cases: each window has $0.1 \le -c_a z \le 1$, which also keeps it off the
# Laplace kink.

# %%
printed = bound | {"K": "-F_n''(z_star)", "epsilon": "min(gamma_star/(2*L_gamma), K/kappa_a)"}
constants = printed | {"L_gamma": "2/5", "B": "17", "kappa_a": "B*c_a^3"}
named = [case.names | constants | {"K": -case.curvature, "a": "0.3", "tau": "0.5", "Abar": "0.3"} for case in CASES]
window = "0.1 <= -c_a*(z_star + epsilon) < -c_a*(z_star - epsilon) <= 1"
thirds = [f"abs(diff(log({chance}), t, 3)) <= B" for chance in ("G(t)", "1 - G(t)")]
serve = f"{window} and abs(gamma'(z)) <= L_gamma and (0.1 <= t <= 1 implies {' and '.join(thirds)})"
claims = [
    Claim("correlation.eq16.case1", "The test's constants in Case 1", let=named[0], states=serve),
    Claim("correlation.eq16.case2", "The test's constants in Case 2", let=named[1], states=serve),
    Claim("correlation.eq16.case3", "The test's constants in Case 3", let=named[2], states=serve),
]
for claim in claims:
    claim.step(window)
    claim.step("abs(gamma'(z)) <= L_gamma", by="only")
    for third in thirds:
        claim.step(third, given=["0.1 <= t <= 1"], by="only")
    claim.conclude()
claims[2]

# %%
lower.confirm("The exact likelihood is over the bound", below(flat(along("B_n", constants)), flat(along("L_n")), 20))
lower

# %% [markdown]
# Taking logarithms gives (17).

# %%
line_17 = "F_n(z_star) - log(n)/(2*n) + log(gamma_star/(2*sqrt(K))*I_n)/n"
logged = Claim(
    "correlation.eq17",
    "A lower bound on the log-likelihood per bit",
    curved,
    states=f"log(L_n)/n >= {line_17}",
    place="equation 17",
    uses=["correlation.eq16"],
    **setting,
)
logged.step(f"log(B_n)/n = {line_17}")
logged.step("L_n >= B_n > 0")
logged.step("log(L_n) >= log(B_n)", by={"logarithm.increasing": {"x": "B_n", "y": "L_n"}})
logged.conclude()
logged.confirm("The exact likelihood is over the bound", below(flat(along(line_17, constants)), flat(exact), 20))
logged

# %% [markdown]
# ## The limits, (18) and (19)
#
# Given the factor $Y$, the bits are independent tosses of one coin. Its bias $U$ is derived from model (4).

# %%
truth = [*MODEL, "0 < a_star < 1"]
sample = BITS | {
    "k": "sum(A(a_star)[i], i, 1, n)",
    "Abar[n]": "sum(A(a_star)[i], i, 1, n)/n",
    "x(y)": "(tau - sqrt(a_star)*y)/sqrt(1 - a_star)",
    "U": "1 - G(x(Y))",
}
law = Claim(
    "correlation.eq18",
    "The mean of the bits converges",
    truth,
    let=sample | {"bit(y, u)": "indicator(sqrt(1 - a_star)*u + sqrt(a_star)*y > tau)"},
    states="Abar[n] -> 1 - G(x(Y)) almost surely as n -> oo",
    example=NORMAL,
    place="equation 18",
)
law.step("E[bit(y, Y[1])] = P[Y[1] > x(y)] = 1 - G(x(y))", why="A bit is 1 when its noise exceeds `x(y)`")
law.conclude(by={"strong-law.conditional": {"g(y, u)": "bit(y, u)", "h(y)": "1 - G(x(y))"}})

# %% [markdown]
# We simulate the model itself, with $a^\ast = 1/2$, $\tau = 0.5$ and the factor held at $Y = 0.2$.

# %%
rng = np.random.default_rng(18)
bits = [np.sqrt(0.5) * case.model().noise.sample(rng, 10**6) + np.sqrt(0.5) * 0.2 > 0.5 for case in CASES]
biases = [case.value("U", a_star="0.5", tau="0.5", Y="0.2") for case in CASES]
law.confirm("The mean of a million bits is `U`", averages(bits, biases))
law

# %% [markdown]
# The other limits follow by continuity. First, $G$ has no flat part.

# %%
cdf = Claim(
    "correlation.prop1.cdf",
    "`G` increases, inside (0, 1)",
    MODEL,
    states="increasing(G) and forall t: 0 < G(t) < 1",
    example=NORMAL,
)
cdf.step("G(t) = integral(p(x), x, -oo, t) > 0")
cdf.step("1 - G(t) = integral(p(x), x, t, oo) > 0")
with cdf.suppose("s < t"):
    cdf.step("integral(p(x), x, s, t) > 0", by={"integral.window": {"f(t)": "p(t)", "a": "s", "b": "t"}})
    cdf.step("G(t) = integral(p(x), x, -oo, t) = G(s) + integral(p(x), x, s, t)")
cdf.conclude()
cdf

# %% [markdown]
# By Lemma 1, the peak's place $z^\ast$, its curvature $F_n''(z^\ast)$ and its height $F_n(z^\ast)$ are functions of
# $\bar A$. We call them $\zeta$, $\kappa$ and $\eta$, and take them from sympy. Of Condition B, we need only that the
# density $p$ is continuous.

# %%
peak = {"zeta(Abar)": derived.names["z_star"], "kappa(Abar)": derived.curvature, "eta(Abar)": derived.peak_value}
line_19 = {
    "zeta": "sqrt(1 - a)*(sqrt(a_star)*Y - tau)/sqrt(a*(1 - a_star))",
    "kappa": "-c_a^2*p(x(Y))^2/((1 - G(x(Y)))*G(x(Y)))",
    "eta": "(1 - G(x(Y)))*log(1 - G(x(Y))) + G(x(Y))*log(G(x(Y)))",
}
quantile = [*truth, "0 < a < 1", "continuous(p)", *QUANTILE]
setting = {"let": sample | peak | {"c_a": derived.names["c_a"]}, "example": NORMAL | NORMAL_QUANTILE}
values = Claim(
    "correlation.eq19.values",
    "The peak's place, curvature and height are continuous at `U`",
    quantile,
    states="0 < U < 1 and G_inv(1 - U) = x(Y) and continuous(zeta, U) and continuous(kappa, U) and continuous(eta, U)",
    uses=["correlation.prop1.cdf"],
    **setting,
)
inverse = {"continuous.inverse": {"f(t)": "G(t)", "g(t)": "G_inv(t)", "a": 0, "b": 1}}
values.step("forall 0 < u < 1: continuous(G_inv, u)", by=inverse)
values.step("forall 0 < u < 1: continuous(zeta, u) and continuous(kappa, u) and continuous(eta, u)")
values.step("G_inv(G(t)) = t", by=["only", "correlation.prop1.cdf"])
values.step("0 < U < 1 and G_inv(1 - U) = x(Y)")
values.conclude()
values

# %%
tends = [f"({name}(Abar[n]) -> {value} almost surely as n -> oo)" for name, value in line_19.items()]
limits = Claim(
    "correlation.eq19",
    "The limits of the peak's place, curvature and height",
    quantile,
    states=" and ".join([*tends, "eventually n: 0 < Abar[n] < 1"]),
    place="equation 19",
    uses=["correlation.eq18", "correlation.eq19.values"],
    **setting,
)
means = {"X[n]": "Abar[n]", "X": "U"}
limits.step("0 < U < 1 and G_inv(1 - U) = x(Y)")
limits.step("eventually n: 0 < Abar[n] < 1", by={"limit.inside": {"x[n]": "Abar[n]", "L": "U", "a": 0, "b": 1}})
for name, value in line_19.items():
    limits.step(f"{name}(U) = {value}")
    mapping = {"continuous-mapping.surely": {"g(t)": f"{name}(t)", **means}}
    limits.step(f"{name}(Abar[n]) -> {value} as n -> oo", by=mapping)
limits.conclude()
limits

# %% [markdown]
# ## The proposition
#
# The paper ends by squeezing between (14) and (17). A cruder lower bound does as well, and needs only continuity at one
# point. Let $q(z)$ be the chance of a 1 when the factor is $z$. Then $L(n, m)$ is the likelihood of $n$ bits with mean
# $m$, and there is no probability in what follows. The upper bound is Gibbs' inequality.

# %%
mixture = {
    "F(m, z)": "m*log(q(z)) + (1 - m)*log(1 - q(z))",
    "H(m)": "m*log(m) + (1 - m)*log(1 - m)",
    "L(n, m)": "integral(exp(n*F(m, z))*gamma(z), z, -oo, oo)",
}
coin = [*density, "function(q)", "forall t: 0 < q(t) < 1"]
probit = {"q(t)": "Phi(t)", "gamma(t)": "phi(t)"}
above = Claim(
    "correlation.prop1.above",
    "No mixture of coins beats the best coin",
    [*coin, "n > 0", "0 < m < 1"],
    let=mixture,
    states="L(n, m) > 0 and log(L(n, m))/n <= H(m)",
    example=probit,
)
above.step("m*log(u) + (1 - m)*log(1 - u) <= H(m)", given=["0 < u < 1"])
above.step("F(m, z) <= H(m)", by={1: {"u": "q(z)"}})
above.step("0 < exp(n*F(m, z))*gamma(z) <= exp(n*H(m))*gamma(z)")
above.step("0 < L(n, m) <= integral(exp(n*H(m))*gamma(z), z, -oo, oo) = exp(n*H(m))")
above.conclude()
above

# %% [markdown]
# For the lower bound, keep an interval on which the exponent is at least $b$. Its mass $W$ does not depend on $n$.

# %%
interval = Claim(
    "correlation.prop1.interval",
    "A Laplace integral is at least its part over an interval",
    [*density, "function(F)", "n > 0", "l < r", "defined(I)", "forall l < t < r: F(t) >= b"],
    let={"I": "integral(exp(n*F(z))*gamma(z), z, -oo, oo)", "W": "integral(gamma(z), z, l, r)"},
    states="log(I)/n >= b + log(W)/n",
    example={"gamma(t)": "phi(t)", "F(t)": "0", "b": 0},
)
interval.step("W > 0 and forall t: exp(n*F(t))*gamma(t) > 0", by={"integral.window": {"f(t)": "gamma(t)"}})
kept = "integral(exp(n*F(z))*gamma(z), z, l, r)"
interval.step(f"I > {kept}", by={"integral.window": {"f(t)": "exp(n*F(t))*gamma(t)", "a": "l", "b": "r"}})
interval.step(f"I > {kept} >= integral(exp(n*b)*gamma(z), z, l, r) = exp(n*b)*W")
interval.step("log(v)/n >= b + log(w)/n", given=["w > 0", "v > exp(n*b)*w"])
interval.conclude(by={4: {"v": "I", "w": "W"}})
interval

# %%
close = "log(q(z)) >= log(q(z_0)) - epsilon and log(1 - q(z)) >= log(1 - q(z_0)) - epsilon"
nearby = Claim(
    "correlation.prop1.nearby",
    "Near a point of continuity, the exponent loses little",
    ["function(q)", "forall t: 0 < q(t) < 1", "continuous(q, z_0)", "epsilon > 0"],
    let=mixture | {"D(z)": "min(log(q(z)) - log(q(z_0)), log(1 - q(z)) - log(1 - q(z_0)))"},
    states=f"exists delta: delta > 0 and forall z_0 - delta < z < z_0 + delta: {close}",
    example={"q(t)": "Phi(t)"},
)
near = {"continuous.near": {"f(t)": "D(t)", "x": "z_0", "epsilon": "epsilon"}}
nearby.step("continuous(D, z_0) and D(z_0) = 0")
nearby.obtain("d", "d > 0 and forall z: abs(z - z_0) < d implies D(z) > -epsilon", by=near)
nearby.step(f"forall z_0 - d < z < z_0 + d: {close}")
nearby.conclude()
nearby

# %%
beneath = Claim(
    "correlation.prop1.below",
    "A mixture does nearly as well as any of its coins",
    [*coin, "continuous(q, z_0)", "epsilon > 0"],
    let=mixture | {"W": "integral(gamma(z), z, z_0 - delta, z_0 + delta)"},
    states="exists C: forall n > 0: forall 0 < m < 1: log(L(n, m))/n >= F(m, z_0) - epsilon + C/n",
    example=probit,
    uses=["correlation.prop1.above", "correlation.prop1.interval", "correlation.prop1.nearby"],
)
beneath.obtain("delta", f"delta > 0 and forall z_0 - delta < z < z_0 + delta: {close}")
beneath.step("W > 0", by={"integral.window": {"f(t)": "gamma(t)", "a": "z_0 - delta", "b": "z_0 + delta"}})
there = {"F(t)": "F(m, t)", "gamma(t)": "gamma(t)", "n": "n", "b": "F(m, z_0) - epsilon"}
there |= {"l": "z_0 - delta", "r": "z_0 + delta"}
with beneath.suppose("n > 0", "0 < m < 1"):
    beneath.step("L(n, m) > 0 and forall z_0 - delta < z < z_0 + delta: F(m, z) >= F(m, z_0) - epsilon")
    beneath.step("log(L(n, m))/n >= F(m, z_0) - epsilon + log(W)/n", by={"correlation.prop1.interval": there})
beneath.step("forall n > 0: forall 0 < m < 1: log(L(n, m))/n >= F(m, z_0) - epsilon + log(W)/n")
beneath.conclude(why="Take `C = log(W)`")
beneath

# %% [markdown]
# If the means tend to $q(z_0)$, the two bounds meet.

# %%
rate = Claim(
    "correlation.prop1.means",
    "The limit, for any means that converge",
    [*coin, "continuous(q, z_0)", "m[n] -> q(z_0) as n -> oo"],
    let=mixture | {"u": "q(z_0)", "r[n]": "log(L(n, m[n]))/n"},
    states="r[n] -> H(u) as n -> oo",
    example=probit | {"m[n]": "1/2", "z_0": 0},
    uses=["correlation.prop1.above", "correlation.prop1.below"],
)
with rate.suppose("epsilon > 0"):
    rate.obtain(
        "C",
        "forall n > 0: forall 0 < v < 1: log(L(n, v))/n >= F(v, z_0) - epsilon/2 + C/n",
        by={"correlation.prop1.below": {"epsilon": "epsilon/2"}},
    )
    rate.step(
        "eventually n: F(m[n], z_0) - epsilon/2 + C/n <= r[n] <= H(m[n])",
        by={"limit.interval": {"x[n]": "m[n]", "a": 0, "b": 1}},
    )
    rate.step("F(m[n], z_0) - epsilon/2 + C/n -> H(u) - epsilon/2 as n -> oo")
    rate.step("H(m[n]) -> H(u) as n -> oo")
    rate.step("eventually n: abs(r[n] - H(u)) <= epsilon", by="squeeze.within")
rate.conclude(by="limit.definition")
rate

# %% [markdown]
# By (18), the means of the bits do so almost surely. Whatever $a$ is, some value $z_0$ of the factor gives the bias
# $U$, and that is why the limit is free of $a$. $L_n$ is the integral (5), at the observed number $k$ of ones.

# %%
basics = ["correlation.prop1.cdf", "correlation.eq18"]
likelihood = {
    "q(z)": "1 - G((tau - sqrt(a)*z)/sqrt(1 - a))",
    "L_n": "integral(q(z)^k*G((tau - sqrt(a)*z)/sqrt(1 - a))^(n - k)*gamma(z), z, -oo, oo)",
}
result = Claim(
    "correlation.prop1",
    "Proposition 1",
    [*truth, "0 < a < 1"],
    let=sample | likelihood | mixture | {"z_0": "(tau - sqrt(1 - a)*x(Y))/sqrt(a)", "m[n]": "if(n >= 1, Abar[n], 0)"},
    states=f"log(L_n)/n -> {line_19['eta']} almost surely as n -> oo",
    example=NORMAL,
    place="Proposition 1, equation 6",
    uses=[*basics, "correlation.prop1.means"],
)
result.step("continuous(G)", by={"density.continuous": {"F(t)": "G(t)"}})
result.step("continuous(q)")
result.step("m[n] -> q(z_0) as n -> oo", by="limit.equal", why="`m[n]` is the mean bit, and 0 for an empty sample")
result.step(
    "log(L(n, m[n]))/n -> H(q(z_0)) as n -> oo",
    by={"correlation.prop1.means": {"q(t)": "q(t)", "gamma(t)": "gamma(t)"}},
)
result.step("forall n in 1..oo: L_n = L(n, m[n])")
result.step("forall n in 1..oo: log(L_n)/n = log(L(n, m[n]))/n")
result.conclude()
result.note("The printed proof closes with the bounds (14) and (15). It means (14) and (17)")

# %% [markdown]
# ### Against the exact likelihood
#
# Take the factor for which $U = 0.3$, and a sample with $\bar A = U$. The gap to (6) should be
# $-\frac{\log n}{2n} + \frac{c}{n} + o(1/n)$, where Laplace's method predicts $c$. The table shows $n$ times the gap,
# plus $\frac12 \log n$.

# %%
factor = {"a_star": "1/2", "Y": "(tau - sqrt(1 - a_star)*G_inv(0.7))/sqrt(a_star)"}
chosen = factor | {"ell_Y": "U*log(U) + (1 - U)*log(1 - U)"}
large = [10**power for power in range(3, 8)]
rests = along("log(L_n)/n - ell_Y + log(n)/(2*n)", chosen, large)
predicted = {case: case.value("log(T_n)", a="0.3", tau="0.5", n=1, Abar="0.3") for case in CASES}
result.confirm("The gap to (6) is `-log(n)/(2*n) + c/n`", decays(rests.values(), 1, predicted.values()))
table({case: {n: n * rests[case][n] for n in large} | {"predicted": predicted[case]} for case in CASES})

# %% [markdown]
# The same holds across $a$, so the curve flattens as $n$ grows. The figure shows Case 1; the test covers all three.

# %%
grid = [Fraction(step, 10) for step in range(1, 10)]
formulas = {"curve": "log(L_n)/n", "rest": "log(L_n)/n - ell_Y + log(n)/(2*n)"}
across = {name: {a: along(formula, chosen, large[:4], a) for a in grid} for name, formula in formulas.items()}
result.confirm(
    "So it is at each `a` from 0.1 to 0.9",
    decays(
        [across["rest"][a][case] for a in grid for case in CASES],
        order=1,
        constant=[case.value("log(T_n)", a=a, tau="0.5", n=1, Abar="0.3") for a in grid for case in CASES],
    ),
)
series = {f"n = {n:,}": {a: across["curve"][a][CASES[0]][n] for a in grid} for n in large[:3]}
limit = dict.fromkeys(grid, CASES[0].value("ell_Y", chosen, tau="0.5"))
caption = r"In Case 1, $n^{-1} \log L_n(a)$ flattens onto the limit (6) as $n$ grows"
curves(series, x="$a$", y=r"$n^{-1} \log L_n(a)$", dashed={"the limit (6)": limit}, description=caption)

# %%
result

# %% [markdown]
# ## The edge $a = 0$
#
# The paper remarks that at $a = 0$ the limit is $-\log 2$, whatever $a^\ast$ is. The remark is about its Figure 1,
# where $G(\tau) = 1/2$, and there it is right. At any other threshold the limit is random.

# %%
line = {"ell(u)": "u*log(1 - G(tau)) + (1 - u)*log(G(tau))"}
edge = Claim(
    "correlation.prop1.a0",
    "The limit at `a = 0`",
    truth,
    let=sample | line | {"L_n": "integral((1 - G(tau))^k*G(tau)^(n - k)*gamma(z), z, -oo, oo)"},
    states="(log(L_n)/n -> ell(U) almost surely as n -> oo) and (G(tau) = 1/2 implies ell(U) = -log(2))"
    " and (G(tau) != 1/2 implies forall c: P[ell(U) = c] = 0)",
    example=NORMAL,
    place="Section 2.2",
    uses=basics,
)
edge.step("0 < G(tau) < 1 and 0 < U < 1 and continuous(ell, U)")
edge.step("Abar[n] -> U as n -> oo")
edge.step("ell(Abar[n]) -> ell(U) as n -> oo", by={"continuous-mapping.surely": {"g(t)": "ell(t)", **means}})
edge.step("forall n in 1..oo: L_n = (1 - G(tau))^k*G(tau)^(n - k)", why="The factor drops out")
edge.step("forall n in 1..oo: log(L_n)/n = ell(Abar[n])")
edge.step("log(L_n)/n -> ell(U) as n -> oo")
edge.step("G(tau) = 1/2 implies ell(U) = -log(2)", by=["only", 1])
with edge.suppose("G(tau) != 1/2"):
    edge.step("ell(u) != ell(v)", given=["u < v"], by=["only", 1])
    edge.step("1 - G(x(s)) < 1 - G(x(t))", given=["s < t"])
    biases = {"u": "1 - G(x(s))", "v": "1 - G(x(t))"}
    edge.step("ell(1 - G(x(s))) != ell(1 - G(x(t)))", given=["s < t"], by=["only", 9, {8: biases}])
    edge.step("forall s, t: s < t implies ell(1 - G(x(s))) != ell(1 - G(x(t)))", by=["only", 10])
    no_atom = {"density.one-to-one": {"X": "Y", "f(t)": "gamma(t)", "g(t)": "ell(1 - G(x(t)))", "c": "c"}}
    edge.step("P[ell(U) = c] = 0", by=["only", 11, no_atom])
edge.step("G(tau) != 1/2 implies forall c: P[ell(U) = c] = 0", by=["only", 12])
edge.conclude(by=["only", 6, 7, 13])
point = {"a": 0, "tau": "0.5", "n": 1000, "k": 300}
rates = [case.value("ell(Abar)", line, **point) for case in CASES]
edge.confirm("`ell(Abar)` is the exact value", agree([case.value("log(L_n)/n", **point) for case in CASES], rates, 19))
edge

# %% [markdown]
# Next: [Proposition 2](05_proposition_2.ipynb).
