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
# # Proposition 2: the second-order term depends on the correlation, but is random
#
# [Proposition 1](04_proposition_1.ipynb) found no trace of $a$ in the exponential rate of the likelihood. So divide
# that rate out, and look at what is left: $S_n = L_n(a)\thinspace e^{-nF_n(z^\ast)}$. Under Conditions A and B,
#
# $$S_n = P_n(a) + O_p(1/n), \qquad (7)$$
#
# where $P_n(a)$ is of order $n^{-1/2}$. It does depend on $a$, but also on the unseen factor $Y$, so in general its
# peak is not at $a^\ast$. **The proposition holds. The formula that the paper gives for the peak needs $\tau = 0$.**

# %%
from fractions import Fraction
from math import isqrt

from binseq_sym import Claim, Derivation, agree, below, decays
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import (
    BITS,
    CONDITION_A,
    CONDITION_B,
    LOGISTIC,
    MODEL,
    NORMAL,
    QUANTILE,
    SAMPLE,
    SETTING,
    SMOOTH,
    TERM,
    WINDOW,
    scaled,
)
from binseq_sym.plots import curves, table

derived = Derivation()
normal = CASES[0]
given = ["0 < a < 1", "0 < a_star < 1", "n >= 1"]
printed = {"x_Y": SAMPLE["x_Y"], "y(a)": TERM["y(a)"], "P_n(a)": TERM["P_n"]}

# %% [markdown]
# ## A case by hand
#
# With normal noise and factor, $a = a^\ast = 1/2$ and $\tau = 0$, the likelihood is $k!\thinspace(n-k)!/(n+1)!$, and
# Stirling's formula gives $S_n \approx \sqrt{2\pi \bar A(1 - \bar A)/n}$. The printed term agrees.

# %%
hand = Claim(
    "correlation.prop2.by-hand",
    "The printed term when the bias is uniform",
    ["a_star = 1/2", "tau = 0", "n >= 1"],
    let=normal.names | printed,
    states="P_n(1/2) = sqrt(2*pi*U*(1 - U)/n)",
)
hand.conclude()
hand

# %% [markdown]
# ## The constant
#
# Laplace's method replaces $F_n$ by its parabola at $z^\ast$, and freezes $\gamma$ there. sympy does the Gaussian
# integral that remains, and we call the result $T_n$. Nothing of (7) goes into it.

# %%
derived.laplace_term

# %% [markdown]
# At the limit $\bar A = U$ of the mean, $T_n$ is the printed term.

# %%
noise = ["increasing(G)", "forall t: 0 < G(t) < 1", "positive(p)", *QUANTILE]
constant = Claim(
    "correlation.prop2.constant",
    "The constant of the expansion",
    [*given, *noise, "positive(gamma)", "forall t: G'(t) = p(t)", "differentiable(p)"],
    let=scaled(derived) | printed | {"Abar": "U"},
    example={name: value for name, value in LOGISTIC.items() if "(" in name},
    states="gamma(z_star + tau/sqrt(a))*sqrt(2*pi/(-n*F_n''(z_star))) = T_n = P_n(a)",
    place="equation 7",
)
constant.step("integral(exp(-n*q*t^2/2), t, -oo, oo) = sqrt(2*pi/(n*q))", given=["q > 0"], why="Gauss's integral")
constant.step("G(G_inv(1 - U)) = G(x_Y)", by="only")
constant.step("G_inv(1 - U) = x_Y", by=["only", 2])
constant.step(
    "F_n''(z_star) = -c_a^2*p(G_inv(1 - U))^2/(U*(1 - U)) < 0", why="So it applies to the parabola", by="only"
)
constant.step("gamma(z_star + tau/sqrt(a))*sqrt(2*pi/(-n*F_n''(z_star))) = T_n", by=["only", 4])
constant.step("T_n = P_n(a)", by=["only", 3])
constant.conclude(by=["only", 5, 6])
constant

# %% [markdown]
# The formulas derived for the paper's three cases agree with it too.

# %%
named = [case.names | printed | {"D_n": case.leading_term} for case in CASES]
same = "D_n = P_n(a)"
claims = [
    Claim("correlation.prop2.constant.case1", "The constant in Case 1", given, let=named[0], states=same),
    Claim("correlation.prop2.constant.case2", "The constant in Case 2", given, let=named[1], states=same),
    Claim("correlation.prop2.constant.case3", "The constant in Case 3", given, let=named[2], states=same),
]
for claim in claims:
    claim.conclude()
claims[2]

# %% [markdown]
# ## The expansion
#
# There are two errors to bound. At the observed mean $\bar A$, $S_n$ is within $O_p(1/n)$ of $T_n$: that comes from
# [a bound by Taylor's theorem](18_error_bound.ipynb), which holds for every $n$. Then $\bar A$ must give way to its
# limit $U$, inside the paper's function $H$. (The [next notebook](06_proposition_2_remainder.ipynb) checks the printed
# proof.) The mean is near its limit, by Hoeffding's inequality at each value of the factor.

# %%
through_h = printed | {
    "S_n": "L_n*exp(-n*F_n(z_star))",
    "H(m)": "sqrt(m*(1 - m))*gamma(-G_inv(1 - m)/c_a + tau/sqrt(a))/p(G_inv(1 - m))",
}
let = scaled(derived) | through_h | SAMPLE
rate = Claim(
    "correlation.prop2.mean",
    "The mean is within `O_p(1/sqrt(n))` of its limit",
    [*MODEL, "0 < a_star < 1"],
    let=SAMPLE
    | {
        "b(y, u)": "indicator(sqrt(1 - a_star)*u + sqrt(a_star)*y > tau)",
        "x(y)": "(tau - sqrt(a_star)*y)/sqrt(1 - a_star)",
    },
    states="sqrt(n)*(Abar - U) = O_p(1, n)",
    example=NORMAL,
)
rate.step("E[b(y, Y[1])] = P[Y[1] > x(y)] = 1 - G(x(y))", why="A bit is 1 when its noise exceeds `x(y)`")
rate.step("forall y: E[b(y, Y[1])] = 1 - G(x(y))", by=["only", 1])
with rate.suppose("n in 1..oo", "t > 0"):
    tail = "> t] <= 2*exp(-2*n*t^2)"
    rate.step(f"forall y: P[abs(sum(b(y, Y[i]), i, 1, n)/n - (1 - G(x(y)))) {tail}", by=["only", 2, "hoeffding-mean"])
    parts = {"g(y, w)": "b(y, w)", "h(y, s)": "abs(s/n - (1 - G(x(y))))"}
    rate.step(f"P[abs(Abar - U) {tail}", by=["only", 3, {"conditional-bound": parts}])
rate.conclude(by=["only", 4, {"tight.tail": {"X[n]": "Abar - U", "b(s)": "2*exp(-2*s^2)"}}])
rate

# %% [markdown]
# All that we need of Condition B is its bounds near the peak: from $t_1$ to $t_2$, on the scale of the noise.

# %%
slope = Claim(
    "correlation.prop2.slope",
    "`H` has a derivative",
    [*noise, "positive(gamma)", *CONDITION_A, *SMOOTH, "0 < a < 1", "0 < u < 1", "t_1 < x < t_2"],
    let=let | {"x": "G_inv(1 - u)"},
    states="defined(H'(u))",
    example=LOGISTIC | {"t_1": -1, "t_2": 1, "u": "1/2"},
)
slope.step("G'(x) = p(x) > 0 and defined(G'''(x))")
inverse = {"f(t)": "G(t)", "g(t)": "G_inv(t)", "a": 0, "b": 1, "y": "1 - u"}
slope.step("G_inv'(1 - u) = 1/G'(x)", by=["only", 1, {"inverse-function": inverse}])
alike = {"f(t)": "p(t)", "g(t)": "G'(t)", "a": "t_1", "b": "t_2", "x": "x"}
slope.step("p'(x) = G''(x)", by=[{"equal-slopes": alike}])
slope.conclude(by=["only", 2, 3])
slope

# %%
near = {
    "given": [*SETTING, *CONDITION_A, "positive(r)", *SMOOTH],
    "let": let | WINDOW,
    "example": [LOGISTIC | {"r(t)": 1, "a_star": "1/2"}, "a = 1/2"],
}
moved = "sqrt(n)*(H(Abar) - H(U))"
delta = Claim(
    "correlation.prop2.moved",
    "So `H` of the mean is as near to its limit",
    states=f"{moved} = O_p(1, n)",
    uses=[f"correlation.{name}" for name in ("prop1.cdf", "eq19.values", "prop2.mean", "prop2.slope")],
    **near,
)
delta.step("increasing(G) and forall t: 0 < G(t) < 1", by=["only", "correlation.prop1.cdf"])
delta.step("0 < U < 1 and G_inv(1 - U) = x_Y", by=["only", "correlation.eq19.values"])
delta.step("defined(H'(U))", by=["only", 1, 2, {slope: {"u": "U", "t_1": "t_1", "t_2": "t_2"}}])
delta.conclude(by=["only", rate, 3, {"random-centre": {"X[n]": "Abar", "Y": "U", "g(t)": "H(t)"}}])
delta

# %% [markdown]
# Both $T_n$ and the printed term $P_n$ are multiples of a value of $H$.

# %%
let |= {"P_n": let.pop("P_n(a)"), "c": "sqrt(2*pi)/c_a"}
near |= {"let": let | WINDOW}
mixed, equal = "0 < Abar < 1", f"n*(T_n - P_n) = c*({moved})"
multiples = Claim(
    "correlation.prop2.through-H",
    "The two terms, through `H`",
    [*given, "function(G)", "function(G_inv)", "positive(p)", "positive(gamma)", "0 < U < 1", "G_inv(1 - U) = x_Y"],
    let={name: value for name, value in let.items() if name not in ("Abar", "k", *BITS)},
    states=f"{mixed} implies {equal}",
    example={"G(t)": "1/2", "G_inv(t)": 0, "tau": 0, "Y": 0},
)
multiples.step("P_n = c*H(U)/sqrt(n)")
with multiples.suppose(mixed):
    multiples.step("T_n = c*H(Abar)/sqrt(n)", by="only")
    multiples.step("n*(u - v) = c*(sqrt(n)*(s - t))", given=["u = c*s/sqrt(n)", "v = c*t/sqrt(n)"], by="only")
    multiples.step(equal, by=["only", 1, 2, {3: {"u": "T_n", "v": "P_n", "s": "H(Abar)", "t": "H(U)"}}])
multiples.conclude(by=["only", 4])
multiples

# %%
term = Claim(
    "correlation.prop2.term",
    "The Laplace term is the printed one, to order `1/n`",
    states="n*(T_n - P_n) = O_p(1, n)",
    uses=[f"correlation.{name}" for name in ("eq18", "eq19.values", "prop2.moved", "prop2.through-H")],
    **near,
)
term.step("0 < U < 1 and G_inv(1 - U) = x_Y", by=["only", "correlation.eq19.values"])
inside = {"limit.inside": {"x[n]": "Abar", "L": "U", "a": 0, "b": 1}}
term.step(f"eventually n: {mixed}", by=["only", 1, "correlation.eq18", inside])
term.step(f"{mixed} implies {equal}", given=["n in 1..oo"], by=["only", 1, {multiples: {"Abar": "Abar", "Y": "Y"}}])
term.step(f"eventually n: {equal}", by=["only", 2, 3, {"limit.eventually": {"A(n)": mixed, "B(n)": equal}}])
term.step(f"c*({moved}) = O_p(1, n)", by=["only", delta, {"tight.product": {"X[n]": "c", "Y[n]": moved}}])
term.conclude(by=["only", 4, 5, {"tight.ends-alike": {"X[n]": "n*(T_n - P_n)", "Y[n]": f"c*({moved})"}}])
term

# %% [markdown]
# Now add the two errors. In $S_n$, the likelihood $L_n$ is the integral (5) at the observed number $k$ of ones.

# %%
seven = "S_n = P_n + O_p(1/n, n)"
local = Claim(
    "correlation.prop2.local",
    "The expansion, for a noise that is smooth near the peak",
    states=seven,
    uses=["correlation.laplace.sample", "correlation.prop2.term"],
    **near,
)
errors = {"errors-add": {"r[n]": "n", "X[n]": "S_n", "Y[n]": "T_n", "Z[n]": "P_n"}}
local.conclude(by=["only", "correlation.laplace.sample", term, errors])
local

# %% [markdown]
# Under Condition B the noise is smooth everywhere. It makes $G'$ continuous, and we take that to be the density $p$.

# %%
expansion = Claim(
    "correlation.prop2",
    "Proposition 2",
    [*SETTING, *CONDITION_A, *CONDITION_B],
    let=let,
    states=seven,
    example=[LOGISTIC | {"a_star": "1/2"}, "a = 1/2"],
    place="Proposition 2, equation 7",
    uses=["correlation.prop2.local"],
)
expansion.step("B >= abs(diff(log(G(t)), t, 3)) >= 0", by="only")
with expansion.suppose("t_1 <= t <= t_2"):
    expansion.step("G'(t) = p(t)", by=["only", {"density.derivative": {"X": "Y[1]", "f(t)": "p(t)"}}])
bounds = " and ".join(SMOOTH).replace("B", "B + 1")
expansion.step(bounds, by=["only", 1, 2])
expansion.conclude(by=["only", {3: {"t_1": "x_Y - 1", "t_2": "x_Y + 1"}}, {local: {"r(t)": 1, "B": "B + 1"}}])
expansion.note("We take `p` to be positive and continuous. Condition B gives the density a continuous version")

# %% [markdown]
# ### Against the exact likelihood
#
# Take $a = 0.3$, $a^\ast = 1/2$, $\tau = 0.5$, and the factor for which $U = 1/5$. The standard deviation of $\bar A$
# is then $0.4/\sqrt n$. We look at a sample with $\bar A = U$, and at a typical one, one standard deviation above it.

# %%
factor = {"a_star": "1/2", "Y": "(tau - sqrt(1 - a_star)*G_inv(4/5))/sqrt(a_star)"}
sizes = [10**4, 10**6, 10**8, 10**10]
point = {"let": through_h | factor, "a": "0.3", "tau": "0.5"}


def remainders(deviations):
    """S_n - P_n(a), in each case, when the mean is so many standard deviations above U."""
    ones = {n: n // 5 + deviations * 2 * isqrt(n) // 5 for n in sizes}
    return {case: {n: case.value("S_n - P_n(a)", n=n, k=ones[n], **point) for n in sizes} for case in CASES}


centred, typical = remainders(0), remainders(1)
predicted = {case: case.value("sqrt(2*pi*U*(1 - U))*H'(U)/c_a", **point) for case in CASES}
expansion.confirm("At `Abar = U` the remainder is of order `n^(-3/2)`", decays(centred.values(), order="3/2"))
expansion.confirm(
    "One standard deviation away it is of order `1/n`, with the constant `sqrt(2*pi*U*(1 - U))*H'(U)/c_a`",
    decays(typical.values(), order=1, constant=predicted.values()),
)
table({case: {n: n * typical[case][n] for n in sizes} | {"predicted": predicted[case]} for case in CASES})

# %% [markdown]
# The table shows $n$ times the remainder of the typical sample. The figure shows both remainders.

# %%
caption = r"The remainder of (7) is of order $1/n$ for a typical sample, and of order $n^{-3/2}$ if $\bar A = U$"
curves(
    {case: {n: abs(rest) for n, rest in typical[case].items()} for case in CASES},
    x="$n$",
    y="$|S_n - P_n(a)|$",
    log="xy",
    dashed={r"Case 1 with $\bar A = U$": {n: abs(rest) for n, rest in centred[normal].items()}},
    description=caption,
)

# %%
expansion

# %% [markdown]
# ## Both orders are exact
#
# The leading term is a positive multiple of $n^{-1/2}$. The remainder cannot be improved to $o_p(1/n)$: the case by
# hand already attains it.

# %%
example = Claim(
    "correlation.prop2.order.normal",
    "The remainder in the case by hand",
    [*MODEL[:4], "a = 1/2", "0 < a_star < 1", "tau = 0"],
    let=normal.names | {"L_n": normal.likelihood} | through_h | SAMPLE,
    states="not n*(S_n - P_n(a)) -> 0 in probability as n -> oo",
)
example.step("H(m)/c_a = sqrt(m*(1 - m))", given=["0 < m < 1"], by="only")
example.step("H'(m) != 0", given=["0 < m < 1", "m != 1/2"], by="only")
example.cite(
    "Stirling's formula and the delta method",
    "`L_n` is a Beta function, so `S_n = T_n*(1 + O(1/n))`. Given `Y`, `n*(S_n - P_n(a))` then tends in law to a normal"
    " with standard deviation `sqrt(2*pi*U*(1 - U))*abs(H'(U))/c_a`. That is positive unless `U = 1/2`, which has"
    " probability 0",
    admits="not n*(S_n - P_n(a)) -> 0 in probability as n -> oo",
)
example

# %%
order = Claim(
    "correlation.prop2.order",
    "The term of (7) has the exact order `n^(-1/2)`",
    given,
    let=derived.names | printed,
    states="P_n(a) > 0 and diff(sqrt(n)*P_n(a), n) = 0",
    place="Section 2.2",
    uses=["correlation.prop2", "correlation.prop2.order.normal"],
)
order.conclude(why="The example shows that the remainder's order is attained too", by="only")
leading = [{n: case.value("S_n", n=n, k=n // 5, **point) for n in sizes} for case in CASES]
order.confirm(
    "The exact `S_n` is of order `n^(-1/2)`, with the constant of (7)",
    decays(leading, order="1/2", constant=[case.value("P_n(a)", n=1, **point) for case in CASES]),
)
order.confirm("The typical remainder is of order `1/n`, and no smaller", decays(typical.values(), order=1))
order

# %% [markdown]
# ## Where the term peaks: an erratum
#
# For normal noise and factor, the paper says that $P_n(a)$ is largest at $a_0 = a^\ast Y^2/(a^\ast Y^2 + 1 - a^\ast)$.
# It puts no condition on $\tau$. With $\tau = 0$, the threshold of its figures, that is right.

# %%
peaked = normal.names | printed | {"a_0": "a_star*Y^2/(a_star*Y^2 + 1 - a_star)"}
corrected = Claim(
    "correlation.prop2.argmax.corrected",
    "The peak of the term, at threshold 0",
    [*given, "tau = 0", "Y != 0"],
    let=peaked | {"r": "(1 - a)*a_star*Y^2/((1 - a_star)*a)"},
    states="P_n(a) <= P_n(a_0)",
    place="Section 2.2",
)
corrected.step("0 < a_0 < 1 and P_n(a) > 0 and P_n(a_0) > 0")
corrected.step("log(P_n(a)) - log(P_n(a_0)) = (log(r) + 1 - r)/2 <= 0")
corrected.step("u <= v", given=["u > 0", "v > 0", "log(u) - log(v) <= 0"], by="only")
corrected.conclude(by=["only", 1, 2, {3: {"u": "P_n(a)", "v": "P_n(a_0)"}}])
corrected

# %% [markdown]
# At another threshold it is not. With $a^\ast = 1/2$, $\tau = 1$ and $Y = 1$ the formula gives $a_0 = 1/2$, but the
# term is larger at $1/4$. The paper's point is untouched: the peak is random, and in general is not at $a^\ast$.

# %%
erratum = Claim(
    "correlation.prop2.argmax",
    "The term of (7) is largest at the printed `a`, whatever the threshold",
    [*given, "Y != 0"],
    let=peaked,
    states="P_n(a) <= P_n(a_0)",
    witness={"a_star": "1/2", "tau": 1, "Y": 1, "a": "1/4", "n": 1},
    place="Section 2.2",
)
erratum.refute(
    severity="hypothesis",
    corrected_by="correlation.prop2.argmax.corrected",
    survives="The formula is right for `tau = 0`, which the paper's figures use. Proposition 2 does not depend on it",
)

# %% [markdown]
# This is no artefact of the approximation. With $Y = 1$ the chance of a 1 is $U = 0.3394$, so take 3,394 ones in
# 10,000 bits. Their exact likelihood prefers $1/4$ too.

# %%
grid = [Fraction(step, 40) for step in range(2, 39)]
at = {"let": through_h, "a_star": "1/2", "tau": 1, "Y": 1, "n": 10**4, "k": 3394}
erratum.confirm("3,394 is the whole number nearest `n*U`", below(normal.value("abs(k - n*U)", **at), "1/2", digits=15))
exact = {a: normal.value("sqrt(n)*S_n", a=a, **at) for a in grid}
term = {a: normal.value("sqrt(n)*P_n(a)", a=a, **at) for a in grid}
erratum.confirm(
    "At `n = 10^4`, the exact likelihood is larger at `a = 1/4` than at each other plotted `a`",
    below([exact[a] for a in grid if a != Fraction(1, 4)], [exact[Fraction(1, 4)]] * (len(grid) - 1), digits=20),
)
erratum.confirm("The term is within 1% of it on the whole plot", agree(term.values(), exact.values(), digits=2))
marks = {"the term of (7)": term, "the printed peak": {0.5: 0, 0.5 + 1e-9: term[Fraction(1, 2)]}}
caption = r"At $\tau = 1$, $a^* = 1/2$ and $Y = 1$, the likelihood and the term of (7) peak near $1/4$, not at $1/2$"
curves({"exact, $n = 10^4$": exact}, x="$a$", y=r"$\sqrt{n}\ S_n$", dashed=marks, description=caption)

# %%
erratum

# %% [markdown]
# For every threshold, the peak is the root of a cubic $C$ in $s = 1/\sqrt{1 - a}$, which runs from 1 to $\infty$.

# %%
general = Claim(
    "correlation.prop2.argmax.general",
    "The peak of the term, as the root of a cubic",
    [*given, "s > 1", "C(s) = 0"],
    let=normal.names | printed | {"C(u)": "u^3 + tau*x_Y*u^2 - (1 + tau^2 + x_Y^2)*u + tau*x_Y"},
    states="P_n(a) <= P_n(1 - 1/s^2)",
    example={"a_star": "3/4", "tau": 0, "Y": 1, "s": 2},
)
general.step("diff(log(P_n(a)), a) = -sqrt(1 - a)/(2*a^2)*C(1/sqrt(1 - a))", by="only")
general.step("C(1) = -(tau - x_Y)^2", why="So a root above 1 exists unless `x_Y = tau`, which has probability 0")
cubic = "{0}^3 + tau*x*{0}^2 - (1 + tau^2 + x^2)*{0} + tau*x".format
general.step(
    f"{cubic('v')} > 0",
    given=["1 < u < v", f"{cubic('u')} >= 0"],
    why="Once it has reached 0 it stays above",
    by="only",
)
general.argue(
    "So the cubic is negative below `s` and positive above it, and the term rises and then falls",
    admits="P_n(a) <= P_n(1 - 1/s^2)",
)
general

# %% [markdown]
# Case 3 fails Condition B, so the printed proof does not cover it. But its noise is smooth near the peak, and
# [(7) holds there too](02_conditions.ipynb).
#
# Next: [the remainder, line by line](06_proposition_2_remainder.ipynb).
