"""Pictures of Cantor space: the tree of cylinders, functions that are constant on cells, and matched partitions."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from binseq_sym.plots.picture import Picture

ByWord = Mapping[str, SupportsFloat]


def _interval(word: str) -> tuple[float, float]:
    """Where a cylinder lies on [0, 1], by binary expansion."""
    index, width = int("0" + word, 2), 0.5 ** len(word)
    return index * width, (index + 1) * width


def _place(word: str) -> tuple[float, int]:
    return sum(_interval(word)) / 2, -len(word)


def tree(panels: Mapping[str, ByWord], description: str) -> Picture:
    """Draw trees of cylinders, one above another. A branch is as thick as its mass, and dotted if it has none.

    Parameters
    ----------
    panels : mapping of str to mapping
        For each title, the mass of each word.
    description : str
        The caption.

    Returns
    -------
    Picture
        The figure.
    """

    def paint(figure: Figure) -> None:
        figure.set_figheight(0.3 + 1.9 * len(panels))
        rows = figure.subplots(len(panels), squeeze=False)[:, 0]
        for index, (axes, (title, masses)) in enumerate(zip(rows, panels.items(), strict=True)):
            _tree(axes, masses, f"C{index}")
            axes.set_title(title, loc="left", fontsize="medium")

    return Picture(description, paint)


def _tree(axes: Axes, masses: ByWord, colour: str) -> None:
    for word, mass in masses.items():
        if word:
            line = (
                {"color": colour, "linewidth": 0.4 + 14 * float(mass)} if mass else {"color": "0.6", "linestyle": ":"}
            )
            axes.plot(*zip(_place(word[:-1]), _place(word), strict=True), marker="", solid_capstyle="round", **line)
        shown = f"{float(mass):.3f}" if len(str(mass)) > 7 else str(mass)
        box = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": "0.8"}
        text: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 7.5, "color": "black" if mass else "0.5"}
        axes.text(*_place(word), f"[{word}] {shown}", bbox=box, parse_math=False, **text)
    axes.set(xlim=(0, 1), ylim=(-max(map(len, masses)) - 0.3, 0.3))
    axes.set_axis_off()


def steps(panels: Mapping[str, Mapping[str, ByWord]], y: str, description: str) -> Picture:
    """Plot functions that are constant on cells, over [0, 1] through the binary expansion.

    Parameters
    ----------
    panels : mapping of str to mapping
        For each title, the functions by their labels. Each is {word: value} over a partition. The last is drawn in
        black.
    y : str
        The label of the vertical axis.
    description : str
        The caption.

    Returns
    -------
    Picture
        The figure.
    """

    def paint(figure: Figure) -> None:
        row = figure.subplots(1, len(panels), squeeze=False, sharey=True)[0]
        for axes, (title, functions) in zip(row, panels.items(), strict=True):
            for index, (label, values) in enumerate(functions.items()):
                words = sorted(values)
                edges = [*(_interval(word)[0] for word in words), 1]
                colour, width = ("black", 0.8) if index == len(functions) - 1 else (f"C{index}", 1.6)
                heights = [float(values[word]) for word in words]
                axes.stairs(heights, edges, baseline=None, label=label, color=colour, linewidth=width, zorder=2)
            axes.set(xlabel="binary expansion of $x$", xticks=[0, 0.5, 1], xticklabels=["0", "1/2", "1"])
            axes.set_title(title, fontsize="medium")
        row[0].set(ylabel=y, ylim=(0, None))
        row[0].legend()

    return Picture(description, paint)


def ribbons(rows: Mapping[str, Sequence[tuple[str, SupportsFloat]]], description: str) -> Picture:
    """Draw two partitions as bars, and join the pieces that match.

    Parameters
    ----------
    rows : mapping of str to sequence
        Two titles, each with its pieces as (word, mass). The pieces match in order.
    description : str
        The caption.

    Returns
    -------
    Picture
        The figure.
    """

    def paint(figure: Figure) -> None:
        figure.set_figheight(2.8)
        axes = figure.subplots()
        left = [0.0, 0.0]
        for index, pieces in enumerate(zip(*rows.values(), strict=True)):
            right = [start + float(mass) for start, (_, mass) in zip(left, pieces, strict=True)]
            lefts, rights = ([ends[0], ends[0], ends[1], ends[1]] for ends in (left, right))
            axes.fill_betweenx([3, 2, 1, 0], lefts, rights, facecolor=f"C{index % 2}", alpha=0.35, edgecolor="white")
            for (word, _), start, end, height in zip(pieces, left, right, (2.5, 0.5), strict=True):
                if end - start > 0.02:
                    axes.text((start + end) / 2, height, word, rotation=90, ha="center", va="center", fontsize=7)
            left = right
        axes.set(xlim=(0, 1), ylim=(0, 3), xlabel="mass, added up from the left", yticks=[2.5, 0.5], yticklabels=rows)
        axes.grid(visible=False)

    return Picture(description, paint)
