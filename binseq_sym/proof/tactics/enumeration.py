"""Proof by cases, one for each value of integers that have a small range."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.enclosure.balls import truth
from binseq_sym.proof.language.terms import Term, Undefined, num, substitute
from binseq_sym.proof.tactics.induction import integers, unrolled
from binseq_sym.proof.tactics.monotone import interval

MAX_CASES = 5_000


def each_value(goal: Term, facts: Sequence[Term]) -> Iterator[dict[str, Fraction]]:
    """All values within their bounds of the goal's bounded integers; none if there are too many."""
    ranges = {}
    for name in integers(goal, facts):
        low, high = interval(name, facts)
        if low is not None and high is not None:
            ranges[name] = range(ceil(low), floor(high) + 1)
    if ranges and prod(values.stop - values.start for values in ranges.values()) <= MAX_CASES:
        yield from (dict(zip(ranges, map(Fraction, case), strict=True)) for case in product(*ranges.values()))


def by_enumeration(goal: Term, facts: Sequence[Term]) -> bool:
    cases = [{name: num(value) for name, value in case.items()} for case in each_value(goal, facts)]
    return bool(cases) and all(
        _holds(substitute(goal, case), [substitute(fact, case) for fact in facts]) for case in cases
    )


def _holds(goal: Term, facts: list[Term]) -> bool:
    with suppress(Undefined):
        if any(not fact.free and truth(fact, {}) is False for fact in facts):
            return True
        if not goal.free and (verdict := truth(goal, {})) is not None:
            return verdict
    return Prover([fact for fact in facts if fact.free]).proves(unrolled(goal))
