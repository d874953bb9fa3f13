"""Rational points that certainly meet the hypotheses: inside the domain, at its edges, and far out."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import arb

from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point, fraction, truth
from binseq_sym.proof.language.terms import InsufficientPrecision, Term, Undefined, has_binder, subterms

Sample = dict[str, Fraction]
STARTS = 40  # attempts to find a first point
TRIES = 12  # values for each variable in one attempt
STRIDE = 6  # moves from each fresh start
HALVINGS = (4, 12, 60)  # how close to an edge a move gets


class Sampler:
    """A seeded walk over the domain, which changes one variable at a time."""

    def __init__(self, hypotheses: Sequence[Term], goals: Sequence[Term]) -> None:
        self.hypotheses = list(hypotheses)
        self.names = sorted(frozenset().union(*(term.free for term in (*hypotheses, *goals))))
        self.whole = {h.args[0].value for h in hypotheses if h.op == "integer" and h.args[0].op == "var"}
        # Trouble sits where a variable equals some part of the statement, as x does 7/13 in (x - 7/13)^2 > 0.
        self.parts = [part for part in subterms(*hypotheses, *goals) if part.op in _NUMBERS and not has_binder(part)][
            :200
        ]
        self.rng = random.Random(0)

    def admits(self, sample: Mapping[str, Fraction], changed: str | None = None) -> bool:
        """Whether the hypotheses certainly hold; with `changed`, just those in it and in the other names at hand."""
        point = exact_point(sample)
        relevant = (h for h in self.hypotheses if changed is None or (changed in h.free and h.free <= point.keys()))
        try:
            return all(truth(hypothesis, point) for hypothesis in relevant)
        except Undefined:
            return False

    def complete(self, partial: Mapping[str, Fraction], attempts: int = STARTS) -> Sample | None:
        """A point of the domain that extends `partial`, if one is found."""
        for attempt in range(attempts):
            sample = {name: value for name, value in partial.items() if name in self.names}
            for name in self.rng.sample(self.names, len(self.names)):
                if name not in sample:
                    values = (self._value(name, sample, wild=attempt > 1 and i % 2 == 1) for i in range(TRIES))
                    fit = next((value for value in values if self.admits(sample | {name: value}, name)), None)
                    if fit is None:
                        break
                    sample[name] = fit
            else:
                if self.admits(sample):
                    return sample
        return None

    def walk(self, start: Sample, count: int) -> Iterator[Sample]:
        """`start`, and the distinct points among `count` moves."""
        seen, sample = set(), start
        for move in range(count if self.names else 1):
            if move % STRIDE == 0:
                sample = (self.complete({}, attempts=2) if move else None) or start
            else:
                sample = self._move(sample)
            if (key := tuple(sample[name] for name in self.names)) not in seen:
                seen.add(key)
                yield sample

    def _move(self, sample: Sample) -> Sample:
        name = self.rng.choice(self.names)
        inside, outside = sample[name], self._value(name, sample, wild=True)
        if self.admits(sample | {name: outside}, name):
            return sample | {name: outside}
        for _ in range(self.rng.choice(HALVINGS)):
            middle = self._allowed(name, (inside + outside) / 2)
            inside, outside = (middle, outside) if self.admits(sample | {name: middle}, name) else (inside, middle)
        edge = inside.limit_denominator(1000)
        return sample | {name: edge if self.admits(sample | {name: edge}, name) else inside}

    def _value(self, name: str, sample: Sample, wild: bool) -> Fraction:
        rng = self.rng
        plain = Fraction(rng.randint(1, 29), rng.choice((7, 10, 30))) * rng.choice((1, 1, -1))
        if name in self.whole:
            plain = Fraction(rng.randint(-3, 12))
        kind = rng.randrange(5) if wild else -1
        if kind == 0:
            return Fraction(rng.choice((0, 0, 1, 1, -1, 2)))
        if kind in (1, 2):
            return self._allowed(name, plain * Fraction(10) ** rng.choice((-30, -9, -3, -1, 1, 2, 3, 6, 12, 30)))
        if kind > 2 and (known := [part for part in self.parts if part.free <= sample.keys() - {name}]):
            with suppress(InsufficientPrecision, Undefined):
                value = enclose(rng.choice(known), exact_point(sample), 128)
                if value == 0 or 2**-300 < abs(arb(value)) < 2**300:
                    nudge = rng.choice((0, 0, plain / 10**3, plain / 10**12))
                    return self._allowed(name, fraction(value) * rng.choice((1, 1, -1)) + nudge)
        return plain

    def _allowed(self, name: str, value: Fraction) -> Fraction:
        return Fraction(round(value)) if name in self.whole else value.limit_denominator(10**120)


_NUMBERS = ("num", "var", "const", "add", "mul", "inv", "pow", "call")
