from dataclasses import dataclass

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from binseq_sym.cli import main

# Records made by hand spare each kernel the import of sympy.
PRELUDE = """
from binseq_sym.proof.claims.record import *
from binseq_sym.proof.claims.registry import RECORDS

def Claim(id, *grades, text="x^2 >= 0", **parts):
    steps = [Step(Grade(grade), [], Formula(text, ["x^{2}", r"\\ge 0"]), cell=2) for grade in grades]
    RECORDS.append(Record(id, [Span("A title")], steps=steps, cell=2, **parts))
"""


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def binseq(capfd, monkeypatch, tmp_path):
    """The command, run in an empty folder, on a terminal of 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    return lambda *arguments: Outcome(main([str(argument) for argument in arguments]), *capfd.readouterr())


@pytest.fixture
def write(tmp_path):
    """Write a notebook of these cells, after a first one that defines `Claim`."""

    def write(name, *cells, prelude=PRELUDE):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        code = [new_code_cell(cell) if type(cell) is str else cell for cell in (prelude, *cells)]
        nbformat.write(new_notebook(cells=code), path)
        return path

    return write


@pytest.fixture
def suite(monkeypatch, tmp_path, write):
    """A small suite in place of the installed one."""
    for module in ("notebook", "catalogue"):
        monkeypatch.setattr(f"binseq_sym.suite.runner.{module}.SUITE", tmp_path / "package")
    write("package/00_overview.ipynb")
    write("package/guides/01_start.ipynb")
    write("package/correlation/03_lemma_1.ipynb", 'Claim("c.lemma", "proved", uses=["d.lemma"])', 'open("litter", "w")')
    write("package/density/03_lemma_1.ipynb", 'Claim("d.lemma", "cited")')
    return tmp_path / "package"
