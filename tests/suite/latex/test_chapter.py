"""A section of the book: its order, and its notation."""

from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from binseq_sym import Claim
from binseq_sym.proof.claims import registry
from binseq_sym.suite.latex import book
from binseq_sym.suite.latex.notebook_text import opening
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import build_report

GIVEN = ["x > 0", "y > 1", "z > 2", "w > 3"]


@pytest.fixture(autouse=True)
def no_earlier_claims(monkeypatch):
    monkeypatch.setattr(registry, "RECORDS", [])


def made(id, line="x > 0", given=GIVEN, **parts):
    Claim(id, f"Title of {id}", given, **parts).step(line)


def exported():
    files = book.sources(build_report([Run(Notebook(Path("/p.ipynb"), "p.ipynb", "", []), registry.RECORDS)]))
    texts = {name: " ".join(content.decode().split()) for name, content in files.items()}
    return texts[book.MAIN].partition(r"\section{")[2].partition(r"\clearpage")[0], texts


def order(section):
    return [claim.partition("]")[0].rpartition("Title of ")[2] for claim in section.split(r"\begin{claim}")[1:]]


def test_a_numbered_result_comes_first_and_the_cases_last():
    made("p.by-hand")
    made("p.step")
    made("p.case1")
    made("p.aside")
    made("p.main", place="Theorem 1", uses=["p.step"])
    assert order(exported()[0]) == ["p.main", "p.step", "p.aside", "p.by-hand", "p.case1"]


def test_without_one_the_claims_that_no_other_uses_come_first():
    made("p.step")
    made("p.top", uses=["p.step"])
    made("p.example", uses=["p.top"])
    assert order(exported()[0]) == ["p.top", "p.step", "p.example"]


def test_notation_is_given_once_in_the_book_and_in_each_fragment():
    for id in "abc":
        made(id, "s > 0", let={"s": "x + y"})
    made("d", "s > 0", GIVEN[:2], let={"s": "x*y"})
    section, texts = exported()
    assert (section.count("s = x + y"), section.count("w > 3"), section.count("Assume (H1).")) == (1, 1, 3)
    assert "Assume $x > 0$ and $y > 1$. Let $s = x y$." in section
    assert all("s = x + y" in texts[f"claims/{id}.tex"] and "w > 3" in texts[f"claims/{id}.tex"] for id in "abc")


def test_a_numbered_result_stands_alone_before_the_notation():
    for id in "abc":
        made(id, "s + t > 0", let={"s": "x + y", "t": "z + w"})
    made("main", "s > 0", let={"s": "x + y"}, place="Theorem 1")
    theorem, notation = exported()[0].split("Notation")
    assert "$w > 3$. Let $s = x + y$." in theorem
    assert r"define $s$ as in \binseqcite{main}; and let \[ t = z + w. \]" in notation
    assert "s = x + y" not in notation


def test_a_name_that_some_claim_leaves_free_is_not_defined_for_all():
    for id in "ab":
        made(id, "s > 0", let={"s": "x + y + z + w + x*y + z*w"})
    made("c", "s^2 >= 0")
    section = exported()[0]
    assert "In this section" not in section
    assert r"Define $s$ as in \binseqcite{a}." in section


def test_a_display_in_an_opening_breaks_between_its_statements():
    side = " + ".join(f"a_{{{k}}}" for k in range(12))
    cell = new_markdown_cell(f"# T\n\nSo\n\n$$x = {side}, \\qquad U = f(1,\\quad 2) + {side}$$")
    lines = " ".join(" ".join(opening(Notebook(Path("/p.ipynb"), "p.ipynb", "T", [], [cell]))).split())
    assert r"a_{11}, \\ U &= f(1,\quad" in lines
