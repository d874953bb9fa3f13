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
hand = Claim("correlation.eq2.by-hand", "A square limits the correlations", let=entry | {"v": " ".join(terms)[2:]})
hand.step("v = 4 - 8*a + 4*b", why="`v` is the variance of the alternating sum")
hand.step("v < 0", given=["b = 0", "a > 1/2"], why="So (2) is no covariance there")
hand

# %% [markdown]
# ## The eigenvalues
#
# Let $N$ be the incidence matrix, with a row for each node and a column for each edge. Then $N^TN$ counts the nodes $s$
# that two edges share, and (2) is a combination of it, the identity, and the matrix $J$ of ones.

# %%
eigenvalues = {
    "lambda_0": "1 + 2*(m - 2)*a + (m - 2)*(m - 3)*b/2",
    "lambda_1": "1 + (m - 4)*a - (m - 3)*b",
    "lambda_2": "1 - 2*a + b",
}
counts = {"k_0": "1", "k_1": "m - 1", "k_2": "m*(m - 3)/2"}
parts = {"E": "m*(m - 1)/2", "mix(x, y, z)": "b*x + (a - b)*y + (1 - 2*a + b)*z"}
spectrum = Claim(
    "correlation.eq2.spectrum",
    "The eigenvalues of (2)",
    ["m >= 4"],
    let=entry | eigenvalues | counts | parts,
    place="equation 2",
    uses=["correlation.eq3"],
)
spectrum.step(
    "Sigma(0) = mix(1, 0, 0) and Sigma(1) = mix(1, 1, 0) and Sigma(2) = mix(1, 2, 1)",
    why="So (2) is `mix` of the matrix of ones, the counts of shared nodes, and the identity",
)
spectrum.argue(
    "Each node is on `m - 1` edges, and two nodes are on one. So the matrix that counts the edges shared by two nodes"
    " is `m - 1` times (3), at the correlation `1/(m - 1)`"
)
spectrum.step(
    "(m - 1)*(1 + (m - 1)*c) = 2*(m - 1) and (m - 1)*(1 - c) = m - 2",
    given=["c = 1/(m - 1)"],
    why="These are its eigenvalues, once and `m - 1` times",
)
spectrum.cite(
    "Singular value decomposition",
    "the counts of shared nodes have the same nonzero eigenvalues. The first belongs to the vector of ones. There the"
    " matrix of ones has the eigenvalue `E`, the number of edges, and on the other eigenvectors it has 0",
)
spectrum.step("mix(E, 2*(m - 1), 1) = lambda_0 and mix(0, m - 2, 1) = lambda_1 and mix(0, 0, 1) = lambda_2")
spectrum.step("k_0 + k_1 + k_2 = E and k_0*lambda_0 + k_1*lambda_1 + k_2*lambda_2 = E", why="The size and the trace")
spectrum.argue("So (2) has the eigenvalues `lambda_0`, `lambda_1` and `lambda_2`, and `lambda_j` comes `k_j` times")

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
region = ["0 <= b <= a <= (1 + b)/2"]
built = {"X_12": X_12} | {f"c_{s}": covariance(X_12, other, laws) for s, other in enumerate((X_34, X_23, X_12))}
loop = {f"l_{s}": covariance(X_11, other, laws) for s, other in enumerate((X_34, X_12, X_11))}
valid = Claim(
    "correlation.eq2",
    "When (2) is a covariance",
    let=entry | eigenvalues | built | loop,
    place="equation 2",
    uses=["correlation.eq2.spectrum"],
)
valid.step(
    "limit(lambda_0/m^2, m, oo) = b/2 and limit(lambda_1/m, m, oo) = a - b and lambda_2 = 2*((1 + b)/2 - a)",
    why="If no eigenvalue is ever negative, then none of these is",
)
valid.step("lambda_0 >= 0 and lambda_1 >= 0 and lambda_2 >= 0", given=[*region, "m >= 4"], why="Conversely")
valid.step(
    "X_12 = sqrt(b)*Y + sqrt(a - b)*(U_1 + U_2) + sqrt(lambda_2)*e_1_2", given=region, why="There the weights are real"
)
valid.step(
    "c_0 = Sigma(0) and c_1 = Sigma(1) and c_2 = Sigma(2)",
    why="`c_s` is the covariance of two such edges that share `s` nodes",
)
valid.step("l_0 = b and l_1 = a and l_2 = 1", why="A loop's, with a disjoint edge, an adjacent one, and itself")
valid.argue("Hence (2) is a covariance for every `m`, with loops or without, if and only if `0 <= b <= a <= (1 + b)/2`")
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
subset = Claim(
    "correlation.intro.subset",
    "(2) contains (3)",
    ["0 < a < 1", "b = a"],
    let=entry | built | {"c": covariance(*sequence, their_laws)},
    place="Section 1",
    uses=["correlation.eq4"],
)
subset.step("X_12 = sqrt(1 - a)*e_1_2 + sqrt(a)*Y", why="An edge has the form (4)")
subset.step("Sigma(s) = if(s = 2, 1, c) and c = a", why="`c` is the covariance of two units in (3)")
subset.confirm(
    "On four nodes, the whole matrix is the covariance of six units",
    agree(matrix(4, a="0.3", b="0.3"), np.array(covariance_matrix(*units(6)).subs(network.a, 0.3), float), digits=15),
)
subset

# %% [markdown]
# ## What a graph cannot estimate
#
# Only an edge's sign is seen, so divide it by $\sqrt{1 - b}$. Then $b$ is left in the spread of one common shift,
# $t = Y\sqrt{b/(1 - b)}$, of which a graph holds a single draw. It is [Theorem 1](07_theorem_1.ipynb) again.

# %%
shifted = {
    "r(a, b)": "(a - b)/(1 - b)",
    "c(b)": "sqrt(b/(1 - b))",
    "V(x)": "sqrt(x)*(U_1 + U_2) + sqrt(1 - 2*x)*e_1_2",
    "A(x, b)": "b + x*(1 - b)",
}
split = Claim(
    "correlation.ext.network-shift",
    "Given one shift, the graph depends on the ratio alone",
    [*region, "b < 1"],
    let=built | shifted,
    uses=["correlation.eq2"],
)
split.step("0 <= r(a, b) <= 1/2 and A(r(a, b), b) = a")
split.step("X_12/sqrt(1 - b) = c(b)*Y + V(r(a, b))")
split.step(
    "X_12 = V(a) and c_2 = 1 and c_1 = a and c_0 = 0",
    given=["b = 0"],
    why="So `V(r)` is itself an edge of (2), with the correlations `r` and 0",
)
split.argue(
    "So an edge is present when its `V(r)` exceeds `-t`, where `t = c(b)*Y`. These are standard normals, independent"
    " of `t`. Two have the correlation `r` if they share a node, and are independent if not"
)
split

# %%
divergence = {
    "g(b, t)": "phi(t/c(b))/c(b)",
    "B": "log(c(b2)/c(b1))",
    "r_0(delta)": "delta*c(b1)/(4*c(b2))",
    "delta_a": "(1 - x)*(b2 - b1)/2",
    "delta_b": "(b2 - b1)/2",
}
hidden = Claim(
    "correlation.disc.network",
    "With both correlations unknown, neither can be estimated",
    ["0 < b1 < b2 < 1", "0 <= x <= 1/2"],
    let=shifted | divergence,
    assume="The latent edges have mean 0",
    place="Section 4",
    uses=["correlation.ext.network-shift", "correlation.thm1.final.corrected"],
)
hidden.step(
    f"{region[0]} and r(a, b) = x",
    given=["0 < b < 1", "a = A(x, b)"],
    why="So `a = A(x, b)`, at `b = b1` and at `b = b2`, gives two models in the range with the same ratio `x`",
)
hidden.step("A(x, b2) - A(x, b1) = 2*delta_a > 0 and b2 - b1 = 2*delta_b > 0", why="They differ in both correlations")
hidden.step("integral(g(b1, t), t, -oo, s*c(b1)) = Phi(s)", why="So `g(b, t)` is the density of the shift `t = c(b)*Y`")
hidden.step(
    "log(g(b1, t)/g(b2, t)) = B - t^2*(b2 - b1)/(2*b1*b2) <= B",
    why="Given `t`, the two models give a graph the same probability",
)
hidden.argue(
    "Integrate over `t`. A graph's two probabilities have `P <= exp(B)*Q`, so for every `m` the divergence `D` between"
    " the two laws is at most `B`"
)
hidden.step(
    "delta*exp(-D)/4 >= delta*exp(-B)/4 = r_0(delta) > 0",
    given=["D <= B", "delta > 0"],
    why="The left side is Theorem 1's bound on the mean absolute error, with `delta` half of the gap to be resolved."
    " That part of its proof holds for any two laws",
)
hidden.argue(
    "Hence for every `m`, any estimator of `a` has a mean absolute error of at least `r_0(delta_a) > 0` in one of"
    " two models, `b = b1` or `b = b2` with `a = A(x, b)`. For an estimator of `b` it is `r_0(delta_b) > 0`"
)
hidden.note("The paper does not say that both must be unknown. If either is known, the other can be estimated")

# %% [markdown]
# We test it with $b_1 = 0.2$ and $b_2 = 0.5$. The divergence is known exactly in two cases: a triangle is three bits of
# model (4), and at the ratio 0 any graph is. At the ratio 0.3, the two models turn the same normals into the same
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
# probability $\Psi(t, r)$ that rises with $r$. A graph shows both shares, and so shows $t$ and $r$.

# %%
wedges = {
    "psi(t, x)": "exp(-t^2/(1 + x))/(2*pi*sqrt(1 - x^2))",
    "phi_2(u, v, x)": "phi(u)*phi((v - x*u)/sqrt(1 - x^2))/sqrt(1 - x^2)",
    "Psi(t, x)": "Phi(t)^2 + integral(psi(t, y), y, 0, x)",
    "omega": "1 - (m - 3)*(m - 4)*(m - 5)/(m*(m - 1)*(m - 2))",
    "C": "9",
}
seen = Claim(
    "correlation.ext.network-ratio",
    "The ratio can be estimated from one graph",
    [*region, "b < 1"],
    let=shifted | wedges,
    assume="The latent edges have mean 0. The two shares are those of the edges, and of the pairs of adjacent edges,"
    " that are present",
    uses=["correlation.ext.network-shift"],
)
seen.step(
    "m*omega = C - (18*m - 42)/((m - 1)*(m - 2)) < C",
    given=["m >= 6"],
    why="`omega` is the chance that two random triples of nodes meet. For two pairs it is less",
)
seen.cite(
    "Chebyshev's inequality",
    "given `t`, terms with no node in common are independent, so each share has a variance of at most `C/(4*m)`."
    " So the shares are within `O_p(1/sqrt(m))` of their means, `Phi(t)` and the chance that two standard normals"
    " with correlation `r` are both under `t`",
)
seen.step(
    "diff(phi_2(u, v, x), x) = diff(diff(phi_2(u, v, x), u), v)",
    given=["-1 < x < 1"],
    why="`phi_2` is the density of two standard normals with correlation `x`."
    " Integrate over `u < t` and `v < t`: the slope of that chance in `x` is `phi_2(t, t, x)`",
)
seen.step(
    "phi_2(t, t, x) = psi(t, x) > 0 and phi_2(u, v, 0) = phi(u)*phi(v)",
    given=["-1 < x < 1"],
    why=f"So the chance is `Psi(t, r)`, where `Psi(t, x) = {wedges['Psi(t, x)']}`",
)
seen.cite(
    "Inverse function theorem",
    "the map from `t` and `r` to `Phi(t)` and `Psi(t, r)` is one to one, and its Jacobian is `phi(t)*psi(t, r) > 0`."
    " So it has a smooth inverse",
)
seen.step(
    "A(r(a, b), b) = a and (a - r(a, b))/(1 - r(a, b)) = b",
    why="Given `r`, either correlation is a smooth function of the other",
)
seen.argue(
    "Hence matching the two shares estimates `r = (a - b)/(1 - b)` with an error of `O_p(1/sqrt(m))`."
    " The same rate holds for `a` when `b` is known, and for `b` when `a` is known"
)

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
# ## What was taken on trust
#
# The singular value decomposition, Chebyshev's inequality and the inverse function theorem are cited, and prose does
# the counting. A mean that differs between edges is not covered: if it is known, it may act like
# [two thresholds](08_remarks.ipynb).
#
# Next: [the paper's figures](12_figures.ipynb).
