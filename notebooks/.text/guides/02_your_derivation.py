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
# # Your own derivation: from a statement to CI to LaTeX
#
# The checker knows nothing of the two papers. Here it takes a result from elsewhere, Pinsker's inequality for two
# points: two coins with biases $p$ and $q$ have divergence
#
# $$D = p \log\frac{p}{q} + (1 - p) \log\frac{1 - p}{1 - q} \ge 2(p - q)^2.$$
#
# ## Try the statement
#
# `check` takes a statement and its hypotheses. `let` names a formula, so that it is typed once.

# %%
from binseq_sym import Claim, check, decays, evaluate, latex

given = ["0 < p < 1", "0 < q < 1"]
let = {"D": "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"}
check("D >= 2*(p - q)^2", given, let=let)

# %% [markdown]
# It finds mistakes too. A larger constant gives a witness, and a lost hypothesis gives a point at which the
# formula has no value. Neither is a pass.

# %%
check("D >= 3*(p - q)^2", given, let=let)

# %%
check("D >= 2*(p - q)^2", ["0 < p < 1", "0 < q <= 1"], let=let)

# %% [markdown]
# ## Write the proof
#
# A reader wants the reason too. A `Claim` holds the steps, and checks each as it is added. Fix $p$, and let $h(q)$ be
# the gap between the two sides. A chain is written as a paper would print it, and is checked link by link.

# %%
pinsker = Claim(
    "guide.pinsker",
    "Pinsker's inequality for two points",
    given,
    let=let | {"h(q)": "D - 2*(p - q)^2"},
)
pinsker.step(
    "h'(q) = -p/q + (1 - p)/(1 - q) + 4*(p - q) = (q - p)*(1/(q*(1 - q)) - 4) = (q - p)*(1 - 2*q)^2/(q*(1 - q))",
    why="Differentiate, and factor",
)

# %%
pinsker.step("(q - p)*h'(q) >= 0 and h(p) = 0", why="So `h` falls until `q = p`, where it is 0, and then rises")
pinsker.step("D >= 2*(p - q)^2")
pinsker

# %% [markdown]
# Every step was proved, so the basis is `proved`. Had we closed with `pinsker.argue("...")`, it would be `argued`.
#
# ## Add a second claim, and test it
#
# The constant 2 cannot be raised. `uses` declares what a claim rests on, and `confirm` adds an independent numerical
# test: at distance $1/n$ from a fair coin, $D$ should be $2/n^2$ to first order.

# %%
near = {"p": "1/2", "q": "1/2 + t"}
sharp = Claim("guide.pinsker.sharp", "The constant 2 is the best", let=near | let, uses=["guide.pinsker"])
sharp.step("D = 2*t^2 + O(t^4, t, 0)")
sharp.step("limit(D/(p - q)^2, t, 0) = 2")
values = {n: evaluate("D", {"t": f"1/{n}"}, let=near | let) for n in (10, 100, 1000, 10_000)}
sharp.confirm("At `t = 1/n`, the divergence is asymptotic to `2/n^2`", decays(values, order=2, constant=2))
sharp

# %% [markdown]
# ## Keep it true in CI
#
# Save your claims in a notebook, say `paper.ipynb`, anywhere. This runs it afresh, and never changes it:
#
# ```sh
# binseq verify paper.ipynb --require proved
# ```
#
# It exits with status 1, and names the cell, if a step is false or undecided, even inside a `try`; if a claim has no
# step; or if a basis is weaker than the one required. So that one line is the whole CI job.
#
# ## Put it in your manuscript
#
# `latex` gives a claim, a step or a formula as source to paste. It needs only the AMS packages.

# %%
latex(pinsker)

# %% [markdown]
# To keep a manuscript in step with the notebook, export it instead:
#
# ```sh
# binseq export paper.ipynb -o proofs
# ```
#
# This writes `proofs/main.tex`, and a fragment for each claim, with its chains aligned. In your own article:
#
# ```latex
# \input{proofs/binseq-preamble.tex}
# \begin{document}
# \input{proofs/claims/guide.pinsker.tex}
# ```
#
# The statement that is typeset is the one that was checked. The manual describes the
# [language](../../docs/reference/checker.md) and [claims](../../docs/using/claims.md) in full, and has
# [a GitHub Actions job](../../docs/using/ci.md). Next: [your own densities](03_your_densities.ipynb).
