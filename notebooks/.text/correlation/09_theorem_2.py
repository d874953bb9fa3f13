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
# # Theorem 2: three intervals are enough
#
# One threshold hides the correlation for ever. With two, $\tau_1 < \tau_2$, we see the shares $\bar A^{(1)}$,
# $\bar A^{(2)}$ and $\bar A^{(3)}$ of the units that fall below, between and above them. If none is 0, let
#
# $$\hat a_n = 1 - \left[\frac{\tau_1 - \tau_2}{G^{-1}(\bar A^{(1)}) - G^{-1}(1 - \bar A^{(3)})}\right]^2, \qquad (9)$$
#
# and otherwise let $\hat a_n = 1$. Theorem 2 says that $\sqrt n\thinspace(\hat a_n - a^\ast) = O_p(1)$.
#
# **The theorem holds, and so does each line of its proof**, when the noise's density $p$ is continuous and positive.
# We go on to find the limit law, and to show that it meets the Cramér-Rao bound.

# %%
from itertools import product

import numpy as np
from scipy import stats

from binseq_sym import Claim, Derivation, agree, averages, below, evaluate
from binseq_sym.correlation import simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.estimators import asymptotic_variance, trinary
from binseq_sym.correlation.symbolic.derivation import LATENT
from binseq_sym.correlation.thresholds import quantile
from binseq_sym.plots import curves, table

derived = Derivation()

# %% [markdown]
# ## A case by hand
#
# Take normal noise and the thresholds $\pm 1$, and suppose that a share $\Phi(-2)$ lies beyond each. The thresholds are
# 2 apart, and that is 4 standard deviations of the noise's part. So that part has variance $1/4$, and $\hat a_n = 3/4$.
# The factor moves both quantiles alike, and drops out of their difference.

# %%
line_9 = "1 - ((tau1 - tau2)/(G_inv(u) - G_inv(1 - v)))^2"
hand = Claim(
    "correlation.thm2.by-hand",
    "The trinary estimate by hand",
    ["tau1 = -1", "tau2 = 1"],
    let=CASES[0].names | {"ahat(u, v)": line_9},
    assume="The noise is normal",
    place="equation 9",
)
hand.step("ahat(Phi(-2), Phi(-2)) = 3/4", why="`u` and `v` are the shares in the two outer intervals")
hand

# %% [markdown]
# ## The model (8)
#
# $X$ is the latent variable of model (4), and $S(a, \tau)$ is the chance that it exceeds $\tau$ given the factor, as
# sympy derives it. From $S$ come the chances $c_1$ and $c_3$ of the outer intervals. The rest is as printed: the
# indicators of (8), the set $\mathcal B$ (where $B = 1$), and the function $H$.

# %%
given = ["0 < a_star < 1", "tau1 < tau2"]
chances = {"c_1": "1 - S(a_star, tau1)", "c_3": "S(a_star, tau2)"}
printed = {
    "A_1": "if(X(a_star) <= tau1, 1, 0)",
    "A_2": "if(X(a_star) > tau1, if(X(a_star) <= tau2, 1, 0), 0)",
    "A_3": "if(X(a_star) > tau2, 1, 0)",
    "x_1": "(tau1 - sqrt(a_star)*Y)/sqrt(1 - a_star)",
    "x_2": "(tau2 - sqrt(a_star)*Y)/sqrt(1 - a_star)",
    "B(u, v)": "if(min(u, 1 - u, v, 1 - v, abs(u + v - 1)) > 0, 1, 0)",
    "D(u, v)": "G_inv(u) - G_inv(1 - v)",
    "H(u, v)": "1 - ((tau1 - tau2)/D(u, v))^2",
}
let = derived.names | {"X(a)": LATENT, "S(a, tau)": derived.success} | chances | printed
named = {case: {"S(a, tau)": case.success} | chances for case in CASES}

# %%
reduces = Claim(
    "correlation.eq8.reduce",
    "With equal thresholds, the trinary model is the binary one",
    ["0 < a_star < 1", "tau1 = tau", "tau2 = tau"],
    let=let | {"A": "if(sqrt(1 - a_star)*Y_i + sqrt(a_star)*Y > tau, 1, 0)"},
    place="equation 8",
)
reduces.step("c_3 = S(a_star, tau) and c_1 + c_3 = 1", why="The middle interval has no chance")
reduces.step("A_1 = 1 - A and A_2 = 0 and A_3 = A", why="So (8) records the bit `A` of model (4), and nothing more")
reduces

# %% [markdown]
# ## The two identities (12)
#
# We write $H$ for its formula on $\mathcal B$; off $\mathcal B$ the paper sets it to 1. The first identity says that
# the estimate is $H$ of the outer shares, and the second that the truth is $H$ of their chances, whatever $Y$ is.

# %%
shares = ["u >= 0", "v >= 0", "m >= 0", "u + m + v = 1"]
identities = Claim(
    "correlation.eq12", "The estimate and the truth are values of `H`", given, let=let, place="equation 12"
)
identities.step(
    "B(0, 1/2) = B(1, 1/2) = B(1/2, 0) = B(1/2, 1) = B(1/3, 2/3) = 0", why="`B` leaves out each of its edges"
)
identities.step("if(min(u, m, v) > 0, 1, 0) = B(u, v)", given=shares, why="For shares, (9) has the indicator of `H`")
identities.step(f"{line_9} = H(u, v)", given=[*shares, "u > 0", "m > 0", "v > 0"], why="And where it is 1, the formula")
identities.step("c_1 = G(x_1) and c_3 = 1 - G(x_2)", why="The derived chances are the printed ones")
identities.step("0 < c_1 < 1 and 0 < c_3 < 1 and c_1 + c_3 < 1", why="They lie in the set `B`")
identities.step("H(c_1, c_3) = a_star")
identities.argue("So `ahat_n = H(Abar_1, Abar_3)` on every sample, and `a_star = H(c_1, c_3)` for every `Y`")

# %% [markdown]
# The package's `trinary` fits a line, by code that shares no formula with $H$. We hold the two against each other on
# every sample of 7 units, at lopsided thresholds.

# %%
ends = {"tau1": -0.5, "tau2": 1.25}
lopsided = [*ends.values()]
samples = [(i, 7 - i - j, j) for i in range(8) for j in range(8 - i)]
formula = {name: printed[name] for name in ("D(u, v)", "H(u, v)")}
values = [
    [case.value("H(u, v)", formula, u=f"{i}/7", v=f"{j}/7", **ends) if i * m * j else 1 for i, m, j in samples]
    for case in CASES
]
computed = [trinary(samples, lopsided, case.noise).or_one for case in CASES]
identities.confirm(
    "The package's estimate is `H` on all 36 samples of 7 units, in each case", agree(computed, values, 12)
)
identities

# %% [markdown]
# ## A disc inside $\mathcal B$
#
# $H$ is smooth only on $\mathcal B$, so the proof puts a disc $\Delta$ of radius $\epsilon$ around a point $(a, b)$ of
# it. The radius is the least of five numbers, which keep the disc off the diagonal $u + v = 1$ and the square's four
# sides. So $(x, y)$ is in the disc when its distance $r$ from the centre is at most each of them.

# %%
radii = ["abs(a + b - 1)/(2*sqrt(2))", "a/2", "(1 - a)/2", "b/2", "(1 - b)/2"]
ball = Claim(
    "correlation.thm2.ball",
    "The disc lies in the set `B`",
    ["0 < a < 1", "0 < b < 1", "a + b != 1", *(f"r <= {radius}" for radius in radii)],
    let={"r": "sqrt((x - a)^2 + (y - b)^2)"},
    place="Section 5.2",
)
distances = ["sqrt((a - (1 + a - b)/2)^2 + (b - (1 - a + b)/2)^2)", "a", "1 - a", "b", "1 - b"]
halves = [f"2*({radius}) = {distance} > 0" for radius, distance in zip(radii, distances, strict=True)]
ball.step(halves[0], why="The first number is half of the distance to the nearest point of the diagonal")
ball.step(" and ".join(halves[1:]), why="The others are half of the distances to the sides")
ball.step("abs(x + y - (a + b)) <= abs(a + b - 1)/2", why="It goes at most half way to the diagonal")
ball.step("0 < x < 1 and 0 < y < 1 and x + y != 1")
ball

# %% [markdown]
# ## The shares are near their chances (13)
#
# Hoeffding's inequality needs independent terms, and the units are independent only given $Y$. Its bound does not
# involve $Y$, so it survives the average over $Y$. The proof is short enough to check.

# %%
tail = {"b(t)": "2*exp(-2*n*t^2)"}
hoeffding = Claim(
    "correlation.eq13",
    "The shares converge at the rate `1/sqrt(n)`",
    [*given, "n >= 1", "t > 0"],
    let=let | tail | {"K(s)": "log(1 - c + c*exp(s)) - c*s"},
    place="equation 13",
    uses=["correlation.eq12"],
)
hoeffding.step(
    "A_1 = if(Y_i <= x_1, 1, 0) and A_3 = if(Y_i > x_2, 1, 0)",
    why="Given `Y`, each is a coin that the unit's own noise tosses, with the chance `c = c_1` or `c = c_3`",
)
hoeffding.step(
    "exp(K(s)) = c*exp(s*(1 - c)) + (1 - c)*exp(-s*c)",
    given=["0 < c < 1"],
    why="So `K` generates the centred coin's cumulants",
)
lemma = "s^2/8"
hoeffding.step(f"K(s) <= {lemma}", given=["0 < c < 1"], why="Hoeffding's lemma, for either sign of `s`")
hoeffding.cite(
    "Chernoff's bound",
    "given `Y`, a share exceeds `c + t` with chance at most `exp(n*(K(s) - s*t))` for any `s > 0`, and likewise below",
)
hoeffding.step(f"2*exp(n*({lemma} - s*t)) = b(t)", given=["s = 4*t"], why="The printed bound, which is free of `Y`")
hoeffding.step("b(M/sqrt(n)) = 2*exp(-2*M^2) and limit(b(M/sqrt(n)), M, oo) = 0")
hoeffding.argue(
    "So each outer share is further than `t` from its chance with probability at most `2*exp(-2*n*t^2)`, given `Y` or"
    " not. That distance times `sqrt(n)` is bounded in probability"
)
hoeffding.note("The printed proof does not say that it conditions on `Y`")

# %%
trials = list(product((10, 100, 1000), (0.03, 0.3, 0.5), (0.5, 1, 2)))
tails = [stats.binom(n, c).pmf(range(n + 1)) @ (abs(np.arange(n + 1) / n - c) > M / n**0.5) for n, c, M in trials]
bounds = [evaluate("b(M/sqrt(n))", {"n": n, "M": M}, let=tail) for n, _, M in trials]
hoeffding.confirm("Exact binomial tails are under the bound", below(tails, bounds, digits=9))
hoeffding

# %% [markdown]
# ## Inside the disc: $J_1$
#
# Split $\sqrt n\thinspace(\hat a_n - a^\ast)$ into $J_1$, when the shares are in the disc around $(c_1, c_3)$, and
# $J_2$, when they are not. Inside, $H$ has bounded slopes. The paper does not write them out; they are $H_u$ and $H_v$.

# %%
slopes = {
    "H_u(u, v)": "2*(tau1 - tau2)^2/(D(u, v)^3*p(G_inv(u)))",
    "H_v(u, v)": "2*(tau1 - tau2)^2/(D(u, v)^3*p(G_inv(1 - v)))",
}
inside = ["0 < u < 1", "0 < v < 1", "u + v != 1"]
smooth = "`p` is continuous and positive"
first = Claim(
    "correlation.thm2.J1",
    "`J_1` is bounded in probability",
    [*given, "n >= 1"],
    let=let | slopes,
    assume=f"{smooth}; `J_1` is `sqrt(n)*(ahat_n - a_star)` if the shares are in the disc, and otherwise 0",
    place="Section 5.2",
    uses=["correlation.eq12", "correlation.thm2.ball", "correlation.eq13"],
)
first.step("D(u, v) != 0", given=inside, why="On the set `B`, nothing divides by 0")
first.step("diff(H(u, v), u) = H_u(u, v) and diff(H(u, v), v) = H_v(u, v)", given=inside)
first.cite(
    "Extreme value theorem",
    "both are continuous on the closed disc, so their sizes have a bound `K` there, which depends on `Y` alone",
)
first.cite(
    "Mean value theorem",
    "the disc is convex, so `J_1 = sqrt(n)*(h_u*d_1 + h_v*d_3)`, where `h_u` and `h_v` are the slopes at one of its"
    " points, and `d_1` and `d_3` are the shares less their chances",
)
triangle = "sqrt(n)*abs(h_u)*abs(d_1) + sqrt(n)*abs(h_v)*abs(d_3)"
first.step(f"abs(sqrt(n)*(h_u*d_1 + h_v*d_3)) <= {triangle}", why="The printed bound")
first.step(
    f"{triangle} <= 2*M^2",
    given=["abs(h_u) <= M", "abs(h_v) <= M", "sqrt(n)*abs(d_1) <= M", "sqrt(n)*abs(d_3) <= M"],
)
first.argue(
    "So by (13), for every `n`, the chance that `abs(J_1) > 2*M^2` is at most `4*exp(-2*M^2)` plus the chance that"
    " `K > M`. Both tend to 0 as `M` grows, so `abs(J_1)` is bounded in probability"
)
first.note("The printed bound is on `J_1`, and is needed for `abs(J_1)`, for which it holds too")
first.note(
    "The paper takes `H` to have continuous slopes. That needs a continuous positive `p`, which it does not assume"
)

# %% [markdown]
# In a sample of $10^8$ units, moving one from the middle to an outer interval measures a slope of the package's
# estimate.

# %%
sample = np.array([2, 7, 1]) * 10**7
moves = np.array([[1, -1, 0], [0, -1, 1]])
estimates = [trinary([sample + moves, sample - moves], lopsided, case.noise).value for case in CASES]
exact = [[case.value(name, formula | slopes, u=0.2, v=0.1, **ends) for name in slopes] for case in CASES]
first.confirm(
    "The slopes of the package's estimate are `H_u` and `H_v`",
    agree([(up - down) / 2e-8 for up, down in estimates], exact, digits=6),
)
first

# %% [markdown]
# ## Outside the disc: $J_2$
#
# The shares leave the disc so rarely that, in the end, they never do.

# %%
second = Claim(
    "correlation.thm2.J2",
    "`J_2` is 0 in the end",
    ["epsilon > 0"],
    let=tail | {"P(n)": "4*exp(-n*epsilon^2)"},
    assume="`J_2` is `sqrt(n)*(ahat_n - a_star)` if the shares are outside the disc, and otherwise 0;"
    " `epsilon` is the disc's radius, which depends on `Y` but not on `n`",
    place="Section 5.2",
    uses=["correlation.eq12", "correlation.thm2.ball", "correlation.eq13"],
)
far = "epsilon/sqrt(2)"
second.step(
    f"max(abs(d_1), abs(d_3)) > {far}",
    given=["sqrt(d_1^2 + d_3^2) > epsilon"],
    why="Outside the disc, one of the two shares is far from its chance",
)
second.step(f"2*b({far}) = P(n)", why="So by (13), given `Y`, that has chance at most `P(n)`")
second.step("sum(P(n), n, 1, oo) = 4/(exp(epsilon^2) - 1)")
second.cite(
    "Borel-Cantelli lemma", "the chances have a finite sum, so given `Y` only finitely many of the events occur"
)
second.argue("So with probability 1, `J_2 = 0` for all large `n`")

# %%
point = {"a_star": 0.5, "Y": 0.25, "tau1": -0.5, "tau2": 0.5}
c_1, c_3 = (float(CASES[0].value(name, named[CASES[0]], **point)) for name in chances)
epsilon = float(min(evaluate(radius, {"a": c_1, "b": c_3}) for radius in radii))
drawn = {n: simulation.counts(0.5, n, [-0.5, 0.5], 20000, seed=n, y=0.25) / n for n in (100, 200, 400, 800)}
outside = [np.mean(np.hypot(x[:, 0] - c_1, x[:, 2] - c_3) > epsilon) for x in drawn.values()]
second.confirm(
    "In a seeded simulation, the share of samples outside the disc is under `P(n)`",
    below(outside, [evaluate("2*b(t)", {"n": n, "t": epsilon / 2**0.5}, let=tail) for n in drawn], digits=9),
)
second

# %% [markdown]
# ## The theorem

# %%
theorem = Claim(
    "correlation.thm2",
    "Theorem 2",
    [*given, "n >= 1"],
    let=let,
    assume=smooth,
    place="Theorem 2, equation 9",
    uses=["correlation.eq12", "correlation.thm2.J1", "correlation.thm2.J2"],
)
theorem.step(
    f"sqrt(n)*({line_9} - a_star) = sqrt(n)*(H(u, v) - H(c_1, c_3))",
    given=inside,
    why="At shares `u` and `v` in the disc, the scaled error of (9) is `J_1`. At any others it is `J_2`",
)
theorem.step(
    "if(abs(J_1 + J_2) > M, 1, 0) <= if(abs(J_1) > M, 1, 0) + if(J_2 != 0, 1, 0)",
    why="Take expectations. The first term is small for a large `M`, and the second tends to 0",
)
theorem.argue("Hence `sqrt(n)*(ahat_n - a_star)` is bounded in probability")
theorem.note("The estimate can be negative. It is 1 on a sample with an empty interval, where the package gives NaN")

# %% [markdown]
# The paper's cases have $a^\ast = 1/2$ and thresholds $\pm 1$. Each row of the table is from 4,000 samples, each with
# its own factor, and gives the median of $\sqrt n\thinspace|\hat a_n - a^\ast|$. It does not grow.

# %%
sizes = [10**3, 10**6, 10**9, 10**12]
errors = {case: {} for case in CASES}
for case, n in product(CASES, sizes):
    counts = simulation.counts(0.5, n, [-1, 1], 4000, seed=n, noise=case.noise, factor=case.factor)
    errors[case][n] = n**0.5 * (trinary(counts, [-1, 1], case.noise).or_one - 0.5)
medians = {case: {n: np.median(abs(errors[case][n])) for n in sizes} for case in CASES}
theorem.confirm(
    "From `n = 10^3` to `10^12`, the median scaled error stays within 10% of its last value, in each case",
    agree([[*medians[case].values()][:-1] for case in CASES], [[medians[case][10**12]] * 3 for case in CASES], 1),
)
table(medians, digits=2)

# %%
theorem

# %% [markdown]
# ## Beyond the paper: the limit law
#
# Given $Y$, the two shares are asymptotically normal, and $H$ is smooth. So the estimate is asymptotically normal too,
# with the variance $V$ below, in which $q_j = G(x_j)$ and $p_j = p(x_j)$.

# %%
sigma = {
    **{f"q_{j}": f"G(x_{j})" for j in (1, 2)},
    **{f"p_{j}": f"p(x_{j})" for j in (1, 2)},
    "V": "4*(1 - a_star)^3/(tau2 - tau1)^2*(q_1*(1 - q_1)/p_1^2 + q_2*(1 - q_2)/p_2^2 - 2*q_1*(1 - q_2)/(p_1*p_2))",
}
normal = Claim(
    "correlation.ext.trinary-variance",
    "The estimate is asymptotically normal, given the factor",
    given,
    let=let | slopes | sigma | {"h_u": "H_u(c_1, c_3)", "h_v": "H_v(c_1, c_3)"},
    assume=smooth,
    uses=["correlation.eq12", "correlation.thm2.J1", "correlation.thm2.J2"],
)
normal.step(
    "A_1^2 = A_1 and A_3^2 = A_3 and A_1*A_3 = 0",
    why="So the indicators have the variances `c_1*(1 - c_1)` and `c_3*(1 - c_3)`, and the covariance `-c_1*c_3`",
)
normal.cite("Central limit theorem", "given `Y`, the pairs of indicators are independent, alike and bounded")
normal.cite("Delta method", "`H` is differentiable at the chances, with the slopes `h_u` and `h_v`")
normal.step("h_u^2*c_1*(1 - c_1) + h_v^2*c_3*(1 - c_3) - 2*h_u*h_v*c_1*c_3 = V")
normal.argue("So given `Y`, `sqrt(n)*(ahat_n - a_star)` tends in law to a normal with mean 0 and variance `V`")

# %% [markdown]
# In the paper's cases $V$ is least when the factor leaves the units centred between the thresholds, and grows fast as
# it pushes them to one side.

# %%
parts = {name: printed[name] for name in ("x_1", "x_2")} | sigma
factors = np.arange(-10, 11) / 4
setting = {"a_star": 0.5, "tau1": -1, "tau2": 1}
variances = {case: {y: case.value("V", parts, Y=y, **setting) for y in factors} for case in CASES}
normal.confirm(
    "The package's variance is `V`, at each plotted `Y`",
    agree(
        [asymptotic_variance(0.5, factors, [-1, 1], c.noise) for c in CASES], [variances[c].values() for c in CASES], 12
    ),
)
plotted = np.array([[*variances[case].values()] for case in CASES])
normal.confirm(
    "Each curve rises at every step away from `Y = 0`",
    below([plotted[:, 1:11], plotted[:, 10:-1]], [plotted[:, :10], plotted[:, 11:]], digits=12),
)
curves({f"{case.noise} noise".capitalize(): variances[case] for case in CASES}, "factor $Y$", "variance $V$", log="y")

# %% [markdown]
# A simulation at lopsided values confirms the variance, and the standard error that the package reports with each
# estimate. Without the condition on $Y$, the limit is a mixture of normals, which we hold against the errors above.

# %%
point = {"a_star": 0.3, "Y": 0.75} | ends
drawn = {case: simulation.counts(0.3, 10**6, lopsided, 20000, seed=9, noise=case.noise, y=0.75) for case in CASES}
fits = [trinary(drawn[case], lopsided, case.noise) for case in CASES]
V = [case.value("V", parts, **point) for case in CASES]
normal.confirm(
    "Given `Y`, at `n = 10^6`, the mean of `n*(ahat_n - a_star)^2` is `V`",
    averages([10**6 * (fit.value - 0.3) ** 2 for fit in fits], V),
)
normal.confirm(
    "The reported standard error is `sqrt(V/n)`", agree([10**6 * np.mean(fit.error**2) for fit in fits], V, digits=3)
)
normal.confirm(
    "The truth is within one standard error as often as a normal law says",
    averages([abs(fit.value - 0.3) < fit.error for fit in fits], [2 * stats.norm.cdf(1) - 1] * 3),
)

# %%
middles = np.arange(1, 2000, 2)
spreads = [
    asymptotic_variance(0.5, quantile(c.model().factor, middles, 2000 - middles), [-1, 1], c.noise) for c in CASES
]
normal.confirm(
    "Over all `Y`, at `n = 10^12`, the scaled error is under 1 as often as the mixture says",
    averages(
        [abs(errors[case][10**12]) < 1 for case in CASES], [np.mean(2 * stats.norm.cdf(v**-0.5) - 1) for v in spreads]
    ),
)
normal

# %% [markdown]
# ## No regular estimator does better
#
# Given $Y$, each unit is a draw from three chances, which have two unknowns, $a^\ast$ and $Y$. Their Fisher information
# comes from differentiating the derived chances.

# %%
cells = ("c_1", "c_2", "c_3")
fisher = {"c_2": "1 - c_1 - c_3"} | {
    name: " + ".join(f"diff({c}, {s})*diff({c}, {t})/{c}" for c in cells)
    for name, s, t in [("I_aa", "a_star", "a_star"), ("I_aY", "a_star", "Y"), ("I_YY", "Y", "Y")]
}
bound = Claim(
    "correlation.ext.cramer-rao",
    "The variance is the Cramér-Rao bound",
    given,
    let=let | sigma | fisher,
    assume=f"{smooth}, and the factor `Y` is an unknown parameter",
    uses=["correlation.ext.trinary-variance"],
)
bound.step(
    "I_aa*I_YY - I_aY^2 = (p_1*p_2*(tau2 - tau1))^2*a_star/(4*(1 - a_star)^4*c_1*c_2*c_3) > 0", why="It has an inverse"
)
bound.step("I_YY/(I_aa*I_YY - I_aY^2) = V", why="The inverse's entry for the correlation is the estimate's variance")
bound.cite(
    "Hájek's convolution theorem",
    "the three chances are positive and have continuous slopes, so that entry bounds the variance of the limit law of"
    " any regular estimate",
)
bound.argue(
    "So with `Y` unknown, the variance `V` of (9) is the inverse Fisher information's entry for the correlation, and no"
    " regular estimate has a smaller one"
)
bound.confirm(
    "Both sides, in each case",
    agree([c.value("I_YY/(I_aa*I_YY - I_aY^2)", named[c] | fisher, **point) for c in CASES], V, digits=19),
)
bound

# %% [markdown]
# ## What was taken on trust
#
# Chernoff's bound, the extreme and mean value theorems, the Borel-Cantelli lemma, the central limit theorem, the delta
# method and the convolution theorem are cited. Theorem 2 bounds the error in probability, and says nothing of its mean,
# which [can fall far more slowly](12_figures.ipynb).
#
# Next: [the phase transition](10_phase_transition.ipynb).
