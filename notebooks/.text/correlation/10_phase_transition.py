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
# Remark 3 says that the correlation can be estimated if and only if $S \ge 3$. **It holds.**
#
# The paper gives no estimator for $S > 3$. We give one that attains the Cramér-Rao bound, and show that with normal
# noise a fine partition is as good as the latent variables themselves.

# %%
import numpy as np

from binseq_sym import Claim, Derivation, agree, averages, below, decays
from binseq_sym.correlation import simulation
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.estimators import asymptotic_variance, binary, full, intervals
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
let = derived.names | {"q(a, Y, tau)": 1 - derived.success}
hand = Claim("correlation.rem3.by-hand", "A second threshold tells two correlations apart", let=let, place="Remark 3")
weak, strong = "q(9/25, 16, tau)", "q(16/25, 9, tau)"
hand.step(f"{weak} = {strong}", given=["tau = 0"])
hand.step(f"{weak} != {strong}", given=["tau != 0"])
hand

# %% [markdown]
# ## Remark 3
#
# That count of equations is the reason, and the two theorems are the proof. Theorem 1 bounds a mean loss, so we give it
# a bounded loss, whose mean would vanish if the estimate converged in probability.

# %%
remark = Claim(
    "correlation.rem3",
    "The correlation is estimable if and only if `S >= 3`",
    ["0 < a1 < 1", "0 < a2 < 1", "tau1 < tau2"],
    let=let | {"R(t)": "t/(1 + t)", "Y2": "(tau - sqrt(1 - a2)*G_inv(q(a1, Y1, tau)))/sqrt(a2)"},
    assume="The thresholds and `G` are known; `p` and `gamma` are continuous and positive; Condition C",
    place="Remark 3",
    uses=["correlation.thm1", "correlation.thm2"],
)
remark.step("q(a2, Y2, tau) = q(a1, Y1, tau)", why="With one threshold, any correlation explains any share")
remark.step("R(0) = 0 and R(s) < R(t)", given=["0 <= s < t"], why="Theorem 1 applies to this loss")
remark.step("R(t) <= epsilon + if(t > epsilon, 1, 0)", given=["t >= 0", "epsilon > 0"])
remark.argue(
    "So an estimate that converged in probability at `a1` and `a2` would have a risk that tends to 0. Theorem 1 forbids"
    " that for `S = 2`, and so for `S = 1`, which tells less"
)
remark.step(
    "1 - ((tau1 - tau2)/(G_inv(q(a1, Y, tau1)) - G_inv(q(a1, Y, tau2))))^2 = a1",
    why="The shares below any two thresholds give the correlation, whatever the factor is",
)
remark.argue(
    "For `S >= 3`, keep two thresholds, and add up the counts below, between and above them. That is model (8), to"
    " which Theorem 2 applies"
)
remark.argue("Hence no estimate is consistent for `S <= 2`, and for `S >= 3` one converges at the rate `1/sqrt(n)`")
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
# $C(q_j, q_k)/n$, a Brownian bridge's, and its inverse has only three diagonals. We check one row against any column,
# so the result holds for every $S$.

# %%
bridge = {"C(q, r)": "min(q, r) - q*r"}
inverse = Claim(
    "correlation.ext.bridge",
    "The inverse of the shares' covariance",
    ["0 <= q_0 < q_1 < q_2 <= 1", "0 < r < 1"],
    let=bridge | {"T(f_0, f_1, f_2)": "(f_1 - f_0)/(q_1 - q_0) - (f_2 - f_1)/(q_2 - q_1)"},
    assume="`q_0`, `q_1` and `q_2` are neighbours among 0, the chances below the thresholds, and 1;"
    " `r` is any of those chances",
)
inverse.step(
    "if(u <= q_1, 1, 0)*if(u <= r, 1, 0) = if(u <= min(q_1, r), 1, 0)",
    why="So for a uniform `u`, the two indicators have the covariance `C(q_1, r)`",
)
inverse.step("C(0, r) = C(1, r) = 0", why="The ends add nothing")
for place, entry in [("r <= q_0", 0), ("r = q_1", 1), ("r >= q_2", 0)]:
    inverse.step(f"T(C(q_0, r), C(q_1, r), C(q_2, r)) = {entry}", given=[place])
inverse.step(
    "g_1*T(f_0, f_1, f_2) = (g_1 - g_0)*(f_1 - f_0)/(q_1 - q_0)"
    " + g_0*(f_1 - f_0)/(q_1 - q_0) - g_1*(f_2 - f_1)/(q_2 - q_1)",
    why="So `T` is a row of the inverse. Summed over the rows, the last two terms here telescope",
)
inverse.argue(
    "Hence if `f` and `g` are 0 at both ends, the inverse covariance's bilinear form in them is the sum, over the"
    " intervals, of the rise of `f` times the rise of `g`, over the interval's chance"
)
inverse

# %% [markdown]
# The Fisher information is a sum over the intervals too, and its terms are the same.

# %%
line = {"x(tau)": "alpha + beta*tau", "P": "G(x(tau2)) - G(x(tau1))", "A(beta)": "1 - 1/beta^2"}
efficient = Claim(
    "correlation.ext.efficient",
    "The fitted line attains the Cramér-Rao bound",
    ["0 < a_star < 1", "tau1 < tau2"],
    let=let | line | {"beta_star": "1/sqrt(1 - a_star)"},
    assume="`p` is continuous and positive; there are `S >= 3` intervals; the factor `Y` is an unknown parameter",
    uses=["correlation.ext.bridge"],
)
efficient.step(
    "G_inv(q(a_star, Y, tau)) = x(tau) and A(beta) = a_star",
    given=["beta = beta_star", "alpha = -sqrt(a_star)*Y*beta_star"],
    why="The line's two parameters stand for the correlation and the factor",
)
efficient.step("diff(G_inv(u), u) = 1/p(x(tau))", given=["u = G(x(tau))"])
efficient.cite(
    "Central limit theorem and delta method",
    "given `Y`, the quantiles of the shares are asymptotically normal about the line, with the covariance `V/n`, where"
    " `V_jk = C(q_j, q_k)/(p_j*p_k)`",
)
efficient.cite(
    "Aitken's theorem",
    "the generalised least squares line has the covariance `1/n` times the inverse of `M`, the matrix of the form that"
    " the inverse of `V` gives to the vectors `1` and `tau`. By Slutsky's theorem a consistent estimate of `V` serves",
)
efficient.argue(
    "By the formula for the bridge's inverse, `M` is a sum over the intervals: of the products of the rises of"
    " `p(x(tau))` and `tau*p(x(tau))`, divided by the interval's chance `P`"
)
efficient.step(
    "diff(P, alpha) = p(x(tau2)) - p(x(tau1)) and diff(P, beta) = tau2*p(x(tau2)) - tau1*p(x(tau1))",
    why="Those rises are the slopes of the interval's chance `P`, with no term at an infinite end. So `M` is the Fisher"
    " information",
)
efficient.step(
    "A'(beta_star)^2 = 4*(1 - a_star)^3", why="This carries both the variance and the bound to the correlation"
)
efficient.argue(
    "Hence given `Y`, `sqrt(n)*(ahat - a_star)` is asymptotically normal, and its variance is the Cramér-Rao bound:"
    " `4*(1 - a_star)^3` times the entry for `beta` of the inverse of `M`"
)

# %% [markdown]
# The package's `intervals` is this estimator. It takes $V$ from a first, simpler fit. At five uneven thresholds we hold
# its variance against two others: least squares with the whole matrix $V$ inverted, and the inverse of the Fisher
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
# The information in the intervals tends to that in the latent variable, whose density given the factor is $f$. For
# normal noise we can integrate it, and compare it with the variance of the full-data estimate (11).

# %%
scores = {"s_a": "diff(log(f), a)", "s_Y": "diff(log(f), Y)"}
limit = Claim(
    "correlation.ext.many-intervals",
    "With normal noise, fine intervals are as good as full data",
    ["0 < a < 1"],
    let={"x": "(tau - sqrt(a)*Y)/sqrt(1 - a)", "q": 1 - normal.success, "f": "diff(q, tau)"}
    | scores
    | {"h_Y(z)": "sqrt(a/(1 - a))*z", "h_a(z)": "(1 - z^2)/(2*(1 - a)) + Y*h_Y(z)/(2*a)"}
    | {f"I_{s}{t}": f"integral(h_{s}(z)*h_{t}(z)*phi(z), z, -oo, oo)" for s, t in ("aa", "aY", "YY")},
    assume="The noise is normal; the thresholds come to cover the line, and their gaps tend to 0",
    uses=["correlation.ext.efficient", "correlation.eq11"],
)
limit.step("f = phi(x)/sqrt(1 - a) and s_a = h_a(x) and s_Y = h_Y(x)", why="The scores, as functions of the noise")
limit.cite(
    "Convergence of conditional means",
    "an interval's score is the mean of the full score on it. The full score is continuous, with a finite variance, so"
    " those means tend to it in mean square, and the intervals' information tends to `I`",
)
limit.step("I_YY/(I_aa*I_YY - I_aY^2) = 2*(1 - a)^2", why="So the Cramér-Rao bound tends to this, whatever `Y` is")
limit.step(
    "integral(((1 - a)*z^2 - (1 - a))^2*phi(z), z, -oo, oo) = 2*(1 - a)^2",
    why="The estimate (11) is 1 less a sample variance, so `n` times its variance tends to this",
)
limit.argue(
    "Hence the fitted line attains the Cramér-Rao bound for every `S >= 3`, and with normal noise, as the intervals"
    " grow finer, its variance tends to `2*(1 - a)^2`, that of the full data"
)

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
# intervals get most of the way, and also makes the variance depend less on the factor.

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
# ## What was taken on trust
#
# The central limit theorem, the delta method, the theorems of Aitken and Slutsky, and the convergence of conditional
# means are cited. Prose sums the rows of the inverse. The variances are limits as $n$ grows with $S$ fixed.
#
# Next: [the network model](11_network.ipynb).
