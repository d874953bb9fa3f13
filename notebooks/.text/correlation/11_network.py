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
# # The network model: a graph shows one combination of its two correlations
#
# The paper's motivating example is a graph on $m$ nodes. Each pair $\lbrace i, j \rbrace$ has a normal variable
# $X_{ij}$ with variance 1, and is joined if $X_{ij} > 0$. Under its equation (2), two such variables have the
# correlation $a$ if they share a node, and $b$ if not. We take their mean to be 0.
#
# The paper does not say when (2) is a covariance, and its discussion calls both $a$ and $b$ beyond reach of the graph.
# **(2) is a covariance for every $m$ just when $0 \le b \le a \le (1 + b)/2$. With both unknown, neither can be
# estimated. But $r = (a - b)/(1 - b)$ can, so either one gives the other.**

# %%
from itertools import combinations
from math import comb

import numpy as np
from scipy.stats import norm

from binseq_sym import Claim, Model, agree, below, evaluate
from binseq_sym.correlation import network
from binseq_sym.correlation.moments import covariance, covariance_matrix, units
from binseq_sym.plots import curves

rng = np.random.default_rng(11)
entry = {"Sigma(s)": "if(s = 2, 1, if(s = 0, b, a))"}  # equation 2, for two edges with s nodes in common

# %% [markdown]
# ## A case by hand
#
# Go round a square, and add its four edges with alternating signs. The sum has the variance $4 - 8a + 4b$, which cannot
# be negative. So when $b = 0$, the correlation $a$ is at most $1/2$.

# %%
square = [{1, 2}, {2, 3}, {3, 4}, {4, 1}]
terms = [f"{'+-'[(i + j) % 2]} Sigma({len(e & f)})" for i, e in enumerate(square) for j, f in enumerate(square)]
hand = Claim(
    "correlation.eq2.by-hand",
    "A square limits the correlations",
    let=entry | {"v": " ".join(terms)[2:]},
    states="v = 4 - 8*a + 4*b and (b = 0 and a > 1/2 implies v < 0)",
)
hand.conclude(why="`v` is the variance of the alternating sum, so (2) is no covariance there")
hand

# %% [markdown]
# ## The eigenvalues
#
# Give each edge $\lbrace k, l \rbrace$ a number $x_{k, l}$, and let $d_k$ be the total at node $k$. The matrix (2)
# takes that vector to one whose entry at the edge $\lbrace i, j \rbrace$ is $y$. An edge shares $s_k + s_l$ nodes with
# that one.

# %%
eigenvalues = {
    "lambda_0": "1 + 2*(m - 2)*a + (m - 2)*(m - 3)*b/2",
    "lambda_1": "1 + (m - 4)*a - (m - 3)*b",
    "lambda_2": "1 - 2*a + b",
}
acts = {
    "s[k]": "indicator(k = i) + indicator(k = j)",
    "d[k]": "sum(x[k, l], l, 1, m)",
    "y": "sum(sum(Sigma(s[k] + s[l])*x[k, l], l, 1, m), k, 1, m)/2",
}
vector = ["m in 4..oo", "i in 1..m", "j in 1..m", "i != j", "forall k, l in 1..m: x[k, l] = x[l, k] and x[k, k] = 0"]
each = "forall k, l in 1..m: x[k, l] = indicator(k != l)*{}".format
kinds = [each(1), f"sum(u[k], k, 1, m) = 0 and {each('(u[k] + u[l])')}", "forall k in 1..m: d[k] = 0"]
spectrum = Claim(
    "correlation.eq2.spectrum",
    "Three eigenvalues of (2)",
    vector,
    let=entry | eigenvalues | acts,
    states=" and ".join(f"(({kind}) implies y = lambda_{n}*x[i, j])" for n, kind in enumerate(kinds)),
    example={"x[k, l]": 0, "m": 4, "i": 1, "j": 2},
    place="equation 2",
)
spectrum.step("sum(indicator(k = h)*f[k], k, 1, m) = f[h]", given=["h in 1..m"], by=["only", "sum.single"])
spectrum.step(
    "sum((c + g*s[k])*f[k], k, 1, m) = c*sum(f[k], k, 1, m) + g*(f[i] + f[j])",
    by=["only", {1: [{"h": "i"}, {"h": "j"}]}],
)
whole, part = "(b + (a - b)*s[k])", "(a - b + lambda_2*s[k])"
with spectrum.suppose("k in 1..m"):
    spectrum.step(f"Sigma(s[k] + s[l]) = {whole} + {part}*s[l]", given=["l in 1..m"], by="only")
    spectrum.step("x[k, i] + x[k, j] = x[i, k] + x[j, k]", by="only")
    row = f"sum(({whole} + {part}*s[l])*x[k, l], l, 1, m)"
    spectrum.step(f"sum(Sigma(s[k] + s[l])*x[k, l], l, 1, m) = {row}", by=["only", 3, "sum.equal"])
    spectrum.step(
        f"{row} = {whole}*d[k] + {part}*(x[i, k] + x[j, k])",
        by=["only", 4, {2: {"f[l]": "x[k, l]", "c": whole, "g": part}}],
    )
spectrum.step(f"2*y = sum({whole}*d[k] + {part}*(x[i, k] + x[j, k]), k, 1, m)", by=["only", 5, 6, "sum.equal"])
spectrum.step(
    f"sum({whole}*d[k], k, 1, m) = b*sum(d[k], k, 1, m) + (a - b)*(d[i] + d[j])",
    by=["only", {2: {"f[k]": "d[k]", "c": "b", "g": "a - b"}}],
)
spectrum.step("x[j, i] = x[i, j] and x[i, i] = x[j, j] = 0", by="only")
spectrum.step(
    f"sum({part}*(x[i, k] + x[j, k]), k, 1, m) = (a - b)*(d[i] + d[j]) + 2*lambda_2*x[i, j]",
    by=["only", 9, {2: {"f[k]": "x[i, k] + x[j, k]", "c": "a - b", "g": "lambda_2"}}],
)
both = {"sum.linear": {"c": "1", "f(k)": f"{whole}*d[k]", "g(k)": f"{part}*(x[i, k] + x[j, k])", "a": "1", "b": "m"}}
spectrum.step("y = b*sum(d[k], k, 1, m)/2 + (a - b)*(d[i] + d[j]) + lambda_2*x[i, j]", by=["only", 7, 8, 10, both])

# %% [markdown]
# So there are three kinds of eigenvector: the constant one; sums $u_k + u_l$ of numbers at the nodes that add up to 0;
# and those with the total 0 at each node, such as the square above. They span 1, $m - 1$ and $m(m - 3)/2$ dimensions,
# which is all. That count is not part of the formal statement.

# %%
spectrum.step(
    "sum(indicator(k != l)*f[l], l, 1, m) = sum(f[l] - indicator(l = k)*f[l], l, 1, m) = sum(f[l], l, 1, m) - f[k]",
    given=["k in 1..m"],
    by=["only", {1: {"h": "k"}}],
)
for n, (value, degree, total) in enumerate([("1", "m - 1", "m*(m - 1)"), ("u[k] + u[l]", "(m - 2)*u[k]", 0)]):
    with spectrum.suppose(kinds[n]):
        found = spectrum.step(
            f"d[k] = sum(indicator(k != l)*({value}), l, 1, m) = {degree}",
            given=["k in 1..m"],
            by=["only", {12: {"f[l]": value}}],
        )
        added = spectrum.step(f"sum(d[k], k, 1, m) = sum({degree}, k, 1, m) = {total}", by=["only", found])
        spectrum.step(f"y = lambda_{n}*x[i, j]", by=["only", 11, added, {found.number: [{"k": "i"}, {"k": "j"}]}])
spectrum.step("y = lambda_2*x[i, j]", given=[kinds[2]], by=["only", 11])
spectrum.conclude(by=["only", 15, 18, 19])
counts = {"k_0": "1", "k_1": "m - 1", "k_2": "m*(m - 3)/2"}

# %% [markdown]
# We build the matrix entry by entry, and let numpy find its eigenvalues.


# %%
def matrix(m, **point):
    values = [float(evaluate(f"Sigma({s})", point, let=entry)) for s in range(3)]
    return np.array([[values[len({*e} & {*f})] for f in network.pairs(m)] for e in network.pairs(m)])


def predicted(**point):
    values = {name: evaluate(name, point, let=eigenvalues | counts) for name in (*eigenvalues, *counts)}
    return sorted(values[f"lambda_{j}"] for j in range(3) for _ in range(int(values[f"k_{j}"])))


points = [{"m": m, "a": a, "b": b} for m in (4, 5, 9) for a, b in [("0.3", "0.1"), ("0.1", "0.6"), ("0.8", "-0.2")]]
spectrum.confirm(
    "For 4, 5 and 9 nodes, at three pairs of correlations",
    agree([np.linalg.eigvalsh(matrix(**point)) for point in points], [predicted(**point) for point in points], 12),
)
spectrum

# %% [markdown]
# ## When it is a covariance
#
# In the right range, the package builds an edge from independent standard normals: a factor $Y$ common to all, one
# $U_i$ for each node, and a noise of its own.

# %%
(X_12, X_23, X_34, X_11), laws = network.edges([(1, 2), (2, 3), (3, 4), (1, 1)])
X_12


# %%
def normals(*edges):
    names = sorted({str(symbol) for edge in edges for symbol in edge.free_symbols} - {"a", "b"})
    return [f"independent({', '.join(names)})", *(f"{name} ~ Normal(0, 1)" for name in names)]


region, built = "0 <= b <= a <= (1 + b)/2", {"X_12": X_12, "X_23": X_23, "X_34": X_34}
loop = {f"l_{s}": covariance(X_11, other, laws) for s, other in enumerate((X_34, X_12, X_11))}
entries = "Cov[X_12, X_34] = Sigma(0) and Cov[X_12, X_23] = Sigma(1) and Var[X_12] = Sigma(2)"
loops = "l_0 = b and l_1 = a and l_2 = 1"
made = Claim(
    "correlation.eq2.edges",
    "Edges with the covariance (2)",
    [*normals(*built.values()), region],
    let=entry | built | loop,
    states=f"{entries} and {loops}",
    place="equation 2",
)
made.step(entries, why="Two edges share no node, one, or both", by="only")
made.step(loops, why="sympy's covariances of a loop, with a disjoint edge, an adjacent one, and itself", by="only")
made

# %% [markdown]
# Outside that range, some eigenvalue is negative on every large graph.

# %%
negative = {"b < 0": "lambda_0/m^2", "a < b": "lambda_1/m"}
outside = " and ".join(f"({case} implies eventually m: {scaled} < 0)" for case, scaled in negative.items())
signs = "lambda_0 >= 0 and lambda_1 >= 0 and lambda_2 >= 0"
valid = Claim(
    "correlation.eq2",
    "When the three eigenvalues of (2) are non-negative for every `m`",
    let=eigenvalues,
    states=f"{outside} and (a > (1 + b)/2 implies lambda_2 < 0) and ({region} and m >= 4 implies {signs})",
    place="equation 2",
    uses=["correlation.eq2.spectrum", "correlation.eq2.edges"],
)
valid.step("(lambda_0/m^2 -> b/2 as m -> oo) and lambda_1/m -> a - b as m -> oo", by="only")
for case, scaled in negative.items():
    valid.step(f"eventually m: {scaled} < 0", given=[case], by=["only", 1, {"limit.below": {"x[m]": scaled, "c": "0"}}])
valid.step(signs, given=[region, "m >= 4"], why="Conversely", by="only")
valid.conclude(by=["only", 2, 3, 4])
valid.note("So that is when (2) is a covariance. That it has no other eigenvalue is counted above, and not by machine")
valid.note("The paper states no range for the two correlations")
inside = [("0.01", "0.01"), ("0.49", 0), ("0.6", "0.5"), ("0.94", "0.9")]
outside = [("0.2", "-0.2"), ("0.2", "0.4"), ("0.51", 0), ("0.96", "0.9")]
least = [[np.linalg.eigvalsh(matrix(12, a=a, b=b))[0] for a, b in side] for side in (inside, outside)]
valid.confirm(
    "On 12 nodes, the least eigenvalue is positive at four points of the range, and negative at four outside it",
    below([[0] * 4, least[1]], [least[0], [0] * 4], digits=10),
)
valid

# %% [markdown]
# The paper's main model is the side $a = b$ of that triangle, where the nodes drop out.

# %%
sequence, their_laws = units(2)
form = "X_12 = sqrt(1 - a)*e_1_2 + sqrt(a)*Y"
subset = Claim(
    "correlation.intro.subset",
    "(2) contains (3)",
    [*normals(X_12), "0 < a < 1", "b = a"],
    let=entry | built | {"c": covariance(*sequence, their_laws)},
    states=f"{form} and Sigma(s) = if(s = 2, 1, c)",
    place="Section 1",
)
subset.step(form, why="An edge has the form (4)")
subset.step("Sigma(s) = if(s = 2, 1, c)", why="`c` is the covariance of two units in (3)")
subset.confirm(
    "On four nodes, the whole matrix is the covariance of six units",
    agree(matrix(4, a="0.3", b="0.3"), np.array(covariance_matrix(*units(6)).subs(network.a, 0.3), float), digits=15),
)
subset

# %% [markdown]
# ## What a graph cannot estimate
#
# Only an edge's sign is seen, so divide it by $\sqrt{1 - b}$. Then $b$ is left in the spread of one common shift,
# $t = Y\sqrt{b/(1 - b)}$, of which a graph holds a single draw. The rest of the edge is $V$.

# %%
shifted = {"r(a, b)": "(a - b)/(1 - b)", "c(b)": "sqrt(b/(1 - b))", "A(x, b)": "b + x*(1 - b)"}
rests = {f"V_{i}{j}": f"sqrt(x)*(U_{i} + U_{j}) + sqrt(1 - 2*x)*e_{i}_{j}" for i, j in ("12", "23", "34")}
again = "Var[V_12] = 1 and Cov[V_12, V_23] = x and Cov[V_12, V_34] = 0"
split = Claim(
    "correlation.ext.network-shift",
    "Given one shift, the graph depends on the ratio alone",
    [*normals(*built.values()), region, "b < 1", "x = r(a, b)"],
    let=built | shifted | rests,
    states=f"0 <= x <= 1/2 and X_12/sqrt(1 - b) = c(b)*Y + V_12 and {again}",
)
split.step("0 <= x <= 1/2", by="only")
split.step(
    "sqrt(a - b) = sqrt(x)*sqrt(1 - b) and sqrt(1 - 2*a + b) = sqrt(1 - 2*x)*sqrt(1 - b)"
    " and sqrt(b) = c(b)*sqrt(1 - b)",
    by=["only", 1],
)
split.step("X_12/sqrt(1 - b) = c(b)*Y + V_12", why="So an edge is present when its `V` exceeds `-t`", by=["only", 1, 2])
split.step(again, why="The `V` are themselves edges of (2), with the correlations `x` and 0", by=["only", 1])
split

# %% [markdown]
# It is [Theorem 1](07_theorem_1.ipynb) again. Take two models with one ratio $x$, so $b = b_1$ or $b_2$ and $a = A(x,
# b)$. The graph $G$ draws the factors of its nodes and the noises of its edges from distinct terms of one sequence $Z$.
# An estimator $T$ sees any $n$ edges $\lbrace u_k, v_k \rbrace$. Its target, $\theta_1$ or $\theta_2$, may be $a$ or
# $b$. In one of the two models it misses by half their gap, with a probability that no $n$ makes small.

# %%
noises = ["iid(Z)", "Z[1] ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "independent(Y, Z[1..oo])", "0 <= x <= 1/2"]
graph = shifted | {
    "V[i, j]": "sqrt(x)*(Z[i^2] + Z[j^2]) + sqrt(1 - 2*x)*Z[j^2 + i]",
    "G(b)[i, j]": "indicator(c(b)*Y + V[i, j] > 0)",
}
divergence = {"g(b, t)": "phi(t/c(b))/c(b)", "rho": "c(b2)/c(b1)", "B": "log(rho)"}
estimates = {
    "w(b)[k]": "G(b)[u[k], v[k]]",
    "delta": "(theta_2 - theta_1)/2",
    "p_1": "P[abs(T(w(b1)[1..n]) - theta_1) >= delta]",
    "p_2": "P[abs(T(w(b2)[1..n]) - theta_2) >= delta]",
    "near(b)": "P[abs(T(w(b)[1..n]) - theta_1) < delta]",
}
listed = ["n in 1..oo", "forall k: u[k] in 1..oo and v[k] in u[k] + 1..oo", "function(T)"]
hidden = Claim(
    "correlation.disc.network",
    "With both correlations unknown, neither can be estimated",
    [*noises, "0 < b1 < b2 < 1", "theta_1 < theta_2", *listed],
    let=graph | divergence | estimates,
    states="A(x, b1) < A(x, b2) and max(p_1, p_2) >= 1/(1 + rho)",
    example={"u[k]": 1, "v[k]": 2, "T(w)": 0, "n": 1},
    place="Section 4",
    uses=["correlation.ext.network-shift"],
)
hidden.step(
    "A(x, b1) < A(x, b2) and r(A(x, b1), b1) = r(A(x, b2), b2) = x",
    why="The two models differ in both correlations",
    by="only",
)
hidden.step("0 < c(b1) < c(b2)", by="only")
hidden.step("phi(t/h) <= phi(t/H)", given=["0 < h < H"], by="only")
ratio = "forall t: g(b1, t) <= rho*g(b2, t)"
hidden.step(ratio, why="`g(b, t)` is the density of the shift", by=["only", 2, {3: {"h": "c(b1)", "H": "c(b2)"}}])
hidden.argue(
    "Given the shift, the two models give an event the same probability. Integrate it against the two densities",
    admits="0 <= near(b1) <= rho*near(b2)",
    given=[ratio],
)
hidden.step("p_1 = 1 - near(b1) and p_2 >= near(b2)", why="An estimate is not near both values", by="only")
hidden.step("max(P_1, P_2) >= 1/(1 + R)", given=["R > 0", "1 - P_1 <= R*P_2"], by="only")
hidden.conclude(by=["only", 1, 2, 4, 5, 6, {7: {"P_1": "p_1", "P_2": "p_2", "R": "rho"}}])
hidden.note("The paper does not say that both must be unknown. If either is known, the other can be estimated")

# %% [markdown]
# We test it with $b_1 = 0.2$ and $b_2 = 0.5$. The ratio $\rho$ bounds the divergence by $B = \log \rho$. That is known
# exactly in two cases: a triangle is three bits of model (4),
# and at the ratio 0 any graph is. At the ratio 0.3, the two models turn the same normals into the same
# graph, once their shifts are matched.

# %%
ends = {"b1": "0.2", "b2": "0.5"}
exact = [Model().kl("0.44", "0.65", n=3, digits=None)]
exact += [Model().kl(*ends.values(), n=m * (m - 1) // 2, digits=None) for m in (4, 16, 64)]
hidden.confirm(
    "The exact divergence is under `B`: for a triangle at the ratio 0.3, and for 4, 16 and 64 nodes at the ratio 0",
    below(exact, [evaluate("B", ends, let=shifted | divergence)] * 4, digits=9),
)
first, second = network.graph("0.44", "0.2", 200, seed=1, y=1), network.graph("0.65", "0.5", 200, seed=1, y=0.5)
hidden.confirm(
    "At the shift `1/2` and one seed, the two graphs on 200 nodes have all their edges in common",
    agree([(first & second).sum()] * 2, [first.sum(), second.sum()], digits=10),
)
hidden

# %% [markdown]
# ## What it can estimate
#
# Given the shift $t$, an edge is present with probability $\Phi(t)$. Two adjacent edges are both present with a
# probability $\Psi(t, r)$ that rises with $r$. A graph shows both shares, $S_1$ and $S_2$, through its degrees $d_i$.
# So it shows $t$ and $r$.

# %%
wedges = {
    "psi(t, x)": "exp(-t^2/(1 + x))/(2*pi*sqrt(1 - x^2))",
    "phi_2(u, v, x)": "phi(u)*phi((v - x*u)/sqrt(1 - x^2))/sqrt(1 - x^2)",
    "D(u, v, x)": "(x*v - u)*phi_2(u, v, x)/(1 - x^2)",
    "Psi(t, x)": "Phi(t)^2 + integral(psi(t, y), y, 0, x)",
    "omega": "1 - (m - 3)*(m - 4)*(m - 5)/(m*(m - 1)*(m - 2))",
}
counted = {
    "d[i]": "sum(G(b)[k, i], k, 1, i - 1) + sum(G(b)[i, k], k, i + 1, m)",
    "S_1": "sum(d[i], i, 1, m)/(m*(m - 1))",
    "S_2": "sum(d[i]*(d[i] - 1), i, 1, m)/(m*(m - 1)*(m - 2))",
}
tight = "(sqrt(m)*({}) = O_p(1, m))".format
settled = f"{tight('S_1 - Phi(c(b)*Y)')} and {tight('S_2 - Psi(c(b)*Y, x)')}"
matched = f"exists function(H): (forall t: forall -1 < s < 1: H(Phi(t), Psi(t, s)) = s) and {tight('H(S_1, S_2) - x')}"
either = "r(A(x, b), b) = x and (A(x, b) - x)/(1 - x) = b"
seen = Claim(
    "correlation.ext.network-ratio",
    "The ratio can be estimated from one graph",
    [*noises, "0 <= b < 1"],
    let=graph | wedges | counted,
    states=f"{either} and {matched}",
    uses=["correlation.ext.network-shift"],
)
seen.step(either, why="Given the ratio `x`, either correlation is a smooth function of the other", by="only")
seen.step(
    "m*omega = 9 - (18*m - 42)/((m - 1)*(m - 2)) < 9",
    given=["m >= 6"],
    why="`omega` is the chance that two random triples of nodes meet. For two pairs it is less",
    by="only",
)
with seen.suppose("-1 < s < 1"):
    seen.step(
        "diff(phi_2(u, v, s), u) = D(u, v, s) and diff(phi_2(u, v, s), s) = diff(D(u, v, s), v)",
        why="`phi_2` is the density of two standard normals with correlation `s`. Integrate over `u < t` and `v < t`",
        by="only",
    )
    seen.step(
        "phi_2(t, t, s) = psi(t, s) > 0 and phi_2(u, v, 0) = phi(u)*phi(v)",
        why="So both are under `t` with the chance `Psi(t, s)`",
        by="only",
    )
seen.cite(
    "Chebyshev's inequality",
    "given the shift, terms with no node in common are independent, so each share has a variance of at most `omega/4`",
    admits=settled,
)
seen.cite(
    "Inverse function theorem and delta method",
    "the map from `t` and `s` to `Phi(t)` and `Psi(t, s)` is one to one, and its Jacobian is `phi(t)*psi(t, s) > 0`."
    " So it has a smooth inverse",
    admits=matched,
    given=[settled],
)
seen.conclude(by=["only", 1, 5, 6])

# %% [markdown]
# The package's estimate is that match. We count both shares in one graph, and put its answer back into $\Psi$.

# %%
sample = network.graph("0.44", "0.2", 60, seed=rng, y=1)
degrees = sample.sum(axis=1)
shares = degrees.sum() / (60 * 59), sum(comb(d, 2) for d in degrees) / (60 * comb(59, 2))
match = {"t": norm.ppf(shares[0]), "x": float(network.ratio(sample).value)}
seen.confirm(
    "At the estimate from a graph on 60 nodes, `Psi(t, r)` is the share of adjacent pairs",
    agree(evaluate("Psi(t, x)", match, let=wedges, digits=12), shares[1], digits=10),
)
seen.confirm(
    "`omega` is the share of the triples of 9 nodes that meet a given one",
    agree(
        evaluate("omega", {"m": 9}, let=wedges), np.mean([min(triple) < 3 for triple in combinations(range(9), 3)]), 14
    ),
)

# %% [markdown]
# This covers $b = 0$, the case in the work that the paper cites, where $r$ is $a$ itself. We simulate three models with
# $r = 0.3$. In each, the error of the package's estimate falls about like $m^{-1/2}$, and somewhat faster on small
# graphs. An empty or a complete graph has no estimate, and counts as an infinite error. The match is too low
# by about $1/m$, so the package also gives a corrected estimate with an interval.

# %%
models = {f"$a = {a}$, $b = {b}$": (a, b) for a, b in [("0.3", "0"), ("0.44", "0.2"), ("0.65", "0.5")]}
sizes = [25, 50, 100, 200, 400]


def estimates(a, b, m):
    return np.array([network.ratio(network.graph(a, b, m, seed=rng)).value for _ in range(100)])


found = {label: {m: estimates(*model, m) for m in sizes} for label, model in models.items()}
truth = {label: float(evaluate("r(a, b)", {"a": a, "b": b}, let=shifted)) for label, (a, b) in models.items()}
errors = {
    label: {m: np.median(np.nan_to_num(abs(r - truth[label]), nan=np.inf)) for m, r in found[label].items()}
    for label in models
}
seen.confirm(
    "On 400 nodes, the mean of 100 estimates is within 10% of the ratio",
    agree([found[label][400].mean() for label in models], truth.values(), digits=1),
)
scaled = [np.sqrt(m) * error for label in models for m, error in errors[label].items()]
seen.confirm(
    "From 25 nodes to 400, `sqrt(m)` times the median error stays between 0.1 and 0.3",
    below([[0.1] * 15, scaled], [scaled, [0.3] * 15], digits=10),
)
slope = {"$0.15/\\sqrt{m}$": {m: 0.15 / np.sqrt(m) for m in sizes}}
caption = "The error of the estimated ratio, over 100 graphs, in three models with $r = 0.3$"
curves(errors, x="nodes $m$", y="median error of the ratio", log="xy", dashed=slope, description=caption)

# %%
seen

# %% [markdown]
# A mean that differs between edges is not covered: if it is known, it may act like
# [two thresholds](08_remarks.ipynb).
#
# Next: [the paper's figures](12_figures.ipynb).
