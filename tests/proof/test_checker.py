import csv
import itertools
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import flint
import mpmath
import pytest
import sympy
import z3
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym import check
from binseq_sym.proof.kernel.algebra import prover, queries
from binseq_sym.proof.language.budget import WORK, metered
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.tactics.relations import prove_relation

TABLE = [
    row
    for name in ("latex.tsv", "statements.tsv", "appendix.tsv", "misjudged.tsv", "inequalities.tsv", "calculus.tsv")
    for row in csv.DictReader(
        (Path(__file__).parents[1] / "fixtures" / name).read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
    )
]
ACCEPTED = {"proved", "certified", "supported"}
ALLOWED = {
    "supported": ACCEPTED,
    "not accepted": {"refuted", "undecided", "error"},
    "no verdict": {"undecided", "error"},
}


def grade(statement, hypotheses=""):
    try:
        return str(check(statement, [h for h in hypotheses.split("; ") if h]).grade)
    except ValueError:
        return "error"


@pytest.mark.parametrize("row", TABLE, ids=lambda row: row["statement"])
def test_the_table_of_statements(row):
    assert grade(row["statement"], row["given"]) in ALLOWED.get(row["expected"], {row["expected"]})


@pytest.mark.parametrize(
    ("true", "false", "hypotheses"),
    [
        ("sqrt(x^2*y) = -x*sqrt(y)", "sqrt(x^2*y) = x*sqrt(y)", "x < 0; y > 0"),
        ("log(x*y) = log(-x) + log(-y)", "log(x*y) = log(-x) - log(-y)", "x < 0; y < 0"),
        ("(x^(1/4))^2 = sqrt(x)", "(x^(1/4))^3 = sqrt(x)", "x >= 0"),
        ("x^(y + 2) = x^2*x^y", "x^(y + 2) = 2*x^y", "x > 0"),
        ("(-2)^(n + 1) = -2*(-2)^n", "(-2)^(n + 1) = 2*(-2)^n", "integer(n)"),
        ("exp(abs(x)) + exp(-abs(x)) = 2*cosh(x)", "exp(abs(x)) - exp(-abs(x)) = 2*sinh(x)", ""),
        ("sin(x)^2 + cos(x)^2 = 1", "sin(x)^2 - cos(x)^2 = 1", ""),
        ("asin(sin(x)) = x", "asin(sin(x + 2)) = x + 2", "-1 < x < 1"),
        ("Gamma(x + 2) = x*(x + 1)*Gamma(x)", "Gamma(x + 2) = x^2*Gamma(x)", "x > 0"),
        ("Gamma(5/2) = 3*sqrt(pi)/4", "Gamma(5/2) = sqrt(pi)", ""),
        ("Phi(x) < Phi(y)", "Phi(-x) < Phi(-y)", "x < y"),
        ("n^2 >= n", "n^2 > n", "integer(n)"),
        ("p*q <= 1/4", "p*q < 1/4", "p + q = 1"),
        ("if(x < 0, -x, x) = abs(x)", "if(x < 1, -x, x) = abs(x)", ""),
        ("x^2 >= 0 and exp(x) > 0", "x^2 >= 0 and exp(x) > 1", ""),
        ("0 < x < x + 1 < 2*x + 1", "0 < x < x + 1 < 2*x", "x > 0"),
        ("pi > 3.14159", "pi > 3.1416", ""),
        ("integral(exp(-x^2), x, 0, t) = sqrt(pi)*erf(t)/2", "integral(exp(-x^2), x, 0, t) = erf(t)", "t > 0"),
        ("integral(exp(-c*x), x, 0, oo) = 1/c", "integral(exp(-c*x), x, 0, oo) = c", "c > 0"),
        ("integral(exp(sin(x)), x, 0, 1) < 1.632", "integral(exp(sin(x)), x, 0, 1) < 1.631", ""),
        ("sum(2^i, i, 0, n) = 2^(n + 1) - 1", "sum(2^i, i, 0, n) = 2^(n + 1)", "integer(n); n >= 0"),
        ("limit(log(x)/x, x, oo) = 0", "limit(log(x)/x, x, oo) = 1", ""),
        ("limit((1 + c/n)^n, n, oo) = exp(c)", "limit((1 + c/n)^n, n, oo) = 1", "c > 0"),
        ("limit(abs(x)/x, x, 0, left) = -1", "limit(abs(x)/x, x, 0, right) = -1", ""),
    ],
)
def test_each_method_proves_a_truth_and_refutes_its_false_twin(true, false, hypotheses):
    assert (grade(true, hypotheses), grade(false, hypotheses)) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("statement", "hypotheses"),
    [
        ("x/x = 1", ""),
        ("0*log(x) = 0", ""),
        ("sqrt(x)^2 = x", ""),
        ("(x^2 - 2)/(x^2 - 2) = 1", ""),
        ("1/(exp(x) - 3) = 1/(exp(x) - 3)", ""),
        ("tan(x) = sin(x)/cos(x)", ""),
        ("sqrt(-1) >= 0", ""),
        ("x^y = x^y", ""),
        ("diff(log(x), x) = 1/x", "x < 0"),
        ("diff(abs(x), x)^2 = 1", ""),
        ("diff(if(x < 0, 0, 1), x) = 0", ""),
        ("integral(1/x, x, -1, 2) = log(2)", ""),
        ("integral(1/x, x, 1, oo) > 0", ""),
        ("limit(sin(x), x, oo) <= 1", ""),
        ("limit(1/x, x, 0) > 0", ""),
        ("oo = oo", ""),
        ("exp(x) != 3", ""),
        ("x^2 != 2", ""),
        ("exp(x) + exp(-10^6) = exp(x)", ""),
        ("1 = 2", "sin(x) > x; x > 3"),
        ("1 = 2", "exp(x) < x^2; x > 0"),
    ],
)
def test_what_is_somewhere_undefined_or_false_or_vacuous_is_not_accepted(statement, hypotheses):
    assert grade(statement, hypotheses) not in ACCEPTED


def test_a_wrong_proof_is_caught_by_the_numerics(monkeypatch):
    monkeypatch.setattr(prover.Prover, "attempt", lambda *_: True)
    assert grade("exp(x) >= 1 + 2*x") == "refuted"


def test_a_truth_without_proof_is_only_supported_and_passes_only_on_request():
    line = "Gamma(2*x) = 2^(2*x - 1)*Gamma(x)*Gamma(x + 1/2)/sqrt(pi)"
    result = check(line, given=["x > 0"])
    assert result.grade == "supported"
    assert not result and check(line, given=["x > 0"], numerical=True) and not check("x/x = 1", numerical=True)
    assert "no proof" in str(result)


@pytest.mark.parametrize(
    ("statement", "proved"), [("n^2 != 49", False), ("n^2 != 9", False), ("n^2 != 25", True), ("1/(n - 4) < 9", False)]
)
def test_enumeration_takes_each_integer_in_the_domain_and_no_other(statement, proved):
    facts = parse_statement("integer(n) and 2 < n <= 7 and n != 5")
    with metered():
        assert bool(prove_relation(*parse_statement(statement), facts)) == proved


def test_an_equation_among_the_hypotheses_keeps_both_its_roots_and_may_have_none():
    assert check("x > 0", given=["x^2 = 2"]).witness == {"x": "-sqrt(2)"}
    assert [grade("x < 2", "x^2 - x = 1"), grade("x > 0", "x^2 - x = 1")] == ["proved", "refuted"]
    assert grade("x = 1", "x^2 = -1") == "error"


def test_instances_are_certified_and_must_meet_the_hypotheses():
    assert check("x^2 >= x", at=[{"x": 0}, {"x": 2}]).grade == "certified"
    assert check("x^2 >= x", at=[{"x": 2}, {"x": "1/2"}]).witness == {"x": "1/2"}
    with pytest.raises(ValueError, match="x > 1 is not met"):
        check("x^2 >= x", given=["x > 1"], at=[{"x": "1/2"}])
    with pytest.raises(ValueError, match="not a variable"):
        check("x^2 >= 0", at=[{"y": 1}])


def test_a_witness_meets_the_hypotheses_and_breaks_the_statement():
    witness = check("x*y < 5.999", given=["0 < x < 2", "0 < y < 3"]).witness
    x, y = Fraction(witness["x"]), Fraction(witness["y"])
    assert 0 < x < 2 and 0 < y < 3 and x * y >= Fraction("5.999")


def test_a_refutation_shows_its_witness_and_both_sides():
    assert str(check("(x^2 - 2)^2 > 0", given=["x > 0"])).endswith(
        "False at x = sqrt(2), where the sides are about 0 and 0."
    )
    assert str(check("limit(exp(x), x, oo) = 3")).endswith("the sides are oo and 3.")
    assert check("x^2 >= x", given=["x > 0"]).witness == {"x": "0.5"}
    assert "f(u) = " in str(check("f(x) > 0", given=["increasing(f)"]))


def test_a_function_is_not_taken_to_be_continuous():
    assert grade("limit(f(x), x, 0) = f(0)", "increasing(f)") == "undecided"


def test_a_sympy_float_keeps_all_its_digits():
    x = sympy.Symbol("x")
    assert check(sympy.Eq(sympy.Float(1 + 2**-50) * x, x, evaluate=False)).grade == "refuted"


def test_only_an_accepted_result_is_true():
    assert check("1 < 2") and not check("2 < 1") and not check("x/x = 1")


def test_sympy_relations_bring_their_assumptions():
    x = sympy.Symbol("x", positive=True)
    result = check(sympy.Le(sympy.log(x), x - 1))
    assert result.grade == "proved"
    assert "for x > 0" in str(result)
    assert check(sympy.Le(sympy.log(sympy.Symbol("x")), sympy.Symbol("x") - 1)).grade == "undecided"


@pytest.mark.parametrize("statement", [True, sympy.true, sympy.Eq(1, 1), 3, sympy.Symbol("x")])
def test_what_is_not_a_relation_is_refused(statement):
    with pytest.raises(ValueError):
        check(statement)


def test_definitions_are_expanded_without_capture():
    assert check("F(t) = t/2", let={"F(u)": "integral(u*t, t, 0, 1)"}).grade == "proved"
    assert check("diff(y, x) = 2*x and F''(3) = 18", let={"y": "x^2", "F(x)": "x^3"}).grade == "proved"
    assert check("F(1/x) = 1", let={"F(u)": "1"}).grade == "undecided"
    assert check("F(log(x)) >= 0", let={"F(u)": "if(x > 0, u^2, 0)"}).grade == "undecided"
    with pytest.raises(ValueError, match="itself"):
        check("a = 1", let={"a": "b", "b": "a"})


def test_the_callers_precisions_neither_change_nor_matter():
    expected = str(check("exp(x) <= 1 + x + x^2"))
    with mpmath.workprec(9), flint.ctx.workprec(9):
        assert str(check("exp(x) <= 1 + x + x^2")) == expected
        assert (mpmath.mp.prec, flint.ctx.prec) == (9, 9)


# Formulas that are defined for all real x and y.
formulas = st.recursive(
    st.sampled_from(["x", "y", "2", "1/3"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner)
        | st.builds(str.format, st.sampled_from(["abs({})", "atan({})", "sqrt(1 + ({})^2)", "Phi({})"]), inner)
    ),
    max_leaves=4,
)
DISGUISES = ["log(exp({0}))", "(({0})^3 + {0})/(({0})^2 + 1)", "max({0}, 0) + min({0}, 0)", "2*({0}) - ({0})"]


@given(formulas, st.sampled_from(DISGUISES), st.sampled_from(["1", "10^-30", "x^2/10^9"]))
def test_a_disguised_identity_is_proved_and_a_nudged_one_refuted(formula, disguise, nudge):
    assert grade(f"{disguise.format(formula)} = {formula}") == "proved"
    assert grade(f"{disguise.format(formula)} + {nudge} <= {formula}") == "refuted"


def test_a_query_that_times_out_pays_for_all_its_time(monkeypatch):
    clock, wall, paid = itertools.count(step=7), itertools.count(step=7), []
    monkeypatch.setattr(queries, "time", SimpleNamespace(thread_time=lambda: next(clock), monotonic=lambda: next(wall)))
    monkeypatch.setattr(queries, "spend", paid.append)
    monkeypatch.setattr(queries, "_glance", queries._glance.__wrapped__)
    monkeypatch.setattr(z3.Solver, "check", lambda _: z3.unknown)
    assert not prover.Prover([]).proves(*parse_statement("x^2 + y^2 >= x*y"))
    assert sum(paid) == 150 + 0.7 * WORK


def test_a_busy_machine_loses_no_proof(monkeypatch):
    """Each query's first try meets z3's wall clock at once, having had no processor."""
    solver, waits, first, wall = z3.Solver, [], queries.BACKSTOP_MS // 8, [0]
    set_options, ask = solver.set, solver.check

    def starved(self):
        wall[0] += (waits[-1] == first) * first / 1000
        return z3.unknown if waits[-1] == first else ask(self)

    monkeypatch.setattr(queries, "_glance", queries._glance.__wrapped__)
    monkeypatch.setattr(queries, "time", SimpleNamespace(thread_time=lambda: 0, monotonic=lambda: wall[0]))
    monkeypatch.setattr(solver, "set", lambda self, **o: (waits.append(o["timeout"]), set_options(self, **o)))
    monkeypatch.setattr(solver, "check", starved)
    assert check("x^2 + y^2 + z^2 >= x*y + y*z + z*x").grade == "proved"
    assert 2 * first in waits
