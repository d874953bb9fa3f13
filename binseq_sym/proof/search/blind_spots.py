"""What a search at rational points cannot see. A relation with such a blind spot is not supported."""

from collections.abc import Sequence

from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    NEGATIONS,
    ONE,
    OutOfReach,
    Term,
    add,
    has_binder,
    make,
    substitute,
    subterms,
    var,
)


def refuse_thin_sets(goal: Term, hypotheses: Sequence[Term], whole: set[str]) -> None:
    """An equation in real variables, as a hypothesis or as a case, may be met only at irrational points."""
    equations = [h for h in hypotheses if h.op == "=" and h.args[0] is not h.args[1]]
    equations += [h for h in hypotheses if h.op == "integer" and not _is_linear(h.args[0])]
    indices = {part.value for part in subterms(goal) if part.op == "sum"}
    cases = (part.args[0] for part in subterms(goal) if part.op == "if")
    equations += [case for case in cases if case.op in ("=", "!=") and not all(map(_is_linear, case.args))]
    for equation in equations:
        if equation.free - whole - indices:
            raise OutOfReach(f"the search cannot reach every point at which {text(equation)} is decided")


def _is_linear(term: Term) -> bool:
    moving = [arg for arg in term.args if arg.free]
    if term.op in ("add", "neg") or (term.op == "mul" and len(moving) == 1):
        return all(map(_is_linear, moving))
    return term.op == "var" or not term.free


def require_defined(term: Term, facts: Sequence[Term]) -> None:
    """Prove `term` defined, and the body of each sum and integral in it. That they converge is left to numerics."""
    binders = [part for part in subterms(term) if part.op in BINDERS]
    names = {part: var(f"#{index}") for index, part in enumerate(binders)}

    def outline(part: Term) -> Term:
        return names.get(part) or part.with_args(map(outline, part.args))

    if not Prover(facts).attempt(make("=", shape := outline(term), shape)):
        raise OutOfReach(f"{text(term)} was not shown to be defined")
    _require_bodies(term, facts)


def _require_bodies(term: Term, facts: Sequence[Term]) -> None:
    if not term.free:
        return  # balls have enclosed it
    if term.op == "if":
        condition, then, otherwise = term.args
        _require_bodies(condition, facts)
        _require_bodies(then, [*facts, condition])
        _require_bodies(otherwise, [*facts, make(NEGATIONS[condition.op], *condition.args)])
    elif term.op in ("sum", "integral"):
        for end in term.args[1:]:
            if end not in INFINITIES:
                require_defined(end, facts)
        for inside in _ranges(term, facts):
            require_defined(term.args[0], [*facts, *inside])
    else:
        for arg in term.args:
            _require_bodies(arg, facts)


def _ranges(binder: Term, facts: Sequence[Term]) -> list[list[Term]]:
    """Facts that place the bound variable, for each way in which the range may run."""
    (body, low, high), x, prover = binder.args, var(binder.value), Prover(facts)

    def between(op: str, first: Term, last: Term) -> list[Term]:
        return [make(op, first, x)] * (first is not MINUS_INFINITY) + [make(op, x, last)] * (last is not INFINITY)

    if binder.op == "sum":
        needs = [make("integer", end) for end in (low, high) if end not in INFINITIES]
        needs += [make("<=", low, add(high, ONE))] if len(needs) == 2 else []
        if not all(map(prover.proves, needs)):
            raise OutOfReach("the ends of a sum were not shown to be integers, in order")
        return [[make("integer", x), *between("<=", low, high)]]
    # A pole may move with an end, as that of 1/sqrt(a - x) does. The search would miss an end that runs into a pole.
    for end in (end for end in (low, high) if end.free):
        value = substitute(body, {binder.value: end})
        if not (end.free <= body.free or has_binder(value) or prover.proves(make("=", value, value))):
            raise OutOfReach(f"the integrand was not shown to be defined at {text(end)}")
    forward = low in INFINITIES or high in INFINITIES or prover.proves(make("<=", low, high))
    return [between("<", low, high)] + ([] if forward else [between("<", high, low)])
