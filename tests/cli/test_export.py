"""`binseq export`. The LaTeX itself, and the care of the folder, are tested with the suite package."""

import os
import re
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from binseq_sym.suite.latex import pdf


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


def test_a_site_is_written_and_goes_when_it_is_no_longer_asked_for(binseq, write, tmp_path):
    jupyters = r"$\substack{a \\ b} \mbox{c}$ $$\begin{split} a &= b \end{split}$$ $$x \label{x}$$"
    write("n.ipynb", 'Claim("a", "proved")', new_markdown_cell(jupyters))
    write("odd.ipynb", 'Claim("b", "proved")', new_markdown_cell(r"$\nonsense <$"))
    outcome = binseq("export", "n.ipynb", "odd.ipynb", "-o", "out", "--html")
    assert outcome.status == 0
    assert "odd.html shows a formula as code" in outcome.err
    assert "n.html" not in outcome.err
    assert rb"\nonsense &lt;" in contents(tmp_path / "out")["notebooks/odd.html"]

    assert binseq("export", "n.ipynb", "-o", "out").status == 0
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == [
        "binseq-preamble.tex",
        "claims",
        "main.tex",
    ]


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


def test_only_the_markdown_files_that_are_named_are_published(binseq, write):
    write("paper/n.ipynb", 'Claim("c", "proved")', new_markdown_cell("[notes](notes.md), [diary](../diary.md)"))
    Path("paper/notes.md").write_text("# NOTES\n[referee](referee.md)")
    for name in ("paper/referee", "diary", "unlinked"):
        Path(f"{name}.md").write_text(Path(name).name.upper())

    def published(*options):
        outcome = binseq("export", "paper", "-o", "site", "--html", *options)
        assert outcome.status == 0, outcome.err
        pages = b"".join(path.read_bytes() for path in Path("site").rglob("*.html")).decode()
        left_out = re.findall(r"(\w+)\.md is linked to, but was not published", outcome.err)
        return set(re.findall("NOTES|REFEREE|DIARY|UNLINKED", pages)), left_out

    named = published("--include", "paper/notes.md", "--include", "unlinked.md")
    assert named == ({"NOTES", "UNLINKED"}, ["diary", "referee"])
    assert "docs/unlinked.html" in Path("site/index.html").read_text(encoding="utf-8")
    assert published() == (set(), ["diary", "notes"])


def test_a_copy_of_the_manual_is_published_as_the_package_has_it(binseq, write):
    links = new_markdown_cell("[ours](binseq-docs/reference/notebook-tools.md), [yours](binseq-docs/diary.md)")
    write("n.ipynb", 'Claim("c", "proved")', links)
    Path("binseq-docs/reference").mkdir(parents=True)
    for name in ("reference/notebook-tools.md", "diary.md"):
        Path("binseq-docs", name).write_text("PRIVATE")
    outcome = binseq("export", "n.ipynb", "-o", "site", "--html")
    assert re.findall(r"(\w+)\.md is linked to", outcome.err) == ["diary"]
    assert "Tools for notebooks" in Path("site/docs/notebook-tools.html").read_text(encoding="utf-8")
    assert not any(b"PRIVATE" in path.read_bytes() for path in Path("site").rglob("*.html"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--include", "notes.md"], "needs --html"),
        (["--html", "--include", "gone.md"], "gone.md is none"),
        (["--html", "--include", "n.ipynb"], "n.ipynb is none"),
    ],
)
def test_a_bad_include_is_refused_before_the_run(binseq, write, options, cause):
    Path("notes.md").touch()
    outcome = binseq("export", write("n.ipynb", "1 / 0"), "-o", "site", *options)
    assert (outcome.status, cause in outcome.err, Path("site").exists()) == (2, True, False)
