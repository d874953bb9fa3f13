"""Suprema and infima: that they bound each value, and what they come to for a known function."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.formulas import bind, body_at, defined, fresh, implies
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import INFINITIES, OutOfReach, Term, make
from binseq_sym.proof.tactics.closed_forms import closed_form
from binseq_sym.proof.tactics.deduction import rules, values, witnesses
from binseq_sym.proof.tactics.deduction.context import FULL, GLANCE, Context
from binseq_sym.proof.tactics.deduction.shapes import is_plain, key

BOUNDS = {"sup": "sup.upper", "inf": "inf.lower"}
WAYS = ("attained", "approached")
MAX_GUESSES = 2  # at the value of one extremum, of which a proof is sought


def is_extremum(term: Term) -> bool:
    return term.op == "form" and term.value in ("sup", "inf")


def add_bounding_rules(context: Context, terms: Sequence[Term], parts: Sequence[Term]) -> None:
    """Let each extremum bound the values of its function, among these `parts` and wherever else one is met."""
    for term in filter(is_extremum, terms):
        rules.offer(context, BOUNDS[term.value], f=term.args[0], C=term.args[1])
        rules.instantiate(context, context.rules, parts, GLANCE, own=True)


def add_values(context: Context, terms: Sequence[Term]) -> None:
    """Add the value of each extremum of a known function, if it is taken at a turning point or at an end."""
    for term in filter(is_extremum, terms):
        if ("extremum", term) in context.instances or not all(is_plain(part.args[0]) for part in term.args):
            continue
        context.instances["extremum", term] = True
        plausible = {key(guess): guess for guess in _guesses(context, term) if _seems_a_bound(context, term, guess)}
        proofs = (_value(context, term, *choice) for choice in product(WAYS, list(plausible.values())[:MAX_GUESSES]))
        context.add(next(filter(None, proofs), None) or _bound_at_middle(context, term))


def _value(context: Context, extremum: Term, way: str, guess: Term) -> Theorem | None:
    with share(0.08):
        return rules.cite(context, f"{extremum.value}.{way}", FULL, f=extremum.args[0], C=extremum.args[1], M=guess)
    return None


def _bound_at_middle(context: Context, extremum: Term) -> Theorem | None:
    f, condition = extremum.args
    ends = witnesses.boundaries(body_at(condition, x := fresh("t")), x)
    if len(ends) != 2:
        return None
    return rules.cite(context, BOUNDS[extremum.value], f=f, C=condition, x=template("(u + v)/2", *ends))


def _guesses(context: Context, extremum: Term) -> Iterator[Term]:
    """The function at its turning points and at the ends of its range, and its limits at infinity."""
    x = fresh("t")
    body, condition = (body_at(part, x) for part in extremum.args)
    for point in [*witnesses.turning_points(context, body, x), *witnesses.boundaries(condition, x)]:
        value = in_order(body_at(extremum.args[0], point))
        if context.prove(defined(value), GLANCE):
            yield value
    hypotheses = [fact.conclusion for fact in values.plain_facts(context)]
    for end in INFINITIES:
        with share(0.03), suppress(OutOfReach):
            limit = closed_form(bind("limit", x, body, end), hypotheses)
            if limit:
                yield limit.conclusion.args[1]


def _seems_a_bound(context: Context, extremum: Term, guess: Term) -> bool:
    x = fresh("t")
    body, condition = (body_at(part, x) for part in extremum.args)
    bound = make("<=" if extremum.value == "sup" else ">=", body, guess)
    return not context.search.refutes(context, bind("forall", x, implies(condition, bound)))
