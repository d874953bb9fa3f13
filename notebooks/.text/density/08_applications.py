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
# # Applications: words of differing lengths, trees, and a test of randomness
#
# The paper's Discussion suggests three uses for its histogram, and leaves them to later work. **Each can be made to
# work, and each needs a change.** Words of differing lengths need a product-limit estimator. Trees, as we code them,
# need a reference measure other than the fair coin. The histogram sees a null set only in the limit, but a likelihood
# ratio tests randomness at any length. We end with four years of Seattle's rain.
#
# As before, $\mu$ is the law of the data, $\lambda$ the reference measure, and $[\tau]$ the cylinder of a word $\tau$.

# %%
from collections import Counter
from dataclasses import replace
from itertools import pairwise, product
from math import log, prod

import numpy as np
import sympy

from binseq_sym import Claim, agree, averages, below, evaluate
from binseq_sym.data import seattle_wet_days
from binseq_sym.density import Cell, Words, bernoulli, fair, galton_watson, histogram, markov, partition, ramp
from binseq_sym.density.cylinders import words_up_to
from binseq_sym.density.hypotheses import FAIR, HISTOGRAM, REFERENCE, SAMPLE, bits, example
from binseq_sym.density.randomness import log_ratios, p_value, p_values, rejection_chance
from binseq_sym.density.staircase import unbounded
from binseq_sym.density.trees import all_trees, code
from binseq_sym.plots import curves, table
from binseq_sym.plots.cylinders import tree
from binseq_sym.plots.histograms import histograms

b, e, k, n, q = sympy.symbols("b e k n q")
rng = np.random.default_rng(8)

# %% [markdown]
# ## Words of differing lengths
#
# The histogram (4.1) is undefined for a word shorter than the depth. Dropping such words wastes them. Instead, go down
# the tree: at each node, share out its mass as the words that *go on* from it do. If $n(\sigma)$ words start with
# $\sigma$, and $r(\sigma) = n(\sigma 0) + n(\sigma 1)$ of them go on, then
#
# $$\hat\mu[\sigma b] = \hat\mu[\sigma] \thinspace \frac{n(\sigma b)}{r(\sigma)}.$$
#
# Where no word goes on, the reference measure shares it out. This is Kaplan and Meier's idea, on a tree.
#
# ### A case by hand
#
# Take the words 0, 1, 01, 10, 11, 110, 111 and 101. Six of the eight start with 1. Five of those go on, three of them
# with a 1. So $\hat\mu[11] = \frac68 \cdot \frac35 = \frac9{20}$.

# %%
let = {name: HISTOGRAM[name] for name in ("prefix(k)[i]", "mu[k]", "count(N, k)")}
product_limit = let | {
    "G[i, j]": "indicator(L[i] >= j and X[i, 1..j - 1] = x[1..j - 1])",  # Word i goes on from the node at depth j - 1.
    "r[j]": "sum(G[i, j], i, 1, N)",
    "n(b)[j]": "sum(G[i, j]*indicator(X[i, j] = b), i, 1, N)",
    "s(b)[j]": "if(r[j] > 0, n(b)[j]/r[j], if(b = 1, q[j], 1 - q[j]))",
    "muhat[k]": "prod(s(x[j])[j], j, 1, k)",
}
histogram_too = "(forall i in 1..N: L[i] >= k) implies muhat[k] = count(N, k)/N"
ragged = Claim(
    "density.ext.differing-lengths",
    "The product-limit estimator",
    [*SAMPLE, bits("x"), "forall j in 1..oo: 0 <= q[j] <= 1", "N in 1..oo", "k in 1..oo", "mu[k - 1] > 0"],
    let=product_limit
    | {
        "M": "sum(indicator(L[i] >= k), i, 1, N)",
        "T": "prod(if(r[j] > 0, s(x[j])[j], mu[j]/mu[j - 1]), j, 1, k)",
    },
    states=f"s(0)[k] + s(1)[k] = 1 and ({histogram_too}) and abs(E[muhat[k]] - mu[k]) <= (1 - mu[k - 1])^M",
    example=[*example("X", "x"), {"q[j]": "1/2", "k": 2}],
    place="Section 5",
)
sample = ["0", "1", "01", "10", "11", "110", "111", "101"]
estimate = {word: histogram(sample, 3, exact=True).mass(word) for word in words_up_to(3)}
ragged.confirm(
    "The plotted estimate at depths 2 and 3, against the case by hand",
    agree(
        list(estimate.values())[3:], [sympy.Rational(top, 40) for top in (0, 10, 12, 18, 0, 0, 5, 5, 0, 12, 9, 9)], 100
    ),
)
tree(
    {"From 0, 1, 01, 10, 11, 110, 111 and 101": estimate},
    "The product-limit estimate from eight words of three lengths",
)

# %% [markdown]
# It is a measure, and it extends the histogram. It is not exactly unbiased, because a node can run out of words, but
# the chance of that falls exponentially. Below, word $i$ has the length $L_i$, which is fixed apart from its bits, and
# $M$ words have $k$ bits or more. Along a sequence $x$, a bit $b$ gets the share $s(b)_j$ at depth $j$, where the
# reference would give $q_j$ to a 1.

# %%
ragged.step("n(0)[k] + n(1)[k] = r[k]", by="only")
ragged.step("s(0)[k] + s(1)[k] = 1", why="So (3.1) holds", by=["only", 1])
ragged.argue("If every word goes on, the factors telescope", admits=histogram_too)
ragged.argue(
    "`T` takes the true chance wherever no word goes on. So given the earlier bits, each of its factors has the true"
    " chance as its mean",
    admits="E[T] = mu[k]",
)
ragged.argue(
    "Both lie between 0 and 1, and they are equal unless all `M` long words miss the cylinder's parent",
    admits="abs(E[muhat[k]] - E[T]) <= (1 - mu[k - 1])^M",
)
ragged.step("abs(E[muhat[k]] - mu[k]) <= (1 - mu[k - 1])^M", by=["only", 4, 5])
ragged.note("The paper hopes that its own estimator will serve here. As defined, it has no value for a short word")

# %% [markdown]
# We find the exact bias by listing every sample. The density is twice the binary expansion, so that $\mu[11] = 7/16$.

# %%
f = ramp()


def bias(lengths, word):
    samples = product(*map(partition, lengths))
    return sum(prod(map(f.mass, s)) * histogram(s, len(word), exact=True).mass(word) for s in samples) - f.mass(word)


cases = dict.fromkeys([(1, 2), (1, 2, 2), (1, 2, 2, 2), (2, 2, 2)], "11") | {
    (1, 2, 3): "110",
    (2, 3, 3): "001",
}
biases = {lengths: bias(lengths, word) for lengths, word in cases.items()}
bounds = {
    lengths: Cell(sum(length >= len(word) for length in lengths), f.mass(word[:-1]), 1).chance(0)
    for lengths, word in cases.items()
}
ragged.confirm("Each exact bias is under its bound", below(map(abs, biases.values()), bounds.values(), 100))
ragged.confirm("The biases on [11]", agree(list(biases.values())[:4], ["-1/128", "-1/768", "-1/4096", 0], 100))
long_words = ["".join(map(str, row[: 3 + i % 4])) for i, row in enumerate(f.sample(rng, 200, 6))]
ragged.confirm(
    "On 200 words of 3 to 6 bits it is the share of each prefix",
    agree(
        map(histogram(long_words, 3, exact=True).mass, partition(3)),
        [sympy.Rational(sum(word.startswith(cell) for word in long_words), 200) for cell in partition(3)],
        digits=100,
    ),
)
rows = {lengths: f"{', '.join(map(str, lengths))}; [{word}]" for lengths, word in cases.items()}
columns = {"bias": biases, "bound": bounds}
table({name: {rows[key]: x for key, x in column.items()} for name, column in columns.items()}, "lengths; cylinder", 3)

# %%
ragged

# %% [markdown]
# ### What the short words add
#
# The histogram of the long words alone is unbiased, but noisier. Say that a share $c$ of the words have two bits and
# the rest one, and that a cylinder's two bits have chances $\theta_1$ and $\theta_2$. A share among $r$ words has the
# variance $v(\theta)/r$, so $N$ times the variance of that histogram tends to $V_{long}$, which we take as given.

# %%
variances = {
    "v(theta)": "theta*(1 - theta)",
    "V": "theta_2^2*v(theta_1) + theta_1*v(theta_2)/c",
    "V_long": "v(theta_1*theta_2)/c",
}
saving = "theta_2^2*v(theta_1)*(1/c - 1)"
greenwood = Claim(
    "density.ext.differing-lengths.variance",
    "The short words lower the variance",
    [*SAMPLE, bits("x"), "mu[1] > 0", "0 < c < 1"],
    let=product_limit
    | variances
    | {"L[i]": "if(i <= c*N, 2, 1)", "q[j]": "1/2", "theta_1": "mu[1]", "theta_2": "mu[2]/mu[1]"},
    states=f"V_long - limit(N*Var[muhat[2]], N, oo) = {saving} >= 0",
    example=example("X", "x"),
)
greenwood.cite("Delta method", "the two factors are uncorrelated", admits="limit(N*Var[muhat[2]], N, oo) = V")
greenwood.step(f"V_long - V = {saving} >= 0", by="only")
greenwood.conclude(by=["only", 1, 2])
on_11 = {"c": "1/2", "theta_1": f.mass("1"), "theta_2": f.mass("11") / f.mass("1")}
greenwood.confirm(
    "For [11] under the density above, with half the words short, `V = 329/768` and `V_long = 63/128`",
    agree([evaluate(name, on_11, let=variances) for name in ("V", "V_long")], ["329/768", "63/128"], 19),
)
lengths = np.tile([1, 2], 100)
draws = [
    histogram(Words.from_bits(rows, lengths), 2).mass("11") for rows in f.sample(rng, 200 * 8000, 2).reshape(-1, 200, 2)
]
errors = 200 * (np.array(draws) - float(f.mass("11"))) ** 2
greenwood.confirm("The scaled squared error in 8,000 samples of 200 words", averages(errors, "329/768"))
greenwood

# %% [markdown]
# ### When it fails
#
# The lengths must say nothing about the unseen bits. Suppose that the bits are fair, but that a second bit 0 is lost
# half the time. No sample size repairs that. If a word's length is part of its meaning, code an end marker instead.
# The package tests whether lengths depend on the bits that were *seen*. No test can detect this example, so for it ask
# for `intervals(worst_case=True)`, which allow for any unseen bits. Below, $W_i$ is the word that is seen, as the
# number 0, 1, 10 or 11. In this example 11 is seen with the chance $1/4$, and 10 and 1 with $1/8$ each.

# %%
seen = {"11": fair().mass("11"), "10": fair().mass("10") / 2, "1": fair().mass("10") / 2, "0": fair().mass("0")}
in_proportion = [word for word, chance in seen.items() for _ in range(8 * chance)]
settled = "(p(1) + p(10) + p(11))*p(11)/(p(10) + p(11))"
lost = " and ".join(f"p({word}) = {seen[word]}" for word in ("11", "10", "1"))
lossy = Claim(
    "density.ext.differing-lengths.informative",
    "If lengths depend on the bits, the estimate can tend to `1/3` where the mass is `1/4`",
    ["iid(W)", "p(11) > 0"],
    let={
        "p(w)": "P[W[1] = w]",
        "s(w)[N]": "sum(indicator(W[i] = w), i, 1, N)/N",
        "muhat[N]": "(s(1)[N] + s(10)[N] + s(11)[N])*s(11)[N]/(s(10)[N] + s(11)[N])",
        "m": settled,
    },
    states=f"(muhat[N] -> m almost surely as N -> oo) and ({lost} implies m = 1/3)",
    example=["iid(U)", "U[1] ~ Bernoulli(1/2)", {"W[i]": "11*U[i]"}],
)
lossy.step("s(w)[N] -> p(w) almost surely as N -> oo", by="only")
lossy.step("muhat[N] -> m almost surely as N -> oo", by=["only", {1: [{"w": 1}, {"w": 10}, {"w": 11}]}])
lossy.step(f"{lost} implies m = 1/3", why="The true mass of [11] is `1/4`", by="only")
lossy.confirm(
    "The estimate of [11] from words in just those proportions",
    agree(histogram(in_proportion, 2, exact=True).mass("11"), "1/3", 100),
)
lossy

# %% [markdown]
# ## Trees
#
# The paper cites a coding of rooted trees as sequences. We use this one: go through the vertices of the full binary
# tree generation by generation, and write 1 for each that is present. A root with only a left child is 110. The word
# 010 is no tree, since a child needs its parent.
#
# Such words are so many that trees are a null set for the fair coin, and no law on trees has a density against it. The
# remedy is a reference measure that is itself a random tree: each vertex whose parent is present is present with chance
# $q$. Below, $w(e, b)$ is its factor for a bit $b$ whose parent's bit is $e$, and $w_1(b)$ that for the root.
# The parent of vertex $j$ is $\lfloor j/2 \rfloor$, and $a_k$ is the fair mass of the trees of $k$ generations.

# %%
growing = galton_watson(q)
factors = {"w(e, b)": growing.rule(n).factor(b, e), "w_1(b)": growing.rule(1).factor(b)}
adds_up = "w_1(0) + w_1(1) = 1 and forall e: w(e, 0) + w(e, 1) = 1"
lives = "w(0, 1) = 0 and min(w_1(0), w_1(1), w(0, 0), w(1, 0), w(1, 1)) > 0"
trees = Claim(
    "density.ext.trees",
    "The Galton-Watson measure carries coded trees, and the fair coin does not",
    [*FAIR, "0 < q < 1"],
    let=factors | {"a[k]": "P[forall j in 2..2^k - 1: Z[j] <= Z[floor(j/2)]]"},
    states=f"(a[k] -> 0 as k -> oo) and ({adds_up}) and {lives}",
    place="Section 5",
)
trees.argue(
    "A tree is empty, or a root with two trees, so one more generation turns `t` trees of `n` bits into `t^2 + 1` of"
    " `2*n + 1`. Their fair mass is then at most the square of the last, and for two generations it is `5/8`",
    admits="forall k in 1..oo: 0 <= a[k] <= (5/8)^(k - 1)",
)
trees.step("a[k] -> 0 as k -> oo", by=["only", 1])
trees.step(adds_up, why="The measure meets (3.1), at the root and at any other vertex", by="only")
trees.step(lives, why="A word that is no tree has no mass, and every other word has some", by="only")
trees.note("The paper calls its cited coding a bijection. Ours is one onto this null set, and not onto all sequences")

# %%
branching = galton_watson("1/2")
coded = {g: sorted(code(small, g) for small in all_trees(g)) for g in range(1, 5)}
every = np.array([list(word) for word in partition(15)], dtype=np.uint8)
trees.confirm(
    "The numbers of trees of 1 to 4 generations", agree([len(set(c)) for c in coded.values()], [2, 5, 26, 677], 100)
)
trees.confirm(
    "Of the 32,768 words of four generations, those with mass are the trees",
    agree(np.flatnonzero(np.isfinite(branching.log_mass(every))), [int(word, 2) for word in coded[4]], 100),
)
trees.confirm(
    "Their fair masses, against the bound",
    below([sum(map(fair().mass, coded[g])) for g in (3, 4)], [sympy.Rational(5, 8) ** (g - 1) for g in (3, 4)], 100),
)
trees.confirm(
    "The trees' masses add up to 1", agree([sum(map(branching.mass, c)) for c in coded.values()], [1] * 4, 100)
)
masses = {word: branching.mass(word) for word in words_up_to(3)}
trees.confirm("The plotted masses", agree([8 * masses[word] for word in partition(3)], [4, 0, 0, 0, 1, 1, 1, 1], 100))
tree({"Root, left child, right child": masses}, "The Galton-Watson measure with $q = 1/2$. Dotted words are no trees")

# %%
trees

# %% [markdown]
# A positive mass on each cylinder does not yet give a density. With $q \le 1/2$ a tree is almost surely finite, and
# with a larger $q$ it may be infinite. So trees grown with $q > 1/2$ have no density against those with $q = 1/2$.
# Those with a smaller $q$ do. Finite trees are then atoms of both measures, which does no harm.
#
# A finite tree has $n$ vertices, and $n + 1$ places where one could have grown. There are $C_n$ such trees, by
# Catalan's count. The ratio $f$ of their masses is a density just if its integral $F$ is 1.

# %%
growth = factors | {
    "u(e, b)": branching.rule(n).factor(b, e),
    "mu(n)": "w(1, 1)^n*w(1, 0)^(n + 1)",
    "lambda(n)": "u(1, 1)^n*u(1, 0)^(n + 1)",
    "f(n)": "mu(n)/lambda(n)",
    "C(n)": "binomial(2*n, n)/(n + 1)",
    "F": "sum(C(n)*mu(n), n, 0, oo)",
}
ratio = "forall n in 0..oo: f(n) = 2*(1 - q)*(4*q*(1 - q))^n"
finite = Claim(
    "density.ext.trees.density",
    "Which random trees have a density",
    ["0 < q < 1"],
    let=growth,
    states=f"({ratio}) and (q <= 1/2 implies F = 1) and (q > 1/2 implies F < 1)",
)
finite.step(ratio, by="only")
finite.cite(
    "Extinction of a branching process",
    "a finite tree is empty or a root with two finite trees, so `F` is the least root of `1 - q + q*x^2 = x`",
    admits="F = min(1, (1 - q)/q)",
)
finite.conclude(by=["only", 1, 2])
sparse, ended = galton_watson("3/10"), [code(small, 4) for small in all_trees(3)]
finite.confirm(
    "The 26 trees that end within three generations, with `q = 3/10`",
    agree(
        [sparse.mass(word) / branching.mass(word) for word in ended],
        [evaluate("f(n)", {"q": "3/10", "n": word.count("1")}, let=growth) for word in ended],
        digits=19,
    ),
)
finite

# %% [markdown]
# The histogram now works as usual. Here it is at depth 3, for 10,000 trees grown with $q = 3/10$.

# %%
forest = histogram(sparse.sample(rng, 10_000, 3), 3, branching)
true = {f"[{word}]": sparse.mass(word) / branching.mass(word) for word in coded[2]}
*_, low, high = forest.intervals(level="0.999")
finite.confirm("The 99.9% intervals hold the true ratios", below([low, true.values()], [true.values(), high], 10))
table({"estimate": dict(zip(forest.labels(), forest.densities, strict=True)), "true ratio": true}, "tree", digits=3)

# %% [markdown]
# ## Null sets and randomness
#
# The Discussion recalls that null sets are where densities are infinite, and suggests that the histogram might find
# them. The first half is right, for *some* density. The single sequence $000\ldots$ is an example: take $(n + 1)/2$ on
# the sequences that start with exactly $n$ zeros. In general, let the set be where a function $A$ is 1.

# %%
spike = unbounded()
null = "P[A(Z[1..oo]) = 1] = 0"
infinite = (
    "exists function(f): (forall y[]: f(y[1..oo]) >= 0) and E[f(Z[1..oo])] = 1 and forall y[]:"
    f" ({bits('y')}) and A(y[1..oo]) = 1 implies (2^k*E[f(Z[1..oo])*indicator(Z[1..k] = y[1..k])] -> oo as k -> oo)"
)
null_sets = Claim(
    "density.disc.null_sets",
    "A set is null if and only if some density is infinite on it",
    [*FAIR, "function(A)"],
    let={"h(n)": spike.height(n, 0), "a(k)": spike.run_average(k)},
    states=f"({null} implies {infinite}) and (({infinite}) implies {null})",
    place="Section 5",
)
null_sets.step(
    "forall k in 0..oo: a(k) = (h(k) + a(k + 1))/2 = (k + 2)/2",
    why="The example is `h(k)` on one half of the cell of `k` zeros, and its average `a(k)` there tends to infinity",
)
null_sets.argue(
    "A null set lies in open sets of fair mass `2^(-n)` or less, whose indicators have an integrable sum. Around a"
    " point of the set, a small enough cell lies in as many of them as we please",
    admits=f"{null} implies {infinite}",
)
null_sets.cite(
    "Martingale convergence",
    "the cell averages of any density have a finite limit almost everywhere",
    admits=f"({infinite}) implies {null}",
)
null_sets.conclude(by=["only", 2, 3])
null_sets.note("The paper does not say that the density depends on the set")
null_sets

# %% [markdown]
# The second half is right in the limit. Fix a sequence $x$ beforehand, and let $A$ be the cell average there, against
# the fair coin. With $N = 2^k$ the histogram at $x$ is the count, and we bound both of its tails at each depth.

# %%
against_fair = let | {"lambda[k]": "2^(-k)", "fhat(N, k)": HISTOGRAM["fhat(N, k)"]}
finds = Claim(
    "density.disc.null_check",
    "At the paper's depth, the histogram is of the size of the cell average",
    [*SAMPLE, "k in 1..oo", "A > 0", "c > 0"],
    let=against_fair | {"A": "mu[k]/lambda[k]", "f_N": "fhat(2^k, k)", "n": "count(2^k, k)"},
    states="P[f_N <= A/2] <= 4/A and P[f_N >= c] <= A/c",
    example=example("X", "x"),
    place="Section 5",
    uses=["density.count"],
)
with finds.suppose("B ~ Binomial(N, p)", "a = N*p", "a > 0"):
    finds.step("P[B <= a/2] <= P[abs(B - a) >= a/2] <= 4*E[(B - a)^2]/a^2 <= 4/a", by=["only", "chebyshev"])
    finds.step("P[B >= c] <= E[B]/c = a/c", by=["only", "markov"])
finds.step("n ~ Binomial(2^k, mu[k])", by=["only", {"density.count": {"N": "2^k"}}])
of_count = {"B": "n", "N": "2^k", "p": "mu[k]", "a": "A"}
finds.step("P[n <= A/2] <= 4/A and P[n >= c] <= A/c", by=["only", 3, {1: of_count, 2: of_count}])
finds.conclude(by=["only", 4])
finds.note(
    "So as the depth grows, it tends to infinity in probability if `A` does, and is bounded in probability if `A` is"
    " bounded"
)
finds.note("No one sample can tell which: any masses at its depth belong to some bounded density")
finds

# %% [markdown]
# It is tempting to look deeper into one sample instead, at its own points. There the histogram blows up whatever the
# law is.

# %%
trap = Claim(
    "density.disc.null_check.one-sample",
    "At a point of the sample the histogram is at least `2^k/N`, whatever the law",
    ["N in 1..oo", "m in 1..N"],
    let={name: against_fair[name] for name in ("count(N, k)", "lambda[k]", "fhat(N, k)")} | {"x[j]": "X[m, j]"},
    states="forall k in 1..oo: fhat(N, k) >= 2^k/N",
    place="Section 5",
)
trap.step("forall k in 1..oo: count(N, k) >= 1", why="A point of the sample lies in its own cell", by="sum.term")
trap.conclude(why="So it tends to infinity with the depth, even if the true density is 1", by=["only", 1])
tosses = fair().sample(rng, 8, 64)
trap.confirm("Eight fair words at depth 64", agree(histogram(tosses, 64).densities, [2**61] * 8, 14))
trap

# %% [markdown]
# ### A valid test
#
# Fix an alternative $\mu$ *before* seeing a sequence $x$; it may be estimated from other data. Follow the ratio
# $R_k = \mu[x_1 \ldots x_k]/\lambda[x_1 \ldots x_k]$, and reject $\lambda$ if it ever reaches $c$. This is a gambler's
# fortune in a game that is fair under $\lambda$, so it reaches $c$ with chance at most $1/c$.
#
# By hand: test the fair coin against the coin with chance $1/3$. Each 0 multiplies $R$ by $4/3$, and each 1 by $2/3$.
# With $c = 4$ the earliest rejection is after five zeros. Below, the sequence $Z$ has the law $\lambda$, and $Y$ the
# law $\mu$.

# %%
coins = {"alternative": "1/3", "null": "1/2"}
exact = {
    "size_10": rejection_chance("1/2", **coins, length=10, level="1/4"),
    "size_100": rejection_chance("1/2", **coins, length=100, level="1/20"),
    "power_100": rejection_chance("1/3", **coins, length=100, level="1/20"),
}
rejects = {name: f"exists k in 1..n: mu({name}[1..k], k) >= c*lambda({name}[1..k], k)" for name in "ZY"}
test = Claim(
    "density.ext.randomness-test",
    "The likelihood-ratio test keeps its level",
    [*REFERENCE, "forall j in 1..oo: random(Y[j])", bits("Y"), "n in 1..oo", "c > 1"],
    let=exact | {"lambda(w, k)": "P[Z[1..k] = w]", "mu(w, k)": "P[Y[1..k] = w]"},
    states=f"P[{rejects['Z']}] <= 1/c",
    example=["iid(U)", "U[1] ~ Bernoulli(1/2)", {"Z[j]": "U[j]", "Y[j]": "U[j]"}],
    place="Section 5",
)
test.argue(
    "The words at which the test first rejects are disjoint cylinders, and each has `lambda <= mu/c`",
    admits=f"P[{rejects['Z']}] <= P[{rejects['Y']}]/c",
)
test.step(f"P[{rejects['Y']}] <= 1", by=["only", 1, "probability.range"])
test.conclude(by=["only", 1, 2])
test.step("size_10 = 77/1024 <= 1/4", why="For the two coins, the exact size with 10 bits and `c = 4`")
test.step("0.0387036 < size_100 < 0.0387037", why="With 100 bits and `c = 20`")
test.step("0.8840926 < power_100 < 0.8840927")

# %%
biased = bernoulli("1/3")
rejected = sum(p_value(word, biased) <= 1 / 4 for word in partition(10))
test.confirm("The test, run on all 1,024 words", agree(sympy.Rational(rejected, 1024), exact["size_10"], 100))
first = [rejection_chance("1/2", **coins, length=length, level="1/4") for length in (4, 5)]
test.confirm("The case by hand: no word of four bits is rejected, and one of five is", agree(first, [0, "1/32"], 100))
verdicts = [p_values(coin.sample(rng, 100_000, 100), biased) <= 1 / 20 for coin in (fair(), biased)]
test.confirm(
    "The test, run on 100,000 words from each coin", averages(verdicts, [exact["size_100"], exact["power_100"]])
)

chances = {
    label: {length: rejection_chance(truth, **coins, length=length, level="1/20") for length in range(0, 201, 10)}
    for label, truth in [("power: the coin has chance 1/3", "1/3"), ("size: the coin is fair", "1/2")]
}
powers, sizes = chances.values()
test.confirm("The plotted sizes are under the level", below(sizes.values(), ["1/20"] * len(sizes), 100))
test.confirm("The plotted power at 100 bits", agree(powers[100], "0.8840926", 7))
curves(
    chances,
    x="bits seen",
    y="chance of having rejected",
    dashed={"level 1/20": dict.fromkeys(sizes, 1 / 20)},
    description="The exact size and power of the test of the fair coin against the coin with chance 1/3, with $c = 20$",
)

# %%
test

# %% [markdown]
# ## Seattle's wet days
#
# Each month of 2012 to 2015 is a word, with a 1 for each wet day. The data are NOAA's, in the public domain. Months are
# seasonal, and so not identically distributed: what follows describes the four years, and is no test of the theory.
#
# We cut each month into weeks from its first day. That leaves some short words, whose lengths are set by the calendar
# and not by the weather, as the product-limit estimator needs. From the first two years we fit a coin, and a Markov
# chain.

# %%
months = list(seattle_wet_days().values())
early, late = "".join(months[:24]), "".join(months[24:])
moves = Counter(pairwise(early))
coin = bernoulli(sympy.Rational(early.count("1"), len(early)))
chain = markov(*(sympy.Rational(moves[day, "1"], moves[day, "0"] + moves[day, "1"]) for day in "01"))
fitted = {"any day": coin.chance(""), "a dry day": chain.chance("0"), "a wet day": chain.chance("1")}
table({"chance of rain": fitted}, index="after", digits=2)

# %% [markdown]
# Now we estimate the density of the last two years' weeks, at depth 4. Against the fair coin it has two towers: four
# dry days, and four wet ones. Against the chain, fitted on other years, it is much flatter.

# %%
weeks = [month[day : day + 7] for month in months[24:] for day in range(0, len(month), 7)]
panels = {"Against the fair coin": histogram(weeks, 4), "Against the chain": histogram(weeks, 4, chain)}


def share(word):
    return sympy.Rational(
        *(sum(week.startswith(start) for week in weeks) for start in (word, (word[:-1] + "0", word[:-1] + "1")))
    )


literal = {cell: prod(share(cell[:depth]) for depth in range(1, 5)) for cell in partition(4)}
later = Counter(pairwise(late))
nulls = {"fair": fair(), "fitted": coin}


def log_mass(m):
    factors = (count * sympy.log(m.rule(2).factor(int(day), int(eve))) for (eve, day), count in later.items())
    return sympy.log(m.mass(late[0])) + sum(factors)


towers = "5.4 < f_dry < 5.5 and 2.4 < f_wet < 2.5"
evidence = "34 < (l_chain - l_fair)/log(10) < 35 and 29 < (l_chain - l_fitted)/log(10) < 30"
seattle = Claim(
    "density.ext.seattle",
    "Seattle's wet days come in runs",
    let={"f_dry": literal["0000"] / fair().mass("0000"), "f_wet": literal["1111"] / fair().mass("1111")}
    | {"l_chain": log_mass(chain), "l_fair": log_mass(fair()), "l_fitted": log_mass(coin)},
    states=f"{towers} and {evidence}",
)
seattle.step(
    towers,
    why="The estimated densities of four dry days and of four wet days, against the fair coin",
)
seattle.confirm(
    "The plotted densities, against the product-limit formula written out",
    agree(
        [[found.density(cell) for cell in literal] for found in panels.values()],
        [[mass / reference.mass(cell) for cell, mass in literal.items()] for reference in (fair(), chain)],
        digits=12,
    ),
)
seattle.confirm(
    "Against the chain, no cell's density reaches 2", below(panels["Against the chain"].densities.max(), 2, 12)
)
replace(
    histograms(panels),
    description="The density of the first four days of Seattle's weeks in 2014 and 2015, against the fair coin"
    " and against a chain that was fitted to 2012 and 2013",
)

# %% [markdown]
# The test needs no independent words, only one long sequence and an alternative fixed beforehand. We run it on the last
# two years, with the chain of the first two as the alternative.

# %%
seattle.step(evidence, why="From the log-likelihoods of the 730 days")
seattle.note(
    "So for Seattle's wet days of 2014 and 2015, the test rejects both the fair coin and the coin fitted to 2012 and"
    " 2013, at any level down to `10^(-29)`"
)
seattle.note("That does not show the chain to be right, nor tell the runs of the weather from those of the seasons")
days = [[int(day) for day in late]]
paths = {
    f"against the {name} coin": dict(enumerate(log_ratios(days, chain, null)[0] / log(10), 1))
    for name, null in nulls.items()
}
seattle.confirm(
    "The ends of the plotted curves",
    agree(
        [path[730] for path in paths.values()],
        [((log_mass(chain) - log_mass(null)) / sympy.log(10)).evalf() for null in nulls.values()],
        10,
    ),
)
curves(
    paths,
    x="days from 1 January 2014",
    y=r"$\log_{10}$ of the chain's likelihood ratio",
    dashed={"level 1/20": {1: log(20, 10), 730: log(20, 10)}},
    description="The evidence for the chain against two coins, day by day through 2014 and 2015. The test rejects"
    " a coin when its curve first reaches the dashed line",
)

# %%
seattle

# %% [markdown]
# We have not seen the paper that the Discussion cites for its coding of trees, so ours may differ from it.
#
# This ends the second paper. Next: the guides, from [the likelihood](../guides/01_likelihood.ipynb). To estimate the
# density of your own words, run `binseq density FILE`.
