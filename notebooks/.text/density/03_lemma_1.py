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
# # Lemma 1: the cylinders of one depth are a partition, and it gets fine
#
# A histogram needs bins. The paper's are $\Pi_k$, the $2^k$ cylinders of depth $k$. Lemma 1 says that they partition
# the space, that they are Borel sets (condition A1), and that their *mesh*, the largest diameter among them, tends to 0
# in both metrics (condition A2). The paper leaves the proof to the reader.
#
# **The lemma holds.** One remark of the Discussion, that every finite word lies in one set of $\Pi_3$, is true only of
# words with three bits or more.

# %%
from itertools import combinations

import sympy

from binseq_sym import Claim, agree, evaluate
from binseq_sym.density.cylinders import Point, contains, d1, d2, partition, words_up_to
from binseq_sym.density.measures import bernoulli, fair
from binseq_sym.plots import curves
from binseq_sym.plots.cylinders import tree

b, k, n = sympy.symbols("b k n")
let = {"d_1(n)": d1.at(n), "d_2(n)": d2.at(n), "rho(k)": fair().mass_by_count(k, 0)}

# %% [markdown]
# ## A case by hand
#
# The Discussion lists $\Pi_3$. To test a list, use indicators. That of $[010]$ is $(1 - x_1)\thinspace x_2\thinspace
# (1 - x_3)$, which is also its mass under coins whose chances are the bits of $x$. Cylinders partition the space when
# their indicators add up to 1.

# %%
printed = ["000", "001", "010", "011", "100", "101", "110", "111"]
sure = bernoulli(lambda position: sympy.Symbol(f"x_{position}"))
listed = Claim(
    "density.disc.pi3",
    "The printed list is the partition of depth 3",
    let={"I_010": sure.mass("010"), "S": sum(map(sure.mass, printed))},
    place="Section 5",
)
listed.step("I_010 = (1 - x_1)*x_2*(1 - x_3)", why="An indicator")
listed.step("S = 1", why="The printed sets' indicators add up to `S`, so each sequence lies in exactly one of them")
listed.argue("So the eight printed cylinders of depth 3 partition the space: they are `Pi_3`")
listed.confirm(
    "The package lists the same words in the same order",
    agree([int("1" + word, 2) for word in partition(3)], [int("1" + word, 2) for word in printed], 100),
)
listed

# %% [markdown]
# ## The lemma
#
# Going from depth $k$ to $k + 1$ multiplies an indicator $I$ by a factor $J(b)$ for the new bit. The distance between
# two sequences that first differ at position $n$ is $d_1(n)$ or $d_2(n)$, and a cell's diameter is $D_1(k)$ or
# $D_2(k)$.

# %%
lemma = Claim(
    "density.lemma1",
    "The cylinders of depth `k` are a partition whose mesh tends to 0",
    let=let | {"J(b)": sure.rule(n).factor(b), "D_1(k)": "d_1(k + 1)", "D_2(k)": "d_2(k + 1)"},
    place="Lemma 1, Conditions A1 and A2",
    uses=["density.eq3.3", "density.eq3.4", "density.diam.d1.corrected", "density.diam.d2.corrected"],
)
lemma.step("I*J(0) + I*J(1) = I", why="Two children make up their parent, so at each depth the indicators add up to 1")
lemma.step("J(0)*J(1) = 0", given=["integer(x_n)", "0 <= x_n <= 1"], why="And they do not overlap")
lemma.step(
    "D_1(k) < d_1(n) and D_2(k) < d_2(n)",
    given=["1 <= n <= k"],
    why="Each cell is a ball of positive radius, away from the other cells. So it is open, and Borel: this is A1",
)
lemma.step("limit(D_1(k), k, oo) = limit(D_2(k), k, oo) = 0", why="All cells have these diameters: this is A2")
lemma.step(
    "D_1(k) = 1/(1 + log(N)/log(2)) and D_2(k) = 1/(2*N)",
    given=["k >= 1", "N = 2^k"],
    why="In terms of the sample size",
)
lemma.argue("So each `Pi_k` is a partition into Borel sets, and its mesh, `1/(k + 1)` or `2^(-(k + 1))`, tends to 0")
lemma.note(
    "The paper indexes the cells by all natural numbers `j`. There are `2^k`, and the one that holds `x`"
    " changes with `k`"
)

# %% [markdown]
# We count the cells that hold each of some points, and measure the mesh on four points of each cell.

# %%
points = [Point(word, "011") for word in partition(4)]
homes = [sum(contains(cell, x.word(8)) for cell in partition(depth)) for depth in range(9) for x in points]
lemma.confirm("Each point has one cell at each depth to 8", agree(homes, [1] * len(homes), 100))

ends = list(combinations(partition(2), 2))
meshes = {
    f"${d.name}$": {
        depth: max(d(Point(cell + u, "0"), Point(cell + v, "0")) for cell in partition(depth) for u, v in ends)
        for depth in range(9)
    }
    for d in (d1, d2)
}
expected = [evaluate(mesh, {"k": depth}) for mesh in ("1/(k + 1)", "2^(-(k + 1))") for depth in range(9)]
lemma.confirm("The plotted meshes", agree([mesh.values() for mesh in meshes.values()], expected, 19))
curves(
    meshes,
    x="depth $k$",
    y=r"mesh of $\Pi_k$",
    log="y",
    description="The largest diameter of a cell at each depth, in the two metrics",
)

# %%
lemma

# %% [markdown]
# The two meshes shrink at very different rates, but the cells are the same. The metric plays no part in the estimator.
#
# ## An erratum: short words
#
# The Discussion says that any finite word belongs to one set of $\Pi_3$, so that the density can be estimated at it. A
# word of $l < 3$ bits does not say which: its cylinder is made of several. Here $\rho(l)$ is its fair mass.

# %%
enough = Claim(
    "density.disc.finite_sequence.corrected",
    "A word lies in one cell if it is long enough",
    let=let,
    place="Section 5",
    uses=["density.open.nesting.corrected", "density.lemma1"],
)
enough.argue("A word of `l >= k` bits has one prefix of `k` bits. A shorter one is the union of its extensions")
enough.step("rho(l)/rho(k) = 2^(k - l) >= 2", given=["0 <= l <= k - 1"], why="Their number is the ratio of the masses")
enough.argue(
    "So a word of `l` bits lies in one set of `Pi_k` if `l >= k`, and is otherwise made of `2^(k - l)` of them"
)
met = [sum(contains(word, cell) or contains(cell, word) for cell in partition(3)) for word in words_up_to(5)]
enough.confirm(
    "The cells of depth 3 that each word to length 5 meets",
    agree(met, [2 ** max(3 - len(word), 0) for word in words_up_to(5)], 100),
)
enough

# %%
shares = {word: fair().mass(word or "0") if contains("0", word or "0") else 0 for word in words_up_to(3)}
enough.confirm("The plotted cells' shares", agree([shares[cell] for cell in printed], ["1/8"] * 4 + [0] * 4, 100))
tree(
    {"The word 0 spreads over four cells": shares}, "How much of the fair mass of [0] lies in each cylinder to depth 3"
)

# %%
short = Claim(
    "density.disc.finite_sequence",
    "Every finite word lies in one set of `Pi_3`",
    ["integer(l)", "l >= 1"],
    let=let | {"rho_cell": fair().mass(printed[0])},
    place="Section 5",
)
short.step("rho(l) = 2^(-l) and rho_cell = rho(3)", why="The fair masses of a word of `l` bits, and of a cell")
short.argue("If the word lay in a cell, it would have at most the cell's mass")
short.refute(
    "rho(l) <= rho_cell",
    at={"l": 1},
    witness="the word 0, which has more fair mass than any cell",
    severity="hypothesis",
    corrected_by="density.disc.finite_sequence.corrected",
    survives="The remark, for words of three bits or more. For a shorter word, use the histogram at its own depth",
)
short

# %% [markdown]
# The [applications](08_applications.ipynb) return to samples whose words have differing lengths.
#
# ## What was taken on trust
#
# Nothing is cited. The induction on the depth is argued.
#
# Next: [Lemma 2](04_lemma_2.ipynb).
