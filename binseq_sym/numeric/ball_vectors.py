"""A compiled formula at all the nodes of a quadrature rule at once, in real balls.

Each operation is one loop in C over the nodes. Sums and products with a number are put off, and so merge. On equally
spaced nodes, exp and Phi go from one node to the next by recurrences: see docs/how-it-works/enclosures.md.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, repeat
from operator import add, mul
from typing import Any

import sympy
from flint import arb, arb_poly, ctx

from binseq_sym.numeric.arbs import normal_cdf
from binseq_sym.numeric.ball_arithmetic import Balls
from binseq_sym.numeric.compiler import Compiled, Program
from binseq_sym.numeric.formula.ball_functions import FUNCTIONS

ZERO, ONE = arb(0), arb(1)
LONGEST_STRIDE = 0.5
"""Phi is stepped only where |x| times the step is under this. Beyond it, the series of a step would be long."""


class Vector:
    """The balls offset + the sum of scale * base[j], over `terms` (base, scale). A base that is a range has step 1.

    >>> j = Vector.of(range(3))
    >>> [float(x) for x in 2 * j + 1 + j * j]
    [1.0, 4.0, 9.0]
    """

    __slots__ = ("offset", "terms")

    def __init__(self, terms: list[tuple[Sequence[Any], Any]], offset: Any) -> None:
        self.terms, self.offset = terms, offset

    @classmethod
    def of(cls, base: Iterable[Any], scale: Any = ONE, offset: Any = ZERO) -> "Vector":
        return cls([(base if isinstance(base, range | list) else list(base), scale)], offset)

    @property
    def step(self) -> Any:
        """The distance from each ball to the next, or None unless they are equally spaced."""
        return self.terms[0][1] if len(self.terms) == 1 and type(self.terms[0][0]) is range else None

    def __len__(self) -> int:
        return len(self.terms[0][0])

    def __getitem__(self, j: Any) -> Any:
        if isinstance(j, slice):
            return Vector([(base[j], scale) for base, scale in self.terms], self.offset)
        return sum([scale * base[j] for base, scale in self.terms], self.offset)

    def __iter__(self) -> Iterator[Any]:
        total, offset = None, self.offset
        for base, scale in self.terms:
            if type(base) is range and base:
                part: Any = accumulate(repeat(scale, len(base) - 1), initial=offset + scale * base[0])
                offset = ZERO
            else:
                part = base if scale is ONE else map(mul, repeat(scale), base)
            total = part if total is None else map(add, total, part)
        assert total is not None
        return iter(total) if offset.is_zero() else map(add, total, repeat(offset))

    def __neg__(self) -> "Vector":
        return Vector([(base, -scale) for base, scale in self.terms], -self.offset)

    def __add__(self, other: Any) -> "Vector":
        if type(other) is not Vector:
            return Vector(self.terms, self.offset + other)
        terms = {id(term[0]): term for term in self.terms}
        for base, scale in other.terms:
            terms[id(base)] = base, (scale + terms[id(base)][1] if id(base) in terms else scale)
        return Vector(list(terms.values()), self.offset + other.offset)

    def __mul__(self, other: Any) -> "Vector":
        if type(other) is not Vector:
            return Vector([(base, scale * other) for base, scale in self.terms], self.offset * other)
        values = list(self)
        return Vector.of(map(mul, values, values if other is self else other))

    __radd__, __rmul__ = __add__, __mul__


def _geometric(first: Any, ratio: Any, size: int) -> Iterable[Any]:
    return accumulate(repeat(ratio, size - 1), mul, initial=first)


def _each(function: Callable[..., Any]) -> Callable[..., Any]:
    def mapped(*arguments: Any) -> Any:
        if Vector not in map(type, arguments):
            return function(*arguments)
        return Vector.of(map(function, *[x if type(x) is Vector else repeat(x) for x in arguments]))

    return mapped


def _exp(x: Any) -> Any:
    if not isinstance(x, Vector):
        return x.exp()
    return Vector.of(map(arb.exp, x) if (step := x.step) is None else _geometric(x[0].exp(), step.exp(), len(x)))


def _normal_cdf(x: Any) -> Any:
    if not isinstance(x, Vector):
        return normal_cdf(x)
    first, last, step = x[0], x[-1], x.step
    if not (far := abs(first).max(abs(last))) < 1000:
        return Vector.of(map(normal_cdf, x))
    if step is None or len(x) < 16 or not (far + 1) * abs(step) < LONGEST_STRIDE:
        return Vector.of(map(arb.erfc, x * (-1 / arb(2).sqrt())), ONE / 2)
    # From the lowest node upwards every step is positive, so nothing cancels.
    if step > 0:
        return Vector.of(stepped_normal_cdf(first, step, len(x)))
    return Vector.of(stepped_normal_cdf(last, -step, len(x))[::-1])


def stepped_normal_cdf(first: Any, step: Any, size: int) -> list[Any]:
    """Phi(first + j step) for j < `size`, in a third of the time of as many calls of erfc.

    A step of half-length r about m adds phi(m) times the sum over i of J_i m^2i / (2i)!, where J_i is the integral of
    s^2i exp(-s^2/2) over [-r, r]. Parts give (2i - 1) J_(i-1) = J_i + 2 r^(2i-1) exp(-r^2/2).
    """
    r, middle = step / 2, first + step / 2
    reach = (abs(middle).max(abs(middle + (size - 2) * step)) * r).upper()
    terms, rest, rate = 1, 0.0, 2 * math.log2(max(float(reach), 2.0**-1000))
    while (rest := rest + rate - math.log2(2 * terms * (2 * terms - 1))) > -ctx.prec:
        terms += 1
    # The recurrence forgets where it began, if that is far enough above the terms that are kept.
    top = max(terms, math.ceil(ctx.prec / (2 * max(1.0, -math.log2(float(r)) + 1))))
    square, edge = r * r, 2 * (-r * r / 2).exp()
    powers = list(_geometric(edge * r, square, top))
    moment, coefficients = arb(0, (2 * r ** (2 * top + 1) / (2 * top + 1)).upper()), []
    for i in range(top, 0, -1):
        moment = (moment + powers[i - 1]) / (2 * i - 1)
        if i <= terms:
            coefficients.append(moment / math.factorial(2 * i - 2))
    coefficients[-1] += arb(0, (step * reach ** (2 * terms) * reach.cosh() / math.factorial(2 * terms)).upper())
    middles = list(accumulate(repeat(step, size - 2), initial=middle))
    ratios = _geometric((-step * (middle + r)).exp(), (-step * step).exp(), size - 2)
    densities = accumulate(ratios, mul, initial=(-middle * middle / 2).exp() / (2 * arb.pi()).sqrt())
    gains = map(mul, densities, map(arb_poly(coefficients[::-1]), map(mul, middles, middles)))
    return list(accumulate(gains, initial=normal_cdf(first)))


_FUNCTIONS = {name: _each(function) for name, function in (FUNCTIONS | {"log": arb.log, "log1p": arb.log1p}).items()}


class BallVectors(Balls):
    """Formulas are compiled to functions of a `Vector`. Their parameters are real balls."""

    def compile(self, formulas: Sequence[sympy.Expr], symbols: Sequence[sympy.Symbol]) -> Callable[..., Compiled]:
        return Program(formulas, symbols, _FUNCTIONS | {"exp": _exp, "Phi": _normal_cdf}).bind(self.number)


ball_vectors = lru_cache(maxsize=64)(BallVectors)
