"""That a sum, an integral, an expectation or the like exists, when it has no simpler form."""

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import defined
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITIES,
    ONE,
    Term,
    add,
    make,
    mul,
    num,
    subterms,
)
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import BRIEF, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator
from binseq_sym.proof.tactics.deduction.shapes import alike, combined, unknowns


def prove_defined(context: Context, term: Term) -> Theorem | None:
    """That a term exists, when it has no simpler form."""
    goal = defined(term)
    if term.op == "form" and term.value in ("floor", "bit"):
        return context.settle(logic.defined_by_parts(term))
    if found := rules.backward(context, context.rules, goal, BRIEF, own=True):
        return found
    if term.op == "integral" and (found := _by_restriction(context, term)):
        return found
    if term.op in ("sum", "prod", "integral") and not INFINITIES.keys() & term.args[1:]:
        operator = Operator.of(context, term)
        if found := operator.law("defined", operator.body(term)):
            return found
    if found := rules.backward(context, rules.from_library("backward", goal), goal, BRIEF):
        return found
    return _by_domination(context, term) if term.op in LINEAR else None


def _by_restriction(context: Context, term: Term) -> Theorem | None:
    """An integral over part of a range on which the same function is known to be integrable."""
    for whole, _ in list(context.existing.values()):
        if whole.op == "integral" and in_order(whole.args[0]) is in_order(term.args[0]) and whole.value == term.value:
            operator = Operator.of(context, whole)
            for own, other in zip(term.args[1:], whole.args[1:], strict=True):
                if not alike(own, other) and (found := operator.law("split", operator.body(whole), m=own)):
                    context.add(found)
                    if existence := context.exists(term):
                        return existence
    return None


def _by_domination(context: Context, term: Term) -> Theorem | None:
    operator = Operator.of(context, term)
    body = operator.body(term)
    names = {part.args[0].value for part in subterms(body) if part.op == "app"}
    if term.op == "expectation":  # an instance of a rule may show a higher moment to exist
        leaves = [leaf for leaf in unknowns(body) if operator.moves(leaf) and leaf.op == "app"]
        higher = [operator(make("pow", leaf, num(power))) for leaf in leaves for power in (2, 4)]
        rules.instantiate(context, context.rules, higher, GLANCE, own=True)
    known = [
        twin
        for twin, _ in context.existing.values()
        if operator.covers(twin) and names & twin.free and twin is not term
    ]
    others = [operator.body(twin) for twin in known if not any(part.op == "if" for part in subterms(twin))]
    if term.op != "expectation":
        return next(filter(None, (operator.law("dominated", body, other) for other in others[-4:])), None)
    sizes = [template("abs(u)", other) for other in others[-6:]]
    shifts = {
        part
        for other in others
        for part in subterms(other)
        if part.op == "var" and part.value in term.free.union(*(t.free for t in known))
    }
    shifts -= {part.args[0] for other in others for part in subterms(other) if part.op == "app"}
    constant = add(ONE, *(make("pow", c, num(2)) for c in sorted(shifts, key=lambda c: c.value)))
    bounds = [[(ONE, size), (ONE, ONE)] for size in sizes] + [
        [*((num(2), size) for size in sizes), (mul(num(2), constant), ONE)]
    ] * bool(sizes)
    for parts in bounds:
        if operator.inside.prove(make("<=", template("abs(u)", body), combined(parts)), GLANCE):
            for _, size in parts[:-1]:
                if whole := operator.law("integrable.abs", size.args[0]):
                    context.note(whole)
            if found := operator.linear(parts):
                context.note(found[1])
                return operator.law("integrable.dominated", body, found[0])
    return None
