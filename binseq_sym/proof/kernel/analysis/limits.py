"""Limits, and other facts on how a term behaves far out. Each is read off an expansion (see `expansions`).

A limit at a point is one at infinity, along the path point + 1/x or point - 1/x. These facts are about a function f, as
x grows without bound, and each says too that f is defined for all large x:

    tends to oo    f(x) tends to +oo
    bounded        f(x) = O(1)

"Sequence tends to oo" and "bounded sequence" say the same as x runs through the integers.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.expansions import Expander, Expansion
from binseq_sym.proof.kernel.analysis.monomials import UNIT, Scale
from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.formulas import bind, body_at, canonical, conjunction, fresh, function
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    LIMITS,
    MINUS_INFINITY,
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    neg,
    substitute,
)

ORDERS = (2, 4, 8)  # of the Taylor series, tried in turn
METHOD = "the laws of limits"
T = TypeVar("T")


class LimitNotFound(OutOfReach):
    """No expansion gave the answer. It might, with the signs of the terms in `unsigned`."""

    def __init__(self, unsigned: list[Term]) -> None:
        super().__init__("an asymptotic expansion did not give the limit")
        self.unsigned = unsigned


def limit(term: Term, hypotheses: Sequence[Term]) -> Theorem:
    """`term = value` for a limit, or else the formula `is_infinite(term, sign)`."""
    require(term.op in (*LIMITS, "sequence limit"), "it is no limit")
    x = fresh("x")
    first, *others = (_value(body, x, hypotheses, term.op not in LIMITS) for body in approaches(term, x))
    prover = Prover(hypotheses)
    agree = all(other is first or prover.proves(make("=", first, other)) for other in others)
    require(agree, "the limits from the two sides may differ")
    points = [point for point in term.args[1:] if point not in INFINITIES]
    require(all(prover.proves(make("=", point, point)) for point in points), "the point may be undefined")
    conclusion = is_infinite(term, INFINITIES[first]) if first in INFINITIES else make("=", term, first)
    return derive(conclusion, hypotheses=hypotheses, methods=[METHOD])


def limit_of_equal(term: Term, x: Term, equation: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """As `limit`, from an equation for the body at x. That may assume relations which hold on the way to the limit."""
    require(
        term.op in (*LIMITS, "sequence limit") and equation.conclusion.op == "=", "it needs a limit and an equation"
    )
    body, value = equation.conclusion.args
    require(x.op == "var" and x.value not in term.free, "the variable is not arbitrary")
    require(canonical(body) is canonical(body_at(term, x)), "the equation is about something else")
    # Where this term is defined, it is the body.
    for condition in (h for h in equation.hypotheses if x.value in h.free):
        if term.op in LIMITS or condition is not make("integer", x):
            value = make("if", condition, value, inv(ZERO))
    other = bind(term.op, x, value, *term.args[1:])
    found = limit(other, hypotheses).conclusion
    sign = 1 if found is is_infinite(other, 1) else -1
    conclusion = make("=", term, found.args[1]) if found.op == "=" else is_infinite(term, sign)
    kept = [*hypotheses, *(h for h in equation.hypotheses if x.value not in h.free)]
    return derive(conclusion, equation, hypotheses=kept, methods=[METHOD])


def is_infinite(term: Term, sign: int) -> Term:
    """The formula that a limit is +oo, or -oo."""
    x = fresh("x")
    name = "tends to oo" if term.op in LIMITS else "sequence tends to oo"
    return conjunction(*(_fact(name, x, body if sign > 0 else neg(body)) for body in approaches(term, x)))


def approaches(term: Term, x: Term) -> list[Term]:
    """The body of a limit along each way in to the point, as x goes to infinity."""
    point = term.args[1] if term.op in LIMITS else INFINITY
    if point in INFINITIES:
        return [body_at(term, x if point is INFINITY else neg(x))]
    sides = {"limit left": add(point, neg(inv(x))), "limit right": add(point, inv(x))}
    return [body_at(term, path) for side, path in sides.items() if term.op in (side, "limit")]


def limit_at_infinity(term: Term, name: str, prover: Prover) -> Term:
    """The limit as `name` grows through the reals: a term that is defined, or either infinity."""
    x = fresh(name)
    return _value(substitute(term, {name: x}), x, prover.hypotheses)


def bounded(body: Term, x: Term, hypotheses: Sequence[Term] = (), whole: bool = False) -> Theorem:
    """That the body is O(1), as x runs through the reals or, if `whole`, the integers."""
    _read(lambda expander, f: require(expander.is_bounded(f), "it may be unbounded"), body, x, hypotheses, whole)
    return derive(_fact("bounded sequence" if whole else "bounded", x, body), hypotheses=hypotheses, methods=[METHOD])


def _fact(name: str, x: Term, body: Term) -> Term:
    return make("fact", function([x], body), value=name)


def _value(body: Term, x: Term, hypotheses: Sequence[Term], whole: bool = False) -> Term:
    def value(expander: Expander, f: Expansion) -> Term:
        if expander.is_bounded(f):
            constant = f.terms.get(UNIT, ZERO)
            require(UNIT not in f.errors and constant.free.isdisjoint(expander.scale.waves), "it may oscillate")
            return constant
        require(expander.scale.trend(expander.leading(f)[1]) == 1, "it may be large or small")
        return INFINITY if expander.sign(f) > 0 else MINUS_INFINITY

    return _read(value, body, x, hypotheses, whole)


def _read(
    question: Callable[[Expander, Expansion], T], body: Term, x: Term, hypotheses: Sequence[Term], whole: bool = False
) -> T:
    """The answer from the first expansion that is long enough to give one."""
    require(x.op == "var" and not any(x.value in h.free for h in hypotheses), "a hypothesis mentions the variable")
    scale = Scale(hypotheses)
    for length in ORDERS:
        with suppress(OutOfReach):
            expander = Expander(x, scale, length, whole)
            return question(expander, expander.expand(body))
    raise LimitNotFound([c for c in scale.unsigned if c.free.isdisjoint(scale.waves)])
