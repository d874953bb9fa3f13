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
# # Beyond the paper: the error of Laplace's method, for every sample size
#
# Laplace's method approximates the scaled likelihood $S_n = L_n(a)\thinspace e^{-nF_n(z^\ast)}$ by a term $T_n$. We
# prove a bound on its error, with explicit constants, for every $n$ and every mean $\bar A$ in an interval:
#
# $$|S_n - T_n| \le C/n + e^{-nK\epsilon^2/4}.$$
#
# It asks for Condition A, but for Condition B only near the peak. So it covers the Laplace noise too.
# [Proposition 2](05_proposition_2.ipynb) follows from it, with none of Appendix C.

# %%
from binseq_sym import Claim, Derivation, below
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import (
    CONDITION_A,
    LOGISTIC,
    QUANTILE,
    SAMPLE,
    SETTING,
    SMOOTH,
    WINDOW,
    formulas,
    scaled,
)
from binseq_sym.plots import curves, table

derived = Derivation()


def ids(names):
    return [f"correlation.{name}" for name in names.split()]


# %% [markdown]
# ## Any phase with one peak
#
# Let $F$ peak at $x$, with curvature $-K$ there, and let $B$ bound its third derivative within $\epsilon$ of $x$. Write
# $D$ for the depth below the peak, and $Q$ for its parabola. Taylor's theorem bounds their difference by $R$.

# %%
parabola = {"D(t)": "F(x) - F(t)", "Q(t)": "K*(t - x)^2/2", "R(t)": "B*abs(t - x)^3/6"}
near = "abs(t - x) <= epsilon"
curved = ["function(F)", "F'(x) = 0", "F''(x) = -K", "K > 0", "epsilon > 0", "B > 0", "2*B*epsilon <= 3*K"]
curved += [f"forall t: {near} implies abs(F'''(t)) <= B"]
gauss = {"F(t)": "-t^2/2", "x": 0, "K": 1, "B": 1, "epsilon": 1}
close = "abs(D(t) - Q(t)) <= R(t) and D(t) >= Q(t)/2"
taylor = Claim(
    "correlation.laplace.taylor",
    "Near its peak, the phase is nearly a parabola",
    curved,
    let=parabola,
    states=f"forall t: {near} implies {close}",
    example=gauss,
)
cubic = "F(x) + F'(x)*(t - x) + F''(x)*(t - x)^2/2 + F'''(v)*(t - x)^3/6"
with taylor.suppose(near):
    about_peak = {"taylor.3": {"f(t)": "F(t)", "x": "t", "y": "x"}}
    taylor.obtain("v", f"min(t, x) <= v <= max(t, x) and F(t) = {cubic}", by=about_peak)
    taylor.step("abs(F'''(v)) <= B")
    taylor.step("abs(D(t) - Q(t)) <= R(t)")
    taylor.step("R(t) <= Q(t)/2", why="The window is narrow enough for this", by="only")
    taylor.step("D(t) >= Q(t)/2", by=["only", 3, 4])
taylor.conclude(by=["only", 3, 5])
taylor

# %%
falls = ["forall s, t: s <= t <= x implies F(s) <= F(t)", "forall s, t: x <= s <= t implies F(t) <= F(s)"]
far = Claim(
    "correlation.laplace.far",
    "Beyond the window, the phase stays low",
    [*curved, *falls],
    let=parabola,
    states="abs(t - x) > epsilon implies D(t) >= K*epsilon^2/4",
    example=gauss,
    uses=ids("laplace.taylor"),
)
for side, end in [("<", "x - epsilon"), (">", "x + epsilon")]:
    far.step(f"t {side} {end} implies D(t) >= D({end}) >= K*epsilon^2/4", by=["only", taylor])
far.conclude(by=["only", 1, 2])
far

# %% [markdown]
# The integrand is $f = e^{-nD}w$, for a density $w$ whose slope is at most $L_w$. Laplace's method replaces it by $g$,
# which has the parabola for the depth, and the weight frozen at the peak. In the window the two differ by at most $h$.

# %%
product = Claim(
    "correlation.laplace.product",
    "Changing the depth and the weight together",
    ["n > 0", "v > 0", "abs(u - v) <= l", "q >= 0", "d >= q/2", "abs(d - q) <= r"],
    states="abs(exp(-n*d)*u - exp(-n*q)*v) <= (l + v*n*r)*exp(-n*q/2)",
)
product.step("exp(-x) - exp(-y) <= (y - x)*exp(-x)")
product.step("abs(exp(-x) - exp(-y)) <= abs(x - y)*exp(-b)", given=["x >= b", "y >= b"])
product.step("abs(exp(-n*d) - exp(-n*q)) <= n*r*exp(-n*q/2)", by=["only", {2: {"x": "n*d", "y": "n*q", "b": "n*q/2"}}])
product.step("abs(exp(-n*d)*(u - v)) <= l*exp(-n*q/2)", by="only")
product.conclude(by=["only", 3, 4])
product

# %%
weight = ["positive(w)", "integral(w(t), t, -oo, oo) = 1", "forall t: abs(w'(t)) <= L_w"]
parts = parabola | {
    "f(t)": "exp(-n*D(t))*w(t)",
    "g(t)": "exp(-n*Q(t))*w(x)",
    "h(t)": "(L_w*abs(t - x) + w(x)*n*R(t))*exp(-n*Q(t)/2)",
}
terms = {
    "S": "integral(exp(-n*(F(x) - F(t)))*w(t), t, -oo, oo)",
    "T": "w(x)*sqrt(2*pi/(n*K))",
    "C": "4*L_w/K + 8*w(x)*B/(3*K^2)",
    "e_n": "exp(-n*K*epsilon^2/4)",
}
setting = {"let": parts | terms, "example": gauss | {"w(t)": "phi(t)", "L_w": 1}}
within = "abs(f(t) - g(t)) <= h(t) + e_n*w(t)"
pointwise = Claim(
    "correlation.laplace.integrand",
    "The integrand is nearly Gaussian",
    [*curved, *falls, *weight, "n > 0"],
    states=f"forall t: {within}",
    uses=ids("laplace.taylor laplace.far laplace.product"),
    **setting,
)
pointwise.step("abs(w(t) - w(x)) <= L_w*abs(t - x)", by="only")
values = {"u": "w(t)", "v": "w(x)", "l": "L_w*abs(t - x)", "d": "D(t)", "q": "Q(t)", "r": "R(t)"}
with pointwise.suppose(near):
    pointwise.step(close, by=["only", taylor])
    pointwise.step("abs(f(t) - g(t)) <= h(t) <= h(t) + e_n*w(t)", by=["only", 1, 2, {product: values}])
slant = "L_w*abs(t - x)*exp(-n*Q(t)/2)"
with pointwise.suppose("abs(t - x) > epsilon"):
    pointwise.step("0 < f(t) <= e_n*w(t)", by=["only", far])
    pointwise.step("exp(-n*Q(t)) <= e_n and exp(-n*Q(t)) <= exp(-n*Q(t)/2)", by="only")
    pointwise.step(f"0 < g(t) <= e_n*w(t) + {slant} and 0 <= {slant} <= h(t)", by=["only", 1, 5])
    pointwise.step(within, by=["only", 4, 6])
pointwise.conclude(by=["only", 3, 7])
pointwise

# %% [markdown]
# It remains to integrate.

# %%
line = "integral({}, t, -oo, oo)".format
method = Claim(
    "correlation.laplace.bound",
    "Laplace's method, with its error",
    [*curved, *falls, *weight, "n > 0"],
    states="abs(S - T) <= C/n + e_n",
    uses=ids("laplace.integrand"),
    **setting,
)
method.step(f"{line('g(t)')} = T", why="Gauss's integral", by="only")
method.step(f"{line('h(t)')} = C/n", by="only")
method.step(f"{line('h(t) + e_n*w(t)')} = C/n + e_n", by=["only", 2])
method.step(
    f"abs(S - {line('g(t)')}) <= {line('h(t) + e_n*w(t)')}",
    by=["only", 1, 3, pointwise, {"integral-distance": {"f(t)": "f(t)", "g(t)": "g(t)", "h(t)": "h(t) + e_n*w(t)"}}],
)
method.conclude(by=["only", 1, 3, 4])
method

# %% [markdown]
# ## The phase and the weight of the likelihood
#
# Take as the variable $t = -c_a z$, the level that a unit's noise must exceed for its bit to be 1. Then the phase $F$
# is free of $a$, and peaks at $x = G^{-1}(1 - \bar A)$. The weight $w$ is the density of that level. Suppose that the
# bounds of Condition B hold from $t_1$ to $t_2$, and that the peak lies between those.

# %%
let = {
    "x": "G_inv(1 - Abar)",
    "l(u)": "Abar*log(1 - u) + (1 - Abar)*log(u)",
    "F(t)": "l(G(t))",
    "K": "p(x)^2/(Abar*(1 - Abar))",
    "epsilon": "min(x - t_1, t_2 - x, 3*K/(2*B))",
    "w(t)": "gamma(tau/sqrt(a) - t/c_a)/c_a",
    "L_w": "L_gamma/c_a^2",
    "M": "C + 4/(K*epsilon^2)",
}
let |= formulas(derived) | terms
noise = ["increasing(G)", "forall t: 0 < G(t) < 1", *QUANTILE, "positive(p)"]
factor = ["positive(gamma)", "integral(gamma(z), z, -oo, oo) = 1", "0 < a < 1"]
example = LOGISTIC | {"t_1": -1, "t_2": 1}


def some(*names):
    return {name: value for name, value in example.items() if name.split("(")[0] in names}


peak = Claim(
    "correlation.laplace.falls",
    "The phase falls away from its peak",
    [*noise, "0 < Abar < 1"],
    let=let,
    states=" and ".join(f"({side})" for side in falls),
    example=some("G", "G_inv", "p"),
)
peak.step("l(u) <= l(v)", given=["0 < u <= v <= 1 - Abar"], by="only")
peak.step("l(v) <= l(u)", given=["1 - Abar <= u <= v < 1"], by="only")
levels = {"u": "G(s)", "v": "G(t)"}
with peak.suppose("s <= t <= x"):
    peak.step("G(s) <= G(t) <= G(x) = 1 - Abar", by="only")
    peak.step("F(s) <= F(t)", by=["only", 3, {1: levels}])
with peak.suppose("x <= s <= t"):
    peak.step("1 - Abar = G(x) <= G(s) <= G(t)", by="only")
    peak.step("F(t) <= F(s)", by=["only", 5, {2: levels}])
peak.conclude(by=["only", 4, 6])
peak

# %%
inside = ["0 < Abar < 1", "t_1 < x < t_2"]
shape = Claim(
    "correlation.laplace.phase",
    "The derivatives of the phase",
    [*noise, *SMOOTH, *inside],
    let=let | {"h_0(t)": "log(G(t))", "h_1(t)": "log(1 - G(t))"},
    states="F'(x) = 0 and F''(x) = -K and forall t_1 <= t <= t_2: abs(F'''(t)) <= B",
    example=some("G", "G_inv", "p", "B", "t_1", "t_2") | {"Abar": "1/2"},
)
shape.step("G(x) = 1 - Abar and G'(x) = p(x) and defined(G'''(x))", by="only")
shape.step("F'(x) = 0 and F''(x) = -K", by=["only", 1])
with shape.suppose("t_1 <= t <= t_2"):
    shape.step("F'''(t) = Abar*h_1'''(t) + (1 - Abar)*h_0'''(t)", by="only")
    shape.step("abs(F'''(t)) <= B", by=["only", 3])
shape.conclude(by=["only", 2, 4])
shape

# %%
mass = Claim(
    "correlation.laplace.weight",
    "The weight is a density with a bounded slope",
    [*factor, *CONDITION_A],
    let=let,
    states=" and ".join(weight),
    example=some("gamma", "L_gamma"),
)
to_level = {"c": "-1/c_a", "d": "tau/sqrt(a)"}
mass.step(
    f"{line('gamma(t)')} = {line('gamma(tau/sqrt(a) - t/c_a)')}/c_a = {line('w(t)')}",
    by={"change-of-variables": {"f(t)": "gamma(t)"} | to_level},
)
mass.step("w'(t) = -gamma'(tau/sqrt(a) - t/c_a)/c_a^2")
mass.step("abs(w'(t)) <= L_w", by=["only", 2])
mass.conclude()
mass

# %%
applied = Claim(
    "correlation.laplace.applied",
    "So the bound holds for this phase and weight",
    [*noise, *SMOOTH, *inside, *factor, *CONDITION_A, "n > 0"],
    let=let,
    states="abs(S - T) <= C/n + e_n and abs(n*(S - T)) <= M",
    example=example | {"Abar": "1/2"},
    uses=ids("laplace.bound laplace.falls laplace.phase laplace.weight"),
)
applied.step("K > 0 and epsilon > 0 and 2*B*epsilon <= 3*K", by="only")
applied.step("t_1 <= t <= t_2", given=[near], by="only")
applied.step(curved[-1], by=["only", shape, 2])
own = {name: name for name in ("F(t)", "w(t)", "x", "K", "epsilon", "L_w")}
applied.step("abs(S - T) <= C/n + e_n", by=["only", peak, shape, mass, 1, 3, {method: own}])
applied.step("abs(n*d) <= c + 4/(v*r^2)", given=["v > 0", "r > 0", "abs(d) <= c/n + exp(-n*v*r^2/4)"], by="only")
applied.conclude(by=["only", 1, 4, {5: {"d": "S - T", "c": "C", "v": "K", "r": "epsilon"}}])
applied

# %% [markdown]
# ## The bound on the likelihood
#
# $L_n$ is the integral (5) for $k$ ones in $n$ bits, and $f$ is its integrand. $F_n$, $z^\ast$ and $T_n$ are the
# formulas that sympy derives from the model.

# %%
let |= scaled(derived) | {"Abar": "k/n"}
form = Claim(
    "correlation.laplace.form",
    "The scaled likelihood is that integral",
    [*noise, *factor, "n >= 1", "0 < k < n"],
    let=let,
    states="S_n = S and T_n = T",
    example=some("G", "G_inv", "p", "gamma"),
    uses=ids("eq5.positive"),
)
moved = "f(tau/sqrt(a) - t/c_a)"
form.step("F_n(z_star) = F(x) and T_n = T", by="only")
form.step("L_n > 0")
form.step(f"L_n = {line(moved)}/c_a", by=["only", 2, {"change-of-variables": {"f(z)": "f(z)"} | to_level}])
form.step(f"exp(-n*(F(x) - F(t)))*w(t) = exp(-n*F(x))/c_a*{moved}", by="only")
form.step(f"S = {line(f'exp(-n*F(x))/c_a*{moved}')}", by=["only", 3, 4])
form.conclude(by=["only", 1, 3, 5])
form

# %%
between, bound = "1 - G(t_2) < Abar < 1 - G(t_1)", "abs(S_n - T_n) <= C/n + e_n"
crude = "abs(n*(S_n - T_n)) <= M"
explicit = Claim(
    "correlation.prop2.error",
    "The error of the Laplace term, for every `n`",
    [*noise, *SMOOTH, *factor, *CONDITION_A, "n >= 1"],
    let=let,
    states=f"({between} implies {bound}) and ({between} implies {crude})",
    example=example,
    uses=ids("laplace.applied laplace.form"),
)
with explicit.suppose(between):
    explicit.step("0 < Abar < 1 and 0 < k < n", by="only")
    explicit.step("G(t_1) < G(x) < G(t_2)", by=["only", 1])
    explicit.step("t_1 < x < t_2", by=["only", 2])
    for inequality in (bound, crude):
        explicit.step(inequality, by=["only", 1, 3, {applied: {"Abar": "Abar"}}, form])
explicit.conclude(by=["only", 4, 5])

# %% [markdown]
# ### Against the exact likelihood
#
# Take $a = 0.3$, $\tau = 0.5$ and $\bar A = 0.3$. The constants are from [the conditions](02_conditions.ipynb). For
# the Laplace noise of Case 3 the interval stops short of the kink at 0. The table shows the bound over the true error.

# %%
constants = {
    CASES[0]: {"L_gamma": "1/4", "B": "3/10", "t_1": -9, "t_2": 9},
    CASES[1]: {"L_gamma": "1/4", "B": "3/5", "t_1": -9, "t_2": 9},
    CASES[2]: {"L_gamma": "2/5", "B": 17, "t_1": "1/100", "t_2": 9},
}
sizes = [10**power for power in range(1, 8)]
named = {name: value for name, value in let.items() if name not in ("L_n", "Abar", *derived.names)}


def along(formula):
    return {
        c: {n: c.value(formula, named, n=n, k=3 * n // 10, a="0.3", tau="0.5", **constants[c]) for n in sizes}
        for c in CASES
    }


def flat(values):
    return [list(column.values()) for column in values.values()]


errors, caps = along("abs(S_n - T_n)"), along("C/n + e_n")
explicit.confirm(
    "The exact error is under the bound, from `n = 10` to `10^7`", below(flat(errors), flat(caps), digits=15)
)
table(along("(C/n + e_n)/abs(S_n - T_n)"), digits=3)

# %% [markdown]
# The ratio grows like $\sqrt n$. With densities as smooth as these, the errors on the two sides of the peak cancel, and
# leave one [of order $n^{-3/2}$](14_higher_orders.ipynb). The bound asks for no such smoothness.

# %%
caption = "The error of the Laplace term in the three cases, and its bound in Case 1"
curves(
    errors, x="$n$", y="$|S_n - T_n|$", log="xy", dashed={"the bound in Case 1": caps[CASES[0]]}, description=caption
)

# %%
explicit

# %% [markdown]
# ## At the observed mean
#
# So $n$ times the error is at most $M$, which is a continuous function of the mean $m$.

# %%
let |= {name: let[name].replace("Abar", "m") for name in ("x", "K")} | {"M(m)": let.pop("M")}
steady = Claim(
    "correlation.laplace.continuous",
    "The constant is continuous in the mean",
    [*noise, "continuous(p)", "continuous(gamma)", "0 < a < 1", "B > 0", "0 < u < 1", "t_1 < G_inv(1 - u) < t_2"],
    let=let,
    states="continuous(M, u)",
    example=some("G", "G_inv", "p", "gamma", "B", "t_1", "t_2") | {"u": "1/2"},
)
inverse = {"continuous.inverse": {"f(t)": "G(t)", "g(t)": "G_inv(t)", "a": 0, "b": 1}}
steady.step("continuous(G_inv, 1 - u)", by=inverse)
steady.step("continuous(x, m, u) and continuous(K, m, u)")
steady.step("continuous(epsilon, m, u) and continuous(C, m, u)")
steady.conclude()
steady

# %% [markdown]
# Now let the bits come from the model, at the correlation $a^\ast$. Their mean tends to $U = 1 - G(x_Y)$, so the peak
# tends to $x_Y$. The bounds of Condition B are needed only within some distance $r$ of it, which may depend on $Y$.

# %%
sample = Claim(
    "correlation.laplace.sample",
    "At the observed mean, the error is of order `1/n`",
    [*SETTING, *CONDITION_A, "positive(r)", *SMOOTH],
    let=let | SAMPLE | WINDOW,
    states="n*(S_n - T_n) = O_p(1, n)",
    example=[LOGISTIC | {"r(t)": 1, "a_star": "1/2"}, "a = 1/2"],
    uses=ids("prop1.cdf eq18 eq19.values prop2.error laplace.continuous"),
)
sample.step(
    "increasing(G) and (forall t: 0 < G(t) < 1) and continuous(gamma) and integral(gamma(z), z, -oo, oo) = 1",
    by=["only", "correlation.prop1.cdf"],
)
sample.step("0 < U < 1 and G_inv(1 - U) = x_Y", by=["only", "correlation.eq19.values"])
sample.step("1 - G(t_2) < U < 1 - G(t_1)", by=["only", 1])
sample.step("Abar -> U as n -> oo", by=["only", "correlation.eq18"])
limits = {"x[n]": "Abar", "a": "1 - G(t_2)", "b": "1 - G(t_1)", "L": "U"}
sample.step(f"eventually n: {between}", by=["only", 3, 4, {"limit.inside": limits}])
ends, small = {"t_1": "t_1", "t_2": "t_2"}, "abs(n*(S_n - T_n)) <= M(Abar)"
sample.step(f"{between} implies {small}", given=["n in 1..oo"], by=["only", 1, {explicit: ends | {"k": "k"}}])
sample.step(f"eventually n: {small}", by=["only", 5, 6, {"limit.eventually": {"A(n)": between, "B(n)": small}}])
sample.step("continuous(M, U)", by=["only", 1, 2, {steady: ends | {"u": "U"}}])
mapping = {"limit.mapping": {"L": "U", "x[n]": "Abar", "g(t)": "M(t)"}}
sample.step("M(Abar) -> M(U) as n -> oo", by=["only", 4, 8, mapping])
sample.step("M(Abar) -> M(U) in probability as n -> oo", by=["only", 9])
sample.conclude(by=["only", 7, 10, {"tight.finally": {"X[n]": "n*(S_n - T_n)", "Y[n]": "M(Abar)"}}])
sample

# %% [markdown]
# [Proposition 2](05_proposition_2.ipynb) goes on from here.
#
# Next, the second paper: [the space of binary sequences](../density/01_cantor_space.ipynb). Or go back to the
# [overview](../00_overview.ipynb).
