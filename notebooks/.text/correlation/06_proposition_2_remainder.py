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
# # Appendix C: the remainder of Proposition 2, with every constant
#
# [Proposition 2](05_proposition_2.ipynb) says that the scaled likelihood $S_n = L_n e^{-nF_n(z^\ast)}$ is its leading
# term plus $O_p(1/n)$. Appendix C proves it from scratch, and leaves three "absolute constants" unnamed.
# **Every line holds, (20) to (28), with $C_1 = 7/24$, $C_2 = 7/6$ and $C_3 = 21/4$.**
#
# Write $w(z) = \gamma(z + \tau/\sqrt a)$ for the weight, $D(z) = F_n(z^\ast) - F_n(z)$ for the depth below the peak,
# and $K = -F_n''(z^\ast)$. By [Lemma 1](03_lemma_1.ipynb), $S_n = \int e^{-nD(z)} w(z)\thinspace dz$. The proof cuts
# the part left of the peak at $z^\ast - \epsilon$, into a tail $J_1$ and a window $J_2$. In the window it takes the
# depth $\tilde z = D(z)$ as the variable. We follow it for any $F_n$ and $\gamma$, taking each line when it is needed.

# %%
from math import isqrt

import numpy as np
from scipy.integrate import fixed_quad
from scipy.stats import binom

from binseq_sym import Claim, Derivation, agree, below, decays
from binseq_sym.correlation.cases import CASES, Case
from binseq_sym.correlation.hypotheses import CONDITION_A, CONDITION_B, LOGISTIC, SAMPLE, SETTING, SMOOTH, TERM, scaled
from binseq_sym.correlation.symbolic.unknowns import ANY_PHASE, FACTOR_DENSITY
from binseq_sym.plots import curves, table

printed = {
    "w(z)": "gamma(z + tau/sqrt(a))",
    "D(z)": "F_n(z_star) - F_n(z)",
    "K": "-F_n''(z_star)",
    "epsilon": "-F_n''(z_star)/(2*kappa_a)",
    "Delta(s)": "F_n(z_star) - F_n(z_star - s)",
    "E(x)": "sqrt(pi)*erf(sqrt(x))",
}
abstract = {"F_n": ANY_PHASE, "gamma": FACTOR_DENSITY}
given = ["0 < a < 1", "kappa_a > 0", "F_n''(z_star) < 0"]
bounds = "`0 < Abar < 1`; everywhere, `abs(gamma'(z)) <= L_gamma` and `abs(F_n'''(z)) <= kappa_a` (Conditions A and B)"
phase = ["differentiable(F_n, 3)", "F_n'(z_star) = 0"]
curved = [*phase, *given[1:], "forall t: abs(F_n'''(t)) <= kappa_a"]
weight = ["0 < a < 1", "positive(gamma)", *CONDITION_A]
parabola = {"F_n(t)": "-t^2/2", "z_star": 0}
bell = parabola | {"kappa_a": 1, "gamma(t)": "phi(t)", "L_gamma": 1}
left = "z_star - epsilon <= z < z_star"

# %% [markdown]
# ## A case by hand
#
# If $F_n$ is the parabola $-Kz^2/2$ and the weight is 1, then $z = -\sqrt{2\tilde z/K}$, and the window holds
# $\int_0^\Delta e^{-n\tilde z}(2K\tilde z)^{-1/2}\thinspace d\tilde z = E(n\Delta)/\sqrt{2nK}$. Here
# $E(x) = \int_0^x e^{-z} z^{-1/2}\thinspace dz$, which rises to $\sqrt\pi$. The appendix shows that any other $F_n$
# and weight change this by $O(1/n)$.

# %%
hand = Claim(
    "correlation.appC.by-hand",
    "The window under a parabola",
    ["n >= 1", "K > 0", "epsilon > 0"],
    let={"E(x)": printed["E(x)"], "Delta": "K*epsilon^2/2"},
    states="integral(exp(-n*K*z^2/2), z, -epsilon, 0) = integral(exp(-n*ztilde)/sqrt(2*K*ztilde), ztilde, 0, Delta)"
    " = E(n*Delta)/sqrt(2*n*K)",
)
hand.conclude()
hand

# %% [markdown]
# ## The tests
#
# Each numbered line is also tested on three models that meet Conditions A and B: the paper's first two cases, and its
# third with logistic noise in place of Laplace's. We take $a = 0.3$, $\tau = 0.5$ and $\bar A = 0.3$. The
# [conditions](02_conditions.ipynb) notebook finds the best bounds; $L_\gamma = 2/5$ and $\kappa_a = \frac35 c_a^3$
# serve for all three.

# %%
cases = [*CASES[:2], Case("logistic", "t(5)")]
point = {"a": "0.3", "tau": "0.5", "Abar": "0.3"}
constants = {"L_gamma": "2/5", "B": "3/5", "kappa_a": "B*c_a^3"}
sizes = [30, 100, 1000]


def value(case, formula, **more):
    return case.value(formula, printed | constants, **(point | more))


def across(formula, shares=("1/100", "1/3", "2/3", "99/100")):
    """The formula in each model, at these shares of the way from the peak to the left end of the window."""
    return [value(c, formula, z=value(c, "z_star - s*epsilon", s=s)) for c in cases for s in shares]


def along(formula, **more):
    """The formula in each model, at each n."""
    return [value(case, formula, n=n, k=3 * n // 10, **more) for case in cases for n in sizes]


def ids(names):
    return [f"correlation.{name}" for name in names.split()]


# %% [markdown]
# ## The window, (22) and (25)
#
# The paper's Taylor forms are $D_2$ for the depth and $S_1$ for the slope, each at a value $v$ of $F_n''$.

# %%
printed |= {"D_2(v)": "-v*(z - z_star)^2/2", "S_1(v)": "v*(z - z_star)"}
on_way = "min(z, z_star) <= {} <= max(z, z_star)".format
depth, rise = "D(z) = D_2(F_n''({}))".format, "F_n'(z) = S_1(F_n''({}))".format
about = {"x": "z", "y": "z_star"}
taylor = Claim(
    "correlation.eq22",
    "The depth and the slope, near the peak",
    phase,
    let=printed | {"f(t)": "F_n'(t)"},
    states=f"(exists z_1: {on_way('z_1')} and {depth('z_1')}) and exists z_2: {on_way('z_2')} and {rise('z_2')}",
    example=parabola,
    place="equation 22",
)
taylor.obtain("s", f"{on_way('s')} and {depth('s')}", by={"taylor.2": {"f(t)": "F_n(t)"} | about})
mean_value = {"mean-value": {"f(t)": "f(t)"} | about}
taylor.obtain("u", f"{on_way('u')} and f(z) - f(z_star) = f'(u)*(z - z_star)", by=mean_value)
taylor.step(rise("u"))
taylor.conclude()
for needed in ("D(z)/D_2(1)", "F_n'(z)/S_1(1)"):
    taylor.confirm(
        f"`{needed}` lies between `F_n''(z)` and `F_n''(z_star)`, so `F_n''(t)` takes that value on the way",
        below(across(f"abs({needed} - (F_n''(z) - K)/2)"), across("abs(F_n''(z) + K)/2"), digits=19),
    )
taylor

# %% [markdown]
# The width $\epsilon = K/(2\kappa_a)$ keeps the curvature within half of its value at the peak, on both sides. The
# bound on the third derivative is Lemma 1(iii).

# %%
printed |= {"v_lo": "3/2*F_n''(z_star)", "v_hi": "1/2*F_n''(z_star)"}
change, allowed = "abs(F_n''(z) - F_n''(z_star))", "kappa_a*abs(z - z_star)"
steady = Claim(
    "correlation.eq25",
    "The curvature hardly changes in the window",
    [*curved, "abs(z - z_star) <= epsilon"],
    let=printed | {"f(t)": "F_n''(t)"},
    states="v_lo <= F_n''(z) <= v_hi < 0",
    example=parabola | {"kappa_a": 1, "z": 0},
    place="equation 25",
)
steady.obtain("u", f"{on_way('u')} and f(z) - f(z_star) = f'(u)*(z - z_star)", by=mean_value)
steady.step("abs(f'(u)) <= kappa_a")
steady.step(f"{change} <= {allowed} <= kappa_a*epsilon = K/2")
steady.conclude()
ends = ("-1", "-1/2", "1/2", "1")
suprema = [[case.model().conditions()[name].bound for case in cases] for name in "AB"]
steady.confirm(
    "The tests' constants exceed the suprema of Conditions A and B",
    below(suprema, [[value(case, name) for case in cases] for name in ("L_gamma", "B")], digits=9),
)
steady.confirm(
    "On both sides of the peak, the Lipschitz bound and (25)",
    below(
        [across(side, ends) for side in (change, "v_lo", "F_n''(z)")],
        [across(side, ends) for side in (allowed, "F_n''(z)", "v_hi")],
        digits=19,
    ),
)
steady

# %% [markdown]
# ## The tail, (20)
#
# Beyond the window the depth is at least $\Delta(\epsilon)$, its value at the window's end. That is at least
# $\delta = K^3/(16\kappa_a^2)$, so the tail is exponentially small. By (19), $\delta$ has a positive limit almost
# surely, so the bound below gives $J_1 = O_p(1/n)$. That last remark is not part of the checked statement.

# %%
printed |= {"delta": "K^3/(16*kappa_a^2)"}
rises = "forall s, t: s <= t <= z_star implies F_n(s) <= F_n(t)"
beyond = "integral({}, z, -oo, z_star - epsilon)".format
tail = Claim(
    "correlation.eq20",
    "The tail is at most a multiple of `1/n`",
    [*curved, rises, *weight[:2], "integral(gamma(z), z, -oo, oo) = 1", "n >= 1"],
    let=printed | {"J_1": beyond("exp(-n*D(z))*w(z)"), "e_n": "exp(-n*Delta(epsilon))"},
    states="0 <= J_1 <= e_n <= 1/(n*delta)",
    example=parabola | {"kappa_a": 1, "gamma(t)": "phi(t)"},
    place="equation 20",
    uses=ids("eq22 eq25"),
)
tail.step(
    "integral(w(z), z, -oo, oo) = 1",
    by=["only", {"change-of-variables": {"f(t)": "gamma(t)", "c": 1, "d": "tau/sqrt(a)"}}],
)
tail.step(
    f"1 = {beyond('w(z)')} + integral(w(z), z, z_star - epsilon, oo)",
    by=["only", 1, {"integral.split": {"f(t)": "w(t)", "m": "z_star - epsilon"}}],
)
tail.step(f"{beyond('w(z)')} <= 1", by=["only", 2])
tail.step("forall z < z_star - epsilon: 0 < exp(-n*D(z))*w(z) <= e_n*w(z)", why="`F_n` rises up to the peak", by="only")
tail.step(f"0 <= J_1 <= {beyond('e_n*w(z)')} = e_n*{beyond('w(z)')}", by=["only", 3, 4])
tail.obtain(
    "s",
    "z_star - epsilon <= s <= z_star and Delta(epsilon) = -F_n''(s)*epsilon^2/2",
    by=["only", {taylor: {"z": "z_star - epsilon"}}],
)
tail.step("Delta(epsilon) >= delta > 0", by=["only", {steady: {"z": "s"}}])
tail.step("exp(-n*u) <= 1/(n*v)", given=["u >= v > 0"], by="only")
tail.conclude(by=["only", 3, 5, 7, {8: {"u": "Delta(epsilon)", "v": "delta"}}])
tail.note("The printed bound has a stray dot before its integrand")
j_1 = along("integral(exp(-n*D(z))*w(z), z, z_star - 9, z_star - epsilon)", digits=10)
chain = [j_1, along("exp(-n*Delta(epsilon))"), along("exp(-n*delta)"), along("1/(n*delta)")]
tail.confirm("Arb's integral from `z_star - 9` obeys each of the three bounds", below(chain[:-1], chain[1:], digits=10))
tail

# %% [markdown]
# ## The function $h$, (23) and (24)
#
# In the variable $\tilde z$ the window's integrand is $e^{-n\tilde z} g(\tilde z)$, where $g = w/F_n'$. It blows up
# like $\tilde z^{-1/2}$ at the peak, so the paper works with $h = g\sqrt{\tilde z}$. We write $\eta(z)$ for $h$ as a
# function of $z$.

# %%
printed |= {"eta(z)": "w(z)/F_n'(z)*sqrt(D(z))", "h_0": "gamma(z_star + tau/sqrt(a))/sqrt(-2*F_n''(z_star))"}
start = Claim(
    "correlation.eq23",
    "The value of `h` at the peak",
    [*curved, *weight],
    let=printed | {"q(v_1, v_2)": "sqrt(-v_1/2)/(-v_2)"},
    states="limit(eta(z), z, z_star, left) = h_0",
    example=bell,
    place="equation 23",
    uses=ids("eq22"),
)
start.step(
    "sqrt(D_2(v_1))/S_1(v_2) = q(v_1, v_2)",
    given=["z < z_star", "v_1 < 0", "v_2 < 0"],
    why="So by (22), `eta(z) = w(z)*q(F_n''(z_1), F_n''(z_2))`",
)
start.step("w(z_star)*q(F_n''(z_star), F_n''(z_star)) = h_0")
start.argue(
    "`z_1` and `z_2` tend to `z_star` with `z`, and `w`, `q` and `F_n''(z)` are continuous",
    admits="limit(eta(z), z, z_star, left) = h_0",
)
start.note("The printed limit has a stray dot before its first factor")
gaps = [{10**j: value(c, "eta(z_star - 10^-j) - h_0", j=j) for j in range(2, 6)} for c in cases]
start.confirm("`eta(z)` tends to `h_0`, with an error of the order of `z_star - z`", decays(gaps, order=1))
start

# %% [markdown]
# By the chain rule $h'(\tilde z) = \eta'(z)/D'(z)$. The checker takes both derivatives, and compares with the two
# printed terms.

# %%
printed |= {
    "N(v, d, s)": "v*d + s^2/2",
    "Q_1(z)": "-gamma'(z + tau/sqrt(a))*D(z)/F_n'(z)^2",
    "Q_2(z)": "gamma(z + tau/sqrt(a))*N(F_n''(z), D(z), F_n'(z))/F_n'(z)^3",
}
slope = Claim(
    "correlation.eq24",
    "The derivative of `h`",
    ["0 < a < 1", "differentiable(F_n, 2)", "differentiable(gamma)", "F_n'(z) > 0", "D(z) > 0"],
    let=printed,
    states="eta'(z)/D'(z)*sqrt(D(z)) = Q_1(z) + Q_2(z)",
    example=parabola | {"z": -1, "gamma(t)": "phi(t)"},
    place="equation 24",
)
slope.conclude(why="By the chain rule, the left side is `h'(ztilde)*sqrt(ztilde)`")
quotients = across("(eta(z + 10^-20) - eta(z))/(D(z + 10^-20) - D(z))*sqrt(D(z))")
slope.confirm("A difference quotient of `h`", agree(quotients, across("Q_1(z) + Q_2(z)"), digits=15))
slope

# %% [markdown]
# ## Bounding both terms: (26), (a) and (b)
#
# In $Q_1$ the squares of $z - z^\ast$ cancel, and (25) does the rest.

# %%
printed |= {"B_1": "3*L_gamma/(-F_n''(z_star))"}
first = Claim(
    "correlation.eq26",
    "The first term is bounded",
    [*curved, *weight, left],
    let=printed,
    states="abs(Q_1(z)) <= B_1",
    example=bell | {"z": "-1/4"},
    place="equation 26",
    uses=ids("eq22 eq25"),
)
first.obtain("z_1", f"{on_way('z_1')} and {depth('z_1')}", by=["only", taylor])
first.obtain("z_2", f"{on_way('z_2')} and {rise('z_2')}", by=["only", taylor])
first.step(
    "v_lo <= F_n''(z_1) <= v_hi and v_lo <= F_n''(z_2) <= v_hi", by=["only", {steady: [{"z": "z_1"}, {"z": "z_2"}]}]
)
first.step("Q_1(z) = gamma'(z + tau/sqrt(a))*F_n''(z_1)/(2*F_n''(z_2)^2)", by=["only", 3])
first.step(
    "abs(s*v_1/(2*v_2^2)) <= B_1",
    given=["abs(s) <= L_gamma", "v_lo <= v_1 <= v_hi", "v_lo <= v_2 <= v_hi"],
    by="only",
)
first.conclude(by=["only", 3, 4, {5: {"s": "gamma'(z + tau/sqrt(a))", "v_1": "F_n''(z_1)", "v_2": "F_n''(z_2)"}}])
first.confirm(
    "Across the window, Condition A's bound and (26)",
    below([across("abs(w'(z))"), across("abs(Q_1(z))")], [across("L_gamma"), across("B_1")], digits=19),
)
first

# %% [markdown]
# In $Q_2$ the denominator is a cube, so the squares in the numerator $N$ must cancel each other. To see that, take the
# depth, the slope and the curvature one order further, each at a value $v$ of $F_n'''$.

# %%
printed |= {
    "D_3(v)": "-F_n''(z_star)*(z - z_star)^2/2 - v*(z - z_star)^3/6",
    "S_2(v)": "F_n''(z_star)*(z - z_star) + v*(z - z_star)^2/2",
    "V_1(v)": "F_n''(z_star) + v*(z - z_star)",
}
forms = ["D(z) = D_3", "F_n'(z) = S_2", "F_n''(z) = V_1"]
further = Claim(
    "correlation.appC.taylor",
    "The Taylor forms, one order further",
    phase,
    let=printed | {"g(t)": "F_n'(t)", "f(t)": "F_n''(t)"},
    states=" and ".join(f"(exists t: {on_way('t')} and {form}(F_n'''(t)))" for form in forms),
    example=parabola,
    place="Appendix C",
)
further.obtain("r", f"{on_way('r')} and D(z) = D_3(F_n'''(r))", by={"taylor.3": {"f(t)": "F_n(t)"} | about})
quadratic = "g(z) = g(z_star) + g'(z_star)*(z - z_star) + g''(s)*(z - z_star)^2/2"
further.obtain("s", f"{on_way('s')} and {quadratic}", by={"taylor.2": {"f(t)": "g(t)"} | about})
further.obtain("u", f"{on_way('u')} and f(z) - f(z_star) = f'(u)*(z - z_star)", by=mean_value)
further.step("F_n'(z) = S_2(F_n'''(s)) and F_n''(z) = V_1(F_n'''(u))")
further.conclude()
further

# %% [markdown]
# What is left of $N$ has two coefficients, and they give $C_1$ and $C_2$. Each is the largest value that its
# coefficient can take.

# %%
printed |= {
    "C_1": "7/24",
    "C_2": "7/6",
    "alpha(v_3, v_4, v_5)": "v_4^2/8 - v_3*v_5/6",
    "beta(v_3, v_4, v_5)": "v_3/6 - v_4/2 + v_5/2",
    "W(d)": "C_1*kappa_a^2*abs(d) + C_2*kappa_a*abs(F_n''(z_star))",
}
thirds = [f"abs(v_{j}) <= kappa_a" for j in (3, 4, 5)]
second = Claim(
    "correlation.appC.bound-a",
    "Inequality (a), with `C_1 = 7/24` and `C_2 = 7/6`",
    [*curved, *weight, left, rise("z_2"), "F_n''(z_2) < 0"],
    let=printed,
    states="abs(Q_2(z)) <= w(z)*W(z - z_star)/abs(F_n''(z_2))^3",
    example=bell | {"z": "-1/4"},
    place="Appendix C, inequality (a)",
    uses=ids("appC.taylor"),
)
second.step(
    "N(V_1(v_5), D_3(v_3), S_2(v_4)) = (z - z_star)^3*(alpha(v_3, v_4, v_5)*(z - z_star) + beta(v_3, v_4, v_5)*K)"
)
second.step("abs(alpha(v_3, v_4, v_5)) <= alpha(kappa_a, kappa_a, -kappa_a) = C_1*kappa_a^2", given=thirds)
second.step("abs(beta(v_3, v_4, v_5)) <= beta(kappa_a, -kappa_a, kappa_a) = C_2*kappa_a", given=thirds)
second.step(
    "abs(x*d + y*K) <= C_1*kappa_a^2*abs(d) + C_2*kappa_a*K = W(d)",
    given=["abs(x) <= C_1*kappa_a^2", "abs(y) <= C_2*kappa_a"],
    why="So the bracket `b` in the first step has `abs(b) <= W(z - z_star)`",
)
second.step(
    "abs(w(z)*(z - z_star)^3*b/S_1(v_2)^3) = w(z)*abs(b)/abs(v_2)^3",
    given=["z < z_star", "v_2 < 0"],
    why="By (22) this is `abs(Q_2(z))`",
)
second.argue(
    "Put in the three Taylor forms, whose values of the third derivative are at most `kappa_a`",
    admits="abs(Q_2(z)) <= w(z)*W(z - z_star)/abs(F_n''(z_2))^3",
)
middle = across("w(z)*W(z - z_star)/abs(F_n'(z)/S_1(1))^3")
second.confirm("Across the window, with `F_n''(z_2)` from (22)", below(across("abs(Q_2(z))"), middle, digits=19))
second

# %% [markdown]
# Each of the three factors of that bound has a worst value in the window. Their product is exactly the printed bound,
# with $C_3 = 2C_1 + 4C_2$.

# %%
printed |= {
    "C_3": "21/4",
    "B_2": "C_3*(-L_gamma*F_n''(z_star) + 2*kappa_a*gamma(z_star + tau/sqrt(a)))/F_n''(z_star)^2",
    "w_hi": "w(z_star) + L_gamma*epsilon",
}
third = Claim(
    "correlation.appC.bound-b",
    "Inequality (b), with `C_3 = 21/4`",
    [*curved, *weight, "abs(z - z_star) <= epsilon", "abs(z_2 - z_star) <= epsilon"],
    let=printed,
    states="w(z)*W(z - z_star)/abs(F_n''(z_2))^3 <= B_2",
    example=bell | {"z": 0, "z_2": 0},
    place="Appendix C, inequality (b)",
    uses=ids("eq25"),
)
third.step("abs(w(z) - w(z_star)) <= L_gamma*abs(z - z_star) and L_gamma >= abs(gamma'(0))", by="only")
third.step("0 < w(z) <= w_hi", by=["only", 1])
third.step("0 < W(z - z_star) <= W(epsilon)", by="only")
third.step("F_n''(z_2) <= v_hi < 0", by=["only", {steady: {"z": "z_2"}}])
third.step("r*s/abs(u)^3 <= x*y/abs(v)^3", given=["0 < r <= x", "0 < s <= y", "u <= v < 0"], by="only")
third.step("w_hi*W(epsilon)/abs(v_hi)^3 = B_2 and C_3 = 2*C_1 + 4*C_2", by="only")
worst = {"r": "w(z)", "x": "w_hi", "s": "W(z - z_star)", "y": "W(epsilon)", "u": "F_n''(z_2)", "v": "v_hi"}
third.conclude(by=["only", 2, 3, 4, {5: worst}, 6])
third.confirm("Across the window", below(middle, across("B_2"), digits=19))
third

# %% [markdown]
# ## The window's integral, (21) and (27)
#
# So $|h'(\tilde z)|\sqrt{\tilde z} \le M = B_1 + B_2$. The paper prints (21) before it knows this, but needs it there:
# it is what makes $h'$ integrable at 0. First we settle $E$, and its tail $V$.

# %%
printed |= {"V(x)": "sqrt(pi)*erfc(sqrt(x))", "V_hi(x)": "sqrt(2*pi)*exp(-x/2)"}
kernel = "integral(exp(-z)/sqrt(z), z, {}, {})".format
incomplete = Claim(
    "correlation.appC.incgamma",
    "The tail of `E`",
    ["x >= 0"],
    let=printed,
    states=f"{kernel('x', 'oo')} <= V_hi(x)",
    place="Appendix C",
)
incomplete.step(f"{kernel(0, 'x')} = E(x) and {kernel('x', 'oo')} = V(x)", given=["x > 0"])
incomplete.step(f"{kernel('x', 'oo')} = V(x)", given=["x = 0"])
incomplete.step("erfc(s) <= sqrt(2)*exp(-s^2/2)", given=["s >= 0"], by="only")
incomplete.step("V(x) <= V_hi(x)", by=["only", {3: {"s": "sqrt(x)"}}])
incomplete.conclude()
tails = [[value(cases[0], side, x=x) for x in (0, "1/10", 1, 10, 1000)] for side in ("V(x)", "V_hi(x)")]
incomplete.confirm("From `x = 0` to 1000", below(*tails, digits=19))
incomplete

# %%
printed |= {"M": "B_1 + B_2", "I_side(s)": "h_0/sqrt(n)*E(n*Delta(s))"}
window = Claim(
    "correlation.eq21",
    "The window is a Gaussian part and a rest",
    [*given, "n >= 1"],
    let=abstract | printed,
    assume=bounds,
    place="equation 21",
    uses=ids("lemma1.ii eq23 eq24 eq26 appC.bound-a appC.bound-b appC.incgamma"),
)
window.step(
    "exp(-n*D(z))*eta(z)/sqrt(D(z))*abs(D'(z)) = exp(n*(F_n(z) - F_n(z_star)))*w(z)",
    given=["F_n'(z) > 0", "D(z) > 0"],
    why="`ztilde = D(z)` falls from `Delta(epsilon)` to 0, so `J_2` is the integral of `exp(-n*ztilde)*g(ztilde)`",
)
window.step(
    "h(ztilde)/sqrt(ztilde) = h(0)/sqrt(ztilde) + sqrt(ztilde)*(h(ztilde) - h(0))/ztilde"
    " and diff(h(t*ztilde)/ztilde, t) = h'(t*ztilde)",
    given=["function(h)", "ztilde > 0"],
)
window.cite(
    "Fundamental theorem of calculus",
    "`h` is continuous at 0, and `abs(h'(u)) <= M/sqrt(u)` is integrable."
    " So `g(ztilde) = h(0)/sqrt(ztilde) + sqrt(ztilde)*integral(h'(t*ztilde), t, 0, 1)`",
)
window.step(
    "h_0*integral(exp(-n*ztilde)/sqrt(ztilde), ztilde, 0, Delta(epsilon)) = I_side(epsilon)",
    given=["Delta(epsilon) > 0"],
)
window.cite("Fubini's theorem", "the same bound lets the two integrals of the other term be swapped")
window.argue(
    "Hence `J_2 = I_side(epsilon) + R`, where"
    " `R = integral(integral(exp(-n*ztilde)*h'(t*ztilde)*sqrt(ztilde), ztilde, 0, Delta(epsilon)), t, 0, 1)`"
)

# %% [markdown]
# To test this we compute $R$ from the printed formula (24). With $t\tilde z = D(z)$, one of its two integrals is a
# difference of values of $E$, and Gauss's rule does the other. Arb computes $J_2$ from its definition.

# %%
inner = "(Q_1(z) + Q_2(z))*F_n'(z)/sqrt(D(z))*(E(n*Delta(epsilon)) - E(n*D(z)))/sqrt(n)"


def gauss(case, formula, width, n):
    """The formula's integral over z, from so far left of the peak up to it."""
    low, high = (float(value(case, end, n=n)) for end in (f"z_star - {width}", "z_star"))
    return fixed_quad(lambda nodes: [float(value(case, formula, n=n, z=z)) for z in nodes], low, high, n=24)[0]


rests = [gauss(case, inner, "epsilon", n) for case in cases for n in sizes]
j_2 = "integral(exp(-n*D(z))*w(z), z, z_star - epsilon, z_star)"
window.confirm("`R` is the difference", agree(rests, along(f"{j_2} - I_side(epsilon)", digits=10), digits=8))
window

# %%
printed |= {"R_hi": "2*M/n"}
small = Claim(
    "correlation.eq27",
    "The rest is of order `1/n`",
    [*given, "n >= 1", "L_gamma > 0"],
    let=abstract | printed,
    assume=bounds,
    place="equation 27",
    uses=ids("eq19 eq21 eq24 eq26 appC.bound-b"),
)
small.step("abs(q_1 + q_2) <= M", given=["abs(q_1) <= B_1", "abs(q_2) <= B_2"], why="By (24), (26) and (b)")
small.step(
    "abs(exp(-n*ztilde)*v*sqrt(ztilde)) <= m*exp(-n*ztilde)/sqrt(t)",
    given=["0 < t <= 1", "ztilde > 0", "abs(v)*sqrt(t*ztilde) <= m"],
    why="So `v = h'(t*ztilde)` and `m = M` may be put in",
)
small.step("(B_1 + B_2)*integral(1/sqrt(t), t, 0, 1)*integral(exp(-n*ztilde), ztilde, 0, oo) = R_hi")
small.argue(
    "So the double integral of (21) has `abs(R) <= R_hi`. By (19), `M` has a finite limit almost surely."
    " Hence `R = O_p(1/n)`"
)
small.confirm("The computed `R` obeys the bound", below(np.abs(rests), along("R_hi"), digits=8))

# %% [markdown]
# The order is exact: $nR$ tends to twice the value of (24) at the peak, as the table shows. The constant $M$ is
# generous. At these $n$, the part of $J_2$ more than $16/\sqrt n$ from the peak is far below the last digit.

# %%
large = [10**3, 10**5, 10**7, 10**9]
exact = {
    c: {n: gauss(c, "exp(-n*D(z))*w(z)", "16/sqrt(n)", n) - value(c, "I_side(epsilon)", n=n) for n in large}
    for c in cases
}
limits = {c: value(c, "2*(Q_1(z_star - 10^-9) + Q_2(z_star - 10^-9))", digits=10) for c in cases}
small.confirm(
    "`n*R` tends to twice the value of (24) at the peak", decays(exact.values(), order=1, constant=limits.values())
)
caps = {n: min(value(c, "R_hi", n=n) for c in cases) for n in large}
small.confirm(
    "The least of the three bounds holds up to `n = 10^9`",
    below([abs(exact[c][n]) for c in cases for n in large], [caps[n] for _ in cases for n in large], digits=5),
)
columns = {c: {n: n * exact[c][n] for n in large} | {"limit": limits[c], "`2*M`": value(c, "2*M")} for c in cases}
table(columns, digits=4)

# %%
caption = "The double integral $R$ of (21) falls like $1/n$, well under the bound (27)"
curves(
    {case: {n: abs(r) for n, r in exact[case].items()} for case in cases},
    x="$n$",
    y="$|R|$",
    log="xy",
    dashed={"the least of the three bounds $2M/n$": caps},
    description=caption,
)

# %%
small

# %% [markdown]
# ## Both sides of the peak
#
# The paper treats the right side by "similar arguments". A reflection makes it the same argument.

# %%
printed |= {"I": "I_side(epsilon) + I_side(-epsilon)", "S_hi": "2*(exp(-n*delta) + R_hi)"}
mirror = {"Fhat(z)": "F_n(2*z_star - z)", "what(z)": "w(2*z_star - z)"}
both = Claim(
    "correlation.appC.both-sides",
    "The scaled likelihood is `I`, to order `1/n`",
    [*given, "n >= 1", "L_gamma > 0"],
    let=abstract | printed | mirror,
    assume=bounds,
    place="Appendix C",
    uses=ids("lemma1.i lemma1.iv eq18 eq20 eq21 eq27"),
)
both.step(
    "Fhat''(z_star) = -K and what(z_star) = w(z_star) and Fhat(z_star) - Fhat(z_star - s) = Delta(-s)"
    " and Fhat'''(z) = -F_n'''(2*z_star - z) and what'(z) = -w'(2*z_star - z)",
    why="The mirror images have the same peak and bounds, and so the same `epsilon`, `delta`, `h_0` and `M`",
)
twice = "2*m"
both.step(
    f"abs((x + I_side(epsilon)) + (y + I_side(-epsilon)) - I) <= {twice}",
    given=["abs(x) <= m", "abs(y) <= m", "Delta(epsilon) > 0", "Delta(-epsilon) > 0"],
    why="`x` and `y` are the values of `J_1 + R` on the two sides",
)
both.step(f"S_hi = {twice}", given=["m = exp(-n*delta) + R_hi"], why="By (20) and (27), this `m` serves")
both.argue(
    "So `abs(S_n - I) <= S_hi` whenever `0 < Abar < 1`, which by (18) has a probability that tends to 1."
    " Hence `S_n = I + O_p(1/n)`"
)
whole, right = "L_n*exp(-n*F_n(z_star))", "integral(exp(-n*D(z))*w(z), z, z_star, z_star + 9)"
sums = np.sum([j_1, along(j_2, digits=10), along(right, digits=10)], axis=0)
both.confirm("`J_1`, `J_2` and the right side add up to the exact `S_n`", agree(sums, along(whole), digits=9))
both.confirm(
    "The right side is within `S_hi/2` of `I_side(-epsilon)`",
    below(along(f"abs({right} - I_side(-epsilon))", digits=8), along("S_hi/2"), digits=8),
)
error = f"{whole} - I"
both.confirm("The exact likelihood obeys the bound", below(along(f"abs({error})"), along("S_hi"), digits=19))
both.confirm(
    "The two rests cancel, so that the error is in fact of order `n^(-3/2)`",
    decays([{n: value(c, error, n=n, k=3 * n // 10) for n in large} for c in cases], order="3/2"),
)
both

# %% [markdown]
# ## From the mean to its limit, (28)
#
# It remains to replace $\bar A$ by its limit $U$, and each $E$ by $\sqrt\pi$. The errors are $I_1$ and $I_2$. From
# here on $F_n$, $z^\ast$ and $U$ are those derived from the model, and $x$ and $y$ stand for $n\Delta(\pm\epsilon)$.

# %%
printed |= {
    "x_Y": "(tau - sqrt(a_star)*Y)/sqrt(1 - a_star)",
    "c_tau": "(sqrt(1 - a_star) - sqrt(1 - a))*tau/sqrt(a*(1 - a_star))",
    "P": "gamma(sqrt(a_star/(1 - a_star))/c_a*Y + c_tau)/c_a*sqrt(2*pi*(1 - G(x_Y))*G(x_Y)/(n*p(x_Y)^2))",
    "H(u)": "sqrt(u*(1 - u))*gamma(-G_inv(1 - u)/c_a + tau/sqrt(a))/p(G_inv(1 - u))",
    "I_1(x, y)": "(H(Abar) - H(1 - G(x_Y)))*(E(x) + E(y))/(c_a*sqrt(2*n))",
    "I_2(x, y)": "H(1 - G(x_Y))*(V(x) + V(y))/(c_a*sqrt(2*n))",
}
derived = Derivation().names
truth = ["0 < a < 1", "0 < a_star < 1", "n >= 1", "0 < Abar < 1"]
depths = "n*Delta(epsilon), n*Delta(-epsilon)"


def typical(formula, sizes):
    """In each model, at the factor for which U = 1/5, and with the mean one standard deviation above U."""
    at = {"a_star": "1/2", "Y": "sqrt(1/2) - G_inv(4/5)"}
    return [{n: value(c, formula, n=n, Abar=f"1/5 + 2/(5*{isqrt(n)})", **at) for n in sizes} for c in cases]


def listed(formula):
    return [list(column.values()) for column in typical(formula, [25, 100, 225])]


# %%
printed |= {"c_1": "2*sqrt(pi)/(c_a*sqrt(2*n))", "miss(t)": "2*exp(-2*t^2)"}
moved = Claim(
    "correlation.appC.I1",
    "Moving the mean costs `O_p(1/n)`",
    truth,
    let=derived | printed | {"s": "G_inv(1 - u)", "r": "-s/c_a + tau/sqrt(a)"},
    assume="Conditions A and B",
    place="Appendix C",
    uses=ids("eq18 appC.incgamma"),
)
moved.step(
    "I_1(x, y) = c_1*(H(Abar) - H(U))*(E(x) + E(y))/(2*sqrt(pi))",
    given=["x >= 0", "y >= 0"],
    why="Each `E` is from 0 to `sqrt(pi)`, so `abs(I_1) <= c_1*abs(H(Abar) - H(U))`",
)
moved.step("H'(u)/H(u) = (1 - 2*u)/(2*u*(1 - u)) + gamma'(r)/(c_a*gamma(r)*p(s)) + p'(s)/p(s)^2", given=["0 < u < 1"])
moved.argue(
    "Condition A bounds `gamma'(r)`, and Condition B makes `p'(s)` continuous. So near `U`, which is inside (0, 1),"
    " `H` has some Lipschitz constant `L_H`, which depends on `Y` alone"
)
moved.cite(
    "Hoeffding's inequality",
    "given `Y` the bits are independent, so `abs(Abar - U) > t/sqrt(n)` has probability at most `miss(t)`",
)
moved.step("c_1*L_H*t/sqrt(n) = sqrt(2*pi)*L_H*t/(c_a*n) and limit(miss(t), t, oo) = 0")
moved.argue("Outside that event, `abs(I_1) <= sqrt(2*pi)*L_H*t/(c_a*n)` for large `n`. Hence `I_1 = O_p(1/n)`")
moved.note("The printed proof calls `H` continuously differentiable. Condition A makes it Lipschitz, which is enough")
moved.confirm("The bound on `I_1`", below(listed(f"abs(I_1({depths}))"), listed("c_1*abs(H(Abar) - H(U))"), digits=19))
levels, ones = [0.25, 0.5, 1, 2, 4], np.arange(901)
misses = [binom.pmf(ones, 900, 0.5)[abs(ones - 450) > 30 * t].sum() for t in levels]
moved.confirm(
    "Hoeffding's bound, against the law of 900 fair bits",
    below(misses, [value(cases[0], "miss(t)", t=t) for t in levels], digits=10),
)
moved

# %%
printed |= {"c_2": "H(U)/(c_a*sqrt(2*n))"}
cut = Claim(
    "correlation.appC.I2",
    "Completing the integrals costs `O_p(1/n)`",
    truth,
    let=derived | printed,
    assume=bounds,
    place="Appendix C",
    uses=ids("eq19 eq20 appC.incgamma"),
)
cut.step("I_2(x, y) = c_2*(V(x) + V(y)) and c_2 > 0", given=["x >= 0", "y >= 0"])
cut.step(
    "V_hi(x) + V_hi(y) <= 2*V_hi(n*d)",
    given=["x >= n*d", "y >= n*d"],
    why="As in (20), `d` may be `delta`, which has a positive limit almost surely",
)
cut.step("limit(n*V_hi(n*d), n, oo) = 0", given=["d > 0"])
cut.argue("So `0 < I_2 <= 2*c_2*V_hi(n*delta)`, and `n*I_2` tends to 0 almost surely. Hence `I_2 = O_p(1/n)`")
cut.note(
    "The printed proof calls the limits of `Delta(epsilon)` and `Delta(-epsilon)` non-degenerate."
    " It needs them to be positive, and they are"
)
cut.confirm("The bound on `I_2`", below(listed(f"I_2({depths})"), listed("2*c_2*V_hi(n*delta)"), digits=19))
cut

# %% [markdown]
# Together they give (28), whose printed term is $P$.

# %%
needed = ("epsilon", "Delta(s)", "E(x)", "h_0")
halves = {"kappa_a": "B*c_a^3", "I": "h_0/sqrt(n)*(E(n*Delta(epsilon)) + E(n*Delta(-epsilon)))"}
last = Claim(
    "correlation.eq28",
    "`I` is the leading term, to order `1/n`",
    [*SETTING, *CONDITION_A, *CONDITION_B, "B > 0"],
    let=scaled(Derivation()) | SAMPLE | TERM | {name: printed[name] for name in needed} | halves,
    states="I = P_n + O_p(1/n, n)",
    example=[LOGISTIC | {"a_star": "1/2"}, "a = 1/2"],
    place="equation 28",
    uses=ids("prop2.term"),
)
with last.suppose("t_1 <= t <= t_2"):
    last.step("G'(t) = p(t)", by=["only", {"density.derivative": {"X": "Y[1]", "f(t)": "p(t)"}}])
last.step(SMOOTH[1], by=["only", 1])
last.step(
    "n*(T_n - P_n) = O_p(1, n)",
    why="Moving the mean to its limit",
    by=["only", {2: {"t_1": "x_Y - 1", "t_2": "x_Y + 1"}}, {"correlation.prop2.term": {"r(t)": 1}}],
)
last.argue("Completing each `E` to `sqrt(pi)` is exponentially cheap, as for `I_2`", admits="n*(I - T_n) = O_p(1, n)")
last.conclude(by=["only", 3, 4, {"errors-add": {"r[n]": "n", "X[n]": "I", "Y[n]": "T_n", "Z[n]": "P_n"}}])
last.note(
    "The printed proof calls (28) equivalent to `I_1 - I_2 = O_p(1/n)`. When all the bits agree the two differ by `P`,"
    " but that event's probability tends to 0"
)
last.confirm("The identity", agree(listed("I - P"), listed(f"I_1({depths}) - I_2({depths})"), digits=18))
predicted = [column[1] for column in typical("sqrt(2*pi*U*(1 - U))*H'(U)/c_a", [1])]
last.confirm(
    "For a typical sample, `n*(I - P)` tends to `sqrt(2*pi*U*(1 - U))*H'(U)/c_a`",
    decays(typical("I - P", [10**4, 10**6, 10**8, 10**10]), order=1, constant=predicted),
)
last

# %% [markdown]
# Next: [Theorem 1](07_theorem_1.ipynb).
