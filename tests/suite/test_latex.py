"""The exported LaTeX, compiled by the real pdflatex."""

import os
import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pytest

from binseq_sym.cli import main
from binseq_sym.proof.record import Erratum, Formula, Grade, Record, Severity, Span, Step
from binseq_sym.suite import escape, latex, pdf
from binseq_sym.suite.notebook import Notebook
from binseq_sym.suite.report import weigh
from binseq_sym.suite.runner import Run

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex") and not os.environ.get("CI"), reason="needs pdflatex")

AWKWARD = r"""[a] & 5% a_b #1 \input{x} ~ ^^5c < > | $x$ {"q"} --pdf Erdős Þór ą «é» αβΩ θ̂ x̄ x⁴ ≤ ℝ 中 😀"""  # noqa: RUF001
SUM = " + ".join(rf"\frac{{x^{{{k}}} G'{{\left(z + {k} \right)}}}}{{{k}!}}" for k in range(2, 24))
LUMP = r"\frac{" + " + ".join(f"a_{{{k}}} x^{{{k}}}" for k in range(22)) + "}{2}"
CASES = r"\begin{cases} x & \text{for}\: x > 0 \\- x & \text{otherwise} \end{cases}"


def record(name, *steps, **parts):
    steps = steps or [Step(Grade.PROVED, [Span("a square")], Formula("x^2 >= 0", ["x^{2}", r"\ge 0"]))]
    return Record(name, parts.pop("title", [Span("A claim")]), steps=list(steps), **parts)


def proved(*tex, **parts):
    return Step(Grade.PROVED, [Span("by algebra")], Formula("text", list(tex)), **parts)


def files_of(*records, heading=""):
    report = weigh([Run(Notebook(Path("/my_paper.ipynb"), "my_paper.ipynb", heading, []), list(records))], {"absent"})
    assert not report.faults
    return {name: text.encode("ascii") for name, text in latex.sources(report).items()}


def hard_files():
    words = [Span(AWKWARD)]
    wide = [Span("so that ("), Span("sum", f"{LUMP} = {SUM}"), Span("), see https://example.org/" + "long" * 40)]
    return files_of(
        record(
            "a_b", Step(Grade.CITED, words), proved("x", "= x", detail=words), title=words, place=AWKWARD, notes=[words]
        ),
        record(
            "A_b",
            proved("x", "= y", rf"\le {CASES}", "< z", given=[Formula("y > 0", ["y", "> 0"])]),
            uses=["a_b", "absent"],
        ),
        record(
            "wide." * 30,
            proved("F'''", f"= {SUM}", f"= {LUMP}"),
            given=[wide],
            definitions=[Formula("F", ["F", f"= {SUM}"])],
        ),
        record(
            "tall",
            proved("x", *[rf"\le \frac{{x}}{{{k}}}" for k in range(45)]),
            confirmations=[Step(Grade.SUPPORTED, wide)],
        ),
        record(
            "false",
            proved("x", "> 0", breaks=True),
            erratum=Erratum([Span("x = 0", "x = 0")], Severity.SLIP, "a_b", words),
        ),
        heading=AWKWARD.replace("$", ""),
    )


def complaints(log):
    return re.findall(r"^(?:Overfull|Missing character|LaTeX Warning|.*undefined references).*", log, re.MULTILINE)


def article(body, kind="article"):
    return rf"\documentclass{{{kind}}}\input{{{latex.PREAMBLE}}}\begin{{document}}{body}\end{{document}}".encode()


def test_a_fragment_has_every_part_of_its_claim():
    fragment = files_of(
        record(
            "c",
            proved("p", "= q", "< r", given=[Formula("s > 0", ["s", "> 0"])], detail=[Span("by z3")]),
            place="Lemma 9",
            given=[[Span("t is smooth")]],
            definitions=[Formula("u = v", ["u", "= v"])],
            confirmations=[Step(Grade.SUPPORTED, [Span("agrees")])],
            notes=[[Span("a misprint")]],
            uses=["d", "absent"],
        ),
        record("d", Step(Grade.CITED, [Span("Fubini")])),
    )["claims/c.tex"].decode()
    parts = ["Lemma 9", "t is smooth", "= v", "{proved}", "by algebra", "s > 0", r"\binseqnextlink", "by z3"]
    parts += ["{supported}", "agrees", "a misprint", r"\binseqref{d}", "(not run)", "{holds} (basis: argued)"]
    assert [part for part in parts if part not in fragment] == []


def test_an_erratum_says_that_its_line_is_false():
    files = hard_files()
    errata = files["main.tex"].decode().split(r"\section{Errata}")[1]
    assert all(part in errata for part in ("False:", "x = 0", "slip", r"\binseqref{a_b}"))
    assert b"this is false" in files["claims/false.tex"]


def test_ids_that_differ_in_case_get_files_that_differ_in_more():
    names = files_of(record("ab"), record("Ab"), record("AB"), record("Cd"))
    assert len({name.lower() for name in names}) == 6
    assert {"claims/ab.tex", "claims/Cd.tex"} < set(names)


@needs_tex
def test_hard_claims_fit_the_page_and_build_the_same_twice():
    document, log = pdf.build(hard_files())
    assert complaints(log) == []
    assert pdf.build(hard_files())[0] == document


@needs_tex
def test_an_overfull_line_and_an_undefined_reference_would_be_seen():
    _, log = pdf.build(files_of(record("c")) | {"main.tex": article(rf"\[{SUM}\] \ref{{nothing}}")})
    assert {line.split()[0] for line in complaints(log)} == {"Overfull", "LaTeX"}


@needs_tex
@pytest.mark.parametrize("kind", ["article", "amsart"])
def test_fragments_go_into_a_users_article(kind):
    files = hard_files()
    body = "".join(rf"\input{{{name}}}" for name in files if name.startswith("claims/"))
    assert complaints(pdf.build(files | {"main.tex": article(body, kind)})[1]) == []


@needs_tex
def test_no_character_breaks_the_build():
    codes = [*range(0x530), *range(0x1D00, 0x2800), 0x2A7D, 0x2A7E, *range(0x1D530, 0x1D560), 0xD800, 0xFB01, 0xFEFF]
    marked = [letter + chr(mark) for letter in "xiθ%é中" for mark in range(0x300, 0x330)]
    words = [chr(code) for code in codes if unicodedata.category(chr(code)) != "Cn"] + marked
    notes = [[Span(" ".join(words[start : start + 100]))] for start in range(0, len(words), 100)]
    files = files_of(record("all", notes=notes))
    assert complaints(pdf.build(files)[1]) == []
    assert complaints(pdf.build(files | {"main.tex": article(r"\input{claims/all.tex}")})[1]) == []


@needs_tex
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_users_words_come_out_as_text():
    words = r'a&b 5% c_d #1 \input{x} ~ ^^5c <e> f|g $h$ "q" --pdf é ß α ≤'  # noqa: RUF001
    document, _ = pdf.build(files_of(record("c", notes=[[Span(words)]])))
    text = subprocess.run(["pdftotext", "-", "-"], input=document, capture_output=True, check=True).stdout.decode()
    assert words.replace(" ", "") in "".join(unicodedata.normalize("NFC", text).split())


@pytest.mark.parametrize(
    ("words", "tex"),
    [
        ("xᵏ", r"x\textsuperscript{k}"),
        ("x\u0304", r"\={x}"),
        ("a\n\nb", "a b"),
        ("e\u0301", r"{\'e}"),
        ("ș", r"\textcommabelow{s}"),
    ],
)
def test_escape(words, tex):
    assert escape.escape(words) == tex


@needs_tex
def test_a_failed_build_names_its_error():
    with pytest.raises(pdf.BuildFailed, match="Undefined control sequence"):
        pdf.build({"main.tex": rb"\nonsense"})


@needs_tex
def test_the_whole_suite_exports_and_fits_the_page(tmp_path):
    assert main(["export", "-o", str(tmp_path)]) == 0
    files = {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.tex")}
    assert any(name.startswith("claims/correlation.") for name in files)
    assert complaints(pdf.build(files)[1]) == []
