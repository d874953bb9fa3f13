"""`check`: the grade of one statement."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from binseq_sym.numeric.lock import locked
from binseq_sym.proof import reasoning
from binseq_sym.proof.claims.markdown import markdown
from binseq_sym.proof.claims.record import Grade, Step
from binseq_sym.proof.deciders import METHODS, Support, settle
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language import readings
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.budget import BudgetExceeded, metered, share
from binseq_sym.proof.language.formulas import put
from binseq_sym.proof.language.printer import formula, span, tex, text
from binseq_sym.proof.language.prose import Formula, Prose, Span, listed, plain
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import ZERO, OutOfReach, Term, make, num, substitute, subterms, var
from binseq_sym.proof.latex.theorem import Source, step_source
from binseq_sym.proof.search.counterexamples import Counterexample, NotDefined
from binseq_sym.proof.search.domain import Domain
from binseq_sym.proof.theory import NoProof, Theory

if TYPE_CHECKING:
    from sympy import Basic

TRIED = "Algebra, z3, calculus and a search found neither a proof nor a counterexample"
Instance = Mapping[str, Any]


@dataclass(frozen=True)
class Result:
    """A statement's grade. `detail` says how it was reached; a refutation's `witness` maps variables to formulas."""

    statement: Formula
    grade: Grade
    detail: Prose
    witness: dict[str, str] | None = None
    given: list[Formula] = field(default_factory=list)
    numerical: bool = field(default=False, kw_only=True)  # whether numerical evidence was asked for

    @property
    def accepted(self) -> bool:
        return self.grade in (Grade.PROVED, Grade.CERTIFIED) or (self.numerical and self.grade == Grade.SUPPORTED)

    def __bool__(self) -> bool:
        """So that `assert check(...)` cannot pass on what was not proved."""
        return self.accepted

    def _words(self) -> Prose:
        given = [Span(", for "), *listed([hypothesis.span] for hypothesis in self.given)] if self.given else []
        return [self.statement.span, *given, Span(". "), *self.detail, Span(".")]

    def __repr__(self) -> str:
        return f"{self.grade}: {plain(self._words())}"

    def latex(self) -> str:
        """The statement as LaTeX to paste, with its hypotheses and how it was decided."""
        return Source(step_source(Step(self.grade, [], self.statement, self.given, self.detail)))

    def _repr_markdown_(self) -> str:
        return f"**{self.grade}**: {markdown(self._words())}"


@locked
def check(
    statement: "str | Basic",
    given: Iterable[Any] = (),
    *,
    let: Mapping[str, Any] | None = None,
    at: Iterable[Instance] = (),
    numerical: bool = False,
) -> Result:
    """Grade `statement` for all real values of its variables that meet the hypotheses `given`.

    Parameters
    ----------
    statement : str or sympy relation
        Such as ``"0 <= p*(1 - p) <= 1/4"``. Here and below, text may be LaTeX between dollars.
    given : list of str or sympy relations
        The hypotheses.
    let : dict, optional
        Definitions for use in both, such as ``{"c": "sqrt(a)", "F(z)": "c*z"}``.
    at : list of dict, optional
        Check only these instances, such as ``[{"n": 5}]``. The best grade is then `certified`.
    numerical : bool
        Accept `supported`, which is numerical evidence and no proof.

    Returns
    -------
    Result
        Truthy only if it is `proved` or `certified`, or `supported` with `numerical`.

    Raises
    ------
    ValueError
        For bad syntax, contradictory hypotheses, and a statement that could be read in two ways.

    Examples
    --------
    >>> check("sqrt(x^2) = x", given=["x >= 0"])
    proved: sqrt(x^2) = x, for x >= 0. By exact algebra.
    >>> check("(x - 7/13)^2 > 0").witness
    {'x': '7/13'}
    """
    given = several(given)
    scope = Scope(let, statement, given)
    return decide(scope, scope.statement(statement), chains(scope, given), at, numerical)


def several(sources: Any) -> list[Any]:
    return [sources] if isinstance(sources, str) or not isinstance(sources, Iterable) else list(sources)


def chains(scope: Scope, sources: Any) -> list[list[Term]]:
    """Hypotheses, from a list of them or from a single one."""
    return [chain for source in several(sources) if (chain := scope.statement(source, hypothesis=True))]


def decide(scope: Scope, links: list[Term], given: list[list[Term]], at: Any = (), numerical: bool = False) -> Result:
    if numerical not in (True, False):
        raise ValueError(f"`numerical` is True or False, not {numerical!r}")
    instances = [{name: scope.term(value) for name, value in instance.items()} for instance in _listed(at)]
    given = given + [[hypothesis] for hypothesis in scope.assumed]
    stated = [link for chain in given for link in chain]
    with metered():
        shown = formula(links), [formula(chain) for chain in given]
        refuse_lookalikes(links + stated)
        grade, detail, witness = graded(lambda: _decide(scope, links, stated, instances))
    if edge := [name for name in sorted(scope.context.names.from_zero) if (witness or {}).get(name) == "0"]:
        above = make(">", var(edge[0]), ZERO)
        if (result := decide(scope, links, [*given, [above]], at, numerical)).grade != Grade.REFUTED:
            raise ValueError(f"two readings, {edge[0]} >= 0 and {text(above)}: it is false at 0, so say which is meant")
        return result
    granted = [] if grade == Grade.REFUTED else granted_derivatives(scope, links, stated)
    return Result(shown[0], grade, detail, witness, shown[1] + granted, numerical=bool(numerical))


def granted_derivatives(scope: Scope, links: list[Term], stated: list[Term]) -> list[Formula]:
    """What a plain relation assumes by taking derivatives of functions that have no formula, for the reader to see."""
    orders = dict.fromkeys((link.args[0].value for link in stated if link.op == "property"), 0)
    if orders and scope.is_elementary(links + stated):
        declared = scope.declaring(stated)
        for link in (link for link in links + stated if link.op != "property"):
            with metered(), suppress(OutOfReach, BudgetExceeded, RecursionError):
                for function in (p.value for p in subterms(declared.expand(link)) if isinstance(p.value, Abstract)):
                    if (name := function.name.rstrip("'")) in orders:
                        orders[name] = max(orders[name], function.order)
    arguments = ([var(name), *[num(order)] * (order > 1)] for name, order in orders.items() if order)
    return [formula([make("apply", *args, value="differentiable")]) for args in arguments]


def graded(attempt: Callable[[], tuple[Grade, Prose]]) -> tuple[Grade, Prose, dict[str, str] | None]:
    """The grade, its reason and any witness, from an attempt that raises unless the statement passes."""
    try:
        return *attempt(), None
    except Counterexample as found:
        sides = f"{', where' if found.place else ':'} the sides are {found.sides}" if found.sides else ""
        witness = {name: text(value) for name, value in found.values.items()} | found.objects
        detail = [Span("False at " if found.place else "False"), *found.place, Span(sides)]
        return Grade.REFUTED, detail, dict(sorted(witness.items()))
    except NotDefined as found:
        return Grade.UNDECIDED, found.words, None
    except NoProof as reason:
        return Grade.UNDECIDED, [Span(f"No proof or counterexample was found: {reason}")], None
    except OutOfReach as reason:
        return Grade.UNDECIDED, [Span(f"{TRIED}: {reason}")], None
    except (BudgetExceeded, RecursionError):
        return Grade.UNDECIDED, [Span(f"{TRIED} within the budget")], None


def _decide(
    scope: Scope, links: list[Term], stated: list[Term], instances: list[dict[str, Term]]
) -> tuple[Grade, Prose]:
    if not scope.is_elementary(links + stated):
        return _by_logic(scope, links, stated, instances)
    declared = scope.declaring(stated)
    goals = [declared.expand(link) for link in links]
    relations = [link for link in stated if link.op != "property"]
    hypotheses = [declared.expand(link) for link in relations]
    varied = [part.value for part in subterms(*links) if part.op == "diff"]
    varied += [name for instance in instances for name in instance]
    _refuse_misreadings(declared, links, relations, goals, hypotheses)
    readings.refuse_bare_e(goals, hypotheses, varied)
    try:
        # Only the logic has laws for the sums and integrals of a function that has no formula.
        binders = [part for part in subterms(*goals, *hypotheses) if part.op in ("sum", "integral")]
        if not instances and relations != stated and any(isinstance(p.value, Abstract) for p in subterms(*binders)):
            with share(0.7), suppress(NoProof):
                return _by_logic(scope, links, stated, instances)
        return _certify(declared, goals, hypotheses, instances) if instances else _grade(goals, hypotheses)
    except (Counterexample, OutOfReach):
        readings.refuse_false_universals(declared, links, relations)
        readings.refuse_bare_e(goals, hypotheses, varied, anywhere=True)
        raise


def _by_logic(
    scope: Scope, links: list[Term], stated: list[Term], instances: list[dict[str, Term]]
) -> tuple[Grade, Prose]:
    theory = reasoning.theory_of(scope, stated)
    goal = reasoning.read(theory.reader, links, theory.hypotheses)
    if instances:
        places = []
        for typed in instances:
            example = reasoning.Example(scope, [])
            example.values = [(scope.context.head(name), value) for name, value in typed.items()]
            values = example.read(theory.reader, [goal, *theory.hypotheses])
            _settle(Theory(theory.reader, [put(h, values) for h in theory.hypotheses]), put(goal, values))
            places.append(example.words)
        return Grade.CERTIFIED, [Span("Only at "), *listed(places, "; ")]
    return Grade.PROVED, reasoning.reason(_settle(theory, goal))


def _settle(theory: Theory, goal: Term) -> Theorem:
    try:
        theory.attack(goal)
        theory.require_example()
        return theory.establish(goal, examined=True)
    except (Counterexample, NoProof):
        readings.refuse_single_points(theory.hypotheses, goal)
        raise


def _listed(at: Any) -> list[Instance]:
    listing = list(at) if isinstance(at, Iterable) and not isinstance(at, Mapping | str) else [at]
    if not all(isinstance(instance, Mapping) and all(isinstance(key, str) for key in instance) for instance in listing):
        raise ValueError('`at` lists instances that map names, as text, to values, as in [{"n": 5}, {"n": 6}]')
    return listing


def _refuse_misreadings(
    scope: Scope, typed: list[Term], stated: list[Term], goals: list[Term], hypotheses: list[Term]
) -> None:
    """`goals` and `hypotheses` are the expansions of `typed` and `stated`."""
    readings.refuse_captures(scope, typed + stated)
    readings.refuse_indexed_constants(goals + hypotheses)
    readings.refuse_ties(scope, typed, stated, Prover(hypotheses).proves)


def refuse_lookalikes(terms: list[Term]) -> None:
    seen: dict[str, Term] = {}
    for part in subterms(*terms):
        if part.op == "var" and (other := seen.setdefault(tex(part), part)) is not part:
            raise ValueError(f"{other.value} and {part.value} are different variables, but would be typeset alike")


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
            raise Counterexample(
                values | found.values, listed(filter(None, [place, found.place])), found.sides
            ) from None
        places.append(place)
    if Grade.SUPPORTED in grades:
        return Grade.SUPPORTED, [Span("This is no proof, but numerics agree at "), *listed(places, "; ")]
    return Grade.CERTIFIED, [Span("Only at "), *listed(places, "; ")]


def _grade(goals: list[Term], hypotheses: list[Term]) -> tuple[Grade, Prose]:
    """A chain is refuted if any link is, and otherwise has the grade of its weakest."""
    domain = Domain(hypotheses, goals)
    outcomes, trouble = [], None
    for goal in domain.goals:
        try:
            outcomes.append(settle(goal, domain))
        except OutOfReach as reason:
            trouble = trouble or reason
    if trouble:
        raise trouble
    if points := min((outcome.points for outcome in outcomes if isinstance(outcome, Support)), default=0):
        where = f" at {points} points, sought inside the domain, at its edges and far out" if points > 1 else ""
        return Grade.SUPPORTED, [Span(f"This is no proof, but high-precision numerics agree{where}")]
    *others, last = (m for m in METHODS if any(m in outcome for outcome in outcomes if isinstance(outcome, list)))
    return Grade.PROVED, [Span(f"By {', '.join(others)} and {last}" if others else f"By {last}")]
