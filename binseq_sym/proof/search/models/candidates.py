"""Seeded candidates for the value of one variable: a number, a function, a family, or a random variable."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from math import isqrt

from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.language.abstract import CATALOGUE
from binseq_sym.proof.language.budget import remembered
from binseq_sym.proof.language.display import LAWS
from binseq_sym.proof.language.formulas import (
    fresh,
    fresh_outcome,
    function,
    is_outcome,
    put,
)
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.printer import span
from binseq_sym.proof.language.prose import Prose, Span, listed
from binseq_sym.proof.language.terms import (
    ONE,
    RELATIONS,
    ZERO,
    OutOfReach,
    Term,
    add,
    make,
    mul,
    neg,
    num,
    subterms,
    var,
)
from binseq_sym.proof.search.models.evaluation import Evaluation
from binseq_sym.proof.search.models.model import Model, Source
from binseq_sym.proof.search.models.sources import source_of, with_facts

POOLS = [
    tuple(map(Fraction, pool.split()))
    for pool in (
        "0 1",
        "-1 1",
        "0 1 2",
        "-1 0 1 2",
        "1 2 3",
        "0 1/2 1",
        "1/4 1/2 3/4",
        "-2 -1 0 1 2 3",
        "1/10 1 10",
        "0 5 -7 1/3",
    )
]
NUMBERS = tuple(
    map(
        Fraction,
        ["1", "0", "2", "1/2", "-1", "3", "1/4", "3/4", "-2", "1/3", "5", "1/10", "-1/2", "10", "9/10", "3/2", "100"],
    )
)
WHOLE = (1, 2, 2, 3, 3, 4, 0, 5, -1)
OFFSETS = (0, 0, 1, -1, Fraction(1, 4), Fraction(-1, 4))
WEIGHTS = [
    tuple(map(Fraction, w.split()))
    for w in ("1/2 1/2", "1/2 1/2", "1/4 3/4", "1/3 1/3 1/3", "1/4 1/2 1/4", "9/10 1/10", "1/4 1/4 1/4 1/4", "1")
]
STANDARD = [  # values with their probabilities, of mean 0 and variance 1
    (tuple(map(Fraction, values.split())), tuple(map(Fraction, weights.split())))
    for values, weights in (
        ("-1 1", "1/2 1/2"),
        ("-2 0 2", "1/8 3/4 1/8"),
        ("-1/2 2", "4/5 1/5"),
        ("-2 1/2", "1/5 4/5"),
    )
]
FUNCTIONS = (
    *("u", "0", "1", "u^2", "-u", "exp(u)", "u/2", "-1", "sin(u)", "abs(u)", "phi(u)", "Phi(u)", "1/(1 + u^2)", "-u^2"),
    *(
        "if(u > 0, 1, 0)",
        "if(u > 0, 0, 2)",
        "u^3",
        "1 - u",
        "2*u",
        "1/2",
        "if(u = 0, 1, 0)",
        "if(u = 0, 0, 1/u)",
        *CATALOGUE,
    ),
)
SEQUENCES = ("u", "1/(1 + u^2)", "u^2", "1/2^u")


@dataclass(frozen=True)
class Kind:
    """How a name is used."""

    arguments: int = 0
    random: bool = False
    family: bool = False


def kinds(formulas: Sequence[Term]) -> dict[str, Kind]:
    found = dict.fromkeys(sorted(frozenset[str]().union(*(formula.free for formula in formulas))), Kind())
    for part in subterms(*formulas):
        if part.op == "app" and (name := part.args[0].value) in found:
            chance = is_outcome(part.args[-1])
            found[name] = Kind(len(part.args) - 1 - chance, chance, "[]" in name)
    return found


@lru_cache(100)
def _notions(*formulas: Term) -> list[Term]:
    return [part for part in subterms(*formulas) if part.op == "fact"]


def law_of(name: str, formulas: Sequence[Term]) -> Term | None:
    """A hypothesis that gives the law of this very variable, or of the terms of this family."""
    for part in _notions(*formulas):
        subject = part.args[0].args[0] if part.value in LAWS else None
        if (
            subject
            and subject.op == "app"
            and subject.args[0].value == name
            and not any(n.endswith("#") for a in part.args[1:] for n in a.free)
        ):
            return part
    return None


class Candidates:
    def __init__(
        self, hypotheses: Sequence[Term], goals: Sequence[Term], examples: Mapping[str, Sequence[str]]
    ) -> None:
        self.hypotheses, self.goals, self.examples = hypotheses, goals, examples
        self.rng = random.Random(0)
        self.trial = 0
        self._equations = [part for part in subterms(*hypotheses) if part.op == "="]

    def of(self, name: str, kind: Kind, model: Model) -> Iterator[Model]:
        """Without end, unless an equation gives its value."""
        shown = name.partition("#")[0].removesuffix("[]")
        if kind.random:
            return (self._random(name, shown, kind, model) for _ in count())
        if kind.arguments:
            return (self._function(name, shown, kind, model, attempt) for attempt in count())
        numbers = self._numbers(name, model)
        return (Model({name: value}, words={name: [span(make("=", var(shown), value))]}) for value in numbers)

    def _numbers(self, name: str, model: Model) -> Iterator[Term]:
        x, rng = var(name), self.rng
        sides = [
            (h.op, other)
            for h in self.hypotheses
            if h.op in RELATIONS
            for side, other in (h.args, h.args[::-1])
            if side is x
        ]
        known = [(op, self._closed(other, model)) for op, other in sides if other.free <= model.values.keys()]
        if equal := [value for op, value in known if op == "=" and value]:
            yield equal[0]
            return
        if root := self._root(name, model):
            yield root
        ends = [exact for _, value in known if value and (exact := rational_value(value)) is not None]
        whole = make("integer", x) in self.hypotheses or self._counts(x)
        for attempt in count(2 if root else 0):
            near = ends and attempt % 2
            if whole:
                yield num(int(rng.choice(ends)) + rng.choice((0, 1, 2, -1)) if near else rng.choice(WHOLE))
            elif near:
                yield num((rng.choice(ends) + rng.choice(ends)) / 2 + rng.choice(OFFSETS))
            else:
                yield num(rng.choice(NUMBERS[: 6 + self.trial + attempt]))

    def _counts(self, x: Term) -> bool:
        return any(
            part.value in ("Binomial", "mutually independent") and part.args[1] is x
            for part in _notions(*self.hypotheses)
        )

    def _closed(self, term: Term, model: Model) -> Term | None:
        written = Evaluation(model).written(put(term, model.values))
        exact = rational_value(written)
        return None if written.free else written if exact is None else num(exact)

    def _root(self, name: str, model: Model) -> Term | None:
        """Where an equation among the hypotheses would hold, if it were linear in the variable."""
        for part in self._equations:
            if name in part.free:
                bound = {n: ONE for n in part.free if n.endswith("#") and n[0] != "@"}
                with suppress(OutOfReach):  # a bound function cannot be given a number
                    gap = put(add(part.args[0], neg(part.args[1])), bound)
                    at = [
                        self._closed(put(gap, {name: x}), model) if gap.free - {name} <= model.values.keys() else None
                        for x in (ZERO, ONE)
                    ]
                    first, second = (value and rational_value(value) for value in at)
                    if isinstance(first, Fraction) and isinstance(second, Fraction) and first != second:
                        return num(first / (first - second))
        return None

    def _pool(self, model: Model) -> Sequence[Fraction]:
        numbers = [value.value for value in model.values.values() if value.op == "num"]
        shares = [1 / n for n in numbers if n]
        return self.rng.choice([*POOLS, *[[*numbers, Fraction(0)], numbers, shares[:1]] * bool(shares)])

    def _function(self, name: str, shown: str, kind: Kind, model: Model, attempt: int) -> Model:
        rng = self.rng
        args = [var(letter) for letter in ("ijkl" if kind.family else "uvwx")[: kind.arguments]]
        mixed = add(*(make("mul", num(place + 1), arg) if place else arg for place, arg in enumerate(args)))
        head = make("item", var(shown), *args) if kind.family else make("apply", *args, value=shown)
        if kind.family and rng.random() < 0.85:
            pool = self._pool(model)
            values = [num(rng.choice(pool)) for _ in range(rng.choice((1, 4, 4, 4, 6)))]
            body = _table(mixed, values, first=0)
            shown_values = listed(
                [span(make("=", make("item", var(shown), num(i)), v))] for i, v in enumerate(values[:-1])
            )
            words = [*shown_values, *[Span(", otherwise ")] * bool(shown_values), span(make("=", head, values[-1]))]
            return Model(
                {name: function(args, body)},
                words={name: words if kind.arguments == 1 else [span(make("=", head, body))]},
            )
        if name in self.examples and attempt < 2:
            body = template(self.examples[name][(self.trial + attempt) % len(self.examples[name])], mixed)
        else:
            body = template(
                rng.choice(SEQUENCES if kind.family else FUNCTIONS[: 14 + 3 * (self.trial + attempt)]), mixed
            )
        return Model({name: function(args, body)}, words={name: [span(make("=", head, body))]})

    def _random(self, name: str, shown: str, kind: Kind, model: Model) -> Model:
        indices = [var(letter) for letter in "ijkl"[: kind.arguments]]
        each = bool(indices) and (not self.trial or self.rng.random() < 0.75)
        variable = _RandomVariable(name, shown, indices, each)
        if law := law_of(name, self.hypotheses):
            return self._with_law(variable, put(law, model.values), model)
        if self.rng.random() < 0.7 and (fitted := self._with_stated_moments(variable, model)):
            return fitted
        return self._on_few_points(variable, model)

    def _with_law(self, variable: "_RandomVariable", law: Term, model: Model) -> Model:
        """A source of its own; or at times the very variable that has this law already."""
        source = source_of(law, Evaluation(model))
        twins = [other for other, known in model.sources.items() if known.law == source.law and "[]" not in other]
        if twins and not variable.indices and self.trial and self.rng.random() < 0.4:
            twin = make("app", var(twins[0]), fresh_outcome())
            return variable.drawn(var(twins[0]), None, [span(make("=", variable.head, twin))])
        words = [span(make("law", variable.head, make("apply", *law.args[1:], value=law.value)))]
        return variable.drawn(_label(variable.shown + "[]" * variable.each, variable.name, source), source, words)

    def _on_few_points(self, variable: "_RandomVariable", model: Model) -> Model:
        """Values on the outcomes of a new source, or of one that an earlier variable uses."""
        rng = self.rng
        shared = [other for other, known in model.sources.items() if not known.law and ("[]" in other) == variable.each]
        label = shared[0] if shared and rng.random() < 0.5 else None
        stated = [(c, 1 - c) for c in self._stated_numbers(model) if 0 < c < 1]
        weights = (
            [chance for _, chance in model.sources[label].points] if label else rng.choice([*WEIGHTS, *stated * 3])
        )
        pool = self._pool(model)
        distinct = len(pool) >= len(weights) and rng.random() < 0.6
        values = rng.sample(pool, len(weights)) if distinct else rng.choices(pool, k=len(weights))
        return variable.tabulated(list(map(num, values)), weights, model, label)

    def _stated_numbers(self, model: Model) -> list[Fraction]:
        """The values that the hypotheses give to probabilities and means."""
        equations = [h for h in self.hypotheses if h.op == "=" and h.height]
        sides = (rational_value(put(side, model.values)) for h in equations for side in h.args if not side.height)
        return [side for side in sides if side is not None]

    def _with_stated_moments(self, variable: "_RandomVariable", model: Model) -> Model | None:
        """A standard variable, moved and scaled to meet equations on its mean and its variance."""
        known = {variable.name, *model.values}
        equations = [h for h in self.hypotheses if h.op == "=" and variable.name in h.free and h.free <= known]
        gaps = [add(h.args[0], neg(h.args[1])) for h in equations]
        if not gaps:
            return None
        shape, weights = self.rng.choice(STANDARD)

        def scaled(mean: Fraction, variance: Fraction) -> Model:
            root = Fraction(isqrt(variance.numerator), isqrt(variance.denominator))
            if root**2 == variance:
                return variable.tabulated([num(mean + root * x) for x in shape], weights, model)
            values = [add(num(mean), mul(num(x), template("sqrt(u)", num(variance)))) for x in shape]
            return variable.tabulated(values, weights, model)

        def slopes(gap: Term, mean: Fraction) -> tuple[Fraction, Fraction, Fraction]:
            """The gap at a constant, and how it grows with the mean and with the variance."""
            trials = (model | scaled(mean + m, Fraction(v)) for m, v in ((0, 0), (1, 0), (0, 1)))
            base, moved, spread = (
                rational_value(Evaluation(t).written(put(gap, t.values))) or Fraction(0) for t in trials
            )
            return base, moved - base, spread - base

        lines = [slopes(gap, Fraction(0)) for gap in gaps]
        mean = next(
            (-base / by_mean for base, by_mean, by_variance in lines if by_mean and not by_variance), Fraction(0)
        )
        lines = [slopes(gap, mean) for gap in gaps]
        variance = next((-base / by_variance for base, _, by_variance in lines if by_variance), Fraction(1))
        return scaled(mean, variance) if variance >= 0 else None


@dataclass(frozen=True)
class _RandomVariable:
    """A random variable, or a family of them, that is to be given a value."""

    name: str
    shown: str
    indices: Sequence[Term]
    each: bool  # whether each term of the family has a draw of its own

    @property
    def head(self) -> Term:
        return make("item", var(self.shown), *self.indices) if self.indices else var(self.shown)

    def tabulated(
        self, values: Sequence[Term], weights: Sequence[Fraction], model: Model, shared: str | None = None
    ) -> Model:
        """With these values on the outcomes of a new source, or of the `shared` one."""
        partners = [other for other, value in model.values.items() if shared in value.free]
        words = _distribution(self.head, values, weights, partners)
        if shared:
            return self.drawn(var(shared), None, words, values)
        source = Source(tuple((num(i + 1), chance) for i, chance in enumerate(weights)))
        label = _label(f"U{len(model.sources) + 1}" + "[]" * self.each, self.name, source)
        return self.drawn(label, source, words, values)

    def drawn(self, label: Term, new: Source | None, words: Prose, values: Sequence[Term] = ()) -> Model:
        """As the draw from a source, or as the one of `values` that the draw picks."""
        if self.indices:
            how = ", independently for each " if self.each else ", the same for each "
            words = [*words, Span(how), span(self.indices[0])]
        sources = {label.value: with_facts(new, label, self.each)} if new else {}
        value = _picked(label, tuple(self.indices), self.each, tuple(values))
        return Model({self.name: value}, sources, {self.name: words})


@remembered
def _label(shown: str, owner: str, source: Source) -> Term:
    """A name for this source alone. It is the same in every model, so that what was worked out in one serves others."""
    return fresh(shown)


@remembered
def _picked(label: Term, indices: tuple[Term, ...], each: bool, values: tuple[Term, ...]) -> Term:
    outcome = fresh_outcome()
    draw = make("app", label, *indices[:each], outcome)
    return function([*indices, outcome], _table(draw, values, first=1) if values else draw)


def _table(x: Term, values: Sequence[Term], first: int) -> Term:
    """The values in turn at first, first + 1, ..., and the last of them everywhere else."""
    cases = list(enumerate(values[:-1], first))[::-1]
    return reduce(lambda rest, case: make("if", make("=", x, num(case[0])), case[1], rest), cases, values[-1])


def _distribution(head: Term, values: Sequence[Term], weights: Sequence[Fraction], partners: Sequence[str]) -> Prose:
    if len(values) == 1:
        return [span(make("=", head, values[0]))]
    words = [span(head), Span(" is "), *listed([span(value)] for value in values)]
    if partners:
        return [*words, Span(" on the same outcomes as "), span(var(partners[0].partition("#")[0].removesuffix("[]")))]
    return [
        *words,
        Span(" with probabilities "),
        *listed([span(make("mul", num(w.numerator), make("inv", num(w.denominator))))] for w in weights),
    ]
