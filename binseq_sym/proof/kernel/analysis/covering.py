"""Inequalities by rigorous numerics: on a box, and just to the right of 0.

Why they are sound.

`cover` halves a box until, on each cell, balls or a Taylor model show that the goal holds or that a hypothesis fails.
Either evaluation gives up unless the goal is defined on the whole cell. With no variable, it is one evaluation.

`sign_by_taylor`: if f and its first k - 1 derivatives vanish at 0, then f(u) is u^k times the kth Taylor coefficient
at some point of [0, u]. Balls give that coefficient's sign; they cannot show a value to be exactly 0, so that is owed.

`sign_by_growth`: `Tail` writes f(1/t) as a positive scale times some c in an interval, so f has the sign of that.

`each_integer` is a proof by cases, one for each value. `whole_part` is the property of Archimedes.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from binseq_sym.numeric.arbs import exact
from binseq_sym.numeric.rays import Unbounded
from binseq_sym.proof.kernel.analysis.taylor_models import BITS, bound, coefficients
from binseq_sym.proof.kernel.enclosure.balls import PRECISIONS, enclose, fraction, order, truth
from binseq_sym.proof.kernel.enclosure.ray_bounds import Tail
from binseq_sym.proof.kernel.theorem import RuleMisapplied, Theorem, derive, require
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import FALSE, between, bind, conjunction, conjuncts, defined, fresh, put
from binseq_sym.proof.language.terms import (
    ONE,
    RELATIONS,
    ZERO,
    InsufficientPrecision,
    Term,
    Undefined,
    add,
    make,
    neg,
    num,
    subterms,
    var,
)

COVERING = "balls that cover the domain"
FINEST = Fraction(1, 2**66)  # a cell's width, beside its distance from 0
Cell = dict[str, tuple[Fraction, Fraction]]


class Uncovered(RuleMisapplied):
    """The goal fails near this point, or its sides touch there, or they are not smooth."""

    def __init__(self, point: dict[str, Fraction]) -> None:
        self.point = point


def evaluate(goal: Term, precisions: tuple[int, ...] = PRECISIONS) -> Theorem:
    """A relation with no variable."""
    with suppress(Undefined):
        closed = not goal.free and goal.op in (*RELATIONS, "integer")
        if closed and (truth(goal, {}) if goal.op == "integer" else order(goal, {}, precisions) in RELATIONS[goal.op]):
            inexact = ("call", "const", "pow", "integral")
            rational = goal.op == "=" or all(part.op not in inexact for part in subterms(goal))
            return derive(goal, methods=["exact algebra" if rational else "ball arithmetic"])
    raise RuleMisapplied("balls do not show it")


def cover(goal: Term, box: Mapping[str, tuple[Term, Term]], facts: Sequence[Term] = ()) -> Theorem:
    """The goal, under the hypotheses `facts` and that each variable is between its two constant ends."""
    require(goal.op in RELATIONS and all(fact.op in (*RELATIONS, "integer") for fact in facts), "that is no relation")
    require(box and all(term.free <= box.keys() for term in (goal, *facts)), "a variable has no bounds")
    whole = {name: (_end(low, upper=False), _end(high, upper=True)) for name, (low, high) in box.items()}
    cells = [whole] if all(low <= high for low, high in whole.values()) else []
    while cells:
        cell = cells.pop()
        if not _is_settled(goal, facts, cell):
            name = max(cell, key=lambda key: (cell[key][1] - cell[key][0]) / (whole[key][1] - whole[key][0] or 1))
            low, high = cell[name]
            if high - low <= FINEST * (1 if low <= 0 <= high else abs(low)):
                raise Uncovered({key: sum(ends) / Fraction(2) for key, ends in cell.items()})
            cells += [cell | {name: ((low + high) / 2, high)}, cell | {name: (low, (low + high) / 2)}]
    ends = [make("<=", *pair) for name, (low, high) in box.items() for pair in ((low, var(name)), (var(name), high))]
    return derive(goal, owing=[*facts, *ends], methods=[COVERING])


def _end(term: Term, upper: bool) -> Fraction:
    require(not term.free, "an end is not constant")
    try:
        with ctx.workprec(BITS):
            value = enclose(term, {}, BITS)
            return fraction(value if isinstance(value, fmpq) else value.upper() if upper else value.lower())
    except (InsufficientPrecision, Undefined):
        raise RuleMisapplied("an end has no value") from None


def _is_settled(goal: Term, facts: Sequence[Term], cell: Cell) -> bool:
    with ctx.workprec(BITS):
        balls = {name: arb(exact(low)).union(arb(exact(high))) for name, (low, high) in cell.items()}
    if _throughout(goal, balls) or any(_throughout(fact, balls) is False for fact in facts):
        return True
    with suppress(InsufficientPrecision):
        gap = bound(add(goal.args[0], neg(goal.args[1])), balls, 10 if len(cell) == 1 else 2)
        return not gap.contains(0) and (1 if gap > 0 else -1) in RELATIONS[goal.op]
    return False


def _throughout(relation: Term, balls: Mapping[str, Any]) -> bool | None:
    with suppress(Undefined):
        if relation.op == "integer":
            return truth(relation, balls)
        if isinstance(sign := order(relation, balls, (64,)), int):
            return sign in RELATIONS[relation.op]
    return None


def sign_by_taylor(f: Term, u: Term, vanishing: int, radius: Fraction) -> Theorem:
    """The strict sign of f for 0 < u <= radius. It owes that so many derivatives, from the 0th, vanish at 0."""
    require(u.op == "var" and f.free <= {u.value} and radius > 0 and vanishing >= 0, "it is not a function of u alone")
    try:
        with ctx.workprec(BITS):
            leading = coefficients(f, u.value, {u.value: arb(0).union(arb(exact(radius)))}, vanishing + 1)[-1]
    except InsufficientPrecision:
        raise RuleMisapplied("it is not smooth") from None
    require(not leading.contains(0), "the coefficient has no one sign")
    zeros = [put(differentiate(f, u.value, j) if j else f, {u.value: ZERO}) for j in range(vanishing)]
    return _signed(f, u, radius, leading, [make("=", value, ZERO) for value in zeros])


def sign_by_growth(f: Term, u: Term, radius: Fraction) -> Theorem:
    """The strict sign of f for 0 < u <= radius, from the term that dominates it. It owes that f is defined."""
    require(u.op == "var" and f.free <= {u.value} and radius > 0, "it is not a function of u alone")

    def value(part: Term, at: Any) -> Any:
        try:
            return enclose(part, {u.value: at}, BITS)
        except (InsufficientPrecision, Undefined):
            return arb("nan")

    try:
        with ctx.workprec(BITS):
            growth = Tail(u.value, fmpq(0), 1, arb(exact(1 / radius)).lower(), value).growth(f)
    except Unbounded:
        raise RuleMisapplied("it has no bound") from None
    return _signed(f, u, radius, growth.low if growth.low > 0 else growth.high.min(arb(0)), [defined(f)])


def _signed(f: Term, u: Term, radius: Fraction, leading: Any, owed: list[Term]) -> Theorem:
    require(leading > 0 or leading < 0, "the leading term has no one sign")
    near = [make("<", ZERO, u), make("<=", u, num(radius))]
    return derive(make(">" if leading > 0 else "<", f, ZERO), owing=[*near, *owed], methods=[COVERING])


def each_integer(goal: Term, k: Term, first: int, cases: Sequence[Theorem], facts: Sequence[Term]) -> Theorem:
    """The goal for k = first, first + 1, and so on. Each case concludes it at its value, or is absurd.

    A hypothesis of a case that is one of `facts` at that value becomes the fact itself.
    """
    require(k.op == "var", "that is no variable")
    kept = list(facts)
    for value, case in enumerate(cases, start=first):
        wanted, *known = (put(formula, {k.value: num(value)}) for formula in (goal, *facts))
        require(case.conclusion in (wanted, FALSE), "a case proves something else")
        kept += [hypothesis for hypothesis in case.hypotheses if hypothesis not in known]
    owed = conjuncts(between(num(first), k, num(first + len(cases) - 1), whole=True))
    return derive(goal, *cases, hypotheses=kept, owing=owed, methods=["a case for each integer"])


def whole_part(value: Term) -> Theorem:
    """There is an integer k with k <= value < k + 1."""
    k = fresh("k")
    placed = conjunction(make("integer", k), make("<=", k, value), make("<", value, add(k, ONE)))
    return derive(bind("exists", k, placed), owing=[defined(value)])
