"""What textbook theorems say about the terms of a hard goal. Each function adds to the facts."""

from collections.abc import Sequence
from itertools import permutations

from binseq_sym.proof.language.formulas import (
    body_at,
    fresh,
    function,
)
from binseq_sym.proof.language.terms import (
    INFINITIES,
    ONE,
    ZERO,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    subterms,
)
from binseq_sym.proof.tactics.deduction import rules, values
from binseq_sym.proof.tactics.deduction.context import GLANCE, Context
from binseq_sym.proof.tactics.deduction.shapes import (
    alike,
    linear_parts,
    unknowns,
)
from binseq_sym.proof.tactics.deduction.termwise import term_by_term


def add_complements(context: Context, terms: Sequence[Term]) -> None:
    """How the probabilities in play compare: one event inside another, or two that cover or exclude each other."""
    events = [term for term in terms if term.op == "expectation" and term.args[0].op == "if"][:5]
    for first, second in permutations(events, 2):
        options = [make("<=", first, second)]
        options += (
            [make(op, add(first, second), ONE) for op in ("<=", ">=")]
            if events.index(first) < events.index(second)
            else []
        )
        for found in filter(None, (term_by_term(context, option, GLANCE) for option in options)):
            context.add(found)


def add_mean_values(context: Context, terms: Sequence[Term]) -> None:
    """For two values of a function whose derivatives the rules speak of: the mean value theorem, or Taylor's."""
    t = fresh("t")
    formulas = [rule.theorem.conclusion for rule in context.rules if rule.theorem.conclusion.op != "defined"]
    slopes = [part for part in subterms(*formulas) if part.op == "derivative"]
    calls = [term for term in terms if term.op == "app" and len(term.args) == 2][:3]
    for first, second in (pair for pair in permutations(calls, 2) if pair[0].args[0] is pair[1].args[0]):
        f = function([t], first.with_args([first.args[0], t]))
        for order in sorted({slope.args[2].value for slope in slopes if first.args[0].value in slope.free}):
            useful = order in (2, 3) or (order == 1 and calls.index(first) < calls.index(second))
            name = "mean-value" if order == 1 else f"taylor.{order}"
            if useful and (found := rules.cite(context, name, f=f, x=first.args[1], y=second.args[1])):
                context.add(found)


def change_variables(context: Context, terms: Sequence[Term]) -> None:
    """Where one integral has f(t) and another f(c*t + d), add the change of variables between them."""
    t = fresh("t")

    def lines(integral: Term) -> list[tuple[Term, tuple[Term, Term]]]:
        calls = [part for part in unknowns(body_at(integral, t)) if part.op == "app" and len(part.args) == 2]
        return [(call.args[0], line) for call in calls if (line := linear_parts(call.args[1], t))]

    known = [twin for twin, _ in context.existing.values() if twin.op == "integral"]
    for new, old in ((new, old) for new in terms if new.op == "integral" for old in known if not alike(new, old)):
        for (f, (c1, d1)), (g, (c0, d0)) in ((first, second) for first in lines(new) for second in lines(old)):
            c, d = mul(c1, inv(c0)), mul(add(d1, neg(d0)), inv(c0))
            ratio = function([t], mul(body_at(new, t), inv(body_at(old, add(mul(c, t), d)))))
            proportional = alike(body_at(ratio, fresh("t")), body_at(ratio, fresh("t")))
            if f is g and not (alike(c, ONE) and alike(d, ZERO)) and proportional:
                body = function([t], body_at(old, t))
                if all(end in INFINITIES for end in (*old.args[1:], *new.args[1:])):
                    found = rules.cite(context, "change-of-variables", f=body, c=c, d=d)
                else:
                    found = rules.cite(
                        context, "change-of-variables.interval", f=body, c=c, d=d, a=new.args[1], b=new.args[2]
                    )
                if found:
                    context.add(found)
                    values.equations(context, found.conclusion)
                    context.failed.pop(new, None)
                    break
