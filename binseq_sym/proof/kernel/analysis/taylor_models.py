"""Bounds on a term over a box, by Taylor's theorem with Lagrange's remainder.

Why it is sound. Arb's power series at a ball enclose the Taylor coefficients at every point of that ball. Each
operation below is first shown to be analytic on its argument's ball, and gives up otherwise; so a term that has a
series is defined and smooth there. Then f(c + h) is the Taylor polynomial at c, plus h^n times the nth coefficient
somewhere in the ball. Unlike a plain ball, that feels the cancellation between two sides that are close.
"""

from collections.abc import Mapping
from functools import cache, reduce
from operator import add, mul
from typing import Any

from flint import arb, arb_series, ctx, fmpq

from binseq_sym.numeric.arbs import series_precision
from binseq_sym.proof.kernel.enclosure.balls import enclose, truth
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.functions import ABS, BUILTINS
from binseq_sym.proof.language.parser import conditions, template
from binseq_sym.proof.language.terms import RELATIONS, InsufficientPrecision, Term, Undefined

BITS = 512
_ANALYTIC = {
    BUILTINS[name]: name.lower() for name in ["exp", "log", "sin", "cos", "asin", "atan", "erf", "erfc", "Gamma"]
}


def coefficients(term: Term, name: str, point: Mapping[str, Any], count: int) -> list[Any]:
    """The first Taylor coefficients in one variable, over the balls of `point`. Raises `InsufficientPrecision`."""

    def sign(left: Term, right: Term | None = None) -> int:
        gap = series(left)[0] - (series(right)[0] if right else 0)
        if gap.contains(0):
            raise InsufficientPrecision
        return 1 if gap > 0 else -1

    def holds(relation: Term) -> bool:
        verdict = None
        if relation.op in RELATIONS:
            verdict = (
                sign(*relation.args) in RELATIONS[relation.op] if name in relation.free else truth(relation, point)
            )
        if verdict is None:
            raise InsufficientPrecision
        return verdict

    def power(base: Term, exponent: Term) -> Any:
        fixed = None if name in exponent.free else enclose(exponent, point, BITS)
        if isinstance(fixed, fmpq) and fixed.q == 1:
            return (series(base).inv() if fixed < 0 and sign(base) else series(base)) ** abs(int(fixed.p))
        if sign(base) < 0:
            raise InsufficientPrecision
        return (series(base).log() * series(exponent)).exp()

    def compute(part: Term) -> Any:
        args = part.args
        match part.op:
            case _ if name not in part.free:
                return arb_series([arb(enclose(part, point, BITS))], prec=count)
            case "var":
                return arb_series([point[name], 1], prec=count)
            case "add" | "mul":
                return reduce(add if part.op == "add" else mul, map(series, args))
            case "neg":
                return -series(args[0])
            case "inv" if sign(args[0]):
                return series(args[0]).inv()
            case "pow":
                return power(*args)
            case "guard":
                return next(iter([series(arg) for arg in args]))
            case "if":
                return series(args[1] if holds(args[0]) else args[2])
            case "call" if part.value is ABS:
                return series(args[0]) * sign(args[0])
            case "call" if all(map(holds, conditions(part.value.domain, u=args[0]))):
                if part.value in _ANALYTIC:
                    return getattr(series(args[0]), _ANALYTIC[part.value])()
                if part.value.rewrite:
                    return series(template(part.value.rewrite, *args))
        raise InsufficientPrecision

    @cache
    def series(part: Term) -> Any:
        spend(2 + count * (1 if part.op in ("call", "pow") else 0.25))
        value = compute(part)
        if value.prec < count or not all(ball.is_finite() for ball in value.coeffs()):
            raise InsufficientPrecision
        return value

    try:
        with series_precision(BITS, count):
            whole = series(term)
            return [whole[order] for order in range(count)]
    except Undefined:
        raise InsufficientPrecision from None


def bound(term: Term, box: Mapping[str, Any], order: int) -> Any:
    """A ball around the term's values on a box of balls. One variable after another is moved to its centre."""
    point, change = dict(box), arb(0)
    with ctx.workprec(BITS):
        for name, ball in box.items():
            last = coefficients(term, name, point, order + 1)[-1]
            point[name], step = ball.mid(), arb(0, ball.rad())
            terms = [*coefficients(term, name, point, order)[1:], last]
            change += reduce(lambda total, coefficient: (total + coefficient) * step, terms[::-1], arb(0))
        return coefficients(term, "", point, 1)[0] + change
