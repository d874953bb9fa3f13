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
from binseq_sym.density.densities import rademacher, ramp, riesz
from binseq_sym.density.hypotheses import CELLS, CONTINUOUS, FAIR, INTEGRABLE, POINT, REFERENCE, bits, example, near
from binseq_sym.density.staircase import flickering
from binseq_sym.plots import curves
from binseq_sym.plots.cylinders import steps

b, c, i, k, n, p, r = sympy.symbols("b c i k n p r")

# %% [markdown]
# ## A case by hand
#
# Against the fair coin, let $f(x)$ be twice the binary expansion of $x$. The cell $[111]$ covers the numbers from $7/8$
# to 1, so $f$ averages $15/8$ there. At $x = 111\ldots$ the value is 2, and the bias is $-1/8$. Each further bit halves
# it.

# %%
ones = Point("", "1")
values = {"f_3": ramp().average("111"), "f_4": ramp().average("1111"), "f": ramp()(ones)}
by_hand = Claim(
    "density.lemma2.example",
    "Two cell averages of twice the binary expansion, at 111...",
    let=values,
    states="f_3 = 15/8 and f_4 = 31/16 and f = 2",
)
by_hand.conclude()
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
# Each is a sum or a product of terms $t(i, x_i)$. A term has the mean $m(i)$, and $g(i)$ is the gap between its two
# values. The package derives a bound $\omega(k)$ on how much $f$ varies within a cell, and from that the Hölder
# constants in $|f(x) - f(y)| \le L\thinspace d_2(x, y)^\alpha$.
#
# Let $Z$ be a random sequence with the law $\lambda$, so that an integral against $\lambda$ is a mean over $Z$. The
# cell of $x$ has the indicator $C$ and the mass $\lambda_k$, and $f$ has the average $\bar f_k$ over it.
#
# Three facts serve all the families. Two are about a series $S$ whose terms have a summable bound $u(i)$: within a cell
# it varies by at most the later gaps, and its mean is the sum of its terms' means.

# %%
bit, point = ["0 <= b <= 1", "i >= 1"], [bits("x"), "k in 1..oo"]
coin, added = ["iid(Z)", "Z[1] ~ Bernoulli(p)", "0 < p < 1"], "sum(t(i, y[i]), i, 1, oo)"
summable = ["function(t)", "function(u)", "forall i in 1..oo: -u(i) <= t(i, 0) <= t(i, 1) <= u(i)", "U < oo"]
sums = {"S(y)": added, "U": "sum(u(i), i, 1, oo)", "g(i)": "t(i, 1) - t(i, 0)"}
zero, later = {"t(i, b)": 0, "u(i)": 0}, "sum({}, i, k + 1, oo)".format


def compared(*terms, bound="u(i)"):
    return {"sum.dominated": [{"f(i)": term, "g(i)": bound, "a": 1} for term in terms]}


varies = Claim(
    "density.series.variation",
    "How much a series varies within a cell",
    [*summable, *point, bits("y"), "y[1..k] = x[1..k]"],
    let=sums,
    states=f"abs(S(y[1..oo]) - S(x[1..oo])) <= {later('g(i)')}",
    example=zero | {"x[j]": 1, "y[j]": 1, "k": 1},
)
tx, ty = "t(i, x[i])", "t(i, y[i])"
varies.step(f"forall i in 1..oo: abs({tx}) <= u(i) and abs({ty}) <= u(i)", by="only")
varies.step("S(x[1..oo]) < oo and S(y[1..oo]) < oo", by=["only", 1, compared(tx, ty)])
varies.step(
    f"sum(g(i), i, 1, oo) = sum(g(i), i, 1, k) + {later('g(i)')}", by=["only", compared("g(i)", bound="2*u(i)")]
)
varies.step(f"sum({ty}, i, 1, k) = sum({tx}, i, 1, k)", by="only")
varies.step(f"S(y[1..oo]) - S(x[1..oo]) = {later(ty)} - {later(tx)}", by=["only", 2, 4, "sum.split"])
for one, other in [(tx, ty), (ty, tx)]:
    varies.step(f"{later(one)} - {later(other)} = {later(f'{one} - {other}')} <= {later('g(i)')}", by=["only", 3, 5])
varies.conclude(by=["only", 5, 6, 7])
varies

# %%
partial = {"R[n]": "sum(t(i, Z[i]), i, 1, n)", "S_Z": "S(Z[1..oo])"}
dominated, M = "(R[n] -> S_Z as n -> oo) and (forall n in 1..oo: abs(R[n]) <= U)", "sum(m(i), i, 1, oo)"
termwise = Claim(
    "density.series.mean",
    "The mean of a series, term by term",
    [*coin, *summable],
    let=sums | partial | {"m(i)": "(1 - p)*t(i, 0) + p*t(i, 1)"},
    states=f"{dominated} and E[S_Z] = {M}",
    example=zero | {"p": "1/2"},
)
termwise.step("forall i in 1..oo: abs(t(i, Z[i])) <= u(i) and abs(m(i)) <= u(i)")
termwise.step(f"S_Z < oo and {M} < oo", by=["only", 1, compared("t(i, Z[i])", "m(i)")])
with termwise.suppose("n in 1..oo"):
    termwise.step("abs(R[n]) <= sum(abs(t(i, Z[i])), i, 1, n) <= sum(u(i), i, 1, n)", by=["only", 1])
    termwise.step("U - sum(u(i), i, 1, n) = sum(u(i), i, n + 1, oo) >= 0", by=["only", "sum.split"])
termwise.step(dominated, by=["only", 2, 3, 4, "series.limit"])
passage = {"dominated-convergence": {"X[n]": "R[n]", "X": "S_Z", "Y": "U"}}
termwise.step("E[R[n]] -> E[S_Z] as n -> oo", by=["only", 5, passage])
termwise.step("forall n in 1..oo: E[R[n]] = sum(E[t(i, Z[i])], i, 1, n) = sum(m(i), i, 1, n)", by="only")
same = {"limit.equal": {"x[n]": "E[R[n]]", "y[n]": "sum(m(i), i, 1, n)", "L": M}}
termwise.step(f"E[R[n]] -> {M} as n -> oo", by=["only", 2, 7, "series.limit", same])
termwise.conclude(by=["only", 5, 6, 8])
termwise

# %% [markdown]
# The third is that a bound which holds throughout a cell holds for the average over it.

# %%
inside, cell = "Z[1..k] = x[1..k]", {"C": "indicator(Z[1..k] = x[1..k])"}
kept = Claim(
    "density.coin-average",
    "An average over a coin's cell keeps a bound",
    [*coin, *point, "random(F)", "integrable(F)", f"{inside} implies abs(F - a) <= epsilon"],
    let=CELLS | cell,
    states="abs(E[F*C]/lambda[k] - a) <= epsilon",
    example={"x[j]": 1, "k": 1, "p": "1/2", "F": "Z[1]", "a": 0, "epsilon": 1},
)
kept.step("forall j in 1..oo: P[Z[j] = x[j]] > 0", by="only")
kept.step("lambda[k] = prod(P[Z[j] = x[j]], j, 1, k) > 0", by=["only", 1, "independent.word"])
kept.step("(a - epsilon)*lambda[k] = E[(a - epsilon)*C] <= E[F*C]", by="only")
kept.step("E[F*C] <= E[(a + epsilon)*C] = (a + epsilon)*lambda[k]", by="only")
kept.conclude(by=["only", 2, 3, 4])
kept


# %%
def names(f, formula):
    terms = CELLS | {"t(i, b)": f.term(i, b), "m(i)": f.moment(i), "g(i)": sums["g(i)"], "f(y)": formula}
    return terms | {
        "omega(k)": f.oscillation(k),
        "alpha": f.holder.exponent,
        "L": f.holder.constant,
        "d_2(n)": d2.at(n),
    }


result = "E[f_Z] = 1 and abs(fbar[k] - f_x) <= omega(k) = L*d_2(k + 1)^alpha"
facts = ["density.series.variation", "density.series.mean", "density.coin-average"]
family = {"states": result, "example": {"x[j]": 1, "k": 1}, "place": "equation 3.5", "uses": facts}
own, in_the_cell = {"t(i, b)": "t(i, b)", "u(i)": "t(i, 1)"}, [bits("y"), "y[1..k] = x[1..k]"]


def averaged_over_the_cell(claim, mean, by, chance):
    """The last steps for each family: `f` varies by at most `omega(k)` in the cell, so its average is that near."""
    each = claim.step("abs(f(y[1..oo]) - f_x) <= omega(k)", given=in_the_cell, by=["only", *by])
    every = claim.step(near("k", "<= omega(k)"), by=["only", each])
    at_x = claim.step("f_x < oo", "Take `x` for `y`", by=["only", every])
    at_z = claim.step(f"{inside} implies abs(f_Z - f_x) <= omega(k)", by=["only", every])
    averaging = {kept: {"F": "f_Z", "a": "f_x", "epsilon": "omega(k)", "p": chance}}
    return claim.step("abs(fbar[k] - f_x) <= omega(k)", by=["only", mean, at_x, at_z, averaging])


sloped = Claim("density.eq3.5.ramp", "The ramp", [*coin, *point], let=names(ramp(p), added), **family)
sloped.step("t(i, b) = b*2^(-i)/p >= 0 and alpha = 1 and L = 2/p", given=bit, by="only")
sloped.step(f"sum(t(i, 1), i, 1, oo) = 1/p and {later('g(i)')} = omega(k) = L*d_2(k + 1)^alpha", by="only")
sloped.step(f"E[f_Z] = {M} = 1", by=["only", 2, {termwise: own}])
sloped.conclude(by=["only", 2, 3, averaged_over_the_cell(sloped, 3, [2, {varies: own}], "p")])
sloped

# %%
weights, fair = ["0 < r < 1", "c >= 0", "c*r <= 1 - r"], {"p": "1/2"}
series = Claim(
    "density.eq3.5.rademacher",
    "The Rademacher series",
    [*FAIR, *point, *weights],
    let=names(rademacher(c, r), f"1 + {added}"),
    **family,
)
series.step("t(i, b) = c*r^i*(2*b - 1) and m(i) = (t(i, 0) + t(i, 1))/2 = 0")
series.step("sum(t(i, 1), i, 1, oo) = c*r/(1 - r) <= 1", "So `f` is never negative", by="only")
series.step(f"{later('g(i)')} = omega(k) = L*d_2(k + 1)^alpha", by="only")
series.step("alpha = -log(r)/log(2) and L = 2*c/(1 - r)", by="only")
series.step("E[sum(t(i, Z[i]), i, 1, oo)] = 0", by=["only", 2, {termwise: own | fair}])
series.step("E[f_Z] = 1", by=["only", 5])
series.conclude(by=["only", 3, 6, averaged_over_the_cell(series, 6, [2, 3, {varies: own}], "1/2")])
series

# %% [markdown]
# The product is $e^S$, where $S$ is the series of its factors' logarithms $l(i, x_i)$. No factor is under $1/2$, so the
# maximum in $l$ only serves to define it for all real arguments.

# %%
logs = {"l(i, b)": "log(max(t(i, b), 1/2))", "S(y)": "sum(l(i, y[i]), i, 1, oo)", "R[n]": "sum(l(i, Z[i]), i, 1, n)"}
logs |= {"S_Z": "S(Z[1..oo])", "S_x": "S(x[1..oo])", "S_y": "S(y[1..oo])"}
multiplied = logs | names(riesz(), "exp(sum(l(i, y[i]), i, 1, oo))")
product = Claim("density.eq3.5.riesz", "The Riesz product", [*FAIR, *point], let=multiplied, **family)
of_logs, halved, top = {"t(i, b)": "l(i, b)", "u(i)": "2*2^(-i)"}, {"h": "2^(-i)"}, "2^(-i) - 4^(-i)/4"
product.step("t(i, b) = 1 + (2*b - 1)/2^i and alpha = 1 and L = 4*exp(1) and omega(k) = L*d_2(k + 1)^alpha", by="only")
product.step("forall i in 1..oo: l(i, 0) = log(1 - 2^(-i)) and l(i, 1) = log(1 + 2^(-i))", by="only")
product.step("-2*h <= log(1 - h) <= log(1 + h) <= h - h^2/4", given=["0 < h <= 1/2"], by="only")
product.step(f"-2*2^(-i) <= l(i, 0) <= l(i, 1) <= {top}", given=["i in 1..oo"], by=["only", {3: halved}, 2])
product.step(f"forall i in 1..oo: l(i, 0) <= {top} and l(i, 1) <= {top}", by=["only", 4])
bounded = "(R[n] -> S_Z as n -> oo) and (forall n in 1..oo: abs(R[n]) <= 2)"
product.step(bounded, by=["only", 4, {termwise: of_logs | fair}])
passage = {"dominated-convergence": {"X[n]": "exp(R[n])", "X": "f_Z", "Y": "exp(2)"}}
product.step("E[exp(R[n])] -> E[f_Z] as n -> oo", by=["only", 6, passage])
product.step("forall i in 1..oo: E[exp(l(i, Z[i]))] = 1", by=["only", 2])
factors = {"independent.generating": {"t": 1, "g(i, b)": "l(i, b)", "X[i]": "Z[i]", "m": "n", "n": "n"}}
product.step("E[exp(R[n])] = prod(E[exp(l(i, Z[i]))], i, 1, n) = 1", given=["n in 1..oo"], by=["only", 8, factors])
product.step("E[f_Z] = 1", by=["only", 7, 9, {"limit.equal": {"x[n]": "E[exp(R[n])]", "y[n]": 1, "L": 1}}])
product.step("log(1 + h) - log(1 - h) <= 13*h/6", given=["0 < h <= 1/4"], by="only")
product.step("forall i in 2..oo: l(i, 1) - l(i, 0) <= 13*2^(-i)/6", by=["only", 2, {11: halved}])
near_exp = ["a <= 11/12", "b <= 11/12", "abs(a - b) <= 13*h/6"]
product.step("abs(exp(a) - exp(b)) <= exp(11/12)*abs(a - b) <= 2*exp(1)*h", given=near_exp, by="only")
gaps = later("l(i, 1) - l(i, 0)")
with product.suppose(*in_the_cell):
    product.step(f"abs(S_y - S_x) <= {gaps}", by=["only", 4, {varies: of_logs}])
    product.step(f"{gaps} <= {later('13*2^(-i)/6')} = 13*2^(-k)/6", by=["only", 12, 14])
    for z in "xy":
        termed = product.step(f"forall i in 1..oo: l(i, {z}[i]) <= {top}", by=["only", 5])
        product.step(f"S_{z} <= sum({top}, i, 1, oo) = 11/12", by=["only", 14, termed])
exponentiated = [14, 15, 17, 19, {13: {"a": "S_y", "b": "S_x", "h": "2^(-k)"}}]
product.conclude(by=["only", 1, 10, averaged_over_the_cell(product, 10, exponentiated, "1/2")])
product

# %% [markdown]
# The paper defines the density by (3.5), as the limit of $\mu(C)/\lambda(C)$ along the cells of $x$. For these
# families, the ratio is within $\omega(k)$ of the formula, so it gives that back at every point.

# %%
bounds = {f"omega_{j}(k)": f.oscillation(k) for j, f in enumerate([ramp(p), rademacher(c, r), riesz()], 1)}
ratio = Claim(
    "density.eq3.5",
    "The ratio of the masses tends to the density: each bound on its error tends to 0",
    ["0 < p < 1", *weights],
    let=bounds,
    states=" and ".join(f"({name} -> 0 as k -> oo)" for name in bounds),
    place="equation 3.5",
    uses=["density.eq3.5.ramp", "density.eq3.5.rademacher", "density.eq3.5.riesz"],
)
ratio.conclude(by="only")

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
# Let $I$ be the integral of $f$ over the cell of $x$.
# Both displays have $|I - f(x)|/\lambda_k$ on their left, where $|I/\lambda_k - f(x)|$ is meant.

# %%
setting = [*REFERENCE, *POINT, *INTEGRABLE]
in_cell = [*setting, "k in 1..oo"]
let = CELLS | cell | {"I": "E[f_Z*C]"}
common = {"let": let, "example": example("Z", "x", "f")}
spread, close = "E[abs(f_Z - f_x)*C]/lambda[k]", near("k", "<= epsilon")
meant = Claim(
    "density.lemma2.display.corrected",
    "The first display, as meant",
    in_cell,
    states=f"abs(I/lambda[k] - f_x) <= {spread}",
    place="proof of Lemma 2",
    **common,
)
meant.step("lambda[k] > 0 and I/lambda[k] - f_x = E[(f_Z - f_x)*C]/lambda[k]")
meant.step("abs(E[(f_Z - f_x)*C]) <= E[abs((f_Z - f_x)*C)] = E[abs(f_Z - f_x)*C]")
meant.conclude(by=["only", 1, 2])
meant

# %%
last = Claim(
    "density.lemma2.final_display.corrected",
    "The last display, as meant",
    [*in_cell, close],
    states="abs(I/lambda[k] - f_x) <= epsilon",
    place="proof of Lemma 2",
    uses=["density.lemma2.display.corrected"],
    let=let,
    example=[*example("Z", "x", "f"), {"epsilon": 1}],
)
last.step("Z[1..k] = x[1..k] implies abs(f_Z - f_x) <= epsilon")
last.step("E[abs(f_Z - f_x)*C] <= E[epsilon*C] = epsilon*lambda[k]")
last.conclude()
last

# %% [markdown]
# As printed, they fail for the simplest density of all. If $f = 1$ against the fair coin, the right sides are 0 and
# $\epsilon$, and the left is $2^k - 1$.

# %%
tosses = Claim(
    "density.fair-cells",
    "The cells of the fair coin",
    [*FAIR, bits("x")],
    let=CELLS,
    states="forall k in 1..oo: lambda[k] = 2^(-k)",
    example=[*FAIR, {"x[j]": 1}],
)
with tosses.suppose("k in 1..oo"):
    tosses.step("forall j in 1..k: P[Z[j] = x[j]] = 1/2")
    tosses.step("lambda[k] = prod(P[Z[j] = x[j]], j, 1, k) = 2^(-k)", by="independent.word")
tosses.conclude()
tosses

# %%
left, flat = "abs(I - f_x)/lambda[k]", {"x[j]": 1, "f(t)": 1, "k": 3}
printed = {"let": let, "place": "proof of Lemma 2", "uses": ["density.fair-cells"]}
slip = {"witness": "`f = 1` against the fair coin", "severity": "slip", "by": ["only", 1, 2]}
masses = "forall n in 1..oo: lambda[n] = 2^(-n)"
display = Claim(
    "density.lemma2.display",
    "The first bound on the error of a cell average",
    in_cell,
    states=f"{left} <= {spread}",
    witness=[*FAIR, flat],
    **printed,
)
display.step(masses, by=["only", tosses])
display.step(f"{left} = 7 and {spread} = 0", by=["only", 1])
display.refute(
    corrected_by="density.lemma2.display.corrected",
    survives="The whole proof, once only the integral is divided by the cell's mass",
    **slip,
)
display

# %%
final = Claim(
    "density.lemma2.final_display",
    "The last bound on the error of a cell average",
    [*in_cell, near("k", "< epsilon")],
    states=f"{left} <= epsilon",
    witness=[*FAIR, flat | {"epsilon": "1/2"}],
    **printed,
)
final.step(masses, by=["only", tosses])
final.step(f"{left} = 7", by=["only", 1])
final.refute(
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
lemma = Claim(
    "density.lemma2",
    "Cell averages converge at a point of continuity",
    [*setting, *CONTINUOUS],
    states="fbar[k] -> f_x as k -> oo",
    place="Lemma 2",
    uses=["density.lemma2.final_display.corrected"],
    **common,
)
within = "abs(fbar[k] - f_x) <= epsilon"
with lemma.suppose("epsilon > 0"):
    lemma.obtain("s", f"s in 1..oo and {near('s', '< epsilon')}")
    lemma.step(close, given=["k in s..oo"])
    lemma.step(f"forall k in s..oo: {within}")
    lemma.step(f"eventually k: {within}", by=["only", 3])
lemma.step(f"forall epsilon > 0: eventually k: {within}", by=["only", 4])
lemma.conclude(by=["only", 5, {"limit.definition": {"x[k]": "fbar[k]", "L": "f_x"}}])
lemma.note("The lemma introduces an integrable `g`, and means `f`")
lemma.note(
    "The proof sets the distance of `t` from `x` equal to `2^(-s)`. It is less: sharing `s` bits is being nearer than"
    " `2^(-s)`, which is what the proof goes on to use"
)
lemma.note(
    "If `f` is defined by (3.5), the conclusion is that definition. The lemma has content when `f` is given first"
)
lemma

# %% [markdown]
# To share $s$ bits with $x$ is to lie within the distance $d_2(s + 1)$ of it. So a Hölder condition at $x$ reads as
# below, and gives an $\epsilon$ for each depth.

# %%
rate = "L*2^(-alpha*(k + 1))"
holder = Claim(
    "density.lemma2.holder",
    "The bias of a Hölder density",
    [*in_cell, f"forall s in 1..oo: {near('s', '<= L*d_2(s + 1)^alpha')}"],
    let=let | {"d_2(n)": d2.at(n)},
    states=f"abs(fbar[k] - f_x) <= {rate}",
    example=[*example("Z", "x", "f"), {"L": 1, "alpha": 1}],
    place="Lemma 2",
    uses=["density.lemma2.final_display.corrected"],
)
holder.step(near("k", "<= L*d_2(k + 1)^alpha"), by="only")
holder.conclude(by=["only", 1, {last: {"epsilon": "L*d_2(k + 1)^alpha"}}])

# %% [markdown]
# For each test density we find the worst bias at each depth. It is at one end of a cell, since no term is smaller at 1
# than at 0.

# %%
worst = {
    f: {m: max(abs(f.average(w) - f(Point(w, end))).evalf(20) for w in partition(m) for end in "01") for m in range(6)}
    for f in densities
}
limits = [(f.holder.constant * 2 ** (-f.holder.exponent * (m + 1))).evalf(20) for f in densities for m in range(6)]
holder.confirm("Each plotted bias is under its bound", below([bias.values() for bias in worst.values()], limits, 18))
holder.confirm(
    "For the fair ramp it is half the bound, so the rate is exact",
    agree(worst[densities[0]].values(), [limit / 2 for limit in limits[:6]], 18),
)
holder.confirm(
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
holder

# %% [markdown]
# The steepest line has $\alpha = 2$. On the real line such a function would be constant. Here it is not, so a histogram
# on sequences can beat the usual rates.
#
# ## Continuity is not necessary
#
# Let $f$ be 0 on the sequences whose share of ones tends to 0, and 1 on all others. By the strong law the fair coin
# almost never gives such a sequence, so every cell average is 1, which is also the value at $x = 111\ldots$. Yet each
# cell of $x$ holds one: the sequence $v(s)$ of $s$ ones and then zeros.

# %%
share = "sum({}[j], j, 1, n)/n".format
sparse = {"x[j]": 1, "f(y)": f"1 - indicator({share('y')} -> 0 as n -> oo)", "v(s)[j]": "if(j <= s, 1, 0)"}
converse = Claim(
    "density.lemma2.converse",
    "Cell averages can converge at a point of discontinuity",
    FAIR,
    let=CELLS | sparse,
    states=f"E[f_Z] = 1 and (fbar[k] -> f_x as k -> oo) and not ({CONTINUOUS[0]})",
    example=FAIR,
    place="Lemma 2",
    uses=["density.fair-cells"],
)
converse.step(f"({share('Z')} -> 1/2 as n -> oo) and ({share('x')} -> 1 as n -> oo)", by="only")
converse.step("f_Z = 1 and f_x = 1", by=["only", 1])
converse.step(masses, by=["only", {tosses: {"x[j]": 1}}])
converse.step("forall k in 1..oo: fbar[k] = 1", by=["only", 2, 3])
averaged = {"x[k]": "fbar[k]", "y[k]": 1, "L": 1}
converse.step("E[f_Z] = 1 and (fbar[k] -> f_x as k -> oo)", by=["only", 2, 4, {"limit.equal": averaged}])
with converse.suppose("s in 1..oo"):
    converse.step("forall n in s..oo: sum(v(s)[j], j, 1, n) = s", by="only")
    converse.step(f"{share('v(s)')} -> 0 as n -> oo", by=["only", 6])
    converse.step("f(v(s)[1..oo]) = 0", by=["only", 7])
    converse.step(f"({bits('v(s)')}) and v(s)[1..s] = x[1..s]", by="only")
    converse.step(f"not ({near('s', '< 1')})", "Take `v(s)` for `y`", by=["only", 2, 8, 9])
converse.conclude(by=["only", 5, 10])
converse.note("The paper says that the lemma characterises the points of convergence. It gives a sufficient condition")

# %% [markdown]
# A change on a null set would make that density continuous. No such change helps the one below, which we check only at
# the depths plotted. It is $1/2$ or $3/2$ according as the bit after the first 1 is a 0 or a 1, and it is 1 at
# $000\ldots$. Every cell around that point holds both values, in equal shares.

# %%
f = flickering()
heights = {cell: f.average(cell) for cell in partition(8)}
pooled = [sum(heights["0" * m + rest] for rest in partition(8 - m)) / 2 ** (8 - m) for m in range(7)]
converse.confirm("The flickering density has mean 1 on the cells of 0 to 6 zeros", agree(pooled, [1] * 7, 100))
steps(
    {"": {"depth 2": {cell: f.average(cell) for cell in partition(2)}, "depth 8": heights}},
    y="cell average $f_k(x)$",
    description="A density that flickers ever faster towards 000..., where its cell averages are all 1",
)

# %%
converse

# %% [markdown]
# Next: [Theorem 2](05_theorem_2.ipynb).
