"""Seeded candidates for the value of one variable: a number, a function, a family, or a random variable."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.language.abstract import CATALOGUE
from binseq_sym.proof.language.display import LAWS
from binseq_sym.proof.language.formulas import (
    between,
    bind,
    body_at,
    conjunction,
    fresh,
    fresh_outcome,
    function,
    implies,
    is_outcome,
    negation,
    put,
    surely,
)
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.printer import span
from binseq_sym.proof.language.prose import Prose, Span, listed
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    OutOfReach,
    Term,
    add,
    make,
    neg,
    num,
    subterms,
    var,
)
from binseq_sym.proof.search.models.evaluation import Evaluation
from binseq_sym.proof.search.models.model import Model, Source
from binseq_sym.proof.search.models.notions import binomial_law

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
WEIGHTS = [
    tuple(map(Fraction, w.split()))
    for w in ("1/2 1/2", "1/2 1/2", "1/4 3/4", "1/3 1/3 1/3", "1/4 1/2 1/4", "9/10 1/10", "1/4 1/4 1/4 1/4", "1")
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


def law_of(name: str, formulas: Sequence[Term]) -> Term | None:
    """A hypothesis that gives the law of this very variable, or of the terms of this family."""
    for part in subterms(*formulas):
        subject = part.args[0].args[0] if part.op == "fact" and part.value in LAWS else None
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

    def of(self, name: str, kind: Kind, model: Model) -> Iterator[Model]:
        """Without end."""
        shown = name.partition("#")[0].removesuffix("[]")
        for attempt in range(10**9):
            if kind.random:
                yield self._random(name, shown, kind, model)
            elif kind.arguments:
                yield self._function(name, shown, kind, model, attempt)
            else:
                value = self._number(name, model, attempt)
                yield Model({name: value}, words={name: [span(make("=", var(shown), value))]})

    def _number(self, name: str, model: Model, attempt: int) -> Term:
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
            return equal[0]
        if attempt < 2 and (root := self._root(name, model)):
            return root
        ends = [exact for _, value in known if value and (exact := rational_value(value)) is not None]
        if make("integer", x) in self.hypotheses or self._counts(x):
            start = int(rng.choice(ends)) + rng.choice((0, 1, 2, -1)) if ends and attempt % 2 else rng.choice(WHOLE)
            return num(start)
        if ends and attempt % 2:
            return num(
                (rng.choice(ends) + rng.choice(ends)) / 2 + rng.choice((0, 0, 1, -1, Fraction(1, 4), Fraction(-1, 4)))
            )
        return num(rng.choice(NUMBERS[: 6 + self.trial + attempt]))

    def _counts(self, x: Term) -> bool:
        return any(
            part.op == "fact" and part.value in ("Binomial", "mutually independent") and part.args[1] is x
            for part in subterms(*self.hypotheses)
        )

    def _closed(self, term: Term, model: Model) -> Term | None:
        written = Evaluation(model).written(put(term, model.values))
        exact = rational_value(written)
        return None if written.free else written if exact is None else num(exact)

    def _root(self, name: str, model: Model) -> Term | None:
        """Where an equation among the hypotheses would hold, if it were linear in the variable."""
        for part in subterms(*self.hypotheses):
            if part.op == "=" and name in part.free:
                gap = put(
                    add(part.args[0], neg(part.args[1])), {n: ONE for n in part.free if n.endswith("#") and n[0] != "@"}
                )
                with suppress(OutOfReach):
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
        rng, outcome = self.rng, fresh_outcome()
        args = [var(letter) for letter in "ijkl"[: kind.arguments]]
        head = make("item", var(shown), *args) if args else var(shown)
        law = law_of(name, self.hypotheses)
        each = bool(args) and (not self.trial or rng.random() < 0.75)  # whether each term has a draw of its own
        words: Prose
        if law:
            source = _source_of(put(law, model.values), Evaluation(model))
            words = [
                span(
                    make("law", head, make("apply", *(put(arg, model.values) for arg in law.args[1:]), value=law.value))
                )
            ]
            twins = [other for other, known in model.sources.items() if known.law == source.law and "[]" not in other]
            if twins and not args and self.trial and rng.random() < 0.4:
                value = make("app", var(twins[0]), outcome)
                return Model({name: function([outcome], value)}, words={name: [span(make("=", head, value))]})
            label, value_of = fresh(shown + "[]" * each), lambda draw: draw
            sources = {label.value: source}
        else:
            shared = [other for other, known in model.sources.items() if not known.law and ("[]" in other) == each]
            if shared and rng.random() < 0.5:
                label, sources = var(shared[0]), {}
                weights = tuple(chance for _, chance in model.sources[label.value].points)
            else:
                label, weights = fresh(f"U{len(model.sources) + 1}" + "[]" * each), rng.choice(WEIGHTS)
                sources = {label.value: Source(tuple((num(i + 1), chance) for i, chance in enumerate(weights)))}
            pool = self._pool(model)
            values = [
                num(x)
                for x in (
                    rng.sample(pool, len(weights))
                    if len(pool) >= len(weights) and rng.random() < 0.6
                    else rng.choices(pool, k=len(weights))
                )
            ]
            value_of = lambda draw: _table(draw, values, first=1)  # noqa: E731
            words = _distribution(
                head, values, weights, [other for other, v in model.values.items() if label.value in v.free]
            )
        draw = make("app", label, *args[:1] * each, outcome)
        sources = {key: _with_facts(source, label, each) for key, source in sources.items()}
        words += (
            [Span(", independently for each ")] * each
            + [Span(", the same for each ")] * (bool(args) and not each)
            + [span(a) for a in args[:1]]
        )
        return Model({name: function([*args, outcome], value_of(draw))}, sources, {name: words})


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


def _source_of(law: Term, evaluation: Evaluation) -> Source:
    """Raises `OutOfReach` unless the parameters are those of a law."""
    parameters = law.args[1:]
    if law.value in ("Bernoulli", "Binomial"):
        if not (points := binomial_law(evaluation, law)):
            raise OutOfReach("the parameters are not those of a law")
        return Source(tuple((num(value), chance) for value, chance in points.items()), law=(law.value, *parameters))
    return Source(law=(law.value, *parameters))


def conditions(source: Source) -> list[Term]:
    """What must be so for a source to exist."""
    t = fresh("t")
    match source.law:
        case ("Normal" | "Poisson", *_, Term() as scale):
            return [make(">", scale, ZERO)]
        case ("Density", Term() as density):
            mass = bind("integral", t, body_at(density, t), neg(INFINITY), INFINITY)
            return [bind("forall", t, make(">=", body_at(density, t), ZERO)), make("=", mass, ONE)]
    return []


def _with_facts(source: Source, label: Term, each: bool) -> Source:
    """What the prover may take for granted of a source."""
    i, outcome = fresh("i"), fresh_outcome()
    draw = make("app", label, *[i] * each, outcome)
    values = [make("=", draw, value) for value, _ in source.points]
    sure = [make("defined", draw)]
    sure += (
        [
            implies(conjunction(*map(negation, values[:-1])), values[-1]),
            make("<=", source.points[0][0], draw),
            make("<=", draw, source.points[-1][0]),
        ]
        if values
        else []
    )
    facts = [surely(outcome, bind("forall", i, implies(make("integer", i), part)) if each else part) for part in sure]
    facts += [make("fact", function([i, outcome], draw), value="iid")] * each
    if source.law:
        law = make("fact", function([outcome], draw), *source.law[1:], value=source.law[0])  # type: ignore[arg-type]
        facts += [put(law, {i.value: ONE}), *[bind("forall", i, implies(between(ONE, i, INFINITY, True), law))] * each]
    return Source(source.points, tuple(facts), source.law)
