"""`binseq notebooks`."""

from pathlib import Path
from typing import Annotated

import typer


def notebooks(folder: Annotated[Path, typer.Argument(metavar="DIR", help="No file in it is overwritten.")]) -> None:
    """Copy the suite's notebooks into a folder."""
    from binseq_sym.suite.runner.catalogue import copy_suite

    print(*copy_suite(folder), sep="\n")
