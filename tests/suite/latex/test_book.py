"""The exported LaTeX, compiled by the real pdflatex."""

import random
import subprocess
import unicodedata
from pathlib import Path

import pytest

from binseq_sym.proof.claims.record import Erratum, Grade, Record, Severity, Step
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.language.printer import formula
from binseq_sym.proof.language.prose import Formula, Span
from binseq_sym.proof.latex import dollars, escape
from binseq_sym.suite.latex import book, pdf
from binseq_sym.suite.runner.kernels import Run
from binseq_sym.suite.runner.notebook import Notebook
from binseq_sym.suite.runner.report import build_report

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
    report = build_report(
        [Run(Notebook(Path("/my_paper.ipynb"), "my_paper.ipynb", heading, []), list(records))], {"absent"}
    )
    assert not report.faults
    return book.sources(report)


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


def article(body, kind="article"):
    return rf"\documentclass{{{kind}}}\input{{{book.PREAMBLE}}}\begin{{document}}{body}\end{{document}}".encode()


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
    fragment = " ".join(fragment.split())
    parts = [r"\begin{lemma}[\binseqnumber Lemma 9: A claim]\label{c}", "Assume t is smooth and $s > 0$", "$u = v$"]
    parts += [r"\[ p = q < r. \]", "By algebra", "By z3", "Agrees", "a misprint", r"\binseqcite{d}"]
    parts += [r"\binseqtint{holds}{holds} if what it uses holds", r"\binseqtint{argued}", r"basis: \binseqid{absent}"]
    assert [part for part in parts if part not in fragment] == []


def test_an_erratum_says_that_its_line_is_false():
    files = hard_files()
    errata = files["main.tex"].decode().split(r"\binseqfront{Errata}")[1]
    assert all(part in errata for part in ("is false:", "x = 0", "slip", r"\binseqcite{a_b}"))
    assert b"This is false as stated" in files["claims/false.tex"]


def test_ids_that_differ_in_case_get_files_that_differ_in_more():
    names = files_of(record("ab"), record("Ab"), record("AB"), record("Cd"))
    assert len({name.lower() for name in names}) == 6
    assert {"claims/ab.tex", "claims/Cd.tex"} < set(names)


def test_hard_claims_fit_the_page_and_build_the_same_twice(compiled):
    document, complaints = compiled(hard_files())
    assert complaints == []
    assert pdf.build(hard_files())[0] == document


def test_an_overfull_line_and_an_undefined_reference_would_be_seen(compiled):
    main = article(rf"\[{SUM}\] \ref{{nothing}}")
    _, complaints = compiled(files_of(record("c")) | {"main.tex": main})
    assert {line.split()[0] for line in complaints} == {"Overfull", "LaTeX"}


def test_wide_formulas_of_every_form_fit(compiled):
    forms = [
        "({}) + ({})",
        "({}) - ({})",
        "({})*({})",
        "({})/({})",
        "sqrt({})*erf({})",
        "abs({})*log({})",
        "max({}, {})",
    ]
    forms += ["if({} < 1, {}, 0)", "integral({}, t, 0, oo)*({})", "sum({}, k, 1, n) + diff({}, x)", "W'({})^({})"]
    rng = random.Random(1)

    def grown(depth):
        if not depth:
            return rng.choice(["x", "M*W", "Abar - 1", "c_a*z_star", "12345/7", "omega*m"])
        return rng.choice(forms).format(grown(depth - 1), grown(rng.randrange(depth)))

    sources = [grown(7) for _ in range(25)] + ["9" * 300, "*".join("M" * 90), "1/(1 + " * 40 + "x" + ")" * 40]
    chains = [formula(parse_statement(f"y = {source}")) for source in sources]
    files = files_of(*(record(f"c{n}", Step(Grade.PROVED, [chain.span], chain)) for n, chain in enumerate(chains)))
    body = "".join(rf"\input{{{name}}}" for name in files if name.startswith("claims/"))
    assert compiled(files)[1] == []
    assert compiled(files | {"main.tex": article(body, "amsart")})[1] == []


def test_whatever_passes_for_an_authors_formula_compiles(compiled):
    rng = random.Random(1)
    words = [f"\\{name} " for name in dollars.SYMBOLS[::4] + dollars.COMMANDS]
    marks = [*"x2=-+'^_^_{}()[]|.&#%~é", "{x}", "{x}", "{}", "^^", r"\\", r"\,", r"\{", r"\ "]
    sources = ["".join(rng.choice(rng.choice([words, marks])) for _ in range(rng.randint(1, 5))) for _ in range(6000)]
    sources += [rf"a \{name} b" for name in dollars.SYMBOLS]
    passed = [span for span in map(dollars.formula, sources) if span.tex]
    assert len(passed) > 500
    files = files_of(record("c", notes=[[span] for span in passed]))
    assert compiled(files | {"main.tex": article(r"\input{claims/c.tex}")})[1] == []


@pytest.mark.parametrize("kind", ["article", "amsart"])
def test_fragments_go_into_a_users_article(compiled, kind):
    files = hard_files()
    body = "".join(rf"\input{{{name}}}" for name in files if name.startswith("claims/"))
    assert compiled(files | {"main.tex": article(body, kind)})[1] == []


def test_no_character_breaks_the_build(compiled):
    codes = [*range(0x530), *range(0x1D00, 0x2800), 0x2A7D, 0x2A7E, *range(0x1D530, 0x1D560), 0xD800, 0xFB01, 0xFEFF]
    marked = [letter + chr(mark) for letter in "xiθ%é中" for mark in range(0x300, 0x330)]
    words = [chr(code) for code in codes if unicodedata.category(chr(code)) != "Cn"] + marked
    notes = [[Span(" ".join(words[start : start + 100]))] for start in range(0, len(words), 100)]
    files = files_of(record("all", notes=notes))
    assert compiled(files)[1] == []
    assert compiled(files | {"main.tex": article(r"\input{claims/all.tex}")})[1] == []


def test_a_users_words_come_out_as_text(compiled, pdftotext):
    words = r'a&b 5% c_d #1 \input{x} ~ ^^5c <e> f|g $h$ "q" --pdf é ß α ≤'  # noqa: RUF001
    document, _ = compiled(files_of(record("c", notes=[[Span(words)]])))
    text = subprocess.run([pdftotext, "-", "-"], input=document, capture_output=True, check=True).stdout.decode()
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


def test_a_failed_build_names_its_error(compiled):
    with pytest.raises(pdf.BuildFailed, match="Undefined control sequence"):
        compiled({"main.tex": rb"\nonsense"})


@pytest.mark.parametrize(
    "own",
    ["", r"\usepackage{amsthm}\newtheorem{lemma}{Hilfssatz}", r"\newtheorem{lemma}{Hilfssatz}\usepackage{hyperref}"],
)
def test_the_hooks_and_a_users_own_theorems_take_effect(compiled, pdftotext, own):
    hooks = r"""\newcounter{mine}\renewcommand{\binseqanchor}[1]{\refstepcounter{mine}\label{mine:#1}}
        \renewcommand{\binseqnumber}{No.~\themine: }\renewcommand{\binseqref}[2]{see \ref{mine:#1} or #2}
        \renewcommand{\binseqtint}[2]{#2 in #1 ink}"""
    files = files_of(record("a.b"), record("c", uses=["a.b"]))
    main = article(r"\input{claims/a.b.tex}\input{claims/c.tex}").replace(
        rb"\begin", (own + hooks + r"\begin").encode()
    )
    document, complaints = compiled(files | {"main.tex": main})
    text = subprocess.run([pdftotext, "-", "-"], input=document, capture_output=True, check=True).stdout.decode()
    parts = [f"{'Hilfssatz' if own else 'Lemma'} 2 (No. 2: A claim)", "Proof.", "holds in holds ink", "see 1 or a.b"]
    assert [part for part in parts if part not in " ".join(text.split())] == []
    assert complaints == []
