import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym import Claim, check, evaluate
from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.proof.language.printer import formula, tex, text


@pytest.mark.parametrize(
    ("source", "value"),
    [("-2^2", -4), ("2^3^2", 512), ("2**-1", 0.5), ("8/4/2", 1), ("8/4*2", 4), ("1 - 2 - 3", -4), ("1e-1*5", 0.5)],
)
def test_operators_bind_as_in_python(source, value):
    assert evaluate(source) == value


@pytest.mark.parametrize(
    ("statement", "hypotheses", "grade"),
    [
        ("ln(x) \u2264 x \u2212 1", ["x \u2265 1"], "proved"),
        ("ln(x) \u2265 x \u2212 1", ["x > 0"], "refuted"),
        ("((x + 1)^2 > 1)", ["(x > 0)"], "proved"),
        ("if(x > 0 and x < 1, x, 0) < 1", [], "proved"),
        ("if((x > 0) or (x < 1), x, 0) < 1", [], "refuted"),
    ],
)
def test_a_statement_is_read_as_people_type_it(statement, hypotheses, grade):
    assert check(statement, hypotheses).grade == grade


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("ln(exp(x)) \u2212 2", [-3, -1, 1]),
        ("if(x \u2265 1 and x \u2264 2, 1, 0)", [0, 1, 0]),
        ("if((x < 0) or (x > 2), 1, 0)", [1, 0, 1]),
    ],
)
def test_a_formula_is_read_as_people_type_it(source, values):
    assert [float(evaluate(source, {"x": x})) for x in ("\u22121", 1, 3)] == pytest.approx(values)


def test_a_name_is_not_suggested_for_itself():
    with pytest.raises(ValueError, match=r"floor\(\.\.\.\) is part of the language"):
        evaluate("floor(3/2)")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("sqrt(x = 2", r"expected '\)' but found '=', at character 8"),
        ("2 x = 1", r"a product needs \*"),
        ("|x| >= x", r"write abs\(x\)"),
        ("n! >= 1", r"write factorial\(n\)"),
        (r"\frac{1}{2} < 1", "LaTeX goes between dollars"),
        ("x > 0, y > 0", "join statements by `and`"),
        ("E(X) = 0", "square brackets"),
        ("x + 1", "expected one of"),
        ("", "found the end"),
        ("sqr(x) = 1", "did you mean sqrt"),
        ("inv(x) = 1", "inv is not a known function: define it"),
        ("exp(x, y) = 1", "one argument"),
        ("diff(x, 2) = 1", "write diff"),
        ("diff(x, x, 99) = 0", "from 1 to 12"),
        ("__import__('os') = 0", "at character 1"),
        ("1e999999999 > 0", "digits"),
        ("x+" * 5000 + "x = 0", "10,000 characters"),
        ("(" * 101 + "x" + ")" * 101 + " = x", "100 deep"),
    ],
)
def test_bad_text_is_an_error_that_names_its_cause(source, message):
    with pytest.raises(ValueError, match=message):
        check(source)


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("E[X", "E[X<here>"),
        ("P[X] = 1", "P[X<here>]"),
        ("Cov[X] = 0", "Cov[X<here>]"),
        ("E[X | ] = 1", "| <here>]"),
        ("forall t > 0 t = t", "0 <here>t = t"),
        ("forall 2*t: t = t", "<here>forall"),
        ("exists t: t", "t: t<here>"),
        ("x > 0 or", "or<here>"),
        ("x > 0 implies 2", "2<here>"),
        ("1 + (x > 0) = 2", "1 + <here>(x"),
        ("i in 1", "in <here>1"),
        ("x[1..] = 0", "1..<here>]"),
        ("x[n] -> 0 surely as n -> oo", "<here>surely"),
        ("1 = prod(i, i, 1)", "<here>prod"),
        ("1 = sum(1, w, words(n, 2))", "<here>sum"),
        ("X > 0 and X ~ Normal(0)", "Normal(0) is not a law"),
        ("1 + sup(x) = 1", "in sup(x): write"),
        ("1 + floor(x, y) = 1", "in floor(x, y): write"),
        ("1 + indicator(x) = 1", "in indicator(x): write"),
        ("x > 0 and x = O_p(1)", "in x = O_p(1): write"),
        ("x > 0 or iid(X, Y)", "in iid(X, Y): write"),
        ("x[2..n] = y[1..n]", "in x[2..n]: write"),
    ],
)
def test_bad_syntax_in_logic_and_probability_points_at_its_place(source, place):
    with pytest.raises(ValueError) as error:
        check(source, ["random(X, Y)"] * ("X" in source))
    assert place in str(error.value)


# What comes before, what is innermost, what comes after, and what ends the statement.
NESTINGS = [
    ("not ", "X > 0", "", ""),
    ("forall t: ", "t = t", "", ""),
    ("X > 0 implies ", "X > 0", "", ""),
    ("P[", "X > 0", "] >= 0", ""),
    ("0 <= P[", "X > 0", "] <= 1", ""),
    ("indicator(", "X > 0", ") >= 0", ""),
    ("Var[", "X", "]", " = 0"),
    ("E[X | ", "X", "]", " = 0"),
    ("x[", "1", "]", " = 0"),
    ("floor(", "X", ")", " = 0"),
    ("sup(t, t, t < ", "1", ")", " = 1"),
    ("f(A(", "1", ")[1..n])", " = 0"),
]


@pytest.mark.parametrize(("before", "middle", "after", "end"), NESTINGS)
def test_the_limits_hold_for_logic_and_probability(before, middle, after, end):
    """A cost that doubled with each level would never end, or would use up the budget."""

    def stated(depth):
        source = before * depth + middle + after * depth + end
        return Claim("deep", "Deep", ["random(X)", "function(f)"], let={"A(a)[i]": "a"}, states=source)

    assert stated(45).record.formal
    with pytest.raises(ValueError, match="100 deep"):
        stated(101)
    with pytest.raises(ValueError, match="10,000 characters"):
        stated(4000)


def test_a_restriction_is_shown_on_each_variable_that_it_restricts():
    assert text(*parse_statement("forall s, t in [0, 1]: s <= 1")) == "forall 0 <= s <= 1: forall 0 <= t <= 1: s <= 1"
    assert text(*parse_statement("forall s, t > 0: s > 0")) == "forall s, t > 0: s > 0"


def test_a_row_of_a_family_keeps_its_terms_inside_a_definition():
    let = {"first(w)": "w[1]", "S[j]": "x[j, 1..3]"}
    assert check("first(S[2]) = x[2, 1] = first(x[2, 1..3])", let=let).grade == "proved"
    assert not check("first(S[2]) = x[1, 1]", let=let)


def test_statements_at_the_limits_are_checked():
    assert check("(" * 100 + "x" + ")" * 100 + " = x").grade == "proved"
    assert check("abs(" * 100 + "x" + ")" * 100 + " >= 0").grade == "proved"
    assert check("x+" * 4000 + "x = 4001*x").grade == "proved"


@given(st.lists(st.sampled_from([*"xy12.+-*/^()<=,' \\$", "diff", "sum", "if", "and", "integer", "oo", "min"])))
def test_any_text_parses_or_is_a_value_error(pieces):
    try:
        links = parse_statement("".join(pieces))
    except ValueError as error:
        assert "at character" in str(error)
    else:
        assert formula(links).tex


sources = st.recursive(
    st.sampled_from(["x", "2", "0.7"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}{}{}".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds(str.format, st.sampled_from(["-{}", "({})^2", "({})^-3", "sin({})"]), inner)
    ),
    max_leaves=8,
)


def outcome(source):
    try:
        return float(evaluate(source, {"x": "1.37"}))
    except ValueError:
        return None


@given(sources)
def test_printed_text_means_what_was_typed(source):
    assert outcome(text(parse_term(source))) == pytest.approx(outcome(source), rel=1e-14)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a - (b - c)", "a - (b - c)"),
        ("a*-b", "a (-b)"),
        ("(-a)^2", "(-a)^{2}"),
        ("(a^b)^c", "(a^{b})^{c}"),
        ("a/b*c", r"\frac{a}{b} c"),
        ("2*3", r"2 \cdot 3"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("a_star^2", r"(a^{\ast})^{2}"),
        ("F_n''(ztilde)", r"F_{n}^{\prime\prime}(\tilde{z})"),
        ("tau1 + L_gamma + rate", r"\tau_{1} + L_{\gamma} + \mathrm{rate}"),
        ("(2*sum(i, i, 1, 3))*i", r"\left(2 \sum_{i = 1}^{3} i\right) i"),
        ("factorial(n + 1)*binomial(n, k)", r"(n + 1)! \binom{n}{k}"),
        ("sum(i, i, 1, n)*x", r"\left(\sum_{i = 1}^{n} i\right) x"),
    ],
)
def test_latex_keeps_the_meaning(source, expected):
    assert tex(parse_term(source)) == expected


def test_a_denied_property_is_typeset_as_a_sentence():
    assert tex(parse_statement("not integrable(X)")[0]) == r"X \text{ is not integrable}"
