from pathlib import Path

import pytest

from binseq_sym.proof.claims.record import Basis, Grade, Record, Step
from binseq_sym.proof.language.prose import Span
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import build_report


def run(name, *records):
    return Run(Notebook(Path(f"/{name}.ipynb"), name, "", []), list(records))


def record(name, *grades, uses=()):
    return Record(name, [], steps=[Step(Grade(grade), [Span("words")]) for grade in grades], uses=list(uses), cell=1)


@pytest.mark.parametrize(
    ("require", "failing"),
    [(None, ""), (Basis.INSTANCES, ""), (Basis.ARGUED, "i"), (Basis.PROVED, "aui")],
)
def test_require_fails_each_weaker_basis_even_if_inherited(require, failing):
    records = [
        record("p", "proved"),
        record("a", "cited", "proved"),
        record("u", "proved", uses="a"),
        record("i", "supported"),
    ]
    assert [fault.claim for fault in build_report([run("n", *records)], require=require).faults] == list(failing)


def test_an_id_repeated_across_notebooks_fails_in_both():
    report = build_report([run("a", record("c", "proved")), run("b", record("c", "proved"))])
    assert [str(fault) for fault in report.faults] == [f"{name}, cell 1, claim c: its id is repeated" for name in "ab"]


def test_a_users_overview_still_needs_a_claim():
    assert [fault.notebook for fault in build_report([run("overview"), run("guides/a")]).faults] == [
        "overview",
        "guides/a",
    ]
