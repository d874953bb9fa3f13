"""The truth of a named notion in a concrete model: independence, a law, boundedness, convexity or continuity."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import comb, prod
from typing import TYPE_CHECKING

from binseq_sym.proof.kernel.enclosure.balls import rational_value
from binseq_sym.proof.language.formulas import (
    applied,
    between,
    bind,
    body_at,
    conjunction,
    defined,
    fresh,
    fresh_outcome,
    implies,
)
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITY,
    LIMITS,
    ONE,
    ZERO,
    OutOfReach,
    Term,
    add,
    make,
    mul,
    num,
    rebuild,
    subterms,
)
from binseq_sym.proof.search.models.model import MAX_OUTCOMES, REALS, Truth

if TYPE_CHECKING:
    from binseq_sym.proof.search.models.evaluation import Evaluation

MAX_JOINT = 7  # terms of a family whose joint law is written out
_TABLE_PARTS = ("app", "var", "num", "tuple", "const", "if", "=")
Law = dict[Fraction, Fraction]  # values, with their probabilities


def truth(evaluation: "Evaluation", notion: Term) -> Truth:
    """Whether the notion holds, if that can be told."""
    args, outcome = notion.args, fresh_outcome()
    match notion.value:
        case "bounded variable" if all(source.points for source in evaluation.model.sources.values()):
            return evaluation.truth(defined(bind("expectation", outcome, body_at(args[0], outcome))))
        case "independent":
            return _are_independent(evaluation, outcome, [body_at(arg, outcome) for arg in args])
        case "iid" | "mutually independent":
            return _is_independent_family(evaluation, outcome, notion)
        case "Bernoulli" | "Binomial":
            return _law(evaluation, outcome, body_at(args[0], outcome)) == binomial_law(evaluation, notion)
        case "Normal" | "Poisson" | "Density":
            return _has_infinite_law(evaluation, outcome, notion)
        case "convex" | "concave":
            return _lies_beside_its_chords(evaluation, notion)
        case "continuous":
            return _is_continuous(evaluation, notion)
    return None


def binomial_law(evaluation: "Evaluation", law: Term) -> Law:
    """The values of a Bernoulli or binomial law that have a positive probability; none, if it is no law."""
    parameters = law.args[1:] if law.value == "Binomial" else (ONE, law.args[1])
    n, p = (rational_value(evaluation.written(parameter)) for parameter in parameters)
    if n is None or p is None or n > MAX_OUTCOMES:
        raise OutOfReach("the law cannot be written out")
    if n % 1 or not 0 <= p <= 1 or n < 0:
        return {}
    chances = {Fraction(k): comb(int(n), k) * p**k * (1 - p) ** (int(n) - k) for k in range(int(n) + 1)}
    return {value: chance for value, chance in chances.items() if chance}


def _lies_beside_its_chords(evaluation: "Evaluation", notion: Term) -> Truth:
    op = "<=" if notion.value == "convex" else ">="
    for s, t in pairwise(REALS[:10]):
        left, middle, right = (applied(notion.args[0], [x]) for x in (s, template("(u + v)/2", s, t), t))
        if evaluation.is_true(make(op, mul(num(2), middle), add(left, right))) is False:
            return False
    return evaluation.settled(notion, True)


def _is_continuous(evaluation: "Evaluation", notion: Term) -> Truth:
    f, point = notion.args
    if evaluation.truth(defined(applied(f, [point]))) is False:
        return False
    may_jump = any(part.op in ("if", "form", *LIMITS) for part in subterms(f))
    return None if may_jump else evaluation.settled(notion, True)


def _are_independent(evaluation: "Evaluation", outcome: Term, variables: Sequence[Term]) -> Truth:
    """True if no two share a draw; otherwise by their joint law."""
    components = [_components(evaluation, variable) for variable in variables]
    draws = [evaluation.draws(outcome, *terms) for terms in components]
    if all(_are_apart(*pair) for mine, others in combinations(draws, 2) for pair in product(mine, others)):
        doubtful = [defined(variable) for variable in variables if not _is_table(variable)]
        return evaluation.truth(bind("surely", outcome, conjunction(*doubtful))) if doubtful else True
    joint = _joint_law(evaluation, outcome, components)
    margins: list[dict[object, Fraction]] = [defaultdict(Fraction) for _ in variables]
    for cell, chance in joint.items():
        for margin, value in zip(margins, cell, strict=True):
            margin[value] += chance
    return all(
        joint.get(cell, 0) == prod(margin[value] for margin, value in zip(margins, cell, strict=True))
        for cell in product(*margins)
    )


def _components(evaluation: "Evaluation", variable: Term) -> list[Term]:
    """The variable, written out; or each term of a tuple; or the general term, if the tuple is long."""
    if variable.op != "tuple":
        return [evaluation.written(variable)]
    try:
        return evaluation.terms(variable, ONE, variable.args[1])
    except OutOfReach:
        return [evaluation.written(body_at(variable, fresh("i")))]


def _are_apart(first: Term, second: Term) -> bool:
    """Whether two draws are from different sources, or are different terms of one family."""
    has_fixed_indices = len(first.free | second.free) == 2  # the source and the outcome
    return first.args[0] is not second.args[0] or (first is not second and has_fixed_indices)


def _is_table(variable: Term) -> bool:
    """Whether it only looks up its value by a draw, and so always has one."""
    return all(part.op in _TABLE_PARTS for part in subterms(variable))


def _joint_law(
    evaluation: "Evaluation", outcome: Term, variables: Sequence[Sequence[Term]]
) -> dict[tuple[object, ...], Fraction]:
    """For variables that each have some components."""
    joint: dict[tuple[object, ...], Fraction] = defaultdict(Fraction)
    for chance, values in evaluation.outcomes(outcome, *(term for terms in variables for term in terms)):
        exact = map(_exact, values)
        joint[tuple(tuple(next(exact) for _ in terms) for terms in variables)] += chance
    return joint


def _law(evaluation: "Evaluation", outcome: Term, variable: Term) -> Law:
    law: Law = defaultdict(Fraction)
    for chance, (value,) in evaluation.outcomes(outcome, evaluation.written(variable)):
        law[_exact(value)] += chance
    return law


def _exact(value: Term) -> Fraction:
    if (exact := rational_value(value)) is None:
        raise OutOfReach("a value is not rational")
    return exact


def _is_independent_family(evaluation: "Evaluation", outcome: Term, notion: Term) -> Truth:
    """Whether the terms, or the first few, are independent; for `iid`, also whether they have one law."""
    family, is_iid = notion.args[0], notion.value == "iid"

    def first(count: int) -> list[Term]:
        return [applied(family, [num(k + 1), outcome]) for k in range(count)]

    i = fresh("i")
    general = evaluation.written(applied(family, [i, outcome]))
    draws = evaluation.draws(outcome, general)
    count = rational_value(notion.args[1]) if notion.args[1:] else None
    if count is not None and (count % 1 or count < 0):
        return False
    if count is not None and count <= MAX_JOINT:
        return _are_independent(evaluation, outcome, first(int(count)))
    has_own_draws = all(draw.args[1:] == (i, outcome) for draw in draws)
    has_one_formula = i.value not in rebuild(general, lambda part: ZERO if part in draws else part).free
    if has_own_draws and (has_one_formula or not is_iid):
        each = bind("forall", i, implies(between(ONE, i, INFINITY, whole=True), defined(general)))
        return _is_table(general) or evaluation.truth(bind("surely", outcome, each))
    one, other = first(2)
    if is_iid and _law(evaluation, outcome, one) != _law(evaluation, outcome, other):
        return False
    return False if _are_independent(evaluation, outcome, [one, other]) is False else None


def _has_infinite_law(evaluation: "Evaluation", outcome: Term, notion: Term) -> Truth:
    """True of a source with that very law. False of a variable with finitely many values, or with other moments."""
    variable = evaluation.written(body_at(notion.args[0], outcome))
    draws = evaluation.draws(outcome, variable)
    sources = [evaluation.model.sources[draw.args[0].value] for draw in draws]
    if all(source.points for source in sources):
        return False
    if draws == [variable] and sources[0].law == (notion.value, *notion.args[1:]):
        return True
    if notion.value == "Density" or evaluation.oracle is None:
        return None
    mean, variance = notion.args[1], notion.args[-1]
    moments = [(variable, mean), (make("pow", variable, num(2)), template("u^2 + v", mean, variance))]
    for power, value in moments:
        found = evaluation.written(bind("expectation", outcome, power))
        if not found.height and evaluation.truth(make("!=", found, value)):
            return False
    return None
