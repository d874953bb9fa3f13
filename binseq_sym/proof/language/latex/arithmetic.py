r"""Sums, products, powers and brackets, with juxtaposition as a product.

Where mathematicians differ, as on `1/2x`, neither reading is taken.
"""

import re
from abc import abstractmethod
from collections.abc import Callable

from binseq_sym.numeric.exact import rational
from binseq_sym.proof.language.latex.symbols import CLOSING
from binseq_sym.proof.language.latex.tokens import OPERATORS, RECIPROCALS, NotScalar, Token
from binseq_sym.proof.language.latex.values import BRACKETS, Values, call
from binseq_sym.proof.language.parser import STATEMENTS
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    inv,
    make,
    neg,
    rebuild,
    substitute,
    subterms,
    var,
)

FUNCTIONS = (*(f"\\{name}" for name in (*OPERATORS, *RECIPROCALS)), r"\max", r"\min", r"\E", r"\P", r"\Var", r"\Cov")
LARGE = (r"\sum", r"\prod", r"\int", r"\lim", r"\sup", r"\inf")
_OTHERS = (
    r"\frac",
    r"\sqrt",
    r"\binom",
    r"\one",
    r"\e",
    r"\infty",
    r"\begin{cases}",
    r"\underbrace",
    r"\overbrace",
    r"\boxed",
)


def product_of(factors: list[Term]) -> Term:
    return make("mul", *factors) if factors[1:] else factors[0]


def is_simple(term: Term) -> bool:
    """Whether brackets round it would group nothing."""
    return term.op in ("var", "num", "const", "item")


class Arithmetic(Values):
    @abstractmethod
    def either(self) -> Term: ...

    @abstractmethod
    def command(self) -> Term: ...

    @abstractmethod
    def named_operator(self) -> Term | None: ...

    def sum(self) -> Term:
        start = self.next
        terms: list[Term] = []
        reaching: list[Term] = []
        sign = self.take("-", "+")
        while True:
            if sign and self.sees(r"\dots", "+") and terms:
                terms[-1:] = [self._run(terms, sign)]
            else:
                first, factors = self.next, self.product()
                if sign == "-" and not terms:
                    factors[0] = neg(self.as_number(factors[0], first))
                term = product_of(factors)
                terms.append(neg(self.as_number(term, first)) if sign == "-" and terms else term)
            for binder in reaching:
                name = binder.value if binder.op != "apply" else binder.args[1].value
                if name not in self.bound and self.mentions(terms[-1], name):
                    self.two_readings(start, f"{text(terms[-1])} inside {text(binder)}", "outside it")
            reaching += self.reaching
            if not (sign := self.take("+", "-")):
                break
        if self.next.text in (r"\wedge", r"\vee") and terms[0].op not in STATEMENTS and self._is_extremum():
            if terms[1:]:
                self.two_readings(start, "a sum inside the minimum or maximum", "outside it")
            name, other = "min" if self.pop().text == r"\wedge" else "max", product_of(self.product())
            if self.next.text in ("+", "-"):
                self.two_readings(start, "a sum inside the minimum or maximum", "outside it")
            return call(name, terms[0], self.as_number(other, start))
        return make("add", *(self.as_number(term, start) for term in terms)) if terms[1:] else terms[0]

    def _is_extremum(self) -> bool:
        r"""Whether the `\wedge` that comes next joins numbers. With a relation on each side, it joins statements."""
        relations = ("=", "!=", "<", "<=", ">", ">=", r"\in")
        sides = self.tokens[: self.at], self.tokens[self.at :]
        return not all(any(token.text in relations for token in side) for side in sides) or (
            self.peek(2).text in CLOSING.values()
        )

    def _run(self, terms: list[Term], sign: str) -> Term:
        r"""`x_1 + \dots + x_n`, in which only subscripts change. Terms before the last of `terms` stay outside."""
        start = self.pop()
        self.pop()
        for stem, _ in list(self.subscripts.values()):
            self.names.families.setdefault(stem, 0)
        last = self.as_number(product_of(self.product()), start)
        ends = {part.args[1] for part in subterms(last) if part.op == "item" and len(part.args) == 2}
        lows = {part.args[1] for part in subterms(terms[-1]) if part.op == "item" and len(part.args) == 2}
        if sign == "+" and len(ends) == len(lows) == 1 and (low := min(lows, key=id)).op == "num":
            index = var(next(name for name in "ijkl#" if name not in last.free))

            def general(term: Term) -> Term:
                return rebuild(term, lambda part: part.with_args([part.args[0], index]) if part.op == "item" else part)

            if general(last) is general(terms[-1]) and index.value != "#":
                if terms[1:] and general(terms[-2]) is general(last):
                    before = {part.args[1] for part in subterms(terms[-2]) if part.op == "item"}
                    if [b.value for b in before] != [low.value - 1]:
                        self.fail(r"dots are read only where a subscript goes up by 1: write \sum", start)
                    low = before.pop()
                    del terms[-2]
                return make("sum", general(last), low, ends.pop(), value=index.value)
        return last if self.surveying else self.fail(r"dots are read only as in x_1 + \dots + x_n: write \sum", start)

    def product(self, ends: Callable[[], bool] = lambda: False) -> list[Term]:
        """The factors, with each divisor inverted. `ends` may stop it before a factor."""
        start = self.next
        self.reaching = ()
        first = self.factor()
        fraction = start.text == r"\frac" and first.op == "mul" and self.peek(-1).text == "}"
        factors = list(first.args) if fraction else [first]
        while True:
            before = self.at
            sign = self.take(r"\cdot", r"\ast", "/")
            if (not sign and not self.starts_factor()) or ends():
                self.at = before
                break
            if not sign:
                self._refuse_adjacent(factors[-1])
            self.reaching = ()
            factor = neg(self.factor()) if sign and self.take("-") else self.factor()
            factors.append(inv(self.as_number(factor, start)) if sign == "/" else factor)
            if sign == "/" and self.starts_factor() and not self.surveying:
                rest = self.factor()
                below = inv(make("mul", factor, rest))
                self.two_readings(start, product_of([*factors, rest]), product_of([*factors[:-1], below]))
        return [self.as_number(factor, start) for factor in factors] if factors[1:] else factors

    def _refuse_adjacent(self, last: Term) -> None:
        """Refuse what looks like one number: 2 3, x^23, the mixed number 2 1/3, and 1e-5."""
        before = next((token for token in reversed(self.tokens[: self.at]) if token.text != "}"), self.next)
        if self.next.kind == "digit":
            touching = before.kind == "digit" and before.start + 1 == self.next.start
            if touching or last.op == "num" or (is_simple(last) and self.peek(1).text != "^"):
                self.two_readings(self.next, "a product", "one number or name", r"write \cdot, or braces")
        elif last.op == "num" and self.peek(-1).kind == "digit":
            written = self.source[before.start :]
            if re.match(r"\d\s*\\[dt]?frac\s*(\d\s*\d|\{\d+\}\s*\{\d+\})", written):
                self.two_readings(before, "a product", "a mixed number", r"write \cdot or +")
            if re.match(r"\d[eE][-+]?\d", written) and (last is ONE or last.value.denominator > 1):
                self.two_readings(before, "a product with e", "a power of 10", r"write \cdot 10^{...}")

    def starts_factor(self) -> bool:
        token = self.next
        if token.text == "|":
            return not self.bars and self._bars_ahead() % 2 == 0
        if self.at_differential() or self._at_remark():
            return False
        return self.starts_symbol() or token.kind == "digit" or token.text in (*CLOSING, *FUNCTIONS, *LARGE, *_OTHERS)

    def at_differential(self) -> bool:
        upright = self.sees(r"\d") or (self.sees("d") and (self.starts_symbol(1) or self.peek(1).text == "{"))
        return bool(self.integrals) and upright

    def _bars_ahead(self) -> int:
        """The number of plain bars from here to the end of this bracket."""
        count, place = 0, self.at
        while place < len(self.tokens) and self.tokens[place].text not in CLOSING.values():
            count += self.tokens[place].text == "|"
            place = self.closer(place) + 1
        return count

    def factor(self) -> Term:
        with self.deeper():
            start = self.next
            term = self.atom()
            while self.next.text in ("^", "!", "_"):
                self.as_number(term, start)
                if self.skip("_ +", "^ +", "_ { + }", "^ { + }"):
                    term = call("max", term, ZERO)
                elif self.sees("_") and start.text == "[":
                    term = self._between(term, start)
                elif self.take("!"):
                    term = call("factorial", term)
                    if self.sees("!"):
                        self.fail("the double factorial is not read")
                elif self.take("^"):
                    if self.peek(-2).text == "}" and term.op == "pow" and start.text != "{":
                        self.fail("a double superscript needs braces")
                    term = make("pow", term, self.exponent())
                else:
                    self.fail("a subscript is read only on a symbol")
            return term

    def _between(self, term: Term, start: Token) -> Term:
        """`[F]_a^b`, the change in F from a to b."""
        self.pop()
        low = self.argument(self.either)
        self.need("^")
        high = self.argument(self.either)
        names = [low.args[0].value] if low.op == "=" and low.args[0].op == "var" else term.free - low.free - high.free
        if len(names) != 1:
            self.fail("name the variable, as in [F]_{x=a}^{b}", start)
        (name,), values = names, []
        for end in (self.as_number(end.args[1] if end.op == "=" else end, start) for end in (high, low)):
            endless = end in (INFINITY, neg(INFINITY))
            values.append(make("limit", term, end, value=name) if endless else substitute(term, {name: end}))
        if any(part.op == "diff" or part.value in self.names.defined for part in subterms(term)):
            self.fail("[F]_a^b is read only where F is written out", start)
        return make("add", values[0], neg(values[1]))

    def atom(self) -> Term:
        token = self.next
        self._join_letters()
        if (operator := self.named_operator()) is not None:
            return operator
        if token.kind == "digit" or (token.text == "." and self.peek(1).kind == "digit"):
            return self._numeral()
        if self.starts_symbol() or (token.text == "{" and self._holds_symbol()):
            return self._value(self.symbol())
        if token.text == "{":
            return self._group()
        if token.text in BRACKETS:
            return self.bracketed(self.either)
        if token.text in (r"\lvert", r"\lfloor", r"\lceil"):
            inner = self.bracketed(self.number)
            return call("abs", inner) if token.text == r"\lvert" else make("apply", inner, value=token.text[2:])
        return self._absolute() if token.text == "|" else self.command()

    def _numeral(self) -> Term:
        start, digits = self.next, ""
        while self.next.kind == "digit" or (self.sees(".") and self.peek(1).kind == "digit" and "." not in digits):
            if digits and self.next.spaced:
                break
            digits += self.pop().text
            if self.sees("{", ",", "}") and [self.peek(n).kind == "digit" for n in range(3, 7)] == [True] * 3 + [False]:
                self.at += 3 * (digits != "0")
        if re.match(r"0\d", digits) or self.sees(r"\dots"):
            self.fail("write a number in full, with no comma or dots", start)
        return make("num", value=rational(digits, "a number"))

    def _group(self) -> Term:
        """Braces do not show, so they may not change what a reader would see."""
        start, before, end = self.next, self.peek(-1), self.closer(self.at)
        visible = self.closer(self.at + 1) == end - 1

        def inside() -> Term:
            top = self.number()
            if word := self.take(r"\over", r"\choose"):
                nonlocal visible
                visible, bottom = True, self.number()
                return call("binomial", top, bottom) if word == r"\choose" else make("mul", top, inv(bottom))
            return top

        term = self.bracketed(inside)
        alone = before.text in ("", "=", "+", "<", "<=", ">", ">=", *CLOSING) and not self.starts_factor()
        raised = self.next.text in ("^", "!") and term.op in ("add", "mul", "neg")
        if not visible and (raised or (term.op == "add" and (not alone or self.next.text in ("/", r"\cdot")))):
            self.two_readings(start, f"({text(term)}) in brackets", "without them, since braces do not show")
        return term

    def _absolute(self) -> Term:
        start = self.pop()
        self.bars += 1
        try:
            inner = self.number()
        finally:
            self.bars -= 1
        self.need("|")
        self.reaching = ()
        if inner.op == "call" and inner.value.name == "abs" and self.peek(-2).text == "|":
            raise NotScalar("||x|| is a norm")
        ahead = 0
        while self.peek(ahead).kind in ("letter", "digit"):
            ahead += 1
        if ahead and self.peek(ahead).text == "|" and not self.bars and self._bars_ahead() % 2 == 0:
            self.two_readings(start, "abs(a)*b*abs(c)", "abs(a*abs(b)*c)", r"write \lvert and \rvert")
        return call("abs", inner)
