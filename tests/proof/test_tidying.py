"""A derived formula is shown in the paper's names, and only in a form that is proved to be the same."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym import Claim, Derivation, evaluate, latex
from binseq_sym.proof import tidying
from binseq_sym.proof.claims import registry
from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.proof.language.printer import text

LOADING = parse_term("c"), parse_term("sqrt(a)/sqrt(1 - a)")
a, x = sympy.symbols("a x")


@pytest.fixture(autouse=True)
def no_earlier_claims(monkeypatch):
    monkeypatch.setattr(registry, "RECORDS", [])


def tidied(source, hypotheses=""):
    return text(tidying.tidied(parse_term(source), [LOADING], parse_statement(hypotheses) if hypotheses else []))


def shown(claim):
    return [definition.text for definition in claim.record.definitions]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("sqrt(2)*exp(-u^2/2)/(2*sqrt(pi))", "exp(-u^2/2)/sqrt(2*pi)"),
        ("log(-(u - 1))", "log(1 - u)"),
        ("erf(-2*(u - 1) - 1)", "erf(1 - 2*u)"),
        ("sqrt(3)*pi*u/6", "pi*u/(2*sqrt(3))"),
        ("x*a^(3/2)/(1 - a)^(3/2) + exp(a*x^2/(a - 1))*a^2/(1 - a)^2", "c^3*(x + c*exp(-x^2*c^2))"),
        ("x*sqrt(1 - a)/sqrt(a)", "x/c"),
        ("exp(x)*exp(2*x)", "exp(3*x)"),
    ],
)
def test_names_are_folded_and_factors_taken_out(source, expected):
    assert tidied(source, "0 < a < 1") == expected


@pytest.mark.parametrize(
    "source",
    [
        "sqrt(x^2*y^2)",  # x*y has another sign
        "x*sqrt(1 - a)/sqrt(a)",  # x/c is not defined at a = 1
        "x*y/x",  # y is defined at x = 0
        "sqrt(x)*sqrt(y)",  # sqrt(x*y) is defined where both are negative
        "log(x) - log(x) + y",
    ],
)
def test_a_form_with_another_value_or_domain_is_not_used(source):
    assert tidied(source) == source


def test_a_wrong_proposal_is_not_used(monkeypatch):
    monkeypatch.setattr(tidying, "rewritten", lambda *_: parse_term("3*w"))
    assert tidied("w + w + w + 1/1000000") == "w + w + w + 1/1000000"


FORMS = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "sqrt({})*({})", "exp({})*({})", "({})^2 - 2*({})"]
sources = st.recursive(
    st.sampled_from(["x", "a", "1 - a", "2", "sqrt(a)", "sqrt(2)", "x - 1"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=6,
)


def value(source, point):
    try:
        return float(evaluate(source, point, let={"c": text(LOADING[1])}))
    except (ValueError, ArithmeticError):
        return None


@settings(max_examples=40, deadline=None, derandomize=True)
@given(sources)
def test_the_value_is_unchanged(source):
    form = tidied(source, "0 < a < 1")
    for point in ({"a": "0.3", "x": "-1.7"}, {"a": "0.8", "x": "0.6"}):
        if (expected := value(f"({source}) + pi*a*x", point)) is not None:
            assert value(f"({form}) + pi*a*x", point) == pytest.approx(expected)


def test_a_claim_shows_the_third_derivative_in_the_papers_names():
    derived = Derivation()
    let = derived.names | {"F_3(z)": derived.derivative(3), "typed": "-(Abar - 1)"}
    claim = Claim("c", "C", ["0 < a < 1", "0 < Abar < 1", "n >= 1"], let=let, states="F_3(z) + typed <= T_n")
    loading, peak, term, third, typed = shown(claim)
    assert (loading, peak) == ("c_a = sqrt(a/(1 - a))", "z_star = -G_inv(1 - Abar)/c_a")
    assert term == "T_n = sqrt(2*pi*Abar*(1 - Abar)/n)*gamma(tau/sqrt(a) + z_star)/(c_a*p(G_inv(1 - Abar)))"
    assert third.startswith("F_3(z) = c_a^3*(Abar*(p''(-c_a*z)/(1 - G(-c_a*z)) + ")
    assert "1 - a" not in third
    assert typed == "typed = -(Abar - 1)"


@pytest.mark.parametrize(("states", "body"), [("y = y", "x/c"), ("forall a: y = y", "x*sqrt(1 - a)/sqrt(a)")])
def test_a_hypothesis_says_nothing_of_a_bound_variable(states, body):
    let = {"c": text(LOADING[1]), "y": x * sympy.sqrt(1 - a) / sympy.sqrt(a)}
    assert shown(Claim("c", "C", ["0 < a < 1"], let=let, states=states))[-1] == f"y = {body}"


def test_a_name_is_not_folded_over_a_parameter():
    let = {"c": text(LOADING[1]), "f(a)": x * sympy.sqrt(a) / sympy.sqrt(1 - a)}
    assert "c" not in shown(Claim("c", "C", ["0 < a < 1"], let=let, states="f(1/2) = x"))[-1]


def test_a_derived_formula_gives_its_latex():
    derived = Derivation()
    assert derived.latex(derived.peak) == "\\[ -\\frac{G^{-1}(1 - \\bar A)}{c_a} \\]\n"
    assert derived.latex(derived.derivative(3)).count("c_a^3") == 1
    assert r"\sqrt{2 \pi}" in latex(Derivation("normal").names["p(u)"])
    with_no_quantile = Derivation("t(5)")
    assert "c_a" in with_no_quantile.latex(derived.phase)
