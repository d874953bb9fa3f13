"""The one figure style, and the pictures that notebooks and commands share."""

from binseq_sym.plots.curves import Panel, curves, panels
from binseq_sym.plots.tables import table

__all__ = ["Panel", "curves", "panels", "table"]
