"""Guesses at a value whose existence is claimed."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from math import ceil, floor

from binseq_sym.proof.kernel import logic
from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import TRUE, body_at, fresh, is_formula, put
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import (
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
    var,
)
from binseq_sym.proof.search.equations import solutions
from binseq_sym.proof.tactics.deduction import values
from binseq_sym.proof.tactics.deduction.context import Context
from binseq_sym.proof.tactics.deduction.matching import matches
from binseq_sym.proof.tactics.deduction.operators import enter
from binseq_sym.proof.tactics.deduction.shapes import combined, is_call, key, linear_parts, outer_parts, split, unknowns
from binseq_sym.proof.tactics.deduction.termwise import bounds

MAX_LISTED = 20  # integers of a range that are each tried
NUMBERS = tuple(num(Fraction(x)) for x in ("1", "0", "2", "1/2", "-1", "10", "100", "1/100", "1e6"))


def candidates(context: Context, goal: Term) -> Iterator[Term]:
    """Values to try, likeliest first, each once."""
    seen = set()
    for value in _guesses(context, goal):
        if key(value) not in seen and not any(name.endswith("#") for name in value.free):
            seen.add(key(value))
            yield value


def _guesses(context: Context, goal: Term) -> Iterator[Term]:
    x = fresh(goal.value)
    body = body_at(goal, x)
    heads = {part.args[0].value for part in subterms(body) if part.op == "app"}
    facts = [fact.conclusion for fact in context.facts.values()][::-1]
    if x.value in heads:
        yield from _functions(body, x, facts)
        return
    parts = body.args if body.op == "and" else (body,)
    for part in sorted(parts, key=lambda part: -len(list(subterms(part)))):
        for fact in (fact for fact in facts if in_order(fact).op == in_order(part).op and x.value in part.free):
            yield from (found[x.value] for found in matches([(part, fact)], frozenset([x.value]), {}) if found)
    inner = [part for part in subterms(body) if part.op in RELATIONS and x.value in part.free and part.free - body.free]
    for part in inner[-1:]:  # a relation under further quantifiers, against one under those of a fact
        open_names = frozenset([x.value, *(part.free - body.free)])
        for other in (p for fact in facts[:4] for p in subterms(fact) if p.op == part.op and p.free - fact.free):
            yield from (found[x.value] for found in matches([(part, other)], open_names, {}) if x.value in found)
    roots = boundaries(body, x)
    for part in (part for part in parts if part.op == "="):
        yield from boundaries(part, x) or _solutions(context, part, x)
    yield from _bounds(context, body, x)
    yield from turning_points(context, body, x)
    if make("integer", x) in parts:
        ends = [root.value for root in roots if root.op == "num"]
        if ends[1:] and max(ends) - min(ends) < MAX_LISTED:
            yield from map(num, range(ceil(min(ends)), floor(max(ends)) + 1))
    yield from (mul(add(*pair), num(Fraction(1, 2))) for pair in combinations(roots[:3], 2))
    for root in roots:
        yield from (root, add(root, ONE), add(root, num(-1)), make("form", add(root, ONE), value="floor"))
    yield from NUMBERS[:3]
    starts = _starts(context)
    yield from starts
    if starts[1:]:
        yield latest_start(context)
    names = [var(name) for name in sorted(goal.free - heads) if "@" not in name]
    for name in names:
        yield from (
            template(form, name) for form in ("u", "u/2", "u/3", "1/u + 1", "u^2", "min(1, u)/10", "abs(u) + 1")
        )
    yield from NUMBERS[3:]
    for name in names:
        yield from (
            template(form, name) for form in ("1/u^2 + 1", "exp(u)", "log(u)", "sqrt(u)", "exp(u) + 1", "u^(1/3)")
        )


def _functions(body: Term, x: Term, facts: list[Term]) -> Iterator[Term]:
    """Families or functions, of which a fact says what a part of the formula says of x."""
    names, parts, pending = {x.value}, [], [body]
    while pending:
        if (part := pending.pop()).op == "exists":
            names.add((inner := fresh(part.value)).value)
            pending.append(body_at(part, inner))
        elif part.op == "and":
            pending += part.args
        elif x.value in part.free:
            parts.append(part)
    for part, fact in product(sorted(parts, key=lambda part: -len(list(subterms(part)))), facts):
        if in_order(fact).op == in_order(part).op:
            yield from (found[x.value] for found in matches([(part, fact)], frozenset(names), {}) if x.value in found)


def _root(term: Term, x: Term) -> Term | None:
    line = linear_parts(term, x)
    return line and in_order(neg(mul(line[1], inv(line[0]))))


def boundaries(formula: Term, x: Term) -> list[Term]:
    """Where the sides of a relation in the formula meet, for each that is linear in x."""
    gaps = (add(part.args[0], neg(part.args[1])) for part in subterms(formula) if part.op in RELATIONS)
    return [root for gap in gaps if (root := _root(gap, x))]


def turning_points(context: Context, body: Term, x: Term) -> Iterator[Term]:
    """Where a part of the term or formula, or its derivative, vanishes."""
    for part in outer_parts(body):
        if x.value in part.free and not is_formula(part) and part.op in ("add", "mul", "pow"):
            with suppress(OutOfReach):
                slope = differentiate(part, x.value).args[0]
                options = (slope, part, mul(slope, x), mul(slope, x, x))
                yield from (root for option in options if (root := _root(option, x)) and root is not ZERO)
                yield from _solutions(context, make("=", slope, ZERO), x)


def _solutions(context: Context, equation: Term, x: Term) -> list[Term]:
    """Of an equation that is at most quadratic in x or in one exponential of it, once common factors are gone."""
    gap = add(equation.args[0], neg(equation.args[1]))
    parts = split(gap, lambda part: x.value in part.free)
    exponentials = {part for _, monomial in parts for part in outer_parts(monomial) if is_call(part, "exp")}
    if unknowns(gap) or len(exponentials) > 1:
        return []
    y = fresh("y")
    exponential = next(iter(exponentials), y)
    polynomial = logic.replaced(combined(parts), {exponential: y})
    if x.value in polynomial.free:  # the exponential may be a factor of every term
        return _roots(context, put(polynomial, {y.value: ONE}), x)
    exponents = (template("u - log(v)", exponential.args[0], root) for root in _roots(context, polynomial, y))
    return [root for exponent in exponents if (root := _root(exponent, x))]


def _roots(context: Context, term: Term, x: Term) -> list[Term]:
    facts = [fact.conclusion for fact in values.plain_facts(context)]
    found = solutions(make("=", term, ZERO), facts, any_root=True)
    return next(([in_order(root) for root in roots] for name, roots in found if name == x.value), [])


def _bounds(context: Context, body: Term, x: Term) -> Iterator[Term]:
    """For "x bounds this everywhere": its values when each unknown part is at one of its own bounds."""
    if body.op != "forall":
        return
    condition = body_at(body, t := fresh("t"))
    t, inside = enter(context, t, condition.args[0] if condition.op == "implies" else TRUE)
    relation = body_at(body, t)
    for side in boundaries(relation.args[1] if relation.op == "implies" else relation, x):
        leaves = [leaf for leaf in unknowns(side) if t.value in leaf.free]
        ends = [[*highs[:1], *lows[:1]] for lows, highs in (bounds(inside, leaf, t) for leaf in leaves)]
        for choice in islice(product(*ends), 4) if leaves else ():
            if t.value not in (bound := logic.replaced(side, dict(zip(leaves, choice, strict=True)))).free:
                yield bound


def latest_start(context: Context) -> Term:
    """A number from which on each fact about all large integers applies."""
    return add(ONE, *(template("abs(u)", start) for start in dict.fromkeys(_starts(context)) if start is not ONE))


def _starts(context: Context) -> list[Term]:
    return [start for fact in list(context.facts.values())[::-1] if (start := _start(fact.conclusion))]


def _start(fact: Term) -> Term | None:
    """The N of a fact about all integers from N on."""
    if fact.op == "forall" and fact.args[0].op == "implies":
        for part in subterms(fact.args[0].args[0]):
            if part.op == "<=" and part.args[1].value == fact.value:
                return part.args[0]
    return None
