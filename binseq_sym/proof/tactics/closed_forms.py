"""Closed forms for limits, integrals and sums, as theorems."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis.limits import is_infinite, limit
from binseq_sym.proof.kernel.analysis.ranges import combination, inside, linear, proved
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import bind, body_at, fresh
from binseq_sym.proof.language.terms import BINDERS, INFINITY, LIMITS, MINUS_INFINITY, ONE, OutOfReach, Term, make
from binseq_sym.proof.tactics.calculus.cases import by_cases, tidy
from binseq_sym.proof.tactics.calculus.integration import integrate, oriented
from binseq_sym.proof.tactics.calculus.summation import summed

CLOSABLE = ("integral", "sum", *LIMITS, "sequence limit")


def closed_form(term: Term, hypotheses: Sequence[Term]) -> Theorem | None:
    """The theorem `term = value` for an integral, a sum or a finite limit, if one is found. The value has no binder.

    >>> from binseq_sym.proof.language.parser import parse_statement, parse_term
    >>> from binseq_sym.proof.language.printer import text
    >>> theorem = closed_form(parse_term("integral(x*exp(-b*x), x, 0, oo)"), parse_statement("b > 0"))
    >>> text(theorem.conclusion.args[1])
    '1/b^2'
    """
    with suppress(OutOfReach):
        if term.op == "integral":
            return by_cases(lambda case: oriented(term, case, partial(_ranged, hypotheses=case)), hypotheses)
        if term.op == "sum":
            return by_cases(lambda case: _ranged(term, case), hypotheses)
        if term.op in CLOSABLE and (theorem := limit(term, hypotheses)).conclusion.op == "=":
            return tidy(theorem, hypotheses)
    return None


def extended_value(term: Term, hypotheses: Sequence[Term]) -> tuple[Term, Theorem] | None:
    """As `closed_form`, with the value beside the theorem. That of a limit may be oo or -oo."""
    if term.op not in LIMITS:
        theorem = closed_form(term, hypotheses)
        return (theorem.conclusion.args[1], theorem) if theorem else None
    try:
        theorem = limit(term, hypotheses)
    except OutOfReach:
        return None
    if theorem.conclusion.op == "=":
        return tidy(theorem, hypotheses).conclusion.args[1], theorem
    return INFINITY if theorem.conclusion is is_infinite(term, 1) else MINUS_INFINITY, theorem


def _ranged(term: Term, hypotheses: list[Term]) -> Theorem:
    """A sum or an integral. Those within its body are closed first, for a variable in its range."""
    x = fresh(term.value)
    body, within = body_at(term, x), [*hypotheses, *inside(term, x)]
    equations = [closed_form(part, within) for part in _outermost(body)]
    if not equations:
        return (summed if term.op == "sum" else integrate)(term, hypotheses)
    found = [equation for equation in equations if equation]
    if len(found) < len(equations):
        raise OutOfReach("no closed form was found for a part of it")
    plain = logic.replaced(body, {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in found})
    parts = [(ONE, _ranged(bind(term.op, x, plain, *term.args[1:]), hypotheses))]
    identity = logic.replace_equals(proved(make("=", plain, plain), within), combination(term, parts, x), found)
    return linear(term, parts, x, identity, hypotheses)


def _outermost(term: Term) -> Iterator[Term]:
    """The sums, integrals and limits in it that lie within no other binder."""
    if term.op in CLOSABLE:
        yield term
    elif term.height and term.op not in BINDERS:
        yield from dict.fromkeys(part for arg in term.args for part in _outermost(arg))
