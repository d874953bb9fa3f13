"""The figures that a run showed, and the claim that each goes with."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from binseq_sym.proof.claims.record import Record
from binseq_sym.suite.runner.collect import PDF_TYPE
from binseq_sym.suite.runner.kernels import Run

_PRINTABLE = {PDF_TYPE: "pdf", "image/png": "png", "image/jpeg": "jpg"}  # best first


@dataclass(frozen=True)
class Figure:
    """An image that a cell showed, with the id of the claim that it goes with."""

    claim: str | None  # None if it comes before its notebook's first claim
    caption: str
    suffix: str
    content: bytes


def figures(run: Run) -> Iterator[Figure]:
    """The figures of a run, in order, each in the best format that pdflatex can read."""
    for cell, outputs in enumerate(run.outputs, 1):
        for data in (output.get("data", {}) for output in outputs):
            if kind := next((kind for kind in _PRINTABLE if kind in data), None):
                yield Figure(_owner(run.records, cell), caption(data), _PRINTABLE[kind], b64decode(data[kind]))


def caption(data: Mapping[str, Any]) -> str:
    """The description of a `Picture`, with formulas between dollars. Other figures have none."""
    described = re.fullmatch(r"<Figure: (.*)>", data.get("text/plain", ""), re.DOTALL)
    # A word gets a capital, but not a lone letter, which may be a variable.
    return re.sub(r"^[a-z](?=[a-z]+\b)", lambda letter: letter[0].upper(), described[1]) if described else ""


def cells_of(record: Record) -> list[int]:
    """The cells that made the claim or added a step to it."""
    cells = (record.cell, *(step.cell for step in record.steps + record.confirmations))
    return [cell for cell in cells if cell is not None]


def _owner(records: list[Record], cell: int) -> str | None:
    """The claim last worked on at or before the cell. Of several in one cell, the one made last."""
    turns = [(at, order) for order, record in enumerate(records) for at in cells_of(record) if at <= cell]
    return records[max(turns)[1]].id if turns else None
