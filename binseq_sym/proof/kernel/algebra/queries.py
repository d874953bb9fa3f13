"""Questions to z3: whether some sign conditions have a solution.

z3 sees polynomials alone. It is never shown a quotient or a root, to which it would give a value where there is none.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

import z3

from binseq_sym.proof.kernel.algebra.conditions import Fact
from binseq_sym.proof.kernel.algebra.polynomials import MAX_KEPT
from binseq_sym.proof.language.budget import spend

WORK = 400_000  # z3's rlimit for one query: a count, and so the same on every machine
GLANCE = WORK // 20
TOTAL_WORK = 8 * WORK  # for one proof, over all its queries and cases
BACKSTOP_MS = 4_000  # for that much work. Less work gets less time


@dataclass
class Budget:
    work: int


def query(facts: Iterable[Fact], integers: frozenset[int] = frozenset()) -> str:
    facts = list(facts)
    generators = sorted(frozenset[int]().union(*[fact.generators for fact in facts]), reverse=True)
    declarations = [f"(declare-const x{index} {'Int' if index in integers else 'Real'})" for index in generators]
    return "".join(declarations + [fact.text for fact in facts])


def glance(text: str, budget: Budget, tactic: str = "bare") -> bool | None:
    """Whether there is a solution, if z3 sees that at once."""
    if budget.work <= 0:
        return None
    answer, work = _glance(text, tactic)
    _pay(work, budget)
    return answer


@lru_cache(MAX_KEPT)
def _glance(text: str, tactic: str) -> tuple[bool | None, int]:
    answer, _, work = _ask(_shared(tactic), text, GLANCE)
    return answer, work


def study(text: str, budget: Budget, tactic: str = "nlsat") -> tuple[bool | None, z3.Solver | None]:
    """As `glance`, with more work. It has a context of its own, so that no earlier query can steer it."""
    if budget.work <= 0:
        return None, None
    spend(1_000)
    answer, solver, work = _ask(_tactic(tactic, z3.Context()), text, min(WORK, budget.work))
    _pay(work, budget)
    return answer, solver


def solution(text: str) -> dict[int, Fraction]:
    """A point at or near a solution; or no values, if none is found."""
    answer, solver = study(text, Budget(WORK), "smt" if " Int)" in text else "nlsat")
    if not answer or solver is None:
        return {}
    model = solver.model()
    values = {int(name.name()[1:]): model[name] for name in model.decls() if name.name()[1:].isdigit()}
    near = {index: value.approx(40) if z3.is_algebraic_value(value) else value for index, value in values.items()}
    return {index: Fraction(value.as_string()) for index, value in near.items() if len(value.sexpr()) < 2_000}


def _pay(work: int, budget: Budget) -> None:
    budget.work -= work
    spend(150 + work / 5)


def _ask(tactic: z3.Tactic, text: str, work: int) -> tuple[bool | None, z3.Solver, int]:
    """The answer, and the work that it is taken to have cost.

    z3's clock is the wall's. If a busy machine has used that up, the query starts again with more.
    """
    allowed = milliseconds = BACKSTOP_MS * max(work, WORK // 8) // WORK
    while True:
        solver = tactic.solver()
        solver.set(rlimit=work, timeout=milliseconds, ctrl_c=False)
        solver.from_string(text)
        wall, start = time.monotonic(), time.thread_time()
        if (answer := solver.check()) != z3.unknown:
            return answer == z3.sat, solver, _work_done(solver) if work > GLANCE else 250
        if 1000 * (time.monotonic() - wall) < 0.9 * milliseconds:  # z3's own reason does not tell its limits apart
            return None, solver, work
        if (spent := 1000 * (time.thread_time() - start)) >= 0.9 * allowed:
            return None, solver, round(1_250 * max(allowed, spent))  # its count overlooks work on algebraic numbers
        milliseconds *= 2


def _work_done(solver: z3.Solver) -> int:
    """By its whole context, so far."""
    return solver.statistics().get_key_value("rlimit count")


def _tactic(name: str, context: z3.Context) -> z3.Tactic:
    """For nlsat, z3's own preparation without its `factor`, which corrupts memory if the work runs out inside it."""
    if name == "smt":
        return z3.Tactic(name, context)
    simplify = z3.With("simplify", elim_and=True, blast_distinct=True, ctx=context)
    if name == "bare":
        return z3.Then(simplify, "tseitin-cnf-core", "nlsat", ctx=context)
    reduce = ("propagate-values", "solve-eqs", "elim-uncnstr")
    return z3.Then(simplify, *reduce, simplify, "tseitin-cnf-core", simplify, name, ctx=context)


@cache
def _shared(tactic: str) -> z3.Tactic:
    """A context takes longer to make than ten glances do, so those have one between them."""
    return _tactic(tactic, _shared_context())


_shared_context = cache(z3.Context)
