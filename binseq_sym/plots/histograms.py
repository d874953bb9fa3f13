"""Histograms of binary words, drawn over [0, 1] through the binary expansion."""

from collections.abc import Mapping
from functools import cache
from textwrap import shorten

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from binseq_sym.density import Density, Histogram, Words, partition
from binseq_sym.density.words import LIMB
from binseq_sym.plots.picture import Picture

FINEST = 10
"""A figure has no room for more than 2^10 bars."""
_LABEL_DEPTH = 4
"""The axis names the cylinders of at most this depth."""
_CURVE_DEPTH = 7
"""A true density is drawn through its means over the cylinders of this depth."""


def histograms(panels: Histogram | Mapping[str, Histogram], truth: Density | None = None) -> Picture:
    """Draw one histogram, or several side by side.

    Parameters
    ----------
    panels : Histogram, or mapping of str to Histogram
        One histogram, or several by title.
    truth : Density, optional
        The true density, to draw over them.

    Returns
    -------
    Picture
    """
    titled = {_title(panels): panels} if isinstance(panels, Histogram) else panels
    if not (isinstance(titled, Mapping) and titled and all(isinstance(one, Histogram) for one in titled.values())):
        raise ValueError("give what histogram(words) returns, or a mapping of titles to such")

    def paint(figure: Figure) -> None:
        columns = min(len(titled), 3)
        rows = -(-len(titled) // columns)
        if columns > 1:
            figure.set_size_inches(7.6, 0.6 + 2.1 * rows)
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False)
        curve = [float(truth.average(word)) for word in partition(_CURVE_DEPTH)] if truth else []
        for axes, (title, found) in zip(grid.flat, titled.items(), strict=False):
            _draw(axes, found, curve, label_depth=_LABEL_DEPTH if columns == 1 else 2)
            axes.set_title(title, fontsize="medium")
        for axes in grid.flat[len(titled) :]:
            axes.remove()
        for axes in grid[:, 0]:
            axes.set_ylabel("density")
        figure.supxlabel("cylinder", fontsize="medium")
        grid[0, 0].legend(loc="upper left" if truth else "best")

    caption = "Histograms" if len(titled) > 1 else "A histogram"
    return Picture(f"{caption} of binary words{', and the true density' if truth else ''}", paint)


def heights(found: Histogram) -> NDArray[np.float64]:
    """Compute the heights of the bars.

    Parameters
    ----------
    found : Histogram
        The estimate.

    Returns
    -------
    ndarray
        Its mean over each cell, in order, at its own depth or at `FINEST` if that is less.
    """
    depth = min(found.depth, FINEST)
    words, lengths = _cells(depth), found.cylinders.lengths
    cells = (found.cylinders.packed[:, 0] >> (LIMB - depth)).astype(np.intp)
    deep = lengths >= depth
    masses = np.bincount(cells[deep], found.masses[deep].astype(float), len(words))
    sizes = found.arithmetic.masses(words).astype(float)
    means = np.divide(masses, sizes, out=np.zeros(len(words)), where=sizes > 0)
    for cell, length, density in zip(cells[~deep], lengths[~deep].tolist(), found.densities[~deep], strict=True):
        means[cell : cell + 2 ** (depth - length)] = density
    return means * (sizes > 0)


@cache
def _cells(depth: int) -> Words:
    return Words.of(partition(depth))


def _title(found: Histogram) -> str:
    shown = f", averaged to depth {FINEST}" if found.depth > FINEST else ""
    reference = shorten(str(found.reference), 40, placeholder=" ...").replace("$", r"\$")
    return f"{found.size:,} words at depth {found.depth}{shown}; reference {reference}"


def _draw(axes: Axes, found: Histogram, curve: list[float], label_depth: int) -> None:
    bars = heights(found)
    edges = np.linspace(0, 1, len(bars) + 1)
    # An outline keeps a bar visible when it is narrower than a pixel.
    axes.stairs(bars, edges, fill=True, facecolor="C5", edgecolor="C5", linewidth=0.3, label="histogram", zorder=2)
    if found.depth <= label_depth + 2:
        axes.vlines(edges[1:-1], 0, np.maximum(bars[1:], bars[:-1]), color="white", linewidth=0.8)
    if curve:
        axes.plot((np.arange(len(curve)) + 0.5) / len(curve), curve, color="black", marker="", label="true density")
    else:
        axes.axhline(1, color="black", linestyle="--", linewidth=1, marker="", label="reference measure")
    words = partition(min(found.depth, label_depth))
    axes.set_xticks((np.arange(len(words)) + 0.5) / len(words), [f"[{word}]" for word in words])
    axes.set_xticks(np.linspace(0, 1, len(words) + 1), minor=True)
    axes.tick_params(axis="x", which="major", length=0, pad=6, labelrotation=90 if len(words) > 8 else 0)
    axes.tick_params(axis="x", which="minor", length=4)
    axes.xaxis.grid(False)
    axes.set_xlim(0, 1)
