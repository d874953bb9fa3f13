"""Proof by induction on an integer that has a least value. Each sum up to it gains its last terms at each step."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis.finite_sums import last_terms, written_out
from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import between, canonical, conjuncts, defined, put
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    num,
    rebuild,
    substitute,
    subterms,
    var,
)
from binseq_sym.proof.tactics.reading import NormalForm, approximately, bounds, interval
from binseq_sym.proof.tactics.steps import (
    ORDERS,
    Facts,
    Tactic,
    at_value,
    by_algebra,
    by_cases,
    by_shape,
    first,
    follows,
    need,
    paid,
    rewriting,
    using,
)

MAX_UNROLLED = 200
MAX_FIRST = 3  # the largest least value that is worth a case of its own
_RECURRENT = [BUILTINS[name] for name in ("Gamma", "factorial", "binomial")]


def is_short(term: Term) -> bool:
    first, last = map(rational_value, term.args[1:]) if term.op == "sum" else (None, None)
    return first is not None and last is not None and not (first % 1 or last % 1) and -1 <= last - first < MAX_UNROLLED


def unrolled(term: Term) -> Term:
    """`term` with each short sum written out."""
    return rebuild(term, lambda part: written_out(part).conclusion.args[1] if is_short(part) else part)


def by_unrolling(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    total = next((part for part in subterms(goal) if part.free <= goal.free and is_short(part)), None)
    need(total)
    assert total is not None
    equation = written_out(total)
    value = equation.conclusion.args[1]
    theorem = prove(logic.replaced(goal, {total: value}), facts)
    # That the terms exist follows from the theorem about them, unless they stand in a case.
    exists = first([partial(logic.defined_part, theorem, value), partial(prove, defined(value), facts)])
    return logic.replace_equals(theorem, goal, [logic.discharge(equation, exists)])


def increments(goal: Term, facts: Facts) -> list[Term]:
    """For an equation that is linear in its sums: that both sides grow alike from n to n + 1, which has no sum."""
    pairs = filter(None, (_now_and_later(name, goal) for name in integers(goal, facts)))
    gaps = [[add(relation.args[0], neg(relation.args[1])) for relation in pair] for pair in pairs]
    return [make("=", later, now) for now, later in gaps]


def integers(goal: Term, facts: Facts) -> list[str]:
    names = [fact.args[0].value for fact in facts if fact.op == "integer" and fact.args[0].op == "var"]
    return [name for name in dict.fromkeys(names) if name in goal.free]


def _now_and_later(name: str, goal: Term) -> tuple[Term, Term] | None:
    """The goal at n and at n + 1, with a variable for each sum up to n."""
    n, sums = var(name), [part for part in subterms(goal) if part.op == "sum"]
    if any(s.args[2] is not n or name in s.args[0].free | s.args[1].free for s in sums):
        return None
    following = add(n, ONE)
    totals = {total: var(f"#sum{index}") for index, total in enumerate(sums)}
    now = rebuild(goal, lambda part: totals.get(part, part))
    grown = {s.value: add(s, substitute(total.args[0], {total.value: following})) for total, s in totals.items()}
    return now, substitute(now, {name: following} | grown)


def least(name: str, facts: Facts) -> int | None:
    """Of an integer variable."""
    low = interval(name, facts)[0]
    if low is None or (value := approximately(low)) is None:
        return None
    return ceil(value) + follows(make(">", var(name), num(ceil(value))), facts, 0)


def _recurs(name: str, goal: Term) -> bool:
    """Whether the variable is the end of a sum, an exponent, or in a factorial."""
    places = (
        part.args if part.value in _RECURRENT else part.args[-1:]
        for part in subterms(goal)
        if part.op in ("sum", "pow") or (part.op == "call" and part.value in _RECURRENT)
    )
    return goal.op == "integer" or any(name in arg.free for args in places for arg in args)


def by_induction(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    names = (name for name in integers(goal, facts) if _recurs(name, goal))
    ranges = ((var(name), *ends) for name in names for ends in _ranges(name, facts))
    theorem = first(partial(_on, *span, canonical(goal), facts, prove) for span in ranges)
    return logic.replace_equals(theorem, goal, [])


def _ranges(name: str, facts: Facts) -> Iterator[tuple[Term, Term]]:
    """The other facts on the variable are dropped, since they need not pass from n + 1 down to n."""
    n, (lows, highs) = var(name), bounds(name, facts)
    tops = (top for high in highs for top in (add(high, num(-1)), high) if follows(make("<=", n, top), facts, 0))
    high, start = next(tops, INFINITY), least(name, facts)
    starts = [low for low in lows if low.free and follows(make("integer", low), facts, 0)]
    yield from ((low, high) for low in [*([] if start is None else [num(start)]), *starts[:1]])


def _on(n: Term, low: Term, high: Term, goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    name, following = n.value, add(n, ONE)
    base = prove(put(goal, {name: low}), facts)
    inside = conjuncts(between(low, n, INFINITY, whole=True), between(low, following, high, whole=True))
    known = [*(fact for fact in facts if name not in fact.free), *inside]
    later, given = put(goal, {name: following}), [*known, goal]
    equations = []
    for total in (part for part in subterms(goal) if part.op == "sum" and name in part.free and part.free <= goal.free):
        need(name not in total.args[0].free | total.args[1].free)
        longer = put(total, {name: following})
        count = NormalForm(add(longer.args[2], neg(total.args[2])), known).value.rational
        need(count in range(1, 5))
        equations.append(paid(last_terms(longer, total.args[2], int(count or 0)), given))
    steps = [partial(rewriting, equations, later, given, by_algebra), partial(_by_ratios, goal, later, known, prove)]
    step = first([*steps, partial(rewriting, equations, later, given, partial(_by_differences, goal, prove))])
    return paid(logic.induction(n, low, high, goal, step), facts, base)


def _by_differences(now: Term, prove: Tactic, later: Term, facts: Facts) -> Theorem:
    """The sides grow in the order in which they stand."""
    need(now.op in (*ORDERS, "=") and not any(part.op == "call" and part.value in _RECURRENT for part in subterms(now)))
    growth = [add(after, neg(before)) for after, before in zip(later.args, now.args, strict=True)]
    form = NormalForm(add(growth[0], neg(growth[1])), facts)
    change = form.term(form.value)
    premises = (
        prove(make(now.op[0].strip("=") + "=", change, ZERO), [fact for fact in facts if fact is not now]),
        by_algebra(make("=", change, add(growth[0], neg(growth[1]))), facts),
    )
    return by_shape(later, facts, [*now.args, *later.args, change], logic.assume(now), *premises)


def _by_ratios(now: Term, later: Term, facts: Facts, prove: Tactic) -> Theorem:
    """The sides are positive, and are multiplied in the order in which they stand."""
    need(now.op in ORDERS and not now.height)
    positive = [by_algebra(make(">", side, ZERO), facts) for side in (*now.args, *later.args)]
    left, right = (mul(after, inv(before)) for after, before in zip(later.args, now.args, strict=True))
    form = NormalForm(mul(left, inv(right)), facts)
    ratio = form.term(form.value)
    premises = (
        prove(make(now.op[0] + "=", ratio, ONE), facts),
        by_algebra(make("=", ratio, mul(left, inv(right))), facts),
    )
    return by_shape(later, [*facts, now], [*now.args, *later.args, ratio], logic.assume(now), *positive, *premises)


def by_first_value(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """An integer's least value is often an exception: 0^0, or too early for the step of an induction."""

    def by(n: Term, start: int) -> Theorem:
        def later(goal: Term, facts: Facts) -> Theorem:
            return using([by_algebra(make(">=", n, num(start + 1)), facts)], goal, facts, prove)

        return by_cases(make("<=", n, num(start)), goal, facts, at_value(n, num(start), prove), later)

    starts = ((var(name), least(name, facts)) for name in integers(goal, facts) if _recurs(name, goal))
    return first(partial(by, n, start) for n, start in starts if start is not None and start <= MAX_FIRST)
