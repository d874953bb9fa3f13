"""The body of a sum or an integral, multiplied out into products that tactics can recognise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.analysis.ranges import combination, inside, linear, proved
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import bind, body_at, fresh, negation
from binseq_sym.proof.language.functions import ABS, COS, EXP, LOG, SIN
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import ONE, ZERO, OutOfReach, Term, add, make, mul, num
from binseq_sym.proof.tactics.calculus.algebra import Algebra, power, whole

MAX_MULTIPLIED = 12  # a higher whole power is kept as a power
MAX_PRODUCTS = 60
_TO_SUM = {
    (SIN, SIN): "(cos(u - v) - cos(u + v))/2",
    (COS, COS): "(cos(u - v) + cos(u + v))/2",
    (SIN, COS): "(sin(u + v) + sin(u - v))/2",
    (COS, SIN): "(sin(u + v) - sin(u - v))/2",
}
_AS_CASES = {"abs": "if(u >= 0, u, -u)", "min": "if(u <= v, u, v)", "max": "if(u >= v, u, v)"}


class Kink(OutOfReach):
    """A condition in the body is neither true nor false on the whole range."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


@dataclass(frozen=True, eq=False)
class Product:
    """A rational function, times exp(exponent), times each base to its power."""

    rational: Ratio
    exponent: Ratio
    powers: dict[Term, Ratio] = field(default_factory=dict)


class Body(Algebra):
    """The body of a sum or an integral, as a function of a new variable `x` within its range."""

    def __init__(self, term: Term, hypotheses: Sequence[Term]) -> None:
        super().__init__()
        self.whole_term, self.hypotheses, self.x = term, list(hypotheses), fresh("x")
        self.low, self.high = term.args[1:]
        self.formula, self.variable = body_at(term, self.x), self.ratio(self.x)
        self.within = [*hypotheses, *inside(term, self.x)]
        self.holds, self.expand = cache(Prover(self.within).proves), cache(self._expand)

    def over(self, formula: Term) -> Term:
        """The sum or the integral of another formula in x, over the same range."""
        return bind(self.whole_term.op, self.x, formula, self.low, self.high)

    def combine(self, parts: Sequence[tuple[Term, Theorem]], term: Term | None = None) -> Theorem:
        """The value of the whole, or of `term`, whose body is a linear combination of those that are evaluated."""
        term = term or self.whole_term
        identity = proved(combination(term, parts, self.x), self.within)
        return linear(term, parts, self.x, identity, self.hypotheses)

    def written(self, *products: Product) -> Term:
        def one(product: Product) -> Term:
            powers = (power(base, self.term(exponent)) for base, exponent in product.powers.items())
            growth = template("exp(u)", self.term(product.exponent)) if product.exponent else ONE
            return mul(self.term(product.rational), growth, *powers)

        return add(*map(one, products))

    def slope(self, formula: Term) -> Term:
        return differentiate(formula, self.x.value).args[0]

    def coefficients(self, formula: Term | Ratio) -> list[Ratio]:
        """Those of a polynomial in x, from degree 0 up; none if it is no polynomial."""
        return self.polynomial(self.ratio(formula) if isinstance(formula, Term) else formula, self.x) or []

    def constant(self, formula: Term) -> Term | None:
        """The formula without x, if x cancels from it."""
        value = self.written(*self.expand(formula))
        return None if self.x.value in value.free else value

    def _expand(self, term: Term) -> list[Product]:
        args, x = term.args, self.x.value
        if x not in term.free or term.op == "var":
            return self.gathered([Product(self.ratio(term), self.zero)])
        match term.op:
            case "add":
                return self.gathered(product for arg in args for product in self.expand(arg))
            case "neg":
                return self.expand(mul(num(-1), args[0]))
            case "mul":
                return reduce(self._times, map(self.expand, args))
            case "guard":
                return self.expand(args[0])
            case "inv":
                return self._power(self.expand(args[0]), -self.one)
            case "pow" if x not in args[1].free:
                return self._power(self.expand(args[0]), self.ratio(args[1]))
            case "pow" if x not in args[0].free and self.whole_term.op == "sum":
                return [Product(self.one, self.zero, {self.term(self.ratio(args[0])): self.ratio(args[1])})]
            case "pow":
                return self.expand(template("exp(v*log(u))", *args))
            case "if":
                for case, branch in ((args[0], args[1]), (negation(args[0]), args[2])):
                    if self.holds(case):
                        return self.expand(branch)
                raise Kink(args[0])
            case "call" if term.value is EXP:
                return self._exp(self.expand(args[0]))
            case "call" if term.value is LOG:
                return self._log(self.expand(args[0]))
            case "call" if term.value is ABS or term.value.rewrite:
                return self.expand(template(_AS_CASES.get(term.value.name, term.value.rewrite), *args))
            case "call":
                atom = term.with_args([self.written(*self.expand(args[0]))])
                return [Product(self.one, self.zero, {atom: self.one})] if x in atom.free else self.expand(atom)
        raise OutOfReach("no closed form was found")

    def gathered(self, products: Iterable[Product]) -> list[Product]:
        """The products, with those that differ only by a rational function added up."""
        groups: dict[object, Product] = {}
        for p in products:
            powers = {base: exponent for base, exponent in p.powers.items() if exponent}
            key = str(p.exponent), frozenset((base, str(exponent)) for base, exponent in powers.items())
            groups[key] = Product(
                p.rational + groups[key].rational if key in groups else p.rational, p.exponent, powers
            )
        if len(groups) > MAX_PRODUCTS:
            raise OutOfReach("it has too many terms")
        return [product for product in groups.values() if product.rational]

    def _times(self, first: list[Product], second: list[Product]) -> list[Product]:
        def times(p: Product, q: Product) -> list[Product]:
            powers = {b: p.powers.get(b, self.zero) + q.powers.get(b, self.zero) for b in (*p.powers, *q.powers)}
            waves = [b for f in (p, q) for b, e in f.powers.items() if b.value in (SIN, COS) and e.rational == 1]
            rest = Product(p.rational * q.rational, p.exponent + q.exponent, powers)
            if len(waves) != 2 or any(powers[wave].rational != waves.count(wave) for wave in waves):
                return [rest]
            rest = Product(rest.rational, rest.exponent, {b: e for b, e in powers.items() if b not in waves})
            formula = template(_TO_SUM[waves[0].value, waves[1].value], *(wave.args[0] for wave in waves))
            return self._times([rest], self.expand(formula))

        return self.gathered(product for p in first for q in second for product in times(p, q))

    def _power(self, base: list[Product], exponent: Ratio) -> list[Product]:
        count = whole(exponent)
        if count is not None and 0 <= count <= MAX_MULTIPLIED:
            return reduce(self._times, [base] * count, self.expand(ONE))
        if len(base) == 1:
            (p,) = base
            powers = {b: e * exponent for b, e in p.powers.items()}
            if count is not None and abs(count) <= MAX_MULTIPLIED:
                return [Product(p.rational**count, p.exponent * exponent, powers)]
            if split := self.positive_factors(p.rational):
                for factor, times in split[1].items():
                    powers[factor] = powers.get(factor, self.zero) + exponent * times
                size = self.ratio(make("pow", self.term(split[0]), self.term(exponent)))
                return self.gathered([Product(size, p.exponent * exponent, powers)])
        return [Product(self.one, self.zero, {self.written(*base): exponent})]

    def positive_factors(self, rational: Ratio) -> tuple[Ratio, dict[Term, int]] | None:
        """A constant, and irreducible polynomials in x that are positive on the range, with their exponents."""
        constant, bases = rational, {}
        for factor, count in rational.factors()[1]:
            if self.moving(factor, self.x):
                positive = next((f for f in (factor, -factor) if self.holds(make(">", self.term(f), ZERO))), None)
                if positive is None:
                    return None
                constant, bases[self.term(positive)] = constant * positive**-count, count
        return constant, bases

    def _exp(self, argument: list[Product]) -> list[Product]:
        """A constant times a logarithm gives a power."""
        result, exponent = self.expand(ONE), self.zero
        for p in argument:
            logarithms = [base for base, e in p.powers.items() if base.value is LOG and e.rational == 1]
            if len(p.powers) == len(logarithms) == 1 and not p.exponent and not self.moving(p.rational, self.x):
                result = self._times(result, self._power(self.expand(logarithms[0].args[0]), p.rational))
            else:
                exponent += self.ratio(self.written(p))
        return self._times(result, [Product(self.one, exponent)])

    def _log(self, argument: list[Product]) -> list[Product]:
        def logarithm(base: Term, times: Ratio) -> Product:
            if self.x.value not in base.free:
                return Product(-times * self.ratio(template("log(1/u)", base)), self.zero)
            return Product(times, self.zero, {template("log(u)", base): self.one})

        if len(argument) != 1 or not (split := self.positive_factors(argument[0].rational)):
            return [logarithm(self.written(*argument), self.one)]
        factors = [(self.term(split[0]), self.one), *argument[0].powers.items()]
        factors += [(base, self.one * count) for base, count in split[1].items()]
        return self.gathered([*self.expand(self.term(argument[0].exponent)), *(logarithm(*f) for f in factors)])
