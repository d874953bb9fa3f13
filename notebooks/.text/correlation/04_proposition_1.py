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
# **The proposition holds, and so does each line of its proof**, (14) to (19). The proof traps the integral of
# [Lemma 1](03_lemma_1.ipynb) between two bounds.

# %%
from fractions import Fraction

import numpy as np

from binseq_sym import Claim, Derivation, agree, averages, below, decays
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.symbolic.unknowns import ANY_PHASE, FACTOR_DENSITY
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
# The two bounds need nothing of $F_n$ but what Lemma 1 has shown, so we prove them for any smooth $F_n$. Each is then
# held against the exact likelihood: in the paper's three cases, with $a = 0.3$, $\tau = 0.5$, $\bar A = 0.3$, and $n$
# from 10 to $10^6$.

# %%
let = {"F_n": ANY_PHASE, "gamma": FACTOR_DENSITY}
given = ["0 < a < 1", "n >= 1"]
lemma = ["correlation.lemma1.i", "correlation.lemma1.ii"]
integrand = "exp(n*F_n(z))*gamma(z + tau/sqrt(a))"
sizes = [10**power for power in range(1, 7)]


def along(formula, names=None, sizes=sizes, a="0.3"):
    """The formula's value in each case, at each n."""
    return {case: {n: case.value(formula, names, n=n, k=3 * n // 10, a=a, tau="0.5") for n in sizes} for case in CASES}


def flat(values):
    return [list(column.values()) for column in values.values()]


# %%
upper = Claim(
    "correlation.eq14", "The upper bound", given, let=let, assume="`0 < Abar < 1`", place="equation 14", uses=lemma
)
upper.step(
    f"0 < {integrand} <= exp(n*F_n(z_star))*gamma(z + tau/sqrt(a))",
    given=["F_n(z) <= F_n(z_star)"],
    why="By Lemma 1(ii) this covers every `z`",
)
upper.argue("Integrate. The density `gamma` has mass 1, so Lemma 1(i) gives `0 < L_n <= exp(n*F_n(z_star))`")
upper.step("log(L_n)/n <= F_n(z_star)", given=["0 < L_n <= exp(n*F_n(z_star))"])
upper.argue("Hence `log(L_n)/n <= F_n(z_star)`")
exact = along("log(L_n)/n")
upper.confirm("The exact likelihood is under the bound", below(flat(exact), flat(along("F_n(z_star)")), digits=20))
upper

# %% [markdown]
# ## The lower bound, (15) to (17)
#
# Keep only a window of half-width $\epsilon$ around the peak, and expand $F_n$ there.

# %%
window = Claim(
    "correlation.eq15",
    "Restricting to a window",
    [*given, "epsilon > 0"],
    let=let,
    assume="`0 < Abar < 1`; Condition B",
    place="equation 15",
    uses=lemma,
)
window.step(f"{integrand} > 0", why="Dropping the rest of the line lowers the integral")
window.cite(
    "Taylor's theorem",
    "`F_n` has two derivatives, so `F_n(z) = F_n(z_star) + F_n'(z_star)*(z - z_star) + F_n''(ztilde)*(z - z_star)^2/2`"
    " for some `ztilde` between `z` and `z_star`",
)
line_15 = "exp(n*F_n(z_star) + n*F_n''(ztilde)*(z - z_star)^2/2)"
window.step(
    f"exp(n*(F_n(z_star) + F_n'(z_star)*(z - z_star) + F_n''(ztilde)*(z - z_star)^2/2)) = {line_15}",
    given=["F_n'(z_star) = 0"],
    why="The slope at the peak is 0",
)
window.argue(
    f"Hence `L_n >= integral({line_15}*gamma(z + tau/sqrt(a)), z, z_star - epsilon, z_star + epsilon)`,"
    " with `abs(ztilde - z_star) <= epsilon`"
)
part = f"integral({integrand}, z, z_star - 1/4, z_star + 1/4)"
point = {"a": "0.3", "tau": "0.5", "n": 100, "k": 30}
window.confirm(
    "At `n = 100` and `epsilon = 1/4`, the window holds less than the exact likelihood",
    below([case.value(part, digits=10, **point) for case in CASES], [c.value("L_n", **point) for c in CASES], 10),
)
window

# %% [markdown]
# Condition A makes $\gamma$ Lipschitz, with a constant $L_\gamma$. Lemma 1(iii) does the same for $F_n''$, with
# $\kappa_a$. The paper's $\epsilon$ is small enough that neither changes by more than a factor of 2 in the window.
# $I_n$ is the Gaussian integral of (16), in closed form.

# %%
printed = {
    "gamma_star": "gamma(z_star + tau/sqrt(a))",
    "epsilon": "min(gamma_star/(2*L_gamma), -F_n''(z_star)/kappa_a)",
    "r_n": "epsilon*sqrt(-n*F_n''(z_star))",
    "I_n": "sqrt(pi)*erf(r_n)",
    "B_n": "gamma_star*exp(n*F_n(z_star))/(2*sqrt(-n*F_n''(z_star)))*I_n",
}
curved = [*given, "L_gamma > 0", "kappa_a > 0", "F_n''(z_star) < 0"]
bounds = "`0 < Abar < 1`; everywhere, `abs(gamma'(z)) <= L_gamma` and `abs(F_n'''(z)) <= kappa_a` (Conditions A and B)"
lower = Claim(
    "correlation.eq16",
    "The lower bound",
    curved,
    let=let | printed,
    assume=bounds,
    place="equation 16",
    uses=["correlation.eq15", "correlation.lemma1.iii", "correlation.lemma1.iv"],
)
lower.cite(
    "Mean value theorem", "a bound on a derivative is a Lipschitz constant. Lemma 1(iv) gives the curvature's sign"
)
lower.step("epsilon > 0")
curvature, weight = "F_n''(ztilde) >= 2*F_n''(z_star)", "gamma(z + tau/sqrt(a)) >= gamma_star/2"
lower.step(
    curvature,
    given=["abs(ztilde - z_star) <= epsilon", "abs(F_n''(ztilde) - F_n''(z_star)) <= kappa_a*abs(ztilde - z_star)"],
)
lower.step(
    weight,
    given=["abs(z - z_star) <= epsilon", "abs(gamma(z + tau/sqrt(a)) - gamma_star) <= L_gamma*abs(z - z_star)"],
)

# %% [markdown]
# So the integrand of (15) is at least a Gaussian, which we can integrate.

# %%
expanded = "exp(n*F_n(z_star))*exp(n*F_n''(ztilde)*(z - z_star)^2/2)"
lower.step(f"{line_15} = {expanded}")
height, gaussian = "gamma_star/2*exp(n*F_n(z_star))", "exp(n*F_n''(z_star)*(z - z_star)^2)"
lower.step(f"{expanded}*gamma(z + tau/sqrt(a)) >= {height}*{gaussian}", given=[curvature, weight])
lower.step("integral(exp(-z^2), z, -r_n, r_n) = I_n")
lower.step(f"{height}*integral({gaussian}, z, z_star - epsilon, z_star + epsilon) = B_n")
lower.argue("Integrating that bound over the window, (15) gives `L_n >= B_n`")

# %% [markdown]
# To test the bound we need its constants, and the proof uses them only in the window. There $L_\gamma = 2/5$ and
# $\kappa_a = 17c_a^3$ serve in all three cases: each window has $0.1 \le -c_a z \le 1$, which also keeps it off the
# Laplace kink.

# %%
constants = printed | {"L_gamma": "2/5", "B": "17", "kappa_a": "B*c_a^3"}
named, part_iii = [case.names | constants for case in CASES], ["correlation.lemma1.iii"]
claims = [
    Claim("correlation.eq16.case1", "The test's constants in Case 1", let=named[0], uses=part_iii),
    Claim("correlation.eq16.case2", "The test's constants in Case 2", let=named[1], uses=part_iii),
    Claim("correlation.eq16.case3", "The test's constants in Case 3", let=named[2], uses=part_iii),
]
for claim in claims:
    claim.step(
        "0.1 <= -c_a*(z_star + epsilon) < -c_a*(z_star - epsilon) <= 1", given=["a = 0.3", "tau = 0.5", "Abar = 0.3"]
    )
    claim.step("abs(diff(log(G(t)), t, 3)) <= B and abs(diff(log(1 - G(t)), t, 3)) <= B", given=["0.1 <= t <= 1"])
    claim.step("abs(gamma'(z)) <= L_gamma")
    claim.argue("So in the test's window, `abs(F_n'''(z)) <= kappa_a` and `abs(gamma'(z)) <= L_gamma`")
{claim.record.id: claim.verdict for claim in claims}

# %%
lower.confirm("The exact likelihood is over the bound", below(flat(along("B_n", constants)), flat(along("L_n")), 20))
lower

# %% [markdown]
# Taking logarithms gives (17).

# %%
line_17 = "F_n(z_star) - log(n)/(2*n) + log(gamma_star/(2*sqrt(-F_n''(z_star)))*I_n)/n"
gap = {"g(n, x)": "-log(n)/(2*n) + log(x)/n"}
slow = {"C_n": "gamma_star*sqrt(pi)/(2*sqrt(-F_n''(z_star)))", "d_n": "epsilon*sqrt(-F_n''(z_star))"}
logged = Claim(
    "correlation.eq17",
    "The lower bound, per bit",
    curved,
    let=let | printed | gap | slow,
    assume=bounds,
    place="equation 17",
    uses=["correlation.eq16"],
)
logged.step(f"log(B_n)/n = {line_17}")
logged.step("log(B_n)/n - F_n(z_star) = g(n, C_n*erf(d_n*sqrt(n)))", why="The gap to (14), for later")
logged.step("log(L_n)/n >= log(b)/n", given=["L_n >= b > 0"], why="The logarithm is increasing")
logged.argue(f"With `b = B_n`, (16) gives `log(L_n)/n >= {line_17}`")
logged.confirm("The exact likelihood is over the bound", below(flat(along(line_17, constants)), flat(exact), 20))
logged

# %% [markdown]
# ## The limits, (18) and (19)
#
# Given the factor $Y$, the bits are independent tosses of one coin. Its bias $U$ is derived from model (4).

# %%
truth = ["0 < a_star < 1"]
names = derived.names | {"x_Y": "(tau - sqrt(a_star)*Y)/sqrt(1 - a_star)"}
law = Claim("correlation.eq18", "The mean of the bits converges", truth, let=names, place="equation 18")
law.step(
    "if(sqrt(1 - a_star)*Y_i + sqrt(a_star)*Y > tau, 1, 0) = if(Y_i > x_Y, 1, 0)",
    why="A bit is 1 when its noise exceeds `x_Y`",
)
law.step("0 < U = 1 - G(x_Y) < 1")
law.cite(
    "Strong law of large numbers",
    "given `Y`, the bits are independent, each with mean `1 - G(x_Y)`. Fubini's theorem removes the condition",
)
law.argue("So `Abar` tends to `U = 1 - G(x_Y)` almost surely")

# %% [markdown]
# We simulate the model itself, with $a^\ast = 1/2$, $\tau = 0.5$ and the factor held at $Y = 0.2$.

# %%
rng = np.random.default_rng(18)
bits = [np.sqrt(0.5) * case.model().noise.sample(rng, 10**6) + np.sqrt(0.5) * 0.2 > 0.5 for case in CASES]
biases = [case.value("U", a_star="0.5", tau="0.5", Y="0.2") for case in CASES]
law.confirm("The mean of a million bits is `U`", averages(bits, biases))
law

# %%
limits = Claim(
    "correlation.eq19",
    "The limits of the peak's place, curvature and height",
    [*truth, "0 < a < 1", "Abar = U"],
    let=names | {"t": "-sqrt(a_star/(1 - a_star))*Y + tau/sqrt(1 - a_star)"},
    place="equation 19",
    uses=["correlation.eq18", "correlation.lemma1.iv"],
)
limits.cite(
    "Continuous mapping theorem",
    "by Lemma 1(iv) all three are continuous functions of `Abar` in (0, 1), which holds `U`."
    " So in the end `0 < Abar < 1`, and their limits are their values at `Abar = U`",
)
limits.step(
    "z_star = sqrt(1 - a)*(sqrt(a_star)*Y - tau)/sqrt(a*(1 - a_star))"
    " and F_n''(z_star) = -c_a^2*p(t)^2/((1 - G(t))*G(t)) < 0"
    " and F_n(z_star) = (1 - G(t))*log(1 - G(t)) + G(t)*log(G(t))"
)
limits

# %% [markdown]
# ## The proposition
#
# The bounds (14) and (17) differ by two terms, and both vanish.

# %%
line_6 = {"x_Y": names["x_Y"], "ell_Y": "(1 - G(x_Y))*log(1 - G(x_Y)) + G(x_Y)*log(G(x_Y))"}
result = Claim(
    "correlation.prop1",
    "Proposition 1",
    [*truth, "0 < a < 1"],
    let=names | line_6 | gap,
    assume="Conditions A and B",
    place="Proposition 1, equation 6",
    uses=["correlation.eq14", "correlation.eq17", "correlation.eq19"],
)
result.argue(
    "The gap from (14) to (17) is `g(n, C_n*erf(d_n*sqrt(n)))`. By (19), its `C_n` and `d_n` have positive limits."
    " So almost surely they stay above some `C > 0` and `d > 0` in the end"
)
result.step("C_n*erf(d_n*sqrt(n)) >= C*erf(d*sqrt(n)) > 0", given=["C_n >= C > 0", "d_n >= d > 0", "n >= 1"])
result.step(
    "limit(g(n, C*erf(d*sqrt(n))), n, oo) = 0",
    given=["C > 0", "d > 0"],
    why="So the gap between (17) and (14) closes",
)
result.step("F_n(z_star) = ell_Y and diff(F_n(z_star), a) = 0", given=["Abar = U"], why="The common limit")
result.argue("Hence `log(L_n)/n` tends almost surely to `ell_Y`, which is (6), and does not depend on `a`")
result.note("The printed proof closes with the bounds (14) and (15). It means (14) and (17)")

# %% [markdown]
# ### Against the exact likelihood
#
# Take the factor for which $U = 0.3$, and a sample with $\bar A = U$. The gap to (6) should be
# $-\frac{\log n}{2n} + \frac{c}{n} + o(1/n)$, where Laplace's method predicts $c$. The table shows $n$ times the gap,
# plus $\frac12 \log n$.

# %%
factor = {"a_star": "1/2", "Y": "(tau - sqrt(1 - a_star)*G_inv(0.7))/sqrt(a_star)"}
chosen = line_6 | factor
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
rate = {"m(x)": "x*log(1 - G(tau)) + (1 - x)*log(G(tau))"}
edge = Claim(
    "correlation.prop1.a0",
    "The limit at `a = 0`",
    truth,
    let=names | rate,
    place="Section 2.2",
    uses=["correlation.eq18"],
)
edge.step("f(z) = exp(n*m(k/n))*gamma(z)", given=["a = 0", "n >= 1", "0 <= k <= n"], why="The factor drops out")
edge.argue("`gamma` has mass 1, so `log(L_n(0))/n = m(Abar)`. By (18) this tends to `m(U)` almost surely")
edge.step("m(U) = -log(2)", given=["tau = G_inv(1/2)"])
edge.step("diff(m(U), Y) != 0", given=["G(tau) != 1/2"], why="Otherwise it is strictly monotone in the factor")
edge.argue("So at `a = 0` the limit of `log(L_n)/n` is `-log(2)` if `G(tau) = 1/2`, and is random if not")
point = {"a": 0, "tau": "0.5", "n": 1000, "k": 300}
rates = [case.value("m(Abar)", rate, **point) for case in CASES]
edge.confirm("`m(Abar)` is the exact value", agree([case.value("log(L_n)/n", **point) for case in CASES], rates, 19))
edge

# %% [markdown]
# ## What was taken on trust
#
# Taylor's theorem, the mean value theorem, the strong law and the continuous mapping theorem are cited, and prose joins
# the computed lines. Case 3 fails Condition B, so the printed proof does not cover it. The
# [conditions](02_conditions.ipynb) notebook shows that (6) holds there too.
#
# Next: [Proposition 2](05_proposition_2.ipynb).
