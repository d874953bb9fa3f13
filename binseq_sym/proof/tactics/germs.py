"""The sign of a function of u just right of 0, with a radius within which that is proved.

A smooth function has the sign of its first Taylor coefficient that is not 0. Another may have a term that dominates.
Failing those, it is cleared of kinks, factored, rid of roots, or differentiated, and the question is asked again.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from math import lcm

from flint import arb

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.normal_forms import MaybeUndefined
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.covering import evaluate, sign_by_growth, sign_by_taylor
from binseq_sym.proof.kernel.analysis.mean_value import end_value, mean_value
from binseq_sym.proof.kernel.analysis.taylor_models import coefficients
from binseq_sym.proof.kernel.enclosure.balls import order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import defined, fresh, negation, put
from binseq_sym.proof.language.functions import BUILTINS, COS, SIN
from binseq_sym.proof.language.terms import (
    RELATIONS,
    ZERO,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    add,
    make,
    mul,
    neg,
    num,
    subterms,
)
from binseq_sym.proof.tactics.monotone import limit_of
from binseq_sym.proof.tactics.reading import NormalForm, approximately, monomial
from binseq_sym.proof.tactics.splitting import kinks, smoothed
from binseq_sym.proof.tactics.steps import (
    BRIEFLY,
    NoProof,
    by_algebra,
    by_shape,
    changed_back,
    first,
    gap_of,
    need,
    paid,
    using,
)

MAX_ORDER = 16  # of contact
MAX_DEPTH = 5
MAX_PARTS = 90  # of a term that is taken apart or differentiated
RADII = tuple(Fraction(1, 2**bits) for bits in (0, 1, 2, 3, 4, 6, 8, 12, 17, 24, 48, 100))
Germ = tuple[Fraction, Theorem]


def germ(f: Term, u: Term) -> Germ:
    """A radius r, and the theorem f > 0, f < 0 or f = 0, under the hypotheses 0 < u and u <= r."""
    return _Germs(u).of(f, MAX_DEPTH)


class _Germs:
    def __init__(self, u: Term) -> None:
        self.u = u
        self.radius = RADII[0]  # it only shrinks, so that every theorem found so far holds within it
        self.irreducible: set[Term] = set()
        self.domain = cache(self._domain)

    @property
    def near(self) -> list[Term]:
        return [make("<", ZERO, self.u), make("<=", self.u, num(self.radius))]

    def of(self, f: Term, depth: int) -> Germ:
        if not f.free:
            signs = [make(op, f, ZERO) for op in "><="]
            return self.radius, first(partial(by_algebra, sign, []) for sign in signs)
        # Balls fail at the edge of a domain, as of asin(1 - u). Where f is not 0 there, one derivative settles it.
        room = abs(approximately(put(f, {self.u.value: ZERO})) or Fraction(0)) > 1e-30
        dearer = (
            [self.sloped, self.rooted, self.factored]
            if room
            else [self.rooted, self.factored, self.squared, self.sloped]
        )
        methods = [self.taylor, self.plain, self.growth, self.unkinked, *dearer]
        for method in methods if depth > 0 and sum(1 for _ in subterms(f)) <= MAX_PARTS else methods[:3]:
            with suppress(OutOfReach):
                theorem = method(f, depth - 1)
                return self.radius, paid(theorem, self.near)
        raise NoProof

    def sign(self, f: Term, depth: int) -> Theorem:
        return self.of(f, depth)[1]

    def decided(self, condition: Term, depth: int) -> Theorem:
        """The condition, or its negation."""
        need(condition.op in RELATIONS)
        gap, op = gap_of(condition)
        sign = self.sign(gap, depth)
        holds = RELATIONS[sign.conclusion.op] <= RELATIONS[op]
        return by_shape(condition if holds else negation(condition), self.near, condition.args, sign)

    def _domain(self, f: Term, depth: int) -> list[Theorem]:
        """What algebra needs to be told, to see that f is defined."""
        lemmas: list[Theorem] = []
        while True:
            try:
                Prover([*self.near, *(lemma.conclusion for lemma in lemmas)], BRIEFLY // 10).attempt(defined(f))
                return lemmas
            except MaybeUndefined as doubt:
                gap, op = gap_of(doubt.condition)
                lemmas.append(self.sign(gap, depth))
                need(RELATIONS[lemmas[-1].conclusion.op] <= RELATIONS[op] and len(lemmas) < 8)

    def shrinking(self, rule: Callable[[Fraction], Theorem]) -> tuple[Fraction, Theorem]:
        for radius in RADII:
            with suppress(OutOfReach):
                return radius, rule(radius)
        raise NoProof

    def taylor(self, f: Term, depth: int) -> Theorem:
        try:
            series = coefficients(f, self.u.value, {self.u.value: arb(0)}, MAX_ORDER)
        except InsufficientPrecision:
            raise NoProof from None
        vanishing = next((j for j, coefficient in enumerate(series) if not coefficient.contains(0)), None)
        if vanishing is None:
            return using(self.domain(f, depth), make("=", f, ZERO), self.near)
        radius, theorem = self.shrinking(lambda radius: sign_by_taylor(f, self.u, vanishing, radius))
        zeros = [debt for debt in theorem.hypotheses if not debt.free]
        theorem = logic.discharge(theorem, *(by_algebra(zero, []) for zero in zeros))
        self.radius = min(self.radius, radius)
        return theorem

    def plain(self, f: Term, depth: int) -> Theorem:
        """By its shape alone; or, for a power, from the sign of its base."""
        power = f.value is BUILTINS["sqrt"] or (f.op == "pow" and not f.args[1].free)
        if power and (base := self.sign(f.args[0], depth + 1)).conclusion.op == ">":
            return by_shape(make(">", f, ZERO), self.near, f.args[:1], base)
        return first(partial(by_algebra, make(op, f, ZERO), self.near, 0) for op in "><")

    def growth(self, f: Term, depth: int) -> Theorem:
        radius, theorem = self.shrinking(lambda radius: sign_by_growth(f, self.u, radius))
        self.radius = min(self.radius, radius)
        exists = using(self.domain(f, depth), defined(f), self.near)
        return logic.discharge(theorem, exists)

    def unkinked(self, f: Term, depth: int) -> Theorem:
        for part, condition in kinks(f):
            case = self.decided(condition, depth)
            lemmas = self.domain(part.args[1 if case.conclusion is condition else 2], depth) if part.op == "if" else []
            equation = smoothed(part, condition, [case.conclusion])
            known = [*self.near, *(lemma.conclusion for lemma in (case, *lemmas))]
            equation = paid(paid(equation, known), self.near, case, *lemmas)
            sign = self.sign(logic.replaced(f, {part: equation.conclusion.args[1]}), depth + 1)
            return logic.replace_equals(sign, make(sign.conclusion.op, f, ZERO), [equation])
        raise NoProof

    def normal_form(self, f: Term, depth: int) -> tuple[NormalForm, list[Theorem]]:
        lemmas = self.domain(f, depth)
        self.radius = min(self.radius, Fraction(1, 8))
        return NormalForm(f, [*self.near, *(lemma.conclusion for lemma in lemmas)]), lemmas

    def factored(self, f: Term, depth: int) -> Theorem:
        need(f not in self.irreducible)
        form, lemmas = self.normal_form(f, depth)
        constant, factors = form.value.factors()
        powers = [(form.term(factor), exponent) for factor, exponent in factors]
        need(all(base is not f for base, _ in powers))
        self.irreducible.update(base for base, _ in powers)
        return self.product(f, constant, powers, lemmas, depth)

    def product(
        self, f: Term, constant: Fraction, powers: list[tuple[Term, int]], lemmas: list[Theorem], depth: int
    ) -> Theorem:
        signs = [self.sign(base, depth) for base, _ in powers]
        identity = using([*lemmas, *signs], make("=", f, monomial(constant, powers)), self.near)
        parts = [f, *(base for base, _ in powers)]
        return first(partial(by_shape, make(op, f, ZERO), self.near, parts, identity, *signs) for op in "><=")

    def squared(self, f: Term, depth: int) -> Theorem:
        """A + B r, for a square root r, has the sign of whichever of the two terms has the larger square."""
        need(any(part.op == "pow" and part.free and part.args[1] is num(Fraction(1, 2)) for part in subterms(f)))
        form, lemmas = self.normal_form(f, depth)
        halves = form.apart_by_root()
        a, b, squares = map(form.term, (*halves, halves[0] ** 2 - halves[1] ** 2))
        sign = self.sign(squares, depth)
        larger = self.sign(a if sign.conclusion.op == ">" else b, depth)
        identities = make("=", f, add(a, b)), make("=", squares, add(mul(a, a), neg(mul(b, b))))
        premises = [sign, larger, *(using(lemmas, identity, self.near) for identity in identities)]
        return by_shape(make(larger.conclusion.op, f, ZERO), self.near, [f, a, b, squares], *premises)

    def rooted(self, f: Term, depth: int) -> Theorem:
        """With u = v^q, a function of roots of u may be smooth in v."""
        roots = [part.args[1] for part in subterms(f) if part.op == "pow" and part.args[0] is self.u]
        degree = lcm(*(power.value.denominator for power in roots if power.op == "num"))
        need(degree > 1)
        v = fresh("u")
        old = {self.u: make("pow", v, num(degree))}
        inner = _Germs(v)
        sign = paid(inner.factored(put(f, {self.u.value: old[self.u]}), depth), inner.near)
        self.radius = min(self.radius, inner.radius**degree)
        new = {v: make("pow", self.u, num(Fraction(1, degree)))}
        return changed_back(sign, make(sign.conclusion.op, f, ZERO), self.near, old, new)

    def sloped(self, f: Term, depth: int) -> Theorem:
        """A monotone function keeps the sign that it has at the end of the interval from which it moves away."""
        u, t = self.u, fresh("t")
        waves = (part.args[0] for part in subterms(f) if part.value in (SIN, COS))
        need(not any(kinks(f)) and all(approximately(put(wave, {u.value: ZERO})) is not None for wave in waves))
        slope = self.sign(differentiate(f, u.value), depth)
        moved, op = put(f, {u.value: t}), slope.conclusion.op
        at_t = logic.instantiate(slope, {u.value: t})
        for radius in (self.radius * scale for scale in RADII[::3]):
            with suppress(Undefined):
                end = make({">": "<", "<": ">"}.get(op, "="), put(f, {u.value: num(radius)}), ZERO)
                if op != "=" and order(end, {}) in RELATIONS[end.op]:
                    inside = [make("<", ZERO, u), make("<", u, t), make("<", t, num(radius))]
                    change = mean_value(moved, t, u, num(radius), paid(at_t, inside))
                    self.radius = radius / 2
                    return self.concluded(f, end.op, change, evaluate(end), depth)
        inside = [self.near[1], make("<", ZERO, t), make("<", t, u)]
        change = mean_value(moved, t, ZERO, u, paid(at_t, inside), (True, False))
        return self.concluded(f, op, change, limit_of(end_value(moved, t, ZERO, "limit right"), []), depth)

    def concluded(self, f: Term, op: str, change: Theorem, end: Theorem, depth: int) -> Theorem:
        exists = using(self.domain(f, depth), defined(f), self.near)
        ends = [exists, logic.defined_part(end, end.conclusion.args[0])]
        return by_shape(make(op, f, ZERO), self.near, change.conclusion.args, paid(change, self.near, *ends), end)
