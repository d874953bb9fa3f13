"""Random statements about a few small random variables. Their truth is computed here, in fractions.

Each part of a statement is built as its text and as a function of the space and the outcome. None is "undefined".
Set BINSEQ_STATEMENTS to try more than the usual number.
"""

import operator
import os
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from binseq_sym import check
from binseq_sym.proof import reasoning
from binseq_sym.proof.language.budget import metered, share
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import OutOfReach

COUNT = int(os.environ.get("BINSEQ_STATEMENTS", "12"))  # for each setting
RELATIONS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


def independent(first, second):
    return {(x, y): p * q for (x, p), (y, q) in product(enumerate(first), enumerate(second)) if p * q}


def joint_laws(xs, ys, parts):
    """Every law on these values whose probabilities are multiples of 1/parts."""
    counts = (row for row in product(range(parts + 1), repeat=len(xs) * len(ys)) if sum(row) == parts)
    return [{point: Fraction(k, parts) for point, k in zip(product(xs, ys), row, strict=True) if k} for row in counts]


# The hypotheses, how X and Y are typed, and spaces that meet them: all such spaces, if there is just one.
SETTINGS = {
    "independent": (
        ["X ~ Bernoulli(1/3)", "Y ~ Binomial(2, 1/2)", "independent(X, Y)"],
        ("X", "Y"),
        [independent([1 - THIRD, THIRD], [HALF / 2, HALF, HALF / 2])],
    ),
    "dependent": (
        ["X ~ Binomial(2, 1/2)"],
        ("X", "indicator(X > 0)"),
        [{(0, 0): HALF / 2, (1, 1): HALF, (2, 1): HALF / 2}],
    ),
    "a sequence": (["iid(X)", "X[1] ~ Bernoulli(1/3)"], ("X[1]", "X[2]"), [independent(*[[1 - THIRD, THIRD]] * 2)]),
    "any law": (
        ["random(X)", "random(Y)", "0 <= X <= 1", "-1 <= Y <= 1"],
        ("X", "Y"),
        joint_laws([0, 1], [-1, 0, 1], 3),
    ),
}


def strict(function, *parts):
    def value(space, outcome):
        args = [part(space, outcome) for part in parts]
        return None if None in args else function(*args)

    return value


def mean(value, condition=lambda space, here, there: True):
    """The mean over the outcomes that meet the condition."""

    def average(space, outcome):
        rows = [(p, value(space, other), condition(space, outcome, other)) for other, p in space.items()]
        if any(met is None or x is None for _, x, met in rows) or not any(met for _, _, met in rows):
            return None
        return sum(p * x for p, x, met in rows if met) / sum(p for p, _, met in rows if met)

    return average


def guarded(first, second, stop, result):
    return lambda *at: None if (value := first(*at)) is None else result if value == stop else second(*at)


class Builder:
    def __init__(self, rng, names):
        self.rng, self.names = rng, names

    def variable(self):
        index = self.rng.randrange(2)
        return self.names[index], lambda space, outcome: Fraction(outcome[index])

    def constant(self, value=None):
        value = Fraction(self.rng.choice([0, 1, 2, -1, HALF]) if value is None else value)
        return f"({value})", lambda *at: value

    def term(self, depth):
        if depth <= 0:
            return self.variable() if self.rng.random() < 0.75 else self.constant()
        (a, x), (b, y) = self.term(depth - 1), self.term(self.rng.randrange(depth))
        event, happens = self.formula(depth - 1)
        return self.rng.choice(
            [
                (f"({a} + {b})", strict(operator.add, x, y)),
                (f"({a} - {b})", strict(operator.sub, x, y)),
                (f"({a}*{b})", strict(operator.mul, x, y)),
                (f"({a}/{b})", strict(lambda u, v: u / v if v else None, x, y)),
                (f"abs({a})", strict(abs, x)),
                (f"max({a}, {b})", strict(max, x, y)),
                (f"indicator({event})", strict(Fraction, happens)),
                (f"sum(i*{a}, i, 1, 2)", strict(lambda u: 3 * u, x)),
                self.moment(depth - 1),
            ]
        )

    def moment(self, depth):
        (a, x), (b, y), (c, z) = self.term(depth), self.term(0), self.variable()
        event, happens = self.formula(depth)

        def covariance(u, v):
            return strict(lambda both, s, t: both - s * t, mean(strict(operator.mul, u, v)), mean(u), mean(v))

        return self.rng.choice(
            [
                (f"E[{a}]", mean(x)),
                (f"E[{a}*{b}]", mean(strict(operator.mul, x, y))),
                (f"P[{event}]", mean(happens)),
                (f"Var[{a}]", covariance(x, x)),
                (f"Cov[{a}, {b}]", covariance(x, y)),
                (f"E[{a} | {c}]", mean(x, lambda space, here, there: z(space, here) == z(space, there))),
                (f"E[{b} | {event}]", mean(y, lambda space, here, there: happens(space, there))),
            ]
        )

    def relation(self, left, right):
        sign = self.rng.choice([*RELATIONS, "=", "<="])
        return f"{left[0]} {sign} {right[0]}", strict(RELATIONS[sign], left[1], right[1])

    def formula(self, depth):
        if depth <= 0 or self.rng.random() < 0.5:
            return self.relation(self.term(depth), self.term(0))
        return self.joined(self.formula(depth - 1), self.formula(depth - 1))

    def joined(self, first, second):
        (a, x), (b, y) = first, second
        return self.rng.choice(
            [
                (f"({a}) and ({b})", guarded(x, y, False, False)),
                (f"({a}) or ({b})", guarded(x, y, True, True)),
                (f"({a}) implies ({b})", guarded(x, y, False, True)),
                (f"not ({a})", strict(operator.not_, x)),
            ]
        )

    def statement(self, space):
        """Mostly a moment beside its value at one outcome, or beside itself, so that many are true or nearly so."""
        left = self.moment(self.rng.randrange(2))
        value = left[1](space, self.rng.choice(list(space))) or 0
        right = self.rng.choice([self.constant(value), self.constant(value), left, self.moment(0), self.term(1)])
        claim = self.relation(left, right)
        others = [self.formula(2), self.joined(self.formula(0), claim), self.joined(claim, self.formula(1))]
        return self.rng.choice([claim, claim, claim, *others])


def statements(setting):
    """Each text, and whether it holds in each of the spaces."""
    _, names, spaces = SETTINGS[setting]
    for seed in range(COUNT):
        rng = random.Random(f"{setting} {seed}")
        text, truth = Builder(rng, names).statement(rng.choice(spaces))
        yield text, all(truth(space, outcome) for space in spaces for outcome in space)


def is_proved_without_search(text, given):
    scope = Scope()
    with metered(), share(0.1):
        theory = reasoning.theory_of(scope, [link for source in given for link in scope.statement(source)])
        theory._looks_false = lambda context, formula: False  # which only prunes, but might hide an unsound rule
        try:
            return bool(theory.prove(reasoning.read(theory.reader, scope.statement(text))))
        except OutOfReach:
            return False
    return False


@pytest.mark.parametrize("setting", SETTINGS)
def test_no_statement_is_misjudged(setting):
    given, _, spaces = SETTINGS[setting]
    graded = [(text, true, str(check(text, given).grade)) for text, true in statements(setting)]
    wrong = {(False, "proved"), *[(True, "refuted")] * (len(spaces) == 1)}
    assert [(text, grade) for text, true, grade in graded if (true, grade) in wrong] == []
    counts = Counter(grade for _, _, grade in graded)
    assert min(counts["proved"], counts["refuted"]) >= COUNT // 10


@pytest.mark.parametrize("setting", SETTINGS)
def test_nothing_false_is_proved_with_the_search_off(setting):
    proved = [
        (text, true) for text, true in statements(setting) if is_proved_without_search(text, SETTINGS[setting][0])
    ]
    assert [text for text, true in proved if not true] == []
    assert len(proved) >= COUNT // 10
