"""Normal forms of unknown terms, which also show that they exist.

A sum, an integral or an expectation is split into monomials. Each of those is then given a value if a fact, the library
or the calculus has one. Equal terms so tend to get one form, and algebra can finish.
"""

from collections.abc import Iterable, Iterator

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.analysis.derivatives import by_differentiation
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import remembered, share
from binseq_sym.proof.language.formulas import bind, body_at, canonical, defined, fresh, function, numeric_arguments
from binseq_sym.proof.language.terms import (
    INFINITY,
    LIMITS,
    ONE,
    RELATIONS,
    OutOfReach,
    Term,
    inv,
    make,
    mul,
    neg,
)
from binseq_sym.proof.tactics import closed_forms
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import BRIEF, GLANCE, Context
from binseq_sym.proof.tactics.deduction.integrability import prove_defined
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator, continued
from binseq_sym.proof.tactics.deduction.ranges import by_range
from binseq_sym.proof.tactics.deduction.shapes import alike, combined, is_plain, key, split, unknowns

MAX_NESTED = 4  # normal forms, of which each calls for those of the facts about it


def equations(context: Context, *terms: Term, cached: bool = False) -> list[Theorem]:
    """The value of each unknown part that has one.

    If `cached`, no sum or the like is worked out afresh; and deep inside other normal forms, nothing is.
    """
    deep = context.search.normalising > MAX_NESTED
    found = (
        context.values.get(part) or _itself(context, part) if cached and (part.height or deep) else value(context, part)
        for part in unknowns(*terms)
    )
    return [theorem for theorem in found if theorem]


def table(equations: Iterable[Theorem]) -> dict[Term, Term]:
    """The right side of each equation, by its left side."""
    return {equation.conclusion.args[0]: equation.conclusion.args[1] for equation in equations}


def normal(context: Context, term: Term) -> Term:
    return logic.replaced(term, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations(context, term)})


def value(context: Context, term: Term) -> Theorem | None:
    """That the unknown term equals its normal form; None if it was not shown to exist."""
    if term in context.values:
        return context.values[term]
    if context.parent and context.names.isdisjoint(term.free):  # work it out once, for all that is inside the parent
        outer = value(context.parent, term)
        if not context.supposes or (outer and outer.conclusion.args[1] is not term):
            return outer or _itself(context, term)
    if term not in context.failed:
        context.failed[term] = BRIEF  # which also stops a loop
        context.search.normalising += 1
        try:
            theorem = _value(context, term)
        finally:
            context.search.normalising -= 1
        if theorem:
            context.values[term] = theorem
            context.note(theorem)
            return theorem
    return _itself(context, term)


def exists(context: Context, term: Term) -> Theorem | None:
    """That the unknown term is defined. A short sum or a bounded variable needs no normal form for that."""
    if found := context.exists(term):
        return found
    if (
        term.op in ("sum", "prod", "expectation")
        and term not in context.values
        and ("exists", term) not in context.failed
    ):
        context.failed["exists", term] = BRIEF
        rules.instantiate(context, context.rules, rules.targets(context, term), GLANCE, own=True)
        operator = Operator.of(context, term)
        finite = term.op != "expectation" and INFINITY not in operator.ends
        name = "defined" if finite else "integrable.bounded" if term.op == "expectation" else None
        if found := context.exists(term) or (operator.law(name, operator.body(term)) if name else None):
            context.note(found)
            return found
    theorem = value(context, term)
    return theorem and logic.defined_part(theorem, term)


def _itself(context: Context, term: Term) -> Theorem | None:
    existence = context.exists(term)
    return existence and logic.discharge(logic.reflexive(term), existence)


def _finished(context: Context, theorem: Theorem) -> Theorem:
    context.note(theorem)
    return continued(theorem, equations(context, theorem.conclusion.args[1]))


def _value(context: Context, term: Term) -> Theorem | None:
    if term.op == "form":
        rules.instantiate(context, rules.from_library("always", term), [term], GLANCE)
    # A rule that ties one value of a function to another would call for itself again, without end.
    own = [rule for rule in context.rules if term.op != "app" or rules.is_about_one_term(rule)]
    rules.instantiate(context, own, rules.targets(context, term), GLANCE, own=True)
    for theorem in _simplifications(context, term):
        if theorem and theorem.conclusion.args[1] is not term:
            return _finished(context, theorem)
    existence = context.exists(term) or prove_defined(context, term)
    if existence:
        context.note(existence)
        context.proved[in_order(defined(term))] = existence
        if theorem := by_range(context, term) if term.op in ("sum", "prod") else None:
            return _finished(context, theorem)
    return _itself(context, term)


def _simplifications(context: Context, term: Term) -> Iterator[Theorem | None]:
    """Equations with the term on the left, best first."""
    inner = [
        e for e in equations(context, *numeric_arguments(term)) if e.conclusion.args[0] is not e.conclusion.args[1]
    ]
    simpler = (
        term.with_args(
            [
                logic.replaced(arg, {e.conclusion.args[0]: e.conclusion.args[1] for e in inner})
                if arg in numeric_arguments(term)
                else arg
                for arg in term.args
            ]
        )
        if inner
        else term
    )
    if simpler is not term and (theorem := value(context, simpler)):
        yield logic.replace_equals(theorem, make("=", term, theorem.conclusion.args[1]), inner)
    if is_plain(term) and term.op in ("sum", "integral", *LIMITS):
        yield _closed_form(context, term)
    if term.op == "sequence limit" and is_plain(term.args[0]):
        x = fresh("t")
        if real := _closed_form(context, bind("limit", x, body_at(term, x), INFINITY)):
            context.add(real)
            yield rules.cite(context, "limit.real", f=function([x], body_at(term, x)), L=real.conclusion.args[1])
    if term.op == "derivative":
        yield _derivative(context, term)
    if term.op == "sum":  # a law for a sum over words may need its terms as they are
        yield from _by_library(context, term)
    if term.op in LINEAR:
        yield from _by_linearity(context, term)
    if term.op == "prod":
        yield _product(context, term)
    if known := context.equations.get(key(term)):
        yield restated(context, known, term)
    if term.op != "sum":
        yield from _by_library(context, term)
    twin, _ = context.existing.get(key(term)) or (term, None)
    if twin is not term and (theorem := _itself(context, twin)):
        yield restated(context, theorem, term)


def _by_library(context: Context, term: Term) -> Iterator[Theorem | None]:
    for rule in rules.from_library("rewrite", term):
        for values in rules.instances(context, rule, [(rule.pattern.args[0], [term])]):
            shown = logic.instantiate(rule.theorem, values).conclusion
            sides = (body_at(shown, context.outcome) if shown.op == "surely" and context.outcome else shown).args
            if not any(alike(part, term) for part in unknowns(sides[-1])) and (
                theorem := rules.instance(context, rule, values, BRIEF)
            ):
                yield restated(context, context.open(theorem), term)


def restated(context: Context, theorem: Theorem, term: Term) -> Theorem | None:
    """From a = b, and a term that looks like a: term = b."""
    twin, right = theorem.conclusion.args
    if in_order(twin) is in_order(term):
        return rearrange(theorem, make("=", term, right))
    context.note(theorem)
    if twin.op != term.op or len(twin.args) != len(term.args):
        return None
    ends = [
        (new, old) for new, old in zip(numeric_arguments(term), numeric_arguments(twin), strict=False) if new is not old
    ]
    moved = [context.prove(make("=", *pair), GLANCE) for pair in ends]
    if None in moved:
        return None
    positions = dict(ends)
    level = term.with_args(
        [positions.get(arg, arg) if index or term.op == "form" else arg for index, arg in enumerate(term.args)]
    )
    if level is not twin:
        if term.op not in (*LINEAR, "prod"):
            return None
        operator = Operator.of(context, twin)
        if not (same := operator.equal(operator.body(level), operator.body(twin))):
            return None
        theorem = continued(same, [theorem])
    try:
        return logic.replace_equals(theorem, make("=", term, right), [equation for equation in moved if equation])
    except OutOfReach:
        return None


def plain_facts(context: Context) -> list[Theorem]:
    return [
        t for t in context.facts.values() if t.conclusion.op in (*RELATIONS, "integer") and not unknowns(t.conclusion)
    ]


def _closed_form(context: Context, term: Term) -> Theorem | None:
    names = set(term.free)
    facts = plain_facts(context)
    for _ in range(2):
        names.update(*(fact.conclusion.free for fact in facts if fact.conclusion.free & names))
    with share(0.3):
        if found := _evaluated(term, *(fact.conclusion for fact in facts if fact.conclusion.free <= names)):
            return context.settle(logic.replace_equals(found, canonical(found.conclusion), []))
    return None


@remembered
def _evaluated(term: Term, *hypotheses: Term) -> Theorem | None:
    return closed_forms.closed_form(term, list(hypotheses))


def _derivative(context: Context, term: Term) -> Theorem | None:
    try:
        theorem = by_differentiation(term, context.slopes)
    except OutOfReach:
        return None
    if any(alike(part, term) for part in unknowns(theorem.conclusion.args[1])):
        return None
    return context.settle(theorem)


def _by_linearity(context: Context, term: Term) -> Iterator[Theorem | None]:
    operator = Operator.of(context, term)
    typed = operator.body(term)
    known = context.exists(term)
    doubtful = known and term.op != "integral" and not operator.inside.prove(defined(typed), GLANCE)
    if doubtful and (values := operator.law("integrable.value" if term.op == "expectation" else "terms", typed)):
        context.add(values)
        operator.inside.failed.clear()
        operator.inside.refresh()
    body = normal(operator.inside, typed)
    for expand in (True, False):
        parts = split(body, operator.moves, expand, operator.expands)
        if len(parts) == 1 and parts[0][0] is ONE and parts[0][1] is not ONE:
            factored = parts[0][1].op == "mul" and in_order(typed).op != "mul" and term.op == "expectation"
            if factored or not alike(operator(parts[0][1]), term) or (body is not typed and not alike(body, typed)):
                if known and (back := operator.equal(parts[0][1], typed)):
                    yield rearrange(back, make("=", term, back.conclusion.args[0]))
                if value(context, operator(parts[0][1])):
                    yield operator.equal(typed, parts[0][1])
            if expand and not alike(parts[0][1], in_order(body)):
                continue
            return
        moving = [part for part in parts if part[1] is not ONE]
        if known and len(moving) == 1 and not context.exists(operator(moving[0][1])):
            _solve_for_monomial(operator, typed, moving[0], [part for part in parts if part[1] is ONE])
        if all(value(context, operator(monomial)) for _, monomial in moving) and (found := operator.linear(parts)):
            context.note(found[1])
            if same := operator.equal(typed, found[0]):
                yield continued(same, [found[1]])


def _solve_for_monomial(
    operator: Operator, body: Term, part: tuple[Term, Term], constant: list[tuple[Term, Term]]
) -> None:
    """If c*m + d is integrable, and c is not 0, then so is m."""
    scale = inv(part[0])
    if found := operator.linear([(scale, body), *((neg(mul(scale, d)), ONE) for d, _ in constant)]):
        operator.outside.note(found[1])
        if same := operator.equal(part[1], found[0]):
            operator.outside.note(same)


def _product(context: Context, term: Term) -> Theorem | None:
    operator = Operator.of(context, term)
    typed = operator.body(term)
    body = normal(operator.inside, typed)
    parts = split(body, operator.moves, powers=operator.expands)
    body = in_order(combined(parts) if len(parts) == 1 else body)
    return (
        operator.equal(typed, body)
        if not alike(operator(body), term) or (body.op == "mul" and in_order(typed).op != "mul")
        else None
    )
