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
# Section 2.1 offers three factors and three noises as examples, without proof. We prove each, with its best constant.
# **One is wrong: the Laplace noise fails Condition B.** Both propositions hold for it all the same.

# %%
from fractions import Fraction

import sympy

from binseq_sym import Claim, Model, agree, below, decays, evaluate
from binseq_sym.correlation.cases import CASES
from binseq_sym.correlation.densities import X, distribution
from binseq_sym.plots import curves

printed = {
    "normal": "exp(-z^2/2)/sqrt(2*pi)",
    "t": "Gamma((nu + 1)/2)/(sqrt((nu - 2)*pi)*Gamma(nu/2))*(1 + z^2/(nu - 2))^(-(nu + 1)/2)",
    "gumbel": "pi/sqrt(6)*exp(-pi/sqrt(6)*z - gamma_0 - exp(-pi/sqrt(6)*z - gamma_0))",
    "logistic": "pi*exp(-pi*z/sqrt(3))/(sqrt(3)*(1 + exp(-pi*z/sqrt(3)))^2)",
    "laplace": "exp(-sqrt(2)*abs(z))/sqrt(2)",
}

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
# Below, $f$ is a density as the paper prints it. The package defines its own, $f_0$ with distribution function $G$,
# and every other notebook computes with those. So each claim also shows that the two are the same: for Student's,
# at four values of $\nu$.

# %%
normal, gumbel, logistic, laplace = (
    {"f(z)": printed[name], "f_0(x)": distribution(name).density, "G(x)": distribution(name).cdf(X)}
    for name in ("normal", "gumbel", "logistic", "laplace")
)
moments = "integral(f(z), z, -oo, oo) = 1 and integral(z*f(z), z, -oo, oo) = 0 and integral(z^2*f(z), z, -oo, oo) = 1"

bell = Claim("correlation.dens.normal", "The normal density", let=normal, place="Section 2.1")
bell.step("f(z) = f_0(z) = G'(z) > 0")
bell.step(moments)
bell

# %%
tent = Claim(
    "correlation.dens.laplace", "The Laplace density", let=laplace | {"t(z)": "sqrt(2)*z"}, place="Section 2.1"
)
tent.step("f(z) = f_0(z) = f(-z) > 0")
tent.step("G'(z) = f(z)", given=["z != 0"])
tent.step("2*f(z) = exp(-t(z))*t'(z) and z^2 = t(z)^2/2", given=["z >= 0"], why="Change the variable to `t`")
tent.step(
    "integral(exp(-s), s, 0, oo) = 1 and integral(s^2/2*exp(-s), s, 0, oo) = 1",
    why="The mass and the second moment, from both halves. Since that is finite, an even `f` has mean 0",
)
tent.argue(f"Hence `{moments}`")
tent

# %% [markdown]
# The other three each need one classical integral. For the logistic it comes from integrating $z^2 f$ by parts.

# %%
sigmoid = Claim(
    "correlation.dens.logistic",
    "The logistic density",
    let=logistic | {"u(z)": "pi*z/sqrt(3)", "J": "pi^2/12", "S(z)": "1/(1 + exp(u(z)))"},
    place="Section 2.1",
)
sigmoid.step("f(z) = f_0(z) = G'(z) = f(-z) > 0")
sigmoid.step("limit(G(z), z, -oo) = 0 and limit(G(z), z, oo) = 1", why="So the mass is 1")
sigmoid.step("z^2*f(z) = 2*(3/pi^2)*u(z)/(1 + exp(u(z)))*u'(z) - diff(z^2*S(z), z)", why="By parts, on `z > 0`")
sigmoid.step(
    "0 <= z^2*S(z) <= u(z)^2*exp(-u(z)) and limit(t^2*exp(-t), t, oo) = 0", why="So the last term adds nothing"
)
sigmoid.cite("Euler's alternating sum of inverse squares", "`integral(u/(1 + exp(u)), u, 0, oo) = J`")
sigmoid.step(
    "2*2*(3/pi^2)*J = 1", why="The second moment, from both halves. Since it is finite, an even `f` has mean 0"
)
sigmoid.argue(f"Hence `{moments}`")
integrals = [f"integral({weight}*f(z), z, -oo, oo)" for weight in ("1", "(1 + z)", "z^2")]
sigmoid.confirm("Arb's integrals", agree([evaluate(i, let=logistic, digits=13) for i in integrals], [1, 1, 1], 12))
sigmoid

# %% [markdown]
# The printed Gumbel density has one closing bracket too many. We read it with the inner one removed.

# %%
gumbel |= {"gamma_0": sympy.EulerGamma, "v(z)": "exp(-pi*z/sqrt(6) - gamma_0)"}
skew = Claim(
    "correlation.dens.gumbel",
    "The Gumbel density",
    let=gumbel | {"m_1": "-gamma_0", "m_2": "gamma_0^2 + pi^2/6"},
    place="Section 2.1",
)
skew.step("f(z) = f_0(z) = G'(z) = -v'(z)*exp(-v(z)) > 0")
skew.step(
    "limit(G(z), z, -oo) = 0 and limit(G(z), z, oo) = 1", why="So the mass is 1, and `v` is a standard exponential"
)
skew.step("z = -sqrt(6)/pi*(log(v(z)) + gamma_0)")
skew.cite("The derivatives of the Gamma function at 1", "`log(v)` has the first two moments `m_1` and `m_2`")
skew.step("-sqrt(6)/pi*(m_1 + gamma_0) = 0 and 6/pi^2*(m_2 + 2*gamma_0*m_1 + gamma_0^2) = 1", why="Those of `z`")
skew.argue(f"Hence `{moments}`")
inner = [i.replace("-oo, oo", "-5, 40") for i in integrals]
skew.confirm(
    "Arb's integrals from -5 to 40, which leave out less than the last digit",
    agree([evaluate(i, let=gumbel, digits=13) for i in inner], [1, 1, 1], 12),
)
skew.note("As printed, `exp` closes after `gamma_0`. Read that way, the formula is not integrable")
skew

# %% [markdown]
# For Student's density, $zf$ and $(1 - z^2)f$ have elementary antiderivatives, for every $\nu > 2$.

# %%
student = {"f(z)": printed["t"], "q(z)": "nu - 2 + z^2"}
degrees = ("5/2", "3", "5", "30")
own = {f"f_{index}(x)": distribution(f"t({nu})").density for index, nu in enumerate(degrees)}
heavy = Claim(
    "correlation.dens.t",
    "The scaled t density",
    ["nu > 2"],
    let=student | own | {"u(z)": "z^2/q(z)", "B": "Gamma(1/2)*Gamma(nu/2)/Gamma((nu + 1)/2)"},
    place="Section 2.1",
)
heavy.step("f(z) = f(-z) > 0")
heavy.step(
    "2*f(z) = u(z)^(-1/2)*(1 - u(z))^(nu/2 - 1)*u'(z)/B and u'(z) > 0 and u(0) = 0 and limit(u(t), t, oo) = 1",
    given=["z > 0"],
    why="Change the variable to `u`",
)
heavy.cite("Euler's Beta integral", "`integral(u^(-1/2)*(1 - u)^(nu/2 - 1), u, 0, 1) = B`, so the mass is 1")
heavy.step("z*f(z) = diff(-q(z)*f(z)/(nu - 1), z) and (1 - z^2)*f(z) = diff(z*q(z)*f(z)/(nu - 2), z)")
heavy.step("z*q(z)*f(z) = (nu - 2)^(3/2)*f(0)*sqrt(u(z))*(1 - u(z))^(nu/2 - 1)", given=["z > 0"])
heavy.step(
    "limit(exp(-(nu/2 - 1)*t), t, oo) = 0",
    why="With `t = -log(1 - u(z))`. So both antiderivatives vanish at both ends, since `nu > 2`",
)
for index, nu in enumerate(degrees):
    heavy.step(f"f(z) = f_{index}(z)", given=[f"nu = {nu}"], why="The package's density")
heavy.argue(f"Hence `{moments}`")
heavy

# %%
five = Claim(
    "correlation.case3.t5",
    "The factor of Case 3",
    ["nu = 5"],
    let=student | {"gamma(u)": CASES[2].names["gamma(u)"]},
    place="Section 3.1",
)
five.step("Gamma(3)/(sqrt(3*pi)*Gamma(2.5))*(1 + z^2/3)^(-3) = f(z) = gamma(z) = 8/(3*sqrt(3)*pi*(1 + z^2/3)^3)")
five

# %% [markdown]
# ## Condition A
#
# Each claim gives the supremum $L$ of the slope. `Model.conditions()` finds it too, by a search that knows no formula.

# %%
slope = normal | {"L": "exp(-1/2)/sqrt(2*pi)"}
a_normal = Claim("correlation.condA.normal", "The normal factor meets Condition A", let=slope, place="Condition A")
a_normal.step("f'(z)^2 = z^2*exp(1 - z^2)*L^2")
a_normal.step("t*exp(1 - t) <= 1", why="With `t = z^2`")
a_normal.step("abs(f'(1)) = L")
a_normal.argue("Hence `abs(f'(z)) <= abs(f'(1)) = L` for every `z`")
a_normal.confirm("The search", agree(Model(factor="normal").conditions()["A"].bound, evaluate("L", let=slope), 12))
a_normal

# %%
slope = student | {"z_0": "sqrt((nu - 2)/(nu + 2))", "L": "(nu + 1)/(nu + 3)*f(z_0)/z_0"}
a_t = Claim("correlation.condA.t", "The t factor meets Condition A", ["nu > 2"], let=slope, place="Condition A")
a_t.step("f'(z) = -(nu + 1)*z*f(z)/q(z) = -f'(-z) and f''(z) = (nu + 1)*(nu + 2)*(z^2 - z_0^2)*f(z)/q(z)^2")
a_t.step("f'(z) <= 0 and f''(z) <= 0", given=["0 <= z <= z_0"])
a_t.step("f'(z) <= 0 and f''(z) >= 0", given=["z >= z_0"], why="So `abs(f'(z))` rises until `z_0`, and then falls")
a_t.step("-f'(z_0) = L")
a_t.argue("Hence `abs(f'(z)) <= abs(f'(z_0)) = L` for every `z`")
a_t.confirm(
    "The search, for four values of `nu`",
    agree(
        [Model(factor=f"t({nu})").conditions()["A"].bound for nu in degrees],
        [evaluate("L", {"nu": nu}, let=slope) for nu in degrees],
        digits=12,
    ),
)
a_t

# %%
slope = gumbel | {"g(t)": "t*(t - 1)*exp(-t)", "t_0": "(3 + sqrt(5))/2", "L": "pi^2/6*(2 + sqrt(5))*exp(-t_0)"}
a_gumbel = Claim("correlation.condA.gumbel", "The Gumbel factor meets Condition A", let=slope, place="Condition A")
a_gumbel.step("f'(z) = pi^2/6*g(v(z)) and v(z) > 0 and v(-sqrt(6)/pi*(log(t_0) + gamma_0)) = t_0")
a_gumbel.step("g'(t) = (t_0 - t)*(t - 1/t_0)*exp(-t)", why="So on `t >= 1`, where `g(t) >= 0`, it is largest at `t_0`")
a_gumbel.step("abs(g(t)) <= 1/4 < g(t_0) = 6*L/pi^2", given=["0 < t <= 1"])
a_gumbel.argue("Hence `abs(f'(z)) <= L`, with equality where `v(z) = t_0`")
a_gumbel.confirm("The search", agree(Model(factor="gumbel").conditions()["A"].bound, evaluate("L", let=slope), 12))
a_gumbel

# %% [markdown]
# ## Condition B
#
# The three noises are symmetric, so $h_1(z) = h_0(-z)$, and it is enough to bound $h_0'''$. For the logistic that is a
# cubic in $G$.

# %%
logs = {"h_0(z)": "log(G(z))", "h_1(z)": "log(1 - G(z))"}
bend = logistic | logs | {"B": "pi^3/54", "z_0": "sqrt(3)/pi*log(2 + sqrt(3))"}
b_logistic = Claim("correlation.condB.logistic", "The logistic noise meets Condition B", let=bend, place="Condition B")
b_logistic.step("h_1'''(z) = h_0'''(z) = (pi/sqrt(3))^3*G(z)*(1 - G(z))*(2*G(z) - 1) and 0 < G(z) < 1")
b_logistic.step("abs((pi/sqrt(3))^3*u*(1 - u)*(2*u - 1)) <= B", given=["0 < u < 1"])
b_logistic.step("h_0'''(z_0) = B")
b_logistic.argue("Hence `abs(h_0'''(z)) = abs(h_1'''(z)) <= B`, with equality at `z_0`")
b_logistic.confirm("The search", agree(Model(noise="logistic").conditions()["B"].bound, evaluate("B", let=bend), 12))
b_logistic

# %% [markdown]
# For the normal, $h_0'''$ is a cubic in $r = \phi/\Phi$. Far to the left its terms are huge and nearly cancel, so no
# grid of points could settle it. There we use two classical bounds on $r$, which the checker proves too.

# %%
bend = normal | logs | {"r(z)": "f(z)/G(z)", "P(z, s)": "s*((z + s)*(z + 2*s) - 1)", "z_0": "1.00236934"}
b_normal = Claim("correlation.condB.normal", "The normal noise meets Condition B", let=bend, place="Condition B")
b_normal.step("h_0'''(z) = P(z, r(z)) = -h_1'''(-z)")
b_normal.step(
    "f(t)*(t^3 + 5*t)/(t^4 + 6*t^2 + 3) < G(-t) < f(t)*(t^2 + 2)/(t^3 + 3*t)",
    given=["t >= 3"],
    why="Two convergents of Laplace's continued fraction",
)
b_normal.step(
    "abs(P(-t, s)) < 0.29",
    given=["t >= 3", "(t^3 + 3*t)/(t^2 + 2) < s < (t^4 + 6*t^2 + 3)/(t^3 + 5*t)"],
    why="They bound `s = r(-t)`, and so the left tail",
)
b_normal.step("0 < r(z) < 1/z^4", given=["z >= 3"])
b_normal.step("abs(P(z, s)) < 0.29", given=["z >= 3", "0 < s < 1/z^4"], why="The right tail")
b_normal.step("abs(P(z, r(z))) < 0.29", given=["-3 <= z <= 1/2"])
b_normal.step("abs(P(z, r(z))) < 0.29", given=["3/2 <= z <= 3"])
b_normal.step("P(z, r(z)) > 0 > diff(P(z, r(z)), z, 2)", given=["1/2 <= z <= 3/2"], why="In between, it is concave")
b_normal.step(
    "0.295718819 < h_0'''(z_0) < h_0'''(z_0) + abs(h_0''''(z_0)) < 0.295718821",
    why="So there it is under its tangent at `z_0`, and within 1 of that point",
)
b_normal.argue("Hence `abs(h_0'''(z))` and `abs(h_1'''(z))` have a supremum `B` with `0.295718819 < B < 0.295718821`")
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
# But the density has a corner, so $h_0''$ jumps. There is no third derivative at 0, and no Lipschitz constant for
# $h_0''$, which is what the proofs draw from the condition.

# %%
corner = Claim("correlation.condB.laplace", "The Laplace noise meets Condition B", let=bend, place="Condition B")
corner.step("limit(h_0''(z), z, 0, left) = 0 and limit(h_0''(z), z, 0, right) = -4")
corner.argue("Under Condition B, `h_0''(z)` would be differentiable, and so continuous")
corner.refute(
    "limit(h_0''(z), z, 0, left) = limit(h_0''(z), z, 0, right)",
    witness="the point `z = 0`",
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
case = CASES[2]
local = Claim(
    "correlation.condB.laplace.survives",
    "Both propositions hold for the Laplace noise",
    ["0 < a < 1", "0 < a_star < 1", "0 < Abar < 1"],
    let=case.names,
    assume="The noise is Laplace, and the factor meets Condition A",
    uses=["correlation.condB.laplace.corrected", "correlation.prop1", "correlation.prop2"],
)
local.step("abs(F_n'''(z)) <= 12*sqrt(2)*c_a^3", given=["z != 0"], why="Lemma 1(iii), off the kink")
local.step("U != 1/2", given=["Y != tau/sqrt(a_star)"], why="The mean bit tends to `U`, and `Y` has a density")
local.step("z_star != 0", given=["Abar != 1/2"], why="So the peak almost surely tends to a point other than 0")
local.argue(
    "Appendices B and C use the bound on `F_n'''(z)` only within `epsilon` of the peak, and any smaller `epsilon`"
    " with a positive limit serves. Take it below half the peak's distance from 0"
)
local.argue(
    "Appendix C also uses Condition B to make `H` Lipschitz near `U`. That needs `p` to be smooth only near"
    " `G_inv(1 - U)`, which is not 0 since `U != 1/2`"
)
local.argue("Hence Propositions 1 and 2 hold for the Laplace noise, with any factor that meets Condition A")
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
# Each factor has a derivative, so it is continuous. What is left is the limit of the ratio $R$ in each tail.

# %%
slopes = ["0 < b2 < b1"]
ratio = {"R(z)": "f(b1*z + c1)/f(b2*z + c2)"}
c_normal = Claim(
    "correlation.condC.normal",
    "The normal factor meets Condition C",
    slopes,
    let=normal | ratio,
    place="Condition C",
    uses=["correlation.condA.normal"],
)
c_normal.step("limit(R(z), z, -oo) = limit(R(z), z, oo) = 0")
c_normal

# %%
c_t = Claim(
    "correlation.condC.t",
    "The t factor meets Condition C",
    [*slopes, "nu > 2"],
    let=student | ratio | {"Q(z)": "q(b2*z + c2)/q(b1*z + c1)"},
    place="Condition C",
    uses=["correlation.condA.t"],
)
c_t.step("R(z) = Q(z)^((nu + 1)/2)")
c_t.step("limit(Q(z), z, -oo) = limit(Q(z), z, oo) = (b2/b1)^2")
c_t.step("((b2/b1)^2)^((nu + 1)/2) = (b2/b1)^(nu + 1) < 1")
c_t.argue("A power is continuous, so `limit(R(z), z, -oo) = limit(R(z), z, oo) = (b2/b1)^(nu + 1) < 1`")
c_t

# %%
c_gumbel = Claim(
    "correlation.condC.gumbel",
    "The Gumbel factor meets Condition C",
    slopes,
    let=gumbel | ratio | {"v_1": "v(b1*z + c1)", "v_2": "v(b2*z + c2)", "w(z)": "v_1/v_2"},
    place="Condition C",
    uses=["correlation.condA.gumbel"],
)
c_gumbel.step("R(z) = w(z)*exp(-(w(z) - 1)*v_2) and w(z) = exp(-pi*((b1 - b2)*z + c1 - c2)/sqrt(6))")
c_gumbel.step("0 < s*exp(-(s - 1)*t) <= s*exp(1)", given=["s > 0", "0 < t <= 1"], why="Far to the right, `v_2 <= 1`")
c_gumbel.step("0 < s*exp(-(s - 1)*t) <= s*exp(1 - s)", given=["s >= 1", "t >= 1"], why="Far to the left, `v_2 >= 1`")
c_gumbel.step("limit(w(z), z, oo) = 0 and limit(w(z), z, -oo) = oo and limit(s*exp(1 - s), s, oo) = 0")
c_gumbel.argue("With `s = w(z)` and `t = v_2`, this gives `limit(R(z), z, -oo) = limit(R(z), z, oo) = 0`")
c_gumbel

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
# ## What was taken on trust
#
# Three classical integrals are cited, and Arb's quadrature confirms two of them. Prose reads a maximum off the signs of
# a derivative, joins the pieces of the line for the normal noise, and says where the appendices use Condition B.
#
# Next: [Lemma 1](03_lemma_1.ipynb).
