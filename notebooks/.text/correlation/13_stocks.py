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
# # The stocks: three classes beat two, but normality fails on half the days
#
# Section 3.2 tries the theory on 63 financial stocks. A stock's log return is standardised by the 100 before it, and a
# day's results $X_1, \dots, X_{63}$ are modelled as $X_i = \sqrt{1-a}\thinspace Y_i + \sqrt{a}\thinspace Y$, with
# independent standard normal $Y_i$ and $Y$. That is (10). Each day then gives three estimates of $a$: (11) from the
# $X_i$ themselves, (9) from three classes cut at $\pm 1/2$, and the maximum likelihood estimate from the signs.
#
# **The paper's ranking holds: in median distance, (9) is much nearer to (11) than the binary estimate is.** But it is
# only about as near as a constant, and the data do not follow (10).
#
# The paper lists no tickers. In the data that it cites, exactly 63 Financials span its period, and *we infer* that they
# are its 63. So this repeats the experiment, and is not a copy of its figures. The prices do not ship. We read results
# that were computed from them; `binseq_sym/data/SOURCES.md` has the tickers, and the command that rebuilds those.

# %%
from dataclasses import replace
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
from scipy.stats import chi2, norm, shapiro

from binseq_sym import Claim, Model, agree, averages, below, evaluate
from binseq_sym.correlation import simulation
from binseq_sym.correlation.daily import estimates, standardised_returns
from binseq_sym.correlation.estimators import binary, full
from binseq_sym.correlation.moments import units
from binseq_sym.correlation.normality import normality
from binseq_sym.correlation.trinomial import Trinary
from binseq_sym.data.stocks import stock_days, stock_returns
from binseq_sym.plots import table
from binseq_sym.plots.daily import daily
from binseq_sym.plots.quantiles import quantiles

days, six = stock_days(), stock_returns()


def rounded(values, stated):
    """Evidence that each value rounds to the decimal that is stated for it."""
    places = [len(number.partition(".")[2]) for number in stated.split()]
    same = agree([f"{value:.{k}f}" for value, k in zip(values, places, strict=True)], stated.split(), digits=12)
    return replace(same, summary="Each number is the computed one, rounded") if same else same


# %% [markdown]
# ## A case by hand
#
# Let $D$ be the sum of $(X_i - X_j)^2$ over all pairs. With $n$ stocks, (11) is $1 - D/(2\binom n2)$. The values $0.5$,
# $1.5$ and $1$ have $D = 3/2$, and give $3/4$. Their sample variance is $1/4$.

# %%
line_11 = {"ahat(d, n)": "1 - d/(2*binomial(n, 2))"}
hand = Claim(
    "correlation.eq11.by-hand",
    "The reference estimate by hand",
    let=line_11,
    states="ahat((0.5 - 1.5)^2 + (0.5 - 1)^2 + (1.5 - 1)^2, 3) = 3/4",
    place="equation 11",
)
hand.conclude()
hand.confirm("The package gives it too", agree(full([0.5, 1.5, 1]).value.item(), "3/4", digits=15))
hand

# %% [markdown]
# ## The reference estimate
#
# For any numbers at all, (11) is 1 minus their sample variance $v$.

# %%
day = line_11 | {
    "D(n)": "sum(sum((X[i] - X[j])^2, j, 1, i - 1), i, 1, n)",
    "ahat_n": "ahat(D(n), n)",
    "Xbar": "sum(X[i], i, 1, n)/n",
    "v": "sum((X[i] - Xbar)^2, i, 1, n)/(n - 1)",
}
pairs = Claim(
    "correlation.eq11.pairs",
    "The reference estimate is 1 minus the sample variance",
    ["n in 2..oo"],
    let=day,
    states="ahat_n = 1 - v",
    place="equation 11",
)
pairs.step("D(m) = m*sum(X[i]^2, i, 1, m) - sum(X[i], i, 1, m)^2", given=["m in 1..oo"], by="induction")
pairs.step("2*binomial(n, 2) = n*(n - 1)")
pairs.conclude(by=["only", {1: {"m": "n"}}, 2])
pairs

# %% [markdown]
# Under (10) the factor cancels from it. What remains is $V$, the sample variance of the noises, which we write with
# their sum $S$ and the sum $Q$ of their squares.

# %%
line_10 = ["iid(Y)", "Y[1] ~ Normal(0, 1)", "Y ~ Normal(0, 1)", "independent(Y, Y[1..oo])", "0 < a < 1"]
noises = {"S": "sum(Y[i], i, 1, n)", "Q": "sum(Y[i]^2, i, 1, n)", "V": "(Q - S^2/n)/(n - 1)"}
modelled_day = day | noises | {"X[i]": "sqrt(1 - a)*Y[i] + sqrt(a)*Y"}
unbiased = Claim(
    "correlation.eq11.unbiased",
    "The reference estimate is unbiased",
    [*line_10, "n in 2..oo"],
    let=modelled_day,
    states="ahat_n = 1 - v = 1 - (1 - a)*V and E[ahat_n] = a",
    place="equations 10 and 11",
    uses=["correlation.eq11.pairs"],
)
unbiased.step("ahat_n = 1 - v", by=["only", {pairs: {"X[i]": "X[i]"}}])
unbiased.step("v = (1 - a)*V", by="only")
unbiased.step("ahat_n = 1 - (1 - a)*V", by=["only", 1, 2])
unbiased.step("S ~ Normal(0, n)", by="normal.sample")
unbiased.step("E[Q] = n and E[S^2] = n", by=["only", 4])
unbiased.step("E[1 - (1 - a)*V] = a", by=["only", 5])
same = {"expectation.equal": {"X": "ahat_n", "Y": "1 - (1 - a)*V"}}
unbiased.step("E[ahat_n] = E[1 - (1 - a)*V]", by=["only", 3, 6, same])
unbiased.conclude(by=["only", 1, 2, 6, 7])
unbiased

# %% [markdown]
# Its variance takes three fourth moments. The mixed one comes by induction, since each new noise $Z$ is independent of
# the sums so far.

# %%
mixed = Claim(
    "correlation.eq11.mixed",
    "The mixed moment of the two sums",
    [*line_10[:2], "n in 1..oo"],
    let={"S(n)": noises["S"], "Q(n)": noises["Q"], "Z": "Y[m + 1]"},
    states="E[Q(n)*S(n)^2] = n*(n + 2)",
)
past = {"Q(m)*S(m)": "q*s", "Q(m)": "q", "S(m)": "s"}
sums_of = [{"X[i]": "Y[i]", "f(t)": "t^2", "g(t)": "t", "h(q, s)": h, "Z": z, "n": "m"} for z, h in past.items()]
powers = [("Q(m)*S(m)", 1, 1), ("Q(m)", 1, 2), ("S(m)", 2, 2), ("S(m)", 1, 3)]
products = [{"X": x, "Y": "Z", "g(t)": f"t^{j}", "h(t)": f"t^{k}"} for x, j, k in powers]
with mixed.suppose("m in 1..oo"):
    mixed.step("S(m) ~ Normal(0, m) and Z ~ Normal(0, 1)", by="normal.sample")
    mixed.step("E[Q(m)] = m and E[Q(m)^2] = m*(m + 2) and E[S(m)^2] = m and E[S(m)] = 0", by=["only", 1])
    mixed.step("integrable(Q(m)*S(m))", by=["only", 2, {"cauchy-schwarz": {"X": "Q(m)", "Y": "S(m)"}}])
    mixed.step(" and ".join(f"independent({z}, Z)" for z in past), by=["only", {"independent.next": sums_of}])
    mixed.step(
        "E[Q(m)*S(m)*Z] = 0 and E[Q(m)*Z^2] = m and E[S(m)^2*Z^2] = m and E[S(m)*Z^3] = 0 and E[Z^4] = 3",
        by=["only", 1, 2, 3, 4, {"independent.product": products}],
    )
    mixed.step(
        "E[Q(m + 1)*S(m + 1)^2] = E[(Q(m) + Z^2)*(S(m) + Z)^2] = (m + 1)*(m + 3)",
        given=["E[Q(m)*S(m)^2] = m*(m + 2)"],
        by=["only", 5],
    )
mixed.conclude(by=["induction", "only", 6])
mixed

# %% [markdown]
# Chebyshev's inequality then gives the rate that the paper claims.

# %%
variance = "2*(1 - a)^2/(n - 1)"
reference = Claim(
    "correlation.eq11",
    "The reference estimate is unbiased, and root-n consistent",
    [*line_10, "n in 2..oo"],
    let=modelled_day | {"Z": "(1 - a)*(1 - V)"},
    states=f"ahat_n = 1 - v and E[ahat_n] = a and E[(ahat_n - a)^2] = {variance}"
    " and forall t > 0: P[abs(ahat_n - a) >= t/sqrt(n)] <= 4/t^2",
    place="equations 10 and 11",
    uses=["correlation.eq11.unbiased", "correlation.eq11.mixed"],
)
reference.step("S ~ Normal(0, n)", by="normal.sample")
reference.step("E[Q] = n and E[S^2] = n and E[S^4] = 3*n^2", by=["only", 1])
reference.step("E[Q^2] = n*(n + 2)", by="only")
reference.step("E[Q*S^2] = n*(n + 2)", by=["only", mixed])
reference.step(f"E[Z^2] = {variance}", by=["only", 2, 3, 4])
reference.step("(ahat_n - a)^2 = Z^2", by=["only", unbiased])
same = {"expectation.equal": {"X": "(ahat_n - a)^2", "Y": "Z^2"}}
reference.step(f"E[(ahat_n - a)^2] = E[Z^2] = {variance}", by=["only", 5, 6, same])
tail = {"chebyshev": {"X": "ahat_n - a", "t": "t/sqrt(n)"}}
reference.step("P[abs(ahat_n - a) >= t/sqrt(n)] <= 4/t^2", given=["t > 0"], by=["only", 7, tail])
reference.conclude(by=["only", unbiased, 7, 8])

# %% [markdown]
# We confirm the first part on six real days, by adding up every pair, and the second on simulated days.

# %%
sums = [sum((x - y) ** 2 for x, y in combinations(row, 2)) for row in six.to_numpy()]
literal = [evaluate("ahat(d, 63)", {"d": value}, let=line_11) for value in sums]
reference.confirm(
    "On six real days, the sum over all pairs gives the package's estimate, and the one that ships",
    agree([full(six).value, days.loc[six.index, "full"]], [literal, literal], digits=8),
)
truths = (0.1, 0.3, 0.5, 0.64, 0.8)
drawn = {a: estimates(pd.DataFrame(simulation.latent(a, 63, 40_000, seed=seed))) for seed, a in enumerate(truths)}
variances = [evaluate(variance, {"a": a, "n": 63}) for a in truths]
reference.confirm(
    "Simulated days have that mean and variance, at five values of `a`",
    averages([drawn[a]["full"] for a in truths] + [(drawn[a]["full"] - a) ** 2 for a in truths], [*truths, *variances]),
)
reference

# %% [markdown]
# ## What to expect of 63 stocks
#
# Suppose that (10) were exactly true. The mean absolute error of (11) then comes from the chi-squared law, and those of
# the other two from sums over every sample.
#
# Two of the estimates can be **undefined**. If a class is empty, (9) as printed gives 1. If all the signs agree, the
# likelihood rises all the way to $a = 1$. We count both as 1, unless we say that such days are left out.

# %%
model, classes, ones = Model(), Trinary([-0.5, 0.5]), np.arange(64)
laws_of_k = np.exp(model.log_likelihood_table(a=truths, n=63)).T * [float(comb(63, k)) for k in ones]
by_signs, spread = binary(ones, 63, model), chi2(62, scale=1 / 62).expect(lambda v: abs(v - 1))
exact = {
    a: {
        "Mean error of (11)": (1 - a) * spread,
        "Mean error of (9)": classes.risk(a, 63).absolute,
        "Mean error of the binary estimate": law @ abs(by_signs.or_one - a),
        "Chance that (9) is undefined": classes.degenerate(a, 63),
    }
    for a, law in zip(truths, laws_of_k, strict=True)
}
table({f"`a = {a}`": exact[a] for a in truths}, index="Under (10)", digits=2)

# %%
design = Claim(
    "correlation.fig4.model",
    "With 63 stocks, three classes are far from the full data even under the model",
    assume="Model (10), with 63 stocks and the paper's thresholds. An undefined estimate counts as 1",
    place="Figure 4",
)
errors = np.array([list(exact[a].values()) for a in truths])
design.confirm(
    "Simulated days have the table's mean errors",
    averages(
        [abs(drawn[a][name].fillna(1) - a) for a in truths for name in ("full", "trinary", "binary")], errors[:, :3]
    ),
)
design.confirm(
    "They have its chances too, from `a = 0.5` on, where those are large enough to measure",
    averages([drawn[a]["trinary"].isna() for a in truths[2:]], errors[2:, 3]),
)
by_full, by_classes, by_bits, _ = errors.T
design.support(
    "At `a = 0.1`, `0.3`, `0.5`, `0.64` and `0.8`, (9) has over twice the mean error of (11). It beats the binary"
    " estimate at the last three, and loses to it at the first two",
    below([2 * by_full, by_classes[2:], by_bits[:2]], [by_classes, by_bits[2:], by_classes[:2]], digits=6),
)
design.note("Theorems 1 and 2 are about large `n`, and this does not touch them")
design

# %% [markdown]
# ## Figure 4
#
# First we hold the shipped estimates against the shipped counts: (9) as the paper prints it, and the binary estimate
# against the exact likelihood on a grid.

# %%
nearer = Claim(
    "correlation.fig4",
    "On the stocks, (9) is nearer to (11) than the binary estimate is, and about as near as a constant",
    assume="Our 63 stocks, which we infer to be the paper's. An undefined estimate counts as 1, unless it is left out",
    place="Figure 4",
)
counted = [(six <= -0.5).sum(axis=1), (six > 0.5).sum(axis=1), (six > 0).sum(axis=1)]
nearer.confirm(
    "On the six days whose returns ship, the counts are those of the thresholds `-1/2`, `1/2` and 0",
    agree(days.loc[six.index, ["low", "high", "positive"]].T.to_numpy(), counted, digits=9),
)
again = estimates(six)[["n", "full", "trinary", "binary", "low", "high", "positive"]].fillna(1)
nearer.confirm(
    "On those days the package still gives the estimates that ship",
    agree(again.to_numpy(), days.loc[six.index, again.columns].fillna(1).to_numpy(), digits=5),
)
occupied = days[["low", "middle", "high"]].min(axis=1) > 0
gap = norm.ppf(days["low"][occupied] / 63) - norm.ppf(1 - days["high"][occupied] / 63)
line_9 = (1 - pd.Series((-0.5 - 0.5) / gap, days.index[occupied]) ** 2).reindex(days.index, fill_value=1)
nearer.confirm("On every day the trinary estimate is (9)", agree(days["trinary"].fillna(1), line_9, digits=8))
grid = np.arange(1, 200) / 200
peaks = grid[model.log_likelihood_table(a=grid, n=63).argmax(axis=1)][days["positive"]]
nearer.confirm(
    "On every day the binary estimate is the package's, and within a step of the likelihood's peak on a grid",
    below(
        [abs(days["binary"].fillna(1) - other) for other in (by_signs.or_one[days["positive"]], peaks)],
        np.repeat([1e-6, 0.00501], len(days)),
        digits=6,
    ),
)
nearer.confirm(
    "Of 1,153 days, (9) is undefined on 223 and the binary estimate on 50. Those are left out of the picture",
    rounded([len(days), *days[["trinary", "binary"]].isna().sum()], "1153 223 50"),
)
daily(days)

# %% [markdown]
# The paper judges this picture by eye. We measure each estimate's distance from (11), and add a rival that never looks
# at the day: a constant, the median of (11). As a control, we make up prices that do follow (10), with $a$ at that
# median, and treat them as we did the real ones.

# %%
nearer.confirm("The median of (11) is 0.64", rounded([days["full"].median()], "0.64"))
made_up = simulation.latent(0.64, 63, 20_101, seed=10) / 100
control = standardised_returns(pd.DataFrame(np.exp(made_up.cumsum(axis=0))))
window = made_up[-101:-1]
nearer.confirm(
    "The control's last day is its returns, less the mean and over the standard deviation of the 100 before",
    agree(control.iloc[-1], (made_up[-1] - window.mean(axis=0)) / window.std(axis=0, ddof=1), digits=8),
)
control = estimates(control).join(normality(control))


def compare(rows):
    """How near to (11) the other two estimates are, and the constant."""
    rows = rows.round(6)  # so that mirrored counts, whose estimates are equal, tie in rank
    rivals = {"(9)": rows["trinary"].fillna(1), "binary": rows["binary"].fillna(1), "constant": rows["full"].median()}
    distances = {name: abs(rival - rows["full"]) for name, rival in rivals.items()}
    return (
        {f"Median distance: {name}": distance.median() for name, distance in distances.items()}
        | {f"Mean distance: {name}": distance.mean() for name, distance in distances.items()}
        | {f"Rank correlation: {name}": rivals[name].corr(rows["full"], "spearman") for name in ("(9)", "binary")}
    )


scores = {"All days": compare(days), "Days with (9) defined": compare(days[occupied]), "Control": compare(control)}
table(scores, index="Against (11)", digits=3)

# %% [markdown]
# Could the differences be luck? Neighbouring days are alike, so we resample them in runs of 21, about a month.

# %%
starts = np.random.default_rng(4).integers(len(days), size=(1000, len(days) // 21, 1))
resampled = (
    days[["full", "trinary", "binary"]].fillna(1).to_numpy()[(starts + np.arange(21)).reshape(1000, -1) % len(days)]
)
base, trinary, signs = resampled.transpose(2, 0, 1)
far = [np.median(abs(rival - base), axis=1) for rival in (trinary, signs, np.median(base, axis=1, keepdims=True))]
over_signs, over_constant = (np.quantile(other - far[0], [0.025, 0.975]) for other in far[1:])
nearer.support(
    "In median distance, a 95% interval for the lead of (9) over the binary estimate lies above 0.1. That for its lead"
    " over the constant has 0 inside it, and lies within 0.04 of 0",
    below([0.1, over_constant[0], 0, *abs(over_constant)], [over_signs[0], 0, over_constant[1], 0.04, 0.04], digits=6),
)

# %%
everyday, defined, modelled = (list(score.values()) for score in scores.values())
nearer.support(
    "For the paper: (9) has the rank correlation 0.57 with (11), and the binary estimate 0.02. Where (9) is defined,"
    " its median distance is 0.105, and the constant's 0.168",
    rounded([*everyday[6:], defined[0], defined[2]], "0.57 0.02 0.105 0.168"),
)
nearer.support(
    "The binary estimate follows the size of the market's move instead. Its rank correlation with the absolute mean of"
    " the `X_i` is 0.92",
    rounded([days["binary"].fillna(1).corr(abs(days["mean"]), "spearman")], "0.92"),
)
nearer.support(
    "Against the paper: (9) is undefined on 19% of the days, and falls as low as -49. Its mean distance is 0.49,"
    " which is worse than the binary estimate's 0.41 and the constant's 0.27",
    rounded([100 * (1 - occupied.mean()), days["trinary"].min(), *everyday[3:6]], "19 -49 0.49 0.41 0.27"),
)
nearer.support(
    "Its negative values cause that. With 0 in their place, its mean distance is 0.26",
    rounded([abs(line_9.clip(lower=0) - days["full"]).mean()], "0.26"),
)
nearer.support(
    "On our 63 stocks, the median distance from (11) is 0.147 for (9), 0.335 for the binary estimate, and 0.156 for a"
    " constant. So (9) is nearer than the binary estimate, and about as near as a constant",
    rounded(everyday[:3], "0.147 0.335 0.156"),
)
nearer.confirm(
    "In the control, (9) has a lower rank correlation with (11), and is farther from it than the constant is",
    below([modelled[6], modelled[2]], [everyday[6], modelled[0]], digits=6),
)
nearer.note("The constant is chosen with hindsight, from the full data. It is only a yardstick")
nearer.note("Section 3.2 is silent on the days when a class is empty, or an estimate is far below 0")
nearer

# %% [markdown]
# The real data flatter (9). It has a higher rank correlation with (11) than in the control, and it ties with the
# constant, which wins there. That is because the real (11) moves, and leaves something to follow. But it moves far more
# than the model allows.
#
# ## The reference is not a ground truth
#
# We saw that (11) is below $-1$ only if the day's sample variance is above 2. Under (10) that is very rare, even
# if $a$ is allowed to change every day.

# %%
density = {"q(u)": "u^30*exp(-u/2)/(2^31*Gamma(31))"}
misfit = Claim(
    "correlation.eq10.fit",
    "The stocks do not follow (10), even with a correlation for each day",
    [*line_10, "n = 63"],
    let=modelled_day | density,
    place="equation 10",
    uses=["correlation.eq11.unbiased"],
)
tail = "integral(q(u), u, 124, oo)"
misfit.cite(
    "Cochran's theorem",
    "(11) is `1 - (1 - a)*V`, and `62*V` has the chi-squared density `q`, with 62 degrees of freedom",
    admits=f"P[ahat_n < -1] <= {tail}",
)
misfit.step(f"0.005 < {len(days)}*{tail} < 0.006", why="So this bounds the expected number of days below `-1`")
misfit.confirm(
    "The integral is scipy's chi-squared tail", agree(evaluate(tail, let=density, digits=12), chi2.sf(124, 62), 10)
)
misfit.confirm(
    "Standardising by estimated means and variances does not cause such days: in the control, (11) is never negative",
    below(0, control["full"].min(), digits=8),
)
misfit.support(
    "The standard deviation of (11) over the days is 0.49. In the control it is 0.08",
    rounded([days["full"].std(), control["full"].std()], "0.49 0.08"),
)
misfit.support(
    "Of the 1,153 real days, (11) is negative on 104, and below `-1` on 23, where (10) expects under 0.006",
    rounded([len(days), (days["full"] < 0).sum(), (days["full"] < -1).sum()], "1153 104 23"),
)
misfit.note(
    "(11) takes each `X_i` to have the variance 1. So it reads a day on which the stocks scatter more than they lately"
    " have as a day of low correlation, and so does (9). So their agreement need not be about a correlation"
)
misfit

# %% [markdown]
# ## Figure 5
#
# The paper shows Q-Q plots for six days, and takes them as strong evidence of normality. Its text does not say how they
# were chosen. Ours come from the calendar alone: **cut the days into six equal runs, and take the middle day of each.**
# Each title has the p-value of Shapiro and Wilk's test.

# %%
shape = Claim(
    "correlation.fig5",
    "A test rejects normality on about half of the days",
    ["0 < a < 1"],
    let=dict(zip(("X_1", "X_2"), units(2)[0], strict=True)),
    assume="Our 63 stocks, which we infer to be the paper's",
    place="Figure 5",
)
shape.step("X_1 - X_2 = sqrt(1 - a)*(Y_1 - Y_2)", why="So a day's values are its noises, shifted and scaled")
shape.cite(
    "Shapiro and Wilk's test",
    "it ignores shifts and scales. So under (10) it rejects 5% of days at the 5% level, whatever `a` and `Y` are",
)
shape.confirm(
    "The six days are the middle ones of six equal runs",
    agree(days.index.get_indexer(six.index), np.floor((np.arange(6) + 1 / 2) * len(days) / 6), digits=9),
)
tests = days.loc[six.index, ["mean", "kurtosis", "p_value"]]
shape.confirm(
    "Their shipped statistics are those of the plotted returns",
    agree(
        [tests.to_numpy(), tests["p_value"]],
        [normality(six).to_numpy(), [shapiro(x).pvalue for x in six.to_numpy()]],
        4,
    ),
)
shape.support("The test rejects three of the six at the 5% level", rounded([(tests["p_value"] < 0.05).sum()], "3"))
samples = {f"{day:%Y-%m-%d}, $p$ = {p:.2g}": six.loc[day] for day, p in tests["p_value"].items()}
quantiles(
    "The paper's Figure 5, for our days: normal Q-Q plots for the middle day of each sixth of the period",
    samples,
    "standardised return",
)

# %% [markdown]
# In the paper's favour, most stocks lie near the line even on the days that fail. But six days are few, so we test all
# of them. The control shows that standardising by estimated means and variances does not by itself make the test
# reject. A normal law has the excess kurtosis 0, and heavier tails have more.


# %%
def shapes(rows):
    """Shares of days in percent, and kurtoses."""
    return {
        "Days rejected at 5%, in percent": 100 * (rows["p_value"] < 0.05).mean(),
        "Days rejected at 1%, in percent": 100 * (rows["p_value"] < 0.01).mean(),
        "Excess kurtosis within a day, on average": rows["kurtosis"].mean(),
        "Excess kurtosis of the days' means": rows["mean"].kurt(),
    }


found = {"The stocks": shapes(days), "Control": shapes(control)}
table(found, index="Normality", digits=3)

# %%
real, expected = (list(column.values()) for column in found.values())
ideal = normality(pd.DataFrame(simulation.latent(0.64, 63, 50_000, seed=11)))
shape.confirm(
    "On days drawn from (10) itself, the test has its level, and the excess kurtosis has the mean 0",
    averages([ideal["p_value"] < 0.05, 1 + ideal["kurtosis"]], [0.05, 1]),
)
shape.support(
    "The tails are heavy. The excess kurtosis averages 3.5 within a day, and is 3.2 for the days' means, which"
    " stand for `sqrt(a)*Y`",
    rounded(real[2:], "3.5 3.2"),
)
shape.support(
    "Shapiro and Wilk's test at the 5% level rejects normality on three of our six days, and on 52% of all 1,153. With"
    " prices that follow (10), it rejects on 5%",
    rounded([real[0], len(days), expected[0]], "52 1153 5"),
)
shape.note(
    "The paper's six plots may well be straight, since nearly half of the days pass. But they cannot speak for the"
    " other days. And one day's plot says nothing of the law of `Y`, which only shifts it"
)
shape.note("A rejection counts against (10) as a whole. Stocks that differ in their correlations could cause one too")
shape

# %% [markdown]
# ## The limits of the data
#
# The claims about the stocks rest on one data set. The notebook checks the shipped results against each other, but
# cannot check them against the prices: a test does that, for a reader who has them.
#
# Our copy of the paper has the captions of these figures, but not the pictures, so we do not know its six dates.
#
# The prices are from Cam Nugent's "S&P 500 stock data". We drop the few dates on which a stock has no price, and leave
# in some closes that look wrong. The paper does not say what it did with either. `binseq estimate` does all this for
# your own prices. The window of 100 days has an error of its own, which biases (11) and does not shrink with more
# stocks. So the command adds a corrected estimate with [an interval](../../docs/how-it-works/intervals.md).
#
# Next: [higher orders](14_higher_orders.ipynb).
