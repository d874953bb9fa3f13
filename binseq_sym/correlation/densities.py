"""Densities with mean 0 and variance 1: the named ones, each defined once in sympy, and users' formulas."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy
from numpy.typing import NDArray
from sympy import Abs, EulerGamma, Expr, Piecewise, Rational, S, erfinv, exp, log, pi, sqrt

from binseq_sym.numeric.exact import rational
from binseq_sym.numeric.special import Phi, StudentCdf

if TYPE_CHECKING:
    from binseq_sym.numeric.formula.standard import Standard

MAX_DEGREES = 1000
X = sympy.Symbol("x", real=True)
U = sympy.Symbol("u", positive=True)


@dataclass(frozen=True)
class Distribution:
    """A positive density on the whole line, as formulas in `X` (and `U`, for the quantile).

    `below` is G(x) for x <= 0 and `above` is 1 - G(x) for x >= 0: the two tails, in which nothing cancels.

    >>> laplace = distribution("laplace")
    >>> laplace.pdf(0), laplace.cdf(-1), laplace.quantile(Rational(1, 4))
    (sqrt(2)/2, exp(-sqrt(2))/2, -sqrt(2)*log(2)/2)
    """

    name: str
    density: Expr = field(repr=False, compare=False)
    below: Expr = field(repr=False, compare=False)
    above: Expr = field(repr=False, compare=False)
    inverse: Expr | None = field(repr=False, compare=False)
    draw: Callable[[np.random.Generator, Any], NDArray[np.float64]] = field(repr=False, compare=False)
    mode: Expr = field(default=S.Zero, repr=False, compare=False)
    """A named density's only mode. Of a formula, a point near its heaviest."""
    kinks: tuple[Expr, ...] = field(default=(), repr=False, compare=False)
    """The points at which the density is not analytic."""
    formula: Expr | None = field(default=None, repr=False, compare=False)
    mass: Expr = field(default=S.One, repr=False, compare=False)
    centre: Expr = field(default=S.Zero, repr=False, compare=False)
    spread: Expr = field(default=S.One, repr=False, compare=False)
    """The density at x is spread * shape(centre + spread * x) / mass."""
    standard: "Standard | None" = field(default=None, repr=False, compare=False)
    """What computes the density and its tails, if they have no closed forms."""

    def __reduce__(self) -> tuple[Any, ...]:
        return distribution, (self.name,)

    @property
    def shape(self) -> Expr:
        """The formula as the user gave it, or else the density."""
        return self.density if self.formula is None else self.formula

    @property
    def gaussian(self) -> bool:
        """Whether algebra shows that this is the normal density."""
        logarithm = sympy.expand_log(log(self.shape), force=True)
        return bool(logarithm.is_polynomial(X) and logarithm.diff(X, 3) == 0)

    @property
    def symmetric(self) -> bool:
        """Whether algebra shows that the density is even."""
        if self.standard:
            return self.standard.centre is not None
        return bool(self.density == self.density.subs(X, -X))

    def pdf(self, x: Any) -> Expr:
        """The density at `x`."""
        return self.density.subs(X, sympy.sympify(x, strict=True))

    def cdf(self, x: Any) -> Expr:
        """The distribution function at `x`."""
        # Without a kink, `below` continues analytically to the whole line.
        halves = self.kinks and not self.standard
        formula = Piecewise((self.below, X < 0), (1 - self.above, True)) if halves else self.below
        return formula.subs(X, sympy.sympify(x, strict=True))

    def quantile(self, u: Any) -> Expr:
        """The inverse of `cdf`, for 0 < u < 1."""
        if self.inverse is None:
            raise ValueError(f"the quantile of {self.name} has no closed form")
        return self.inverse.subs(U, sympy.sympify(u, strict=True))

    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> NDArray[np.float64]:
        """Independent draws, as doubles."""
        return self.draw(rng, size)


def _symmetric(name: str, density: Expr, below: Expr, inverse: Expr | None, draw: Any, **more: Any) -> Distribution:
    return Distribution(name, density, below, below.subs(X, -X), inverse, draw, **more)


@cache
def _normal() -> Distribution:
    return _symmetric(
        "normal", Phi(X).diff(X), Phi(X), sqrt(2) * erfinv(2 * U - 1), lambda rng, size: rng.standard_normal(size)
    )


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
        mode=mode,
    )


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
        from binseq_sym.correlation.formulas import from_formula

        return from_formula(" ".join(str(name).split()))
    if not match:
        raise ValueError(f"unknown density {text[:40]!r}: choose {', '.join(_NAMED)}, t(NU) or a formula in z")
    nu = rational(match[1], "NU in t(NU)")
    if nu <= 2:
        raise ValueError("t(NU) has a variance only for NU > 2")
    if nu > MAX_DEGREES or nu.denominator > 10**6:
        raise ValueError(f"t(NU) needs NU at most {MAX_DEGREES:,}, with a denominator of at most 10^6")
    return _student(nu)
