"""Proof by exact algebra and z3, with cases at kinks and joins."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from binseq_sym.proof.kernel.algebra.normal_forms import Fork, Forms, cases
from binseq_sym.proof.kernel.algebra.queries import TOTAL_WORK, Budget
from binseq_sym.proof.kernel.theorem import Theorem, derive
from binseq_sym.proof.language.terms import RELATIONS, OutOfReach, Term, parts_of

MAX_CASES = 4  # nested splits
MANY = 16  # parts of hypotheses that are worth leaving out at first


class Prover:
    """Proves relations from fixed hypotheses, and remembers how it went."""

    def __init__(self, hypotheses: Sequence[Term], work: int = TOTAL_WORK) -> None:
        self.hypotheses, self.work = list(hypotheses), work
        self.forget()

    def forget(self) -> None:
        self.budget = Budget(self.work)  # what is left of the last goal's
        self.satisfied = False  # whether z3, told all that is known, found a point at which a goal fails
        self.needed_z3 = False  # whether a goal was more than 0 = 0 in normal form
        self._tried: list[Forms] = []

    @property
    def suspects(self) -> list[dict[str, Fraction]]:
        """Points at which z3 saw a goal fail. They may be spurious."""
        return [forms.model() for forms in self._tried]

    def proves(self, goal: Term, *extra: Term) -> bool:
        """False means only that no proof was found."""
        try:
            return self.attempt(goal, extra, every_case=False)
        except OutOfReach:
            return False

    def theorem(self, goal: Term, *extra: Term) -> Theorem | None:
        """The goal, from the hypotheses and `extra`, if a proof is found."""
        known, self.needed_z3 = [*self.hypotheses, *extra], False
        if goal in known:
            return derive(goal, hypotheses=[goal], methods=["exact algebra"])
        # Most goals follow at a glance from the hypotheses on their own variables, and the others are dear to read.
        near = [hypothesis for hypothesis in known if _is_near(hypothesis, goal)]
        left_out = sum(len(parts_of(hypothesis)) for hypothesis in known if hypothesis not in near)
        if left_out >= MANY and (theorem := Prover(near, 0).theorem(goal)):
            return theorem
        if not self.proves(goal, *extra):
            return None
        return derive(goal, hypotheses=known, methods=["exact algebra", *["z3"] * self.needed_z3])

    def attempt(self, goal: Term, extra: Sequence[Term] = (), every_case: bool = True) -> bool:
        """As `proves`, but raises `OutOfReach` unless both sides are at least shown to be defined, in `every_case`."""
        self.budget = Budget(self.work)
        return self._by_cases(goal, extra, MAX_CASES, every_case)

    def _by_cases(self, goal: Term, extra: Sequence[Term], splits: int, every_case: bool) -> bool:
        try:
            forms = Forms([*self.hypotheses, *extra], self.budget)
            self._tried.append(forms)
            proved = forms.proves(goal)
        except Fork as fork:
            if not splits:
                raise OutOfReach("there are too many cases") from None
            outcomes = (self._by_cases(goal, [*extra, case], splits - 1, every_case) for case in cases(fork.condition))
            return all(list(outcomes) if every_case else outcomes)
        self.needed_z3 |= proved and bool(goal.free) and goal.op in RELATIONS and bool(forms.gap(goal))
        self.satisfied |= not proved and forms.solver.possible and forms.solver.complete
        # z3 knows all about an absolute value, unless that is inside another function.
        if not proved and forms.kinks and splits and (not forms.solver.possible or forms.tower.has_inner_kink()):
            with suppress(OutOfReach):
                return all(self._by_cases(goal, [*extra, case], splits - 1, False) for case in cases(forms.kinks[0]))
        return proved

    def contradictory(self) -> bool:
        try:
            forms = Forms(self.hypotheses, Budget(self.work))
        except (OutOfReach, Fork):
            return False
        self._tried.append(forms)
        return forms.solver.contradictory()


def _is_near(hypothesis: Term, goal: Term) -> bool:
    """Whether it is about the goal's variables alone, or only compares a variable with another or with a number."""
    compares = hypothesis.op in RELATIONS and all(side.op in ("var", "num") for side in hypothesis.args)
    return hypothesis.free <= goal.free or compares
