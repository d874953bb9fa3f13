r"""Sums, products, powers and brackets, with juxtaposition as a product.

Where mathematicians differ, as on `1/2x`, neither reading is taken.
"""

import re
from abc import abstractmethod
from collections.abc import Callable

from binseq_sym.numeric.exact import rational
from binseq_sym.proof.language.latex import dots
from binseq_sym.proof.language.latex.symbols import CLOSING
from binseq_sym.proof.language.latex.tokens import OPERATORS, RECIPROCALS, NotScalar, Token
from binseq_sym.proof.language.latex.values import BRACKETS, Values, call
from binseq_sym.proof.language.parser import STATEMENTS
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    inv,
    make,
    neg,
    substitute,
    subterms,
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
            if sign == "+" and self.sees(r"\dots", "+") and terms:
                terms = self._run("sum", terms, lambda: product_of(self.product()))
            else:
                first, factors = self.next, self.product()
                if self._at_evaluation():
                    if terms:
                        self.two_readings(start, "the bar on the last term", "on the whole sum")
                    self.pop()
                    factors = [self._between(self.as_number(product_of(factors), first), first)]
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

    def _run(self, op: str, before: list[Term], rule: Callable[[], Term]) -> list[Term]:
        """The terms or factors so far, with the dots that come next and what follows them."""
        start = self.pop()
        self.take("+" if op == "sum" else r"\cdot")
        for stem, _ in list(self.subscripts.values()):
            self.names.families.setdefault(stem, 0)
        found = dots.run(op, before, self.as_number(rule(), start)) if self.starts_factor() else None
        if found is None and not self.surveying:
            self.fail(rf"dots are read only where one integer goes up by 1 to a last value: write \{op}", start)
        return found or before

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
            if self.sees(r"\dots") and sign != "/" and factors[-1].op != "inv" and self._ends_product():
                factors = self._run("prod", factors, self.factor)
                continue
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

    def _ends_product(self) -> bool:
        """Whether a last factor follows the dots that come next."""
        return self.starts_symbol(1) or self.peek(1).text in (r"\cdot", "(", r"\P", r"\E")

    def _at_evaluation(self) -> bool:
        """Whether a bar with its ends comes next, as in `F |_a^b`."""
        return not self.bars and (self.sees("|", "_") or self.sees("|", "^"))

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
            return not self.bars and self._bars_ahead() % 2 == 0 and not self._at_evaluation()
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
            if start.text == "(" and self.sees(r"\prime"):
                term = self._primed(self.as_number(term, start), start)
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

    def _primed(self, term: Term, start: Token) -> Term:
        """`(x^2)'`, the derivative in the only variable."""
        if len(term.free) != 1 or term.op == "var" or self._hides(term):
            self.fail(r"a prime on a bracket is read only where it has one variable: write \frac{d}{dx}", start)
        while self.take(r"\prime"):
            term = make("diff", term, ONE, value=min(term.free))
        return term

    def _hides(self, term: Term) -> bool:
        """Whether it may depend on a variable that it does not show."""
        return any(part.op in ("var", "apply") and part.value in self.names.defined for part in subterms(term))

    def _between(self, term: Term, start: Token) -> Term:
        """`[F]_a^b`, the change in F from a to b, or `[F]_{x = a}`, its value there."""
        high = self.argument(self.either) if self.take("^") else None
        self.need("_")
        if high is None and not {"=", "^"} & {self.peek(2).text, self.peek(len(self.argument_tokens()) + 2).text}:
            raise NotScalar("a bracket with a subscript is a set, or an entry of a matrix")
        ends = [self.argument(self.either)]
        ends = [high, *ends] if high else [self.argument(self.either), *ends] if self.take("^") else ends
        low = ends[-1]
        named = low.op == "=" and low.args[0].op == "var"
        names = [low.args[0].value] if named else term.free - low.free - ends[0].free
        if len(names) != 1:
            self.fail("name the variable, as in [F]_{x=a}^{b}", start)
        (name,), values = names, []
        for end in (self.as_number(end.args[1] if end.op == "=" else end, start) for end in ends):
            endless = end in (INFINITY, neg(INFINITY))
            values.append(make("limit", term, end, value=name) if endless else substitute(term, {name: end}))
        if any(part.op == "diff" for part in subterms(term)) or self._hides(term) or name not in term.free:
            self.fail("[F]_a^b is read only where F is written out", start)
        return make("add", values[0], neg(values[1])) if values[1:] else values[0]

    def atom(self) -> Term:
        self._unbracket_name()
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
            return self._bracket()
        if token.text in (r"\lvert", r"\lfloor", r"\lceil"):
            inner = self.bracketed(self.number)
            return call("abs", inner) if token.text == r"\lvert" else make("apply", inner, value=token.text[2:])
        return self._absolute() if token.text == "|" else self.command()

    def _unbracket_name(self) -> None:
        """In `(G^{-1})'(u)`, the brackets only keep the prime off the name's superscript."""
        if self.sees("(") and self.peek((end := self.closer(self.at)) + 1 - self.at).text == r"\prime":
            applied = next((token.text for token in self.tokens[end + 1 :] if token.text != r"\prime"), "") == "("
            if applied and self._holds_symbol():
                for place, brace in ((self.at, "{"), (end, "}")):
                    self.tokens[place] = Token("sign", brace, self.tokens[place].start)

    def _bracket(self) -> Term:
        r"""A bracket groups, or holds several terms of a family, as in `(x_1, \dots, x_n)`."""
        start, before = self.next, self.peek(-1).text
        if "," in [token.text for token in self.outermost(self.at + 1, self.closer(self.at))]:
            place, listed = self.at, self.bracketed(self.arguments) if start.text == "(" else []
            if len(listed) == 1:
                self.tuples.add(listed[0])
                return listed[0]
            self.at = place
            if not any(token.kind == "word" or token.text == r"\forall" for token in self.tokens[place:]):
                raise NotScalar("a list in brackets is a vector, a set or an interval")
        term = self.bracketed(self.either)
        factors = [f.args[0] if f.op == "inv" else f for f in (term.args if term.op == "mul" else [term])]
        needless = all(map(is_simple, factors)) and before in ("", "{", "+", "-", *RELATIONS)
        if start.text != "(" and needless and self.next.text not in ("^", "_", "!") and not self.starts_factor():
            self.two_readings(start, term, "its whole or fractional part", r"drop the brackets, or write \lfloor")
        return term

    def _numeral(self) -> Term:
        start, digits = self.next, ""
        while self.next.kind == "digit" or (self.sees(".") and self.peek(1).kind == "digit" and "." not in digits):
            if digits and self.next.spaced:
                break
            digits += self.pop().text
            if self.sees("{", ",", "}") and [self.peek(n).kind == "digit" for n in range(3, 7)] == [True] * 3 + [False]:
                self.at += 3 * (digits != "0")
        if re.match(r"0\d", digits) or (self.sees(r"\dots") and "." in digits):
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
