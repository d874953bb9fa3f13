"""Statements with logic and probability, as the book, the site, a notebook and the reports show them."""

import random
import re
import tomllib
from pathlib import Path

import pytest

from binseq_sym import Claim
from binseq_sym.cli import terminal
from binseq_sym.proof.claims import registry
from binseq_sym.proof.claims.markdown import step_page
from binseq_sym.proof.claims.record import Grade, Record, Step
from binseq_sym.proof.claims.widths import atoms, depths
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.language.printer import formula
from binseq_sym.proof.latex.abbreviations import Names
from binseq_sym.proof.latex.line_breaks import rows, terms
from binseq_sym.suite import site
from binseq_sym.suite.export_folder import write_tree
from binseq_sym.suite.latex import book
from binseq_sym.suite.runner.claims_table import claims_table
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import build_report

PAPERS = tomllib.loads((Path(__file__).parents[1] / "fixtures/theorems.toml").read_text())
# In these forms, T stands for a term and S for a statement.
TERMS = [
    *("E[T]", "P[S]", "Var[T]", "Cov[T, T]", "E[T | Y]", "P[S | S]", "indicator(S)", "floor(T)", "ceil(T)", "x[i + 1]"),
    *("sup(T, t, 0 < t < 1)", "inf(T, t, S)", "sum(T, w, words(n))", "prod(T, i, 1, n)", "f(X[1..n], T)", "A(T)[i]"),
    *("T - T", "(T)*(T)", "(T)/(T)"),
]
STATEMENTS = [
    *("forall t > 0: S", "exists i, j in 1..n: S", "eventually n: S", "forall function(f): S", "forall y[]: S"),
    *("forall w in words(n): S", "exists convex(f): S", "(S) and (S)", "(S) or (S)", "(S) implies S", "not (S)"),
    *("-T <= T", "T = T < T", "X ~ Normal(T, T)", "X[1] ~ Density(f)", "T = T + O_p(T, n)", "T = o_p(1, n)"),
    *(f"T -> T {mode} as n -> oo" for mode in ("", "almost surely", "in probability", "in law")),
    *("iid(X)", "independent(Y, X[1..oo])", "integrable(T)", "X[j, 1..n] = w", "k in 0..oo", "differentiable(f, 3)"),
]


def grown(rng, form, depth):
    def part(slot):
        if not depth:
            return rng.choice(["x", "M*W", "Abar - 1", "X[i]"]) if slot[0] == "T" else "X > 0"
        return grown(rng, rng.choice(TERMS if slot[0] == "T" else STATEMENTS), depth - 1)

    return re.sub(r"\b[TS]\b", part, form)


def samples():
    """Each form, short and long."""
    rng = random.Random(1)
    forms = [*STATEMENTS, *(f"y = {term}" for term in TERMS)]
    return [formula(parse_statement(grown(rng, form, depth))) for depth in (0, 3, 5) for form in forms]


def report_of(records):
    report = build_report([Run(Notebook(Path("/paper.ipynb"), "paper.ipynb", "", []), records)])
    assert not report.faults
    return report


def stated(name):
    result = PAPERS["results"][name]
    model = PAPERS["models"][result["model"]]
    given, let = model["given"] + result.get("given", []), model["let"] | result.get("let", {})
    return Claim(name, name, given, let=let, states=result["states"])


@pytest.fixture(autouse=True)
def no_earlier_claims(monkeypatch):
    monkeypatch.setattr(registry, "RECORDS", [])


@pytest.fixture(scope="module")
def every_form():
    """A report with each sample, and each result of the papers. Only their looks matter, so none is proved."""
    records = [
        Record(f"form{number}", [], given=[[sample.span]], states=sample) for number, sample in enumerate(samples())
    ]
    records += [stated(name).record for name in PAPERS["results"]]
    for record in records:
        record.steps, record.reached = [Step(Grade.PROVED, [], formula(parse_statement("0 = 0")))], True
    return report_of(records)


@pytest.mark.parametrize("name", PAPERS["results"])
def test_each_result_of_the_papers_can_be_stated_from_its_model(name):
    record = stated(name).record
    assert record.formal and not record.assumed
    assert parse_statement(record.states.text) == parse_statement(PAPERS["results"][name]["states"])


def test_every_form_fits_the_narrowest_article(every_form, compiled):
    files = book.sources(every_form)
    body = "".join(rf"\input{{{name}}}" for name in files if name.startswith("claims/"))
    main = rf"\documentclass{{amsart}}\input{{{book.PREAMBLE}}}\begin{{document}}{body}\end{{document}}"
    assert compiled(files | {"main.tex": main.encode()})[1] == []


def test_every_form_becomes_mathml(every_form, browsed, tmp_path):
    pages = site.sources(every_form)
    assert site.unconverted(pages) == []
    write_tree(pages, tmp_path)
    assert browsed(tmp_path) == []


def test_a_long_statement_breaks_between_its_clauses():
    statement = formula(parse_statement("forall t > 0: exists i in 1..n: x[i] -> t as n -> oo implies -y < t"))
    assert terms(statement.tex[0]) == [
        r"\forall t > 0 \colon",
        r"\exists i \in \lbrace 1, \dots, n \rbrace \colon",
        r"x_{i} \to t",
        r"\text{ as } n \to \infty",
        r"\Rightarrow -y",
        "< t",
    ]
    assert r"\\" not in step_page(Step(Grade.PROVED, [], statement), "Step 1")
    assert r"\\" in step_page(Step(Grade.PROVED, [], stated("theorem-1").record.states), "Step 1")


def test_a_break_or_a_name_never_changes_the_meaning():
    for sample in samples():
        assert sum(bool(left) for left, _ in rows(sample)) in (1, 1 + sum(r"\quad \text{and}" in p for p in sample.tex))
        names = Names()
        pieces = " ".join(terms(names.shortened(sample.span.tex)))
        assert not re.search(r"\\cdot (\\colon|\\mid|\\Right|\\text|\\rbrace|\\dots|\\[lgn]e |[<>=+-])", pieces)
        assert not re.search(r"(\\colon|\\mid|\\Rightarrow|,| }) \\cdot", pieces)
        for _, part in names.definitions():
            run = atoms(part)
            assert min(depths(run)) >= depths(run)[-1] == 0
            outer = {atom.head for atom, depth in zip(run, depths(run), strict=True) if not depth}
            assert r"\mid" not in outer
            if outer & {r"\colon", r"\Rightarrow", r"\forall", r"\exists", "<", "="}:  # only a whole event
                opening = part.split(r"\mathcal")[0].removesuffix(r"\left(")
                assert re.search(r"(\[|\\lbrace |\\mid )" + re.escape(opening), sample.span.tex)


def test_each_report_shows_the_statement_the_gaps_and_what_was_not_checked(capsys, monkeypatch):
    lemma = Claim("lemma", "L", ["0 < u < 1"], states="u^3 < u")
    lemma.argue("Plain <to> all", admits="u^2 < u")
    lemma.conclude("The moon is cheese")
    theorem = Claim("theorem", "T", ["0 < v < 1"], states="v^3 < 2*v", uses=["lemma"])
    theorem.conclude()
    theorem.step("v < 2")
    report = report_of([lemma.record, theorem.record])

    _, row = report.to_json()["claims"]
    assert (row["statement"], row["gaps"]) == ("v^3 < 2*v", [{"claim": "lemma", "text": "u^2 < u (Plain <to> all)"}])
    monkeypatch.setenv("COLUMNS", "120")
    terminal.show(report)
    assert re.search(r"v\^3 < 2\*v\s+gaps: u\^2 < u, in lemma", capsys.readouterr().out)
    assert "| argued | $v^{3} < 2 v$, given $0 < v < 1$ | $u^{2} < u$, in `lemma` |" in claims_table(report, Path("/"))
    assert "**Gaps:** $u^{2} < u$, in `lemma`." in theorem._repr_markdown_()

    files, page = book.sources(report), site.sources(report)["notebooks/paper.html"].decode()
    latex = " ".join((files["claims/lemma.tex"] + files["claims/theorem.tex"]).decode().split())
    order = ["Taken on trust", "The moon", "gives the statement", "not the comments", "This gives the statement"]
    assert re.search(".*".join([*order, r"trust: \$u\^2 < u\$, in \\binseqcite\{lemma"]), latex)
    order = ["Statement", "A gap, admitted", "Unchecked comment: The moon", "Gaps", "Statement", "Gaps", "lemma"]
    assert re.search(".*".join(order), page, re.DOTALL)
    assert page.count("Conclusion.") == 1  # the last step of the theorem is not its statement
    assert "<to>" not in page
    assert re.search(r"(?s)italics are not checked.*<i>The moon", lemma._repr_markdown_())
