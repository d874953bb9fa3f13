"""A figure in the one style, with no pyplot and no global state."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from binseq_sym.numeric.lock import locked

STYLE = Path(__file__).with_name("style.mplstyle")
# With no date or version in it, a figure has the same bytes on each run.
FORMATS: dict[str, dict[str, None]] = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class Picture:
    """A figure in the package's style. A notebook shows it, and `render` gives its file.

    Parameters
    ----------
    description : str
        Its caption. A formula goes between dollars.
    paint : callable
        Draws it on an empty `matplotlib.figure.Figure`.
    """

    description: str
    paint: Callable[[Figure], object]

    def __repr__(self) -> str:
        return f"<Figure: {self.description}>"

    @locked
    def render(self, kind: str, dpi: int | None = None) -> bytes:
        """Draw the figure. The same figure always gives the same bytes.

        Parameters
        ----------
        kind : {"png", "pdf", "svg"}
            The format.
        dpi : int, optional
            Dots per inch. By default, those of the style.

        Returns
        -------
        bytes
            The contents of the file.
        """
        with style.context(STYLE, after_reset=True):
            self.paint(figure := Figure(dpi=dpi))
            if kind == "png":  # savefig would draw it twice
                FigureCanvasAgg(figure).print_png(image := BytesIO(), metadata=FORMATS[kind])
            else:
                figure.savefig(image := BytesIO(), format=kind, metadata=FORMATS[kind])
        return image.getvalue()

    def _repr_png_(self) -> bytes:
        return self.render("png")
