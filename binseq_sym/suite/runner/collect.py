"""Code that the runner has a kernel execute. Records come back in a file, since a notebook may redirect its output."""

import json
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from binseq_sym.proof.claims import registry
from binseq_sym.proof.claims.record import Record

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell
    from matplotlib.figure import Figure

PDF_TYPE = "application/pdf"
PRINT_FIGURES = f"__import__('importlib').import_module('{__name__}').show_print_figures(get_ipython())"
_DPI = 200

Bundle = tuple[dict[str, str], dict[str, Any]]  # an output's data and metadata


def request(file: Path) -> str:
    """The code that has a kernel save its records. It uses none of the notebook's names."""
    return f"import {__name__} as _binseq; _binseq.save({str(file)!a})"


def save(file: str) -> None:
    """Write the records of this process's claims to a file. It runs in the kernel."""
    Path(file).write_text(json.dumps([record.to_json() for record in registry.RECORDS]), encoding="ascii")


def load(file: Path) -> list[Record]:
    """Read what `save` wrote."""
    return [Record.from_json(data) for data in json.loads(file.read_bytes())]


def show_print_figures(shell: "InteractiveShell") -> None:
    """Have IPython give each figure as a PDF and a sharp PNG, whatever formats the notebook chooses."""
    assert shell.display_formatter
    register = shell.display_formatter.mimebundle_formatter.for_type_by_name
    register("binseq_sym.plots.picture", "Picture", lambda picture: _bundle(picture.render))
    register("matplotlib.figure", "Figure", _figure)


def _figure(figure: "Figure") -> Bundle | None:
    """The outputs for a plain matplotlib figure."""
    from binseq_sym.plots.picture import FORMATS

    def render(kind: str, dpi: int) -> bytes:
        figure.savefig(file := BytesIO(), format=kind, dpi=dpi, bbox_inches="tight", metadata=FORMATS[kind])
        return file.getvalue()

    return _bundle(render) if figure.axes or figure.lines else None  # IPython shows no empty figure either


def _bundle(render: Callable[[str, int], bytes]) -> Bundle:
    pdf, png = render("pdf", _DPI), render("png", _DPI)
    data = {PDF_TYPE: b64encode(pdf).decode(), "image/png": b64encode(png).decode()}
    return data, {"image/png": {"width": int.from_bytes(png[16:20]) * 100 // _DPI}}  # the header has it in pixels
