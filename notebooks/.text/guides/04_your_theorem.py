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
# # Your own theorem, with no gap
#
# A claim can state a theorem, and the machine then checks that each line follows from the hypotheses and the lines
# before it. You write what a paper would display, and leave it the bookkeeping, such as that each mean exists.
#
# Here are three results of a first course, each from more basic theorems of the library.

# %%
from binseq_sym import Claim, check

# %% [markdown]
# ## A case by hand
#
# Markov's inequality needs a variable that is not negative. Without that hypothesis the checker finds a distribution
# that breaks it.

# %%
check("P[X >= t] <= E[X]/t", given=["random(X)", "integrable(X)", "t > 0", "X >= 0"])

# %%
check("P[X >= t] <= E[X]/t", given=["random(X)", "integrable(X)", "t > 0"])

# %% [markdown]
# ## Hoeffding's inequality
#
# A sum of independent bounded variables is unlikely to be far above its mean. `states` is the theorem, and `let` names
# the centred sum $S$, the total $V$ of the squared ranges, and the exponent $s$ that will turn out best.

# %%
hoeffding = Claim(
    "guide.theorem.hoeffding",
    "Hoeffding's inequality",
    given=["integer(n)", "n >= 1", "independent(X[1..n])", "forall i in 1..n: a[i] <= X[i] <= b[i]", "V > 0", "t > 0"],
    let={"D[i]": "X[i] - E[X[i]]", "S": "sum(D[i], i, 1, n)", "V": "sum((b[i] - a[i])^2, i, 1, n)", "s": "4*t/V"},
    states="P[S >= t] <= exp(-2*t^2/V)",
)
hoeffding.step("P[S >= t] <= exp(-s*t)*E[exp(s*S)]", why="Chernoff's bound")
hoeffding.step("E[exp(s*S)] = prod(E[exp(s*D[i])], i, 1, n)", why="The terms are independent")
hoeffding.step("forall i in 1..n: E[exp(s*D[i])] <= exp(s^2*(b[i] - a[i])^2/8)", by="hoeffding-lemma")
hoeffding.step("prod(E[exp(s*D[i])], i, 1, n) <= prod(exp(s^2*(b[i] - a[i])^2/8), i, 1, n) = exp(s^2*V/8)")
hoeffding.conclude(why="At our `s`, the exponent is `-s*t + s^2*V/8 = -2*t^2/V`")
hoeffding

# %% [markdown]
# `why` is a comment, and is not checked. `by` is a hint, which most steps do without.
#
# ## No estimate of a coin's bias is good at two nearby values
#
# This is Le Cam's two-point method. The tosses $X_i$ have bias $p$, and the $Y_i$ have bias $q$. An estimator $T$ is
# any function of $n$ tosses. A word $w$ has probabilities $P(w)$ and $Q(w)$, and $\rho$ is the affinity of one toss.

# %%
coins = ["iid(X)", "iid(Y)", "X[1] ~ Bernoulli(p)", "Y[1] ~ Bernoulli(q)", "0 < p < 1", "0 < q < 1"]
two_points = Claim(
    "guide.theorem.two-points",
    "The two-point bound on the risk",
    given=[*coins, "integer(n)", "n >= 1", "function(T)"],
    let={
        "R_p": "E[(T(X[1..n]) - p)^2]",
        "R_q": "E[(T(Y[1..n]) - q)^2]",
        "P(w)": "P[X[1..n] = w]",
        "Q(w)": "P[Y[1..n] = w]",
        "m(w)": "min(P(w), Q(w))",
        "M(w)": "max(P(w), Q(w))",
        "A": "sum(sqrt(m(w)*M(w)), w, words(n))",
        "f(r, x)": "if(x = 1, r, 1 - r)",
        "rho": "sqrt(p*q) + sqrt((1 - p)*(1 - q))",
    },
    states="max(R_p, R_q) >= (p - q)^2*rho^(2*n)/8",
)
two_points.step(
    "R_p = sum((T(w) - p)^2*P(w), w, words(n)) and R_q = sum((T(w) - q)^2*Q(w), w, words(n))", by="expectation.bits"
)
two_points.step(
    "R_p + R_q >= sum(((T(w) - p)^2 + (T(w) - q)^2)*m(w), w, words(n)) >= (p - q)^2/2*sum(m(w), w, words(n))",
    why="No value of `T` is near both `p` and `q`",
)

# %% [markdown]
# So the risk is large if the two laws overlap. The overlap is bounded by their affinity $A$, which factors over the
# tosses.

# %%
two_points.step(
    "forall w in words(n): P(w) = prod(f(p, w[i]), i, 1, n) and Q(w) = prod(f(q, w[i]), i, 1, n)",
    by="independent.word",
)
two_points.step("A = sum(prod(sqrt(f(p, w[i])*f(q, w[i])), i, 1, n), w, words(n)) = rho^n")
two_points.step("sum(M(w), w, words(n)) <= sum(P(w) + Q(w), w, words(n)) = 2")
two_points.step(
    "rho^(2*n) = A^2 <= sum(m(w), w, words(n))*sum(M(w), w, words(n)) <= 2*sum(m(w), w, words(n))",
    by="cauchy-schwarz.roots",
)
two_points.conclude(why="The larger risk is at least half their sum")
two_points

# %% [markdown]
# ## The sample log-odds
#
# The log-odds of the mean has no value when all the tosses agree. A limit in law needs its terms only with a
# probability that tends to 1, and the delta method shows that too.

# %%
log_odds = Claim(
    "guide.theorem.log-odds",
    "The limit law of the sample log-odds",
    given=["iid(X)", "X[1] ~ Bernoulli(p)", "0 < p < 1"],
    let={"Xbar": "sum(X[i], i, 1, n)/n", "logit(u)": "log(u/(1 - u))"},
    states="sqrt(n)*(logit(Xbar) - logit(p)) -> Normal(0, 1/(p*(1 - p))) in law as n -> oo",
)
log_odds.step("sqrt(n)*(Xbar - p) -> Normal(0, p*(1 - p)) in law as n -> oo")
log_odds.step("logit'(p) = 1/(p*(1 - p))")
log_odds.conclude(by="delta-method")
log_odds

# %% [markdown]
# ## When a step fails
#
# The message gives a counterexample, or names the premise that was not proved. Add the missing hypothesis, or a line in
# between. A line that the machine cannot reach may be admitted, by `argue(reason, admits=formula)`. The claim then
# lists it as a gap, as does every claim that uses it, and its basis is `argued`.
#
# `claim.rests_on` lists the library's theorems that a proof uses. [Claims](../../docs/using/claims.md) has the rest.
