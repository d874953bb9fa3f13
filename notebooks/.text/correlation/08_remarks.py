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
# # Remarks 1 and 2: the obstacle is the single threshold
#
# By [Theorem 1](07_theorem_1.ipynb) the bits cannot estimate the correlation $a$. Two remarks ask why. Remark 1 notes
# that the latent $X_i = \sqrt{1-a}\thinspace Y_i + \sqrt{a}\thinspace Y$ would do it at the rate $n^{-1/2}$. Remark 2
# says that a weak correlation is no easier.
#
# **Remark 1 needs a noise with a fourth moment. Remark 2 holds at every threshold**, for a continuous positive
# $\gamma$, as in Theorem 1. The paper concludes that one bit from each unit is too little. We end by showing that one
# bit is enough, if the units do not all share a threshold.

# %%
import math
from fractions import Fraction

import numpy as np
import sympy
from scipy.stats import norm

from binseq_sym import Claim, Derivation, agree, averages, below, decays, evaluate
from binseq_sym.correlation import simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.estimators import asymptotic_variance, differences, trinary
from binseq_sym.correlation.hypotheses import (
    BITS,
    DENSITIES,
    LIKELIHOOD,
    MODEL,
    NORMAL,
    NORMAL_DENSITIES,
    NORMAL_QUANTILE,
    QUANTILE,
    STANDARD,
)
from binseq_sym.plots import curves, table

derived = Derivation()
given = ["0 < a < 1"]
each_n = "n in 1..oo"
remark = BITS | {"Z[i]": "X(a)[2*i - 1] - X(a)[2*i]", "ahat_n": "1 - sum(Z[i]^2, i, 1, floor(n/2))/n"}
root_n = "sqrt(n)*(ahat_n - a) = O_p(1, n)"
rng = np.random.default_rng(8)

# %% [markdown]
# ## A case by hand
#
# The factor cancels in a difference $Z_1 = X_1 - X_2$, whose square has the mean $2(1 - a)$. Remark 1's estimate is
# $1 - n^{-1}\sum Z_i^2$, over the $\lfloor n/2 \rfloor$ pairs. From the four values $0.5, 1.5, 1, 1$ it is $3/4$.

# %%
four = {"ahat": "1 - ((0.5 - 1.5)^2 + (1 - 1)^2)/4"}
hand = Claim("correlation.rem1.by-hand", "The estimate from four values", let=four, states="ahat = 3/4")
hand.conclude()
found = float(differences([0.5, 1.5, 1, 1]).value)
hand.confirm("The package's estimate", agree(found, evaluate("ahat", let=four), digits=15))
hand

# %% [markdown]
# ## The differences
#
# Each is the same function of two noises of its own. Nothing is asked of the factor.

# %%
noises = ["iid(Y)", "E[Y[1]] = 0", "E[Y[1]^2] = 1", "random(Y)", *given]
normals = ["Y ~ Normal(0, 1)", "Y[1] ~ Normal(0, 1)"]
paired = Claim(
    "correlation.rem1.z",
    "The differences are free of the factor",
    noises,
    let=remark,
    states="iid(Z) and E[Z[1]] = 0 and Var[Z[1]] = 2*(1 - a)",
    example=normals,
    place="Remark 1",
)
paired.step("forall i in 1..oo: Z[i] = sqrt(1 - a)*(Y[2*i - 1] - Y[2*i])")
paired.step("iid(Z)", by={"iid.pairs": {"X[i]": "Y[i]", "Y[i]": "Z[i]", "g(u, v)": "sqrt(1 - a)*(u - v)"}})
paired.step("E[Y[1]*Y[2]] = 0")
paired.conclude()
samples = [simulation.latent("0.3", 4, 10**5, seed=rng, noise=case.noise, factor=case.factor) for case in CASES]
pairs = [(x[:, 0] - x[:, 1], x[:, 2] - x[:, 3]) for x in samples]
paired.confirm(
    "Simulated at `a = 0.3` in the paper's three cases: `1 + Z_1`, `Z_1^2` and `Z_1^2*Z_2^2` have the means 1, 1.4"
    " and `1.4^2`",
    averages([draws for z, other in pairs for draws in (1 + z, z**2, (z * other) ** 2)], [1, "1.4", "1.96"] * 3),
)
paired

# %% [markdown]
# ## The rate, and an erratum
#
# With $k$ pairs, the estimate's mean squared error is a squared bias, which only an odd $n$ has, plus a variance.

# %%
risk = {"v": "(1 - a)^2*(mu_4 + 1)"}
rate = Claim(
    "correlation.rem1.rate.corrected",
    "The estimate from the latent values is root-n consistent, if the noise has a fourth moment",
    [*noises, "integrable(Y[1]^4)"],
    let=remark | risk | {"mu_4": "E[Y[1]^4]", "U(k)": "sum(Z[i]^2, i, 1, k)"},
    states=root_n,
    example=normals,
    place="Remark 1",
    uses=["correlation.rem1.z"],
)
rate.step("iid(Z) and E[Z[1]^2] = 2*(1 - a) and mu_4 >= 0")
rate.step("E[Z[1]^4] = (1 - a)^2*E[(Y[1] - Y[2])^4] = (1 - a)^2*(2*mu_4 + 6)")
rate.step("forall i in 1..oo: E[Z[i]^2] = 2*(1 - a) and Var[Z[i]^2] = 2*v")
square = "E[(sqrt(n)*(1 - U(k)/n - a))^2]"
with rate.suppose("k in 0..oo"):
    rate.step("E[U(k)] = 2*k*(1 - a)")
    rate.step(
        "E[U(k)^2] = sum(E[Z[i]^2], i, 1, k)^2 + sum(Var[Z[i]^2], i, 1, k)",
        by={"independent.variance": {"X[i]": "Z[i]", "g(i, z)": "z^2", "n": "k"}},
    )
    rate.step("E[U(k)^2] = 4*k^2*(1 - a)^2 + 2*k*v", by=["only", 3, 5])
    rate.step(f"{square} = ((1 - a)^2*(n - 2*k)^2 + 2*k*v)/n", given=["n > 0"], by=["only", 4, 6])
with rate.suppose(each_n):
    rate.step(f"{square} <= v", given=["k in 0..oo", "0 <= n - 2*k <= 1"], by=["only", 1, 7])
    rate.step("floor(n/2) in 0..oo and 0 <= n - 2*floor(n/2) <= 1", by="only")
    rate.step("E[(sqrt(n)*(ahat_n - a))^2] <= v", by=["only", 9, {8: {"k": "floor(n/2)"}}])
rate.conclude(by=["only", 10, {"tight.moment": {"X[n]": "sqrt(n)*(ahat_n - a)"}}])
fourths = [case.value("integral(z^4*p(z), z, -40, 0) + integral(z^4*p(z), z, 0, 40)", digits=8) for case in CASES]
rate.confirm("The paper's three noises have the fourth moments 3, `21/5` and 6", agree(fourths, [3, "21/5", 6], 7))
samples = [simulation.latent("0.3", 20, 30_000, seed=rng, noise=case.noise, factor=case.factor) for case in CASES]
rate.confirm(
    "The simulated mean square at `n = 20` is `v`, for those noises",
    averages(
        [20 * (differences(x).value - 0.3) ** 2 for x in samples],
        [evaluate("v", {"a": "0.3", "mu_4": fourth}, let=risk) for fourth in fourths],
    ),
)
rate

# %% [markdown]
# Model (4) asks only for a variance. The scaled $t$ density with 3 degrees of freedom has one, but no fourth moment.
# Below, $m(T)$ is that moment up to $T$.

# %%
heavy = {"p(t)": distribution("t(3)").pdf(sympy.Symbol("t", real=True)), "gamma(t)": "phi(t)", "a": "1/2"}
erratum = Claim(
    "correlation.rem1.rate",
    "The estimate from the latent values is root-n consistent, for every noise of model (4)",
    [*MODEL[:6], *STANDARD, *given],
    let=remark | {"m(T)": "integral(y^4*p(y), y, -T, T)"},
    states=root_n,
    witness=[heavy, *MODEL[:4]],
    place="Remark 1",
)
for power, moment, law in [(2, 1, "density.mean"), (1, 0, "density.integrable")]:
    erratum.step(f"integral(y^{power}*p(y), y, -oo, oo) = {moment}", by="only")
    erratum.step(f"E[Y[1]^{power}] = {moment}", by={law: {"X": "Y[1]", "g(t)": f"t^{power}", "f(t)": "p(t)"}})
erratum.step("E[Y] = 0 and E[Y^2] = 1", why="So the witness meets (4)")
erratum.step("m(T) = (4*T - 6*atan(T) + 2*T/(1 + T^2))/pi >= T - 3", given=["T > 0"], by="only")
erratum.step("m(abs(M) + 4) > M", by=["only", {6: {"T": "abs(M) + 4"}}])
erratum.step("exists T > 0: m(T) > M", why="For any `M`: the fourth moment is infinite", by=["only", 7])
erratum.cite(
    "Converse of the central limit theorem",
    "if the error of a mean of independent copies is `O_p(1/sqrt(n))`, they have a finite variance. So `Z_1` would"
    " have a fourth moment, and so would `Y_1`, since the other term of `Z_1` is independent of it",
    admits=f"not {root_n}",
    given=["forall M: exists T > 0: m(T) > M"],
)
erratum.step("forall M: exists T > 0: m(T) > M")
erratum.step(f"not {root_n}", by=["only", 10, 9])
erratum.refute(
    witness="the scaled t noise with 3 degrees of freedom, whose fourth moment is infinite, and a normal factor",
    severity="hypothesis",
    corrected_by="correlation.rem1.rate.corrected",
    survives="The rate, for a noise with a fourth moment, such as each of the paper's three. With any noise the"
    " estimate is consistent, by the strong law",
)

# %% [markdown]
# A simulation shows it. For normal noise the median of $\sqrt n\thinspace|\hat a - a|$ is steady. For this noise it
# grows without bound, about like $n^{1/6}$.

# %%
sizes = [30, 300, 3_000, 30_000]


def median_error(noise, n):
    estimates = differences(simulation.latent("1/2", n, 200, seed=rng, noise=noise)).value
    return np.median(math.sqrt(n) * abs(estimates - 0.5))


medians = {f"{noise} noise": {n: median_error(noise, n) for n in sizes} for noise in ("t(3)", "normal")}
growing, steady = (list(column.values()) for column in medians.values())
erratum.confirm(
    "The scaled median error rises with each tenfold `n`, and more than doubles. For normal noise it stays under 1",
    below([*growing[:-1], 2 * growing[0], *steady], [*growing[1:], growing[-1], 1, 1, 1, 1], digits=10),
)
exponent = np.polyfit(np.log(sizes), np.log(growing), 1)[0]
erratum.confirm("Its fitted power of `n` is between `1/8` and `1/5`", below(["1/8", exponent], [exponent, "1/5"], 10))
guide = {"a multiple of $n^{1/6}$": {n: 0.7 * n ** (1 / 6) for n in sizes}}
caption = "The scaled error of Remark 1's estimate grows when the noise has no fourth moment"
curves(medians, x="$n$", y=r"median of $\sqrt{n}\ |\hat a - a|$", log="xy", dashed=guide, description=caption)

# %%
erratum

# %% [markdown]
# ## Remark 2: a weak correlation is no easier
#
# Let the correlation be $\rho_n a_1$ or $\rho_n a_2$, with $\rho_n \to 0$, and divide the error by $\rho_n$. The paper
# says that a proof like that of Theorem 1 shows this. There the constant $\ell$ would now depend on $n$, and bounding
# it takes a further argument, since Condition C speaks of fixed slopes and shifts. We argue instead from the overlap of
# two densities.
#
# As in Theorem 1, a word with $k$ ones has the chance $K(k, z)$ given $z$, and only the density $g(a, z)/c(a)$ of $z$
# involves the correlation. That density shrinks onto $-\tau$. So we look through a window of half-width $\sqrt\rho$
# about $-\tau$, in which it is at least some $\kappa$ under both correlations.

# %%
window = (
    LIKELIHOOD
    | BITS
    | {
        "c(a)": derived.names["c_a"],
        "g(a, z)": "gamma(z/c(a) + tau/sqrt(a))",
        "K(k, z)": "(1 - G(-z))^k*G(-z)^(n - k)",
        "z_1": "-tau - sqrt(rho)",
        "z_2": "-tau + sqrt(rho)",
        "W(k)": "integral(K(k, z), z, z_1, z_2)",
        "M": "1/sqrt(a1) + abs(tau)",
        "kappa": "m*sqrt(1 - a2)/sqrt(rho)",
        "P(w)": "P[A(rho*a1)[1..n] = w]",
        "Q(w)": "P[A(rho*a2)[1..n] = w]",
        "S": "sum(min(P(w), Q(w)), w, words(n))",
    }
)
every_word = "forall w in words(n):"
width = Claim(
    "correlation.rem2.total",
    "The words share out the window",
    [*DENSITIES, "rho > 0", each_n],
    let=window,
    states="(forall 0 <= k <= n: W(k) > 0) and sum(W(ones(w)), w, words(n)) = 2*sqrt(rho)",
    example=NORMAL_DENSITIES,
)
chance = {"u": "1 - G(-z)"}
with width.suppose("0 <= k <= n"):
    width.step("0 < u^k*(1 - u)^(n - k) <= 1", given=["0 < u < 1"], by="only")
    width.step("0 < K(k, z) <= 1", by=["only", {1: chance}])
    width.step("W(k) > 0", by={"integral.dominated": {"f(z)": "K(k, z)", "g(z)": "1"}})
width.step(
    "sum(u^ones(w)*(1 - u)^(n - ones(w)), w, words(n)) = 1",
    given=["0 < u < 1"],
    by=["only", {"words.ones": {"g(k)": "u^k*(1 - u)^(n - k)"}}],
)
width.step("sum(K(ones(w), z), w, words(n)) = 1", by=["only", {4: chance}])
width.step(f"{every_word} 0 <= ones(w) <= n")
width.step(f"{every_word} W(ones(w)) > 0")
width.step(
    "sum(W(ones(w)), w, words(n)) = integral(sum(K(ones(w), z), w, words(n)), z, z_1, z_2) = 2*sqrt(rho)",
    by="integral.sum",
)
width.conclude()
width

# %%
least = "m > 0 and forall y in [-M, M]: gamma(y) >= m"
weakened, small = ["0 < a1 < a2 < 1", "0 < rho <= 1", each_n, least], {"tau": 0, "a1": "1/4", "m": "1/100"}
part = Claim(
    "correlation.rem2.window",
    "Each word's likelihood is at least its part of the window",
    [*DENSITIES, *weakened, "rho*a1 <= a <= rho*a2"],
    let=window,
    states=f"{every_word} L(a, ones(w)) >= kappa*W(ones(w))",
    example=NORMAL_DENSITIES | small,
    uses=["correlation.thm1.step-d", "correlation.rem2.total"],
)
part.step("0 < a < 1 and 1/c(a) >= sqrt(1 - a2)/sqrt(rho)", by="only")
with part.suppose("z_1 < z < z_2"):
    part.step("abs((z + tau)/c(a)) <= 1/sqrt(a1) and abs(tau/sqrt(a) - tau/c(a)) <= abs(tau)", by="only")
    part.step("abs((z + tau)/c(a) + (tau/sqrt(a) - tau/c(a))) <= M", by=["only", 2])
    part.step("g(a, z) >= m", by=["only", 1, 3])
inside = "integral(K(k, z)*g(a, z), z, z_1, z_2)"
with part.suppose("0 <= k <= n"):
    part.step("W(k) > 0", by=["only", width])
    part.step(f"c(a)*L(a, k) = integral(K(k, z)*g(a, z), z, -oo, oo) > {inside}", by="integral.window")
    part.step(f"{inside} >= integral(m*K(k, z), z, z_1, z_2) = m*W(k)", by=["only", 4, 5, 6])
    part.step("L(a, k) >= kappa*W(k)", by=["only", 1, 5, 6, 7])
part.step(f"{every_word} 0 <= ones(w) <= n")
part.conclude(by=["only", 8, 9])
part

# %% [markdown]
# The window's height grows as its width shrinks, so the overlap $S$ of the two laws $P$ and $Q$ of the bits has a floor
# that is free of $\rho$ and of $n$. By the first half of Theorem 1's proof, so has the risk.

# %%
floor = "2*m*sqrt(1 - a2)"
shared = Claim(
    "correlation.rem2.overlap",
    "The two laws of the bits overlap",
    [*MODEL, *weakened],
    let=window,
    states=f"S >= {floor}",
    example=NORMAL | small,
    uses=["correlation.noise", "correlation.eq5", "correlation.rem2.total", "correlation.rem2.window"],
)
both = [{"a": "rho*a1"}, {"a": "rho*a2"}]
shared.step("(forall t: 0 < G(t) < 1) and integral(gamma(z), z, -oo, oo) = 1")
shared.step(f"{every_word} P(w) = L(rho*a1, ones(w)) and Q(w) = L(rho*a2, ones(w))", by={"correlation.eq5": both})
shared.step(
    f"{every_word} L(rho*a1, ones(w)) >= kappa*W(ones(w)) and L(rho*a2, ones(w)) >= kappa*W(ones(w))",
    by=["only", 1, {part: both}],
)
shared.step(f"{every_word} min(P(w), Q(w)) >= kappa*W(ones(w))", by=["only", 2, 3])
shared.step(f"S >= sum(kappa*W(ones(w)), w, words(n)) = {floor}", by=["only", 1, 4, width])
shared.conclude(by=["only", 5])
shared

# %%
risks = {f"r_{j}": f"E[abs(T(A(rho*a{j})[1..n]) - rho*a{j})]/rho" for j in (1, 2)}
always = f"forall 0 < rho <= 1: forall {each_n}: forall function(T): max(r_1, r_2) >="
markov, nearer, bayes = (f"correlation.thm1.{name}" for name in ("step-a", "step-classifier.corrected", "step-b"))
weak = Claim(
    "correlation.rem2",
    "A vanishing correlation cannot be estimated either",
    [*MODEL, "continuous(gamma)", "0 < a1 < a2 < 1"],
    let=window | risks | {"r_0": "(a2 - a1)*m*sqrt(1 - a2)/2"},
    states=f"exists r > 0: {always} r",
    example=NORMAL,
    place="Remark 2",
    uses=["correlation.rem2.overlap", markov, nearer, bayes],
)
weak.step("M > 0", by="only")
weak.obtain(
    "y_0",
    "y_0 in [-M, M] and forall y in [-M, M]: gamma(y) >= gamma(y_0)",
    by=["only", 1, {"extreme-value.least": {"f(t)": "gamma(t)", "a": "-M", "b": "M"}}],
)
weak.obtain("m", least, by="only")
scaled = {"a1": "rho*a1", "a2": "rho*a2"}
with weak.suppose("0 < rho <= 1", each_n, "function(T)"):
    weak.step(
        "r_1 + r_2 >= (a2 - a1)*S/2", by=["only", {markov: scaled | {"R(t)": "t"}, nearer: scaled, bayes: scaled}]
    )
    weak.step(f"S >= {floor}", by=["only", shared])
    weak.step("max(r_1, r_2) >= r_0", by=["only", 4, 5])
weak.step(f"r_0 > 0 and {always} r_0")
weak.conclude(why="One `r` serves for every `rho` and every `n`, which is more than the printed lower limit")
weak.note(
    "The paper refers to the proof of Theorem 1. That needs one `ell` for all large `n`, a step which it does not"
    " mention. The proof here needs no more of Condition C than continuity",
    gap=True,
)

# %% [markdown]
# ### Against the exact overlap
#
# $S$ is twice the Bayes error. Take $a_1 = 0.3$, $a_2 = 0.7$, $\tau = 1$ and $\rho_n = n^{-1/2}$. Our floor is crude.
# The exact $S$ falls towards the overlap $S_0$ of the densities $m_0$ of $\sqrt{a_1}\thinspace Y$ and
# $\sqrt{a_2}\thinspace Y$, which for both factors cross at just two points $\pm v_0$.

# %%
pair = {"a1": "0.3", "a2": "0.7"}
crossings = {
    "normal": "sqrt(a1*a2*log(a2/a1)/(a2 - a1))",
    "t(5)": "sqrt(3*((a2/a1)^(1/6) - 1)/(1/a1 - (a2/a1)^(1/6)/a2))",
}
overlap = "1 - integral(m_0(a1, v) - m_0(a2, v), v, -v_0, v_0)"
limiting = {"m_0(b, v)": "gamma(v/sqrt(b))/sqrt(b)"}
floors = {case: case.value(overlap, limiting | {"v_0": crossings[case.factor]}, 12, **pair) for case in CASES}


def exact_overlap(case, root, n):
    """S, for n bits and rho = 1/root."""
    return 2 * case.model(tau=1).bayes_error(*(Fraction(a) / root for a in pair.values()), n=n, digits=None)


roots = [3, 10, 30, 100]
overlaps = {case: {root**2: exact_overlap(case, root, root**2) for root in roots} for case in CASES}
weak.confirm(
    "The exact `S` is above `S_0`, for `n` up to `10^4`",
    below([floors[case] for case in CASES for _ in roots], [list(overlaps[case].values()) for case in CASES], digits=9),
)
proved = [case.value(floor, {"M": window["M"], "m": "gamma(M)"}, tau=1, **pair) for case in CASES]
weak.confirm("`S_0` is above the floor that we proved", below(proved, floors.values(), digits=9))
gaps = [{10**j: exact_overlap(case, 10**j, math.inf) - floors[case] for j in range(2, 6)} for case in CASES]
weak.confirm("With endless bits, `S - S_0` is of the order of `rho`", decays(gaps, order=1))
table({case: overlaps[case] | {"`S_0`": floors[case]} for case in CASES}, digits=4)

# %%
weak

# %% [markdown]
# ## One bit is enough, with two thresholds
#
# Cut $n$ units at $\tau_1$, and $n$ more at $\tau_2$. Each still gives one bit. The share $\bar A_1$ of the first that
# fall below, and the share $\bar B$ of the others that fall above, have the same limits $c_1$ and $c_3$ as the outer
# shares of [Theorem 2](09_theorem_2.ipynb). So the formula of its estimator (9) turns them into $a$, whatever the
# factor is.

# %%
halves = BITS | {
    "S(a, tau, Y)": derived.success,
    "c_1": "1 - S(a, tau1, Y)",
    "c_3": "S(a, tau2, Y)",
    "Abar_1": "sum(indicator(X(a)[i] <= tau1), i, 1, n)/n",
    "Bbar": "sum(indicator(X(a)[i] > tau2), i, n + 1, 2*n)/n",
    "e(n)": "sum(indicator(X(a)[i] > tau2), i, 1, n)/n - c_3",
    "D(u, v)": "G_inv(u) - G_inv(1 - v)",
    "d_0": "(tau1 - tau2)/sqrt(1 - a)",
    "h(d)": "1 - ((tau1 - tau2)/d)^2",
    "ahat_n": "h(D(Abar_1, Bbar))",
}
two = Claim(
    "correlation.ext.two-thresholds",
    "Two thresholds make one bit a unit enough",
    [*MODEL, *QUANTILE, *given, "tau1 < tau2"],
    let=halves,
    states=root_n,
    example=NORMAL | NORMAL_QUANTILE,
    uses=["correlation.eq13", "correlation.thm2.centre", "correlation.thm2.slope.chances"],
)
tails, centre, slope = (
    {f"correlation.{name}": {"a_star": "a"}} for name in ("eq13", "thm2.centre", "thm2.slope.chances")
)
tight = "sqrt(n)*({}) = O_p(1, n)".format
two.step(f"{tight('Abar_1 - c_1')} and {tight('e(n)')}", by=["only", tails])
with two.suppose(each_n, "t > 0"):
    two.step("P[abs(e(n)) > t] <= 2*exp(-2*n*t^2)", by=["only", tails])
    two.step("P[abs(e(2*n)) > t] <= 2*exp(-4*n*t^2)", by=["only", {2: {"n": "2*n"}}])
two.step(tight("e(2*n)"), by=["only", 3, {"tight.tail": {"X[n]": "e(2*n)", "b(s)": "2*exp(-4*s^2)"}}])
two.step("Bbar - c_3 = 2*e(2*n) - e(n)", given=[each_n], by=["only", "sum.split"])
difference = "2*(sqrt(n)*e(2*n)) - sqrt(n)*e(n)"
two.step(f"{difference} = O_p(1, n)", by=["only", 1, 4])
two.step(tight("Bbar - c_3"), by=["only", 5, 6, {"tight.equal": {"X[n]": "sqrt(n)*(Bbar - c_3)", "Y[n]": difference}}])

# %% [markdown]
# Both shares have the rate, and it passes through $G^{-1}$ and then $h$, which are smooth at the limits.

# %%
low, high = "G_inv(Abar_1) - G_inv(c_1)", "G_inv(1 - c_3) - G_inv(1 - Bbar)"
for change, share, limit, g in [(low, "Abar_1", "c_1", "G_inv(t)"), (high, "Bbar", "c_3", "-G_inv(1 - t)")]:
    link = {"random-centre": {"X[n]": share, "Y": limit, "g(t)": g}}
    two.step(tight(change), by=["only", centre, slope, 1, 7, link])
off, also = "D(Abar_1, Bbar) - d_0", "D(Abar_1, Bbar) - D(c_1, c_3)"
two.step(tight(also), by=["only", 8, 9, {"tight.rate-of-sum": {"r[n]": "sqrt(n)", "X[n]": low, "Y[n]": high}}])
two.step(
    tight(off), by=["only", 10, centre, {"tight.equal": {"X[n]": f"sqrt(n)*({off})", "Y[n]": f"sqrt(n)*({also})"}}]
)
link = {"random-centre": {"X[n]": "D(Abar_1, Bbar)", "Y": "d_0", "g(t)": "h(t)"}}
two.step(tight("ahat_n - h(d_0)"), by=["only", 11, link])
two.step("h(d_0) = a", by="only")
two.conclude(by=["only", 12, 13])

# %% [markdown]
# Given $Y$, the delta method predicts a normal limit. Its variance is $V$ below, for $N = 2n$ units in all. We test
# that by simulation, at $a = 1/2$, $Y = 1$ and the thresholds $\pm 1$. The table sets $V$ beside the variance of (9),
# which compares every unit with both thresholds.


# %%
def scaled_errors(case, n, size):
    low, high = (simulation.counts("1/2", n // 2, tau, size, seed=rng, noise=case.noise, y=1) for tau in (-1, 1))
    counts = np.transpose([low[:, 0], high[:, 0] - low[:, 0], high[:, 1]])
    return math.sqrt(n) * (trinary(counts, [-1, 1], case.noise).or_one - 0.5)


predicted = {
    "x(tau)": "(tau - sqrt(a)*Y)/sqrt(1 - a)",
    "s(tau)": "G(x(tau))*(1 - G(x(tau)))/p(x(tau))^2",
    "V": "8*(1 - a)^3/(tau2 - tau1)^2*(s(tau1) + s(tau2))",
}
variances = {case: case.value("V", predicted, a="1/2", Y=1, tau1=-1, tau2=1) for case in CASES}
errors = {case: {n: scaled_errors(case, n, 10_000) for n in (10**6, 10**8, 10**10)} for case in CASES}
two.confirm(
    "The mean square of the scaled error is `V`, for `N` from `10^6` to `10^10`",
    averages(
        [draws**2 for case in CASES for draws in errors[case].values()],
        [variances[case] for case in CASES for _ in errors[case]],
    ),
)
two.confirm(
    "It is within one standard deviation as often as a normal is",
    averages([errors[case][10**8] ** 2 < variances[case] for case in CASES], [2 * norm.cdf(1) - 1] * 3),
)
three = {case: asymptotic_variance("1/2", 1, [-1, 1], case.noise) for case in CASES}
table({case: {"one bit": variances[case], "three intervals": three[case]} for case in CASES}, index="data", digits=4)

# %%
two

# %% [markdown]
# Next: [Theorem 2](09_theorem_2.ipynb).
