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
# # Computing the likelihood: why stock quadrature is 20% off, and how to be sure
#
# Every numerical check of the correlation paper rests on one integral, the probability of a sequence with $k$ ones in
# $n$ bits:
#
# $$L_n(a) = \int G(w)^{n-k} \left(1 - G(w)\right)^k \gamma(z) \thinspace dz, \qquad
# w = \frac{\tau - \sqrt{a}\thinspace z}{\sqrt{1 - a}}. \qquad (5)$$
#
# It looks harmless. This guide shows a standard routine getting it wrong without a warning, the two reasons why, and
# the method that `Model` uses instead.

# %%
from fractions import Fraction

import mpmath
from flint import arb, ctx

from binseq_sym import Model
from binseq_sym.plots import curves, table

mp = mpmath.MPContext()
mp.dps = 50

# %% [markdown]
# ## A case by hand
#
# Take normal noise and factor, $a = 1/2$ and $\tau = 0$. Then $w = -z$, and the substitution $u = \Phi(z)$ turns (5)
# into a Beta integral: $L_n = k!\thinspace(n-k)!/(n+1)!$. So we know the truth.


# %%
def integrand(z, n, k):
    return mp.ncdf(-z) ** (n - k) * mp.ncdf(z) ** k * mp.npdf(z)


def truth(n, k):
    return mp.beta(k + 1, n - k + 1)


def stock(n, k, digits):
    """mpmath.quad's answer, over the truth."""
    with mp.workdps(digits):
        return mp.quad(lambda z: integrand(z, n, k), [-mp.inf, mp.inf]) / truth(n, k)


ratios = {f"quad / truth, {d} digits": {n: stock(n, 3 * n // 10, d) for n in (10, 1000, 10**4)} for d in (15, 50)}
assert all(abs(column[10] - 1) < 1e-6 and 0.80 < column[1000] < 0.81 for column in ratios.values())
table(ratios, digits=4)

# %% [markdown]
# At $n = 1000$ the answer is 20% low. Asking for 50 digits gives the same wrong number, so the usual test, agreement at
# two precisions, passes.
#
# ## Why
#
# **The tolerance is absolute.** `quad` stops when two successive rules differ by less than its working precision. The
# whole integral is about $10^{-267}$, so any two rules pass, and it stops at its first chance.

# %%
nodes = []
value, estimate = mp.quad(lambda z: nodes.append(z) or integrand(z, 1000, 300), [-mp.inf, mp.inf], error=True)
assert 1e-267 < truth(1000, 300) < 1e-266 and estimate < 1e-50

# %% [markdown]
# **The peak is narrow.** It stands where $\Phi(z) = k/n$, and its width $\sigma$ shrinks as $1/\sqrt{n}$. When `quad`
# stops, it has hardly seen it.


# %%
def peak(n, k):
    """The kernel's mode, and its width."""
    mean = mp.mpf(k) / n
    mode = mp.sqrt(2) * mp.erfinv(2 * mean - 1)
    return mode, mp.sqrt(mean * (1 - mean) / n) / mp.npdf(mode)


def density(points):
    return {z: integrand(z, 1000, 300) / truth(1000, 300) for z in points}


mode, sigma = peak(1000, 300)
assert sum(abs(z - mode) < 3 * sigma for z in nodes) <= 3
seen = density(sorted(z for z in nodes if -1.5 < z < -0.01))
curves({"the nodes of quad": seen}, "$z$", "integrand / $L_n$", dashed={"truth": density(mp.linspace(-1.5, 0, 301))})

# %% [markdown]
# ## The cure
#
# Put equally spaced nodes on the peak itself. For a smooth function that dies away, the trapezoid rule is far better
# than its reputation: on a Gaussian, a step $h$ leaves a relative error of about $2 e^{-2 \pi^2 \sigma^2 / h^2}$.
# Halving the step multiplies the digits by four, whatever $n$ is.


# %%
def trapezoid_digits(n, k, step):
    """The right digits of the trapezoid rule on 16 widths each side of the mode. `step` is in widths."""
    mode, sigma = peak(n, k)
    h, half = sigma * step.numerator / step.denominator, int(16 / step)
    total = h * mp.fsum(integrand(mode + j * h, n, k) for j in range(-half, half + 1))
    return -mp.log10(abs(total / truth(n, k) - 1))


steps = [Fraction(2), Fraction(1), Fraction(2, 3), Fraction(1, 2)]
digits = {f"`n = 10^{p}`": {s: trapezoid_digits(10**p, 3 * 10 ** (p - 1), s) for s in steps} for p in (3, 6, 12)}
assert all(column[steps[1]] >= 7 and column[steps[3]] >= 30 for column in digits.values())
table(digits, index="right digits at `h/sigma`", digits=3)

# %% [markdown]
# That rate is a theorem about the complex plane. If the integrand is at most $M$ within a distance $d$ of the real
# line, the error is of order $M e^{-2 \pi d / h}$. `Model` finds such an $M$ in ball arithmetic, from a bound on the
# second derivative of the integrand's logarithm, and so knows its step before it evaluates a node. Kinks, heavy tails
# and a second peak get Gauss-Legendre panels, bounded in the same way.

# %%
model, sizes = Model(), [10**3, 10**6, 10**12, 10**18]
values = {n: model.log_likelihood(a="1/2", n=n, k=3 * n // 10, digits=50) for n in sizes}
with mp.workdps(100):
    assert all(abs(mp.log(truth(n, 3 * n // 10)) - values[n]) < 1e-50 for n in sizes)
table({"`log(L_n)/n`": {n: values[n] / n for n in sizes}}, digits=12)

# %% [markdown]
# ## An enclosure
#
# `certified_log_likelihood` does the sum in balls too, and adds the bounds on the rule's error and on both tails. The
# ball that it returns is proved to hold the true value.

# %%
ball = model.certified_log_likelihood(a="1/2", n=1000, k=300, digits=50)
with ctx.workdps(100):
    assert ball.contains((arb.fac_ui(300) * arb.fac_ui(700) / arb.fac_ui(1001)).log()) and ball.rad() < 1e-50
print(ball.str(45, radius=False))

# %% [markdown]
# It needs no closed form. Here the noise has a kink and the factor a heavy tail, and every bit is 0, so that the kernel
# has no peak at all. One more bit is 0 or 1, so $L(n, k) = L(n+1, k) + L(n+1, k+1)$, and the balls must allow that.

# %%
hard = Model(noise="laplace", factor="t(5)", tau="0.4")
whole, zero, one = (hard.certified_log_likelihood("0.3", n, k, 40) for n, k in [(1000, 0), (1001, 0), (1001, 1)])
with ctx.workdps(100):
    assert whole.overlaps((zero.exp() + one.exp()).log()) and whole.rad() < 1e-40
print(whole.str(35, radius=False))

# %% [markdown]
# ## What was taken on trust
#
# Arb's arithmetic, and five short lemmas that [the manual](../../docs/how-it-works/enclosures.md)
# proves in prose. From a shell, the
# same bounds are `binseq likelihood --a 1/2 --n 1000 --k 300 --certified`.
