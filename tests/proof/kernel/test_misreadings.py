"""The kernel proves what the reader makes of a statement, and a person believes what the printer makes of it."""

import random

import pytest

from binseq_sym import check
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.language.printer import formula
from binseq_sym.proof.language.terms import make, rebuild

NORMAL_MIXTURE = ["random(Y)", "random(X[1])", "X[n] -> Normal(0, Y) in law as n -> oo"]


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("exists i in 1..-oo: i = 5", [], "end at -oo"),
        ("3 in oo..5", [], "start at oo"),
        ("forall s, t > s: 1 = 2", [], "would apply to each variable"),
        ("forall X: random(X) implies Var[X] = 0", ["random(X)"], "X would be a constant"),
        ("random(x) implies Var[x] = 0", [], "x would be a constant"),
        ("X ~ Normal(0, 1) implies X = 7", [], "X would be a constant"),
        ("independent(X, Y)", ["random(X)"], "Y would be a constant"),
        ("iid(X)", ["random(X)"], "X would be a constant"),
        ("forall X: E[X^2] = E[X]^2", [], "nothing in E"),
        ("Var[sum(X[i], i, 1, 3)] = 0", [], "nothing in Var"),
        ("E[X | Y] = E[X]", ["random(X)", "integrable(X)"], "nothing in E"),
        ("Var[Y] = 0", NORMAL_MIXTURE, "those of a law are numbers"),
        ("floor(x) - x -> 0 as x -> oo", [], "through the integers"),
        ("eventually x: integer(x)", [], "through the integers"),
        ("forall x: x[1] = 0", ["x[1] = 0"], r"write forall x\[\]:"),
        ("forall f: f(0) = 0", ["function(f)", "f(0) = 0"], r"write forall function\(f\):"),
        ("sum(x_i[1], i, 1, 2) = 2*x_i[1]", [], "would not change with i"),
        ("forall i in 1..2: f_i(0) = 1", ["function(f_i)", "f_i(0) = 1"], "would not change with i"),
        ("forall i in 1..2: x_i_star = 1", ["x_i_star = 1"], "would not change with i"),
        ("x1 < x[1]", ["x1 = 0", "x[1] = 1"], "typeset as a term of the family"),
        ("x[12] < x_12", [], "typeset as a term of the family"),
    ],
)
def test_what_would_be_proved_in_another_sense_is_refused(statement, given, message):
    with pytest.raises(ValueError, match=message):
        check(statement, given)


@pytest.mark.parametrize(
    ("statement", "given", "let"),
    [("V(X) = 0", ["random(X)"], {"V(z)": "Var[z]"}), ("E[S[2]] = S[2]", [], {"S[n]": "sum(X[i], i, 1, n)"})],
)
def test_a_definition_does_not_hide_that_nothing_is_random(statement, given, let):
    with pytest.raises(ValueError, match="nothing in"):
        check(statement, given, let=let)


def test_a_limit_in_a_variable_under_floor_is_through_the_reals():
    given = ["forall n in 1..oo: x[n] = n"]
    assert not check("limit(x[floor(t)] - t, t, oo) = 0", given)


def test_a_supremum_shows_which_variable_it_binds():
    assert formula(parse_statement("sup(x*y, x, y < x) = 1")).tex[0].startswith(r"\sup_{x \colon y < x}")
    assert formula(parse_statement("sup(x*y, x, y < x < 1) = 1")).tex[0].startswith(r"\sup_{y < x < 1}")


def statement(rng, depth):
    if not depth:
        return rng.choice(["a > 0", "0 < b <= a", "integer(a)", "X ~ Poisson(a)", "x[n] -> -a as n -> oo", "a in 1..b"])
    first, second = (f"({statement(rng, rng.randrange(depth))})" for _ in "12")
    joined = [f"{first} {word} {second}" for word in ("and", "and", "or", "implies")]
    bound = [f"{start}: {first}" for start in ("forall t", "exists t > 0", "eventually n", "forall 0 < t < 1")]
    return rng.choice([*joined, *bound, f"not {first}", f"P[{first} | {second}] = 1", f"if({first}, 1, 2) > a"])


def flattened(links):
    def flat(part):
        nested = (arg.args if arg.op == "and" else [arg] for arg in part.args)
        return part.with_args([link for args in nested for link in args]) if part.op == "and" else part

    return rebuild(make("and", *links), flat)


def test_what_is_printed_reads_back_as_the_same_statement():
    rng = random.Random(1)
    for _ in range(600):
        links = parse_statement(statement(rng, 4))
        printed = formula(links).text
        assert flattened(parse_statement(printed)) is flattened(links), printed
