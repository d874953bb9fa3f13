"""The statement language. Text is parsed here, and never evaluated as Python."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from typing import NoReturn, TypeVar

from binseq_sym.numeric.exact import rational
from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.terms import ONE, RELATIONS, Term, inv, make, neg, num, substitute

MAX_LENGTH = 10_000
MAX_DEPTH = 100
MAX_ORDER = 12
CONSTANTS = ("pi", "oo")
PROPERTIES = ("function", "positive", "increasing", "decreasing", "convex", "concave")
FORMS = {
    "diff": "diff(f, x) or diff(f, x, order)",
    "integral": "integral(f, x, lo, hi)",
    "sum": "sum(f, i, lo, hi)",
    "limit": "limit(f, x, point), with left or right after it for one side",
    "if": "if(x < y, then, otherwise), with one relation",
    "integer": "integer(n), as a statement of its own",
}
NAME = r"[A-Za-z][A-Za-z0-9_]*"
_TOKEN = re.compile(
    rf"(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<name>{NAME}'*)"
    r"|(?P<sign>\*\*|<=|>=|!=|[-+*/^()<>=,])|(?P<stray>\S)",
    re.ASCII,
)
T = TypeVar("T")


def parse_statement(text: str) -> list[Term]:
    """The links of a chain of relations, or of several that `and` joins.

    >>> [link.op for link in parse_statement("0 < x <= 1")]
    ['<', '<=']
    """
    return _Parser(text).whole(_Parser.statement)


def parse_term(text: str) -> Term:
    return _Parser(text).whole(_Parser.sum)


def template(text: str, *args: Term) -> Term:
    """An entry of the table of functions, at the arguments u and v."""
    return substitute(_entry(text), dict(zip("uv", args, strict=False)))


def conditions(texts: tuple[str, ...], **values: Term) -> list[Term]:
    """Relations from the table of functions, at the given u and y."""
    return [substitute(link, values) for text in texts for link in _relations(text)]


_entry, _relations = cache(parse_term), cache(parse_statement)


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int


class _Parser:
    """Recursive descent, with Python's precedences."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"a statement may have {MAX_LENGTH:,} characters, and this has {len(text):,}")
        self.text = re.sub(r"\s", " ", text)
        tokens = [_Token(str(match.lastgroup), match[0], match.start()) for match in _TOKEN.finditer(self.text)]
        self.tokens = [_Token("end", "", len(text)), *tokens[::-1]]
        self.depth = -1

    @property
    def next(self) -> _Token:
        return self.tokens[-1]

    def take(self, *texts: str) -> str:
        return self.tokens.pop().text if self.next.text in texts else ""

    def fail(self, problem: str, token: _Token) -> NoReturn:
        before, after = self.text[: token.start][-30:], self.text[token.start :][:20]
        raise ValueError(f"{problem}, at character {token.start + 1}: {before}<here>{after}")

    def expected(self, what: str) -> NoReturn:
        found = repr(self.next.text) if self.next.text else "the end"
        hint = " (a product needs *)" if self.next.kind in ("name", "number") or self.next.text == "(" else ""
        self.fail(f"expected {what} but found {found}{hint}", self.next)

    def whole(self, rule: Callable[["_Parser"], T]) -> T:
        result = rule(self)
        if self.next.kind != "end":
            self.expected("an operator")
        return result

    def statement(self) -> list[Term]:
        links = self.chain()
        while self.take("and"):
            links += self.chain()
        return links

    def chain(self) -> list[Term]:
        if self.take("integer"):
            return [make("integer", *self.arguments(1, FORMS["integer"]))]
        if self.next.text in PROPERTIES and self.tokens[-2].text == "(":
            word = self.tokens.pop()
            (name,) = self.arguments(1, usage := f"{word.text}(f), with the name of a function")
            return [make("property", name, value=word.text)] if name.op == "var" else self.fail(f"write {usage}", word)
        left, links = self.sum(), []
        while relation := self.take(*RELATIONS):
            links.append(make(relation, left, left := self.sum()))
        return links or self.expected("one of = != < <= > >=")

    def sum(self) -> Term:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else neg(self.product()))
        return make("add", *terms) if terms[1:] else terms[0]

    def product(self) -> Term:
        factors = [self.signed()]
        while sign := self.take("*", "/"):
            factors.append(self.signed() if sign == "*" else inv(self.signed()))
        return make("mul", *factors) if factors[1:] else factors[0]

    def signed(self) -> Term:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.fail(f"a statement may be nested {MAX_DEPTH} deep", self.next)
        if sign := self.take("-", "+"):
            term = neg(self.signed()) if sign == "-" else self.signed()
        else:
            term = self.atom()
            if self.take("^", "**"):
                term = make("pow", term, self.signed())
        self.depth -= 1
        return term

    def atom(self) -> Term:
        token = self.next
        if self.take("("):
            term = self.sum()
            return term if self.take(")") else self.expected("')'")
        if self.take("if"):
            return self.cases(token)
        if token.kind not in ("number", "name") or token.text == "and":
            self.expected("a number, a name or '('")
        self.tokens.pop()
        if token.kind == "number":
            return num(rational(token.text, "a number"))
        if self.next.text == "(" and token.text not in CONSTANTS:
            return self.form(token) if token.text in FORMS else self.call(token)
        if token.text.endswith("'"):
            self.fail(f"{token.text} is a derivative, and needs an argument", token)
        return make("const" if token.text in CONSTANTS else "var", value=token.text)

    def arguments(self, count: int | None = None, usage: str = "", opening: str = "(") -> list[Term]:
        start = self.next
        if not self.take(opening):
            self.expected(repr(opening))
        args = [self.sum()]
        while self.take(","):
            args.append(self.sum())
        if not self.take(")"):
            self.expected("')'")
        if count not in (None, len(args)):
            self.fail(f"write {usage}", start)
        return args

    def cases(self, name: _Token) -> Term:
        links = self.chain() if self.take("(") else []
        if len(links) != 1 or links[0].op not in RELATIONS:
            self.fail(f"write {FORMS['if']}", name)
        return make("if", links[0], *self.arguments(2, FORMS["if"], opening=","))

    def call(self, name: _Token) -> Term:
        function = BUILTINS.get(name.text)
        if function is None:
            return make("apply", *self.arguments(), value=name.text)
        if function.arity == 1:
            return make("call", *self.arguments(1, f"{name.text}(x), with one argument"), value=function)
        args = self.arguments(2 if name.text == "binomial" else None, "binomial(n, k)")
        if not 2 <= len(args) <= MAX_DEPTH:
            self.fail(f"{name.text} takes from 2 to {MAX_DEPTH} arguments", name)
        return reduce(lambda left, right: make("call", left, right, value=function), args)

    def form(self, name: _Token) -> Term:
        body, *rest = self.arguments()
        if rest and rest[0].op == "var":
            variable = rest[0].value
            match name.text, rest[1:]:
                case "diff", []:
                    return make("diff", body, ONE, value=variable)
                case "diff", [Term(op="num") as order] if order.value in range(1, MAX_ORDER + 1):
                    return make("diff", body, order, value=variable)
                case "diff", [_]:
                    self.fail(f"the order of a derivative is a whole number from 1 to {MAX_ORDER}", name)
                case (("integral" | "sum"), [_, _]) | ("limit", [_]):
                    return make(name.text, body, *rest[1:], value=variable)
                case "limit", [point, Term(op="var", value="left" | "right") as side]:
                    return make(f"limit {side.value}", body, point, value=variable)
        return self.fail(f"write {FORMS[name.text]}", name)
