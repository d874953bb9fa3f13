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
# # Theorem 1: a homeomorphism gives any measure a bounded density
#
# A biased coin has no density against the fair one, since the two live on disjoint sets of sequences. The paper's way
# out is a theorem that it quotes from Nishiura: if $\mu$ and $\nu$ are finite and have no atoms, and $\mu$ is positive,
# then some homeomorphism $h$ moves $\mu$ to a measure $h\mu$ against which $\nu$ has a density of at most some $c$.
#
# **The theorem holds, if "positive" means positive on every cylinder.** We have not seen Nishiura's book, so we prove
# it. Then we write down such an $h$ for the coin with chance $1/3$, which the paper does not. What the theorem cannot
# do is supply the density that the paper goes on to estimate, since $h$ depends on the unknown law.

# %%
from itertools import pairwise
from math import prod

import numpy as np
import sympy

from binseq_sym import Claim, agree, below
from binseq_sym.density.cylinders import expansion, partition
from binseq_sym.density.homeomorphism import Code, backward, forward, stages
from binseq_sym.density.matching import cut_over, cut_under, matching
from binseq_sym.density.measures import bernoulli, fair, golden_mean, markov
from binseq_sym.plots import table
from binseq_sym.plots.cylinders import ribbons

mu, nu = fair(), bernoulli("1/3")

# %% [markdown]
# ## A case by hand
#
# The word 00000 has mass $32/243$ under the biased coin $\nu$, and $1/32$ under the fair coin $\mu$: over four times
# less, and longer runs are worse without bound. But $[000]$ has fair mass $32/256$, which is nearly right. So $h$
# should take $[000]$ to $[00000]$. A homeomorphism is free to match cylinders of different depths.

# %%
by_hand = Claim(
    "density.thm1.example",
    "A cylinder is better matched at another depth",
    let={"nu_00000": nu.mass("00000"), "mu_00000": mu.mass("00000"), "mu_000": mu.mass("000")},
)
by_hand.step("4*mu_00000 = mu_000 = 32/256 < 32/243 = nu_00000")

# %% [markdown]
# ## The proof
#
# Keep two partitions into open and closed sets, matched in pairs $(A, B)$ with $\nu(B) < c\thinspace\mu(A)$. Write
# $a = \mu(A)$ and $b = \nu(B)$. Whenever one side of a pair is cut in two, the other can be cut to match: any first
# part with a mass between a lower end $l$ and an upper end $u$ will do.

# %%
a, a_1, a_2, b, b_1, b_2, c = sympy.symbols("a a_1 a_2 b b_1 b_2 c")
ends = [*cut_under(b, (c * a_1, c * a_2)), *cut_over(a, (b_1 / c, b_2 / c))]
theorem = Claim(
    "density.thm1",
    "A homeomorphism gives a bounded density",
    ["c > 0"],
    assume="`mu` and `nu` are finite and have no atoms, and `mu` is positive on every cylinder",
    let=dict(zip(["l_B", "u_B", "l_A", "u_A"], ends, strict=True)),
    place="Theorem 1",
)
theorem.step(
    "e > 0 and c*a - (b + e*a) = e*a",
    given=["a > 0", "0 <= b < c*a", "e = (c - b/a)/2"],
    why="Let `a` and `b` be the total masses, and `c` anything above their ratio. There is room to add `e*mu` to `nu`",
)
theorem.argue(
    "That sum has no atoms and is positive on every cylinder, and a bound on it is a bound on `nu`. So we may take `nu`"
    " to be positive too. Start from one pair: the whole space, twice"
)
forth = ["a_1 > 0", "a_2 > 0", "0 < b < c*(a_1 + a_2)"]
theorem.step("0 <= l_B < u_B <= b", given=forth, why="Cut `A` into masses `a_1` and `a_2`. There is room to cut `B`")
theorem.step(
    "0 < t < c*a_1 and 0 < b - t < c*a_2", given=[*forth, "l_B < t < u_B"], why="Both new pairs keep the bound"
)
back = ["b_1 > 0", "b_2 > 0", "b_1 + b_2 < c*a"]
theorem.step("0 < l_A < u_A < a", given=back, why="Cut `B` into masses `b_1` and `b_2`. There is room to cut `A`")
theorem.step(
    "0 < c*t - b_1 = c*(t - l_A) and 0 < c*(a - t) - b_2 = c*(u_A - t)",
    given=[*back, "l_A < t < u_A"],
    why="Again both keep the bound",
)
theorem.cite(
    "Compactness",
    "with no atoms, all cylinders of some depth weigh less than the gap between the two ends. So adding up those of a"
    " piece, one at a time, gives an open and closed part with such a mass `t`",
)
theorem.argue(
    "In round `k`, cut by bit `k` each `A` in which that bit varies, and then each such `B`. Every piece keeps a"
    " positive mass, so none is empty, and each now lies in one cylinder of depth `k`"
)
theorem.argue(
    "The sets `A` that hold a sequence `x` are matched with nested compact sets `B`, which shrink to one point `h(x)`."
    " The same rule from the other side inverts `h`, so it maps each `A` onto its `B`. These are open and as small as"
    " we please, so `h` is a homeomorphism"
)
theorem.argue("Each cylinder is a union of sets `B`, so its `nu` is at most `c` times the `mu` of its preimage")
theorem.cite("Monotone class theorem", "a bound between finite measures passes from the cylinders to all Borel sets")
theorem.cite("Radon-Nikodym theorem", "a measure that is at most `c` times another has a density of at most `c`")
theorem.argue(
    "So for any `c` above the ratio of the total masses, some homeomorphism `h` gives `nu` a density against the image"
    " of `mu`, between 0 and `c`"
)

# %% [markdown]
# The proof is an algorithm. We run three rounds of it with $c = 5/4$, in exact arithmetic, on three pairs of measures.

# %%
couples = [(mu, nu), (nu, mu), (markov("1/4", "1/2"), bernoulli("9/10"))]
earlier, runs = ([matching(*couple, bound="5/4", rounds=rounds) for couple in couples] for rounds in (2, 3))
sides = [side for run in runs for side in zip(*run, strict=True)]


def gaps(words):
    """What lies before, between and after the words' intervals in [0, 1]. An overlap is negative."""
    ends = [0, *(end for word in sorted(words) for end in (expansion(word), expansion(word) + mu.mass(word))), 1]
    return [start - stop for stop, start in list(pairwise(ends))[::2]]


def inside(piece, whole):
    return all(word.startswith(whole.words) for word in piece.words)


holes = [gap for side in sides for gap in gaps(word for piece in side for word in piece.words)]
theorem.confirm("Each side's pieces tile the space", agree(holes, [0] * len(holes), 100))
cells = [len({(word + end)[:3] for word in piece.words for end in "01"}) for side in sides for piece in side]
theorem.confirm("Each piece lies in one cell of depth 3", agree(cells, [1] * len(cells), 100))
parents = [
    sum(all(map(inside, pair, parent)) for parent in before)
    for before, run in zip(earlier, runs, strict=True)
    for pair in run
]
theorem.confirm("Each pair lies in one pair of the round before", agree(parents, [1] * len(parents), 100))
theorem.confirm(
    "Each pair keeps the bound", below([max(B.mass / A.mass for A, B in run) for run in runs], ["5/4"] * 3, 100)
)
theorem.note(
    "The paper then assumes, on the strength of this theorem, that its data have a density. The theorem gives one only"
    " against a measure that depends on the unknown law, and does not make it continuous. The density is an assumption",
    gap=True,
)
theorem

# %% [markdown]
# ### What "positive" must mean
#
# It is not enough that $\mu$ is not zero. The measure on the sequences without 11 has no atoms, but has a hole.

# %%
k, s = sympy.symbols("k s")
rule = golden_mean().rule(k)
hole = Claim(
    "density.thm1.support",
    "The theorem fails if `mu` misses a cylinder",
    ["0 <= s <= k"],
    let={"m": golden_mean().mass("11"), "q": rule.factor(0, 0), "nu(k, s)": fair().mass_by_count(k, s)},
    place="Theorem 1",
    uses=["density.ext.hausdorff"],
)
hole.step(
    "max(q, 1 - q) = q and limit(q^j, j, oo) = 0",
    why="After a 0, this `mu` gives a 0 the chance `q`. At least every other bit is a 0, and each lowers a cylinder's"
    " mass by that factor or more, so it has no atom",
)
hole.step("m = 0 < nu(k, s)", why="Its mass of [11] is `m`. Let `nu` be the fair coin")
hole.argue(
    "Any `h` takes [11] to an open set, which holds a cylinder. There `nu` has mass and the image of `mu` has"
    " none, so no density exists"
)
hole.argue("So if `mu` gives some cylinder no mass, the fair coin has no density against any image of it")
hole

# %% [markdown]
# ## An explicit homeomorphism for the coin with chance 1/3
#
# A block of $n$ bits with $z$ zeros has mass $2^z/3^n$ under $\nu$. Let $2^L$ be the first power of 2 above $3^n$, and
# give the block a *code word* of $L - z$ bits. The ratio of the block's mass to its code word's fair mass is then
# $\rho = 2^L/3^n$, for every block. These code words leave part of the space unused, so we make some one bit shorter,
# which only lowers the ratio.
#
# With $n = 5$ and $L = 8$, the unused part is $13/256$. As $13 = 8 + 4 + 1$, three words are shortened: one each with
# 3, 2 and 0 zeros.

# %%
small = Code(block=5, budget=8)
code_words = {block: small.encode(block) for block in partition(5)}
{block: code_words[block] for block in ["00000", "00001", "00011", "11111"]}

# %%
n, z, L = sympy.symbols("n z L")
let = {"nu(k, s)": nu.mass_by_count(k, s), "mu(k)": mu.mass_by_count(k, 0), "rho(n, L)": "2^L/3^n"}
codes = Claim("density.ext.homeomorphism.codes", "Each stage has a complete prefix code", let=let)
codes.step(
    "nu(n, n - z)/mu(L - z) = rho(n, L) and nu(n, n - z)/mu(L - z - 1) = rho(n, L)/2",
    why="The ratio for a code word of full length, and for a shortened one",
)
codes.step(
    "mu(L - z - 1) - mu(L - z) = 2^z/2^L and 2^L - 3^n = 2^L*(1 - 1/rho(n, L))",
    why="The full lengths cover `1/rho(n, L)` of the space. In units of `2^(-L)`, a shortened word takes `2^z` of"
    " the rest",
)
codes.step(
    "0 < 2^L - 3^n < 3^n", given=["1 < rho(n, L) < 2"], why="Shortening every word would take `3^n` units: too many"
)
codes.step(
    "2^z = 1 + sum(2^j, j, 0, z - 1)",
    given=["integer(z)", "z >= 1"],
    why="Shorten as many words as fit, those with the most zeros first. If one with `z` zeros does not fit, the words"
    " with fewer can fill what is left, since there is one with each number of zeros",
)
codes.cite("Kraft's theorem", "lengths whose cylinders have total fair mass 1 belong to a complete prefix code")
codes.argue(
    "So if `1 < 2^L/3^n < 2`, the blocks of `n` bits have a complete prefix code in which a block's mass under the"
    " biased coin is at most `2^L/3^n` times its code word's fair mass"
)

# %% [markdown]
# The package builds these codes. We list every word of each one for $n \le 10$, and add up the larger ones by groups.

# %%
listed = {m: {block: Code(m, (3**m).bit_length()).encode(block) for block in partition(m)} for m in range(1, 11)}
holes = [gap for code in listed.values() for gap in gaps(code.values())]
codes.confirm("The code words' intervals tile [0, 1]", agree(holes, [0] * len(holes), 100))
shortened = [block.count("0") for block, word in code_words.items() if len(word) < small.budget - block.count("0")]
codes.confirm(
    "The case of five bits: the zeros in the shortened words, and the part that was unused",
    agree([*shortened, 1 - sum(mu.mass_by_count(8 - w.count("0"), 0) for w in code_words)], [3, 2, 0, "13/256"], 100),
)
codes.confirm(
    "The largest ratio in each code",
    agree(
        [max(nu.mass(block) / mu.mass(word) for block, word in code.items()) for code in listed.values()],
        [sympy.Rational(2 ** (3**m).bit_length(), 3**m) for m in listed],
        digits=100,
    ),
)
kraft = [sum(group.size * mu.mass_by_count(group.length, 0) for group in code.groups) for code in stages(4)]
codes.confirm("The fair masses add up to 1 for blocks of 1, 5, 41 and 306 bits", agree(kraft, [1] * 4, 1000))
codes

# %%
order = sorted(code_words, key=code_words.get)
ribbons(
    {
        "code word,\nfair coin": [(code_words[block], mu.mass(code_words[block])) for block in order],
        "block,\nbiased coin": [(block, nu.mass(block)) for block in order],
    },
    "The code for blocks of five bits. Each block has nearly the mass of its code word, or half of that",
)

# %% [markdown]
# One code, used again and again, would let the ratio grow as $\rho^j$. So the blocks grow instead: stage $j$ takes for
# $L_j/n_j$ the $j$-th convergent of $\log_2 3$ from above. The map $h$ reads a code word of each stage in turn, and
# writes its block. The product of the $\rho_j$ converges.

# %%
six = stages(6)
rhos = [sympy.Rational(2**code.budget, 3**code.block) for code in six]
labels = [f"{code.budget}/{code.block}" for code in six]
products = [prod(rhos[:j]) for j in range(1, 7)]
table(
    {"`rho_j`": dict(zip(labels, rhos, strict=True)), "product so far": dict(zip(labels, products, strict=True))},
    index="`L_j/n_j`",
    digits=9,
)

# %%
totals = {"S_n": sum(code.block for code in six), "S_L": sum(code.budget for code in six), "n_6": six[-1].block}
explicit = Claim(
    "density.ext.homeomorphism",
    "A homeomorphism for the coin with chance 1/3",
    let=let | totals | {"R": "log(2)/n_6", "c": "exp(S_L*log(2) - S_n*log(3) + R)"},
    uses=["density.ext.homeomorphism.codes"],
)
explicit.cite(
    "Convergents of a continued fraction",
    "those from above have `0 < L_j - n_j*log(3)/log(2) < 1/n_j`, and each `n_j` is at least twice the one before",
)
explicit.step(
    "0 < log(rho(n, L))/log(2) < 1/n <= 1",
    given=["n >= 1", "0 < L - n*log(3)/log(2) < 1/n"],
    why="So each stage has a code",
)
explicit.argue(
    "Complete prefix codes parse each sequence in one way, as do blocks. So `h` is a bijection, and each bit of it or"
    " of its inverse depends on finitely many: it is a homeomorphism"
)
explicit.argue(
    "On the cylinder of some whole blocks, the ratio of `nu` to the image of `mu` is the product of the blocks' ratios."
    " Every cylinder is a union of such, so the product of all the `rho_j` bounds the ratio on each"
)
explicit.step("sum(log(2)/(2^j*n_6), j, 1, oo) = R", why="The stages after the sixth add at most this to its logarithm")
explicit.step("log(rho(n, L)) = L*log(2) - n*log(3)", why="So a product of stages depends only on their totals")
explicit.step("1.42235 < c < 1.42236", why="The first six have `S_n` bits in their blocks, and `S_L` in their budgets")
explicit.cite("Monotone class and Radon-Nikodym theorems", "the bound `c` on the cylinders is a bound on the density")
explicit.argue(
    "So these codes give a homeomorphism `h`, and against the fair coin's image under `h` the coin with chance 1/3 has"
    " a density below 1.42236"
)
excess = [(code.block * (code.budget - code.block * sympy.log(3, 2))).evalf(20) for code in six]
explicit.confirm(
    "The first six convergents are that near, and their blocks more than double",
    below([*excess, *(2 * code.block for code in six[:-1])], [*[1] * 6, *(code.block for code in six[1:])], 15),
)

# %% [markdown]
# We send 100 seeded sequences of each coin through four stages and back. That is 353 bits on the biased side.

# %%
four, rng = stages(4), np.random.default_rng(1)
inputs = ["".join(map(str, row)) for row in mu.sample(rng, 100, 560)]
outputs = ["".join(map(str, row)) for row in nu.sample(rng, 100, 353)]
images, origins = [forward(x, four) for x in inputs], [backward(y, four) for y in outputs]
returned = [x.startswith(backward(y, four)) and len(y) == 353 for x, y in zip(inputs, images, strict=True)]
returned += [forward(x, four) == y for x, y in zip(origins, outputs, strict=True)]
explicit.confirm("All 200 come back", agree(map(int, returned), [1] * 200, 100))
worst = max(nu.mass(y) / mu.mass(x) for x, y in zip(origins, outputs, strict=True))
explicit.confirm("The largest ratio among them is the product of four stages", agree(worst, products[3], 100))
explicit.confirm("The last product of the table is below the bound", below(products[-1], "1.42236", 100))
explicit

# %% [markdown]
# Most of the bound is the first stage's $4/3$, and that stage is the identity. Starting at a later one brings $c$ as
# near to 1 as we please, as the theorem promises. Nothing here makes the density continuous.
#
# ## What was taken on trust
#
# Compactness, the monotone class and Radon-Nikodym theorems, Kraft's theorem and two facts on continued fractions are
# cited. The passages to infinite depth are argued.
#
# Next: [Lemma 1](03_lemma_1.ipynb).
