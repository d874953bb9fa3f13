"""Numbered results, and errata by fault, in the ledger, the table of claims and the terminal."""

from pathlib import Path

import pytest

from binseq_sym import Claim
from binseq_sym.cli import summary, terminal
from binseq_sym.proof.claims.record import Erratum, Grade, Record, Severity, Step
from binseq_sym.proof.language.prose import Formula, Span
from binseq_sym.suite.runner.claims_table import claims_table
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import SUITE, Notebook
from binseq_sym.suite.runner.report import build_report


def claim(name, place="", *grades, title="A title", **parts):
    steps = [Step(Grade(grade), [Span("why")], Formula(f"line of {name}", [name])) for grade in grades or ["proved"]]
    return Record(name, [Span(title)], place, steps=steps, **parts)


def erratum(name, severity, place="", **parts):
    """The false line, and its correction."""
    found = Erratum([Span("x = 0")], Severity(severity), f"{name}.ok", [Span("the rest")], **parts)
    return [claim(name, place, erratum=found), claim(f"{name}.ok")]


def report_of(*records, elsewhere=(), home=SUITE):
    return build_report([Run(Notebook(home / "paper/a.ipynb", "paper/a", "", []), list(records))], elsewhere)


def printed(capsys, report, **options):
    terminal.show(report, **options)
    return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]


@pytest.fixture
def report():
    return report_of(
        *erratum("second", "error", same_fault_as="first"),
        *erratum("small", "slip"),
        *erratum("first", "slip", "Section 2"),
        *erratum("coin", "hypothesis", main=True),
        *erratum("moment", "hypothesis"),
        claim("theorem", "Theorem 2", notes=[[Span("A misprint")], [Span("It assumes more")]], gap_notes=[1]),
    )


def test_errata_are_grouped_with_the_main_finding_first_and_then_the_worst(report):
    ledger = report.to_json()
    assert [(found["claims"], found["severity"], found["main"]) for found in ledger["errata"]] == [
        (["coin"], "hypothesis", True),
        (["first", "second"], "error", False),
        (["moment"], "hypothesis", False),
        (["small"], "slip", False),
    ]
    assert ledger["printed_gaps"] == [{"paper": "paper", "claim": "theorem", "text": "It assumes more"}]
    assert report.tally == "11 claims in 1 notebook: holds 6, refuted 5 (4 distinct faults)."


def test_the_table_of_claims_opens_with_the_faults(report):
    text = claims_table(report, SUITE)
    parts = ["1. **Main finding, hypothesis.**", "$coin.ok$", "2. **Error.**", "`first`", "`second`", "4. **Slip.**"]
    places = [text.index(part) for part in [*parts, "It assumes more", "| Numbered item"]]
    assert places == sorted(places)
    assert "A misprint" not in text


@pytest.mark.parametrize(
    ("name", "cause"),
    [("typo", "is missing"), ("a.ok", "is no erratum"), ("b", "has `same_fault_as` too"), ("a", ""), ("far", "")],
)
def test_a_shared_fault_must_be_an_erratums_own(name, cause):
    report = report_of(*erratum("a", "slip"), *erratum("b", "slip", same_fault_as=name), elsewhere=["far"])
    assert [cause in fault.message for fault in report.faults] == [True] * bool(cause)


def test_a_claim_records_its_fault_and_its_gaps():
    false = Claim("findings.false", "Too strict")
    false.refute("x^2 > 0", at={"x": 0}, severity="slip", corrected_by="c", survives="s", same_fault_as="d", main=True)
    false.note("A misprint")
    false.note("A gap", gap=True)
    record = Record.from_json(false.record.to_json())
    assert (record.erratum.same_fault_as, record.erratum.main, record.printed_gaps) == ("d", True, [[Span("A gap")]])


@pytest.mark.parametrize("severity", ["hypothesis", "error"])
def test_a_corrected_line_comes_with_the_hypotheses_that_it_adds(severity):
    false, true = erratum("a", severity)
    false.given, true.given = [[Span("n > 0")]], [[Span("n > 0")], [Span("tau = 0")]]
    report = report_of(false, true)
    assert "".join(span.text for span in report.corrected(report.errata[0])) == "line of a.ok, given tau = 0"


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([claim("i", "Lemma 1(i)"), claim("ii", "Lemma 1(ii)", "argued", "proved")], ("holds", "argued", ["i", "ii"])),
        ([claim("i", "Lemma 1(i)"), claim("ii", "Lemma 1(ii)", "refuted")], ("undecided", "instances", ["i", "ii"])),
        ([claim("a", "Lemma 1"), *erratum("b", "slip", "proof of Lemma 1")], ("holds", "proved", ["a"])),
        ([claim("b", "Lemma 1"), claim("a", "Lemma 1", title="Lemma 1, if x > 0")], ("holds", "proved", ["a"])),
        ([claim("a", "Lemma 1", title="Lemma 1"), claim("b", "Lemma 1", "supported")], ("holds", "proved", ["a"])),
        (
            [erratum("a", "error", "Lemma 1")[0], claim("a.ok", "Lemma 1", title="Lemma 1")],
            ("refuted", "proved", ["a", "a.ok"]),
        ),
    ],
)
def test_a_result_is_as_weak_as_the_claims_that_state_it(records, expected):
    [result] = report_of(*records).to_json()["results"]
    assert (result["name"], result["verdict"], result["basis"], result["claims"]) == ("Lemma 1", *expected)


def test_the_suites_report_is_brief_unless_all_is_asked_for(capsys):
    routine = [claim(f"routine{number}") for number in range(summary.FEW)]
    gappy = claim("step", "", "argued", "proved")
    report = report_of(*routine, gappy, claim("a", "Lemma 1", uses=["step"]), *erratum("b", "slip", "Section 2"))
    assert printed(capsys, report) == [
        "Results",
        "paper, Lemma 1 holds argued 1 gap, in step",
        "Errata: 1 fault in 1 false line, worst first",
        "1. paper, Section 2 (slip). False: A title",
        "True: line of b.ok",
        "34 claims in 1 notebook: holds 33, refuted 1.",
        "Bases of those that hold: proved 31, argued 2. --all lists every claim.",
    ]
    everything = printed(capsys, report, everything=True)
    assert {"routine29 holds proved line of routine29", "Witness x = 0", "Corrected line of b.ok"} <= set(everything)


def test_gaps_in_printed_proofs_are_only_named_if_the_screen_is_full(capsys):
    notes = [[Span(f"Gap {number}")] for number in range(summary.SCREEN)]
    report = report_of(claim("a", "Lemma 1", notes=notes, gap_notes=list(range(len(notes)))))
    assert printed(capsys, report)[2] == "Gaps in printed proofs: paper, Lemma 1. --all gives each."
    assert "- paper, Lemma 1: Gap 59" in printed(capsys, report, everything=True)


def test_a_short_run_of_the_suite_names_its_claims_and_a_users_lists_them(capsys):
    assert "one holds proved no gap" in printed(capsys, report_of(claim("one")))
    many = [claim(f"c{number}") for number in range(2 * summary.FEW)]
    assert "c59 holds proved line of c59" in printed(capsys, report_of(*many, home=Path("/mine")))


def test_a_terminal_gets_the_whole_line_within_its_width(capsys, monkeypatch):
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "60"}.items():
        monkeypatch.setenv(name, value)
    words = " ".join(f"[b]word{number}" for number in range(30))
    terminal.show(report_of(claim("a", notes=[[Span(words)]], gap_notes=[0])))
    lines = [line for line in capsys.readouterr().out.splitlines() if "word" in line]
    assert max(map(len, lines)) <= 60
    assert words in " ".join(" ".join(lines).split())
