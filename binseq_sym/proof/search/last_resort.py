"""The longest search, for a relation that has no proof. It ends when its share of the budget does."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from binseq_sym.proof.language.budget import share, spend
from binseq_sym.proof.language.terms import (
    INFINITIES,
    ZERO,
    Term,
    add,
    has_binder,
    make,
    mul,
    neg,
    num,
    substitute,
    subterms,
)
from binseq_sym.proof.search.counterexamples import Search
from binseq_sym.proof.search.sampling import Sample
from binseq_sym.proof.search.special_points import descend, far_points, margin, named, near_zeros
from binseq_sym.proof.tactics.enumeration import each_value
from binseq_sym.proof.tactics.reading import numeric_interval

MOVES = 600  # of the walk
SPREAD = 2_000  # points scattered over the domain
KEPT = 300  # of those, to start descents from
HALVINGS = 100  # towards a point at which a case changes
TOWERS = ("exp(exp(10^4))", "exp(exp(exp(10^4)))", "exp(exp(exp(exp(10^4))))")  # past balls, but not past algebra


def exhaust(search: Search) -> None:
    """Raises `Counterexample` or `NotDefined`, and otherwise leaves what it saw on `search`."""
    goal, world = search.goal, search.world
    with share(0.15):
        search.look(world.samples(0 if search.costly else MOVES), thorough=True)
    if not goal.free:
        return
    with share(0.15):
        _enumerate(search)
    if has_binder(goal):
        search.probe_boundaries()
        with share(0.1):
            for body in _bodies(goal):
                search.look(filter(world.sampler.admits, near_zeros(body, world.start)))
    else:
        search.probe_zeros()
    with share(0.1):
        for index, sample in enumerate(_spread(search)):
            if search.costly or index < KEPT or search.is_suspect(sample):
                search.look([sample])
    with share(0.2):
        search.hunt()
    for gap in dict.fromkeys(_switches(goal)):
        with share(0.05):
            _cross(search, gap)
    with share(0.1 if has_binder(goal) else 0.3):
        search.scan()
    with share(0.05):
        for values in () if has_binder(goal) else far_points(world.sampler, world.start, TOWERS):
            search.probe(values)


def _enumerate(search: Search) -> None:
    sampler = search.world.sampler
    for case in each_value(search.goal, sampler.hypotheses):
        if (sample := sampler.complete(case, attempts=2)) is not None and search.is_suspect(sample):
            search.look([sample])
            search.probe(named(sample))


def _spread(search: Search) -> Iterator[Sample]:
    """Points all over the domain: evenly between bounds, and at every moderate scale where there is none."""
    sampler, rng = search.world.sampler, random.Random(0)
    ends = {name: numeric_interval(name, sampler.hypotheses) for name in sampler.names}

    def value(name: str) -> Fraction:
        low, high = ends[name]
        if low is not None and high is not None:
            x = low + (high - low) * Fraction(rng.randrange(10**4), 10**4)
        else:
            size = Fraction(rng.randrange(10, 1000), 100) * Fraction(10) ** rng.choice((-2, -1, 0, 0, 0, 1, 1, 2))
            x = low + size if low is not None else high - size if high is not None else size * rng.choice((1, -1))
        return Fraction(round(x)) if name in sampler.whole else x

    for _ in range(SPREAD):
        spend(10 * len(ends))
        sample = {name: value(name) for name in ends}
        # Where variables bound each other, one value is kept and the others are fitted to it.
        kept = rng.choice(sampler.names)
        if fitted := sample if sampler.admits(sample) else sampler.complete({kept: sample[kept]}, attempts=1):
            yield fitted


def _bodies(goal: Term) -> Iterator[Term]:
    """The body of each sum and integral, at the ends and the middle of its range."""
    for part in subterms(goal):
        if part.op in ("sum", "integral"):
            ends = [end for end in part.args[1:] if end not in INFINITIES]
            ends += [mul(add(*ends), num(Fraction(1, 2)))] if ends[1:] else []
            yield from (substitute(part.args[0], {part.value: end}) for end in ends)


def _switches(goal: Term) -> Iterator[Term]:
    """What changes sign where the relation changes its case."""
    for part in subterms(goal, *_bodies(goal)):
        name = part.value.name if part.op == "call" else part.op
        if name in ("if", "min", "max"):
            left, right = part.args[0].args if name == "if" else part.args
            gaps = [add(left, neg(right))]
        else:
            gaps = [part.args[0]] if name == "abs" else []
        yield from (gap for gap in gaps if gap.free)


def _cross(search: Search, gap: Term) -> None:
    """Look on both sides of a switch, and at it. A side that no point has reached is sought by descent."""
    sampler, above = search.world.sampler, make(">", gap, ZERO)
    if not gap.free <= search.goal.free or has_binder(gap):
        return
    moderate = (sample for sample in reversed(search.agreed) if all(abs(x) < 10**4 for x in sample.values()))
    seen = [(value, sample) for sample in islice(moderate, KEPT) if (value := margin(above, sample))]
    seen.sort(key=lambda pair: abs(pair[0]))
    sides = {value > 0: sample for value, sample in reversed(seen)}
    for value, start in seen[:2] + seen[2 :: len(seen) // 3 + 1] if len(sides) == 1 else ():
        sample, vanishes = descend(above if value > 0 else make("<", gap, ZERO), sampler, start, abs(value))
        search.look([sample])
        if vanishes:
            search.probe(named(sample))
    if len(sides) == 2:
        for step in range(HALVINGS):
            middle = {name: (x + sides[False][name]) / 2 for name, x in sides[True].items()}
            if not sampler.admits(middle):
                return
            if step < 4:
                search.look([middle])
            sides[(margin(above, middle) or 0) > 0] = middle
        search.probe(named(sides[True]))
