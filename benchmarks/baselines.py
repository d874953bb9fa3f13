"""The likelihood (5) and Laplace's coefficients by general tools, tuned as an expert would tune them.

Nothing here uses the package. Each integrator gets the integrand in w over its peak value, a window that is found
for it off the clock, and a cut at the Laplace density's kink. None of them accounts for the tails.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import flint
import mpmath
import sympy
from scipy import integrate, optimize, special, stats

STANDARDISED = {
    "normal": stats.norm(),
    "logistic": stats.logistic(scale=math.sqrt(3) / math.pi),
    "laplace": stats.laplace(scale=math.sqrt(0.5)),
}


@dataclass(frozen=True)
class Problem:
    """One log-likelihood, with 0 < k < n. The factor is normal or t(5)."""

    noise: str
    factor: str
    tau: str
    a: str
    n: int
    k: int
    digits: int

    def window(self) -> list[float]:
        """Where the kernel has fallen by four more digits than are wanted, and any kink between."""
        law, zeros = STANDARDISED[self.noise], self.n - self.k

        def kernel(w: float) -> float:
            return zeros * law.logcdf(w) + self.k * law.logsf(w)

        mode = float(law.ppf(zeros / self.n))
        level = kernel(mode) - (self.digits + 4) * math.log(10)
        start, end = (optimize.brentq(lambda w: kernel(w) - level, mode, mode + reach) for reach in (-30, 30))
        return [start, 0.0, end] if self.noise == "laplace" and start < 0 < end else [start, end]


class Library(NamedTuple):
    number: Callable[[Any], Any]
    pi: Any
    sqrt: Callable[[Any], Any]
    exp: Callable[[Any], Any]
    erfc: Callable[[Any], Any]
    log: Callable[[Any, bool], Any]


def _integrand(problem: Problem, library: Library, left: bool) -> tuple[Callable[..., Any], Any]:
    """The integrand on one side of 0, and the logarithm of the constant that was taken out of it."""
    number, pi, sqrt, exp, erfc, log = library
    ones, zeros, a = problem.k, problem.n - problem.k, number(problem.a)
    shift, slope = number(problem.tau) / sqrt(a), sqrt((1 - a) / a)
    root_two, rate = sqrt(number(2)), pi / sqrt(number(3))
    top = ones * log(number(ones) / problem.n, False) + zeros * log(number(zeros) / problem.n, False)
    cdf = {
        "normal": lambda w: erfc(-w / root_two) / 2,
        "logistic": lambda w: 1 / (1 + exp(-rate * w)),
        "laplace": (lambda w: exp(root_two * w) / 2) if left else (lambda w: 1 - exp(-root_two * w) / 2),
    }[problem.noise]
    normal = problem.factor == "normal"

    def integrand(w: Any, analytic: bool = False) -> Any:
        share, z = cdf(w), shift - slope * w
        exponent = zeros * log(share, analytic) + ones * log(1 - share, analytic) - top
        return exp(exponent - z * z / 2) if normal else exp(exponent) / (1 + z * z / 3) ** 3

    height = 1 / sqrt(2 * pi) if normal else 8 / (pi * sqrt(number(27)))
    return integrand, top + log(height * slope, False)


def mpmath_quad(problem: Problem, window: list[float]) -> Any:
    """Gauss-Legendre on four panels, which is several times as fast here as mpmath's default."""
    mp = mpmath.mp
    with mp.workdps(problem.digits + len(str(problem.n)) + 2):
        library, mass = Library(mp.mpf, +mp.pi, mp.sqrt, mp.exp, mp.erfc, lambda x, _: mp.log(x)), 0
        for start, end in pairwise(window):
            integrand, constant = _integrand(problem, library, start + end < 0)
            mass += mp.quad(integrand, mp.linspace(start, end, 5 if len(window) == 2 else 3), method="gauss-legendre")
        return constant + mp.log(mass)


def arb_integral(problem: Problem, window: list[float]) -> Any:
    """Arb's rigorous integrator, which runs in C and calls back for the integrand."""
    arb = flint.arb

    def log(x: Any, analytic: bool) -> Any:
        return x.log(analytic=True) if analytic else x.log()

    with flint.ctx.workdps(problem.digits + len(str(problem.n)) + 2):
        library = Library(arb, arb.pi(), arb.sqrt, lambda x: x.exp(), lambda x: x.erfc(), log)
        mass, goal = arb(0), arb(10) ** -problem.digits
        for start, end in pairwise(window):
            integrand, constant = _integrand(problem, library, start + end < 0)
            mass += flint.acb.integral(integrand, start, end, rel_tol=goal, abs_tol=goal * (end - start) / 1000).real
        return constant + mass.log()


def scipy_quad(problem: Problem, window: list[float]) -> float:
    """QUADPACK in doubles, for normal noise and a normal factor."""
    ones, zeros, a = problem.k, problem.n - problem.k, float(problem.a)
    shift, slope = float(problem.tau) / math.sqrt(a), math.sqrt((1 - a) / a)
    top, log_cdf = ones * math.log(ones / problem.n) + zeros * math.log(zeros / problem.n), special.log_ndtr

    def integrand(w: float) -> float:
        return math.exp(zeros * log_cdf(w) + ones * log_cdf(-w) - top - (shift - slope * w) ** 2 / 2)

    mass = integrate.quad(integrand, *window, epsabs=0, epsrel=1e-11)[0]
    return top + math.log(mass * slope / math.sqrt(2 * math.pi))


def series_coefficient(order: int) -> sympy.Expr:
    """The coefficient of n^-order in Laplace's method at unit curvature, in the derivatives f_j and g_j."""
    x, small, degree = sympy.Symbol("x"), sympy.Symbol("epsilon"), 2 * order

    def taylor(letter: str, powers: range) -> sympy.Expr:
        return sum(sympy.Symbol(f"{letter}{j}") * (small * x) ** j / math.factorial(j) for j in powers)

    exponent = sympy.expand(taylor("f", range(3, degree + 3)) / small**2)
    series = sympy.series(sympy.exp(exponent) * taylor("g", range(degree + 1)), small, n=degree + 1).removeO()
    moments = sympy.Poly(series.expand().coeff(small, degree), x).terms()
    return sympy.expand(sum(term * math.prod(range(1, j, 2)) for (j,), term in moments if j % 2 == 0))
