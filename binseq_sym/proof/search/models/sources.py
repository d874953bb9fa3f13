"""Sources of chance for a model: what each needs, and what the prover may take for granted of it."""

from binseq_sym.proof.language.budget import remembered
from binseq_sym.proof.language.formulas import (
    between,
    bind,
    body_at,
    conjunction,
    fresh,
    fresh_outcome,
    function,
    implies,
    negation,
    put,
    surely,
)
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    OutOfReach,
    Term,
    make,
    neg,
    num,
)
from binseq_sym.proof.search.models.evaluation import Evaluation
from binseq_sym.proof.search.models.model import Source
from binseq_sym.proof.search.models.notions import binomial_law


def source_of(law: Term, evaluation: Evaluation) -> Source:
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


@remembered
def with_facts(source: Source, label: Term, each: bool) -> Source:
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
