"""Densities on Cantor space whose cell averages are known exactly.

Each is typed once, as the term that one bit adds to it or multiplies it by. Masses, norms and samples are integrated
from that. A `depth` may be a sympy symbol.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import sympy
from numpy.typing import NDArray
from sympy import Expr, oo

from binseq_sym.density.bits import empty_sample
from binseq_sym.density.cylinders import Point, checked_word, digit
from binseq_sym.density.geometric import geometric_product, geometric_sum
from binseq_sym.density.measures import Measure, bernoulli, exact_chance, exact_value, fair, measure
from binseq_sym.numeric.exact import Number
from binseq_sym.numeric.lock import locked_methods

_I, _K = sympy.Symbol("i", integer=True), sympy.Dummy("k", integer=True, nonnegative=True)
_ZERO, _ONE = sympy.S.Zero, sympy.S.One


class Holder(NamedTuple):
    """A Hölder condition: abs(f(x) - f(y)) <= constant * d2(x, y)^exponent.

    Attributes
    ----------
    exponent, constant : sympy.Expr
        As in that inequality.
    """

    exponent: Expr
    constant: Expr


@dataclass(frozen=True)
class Density(ABC):
    """The density f of a probability against a reference measure. Call it with a `Point` for its value there.

    Parameters
    ----------
    name : str
        How it is displayed.
    reference : Measure
        The measure against which it integrates to 1.
    """

    name: str
    reference: Measure

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def __call__(self, point: Point) -> Expr:
        """The value at a point."""

    @abstractmethod
    def average(self, word: str) -> Expr:
        """The exact mean of f over a cylinder, under the reference measure.

        Parameters
        ----------
        word : str
            The cylinder's word.
        """

    def mass(self, word: str) -> Expr:
        """The exact integral of f over a cylinder: the probability of that cylinder.

        Parameters
        ----------
        word : str
            The cylinder's word.
        """
        return self.average(word) * self.reference.mass(word)


@locked_methods
@dataclass(frozen=True, repr=False)
class Separable(Density):
    """A density that is a sum, or a product, with one term for each bit.

    The bits are independent under the reference measure, so it is integrated term by term.

    Parameters
    ----------
    name : str
        How it is displayed.
    reference : Measure
        A measure with independent bits.
    start : sympy.Expr
        The constant to which the terms are added, or by which they are multiplied.
    term : callable
        `term(position, bit)`. It is never smaller at 1 than at 0.
    """

    start: Expr
    term: Callable[[int | Expr, int], Expr]
    join: ClassVar[Callable[..., Expr]]
    series: ClassVar[Callable[..., Expr]]

    def __call__(self, point: Point) -> Expr:
        return self.join(self.start, point.fold(self.term, self.join, self.series))

    def moment(self, position: int | Expr, power: int = 1) -> Expr:
        """The mean of a power of one term, under the reference measure.

        Parameters
        ----------
        position : int or sympy.Expr
            Counted from 1. It may be a symbol.
        power : int
            The power.
        """
        if self.gap(position) == 0:  # whatever the reference, which may have no rule for a symbolic position
            return self.term(position, 0) ** power
        rule = self.reference.rule(position)
        return sympy.expand(sum(rule.factor(bit) * self.term(position, bit) ** power for bit in (0, 1)))

    def gap(self, position: int | Expr) -> Expr:
        """How much larger a term is at 1 than at 0.

        Parameters
        ----------
        position : int or sympy.Expr
            Counted from 1. It may be a symbol.
        """
        return sympy.expand(self.term(position, 1) - self.term(position, 0))

    def tail(self, depth: int | Expr) -> Expr:
        """The mean of f with the first `depth` terms left out.

        Parameters
        ----------
        depth : int or sympy.Expr
            The number of bits that fix a cell. It may be a symbol.
        """
        return self._tail.subs(_K, depth)

    @cached_property
    def _tail(self) -> Expr:
        return self.join(self.start, self.series(self.moment(_I), (_I, _K + 1, oo)))

    def average(self, word: str) -> Expr:
        return self.join(*(self.term(i, int(bit)) for i, bit in enumerate(checked_word(word), 1)), self.tail(len(word)))

    def sum_of_averages(self, depth: int | Expr) -> Expr:
        """The sum of the averages of all cells of a depth.

        Parameters
        ----------
        depth : int or sympy.Expr
            The number of bits that fix a cell. It may be a symbol.
        """
        middle = sympy.expand((self.term(_I, 0) + self.term(_I, 1)) / 2)
        return 2**depth * self.join(self.series(middle, (_I, 1, depth)), self.tail(depth))

    @abstractmethod
    def squared_norm(self, depth: int | Expr = oo) -> Expr:
        """The integral of f^2; or, given a depth, that of the square of the cell averages.

        Parameters
        ----------
        depth : int or sympy.Expr, optional
            The depth of the cells. It may be a symbol.
        """

    @property
    @abstractmethod
    def bound(self) -> Expr:
        """An upper bound on f."""

    @abstractmethod
    def oscillation(self, depth: int | Expr) -> Expr:
        """An upper bound on the difference of two values of f in one cell of a depth.

        Parameters
        ----------
        depth : int or sympy.Expr
            The number of bits that fix a cell. It may be a symbol.
        """

    @cached_property
    def holder(self) -> Holder:
        """A Hölder exponent and constant in the metric `d2`, found from the oscillation."""
        # Points that first differ at position n are 2^-n apart, and share a cell of depth n - 1.
        if self.oscillation(0) == 0:
            return Holder(_ONE, _ZERO)
        ratio = sympy.simplify(self.oscillation(_K + 1) / self.oscillation(_K))
        return Holder(-sympy.log(ratio, 2), sympy.simplify(self.oscillation(0) / ratio))

    def sample(self, rng: np.random.Generator, size: int, depth: int) -> NDArray[np.uint8]:
        """Draw the first bits of independent sequences that have this density.

        Parameters
        ----------
        rng : numpy.random.Generator
            The source of randomness.
        size : int
            The number of words.
        depth : int
            The bits in each, up to 10^6. A sample has at most 2 x 10^9 bits in all.

        Returns
        -------
        numpy.ndarray of uint8, shape (size, depth)
            A word in each row.
        """
        if self.oscillation(0) == 0:
            return self.reference.sample(rng, size, depth)
        if symbols := self.mass("1").free_symbols:
            raise ValueError(f"samples need a number for {min(map(str, symbols))}")
        columns = empty_sample(size, depth)
        join = np.add if self.join is sympy.Add else np.multiply
        heads = np.full(columns.shape[1], float(self.join()))
        for position, column in enumerate(columns, 1):
            terms = np.array([float(self.term(position, bit)) for bit in (0, 1)])
            tail, rule = float(self.tail(position)), self.reference.rule(position)
            zero, one = (float(rule.factor(bit)) * join(join(heads, terms[bit]), tail) for bit in (0, 1))
            column[:] = rng.random(len(column)) * (zero + one) < one
            heads = join(heads, terms[column])
        return np.ascontiguousarray(columns.T)


class Series(Separable):
    """A sum of terms."""

    join, series = sympy.Add, staticmethod(geometric_sum)

    def squared_norm(self, depth: int | Expr = oo) -> Expr:
        return self.tail(0) ** 2 + geometric_sum(self.moment(_I, 2) - self.moment(_I) ** 2, (_I, 1, depth))

    @property
    def bound(self) -> Expr:
        return self(Point("", "1"))

    def oscillation(self, depth: int | Expr) -> Expr:
        return geometric_sum(self.gap(_I), (_I, depth + 1, oo))


class Product(Separable):
    """A product of positive factors, each of mean 1, from a `start` of 1."""

    join, series = sympy.Mul, staticmethod(geometric_product)

    def squared_norm(self, depth: int | Expr = oo) -> Expr:
        return geometric_product(self.moment(_I, 2), (_I, 1, depth))

    @property
    def bound(self) -> Expr:
        return sympy.exp(geometric_sum(self.term(_I, 1) - 1, (_I, 1, oo)))  # since u <= exp(u - 1)

    def oscillation(self, depth: int | Expr) -> Expr:
        # Changing one bit moves f by its gap times the other factors, whose product is at most the bound.
        return self.bound * geometric_sum(self.gap(_I), (_I, depth + 1, oo))


def uniform(reference: str | Measure = "fair") -> Product:
    """The density f = 1, under which the data follow the reference measure.

    Parameters
    ----------
    reference : str or Measure
        The measure, or its name.

    Returns
    -------
    Separable
        The density.
    """
    return Product(f"uniform({measure(reference)})", measure(reference), _ONE, lambda position, bit: _ONE)


def ramp(chance: Number | Expr = "1/2") -> Series:
    """The density that is proportional to the binary expansion of x.

    Parameters
    ----------
    chance : number, str or sympy.Expr
        The reference coin's chance of a 1, strictly between 0 and 1.

    Returns
    -------
    Separable
        The density, against `bernoulli(chance)`.

    Examples
    --------
    >>> ramp().mass("11"), ramp("1/3")(Point("", "1")), ramp("1/3").holder
    (7/16, 3, Holder(exponent=1, constant=6))
    """
    coin = bernoulli(chance)
    if coin.mass("0") * coin.mass("1") == 0:
        raise ValueError("a ramp needs a coin that can fall both ways")
    mean = Series("the expansion", coin, _ZERO, digit).average("")
    return Series(f"ramp({coin.mass('1')})", coin, _ZERO, lambda position, bit: digit(position, bit) / mean)


def rademacher(size: Number | Expr, ratio: Number | Expr) -> Series:
    """The density 1 + size * sum of ratio^i s_i, where s_i = 2 x_i - 1.

    Parameters
    ----------
    size : number, str or sympy.Expr
        From 0 to (1 - ratio)/ratio, which keeps the density non-negative.
    ratio : number, str or sympy.Expr
        Strictly between 0 and 1. A smaller one makes the density smoother.

    Returns
    -------
    Separable
        The density, against the fair coin.

    Examples
    --------
    >>> rademacher(2, "1/4").holder
    Holder(exponent=2, constant=16/3)
    """
    c, r = exact_value(size, "size"), exact_chance(ratio, "ratio")
    if (c * r).is_number and not (0 < r < 1 and 0 <= c * r <= 1 - r):
        raise ValueError("a Rademacher series is a density only if 0 < ratio < 1 and 0 <= size <= (1 - ratio)/ratio")
    return Series(f"rademacher({c}, {r})", fair(), _ONE, lambda position, bit: c * r**position * (2 * bit - 1))


def riesz() -> Product:
    """The product of 1 + s_i 2^-i against the fair coin, where s_i = 2 x_i - 1."""
    return Product("riesz()", fair(), _ONE, lambda position, bit: 1 + digit(position, 2 * bit - 1))
