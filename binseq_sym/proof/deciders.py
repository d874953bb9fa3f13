"""The order in which methods are tried on one relation, and what must be so before it is called supported."""

from contextlib import suppress
from dataclasses import dataclass

from flint import arb

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis.covering import evaluate
from binseq_sym.proof.kernel.enclosure.balls import enclose, exact_point
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.formulas import conjuncts, defined
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITIES,
    INFINITY,
    LIMITS,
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
from binseq_sym.proof.tactics.closed_forms import closed_form, extended_value
from binseq_sym.proof.tactics.induction import increments, unrolled
from binseq_sym.proof.tactics.relations import attempts, is_refuted
from binseq_sym.proof.tactics.splitting import closable

CROSS_EXAMINATION = 36  # moves of the search around a proof
COSTLY_SEARCH = 18  # those moves, when each point takes a quadrature
METHODS = (
    "an antiderivative",
    "a change of variable",
    "a standard integral",
    "a standard sum",
    "telescoping",
    "the derivative of an integral",
    "comparison with an integral",
    "Stirling's bounds",
    "induction",
    "the laws of limits",
    "monotonicity",
    "a case for each integer",
    "balls that cover the domain",
    "ball arithmetic",
    "exact algebra",
    "z3",
)
_TACTICS = {"induction", "monotonicity", "a case for each integer", "balls that cover the domain"}


@dataclass(frozen=True)
class Support:
    points: int


def settle(typed: Term, domain: Domain) -> list[str] | Support:
    """The methods of a proof, or else the evidence. Raises `Counterexample`, or `OutOfReach` with what went wrong."""
    if not has_binder(typed):
        with suppress(OutOfReach):
            return _methods(typed, domain, evaluate(typed))
    stated, sides, divergences = _without_infinities(typed, domain)
    goal, steps = _closed(stated, domain)
    try:
        outcome = _settle(goal, domain)
    except Counterexample as found:
        if stated is not typed:
            found.sides = " and ".join(
                text(side or closed.args[1]) for side, closed in zip(sides, goal.args, strict=True)
            )
        raise
    if isinstance(outcome, Support):
        return outcome
    for before, equation in steps[::-1]:
        outcome = logic.replace_equals(outcome, before, [equation])
    return _methods(stated, domain, outcome, *divergences)


def _methods(goal: Term, domain: Domain, theorem: Theorem, *others: Theorem) -> list[str]:
    """The one way to the grade `proved`: a theorem of the kernel, about the goal, from the given hypotheses alone."""
    theorems, given = (theorem, *others), conjuncts(*domain.given)
    if theorem.conclusion is not goal or any(h not in given for each in theorems for h in each.hypotheses):
        raise OutOfReach("a tactic proved something else, which is a fault of the checker")
    used = {method for each in theorems for method in each.methods}
    # Every tactic leans on algebra, so that is named only where there is none.
    return sorted(used - {"exact algebra", "z3", "ball arithmetic"} if used & _TACTICS else used)


def _without_infinities(goal: Term, domain: Domain) -> tuple[Term, list[Term | None], list[Theorem]]:
    """The goal with 1 or -1 for each infinite side; which those are; and the theorems that some limits are infinite."""
    sides = [side if side in INFINITIES else None for side in goal.args]
    theorems: list[Theorem] = []
    for index, side in enumerate(goal.args):
        with share(0.25):
            found = extended_value(side, domain.given) if side.op in LIMITS else None
            if found and found[0] in INFINITIES:
                cross_examine(domain.reduced(side), found[0], domain)
                sides[index], theorems = found[0], [*theorems, found[1]]
    if goal.op not in RELATIONS or not has_binder(goal) or not any(sides):
        return goal, sides, []
    # Any real number stands in for a finite side, which must still be defined.
    finite = (num(INFINITIES[s]) if s else make("guard", ZERO, side) for s, side in zip(sides, goal.args, strict=True))
    return goal.with_args(finite), sides, theorems


def _closed(goal: Term, domain: Domain) -> tuple[Term, list[tuple[Term, Theorem]]]:
    """The goal with a value for each limit, integral and sum for which one is proved; and each step, from what."""
    steps: list[tuple[Term, Theorem]] = []
    tried = set()
    while part := next((part for part in closable(goal) if part not in tried), None):
        tried.add(part)
        equation = None
        with share(0.25):
            equation = closed_form(part, domain.given)
        if equation:
            cross_examine(domain.reduced(part), domain.reduced(equation.conclusion.args[1]), domain)
            steps.append((goal, equation))
            goal = logic.replaced(goal, {part: equation.conclusion.args[1]})
    return goal, steps


def _settle(stated: Term, domain: Domain) -> Theorem | Support:
    goal = unrolled(domain.reduced(stated))
    searches = [Search(world, goal) for world in domain.worlds]
    for search in searches:
        with share(0.4):
            search.look(search.world.samples(COSTLY_SEARCH if search.costly else CROSS_EXAMINATION))
    if not goal.free and not domain.functions and searches[0].signs and searches[0].costly:
        with suppress(OutOfReach):
            return evaluate(stated, COSTLY)
    decided = False
    with share(0.8):  # for the search
        for stage, outcome in enumerate(attempts(stated, domain.given, closed=True)):
            if isinstance(outcome, Theorem):
                for search in (search for search in searches if not search.agreed):
                    again, search.blurred = search.blurred, []
                    search.look(again, thorough=True)
                if not all(search.agreed for search in searches):
                    raise OutOfReach("a proof was found, but numerics could not cross-examine it at any point")
                return outcome
            decided = is_refuted(stated, outcome)
            for search in searches:
                search.follow(outcome.suspects)
                if not stage and not has_binder(goal):
                    search.reach()
    for search in searches:
        exhaust(search)
    if decided:
        raise OutOfReach("z3 finds it false, at a point that could not be written down")
    return _support(goal, domain, searches, _doubt(goal, domain))


def _doubt(goal: Term, domain: Domain) -> OutOfReach | None:
    """Why the sides were not shown to be defined."""
    try:
        with share(0.15):
            domain.prover.attempt(defined(goal))
            return None
    except OutOfReach as reason:
        return reason
    return OutOfReach("algebra spent its budget")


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
