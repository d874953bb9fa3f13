"""The kernel's rules for inequalities, on true and false input, with no search for counterexamples."""

from fractions import Fraction
from itertools import product

import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.linear import rounded, solvable
from binseq_sym.proof.kernel.algebra.polynomials import VARIABLES, polynomial
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis import covering
from binseq_sym.proof.kernel.analysis.finite_sums import last_terms, written_out
from binseq_sym.proof.kernel.analysis.mean_value import mean_value
from binseq_sym.proof.kernel.analysis.taylor_models import bound
from binseq_sym.proof.kernel.enclosure.balls import enclose
from binseq_sym.proof.kernel.theorem import RuleMisapplied
from binseq_sym.proof.language.budget import metered
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import defined
from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.proof.language.terms import INFINITY, ONE, ZERO, InsufficientPrecision, make, num, var
from binseq_sym.proof.tactics import monotone, polynomials, relations, splitting

T, U = var("t"), var("u")
RADIUS = Fraction(1, 64)


def relation(text):
    return parse_statement(text)[0]


def slope(f, op, *hypotheses):
    return Prover([relation(text) for text in hypotheses]).theorem(make(op, differentiate(f, "t"), ZERO))


def test_the_mean_value_rule_owes_the_order_of_the_ends_and_their_values():
    f = parse_term("log(t)")
    theorem = mean_value(f, T, ZERO, var("x"), slope(f, ">", "0 < t"))
    assert theorem.conclusion is relation("log(x) > log(0)")
    assert {relation("0 < x"), defined(parse_term("log(0)"))} <= set(theorem.hypotheses)


def test_a_weak_slope_gives_a_weak_conclusion():
    f = parse_term("t^3")
    assert mean_value(f, T, ZERO, ONE, slope(f, ">=")).conclusion is relation("1^3 >= 0^3")


def test_the_mean_value_rule_owes_a_positive_base_where_the_exponent_moves():
    f = parse_term("t^t")
    assumed = logic.assume(make(">", differentiate(f, "t"), ZERO))
    inside = logic.discharge(assumed, slope(f, ">", "1 < t"))
    assert relation("1 > 0") in mean_value(f, T, ONE, num(2), inside).hypotheses


@pytest.mark.parametrize(
    ("function", "differentiated", "hypothesis", "high"),
    [
        ("t^2", "t^2", "1/2 < t", ONE),  # the slope is known on part of the interval only
        ("-t", "t", "0 < t", ONE),  # it is another function's
        ("if(t > 0, t, 5)", "if(t > 0, t, 5)", "0 < t", ONE),  # a jump at the end
        ("t", "t", "0 < t", INFINITY),
        ("t", "t", "0 < t", T),
    ],
)
def test_the_mean_value_rule_refuses(function, differentiated, hypothesis, high):
    known = slope(parse_term(differentiated), ">", hypothesis)
    assert known
    with pytest.raises(RuleMisapplied):
        mean_value(parse_term(function), T, ZERO, high, known)


@pytest.mark.parametrize(
    ("goal", "low", "high", "holds"),
    [
        ("sin(t) < t", "1/1000", "3", True),
        ("sin(t) < t", "0", "3", False),
        ("(t - 1/3)^2 > 10^-30", "0", "1", False),
        ("(t - 1/3)^2 > -10^-30", "0", "1", True),
        ("1/(t - 1/3)^2 > 0", "0", "1", False),
        ("sin(t)/t > 0", "-1", "1", False),
        ("0*log(t) < 1", "-2", "-1", False),
        ("Gamma(t) < 100", "-0.6", "-0.4", False),
        ("t^(1/3) < 5", "-2", "-1", False),
        ("abs(t) > t", "-1", "1", False),
        ("if(t < 1/3, 1, -1) > 0", "0", "1", False),
        ("t < 3.1415926535897932384626433", "3", "pi", False),
    ],
)
def test_a_cover(goal, low, high, holds):
    box = {"t": (parse_term(low), parse_term(high))}
    if holds:
        assert set(covering.cover(relation(goal), box).hypotheses) == set(parse_statement(f"{low} <= t <= {high}"))
    else:
        with pytest.raises(RuleMisapplied):
            covering.cover(relation(goal), box)


def test_a_cover_owes_the_facts_that_excluded_cells():
    goal, fact, box = relation("t < 3/2"), relation("t^2 < 2"), {"t": (ZERO, num(2))}
    assert fact in covering.cover(goal, box, [fact]).hypotheses
    with pytest.raises(RuleMisapplied):
        covering.cover(relation("t < 7/5"), box, [fact])


FUNCTIONS = ["exp", "log", "sin", "atan", "abs", "sqrt", "Phi", "tanh", "Gamma", "asin"]
formulas = st.recursive(
    st.sampled_from(["t", "u", "2", "1/3"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}({})".format, st.sampled_from(FUNCTIONS), inner)
        | st.builds("({})^{}".format, inner, st.sampled_from(["2", "3", "(-2)", "(1/3)", "u"]))
    ),
    max_leaves=5,
)
eighths = st.integers(-16, 16).map(lambda k: k / 8)


@settings(max_examples=150)
@given(formulas, eighths, eighths, st.sampled_from([1, 2, 10]))
def test_a_taylor_model_holds_the_values_in_its_box(formula, t, u, order):
    term = parse_term(formula)
    try:
        ball = bound(term, {"t": arb(t, 1 / 16), "u": arb(u, 1 / 16)}, order)
    except InsufficientPrecision:
        return
    for dt, du in product((-1 / 16, 1 / 64, 1 / 16), repeat=2):
        assert ball.overlaps(arb(enclose(term, {"t": arb(t + dt), "u": arb(u + du)}, 256)))


def test_a_sign_by_taylor_owes_each_derivative_that_it_skips():
    theorem = covering.sign_by_taylor(parse_term("u^2 - u/10^9"), U, 2, RADIUS)
    assert theorem.conclusion.op == ">"
    assert [Prover([]).proves(owed) for owed in theorem.hypotheses if not owed.free] == [True, False]


@pytest.mark.parametrize(("f", "vanishing"), [("u - 100*u^2", 1), ("sqrt(u)", 1), ("abs(u)", 1), ("u*x", 1), ("u", 0)])
def test_a_sign_by_taylor_refuses(f, vanishing):
    with pytest.raises(RuleMisapplied):
        covering.sign_by_taylor(parse_term(f), U, vanishing, RADIUS)


@pytest.mark.parametrize(
    ("f", "op"),
    [
        ("1/u + log(u)", ">"),
        ("exp(-1/u) - u^3", "<"),
        ("erf(1/u) - 1/2", ">"),
        ("atan(1/u) - 1.56", None),
        ("1/u - 100", None),
        ("sin(1/u)", None),
        ("1 + sin(1/u)", None),
    ],
)
def test_a_sign_by_growth(f, op):
    f = parse_term(f)
    if op:
        theorem = covering.sign_by_growth(f, U, RADIUS)
        assert theorem.conclusion is make(op, f, ZERO) and defined(f) in theorem.hypotheses
    else:
        with pytest.raises(RuleMisapplied):
            covering.sign_by_growth(f, U, RADIUS)


@pytest.mark.parametrize("goal", ["pi < 3.14", "exp(log(2)) > 2", "1/0 = 1/0", "t = t", "integer(1/2)"])
def test_evaluation_refuses(goal):
    with pytest.raises(RuleMisapplied):
        covering.evaluate(relation(goal))


def test_cases_on_an_integer_must_match_their_values_and_owe_the_range():
    goal, cases = relation("t < 3"), [covering.evaluate(relation(f"{k} < 3")) for k in (1, 2)]
    owed = covering.each_integer(goal, T, 1, cases, []).hypotheses
    assert set(owed) == set(parse_statement("integer(t) and 1 <= t <= 2"))
    with pytest.raises(RuleMisapplied):
        covering.each_integer(goal, T, 2, cases, [])


def test_the_rules_of_sums_owe_what_they_write():
    theorem = written_out(parse_term("sum(1/k, k, 0, 1)"))
    assert not Prover([]).proves(theorem.hypotheses[0])
    assert relation("n + 2 = n + 1") in last_terms(parse_term("sum(k, k, 1, n + 2)"), var("n"), 1).hypotheses
    for total in ("sum(k, k, 3, 1)", "sum(k, k, 1/2, 3/2)", "sum(k, k, 1, n)"):
        with pytest.raises(RuleMisapplied):
            written_out(parse_term(total))


small = st.integers(-3, 3)


@given(st.lists(st.tuples(small, small, small, st.booleans()), max_size=5), small, small)
def test_linear_rows_that_a_point_meets_are_solvable_and_round_soundly(entries, at_x, at_y):
    x, y, point = *VARIABLES[:2], [at_x, at_y, *[0] * len(VARIABLES[2:])]
    rows = [((a * x + b * y) / 2 + c, strict) for a, b, c, strict in entries]
    met = [(polynomial(p), strict) for p, strict in rows if p(*point) > 0 or (not strict and p(*point) == 0)]
    assert solvable(met) and solvable(map(rounded, met))
    assert all(value.poly(*point) >= 0 for value, _ in map(rounded, met))
    assert solvable([*met, (polynomial(x - at_x), False), (polynomial(at_x - x), True)]) is False


@pytest.mark.parametrize(
    ("false", "hypotheses"),
    [
        ("x^2 + y^2 > 0", "x >= 0"),
        ("x*y + 1 > 0", "x > 0"),
        ("1/x + y > 0", "x != 0 and y > 0"),
        ("x >= 1", "x > 0"),
        ("2*n >= 3", "integer(n) and n > 0"),
        ("sin(pi*k) = 0", "k > 0"),
        ("cos(pi*k) = 1", "integer(k)"),
        ("sin(-atan(x)) = x/sqrt(1 + x^2)", "x > 0"),
        ("sin(pi/5) = sin(2*pi/5)", "x > 0"),
        ("Gamma(x)*Gamma(2 - x)*sin(pi*x) = pi", "0 < x < 1"),
        ("0^x = 0", "x >= 0"),
        ("atan(2) + atan(3) = atan(-1)", "x > 0"),
        ("exp(x) > 1 + x", "-1 < x < 1"),
        ("sin(x) <= x - x^3/6.001", "0 < x < 1"),
        ("x*log(x) >= x - 1", "x >= 0"),
        ("sin(x) + cos(x) < 1.414", "x > 0"),
        ("2^n > n^2", "integer(n) and n >= 1"),
        ("sum(k, k, 1, n) = n*(n + 1)/2 + 1", "integer(n) and n >= 1"),
        ("a^3 + b^3 + c^3 > 3*a*b*c", "a > 0 and b > 0 and c > 0"),
        ("S > x", "S^2 = 1 + x^2"),
    ],
)
def test_no_tactic_proves_a_falsehood_even_unguided(monkeypatch, false, hypotheses):
    for module in (relations, monotone, polynomials, splitting):
        monkeypatch.setattr(module, "is_plausible", lambda *_: True)
    monkeypatch.setattr(relations, "is_refuted", lambda *_: False)
    monkeypatch.setattr(relations, "TACTICS_SHARE", 0.06)
    with metered():
        assert relations.prove_relation(relation(false), parse_statement(hypotheses)) is None


def test_a_theorem_rests_only_on_the_hypotheses_even_with_unknown_terms():
    mean = make("app", var("f"), var("x#1"))
    goal, facts = make("<=", parse_term("log(u)").with_args([mean]), mean), [make(">", mean, ZERO), relation("y > 0")]
    cubic = make("<", parse_term("sin(u)").with_args([mean]), mean)
    with metered():
        for wanted in (goal, cubic):
            theorem = relations.prove_relation(wanted, facts)
            assert theorem.conclusion is wanted and set(theorem.hypotheses) <= set(facts)
        assert relations.prove_relation(cubic, facts[1:]) is None
