"""The whole suite, from one run. A test that needs that run belongs in this module, which goes to one worker."""

import re
import subprocess
from pathlib import Path

import pytest
import round_trip

from binseq_sym.cli import terminal
from binseq_sym.proof.claims.words import misprints
from binseq_sym.suite import site
from binseq_sym.suite.export_folder import write_tree
from binseq_sym.suite.figures import figures
from binseq_sym.suite.latex.book import PREAMBLE, sources
from binseq_sym.suite.runner import index
from binseq_sym.suite.runner.catalogue import select, suite_index
from binseq_sym.suite.runner.claims_table import claims_table
from binseq_sym.suite.runner.kernels import run_all
from binseq_sym.suite.runner.places import RESULTS, items
from binseq_sym.suite.runner.report import build_report

ROOT = Path(__file__).resolve().parents[2]
NUMBERED = {
    "correlation": "Conditions A, B and C, Lemma 1, Propositions 1 and 2, Theorems 1 and 2, Remarks 1 to 3,"
    " equations 1 to 28, Figures 1 to 5",
    "density": "Conditions A1 and A2, Lemmas 1 and 2, Theorems 1 to 3, Remark 1, equations 3.1 to 3.5 and 4.1",
}


@pytest.fixture(scope="module")
def report(suite_runs):
    return build_report(suite_runs)


@pytest.fixture(scope="module")
def book(report):
    return sources(report)


@pytest.fixture(scope="module")
def pages(report, book):
    return site.sources(report, book=book)


def test_all_is_as_stated(report):
    assert list(map(str, report.faults)) == []
    assert report.errata


def test_the_errata_are_13_faults_and_the_fair_coin_is_first(report):
    groups = [[entry.record.id for entry in finding.entries] for finding in report.findings]
    assert (len(report.errata), len(groups), groups[0]) == (17, 13, ["density.post.in_probability"])
    assert sorted(group for group in groups if group[1:]) == [
        ["correlation.thm1.step-sum", "correlation.thm1.final"],
        ["density.diam.d1", "density.diam.d2", "density.diam.lebesgue"],
        ["density.lemma2.display", "density.lemma2.final_display"],
    ]
    gaps = {(gap.paper, *item) for gap in report.printed_gaps for item in items(gap.entry.record.place)}
    assert {("density", "Theorem", "2"), ("density", "Theorem", "3")} <= gaps


def test_the_overview_lists_the_faults_as_the_run_does(report):
    prose = "\n".join(cell.source for cell in report.sections[0][0].document)
    homes = {entry.record.id: notebook.path.name for notebook, entry in report.rows}
    faults = [(homes[finding.entries[0].record.id], finding.severity) for finding in report.findings]
    assert re.findall(r"(?m)^\| \d+ \| .*?(\w+\.ipynb)\) \| (\w+) \|", prose) == faults
    gaps = prose.partition("### Gaps in printed proofs")[2].partition("###")[0]
    assert set(re.findall(r"\w+\.ipynb", gaps)) == {homes[gap.entry.record.id] for gap in report.printed_gaps}


def test_the_report_has_every_numbered_result_in_60_lines(report, capsys):
    terminal.show(report)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 60
    for paper, numbered in NUMBERED.items():
        for name in (" ".join(item) for item in items(numbered) if item[0] in RESULTS):
            assert any(re.match(rf"  {paper}, {name} +holds", line) for line in lines), (paper, name)


def test_the_index_is_current(report):
    assert suite_index().exists()
    assert list(map(str, index.faults(report.runs))) == []


def test_the_table_of_claims_is_current(report):
    assert claims_table(report, ROOT) == (ROOT / "CLAIMS.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("paper", NUMBERED)
def test_every_numbered_item_has_a_claim(report, paper):
    entries = [entry for notebook, found in report.sections if notebook.name.startswith(paper) for entry in found]
    assert {item for entry in entries for item in items(entry.record.place)} == set(items(NUMBERED[paper]))


def test_the_book_fits_its_pages(book, compiled, pdftotext):
    document, complaints = compiled(book)
    assert complaints == []
    info = subprocess.run([Path(pdftotext).with_name("pdfinfo"), "-"], input=document, capture_output=True, check=True)
    assert int(re.search(rb"Pages: +(\d+)", info.stdout)[1]) < 219


def test_every_display_compiles_alone_and_the_source_is_in_short_lines(book, compiled):
    claims = "".join(content.decode() for name, content in book.items() if re.fullmatch(r"claims/.*\.tex", name))
    displays = [
        found[0] for found in re.finditer(r"(?s)\\\[.*?\\\]|\\begin\{(align|gather)\*\}.*?\\end\{\1\*\}", claims)
    ]
    assert len(displays) > 500
    assert [formula for formula in displays + re.findall(r"\$[^$]+\$", claims) if "binseq" in formula] == []
    body = "\n".join(f"Then\n{display}\n" for display in displays)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\textwidth=36em\allowdisplaybreaks"
    main = rf"{preamble}\begin{{document}}{body}\end{{document}}"
    assert compiled({"main.tex": main.encode()})[1] == []
    assert [line for line in claims.splitlines() if len(line) > 120] == []


def test_every_formula_between_backquotes_parses(report):
    assert [misprint for entry in report.entries for misprint in misprints(entry.record)] == []


def test_every_exported_formula_reads_back_as_the_term_that_was_checked(report):
    assert round_trip.faults(entry.record for entry in report.entries) == []


def test_every_fragment_fits_the_narrowest_article(book, compiled):
    moved = {f"proofs/{name}": content for name, content in book.items()}
    body = "\n".join(rf"\input{{{name}}}" for name in moved if re.fullmatch(r"proofs/claims/.*\.tex", name))
    main = rf"\documentclass{{amsart}}\input{{proofs/{PREAMBLE}}}\begin{{document}}{body}\end{{document}}"
    assert compiled(moved | {"main.tex": main.encode()})[1] == []


def test_the_book_has_each_figure(report, book):
    shown = [figure for run in report.runs if run.records for figure in figures(run)]
    assert len(shown) == sum(name.endswith(".png") for name in book) > 0


def test_a_run_for_print_gives_the_book_vector_figures():
    (run,) = run_all(select(["correlation/lemma_1"]), for_print=True)
    assert len(list(figures(run))) == sum(name.endswith(".pdf") for name in sources(build_report([run]))) > 0


def test_the_book_typesets_every_formula_of_the_notebooks_own_words(book):
    assert [name for name, content in book.items() if name.endswith(".tex") and rb"\$" in content] == []


def test_the_site_works_in_a_browser(pages, book, browsed, tmp_path):
    write_tree(pages | book, tmp_path)
    assert browsed(tmp_path) == []


def test_each_link_of_a_notebook_leads_to_a_page(pages):
    assert [name for name in pages if name.startswith("notebooks/") and b'class="absent"' in pages[name]] == []


def test_each_claim_is_shown_once_and_the_table_leads_to_it(report, pages):
    ids = sorted(entry.record.id for entry in report.entries)
    notebooks = "".join(content.decode() for name, content in pages.items() if name.startswith("notebooks/"))
    assert sorted(re.findall(r'id="claim:([^"]+)"', notebooks)) == ids
    assert "Verdict: " not in notebooks  # as a cell would show it
    assert sorted(set(re.findall(r'href="[^"]+#claim:([^"]+)"', pages["claims.html"].decode()))) == ids


def test_the_graph_has_each_claim_in_the_colour_of_its_verdict(report, pages):
    nodes = re.findall(r'class="node (\w+) on-(\w+)" href="[^"]*#claim:([^"]+)"', pages["graph.html"].decode())
    assert sorted(nodes) == sorted((entry.verdict, entry.basis, entry.record.id) for entry in report.entries)
