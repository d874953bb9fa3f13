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
# # Your own densities: the hyperbolic secant, from its formula to its LaTeX
#
# The correlation paper works three cases of its model, in which bit $i$ is 1 when
# $\sqrt{1-a}\thinspace Y_i + \sqrt{a}\thinspace Y > \tau$. Suppose that yours is a fourth: the noise $Y_i$ has a
# density proportional to $1/\cosh z$, and the factor $Y$ is normal.
#
# This guide checks that the paper's theorems apply, derives their formulas for this case, holds those against the exact
# likelihood, and writes them out for a manuscript. On the command line all of it is
# `binseq derive --noise "1/cosh(z)"`.

# %%
from fractions import Fraction

import mpmath

from binseq_sym import Claim, Model, agree, evaluate
from binseq_sym.correlation.results import derive
from binseq_sym.plots import curves
from binseq_sym.suite.sheets import fragment

model = Model(noise="1/cosh(z)", factor="normal", tau="0.5")

# %% [markdown]
# ## From the formula to a density
#
# A formula need not be normalised. It is shifted and scaled to mass 1, mean 0 and variance 1, by quadrature. For this
# one the answer is known, so we can check the machinery by hand: the mass is $\pi$ and the standard deviation $\pi/2$.

# %%
by_hand = {"p(x)": "1/(2*cosh(pi*x/2))", "G(x)": "2/pi*atan(exp(pi*x/2))"}
secant = Claim("guide.secant", "The hyperbolic secant density", let=by_hand)
secant.step("G'(x) = p(x) and limit(G(t), t, -oo) = 0 and limit(G(t), t, oo) = 1")
secant.confirm(
    "The mass, the standard deviation and the distribution function that were found from the formula alone",
    agree(
        [number.evalf(25) for number in (model.noise.mass, model.noise.spread, model.noise.cdf(-3))],
        [evaluate(formula, let=by_hand, digits=25) for formula in ("pi", "pi/2", "G(-3)")],
        digits=22,
    ),
)
secant

# %% [markdown]
# From here on it works as a named density does.

# %%
value = model.log_likelihood(a="0.3", n=1000, k=300, digits=20)
print("The log-likelihood of 300 ones in 1000 bits, at a = 0.3, is", mpmath.nstr(value, 20))

# %% [markdown]
# ## Do the theorems apply?
#
# They need Conditions A and C of the factor, and B of the noise.

# %%
model.conditions()

# %% [markdown]
# Not every smooth, thin-tailed noise is so lucky. A refutation says where the condition breaks.

# %%
Model(noise="exp(-z^4)").conditions()["B"]

# %% [markdown]
# ## The results
#
# `derive` names the parts of each formula, and gives the value of whatever the numbers determine. Each value is that of
# the formula beside it. The last section holds them against the exact likelihood, which is computed without them.

# %%
sheet = derive(noise="1/cosh(z)", a="0.3", tau="0.5", n=1000, k=300, a1="0.3", a2="0.7", digits=8)
sheet

# %% [markdown]
# The package knew no closed form for this quantile. We do, so the peak and the constant can be checked once more.

# %%
closed = by_hand | {
    "c_a": "sqrt(a/(1 - a))",
    "q": "2/pi*log(tan(pi*(1 - Abar)/2))",
    "z_star": "-q/c_a",
    "C": "phi(z_star + tau/sqrt(a))*sqrt(2*pi*Abar*(1 - Abar))/(c_a*p(q))",
}
constant = Claim("guide.secant.constant", "The Laplace constant for the secant noise", ["0 < a < 1"], let=closed)
constant.step("p(2/pi*log(t)) = t/(1 + t^2)", given=["t > 0"], why="So `p(q)` is half of `sin(pi*Abar)`")
point = {"a": "0.3", "tau": "0.5", "Abar": "0.3"}
constant.confirm(
    "`derive` gives the closed forms' values",
    agree(
        [float(sheet.value(name, digits=15)) for name in ("z_star", "P", "C")],
        [evaluate(formula, point, let=closed) for formula in ("z_star", "sin(pi*Abar)/2", "C")],
        digits=14,
    ),
)
constant

# %% [markdown]
# A parameter that is left out stays symbolic, and can be given a value later. Here is the constant $C$ as a function of
# $a$, beside the exact likelihood on the same scale. Its top moves with the factor's one draw, which
# is why the likelihood cannot find the true $a$.

# %%
free = derive(noise="1/cosh(z)", tau="0.5", mean="0.7", order=0)
grid = [Fraction(step, 25) for step in range(1, 25)]
limit = {a: float(free.value("C", a=str(a))) for a in grid}
entropy = float(free.value("F_n(z_star)", a="1/2"))
scaled = {
    n: {a: n**0.5 * mpmath.exp(model.log_likelihood(a, n, 7 * n // 10, digits=8) - n * entropy) for a in grid}
    for n in (20, 10**6)
}
constant.confirm(
    "At `n = 10^6` the scaled likelihood is the plotted constant", agree(scaled[10**6].values(), limit.values(), 3)
)
curves(
    {"$n = 20$": scaled[20], "$n = 10^6$": scaled[10**6]},
    x="$a$",
    y=r"$\sqrt{n}\, L_n e^{-n F_n(z^*)}$",
    dashed={"$C$": limit},
)

# %% [markdown]
# ## The LaTeX
#
# `binseq derive ... --latex > secant.tex` writes a fragment that needs only `amsmath`. Its lines are broken to fit the
# page, and a part that cannot be broken gets a name. This is its section on the constant.

# %%
print(fragment(section for section in sheet.sections if "constant" in section[0]))

# %% [markdown]
# The [manual](../../docs/using/results-for-your-densities.md) lists the options, and says how the
# conditions are decided. Back to the
# [overview](../00_overview.ipynb).
