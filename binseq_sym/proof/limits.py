"""Limits at infinity, from continuity and l'Hopital's rule. Every side condition is proved."""

from collections.abc import Callable

from binseq_sym.proof.derivative import differentiate
from binseq_sym.proof.functions import LOG
from binseq_sym.proof.parser import template
from binseq_sym.proof.prover import Prover
from binseq_sym.proof.terms import (
    INFINITY,
    MINUS_INFINITY,
    NEGATIONS,
    ONE,
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    num,
    var,
)

MAX_ROUNDS = 6  # of l'Hopital's rule, in one limit
FAR = num(1000)
_INFINITE = {INFINITY: 1, MINUS_INFINITY: -1}


def limit_at_infinity(term: Term, name: str, prover: Prover) -> Term:
    """The limit as `name` grows through the reals: a term that is defined, or either infinity."""
    return _Limit(name, prover).checked(term)


def _infinity(sign: int) -> Term:
    return INFINITY if sign > 0 else MINUS_INFINITY


class _Limit:
    def __init__(self, name: str, prover: Prover) -> None:
        self.name, self.rounds = name, 0
        far = make(">", var(name), FAR)
        self.holds: Callable[[str, Term, Term], bool] = lambda op, left, right: prover.proves(
            make(op, left, right), far
        )

    def fail(self) -> OutOfReach:
        return OutOfReach("continuity and l'Hopital's rule did not give the limit")

    def defined(self, term: Term) -> Term:
        if term not in _INFINITE and not self.holds("=", term, term):
            raise self.fail()
        return term

    def checked(self, term: Term) -> Term:
        return self.defined(self.of(self.defined(term)))

    def sign(self, term: Term) -> int:
        """Of a limit, or of a term far out."""
        if term in _INFINITE:
            return _INFINITE[term]
        for sign, relation in ((1, ">"), (-1, "<"), (0, "=")):
            if self.holds(relation, term, ZERO):
                return sign
        raise self.fail()

    def of(self, term: Term) -> Term:
        if self.name not in term.free:
            return term
        match term.op:
            case "var":
                return INFINITY
            case "guard":
                return self.of(term.args[0])
            case "add":
                limits = [self.of(arg) for arg in term.args]
                infinite = list(dict.fromkeys(limit for limit in limits if limit in _INFINITE))
                if len(infinite) < 2:
                    return infinite[0] if infinite else add(*limits)
            case "neg" | "mul":
                return self.product(_factors(term))
            case "inv":
                return self.power(term.args[0], num(-1))
            case "pow" if self.name in term.args[1].free:
                return self.checked(template("exp(v*log(u))", *term.args))
            case "pow":
                return self.power(*term.args)
            case "call":
                return self.call(term)
            case "if":
                condition = term.args[0]
                for relation, branch in zip((condition.op, NEGATIONS[condition.op]), term.args[1:], strict=True):
                    if self.holds(relation, *condition.args):
                        return self.of(branch)
        raise self.fail()

    def power(self, base: Term, exponent: Term) -> Term:
        limit, growth = self.of(base), self.sign(exponent)
        if limit not in _INFINITE and (growth >= 0 or self.sign(limit)):
            return self.defined(make("pow", limit, exponent))
        if growth == 0:
            return ONE
        if limit in _INFINITE and growth < 0:
            return ZERO
        if sign := self.sign(make("pow", base, exponent)):
            return _infinity(sign)
        raise self.fail()

    def call(self, term: Term) -> Term:
        function = term.value
        if function.rewrite:
            return self.of(template(function.rewrite, *term.args))
        inner = self.of(term.args[0])
        if inner not in _INFINITE:
            return MINUS_INFINITY if function is LOG and not self.sign(inner) else self.defined(term.with_args([inner]))
        if end := function.ends[inner is INFINITY]:
            return template(end)
        raise self.fail()

    def product(self, factors: list[Term]) -> Term:
        limits = [self.of(factor) for factor in factors]
        if not any(limit in _INFINITE for limit in limits):
            return mul(*limits)
        signs = [self.sign(limit) for limit in limits]
        if all(signs):
            return _infinity((-1) ** signs.count(-1))
        large = mul(*(factor for factor, limit in zip(factors, limits, strict=True) if limit in _INFINITE))
        small = [factor for factor, sign in zip(factors, signs, strict=True) if not sign]
        steady = [limit for limit, sign in zip(limits, signs, strict=True) if sign and limit not in _INFINITE]
        self.rounds += 1
        if self.rounds > MAX_ROUNDS:
            raise self.fail()
        # 0*oo is oo/oo. The quotient is defined only if the derivative below it has no zero, as the rule requires.
        divisor = mul(*(factor.args[0] if factor.op == "inv" else inv(factor) for factor in small))
        top, bottom = (differentiate(part, self.name) for part in (large, divisor))
        return self.checked(mul(*steady, top, inv(bottom)))


def _factors(term: Term) -> list[Term]:
    if term.op == "neg":
        return [num(-1), *_factors(term.args[0])]
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]
