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
# # Lemma 1: the likelihood is a Laplace integral with one peak
#
# We see $n$ bits. Bit $i$ is 1 when $\sqrt{1-a}\thinspace Y_i + \sqrt{a}\thinspace Y > \tau$, where the noises $Y_i$
# have distribution function $G$ and density $p$, and the common factor $Y$ has density $\gamma$. This is the paper's
# [model (4)](01_model.ipynb), and the aim is to learn the correlation $a$.
#
# Lemma 1 writes the likelihood as $\int e^{nF_n(z)} \gamma(z + \tau/\sqrt{a})\thinspace dz$, and describes $F_n$: it
# has one peak $z^\ast$, a known height and curvature there, and a bounded third derivative. Both propositions rest on
# it. **All four parts hold**, for positive densities. For (ii) and (iv) we take $G$ to have the derivatives that the
# printed proof takes: one, and two.
#
# `Derivation` starts from model (4) and lets sympy find $c_a$, the integrand $f$, $F_n$ and $z^\ast$. Below, those
# names always mean what was derived. What the paper prints is typed on the other side of an equation.

# %%
from fractions import Fraction

from binseq_sym import Claim, Derivation, agree, below
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import CONDITION_B, DENSITIES, LIKELIHOOD, NORMAL_DENSITIES, formulas
from binseq_sym.plots import curves

derived = Derivation()
derived.likelihood

# %% [markdown]
# ## A case by hand
#
# Take normal noise, $a = 1/2$, and as many ones as zeros, so that the mean bit is $\bar A = 1/2$. Then
# $F_n(z) = \frac12 \log \Phi(z) + \frac12 \log \Phi(-z)$ is even. It peaks at 0, where it is $-\log 2$.

# %%
hand = Claim(
    "correlation.lemma1.by-hand", "The peak for a balanced sample", ["a = 1/2", "Abar = 1/2"], let=CASES[0].names
)
hand.step("F_n(z) = log(Phi(z))/2 + log(Phi(-z))/2")
hand.step("z_star = 0 and F_n(0) = -log(2) and F_n''(0) = -2/pi")
hand

# %% [markdown]
# ## Part (i): the form of the likelihood
#
# Given $Y = z$ the bits are independent, so a sequence with $k$ ones has likelihood $L_n = \int f(z)\thinspace dz$.
# Moving the origin to $\tau/\sqrt{a}$ takes the threshold out of $G$.

# %%
form = Claim(
    "correlation.lemma1.i",
    "The likelihood as a Laplace integral",
    given=[*DENSITIES, "0 < a < 1", "n >= 1", "0 <= k <= n"],
    let=formulas(derived) | LIKELIHOOD | {"Abar": "k/n"},
    states="L(a, k) = integral(exp(n*F_n(z))*gamma(z + tau/sqrt(a)), z, -oo, oo)",
    example=NORMAL_DENSITIES,
    place="Lemma 1(i)",
    uses=["correlation.eq5.positive"],
)
form.step(
    "c_a = sqrt(a/(1 - a)) and F_n(z) = Abar*log(1 - G(-c_a*z)) + (1 - Abar)*log(G(-c_a*z))",
    why="The derived formulas are those of Appendix A",
)
form.step("f(z + tau/sqrt(a)) = exp(n*F_n(z))*gamma(z + tau/sqrt(a))", why="Move the origin")
form.step(
    "L(a, k) = integral(f(z), z, -oo, oo) = integral(f(z + tau/sqrt(a)), z, -oo, oo)",
    by={"change-of-variables": {"f(z)": "f(z)", "c": 1, "d": "tau/sqrt(a)"}},
)
form.conclude()

# %% [markdown]
# The exact likelihood is computed by code that shares no formula with $F_n$. We hold it against Arb's
# integral of the lemma's form. With 12 ones in 40 bits, the part beyond $|z| = 8$ is far below the last digit.

# %%
point = {"a": "0.3", "tau": "0.5", "n": 40, "k": 12}
lemma = "integral(exp(n*F_n(z))*gamma(z + tau/sqrt(a)), z, -8, 8)"
exact = [case.value("L_n", **point) for case in CASES]
form.confirm(
    "The integral against the exact likelihood, in the paper's three cases",
    agree([case.value(lemma, digits=13, **point) for case in CASES], exact, digits=12),
)
form

# %% [markdown]
# ## The derivative
#
# $F_1$, $F_2$ and $F_3$ are sympy's derivatives of $F_n$. A prime is the checker's own derivative, taken without sympy.
# From here on the sample has both ones and zeros.

# %%
given = ["0 < a < 1", "0 < Abar < 1"]
let = derived.names | {f"F_{order}(z)": derived.derivative(order) for order in (1, 2, 3)}

slope = Claim("correlation.lemma1.Fprime", "The derivative of `F_n`", given, let=let, place="Lemma 1, in its proof")
slope.step("F_n'(z) = F_1(z) = c_a*p(-c_a*z)*(Abar/(1 - G(-c_a*z)) - (1 - Abar)/G(-c_a*z))")
slope

# %% [markdown]
# ## Part (ii): one peak
#
# The bracket in $F_n'$ has the sign of $G(-c_a z) - (1 - \bar A)$, which falls as $z$ grows, and passes through 0 once.

# %%
peak = Claim("correlation.lemma1.ii", "`F_n` has one peak", given, let=let, place="Lemma 1(ii)")
peak.step("z_star = -sqrt((1 - a)/a)*G_inv(1 - Abar)", why="The zero that sympy solved for is the paper's")
peak.step("F_n'(z_star) = 0")
peak.step("F_n'(z) > 0", given=["z < z_star"], why="`G` is increasing")
peak.step("F_n'(z) < 0", given=["z > z_star"])
peak.step(
    "F_n(z_star - t) < F_n(z_star - s) and F_n(z_star + t) < F_n(z_star + s)",
    given=["0 <= s < t"],
    why="So `F_n` falls away from `z_star` on each side: it is quasi-concave, and has no other maximum",
)
peak.note("The printed proof starts the rising interval at `oo`, where it means `-oo`")

# %% [markdown]
# Here is $F_n$ in the paper's three cases. The peaks are in different places, but have the same height.

# %%
point = {"a": "0.3", "Abar": "0.3"}
grid = [Fraction(step, 10) for step in range(-30, 16)]
phases = {case: {z: case.value("F_n(z)", z=z, **point) for z in grid} for case in CASES}
heights = [case.value("F_n(z_star)", **point) for case in CASES]
peak.confirm(
    "No point of the plotted curves reaches `F_n(z_star)`",
    below([max(phase.values()) for phase in phases.values()], heights, digits=20),
)
caption = r"The phase $F_n$ at $a = 0.3$ and $\bar A = 0.3$. In each case it has one peak, and all have the same height"
curves(phases, x="$z$", y="$F_n(z)$", dashed={"$F_n(z^*)$": dict.fromkeys(grid, heights[0])}, description=caption)

# %%
peak

# %% [markdown]
# ## Part (iii): the third derivative is bounded
#
# Condition B says that the third derivatives of $h_0 = \log G$ and $h_1 = \log(1 - G)$ are bounded, say by $B$. The
# paper leaves the constant $\kappa_a$ unnamed. It is $c_a^3 B$, whatever the sample.

# %%
third = Claim(
    "correlation.lemma1.iii",
    "The third derivative is bounded",
    given=["0 < a < 1", "0 <= Abar <= 1", "forall t: 0 < G(t) < 1", *CONDITION_B],
    let=formulas(derived) | {"h_0(t)": "log(G(t))", "h_1(t)": "log(1 - G(t))"},
    states="forall z: abs(F_n'''(z)) <= c_a^3*B",
    example={"G(t)": "1/(1 + exp(-t))", "B": 1},
    place="Lemma 1(iii)",
)
third.step("F_n'''(z) = -c_a^3*(Abar*h_1'''(-c_a*z) + (1 - Abar)*h_0'''(-c_a*z))")
third.step("abs(Abar*h_1'''(t) + (1 - Abar)*h_0'''(t)) <= B", why="A mean of two bounded values has the same bound")
third.conclude()
third

# %% [markdown]
# ## Part (iv): the height and the curvature of the peak
#
# The height is minus the entropy of the bits. It has no $a$ in it, which is the root of all that follows.

# %%
top = Claim(
    "correlation.lemma1.iv",
    "The height and the curvature of the peak",
    given,
    let=let | {"M": derived.peak_value, "K": derived.curvature},
    place="Lemma 1(iv)",
)
top.step("F_n(z_star) = M and F_n''(z_star) = F_2(z_star) = K", why="sympy's values, `M` and `K`, are right")
part_iv = (
    "F_n(z_star) = Abar*log(Abar) + (1 - Abar)*log(1 - Abar)"
    " and F_n''(z_star) = -c_a^2*p(G_inv(1 - Abar))^2/(Abar*(1 - Abar))"
)
top.step(part_iv, why="The printed values")
top

# %% [markdown]
# ## The three cases
#
# So far $G$ was abstract. We now put in each of the paper's noises, and check the formulas again. The Laplace density
# has a kink, so we stay off $z = 0$, which is where its peak is when $\bar A = 1/2$. The three proofs are alike, and we
# show the last.

# %%
named = [case.names | {f"F_{order}(z)": case.derivative(order) for order in (1, 2, 3)} for case in CASES]
claims = [
    Claim("correlation.lemma1.case1", "Lemma 1(iv) with normal noise", given, let=named[0]),
    Claim("correlation.lemma1.case2", "Lemma 1(iv) with logistic noise", given, let=named[1]),
    Claim("correlation.lemma1.case3", "Lemma 1(iv) with Laplace noise", [*given, "Abar != 1/2"], let=named[2]),
]
for claim in claims:
    claim.step("F_n'(z) = F_1(z) and F_n''(z) = F_2(z) and F_n'''(z) = F_3(z)", given=["z != 0"])
    claim.step(f"F_n'(z_star) = 0 and {part_iv}")
claims[2]

# %% [markdown]
# At the kink $F_n''$ jumps, unless $\bar A = 1/2$, so part (iii) does not cover Case 3. The lemma is not at fault: the
# paper lists the Laplace density as meeting Condition B, and [it does not](02_conditions.ipynb).

# %%
kink = Claim(
    "correlation.lemma1.kink", "With Laplace noise, `F_n''(z)` jumps at 0", [*given, "Abar != 1/2"], let=CASES[2].names
)
kink.step("limit(F_n''(z), z, 0, right) - limit(F_n''(z), z, 0, left) = 4*c_a^2*(1 - 2*Abar) != 0")
kink

# %% [markdown]
# Next: [Proposition 1](04_proposition_1.ipynb).
