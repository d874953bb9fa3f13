"""Probability measures on Cantor space, each defined by its chance of a 1 after a prefix.

In all of them that chance depends on the position and on one earlier bit at most. Exact masses, log-masses in doubles
and samples all come from that one `Rule`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from sympy import Expr

from binseq_sym.density.bits import bit_array, empty_sample, sum_over_pairs
from binseq_sym.density.cylinders import checked_word
from binseq_sym.numeric.exact import Number, rational, whole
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
        logs = np.array([table for _, table in rules]).reshape(-1, 2, 2)
        return logs[np.arange(len(rules)), bits[:, parents - 1] * (parents > 0), bits].cumsum(axis=1)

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


def exact_value(value: Number | Expr, name: str) -> Expr:
    """A sympy formula as it is, or a number as a sympy rational. `name` is for the error message."""
    return value if isinstance(value, Expr) and not value.is_Float else sympy.Rational(rational(value, name))


def exact_chance(value: Number | Expr, name: str = "a chance") -> Expr:
    """Like `exact_value`, but a number must be from 0 to 1."""
    chance = exact_value(value, name)
    if chance.is_number and not (chance.is_real and 0 <= chance <= 1):
        raise ValueError(f"{name} must be from 0 to 1, not {str(value)[:40]}")
    return chance


@dataclass(frozen=True, repr=False)
class Bernoulli(Measure):
    """Independent bits: the measure (3.2). `bernoulli` makes one.

    Attributes
    ----------
    name : str
        How it is displayed.
    chances : tuple of sympy.Expr, or callable
        The chances of a 1, which repeat; or a function of the position.
    """

    chances: tuple[Expr, ...] | Callable[[Expr], Number | Expr]

    def rule(self, position: int | Expr) -> Rule:
        if callable(self.chances):
            chance = exact_chance(self.chances(sympy.S(position)), f"the chance at position {position}")
        else:
            chance = self.chances[(position - 1) % len(self.chances) if self.chances[1:] else 0]
        return Rule(0, chance, chance)

    def mass_by_count(self, depth: int | Expr, ones: int | Expr) -> Expr:
        """The mass of any word with a given number of ones, if all bits have the same chance.

        Parameters
        ----------
        depth, ones : int or sympy.Expr
            The length of the word, and how many of its bits are 1. Either may be a symbol.
        """
        if callable(self.chances) or len(set(self.chances)) > 1:
            raise ValueError("the number of ones gives a word's mass only if all bits have one chance")
        return sympy.powsimp(self.mass("1") ** ones * self.mass("0") ** (depth - ones))


@dataclass(frozen=True, repr=False)
class Markov(Measure):
    """A Markov chain, given by its chances of a 1."""

    after_zero: Expr
    after_one: Expr
    first: Expr

    def rule(self, position: int | Expr) -> Rule:
        if position == 1:
            return Rule(0, self.first, self.first)
        return Rule(position - 1, self.after_zero, self.after_one)


@dataclass(frozen=True, repr=False)
class GaltonWatson(Measure):
    """A random tree, with a bit for each vertex of the full tree in breadth-first order. A child needs its parent."""

    birth: Expr
    children: int

    def rule(self, position: int | Expr) -> Rule:
        if position == 1:
            return Rule(0, self.birth, self.birth)
        return Rule((position - 2) // self.children + 1, sympy.S.Zero, self.birth)


def bernoulli(*chances: Number | Expr | Callable[[Expr], Number | Expr]) -> Bernoulli:
    """The measure under which the bits are independent.

    Parameters
    ----------
    *chances : number, str, sympy.Expr or callable
        The chance of a 1. Several repeat in turn. A single function is called with each position.

    Returns
    -------
    Bernoulli
        The measure.

    Examples
    --------
    >>> bernoulli("1/3").mass("011"), bernoulli(lambda i: 1 / (i + 1)).mass("000")
    (2/27, 1/4)
    """
    if not chances:
        raise ValueError("bernoulli needs the chance of a 1, as in bernoulli(1/3)")
    if len(chances) == 1 and callable(chances[0]) and not isinstance(chances[0], Expr):
        return Bernoulli("bernoulli(a function)", chances[0])
    exact = tuple(map(exact_chance, chances))
    return Bernoulli(_written("bernoulli", *exact), exact)


def fair() -> Bernoulli:
    """The fair coin: the paper's Lebesgue measure."""
    return Bernoulli("fair", (sympy.S.Half,))


def markov(after_zero: Number | Expr, after_one: Number | Expr, first: Number | Expr | None = None) -> Markov:
    """The measure of a Markov chain of bits.

    Parameters
    ----------
    after_zero, after_one : number, str or sympy.Expr
        The chance of a 1 after a 0, and after a 1.
    first : number, str or sympy.Expr, optional
        The chance that the first bit is 1. By default the chain is stationary.

    Returns
    -------
    Measure
        The measure.

    Examples
    --------
    >>> markov("1/4", "1/2").mass("00")
    1/2
    """
    up, stay = (
        exact_chance(after_zero, "the chance of a 1 after a 0"),
        exact_chance(after_one, "the chance of a 1 after a 1"),
    )
    if first is not None:
        start = exact_chance(first, "the chance of a first 1")
        return Markov(_written("markov", up, stay, start), up, stay, start)
    if up == 0 and stay == 1:
        raise ValueError("a chain that never moves needs the chance of a first 1, as in markov(0, 1, 1/2)")
    return Markov(_written("markov", up, stay), up, stay, up / (up + 1 - stay))


def golden_mean() -> Markov:
    """Normalised Hausdorff measure on the sequences without 11."""
    chance = (3 - sympy.sqrt(5)) / 2
    return Markov("golden-mean", chance, sympy.S.Zero, chance)


def galton_watson(birth: Number | Expr, children: int = 2) -> GaltonWatson:
    """The measure of a random tree, coded as in `trees.code`.

    Parameters
    ----------
    birth : number, str or sympy.Expr
        The chance that the root is present, and that each child of a vertex that is present is.
    children : int
        The most children that a vertex can have.

    Returns
    -------
    Measure
        The measure.
    """
    birth, children = exact_chance(birth), whole(children, "the number of children", 1, 10**6)
    return GaltonWatson(_written("galton-watson", birth, children), birth, children)


def _written(name: str, *arguments: object) -> str:
    return f"{name}({', '.join(map(str, arguments))})"


# For each name: its function, how it is written, and the least and the most arguments that it takes.
NAMES: dict[str, tuple[Callable[..., Measure], str, int, int]] = {
    "fair": (fair, "fair", 0, 0),
    "bernoulli": (bernoulli, "bernoulli(P[, P2, ...])", 1, 10**4),
    "markov": (markov, "markov(AFTER_0, AFTER_1[, FIRST])", 2, 3),
    "golden-mean": (golden_mean, "golden-mean", 0, 0),
    "galton-watson": (galton_watson, "galton-watson(P[, CHILDREN])", 1, 2),
}


def measure(name: str | Measure) -> Measure:
    """Find a measure by the name that the command line uses.

    Parameters
    ----------
    name : str or Measure
        `fair`, `bernoulli(P[, P2, ...])`, `markov(AFTER_0, AFTER_1[, FIRST])`, `golden-mean` or `galton-watson(P[,
        CHILDREN])`. A `Measure` is returned as it is.

    Returns
    -------
    Measure
        The measure.

    Raises
    ------
    ValueError
        If the name is unknown, or its arguments are wrong.

    Examples
    --------
    >>> measure("Markov(0.25, 1/2)")
    markov(1/4, 1/2)
    """
    if isinstance(name, Measure):
        return name
    head, bracket, rest = str(name).strip().partition("(")
    kind = re.sub(r"[\s_]+", "-", head.strip().lower())
    if kind not in NAMES:
        hint = "".join(f" Did you mean {near}?" for near in get_close_matches(kind, NAMES, n=1))
        forms = "; ".join(form for _, form, _, _ in NAMES.values())
        raise ValueError(f"{str(name)[:40]!r} is not a measure.{hint} The measures are: {forms}")
    make, form, least, most = NAMES[kind]
    arguments = rest[:-1].split(",") if rest[:-1].strip() else []
    if (bracket and not rest.endswith(")")) or not least <= len(arguments) <= most:
        raise ValueError(f"write {form}, not {str(name)[:40]!r}")
    return make(*arguments)
