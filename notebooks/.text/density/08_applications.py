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
from binseq_sym.density.randomness import log_ratios, p_value, p_values, rejection_chance
from binseq_sym.density.staircase import unbounded
from binseq_sym.density.trees import all_trees, code
from binseq_sym.plots import curves, table
from binseq_sym.plots.cylinders import tree
from binseq_sym.plots.histograms import histograms

b, e, k, m, n, p, q, r, theta, M, N = sympy.symbols("b e k m n p q r theta M N")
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
let = {"q(b)": bernoulli(p).rule(n).factor(b), "E_share": Cell(r, theta, 1).mean, "P_none": Cell(M, m, 1).chance(0)}
ragged = Claim(
    "density.ext.differing-lengths",
    "The product-limit estimator",
    assume="The words are independent, and their lengths are independent of their bits. `M` of them have `k` bits or"
    " more",
    let=let,
    place="Section 5",
    uses=["density.eq3.1"],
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
# the chance of that falls exponentially.

# %%
ragged.step(
    "w*n_0/(n_0 + n_1) + w*n_1/(n_0 + n_1) = w = w*q(0) + w*q(1)",
    given=["n_0 + n_1 > 0"],
    why="A node of mass `w` is shared out by its counts, or else by the reference. Either way (3.1) holds",
)
ragged.step(
    "(n/N)*(n_1/(n_0 + n_1)) = n_1/N",
    given=["N >= n > 0", "n_0 + n_1 = n"],
    why="If all `n` words at a node go on, the factors telescope. So for long words it is the histogram",
)
ragged.step(
    "E_share = theta",
    given=["r >= 1"],
    why="Given the lengths and the earlier bits, the share of the `r` words that take a branch has its true"
    " chance as mean",
)
ragged.argue(
    "So an oracle that used the true chance wherever no word goes on would be unbiased, factor by factor. It equals the"
    " estimator unless no word goes on from the cylinder's parent, whose mass is `m`"
)
ragged.step(
    "P_none = (1 - m)^M", given=["0 < m <= 1", "M >= 1"], why="That needs all `M` long words to miss the parent"
)
ragged.step("abs(u - v) <= 1", given=["0 <= u <= 1", "0 <= v <= 1"], why="Even then both are masses")
ragged.argue(
    "So the estimator meets (3.1), and is the histogram when all words are long enough. On a cylinder of depth `k`"
    " whose parent has mass `m`, with `M` words of `k` bits or more, its bias is at most `(1 - m)^M`"
)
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
# the rest one, and that a cylinder's two bits have chances $\theta_1$ and $\theta_2$. Here $v(r, \theta)$ is the
# variance of a share among $r$ words.

# %%
greenwood = Claim(
    "density.ext.differing-lengths.variance",
    "The short words lower the variance",
    ["0 < theta_1 < 1", "0 < theta_2 < 1", "0 < c < 1", "N > 0"],
    assume="A share `c` of `N` independent words have two bits, and the rest one, whatever their bits. A cylinder's two"
    " bits have chances `theta_1` and `theta_2`",
    let={
        "v(r, theta)": Cell(r, theta, 1).variance,
        "V": "theta_2^2*v(N, theta_1) + theta_1^2*v(c*N*theta_1, theta_2)",
        "V_long": "v(c*N, theta_1*theta_2)",
    },
    uses=["density.ext.differing-lengths"],
)
greenwood.cite(
    "Delta method", "the two factors are uncorrelated, so their product has variance `V`, to first order in `1/N`"
)
greenwood.step(
    "N*V = 329/768 and N*V_long = 63/128",
    given=["c = 1/2", f"theta_1 = {f.mass('1')}", f"theta_2 = {f.mass('11') / f.mass('1')}"],
    why="For [11] under the density above, with half the words short",
)
greenwood.step(
    "V_long - V = theta_2^2*v(N, theta_1)*(1/c - 1) > 0", why="The long words alone have the larger variance"
)
greenwood.argue(
    "So for words of one or two bits, the product-limit estimator has a smaller variance at depth 2 than the histogram"
    " of the long words, to first order in `1/N`"
)
lengths = np.tile([1, 2], 100)
draws = [
    histogram(Words.from_bits(bits, lengths), 2).mass("11") for bits in f.sample(rng, 200 * 8000, 2).reshape(-1, 200, 2)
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
# for `intervals(worst_case=True)`, which allow for any unseen bits.

# %%
seen = {"11": fair().mass("11"), "10": fair().mass("10") / 2, "1": fair().mass("10") / 2, "0": fair().mass("0")}
in_proportion = [word for word, chance in seen.items() for _ in range(8 * chance)]
lossy = Claim(
    "density.ext.differing-lengths.informative",
    "Lengths that depend on the bits mislead it",
    let={"muhat": histogram(in_proportion, 2, exact=True).mass("11"), "mu": fair().mass("11")},
)
lossy.cite(
    "Law of large numbers", "the estimate of [11] tends to its value `muhat` on a sample in the exact proportions"
)
lossy.step("muhat = 1/3 > 1/4 = mu", why="That limit is not the true mass")
lossy.argue("If fair words lose a second bit 0 half the time, the estimate of [11] tends to 1/3, and not to 1/4")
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
# $q$. Below, $w(e, b)$ is its factor for a bit $b$ whose parent's bit is $e$.

# %%
j = sympy.Symbol("j", integer=True, positive=True)
growing = galton_watson(q)
parents = {"v_left": growing.rule(2 * j).parent, "v_right": growing.rule(2 * j + 1).parent}
trees = Claim(
    "density.ext.trees",
    "The Galton-Watson measure carries coded trees, and the fair coin does not",
    ["0 < q < 1"],
    let=parents
    | {
        "w(e, b)": growing.rule(n).factor(b, e),
        "w_1(b)": growing.rule(1).factor(b),
        "T(t)": "t^2 + 1",
        "B(n)": "2*n + 1",
        "rho(n)": fair().mass_by_count(n, 0),
        "a_2": sum(fair().mass(code(small, 2)) for small in all_trees(2)),
    },
    place="Section 5",
    uses=["density.eq3.1", "density.setup.lebesgue_cylinder"],
)
trees.argue(
    "A tree is empty, or a root with two trees. So one more generation turns `t` trees of `n` bits into"
    " `T(t)` of `B(n)`"
)
trees.step(
    f"T({len(all_trees(3))}) = {len(all_trees(4))} and B({len(code(None, 3))}) = {len(code(None, 4))}",
    why="For example, from the package's lists of three and four generations",
)
trees.step(
    "1 - T(t)*rho(B(n))/(t*rho(n))^2 = (1 - 1/t^2)/2 >= 0",
    given=["t >= 1", "n >= 0"],
    why="The trees' new fair mass is at most the square of the old",
)
trees.step("a_2 = 5/8 and limit(a_2^g, g, oo) = 0", why="From two generations on, each multiplies it by `a_2` or less")
trees.step(
    "v_left = v_right = j", why="The Galton-Watson measure makes vertex `j` the parent of `2*j` and of `2*j + 1`"
)
trees.step("w_1(0) + w_1(1) = 1 and w(e, 0) + w(e, 1) = 1", why="It meets (3.1), at the root and at any other vertex")
trees.step("w(0, 1) = 0", why="A word that is no tree has no mass")
trees.step("0 < w_1(1) = w(1, 1) = q < w(0, 0) = 1", why="Every other word has some")
trees.argue(
    "So coded trees are a null set for the fair coin, while the Galton-Watson measure meets (3.1), lives on them, and"
    " is positive on each of their cylinders"
)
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

# %%
growth = {
    "w(e, b)": growing.rule(n).factor(b, e),
    "u(e, b)": branching.rule(n).factor(b, e),
    "F(x)": "w(1, 0) + w(1, 1)*x^2",
    "f(n)": "(w(1, 1)/u(1, 1))^n*(w(1, 0)/u(1, 0))^(n + 1)",
}
finite = Claim(
    "density.ext.trees.density",
    "Which random trees have a density",
    ["0 < q < 1"],
    let=growth,
    uses=["density.ext.trees"],
)
finite.cite(
    "Extinction of a branching process",
    "a finite tree is empty or a root with two finite trees, and its chance is the least root of `F(x) = x` in [0, 1]",
)
finite.step("F(x) - x = q*(1 - x)*((1 - q)/q - x)", why="That root is 1 exactly when `q <= 1/2`")
finite.step(
    "f(n) = 2*(1 - q)*(4*q*(1 - q))^n",
    why="A finite tree has `n` vertices, and `n + 1` places where one could have grown. This is the ratio of its mass"
    " to that with `q = 1/2`",
)
finite.argue(
    "So Galton-Watson trees have a density against those with `q = 1/2` exactly when `q <= 1/2`. On a tree of `n`"
    " vertices it is `2*(1 - q)*(4*q*(1 - q))^n`"
)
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
# the sequences that start with exactly $n$ zeros.

# %%
spike = unbounded()
null_sets = Claim(
    "density.disc.null_sets",
    "A set is null if and only if some density is infinite on it",
    let={"h(n)": spike.height(n, 0), "A(k)": spike.run_average(k), "rho(k)": fair().mass_by_count(k, 0), "u": "3/4"},
    place="Section 5",
)
null_sets.step(
    "rho(k)*A(k) = rho(k + 1)*(h(k) + A(k + 1)) and 0 < rho(k)*A(k) <= u^k and limit(u^j, j, oo) = 0",
    given=["integer(k)", "k >= 0"],
    why="The example is `h(k)` on one half of the cell of `k` zeros, so its average over that cell is `A(k)`",
)
null_sets.step("A(0) = 1 and A(k) = (k + 2)/2", why="It has mass 1, and is infinite at 000...")
null_sets.step(
    "sum(rho(n), n, 1, oo) = 1",
    why="Any null set lies in open sets of fair mass `rho(n)` or less. Their indicators' sum is integrable",
)
null_sets.argue("Around a point of the null set, a small enough cell lies in as many of those open sets as we please")
null_sets.cite("Martingale convergence", "the cell averages of any density have a finite limit almost everywhere")
null_sets.argue(
    "So a set is null for the fair coin if and only if the ratio (3.5) of some density is infinite all over it"
)
null_sets.note("The paper does not say that the density depends on the set")
null_sets

# %% [markdown]
# The second half is right in the limit. Fix a sequence $x$ beforehand, and let $A$ be the cell average there. With
# $N = 2^k$, the histogram at $x$ has a mean $E$ and a variance $V$ that keep it near $A$ when $A$ is large.

# %%
paper = Cell(N, sympy.Symbol("A") / N, 1 / N)
finds = Claim(
    "density.disc.null_check",
    "In the limit, the histogram shows where the density is infinite",
    ["N >= 1", "0 < A <= N"],
    assume="The reference is the fair coin, `N = 2^k`, and `x` is fixed before the sample is drawn",
    let={"E": paper.mean, "V": paper.variance},
    place="Section 5",
    uses=["density.remark1", "density.thm2.variance2"],
)
finds.step("E = A and V = A*(1 - A/N)", why="The histogram's mean and variance at `x`, where the cell average is `A`")
finds.step("V/(E/2)^2 = 4/A - 4/N")
finds.cite("Chebyshev's inequality", "the histogram is below `A/2` with at most that chance, so at most `4/A`")
finds.cite("Markov's inequality", "it is above any `c` with chance at most `A/c`")
finds.argue(
    "So with `N = 2^k` the histogram at `x` tends to infinity in probability if the density there is infinite, and is"
    " bounded in probability if it is finite"
)
finds.note("No one sample can tell which: any masses at its depth belong to some bounded density")
finds

# %% [markdown]
# It is tempting to look deeper into one sample instead, at its own points. There the histogram blows up whatever the
# law is.

# %%
trap = Claim(
    "density.disc.null_check.one-sample",
    "One sample cannot show a null set",
    ["N >= 1"],
    let={"f_N(n, k)": Cell(N, m, fair().mass_by_count(k, 0)).estimate(n), "F(k)": "2^k/N"},
    place="Section 5",
)
trap.step(
    "f_N(n, k) >= f_N(1, k) = F(k)", given=["n >= 1"], why="A point of the sample has at least itself in its cell"
)
trap.step("limit(F(k), k, oo) = oo")
trap.argue(
    "So as the depth grows with `N` fixed, the histogram tends to infinity at each point of its sample, even if the"
    " true density is 1"
)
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
# With $c = 4$ the earliest rejection is after five zeros.

# %%
coins = {"alternative": "1/3", "null": "1/2"}
exact = {
    "size_10": rejection_chance("1/2", **coins, length=10, level="1/4"),
    "size_100": rejection_chance("1/2", **coins, length=100, level="1/20"),
    "power_100": rejection_chance("1/3", **coins, length=100, level="1/20"),
}
test = Claim(
    "density.ext.randomness-test",
    "The likelihood-ratio test keeps its level",
    ["0 < p < 1", "0 <= q <= 1", "R >= 0", "c > 1"],
    assume="After a given prefix, a 1 has chance `p` under the null measure and `q` under the alternative",
    let=exact | {"lambda(b)": bernoulli(p).rule(n).factor(b), "mu(b)": bernoulli(q).rule(n).factor(b)},
    place="Section 5",
)
test.step(
    "lambda(0)*(R*mu(0)/lambda(0)) + lambda(1)*(R*mu(1)/lambda(1)) = R",
    why="Under the null measure the next ratio has the present one as its mean: it is a martingale",
)
test.step(
    "ell <= m/c",
    given=["ell > 0", "m/ell >= c"],
    why="A word at which the test first rejects has null mass `ell` and alternative mass `m`",
)
test.argue("Those words are disjoint cylinders, so their `m` add up to at most 1, and their `ell` to at most `1/c`")
test.step("size_10 = 77/1024 <= 1/4", why="For the two coins, the exact size with 10 bits and `c = 4`")
test.step("0.0387036 < size_100 < 0.0387037", why="With 100 bits and `c = 20`")
test.step("0.8840926 < power_100 < 0.8840927")
test.argue(
    "So the test has size at most `1/c`, at any length and with any rule for stopping. For the fair coin against the"
    " coin with chance 1/3, with 100 bits and `c = 20`, its size is 0.0387 and its power 0.884"
)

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


seattle = Claim(
    "density.ext.seattle",
    "Seattle's wet days come in runs",
    let={"f_dry": literal["0000"] / fair().mass("0000"), "f_wet": literal["1111"] / fair().mass("1111")}
    | {"l_chain": log_mass(chain), "l_fair": log_mass(fair()), "l_fitted": log_mass(coin)},
    uses=["density.ext.differing-lengths", "density.ext.randomness-test"],
)
seattle.step(
    "5.4 < f_dry < 5.5 and 2.4 < f_wet < 2.5",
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
seattle.step(
    "34 < (l_chain - l_fair)/log(10) < 35 and 29 < (l_chain - l_fitted)/log(10) < 30",
    why="From the log-likelihoods of the 730 days",
)
seattle.argue(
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
# ## What was taken on trust
#
# The delta method, the law of large numbers, the extinction of a branching process, martingale convergence, and
# Chebyshev's and Markov's inequalities are cited. We have not seen the paper that the Discussion cites for its coding
# of trees, so ours may differ from it.
#
# This ends the second paper. Next: the guides, from [the likelihood](../guides/01_likelihood.ipynb). To estimate the
# density of your own words, run `binseq density FILE`.
