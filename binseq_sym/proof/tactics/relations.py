"""One relation from its hypotheses: algebra first, then each tactic in turn, which may ask for simpler relations."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.algebra.queries import TOTAL_WORK
from binseq_sym.proof.kernel.analysis.covering import evaluate
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.formulas import conjuncts, negation
from binseq_sym.proof.language.terms import RELATIONS, OutOfReach, Term, subterms
from binseq_sym.proof.tactics import bounds, enumeration, induction, monotone, one_variable, polynomials, splitting
from binseq_sym.proof.tactics.reading import is_algebraic, is_plausible
from binseq_sym.proof.tactics.steps import BRIEFLY, Facts, Tactic, by_absurdity, by_algebra, need, paid

DEPTH = 14
TACTICS_SHARE = 0.45  # of a whole budget
SHRINKING = 0.95  # of the shares of the budget, for each unit of depth that is used


def _by_z3(goal: Term, facts: Facts, _: Tactic) -> Theorem:
    """Its cost is doubly exponential in the number of variables, and low for two."""
    need(is_algebraic(goal) if len(goal.free) < 2 else len(goal.free) == 2 and polynomials.is_rational(goal))
    return by_algebra(goal, facts, TOTAL_WORK)


def _by_clearing_first(goal: Term, facts: Facts, prove: Tactic) -> Theorem:
    """An algebraic goal is cleared of its denominators before any derivative is tried, and another one after."""
    need(is_algebraic(goal))
    return monotone.by_clearing(goal, facts, prove)


@dataclass(frozen=True)
class _Method:
    tactic: Callable[[Term, Facts, Tactic], Theorem]
    depth: int  # that it uses
    share: float  # of a whole budget
    most: int = DEPTH  # depth that it leaves to its subgoals


_METHODS = (
    _Method(splitting.by_elimination, 0, 0.4),
    _Method(induction.by_unrolling, 0, 0.4),
    _Method(splitting.by_closed_forms, 0, 0.3),
    _Method(bounds.by_existence, 0, 0.05),
    _Method(enumeration.by_enumeration, 1, 0.4),
    _Method(bounds.by_comparison, 2, 0.2),
    _Method(bounds.by_stirling, 2, 0.2),
    _Method(splitting.by_sine, 3, 0.3),
    _Method(polynomials.by_differences, 1, 0.3),
    _Method(splitting.by_period, 1, 0.2),
    _Method(one_variable.by_covering, 1, 0.2),
    _Method(induction.by_induction, 4, 0.12),
    _Method(splitting.by_naming, 0, 0.4),
    _Method(splitting.by_zero_base, 1, 0.3),
    _Method(splitting.by_kinks, 1, 0.35),
    _Method(splitting.by_domain, 1, 0.3),
    _Method(splitting.by_two_sides, 1, 0.3),
    _Method(_by_z3, 0, 0.15),
    _Method(polynomials.by_homogenising, 1, 0.3),
    _Method(_by_clearing_first, 1, 0.35),
    _Method(polynomials.by_squaring, 2, 0.25),
    _Method(polynomials.by_scale, 1, 0.2),
    _Method(splitting.by_tightening, 1, 0.3),
    _Method(splitting.by_logarithms, 1, 0.25),
    _Method(partial(monotone.by_monotonicity, from_zeros=True), 3, 0.12, most=2),
    _Method(monotone.by_concavity, 5, 0.06),
    _Method(monotone.by_monotonicity, 3, 0.12),
    _Method(monotone.by_clearing, 1, 0.35),
    _Method(partial(splitting.by_elimination, any_root=True), 2, 0.2),
    _Method(induction.by_first_value, 3, 0.2),
)


def prove_relation(goal: Term, hypotheses: Sequence[Term]) -> Theorem | None:
    """A theorem that concludes `goal` from some of the hypotheses, if one is found. It needs a budget."""
    return next((outcome for outcome in attempts(goal, hypotheses) if isinstance(outcome, Theorem)), None)


def attempts(goal: Term, hypotheses: Sequence[Term], closed: bool = False) -> Iterator[Theorem | Prover]:
    """Brief algebra, the tactics, and then long algebra. A prover that has failed is yielded, for its suspects.

    `closed` says that closed forms have already been sought for the goal.
    """
    facts = conjuncts(*hypotheses)
    if _has_value(goal, facts):
        theorem = None
        with share(0.2), suppress(OutOfReach):
            theorem = paid(splitting.by_elimination(goal, facts, partial(_Attempt(None).prove, depth=-1)), facts)
        if theorem:
            yield theorem
            return
    # Whoever gives facts about functions, such as Mills' bounds, means algebra to use them.
    calls = (part for part in subterms(*_connected(goal, facts)) if part.op == "call" and part.free)
    opening = BRIEFLY if is_algebraic(*calls) else TOTAL_WORK
    for stage, work in enumerate((opening, TOTAL_WORK)):
        prover, theorem = Prover(facts, work), None
        with share(0.3):
            theorem = prover.theorem(goal)
        yield theorem or prover
        if theorem or stage or is_refuted(goal, prover):
            return
        with share(TACTICS_SHARE), suppress(OutOfReach):
            theorem = _Attempt(goal if closed else None).beyond_algebra(goal, facts, DEPTH)
        if theorem:
            yield theorem
        if theorem or work == TOTAL_WORK or prover.budget.work > 0 or not is_plausible(goal, _connected(goal, facts)):
            return


def _has_value(goal: Term, facts: Facts) -> bool:
    """Whether a fact gives one of the goal's variables outright. Algebra does better once that is put in."""
    equations = (fact.args for fact in facts if fact.op == "=")
    return any(x.op == "var" and x.value in goal.free - value.free for x, value in equations)


def is_refuted(goal: Term, prover: Prover) -> bool:
    """Whether z3's counter-model is a real one."""
    return prover.satisfied and is_algebraic(goal, *prover.hypotheses)


class _Attempt:
    def __init__(self, closed: Term | None) -> None:
        self.closed = closed
        self.proved: dict[Term, list[Theorem]] = {}
        self.tried: dict[tuple[Term, frozenset[Term]], int] = {}  # to what depth

    def prove(self, goal: Term, facts: Facts, depth: int) -> Theorem:
        known = frozenset(facts)
        for theorem in self.proved.get(goal, ()):
            if known.issuperset(theorem.hypotheses):
                return theorem
        need(self.tried.get((goal, known), -DEPTH) < depth)
        self.tried[goal, known] = depth
        theorem = self._at_once(goal, facts) or self.beyond_algebra(goal, facts, depth, algebra=True)
        self.proved.setdefault(goal, []).append(theorem)
        return theorem

    def _at_once(self, goal: Term, facts: Facts) -> Theorem | None:
        with suppress(OutOfReach):
            need(goal is not self.closed or not goal.height)
            return evaluate(goal)
        for fact in (fact for fact in facts if not fact.free and fact.op in RELATIONS):
            with suppress(OutOfReach):
                return logic.contradiction(logic.assume(fact), evaluate(negation(fact)), goal)
        return None

    def beyond_algebra(self, goal: Term, facts: Facts, depth: int, algebra: bool = False) -> Theorem:
        near = _connected(goal, facts)
        if algebra and _has_value(goal, facts):
            with suppress(OutOfReach):
                return paid(splitting.by_elimination(goal, facts, partial(self.prove, depth=depth)), facts)
        if not is_plausible(goal, near):
            return by_absurdity(goal, facts)
        prover = Prover(facts, BRIEFLY)
        if theorem := prover.theorem(goal) if algebra else self._at_once(goal, facts):
            return theorem
        for method in () if is_refuted(goal, prover) else _METHODS:
            with share(method.share * SHRINKING ** (DEPTH - depth)), suppress(OutOfReach):
                need(method.depth <= depth and (goal, method.tactic) != (self.closed, splitting.by_closed_forms))
                return paid(
                    method.tactic(goal, near, partial(self.prove, depth=min(depth - method.depth, method.most))), facts
                )
        return by_absurdity(goal, facts)


def _connected(goal: Term, facts: Facts) -> list[Term]:
    """The facts that bear on the goal's variables, if only through other facts."""
    names = set(goal.free)
    for _ in facts:
        names.update(*(fact.free for fact in facts if not names.isdisjoint(fact.free)))
    return [fact for fact in facts if not names.isdisjoint(fact.free) or (fact.height and not fact.free)]
