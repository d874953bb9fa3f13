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
from binseq_sym.proof.language.latex import Context
from binseq_sym.proof.language.parser import FORMS, MAX_ORDER, MOMENTS, PREDICATES, STATEMENTS, template
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    BINDERS,
    INFINITY,
    LIMITS,
    ONE,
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
NOTATION = ("sup", "inf", "floor", "ceil", "indicator", "words", "O_p", "o_p", *PREDICATES)


class Scope:
    """The definitions of `let`, such as {"c": "sqrt(a)", "F(z)": a_sympy_expression, "G": an_abstract_function}.

    The `statement` and the hypotheses `given` are only evidence, by which LaTeX is read: they show what each name is.
    """

    def __init__(
        self,
        let: Mapping[str, Any] | None = None,
        statement: Any = None,
        given: Iterable[Any] = (),
        context: Context | None = None,
    ) -> None:
        self.context = context or Context()
        self.assumed: list[Term] = []  # hypotheses that came in on sympy's symbols
        self.definitions: dict[str, tuple[Term, Term]] = {}
        self.derived: set[str] = set()  # the names of those that came from sympy
        self._open: list[str] = []
        self._symbols: dict[str, Any] = {}  # sympy's, by name
        if let is not None and not (isinstance(let, Mapping) and all(isinstance(left, str) for left in let)):
            raise ValueError('`let` maps names, as text, to formulas, as in {"c": "sqrt(a)", "F(z)": "c*z"}')
        for left, right in (let or {}).items():
            self.context.expect_head(f"{left}(u)" if isinstance(right, Abstract) else left)
        for hypothesis, sources in ((False, [statement, *(let or {}).values()]), (True, given)):
            for source in (source for source in sources if isinstance(source, str)):
                self.context.expect(source, hypothesis)
        for left, right in (let or {}).items():
            self._define(left, right)

    def _define(self, left: str, right: Any) -> None:
        head = self.context.head(left)
        name, slots = head_parts(head)
        parameters = [arg.value for arg in slots if arg.op == "var"]
        if not name or len(set(parameters)) < len(slots):
            raise ValueError(f"cannot define {left!r}: write a new name, as in c, F(z) or x[i]")
        if name in self.definitions:
            raise ValueError(f"{name} is defined twice")
        if isinstance(right, Abstract):
            self._declare(head.value, right)
            return
        before = len(self.assumed)
        self.definitions[name] = head, self.term(right)
        self.derived |= {name} if hasattr(type(right), "free_symbols") else set()
        if any(not hypothesis.free.isdisjoint(parameters) for hypothesis in self.assumed[before:]):
            raise ValueError(f"the parameters of {left} must be sympy symbols with no assumption but real")

    def parameters(self, name: str) -> list[str]:
        """Those of a definition: its arguments, then its indices."""
        parameters = [slot.value for slot in head_parts(self.definitions[name][0])[1]]
        if clash := sorted(set(parameters) & self.definitions.keys()):
            raise ValueError(f"{clash[0]} has a definition, so it cannot be a parameter of {name}")
        return parameters

    def unknown_function(self, name: str) -> ValueError:
        """The error to raise. It suggests a name only if that is near: a longer or shorter form, or another case."""
        names = [*BUILTINS, *FORMS, *NOTATION, *self.definitions]
        if name in NOTATION:
            return ValueError(f"{name}(...) is part of the language of statements, but cannot be used here")
        if name in MOMENTS:
            return ValueError(f"{name} is not a known function: write {name}[...], with square brackets, or define it")
        near = [other for other in names if other.lower() == name.lower()] or get_close_matches(name, names, 1, 0.8)
        hint = f"did you mean {near[0]}?" if near else f"define it by `let`, or add the hypothesis function({name})"
        return ValueError(f"{name} is not a known function: {hint}")

    def is_elementary(self, statements: Iterable[Term]) -> bool:
        """Whether they are relations between formulas, with no logic, family or probability."""
        statements = list(statements)
        roots = [*statements, *(body for _, body in self.mentioned(statements))]
        simple = (*RELATIONS, "integer", "property", "and", "or", "not", "implies", "num", "var", "const", "diff")
        simple += ("add", "mul", "neg", "inv", "pow", "call", "if", "guard", "apply", "integral", "sum", *LIMITS)
        for part in subterms(*roots):
            new = part.op == "apply" and part.value in NOTATION and part.value not in (*self.definitions, "indicator")
            if new or part.op not in simple or (part.op == "sum" and (len(part.args) == 2 or self._has_family(part))):
                return False
        declared = {link.args[0].value for link in statements if link.op == "property"}
        several = any(p.op == "apply" and p.value in declared and len(p.args) > 1 for p in subterms(*roots))
        return not several and all(link.op in (*RELATIONS, "integer", "property") for link in statements)

    def _has_family(self, binder: Term) -> bool:
        """Whether a name such as x_i stands under a binder of i."""
        bodies = [binder.args[0], *(body for _, body in self.mentioned(binder.args[:1]))]
        names = frozenset[str]().union(*(body.free for body in bodies)) - self.definitions.keys()
        return any(name.endswith(f"_{binder.value}") for name in names)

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
            return self.context.term(source)
        if hasattr(type(source), "free_symbols"):
            from binseq_sym.proof.language.sympy_terms import assumptions, from_sympy, refuse_namesakes

            refuse_namesakes(source, self._symbols)
            self.assumed += [hypothesis for hypothesis in assumptions(source) if hypothesis not in self.assumed]
            self.context.expect(term := from_sympy(source))
            return term
        value = rational(source, "a value")
        return num(value) if value >= 0 else neg(num(-value))

    def statement(self, source: Any, hypothesis: bool = False) -> list[Term]:
        """The links of a chain, from text or a sympy relation."""
        if isinstance(source, str):
            return self.context.statement(source, hypothesis)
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
            parts = list(subterms(pending.pop()))
            found = {part.value.rstrip("'") for part in parts if part.op in ("var", "apply")}
            found |= {f"{name}[]" for name in found} | {f"{name.rpartition('_')[0]}[]" for name in found}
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
        if part.op == "apply" and part.value == "indicator" and "indicator" not in self.definitions:
            if len(part.args) != 1 or part.args[0].op not in STATEMENTS:
                raise ValueError(f"in {text(part)[:80]}: write indicator(A), where A is a statement such as x > 0")
            return _cases(part.args[0], ONE, ZERO)
        if part.op == "if":
            return _cases(*part.args)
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
            raise self.unknown_function(name)
        elif name in self._open:
            raise ValueError(f"{name} is defined in terms of itself")
        else:
            parameters, body = self.parameters(name), self.definitions[name][1]
            self._open.append(name)
            try:
                body = self.expand(body)
            finally:
                self._open.pop()
        if any(arg.op in STATEMENTS for arg in use.args):
            raise ValueError(f"the arguments of {name} are numbers, and not statements")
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


def head_parts(head: Term) -> tuple[str, tuple[Term, ...]]:
    """The name that c, F(z) or A(a)[i] defines, and its parameters. The name is empty if it has no such form."""
    stem, *indices = head.args if head.op == "item" and head.args[1:] else (head,)
    named = stem.op in ("var", "apply") and not stem.value.endswith("'")
    return stem.value + "[]" * bool(indices) if named else "", (*stem.args, *indices)


def _cases(condition: Term, then: Term, otherwise: Term) -> Term:
    """An `if`, as nested ones that each test one relation."""
    first, *rest = condition.args
    match condition.op:
        case "not":
            return _cases(first, otherwise, then)
        case "implies":
            return _cases(first, _cases(rest[0], then, otherwise), then)
        case "and" | "or":
            later = _cases(condition.with_args(rest) if rest[1:] else rest[0], then, otherwise)
            return _cases(first, later, otherwise) if condition.op == "and" else _cases(first, then, later)
        case op if op not in RELATIONS:
            raise ValueError("the condition of if(...) is made of relations, joined by and, or and not")
    return make("if", condition, then, otherwise)
