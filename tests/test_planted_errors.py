"""An error in one of the package's formulas must fail the suite."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import binseq_sym
from binseq_sym.suite.runner.notebook import SUITE

PLANTED = {
    "a sign in F_n": ("sympy.factor_terms(term) / n", "-sympy.factor_terms(term) / n", "lemma_1", "lemma1.by-hand"),
    "the Laplace constant": ("exp(-rate * t**2 / 2)", "exp(-rate * t**2)", "proposition_2", "prop2.constant"),
    "the KL bound": ("for value in (a1, a2)", "for value in (a2, a1)", "theorem_1", "thm1.kl"),
}


@pytest.mark.parametrize("name", PLANTED)
def test_verify_fails_on_a_planted_error(name, tmp_path):
    right, wrong, notebook, claim = PLANTED[name]
    package = shutil.copytree(Path(binseq_sym.__file__).parent, tmp_path / "binseq_sym")
    shutil.copytree(SUITE, package / "notebooks")
    source = package / "correlation" / "symbolic" / "derivation.py"
    text = source.read_text(encoding="utf-8")
    assert text.count(right) == 1
    source.write_text(text.replace(right, wrong), encoding="utf-8")

    command = [
        sys.executable,
        "-c",
        "from binseq_sym.cli import main; exit(main())",
        "verify",
        f"correlation/{notebook}",
        "--json",
    ]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert run.returncode == 1
    faults = json.loads(run.stdout)["faults"]
    assert any(fault["claim"] == f"correlation.{claim}" and "refuted" in fault["message"] for fault in faults)
