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
# repair is small: a $>$ becomes $\ge$, and a constant $1/2$ becomes $1/4$. We read the model's densities as positive
# everywhere, which the printed proof needs of $\gamma$.
#
# The proof has two halves. A good estimator would give a good test of $a_1$ against $a_2$, and a good test needs the
# Kullback-Leibler divergence $D$ between the two laws of the bits to be large. But $D$ stays bounded.

# %%
from itertools import product
from math import comb

import mpmath
from IPython.display import display

from binseq_sym import Claim, Derivation, agree, below
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import BITS, CONDITION_C, DENSITIES, LIKELIHOOD, MODEL, NORMAL, NORMAL_DENSITIES
from binseq_sym.plots import curves, table

derived = Derivation()
normal = CASES[0]
given = ["0 < a1 < a2 < 1"]

# %% [markdown]
# An estimator $T$ is any function of the $n$ bits. Under $a_1$ it takes the value $T_1$ and has the risk $r_1$, and a
# word $w$ has the probability $P(w)$. Under $a_2$ these are $T_2$, $r_2$ and $Q(w)$. A test $\chi$ picks $a_1$ or
# $a_2$.

# %%
sample = [*MODEL, *given, "integer(n)", "n >= 1"]
increasing = ["function(R)", "R(0) = 0", "forall s, t: 0 <= s < t implies R(s) < R(t)"]
overlaps_of = {"S": "sum(min(P(w), Q(w)), w, words(n))", "D": "sum(P(w)*log(P(w)/Q(w)), w, words(n))"}
notation = BITS | {
    "delta": "(a2 - a1)/2",
    "T_1": "T(A(a1)[1..n])",
    "T_2": "T(A(a2)[1..n])",
    "r_1": "E[R(abs(T_1 - a1))]",
    "r_2": "E[R(abs(T_2 - a2))]",
    "P(w)": "P[A(a1)[1..n] = w]",
    "Q(w)": "P[A(a2)[1..n] = w]",
    "errors(chi)": "P[chi(A(a1)[1..n]) != a1] + P[chi(A(a2)[1..n]) != a2]",
    "chi_T(w)": "if(abs(T(w) - a2) < abs(T(w) - a1), a2, a1)",
    **overlaps_of,
}
with_loss = NORMAL | {"R(t)": "t"}

# %% [markdown]
# ## A case by hand
#
# Take normal noise and factor, $\tau = 0$, and a single bit. By symmetry it is a fair coin, whatever $a$ is. So a test
# that says "$a_2$" with probability $q$ errs with probability $e_1 = q$ under $a_1$, and $e_2 = 1 - q$ under $a_2$.

# %%
one_bit = ["Y ~ Normal(0, 1)", "Y[1] ~ Normal(0, 1)", "independent(Y, Y[1])"]
coin = Claim(
    "correlation.thm1.one-bit",
    "One bit is a fair coin",
    [*one_bit, "0 < a < 1", "tau = 0"],
    let=BITS,
    states="P[A(a)[1] = 1] = 1/2",
)
coin.step("X(a)[1] ~ Normal(0, 1)")
coin.conclude()
coin.confirm(
    "The exact likelihood", agree([normal.value("L_n", a=a, tau=0, n=1, k=1) for a in ("1/4", "3/4")], ["1/2"] * 2, 19)
)
coin

# %% [markdown]
# ## From estimating to testing
#
# Let $\delta = (a_2 - a_1)/2$. The first step trades the loss for the chance of an error larger than $\delta$. We
# prove it with $\ge$, which we shall need, and which implies the printed form with $>$.

# %%
markov = Claim(
    "correlation.thm1.step-a",
    "Markov's inequality",
    [*sample, *increasing, "function(T)"],
    let=notation,
    states="r_1 >= R(delta)*P[abs(T_1 - a1) >= delta] and r_2 >= R(delta)*P[abs(T_2 - a2) >= delta]",
    example=with_loss,
    place="Section 5.1, step (a)",
)
markov.step("R(delta) > 0 and forall t: R(abs(t)) >= R(delta)*indicator(abs(t) >= delta)")
markov.step("r_1 >= R(delta)*P[abs(T_1 - a1) >= delta]", why="Take expectations")
markov.step("r_2 >= R(delta)*P[abs(T_2 - a2) >= delta]")
markov.conclude()
markov

# %% [markdown]
# ### An erratum: the strict inequality
#
# The estimate gives a test $\chi_T$: pick the nearer of $a_1$ and $a_2$. The paper says that an error larger than
# $\delta$ is at least as likely as a wrong pick. That misses the midpoint, which is at distance exactly $\delta$ from
# both values, and must pick one.

# %%
far = ["P[abs(T_1 - a1) >= delta]", "P[abs(T_2 - a2) >= delta]"]
worse = "max(P[chi_T(A(a1)[1..n]) != a1], P[chi_T(A(a2)[1..n]) != a2])"
reaches = Claim(
    "correlation.thm1.step-classifier.corrected",
    "An estimate that picks the wrong correlation errs by at least half the gap",
    [*sample, "function(T)"],
    let=notation,
    states=f"max({', '.join(far)}) >= {worse} and {' + '.join(far)} >= errors(chi_T)",
    example=NORMAL,
    place="Section 5.1",
)
reaches.step("P[abs(T_1 - a1) >= delta] >= P[chi_T(A(a1)[1..n]) != a1]")
reaches.step("P[abs(T_2 - a2) >= delta] >= P[chi_T(A(a2)[1..n]) != a2]")
reaches.conclude()
reaches

# %%
strict = Claim(
    "correlation.thm1.step-classifier",
    "An estimate that picks the wrong correlation errs by more than half the gap",
    [*sample, "function(T)"],
    let=notation,
    states=f"max(P[abs(T_1 - a1) > delta], P[abs(T_2 - a2) > delta]) >= {worse}",
    witness=[*MODEL[:4], NORMAL | {"n": 1, "tau": 0, "a1": "1/4", "a2": "3/4", "T(w)": "1/2"}],
    place="Section 5.1",
)
strict.step("P[abs(T_1 - a1) > delta] = P[abs(T_2 - a2) > delta] = 0", why="So the left side's infimum over `T` is 0")
strict.step("P[chi_T(A(a2)[1..n]) != a2] = 1", why="On one fair bit every test has an error of at least `1/2`")
strict.refute(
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
# One normal bit refutes the printed step, infimum and all: every test on it has the sum 1, and some have no error over
# $1/2$.

# %%
half = Claim(
    "correlation.thm1.step-sum.corrected",
    "The larger of a test's two error probabilities is at least half their sum",
    [*sample, "function(T)"],
    let=notation,
    states=f"{worse} >= errors(chi_T)/2",
    example=NORMAL,
    place="Section 5.1",
)
half.conclude()
half

# %%
total = Claim(
    "correlation.thm1.step-sum",
    "The larger of a test's two error probabilities is at least their sum",
    [*one_bit, *given, "function(chi)"],
    let=BITS | {"e_1": "P[chi(A(a1)[1]) != a1]", "e_2": "P[chi(A(a2)[1]) != a2]"},
    states="max(e_1, e_2) >= e_1 + e_2",
    witness=[*one_bit, {"tau": 0, "a1": "1/4", "a2": "3/4", "chi(b)": "if(b = 1, 3/4, 1/4)"}],
    place="Section 5.1",
    uses=["correlation.thm1.one-bit"],
)
total.step("P[A(a1)[1] = 1] = P[A(a2)[1] = 1] = 1/2", by={coin: [{"a": a, "tau": 0} for a in ("a1", "a2")]})
total.step("e_1 = P[A(a1)[1] = 1] and e_2 = 1 - P[A(a2)[1] = 1]")
total.refute(
    witness="one normal bit, on which every test has the sum 1, and the test that says `a2` when the bit is 1",
    severity="error",
    corrected_by="correlation.thm1.step-sum.corrected",
    survives="The rest of the chain, with a factor `1/2`",
    by=["only", 1, 2],
)
total

# %% [markdown]
# ## The best test
#
# If a fair coin chooses $a^\ast$, a test errs with probability $(e_1 + e_2)/2$, and the least of these is the Bayes
# error $e_B$. It comes from picking the likelier value, so $2e_B$ is the overlap $S$ of the two laws. To test the next
# two steps we list all 256 tests on three bits, in each of the paper's cases.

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
smaller = Claim(
    "correlation.thm1.step-min",
    "The Bayes error",
    [*sample, "function(chi)"],
    let=notation | {"best(w)": "if(P(w) < Q(w), a2, a1)"},
    states="errors(chi) >= S = errors(best)",
    example=NORMAL,
    place="Section 5.1",
)
by_words = "errors({0}) = sum(indicator({0}(w) != a1)*P(w) + indicator({0}(w) != a2)*Q(w), w, words(n))"
smaller.step(f"{by_words.format('chi')} >= S", by="expectation.bits")
smaller.step(f"{by_words.format('best')} = S", by="expectation.bits")
smaller.conclude()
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
    [*sample, "function(T)"],
    let=notation,
    states="errors(chi_T) >= S",
    example=NORMAL,
    place="Section 5.1, step (b)",
    uses=["correlation.thm1.step-min"],
)
best.conclude(by={"correlation.thm1.step-min": {"chi(w)": "chi_T(w)"}})
best.confirm("Over all tests on three bits, the least sum is `2*e_B`", agree(least_sums, [2 * e for e in bayes], 13))
best

# %% [markdown]
# Step (c) bounds that sum by the divergence. The paper cites Tsybakov's book for it; the proof is short, and holds
# for any two laws on the words.

# %%
laws = ["function(P)", "function(Q)", "forall w in words(n): P(w) > 0 and Q(w) > 0"]
overlap = Claim(
    "correlation.thm1.step-c",
    "The overlap of two laws, from their divergence",
    ["integer(n)", "n >= 1", *laws, "sum(P(w), w, words(n)) = 1", "sum(Q(w), w, words(n)) = 1"],
    let=overlaps_of
    | {
        "M": "sum(max(P(w), Q(w)), w, words(n))",
        "W": "sum(sqrt(min(P(w), Q(w))*max(P(w), Q(w))), w, words(n))",
        "l(w)": "log(P(w)/Q(w))",
    },
    states="S >= exp(-D)/2",
    example={"n": 1, "P(w)": "1/2", "Q(w)": "1/2"},
    place="Section 5.1, step (c)",
)
overlap.step("M <= sum(P(w) + Q(w), w, words(n)) = 2")
overlap.step("W^2 <= S*M <= 2*S", by="cauchy-schwarz.roots")
overlap.step("exp(-u/2) >= exp(-D/2)*(1 + D/2 - u/2)", why="The exponential lies above its tangent")
overlap.step(
    "W = sum(P(w)*exp(-l(w)/2), w, words(n)) >= sum(P(w)*exp(-D/2)*(1 + D/2 - l(w)/2), w, words(n)) = exp(-D/2)"
)
overlap.conclude()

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
# With the two repairs, the chain gives the constant $1/4$.

# %%
possible = Claim(
    "correlation.thm1.positive",
    "Every word is possible",
    sample,
    let=notation | LIKELIHOOD,
    states="forall w in words(n): P(w) > 0 and Q(w) > 0",
    example=NORMAL,
    uses=["correlation.noise", "correlation.eq5"],
)
likelihoods = "forall w in words(n): P(w) = L(a1, ones(w)) and Q(w) = L(a2, ones(w))"
both = [{"a": "a1"}, {"a": "a2"}]
possible.step(likelihoods, by={"correlation.eq5": both})
possible.step("forall w in words(n): L(a1, ones(w)) > 0 and L(a2, ones(w)) > 0")
possible.conclude()

chain = ["step-a", "step-classifier.corrected", "step-b", "step-c", "positive"]
repaired, as_printed = "R(delta)*exp(-D)/4", "R(delta)*exp(-D)/2"
quarter = Claim(
    "correlation.thm1.final.corrected",
    "Every estimator has a risk of at least `R(delta)*exp(-D)/4`",
    [*sample, *increasing, "function(T)"],
    let=notation,
    states=f"max(r_1, r_2) >= {repaired}",
    example=with_loss,
    place="Section 5.1",
    uses=[f"correlation.thm1.{name}" for name in chain],
)
quarter.step("R(delta) > 0")
either = " + ".join(far)
quarter.step(f"{either} >= errors(chi_T) >= S >= exp(-D)/2")
quarter.step(f"r_1 + r_2 >= R(delta)*({either}) >= R(delta)*exp(-D)/2")
quarter.conclude(why="The larger risk is at least half their sum")
quarter

# %% [markdown]
# ### An erratum: the constant $1/2$
#
# A false step does not make its conclusion false, so we need a counterexample. Our estimate will be a function $h$ of
# the number of ones. Then the two risks and the divergence are short sums of the integrals (5).

# %%
by_count = [*sample, *increasing, "function(h)"]
shares = {
    "T(w)": "h(ones(w))",
    "u_1(k)": "R(abs(h(k) - a1))*L(a1, k)",
    "u_2(k)": "R(abs(h(k) - a2))*L(a2, k)",
    "u_3(k)": "L(a1, k)*log(L(a1, k)/L(a2, k))",
}
parts = {"r_1": "u_1", "r_2": "u_2", "D": "u_3"}
over_k = {name: f"sum(binomial(n, k)*{u}(k), k, 0, n)" for name, u in parts.items()}
over_w = {name: f"sum({u}(ones(w)), w, words(n))" for name, u in parts.items()}
short = " and ".join(f"{name} = {total}" for name, total in over_k.items())
counted = Claim(
    "correlation.thm1.final.counts",
    "The risks and the divergence, by the number of ones",
    by_count,
    let=notation | LIKELIHOOD | shares,
    states=short,
    example=with_loss,
    uses=["correlation.noise", "correlation.eq5", "correlation.eq5.positive", "correlation.thm1.positive"],
)
counted.step(likelihoods, by={"correlation.eq5": both})
counted.step("forall 0 <= k <= n: L(a1, k) > 0 and L(a2, k) > 0")
counted.step(
    "r_1 = sum(R(abs(T(w) - a1))*P(w), w, words(n)) and r_2 = sum(R(abs(T(w) - a2))*Q(w), w, words(n))",
    by=["only", {"expectation.ones": [{"X[i]": f"A({a})[i]", "g(k)": f"R(abs(h(k) - {a}))", "n": "n"} for a in pair]}],
)
counted.step("forall w in words(n): P(w)*log(P(w)/Q(w)) = u_3(ones(w))", by=["only", 1, possible])
for name, u in parts.items():
    grouped = counted.step(
        f"{over_w[name]} = {over_k[name]}", by=["only", 2, {"words.ones": {"g(k)": f"{u}(k)", "n": "n"}}]
    )
    counted.step(f"{name} = {over_w[name]}", by=["only", *([4] if name == "D" else [1, 3]), grouped])
counted.conclude(by=["only", *range(5, 11)])
counted

# %% [markdown]
# Take three normal bits, $\tau = 0$, and the concave loss $R(t) = t^{1/5}$. Say $a_2$ when the bits all agree, and
# $a_1$ when not. Ball arithmetic encloses the eight integrals.

# %%
ends = {"a1": "0.26", "a2": "0.71"}
example = NORMAL | ends | {"n": 3, "tau": 0, "R(t)": "abs(t)^(1/5)", "h(k)": "if(k*(3 - k) = 0, 0.71, 0.26)"}
final = Claim(
    "correlation.thm1.final",
    "Every estimator has a risk of at least `R(delta)*exp(-D)/2`",
    by_count,
    let=notation | LIKELIHOOD | shares,
    states=f"max(r_1, r_2) >= {as_printed}",
    witness=[*MODEL[:4], example],
    place="Section 5.1",
    uses=["correlation.thm1.final.counts"],
)
final.step(f"({MODEL[-1]}) and ({increasing[-1]})", why="The hypotheses are met")
caps = {"r_1": "0.322", "r_2": "0.322", "D": "0.135"}
final.step(" and ".join(f"{name} = {over_k[name]} < {cap}" for name, cap in caps.items()), by=["only", 1, counted])
final.step("R(delta)*exp(-t)/2 > 0.322", given=["t < 0.135"], by="only")
final.step("R(delta)*exp(-D)/2 > 0.322", by=["only", 2, {3: {"t": "D"}}])
final.step("max(r_1, r_2) < 0.322", by=["only", 2])
final.refute(
    witness="three normal bits, and the estimate that is `a2` if they agree and `a1` if not",
    severity="error",
    corrected_by="correlation.thm1.final.corrected",
    same_fault_as="correlation.thm1.step-sum",
    survives="The bound with `1/4` for every loss, and as printed for a convex loss. Theorem 1 needs no more",
    by=["only", 1, 4, 5],
)
exact = [normal.value("L_n", a=a, tau=0, n=3, k=k) * comb(3, k) for a, k in zip(ends.values(), (0, 1), strict=True)]
risk, divergence = 2 * max(exact) * 0.45**0.2, normal.model().kl(**ends, n=3, digits=15)
final.confirm("The same, from the exact likelihood", below([risk, divergence], [caps["r_1"], caps["D"]], 12))
final

# %% [markdown]
# To be fair, the counterexample needs an unusual loss. For a convex one, such as absolute or squared error, the printed
# constant is right, by another route.

# %%
apart = "{0} >= 0 and {1} >= 0 and {0} + {1} >= {2}".format
two_losses = Claim(
    "correlation.thm1.final.convex.losses",
    "If two losses are never both small, neither are their means",
    [*sample, "function(T)", "function(l)", "function(m)", "c >= 0", "forall t: " + apart("l(t)", "m(t)", "c")],
    let=notation,
    states="E[l(T_1)] + E[m(T_2)] >= c*exp(-D)/2",
    example=NORMAL | {"l(t)": 1, "m(t)": 1, "c": 2},
    uses=["correlation.thm1.positive", "correlation.thm1.step-c"],
)
two_losses.step("forall w in words(n): l(T(w))*P(w) + m(T(w))*Q(w) >= c*min(P(w), Q(w))")
two_losses.step("E[l(T_1)] + E[m(T_2)] = sum(l(T(w))*P(w) + m(T(w))*Q(w), w, words(n)) >= c*S", by="expectation.bits")
two_losses.step("S >= exp(-D)/2")
two_losses.conclude(by=["only", 2, 3])
two_losses

# %%
convex = Claim(
    "correlation.thm1.final.convex",
    "The printed bound, for a convex loss",
    [*sample, *increasing, "forall s, t >= 0: R((s + t)/2) <= (R(s) + R(t))/2", "function(T)"],
    let=notation,
    states=f"max(r_1, r_2) >= {as_printed}",
    example=with_loss,
    uses=["correlation.thm1.final.convex.losses"],
)
losses = {"l(t)": "R(abs(t - a1))", "m(t)": "R(abs(t - a2))", "c": "2*R(delta)"}
with convex.suppose("u >= 0", "v >= 0", "u + v >= 2*delta"):
    convex.step("R(u) + R(v) >= 2*R((u + v)/2) >= 2*R(delta)", by="only")
    convex.step("R(u) >= 0 and R(v) >= 0 and R(u) + R(v) >= 2*R(delta)", by=["only", 1])
distances = {"u": "abs(t - a1)", "v": "abs(t - a2)"}
convex.step(apart(*losses.values()), why="By the triangle inequality", by=["only", {2: distances}])
convex.step("r_1 + r_2 >= R(delta)*exp(-D)", by=["only", 3, {two_losses: losses}])
convex.conclude(by=["only", 4])
convex

# %% [markdown]
# ## The divergence is bounded
#
# This is the heart of the theorem. Write $c(a)$ for the paper's $c_a$. In the variable
# $z = c(a) Y - \tau/\sqrt{1 - a}$, the chance $K$ of the bits given the factor no longer involves $a$. Only the density
# $g(a, z)/c(a)$ of $z$ does, and two such densities are within a constant of each other.

# %%
names = LIKELIHOOD | {
    "c(a)": derived.names["c_a"],
    "g(a, z)": "gamma(z/c(a) + tau/sqrt(a))",
    "K(k, z)": "(1 - G(-z))^k*G(-z)^(n - k)",
    "rho": "c(a2)*ell/c(a1)",
}
spread = Claim(
    "correlation.thm1.c-order", "A larger correlation spreads `z` more", given, let=names, place="Section 5.1"
)
spread.step("1/c(a1) > 1/c(a2) > 0")
spread

# %% [markdown]
# Condition C can be met, as by the Laplace density. It bounds the ratio of the two densities in the tails, and
# continuity bounds it in between.

# %%
laplace = {"gamma(t)": "exp(-abs(t))/2"}
met = Claim("correlation.thm1.example", "A density that meets Condition C", let=laplace, states=CONDITION_C[1])
with met.suppose("0 < b2 < b1"):
    met.step("forall z: gamma(b1*z + c1) <= exp(abs(c1) + abs(c2))*gamma(b2*z + c2)")
    met.step("exists M, Z: forall z: abs(z) > Z implies gamma(b1*z + c1) <= M*gamma(b2*z + c2)")
met.conclude()

bound = ["ell > 0", "forall z: g(a1, z) <= ell*g(a2, z)"]
ratio = Claim(
    "correlation.thm1.ell",
    "Condition C gives the constant `ell`",
    ["positive(gamma)", *CONDITION_C, *given],
    let=names,
    states=f"exists {bound[0]}: {bound[1]}",
    example=laplace,
    place="Section 5.1",
    uses=["correlation.thm1.example"],
)
ratio.obtain("M, Z", "forall z: abs(z) > Z implies g(a1, z) <= M*g(a2, z)", why="Condition C, as `1/c(a1) > 1/c(a2)`")
ratio.obtain("N", "forall z in [-Z, Z]: g(a1, z)/g(a2, z) <= N", by="extreme-value")
ratio.step("forall z: g(a1, z) <= max(M, N, 1)*g(a2, z)")
ratio.conclude()
ratio.note(
    "We read the paper's support on the whole line as `gamma(z) > 0` for all `z`."
    " Condition C says nothing of a zero of `gamma`, near which the ratio could be unbounded",
    gap=True,
)
ratio

# %%
change = Claim(
    "correlation.thm1.step-d",
    "The change of variables",
    [*DENSITIES, "0 < a < 1", "0 <= k <= n"],
    let=names,
    states="0 < L(a, k) = integral(K(k, z)*g(a, z), z, -oo, oo)/c(a)",
    example=NORMAL_DENSITIES,
    place="Section 5.1, step (d)",
    uses=["correlation.eq5.positive"],
)
change.step("x(a, z/c(a) + tau/sqrt(a)) = -z")
substitution = {"f(z)": "(1 - G(x(a, z)))^k*G(x(a, z))^(n - k)*gamma(z)", "c": "1/c(a)", "d": "tau/sqrt(a)"}
change.conclude(by={"change-of-variables": substitution})
point = {"a": "9/25", "tau": 1, "n": 40, "k": 12}
moved = {name: names[name] for name in ("c(a)", "g(a, z)", "K(k, z)")}
change.confirm(
    "Arb's integral over `abs(z) <= 6`, which leaves out less than the last digit, against the exact likelihood",
    agree(
        [case.value("integral(K(k, z)*g(a, z), z, -6, 6)/c_a", moved, digits=13, **point) for case in CASES],
        [case.value("L_n", **point) for case in CASES],
        digits=12,
    ),
)
change

# %% [markdown]
# sympy derives the bound $B$ as the logarithm of the largest ratio of the two densities of $z$.

# %%
dominated = Claim(
    "correlation.thm1.ratio",
    "One likelihood is at most a constant times the other",
    [*DENSITIES, *given, *bound, "0 <= k <= n"],
    let=names,
    states="0 < L(a1, k) <= rho*L(a2, k)",
    example=NORMAL_DENSITIES | {"tau": 0, "ell": 1},
    uses=["correlation.thm1.step-d"],
)
for a in ("a1", "a2"):
    dominated.step(
        f"0 < c({a})*L({a}, k) = integral(K(k, z)*g({a}, z), z, -oo, oo)", by={"correlation.thm1.step-d": {"a": a}}
    )
dominated.step("integral(K(k, z)*g(a1, z), z, -oo, oo) <= ell*integral(K(k, z)*g(a2, z), z, -oo, oo)")
dominated.conclude()
dominated

# %%
bounded = Claim(
    "correlation.thm1.kl",
    "The divergence is bounded",
    [*sample, *bound],
    let=notation | names | {"B": derived.kl_bound},
    states="D <= log(c(a2)*ell/c(a1))",
    example=NORMAL | {"tau": 0, "ell": 1},
    place="Section 5.1",
    uses=["correlation.noise", "correlation.eq5", "correlation.thm1.positive", "correlation.thm1.ratio"],
)
bounded.step("B = log(rho)", why="It is the printed bound")
bounded.step("forall w in words(n): 0 <= ones(w) <= n")
bounded.step(likelihoods, by={"correlation.eq5": both})
bounded.step("forall w in words(n): 0 < L(a1, ones(w)) <= rho*L(a2, ones(w))", by="correlation.thm1.ratio")
bounded.step("forall w in words(n): P(w) = L(a1, ones(w)) <= rho*L(a2, ones(w)) = rho*Q(w)", by=["only", 3, 4])
bounded.step("forall w in words(n): P(w) > 0 and Q(w) > 0", by=["only", "correlation.thm1.positive"])
bounded.step("forall w in words(n): P(w)*log(P(w)/Q(w)) <= log(rho)*P(w)", by=["only", 5, 6])
bounded.step("D <= log(rho)*sum(P(w), w, words(n)) = log(rho)", why="The `P(w)` sum to 1", by=["only", 6, 7])
bounded.conclude(by=["only", 8])

# %% [markdown]
# ### Against the exact divergence
#
# Take $a_1 = 9/25$, $a_2 = 16/25$ and $\tau = 1$, so that $c(a_1) = 3/4$ and $c(a_2) = 4/3$. For each of the paper's
# two factors sympy finds the least $\ell$, and we check that it serves for every $z$.

# %%
ells = {case: case.least_ell(*pair.values(), threshold=1) for case in CASES}
numbers = ["a1 = 9/25", "a2 = 16/25", "tau = 1"]
lets = [case.names | moved | {"ell": ells[case]} for case in CASES]
constants = [
    Claim("correlation.thm1.ell.normal", "The constant for the normal factor", numbers, let=lets[0]),
    Claim("correlation.thm1.ell.t5", "The constant for the scaled t factor", numbers, let=lets[2]),
]
for claim in constants:
    claim.step("g(a1, z) <= ell*g(a2, z)")
display(*constants)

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
#
# One $r > 0$ serves for every $n$ and every estimator, which is a little more than the printed $\liminf$.

# %%
theorem = Claim(
    "correlation.thm1",
    "Theorem 1",
    [*MODEL, *CONDITION_C, *increasing, *given],
    let=notation | names | {"r_0": "R(delta)/(4*rho)"},
    states="exists r > 0: forall n in 1..oo: forall function(T): max(r_1, r_2) >= r",
    example=with_loss | laplace,
    place="Theorem 1",
    uses=[f"correlation.thm1.{name}" for name in ("final.corrected", "ell", "kl", "example")],
)
theorem.obtain("ell", " and ".join(bound), by="correlation.thm1.ell")
theorem.step("R(delta) > 0 and r_0 > 0")
with theorem.suppose("integer(n)", "n >= 1", "function(T)"):
    theorem.step("D <= log(rho)")
    theorem.step(f"max(r_1, r_2) >= {repaired} >= r_0")
theorem.step("forall n in 1..oo: forall function(T): max(r_1, r_2) >= r_0", why="`r_0` is free of `n` and of `T`")
theorem.conclude()
floors = [mpmath.exp(-bounds[case]) / 4 for case in CASES for _ in sizes]
theorem.confirm(
    "The exact Bayes error, which bounds the risk over `R(delta)` from below, stays above `r_0/R(delta)`",
    below(floors, [errors[case][n] for case in CASES for n in sizes], digits=9),
)
theorem

# %% [markdown]
# The [conditions](02_conditions.ipynb) notebook shows that the paper's factors meet Condition C.
#
# Next: [Remarks 1 and 2](08_remarks.ipynb).
