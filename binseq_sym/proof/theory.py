"""`Theory`: hypotheses, and what has been proved from them. It sets the prover and the search against each other."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from binseq_sym.proof.deciders import settle
from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import metered, remembered, share
from binseq_sym.proof.language.formulas import FALSE, body_at, conjuncts, defined, fresh, put
from binseq_sym.proof.language.meaning import Reader
from binseq_sym.proof.language.printer import span, text
from binseq_sym.proof.language.terms import RELATIONS, OutOfReach, Term, Values, make, var
from binseq_sym.proof.search.counterexamples import Counterexample, NotDefined
from binseq_sym.proof.search.domain import Domain
from binseq_sym.proof.search.models.evaluation import NO_ORACLE, Oracle
from binseq_sym.proof.search.models.finder import Finder, Findings, opened
from binseq_sym.proof.search.models.model import Model, Truth
from binseq_sym.proof.tactics.deduction import goals, rules, values
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, Context, Rule
from binseq_sym.proof.tactics.deduction.hints import from_hints, most_needed
from binseq_sym.proof.tactics.deduction.induction import by_induction
from binseq_sym.proof.tactics.deduction.shapes import is_plain, unknowns

CROSS_EXAMINATION = 12  # models in which a goal is tried before its proof is sought
SEARCH = 400  # models that are tried once no proof was found

# Hypotheses for which a model was found with the help of no claim. The claims of a notebook share theirs.
_SATISFIABLE: deque[frozenset[Term]] = deque(maxlen=1_000)


class NoProof(OutOfReach):
    """No proof was found. The message says what was lacking."""


@dataclass(frozen=True)
class Witness:
    """A value that was obtained from a proof that one exists."""

    existence: Theorem
    variable: Term
    premises: tuple[Term, ...]  # of the step that obtained it

    @property
    def property(self) -> list[Term]:
        return conjuncts(body_at(self.existence.conclusion, self.variable))


class Theory:
    """`used` are other claims. The `example` has further hypotheses, and `chosen` values, that suggest a model."""

    def __init__(
        self,
        reader: Reader,
        hypotheses: Sequence[Term],
        used: Sequence[Rule] = (),
        example: Sequence[Term] = (),
        chosen: Mapping[str, Term] | None = None,
    ) -> None:
        self.reader, self.hypotheses, self.used = reader, list(hypotheses), list(used)
        self.example, self.chosen = list(example), dict(chosen or {})
        self.known: list[Rule] = []
        self.fixed: frozenset[str] = frozenset()  # variables that no hypothesis mentions, but that are not to vary
        self.witnesses: list[Witness] = []
        self._shown: set[tuple[Term, ...]] = set()
        self._findings = Findings()
        self._asked_a_claim = False  # whether anything was proved in a model by one of `used`

    def assumptions(self, goal: Term, local: Sequence[Term] = ()) -> list[Term]:
        """All that a proof of the goal may rest on."""
        stated = [*self.hypotheses, *local]
        return [*self.reader.granted([*stated, goal]), *stated]

    def establish(
        self,
        goal: Term,
        local: Sequence[Term] = (),
        hints: Sequence[Rule] = (),
        induction: bool = False,
        examined: bool = False,
        only: bool = False,
    ) -> Theorem:
        """The goal, cross-examined unless it was already. Raises `Counterexample`, or `OutOfReach` with the cause."""
        if not examined:
            self.attack(goal, local)
        try:
            with share(0.65):
                return self.prove(goal, local, hints, induction, only)
            raise NoProof("its share of the budget was spent")
        except NoProof:
            self.attack(goal, local, thorough=True)
            raise

    def prove(
        self,
        goal: Term,
        local: Sequence[Term] = (),
        hints: Sequence[Rule] = (),
        induction: bool = False,
        only: bool = False,
    ) -> Theorem:
        """The goal, with no search for a counterexample. Raises `NoProof`.

        With `only`, it uses no earlier step and no other claim but those among the hints.
        """
        active = [witness for witness in self.witnesses if set(witness.premises) <= set(local)]
        allowed = self.assumptions(goal, [*local, *(part for witness in active for part in witness.property)])
        context = from_hints(allowed, hints, goal) if only else self._context(allowed, hints)
        found = by_induction(context, goal) if induction else None
        found = found or context.prove(goal, FULL)
        lacking = "" if found else most_needed(context, hints)
        if found is None and not induction and goal.height:
            with share(0.2), suppress(OutOfReach):
                found = by_induction(context, goal)
        if found is None:
            raise NoProof(lacking)
        theorem = goals.finish(context, found)
        if theorem.conclusion is not goal or not set(theorem.hypotheses) <= set(conjuncts(*allowed)):
            raise NoProof("the proof that was found rests on something that is not given")
        for witness in active[::-1]:
            with suppress(OutOfReach):
                if witness.variable.value in frozenset[str]().union(*(h.free for h in theorem.hypotheses)):
                    theorem = logic.obtain(witness.existence, witness.variable, theorem)
        return theorem

    def _context(self, assumptions: Sequence[Term], hints: Sequence[Rule] = ()) -> Context:
        context = goals.start(
            assumptions, [*self.used, *(rule for rule in self.known if rule.variables or rule.premises)], hints
        )
        context.search.refutes = self._looks_false
        for rule in self.known:
            own = logic.instantiate(rule.theorem, rule.namesakes)
            if all(hypothesis in context.assumed for hypothesis in own.hypotheses):
                context.add(own)
            elif rule.premises and own.conclusion.free <= frozenset[str]().union(
                *(h.free for h in assumptions), own.conclusion.free
            ):
                context.search.steps.append(rule)
        context.search.steps += self.used
        return context

    def rule(self, theorem: Theorem, title: str) -> Rule:
        """A step as a rule. Its variables are free to vary, unless a hypothesis of the whole theory fixes them."""
        obtained = [part for witness in self.witnesses for part in witness.property if part in theorem.hypotheses]
        standing = {*self.reader.granted(self.hypotheses), *self.hypotheses}
        fixed = self.fixed.union(*(formula.free for formula in (*standing, *obtained)))
        return rules.schema(theorem, fixed, [h for h in theorem.hypotheses if h not in standing], title)

    def require_example(self, local: Sequence[Term] = ()) -> None:
        """Show that the hypotheses can all hold. Raises `ValueError` if they contradict, and otherwise `OutOfReach`."""
        if tuple(local) in self._shown:
            return
        hypotheses = [put(h, self.chosen) for h in (*self.example, *self.hypotheses, *local)]
        owed = [put(h, self.chosen) for name in self.chosen for h in self.reader.tacit.get(name, [])]
        finder = self._finder([*hypotheses, *owed], [])
        wanted = frozenset(finder.hypotheses)
        if any(wanted <= known for known in _SATISFIABLE):
            return
        found = None
        with share(0.6):  # an author's example leaves little to choose, so its first completion is tried at once
            first = next(finder.models(3), None) if self.example and self.chosen else None
            found = first if first and finder.confirms(first) else finder.example(120)
        if found:
            self._shown.add(tuple(local))
            if not self._asked_a_claim:
                _SATISFIABLE.append(wanted)
            return
        with share(0.2):
            context = goals.start(self.assumptions(FALSE, local))
            if goals.contradictory(context):
                raise ValueError("the hypotheses contradict each other")
        with share(0.1):
            for hypothesis in conjuncts(*self.hypotheses) if self.chosen else ():
                if finder.excludes(put(hypothesis, self.chosen)):
                    raise OutOfReach(f"the example does not meet the hypothesis {text(hypothesis)}")
        near = f" ({text(finder.unproved)} was not proved in one)" if finder.unproved else ""
        raise OutOfReach(f"no example was found that meets the hypotheses{near}, so they may be contradictory")

    def attack(self, goal: Term, local: Sequence[Term] = (), thorough: bool = False) -> None:
        """Look for a counterexample. Raises `Counterexample` or `NotDefined`."""
        active = [
            part
            for w in self.witnesses
            if set(w.premises) <= set(local) and w.variable.value in goal.free
            for part in w.property
        ]
        parts = opened(goal)
        for more, part in parts:
            hypotheses = [*self.hypotheses, *local, *active, *more]
            with share((0.2 if thorough else 0.015) / len(parts)):
                if thorough and all(is_plain(f) and f.op in (*RELATIONS, "integer") for f in (*hypotheses, part)):
                    _attack_relation(part, hypotheses)
                else:
                    finder = self._finder(hypotheses, [part])
                    finder.refute(
                        part,
                        SEARCH if thorough else CROSS_EXAMINATION,
                        _starts(self._closed) if thorough else self._models,
                        thorough,
                    )

    @cached_property
    def _models(self) -> list[Model]:
        """A few models of the hypotheses, which each step extends."""
        finder = self._finder(self.hypotheses, [])
        examples = tuple((name, tuple(formulas)) for name, formulas in finder.candidates.examples.items())
        with metered():
            found, verdicts = _few_models(tuple(finder.hypotheses), examples, self._closed)
        self._findings.verdicts |= verdicts
        return found

    @property
    def _closed(self) -> Values:
        """The example's numbers and functions, which the search may never hit upon."""
        return tuple((name, value) for name, value in self.chosen.items() if not value.free)

    def _finder(self, hypotheses: Sequence[Term], goals: Sequence[Term]) -> Finder:
        examples = {name: function.examples for name, function in self.reader.abstract.items()}
        properties = [
            h
            for name in examples
            if any(name in f.free for f in (*hypotheses, *goals))
            for h in self.reader.granted(self.reader.tacit[name])
        ]
        return Finder(
            [*hypotheses, *dict.fromkeys(put(h, self.chosen) if not goals else h for h in properties)],
            goals,
            self._oracle,
            examples,
            self._findings,
        )

    def _oracle(self, model: Model) -> Oracle:
        facts = [fact for source in model.sources.values() for fact in source.facts]

        def noted(theorem: Theorem | None) -> bool:
            self._asked_a_claim |= theorem is not None and any(kind == "claim" for kind, _ in theorem.sources)
            return theorem is not None

        def proves(formula: Term) -> bool:
            if own := self._about(facts):  # the other claims would only slow the search
                with share(0.15):
                    context = self._bare(facts, ())
                    for rule in own:
                        context.add(context.settle(rule.theorem))
                    if noted(context.prove(formula, FULL)):
                        return True
            with share(0.15):
                return noted(self._bare(facts, self.used).prove(formula, FULL))
            return False

        def value(term: Term) -> Term | None:
            with share(0.1):
                inside = self._bare(facts, self.used)
                if noted(inside.prove(defined(term), BRIEF)) and not unknowns(found := values.normal(inside, term)):
                    for theorem in values.equations(inside, term):
                        noted(theorem)
                    return found
            return None

        return Oracle(proves, value)

    def _bare(self, facts: Sequence[Term], used: Sequence[Rule]) -> Context:
        context = goals.start(facts, used)
        context.search.steps += used
        context.search.refutes = self._looks_false
        return context

    def _about(self, facts: Sequence[Term]) -> list[Rule]:
        """The used claims that speak only of a model's sources of chance, by the same names."""
        sources = {name.partition("#")[0]: var(name) for fact in facts for name in fact.free}
        return [
            rules.at_values(rule, {name: sources[x.value] for name, x in rule.namesakes.items()})
            for rule in self.used
            if rule.namesakes and all(x.value in sources for x in rule.namesakes.values())
        ]

    def _looks_false(self, context: Context, formula: Term) -> bool:
        """Whether a formula without functions fails at some point, so that no proof of it need be sought."""
        if any(part.op == "app" for part in unknowns(*(part for _, part in opened(formula)))):
            return False
        hypotheses = [fact.conclusion for fact in values.plain_facts(context)]
        if any(not is_plain(h) and h.free & formula.free for h in context.assumed):
            return False
        try:
            for more, part in opened(formula):
                with share(0.01):
                    self._finder([*hypotheses, *more], [part]).refute(part, 10)
        except (Counterexample, NotDefined):
            return True
        return False


@remembered
def _few_models(
    hypotheses: tuple[Term, ...], examples: tuple[tuple[str, tuple[str, ...]], ...], closed: Values
) -> tuple[list[Model], dict[Term, Truth]]:
    """With the verdicts that were reached on the way. The claims of a notebook often have the same hypotheses."""
    found: list[Model] = []
    findings = Findings()
    with share(0.05):
        finder = Finder(hypotheses, [], lambda _: NO_ORACLE, dict(examples), findings)
        found.extend(islice(finder.models(3 * CROSS_EXAMINATION, _starts(closed)), CROSS_EXAMINATION))
    return found, findings.verdicts


def _starts(closed: Values) -> list[Model]:
    words = {name: [span(equation(name, value))] for name, value in closed}
    return [Model(dict(closed), words=words)] if closed else []


def equation(name: str, value: Term) -> Term:
    """That the name has the value, as a reader is shown it."""
    arguments = []
    while value.op == "lambda":
        arguments.append(x := fresh(value.value))
        value = body_at(value, x)
    return make("=", make("app", var(name), *arguments) if arguments else var(name), value)


def _attack_relation(goal: Term, hypotheses: Sequence[Term]) -> None:
    try:
        domain = Domain(hypotheses, [goal])
        settle(domain.goals[0], domain)
    except NotDefined:
        raise
    except (OutOfReach, ValueError):
        return
