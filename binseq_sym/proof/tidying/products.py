"""A term as a fraction times powers, which is the form in which factors can be cancelled, gathered and named.

Nothing here is trusted, or minds a domain: it proposes a formula, and the kernel decides.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import prod

from flint import fmpz

from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import ONE, Term, add, inv, make, mul, neg, num, subterms

HALF = Fraction(1, 2)
_LARGEST = 10**6  # a number that is factored, to take its root


@dataclass(frozen=True)
class Product:
    """`number` times each base of `powers` to its exponent."""

    number: Fraction = Fraction(1)
    powers: Mapping[Term, Fraction] = field(default_factory=dict)

    @classmethod
    def of(cls, base: Term) -> "Product":
        return cls(powers={base: Fraction(1)})

    @property
    def key(self) -> frozenset[tuple[Term, Fraction]]:
        """The same for like terms."""
        return frozenset(self.powers.items())

    def __neg__(self) -> "Product":
        return Product(-self.number, self.powers)

    def __mul__(self, other: "Product") -> "Product":
        number, powers = self.number * other.number, dict(self.powers)
        for base, exponent in other.powers.items():
            powers[base] = powers.get(base, 0) + exponent
        for base in [base for base in powers if base.op == "num"]:  # a root of a prime keeps an exponent below 1
            whole, powers[base] = divmod(powers[base], 1)
            number *= base.value**whole
        return Product(number, {base: exponent for base, exponent in powers.items() if exponent and number})

    def __truediv__(self, other: "Product") -> "Product":
        return self * other ** Fraction(-1)

    def __pow__(self, exponent: Fraction) -> "Product":
        powers = {base: power * exponent for base, power in self.powers.items()}
        if exponent.denominator == 1:
            return Product(self.number**exponent.numerator) * Product(powers=powers)
        primes = {
            num(int(prime)): sign * count * exponent
            for sign, whole in ((1, self.number.numerator), (-1, self.number.denominator))
            for prime, count in fmpz(whole).factor()
        }
        return Product(powers=primes) * Product(powers=powers)

    @property
    def has_roots(self) -> bool:
        """Whether a power that is not whole can be taken factor by factor."""
        return self.number > 0 and max(self.number.numerator, self.number.denominator) < _LARGEST

    def written(self, merged: bool = True) -> Term:
        """As one fraction. Square roots of constants share a sign and, if `merged`, so do all."""
        number, powers = abs(self.number), dict(sorted(self.powers.items(), key=lambda item: _rank(item[0])))
        for base in powers:  # 1/sqrt(2), and not sqrt(2)/2
            if base.op == "num" and powers[base] == HALF and number.denominator % base.value == 0:
                number, powers[base] = number * base.value, -HALF
        roots = {base: power for base, power in powers.items() if abs(power) == HALF and (merged or not base.free)}
        inner, outer = (_under_one_sign(roots, sign) for sign in (1, -1))
        rest = [(base, power) for base, power in powers.items() if base not in roots]
        above = [_power(base, power) for base, power in rest if power > 0]
        below = [_power(base, -power) for base, power in rest if power < 0]
        if inner is not ONE:
            above.append(_power(inner if outer is ONE else make("mul", inner, inv(outer)), HALF))
        elif outer is not ONE:
            below.append(_power(outer, HALF))
        above.sort(key=_rank)
        bottom = mul(num(number.denominator), *sorted(below, key=_rank))
        after = [factor for factor in above if bottom is not ONE and _is_large(factor)]
        top = mul(num(number.numerator), *(factor for factor in above if factor not in after))
        term = top if bottom is ONE else make("mul", top, inv(bottom), *after)
        return neg(term) if self.number < 0 else term


def total(terms: list[Term]) -> Term:
    """A sum that starts with a term that has no minus sign, if it has one."""
    first = next((index for index, term in enumerate(terms) if term.op != "neg"), 0)
    return add(terms[first], *terms[:first], *terms[first + 1 :])


@lru_cache(maxsize=4096)
def is_algebraic(term: Term) -> bool:
    """Whether it has no function but the square root."""
    plain = ("num", "var", "const", "add", "mul", "neg", "inv", "pow")
    return all(part.op in plain or (part.op == "call" and part.value.name == "sqrt") for part in subterms(term))


def _is_large(factor: Term) -> bool:
    """Whether it is cases, or a sum of fractions or of many terms. It stands after a fraction, and not on it."""
    return factor.op == "if" or (factor.op == "add" and (len(factor.args) > 3 or _divides(factor)))


def _divides(term: Term) -> bool:
    return bool(term.free) if term.op == "inv" else term.op in ("add", "mul", "neg") and any(map(_divides, term.args))


def _under_one_sign(roots: Mapping[Term, Fraction], sign: int) -> Term:
    bases = [base for base, power in roots.items() if power * sign > 0]
    return mul(num(prod(base.value for base in bases if base.op == "num")), *(b for b in bases if b.op != "num"))


def _power(base: Term, exponent: Fraction) -> Term:
    if exponent == HALF:
        return template("sqrt(u)", base)
    return base if exponent == 1 else make("pow", base, Product(exponent).written())


@lru_cache(maxsize=4096)
def _rank(factor: Term) -> int:
    """The order of factors: constants, named constants such as c_a, other letters, roots, brackets, and functions."""
    base = factor.args[0] if factor.op == "pow" else factor
    if not is_algebraic(factor) or (factor.op == "pow" and factor.args[1].free):
        return 7 if factor.op == "add" else 6
    if not base.free:
        return 0 if base.op == "call" else 1
    if base.op == "call":
        return 2 if base.args[0].op == "var" else 4
    return (2 if "_" in base.value else 3) if base.op == "var" else 5
