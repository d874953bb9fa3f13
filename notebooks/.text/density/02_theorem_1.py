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
# **The theorem holds, if "positive" means positive on every cylinder.** We have not seen Nishiura's book, so we give
# an argument of our own, with two stated gaps. Then we write down such an $h$ for the coin with chance $1/3$, which the
# paper does not. What the theorem cannot do is
# supply the density that the paper goes on to estimate, since $h$ depends on the unknown law.

# %%
from itertools import pairwise
from math import prod

import numpy as np
import sympy

from binseq_sym import Claim, agree, below
from binseq_sym.density.cylinders import expansion, partition
from binseq_sym.density.homeomorphism import Code, backward, forward, stages
from binseq_sym.density.hypotheses import FAIR, REFERENCE, bits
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
    states="4*mu_00000 = mu_000 = 32/256 < 32/243 = nu_00000",
)
by_hand.conclude()
by_hand

# %% [markdown]
# ## The statement
#
# Scale $\mu$ and $\nu$ to mass 1, and let the sequences $Z$ and $V$ have those laws. Then any $c > 1$ will do. The map
# takes $y$ to $H(y)$, whose bit $j$ is $h(j, y)$, so $W = H(Z)$ has the law $h\mu$. It is a homeomorphism, and *Homeo*
# is 1, if it is onto and each of $y$ and $H(y)$ has its first $n$ bits fixed by the first $k$ of the other. A measure
# has no atoms if the masses of shrinking cylinders tend to 0.

# %%
maps = {"H(y)[j]": "h(j, y[1..oo])", "W[j]": "h(j, Z[1..oo])"}
x, y, z = (f"{name}[1..oo]" for name in "xyz")
every = f"forall y[]: ({bits('y')}) implies"
starts = "forall y[]: forall z[]: ({2}) and ({3}) and {0}[1..k] = {1}[1..k] implies {4}[1..n] = {5}[1..n]".format
forth = starts("y", "z", bits("y"), bits("z"), f"H({y})", f"H({z})")
back = starts(f"H({y})", f"H({z})", bits("y"), bits("z"), "y", "z")
into = f"{every} {bits(f'H({y})')}"
onto = f"{every} exists z[]: ({bits('z')}) and H({z})[1..oo] = {y}"
maps["Homeo"] = f"indicator(({into}) and ({onto}) and forall n in 1..oo: exists k in 1..oo: ({forth}) and {back})"
cells = "forall k in 1..oo: forall y[]: P[V[1..k] = y[1..k]]"
bounded = f"exists function(h): Homeo = 1 and {cells} <= c*P[W[1..k] = y[1..k]]"
density = (
    "exists function(h): Homeo = 1 and exists function(f):"
    f" (forall y[]: 0 <= f({y}) <= c) and {cells} = E[f(W[1..oo])*indicator(W[1..k] = y[1..k])]"
)
no_atoms = f"{every} P[{{0}}[1..k] = y[1..k]] -> 0 as k -> oo".format
positive = f"forall k in 1..oo: {every} P[Z[1..k] = y[1..k]] > 0"
met = Claim(
    "density.thm1.fair",
    "The fair coin meets the hypotheses",
    FAIR,
    states=f"({no_atoms('Z')}) and {positive}",
    uses=["density.setup.lebesgue_cylinder"],
)
with met.suppose(bits("y")):
    mass = {"density.setup.lebesgue_cylinder": {"x[j]": "y[j]"}}
    met.step("P[Z[1..k] = y[1..k]] = 2^(-k) > 0", given=["k in 1..oo"], by=["only", mass])
    closed = {"x[n]": "P[Z[1..n] = y[1..n]]", "y[n]": "2^(-n)", "L": "0"}
    met.step("P[Z[1..k] = y[1..k]] -> 0 as k -> oo", by=["only", 1, {"limit.equal": closed}])
met.conclude()
met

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
    [*REFERENCE, "forall j in 1..oo: random(V[j])", bits("V"), no_atoms("Z"), no_atoms("V"), positive, "c > 1"],
    let=maps | dict(zip(["l_B", "u_B", "l_A", "u_A"], ends, strict=True)),
    states=density,
    example=[*FAIR, {"V[j]": "Z[j]"}],
    uses=["density.thm1.fair"],
    place="Theorem 1",
)
theorem.step(
    "e > 0 and 1 + e < c",
    given=["e = (c - 1)/2"],
    why="There is room to add `e*mu` to `nu`, so we may take `nu` to be positive too",
    by="only",
)
first, second = ["a_1 > 0", "a_2 > 0", "0 < b < c*(a_1 + a_2)"], ["b_1 > 0", "b_2 > 0", "b_1 + b_2 < c*a"]
for premises, line, why in [
    (first, "0 <= l_B < u_B <= b", "Cut `A` into masses `a_1` and `a_2`. There is room to cut `B`"),
    ([*first, "l_B < t < u_B"], "0 < t < c*a_1 and 0 < b - t < c*a_2", "Both new pairs keep the bound"),
    (second, "0 < l_A < u_A < a", "Cut `B` into masses `b_1` and `b_2`. There is room to cut `A`"),
    ([*second, "l_A < t < u_A"], "b_1 < c*t and b_2 < c*(a - t)", "Again both keep the bound"),
]:
    theorem.step(line, given=premises, why=why, by="only")
theorem.argue(
    "Start from one pair: the whole space, twice. In round `k`, cut by bit `k` each `A` in which that bit varies, and"
    " then each such `B`. With no atoms, all cylinders of some depth weigh less than the gap between the two ends, so"
    " some of them add up to a matching part. The sets `A` that hold a sequence are matched with nested compact sets"
    " `B`, which shrink to its image. The same rule from the other side inverts that map, and each cylinder is a union"
    " of sets `B`",
    admits=bounded,
)
theorem.cite(
    "Monotone class and Radon-Nikodym theorems",
    "the bound passes from the cylinders to all Borel sets, and so is a bound on a density",
    admits=density,
    given=[bounded],
)
theorem.conclude(by=["only", 6, 7])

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
# It is not enough that $\mu$ is not zero. The measure on the sequences without 11 has no atoms, but has a hole. Let
# $\mu$ give the first $n$ bits of $x$ no mass. Then each image of $\mu$ misses a cylinder too, where the fair coin has
# mass, and so no density exists.

# %%
fair_V = "forall k in 1..oo: " + every + " P[V[1..k] = y[1..k]] > 0"
missed = f"forall function(h): Homeo = 1 implies exists k in 1..oo: P[W[1..k] = H({x})[1..k]] = 0"
hole = Claim(
    "density.thm1.support",
    "The theorem fails if `mu` misses a cylinder",
    [*REFERENCE, "iid(V)", "V[1] ~ Bernoulli(1/2)", bits("x"), "n in 1..oo", "P[Z[1..n] = x[1..n]] = 0"],
    let=maps,
    states=f"({fair_V}) and {missed}",
    example={"Z[j]": 0, "x[j]": 1, "n": 1},
    place="Theorem 1",
    uses=["density.thm1.fair"],
)
hole.step(fair_V, why="Let `nu` be the fair coin", by=["only", {met: {"Z[j]": "V[j]"}}])
hole.argue(
    "The inverse of `h` is continuous, so it takes some cylinder around `H(x)` into the empty one", admits=missed
)
golden = golden_mean()
hole.confirm("The measure without 11 has such a hole", agree([golden.mass("11")], [0], 100))
heaviest = [max(golden.mass(word).evalf(20) for word in partition(depth)) for depth in (2, 4, 6)]
hole.confirm(
    "Its heaviest cylinder loses over half its mass in two bits",
    below(heaviest[1:], [m / 2 for m in heaviest[:-1]], 15),
)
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

# %% [markdown]
# In general, block $w$ has $z(w)$ zeros, and $s(w)$ is 1 if its code word is shortened. That word has the length $l(w)$
# and the bits $b(j, w)$. The code is complete if the fair masses add up to 1, and no word is a prefix of another.

# %%
let = {
    "nu(k, s)": nu.mass_by_count(*sympy.symbols("k s")),
    "mu(k)": mu.mass_by_count(sympy.Symbol("k"), 0),
    "rho(n, L)": "2^L/3^n",
}
lengths = {"z(w)": "n - sum(w[i], i, 1, n)", "l(w)": "L - z(w) - s(w)"}
each = "forall w in words(n):"
filled = "sum(mu(l(w)), w, words(n)) = 1"
apart = "v != w implies exists j in 1..min(l(v), l(w)): indicator(b(j, v) = 1) != indicator(b(j, w) = 1)"
code = (
    f"exists function(s): exists function(b): {filled} and {each} s(w)*(1 - s(w)) = 0 and forall v in words(n): {apart}"
)
ratio = "(t = 0 or t = 1) implies nu(n, n - y) <= rho(n, L)*mu(L - y - t)"
codes = Claim(
    "density.ext.homeomorphism.codes",
    "Each stage has a complete prefix code",
    ["n in 1..oo", "integer(L)", "1 < rho(n, L) < 2"],
    let=let | lengths,
    states=f"({ratio}) and {code}",
    example={"n": 1, "L": 2},
)
for bit in (0, 1):
    codes.step(
        f"nu(n, n - y)/mu(L - y - t) = rho(n, L)/{1 + bit} and mu(L - y - t) = {1 + bit}*2^y/2^L > 0",
        given=[f"t = {bit}"],
        by="only",
    )
codes.step(ratio, by=["only", 1, 2])
covered = "sum(2^z(w), w, words(n))"
codes.step(
    f"{covered} = sum(prod(2^(1 - w[i]), i, 1, n), w, words(n)) = 3^n",
    why="In units of `2^(-L)`, the full lengths cover this much, and shortening every word would cover as much again",
    by=["only", "words.product", "prod.powers"],
)
room = f"0 < 2^L - {covered} < {covered}"
codes.step(room, by=["only", 4])
codes.step(
    "2^y = 1 + sum(2^j, j, 0, y - 1)",
    given=["y in 1..oo"],
    why="Shorten as many words as fit, those with the most zeros first. If one with `y` zeros does not fit, the words"
    " with fewer can fill what is left, since there is one with each number of zeros",
    by="only",
)
codes.cite(
    "Kraft's theorem",
    "the lengths that this greedy choice gives have the total fair mass 1, so they belong to a complete prefix code",
    admits=code,
    given=[room],
)
codes.conclude(by=["only", 3, 5, 7])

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
tail = "forall j in 1..oo: n[j] >= 2^j*n_6 and 0 < L[j] - n[j]*log(3)/log(2) < 1/n[j]"
logarithm = "S_L*log(2) - S_n*log(3)"
product = f"{logarithm} + sum(log(rho(n[j], L[j])), j, 1, J) <= log(c)"
explicit = Claim(
    "density.ext.homeomorphism",
    "A homeomorphism for the coin with chance 1/3",
    [*FAIR, "iid(V)", "V[1] ~ Bernoulli(1/3)"],
    let=let | maps | totals | {"R": "log(2)/n_6", "c": f"exp({logarithm} + R)"},
    states=f"1.42235 < c < 1.42236 and {density}",
    uses=["density.ext.homeomorphism.codes"],
)
explicit.step(
    "1.42235 < c < 1.42236",
    why="The first six stages have `S_n` bits in their blocks, and `S_L` in their budgets",
    by="only",
)
explicit.step(
    "0 < log(rho(m, K)) < R/2^j",
    given=["j in 1..oo", "m >= 2^j*n_6", "0 < K - m*log(3)/log(2) < 1/m"],
    why="So each later stage has a code",
    by="only",
)
with explicit.suppose(tail, "J in 1..oo"):
    stage = {2: {"m": "n[j]", "K": "L[j]"}}
    explicit.step("log(rho(n[j], L[j])) <= R/2^j", given=["j in 1..J"], by=["only", stage])
    explicit.step("sum(log(rho(n[j], L[j])), j, 1, J) <= sum(R/2^j, j, 1, J) = R - R/2^J", by=["only", 3])
    explicit.step(product, why="So `c` bounds the product of all the stages' ratios", by=["only", 4])
stages_exist = f"exists n[]: exists L[]: ({tail}) and forall j in 1..oo: integer(n[j]) and integer(L[j])"
explicit.cite(
    "Convergents of a continued fraction",
    "those of `log(3)/log(2)` from above are that near, and each denominator is at least twice the one before",
    admits=stages_exist,
)
explicit.argue(
    "Complete prefix codes parse each sequence in one way, as do blocks. So `h` is a bijection, and each bit of it or"
    " of its inverse depends on finitely many. On the cylinder of some whole blocks, the ratio of `nu` to the image of"
    " `mu` is the product of the blocks' ratios, and every cylinder is a union of such",
    admits=bounded,
    given=[stages_exist],
)
explicit.cite("Monotone class and Radon-Nikodym theorems", "as in Theorem 1", admits=density, given=[bounded])
explicit.conclude(by=["only", 1, 6, 7, 8])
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
# Next: [Lemma 1](03_lemma_1.ipynb).
