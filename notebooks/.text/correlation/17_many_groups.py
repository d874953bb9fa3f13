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
# # Beyond the paper: many groups do reveal the correlation
#
# By [Theorem 1](07_theorem_1.ipynb), one group of bits cannot reveal its correlation. Yet the likelihood (5) is in
# daily use: it is Vasicek's model of a year's defaults, and the probit model with a random intercept. There the data
# are $m$ groups, each with a factor of its own, and the likelihood is a product of $m$ terms like (5).
#
# We show that, for a normal factor, **a group's information is bounded, however many bits it has**. The error of the
# estimate falls as $1/\sqrt m$: we prove that for endless groups, and simulate it for finite ones. So more groups help,
# and larger ones soon stop helping.

# %%
import numpy as np
from scipy.special import comb

from binseq_sym import Claim, Model, agree, averages, below, evaluate, fit_groups
from binseq_sym.correlation import simulation
from binseq_sym.correlation.hypotheses import DENSITIES, LIKELIHOOD, NORMAL_DENSITIES
from binseq_sym.plots import curves, table

noise, factor = DENSITIES[:2], DENSITIES[2:]

# %% [markdown]
# ## A case by hand
#
# Take three pairs of normal bits, with 0, 1 and 2 ones. No law of a pair makes these counts likelier than the one that
# gives each the chance $1/3$. The model has that law at $a = 1/2$ and $\tau = 0$, so that is the estimate.

# %%
hand = Claim(
    "correlation.ext.groups.by-hand",
    "At `a = 1/2`, each count of a pair has the chance `1/3`",
    ["k in 0..2"],
    let=LIKELIHOOD | NORMAL_DENSITIES | {"n": 2, "tau": 0},
    states="binomial(2, k)*L(1/2, k) = 1/3",
)
hand.step("forall z: G(x(1/2, z)) = 1 - Phi(z)")
hand.step(
    "L(1/2, k) = integral(Phi(z)^k*(1 - Phi(z))^(2 - k)*phi(z), z, -oo, oo) = factorial(k)*factorial(2 - k)/6",
    why="A Beta integral in `Phi(z)`",
)
hand.conclude()
pairs = fit_groups(k=[0, 1, 2], n=2)
hand.confirm("`fit_groups` finds that `a`, and the rate `1/2`", agree([pairs.a, pairs.rate], ["1/2", "1/2"], digits=6))
hand

# %% [markdown]
# ## The information in one group is bounded
#
# The bits depend on $a$ only through the threshold $W = (\tau - \sqrt a\thinspace Y)/\sqrt{1 - a}$ that each noise must
# pass. So the count is a blurred view of one draw of $W$, and can tell no more than $W$ would.
#
# Let $K(k, z)$ be the chance of a word with $k$ ones when $Y = z$, and $S(z)$ the score of $W$ there. The count's score
# is the mean $M_1/M_0$ of $S$ given the count, and averaging can only lower a mean square.

# %%
line = "integral({}*gamma(z), z, -oo, oo)".format
moments = {"M_0(k)": line("K(k, z)"), "M_1(k)": line("K(k, z)*S(z)"), "M_2(k)": line("K(k, z)*S(z)^2")}
over_counts = "sum(binomial(n, k)*{}, k, 0, n)".format
chances, total = "forall k in 0..n: forall z: 0 < K(k, z) <= 1", f"{over_counts('K(k, z)')} = 1"
blurred = Claim(
    "correlation.ext.groups.blurring",
    "A count has less information than the factor behind it",
    ["n in 1..oo", *factor, "function(K)", chances, f"forall z: {total}", "function(S)", "J < oo"],
    let=moments | {"J": line("S(z)^2")},
    states=f"{over_counts('M_1(k)^2/M_0(k)')} <= J",
    example={"n": 1, "K(k, z)": "1/2", "S(z)": "z", "gamma(z)": "phi(z)"},
)
with blurred.suppose("k in 0..n"):
    blurred.step("0 < M_0(k) <= 1")
    blurred.step("M_2(k) <= J")
    blurred.step("forall z: abs(K(k, z)*S(z)*gamma(z)) <= gamma(z) + S(z)^2*gamma(z)", by="only")
    blurred.step("M_1(k) < oo", by=["only", 3, {"integral.dominated": {"g(t)": "gamma(t) + S(t)^2*gamma(t)"}}])
    blurred.step(f"0 <= {line('K(k, z)*(S(z) - u)^2')} = M_2(k) - 2*u*M_1(k) + u^2*M_0(k)", by=["only", 1, 2, 4])
    blurred.step("M_1(k)^2/M_0(k) <= M_2(k)", why="At the best `u`", by=["only", 1, 2, 4, {5: {"u": "M_1(k)/M_0(k)"}}])

# %% [markdown]
# Now add over the counts, whose chances sum to 1 at each $z$.

# %%
blurred.step(f"{over_counts('M_1(k)^2/M_0(k)')} <= {over_counts('M_2(k)')}", by=["only", 6])
blurred.step(
    f"{over_counts('M_2(k)')} = integral({over_counts('K(k, z)*S(z)^2*gamma(z)')}, z, -oo, oo) = J",
    by=["only", 2, {"integral.sum": {"f(i, t)": "binomial(n, i)*K(i, t)*S(t)^2*gamma(t)"}}],
)
blurred.conclude(by=["only", 7, 8])
blurred

# %% [markdown]
# For a normal factor, $W$ has the normal density $q$, and $J$ has a closed form. It bounds the Fisher information $I_n$
# of $n$ bits, whatever the noise.

# %%
normal_factor = LIKELIHOOD | {
    "gamma(t)": "phi(t)",
    "K(k, z)": "(1 - G(x(a, z)))^k*G(x(a, z))^(n - k)",
    "y(w)": "(tau - sqrt(1 - a)*w)/sqrt(a)",
    "q(w)": "phi(y(w))*sqrt((1 - a)/a)",
    "S(z)": "(z^2 - 1 - tau*sqrt(a)*z)/(2*a*(1 - a))",
    "M_1(k)": moments["M_1(k)"],
    "I_n": over_counts("diff(L(a, k), a)^2/L(a, k)"),
}
ceiling = "(2 + a*tau^2)/(4*a^2*(1 - a)^2)"
bounded = Claim(
    "correlation.ext.groups.information",
    "For a normal factor, the information in one group is bounded",
    [*noise, "0 < a < 1", "n in 1..oo"],
    let=normal_factor,
    states=f"I_n <= {ceiling}",
    example={"G(t)": "Phi(t)"},
    uses=["correlation.eq5.positive", "correlation.ext.groups.blurring"],
)
bounded.step("diff(log(q(w)), a) = S(y(w))", why="`S` is the score of `W`")
bounded.step(f"integral(gamma(z), z, -oo, oo) = 1 and {line('S(z)^2')} = {ceiling}")
bounded.step(f"{over_counts('((1 - u)^k*u^(n - k))')} = 1", given=["0 < u < 1"], why="The binomial theorem")
bounded.step(total, by=["only", {3: {"u": "G(x(a, z))"}}])
bounded.step(chances)
instance = {name: name for name in ("K(k, z)", "S(z)", "gamma(z)")}
bounded.step(f"{over_counts('M_1(k)^2/L(a, k)')} <= {ceiling}", by={"correlation.ext.groups.blurring": instance})
bounded.cite(
    "Differentiation under the integral, for an exponential family",
    "in `w`, the likelihood is the integral of a bounded function that is free of `a`, times the normal density `q(w)`",
    admits="forall k in 0..n: diff(L(a, k), a) = M_1(k)",
)
bounded.step("L(a, k) > 0", given=["k in 0..n"], by={"correlation.eq5.positive": {"gamma(t)": "phi(t)"}})
bounded.step(f"I_n = {over_counts('M_1(k)^2/L(a, k)')}", by=["only", 6, 7, 8, "sum.equal"])
bounded.conclude(by=["only", 6, 9])

# %% [markdown]
# The exact likelihood gives the information about $(a, \tau)$, by differences. We take $a = 1/5$ and $\tau = 1$.

# %%
a, tau, h = 0.2, 1, 1e-4


def information(n, noise="normal"):
    k = np.arange(n + 1)

    def logs(da, dtau):
        return Model(noise, tau=tau + dtau).log_likelihood(a + da, n, k)

    scores = np.array([logs(h, 0) - logs(-h, 0), logs(0, h) - logs(0, -h)]) / (2 * h)
    return scores * comb(n, k) * np.exp(logs(0, 0)) @ scores.T


sizes = [2, 5, 10, 30, 100, 300, 1000]
found = {f"{name} noise": {n: information(n, name)[0, 0] for n in sizes} for name in ("normal", "logistic", "laplace")}
bound = float(evaluate(ceiling, {"a": a, "tau": tau}))
values = [value for curve in found.values() for value in curve.values()]
bounded.confirm("The exact information is under the bound, for three noises", below(values, [bound] * len(values), 5))
left = [(bound - curve[1000]) / (bound - curve[100]) for curve in found.values()]
bounded.confirm("From `n = 100` to 1000 it closes over half of its distance from the bound", below(left, [0.5] * 3, 4))
bounded

# %%
caption = r"The information about $a$ in one group, at $a = 1/5$ and $\tau = 1$, levels off under its bound"
curves(
    found, x="$n$", y="information $I_n$", log="x", dashed={"bound": dict.fromkeys(sizes, bound)}, description=caption
)

# %% [markdown]
# ## The error falls as the root of the number of groups
#
# A very large group shows its $W$, since its share of zeros tends to $G(W)$. So $m$ such groups are a normal sample,
# with the variance $v = a/(1 - a)$. The likelihood's estimate of $v$ is the sample's variance $V$, and that of $a$ is
# $V/(1 + V)$.

# %%
sample = {
    "mu": "tau/sqrt(1 - a)",
    "v": "a/(1 - a)",
    "Wbar[m]": "sum(W[j], j, 1, m)/m",
    "U[m]": "sum((W[j] - mu)^2, j, 1, m)/m",
    "V[m]": "sum((W[j] - Wbar[m])^2, j, 1, m)/m",
    "ahat[m]": "V[m]/(1 + V[m])",
}
large = Claim(
    "correlation.ext.groups.large",
    "From `m` endless groups, the error has the order `1/sqrt(m)`",
    ["0 < a < 1", "iid(W)", "W[1] ~ Normal(mu, v)"],
    let=sample,
    states="sqrt(m)*(ahat[m] - a) -> Normal(0, 2*a^2*(1 - a)^2) in law as m -> oo",
)
known, gap, to_normal = "sqrt(m)*(U[m] - v)", "sqrt(m)*(Wbar[m] - mu)", "-> Normal(0, 2*v^2) in law as m -> oo"
large.step("E[(W[1] - mu)^2] = v and Var[(W[1] - mu)^2] = 2*v^2")
large.step(f"{known} {to_normal}", by={"central-limit": {"g(t)": "(t - mu)^2"}})

# %% [markdown]
# That is the variance about the true mean. Using the sample's own mean costs a term of a lower order.

# %%
cost = f"{gap}*(mu - Wbar[m])"
large.step(f"{gap} = O_p(1, m)")
large.step("mu - Wbar[m] -> 0 in probability as m -> oo")
vanishing = {"tight.vanishing": {"X[m]": gap, "Y[m]": "mu - Wbar[m]"}}
large.step(f"{cost} -> 0 in probability as m -> oo", by=["only", 3, 4, vanishing])
large.step("forall m in 1..oo: V[m] = U[m] - (Wbar[m] - mu)^2", by="only")
large.step(f"{known} + {cost} {to_normal}", by=["only", 2, 5, {"slutsky.sum": {"X[m]": known, "Y[m]": cost}}])
large.step(f"sqrt(m)*(V[m] - v) {to_normal}", by=["only", 6, 7, {"in-law.equal": {"Y[m]": f"{known} + {cost}"}}])
large.conclude(by=["only", 8, {"delta-method": {"g(t)": "t/(1 + t)", "X[m]": "V[m]", "m": "v", "v": "2*v^2"}}])

factors = np.random.default_rng(1).standard_normal(30)
V = np.var((tau - np.sqrt(a) * factors) / np.sqrt(1 - a))
huge = fit_groups(simulation.counts(a, 10**15, tau, 30, seed=1, y=factors)[:, 1], 10**15)
large.confirm("On 30 groups of `10^15` bits, `fit_groups` gives `V/(1 + V)`", agree(huge.a, V / (1 + V), digits=5))
large

# %% [markdown]
# For groups of finite size we simulate. Information adds over independent groups, so the error should be
# $\sigma/\sqrt m$, where $\sigma^2$ is the first entry of the inverse of one group's information. Each row is from 200
# samples of groups of 50 bits.

# %%
rng, n, samples = np.random.default_rng(2), 50, 200


def fits(m):
    return [fit_groups(simulation.counts(a, n, tau, m, seed=rng)[:, 1], n) for _ in range(samples)]


fitted = {m: fits(m) for m in (10, 40, 160, 640)}
errors = {m: np.sqrt(np.mean([(fit.a - a) ** 2 for fit in fitted[m]])) for m in fitted}
predicted = {m: np.sqrt(np.linalg.inv(information(n))[0, 0] / m) for m in fitted}
table({"root mean square error": errors, "`sigma/sqrt(m)`": predicted}, digits=2, index="`m`")

# %%
rate = Claim("correlation.ext.groups.rate", "From `m` groups of 50 bits, the error is about `sigma/sqrt(m)`")
rate.support(
    "At `m` from 10 to 640, the two differ by under 4.5 standard errors of the simulation",
    below([abs(errors[m] / predicted[m] - 1) for m in fitted], [4.5 / np.sqrt(2 * samples)] * len(fitted), digits=4),
)
rate

# %% [markdown]
# ## The intervals cover
#
# A profile interval holds the values that a likelihood-ratio test does not reject. By Wilks's theorem its coverage
# tends to its level as $m$ grows. We count how often the intervals from those samples of 40 groups hold the truth.

# %%
truths = {"a_interval": a, "rate_interval": float(Model(tau=tau).likelihood(a, n=1, k=1))}
hits = [
    [low <= truth <= high for low, high in (getattr(fit, name) for fit in fitted[40])] for name, truth in truths.items()
]
cover = Claim("correlation.ext.groups.coverage", "From 40 groups, the 95% intervals for `a` and for the rate cover")
cover.support("Each holds the truth in about 95% of 200 samples", averages(hits, [0.95, 0.95]))
cover

# %% [markdown]
# With under ten groups the estimate of $a$ is low, and `fit_groups` widens the intervals by Student's quantile.
#
# ## Fifteen herds
#
# Lesnoff and others (2004) counted the cases of pleuropneumonia in herds of cattle. The interval for $a$ is wide, and
# would stay so with larger herds: only more herds can close it.

# %%
cases = [9, 5, 12, 4, 6, 4, 12, 12, 2, 4, 9, 3, 3, 11, 3]
cattle = [40, 61, 74, 35, 71, 72, 40, 34, 29, 84, 96, 29, 87, 26, 64]
fit_groups(cases, cattle)

# %% [markdown]
# Next: [the error of Laplace's method](18_error_bound.ipynb).
