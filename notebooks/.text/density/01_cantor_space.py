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
# # Cantor space: cylinders, their masses and their diameters
#
# The second paper estimates a density on the space of infinite binary sequences $x = x_1 x_2 \ldots$. A finite word
# $\tau$ names the *cylinder* $[\tau]$ of all sequences that start with it, and its length $k = |\tau|$ is the
# cylinder's *depth*. Cylinders play the part that intervals play on the line. Sections 2 and 3 give them masses and
# diameters.
#
# **The measures and the metrics are as the paper says.** Five remarks about them are false as printed: three come from
# a diameter that is off by one, nesting needs a prefix, and a claim of uniqueness names the wrong kind of map. All five
# are harmless: no later result rests on the faulty part.
#
# A sequence is a family of bits $x_j$, and a measure is the law of a random sequence $Z$. The word in hand is always
# the first $k$ bits of $x$. The sequences $u$ and $v$ go on from it with zeros and with ones, so their first $k + 1$
# bits are its two children.

# %%
from itertools import accumulate, combinations

import sympy

from binseq_sym import Claim, agree, evaluate
from binseq_sym.density.cylinders import Point, contains, d1, d2, digit, expansion, partition, words_up_to
from binseq_sym.density.hypotheses import FAIR, bits
from binseq_sym.density.measures import bernoulli, fair, golden_mean, markov
from binseq_sym.plots import curves
from binseq_sym.plots.cylinders import tree

b, e, i, n = sympy.symbols("b e i n")
x, y, z, u, v = (f"{name}[1..oo]" for name in "xyzuv")  # whole sequences, in formulas
word = [bits("x"), "k in 0..oo"]
let = {
    "u[j]": "if(j <= k, x[j], 0)",
    "v[j]": "if(j <= k, x[j], 1)",
    "w(i, b)": digit(i, b),
    "val(y)": "sum(w(i, y[i]), i, 1, oo)",
    "lambda(y, n)": "P[Z[1..n] = y[1..n]]",
}
additivity = f"{{0}}({x}, k) = {{0}}({u}, k + 1) + {{0}}({v}, k + 1)".format  # equation 3.1
iff = "(({0}) implies {1}) and (({1}) implies {0})".format
words = words_up_to(6)

# %% [markdown]
# ## A case by hand
#
# Toss a coin that shows 1 with chance $1/3$. The cylinder $[01]$ has mass $\frac23 \cdot \frac13 = \frac29$. It is made
# of $[010]$ and $[011]$, with masses $\frac4{27}$ and $\frac2{27}$, which add up to $\frac29$. That is all there is to
# the paper's condition (3.1): in the tree of cylinders, each node weighs as much as its two children.
#
# Conversely, any weights $\rho$ that add up in this way come from a measure: that of some sequence $g$, made from the
# tosses $Z$ of a fair coin.

# %%
biased = bernoulli("1/3")
weights = {"rho(y, n)": "m(n, y[1..n])", "child(y, n, b)[j]": "if(j <= n, y[j], b)"}
children = [f"rho(child({y}, n, {bit})[1..oo], n + 1)" for bit in (0, 1)]
any_word = "forall n in 0..oo: forall y[]:"
law = f"P[forall j in 1..n: g(j, Z[1..oo]) = y[j]] = rho({y}, n)"
law = f"exists function(g): {any_word} ({bits('y')}) implies {law}"
extension = Claim(
    "density.eq3.1",
    "Additive weights on words give a measure",
    [*FAIR, "function(m)", f"{any_word} 0 <= rho({y}, n) = {' + '.join(children)}", f"forall y[]: rho({y}, 0) = 1"],
    let=weights,
    states=law,
    example={"m(n, w)": "1/2^n"},
    place="equation 3.1",
)
extension.step(f"rho({y}, 0) = 1", why="The whole space has the weight 1")
extension.cite(
    "Kolmogorov's extension theorem",
    "by (3.1) the weights are consistent laws on the finite words. So they are the cylinder masses of exactly one Borel"
    " probability, and any such is an image of the fair coin",
    admits=law,
)
extension.confirm(
    "For three measures, each word's weight is the sum over its extensions to depth 6",
    agree(
        [
            [sum(m.mass(word + rest) for rest in partition(6 - len(word))) for word in words]
            for m in (fair(), biased, markov("1/4", "1/2"))
        ],
        [[m.mass(word) for word in words] for m in (fair(), biased, markov("1/4", "1/2"))],
        digits=100,
    ),
)
extension.note("The paper also asks for monotone and countably additive weights. Both follow from (3.1)")
extension.note(
    "Section 2 lets the data's measure be finite, and calls the sample independent. It means a probability,"
    " with all sequences drawn from it"
)
extension

# %%
coins = {"The fair coin": fair(), "A coin with chance 1/3": biased}
trees = {title: {word: coin.mass(word) for word in words_up_to(3)} for title, coin in coins.items()}
by_hand = {"[01]": "2/9", "[010]": "4/27", "[011]": "2/27"}
extension.confirm(
    "The case by hand, in the tree",
    agree([trees["A coin with chance 1/3"][name.strip("[]")] for name in by_hand], list(by_hand.values()), 100),
)
tree(trees, "The tree of cylinders to depth 3, with their masses. Each node weighs as much as its two children")

# %% [markdown]
# ## Sequences as numbers
#
# Read a sequence as the binary number $0.x_1 x_2 \ldots$. Every number $r$ in $[0, 1]$ has an expansion $g$, and $1/2$
# has two: $a = 0111\ldots$ and $b = 1000\ldots$.

# %%
digits = {
    "g[j]": "indicator(r = 1 or floor(2^j*r) > 2*floor(2^(j - 1)*r))",
    "a[j]": "indicator(j > 1)",
    "b[j]": "indicator(j = 1)",
}
into, reached = f"forall x[]: ({bits('x')}) implies 0 <= val({x}) <= 1", f"exists y[]: ({bits('y')}) and val({y}) = r"
onto = Claim(
    "density.setup.expansion",
    "Binary expansion is onto, but not one-to-one",
    let=let | digits,
    states=f"({into}) and (forall r in [0, 1]: {reached}) and val(a[1..oo]) = val(b[1..oo])",
    place="Section 2",
)
partial = "sum({}[i]/2^i, i, 1, n)".format
with onto.suppose(bits("x")):
    onto.step("forall i in 1..oo: abs(x[i]/2^i) <= 1/2^i")
    onto.step(f"defined(val({x}))", by={"sum.dominated": {"f(i)": "x[i]/2^i", "g(i)": "1/2^i"}})
    onto.step(f"0 <= val({x}) <= sum(1/2^i, i, 1, oo) = 1")
    onto.step(f"val({x}) = x[1]/2 + sum(x[i]/2^i, i, 2, oo)", by=["only", 2, "sum.first"])
    series = {"series.limit": {"x[i]": "x[i]/2^i", "a": "1"}}
    onto.step(f"val({x}) = r", given=[f"{partial('x')} -> r as n -> oo"], by=["only", 2, series])
    onto.step(reached, given=[f"val({x}) = r"], by="only")
onto.step(into, by=["only", 3])
onto.step("val(a[1..oo]) = 1/2 = val(b[1..oo])", by=["only", {4: [{"x[j]": "a[j]"}, {"x[j]": "b[j]"}]}])

# %% [markdown]
# The first $n$ digits of $r$ add up to $r$ rounded down, so they leave an error of at most $2^{-n}$.

# %%
onto.step("floor(2*t) = 2*floor(t) + indicator(floor(2*t) > 2*floor(t))", by="only")
rises = "sum((floor(2^i*r) - 2*floor(2^(i - 1)*r))/2^i, i, 1, n)"
with onto.suppose("0 <= r < 1"):
    onto.step(
        "floor(2^j*r) = 2*floor(2^(j - 1)*r) + g[j]", given=["j in 1..oo"], by=["only", {9: {"t": "2^(j - 1)*r"}}]
    )
    onto.step(f"{partial('g')} = {rises}", given=["n in 0..oo"], by=["only", 10])
    onto.step(f"{rises} = floor(2^n*r)/2^n", given=["n in 0..oo"], by=["only", "induction"])
with onto.suppose("r in [0, 1]"):
    near = f"abs({partial('g')} - r) <= 1/2^n"
    onto.step(f"r < 1 implies {near}", given=["n in 1..oo"], by=["only", 11, 12])
    onto.step(f"r >= 1 implies {partial('g')} = sum(1/2^i, i, 1, n) = 1 - 1/2^n", given=["n in 1..oo"], by="only")
    onto.step(near, given=["n in 1..oo"], by=["only", 13, 14])
    onto.step(f"{partial('g')} -> r as n -> oo", by=["only", 15, {"squeeze.distance": {"y[n]": "1/2^n"}}])
    onto.step(reached, by=["only", 16, {5: {"x[j]": "g[j]"}}, {6: {"x[j]": "g[j]"}}])
onto.conclude(by=["only", 7, 8, 17])
known = {Point("0", "1"): "1/2", Point("1", "0"): "1/2", Point("", "01"): "1/3", Point("", "101"): "5/7"}
onto.confirm("0111..., 1000..., 0101... and 101101...", agree([x.expansion for x in known], list(known.values()), 100))
onto

# %% [markdown]
# ## The fair coin
#
# The paper calls the fair coin's measure Lebesgue's, because each cylinder weighs as much as its interval is long.

# %%
cylinder = Claim(
    "density.setup.lebesgue_cylinder",
    "The fair coin's mass of a cylinder",
    [*FAIR, *word],
    let=let,
    states=f"lambda({x}, k) = 2^(-k)",
    place="Section 2",
)
cylinder.step("forall i in 1..k: P[Z[i] = x[i]] = 1/2")
cylinder.step(f"lambda({x}, k) = prod(P[Z[i] = x[i]], i, 1, k) = 2^(-k)", by="independent.word")
cylinder.conclude()
cylinder.confirm(
    "The product of the chances of the bits, for each word to depth 6",
    agree([fair().mass(word) for word in words], [f"1/{2 ** len(word)}" for word in words], 100),
)
cylinder.note(
    "The paper concludes that it has no choice but to take `N = 2^k` sequences. The depth can be chosen apart from"
    " `N`, and for the fair coin it has to be"
)
cylinder

# %%
additive = Claim(
    "density.eq3.1.lebesgue",
    "The fair coin meets (3.1)",
    [*FAIR, *word],
    let=let,
    states=additivity("lambda"),
    place="equation 3.1",
    uses=["density.setup.lebesgue_cylinder"],
)
family = [{}, {"x[j]": "u[j]", "k": "k + 1"}, {"x[j]": "v[j]", "k": "k + 1"}]  # a word and its two children
additive.step(
    f"lambda({x}, k) = 2^(-k) and lambda({u}, k + 1) = lambda({v}, k + 1) = 2^(-k)/2", by=["only", {cylinder: family}]
)
additive.conclude(by=["only", 1])
additive

# %% [markdown]
# A cylinder of depth $k$ covers an interval, whose length $\ell_k$ is what the later bits can add. The density at $x$
# is the limit of mass over length.

# %%
one = Claim(
    "density.setup.density_one",
    "The fair coin has density 1 everywhere",
    [*FAIR, bits("x")],
    let=let | {"ell[k]": "sum(w(i, 1), i, k + 1, oo)"},
    states=f"lambda({x}, k)/ell[k] -> 1 as k -> oo",
    place="Section 2",
    uses=["density.setup.lebesgue_cylinder"],
)
one.step(f"forall k in 1..oo: lambda({x}, k) = 2^(-k) = ell[k]")
one.step(f"eventually k: lambda({x}, k)/ell[k] = 1")
one.conclude(by=["only", 2, {"limit.equal": {"x[n]": f"lambda({x}, n)/ell[n]", "y[n]": "1", "L": "1"}}])
lengths = [Point(word, "1").expansion - expansion(word) for word in words]
one.confirm("Each word to depth 6", agree([fair().mass(word) for word in words], lengths, 100))
one

# %% [markdown]
# ## A biased coin
#
# With chance $p$ of a 1, a bit $b$ multiplies a cylinder's mass by $q(b)$, and halves its length. So their ratio $R$
# grows or dies exponentially. The paper says that the density is 0. That is so wherever half the bits are ones, which
# is almost everywhere, but not at the sequence $c$ that repeats the likelier bit.

# %%
tilted = {
    "q(b)": "if(b = 1, p, 1 - p)",
    "R(y, k)": "prod(2*q(y[i]), i, 1, k)",
    "S(k)": "sum(log(2*q(Z[i])), i, 1, k)",
    "g": "log(4*p*(1 - p))/2",
    "c[j]": "indicator(p > 1/2)",
}
dies, grows = "R(Z[1..oo], k) -> 0 almost surely as k -> oo", "R(c[1..oo], k) = (1 + abs(2*p - 1))^k > 1"
zero = Claim(
    "density.setup.density_zero",
    "A biased coin has density 0 almost everywhere, but not everywhere",
    [*FAIR, "0 < p < 1", "p != 1/2"],
    let=tilted,
    states=f"(forall k in 1..oo: {grows}) and {dies}",
    place="Section 2",
)
zero.step("E[log(2*q(Z[1]))] = g < 0")
zero.step("S(k)/k -> g as k -> oo", by="strong-law")
slow, small = "S({0})/{0} < g/2".format, "abs(R(Z[1..oo], {0})) <= exp({0}*g/2)".format
zero.step(f"eventually k: {slow('k')}", by=["only", 1, 2, {"limit.below": {"x[n]": "S(n)/n", "c": "g/2"}}])
with zero.suppose("k in 1..oo"):
    zero.step("0 < R(Z[1..oo], k) = exp(S(k))", by="prod.log")
    zero.step(f"{slow('k')} implies {small('k')}", by=["only", 4])
zero.step(
    f"eventually k: {small('k')}", by=["only", 3, 5, {"limit.eventually": {"A(n)": slow("n"), "B(n)": small("n")}}]
)
zero.step(dies, by=["only", 1, 6, {"squeeze.distance": {"x[n]": "R(Z[1..oo], n)", "y[n]": "exp(n*g/2)", "L": "0"}}])
zero.step(f"forall k in 1..oo: {grows}", by="only")
zero.conclude(by=["only", 7, 8])
zero.note("The paper says that the density is 0, without the words 'almost everywhere'. Its conclusion stands")

# %%
rates = {Point("", "0"): "4/3", Point("", "001"): "(32/27)^(1/3)", Point("", "01"): "sqrt(8/9)", Point("", "1"): "2/3"}
ratios = {x: {m: biased.mass(x.word(m)) / fair().mass(x.word(m)) for m in range(31)} for x in rates}
zero.confirm(
    "The plotted ratios at depth 30, against the powers of their factors per bit",
    agree([ratio[30] for ratio in ratios.values()], [evaluate(f"({rate})^30") for rate in rates.values()], 19),
)
curves(
    {f"$x$ = {x.word(6)}...": ratios[x] for x in rates},
    x="depth $k$",
    y="mass over length",
    log="y",
    description="For the coin with chance 1/3, a cylinder's mass over its length, along four sequences. It grows where"
    " ones are rare, and dies where half the bits or more are ones",
)

# %%
zero

# %% [markdown]
# ## An erratum: one measure up to homeomorphism
#
# Section 2 says that the space has just one measure, up to homeomorphism. We read that generously, as a claim about
# probabilities with no atoms that give every cylinder some mass. They are all alike as *measure spaces*: lay the
# cylinders side by side on $[0, 1]$, each as long as its mass. Read the sequence as a number, which loses only a
# countable set, and stretch $(0, 1)$ over the line to get $V$. That map is then its distribution function $F$, which is
# continuous since there are no atoms, and increasing since no cylinder is empty.

# %%
alike = Claim(
    "density.setup.unique_measure.corrected",
    "A continuous, increasing distribution function carries its law to length",
    ["random(V)", "continuous(F)", "increasing(F)", "forall t: F(t) = P[V <= t]", "0 < r < 1"],
    states="P[F(V) <= r] = r",
    example=["V ~ Normal(0, 1)", {"F(t)": "Phi(t)"}],
    place="Section 2",
)
alike.cite("Intermediate value theorem", "a distribution function runs from 0 to 1", admits="exists s: F(s) = r")
alike.obtain("s", "F(s) = r", by=["only", 1])
alike.step("P[F(V) <= r] = P[V <= s] = r", by=["only", 2])
alike.conclude(why="Any two such laws are isomorphic to length, and so to each other", by=["only", 3])
ends = {m: [0, *accumulate(map(biased.mass, partition(m)))] for m in (3, 6)}
alike.confirm("For the coin with chance 1/3, depth 6 keeps the ends of depth 3", agree(ends[6][::8], ends[3], 100))
alike

# %% [markdown]
# A homeomorphism $h$ has less freedom. Each bit of its value depends on finitely many bits of its argument. So the
# first is 1 on $m$ of the $2^k$ cylinders of some depth, and the fair coin never gives such a set the mass $1/3$. We
# refute the claim for two coins, and do not even ask that $h$ be one-to-one.

# %%
continuous = (
    f"forall j in 1..oo: exists k in 1..oo: forall y[]: forall z[]: y[1..k] = z[1..k] implies h(j, {y}) = h(j, {z})"
)
carries = f"{any_word} P[forall j in 1..n: h(j, Z[1..oo]) = y[j]] = P[B[1..n] = y[1..n]]"
related, two_coins = f"exists function(h): ({continuous}) and {carries}", [*FAIR, "iid(B)", "B[1] ~ Bernoulli(p)"]
unique = Claim(
    "density.setup.unique_measure",
    "Any two probabilities with no atoms and no empty cylinder are related by a homeomorphism",
    [*two_coins, "0 < p < 1"],
    states=related,
    witness=[{"p": "1/3"}, *two_coins],
    place="Section 2",
)
third = "sum(2^(2*i), i, 0, k - 1)"
with unique.suppose("k in 0..oo"):
    unique.step(f"integer({third})", by=["only", "integer.sum", "words.count"])
    unique.step(f"4^k = 3*{third} + 1", why="So 3 divides no power of 2", by=["only", "induction"])
    unique.step("m/2^k != 1/3", given=["integer(m)", "integer(j)", "4^k = 3*j + 1"], by="only")
    unique.step("m/2^k != 1/3", given=["integer(m)"], by=["only", 1, 2, {3: {"j": third}}])
missed = "forall k, m in 0..oo: m/2^k != 1/3"
unique.step(missed, by=["only", 4])
unique.argue(
    "The first bit of `h(Z)` is 1 on `m` cylinders of some depth `k`, so with the probability `m/2^k`."
    " That of `B` is 1 with the probability 1/3",
    admits=f"not {related}",
    given=[missed],
)
unique.step(f"not {related}", by=["only", 5, 6])
unique.refute(
    witness="the fair coin and the coin with chance 1/3",
    severity="slip",
    corrected_by="density.setup.unique_measure.corrected",
    survives="Everything. The sentence before speaks of isomorphism, which is the right word, and nothing uses this"
    " one",
)
unique

# %% [markdown]
# ## An erratum: nesting needs a prefix
#
# Section 3.1 says that a shorter word's cylinder contains a longer word's. Its own reason shows that it means a prefix.

# %%
shorter = ["k in 0..oo", "l in k + 1..oo", "z[1..l] = y[1..l]"]
prefix = Claim(
    "density.open.nesting.corrected",
    "Cylinders are nested along prefixes, and otherwise disjoint",
    shorter,
    states=iff("z[1..k] = x[1..k]", "y[1..k] = x[1..k]"),
    example={"y[j]": 0, "z[j]": 0},
    place="Section 3.1",
)
prefix.step("forall j in 1..l: z[j] = y[j]", why="`z` is any sequence in the cylinder of the longer word")
prefix.step("z[1..k] = y[1..k]")
prefix.conclude(why="It is in that of the shorter word just when that is a prefix")
pairs = [(short, long) for short, long in combinations(words_up_to(3)[1:], 2) if len(short) < len(long)]
members = {word: {word + rest for rest in partition(5 - len(word))} for word in words_up_to(3)}
prefix.confirm(
    "As sets of 5-bit words, the pairs of lengths 1 to 3 overlap wholly or not at all",
    agree(
        [len(members[short] & members[long]) for short, long in pairs],
        [len(members[long]) * contains(short, long) for short, long in pairs],
        digits=100,
    ),
)
prefix.confirm(
    "20 of the 56 pairs are nested", agree([sum(contains(*pair) for pair in pairs), len(pairs)], [20, 56], 100)
)
prefix

# %%
nesting = Claim(
    "density.open.nesting",
    "A shorter word's cylinder contains a longer word's",
    [*map(bits, "xyz"), *shorter],
    states="z[1..k] = x[1..k]",
    witness={"k": 1, "l": 2, "x[j]": 0, "y[j]": 1, "z[j]": 1},
    place="Section 3.1",
)
nesting.step("s[1..k] = t[1..k] implies s[1] = t[1]")
nesting.refute(
    by={1: {"s[j]": "1", "t[j]": "0"}},
    witness="the sequence 111..., which is in [11] and not in [0]",
    severity="slip",
    corrected_by="density.open.nesting.corrected",
    survives="Everything: the paper only ever nests a word in its prefixes",
)
nesting

# %% [markdown]
# ## The generalised Bernoulli measure
#
# Now let bit $i$ have a chance $p_i$ of its own. By (3.2), a bit $b$ there multiplies a word's mass $\rho$ by $q(i,
# b)$.

# %%
general = bernoulli(lambda position: sympy.Symbol(f"p_{position}"))
product = let | {"q(i, b)": "if(b = 1, p[i], 1 - p[i])", "rho(y, n)": "prod(q(i, y[i]), i, 1, n)"}
chances, halves = "forall i in 1..oo: 0 <= p[i] <= 1", "forall i in 1..oo: p[i] = 1/2"
independent = Claim(
    "density.eq3.2",
    "The generalised Bernoulli measure",
    [chances, *word],
    let=product,
    states=f"0 <= {additivity('rho')} and (({halves}) implies rho({x}, k) = 2^(-k))",
    place="equation 3.2",
)
for child, bit in [(u, 0), (v, 1)]:
    independent.step(f"rho({child}, k + 1) = rho({child}, k)*q(k + 1, {bit}) = rho({x}, k)*q(k + 1, {bit})")
independent.step(f"rho({x}, k) >= 0")
independent.step(f"rho({x}, k) = prod(1/2, i, 1, k) = 2^(-k)", given=[halves])
independent.conclude()
independent.confirm(
    "In the package, with six symbolic chances, each word to depth 5 over the sum of its children",
    agree(
        [
            sympy.cancel(general.mass(w) / (general.mass(w + "0") + general.mass(w + "1")).factor())
            for w in words_up_to(5)
        ],
        [1] * 63,
        100,
    ),
)
independent

# %% [markdown]
# The paper offers this measure as the reference $\lambda$ for any $0 \le p_i \le 1$. But Section 4 divides by the mass
# of each cylinder, and Section 2 forbids atoms. Each of those rules out some chances. For an atom, take
# $p_i = 1/(i+1)^2$, so that a first 1 gets ever less likely. Then $o = 000\ldots$ has the mass $1/2$.

# %%
fading = bernoulli(lambda position: 1 / (position + 1) ** 2)
strict, rare = "forall i in 1..oo: 0 < p[i] < 1", "forall i in 1..oo: p[i] = 1/(i + 1)^2"
empty, atom = f"p[k] = 1 - x[k] implies rho({x}, k) = 0", "rho(o[1..oo], n) -> 1/2 as n -> oo"
admissible = Claim(
    "density.eq3.2.range",
    "Not every choice of chances gives a reference measure",
    [chances, *word, "k >= 1"],
    let=product | {"o[j]": "0"},
    states=f"(({strict}) implies rho({x}, k) > 0) and ({empty}) and (({rare}) implies {atom})",
    place="equation 3.2",
)
admissible.step(f"rho({x}, k) > 0", given=[strict], by=["only", "prod.log"])
admissible.step(f"rho({x}, k) = rho({x}, k - 1)*q(k, x[k])", by=["only", "prod.last"])
admissible.step(empty, why="So a chance of 0 or 1 empties a cylinder", by=["only", 2])
with admissible.suppose(rare):
    admissible.step("rho(o[1..oo], n) = (n + 2)/(2*(n + 1))", given=["n in 0..oo"], by=["only", "induction"])
    closed = {"x[n]": "rho(o[1..oo], n)", "y[n]": "(n + 2)/(2*(n + 1))", "L": "1/2"}
    admissible.step(atom, by=["only", 4, {"limit.equal": closed}])
admissible.conclude(by=["only", 1, 3, 5])
admissible.confirm(
    "The masses of 1 to 40 zeros",
    agree([fading.mass("0" * m) for m in range(1, 41)], [f"{m + 2}/{2 * m + 2}" for m in range(1, 41)], 100),
)
admissible.note("Section 2 calls the lack of atoms important for consistency. No proof in the paper uses it")
admissible

# %% [markdown]
# ## The two metrics
#
# If two sequences first differ at position $n$, their distance is $D(n)$, which is $1/n$ for $d_1$ and $2^{-n}$ for
# $d_2$. All that matters is that $D$ is positive and falls. So the distance is also the largest $D(j)$ at any position
# where they differ, a formula that gives 0 if there is none.

# %%
gap = "indicator({}[j] != {}[j])*D(j)".format
let |= {"d(y, z)": f"sup({gap('y', 'z')}, j, j in 1..oo)"}
falling = ["function(D)", "forall m, n: 1 <= m <= n implies D(m) >= D(n)", "forall n >= 1: D(n) > 0"]
d_xy, d_xz, d_yz, halving = f"d({x}, {y})", f"d({x}, {z})", f"d({y}, {z})", {"D(t)": "1/2^t"}
far = f"{d_xy} >= 0 and (forall n in 1..oo: x[n] != y[n] implies {d_xy} >= D(n))"
bounds = Claim(
    "density.metric.bounds",
    "Sequences are near just when they start alike",
    falling,
    let=let,
    states=f"{far} and forall k in 0..oo: x[1..k] = y[1..k] implies {d_xy} <= D(k + 1)",
    example=halving,
)
terms = {"f(j)": gap("x", "y"), "C(j)": "j in 1..oo"}
bounds.step(f"forall j in 1..oo: 0 <= {gap('x', 'y')} <= D(1)")
bounds.step(f"{d_xy} <= D(1)", by="sup.least")
bounds.step(f"{gap('x', 'y')} <= {d_xy}", given=["j in 1..oo"], by=["only", 2, {"sup.upper": terms | {"x": "j"}}])
bounds.step(far, by=["only", {3: [{"j": "1"}, {}]}])
with bounds.suppose("k in 0..oo", "x[1..k] = y[1..k]"):
    bounds.step("j <= k implies x[j] = y[j]", given=["j in 1..oo"], by="only")
    bounds.step("j > k implies 0 < D(j) <= D(k + 1)", given=["j in 1..oo"], by="only")
    bounds.step(f"{gap('x', 'y')} <= D(k + 1)", given=["j in 1..oo"], by=["only", 5, 6])
    bounds.step(f"{d_xy} <= D(k + 1)", by=["only", 7, "sup.least"])
bounds.conclude(by=["only", 4, 8])
bounds

# %% [markdown]
# So $d$ is an ultrametric, and its closed ball of any radius $r$ is a cylinder, of the first depth $k$ with
# $D(k + 1) \le r$. The last part of the statement is the paper's definition.

# %%
radius = ["k in 0..oo", "r >= D(k + 1)", "k = 0 or r < D(k)"]
triangle, symmetry, separation, ball, printed = properties = [
    f"{d_xz} <= max({d_xy}, {d_yz})",
    f"{d_xy} = d({y}, {x})",
    iff(f"{d_xy} = 0", f"{x} = {y}"),
    iff(f"{d_xy} <= r", "x[1..k] = y[1..k]"),
    f"(x[1..k] = y[1..k] and x[k + 1] != y[k + 1] implies {d_xy} = D(k + 1))",
]
ultra = Claim(
    "density.metric",
    "An ultrametric whose balls are the cylinders",
    [*falling, *radius],
    let=let,
    states=" and ".join(properties),
    example=halving,
    uses=["density.metric.bounds"],
)
at_yz = {bounds: {"x[j]": "y[j]", "y[j]": "z[j]"}}
ultra.step(f"forall j in 1..oo: {gap('x', 'y')} <= {d_xy}", by=["only", bounds])
ultra.step(f"forall j in 1..oo: {gap('y', 'z')} <= {d_yz}", by=["only", at_yz])
with ultra.suppose(f"{d_xy} <= M", f"{d_yz} <= M"):
    ultra.step(f"forall j in 1..oo: {gap('x', 'z')} <= M", by=["only", 1, 2])
    ultra.step(f"{d_xz} <= M", by=["only", 3, "sup.least"])
ultra.step(triangle, by=["only", bounds, at_yz, {4: {"M": f"max({d_xy}, {d_yz})"}}])
ultra.step(symmetry, by=["only", bounds])
ultra.step("forall j in 1..oo: x[j] = y[j]", given=[f"{d_xy} = 0"], by=["only", 1])
ultra.step(f"{x} = {y}", given=[f"{d_xy} = 0"], by=["only", 7])
ultra.step(f"{d_xy} = 0", given=[f"{x} = {y}"], by=["only", bounds, "sup.least"])
ultra.step(separation, by=["only", bounds, 8, 9])
ultra.step("D(j) >= D(k) > r", given=["j in 1..k"], by="only")
ultra.step("x[j] = y[j]", given=["j in 1..k", f"{d_xy} <= r"], by=["only", 11, bounds])
ultra.step(ball, by=["only", 12, bounds])
ultra.step(printed, by=["only", bounds])
ultra

# %%
under_d1, under_d2 = let | {"D(n)": d1.at(sympy.Max(n, 1))}, let | {"D(n)": d2.at(n)}
metric = {"given": radius, "states": " and ".join(properties), "uses": ["density.metric"]}
first = Claim("density.eq3.3", "The first metric", let=under_d1, place="equation 3.3", **metric)
second = Claim("density.eq3.4", "The second metric", let=under_d2, place="equation 3.4", **metric)
points = [Point(start, "01") for start in partition(3)]
for claim, d in [(first, d1), (second, d2)]:
    claim.conclude(by=["only", {ultra: {"D(t)": "D(t)"}}])
    sides = [sorted(d(*side) for side in combinations(corners, 2)) for corners in combinations(points, 3)]
    claim.confirm("A triangle's two longest sides are equal", agree([t[1] for t in sides], [t[2] for t in sides], 100))
    claim.note("The definition leaves out equal sequences, whose distance must be 0")
first

# %%
second

# %% [markdown]
# ## Three errata: the diameters are off by one
#
# Two sequences in $[010]$ share three bits, so the first place where they can differ is the *fourth*. The diameters are
# $1/4$ and $1/16$, where the paper has $1/3$ and $1/8$. **This is harmless.** The paper only needs them to tend to 0.

# %%
inside = f"({bits('y')}) and ({bits('z')}) and y[1..k] = x[1..k] and z[1..k] = x[1..k]"
apart = f"exists y[]: exists z[]: {inside} and {{}} = {d_yz}".format
for names in (let, under_d1, under_d2):
    names["diam(x, k)"] = f"sup(t, t, {apart('t')})"
across = Claim(
    "density.diam",
    "A cylinder's diameter is the distance between its children",
    [*falling, *word],
    let=let,
    states=f"diam({x}, k) = D(k + 1)",
    example=halving,
    uses=["density.metric.bounds"],
)
across.step(f"{d_yz} <= D(k + 1)", given=[inside], why="Two of its points share `k` bits", by=["only", at_yz])
across.step(f"({bits('u')}) and ({bits('v')}) and u[1..k] = x[1..k] and v[1..k] = x[1..k]", by="only")
across.step(
    f"D(k + 1) = d({u}, {v})",
    by=["only", 2, {1: {"y[j]": "u[j]", "z[j]": "v[j]"}}, {bounds: {"x[j]": "u[j]", "y[j]": "v[j]"}}],
)
across.step(apart("D(k + 1)"), by=["only", 2, 3])
across.step(f"exists t: ({apart('t')}) and t = D(k + 1)", by=["only", 4])
across.step("t <= D(k + 1)", given=[apart("t")], by=["only", 1])
across.step(f"{d_yz} >= 0", by=["only", at_yz])
across.step(f"forall t: ({apart('t')}) implies t <= D(k + 1)", by=["only", 7, 6])
across.conclude(by=["only", 5, 8, {"sup.attained": {"f(t)": "t", "M": "D(k + 1)", "C(t)": apart("t")}}])
across

# %%
true = {d1: "1/(k + 1)", d2: "2^(-(k + 1))"}
common = {"given": word, "place": "Section 3.3", "uses": ["density.diam"]}
wide = Claim(
    "density.diam.d1.corrected", "The first diameter", let=under_d1, states=f"diam({x}, k) = {true[d1]}", **common
)
narrow = Claim(
    "density.diam.d2.corrected", "The second diameter", let=under_d2, states=f"diam({x}, k) = {true[d2]}", **common
)
for claim, (d, diameter) in zip((wide, narrow), true.items(), strict=True):
    claim.conclude(by=["only", {across: {"D(t)": "D(t)"}}])
    cells = {word: [Point(word + rest, "0") for rest in partition(2)] for word in words_up_to(4)}
    farthest = [max(d(x, y) for x, y in combinations(cell, 2)) for cell in cells.values()]
    claim.confirm(
        "The farthest of four points, and the package's diameter, in each cylinder to depth 4",
        agree([farthest, map(d.diameter, cells)], [[evaluate(diameter, {"k": len(w)}) for w in cells]] * 2, 19),
    )
wide

# %%
narrow

# %%
at_010 = {"k": 3, "x[j]": "indicator(j = 2)"}
slip = {"witness": "[010]", "severity": "slip", "survives": "Everything: the diameters still tend to 0"}
printed_1 = Claim(
    "density.diam.d1",
    "The printed first diameter",
    [*word, "k >= 1"],
    let=under_d1,
    states=f"diam({x}, k) = 1/k",
    witness=at_010,
    place="Section 3.3",
    uses=["density.diam.d1.corrected"],
)
printed_1.step(f"diam({x}, k) = 1/4", by=["only", {wide: at_010}])
printed_1.refute(corrected_by="density.diam.d1.corrected", **slip)
printed_1

# %%
printed_2 = Claim(
    "density.diam.d2",
    "The printed second diameter",
    word,
    let=under_d2,
    states=f"diam({x}, k) = 1/2^k",
    witness=at_010,
    place="Section 3.3",
    uses=["density.diam.d2.corrected"],
)
printed_2.step(f"diam({x}, k) = 1/16", by=["only", {narrow: at_010}])
printed_2.refute(corrected_by="density.diam.d2.corrected", same_fault_as="density.diam.d1", **slip)
printed_2

# %% [markdown]
# So the Lebesgue measure of a cylinder is twice its second diameter, and not equal to it.

# %%
both = {
    "let": under_d2,
    "place": "Section 3.3",
    "uses": ["density.diam.d2.corrected", "density.setup.lebesgue_cylinder"],
}
twice = Claim(
    "density.diam.lebesgue.corrected",
    "The Lebesgue measure is twice the second diameter",
    [*FAIR, *word],
    states=f"lambda({x}, k) = 2*diam({x}, k)",
    **both,
)
twice.conclude(why="So the second diameter meets (3.1), as the paper means to say", by=["only", cylinder, narrow])
twice

# %%
equal = Claim(
    "density.diam.lebesgue",
    "The Lebesgue measure is the second diameter",
    [*FAIR, *word],
    states=f"lambda({x}, k) = diam({x}, k)",
    witness=[at_010, *FAIR],
    **both,
)
equal.step(f"lambda({x}, k) = 1/8 and diam({x}, k) = 1/16", by=["only", {cylinder: at_010, narrow: at_010}])
equal.refute(
    witness="[010]",
    severity="slip",
    corrected_by="density.diam.lebesgue.corrected",
    same_fault_as="density.diam.d1",
    survives="Everything: the two are proportional, and the estimator uses only the measure",
)
equal

# %% [markdown]
# The paper's point in all this is that a diameter need not be a measure. That stands, with either formula.

# %%
pitfall = Claim(
    "density.diam.d1_not_additive",
    "The first diameter fails (3.1)",
    [*word, "k >= 1"],
    let=under_d1,
    states=f"diam({x}, k) < diam({u}, k + 1) + diam({v}, k + 1)",
    place="Section 3.3",
    uses=["density.diam.d1.corrected"],
)
pitfall.step("1/k < 2/(k + 1)", given=["k >= 2"], why="With the printed diameter, from depth 2", by="only")
pitfall.conclude(why="With the true one, the children outweigh the word from depth 1", by=["only", {wide: family}])
pitfall

# %% [markdown]
# ## Beyond the paper: Markov chains
#
# The bits need not be independent. Let a 1 have chance $p_0$ after a 0, $p_1$ after a 1, and $t$ at the start. From the
# package come the factor $q(e, b)$ for a bit $b$ after a bit $e$, and $q_1(b)$ for the first bit.


# %%
chain = markov(*sympy.symbols("p_0 p_1 t"))
masses = let | {"q(e, b)": chain.rule(n).factor(b, e), "q_1(b)": chain.rule(1).factor(b)}
masses["rho(y, n)"] = "q_1(y[1])*prod(q(y[i - 1], y[i]), i, 2, n)"
open_chances = "0 < p_0 < 1 and 0 < p_1 < 1 and 0 < t < 1"
chained = Claim(
    "density.ext.markov",
    "A Markov chain meets (3.1)",
    [*word, "k >= 1"],
    let=masses,
    states=f"q_1(0) + q_1(1) = 1 and {additivity('rho')} and ({open_chances} implies rho({x}, k) > 0)",
)
with chained.suppose("forall i in 1..k: y[i] = x[i]"):
    chained.step("prod(q(y[i - 1], y[i]), i, 2, k) = prod(q(x[i - 1], x[i]), i, 2, k)", by=["only", "prod.equal"])
    last = {"prod.last": {"f(i)": "q(y[i - 1], y[i])", "a": "2", "b": "k + 1"}}
    chained.step(f"rho({y}, k + 1) = rho({x}, k)*q(x[k], y[k + 1])", by=["only", 1, last])
chained.step(f"q_1(0) + q_1(1) = 1 and {additivity('rho')}", by=["only", {2: [{"y[j]": "u[j]"}, {"y[j]": "v[j]"}]}])
with chained.suppose(open_chances):
    chained.step("q_1(b) > 0 and q(e, b) > 0", given=["b = 0 or b = 1", "e = 0 or e = 1"], by="only")
    chained.step("q(x[i - 1], x[i]) > 0", given=["i in 2..k"], by=["only", {4: {"e": "x[i - 1]", "b": "x[i]"}}])
    chained.step(f"rho({x}, k) > 0", by=["only", 5, {4: {"e": "0", "b": "x[1]"}}, "prod.log"])
chained.conclude(by=["only", 3, 6])
sticky = markov("1/4", "1/2")
chained.confirm(
    "The chain that is drawn below, in 24ths",
    agree([24 * sticky.mass(w) for w in partition(3)], [9, 3, 2, 2, 3, 1, 2, 2], 100),
)
chained

# %% [markdown]
# ## Beyond the paper: Hausdorff measures
#
# The paper names Hausdorff measure as another possible reference. On the whole space it gives nothing new. Under $d_2$,
# any set of two or more points lies in a cylinder of the same diameter, so covers by cylinders suffice. Let the $i$-th
# have the depth $k_i$ and the bits $c_{i, j}$. Their diameters add up to at least $1/2$, and a partition attains that.

# %%
cover = [
    "forall i in 1..oo: k[i] in 0..oo",
    "forall i, j in 1..oo: c[i, j] = 0 or c[i, j] = 1",
    "exists i in 1..oo: Z[1..k[i]] = c[i, 1..k[i]]",
    "defined(total)",
]
whole_space = Claim(
    "density.hausdorff.choice",
    "The whole space has the Hausdorff measure `1/2`",
    [*FAIR, *cover, "n in 0..oo"],
    let={"D(n)": d2.at(n), "total": "sum(D(k[i] + 1), i, 1, oo)"},
    states="total >= 1/2 = sum(D(n + 1), w, words(n))",
    example={"k[i]": "i - 1", "c[i, j]": 0},
    place="Section 3.2",
    uses=["density.setup.lebesgue_cylinder"],
)
mass = "P[Z[1..k[i]] = c[i, 1..k[i]]]"
whole_space.step(
    f"{mass} = 2*D(k[i] + 1)", given=["i in 1..oo"], by=["only", {cylinder: {"x[j]": "c[i, j]", "k": "k[i]"}}]
)
whole_space.step(f"sum({mass}, i, 1, oo) = sum(2*D(k[i] + 1), i, 1, oo) = 2*total", by=["only", 1])
whole_space.cite("Countable subadditivity", "the cylinders cover the space", admits=f"sum({mass}, i, 1, oo) >= 1")
whole_space.conclude(by=["only", 2, 3])
whole_space

# %% [markdown]
# A new measure needs a thinner set. Take $K$, the sequences in which no two ones are adjacent. It is made of $0K$ and
# $10K$, copies of itself at scales $1/2$ and $1/4$. So its dimension $D$ should solve $2^{-D} + 4^{-D} = 1$, which
# makes $2^D$ the golden ratio $\gamma$. We show that a word of $k$ bits that ends in $e$ has mass
# $\gamma^{-(k + e)}$. After a 1 a 0 is forced, so that is the $D$-th power of twice its diameter in $K$. By the mass
# distribution principle, which we do not check, it is then the Hausdorff measure of $K$, scaled to mass 1.

# %%
golden = golden_mean()
ones = {"p_0": golden.rule(n).factor(1, 0), "p_1": golden.rule(n).factor(1, 1), "t": golden.rule(1).factor(1)}
scaling = f"rho({x}, k) = gamma^(-(k + x[k])) = (2^(-(k + x[k])))^D"
hausdorff = Claim(
    "density.ext.hausdorff",
    "The sequences without 11 carry a measure that scales with the dimension `D`",
    [*word, "k >= 1", "forall j in 1..oo: x[j]*x[j + 1] = 0"],
    let=masses | ones | {"gamma": "(1 + sqrt(5))/2", "D": "log(gamma)/log(2)"},
    states=f"q(1, 1) = 0 and {additivity('rho')} and {scaling}",
    example={"x[j]": 0},
    uses=["density.ext.markov"],
)
hausdorff.step(f"q(1, 1) = 0 and {additivity('rho')}", by=["only", {chained: {name: name for name in ones}}])
factors = "q_1(b) = gamma^(-1 - b) and q(e, b) = gamma^(e - 1 - b)"
for pair in ("00", "01", "10"):
    hausdorff.step(factors, given=[f"e = {pair[0]}", f"b = {pair[1]}"], by="only")
hausdorff.step(factors, given=["e = 0 or e = 1", "b = 0 or b = 1", "e*b = 0"], by=["only", 2, 3, 4])
telescoped = "sum(y[i - 1] - 1 - y[i], i, 2, n) = y[1] + 1 - n - y[n]"
hausdorff.step(telescoped, given=["n in 1..oo"], why="The exponents telescope", by=["only", "induction"])
hausdorff.argue("Multiply the factors", admits=f"rho({x}, k) = gamma^(-(k + x[k]))")
hausdorff.step("gamma^(-m) = (2^(-m))^D", by="only")
hausdorff.step("gamma^(-(k + x[k])) = (2^(-(k + x[k])))^D", by=["only", {8: {"m": "k + x[k]"}}])
live = [word for word in words[1:] if "11" not in word]
hausdorff.confirm(
    "Each word to depth 6",
    agree(
        [golden.mass(word).evalf(30) for word in words[1:]],
        [evaluate(f"((1 + sqrt(5))/2)^(-{len(w) + int(w[-1])})") if w in live else 0 for w in words[1:]],
        digits=19,
    ),
)
hausdorff

# %%
tree(
    {
        "A Markov chain: a 1 has chance 1/4 after a 0, and 1/2 after a 1": {w: sticky.mass(w) for w in words_up_to(3)},
        "Hausdorff measure on the sequences without 11": {w: golden.mass(w) for w in words_up_to(3)},
    },
    "Two measures whose bits depend on the bit before. A dotted branch has no mass",
)

# %% [markdown]
# The second measure has empty cylinders, so it can be the reference only for data that avoid them.
#
# Next: [Theorem 1](02_theorem_1.ipynb).
