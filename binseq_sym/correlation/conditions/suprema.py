"""The best constants of Conditions A and B, by a search. A condition's grade does not rest on them.

The grid is geometric about each landmark of the formula, and is halved wherever it does not resolve log f.
"""

import heapq
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import sympy
from flint import arb, ctx

from binseq_sym.correlation.conditions.kinks import kinks
from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.correlation.integrand import log_tails
from binseq_sym.numeric.arithmetic import multiple
from binseq_sym.proof.balls import enclose
from binseq_sym.proof.bridge import from_sympy
from binseq_sym.proof.derivative import differentiate
from binseq_sym.proof.terms import Blurred, OutOfReach, Undefined

BITS = 256
REACH = 1000.0
"""How many standard deviations are searched."""
MAX_HALVINGS, FINEST = 500, 1e-9
MAX_PEAKS = 6


@dataclass(frozen=True)
class Supremum:
    """The largest value found, and its place. `rim` is the largest where the grid ends, or is too coarse."""

    value: float
    place: float
    rim: float


class _Density:
    """The standardised density and two derivatives, in balls. They are None where the formula has no value."""

    def __init__(self, density: Distribution) -> None:
        self.density = density
        self.terms = [from_sympy(density.shape)]
        self.terms += [differentiate(self.terms[0], X.name, order) for order in (1, 2)]
        constants = (density.mass, density.centre, density.spread)
        self.mass, self.centre, self.spread = (_ball(multiple(128).number(c)) for c in constants)
        self.at = cache(self._at)
        self.grid, self.resolved = self._refined(self._coarse())

    def _at(self, x: float) -> list[arb] | None:
        with suppress(Blurred, Undefined), ctx.workprec(BITS):
            point = {X.name: (self.centre + self.spread * x).mid()}
            values = (arb(enclose(term, point, BITS)) for term in self.terms)
            return [value * self.spread ** (j + 1) / self.mass for j, value in enumerate(values)]
        return None

    def _coarse(self) -> list[float]:
        grid = {j / 8 + 1 / 64 for j in range(-32, 32)} | {s * 4 * 2 ** (j / 3) for s in (-1, 1) for j in range(25)}
        for mark in _landmarks(self.density.shape):
            x = float((_ball(multiple(128).number(mark)) - self.centre) / self.spread)
            grid |= {x + side * 4.0**-j for side in (-1, 1) for j in (*range(12), 20)}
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


def _landmarks(shape: sympy.Expr) -> set[sympy.Expr]:
    """The kinks, and the centre of each linear or quadratic part: a bump there may be too narrow to stumble on."""
    parts = (part for part in sympy.preorder_traversal(shape) if part.is_Add and part.is_polynomial(X))
    polynomials = (sympy.Poly(part, X) for part in parts if part.has(X))
    leading = (polynomial.all_coeffs() for polynomial in polynomials if polynomial.degree() in (1, 2))
    return {sympy.S.Zero, *kinks(shape).points, *(-c[1] / c[0] / (len(c) - 1) for c in leading)}


def _ball(x: Any) -> arb:
    return arb((int(-x.man if x < 0 else x.man), int(x.exp)))


_density = lru_cache(maxsize=16)(_Density)


def steepest(density: Distribution) -> Supremum | None:
    """The supremum of |gamma'|."""
    with suppress(ValueError, OutOfReach):
        known = _density(density)
        return _search(known, lambda x: abs(float(values[1])) if (values := known.at(x)) else 0.0)
    return None


def third_derivatives(density: Distribution, x: float) -> tuple[float, float]:
    """(log G)''' and (log(1 - G))''' at x. Raises a `ValueError` where their digits cancel."""
    if values := _density(density).at(x):
        with ctx.workprec(BITS):
            # A tail's logarithm is good to a share of its size, and the terms below cancel like its slope cubed.
            size = 1 + abs(values[1] / values[0]) if values[0] > 0 else arb(1)
            bits = 64 + float((size**4 * (1 + abs(x))).log()) / 0.69
            if bits < BITS:
                fine, thirds = multiple(bits), []
                for side, logarithm in zip((1, -1), log_tails(density, fine)(fine.number(x)), strict=True):
                    p, p1, p2 = (side * value / _ball(logarithm).exp() for value in values)
                    thirds.append(float(p2 - 3 * p * p1 + 2 * p**3))
                return thirds[0], thirds[1]
    raise ValueError("the third derivatives are out of reach")


def most_bent(density: Distribution) -> Supremum | None:
    """The larger of the suprema of |(log G)'''| and |(log(1 - G))'''|."""
    with suppress(ValueError, OutOfReach):
        known = _density(density)
        return _search(known, lambda x: max(map(abs, third_derivatives(density, x))) if known.at(x) else 0.0)
    return None


def _search(known: _Density, size: Callable[[float], float]) -> Supremum:
    from scipy.optimize import minimize_scalar

    grid, values = known.grid, [size(x) for x in known.grid]
    rim = max(value for x, value in zip(grid, values, strict=True) if abs(x) >= known.resolved or x in grid[:1])
    peaks = [j for j in range(1, len(grid) - 1) if values[j - 1] <= values[j] >= max(values[j + 1], max(values) / 2)]
    found = [max(zip(values, grid, strict=True))]
    for j in heapq.nlargest(MAX_PEAKS, peaks, key=values.__getitem__):
        start, width = grid[j - 1], grid[j + 1] - grid[j - 1]
        fall = lambda share: -size(start + width * share)  # noqa: B023, E731
        best = minimize_scalar(fall, bounds=(0, 1), method="bounded", options={"xatol": 1e-9})
        found.append((-float(best.fun), start + width * float(best.x)))
    top = max(found)[0]
    # Of the two peaks of a symmetric density, the right one, whatever the rounding.
    return Supremum(top, max(x for value, x in found if value >= top * (1 - 1e-12)), rim)
