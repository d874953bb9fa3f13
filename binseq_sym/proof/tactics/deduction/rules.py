"""Instances of rules: of quantified facts, earlier steps, other claims, and the library."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from binseq_sym.proof.kernel import axioms, logic
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import metered, scaled, spend
from binseq_sym.proof.language.formulas import body_at, conjunction, conjuncts, fresh, is_formula, is_outcome, put
from binseq_sym.proof.language.terms import INFINITIES, RELATIONS, OutOfReach, Term, make, subterms, var
from binseq_sym.proof.library import entries
from binseq_sym.proof.tactics.deduction.context import BRIEF, GLANCE, Context, Rule, simple_rules
from binseq_sym.proof.tactics.deduction.matching import Pair, Values, matches
from binseq_sym.proof.tactics.deduction.shapes import is_arithmetic, is_unknown, key, outer_parts, unknowns

MAX_INSTANCES = 24  # of one rule, for one goal
MAX_NESTED = 3  # instances of one rule, each called for by the premises of the last, as x[k] may call for x[k - 1]


def schema(theorem: Theorem, fixed: Iterable[str], premises: Iterable[Term], title: str, known: int = 0) -> Rule:
    """A rule in which all variables but the `fixed` ones are free to vary."""
    premises = tuple(premises)
    names = theorem.conclusion.free.union(*(premise.free for premise in premises)) - set(fixed)
    renamed = {name: fresh(name) for name in sorted(names)}
    namesakes = {x.value: var(name) for name, x in renamed.items()}
    premises = tuple(put(premise, renamed) for premise in premises)
    return Rule(logic.instantiate(theorem, renamed), frozenset(namesakes), premises, title, namesakes, known)


@cache
def library_rules(name: str, whole: bool = False) -> list[Rule]:
    """An entry's rules: one for each version and, unless `whole`, for each of its conclusions."""
    entry, rules = entries()[name], []
    with scaled(1), metered():  # so that the first proof has no less budget than later ones
        for index, theorem in enumerate(axioms.textbook(name)):
            rule = schema(theorem, (), theorem.hypotheses, entry.title, entry.known)
            renamed = {x.value: var(name) for name, x in rule.namesakes.items()}
            for simple in [rule] if whole else simple_rules(rule):
                about = [put(term, renamed) for term in entry.triggers(index)]
                outcomes = {name: simple.outcome for term in about for name in term.free if is_outcome(var(name))}
                simple.triggers = [[put(term, outcomes) for term in about]] if about else None
                rules.append(simple)
    return rules


@cache
def library_index(use: str) -> dict[object, list[Rule]]:
    """The rules for one use, by the `head` of what they apply to."""
    index: dict[object, list[Rule]] = {}
    for name in (name for name, entry in entries().items() if entry.use == use):
        for rule in library_rules(name, whole=use == "forward"):
            if use in ("about", "always"):
                subjects = [patterns[0] for patterns in triggers(rule)]
            else:
                subjects = [
                    rule.premises[0] if use == "forward" else rule.pattern.args[0] if use == "rewrite" else rule.pattern
                ]
            for label in dict.fromkeys(label for subject in subjects for label in heads(subject)):
                index.setdefault(label, []).append(rule)
    return index


def heads(term: Term) -> list[object]:
    """Labels that a pattern shares with whatever it matches."""
    if term.op == "defined" or term.op in RELATIONS:
        return [(term.op == "defined", *heads(arg)) for arg in term.args if is_unknown(arg) and arg.op != "app"]
    return [(term.op, term.value if term.op in ("fact", "form") else None)]


def from_library(use: str, *terms: Term) -> list[Rule]:
    index = library_index(use)
    return list(dict.fromkeys(rule for term in terms for label in heads(term) for rule in index.get(label, [])))


def cite(context: Context, name: str, effort: int = BRIEF, **values: Term) -> Theorem | None:
    """A library entry at the given values, with its premises proved. X_ stands for the family X[]."""
    infinite = [end in values and values[end] in INFINITIES for end in entries()[name].infinite]
    rule = library_rules(name, whole=True)[sum(flag << place for place, flag in enumerate(infinite[::-1]))]
    names = {x.value.replace("[]", "_"): name for name, x in rule.namesakes.items()}
    if any(value in INFINITIES for name, value in values.items() if name in names):
        return None
    chosen = {names[name]: value for name, value in values.items() if name in names}
    return context.settle(logic.instantiate(rule.theorem, chosen), effort)


def offer(context: Context, name: str, **values: Term) -> None:
    """Make a rule of a library entry, with some of its variables given values."""
    label = name, *values.values()
    if label in context.instances:
        return
    context.instances[label] = True
    rule = library_rules(name, whole=True)[0]
    chosen = {variable: values[x.value] for variable, x in rule.namesakes.items() if x.value in values}
    premises = tuple(conjuncts(*(put(premise, chosen) for premise in rule.premises)))
    context.add_rule(Rule(logic.instantiate(rule.theorem, chosen), rule.variables - chosen.keys(), premises))
    context.forget_failures_inside()


def at_values(rule: Rule, values: Values) -> Rule:
    """The rule with values for some of its variables, or for names that it has fixed."""
    namesakes = {name: x for name, x in rule.namesakes.items() if name not in values}
    theorem, premises = logic.instantiate(rule.theorem, values), tuple(put(p, values) for p in rule.premises)
    return Rule(theorem, rule.variables - values.keys(), premises, rule.title, namesakes, rule.known)


def triggers(rule: Rule) -> list[list[Term]]:
    """One pattern that has all the variables of the conclusion; or else a few that have them between them."""
    if rule.triggers is None:
        conclusion = rule.pattern
        if conclusion.op == "fact":  # it is wanted wherever its random variable is met
            subjects = [
                body_at(arg, rule.outcome) for arg in conclusion.args if arg.op == "lambda" and arg.value[0] == "@"
            ]
            candidates = [subject for subject in subjects if subject.args]
        else:
            parts = [part for part in outer_parts(conclusion) if part.free & rule.variables and not is_formula(part)]
            candidates = [part for part in parts if is_unknown(part)] or [p for p in parts if p.op in ("call", "pow")]
        wanted = rule.variables & frozenset().union(*(part.free for part in candidates))
        rule.triggers = [[part] for part in candidates if wanted <= part.free]
        if not rule.triggers and candidates:
            chosen: list[Term] = []
            while missing := wanted.difference(*(part.free for part in chosen)):
                chosen.append(max(candidates, key=lambda part: len(part.free & missing)))
            rule.triggers = [chosen]
    return rule.triggers


def targets(context: Context, *terms: Term) -> list[Term]:
    """The parts that a trigger may match. They include the random variables inside an expectation."""
    parts = [part for part in outer_parts(*terms) if part.args and not is_formula(part)]
    inside = [
        p for term in terms for p in subterms(term) if p.op == "expectation" or (p.op == "lambda" and p.value[0] == "@")
    ]
    if context.outcome is not None:
        closed = (p for p in inside if not any(name.endswith("#") for name in p.free))
        bodies = outer_parts(*(body_at(binder, context.outcome) for binder in closed))
        random = (part for part in bodies if context.outcome.value in part.free)
        parts += [p for p in random if p.op in ("if", "sum", "add") or (p.op == "app" and is_outcome(p.args[-1]))]
    return list(dict.fromkeys(parts))


def instances(
    context: Context,
    rule: Rule,
    choices: Sequence[tuple[Term, Sequence[Term]]],
    given: Values | None = None,
    lenient: bool = False,
) -> Iterator[Values]:
    """Values for all the variables, such that each pattern of `choices` matches one of its terms."""
    variables = rule.variables | {rule.outcome.value}
    if not all(any(_may_match(pattern, term, variables) for term in terms) for pattern, terms in choices):
        return
    search = _Instances(rule, variables, [theorem.conclusion for theorem in context.facts.values()][::-1])
    known = [(premise, search.facts) for premise in rule.premises[: rule.known]]
    telling = sorted(rule.premises, key=lambda premise: -premise.height)
    matched = search.extend(given or {}, [*known, *choices], lenient)
    found = (v for values in matched for v in islice(search.complete(values, telling), 6))
    for values in islice(found, MAX_INSTANCES):
        yield {name: value for name, value in values.items() if name in rule.variables}


class _Instances(NamedTuple):
    """The search for one rule's instances. The facts are the newest first."""

    rule: Rule
    variables: frozenset[str]
    facts: list[Term]

    def extend(self, values: Values, pending: Sequence[tuple[Term, Sequence[Term]]], lenient: bool) -> Iterator[Values]:
        """Further values, under which each pattern matches another of its terms."""
        if not pending:
            yield values
            return
        pattern, terms = pending[0]
        spend(2 * len(terms))
        for term in terms:
            if _may_match(pattern, term, self.variables):
                for found in matches([(pattern, term)], self.variables, values, lenient and term not in self.facts):
                    rest = [(p, [t for t in ts if t is not term]) for p, ts in pending[1:]]
                    yield from self.extend(found, rest, lenient)

    def complete(self, values: Values, premises: Sequence[Term]) -> Iterator[Values]:
        """Values for the other variables, from facts that look like the premises."""
        rule, missing = self.rule, self.rule.variables - values.keys()
        if not missing:
            yield values
        elif not premises:
            if missing <= rule.namesakes.keys() and not rule.is_textbook:
                yield values | {name: rule.namesakes[name] for name in missing}
        else:
            if missing & premises[0].free:
                for found in islice(self.extend(values, [(premises[0], self.facts)], False), 6):
                    yield from self.complete(found, premises[1:])
            yield from self.complete(values, premises[1:])


def _may_match(pattern: Term, term: Term, variables: frozenset[str]) -> bool:
    if pattern.op in ("app", "event"):
        return pattern.args[0].value in variables or (term.op == pattern.op and term.args[0] is pattern.args[0])
    return in_order(pattern).op == in_order(term).op or pattern.op in ("var", "add", "mul", "neg")


def instance(context: Context, rule: Rule, values: Values, effort: int, report: bool = False) -> Theorem | None:
    """The rule at these values, with its premises proved."""
    try:
        theorem = logic.instantiate(rule.theorem, values)
    except OutOfReach:
        return None
    return context.settle(theorem, effort, rule.title if report else "")


def use(context: Context, rule: Rule, values: Values, effort: int, own: bool = False) -> None:
    """Add an instance to the facts. If the rule is the user's `own`, and a premise may fail, add an implication."""
    label = rule, tuple(sorted((name, key(value)) for name, value in values.items()))
    if label in context.instances or context.failed.get(label, -1) >= effort:
        return
    if context.search.using.count(rule) >= MAX_NESTED:
        return
    context.failed[label] = effort
    context.search.using.append(rule)
    try:
        _add_instance(context, rule, values, effort, own, label)
    finally:
        context.search.using.pop()


def _add_instance(context: Context, rule: Rule, values: Values, effort: int, own: bool, label: object) -> None:
    if theorem := instance(context, rule, values, effort, report=own and effort > GLANCE):
        context.instances[label] = True
        context.add(theorem)
        if own and rule.chain and (whole := instance(context, replace(rule, theorem=rule.chain), values, GLANCE)):
            context.add(whole)
        context.catch_up()
    elif own:
        _use_conditionally(context, rule, values)


def _use_conditionally(context: Context, rule: Rule, values: Values) -> None:
    try:
        theorem = logic.instantiate(rule.theorem, values)
        premises = [put(premise, values) for premise in rule.premises]
    except OutOfReach:
        return
    if all(
        is_arithmetic(premise) and premise.op in RELATIONS for premise in premises if not context.prove(premise, GLANCE)
    ):
        condition = conjunction(*(premise for premise in premises if not context.prove(premise, GLANCE)))
        if is_arithmetic(theorem.conclusion) and (
            clause := context.settle(logic.implication(condition, theorem), GLANCE)
        ):
            context.add(clause)
        context.undecided.append(condition)


def instantiate(context: Context, rules: Iterable[Rule], terms: Sequence[Term], effort: int, own: bool = False) -> None:
    """Add the instances that the terms suggest."""
    for rule in rules if terms else ():
        given = same_functions(context, rule) if own and triggers(rule) else {}
        for patterns in triggers(rule):
            for values in list(instances(context, rule, [(pattern, terms) for pattern in patterns], given)):
                use(context, rule, values, effort, own)


def is_about_one_term(rule: Rule) -> bool:
    """Whether an instance brings in no unknown term but the one that suggested it, its parts, or its value."""
    moving = [part for part in unknowns(rule.pattern) if part.free & rule.variables]
    gives_a_value = rule.pattern.op == "=" and any(map(is_unknown, rule.pattern.args))
    return not moving or gives_a_value or any(set(moving) <= set(unknowns(part)) for part in moving)


def same_functions(context: Context, rule: Rule) -> Values:
    """Another claim speaks of what has the same name here, unless a hint gives an instance.

    That holds of its functions, and of the numbers of which it assumes just what is assumed here.
    """
    if not rule.namesakes or rule.is_textbook:
        return {}
    functions, shared = _ties(rule)
    names = functions.union(*(free for premise, free in shared if premise in context.assumed))
    if not names:
        return {}
    here = frozenset[str]().union(*[formula.free for formula in context.assumed])
    return {name: x for name, x in rule.namesakes.items() if name in names and x.value in here}


@lru_cache(1_000)
def _ties(rule: Rule) -> tuple[frozenset[str], list[tuple[Term, frozenset[str]]]]:
    """Its functions; and each premise that ties numbers together, in its author's names, with its variables."""
    parts = subterms(rule.theorem.conclusion, *rule.premises)
    functions = rule.variables & {part.args[0].value for part in parts if part.op == "app"}
    return functions, [(put(p, rule.namesakes), p.free) for p in rule.premises if p.height or len(p.free) > 1]


def backward(context: Context, rules: Iterable[Rule], goal: Term, effort: int, own: bool = False) -> Theorem | None:
    """The goal, as the conclusion of one of the rules."""
    for rule in rules:
        pointwise = goal.op != "surely"
        pattern = rule.pattern if pointwise else rule.theorem.conclusion
        if not _may_match(pattern, goal, rule.variables) or (pattern.op == "fact" and pattern.value != goal.value):
            continue
        given = same_functions(context, rule) if own else {}
        for values in instances(context, rule, [(pattern, [goal])], given, lenient=goal.op == "fact"):
            theorem = instance(
                context,
                rule,
                values,
                effort,
                report=own or any(rule.title == hint.title for hint in context.search.hints),
            )
            if theorem and (found := transport(context, context.open(theorem) if pointwise else theorem, goal)):
                return found
    return None


def transport(context: Context, theorem: Theorem, goal: Term) -> Theorem | None:
    """The goal from a theorem of the same shape, by proving the parts equal in which they differ."""
    known, wanted = in_order(theorem.conclusion), in_order(goal)
    if known is wanted:
        return rearrange(theorem, goal)
    context.note(theorem)
    for start, end in ((theorem.conclusion, goal), (known, wanted)):
        pairs = _differences(start, end)
        equations = [context.prove(make("=", *pair)) for pair in pairs or ()]
        if pairs and all(equations):
            try:
                return rearrange(_exchange(rearrange(theorem, start), end, [e for e in equations if e]), goal)
            except OutOfReach:
                continue
    return None


def _exchange(theorem: Theorem, goal: Term, equations: list[Theorem]) -> Theorem:
    """Replace in one direction or, if a replaced part also occurs where it should stay, in the other."""
    try:
        return logic.replace_equals(theorem, goal, equations)
    except OutOfReach:
        flipped = [rearrange(e, make("=", *e.conclusion.args[::-1])) for e in equations]
        return logic.replace_equals(theorem, goal, flipped)


def _differences(first: Term, second: Term) -> list[Pair] | None:
    """The largest numbers in which two formulas differ; None if they differ in what has a bound variable."""
    if first is second:
        return []
    numbers = not is_formula(first) and not is_formula(second) and "lambda" not in (first.op, second.op)
    if numbers and not any(name.endswith("#") for name in first.free | second.free):
        return [(first, second)]
    if (first.op, first.value, len(first.args)) != (second.op, second.value, len(second.args)):
        return None
    found = [_differences(*pair) for pair in zip(first.args, second.args, strict=True)]
    return None if None in found else [pair for pairs in found for pair in pairs or ()]


def learn(context: Context, theorem: Theorem) -> None:
    """Draw the library's consequences of a fact, and note an equation that gives an unknown term a simpler value."""
    formula = theorem.conclusion
    for side, value in (formula.args, formula.args[::-1]) if formula.op == "=" else ():
        inner = set(unknowns(side)) - {side}
        if is_unknown(side) and set(unknowns(value)) <= inner and key(side) not in context.equations:
            context.equations[key(side)] = rearrange(theorem, make("=", side, value))
    for rule in from_library("forward", formula):
        for values in instances(context, rule, [(rule.premises[0], [formula])]):
            use(context, rule, values, GLANCE)
