"""Normal Q-Q plots, as in the correlation paper's Figure 5."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import probplot

from binseq_sym.plots.line_plots import Panel, panels
from binseq_sym.plots.picture import Picture

COLUMNS = 3


def quantile_panel(sample: ArrayLike, label: str, title: str = "") -> Panel:
    """The sorted sample against the normal quantiles, with the line of the normal law that has its mean and spread.

    >>> [round(z, 2) for z in quantile_panel([5, 1, 3], "x").dots["sample"]]
    [-0.82, 0.0, 0.82]
    """
    values: Any = np.asarray(sample, dtype=float)
    if values.ndim != 1 or values.size < 2 or not np.isfinite(values).all():
        raise ValueError("a Q-Q plot needs a list of two or more finite numbers")
    normal, ordered = (side.tolist() for side in probplot(values, fit=False))
    line = {z: values.mean() + values.std(ddof=1) * z for z in (normal[0], normal[-1])}
    dots = dict(zip(normal, ordered, strict=True))
    return Panel(
        {}, "normal quantile", label, "", {"normal law, same mean and variance": line}, {"sample": dots}, (), title
    )


def quantiles(description: str, samples: Mapping[str, ArrayLike], label: str) -> Picture:
    """Draw normal Q-Q plots, up to three in a row.

    Parameters
    ----------
    description : str
        The caption.
    samples : mapping of str to array_like
        For each title, two or more finite numbers.
    label : str
        The label of the vertical axes.

    Returns
    -------
    Picture
        The figure.
    """
    if not samples:
        raise ValueError("a Q-Q plot needs a sample")
    drawn = [quantile_panel(sample, label, title) for title, sample in samples.items()]
    width = max(width for width in range(1, COLUMNS + 1) if len(drawn) % width == 0)
    return panels(description, [drawn[start : start + width] for start in range(0, len(drawn), width)])
