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
# **The theorem holds**, with the model's densities read as positive. Its printed proof also needs a continuous noise
# density $p$, which the paper does not assume, and ours does without. For a continuous $p$ we go on to find the limit
# law, by citing the delta method, and to show that its variance is the Cramér-Rao bound.

# %%
from itertools import product

import numpy as np
from scipy import stats

from binseq_sym import Claim, Derivation, agree, averages, below, evaluate
from binseq_sym.correlation import simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.estimators import asymptotic_variance, trinary
from binseq_sym.correlation.hypotheses import BITS, MODEL, NORMAL, NORMAL_QUANTILE, QUANTILE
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
    "The trinary estimate by hand, for normal noise",
    ["tau1 = -1", "tau2 = 1"],
    let=CASES[0].names | {"ahat(u, v)": line_9},
    states="ahat(Phi(-2), Phi(-2)) = 3/4",
    place="equation 9",
)
hand.conclude(why="`u` and `v` are the shares in the two outer intervals")
hand

# %% [markdown]
# ## The model (8)
#
# The noises and the factor are those of model (4), and $G^{-1}$ inverts $G$. A unit with the noise $W$ has the latent
# value $X$, and $A_j$ says whether that is in interval $j$. Given the factor, it exceeds $\tau$ with the chance $S$,
# which sympy derives. From $S$ come the chances $c_1$ and $c_3$ of the outer intervals. The rest is as printed: the
# estimate (9), and the function $H$, which is $h(D(u, v))$ on the set $\mathcal B$ and 1 off it.

# %%
inverse = [*MODEL, *QUANTILE]
ranges = ["0 < a_star < 1", "tau1 < tau2"]
model = [*inverse, *ranges]
example = NORMAL | NORMAL_QUANTILE

in_B = "0 < {0} < 1 and 0 < {1} < 1 and {0} + {1} != 1".format
chances = {"c_1": "1 - S(a_star, tau1, Y)", "c_3": "S(a_star, tau2, Y)"}
cuts = {f"x_{j}": f"(tau{j} - sqrt(a_star)*Y)/sqrt(1 - a_star)" for j in (1, 2)}
formula = {"D(u, v)": "G_inv(u) - G_inv(1 - v)", "h(d)": "1 - ((tau1 - tau2)/d)^2"}
printed = {
    "X(Y, W)": "sqrt(1 - a_star)*W + sqrt(a_star)*Y",
    "A_1(Y, W)": "indicator(X(Y, W) <= tau1)",
    "A_2(Y, W)": "indicator(tau1 < X(Y, W) <= tau2)",
    "A_3(Y, W)": "indicator(X(Y, W) > tau2)",
    **{f"Abar_{j}": f"sum(A_{j}(Y, Y[i]), i, 1, n)/n" for j in (1, 2, 3)},
    "ahat_n": "if(Abar_1 > 0 and Abar_2 > 0 and Abar_3 > 0,"
    " 1 - ((tau1 - tau2)/(G_inv(Abar_1) - G_inv(1 - Abar_3)))^2, 1)",
    "H(U, V)": f"if({in_B('U', 'V')}, h(D(U, V)), 1)",
}
let = {"S(a, tau, Y)": derived.success} | chances | cuts | formula | printed
named = {case: {"S(a, tau, Y)": case.success} | chances for case in CASES}

# %%
reduces = Claim(
    "correlation.eq8.reduce",
    "With equal thresholds, the trinary model is the binary one",
    [*MODEL, "0 < a_star < 1", "tau1 = tau", "tau2 = tau"],
    states="forall i in 1..oo: A_1(Y, Y[i]) = 1 - A(a_star)[i] and A_2(Y, Y[i]) = 0 and A_3(Y, Y[i]) = A(a_star)[i]",
    let=let | BITS,
    example=NORMAL,
    place="equation 8",
)
reduces.conclude(why="So (8) records the bit of model (4), and nothing more")
reduces

# %% [markdown]
# ## What the paper takes for granted
#
# A positive density makes $G$ increase strictly. A continuous one also gives $G^{-1}$ a slope everywhere, as the
# printed proof needs.

# %%
increasing = Claim("correlation.thm2.increasing", "`G` increases", MODEL, states="increasing(G)", example=NORMAL)
with increasing.suppose("s < t"):
    increasing.step("G(t) = integral(p(x), x, -oo, t)")
    increasing.step(
        "integral(p(x), x, -oo, t) = integral(p(x), x, -oo, s) + integral(p(x), x, s, t)",
        by={"integral.split": {"f(x)": "p(x)", "b": "t", "m": "s"}},
    )
    increasing.step("G(t) - G(s) = integral(p(x), x, s, t) > 0")
increasing.conclude()
increasing

# %%
undoes = Claim(
    "correlation.thm2.quantile",
    "`G_inv` undoes `G`",
    inverse,
    states="forall t: 0 < G(t) < 1 and G_inv(G(t)) = t",
    example=example,
    uses=["correlation.thm2.increasing"],
)
undoes.step("0 <= G(t - 1) < G(t) < G(t + 1) <= 1", by=["only", increasing])
undoes.conclude(by=["only", increasing, 1])
undoes

# %%
slope = Claim(
    "correlation.thm2.slope",
    "The slope of the quantile function",
    [*inverse, "continuous(p)"],
    states="forall 0 < u < 1: G_inv'(u) = 1/p(G_inv(u))",
    example=example,
    uses=["correlation.thm2.increasing"],
)
slope.step("forall t: G'(t) = p(t)", by={"density.derivative": {"X": "Y[1]", "f(t)": "p(t)"}})
slope.step(
    "G_inv'(u) = 1/G'(G_inv(u))",
    given=["0 < u < 1"],
    by={"inverse-function": {"f(t)": "G(t)", "g(t)": "G_inv(t)", "a": "0", "b": "1", "y": "u"}},
)
slope.conclude()
slope

# %% [markdown]
# At each value of the factor, the indicators have the derived chances as their means. The point $(c_1, c_3)$ lies in
# $\mathcal B$, and the factor drops out of $D$ there.

# %%
outer = {1: "1 - S(a_star, tau1, y)", 3: "S(a_star, tau2, y)"}
means = Claim(
    "correlation.thm2.chances",
    "The chances of the outer intervals, given the factor",
    [*MODEL, *ranges],
    states=f"forall y: E[A_1(y, Y[1])] = {outer[1]} and E[A_3(y, Y[1])] = {outer[3]}",
    let=let,
    example=NORMAL,
)
means.step(f"E[A_1(y, Y[1])] = P[Y[1] <= (tau1 - sqrt(a_star)*y)/sqrt(1 - a_star)] = {outer[1]}")
means.step(f"E[A_3(y, Y[1])] = P[Y[1] > (tau2 - sqrt(a_star)*y)/sqrt(1 - a_star)] = {outer[3]}")
means.conclude()
means

# %%
centre = Claim(
    "correlation.thm2.centre",
    "The chances lie in the set `B`",
    model,
    states=f"{in_B('c_1', 'c_3')} and D(c_1, c_3) = (tau1 - tau2)/sqrt(1 - a_star)",
    let=let,
    example=example,
    uses=["correlation.thm2.increasing", "correlation.thm2.quantile"],
)
centre.step("c_1 = G(x_1) and c_3 = 1 - G(x_2)", why="The derived chances are the printed ones", by="only")
centre.step("G(x_1) < G(x_2)", by=["only", increasing])
centre.conclude(by=["only", undoes, 2])
centre

# %% [markdown]
# The theorem needs that slope only at the two chances. There any density gives it: $G' = p$ almost everywhere, and the
# factor misses any null set.

# %%
smooth = Claim(
    "correlation.thm2.slope.chances",
    "The quantile function has a slope at both chances, almost surely",
    model,
    states="G_inv'(c_1) = 1/p(x_1) and G_inv'(1 - c_3) = 1/p(x_2)",
    let=let,
    example=example,
    uses=["correlation.thm2.increasing", "correlation.thm2.quantile"],
)
inverted = {"inverse-function": {"f(t)": "G(t)", "g(t)": "G_inv(t)", "a": "0", "b": "1", "y": "G(t)"}}
smooth.step("G_inv'(G(t)) = 1/p(t)", given=["G'(t) = p(t)"], by=["only", increasing, undoes, inverted])
for j in (1, 2):
    line = {"X": "Y[1]", "f(t)": "p(t)", "F(t)": "G(t)", "Y": "Y", "g(t)": "gamma(t)"}
    line |= {"c": "-sqrt(a_star)/sqrt(1 - a_star)", "d": f"tau{j}/sqrt(1 - a_star)"}
    smooth.step(f"G'(x_{j}) = p(x_{j})", by=["only", {"lebesgue-differentiation": line}])
smooth.conclude(by=["only", 2, 3, {1: [{"t": x} for x in cuts]}])
smooth

# %% [markdown]
# ## The two identities (12)
#
# The first says that the estimate is $H$ of the outer shares, and the second that the truth is $H$ of their chances,
# whatever $Y$ is.

# %%
each_n = "n in 1..oo"
at_shares, at_chances = {"u": "Abar_1", "v": "Abar_3"}, {"a": "c_1", "b": "c_3"}
identities = Claim(
    "correlation.eq12",
    "The estimate and the truth are values of `H`",
    [*model, each_n],
    states="ahat_n = H(Abar_1, Abar_3) and a_star = H(c_1, c_3)",
    let=let,
    example=example,
    place="equation 12",
    uses=["correlation.thm2.centre"],
)
identities.step(
    f"if(u > 0 and m > 0 and v > 0, {line_9}, 1) = H(u, v)",
    given=["u >= 0", "m >= 0", "v >= 0", "u + m + v = 1"],
    why="Three shares are positive just when the outer two lie in the set `B`",
    by="only",
)
identities.step("Abar_1 >= 0 and Abar_2 >= 0 and Abar_3 >= 0 and Abar_1 + Abar_2 + Abar_3 = 1", by="only")
identities.conclude(by=["only", 2, {1: at_shares | {"m": "Abar_2"}}, centre])

# %% [markdown]
# The package's `trinary` fits a line, by code that shares no formula with $H$. We hold the two against each other on
# every sample of 7 units, at lopsided thresholds.

# %%
ends = {"tau1": -0.5, "tau2": 1.25}
lopsided = [*ends.values()]
samples = [(i, 7 - i - j, j) for i in range(8) for j in range(8 - i)]
values = [
    [case.value("h(D(u, v))", formula, u=f"{i}/7", v=f"{j}/7", **ends) if i * m * j else 1 for i, m, j in samples]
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
# sides. A point $(u, v)$ is at the distance $r$ from the centre.

# %%
radii = ["abs(a + b - 1)/(2*sqrt(2))", "a/2", "(1 - a)/2", "b/2", "(1 - b)/2"]
let |= {"epsilon(a, b)": f"min({', '.join(radii)})", "r(u, v, a, b)": "sqrt((u - a)^2 + (v - b)^2)"}
ball = Claim(
    "correlation.thm2.ball",
    "The disc lies in the set `B`",
    [in_B("a", "b")],
    states=f"epsilon(a, b) > 0 and (r(u, v, a, b) <= epsilon(a, b) implies {in_B('u', 'v')})",
    let=let,
    place="Section 5.2",
)
five = {f"s_{j}": radius for j, radius in enumerate(radii, 1)}
ball.step("epsilon(a, b) > 0")
ball.step(" and ".join(f"min({', '.join(five)}) <= {s}" for s in five), by="only")
with ball.suppose(*(f"rho <= {radius}" for radius in radii)):
    ball.step(
        "abs(u + v - (a + b)) <= abs(a + b - 1)/2",
        given=["r(u, v, a, b) <= rho"],
        why="Such a disc goes at most half way to the diagonal",
        by="only",
    )
    ball.step(f"r(u, v, a, b) <= rho implies {in_B('u', 'v')}", why="And half way to each side", by=["only", 3])
ball.conclude(by=["only", 1, {2: five}, {4: {"rho": "epsilon(a, b)"}}])
ball

# %% [markdown]
# ## The shares are near their chances (13)
#
# Hoeffding's inequality needs independent terms, and the units are independent only given $Y$. Its bound does not
# involve $Y$, so it survives the average over $Y$.

# %%
tail = "2*exp(-2*n*t^2)"
near = {j: f"P[abs(Abar_{j} - c_{j}) > t] <= {tail}" for j in outer}
rate = {j: f"sqrt(n)*(Abar_{j} - c_{j}) = O_p(1, n)" for j in outer}
hoeffding = Claim(
    "correlation.eq13",
    "The shares converge at the rate `1/sqrt(n)`",
    [*MODEL, *ranges],
    states=" and ".join(f"(forall {each_n}: forall t > 0: {near[j]}) and {rate[j]}" for j in outer),
    let=let,
    example=NORMAL,
    place="equation 13",
    uses=["correlation.thm2.chances"],
)
lines = []
for j, chance in outer.items():
    with hoeffding.suppose(each_n, "t > 0"):
        given_y = hoeffding.step(
            f"forall y: P[abs(sum(A_{j}(y, Y[i]), i, 1, n)/n - ({chance})) > t] <= {tail}",
            by=["only", means, "hoeffding-mean"],
        )
        parts = {"g(y, w)": f"A_{j}(y, w)", "h(y, s)": f"abs(s/n - ({chance}))"}
        averaged = hoeffding.step(near[j], by=["only", given_y, {"conditional-bound": parts}])
    tails = {"X[n]": f"Abar_{j} - c_{j}", "b(s)": "2*exp(-2*s^2)"}
    lines += [averaged, hoeffding.step(rate[j], by=["only", averaged, {"tight.tail": tails}])]
hoeffding.conclude(by=["only", *lines])
hoeffding.note("The printed proof does not say that it conditions on `Y`")

# %%
trials = list(product((10, 100, 1000), (0.03, 0.3, 0.5), (0.5, 1, 2)))
tails = [stats.binom(n, c).pmf(range(n + 1)) @ (abs(np.arange(n + 1) / n - c) > M / n**0.5) for n, c, M in trials]
bounds = [evaluate(tail, {"n": n, "t": M / n**0.5}) for n, _, M in trials]
hoeffding.confirm("Exact binomial tails are under the bound", below(tails, bounds, digits=9))
hoeffding

# %% [markdown]
# ## Inside the disc: $J_1$
#
# By (12) the scaled error is $Z_n$ below. Split it into $J_1$, when the shares are in the disc around $(c_1, c_3)$, and
# $J_2$, when they are not. The paper does not write out the slopes of $H$; they are $H_u$ and $H_v$. It expands $H$ at
# once, and we do so a link at a time: first $G^{-1}$ at each share, and then $h$.

# %%
let |= {
    "r_n": "r(Abar_1, Abar_3, c_1, c_3)",
    "epsilon_Y": "epsilon(c_1, c_3)",
    "Z_n": "sqrt(n)*(H(Abar_1, Abar_3) - H(c_1, c_3))",
    "J_1": "if(r_n <= epsilon_Y, Z_n, 0)",
    "J_2": "if(r_n > epsilon_Y, Z_n, 0)",
}
at_disc = {"d": "r_n", "rho": "epsilon_Y"}
slopes = {
    "H_u(u, v)": "2*(tau1 - tau2)^2/(D(u, v)^3*p(G_inv(u)))",
    "H_v(u, v)": "2*(tau1 - tau2)^2/(D(u, v)^3*p(G_inv(1 - v)))",
}
partials = "diff(h(D(u, v)), u) = H_u(u, v) and diff(h(D(u, v)), v) = H_v(u, v)"
partials = f"forall u, v: {in_B('u', 'v')} implies {partials}"
first = Claim(
    "correlation.thm2.J1",
    "`J_1` is bounded in probability",
    model,
    states=f"(continuous(p) implies {partials}) and J_1 = O_p(1, n)",
    let=let | slopes,
    example=example,
    place="Section 5.2",
    uses=[*(f"correlation.thm2.{name}" for name in ("slope", "slope.chances", "centre", "ball")), "correlation.eq13"],
)
first.step("D(u, v) != 0", given=[in_B("u", "v")], why="On the set `B`, nothing divides by 0", by="only")
first.step(partials, given=["continuous(p)"], by=["only", 1, slope])

low, high = "G_inv(Abar_1) - G_inv(c_1)", "G_inv(1 - c_3) - G_inv(1 - Abar_3)"
for change, j, g in [(low, 1, "G_inv(t)"), (high, 3, "-G_inv(1 - t)")]:
    link = {"X[n]": f"Abar_{j}", "Y": f"c_{j}", "g(t)": g}
    first.step(f"sqrt(n)*({change}) = O_p(1, n)", by=["only", centre, smooth, hoeffding, {"random-centre": link}])
first.step(
    "sqrt(n)*(D(Abar_1, Abar_3) - D(c_1, c_3)) = O_p(1, n)",
    why="Add the last two",
    by=["only", 3, 4, {"tight.rate-of-sum": {"r[n]": "sqrt(n)", "X[n]": low, "Y[n]": high}}],
)
smooth_error = "sqrt(n)*(h(D(Abar_1, Abar_3)) - h(D(c_1, c_3)))"
link = {"X[n]": "D(Abar_1, Abar_3)", "Y": "D(c_1, c_3)", "g(t)": "h(t)"}
first.step(f"{smooth_error} = O_p(1, n)", by=["only", centre, 5, {"random-centre": link}])

# %% [markdown]
# The disc lies in $\mathcal B$, so inside it that last sequence is $Z_n$.

# %%
first.step("H(c_1, c_3) = h(D(c_1, c_3))", by=["only", centre])
first.step(
    "d <= rho implies s*(H(u, v) - a) = s*(h(D(u, v)) - b)",
    given=["a = b", f"d <= rho implies {in_B('u', 'v')}"],
    by="only",
)
values = at_shares | at_disc | {"s": "sqrt(n)", "a": "H(c_1, c_3)", "b": "h(D(c_1, c_3))"}
first.step(
    f"r_n <= epsilon_Y implies Z_n = {smooth_error}",
    given=[each_n],
    by=["only", centre, {ball: at_shares | at_chances}, 7, {8: values}],
)
first.conclude(by=["only", 2, 6, 9, {"tight.event": {"A(n)": "r_n <= epsilon_Y", "X[n]": "Z_n", "Y[n]": smooth_error}}])
first.note("The printed bound is on `J_1`, and is needed for `abs(J_1)`, for which it holds too")
first.note(
    "The paper takes `H` to have continuous slopes. That needs a continuous positive `p`, which it does not assume."
    " Slopes at the two chances are enough, and almost surely exist",
    gap=True,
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
    model,
    states="eventually n: J_2 = 0",
    let=let,
    example=example,
    place="Section 5.2",
    uses=["correlation.thm2.chances", "correlation.thm2.centre", "correlation.thm2.ball"],
)
for j, chance in outer.items():
    parts = {"Y": "Y", "X[i]": "Y[i]", "g(y, w)": f"A_{j}(y, w)", "h(y)": chance}
    second.step(f"Abar_{j} -> c_{j} as n -> oo", by=["only", means, {"strong-law.conditional": parts}])
second.step(
    "r_n -> 0 as n -> oo", by=["only", 1, 2, {"limit.distance": {"x[n]": "Abar_1", "y[n]": "Abar_3"} | at_chances}]
)
second.step("epsilon_Y > 0", why="The radius depends on `Y`, but not on `n`", by=["only", centre, {ball: at_chances}])
inside = "abs(r_n) < epsilon_Y"
second.step(
    f"eventually n: {inside}", by=["only", 3, 4, {"limit.near": {"x[n]": "r_n", "L": "0", "epsilon": "epsilon_Y"}}]
)
second.step("abs(d) < rho implies if(d > rho, sqrt(n)*(H(u, v) - H(a, b)), 0) = 0", by="only")
second.step(f"{inside} implies J_2 = 0", given=[each_n], by=["only", 4, {6: at_shares | at_chances | at_disc}])
second.conclude(by=["only", 5, 7, {"limit.eventually": {"A(n)": inside, "B(n)": "J_2 = 0"}}])

# %%
point = {"a_star": 0.5, "Y": 0.25, "tau1": -0.5, "tau2": 0.5}
c_1, c_3 = (float(CASES[0].value(name, named[CASES[0]], **point)) for name in chances)
epsilon = float(min(evaluate(radius, {"a": c_1, "b": c_3}) for radius in radii))
drawn = {n: simulation.counts(0.5, n, [-0.5, 0.5], 20000, seed=n, y=0.25) / n for n in (100, 200, 400, 800)}
outside = [np.mean(np.hypot(x[:, 0] - c_1, x[:, 2] - c_3) > epsilon) for x in drawn.values()]
second.confirm(
    "In a seeded simulation, the share of samples outside the disc is under the bound that (13) gives",
    below(outside, [2 * evaluate(tail, {"n": n, "t": epsilon / 2**0.5}) for n in drawn], digits=9),
)
second

# %% [markdown]
# ## The theorem

# %%
error = "sqrt(n)*(ahat_n - a_star)"
theorem = Claim(
    "correlation.thm2",
    "Theorem 2",
    model,
    states=f"{error} = O_p(1, n)",
    let=let,
    example=example,
    place="Theorem 2, equation 9",
    uses=["correlation.eq12", *(f"correlation.thm2.{name}" for name in ("centre", "ball", "J1", "J2"))],
)
theorem.step("s*(u - a) = if(d <= rho, s*(v - b), 0) + if(d > rho, s*(v - b), 0)", given=["u = v", "a = b"], by="only")
values = at_disc | {"s": "sqrt(n)", "u": "ahat_n", "v": "H(Abar_1, Abar_3)", "a": "a_star", "b": "H(c_1, c_3)"}
theorem.step(f"{error} = J_1 + J_2", given=[each_n], by=["only", identities, centre, {ball: at_chances}, {1: values}])
theorem.step("J_2 = O_p(1, n)", by=["only", second, {"tight.eventually": {"X[n]": "J_2"}}])
theorem.step("J_1 + J_2 = O_p(1, n)", by=["only", first, 3, {"tight.sum": {"X[n]": "J_1", "Y[n]": "J_2"}}])
theorem.conclude(by=["only", 2, 4, {"tight.equal": {"X[n]": error, "Y[n]": "J_1 + J_2"}}])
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
fixed = {f"Abar_{j}": f"sum(A_{j}(y, Y[i]), i, 1, n)/n" for j in (1, 2, 3)}
fixed |= {name: formula.replace("Y", "y") for name, formula in (chances | cuts).items()}
linear = "h_u^2*c_1*(1 - c_1) + h_v^2*c_3*(1 - c_3) - 2*h_u*h_v*c_1*c_3"
normal = Claim(
    "correlation.ext.trinary-variance",
    "With the factor held at `y`, the estimate is asymptotically normal, for a continuous `p`",
    [*model, "continuous(p)"],
    let=let | fixed | slopes | sigma | {"h_u": "H_u(c_1, c_3)", "h_v": "H_v(c_1, c_3)"},
    states=f"{error} -> Normal(0, V) in law as n -> oo",
    example=example,
    uses=["correlation.thm2.quantile"],
)
normal.step(
    "A_1(y, w)^2 = A_1(y, w) and A_3(y, w)^2 = A_3(y, w) and A_1(y, w)*A_3(y, w) = 0",
    why="So the indicators have the variances `c_1*(1 - c_1)` and `c_3*(1 - c_3)`, and the covariance `-c_1*c_3`",
    by="only",
)
normal.step(f"{linear} = V", by=["only", undoes])
normal.cite(
    "The delta method in two dimensions",
    "the pairs of indicators are independent, alike and bounded, and by (12) the estimate is `H` of their means",
    admits=f"{error} -> Normal(0, {linear}) in law as n -> oo",
)
normal.conclude(by=["only", 2, 3])

# %% [markdown]
# In the paper's cases $V$ is least when the factor leaves the units centred between the thresholds, and grows fast as
# it pushes them to one side.

# %%
parts = cuts | sigma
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
# ## The variance is the Cramér-Rao bound
#
# Given $Y$, each unit is a draw from three chances, which have two unknowns, $a^\ast$ and $Y$. Their Fisher information
# comes from differentiating the derived chances. By Hájek's convolution theorem, which we quote and do not check, no
# regular estimate has a limit law whose variance is under the inverse's entry for $a^\ast$. That entry is $V$.

# %%
cells = ("c_1", "c_2", "c_3")
fisher = {"c_2": "1 - c_1 - c_3"} | {
    name: " + ".join(f"diff({c}, {s})*diff({c}, {t})/{c}" for c in cells)
    for name, s, t in [("I_aa", "a_star", "a_star"), ("I_aY", "a_star", "Y"), ("I_YY", "Y", "Y")]
}
bound = Claim(
    "correlation.ext.cramer-rao",
    "The variance is the Cramér-Rao bound",
    ["function(G)", "increasing(G)", "positive(p)", "forall t: 0 < G(t) < 1 and G'(t) = p(t)", *ranges],
    let=let | sigma | fisher,
    states="I_YY/(I_aa*I_YY - I_aY^2) = V",
    example={"G(t)": "Phi(t)", "p(t)": "phi(t)"},
)
bound.step("c_1 > 0 and c_2 > 0 and c_3 > 0")
bound.step(
    "I_aa*I_YY - I_aY^2 = (p_1*p_2*(tau2 - tau1))^2*a_star/(4*(1 - a_star)^4*c_1*c_2*c_3) > 0", why="It has an inverse"
)
bound.conclude(why="The left side is the inverse's entry for the correlation", by="only")
bound.confirm(
    "Both sides, in each case",
    agree([c.value("I_YY/(I_aa*I_YY - I_aY^2)", named[c] | fisher, **point) for c in CASES], V, digits=19),
)
bound

# %% [markdown]
# Theorem 2 bounds the error in probability, and says nothing of its mean, which
# [can fall far more slowly](12_figures.ipynb).
#
# Next: [the phase transition](10_phase_transition.ipynb).
