"""The meaning of each named notation: moments, laws, modes of convergence, suprema, and hypotheses such as iid(X).

Each function takes the `Reader`, the typed term and its `Place`, and gives the kernel's term or formula.
"""

from collections.abc import Callable
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

from binseq_sym.proof.language.display import LAWS
from binseq_sym.proof.language.formulas import (
    TRUE,
    between,
    bind,
    body_at,
    conjunction,
    defined,
    eventually,
    fresh,
    fresh_outcome,
    function,
    implies,
    indicator,
)
from binseq_sym.proof.language.parser import MAX_ORDER, PREDICATES, PROPERTIES
from binseq_sym.proof.language.parser import STATEMENTS as TYPED_STATEMENTS
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    LIMITS,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Term,
    add,
    inv,
    make,
    mul,
    neg,
    num,
)

if TYPE_CHECKING:
    from binseq_sym.proof.language.meaning import Place, Reader

Rule = Callable[["Reader", Term, "Place"], Term]
TWO = num(2)


def declared_random(hypothesis: Term) -> list[str]:
    """The variables and families that a part of a hypothesis calls random. A family's name ends with []."""
    if hypothesis.op == "law":
        subjects = hypothesis.args[:1]
    elif hypothesis.op == "predicate" and hypothesis.value in ("random", "independent", "iid"):
        subjects = hypothesis.args
    else:
        return []
    family = hypothesis.op == "predicate" and hypothesis.value != "random" and len(subjects) == 1
    names = [s.value + "[]" * family for s in subjects if s.op == "var"]
    return names + [f"{s.args[0].value}[]" for s in subjects if s.op == "item" and s.args[0].op == "var"]


def fact(name: str, *args: Term) -> Term:
    return make("fact", *args, value=name)


def relation(reader: "Reader", term: Term, place: "Place") -> Term:
    """A relation. One with oo says that a limit is infinite, or that a value is finite; one with O_p bounds a rate."""
    left, right = (term := reader.scope.without_order(term)).args
    *known, last = right.args if right.op == "add" else [right]
    if term.op == "=" and last.op == "apply" and last.value in ("O_p", "o_p"):
        if len(last.args) != 2 or last.args[1].op != "var":
            raise ValueError(f"write X[n] = {last.value}(rate, n), or X[n] = c + {last.value}(rate, n)")
        rest = add(left, *map(neg, known))
        scaled = _sequence(reader, rest if last.args[0] is ONE else mul(rest, inv(last.args[0])), last.args[1], place)
        zero = function([fresh_outcome()], ZERO)
        return fact("bounded in probability", scaled) if last.value == "O_p" else fact("in probability", scaled, zero)
    if (term.op, right) in (("<", INFINITY), (">", MINUS_INFINITY)):
        return defined(reader.number(left, place))
    if term.op == "=" and right in INFINITIES and left.op in LIMITS:
        return fact("diverges", reader.read(left, place), num(INFINITIES[right]))
    sides = [reader.whole(side, place) for side in term.args]
    if any(side.op == "tuple" for side in sides) and (term.op not in ("=", "!=") or sides[0].op != sides[1].op):
        raise ValueError(f"in {text(term)}, several terms of a family can only equal, or differ from, several others")
    return term.with_args(sides)


def _sequence(reader: "Reader", term: Term, variable: Term, place: "Place") -> Term:
    """The term as a function of n and of the outcome."""
    outcome = fresh_outcome()
    n, body = reader.over(variable.value, term, place.at(outcome))
    reader.counting(variable.value, n, body)
    return function([n, outcome], body)


def _tends(reader: "Reader", term: Term, place: "Place") -> Term:
    sequence, limit, variable = term.args
    if variable.value in limit.free:
        raise ValueError(f"the limit {text(limit)} depends on {variable.value}, which tends to oo")
    if term.value == "in law" and limit.op == "apply" and limit.value in LAWS:
        if (limit.value, len(limit.args)) != ("Normal", 2):
            raise ValueError("the limit in law is Normal(mean, variance), or a random variable that has the law")
        parameters = _fixed(limit, [reader.number(arg, place) for arg in limit.args], place)
        return fact("asymptotically normal", _sequence(reader, sequence, variable, place), *parameters)
    if term.value in ("in law", "in probability"):
        return fact(term.value, _sequence(reader, sequence, variable, place), reader.random_variable(limit, place))
    n, body = reader.over(variable.value, sequence, place)
    reader.counting(variable.value, n, body)
    if limit in INFINITIES:
        level = fresh("M")
        return bind("forall", level, eventually(n, make(">" if limit is INFINITY else "<", body, level)))
    return make("=", bind("sequence limit", n, body), reader.number(limit, place))


def _law(reader: "Reader", term: Term, place: "Place") -> Term:
    subject, law = term.args
    if law.op != "apply" or LAWS.get(law.value) != len(law.args):
        known = "Normal(mean, variance), Bernoulli(p), Binomial(n, p), Poisson(mean) or Density(f)"
        raise ValueError(f"{text(law)} is not a law: write {known}")
    if law.value == "Density":
        parameters = [_function(reader, law.args[0], place)]
    else:
        parameters = [reader.number(arg, place) for arg in law.args]
    return fact(law.value, reader.random_variable(subject, place), *_fixed(law, parameters, place))


def _fixed(law: Term, parameters: list[Term], place: "Place") -> list[Term]:
    if any(place.outcome.value in parameter.free for parameter in parameters):
        raise ValueError(f"the parameters of {text(law)} are random, but those of a law are numbers")
    return parameters


def _function(reader: "Reader", name: Term, place: "Place") -> Term:
    x = fresh("t")
    return function([x], reader.at(name, x, place))


def _moment(reader: "Reader", term: Term, place: "Place") -> Term:
    """Var and Cov are written with E, and P is the mean of an indicator."""
    outcome = fresh_outcome()
    inside = place.at(outcome)
    subjects = [arg for arg in term.args if arg.op != "given"]
    values = [indicator(reader.read(x, inside)) if term.value == "P" else reader.number(x, inside) for x in subjects]
    conditions = [reader.read(arg.args[0], inside) for arg in term.args if arg.op == "given"]
    for value in values + conditions:
        reader.refuse_constant(term, value)

    def mean(value: Term) -> Term:
        if term.args[-1].op != "given":
            return bind("expectation", outcome, value)
        (condition,) = term.args[-1].args
        if condition.op in TYPED_STATEMENTS:
            event = indicator(reader.read(condition, inside))
            return mul(bind("expectation", outcome, mul(value, event)), inv(bind("expectation", outcome, event)))
        given = function([outcome], reader.whole(condition, inside))
        return make("form", function([outcome], value), given, body_at(given, place.outcome), value="conditional")

    if term.value in ("E", "P"):
        return mean(values[0])
    if term.value == "Var":
        return add(mean(make("pow", values[0], TWO)), neg(make("pow", mean(values[0]), TWO)))
    return add(mean(make("mul", *values)), neg(make("mul", *map(mean, values))))


def _member(reader: "Reader", term: Term, place: "Place") -> Term:
    x, collection = term.args
    if collection.op != "range":
        raise ValueError("w in words(n) can only follow forall or exists")
    low, high = (end if end in INFINITIES else reader.number(end, place) for end in collection.args)
    return between(low, reader.number(x, place), high, whole=True)


def _property(reader: "Reader", term: Term, place: "Place") -> Term:
    s, t = fresh("s"), fresh("t")
    (name,) = term.args
    if term.value == "function":
        undefined = name.value not in reader.scope.definitions
        return TRUE if undefined else bind("forall", t, defined(reader.at(name, t, place)))
    at_s, at_t = (reader.at(name, x, place) for x in (s, t))
    if term.value == "positive":
        return bind("forall", t, make(">", at_t, ZERO))
    if term.value in ("convex", "concave"):
        return fact(term.value, function([t], at_t))
    order = make("<" if term.value == "increasing" else ">", at_s, at_t)
    return bind("forall", s, bind("forall", t, implies(make("<", s, t), order)))


def _predicate(reader: "Reader", term: Term, place: "Place") -> Term:
    args, t = term.args, fresh("t")
    match term.value, args:
        case "random" | "defined", _:
            return conjunction(*(defined(reader.whole(arg, place)) for arg in args))
        case "integrable", _:
            return conjunction(*(defined(_moment(reader, make("moment", arg, value="E"), place)) for arg in args))
        case "bounded", _:
            return conjunction(*(fact("bounded variable", reader.random_variable(arg, place)) for arg in args))
        case "iid", [Term(op="var" | "apply")]:
            return fact("iid", _family(reader, args[0], place))
        case "independent", [Term(op="var" | "apply")]:
            return fact("mutually independent", _family(reader, args[0], place), INFINITY)
        case "independent", [Term(op="item", args=(head, Term(op="range", args=(low, high))))] if low is ONE:
            last = high if high is INFINITY else reader.number(high, place)
            return fact("mutually independent", _family(reader, head, place), last)
        case "independent", [_, _, *_]:
            return _independent(reader, args, place)
        case "continuous", [_]:
            return bind("forall", t, fact("continuous", _function(reader, args[0], place), t))
        case "continuous", [_, point]:
            return fact("continuous", _function(reader, args[0], place), reader.number(point, place))
        case "continuous", [body, Term(op="var") as x, point]:
            variable, value = reader.over(x.value, body, place)
            return fact("continuous", function([variable], value), reader.number(point, place))
        case "differentiable", [f, *order] if not order or (
            order[1:] == [] and order[0].value in range(1, MAX_ORDER + 1)
        ):
            x = fresh("t")
            return bind("forall", t, defined(bind("derivative", x, reader.at(f, x, place), t, *(order or [ONE]))))
    usage = {
        "iid": "iid(X), for X[1], X[2], ...",
        "independent": "independent(X, Y), or independent(X[1..n]) for the terms of a family",
        "continuous": "continuous(f), continuous(f, point) or continuous(formula, x, point)",
        "differentiable": f"differentiable(f) or differentiable(f, order), with an order up to {MAX_ORDER}",
    }
    raise ValueError(f"write {usage[term.value]}")


def _family(reader: "Reader", head: Term, place: "Place") -> Term:
    i, outcome = fresh("i"), fresh_outcome()
    return function([i, outcome], reader.member(head, [i], place.at(outcome)))


def _independent(reader: "Reader", args: tuple[Term, ...], place: "Place") -> Term:
    """Three or more are mutually independent: each pair is, and each is independent of all those before it."""
    if len(args) > 8:
        raise ValueError("independent(...) takes up to 8 variables: use a family for more")
    outcome, i = fresh_outcome(), fresh("i")
    values = [reader.whole(arg, place.at(outcome)) for arg in args]
    pairs = list(combinations(values, 2))
    entry = values[0]
    for count, (latest, following) in enumerate(pairwise(values[1:]), 2):
        entry = make("if", make("=", i, num(count)), latest, entry)
        pairs.append((bind("tuple", i, entry, num(count)), following))
    return conjunction(*(fact("independent", *(function([outcome], x) for x in pair)) for pair in pairs))


def _extremum(reader: "Reader", term: Term, place: "Place") -> Term:
    body, variable, *condition = term.args if term.args[1:] else (term, term)
    if variable.op != "var" or condition[1:] or any(part.op not in TYPED_STATEMENTS for part in condition):
        raise ValueError(f"write {term.value}(f, x, condition), as in {term.value}(x*(1 - x), x, 0 < x < 1)")
    x, inside = reader.bind(variable.value, place)
    value, where = reader.number(body, inside), reader.read(condition[0], inside) if condition else TRUE
    reader.binders.append((variable.value, value.free))
    return make("form", function([x], value), function([x], where), value=term.value)


def _rounded(reader: "Reader", term: Term, place: "Place") -> Term:
    if len(term.args) != 1:
        raise ValueError(f"write {term.value}(x), with one argument")
    x = reader.number(term.args[0], place)
    return make("form", x, value="floor") if term.value == "floor" else neg(make("form", neg(x), value="floor"))


def _indicator(reader: "Reader", term: Term, place: "Place") -> Term:
    if len(term.args) != 1 or term.args[0].op not in TYPED_STATEMENTS:
        raise ValueError("write indicator(A), where A is a statement such as X > 0")
    return indicator(reader.read(term.args[0], place))


def _misplaced(reader: "Reader", term: Term, place: "Place") -> Term:
    usage = {"words": "sum(f, w, words(n)) or forall w in words(n): ...", "O_p": "X[n] = O_p(rate, n)"}
    usage |= {"o_p": "X[n] = o_p(rate, n)", **{law: f"X ~ {law}(...)" for law in LAWS}}
    raise ValueError(f"{text(term)} is not a number" + (f": write {usage[term.value]}" if term.value in usage else ""))


STATEMENTS: dict[str, Rule] = {
    "tends": _tends,
    "law": _law,
    "moment": _moment,
    "member": _member,
    "property": _property,
    "predicate": _predicate,
}
FUNCTIONS: dict[str, Rule] = {
    **{"sup": _extremum, "inf": _extremum, "floor": _rounded, "ceil": _rounded, "indicator": _indicator},
    **dict.fromkeys(("words", "O_p", "o_p", *LAWS, *PREDICATES, *PROPERTIES), _misplaced),
}
