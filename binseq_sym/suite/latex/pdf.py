"""Compiling an export with pdflatex, in a scratch folder."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from binseq_sym.suite.export_folder import write_tree
from binseq_sym.suite.latex.book import MAIN

PDF = "main.pdf"
_PASSES = 3  # the contents appear in the second, and move the pages that the third refers to


class BuildFailed(Exception):
    """pdflatex stopped at an error."""


def pdflatex() -> str:
    """The path of pdflatex. If it is missing, the error says what to install."""
    if program := shutil.which("pdflatex"):
        return program
    raise FileNotFoundError("a PDF needs pdflatex: install texlive-latex-recommended and texlive-fonts-recommended")


def build(files: Mapping[str, bytes]) -> tuple[bytes, str]:
    """Compile main.tex with pdflatex.

    Parameters
    ----------
    files : mapping of str to bytes
        The contents of each file, by its path in the export.

    Returns
    -------
    pdf : bytes
        The document.
    log : str
        pdflatex's log.

    Raises
    ------
    BuildFailed
        With pdflatex's first error.
    """
    command = [pdflatex(), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", MAIN]
    with TemporaryDirectory(prefix="binseq-") as scratch:
        folder = Path(scratch)
        write_tree(files, folder)
        for _ in range(_PASSES):
            done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            if done.returncode:
                error = re.search(r"^! (.*)", done.stdout.decode(errors="replace"), re.MULTILINE)
                raise BuildFailed(f"pdflatex failed: {error[1] if error else f'status {done.returncode}'}")
        return (folder / PDF).read_bytes(), (folder / "main.log").read_text(errors="replace")
