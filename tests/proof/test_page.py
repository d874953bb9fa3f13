"""A claim as a notebook shows it."""

import re

import pytest

from binseq_sym import Claim
from binseq_sym.proof.claims import registry
from binseq_sym.proof.claims.markdown import displayed, markdown
from binseq_sym.proof.claims.words import parsed
from binseq_sym.proof.latex.hypotheses import in_words, series

STANDING = ["a > 0", "b > 0", "c > 0", "d > 0"]
LET = {"s": "a + b", "t": "c + d"}


@pytest.fixture(autouse=True)
def no_earlier_claims(monkeypatch):
    monkeypatch.setattr(registry, "RECORDS", [])


def proved(name, given=STANDING, let=LET, **parts):
    claim = Claim(name, "Positive", given, let=let, states="s*t > 0", **parts)
    claim.step("s > 0", why="a sum of positive terms")
    claim.conclude()
    return claim


def test_the_statement_stands_once_and_the_verdict_comes_before_the_proof():
    page = proved("first")._repr_markdown_()
    assert page.count("s t > 0") == 1
    order = ["Assume", "Let", "s t > 0", "Verdict: holds", "Proof", "not checked", "<i>a sum", "gives the statement"]
    assert re.search(".*".join(order), page, re.DOTALL)
    assert "algebra" not in page


def test_what_is_repeated_is_played_down_but_no_hypothesis_is_hidden():
    first, second = proved("first"), proved("second", [*STANDING, "a < 1"])
    page = second._repr_markdown_()
    assert "as before: <small>$a > 0$, $b > 0$, $c > 0$ and $d > 0$.</small>\n\n**Assume also** $a < 1$." in page
    assert re.search(r"<details>.*\$s\$ and \$t\$ as before.*\s+\$s = a \+ b\$ and \$t = c \+ d\$.\s+</details>", page)
    assert "as before" not in first._repr_markdown_() + proved("first")._repr_markdown_()
    assert "as before" not in proved("main", place="Theorem 1")._repr_markdown_()
    assert "as before" in proved("aside", place="Theorem 1")._repr_markdown_()


def test_a_step_does_not_take_the_method_of_one_that_it_builds_on():
    claim = Claim("c", "C", ["x > 0"], states="forall n in 1..oo: 2^n + x > n")
    claim.step("forall n in 1..oo: 2^n > n", by="induction")
    claim.conclude(by=["only", 1])
    assert claim._repr_markdown_().count("induction") == 1


def test_a_name_that_has_since_had_another_meaning_is_defined_again():
    proved("first")
    proved("second", let={"s": "a*b", "t": "c*d"})
    assert "**Let** $s = a + b$ and $t = c + d$." in proved("third")._repr_markdown_()


def test_a_last_steps_own_premise_is_a_hypothesis():
    claim = Claim("c", "C", let={"r": "sqrt(y)"})
    claim.step("x > 0", given=["x > r"])
    assert "**Let** $r = \\sqrt{y}$.\n\n**Assume** $x > r$.\n\n**Then**\n\n$$x > 0.$$" in claim._repr_markdown_()


def test_what_the_machine_did_not_prove_is_marked():
    claim = Claim("c", "C", ["0 < u < 1"], states="u^3 < u")
    claim.argue("It is plain", admits="u^2 < u")
    claim.step("u < 1/2", at=[{"u": "1/4"}])
    claim.conclude()
    page = claim._repr_markdown_()
    assert "**1.** **Taken on trust (argued):** It is plain. Thus $u^{2} < u$." in page
    assert "**2.** **At instances only (certified):**" in page
    assert "**Gaps:** $u^{2} < u$." in page


def test_an_erratum_opens_as_false_and_gives_its_witness_once():
    claim = Claim("c", "C", states="x^2 > 0", witness={"x": 0})
    claim.refute(severity="slip", corrected_by="d", survives="The weak inequality")
    page = claim._repr_markdown_()
    assert "**False as stated:**\n\n$$x^{2} > 0.$$" in page
    assert page.count("$x = 0$") == 1


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["function(f)", "x > 0", "function(g)"], "$f$ and $g$ are functions; and $x > 0$"),
        (["n >= 2", "integer(n)", "integer(k)", "m >= 1"], r"$n \ge 2$ and $k$ are integers; and $m \ge 1$"),
        (["j in 1..oo", "k in 1..oo"], "$j$ and $k$ are positive integers"),
        (["integer(n)", "n >= k"], r"$n$ is an integer and $n \ge k$"),
        (["positive(f)", "increasing(f)"], "$f$ is positive and $f$ is strictly increasing"),
        (["X ~ Density(f)", "independent(X, Y)"], "$X$ has the density $f$ and $X$ is independent of $Y$"),
        (["independent(X, Y, Z)"], r"$X, Y, Z \text{ are independent}$"),
        (["independent(X, Y[1..oo])"], r"$X$ is independent of $(Y_{1}, Y_{2}, \dots)$"),
        (["forall t: f(t) > 0", "x > 0"], "$f(t) > 0$ for all $t$; and $x > 0$"),
        (["forall t: exists s: s > t"], "for all $t$, there is $s$ such that $s > t$"),
    ],
)
def test_hypotheses_are_worded_as_in_a_theorem(given, expected):
    assert markdown(series(in_words(Claim("c", "C", given).record.given))) == expected


def test_a_wide_display_gives_each_statement_a_row():
    side = " + ".join(f"a{k}" for k in range(14))
    rows = displayed([parsed(f"x = {side} and y < {side}").tex]).split(r"\\")
    assert [re.findall(r"[xy] &?[=<]", row.replace("&", "")) for row in rows] == [["x ="], ["y <"]]
