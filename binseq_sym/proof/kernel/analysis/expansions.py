"""Asymptotic expansions of terms, as x grows without bound.

An expansion says that its term is defined for all large x, and is there a finite sum of coefficients times monomials,
plus O of a few more monomials (see `monomials`). That is for each value of the parameters that meets the hypotheses.

Sums and products of such statements are such statements. A quotient, a root or a logarithm needs a leading term with a
sign, which also shows that it is defined; what is left is a function of something small, and Taylor's theorem expands
that. The exponential of a large part is a new monomial. Beyond this, only `_AT_INFINITY` is believed. Too low an order
leaves an error that hides the answer, and never gives a wrong one.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from math import factorial

from binseq_sym.proof.kernel.analysis.monomials import (
    MINUS_ONE,
    UNIT,
    Monomial,
    Scale,
    as_base,
    as_monomial,
    vanishing,
)
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.functions import ABS, COS, EXP, GAMMA, LOG, SIN, Function
from binseq_sym.proof.language.parser import conditions, template
from binseq_sym.proof.language.terms import (
    ONE,
    RELATIONS,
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
    var,
)

MAX_MULTIPLIED = 8  # a higher whole power is expanded by the binomial series
# As u tends to oo, with v for some bounded function. DLMF 4.45.8, 7.12.1 and 5.11.1.
_AT_INFINITY = {
    "atan": "pi/2 - atan(1/u)",
    "erf": "1 - exp(-u^2)*(1 - 1/(2*u^2) + 3/(4*u^4) - 15/(8*u^6) + v/u^8)/(u*sqrt(pi))",
    "Gamma": "sqrt(2*pi)*exp((u - 1/2)*log(u) - u + 1/(12*u) - 1/(360*u^3) + v/u^5)",
}


@dataclass(frozen=True, eq=False)
class Expansion:
    terms: dict[Monomial, Term]
    errors: Sequence[Monomial] = ()

    @property
    def monomials(self) -> list[Monomial]:
        return [*self.terms, *self.errors]


class Expander:
    """Expands terms in the variable x, which is an integer if `whole`, with Taylor series of an order above 1."""

    def __init__(self, x: Term, scale: Scale, order: int, whole: bool = False) -> None:
        self.x, self.scale, self.order, self.whole = x, scale, order, whole
        self.expand = cache(self._expand)
        self._angles: dict[frozenset[tuple[Monomial, Term]], Term] = {}

    def _expand(self, term: Term) -> Expansion:
        args = term.args
        if self.x.value not in term.free:
            return self._single(term)
        match term.op:
            case "var":
                return self._single(ONE, as_monomial(0))
            case "add":
                return self._sum(*map(self.expand, args))
            case "neg":
                return self._product(self._single(MINUS_ONE), self.expand(args[0]))
            case "mul":
                return reduce(self._product, map(self.expand, args))
            case "inv":
                return self._power(self.expand(args[0]), MINUS_ONE)
            case "pow" if self.x.value not in args[1].free:
                return self._power(self.expand(args[0]), self.scale.constant(args[1]))
            case "pow":
                return self._varying_power(*args)
            case "guard":
                return next(iter([self.expand(arg) for arg in args]))
            case "if" if args[0].op in RELATIONS:
                return self.expand(args[1] if self._holds(args[0]) else args[2])
            case "form" if term.value == "floor":
                return self._sum(self.expand(args[0]), Expansion({}, [UNIT]))
            case "call" if term.value.rewrite:
                return self.expand(template(term.value.rewrite, *args))
            case "call":
                return self._call(term.value, args[0])
        raise OutOfReach("there is no rule for its growth")

    def leading(self, f: Expansion) -> tuple[Term, Monomial]:
        """The c and m with f = (c + o(1)) m, where c has a sign."""
        return self._split(f)[:2]

    def _split(self, f: Expansion) -> tuple[Term, Monomial, Expansion]:
        """The leading term and the negligible rest. Monomials that are spelled apart may be equal, as x^a and x^b."""
        scale = self.scale
        monomial = next(iter(scale.largest(f.monomials)), UNIT)
        equal = {m: c for m, c in f.terms.items() if scale.compare(monomial, m) == 0}
        rest = Expansion({m: c for m, c in f.terms.items() if m not in equal}, f.errors)
        if equal and all(scale.compare(monomial, m) == 1 for m in rest.monomials):
            coefficient = scale.constant(add(*equal.values()))
            if (sign := scale.sign(coefficient)) is not None:
                return (coefficient, monomial, rest) if sign else self._split(rest)
        raise OutOfReach("no leading term was found")

    def sign(self, f: Expansion) -> int:
        """For all large x."""
        return (self.scale.sign(self.leading(f)[0]) or 0) if f.monomials else 0

    def is_bounded(self, f: Expansion) -> bool:
        return all(self.scale.trend(monomial) in (-1, 0) for monomial in f.monomials)

    def _holds(self, relation: Term) -> bool:
        return self.sign(self.expand(add(relation.args[0], neg(relation.args[1])))) in RELATIONS[relation.op]

    def _single(self, coefficient: Term, monomial: Monomial = UNIT) -> Expansion:
        return self._gathered([(monomial, coefficient)], [])

    def _gathered(self, terms: Iterable[tuple[Monomial, Term]], errors: Iterable[Monomial]) -> Expansion:
        scale, errors = self.scale, self.scale.largest(errors)
        total: dict[Monomial, Term] = {}
        for monomial, coefficient in terms:
            if not any(scale.compare(error, monomial) in (0, 1) for error in errors):
                total[monomial] = scale.constant(add(total.get(monomial, ZERO), scale.constant(coefficient)))
        return Expansion({monomial: c for monomial, c in total.items() if c is not ZERO}, errors)

    def _sum(self, *parts: Expansion) -> Expansion:
        return self._gathered((t for f in parts for t in f.terms.items()), (e for f in parts for e in f.errors))

    def _product(self, f: Expansion, g: Expansion) -> Expansion:
        times, largest = self.scale.times, self.scale.largest
        errors = [times(e, m) for a, b in ((f, g), (g, f)) if a.errors for m in largest(b.monomials) for e in a.errors]
        terms = ((times(m, n), mul(c, d)) for m, c in f.terms.items() for n, d in g.terms.items())
        return self._gathered(terms, errors)

    def _taylor(self, function: Function, centre: Term, small: Expansion) -> Expansion:
        """The function at centre + small. It is smooth where its derivatives are defined."""
        orders = range(self.order if small.monomials else 1)
        return self._series([substitute(_derivative(function, j), {"u": centre}) for j in orders], small)

    def _series(self, slopes: list[Term], small: Expansion) -> Expansion:
        """Taylor's formula, from the derivatives of order 0, 1, ..."""
        error = Expansion(
            {}, [self.scale.times(UNIT, m, num(len(slopes))) for m in self.scale.largest(small.monomials)]
        )
        total, power = self._sum(error, self._single(slopes[0])), self._single(ONE)
        for j, slope in enumerate(slopes[1:] if small.monomials else [], 1):
            power = self._sum(self._product(power, small), error)
            total = self._sum(total, self._product(self._single(mul(slope, num(Fraction(1, factorial(j))))), power))
        return total

    def _relative(self, f: Expansion) -> tuple[Term, Monomial, Expansion]:
        """The c, m and small e with f = c m (1 + e)."""
        c, m, rest = self._split(f)
        return c, m, self._product(rest, self._single(inv(c), self.scale.times(UNIT, m, MINUS_ONE)))

    def _power(self, f: Expansion, exponent: Term) -> Expansion:
        if exponent.op == "num" and exponent.value in range(MAX_MULTIPLIED + 1):
            return reduce(self._product, [f] * int(exponent.value), self._single(ONE))
        if not f.monomials:
            return self._single(make("pow", ZERO, exponent))
        c, m, small = self._relative(f)
        size = self._single(make("pow", c, exponent), self.scale.times(UNIT, m, exponent))
        slopes = [mul(*(add(exponent, num(-i)) for i in range(j))) for j in range(self.order)]
        return self._product(size, self._series(slopes, small))

    def _varying_power(self, base: Term, exponent: Term) -> Expansion:
        """A base that may not be positive needs an exponent that is whole, and positive in the end."""
        scale, power = self.scale, self.expand(exponent)
        if self.x.value in base.free or scale.sign(scale.constant(base)) == 1:
            return self.expand(template("exp(v*log(u))", base, exponent))
        linear = not power.errors and power.terms.keys() <= {UNIT, as_monomial(0)}
        whole = self.whole and linear and all(scale.forms.entails(make("integer", c)) for c in power.terms.values())
        if self.sign(power) != 1 or not (whole or scale.forms.entails(make(">=", base, ZERO))):
            raise OutOfReach("a power may be undefined")
        bound = self.expand(template("exp(v*log((1 + abs(u))/2))", base, exponent))
        if not scale.forms.entails(make("<=", mul(base, base), ONE)):
            bound = self.expand(template("exp(v*log(1 + abs(u)))", base, exponent))
        return Expansion({}, scale.largest(bound.monomials))

    def _parts(self, f: Expansion) -> tuple[dict[Monomial, Term], Term, Expansion]:
        """The large terms, the constant and the small rest. An error that is not small is a wave times its monomial."""
        trend = self.scale.trend
        if any(trend(monomial) is None for monomial in f.monomials):
            raise OutOfReach("a term may be large or small")
        terms = {**f.terms, **{error: self.scale.wave() for error in f.errors if trend(error) != -1}}
        small = Expansion({m: c for m, c in terms.items() if trend(m) == -1}, [e for e in f.errors if trend(e) == -1])
        return {m: c for m, c in terms.items() if trend(m) == 1}, terms.get(UNIT, ZERO), small

    def _call(self, function: Function, u: Term) -> Expansion:
        f = self.expand(u)
        if function is LOG:
            c, m, small = self._relative(f)
            logs = Expansion({as_monomial(base): coefficient for base, coefficient in m})
            return self._sum(self._single(template("log(u)", c)), logs, self._taylor(function, ONE, small))
        if function is ABS:
            with suppress(OutOfReach):
                return self._product(self._single(num(self.sign(f))), f)
            top, *others = f.monomials
            if top in f.terms:
                return self._gathered([(top, template("abs(u)", f.terms[top]))], others)
            return Expansion({}, f.errors)
        large, centre, small = self._parts(f)
        if function is EXP:
            size = self._single(template("exp(u)", centre), frozenset((as_base(m), c) for m, c in large.items()))
            return self._product(size, self._taylor(function, ZERO, small))
        if function in (SIN, COS) and large:
            angle = self._angles.setdefault(frozenset(large.items()), self.scale.wave())
            return self._taylor(function, add(angle, centre), small)
        if not all(map(self._holds, conditions(function.domain, u=u))):
            raise OutOfReach("an argument leaves the function's domain")
        if large:
            return self._at_infinity(function, u)
        if function is GAMMA and centre is ZERO:
            return self.expand(template("Gamma(u + 1)/u", u))
        if isinstance(function, Abstract):
            if not function.continuous:
                raise OutOfReach(f"{function.name} may not be continuous")
        else:
            with suppress(OutOfReach):
                return self._taylor(function, centre, small)
        return self._gathered([(UNIT, make("call", centre, value=function))], [vanishing()])

    def _at_infinity(self, function: Function, u: Term) -> Expansion:
        if self.scale.trend(self.leading(self.expand(u))[1]) != 1:
            raise OutOfReach("the large terms of an argument cancel")
        sign = self.sign(self.expand(u))
        if not isinstance(function, Abstract) and function.name in _AT_INFINITY and (sign > 0 or function.odd):
            value = template(_AT_INFINITY[function.name], mul(num(sign), u), self.scale.wave())
            return self.expand(mul(num(sign), value))
        end = function.ends[sign > 0]
        if end is None:
            raise OutOfReach(f"the limit of {function.name} is not known")
        if "oo" in end:
            return self._single(MINUS_ONE if "-" in end else ONE, self.scale.times(UNIT, vanishing(), MINUS_ONE))
        return self._gathered([(UNIT, template(end))], [vanishing()])


@cache
def _derivative(function: Function, order: int) -> Term:
    if not order:
        return make("call", var("u"), value=function)
    return differentiate(_derivative(function, order - 1), "u").args[0]
