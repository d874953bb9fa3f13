"""The nodes of the trapezoid rule on regions of the line, at each halving of its step. `shared_nodes` sums them.

On an analytic integrand that dies away at both ends, the rule's error falls like exp(-c / step).
A `Window` is such a region as it stands. A `HalfLine` or a `Segment` becomes one by a change of variable
that crowds the nodes double-exponentially towards each end at which the integrand was cut.
The same regions serve any `Backend`.
"""

import math
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Protocol

import numpy as np
from flint import arb, ctx

from binseq_sym.numeric.arithmetic import Backend, log_of


class Region(Protocol):
    def rule(self, level: int, cutoff: float, arithmetic: Backend) -> tuple[Any, Any]:
        """The nodes that are new after `level` halvings and their weights, for an error of exp(-cutoff)."""


def _new(first: int, last: int, level: int) -> range:
    """The indices that are new at `level`, on a grid that runs from `first` to `last` at level 0."""
    return range(first, last + 1) if level == 0 else range((first << level) + 1, last << level, 2)


@dataclass(frozen=True)
class Window:
    """A window at both ends of which the integrand is negligible. Its nodes are `crowding` times a Gaussian's."""

    start: Any
    end: Any
    crowding: float = 1

    def rule(self, level: int, cutoff: float, arithmetic: Backend) -> tuple[Any, Any]:
        # A Gaussian needs 2 cutoff / pi steps. The rest allows for skew, so that the first halving settles.
        steps = math.ceil(0.82 * cutoff * self.crowding)
        start, step = arithmetic.number(self.start), arithmetic.number((self.end - self.start) / (steps << level))
        nodes = arithmetic.array(start + j * step for j in _new(0, steps, level))
        return nodes, arithmetic.array([step] * len(nodes))


@dataclass(frozen=True)
class LongWindow:
    """A `Window` with long tails. Its nodes, `centre` + `scale` sinh(t + t^3/27), thin out beyond `scale`."""

    start: Any
    end: Any
    centre: Any
    scale: Any

    def rule(self, level: int, cutoff: float, arithmetic: Backend) -> tuple[Any, Any]:
        density = math.ceil(0.11 * cutoff)
        ends = (math.asinh((w - self.centre) / self.scale) for w in (self.start, self.end))
        low, high = (6 * math.sinh(math.asinh(u / 2) / 3) * density for u in ends)  # the root of t + t^3/27 = u
        indices = _new(math.floor(low), math.ceil(high), level)
        offsets, weights = _sampled(_stretch, (), indices, density << level, arithmetic)
        start, end, centre, scale = map(arithmetic.number, (self.start, self.end, self.centre, self.scale))
        kept = slice(*(bisect(offsets, (w - centre) / scale) for w in (start, end)))
        return offsets[kept] * scale + centre, weights[kept] * scale


@dataclass(frozen=True)
class HalfLine:
    """From a cut at `anchor` to `end`, where the integrand is negligible, as it is within exp(`nearest`) of the cut.

    The distance from the cut is `scale` times exp(t - e^-t + e^(t-T)). So the nodes are geometric from the
    integrand's finest scale to its widest, `extent`, and past T = log(extent / scale) + 3 they speed up to cross
    a polynomial tail. With no `extent` there is only one scale, and log(1 + exp(t - e^-t / 2)) spaces them evenly.
    """

    anchor: Any
    end: Any
    scale: Any
    extent: Any | None
    nearest: float

    def rule(self, level: int, cutoff: float, arithmetic: Backend) -> tuple[Any, Any]:
        (first, last, turn), density = _grid(self._logarithms, cutoff), _density(cutoff)
        offsets, weights = _sampled(_ray, (turn,), _new(first, last, level), density << level, arithmetic)
        scale = arithmetic.number(self.scale)
        # The grid's last step overshoots `end`, perhaps into a window that another piece counts.
        kept = bisect(offsets, arithmetic.number(self._length))
        signed = scale if self.end > self.anchor else -scale
        return offsets[:kept] * signed + arithmetic.number(self.anchor), weights[:kept] * scale

    @cached_property
    def _length(self) -> Any:
        """In units of `scale`."""
        return abs(self.end - self.anchor) / self.scale

    @cached_property
    def _logarithms(self) -> tuple[float, float, int | None]:
        """Those of the first and last offsets in units of `scale`, and T."""
        unit = log_of(self.scale)
        turn = None if self.extent is None else max(0, math.ceil(log_of(self.extent) - unit)) + 3
        return self.nearest - unit, log_of(self._length), turn


@lru_cache(maxsize=64)
def _grid(logarithms: tuple[float, float, int | None], cutoff: float) -> tuple[int, int, int | None]:
    """A half-line's first and last indices at level 0, and T."""
    (low, high, turn), density = logarithms, _density(cutoff)
    if turn is None:
        high = math.log(math.expm1(math.exp(high)))
    first = last = 0
    while _ray_exponent(first / density, turn, math.exp)[0] > low:
        first -= 1
    while _ray_exponent(last / density, turn, math.exp)[0] < high:
        last += 1
    return first, last, turn


@dataclass(frozen=True)
class Segment:
    """Between two cuts: the tanh-sinh rule. What lies within exp(`nearest`) of either is negligible."""

    start: Any
    end: Any
    nearest: float

    def rule(self, level: int, cutoff: float, arithmetic: Backend) -> tuple[Any, Any]:
        density = _density(cutoff)
        last = math.ceil(density * math.asinh(max(3, log_of(self.end - self.start) - self.nearest) / 2))
        indices = _new(-last, last, level)
        offsets, weights = _sampled(_segment, (), indices, density << level, arithmetic)
        start, end, length = map(arithmetic.number, (self.start, self.end, self.end - self.start))
        # Measured from the nearer end, a node keeps its distance from that end to full precision.
        nodes, middle = offsets * length, bisect(indices, -1)
        return np.concatenate([nodes[:middle] + start, nodes[middle:] + end]), weights * length


def _density(cutoff: float) -> int:
    """Nodes per unit of t at level 0. A typical piece is right at four times this, and settles at eight."""
    return max(3, math.ceil(cutoff / 16))


def _ray_exponent(t: Any, turn: int | None, exp: Callable[[Any], Any]) -> tuple[Any, Any]:
    """t - e^-t + e^(t - turn), or with no turn t - e^-t / 2; and its derivative."""
    near, far = (exp(-t) / 2, 0) if turn is None else (exp(-t), exp(t - turn))
    return t - near + far, 1 + near + far


def _ray(t: Any, turn: int | None) -> tuple[Any, Any]:
    exponent, slope = _ray_exponent(t, turn, arb.exp)
    offset = exponent.exp()
    return (offset.log1p(), slope * offset / (1 + offset)) if turn is None else (offset, slope * offset)


def _stretch(t: Any) -> tuple[Any, Any]:
    offset, slope = (t + t * t * t / 27).sinh_cosh()
    return offset, slope * (1 + t * t / 9)


def _segment(t: Any) -> tuple[Any, Any]:
    """x = 1 / (1 + exp(-2 sinh t)): its offset from the nearer of 0 and 1, and dx/dt."""
    offset = 1 / (1 + (2 * abs(t).sinh()).exp())
    return (offset if t < 0 else -offset), offset * (1 - offset) * 2 * t.cosh()


@lru_cache(maxsize=1 << 15)
def _node(change: Any, parameters: tuple[Any, ...], j: int, density: int, arithmetic: Backend) -> tuple[Any, Any]:
    with ctx.workprec(arithmetic.bits + 32):
        offset, slope = change(arb(j) / density, *parameters)
        ctx.prec = arithmetic.bits
        return arithmetic.number((+offset).mid()), arithmetic.number((slope / density).mid())


@lru_cache(maxsize=512)
def _sampled(change: Any, parameters: tuple[Any, ...], indices: range, density: int, arithmetic: Backend) -> Any:
    """The offsets and weights at `indices`. Callers share the arrays, and must not change them."""
    pairs = [_node(change, parameters, j, density, arithmetic) for j in indices]
    return arithmetic.array(pair[0] for pair in pairs), arithmetic.array(pair[1] for pair in pairs)
