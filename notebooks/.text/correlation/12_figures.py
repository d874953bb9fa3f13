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
# # Figures 1 to 3, by simulation and exactly
#
# The paper illustrates its theory with averages of simulated samples. A sample matters only through its counts, so we
# can also sum over every sample, and draw the exact curve beside the simulated one.
#
# **What the paper says of its figures holds.** But two things that they suggest do not, both in Case 3, and neither is
# visible to a simulation of this size. The dashed curve of its second panel stands for an infinite mean. And its mean
# error, which seems to fall like $n^{-1/2}$, in the end falls more slowly than any power of $n$.
#
# Throughout, $a^\ast = 1/2$, bits have $\tau = 0$, and trinary data have the thresholds $\pm 1$. Case 1 has normal
# noise and factor, Case 2 logistic noise and a normal factor, and Case 3 Laplace noise and a scaled $t_5$ factor.

# %%
from math import lgamma

import numpy as np

from binseq_sym import Claim, Derivation, agree, averages, below, evaluate
from binseq_sym.correlation import simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.estimators import trinary
from binseq_sym.correlation.expected import Curves, first_limit, second_limit
from binseq_sym.correlation.hypotheses import BITS, LIKELIHOOD, MODEL, NORMAL
from binseq_sym.correlation.trinomial import Trinary
from binseq_sym.plots import Panel, curves, panels, table

derived = Derivation()
normal, logistic, heavy = CASES
titles = {case: f"Case {number}" for number, case in enumerate(CASES, 1)}
grid, middle = np.arange(1, 20) / 20, 9


def draw(case, n, thresholds, size, seed):
    """Seeded samples of counts, at a* = 1/2."""
    return simulation.counts(0.5, n, thresholds, size, seed=seed, noise=case.noise, factor=case.factor)


# %% [markdown]
# ## A case by hand
#
# In Case 1 the chance of a 1 given the factor, $U = \Phi(Y)$, is uniform. So the limit (6) has the mean $-1/2$. At
# $a = a^\ast$ the term of (7) is $\sqrt{2\pi U(1 - U)/n}$, whose mean is $0.984/\sqrt n$.

# %%
hand = Claim(
    "correlation.fig1.by-hand",
    "The two limiting curves of Case 1, at the true correlation",
    ["Y ~ Density(gamma)", "a = 1/2", "a_star = 1/2", "tau = 0", "n >= 1"],
    let=normal.names
    | {"P_n": normal.leading_term, "h(u)": "sqrt(2*pi*u*(1 - u))", "l(u)": "u*log(u) + (1 - u)*log(1 - u)"},
    states="U = Phi(Y) and sqrt(n)*P_n = h(Phi(Y)) and E[l(Phi(Y))] = -1/2 and 0.9843 < E[h(Phi(Y))] < 0.9844",
    place="Figure 1",
)
hand.step("U = Phi(Y) and sqrt(n)*P_n = h(Phi(Y))", why="`P_n` is the term of (7)", by="only")
for f, mean in (("l", "-1/2"), ("h", "pi*sqrt(2*pi)/8")):
    hand.step(
        f"E[{f}(Phi(Y))] = integral({f}(Phi(y))*phi(y), y, -oo, oo) = {mean}",
        by={"density.mean": {"g(y)": f"{f}(Phi(y))"}},
    )
hand.conclude(by=["only", 1, 2, 3])
hand

# %% [markdown]
# ## Proposition 1 holds in expectation
#
# The paper leaves this unproved. It follows from two facts about entropy, and needs neither Condition A nor B. Write
# $\ell$ for the mean of the limit (6), $M_n(a)$ for the mean of $n^{-1} \log L_n(a)$, and $m(a, w)$ for the density of
# the variable through which the factor acts. First, in the paper's cases, two such densities have a finite
# divergence $D$.

# %%
pair = ["0 < a < 1", "0 < a_star < 1", "tau = 0"]
scale = {"c_a": derived.names["c_a"], "c(a)": "c_a"}
divergence = scale | {
    "m(a, w)": str(derived.mixing_density),
    "D": "integral(m(a_star, w)*log(m(a_star, w)/m(a, w)), w, -oo, oo)",
}
ceiling = {normal: "log(r) + (1/r^2 - 1)/2", heavy: "log(R(r))"}
ratio = {"r": "c(a)/c(a_star)", "rho(s, v)": "s*((1 + v/s^2)/(1 + v))^3", "R(s)": "max(s, 1/s^5)"}
light = Claim(
    "correlation.prop1.expect.normal",
    "The divergence, for a normal factor",
    pair,
    let=divergence | ratio | {"gamma(u)": normal.names["gamma(u)"]},
    states=f"D = {ceiling[normal]}",
)
light.conclude()
light

# %% [markdown]
# For the $t$ factor there is no such formula, but the ratio of the two densities is bounded.

# %%
bounded = Claim(
    "correlation.prop1.expect.ratio",
    "A bounded ratio bounds the divergence",
    ["positive(f)", "positive(g)", "integral(f(w), w, -oo, oo) = 1", "0 < l <= u", "forall w: l <= f(w)/g(w) <= u"],
    let={"h(w)": "log(f(w)/g(w))", "C": "abs(log(l)) + abs(log(u))", "D": "integral(f(w)*h(w), w, -oo, oo)"},
    states="D <= log(u)",
    example={"f(w)": "phi(w)", "g(w)": "phi(w)", "l": 1, "u": 1},
)
bounded.step("log(l) <= h(w) <= log(u)")
bounded.step("abs(f(w)*h(w)) <= C*f(w)", by=["only", 1])
bounded.step("defined(D)", by=["only", 2, {"integral.dominated": {"f(w)": "f(w)*h(w)", "g(w)": "C*f(w)"}}])
bounded.step("D <= log(u)*integral(f(w), w, -oo, oo)")
bounded.conclude()
bounded

# %%
scaled_t = Claim(
    "correlation.prop1.expect.t5",
    "The divergence, for the scaled t factor",
    pair,
    let=divergence | ratio | {"m(a, w)": heavy.mixing_density, "v_w": "w^2/(3*c(a_star)^2)"},
    states=f"D <= {ceiling[heavy]}",
    uses=["correlation.prop1.expect.ratio"],
)
scaled_t.step("m(a_star, w)/m(a, w) = rho(r, v_w)")
scaled_t.step("min(s, 1/s^5) <= rho(s, v) <= R(s)", given=["v >= 0", "s > 0"])
scaled_t.step("min(r, 1/r^5) <= m(a_star, w)/m(a, w) <= R(r)", by=["only", 1, {2: {"s": "r", "v": "v_w"}}])
scaled_t.step("integral(m(a_star, w), w, -oo, oo) = 1", by="only")
densities = {"f(w)": "m(a_star, w)", "g(w)": "m(a, w)", "l": "min(r, 1/r^5)", "u": "R(r)"}
scaled_t.conclude(by=["only", 3, 4, {bounded: densities}])
scaled_t

# %% [markdown]
# The entropy of the bits is $-nM_n(a^\ast)$, and given the factor it is $-n\ell$. Both the difference and the cost of a
# wrong $a$ are small next to $n$.

# %%
line_6 = {
    "x_Y": "(tau - sqrt(a_star)*Y)/sqrt(1 - a_star)",
    "ell_Y": "(1 - G(x_Y))*log(1 - G(x_Y)) + G(x_Y)*log(G(x_Y))",
}
gap_bound = {"B(n)": "(log(n + 1) + D)/n"}
averaged = {
    "x(a, z)": LIKELIHOOD["x(a, z)"],
    "L(n, a, K)": "integral((1 - G(x(a, z)))^K*G(x(a, z))^(n - K)*gamma(z), z, -oo, oo)",
    "M(a)[n]": "E[log(L(n, a, sum(A(a_star)[i], i, 1, n)))]/n",
    "ell": "E[ell_Y]",
}
expect = Claim(
    "correlation.prop1.expect",
    "Proposition 1 holds in expectation, if the divergence `D` is finite",
    [*MODEL, "0 < a < 1", "0 < a_star < 1", "defined(D)"],
    let=BITS | line_6 | divergence | gap_bound | averaged,
    states="(forall n in 1..oo: 0 <= ell - M(a)[n] <= B(n)) and (M(a)[n] -> ell as n -> oo)",
    example=NORMAL | {"a": "1/2", "a_star": "1/5", "tau": 0},
    place="after Proposition 1",
    uses=["correlation.thm1.step-d"],
)
with expect.suppose("n in 1..oo"):
    expect.cite(
        "Mutual information is at most the entropy",
        "this is the information that the bits have on `Y`. It passes through their sum, which has `n + 1` values",
        admits="0 <= n*(ell - M(a_star)[n]) <= log(n + 1)",
    )
    expect.cite(
        "The data-processing inequality",
        "this is the divergence between the two laws of the bits, which come from `m` by one channel",
        admits="0 <= n*(M(a_star)[n] - M(a)[n]) <= D",
    )
    expect.step(
        "0 <= u - z <= (log(n + 1) + d)/n and abs(z - u) <= (log(n + 1) + d)/n",
        given=["0 <= n*(u - y) <= log(n + 1)", "0 <= n*(y - z) <= d"],
        by="only",
    )
    added = {3: {"u": "ell", "y": "M(a_star)[n]", "z": "M(a)[n]", "d": "D"}}
    expect.step("0 <= ell - M(a)[n] <= B(n) and abs(M(a)[n] - ell) <= B(n)", by=["only", 1, 2, added])
expect.step("(log(n + 1) + d)/n -> 0 as n -> oo", by="only")
expect.step("defined(ell)", by=["only", {4: {"n": 1}}])
squeeze = {"squeeze.distance": {"x[n]": "M(a)[n]", "y[n]": "B(n)", "L": "ell"}}
expect.step("M(a)[n] -> ell as n -> oo", by=["only", 4, {5: {"d": "D"}}, 6, squeeze])
expect.conclude(by=["only", 4, 7])

# %% [markdown]
# `Curves` has the exact likelihood for every $k$ and $a$, and the law of $k$. The table is the largest gap
# $\ell - M_n(a)$ over $a = 0.05, 0.1, \dots, 0.95$.

# %%
exact = {case: {n: Curves(case.model(), grid, 0.5, n) for n in (10, 100, 1000, 10000)} for case in CASES}
ell = {case: first_limit(case.model(), 0.5) for case in CASES}
gaps = {case: {n: ell[case] - c.law @ c.per_bit for n, c in exact[case].items()} for case in CASES}
expect.confirm(
    "`ell` is Arb's integral of (6) over `abs(Y) <= 20`, beyond which it is negligible",
    agree(
        ell.values(), [c.value("integral(ell_Y*gamma(Y), Y, -20, 20)", line_6, 10, a_star=0.5, tau=0) for c in CASES], 9
    ),
)
for case in CASES:
    names = ratio | gap_bound | {"c(a)": "c_a", "D": ceiling[heavy if case is heavy else normal]}
    bounds = [[case.value("B(n)", names, a=a, a_star=0.5, n=n) for a in grid] for n in gaps[case]]
    expect.confirm(
        f"In {titles[case]}, at each `a` and `n`, the exact gap is positive and under its bound",
        below([np.zeros((4, 19)), gaps[case].values()], [gaps[case].values(), bounds], digits=6),
    )
table({titles[case]: {n: gap.max() for n, gap in gaps[case].items()} for case in CASES}, digits=3)

# %%
expect

# %% [markdown]
# ## Figure 1
#
# With $n = 1000$, we draw 5,000 samples in each case. The right panel is the left side of (7), times $\sqrt n$. Its
# limit is the mean of the term of (7), which we take over $|Y| \le 20$ for a reason that comes later.

# %%
bits = {case: exact[case][1000] for case in CASES}
ones = {case: draw(case, 1000, [0], 5000, seed=1)[:, 1] for case in CASES}
terms = {case: second_limit(case.model(), grid, 0.5, reach=20) for case in CASES}


def panel(y, samples, mean, limit=None, title=""):
    """Three of the sample curves, the average of them all, the exact mean and its limit."""
    *some, average, mean = (dict(zip(grid, v, strict=True)) for v in (*samples[:3], samples.mean(axis=0), mean))
    dashed = {} if limit is None else {"limit": dict(zip(grid, limit, strict=True))}
    return Panel({"exact mean": mean}, "$a$", y, "", dashed, {"simulated mean": average}, some, title)


first, second = {}, {}
for case, c in bits.items():
    first[case] = panel(r"$n^{-1} \log L_n$", c.per_bit[ones[case]], c.law @ c.per_bit, [ell[case]] * 19, titles[case])
    second[case] = panel(
        r"$\sqrt{n}\,\times$ scaled $L_n$", c.scaled[ones[case]], c.law @ c.scaled, terms[case], titles[case]
    )


# %%
def is_flat(claim, case):
    """The steps that settle a panel of the first kind."""
    c, name = bits[case], titles[case]
    claim.confirm(
        f"{name}: the simulated means are the exact ones", averages(c.per_bit[ones[case]].T, c.law @ c.per_bit)
    )
    claim.confirm(
        f"{name}: no sample curve that is drawn varies by 0.02",
        below(np.ptp(c.per_bit[ones[case][:3]], axis=1), [0.02] * 3, digits=9),
    )
    claim.support(
        f"{name}: at `n = 1000`, from `a = 0.05` to `0.95`, the exact mean of `log(L_n)/n` varies by under 0.007,"
        " and is within 0.01 of the mean of (6)",
        below([np.ptp(c.law @ c.per_bit), abs(gaps[case][1000]).max()], [0.007, 0.01], digits=6),
    )


left = Claim("correlation.fig1.left", "The expected log-likelihood is flat", place="Figure 1")
is_flat(left, normal)
by_hand = np.mean([lgamma(k + 1) + lgamma(1001 - k) - lgamma(1002) for k in range(1001)]) / 1000
left.confirm(
    "At `a = 1/2` the likelihood is a Beta function, and `k` is uniform. The limit is `-1/2`",
    agree([bits[normal].law @ bits[normal].per_bit[:, middle], ell[normal]], [by_hand, "-1/2"], digits=10),
)
left.note("The caption has `alpha_star` for `a_star`")
left


# %%
def is_near(claim, case):
    """The steps that settle a panel of the second kind."""
    c, name = bits[case], titles[case]
    integral = "integral(P_n*gamma(Y), Y, -20, 20)"
    arb = [case.value(integral, {"P_n": case.leading_term}, 8, a=a, a_star=0.5, tau=0, n=1) for a in grid[[2, 14]]]
    claim.confirm(
        f"{name}: the limit is Arb's integral of the derived term, at two `a`", agree(terms[case][[2, 14]], arb, 7)
    )
    claim.confirm(f"{name}: the simulated means are the exact ones", averages(c.scaled[ones[case]].T, c.law @ c.scaled))
    return below(abs(c.law @ c.scaled / terms[case] - 1), np.where(grid <= 0.85, 0.004, 0.04), digits=5)


near = (
    "at `n = 1000` the exact mean of the scaled likelihood is within 0.4% of the mean of the term of (7) from"
    " `a = 0.05` to `0.85`, and within 4% up to `0.95`"
)
has_mean = ["correlation.ext.expected-limit-region"]
right = Claim(
    "correlation.fig1.right", "The expected scaled likelihood is near its limit", place="Figure 1", uses=has_mean
)
right.support(f"Case 1: {near}", is_near(right, normal))
right.confirm(
    "At `a = 1/2` the limit is `pi*sqrt(2*pi)/8`", agree(terms[normal][middle], evaluate("pi*sqrt(2*pi)/8"), 9)
)
panels(
    "The paper's Figure 1: the normalised log-likelihood and the scaled likelihood, against $a$",
    [[first[normal], second[normal]]],
)

# %%
right

# %% [markdown]
# ## Figure 2
#
# The first two columns are Figure 1 in each case.

# %%
column_1 = Claim("correlation.fig2.col1", "The expected log-likelihood is flat in every case", place="Figure 2")
for case in CASES:
    is_flat(column_1, case)
column_1.argue("So in all three cases the exact expected curve is flat to 0.007, and within 0.01 of its limit")
column_1.note("The Laplace noise of Case 3 fails Condition B, so the propositions as printed do not cover that row")
column_1

# %% [markdown]
# The second column needs the term $P_n$ of (7) to have a mean. No numerics can show that, as Case 3 will warn us. In
# Case 2 the term grows only exponentially, against a normal factor. Case 1 is settled further on.

# %%
column_2 = Claim(
    "correlation.fig2.col2",
    "The expected scaled likelihood is near its limit",
    ["0 < a < 1", "a_star = 1/2", "tau = 0", "n >= 1"],
    let=logistic.names | {"P_n": logistic.leading_term, "b": "pi/(2*sqrt(3))"},
    place="Figure 2",
    uses=has_mean,
)
column_2.step("sqrt(n)*P_n = sqrt(2*pi)*gamma(Y/c_a)*cosh(b*Y)/(b*c_a)", why="In Case 2, where `gamma` is bounded")
column_2.step(
    "cosh(b*Y)*gamma(Y) = exp(b^2/2)*(gamma(Y - b) + gamma(Y + b))/2", why="So there the term has a finite mean"
)
for case in CASES[:2]:
    column_2.support(f"{titles[case]}: {near}", is_near(column_2, case))
column_2.confirm(
    "In these two cases, taking `abs(Y) <= 200` gives the same limit",
    agree([second_limit(case.model(), grid, 0.5, reach=200) for case in CASES[:2]], [terms[c] for c in CASES[:2]], 8),
)
column_2.argue(f"So in Cases 1 and 2, {near}")
column_2

# %% [markdown]
# The third column is the trinary log-likelihood at $n = 500$. `Trinary` sums over its 125,751 samples, but for those
# whose chance is negligible. We hold its likelihood against Arb's integral, and its sum against a simulation.

# %%
models = {case: Trinary([-1, 1], case.noise, case.factor) for case in CASES}
means = {case: models[case].expected_log_likelihood(grid, 0.5, 500) / 500 for case in CASES}
triples = {case: draw(case, 500, [-1, 1], 500, seed=2) for case in CASES}
sampled = {case: np.transpose([models[case].log_likelihood(a, triples[case]) for a in grid]) / 500 for case in CASES}

column_3 = Claim("correlation.fig2.col3", "The expected trinary log-likelihood peaks at the truth", place="Figure 2")
integral = "log(integral((1 - S(-1, Y))^3*(S(-1, Y) - S(1, Y))^12*S(1, Y)^5*gamma(Y), Y, -9, 9))"
column_3.confirm(
    "The likelihood of the counts 3, 12 and 5 is Arb's integral of the derived chances, at `a = 0.3`",
    agree(
        [models[case].log_likelihood(0.3, [3, 12, 5]).item() for case in CASES],
        [case.value(integral, {"S(tau, Y)": case.success}, 10, a=0.3) for case in CASES],
        digits=9,
    ),
)
column_3.confirm(
    "In 500 samples, the simulated means are the exact ones",
    averages([curve for case in CASES for curve in sampled[case].T], means.values()),
)
drops = [np.diff(models[case].expected_log_likelihood([0.25, 0.5], 0.5, 2000)) / 2000 for case in CASES]
column_3.confirm(
    "The rise from `a = 1/4` to `1/2` is the same at `n = 2000`, to 10%",
    agree(drops, [means[case][middle] - means[case][4] for case in CASES], digits=1),
)
rising = [[means[case][:middle], means[case][middle + 1 :]] for case in CASES]
column_3.support(
    "In each case the exact mean rises at every step of 0.05 up to `a = a_star = 1/2`, and falls at every later one",
    below(rising, [[means[case][1 : middle + 1], means[case][middle:-1]] for case in CASES], digits=8),
)
column_3.note(
    "By Gibbs's inequality any expected log-likelihood peaks at the truth, that of bits too. What is new is that the"
    " peak does not flatten as `n` grows"
)
third = {case: panel(r"trinary $n^{-1} \log L_n$", sampled[case], means[case], title=titles[case]) for case in CASES}
panels("The paper's Figure 2: three curves against $a$, in each case", [[first[c], second[c], third[c]] for c in CASES])

# %%
column_3

# %% [markdown]
# ### In Case 3 the limit has no mean
#
# A positive function of the factor has no mean if, times the density, it falls no faster than $1/w$ along a ray.

# %%
weighted = ["Y ~ Density(gamma)", "positive(gamma)", "positive(g)", "C > 0"]
along = {"J(w)": "g(c*w + d)*gamma(c*w + d)", "I": "integral(J(w), w, -oo, oo)"}
diverges = Claim(
    "correlation.fig2.no-mean",
    "A test for an infinite mean",
    [*weighted, "c != 0", "forall w > 1: J(w) >= C/w"],
    let=along,
    states="not integrable(g(Y))",
    example={"gamma(t)": "phi(t)", "g(t)": "1/phi(t)", "C": 1, "c": 1, "d": 0},
)
by_density = {"g(y)": "g(y)", "f(y)": "gamma(y)", "X": "Y"}
moved = {"density.integrable": by_density, "change-of-variables": {"f(y)": "g(y)*gamma(y)", "c": "c", "d": "d"}}
window = {"integral.window": {"f(w)": "J(w)", "a": 1, "b": "R"}}
with diverges.suppose("integrable(g(Y))"):
    diverges.step("E[g(Y)] = integral(g(y)*gamma(y), y, -oo, oo) = abs(c)*I", by=["only", moved])
    diverges.step(
        "I > integral(J(w), w, 1, R) >= integral(C/w, w, 1, R) = C*log(R)", given=["R > 1"], by=["only", 1, window]
    )
    diverges.step("I > 0", by=["only", {2: {"R": 2}}])
    diverges.step("I > I", why="Take `R = exp(I/C)`", by=["only", 3, {2: {"R": "exp(I/C)"}}])
diverges.conclude()
diverges

# %%
grows = Claim(
    "correlation.fig2.no-mean.growing",
    "So it has none if that product grows without bound",
    [*weighted, "positive(h)", "forall y > 0: g(y)*gamma(y) >= C*h(y)", "limit(1/h(y), y, oo) = 0"],
    states="not integrable(g(Y))",
    example={"gamma(t)": "phi(t)", "g(t)": "exp(t)/phi(t)", "C": 1, "h(t)": "exp(t)"},
    uses=["correlation.fig2.no-mean"],
)
grows.obtain("T", "forall y > T: 1/h(y) < 1", by={"limit.below.right": {"f(y)": "1/h(y)", "c": 1}})
grows.step("forall w > 1: g(w + abs(T))*gamma(w + abs(T)) >= C*h(w + abs(T)) >= C/w")
grows.conclude(by={diverges: {"c": 1, "d": "abs(T)"}})
grows

# %% [markdown]
# Far out, the Laplace noise makes the term $P_n$ of (7) grow exponentially, and the $t$ factor falls only as a power.

# %%
tails = {
    "P_n(Y)": heavy.leading_term,
    "rho(t)": "sqrt(2*pi*exp(sqrt(2)*t) - pi)",
    "C": "1/(c_a*sqrt(n))",
    "h(y)": "exp(c(a_star)*y/sqrt(2))*gamma(c(a_star)*y/c_a)*gamma(y)",
}
infinite = Claim(
    "correlation.fig2.col2.case3",
    "In Case 3 the term of (7) has an infinite mean",
    ["Y ~ Density(gamma)", *pair, "n >= 1"],
    let=heavy.names | scale | tails,
    states="not integrable(P_n(Y))",
    place="Figure 2",
    uses=["correlation.fig2.no-mean.growing"],
)
product = "C*rho(c(a_star)*y)*gamma(c(a_star)*y/c_a)"
infinite.step("forall y: P_n(y) > 0", by="only")
with infinite.suppose("y > 0"):
    infinite.step(f"P_n(y) = {product}", by="only")
    infinite.step("rho(y) >= exp(y/sqrt(2))", by="only")
    infinite.step(f"{product}*gamma(y) >= C*h(y)", by=["only", {3: {"y": "c(a_star)*y"}}])
    infinite.step("P_n(y)*gamma(y) >= C*h(y)", by=["only", 2, 4])
infinite.step("limit(1/h(y), y, oo) = 0", by="only")
infinite.conclude(by=["only", 1, 5, 6, {grows: {"g(y)": "P_n(y)", "gamma(y)": "gamma(y)", "h(y)": "h(y)", "C": "C"}}])

# %% [markdown]
# Why does the figure not show it? Cut the integral at $|Y| \le R$. It settles by $R = 10$, stays there until $R = 40$,
# and only then explodes. A simulation almost never draws so large a factor. Nor does the exact curve feel it: with
# 1,000 bits, any factor much beyond 5 gives all ones, and the left side of (7) is never more than 1.

# %%
reaches = [1, 2, 3, 5, 10, 20, 30, 40, 50, 55, 60, 65, 70]
truncated = {R: second_limit(heavy.model(), [0.5], 0.5, R).item() for R in reaches}
infinite.confirm(f"With the mean cut at `abs(Y) <= 20`, {near}", is_near(infinite, heavy))
infinite.confirm(
    "At `a = 1/2` the mean changes by under 0.1% from `R = 10` to 40, and is over 3 at 60 and over 100 at 70",
    below([truncated[40] / truncated[10], 3, 100], [1.001, truncated[60], truncated[70]], digits=8),
)
beyond = heavy.value("2*integral(gamma(Y), Y, 40, oo)", digits=4)
infinite.confirm(
    "Fewer than one in 3,000 simulations of 5,000 draws has a factor beyond 40", below(5000 * beyond, "1/3000", 4)
)
infinite.note(
    "The paper's dashed curve can only be a truncated or a simulated mean. Read so, it is close to the solid one, as"
    " the paper says"
)
level = {"exact mean, $n = 1000$": dict.fromkeys(reaches, bits[heavy].law @ bits[heavy].scaled[:, middle])}
curves({r"mean of the term over $|Y| \leq R$": truncated}, "$R$", r"$\sqrt{n}\,\times$ mean, at $a = 1/2$", "y", level)

# %%
infinite

# %% [markdown]
# ### Even in the normal case it may have none
#
# Here the term grows like $e^{w^2/4}$, against two normal densities. Which wins is decided by the sign of
# $\kappa = 1/a + 1/a^\ast - 5/2$. The paper's figures are safe, since $a^\ast = 1/2$ makes it positive for every $a$.

# %%
quadratic = {"Q(w)": "exp(-kappa*w^2/2 - b*w)"}
slowly = ["forall w: rho(w) <= 1", "forall w > 1: rho(w) >= 1/(2*w) and rho(-w) >= 1/(2*w)"]
exactly_if = "(kappa > 0 implies integrable({0})) and (kappa <= 0 implies not integrable({0}))".format
weight = Claim(
    "correlation.ext.expected-limit-region.sign",
    "A factor `rho` that falls slowly leaves it to the quadratic",
    [*weighted, "c > 0", "function(rho)", *slowly, "forall w: J(w) = C*rho(w)*Q(w)"],
    let=along | quadratic,
    states=exactly_if("g(Y)"),
    example={"gamma(t)": "phi(t)", "g(t)": 1, "rho(t)": 1, "C": "phi(0)", "c": 1, "d": 0, "kappa": 1, "b": 0},
    uses=["correlation.fig2.no-mean"],
)
with weight.suppose("kappa > 0"):
    weight.step("integral(C*Q(w), w, -oo, oo) = C*sqrt(2*pi/kappa)*exp(b^2/(2*kappa))", by="only")
    weight.step("0 < J(w) <= C*Q(w)", by="only")
    weight.step("defined(I)", by=["only", 1, 2, {"integral.dominated": {"f(w)": "J(w)", "g(w)": "C*Q(w)"}}])
    weight.step(
        "integral(abs(g(y))*gamma(y), y, -oo, oo) = integral(J((y - d)/c), y, -oo, oo) = c*I",
        by=["only", 3, {"change-of-variables": {"f(w)": "J(w)", "c": "1/c", "d": "-d/c"}}],
    )
    weight.step("integrable(g(Y))", by=["only", 4, {"density.mean": by_density}])
with weight.suppose("kappa <= 0", "s = 1 or s = -1", "b*s <= 0"):
    weight.step("Q(s*w) >= 1 and rho(s*w) >= 1/(2*w)", given=["w > 1"], by="only")
    weight.step("forall w > 1: J(s*w) >= C/(2*w)")
    weight.step("not integrable(g(Y))", by=["only", 7, {diverges: {"c": "c*s", "C": "C/2"}}])
weight.step("not integrable(g(Y))", given=["kappa <= 0"], by=["only", {8: {"s": "if(b > 0, -1, 1)"}}])
weight.conclude(by=["only", 5, 9])
weight

# %%
gauss = {
    "gamma(t)": "phi(t)",
    "P_n(Y)": normal.leading_term,
    "x(w)": "w/c(a_star) + tau/sqrt(a_star)",
    "rho(w)": "sqrt(Phi(w)*Phi(-w)/phi(w))",
    "kappa": "1/a + 1/a_star - 5/2",
    "b": "tau*(sqrt(1 - a)/a + sqrt(1 - a_star)/a_star)",
    "C": "(2*pi)^(3/4)*phi(tau/sqrt(a))*phi(tau/sqrt(a_star))/(c_a*sqrt(n))",
}
region = Claim(
    "correlation.ext.expected-limit-region",
    "In the normal case, when the term of (7) has a mean",
    ["Y ~ Density(gamma)", "0 < a < 1", "0 < a_star < 1", "n >= 1"],
    let=scale | quadratic | gauss,
    states=exactly_if("P_n(Y)"),
    uses=["correlation.ext.expected-limit-region.sign"],
)
region.step("forall w: P_n(x(w))*gamma(x(w)) = C*rho(w)*Q(w)", by="only")
with region.suppose("w >= 1"):
    region.step("phi(w)/(2*w) <= Phi(-w) <= phi(w)/w", why="Mills's ratio", by="only")
    region.step("1/(2*w) <= sqrt(u*v/f) <= 1", given=["f > 0", "1/2 <= u <= 1", "f/(2*w) <= v <= f/w"], by="only")
    region.step("1/(2*w) <= rho(w) = rho(-w) <= 1", by=["only", 2, {3: {"u": "Phi(w)", "v": "Phi(-w)", "f": "phi(w)"}}])
region.step("rho(w) <= 1", given=["-1 <= w <= 1"], by="only")
region.step(slowly[0], by=["only", 4, {4: {"w": "-w"}}, 5])
region.step(slowly[1], by=["only", 4])
ours = {name: name for name in ("gamma(y)", "rho(w)", "C", "kappa", "b")}
ours |= {"g(y)": "P_n(y)", "c": "1/c(a_star)", "d": "tau/sqrt(a_star)"}
region.conclude(by=["only", 1, 6, 7, {weight: ours}])

# %% [markdown]
# On the diagonal $a = a^\ast$ the border is at $0.8$. There the truncated mean grows like $\sqrt R$.

# %%
cut = {a: {R: second_limit(normal.model(), [a], a, R).item() for R in (10, 20, 40, 80)} for a in (0.79, 0.8, 0.801)}
moves = {a: np.diff([*cut[a].values()]) for a in cut}
region.confirm("Inside the region the mean settles", agree(cut[0.79][40], cut[0.79][80], digits=8))
region.confirm(
    "On its border each doubling of `R` adds `sqrt(2)` times more", agree(moves[0.8][2] / moves[0.8][1], 2**0.5, 3)
)
region.confirm("Outside it the mean explodes", below(1e6 * cut[0.801][40], cut[0.801][80], digits=8))
table({f"`a = {a}`": cut[a] for a in cut}, index="`R`", digits=4)

# %%
region

# %% [markdown]
# ## Figure 3
#
# The paper averages $|\hat a_n - a^\ast|$ over 5,000 samples, for $n$ from 1,000 to 3,000, and fits a line on
# logarithmic scales. It prints the slopes $-0.55$, $-0.52$ and $-0.52$, but not its values of $n$; we take steps of
# 500.
#
# The exact mean error is a sum over up to 4.5 million samples. The exact mean square gives the variance of an average
# of 5,000, and so the standard error of a fitted slope.

# %%
sizes = np.arange(1000, 3001, 500)
printed = dict(zip(CASES, (-0.55, -0.52, -0.52), strict=True))
risks = {case: np.array([models[case].risk(0.5, n) for n in sizes]).T for case in CASES}


def slope(sizes, absolute, squared):
    """The least squares slope of the exact means, and by the delta method its standard error in a simulation."""
    weights = np.linalg.pinv(np.vander(np.log(sizes), 2))[0]
    return weights @ np.log(absolute), np.sqrt(weights**2 @ (squared / absolute**2 - 1) / 5000)


fits = {case: slope(sizes, *risks[case]) for case in CASES}
distances = {case: abs(printed[case] - true) / error for case, (true, error) in fits.items()}
rows = {case: {"printed": printed[case], "exact": fits[case][0], "standard error": fits[case][1]} for case in CASES}
table({titles[case]: rows[case] | {"distance, in errors": distances[case]} for case in CASES}, index="Slope", digits=3)

# %% [markdown]
# We repeat the experiment ourselves, with 20,000 samples at each $n$. Resampling those gives the spread of its slope.
# In Case 3 much of the exact variance is from very rare, very negative estimates, which most simulations miss.

# %%
rng = np.random.default_rng(3)
errors = {
    c: np.array([abs(trinary(draw(c, n, [-1, 1], 20000, rng), [-1, 1], c.noise).or_one - 0.5) for n in sizes])
    for c in CASES
}
repeats = {c: [[rng.choice(row, 5000).mean() for _ in range(500)] for row in errors[c]] for c in CASES}
spreads = [np.polyfit(np.log(sizes), np.log(repeats[case]), 1)[0].std() for case in CASES]

slopes = Claim(
    "correlation.fig3.slopes", "The printed slopes are within sampling error of the exact ones", place="Figure 3"
)
slopes.confirm(
    "The simulated mean errors are the exact ones",
    averages([row for case in CASES for row in errors[case]], [risks[case][0] for case in CASES]),
)
slopes.confirm(
    "In Cases 1 and 2 the standard errors are the spreads of 500 repeats",
    agree(spreads[:2], [fits[case][1] for case in CASES[:2]], digits=1),
)
slopes.confirm(
    "In Case 3 the spread is smaller, and the printed slope is within that too",
    below([abs(printed[heavy] - fits[heavy][0]), spreads[2]], [spreads[2], fits[heavy][1]], digits=6),
)
lines = {case: np.polyval(np.polyfit(np.log(sizes), np.log(risks[case][0]), 1), np.log(sizes)) for case in CASES}
slopes.confirm(
    "The exact curves are nearly linear: each is within 1% of its line",
    agree([risks[case][0] for case in CASES], np.exp([*lines.values()]), digits=2),
)
slopes.support(
    "With `n` in steps of 500, each printed slope is within two standard errors of the exact one",
    below(distances.values(), [2] * 3, digits=6),
)

# %% [markdown]
# A finer grid of $n$ would make the printed slopes more precise, and harder to explain. Interpolating the exact means
# to steps of 100 puts the printed slope of Case 2 about three standard errors from the exact one.

# %%
finer = np.arange(1000, 3001, 100)
between = np.exp([np.polyval(np.polyfit(np.log(sizes), np.log(risk), 4), np.log(finer)) for risk in risks[CASES[1]]])
true, error = slope(finer, *between)
slopes.confirm(
    "In steps of 100, Case 2's would be about three standard errors away",
    agree(abs(printed[CASES[1]] - true) / error, 3, digits=1),
)
slopes.note("The paper does not give its values of `n`, and the verdict depends on them")
slopes.note("The paper says that the slopes verify the rate. No finite range of `n` can, and in Case 3 it misleads")

simulated = {titles[case]: dict(zip(sizes, errors[case][:, :5000].mean(axis=1), strict=True)) for case in CASES}
summed = {titles[case]: dict(zip(sizes, risks[case][0], strict=True)) for case in CASES}
guide = {"slope $-1/2$": {n: 2 / n**0.5 for n in sizes}}
sides = {"5,000 samples at each $n$": simulated, "Every sample": summed}
row = [Panel(series, "$n$", r"mean of $|\hat a_n - a^*|$", "xy", guide, title=title) for title, series in sides.items()]
panels("The paper's Figure 3: the mean absolute error against $n$", [row], same_y=True)

# %%
slopes

# %% [markdown]
# ### In Case 3 the line does not go on
#
# When the factor is large, every unit is above both thresholds, and the estimate is 1. With Laplace noise a factor of
# order $\log n$ is enough for that, and the $t$ factor is that large with a chance that is a power of $\log n$.

# %%
floor = {"y(n)": "sqrt(2) + log(n)/sqrt(2)", "b(n)": "gamma(y(n) + 1)/4"}
line_9 = {
    "Abar_1(n)": "sum(indicator(X(a_star)[i] <= -1), i, 1, n)/n",
    "Abar_3(n)": "sum(indicator(X(a_star)[i] > 1), i, 1, n)/n",
    "ahat[n]": "if(Abar_1(n) > 0 and Abar_3(n) > 0 and Abar_1(n) + Abar_3(n) < 1,"
    " 1 - (2/(G_inv(Abar_1(n)) - G_inv(1 - Abar_3(n))))^2, 1)",
    "R[n]": "E[abs(ahat[n] - a_star)]",
    "S(Y)": heavy.limit_mean,
}
slow = Claim(
    "correlation.fig3.limit-rate",
    "In Case 3 the mean error falls more slowly than any power of `n`",
    [*MODEL[:4], "a_star = 1/2", "tau = 1", "r > 0"],
    let=heavy.names | BITS | floor | line_9,
    states="1/(n^r*R[n]) -> 0 as n -> oo",
    place="Figure 3",
)
slow.step("S(z) = 1 - exp(2 - sqrt(2)*z)/2", given=["z >= sqrt(2)"], why="A unit's chance to be above both", by="only")
slow.step("gamma(s) >= gamma(t) > 0", given=["0 <= s <= t"], by="only")
with slow.suppose("n in 1..oo"):
    slow.step("z >= sqrt(2) and 0 < exp(2 - sqrt(2)*z) <= 1/n", given=["z >= y(n)"], by="only")
    slow.step("s^n >= 1/2", given=["1 - 1/(2*n) <= s <= 1"], by="only")
    with slow.suppose("y(n) < z < y(n) + 1"):
        slow.step("S(z)^n >= 1/2", by=["only", 3, 1, {4: {"s": "S(z)"}}])
        slow.step("gamma(z) >= gamma(y(n) + 1) > 0", by=["only", 3, {2: {"s": "z", "t": "y(n) + 1"}}])
    slow.argue(
        "Given the factor, all `n` units are above both thresholds with the chance `S(Y)^n`, and the error is then"
        " `1/2`. Integrate that from `y(n)` to `y(n) + 1`",
        admits="R[n] >= b(n)",
    )
    slow.step("0 < 1/(n^r*s) <= 1/(n^r*t)", given=["s >= t > 0"], by="only")
    slow.step("0 < 1/(n^r*R[n]) <= 1/(n^r*b(n))", by=["only", 7, {8: {"s": "R[n]", "t": "b(n)"}}])
slow.step("limit(1/(t^r*b(t)), t, oo) = 0", by="only")
slow.step("1/(n^r*b(n)) -> 0 as n -> oo", by=["only", 10, "limit.real"])
slow.conclude(by=["only", 9, 11, {"squeeze": {"x[n]": 0, "z[n]": "1/(n^r*R[n])", "y[n]": "1/(n^r*b(n))", "L": 0}}])
slow.note("Theorem 2 is untouched. It bounds the error in probability, and the chance of such samples tends to 0")

# %% [markdown]
# The table has the part of $\sqrt n\thinspace E|\hat a_n - a^\ast|$ that comes from samples with an empty interval. In
# Case 1 that part is over half of the error at $n = 1000$, but it dies away. In Case 3 it falls at first, and turns up
# only after $n = 10^5$, far beyond the figure.

# %%
huge = [10**power for power in range(3, 19, 3)]
empty = {case: {n: models[case].degenerate(0.5, n) for n in huge} for case in CASES}
floors = [heavy.value("b(n)", floor, n=n) for n in huge]
slow.confirm(
    "Degenerate samples alone add more than `b(n)`", below(floors, [empty[heavy][n] / 2 for n in huge], digits=8)
)
slow.confirm(
    "At `n = 1000`, a simulation has that share of degenerate samples, in each case",
    averages(
        [(draw(case, 1000, [-1, 1], 400000, seed=4) == 0).any(axis=1) for case in CASES],
        [empty[c][1000] for c in CASES],
    ),
)
turn = [n**0.5 * models[heavy].degenerate(0.5, n) for n in (10**3, 10**4, 10**5, 10**6)]
slow.confirm(
    "In Case 3 that part falls at each power of ten from `n = 1000` to `10^5`, and then rises. In Case 1 at `n = 1000`"
    " it is over half of the mean error",
    below([turn[1], turn[2], turn[2], risks[normal][0][0]], [turn[0], turn[1], turn[3], empty[normal][1000]], 8),
)
table({titles[case]: {n: n**0.5 * empty[case][n] / 2 for n in huge} for case in (normal, heavy)}, digits=3)

# %%
slow

# %% [markdown]
# The claims about the figures' curves rest on sums in doubles, at the plotted points. Our simulations have their own
# seeds, and are not the paper's.
# Our copy of the paper has the captions of its figures, but not the pictures, so we test what its text says of them.
#
# Next: [the stocks](13_stocks.ipynb).
