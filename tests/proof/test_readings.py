"""What is graded is what a mathematician reads. Each refusal has a near twin that is allowed."""

import pytest
import sympy

from binseq_sym import Claim, Derivation, check, evaluate


def checked(statement, hypotheses="", **options):
    return check(statement, [h for h in hypotheses.split("; ") if h], **options)


@pytest.mark.parametrize(
    ("statement", "hypotheses", "cause"),
    [
        ("limit(n*p, n, oo) = oo", "p = 3/n; n > 3", "ties p to n"),
        ("limit(p, n, oo) = p", "p*m = 1; m = n + 1; n > 0", "ties p to n"),
        ("limit(k/n, n, oo) = 0", "k >= m; m >= n", "ties k to n"),
        ("h = o(1/t, t, 0)", "h*t^2 = 1", "ties h to t"),
        ("sum(w, j, 1, 4) = 4*w", "w = 2^j", "ties w to j"),
        ("integral(r, t, 0, 1) = r", "0 < r < t", "ties r to t"),
        ("sum(sum(i - j, i, 1, 3), j, 1, 3) = 0", "i < j", "ties . to ."),
        ("L = 0", "L = limit(p/n, n, oo); p = n", "ties p to n"),
        ("diff(x*y, x) = y", "x^2 + y^2 = 1", "ties y to x"),
        ("diff(y, x, 2) = 0", "y = exp(t); t = x^2", "ties y to x"),
        ("diff(y, x) = 0", "x^2 <= y <= x^2", "ties y to x"),
        ("diff(y, x) = 0", "(y - x)^2 <= 0", "ties y to x"),
        ("diff(y, x) = 0", "function(f); y = f(x)", "ties y to x"),
        ("y = 0", "diff(y, x) = y", "y does not depend on x"),
        ("integral(f(t), t, 0, 1) >= 0", "function(f); f(t) >= 0", "forall t"),
        ("f(b) >= f(a)", "function(f); a < b; diff(f(x), x) > 0", "forall x"),
        ("f(2) > f(1)", "function(f); f'(x) > 0; x > 0", "forall x"),
        ("f(3) <= g(3)", "function(f); function(g); f(u) <= g(u)", "forall u"),
        ("f(0) = 0", "function(f); f(x + y) = f(x) + f(y)", "forall x"),
        ("sum(f(k), k, 1, 2) < f(k)", "function(f); f(k) < 0", "forall k"),
        ("a_1 + a_2 > 0", "a_i > 0", "forall i"),
        ("sum(x_k, k, 1, n) = n*x_k", "integer(n); n > 0", "x_k is used both as a family and as a real"),
        ("limit(a_n/n, n, oo) = 0", "", "a_n would not change with n"),
        ("a_n = O(1, n, oo)", "", "a_n would not change with n"),
        ("integral(W_t, t, 0, 1) = W_t", "", "W_t would not change with t"),
        ("sum(a_ij, j, 1, 2) = 2*a_ij", "", "a_ij would not change with j"),
        ("sum(w_i_star, i, 1, 2) = 2*w_i_star", "", "would not change with i"),
        ("limit(f_n(x), n, oo) = f_n(x)", "function(f_n)", "f_n would not change with n"),
        ("p_j = 1/2", "sum(p_j, j, 1, 2) = 1", "p_j is used both as a family and as a real"),
        ("e^x > 0", "", r"exp\(x\)"),
        ("(1 + 1/n)^n < e", "n >= 1", r"exp\(1\)"),
        ("limit((1 + 1/n)^n, n, oo) = e", "", r"exp\(1\)"),
        ("sum(x_ijk, k, 1, 2) = 2*x_ijk", "", "x_ijk would not change with k"),
        ("limit(x_2n, n, oo) = x_2n", "", "x_2n would not change with n"),
        ("e^2 > 7", "", r"exp\(x\)"),
        ("log(e) = 1", "", r"exp\(1\)"),
        ("x > 0", "e^x > 1", r"exp\(x\)"),
        ("x^e < e^x", "x > e", r"exp\(x\)"),
        ("integral(e^(-t), t, 0, oo) = 1", "", r"exp\(x\)"),
    ],
)
def test_a_statement_with_two_readings_is_refused(statement, hypotheses, cause):
    with pytest.raises(ValueError, match=cause):
        checked(statement, hypotheses)


@pytest.mark.parametrize(
    ("statement", "hypotheses", "grade"),
    [
        ("diff(log(x - y), x) > 0", "x > y", "proved"),
        ("diff((x - y)^2, x) >= 0", "y <= x <= y + 1", "proved"),
        ("diff(a*x^2, x) = 12", "x = 2; a = 3", "proved"),
        ("x = a/2", "diff(x^2 - a*x, x) = 0", "proved"),
        ("limit(p/n, n, oo) = 0", "0 < p < 1; n > 1", "proved"),
        ("sum(k, k, 1, n) = n*(n + 1)/2", "integer(n); 1 <= k <= n", "proved"),
        ("f(x) > 0", "increasing(f); f(y) >= 0; y < x", "proved"),
        ("f(x) > 1", "function(f); f(x) > 0", "refuted"),
        ("f(x) > 5", "increasing(f); f(y) > 0; y = x - 1", "refuted"),
        ("sum(x_min*i, i, 1, 2) = 3*x_min", "", "proved"),
        ("sum(a_j*i, i, 1, 2) = 3*a_j", "", "proved"),
        ("e + 1 > e", "", "proved"),
        ("e > 1", "e > 0", "refuted"),
        ("e^2 < e", "0 < e < 1", "proved"),
        ("diff(e^2, e) = 2*e", "", "proved"),
        ("a^2 + b^2 + c^2 + d^2 + e^2 >= a*b", "", "proved"),
    ],
)
def test_a_statement_with_one_reading_is_graded(statement, hypotheses, grade):
    assert checked(statement, hypotheses).grade == grade


@pytest.mark.parametrize(
    ("statement", "let"),
    [
        ("g(2) = 4", {"f(x)": "a*x", "g(a)": "f(a)"}),
        ("g(2) = 4", {"c": "a", "f(x)": "c*x", "g(a)": "f(a)"}),
        ("g(2) = 2", {"f(x)": "a*x", "c": "f(1)", "g(a)": "c"}),
        ("sum(f(1), a, 1, 2) = 3", {"f(x)": "a*x"}),
        ("c = 1/2", {"f(x)": "a*x", "c": "integral(f'(0), a, 0, 1)"}),
        ("f(1) = o(1, a, 0)", {"f(x)": "a*x"}),
    ],
)
def test_a_free_variable_of_a_function_is_not_captured(statement, let):
    with pytest.raises(ValueError, match="also a free variable of f"):
        check(statement, let=let)
    with pytest.raises(ValueError, match="also a free variable of f"):
        evaluate(statement.partition(" = ")[0] + " + sum(f(1), a, 1, 2)", let=let)


def test_a_definition_without_parameters_expands_in_place():
    assert check("g(2) = 4 and sum(c, a, 1, 2) = 5", let={"c": "a^2", "g(a)": "c"})
    assert check("limit((1 - p)^n, n, oo) = exp(-1)", let={"p": "1/n"})
    assert check("sum(a_i, i, 1, 3) = 6", let={"a_i": "i"})
    assert check("diff(f(x), a) = x", let={"f(x)": "a*x"})
    assert check("e^2 > 7", let={"e": "exp(1)"})


def test_a_tie_is_seen_through_definitions():
    for statement, let in [
        ("D = 0", {"D": "diff(y, x)"}),
        ("F'(x) = 0", {"F(x)": "y"}),
        ("diff(c, x) = 0", {"c": "y"}),
    ]:
        with pytest.raises(ValueError, match="ties y to x"):
            check(statement, ["y = x^2"], let=let)


def test_sympy_symbols_of_one_name_are_not_merged():
    x, dummy = sympy.Symbol("x"), sympy.Dummy("x")
    for left in (sympy.Integral(x, (dummy, 0, 1)), sympy.Sum(x * dummy, (dummy, 0, 1)), sympy.Derivative(x, dummy)):
        with pytest.raises(ValueError, match="same name"):
            check(sympy.Eq(left, 1, evaluate=False))
    with pytest.raises(ValueError, match="same name"):
        check(x > 0, given=[dummy > 0])
    assert check(sympy.Eq(sympy.Integral(1, (dummy, 0, x**2)), x**2, evaluate=False))


def test_a_complex_symbol_is_not_taken_as_real():
    z = sympy.Symbol("z", complex=True)
    with pytest.raises(ValueError, match="complex"):
        check(sympy.Eq(sympy.Abs(z) ** 2, z**2, evaluate=False))


def test_a_factorial_of_a_factorial_is_not_a_double_factorial():
    assert check("factorial(factorial(3)) = 720").statement.tex[0] == "(3!)!"


@pytest.mark.parametrize(
    "options",
    [{"at": 3}, {"at": "x = 1"}, {"at": [1]}, {"at": None}, {"at": {1: 2}}, {"at": {"x": [1]}}, {"numerical": "no"}]
    + [{"let": let} for let in (["c"], "c = 1", {1: 2}, {"c": None}, {"c": sympy.Matrix([1])})],
)
def test_an_argument_of_the_wrong_type_is_bad_input(options):
    with pytest.raises(ValueError):
        check("x^2 >= 0", **options)
    if "numerical" not in options and options != {"at": None}:
        with pytest.raises(ValueError):
            evaluate("x", **{"at": {"x": 1}} | options)


def test_a_definition_cannot_share_the_name_of_an_abstract_function_in_a_derived_formula():
    let, given = {"f(z)": Derivation().integrand, "gamma(u)": "0"}, ["0 < a < 1", "0 < k < n"]
    with pytest.raises(ValueError, match="gamma has a definition, and is also an abstract function"):
        check("f(z) > 0", given, let=let)
    with pytest.raises(ValueError, match="gamma has a definition, and is also an abstract function"):
        Claim("two", "Two gammas", given, let=let, states="gamma(z) = 0 and f(z) > 0")
