"""The binary sequence model (4), and the numbers that follow from it."""

import inspect
import math
from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from binseq_sym.correlation.densities import Distribution, distribution
from binseq_sym.correlation.likelihood import divergences, enclosure, full_table, integral, mle
from binseq_sym.correlation.symbolic import expansion
from binseq_sym.correlation.symbolic.laplace import MAX_ORDER
from binseq_sym.numeric import parameter_grid
from binseq_sym.numeric.arithmetic import multiple, public
from binseq_sym.numeric.exact import MAX_DIGITS, rational, whole

if TYPE_CHECKING:
    from binseq_sym.correlation.conditions import Conditions

MAX_N = 10**18
MAX_CELLS = 10**8
MAX_THRESHOLD = 10**18
SWEPT = ("log_likelihood", "likelihood", "certified_log_likelihood", "expansion", "mle", "kl", "bayes_error")
MARGIN = Fraction(1, 10**30)
"""How near a may come to 1, and to 0 without being 0."""


class Model:
    """Bits A_i = 1{sqrt(1-a) Y_i + sqrt(a) Y > tau}, where Y_i has the density `noise` and Y the density `factor`.

    A density is a name, or a formula in z such as "1/cosh(z)", which is scaled to mass 1, mean 0 and variance 1.

    Numbers may be text, int, Fraction, sympy or numpy numbers; a float means the decimal that it prints as.
    A result has the digits that were asked for, or the call raises a `ValueError` that names the cause.
    It does not depend on mpmath's precision, though printing it and computing with it do.

    With the same symmetric density in both roles, a = 1/2 and tau = 0, the likelihood is B(k+1, n-k+1):

    >>> model = Model(noise="logistic", factor="logistic")
    >>> print(1 / model.likelihood(a="1/2", n=4, k=2))
    30.0
    """

    def __init__(self, noise: str | Distribution = "normal", factor: str | Distribution = "normal", tau: Any = 0):
        self.noise = noise if isinstance(noise, Distribution) else distribution(noise)
        self.factor = factor if isinstance(factor, Distribution) else distribution(factor)
        self.tau = rational(tau, "tau")
        if abs(self.tau) > MAX_THRESHOLD:
            raise ValueError("tau must be from -10^18 to 10^18")

    def __repr__(self) -> str:
        return f"Model(noise={self.noise.name!r}, factor={self.factor.name!r}, tau={str(self.tau)!r})"

    def log_likelihood(self, a: Any, n: Any, k: Any, digits: int = 30) -> Any:
        """The logarithm of (5), the probability of one sequence with k ones in n, to `digits` places: an mpf.

        >>> print(Model("laplace", "t(5)").log_likelihood(a="0.1", n=1000, k=300))
        -613.925234836607
        """
        return public(integral.log_likelihood(self.noise, self.factor, self.tau, *_one_value(a, n, k, digits)))

    def likelihood(self, a: Any, n: Any, k: Any, digits: int = 30) -> Any:
        """The likelihood (5), to `digits` significant digits: an mpf, which does not underflow."""
        logarithm = self.log_likelihood(a, n, k, digits)
        return public(multiple(4 * _digits(digits) + 16).exp(logarithm))

    def certified_log_likelihood(self, a: Any, n: Any, k: Any, digits: int = 30) -> Any:
        """A `flint.arb` that is proved to contain `log_likelihood`, tails included, with a radius below 10^-digits.

        >>> import flint
        >>> Model().certified_log_likelihood(a="1/2", n=4, k=2).exp().contains(flint.fmpq(1, 30))
        True
        """
        return enclosure.log_likelihood(self.noise, self.factor, self.tau, *_one_value(a, n, k, digits))

    def expansion(self, a: Any, mean: Any, order: Any, digits: int = 30) -> list[Any]:
        """Laplace's coefficients [1, K_1, .., K_order] at k/n = `mean`: L_n is its leading term times sum K_j / n^j.

        Here the likelihood is a Beta function, and Stirling's series gives the same:

        >>> [float(term) for term in Model().expansion(a="1/2", mean="1/2", order=2)]
        [1.0, -0.75, 0.78125]
        """
        a, mean = correlation(a), rational(mean, "mean")
        if a == 0:
            raise ValueError("a must be more than 0: at a = 0 the likelihood is no integral, and has no expansion")
        if not 0 < mean < 1:
            raise ValueError("mean must be more than 0 and less than 1")
        arguments = a, mean, whole(order, "order", 0, MAX_ORDER), _digits(digits)
        return expansion.expansion(self.noise, self.factor, self.tau, *arguments)

    def mle(self, n: Any, k: Any) -> Any:
        """The a at which the likelihood of k ones in n is highest: a float, or an array for an array of k.

        The maximum is the global one over 0 <= a < 1, to within 10^-7. The result is 1.0 if the supremum is only
        approached as a -> 1, as is usual for k = 0 or n. It is NaN if doubles show no one a to be best, as when
        the likelihood of one bit is flat.

        >>> Model().mle(n=10, k=[0, 2, 5]).round(6)
        array([1.      , 0.356437, 0.      ])
        """
        n = whole(n, "n", 1, MAX_N)
        estimates = mle.mle(self.noise, self.factor, self.tau, n, _counts(k, n))
        return estimates if estimates.ndim else float(estimates)

    def log_likelihood_table(self, a: Iterable[Any], n: Any, digits: int | None = None) -> Any:
        """The array [k][a] of log-likelihoods for k = 0..n: of mpf to `digits` places, or of doubles for None.

        >>> Model().log_likelihood_table(a=[0, "1/2"], n=2).round(6)
        array([[-1.386294, -1.098612],
               [-1.386294, -1.791759],
               [-1.386294, -1.098612]])
        """
        if isinstance(a, str | bytes) or not isinstance(a, Iterable) or not (columns := [correlation(x) for x in a]):
            raise ValueError("a must be a list of one or more correlations")
        rows = _table_n(n, len(columns))
        return full_table.log_likelihood_table(
            self.noise, self.factor, self.tau, columns, rows, _digits_or_none(digits)
        )

    def kl(self, a1: Any, a2: Any, n: Any, digits: int | None = 30) -> Any:
        """KL(P_a1 || P_a2) between the laws of n bits: an mpf to `digits` significant digits, or a float for None.

        `n=math.inf` gives the limit. The result is 0 only where the laws are known to be equal: see
        `divergences.same_law`.

        >>> print(Model().kl(a1="0.3", a2="0.7", n=3))
        0.103055705423141
        """
        return self._divergence(divergences.kl, a1, a2, n, digits)

    def bayes_error(self, a1: Any, a2: Any, n: Any, digits: int | None = 30) -> Any:
        """The least error probability of a test of a1 against a2 from n bits, at even odds. Digits as for `kl`.

        >>> print(Model().bayes_error(a1="0.3", a2="0.7", n=3))
        0.387627496345485
        """
        return self._divergence(divergences.bayes_error, a1, a2, n, digits)

    def conditions(self) -> "Conditions":
        """The paper's Conditions A and C of the factor, and B of the noise: each graded, with its bound or a witness.

        >>> found = Model(noise="laplace").conditions()
        >>> print(found["A"].grade, round(found["A"].bound, 6), found["B"].grade, found["B"].witness)
        proved 0.241971 refuted {'z': '0'}
        """
        from binseq_sym.correlation.conditions import conditions  # the numbers above need not wait for the checker

        return conditions(self.noise, self.factor)

    def sweep(self, method: str, *, progress: bool | None = None, **arguments: Any) -> Any:
        """`method` at every combination of `arguments`: an array with an axis for each list, in the order given.

        It runs on the back end that `joblib.parallel_config` names, and by default in this process. A long sweep
        shows its progress on standard error, except in a notebook; `progress` turns that on or off.

        >>> Model().sweep("kl", a1="0.3", a2=["0.5", "0.7"], n=[10, 100, math.inf], digits=None).round(4)
        array([[0.0708, 0.1277, 0.1379],
               [0.2711, 0.4173, 0.4391]])
        """
        if method not in SWEPT:
            raise ValueError(f"cannot sweep {str(method)[:40]!r}: choose one of {', '.join(SWEPT)}")
        try:
            inspect.signature(getattr(self, method)).bind(**arguments)
        except TypeError as error:
            raise ValueError(f"cannot sweep {method}: {error}") from None
        return parameter_grid.over_grid(getattr(self, method), arguments, progress)

    def _divergence(self, function: Any, a1: Any, a2: Any, n: Any, digits: int | None) -> Any:
        pair = self.noise, self.factor, self.tau, correlation(a1, "a1"), correlation(a2, "a2")
        value = function(pair, None if n in (math.inf, "inf") else _table_n(n, 2), _digits_or_none(digits))
        return float(value) if digits is None else public(value)


def correlation(value: Any, name: str = "a") -> Fraction:
    """`value` as a correlation within the limits."""
    a = rational(value, name)
    if not 0 <= a < 1:
        raise ValueError(f"{name} must be at least 0 and less than 1, not {str(value)[:40]}")
    if a and not MARGIN <= a <= 1 - MARGIN:
        raise ValueError(f"{name} must be 0, or from 10^-30 to 1 - 10^-30")
    return a


def _one_value(a: Any, n: Any, k: Any, digits: Any) -> tuple[Fraction, int, int, int]:
    n = whole(n, "n", 1, MAX_N)
    return correlation(a), n, whole(k, "k", 0, n), _digits(digits)


def _counts(k: Any, n: int) -> Any:
    """`k` as an array, of any shape, of integers from 0 to n."""
    if isinstance(k, np.ndarray) and k.dtype.kind in "iu" and ((k >= 0) & (k <= n)).all():
        return k.astype(np.int64)
    given = np.asarray(k, dtype=object)
    return np.array([whole(x, "k", 0, n) for x in given.flat], dtype=np.int64).reshape(given.shape)


def _digits(digits: Any) -> int:
    return whole(digits, "digits", 1, MAX_DIGITS)


def _digits_or_none(digits: Any) -> int | None:
    return None if digits is None else _digits(digits)


def _table_n(value: Any, columns: int) -> int:
    n = whole(value, "n", 1, MAX_N)
    if (n + 1) * columns > MAX_CELLS:
        raise ValueError(f"a table of {n + 1:,} by {columns:,} has more than {MAX_CELLS:,} cells")
    return n
