"""The command line as a whole: help, version, bad arguments, and the small commands."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from binseq_sym.cli import main


def test_help_imports_nothing_heavy():
    code = "import sys; from binseq_sym.cli import main; main(['--help']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"verify", "export", "notebooks", "check", "likelihood"} < set(words)
    assert not {"sympy", "numpy", "nbclient"} & set(words)


def test_help_cuts_no_command_short(binseq):
    assert "..." not in binseq("--help").out.partition("Commands:")[2]


def test_the_command_takes_one_blas_thread_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(os, "environ", {"MKL_NUM_THREADS": "4"})
    monkeypatch.setattr(sys, "argv", ["binseq", "--version"])
    assert main() == 0
    assert (os.environ["OPENBLAS_NUM_THREADS"], os.environ["MKL_NUM_THREADS"]) == ("1", "4")


def test_version(binseq):
    outcome = binseq("--version")
    assert (outcome.status, outcome.out) == (0, f"binseq {version('binseq_sym')}\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verfy"], "verify"),
        (["verify", "--jsn"], "--json"),
        (["verify", "--require", "true"], "proved"),
        (["verify", "lemma1"], "did you mean lemma_1?"),
        (["verify", "note.ipynb"], "did you mean notes.ipynb?"),
        (["verify", "notes.ipynb"], "notes.ipynb is not a Jupyter notebook"),
        (["verify", "empty"], "no notebook in the folder empty"),
        (["verify", ""], "empty argument"),
        (["export", "lemma_1"], "--output"),
        (["notebooks", "notes.ipynb"], "notes.ipynb"),
        (["check"], "STATEMENT"),
        (["likelihood", "--n", "10", "--k", "3", "--noise", "cauchy"], "cauchy"),
    ],
)
def test_a_bad_argument_gets_one_line_and_status_2(binseq, suite, tmp_path, arguments, cause):
    (tmp_path / "notes.ipynb").write_text("Some notes")
    (tmp_path / "empty").mkdir()
    outcome = binseq(*arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err


def test_notebooks_are_copied_but_never_over_a_file(binseq, suite, tmp_path):
    assert binseq("notebooks", "mine").out == f"Copied 4 notebooks to mine. Start at mine{os.sep}00_overview.ipynb\n"
    mine, last = tmp_path / "mine", "guides/01_start.ipynb"
    assert len(list(mine.rglob("*.ipynb"))) == 4
    assert (mine / last).read_bytes() == (suite / last).read_bytes()

    for path in mine.rglob("*.ipynb"):
        path.unlink()
    (mine / last).write_text("edited")
    assert binseq("notebooks", "mine").status == 2
    assert [path.read_text() for path in mine.rglob("*.ipynb")] == ["edited"]


def test_an_audit_says_when_it_found_no_display(binseq, tmp_path):
    (tmp_path / "paper.tex").write_text("Only $1 + 1 = 3$, in the line.")
    outcome = binseq("audit", "paper.tex")
    assert outcome.out.startswith("0 links") and "has no display" in outcome.err
