"""The value of a term at a point: exact while it stays rational, and otherwise an Arb ball that contains it."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from math import prod
from operator import add
from typing import Any

from flint import acb, arb, ctx, fmpq

from binseq_sym.proof.functions import ABS, LOG
from binseq_sym.proof.parser import conditions, template
from binseq_sym.proof.terms import RELATIONS, Term

Point = Mapping[str, Any]
MAX_EXACT_BITS = 100_000
MAX_SUMMANDS = 5_000
MAX_NODES = 4_000  # of one integral
PRECISIONS = (128, 512)
TIE = "tie"  # the sides agree to most of the working precision, which proves nothing


class Undefined(Exception):
    """Part of the term certainly has no real value at the point."""

    def __init__(self, part: Term) -> None:
        self.part = part


class Blurred(Exception):
    """The balls are too wide to go on."""


def exact(value: Fraction | int) -> Any:
    return fmpq(value.numerator, value.denominator)


def fraction(value: Any) -> Fraction:
    """A rational, or a ball's midpoint."""
    value = value if isinstance(value, fmpq) else value.mid().fmpq()
    return Fraction(int(value.p), int(value.q))


def enclose(term: Term, point: Point, bits: int) -> Any:
    with ctx.workprec(bits):
        return _Evaluation(point)(term)


def rational_value(term: Term) -> Fraction | None:
    """The term's value, if it has no variable and exact arithmetic finds it."""
    try:
        value = None if term.free else enclose(term, {}, PRECISIONS[0])
    except (Blurred, Undefined):
        return None
    return fraction(value) if isinstance(value, fmpq) else None


def order(relation: Term, point: Point, precisions: tuple[int, ...] = PRECISIONS) -> int | str | None:
    """The certain sign of left - right; else `TIE`, or None if the balls tell nothing. Raises `Undefined`."""
    outcome = None
    for bits in precisions:
        with ctx.workprec(bits):
            evaluation = _Evaluation(point)
            try:
                left, right = map(evaluation, relation.args)
            except Blurred:
                continue
            if relation.args[0] is relation.args[1]:
                return 0
            if (sign := _sign(left - right)) is not None:
                return sign
            # The error is judged against the sides; where they are 0, against the terms that cancel in them.
            size = max(evaluation.size(side) for side in relation.args)
            outcome = TIE if arb(left - right).rad() <= size * arb(2) ** -(bits // 2) else outcome
    return outcome


def truth(relation: Term, point: Point) -> bool | None:
    """Whether the relation certainly holds, or certainly fails, at the point. Raises `Undefined`."""
    if relation.op == "integer":
        try:
            value = enclose(relation.args[0], point, PRECISIONS[0])
        except Blurred:
            return None
        return value.q == 1 if isinstance(value, fmpq) else (None if value.contains_integer() else False)
    sign = order(relation, point)
    return sign in RELATIONS[relation.op] if isinstance(sign, int) else None


def _sign(value: Any) -> int | None:
    return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None


class _Evaluation:
    """One point and one precision. Inside an integral the point holds a complex ball; see `integral`."""

    def __init__(self, point: Point, values: dict[Term, Any] | None = None, analytic: bool = False) -> None:
        self.point, self.analytic = point, analytic
        self.values = values or {}

    def __call__(self, term: Term) -> Any:
        value = self.values.get(term)
        if value is None:
            value = self.compute(term)
            if isinstance(value, fmpq):
                value = arb(value) if value.height_bits() > MAX_EXACT_BITS else value
            elif not value.is_finite():
                raise Blurred
            elif isinstance(value, arb) and value.is_exact() and (value == 0 or 2**-64 < abs(value) < 2**64):
                value = value.fmpq()
            self.values[term] = value
        return value

    def size(self, term: Term) -> Any:
        """The size that `term` would have if nothing in it cancelled."""
        if term.op in ("add", "neg", "mul", "guard"):
            sizes = [self.size(arg) for arg in (term.args[:1] if term.op == "guard" else term.args)]
            return arb(prod(sizes) if term.op == "mul" else reduce(add, sizes)).lower()
        return arb(self(term)).abs_lower()

    def compute(self, term: Term) -> Any:
        match term.op:
            case "num":
                return exact(term.value)
            case "var":
                return self.point[term.value]
            case "const" if term.value != "oo":
                return arb.pi() if term.value == "pi" else arb.const_euler()
            case "add":
                return reduce(add, [self(arg) for arg in term.args])
            case "mul":
                return prod([self(arg) for arg in term.args])
            case "neg":
                return -self(term.args[0])
            case "inv":
                return self.power(term, self(term.args[0]), fmpq(-1))
            case "pow":
                return self.power(term, *map(self, term.args))
            case "call":
                return self.call(term)
            case "guard":
                return next(iter([self(arg) for arg in term.args]))
            case "if":
                return self.branch(*term.args)
            case "sum":
                return self.sum(term)
            case "integral":
                return self.integral(term)
        raise Blurred

    def branch(self, condition: Term, then: Term, otherwise: Term) -> Any:
        try:
            chosen = then if self.holds(condition) else otherwise
        except Blurred:
            # A piece of an integral that straddles the join is bounded by the two branches together.
            gap = self(condition.args[0]) - self(condition.args[1])
            if self.analytic or not isinstance(gap, acb):
                raise
            return acb(self(then)).union(acb(self(otherwise)))
        return self(chosen)

    def holds(self, relation: Term) -> bool:
        gap = self(relation.args[0]) - self(relation.args[1])
        sign = _sign(gap.real if isinstance(gap, acb) else gap)
        if sign is None or (sign == 0 and isinstance(gap, acb)):
            raise Blurred
        return sign in RELATIONS[relation.op]

    def power(self, term: Term, base: Any, exponent: Any) -> Any:
        rational = isinstance(exponent, fmpq)
        if isinstance(base, fmpq) and base == 0 and not isinstance(exponent, acb):
            if exponent < 0:
                raise Undefined(term)
            if _sign(exponent) is None:
                raise Blurred
            return fmpq(int(exponent == 0))
        if rational and exponent.q == 1:
            small = isinstance(base, fmpq) and base.height_bits() * abs(exponent.p) <= MAX_EXACT_BITS
            return base ** int(exponent.p) if small else _ball(base) ** exponent.p
        if not _ball(base).real > 0:
            never_whole = rational or (isinstance(exponent, arb) and not exponent.contains_integer())
            raise Undefined(term) if never_whole and _ball(base).real < 0 else Blurred
        if rational and isinstance(base, fmpq) and exponent.q <= 64:
            root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            if root ** int(exponent.q) == base:
                return self.power(term, root, fmpq(exponent.p))
        return _ball(base) ** _ball(exponent)

    def call(self, term: Term) -> Any:
        function, args = term.value, [self(arg) for arg in term.args]
        if not all(self.holds(condition) for condition in conditions(function.domain, u=term.args[0])):
            raise Undefined(term)
        if any(isinstance(arg, acb) for arg in args):
            if function is ABS:
                return args[0].real_abs(analytic=self.analytic)
            # The domain has put log's argument in the right half-plane, clear of its cut.
            direct = function.meromorphic or function is LOG
        elif function.name in ("abs", "min", "max") and all(isinstance(arg, fmpq) for arg in args):
            return abs(args[0]) if function is ABS else self(template(function.rewrite, *term.args))
        else:
            direct = function.ball is not None
        if direct:
            return function.ball(*map(_ball, args))
        if function.rewrite:
            return self(template(function.rewrite, *term.args))
        raise Blurred

    def inside(self, term: Term, value: Any, analytic: bool) -> Any:
        """The body of a sum or an integral, at one value of its variable."""
        known = {part: result for part, result in self.values.items() if term.value not in part.free}
        return _Evaluation({**self.point, term.value: value}, known, analytic)(term.args[0])

    def sum(self, term: Term) -> Any:
        first, last = map(self, term.args[1:])
        if not isinstance(first, fmpq) or not isinstance(last, fmpq) or last - first > MAX_SUMMANDS:
            raise Blurred
        if first.q != 1 or last.q != 1 or last < first - 1:
            raise Undefined(term)
        indices = range(int(first.p), int(last.p) + 1)
        return sum((self.inside(term, fmpq(i), self.analytic) for i in indices), fmpq(0))

    def integral(self, term: Term) -> Any:
        """Arb's rigorous quadrature. Every rule above gives a function holomorphic on its ball, or gives up."""
        if any(isinstance(value, acb) for value in self.point.values()):
            raise Blurred
        nodes = 0

        def integrand(x: Any, analytic: bool) -> Any:
            nonlocal nodes
            nodes += 1
            try:
                return acb(self.inside(term, x, analytic)) if nodes <= MAX_NODES else acb("nan")
            except (Blurred, Undefined):
                return acb("nan")

        ends = [acb(self(end)) for end in term.args[1:]]
        return acb.integral(integrand, *ends, abs_tol=0, eval_limit=MAX_NODES, use_heap=True).real


def _ball(value: Any) -> Any:
    return arb(value) if isinstance(value, fmpq) else value
