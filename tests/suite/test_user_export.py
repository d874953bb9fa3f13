"""A user's awkward notebooks, really run, as a book and as a site."""

import io
import re
from base64 import b64encode

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from binseq_sym.suite import site
from binseq_sym.suite.export_folder import write_tree
from binseq_sym.suite.figures import figures
from binseq_sym.suite.latex import book
from binseq_sym.suite.runner.catalogue import select
from binseq_sym.suite.runner.kernels import run_all
from binseq_sym.suite.runner.report import build_report

WORDS = 'R&D <b>5%</b> <script>document.title="ran"</script> *a_b* [x](y) #1 {{ 7 }} "é" Ω'
OPENING = r"""# Means & *more*: $\bar x$

We take $x > 0$ and **all** of [the rest](b/first.ipynb#A-Heading), $\newcommand{\half}{\tfrac12} \half$ too.

$$\frac{x}{2} + \frac{x}{2} = x \tag{1}$$

| Left | Right |
|---|--:|
| $\half$ | [notes](my%20notes.md#part-two), [lost](#nowhere), [gone](gone.ipynb), [data](data.csv) |

![mine](dot.png) ![pasted](attachment:p.png) ![far](https://example.invalid/far.png) ![none](none.png)
<script>document.title = "ran"</script><iframe src="my notes.md"></iframe><a href="javascript:void(0)">script</a>
"""
FIRST = [
    "import matplotlib.pyplot as plt\nfrom binseq_sym import Claim\nplt.plot([0, 1]);",
    f'one = Claim("one", {WORDS!r}, ["x > 0"], place={WORDS!r}, uses=["words"])\none.step("x/2 < x", why={WORDS!r})',
    'two = Claim("two.b", "Second")\ntwo.step("1 + 1 = 2")\ntwo',
    'from binseq_sym.plots import curves\ncurves({"line": {0: 0, 1: 1}}, x="$x$", y=r"the cost $\\alpha$")',
    '%config InlineBackend.figure_formats = ["svg"]\none.step("x < 2*x")',
    "plt.figure(figsize=(30, 4)); plt.plot([1, 0]);",
    'from IPython.display import HTML\nprint("fresh", "wide" * 80)\nHTML("<table><tr>" + "<td>cell</td>" * 60)',
    "one",
]
SECOND = 'from binseq_sym import Claim\nc = Claim("words", "Prose")\nc.step("2 > 1")\nc.argue("So it is");'


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    home = tmp_path_factory.mktemp("user")
    Image.new("RGB", (2000, 4)).save(dot := io.BytesIO(), "png")
    notes = b"# Notes\n\n## Part two\n\n[Back](first.ipynb), with $e^x$."
    write_tree({"dot.png": dot.getvalue(), "my notes.md": notes, "b/keep": b""}, home)
    opening = new_markdown_cell(OPENING, attachments={"p.png": {"image/png": b64encode(dot.getvalue()).decode()}})
    cells = [new_code_cell(source, outputs=[new_output("stream", text="stale")]) for source in FIRST]
    nbformat.write(new_notebook(cells=[opening, new_code_cell(" "), *cells]), home / "first.ipynb")
    second = [new_code_cell(SECOND), new_markdown_cell("## A Heading\n\n## A Heading")]
    nbformat.write(new_notebook(cells=second), home / "b/first.ipynb")
    return select([str(home / "first.ipynb"), str(home / "b")])


@pytest.fixture(scope="module")
def report(notebooks):
    report = build_report(run_all(notebooks, for_print=True))
    assert not report.faults
    return report


@pytest.fixture
def folder(notebooks, report, tmp_path):
    write_tree(site.sources(report, [notebooks[0].path.with_name("my notes.md")]), tmp_path / "my site")
    return tmp_path / "my site"


def test_a_figure_goes_with_the_claim_last_worked_on(report):
    found = [(figure.claim, figure.caption, figure.suffix) for figure in figures(report.runs[0])]
    assert found == [(None, "", "pdf"), ("two.b", r"The cost $\alpha$ against $x$", "pdf"), ("one", "", "pdf")]


def test_the_book_has_the_opening_and_every_figure(report, compiled):
    files = book.sources(report)
    document, complaints = compiled(files)
    assert complaints == []
    assert rb"We take $x > 0$ and \textbf{all} of the rest" in files["main.tex"]
    assert len(re.findall(rb"/Subtype /Form", document)) >= 3


@pytest.mark.parametrize("kind", ["article", "amsart"])
def test_a_fragment_finds_its_figure_from_the_users_article(report, compiled, kind):
    files = {f"my/proofs/{name}": content for name, content in book.sources(report).items()}
    body = r"\input{my/proofs/claims/one} \input{my/proofs/claims/two.b.tex}"
    main = rf"\documentclass{{{kind}}}\input{{my/proofs/binseq-preamble}}\begin{{document}}{body}\end{{document}}"
    document, complaints = compiled(files | {"main.tex": main.encode()})
    assert complaints == []
    assert b"claims/figures/one-1.pdf" in document
    assert b"claims/figures/two.b-1.pdf" in document


def test_a_second_run_gives_the_same_bytes(notebooks, report):
    again = build_report(run_all(notebooks, for_print=True))
    assert book.sources(again) == book.sources(report)
    assert site.sources(again) == site.sources(report)


def test_the_site_works_in_a_browser(folder, browsed):
    assert browsed(folder) == []


def test_a_users_words_stay_text(folder, tab):
    for page, selector in [("notebooks/first", ".claim h3"), ("verdicts", "h3 a"), ("graph", ".node .title")]:
        tab.goto((folder / f"{page}.html").as_uri())
        assert WORDS in tab.locator(selector).all_inner_texts()
    tab.goto((folder / "notebooks/first.html").as_uri())
    assert WORDS in tab.locator(".result .step").first.inner_text()
    assert tab.locator("script, iframe").count() == 0


def test_a_page_shows_this_run_and_the_basis_of_the_whole_run(folder, tab):
    tab.goto((folder / "graph.html").as_uri())
    tab.locator("a.node.holds.on-argued", has_text="R&D").click()
    assert tab.locator(".claim:target .ruling").inner_text() == "holds basis argued"
    text = tab.locator("main").inner_text()
    assert "fresh wide" in text
    assert "stale" not in text
    assert "Not run" not in text
    assert tab.locator("img").count() == 5


def test_links_lead_into_the_site_or_become_text(folder, tab):
    tab.goto((folder / "notebooks/first.html").as_uri())
    assert tab.locator(".absent").all_inner_texts() == ["gone", "data", "none"]
    for words, heading in [("the rest", "A Heading"), ("notes", "Part two")]:
        tab.goto((folder / "notebooks/first.html").as_uri())
        tab.get_by_role("link", name=words, exact=True).click()
        assert tab.locator(":target").inner_text() == heading


def test_the_browser_would_see_each_fault(tmp_path, browsed, request):
    page = '<p style="width:500px">$x$</p><a href="b.html">b</a><a href="#c">c</a><img src="../outside.png">'
    write_tree({"site/a.html": page.encode()}, tmp_path)
    faults = "\n".join(browsed(tmp_path / "site"))
    assert all(word in faults for word in ("overflows", "raw: $x$", "b.html", "a.html#c", "no image"))
    assert ("requests" in faults) == ("chromium" in request.node.name)
