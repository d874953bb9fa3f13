"""A density with mean 0 and variance 1, whether it has a name or only a formula."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy
from numpy.typing import NDArray
from sympy import Expr, Piecewise, S, log

from binseq_sym.numeric.lock import locked_methods

if TYPE_CHECKING:
    from binseq_sym.distributions.formula.standardised import Standard

X = sympy.Symbol("x", real=True)
U = sympy.Symbol("u", positive=True)


@locked_methods
@dataclass(frozen=True)
class Distribution:
    """A density on the whole line, as formulas in `X` (and `U`, for the quantile).

    `below` is G(x) for x <= 0 and `above` is 1 - G(x) for x >= 0: the two tails, in which nothing cancels.

    >>> from binseq_sym.correlation.densities import distribution
    >>> laplace = distribution("laplace")
    >>> laplace.pdf(0), laplace.cdf(-1), laplace.quantile(S(1) / 4)
    (sqrt(2)/2, exp(-sqrt(2))/2, -sqrt(2)*log(2)/2)
    """

    name: str
    density: Expr = field(repr=False, compare=False)
    below: Expr = field(repr=False, compare=False)
    above: Expr = field(repr=False, compare=False)
    inverse: Expr | None = field(repr=False, compare=False)
    draw: Callable[[np.random.Generator, Any], NDArray[np.float64]] = field(repr=False, compare=False)
    maker: Callable[[str], "Distribution"] = field(repr=False, compare=False)
    """What makes it from its name, as another process must."""
    mode: Expr = field(default=S.Zero, repr=False, compare=False)
    """A named density's only mode. Of a formula, a point near its heaviest."""
    kinks: tuple[Expr, ...] = field(default=(), repr=False, compare=False)
    """The points at which the logarithm of the density is not analytic."""
    zeros: tuple[Expr, ...] = field(default=(), repr=False, compare=False)
    """The points at which a formula, or its limit from one side, is 0. They are among the kinks."""
    formula: Expr | None = field(default=None, repr=False, compare=False)
    mass: Expr = field(default=S.One, repr=False, compare=False)
    centre: Expr = field(default=S.Zero, repr=False, compare=False)
    spread: Expr = field(default=S.One, repr=False, compare=False)
    """The density at x is spread * shape(centre + spread * x) / mass."""
    standard: "Standard | None" = field(default=None, repr=False, compare=False)
    """What computes the density and its tails, if they have no closed forms."""

    def __reduce__(self) -> tuple[Any, ...]:
        return self.maker, (self.name,)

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
