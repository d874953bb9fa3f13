"""Curves, in the one style."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure

STYLE = Path(__file__).with_name("style.mplstyle")
Series = Mapping[Any, Mapping[Any, Any]]


@dataclass(frozen=True)
class Picture:
    """A figure that a notebook shows, with no pyplot and no global state."""

    description: str
    png: bytes

    def __repr__(self) -> str:
        return f"<{self.description}>"

    def _repr_png_(self) -> bytes:
        return self.png


def curves(series: Series, x: str, y: str, log: str = "", dashed: Series | None = None) -> Picture:
    """A curve for each label's {x: y}. `log` names the logarithmic axes; `dashed` are curves to compare them with."""
    with style.context(STYLE, after_reset=True):
        figure = Figure()
        axes = figure.subplots()
        for label, points in series.items():
            axes.plot(*_floats(points), label=str(label), markevery=max(1, len(points) // 10))
        for (label, points), dashes in zip((dashed or {}).items(), cycle(("--", ":", "-."))):
            axes.plot(*_floats(points), label=str(label), color="black", linestyle=dashes, linewidth=1, marker="")
        axes.set(xlabel=x, ylabel=y, xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
        axes.legend()
        figure.savefig(image := BytesIO(), format="png", metadata={"Software": None})
    return Picture(f"Figure: {y} against {x}", image.getvalue())


def _floats(points: Mapping[Any, Any]) -> tuple[list[float], list[float]]:
    return [float(x) for x in points], [float(y) for y in points.values()]
