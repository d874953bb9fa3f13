"""Curves, in the one style."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from matplotlib.figure import Figure

from binseq_sym.plots.picture import Picture

Series = Mapping[Any, Mapping[Any, Any]]


def curves(series: Series, x: str, y: str, log: str = "", dashed: Series | None = None) -> Picture:
    """A curve for each label's {x: y}. `log` names the logarithmic axes; `dashed` are curves to compare them with."""

    def paint(figure: Figure) -> None:
        axes = figure.subplots()
        for label, points in series.items():
            axes.plot(*_floats(points), label=str(label), markevery=max(1, len(points) // 10))
        for (label, points), dashes in zip((dashed or {}).items(), cycle(("--", ":", "-."))):
            axes.plot(*_floats(points), label=str(label), color="black", linestyle=dashes, linewidth=1, marker="")
        axes.set(xlabel=x, ylabel=y, xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
        axes.legend()

    return Picture(f"{y} against {x}", paint)


def _floats(points: Mapping[Any, Any]) -> tuple[list[float], list[float]]:
    return [float(x) for x in points], [float(y) for y in points.values()]
