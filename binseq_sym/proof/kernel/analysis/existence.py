"""That a sum or an integral exists, and the derivative of one.

A function that is continuous on a closed range has an integral. At an infinite end, a sum or an integral converges if
its body is O(1/(x log^2 x)), whose own integral does; the path end + 1/x takes a finite end there.

A derivative depends only on the values near its point, so it may be taken from a closed form that holds on an open set.
Leibniz's rule holds when the integrand is continuous near each end that moves and, if it has the variable, smooth on
the whole closed range. A term is smooth near any point at which its derivative is defined.
"""

from collections.abc import Sequence

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.limits import approaches, bounded
from binseq_sym.proof.kernel.analysis.ranges import check_range, evaluated, inside, is_continuous, proved, slope
from binseq_sym.proof.kernel.theorem import Theorem, derive, require
from binseq_sym.proof.language.formulas import bind, body_at, canonical, defined, fresh, is_total, put
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import INFINITIES, INFINITY, ONE, ZERO, Term, add, make, mul, neg

METHOD = "the derivative of an integral"


def converges(term: Term, hypotheses: Sequence[Term]) -> Theorem:
    """That a sum or an integral is defined."""
    require(term.op in ("sum", "integral"), "it has no range")
    x, t, ends = fresh("x"), fresh("t"), term.args[1:]
    body, prover = body_at(term, x), Prover(hypotheses)
    require(term.op == "sum" or is_continuous(body, x), "the integrand may jump")
    compact = term.op == "integral" and INFINITIES.keys().isdisjoint(ends)
    if compact and prover.proves(defined(body), _closed_range(x, *ends)):
        return derive(defined(term), proved(defined(add(*ends)), hypotheses), hypotheses=hypotheses)
    check_range(term, term.op, hypotheses)
    proved(defined(body), [*hypotheses, *inside(term, x)])
    for side, end in zip(("limit right", "limit left"), ends, strict=True):
        if end in INFINITIES or not (term.op == "sum" or prover.proves(defined(body_at(term, end)))):
            (far,) = approaches(bind(side, x, body, end), t)
            weight = template("u*log(u)^2" if end in INFINITIES else "log(u)^2/u", t)
            bounded(mul(far, weight), t, hypotheses, whole=term.op == "sum" and end is INFINITY)
    return derive(defined(term), hypotheses=hypotheses, methods=["the laws of limits"])


def by_closed_form(term: Term, y: Term, equation: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """A derivative, from an equation for its body at y. That may assume strict inequalities which the point meets."""
    require(term.op == "derivative" and equation.conclusion.op == "=", "it needs a derivative and an equation")
    (body, value), point, order = equation.conclusion.args, term.args[1], term.args[2].value
    require(order > 0 and canonical(body) is canonical(body_at(term, y)), "the equation is about something else")
    checks = [proved(defined(point), hypotheses)]
    for condition in (h for h in equation.hypotheses if y.value in h.free):
        require(condition.op in ("<", ">", "!="), "a condition may fail near the point")
        at_point = (put(goal, {y.value: point}) for goal in (condition, defined(slope(add(*condition.args), y))))
        checks += [proved(goal, hypotheses) for goal in at_point]
    for _ in range(int(order)):
        value = slope(value, y, term, *hypotheses)
    near = derive(make("=", ONE, ONE), equation, hypotheses=(h for h in equation.hypotheses if y.value not in h.free))
    return evaluated(term, put(value, {y.value: point}), hypotheses, near, *checks, method=METHOD)


def leibniz(term: Term, existence: Theorem, hypotheses: Sequence[Term]) -> Theorem:
    """The first derivative of an integral, which `existence` shows to be defined at the point."""
    require(term.op == "derivative" and term.args[2] is ONE and term.args[0].op == "integral", "it has another form")
    y, x, point = fresh("y"), fresh("x"), term.args[1]
    integral, here = body_at(term, y), body_at(term, point)
    require(canonical(existence.conclusion) is canonical(defined(here)), "the integral may not exist")
    body, parts, needs = body_at(integral, x), [], [point]
    require(is_continuous(body, x), "the integrand may jump")
    for sign, end in zip((neg(ONE), ONE), integral.args[1:], strict=True):
        if y.value in end.free:
            parts.append(mul(sign, put(body, {x.value: end}), slope(end, y)))
            needs += [] if is_total(body) else [put(slope(body, x), {x.value: end})]
    checks = [proved(defined(put(part, {y.value: point})), hypotheses) for part in (*needs, *parts)]
    if y.value in body.free:
        require(INFINITIES.keys().isdisjoint(here.args[1:]), "the range is not finite")
        smooth = put(add(slope(body, x), slope(body, y)), {y.value: point})
        proved(defined(smooth), [*hypotheses, _closed_range(x, *here.args[1:])])
        parts.append(bind("integral", x, slope(body, y), *integral.args[1:]))
    value = put(add(*parts), {y.value: point})
    return derive(make("=", term, value), existence, *checks, owing=hypotheses, methods=[METHOD])


def _closed_range(x: Term, one: Term, other: Term) -> Term:
    """That x lies between the ends or at one, whichever is the lower."""
    return make("<=", mul(add(x, neg(one)), add(x, neg(other))), ZERO)
