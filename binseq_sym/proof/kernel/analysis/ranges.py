"""What sums and integrals have in common: a variable that runs over a range, and linearity.

Each rule here, in `integrals` and in `series` takes a sum or an integral and hypotheses, and returns the theorem that
it equals some value. The rule proves its own side conditions by algebra, and that the value is defined. It raises
`RuleMisapplied` if it cannot.
"""

from collections.abc import Sequence

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.theorem import RuleMisapplied, Theorem, derive, require
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import between, body_at, canonical, conjuncts
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    make,
    mul,
    subterms,
)


def inside(term: Term, x: Term) -> list[Term]:
    """That x is an index of the sum, or strictly between the ends of the integral."""
    return [
        part for part in conjuncts(between(term.args[1], x, term.args[2], term.op == "sum")) if x.value in part.free
    ]


def proved(goal: Term, hypotheses: Sequence[Term]) -> Theorem:
    theorem = Prover(hypotheses).theorem(goal)
    if theorem is None:
        raise RuleMisapplied("a side condition was not proved")
    return theorem


def is_continuous(term: Term, x: Term) -> bool:
    """Whether its shape shows a term to be continuous in x wherever it is defined. 0^x is not."""

    def is_steady(part: Term) -> bool:
        if part.op == "pow":
            return x.value not in part.args[1].free or (part.args[0].op == "num" and part.args[0].value > 0)
        if isinstance(part.value, Abstract):
            return part.value.continuous
        return part.op in ("var", "add", "neg", "mul", "inv", "call", "guard")

    return all(is_steady(part) for part in subterms(term) if x.value in part.free)


def slope(term: Term, x: Term, *others: Term) -> Term:
    """The derivative, in a variable that the others do not mention. The term is smooth where this is defined."""
    require(x.op == "var" and not any(x.value in other.free for other in others), "the variable is not arbitrary")
    moving = (part for part in subterms(term) if x.value in part.free)
    require(
        not any(isinstance(p.value, Abstract) or p.height or p.op == "app" for p in moving),
        "a function may have no derivative",
    )
    return differentiate(term, x.value)


def check_range(term: Term, op: str, hypotheses: Sequence[Term]) -> None:
    """That the ends are defined and in order. A sum may be empty; an integral may not."""
    require(term.op == op and op in ("sum", "integral"), f"it is no {op}")
    low, high = term.args[1:]
    require(low is not INFINITY and high is not MINUS_INFINITY, "its ends are not in order")
    require(op != "sum" or low not in INFINITIES, "a sum needs a first term")
    finite = [end for end in (low, high) if end not in INFINITIES]
    goals = [make("integer", end) if op == "sum" else make("=", end, end) for end in finite]
    if len(finite) == 2:
        goals = [*goals, make("<=", low, add(high, ONE))] if op == "sum" else [make("<", low, high)]
    for goal in goals:
        proved(goal, hypotheses)


def value_of(theorem: Theorem, op: str) -> tuple[Term, Term]:
    """The sum or integral that a theorem evaluates, and its value."""
    require(theorem.conclusion.op == "=" and theorem.conclusion.args[0].op == op, f"it evaluates no {op}")
    return theorem.conclusion.args[0], theorem.conclusion.args[1]


def evaluated(term: Term, value: Term, hypotheses: Sequence[Term], *premises: Theorem, method: str = "") -> Theorem:
    """For a rule that has checked all else. It owes every hypothesis, since any of those checks may have used it."""
    exists = proved(make("=", value, value), hypotheses)
    return derive(make("=", term, value), exists, *premises, owing=hypotheses, methods=[method] if method else [])


def restate(theorem: Theorem, value: Term, hypotheses: Sequence[Term]) -> Theorem:
    """The same equation, with an equal value."""
    require(theorem.conclusion.op == "=", "it is no equation")
    term, old = theorem.conclusion.args
    return derive(make("=", term, value), theorem, proved(make("=", old, value), hypotheses))


def empty(term: Term, hypotheses: Sequence[Term]) -> Theorem:
    """An integral from a point to itself, or a sum of no terms."""
    require(term.op in ("sum", "integral"), "it has no range")
    low, high = term.args[1:]
    goals = [make("=", low, add(high, ONE)), make("integer", low)] if term.op == "sum" else [make("=", low, high)]
    return evaluated(term, ZERO, hypotheses, *(proved(goal, hypotheses) for goal in goals))


def linear(
    term: Term, parts: Sequence[tuple[Term, Theorem]], x: Term, identity: Theorem, hypotheses: Sequence[Term]
) -> Theorem:
    """A combination of sums, or of integrals, that have the same ends as `term` and are evaluated by `parts`.

    `identity` concludes `combination(term, parts, x)`, and may assume `inside(term, x)`.
    """
    check_range(term, term.op, hypotheses)
    known = [value_of(theorem, term.op) for _, theorem in parts]
    require(all(other.args[1:] == term.args[1:] for other, _ in known), "the ranges differ")
    require(
        canonical(identity.conclusion) is canonical(combination(term, parts, x)), "the identity is about something else"
    )
    kept = [h for h in identity.hypotheses if h not in inside(term, x)]
    fixed = [term, *kept, *(factor for factor, _ in parts), *(other for other, _ in known)]
    require(x.op == "var" and not any(x.value in part.free for part in fixed), "the variable is not arbitrary")
    value = add(*(mul(factor, value) for (factor, _), (_, value) in zip(parts, known, strict=True)))
    for_all = derive(make("=", ONE, ONE), identity, hypotheses=kept)
    return evaluated(term, value, hypotheses, for_all, *(theorem for _, theorem in parts))


def combination(term: Term, parts: Sequence[tuple[Term, Theorem]], x: Term) -> Term:
    """That the body of `term` is the sum of each factor times the body that its theorem is about."""
    bodies = (mul(factor, body_at(theorem.conclusion.args[0], x)) for factor, theorem in parts)
    return make("=", body_at(term, x), add(*bodies))
