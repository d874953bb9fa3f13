"""The value of a term at a point: exact while it stays rational, and otherwise an Arb ball that contains it."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from math import prod
from operator import add
from typing import Any

from flint import acb, arb, ctx, fmpq, fmpz

from binseq_sym.numeric.arbs import exact
from binseq_sym.proof.kernel.enclosure.integrals import integrate
from binseq_sym.proof.kernel.enclosure.series import add_up
from binseq_sym.proof.language.budget import MAX_REMEMBERED, remembered, spend
from binseq_sym.proof.language.functions import ABS, GAMMA
from binseq_sym.proof.language.parser import conditions, template
from binseq_sym.proof.language.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    InsufficientPrecision,
    Term,
    Undefined,
    subterms,
)

Point = Mapping[str, Any]
MAX_EXACT_BITS = 100_000
MAX_SUMMANDS = 2_500
MAX_FACTORIAL = 3_000
PRECISIONS = (128, 512)
ROUGH = (32,)
_MINUS_ONE = fmpq(-1)
TIE = "tie"  # the sides agree to most of the working precision, which proves nothing


def exact_point(sample: Mapping[str, Fraction]) -> dict[str, Any]:
    return {name: exact(value) for name, value in sample.items()}


def fraction(value: Any) -> Fraction:
    """A rational, or a ball's midpoint. Raises `InsufficientPrecision` if that is too long to write out."""
    if not isinstance(value, fmpq):
        if abs(value.mid().man_exp()[1]) > MAX_EXACT_BITS:
            raise InsufficientPrecision
        value = value.mid().fmpq()
    return Fraction(int(value.p), int(value.q))


def enclose(term: Term, point: Point, bits: int) -> Any:
    with ctx.workprec(bits):
        return _Evaluation(point).of(term)


def rational_value(term: Term) -> Fraction | None:
    """The term's value, if it has no variable and exact arithmetic finds it."""
    return term.value if term.op == "num" else None if term.free else _rational_value(term)


@remembered
def _rational_value(term: Term) -> Fraction | None:
    try:
        value = enclose(term, {}, PRECISIONS[0])
    except (InsufficientPrecision, Undefined):
        return None
    return fraction(value) if isinstance(value, fmpq) else None


def order(relation: Term, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> int | str | None:
    """The certain sign of left - right; else `TIE`, or None if the balls tell nothing. Raises `Undefined`."""
    outcome = None
    for bits in precisions:
        with ctx.workprec(bits):
            evaluation = _Evaluation(point)
            try:
                left, right = map(evaluation.of, relation.args)
            except InsufficientPrecision:
                continue
            if relation.args[0] is relation.args[1]:
                return 0
            if (sign := _sign(left - right)) is not None:
                return sign
            # The error is judged against the sides; where they are 0, against the terms that cancel in them.
            size = max(arb(left).abs_lower(), arb(right).abs_lower())
            size = size if size > 0 else max(evaluation.size(side) for side in relation.args)
            outcome = TIE if arb(left - right).rad() <= size * arb(2) ** -(bits // 2) else outcome
    return outcome


def ladder(relation: Term, rough: bool = False) -> tuple[int, ...]:
    """The precisions at which to compare its sides. An integral is dear, so it starts low, and stays low if `rough`."""
    return ROUGH + PRECISIONS * (not rough) if any(part.op == "integral" for part in subterms(relation)) else PRECISIONS


def truth(relation: Term, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> bool | None:
    """Whether the relation certainly holds, or certainly fails, at the point. Raises `Undefined`."""
    if relation.op == "integer":
        try:
            value = enclose(relation.args[0], point, PRECISIONS[0])
        except InsufficientPrecision:
            return None
        return value.q == 1 if isinstance(value, fmpq) else (None if value.contains_integer() else False)
    sign = order(relation, point, precisions)
    return sign in RELATIONS[relation.op] if isinstance(sign, int) else None


def _sign(value: Any) -> int | None:
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


class _Evaluation:
    """One point and one precision. Inside an integral the point holds a complex ball; see `integral`."""

    def __init__(self, point: Point, values: dict[Term, Any] | None = None, analytic: bool = False) -> None:
        self.point, self.analytic, self.bits = point, analytic, ctx.prec
        self.values = values or {}
        self.sizes: dict[Term, Any] = {}

    def of(self, term: Term) -> Any:
        value = self.values.get(term)
        if value is None:
            value = self.compute(term)
            kind = type(value)
            bits = value.height_bits() if kind is fmpq else self.bits
            cost = 1 + len(term.args) / 8 + bits / 2000
            spend(cost * (2 + bits / 200) if term.op == "call" else cost)
            if kind is fmpq:
                value = arb(value) if bits > MAX_EXACT_BITS else value
            elif not value.is_finite():
                raise InsufficientPrecision
            elif kind is arb and value.is_exact() and (value == 0 or 2**-64 < abs(value) < 2**64):
                value = value.fmpq()
            self.values[term] = value
        return value

    def size(self, term: Term) -> Any:
        """The size that `term` would have if nothing in it cancelled."""
        if term.op in ("add", "neg", "mul", "guard"):
            sizes = [self.size(arg) for arg in (term.args[:1] if term.op == "guard" else term.args)]
            return arb(prod(sizes) if term.op == "mul" else reduce(add, sizes)).lower()
        return self.sizes.get(term, arb(self.of(term)).abs_lower())

    def compute(self, term: Term) -> Any:
        match term.op:
            case "mul":
                value = self.of(term.args[0])
                for arg in term.args[1:]:
                    value = value * self.of(arg)
                return value
            case "add" if term.args[0] is ONE and len(term.args) == 2 and (tail := _upper_tail(term.args[1])):
                return self.of(tail)
            case "add":
                value = self.of(term.args[0])
                for arg in term.args[1:]:
                    value = value + self.of(arg)
                return value
            case "call":
                return self.call(term)
            case "neg":
                return -self.of(term.args[0])
            case "inv":
                value = self.of(term.args[0])
                return 1 / value if type(value) is acb else self.power(term, value, _MINUS_ONE)
            case "pow":
                return self.power(term, self.of(term.args[0]), self.of(term.args[1]))
            case "num":
                return _number(term)
            case "var":
                return self.point[term.value]
            case "const" if term.value != "oo":
                return arb.pi() if term.value == "pi" else arb.const_euler()
            case "guard":
                return next(iter([self.of(arg) for arg in term.args]))
            case "if":
                return self.branch(*term.args)
            case "sum":
                return self.sum(term)
            case "integral":
                return self.integral(term)
        raise InsufficientPrecision

    def branch(self, condition: Term, then: Term, otherwise: Term) -> Any:
        if condition.op not in RELATIONS:
            raise InsufficientPrecision
        try:
            chosen = then if self.holds(condition) else otherwise
        except InsufficientPrecision:
            # A ball that straddles the join is bounded by the two branches together, but they are not holomorphic.
            for side in condition.args:
                self.of(side)
            if not self.analytic:
                with suppress(Undefined):
                    return arb(self.of(then)).union(arb(self.of(otherwise)))
            raise
        return self.of(chosen)

    def holds(self, relation: Term) -> bool:
        gap = self.of(relation.args[0]) - self.of(relation.args[1])
        sign = _sign(gap.real if isinstance(gap, acb) else gap)
        if sign is None or (sign == 0 and isinstance(gap, acb)):
            raise InsufficientPrecision
        return sign in RELATIONS[relation.op]

    def power(self, term: Term, base: Any, exponent: Any) -> Any:
        rational = isinstance(exponent, fmpq)
        if isinstance(base, fmpq) and base == 0 and not isinstance(exponent, acb):
            if exponent < 0:
                raise Undefined(term)
            if _sign(exponent) is None:
                raise InsufficientPrecision
            return fmpq(int(exponent == 0))
        if rational and exponent.q == 1:
            small = isinstance(base, fmpq) and base.height_bits() * abs(exponent.p) <= MAX_EXACT_BITS
            return base ** int(exponent.p) if small else _whole_power(_ball(base), exponent.p)
        if not _ball(base).real > 0:
            never_whole = rational or (isinstance(exponent, arb) and not exponent.contains_integer())
            raise Undefined(term) if never_whole and _ball(base).real < 0 else InsufficientPrecision
        if rational and isinstance(base, fmpq) and exponent.q <= 64:
            root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            if root ** int(exponent.q) == base:
                return self.power(term, root, fmpq(exponent.p))
        return _ball(base) ** _ball(exponent)

    def call(self, term: Term) -> Any:
        function = term.value
        if function.ball is None and function.rewrite and not function.domain:
            return self.of(_rewritten(term))
        args = [self.of(arg) for arg in term.args]
        if function.domain and not all(map(self.holds, _domain(term))):
            raise Undefined(term)
        if acb in map(type, args):
            if function.name in ("min", "max"):
                return self.of(template(f"if(u {'<' if function.name == 'min' else '>'} v, u, v)", *term.args))
            if function is ABS:
                return args[0].real_abs(analytic=self.analytic)
            # The domain has kept the arguments of log and asin clear of their cuts. Those of atan start at i and -i.
            clear = function.name == "atan" and (abs(args[0].imag) < 1 or not args[0].real.contains(0))
            direct = function.meromorphic or function.name in ("log", "asin") or clear
        elif function is GAMMA and isinstance(args[0], fmpq) and args[0].q == 1 and args[0] <= MAX_FACTORIAL:
            return fmpq(fmpz.fac_ui(int(args[0].p) - 1))
        elif function.name in ("abs", "min", "max") and all(isinstance(arg, fmpq) for arg in args):
            return abs(args[0]) if function is ABS else self.of(_rewritten(term))
        else:
            direct = function.ball is not None
        if direct:
            return function.ball(*map(_ball, args))
        if function.rewrite:
            return self.of(_rewritten(term))
        raise InsufficientPrecision

    def _constants(self, term: Term) -> dict[Term, Any]:
        """The values met so far, and those in the body of a sum or an integral that its variable leaves alone."""
        body, fixed = term.args[0], self.point.keys() - {term.value}
        calls = [part for part in subterms(body) if part.op == "call" and part.value.rewrite and not part.value.ball]
        for part in subterms(body, *map(_rewritten, calls)):
            if part.free <= fixed and part.op not in RELATIONS:
                with suppress(InsufficientPrecision, Undefined):
                    self.of(part)
        return {part: value for part, value in self.values.items() if term.value not in part.free}

    def _inner(self, term: Term, x: Any, known: dict[Term, Any], analytic: bool) -> "_Evaluation":
        return _Evaluation({**self.point, term.value: x}, dict(known), analytic)

    def sum(self, term: Term) -> Any:
        if term.args[2] is INFINITY:
            return self.series(term) if term.free or self.point else _closed_series(term, ctx.prec)
        first, last = map(self.of, term.args[1:])
        if not isinstance(first, fmpq) or not isinstance(last, fmpq) or last - first > MAX_SUMMANDS:
            raise InsufficientPrecision
        if first.q != 1 or last.q != 1 or last < first - 1:
            raise Undefined(term)
        indices = range(int(first.p), int(last.p) + 1)
        known, total = self._constants(term), fmpq(0)
        for index in indices:
            total += self._inner(term, fmpq(index), known, self.analytic).of(term.args[0])
            total = arb(total) if isinstance(total, fmpq) and total.height_bits() > MAX_EXACT_BITS else total
        return total

    def series(self, term: Term) -> Any:
        first, known = self.of(term.args[1]), self._constants(term)
        if not isinstance(first, fmpq) or any(isinstance(value, acb) for value in self.point.values()):
            raise InsufficientPrecision
        if first.q != 1:
            raise Undefined(term)
        return add_up(term, int(first.p), lambda part, k: self._inner(term, k, known, False).of(part))

    def integral(self, term: Term) -> Any:
        pieces = self.pieces(term) if term.free or self.analytic else _closed_integral(term, ctx.prec)
        if pieces is None:
            raise InsufficientPrecision
        self.sizes[term] = sum((piece.abs_lower() for piece in pieces), arb(0))
        return sum(pieces, arb(0))

    def pieces(self, term: Term) -> list[Any]:
        """Every rule above gives a function that is holomorphic on its ball, or gives up, as Arb requires."""
        low, high = term.args[1:]
        if self.analytic or low is INFINITY or high is MINUS_INFINITY:
            raise InsufficientPrecision
        first, last = [None if end in (INFINITY, MINUS_INFINITY) else self.of(end) for end in (low, high)]
        known = self._constants(term)
        return integrate(term, first, last, lambda part, x, analytic: self._inner(term, x, known, analytic).of(part))


@lru_cache(MAX_REMEMBERED)
def _number(term: Term) -> Any:
    return exact(term.value)


@lru_cache(MAX_REMEMBERED)
def _rewritten(call: Term) -> Term:
    return template(call.value.rewrite, *call.args)


@lru_cache(MAX_REMEMBERED)
def _domain(call: Term) -> list[Term]:
    return conditions(call.value.domain, u=call.args[0])


@remembered
def _closed_series(term: Term, bits: int) -> Any:
    """Its ball at this precision, which is the present one; NaN if none was found."""
    try:
        return _Evaluation({}).series(term)
    except InsufficientPrecision:
        return arb("nan")


@remembered
def _closed_integral(term: Term, bits: int) -> list[Any] | None:
    """Its pieces at this precision, which is the present one; None if they were not found."""
    try:
        return _Evaluation({}).pieces(term)
    except InsufficientPrecision:
        return None


@lru_cache(MAX_REMEMBERED)
def _upper_tail(rest: Term) -> Term | None:
    """1 + rest without its cancellation, where rest is -Phi(u) or -erf(u)."""
    call = rest.args[0] if rest.op == "neg" else rest
    formula = (
        {"Phi": "Phi(-u)", "erf": "erfc(u)"}.get(call.value.name) if rest.op == "neg" and call.op == "call" else None
    )
    return template(formula, *call.args) if formula else None


def _whole_power(base: Any, exponent: Any) -> Any:
    """Of a wide real ball, from its ends: Arb would let the square of [-1, 3] be negative."""
    if isinstance(base, acb) or base.rel_accuracy_bits() > 20 or (exponent <= 0 and base.contains(0)):
        return base**exponent
    hull = (base.lower() ** exponent).union(base.upper() ** exponent)
    return hull.union(arb(0)) if base.contains(0) else hull


def _ball(value: Any) -> Any:
    return arb(value) if isinstance(value, fmpq) else value
