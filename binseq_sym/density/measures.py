"""The named measures on Cantor space: independent bits, Markov chains and random trees."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

import sympy
from sympy import Expr

from binseq_sym.density.rules import Measure, Rule
from binseq_sym.numeric.exact import Number, rational, whole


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


@cache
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
