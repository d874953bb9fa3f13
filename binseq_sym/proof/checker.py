"""`check`: the grade of one statement."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from binseq_sym.proof.balls import Undefined, truth
from binseq_sym.proof.calculus import METHODS, closed_form
from binseq_sym.proof.domain import Domain
from binseq_sym.proof.markdown import markdown
from binseq_sym.proof.printer import formula, span, text
from binseq_sym.proof.prover import Prover
from binseq_sym.proof.record import MACHINE_GRADES, Formula, Grade, Prose, Span, listed, plain
from binseq_sym.proof.scope import Scope
from binseq_sym.proof.search import Counterexample, NotDefined, Search
from binseq_sym.proof.terms import BINDERS, RELATIONS, OutOfReach, Term, make, substitute, subterms, var

CROSS_EXAMINATION = 36  # moves of the search around a proof
SEARCH = 600  # moves before a statement without proof is called supported
Instance = Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    """A statement's grade. `detail` says how it was reached; a refutation's `witness` maps variables to formulas."""

    statement: Formula
    grade: Grade
    detail: Prose
    witness: dict[str, str] | None = None
    given: list[Formula] = field(default_factory=list)

    @property
    def accepted(self) -> bool:
        return self.grade in MACHINE_GRADES

    def __bool__(self) -> bool:
        """So that `assert check(...)` cannot pass on a refutation."""
        return self.accepted

    def _words(self) -> Prose:
        given = [Span(", for "), *listed([hypothesis.span] for hypothesis in self.given)] if self.given else []
        return [self.statement.span, *given, Span(". "), *self.detail, Span(".")]

    def __repr__(self) -> str:
        return f"{self.grade}: {plain(self._words())}"

    def _repr_markdown_(self) -> str:
        return f"**{self.grade}**: {markdown(self._words())}"


def check(
    statement: Any, given: Iterable[Any] = (), *, let: Mapping[str, Any] | None = None, at: Iterable[Instance] = ()
) -> Result:
    """Grade `statement` for all real values of its variables that meet the hypotheses `given`.

    `let` defines names for use in both. With `at`, only those instances are checked, and the best grade is
    `certified`. Bad syntax and contradictory hypotheses raise `ValueError`.

    >>> check("sqrt(x^2) = x", given=["x >= 0"])
    proved: sqrt(x^2) = x, for x >= 0. By exact algebra.
    >>> check("(x - 7/13)^2 > 0").witness
    {'x': '7/13'}
    """
    scope = Scope(let)
    return decide(scope, scope.statement(statement), chains(scope, given), at)


def chains(scope: Scope, sources: Any) -> list[list[Term]]:
    """Hypotheses, from a list of them or from a single one."""
    single = isinstance(sources, str) or not isinstance(sources, Iterable)
    return [scope.statement(source) for source in ([sources] if single else sources)]


def decide(scope: Scope, links: list[Term], given: list[list[Term]], at: Any = ()) -> Result:
    listing = [at] if isinstance(at, Mapping) else at
    instances = [{name: scope.term(value) for name, value in instance.items()} for instance in listing]
    given = given + [[hypothesis] for hypothesis in scope.assumed]
    witness = None
    with _deep_recursion():
        try:
            goals = [scope.expand(link) for link in links]
            hypotheses = [scope.expand(link) for chain in given for link in chain]
            if instances:
                grade, detail = _certify(scope, goals, hypotheses, instances)
            else:
                grade, detail = _grade(goals, hypotheses)
        except Counterexample as found:
            grade, detail = Grade.REFUTED, [Span("False at "), *found.words]
            witness = {name: text(value) for name, value in sorted(found.values.items())}
        except NotDefined as found:
            grade, detail = Grade.UNDECIDED, found.words
        except OutOfReach as reason:
            grade, detail = Grade.UNDECIDED, [Span(f"No proof and no counterexample: {reason}")]
        return Result(formula(links), grade, detail, witness, [formula(chain) for chain in given])


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """Room for a statement nested to the limit, and its derivatives, however deep the caller is."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(before + 6_000)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def _certify(
    scope: Scope, goals: list[Term], hypotheses: list[Term], instances: list[dict[str, Term]]
) -> tuple[Grade, Prose]:
    names = frozenset().union(*(term.free for term in goals + hypotheses))
    grades, places = set(), []
    for typed in instances:
        place = listed([span(make("=", var(name), value))] for name, value in typed.items())
        values = {name: scope.expand(value) for name, value in typed.items()}
        if unknown := sorted(values.keys() - names):
            raise ValueError(f"{unknown[0]} is given a value, but is not a variable of the statement")
        if not values or any(value.free for value in values.values()):
            raise ValueError("an instance gives numbers to one or more variables")
        remaining = [substitute(hypothesis, values) for hypothesis in hypotheses]
        for original, hypothesis in zip(hypotheses, remaining, strict=True):
            if not hypothesis.free and not Prover([]).proves(hypothesis):
                raise ValueError(f"at {plain(place)}, the hypothesis {text(original)} is not met")
        try:
            grades.add(_grade([substitute(goal, values) for goal in goals], [h for h in remaining if h.free])[0])
        except Counterexample as found:
            rest = [Span(", "), *found.words] if found.words[0].tex else found.words[1:]
            raise Counterexample(values | found.values, place + rest) from None
        places.append(place)
    if Grade.SUPPORTED in grades:
        return Grade.SUPPORTED, [Span("No proof, but numerics agree at "), *listed(places, "; ")]
    return Grade.CERTIFIED, [Span("Only at "), *listed(places, "; ")]


def _grade(goals: list[Term], hypotheses: list[Term]) -> tuple[Grade, Prose]:
    """A chain is refuted if any link is, and otherwise has the grade of its weakest."""
    domain = Domain(hypotheses, goals)
    methods: list[str] = []
    points: list[int] = []
    trouble = None
    for goal in domain.goals:
        try:
            outcome = _settle(goal, domain)
        except OutOfReach as reason:
            trouble = trouble or reason
        else:
            points += [outcome] if isinstance(outcome, int) else []
            methods += [] if isinstance(outcome, int) else outcome
    if trouble:
        raise trouble
    if points:
        where = f"{min(points)} points inside the domain, at its edges and far out" if min(points) > 1 else "one point"
        return Grade.SUPPORTED, [Span(f"This is no proof, but high-precision numerics agree at {where}")]
    ranked = [m for m in (*dict.fromkeys(METHODS.values()), "ball arithmetic", "exact algebra", "z3") if m in methods]
    return Grade.PROVED, [Span("By " + " and ".join(filter(None, [", ".join(ranked[:-1]), ranked[-1]])))]


def _settle(typed: Term, domain: Domain) -> list[str] | int:
    """The methods of a proof; or, failing one, the number of points that support the relation."""
    prover = domain.prover
    if not typed.free and (known := _by_balls(typed)):
        return [known]
    goal = closed_form(typed, domain)
    methods = [METHODS[part.op] for part in subterms(typed) if part.op in BINDERS]
    searches = [Search(world, goal) for world in domain.worlds]
    for search in searches:
        search.look(search.world.samples(CROSS_EXAMINATION))
    prover.suspects, prover.needed_z3, trouble = [], False, None
    try:
        if prover.attempt(goal):
            if all(search.agreed for search in searches):
                return [*methods, "exact algebra", *(["z3"] if prover.needed_z3 else [])]
            trouble = OutOfReach("a proof was found, but numerics could not cross-examine it at any point")
    except OutOfReach as reason:
        trouble = reason
    return _support(goal, domain, trouble)


def _by_balls(goal: Term) -> str | None:
    try:
        holds = truth(goal, {})
    except Undefined:
        return None
    rational = all(part.op not in ("call", "const", "pow", "integral") for part in subterms(goal))
    return ("exact algebra" if rational or goal.op == "=" else "ball arithmetic") if holds else None


def _support(goal: Term, domain: Domain, trouble: OutOfReach | None) -> int:
    searches = [Search(world, goal) for world in domain.worlds]
    costly = any(part.op in BINDERS for part in subterms(goal))
    for search in searches:
        suspects: Sequence[Any] = [search.world.sampler.complete(hint, attempts=2) for hint in domain.prover.suspects]
        search.look((sample for sample in suspects if sample is not None), thorough=True)
        search.look(search.world.samples(CROSS_EXAMINATION if costly else SEARCH), thorough=True)
    # A statement with no variable that could be evaluated is defined, whether or not algebra could show it.
    if trouble and (goal.free or domain.functions or not searches[0].agreed):
        raise trouble
    if any(search.agreed <= search.blurred for search in searches):
        raise OutOfReach("the sides could not be evaluated closely enough")
    if 0 not in RELATIONS.get(goal.op, {0}) and any(search.ties or len(search.signs) > 1 for search in searches):
        raise OutOfReach("the sides cross, or come too close to tell apart")
    return min(search.agreed for search in searches)
