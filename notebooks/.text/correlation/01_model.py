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
# All are independent, with mean 0 and variance 1.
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
from binseq_sym.correlation.hypotheses import BITS, DENSITIES, LIKELIHOOD, MODEL, NORMAL, NORMAL_DENSITIES, STANDARD
from binseq_sym.correlation.moments import covariance, covariance_matrix, expectation, units
from binseq_sym.correlation.symbolic import derivation
from binseq_sym.plots import curves

derived = Derivation()
given = ["0 < a < 1"]
rng = np.random.default_rng(1)

# %% [markdown]
# ## A case by hand
#
# Two variables with correlation $a$ have a sum of variance $2(1 + a)$, and a difference of variance $2(1 - a)$. The
# package expands such moments from (4), by independence alone.

# %%
(X_1, X_2, X_3, X_4), laws = units(4)
spreads = {"v_1": covariance(X_1 + X_2, X_1 + X_2, laws), "v_2": covariance(X_1 - X_2, X_1 - X_2, laws)}
hand = Claim("correlation.eq4.by-hand", "The variances of a sum and of a difference", given, let=spreads)
hand.step("v_1 = 2*(1 + a) and v_2 = 2*(1 - a)", why="The variances of `X_1 + X_2` and `X_1 - X_2`")
hand

# %% [markdown]
# ## The covariance, (3) and (4)
#
# Only independence and the first two moments are needed.

# %%
one_factor = Claim(
    "correlation.eq4",
    "The one-factor model has the covariance (3)",
    ["iid(Y)", "independent(Y, Y[1..oo])", *STANDARD, *given, "i in 1..oo", "j in 1..oo", "i != j"],
    let=BITS,
    states="E[X(a)[i]] = 0 and Var[X(a)[i]] = 1 and Cov[X(a)[i], X(a)[j]] = a",
    example=["Y ~ Normal(0, 1)", "Y[1] ~ Normal(0, 1)"],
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
# $\Sigma(i, j)$, and $e_j$ is the $j$-th unit vector.

# %%
entries = {"Sigma(i, j)": "if(i = j, 1, a)", "e(j, i)": "if(i = j, 1, 0)"}
eigenvalues = {"lambda_1": "1 + (n - 1)*a", "lambda_2": "1 - a"}
spiked = Claim(
    "correlation.eq3",
    "The eigenvalues of compound symmetry",
    [*given, "integer(n)", "integer(i)", "1 <= i <= n"],
    let=entries | eigenvalues,
    place="equation 3",
)
spiked.step("Sigma(i, i) = 1 and Sigma(i, j) = a", given=["j != i"])
spiked.step(
    "sum(a, j, 1, i - 1) + Sigma(i, i) + sum(a, j, i + 1, n) = lambda_1",
    why="Every row has this sum, so the vector of ones is an eigenvector",
)
spiked.step(
    "Sigma(i, 1) - Sigma(i, j) = lambda_2*(e(1, i) - e(j, i))",
    given=["j >= 2"],
    why="So is `e_1 - e_j`, for each `j` from 2 to `n`",
)
spiked.step("lambda_1 > lambda_2 > 0")
spiked.argue(
    "These `n` vectors are independent. So (3) is a covariance, with the eigenvalue `lambda_1` once"
    " and `lambda_2` the other `n - 1` times"
)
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
# Take the coin's bias $u$ as the variable of integration. Then $a$ is seen only through the density $m$ of the bias.

# %%
names = derived.names | {"X_i": derivation.LATENT, "q(Y)": derived.success, "x(z)": "(tau - sqrt(a)*z)/sqrt(1 - a)"}
coins = {"Z(u)": "tau/sqrt(a) - G_inv(1 - u)/c_a", "m(u)": "gamma(Z(u))/(c_a*p(G_inv(1 - u)))"}
mixture = Claim(
    "correlation.eq5.mixture",
    "The likelihood is a mixture of coins",
    [*given, "0 <= k <= n", "0 < u < 1"],
    let=names | coins,
    uses=["correlation.eq5"],
)
mixture.step("1 - G(x(Z(u))) = u and Z'(u) > 0", why="`Z(u)` is the factor that gives the bias `u`")
mixture.step("f(Z(u))*Z'(u) = u^k*(1 - u)^(n - k)*m(u)")
mixture.cite("Change of variables", "`Z` maps (0, 1) smoothly onto the line")
mixture.argue("Hence `L_n = integral(u^k*(1 - u)^(n - k)*m(u), u, 0, 1)`")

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
# with mean 0, since their covariance fixes their law.

# %%
normal = Claim(
    "correlation.eq4.equiv.corrected",
    "For normal variables with mean 0, (3) and (4) are equivalent",
    given,
    let=entries | {"v": covariance(X_1, X_1, laws), "c": covariance(X_1, X_2, laws), "mu": expectation(X_1, laws)},
    place="Section 2.1",
    uses=["correlation.eq4"],
)
normal.step("mu = 0 and Sigma(i, j) = if(i = j, v, c)", why="`mu`, `v` and `c` are the mean and covariances of (4)")
normal.cite(
    "Uniqueness of the normal law",
    "with normal `p` and `gamma` the vector (4) is normal, and a normal law is fixed by its mean and covariance",
)
normal.argue(
    "So every model (4) meets (1) and (3), and every normal vector with mean 0 and covariance (3) has the law (4)"
)
normal

# %% [markdown]
# In general a covariance says much less. Let $S = \pm 1$ be a fair sign, and let $R^2$ be $1/2$ or $3/2$ by another
# fair coin. With normal noises, put
#
# $$W_i = R\thinspace(\sqrt{1 - a}\thinspace Y_i + \sqrt{a}\thinspace S).$$
#
# These are continuous, and have the covariance (3). Under (4), the differences within two disjoint pairs are
# independent, because the factor cancels. Here they share the scale $R$.

# %%
R = sympy.Symbol("R")
scale = [(sympy.sqrt(sympy.S.Half) ** j + sympy.sqrt(3 * sympy.S.Half) ** j) / 2 for j in (1, 2, 3, 4)]
scaled = laws | {R: scale}  # the sign has the factor's two moments
squares = [sympy.expand(difference) ** 2 for difference in (X_1 - X_2, X_3 - X_4)]
witness = {
    "mu": expectation(R * X_1, scaled),
    "v": covariance(R * X_1, R * X_1, scaled),
    "c": covariance(R * X_1, R * X_2, scaled),
    "C_X": covariance(*squares, laws),
    "C_W": covariance(*(R**2 * square for square in squares), scaled),
}
erratum = Claim(
    "correlation.eq4.equiv", "Every model with (1) and (3) has the form (4)", given, let=witness, place="Section 2.1"
)
erratum.step("mu = 0 and v = 1 and c = a", why="The mean, variance and covariance of the `W_i` meet (3)")
erratum.step("C_X = 0", why="The covariance of `(X_1 - X_2)^2` and `(X_3 - X_4)^2` under (4), for any `p` and `gamma`")
erratum.step("C_W = (1 - a)^2", why="The same for the `W_i`")
erratum.refute(
    "C_W = C_X",
    at={"a": "1/2"},
    witness="`W_i = R*(sqrt(1 - a)*Y_i + sqrt(a)*S)`, with normal noises, a fair sign `S`, and `R^2` equally likely"
    " to be `1/2` or `3/2`",
    severity="hypothesis",
    corrected_by="correlation.eq4.equiv.corrected",
    survives="The equivalence for normal variables with mean 0, and every numbered result, since each assumes (4)",
)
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
reading = {"A(u)": "G_inv(1 - u)^2/(1 + G_inv(1 - u)^2)"}
escape = Claim(
    "correlation.ext.two-point-factor",
    "Outside (4), the bits may estimate the correlation",
    [*given, "tau = 0"],
    let=names | reading,
    assume="The latent variables are `R*X_i`, for a common scale `R > 0`, and the factor is a fair sign `S`",
    uses=["correlation.eq1"],
)
escape.step("if(R*X_i > tau, 1, 0) = if(X_i > tau, 1, 0)", given=["R > 0"], why="So the bias is `q(S)`")
escape.step("A(q(1)) = A(q(-1)) = a")
escape.cite("Strong law of large numbers", "given `S`, the mean of the bits tends to `q(S)`, where `A` is continuous")
escape.argue("Hence `A(Abar)`, where `Abar` is the mean of the bits, tends to `a` almost surely")
ones = simulation.counts("0.3", 10**6, 0, 200, seed=rng, y=signs[:200])[:, 1]
escape.confirm(
    "Each of 200 samples of a million bits gives `a = 0.3` to within 10%",
    agree([CASES[0].value("A(Abar)", reading, n=10**6, k=int(k)) for k in ones], ["0.3"] * 200, digits=1),
)
escape

# %% [markdown]
# Next: [the densities and their conditions](02_conditions.ipynb).
