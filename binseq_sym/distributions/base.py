"""The one interface to a density with mean 0 and variance 1, whether it has a name or only a formula."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

import numpy as np
import sympy
from flint import arb, arb_series
from numpy.typing import ArrayLike, NDArray
from sympy import Expr, S, log

from binseq_sym.numeric.arithmetic import Multiprecision
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.curvature import Curvature
from binseq_sym.numeric.formula.evaluate import X
from binseq_sym.numeric.formula.pieces import SmoothPiece
from binseq_sym.numeric.lock import locked
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST
from binseq_sym.numeric.quadrature.survey import Bump
from binseq_sym.numeric.special import in_small_exponential

U = sympy.Symbol("u", positive=True)
Floats = NDArray[np.float64]
Method = TypeVar("Method", bound=Callable[..., Any])


def cached(method: Method) -> Method:
    """Remember a method's last results. Densities of one name share them."""
    return cast(Method, lru_cache(maxsize=256)(method))


class Distribution(ABC):
    """A density on the whole line, with mean 0 and variance 1.

    `binseq_sym.correlation.densities.distribution` makes one. Two are equal if they have the same name.

    Attributes
    ----------
    name : str
        The name, or the formula as it was typed.
    density : sympy.Expr
        The density p, as a formula in `X`. It is `spread * shape(centre + spread * X) / mass`.
    below, above : sympy.Expr
        G(X) for X <= 0, and 1 - G(X) for X >= 0, where G is the distribution function. Nothing cancels in them.
    inverse : sympy.Expr or None
        The quantile function as a formula in `U`, if it has a closed form.
    formula : sympy.Expr or None
        The user's formula before it is scaled, or None for a named density.
    mass, centre, spread : sympy.Expr
        The integral, mean and standard deviation of `shape`. Each evaluates to any digits.
    mode : sympy.Expr
        A named density's only mode. Of a formula, a point near the mode that holds the most mass.
    kinks : tuple of sympy.Expr
        The points at which log p is not analytic, ascending.
    zeros : tuple of sympy.Expr
        The kinks at which p, or its limit from one side, is 0.

    Examples
    --------
    >>> from binseq_sym.correlation.densities import distribution
    >>> laplace = distribution("laplace")
    >>> laplace.pdf(0), laplace.cdf(-1), laplace.quantile(S(1) / 4)
    (sqrt(2)/2, exp(-sqrt(2))/2, -sqrt(2)*log(2)/2)
    """

    name: str
    density: Expr
    below: Expr
    above: Expr
    inverse: Expr | None = None
    formula: Expr | None = None
    mass: Expr = S.One
    centre: Expr = S.Zero
    spread: Expr = S.One
    mode: Expr = S.Zero
    kinks: tuple[Expr, ...] = ()
    zeros: tuple[Expr, ...] = ()

    def __repr__(self) -> str:
        return f"Distribution(name={self.name!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def shape(self) -> Expr:
        """The formula as the user gave it, or else the density."""
        return self.density if self.formula is None else self.formula

    @property
    @locked
    def gaussian(self) -> bool:
        """Whether algebra shows that this is the normal density."""
        logarithm = sympy.expand_log(log(self.shape), force=True)
        return bool(logarithm.is_polynomial(X) and logarithm.diff(X, 3) == 0)

    @property
    @abstractmethod
    def symmetric(self) -> bool:
        """Whether algebra shows that the density is even."""

    @locked
    def pdf(self, x: Expr | float) -> Expr:
        """The density at a point.

        Parameters
        ----------
        x : sympy.Expr or number
            The point, which may be symbolic.

        Returns
        -------
        sympy.Expr
            p(x), exactly. Its `evalf` gives any digits.
        """
        return self.density.subs(X, sympy.sympify(x, strict=True))

    @locked
    def cdf(self, x: Expr | float) -> Expr:
        """The distribution function at a point.

        Parameters
        ----------
        x : sympy.Expr or number
            The point, which may be symbolic.

        Returns
        -------
        sympy.Expr
            G(x), exactly. Its `evalf` gives any digits.
        """
        return self._cdf.subs(X, sympy.sympify(x, strict=True))

    @property
    def _cdf(self) -> Expr:
        return self.below

    @locked
    def quantile(self, u: Expr | float) -> Expr:
        """The inverse of `cdf`, in closed form.

        Parameters
        ----------
        u : sympy.Expr or number
            A probability, with 0 < u < 1. It may be symbolic.

        Returns
        -------
        sympy.Expr
            The point at which G is u.

        Raises
        ------
        ValueError
            If there is no closed form, as for t(NU) and for formulas.
        """
        if self.inverse is None:
            raise ValueError(f"the quantile of {self.name} has no closed form")
        return self.inverse.subs(U, sympy.sympify(u, strict=True))

    @abstractmethod
    def sample(self, rng: np.random.Generator, size: int | tuple[int, ...]) -> Floats:
        """Independent draws.

        Parameters
        ----------
        rng : numpy.random.Generator
            The source of randomness.
        size : int or tuple of int
            The shape of the result.

        Returns
        -------
        numpy.ndarray
            The draws, as doubles.
        """

    # The rest is what the package's own numerics ask of a density. Their callers hold the lock.
    #
    # The kinks cut the line into pieces, numbered from 0 on the left. Given a `piece`, a method uses the analytic
    # continuation of that piece's formula past its ends. Given None, it uses the true density.

    closed_form: bool
    """Whether `logarithms` are elementary, so that values and bounds are cheap and algebra can simplify them."""
    monotone_past_kinks: bool
    """Whether each piece's continuation is known to be monotone beyond its ends."""
    sharpness: int = 0
    """The bits of precision that it takes to resolve the narrowest feature."""
    oscillation: Any = 0
    """How far sines and cosines in a tail can lift log p above a monotone function."""

    @cached
    def logarithms(self, side: int) -> tuple[Expr, ...]:
        """log p, log G and log(1 - G), for x <= 0 if `side` is -1 and x >= 0 if it is 1. For 0, just log p."""
        formulas = [self.density]
        if side:
            tails = (self.below, 1 - self.below) if side < 0 else (1 - self.above, self.above)
            formulas = [in_small_exponential(e, X, side) for e in (self.density.subs(sympy.Abs(X), side * X), *tails)]
        # Evaluating the logarithm first would only ask, slowly, for the sign of each formula.
        return tuple(sympy.expand_log(log(formula, evaluate=False), force=True) for formula in formulas)

    @abstractmethod
    def log_pdf(self, arithmetic: Multiprecision | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        """The function x -> log p(x), on the numbers of `arithmetic`."""

    @abstractmethod
    def log_tails(self, arithmetic: Multiprecision | Balls, piece: int | None = None) -> Callable[[Any], Any]:
        """The function x -> (log G(x), log(1 - G(x))), which is right far into either tail."""

    def quick_log_pdf(self, arithmetic: Balls, start: Any, slope: Any, offset: Any) -> Callable[[Any], Any]:
        """w -> log p(start + slope w) + offset on narrow balls. It may be wide, or NaN, wherever it would be slow."""
        function = self.log_pdf(arithmetic)
        return lambda w: function(start + slope * w) + offset

    def quick_log_kernel(self, arithmetic: Balls, zeros: Any, ones: Any) -> Callable[[Any], Any]:
        """Likewise, w -> zeros log G(w) + ones log(1 - G(w))."""
        tails = self.log_tails(arithmetic)
        return lambda w: zeros * (logs := tails(w))[0] + ones * logs[1]

    @abstractmethod
    def log_pdf_float(self, x: Floats, rest: ArrayLike = 0) -> Floats:
        """log p on doubles, no lower than `LOWEST`. `rest` is a part of x below its rounding, for narrow features."""

    @abstractmethod
    def log_tails_float(self, x: Floats, rest: ArrayLike = 0) -> Floats:
        """log G and log(1 - G) along a new first axis, on a vector of doubles."""

    def log_odds_float(self, x: Floats) -> Floats:
        """log(G / (1 - G)), on a vector of doubles."""
        return np.subtract(*np.maximum(self.log_tails_float(x), LOWEST))

    @abstractmethod
    def log_series(self, x: arb_series) -> arb_series | None:
        """log p at a power series, at flint's precision. None if the series may start at a kink."""

    @property
    @abstractmethod
    def pieces(self) -> Sequence[SmoothPiece]:
        """The intervals on which `shape` is analytic, each with its formula."""

    @abstractmethod
    def kink_points(self, arithmetic: Multiprecision | Balls) -> list[Any]:
        """`kinks`, as numbers."""

    @property
    @abstractmethod
    def cusps(self) -> list[bool]:
        """For each kink, whether log p has no analytic continuation across it from some side."""

    @property
    def breaks(self) -> list[bool]:
        """For each kink, whether p itself may not be analytic there. At the zero of x^2, only log p is not."""
        return [True] * len(self.kinks)

    @abstractmethod
    def bumps(self, arithmetic: Multiprecision | Balls) -> list[Bump]:
        """The place and width of every mode and narrow feature. The first is the mode that holds the most mass."""

    @abstractmethod
    def landmarks(self, arithmetic: Multiprecision | Balls) -> list[Bump]:
        """Those of `bumps` near which G may change on a scale of their own. A plain bell has none."""

    @abstractmethod
    def peak_bounds(self, arithmetic: Balls) -> list[tuple[arb, arb]]:
        """Balls, each with an upper bound of log p on it.

        On any interval, log p is at most `oscillation` above its values at the ends and on the balls that it meets.
        """

    @abstractmethod
    def curvatures(self, piece: int | None) -> tuple[Curvature, ...]:
        """Bounds on the second derivatives of log p, log G and log(1 - G) in the complex plane."""
