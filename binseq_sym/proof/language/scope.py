"""Named formulas. A statement is shown with its names, and checked with them expanded."""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from difflib import get_close_matches
from typing import Any

from binseq_sym.numeric.exact import rational
from binseq_sym.proof.language.abstract import Abstract, with_properties
from binseq_sym.proof.language.derivative import differentiate
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.parser import FORMS, MAX_ORDER, parse_statement, parse_term, template
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITY,
    RELATIONS,
    ZERO,
    Term,
    add,
    make,
    neg,
    num,
    rebuild,
    substitute,
    subterms,
    var,
)

ORDERS = {name: f"f = {name}(g, x, point) or f = h + {name}(g, x, point)" for name in "Oo"}


class Scope:
    """The definitions of `let`, such as {"c": "sqrt(a)", "F(z)": a_sympy_expression, "G": an_abstract_function}."""

    def __init__(self, let: Mapping[str, Any] | None = None) -> None:
        self.assumed: list[Term] = []  # hypotheses that came in on sympy's symbols
        self.definitions: dict[str, tuple[Term, Term]] = {}
        self._open: list[str] = []
        self._symbols: dict[str, Any] = {}  # sympy's, by name
        if let is not None and not (isinstance(let, Mapping) and all(isinstance(left, str) for left in let)):
            raise ValueError('`let` maps names, as text, to formulas, as in {"c": "sqrt(a)", "F(z)": "c*z"}')
        for left, right in (let or {}).items():
            self._define(left, right)

    def _define(self, left: str, right: Any) -> None:
        head = parse_term(left)
        parameters = [arg.value for arg in head.args if arg.op == "var"]
        if head.op not in ("var", "apply") or len(set(parameters)) < len(head.args) or head.value.endswith("'"):
            raise ValueError(f"cannot define {left!r}: write a new name, as in c or F(z)")
        if head.value in self.definitions:
            raise ValueError(f"{head.value} is defined twice")
        if isinstance(right, Abstract):
            self._declare(head.value, right)
            return
        before = len(self.assumed)
        self.definitions[head.value] = head, self.term(right)
        if any(not hypothesis.free.isdisjoint(parameters) for hypothesis in self.assumed[before:]):
            raise ValueError(f"the parameters of {left} must be sympy symbols with no assumption but real")

    def _declare(self, name: str, function: Abstract) -> None:
        u = var("u#")  # a name that no user can type
        self.definitions[name] = make("apply", u, value=name), make("call", u, value=function)

    def declaring(self, hypotheses: list[Term]) -> "Scope":
        """This scope, and the functions that hypotheses such as increasing(f) bring in."""
        scope = copy(self)
        scope.definitions = dict(self.definitions)
        stated = [(h.args[0].value, h.value) for h in hypotheses if h.op == "property"]
        for index, name in enumerate(dict.fromkeys(name for name, _ in stated)):
            if name in self.definitions or name in BUILTINS:
                raise ValueError(f"{name} already has a meaning, so it cannot be given properties")
            scope._declare(name, with_properties(name, {word for other, word in stated if other == name}, index))
        return scope

    def term(self, source: Any) -> Term:
        """A formula, from text, a number or a sympy expression."""
        if isinstance(source, str):
            return parse_term(source)
        if hasattr(source, "free_symbols"):
            from binseq_sym.proof.language.sympy_terms import assumptions, from_sympy, refuse_namesakes

            refuse_namesakes(source, self._symbols)
            self.assumed += [hypothesis for hypothesis in assumptions(source) if hypothesis not in self.assumed]
            return from_sympy(source)
        value = rational(source, "a value")
        return num(value) if value >= 0 else neg(num(-value))

    def statement(self, source: Any) -> list[Term]:
        """The links of a chain, from text or a sympy relation."""
        if isinstance(source, str):
            return parse_statement(source)
        if getattr(source, "rel_op", "").replace("==", "=") in RELATIONS:
            return [self.term(source)]
        if re.fullmatch("True|False", str(source)):
            raise ValueError(
                f"the statement was already reduced to {source}, so nothing is left to check: "
                "give it as text, or build the sympy relation with evaluate=False"
            )
        raise ValueError(f"a statement is text or a sympy relation, not {type(source).__name__}")

    def expand(self, term: Term) -> Term:
        """`term` without definitions or derivatives, and with its bound variables named apart."""
        term = self.without_order(term)
        for part in subterms(term):
            if part.op == "property":
                raise ValueError(f"{part.value}(...) can only be a hypothesis")
            if part.op in (*BINDERS, "diff") and part.value in self.definitions:
                raise ValueError(f"{part.value} has a definition, so it cannot be the variable of {part.op}")
        return rebuild(term, self._expand_part)

    def without_order(self, relation: Term) -> Term:
        """f = h + O(g, x, point) as a statement on the limit of |(f - h)/g|; likewise with o."""
        if relation.op != "=":
            return relation
        left, right = relation.args
        *known, last = right.args if right.op == "add" else [right]
        if last.op != "apply" or last.value not in ORDERS or last.value in self.definitions:
            return relation
        if len(last.args) != 3 or last.args[1].op != "var":
            raise ValueError(f"write {ORDERS[last.value]}")
        scale, variable, point = last.args
        ratio = template("abs(u/v)", add(left, *map(neg, known)), scale)
        limit = make("limit", ratio, point, value=variable.value)
        return make("<", limit, INFINITY) if last.value == "O" else make("=", limit, ZERO)

    def mentioned(self, terms: Iterable[Term]) -> list[tuple[Term, Term]]:
        """The definitions that `terms` rest on, in the order given."""
        names: set[str] = set()
        pending = list(terms)
        while pending:
            found = {part.value.rstrip("'") for part in subterms(pending.pop()) if part.op in ("var", "apply")}
            for name in (found - names) & self.definitions.keys():
                names.add(name)
                pending.append(self.definitions[name][1])
        return [definition for name, definition in self.definitions.items() if name in names]

    def _expand_part(self, part: Term) -> Term:
        if part.op == "diff":
            return differentiate(part.args[0], part.value, int(part.args[1].value))
        if part.op in BINDERS:
            depth = max((inner.value.count("#") for inner in subterms(part.args[0]) if inner.op in BINDERS), default=0)
            fresh = part.value + "#" * (depth + 1)
            return make(part.op, substitute(part.args[0], {part.value: var(fresh)}), *part.args[1:], value=fresh)
        if part.op == "apply" or (part.op == "var" and part.value in self.definitions):
            return self._instance(part)
        return part

    def _instance(self, use: Term) -> Term:
        name = use.value.rstrip("'")
        order = len(use.value) - len(name)
        if name in BUILTINS and use.args and BUILTINS[name].arity == 1:
            parameters, body = ["u"], template(f"{name}(u)")
        elif name in ORDERS and name not in self.definitions:
            raise ValueError(f"write {ORDERS[name]}")
        elif name not in self.definitions:
            near = get_close_matches(name, [*BUILTINS, *FORMS, *self.definitions], n=1)
            raise ValueError(f"{name} is not a known function" + (f": did you mean {near[0]}?" if near else ""))
        elif name in self._open:
            raise ValueError(f"{name} is defined in terms of itself")
        else:
            head, body = self.definitions[name]
            parameters = [arg.value for arg in head.args]
            if clash := sorted(set(parameters) & self.definitions.keys()):
                raise ValueError(f"{clash[0]} has a definition, so it cannot be a parameter of {name}")
            self._open.append(name)
            try:
                body = self.expand(body)
            finally:
                self._open.pop()
        if len(parameters) != len(use.args):
            raise ValueError(f"{name} takes {len(parameters)} argument(s), not {len(use.args)}")
        if order > MAX_ORDER:
            raise ValueError(f"the order of a derivative is at most {MAX_ORDER}")
        # Primes differentiate in the first argument.
        body = differentiate(body, parameters[0], order) if order else body
        value = substitute(body, dict(zip(parameters, use.args, strict=True)))
        # An argument must be defined even where the body does not use it.
        always_used = body.free.issuperset(parameters) and all(p.op not in ("if", *BINDERS) for p in subterms(body))
        return value if always_used else make("guard", value, *use.args)
