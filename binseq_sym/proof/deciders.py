"""The order in which methods are tried on one relation, and what must be so before it is called supported."""

from contextlib import suppress
from dataclasses import dataclass

from flint import arb

from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point, truth
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    RELATIONS,
    ZERO,
    InsufficientPrecision,
    OutOfReach,
    Term,
    Undefined,
    add,
    has_binder,
    make,
    neg,
    num,
    rebuild,
    substitute,
    subterms,
    var,
)
from binseq_sym.proof.search.blind_spots import refuse_thin_sets, require_defined
from binseq_sym.proof.search.closed_values import cross_examine
from binseq_sym.proof.search.counterexamples import COSTLY, Counterexample, Search
from binseq_sym.proof.search.domain import Domain
from binseq_sym.proof.search.last_resort import exhaust
from binseq_sym.proof.search.sampling import Sample
from binseq_sym.proof.tactics.closed_forms import CLOSABLE, extended_value
from binseq_sym.proof.tactics.enumeration import by_enumeration
from binseq_sym.proof.tactics.induction import by_induction, increments, unrolled
from binseq_sym.proof.tactics.monotone import by_covering, by_monotonicity

CROSS_EXAMINATION = 36  # moves of the search around a proof
COSTLY_SEARCH = 18  # those moves, when each point takes a quadrature
METHODS = (
    "an antiderivative",
    "a change of variable",
    "a standard integral",
    "a standard sum",
    "telescoping",
    "induction",
    "the laws of limits",
    "monotonicity",
    "a case for each integer",
    "balls that cover the domain",
    "ball arithmetic",
    "exact algebra",
    "z3",
)


@dataclass(frozen=True)
class Support:
    points: int


def settle(typed: Term, domain: Domain) -> list[str] | Support:
    """The methods of a proof, or else the evidence. Raises `Counterexample`, or `OutOfReach` with what went wrong."""
    if not typed.free and not has_binder(typed) and (method := _by_balls(typed)):
        return [method]
    goal, methods = _closed(unrolled(typed), domain)
    sides = ""
    if methods and goal.op in RELATIONS and any(side in INFINITIES for side in goal.args):
        # Where a side is infinite, any real number stands in for a finite one, which must still be defined.
        sides = " and ".join(map(text, goal.args))
        goal = goal.with_args(num(INFINITIES[s]) if s in INFINITIES else make("guard", ZERO, s) for s in goal.args)
    try:
        outcome = _settle(goal, domain)
    except Counterexample as found:
        found.sides = sides or found.sides
        raise
    return outcome if isinstance(outcome, Support) else methods + outcome


def _closed(goal: Term, domain: Domain) -> tuple[Term, list[str]]:
    """The goal with a value for each limit, integral and sum for which one is proved, and the methods of those."""
    methods: list[str] = []

    def rule(part: Term) -> Term:
        found = None
        if part.op in CLOSABLE and part.free <= goal.free:
            with share(0.25):
                found = extended_value(part, domain.hypotheses)
        if found:
            cross_examine(part, found[0], domain)
            methods.extend(found[1].methods - {"exact algebra", "z3"} or ["exact algebra"])
        return found[0] if found else part

    return rebuild(goal, rule), methods


def _by_balls(goal: Term) -> str | None:
    with suppress(Undefined):
        if truth(goal, {}):
            rational = all(part.op not in ("call", "const", "pow") for part in subterms(goal))
            return "exact algebra" if rational or goal.op == "=" else "ball arithmetic"
    return None


def _settle(goal: Term, domain: Domain) -> list[str] | Support:
    searches = [Search(world, goal) for world in domain.worlds]
    for search in searches:
        with share(0.4):
            search.look(search.world.samples(COSTLY_SEARCH if search.costly else CROSS_EXAMINATION))
    if not goal.free and not domain.functions and searches[0].signs and searches[0].costly:
        return ["ball arithmetic"]
    prover = domain.prover
    trouble: OutOfReach | None = OutOfReach("algebra spent its budget")
    prover.forget()
    try:
        methods = None
        with share(0.3):
            methods = ["exact algebra", *["z3"] * prover.needed_z3] if prover.attempt(goal) else None
            trouble = None
    except OutOfReach as reason:
        methods, trouble = None, reason
    hints, decided = list(prover.suspects), prover.satisfied and _is_algebraic(goal, *domain.hypotheses)
    plain = not has_binder(goal)
    if methods is None:
        for search in searches:
            search.follow(hints)
            if plain:
                search.reach()
        with share(0.5):
            methods = None if decided else _by_calculus(goal, domain, defined=trouble is None)
    if methods:
        for search in (search for search in searches if not search.agreed):
            again, search.blurred = search.blurred, []
            search.look(again, thorough=True)
        if not all(search.agreed for search in searches):
            raise OutOfReach("a proof was found, but numerics could not cross-examine it at any point")
        return methods
    for search in searches:
        exhaust(search)
    if decided:
        raise OutOfReach("z3 finds it false, at a point that could not be written down")
    return _support(goal, domain, searches, trouble)


def _by_calculus(goal: Term, domain: Domain, defined: bool) -> list[str] | None:
    tactics = {"induction": by_induction, "balls that cover the domain": by_covering, "monotonicity": by_monotonicity}
    tactics["a case for each integer"] = by_enumeration
    if not defined:
        del tactics["balls that cover the domain"]
    for name, tactic in tactics.items() if goal.free else ():
        with share(0.4 if tactic is by_monotonicity else 0.1):
            # Each tactic but covering proves on its way that the sides are defined.
            if tactic(goal, domain.hypotheses):
                return [name]
    return None


def _is_algebraic(*terms: Term) -> bool:
    """Whether z3 is told all there is to know, so that its counter-model is a real one."""
    parts = list(subterms(*terms))
    calls = all(part.value.name in ("sqrt", "abs", "min", "max") for part in parts if part.op == "call")
    powers = not any(part.op == "pow" and part.args[1].free for part in parts)
    return calls and powers and not any(part.op in ("const", *BINDERS) for part in parts)


def _support(goal: Term, domain: Domain, searches: list[Search], trouble: OutOfReach | None) -> Support:
    (search, *others), binders = searches, [part for part in subterms(goal) if part.op in BINDERS]
    if others:
        raise trouble or OutOfReach("no method proved it, and two examples are no evidence for every function")
    refuse_thin_sets(goal, domain.hypotheses, search.world.sampler.whole)
    if binders:
        # That a sum or an integral exists rests on the numerics, so those must have worked at each ordinary point.
        # An inequality may also fail only far out, so it needs them everywhere.
        ordinary = (all(x == 0 or 1e-2 < abs(x) < 1e2 for x in sample.values()) for sample in search.blurred)
        if not search.probe_zeros() or any(ordinary) or (search.blurred and goal.op != "="):
            raise OutOfReach("a limit, sum or integral in it could not be enclosed, and may not exist")
        _refuse_coincidences(goal, domain, search)
        for side in goal.args if goal.free else ():
            require_defined(side, domain.hypotheses)
    elif trouble and goal.free:
        raise trouble
    elif goal.free and any(map(_is_extreme, subterms(goal))):
        raise OutOfReach("it has a constant too small or too large for the search to feel")
    if len(search.agreed) <= len(search.blurred):
        raise trouble or OutOfReach("the sides could not be evaluated closely enough")
    if 0 not in RELATIONS.get(goal.op, {0}) and (search.touches or len(search.signs) != 1):
        raise OutOfReach("the sides cross, or come too close to tell apart")
    return Support(len(search.agreed))


def _refuse_coincidences(goal: Term, domain: Domain, search: Search) -> None:
    """Ways in which a false statement about sums or integrals could agree with all the numerics."""
    if goal.op != "=":
        if not goal.free and not search.signs:
            raise OutOfReach("the sides are too close to tell apart")
        return
    integrals = [part for part in subterms(goal) if part.op == "integral"]
    for integral in integrals if search.agreed else ():
        if integral.free <= goal.free and _may_be_zero(integral, search.agreed[0]) and not _is_odd(integral, domain):
            raise OutOfReach("an integral in it is 0 to the working precision, but may only be very small")
    # Only so many terms of a sum are added up, but each further one can be tried alone.
    for step in increments(goal, domain.hypotheses) if not integrals else ():
        try:
            _settle(step, Domain(domain.hypotheses, [step]))
        except Counterexample:
            raise OutOfReach("the two sides were not seen to grow alike") from None


def _is_extreme(term: Term) -> bool:
    with suppress(InsufficientPrecision, Undefined):
        if not term.free and term.op in ("num", "pow", "call"):
            size = abs(arb(enclose(term, {}, 64)))
            return bool(size > 1e100 or 0 < size < 1e-100)
    return False


def _may_be_zero(integral: Term, sample: Sample) -> bool:
    try:
        return bool(arb(enclose(integral, exact_point(sample), COSTLY[0])).contains(0))
    except (InsufficientPrecision, Undefined):
        return True


def _is_odd(integral: Term, domain: Domain) -> bool:
    """Whether the integrand is odd about the middle of its range."""
    (body, low, high), x = integral.args, var(integral.value)
    whole = (low, high) == (MINUS_INFINITY, INFINITY)
    mirrored = substitute(body, {integral.value: neg(x) if whole else add(low, high, neg(x))})
    inside = [] if whole else [make("<", low, x), make("<", x, high)]
    return domain.prover.proves(make("=", mirrored, neg(body)), *inside)
