"""`binseq export`. The LaTeX itself, and the care of the folder, are tested with the suite package."""

import os
import shutil

import pytest

from binseq_sym.suite import pdf


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_export_is_the_same_each_time_and_outlives_a_failed_run(binseq, write, tmp_path):
    path = write("n.ipynb", 'Claim("a", "proved")')
    assert binseq("export", "n.ipynb", "-o", "one").status == binseq("export", path, "-o", "deep/two").status == 0
    first = contents(tmp_path / "one")
    assert set(first) == {".binseq-export.json", "main.tex", "binseq-preamble.tex", "claims/a.tex"}
    assert contents(tmp_path / "deep/two") == first

    write("n.ipynb", 'Claim("a", "refuted")')
    outcome = binseq("export", "n.ipynb", "-o", "one")
    assert outcome.status == 1
    assert "n.ipynb, cell 2" in outcome.err
    assert contents(tmp_path / "one") == first


@pytest.mark.skipif(not shutil.which("pdflatex") and not os.environ.get("CI"), reason="needs pdflatex")
def test_a_pdf_is_built_and_outlives_a_failed_build(binseq, write, tmp_path):
    write("n.ipynb", 'Claim("a", "proved")')
    assert binseq("export", "n.ipynb", "-o", "out", "--pdf").status == 0
    first = contents(tmp_path / "out")
    assert first[pdf.PDF].startswith(b"%PDF")

    write("n.ipynb", r'Claim("b", "proved", notes=[[Span("x", r"\nonsense")]])')
    outcome = binseq("export", "n.ipynb", "-o", "out", "--pdf")
    assert outcome.status == 1
    assert "Undefined control sequence" in outcome.err
    assert contents(tmp_path / "out") == first


def test_what_would_stop_an_export_is_refused_before_the_run(binseq, write, tmp_path, monkeypatch):
    write("n.ipynb", "open('ran', 'w')")
    (tmp_path / "main.tex").write_text("my manuscript")
    monkeypatch.setenv("PATH", "")
    for options, cause in [
        (["."], "main.tex is not as"),
        (["main.tex"], "not a folder"),
        (["out", "--pdf"], "needs pdflatex"),
    ]:
        outcome = binseq("export", "n.ipynb", "-o", *options)
        assert outcome.status == 2
        assert cause in outcome.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["main.tex", "n.ipynb"]
    assert (tmp_path / "main.tex").read_text() == "my manuscript"
