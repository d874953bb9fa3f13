"""Drawing an acyclic graph in columns, after Sugiyama: each arrow points right, and passes through no box."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean

from scipy.optimize import isotonic_regression

Edge = tuple[str, str]
_GAP = 10  # pixels between boxes in a column
_SWEEPS = 4


@dataclass(frozen=True)
class Layout:
    """Each box's column and the height of its middle; and for each edge, those of its ends and of its turns."""

    boxes: dict[str, tuple[int, float]]
    routes: dict[Edge, list[tuple[int, float]]]
    height: float


def arrange(heights: Mapping[str, float], edges: Sequence[Edge]) -> Layout:
    """Lay out boxes of these heights. Each connected piece of the graph gets a band of its own."""
    column: dict[Hashable, int] = dict(_columns(list(heights), edges).items())
    # An edge takes a slot in each column that it crosses. Those from one box share their slots.
    chains = {(a, b): [a, *((a, c) for c in range(column[a] + 1, column[b])), b] for a, b in edges}
    neighbours: dict[Hashable, dict[Hashable, None]] = defaultdict(dict)
    for chain in chains.values():
        for left, right in pairwise(chain):
            column.setdefault(right, column[left] + 1)
            neighbours[left][right] = neighbours[right][left] = None

    size: dict[Hashable, float] = dict.fromkeys(column, 0.0) | dict(heights.items())
    middle: dict[Hashable, float] = {}
    bottom = -2.0 * _GAP
    for start in heights:
        if start not in middle:
            band = _band(_piece(start, neighbours), column, size, neighbours)
            shift = bottom + 2 * _GAP - min(y - size[node] / 2 for node, y in band.items())
            middle |= {node: round(y + shift) for node, y in band.items()}
            bottom = max(middle[node] + size[node] / 2 for node in band)
    places = {node: (column[node], middle[node]) for node in column}
    routes = {edge: [places[node] for node in chain] for edge, chain in chains.items()}
    return Layout({node: places[node] for node in heights}, routes, max(bottom, 0))


def _columns(nodes: list[str], edges: Sequence[Edge]) -> dict[str, int]:
    """Each box goes just before the first that needs it, or else just after the last that it needs."""
    before: dict[str, list[str]] = {node: [] for node in nodes}
    after: dict[str, list[str]] = {node: [] for node in nodes}
    for a, b in edges:
        before[b].append(a)
        after[a].append(b)
    order = list(TopologicalSorter(before).static_order())
    column: dict[str, int] = {}
    for node in order:
        column[node] = max((column[a] + 1 for a in before[node]), default=0)
    for node in reversed(order):
        column[node] = min((column[b] - 1 for b in after[node]), default=column[node])
    return column


def _piece(start: Hashable, neighbours: Mapping[Hashable, Mapping[Hashable, None]]) -> list[Hashable]:
    found: dict[Hashable, None] = {}
    waiting = [start]
    while waiting:
        if (node := waiting.pop()) not in found:
            found[node] = None
            waiting += reversed(list(neighbours[node]))
    return list(found)


def _band(
    nodes: list[Hashable],
    column: Mapping[Hashable, int],
    size: Mapping[Hashable, float],
    neighbours: Mapping[Hashable, Mapping[Hashable, None]],
) -> dict[Hashable, float]:
    """Sweep to and fro, moving each box as near as it can get to the mean of its neighbours in the last column."""
    numbers = sorted({column[node] for node in nodes})
    columns = {number: [node for node in nodes if column[node] == number] for number in numbers}
    middle = dict.fromkeys(nodes, 0.0)
    for step in [1, -1] * _SWEEPS + [1]:
        for number in numbers[::step]:
            stack = columns[number]
            pulls = {node: [middle[n] for n in neighbours[node] if column[n] == number - step] for node in stack}
            wish = {node: fmean(pulls[node] or [middle[node]]) for node in stack}
            stack.sort(key=wish.__getitem__)
            # With the least spacing taken out, "no overlap" is "increasing", so the nearest fit is an isotonic one.
            least = [0.0, *accumulate((size[a] + size[b]) / 2 + _GAP for a, b in pairwise(stack))]
            fit = isotonic_regression([wish[node] - at for node, at in zip(stack, least, strict=True)]).x
            middle |= {node: float(y) + at for node, y, at in zip(stack, fit, least, strict=True)}
    return middle
