"""LaTeX gives the term that plain text does, or is refused."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym import Claim, check
from binseq_sym.proof.checker import chains
from binseq_sym.proof.language.parser import parse_formula, parse_statement
from binseq_sym.proof.language.scope import Scope

LINES = (Path(__file__).parent / "readings.txt").read_text("utf-8").splitlines()
ROWS = [re.split(r" ==> | \|\| (?=\$|\w+[( ][\w>])", line) for line in LINES if " ==> " in line and line[0] != "#"]


def read(latex, hypotheses=()):
    return Scope(None, f"${latex}$", hypotheses).context.formula(f"${latex}$")


@pytest.mark.parametrize("row", ROWS, ids=[row[0] for row in ROWS])
def test_a_formula_has_its_usual_reading_or_none(row):
    latex, plain, *hypotheses = row
    if plain.startswith("!"):
        with pytest.raises(ValueError, match=re.escape(plain[1:])):
            read(latex, hypotheses)
    else:
        assert read(latex, hypotheses) is parse_formula(plain)


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"$x, y > 0$", "x > 0 and y > 0"),
        (r"$a > 0, b, c \in [0, 1]$", "a > 0 and 0 <= b <= 1 and 0 <= c <= 1"),
        (r"$x > 0$ and $y < 1$", "x > 0 and y < 1"),
        (r"\(n \in \mathbb{N}_{>0}\)", "integer(n) and n >= 1"),
        (r"$m, n \in \mathbb{N}$", "integer(m) and m >= 0 and integer(n) and n >= 0"),
        (r"$k = 1, 2, \dots, n$", "k in 1..n"),
        (r"$x_1, \dots, x_n > 0$", "forall i in 1..n: x[i] > 0"),
        (r"$x_i > 0$ for $i = 1, \dots, n$", "forall i in 1..n: x[i] > 0"),
        (r"$X_1, X_2, \ldots$ are i.i.d.", "iid(X)"),
        (r"$X$ and $Y$ are independent", "independent(X, Y)"),
        (r"integrable($X^2$)", "integrable(X^2)"),
        (r"$\mathbb{E}[X^2] < \infty$", "E[X^2] < oo"),
        (r"$\sqrt[3]{x} < 1$", "if(x >= 0, x^(1/3), -(-x)^(1/3)) < 1"),
    ],
)
def test_hypotheses_as_authors_write_them(latex, plain):
    assert chains(Scope(None, None, [latex]), latex) == [parse_statement(plain)]


@pytest.mark.parametrize("latex", [r"$0 < a, b < 1$", r"$x_i > 0$", r"$f$ is increasing"])
def test_a_hypothesis_with_two_readings_is_refused(latex):
    with pytest.raises(ValueError, match="two readings"):
        check(r"$\sum_{i=1}^n x_i > 0$", given=[latex])


def test_a_counterexample_does_not_rest_on_whether_0_is_natural():
    with pytest.raises(ValueError, match="n >= 0 and n > 0"):
        check(r"$n^2 \ge 1$", given=[r"$n \in \mathbb{N}$"])
    assert check(r"$n^2 \ge 2$", given=[r"$n \in \mathbb{N}$"]).witness == {"n": "1"}


def test_no_domain_is_lost():
    assert check(r"$\frac{x}{x} = 1$", given=[r"$x \in \mathbb{R}$"]).grade == "undecided"


def test_definitions_are_latex_too():
    let = {r"$c_a$": r"$\sqrt{a/(1 - a)}$", r"$F_n(z)$": r"$n c_a (z + 1)$"}
    assert check(r"$F_n(z - 1)^2 (1 - a) = a n^2 z^2$", given=[r"$a \in (0, 1)$"], let=let)
    assert check(r"$\frac{dy}{dx} = 2x$", let={"y": "$x^2$"})


def test_a_definition_takes_the_place_of_a_usual_meaning():
    assert check(r"$\phi(\pi) = 6$", let={r"$\phi(t)$": "$2t$", r"$\pi$": "3"})


def test_a_definition_is_a_family_where_it_has_other_subscripts():
    assert check(r"$a_{n+1} - a_n = 2n + 1$", given=["integer(n)"], let={"$a_n$": "$n^2$"})
    with pytest.raises(ValueError, match=r"define a\[n\]"):
        check(r"$a_{n+1} - a_n = 2n + 1$", given=["integer(n)"], let={"a_n": "n^2"})


def test_a_claim_in_latex():
    given = ["$X$ is random", r"$\mathbb{E} e^{X} < \infty$"]
    claim = Claim("test.latex", "A tail", given, states=r"$\Pr(X \ge t) \le e^{-t} \mathbb{E} e^X$")
    claim.step(r"$\Pr(X \ge t) = \Pr(e^X \ge e^t)$")
    claim.conclude(by={"markov": {"$X$": "$e^X$"}})
    assert claim.basis == "proved"


def test_deep_or_long_input_is_refused():
    for latex in (
        "(" * 500 + "x" + ")" * 500,
        r"\sin" * 1500 + " x",
        r"\bar{" * 500 + "x" + "}" * 500,
        "x+" * 6000 + "x",
    ):
        with pytest.raises(ValueError, match="a statement may"):
            read(latex)


PIECES = sorted({piece for row in ROWS for piece in re.findall(r"\\[a-zA-Z]+(?:\{[a-z ]+\})?|\\.|\S", row[0])})


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(ROWS), st.data())
def test_damaged_input_is_read_or_refused_and_never_crashes(row, data):
    start = data.draw(st.integers(0, len(row[0])))
    end = start + data.draw(st.integers(0, 4))
    try:
        term = read(f"{row[0][:start]} {data.draw(st.sampled_from(PIECES))} {row[0][end:]}")
    except ValueError as error:
        assert "index" not in str(error).split(",")[0] or "two readings" in str(error)
    else:
        assert not any("#" in name for name in term.free)
