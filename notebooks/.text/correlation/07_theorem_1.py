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
# # Theorem 1: no estimator of the correlation is consistent
#
# The propositions show that the likelihood is no help. Theorem 1 says that nothing else is either, even if we know that
# $a^\ast$ is one of two values $a_1 < a_2$. Under Condition C, for any strictly increasing loss $R$ with $R(0) = 0$,
#
# $$\liminf_{n \to \infty}\ \inf_T\ \max_{a^\ast \in \lbrace a_1, a_2 \rbrace}
# E_{a^\ast} R(|T - a^\ast|) > 0.$$
#
# **The theorem holds. Two steps of its proof are false as printed, and so is the inequality that they lead to.** The
# repair is small: a $>$ becomes $\ge$, and a constant $1/2$ becomes $1/4$.
#
# The proof has two halves. A good estimator would give a good test of $a_1$ against $a_2$, and a good test needs the
# Kullback-Leibler divergence $D$ between the two laws of the bits to be large. But $D$ stays bounded.

# %%
from dataclasses import replace
from itertools import product
from math import comb

import mpmath

from binseq_sym import Claim, Derivation, agree, below, evaluate
from binseq_sym.correlation.cases import CASES
from binseq_sym.plots import curves, table
from binseq_sym.proof.language.abstract import Abstract

derived = Derivation()
normal = CASES[0]
given = ["0 < a1 < a2 < 1"]
meaning = "`R` is strictly increasing, with `R(0) = 0`"
loss = Abstract("R", domain=("u >= 0",), increasing=True, anchor=(0, 0), examples=("u^2", "sqrt(u)"), meaning=meaning)
let = {"R": loss, "delta": "(a2 - a1)/2"}

# %% [markdown]
# ## A case by hand
#
# Take normal noise and factor, $\tau = 0$, and a single bit. By symmetry it is a fair coin, whatever $a$ is. So a test
# that says "$a_2$" with probability $q$ errs with probability $e_1 = q$ under $a_1$, and $e_2 = 1 - q$ under $a_2$.

# %%
coin = Claim(
    "correlation.thm1.one-bit",
    "One bit is a fair coin",
    ["0 < a < 1", "tau = 0", "n = 1", "k = 1"],
    let=normal.names,
)
coin.step("f(z) + f(-z) = phi(z) and integral(phi(z), z, -oo, oo) = 1", why="`f` is the integrand of (5)")
coin.argue("`f(z)` and `f(-z)` have the same integral, so `L_n = 1/2`, and any test has `e_1 + e_2 = 1`")
coin.confirm(
    "The exact likelihood", agree([normal.value("L_n", a=a, tau=0, n=1, k=1) for a in ("1/4", "3/4")], ["1/2"] * 2, 19)
)
coin

# %% [markdown]
# ## From estimating to testing
#
# Let $\delta = (a_2 - a_1)/2$. The first step trades the loss for the chance of an error larger than $\delta$. It is
# true with $>$, as printed, and with $\ge$, which we shall need.

# %%
markov = Claim("correlation.thm1.step-a", "Markov's inequality", given, let=let, place="Section 5.1, step (a)")
markov.step(
    "R(abs(T - a)) >= R(delta)*if(abs(T - a) >= delta, 1, 0) >= R(delta)*if(abs(T - a) > delta, 1, 0)",
    why="For each value `T` of the estimate",
)
markov.argue(
    "Taking expectations, the risk is at least `R(delta)` times the probability that `abs(T - a) >= delta`,"
    " and so also of `abs(T - a) > delta`"
)
markov

# %% [markdown]
# ### An erratum: the strict inequality
#
# The estimate gives a test $\chi_T$: pick the nearer of $a_1$ and $a_2$. The paper says that an error larger than
# $\delta$ is at least as likely as a wrong pick. That misses the midpoint, which is at distance exactly $\delta$ from
# both values, and must pick one.

# %%
reaches = Claim(
    "correlation.thm1.step-classifier.corrected",
    "A wrong pick is an error of at least `delta`",
    given,
    let=let,
    place="Section 5.1",
)
reaches.step("abs(T - a1) >= delta", given=["abs(T - a2) <= abs(T - a1)"], why="If the test may pick `a2`")
reaches.step("abs(T - a2) >= delta", given=["abs(T - a1) <= abs(T - a2)"], why="If it may pick `a1`")
reaches.argue("So however ties are broken, `abs(T - a_star) >= delta` is at least as likely as a wrong pick")
reaches

# %%
strict = Claim(
    "correlation.thm1.step-classifier",
    "A wrong pick is an error of more than `delta`",
    [*given, "0 <= q <= 1"],
    let=let | {"T": "(a1 + a2)/2", "far(a)": "if(abs(T - a) > delta, 1, 0)", "e_1": "q", "e_2": "1 - q"},
    place="Section 5.1",
    uses=["correlation.thm1.one-bit"],
)
strict.step(
    "far(a1) = far(a2) = 0", why="The constant estimate `T` has an error over `delta` with probability `far(a)`"
)
strict.step(
    "max(e_1, e_2) >= (e_1 + e_2)/2 = 1/2", why="On one bit no test does better, so the infimum over `T` does not help"
)
strict.refute(
    "max(far(a1), far(a2)) >= max(e_1, e_2)",
    at={"a1": "1/4", "a2": "3/4", "q": 0},
    witness="one normal bit and the constant estimate `T = (a1 + a2)/2`, with ties going to `a1`",
    severity="slip",
    corrected_by="correlation.thm1.step-classifier.corrected",
    survives="Everything, once the event is `abs(T - a_star) >= delta`, which step (a) allows",
)
strict

# %% [markdown]
# ### An erratum: the larger of two is not their sum
#
# Next the paper bounds the larger of the test's two error probabilities below by their sum. It is at least half of it.

# %%
chances = ["0 <= e_1 <= 1", "0 <= e_2 <= 1"]
half = Claim(
    "correlation.thm1.step-sum.corrected", "The larger error is at least the mean", chances, place="Section 5.1"
)
mean_error = "(e_1 + e_2)/2"
half.step(f"max(e_1, e_2) >= {mean_error}")
half

# %%
total = Claim(
    "correlation.thm1.step-sum",
    "The larger error is at least the sum",
    [*chances, "e_1 + e_2 = 1"],
    place="Section 5.1",
    uses=["correlation.thm1.one-bit"],
)
total.refute(
    "max(e_1, e_2) >= e_1 + e_2",
    at={"e_1": "1/2", "e_2": "1/2"},
    witness="one normal bit, on which every test has the sum 1, and the test that says `a2` when the bit is 1",
    severity="error",
    corrected_by="correlation.thm1.step-sum.corrected",
    survives="The rest of the chain, with a factor `1/2`",
)
total

# %% [markdown]
# ## The best test
#
# Write $P$ and $Q$ for the probabilities of a sequence under $a_1$ and $a_2$. If a fair coin chooses $a^\ast$, a test
# errs with probability $(e_1 + e_2)/2$, and the least of these is the Bayes error $e_B$. To test the next two steps we
# list all 256 tests on three bits, in each of the paper's cases.

# %%
pair = {"a1": "9/25", "a2": "16/25"}
sequences = list(product((0, 1), repeat=3))
least_sums, bayes = [], []
for case in CASES:
    P, Q = ([float(case.value("L_n", a=a, tau=1, n=3, k=sum(bits))) for bits in sequences] for a in pair.values())
    tests = product((False, True), repeat=len(sequences))
    least_sums.append(min(sum(P[i] if picks_a2 else Q[i] for i, picks_a2 in enumerate(test)) for test in tests))
    bayes.append(float(case.model(tau=1).bayes_error(**pair, n=3, digits=15)))

# %%
smaller = Claim("correlation.thm1.step-min", "The Bayes error", ["P >= 0", "Q >= 0"], place="Section 5.1")
smaller.step(
    "q*P + (1 - q)*Q >= min(P, Q)",
    given=["0 <= q <= 1"],
    why="A sequence on which the test says `a2` with probability `q` adds this much to `e_1 + e_2`",
)
smaller.step("q*P + (1 - q)*Q = min(P, Q)", given=["q = if(P < Q, 1, 0)"], why="Picking the likelier value attains it")
smaller.argue("Sum over the sequences: `2*e_B` is the sum `S` of `min(P, Q)`")
overlaps = [
    sum(comb(3, k) * min(case.value("L_n", a=a, tau=1, n=3, k=k) for a in pair.values()) for k in range(4))
    for case in CASES
]
smaller.confirm("Over all tests on three bits, the least sum is `S`", agree(least_sums, overlaps, digits=13))
smaller

# %%
best = Claim(
    "correlation.thm1.step-b",
    "No test beats the Bayes error",
    ["P >= 0", "Q >= 0"],
    place="Section 5.1, step (b)",
    uses=["correlation.thm1.step-min"],
)
best.step(
    "if(abs(T - a2) < abs(T - a1), P, Q) >= min(P, Q)",
    why="On each sequence, the test `chi_T` adds the left side to `e_1 + e_2`",
)
best.argue("Summing over the sequences, `e_1 + e_2 >= S = 2*e_B`")
best.confirm("Over all tests on three bits, the least sum is `2*e_B`", agree(least_sums, [2 * e for e in bayes], 13))
best

# %% [markdown]
# Step (c) bounds that sum by the divergence. The paper cites Tsybakov's book for it; the proof is short.

# %%
overlap = Claim(
    "correlation.thm1.step-c",
    "The overlap of two laws, from their divergence",
    ["P > 0", "Q > 0"],
    place="Section 5.1, step (c)",
)
overlap.step("min(P, Q)*max(P, Q) = P*Q and min(P, Q) + max(P, Q) = P + Q", why="So the maxima sum to `2 - S`")
overlap.cite("Cauchy-Schwarz inequality", "the sum `W` of `sqrt(P*Q)` has `W^2 <= S*(2 - S)`")
overlap.step("sqrt(P*Q) = P*exp(-log(P/Q)/2)")
overlap.cite(
    "Jensen's inequality", "the exponential is convex, and `D` is the sum of `P*log(P/Q)`, so `W >= exp(-D/2)`"
)
step_c = "S >= exp(-D)/2"
overlap.step(step_c, given=["W >= exp(-D/2)", "W^2 <= S*(2 - S)"])
overlap.argue("Hence the sum `S` of `min(P, Q)` is at least `exp(-D)/2`")

sizes = [3, 10, 30, 100, 300, 1000]
divergences = {case: {n: case.model(tau=1).kl(**pair, n=n, digits=None) for n in sizes} for case in CASES}
errors = {case: {n: case.model(tau=1).bayes_error(**pair, n=n, digits=None) for n in sizes} for case in CASES}
overlap.confirm(
    "The exact values obey it, for `n` up to 1000",
    below(
        [mpmath.exp(-divergences[case][n]) / 2 for case in CASES for n in sizes],
        [2 * errors[case][n] for case in CASES for n in sizes],
        digits=9,
    ),
)
overlap

# %% [markdown]
# ## The end of the chain
#
# With the two repairs, the chain gives the constant $1/4$. Here $r$ is an estimator's larger risk.

# %%
chain = ["step-a", "step-classifier.corrected", "step-sum.corrected", "step-b", "step-min", "step-c"]
quarter = Claim(
    "correlation.thm1.final.corrected",
    "The risk, from the divergence",
    given,
    let=let,
    place="Section 5.1",
    uses=[f"correlation.thm1.{name}" for name in chain],
)
repaired, as_printed = "R(delta)*exp(-D)/4", "R(delta)*exp(-D)/2"
quarter.step(
    f"r >= {repaired}",
    given=[f"r >= R(delta)*{mean_error}", "e_1 + e_2 >= S", step_c],
    why="The three hypotheses are the steps above",
)
quarter.argue(f"Hence every estimator has a risk of at least `{repaired}`, at `a1` or at `a2`")
quarter

# %% [markdown]
# ### An erratum: the constant $1/2$
#
# A false step does not make its conclusion false, so we need a counterexample. Take three normal bits, $\tau = 0$, and
# the concave loss $R(t) = t^{1/5}$. Say $a_2$ when the bits all agree, and $a_1$ when not.

# %%
example = {
    "a1": "sin(pi/12)",
    "a2": "sin(pi/4)",
    "delta": let["delta"],
    "R(t)": "t^(1/5)",
    "m(a)": "1/4 + 3*asin(a)/(2*pi)",
    "r_1": "m(a1)*R(a2 - a1)",
    "r_2": "(1 - m(a2))*R(a2 - a1)",
    "D": "m(a1)*log(m(a1)/m(a2)) + (1 - m(a1))*log((1 - m(a1))/(1 - m(a2)))",
}
final = Claim("correlation.thm1.final", "The printed bound on the risk", let=example, place="Section 5.1")
final.step("0 < a1 < a2 < 1 and R(0) = 0 and R(s) < R(t)", given=["0 <= s < t"], why="The hypotheses are met")
final.cite(
    "Sheppard's orthant formula", "three standard normals with correlation `a` share a sign with probability `m(a)`"
)
final.step("m(a1) = 3/8 and m(a2) = 5/8")
final.argue(
    "The estimate is right or off by `a2 - a1`, so its risks are `r_1` and `r_2`. By symmetry the two sequences"
    " that agree are equally likely, as are the six others, so the divergence is `D`"
)
final.step("r_1 = r_2 and D = log(5/3)/4")
final.refute(
    f"max(r_1, r_2) >= {as_printed}",
    witness="three normal bits, `a1 = sin(pi/12)`, `a2 = sin(pi/4)`, `R(t) = t^(1/5)`,"
    " and the estimate that is `a2` if they agree and `a1` if not",
    severity="error",
    corrected_by="correlation.thm1.final.corrected",
    survives="The bound with `1/4` for every loss, and as printed for a convex loss. Theorem 1 needs no more",
)

# %% [markdown]
# The exact likelihood confirms both the cited formula and the divergence.

# %%
ends = {name: mpmath.nstr(evaluate(name, let=example, digits=30), 30) for name in ("a1", "a2")}
final.confirm(
    "The probability that the bits agree, and the divergence, from the exact likelihood",
    agree(
        [
            *(normal.value("2*L_n", a=a, tau=0, n=3, k=3) for a in ends.values()),
            normal.model().kl(**ends, n=3, digits=20),
        ],
        [evaluate(formula, let=example) for formula in ("m(a1)", "m(a2)", "D")],
        digits=19,
    ),
)
final

# %% [markdown]
# To be fair, the counterexample needs an unusual loss. For a convex one, such as absolute or squared error, the printed
# constant is right, by another route.

# %%
bent = replace(loss, bend=1, examples=("u^2", "u + exp(u) - 1"), meaning=f"{meaning}, and convex")
convex = Claim(
    "correlation.thm1.final.convex",
    "The printed bound, for a convex loss",
    given,
    let=let | {"R": bent, "u": "abs(T - a1)", "v": "abs(T - a2)"},
    uses=["correlation.thm1.step-c"],
)
convex.step(
    "R(u) + R(v) >= 2*R((u + v)/2) >= 2*R(delta)",
    why="By convexity and the triangle inequality, for the two losses `l_1 = R(u)` and `l_2 = R(v)`",
)
convex.step("R(u) + R(v) = 2*R(delta)", given=["T = (a1 + a2)/2"], why="The midpoint attains it")
convex.step(
    "P*l_1 + Q*l_2 >= 2*R(delta)*min(P, Q)",
    given=["P >= 0", "Q >= 0", "l_1 >= 0", "l_2 >= 0", "l_1 + l_2 >= 2*R(delta)"],
)
convex.argue("Sum over the sequences. The left side gives the two risks, `r_1 + r_2`")
convex.step(f"max(r_1, r_2) >= {as_printed}", given=["r_1 + r_2 >= 2*R(delta)*S", step_c])
convex.argue(f"Hence every estimator has a risk of at least `{as_printed}`, at `a1` or at `a2`")
convex

# %% [markdown]
# ## The divergence is bounded
#
# This is the heart of the theorem. In the variable $w = c_a z - \tau/\sqrt{1 - a}$, the chance of the bits given the
# factor no longer involves $a$. Only the density of $w$ does, and two such densities are within a constant of each
# other.

# %%
names = derived.names | {
    "c(a)": "c_a",
    "g(a)": "gamma(w/c_a + tau/sqrt(a))",
    "m(a)": derived.mixing_density,
    "K": "(1 - G(-w))^k*G(-w)^(n - k)",
}
spread = Claim(
    "correlation.thm1.c-order", "A larger correlation spreads `w` more", given, let=names, place="Section 5.1"
)
spread.step("1/c(a1) > 1/c(a2) > 0")
spread

# %%
ratio = Claim(
    "correlation.thm1.ell",
    "Condition C gives the constant `ell`",
    given,
    let=names,
    assume="Condition C",
    place="Section 5.1",
    uses=["correlation.thm1.c-order"],
)
ratio.argue(
    "Condition C applies with the slopes `1/c(a1) > 1/c(a2)`. So outside some interval of `w`,"
    " `g(a1)/g(a2)` is at most some `ell_1`"
)
ratio.step("g(a1)/g(a2) > 0", why="The ratio is defined everywhere, since `gamma` is positive")
ratio.cite("Extreme value theorem", "the ratio is continuous, so on that closed interval it is at most some `ell_2`")
ratio.step("g(a1) <= ell*g(a2)", given=["g(a1)/g(a2) <= max(ell_1, ell_2)", "ell = max(ell_1, ell_2)"])
ratio.argue("Hence there is an `ell > 0` with `g(a1) <= ell*g(a2)` for every `w`")
ratio.note(
    "We read the paper's support on the whole line as `gamma(z) > 0` for all `z`."
    " Condition C says nothing of a zero of `gamma`, near which the ratio could be unbounded"
)
ratio

# %%
change = Claim(
    "correlation.thm1.step-d",
    "The change of variables",
    ["0 < a < 1", "0 <= k <= n"],
    let=names,
    place="Section 5.1, step (d)",
)
change.step("(tau - sqrt(a)*z)/sqrt(1 - a) = -c_a*z + tau/sqrt(1 - a)", why="The line before (d) is (5)")
change.step(
    "f(w/c_a + tau/sqrt(a))*diff(w/c_a + tau/sqrt(a), w) = K*g(a)/c_a = K*m(a)",
    why="`m(a)` is the density of `w` that sympy derived",
)
change.cite("Change of variables", "the map from `w` to `z` is affine and increasing")
change.argue("Hence `L_n = integral(K*g(a), w, -oo, oo)/c_a`, where `K` is free of `a`")
point = {"a": "9/25", "tau": 1, "n": 40, "k": 12}
moved = {"g(a, w)": names["g(a)"], "K": names["K"]}
change.confirm(
    "Arb's integral over `abs(w) <= 6`, which leaves out less than the last digit, against the exact likelihood",
    agree(
        [case.value("integral(K*g(a, w), w, -6, 6)/c_a", moved, digits=13, **point) for case in CASES],
        [case.value("L_n", **point) for case in CASES],
        digits=12,
    ),
)
change

# %% [markdown]
# sympy derives the bound $B$ as the logarithm of the largest ratio of the two densities of $w$.

# %%
bounded = Claim(
    "correlation.thm1.kl",
    "The divergence is bounded",
    [*given, "ell > 0"],
    let=names | {"B": derived.kl_bound},
    assume="Condition C, and `ell` is such that `g(a1) <= ell*g(a2)` for every `w`",
    place="Section 5.1",
    uses=["correlation.thm1.ell", "correlation.thm1.step-d"],
)
printed_bound = "log(c(a2)*ell/c(a1))"
bounded.step(f"B = {printed_bound}", why="It is the printed bound")
bounded.step("0 < K*m(a1) <= exp(B)*K*m(a2)", given=["g(a1) <= ell*g(a2)"])
bounded.argue("Integrate over `w`. By step (d), each sequence has `0 < P <= exp(B)*Q`")
bounded.step("P*log(P/Q) <= P*B", given=["Q > 0", "0 < P <= exp(B)*Q"])
bounded.argue(f"Since the `P` sum to 1, for every `n` the divergence has `D <= {printed_bound}`")

# %% [markdown]
# ### Against the exact divergence
#
# Take $a_1 = 9/25$, $a_2 = 16/25$ and $\tau = 1$, so that $c_{a_1} = 3/4$ and $c_{a_2} = 4/3$. For each of the paper's
# two factors sympy finds the least $\ell$, and we check that it serves for every $w$.

# %%
ells = {case: case.least_ell(*pair.values(), threshold=1) for case in CASES}
numbers = ["a1 = 9/25", "a2 = 16/25", "tau = 1"]
lets = [case.names | {"g(a)": names["g(a)"], "ell": ells[case]} for case in CASES]
constants = [
    Claim("correlation.thm1.ell.normal", "The constant for the normal factor", numbers, let=lets[0]),
    Claim("correlation.thm1.ell.t5", "The constant for the scaled t factor", numbers, let=lets[2]),
]
for claim in constants:
    claim.step("g(a1) <= ell*g(a2)")
list(ells.values())

# %%
bounds = {case: case.value("B", {"B": case.kl_bound}, ell=ells[case], **pair) for case in CASES}
bounded.confirm(
    "The exact divergence is under the bound, for `n` up to 1000",
    below([divergences[case][n] for case in CASES for n in sizes], [bounds[case] for case in CASES for _ in sizes], 9),
)
table({case: divergences[case] | {"bound": bounds[case]} for case in CASES})

# %%
levels = {f"bound, {case.factor} factor": dict.fromkeys(sizes, bounds[case]) for case in CASES}
caption = r"The divergence between $a_1 = 9/25$ and $a_2 = 16/25$, at $\tau = 1$, levels off under the paper's bound"
curves(divergences, x="$n$", y="divergence $D$", log="x", dashed=levels, description=caption)

# %%
bounded

# %% [markdown]
# ## The theorem

# %%
theorem = Claim(
    "correlation.thm1",
    "Theorem 1",
    [*given, "ell > 0"],
    let=let | {"c_a": names["c_a"], "c(a)": "c_a", "r_0": "R(delta)*c(a1)/(4*c(a2)*ell)"},
    assume="Condition C, `gamma` is positive, and `ell` is the constant that they give",
    place="Theorem 1",
    uses=["correlation.thm1.final.corrected", "correlation.thm1.kl"],
)
theorem.step(f"{repaired} = r_0", given=[f"D = {printed_bound}"])
theorem.step(f"{repaired} >= r_0 > 0", given=[f"D <= {printed_bound}"])
theorem.argue("So for every `n` and every estimator, the larger risk is at least `r_0 > 0`, which is free of `n`")
floors = [mpmath.exp(-bounds[case]) / 4 for case in CASES for _ in sizes]
theorem.confirm(
    "The exact Bayes error, which bounds the risk over `R(delta)` from below, stays above `r_0/R(delta)`",
    below(floors, [errors[case][n] for case in CASES for n in sizes], digits=9),
)
theorem

# %% [markdown]
# ## What was taken on trust
#
# The inequalities of Cauchy-Schwarz and Jensen, the extreme value theorem, the change of variables and Sheppard's
# formula are cited. Prose carries each pointwise inequality to its sum or its expectation. The
# [conditions](02_conditions.ipynb) notebook shows that the paper's factors meet Condition C.
#
# Next: [Remarks 1 and 2](08_remarks.ipynb).
