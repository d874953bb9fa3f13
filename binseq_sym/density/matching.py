"""Theorem 1 for any two measures: partitions, matched piece by piece, that a homeomorphism carries to one another."""

from typing import NamedTuple

import sympy
from sympy import Expr

from binseq_sym.density.measures import Measure, measure
from binseq_sym.numeric.exact import Number, rational, whole

MAX_ROUNDS = 6
MAX_DEPTH = 200


class Piece(NamedTuple):
    """A set that is both open and closed: a finite union of cylinders.

    Attributes
    ----------
    measure : Measure
        The measure that gives its mass.
    words : tuple of str
        The words of its cylinders, which are disjoint.
    """

    measure: Measure
    words: tuple[str, ...]

    @property
    def mass(self) -> Expr:
        """Its exact mass."""
        mass = sympy.Add(*map(self.measure.mass, self.words))
        if not mass.is_number:
            raise ValueError(f"a matching needs a number for each chance of {self.measure}")
        return mass


def cut_under(mass: Expr, bounds: tuple[Expr, Expr]) -> tuple[Expr, Expr]:
    """Where a mass can be cut in two, if each part must be below a bound.

    Parameters
    ----------
    mass : sympy.Expr
        The mass to cut.
    bounds : pair of sympy.Expr
        The upper bounds on the first part and on the second.

    Returns
    -------
    pair of sympy.Expr
        The ends of the range that is left for the first part.
    """
    return sympy.Max(0, mass - bounds[1]), sympy.Min(mass, bounds[0])


def cut_over(mass: Expr, bounds: tuple[Expr, Expr]) -> tuple[Expr, Expr]:
    """Where a mass can be cut in two, if each part must be above a bound.

    Parameters
    ----------
    mass : sympy.Expr
        The mass to cut.
    bounds : pair of sympy.Expr
        The lower bounds on the first part and on the second.

    Returns
    -------
    pair of sympy.Expr
        The ends of the range that is left for the first part.
    """
    return bounds[0], mass - bounds[1]


def matching(mu: str | Measure, nu: str | Measure, bound: Number, rounds: int) -> list[tuple[Piece, Piece]]:
    """Run the first rounds of the back-and-forth proof of Theorem 1.

    Parameters
    ----------
    mu, nu : str or Measure
        Each must have no atom, and give every cylinder some mass.
    bound : number or str
        The bound on the density, above 1.
    rounds : int
        From 0 to 6. Each round refines the one before.

    Returns
    -------
    list of (Piece, Piece)
        Pairs (A, B) with nu(B) < bound * mu(A). The A partition the space, as do the B, and each lies within one cell
        of depth `rounds`.

    Examples
    --------
    >>> from binseq_sym.density.measures import bernoulli, fair
    >>> [(a.mass, b.mass) for a, b in matching(fair(), bernoulli("1/3"), "3/2", rounds=0)]
    [(1, 1)]
    """
    c = sympy.Rational(rational(bound, "the bound"))
    if c <= 1:
        raise ValueError("the bound on the density must be above 1")
    pairs = [(Piece(measure(mu), ("",)), Piece(measure(nu), ("",)))]
    for position in range(1, whole(rounds, "the number of rounds", 0, MAX_ROUNDS) + 1):
        pairs = [pair for a, b in pairs for pair in _forth(a, b, c, position)]
        pairs = [pair for a, b in pairs for pair in _back(a, b, c, position)]
    return pairs


def _forth(a: Piece, b: Piece, c: Expr, position: int) -> list[tuple[Piece, Piece]]:
    if not (parts := _by_bit(a, position)):
        return [(a, b)]
    return list(zip(parts, _cut(b, *cut_under(b.mass, (c * parts[0].mass, c * parts[1].mass))), strict=True))


def _back(a: Piece, b: Piece, c: Expr, position: int) -> list[tuple[Piece, Piece]]:
    if not (parts := _by_bit(b, position)):
        return [(a, b)]
    return list(zip(_cut(a, *cut_over(a.mass, (parts[0].mass / c, parts[1].mass / c))), parts, strict=True))


def _by_bit(piece: Piece, position: int) -> tuple[Piece, Piece] | None:
    """A piece, split by its bit at a position; None if that bit is fixed in it."""
    words = [word + end for word in piece.words for end in (("0", "1") if len(word) < position else ("",))]
    zeros, ones = (Piece(piece.measure, tuple(w for w in words if w[position - 1] == bit)) for bit in "01")
    if not (zeros.words and ones.words):
        return None
    if zeros.mass * ones.mass == 0:
        raise ValueError(f"{piece.measure} gives some cylinder no mass")
    return zeros, ones


def _cut(piece: Piece, low: Expr, high: Expr) -> tuple[Piece, Piece]:
    """Two parts, the first with a mass in the middle half of a range, so that both keep some slack for later rounds."""
    low, high = (3 * low + high) / 4, (low + 3 * high) / 4
    taken, left, total = [], list(reversed(piece.words)), sympy.S.Zero
    while total < low:
        word = left.pop()
        if total + (mass := Piece(piece.measure, (word,)).mass) <= high:
            taken.append(word)
            total += mass
        elif len(word) < MAX_DEPTH:
            left += [word + "1", word + "0"]
        else:
            raise ValueError(f"{piece.measure} has an atom, or cylinders too heavy at depth {MAX_DEPTH}")
    return Piece(piece.measure, tuple(taken)), Piece(piece.measure, tuple(reversed(left)))
