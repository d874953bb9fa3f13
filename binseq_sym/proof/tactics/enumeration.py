"""Proof by cases, one for each value of integers that have a small range."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod

from binseq_sym.proof.kernel.analysis.covering import each_integer
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import put
from binseq_sym.proof.language.terms import Term, num, var
from binseq_sym.proof.tactics.induction import integers
from binseq_sym.proof.tactics.reading import numeric_interval
from binseq_sym.proof.tactics.steps import Facts, Tactic, need, paid

MAX_CASES = 5_000


def _ranges(goal: Term, facts: Facts) -> dict[str, range]:
    """Of the goal's bounded integers; none if together they have too many values."""
    ranges = {}
    for name in integers(goal, facts):
        low, high = numeric_interval(name, facts)
        if low is not None and high is not None:
            ranges[name] = range(ceil(low), floor(high) + 1)
    return ranges if prod(values.stop - values.start for values in ranges.values()) <= MAX_CASES else {}


def each_value(goal: Term, facts: Facts) -> Iterator[dict[str, Fraction]]:
    if ranges := _ranges(goal, facts):
        yield from (dict(zip(ranges, map(Fraction, case), strict=True)) for case in product(*ranges.values()))


def by_enumeration(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    need(ranges := _ranges(goal, facts))
    name, values = next(iter(ranges.items()))
    instances = ([put(formula, {name: num(value)}) for formula in (goal, *facts)] for value in values)
    cases = [prove(wanted, known) for wanted, *known in instances]
    return paid(each_integer(goal, var(name), values.start, cases, facts), facts)
