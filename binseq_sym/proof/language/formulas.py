"""The forms of logic and probability that the kernel works with, and what each means.

A term has a real value, or none. A formula is true, false, or undefined, and *holds* only when it is true. A variable
is a real number. A function, a family and a random variable are all measurable *partial* functions, applied by `app`:
X is X(w) at the outcome w. So a theorem stays true when any formula is put for one, and that f is defined everywhere is
a hypothesis like any other.

Formulas
    relations, integer   undefined if an argument is
    and, implies         read from left to right: the rest matters only if the first part is true. `A or B` is
                         `not A implies B`
    forall, exists       false (or true) if some value makes the body so, and true (or false) if all do. They range
                         over the reals, or over partial functions if the body applies the variable
    surely               the body holds for almost every outcome. Never undefined
    defined              its argument, a term or a formula, is not undefined. Never undefined
    fact                 a named notion, such as independence or a law, whose meaning the library gives. Never undefined
    event                a variable formula, applied to arguments
    not                  stands only before the last four and `integer`; `negation` carries it inwards

Terms
    app                  its first argument, a variable, at the others
    lambda               a function, as an argument of `fact` or `form`, or as the value of a variable
    form                 a named operator, such as floor, sup or a conditional expectation; bit(w, i) is the binary
                         digit of floor(w) that counts 2^(floor(i) - 1)
    expectation          Lebesgue's integral over the outcome, so that it has a value only if it converges absolutely
    integral             oriented, and improper at its ends if need be (the integral of Henstock and Kurzweil). Its body
                         need have a value only almost everywhere
    sum, prod            over the integers from lo to hi, for hi >= lo - 1
    sequence limit       as its variable runs through the integers; the terms need only exist eventually
    derivative           of the body, at a point, of a given order
    tuple                the first n values of the body, as one object

Bound variables are named by their depth, so that terms which differ only in those names are one object. The name of an
outcome starts with @, and that of a family ends with []. Those marks are for display, and mean nothing to the kernel.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count

from binseq_sym.proof.language.budget import MAX_REMEMBERED, remembered
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITIES,
    INFINITY,
    NEGATIONS,
    ONE,
    RELATIONS,
    ZERO,
    OutOfReach,
    Term,
    Values,
    make,
    relevant,
    substitute,
    var,
)

TWO_VALUED = ("surely", "defined", "fact")
_FORMULAS = {*RELATIONS, *TWO_VALUED, "integer", "and", "implies", "forall", "exists", "event", "not"}
_TOTAL_FUNCTIONS = (
    "exp",
    "abs",
    "sin",
    "cos",
    "atan",
    "erf",
    "erfc",
    "Phi",
    "phi",
    "min",
    "max",
    "sinh",
    "cosh",
    "tanh",
)
TRUE, FALSE = make("=", ZERO, ZERO), make("!=", ZERO, ZERO)
_LETTERS = dict.fromkeys(("sum", "prod", "tuple", "sequence limit"), "ijk")
_SERIAL = count()


def is_formula(term: Term) -> bool:
    return term.op in _FORMULAS


def fresh(name: str) -> Term:
    """A variable that occurs nowhere yet, and is displayed as `name`."""
    return var(f"{name.partition('#')[0]}#{next(_SERIAL):012}")


def fresh_outcome() -> Term:
    return fresh("@")


def is_outcome(term: Term) -> bool:
    return term.op == "var" and term.value.startswith("@")


def defined(term: Term) -> Term:
    return make("defined", term)


def conjuncts(*formulas: Term) -> list[Term]:
    return [part for formula in formulas for part in (conjuncts(*formula.args) if formula.op == "and" else (formula,))]


def conjunction(*formulas: Term) -> Term:
    parts = [part for part in conjuncts(*formulas) if part is not TRUE] or [TRUE]
    return parts[0] if len(parts) == 1 else make("and", *parts)


def implies(condition: Term, conclusion: Term) -> Term:
    return conclusion if condition is TRUE else make("implies", condition, conclusion)


def negation(formula: Term) -> Term:
    """The formula that is true where this is false, false where it is true, and undefined where it is undefined."""
    args = formula.args
    match formula.op:
        case op if op in RELATIONS:
            return make(NEGATIONS[op], *args)
        case "not":
            return args[0]
        case "and":
            return implies(conjunction(*args[:-1]), negation(args[-1]))
        case "implies":
            return conjunction(args[0], negation(args[1]))
        case "forall" | "exists":
            return make("exists" if formula.op == "forall" else "forall", negation(args[0]), value=formula.value)
    return make("not", formula)


def between(low: Term, x: Term, high: Term, whole: bool) -> Term:
    """That x is an integer from low to high, or else a real strictly between them. An end may be infinite."""
    pairs = [pair for pair in ((low, x), (x, high)) if not INFINITIES.keys() & pair]
    return conjunction(*[make("integer", x)] * whole, *(make("<=" if whole else "<", *pair) for pair in pairs))


def bind(op: str, variable: Term, body: Term, *rest: Term) -> Term:
    """The binder `op`, over `variable` in `body`."""
    letters = "@" if op in ("expectation", "surely") or is_outcome(variable) else _LETTERS.get(op, "tsuv")
    name = letters[body.height % len(letters)] + "#" * (body.height + 1)
    while name in body.free and name != variable.value:
        name += "#"
    return make(
        op, body if name == variable.value else substitute(body, {variable.value: var(name)}), *rest, value=name
    )


def function(variables: Sequence[Term], body: Term) -> Term:
    for variable in variables[::-1]:
        body = bind("lambda", variable, body)
    return body


def surely(outcome: Term, formula: Term) -> Term:
    return bind("surely", outcome, formula) if outcome.value in formula.free else formula


def eventually(n: Term, formula: Term) -> Term:
    """That the formula holds for all large integers n."""
    start = fresh("N")
    return bind("exists", start, bind("forall", n, implies(between(start, n, INFINITY, whole=True), formula)))


def body_at(binder: Term, value: Term) -> Term:
    body = binder.args[0]
    return _put_all(body, ((binder.value, value),)) if binder.value in body.free else body


def canonical(term: Term) -> Term:
    """The term with its bound variables named by their depth."""
    return _canonical(term, {})


def _canonical(term: Term, done: dict[Term, Term]) -> Term:
    if not term.height:
        return term
    if term not in done:
        rest = [_canonical(arg, done) for arg in term.args[term.op in BINDERS :]]
        done[term] = _canonical_binder(term, *rest) if term.op in BINDERS else term.with_args(rest)
    return done[term]


@remembered
def _canonical_binder(binder: Term, *ends: Term) -> Term:
    x = fresh(binder.value)
    return bind(binder.op, x, canonical(substitute(binder.args[0], {binder.value: x})), *ends)


def put(term: Term, values: Mapping[str, Term]) -> Term:
    """Put terms for real variables, and functions for those that are applied. Raises `OutOfReach` for a misfit."""
    return _put_all(term, own) if (own := relevant(term, values)) else term


@remembered
def _put_all(term: Term, values: Values) -> Term:
    return _put(term, dict(values), {})


def _put(term: Term, values: dict[str, Term], done: dict[Term, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if term in done:
        return done[term]
    op = term.op
    if op == "var":
        if (result := values[term.value]).op == "lambda" or is_formula(result) or result in INFINITIES:
            raise OutOfReach(f"{term.value.partition('#')[0]} stands for a real number")
    elif op in BINDERS:
        body, x = term.args[0], var(term.value)
        inner = {name: value for name, value in values.items() if name != x.value and name in body.free}
        # The variable steps aside if it would capture one of theirs, or have the name that a new binder needs.
        if not x.value.endswith("#") or any(x.value in value.free or _has_depth(value) for value in inner.values()):
            inner[term.value] = x = fresh(term.value)
        result = bind(op, x, put(body, inner), *[_put(arg, values, done) for arg in term.args[1:]])
    elif op in ("app", "event"):
        head = values.get(term.args[0].value, term.args[0])
        result = applied(head, [_put(arg, values, done) for arg in term.args[1:]], op)
    else:
        args = [arg if arg.free.isdisjoint(values) else _put(arg, values, done) for arg in term.args]
        result = rejoined(term, args)
    done[term] = result
    return result


def _has_depth(value: Term) -> bool:
    """Whether it brings a binder with it. A function's own go when it is applied."""
    return _has_depth(value.args[0]) if value.op == "lambda" else value.height > 0


def rejoined(term: Term, args: Sequence[Term]) -> Term:
    """`term` with other arguments, and with `and` and `not` kept in their normal places."""
    if term.op == "not":
        return negation(args[0])
    return conjunction(*args) if term.op == "and" else term.with_args(args)


def applied(head: Term, args: Sequence[Term], op: str = "app") -> Term:
    """A function at its arguments. It has no value where one of them has none, even if the function ignores it."""
    if head.op == "var":
        return make(op, head, *args)
    names, body, needed = _opened(head, len(args))
    if body.op == "lambda" or is_formula(body) != (op == "event"):
        raise OutOfReach("a function was given the wrong number of arguments, or is of the wrong kind")
    ignored = [arg for name, arg in zip(names, args, strict=True) if name not in needed and not is_total(arg)]
    value = put(body, {name.value: arg for name, arg in zip(names, args, strict=True)})
    if ignored and op == "event":
        return conjunction(*(make("=", arg, arg) for arg in ignored), value)
    return make("guard", value, *ignored) if ignored else value


@remembered
def _opened(body: Term, arguments: int) -> tuple[list[Term], Term, set[Term]]:
    """A function's variables, its body at them, and the parts that have a value wherever it has."""
    names = [fresh("t") for _ in range(arguments)]
    for name in names:
        if body.op != "lambda":
            raise OutOfReach("a function was given the wrong number of arguments")
        body = body_at(body, name)
    return names, body, set(strict_parts(body))


def numeric_positions(term: Term) -> list[int]:
    """Which arguments are real numbers or formulas that must be defined, if the term is."""
    if term.op in TWO_VALUED or term.op in ("forall", "exists", "lambda"):
        return []
    if term.op in ("if", "and", "implies"):
        return [0]
    first = int(term.op in BINDERS or term.op in ("app", "event"))
    return [i for i, arg in enumerate(term.args) if i >= first and arg.op != "lambda" and arg not in INFINITIES]


@lru_cache(MAX_REMEMBERED)
def numeric_arguments(term: Term) -> tuple[Term, ...]:
    return tuple([term.args[index] for index in numeric_positions(term)])


def strict_parts(*terms: Term) -> Iterator[Term]:
    """The terms, and each part that is defined wherever they are."""
    seen, stack = set(), list(terms[::-1])
    while stack:
        if (term := stack.pop()) not in seen:
            seen.add(term)
            stack += numeric_arguments(term)[::-1]
            yield term


def is_total_operation(term: Term) -> bool:
    """Whether the term or formula is defined as soon as all its arguments are."""
    match term.op:
        case "pow":
            return term.args[1].op == "num" and term.args[1].value >= 0 and term.args[1].value.denominator == 1
        case "inv":
            return term.args[0].op == "num" and term.args[0] is not ZERO
        case "call":
            return not hasattr(term.value, "examples") and term.value.name in _TOTAL_FUNCTIONS
        case "const":
            return term.value != "oo"
        case "form":
            return term.value in ("floor", "bit")
    return term.op in ("num", "var", "add", "mul", "neg", "guard", "if", "and", "implies", "not", "integer", *RELATIONS)


@lru_cache(MAX_REMEMBERED)
def is_total(term: Term) -> bool:
    """Whether its shape alone shows it to be defined."""
    return term.op in TWO_VALUED or (is_total_operation(term) and all(map(is_total, term.args)))


def indicator(condition: Term) -> Term:
    return make("if", condition, ONE, ZERO)
