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
# The package defines a measure by the chance of each next bit. Below, $\rho(k, s)$ is the mass that it derives for a
# word of $k$ bits with $s$ ones, and $w(i, b)$ is what a bit $b$ at position $i$ adds to a binary expansion.

# %%
from itertools import accumulate, combinations

import sympy

from binseq_sym import Claim, agree, evaluate
from binseq_sym.density.cylinders import Point, contains, d1, d2, digit, expansion, partition, words_up_to
from binseq_sym.density.measures import bernoulli, fair, golden_mean, markov
from binseq_sym.plots import curves
from binseq_sym.plots.cylinders import tree

b, e, i, k, n, p, s = sympy.symbols("b e i k n p s")
depth = ["integer(k)", "k >= 0"]
counts = [*depth, "integer(s)", "0 <= s <= k"]
let = {"w(i, b)": digit(i, b), "ell(k)": "sum(w(i, 1), i, k + 1, oo)", "rho(k, s)": fair().mass_by_count(k, s)}
words = words_up_to(6)

# %% [markdown]
# ## A case by hand
#
# Toss a coin that shows 1 with chance $1/3$. The cylinder $[01]$ has mass $\frac23 \cdot \frac13 = \frac29$. It is made
# of $[010]$ and $[011]$, with masses $\frac4{27}$ and $\frac2{27}$, which add up to $\frac29$. That is all there is to
# the paper's condition (3.1): in the tree of cylinders, each node weighs as much as its two children.
#
# Conversely, any weights that add up in this way come from a measure.

# %%
biased = bernoulli("1/3")
extension = Claim(
    "density.eq3.1",
    "Additive weights on words give a measure",
    assume="The empty word has weight 1. Each word's weight is the sum of its two children's, and is not negative",
    place="equation 3.1",
)
extension.step(
    "0 <= m_0 <= m and 0 <= m_1 <= m",
    given=["m = m_0 + m_1", "m_0 >= 0", "m_1 >= 0"],
    why="A word of weight `m` has children of weights `m_0` and `m_1`, so the weights lie in [0, 1]",
)
extension.argue("Summing out the last bit turns the weights at each depth into those at the depth before")
extension.cite(
    "Kolmogorov's extension theorem",
    "such consistent laws on the finite words are the cylinder masses of exactly one Borel probability",
)
extension.argue("So weights that meet (3.1), from a total of 1, are the cylinder masses of exactly one probability")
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
# Read a sequence as the binary number $0.x_1 x_2 \ldots$. A cylinder of depth $k$ then covers an interval, whose length
# $\ell(k)$ is what the later bits can add. Every number has an expansion, and $1/2$ has two.

# %%
length, greedy = "2^(-k)", {"R(r)": "r - w(k + 1, if(r < w(k + 1, 1), 0, 1))"}
onto = Claim(
    "density.setup.expansion",
    "Binary expansion is onto, but not one-to-one",
    depth,
    let=let | greedy,
    place="Section 2",
)
onto.step(f"w(i, b) = b/2^i and ell(k) = {length} and ell(0) = 1", why="So every expansion lies in [0, 1]")
onto.step(
    f"0 <= R(r) <= R({length}) = ell(k + 1)",
    given=[f"0 <= r <= {length}"],
    why="If `r` of a number is left after `k` bits, take a 1 next whenever it fits. That leaves `R(r)`",
)
onto.step(f"limit({length}, k, oo) = 0", why="So what is left vanishes")
onto.step("w(k + 1, 0) + ell(k + 1) = w(k + 1, 1)", why="After any word, 0111... adds as much as 1000...")
onto.argue("Binary expansion maps the sequences onto [0, 1], and maps two of them to each dyadic number inside it")
known = {Point("0", "1"): "1/2", Point("1", "0"): "1/2", Point("", "01"): "1/3", Point("", "101"): "5/7"}
onto.confirm("0111..., 1000..., 0101... and 101101...", agree([x.expansion for x in known], list(known.values()), 100))
onto

# %% [markdown]
# ## The fair coin
#
# The paper calls the fair coin's measure Lebesgue's, because each cylinder weighs as much as its interval is long.

# %%
cylinder = Claim(
    "density.setup.lebesgue_cylinder", "The fair coin's mass of a cylinder", counts, let=let, place="Section 2"
)
cylinder.step("rho(k, s) = 2^(-k)", why="Whatever the number `s` of ones")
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
additive = Claim("density.eq3.1.lebesgue", "The fair coin meets (3.1)", counts, let=let, place="equation 3.1")
additive.step("rho(0, 0) = 1")
additive.step("rho(k, s) = rho(k + 1, s) + rho(k + 1, s + 1)", why="A word's children end in a 0 and in a 1")
additive

# %%
one = Claim("density.setup.density_one", "The fair coin has density 1 everywhere", counts, let=let, place="Section 2")
one.step("rho(k, s)/ell(k) = 1", why="Mass over length, for any cylinder")
one.argue("The fair coin's density, the limit of mass over length along a sequence's cylinders, is 1 everywhere")
lengths = [Point(word, "1").expansion - expansion(word) for word in words]
one.confirm("Each word to depth 6", agree([fair().mass(word) for word in words], lengths, 100))
one

# %% [markdown]
# ## A biased coin
#
# With chance $p$ of a 1, call the mass $\beta(k, s)$, and its ratio to length $R(k, s)$. The ratio grows or dies
# exponentially, at a rate $g$ that depends on the share of ones. The paper says that the density is 0. That is so
# wherever half the bits are ones, which is almost everywhere, but not everywhere.

# %%
zero = Claim(
    "density.setup.density_zero",
    "A biased coin has density 0 almost everywhere, but not everywhere",
    ["0 < p < 1", "p != 1/2"],
    let=let
    | {
        "beta(k, s)": bernoulli(p).mass_by_count(k, s),
        "R(k, s)": "beta(k, s)/rho(k, s)",
        "g(u)": "u*log(2*p) + (1 - u)*log(2*(1 - p))",
    },
    place="Section 2",
    uses=["density.setup.density_one"],
)
zero.step("log(R(k, s)) = k*g(s/k)", given=["k >= 1"])
zero.step("exp(2*g(1/2)) = 4*p*(1 - p) < 1", why="The rate is negative when half the bits are ones")
zero.step("g(p) > 0", given=["p < 1/2"], why="It is positive when a share `p` are")
zero.step("g(p) > 0", given=["p > 1/2"])
zero.step("max(g(0), g(1)) = log(1 + abs(2*p - 1)) > 0", why="And at one of 000... and 111...")
zero.cite("Strong law of large numbers", "under a coin, the share of ones tends to its chance almost surely")
zero.argue(
    "A biased coin's density is 0 at almost every sequence of fair tosses. It is infinite at 000... or at"
    " 111..., and at almost every sequence of its own tosses: the two coins are singular"
)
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
# cylinders side by side on $[0, 1]$, each as long as its mass.

# %%
alike = Claim(
    "density.setup.unique_measure.corrected",
    "Probabilities with no atoms are isomorphic",
    ["0 < p < 1", "m > 0"],
    assume="A probability with no atoms, in which each cylinder has positive mass",
    let={"q(b)": bernoulli(p).rule(n).factor(b)},
    place="Section 2",
)
alike.step(
    "a < a + m*q(0) < a + m*q(0) + m*q(1) = a + m",
    why="Give a word of mass `m` the interval from `a`. If its next bit has chance `p`, its children's intervals"
    " tile it",
)
alike.argue("With no atoms, the intervals along a sequence shrink to a point, and only their ends are reached twice")
alike.argue(
    "So off a countable set the measure is carried one-to-one to length on [0, 1]. Any two probabilities with no atoms"
    " and no empty cylinder are therefore isomorphic off null sets"
)
ends = {m: [0, *accumulate(map(biased.mass, partition(m)))] for m in (3, 6)}
alike.confirm("For the coin with chance 1/3, depth 6 keeps the ends of depth 3", agree(ends[6][::8], ends[3], 100))
alike

# %% [markdown]
# A homeomorphism has less freedom. It must take the cylinder $[1]$ to a set that is both open and closed, and so is
# made of $m$ of the $N = 2^k$ cylinders of some depth. The fair coin never gives such a set the mass $1/3$.

# %%
unique = Claim(
    "density.setup.unique_measure",
    "Any two probabilities with no atoms and no empty cylinder are related by a homeomorphism",
    ["integer(m)", "integer(j)", "j >= 0", "integer(r)", "1 <= r <= 2"],
    let=let | {"beta(k, s)": biased.mass_by_count(k, s), "N": "3*j + r", "u": biased.mass("0")},
    place="Section 2",
    uses=["density.setup.lebesgue_cylinder"],
)
unique.step(
    "0 < beta(k, s) <= u^k and 0 < rho(k, s) <= u^k and limit(u^t, t, oo) = 0",
    given=["0 <= s <= k"],
    why="Both coins give each cylinder some mass, and have no atoms",
)
unique.step("2*N = if(r < 2, 3*(2*j) + 2, 3*(2*j + 1) + 1)", why="From 1 on, doubling keeps the form of `N`")
unique.cite("Compactness", "a set that is open and closed is a union of `m` cylinders of one depth, of fair mass `m/N`")
unique.step("m/N != beta(1, 1)", why="For any `m` and any depth, this misses the biased coin's mass of [1]")
unique.refute(
    "m/N = beta(1, 1)",
    at={"m": 1, "j": 1, "r": 1},
    witness="the fair coin and the coin with chance 1/3, which differ on [1] and any image of it, such as [11]",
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
# One fact settles this and the metrics too: if $x$ and $y$ first differ at position $m$, and $y$ and $z$ at $n$, then
# $x$ and $z$ agree before $\min(m, n)$, and differ there unless $m = n$.

# %%
prefix = Claim(
    "density.open.nesting.corrected",
    "Cylinders are nested along prefixes, and otherwise disjoint",
    ["0 <= k <= l < n"],
    assume="Two words have lengths `k <= l`, and first differ at `m`; if the shorter is a prefix, take any `m > k`. A"
    " sequence starts with the longer word, so it first leaves it at some `n > l`",
    place="Section 3.1",
)
prefix.step("min(m, n) > k", given=["m > k"], why="If the shorter word is a prefix, the sequence starts with it")
prefix.step("min(m, n) <= k and m != n", given=["m <= k"], why="If not, the sequence differs from it within `k` bits")
prefix.argue("A word's cylinder contains those of its extensions, and misses that of every other word at least as long")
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
sure = bernoulli(lambda position: sympy.Symbol(f"x_{position}"))
nesting = Claim(
    "density.open.nesting",
    "A shorter word's cylinder contains a longer word's",
    ["integer(x_1)", "0 <= x_1 <= 1", "integer(x_2)", "0 <= x_2 <= 1"],
    let={"I_11": sure.mass("11"), "I_0": sure.mass("0")},
    place="Section 3.1",
)
nesting.step("I_11 = x_1*x_2 and I_0 = 1 - x_1", why="The indicators of [11] and of [0], at a sequence `x`")
nesting.argue("If [11] lay in [0], the first would never exceed the second")
nesting.refute(
    "I_11 <= I_0",
    at={"x_1": 1, "x_2": 1},
    witness="the indicators of [11] and of [0]",
    severity="slip",
    corrected_by="density.open.nesting.corrected",
    survives="Everything: the paper only ever nests a word in its prefixes",
)
nesting

# %% [markdown]
# ## The generalised Bernoulli measure
#
# Now let bit $i$ have a chance $p_i$ of its own. The package multiplies a word's mass $m$ by $q(b)$ when it adds a bit
# $b$ at position $n$.

# %%
general = bernoulli(lambda position: sympy.Symbol(f"p_{position}"))
next_bit = {"q(b)": general.rule(n).factor(b)}
independent = Claim(
    "density.eq3.2",
    "The generalised Bernoulli measure",
    ["0 <= p_n <= 1", "m >= 0"],
    let=let | next_bit | {"lambda_0110": general.mass("0110")},
    place="equation 3.2",
    uses=["density.eq3.1"],
)
independent.step("q(1) = p_n and q(0) = 1 - p_n", why="The factors are those of (3.2)")
independent.step("lambda_0110 = (1 - p_1)*p_2*p_3*(1 - p_4)", why="For example")
independent.step("m*q(0) + m*q(1) = m and m*q(0) >= 0 and m*q(1) >= 0", why="This is (3.1), at any position `n`")
independent.step("rho(k, s)*q(b) = rho(k + 1, s + b)", given=["p_n = 1/2"], why="With fair bits, by induction on `k`")
independent.argue("So (3.2) meets (3.1) for any chances, and is the Lebesgue measure if each is 1/2")
independent.confirm(
    "With six symbolic chances, each word to depth 5 over the sum of its children",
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
# $p_i = 1/(i+1)^2$, so that a first 1 gets ever less likely.

# %%
fading = bernoulli(lambda position: 1 / (position + 1) ** 2)
admissible = Claim(
    "density.eq3.2.range",
    "Not every choice of chances gives a reference measure",
    ["0 <= p_n <= 1"],
    let=next_bit | {"z(n)": fading.rule(n).factor(0), "A(k)": "(k + 2)/(2*(k + 1))"},
    place="equation 3.2",
    uses=["density.eq3.2"],
)
admissible.step("min(q(0), q(1)) = 0", given=["integer(p_n)"], why="A chance of 0 or 1 leaves a cylinder with no mass")
admissible.step("min(q(0), q(1)) > 0", given=["0 < p_n < 1"], why="No other chance does")
admissible.step("0 < 1 - z(n) = 1/(n + 1)^2 < 1", given=["n >= 1"], why="In the example, `z(n)` is the chance of a 0")
admissible.step("A(0) = 1 and A(n) = A(n - 1)*z(n)", given=["n >= 1"], why="So `k` zeros have mass `A(k)`")
admissible.step("limit(A(k), k, oo) = 1/2")
admissible.argue(
    "Every cylinder has positive mass exactly when each `0 < p_i < 1`. Even then there can be an atom: with"
    " `p_i = 1/(i + 1)^2`, the sequence 000... has mass 1/2"
)
admissible.confirm(
    "The masses of 1 to 40 zeros",
    agree([fading.mass("0" * m) for m in range(1, 41)], [f"{m + 2}/{2 * m + 2}" for m in range(1, 41)], 100),
)
admissible.note("Section 2 calls the lack of atoms important for consistency. No proof in the paper uses it")
admissible

# %% [markdown]
# ## The two metrics
#
# If two sequences first differ at position $n$, their distance is $d_1 = 1/n$ or $d_2 = 2^{-n}$. The same steps serve
# for both, since all that matters is that the distance falls to 0 as $n$ grows.

# %%
first = Claim("density.eq3.3", "The first metric", let={"d(n)": d1.at(n)}, place="equation 3.3")
second = Claim("density.eq3.4", "The second metric", let={"d(n)": d2.at(n)}, place="equation 3.4")
points = [Point(word, "01") for word in partition(3)]
for claim, d, printed in [(first, d1, "1/n"), (second, d2, "1/2^n")]:
    claim.step(f"d(n) = {printed} > 0", given=["n >= 1"], why="Two sequences that first differ at `n`, in either order")
    claim.step(
        "d(l) <= max(d(m), d(n))",
        given=["m >= 1", "n >= 1", "l >= min(m, n)"],
        why="If two sides of a triangle first differ at `m` and `n`, the third does so at some `l >= min(m, n)`",
    )
    claim.step(
        "d(n) <= d(k + 1) < d(m)", given=["1 <= m <= k", "n >= k + 1"], why="Sharing `k` bits is being this near"
    )
    claim.step("limit(d(n), n, oo) = 0", why="So each ball is the closed ball of some radius `d(k + 1)`")
    claim.argue(f"So `{printed}` gives an ultrametric, whose balls are the cylinders, about any of their points")
    sides = [sorted(d(x, y) for x, y in combinations(triangle, 2)) for triangle in combinations(points, 3)]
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
#
# At depth $k$, we write $D_1$ and $D_2$ for the diameters, and $P_1$ and $P_2$ for what the paper prints.

# %%
let |= {"d_1(n)": d1.at(n), "d_2(n)": d2.at(n), "D_1(k)": "d_1(k + 1)", "D_2(k)": "d_2(k + 1)"}
let |= {"P_1(k)": "1/k", "P_2(k)": "1/2^k"}
wide = Claim("density.diam.d1.corrected", "The first diameter", depth, let=let, place="Section 3.3")
narrow = Claim("density.diam.d2.corrected", "The second diameter", depth, let=let, place="Section 3.3")
for claim, d, diameter in [(wide, d1, "1/(k + 1)"), (narrow, d2, "2^(-(k + 1))")]:
    claim.step(
        f"{d.name}(n) <= {d.name.upper()}(k)", given=["n >= k + 1"], why="Two points of a cylinder share `k` bits"
    )
    claim.argue("A point of each of its two children first differ at `k + 1`, so the bound is reached")
    claim.step(f"{d.name.upper()}(k) = {diameter}", why="This is the diameter of a cylinder of depth `k`")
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
off_by_one = {"at": {"k": 3}, "severity": "slip", "survives": "Everything: the diameters still tend to 0"}
printed_1 = Claim(
    "density.diam.d1", "The printed first diameter", ["integer(k)", "k >= 1"], let=let, place="Section 3.3"
)
printed_1.step("D_1(k) = P_1(k + 1)", why="The printed formula is one level out")
printed_1.refute("D_1(k) = P_1(k)", witness="[010]", corrected_by="density.diam.d1.corrected", **off_by_one)
printed_1

# %%
printed_2 = Claim("density.diam.d2", "The printed second diameter", depth, let=let, place="Section 3.3")
printed_2.step("D_2(k) = P_2(k + 1)", why="The printed formula is one level out")
printed_2.refute(
    "D_2(k) = P_2(k)",
    witness="[010]",
    corrected_by="density.diam.d2.corrected",
    same_fault_as="density.diam.d1",
    **off_by_one,
)
printed_2

# %% [markdown]
# So the Lebesgue measure of a cylinder is twice its second diameter, and not equal to it.

# %%
twice = Claim(
    "density.diam.lebesgue.corrected",
    "The Lebesgue measure is twice the second diameter",
    counts,
    let=let,
    place="Section 3.3",
    uses=["density.diam.d2.corrected"],
)
twice.step("D_2(k) = 2*D_2(k + 1)", why="The second diameter meets (3.1), as the paper means to say")
twice.step("rho(k, s) = 2*D_2(k)")
twice

# %%
equal = Claim(
    "density.diam.lebesgue", "The Lebesgue measure is the second diameter", counts, let=let, place="Section 3.3"
)
equal.refute(
    "rho(k, s) = D_2(k)",
    at={"k": 3, "s": 1},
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
    ["integer(k)", "k >= 1"],
    let=let,
    place="Section 3.3",
    uses=["density.diam.d1.corrected"],
)
pitfall.step(
    "2*P_1(k + 1) - P_1(k) = (k - 1)/(k*(k + 1)) > 0", given=["k >= 2"], why="With the printed diameter, from depth 2"
)
pitfall.step(
    "2*D_1(k + 1) - D_1(k) = k/((k + 1)*(k + 2)) > 0",
    why="With the true one, the children outweigh the word from depth 1",
)
pitfall

# %% [markdown]
# ## Beyond the paper: Markov chains
#
# The bits need not be independent. Let a 1 have chance $u$ after a 0, $v$ after a 1, and $t$ at the start. Now
# $q(e, b)$ is the factor for a bit $b$ after a bit $e$, and $q_1(b)$ that for the first bit.

# %%
u, v, t = sympy.symbols("u v t")
chain = markov(u, v, t)
chained = Claim(
    "density.ext.markov",
    "A Markov chain meets (3.1)",
    ["0 < u < 1", "0 < v < 1", "0 < t < 1", "m > 0"],
    let={
        "q(e, b)": chain.rule(n).factor(b, e),
        "q_1(b)": chain.rule(1).factor(b),
        "lambda_00110": chain.mass("00110"),
        "sigma": markov(u, v).mass("1"),
    },
    uses=["density.eq3.1"],
)
chained.step("q_1(1) = t and q(0, 1) = u and q(1, 1) = v")
chained.step("lambda_00110 = (1 - t)*(1 - u)*u*v*(1 - v)", why="For example")
chained.step("sigma = (1 - sigma)*u + sigma*v", why="The package's default start `sigma` is the stationary one")
chained.step("q_1(0) + q_1(1) = 1 and q_1(0) > 0", why="(3.1) at the empty word")
chained.step(
    "m*q(e, 0) + m*q(e, 1) = m and m*q(e, 0) > 0 and m*q(e, 1) > 0",
    given=["integer(e)", "0 <= e <= 1"],
    why="(3.1) at any other word, of mass `m` and last bit `e`",
)
chained.argue("So a chain with chances strictly between 0 and 1 meets (3.1), and is positive on every cylinder")
sticky = markov("1/4", "1/2")
chained.confirm(
    "The chain that is drawn below, in 24ths",
    agree([24 * sticky.mass(w) for w in partition(3)], [9, 3, 2, 2, 3, 1, 2, 2], 100),
)
chained

# %% [markdown]
# ## Beyond the paper: Hausdorff measures
#
# The paper names Hausdorff measure as another possible reference. On the whole space it gives nothing new.

# %%
whole_space = Claim(
    "density.hausdorff.choice",
    "On the whole space, Hausdorff measure is half the Lebesgue measure",
    counts,
    assume="The second metric",
    let=let,
    place="Section 3.2",
    uses=["density.diam.d2.corrected", "density.eq3.1.lebesgue"],
)
whole_space.argue(
    "Any set of two or more points lies in a cylinder of the same diameter, so covers by cylinders suffice"
)
whole_space.step("D_2(k) = rho(k, s)/2", why="A cover's diameters add up to half its masses")
whole_space.argue(
    "A cover of a cylinder has at least its mass, and a partition has no more. So the space has dimension 1, where"
    " its Hausdorff measure is half the Lebesgue measure"
)
whole_space

# %% [markdown]
# A new measure needs a thinner set. Take $K$, the sequences in which no two ones are adjacent. It is made of $0K$ and
# $10K$, copies of itself at scales $1/2$ and $1/4$. So its dimension $D$ should solve $2^{-D} + 4^{-D} = 1$, which
# makes $2^D$ the golden ratio $\gamma$. We show that a word of $k$ bits that ends in $e$ has mass
# $h(k, e) = \gamma^{-(k + e)}$.

# %%
golden = golden_mean()
hausdorff = Claim(
    "density.ext.hausdorff",
    "The Hausdorff measure of the sequences without 11",
    depth,
    assume="The second metric",
    let=let
    | {
        "gamma": "(1 + sqrt(5))/2",
        "D": "log(gamma)/log(2)",
        "h(k, e)": "gamma^(-k)*gamma^(-e)",
        "q(e, b)": golden.rule(n).factor(b, e),
        "q_1(b)": golden.rule(1).factor(b),
    },
    uses=["density.eq3.1", "density.diam.d2.corrected"],
)
hausdorff.step("q_1(0) = h(1, 0) and q_1(1) = h(1, 1)", why="The package's chain has these masses at depth 1")
hausdorff.step(
    "h(k, 0)*q(0, 0) = h(k + 1, 0) and h(k, 0)*q(0, 1) = h(k + 1, 1) and h(k, 1)*q(1, 0) = h(k + 1, 0) and q(1, 1) = 0",
    why="And so at each depth. A word with 11 has none",
)
hausdorff.step("h(k, 0) = h(k + 1, 0) + h(k + 1, 1) and h(k, 1) = h(k + 1, 0)", why="This is (3.1)")
hausdorff.step("h(k, e) = (2*D_2(k + e))^D", why="After a 1 a 0 is forced, so this is a power of the diameter in `K`")
hausdorff.argue(
    "So over any cover by cylinders, the `D`-th powers of the diameters add up to `2^(-D)` times the masses"
)
hausdorff.argue(
    "The sequences without 11 have dimension `D = log(gamma)/log(2)`. Their Hausdorff measure, scaled to mass 1, is"
    " `h(k, e)`, which meets (3.1)"
)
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
# ## What was taken on trust
#
# Kolmogorov's extension theorem, the strong law of large numbers and the compactness of the space are cited. The
# passage from one step down the tree to every depth is an induction, which is argued.
#
# Next: [Theorem 1](02_theorem_1.ipynb).
