"""What follows from sign conditions on generators: decided term by term, by linear elimination, or else by z3."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from binseq_sym.proof.kernel.algebra import queries
from binseq_sym.proof.kernel.algebra.conditions import Condition, Fact, condition, fact
from binseq_sym.proof.kernel.algebra.linear import Row, solvable
from binseq_sym.proof.kernel.algebra.polynomials import GENERATORS, Polynomial
from binseq_sym.proof.kernel.algebra.queries import Budget, glance, query, study
from binseq_sym.proof.kernel.algebra.ratios import Ratio
from binseq_sym.proof.language.budget import remembered, spend
from binseq_sym.proof.language.terms import NEGATIONS, RELATIONS

MAX_TERMS = 3_000
MAX_BITS = 1_200
MAX_DEGREE = 120
_ANY = frozenset((-1, 0, 1))
_NAMES = [f"x{index}" for index in range(GENERATORS)]
_ALWAYS = condition(0, (), "=")


class Solver:
    """What is known of the generators of one `Field`."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        spend(50)
        self.facts: dict[tuple[str, tuple[Condition, ...]], Fact] = {}
        self.sources: dict[int, frozenset[int]] = {}  # the generators from which each was built, and itself
        self.integers: frozenset[int] = frozenset()
        self.complete = True  # whether every fact was small enough to pass on
        self.possible = False  # whether the last full question had a solution, with the facts that were passed on
        self._solved: tuple[list[Fact], frozenset[int]] | None = None  # the last full question that had a solution
        self._signs: dict[str, frozenset[int]] = {}  # by the name of a polynomial
        self._asked: dict[str, int] = {}
        self._later: list[tuple[str, list[tuple[Ratio, str]]]] = []  # weak clauses, which only z3 can use

    def model(self) -> dict[int, Fraction]:
        """A point at which the last goal that was not proved seems to fail."""
        return queries.solution(query(*self._solved)) if self._solved else {}

    def declare(self, generator: Ratio, *sources: Ratio) -> None:
        built_from = (self.sources[index] for source in sources for index in source.generators)
        self.sources[generator.index] = frozenset([generator.index]).union(*built_from)

    def assume(self, gap: Ratio, relation: str, weak: bool = False) -> None:
        """Take it that `gap relation 0`."""
        self._add("{}", [(gap, relation)], weak)
        sign, factors = gap.signed_factors
        if len(factors) == 1 and factors[0][1] == 1:
            key = factors[0][0].name
            self._signs[key] = self._signs.get(key, _ANY) & {sign * own for own in RELATIONS[relation]}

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
        tops, bottoms = map(self._termwise, gap.sides)
        if {top * bottom for top in tops for bottom in bottoms - {0}} <= RELATIONS[relation]:
            return True
        sign, factors = gap.signed_factors
        if self._product_signs(sign, factors) <= RELATIONS[relation]:
            return True
        if len(factors) > 1:
            # The factors' signs take a question each, so the whole is tried first.
            if (possible := self._at_a_glance(self._condition(gap, NEGATIONS[relation]))) is False:
                return True
            for factor, _ in () if possible else factors:
                self._signs_of(factor)
            if self._product_signs(sign, factors) <= RELATIONS[relation]:
                return True
        return self._impossible(self._condition(gap, NEGATIONS[relation]), gap.generators, briefly)

    def signs(self, factor: Ratio) -> frozenset[int]:
        """The signs that an irreducible polynomial may take, as far as a little work shows."""
        top, bottom = factor.sides
        return self._signs_of(top) if bottom.poly.is_one() else _ANY

    def _signs_of(self, factor: Polynomial) -> frozenset[int]:
        known = self._signs.get(factor.name, _ANY)
        if len(known) > 1 and self._asked.get(factor.name) != len(self.facts):
            known &= self._termwise(factor)
            for sign, relation in ((-1, "<"), (1, ">"), (0, "=")):
                ask = sign in known and len(known) > 1 and (sign or len(known) < 3) and _small(factor)
                if ask and self._impossible(condition(1, (factor,), relation), factor.generators, briefly=True):
                    known -= {sign}
            self._signs[factor.name], self._asked[factor.name] = known, len(self.facts)
        return known

    def contradictory(self) -> bool:
        return self._impossible(_ALWAYS, frozenset(self.sources), briefly=False)

    def _termwise(self, value: Polynomial) -> frozenset[int]:
        """The signs of a polynomial, if the signs of the generators give all its terms one sign."""
        total = {0}
        for powers, coefficient in value.terms:
            signs = {1 if coefficient > 0 else -1}
            for index, exponent in powers:
                signs = {sign * other**exponent for sign in signs for other in self._signs.get(_NAMES[index], _ANY)}
            if {-1, 1} <= total | signs:
                return _ANY
            total = {first or second for first in total for second in signs}
            spend(1 + len(value.generators) / 2)
        return frozenset(total)

    def _product_signs(self, sign: int, factors: list[tuple[Polynomial, int]]) -> set[int]:
        signs = {sign}
        for factor, exponent in factors:
            own = self._signs.get(factor.name, _ANY) - ({0} if exponent < 0 else set())
            signs = {sign * other ** abs(exponent) for sign in signs for other in own}
        return signs

    def _condition(self, gap: Ratio, relation: str) -> Condition | None:
        """`gap relation 0`, without the factors whose sign is known; None if it is too large for z3."""
        (sign, factors), kept = gap.signed_factors, []
        for factor, exponent in factors:
            own = self._signs.get(factor.name, _ANY)
            if len(own) == 1 and 0 not in own:
                sign *= min(own) ** abs(exponent)
            elif not _small(factor):
                return None
            else:
                kept += [factor] * (2 - exponent % 2)
        return condition(sign, tuple(kept), relation)

    def _add(self, shape: str, claims: list[tuple[Ratio, str]], weak: bool) -> None:
        parts = tuple([part for claim in claims if (part := self._condition(*claim))])
        if len(parts) < len(claims):
            self.complete = False
        elif shape == "{}" and not parts[0].factors and parts[0].sign in RELATIONS[parts[0].relation]:
            return  # it says nothing new
        elif not weak or (shape, parts) not in self.facts:
            self.facts[shape, parts] = fact(shape, parts, weak)

    def _at_a_glance(self, question: Condition | None) -> bool | None:
        if question is None or self.budget.work <= 0:
            return None
        linked, _ = _linked(self._all_facts(), question.generators)
        return glance(query([*linked, fact("{}", (question,), False)], self.integers), self.budget)

    def _all_facts(self) -> list[Fact]:
        while self._later:
            self._add(*self._later.pop(0), weak=True)
        return list(self.facts.values())

    def _impossible(self, question: Condition | None, generators: frozenset[int], briefly: bool) -> bool:
        """Whether the facts exclude the condition, which came from a quotient in these generators."""
        self.possible = False
        if question is None:
            return False
        plain = [known for known in self.facts.values() if known.shape == "{}"]
        rows = _linked(plain, question.generators)[0] if briefly else plain
        if (by_rows := _by_rows(tuple(rows), question, self.integers)) is False:
            return True
        if self.budget.work <= 0:
            return False
        # Facts on other generators can only contradict each other. That is a question of its own, and seldom a new one.
        linked, others = _linked(self._all_facts(), question.generators)
        parts = [(linked, question)] + [(others, _ALWAYS)] * bool(others and not briefly)
        answers = []
        for facts, asked in parts:
            linear = by_rows and asked.linear and all(known.linear for known in facts)
            whole = self.integers and self.integers & asked.generators.union(*[known.generators for known in facts])
            answers.append(True if linear and not whole else self._solvable(facts, asked, generators, briefly))
            if answers[-1] is False:
                return True
        if not briefly and all(answers):
            self.possible = True
            self._solved = [*self.facts.values(), fact("{}", (question,), False)], self.integers
        return False

    def _solvable(
        self, facts: list[Fact], question: Condition, generators: frozenset[int], briefly: bool
    ) -> bool | None:
        """By z3. Nearly every question has a solution, and one for all the facts serves each smaller set too."""
        asked = fact("{}", (question,), False)
        whole = query([*facts, asked], self.integers)
        if (answer := glance(whole, self.budget)) is not None:
            return answer
        attempts = [([*some, asked], "nlsat") for some in self._attempts(facts, generators)]
        attempts += [([*facts, asked], "smt")] * (" Int)" in whole)
        for some, tactic in attempts:
            integers = self.integers if tactic == "smt" else frozenset()
            answer = glance(text := query(some, integers), self.budget, tactic)
            if answer is None and not briefly:
                answer, _ = study(text, self.budget, tactic)
            if answer is False:
                break
            if answer and not briefly:
                self._solved = some, integers
        return answer

    def _attempts(self, facts: list[Fact], generators: frozenset[int]) -> Iterator[list[Fact]]:
        """Growing sets of facts: z3's cost explodes with variables that have nothing to do with the question."""
        near = frozenset().union(*(self.sources[index] for index in generators))
        strong = [known for known in facts if not known.weak]
        touching = near.union(*(known.generators for known in strong if known.generators & generators))
        seen = [facts]
        for reach in (generators, near, touching, frozenset(self.sources)):
            for pool in (strong, facts):
                if (some := [known for known in pool if known.generators <= reach]) not in seen:
                    seen.append(some)
                    yield some
        yield facts


def _linked(facts: Sequence[Fact], generators: frozenset[int]) -> tuple[list[Fact], list[Fact]]:
    """The facts that a chain of shared generators ties to these, or that have none; and the others."""
    reach, others = set(generators), [known for known in facts if known.generators]
    while tied := [known.generators for known in others if not reach.isdisjoint(known.generators)]:
        others = [known for known in others if reach.isdisjoint(known.generators)]
        reach.update(*tied)
    return [known for known in facts if known.generators <= reach], others


@remembered
def _by_rows(facts: tuple[Fact, ...], question: Condition, integers: frozenset[int]) -> bool | None:
    """Whether these single conditions have a solution, with each monomial as an unknown. None if that is not found."""

    def rows(part: Condition) -> list[Row]:
        return part.whole_rows if part.generators <= integers else part.rows

    known = [row for plain in facts for row in rows(plain.conditions[0])]
    relations = "<>" if question.relation == "!=" else [question.relation]
    outcomes = []
    for relation in relations:
        outcomes.append(solvable([*known, *rows(condition(question.sign, question.factors, relation))]))
        if outcomes[-1]:
            return True
    return None if None in outcomes else False


def _small(factor: Polynomial) -> bool:
    """z3's count of its work overlooks the length of numbers, so that is limited here."""
    return factor.bits <= MAX_BITS and len(factor.poly) <= MAX_TERMS and factor.poly.total_degree() <= MAX_DEGREE
