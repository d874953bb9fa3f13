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
from binseq_sym.density.hypotheses import bits
from binseq_sym.density.measures import bernoulli, fair
from binseq_sym.plots import curves
from binseq_sym.plots.cylinders import tree

n = sympy.Symbol("n")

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
    states="S = 1",
    place="Section 5",
)
listed.step("I_010 = (1 - x_1)*x_2*(1 - x_3)", why="An indicator")
listed.conclude("The printed sets' indicators add up to `S`, so each sequence lies in exactly one of them")
listed.confirm(
    "The package lists the same words in the same order",
    agree([int("1" + word, 2) for word in partition(3)], [int("1" + word, 2) for word in printed], 100),
)
listed

# %% [markdown]
# ## The lemma
#
# Each sequence $x$ lies in just one cell. The distance between two sequences that first differ at position $n$ is
# $d_1(n)$ or $d_2(n)$, and the mesh is $D_1(k)$ or $D_2(k)$. A cell is a ball of that radius, and sequences outside it
# are farther away. So it is open, and Borel.

# %%
one_cell = "sum(indicator(x[1..k] = w), w, words(k)) = 1"
same_cell = "x[1..k] = y[1..k] and n <= k implies x[n] = y[n]"
ball = "n >= k + 1 implies d_1(n) <= D_1(k) and d_2(n) <= D_2(k)"
apart = "n <= k implies d_1(n) > D_1(k) and d_2(n) > D_2(k)"
fine = "(D_1(m) -> 0 as m -> oo) and (D_2(m) -> 0 as m -> oo)"
lemma = Claim(
    "density.lemma1",
    "The cylinders of depth `k` are a partition into balls, whose mesh tends to 0",
    [bits("x"), bits("y"), "k in 1..oo", "n in 1..oo"],
    let={"d_1(n)": d1.at(n), "d_2(n)": d2.at(n), "D_1(k)": "d_1(k + 1)", "D_2(k)": "d_2(k + 1)"},
    states=f"{one_cell} and ({same_cell}) and ({ball}) and ({apart}) and {fine}",
    example={"x[j]": 0, "y[j]": 1},
    place="Lemma 1, Conditions A1 and A2",
)
lemma.step(one_cell, by=["only", {"probability.total": {"X[j]": "x[j]", "n": "k"}}])
lemma.step(same_cell, "Two sequences of one cell first differ past `k`", by="only")
lemma.step(ball, by="only")
lemma.step(apart, "This gives A1", by="only")
lemma.step(fine, "This is A2", by="only")
lemma.step("D_1(k) = 1/(1 + log(N)/log(2)) and D_2(k) = 1/(2*N)", "By the sample size", ["N = 2^k"], by="only")
lemma.conclude(by=["only", 1, 2, 3, 4, 5])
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
# word of $l < 3$ bits does not say which: its cylinder is made of several. To lie in one cell, any two
# sequences $x$ and $y$ that start with the word must share their first three bits.

# %%
share = "forall j in 1..{}: x[j] = y[j]".format
extensions = [bits("x"), bits("y"), "l in 1..oo", share("l")]
enough = Claim(
    "density.disc.finite_sequence.corrected",
    "A word lies in one cell if it is long enough",
    [*extensions, "l >= 3"],
    states=share(3),
    example={"x[j]": 0, "y[j]": 0},
    place="Section 5",
)
enough.conclude()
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
    extensions,
    states=share(3),
    witness={"l": 1, "x[j]": 0, "y[j]": "indicator(j > 1)"},
    place="Section 5",
)
short.step("x[2] != y[2]")
short.refute(
    witness="the word 0, with which both 000... and 011... start",
    severity="hypothesis",
    corrected_by="density.disc.finite_sequence.corrected",
    survives="The remark, for words of three bits or more. For a shorter word, use the histogram at its own depth",
)
short

# %% [markdown]
# The [applications](08_applications.ipynb) return to samples whose words have differing lengths.
#
# Next: [Lemma 2](04_lemma_2.ipynb).
