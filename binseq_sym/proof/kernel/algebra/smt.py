"""Sign conditions on generators: decided term by term, by linear elimination, or else by z3.

z3 sees polynomials alone. It is never shown a quotient or a root, to which it would give a value where there is none.
"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from math import prod

import z3

from binseq_sym.proof.kernel.algebra.linear import Row, rounded, rows_of, solvable
from binseq_sym.proof.kernel.algebra.ratios import UNIT, Poly, Ratio, generators_of
from binseq_sym.proof.language.budget import spend
from binseq_sym.proof.language.terms import NEGATIONS, RELATIONS

WORK = 400_000  # z3's rlimit for one query: a count, and so the same on every machine
GLANCE = WORK // 20
TOTAL_WORK = 8 * WORK  # for one proof, over all its queries and cases
BACKSTOP_MS = 4_000
MAX_TERMS = 3_000
MAX_BITS = 1_200
MAX_DEGREE = 120
MAX_EXPANDED = 64  # terms of a product that is multiplied out, for linear reasoning
_ANY = frozenset((-1, 0, 1))
_OPERATORS = {"!=": "distinct"}


@dataclass(frozen=True)
class _Condition:
    """`sign` times the factors, in `relation` to 0."""

    sign: int
    factors: tuple[Ratio, ...]
    relation: str

    @cached_property
    def text(self) -> str:
        """A factor matters only by being 0, unless it gives the product a sign. nlsat is quicker when told so."""
        powers = Counter(map(_polynomial, self.factors))
        signed = [factor for factor, power in powers.items() if power % 2 and self.relation not in ("=", "!=")]
        product = " ".join(["(- 1)" if self.sign < 0 else str(self.sign), "1", *signed])
        rest = f"({_OPERATORS.get(self.relation, self.relation)} (* {product}) 0)"
        zero = " ".join(f"(= {factor} 0)" for factor in powers if factor not in signed)
        if not zero:
            return rest
        return f"(or {zero} {rest})" if 0 in RELATIONS[self.relation] else f"(and (not (or {zero})) {rest})"

    @cached_property
    def rows(self) -> list[Row]:
        tops = [factor.top for factor in self.factors]
        short = len(tops) == 1 or prod(map(len, tops)) <= MAX_EXPANDED
        return rows_of(prod(tops, start=UNIT * self.sign), self.relation) if short else []

    @cached_property
    def linear(self) -> bool:
        return sum(factor.top.total_degree() for factor in self.factors) <= 1


@dataclass(frozen=True, eq=False)
class _Fact:
    shape: str
    conditions: list[_Condition]
    generators: frozenset[int]
    weak: bool

    @cached_property
    def text(self) -> str:
        return self.shape.format(*(condition.text for condition in self.conditions))

    @property
    def rows(self) -> list[Row]:
        return self.conditions[0].rows if self.shape == "{}" else []

    @property
    def linear(self) -> bool:
        return not self.generators or (bool(self.rows) and self.conditions[0].linear)


@dataclass
class Budget:
    work: int


class Solver:
    """What is known of the generators of one `Field`."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self._spent = budget, 0
        spend(50)
        self.facts: dict[tuple[object, ...], _Fact] = {}
        self.sources: dict[int, frozenset[int]] = {}  # the generators from which each was built, and itself
        self.integers: list[int] = []
        self.complete = True  # whether every fact was small enough to pass on
        self.satisfied = False  # whether the last query, with all the facts, had a model
        self.model: dict[int, Fraction] = {}  # from the last query that z3 satisfied
        self._signs: dict[str, frozenset[int]] = {}
        self._tactics: dict[str, z3.Tactic] = {}
        self._asked: dict[str, int] = {}
        self._later: list[tuple[str, list[tuple[Ratio, str]]]] = []  # weak clauses, which only z3 can use

    @cached_property
    def context(self) -> z3.Context:
        spend(1_000)
        return z3.Context()

    def declare(self, generator: Ratio, *sources: Ratio) -> None:
        built_from = (self.sources[index] for source in sources for index in source.generators)
        self.sources[generator.index] = frozenset([generator.index]).union(*built_from)

    def assume(self, gap: Ratio, relation: str, weak: bool = False) -> None:
        """Take it that `gap relation 0`."""
        self._add("{}", [(gap, relation)], weak)
        constant, factors = gap.factors()
        if len(factors) == 1 and factors[0][1] == 1:
            key = str(factors[0][0])
            signs = frozenset(sign if constant > 0 else -sign for sign in RELATIONS[relation])
            self._signs[key] = self._signs.get(key, _ANY) & signs

    def assume_same_sign(self, first: Ratio, second: Ratio) -> None:
        conditions = [(gap, relation) for relation in "<>" for gap in (first, second)]
        self._later.append(("(and (= {} {}) (= {} {}))", conditions))

    def assume_clause(self, shape: str, conditions: list[tuple[Ratio, str]]) -> None:
        """Take it that `shape` holds, with a condition `gap relation 0` for each {}."""
        self._add(shape, conditions, weak=False)

    def assume_zero_together(self, first: Ratio, second: Ratio) -> None:
        """Take it that `second` is 0 wherever `first` is."""
        self._later.append(("(=> {} {})", [(first, "="), (second, "=")]))

    def entails(self, gap: Ratio, relation: str, briefly: bool = False) -> bool:
        """Whether `gap relation 0` follows."""
        if self._termwise(gap) <= RELATIONS[relation]:
            return True
        constant, factors = gap.factors()
        if len(factors) > 1 and not self._product_signs(constant, factors) <= RELATIONS[relation]:
            for factor, _ in factors:
                self.signs(factor)
        if self._product_signs(constant, factors) <= RELATIONS[relation]:
            return True
        return self._impossible(self._condition(gap, NEGATIONS[relation]), gap.generators, GLANCE if briefly else WORK)

    def signs(self, factor: Ratio) -> frozenset[int]:
        """The signs that an irreducible polynomial may take, as far as a little work shows."""
        key = str(factor)
        known = self._signs.get(key, _ANY)
        if len(known) > 1 and self._asked.get(key) != len(self.facts):
            known &= self._termwise(factor)
            for sign, relation in ((-1, "<"), (1, ">"), (0, "=")):
                ask = sign in known and len(known) > 1 and (sign or len(known) < 3) and _small(factor.top)
                if ask and self._impossible(_Condition(1, (factor,), relation), factor.generators, GLANCE):
                    known -= {sign}
            self._signs[key], self._asked[key] = known, len(self.facts)
        return known

    def contradictory(self) -> bool:
        return self._impossible(_Condition(0, (), "="), frozenset(self.sources), WORK)

    def _termwise(self, value: Ratio) -> frozenset[int]:
        """The signs of a quotient, if the signs of the generators give all terms above one sign, and all below one."""
        own = {index: self._signs.get(str(value.field.by_index(index)), _ANY) for index in value.generators}
        sides = []
        for poly in (value.top, value.bottom):
            total = {0}
            for exponents, coefficient in poly.terms():
                signs = {1 if coefficient > 0 else -1}
                for index, factor in own.items():
                    if exponent := int(exponents[index]):
                        signs = {sign * other**exponent for sign in signs for other in factor}
                if {-1, 1} <= total | signs:
                    return _ANY
                total = {first or second for first in total for second in signs}
                spend(1 + len(own) / 2)
            sides.append(total)
        return frozenset(top * bottom for top in sides[0] for bottom in sides[1] - {0})

    def _product_signs(self, constant: Fraction, factors: list[tuple[Ratio, int]]) -> set[int]:
        signs = {(constant > 0) - (constant < 0)}
        for factor, exponent in factors:
            own = self._signs.get(str(factor), _ANY) - ({0} if exponent < 0 else set())
            signs = {sign * other ** abs(exponent) for sign in signs for other in own}
        return signs

    def _condition(self, gap: Ratio, relation: str) -> _Condition | None:
        """`gap relation 0`, without the factors whose sign is known; None if it is too large for z3."""
        constant, factors = gap.factors()
        sign, kept = (constant > 0) - (constant < 0), []
        for factor, exponent in factors:
            own = self._signs.get(str(factor), _ANY)
            if own in ({1}, {-1}):
                sign *= min(own) ** abs(exponent)
            elif not _small(factor.top):
                return None
            else:
                kept += [factor] * (2 - exponent % 2)
        return _Condition(sign, tuple(kept), relation)

    def _add(self, shape: str, claims: list[tuple[Ratio, str]], weak: bool) -> None:
        conditions = [condition for claim in claims if (condition := self._condition(*claim))]
        key = shape, *((c.sign, c.relation, *map(str, c.factors)) for c in conditions)
        self.complete &= len(conditions) == len(claims)
        if len(conditions) == len(claims) and (key not in self.facts or not weak):
            generators = frozenset().union(*(f.generators for condition in conditions for f in condition.factors))
            self.facts[key] = _Fact(shape, conditions, generators, weak)

    def _attempts(self, generators: frozenset[int]) -> Iterator[list[_Fact]]:
        """Growing sets of facts: z3's cost explodes with variables that have nothing to do with the question."""
        near = frozenset().union(*(self.sources[index] for index in generators))
        strong = [fact for fact in self.facts.values() if not fact.weak]
        touching = near.union(*(fact.generators for fact in strong if fact.generators & generators))
        seen: list[list[_Fact]] = []
        for reach in (generators, near, touching, frozenset(self.sources)):
            for pool in (strong, self.facts.values()):
                facts = [fact for fact in pool if fact.generators <= reach]
                if facts not in seen:
                    seen.append(facts)
                    yield facts

    def _rounded(self, row: Row) -> Row:
        return rounded(row) if self.integers and generators_of(row[0]) <= set(self.integers) else row

    def _impossible(self, condition: _Condition | None, generators: frozenset[int], work: int) -> bool:
        self.satisfied = False
        if condition is None:
            return False
        known = [self._rounded(row) for fact in self.facts.values() for row in fact.rows]
        relations = "<>" if condition.relation == "!=" else [condition.relation]
        questions = (map(self._rounded, replace(condition, relation=relation).rows) for relation in relations)
        outcomes = [solvable([*known, *rows]) for rows in questions]
        if all(outcome is False for outcome in outcomes):
            return True
        if self.budget.work <= 0:
            return False
        while self._later:
            self._add(*self._later.pop(0), weak=True)
        *smaller, largest = self._attempts(generators)
        # Where all is linear, z3 can only agree that there is a solution. It is still asked once, for a model.
        solved = any(outcomes) and condition.linear
        queries = [(facts, "") for facts in smaller if not (solved and all(fact.linear for fact in facts))]
        queries += [(largest, "")] * (work == WORK or not (solved and all(fact.linear for fact in largest)))
        whole = "".join(f"(assert (is_int x{index}))" for index in self.integers)
        declarations = "".join(f"(declare-const x{index} Real)" for index in self.sources)
        # Nearly every question has a solution, and one for all the facts serves each smaller set too.
        if queries and _is_soon_solved("nlsat", declarations + _asserted(largest, condition)):
            queries = [(largest, "")] * (work == WORK)
        if whole and (work == WORK or not _is_soon_solved("smt", declarations + whole + _asserted(largest, condition))):
            queries.append((largest, whole))
        for facts, integrality in queries:
            self.satisfied = False
            if self.budget.work <= 0:
                break
            query = f"{declarations}{integrality}{_asserted(facts, condition)}"
            start = time.thread_time()
            solver, answer = self._ask("smt" if integrality else "nlsat", query, min(work, self.budget.work))
            spent = _work_done(solver)
            spend(150 + (spent - self._spent) / 5)
            self.budget.work, self._spent = self.budget.work - (spent - self._spent), spent
            if answer == z3.unknown and solver.reason_unknown() == "timeout":
                self.budget.work = 0
                # Its count overlooks work on algebraic numbers. Tries that a busy machine cut short are paid for too.
                spend(250 * max(BACKSTOP_MS, 1000 * (time.thread_time() - start)))
            if answer == z3.unsat:
                return True
            if answer == z3.sat and work == WORK:
                self.satisfied = self.complete
                self._keep(solver.model())
        return False

    def _ask(self, tactic: str, query: str, work: int) -> tuple[z3.Solver, z3.CheckSatResult]:
        """z3's clock is the wall's. If a busy machine has used that up, the query starts again with more."""
        milliseconds, start = BACKSTOP_MS, time.thread_time()
        while True:
            solver = self._tactic(tactic).solver()
            solver.set(rlimit=work, timeout=milliseconds, ctrl_c=False)
            solver.from_string(query)
            answer = solver.check()
            starved = 1000 * (time.thread_time() - start) < 0.9 * BACKSTOP_MS
            if not (answer == z3.unknown and solver.reason_unknown() == "timeout" and starved):
                return solver, answer
            milliseconds, self._spent = 2 * milliseconds, _work_done(solver)

    def _tactic(self, name: str) -> z3.Tactic:
        return self._tactics.get(name) or self._tactics.setdefault(name, _tactic(name, self.context))

    def _keep(self, model: z3.ModelRef) -> None:
        values = {int(name.name()[1:]): model[name] for name in model.decls() if re.fullmatch(r"x\d+", name.name())}
        rational = {i: value.approx(40) if z3.is_algebraic_value(value) else value for i, value in values.items()}
        self.model = {index: value.as_fraction() for index, value in rational.items() if len(value.sexpr()) < 2_000}


def _tactic(name: str, context: z3.Context) -> z3.Tactic:
    """For nlsat, z3's own preparation without its `factor`, which corrupts memory if the work runs out inside it."""
    if name != "nlsat":
        return z3.Tactic(name, context)
    simplify = z3.With("simplify", elim_and=True, blast_distinct=True, ctx=context)
    reduce = ("propagate-values", "solve-eqs", "elim-uncnstr")
    return z3.Then(simplify, *reduce, simplify, "tseitin-cnf-core", simplify, name, ctx=context)


def _asserted(facts: list[_Fact], condition: _Condition) -> str:
    return "".join(f"(assert {text})" for text in [*(fact.text for fact in facts), condition.text])


def _is_soon_solved(tactic: str, query: str) -> bool:
    """Whether z3 finds a solution at once."""
    spend(200)
    return _screened(tactic, query)


@lru_cache(maxsize=4096)
def _screened(tactic: str, query: str) -> bool:
    solver = _shared(tactic).solver()
    solver.set(rlimit=GLANCE // 2, timeout=BACKSTOP_MS // 4, ctrl_c=False)
    solver.from_string(query)
    return solver.check() == z3.sat


@cache
def _shared(tactic: str) -> z3.Tactic:
    """A context is slow to make, so the queries on which no proof rests have one between them."""
    return _tactic(tactic, z3.Context())


def _work_done(solver: z3.Solver) -> int:
    """By its whole context, so far."""
    return solver.statistics().get_key_value("rlimit count")


def _small(poly: Poly) -> bool:
    """z3's count of its work overlooks the length of numbers, so that is limited here."""
    short = all(coefficient.height_bits() <= MAX_BITS for coefficient in poly.coeffs())
    return short and len(poly) <= MAX_TERMS and poly.total_degree() <= MAX_DEGREE


def _polynomial(factor: Ratio) -> str:
    terms, indices = [], sorted(factor.generators)
    for exponents, coefficient in factor.top.terms():
        size = f"(/ {abs(coefficient.p)} {coefficient.q})"
        factors = "".join(f" x{index}" * int(exponents[index]) for index in indices)
        terms.append(f"(* {size if coefficient > 0 else f'(- {size})'} 1{factors})")
    return f"(+ 0 {' '.join(terms)})"
