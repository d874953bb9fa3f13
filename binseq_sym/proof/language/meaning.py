"""What a typed statement means: its translation into the kernel's formulas.

Random variables become functions of an outcome, and a statement that mentions the outcome holds almost surely. What
the notation takes for granted, such as that x[i] exists for each integer i, becomes a hypothesis: see `Reader.tacit`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from binseq_sym.proof.language import notation
from binseq_sym.proof.language.abstract import Abstract
from binseq_sym.proof.language.formulas import (
    TRUE,
    applied,
    between,
    bind,
    body_at,
    conjunction,
    conjuncts,
    defined,
    eventually,
    fresh,
    fresh_outcome,
    function,
    implies,
    negation,
    surely,
)
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.parser import MAX_ORDER, STATEMENTS, parse_statement
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITIES,
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    add,
    make,
    neg,
    num,
    subterms,
    var,
)

REAL, FAMILY = "a real variable", "a family"
_TERM = re.compile(r"(.+?)(?:_|(?=\d))(\d+|[A-Za-z])")  # x_i, x_1 and x1 all look like terms of a family


@dataclass(frozen=True)
class Place:
    """Where a term stands: the outcome, and what the names mean there."""

    outcome: Term
    # Under x, x() and x[]: how to make the variable, the function or the family, from the outcome and any arguments.
    names: dict[str, Callable[..., Term]] = field(default_factory=dict)
    bound: frozenset[str] = frozenset()
    known: dict[Term, Term] = field(default_factory=dict)

    def naming(self, names: dict[str, Callable[..., Term]]) -> "Place":
        return replace(self, names=self.names | names, known={})

    def binding(self, name: str) -> tuple[Term, "Place"]:
        x = fresh(name)
        return x, replace(self.naming({name: lambda _: x}), bound=self.bound | {name})

    def at(self, outcome: Term) -> "Place":
        return replace(self, outcome=outcome, known={})


class Reader:
    """Translates the statements of one claim or check. `hypotheses` say which names are random, and which functions."""

    def __init__(self, scope: Scope, hypotheses: Iterable[Term] = (), partial: bool = False) -> None:
        self.scope, self.partial = scope, partial  # the library's functions need not be declared, nor total
        self.random: set[str] = set()
        self.functions: set[str] = set()
        self.tacit: dict[str, list[Term]] = {}  # by name, the hypotheses that its use takes for granted
        self.abstract: dict[str, Abstract] = {}
        self.binders: list[tuple[str, frozenset[str]]] = []  # each bound name, with the free variables in its reach
        self._kinds: dict[str, object] = {}
        self._open: list[str] = []
        self.declare(hypotheses)

    def declare(self, hypotheses: Iterable[Term]) -> None:
        parts = list(subterms(*hypotheses))
        bound = {variable.value for part in parts if part.op == "quantifier" for variable in part.args[2:]}
        for part in parts:
            if part.op == "property" or (part.op == "predicate" and part.value in ("continuous", "differentiable")):
                named = part.args[0].free if part.args[0].op == "var" and len(part.args) < 3 else frozenset()
                self.functions |= named - {*self.scope.definitions, *BUILTINS, *bound}
            for name in notation.declared_random(part):
                stem, _, index = name.rpartition("_")
                name = f"{stem}[]" if stem and index in bound else name
                if name in self._kinds and name not in self.random:
                    raise ValueError(
                        f"{name.removesuffix('[]')} was already used as a constant, so it cannot be random"
                    )
                self.random |= {name} - self.scope.definitions.keys()

    def statements(self, typed: Sequence[Term]) -> list[Term]:
        """Each as formulas that hold outright: those about the outcome hold almost surely."""
        place = Place(fresh_outcome())
        parts = conjuncts(*(self.read(link, place) for link in typed))
        return [surely(place.outcome, part) for part in parts if part is not TRUE]

    def granted(self, formulas: Iterable[Term]) -> list[Term]:
        """The tacit hypotheses on the functions, families and random variables of these formulas."""
        found: list[Term] = []
        names = frozenset[str]().union(*(formula.free for formula in formulas))
        while new := [h for name in sorted(names) for h in self.tacit.get(name, []) if h not in found]:
            found += dict.fromkeys(new)
            names = names.union(*(h.free for h in new))
        return found

    def free_in(self, name: str) -> frozenset[str]:
        """The variables of a definition that are not its parameters, as far as its text shows."""
        bodies = [body for _, body in self.scope.mentioned([var(name.removesuffix("[]"))])]
        bound = {x.value for part in subterms(*bodies) if part.op == "quantifier" for x in part.args[2:]}
        bound |= {
            part.args[1].value for part in subterms(*bodies) if part.op == "apply" and part.value in ("sup", "inf")
        }
        return self.scope.definitions[name][1].free - {*self.scope.parameters(name), *self.scope.definitions, *bound}

    def read(self, term: Term, place: Place) -> Term:
        if term not in place.known:
            try:
                place.known[term] = self._read(term, place)
            except ValueError as error:
                if not str(error).startswith("write "):
                    raise
                raise ValueError(f"in {text(term)[:80]}: {error}") from None  # the innermost part is named
        return place.known[term]

    def number(self, term: Term, place: Place) -> Term:
        value = None if term.op in (*STATEMENTS, "range") else self.read(term, place)
        if value is None or value in INFINITIES or value.op == "tuple":
            raise ValueError(f"{text(term)} is not a real number")
        return value

    def over(self, name: str, body: Term, place: Place) -> tuple[Term, Term]:
        """A bound variable, and the body that it is bound in."""
        x, inside = self.bind(name, place)
        value = self.number(body, inside)
        self.binders.append((name, value.free))
        return x, value

    def bind(self, name: str, place: Place) -> tuple[Term, Place]:
        if name in self.scope.definitions:
            raise ValueError(f"{name} has a definition, so it cannot be a bound variable")
        return place.binding(name)

    def random_variable(self, term: Term, place: Place) -> Term:
        """The term as a function of the outcome."""
        outcome = fresh_outcome()
        return function([outcome], self.whole(term, place.at(outcome)))

    def whole(self, term: Term, place: Place) -> Term:
        """A number, or several terms of a family as one object."""
        if term.op in (*STATEMENTS, "range") or (value := self.read(term, place)) in INFINITIES:
            raise ValueError(f"{text(term)} is not a real number")
        return value

    def _read(self, term: Term, place: Place) -> Term:
        args = term.args
        match term.op:
            case "num" | "const":
                return term
            case "var":
                return self._variable(term.value, place)
            case "neg" if term in INFINITIES:
                return term
            case "call" if isinstance(term.value, Abstract):
                return self._abstract(term.value, self.number(args[0], place))
            case "add" | "mul" | "neg" | "inv" | "pow" | "call" | "guard" | "integer":
                return term.with_args([self.number(arg, place) for arg in args])
            case "if":
                return make("if", self.read(args[0], place), *(self.number(arg, place) for arg in args[1:]))
            case "and":
                return conjunction(*(self.read(arg, place) for arg in args))
            case "or":
                *others, last = (self.read(arg, place) for arg in args)
                return implies(conjunction(*map(negation, others)), last)
            case "not":
                return negation(self.read(args[0], place))
            case "implies":
                return implies(*(self.read(arg, place) for arg in args))
            case "quantifier":
                return self._quantifier(term, args[2:], place)
            case "diff":
                x, body = self.over(term.value, args[0], place)
                return bind("derivative", x, body, self._variable(term.value, place), args[1])
            case "sum" if len(args) == 2:
                w, inside, last = self._word(term.value, args[1], place)
                return bind("sum", w, self.number(args[0], inside), ZERO, last)
            case op if op in BINDERS:
                x, body = self.over(term.value, args[0], place)
                ends = [end if end in INFINITIES else self.number(end, place) for end in args[1:]]
                if op == "limit" and ends[0] is INFINITY and _needs_integer(x, body):
                    return bind("sequence limit", x, body)
                return bind(op, x, body, *ends)
            case "item":
                return self._item(term, place)
            case "apply":
                return self._apply(term, place)
            case "event":
                outcome = [place.outcome] * (term.value in self.random)
                return make("event", var(term.value), *(self.number(arg, place) for arg in args), *outcome)
            case op if op in RELATIONS:
                return notation.relation(self, term, place)
            case op if op in notation.STATEMENTS:
                self._refuse_undeclared(term, place)
                return notation.STATEMENTS[op](self, term, place)
        raise ValueError(f"{text(term)} is out of place")

    def _refuse_undeclared(self, term: Term, place: Place) -> None:
        """Only a hypothesis makes a name random. Elsewhere random(X) would be a truism about a constant."""
        for name in notation.declared_random(term):
            stem, _, index = name.rpartition("_")
            name = f"{stem}[]" if stem and index in place.bound and name not in self.scope.definitions else name
            bound = name in place.names and not self._open
            if bound or name not in {*self.random, *self.scope.definitions, *place.names}:
                raise ValueError(
                    f"in {text(term)}, {name.removesuffix('[]')} would be a constant: a random variable is declared "
                    "in `given`, as by random(X), and cannot be a bound variable"
                )

    def refuse_constant(self, term: Term, value: Term) -> None:
        """Refuse a moment of something that looks random, but has no random variable in it."""
        heads = {part.args[0].value for part in subterms(value) if part.op == "app"}
        looks_random = (
            "[]" in name or (name not in heads and (name[0].isupper() or ("#" in name and self._open)))
            for name in value.free
        )
        if not self.partial and value.free.isdisjoint(self.random) and any(looks_random):
            advice = ", and give a random parameter a capital letter" * bool(self._open)
            raise ValueError(f"nothing in {text(term)} is random: add a hypothesis such as random(X) or iid(X){advice}")

    def counting(self, name: str, n: Term, body: Term) -> None:
        """Refuse a variable that would run through the integers, where a reader would take it to be real."""
        if name[0] not in "ijklmnKN" and not _needs_integer(n, body):
            raise ValueError(f"{name} would run through the integers: call it n or k, or write limit(f, {name}, oo)")

    def _variable(self, name: str, place: Place) -> Term:
        if name in place.names:
            return place.names[name](place.outcome)
        if name in self.scope.definitions:
            return self._defined(name, [], place)
        stem, _, index = name.rpartition("_")
        if stem and index in place.bound:
            self._use(name, FAMILY)
            return self.member(var(stem), [place.names[index](place.outcome)], place)
        if name in self.functions:
            raise ValueError(f"{name} is a function, and needs an argument")
        self._use(name, REAL)
        if (twin := _TERM.fullmatch(name)) and f"{twin[1]}[]" in self._kinds:
            raise ValueError(
                f"{name} would be typeset as a term of the family {twin[1]}[], but is not one: "
                f"write {twin[1]}[{twin[2]}]"
            )
        return self._unknown(name, [], place) if name in self.random else var(name)

    def _use(self, name: str, kind: object) -> None:
        if (before := self._kinds.setdefault(name, kind)) != kind:
            kinds = [f"with {k} argument(s)" if isinstance(k, int) else f"as {k}" for k in (before, kind)]
            raise ValueError(f"{name.removesuffix('[]')} is used both {kinds[0]} and {kinds[1]}")

    def _unknown(self, name: str, args: list[Term], place: Place) -> Term:
        """A function, a family or a random variable of which only the hypotheses say anything."""
        random = name in self.random
        if name not in self.tacit and not self.partial:
            outcome = fresh_outcome()
            self.tacit[name] = [surely(outcome, total(var(name), len(args), [outcome] * random))]
        return make("app", var(name), *args, *[place.outcome] * random)

    def _item(self, term: Term, place: Place) -> Term:
        head, *indices = term.args
        if not indices:
            raise ValueError(f"{text(term)} needs an index")
        row = [self.number(index, place) for index in indices[:-1]]
        if indices[-1].op != "range":
            return self.member(head, [*row, self.number(indices[-1], place)], place)
        low, high = indices[-1].args
        if low is not ONE:
            raise ValueError(f"write {text(head)}[1..n] for the first n terms of a family")
        i = fresh("i")
        last = high if high is INFINITY else self.number(high, place)
        return bind("tuple", i, self.member(head, [*row, i], place), last)

    def member(self, head: Term, indices: list[Term], place: Place) -> Term:
        """The term of a family at these indices."""
        name = f"{head.value}[]"
        if name in place.names and not head.args:
            return place.names[name](place.outcome, *indices)
        if name in self.scope.definitions:
            return self._defined(name, [*head.args, *indices], place, ready=len(indices))
        if head.args:
            raise ValueError(f"{text(head)}[...] is not defined: give {text(head)}[i] a meaning with `let`")
        self._use(name, len(indices))
        twins = (_TERM.fullmatch(other) for other, kind in self._kinds.items() if kind == REAL)
        if twin := next((match[0] for match in twins if match and match[1] == head.value), None):
            raise ValueError(f"{twin} would be typeset as a term of the family {name}, but is not one: use brackets")
        return self._unknown(name, indices, place)

    def _apply(self, term: Term, place: Place) -> Term:
        name = term.value.rstrip("'")
        if order := len(term.value) - len(name):
            if order > MAX_ORDER:
                raise ValueError(f"the order of a derivative is at most {MAX_ORDER}")
            x = fresh("t")
            body = self.number(make("apply", x, *term.args[1:], value=name), place.naming({x.value: lambda _: x}))
            return bind("derivative", x, body, self.number(term.args[0], place), num(order))
        if f"{name}()" in place.names:
            return place.names[f"{name}()"](place.outcome, *(self.whole(arg, place) for arg in term.args))
        if name in self.scope.definitions:
            return self._defined(name, list(term.args), place)
        if name in BUILTINS and len(term.args) == BUILTINS[name].arity:
            return make("call", *(self.number(arg, place) for arg in term.args), value=BUILTINS[name])
        if name in notation.FUNCTIONS and name not in self.functions:
            return notation.FUNCTIONS[name](self, term, place)
        if name == "bit" and self.partial:
            return make("form", *(self.number(arg, place) for arg in term.args), value=name)
        if name not in self.functions and not self.partial:
            raise self.scope.unknown_function(name)
        self._use(name, len(term.args))
        return self._unknown(name, [self.whole(arg, place) for arg in term.args], place)

    def at(self, name: Term, x: Term, place: Place) -> Term:
        """The function that `name` names, at x."""
        if name.op != "var":
            raise ValueError(f"{text(name)} is not the name of a function")
        slot = fresh("t")
        return self.number(make("apply", slot, value=name.value), place.naming({slot.value: _constant(x)}))

    def _defined(self, name: str, args: list[Term], place: Place, ready: int = 0) -> Term:
        """A definition, at arguments of which the last `ready` are already read.

        A parameter is a number, a function, or terms of a family. A capital one stays random inside E and P.
        """
        head, body = self.scope.definitions[name]
        parameters = self.scope.parameters(name)
        if name in self._open:
            raise ValueError(f"{name} is defined in terms of itself")
        if len(parameters) != len(args) or ready != (len(head.args) - 1 if head.op == "item" else 0):
            raise ValueError(f"{name} is defined as {text(head)}, and is used with other arguments")
        if isinstance(body.value, Abstract) and body.args[0].value == "u#":
            self._assume(body.value)
        names: dict[str, Callable[..., Term]] = {}
        reals: dict[Term, Term] = {}
        for index, (parameter, arg) in enumerate(zip(parameters, args, strict=True)):
            if index >= len(args) - ready or not (passed := self._passed(parameter, arg, place)):
                reals[x := fresh(parameter)] = arg if index >= len(args) - ready else self.number(arg, place)
                passed = {parameter: _constant(x)}
            names |= passed
        self._open.append(name)
        try:
            inside = replace(place.naming(names), bound=place.bound | set(parameters[len(args) - ready :]))
            value = self.whole(body, inside) if names else self.whole(body, place)
        finally:
            self._open.pop()
        return applied(function(list(reals), value), list(reals.values())) if reals else value

    def _passed(self, parameter: str, arg: Term, place: Place) -> dict[str, Callable[..., Term]]:
        """What the parameter means, if the argument is a function, a family or a random variable."""

        def whole(outcome: Term) -> Term:
            return self.whole(arg, place.at(outcome) if parameter[0].isupper() else place)

        if arg.op == "var" and self._is_function(arg.value, place):
            return {f"{parameter}()": lambda outcome, x: self.at(arg, x, place.at(outcome))}
        value = self.whole(arg, place)
        if value.op == "tuple":
            return {parameter: whole, f"{parameter}[]": lambda outcome, i: body_at(whole(outcome), i)}
        return {parameter: whole} if parameter[0].isupper() and place.outcome.value in value.free else {}

    def _is_function(self, name: str, place: Place) -> bool:
        declared = name in self.functions or (name in self.scope.definitions and self.scope.parameters(name))
        return f"{name}()" in place.names or (name not in place.names and bool(declared))

    def _quantifier(self, term: Term, variables: Sequence[Term], place: Place) -> Term:
        (body, restriction, *_, last), variable = term.args, variables[0]
        name = variable.args[0].value if variable.op == "item" else variable.value
        arity: list[int] = []
        if variable.op == "item" or restriction.op == "property":
            x = fresh(name + "[]" * (variable.op == "item"))

            def use(_: Term, *args: Term) -> Term:
                arity.append(len(args))
                return make("app", x, *args)

            inside = place.naming({name + ("[]" if variable.op == "item" else "()"): use})
        elif restriction.op == "member" and restriction.args[1].op == "apply":
            x, inside, high = self._word(name, restriction.args[1], place)
            restriction = make("member", last, make("range", ZERO, high))
        else:
            x, inside = self.bind(name, place)
        if restriction.op == "member":
            ends = restriction.args[1].args
            own = inside.names.get(f"{name}[]") is not place.names.get(f"{name}[]")
            low, high = ends if own else (end if end in INFINITIES else self.number(end, place) for end in ends)
            condition = between(low, x, high, whole=True)
        elif restriction.op == "property":
            condition = self.read(restriction.with_args([variable]), inside)
        else:
            condition = self.read(
                restriction, inside if variable is last else inside.naming({last.value: _constant(x)})
            )
        value = self._quantifier(term, variables[1:], inside) if variables[1:] else self.read(body, inside)
        self.binders.append((name, value.free))
        if x.value not in value.free and (alike := {name, f"{name}[]"} & value.free):
            form = f"{name}[]" if f"{name}[]" in alike else f"function({name})"
            raise ValueError(f"{name} is bound as another kind of thing than it is used as: write {term.value} {form}:")
        if len(set(arity)) > 1:
            raise ValueError(f"{name} is used with different numbers of arguments")
        condition = conjunction(*(total(x, count) for count in arity[:1]), condition)
        if term.value == "eventually":
            self.counting(name, x, value)
            return eventually(x, implies(condition, value))
        return bind(
            term.value, x, implies(condition, value) if term.value == "forall" else conjunction(condition, value)
        )

    def _word(self, name: str, words: Term, place: Place) -> tuple[Term, Place, Term]:
        """A word of n bits is a whole number under 2^n, with its digits as the bits. Also gives the last word."""
        n, (w, inside), i = self.number(words.args[0], place), self.bind(name, place), fresh("i")

        def bit(_: Any, index: Term) -> Term:
            return make("form", w, index, value="bit")

        names: dict[str, Callable[..., Term]] = {name: _constant(bind("tuple", i, bit(None, i), n)), f"{name}[]": bit}
        return w, inside.naming(names), add(make("pow", num(2), n), neg(ONE))

    def _abstract(self, abstract: Abstract, argument: Term) -> Term:
        """A function that sympy's formulas call. It is a variable, and its properties are hypotheses."""
        name, x = abstract.name.rstrip("'"), fresh("t")
        self._use(name, 1)
        if name in self.functions:
            self._unknown(name, [x], Place(x))
        elif not abstract.order:
            self._assume(abstract)
        if abstract.order:
            return bind("derivative", x, make("app", var(name), x), argument, num(abstract.order))
        return make("app", var(name), argument)

    def _assume(self, abstract: Abstract) -> None:
        if abstract.name not in self.abstract:
            self.abstract[abstract.name] = abstract
            related = [other for other in (abstract.density, abstract.inverts) if isinstance(other, Abstract)]
            plain = Reader(Scope(), partial=True)
            self.tacit[abstract.name] = [h for s in abstract.statements for h in plain.statements(parse_statement(s))]
            for other in related:
                self._assume(other)


def total(head: Term, count: int, outcome: Sequence[Term] = ()) -> Term:
    """That a function has a value at all reals, or a family at all integers."""
    args = [fresh("i" if "[]" in head.value else "t") for _ in range(count)]
    formula = defined(make("app", head, *args, *outcome))
    for x in args[::-1]:
        formula = bind("forall", x, implies(make("integer", x) if "[]" in head.value else TRUE, formula))
    return formula


def _constant(value: Term) -> Callable[..., Term]:
    return lambda _: value


def _needs_integer(n: Term, body: Term) -> bool:
    """Whether n is the index of a family or the end of a sum, so that a limit in n is one of a sequence."""
    counted = (
        p for p in subterms(body) if p.op in ("sum", "prod", "tuple") or (p.op == "app" and "[]" in p.args[0].value)
    )
    return any(_moves(n, arg) for part in counted for arg in part.args[1:])


def _moves(n: Term, index: Term) -> bool:
    """Whether the index is arithmetic in n. One such as floor(n) is an integer at every real n."""
    return index is n or (index.op in ("add", "mul", "neg", "pow") and any(_moves(n, arg) for arg in index.args))
