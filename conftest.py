"""Keep the claims that nbval's kernels make, so that the tests of the whole suite need not run each notebook again.

`make test` names an empty folder in BINSEQ_KEPT_RUNS, tests the notebooks, and then runs the other tests.
"""

import os
from functools import partial
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbCell

from binseq_sym.suite.runner import collect
from binseq_sym.suite.runner.catalogue import select
from binseq_sym.suite.runner.kernels import Run, run_all

KEPT = os.environ.get("BINSEQ_KEPT_RUNS")


def place(notebook):
    return Path(KEPT, f"{notebook.parent.name}-{notebook.stem}.json")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    if isinstance(item, IPyNbCell):  # a claim records the number of its cell, and nbval does not count cells
        item.parent.kernel.execute_cell_input = partial(item.parent.kernel.kc.execute, stop_on_error=False)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item, nextitem):
    if KEPT and isinstance(item, IPyNbCell) and (nextitem is None or nextitem.parent is not item.parent):
        kernel = item.parent.kernel
        kernel.await_reply(kernel.execute_cell_input(collect.request(place(item.path))), timeout=120)


@pytest.fixture(scope="session")
def suite_runs():
    """A run of each notebook. A kept one has the stored outputs, with which nbval compared its own."""
    notebooks = select([])
    if not KEPT:
        return run_all(notebooks)
    cells = ([cell for cell in nbformat.read(n.path, 4).cells if cell.cell_type == "code"] for n in notebooks)
    return [
        Run(notebook, collect.load(place(notebook.path)), outputs=[cell.outputs for cell in code])
        for notebook, code in zip(notebooks, cells, strict=True)
    ]
