"""A costly function on arrays of doubles, by polynomials that are fitted only where they are first needed."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.polynomial import chebyshev

TERMS = 18
TOLERANCE = 2e-16
"""For the last Chebyshev coefficients, relative to the larger of 1 and the function."""
RATIO, LARGEST = 2**0.5, 1e300
HALVINGS, FAR_HALVINGS, HALVINGS_AT_KINKS = 9, 2, 70
"""A cell that has no fit after so many is computed a point at a time. Few points come where the values pass FAR."""
FAR = 200
_NEW, _FITTED, _POINTWISE = range(3)
_NODES = chebyshev.chebpts1(TERMS)
_FIT = np.linalg.inv(chebyshev.chebvander(_NODES, TERMS - 1))
_POWERS = np.array([np.pad(chebyshev.cheb2poly([0] * j + [1]), (0, TERMS - 1 - j)) for j in range(TERMS)]).T


def graded_mesh(marks: Sequence[tuple[float, float]]) -> Any:
    """Points over the range of doubles, whose gaps grow geometrically from each (place, width) of `marks`."""
    places = sorted({place for place, _ in marks})
    limits = [-LARGEST, *((u + v) / 2 for u, v in pairwise(places)), LARGEST]
    points: list[Any] = []
    for place, (low, high) in zip(places, pairwise(limits), strict=True):
        unit = min(abs(place - other) + width for other, width in marks)
        offsets = np.exp(np.arange(np.log(unit), np.log(LARGEST), np.log(RATIO)))
        run = place + np.outer([-1, 1], offsets[1:] - offsets[0]).ravel()
        points += [run[(low < run) & (run < high)], [low, place, high]]
    return np.unique(np.concatenate(points))


class Interpolant:
    """`function` takes an exact ball to a ball, and is smooth on the scale of `edges`, which include its `kinks`.

    A cell's polynomial depends on nothing but the cell, so no value depends on the calls before it.

    >>> Interpolant(lambda x: (x * x).log1p(), graded_mesh([(0, 1)]), [])(np.array([3.0, 1e100])).round(12)
    array([  2.30258509, 460.5170186 ])
    """

    def __init__(self, function: Callable[[Any], Any], edges: Any, kinks: Sequence[float]) -> None:
        self.function, self.kinks = function, set(kinks)
        self.edges, size = edges, len(edges) - 1
        self.states, self.depths, self.powers = np.full(size, _NEW), np.zeros(size, int), np.zeros((TERMS, size))

    def __call__(self, x: Any, rest: Any = 0) -> Any:
        """The values at x + `rest`, where `rest` is below the rounding of x."""
        flat = np.asarray(x, dtype=float).ravel()
        unknown = np.isnan(flat)
        flat = np.clip(np.where(unknown, 0, flat), -LARGEST, np.nextafter(LARGEST, 0))
        while ((states := self.states[cells := np.searchsorted(self.edges, flat, "right") - 1]) == _NEW).any():
            self._build(np.unique(cells[states == _NEW]))
        low, high = self.edges[cells], self.edges[cells + 1]
        t, values = ((flat - low) - (high - flat) + 2 * np.ravel(rest)) / (high - low), self.powers[-1][cells]
        for row in self.powers[-2::-1]:
            values *= t
            values += row[cells]
        points, where = np.unique(flat[pointwise := states == _POINTWISE], return_inverse=True)
        values[pointwise] = np.array([float(self.function(arb(point))) for point in points])[where]
        values[unknown] = np.nan
        return values.reshape(np.shape(x))

    def _build(self, cells: Any) -> None:
        halved = []
        for j in cells:
            low, high = self.edges[j : j + 2]
            powers, far = self._fit(low, high)
            if powers is not None:
                self.states[j], self.powers[:, j] = _FITTED, powers
            elif self.depths[j] < (FAR_HALVINGS if far else HALVINGS) and low < (low + high) / 2 < high:
                halved.append(j)
            else:
                self.states[j] = _POINTWISE
        at = np.array(halved, dtype=int)
        low, high = self.edges[at], self.edges[at + 1]
        # The half that is beside a kink may be halved many more times.
        left, right = (self.depths[at] + np.where(np.isin(end, list(self.kinks)), 0, 1) for end in (low, high))
        self.depths[at] = np.where(high - low < 2.0**-HALVINGS_AT_KINKS, HALVINGS, left)
        self.depths = np.insert(self.depths, at + 1, np.where(high - low < 2.0**-HALVINGS_AT_KINKS, HALVINGS, right))
        self.edges = np.insert(self.edges, at + 1, (low + high) / 2)
        self.states, self.powers = np.insert(self.states, at + 1, _NEW), np.insert(self.powers, at + 1, 0, axis=1)

    def _fit(self, low: float, high: float) -> tuple[Any, bool]:
        """The coefficients in t, from -1 to 1, or None if they do not fall fast enough; and whether the cell is far."""
        with ctx.workprec(160):
            centre, radius = (arb(low) + high) / 2, (arb(high) - low) / 2
            values = [self.function((centre + radius * t).mid()) for t in _NODES.tolist()]
            sizes = np.abs([float(value) for value in values])
            if sizes.min() > LARGEST:
                return np.pad([np.sign(float(values[0])) * np.inf], (0, TERMS - 1)), True
            if not sizes.max() <= 8 * max(1, min(sizes.min(), LARGEST)):
                return None, sizes.min() > FAR
            middle = float(values[TERMS // 2])
            series = _FIT @ [float(value - middle) for value in values]
        if np.abs(series[-3:]).max() > TOLERANCE * max(1, sizes.max()):
            return None, sizes.min() > FAR
        # What is left of these is rounding, which the change of basis would magnify.
        series[np.abs(series) < TOLERANCE / 8 * max(1, sizes.min())] = 0
        powers = _POWERS @ series
        powers[0] += middle
        return powers, False
