"""Rigorous bounds on a term near an end of its range, for the last piece of an improper integral.

The variable is x = side*t at an infinite end, or end + side/t at a finite one, and t runs from `start` to infinity.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from flint import arb, fmpq

from binseq_sym.numeric.arbs import rounded_ball
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.functions import ABS, COS, EXP, LOG, SIN
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import OutOfReach, Term, subterms

STEEP = Fraction(60)  # a decay faster than any power is bounded by t^-STEEP
GENTLE = Fraction(1, 32)  # and a logarithm by t^GENTLE


@dataclass(frozen=True)
class Growth:
    """At each t the value is c t^d exp(k t), for some c and k in these balls."""

    c: Any
    d: Fraction = Fraction(0)
    k: Any = 0

    def __mul__(self, other: "Growth") -> "Growth":
        return Growth(self.c * other.c, self.d + other.d, self.k + other.k)

    def __pow__(self, exponent: Fraction) -> "Growth":
        if exponent.denominator > 1 and not self.c > 0:
            raise OutOfReach("a root's argument may vanish")
        return Growth(self.c ** rounded_ball(exponent), self.d * exponent, self.k * rounded_ball(exponent))


@dataclass
class Tail:
    name: str
    end: Any  # None for an infinite one
    side: int
    start: Any
    value: Callable[[Term, Any], Any]  # of a term, at a value of the variable

    def __post_init__(self) -> None:
        self.growth = cache(self._growth)

    def integral(self, body: Term) -> Any:
        """A ball around the integral of `body` over the tail, taken with increasing x."""
        jacobian = Growth(arb(1), Fraction(0 if self.end is None else -2))
        whole = self.growth(body) * jacobian
        if not arb(whole.k).is_zero():
            whole = Growth(self._range(whole * Growth(arb(1), Fraction(2))), Fraction(-2))
        if whole.d >= -1:
            raise OutOfReach("the integral may diverge")
        return whole.c * self.start ** rounded_ball(whole.d + 1) / rounded_ball(-whole.d - 1)

    def _range(self, growth: Growth) -> Any:
        """A ball around all its values, if t^d exp(k t) is constant or falls from the start."""
        k, d = arb(growth.k), rounded_ball(growth.d)
        if k.is_zero() and not growth.d:
            return growth.c
        if not (d < 0 if k.is_zero() else k < 0 and d + k * self.start < 0):
            raise OutOfReach("a term is not bounded")
        return growth.c * arb(0).union(self.start**d * (k.upper() * self.start).exp())

    def _growth(self, term: Term) -> Growth:
        if self.name not in term.free:
            return Growth(arb(self.value(term, None)))
        growth = self._by_rule(term)
        if not growth.c.is_finite():
            raise OutOfReach("a term is not bounded")
        if self.end is not None and growth.c.contains(0) and not growth.d and self._vanishes(term):
            # The mean value theorem, with the slope bounded over the whole tail.
            slope = self._range(self._by_rule(differentiate(term, self.name).args[0]))
            return Growth(slope * self.side, Fraction(-1))
        return growth

    def _vanishes(self, term: Term) -> bool:
        smooth = all(part.op != "call" or part.value is not ABS for part in subterms(term))
        return (
            term.op in ("var", "add", "call")
            and smooth
            and isinstance(at := self.value(term, self.end), fmpq)
            and at == 0
        )

    def _by_rule(self, term: Term) -> Growth:
        args = term.args
        match term.op:
            case _ if self.name not in term.free:
                return self.growth(term)
            case "var" if self.end is None:
                return Growth(arb(self.side), Fraction(1))
            case "var":
                return Growth(arb(self.end).union(self.end + self.side / self.start))
            case "neg":
                return self.growth(args[0]) * Growth(arb(-1))
            case "mul":
                return reduce(Growth.__mul__, map(self.growth, args))
            case "inv":
                return self.growth(args[0]) ** Fraction(-1)
            case "add":
                parts = [self.growth(arg) for arg in args]
                top = max(parts, key=lambda part: (float(arb(part.k).mid()), part.d))
                shares = (p.c if p is top else self._range(Growth(p.c, p.d - top.d, p.k - top.k)) for p in parts)
                return Growth(sum(shares, arb(0)), top.d, top.k)
            case "pow" if self.name not in args[1].free and isinstance(power := self.value(args[1], None), fmpq):
                return self.growth(args[0]) ** Fraction(int(power.p), int(power.q))
            case "call":
                return self._call(term)
        raise OutOfReach("there is no rule for this tail")

    def _call(self, term: Term) -> Growth:
        function = term.value
        if function.rewrite:
            return self.growth(template(function.rewrite, *term.args))
        inner = self.growth(term.args[0])
        if function is ABS:
            return Growth(abs(inner.c), inner.d, inner.k)
        if function is LOG and inner.c > 0:
            # (log t)/t^GENTLE falls once log t > 1/GENTLE.
            if inner.d and not self.start.log() > 1 / rounded_ball(GENTLE):
                raise OutOfReach("the tail starts too soon")
            slow = self._range(Growth(inner.c.log(), -GENTLE))
            slow += self._range(Growth(rounded_ball(inner.d) * self.start.log(), -GENTLE))
            if not arb(inner.k).is_zero():
                return Growth(inner.k + self._range(Growth(slow, GENTLE - 1)), Fraction(1))
            return Growth(slow, GENTLE) if inner.d else Growth(inner.c.log())
        steady = arb(inner.k).is_zero()
        if function is EXP and steady and inner.d == 1:
            return Growth(arb(1), Fraction(0), inner.c)
        if function is EXP and inner.c < 0 and (inner.d > 0 if steady else inner.k > 0):
            return self._steep(inner)
        if inner.k < 0 or (steady and inner.d <= 0):
            return Growth(function.ball(self._range(inner)) if function.ball else arb("nan"))
        if function in (SIN, COS):
            return Growth(arb(0, 1))
        if function.increasing and all(end and "oo" not in end for end in function.ends):
            low, high = (arb(self.value(template(str(end)), None)) for end in function.ends)
            return Growth(low.union(high))
        raise OutOfReach("there is no rule for this tail")

    def _steep(self, exponent: Growth) -> Growth:
        """exp of a term that falls to -oo: under exp(-r t) if it falls like t or faster, and else under a power."""
        one = Fraction(1)
        if exponent.d >= 1 or exponent.k > 0:
            rate = self._range(Growth(arb(1), one) * exponent**-one).abs_upper()
            return Growth(arb(0).union(arb(1)), Fraction(0), -(1 / rate).lower())
        first = exponent.c.upper() * self.start ** rounded_ball(exponent.d)
        if not first * rounded_ball(exponent.d) < -rounded_ball(STEEP):
            raise OutOfReach("the tail starts too soon")
        return Growth(arb(0).union(first.exp() * self.start ** rounded_ball(STEEP)), -STEEP)
