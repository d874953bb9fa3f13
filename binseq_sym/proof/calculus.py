"""Closed forms for limits, integrals and sums. sympy may propose one; it is then proved, and held against numerics."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from flint import arb

from binseq_sym.proof.balls import Blurred, Undefined, enclose, exact
from binseq_sym.proof.derivative import differentiate
from binseq_sym.proof.domain import Domain, at_example
from binseq_sym.proof.limits import limit_at_infinity
from binseq_sym.proof.terms import (
    BINDERS,
    INFINITY,
    LIMITS,
    MINUS_INFINITY,
    ONE,
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    neg,
    num,
    rebuild,
    substitute,
    var,
)

PROBES = 3  # points of each example at which a closed form must agree with numerics
_FAR = num(10**60)
_ENDS = {INFINITY: num(2**40), MINUS_INFINITY: num(-(2**40))}  # where numerics cut an improper integral
METHODS = {"integral": "an antiderivative", "sum": "induction", **dict.fromkeys(LIMITS, "the laws of limits")}


def closed_form(goal: Term, domain: Domain) -> Term:
    """`goal`, with a proved value for each limit, integral and sum for which one is found."""

    def rule(part: Term) -> Term:
        if part.op in BINDERS and part.free <= goal.free:
            with suppress(OutOfReach):
                value = _value(part, domain)
                _cross_examine(part, value, domain)
                return value
        return part

    return rebuild(goal, rule)


def _value(term: Term, domain: Domain) -> Term:
    prover, name = domain.prover, term.value
    if term.op in LIMITS:
        first, *others = (limit_at_infinity(body, name, prover) for body in _approaches(term))
        _need(domain, [make("=", first, other) for other in others or [first]])
        return first
    body, low, high = term.args
    x, primitive = var(name), _proposal(term, domain)
    if term.op == "sum":
        before = substitute(primitive, {name: add(x, neg(ONE))})
        _need(domain, [make("integer", low), make("integer", high), make("<=", low, add(high, ONE))])
        inside = [make("integer", x), make("<=", low, x), make("<=", x, high)]
        _need(domain, [make("=", add(primitive, neg(before)), body)], inside)
        return add(substitute(primitive, {name: high}), neg(substitute(before, {name: low})))
    # The derivative is defined on the closed interval, so the primitive has no jump there.
    bounds = [(low, x)] * (low is not MINUS_INFINITY) + [(x, high)] * (high is not INFINITY)
    _need(domain, [make("<=", low, high)] if len(bounds) == 2 else [])
    _need(domain, [make("=", differentiate(primitive, name), body)], [make("<=", *pair) for pair in bounds])
    upper, lower = (
        _value(make("limit", primitive, end, value=name), domain)
        if end in _ENDS
        else substitute(primitive, {name: end})
        for end in (high, low)
    )
    return add(upper, neg(lower))


def _need(domain: Domain, goals: Sequence[Term], extra: Sequence[Term] = ()) -> None:
    if not all(domain.prover.proves(goal, *extra) for goal in goals):
        raise OutOfReach("a condition of the closed form was not proved")


def _approaches(limit: Term) -> list[Term]:
    """The body along each way in to the point, as the variable goes to infinity."""
    body, point = limit.args
    x = var(limit.value)
    if point in _ENDS:
        paths = [x if point is INFINITY else neg(x)]
    else:
        sides = {"limit left": add(point, neg(inv(x))), "limit right": add(point, inv(x))}
        paths = [path for side, path in sides.items() if limit.op in (side, "limit")]
    return [substitute(body, {limit.value: path}) for path in paths]


def _proposal(term: Term, domain: Domain) -> Term:
    """A candidate for the antiderivative of the body, or for its sum up to the variable."""
    from binseq_sym.proof.proposals import primitive

    # sympy sees each coefficient as one symbol, with its sign: it is faster so, and makes no cases.
    coefficients: dict[Term, Term] = {}
    values, positive = {"x": var(term.value)}, []

    def hide(part: Term) -> Term:
        if term.value in part.free:
            return var("x") if part.op == "var" else part.with_args(map(hide, part.args))
        if part.free and part not in coefficients:
            sign = next((op for op in "><" if domain.prover.proves(make(op, part, ZERO))), None)
            name = f"v{len(coefficients)}"
            values[name], coefficients[part] = (neg(part), neg(var(name))) if sign == "<" else (part, var(name))
            positive.extend([name] if sign else [])
        return coefficients.get(part, part)

    body = hide(term.args[0])
    return substitute(primitive(term.op, body, tuple(positive)), values)


def _cross_examine(term: Term, value: Term, domain: Domain) -> None:
    for world in domain.worlds:
        original, closed = (at_example(part, world.example) for part in (term, value))
        points = ({name: exact(x) for name, x in sample.items()} for sample in world.samples(10 * PROBES))
        verdicts = (_agrees(original, closed, point) for point in points)
        told = list(islice((verdict for verdict in verdicts if verdict is not None), PROBES))
        if not told or not all(told):
            raise OutOfReach("numerics did not confirm the closed form")


def _agrees(term: Term, value: Term, point: dict[str, object]) -> bool | None:
    """To 9 digits, or None if balls cannot tell. So a limit that is reached more slowly than x^(-1/6) is not."""
    if term.op in LIMITS:
        stand_ins, bits = [substitute(body, {term.value: _FAR}) for body in _approaches(term)], 1024
    else:
        stand_ins, bits = [term.with_args([_ENDS.get(arg, arg) for arg in term.args])], 64
    try:
        target = arb(enclose(value, point, 1024))
        errors = [abs(arb(enclose(stand_in, point, bits) - target)) for stand_in in stand_ins]
    except Blurred:
        return None
    except Undefined:
        return False
    tolerance = 1e-9 * (1 if target.contains(0) else abs(target))
    return False if any(e > tolerance for e in errors) else all(e < tolerance for e in errors) or None
