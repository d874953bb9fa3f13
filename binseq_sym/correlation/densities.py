"""Densities with mean 0 and variance 1: the named ones, each defined once in sympy, and users' formulas."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from sympy import Abs, EulerGamma, Expr, Piecewise, Rational, S, erfinv, exp, log, pi, sqrt

from binseq_sym.distributions.base import Distribution, U, X
from binseq_sym.numeric.exact import rational
from binseq_sym.numeric.lock import locked
from binseq_sym.numeric.special import Phi, StudentCdf

MAX_DEGREES = 1000


def _symmetric(name: str, density: Expr, below: Expr, inverse: Expr | None, draw: Any, **more: Any) -> Distribution:
    return Distribution(name, density, below, below.subs(X, -X), inverse, draw, distribution, **more)


@locked
@cache
def _normal() -> Distribution:
    return _symmetric(
        "normal", Phi(X).diff(X), Phi(X), sqrt(2) * erfinv(2 * U - 1), lambda rng, size: rng.standard_normal(size)
    )


@locked
@cache
def _logistic() -> Distribution:
    scale = sqrt(3) / pi
    cdf = 1 / (1 + exp(-X / scale))
    return _symmetric(
        "logistic",
        1 / (scale * (exp(X / scale / 2) + exp(-X / scale / 2)) ** 2),
        cdf,
        scale * log(U / (1 - U)),
        lambda rng, size: rng.logistic(0, float(scale), size),
    )


@locked
@cache
def _laplace() -> Distribution:
    scale = 1 / sqrt(2)
    return _symmetric(
        "laplace",
        exp(-Abs(X) / scale) / (2 * scale),
        exp(X / scale) / 2,
        Piecewise((scale * log(2 * U), S.Half > U), (-scale * log(2 * (1 - U)), True)),
        lambda rng, size: rng.laplace(0, float(scale), size),
        kinks=(S.Zero,),
    )


@locked
@cache
def _gumbel() -> Distribution:
    scale = sqrt(6) / pi
    mode = -EulerGamma * scale
    y = X / scale + EulerGamma
    cdf = exp(-exp(-y))
    return Distribution(
        "gumbel",
        exp(-y - exp(-y)) / scale,
        cdf,
        1 - cdf,
        mode - scale * log(-log(U)),
        lambda rng, size: rng.gumbel(float(mode), float(scale), size),
        distribution,
        mode=mode,
    )


@locked
@lru_cache(maxsize=64)
def _student(degrees: Fraction) -> Distribution:
    nu = Rational(degrees)
    scale = sqrt((nu - 2) / nu)
    cdf = StudentCdf(nu, X / scale)
    return _symmetric(
        f"t({degrees})", cdf.diff(X), cdf, None, lambda rng, size: float(scale) * rng.standard_t(float(nu), size)
    )


_NAMED = {"normal": _normal, "logistic": _logistic, "laplace": _laplace, "gumbel": _gumbel}


def distribution(name: str) -> Distribution:
    """The density called `name`: normal, logistic, laplace, gumbel or t(NU); or a formula in z, scaled.

    >>> distribution("t(5)").pdf(X)
    8*sqrt(3)/(9*pi*(x**2/3 + 1)**3)
    >>> distribution("1/cosh(z)").spread.evalf(12)
    1.57079632679
    """
    text = str(name).strip().lower()
    if text in _NAMED:
        return _NAMED[text]()
    match = re.fullmatch(r"t\((.*)\)", text)
    if not match and re.search(r"\bz\b|[-+*/^]", text):
        from binseq_sym.distributions.formula.distribution import from_formula

        return from_formula(" ".join(str(name).split()))
    if not match:
        raise ValueError(f"unknown density {text[:40]!r}: choose {', '.join(_NAMED)}, t(NU) or a formula in z")
    nu = rational(match[1], "NU in t(NU)")
    if nu <= 2:
        raise ValueError("t(NU) has a variance only for NU > 2")
    if nu > MAX_DEGREES or nu.denominator > 10**6:
        raise ValueError(f"t(NU) needs NU at most {MAX_DEGREES:,}, with a denominator of at most 10^6")
    return _student(nu)
