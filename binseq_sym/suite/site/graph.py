"""The claims' dependencies. Hundreds would not fit one picture, so it draws the notebooks, and then each one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.suite.site.layout import Edge, arrange

WIDTH, _COLUMN_STEP = 168, 216  # of a box, and from one column to the next, in pixels
CLAIM_HEIGHT = 76
_TITLE_HEIGHT, _DOT, _DOTS_IN_A_ROW = 60, 19, 8


@dataclass(frozen=True)
class Box:
    """A claim or a notebook, placed in pixels."""

    name: str
    x: int
    y: float
    height: float


@dataclass(frozen=True)
class Arrow:
    """A dependency between two boxes."""

    ends: tuple[int, int]  # in `boxes`
    path: str  # for SVG
    kind: str  # uses or corrects; between notebooks, also back or both, for the end that has a head


@dataclass(frozen=True)
class Drawing:
    """One picture of the graph."""

    boxes: list[Box]
    arrows: list[Arrow]
    alone: list[str]  # those with no arrow
    width: int
    height: float


def needs(entry: Entry) -> dict[str, str]:
    """The ids that a claim rests on, each with the kind of its arrow."""
    erratum = entry.record.erratum
    return dict.fromkeys(entry.record.uses, "uses") | ({erratum.corrected_by: "corrects"} if erratum else {})


def of_claims(entries: Sequence[Entry]) -> Drawing:
    """A notebook's claims, with those of other notebooks that they use directly."""
    edges = {(name, entry.record.id): kind for entry in entries for name, kind in needs(entry).items()}
    names = [entry.record.id for entry in entries] + [name for name, _ in edges]
    return _drawn(dict.fromkeys(names, CLAIM_HEIGHT), edges)


def of_notebooks(notebooks: Sequence[Sequence[Entry]]) -> Drawing:
    """A box for each notebook, named by its index. An arrow that a longer path implies is left out."""
    sections = {str(number): entries for number, entries in enumerate(notebooks)}
    home = {entry.record.id: name for name, entries in sections.items() for entry in entries}
    used = {(home[a], b) for b, entries in sections.items() for entry in entries for a in needs(entry) if a in home}
    reach: dict[str, set[str]] = {name: set() for name in sections}  # each notebook's ancestors
    forward, backward = [], []
    # Notebooks may use each other, though claims may not. An arrow that would close a cycle is laid out reversed.
    for a, b in sorted(used, key=lambda edge: (int(edge[0]) > int(edge[1]), *map(int, edge))):
        if b in reach[a]:
            backward.append((b, a))
        elif a != b:
            forward.append((a, b))
            for name in sections:
                if name == b or b in reach[name]:
                    reach[name] |= {a, *reach[a]}
    edges = {(a, b): "uses" for a, b in forward if not any(a in reach[between] for between in reach[b])}
    edges |= {edge: "both" if edge in forward else "back" for edge in backward}
    heights = {name: _TITLE_HEIGHT + _DOT * ceil(len(entries) / _DOTS_IN_A_ROW) for name, entries in sections.items()}
    return _drawn(heights, edges)


def _drawn(heights: Mapping[str, float], edges: Mapping[Edge, str]) -> Drawing:
    joined = {name for edge in edges for name in edge}
    layout = arrange({name: height for name, height in heights.items() if name in joined}, list(edges))
    boxes = [Box(name, c * _COLUMN_STEP, y - heights[name] / 2, heights[name]) for name, (c, y) in layout.boxes.items()]
    number = {box.name: index for index, box in enumerate(boxes)}
    arrows = [Arrow((number[a], number[b]), _path(route), edges[a, b]) for (a, b), route in layout.routes.items()]
    width = max((box.x + WIDTH for box in boxes), default=0)
    return Drawing(boxes, arrows, [name for name in heights if name not in joined], width, layout.height)


def _path(route: list[tuple[int, float]]) -> str:
    """Level across each column, and curved between them."""
    moves = [f"M{route[0][0] * _COLUMN_STEP + WIDTH} {route[0][1]}"]
    for (column, start), (_, end) in pairwise(route):
        left, right = column * _COLUMN_STEP + WIDTH, (column + 1) * _COLUMN_STEP
        middle = (left + right) // 2 - 3
        moves.append(f"H{left}C{middle} {start} {middle} {end} {right - 6} {end}")
    return "".join(moves) + "h6"
