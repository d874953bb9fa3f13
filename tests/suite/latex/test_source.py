"""The LaTeX to paste: what it says, and that it compiles with the AMS packages alone."""

import random
import re
from itertools import pairwise

import pytest

from binseq_sym import Claim, check, latex
from binseq_sym.proof.claims import registry
from binseq_sym.proof.claims.words import misprints, parsed, reason
from binseq_sym.proof.language.prose import Span
from binseq_sym.proof.latex.idioms import respelled, sized
from binseq_sym.proof.latex.quantifiers import spoken
from binseq_sym.suite.latex import pdf

SUM = " + ".join(f"a{k}*x^{k}" for k in range(2, 30))


@pytest.fixture(autouse=True)
def no_earlier_claims(monkeypatch):
    monkeypatch.setattr(registry, "RECORDS", [])


def words(source):
    return " ".join(source.split())


def means():
    let = {"m": "(x + y)/2", "d": "sqrt(x) - sqrt(y)"}
    claim = Claim("means", "The means", ["x > 0", "y > 0"], let=let, states="sqrt(x*y) <= m", place="Theorem 3")
    claim.step("m - sqrt(x*y) = d^2/2 >= 0", why=r"complete the square, as in $\alpha^2 \ge 0$")
    claim.conclude()
    return claim


def test_a_claim_is_a_theorem_and_a_proof():
    assert repr(means().latex()).startswith(
        r"""\begin{theorem}[Theorem 3: The means]\label{means}
  Assume $x > 0$ and $y > 0$.
  Let $m = \frac{x + y}{2}$.
  Then
  \[ \sqrt{x y} \le m. \]
\end{theorem}
\begin{proof}
  Let $d = \sqrt{x} - \sqrt{y}$.

  Complete the square, as in $\alpha^2 \ge 0$. We have"""
    )


def test_a_comment_that_draws_a_conclusion_follows_its_formula():
    claim = Claim("c", "Lemma 4", ["x > 1"], states="x^2 > x", place="Lemma 4, equation 6")
    claim.step("x - 1 > 0", why="so the product is positive")
    claim.conclude()
    assert "[Lemma 4; equation 6]" in claim.latex()
    assert "We have $x - 1 > 0$. So the product is positive." in words(claim.latex())


def test_the_statement_has_only_the_definitions_that_it_needs():
    let = {"m[i]": "3", "L(t)": "t + m[1]", "F(m)": "2*m", "y[i]": "F(i)", "L_n": "sum(y_i, i, 1, 2)"}
    claim = Claim("c", "C", let=let, states="L_n = 6")
    claim.step("L(3) = 6")
    statement, proof = words(claim.latex()).split(r"\begin{proof}")
    assert all(head in statement for head in ("F(m) =", "y_i =", "L_n ="))
    assert all(head in proof for head in ("m_i = 3", "L(t) ="))


def test_the_premises_of_a_case_are_given_once():
    claim = Claim("c", "C", states="1 < 2")
    with claim.suppose("integer(n)", "n >= 1"):
        claim.step("n > 0")
        claim.step("2*n > 1", why="Double it")
    expected = r"If $n \ge 1$ is an integer, then $n > 0$. Double it. In the same case, $2 n > 1$."
    assert expected in words(claim.latex())


def test_each_kind_of_item_compiles_with_the_ams_packages_alone(compiled):
    claim = means()
    items = [
        claim,
        claim.step("x/2 < x"),
        check("x^2 >= 0"),
        f"y = {SUM} = ({SUM})/2",
        "if(x < 0, -x, if(x < 1, x, 1))",
    ]
    body = "\n".join(map(latex, items))
    assert "binseq" not in body
    assert max(map(len, body.splitlines())) < 100
    preamble = r"\documentclass{amsart}\usepackage{amssymb}\newtheorem{theorem}{Theorem}"
    assert compiled({"main.tex": rf"{preamble}\begin{{document}}{body}\end{{document}}".encode()})[1] == []


@pytest.mark.parametrize("item", [3, None, ["x"], "x +", r"\input{x}", "x" + "+x" * 6000])
def test_anything_else_is_refused(item):
    with pytest.raises(ValueError):
        latex(item)


def test_what_is_not_proved_says_so():
    claim = Claim("c", "C", ["0 < u < 1"], states="u^3 < u", uses=["elsewhere"])
    assert "This is not proved" in claim.latex()
    claim.argue("It is plain", admits="u^2 < u")
    claim.conclude("The moon is cheese")
    source = words(claim.latex())
    assert r"\emph{Taken on trust (argued):} It is plain. Thus $u^2 < u$." in source
    assert "holds if what it uses holds, basis at best argued" in source
    assert "not the comments" in source
    assert words(latex(check("x^2 > 0"))).startswith(
        r"\emph{Not proved (refuted):} The line $x^2 > 0$. False at $x = 0$"
    )
    assert "At instances only (certified)" in latex(check("n^2 > n", at=[{"n": 2}]))


def test_an_erratum_is_no_theorem():
    claim = Claim("c", "C", states="x^2 > 0", witness={"x": 0}, place="Lemma 2")
    claim.refute(severity="slip", corrected_by="d", survives="The weak inequality")
    source = words(claim.latex())
    assert source.startswith(r"\begin{remark}[Lemma 2: C]\label{c} \textbf{This is false as stated.}")
    assert r"\begin{proof}[Refutation] The statement is false at $x = 0$" in source


def test_a_long_chain_is_aligned_and_breaks_before_a_sign():
    rows = latex(f"y = {SUM} <= 1").splitlines()
    assert (rows[0], rows[-1]) == (r"\begin{align*}", r"\end{align*}")
    starts = [row.split()[:2] for before, row in pairwise(rows[:-1]) if before.endswith(("}", r"\\"))]
    assert (starts[0], starts[-1]) == (["y", "&="], [r"&\le", "1"])
    assert [r"&\quad", "+"] in starts


def test_a_wide_bracket_is_broken_and_not_named():
    source = latex(f"y = exp(1/2 + {SUM})")
    assert (source.count(r"\biggl("), source.count(r"\biggr)"), source.count(r"\mathcal")) == (1, 1, 0)


def test_a_minimum_of_several_is_one_call_and_an_inverse_has_its_prime_outside():
    assert latex("min(a, b, c) + max(min(a, b), c)") == "\\[ \\min(a, b, c) + \\max(\\min(a, b), c) \\]\n"
    assert "(G^{-1})'(u)" in latex("G_inv'(u)")


def test_cases_have_a_brace_and_an_indicator_is_one():
    assert words(latex("if(x < 0, -x, if(x < 1, x, 1))")) == (
        r"\[ \begin{cases} -x & \text{if } x < 0 \\ x & \text{else if } x < 1 \\ 1 & \text{otherwise} \end{cases} \]"
    )
    assert latex("if(x > 0, 1, 0)") == latex("indicator(x > 0)") == "\\[ \\mathbf{1}\\{x > 0\\} \\]\n"
    assert r"\end{cases}\right) + 1" in words(latex("if(x < 0, 2, 3) + 1"))


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("forall t > 0: exists s: s < t", "for all [t > 0], there is [s] such that [s < t]"),
        ("exists s, t: s < t and forall u: u > s", "there are [s, t] such that [s < t] and, for all [u], [u > s]"),
        ("eventually n: n > 2 implies n > 1", "for all large [n], if [n > 2], then [n > 1]"),
        ("forall convex(f): f(0) = 1", "for every convex function [f], [f(0) = 1]"),
        ("forall s: forall t > 0: s < t", "for all [s], for all [t > 0], [s < t]"),
        ("exists y[]: y[1] = 0", "there is a family [y] such that [y_{1} = 0]"),
        # None of these opens with a quantifier or a condition that reaches to its end.
        ("(forall t: t > x) or x = 0", None),
        ("x > 0 and forall t: t > x implies t > 0", None),
        ("x = 0 or (x > 0 implies y > 0)", None),
        ("not (forall t: t > 0)", None),
        ("P[forall i in 1..n: X[i] > 0] = 1", None),
    ],
)
def test_opening_quantifiers_are_put_in_words(statement, expected):
    span = parsed(statement)
    assert "".join(f"[{s.tex}]" if s.tex else s.text for s in spoken(span)) == (expected or f"[{span.tex}]")


def test_respelling_changes_nothing_that_tex_prints(compiled):
    rng = random.Random(1)
    forms = ["({})^({})", "F_n''({})*({})", "integral({}, t, {}, oo)", "A({})[{}]", "indicator({} < {})", "({})*({})"]
    forms += ["diff({}, x, 2) + abs({})", "sum({}, i, {}, n)", "G_inv'({}) - ({})"]

    def grown(depth):
        leaves = ["x", "2", "12", "Abar", "c_a", "z_star", "tau", "a1", "L_gamma", "thetahat", "x_inv"]
        return rng.choice(forms).format(grown(depth - 1), grown(depth - 1)) if depth else rng.choice(leaves)

    sources = [sized(parsed(grown(depth % 3 + 1)).tex, 20) for depth in range(150)]
    measure = r"\sbox0{{$\displaystyle {}$}}\typeout{{size \the\wd0,\the\ht0,\the\dp0}}"
    body = "\n".join(measure.format(tex) for source in sources for tex in (source, respelled(source)))
    _, log = pdf.build({"main.tex": rf"\documentclass{{amsart}}\begin{{document}}x{body}\end{{document}}".encode()})
    sizes = re.findall(r"^size (.*)", log, re.MULTILINE)
    assert len(sizes) == 2 * len(sources)
    assert sizes[::2] == sizes[1::2]
    assert sum(respelled(source) != source for source in sources) > 100


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        (r"by $\int_0^1 f$ and `a1`", [r"\int_0^1f", "a_{1}"]),
        (r"with $ x $ and $y$.", ["x", "y"]),
        ("costs $5 or $6, or $7-$8", []),
        (r"$\input{x}$, $\def\a{}$ and \$x\$", []),
        ("$x", []),
    ],
)
def test_a_reason_may_hold_plain_tex(source, formulas):
    assert [span.tex for span in reason(source) if span.tex] == formulas


def test_a_title_and_refused_tex_stay_text():
    claim = Claim("c", "$x$")
    line = claim.step("1 < 2", why=r"$\input{x}$ and $a<b|c$")
    assert claim.record.title == [Span("$x$")]
    assert r"\${\textbackslash}input\{x\}\$ and $a<b|c$" in line.latex()
    assert r"$a< b\vert c$" in line._repr_markdown_()


def test_a_formula_that_does_not_parse_is_reported():
    claim = Claim("c", "C")
    with pytest.warns(UserWarning, match=r"`2 \+\* x` is not a formula"):
        line = claim.step("1 < 2", why="see `2 +* x` and `x + 2`")
    assert [complaint[:8] for complaint in misprints(claim.record)] == ["`2 +* x`"]
    assert r"\texttt{2 +{*} x} and $x + 2$" in line.latex()
