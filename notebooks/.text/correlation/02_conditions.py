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
# # The conditions: every example meets them but the Laplace noise
#
# In model (4) the noise has density $p$ and distribution function $G$, and the common factor has density $\gamma$. Each
# has mean 0 and variance 1. The paper's results ask for some of three conditions:
#
# - **A.** $\gamma'$ is bounded.
# - **B.** The third derivatives of $h_0 = \log G$ and $h_1 = \log(1 - G)$ are bounded.
# - **C.** $\gamma$ is continuous, and $\gamma(b_1 z + c_1)/\gamma(b_2 z + c_2)$ stays bounded as $|z| \to \infty$,
#   whenever $b_1 > b_2 > 0$.
#
# Section 2.1 offers three factors and three noises as examples, without proof. We check each, and find the best bounds
# in A and B.
# **One is wrong: the Laplace noise fails Condition B.** Both propositions hold for it all the same.

# %%
from fractions import Fraction

import sympy

from binseq_sym import Claim, Derivation, Model, agree, below, decays, evaluate
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.densities import X, distribution
from binseq_sym.correlation.hypotheses import (
    CONDITION_A,
    CONDITION_B,
    CONDITION_C,
    MODEL,
    SAMPLE,
    SMOOTH,
    TERM,
    WINDOW,
    scaled,
)
from binseq_sym.plots import curves

printed = {
    "normal": "exp(-z^2/2)/sqrt(2*pi)",
    "t": "Gamma((nu + 1)/2)/(sqrt((nu - 2)*pi)*Gamma(nu/2))*(1 + z^2/(nu - 2))^(-(nu + 1)/2)",
    "gumbel": "pi/sqrt(6)*exp(-pi/sqrt(6)*z - gamma_0 - exp(-pi/sqrt(6)*z - gamma_0))",
    "logistic": "pi*exp(-pi*z/sqrt(3))/(sqrt(3)*(1 + exp(-pi*z/sqrt(3)))^2)",
    "laplace": "exp(-sqrt(2)*abs(z))/sqrt(2)",
}
A, B, C = (" and ".join(f"({part})" for part in parts) for parts in (CONDITION_A, CONDITION_B, CONDITION_C))

# %% [markdown]
# ## A case by hand
#
# The normal density has $\gamma'(z) = -z\gamma(z)$, which is steepest where $\gamma''(z) = (z^2 - 1)\gamma(z)$ is 0.

# %%
by_hand = Claim("correlation.condA.by-hand", "The normal density's derivatives", let={"gamma(z)": printed["normal"]})
by_hand.step("gamma'(z) = -z*gamma(z) and gamma''(z) = (z^2 - 1)*gamma(z)")

# %% [markdown]
# ## Each density has mass 1, mean 0 and variance 1
#
# Below, $f$ is a density as the paper prints it. The package defines its own, $f_0$, and every other notebook computes
# with that. So each proof also shows that the two are the same: for Student's, at four values of $\nu$.

# %%
normal, gumbel, logistic, laplace = (
    {"f(z)": printed[name], "f_0(x)": distribution(name).density, "G(x)": distribution(name).cdf(X)}
    for name in ("normal", "gumbel", "logistic", "laplace")
)
mass, mean, variance = (f"integral({term}, z, -oo, oo)" for term in ("f(z)", "z*f(z)", "z^2*f(z)"))
standard = {"states": f"positive(f) and {mass} = 1 and {mean} = 0 and {variance} = 1", "place": "Section 2.1"}

bell = Claim("correlation.dens.normal", "The normal density", let=normal, **standard)
bell.step("f(z) = f_0(z) = G'(z)")
bell.conclude()
bell

# %%
tent = Claim("correlation.dens.laplace", "The Laplace density", let=laplace, **standard)
tent.step("f(z) = f_0(z)")
tent.step("G'(z) = f(z)", given=["z != 0"])
tent.conclude(why="Integrate on each side of 0")
tent

# %%
student = {"f(z)": printed["t"], "q(z)": "nu - 2 + z^2"}
degrees = ("5/2", "3", "5", "30")
own = {f"f_{index}(x)": distribution(f"t({nu})").density for index, nu in enumerate(degrees)}
heavy = Claim("correlation.dens.t", "The scaled t density", ["nu > 2"], let=student | own, **standard)
heavy.conclude(why="The mass and the variance are Beta integrals")
for index, nu in enumerate(degrees):
    heavy.step(f"f(z) = f_{index}(z)", given=[f"nu = {nu}"], why="The package's density", by="only")
heavy

# %% [markdown]
# For the logistic, $z^2 f$ has no elementary antiderivative. So we expand it in powers of $w = e^{-\pi|z|/\sqrt 3}$.

# %%
series = {"w(z)": "exp(-pi*abs(z)/sqrt(3))", "g(k, z)": "(-1)^k*pi/sqrt(3)*(k + 1)*z^2*w(z)^(k + 1)"}
series |= {"y[k]": "12/(pi*(k + 1))^2", "x[k]": "(-1)^k*y[k]"}
spread = Claim(
    "correlation.dens.logistic.variance", "The logistic variance", states=f"{variance} = 1", let=logistic | series
)
spread.step("forall z: z != 0 implies sum(g(k, z), k, 0, oo) = z^2*f(z)")
spread.step("forall k in 0..oo: integral(g(k, z), z, -oo, oo) = x[k]")
spread.step("forall k in 0..oo: integral(abs(g(k, z)), z, -oo, oo) = y[k]")
spread.step("sum(x[k], k, 0, oo) = 1 and sum(y[k], k, 0, oo) = 2", why="Euler's sums of inverse squares")
terms = {"f(k, z)": "g(k, z)", "g(z)": "z^2*f(z)", "x[k]": "x[k]", "y[k]": "y[k]", "c": "0", "L": "1"}
spread.conclude(by={"term-by-term": terms})
spread

# %%
sigmoid = Claim(
    "correlation.dens.logistic",
    "The logistic density",
    let=logistic,
    uses=["correlation.dens.logistic.variance"],
    **standard,
)
sigmoid.step("f(z) = f_0(z) = G'(z)")
sigmoid.step(f"positive(f) and {mass} = 1 and {mean} = 0")
sigmoid.conclude(by=spread)
integrals = [f"integral({weight}*f(z), z, -oo, oo)" for weight in ("1", "(1 + z)", "z^2")]
sigmoid.confirm("Arb's integrals", agree([evaluate(i, let=logistic, digits=13) for i in integrals], [1, 1, 1], 12))
sigmoid

# %% [markdown]
# The printed Gumbel density has one closing bracket too many. We read it with the inner one removed.
#
# With $v$ as the variable, its mean and variance are the standard integrals of $e^{-v} \log v$ and $e^{-v} \log^2 v$.

# %%
gumbel |= {"gamma_0": sympy.EulerGamma, "v(z)": "exp(-pi*z/sqrt(6) - gamma_0)"}
skew = Claim("correlation.dens.gumbel", "The Gumbel density", let=gumbel, **standard)
skew.step("f(z) = f_0(z) = G'(z)")
skew.step(f"positive(f) and {mass} = 1")
skew.conclude(why="Take `v(z)` as the variable")
inner = [i.replace("-oo, oo", "-5, 40") for i in integrals]
skew.confirm(
    "Arb's integrals from -5 to 40, which leave out less than the last digit",
    agree([evaluate(i, let=gumbel, digits=13) for i in inner], [1, 1, 1], 12),
)
skew.note("As printed, `exp` closes after `gamma_0`. Read that way, the formula is not integrable")
skew

# %%
five = Claim(
    "correlation.case3.t5",
    "The factor of Case 3",
    ["nu = 5"],
    states="Gamma(3)/(sqrt(3*pi)*Gamma(2.5))*(1 + z^2/3)^(-3) = f(z) = gamma(z) = 8/(3*sqrt(3)*pi*(1 + z^2/3)^3)",
    let=student | {"gamma(u)": CASES[2].names["gamma(u)"]},
    place="Section 3.1",
)
five.conclude()
five

# %% [markdown]
# ## Condition A
#
# Each bound $L_\gamma$ is reached at a point $z_0$, so it is the supremum. `Model.conditions()` finds it too, by a
# search that knows no formula.

# %%
factor = {name: {"gamma(z)": printed[name]} for name in ("normal", "t", "gumbel")}
sharp = {"states": f"{A} and abs(gamma'(z_0)) = L_gamma", "place": "Condition A"}

slope = factor["normal"] | {"z_0": "1", "L_gamma": "exp(-1/2)/sqrt(2*pi)"}
a_normal = Claim("correlation.condA.normal", "The normal factor meets Condition A", let=slope, **sharp)
a_normal.step("gamma'(z)^2 = z^2*exp(1 - z^2)*L_gamma^2")
a_normal.step("t*exp(1 - t) <= 1")
a_normal.conclude(why="Take `t = z^2`")
a_normal.confirm(
    "The search", agree(Model(factor="normal").conditions()["A"].bound, evaluate("L_gamma", let=slope), 12)
)
a_normal

# %%
slope = student | factor["t"] | {"z_0": "sqrt((nu - 2)/(nu + 2))", "u(z)": "q(z)/q(z_0)"}
slope |= {"L_gamma": "(nu + 1)/(nu + 3)*gamma(z_0)/z_0"}
a_t = Claim("correlation.condA.t", "The t factor meets Condition A", ["nu > 2"], let=slope, **sharp)
a_t.step("gamma'(z)^2 = L_gamma^2*(1 + (nu + 3)*(u(z) - 1))/u(z)^(nu + 3)")
a_t.step("1 + (nu + 3)*(s - 1) <= s^(nu + 3)", given=["s > 0"], why="Bernoulli's inequality", by="only")
a_t.step("gamma'(z)^2 <= L_gamma^2 = gamma'(z_0)^2 and L_gamma > 0", why="Take `s = u(z)`")
a_t.conclude()
a_t.confirm(
    "The search, for four values of `nu`",
    agree(
        [Model(factor=f"t({nu})").conditions()["A"].bound for nu in degrees],
        [evaluate("L_gamma", {"nu": nu}, let=slope) for nu in degrees],
        digits=12,
    ),
)
a_t

# %%
slope = gumbel | factor["gumbel"] | {"g(t)": "t*(t - 1)*exp(-t)", "t_0": "(3 + sqrt(5))/2"}
slope |= {"z_0": "-sqrt(6)/pi*(log(t_0) + gamma_0)", "L_gamma": "pi^2/6*(2 + sqrt(5))*exp(-t_0)"}
a_gumbel = Claim("correlation.condA.gumbel", "The Gumbel factor meets Condition A", let=slope, **sharp)
a_gumbel.step("gamma'(z) = pi^2/6*g(v(z)) and v(z) > 0 and v(z_0) = t_0")
a_gumbel.step("abs(g(t)) <= g(t_0) = 6*L_gamma/pi^2", given=["t > 0"], by="only")
a_gumbel.step("abs(gamma'(z)) <= L_gamma", why="Take `t = v(z)`", by=["only", 1, {2: {"t": "v(z)"}}])
a_gumbel.step("abs(gamma'(z_0)) = L_gamma", by="only")
a_gumbel.conclude(by=["only", 3, 4])
a_gumbel.confirm(
    "The search", agree(Model(factor="gumbel").conditions()["A"].bound, evaluate("L_gamma", let=slope), 12)
)
a_gumbel

# %% [markdown]
# ## Condition B
#
# Each claim also states that $G$ is the distribution function of the printed density. For the logistic noise, both
# third derivatives are one cubic in $G$.

# %%
logs = {"h_0(z)": "log(G(z))", "h_1(z)": "log(1 - G(z))"}
cdf = "(forall z: G(z) = integral(f(t), t, -oo, z))"
bend = logistic | logs | {"B": "pi^3/54", "z_0": "sqrt(3)/pi*log(2 + sqrt(3))"}
b_logistic = Claim(
    "correlation.condB.logistic",
    "The logistic noise meets Condition B",
    states=f"{cdf} and {B} and h_0'''(z_0) = B",
    let=bend,
    place="Condition B",
)
b_logistic.step("h_1'''(z) = h_0'''(z) = (pi/sqrt(3))^3*G(z)*(1 - G(z))*(2*G(z) - 1) and 0 < G(z) < 1")
b_logistic.step("abs((pi/sqrt(3))^3*u*(1 - u)*(2*u - 1)) <= B", given=["0 < u < 1"])
b_logistic.conclude(why="Take `u = G(z)`")
b_logistic.confirm("The search", agree(Model(noise="logistic").conditions()["B"].bound, evaluate("B", let=bend), 12))
b_logistic

# %% [markdown]
# For the normal, $h_0'''$ is a cubic in $r = \phi/\Phi$. Far to the left its terms are huge and nearly cancel, so no
# grid of points could settle it. There we use two classical bounds on $r$, which the checker proves too. The
# statement encloses the supremum, between 0.295718819 and $B$.

# %%
bend = normal | logs | {"r(z)": "f(z)/G(z)", "P(z, s)": "s*((z + s)*(z + 2*s) - 1)", "B": "0.295718821"}
small = "abs(P(z, r(z))) <= B"
left = Claim("correlation.condB.normal.left", "The cubic in the left tail", ["z <= -3"], states=small, let=bend)
left.step(
    "f(t)*(t^3 + 5*t)/(t^4 + 6*t^2 + 3) < G(-t) < f(t)*(t^2 + 2)/(t^3 + 3*t)",
    given=["t >= 3"],
    why="Two convergents of Laplace's continued fraction",
)
left.step("abs(P(-t, s)) < 0.29", given=["t >= 3", "(t^3 + 3*t)/(t^2 + 2) < s < (t^4 + 6*t^2 + 3)/(t^3 + 5*t)"])
left.conclude(why="Take `t = -z` and `s = r(z)`")
left

# %%
right = Claim("correlation.condB.normal.right", "The cubic in the right tail", ["z >= 2"], states=small, let=bend)
right.step("0 < r(z) < 0.23/z^2")
right.step("abs(P(z, s)) <= B", given=["0 < s < 0.23/z^2"])
right.conclude(by={2: {"s": "r(z)"}})
right

# %%
ends = ["correlation.condB.normal.left", "correlation.condB.normal.right"]
cubic = Claim("correlation.condB.normal.cubic", "The cubic on the whole line", states=small, let=bend, uses=ends)
for piece in ("-3 <= z <= 0", "0 <= z <= 0.9", "0.9 <= z <= 1.1", "1.1 <= z <= 2"):
    cubic.step(small, given=[piece], by="only")
cubic.step(small, given=["z <= -3"], by=["only", left])
cubic.step(small, given=["z >= 2"], by=["only", right])
cubic.conclude()
cubic

# %%
b_normal = Claim(
    "correlation.condB.normal",
    "The normal noise meets Condition B",
    states=f"{cdf} and {B} and h_0'''(1.00236934) > 0.295718819",
    let=bend,
    uses=["correlation.condB.normal.cubic"],
    place="Condition B",
)
b_normal.step("h_0'''(z) = P(z, r(z)) = -h_1'''(-z)", by="only")
b_normal.step("abs(h_0'''(z)) <= B", by=cubic)
b_normal.step("abs(h_1'''(z)) <= B", by={cubic: {"z": "-z"}})
b_normal.conclude()
searched = Model(noise="normal").conditions()["B"].bound
b_normal.confirm("The search lands in between", below(["0.295718819", searched], [searched, "0.295718821"], 12))
b_normal

# %% [markdown]
# ### An erratum: the Laplace noise
#
# Off 0 it is as well behaved as the others.

# %%
bend = laplace | logs
off = Claim(
    "correlation.condB.laplace.corrected",
    "The Laplace noise meets Condition B except at 0",
    ["z != 0"],
    let=bend,
    place="Condition B",
)
off.step("limit(h_0'''(t), t, 0, right) = 12*sqrt(2)", why="No smaller bound will do")
off.step("abs(h_0'''(z)) < 12*sqrt(2) and abs(h_1'''(z)) < 12*sqrt(2)")
off

# %% [markdown]
# But the density has a corner, so $h_0''$ jumps at 0. Condition B allows no jump: below, $J(t)$ is the change in
# $h_0''$ from $-t$ to $t$. So $h_0''$ has no Lipschitz constant either, which is what the proofs rely on.

# %%
jump = logs | {"J(t)": "abs(h_0''(t) - h_0''(-t))"}
no_jump = Claim(
    "correlation.condB.no-jump",
    "Under Condition B, the second derivative of `log(G(z))` has no jump at 0",
    [CONDITION_B[0], "positive(G)", "forall 0 < t < 0.1: J(t) >= c"],
    let=jump,
    states="c <= 0",
    example={"G(t)": "1/(1 + exp(-t))", "c": 0},
)
no_jump.step("defined(h_0'''(0)) and continuous(h_0''(t), t, 0)")
near = {"continuous.near": {"f(t)": "h_0''(t)", "x": 0, "epsilon": "c/2"}}
with no_jump.suppose("c > 0"):
    no_jump.obtain("d", "d > 0 and forall t: abs(t) < d implies abs(h_0''(t) - h_0''(0)) < c/2", by=near)
    no_jump.step("J(t) < c", given=["0 < t < d"])
    no_jump.step("c <= J(min(d, 0.1)/2) < c", why="This is absurd")
    no_jump.step("c <= 0", by=["only", 4])
no_jump.step("c > 0 implies c <= 0", by=["only", 5])
no_jump.conclude(by=["only", 6])
no_jump

# %%
corner = Claim(
    "correlation.condB.laplace",
    "The Laplace noise meets Condition B",
    ["function(G)", cdf],
    let=jump | {"f(z)": printed["laplace"]},
    states=f"exists B: {B}",
    witness={"G(x)": laplace["G(x)"]},
    place="Condition B",
    uses=["correlation.condB.no-jump"],
)
corner.step(cdf)
corner.step("forall 0 < t < 0.1: h_0''(-t) = 0 and J(t) >= 2", why="The jump is from 0 to -4")
corner.step("2 <= 0", given=[CONDITION_B[0]], why="This is absurd", by={no_jump: {"c": 2}})
corner.refute(
    witness="the Laplace distribution function, which has no third derivative at 0",
    severity="error",
    corrected_by="correlation.condB.laplace.corrected",
    survives="The bound off 0, and with it both propositions for the Laplace noise. Lemma 1(iii) fails for it",
)
corner

# %%
grid = [Fraction(2 * step + 1, 100) for step in range(-150, 150)]
noises = {"normal": normal, "logistic": logistic, "Laplace": laplace}
seconds = {
    name: {z: evaluate("h_0''(z)", {"z": z}, let=noises[name] | logs) for z in grid} for name in ("normal", "logistic")
}
seconds["Laplace"] = {z: evaluate("1 + h_0''(z)", {"z": z}, let=bend) - 1 for z in grid}
rises = {
    name: max(abs(curve[z + Fraction(1, 50)] - curve[z]) * 50 for z in grid[:-1]) for name, curve in seconds.items()
}
corner.confirm(
    "In the plotted curves, the steepest chord is under the best constant for the normal and the logistic noise,"
    " and over ten times the bound off 0 for the Laplace",
    below(
        [rises["normal"], rises["logistic"], evaluate("120*sqrt(2)")],
        [searched, evaluate("pi^3/54"), rises["Laplace"]],
        digits=12,
    ),
)
curves(
    seconds,
    x="$z$",
    y=r"$(\log G)''(z)$",
    description=r"The second derivative of $\log G$. For the Laplace noise it jumps at 0, from 0 to $-4$",
)

# %% [markdown]
# ### What survives
#
# The proofs use Condition B only near the limit of the peak $z^\ast$ of $F_n$. The kink is at $z = 0$, and the peak
# goes there only if the factor $Y$ takes one particular value.

# %%
kinked = {
    "p(t)": printed["laplace"].replace("z", "t"),
    "G(t)": "if(t < 0, exp(sqrt(2)*t)/2, 1 - exp(-sqrt(2)*t)/2)",
    "G_inv(u)": "if(0 < u and u < 1, if(u < 1/2, log(2*u), -log(2 - 2*u))/sqrt(2), 0)",
}
smooth = SMOOTH[1].replace("<= B", "<= 17")
clear = Claim(
    "correlation.condB.laplace.window",
    "The Laplace noise is smooth on any interval that avoids 0",
    ["t_1*t_2 > 0"],
    let=kinked,
    states=smooth,
)
for side in ("t > 0", "t < 0"):
    clear.step(smooth.split(": ")[1], given=[side], by="only")
clear.conclude(by=["only", 1, 2])
clear

# %% [markdown]
# So the noise is smooth within $r$ of the peak's limit $x_Y$, and that is all that
# [the expansion](05_proposition_2.ipynb) needs. Proposition 1 needs no condition at all.

# %%
limit = "log(L_n)/n -> U*log(U) + G(x_Y)*log(G(x_Y)) almost surely as n -> oo"
derived = Derivation()
as_text = {
    "L_n": f"integral({derived.integrand}, z, -oo, oo)",
    "F_n(z)": str(derived.phase),
    "z_star": str(derived.peak),
}
as_text |= {"S_n": scaled(derived)["S_n"]}
radius = {"x(v)": "(tau - sqrt(a_star)*v)/sqrt(1 - a_star)", "r(v)": "if(x(v) = 0, 1, abs(x(v))/2)"}
local = Claim(
    "correlation.condB.laplace.survives",
    "Both propositions hold for the Laplace noise",
    [*MODEL[:4], "positive(gamma)", *CONDITION_A, "0 < a < 1", "0 < a_star < 1"],
    let=as_text | SAMPLE | TERM | WINDOW | kinked | radius,
    states=f"({limit}) and S_n = P_n + O_p(1/n, n)",
    example=[{"gamma(t)": "phi(t)", "L_gamma": 1, "a_star": "1/2"}, "a = 1/2"],
    uses=["correlation.condB.laplace.window", "correlation.prop1", "correlation.prop2.local"],
)
for side in ("t < 0", "t >= 0"):
    local.step("P[Y[1] <= t] = integral(p(u), u, -oo, t) = G(t)", given=[side], by="only")
local.step("forall t: G(t) = P[Y[1] <= t]", by=["only", 1, 2])
local.step("forall 0 < u < 1: G(G_inv(u)) = u", by="only")
local.step("positive(p) and continuous(p) and positive(r) and forall t: defined(G(t)) and defined(G_inv(t))", by="only")
local.step("P[Y != tau/sqrt(a_star)] = 1 - P[Y = tau/sqrt(a_star)] = 1", why="The factor has a density", by="only")
local.step("Y != tau/sqrt(a_star)", by=["only", 6, {"probability.one": {"A": "Y != tau/sqrt(a_star)"}}])
local.step("t_1*t_2 > 0", why="So the window about the peak's limit avoids the kink", by=["only", 7])
noise = {"p(t)": "p(t)", "G(t)": "G(t)"}
local.step(limit, by=["only", 3, 5, {"correlation.prop1": noise}])
near_peak = {"correlation.prop2.local": noise | {"G_inv(u)": "G_inv(u)", "r(t)": "r(t)", "B": 17}}
local.step("S_n = P_n + O_p(1/n, n)", by=["only", 3, 4, 5, 8, {clear: {"t_1": "t_1", "t_2": "t_2"}}, near_peak])
case = CASES[2]
point = {"a": "0.3", "tau": "0.5"}
error = "L_n*exp(-n*F_n(z_star))/T_n - 1"
sizes = [10**3, 10**4, 10**5, 10**6]
errors = {n: case.value(error, n=n, k=3 * n // 10, **point) for n in sizes}
local.confirm(
    "In Case 3, with `Abar = 0.3`, Laplace's approximation has a relative error of order `1/n`", decays(errors, 1)
)
local

# %% [markdown]
# [Higher orders](14_higher_orders.ipynb) shows what happens when the peak does fall on the kink.
#
# ## Condition C
#
# It is enough that the ratio $R$ has a limit below 1 in each tail.

# %%
ratio = {"R(z)": "gamma(b1*z + c1)/gamma(b2*z + c2)"}
bounded = "exists M, Z: forall z: abs(z) > Z implies gamma(b1*z + c1) <= M*gamma(b2*z + c2)"
tails = Claim(
    "correlation.condC.limits",
    "A ratio with small limits is bounded far out",
    ["positive(gamma)", "limit(R(z), z, -oo) < 1", "limit(R(z), z, oo) < 1"],
    states=bounded,
    let=ratio,
    example={"gamma(t)": "phi(t)", "b1": 2, "b2": 1, "c1": 0, "c2": 0},
)
tails.obtain("T", "forall z > T: R(z) < 1", by="limit.below.right")
tails.obtain("S", "forall z < S: R(z) < 1", by="limit.below.left")
tails.step("forall z: abs(z) > abs(S) + abs(T) implies gamma(b1*z + c1) <= gamma(b2*z + c2)")
tails.conclude()
tails


# %%
def condition_c(name, title, limit, given=(), let=None):
    """Condition C for a factor whose ratio has this limit in both tails."""
    claim = Claim(
        f"correlation.condC.{name}",
        f"The {title} factor meets Condition C",
        given,
        states=C,
        let=factor[name] | ratio | (let or {}),
        uses=["correlation.condC.limits"],
        place="Condition C",
    )
    with claim.suppose("0 < b2 < b1"):
        claim.step(f"limit(R(z), z, oo) = limit(R(z), z, -oo) = {limit} < 1")
        claim.step(bounded, by=tails)
    claim.conclude()
    return claim


condition_c("normal", "normal", "0")

# %%
condition_c("t", "t", "(b2/b1)^(nu + 1)", given=["nu > 2"])

# %%
condition_c("gumbel", "Gumbel", "0", let={"gamma_0": sympy.EulerGamma})

# %% [markdown]
# ## In one call
#
# `Model.conditions()` grades any pair of densities. Here is the paper's Case 3.

# %%
CASES[2].model().conditions()

# %% [markdown]
# The Gumbel density is a fine factor, but as a noise it fails B, in its left tail. The paper does not say otherwise.

# %%
steep = Claim("correlation.condB.gumbel", "The Gumbel density would fail Condition B", let=gumbel | logs)
steep.step("h_0'''(z) = (pi/sqrt(6))^3*v(z) and limit(v(t), t, -oo) = oo")
steep

# %% [markdown]
# Next: [Lemma 1](03_lemma_1.ipynb).
