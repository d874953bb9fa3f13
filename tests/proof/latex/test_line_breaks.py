"""Cutting and naming never change what a formula says."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.proof.claims.widths import LINE_WIDTH, atoms, width
from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.proof.language.printer import formula, tex
from binseq_sym.proof.latex.abbreviations import Names
from binseq_sym.proof.latex.displays import display
from binseq_sym.proof.latex.idioms import respelled, sized
from binseq_sym.proof.latex.line_breaks import rows, terms, with_thin_spaces

WIDE = " + ".join(f"a{k}*x^{k}" for k in range(2, 14))
FORMS = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "sqrt({})*exp({})", "({})^({})", "min({}, {})"]
FORMS += ["if({} < 1, {}, 0)", "integral({}, t, 0, {})"]
formulas = st.recursive(
    st.sampled_from(["x", "2", "Abar", "c_a", WIDE]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=12,
).map(lambda source: tex(parse_term(source)))


def named(source):
    names = Names()
    short = names.shortened(source)
    return short, {name: names.shortened(part) for name, part in names.definitions()}


def bare(source):
    return re.sub(r"\\left\(|\\right\)|\\cdot|\\,| ", "", source)


@given(formulas)
def test_the_names_spell_out_the_formula_again(source):
    short, definitions = named(source)
    for _ in definitions:
        short = re.sub(r"\\mathcal\{T\}_\{\d+\}", lambda name: definitions[name[0]], short)
    assert bare(short) == bare(source)


@given(formulas)
def test_the_terms_make_up_the_formula_and_each_fits(source):
    short, definitions = named(source)
    for line in (short, *definitions.values()):
        pieces = terms(line)
        assert bare("".join(pieces)) == bare(line)
        assert max(width(atoms(piece)) for piece in pieces) < LINE_WIDTH + 3


@pytest.mark.parametrize(
    ("source", "short"),
    [
        (f"({WIDE})/2", r"\frac{\mathcal{T}_{1}}{2}"),
        (f"y*(1/2 + {WIDE})^2", r"y \mathcal{T}_{1}^{2}"),
        (f"G(1/2 + {WIDE})", r"G\left(\mathcal{T}_{1}\right)"),
        (f"min(1/2 + {WIDE}, y)", r"\min\left(\mathcal{T}_{1}, y\right)"),
        (f"sqrt({WIDE}) - sqrt({WIDE})", r"\sqrt{\mathcal{T}_{1}} - \sqrt{\mathcal{T}_{1}}"),
        ("(a + b)/(c + d)", r"\frac{a + b}{c + d}"),
    ],
)
def test_a_wide_part_gets_a_name_and_a_function_keeps_its_brackets(source, short):
    assert named(tex(parse_term(source)))[0] == short


def test_a_condition_is_never_named_whole():
    short, _ = named(tex(parse_term(f"if({WIDE} < 1, 2, 0)")))
    assert r"\text{if } \mathcal{T}_{1} < 1" in short


def test_a_long_formula_names_what_it_repeats():
    _, definitions = named(tex(parse_term(" + ".join(f"G((a + b + c)/2)^{k}" for k in range(2, 14)))))
    assert list(definitions.values()) == [r"\frac{a + b + c}{2}"]


def test_a_product_is_cut_with_a_dot_but_an_operator_is_not():
    product = "*".join(f"(x + {k})" for k in range(1, 16))
    assert all(piece.startswith(r"\cdot (x") for piece in terms(tex(parse_term(product)))[1:])
    wide = r"\frac{" + "a " * 46 + "}{2}"
    for operator in (r"\int_{0}^{1}", r"\sum_{k = 0}^{n}", r"\frac{d}{d{x}}", r"\lim_{x \to 0}"):
        assert terms(f"{operator} {wide}") == [operator, wide]


def test_each_statement_of_a_conjunction_has_its_own_row():
    chain = formula(parse_statement(f"y = {WIDE} <= 2 and z > 0 and integer(n)"))
    assert [(left, right[:3]) for left, right in rows(chain)] == [
        ("y", "= a"),
        ("", r"\le"),
        ("z", "> 0"),
        ("n", r"\in"),
    ]


def test_a_line_of_prose_breaks_between_statements_and_not_after_a_name():
    both = formula(parse_statement("x = a + b and y = -c")).span.tex
    assert terms(both) == ["x = a", r"+ b \quad \text{and} \quad", "y = -c"]


def test_a_factor_is_kept_from_under_a_root():
    assert (
        with_thin_spaces(r"\frac{\sqrt{a} z}{2} + \sqrt{b} - C \mathrm{erf}")
        == r"\frac{\sqrt{a}\, z}{2} + \sqrt{b} - C\,\mathrm{erf}"
    )


@given(st.lists(formulas, min_size=2, max_size=3), st.sampled_from([" = ", r" \le "]))
def test_a_display_keeps_every_sign_of_its_formula_in_order(sides, relation):
    def signs(source):
        layout = r"\\(begin|end)\{(align|gather)\*\}|\\(left|right|bigg[lr]|q?quad|times|[][,\\])|[&\s]"
        return re.sub(layout, "", source)

    statement = [sides[0], *(f"{relation.strip()} {side}" for side in sides[1:])]
    opened = [sized(side, 10) for side in statement]
    assert signs(display([opened], page=30)) == signs(respelled(" ".join(opened)))
    assert signs(" ".join(opened)) == signs(" ".join(statement))
