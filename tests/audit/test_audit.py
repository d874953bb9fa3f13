"""`binseq audit`, as an author runs it."""

import json
import re
from pathlib import Path

import pytest

from binseq_sym.audit import report, source
from binseq_sym.cli import main

PAPER = Path(__file__).parent / "paper.tex"
TRUE, FALSE = r"\[ (x + 1)^2 = x^2 + 2x + 1 \]", r"\[ (x + 1)^2 = x^2 + x + 2 - x^3 - x^4 - 2 \]"


@pytest.fixture
def audit(tmp_path):
    def run(text, **options):
        (tmp_path / "paper.tex").write_text(text, "utf-8")
        return report.audit(tmp_path / "paper.tex", jobs=1, **options).findings

    return run


def grades(findings):
    return [str(finding.grade) for finding in findings]


def test_each_link_of_a_paper_has_the_grade_in_its_comment():
    before = PAPER.read_bytes()
    lines = enumerate(PAPER.read_text("utf-8").splitlines(), 1)
    expected = [(number, found[1]) for number, line in lines if (found := re.search("% expect (.*)", line))]
    findings = report.audit(PAPER, jobs=2).findings
    assert [(f.line, f"needs {f.detail}" if f.needs else f.grade) for f in findings] == expected
    assert all((finding.witness is not None) == (finding.grade == "false") for finding in findings)
    assert PAPER.read_bytes() == before


@pytest.mark.parametrize(
    ("body", "status", "strictly"),
    [
        (TRUE, 0, 0),
        (FALSE, 1, 1),
        (r"\[ \sqrt{x^2} = x \]", 0, 1),
        (TRUE + r"\[ a \approx b \]", 0, 1),
        ("Words.", 0, 1),
    ],
)
def test_the_status(tmp_path, body, status, strictly):
    (path := tmp_path / "p.tex").write_text(body)
    assert (main(["audit", str(path)]), main(["audit", str(path), "--strict"])) == (status, strictly)


def test_the_report_counts_every_kind_and_json_has_the_witness(tmp_path, capsys):
    (path := tmp_path / "p.tex").write_text(
        "\\[ \\sqrt{x^2} = x \\]\n\\[ |x| + x = x^2 + 9 \\]\n\\[ \\|x\\| \x1b> 0 \\]"
    )
    assert main(["audit", str(path), "--given", "$x > 0$"]) == 1
    *lines, summary = capsys.readouterr().out.splitlines()
    assert [line.split(": ")[:2] for line in lines[:2]] == [[f"{path}:1", "proved"], [f"{path}:2", "false"]]
    assert lines[2].isprintable()
    assert summary.startswith("3 links: 1 proved, 1 false, 0 in need of a hypothesis, 0 undecided, 1 skipped")
    main(["audit", str(path), "--given", "x > 0", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (found["summary"]["false"], found["links"][1]["line"], [*found["links"][1]["witness"]]) == (1, 2, ["x"])


def test_the_readme_shows_what_is_printed(tmp_path, monkeypatch, capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    latex, printed = re.search(r"(?s)```latex\n(% given.*?)```.*?```text\n(.*?)```", readme).groups()
    monkeypatch.chdir(tmp_path)
    Path("paper.tex").write_text(latex)
    assert (main(["audit", "paper.tex"]), capsys.readouterr().out) == (1, printed)


def test_hypotheses_end_with_their_proof_or_section(audit):
    line = "\n" + r"\[ |x| = x \]" + "\n"
    text = (
        rf"\section{{A}} \begin{{proof}} % given: $x > 0${line} \begin{{proof}} \end{{proof}}{line}\end{{proof}}{line}"
        rf"% given: x > 0{line}\subsection{{B}}{line}\section*{{C}}{line}"
    )
    assert grades(audit(text)) == ["proved", "proved", "needs", "proved", "proved", "needs"]


def test_contradictory_hypotheses_prove_nothing(audit):
    assert grades(audit("% given: $x > 1$; $x < 0$\n" + FALSE)) == ["skipped"]


def test_a_symbol_with_a_hypothesis_can_be_refuted_on_one_side(audit):
    line = "\n" + r"\[ \sin^2 x + \cos^2 x = 2 \]"
    assert grades(audit(line + "\n" + r"% given: $x \in \mathbb{R}$" + line)) == ["undecided", "false"]


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"\begin{align} a &= b & c &= d \\ e &< f \end{align}", ["a = b", "c = d", "e < f"]),
        (
            r"\begin{align} a &= \Big( b \\ &\quad + c \Big) \\ &\le d \end{align}",
            [r"a = \Big( b + c \Big)", r"\Big( b + c \Big) \le d"],
        ),
        (r"\begin{align} &a + b \\ ={}& c \\ -d &= e \end{align}", ["a + b = c", "-d = e"]),
        (r"\begin{alignat}{2} a &= b &\quad& \text{by (1)} \\ &= c \end{alignat}", ["a = b", "b = c"]),
        (r"\[ a = b, \quad c = d \quad\text{and}\quad e = f. \]", ["a = b", "c = d", "e = f"]),
        (r"\[ a = b, \quad k = 1, \dots, n \]", ["a = b"]),
        (r"\[ P(X = 1) \stackrel{(a)}{=} \sum_{i=1}^n p \]", [r"P(X = 1) \stackrel{(a)}{=} \sum_{i=1}^n p"]),
        (r"\begin{align} a &= b = \\ &= c + \\ &\quad + d \end{align}", ["a = b", "b = c + d"]),
        ("$$ a = b $$ (1)\n\n$$ = c $$", ["a = b", "b = c"]),
        (r"\def\s{a+b} \[ \frac\s 2 = 2\s \]", [r"\frac{a+b}2 = 2a+b"]),
        (r"\newcommand\q{a} {\renewcommand\q{b} \[ \q = 1 \]} \[ \q = 1 \]", ["b = 1", "a = 1"]),
        (r"\let\old\phi \let\phi\psi \[ \old = \phi \]", [r"\phi = \psi"]),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} a = b \end{eq}", ["a = b"]),
        (r"\code{fit$x} \[ a = b \] \verb|$$| \iffalse \[ 1 = 2 \] \fi $c$$d$ \[ c = d \]", ["a = b", "c = d"]),
    ],
)
def test_a_display_is_cut_into_links(audit, display, expected):
    assert [finding.latex.replace("{}", "").replace(" ", "") for finding in audit(display)] == [
        link.replace(" ", "") for link in expected
    ]


@pytest.mark.parametrize(
    "display",
    [
        r"\begin{align} x^2 - 1 &= (x - 1) \\ &\quad (x + 1) \end{align}",
        r"\[ x^2 = 2x \quad \text{for some } x \]",
        r"\[ x^2 = 2x \quad \text{if $x$ is a root} \]",
        r"\[ \sum_i (x_i + 1) = \sum_i x_i + 1 \]",
        r"\[ \phi(t) \phi(s) = \phi(s + t) \]",
        r"\[ x^2 - 3x + 2 = 0 \]",
        r"\[ 2x + 3 = x + 5 \]",
        r"\[ x^2 \le xy \]",
        r"\[ \log 8 = 3 \]",
        r"\[ \sin 30 = 1/2 \]",
        r"\[ 1000 \times 1.05^{10} = 1629 \]",
        r"\[ 5! = 120,000 \]",
        r"\[ 2x = x + x \quad y \]",
        r"\[ 17 = 2 \quad \text{mod } 5 \]",
        r"Then \[ 1 \le 1/2, \] a contradiction.",
        r"Let $x \in \{0, 1\}$. \[ x^2 y = xy \]",
        r"Let $x + y = 1$. \section{Later} \[ x^2 y + x y^2 = xy \]",
        r"With $A^\top = A$, \[ AB = BA \]",
        r"\[ [x] = x \]",
        r"\[ \frac{d}{dx} x^2 + 3x = 2x + 3 \]",
    ],
)
def test_what_may_mean_something_else_is_neither_false_nor_proved(audit, display):
    assert set(grades(audit(display))) <= {"skipped", "undecided"}


@pytest.mark.parametrize(
    ("text", "need"),
    [
        (r"\[ \sum_i 2x_i = 2 \sum_i x_i \]", "each sum over i has one finite range"),
        (r"\[ \sum_0^3 k = 6 \]", "the sum is over k"),
        (r"\[ E(X + 1)^2 = E[(1 + X)^2] \]", "a power after E(...) is inside the mean"),
        (r"\[ E[2G(X)] = 2E[G(X)] \]", "random(X)"),
        (r"\[ \phi(-t) = \phi(t) \]", "phi is the normal density"),
        (r"\[ \pi > 1 - \pi \]", "pi is the constant"),
        (r"\[ \cos(n\pi) = (-1)^n \]", "integer(n) and n >= 1"),
        (r"\[ \frac{pq}{(1 - q)^2} = \frac{q}{p} \]", "q = 1 - p"),
        (r"With $w = 2n$, \[ w + n = 3n \]", "w = 2*n"),
    ],
)
def test_a_guess_is_never_a_proof(audit, text, need):
    (finding,) = audit(text)
    assert (finding.grade, finding.needs[0]) == ("needs", need)


@pytest.mark.parametrize(
    ("display", "grade"),
    [
        (r"X \mid \Theta \sim \text{Gamma}(3, \Theta)", "definition"),
        (r"2, 4, \ldots, 20", "definition"),
        (r"a \unknown b", "skipped"),
        (r"k^2 \le nk, \quad k = 1, \dots, n", "proved"),
        (r"jk \le mn, \quad j = 1, \ldots, m,~k = 1, \ldots, n", "proved"),
        (r"\Gamma(a, x) + p(x, p) = p(x, p) + \Gamma(a, x)", "proved"),
        (r"\sum_{i=1}^2 2f_i(x) = 2\sum_{j=1}^2 f_j(x)", "proved"),
        (r"h(i, x) + h(x) = h(x) + h(i, x)", "proved"),
        (r"h(i, x) + 1 = h(x) + 1", "undecided"),
    ],
)
def test_the_notation_of_models(audit, display, grade):
    assert grades(audit(rf"\[ {display} \]")) == [grade]


def test_a_comment_can_give_pi_and_phi_other_meanings(audit):
    text = "% given: $0 < \\pi < 1$\n% let: $\\phi(t) = 2t$\n" + r"\[ \pi^2 < \pi \] so \[ \phi(-1) = \phi(1) \]"
    assert grades(audit(text)) == ["proved", "false"]


def test_inputs_are_followed_only_inside_the_folder(tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (tmp_path / "outside.tex").write_text(FALSE)
    (folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    (folder / "mine.sty").write_text(r"\newcommand{\sq}[1]{#1^2}")
    (folder / "part.tex").write_bytes(b"\xef\xbb\xbf\xe9\r\n\\[ \\sq{x} = xx \\]")
    inputs = r"\input{part} \input part.tex \input{../outside} \input{link} \input{no}"
    inputs += rf"\include{{{tmp_path}/outside}}"
    (folder / "main.tex").write_text(r"\usepackage{amsmath,mine}" + inputs)
    findings = report.audit(folder / "main.tex").findings
    assert grades(findings) == ["proved"] * 2 + ["skipped"] * 4
    assert (Path(findings[0].file).name, findings[0].line) == ("part.tex", 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a} \[ \a \]", "expands for ever"),
        (r"\newcommand{\a}[1]{\a{#1#1}} \a{x}", "expands for ever"),
        (r"\def\a#1{#1{#1}} \a\a", "expands for ever"),
        (r"\def\d#1{#1#1}" + r"\d{" * 40 + "x" + "}" * 40, "expands for ever"),
        (r"\input{paper}", "input itself"),
        ("\n" + r"\begin{align} x", "paper.tex:2: .* is not closed"),
        ("% given: $1/2x > 0$", "paper.tex:1: .*two readings"),
        ("% let: $x > 0$", "paper.tex:1: write a definition"),
        ("\0", "not LaTeX"),
        (" ", "is empty"),
        ("x" * (source.MAX_BYTES + 1), "5 MB"),
    ],
    ids=lambda value: value[:30].strip("\0"),
)
def test_bad_input_is_refused(audit, text, cause):
    with pytest.raises(ValueError, match=cause):
        audit(text)


def test_a_larger_budget_decides_more(audit):
    line = r"\[ \int_0^\infty x^2 e^{-x} \, dx = 2 \]"
    assert grades(audit(line, budget=0.001) + audit(line, budget=10)) == ["undecided", "proved"]
