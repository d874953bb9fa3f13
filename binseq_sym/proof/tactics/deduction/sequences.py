"""What holds of a sequence from some term on, and its limit from the limits that are known."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.formulas import body_at, conjuncts, eventually, fresh, function
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import OutOfReach, Term, make
from binseq_sym.proof.tactics.deduction import rules, witnesses
from binseq_sym.proof.tactics.deduction.arithmetic import algebra, related
from binseq_sym.proof.tactics.deduction.context import BRIEF, Context
from binseq_sym.proof.tactics.deduction.shapes import alike

MAX_LIMITS = 3  # the latest known limits, of which each two are combined
LAWS = {"": "u", "sum": "u + v", "product": "u*v", "difference": "u - v", "quotient": "u/v"}


def is_eventual(goal: Term) -> bool:
    """Whether a formula says that something holds for all large integers."""
    each = goal.args[0]
    if each.op != "forall" or each.args[0].op != "implies":
        return False
    kinds = [(part.op, *(arg.value for arg in part.args)) for part in conjuncts(each.args[0].args[0])]
    return kinds == [("integer", each.value), ("<=", goal.value, each.value)]


def from_the_latest_start(context: Context, goal: Term, effort: int) -> Theorem | None:
    """What holds eventually, from a term past which all that is known to hold eventually does."""
    with share(0.3), suppress(OutOfReach):
        return context.settle(logic.witness(goal, witnesses.latest_start(context)), effort)
    return None


def by_limit_laws(context: Context, goal: Term) -> Theorem | None:
    """The limit of a sequence that ends as a known one does, or as a sum, difference, product or quotient of two."""
    if not _gives_a_limit(goal):
        return None
    with share(0.4):
        return next(filter(None, (_through(context, goal, *choice) for choice in _combinations(context))), None)
    return None


def _combinations(context: Context) -> Iterator[tuple[str, tuple[Theorem, ...]]]:
    limits = [fact for fact in context.facts.values() if _gives_a_limit(fact.conclusion)][-MAX_LIMITS:]
    yield from (("", (limit,)) for limit in limits)
    yield from ((name, pair) for pair in combinations(limits, 2) for name in ("sum", "product"))
    yield from ((name, pair) for pair in permutations(limits, 2) for name in ("difference", "quotient"))


def _gives_a_limit(formula: Term) -> bool:
    return formula.op == "=" and formula.args[0].op == "sequence limit"


def _through(context: Context, goal: Term, name: str, known: Sequence[Theorem]) -> Theorem | None:
    n = fresh("n")
    parts = [body_at(fact.conclusion.args[0], n) for fact in known]
    own, other = body_at(goal.args[0], n), template(LAWS[name], *parts)
    if not alike(own, other):
        return None
    law = (
        rules.cite(context, f"limit.{name}", x_=function([n], parts[0]), y_=function([n], parts[1]))
        if name
        else known[0]
    )
    same = law and from_the_latest_start(context, eventually(n, make("=", own, other)), BRIEF)
    if not (law and same):
        return None
    context.add(law)
    context.add(same)
    found = rules.cite(context, "limit.equal", x_=function([n], own), y_=function([n], other), L=law.conclusion.args[1])
    return found and algebra(context, goal, BRIEF, facts=[found, *known, *related(context, goal.args[1], typed=True)])
