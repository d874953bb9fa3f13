"""Cheap views of a term, which suggest what to try: its unknown parts, a numerical fingerprint, and its monomials."""

import cmath
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import prod, sin
from zlib import crc32

from binseq_sym.proof.kernel.rearrange import in_order, rank
from binseq_sym.proof.language.budget import MAX_REMEMBERED, spend
from binseq_sym.proof.language.formulas import TWO_VALUED, numeric_arguments
from binseq_sym.proof.language.functions import EXP
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import BINDERS, ONE, RELATIONS, ZERO, Term, add, inv, make, mul, num

ORDERS = ("<", "<=", ">", ">=")
MAX_POWER = 8  # of a sum that is multiplied out
MAX_MONOMIALS = 200
_OPAQUE = ("forall", "exists", "surely", "fact", "lambda")
_NOT_PLAIN = (
    "app",
    "form",
    "event",
    "prod",
    "sequence limit",
    "derivative",
    "expectation",
    "tuple",
    *_OPAQUE,
    *TWO_VALUED,
)
Parts = list[tuple[Term, Term]]  # coefficients, with their monomials


def is_unknown(term: Term) -> bool:
    """Whether algebra must take the term as a whole, as it does a sum or the value of an abstract function."""
    return term.op in ("app", "form") or (term.op in BINDERS and term.op not in _OPAQUE)


def is_call(term: Term, name: str) -> bool:
    return term.op == "call" and term.value.name == name


def ascending(relation: Term) -> tuple[Term, str, Term]:
    """Its sides and its sign, turned so that the sign is not > or >=."""
    low, high = relation.args[::-1] if ">" in relation.op else relation.args
    return low, relation.op.replace(">", "<"), high


def outer_parts(*terms: Term) -> Iterator[Term]:
    """Each part that no binder encloses, once."""
    seen, stack = set(), list(terms[::-1])
    while stack:
        if (term := stack.pop()) not in seen:
            seen.add(term)
            yield term
            if term.op not in _OPAQUE:
                stack += (numeric_arguments(term) if is_unknown(term) or term.op == "event" else term.args)[::-1]


def unknowns(*terms: Term) -> list[Term]:
    if len(terms) == 1:
        return list(_unknowns(terms[0]))
    return list(dict.fromkeys([part for term in terms for part in _unknowns(term)]))


@lru_cache(MAX_REMEMBERED)
def _unknowns(term: Term) -> list[Term]:
    return [part for part in outer_parts(term) if is_unknown(part)]


@lru_cache(MAX_REMEMBERED)
def is_arithmetic(formula: Term) -> bool:
    """Whether algebra can use it: it has no quantifier and no named notion."""
    return all(part.op not in (*_OPAQUE, "event", "not") for part in outer_parts(formula))


@lru_cache(MAX_REMEMBERED)
def is_plain(term: Term) -> bool:
    """Whether it has only variables and known functions, perhaps in sums, integrals and limits."""
    stack, seen = [term], set()
    while stack:
        part = stack.pop()
        if part.op in _NOT_PLAIN or (part.op == "if" and part.args[0].op not in RELATIONS):
            return False
        seen.add(part)
        stack += [arg for arg in part.args if arg not in seen]
    return True


@lru_cache(MAX_REMEMBERED)
def key(term: Term) -> str:
    """The same for terms that are equal by algebra, and seldom for others."""
    value = _fingerprint(term)
    return f"{value.real:.7e} {value.imag:.3e}" if abs(value.imag) > 1e-9 else f"{round(value.real, 11) + 0.0:.7e}"


def alike(first: Term, second: Term) -> bool:
    return first is second or key(first) == key(second)


@lru_cache(MAX_REMEMBERED)
def _fingerprint(term: Term) -> complex:
    """The value at one arbitrary point, with arbitrary smooth functions for all that has no formula."""
    try:
        value = complex(_value(term))
    except (ArithmeticError, ValueError):
        value = complex("nan")
    return value if cmath.isfinite(value) else _arbitrary(str(rank(term)))


def _value(term: Term) -> complex:
    if term.op == "call" and term.value.rewrite:
        return _fingerprint(template(term.value.rewrite, *term.args))
    args = [_fingerprint(arg) for arg in term.args]
    match term.op:
        case "num":
            return float(term.value)
        case "var":
            return _arbitrary("#" * term.value.count("#") if term.value.endswith("#") else term.value)
        case "add" | "guard":
            return sum(args) if term.op == "add" else args[0]
        case "mul":
            return prod(args)
        case "neg":
            return -args[0]
        case "inv":
            return 1 / args[0]
        case "pow":
            return args[0] ** args[1]
        case "call" if term.value.name in ("exp", "log", "sin", "cos"):
            return getattr(cmath, term.value.name)(args[0])
        case "call":
            return _arbitrary(term.value.name, abs(args[0]) if term.value.name == "abs" else args[0])
        case op if op in RELATIONS:
            gap = args[1] - args[0] if ">" in op else args[0] - args[1]
            return _arbitrary(op.replace(">", "<"), abs(gap) if op in ("=", "!=") else gap)
    return _arbitrary(term.op if term.op in BINDERS else f"{term.op} {term.value}", *args)


def _arbitrary(label: str, *args: complex) -> complex:
    angle = crc32(label.encode()) / 2**29 + sum((x.real + 0.7 * x.imag) * 1.3 ** (i + 1) for i, x in enumerate(args))
    return 0.55 + 0.3 * sin(angle)


def split(
    term: Term, moves: Callable[[Term], bool], expand: bool = True, powers: Callable[[Term], bool] = lambda _: True
) -> Parts:
    """The term as a combination of monomials in the parts that move. Without `expand`, no product is multiplied out.

    Of the powers of sums, only those that `powers` picks are.
    """
    found = _Expansion(moves, expand, powers).of(term)
    parts = [(add(*coefficients), monomial) for monomial, coefficients in found.items()]
    return [(in_order(c), monomial) for c, monomial in parts if not alike(c, ZERO)]


def combined(parts: Parts) -> Term:
    return add(*(mul(*part) for part in parts))


def linear_parts(term: Term, x: Term) -> tuple[Term, Term] | None:
    """The c and d with term = c*x + d, if there are such and c is not plainly 0."""
    parts = {monomial: c for c, monomial in split(term, lambda part: x.value in part.free)}
    return (parts[x], parts.get(ONE, ZERO)) if x in parts and parts.keys() <= {x, ONE} else None


class _Expansion:
    def __init__(self, moves: Callable[[Term], bool], expand: bool, powers: Callable[[Term], bool]) -> None:
        self.moves, self.expand, self.powers = moves, expand, powers

    def of(self, term: Term) -> dict[Term, list[Term]]:
        if not self.moves(term):
            return {ONE: [term]}
        args = term.args
        match term.op:
            case "add":
                total: dict[Term, list[Term]] = {}
                for arg in args:
                    for monomial, coefficients in self.of(arg).items():
                        total.setdefault(monomial, []).extend(coefficients)
                return total
            case "guard":
                return self.of(args[0])
            case "neg":
                return self._product([num(-1), args[0]]) or {term: [ONE]}
            case "mul":
                return self._product(list(args)) or {term: [ONE]}
            case "pow" if self.expand and args[1].op == "num" and args[1].value in range(MAX_POWER + 1):
                if len(self.of(args[0])) > 1 and not self.powers(term):
                    return {in_order(term): [ONE]}
                return self._product([args[0]] * int(args[1].value)) or {term: [ONE]}
            case "call" if is_call(term, "abs") and args[0].op == "mul" and self.expand:
                return self._product([term.with_args([factor]) for factor in args[0].args]) or {term: [ONE]}
            case "inv" if len(inner := self.of(args[0])) == 1:
                ((monomial, coefficients),) = inner.items()
                return {in_order(inv(monomial)): [inv(add(*coefficients))]}
            case "call" if term.value is EXP and self.expand:
                exponents = split(args[0], self.moves, powers=self.powers)
                factors = [template("exp(u)", mul(*part)) for part in exponents if part[1] is not ONE]
                constant = [template("exp(u)", c) for c, monomial in exponents if monomial is ONE]
                return {self._monomial(*factors): constant or [ONE]}
        return {in_order(term): [ONE]}

    def _product(self, factors: list[Term]) -> dict[Term, list[Term]] | None:
        moving = [factor for factor in factors if self.moves(factor)]
        constant = mul(*(factor for factor in factors if factor not in moving))
        if not self.expand and moving[1:]:
            return {in_order(mul(*moving)): [constant]}
        total = {ONE: [constant]}
        for factor in moving:
            pairs = [(left, right) for left in total.items() for right in self.of(factor).items()]
            spend(10 * len(pairs))
            total = {}
            for (first, c), (second, d) in pairs:
                total.setdefault(self._monomial(first, second), []).append(mul(add(*c), add(*d)))
            if len(total) > MAX_MONOMIALS:
                return None
        return total

    def _monomial(self, *monomials: Term) -> Term:
        """Their product, with equal factors gathered into powers, and like exponentials into one."""
        powers: dict[Term, Fraction] = {}
        exponents = []
        for factor in (f for monomial in monomials for f in (monomial.args if monomial.op == "mul" else [monomial])):
            sign, factor = (-1, factor.args[0]) if factor.op == "inv" else (1, factor)
            whole = factor.op == "pow" and factor.args[1].op == "num" and factor.args[1].value.denominator == 1
            base, power = (factor.args[0], factor.args[1].value) if whole else (factor, Fraction(1))
            if base.value is EXP and self.expand:
                exponents.append(mul(num(sign * power), base.args[0]))
            elif base is not ONE:
                powers[base] = powers.get(base, Fraction(0)) + sign * power
        factors = (
            [template("exp(u)", mul(*part)) for part in split(add(*exponents), self.moves, powers=self.powers)]
            if exponents
            else []
        )
        for base, power in (_lowered(*pair) for pair in powers.items()):
            raised = make("pow", base, num(abs(power)))
            factors += [raised if power > 0 else inv(raised)] if power else []
        return in_order(mul(*factors))


def _lowered(base: Term, power: Fraction) -> tuple[Term, Fraction]:
    """The same power more simply, if its base is an indicator, or if it undoes a root or an absolute value."""
    if base.op == "if" and base.args[1:] == (ONE, ZERO) and power > 0:
        return base, Fraction(1)
    if power % 2 == 0 and (is_call(base, "abs") or is_call(base, "sqrt")):
        return base.args[0], power if is_call(base, "abs") else power / 2
    return base, power
