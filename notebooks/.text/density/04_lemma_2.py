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
# # Lemma 2: cell averages converge where the density is continuous
#
# Let the data's law $\mu$ have density $f$ against a reference measure $\lambda$. A histogram at depth $k$ cannot see
# $f(x)$ itself, only its average over the cell $C$ that holds $x$:
#
# $$f_k(x) = \frac{\mu(C)}{\lambda(C)} = \frac{1}{\lambda(C)} \int_C f \thinspace d\lambda.$$
#
# Lemma 2 says that $f_k(x) \to f(x)$ if $f$ is continuous at $x$, so that the histogram's bias vanishes. **The lemma
# holds**, and we add a rate. Two displays of its proof have a misplaced bar, which makes them false as printed; the
# meaning is plain. Continuity is sufficient but not necessary, so the lemma does not characterise where $f_k$
# converges.

# %%
import sympy

from binseq_sym import Claim, agree, below
from binseq_sym.density.cylinders import Point, d2, partition, words_up_to
from binseq_sym.density.densities import rademacher, ramp, riesz, uniform
from binseq_sym.density.staircase import flickering
from binseq_sym.plots import curves
from binseq_sym.plots.cylinders import steps

b, c, i, k, n, p, r = sympy.symbols("b c i k n p r")
depth = ["integer(k)", "k >= 0"]

# %% [markdown]
# ## A case by hand
#
# Against the fair coin, let $f(x)$ be twice the binary expansion of $x$. The cell $[111]$ covers the numbers from $7/8$
# to 1, so $f$ averages $15/8$ there. At $x = 111\ldots$ the value is 2, and the bias is $-1/8$. Each further bit halves
# it.

# %%
ones = Point("", "1")
values = {"f_3": ramp().average("111"), "f_4": ramp().average("1111"), "f": ramp()(ones)}
by_hand = Claim("density.lemma2.example", "Two cell averages of twice the binary expansion, at 111...", let=values)
by_hand.step("f_3 = 15/8 and f_4 = 31/16 and f = 2")
by_hand

# %% [markdown]
# ## Densities to test with
#
# The paper gives no example of a density, so here are three families. With $s_i = 2x_i - 1$:
#
# | Name | $f(x)$ | Reference |
# |---|---|---|
# | Ramp | $\sum x_i 2^{-i} / p$ | A coin with chance $p$ |
# | Rademacher series | $1 + c \sum r^i s_i$, where $cr \le 1 - r$ | The fair coin |
# | Riesz product | $\prod (1 + 2^{-i} s_i)$ | The fair coin |
#
# Each is a sum or a product of terms $t(i, x_i)$. The package integrates it term by term: $m(i)$ is a term's mean,
# $g(i)$ the gap between its two values, and $T(k)$ what all the terms after the first $k$ contribute to a cell's
# average. It also derives a bound $\omega(k)$ on how much $f$ varies within a cell, and from that the Hölder constants
# in $|f(x) - f(y)| \le L\thinspace d_2(x, y)^\alpha$.


# %%
def names(f):
    terms = {"t(i, b)": f.term(i, b), "m(i)": f.moment(i), "T(k)": f.tail(k), "omega(k)": f.oscillation(k)}
    terms["g(i)"] = "t(i, 1) - t(i, 0)"
    return terms | {"alpha": f.holder.exponent, "L": f.holder.constant, "B": f.bound, "d_2(n)": d2.at(n)}


bit = ["0 <= b <= 1", "i >= 1"]
sloped = Claim("density.eq3.5.ramp", "The ramp", [*depth, "0 < p < 1"], let=names(ramp(p)), place="equation 3.5")
sloped.step("t(i, b) = b*2^(-i)/p and m(i) = (1 - p)*t(i, 0) + p*t(i, 1)")
sloped.step("T(k) = sum(m(i), i, k + 1, oo) = 2^(-k) and T(0) = 1", why="So the total mass is 1")
sloped.step("0 <= t(i, b) and abs(t(i, b) - m(i)) <= g(i)", given=bit)
sloped.step("sum(g(i), i, k + 1, oo) = omega(k) = L*d_2(k + 1)^alpha and B = omega(0)")
sloped.step("alpha = 1 and L = 2/p")
sloped.argue(
    "So the ramp is a density, with `alpha = 1` and `L = 2/p`, and its cell averages are within `omega(k)` of it"
)
sloped

# %%
weights = ["0 < r < 1", "c >= 0", "c*r <= 1 - r"]
series = Claim(
    "density.eq3.5.rademacher",
    "The Rademacher series",
    [*depth, *weights],
    let=names(rademacher(c, r)),
    place="equation 3.5",
)
series.step("t(i, b) = c*r^i*(2*b - 1) and m(i) = (t(i, 0) + t(i, 1))/2 = 0 and T(k) = 1", why="So the total mass is 1")
series.step("t(i, 0) = -t(i, 1) and B = 1 + sum(t(i, 1), i, 1, oo)", why="So its values run from `2 - B` to `B`")
series.step("2 - B = (1 - r - c*r)/(1 - r) >= 0")
series.step("abs(t(i, b) - m(i)) <= g(i)", given=bit)
series.step("sum(g(i), i, k + 1, oo) = omega(k) = L*d_2(k + 1)^alpha")
series.step("alpha = -log(r)/log(2) and L = 2*c/(1 - r)")
series.argue(
    "So the series is a density, with `alpha = -log(r)/log(2)` and `L = 2*c/(1 - r)`, and its cell averages are within"
    " `omega(k)` of it"
)
series

# %%
product = Claim("density.eq3.5.riesz", "The Riesz product", depth, let=names(riesz()), place="equation 3.5")
product.step(
    "t(i, b) = 1 + (2*b - 1)/2^i and m(i) = (t(i, 0) + t(i, 1))/2 = 1 and T(k) = 1", why="So the total mass is 1"
)
product.step("0 < t(i, b) <= exp(2^(-i))", given=bit)
product.step("exp(sum(2^(-i), i, 1, oo)) = B", why="So no product of some of the factors exceeds `B`")
product.step("abs(t(i, b) - m(i)) <= g(i)", given=bit, why="Changing one factor moves `f` by at most `B` times this")
product.step("B*sum(g(i), i, k + 1, oo) = omega(k) = L*d_2(k + 1)^alpha")
product.step("alpha = 1 and L = 4*exp(1)")
product.argue(
    "So the product is a density, with `alpha = 1` and `L = 4*exp(1)`, and its cell averages are within"
    " `omega(k)` of it"
)
product

# %% [markdown]
# The paper defines the density by (3.5), as the limit of $\mu(C)/\lambda(C)$ along the cells of $x$. For these
# families, that gives back the formula at every point.

# %%
bounds = {f"omega_{j}(k)": f.oscillation(k) for j, f in enumerate([ramp(p), rademacher(c, r), riesz()], 1)}
ratio = Claim(
    "density.eq3.5",
    "The ratio of the masses tends to the density",
    ["0 < p < 1", *weights],
    let=bounds,
    place="equation 3.5",
    uses=["density.eq3.5.ramp", "density.eq3.5.rademacher", "density.eq3.5.riesz"],
)
ratio.cite(
    "Dominated convergence",
    "each density is a bounded limit of its partial sums or products, so it integrates term by term",
)
ratio.step("limit(omega_1(k), k, oo) = limit(omega_3(k), k, oo) = 0", why="The bounds of the ramp and of the product")
ratio.step("limit(omega_2(k), k, oo) = 0", why="That of the series")
ratio.argue(
    "So for the ramp, the Rademacher series and the Riesz product, the ratio (3.5) tends to `f(x)` at every `x`"
)

densities = [ramp(), ramp("1/3"), rademacher(2, "1/4"), rademacher("1/4", "3/4"), riesz()]
points = [Point("", "0"), ones, Point("", "01"), Point("10", "011")]
cases = [(f, x) for f in densities for x in points if f(x) != 0]
ratio.confirm(
    "The ratio at depth 200 against the value, for five densities at four points, where that is not 0",
    agree(
        [f.mass(x.word(200)) / f.reference.mass(x.word(200)) for f, x in cases], [f(x).evalf(30) for f, x in cases], 20
    ),
)
ratio.confirm(
    "Their masses meet (3.1) to depth 5",
    agree(
        [f.mass(word + "0") + f.mass(word + "1") for f in densities for word in words_up_to(4)],
        [f.mass(word) for f in densities for word in words_up_to(4)],
        digits=100,
    ),
)
ratio.note(
    "For any integrable density the limit (3.5) exists and equals it almost everywhere, by martingale convergence"
)
ratio.note("The paper defines continuity only for positive functions. The same definition serves for any")
ratio

# %% [markdown]
# Drawn over the binary expansion, the series looks ragged. It is continuous all the same: $0111\ldots$ and
# $1000\ldots$ meet on the line, but are far apart as sequences.

# %%
shown = {"Ramp": ramp(), "Rademacher series": rademacher("1/4", "3/4"), "Riesz product": riesz()}
averages = {
    title: {f"depth {m}": {cell: f.average(cell) for cell in partition(m)} for m in (1, 3, 8)}
    for title, f in shown.items()
}
means = [sum(cells.values()) / len(cells) for panel in averages.values() for cells in panel.values()]
ratio.confirm("Each plotted function has mean 1", agree(means, [1] * 9, 100))
steps(averages, y="cell average $f_k(x)$", description="Three densities' cell averages, at depths 1, 3 and 8")

# %% [markdown]
# ## The proof's two displays
#
# Write $\ell = \lambda(C)$, $I = \int_C f\thinspace d\lambda$ and $y = f(x)$. Both displays have
# $|I - y|/\ell$ on their left, where $|I/\ell - y|$ is meant. To prove what is meant, let $P$ and $M$ be the integrals
# over $C$ of the positive and negative parts of $f - y$.

# %%
parts = {"I": "y*ell + P - M"}
signs = ["ell > 0", "P >= 0", "M >= 0"]
meant = Claim(
    "density.lemma2.display.corrected", "The first display, as meant", signs, let=parts, place="proof of Lemma 2"
)
meant.step(
    "I = integral(2*t, t, 0, 1) and P = integral(2*t - y, t, y/2, 1) and M = integral(y - 2*t, t, 0, y/2)",
    given=["ell = 1", "y = 1/2", "P = 9/16", "M = 1/16"],
    why="For example, for the fair ramp over the whole space",
)
meant.step("abs(I/ell - y) <= (P + M)/ell", why="`P + M` is the integral of `abs(f(t) - y)` over the cell")
meant

# %%
last = Claim(
    "density.lemma2.final_display.corrected",
    "The last display, as meant",
    [*signs, "P + M <= epsilon*ell"],
    let=parts,
    place="proof of Lemma 2",
)
last.step("abs(I/ell - y) <= epsilon", why="The hypothesis holds if `abs(f(t) - y) <= epsilon` throughout the cell")
last

# %% [markdown]
# As printed, they fail for the simplest density of all. If $f = 1$, the right sides are 0 and $\epsilon$, and the left
# is $2^k - 1$.

# %%
flat = uniform()
cell = {"ell": flat.reference.mass_by_count(k, 0), "y": flat(ones), "omega": flat.oscillation(k)}
cell |= {"f_k": flat.tail(k), "I": "f_k*ell"}
left = "abs(I - y)/ell"
slip = {"witness": "`f = 1` against the fair coin", "severity": "slip"}
display = Claim("density.lemma2.display", "The first display, as printed", depth, let=cell, place="proof of Lemma 2")
display.step(
    "omega = 0", why="`f` varies by at most `omega` in a cell of depth `k`, so the printed right side is `omega`"
)
display.step(f"{left} = 2^k - 1", why="The printed left side")
display.refute(
    f"{left} <= omega",
    at={"k": 3},
    corrected_by="density.lemma2.display.corrected",
    survives="The whole proof, once only the integral is divided by the cell's mass",
    **slip,
)
display

# %%
final = Claim(
    "density.lemma2.final_display",
    "The last display, as printed",
    [*depth, "epsilon > omega"],
    let=cell,
    place="proof of Lemma 2",
)
final.refute(
    f"{left} <= epsilon",
    at={"k": 3, "epsilon": "1/2"},
    corrected_by="density.lemma2.final_display.corrected",
    same_fault_as="density.lemma2.display",
    survives="The whole proof, with the same repair",
    **slip,
)
final

# %% [markdown]
# ## The lemma, with a rate
#
# Continuity at $x$ says that for each $\epsilon$, all sequences that share some number $s$ of bits with $x$ have values
# within $\epsilon$ of $f(x)$. From depth $s$ on, the whole cell is among them.

# %%
rate = "L*2^(-alpha*(k + 1))"
lemma = Claim(
    "density.lemma2",
    "Cell averages converge at a point of continuity",
    ["L >= 0", "alpha > 0"],
    assume="`f` is integrable and continuous at `x`, and each cell has positive mass. For the rate, `f` is Hölder"
    " with constant `L` and exponent `alpha`",
    let={"d_2(n)": d2.at(n)},
    place="Lemma 2",
    uses=["density.lemma1", "density.lemma2.final_display.corrected"],
)
lemma.step(
    "d_2(n) <= d_2(k + 1) <= d_2(s + 1)",
    given=["s <= k", "n >= k + 1"],
    why="A point of the cell first leaves `x` at some `n > k`, so from depth `s` on it shares `s` bits with `x`",
)
lemma.argue("By the last display, the average is then within `epsilon` of `f(x)`, for any `epsilon > 0`")
lemma.step(
    f"L*d_2(n)^alpha <= L*d_2(k + 1)^alpha = {rate}",
    given=["n >= k + 1"],
    why="For a Hölder density, this serves as `epsilon` at depth `k`",
)
lemma.step(f"limit({rate}, k, oo) = 0")
lemma.argue(f"So the cell average `f_k(x)` tends to `f(x)`, and for a Hölder density `abs(f_k(x) - f(x)) <= {rate}`")
lemma.note("The lemma introduces an integrable `g`, and means `f`")
lemma.note(
    "The proof sets the distance of `t` from `x` equal to `2^(-s)`. It is less: sharing `s` bits is being nearer than"
    " `2^(-s)`, which is what the proof goes on to use"
)
lemma.note(
    "If `f` is defined by (3.5), the conclusion is that definition. The lemma has content when `f` is given first"
)

# %% [markdown]
# For each test density we find the worst bias at each depth. It is at one end of a cell, since no term is smaller at 1
# than at 0.

# %%
worst = {
    f: {m: max(abs(f.average(w) - f(Point(w, end))).evalf(20) for w in partition(m) for end in "01") for m in range(6)}
    for f in densities
}
limits = [(f.holder.constant * 2 ** (-f.holder.exponent * (m + 1))).evalf(20) for f in densities for m in range(6)]
lemma.confirm("Each plotted bias is under its bound", below([bias.values() for bias in worst.values()], limits, 18))
lemma.confirm(
    "For the fair ramp it is half the bound, so the rate is exact",
    agree(worst[densities[0]].values(), [limit / 2 for limit in limits[:6]], 18),
)
lemma.confirm(
    "For the series with `r = 1/4`, each bit divides it by `2^2`",
    agree([bias * 4**m for m, bias in worst[densities[2]].items()], ["2/3"] * 6, 18),
)
labels = ["Ramp, $p = 1/2$", "Ramp, $p = 1/3$", "Series, $r = 1/4$", "Series, $r = 3/4$", "Riesz product"]
curves(
    dict(zip(labels, worst.values(), strict=True)),
    x="depth $k$",
    y="largest $|f_k(x) - f(x)|$",
    log="y",
    description="The worst bias of five densities' cell averages. Each falls geometrically, at its Hölder exponent",
)

# %%
lemma

# %% [markdown]
# The steepest line has $\alpha = 2$. On the real line such a function would be constant. Here it is not, so a histogram
# on sequences can beat the usual rates.
#
# ## Continuity is not necessary
#
# Let $f$ be $1/2$ or $3/2$ according as the bit after the first 1 is a 0 or a 1, and let $f = 1$ at $x = 000\ldots$.
# Call its value $h(n, b)$ after $n$ zeros, a 1 and a bit $b$. Every cell around $x$ holds both values, in equal shares.

# %%
f, zeros = flickering(), Point("", "0")
converse = Claim(
    "density.lemma2.converse",
    "Cell averages can converge at a point of discontinuity",
    depth,
    let={"h(n, b)": f.height(n, b), "rho(k)": f.reference.mass_by_count(k, 0), "A(k)": f.run_average(k), "y": f(zeros)},
    place="Lemma 2",
)
converse.step("abs(h(k, 0) - y) = abs(h(k, 1) - y) = 1/2", why="With `y = f(x)`. So `f` is not continuous at `x`")
converse.step(
    "sum(rho(n + 2)*(h(n, 0) + h(n, 1)), n, k, oo)/rho(k) = A(k) = y = 1",
    why="Its average `A(k)` over the cell of `k` zeros. At depth 0 this is its total mass",
)
converse.argue("So this density's cell averages equal `f(x)` at every depth, at a point `x` where it is not continuous")
converse.note("The paper says that the lemma characterises the points of convergence. It gives a sufficient condition")
heights = {cell: f.average(cell) for cell in partition(8)}
pooled = [sum(heights["0" * m + rest] for rest in partition(8 - m)) / 2 ** (8 - m) for m in range(7)]
converse.confirm("The plotted cells, pooled into those of 0 to 6 zeros", agree(pooled, [1] * 7, 100))
steps(
    {"": {"depth 2": {cell: f.average(cell) for cell in partition(2)}, "depth 8": heights}},
    y="cell average $f_k(x)$",
    description="A density that flickers ever faster towards 000..., where its cell averages are all 1",
)

# %%
converse

# %% [markdown]
# ## What was taken on trust
#
# Dominated convergence is cited. We used that an integral is linear and keeps inequalities.
#
# Next: [Theorem 2](05_theorem_2.ipynb).
