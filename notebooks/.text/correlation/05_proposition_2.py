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
from binseq_sym.plots import curves, table

derived = Derivation()
normal = CASES[0]
given = ["0 < a < 1", "0 < a_star < 1", "n >= 1"]
printed = {
    "x_Y": "(tau - sqrt(a_star)*Y)/sqrt(1 - a_star)",
    "y(a)": "sqrt((1 - a)*a_star/((1 - a_star)*a))*Y + (sqrt(1 - a_star) - sqrt(1 - a))/sqrt(a*(1 - a_star))*tau",
    "P_n(a)": "sqrt(1 - a)*gamma(y(a))/sqrt(a)*sqrt(2*pi*(1 - G(x_Y))*G(x_Y)/(n*p(x_Y)^2))",
}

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
)
hand.step("P_n(1/2) = sqrt(2*pi*U*(1 - U)/n)")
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
constant = Claim(
    "correlation.prop2.constant",
    "The constant of the expansion",
    [*given, "Abar = U"],
    let=derived.names | printed | {"D_n": derived.leading_term},
    place="equation 7",
    uses=["correlation.lemma1.iv"],
)
positive = "q > 0"
constant.step("integral(exp(-n*q*t^2/2), t, -oo, oo) = sqrt(2*pi/(n*q))", given=[positive], why="Gauss's integral")
constant.step(positive, given=["q = -F_n''(z_star)"], why="So it applies to the parabola")
constant.step("T_n = D_n", why="`D_n` is sympy's `T_n` at the limit")
constant.step("gamma(z_star + tau/sqrt(a))*sqrt(2*pi/(-n*F_n''(z_star))) = T_n = P_n(a)")
constant

# %% [markdown]
# The formulas derived for the paper's three cases agree with it too.

# %%
named = [case.names | printed | {"D_n": case.leading_term} for case in CASES]
claims = [
    Claim("correlation.prop2.constant.case1", "The constant in Case 1", given, let=named[0]),
    Claim("correlation.prop2.constant.case2", "The constant in Case 2", given, let=named[1]),
    Claim("correlation.prop2.constant.case3", "The constant in Case 3", given, let=named[2]),
]
for claim in claims:
    claim.step("D_n = P_n(a)")
claims

# %% [markdown]
# ## The expansion
#
# There are two errors to bound, and the [next notebook](06_proposition_2_remainder.ipynb) follows Appendix C through
# both. At the observed mean $\bar A$, $S_n$ is within $O_p(1/n)$ of $I$, which is $T_n$ with its Gaussian integral cut
# to a window. Then (28) completes that integral, and replaces $\bar A$ by its limit inside the paper's function $H$.

# %%
through_h = printed | {
    "S_n": "L_n*exp(-n*F_n(z_star))",
    "H(x)": "sqrt(x*(1 - x))*gamma(-G_inv(1 - x)/c_a + tau/sqrt(a))/p(G_inv(1 - x))",
}
expansion = Claim(
    "correlation.prop2",
    "Proposition 2",
    [*given, "0 < Abar < 1"],
    let=derived.names | through_h,
    assume="Conditions A and B",
    place="Proposition 2, equation 7",
    uses=[f"correlation.{name}" for name in ("appC.both-sides", "eq28", "prop2.constant")],
)
expansion.step("F_n(z_star) = Abar*log(Abar) + (1 - Abar)*log(1 - Abar)", why="So `S_n` is the left side of (7)")
expansion.argue("By (20) to (27), on both sides of the peak, `S_n = I + O_p(1/n)`")
expansion.step(
    "T_n = sqrt(2*pi/n)*H(Abar)/c_a and P_n(a) = sqrt(2*pi/n)*H(U)/c_a",
    why="So the term of (7) is that of (28), which gives `I = P_n(a) + O_p(1/n)`",
)
expansion.argue("Add the two errors: `S_n = P_n(a) + O_p(1/n)`")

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
    ["a = 1/2", "0 < a_star < 1", "tau = 0", "0 < x < 1"],
    let=normal.names | through_h,
    uses=["correlation.prop2"],
)
example.step("H(x)/c_a = sqrt(x*(1 - x))")
example.cite("Stirling's formula", "here `L_n` is a Beta function, so `S_n = T_n*(1 + O(1/n))`")
example.step("H'(x) != 0", given=["x != 1/2"])
example.cite("Central limit theorem and delta method", "given `Y`, `sqrt(n)*(H(Abar) - H(U))` is normal in the limit")
example.argue(
    "So `n*(S_n - P_n(a))` tends in law to a normal variable with standard deviation"
    " `sqrt(2*pi*U*(1 - U))*abs(H'(U))/c_a`, given `Y`. That is positive unless `U = 1/2`, which has probability 0"
)
example

# %%
order = Claim(
    "correlation.prop2.order",
    "The orders in (7) are exact",
    given,
    let=derived.names | printed,
    place="Section 2.2",
    uses=["correlation.prop2", "correlation.prop2.order.normal"],
)
order.step("P_n(a) > 0 and diff(sqrt(n)*P_n(a), n) = 0")
order.argue(
    "So the leading term has exact order `n^(-1/2)`; and by the example, the remainder's order `1/n` is attained"
)
scaled = [{n: case.value("S_n", n=n, k=n // 5, **point) for n in sizes} for case in CASES]
order.confirm(
    "The exact `S_n` is of order `n^(-1/2)`, with the constant of (7)",
    decays(scaled, order="1/2", constant=[case.value("P_n(a)", n=1, **point) for case in CASES]),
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
    place="Section 2.2",
)
corrected.step("0 < a_0 < 1 and P_n(a) > 0 and P_n(a_0) > 0")
corrected.step("log(P_n(a)) - log(P_n(a_0)) = (log(r) + 1 - r)/2 <= 0", why="So the term is largest at `a_0`")
corrected

# %% [markdown]
# At another threshold it is not. With $a^\ast = 1/2$, $\tau = 1$ and $Y = 1$ the formula gives $a_0 = 1/2$, but the
# term is larger at $1/4$. The paper's point is untouched: the peak is random, and in general is not at $a^\ast$.

# %%
erratum = Claim(
    "correlation.prop2.argmax",
    "The peak of the term, at any threshold",
    [*given, "Y != 0"],
    let=peaked,
    place="Section 2.2",
)
erratum.refute(
    "P_n(a) <= P_n(a_0)",
    at={"a_star": "1/2", "tau": 1, "Y": 1, "a": "1/4", "n": 1},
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
    given,
    let=normal.names | printed | {"C(s)": "s^3 + tau*x*s^2 - (1 + tau^2 + x^2)*s + tau*x"},
)
general.step("diff(log(P_n(a)), a) = -sqrt(1 - a)/(2*a^2)*C(1/sqrt(1 - a))", given=["x = x_Y"])
general.step("C(1) = -(tau - x)^2")
general.step("limit(C(s)/s^3, s, oo) = 1")
general.step("C(t) > 0", given=["1 < s < t", "C(s) >= 0"], why="Once the cubic has reached 0 it stays above")
general.argue(
    "So if `x_Y != tau`, which has probability 1, the cubic `C` with `x = x_Y` has one root `s > 1`,"
    " and `P_n(a)` is largest at `a = 1 - 1/s^2`"
)
general

# %% [markdown]
# ## What was taken on trust
#
# Stirling's formula and the central limit theorem are cited, to show that the remainder's order is attained. Case 3
# fails Condition B, so the printed proof does not cover it. The [conditions](02_conditions.ipynb) notebook shows that
# (7) holds there too.
#
# Next: [the remainder, line by line](06_proposition_2_remainder.ipynb).
