"""Formulas as trees that never simplify themselves.

sympy turns x/x into 1 as it builds it, and with that goes the evidence that the formula fails at 0. A `Term` keeps
what was typed. Equal terms are one object, so a large formula with repeated parts is visited once a part.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Final
from weakref import WeakValueDictionary

from binseq_sym.proof.language.budget import MAX_REMEMBERED, remembered, spend

# The signs of left - right that each relation allows.
RELATIONS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
NEGATIONS = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
LIMITS = ("limit", "limit left", "limit right")
# These bind the variable named by `value` in their first argument.
BINDERS = {
    *("integral", "sum", *LIMITS),
    *("prod", "sequence limit", "derivative", "expectation", "tuple", "lambda", "forall", "exists", "surely"),
}


class OutOfReach(Exception):
    """The checker has no method for this, or has spent its budget. It says nothing of truth."""


class Undefined(Exception):
    """Part of a term certainly has no real value at the point."""

    def __init__(self, part: "Term") -> None:
        self.part = part


class InsufficientPrecision(Exception):
    """The balls are too wide to go on."""


@dataclass(eq=False, slots=True, weakref_slot=True)  # a frozen one takes five times as long to make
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

    op: Final[str]
    args: Final[tuple["Term", ...]]
    value: Final[Any]
    free: Final[frozenset[str]]
    height: Final[int]  # how deep its binders are nested

    def with_args(self, args: Iterable["Term"]) -> "Term":
        args = tuple(args)
        return self if args == self.args else _term((self.op, args, self.value))


_Key = tuple[str, tuple[Term, ...], Any]
MAX_RECENT = 600_000
# A search makes the same terms over and over, so the latest are kept. An older one lasts while it is in use.
_RECENT: dict[_Key, Term] = {}
_OLDER: WeakValueDictionary[_Key, Term] = WeakValueDictionary()
_CLOSED: frozenset[str] = frozenset()


def make(op: str, *args: Term, value: Any = None) -> Term:
    return _term((op, args, value))


def _term(key: _Key) -> Term:
    spend(1 + len(key[1]) / 8)
    term = _RECENT.get(key)
    if term is None:
        if len(_RECENT) >= MAX_RECENT:
            _OLDER.update(_RECENT)
            _RECENT.clear()
        term = _RECENT[key] = (_OLDER and _OLDER.get(key)) or _new(*key)
    return term


def _new(op: str, args: tuple[Term, ...], value: Any) -> Term:
    free, height, rest = frozenset([value]) if op == "var" else _CLOSED, 0, args
    if op in BINDERS:
        free, height, rest = _less(args[0].free, value), args[0].height + 1, args[1:]
    for arg in rest:
        if arg.free is not free and not arg.free <= free:
            free = arg.free if free <= arg.free else _union(free, arg.free)
        if arg.height > height:
            height = arg.height
    return Term(op, args, value, free, height)


# A set takes more room than its term does, and few of them differ.
_union = lru_cache(MAX_REMEMBERED)(frozenset.union)


@lru_cache(MAX_REMEMBERED)
def _less(names: frozenset[str], name: str) -> frozenset[str]:
    return names - {name}


def num(value: int | Fraction) -> Term:
    return _number(value.numerator, value.denominator) if isinstance(value, int | Fraction) else num(Fraction(value))


@remembered
def _number(numerator: int, denominator: int) -> Term:
    """A fraction is slow to hash, and its two parts are not."""
    return make("num", value=Fraction(numerator, denominator))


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
    return iter(parts_of(terms[0]) if len(terms) == 1 else _parts(*terms))


def _parts(*terms: Term) -> Mapping[Term, None]:
    seen: dict[Term, None] = {}
    stack = list(terms[::-1])
    while stack:
        if (term := stack.pop()) not in seen:
            seen[term] = None
            stack += term.args[::-1]
    return seen


parts_of = lru_cache(2_000)(_parts)


def has_binder(*terms: Term) -> bool:
    return any(term.height for term in terms)


def rebuild(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` to each part, innermost first."""
    return _rebuild(term, rule, {})


def _rebuild(term: Term, rule: Callable[[Term], Term], done: dict[Term, Term]) -> Term:
    if term not in done:
        done[term] = rule(term.with_args([_rebuild(arg, rule, done) for arg in term.args]))
    return done[term]


Values = tuple[tuple[str, Term], ...]  # for some variables, by name


def relevant(term: Term, values: Mapping[str, Term]) -> Values:
    """The values for the term's own variables."""
    free = term.free
    return () if free.isdisjoint(values) else tuple([item for item in values.items() if item[0] in free])


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put values for free variables. A bound variable that would capture one of theirs is renamed."""
    return _substituted(term, own) if (own := relevant(term, values)) else term


@remembered
def _substituted(term: Term, values: Values) -> Term:
    return _substitute(term, dict(values), {})


def _substitute(term: Term, values: dict[str, Term], done: dict[Term, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if term.op == "var":
        return values[term.value]
    if term in done:
        return done[term]
    if term.op in BINDERS:
        body, name = term.args[0], term.value
        inner = {key: value for key, value in values.items() if key != name and key in body.free}
        while any(name in value.free for value in inner.values()) or (name != term.value and name in body.free):
            name += "#"
        inner |= {term.value: var(name)} if name != term.value else {}
        ends = [_substitute(arg, values, done) for arg in term.args[1:]]
        result = make(term.op, substitute(body, inner), *ends, value=name)
    else:
        args = [arg if arg.free.isdisjoint(values) else _substitute(arg, values, done) for arg in term.args]
        result = term.with_args(args)
    done[term] = result
    return result
