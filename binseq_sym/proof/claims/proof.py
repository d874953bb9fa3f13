"""The formal side of a claim: its theory, the theorems of its steps, and whether they reach its statement."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from binseq_sym.proof import reasoning
from binseq_sym.proof.claims import registry, statements
from binseq_sym.proof.claims.record import Record
from binseq_sym.proof.kernel import axioms, logic
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language import readings
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.budget import BudgetExceeded, metered
from binseq_sym.proof.language.formulas import bind, conjunction, conjuncts, defined, fresh, is_total, negation, put
from binseq_sym.proof.language.meaning import Reader
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.prose import Prose, plain
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import OutOfReach, Term, subterms, var
from binseq_sym.proof.library import entries
from binseq_sym.proof.search.counterexamples import Counterexample, NotDefined
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import Rule
from binseq_sym.proof.theory import NoProof, Theory, Witness

KEYWORDS = ("induction", "only")  # in `by`


@dataclass(frozen=True)
class Pending:
    """A step that was proved alone. It is proved again in the theory if a later step needs to build on it."""

    number: int
    links: list[Term]
    local: list[Term]


class Proof:
    """With a `witness`, the claim is an erratum: its steps are about that witness, and its hypotheses are owed."""

    def __init__(
        self,
        record: Record,
        scope: Scope,
        given: Sequence[Term],
        states: Sequence[Term] | None,
        example: reasoning.Example,
        witness: reasoning.Example | None,
        pending: list[Pending],
    ) -> None:
        self.record = record
        self._digests: dict[str, str] = {}
        concrete = witness or example
        base = reasoning.theory_of(scope, given)
        self.reader, self.given = base.reader, base.hypotheses
        self.statement = reasoning.read(self.reader, states, self.given) if states else None
        self.premises = base.assumptions(self.statement) if self.statement else []
        self.reader.declare(concrete.links)
        laws = self.reader.statements(concrete.links)
        chosen = concrete.read(self.reader, [*self.given, *filter(None, [self.statement])])
        self.taken = chosen if witness else {}  # values that every step is read at
        used = [rule for id in record.uses if (rule := self._recall(id))]
        if witness:
            self.theory = Theory(self.reader, [put(law, chosen) for law in laws], used)
        else:
            self.theory = Theory(self.reader, self.given, used, laws, chosen)
        self.theory.fixed = self.statement.free if self.statement and not witness else frozenset()
        self.steps: dict[int, Rule] = {}
        self.pending = pending
        self._reached: set[Term] = set()
        self._named: set[tuple[str, str]] = set()  # the sources that an earlier step's reason has named
        self._mentioned = frozenset[str]().union(*(formula.free for formula in (*self.premises, *self.given)))
        self._mentioned |= self.statement.free if self.statement else frozenset()

    def _recall(self, id: str) -> Rule | None:
        if not (line := registry.statement(id)):
            return None
        self._digests[id] = statements.digest(line)
        hypotheses, conclusion = statements.parsed(line)
        return rules.schema(axioms.recall(id, hypotheses, conclusion), (), hypotheses, id)

    @property
    def reached(self) -> bool:
        """Whether each part of the statement is the conclusion of a step that owes nothing more."""
        return self.statement is not None and all(in_order(part) in self._reached for part in conjuncts(self.statement))

    def read(self, links: Sequence[Term], local: Sequence[Term]) -> tuple[Term, list[Term]]:
        """A step's formula, and its own premises."""
        self.reader.declare(local)
        premises = self.reader.statements(local)
        goal = reasoning.read(self.reader, links, [*self.theory.hypotheses, *premises], local)
        return put(goal, self.taken), [put(premise, self.taken) for premise in premises]

    def prove(self, number: int, goal: Term, local: Sequence[Term], by: Any = ()) -> Prose:
        """Prove a step, and keep it for later ones. Returns its reason."""
        self._catch_up()
        hints, keywords = self._hints(by)
        try:
            theorem = self._establish(goal, local, hints, keywords)
        except (Counterexample, NoProof):
            stated = [*self.theory.hypotheses, *local]
            readings.refuse_single_points(stated, conjunction(goal, *filter(None, [self.statement])))
            raise
        self.keep(number, theorem, local)
        # A theorem carries the methods of the steps that it builds on, so "by induction" would spread to them all.
        methods = {("method", method) for method in theorem.methods if method not in ("exact algebra", "z3")}
        named, self._named = self._named, self._named | theorem.sources | methods
        hinted = {hint.title for hint in hints} | keywords
        return reasoning.reason(
            theorem, {s for s in named if (entries()[s[1]].title if s[0] == "library" else s[1]) not in hinted}
        )

    def rehearse(self, goal: Term, local: Sequence[Term], by: Any) -> None:
        """Raise as `prove` would, but keep nothing."""
        self._establish(goal, local, *self._hints(by))

    def _establish(self, goal: Term, local: Sequence[Term], hints: Sequence[Rule], keywords: set[str]) -> Theorem:
        try:
            theorem = self.theory.establish(goal, local, hints, "induction" in keywords, only="only" in keywords)
        except NoProof:
            with suppress(OutOfReach):  # contradictory hypotheses are the better explanation
                self.require_example(local)
            raise
        with metered():
            self.require_example(local)
        return theorem

    def require_example(self, local: Sequence[Term] = ()) -> None:
        """Without a statement of its own, any step may be the claim's, and its premises are then hypotheses."""
        self.theory.require_example(() if self.statement else local)

    def admit(self, number: int, goal: Term, local: Sequence[Term]) -> None:
        """Take a step on trust, unless the search refutes it."""
        self.theory.attack(goal, local)
        self.theory.attack(goal, local, thorough=True)
        with metered():
            self.require_example(local)
        active = [part for w in self.theory.witnesses if w.variable.value in goal.free for part in w.property]
        hypotheses = self.theory.assumptions(goal, [*local, *active])
        self.keep(number, axioms.admit(f"{self.record.id}, step {number}", hypotheses, goal), local)

    def obtain(self, number: int, names: Sequence[str], links: Sequence[Term], local: Sequence[Term], by: Any) -> Prose:
        """Prove that values exist, and let later steps speak of them by these names."""
        body, premises = self.read(links, local)
        if clash := [name for name in names if name in self._mentioned or any(name in p.free for p in premises)]:
            raise ValueError(f"{clash[0]} already has a meaning in this claim, so it cannot name what is obtained")
        if absent := [name for name in names if name not in body.free]:
            raise ValueError(f"the statement says nothing of {absent[0]}")
        goal = body
        for name in names[::-1]:
            goal = bind("exists", var(name), goal)
        reason = self.prove(number, goal, premises, by)
        rule = self.theory.known.pop()
        existence = logic.instantiate(rule.theorem, rule.namesakes)
        for name in names:
            self.theory.witnesses.append(witness := Witness(existence, var(name), tuple(premises)))
            existence = logic.assume(conjunction(*witness.property))
        self._mentioned |= {*names, *body.free}
        return reason

    def keep(self, number: int, theorem: Theorem, local: Sequence[Term]) -> None:
        self.steps[number] = self.theory.rule(theorem, f"step {number}")
        self.theory.known.append(self.steps[number])
        self.record.rests_on = sorted(
            {*self.record.rests_on, *(name for kind, name in theorem.sources if kind == "library")}
        )
        self.record.recalled |= {id: self._digests[id] for kind, id in sorted(theorem.sources) if kind == "claim"}
        if set(theorem.hypotheses) <= set(self.premises) and not self.taken:
            self._reached.update(in_order(part) for part in conjuncts(theorem.conclusion))

    def refute(self, by: Any) -> None:
        """Prove that the witness meets the hypotheses and breaks the statement."""
        assert self.statement is not None
        hints, keywords = self._hints(by)
        goals = {
            put(premise, self.taken): f"the witness was not shown to meet {text(premise)}" for premise in self.premises
        }
        for value in self.taken.values():
            if value.op != "lambda" and not is_total(value):
                goals[defined(value)] = f"the witness {text(value)} was not shown to be a real number"
        goals[negation(put(self.statement, self.taken))] = "the witness was not shown to break the statement"
        for goal, problem in goals.items():
            with metered():
                try:
                    self.keep(0, self._establish(goal, (), hints, keywords), ())
                except (Counterexample, OutOfReach, BudgetExceeded) as cause:
                    detail = (
                        plain(cause.words)
                        if isinstance(cause, NotDefined)
                        else "that is false"
                        if isinstance(cause, Counterexample)
                        else cause
                    )
                    raise OutOfReach(f"{problem}: {detail}") from None

    def _catch_up(self) -> None:
        while self.pending:
            step = self.pending.pop(0)
            with metered(), suppress(OutOfReach, BudgetExceeded, ValueError):
                goal, local = self.read(step.links, step.local)
                self.keep(step.number, self.theory.prove(goal, local), local)

    def _hints(self, by: Any) -> tuple[list[Rule], set[str]]:
        """The rules that `by` names, and its keywords."""
        wanted: list[tuple[Any, Any]] = []
        for item in by if isinstance(by, list | tuple) else [by]:
            wanted += item.items() if isinstance(item, Mapping) else [(item, {})]
        hints = []
        for name, instances in wanted:
            found = self._named_rules(getattr(name, "number", name)) if name not in KEYWORDS else []
            for instance in instances if isinstance(instances, list) else [instances]:
                if not isinstance(instance, Mapping):
                    raise ValueError('an instance in `by` maps names to values, as in {"markov": {"t": "2*s"}}')
                fitting = [
                    rule for rule in (reasoning.at_instance(self.reader, rule, instance) for rule in found) if rule
                ]
                if found and not fitting:
                    raise ValueError(
                        f"{found[0].title} does not have all of the variables {', '.join(map(str, instance))}"
                    )
                hints += [version for rule in fitting for version in self._at_witness(rule)]
        return hints, {name for name, _ in wanted if name in KEYWORDS}

    def _at_witness(self, rule: Rule) -> list[Rule]:
        """In an erratum, a claim is tried first with the witness's values for its variables of the same names."""
        if not self.taken:
            return [rule]
        rule = rules.at_values(rule, self.taken)
        same = {name: self.taken[x.value] for name, x in rule.namesakes.items() if x.value in self.taken}
        if same and rule.title in self.record.uses:
            with suppress(OutOfReach):
                return [rules.at_values(rule, same), rule]
        return [rule]

    def _named_rules(self, name: Any) -> list[Rule]:
        if isinstance(name, int):
            if name not in self.steps:
                raise ValueError(f"step {name} is not an earlier step with a formula")
            return [self.steps[name]]
        name = getattr(getattr(name, "record", None), "id", name)
        if used := [rule for rule in self.theory.used if rule.title == name]:
            return used
        if not isinstance(name, str):
            raise ValueError(f"`by` takes names and numbers of steps, not {type(name).__name__}")
        if name in self.record.uses:
            raise ValueError(
                f"{name} has no formal statement here: run it first, or write an index with `binseq index`"
            )
        if family := [entry for entry in entries() if f"{entry}.".startswith(f"{name}.")]:
            return [rule for entry in family for rule in rules.library_rules(entry, whole=True)]
        if hypothesis := self._hypothesis(name):
            return hypothesis
        near = get_close_matches(name, [*entries(), *self.record.uses], n=1)
        hint = f": did you mean {near[0]}?" if near else ""
        raise ValueError(f"{name!r} is not a theorem of the library, a hypothesis, or a claim in `uses`{hint}")

    def _hypothesis(self, source: str) -> list[Rule]:
        """A hypothesis is named by its text. Its quantified variables may be given values under their own names."""
        try:
            links = self.reader.scope.statement(source, hypothesis=True)
            formulas = self.reader.statements(links)
        except ValueError:
            return []
        names = [v.value for part in subterms(*links) if part.op == "quantifier" for v in part.args[2:]]
        found = []
        for formula in formulas if set(formulas) <= set(self.theory.hypotheses) else ():
            theorem, variables = logic.assume(formula), {}
            for name in names:
                if theorem.conclusion.op == "forall":
                    theorem = logic.specialise(theorem, x := fresh(name))
                    variables[x.value] = var(name)
            found.append(Rule(theorem, frozenset(variables), (), "the hypothesis", variables))
        return found

    def formal(self, goal: Term, local: Sequence[Term]) -> str:
        """A step as the claim's statement, in text."""
        return statements.written(self.theory.assumptions(goal, local), goal)


def formal_alone(scope: Scope, given: Sequence[Term], links: Sequence[Term]) -> str:
    """A relation that was proved alone, as a claim's statement.

    It is empty if the relation has a function with no formula, which was granted its derivatives without a hypothesis.
    """
    parts = list(subterms(*given, *links, *(body for _, body in scope.mentioned([*given, *links]))))
    if not any(part.op == "property" or isinstance(part.value, Abstract) for part in parts):
        with metered(), suppress(ValueError, OutOfReach, BudgetExceeded):
            reader = Reader(scope)
            hypotheses = reader.statements(given)
            if not any(part.op == "derivative" for part in subterms(*hypotheses)):
                return statements.written(hypotheses, conjunction(*reader.statements(links)))
    return ""
