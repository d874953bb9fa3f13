"""The statement language. Text is parsed here, and never evaluated as Python.

The result keeps what was typed, for the printer. Beside the forms in `terms`, it has these, which `meaning` translates:

    and, or, not, implies   connectives
    quantifier              `value` is forall, exists or eventually; the body, a restriction, then the variables
    member                  x in a `range` lo..hi, or in words(n)
    predicate               a hypothesis such as random(X), named by `value`
    law                     X ~ Normal(m, v)
    tends                   a sequence, its limit and its variable; `value` is the mode of convergence
    item                    x[i], or x[lo..hi]
    moment                  E, P, Var or Cov; its last argument may be a `given`
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, reduce
from typing import NamedTuple, NoReturn, TypeVar

from binseq_sym.numeric.exact import rational
from binseq_sym.proof.language.budget import remembered, stack_room
from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    Term,
    inv,
    make,
    neg,
    num,
    substitute,
)

MAX_LENGTH = 10_000
MAX_DEPTH = 100
MAX_ORDER = 12
CONSTANTS = ("pi", "oo")
PROPERTIES = ("function", "positive", "increasing", "decreasing", "convex", "concave")
FORMS = {
    "diff": "diff(f, x) or diff(f, x, order)",
    "integral": "integral(f, x, lo, hi)",
    "sum": "sum(f, i, lo, hi) or sum(f, w, words(n))",
    "prod": "prod(f, i, lo, hi)",
    "limit": "limit(f, x, point), with left or right after it for one side",
    "if": "if(condition, then, otherwise)",
    "integer": "integer(n), as a statement of its own",
}
PREDICATES = ("random", "integrable", "bounded", "independent", "iid", "continuous", "differentiable", "defined")
MOMENTS = {"E": 1, "P": 1, "Var": 1, "Cov": 2}  # with their numbers of arguments
QUANTIFIERS = ("forall", "exists", "eventually")
MODES = ("almost surely", "in probability", "in law")
STATEMENTS = (
    *RELATIONS,
    *(
        "and",
        "or",
        "not",
        "implies",
        "quantifier",
        "member",
        "predicate",
        "law",
        "tends",
        "integer",
        "property",
        "event",
    ),
)
_SPELLINGS = {"\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "\u2212": "-", "\u00b7": "*", "\u00d7": "*", "**": "^"}
_SPELLINGS |= {"\u221e": "oo", "\u03c0": "pi", "\u2192": "->", "==": "="}
_SYNONYMS = {"ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_HINTS = {"(": "a product needs *", "|": "for |x|, write abs(x)", "!": "for n!, write factorial(n)"}
_HINTS |= dict.fromkeys("\\{", "LaTeX goes between dollars")
NAME = r"[A-Za-z][A-Za-z0-9_]*"
_TOKEN = re.compile(
    rf"(?P<number>(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?)|(?P<name>{NAME}'*|[\u221e\u03c0])"
    r"|(?P<sign>\*\*|<=|>=|!=|==|->|\.\.|[-+*/^()<>=,\[\]|:~])|(?P<stray>\S)",
    re.ASCII,
)
T = TypeVar("T")


def parse_statement(text: str, events: tuple[str, ...] = ()) -> list[Term]:
    """The parts that `and` joins, with each chain of relations as its links. `events` name variable formulas.

    >>> [link.op for link in parse_statement("0 < x <= 1")]
    ['<', '<=']
    """
    return links(_Parser(text, events).whole(_Parser.statement))


@remembered
def parse_term(text: str) -> Term:
    return _Parser(text).whole(_Parser.number)


def parse_formula(text: str) -> Term:
    """A term or a statement, whichever it is."""
    return _Parser(text).whole(_Parser.either)


def links(statement: Term) -> list[Term]:
    return [link for arg in statement.args for link in links(arg)] if statement.op == "and" else [statement]


@remembered
def template(text: str, *args: Term) -> Term:
    """An entry of the table of functions, at the arguments u and v."""
    return substitute(_entry(text), dict(zip("uv", args, strict=False)))


def conditions(texts: tuple[str, ...], **values: Term) -> list[Term]:
    """Relations from the table of functions, at the given u and y."""
    return [substitute(link, values) for text in texts for link in _relations(text)]


_entry, _relations = cache(parse_term), cache(parse_statement)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


class _Parser:
    """Recursive descent, with Python's precedences."""

    def __init__(self, text: str, events: tuple[str, ...] = ()) -> None:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"a statement may have {MAX_LENGTH:,} characters, and this has {len(text):,}")
        self.text = re.sub(r"\s", " ", text)
        tokens = [_Token(str(m.lastgroup), _SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(self.text)]
        self.tokens = [*[_Token("end", "", len(text))] * 3, *tokens[::-1]]
        self.depth, self.events = -1, events

    @property
    def next(self) -> _Token:
        return self.tokens[-1]

    def take(self, *texts: str) -> str:
        return self.tokens.pop().text if self.tokens[-1].text in texts else ""

    def need(self, text: str) -> None:
        if not self.take(text):
            self.expected(repr(text))

    def opens(self, *words: str) -> bool:
        """Whether one of these words comes next, and is not a variable of that name."""
        following = self.tokens[-2]
        return self.next.text in words and (following.kind in ("name", "number") or following.text in ("(", "-"))

    def fail(self, problem: str, token: _Token) -> NoReturn:
        before, after = self.text[: token.start][-30:], self.text[token.start :][:20]
        raise ValueError(f"{problem}, at character {token.start + 1}: {before}<here>{after}")

    def expected(self, what: str) -> NoReturn:
        found = repr(self.next.text) if self.next.text else "the end"
        hint = _HINTS.get("(" if self.next.kind in ("name", "number") else self.next.text)
        if self.next.text == "," and what == "an operator":
            hint = "join statements by `and`"
        self.fail(f"expected {what} but found {found}" + f" ({hint})" * bool(hint), self.next)

    @contextmanager
    def deeper(self, levels: int = 1) -> Iterator[None]:
        self.depth += levels
        if self.depth > MAX_DEPTH:
            self.fail(f"a statement may be nested {MAX_DEPTH} deep", self.next)
        yield
        self.depth -= levels

    def whole(self, rule: Callable[["_Parser"], T]) -> T:
        with stack_room():
            result = rule(self)
        if self.next.kind != "end":
            self.expected("an operator")
        return result

    def statement(self) -> Term:
        return self.as_statement(self.either())

    def as_statement(self, term: Term) -> Term:
        if term.op == "apply" and term.value in (*PREDICATES, *PROPERTIES):
            if term.value in PROPERTIES and [arg.op for arg in term.args] != ["var"]:
                self.fail(f"write {term.value}(f), with the name of a function", self.next)
            return make("property" if term.value in PROPERTIES else "predicate", *term.args, value=term.value)
        if term.op in ("var", "apply") and term.value in self.events:
            return make("event", *term.args, value=term.value)
        return term if term.op in STATEMENTS else self.expected("one of = != < <= > >=")

    def number(self, rule: Callable[[], Term] | None = None) -> Term:
        start = self.next
        return self.as_number((rule or self.sum)(), start)

    def as_number(self, term: Term, start: _Token) -> Term:
        if term.op in STATEMENTS:
            self.fail("a statement is not a number: write indicator(...) for its value 1 or 0", start)
        return term

    def either(self) -> Term:
        """A statement, or else a term."""
        left = self.joined("or", lambda: self.joined("and", self.negated))
        if self.next.text != "implies":
            return left
        condition = self.as_statement(left)
        self.tokens.pop()
        with self.deeper():
            return make("implies", condition, self.statement())

    def joined(self, word: str, rule: Callable[[], Term]) -> Term:
        parts = [rule()]
        while self.next.text == word:
            parts[-1] = self.as_statement(parts[-1])
            self.tokens.pop()
            parts.append(self.as_statement(rule()))
        return make(word, *parts) if parts[1:] else parts[0]

    def negated(self) -> Term:
        if self.opens("not") and self.take("not"):
            with self.deeper():
                return make("not", self.as_statement(self.negated()))
        return self.quantified() if self.opens(*QUANTIFIERS) else self.chain()

    def quantified(self) -> Term:
        word, variables = self.tokens.pop(), []
        while self.next.kind == "name" and self.tokens[-2].text == ",":
            variables.append(self.atom())
            self.tokens.pop()
        restriction = self.chain()
        parts = links(restriction)
        if restriction.op == "apply" and restriction.value in PROPERTIES:
            restriction = self.as_statement(restriction)
        if restriction.op in STATEMENTS:
            variables.append(parts[0].args[1] if len(parts) == 2 else restriction.args[0])
        else:
            variables, restriction = [*variables, restriction], TRUE
        allowed = restriction.op in (*RELATIONS, "member", "property", "integer") or len(parts) == 2
        families = [v.args[0] if v.op == "item" and len(v.args) == 1 else v for v in variables]
        if not allowed or any(variable.op != "var" for variable in families):
            self.fail(f"write {word.text} t: ..., {word.text} t > 0: ... or {word.text} i in 1..n: ...", word)
        if not restriction.free.isdisjoint(variable.value for variable in families[:-1]):
            self.fail(f"the condition would apply to each variable: write {word.text} s: {word.text} t > s: ...", word)
        self.need(":")
        with self.deeper(len(variables)):
            return make("quantifier", self.statement(), restriction, *variables, value=word.text)

    def chain(self) -> Term:
        start = self.next
        left, parts = self.sum(), []
        if self.next.text in (*RELATIONS, "~", "->", "in"):
            self.as_number(left, start)
        if self.take("~"):
            return make("law", left, self.number(self.atom))
        if self.take("->"):
            return self.convergence(left)
        if self.take("in"):
            return self.membership(left)
        while relation := self.take(*RELATIONS):
            parts.append(make(relation, left, left := self.number()))
        return make("and", *parts) if parts[1:] else parts[0] if parts else left

    def membership(self, x: Term) -> Term:
        if self.take("["):
            low, high = self.arguments("]", 2, "x in [lo, hi]")
            return make("and", make("<=", low, x), make("<=", x, high))
        start, collection = self.next, self.index()
        if collection.op != "range" and (collection.op, collection.value, len(collection.args)) != (
            "apply",
            "words",
            1,
        ):
            self.fail("write i in lo..hi for integers, x in [lo, hi] for reals, or w in words(n)", start)
        return make("member", x, collection)

    def convergence(self, sequence: Term) -> Term:
        limit = self.number()
        mode = next((mode for mode in MODES if mode == f"{self.next.text} {self.tokens[-2].text}"), "")
        del self.tokens[len(self.tokens) - len(mode.split()) :]
        start = self.next
        if self.take("as") and (variable := self.atom()).op == "var" and self.take("->") and self.take("oo"):
            return make("tends", sequence, limit, variable, value=mode)
        return self.fail("write x[n] -> L as n -> oo; before `as` may stand " + " or ".join(MODES), start)

    def index(self) -> Term:
        low = self.number()
        if not self.take(".."):
            return low
        start, high = self.next, self.number()
        if low is INFINITY or high is MINUS_INFINITY:
            self.fail("a range cannot start at oo or end at -oo", start)
        return make("range", low, high)

    def sum(self) -> Term:
        start, terms = self.next, [self.product()]
        while sign := self.take("+", "-"):
            self.as_number(terms[0], start)
            terms.append(self.number(self.product) if sign == "+" else neg(self.number(self.product)))
        return make("add", *terms) if terms[1:] else terms[0]

    def product(self) -> Term:
        start, factors = self.next, [self.signed()]
        while sign := self.take("*", "/"):
            self.as_number(factors[0], start)
            factors.append(self.number(self.signed) if sign == "*" else inv(self.number(self.signed)))
        return make("mul", *factors) if factors[1:] else factors[0]

    def signed(self) -> Term:
        with self.deeper():
            if sign := self.take("-", "+"):
                return neg(self.number(self.signed)) if sign == "-" else self.number(self.signed)
            start, term = self.next, self.atom()
            return make("pow", self.as_number(term, start), self.number(self.signed)) if self.take("^") else term

    def atom(self) -> Term:
        token = self.next
        if self.take("("):
            term = self.either()
            self.need(")")
            return term
        if token.kind not in ("number", "name") or token.text == "and":
            self.expected("a number, a name or '('")
        self.tokens.pop()
        if token.kind == "number":
            return num(rational(token.text, "a number"))
        if token.text in MOMENTS and self.take("["):
            return self.moment(token)
        if token.text not in CONSTANTS and self.take("("):
            term = self.form(token) if token.text in FORMS else self.call(token)
        elif token.text.endswith("'"):
            self.fail(f"{token.text} is a derivative, and needs an argument", token)
        elif token.text == "if":
            self.fail(f"write {FORMS['if']}", token)
        else:
            term = make("const" if token.text in CONSTANTS else "var", value=token.text)
        if term.op in ("var", "apply") and self.take("["):
            return make("item", term, *([] if self.take("]") else self.arguments("]", rule=self.index)))
        return term

    def arguments(
        self, closing: str = ")", count: int | None = None, usage: str = "", rule: Callable[[], Term] | None = None
    ) -> list[Term]:
        start = self.next
        args = [(rule or self.number)()]
        while self.take(","):
            args.append((rule or self.number)())
        self.need(closing)
        if count not in (None, len(args)):
            self.fail(f"write {usage}", start)
        return args

    def moment(self, name: _Token) -> Term:
        args = [self.statement() if name.text == "P" else self.number()]
        while len(args) < MOMENTS[name.text]:
            self.need(",")
            args.append(self.number())
        if self.take("|"):
            return make(
                "moment", *args, make("given", *self.arguments("]", 1, "one condition", self.either)), value=name.text
            )
        self.need("]")
        return make("moment", *args, value=name.text)

    def call(self, name: _Token) -> Term:
        function = BUILTINS.get(_SYNONYMS.get(name.text, name.text))
        if function is None:
            rule = self.statement if name.text == "indicator" and self.events else self.either
            args = self.arguments(rule=rule)
            if name.text in ("sup", "inf") and len(args) == 3 and self.events:
                args[2] = self.as_statement(args[2])
            return make("apply", *args, value=name.text)
        if function.arity == 1:
            return make("call", *self.arguments(")", 1, f"{name.text}(x), with one argument"), value=function)
        args = self.arguments(")", 2 if name.text == "binomial" else None, "binomial(n, k)")
        if not 2 <= len(args) <= MAX_DEPTH:
            self.fail(f"{name.text} takes from 2 to {MAX_DEPTH} arguments", name)
        return reduce(lambda left, right: make("call", left, right, value=function), args)

    def form(self, name: _Token) -> Term:
        if name.text == "if":
            condition = self.statement()
            self.need(",")
            return make("if", condition, *self.arguments(")", 2, FORMS["if"]))
        body, *rest = self.arguments()
        if name.text == "integer" and not rest:
            return make("integer", body)
        if rest and rest[0].op == "var":
            variable = rest[0].value
            match name.text, rest[1:]:
                case "diff", []:
                    return make("diff", body, ONE, value=variable)
                case "diff", [Term(op="num") as order] if order.value in range(1, MAX_ORDER + 1):
                    return make("diff", body, order, value=variable)
                case "diff", [_]:
                    self.fail(f"the order of a derivative is a whole number from 1 to {MAX_ORDER}", name)
                case "sum", [Term(op="apply", value="words", args=(_,)) as words]:
                    return make("sum", body, words, value=variable)
                case (("integral" | "sum" | "prod"), [_, _]) | ("limit", [_]):
                    return make(name.text, body, *rest[1:], value=variable)
                case "limit", [point, Term(op="var", value="left" | "right") as side]:
                    return make(f"limit {side.value}", body, point, value=variable)
        return self.fail(f"write {FORMS[name.text]}", name)
