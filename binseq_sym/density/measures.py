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
from typing import Any, NamedTuple

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from sympy import Expr

from binseq_sym.density.bits import bit_array, empty_sample, sum_over_pairs
from binseq_sym.density.cylinders import checked
from binseq_sym.numeric.exact import rational, whole
from binseq_sym.numeric.lock import locked


class Rule(NamedTuple):
    """The chance of a 1 at one position, after a 0 and after a 1 at position `parent`. Parent 0 means none."""

    parent: Any
    after_zero: Expr
    after_one: Expr

    def factor(self, bit: Any, earlier: Any = 0) -> Expr:
        """The chance of `bit` when the parent's bit is `earlier`. Either may be a symbol that stands for 0 or 1."""
        one = self.after_zero + earlier * (self.after_one - self.after_zero)
        return bit * one + (1 - bit) * (1 - one)


@dataclass(frozen=True)
class Measure(ABC):
    """A probability on infinite binary sequences."""

    name: str = field(compare=False)

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def rule(self, position: Any) -> Rule:
        """How the bit at a position is drawn. A symbol stands for any position after the first."""

    def chance(self, word: str) -> Expr:
        """The chance that the bit after `word` is 1."""
        return self._factor(checked(word) + "1", len(word) + 1)

    def mass(self, word: str) -> Expr:
        """The exact mass of a cylinder."""
        mass = sympy.Mul(*(self._factor(word, position) for position in range(1, len(checked(word)) + 1)))
        return mass.expand() if mass.is_number else mass

    def _factor(self, word: str, position: int) -> Expr:
        rule = self.rule(position)
        earlier = int(word[rule.parent - 1]) if rule.parent else 0
        return _factors(rule.after_zero, rule.after_one)[earlier][int(word[position - 1])]

    def log_mass(self, bits: ArrayLike) -> NDArray[np.float64]:
        """The natural log of the mass of each row of a [word][bit] array, in doubles; -inf where the mass is 0."""
        bits = bit_array(bits)
        return self.packed_log_mass(np.packbits(bits, axis=1), bits.shape[1])

    def packed_log_mass(self, packed: NDArray[np.uint8], depth: int) -> NDArray[np.float64]:
        """The same for the first `depth` bits of each row of a [word][byte] array, as `numpy.packbits` makes it."""
        return sum_over_pairs(packed, depth, self._log_rule)

    def running_log_mass(self, bits: ArrayLike) -> NDArray[np.float64]:
        """The log-mass of each word's first bit, first two bits and so on, as [word][bit]."""
        bits = bit_array(bits)
        rules = [self._log_rule(position) for position in range(1, bits.shape[1] + 1)]
        parents = np.array([parent for parent, _ in rules], dtype=int)
        logs = np.array([table for _, table in rules]).reshape(-1, 2, 2)
        return logs[np.arange(len(rules)), bits[:, parents - 1] * (parents > 0), bits].cumsum(axis=1)

    def sample(self, rng: np.random.Generator, size: int, depth: int) -> NDArray[np.uint8]:
        """The first `depth` bits of `size` independent sequences, as [word][bit]."""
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


def exactly(value: Any, name: str) -> Expr:
    """A sympy formula as it is, and a number as a rational."""
    return value if isinstance(value, Expr) and not value.is_Float else sympy.Rational(rational(value, name))


def weight(value: Any, name: str = "a chance") -> Expr:
    """A chance, exactly: a number from 0 to 1, or a sympy formula."""
    chance = exactly(value, name)
    if chance.is_number and not (chance.is_real and 0 <= chance <= 1):
        raise ValueError(f"{name} must be from 0 to 1, not {str(value)[:40]}")
    return chance


@dataclass(frozen=True, repr=False)
class Bernoulli(Measure):
    """Independent bits: the measure (3.2). The chances of a 1 repeat, or are a function of the position."""

    chances: tuple[Expr, ...] | Callable[[Any], Any]

    def rule(self, position: Any) -> Rule:
        if callable(self.chances):
            chance = weight(self.chances(sympy.S(position)), f"the chance at position {position}")
        else:
            chance = self.chances[(position - 1) % len(self.chances) if self.chances[1:] else 0]
        return Rule(0, chance, chance)

    def mass_by_count(self, depth: Any, ones: Any) -> Expr:
        """For one coin: the mass of any word of a length with so many ones. Both may be symbols."""
        if callable(self.chances) or len(set(self.chances)) > 1:
            raise ValueError("the number of ones gives a word's mass only if all bits have one chance")
        return sympy.powsimp(self.mass("1") ** ones * self.mass("0") ** (depth - ones))


@dataclass(frozen=True, repr=False)
class Markov(Measure):
    """A chain, by its chances of a 1."""

    after_zero: Expr
    after_one: Expr
    first: Expr

    def rule(self, position: Any) -> Rule:
        if position == 1:
            return Rule(0, self.first, self.first)
        return Rule(position - 1, self.after_zero, self.after_one)


@dataclass(frozen=True, repr=False)
class GaltonWatson(Measure):
    """A random tree, with a bit for each vertex of the full tree in breadth-first order. A child needs its parent."""

    birth: Expr
    children: int

    def rule(self, position: Any) -> Rule:
        if position == 1:
            return Rule(0, self.birth, self.birth)
        return Rule((position - 2) // self.children + 1, sympy.S.Zero, self.birth)


def bernoulli(*chances: Any) -> Bernoulli:
    """Independent bits, with one chance of a 1; or several, which repeat; or a function of the position.

    >>> bernoulli("1/3").mass("011"), bernoulli(lambda i: 1 / (i + 1)).mass("000")
    (2/27, 1/4)
    """
    if not chances:
        raise ValueError("bernoulli needs the chance of a 1, as in bernoulli(1/3)")
    if len(chances) == 1 and callable(chances[0]) and not isinstance(chances[0], Expr):
        return Bernoulli("bernoulli(a function)", chances[0])
    exact = tuple(map(weight, chances))
    return Bernoulli(_written("bernoulli", *exact), exact)


def fair() -> Bernoulli:
    """The fair coin: the paper's Lebesgue measure."""
    return Bernoulli("fair", (sympy.S.Half,))


def markov(after_zero: Any, after_one: Any, first: Any = None) -> Markov:
    """A chain with these chances of a 1. Without `first` it is stationary.

    >>> markov("1/4", "1/2").mass("00")
    1/2
    """
    up, stay = weight(after_zero, "the chance of a 1 after a 0"), weight(after_one, "the chance of a 1 after a 1")
    if first is not None:
        start = weight(first, "the chance of a first 1")
        return Markov(_written("markov", up, stay, start), up, stay, start)
    if up == 0 and stay == 1:
        raise ValueError("a chain that never moves needs the chance of a first 1, as in markov(0, 1, 1/2)")
    return Markov(_written("markov", up, stay), up, stay, up / (up + 1 - stay))


def golden_mean() -> Markov:
    """Normalised Hausdorff measure on the sequences without 11."""
    chance = (3 - sympy.sqrt(5)) / 2
    return Markov("golden-mean", chance, sympy.S.Zero, chance)


def galton_watson(birth: Any, children: Any = 2) -> GaltonWatson:
    """The root, and each of the `children` of a vertex that is present, is present with chance `birth`."""
    birth, children = weight(birth), whole(children, "the number of children", 1, 10**6)
    return GaltonWatson(_written("galton-watson", birth, children), birth, children)


def _written(name: str, *arguments: Any) -> str:
    return f"{name}({', '.join(map(str, arguments))})"


# For each name: its maker, how it is written, and the least and the most arguments that it takes.
NAMES: dict[str, tuple[Callable[..., Measure], str, int, int]] = {
    "fair": (fair, "fair", 0, 0),
    "bernoulli": (bernoulli, "bernoulli(P[, P2, ...])", 1, 10**4),
    "markov": (markov, "markov(AFTER_0, AFTER_1[, FIRST])", 2, 3),
    "golden-mean": (golden_mean, "golden-mean", 0, 0),
    "galton-watson": (galton_watson, "galton-watson(P[, CHILDREN])", 1, 2),
}


def measure(name: str | Measure) -> Measure:
    """The measure that a user names. Each number is a chance of a 1.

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
