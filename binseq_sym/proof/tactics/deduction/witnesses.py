"""Guesses at a value whose existence is claimed."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from binseq_sym.proof.kernel.rearrange import in_order
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.formulas import body_at, fresh, is_formula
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
from binseq_sym.proof.tactics.deduction.context import Context
from binseq_sym.proof.tactics.deduction.matching import matches
from binseq_sym.proof.tactics.deduction.shapes import key, linear_parts, outer_parts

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
    if x.value in heads:
        return
    facts = [fact.conclusion for fact in context.facts.values()][::-1]
    parts = body.args if body.op == "and" else (body,)
    for part in sorted(parts, key=lambda part: -len(list(subterms(part)))):
        for fact in (fact for fact in facts if in_order(fact).op == in_order(part).op and x.value in part.free):
            yield from (found[x.value] for found in matches([(part, fact)], frozenset([x.value]), {}) if found)
    gaps = [add(part.args[0], neg(part.args[1])) for part in subterms(body) if part.op in RELATIONS]
    roots = [root for gap in gaps if (root := _root(gap, x))]
    exact = [root for part in parts if part.op == "=" and (root := _root(add(part.args[0], neg(part.args[1])), x))]
    yield from exact
    yield from _turning_points(body, x)
    yield from (mul(add(*pair), num(Fraction(1, 2))) for pair in combinations(roots[:3], 2))
    for root in roots:
        yield from (root, add(root, ONE), add(root, num(-1)), make("form", add(root, ONE), value="floor"))
    yield from NUMBERS[:3]
    starts = [start for fact in facts if (start := _start(fact))]
    yield from starts
    if starts[1:]:
        yield add(ONE, *(template("abs(u)", start) for start in starts))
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


def _root(term: Term, x: Term) -> Term | None:
    line = linear_parts(term, x)
    return line and in_order(neg(mul(line[1], inv(line[0]))))


def _turning_points(body: Term, x: Term) -> Iterator[Term]:
    """Where a part of the formula, or its derivative, vanishes."""
    for part in outer_parts(body):
        if x.value in part.free and not is_formula(part) and part.op in ("add", "mul", "pow"):
            with suppress(OutOfReach):
                slope = differentiate(part, x.value).args[0]
                options = (slope, part, mul(slope, x), mul(slope, x, x))
                yield from (root for option in options if (root := _root(option, x)) and root is not ZERO)


def _start(fact: Term) -> Term | None:
    """The N of a fact about all integers from N on."""
    if fact.op == "forall" and fact.args[0].op == "implies":
        for part in subterms(fact.args[0].args[0]):
            if part.op == "<=" and part.args[1].value == fact.value:
                return part.args[0]
    return None
