"""What is known at one point of a proof: facts, rules, and what has been fixed, supposed or obtained."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis.derivatives import lower_order, named_slope
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import (
    TRUE,
    body_at,
    conjuncts,
    defined,
    fresh,
    fresh_outcome,
    strict_parts,
)
from binseq_sym.proof.language.terms import RELATIONS, Term, make, subterms
from binseq_sym.proof.tactics.deduction.layers import Layers
from binseq_sym.proof.tactics.deduction.shapes import is_arithmetic, is_unknown, key, unknowns
from binseq_sym.proof.tactics.deduction.transitivity import end_to_end

# How hard to try: a side condition of a side condition; a side condition; a step.
GLANCE, BRIEF, FULL = range(3)


@dataclass(eq=False)
class Rule:
    """A theorem whose `variables` may take any values, and whose `premises` are then owed."""

    theorem: Theorem
    variables: frozenset[str]
    premises: tuple[Term, ...]
    title: str = ""
    namesakes: dict[str, Term] = field(default_factory=dict)  # for each variable, the one of the same name
    known: int = 0  # how many of the first premises are looked up among the facts
    triggers: list[list[Term]] | None = None  # sets of patterns; to meet all of one set suggests an instance
    chain: Theorem | None = None  # the whole chain of relations, if the conclusion is one link of it
    outcome: Term = field(default_factory=fresh_outcome)  # stands for the outcome in its patterns

    @property
    def is_textbook(self) -> bool:
        return not self.theorem.methods and [kind for kind, _ in self.theorem.sources] == ["library"]

    @property
    def pattern(self) -> Term:
        """The conclusion, at `outcome` if it holds almost surely."""
        conclusion = self.theorem.conclusion
        return body_at(conclusion, self.outcome) if conclusion.op == "surely" else conclusion


@dataclass
class Search:
    """What all the contexts of one proof share. The two methods are passed in, so that modules import one way."""

    prove: Callable[["Context", Term, int], Theorem | None]
    learn: Callable[["Context", Theorem], None]  # draws the consequences of a named notion
    hints: list[Rule] = field(default_factory=list)
    steps: list[Rule] = field(default_factory=list)  # earlier steps and claims, also to be tried as they stand
    # Named steps that owe a premise, by their sorted conclusions. Each serves once its premises are supposed.
    owing: dict[Term, Theorem] = field(default_factory=dict)
    lacking: list[tuple[str, Term]] = field(default_factory=list)  # a rule's title, and a premise that was not proved
    using: list[Rule] = field(default_factory=list)  # whose instances are being added, one inside another
    depth: int = 0
    effort: int = FULL  # of the innermost goal
    bodies: list[Term] = field(default_factory=list)  # each sum and integral of the problem
    normalising: int = 0  # how many normal forms are being computed, one inside another
    # Whether a formula is seen to fail at some example. It spares the attempt, and nothing rests on it.
    refutes: Callable[["Context", Term], bool] = lambda context, formula: False


class Context:
    def __init__(self, search: Search, parent: "Context | None" = None) -> None:
        self.search, self.parent = search, parent
        self.outcome: Term | None = parent.outcome if parent else None
        self.assumed: Layers[Term, bool] = Layers(parent.assumed if parent else None)
        self.facts: Layers[Term, Theorem] = Layers(parent.facts if parent else None)  # by sorted form
        self.proved: Layers[Term, Theorem] = Layers(parent.proved if parent else None)
        # By fingerprint: unknown terms that are defined, each with a theorem of which it is a part; and their values.
        self.existing: Layers[str, tuple[Term, Theorem]] = Layers(parent.existing if parent else None)
        self.equations: Layers[str, Theorem] = Layers(parent.equations if parent else None)
        self.values: Layers[Term, Theorem] = Layers(parent.values if parent else None)
        self.instances: Layers[object, bool] = Layers(parent.instances if parent else None)
        self.failed: dict[object, int] = {}  # with the greatest effort that was made
        self.undecided: list[Term] = []  # premises that were neither proved nor excluded
        self.names: set[str] = set()  # of the variables that were fixed or obtained here
        self.supposes = False  # whether it assumes something of the variables outside it
        self.cases = False  # whether this is one case of a distinction
        self._rules: list[Rule] = []
        self._slopes: list[Theorem] = []
        self._sure: list[Theorem] = []
        self._opened: dict[Term, Theorem] = {}  # assumed at this outcome, since that theorem gives it almost surely
        self._obtained: list[tuple[Theorem, Term]] = []
        self._children: dict[object, tuple[Term, Context]] = {}
        self._pending: list[Theorem] = []

    def lineage(self) -> Iterator["Context"]:
        yield self
        yield from self.parent.lineage() if self.parent else ()

    @property
    def rules(self) -> list[Rule]:
        return [rule for context in self.lineage() for rule in context._rules[::-1]]

    @property
    def slopes(self) -> list[Theorem]:
        return [slope for context in self.lineage() for slope in context._slopes]

    def prove(self, goal: Term, effort: int = BRIEF) -> Theorem | None:
        return self.search.prove(self, goal, effort)

    def settle(self, theorem: Theorem, effort: int = BRIEF, title: str = "") -> Theorem | None:
        """The theorem with all that it owes proved, so that it rests only on what is assumed here."""
        proofs = []
        for hypothesis in sorted(theorem.hypotheses, key=lambda h: bool(unknowns(h) or h.height)):  # cheapest first
            if hypothesis not in self.assumed:
                if not (proof := self.prove(hypothesis, effort)):
                    self.search.lacking += [(title, hypothesis)] if title else []
                    return None
                proofs.append(proof)
        return logic.discharge(theorem, *proofs)

    def is_worth_expanding(self, power: Term) -> bool:
        """Whether a power in a sum or an integral may combine with another one, once it is multiplied out."""
        names = {part.args[0].value for part in subterms(power) if part.op == "app"}
        return not names or len({key(term) for term in self.search.bodies if names & term.args[0].free}) > 1

    def look_up(self, goal: Term) -> Theorem | None:
        found = self.facts.get(in_order(goal)) or self.proved.get(in_order(goal))
        if not found and (step := self.search.owing.get(in_order(goal))):
            found = step if all(hypothesis in self.assumed for hypothesis in step.hypotheses) else None
        return found and rearrange(found, goal)

    def exists(self, term: Term) -> Theorem | None:
        """That the unknown term is defined, if a fact shows it."""
        twin, theorem = self.existing.get(key(term)) or (None, None)
        if twin is None or theorem is None or in_order(twin) is not in_order(term):
            return self.look_up(defined(term))
        return rearrange(logic.defined_part(theorem, twin), defined(term))

    def assume(self, formula: Term) -> None:
        self.assumed.own.update(dict.fromkeys([formula, *conjuncts(formula)], True))
        for part in conjuncts(formula):
            self.add(logic.assume(part))

    def add(self, theorem: Theorem | None, title: str = "") -> None:
        """Make a theorem available, if one was found. It must rest only on what is assumed here."""
        if theorem is None:
            return
        formula = theorem.conclusion
        if formula is TRUE or in_order(formula) in self.facts:
            return
        if formula.op == "and":
            for part in logic.separate(theorem):
                self.add(part, title)
            return
        self.facts[in_order(formula)] = theorem
        self.note(theorem)
        match formula.op:
            case "surely" if formula.value not in formula.args[0].free:
                self.add(logic.certain(theorem), title)
            case "surely":
                self._sure.append(theorem)
                self.refresh()
            case "exists":
                x = fresh(formula.value)
                self._obtained.append((theorem, x))
                self.names.add(x.value)
                self.assume(body_at(formula, x))
            case "forall" | "implies" if formula.op == "forall" or not is_arithmetic(formula):
                self._slopes += [theorem] if named_slope(formula) else []
                self.add_rule(Rule(theorem, frozenset(), (), title))
            case "fact" | "=":
                self._pending.append(theorem)

    def add_rule(self, rule: Rule) -> None:
        for simple in simple_rules(rule):
            self._rules.append(simple)
            conclusion = simple.theorem.conclusion
            for part in strict_parts(conclusion.args[0] if conclusion.op == "defined" else conclusion):
                if part.op == "derivative" and simple.variables:  # the lower derivatives exist too
                    self.add_rule(replace(simple, theorem=lower_order_of(simple.theorem, part), triggers=None))

    def forget_failures_inside(self) -> None:
        """Let what failed under a binder be tried again, once there is a new rule."""
        for _, child in self._children.values():
            child.failed.clear()
            child.forget_failures_inside()

    def note(self, theorem: Theorem) -> None:
        """Remember which unknown terms the theorem shows to be defined."""
        formula = theorem.conclusion
        for part in strict_parts(formula.args[0] if formula.op == "defined" else formula):
            if is_unknown(part):
                if key(part) not in self.existing:
                    self.existing[key(part)] = part, theorem
                elif self.existing[key(part)][0] is not part:
                    self.proved[in_order(defined(part))] = logic.defined_part(theorem, part)
                if (
                    part.op == "derivative"
                    and key(lower := lower_order_of(theorem, part).conclusion.args[0]) not in self.existing
                ):
                    self.proved[in_order(defined(lower))] = lower_order_of(theorem, part)
                    self.note(lower_order_of(theorem, part))

    def refresh(self) -> None:
        """Take at this outcome all that holds almost surely."""
        for context in list(self.lineage())[::-1] if self.outcome is not None else ():
            for theorem in context._sure:
                if (theorem, self.outcome) not in self.instances:
                    self.instances[theorem, self.outcome] = True
                    self.add(self.open(theorem))

    def catch_up(self) -> None:
        """Draw the consequences of new facts. That waits until all the hypotheses are in, since it may need them."""
        while self._pending:
            self.search.learn(self, self._pending.pop(0))
        self.refresh()

    def open(self, theorem: Theorem) -> Theorem:
        """The theorem at this outcome, if it holds almost surely."""
        if theorem.conclusion.op != "surely":
            return theorem
        if self.outcome is None or theorem.conclusion.value not in theorem.conclusion.args[0].free:
            return logic.certain(theorem)
        formula = body_at(theorem.conclusion, self.outcome)
        self._opened[formula], self.assumed[formula] = theorem, True
        return logic.assume(formula)

    def child(self, label: object, name: str, condition: Callable[[Term], Term]) -> tuple[Term, "Context"]:
        """A new variable, and the context in which it meets a condition. The same label gives the same again."""
        if label not in self._children:
            x, child = self._children[label] = fresh(name), Context(self.search, self)
            child.outcome = x if name == "@" else self.outcome
            child.names.add(x.value)
            child.supposes = any(x.value not in part.free for part in conjuncts(condition(x)) if part is not TRUE)
            child.assume(condition(x))
        self._children[label][1].refresh()
        return self._children[label]

    def supposing(self, condition: Term) -> "Context":
        return self.child(("if", condition), "t", lambda _: condition)[1]

    def at_an_outcome(self) -> tuple[Term, "Context"]:
        return self.child("outcome", "@", lambda _: TRUE)

    def close(self, theorem: Theorem, index: Term | None = None, condition: Term = TRUE) -> Theorem:
        """The theorem without what was obtained or opened here. `index` is this context's variable, if it has one.

        At a context's own outcome, the result holds almost surely.
        """
        own_outcome = self.outcome is not None and (self.parent is None or self.parent.outcome is not self.outcome)
        theorem = (
            self._without_witnesses(theorem, lambda existence: True)
            if not own_outcome
            else self._without_witnesses(
                theorem,
                lambda existence: self.outcome.value in existence.conclusion.free,  # type: ignore[union-attr]
            )
        )
        used = {formula: sure for formula, sure in self._opened.items() if formula in theorem.hypotheses}
        if own_outcome:
            assert self.outcome is not None
            theorem = logic.discharge(logic.almost_surely(self.outcome, theorem), *used.values())
            for _ in range(len(self._opened)):  # a sure fact may itself rest on another that was opened here
                theorem = self._without_witnesses(theorem, lambda existence: True)
                if not any(self.outcome.value in hypothesis.free for hypothesis in theorem.hypotheses):
                    break
                theorem = logic.discharge(
                    logic.certain(logic.almost_surely(self.outcome, theorem)), *self._opened.values()
                )
            return self._without_witnesses(theorem, lambda existence: True)
        assert self.parent is not None or not used
        for formula, sure in used.items():
            assert self.parent is not None
            if index is not None and make("integer", index) in conjuncts(condition):
                every = self.parent.settle(
                    logic.countable(index, condition, self._without_witnesses(sure, lambda _: True))
                )
                if every:
                    theorem = logic.discharge(
                        theorem, logic.consequent(logic.specialise(self.parent.open(every), index))
                    )
            else:
                self.parent._opened[formula], self.parent.assumed[formula] = sure, True
        return theorem

    def _without_witnesses(self, theorem: Theorem, wanted: Callable[[Theorem], bool]) -> Theorem:
        for existence, x in self._obtained[::-1]:
            if wanted(existence) and any(x.value in hypothesis.free for hypothesis in theorem.hypotheses):
                theorem = logic.obtain(existence, x, theorem)
        return theorem


def lower_order_of(theorem: Theorem, derivative: Term) -> Theorem:
    return lower_order(logic.defined_part(theorem, derivative), int(derivative.args[2].value) - 1)


def simple_rules(rule: Rule) -> list[Rule]:
    """The rule as several whose conclusions do not start with `forall`, `implies` or `and`."""
    theorem, formula = rule.theorem, rule.theorem.conclusion

    def like(theorem: Theorem, variables: frozenset[str] = frozenset(), premises: tuple[Term, ...] = ()) -> list[Rule]:
        more = Rule(
            theorem, rule.variables | variables, rule.premises + premises, rule.title, rule.namesakes, rule.known
        )
        return simple_rules(more)

    match formula.op:
        case "forall":
            return like(logic.specialise(theorem, x := fresh(formula.value)), frozenset([x.value]))
        case "implies":
            return like(logic.consequent(theorem), premises=tuple(conjuncts(formula.args[0])))
        case "and":
            parts = logic.separate(theorem)
            links = [part for part in parts if part.conclusion.op in RELATIONS]
            ends = end_to_end(links)
            links, parts = links + ends, parts + ends
            whole = logic.conjoin(*links) if links[1:] else None
            return [replace(s, chain=whole) if part in links else s for part in parts for s in like(part)]
    return [rule]
