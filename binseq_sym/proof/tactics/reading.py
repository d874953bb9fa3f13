"""What tactics read off a goal and its facts, to choose what to try. Nothing here is trusted."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from binseq_sym.proof.kernel.algebra.normal_forms import Fork, Forms
from binseq_sym.proof.kernel.algebra.polynomials import generators_of
from binseq_sym.proof.kernel.algebra.queries import Budget
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.kernel.enclosure.balls import TIE, enclose, exact_point, fraction, order, rational_value, truth
from binseq_sym.proof.language.functions import ABS, COS, EXP, LOG, Function
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    ONE,
    RELATIONS,
    InsufficientPrecision,
    Term,
    Undefined,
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
from binseq_sym.proof.search.domain import at_example
from binseq_sym.proof.search.equations import linear_in
from binseq_sym.proof.search.sampling import Sample, Sampler
from binseq_sym.proof.tactics.steps import BRIEFLY, ORDERS, Facts, NoProof, gap_of, need

ELEMENTARY = (
    *RELATIONS,
    "integer",
    "defined",
    "num",
    "var",
    "const",
    "add",
    "mul",
    "neg",
    "inv",
    "pow",
    "call",
    "if",
    "guard",
)


def samples(facts: Facts, *terms: Term, count: int = 14) -> list[Sample]:
    """A few points that meet the facts, if they are easy to find."""
    if any(part.op not in ELEMENTARY for part in subterms(*facts)):
        return []
    sampler = Sampler([at_example(fact, 0) for fact in facts if fact.op != "defined"], terms)
    start = sampler.complete({}, attempts=10)
    return [] if start is None else list(sampler.walk(start, count))


def is_plausible(goal: Term, facts: Facts) -> bool:
    """False if a sample shows the goal to fail, or if its sides should differ and are never seen to."""
    if goal.op not in (*RELATIONS, "integer") or goal.height:
        return True
    goal, signs = at_example(goal, 0), set()
    try:
        for point in map(exact_point, samples(facts, goal)):
            if goal.op == "integer":
                if truth(goal, point) is False:
                    return False
            elif isinstance(sign := order(goal, point, (160,)), int) and sign not in RELATIONS[goal.op]:
                return False
            else:
                signs.add(sign)
    except Undefined:
        return False
    return not (goal.free and signs - {None} == {TIE} and 0 not in RELATIONS[goal.op])


def approximately(constant: Term) -> Fraction | None:
    with suppress(InsufficientPrecision, Undefined):
        return None if constant.free else fraction(enclose(constant, {}, 256))
    return None


def bounds(name: str, facts: Facts) -> tuple[list[Term], list[Term]]:
    """What the facts put below the variable, and above it. They are linear in it, in its size or in its square."""
    x, lows, highs = var(name), [], []
    for fact in facts:
        if fact.op not in ORDERS or name not in fact.free:
            continue
        small, large = fact.args if "<" in fact.op else fact.args[::-1]
        if large is x and name not in small.free:
            lows.append(small)
        elif small is x and name not in large.free:
            highs.append(large)
        elif small in (template("abs(u)", x), template("u^2", x)) and name not in large.free:
            highs.append(large if small.op == "call" else template("sqrt(u)", large))
            lows.append(neg(highs[-1]))
        elif (line := linear_in(gap_of(fact)[0], name)) and (slope := approximately(line[0])):
            (lows if slope > 0 else highs).append(neg(mul(line[1], inv(line[0]))))
    return [tidied(end) for end in lows], [tidied(end) for end in highs]


def tidied(term: Term) -> Term:
    return term if (value := rational_value(term)) is None else num(value)


def interval(name: str, facts: Facts, seen: frozenset[str] = frozenset()) -> tuple[Term | None, Term | None]:
    """The closest constant bounds, also through other variables, as in 0 < x < y < 1."""

    def constants(ends: list[Term], side: int) -> Iterator[Term]:
        for end in ends:
            values = {}
            for other in sorted(end.free - seen):
                slope = approximately(line[0]) if (line := linear_in(end, other)) else None
                if slope and (value := interval(other, facts, seen | {name})[side if slope > 0 else 1 - side]):
                    values[other] = value
            if approximately(end := substitute(end, values)) is not None:
                yield tidied(end)

    def size(end: Term) -> Fraction:
        return approximately(end) or Fraction(0)

    lows, highs = bounds(name, facts)
    return max(constants(lows, 0), key=size, default=None), min(constants(highs, 1), key=size, default=None)


def numeric_interval(name: str, facts: Facts) -> tuple[Fraction | None, Fraction | None]:
    low, high = (None if end is None else approximately(end) for end in interval(name, facts))
    return low, high


def is_algebraic(*terms: Term) -> bool:
    """Whether z3 is told all there is to know, so that its counter-model is a real one."""
    parts = list(subterms(*terms))
    calls = all(part.value.name in ("sqrt", "abs", "min", "max") for part in parts if part.op == "call")
    powers = not any(part.op == "pow" and part.args[1].free for part in parts)
    return calls and powers and all(part.op in ELEMENTARY and part.op != "const" for part in parts)


class NormalForm:
    """A term's normal form under some facts, and the way back from forms to terms."""

    def __init__(self, term: Term, facts: Facts) -> None:
        try:
            self.forms = Forms(facts, Budget(BRIEFLY))
            self.value = self.forms(term)
        except Fork:
            raise NoProof from None

    def generator(self, index: int) -> Term:
        kind, argument = self.forms.tower.origins.get(index, (None, self.value))
        if kind is None:
            named = (term for term, form in self.forms.known.items() if form.index == index and not _is_name(term))
            if (term := next(named, None)) is None:
                raise NoProof
            return term
        if isinstance(kind, Function):
            inner = self.term(argument)
            return template("sqrt(u)", inner) if kind is ABS else make("call", inner, value=kind)
        assert isinstance(kind, int)
        return make("pow", self.term(argument), num(Fraction(1, kind)))

    def term(self, form: Ratio) -> Term:
        generators = {index: self.generator(index) for index in sorted(form.generators, reverse=True)}
        top, bottom = (
            add(*(monomial(fraction(c), [(g, e[i]) for i, g in generators.items()]) for e, c in poly.terms()))
            for poly in (form.top, form.bottom)
        )
        return top if bottom is ONE else mul(top, inv(bottom))

    def apart_by_root(self) -> tuple[Ratio, Ratio]:
        """The form as A + B r, for a square root r of something that varies: A, and B r."""
        value = self.value
        square = (index for index in sorted(value.generators) if value.field.relations.get(index, (0,))[0] == 2)
        roots = [index for index in square if (root := self.generator(index)).free and root.value is not COS]
        need(value.bottom.is_one() and roots and (rest := value.field.ratio(value.top.subs({roots[0]: 0}))))
        return rest, value - rest

    def root(self, form: Ratio, x: Term) -> Term | None:
        """A guess at the x for which a form is 0, by undoing one function after another."""
        forms, top = self.forms, form.top
        moving = [index for index in sorted(generators_of(top)) if x.value in self.generator(index).free]
        if len(moving) == 1 and top.degrees()[moving[0]] == 1:
            value = -form.field.ratio(top.subs({moving[0]: 0}), top.derivative(moving[0]))
            kind, argument = forms.tower.origins.get(moving[0], (None, form))
            if kind is None:
                return self.term(value) if self.generator(moving[0]) is x else None
            inverse = f"u^{kind}" if isinstance(kind, int) else "log(u)" if kind is EXP else "exp(u)" * (kind is LOG)
            return self.root(argument - forms(template(inverse, self.term(value))), x) if inverse else None
        if moving and len(top) == 2:
            first, second = form.field.ratio(top).summands()
            logarithm = forms(template("log(-u/v)", self.term(first), self.term(second)))
            return self.root(logarithm, x) if logarithm.top.total_degree() <= 2 and logarithm.top != top else None
        return None

    def product(self, form: Ratio) -> Term:
        """The same, in factors."""
        constant, factors = form.factors()
        return monomial(constant, [(self.term(factor), exponent) for factor, exponent in factors])


def _is_name(term: Term) -> bool:
    return any(name.startswith("#form") for name in term.free)


def monomial(coefficient: Fraction, powers: list[tuple[Term, int]]) -> Term:
    factors = (base if power == 1 else make("pow", base, num(int(power))) for base, power in powers if power)
    return mul(num(coefficient), *factors)
