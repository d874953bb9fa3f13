"""Proved bounds on how fast the logarithm f of a density or a tail can rise off the real line.

Re f(x + iy) <= f(x) + y^2/2 sup(-Re f''). That is the centred form on which every error bound rests.
"""

import heapq
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple, Protocol

import sympy
from flint import acb, arb, ctx

from binseq_sym.numeric.arbs import magnitude, rounded_ball
from binseq_sym.numeric.arithmetic import compiled
from binseq_sym.numeric.ball_arithmetic import Balls, balls
from binseq_sym.numeric.elementary_curvature import ElementaryCurvature
from binseq_sym.numeric.exact import rational
from binseq_sym.numeric.special import StudentCdf, disc, in_small_exponential, student_cdf, student_pdf

INFINITY = arb.pos_inf()
TIGHT = 0.2
"""The share of a tile's bound that may be overestimate, before the tile is quartered."""


def student_log_curvature(z: Any, nu: Fraction) -> Any:
    """The second derivative of the logarithm of Student's distribution function, on a complex ball."""
    centre, offset = z.mid(), z - z.mid()
    degrees, cdf, density = rounded_ball(nu), student_cdf(nu, centre), student_pdf(nu, z)
    ratio, inverse = density / (cdf + offset * density), 1 / (degrees + z * z)
    first, second = -(degrees + 1) * z * inverse, (degrees + 1) * inverse * (1 - 2 * degrees * inverse)
    score = -(degrees + 1) * centre / (degrees + centre * centre)
    return tightened_enclosure(ratio * (first - ratio), offset, student_pdf(nu, centre) / cdf, score, second)


def tightened_enclosure(curvature: Any, offset: Any, ratio: Any, score: Any, second: Any) -> Any:
    """A better enclosure of (log G)'' = h' = h (s - h) than `curvature`, where h = p / G and s = p' / p.

    `ratio` and `score` are h and s at the ball's centre, and `second` encloses s'. As `curvature` encloses h', it gives
    centred forms of h and of s - h, and with them a new enclosure.
    """
    for _ in range(4):
        better = (ratio + offset * curvature) * (score - ratio + offset * (second - curvature))
        if not better.real.rad() < 0.9 * curvature.real.rad():
            break
        curvature = better
    return curvature


def gumbel_log_curvature(z: Any) -> Any:
    """The second derivative of log(1 - exp(-e^z)), on a complex ball.

    With E = e^z it is the sum of j B_j E^j / j!, in which the terms after -E/2 are below |E|^2 / 5 for |E| < 1.
    """
    e, size = z.exp(), z.real.upper().exp()
    if size < 0.25:
        return disc(size * size / 5) - e / 2
    slope = e * (-e).exp() / -(-e).expm1()
    return slope * (1 - e - slope)


@lru_cache(maxsize=512)
def _second_derivative(f: sympy.Expr, x: sympy.Symbol, side: int) -> tuple[Any, tuple[sympy.Expr, ...]]:
    """A function and the formulas of its arguments, which give f'' without cancellation where x has the sign `side`."""
    forms: list[tuple[sympy.Expr, sympy.Expr, Any]] = []
    for atom in f.atoms(StudentCdf, sympy.exp):
        u = atom.args[-1]
        if atom.func is sympy.exp:
            forms.append((1 - sympy.exp(-atom), u, gumbel_log_curvature))
        else:
            curvature = partial(student_log_curvature, nu=rational(atom.args[0], "nu"))
            forms += [(atom, u, curvature), (1 - atom, -u, curvature)]
    for tail, u, curvature in forms:
        if f == sympy.log(tail) and not (slope := u.diff(x)).has(x):
            return (lambda z, square, curvature=curvature: curvature(z) * square), (u, slope**2)
    return acb, (in_small_exponential(f.diff(x, 2), x, side),)


@lru_cache(maxsize=512)
def _on_balls(f: sympy.Expr, x: sympy.Symbol, side: int, arithmetic: Balls) -> Callable[[Any], Any]:
    function, formulas = _second_derivative(f, x, side)
    arguments = compiled(formulas, x, arithmetic)
    return lambda z: function(*arguments(z))


def square(scale: int, i: int, j: int) -> Any:
    """The complex ball 2^scale ([i, i+1] + [j, j+1] I)."""
    return acb(arb(2 * i + 1, 1), arb(2 * j + 1, 1)) * arb((1, scale - 1))


class Curvature(Protocol):
    def bound(self, start: Any, end: Any, height: Any, slack: Any) -> Any:
        """A number K with -f''(x) <= K and Re f(x + iy) <= f(x) + K y^2/2, for start <= x <= end and |y| <= height.

        If it is finite, exp(f) is analytic there. So is f, unless it is a tail's: a tail is only raised to whole
        powers, and so may have zeros. An overestimate of `slack` is not worth more work.
        """


def curvature_of(left: sympy.Expr, right: sympy.Expr, x: sympy.Symbol) -> Curvature:
    """For an analytic function, with a formula that suits Re x < 0 and another that suits Re x > 0.

    >>> x = sympy.Symbol("x")
    >>> cauchy = curvature_of(-sympy.log(1 + x**2), -sympy.log(1 + x**2), x)
    >>> [float(cauchy.bound(arb(-1), arb(1), arb(height), arb(0))) < 5 for height in (0.25, 1)]
    [True, False]
    """

    def enclose(scale: int, i: int, j: int) -> Any:
        formula, side = (left, -1) if i < 0 else (right, 1)
        return _on_balls(formula, x, side, balls(ctx.prec))(square(scale, i, j))

    return ElementaryCurvature.of(left, x) or TiledCurvature(enclose)


class Mirrored(NamedTuple):
    """For f(-x), given the bounds for f. The two tails of a symmetric density then share their squares."""

    original: Curvature

    def bound(self, start: Any, end: Any, height: Any, slack: Any) -> Any:
        return self.original.bound(-end, -start, height, slack)


class TiledCurvature:
    """Bounds for one analytic function f, given `enclose(scale, i, j)`, which encloses f'' on a `square`.

    The squares' bounds depend on nothing else and are remembered.
    """

    def __init__(self, enclose: Callable[[int, int, int], Any]) -> None:
        self.second_derivative_on_square = enclose
        self._tile = lru_cache(maxsize=1 << 14)(self._measure)

    def _measure(self, scale: int, i: int, j: int) -> tuple[Any, int, int, int, Any]:
        """On a square: a lower bound of Re f'', and its excess over `TIGHT`."""
        with balls(48 + i.bit_length()).precision():
            value = self.second_derivative_on_square(scale, i, j)
            if not value.is_finite():
                return -INFINITY, scale, i, j, INFINITY
            return value.real.lower(), scale, i, j, (value.real.rad() - TIGHT * abs(value.real.mid())).mid()

    def bound(self, start: Any, end: Any, height: Any, slack: Any) -> Any:
        """Squares are quartered, the worst first, until the overestimate is under `slack` or they are small."""
        # The function is real on the real line, so by symmetry only the upper half need be covered.
        longest = magnitude(end - start + height)
        finest = max(min(magnitude(height), longest - 1) - 4, longest - 8)
        unit = arb((1, -finest))
        first, last, top = (
            int(edge.floor().unique_fmpz())
            for edge in ((start * unit).lower(), (end * unit).upper(), (height * unit).upper())
        )
        levels = longest - finest
        heap = [self._tile(longest, i, 0) for i in range(first >> levels, (last >> levels) + 1)]
        heapq.heapify(heap)
        while True:
            least, scale, i, j, excess = heapq.heappop(heap)
            if scale == finest or excess < slack:
                return -least
            levels = scale - 1 - finest
            for column in (2 * i, 2 * i + 1):
                if first >> levels <= column <= last >> levels:
                    heapq.heappush(heap, self._tile(scale - 1, column, 2 * j))
                    if 2 * j < top >> levels:
                        heapq.heappush(heap, self._tile(scale - 1, column, 2 * j + 1))
