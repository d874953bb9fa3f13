from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from binseq_sym import Claim
from binseq_sym.proof.claims.record import Erratum, Grade, Record, Severity, Step
from binseq_sym.proof.language.prose import Span
from binseq_sym.suite.runner.claims_table import claims_table
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.places import items
from binseq_sym.suite.runner.report import build_report


def record(name, place="", grade="proved", title="A title", **parts):
    return Record(name, [Span(title)], place, steps=[Step(Grade(grade), [Span("words")])], **parts)


def page(*records, home="/home", elsewhere=()):
    notebook = Notebook(Path("/home/my paper/one.ipynb"), "my paper/one.ipynb", "", [])
    return claims_table(build_report([Run(notebook, list(records))], elsewhere), Path(home))


def rows(text):
    """The cells, as a Markdown reader sees them."""
    found = []
    for token in MarkdownIt().enable("table").parse(text):
        if token.type == "tr_open":
            found.append([])
        elif token.type == "inline" and token.level > 3 and found:
            found[-1].append("".join(child.content for child in token.children if child.type != "html_inline"))
    return found


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("Lemma 1(iii)", ["Lemma 1"]),
        ("equations (8), (9) and (12)", ["Equation 8", "Equation 9", "Equation 12"]),
        ("Equations 20 to 22, Figure 3", ["Equation 20", "Equation 21", "Equation 22", "Figure 3"]),
        ("Conditions A and C, Appendix B", ["Condition A", "Condition C"]),
        ("Conditions A1 and A2", ["Condition A1", "Condition A2"]),
        ("Theorem A.2 and its proof.", ["Theorem A.2"]),
        ("Section 5.1, step (a); a theorem About it", []),
    ],
)
def test_a_place_names_its_items(place, expected):
    assert [" ".join(item) for item in items(place)] == expected


def test_items_come_in_order_with_their_computed_verdicts():
    erratum = Erratum([], Severity.SLIP, "b", [])
    text = page(
        record("a", "equation 10", uses=["c"]),
        record("b", "Theorem 1, equation 9"),
        record("c", "Section 2", "supported"),
        record("d", "equation 9", erratum=erratum),
    )
    assert [[row[0], row[1], *row[3:5]] for row in rows(text)] == [
        ["Numbered item", "Claim", "Verdict", "Basis"],
        ["Theorem 1", "b", "holds", "proved"],
        ["Equation 9", "b", "holds", "proved"],
        ["Equation 9", "d", "refuted (slip); corrected by b", "proved"],
        ["Equation 10", "a", "holds", "instances"],
        ["Other claims", "Claim", "Verdict", "Basis"],
        ["Section 2", "c", "holds", "instances"],
    ]


def test_a_fault_and_a_dependency_not_run_are_shown():
    text = page(record("a", grade="refuted"), record("b", uses=["far"]), elsewhere=["far"])
    assert "**Not verified.**" in text
    assert [row[3] for row in rows(text)[1:]] == ["undecided", "holds; not run: far"]


def test_only_a_notebook_under_home_is_linked():
    assert "[`a`](my%20paper/one.ipynb)" in page(record("a"))
    assert "](" not in page(record("a"), home="/elsewhere")


@given(st.text("ab|*_`<>&[]$\\#", min_size=1))
def test_a_title_stays_text(title):
    assert rows(page(record("a", title=title)))[1][2:5] == [title, "holds", "proved"]


def test_bars_in_a_formula_keep_their_cell():
    claim = Claim("index.bars", "On `abs(x)`")
    claim.step("abs(x) >= 0")
    assert rows(page(claim.record))[1][3:] == ["holds", "proved", r"$\left\lvert x \right\rvert \ge 0$", ""]
