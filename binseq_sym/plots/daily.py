"""Daily estimates of a correlation, as in the correlation paper's Figure 4."""

import numpy as np
import pandas as pd
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from binseq_sym.plots.picture import Picture

PANELS = {"full": "Full data", "trinary": "Three classes", "binary": "Signs alone"}
FLOOR = -1
"""Two of the estimates have no lower bound. One below this is drawn on it, as a triangle."""
SPAN = 21


def daily(estimates: pd.DataFrame) -> Picture:
    """Plot each day's three estimates of the correlation, in a panel each.

    Parameters
    ----------
    estimates : pandas.DataFrame
        Indexed by date, with the columns `full`, `trinary` and `binary`, as `daily_estimates` returns it.

    Returns
    -------
    Picture
        The figure. An estimate below -1 is drawn at -1, as a triangle.
    """
    if not isinstance(estimates, pd.DataFrame) or not set(PANELS) <= set(estimates.columns):
        raise ValueError(f"give a table with the columns {', '.join(PANELS)}, as daily_estimates returns")
    days = pd.to_datetime(estimates.index).to_numpy()

    def paint(figure: Figure) -> None:
        figure.set_size_inches(6.4, 5.6)
        panels = figure.subplots(len(PANELS), sharex=True, sharey=True)
        for i, (axes, (name, title)) in enumerate(zip(panels, PANELS.items(), strict=True)):
            values = estimates[name].astype(float)
            low, size = (values < FLOOR).to_numpy(), 2 if len(days) > 200 else 4
            axes.plot(days[~low], values[~low], color=f"C{i}", linestyle="", marker="o", markersize=size, mew=0)
            axes.plot(
                days[low], np.full(low.sum(), FLOOR), color=f"C{i}", linestyle="", marker="v", markersize=size + 1
            )
            if len(days) > 2 * SPAN:
                median = values.rolling(SPAN, center=True, min_periods=SPAN // 3).median()
                axes.plot(days, median, color="black", linewidth=1, marker="", label=f"median of {SPAN} days")
            remarks = {"undefined": values.isna().sum(), f"below \N{MINUS SIGN}{-FLOOR}": low.sum()}
            counts = ", ".join(f"{count:,} {what}" for what, count in remarks.items() if count)
            axes.set_title(title + (counts and f" ({counts})"), loc="left", fontsize="medium")
            axes.set_ylabel("correlation")
        panels[-1].set_xlabel("date")
        panels[-1].xaxis.set_major_locator(locator := AutoDateLocator(minticks=3))
        panels[-1].xaxis.set_major_formatter(ConciseDateFormatter(locator))
        if len(days) > 2 * SPAN:
            panels[0].legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, borderpad=0.2)

    return Picture("Each day's estimate of the correlation: from the full data, three classes, and signs alone", paint)
