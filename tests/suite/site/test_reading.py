"""The site as a reader uses it: from the index to a verdict, an erratum, or a claim's LaTeX."""

import io
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from binseq_sym.proof.claims.record import Erratum, Grade, Record, Severity, Step
from binseq_sym.proof.language.prose import Formula, Span
from binseq_sym.proof.latex.theorem import source
from binseq_sym.suite import site
from binseq_sym.suite.export_folder import write_tree
from binseq_sym.suite.runner.claims_table import claims_table
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import build_report
from binseq_sym.suite.site.mathml import Mathematics

WIDE = r"= \frac{" + " + ".join(f"x_{{{k}}}" for k in range(60)) + "}{2}"


def claim(name, place="", right="= 1", cell=1, **parts):
    step = Step(Grade.PROVED, [], Formula(name, [rf"\mathrm{{{name}}}", right]), cell=cell)
    return Record(name, [Span(f"On {name}")], place, steps=[step], cell=cell, **parts)


def erratum(name, severity, **parts):
    found = Erratum([Span("x = 0")], Severity(severity), f"{name}fixed", [Span("the rest")], **parts)
    return [claim(name, erratum=found), claim(f"{name}fixed", right="= 42")]


def run(path, records, shown=()):
    """A title, and then a heading and a cell for each id that is shown."""
    document, outputs = [new_markdown_cell("# A title\n\nAn opening")], []
    for number, name in enumerate(shown or [None], 1):
        document += [new_markdown_cell(f"## Part ${number}$"), new_code_cell("the_code")]
        data = {"text/plain": f"{name}: holds, basis proved: x", "text/markdown": "**Verdict: stale.**"}
        outputs.append([new_output("display_data", data)] * bool(name))
    path.parent.mkdir(exist_ok=True)
    path.touch()
    name = f"{path.parent.name}/{path.name}"
    return Run(Notebook(path, name, "A title", ["the_code"] * len(outputs), document), records, outputs=outputs)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("reading").resolve()


@pytest.fixture(scope="module")
def report(home):
    theorem = claim("theorem", "Theorem 1", WIDE, cell=3, notes=[[Span("It assumes more")]], gap_notes=[0])
    first = [*erratum("small", "slip"), *erratum("bad", "error"), *erratum("again", "slip", same_fault_as="bad")]
    runs = [
        run(home / "one/a.ipynb", [*first, theorem], ["theorem", "small", "theorem"]),
        run(home / "two/b.ipynb", erratum("coin", "hypothesis", main=True)),
    ]
    return build_report(runs)


@pytest.fixture(scope="module")
def folder(home, report):
    (home / "table.md").write_text(claims_table(report, home))
    book = dict.fromkeys(["main.tex", "main.pdf", *(f"claims/{entry.record.id}.tex" for entry in report.entries)], b"")
    write_tree(site.sources(report, [home / "table.md"], book=book) | book, home / "site")
    return home / "site"


def page(folder, name):
    return BeautifulSoup((folder / name).read_text(encoding="utf-8"), "html.parser")


def texts(soup, selector):
    return [" ".join(tag.get_text().split()) for tag in soup.select(selector)]


def test_the_index_opens_with_the_answer_and_has_no_empty_column(folder):
    index = page(folder, "index.html")
    assert "(3 distinct faults). See the" in texts(index, "main > p")[0]
    assert index.select_one(".claim a")["href"] == "errata.html#fault:coin"
    assert texts(index, ".verdict") == ["Theorem 1 holds basis proved no gap"]
    assert texts(index, "thead th") == ["Notebook", "Holds, with basis", "Refuted", "proved"]


def test_errata_are_by_paper_and_fault_with_their_corrected_lines(folder):
    errata = page(folder, "errata.html")
    assert texts(errata, "main :is(h2, h3, h4)") == [
        *("Two", "False: On coin"),
        *("One", "False: On bad", "From the same fault: On again", "False: On small", "Gaps in printed proofs"),
    ]
    assert texts(errata, ".correction .statement") == [f"{name}fixed=42" for name in ("coin", "bad", "again", "small")]
    assert texts(errata, "ul.prose li") == ["Theorem 1. It assumes more."]


def test_a_page_shows_each_claim_once_under_its_heading(folder):
    notebook = page(folder, "notebooks/a.html")
    contents = [
        [link["href"].partition("#")[2] for link in part.select("a")] for part in notebook.select(".sections li")
    ]
    assert contents[1:] == [["part-2", "claim:small"], ["part-3", "claim:theorem"]]
    assert len(contents[0]) == 1 + 5  # those that no cell shows follow the cell that made them
    assert (len(notebook.select("section.claim")), "stale" in notebook.get_text()) == (7, False)


def test_each_claim_has_its_latex_and_links_only_to_a_book_that_is_there(report, folder):
    [entry] = report.results[0].entries
    latex = page(folder, "notebooks/a.html").find(id="claim:theorem").select_one(".latex")
    assert latex.pre.get_text() == source(entry)
    assert [link["href"] for link in latex.select("a")] == ["../claims/theorem.tex", "../main.pdf"]
    assert [name for name, content in site.sources(report).items() if b'.pdf"' in content or b'.tex"' in content] == []


@pytest.mark.parametrize("name", ["claims.html", "docs/table.html"])
def test_a_link_in_a_table_of_claims_lands_on_its_claim(report, folder, name):
    links = {Path(link["href"]).name for link in page(folder, name).select("td:nth-child(2) a")}
    assert links == {f"{book.path.stem}.html#claim:{entry.record.id}" for book, entry in report.rows}


def test_a_reader_gets_from_the_title_to_the_verdict_and_the_source(folder, tab):
    tab.goto((folder / "notebooks/a.html").as_uri())
    assert "the_code" not in tab.locator("main").inner_text()
    tab.locator(".code summary").first.click()
    assert "the_code" in tab.locator("main").inner_text()
    tab.locator(".summary .verdict a").click()
    tab.locator(":target .latex summary").click()
    tab.locator(":target .latex pre").click()
    assert tab.evaluate("() => getSelection().toString()").startswith(r"\begin{theorem}")


def test_the_site_is_sound_and_its_table_hides_no_column(folder, browsed, either_tab):
    assert browsed(folder) == []
    either_tab.set_viewport_size({"width": 1280, "height": 800})
    either_tab.goto((folder / "claims.html").as_uri())
    edges = either_tab.evaluate(
        "() => [...document.querySelectorAll('td')].map(td => td.getBoundingClientRect().right)"
    )
    assert 1000 < max(edges) <= 1280


def test_a_bar_clears_its_letter_and_a_prime_is_raised(folder, either_tab, tmp_path):
    def ink(tex):
        """The rows of pixels that the formula marks, at 100 pixels to the em."""
        style = f'<meta charset="utf-8"><link rel="stylesheet" href="{(folder / "static/site.css").as_uri()}">'
        (path := tmp_path / "formula.html").write_text(
            f'{style}<p style="font-size:100px;margin:50px">{Mathematics().formula(tex)}', encoding="utf-8"
        )
        either_tab.goto(path.as_uri())
        either_tab.evaluate("() => document.fonts.ready.then(() => 0)")
        return np.asarray(Image.open(io.BytesIO(either_tab.screenshot())).convert("L")) < 128

    rows = np.flatnonzero(ink(r"\bar A").any(axis=1))
    assert 8 <= np.diff(rows).max() <= 30
    marked = ink("x'")
    columns = np.flatnonzero(marked.any(axis=0))
    letter, prime = (np.flatnonzero(marked[:, part].any(axis=1)) for part in (columns[:30], columns[-8:]))
    assert letter.min() - 45 < prime.min() < letter.min() - 15
