"""A shorter way to write a term: with the names that it has, like terms gathered, and common factors taken out."""

from collections.abc import Container, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import gcd

from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.terms import ONE, RELATIONS, Term, make, rebuild, substitute, subterms
from binseq_sym.proof.tidying.products import HALF, Product, is_algebraic, total

Definition = tuple[Term, Term]
_HIGHEST_POWER = 64


@lru_cache(maxsize=4096)
def size(term: Term) -> int:
    """Its length in print, where a name counts as one letter and a root is dear."""
    own = 0 if term.op in ("mul", "inv") else 2 if term.op in ("add", "call", "apply") else 1
    return own + sum(size(arg) for arg in term.args if (term.op, arg) != ("mul", ONE))


def rewritten(term: Term, names: Sequence[Definition], bold: bool) -> Term:
    """The shortest form found. If `bold`, roots are split and merged as if every factor were positive."""
    constants = [(head, body) for head, body in names if not head.args]
    first = _Rewriter(term, constants, bold)
    draft = first.term(term)
    instances = [
        (head.with_args([argument]), substitute(body, {head.args[0].value: argument}))
        for head, body in names
        if len(head.args) == 1 and size(body) > size(head)
        for argument in dict.fromkeys(first.arguments(head.args[0], body, draft))
    ]
    rewriter = _Rewriter(term, constants + instances, bold)
    best = rewriter.term(term)
    # Several parts may each have cases on one condition, which reads better asked once.
    conditions = [part.args[0] for part in subterms(best) if part.op == "if"]
    if len(conditions) > 1 and len(set(conditions)) == 1:
        branches = (rebuild(draft, lambda part: part.args[i] if part.op == "if" else part) for i in (1, 2))  # noqa: B023
        best = min(best, make("if", conditions[0], *map(rewriter.term, branches)), key=size)
    return best


class _Rewriter:
    def __init__(self, whole: Term, names: Sequence[Definition], bold: bool) -> None:
        self._bold = bold
        self._spellings: dict[Hashable, Term] = {}  # of each sum and condition, so that it is always written alike
        self._summands: dict[Term, list[Product]] = {}
        self._products: dict[Term, Product] = {}
        self._terms: dict[Hashable, Term] = {}  # the options that are compared share most of their products
        self._names: list[tuple[Term, Product]] = []
        self._exponents: dict[Term, Product] = {}  # exp(3*x) is held as a power of exp(x)
        for part in subterms(whole):  # where there are both, 1 - x is met before x - 1
            if part.op == "add" and part.args[0].op == "num" and is_algebraic(part):
                self._product(part)
        # The smallest first, so that a name is known by the form that it has once those inside it are folded.
        for head, body in sorted(names, key=lambda name: (not is_algebraic(name[1]), size(name[1]))):
            if (value := self._folded(self._product(body))).powers and size(self._written(value)) > size(head):
                self._names.append((head, value))
            self._products.clear()

    def term(self, term: Term) -> Term:
        if term.op in RELATIONS:
            return self._condition(term)
        return self._alone(self._folded(self._product(term)))

    def _alone(self, product: Product) -> Term:
        """With no other factor beside it, -(x - 1) is 1 - x."""
        if len(parts := self._parts(product)) > 1 and product.number == -1:
            return total([self._written(part) for part in parts])
        return self._written(product)

    def arguments(self, parameter: Term, body: Term, term: Term) -> Iterator[Term]:
        """Where the function with this body may have been evaluated in the term."""
        calls = [part for part in subterms(term) if part.op == "call" and part.value.name != "sqrt"]
        for probe in (part for part in subterms(body) if part.op == "call"):
            scale = self._product(probe.args[0]) / Product.of(parameter)
            if not any(base.free for base in scale.powers):
                found = (self._product(call.args[0]) / scale for call in calls if call.value is probe.value)
                yield from (self._written(argument) for argument in found if abs(argument.number) == 1)
        yield from (part for part in subterms(term) if part.op == "add" and len(part.free) == 1 and size(part) < 6)

    def _written(self, product: Product) -> Term:
        powers = {}
        for base, power in product.powers.items():
            if base in self._exponents:
                base, power = base.with_args([self._alone(Product(power) * self._exponents[base])]), Fraction(1)
            powers[base] = power
        if (term := self._terms.get(key := (product.number, *powers.items()))) is None:
            term = self._terms[key] = Product(product.number, powers).written(self._bold)
        return term

    def _product(self, term: Term) -> Product:
        if term not in self._products:
            spend(20)
            self._products[term] = self._read(term)
        return self._products[term]

    def _read(self, term: Term) -> Product:
        match term.op:
            case "num":
                return Product(term.value)
            case "neg":
                return -self._product(term.args[0])
            case "inv":
                return Product() / self._product(term.args[0])
            case "mul":
                product = Product()
                for factor in term.args:
                    product *= self._product(factor)
                return product
            case "add":
                return self._sum([self._product(arg) for arg in term.args])
            case "call" if term.value.name == "sqrt":
                return self._power(term.args[0], HALF)
            case "call" if term.value.name == "exp" and (power := self._folded(self._product(term.args[0]))).powers:
                unit = Product(powers=dict(power.powers))
                base = self._spellings.setdefault(("exp", unit.key), term.with_args([self._written(unit)]))
                self._exponents[base] = unit
                return Product(powers={base: power.number})
            case "pow" if not (power := self._product(term.args[1])).powers and abs(power.number) <= _HIGHEST_POWER:
                return self._power(term.args[0], power.number)
        return Product.of(term.with_args([self.term(arg) for arg in term.args]))

    def _power(self, base: Term, exponent: Fraction) -> Product:
        product = self._product(base)
        constant = not any(factor.free for factor in product.powers)
        if exponent.denominator == 1 or (product.has_roots and (self._bold or constant)):
            return product**exponent
        return Product(powers={self.term(base): exponent})

    def _parts(self, product: Product) -> list[Product]:
        """The terms of a multiple of a sum; or else the product alone."""
        (base, exponent), *others = product.powers.items() or [(None, 0)]
        if others or exponent != 1 or base not in self._summands:
            return [product]
        return [Product(product.number) * part for part in self._summands[base]]

    def _sum(self, terms: list[Product]) -> Product:
        terms = [self._folded(term) for term in terms]
        parts = [part for term in terms for part in self._parts(term)]
        options = [self._bracket(terms := _gathered(terms))]
        if len(spread := _gathered(parts)) < len(parts):  # brackets are multiplied out only to gather like terms
            options.append(self._bracket(spread))
        if len(terms) > 1 and (common := _common(terms, self._exponents)) != Product():
            options.append(common * self._sum([term / common for term in terms]))
        if len(terms) > 3:
            options.append(self._bracket(self._grouped(terms)))
        return min(options, key=lambda option: size(self._written(option)))

    def _grouped(self, terms: list[Product]) -> list[Product]:
        """As a bracket for each of two weights, such as p and 1 - p, if every term has one of them."""
        weights = [base for term in terms for base, power in term.powers.items() if power == 1 and is_algebraic(base)]
        grouped, rest = [], terms
        for weight in sorted(dict.fromkeys(weights), key=lambda base: -weights.count(base)):
            sharing = [term for term in rest if term.powers.get(weight) == 1]
            if 1 < len(sharing) < len(terms):
                grouped.append(Product.of(weight) * self._sum([term / Product.of(weight) for term in sharing]))
                rest = [term for term in rest if term not in sharing]
        return grouped if len(grouped) == 2 and not rest else terms

    def _bracket(self, terms: list[Product]) -> Product:
        """A sum as one factor. It is turned round if it has only minus signs, or was met that way round before."""
        if len(terms) < 2:
            return terms[0] if terms else Product(Fraction(0))
        key, turned = (frozenset((term.key, sign * term.number) for term in terms) for sign in (1, -1))
        if key not in self._spellings and (turned in self._spellings or all(term.number < 0 for term in terms)):
            return -self._bracket([-term for term in terms])
        base = self._spellings.setdefault(key, total([self._written(term) for term in terms]))
        self._summands.setdefault(base, terms)
        return Product.of(base)

    def _condition(self, relation: Term) -> Term:
        left, right = (self._folded(self._product(side)) for side in relation.args)
        sign = -1 if relation.op in (">", ">=") else 1
        gap = _gathered([*self._parts(left), *self._parts(-right)])
        key = relation.op.replace(">", "<"), frozenset((term.key, sign * term.number) for term in gap)
        return self._spellings.setdefault(key, relation.with_args([self.term(side) for side in relation.args]))

    def _folded(self, product: Product) -> Product:
        """With a power of each name whose factors it has, if that is shorter."""
        for head, value in self._names:
            varying = [base for base in value.powers if base.free]
            if varying and all(base in product.powers for base in varying):
                counts = sorted({product.powers[base] / value.powers[base] for base in varying})
                options = [product * (Product.of(head) / value) ** k for k in counts if k.denominator == 1]
                product = min([product, *options], key=lambda option: size(self._written(option)))
        return product


def _gathered(terms: list[Product]) -> list[Product]:
    like: dict[Hashable, Product] = {}
    for term in terms:
        before = like.get(term.key, Product(Fraction(0), term.powers))
        like[term.key] = Product(before.number + term.number, before.powers)
    return [term for term in like.values() if term.number]


def _common(terms: list[Product], exponentials: Container[Term]) -> Product:
    """The greatest factor of all the terms. A divisor counts only if each has the same power of it."""
    powers = {}
    for base in terms[0].powers:
        exponents = {term.powers.get(base, Fraction(0)) for term in terms}
        if min(exponents) > 0 or len(exponents) == 1:
            powers[base] = min(exponents)
        elif max(exponents) < 0 and base in exponentials:
            powers[base] = max(exponents)
    number = Fraction(gcd(*(term.number.numerator for term in terms)), gcd(*(t.number.denominator for t in terms)))
    return Product(number, powers)
