"""Normal forms of unknown terms, which also show that they exist.

A sum, an integral or an expectation is split into monomials. Each of those is then given a value if a fact, the library
or the calculus has one. Equal terms so tend to get one form, and algebra can finish.
"""

from collections.abc import Iterator

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.algebra.prover import Prover
from binseq_sym.proof.kernel.analysis.derivatives import by_differentiation
from binseq_sym.proof.kernel.rearrange import in_order, rearrange
from binseq_sym.proof.kernel.theorem import Theorem
from binseq_sym.proof.language.budget import share
from binseq_sym.proof.language.formulas import bind, body_at, canonical, defined, fresh, function, numeric_arguments
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    LIMITS,
    ONE,
    RELATIONS,
    ZERO,
    OutOfReach,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    num,
    subterms,
)
from binseq_sym.proof.tactics import closed_forms
from binseq_sym.proof.tactics.deduction import rules
from binseq_sym.proof.tactics.deduction.context import BRIEF, GLANCE, Context
from binseq_sym.proof.tactics.deduction.operators import LINEAR, Operator, continued
from binseq_sym.proof.tactics.deduction.shapes import alike, combined, is_plain, key, linear_parts, split, unknowns

MAX_UNROLLED = 12  # terms of a sum that is written out
MAX_PEELED = 4  # terms that are taken off an end, to bring a range to 1..n


def equations(context: Context, *terms: Term, cached: bool = False) -> list[Theorem]:
    """The value of each unknown part that has one. If `cached`, no sum or the like is worked out afresh."""
    found = (
        context.values.get(part) or _itself(context, part) if cached and part.height else value(context, part)
        for part in unknowns(*terms)
    )
    return [theorem for theorem in found if theorem]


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
    rules.instantiate(context, context.rules, rules.targets(context, term), GLANCE, own=True)
    for theorem in _simplifications(context, term):
        if theorem and theorem.conclusion.args[1] is not term:
            return _finished(context, theorem)
    existence = context.exists(term) or _existence(context, term)
    if existence:
        context.note(existence)
        context.proved[in_order(defined(term))] = existence
        if theorem := _by_range(context, term) if term.op in ("sum", "prod") else None:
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
    twin, _ = context.existing.get(key(term), (term, None))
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
        if found := closed_forms.closed_form(
            term, [fact.conclusion for fact in facts if fact.conclusion.free <= names]
        ):
            return context.settle(logic.replace_equals(found, canonical(found.conclusion), []))
    return None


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
            if not alike(operator(parts[0][1]), term) or (body is not typed and not alike(body, typed)):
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


def _by_range(context: Context, term: Term) -> Theorem | None:
    """A finite sum or product, one move nearer to the form in which i is its own index and runs over 1..n."""
    if term.args[2] is INFINITY or any(part.op == "form" and part.value == "bit" for part in subterms(term)):
        return None
    operator = Operator.of(context, term)
    body, (low, high), i = operator.body(term), operator.ends, operator.x
    count = in_order(add(high, neg(low), ONE))
    if count is ZERO:
        return _tidied(operator.law("empty", body))
    if count.op == "num" and 0 < count.value <= MAX_UNROLLED:
        return _tidied(operator.law("last", body))
    lines = [
        linear_parts(arg, i)
        for part in subterms(body)
        if part.op == "app"
        for arg in part.args[1:]
        if operator.moves(arg)
    ]
    offsets = [line[1].value for line in lines if line and line[0] is ONE and line[1].op == "num"]
    if offsets and len(offsets) == len(lines) and min(offsets):
        return _tidied(operator.law("shift", body, d=num(min(offsets))))
    start, end = in_order(low), in_order(high)
    excess = end.args[0].value if end.op == "add" and end.args[0].op == "num" else 0
    if start.op == "num" and -MAX_PEELED <= start.value < 1:
        return _tidied(operator.law("first", body))
    if 0 < excess <= MAX_PEELED:
        return _tidied(operator.law("last", body))
    if term.op == "sum" and start.op == "num" and 1 < start.value <= MAX_PEELED:
        return _by_extension(context, term, term.with_args([term.args[0], num(start.value - 1), high]), "first")
    if term.op == "sum" and -MAX_PEELED <= excess < 0:
        return _by_extension(context, term, term.with_args([term.args[0], low, in_order(add(high, ONE))]), "last")
    return None


def _tidied(theorem: Theorem | None) -> Theorem | None:
    return theorem and rearrange(theorem, make("=", theorem.conclusion.args[0], in_order(theorem.conclusion.args[1])))


def _by_extension(context: Context, term: Term, longer: Term, end: str) -> Theorem | None:
    """The sum as a longer one, less a term."""
    operator = Operator.of(context, longer)
    if not (theorem := operator.law(end, operator.body(longer))):
        return None
    from_algebra = make("=", term, add(longer, neg(body_at(longer, longer.args[1 if end == "first" else 2]))))
    solver = Prover([theorem.conclusion])
    found = solver.theorem(from_algebra)
    return found and logic.discharge(found, theorem)


def _existence(context: Context, term: Term) -> Theorem | None:
    """That a term exists, when it has no simpler form."""
    goal = defined(term)
    if term.op == "form" and term.value in ("floor", "bit"):
        return context.settle(logic.defined_by_parts(term))
    if found := rules.backward(context, context.rules, goal, BRIEF, own=True):
        return found
    if term.op == "integral" and (found := _by_restriction(context, term)):
        return found
    if term.op in ("sum", "prod", "integral") and not INFINITIES.keys() & term.args[1:]:
        operator = Operator.of(context, term)
        if found := operator.law("defined", operator.body(term)):
            return found
    if found := rules.backward(context, rules.from_library("backward", goal), goal, BRIEF):
        return found
    return _by_domination(context, term) if term.op in LINEAR else None


def _by_restriction(context: Context, term: Term) -> Theorem | None:
    """An integral over part of a range on which the same function is known to be integrable."""
    for whole, _ in list(context.existing.values()):
        if whole.op == "integral" and in_order(whole.args[0]) is in_order(term.args[0]) and whole.value == term.value:
            operator = Operator.of(context, whole)
            for own, other in zip(term.args[1:], whole.args[1:], strict=True):
                if not alike(own, other) and (found := operator.law("split", operator.body(whole), m=own)):
                    context.add(found)
                    if existence := context.exists(term):
                        return existence
    return None


def _by_domination(context: Context, term: Term) -> Theorem | None:
    operator = Operator.of(context, term)
    body = operator.body(term)
    names = {part.args[0].value for part in subterms(body) if part.op == "app"}
    if term.op == "expectation":  # an instance of a rule may show a higher moment to exist
        leaves = [leaf for leaf in unknowns(body) if operator.moves(leaf) and leaf.op == "app"]
        higher = [operator(make("pow", leaf, num(power))) for leaf in leaves for power in (2, 4)]
        rules.instantiate(context, context.rules, higher, GLANCE, own=True)
    known = [
        twin
        for twin, _ in context.existing.values()
        if operator.covers(twin) and names & twin.free and twin is not term
    ]
    others = [operator.body(twin) for twin in known if not any(part.op == "if" for part in subterms(twin))]
    if term.op != "expectation":
        return next(filter(None, (operator.law("dominated", body, other) for other in others[-4:])), None)
    sizes = [template("abs(u)", other) for other in others[-6:]]
    shifts = {
        part
        for other in others
        for part in subterms(other)
        if part.op == "var" and part.value in term.free.union(*(t.free for t in known))
    }
    shifts -= {part.args[0] for other in others for part in subterms(other) if part.op == "app"}
    constant = add(ONE, *(make("pow", c, num(2)) for c in sorted(shifts, key=lambda c: c.value)))
    bounds = [[(ONE, size), (ONE, ONE)] for size in sizes] + [
        [*((num(2), size) for size in sizes), (mul(num(2), constant), ONE)]
    ] * bool(sizes)
    for parts in bounds:
        if operator.inside.prove(make("<=", template("abs(u)", body), combined(parts)), GLANCE):
            for _, size in parts[:-1]:
                if whole := operator.law("integrable.abs", size.args[0]):
                    context.note(whole)
            if found := operator.linear(parts):
                context.note(found[1])
                return operator.law("integrable.dominated", body, found[0])
    return None
