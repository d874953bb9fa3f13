"""The one figure style, and the pictures that notebooks and commands share."""

from binseq_sym.proof.language.memory import seldom_collecting

with seldom_collecting():  # matplotlib's import makes many objects, which all last
    from binseq_sym.plots.line_plots import Panel, curves, panels
    from binseq_sym.plots.picture import Picture
    from binseq_sym.plots.tables import table

__all__ = ["Panel", "Picture", "curves", "panels", "table"]
