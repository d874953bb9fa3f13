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

from binseq_sym import Claim, Derivation, agree, below, decays
from binseq_sym.correlation.cases import CASES, Case
from binseq_sym.correlation.hypotheses import (
    CONDITION_A,
    CONDITION_B,
    LOGISTIC,
    QUANTILE,
    SAMPLE,
    SETTING,
    SMOOTH,
    TERM,
    scaled,
)
from binseq_sym.plots import curves, table

printed = {
    "w(z)": "gamma(z + tau/sqrt(a))",
    "D(z)": "F_n(z_star) - F_n(z)",
    "K": "-F_n''(z_star)",
    "epsilon": "K/(2*kappa_a)",
    "Delta(s)": "F_n(z_star) - F_n(z_star - s)",
    "E(x)": "sqrt(pi)*erf(sqrt(x))",
}
given = ["0 < a < 1", "kappa_a > 0", "F_n''(z_star) < 0"]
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


def without(*names):
    """The definitions, with these names left as variables."""
    return {name: formula for name, formula in printed.items() if name not in names}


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
# $\delta = K^3/(16\kappa_a^2)$, so the tail is exponentially small. The order in probability comes later, with the
# sample.

# %%
printed |= {"delta": "K^3/(16*kappa_a^2)"}
deep = "Delta(epsilon) >= delta and Delta(-epsilon) >= delta and delta > 0"
edges = Claim(
    "correlation.appC.depth",
    "The depth at both ends of the window",
    [*curved, "K = -F_n''(z_star)"],
    let=without("K"),
    states=deep,
    example=parabola | {"kappa_a": 1, "K": 1},
    uses=ids("eq22 eq25"),
)
for name, end in [("s", "z_star - epsilon"), ("u", "z_star + epsilon")]:
    form = f"abs({name} - z_star) <= epsilon and D({end}) = -F_n''({name})*epsilon^2/2"
    edges.obtain(name, form, by=["only", {taylor: {"z": end}}])
    edges.step(f"D({end}) >= delta > 0", by=["only", {steady: {"z": name}}])
edges.conclude(by=["only", 2, 4])
edges

# %%
rises = "forall s, t: s <= t <= z_star implies F_n(s) <= F_n(t)"
beyond = "integral({}, z, -oo, z_star - epsilon)".format
printed |= {"J_1": beyond("exp(-n*D(z))*w(z)")}
tail = Claim(
    "correlation.eq20.bound",
    "The tail is at most a multiple of `1/n`",
    [*curved, "K = -F_n''(z_star)", rises, *weight[:2], "integral(gamma(z), z, -oo, oo) = 1", "n >= 1"],
    let=without("K") | {"e_n": "exp(-n*Delta(epsilon))"},
    states="0 <= J_1 <= e_n <= 1/(n*delta)",
    example=parabola | {"kappa_a": 1, "K": 1, "gamma(t)": "phi(t)"},
    place="Appendix C",
    uses=ids("appC.depth"),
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
tail.step("Delta(epsilon) >= delta > 0", by=["only", edges])
tail.step("exp(-n*u) <= 1/(n*v)", given=["u >= v > 0"], by="only")
tail.conclude(by=["only", 3, 5, 6, {7: {"u": "Delta(epsilon)", "v": "delta"}}])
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
printed |= {"eta(z)": "w(z)/F_n'(z)*sqrt(D(z))", "h_0": "gamma(z_star + tau/sqrt(a))/sqrt(2*K)"}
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
# it is what makes $h'$ integrable at 0. We define $h$ by $h(D(z)) = \eta(z)$ in the window, and $h(0) = h_0$.
# First we settle $E$, and its tail $V$.

# %%
printed |= {"V(x)": "sqrt(pi)*erfc(sqrt(x))", "V_hi(x)": "sqrt(2*pi)*exp(-x/2)"}
kernel = "integral(exp(-z)/sqrt(z), z, {}, {})".format
incomplete = Claim(
    "correlation.appC.incgamma",
    "The tail of `E`",
    ["x >= 0"],
    let=printed,
    states=f"{kernel(0, 'x')} = E(x) and {kernel('x', 'oo')} = V(x) <= V_hi(x)",
    place="Appendix C",
)
for case in ("x > 0", "x = 0"):
    incomplete.step(f"{kernel(0, 'x')} = E(x) and {kernel('x', 'oo')} = V(x)", given=[case])
incomplete.step("erfc(s) <= sqrt(2)*exp(-s^2/2)", given=["s >= 0"], by="only")
incomplete.step("V(x) <= V_hi(x)", by=["only", {3: {"s": "sqrt(x)"}}])
incomplete.conclude()
tails = [[value(cases[0], side, x=x) for x in (0, "1/10", 1, 10, 1000)] for side in ("V(x)", "V_hi(x)")]
incomplete.confirm("From `x = 0` to 1000", below(*tails, digits=19))
incomplete

# %%
over = "integral({}, ztilde, 0, Delta(epsilon))".format
slice_ = "exp(-n*ztilde)*h'(t*ztilde)*sqrt(ztilde)"
printed |= {
    "M": "B_1 + B_2",
    "I_side(n, s)": "h_0/sqrt(n)*E(n*Delta(s))",
    "J_2": "integral(exp(-n*D(z))*w(z), z, z_star - epsilon, z_star)",
    "R_hi": "2*M/n",
}
with_h = {
    "given": [*curved, *weight, "n >= 1", "function(h)", "h(0) = h_0", f"forall z: {left} implies h(D(z)) = eta(z)"],
    "let": printed | {"R": f"integral({over(slice_)}, t, 0, 1)"},
    "example": bell | {"tau": 0, "h(t)": "exp(-t)/(2*sqrt(pi))"},
}
window = Claim(
    "correlation.eq21",
    "The window is a Gaussian part and a rest",
    states="J_2 = I_side(n, epsilon) + R",
    place="equation 21",
    uses=ids("appC.depth"),
    **with_h,
)
entire, main = "exp(-n*ztilde)*h(ztilde)/sqrt(ztilde)", "h_0*exp(-n*ztilde)/sqrt(ztilde)"
rest = "exp(-n*ztilde)*(h(ztilde) - h_0)/sqrt(ztilde)"
window.step("Delta(epsilon) > 0", by=["only", {edges: {"K": "K"}}])
window.step(
    "exp(-n*D(z))*eta(z)/sqrt(D(z))*abs(D'(z)) = exp(-n*D(z))*w(z)", given=["F_n'(z) > 0", "D(z) > 0"], by="only"
)
window.cite(
    "Integration by substitution",
    "`ztilde = D(z)` falls from `Delta(epsilon)` to 0 across the window",
    admits=f"J_2 = {over(entire)}",
)
window.cite(
    "The fundamental theorem of calculus, and Fubini's theorem",
    "`h` is continuous at 0 by (23), and `abs(h'(u)) <= M/sqrt(u)` is integrable."
    " So `h(ztilde) - h_0 = ztilde*integral(h'(t*ztilde), t, 0, 1)`, and the two integrals may be swapped",
    admits=f"{over(rest)} = R",
)
window.step("integral(c*exp(-n*u)/sqrt(u), u, 0, x) = c/sqrt(n)*E(n*x)", given=["x > 0"], by="only")
window.step(f"{over(main)} = I_side(n, epsilon)", by=["only", 1, {5: {"c": "h_0", "x": "Delta(epsilon)"}}])
window.step(f"{over(entire)} = {over(main)} + {over(rest)}", by=["only", 1, 3, 4, 6])
window.conclude(by=["only", 3, 4, 6, 7])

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
window.confirm("`R` is the difference", agree(rests, along("J_2 - I_side(n, epsilon)", digits=10), digits=8))
window

# %%
double = Claim(
    "correlation.eq27.integral",
    "The double integral of a slope that is at most `m/sqrt(u)`",
    ["n >= 1", "x > 0", "m >= 0", "function(h)", "forall 0 < u < x: abs(h'(u))*sqrt(u) <= m"],
    let={"f(t, u)": "exp(-n*u)*h'(t*u)*sqrt(u)"},
    states="abs(integral(integral(f(t, u), u, 0, x), t, 0, 1)) <= 2*m/n",
    example={"h(t)": 0},
)
with double.suppose("0 < t < 1"):
    with double.suppose("0 < u < x"):
        double.step("abs(h'(t*u))*sqrt(t*u) <= m", by="only")
        double.step("abs(f(t, u)) <= m/sqrt(t)*exp(-n*u)", by=["only", 1])
    double.step("integral(m/sqrt(t)*exp(-n*u), u, 0, x) = m/sqrt(t)*(1 - exp(-n*x))/n <= m/(n*sqrt(t))", by="only")
    inner_bound = {"integral-distance": {"f(u)": "f(t, u)", "g(u)": 0, "h(u)": "m/sqrt(t)*exp(-n*u)", "a": 0, "b": "x"}}
    double.step("abs(integral(f(t, u), u, 0, x)) <= m/(n*sqrt(t))", by=["only", 2, 3, inner_bound])
double.step("integral(m/(n*sqrt(t)), t, 0, 1) = 2*m/n", by="only")
outer = {"f(t)": "integral(f(t, u), u, 0, x)", "g(t)": 0, "h(t)": "m/(n*sqrt(t))", "a": 0, "b": 1}
double.conclude(by=["only", 4, 5, {"integral-distance": outer}])
double

# %%
small = Claim(
    "correlation.eq27",
    "The rest is at most a multiple of `1/n`",
    states="abs(R) <= R_hi",
    place="equation 27",
    uses=ids("appC.depth eq27.integral eq24 eq26 appC.bound-a appC.bound-b"),
    **with_h,
)
small.step("Delta(epsilon) > 0", by=["only", {edges: {"K": "K"}}])
small.argue(
    "Each such `u` is `D(z)` for one `z` in the window, where (24), (26), (a) and (b) apply",
    given=["0 < u < Delta(epsilon)"],
    admits="abs(h'(u))*sqrt(u) <= M",
)
small.step("M >= 0", by=["only", 1, {2: {"u": "Delta(epsilon)/2"}}])
small.conclude(by=["only", 1, 2, 3, {double: {"x": "Delta(epsilon)", "m": "M"}}])
small.confirm("The computed `R` obeys the bound", below(np.abs(rests), along("R_hi"), digits=8))

# %% [markdown]
# By (19), $M$ has a finite limit almost surely, so $R = O_p(1/n)$; that remark is not part of the checked statement.
# The order is exact: $nR$ tends to twice the value of (24) at the peak, as the table shows. The constant $M$ is
# generous. At these $n$, the part of $J_2$ more than $16/\sqrt n$ from the peak is far below the last digit.

# %%
large = [10**3, 10**5, 10**7, 10**9]
exact = {
    c: {n: gauss(c, "exp(-n*D(z))*w(z)", "16/sqrt(n)", n) - value(c, "I_side(n, epsilon)", n=n) for n in large}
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
# ## At the observed mean, and (20)
#
# From here on $F_n$, $z^\ast$ and $U$ are those derived from the model, and $\kappa_a = c_a^3 B$. At any mean strictly
# between 0 and 1, this $F_n$ is a phase of the kind studied above, and its $\delta$ is a function $d$ of the mean.

# %%
printed |= {"K_0(m)": "c_a^2*p(G_inv(1 - m))^2/(m*(1 - m))", "d(m)": "K_0(m)^3/(16*kappa_a^2)"}
fixed = scaled(Derivation()) | printed | {"kappa_a": constants["kappa_a"], "K": "K_0(Abar)"}
noise = ["increasing(G)", "forall t: 0 < G(t) < 1", "positive(p)", "forall t: G'(t) = p(t)"]
regular = [*noise, *QUANTILE, *CONDITION_B, "B > 0", "0 < a < 1"]
logistic = {name: LOGISTIC[name] for name in ("G(t)", "p(t)", "G_inv(u)", "B")}
mixed = "0 < Abar < 1"
shape = Claim(
    "correlation.appC.phase",
    "The model's phase meets the hypotheses above",
    [*(fact for fact in regular if fact != noise[3]), mixed, "G'(x) = p(x)"],
    let=fixed | {"x": "G_inv(1 - Abar)"},
    states="F_n'(z_star) = 0 and -F_n''(z_star) = K > 0 and (forall t: abs(F_n'''(t)) <= kappa_a)",
    example=logistic | {"Abar": "1/2"},
    uses=ids("lemma1.iii"),
)
shape.step("F_n'(z_star) = 0 and -F_n''(z_star) = K > 0", by="only")
shape.conclude(by=["only", 1, "correlation.lemma1.iii"])
shape

# %%
low = "Delta(epsilon) >= d(Abar) and Delta(-epsilon) >= d(Abar) and d(Abar) > 0"
own = {name: name for name in ("F_n(t)", "z_star", "kappa_a", "K")}
floor = Claim(
    "correlation.appC.depth.model",
    "So its window is at least `d(Abar)` deep",
    [*regular, mixed],
    let=fixed,
    states=low,
    example=logistic,
    uses=ids("appC.depth appC.phase"),
)
floor.conclude(by=["only", shape, {edges: own}])
floor

# %% [markdown]
# Now let the bits come from the model. Their mean tends to $U$, which is inside $(0, 1)$, and $d$ is continuous and
# positive there. Under Conditions A and B, that is all we need to turn each bound into an order in probability.

# %%
observed = {
    "given": [*SETTING, *CONDITION_A, *CONDITION_B, "B > 0"],
    "let": fixed | SAMPLE,
    "example": [LOGISTIC | {"a_star": "1/2"}, "a = 1/2"],
}
facts = Claim(
    "correlation.appC.setting",
    "What the model gives",
    states=" and ".join(f"({fact})" for fact in (*noise[:2], noise[3], "0 < U < 1", "G_inv(1 - U) = x_Y"))
    + f" and eventually n: {mixed}",
    uses=ids("prop1.cdf eq18 eq19.values"),
    **observed,
)
facts.step("increasing(G) and forall t: 0 < G(t) < 1", by=["only", "correlation.prop1.cdf"])
facts.step("G'(t) = p(t)", by=["only", {"density.derivative": {"X": "Y[1]", "f(t)": "p(t)"}}])
facts.step("0 < U < 1 and G_inv(1 - U) = x_Y", by=["only", "correlation.eq19.values"])
inside = {"limit.inside": {"x[n]": "Abar", "L": "U", "a": 0, "b": 1}}
facts.step(f"eventually n: {mixed}", by=["only", 3, "correlation.eq18", inside])
facts.conclude(by=["only", 1, 2, 3, 4])
facts

# %%
tight = Claim(
    "correlation.appC.depth.sample",
    "The window does not flatten as `n` grows",
    states="1/d(Abar) = O_p(1, n)",
    uses=ids("eq18 appC.setting"),
    **observed,
)
tight.step("0 < U < 1 and increasing(G)", by=["only", facts])
inverse = {"continuous.inverse": {"f(t)": "G(t)", "g(t)": "G_inv(t)", "a": 0, "b": 1}}
with tight.suppose("0 < u < 1"):
    tight.step("continuous(G_inv, 1 - u)", by=["only", 1, inverse])
    tight.step("continuous(1/d(m), m, u)", by=["only", 2])
mapping = {"limit.mapping": {"L": "U", "x[n]": "Abar", "g(t)": "1/d(t)"}}
tight.step("1/d(Abar) -> 1/d(U) as n -> oo", by=["only", 1, {3: {"u": "U"}}, "correlation.eq18", mapping])
tight.step("1/d(Abar) -> 1/d(U) in probability as n -> oo", by=["only", 4])
tight.conclude(by=["only", 5, {"tight.probability": {"X[n]": "1/d(Abar)", "X": "1/d(U)"}}])
tight


# %%
def in_the_end(claim, line, step):
    """What a step shows of each sample whose bits are not all alike holds for all large n."""
    carry = {"limit.eventually": {"A(n)": mixed, "B(n)": line}}
    return claim.step(f"eventually n: {line}", by=["only", facts, step, carry])


def under(claim, term, cap, tight_cap, hints):
    """A term is O_p(1/n) if the hints put n times its size under a cap that is O_p(1)."""
    line = f"abs(n*{term}) <= {cap}"
    each = claim.step(f"{mixed} implies {line}", given=["n in 1..oo"], by=["only", *hints])
    finally_under = {"tight.finally": {"X[n]": f"n*{term}", "Y[n]": cap}}
    claim.conclude(by=["only", in_the_end(claim, line, each), tight_cap, finally_under])


# %%
thin = "abs(n*J_1) <= 1/d(Abar)"
far = Claim(
    "correlation.eq20.model",
    "The bound on the tail, for the model's phase",
    [*regular, "positive(gamma)", "integral(gamma(z), z, -oo, oo) = 1", "n >= 1"],
    let=fixed | {"l(u)": "Abar*log(1 - u) + (1 - Abar)*log(u)"},
    states=f"{mixed} implies {thin}",
    example=logistic | {"gamma(t)": "phi(t)"},
    uses=ids("eq20.bound appC.phase"),
)
with far.suppose(mixed):
    far.step("l(v) <= l(u)", given=["1 - Abar <= u <= v < 1"], by="only")
    with far.suppose("s <= t <= z_star"):
        far.step("1 - Abar = G(G_inv(1 - Abar)) <= G(-c_a*t) <= G(-c_a*s)", by="only")
        far.step("F_n(s) <= F_n(t)", by=["only", 2, {1: {"u": "G(-c_a*t)", "v": "G(-c_a*s)"}}])
    far.step(rises, by=["only", 3])
    far.step(
        "F_n'(z_star) = 0 and -F_n''(z_star) = K > 0 and (forall t: abs(F_n'''(t)) <= kappa_a)", by=["only", shape]
    )
    far.step("0 <= J_1 <= 1/(n*delta)", by=["only", 4, 5, {tail: own}])
    far.step(thin, by=["only", 5, 6])
far.conclude(by=["only", 7])
far

# %%
order = Claim(
    "correlation.eq20",
    "The tail is of order `1/n`",
    states="n*J_1 = O_p(1, n)",
    place="equation 20",
    uses=ids("appC.setting appC.depth.sample eq20.model"),
    **observed,
)
under(order, "J_1", "1/d(Abar)", tight, [facts, {far: {"Abar": "Abar"}}])
order

# %% [markdown]
# ## From the mean to its limit, (28)
#
# The two windows together give the paper's $I$, and (28) says that $I$ is the printed term $P$, to order $1/n$. To get
# from one to the other, replace $\bar A$ by its limit $U$, and each $E$ by $\sqrt\pi$. The errors are $I_1$ and $I_2$.

# %%
unless_alike = "if(0 < Abar and Abar < 1, {}, 0)".format
printed |= {
    "x_Y": SAMPLE["x_Y"],
    "c_tau": "(sqrt(1 - a_star) - sqrt(1 - a))*tau/sqrt(a*(1 - a_star))",
    "P": "gamma(sqrt(a_star/(1 - a_star))/c_a*Y + c_tau)/c_a*sqrt(2*pi*(1 - G(x_Y))*G(x_Y)/(n*p(x_Y)^2))",
    "H(u)": "sqrt(u*(1 - u))*gamma(-G_inv(1 - u)/c_a + tau/sqrt(a))/p(G_inv(1 - u))",
    "e(n, x, y)": "(E(n*x) + E(n*y))/(c_a*sqrt(2*n))",
    "v(n, x, y)": "(V(n*x) + V(n*y))/(c_a*sqrt(2*n))",
    "Delta_l": "Delta(epsilon)",
    "Delta_r": "Delta(-epsilon)",
    "I": unless_alike("h_0/sqrt(n)*(E(n*Delta_l) + E(n*Delta_r))"),
    "I_1": unless_alike("(H(Abar) - H(U))*e(n, Delta_l, Delta_r)"),
    "I_2": unless_alike("H(U)*v(n, Delta_l, Delta_r)"),
    "P_n": TERM["P_n"].replace("y(a)", TERM["y(a)"]),
    "c_1": "sqrt(2*pi)/c_a",
    "c_2": "4*sqrt(pi)/c_a",
}
fixed = printed | fixed
observed["let"] = fixed | SAMPLE


def typical(formula, sizes):
    """In each model, at the factor for which U = 1/5, and with the mean one standard deviation above U."""
    at = {"a_star": "1/2", "Y": "sqrt(1/2) - G_inv(4/5)"}
    return [{n: value(c, formula, n=n, Abar=f"1/5 + 2/(5*{isqrt(n)})", **at) for n in sizes} for c in cases]


def listed(formula):
    return [list(column.values()) for column in typical(formula, [25, 100, 225])]


sizes_of = Claim(
    "correlation.appC.brackets",
    "The brackets of `I_1` and `I_2`",
    ["0 < a < 1", "n >= 1", "x >= r", "y >= r", "r > 0"],
    let=fixed,
    states="0 <= n*e(n, x, y) <= c_1*sqrt(n) and 0 <= n*v(n, x, y) <= c_2/r and e(n, x, y) + v(n, x, y) = c_1/sqrt(n)",
    uses=ids("appC.incgamma"),
)
sizes_of.step("0 <= n*e(n, x, y) <= c_1*sqrt(n)", why="Each `E` is from 0 to `sqrt(pi)`", by="only")
with sizes_of.suppose("s >= r"):
    sizes_of.step("exp(-n*s/2) <= 2/(n*r)", by="only")
    sizes_of.step("0 <= V(n*s) <= V_hi(n*s) <= 2*sqrt(2*pi)/(n*r)", by=["only", 2, {incomplete: {"x": "n*s"}}])
sizes_of.step("0 <= n*v(n, x, y) <= c_2/(r*sqrt(n)) <= c_2/r", by=["only", {3: [{"s": "x"}, {"s": "y"}]}])
sizes_of.step("e(n, x, y) + v(n, x, y) = c_1/sqrt(n)", by="only")
sizes_of.conclude(by=["only", 1, 4, 5])
sizes_of

# %% [markdown]
# Next come the printed identity and bounds. We add two lines for later use: a bound on $I_1$ with no absolute value on
# its right, and the distance from $I$ to Laplace's term $T_n$, through the term $P_n$ of (7).

# %%
shift = "sqrt(n)*(H(Abar) - H(U))"
split, bound_1, bound_2 = (
    "n*(I - P) = n*I_1 - n*I_2",
    f"abs(n*I_1) <= abs(c_1*({shift}))",
    "abs(n*I_2) <= c_2*H(U)*(1/d(Abar))",
)
cap, total = f"c_1*({shift})", "n*(T_n - P_n) - (n*I_1 - n*I_2)"
square = f"1 + ({cap})*({cap})"
lines = [split, f"abs(n*I_1) <= {square}", bound_2, f"n*(T_n - I) = {total}"]
centre = ["positive(gamma)", "0 < a_star < 1", "n >= 1", "0 < U < 1", "G_inv(1 - U) = x_Y"]
bare = ["function(G)", "function(G_inv)", "positive(p)", "0 < a < 1", "B > 0"]
errors = Claim(
    "correlation.appC.errors",
    "The two errors and a bound on each, for any depths of at least `d(Abar)`",
    [*bare, *centre, mixed, "Delta_l >= d(Abar)", "Delta_r >= d(Abar)"],
    let={name: formula for name, formula in fixed.items() if name not in ("Delta_l", "Delta_r")},
    states=" and ".join([*lines, bound_1]),
    example={"G(t)": "1/2", "G_inv(t)": 0, "p(t)": 1, "tau": 0, "Y": 0, "a": "1/2", "Abar": "1/2", "B": 2},
    uses=ids("appC.brackets"),
)
e, v = "e(n, Delta_l, Delta_r)", "v(n, Delta_l, Delta_r)"
errors.step("d(Abar) > 0 and H(U) > 0 and h_0 = H(Abar)/(c_a*sqrt(2))", by="only")
errors.step("P = H(U)*(c_1/sqrt(n))", by="only")
errors.step(f"I = H(Abar)*{e} and I_1 = (H(Abar) - H(U))*{e} and I_2 = H(U)*{v}", by=["only", 1])
at_depths = {sizes_of: {"x": "Delta_l", "y": "Delta_r", "r": "d(Abar)"}}
errors.step("n*(i - q) = n*j - n*l", given=["i = h*s", "j = (h - u)*s", "l = u*t", "q = u*c", "s + t = c"], by="only")
parts = {"i": "I", "j": "I_1", "l": "I_2", "q": "P", "h": "H(Abar)", "u": "H(U)", "s": e, "t": v, "c": "c_1/sqrt(n)"}
errors.step(split, by=["only", 1, 2, 3, at_depths, {4: parts}])
for line in (bound_1, bound_2):
    errors.step(line, by=["only", 1, at_depths])
errors.step("u <= 1 + s*s", given=["u <= abs(s)"], by="only")
errors.step(lines[1], by=["only", 6, {8: {"u": "abs(n*I_1)", "s": cap}}])
errors.step("P_n = P", why="The terms of (7) and (28). So Laplace's term `T_n` can be compared with `I`", by="only")
errors.step("n*(t - i) = n*(t - q) - s", given=["n*(i - r) = s", "q = r"], by="only")
errors.step(lines[3], by=["only", 5, 10, {11: {"t": "T_n", "i": "I", "q": "P_n", "r": "P", "s": "n*I_1 - n*I_2"}}])
errors.conclude(by=["only", 5, 6, 7, 9, 12])
errors

# %%
pieces = Claim(
    "correlation.appC.pieces",
    "The model's depths are such",
    [*regular, *centre],
    let=fixed,
    states=" and ".join(f"({mixed} implies {line})" for line in lines),
    example=logistic | {"tau": 0, "Y": 0},
    uses=ids("appC.depth.model appC.errors"),
)
with pieces.suppose(mixed):
    pieces.step(low, by=["only", floor])
    for line in lines:
        pieces.step(line, by=["only", 1, {errors: {"Delta_l": "Delta_l", "Delta_r": "Delta_r"}}])
pieces.conclude(by=["only", 2, 3, 4, 5])
pieces.confirm("The identity", agree(listed("I - P"), listed("I_1 - I_2"), digits=18))
for name, line in [("I_1", bound_1), ("I_2", bound_2)]:
    pieces.confirm(f"The bound on `{name}`", below(*map(listed, line.split(" <= ")), digits=19))
pieces

# %% [markdown]
# By Hoeffding's inequality and the slope of $H$, [the notebook on Proposition 2](05_proposition_2.ipynb) shows that
# $H(\bar A) - H(U) = O_p(n^{-1/2})$. That settles $I_1$.

# %%
sampled = {pieces: {"Abar": "Abar", "Y": "Y"}}
near_peak = {"t_1": "x_Y - 1", "t_2": "x_Y + 1"}
moved = Claim(
    "correlation.appC.I1",
    "Moving the mean costs `O_p(1/n)`",
    states="n*I_1 = O_p(1, n)",
    place="Appendix C",
    uses=ids("prop2.moved appC.setting appC.pieces"),
    **observed,
)
moved.step(SMOOTH[1], by=["only", facts])
moved.step(f"{shift} = O_p(1, n)", by=["only", {1: near_peak}, {"correlation.prop2.moved": {"r(t)": 1}}])
moved.step(f"c_1*({shift}) = O_p(1, n)", by=["only", 2, {"tight.product": {"X[n]": "c_1", "Y[n]": shift}}])
moved.step(f"{square} = O_p(1, n)", by=["only", 3, {"tight.product": {"X[n]": cap, "Y[n]": cap}}])
under(moved, "I_1", square, 4, [facts, sampled])
moved.note("The printed proof calls `H` continuously differentiable. Condition A gives it a slope, which is enough")
moved

# %%
cut = Claim(
    "correlation.appC.I2",
    "Completing the integrals costs `O_p(1/n)`",
    states="n*I_2 = O_p(1, n)",
    place="Appendix C",
    uses=ids("appC.setting appC.depth.sample appC.pieces"),
    **observed,
)
cut.step("c_2*H(U) = O_p(1, n)", by=["only", facts, "tight.constant"])
product = {"tight.product": {"X[n]": "c_2*H(U)", "Y[n]": "1/d(Abar)"}}
cut.step("c_2*H(U)*(1/d(Abar)) = O_p(1, n)", by=["only", 1, tight, product])
under(cut, "I_2", "c_2*H(U)*(1/d(Abar))", 2, [facts, sampled])
cut.note(
    "The printed proof calls the limits of `Delta(epsilon)` and `Delta(-epsilon)` non-degenerate."
    " It needs them to be positive, and they are"
)
cut

# %%
last = Claim(
    "correlation.eq28",
    "`I` is the leading term, to order `1/n`",
    states="I = P + O_p(1/n, n)",
    place="equation 28",
    uses=ids("appC.setting appC.pieces appC.I1 appC.I2"),
    **observed,
)
last.step(f"{mixed} implies {split}", given=["n in 1..oo"], by=["only", facts, sampled])
in_the_end(last, split, 1)
last.step("n*I_1 - n*I_2 = O_p(1, n)", by=["only", moved, cut])
alike = {"tight.ends-alike": {"X[n]": "n*(I - P)", "Y[n]": "n*I_1 - n*I_2"}}
last.step("n*(I - P) = O_p(1, n)", by=["only", 2, 3, alike])
last.step("n*(P - P) = O_p(1, n)", by=["only", facts, {"tight.equal": {"X[n]": "n*(P - P)", "Y[n]": 0}}])
last.conclude(by=["only", 4, 5, {"errors-add": {"r[n]": "n", "X[n]": "I", "Y[n]": "P", "Z[n]": "P"}}])
last.note(
    "The printed proof calls (28) equivalent to `I_1 - I_2 = O_p(1/n)`. When all the bits agree the two differ by `P`,"
    " but that event's probability tends to 0"
)
predicted = [column[1] for column in typical("sqrt(2*pi*U*(1 - U))*H'(U)/c_a", [1])]
last.confirm(
    "For a typical sample, `n*(I - P)` tends to `sqrt(2*pi*U*(1 - U))*H'(U)/c_a`",
    decays(typical("I - P", [10**4, 10**6, 10**8, 10**10]), order=1, constant=predicted),
)
last

# %% [markdown]
# ## Both sides of the peak
#
# The paper treats the right side by "similar arguments", and so finds $S_n = I + O_p(1/n)$. A reflection makes it the
# same argument.

# %%
mirror = Claim(
    "correlation.appC.mirror",
    "The mirror images have the same peak and bounds",
    ["0 < a < 1", "differentiable(F_n, 3)", "differentiable(gamma)"],
    let=printed | {"Fhat(z)": "F_n(2*z_star - z)", "what(z)": "w(2*z_star - z)"},
    states="Fhat''(z_star) = -K and what(z_star) = w(z_star) and Fhat(z_star) - Fhat(z_star - s) = Delta(-s)"
    " and Fhat'''(z) = -F_n'''(2*z_star - z) and what'(z) = -w'(2*z_star - z)",
)
mirror.conclude(why="So they have the same `epsilon`, `delta`, `h_0` and `M`")
mirror

# %% [markdown]
# By (20) and (27), the two sides together should then miss $I$ by at most $S_{hi}$, and we test that. The proof below
# takes another road, which avoids the gaps of (21) and (27): $S_n$ is near
# [Laplace's term](18_error_bound.ipynb) $T_n$, that is near $P$, and $I_1$ and $I_2$ lead from $P$ to $I$.

# %%
printed |= {"S_hi": "2*(exp(-n*delta) + R_hi)"}
both = Claim(
    "correlation.appC.both-sides",
    "The scaled likelihood is `I`, to order `1/n`",
    states="S_n = I + O_p(1/n, n)",
    place="Appendix C",
    uses=ids("laplace.sample prop2.term appC.setting appC.pieces appC.I1 appC.I2"),
    **observed,
)
both.step(SMOOTH[1], by=["only", facts])
for name, error in [("laplace.sample", "S_n - T_n"), ("prop2.term", "T_n - P_n")]:
    both.step(f"n*({error}) = O_p(1, n)", by=["only", {1: near_peak}, {f"correlation.{name}": {"r(t)": 1}}])
both.step(f"{total} = O_p(1, n)", by=["only", 3, moved, cut])
both.step(f"{mixed} implies {lines[3]}", given=["n in 1..oo"], by=["only", facts, sampled])
in_the_end(both, lines[3], 5)
both.step("n*(T_n - I) = O_p(1, n)", by=["only", 4, 6, {"tight.ends-alike": {"X[n]": "n*(T_n - I)", "Y[n]": total}}])
both.conclude(by=["only", 2, 7, {"errors-add": {"r[n]": "n", "X[n]": "S_n", "Y[n]": "T_n", "Z[n]": "I"}}])
whole, right = "L_n*exp(-n*F_n(z_star))", "integral(exp(-n*D(z))*w(z), z, z_star, z_star + 9)"
sums = np.sum([j_1, along("J_2", digits=10), along(right, digits=10)], axis=0)
both.confirm("`J_1`, `J_2` and the right side add up to the exact `S_n`", agree(sums, along(whole), digits=9))
both.confirm(
    "The right side is within `S_hi/2` of `I_side(n, -epsilon)`",
    below(along(f"abs({right} - I_side(n, -epsilon))", digits=8), along("S_hi/2"), digits=8),
)
error = f"{whole} - I"
both.confirm("The exact likelihood obeys the bound", below(along(f"abs({error})"), along("S_hi"), digits=19))
both.confirm(
    "The two rests cancel, so that the error is in fact of order `n^(-3/2)`",
    decays([{n: value(c, error, n=n, k=3 * n // 10) for n in large} for c in cases], order="3/2"),
)
both

# %% [markdown]
# Next: [Theorem 1](07_theorem_1.ipynb).
