"""The start of a proof from an author's hints alone, and the premise of a hint that a failed proof lacked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.formulas import between, body_at, conjuncts, fresh_outcome
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import INFINITY, ONE, OutOfReach, Term, var
from binseq_sym.proof.tactics.deduction import goals, rules
from binseq_sym.proof.tactics.deduction.context import BRIEF, FULL, Context, Rule


def from_hints(assumptions: Sequence[Term], hints: Sequence[Rule], goal: Term) -> Context:
    """Each hint is taken in turn as it stands. One that cannot be, since it owes a premise, is left to the search."""
    context = goals.start(assumptions)
    for hint in hints:
        # A claim at values for all its variables is surely wanted, so its hypotheses are worth any effort.
        effort = FULL if ("claim", hint.title) in hint.theorem.sources and not hint.variables else BRIEF
        if hint.is_textbook and hint.variables:
            context.search.hints.append(hint)
        elif implication := _as_implication(context, hint, goal):
            context.proved[in_order(implication.conclusion)] = implication
        elif theorem := rules.instance(context, hint, hint.namesakes, effort, report=True) or _for_all(context, hint):
            for known in (theorem, *_sides_exist(theorem)):
                context.add(known)
            for x in hint.namesakes.values() if len(hint.variables) == 1 else ():
                with suppress(OutOfReach):  # a later hint may owe it for every value
                    general = logic.generalise(x, theorem)
                    context.proved[in_order(general.conclusion)] = general
            if goal.op == "forall" and (x := var(goal.value.rstrip("#"))) in hint.namesakes.values():
                with suppress(OutOfReach):  # what was proved of any t serves a goal about all t
                    context.add(logic.generalise(x, theorem))
        else:
            context.add_rule(hint)
            with suppress(OutOfReach):
                theorem = logic.instantiate(hint.theorem, hint.namesakes)
                context.search.owing[in_order(theorem.conclusion)] = theorem
    return context


def _as_implication(context: Context, step: Rule, goal: Term) -> Theorem | None:
    """A step that supposed A and reached B, as the part "A implies B" of the goal."""
    for part in (part for part in conjuncts(goal) if part.op == "implies"):
        theorem = logic.instantiate(step.theorem, step.namesakes)
        if theorem.conclusion is part.args[1]:
            return context.settle(logic.implication(part.args[0], theorem))
    return None


def _for_all(context: Context, step: Rule) -> Theorem | None:
    """A step that supposed `n in 1..oo`, as a statement about all such n."""
    theorem = logic.instantiate(step.theorem, step.namesakes)
    for n in (premise.args[0] for premise in theorem.hypotheses if premise.op == "integer"):
        condition = between(ONE, n, INFINITY, whole=True)
        with suppress(OutOfReach):
            if theorem.conclusion.op == "surely":
                return context.settle(logic.countable(n, condition, theorem))
            return context.settle(logic.generalise(n, logic.implication(condition, theorem)))
    return None


def _sides_exist(theorem: Theorem) -> Iterator[Theorem]:
    """Each side of an almost sure equation has a value, as it must if a later hint is to put it for a variable."""
    outcome = fresh_outcome()
    for part in logic.separate(theorem):
        if part.conclusion.op == "surely" and (formula := body_at(part.conclusion, outcome)).op == "=":
            for side in formula.args:
                exists = logic.defined_part(logic.assume(formula), side)
                yield logic.discharge(logic.almost_surely(outcome, exists), part)


def most_needed(context: Context, hints: Sequence[Rule]) -> str:
    """What the failed search had most need of."""
    hinted = {rule.title for rule in hints}
    lacking = list(dict.fromkeys(context.search.lacking))
    for wanted in (hinted, {""}, {title for title, _ in lacking}):
        if found := [(title, premise) for title, premise in lacking if title in wanted]:
            title, premise = found[0]
            return (
                f"{title} needs {text(premise)}, which was not proved" if title else f"{text(premise)} was not proved"
            )
    return "it may need an intermediate step, or a hint in `by`"
