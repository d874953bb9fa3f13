"""Curves, in the one style: on one pair of axes, or in a grid of panels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, SupportsFloat

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from binseq_sym.plots.picture import Picture

# A narrower type of key would make a type checker reject a plain dict[int, float].
Points = Mapping[Any, SupportsFloat]
Series = Mapping[Any, Points]
PANEL_INCHES = 3.3, 2.7


@dataclass(frozen=True)
class Panel:
    """The curves on one pair of axes. Each curve is a mapping {x: y}.

    Parameters
    ----------
    series : mapping of label to curve
        The main curves, in colour.
    x, y : str
        The labels of the axes. A formula goes between dollars.
    log : {"", "x", "y", "xy"}
        The axes that are logarithmic.
    dashed : mapping of label to curve
        Curves to compare with, in black dashes.
    dots : mapping of label to curve
        Points that are not joined.
    samples : sequence of curve
        Faint curves behind the others, with one entry in the legend.
    title : str
        Shown above the axes.
    """

    series: Series
    x: str
    y: str
    log: str = ""
    dashed: Series = field(default_factory=dict)
    dots: Series = field(default_factory=dict)
    samples: Sequence[Points] = ()
    title: str = ""

    def draw(self, axes: Axes) -> None:
        """Draw the curves, without a legend.

        Parameters
        ----------
        axes : matplotlib.axes.Axes
            Where to draw.
        """
        for index, points in enumerate(self.samples):
            label = None if index else "one sample"
            axes.plot(*_floats(points), label=label, color="0.45", linestyle=":", linewidth=1, marker="")
        for label, points in self.series.items():
            marks: dict[str, Any] = {"markersize": 0} if self.dots else {"markevery": max(1, len(points) // 10)}
            axes.plot(*_floats(points), label=str(label), **marks)
        for label, points in self.dots.items():
            axes.plot(*_floats(points), label=str(label), linestyle="", fillstyle="none")
        for (label, points), dashes in zip(self.dashed.items(), cycle(("--", ":", "-."))):
            axes.plot(*_floats(points), label=str(label), color="black", linestyle=dashes, linewidth=1, marker="")
        axes.set(xlabel=self.x, ylabel=self.y, title=self.title)
        axes.set(**{f"{name}scale": "log" for name in "xy" if name in self.log})
        for axis in (axes.xaxis, axes.yaxis):
            low, high = axis.get_view_interval()
            # With too few powers of ten to label, 2000 reads better than 2 x 10^3.
            if axis.get_scale() == "log" and high < 100 * low:
                axis.set_minor_locator(LogLocator(subs=(2, 5) if high > 5 * low else range(2, 10)))
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("{x:g}")


def curves(
    series: Series, x: str, y: str, log: str = "", dashed: Series | None = None, description: str = ""
) -> Picture:
    """Plot curves on one pair of axes, with a legend. Each curve is a mapping {x: y}.

    Parameters
    ----------
    series : mapping of label to curve
        The main curves, in colour.
    x, y : str
        The labels of the axes. A formula goes between dollars.
    log : {"", "x", "y", "xy"}
        The axes that are logarithmic.
    dashed : mapping of label to curve, optional
        Curves to compare with, in black dashes.
    description : str
        The caption. By default it names the axes.

    Returns
    -------
    Picture
        The figure.
    """

    def paint(figure: Figure) -> None:
        Panel(series, x, y, log, dashed or {}).draw(axes := figure.subplots())
        axes.legend()

    return Picture(description or f"{y} against {x}", paint)


def panels(description: str, rows: Sequence[Sequence[Panel]], same_y: bool = False) -> Picture:
    """Plot a grid of panels. If the first has every label, they share its legend.

    Parameters
    ----------
    description : str
        The caption.
    rows : sequence of sequence of Panel
        The rows, all of one length.
    same_y : bool
        Whether the panels share one vertical scale.

    Returns
    -------
    Picture
        The figure.
    """

    def paint(figure: Figure) -> None:
        figure.set_size_inches(PANEL_INCHES[0] * max(len(rows[0]), 2), PANEL_INCHES[1] * len(rows) + 0.6)
        grid = figure.subplots(len(rows), len(rows[0]), squeeze=False, sharey=same_y).ravel()
        for axes, panel in zip(grid, (panel for row in rows for panel in row), strict=True):
            panel.draw(axes)
        handles, labels = grid[0].get_legend_handles_labels()
        if all(set(axes.get_legend_handles_labels()[1]) <= set(labels) for axes in grid):
            figure.legend(handles, labels, loc="outside lower center", ncols=min(len(labels), 4))
        else:
            for axes in grid:
                axes.legend()

    return Picture(description, paint)


def _floats(points: Points) -> tuple[list[float], list[float]]:
    return [float(x) for x in points], [float(y) for y in points.values()]
