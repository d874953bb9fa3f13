"""The best constants of Conditions A and B, and of Theorem 1, by a search. A condition's grade does not rest on them.

The grid is geometric about each landmark of the formula, and is halved wherever it does not resolve log f.
"""

import heapq
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import sympy
from flint import arb, arb_series, ctx

from binseq_sym.correlation.conditions.far_out import limit
from binseq_sym.correlation.conditions.kinks import beside
from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.numeric.arbs import magnitude, series_precision
from binseq_sym.numeric.arithmetic import PrecisionError, multiprecision
from binseq_sym.numeric.formula.evaluate import constant, value
from binseq_sym.numeric.formula.local_forms import local_form
from binseq_sym.numeric.formula.pieces import SmoothPiece

BITS = 256
REACH = 1000.0
"""How many standard deviations are searched."""
MAX_HALVINGS, FINEST = 500, 1e-9
MAX_PEAKS = 6


@dataclass(frozen=True)
class Supremum:
    """The largest value found, and its place. `at_edge` is the largest where the grid ends, or is too coarse."""

    value: float
    place: float
    at_edge: float


class _Density:
    """The standardised density and two derivatives, in balls. They are None where the formula has no value."""

    def __init__(self, density: Distribution) -> None:
        self.pieces = density.pieces
        constants = (density.mass, density.centre, density.spread)
        self.mass, self.centre, self.spread = (constant(number, 96).mid() for number in constants)
        self._kinks = {self.x(piece.start): piece for piece in self.pieces[1:]}
        self.at = cache(self._at)
        self.grid, self.resolved = self._refined(self._coarse())

    def x(self, z: sympy.Expr) -> float:
        """A point of the formula, on the standard scale."""
        with ctx.workprec(BITS):
            return float((constant(z, BITS) - self.centre) / self.spread)

    def _at(self, x: float) -> list[arb] | None:
        with series_precision(BITS, 3):
            if piece := self._kinks.get(x):
                # Near a kink such as that of |z|^2.01, no grid comes close to the limit.
                ends = (limit(beside(piece, piece.start, 1, j)) for j in range(3))
                exact = (constant(end, BITS) if end is not None and end.is_finite else arb.nan() for end in ends)
                slopes = [slope * self.spread**j for j, slope in enumerate(exact)]
            else:
                z = (self.centre + self.spread * x).mid()
                piece = next(piece for piece in self.pieces if not z > piece.ends(BITS)[1])
                series = (
                    value(local_form(piece.formula, z).formula, near := arb_series([z, self.spread])) + 0 * near
                ).exp()
                slopes = [math.factorial(j) * series[j] for j in range(3)]
            values = [slope * self.spread / self.mass for slope in slopes]
            return values if all(v.is_finite() for v in values) and values[0].rel_accuracy_bits() > BITS // 2 else None

    def _coarse(self) -> list[float]:
        grid = {j / 8 + 1 / 64 for j in range(-32, 32)} | {s * 4 * 2 ** (j / 3) for s in (-1, 1) for j in range(25)}
        for x in map(self.x, _landmarks(self.pieces)):
            grid |= {x, *(x + side * 4.0**-j for side in (-1, 1) for j in range(12))}
        return sorted(x for x in grid if self.at(x))

    def _refined(self, grid: list[float]) -> tuple[list[float], float]:
        """The grid, refined from the centre outwards, and how far out that got."""
        gaps = [(min(abs(a), abs(b)), a, b) for a, b in pairwise(grid)]
        heapq.heapify(gaps)
        added: list[float] = []
        while gaps and len(added) < MAX_HALVINGS:
            _, a, b = heapq.heappop(gaps)
            if b - a > FINEST and self._rough(a, b) and self.at(middle := (a + b) / 2):
                added.append(middle)
                heapq.heappush(gaps, (min(abs(a), abs(middle)), a, middle))
                heapq.heappush(gaps, (min(abs(middle), abs(b)), middle, b))
        return sorted(grid + added), min(gaps[0][0] if gaps else REACH, REACH / 4)

    def _rough(self, a: float, b: float) -> bool:
        """Whether the corrected trapezium rule fails to carry log f from a to b."""
        (p, p1, p2), (q, q1, q2), h = self.at(a) or [], self.at(b) or [], b - a
        with ctx.workprec(BITS):
            bends = p2 / p - (p1 / p) ** 2, q2 / q - (q1 / q) ** 2
            miss = (q / p).log() - h * (p1 / p + q1 / q) / 2 - h * h * (bends[0] - bends[1]) / 12
            return bool(abs(miss) > 1e-4 + h * h * (abs(bends[0]) + abs(bends[1])) / 100)


def _landmarks(pieces: Sequence[SmoothPiece]) -> set[sympy.Expr]:
    """The kinks, and the centre of each linear or quadratic part: a grid could miss a narrow bump there."""
    parts = (part for piece in pieces for part in piece.formula.atoms(sympy.Add) if part.is_polynomial(X))
    polynomials = (sympy.Poly(part, X) for part in parts if part.has(X))
    leading = (polynomial.all_coeffs() for polynomial in polynomials if polynomial.degree() in (1, 2))
    return {sympy.S.Zero, *(piece.start for piece in pieces[1:]), *(-c[1] / c[0] / (len(c) - 1) for c in leading)}


_density = lru_cache(maxsize=16)(_Density)


def max_slope(density: Distribution) -> Supremum | None:
    """The supremum of |gamma'|."""
    with suppress(ValueError):
        known = _density(density)
        return _search(known.grid, lambda x: abs(float(at[1])) if (at := known.at(x)) else 0.0, known.resolved)
    return None


def _third_derivatives(density: Distribution, x: float) -> tuple[float, float]:
    """(log G)''' and (log(1 - G))''' at x. Raises a `ValueError` where their digits cancel."""
    # Each new precision scales a formula afresh, so there are only two.
    for bits in (BITS // 2, BITS) if (values := _density(density).at(x)) else ():
        fine, thirds = multiprecision(bits), []
        with ctx.workprec(BITS):
            for side, logarithm in zip((1, -1), density.log_tails(fine)(fine.number(x)), strict=True):
                tail = (arb(logarithm) + arb(0, 1) * (1 + abs(arb(logarithm))) * arb(2) ** (16 - bits)).exp()
                p, p1, p2 = (side * value / tail for value in values or ())
                thirds.append(p2 - 3 * p * p1 + 2 * p * p * p)
            if all(third.rad() < 1e-15 * (1 + abs(third)) for third in thirds):
                return float(thirds[0]), float(thirds[1])
    raise ValueError("the third derivatives are out of reach")


def max_third_derivative(density: Distribution) -> Supremum | None:
    """The larger of the suprema of |(log G)'''| and |(log(1 - G))'''|."""
    with suppress(ValueError):
        known = _density(density)
        return _search(known.grid, lambda x: max(map(abs, _third_derivatives(density, x))), known.resolved)
    return None


def largest_log_ratio(density: Distribution, slope: sympy.Expr, shift: sympy.Expr) -> float:
    """The supremum of log(gamma(x) / gamma(slope x + shift)), for 0 < slope < 1.

    Far out both points are in one tail, and x is the further, so that there the ratio is small.
    """
    lost = -magnitude(constant(1 - slope, 8192))  # the bits that cancel between the two heights
    known, fine = _density(density), multiprecision(64 + max(lost, 64))
    height, scale, move = density.log_pdf(fine), fine.number(slope), fine.number(shift)
    fixed = float(move / (1 - scale))
    grid = {*known.grid, *(float((x - move) / scale) for x in known.grid), *(fixed * j / 32 for j in range(-32, 33))}

    def size(x: float) -> float:
        rise = float(height(fine.number(x)) - height(fine.number(x) * scale + move))
        if not rise < math.inf:
            raise PrecisionError("the ratio of the densities is too large to be represented")
        return max(rise, -1.0)  # the supremum is at least 0, at the mode

    return _search(sorted(grid), size).value


def _search(grid: list[float], size: Callable[[float], float], resolved: float = math.inf) -> Supremum:
    values = [size(x) for x in grid]
    at_edge = max(value for x, value in zip(grid, values, strict=True) if abs(x) >= resolved or x in grid[:1])
    peaks = [j for j in range(1, len(grid) - 1) if values[j - 1] <= values[j] >= max(values[j + 1], max(values) / 2)]
    found = [max(zip(values, grid, strict=True))]
    found += (
        _local_maximum(size, grid[j - 1], grid[j + 1]) for j in heapq.nlargest(MAX_PEAKS, peaks, key=values.__getitem__)
    )
    top = max(found)[0]
    # Of the two peaks of a symmetric density, the right one, whatever the rounding.
    return Supremum(top, max(x for value, x in found if value >= top - abs(top) * 1e-12), at_edge)


def _local_maximum(size: Callable[[float], float], start: float, end: float) -> tuple[float, float]:
    """The largest value between two points, and its place. It rescales to [0, 1], since the tolerance is relative."""
    from scipy.optimize import minimize_scalar

    width = end - start
    best = minimize_scalar(lambda share: -size(start + width * share), bounds=(0, 1), options={"xatol": 1e-9})
    return -float(best.fun), start + width * float(best.x)
