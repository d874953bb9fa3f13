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
# **Remark 1 needs a noise with a fourth moment. Remark 2 holds, at every threshold.** The paper concludes that one bit
# from each unit is too little. We end by showing that one bit is enough, if the units do not all share a threshold.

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
from binseq_sym.correlation.moments import expectation, units
from binseq_sym.plots import curves, table

derived = Derivation()
given = ["0 < a < 1"]
rng = np.random.default_rng(8)

# %% [markdown]
# ## A case by hand
#
# The factor cancels in a difference $Z_1 = X_1 - X_2$, whose square has the mean $2(1 - a)$. Remark 1's estimate is
# $1 - n^{-1}\sum Z_i^2$, over the $\lfloor n/2 \rfloor$ pairs. From the four values $0.5, 1.5, 1, 1$ it is $3/4$.

# %%
remark = {"ahat": "1 - ((0.5 - 1.5)^2 + (1 - 1)^2)/4"}
hand = Claim("correlation.rem1.by-hand", "The estimate from four values", let=remark)
hand.step("ahat = 3/4")
found = float(differences([0.5, 1.5, 1, 1]).value)
hand.confirm("The package's estimate", agree(found, evaluate("ahat", let=remark), digits=15))
hand

# %% [markdown]
# ## The differences
#
# Their moments are expanded from model (4). The noise has third and fourth moments $\mu_3$ and $\mu_4$, which the first
# two do not involve.

# %%
(X_1, X_2), laws = units(2, noise=(0, 1, *sympy.symbols("mu_3 mu_4", real=True)))
Z = sympy.expand(X_1 - X_2)
moments = {"Z_1": Z} | {f"m_{order}": expectation(Z**order, laws) for order in (1, 2, 4)}
paired = Claim("correlation.rem1.z", "The differences are free of the factor", given, let=moments, place="Remark 1")
paired.step("Z_1 = sqrt(1 - a)*(Y_1 - Y_2)")
paired.step("m_1 = 0 and m_2 - m_1^2 = 2*(1 - a)", why="`m_j` is the mean of `Z_1^j`")
paired.argue(
    "Each `Z_i` is the same function of two noises of its own."
    " So they are independent, with one law, mean 0 and variance `2*(1 - a)`"
)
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
# With $h$ pairs, the estimate's mean squared error is a squared bias, which only an odd $n$ has, plus a variance.

# %%
risk = moments | {"r(n, h)": "(1 - h*m_2/n - a)^2 + h*(m_4 - m_2^2)/n^2", "v": "(1 - a)^2*(mu_4 + 1)"}
rate = Claim(
    "correlation.rem1.rate.corrected",
    "With a fourth moment, the estimate is root-n consistent",
    [*given, "mu_4 >= 1", "h >= 1"],
    let=risk,
    assume="The noise has a finite fourth moment `mu_4`",
    place="Remark 1",
    uses=["correlation.rem1.z"],
)
rate.step(
    "2*h*r(2*h, h) = v and (2*h + 1)*r(2*h + 1, h) = v - (1 - a)^2*mu_4/(2*h + 1) < v",
    why="`r(n, h)` is the mean squared error",
)
rate.cite("Chebyshev's inequality", "`sqrt(n)` times the error exceeds `t` with probability at most `v/t^2`")
rate.argue(f"Hence `sqrt(n)*(ahat - a) = O_p(1)`, and for even `n` its mean square is `{risk['v']}`")
fourths = [case.value("integral(z^4*p(z), z, -40, 0) + integral(z^4*p(z), z, 0, 40)", digits=8) for case in CASES]
rate.confirm("The paper's three noises have the fourth moments 3, `21/5` and 6", agree(fourths, [3, "21/5", 6], 7))
samples = [simulation.latent("0.3", 20, 30_000, seed=rng, noise=case.noise, factor=case.factor) for case in CASES]
rate.confirm(
    "The simulated mean square at `n = 20`, for those noises",
    averages(
        [20 * (differences(x).value - 0.3) ** 2 for x in samples],
        [evaluate("v", {"a": "0.3", "mu_4": fourth}, let=risk) for fourth in fourths],
    ),
)
rate

# %% [markdown]
# Model (4) asks only for a variance. The scaled $t$ density with 3 degrees of freedom has one, but no fourth moment.
# Below, $M_j$ is an antiderivative of $y^j p(y)$.

# %%
heavy = {
    "p(y)": distribution("t(3)").pdf(sympy.Symbol("y", real=True)),
    "M_0(y)": "(atan(y) + y/(1 + y^2))/pi",
    "M_1(y)": "-1/(pi*(1 + y^2))",
    "M_2(y)": "(atan(y) - y/(1 + y^2))/pi",
    "M_4(y)": "(2*y - 3*atan(y) + y/(1 + y^2))/pi",
}
erratum = Claim(
    "correlation.rem1.rate",
    "The estimate is root-n consistent under (4) alone",
    given,
    let=moments | heavy,
    place="Remark 1",
    uses=["correlation.rem1.z"],
)
erratum.step("p(y) > 0 and " + " and ".join(f"M_{j}'(y) = y^{j}*p(y)" for j in (0, 1, 2, 4)))
erratum.step(
    "limit(M_0(T) - M_0(-T), T, oo) = 1 and M_1(T) - M_1(-T) = 0 and limit(M_2(T) - M_2(-T), T, oo) = 1",
    why="Mass 1, mean 0 and variance 1: the noise meets (4)",
)
erratum.cite(
    "Converse of the central limit theorem",
    "if the error of a mean of `n` independent copies is `O_p(1/sqrt(n))`, they have a finite variance."
    " So the remark needs `Z_1` to have a fourth moment",
)
erratum.step(
    "Z_1^4 >= (1 - a)^2*Y_1^4/16",
    given=["abs(Y_2) <= 1", "abs(Y_1) >= 2"],
    why="Then so would `Y_1`, since `abs(Y_2) <= 1` is independent of it and has a positive probability",
)
erratum.argue("So if the remark held, the fourth moment up to `T`, `M_4(T) - M_4(-T)`, would be bounded, and so `o(T)`")
erratum.step("limit((M_4(T) - M_4(-T))/T, T, oo) = 4/pi", why="But it grows like `T`")
erratum.refute(
    "limit((M_4(T) - M_4(-T))/T, T, oo) = 0",
    witness="the scaled t noise with 3 degrees of freedom, whose fourth moment is infinite, and any factor",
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
# The bits see the factor only through $w$, whose density $m$ was derived for Theorem 1. It shrinks onto $-\tau$, so we
# magnify it: $w = \sqrt\rho\thinspace v - \tau$. Then $v$ has the density $m_\rho$, which has a limit $m_0$.

# %%
magnified = {
    "m(a, w)": derived.mixing_density,
    "m_rho(b)": "sqrt(rho)*m(rho*b, sqrt(rho)*v - tau)",
    "Y_v(b, rho)": "(v*sqrt(1 - rho*b) + tau*b*sqrt(rho)/(1 + sqrt(1 - rho*b)))/sqrt(b)",
    "m_0(b)": "gamma(v/sqrt(b))/sqrt(b)",
    "l(b)": "abs(T - rho*b)/rho",
    "r_0(S)": "(a2 - a1)*S/2",
}
weak = Claim(
    "correlation.rem2",
    "A vanishing correlation cannot be estimated either",
    ["0 < a1 < a2 < 1"],
    let=derived.names | magnified,
    assume="`rho` tends to 0 as `n` grows; `tau` is any number",
    place="Remark 2",
    uses=["correlation.thm1.step-d"],
)
weak.step(
    "(P*l(a1) + Q*l(a2))/2 >= r_0(min(P, Q))",
    given=["rho > 0", "P >= 0", "Q >= 0"],
    why="`P` and `Q` are a sequence's two probabilities, and `T` is the estimate on it",
)
weak.step("(l(a1) + l(a2))/2 = r_0(1)", given=["rho > 0", "T = rho*a1"], why="This is sharp")
weak.argue(
    "Sum over the sequences. The mean of the two risks is at least `r_0(S)`, where `S` is the sum of `min(P, Q)`"
)
weak.step(
    "min(K*x, K*y) = K*min(x, y)",
    given=["K >= 0"],
    why="`P` and `Q` are the integrals of `K*m_rho(a1)` and `K*m_rho(a2)`, where `K` sums to 1 over the sequences",
)
weak.argue("So `S >= integral(min(m_rho(a1), m_rho(a2)), v, -oo, oo)`, whatever `n` is")
weak.step("m_rho(b) = sqrt(1 - rho*b)*gamma(Y_v(b, rho))/sqrt(b)", given=["0 < b < 1", "0 < rho < 1"])
weak.step("limit(sqrt(1 - rho*b)*gamma(Y_v(b, rho))/sqrt(b), rho, 0, right) = m_0(b) > 0", given=["0 < b < 1"])
weak.cite("Fatou's lemma", "the lower limit of `S` is at least `S_0 = integral(min(m_0(a1), m_0(a2)), v, -oo, oo)`")
weak.step("r_0(S_0) > 0", given=["S_0 > 0"], why="`S_0` is the integral of a positive function")
weak.argue(
    "Hence, for any estimators `T`, the larger of the means of `abs(T - a_star)/rho` at `a_star = rho*a1` and at"
    " `a_star = rho*a2` has a lower limit of at least `r_0(S_0) > 0`, which is free of `tau` and of the noise"
)
weak.note(
    "The paper refers to the proof of Theorem 1. That needs one `ell` for all large `n`, a step which it does not"
    " mention. The proof here needs no more of Condition C than continuity",
    gap=True,
)

# %% [markdown]
# ### Against the exact overlap
#
# $S$ is twice the Bayes error. Take $a_1 = 0.3$, $a_2 = 0.7$, $\tau = 1$ and $\rho_n = n^{-1/2}$. For both factors the
# two densities $m_0$ cross at just two points $\pm v_0$.

# %%
pair = {"a1": "0.3", "a2": "0.7"}
crossings = {
    "normal": "sqrt(a1*a2*log(a2/a1)/(a2 - a1))",
    "t(5)": "sqrt(3*((a2/a1)^(1/6) - 1)/(1/a1 - (a2/a1)^(1/6)/a2))",
}
overlap = "1 - integral(m_0(a1, v) - m_0(a2, v), v, -v_0, v_0)"
limiting = {"m_0(b, v)": magnified["m_0(b)"]}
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
gaps = [{10**j: exact_overlap(case, 10**j, math.inf) - floors[case] for j in range(2, 6)} for case in CASES]
weak.confirm("With endless bits, `S - S_0` is of the order of `rho`", decays(gaps, order=1))
table({case: overlaps[case] | {"`S_0`": floors[case]} for case in CASES}, digits=4)

# %%
weak

# %% [markdown]
# ## One bit is enough, with two thresholds
#
# Cut half of the units at $\tau_1$, and the other half at $\tau_2$. Each still gives one bit. The two shares of zeros
# tend to $q_1$ and $q_2$, and the formula of the trinary estimator (9) turns those into $a$, whatever the factor is.

# %%
halves = {
    "q(tau)": 1 - derived.success,
    "H(u, v)": "1 - ((tau_1 - tau_2)/(G_inv(u) - G_inv(v)))^2",
    "H_swapped(v, u)": "H(u, v)",
    "x(tau)": "(tau - sqrt(a)*Y)/sqrt(1 - a)",
    "s(tau)": "q(tau)*(1 - q(tau))",
    "V": "8*(1 - a)^3/(tau_2 - tau_1)^2*(s(tau_1)/p(x(tau_1))^2 + s(tau_2)/p(x(tau_2))^2)",
}
two = Claim(
    "correlation.ext.two-thresholds",
    "Two thresholds make one bit a unit enough",
    [*given, "tau_1 < tau_2"],
    let=derived.names | halves,
    assume="Half of the `n` units have each threshold. `ahat` is `H` at their shares of zeros, where that is defined",
    uses=["correlation.eq1"],
)
two.step("0 < q(tau_1) < q(tau_2) < 1 and H(q(tau_1), q(tau_2)) = a")
two.cite(
    "Central limit theorem",
    "given `Y` the two shares are independent means of `n/2` bits, with the variances `2*s(tau_j)/n`",
)
two.step(
    "H'(q(tau_1), q(tau_2))^2*2*s(tau_1) + H_swapped'(q(tau_2), q(tau_1))^2*2*s(tau_2) = V > 0",
    why="The two partial derivatives of `H`",
)
two.cite("Delta method", "`H` is smooth near the limits of the shares, since `p` is positive and continuous")
two.argue("So given `Y`, `sqrt(n)*(ahat - a)` tends in law to a normal with variance `V`. Hence it is `O_p(1)`")

# %% [markdown]
# We simulate $a = 1/2$ with the thresholds $\pm 1$, at the factor $Y = 1$. The table sets $V$ beside the variance of
# (9), which compares every unit with both thresholds.


# %%
def scaled_errors(case, n, size):
    low, high = (simulation.counts("1/2", n // 2, tau, size, seed=rng, noise=case.noise, y=1) for tau in (-1, 1))
    counts = np.transpose([low[:, 0], high[:, 0] - low[:, 0], high[:, 1]])
    return math.sqrt(n) * (trinary(counts, [-1, 1], case.noise).or_one - 0.5)


point = {"a": "1/2", "Y": 1, "tau_1": -1, "tau_2": 1}
variances = {case: case.value("V", halves | {"q(tau)": 1 - case.success}, **point) for case in CASES}
errors = {case: {n: scaled_errors(case, n, 10_000) for n in (10**6, 10**8, 10**10)} for case in CASES}
two.confirm(
    "The mean square of the scaled error is `V`, for `n` from `10^6` to `10^10`",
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
# ## What was taken on trust
#
# Chebyshev's inequality, Fatou's lemma, the delta method, the central limit theorem and its converse are cited. Prose
# carries each pointwise inequality to its sum or its integral.
#
# Next: [Theorem 2](09_theorem_2.ipynb).
