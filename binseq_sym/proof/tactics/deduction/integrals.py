"""Changes of variables between the integrals in play. Each function adds to the facts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import (
    bind,
    body_at,
    fresh,
    function,
    put,
)
from binseq_sym.proof.language.terms import (
    INFINITIES,
    ONE,
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
)
from binseq_sym.proof.tactics.deduction import rules, values
from binseq_sym.proof.tactics.deduction.context import BRIEF, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import Operator
from binseq_sym.proof.tactics.deduction.shapes import (
    alike,
    linear_parts,
    unknowns,
)
from binseq_sym.proof.tactics.deduction.termwise import term_by_term


def change_variables(context: Context, terms: Sequence[Term]) -> None:
    """Where one integral has f(t) and another f(g(t)), add the change of variables between them."""
    known = [twin for twin, _ in context.existing.values() if twin.op == "integral"]
    for new, old in product([term for term in terms if term.op == "integral"], known):
        if not alike(new, old) and (found := _affine(context, new, old) or _curved(context, new, old)):
            context.add(found)
            values.equations(context, found.conclusion)
            context.failed.pop(new, None)
            _add_reversal(context, found.conclusion.args[0], old)


def add_symmetry(context: Context, terms: Sequence[Term]) -> None:
    """Split each integral from -a to a of an even or an odd function at 0, and reflect its left half."""
    for term in (term for term in terms if term.op == "integral" and term.args[2] not in INFINITIES):
        low, high = term.args[1:]
        if not alike(neg(low), high) or not (sign := _parity(context, term)):
            continue
        t = fresh("t")
        f = function([t], body_at(term, t))
        context.add(rules.cite(context, "integral.join", f=f, a=low, m=ZERO, b=high))
        reflection = rules.cite(context, "change-of-variables.interval", f=f, c=neg(ONE), d=ZERO, a=ZERO, b=high)
        if reflection:
            context.add(reflection)
            _add_reversal(context, reflection.conclusion.args[0], term.with_args([term.args[0], low, ZERO]))
            mirrored, right = (bind("integral", t, body_at(term, x), ZERO, high) for x in (neg(t), t))
            context.add(term_by_term(context, make("=", mirrored, mul(sign, right)), BRIEF))


def _parity(context: Context, integral: Term) -> Term | None:
    """1 if the integrand is even, and -1 if it is odd."""
    t = fresh("t")
    for sign in (ONE, neg(ONE)) if unknowns(body_at(integral, t)) else ():
        if context.prove(
            bind("forall", t, make("=", body_at(integral, neg(t)), mul(sign, body_at(integral, t)))), GLANCE
        ):
            return sign
    return None


def _add_reversal(context: Context, first: Term, second: Term) -> None:
    if first.op == "integral" and all(map(alike, first.args[1:], second.args[:0:-1])):
        operator = Operator.of(context, second)
        context.add(operator.law("reverse", operator.body(second)))


def _arguments(new: Term, old: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """The argument of a function in one integrand, and that of the same function in the other."""
    calls = (
        [part for part in unknowns(body_at(term, t)) if part.op == "app" and len(part.args) == 2] for term in (new, old)
    )
    return ((first.args[1], second.args[1]) for first, second in product(*calls) if first.args[0] is second.args[0])


def _is_constant(term: Term, t: Term) -> bool:
    return alike(put(term, {t.value: fresh("t")}), term)


def _affine(context: Context, new: Term, old: Term) -> Theorem | None:
    t = fresh("t")
    f = function([t], body_at(old, t))
    for arguments in _arguments(new, old, t):
        first, second = (linear_parts(argument, t) for argument in arguments)
        if not (first and second):
            continue
        c, d = mul(first[0], inv(second[0])), mul(add(first[1], neg(second[1])), inv(second[0]))
        line = add(mul(c, t), d)
        if alike(line, t) or not _is_constant(mul(body_at(new, t), inv(body_at(old, line))), t):
            continue
        if all(end in INFINITIES for end in (*old.args[1:], *new.args[1:])):
            found = rules.cite(context, "change-of-variables", f=f, c=c, d=d)
        else:
            found = rules.cite(context, "change-of-variables.interval", f=f, c=c, d=d, a=new.args[1], b=new.args[2])
        if found:
            return found
    return None


def _curved(context: Context, new: Term, old: Term) -> Theorem | None:
    t = fresh("t")
    for inner, plain in _arguments(new, old, t):
        if plain is t and not linear_parts(inner, t) and not unknowns(inner):
            with suppress(OutOfReach):
                substituted = mul(body_at(old, inner), differentiate(inner, t.value))
                if _is_constant(mul(body_at(new, t), inv(substituted)), t):
                    f, g = function([t], body_at(old, t)), function([t], inner)
                    return rules.cite(context, "substitution", f=f, g=g, a=new.args[1], b=new.args[2])
    return None
