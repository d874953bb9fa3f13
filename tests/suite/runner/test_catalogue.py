"""Finding and reading notebooks."""

import json

import pytest

from binseq_sym.suite.runner.catalogue import declared_elsewhere, select
from binseq_sym.suite.runner.notebook import read


def document(*sources, **metadata):
    cells = [{"cell_type": "code", "metadata": {}, "source": source.splitlines(True)} for source in sources]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}, ensure_ascii=False)


@pytest.fixture
def suite(tmp_path, monkeypatch):
    for module in ("notebook", "catalogue"):
        monkeypatch.setattr(f"binseq_sym.suite.runner.{module}.SUITE", tmp_path / "suite")
    for name in ("c/03_lemma_1", "c/03_lemma_10", "d/01_lemma_1"):
        (tmp_path / "suite" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "suite" / f"{name}.ipynb").write_text(document(f'Claim("{name.replace("/", ".")}", "")'))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("targets", "names"),
    [
        ([], ["c/lemma_1", "c/lemma_10", "d/lemma_1"]),
        (["lemma_1"], ["c/lemma_1", "d/lemma_1"]),
        (["d/lemma_1", "suite/d/01_lemma_1.ipynb"], ["d/lemma_1"]),
        (["c/"], ["c/lemma_1", "c/lemma_10"]),
    ],
)
def test_select(suite, targets, names):
    assert [notebook.name for notebook in select(targets)] == names


def test_a_missing_suite_is_no_pass(tmp_path, monkeypatch):
    monkeypatch.setattr("binseq_sym.suite.runner.catalogue.SUITE", tmp_path)
    with pytest.raises(FileNotFoundError, match="missing"):
        select([])


def test_elsewhere_is_what_the_suite_and_the_siblings_declare(suite, tmp_path):
    (tmp_path / "mine.ipynb").write_text(document('if False: Claim("mine", "")'))
    sibling = document(
        "c = Claim(\n    'a', '')\n# Claim('old', '')", 'b.Claim(id="b-1"); Claim("mine"); MyClaim("no")'
    )
    (tmp_path / "next.ipynb").write_text(sibling)
    (tmp_path / "broken.ipynb").write_text("{")
    assert declared_elsewhere(select(["mine.ipynb", "c"])) == {"a", "b-1", "d.01_lemma_1"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_notebook_is_read_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "n.ipynb").write_text(document("é = 1\né", " \n") + "\r\n", encoding=encoding)
    assert read(tmp_path / "n.ipynb").cells == ["é = 1\né"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b"%PDF\xff", "not valid JSON"),
        (b"[]", "not in the notebook format"),
        (b'{"a": 1}', "not in the notebook format"),
        (b'{"nbformat": 9}', "not in the notebook format"),
        (document("1 / 0").replace('"code"', '"Code"').encode(), "not in the notebook format"),
        (document("x <- 1", kernelspec={"language": "R"}).encode(), "not a Python notebook"),
    ],
)
def test_what_is_no_notebook_is_refused(tmp_path, content, cause):
    (tmp_path / "n.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read(tmp_path / "n.ipynb")
