"""Sign conditions on polynomials, as text for z3 and as rows for linear elimination. Equal ones are made once."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod

from binseq_sym.proof.kernel.algebra.linear import Row, rounded, rows_of
from binseq_sym.proof.kernel.algebra.polynomials import MAX_KEPT, UNIT, Polynomial
from binseq_sym.proof.language.terms import RELATIONS

MAX_EXPANDED = 64  # terms of a product that is multiplied out, for linear reasoning
_OPERATORS = {"!=": "distinct"}


@dataclass(frozen=True, eq=False)
class Condition:
    """`sign` times the factors, in `relation` to 0."""

    sign: int
    factors: tuple[Polynomial, ...]
    relation: str

    @cached_property
    def generators(self) -> frozenset[int]:
        return frozenset[int]().union(*(factor.generators for factor in self.factors))

    @cached_property
    def text(self) -> str:
        """A factor matters only by being 0, unless it gives the product a sign. nlsat is quicker when told so."""
        powers = Counter(map(_text, self.factors))
        signed = [factor for factor, power in powers.items() if power % 2 and self.relation not in ("=", "!=")]
        product = _joined("*", [_number(self.sign)] * (self.sign != 1 or not signed) + signed)
        rest = f"({_OPERATORS.get(self.relation, self.relation)} {product} 0)"
        zero = " ".join(f"(= {factor} 0)" for factor in powers if factor not in signed)
        if not zero:
            return rest
        return f"(or {zero} {rest})" if 0 in RELATIONS[self.relation] else f"(and (not (or {zero})) {rest})"

    @cached_property
    def rows(self) -> list[Row]:
        polys = [factor.poly for factor in self.factors]
        short = len(polys) == 1 or prod(map(len, polys)) <= MAX_EXPANDED
        return rows_of(prod(polys, start=UNIT * self.sign), self.relation) if short else []

    @cached_property
    def whole_rows(self) -> list[Row]:
        """The rows, if all its generators are integers."""
        return list(map(rounded, self.rows))

    @cached_property
    def linear(self) -> bool:
        return sum(factor.poly.total_degree() for factor in self.factors) <= 1


@dataclass(frozen=True, eq=False)
class Fact:
    """Connectives in z3's syntax, with a condition for each {}. A `weak` one is seldom needed."""

    shape: str
    conditions: tuple[Condition, ...]
    weak: bool

    @cached_property
    def generators(self) -> frozenset[int]:
        return frozenset[int]().union(*(part.generators for part in self.conditions))

    @cached_property
    def text(self) -> str:
        return f"(assert {self.shape.format(*(part.text for part in self.conditions))})"

    @cached_property
    def linear(self) -> bool:
        """Whether its rows say all that it says, and have no product of generators."""
        return self.shape == "{}" and bool(self.conditions[0].rows) and self.conditions[0].linear


condition, fact = lru_cache(MAX_KEPT)(Condition), lru_cache(MAX_KEPT)(Fact)


@lru_cache(MAX_KEPT)
def _text(factor: Polynomial) -> str:
    terms = []
    for powers, coefficient in factor.terms:
        number = f"(/ {_number(coefficient.p)} {coefficient.q})" if coefficient.q != 1 else _number(coefficient.p)
        generators = [f"x{index}" for index, exponent in powers for _ in range(exponent)]
        terms.append(_joined("*", [number] * (coefficient != 1 or not generators) + generators))
    return _joined("+", terms or ["0"])


def _number(whole: int) -> str:
    return f"(- {-whole})" if whole < 0 else str(whole)


def _joined(operator: str, parts: list[str]) -> str:
    return f"({operator} {' '.join(parts)})" if parts[1:] else parts[0]
