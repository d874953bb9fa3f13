"""Closed forms for limits, integrals and sums. sympy may propose one; it is then proved, and held against numerics."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from flint import arb

from binseq_sym.proof.kernel.analysis.limits import limit_at_infinity, limit_by_taylor
from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    LIMITS,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    add,
    inv,
    make,
    neg,
    num,
    rebuild,
    substitute,
    subterms,
    var,
)
from binseq_sym.proof.search.domain import Domain, abstract_functions, at_example
from binseq_sym.proof.tactics.induction import unrolled

PROBES = 3  # points of each example at which a closed form must agree with numerics
FAR = (num(10**30), num(10**60), make("pow", num(10), num(10**12)))  # where numerics look at a limit
_METHODS = {"integral": "an antiderivative", "sum": "induction", **dict.fromkeys(LIMITS, "the laws of limits")}


class ClosedForms:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.methods: list[str] = []
        self.guessed = False  # whether some limit is only sympy's word and the numerics'
        self.points = 0
        self.sides = ""  # the true ones, where one is infinite

    def of(self, goal: Term) -> Term:
        """`goal`, with a value for each limit, integral and sum for which one is found."""

        def rule(part: Term) -> Term:
            if part.op in _METHODS and part.free <= goal.free:
                with share(0.25), suppress(OutOfReach):
                    value, proved = self._found(part)
                    self._cross_examine(part, value)
                    self.methods.append(_METHODS[part.op])
                    self.guessed |= not proved
                    return value
            return part

        closed = rebuild(unrolled(goal), rule)
        if closed.op not in RELATIONS or not self.methods or not any(side in INFINITIES for side in closed.args):
            return closed
        self.sides = " and ".join(map(text, closed.args))
        # Where a side is infinite, any real number stands in for a finite one, which must still be defined.
        return closed.with_args(num(INFINITIES[s]) if s in INFINITIES else make("guard", ZERO, s) for s in closed.args)

    def _found(self, term: Term) -> tuple[Term, bool]:
        self._need([make("=", end, end) for end in term.args[1:] if end not in INFINITIES])
        if term.op not in LIMITS:
            return self._sum(term) if term.op == "sum" else self._integral(term), True
        try:
            return self._limit(term), True
        except OutOfReach:
            # sympy answers for generic parameters, and overlooks poles and gaps that recur.
            if (
                term.free
                or abstract_functions(term)
                or not all(self._is_tame(body, term) for body in _approaches(term))
            ):
                raise
            return self._agreed([self._proposal("limit", body, term.value) for body in _approaches(term)]), False

    def _is_tame(self, body: Term, limit: Term) -> bool:
        """Whether the body is defined far out, and does not oscillate there."""
        waves = [p.args[0] for p in subterms(body) if p.op == "call" and p.value.name in ("sin", "cos", "tan")]
        steady = all(limit_at_infinity(wave, limit.value, self.domain.prover) not in INFINITIES for wave in waves)
        return steady and self.domain.prover.proves(make("=", body, body), make(">", var(limit.value), FAR[0]))

    def _limit(self, term: Term) -> Term:
        body, point = term.args
        with suppress(OutOfReach):
            if point not in INFINITIES and (value := limit_by_taylor(body, term.value, point, self.domain.prover)):
                return value
        return self._agreed([limit_at_infinity(body, term.value, self.domain.prover) for body in _approaches(term)])

    def _agreed(self, limits: list[Term]) -> Term:
        if not (limits[0] in INFINITIES and limits[0] is limits[-1]):
            self._need([make("=", limits[0], limits[-1])])
        return limits[0]

    def _sum(self, term: Term) -> Term:
        (body, low, high), name, x = term.args, term.value, var(term.value)
        primitive = self._proposal("sum", body, name)
        before = substitute(primitive, {name: add(x, neg(ONE))})
        inside = [make("integer", x), make("<=", low, x)]
        if high is not INFINITY:
            self._need([make("integer", high), make("<=", low, add(high, ONE))])
            inside.append(make("<=", x, high))
        self._need([make("integer", low)])
        self._need([make("=", add(primitive, neg(before)), body)], inside)
        return add(self._at(primitive, name, high, "limit"), neg(substitute(before, {name: low})))

    def _integral(self, term: Term) -> Term:
        """The derivative is defined on the open interval, so the primitive has no jump there."""
        (body, low, high), name, x = term.args, term.value, var(term.value)
        primitive = self._proposal("integral", body, name)
        pairs = [(low, x)] * (low is not MINUS_INFINITY) + [(x, high)] * (high is not INFINITY)
        equation = make("=", differentiate(primitive, name), body)
        self._need([make("<=", low, high)] if len(pairs) == 2 else [])
        self._need([equation], [make("<", *pair) for pair in pairs])
        upper, lower = self._at(primitive, name, high, "limit left"), self._at(primitive, name, low, "limit right")
        return add(upper, neg(lower))

    def _at(self, primitive: Term, name: str, end: Term, side: str) -> Term:
        """The primitive at an end. It has no cases, so it is continuous wherever it is defined."""
        value = substitute(primitive, {name: end})
        if end in INFINITIES or not self.domain.prover.proves(make("=", value, value)):
            value = self._limit(make(side, primitive, end, value=name))
        self._need([make("=", value, value)])
        return value

    def _need(self, goals: Sequence[Term], extra: Sequence[Term] = ()) -> None:
        if not all(self.domain.prover.proves(goal, *extra) for goal in goals):
            raise OutOfReach("a condition of the closed form was not proved")

    def _proposal(self, op: str, body: Term, name: str) -> Term:
        from binseq_sym.proof.tactics.proposals import propose

        # sympy sees each coefficient as one symbol, with its sign: it is faster so, and makes no cases.
        coefficients: dict[Term, Term] = {}
        values, positive = {"x": var(name)}, []

        def hide(part: Term) -> Term:
            if name in part.free:
                return var("x") if part.op == "var" else part.with_args(map(hide, part.args))
            if part not in coefficients and (part.free or not _is_modest(part)):
                sign = next((op for op in "><" if self.domain.prover.proves(make(op, part, ZERO))), None)
                new = f"v{len(coefficients)}"
                values[new], coefficients[part] = (neg(part), neg(var(new))) if sign == "<" else (part, var(new))
                positive.extend([new] if sign else [])
            return coefficients.get(part, part)

        hidden = hide(body)
        found = substitute(propose(op, hidden, tuple(positive)), values)
        if any(part.op == "if" and name in part.free for part in subterms(found)):
            raise OutOfReach("the proposal may jump")
        return found

    def _cross_examine(self, term: Term, value: Term) -> None:
        for world in self.domain.worlds:
            original, closed = (at_example(part, world.example) for part in (term, value))
            points = (exact_point(sample) for sample in world.samples(10 * PROBES))
            verdicts = (_agrees(original, closed, point) for point in points)
            told = list(islice((verdict for verdict in verdicts if verdict is not None), PROBES))
            if not told or not all(told):
                raise OutOfReach("numerics did not confirm the closed form")
            self.points = len(told)


def _is_modest(constant: Term) -> bool:
    """Whether sympy may see a constant, whose value it would work out however large that is."""
    parts = list(subterms(constant))
    powers = [part.args[1] for part in parts if part.op == "pow"]
    small = all(part.op != "num" or abs(part.value) <= 1000 for part in parts)
    return (
        small
        and not any(p.op == "pow" for p in subterms(*powers))
        and not any(p.op == "call" and p.value.name != "sqrt" for p in parts)
    )


def _approaches(limit: Term) -> list[Term]:
    """The body along each way in to the point, as the variable goes to infinity."""
    body, point = limit.args
    x = var(limit.value)
    if point in INFINITIES:
        paths = [x if point is INFINITY else neg(x)]
    else:
        sides = {"limit left": add(point, neg(inv(x))), "limit right": add(point, inv(x))}
        paths = [path for side, path in sides.items() if limit.op in (side, "limit")]
    return [substitute(body, {limit.value: path}) for path in paths]


def _agrees(term: Term, value: Term, point: dict[str, Any]) -> bool | None:
    """To 9 digits, or None if balls cannot tell. An infinite limit must be approached steadily."""
    try:
        if term.op in LIMITS:
            ways = [_far_values(body, term.value, point) for body in _approaches(term)]
            if value in INFINITIES:
                signed = [[x * INFINITIES[value] for x in way] for way in ways]
                return all(len(way) > 1 and 1 < 1.01 * way[0] < way[-1] for way in signed)
            found = [way[-1] for way in ways]
        elif term.op == "sum" and term.args[2] is INFINITY:
            return _series_agrees(term, value, point)
        else:
            found = [arb(enclose(term, point, 64))]
        target = arb(enclose(value, point, 1024))
    except InsufficientPrecision:
        return None
    except Undefined:
        return False
    tolerance = 1e-9 * (1 if target.contains(0) else abs(target))
    errors = [abs(x - target) for x in found]
    return False if any(e > tolerance for e in errors) else all(e < tolerance for e in errors) or None


def _far_values(body: Term, name: str, point: dict[str, Any]) -> list[Any]:
    """The values far out that balls can resolve."""
    values = []
    for far in FAR:
        with suppress(InsufficientPrecision):
            ball = arb(enclose(substitute(body, {name: far}), point, 2048))
            values += [ball] if ball.rel_accuracy_bits() > 50 or ball.rad() < 1e-30 else []
    if not values:
        raise InsufficientPrecision
    return values


def _series_agrees(term: Term, value: Term, point: dict[str, Any]) -> bool | None:
    """Ten times the terms must leave at most a fifth of the error, or none that balls can see."""
    ends = (add(term.args[1], num(count)) for count in (200, 2000))
    errors = [abs(arb(enclose(add(term.with_args([*term.args[:2], end]), neg(value)), point, 128))) for end in ends]
    return not errors[1] > errors[0] / 5
