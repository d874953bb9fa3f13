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
# # The model: bits from latent variables that share one factor
#
# We see $n$ bits, $A_i = 1\lbrace X_i > \tau \rbrace$ (1). The latent $X_i$ have variance 1, and every pair has the
# same correlation $a$ (3). Can the bits tell us $a$? The paper studies this in the model
#
# $$X_i = \sqrt{1 - a}\thinspace Y_i + \sqrt{a}\thinspace Y, \qquad (4)$$
#
# where the noises $Y_i$ have distribution function $G$ and density $p$, and the common factor $Y$ has density $\gamma$.
# All are independent, with mean 0 and variance 1. The paper takes $p$ and $\gamma$ to be "supported on $\mathbb{R}$".
# Here and in every later result, we read that as: both are positive everywhere.
#
# **The covariance and the likelihood (5) are as printed. But (4) is not equivalent to (1) and (3): it is a part of
# that family, and the paper's negative answer does not hold for all of it.**

# %%
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import sympy

from binseq_sym import Claim, Derivation, agree, averages
from binseq_sym.correlation import simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import (
    BITS,
    DENSITIES,
    LIKELIHOOD,
    MODEL,
    NORMAL,
    NORMAL_DENSITIES,
    NORMAL_QUANTILE,
    QUANTILE,
    STANDARD,
    formulas,
)
from binseq_sym.correlation.moments import covariance_matrix, expectation, units
from binseq_sym.correlation.symbolic import derivation
from binseq_sym.plots import curves

derived = Derivation()
given = ["0 < a < 1"]
rng = np.random.default_rng(1)

# %% [markdown]
# ## A case by hand
#
# Two variables with correlation $a$ have a sum of variance $2(1 + a)$, and a difference of variance $2(1 - a)$. In
# (4) that follows because the cross terms have mean 0. We write $X(a)_i$ for $X_i$ at the correlation $a$.

# %%
standard = ["iid(Y)", "independent(Y, Y[1..oo])", *STANDARD, *given]
normals = ["Y ~ Normal(0, 1)", "Y[1] ~ Normal(0, 1)"]
hand = Claim(
    "correlation.eq4.by-hand",
    "The variances of a sum and of a difference",
    standard,
    let=BITS,
    states="Var[X(a)[1] + X(a)[2]] = 2*(1 + a) and Var[X(a)[1] - X(a)[2]] = 2*(1 - a)",
    example=normals,
)
hand.step("independent(Y, Y[1]) and independent(Y, Y[2])", by="independent.term")
hand.step("E[Y*Y[1]] = 0 and E[Y*Y[2]] = 0 and E[Y[1]*Y[2]] = 0")
hand.conclude()
hand

# %% [markdown]
# ## The covariance, (3) and (4)
#
# Only independence and the first two moments are needed.

# %%
one_factor = Claim(
    "correlation.eq4",
    "The one-factor model has the covariance (3)",
    [*standard, "i in 1..oo", "j in 1..oo", "i != j"],
    let=BITS,
    states="E[X(a)[i]] = 0 and Var[X(a)[i]] = 1 and Cov[X(a)[i], X(a)[j]] = a",
    example=normals,
    place="equation 4",
)
one_factor.step("independent(Y, Y[i]) and independent(Y, Y[j])", by="independent.term")
one_factor.step("E[Y*Y[i]] = 0 and E[Y*Y[j]] = 0 and E[Y[i]*Y[j]] = 0")
one_factor.conclude()
samples = [simulation.latent("0.3", 4, 10**5, seed=rng, noise=case.noise, factor=case.factor) for case in CASES]
one_factor.confirm(
    "Simulated squares and products at `a = 0.3`, in the paper's three cases",
    averages([x[:, 0] * x[:, j] for x in samples for j in (0, 1)], [1, "0.3"] * 3),
)
one_factor

# %% [markdown]
# The matrix (3) is "spiked": one eigenvalue grows with $n$, and the others stay put. Its entries are
# $\Sigma(i, j)$. The vector of ones has the eigenvalue $\lambda_1$. The vectors $v$ that sum to 0, which span the other
# $n - 1$ dimensions, have $\lambda_2$. Both are positive, so (3) is a covariance.

# %%
entries = {"Sigma(i, j)": "if(i = j, 1, a)"}
eigenvalues = {"lambda_1": "1 + (n - 1)*a", "lambda_2": "1 - a"}
row, diagonal = "sum(Sigma(i, j)*v[j], j, 1, n)", "sum(indicator(j = i){}, j, 1, n)".format
spiked = Claim(
    "correlation.eq3",
    "The eigenvalues of compound symmetry",
    [*given, "n in 1..oo", "i in 1..n"],
    let=entries | eigenvalues,
    states="sum(Sigma(i, j), j, 1, n) = lambda_1 > lambda_2 > 0"
    f" and (sum(v[j], j, 1, n) = 0 implies {row} = lambda_2*v[i])",
    place="equation 3",
)
spiked.step(f"{diagonal('')} = 1", by={"sum.single": {"f(j)": 1, "k": "i"}})
spiked.step(f"{diagonal('*v[j]')} = v[i]", by="sum.single")
spiked.step(f"sum(Sigma(i, j), j, 1, n) = (1 - a)*{diagonal('')} + a*n")
spiked.step(f"{row} = (1 - a)*{diagonal('*v[j]')} + a*sum(v[j], j, 1, n)")
spiked.conclude()
spectra = [np.linalg.eigvalsh(np.array(covariance_matrix(*units(n)).subs(derivation.a, 0.3), float)) for n in (1, 2, 6)]
spiked.confirm(
    "numpy's eigenvalues of the covariance of (4), for 1, 2 and 6 units",
    agree(
        spectra,
        [
            CASES[0].value(name, eigenvalues, a="0.3", n=n)
            for n in (1, 2, 6)
            for name in ["lambda_2"] * (n - 1) + ["lambda_1"]
        ],
        digits=13,
    ),
)
spiked

# %% [markdown]
# ## The bits, (1), and their likelihood, (5)
#
# Once the factor is fixed at $z$, each bit is a statement about its own noise. Neither outcome is ever certain.

# %%
noise = Claim(
    "correlation.noise",
    "The noise can fall on either side of any level",
    MODEL,
    states="forall t: 0 < G(t) < 1",
    example=NORMAL,
)
noise.step("G(t) = integral(p(u), u, -oo, t) > 0")
noise.step("1 - G(t) = integral(p(u), u, t, oo) > 0")
noise.conclude()
noise

# %%
model = BITS | LIKELIHOOD | {"b(z, u)": "indicator(sqrt(1 - a)*u + sqrt(a)*z > tau)"}
bits = Claim(
    "correlation.eq1",
    "Given the factor, the bits are tosses of one coin",
    [*MODEL, *given],
    let=model,
    states="forall z: forall i in 1..oo: b(z, Y[i]) ~ Bernoulli(1 - G(x(a, z)))",
    example=NORMAL,
    place="equation 1",
)
bits.step(
    "forall i in 1..oo: P[b(z, Y[i]) = 1] = P[Y[i] > x(a, z)] = 1 - G(x(a, z))",
    why="`b(z, Y[i])` is bit `i` when the factor is `z`",
)
bits.conclude()
bits.note("The printed vector of latent variables has a full stop for its last comma")
held = [simulation.latent("0.3", 10**5, 1, seed=rng, noise=case.noise, y=2)[0] > 0.5 for case in CASES]
bits.confirm(
    "Simulated bits, with the factor held at 2",
    averages(held, [case.value("q", {"q": case.success}, a="0.3", tau="0.5", Y=2) for case in CASES]),
)
bits

# %% [markdown]
# So given the factor, a word's probability is a product over its bits. Its mean over the factor is the integral (5),
# which we write $L(a, k)$ for a word with $k$ ones.

# %%
likelihood = Claim(
    "correlation.eq5",
    "The likelihood",
    [*MODEL, *given, "integer(n)", "n >= 1"],
    let=model | {"q(z)": "1 - G(x(a, z))"},
    states="forall w in words(n): P[A(a)[1..n] = w] = L(a, ones(w))",
    example=NORMAL,
    place="equation 5",
    uses=["correlation.noise", "correlation.eq1"],
)
likelihood.step(
    "forall w in words(n): prod(P[b(z, Y[i]) = w[i]], i, 1, n) = prod(q(z)^w[i]*(1 - q(z))^(1 - w[i]), i, 1, n)"
    " = q(z)^ones(w)*(1 - q(z))^(n - ones(w))"
)
likelihood.step(
    "forall w in words(n): P[A(a)[1..n] = w] = integral(prod(P[b(z, Y[i]) = w[i]], i, 1, n)*gamma(z), z, -oo, oo)",
    by={"conditioning.word": {"g(z, u)": "b(z, u)"}},
)
likelihood.conclude()
point = {"a": "0.3", "tau": "0.5"}
patterns = list(product((0, 1), repeat=4))
likelihood.confirm(
    "How often each sequence of four bits comes up in the simulations, against the exact likelihood",
    averages(
        [((x > 0.5) == pattern).all(axis=1) for x in samples for pattern in patterns],
        [case.value("L_n", n=4, k=sum(pattern), **point) for case in CASES for pattern in patterns],
    ),
)
totals = [sum(comb(6, k) * case.value("L_n", n=6, k=k, **point) for k in range(7)) for case in CASES]
likelihood.confirm("The exact likelihoods of the 64 sequences of six bits sum to 1", agree(totals, [1] * 3, digits=14))
likelihood

# %%
total = Claim(
    "correlation.eq5.total",
    "The likelihoods of all the words sum to 1",
    [*MODEL, *given, "integer(n)", "n >= 1"],
    let=model,
    states="sum(L(a, ones(w)), w, words(n)) = 1",
    example=NORMAL,
    uses=["correlation.eq5"],
)
total.step("sum(P[A(a)[1..n] = w], w, words(n)) = 1")
total.step("sum(L(a, ones(w)), w, words(n)) = sum(P[A(a)[1..n] = w], w, words(n))")
total.conclude()
total

# %% [markdown]
# The integral always exists, and is positive. Its integrand is the $f$ that sympy derives from (4), which the later
# notebooks use.

# %%
positive = Claim(
    "correlation.eq5.positive",
    "The likelihood is positive",
    [*DENSITIES, *given, "0 <= k <= n"],
    let=LIKELIHOOD | {"f(z)": derived.integrand},
    states="0 < L(a, k) = integral(f(z), z, -oo, oo)",
    example=NORMAL_DENSITIES,
)
positive.step("0 < u^k*(1 - u)^(n - k) <= 1", given=["0 < u < 1"])
positive.step("0 < L(a, k) <= integral(gamma(z), z, -oo, oo)")
positive.conclude()
positive

# %% [markdown]
# ## The likelihood is a mixture of coins
#
# Take the coin's bias $u = q(z)$ as the variable of integration, so that $z = Z(u)$. Then $a$ is seen only through the
# density $m$ of the bias.

# %%
coins = {"Z(u)": "tau/sqrt(a) - G_inv(1 - u)/c_a", "m(u)": "gamma(Z(u))/(c_a*p(G_inv(1 - u)))"}
mixture = Claim(
    "correlation.eq5.mixture",
    "The likelihood is a mixture of coins",
    [*DENSITIES, *QUANTILE, "increasing(G)", "positive(p)", "forall t: G'(t) = p(t)", *given, "0 <= k <= n"],
    let=LIKELIHOOD | formulas(derived) | coins | {"q(z)": "1 - G(x(a, z))", "M(u)": "u^k*(1 - u)^(n - k)*m(u)"},
    states="L(a, k) = integral(u^k*(1 - u)^(n - k)*m(u), u, 0, 1)",
    example=NORMAL | NORMAL_QUANTILE,
    uses=["correlation.eq5.positive"],
)
mixture.step("q'(z) = c_a*p(x(a, z)) > 0", by="only")
mixture.step("forall 0 < u < 1: q(Z(u)) = u", by="only")
mixture.step("G_inv(1 - q(z)) = x(a, z) and Z(q(z)) = z", by="only")
mixture.step("m(q(z))*q'(z) = gamma(z)", by=["only", 1, 3])
mixture.step("f(z) = M(q(z))*q'(z)", by=["only", 4])
mixture.step("L(a, k) = integral(f(z), z, -oo, oo)", by=["only", "correlation.eq5.positive"])
mixture.step(
    "integral(M(q(z))*q'(z), z, -oo, oo) = integral(f(z), z, -oo, oo)",
    by=["only", 5, 6, {"integral.equal": {"f(z)": "M(q(z))*q'(z)", "g(z)": "f(z)"}}],
)
change = {"f(u)": "M(u)", "g(z)": "q(z)", "h(u)": "Z(u)", "a": 0, "b": 1}
mixture.conclude(by=["only", 1, 2, 6, 7, {"substitution.line": change}])

# %% [markdown]
# With normal noise and factor and $\tau = 0$, the bias gathers at $1/2$ when $a$ is small, and at the ends when it is
# large. At $a = 1/2$ it is uniform. However long a sample is, it shows one draw from this curve. That is why $a$ will
# turn out to be beyond reach.

# %%
grid = [Fraction(step, 50) for step in range(1, 50)]
densities = {a: {u: CASES[0].value("m(u)", coins, a=a, tau=0, u=u) for u in grid} for a in ("0.15", "0.5", "0.7")}
mixture.confirm(
    "A sum over the plotted points gives the exact likelihood of 8 ones in 20 bits",
    agree(
        [sum(float(u**8 * (1 - u) ** 12) * m[u] for u in grid) / 50 for m in densities.values()],
        [CASES[0].value("L_n", a=a, tau=0, n=20, k=8) for a in densities],
        digits=8,
    ),
)
mixture.confirm("At `a = 1/2` the bias is uniform", agree(densities["0.5"].values(), [1] * len(grid), digits=15))
caption = r"The density of the coin's bias, for normal noise and factor and $\tau = 0$. A sample shows one draw from it"
curves({f"$a = {a}$": m for a, m in densities.items()}, x="the bias $u$", y="its density $m(u)$", description=caption)

# %%
mixture

# %% [markdown]
# ## An erratum: (4) is not equivalent to (1) and (3)
#
# The paper calls the two formulations equivalent. One direction is shown above. The other is true of normal variables
# with mean 0. Their law is fixed by its generating function, $\exp(t^\top \Sigma t/2)$, and (4) has the same one.

# %%
weights = {"N": "sum(t[i]*Y[i], i, 1, n)", "T_1": "sum(t[i], i, 1, n)", "T_2": "sum(t[i]^2, i, 1, n)"}
generating = "E[exp(sum(t[i]*X(a)[i], i, 1, n))]"
normal = Claim(
    "correlation.eq4.equiv.corrected",
    "With normal noise and factor, (4) is the normal vector of mean 0 and covariance (3)",
    ["iid(Y)", "Y[1] ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "independent(Y, Y[1..oo])", *given, "n in 1..oo"],
    let=BITS | weights,
    states=f"{generating} = exp(((1 - a)*T_2 + a*T_1^2)/2)",
    place="Section 2.1",
)
normal.step("forall i in 1..oo: E[exp(s*Y[i])] = exp(s^2/2)")
normal.step("E[exp(s*N)] = prod(E[exp(s*t[i]*Y[i])], i, 1, n) = prod(exp(s^2*t[i]^2/2), i, 1, n) = exp(s^2*T_2/2)")
normal.step("independent(Y, N)", by={"independent.sum": {"g(i, u)": "t[i]*u", "Z": "N", "n": "n"}})
normal.step(
    "E[exp(r*Y)*exp(s*N)] = E[exp(r*Y)]*E[exp(s*N)] = exp((s^2*T_2 + r^2)/2)",
    by={"independent.product": {"X": "Y", "Y": "N", "g(u)": "exp(r*u)", "h(u)": "exp(s*u)"}},
)
loadings = {4: {"r": "sqrt(a)*T_1", "s": "sqrt(1 - a)"}}
normal.step(f"{generating} = E[exp(sqrt(a)*T_1*Y)*exp(sqrt(1 - a)*N)]", by=["only", loadings])
normal.conclude(by=["only", loadings, 5])
normal

# %% [markdown]
# In general a covariance says much less. Let $S = \pm 1$ be a fair sign, and let $R^2$ be $1/2$ or $3/2$ by another
# fair coin. With normal noises, put
#
# $$W_i = R\thinspace(\sqrt{1 - a}\thinspace Y_i + \sqrt{a}\thinspace S).$$
#
# These are continuous, and have the covariance (3). Under (4), the differences within two disjoint pairs are
# independent, because the factor cancels. So their squares, $U$ and $V$, are uncorrelated.

# %%
squares = {"U": "(W[1] - W[2])^2", "V": "(W[3] - W[4])^2"}
pairs = Claim(
    "correlation.eq4.pairs",
    "Under (4), the squares of disjoint differences are uncorrelated",
    ["iid(Y)", "random(Y)", "integrable(Y[1]^2)", *given],
    let=BITS | {"W[i]": "X(a)[i]", "D[i]": "(1 - a)*(Y[2*i - 1] - Y[2*i])^2"} | squares,
    states="E[U*V] = E[U]*E[V]",
    example=["Y[1] ~ Normal(0, 1)"],
)
pairs.step("U = D[1] and V = D[2]")
pairs.step("iid(D)", by=["only", {"iid.pairs": {"g(s, t)": "(1 - a)*(s - t)^2", "Y[i]": "D[i]"}}])
pairs.step(
    "E[D[1]*D[2]] = E[D[1]]*E[D[2]]",
    by=["only", 2, {"independent.pair": {"X[i]": "D[i]", "m": 2, "j": 1, "k": 2, "g(t)": "t", "h(t)": "t"}}],
)
pairs.step("E[U*V] = E[D[1]*D[2]] and E[U] = E[D[1]] and E[V] = E[D[2]]", by=["only", 3])
pairs.conclude(by=["only", 3, 4])
pairs

# %% [markdown]
# If (1) and (3) gave (4), that would be true of the $W_i$ too. But their differences share the scale $R$.

# %%
(X_1, X_2, X_3, X_4), laws = units(4)
R = sympy.Symbol("R")
scale = [(sympy.sqrt(sympy.S.Half) ** j + sympy.sqrt(3 * sympy.S.Half) ** j) / 2 for j in (1, 2, 3, 4)]
scaled = laws | {R: scale}  # the sign has the factor's two moments
U, V = (R**2 * sympy.expand(difference) ** 2 for difference in (X_1 - X_2, X_3 - X_4))
powers = {"mu": R * X_1, "v": (R * X_1) ** 2, "c": R**2 * X_1 * X_2, "m_U": U, "m_V": V, "m_UV": U * V}
moments = {name: expectation(power, scaled).subs(derivation.a, sympy.S.Half) for name, power in powers.items()}
erratum = Claim(
    "correlation.eq4.equiv",
    "Every model with the covariance (3) has the one-factor form (4)",
    ["forall i in 1..4: random(W[i])", "forall i, j in 1..4: E[W[i]] = 0 and E[W[i]*W[j]] = if(i = j, 1, a)", *given],
    let=squares | moments,
    states="E[U*V] = E[U]*E[V]",
    witness=[
        *("iid(Y)", "Y[1] ~ Normal(0, 1)", "B ~ Bernoulli(1/2)", "C ~ Bernoulli(1/2)", "independent(B, C, Y[1..oo])"),
        {"a": "1/2", "W[i]": "sqrt(1/2 + B)*(Y[i] + 2*C - 1)/sqrt(2)"},
    ],
    place="Section 2.1",
)
erratum.argue(
    "sympy expands each product, and takes its mean by independence",
    admits="(forall i, j in 1..4: E[W[i]] = mu and E[W[i]*W[j]] = if(i = j, v, c))"
    " and E[U] = m_U and E[V] = m_V and E[U*V] = m_UV",
)
erratum.refute(
    severity="hypothesis",
    corrected_by="correlation.eq4.equiv.corrected",
    survives="The equivalence for normal variables with mean 0, and every numbered result, since each assumes (4)",
    by=["only", 1],
)
erratum.note("The paper says in words that the two are equivalent. The line refuted here is a consequence of (4)")
signs, scales = rng.choice([-1, 1], 10**5), np.sqrt(rng.choice([0.5, 1.5], 10**5))
W = scales[:, None] * simulation.latent("1/2", 4, 10**5, seed=rng, y=signs)
products = ((W[:, 0] - W[:, 1]) * (W[:, 2] - W[:, 3])) ** 2
erratum.confirm(
    "Simulated at `a = 1/2`, the `W_i` meet (3), and the two squares have a product of mean `5/4`, not 1",
    averages([W[:, 0] ** 2, W[:, 0] * W[:, 1], products], [1, "1/2", "5/4"]),
)
erratum

# %% [markdown]
# The difference shows in the bits too. At $\tau = 0$ the scale drops out, and the coin's bias takes just two values,
# where under (4) it has a density. And it matters. The introduction asks whether the bits of (1) and (3) can estimate
# $a$, and answers no. For the $W_i$ they can: either bias gives $a$ away.

# %%
reading = {"ahat(u)": "G_inv(1 - u)^2/(1 + G_inv(1 - u)^2)"}
sample = {
    "A[i]": "indicator(R*(sqrt(1 - a)*Y[i] + sqrt(a)*S) > 0)",
    "Abar[n]": "sum(A[i], i, 1, n)/n",
    "b(s, u)": "indicator(sqrt(1 - a)*u + sqrt(a)*s > 0)",
    "q(s)": "1 - G(-sqrt(a)*s/sqrt(1 - a))",
}
noises = ["iid(Y)", "increasing(G)", "forall t: 0 < G(t) = P[Y[1] <= t] < 1", *QUANTILE]
escape = Claim(
    "correlation.ext.two-point-factor",
    "With a factor of two values, which (4) excludes, the bits estimate the correlation",
    [*noises, "independent(S, Y[1..oo])", "S^2 = 1", "random(R)", "R > 0", *given],
    let=sample | reading,
    states="ahat(Abar[n]) -> a almost surely as n -> oo",
    example=["Y[1] ~ Normal(0, 1)", {"G(t)": "Phi(t)", "R": 1, "S": 1} | NORMAL_QUANTILE],
)
unscaled = "sum(b(S, Y[i]), i, 1, n)/n"
escape.step("E[b(s, Y[1])] = P[Y[1] > -sqrt(a)*s/sqrt(1 - a)] = q(s)")
escape.step(f"{unscaled} -> q(S) as n -> oo", by={"strong-law.conditional": {"g(s, u)": "b(s, u)", "h(s)": "q(s)"}})
escape.step(f"forall n in 1..oo: Abar[n] = {unscaled}", why="The scale drops out", by="only")
escape.step(
    "Abar[n] -> q(S) as n -> oo", by=["only", 2, 3, {"limit.equal": {"x[n]": "Abar[n]", "y[n]": unscaled, "L": "q(S)"}}]
)
escape.step("G_inv(G(t)) = t", by="only")
escape.step("0 < q(s) < 1 and ahat(q(s)) = a", given=["s^2 = 1"], by=["only", {5: {"t": "-sqrt(a)*s/sqrt(1 - a)"}}])
with escape.suppose("0 < u < 1"):
    escape.step("continuous(G_inv, 1 - u)", by=["only", {"continuous.inverse": {"y": "1 - u", "a": 0, "b": 1}}])
    escape.step("continuous(ahat, u)", by=["only", 7])
mapping = {"continuous-mapping.surely": {"g(t)": "ahat(t)", "X[n]": "Abar[n]", "X": "q(S)"}}
escape.conclude(by=["only", 4, {6: {"s": "S"}}, {8: {"u": "q(S)"}}, mapping])
ones = simulation.counts("0.3", 10**6, 0, 200, seed=rng, y=signs[:200])[:, 1]
escape.confirm(
    "Each of 200 samples of a million bits gives `a = 0.3` to within 10%",
    agree([CASES[0].value("ahat(Abar)", reading, n=10**6, k=int(k)) for k in ones], ["0.3"] * 200, digits=1),
)
escape

# %% [markdown]
# Next: [the densities and their conditions](02_conditions.ipynb).
