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
# # The phase transition: two intervals fail, and three suffice
#
# Cut the line into $S$ intervals, the same for every unit, and record only which one each latent variable falls in.
# Remark 3 says that the correlation can be estimated if and only if $S \ge 3$. **It holds**, under Condition C. As
# before, we read the densities' support on the whole line as their being positive.
#
# The paper gives no estimator for $S > 3$. We give one that attains the Cramér-Rao bound, and show that with normal
# noise a fine partition is as good as the latent variables themselves.

# %%
import numpy as np

from binseq_sym import Claim, Derivation, agree, averages, below, decays
from binseq_sym.correlation import simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.estimators import asymptotic_variance, binary, full, intervals
from binseq_sym.correlation.hypotheses import BITS, CONDITION_C, MODEL, NORMAL, NORMAL_QUANTILE, QUANTILE
from binseq_sym.plots import curves

derived = Derivation()
normal = CASES[0]

# %% [markdown]
# ## A case by hand
#
# With endless units we learn the share $q$ below each threshold, and nothing more. It is derived from model (4), and
# has two unknowns: the correlation $a$ and the factor $Y$. One threshold gives one equation. At $\tau = 0$, a
# correlation of $9/25$ with $Y = 16$ gives the same share as $16/25$ with $Y = 9$. A second threshold tells them apart.

# %%
let = {"q(a, Y, tau)": 1 - derived.success}
weak, strong = "q(9/25, 16, tau)", "q(16/25, 9, tau)"
hand = Claim(
    "correlation.rem3.by-hand",
    "A second threshold tells two correlations apart",
    ["increasing(G)"],
    let=let,
    states=f"(tau = 0 implies {weak} = {strong}) and (tau != 0 implies {weak} != {strong})",
    place="Remark 3",
)
hand.conclude()
hand

# %% [markdown]
# ## Remark 3
#
# That count of equations is the reason, and the two theorems are the proof. Theorem 1 bounds a mean loss, so we give it
# a bounded loss, whose mean would vanish if the estimate converged in probability. An estimate $T$ is any function of
# $n$ and the bits, and $e_j$ is its error when the correlation is $a_j$.

# %%
errs = {f"e_{j}(n)": f"T(n, A(a{j})[1..n]) - a{j}" for j in (1, 2)}
misses = "forall n in 1..oo: P[abs(e_1(n)) > {0}] + P[abs(e_2(n)) > {0}] >= 2*({0})".format
inconsistent = f"exists epsilon > 0: {misses('epsilon')}"
two = [*MODEL, *CONDITION_C, "0 < a1 < a2 < 1", "function(T)"]
example = NORMAL | {"gamma(t)": "exp(-abs(t))/2"}
fails = Claim(
    "correlation.rem3.two",
    "With two intervals, no estimate is consistent",
    two,
    let=BITS
    | errs
    | {"R(t)": "abs(t)/(1 + abs(t))", "p_1(n)": "P[abs(e_1(n)) > r/4]", "p_2(n)": "P[abs(e_2(n)) > r/4]"},
    states=inconsistent,
    example=example,
    place="Remark 3",
    uses=["correlation.thm1", "correlation.thm1.example"],
)
risk = "max(E[R(abs(W(A(a1)[1..n]) - a1))], E[R(abs(W(A(a2)[1..n]) - a2))])"
fails.step("forall s, t: 0 <= s < t implies R(s) < R(t)", why="So Theorem 1 applies to this loss", by="only")
fails.obtain(
    "r",
    f"r > 0 and forall n in 1..oo: forall function(W): {risk} >= r",
    by=["only", 1, {"correlation.thm1": {"R(t)": "R(t)"}}],
)
fails.step("R(abs(t)) <= r/4 + indicator(abs(t) > r/4)", by="only")
with fails.suppose("n in 1..oo"):
    for j in (1, 2):
        fails.step(
            f"E[R(abs(e_{j}(n)))] <= E[r/4 + indicator(abs(e_{j}(n)) > r/4)] = r/4 + p_{j}(n)",
            by=["only", {3: {"t": f"e_{j}(n)"}}],
        )
    fails.step("max(E[R(abs(e_1(n)))], E[R(abs(e_2(n)))]) >= r", by="only")
    fails.step("p_1(n) + p_2(n) >= r/2", by=["only", 4, 5, 6])
fails.step(misses("r/4"), by=["only", 7])
fails.conclude(by=["only", 8])
fails

# %% [markdown]
# With $S \ge 3$ intervals, cut at $t_1 < \dots < t_{S-1}$, put the shares of the first and the last into the estimate
# (9).

# %%
cut = {
    "Abar_1": "sum(indicator(X(a_star)[i] <= t[1]), i, 1, n)/n",
    "Abar_2": "sum(indicator(t[1] < X(a_star)[i] <= t[S - 1]), i, 1, n)/n",
    "Abar_3": "sum(indicator(X(a_star)[i] > t[S - 1]), i, 1, n)/n",
    "ahat_n": "if(Abar_1 > 0 and Abar_2 > 0 and Abar_3 > 0,"
    " 1 - ((t[1] - t[S - 1])/(G_inv(Abar_1) - G_inv(1 - Abar_3)))^2, 1)",
}
ordered = "forall j, k in 1..S - 1: j < k implies t[j] < t[k]"
root_n = "sqrt(n)*(ahat_n - a_star) = O_p(1, n)"
remark = Claim(
    "correlation.rem3",
    "The correlation is estimable if and only if `S >= 3`",
    [*two, *QUANTILE, "0 < a_star < 1", "S in 3..oo", ordered],
    let=BITS | errs | cut,
    states=f"({inconsistent}) and {root_n}",
    example=example | NORMAL_QUANTILE | {"t[j]": "j", "S": 3},
    place="Remark 3",
    uses=["correlation.rem3.two", "correlation.thm2", "correlation.thm1.example"],
)
remark.step(inconsistent, why="Two intervals fail, and one tells less", by=["only", fails])
remark.step("t[1] < t[S - 1]", why="With more, merge all but the outer two. That is model (8)", by="only")
remark.step(root_n, by=["only", 2, {"correlation.thm2": {"tau1": "t[1]", "tau2": "t[S - 1]"}}])
remark.note(
    "The intervals must be the same for every unit. One bit from each is enough if half of the units have one"
    " threshold, and half another"
)

# %% [markdown]
# Here is the transition, with normal densities and $a^\ast = 1/2$. Each point is the median error in 400 samples: of
# the maximum likelihood estimate for $S = 2$, and of the estimate below for more. A degenerate sample counts as 1.

# %%
sizes, model = [10**power for power in range(2, 7)], normal.model()
partitions = {2: [0], 3: [-1, 1], 4: [-1, 0, 1], 14: np.arange(-6, 7) / 2}
errors = {S: {} for S in partitions}
for S, thresholds in partitions.items():
    for n in sizes:
        counts = simulation.counts(0.5, n, thresholds, 400, seed=n + S)
        estimate = binary(counts[:, 1], n, model) if S == 2 else intervals(counts, thresholds)
        errors[S][n] = np.median(abs(estimate.or_one - 0.5))
remark.confirm("With two intervals the median error stays above 0.2", below([0.2] * 5, errors[2].values(), digits=6))
scaled = [errors[S][n] * n**0.5 for S in (3, 4, 14) for n in sizes]
remark.confirm("With more it stays under `2/sqrt(n)`", below(scaled, [2] * 15, digits=6))
curves({f"$S = {S}$": errors[S] for S in errors}, x="$n$", y=r"median of $|\hat a_n - a^*|$", log="xy")

# %%
remark

# %% [markdown]
# ## Beyond the paper: many intervals
#
# Let $\hat q_j$ be the share below the threshold $\tau_j$. Its quantile $G^{-1}(\hat q_j)$ is near
# $x_j = \alpha + \beta\tau_j$, with $\beta = 1/\sqrt{1 - a^\ast}$. So fit a line, and take
# $\hat a = 1 - 1/\hat\beta^2$. With two thresholds the line passes through both points, and this is (9).
#
# The best fit is by generalised least squares, which needs the inverse of the shares' covariance. That covariance is
# $C(q_j, q_k)/n$, a Brownian bridge's, and its inverse has only three diagonals. Its row $j$ is $T_j$, where $q(0) =
# 0$, $q(S) = 1$, and $q(j)$ is the chance below threshold $j$. So its bilinear form, in any $f$ and $g$ that are 0 at
# both ends, is a sum over the intervals.

# %%
bridge = {
    "C(u, v)": "min(u, v) - u*v",
    "T(f_0, f_1, f_2)[j]": "(f_1 - f_0)/(q(j) - q(j - 1)) - (f_2 - f_1)/(q(j + 1) - q(j))",
    "R": "T(C(q(j - 1), q(k)), C(q(j), q(k)), C(q(j + 1), q(k)))[j]",
}
shares = "Cov[indicator(W <= s), indicator(W <= t)] = C(P[W <= s], P[W <= t])"
row = "(k < j implies R = 0) and (k = j implies R = 1) and (k > j implies R = 0)"
by_rows = "sum(g[i]*T(f[i - 1], f[i], f[i + 1])[i], i, 1, {0} - 1)".format
by_rises = "sum((g[i] - g[i - 1])*(f[i] - f[i - 1])/(q(i) - q(i - 1)), i, 1, {0})".format
inverse = Claim(
    "correlation.ext.bridge",
    "The inverse of the shares' covariance",
    ["random(W)", "S in 2..oo", "increasing(q)", "j in 1..S - 1", "k in 1..S - 1", "g[0] = g[S] = 0"],
    let=bridge,
    states=f"{shares} and {row} and {by_rows('S')} = {by_rises('S')}",
    example={"q(i)": "i/2", "g[i]": 0, "S": 2, "j": 1, "k": 1},
)
both = "E[indicator(W <= s)*indicator(W <= t)]"
inverse.step(f"{both} = P[W <= s] <= P[W <= t]", given=["s <= t"], by="only")
inverse.step(f"{both} = P[W <= t] <= P[W <= s]", given=["s > t"], by="only")
inverse.step(f"{both} = min(P[W <= s], P[W <= t])", by=[1, 2])
inverse.step(shares, by=["only", 3])
inverse.step("q(i - 1) < q(i)", given=["i in 1..oo"], by="only")
inverse.step("h + 1 <= i", given=["integer(h)", "integer(i)", "h < i"], by=["only", "integer.gap"])
inverse.step("q(h) <= q(i)", given=["h <= i"], by="only")
around = {5: [{"i": "j"}, {"i": "j + 1"}]}
inverse.step("R = 0", given=["k < j"], by=["only", around, {6: {"h": "k", "i": "j"}, 7: {"h": "k", "i": "j - 1"}}])
inverse.step("R = 1", given=["k = j"], by=["only", around])
inverse.step("R = 0", given=["k > j"], by=["only", around, {6: {"h": "j", "i": "k"}, 7: {"h": "j + 1", "i": "k"}}])
inverse.step(row, why="So `T` is a row of the inverse", by=["only", 8, 9, 10])
inverse.step(
    f"{by_rows('n')} + g[n]*(f[n] - f[n - 1])/(q(n) - q(n - 1)) = {by_rises('n')}",
    given=["n in 1..oo"],
    why="Sum by parts",
    by=["only", 5, "induction"],
)
inverse.conclude(by=["only", 4, 11, {12: {"n": "S"}}])
inverse

# %% [markdown]
# Fix the factor at $y$, and call the thresholds $t_j$. The least squares equations have the matrix $M$, which is such a
# sum in the rises of $u$ and $v$. Their weights come from any consistent first fit $(A_n, B_n)$ of the line. The Fisher
# information for $(\alpha, \beta)$ is the same sum, so $V$ is the Cramér-Rao bound for $\beta$, and $4(1 - a)^3 V$ for
# $a$.

# %%
line = {
    "beta": "1/sqrt(1 - a)",
    "alpha": "-sqrt(a)*y*beta",
    "x(A, B)[j]": "A + B*t[j]",
    "q(A, B)[j]": "if(j < 1, 0, if(j < S, G(x(A, B)[j]), 1))",
    "qhat[j]": "sum(indicator(sqrt(1 - a)*Y[i] + sqrt(a)*y <= t[j]), i, 1, n)/n",
    "u(A, B)[j]": "indicator(0 < j < S)*p(x(A, B)[j])",
    "v(A, B)[j]": "t[j]*u(A, B)[j]",
    "z(A, B)[j]": "G_inv(qhat[j])*u(A, B)[j]",
}
rise = "({0}(A, B)[j] - {0}(A, B)[j - 1])".format
line |= {f"M_{f}{g}(A, B)": f"sum({rise(f)}*{rise(g)}/{rise('q')}, j, 1, S)" for f, g in ("uu", "uv", "vv", "uz", "vz")}
line |= {
    "Delta(A, B)": "M_uu(A, B)*M_vv(A, B) - M_uv(A, B)^2",
    "slope(A, B)": "(M_uu(A, B)*M_vz(A, B) - M_uv(A, B)*M_uz(A, B))/Delta(A, B)",
    "betahat[n]": "slope(A[n], B[n])",
    "V": "M_uu(alpha, beta)/Delta(alpha, beta)",
}
noise = ["iid(Y)", "Y[1] ~ Density(p)", "positive(p)", "continuous(p)", *MODEL[-2:], *QUANTILE]
truth = ["0 < a < 1", "S in 3..oo", ordered]
pilot = [
    "forall n in 1..oo: random(A[n], B[n])",
    "A[n] -> alpha in probability as n -> oo",
    "B[n] -> beta in probability as n -> oo",
]
scores = "forall c, d, s: diff(G(c + d*s), c) = p(c + d*s) and diff(G(c + d*s), d) = s*p(c + d*s)"
attained = "sqrt(n)*(1 - 1/betahat[n]^2 - a) -> Normal(0, 4*(1 - a)^3*V) in law as n -> oo"
efficient = Claim(
    "correlation.ext.efficient",
    "The fitted line attains the Cramér-Rao bound",
    [*noise, *truth, *pilot],
    let=line,
    states=f"({scores}) and {attained}",
    example={"p(t)": "phi(t)", "G(t)": "Phi(t)", "t[j]": "j", "S": 3, "a": "3/4", "y": 0, "A[n]": 0, "B[n]": 2}
    | NORMAL_QUANTILE,
    uses=["correlation.ext.bridge"],
)
efficient.step("forall s: G'(s) = p(s)", by=["only", {"density.derivative": {"X": "Y[1]", "f(t)": "p(t)"}}])
efficient.step(scores, why="So `u` and `v` are the slopes of `q`, and `M` is the Fisher information", by=["only", 1])
efficient.step(
    "1 - 1/beta^2 = a and (2/beta^3)^2 = 4*(1 - a)^3",
    why="The slope of `1 - 1/beta^2` carries both the variance and the bound to the correlation",
    by="only",
)
efficient.cite(
    "Central limit theorem, delta method, and the theorems of Aitken and Slutsky",
    "the quantiles of the shares are asymptotically normal about the line. So the least squares line has the"
    " covariance `1/n` times the inverse of `M`, and consistent weights serve as well as the true ones",
    admits=attained,
)

# %% [markdown]
# The package's `intervals` is this estimator. It takes its weights from a simpler fit. At five uneven thresholds we
# hold its variance against two others: least squares with the whole covariance inverted, and the inverse of the Fisher
# information in $(a, Y)$, from the derived chances.

# %%
taus, point = np.array([-1.5, -0.25, 0.5, 1, 2.25]), {"a": 0.3, "Y": 0.75}
quantities = ["q", "diff(q, tau)*sqrt(1 - a)", "diff(q, a)", "diff(q, Y)"]
by_fit, by_information = [], []
for case in CASES:
    q, p, *slopes = np.array(
        [[case.value(f, {"q": 1 - case.success}, tau=t, **point) for t in taus] for f in quantities], float
    )
    V, design = (np.minimum.outer(q, q) - np.outer(q, q)) / np.outer(p, p), np.vander(taus, 2, increasing=True)
    by_fit.append(4 * 0.7**3 * np.linalg.inv(design.T @ np.linalg.solve(V, design))[1, 1])
    scores = np.diff(slopes, prepend=0, append=0)
    by_information.append(np.linalg.inv(scores / np.diff(q, prepend=0, append=1) @ scores.T)[0, 0])
variances = [asymptotic_variance(0.3, 0.75, taus, case.noise).item() for case in CASES]
efficient.confirm("The package's variance is that of least squares", agree(variances, by_fit, digits=11))
efficient.confirm("It is the Cramér-Rao bound", agree(variances, by_information, digits=11))

# %%
drawn = {case: simulation.counts(0.3, 10**5, taus, 20000, seed=10, noise=case.noise, y=0.75) for case in CASES}
fits = [intervals(drawn[case], taus, case.noise) for case in CASES]
efficient.confirm(
    "At `n = 10^5`, the mean of `n*(ahat - a_star)^2` is that bound",
    averages([10**5 * (fit.value - 0.3) ** 2 for fit in fits], by_information),
)
efficient.confirm(
    "So is the mean of `n` times the square of the reported standard error",
    agree([10**5 * np.mean(fit.error**2) for fit in fits], by_information, digits=3),
)
efficient

# %% [markdown]
# ### As the intervals grow finer
#
# Put thresholds $1/m$ apart, from $-m$ to $m$. The information $J$ in the intervals tends to that in the latent
# variable, $I$, whose density given the factor is $f$. For normal noise we can integrate it, and compare the bound with
# the variance of the full-data estimate (11).

# %%
full_data = {
    "x": "(tau - sqrt(a)*Y)/sqrt(1 - a)",
    "q": 1 - normal.success,
    "f": "phi(x)/sqrt(1 - a)",
    "h_Y(z)": "sqrt(a/(1 - a))*z",
    "h_a(z)": "(1 - z^2)/(2*(1 - a)) + Y*h_Y(z)/(2*a)",
    "z(m)[j]": "(j/m - sqrt(a)*Y)/sqrt(1 - a)",
}
pairs, cell = ("aa", "aY", "YY"), "integral({}*phi(u), u, {}, {})".format
for s, t in pairs:
    full_data[f"I_{s}{t}"] = cell(f"h_{s}(u)*h_{t}(u)", "-oo", "oo")
    term = f"{cell(f'h_{s}(u)', '{0}', '{1}')}*{cell(f'h_{t}(u)', '{0}', '{1}')}/{cell(1, '{0}', '{1}')}".format
    inner = f"sum({term('z(m)[j - 1]', 'z(m)[j]')}, j, 1 - m^2, m^2)"
    full_data[f"J_{s}{t}[m]"] = f"{term('-oo', 'z(m)[-m^2]')} + {inner} + {term('z(m)[m^2]', 'oo')}"
bound = "{0}_YY{1}/({0}_aa{1}*{0}_YY{1} - {0}_aY{1}^2)".format
spread = "integral(((1 - a)*u^2 - (1 - a))^2*phi(u), u, -oo, oo)"
limit = Claim(
    "correlation.ext.many-intervals",
    "With normal noise, fine intervals are as good as full data",
    ["0 < a < 1"],
    let=full_data,
    states=f"{spread} = 2*(1 - a)^2 and {bound('J', '[m]')} -> 2*(1 - a)^2 as m -> oo",
    uses=["correlation.ext.efficient"],
)
limit.step(
    "diff(q, tau) = f and diff(log(f), a) = h_a(x) and diff(log(f), Y) = h_Y(x)",
    why="The scores, as functions of the noise",
    by="only",
)
reached = f"{bound('I', '')} = 2*(1 - a)^2"
limit.step(reached, why="The bound for the latent variables, whatever `Y` is", by="only")
limit.cite(
    "Convergence of conditional means",
    "an interval's score is the mean of the full score on it. The full score is continuous, with a finite variance, so"
    " those means tend to it in mean square, and `J` tends to `I`",
    admits=f"{bound('J', '[m]')} -> w as m -> oo",
    given=[f"{bound('I', '')} = w"],
)
limit.step(
    f"{spread} = 2*(1 - a)^2",
    why="The estimate (11) is 1 less a sample variance, so `n` times its variance tends to this",
    by="only",
)
limit.conclude(by=["only", 2, 4, {3: {"w": "2*(1 - a)^2"}}])

# %% [markdown]
# With thresholds a distance $h$ apart, the excess is Sheppard's correction for grouping: rounding adds $h^2/12$ to the
# variance $1 - a$, so the estimate's variance is about $2(1 - a + h^2/12)^2$.

# %%
grids = {m: np.arange(-7 * m, 7 * m + 1) / m for m in (1, 10, 100, 1000)}
excess = {m: asymptotic_variance(0.3, 0.75, grid).item() - 2 * 0.7**2 for m, grid in grids.items()}
limit.confirm("At `a = 0.3`, the excess over `2*(1 - a)^2` is `(1 - a)*h^2/3`", decays(excess, 2, 0.7 / 3))
latent = simulation.latent(0.3, 201, 10000, seed=11)
limit.confirm(
    "The full-data estimate's squared error, times `n - 1`, has the mean `2*(1 - a)^2`",
    averages(200 * (full(latent).value - 0.3) ** 2, 2 * 0.7**2),
)

# %% [markdown]
# The figure adds thresholds step by step, at $a^\ast = 1/2$: from $\pm 1$ to 73 of them, an eighth apart. A dozen
# intervals get most of the way, and also make the variance depend less on the factor.

# %%
nested = [np.arange(-end, end + h, h) for end, h in [(1, 2), (1, 1), (2, 1), (2.5, 0.5), (3.5, 0.25), (4.5, 0.125)]]
counts = [len(thresholds) + 1 for thresholds in nested]
falling = {f"$Y = {y}$": {len(t) + 1: asymptotic_variance(0.5, y, t).item() for t in nested} for y in (0, 1, 2)}
plotted = np.array([[*curve.values(), 0.5] for curve in falling.values()])
limit.confirm("From `S = 4` each curve falls, and stays above full data", below(plotted[:, 2:], plotted[:, 1:-1], 9))
limit.confirm("At `S = 12` each is within 20% of it", below([curve[12] for curve in falling.values()], [0.6] * 3, 9))
limit.confirm("At `S = 74` each is within 1% of it", agree(plotted[:, -2], [0.5] * 3, digits=2))
curves(falling, x="intervals $S$", y="asymptotic variance", log="xy", dashed={"full data": dict.fromkeys(counts, 0.5)})

# %%
limit

# %% [markdown]
# These variances are limits as $n$ grows with $S$ fixed.
#
# Next: [the network model](11_network.ipynb).
