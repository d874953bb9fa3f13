"""What is typeset is what was checked. `tests/suite/test_whole.py` shows the same of the suite's own formulas."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from round_trip import fault

from binseq_sym.proof.language.latex import Context
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.language.printer import formula
from binseq_sym.proof.language.prose import Span

LEAVES = re.split(" ", "x y a1 c_a Abar z_star theta MSE n 0 1 2 12 0.5 pi u[n] u[n+1]")
TERMS = re.split(
    r";\s+",
    """{} + {}; {} - {}; {}*{}; {}/{}; {}^{}; -{}; {}*{}*{}; {}*{}/{}; {}/{}*{}; sqrt({}); exp({}); log({}); abs({});
    sin({}); atan({}); cosh({}); erf({}); Phi({}); Gamma({}); floor({}); factorial({}); f({}); f'({}); G_inv({});
    max({}, {}); binomial({}, {}); g({}, {}); if({} < {}, {}, 2); indicator({} >= {}); sum({}, k, 1, {});
    prod(k*{}, k, {}, n); integral({}, x, {}, oo); limit({}, y, {}); limit({}, x, 0, right); diff({}, x);
    diff({}, theta, 2); sup({}, x, x > 0); E[{}]; Var[{}]; P[{} <= {}]; E[{} | y]; G_inv'({}); F_star''({})""",
)
RELATIONS = ["{} = {}", "{} < {} <= {}", "{} != {}", "{} -> {} in probability as n -> oo", "integer({})"]
LOGIC = ["{} and {}", "{} or {}", "{} implies {}", "not {}", "forall x: {}", "exists y > 0: {}", "forall k in 1..n: {}"]


def filled(forms, parts):
    return st.builds(lambda form, *args: form.format(*map("({})".format, args)), st.sampled_from(forms), *[parts] * 3)


terms = st.recursive(st.sampled_from(LEAVES), lambda parts: filled(TERMS, parts), max_leaves=12)
statements = st.recursive(filled(RELATIONS, st.sampled_from(LEAVES)), lambda parts: filled(LOGIC, parts), max_leaves=12)


def fault_of(source, span=None):
    context = Context()
    context.expect(source)
    return fault(span or formula(parse_statement(source)).span, context)


@settings(max_examples=200)
@given(filled(RELATIONS[:2], terms) | statements)
def test_a_random_statement_reads_back(source):
    assert fault_of(source) == ""


@pytest.mark.parametrize("tex", [r"x = a - b + c", r"x = \frac{a}{b + c}", r"x \le a - (b + c)", r"x = a/2b"])
def test_a_misprint_is_found(tex):
    assert fault_of("x = a - (b + c)", Span("x = a - (b + c)", tex))
