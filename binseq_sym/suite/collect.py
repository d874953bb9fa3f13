"""Carrying records from a kernel to the runner. They go by file, since a notebook may redirect its output."""

import json
from pathlib import Path

from binseq_sym.proof import registry
from binseq_sym.proof.record import Record


def request(file: Path) -> str:
    """The code that has a kernel save its records. It uses none of the notebook's names."""
    return f"import {__name__} as _binseq; _binseq.save({str(file)!a})"


def save(file: str) -> None:
    Path(file).write_text(json.dumps([record.to_json() for record in registry.RECORDS]), encoding="ascii")


def load(file: Path) -> list[Record]:
    return [Record.from_json(data) for data in json.loads(file.read_bytes())]
