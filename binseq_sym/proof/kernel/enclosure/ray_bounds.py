"""Rigorous bounds on a term near an end of its range, for the last piece of an improper integral.

The variable is x = side*t at an infinite end, or end + side/t at a finite one, and t runs from `start` to infinity.
The arithmetic of the bounds, and why it is sound, is in `numeric.rays`. This module applies it to terms.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb, fmpq

from binseq_sym.numeric.rays import LINEAR, ONE, UNIT, Ray, RayBound, Unbounded, finite_ball, product
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.functions import ABS, COS, EXP, GAMMA, LOG, SIN
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import OutOfReach, Term, subterms


@dataclass
class Tail:
    name: str
    end: Any  # None for an infinite one
    side: int
    start: Any
    value: Callable[[Term, Any], Any]  # of a term, at a value of the variable

    def __post_init__(self) -> None:
        self.ray, self.growth = Ray(self.start), cache(self._growth)

    def integral(self, body: Term) -> Any:
        """A ball around the integral of `body` over the tail, taken with increasing x."""
        jacobian = RayBound(ONE, ONE, p=0 if self.end is None else -2)
        try:
            return self.ray.integral(self.growth(body).times(jacobian))
        except Unbounded:
            raise OutOfReach("the tail could not be bounded") from None

    def _growth(self, term: Term) -> RayBound:
        if self.name not in term.free:
            ball = arb(self.value(term, None))
            return UNIT.holding(finite_ball(ball, ball))
        growth = self._by_rule(term)
        may_vanish = growth.low <= 0 <= growth.high and growth.p == growth.q == 0
        if self.end is not None and may_vanish and self._vanishes(term):
            # The mean value theorem, with the slope bounded over the whole tail.
            slope = finite_ball(*self.ray.range(self._by_rule(differentiate(term, self.name).args[0])))
            return RayBound(ONE, ONE, p=-1).holding(slope * self.side)
        return growth

    def _vanishes(self, term: Term) -> bool:
        smooth = all(part.op != "call" or part.value is not ABS for part in subterms(term))
        return (
            term.op in ("var", "add", "call")
            and smooth
            and isinstance(at := self.value(term, self.end), fmpq)
            and at == 0
        )

    def _by_rule(self, term: Term) -> RayBound:
        args = term.args
        match term.op:
            case _ if self.name not in term.free:
                return self.growth(term)
            case "var" if self.end is None:
                return LINEAR.holding(arb(self.side))
            case "var":
                return UNIT.holding(arb(self.end), self.end + self.side / self.start)
            case "neg":
                return self.growth(args[0]).times(RayBound(-ONE, -ONE))
            case "mul":
                return product([self.growth(arg) for arg in args])
            case "inv":
                return self.ray.power(self.growth(args[0]), -1)
            case "add":
                return self.ray.sum([self.growth(arg) for arg in args])
            case "pow" if self.name not in args[1].free and isinstance(power := self.value(args[1], None), fmpq):
                return self.ray.power(self.growth(args[0]), Fraction(int(power.p), int(power.q)))
            case "call":
                return self._call(term)
        raise Unbounded

    def _call(self, term: Term) -> RayBound:
        function = term.value
        if function.rewrite:
            return self.growth(template(function.rewrite, *term.args))
        inner = self.growth(term.args[0])
        if function is ABS:
            return inner.absolute()
        if function is LOG or function is EXP:
            return self.ray.log(inner) if function is LOG else self.ray.exp(inner)
        if inner.levels_off and function.ball:
            argument = finite_ball(*self.ray.range(inner))
            if function is GAMMA and not argument > 0:  # Arb continues it past its domain
                raise Unbounded
            ball = function.ball(argument)
            return UNIT.holding(finite_ball(ball, ball))
        if function in (SIN, COS):
            return RayBound(-ONE, ONE)
        if function.increasing and all(end and "oo" not in end for end in function.ends):
            ends = [arb(self.value(template(str(end)), None)) for end in function.ends]
            with suppress(Unbounded):
                reach = zip(self.ray.range(inner), ends, strict=True)
                ends = [function.ball(at) if function.ball and at.is_finite() else end for at, end in reach]
            return UNIT.holding(*ends)
        raise Unbounded
