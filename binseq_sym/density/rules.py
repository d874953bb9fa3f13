"""A probability measure on Cantor space, from its chance of a 1 after a prefix.

That chance depends on the position and on one earlier bit at most. Exact masses, log-masses in doubles and samples all
come from that one `Rule`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from sympy import Expr

from binseq_sym.density.bits import bit_array, empty_sample, sum_over_pairs
from binseq_sym.density.cylinders import checked_word
from binseq_sym.numeric.lock import locked


class Rule(NamedTuple):
    """How the bit at one position is drawn, given one earlier bit.

    Parameters
    ----------
    parent : int or sympy.Expr
        The position of that earlier bit, or 0 if the bit depends on none.
    after_zero, after_one : sympy.Expr
        The chance of a 1 if the earlier bit is 0, and if it is 1.
    """

    parent: int | Expr
    after_zero: Expr
    after_one: Expr

    def factor(self, bit: int | Expr, earlier: int | Expr = 0) -> Expr:
        """The chance of a bit, given the earlier one.

        Parameters
        ----------
        bit, earlier : int or sympy.Expr
            0, 1, or a symbol for either.
        """
        one = self.after_zero + earlier * (self.after_one - self.after_zero)
        return bit * one + (1 - bit) * (1 - one)


@dataclass(frozen=True)
class Measure(ABC):
    """A probability on infinite binary sequences. A subclass defines `rule`, from which all else follows.

    Parameters
    ----------
    name : str
        How it is displayed.
    """

    name: str = field(compare=False)

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def rule(self, position: int | Expr) -> Rule:
        """How the bit at a position is drawn.

        Parameters
        ----------
        position : int or sympy.Expr
            Counted from 1. A symbol stands for any position after the first.
        """

    def chance(self, word: str) -> Expr:
        """The exact chance that the bit after a word is 1.

        Parameters
        ----------
        word : str
            A string of 0 and 1.
        """
        return self._factor(checked_word(word) + "1", len(word) + 1)

    def mass(self, word: str) -> Expr:
        """The exact mass of a cylinder.

        Parameters
        ----------
        word : str
            The cylinder's word.
        """
        mass = sympy.Mul(*(self._factor(word, position) for position in range(1, len(checked_word(word)) + 1)))
        return mass.expand() if mass.is_number else mass

    def _factor(self, word: str, position: int) -> Expr:
        rule = self.rule(position)
        earlier = int(word[rule.parent - 1]) if rule.parent else 0
        return _factors(rule.after_zero, rule.after_one)[earlier][int(word[position - 1])]

    def log_mass(self, bits: ArrayLike) -> NDArray[np.float64]:
        """The natural logarithm of each word's mass, in doubles.

        Parameters
        ----------
        bits : array_like, shape (words, bits)
            A word of 0 and 1 in each row.

        Returns
        -------
        numpy.ndarray, shape (words,)
            It is -inf where the mass is 0.
        """
        bits = bit_array(bits)
        return self.packed_log_mass(np.packbits(bits, axis=1), bits.shape[1])

    def packed_log_mass(self, packed: NDArray[np.uint8], depth: int) -> NDArray[np.float64]:
        """Like `log_mass`, for words that are packed eight bits to a byte.

        Parameters
        ----------
        packed : numpy.ndarray of uint8, shape (words, bytes)
            As `numpy.packbits(bits, axis=1)` makes it.
        depth : int
            How many bits of each row to read.
        """
        return sum_over_pairs(packed, depth, self._log_rule)

    def running_log_mass(self, bits: ArrayLike) -> NDArray[np.float64]:
        """The natural logarithm of the mass of each prefix of each word.

        Parameters
        ----------
        bits : array_like, shape (words, bits)
            A word of 0 and 1 in each row.

        Returns
        -------
        numpy.ndarray, shape (words, bits)
            Column j is for the first j + 1 bits.
        """
        bits = bit_array(bits)
        rules = [self._log_rule(position) for position in range(1, bits.shape[1] + 1)]
        parents = np.array([parent for parent, _ in rules], dtype=int)
        logs = np.array([table for _, table in rules]).ravel()  # [position][parent's bit][bit]
        cases = 2 * bits.take(parents - 1, axis=1) * (parents > 0) + bits
        terms = logs.take(np.arange(0, len(logs), 4) + cases)
        return terms.cumsum(axis=1, out=terms)

    def sample(self, rng: np.random.Generator, size: int, depth: int) -> NDArray[np.uint8]:
        """Draw the first bits of independent sequences.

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
        columns = empty_sample(size, depth)
        for position, column in enumerate(columns, 1):
            parent, logs = self._log_rule(position)
            column[:] = rng.random(len(column)) < np.exp(logs[:, 1])[columns[parent - 1] if parent else 0]
        return np.ascontiguousarray(columns.T)

    def _log_rule(self, position: int) -> tuple[int, NDArray[np.float64]]:
        rule = self.rule(position)
        return rule.parent, _logs(rule.after_zero, rule.after_one)


@lru_cache(maxsize=4096)
def _factors(after_zero: Expr, after_one: Expr) -> list[list[Expr]]:
    """A rule's four chances, as [parent's bit][bit]."""
    return [[Rule(0, after_zero, after_one).factor(bit, earlier) for bit in (0, 1)] for earlier in (0, 1)]


@locked
@lru_cache(maxsize=4096)
def _logs(after_zero: Expr, after_one: Expr) -> NDArray[np.float64]:
    if symbols := after_zero.free_symbols | after_one.free_symbols:
        raise ValueError(f"doubles and samples need a number for {min(map(str, symbols))}")
    # The log comes before the rounding, for a chance such as 10^-400 or 1 - 10^-20.
    rows = _factors(after_zero, after_one)
    return np.array([[float(sympy.log(x, evaluate=False).evalf(20)) if x else -np.inf for x in row] for row in rows])
