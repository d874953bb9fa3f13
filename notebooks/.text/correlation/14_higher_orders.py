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
# # Beyond the paper: the likelihood to any order
#
# [Proposition 2](05_proposition_2.ipynb) stops at the first term $T_n$ of Laplace's method. At a fixed mean $\bar A$ of
# the bits, and with smooth densities, that term starts a whole series:
#
# $$S_n = L_n(a)\thinspace e^{-nF_n(z^\ast)} = T_n \left(1 + \frac{K_1}{n} + \frac{K_2}{n^2} + \dots\right).$$
#
# We derive $K_1$ to $K_4$, find a closed form for $K_1$, and see the series fail at the kink of the Laplace density.
# The series is at $\bar A$, not at its limit: the gap between those, of order $n^{-1/2}$, would swamp $K_1/n$.

# %%
from binseq_sym import Claim, Derivation, agree, decays, laplace_coefficient
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.hypotheses import scaled
from binseq_sym.plots import curves, table

derived = Derivation()
normal, _, laplace = CASES
given = ["0 < a < 1", "0 < Abar < 1"]

# %% [markdown]
# ## The coefficients
#
# Take any integral of $g\thinspace e^{nF}$, where $F$ peaks at 0 with $F''(0) = -1$, and write $f_j$ and $g_j$ for the
# derivatives there. The integral is $e^{nF(0)}\sqrt{2\pi/n}\thinspace(g_0 + C_1/n + C_2/n^2 + \dots)$, and
# `laplace_coefficient` finds each $C_j$ by expanding the exponential. Here is $C_1$.

# %%
laplace_coefficient(1)

# %% [markdown]
# ### A case by hand
#
# For $F(s) = s - e^s$ and $g(s) = e^s$ the integral is $n!/n^{n+1}$. Every $f_j$ is $-1$ and every $g_j$ is 1, so
# $C_1 = 5/24 - 1/2 - 1/8 + 1/2 = 1/12$. This is Stirling's series.

# %%
C = {f"C_{j}": laplace_coefficient(j) for j in range(1, 5)}
stirling = {name: c.subs({s: -1 if s.name[0] == "f" else 1 for s in c.free_symbols}) for name, c in C.items()}
hand = Claim(
    "correlation.ext.stirling",
    "The coefficients give Stirling's series",
    let=stirling,
    states="C_1 = 1/12 and C_2 = 1/288 and C_3 = -139/51840 and C_4 = -571/2488320",
)
hand.conclude(why="Each `C_j` is the derived coefficient, with every `f_j = -1` and every `g_j = 1` put in")
hand

# %% [markdown]
# ### A proof by another route
#
# Near the peak, $F(s) = F(0) - y(s)^2/2$ for a smooth $y$ with $y(0) = 0$ and $y'(0) = 1$. In the variable $y$ the
# integral is Gaussian, with some weight $h$, and its series can be read off. Only finitely many derivatives matter, so
# polynomials stand for every $y$ and $h$.

# %%
weight = {
    "h(u)": "h_0 + h_1*u + " + " + ".join(f"h_{j}*u^{j}" for j in range(2, 9)),
    "E(u)": "exp(-n*u^2/2)",
    "M": "h_0 + h_2/n + 3*h_4/n^2 + 15*h_6/n^3 + 105*h_8/n^4",
}
series_line = "integral(h(u)*E(u), u, -oo, oo) = sqrt(2*pi/n)*M"
gauss = Claim(
    "correlation.ext.moments", "A polynomial under a Gaussian peak", ["n > 0"], let=weight, states=series_line
)
for j, moment in zip(range(0, 9, 2), (1, 1, 3, 15, 105), strict=True):
    gauss.step(f"integral(u^{j}*E(u), u, -oo, oo) = sqrt(2*pi/n)*{moment}/n^{j // 2}", by="only")
gauss.step(" = ".join(f"integral(u^{j}*E(u), u, -oo, oo)" for j in range(1, 9, 2)) + " = 0", by="only")
gauss.conclude()
gauss

# %% [markdown]
# It remains to show that the $C_j$, which are formulas in $F$ and $g$, are the coefficients of that series $M$.

# %%
straightened = {
    "y(s)": "s + " + " + ".join(f"y_{j}*s^{j}" for j in range(2, 10)),
    "F(s)": "-y(s)^2/2",
    "g(s)": "h(y(s))*y'(s)",
    **{f"f{j}": "F" + "'" * j + "(0)" for j in range(3, 11)},
    **{f"g{j}": "g" + "'" * j + "(0)" for j in range(9)},
}
generic = Claim(
    "correlation.ext.coefficients",
    "Laplace's coefficients to order 4",
    ["n > 0"],
    let=weight | straightened | C,
    states="g0 + C_1/n + C_2/n^2 + C_3/n^3 + C_4/n^4 = M",
    uses=["correlation.ext.moments"],
)
generic.step("g(s)*exp(n*F(s)) = h(y(s))*E(y(s))*y'(s)", why="The change of variables")
generic.conclude(why="Whatever `y` and `h` are", by="only")

# %% [markdown]
# ## The series of the likelihood
#
# For (5), the phase is $F_n$ and the weight is $\gamma$. We rescale $z$ so that the curvature is $-1$, and $\gamma$ so
# that $g_0 = 1$. Then $K_j = C_j$.
#
# The closed form of $K_1$ is in terms of $m$, the density of the chance $U$ of a 1. It comes from the density $q$ of
# $W = c_a Y - \tau/\sqrt{1 - a}$, which sympy derives, since $U = 1 - G(-W)$.

# %%
first = {
    "A": "-F_n''(z_star)",
    "z_0": "z_star + tau/sqrt(a)",
    "f3": "F_n'''(z_star)/sqrt(A)^3",
    "f4": "F_n''''(z_star)/A^2",
    "g0": 1,
    "g1": "gamma'(z_0)/(gamma(z_0)*sqrt(A))",
    "g2": "gamma''(z_0)/(gamma(z_0)*A)",
    "K_1": laplace_coefficient(1),
    "q(w)": derived.mixing_density,
    "m(u)": "q(-G_inv(1 - u))/p(G_inv(1 - u))",
    "v(u)": "u*(1 - u)*m(u)",
}
closed = "(1/(Abar*(1 - Abar)) - 1)/12 + v''(Abar)/(2*m(Abar))"
leading = Claim(
    "correlation.ext.first-coefficient",
    "The first coefficient, for any densities",
    [*given, "n >= 1"],
    let=derived.names | first,
)
leading.step("F_n'(z_star) = 0 and A > 0 and T_n = gamma(z_0)*sqrt(2*pi/(n*A))", why="So the rescaling is right")
leading.step(f"K_1 = {closed}")
leading

# %% [markdown]
# For the series to order 4, $G$ needs twelve derivatives at the peak, and $\gamma$ ten. The mean is fixed as $n$ grows,
# so that (5) is taken at $k = n\bar A$.

# %%
rescaled = {f"f{j}": "F_n" + "'" * j + f"(z_star)/sqrt(A)^{j}" for j in range(5, 11)}
rescaled |= {f"g{j}": "gamma" + "'" * j + f"(z_0)/(gamma(z_0)*sqrt(A)^{j})" for j in range(3, 9)}
rescaled |= {f"K_{j}": C[f"C_{j}"] for j in range(2, 5)}
smooth = ["defined(G" + "'" * 12 + "(G_inv(1 - Abar)))", "defined(gamma" + "'" * 10 + "(z_0))"]
expansion = "S_n/T_n = 1 + K_1/n + K_2/n^2 + K_3/n^3 + K_4/n^4 + O(1/n^5, n, oo)"
lemma = ["lemma1.i", "lemma1.ii", "lemma1.iv"]
series = Claim(
    "correlation.ext.higher-orders",
    "The likelihood to order 4",
    [*given, *smooth],
    let=derived.names | scaled(derived) | first | rescaled | {"k": "n*Abar"},
    states=expansion,
    uses=[f"correlation.{name}" for name in ("ext.coefficients", "ext.first-coefficient", *lemma)],
)
series.step("F_n'(z_star) = 0", by="only")
series.step("T_n > 0", given=["n >= 1"], by="only")
series.cite(
    "Laplace's method",
    "`F_n` has one peak (Lemma 1) and `gamma` is integrable, so all but a neighbourhood of the peak is exponentially"
    " small. Inside it, the Taylor series may be integrated term by term, which gives the `C_j` after rescaling",
    admits=expansion,
)

# %% [markdown]
# ### Against the exact likelihood
#
# Take $a = 0.3$, $\tau = 0.5$ and $\bar A = 0.3$. `Model.expansion` gives the coefficients as numbers.

# %%
point = {"a": "0.3", "tau": "0.5"}
K = {case: case.model(point["tau"]).expansion(a=point["a"], mean="0.3", order=5, digits=50) for case in CASES}
series.confirm(
    "The computed `K_1` is the closed form",
    agree(
        [K[case][1] for case in CASES],
        [case.value(closed, first | {"q(w)": case.mixing_density}, Abar="0.3", **point) for case in CASES],
        digits=19,
    ),
)
table({case: {j: K[case][j] for j in range(1, 6)} for case in CASES}, index="`j`", digits=10)

# %% [markdown]
# Let $R_j$ be what is left of $S_n/T_n$ after the term $K_j/n^j$. If the series is right, $n^{j+1} R_j \to K_{j+1}$.

# %%
sizes = [10**3, 10**4, 10**5, 10**6]
ratio = "exp(lambda_n - n*F_n(z_star))/T_n"


def remainder(case, order, n):
    """It cancels up to 30 of the 50 places of log L_n."""
    logarithm = case.model(point["tau"]).log_likelihood(point["a"], n, 3 * n // 10, digits=50)
    terms = {f"K_{j}": K[case][j] for j in range(order + 1)}
    formula = ratio + "".join(f" - {name}/n^{j}" for j, name in enumerate(terms))
    return case.value(formula, digits=15, lambda_n=logarithm, n=n, Abar="0.3", **point, **terms)


R = [{case: {n: remainder(case, j, n) for n in sizes} for case in CASES} for j in range(5)]
for j in range(5):
    series.confirm(
        f"The remainder after order {j} is asymptotic to `K_{j + 1}/n^{j + 1}`",
        decays(R[j].values(), order=j + 1, constant=[K[case][j + 1] for case in CASES]),
    )
products = [{n: n ** (j + 1) * R[j][normal][n] for n in sizes} | {"predicted": K[normal][j + 1]} for j in range(5)]
table({f"`n^{j + 1}*R_{j}`": column for j, column in enumerate(products)})

# %% [markdown]
# The table and the figure are of Case 1. Each term gains a factor of $n$.

# %%
caption = "In Case 1, the remainder $R_j$ after the term $K_j/n^j$ falls like $n^{-j-1}$"
curves(
    {f"$j = {j}$": {n: abs(R[j][normal][n]) for n in sizes} for j in range(5)},
    x="$n$",
    y="$|R_j|$",
    log="xy",
    description=caption,
)

# %%
series

# %% [markdown]
# ## At a kink
#
# With Laplace noise and $\bar A = 1/2$, the peak $z^\ast = 0$ falls on the kink of $p$. The phase then has a term in
# $|z|^3$. A term in $z^3$ would integrate to 0, but this one does not, and the error of $T_n$ is of order $n^{-1/2}$.

# %%
one_side = {"V(z)": "log(1 - (1 - exp(-sqrt(2)*c_a*z))^2)/2 - log(2)", "A": "2*c_a^2", "b": "sqrt(2)*c_a^3"}
kinked = Derivation(noise="laplace")
kink = Claim(
    "correlation.ext.kink",
    "The error of the leading term at a kink",
    ["0 < a < 1", "Abar = 1/2", "defined(gamma'(tau/sqrt(a)))"],
    let=kinked.names | scaled(kinked) | one_side | {"k": "n/2", "J(t)": "-(t^2 + 2)/exp(t^2/2)"},
    states="limit(sqrt(n)*(S_n/T_n - 1), n, oo) = sqrt(2/pi)",
    uses=["correlation.lemma1.i", "correlation.lemma1.ii"],
)
kink.step("z_star = 0 and F_n(-z) = F_n(z) and T_n = gamma(tau/sqrt(a))*sqrt(2*pi/(n*A))", given=["n >= 1"])
kink.step("F_n(z) = V(z)", given=["z >= 0"], why="On one side the phase is smooth")
kink.step("V'(0) = 0 and V''(0) = -A and V'''(0)/6 = b", why="So its cubic term is `b*abs(z)^3`")
kink.step(
    "t^3*phi(t) = diff(J(t), t)/sqrt(2*pi) and limit(J(t), t, oo) - J(0) = 2",
    why="So for a standard normal `t`, the mean of `abs(t)^3` is `4/sqrt(2*pi)`",
)
kink.cite(
    "Watson's lemma, on each side of the peak",
    "the terms in the slope of `gamma` cancel. So to first order, `S_n/T_n - 1` is the mean of `n*b*abs(z)^3` under the"
    " normal law with variance `1/(n*A)`",
    admits="limit(sqrt(n)*(S_n/T_n - 1), n, oo) = b/sqrt(A)^3*(4/sqrt(2*pi))",
)
kink.step("b/sqrt(A)^3*(4/sqrt(2*pi)) = sqrt(2/pi)", why="Whatever `a`, `tau` and `gamma` are", by="only")
kink.conclude(by=["only", 5, 6])

# %% [markdown]
# The table shows $\sqrt n\thinspace(S_n/T_n - 1)$ in Case 3. `Model.expansion` refuses this point.

# %%
errors = {
    f"`a = {a}`, `tau = {tau}`": {
        n: laplace.value("L_n*exp(-n*F_n(z_star))/T_n - 1", a=a, tau=tau, n=n, k=n // 2)
        for n in (10**2, 10**4, 10**6, 10**8)
    }
    for a, tau in [("0.5", 0), ("0.3", "0.5"), ("0.8", -1)]
}
constant = laplace.value("sqrt(2/pi)")
kink.confirm("The exact likelihood, at three models", decays(errors.values(), order="1/2", constant=[constant] * 3))
table({label: {n: n**0.5 * e for n, e in column.items()} | {"limit": constant} for label, column in errors.items()})

# %%
kink

# %% [markdown]
# This does not touch Proposition 2. As $T_n$ is of order $n^{-1/2}$, the absolute error is still of order $1/n$.
#
# The formula for $C_5$, which the last remainder is held against, is not proved.
#
# Next: [the binary MLE](15_binary_mle.ipynb).
