"""Closed forms for limits, integrals and sums, as theorems."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis.existence import by_closed_form, converges, leibniz
from binseq_sym.proof.kernel.analysis.limits import is_infinite, limit, limit_of_equal
from binseq_sym.proof.kernel.analysis.ranges import inside, linear, proved
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import bind, body_at, conjuncts, fresh, put
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITIES,
    INFINITY,
    LIMITS,
    MINUS_INFINITY,
    ONE,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    neg,
    num,
)
from binseq_sym.proof.tactics.calculus.cases import by_cases, splitting_on_signs, tidy
from binseq_sym.proof.tactics.calculus.integration import integrate, oriented
from binseq_sym.proof.tactics.calculus.summation import summed

CLOSABLE = ("integral", "sum", "derivative", *LIMITS, "sequence limit")
NEAR = num(Fraction(1, 1000))


def closed_form(term: Term, hypotheses: Sequence[Term]) -> Theorem | None:
    """The theorem `term = value` for an integral, a sum or a finite limit, if one is found. The value has no binder.

    >>> from binseq_sym.proof.language.parser import parse_statement, parse_term
    >>> from binseq_sym.proof.language.printer import text
    >>> theorem = closed_form(parse_term("integral(x*exp(-b*x), x, 0, oo)"), parse_statement("b > 0"))
    >>> text(theorem.conclusion.args[1])
    '1/b^2'
    """
    theorem = _evaluated(term, hypotheses) if term.op in CLOSABLE else None
    return theorem if theorem and theorem.conclusion.op == "=" and not theorem.conclusion.args[1].height else None


def extended_value(term: Term, hypotheses: Sequence[Term]) -> tuple[Term, Theorem] | None:
    """As `closed_form`, with the value beside the theorem. That of a limit may be oo or -oo."""
    theorem = _evaluated(term, hypotheses)
    if theorem is None:
        return None
    if theorem.conclusion.op == "=":
        return theorem.conclusion.args[1], theorem
    return INFINITY if theorem.conclusion is is_infinite(term, 1) else MINUS_INFINITY, theorem


def exists(term: Term, hypotheses: Sequence[Term]) -> Theorem | None:
    """The theorem that a sum or an integral is defined, if it is seen to converge absolutely."""
    with suppress(OutOfReach):
        return converges(term, hypotheses)
    return None


def _evaluated(term: Term, hypotheses: Sequence[Term]) -> Theorem | None:
    with suppress(OutOfReach):
        if term.op == "integral":
            return by_cases(lambda case: oriented(term, case, partial(_ranged, hypotheses=case)), hypotheses)
        if term.op == "sum":
            return by_cases(lambda case: _ranged(term, case), hypotheses)
        if term.op == "derivative":
            return tidy(_derivative(term, hypotheses), hypotheses)
        return by_cases(lambda case: _limit(term, case), hypotheses)
    return None


def _ranged(term: Term, hypotheses: list[Term]) -> Theorem:
    """A sum or an integral. Those within its body are closed first, for a variable in its range."""
    if not term.args[0].height:
        return (summed if term.op == "sum" else integrate)(term, hypotheses)
    x = fresh(term.value)
    identity = _without_binders(body_at(term, x), [*hypotheses, *inside(term, x)])
    plain = bind(term.op, x, identity.conclusion.args[1], *term.args[1:])
    return linear(term, [(ONE, _ranged(plain, hypotheses))], x, identity, hypotheses)


def _limit(term: Term, hypotheses: Sequence[Term]) -> Theorem:
    if not term.args[0].height:
        with splitting_on_signs(hypotheses):
            return limit(term, hypotheses)
    x, point = fresh(term.value), term.args[1] if term.op in LIMITS else INFINITY
    if point in INFINITIES:
        near = [make(">", x if point is INFINITY else neg(x), inv(NEAR)), *[make("integer", x)] * (not term.args[1:])]
    else:
        near = [make({"limit": "!=", "limit left": "<", "limit right": ">"}[term.op], x, point), *_around(x, point)]
    return limit_of_equal(term, x, _without_binders(body_at(term, x), [*hypotheses, *near]), hypotheses)


def _derivative(term: Term, hypotheses: Sequence[Term]) -> Theorem:
    y, point = fresh(term.value), term.args[1]
    near = [] if point.free else _around(y, point)
    if point.op == "var":
        strict = (h for h in conjuncts(*hypotheses) if h.op in ("<", ">", "!=") and point.value in h.free)
        near = [put(h, {point.value: y}) for h in strict if not h.height]
    with suppress(OutOfReach):
        return by_closed_form(term, y, _without_binders(body_at(term, y), [*hypotheses, *near]), hypotheses)
    theorem = leibniz(term, converges(body_at(term, point), hypotheses), hypotheses)
    closed = _without_binders(theorem.conclusion.args[1], hypotheses)
    return logic.replace_equals(theorem, make("=", term, closed.conclusion.args[1]), [closed])


def _around(x: Term, point: Term) -> list[Term]:
    return [make("<", add(point, neg(NEAR)), x), make("<", x, add(point, NEAR))]


def _without_binders(term: Term, hypotheses: Sequence[Term]) -> Theorem:
    """The term equals one in which each sum, integral and limit has its closed form."""
    equations = []
    for part in _outermost(term):
        if not (equation := closed_form(part, hypotheses)):
            raise OutOfReach("no closed form was found for a part of it")
        equations.append(equation)
    plain = logic.replaced(term, {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in equations})
    if plain.height:
        raise OutOfReach("a part of it has no closed form")
    return logic.replace_equals(proved(make("=", plain, plain), hypotheses), make("=", term, plain), equations)


def _outermost(term: Term) -> Iterator[Term]:
    """The sums, integrals and limits in it that lie within no other binder."""
    if term.op in CLOSABLE:
        yield term
    elif term.height and term.op not in BINDERS:
        yield from dict.fromkeys(part for arg in term.args for part in _outermost(arg))
