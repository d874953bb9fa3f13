"""Induction on an integer that has a least value."""

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import (
    between,
    body_at,
    conjunction,
    fresh,
    put,
)
from binseq_sym.proof.language.terms import INFINITY, ONE, Term, add, make
from binseq_sym.proof.tactics.deduction import termwise
from binseq_sym.proof.tactics.deduction.context import FULL, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import enter
from binseq_sym.proof.tactics.deduction.shapes import unknowns


def by_induction(context: Context, goal: Term) -> Theorem | None:
    """Induction on the variable of `forall n in lo..hi`, or on an integer of the goal that has a least value."""
    if goal.op == "surely":
        outcome, inside = context.at_an_outcome()
        found = by_induction(inside, body_at(goal, outcome))
        return found and context.settle(inside.close(found))
    if goal.op == "forall" and (body := body_at(goal, x := fresh(goal.value))).op == "implies":
        x, inside = enter(context, x, body.args[0])
        condition, conclusion = body_at(goal, x).args
        found = _induction_on(inside, conclusion, x)
        return found and context.settle(
            logic.generalise(x, logic.implication(condition, inside.close(found, x, condition)))
        )
    integers = [f.conclusion.args[0] for f in context.facts.values() if f.conclusion.op == "integer"]
    names = [n for n in integers if n.op == "var" and n.value in goal.free]
    return next(filter(None, (_induction_on(context, goal, n) for n in names)), None)


def _induction_on(context: Context, goal: Term, n: Term) -> Theorem | None:
    """Induction over k up to n, so that the hypotheses on n stay as they are."""
    k = fresh("k")
    formula, following = put(goal, {n.value: k}), add(k, ONE)
    lows = [low for low in termwise.bounds(context, n, n)[0] if not unknowns(low)]
    for low in [*lows, *(in_order(add(low, ONE)) for low in lows)][:3]:
        if context.prove(make("<=", low, n), GLANCE) and context.prove(put(formula, {k.value: low}), FULL):
            inside = Context(context.search, context)
            inside.supposes = True
            inside.assume(conjunction(between(low, k, INFINITY, True), between(low, following, n, True), formula))
            if step := inside.prove(put(formula, {k.value: following}), FULL):
                whole = logic.induction(k, low, n, formula, inside.close(step))
                return context.settle(logic.instantiate(whole, {k.value: n}), FULL)
    return None
