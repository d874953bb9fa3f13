"""The exact law, moments and risk of the histogram, derived from the law of one word's indicator."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import comb

import sympy
from sympy import Expr

from binseq_sym.density.arithmetic import has_full_support
from binseq_sym.density.cylinders import partition
from binseq_sym.density.densities import Density, Separable
from binseq_sym.density.measures import exact_value
from binseq_sym.density.words import MAX_DEPTH
from binseq_sym.numeric.exact import Number, whole

MAX_ORDER = 24
MAX_SAMPLES = 10**5
_N, _MU, _LAMBDA = sympy.symbols("N mu lambda")


def _exact(value: Number | Expr, name: str) -> Expr:
    """A sympy formula, a name for a symbol, or a number."""
    if isinstance(value, str) and value.isidentifier() and value.lower() not in ("nan", "inf"):
        return sympy.Symbol(value)
    return exact_value(value, name)


@dataclass(frozen=True)
class Cell:
    """The exact law of the histogram's value on one cell.

    Each parameter is a number, a sympy formula, or the name of a symbol.

    Parameters
    ----------
    size : number, str or sympy.Expr, default N
        The number of independent words.
    mass : number, str or sympy.Expr, default mu
        The chance that a word lies in the cell.
    reference : number, str or sympy.Expr, default lambda
        The cell's mass under the reference measure.

    Examples
    --------
    >>> Cell().variance, Cell(8, "1/8", "1/8").mse(1)
    (-mu*(mu - 1)/(N*lambda**2), 7/8)
    """

    size: Expr = _N
    mass: Expr = _MU
    reference: Expr = _LAMBDA

    def __post_init__(self) -> None:
        for name in ("size", "mass", "reference"):
            object.__setattr__(self, name, _exact(getattr(self, name), f"the {name}"))
        if self.size.is_number and not (self.size.is_Integer and self.size >= 1):
            raise ValueError(f"the size of a sample is a whole number from 1, not {self.size}")
        if self.mass.is_number and not 0 <= self.mass <= 1:
            raise ValueError(f"a cell's mass is from 0 to 1, not {self.mass}")
        if self.reference.is_number and not self.reference > 0:
            raise ValueError(f"a cell needs a positive reference mass, not {self.reference}")

    @staticmethod
    def of(density: Density, word: str, size: Number | Expr = _N) -> "Cell":
        """The cell of a word, for a sample from a known density.

        Parameters
        ----------
        density : Density
            The law of the sample, with its reference measure.
        word : str
            The cell's word.
        size : number, str or sympy.Expr, default N
            The number of independent words.
        """
        return Cell(size, density.mass(word), density.reference.mass(word))

    @property
    def indicator(self) -> dict[int, Expr]:
        """The law of one word's indicator: the chance of 0, that it misses the cell, and of 1."""
        return {0: 1 - self.mass, 1: self.mass}

    def estimate(self, count: Number | Expr) -> Expr:
        """The histogram's value when `count` words lie in the cell.

        Parameters
        ----------
        count : int, str or sympy.Expr
            A number, or a symbol.
        """
        return _exact(count, "the count") / self.size / self.reference

    def chance(self, count: Number | Expr) -> Expr:
        """The chance that `count` words lie in the cell.

        Parameters
        ----------
        count : int, str or sympy.Expr
            A number, or a symbol.
        """
        count = _exact(count, "the count")
        if count.is_number and (not count.is_Integer or (self.size - count).is_negative or count < 0):
            return sympy.S.Zero
        ways = sympy.expand_func(sympy.binomial(self.size, count))
        return ways * self.indicator[1] ** count * self.indicator[0] ** (self.size - count)

    def generating(self, base: Number | Expr) -> Expr:
        """The probability generating function of the count: the mean of base^count.

        Parameters
        ----------
        base : number, str or sympy.Expr
            Where it is evaluated.
        """
        return sum(chance * _exact(base, "the base") ** hit for hit, chance in self.indicator.items()) ** self.size

    def moment(self, order: int, about: Number | Expr = 0) -> Expr:
        """The mean of (estimate - about)^order.

        Parameters
        ----------
        order : int
            From 0 to 24.
        about : number, str or sympy.Expr
            The centre.
        """
        share = _exact(about, "the centre") / self.size
        order = whole(order, "the order", 0, MAX_ORDER)
        parts = {self.estimate(hit) - share: chance for hit, chance in self.indicator.items()}
        return _moment_of_sum(parts, self.size, order)

    @property
    def mean(self) -> Expr:
        """The mean of the estimate."""
        return self.moment(1)

    @property
    def variance(self) -> Expr:
        """The variance of the estimate."""
        return self.central_moment(2)

    def central_moment(self, order: int) -> Expr:
        """The mean of (estimate - mean)^order.

        Parameters
        ----------
        order : int
            From 0 to 24.
        """
        return self.moment(order, self.mean)

    def bias(self, value: Number | Expr = "f") -> Expr:
        """The bias of the estimate, at a point of the cell.

        Parameters
        ----------
        value : number, str or sympy.Expr
            The true density at that point. A name stands for a symbol.
        """
        return self.moment(1, value)

    def mse(self, value: Number | Expr = "f") -> Expr:
        """The mean squared error of the estimate, at a point of the cell.

        Parameters
        ----------
        value : number, str or sympy.Expr
            The true density at that point. A name stands for a symbol.
        """
        return self.moment(2, value)


def _moment_of_sum(law: dict[Expr, Expr], size: Expr, order: int) -> Expr:
    """If A generates one term's moments, M = A^size generates the sum's. Compare powers in A M' = size A' M."""
    field, (count, *entries) = sympy.sfield([size, *law, *law.values()])
    pairs = list(zip(entries[: len(law)], entries[len(law) :], strict=True))
    one = [field.one] + [sum(chance * value**j for value, chance in pairs) for j in range(1, order + 1)]
    moments = [field.one]
    for n in range(1, order + 1):
        moments.append(
            sum((count * comb(n - 1, j - 1) - comb(n - 1, j)) * one[j] * moments[n - j] for j in range(1, n + 1))
        )
    return sympy.factor(moments[order].as_expr())


def integrated_risk(density: Density, size: Number | Expr, depth: Number | Expr) -> Expr:
    """The histogram's exact risk: the mean of the integral of (estimate - f)^2 against the reference measure.

    Parameters
    ----------
    density : Density
        One from `uniform`, `ramp`, `rademacher` or `riesz`, whose reference gives every cell some mass.
    size, depth : int, str or sympy.Expr
        The number of words, and the depth of the histogram. Either may be a symbol.

    Returns
    -------
    sympy.Expr
        The risk.

    Examples
    --------
    >>> from binseq_sym.density import ramp
    >>> integrated_risk(ramp(), 1024, 3)
    2305/196608
    """
    depth = _exact(depth, "the depth")
    if depth.is_number:
        depth = whole(depth, "the depth", 0, MAX_DEPTH)
    if not isinstance(density, Separable):
        raise ValueError(f"the norms of {density} are not known in closed form")
    if not has_full_support(density.reference, depth if isinstance(depth, int) else MAX_DEPTH):
        raise ValueError(
            f"the risk needs a reference measure that gives every cell some mass, unlike {density.reference}"
        )
    # A cell adds its integral of f^2 and this, which is a multiple of mu/lambda plus one of mu^2/lambda.
    cell = Cell(size)
    share = sympy.Poly(sympy.expand(cell.reference * cell.moment(2) - 2 * cell.mass * cell.mean) * _LAMBDA, _MU)
    totals = {(1,): density.sum_of_averages(depth), (2,): density.squared_norm(depth)}
    return density.squared_norm() + sum(sympy.cancel(weight) * totals[power] for power, weight in share.terms())


def all_samples(density: Density, size: int, depth: int) -> Iterator[tuple[tuple[str, ...], Expr]]:
    """List every possible sample, to test a formula without using the binomial law.

    Parameters
    ----------
    density : Density
        The law of each word.
    size, depth : int
        The number of words, and of bits in each. At most 10^5 samples are listed.

    Returns
    -------
    iterator of (tuple of str, sympy.Expr)
        Each sample, with its exact chance.
    """
    size, depth = whole(size, "the size", 1, 64), whole(depth, "the depth", 0, 64)
    if 2 ** (size * depth) > MAX_SAMPLES:
        raise ValueError(f"there are 2^{size * depth} such samples, and at most {MAX_SAMPLES:,} are listed")
    masses = {word: density.mass(word) for word in partition(depth)}
    return ((words, sympy.Mul(*map(masses.get, words))) for words in product(masses, repeat=size))
