"""The kernel's rules for sums, integrals and limits, with no search: each refuses false input."""

import mpmath
import pytest
import sympy
from flint import arb

from binseq_sym import check
from binseq_sym.numeric.rays import Unbounded
from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis import comparison, existence, integrals, limits, ranges, series
from binseq_sym.proof.kernel.enclosure.balls import enclose, truth
from binseq_sym.proof.kernel.enclosure.ray_bounds import Tail
from binseq_sym.proof.language.formulas import bind
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.language.parser import parse_term as term
from binseq_sym.proof.language.sympy_terms import to_sympy
from binseq_sym.proof.language.terms import ONE, InsufficientPrecision, OutOfReach, make, var

x, y, k = var("x"), var("y"), var("k")


def given(text=""):
    return parse_statement(text) if text else []


def known(text, owing=""):
    """A premise, which the rule takes as it stands."""
    theorem = logic.assume(given(text)[0])
    return logic.separate(logic.conjoin(theorem, *map(logic.assume, given(owing))))[0]


def by_primitive(integral, primitive, hypotheses=""):
    return integrals.fundamental(term(integral), x, term(primitive), given(hypotheses))


def telescoped(total, primitive, hypotheses=""):
    return series.telescope(term(total), k, term(primitive), given(hypotheses))


def linear(whole, part, owing=""):
    parts = [(ONE, known(part))]
    identity = ranges.proved(ranges.combination(term(whole), parts, x), given(owing))
    return ranges.linear(term(whole), parts, x, identity, [])


def changed(outer, inner, path):
    return integrals.change_variable(term(outer), term(inner), x, term(path), known(f"{outer} = 1"), [])


def compared(total, hypotheses):
    equation = logic.assume(make("=", comparison.comparable(term(total), 0, True), y))
    return comparison.integral_test(term(total), 0, True, equation, given(hypotheses))


def derivative(body, point):
    return bind("derivative", y, term(body), term(point), ONE)


def beside_a_root(point):
    """|y| = y where y < 9, if that is only defined where sqrt(y) is."""
    equation = ranges.proved(given("abs(y) = y")[0], [make("<", make("guard", y, term("sqrt(y)")), term("9"))])
    return existence.by_closed_form(derivative("abs(y)", point), y, equation, [])


def from_closed_form(condition, point):
    equation = ranges.proved(given("abs(y) = y")[0], given(condition))
    return existence.by_closed_form(derivative("abs(y)", point), y, equation, [])


def leibniz(body, point):
    slope = derivative(body, point)
    return existence.leibniz(slope, logic.assume(make("defined", logic.body_at(slope, term(point)))), [])


def limit_of_equal(condition):
    equation = ranges.proved(given("abs(x)/x = 1")[0], given(condition))
    return limits.limit_of_equal(term("limit(abs(t)/t, t, 0, right)"), x, equation, [])


# A rule, input that it accepts, and input for which its result would be false.
RULES = [
    (by_primitive, ["integral(1/t^2, t, 1, 2)", "-1/x"], ["integral(1/t^2, t, -1, 2)", "-1/x"]),
    (by_primitive, ["integral(t, t, 0, 1)", "x^2/2"], ["integral(t, t, 0, 1)", "x^2"]),
    (by_primitive, ["integral(1/t^2, t, 1, oo)", "-1/x"], ["integral(1/t, t, 1, oo)", "log(x)"]),
    (by_primitive, ["integral(cos(t), t, 0, 1)", "sin(x)"], ["integral(cos(t), t, 0, oo)", "sin(x)"]),
    (by_primitive, ["integral(0, t, 1, 2)", "if(x < 0, 0, 1)"], ["integral(0, t, -1, 2)", "if(x < 0, 0, 1)"]),
    (by_primitive, ["integral(1, t, 0, b)", "abs(x)", "b > 0"], ["integral(1, t, 0, b)", "abs(x)"]),
    (by_primitive, ["integral(t, t, 0, 1)", "x^2/2", "y = 0"], ["integral(t, t, 0, 1)", "x/2", "x = 1/2"]),
    (telescoped, ["sum(1, i, 1, n)", "k", "integer(n) and n >= 0"], ["sum(1, i, 1, n)", "k", "n >= 0"]),
    (telescoped, ["sum(1, i, 1, 0)", "k"], ["sum(1, i, 1, -1)", "k"]),
    (telescoped, ["sum(2^-i, i, 0, oo)", "-2*2^-k"], ["sum(2^-i, i, 0, oo)", "-2^-k"]),
    (telescoped, ["sum((-1/2)^i, i, 0, oo)", "-2/3*(-1/2)^k"], ["sum((-1)^i, i, 0, oo)", "-(-1)^k/2"]),
    (
        linear,
        ["integral(t, t, 0, 1)", "integral(t, t, 0, 1) = 1"],
        ["integral(t, t, 0, 1)", "integral(t, t, 0, 2) = 2"],
    ),
    (
        linear,
        ["integral(abs(t), t, 0, 1)", "integral(t, t, 0, 1) = 1", "0 < x"],
        ["integral(abs(t), t, 0, -1)", "integral(t, t, 0, -1) = 1", "0 < x"],
    ),
    (
        linear,
        ["sum(abs(i), i, 0, 1)", "sum(i, i, 0, 1) = 1", "0 <= x"],
        ["sum(abs(i), i, -1, 1)", "sum(i, i, -1, 1) = 0", "0 <= x"],
    ),
    (
        changed,
        ["integral(1, u, 0, 1)", "integral(2*t, t, 0, 1)", "x^2"],
        ["integral(1, u, 0, 1)", "integral(t, t, 0, 1)", "x^2"],
    ),
    (
        changed,
        ["integral(1, u, 0, 1)", "integral(1/t^2, t, 1, oo)", "1/x"],
        ["integral(1, u, 0, 1)", "integral(1/t^2, t, 2, oo)", "1/x"],
    ),
    (
        lambda second: integrals.join(
            term("integral(t, t, 0, 2)"), known("integral(t, t, 0, 1) = a"), known(second), []
        ),
        ["integral(t, t, 1, 2) = b"],
        ["integral(t, t, 0, 2) = b"],
    ),
    (
        lambda other: integrals.reverse(term("integral(t, t, 1, 0)"), known(other), []),
        ["integral(t, t, 0, 1) = a"],
        ["integral(t, t, 1, 0) = a"],
    ),
    (lambda text: ranges.empty(term(text), []), ["sum(i, i, 1, 0)"], ["sum(i, i, 1, 1)"]),
    (lambda value: ranges.restate(known("a = 2*b"), term(value), []), ["b + b"], ["b"]),
    (
        lambda other: series.shift(term("sum(i + 1, i, 0, 3)"), ONE, known(other), []),
        ["sum(i, i, 1, 4) = 10"],
        ["sum(i, i, 1, 3) = 6"],
    ),
    (lambda first: series.move_ends(known("sum(1/i, i, 2, 3) = a"), first, 0, []), [-1], [-2]),
    (lambda z: series.tabulated("geometric", {"z": term(z)}, []), ["1/2"], ["2"]),
    (lambda s: integrals.tabulated("gamma", {"s": term(s), "b": ONE, "p": ONE}, []), ["1/2"], ["-1/2"]),
    (compared, ["sum(i^2, i, 1, 5)", ""], ["sum(i^2, i, -5, 5)", ""]),
    (compared, ["sum(1/i, i, 2, 5)", ""], ["sum(1/i, i, 1, 5)", ""]),
    (
        lambda body: comparison.partial_sum(term(f"sum({body}, i, 0, 3)"), known(f"sum({body}, i, 0, oo) = a"), []),
        ["2^-i"],
        ["-2^-i"],
    ),
    (lambda u: comparison.stirling("upper", term(u), []), ["1"], ["-1"]),
    (lambda text: existence.converges(term(text), []), ["integral(1/sqrt(t), t, 0, 1)"], ["integral(1/t, t, 0, 1)"]),
    (lambda text: existence.converges(term(text), []), ["sum(1/i^2, i, 2, oo)"], ["sum(1/(i*log(i)), i, 2, oo)"]),
    (lambda text: existence.converges(term(text), []), ["integral(t, t, 1, b)"], ["integral(1/t, t, 1, b)"]),
    (from_closed_form, ["y > 0", "1"], ["y >= 0", "0"]),
    (from_closed_form, ["y > 0", "1"], ["y > 0", "-1"]),
    (beside_a_root, ["1"], ["0"]),
    (leibniz, ["integral(abs(t), t, -1, y)", "0"], ["integral(if(t < 0, 0, 1), t, -1, y)", "0"]),
    (leibniz, ["integral(sin(y*t)/t, t, 1, 2)", "1"], ["integral(sin(y*t)/t, t, 1, oo)", "1"]),
    (limit_of_equal, ["x > 0"], ["x > 1"]),
    (lambda body: limits.bounded(term(body), x), ["1/(2 + sin(x))"], ["1/(1 + sin(x))"]),
]


@pytest.mark.parametrize(("rule", "sound", "unsound"), RULES)
def test_a_rule_refuses_false_input(rule, sound, unsound):
    assert rule(*sound).conclusion
    with pytest.raises(OutOfReach):
        rule(*unsound)


@pytest.mark.parametrize(
    "text",
    [
        "limit(sin(t), t, oo)",
        "limit(t*sin(t), t, oo)",
        "limit(1/(1 + t*sin(t)^2), t, oo)",
        "limit(abs(t)/t, t, 0)",
        "limit(exp(a*t), t, oo)",
        "limit(t/(t + a), t, 0)",
        "limit(sqrt(t), t, 0)",
        "limit(asin(1 + 1/t), t, oo)",
        "limit((-1/2)^t, t, oo)",
        "limit(exp(-t*(1 + sin(t))), t, oo)",
        "limit(1, t, 1/0)",
        "limit(if(a > 0, 1/2, 2)^t, t, oo)",
    ],
)
def test_a_limit_that_may_not_exist_is_refused(text):
    with pytest.raises(OutOfReach):
        limits.limit(term(text), [])


@pytest.mark.parametrize(
    ("body", "hypotheses", "value"),
    [
        ("t^a/(t^a + t^b)", "a = b", "1/2"),
        ("log(exp(a*t) + 2*exp(b*t)) - a*t", "a = b", "log(3)"),
        ("t^(sqrt(2) - 1)/(t^(1/(sqrt(2) + 1)) - 2*t^(sqrt(2) - 1))", "", "-1"),
    ],
)
def test_equal_powers_that_are_spelled_apart_both_lead(body, hypotheses, value):
    found = limits.limit(term(f"limit({body}, t, oo)"), given(hypotheses)).conclusion.args[1]
    assert Prover(given(hypotheses)).proves(make("=", found, term(value)))


def test_a_rule_owes_the_hypotheses_that_only_its_side_conditions_used():
    hypotheses = "b > c and c > 0 and p > 0 and q > 0 and r > 0"
    for theorem in (
        by_primitive("integral(b*exp(-b*t), t, 0, oo)", "-exp(-b*x)", hypotheses),
        telescoped("sum(1, i, 1, n)", "k", f"integer(n) and n > b and {hypotheses}"),
    ):
        assert set(given("b > c and c > 0")) <= set(theorem.hypotheses)


def test_an_ignored_argument_must_be_defined_near_the_point_of_a_derivative():
    assert check("diff(f(sqrt(x)), x) = 0", ["x > 0"], let={"f(t)": "1"})
    assert not check("diff(f(sqrt(x)), x) = 0", ["x >= 0"], let={"f(t)": "1"})


def test_gamma_has_no_bound_on_a_tail_outside_its_domain():
    tail = Tail("x", None, 1, arb(100), lambda part, _: enclose(part, {}, 64))
    assert tail.growth(term("Gamma(1/2 + 1/x)")).low > 0
    with pytest.raises(Unbounded):
        tail.growth(term("Gamma(-1/2 + 1/x)"))


@pytest.mark.parametrize("op", ["integer", "defined"])
def test_balls_leave_a_condition_that_is_no_relation(op):
    with pytest.raises(InsufficientPrecision):
        enclose(make("if", make(op, term("1/0")), ONE, ONE), {}, 64)


def test_the_direction_of_a_comparison():
    assert compared("sum(1/i, i, 2, 5)", "").conclusion.op == "<="
    assert compared("sum(i, i, 2, 5)", "").conclusion.op == ">="


def parameters(formula):
    values = {"s": "3/2", "b": "4/5", "p": "5/4", "r": "7/2", "a": "2/3", "n": "5", "z": "-2/5", "y": "3/7"}
    return {name: term(values[name]) for name in term(formula).free - {"k"}}


@pytest.mark.parametrize("name", integrals.TABLE)
def test_a_standard_integral_agrees_with_quadrature(name):
    integral, value = integrals.tabulated(name, parameters(integrals.TABLE[name][0]), []).conclusion.args
    body = sympy.lambdify(to_sympy(var(integral.value)), to_sympy(integral.args[0]), "mpmath", dummify=True)
    ends = sorted({0.0, *(float(to_sympy(end)) for end in integral.args[1:])})
    assert float(mpmath.quad(body, ends)) == pytest.approx(float(to_sympy(value)), rel=1e-8)


@pytest.mark.parametrize("name", series.TABLE)
def test_a_standard_sum_agrees_with_its_enclosure(name):
    values = parameters(series.TABLE[name][0])
    for order in (0, 1, 3) if "z" in values else (0,):
        total, value = (
            arb(enclose(side, {}, 64)) for side in series.tabulated(name, values, [], order).conclusion.args
        )
        assert total.overlaps(value)
        assert total.rad() < 1e-7


@pytest.mark.parametrize("text", ["1/i", "(-1)^i", "2^i/i^9", "factorial(i)/10^i", "1/(i - 3000)^2", "1/2^i + 1/i"])
def test_a_series_without_a_value_is_not_enclosed(text):
    with pytest.raises(InsufficientPrecision):
        enclose(term(f"sum({text}, i, 1, oo)"), {}, 64)


@pytest.mark.parametrize("name", comparison.STIRLING)
def test_stirlings_bounds_hold(name):
    for u in ("1", "3/2", "10", "10^6", *["1/100"] * (name != "sharp lower")):
        assert truth(comparison.stirling(name, term(u), []).conclusion, {})
