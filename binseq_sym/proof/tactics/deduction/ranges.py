"""Normal forms of the ranges of finite sums and products."""

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import body_at
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    make,
    neg,
    num,
    subterms,
)
from binseq_sym.proof.tactics.deduction.context import Context
from binseq_sym.proof.tactics.deduction.operators import Operator
from binseq_sym.proof.tactics.deduction.shapes import alike, linear_parts

MAX_UNROLLED = 12  # terms of a sum that is written out
MAX_PEELED = 4  # terms that are taken off an end, to bring a range to 1..n


def by_range(context: Context, term: Term) -> Theorem | None:
    """A finite sum or product, one move nearer to the form in which i is its own index and runs over 1..n."""
    if term.args[2] is INFINITY or any(part.op == "form" and part.value == "bit" for part in subterms(term)):
        return None
    operator = Operator.of(context, term)
    body, (low, high), i = operator.body(term), operator.ends, operator.x
    count = in_order(add(high, neg(low), ONE))
    if count is ZERO:
        return _tidied(operator.law("empty", body))
    if count.op == "num" and 0 < count.value <= MAX_UNROLLED:
        return _tidied(operator.law("last", body))
    lines = [
        linear_parts(arg, i)
        for part in subterms(body)
        if part.op == "app"
        for arg in part.args[1:]
        if operator.moves(arg)
    ]
    if term.op == "sum" and lines and all(line and alike(line[0], num(-1)) for line in lines):
        return _tidied(operator.law("reverse", body))
    offsets = [line[1].value for line in lines if line and line[0] is ONE and line[1].op == "num"]
    if offsets and len(offsets) == len(lines) and min(offsets):
        return _tidied(operator.law("shift", body, d=num(min(offsets))))
    start, end = in_order(low), in_order(high)
    excess = end.args[0].value if end.op == "add" and end.args[0].op == "num" else 0
    if start.op == "num" and -MAX_PEELED <= start.value < 1:
        return _tidied(operator.law("first", body))
    if 0 < excess <= MAX_PEELED:
        return _tidied(operator.law("last", body))
    if term.op == "sum" and start.op == "num" and 1 < start.value <= MAX_PEELED:
        return _by_extension(context, term, term.with_args([term.args[0], num(start.value - 1), high]), "first")
    if term.op == "sum" and -MAX_PEELED <= excess < 0:
        return _by_extension(context, term, term.with_args([term.args[0], low, in_order(add(high, ONE))]), "last")
    return None


def _tidied(theorem: Theorem | None) -> Theorem | None:
    return theorem and rearrange(theorem, make("=", theorem.conclusion.args[0], in_order(theorem.conclusion.args[1])))


def _by_extension(context: Context, term: Term, longer: Term, end: str) -> Theorem | None:
    """The sum as a longer one, less a term."""
    operator = Operator.of(context, longer)
    if not (theorem := operator.law(end, operator.body(longer))):
        return None
    from_algebra = make("=", term, add(longer, neg(body_at(longer, longer.args[1 if end == "first" else 2]))))
    solver = Prover([theorem.conclusion])
    found = solver.theorem(from_algebra)
    return found and logic.discharge(found, theorem)
