"""A figure in the one style, with no pyplot and no global state."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure

from binseq_sym.numeric.lock import locked

STYLE = Path(__file__).with_name("style.mplstyle")
# With no date or version in it, a figure has the same bytes on each run.
FORMATS: dict[str, dict[str, None]] = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class Picture:
    """What `paint` draws on an empty figure. A notebook shows it, and a command saves it."""

    description: str
    paint: Callable[[Figure], object]

    def __repr__(self) -> str:
        return f"<Figure: {self.description}>"

    @locked
    def render(self, kind: str, dpi: int | None = None) -> bytes:
        """The contents of a file, of a kind in `FORMATS`."""
        with style.context(STYLE, after_reset=True):
            self.paint(figure := Figure())
            figure.savefig(image := BytesIO(), format=kind, dpi=dpi, metadata=FORMATS[kind])
        return image.getvalue()

    def _repr_png_(self) -> bytes:
        return self.render("png")
