"""The paper's formulas, derived by sympy from model (4). Only the model itself is typed here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Expr, Integral, exp, log, oo, sqrt

from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.symbolic.unknowns import FACTOR_DENSITY, NOISE_CDF, NOISE_DENSITY, NOISE_QUANTILE
from binseq_sym.numeric.exact import Number, rational, whole
from binseq_sym.numeric.lock import locked_methods
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.parser import MAX_ORDER
from binseq_sym.proof.language.sympy_terms import sympy_function
from binseq_sym.proof.latex.source import latex

# No symbol carries a sign. The claims state their hypotheses, and the checker proves each formula under them.
a, a1, a2, a_star, tau, n, k, mean, ell, u, w, z, Y, Y_i = sympy.symbols(
    "a a1 a2 a_star tau n k Abar ell u w z Y Y_i", real=True
)
G, p, G_inv, gamma = map(sympy_function, (NOISE_CDF, NOISE_DENSITY, NOISE_QUANTILE, FACTOR_DENSITY))

RANGES = "0 < a < 1 and 0 < a_star < 1 and 0 < a1 < 1 and 0 < a2 < 1 and 0 < Abar < 1 and n > 0 and ell > 0"
"""Where the paper's symbols lie. A formula is tidied for print under these hypotheses."""

# Model (4): bit i is 1 when this exceeds tau. Y_i has distribution function G, and Y has density gamma.
LATENT = sqrt(1 - a) * Y_i + sqrt(a) * Y


def _root(linear: Expr, unknown: Expr) -> Expr:
    return sympy.together(-linear.subs(unknown, 0) / linear.diff(unknown))


CUT = _root(LATENT - tau, Y_i)  # the bit is 1 when Y_i exceeds this
CENTRE = _root(CUT, Y)  # the factor at which the cut is 0
LOADING = -CUT.diff(Y)  # c_a

_COSTLY = {"f(z)": "integrand", "F_n(z)": "phase", "z_star": "peak", "U": "limit_mean", "T_n": "laplace_term"}
"""The paper's names that take sympy a while to derive, each with its attribute of a `Derivation`."""


@locked_methods
@dataclass(frozen=True)
class Derivation:
    """The correlation paper's formulas, derived by sympy from model (4).

    Each attribute is a sympy expression in the paper's symbols: `a`, `tau`, `n`, `k`, `z`, and `Abar` for the mean of
    the bits. G and p are the noise's distribution function and density, and gamma is the factor's density.

    Parameters
    ----------
    noise, factor : str, optional
        The name of each density. By default it is left as an unknown function.

    Raises
    ------
    ValueError
        If a name is unknown; or, from an attribute that needs the noise's quantile, if that has no closed form.

    Examples
    --------
    >>> Derivation().peak
    -sqrt(1 - a)*G_inv(1 - Abar)/sqrt(a)
    >>> Derivation(noise="logistic").peak_value
    Abar*log(Abar) + (1 - Abar)*log(1 - Abar)
    """

    noise: str | None = None
    factor: str | None = None

    def __post_init__(self) -> None:
        for name in filter(None, (self.noise, self.factor)):
            distribution(name)

    def _named(self, formula: Expr) -> Expr:
        """`formula` with the named densities put in."""
        if self.noise:
            noise = distribution(self.noise)
            formula = formula.replace(G_inv, noise.quantile).replace(G, noise.cdf).replace(p, noise.pdf)
        return formula.replace(gamma, distribution(self.factor).pdf) if self.factor else formula

    @cached_property
    def success(self) -> Expr:
        """The chance of a 1, given the factor Y."""
        return self._named(1 - G(CUT))

    @cached_property
    def limit_mean(self) -> Expr:
        """U, the limit of the mean of the bits when the correlation is a*."""
        return self.success.subs(a, a_star)

    @cached_property
    def integrand(self) -> Expr:
        """The chance of one sequence with k ones, given Y = z, times the density of Y."""
        return self._named(_kernel(z) * gamma(z))

    @cached_property
    def likelihood(self) -> Expr:
        """L_n, as in (5)."""
        return Integral(self.integrand, (z, -oo, oo))

    @cached_property
    def phase(self) -> Expr:
        """F_n(z): the logarithm of that chance, per bit, with z measured from `CENTRE`."""
        logarithm = sympy.expand_log(log(_kernel(z + CENTRE)), force=True).subs(k, n * mean)
        return self._named(sympy.Add(*(sympy.factor_terms(term) / n for term in logarithm.args)))

    def derivative(self, order: int) -> Expr:
        """A derivative of `phase`, F_n(z).

        Parameters
        ----------
        order : int
            How many times to differentiate. 0 gives F_n itself.

        Returns
        -------
        sympy.Expr
            The derivative. If the noise has a kink, it is valid on each side.
        """
        result = self.phase
        for _ in range(whole(order, "order", 0, MAX_ORDER)):
            result = result.diff(z)
        return result

    @cached_property
    def peak(self) -> Expr:
        """z*, the only zero of F_n'."""
        # sympy cannot solve for z inside G, so solve for the value of G first.
        slope = _ANY.derivative(1)
        (level,) = slope.atoms(G)
        height = _root(sympy.numer(sympy.together(slope.subs(level, u))).expand(), u).cancel()
        return self._named(_root(level.args[0] - G_inv(height), z))

    @cached_property
    def peak_value(self) -> Expr:
        """F_n(z*)."""
        return self._named(_ANY.phase.subs(z, _ANY.peak))

    @cached_property
    def curvature(self) -> Expr:
        """F_n''(z*)."""
        return self._named(factored(_ANY.derivative(2).subs(z, _ANY.peak)))

    @cached_property
    def laplace_term(self) -> Expr:
        """Laplace's method for L_n exp(-n F_n(z*)): freeze gamma at z*, and integrate F_n's parabola."""
        t, rate = sympy.Symbol("t", real=True), sympy.Symbol("rate", positive=True)
        # sympy's default method would first build its whole table of Meijer's functions.
        area = sympy.integrate(exp(-rate * t**2 / 2), (t, -oo, oo), manual=True)
        return self._named(gamma(_ANY.peak + CENTRE) * area.subs(rate, -n * _ANY.curvature))

    @cached_property
    def leading_term(self) -> Expr:
        """The term of (7): `laplace_term` at the limit of the mean."""
        return self._named(_ANY.laplace_term.subs(mean, _ANY.limit_mean))

    @cached_property
    def mixing_density(self) -> Expr:
        """The density at w of minus the cut. The bits depend on a and Y through that variable alone."""
        factor = sympy.expand(_root(CUT + w, Y))
        return self._named(gamma(factor) * factor.diff(w))

    @cached_property
    def kl_bound(self) -> Expr:
        """The log of the largest ratio of the mixing densities at a1 and a2, if that of their gammas is at most ell."""
        first, second = (_ANY.mixing_density.subs(a, value) for value in (a1, a2))
        return log(first.replace(gamma, lambda _: ell) / second.replace(gamma, lambda _: 1))

    def least_ell(self, first: Number, second: Number, threshold: Number = 0) -> Expr:
        """The least `ell` for which `kl_bound` holds: the largest ratio of the factor's density at a1 and at a2.

        Parameters
        ----------
        first, second : Number
            The correlations a1 and a2, with 0 < a1 < a2 < 1.
        threshold : Number, default 0
            The threshold tau.

        Returns
        -------
        sympy.Expr
            The exact value.

        Raises
        ------
        ValueError
            If the factor is not normal or t, for which alone there is a closed form.

        Examples
        --------
        >>> Derivation(factor="normal").least_ell("9/25", "16/25", threshold=1)
        exp(1/14)
        """
        low, high, level = rational(first, "a1"), rational(second, "a2"), rational(threshold, "tau")
        if not 0 < low < high < 1:
            raise ValueError("ell needs 0 < a1 < a2 < 1")
        (weight,) = _ANY.mixing_density.atoms(gamma)
        top, bottom = (
            self._named(weight).subs({a: sympy.Rational(x), tau: sympy.Rational(level)}) for x in (low, high)
        )
        slope = sympy.numer(sympy.together(top.diff(w) / top - bottom.diff(w) / bottom)).expand()
        if not slope.is_polynomial(w):
            raise ValueError("the least ell has a closed form only for a normal or t factor")
        # The ratio is at least 1 where the top has its mode, and tends to less, so its maximum is a stationary point.
        return sympy.Max(*((top / bottom).subs(w, root) for root in sympy.roots(slope, w)))

    def latex(self, formula: Expr) -> str:
        r"""One of these formulas as LaTeX to paste, in the paper's names.

        Parameters
        ----------
        formula : sympy.Expr
            Such as `peak` or `derivative(3)`.

        Returns
        -------
        str
            A display. The kernel has proved that it equals `formula`, for 0 < a < 1, 0 < Abar < 1 and n > 0.

        Examples
        --------
        >>> derived = Derivation()
        >>> derived.latex(derived.curvature)
        \[ -\frac{c_a^2 p(G^{-1}(1 - \bar A))^2}{\bar A (1 - \bar A)} \]
        """
        names: dict[str, Expr] = {"c_a": LOADING}
        with suppress(ValueError):  # the noise's quantile may have no closed form
            names |= {"z_star": self.peak}
        return latex(formula, RANGES, let={name: body for name, body in names.items() if body != formula})

    @cached_property
    def names(self) -> dict[str, Expr | Abstract]:
        """The paper's names for a claim's `let`, each bound to what was derived."""
        return self._names(lambda name: True)

    def _names(self, wanted: Callable[[str], bool]) -> dict[str, Expr | Abstract]:
        """Those of the densities and c_a, and any of the `_COSTLY` names that are `wanted`."""
        noise: dict[str, Expr | Abstract] = {"G": NOISE_CDF, "p": NOISE_DENSITY, "G_inv": NOISE_QUANTILE}
        if self.noise:
            noise = {f"{function.abstract.name}(u)": self._named(function(u)) for function in (G, p, G_inv)}
        factor = {"gamma(u)": self._named(gamma(u))} if self.factor else {"gamma": FACTOR_DENSITY}
        derived = {head: getattr(self, part) for head, part in _COSTLY.items() if wanted(head.partition("(")[0])}
        return noise | factor | {"c_a": LOADING} | derived


def factored(formula: Expr) -> Expr:
    """In factors, with 1 - x where sympy would write x - 1."""
    powers = sympy.factor(formula).as_powers_dict().items()
    turned = {base: power for base, power in powers if base.is_Add and base.as_coeff_Add()[0] < 0}
    return sympy.Mul((-1) ** abs(sum(turned.values())), *((-b if b in turned else b) ** e for b, e in powers))


def _kernel(factor: Expr) -> Expr:
    """Given the factor, the bits are independent."""
    zero = G(sympy.factor_terms(sympy.expand(CUT.subs(Y, factor))))
    return (1 - zero) ** k * zero ** (n - k)


_ANY = Derivation()
