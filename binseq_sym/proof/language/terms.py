"""Formulas as trees that never simplify themselves.

sympy turns x/x into 1 as it builds it, and with that goes the evidence that the formula fails at 0. A `Term` keeps
what was typed. Equal terms are one object, so a large formula with repeated parts is visited once a part.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

from binseq_sym.proof.language.budget import spend

# The signs of left - right that each relation allows.
RELATIONS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
NEGATIONS = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
LIMITS = ("limit", "limit left", "limit right")
# These bind the variable named by `value` in their first argument.
BINDERS = (
    *("integral", "sum", *LIMITS),
    *("prod", "sequence limit", "derivative", "expectation", "tuple", "lambda", "forall", "exists", "surely"),
)


class OutOfReach(Exception):
    """The checker has no method for this, or has spent its budget. It says nothing of truth."""


class Undefined(Exception):
    """Part of a term certainly has no real value at the point."""

    def __init__(self, part: "Term") -> None:
        self.part = part


class InsufficientPrecision(Exception):
    """The balls are too wide to go on."""


@dataclass(frozen=True, eq=False)
class Term:
    """`op` is a relation, a binder, or one of these:

    num, var, const   `value` is a fraction, a name, or one of pi, euler and oo
    add, mul          any number of arguments
    neg, inv, pow     -x, 1/x and x^y
    call              `value` is a `Function`
    if                a relation and two branches
    guard             the first argument, wherever the others are defined too
    integer           the hypothesis that its argument is an integer
    property          the hypothesis that the function named by its argument has the property `value`
    apply, diff       a user's function and a derivative, as typed; a `Scope` expands both

    `formulas` lists the forms of logic and probability.
    """

    op: str
    args: tuple["Term", ...]
    value: Any
    free: frozenset[str]
    height: int  # how deep its binders are nested

    def with_args(self, args: Any) -> "Term":
        return make(self.op, *args, value=self.value)


_TERMS: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


def make(op: str, *args: Term, value: Any = None) -> Term:
    spend(1 + len(args) / 8)
    term = _TERMS.get((op, args, value))
    if term is None:
        scopes, heights = [arg.free for arg in args], [arg.height for arg in args]
        if op in BINDERS:
            scopes[0] -= {value}
            heights[0] += 1
        free = frozenset([value]) if op == "var" else frozenset().union(*scopes)
        term = _TERMS[op, args, value] = Term(op, args, value, free, max(heights, default=0))
    return term


def num(value: int | Fraction) -> Term:
    return make("num", value=Fraction(value))


def var(name: str) -> Term:
    return make("var", value=name)


ZERO, ONE = num(0), num(1)
INFINITY = make("const", value="oo")
MINUS_INFINITY = make("neg", INFINITY)
INFINITIES = {INFINITY: 1, MINUS_INFINITY: -1}  # with their signs


def add(*terms: Term) -> Term:
    kept = [term for term in terms if term is not ZERO] or [ZERO]
    return kept[0] if len(kept) == 1 else make("add", *kept)


def mul(*terms: Term) -> Term:
    kept = [term for term in terms if term is not ONE] or [ONE]
    return kept[0] if len(kept) == 1 else make("mul", *kept)


def neg(term: Term) -> Term:
    return make("neg", term)


def inv(term: Term) -> Term:
    return make("inv", term)


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct part, once, in a fixed order."""
    seen, stack = set(), list(terms[::-1])
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            stack += term.args[::-1]
            yield term


def has_binder(*terms: Term) -> bool:
    return any(term.height for term in terms)


def remembering(visit: Callable[[Term], Term]) -> Callable[[Term], Term]:
    """As `functools.cache`, which takes longer to set up than most walks over a term take."""
    seen: dict[Term, Term] = {}

    def known(part: Term) -> Term:
        return seen.get(part) or seen.setdefault(part, visit(part))

    return known


def rebuild(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` to each part, innermost first."""

    @remembering
    def visit(part: Term) -> Term:
        return rule(part.with_args([visit(arg) for arg in part.args]))

    return visit(term)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put values for free variables. A bound variable that would capture one of theirs is renamed."""

    @remembering
    def visit(part: Term) -> Term:
        if part.free.isdisjoint(values):
            return part
        if part.op == "var":
            return values[part.value]
        if part.op in BINDERS:
            body, name = part.args[0], part.value
            inner = {key: value for key, value in values.items() if key != name and key in body.free}
            while any(name in value.free for value in inner.values()) or (name != part.value and name in body.free):
                name += "#"
            inner |= {part.value: var(name)} if name != part.value else {}
            return make(part.op, substitute(body, inner), *map(visit, part.args[1:]), value=name)
        return part.with_args([visit(arg) for arg in part.args])

    return visit(term)
