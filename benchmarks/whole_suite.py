"""A full `binseq verify`, beside notebooks that do nothing. These times are by the wall clock, on every core."""

import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from clock import print_head, print_row, shown
from comparisons import Comparison
from nbformat.v4 import new_code_cell, new_notebook

from binseq_sym.suite.runner.catalogue import select
from binseq_sym.suite.runner.kernels import run_all

BINSEQ = [sys.executable, "-c", "from binseq_sym.cli import main; raise SystemExit(main())"]
EMPTY_NOTEBOOKS = 25
COMMANDS = [
    ["--help"],
    ["check", "x/(1 + x) <= log(1 + x)", "--given", "x > -1"],
    ["likelihood", "--n", "1000", "--k", "300", "--a", "0.3"],
    ["likelihood", "--n", "1000000000", "--k", "300000000"],
    ["notebooks", "copy"],
    ["verify", "correlation/lemma_1"],
    ["export", "correlation/lemma_1", "-o", "book", "--html"],
]


def _seconds(arguments: list[str]) -> float:
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([*BINSEQ, *arguments], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start


def verify(_: random.Random) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        for number in range(EMPTY_NOTEBOOKS):
            cell = new_code_cell("import sympy, matplotlib.pyplot")
            nbformat.write(new_notebook(cells=[cell]), Path(folder, f"{number}.ipynb"))
        start = time.perf_counter()
        if any(run.stop for run in run_all(select([folder]))):
            raise SystemExit("An empty notebook failed")
        theirs = time.perf_counter() - start
    return _seconds(["verify"]), theirs


def commands() -> None:
    print_head("Command", "Wall time")
    for arguments in COMMANDS:
        print_row(f"`binseq {subprocess.list2cmdline(arguments)}`", shown(_seconds(arguments)))


COMPARISONS = {
    "verify": Comparison("The whole of `binseq verify`", "25 notebooks that import sympy and matplotlib", 1 / 9, verify)
}
COSTS = {"commands": commands}
