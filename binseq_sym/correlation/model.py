"""The binary sequence model (4), and the numbers that follow from it."""

import inspect
import math
from collections.abc import Callable, Iterable, Sized
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from flint import arb
from mpmath import mpf
from numpy.typing import ArrayLike, NDArray

from binseq_sym.correlation.counts import MAX_N, is_array, sizes_and_counts, wholes
from binseq_sym.correlation.densities import Distribution, distribution
from binseq_sym.correlation.likelihood import divergences, enclosure, full_table, integral, many_counts, mle
from binseq_sym.correlation.symbolic import expansion
from binseq_sym.correlation.symbolic.laplace import MAX_ORDER
from binseq_sym.numeric import parameter_grid
from binseq_sym.numeric.arithmetic import multiprecision, to_mpf
from binseq_sym.numeric.exact import MAX_DIGITS, Number, rational, whole
from binseq_sym.numeric.lock import locked

if TYPE_CHECKING:
    from binseq_sym.correlation.conditions import Conditions

MAX_TABLE_BYTES = 8 * 10**8
MAX_CELLS = MAX_TABLE_BYTES // 8
"""The most doubles in one result."""
MAX_DIVERGENCE_N = 5 * 10**7
"""A divergence holds little memory, so this limits only its time."""
MAX_THRESHOLD = 10**18
SWEPT = ("log_likelihood", "likelihood", "certified_log_likelihood", "expansion", "mle", "kl", "bayes_error")
MARGIN = Fraction(1, 10**30)
"""How near a may come to 1, and to 0 without being 0."""


class Model:
    """The binary sequence model (4): bits A_i = 1{sqrt(1 - a) Y_i + sqrt(a) Y > tau}.

    The Y_i and Y are independent, with mean 0 and variance 1, so a is the correlation of the latent variables.

    Parameters
    ----------
    noise, factor : str or Distribution, default "normal"
        The densities of Y_i and of Y: "normal", "logistic", "laplace", "gumbel", "t(NU)", or a formula in z such as
        "1/cosh(z)". A formula is scaled to mass 1, mean 0 and variance 1.
    tau : Number, default 0
        The threshold, from -10^18 to 10^18.

    Raises
    ------
    ValueError
        From any method, if an argument is out of range. Here, also if a formula is not shown to be a density.
    PrecisionError
        From any method, if the digits that were asked for cannot be delivered. It is a `ValueError`.

    Notes
    -----
    A `Number` is text, an int, a Fraction, or a sympy or numpy number. A float means the decimal that it prints as.
    No result depends on mpmath's precision, though printing it and computing with it do.

    Examples
    --------
    With the same symmetric density in both roles, a = 1/2 and tau = 0, the likelihood is B(k+1, n-k+1):

    >>> model = Model(noise="logistic", factor="logistic")
    >>> print(1 / model.likelihood(a="1/2", n=4, k=2))
    30.0
    """

    def __init__(self, noise: str | Distribution = "normal", factor: str | Distribution = "normal", tau: Number = 0):
        self.noise, self.factor = distribution(noise), distribution(factor)
        self.tau = rational(tau, "tau")
        if abs(self.tau) > MAX_THRESHOLD:
            raise ValueError("tau must be from -10^18 to 10^18")

    def __repr__(self) -> str:
        return f"Model(noise={self.noise.name!r}, factor={self.factor.name!r}, tau={str(self.tau)!r})"

    @locked
    def log_likelihood(
        self, a: Number, n: Number | ArrayLike, k: Number | ArrayLike, digits: int | None = None
    ) -> mpf | NDArray[np.float64 | np.object_]:
        """The logarithm of the probability of one sequence of n bits with k ones: equation (5).

        Parameters
        ----------
        a : Number
            The correlation: 0, or from 10^-30 to 1 - 10^-30.
        n : Number or array_like
            The number of bits, from 1 to 10^18.
        k : Number or array_like
            The number of ones, from 0 to n. Arrays of n and k are broadcast against each other.
        digits : int, optional
            The number of correct places after the point, from 1 to 1,000. By default one value has 30, and an array
            holds doubles, which is much faster.

        Returns
        -------
        mpmath.mpf or numpy.ndarray
            log L_n(a), with an error below 10^-digits. A double's is 1e-13 times the larger of 1 and its size.

        Examples
        --------
        >>> print(Model("laplace", "t(5)").log_likelihood(a="0.1", n=1000, k=300))
        -613.925234836607
        >>> Model().log_likelihood(a="1/2", n=[1, 2, 4], k=[0, 1, 2]).round(6)
        array([-0.693147, -1.791759, -3.401197])
        """
        if is_array(n) or is_array(k):
            rows = correlation(a), *sizes_and_counts(n, k), _digits_or_none(digits)
            return many_counts.log_likelihoods(self.noise, self.factor, self.tau, *rows)
        return self._log_value(a, n, k, 30 if digits is None else digits)

    @locked
    def likelihood(self, a: Number, n: Number, k: Number, digits: int = 30) -> mpf:
        """The probability of one sequence of n bits with k ones: equation (5).

        Parameters
        ----------
        a : Number
            The correlation: 0, or from 10^-30 to 1 - 10^-30.
        n : Number
            The number of bits, from 1 to 10^18.
        k : Number
            The number of ones, from 0 to n.
        digits : int, default 30
            The number of correct significant digits, from 1 to 1,000.

        Returns
        -------
        mpmath.mpf
            L_n(a). Unlike a float, it does not underflow.
        """
        logarithm = self._log_value(a, n, k, digits)
        return to_mpf(multiprecision(4 * _digits(digits) + 16).exp(logarithm))

    @locked
    def certified_log_likelihood(self, a: Number, n: Number, k: Number, digits: int = 30) -> arb:
        """An interval that is proved to contain `log_likelihood`, with quadrature, tails and rounding all bounded.

        Parameters
        ----------
        a : Number
            The correlation: 0, or from 10^-30 to 1 - 10^-30.
        n : Number
            The number of bits, from 1 to 10^18.
        k : Number
            The number of ones, from 0 to n.
        digits : int, default 30
            The number of proved places after the point, from 1 to 1,000.

        Returns
        -------
        flint.arb
            A ball around log L_n(a), with a radius below 10^-digits.

        Examples
        --------
        >>> import flint
        >>> Model().certified_log_likelihood(a="1/2", n=4, k=2).exp().contains(flint.fmpq(1, 30))
        True
        """
        return enclosure.log_likelihood(self.noise, self.factor, self.tau, *_one_value(a, n, k, digits))

    @locked
    def expansion(self, a: Number, mean: Number, order: int, digits: int = 30) -> list[mpf]:
        """The coefficients of Laplace's series: at a fixed k/n, L_n is its leading term times the sum of K_j / n^j.

        Parameters
        ----------
        a : Number
            The correlation, from 10^-30 to 1 - 10^-30.
        mean : Number
            The share of ones, k/n, in the same range.
        order : int
            The index of the last coefficient, from 0 to 12.
        digits : int, default 30
            The number of correct significant digits of each, from 1 to 1,000.

        Returns
        -------
        list of mpmath.mpf
            [1, K_1, ..., K_order].

        Raises
        ------
        ValueError
            If the integrand peaks at a kink of either density, where there is no such series.

        Examples
        --------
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

    @locked
    def mle(self, n: Number, k: Number | ArrayLike) -> float | NDArray[np.float64]:
        """The maximum likelihood estimate of the correlation, from k ones in n bits.

        Parameters
        ----------
        n : Number
            The number of bits, from 1 to 10^18.
        k : Number or array_like
            The number of ones, from 0 to n. One call with many values is much faster than many calls.

        Returns
        -------
        float or numpy.ndarray
            For each k, the global maximiser over 0 <= a < 1, to within 10^-7. It is 1.0 if the supremum is only
            approached as a -> 1, as is usual for k = 0 or n. It is NaN if double precision shows no single best a, as
            when the likelihood of one bit is flat.

        Examples
        --------
        >>> Model().mle(n=10, k=[0, 2, 5]).round(6)
        array([1.      , 0.356437, 0.      ])
        """
        n = whole(n, "n", 1, MAX_N)
        estimates = mle.mle(self.noise, self.factor, self.tau, n, wholes(k, "k", 0, n))
        return estimates if estimates.ndim else float(estimates)

    @locked
    def log_likelihood_table(
        self, a: Iterable[Number], n: Number, digits: int | None = None
    ) -> NDArray[np.float64 | np.object_]:
        """`log_likelihood` for every k from 0 to n, at each of several correlations.

        Parameters
        ----------
        a : iterable of Number
            The correlations, each 0 or from 10^-30 to 1 - 10^-30.
        n : Number
            The number of bits, at least 1.
        digits : int, optional
            The number of correct places, from 1 to 1,000. By default the cells are doubles, which is much faster.

        Returns
        -------
        numpy.ndarray
            A row for each k and a column for each a. With `digits`, each cell is an `mpmath.mpf`.

        Raises
        ------
        ValueError
            If the table would take over 800 MB. That is 10^8 doubles, or about 3 million cells with 30 digits.

        Examples
        --------
        >>> Model().log_likelihood_table(a=[0, "1/2"], n=2).round(6)
        array([[-1.386294, -1.098612],
               [-1.386294, -1.791759],
               [-1.386294, -1.098612]])
        """
        n, digits = whole(n, "n", 1, MAX_N), _digits_or_none(digits)
        columns = _columns(a, n + 1, digits)
        return full_table.log_likelihood_table(self.noise, self.factor, self.tau, columns, n, digits)

    @locked
    def kl(self, a1: Number, a2: Number, n: Number, digits: int | None = 30) -> mpf | float:
        """The Kullback-Leibler divergence KL(P_a1 || P_a2) between the laws of n bits.

        Parameters
        ----------
        a1, a2 : Number
            The two correlations, each 0 or from 10^-30 to 1 - 10^-30.
        n : Number
            The number of bits, from 1 to 50 million, or `math.inf` for the limit of many bits.
        digits : int or None, default 30
            The number of correct significant digits, from 1 to 1,000. None gives a float, which is much faster.

        Returns
        -------
        mpmath.mpf or float
            The divergence, in nats. It is 0 only if a1 = a2, or if a symmetry gives one bit the same law at both.

        Examples
        --------
        >>> print(Model().kl(a1="0.3", a2="0.7", n=3))
        0.103055705423141
        """
        return self._divergence(divergences.kl, a1, a2, n, digits)

    @locked
    def bayes_error(self, a1: Number, a2: Number, n: Number, digits: int | None = 30) -> mpf | float:
        """The least error probability of a test of a1 against a2 from n bits, when both are equally likely.

        Parameters
        ----------
        a1, a2 : Number
            The two correlations, each 0 or from 10^-30 to 1 - 10^-30.
        n : Number
            The number of bits, from 1 to 50 million, or `math.inf` for the limit of many bits.
        digits : int or None, default 30
            The number of correct significant digits, from 1 to 1,000. None gives a float, which is much faster.

        Returns
        -------
        mpmath.mpf or float
            A probability from 0 to 1/2.

        Examples
        --------
        >>> print(Model().bayes_error(a1="0.3", a2="0.7", n=3))
        0.387627496345485
        """
        return self._divergence(divergences.bayes_error, a1, a2, n, digits)

    def conditions(self) -> "Conditions":
        """Grade the paper's Conditions A and C for the factor, and Condition B for the noise.

        Returns
        -------
        Conditions
            A dict from "A", "B" and "C" to a `Condition`, which has a `grade`, and a `bound` or a `witness`.

        Examples
        --------
        >>> found = Model(noise="laplace").conditions()
        >>> print(found["A"].grade, round(found["A"].bound, 6), found["B"].grade, found["B"].witness)
        proved 0.241971 refuted {'z': '0'}
        """
        # Imported here, so that the other methods do not load the checker.
        from binseq_sym.correlation.conditions import conditions

        return conditions(self.noise, self.factor)

    @locked
    def sweep(
        self, method: str, *, progress: bool | None = None, **arguments: Number | Iterable[Number | None] | None
    ) -> NDArray[np.float64 | np.object_]:
        """Call another method at every combination of its arguments.

        The calls run on the back end that `joblib.parallel_config` names, and by default in this process.

        Parameters
        ----------
        method : str
            "log_likelihood", "likelihood", "certified_log_likelihood", "expansion", "mle", "kl" or "bayes_error".
        progress : bool, optional
            Whether to show progress on standard error. By default a long sweep does, except in a notebook.
        **arguments : Number, None or iterable
            The method's arguments. Each may be a list of values, up to 10^6 combinations in all.

        Returns
        -------
        numpy.ndarray
            The results, with an axis for each list, in the order given.

        Examples
        --------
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

    def _log_value(self, a: Number, n: object, k: object, digits: int) -> mpf:
        return to_mpf(integral.log_likelihood(self.noise, self.factor, self.tau, *_one_value(a, n, k, digits)))

    def _divergence(
        self, function: Callable[..., mpf], a1: Number, a2: Number, n: Number, digits: int | None
    ) -> mpf | float:
        pair = self.noise, self.factor, self.tau, correlation(a1, "a1"), correlation(a2, "a2")
        size = None if n in (math.inf, "inf") else whole(n, "n", 1, MAX_DIVERGENCE_N)
        value = function(pair, size, _digits_or_none(digits))
        return float(value) if digits is None else to_mpf(value)


def correlation(value: object, name: str = "a") -> Fraction:
    """`value` as a correlation within the limits."""
    a = rational(value, name)
    if not 0 <= a < 1:
        raise ValueError(f"{name} must be at least 0 and less than 1, not {str(value)[:40]}")
    if a and not MARGIN <= a <= 1 - MARGIN:
        raise ValueError(f"{name} must be 0, or from 10^-30 to 1 - 10^-30")
    return a


def _one_value(a: Number, n: object, k: object, digits: int) -> tuple[Fraction, int, int, int]:
    n = whole(n, "n", 1, MAX_N)
    return correlation(a), n, whole(k, "k", 0, n), _digits(digits)


def _digits(digits: object) -> int:
    return whole(digits, "digits", 1, MAX_DIGITS)


def _digits_or_none(digits: object) -> int | None:
    return None if digits is None else _digits(digits)


def _columns(a: object, rows: int, digits: int | None) -> list[Fraction]:
    """The correlations of a table. One that would take too much memory is refused before they are read."""
    if isinstance(a, str | bytes) or not isinstance(a, Iterable) or getattr(a, "ndim", 1) != 1:
        raise ValueError("a must be a list of one or more correlations")
    # An mpf is three objects and a pointer, beside the bytes of its digits and its guard bits.
    cell = 8 if digits is None else 260 + math.ceil(digits * math.log2(10) / 8)
    most = MAX_TABLE_BYTES // cell
    values = a if isinstance(a, Sized) else list(islice(a, most // rows + 1))
    if not len(values):
        raise ValueError("a must be a list of one or more correlations")
    if rows * len(values) > most:
        raise ValueError(
            f"the table would take over {MAX_TABLE_BYTES // 10**6} MB of memory, which holds {most:,} cells"
            f" {'of doubles' if digits is None else f'with {digits:,} digits'}: ask for a smaller n, fewer values"
            f" of a{'' if digits is None else ' or fewer digits'}"
        )
    return [correlation(x) for x in values]
