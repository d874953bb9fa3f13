"""The guide to users' derivations, followed as a user would follow it."""

import shutil

from binseq_sym.cli import main
from binseq_sym.suite.runner.notebook import SUITE


def test_a_copy_of_the_guide_is_proved_and_exported(tmp_path, monkeypatch):
    notebook = shutil.copy(SUITE / "guides" / "02_your_derivation.ipynb", tmp_path / "paper.ipynb")
    before = notebook.read_bytes()
    monkeypatch.chdir(tmp_path)

    assert main(["verify", "paper.ipynb", "--require", "proved"]) == 0
    assert main(["export", "paper.ipynb", "-o", "proofs"]) == 0
    assert r"\frac{1}{q (1 - q)}" in (tmp_path / "proofs" / "claims" / "guide.pinsker.tex").read_text()
    assert notebook.read_bytes() == before
