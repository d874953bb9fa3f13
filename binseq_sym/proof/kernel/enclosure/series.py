"""Enclosures of infinite series: the first terms are added up, and the tail from k = n on is bounded.

The summand is taken as h(k) r(k), where h has its values of Gamma and its powers with a linear exponent. Then
|h(k + 1)/h(k)| <= q on the tail, for a q that one ball gives.

- If q < 1, a geometric series bounds the tail, since r(k) exp(-d k) is bounded for a small d > 0.
- If there is no h, the tail is an integral, by the formula of Euler and Maclaurin (DLMF 2.10.1).
- If h only changes sign, Boole's formula gives it (DLMF 24.17.1).

The integrals of the derivatives in those formulas are bounded, which also shows that the terms at infinity vanish.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from flint import arb, ctx, fmpq

from binseq_sym.numeric.rays import Unbounded, finite_ball
from binseq_sym.proof.kernel.enclosure.ray_bounds import Tail
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.functions import EXP, GAMMA
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    inv,
    make,
    mul,
    num,
    subterms,
    var,
)

STARTS = (32, 128, 512, 2048)  # of the tail, counted from the first index or from 0
RATES = [fmpq(1, 4**j) for j in range(1, 32)]  # the choices of d
SMOOTH_START = 512  # where a tail that falls slowly is taken as an integral
Value = Callable[[Term, Any], Any]  # of a term, at a value of the index


def add_up(term: Term, first: int, value: Value) -> Any:
    """A ball around the series. Raises `InsufficientPrecision` unless it is shown to converge."""
    body, total, best, origin = term.args[0], arb(0), None, max(first, 0)
    for start in STARTS if first > -STARTS[-1] else ():
        end = origin + start
        total += sum(arb(value(body, fmpq(k))) for k in range(first, end))
        first = end
        with suppress(OutOfReach, Unbounded, Undefined, InsufficientPrecision):
            tail, slow = _Remainder(term.value, end, value).of(body, start >= SMOOTH_START)
            best = total + tail
            if slow or tail.rad() <= abs(total) * arb(2) ** (8 - ctx.prec):
                break
    if best is None or not best.is_finite():
        raise InsufficientPrecision
    return best


class _Remainder:
    def __init__(self, name: str, start: int, value: Value) -> None:
        self.name, self.start, self.value = name, start, value
        self.tail = Tail(name, None, 1, arb(start), value)

    def at(self, term: Term, ahead: int = 0) -> Any:
        return arb(self.value(term, fmpq(self.start + ahead)))

    def of(self, body: Term, smoothly: bool) -> tuple[Any, bool]:
        """A ball around the tail, and whether it falls slowly."""
        factors = list(self._factors(body, 1))
        fast = [(factor, count) for factor, count in factors if self._slope(factor) is not None]
        h, r = (mul(*(make("pow", f, num(n)) for f, n in factors if ((f, n) in fast) is own)) for own in (True, False))
        if fast and (q := self._ratio(fast)) < 1 and self.at(h, 1).is_finite():
            rate = next((d for d in RATES if q * arb(2 * d).exp() < 1), RATES[-1])
            damping = template(f"exp(-u/{rate.q})", var(self.name))
            size = abs(finite_ball(*self.tail.ray.range(self.tail.growth(mul(r, damping))))) / self.at(damping)
            if (gap := 1 - q * arb(rate).exp()) > 0:
                return arb(0, (abs(self.at(h)) * size / gap).upper()), False
        if body.op == "add" and any(self._slope(part) is not None for part in subterms(body)):
            tails = [self.of(part, smoothly) for part in body.args]
            return sum(tail for tail, _ in tails), any(slow for _, slow in tails)
        if not smoothly:
            raise InsufficientPrecision
        slopes = [differentiate(r, self.name, order).args[0] for order in range(3 if fast else 5)]
        sizes = [self.tail.integral(template("abs(u)", slope)).abs_upper() for slope in slopes[1:]]
        if not fast:
            integral = self.at(make("integral", r, num(self.start), INFINITY, value=self.name))
            ends = self.at(r) / 2 - self.at(slopes[1]) / 12 + self.at(slopes[3]) / 720
            return integral + ends + arb(0, (sizes[3] / 720).upper()), True
        if all(factor.value is not GAMMA for factor, _ in fast) and self.at(h, 1) / self.at(h) == -1:
            self.tail.integral(mul(r, inv(var(self.name))))
            return self.at(h) * (self.at(r) / 2 - self.at(slopes[1]) / 4 + arb(0, (sizes[1] / 4).upper())), True
        raise InsufficientPrecision

    def _factors(self, term: Term, count: int) -> Iterator[tuple[Term, int]]:
        """Terms with whole exponents, whose product is term^count wherever they are all defined."""
        if self.name in term.free and term.op == "call" and term.value.name in ("factorial", "binomial"):
            yield from self._factors(template(term.value.rewrite, *term.args), count)
        elif term.op in ("mul", "neg"):
            yield from [(num(-1), count)] * (term.op == "neg")
            yield from (pair for arg in term.args for pair in self._factors(arg, count))
        elif term.op == "inv" and count > 0:
            yield from self._factors(term.args[0], -count)
        elif term.op == "pow" and term.args[1].op == "num" and term.args[1].value in range(1, 100):
            yield from self._factors(term.args[0], count * int(term.args[1].value))
        else:
            yield term, count

    def _slope(self, factor: Term) -> Term | None:
        """That of the linear function in Gamma(...), exp(...) or c^(...)."""
        power = factor.op == "pow" and self.name not in factor.args[0].free
        if self.name not in factor.free or not (power or factor.value in (EXP, GAMMA)):
            return None
        line = factor.args[-1]
        if any(part.op not in ("var", "add", "neg", "mul") for part in subterms(line) if self.name in part.free):
            return None
        slope = differentiate(line, self.name).args[0]
        return None if self.name in slope.free else slope

    def _ratio(self, fast: list[tuple[Term, int]]) -> Any:
        """An upper bound on |h(k + 1)/h(k)|."""
        q, degree, reciprocal = arb(1), 0, arb(0).union(arb(1) / self.start)
        for factor, count in fast:
            slope = self._slope(factor) or ONE
            if factor.value is not GAMMA:
                size = [template("abs(u)", factor.args[0]), slope] if factor.op == "pow" else [slope]
                q *= self.at(make("pow", factor.with_args(size), num(count)))
                continue
            step = self.value(slope, None)
            if not isinstance(step, fmpq) or step not in range(1, 13):
                raise OutOfReach("an argument of Gamma does not rise by a small integer")
            offset, degree = self.at(factor.args[0]) - step * self.start, degree + count * int(step.p)
            for j in range(int(step.p)):
                q *= (step + (offset + j) * reciprocal) ** count
        return (abs(q) * arb(self.start) ** degree).upper() if degree <= 0 else arb("inf")
