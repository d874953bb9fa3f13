"""`binseq notebooks`."""

from pathlib import Path
from typing import Annotated

import typer


def notebooks(folder: Annotated[Path, typer.Argument(metavar="DIR", help="No file in it is overwritten.")]) -> None:
    """Copy the suite's notebooks into a folder."""
    from binseq_sym.suite.runner.catalogue import copy_suite

    copies = [path for path in copy_suite(folder) if path.suffix == ".ipynb"]
    print(f"Copied {len(copies)} notebooks to {folder}. Start at {copies[0]}")
