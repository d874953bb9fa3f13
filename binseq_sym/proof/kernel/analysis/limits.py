"""Limits at infinity, from leading terms, continuity and l'Hopital's rule. Every side condition is proved."""

from contextlib import suppress
from fractions import Fraction

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.functions import ABS, COS, EXP, LOG, SIN
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITIES,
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
    substitute,
    subterms,
    var,
)
from binseq_sym.proof.search.domain import abstract_functions

MAX_ROUNDS = 12  # of l'Hopital's rule, in one limit
MAX_TAYLOR = 7
FAR = num(1000)


def limit_at_infinity(term: Term, name: str, prover: Prover) -> Term:
    """The limit as `name` grows through the reals: a term that is defined, or either infinity."""
    return _Limit(name, sorted(term.free - {name}), prover).checked(term)


def limit_by_taylor(term: Term, name: str, point: Term, prover: Prover) -> Term | None:
    """The limit of a quotient that is smooth above and below: that of the first derivatives that are not both 0."""
    if term.value is ABS:
        inner = limit_by_taylor(term.args[0], name, point, prover)
        return inner and term.with_args([inner])
    # A guard is not among the factors, and could hide that the term is undefined near the point.
    if abstract_functions(term) or any(part.op == "guard" for part in subterms(term)):
        return None
    factors = _factors(term)
    parts = [mul(ONE, *(f for f in factors if f.op != "inv")), mul(ONE, *(f.args[0] for f in factors if f.op == "inv"))]
    slopes = substitute(differentiate(add(*parts), name), {name: point})
    if not prover.proves(make("=", slopes, slopes)):
        return None
    for order in range(MAX_TAYLOR):
        top, bottom = (substitute(differentiate(part, name, order), {name: point}) for part in parts)
        if prover.proves(make("!=", bottom, ZERO)):
            return mul(top, inv(bottom)) if prover.proves(make("=", top, top)) else None
        if not all(prover.proves(make("=", value, ZERO)) for value in (top, bottom)):
            break
    return None


def _infinity(sign: int) -> Term:
    return INFINITY if sign > 0 else MINUS_INFINITY


class _Limit:
    def __init__(self, name: str, parameters: list[str], prover: Prover) -> None:
        self.name, self.rounds = name, 0
        # Far out is far beyond each parameter too.
        sizes = [ONE, *(size for other in parameters for size in (var(other), neg(var(other))))]
        self.prover, self.far = prover, [make(">", var(name), mul(FAR, size)) for size in sizes]

    def holds(self, relation: str, left: Term, right: Term) -> bool:
        moving = self.name in left.free | right.free
        return self.prover.proves(make(relation, left, right), *(self.far if moving else ()))

    def fail(self) -> OutOfReach:
        return OutOfReach("continuity and l'Hopital's rule did not give the limit")

    def defined(self, term: Term) -> Term:
        if term not in INFINITIES and not self.holds("=", term, term):
            raise self.fail()
        return term

    def checked(self, term: Term) -> Term:
        return self.defined(self.of(self.defined(term)))

    def sign(self, term: Term) -> int:
        """Of a limit, or of a term far out."""
        if term in INFINITIES:
            return INFINITIES[term]
        for sign, relation in ((1, ">"), (-1, "<"), (0, "=")):
            if self.holds(relation, term, ZERO):
                return sign
        raise self.fail()

    def of(self, term: Term) -> Term:
        if self.name not in term.free:
            return term
        with suppress(OutOfReach):
            coefficient, degree = self.leading(term)
            if degree <= 0:
                return ZERO if degree else coefficient
            if sign := self.sign(coefficient):
                return _infinity(sign)
        match term.op:
            case "guard":
                return self.of(term.args[0])
            case "add":
                limits = [self.of(arg) for arg in term.args]
                infinite = list(dict.fromkeys(limit for limit in limits if limit in INFINITIES))
                if len(infinite) < 2:
                    return infinite[0] if infinite else add(*limits)
                # oo - oo: the larger part wins, if there is one.
                falling = [arg for arg, limit in zip(term.args, limits, strict=True) if limit is MINUS_INFINITY]
                ratio = self.checked(mul(add(*(a for a in term.args if a not in falling)), inv(neg(add(*falling)))))
                if sign := self.sign(ratio if ratio in INFINITIES else add(ratio, num(-1))):
                    return _infinity(sign)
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

    def leading(self, term: Term) -> tuple[Term, Fraction]:
        """The c and d with term = (c + o(1)) x^d, for a term made by arithmetic, roots and abs. c may be 0."""
        if self.name not in term.free or term.op == "var":
            return (ONE, Fraction(1)) if self.name in term.free else (term, Fraction(0))
        if term.op == "call" and term.value.name == "sqrt":
            return self.leading(template(term.value.rewrite, *term.args))
        if term.op in ("add", "mul"):
            parts = [self.leading(arg) for arg in (term.args if term.op == "mul" else self.summands(term))]
            if term.op == "mul":
                return mul(*(c for c, _ in parts)), sum((d for _, d in parts), Fraction(0))
            top = max(d for _, d in parts)
            return add(*(c for c, d in parts if d == top)), top
        degrees = {"guard": 1, "neg": 1, "inv": -1, "call": 1 if term.value is ABS else None}
        exponent = rational_value(term.args[1]) if term.op == "pow" else degrees.get(term.op)
        if exponent is None:
            raise self.fail()
        c, d = self.leading(term.args[0])
        return c if term.op == "guard" else self.defined(term.with_args([c, *term.args[1:]])), d * exponent

    def summands(self, term: Term) -> list[Term]:
        """Those of a sum, without constants that cancel, as they do in (2 + 1/x) - 2."""
        parts = _summands(term)
        constant = add(*(part for part in parts if self.name not in part.free))
        moving = [part for part in parts if self.name in part.free]
        for part in list(moving):
            if part in moving and neg(part) in moving and len(moving) > 2:
                moving.remove(part)
                moving.remove(neg(part))
        return moving if constant is ZERO or self.holds("=", constant, ZERO) else [constant, *moving]

    def power(self, base: Term, exponent: Term) -> Term:
        limit, growth = self.of(base), self.sign(exponent)
        if limit not in INFINITIES and (growth >= 0 or self.sign(limit)):
            return self.defined(make("pow", limit, exponent))
        if growth == 0:
            return ONE
        if limit in INFINITIES and growth < 0:
            return ZERO
        if sign := self.sign(make("pow", base, exponent)):
            return _infinity(sign)
        raise self.fail()

    def call(self, term: Term) -> Term:
        function = term.value
        if function.rewrite:
            return self.of(template(function.rewrite, *term.args))
        if isinstance(function, Abstract) and not function.continuous:
            raise self.fail()
        inner = self.of(term.args[0])
        if inner not in INFINITIES:
            return MINUS_INFINITY if function is LOG and not self.sign(inner) else self.defined(term.with_args([inner]))
        if end := function.ends[inner is INFINITY]:
            return template(end)
        raise self.fail()

    def merged(self, factors: list[Term]) -> list[Term]:
        """The factors, with those that have a leading term replaced by it, and gathered into one power and one exp."""
        exponents = {
            factor: exponent for factor in factors if self.name in factor.free and (exponent := _exponent(factor))
        }
        kept = [template("exp(u)", add(*(exponents[f] for f in factors if f in exponents)))] if exponents else []
        degree = Fraction(0)
        for factor in (factor for factor in factors if factor not in exponents):
            with suppress(OutOfReach):
                coefficient, power = self.leading(factor)
                if self.name in factor.free and self.sign(coefficient):
                    factor, degree = coefficient, degree + power
            kept.append(factor)
        gathered = make("pow", var(self.name), num(abs(degree)))
        return [*kept, gathered if degree > 0 else inv(gathered)] if degree else kept

    def product(self, factors: list[Term]) -> Term:
        factors = self.merged(factors)
        waves = [f for f in factors if f.value in (SIN, COS) and self.of(f.args[0]) in INFINITIES]
        if waves:
            # What is bounded, times what tends to 0.
            if self.sign(self.of(mul(ONE, *(factor for factor in factors if factor not in waves)))):
                raise self.fail()
            return ZERO
        limits = [self.of(factor) for factor in factors]
        if not any(limit in INFINITIES for limit in limits):
            return mul(*limits)
        signs = [self.sign(limit) for limit in limits]
        if all(signs):
            return _infinity((-1) ** signs.count(-1))
        large = [factor for factor, limit in zip(factors, limits, strict=True) if limit in INFINITIES]
        small = [factor for factor, sign in zip(factors, signs, strict=True) if not sign]
        steady = [limit for limit, sign in zip(limits, signs, strict=True) if sign and limit not in INFINITIES]
        self.rounds += 1
        if self.rounds > MAX_ROUNDS:
            raise self.fail()
        # 0*oo is 0/0 or oo/oo. A function other than exp goes on top, where differentiating gets rid of it.
        stubborn = any(part.op == "call" and part.value is not EXP for part in subterms(*small))
        above, below = (
            (small, large) if stubborn and not any(p.op == "call" for p in subterms(*large)) else (large, small)
        )
        # The quotient is defined only if the derivative below it has no zero, as the rule requires.
        top, bottom = (differentiate(part, self.name) for part in (mul(*above), _reciprocal(below)))
        return self.checked(mul(*steady, top, inv(bottom)))


def _summands(term: Term) -> list[Term]:
    if term.op == "neg":
        return [neg(part) for part in _summands(term.args[0])]
    return [part for arg in term.args for part in _summands(arg)] if term.op == "add" else [term]


def _reciprocal(factors: list[Term]) -> Term:
    def flipped(factor: Term) -> Term:
        if exponent := _exponent(factor):
            return template("exp(-u)", exponent)
        return factor.args[0] if factor.op == "inv" else inv(factor)

    return mul(*map(flipped, factors))


def _exponent(factor: Term) -> Term | None:
    """The u of exp(u) or 1/exp(-u)."""
    if factor.op == "inv":
        return neg(factor.args[0].args[0]) if factor.args[0].value is EXP else None
    return factor.args[0] if factor.value is EXP else None


def _factors(term: Term) -> list[Term]:
    if term.op == "neg":
        return [num(-1), *_factors(term.args[0])]
    if term.op == "call" and term.value.name == "phi":
        return _factors(template(term.value.rewrite, *term.args))
    if term.op == "guard":
        return _factors(term.args[0])
    if term.op == "inv" and len(parts := _factors(term.args[0])) > 1:
        return [inv(part) for part in parts]
    return [factor for arg in term.args for factor in _factors(arg)] if term.op == "mul" else [term]
