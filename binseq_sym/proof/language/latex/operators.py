r"""Fractions, roots, named functions, moments, indicators and cases.

A function without brackets takes a run of plain letters, as in `\sin 2x`. Any other factor after it has two readings.
"""

from abc import abstractmethod
from functools import reduce

from binseq_sym.proof.language.latex.arithmetic import FUNCTIONS, LARGE, is_simple, product_of
from binseq_sym.proof.language.latex.binders import DIFFERENTIALS, Binders
from binseq_sym.proof.language.latex.symbols import ACCENTS, Symbol
from binseq_sym.proof.language.latex.tokens import OPERATORS, RECIPROCALS, NotScalar, Token
from binseq_sym.proof.language.latex.values import BRACKETS, MINUS_ONE, call
from binseq_sym.proof.language.parser import MAX_DEPTH, template
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    INFINITY,
    NEGATIONS,
    ONE,
    ZERO,
    Term,
    inv,
    make,
)


class Operators(Binders):
    @abstractmethod
    def conditions(self) -> Term: ...

    def command(self) -> Term:
        token = self.next
        name = token.text[1:]
        if token.text == r"\begin{cases}":
            return self._cases()
        if token.text not in (*FUNCTIONS, *LARGE) and name not in (
            *("frac", "sqrt", "binom", "one", "e", "infty", "partial", "underbrace", "overbrace", "boxed"),
        ):
            self.expected("a number, a symbol or a bracket")
        self.pop()
        match name:
            case "frac":
                return self._fraction(token)
            case "sqrt":
                return self._root()
            case "binom":
                return call("binomial", self.argument(self.number), self.argument(self.number))
            case "infty":
                return INFINITY
            case "e":
                return self.exponential(Symbol("e", token, power=self.exponent() if self.take("^") else None))
            case "one":
                return self._indicator(token)
            case "E" | "P" | "Var" | "Cov":
                return self._moment(name, token)
            case "max" | "min" if not self.sees("_"):
                return self._extremum(name, token)
            case "max" | "min" | "sup" | "inf":
                return self._supremum(name, token)
            case "sum" | "prod":
                return self._series(name, token)
            case "int":
                return self._integral(token)
            case "lim":
                return self._limit(token)
            case "partial":
                self.need("_")
                variable = self.argument(self.variable)
                return self._derivative([(variable, self._order(token))], None, token)
            case _ if name in (*OPERATORS, *RECIPROCALS):
                return self._function(name, token)
        term = self._group()
        if name != "boxed" and self.take("_", "^"):
            self.at += len(self.argument_tokens()) + 2
        return term

    def named_operator(self) -> Term | None:
        """E[X], P(X > 0), I(X > 0) and 1{X > 0}, which are written with ordinary letters."""
        token, names = self.next, self.names
        bracket = self.peek(1).text in BRACKETS
        if token.text not in ("E", "P", "I", "1", "chi") or token.text in {*names.functions, *self.bound}:
            return None
        if (
            self.peek(1).text in ("^", "_")
            and token.text in "EP"
            and token.text not in names.stated
            and self.peek(2).text
        ):
            after = self.closer(self.at + 2) + 1 - self.at
            lowered = (
                names.manuscript and self.sees("E", "_") and self.peek(2).kind == "letter" and self.peek(2).text[1:]
            )
            if self.peek(after).text == "[" or ((self.sees("E", "^") or lowered) and self.peek(after).text == "("):
                return self._moment(token.text, self.pop())
        if token.text == "E" and bracket and ("E" not in names.stated or self.peek(1).text == "["):
            return self._moment("E", self.pop())
        if token.text == "E" and "E" not in names.stated and (self.starts_symbol(1) or self.peek(1).text == "|"):
            if names.manuscript and "E" not in names.numbers:
                return self._moment("E", self.pop())
            self.two_readings(token, "a variable E", "an expectation", r"write \mathbb{E}, or a hypothesis on E")
        place = self.at + 1 + (self.peek(1).text == "_")
        if (bracket or self.peek(1).text == "_") and place < len(self.tokens):
            inside = {token.text for token in self.tokens[place : self.closer(place)]}
            if not inside.isdisjoint((*NEGATIONS, r"\in")) and inside.isdisjoint((r"\sum", r"\prod", r"\P", r"\one")):
                return self._moment("P", self.pop()) if token.text == "P" else self._indicator(self.pop())
        return None

    def _fraction(self, start: Token) -> Term:
        top = self.argument_tokens()
        after = self.closer(self.at) + 1
        below = self.tokens[after + 1 : after + 3]
        differential = top and below[1:] and top[0].text in DIFFERENTIALS and below[0].text in DIFFERENTIALS
        if differential and (below[1].kind in ("letter", "name") or below[1].text in ("{", *ACCENTS)):
            return self._leibniz(start)
        mark = next((n for n in (len(top) - 2,) if n >= 0 and top[n].text in ("d", r"\d")), None)
        if self.integrals and mark is not None and top[-1].kind == "letter":  # the dx of an integral, on top
            moved, place = top[mark:], self.at + 1 + mark
            self.tokens[place : place + 2] = [] if mark else [Token("digit", "1", start.start)]
            end = self.closer(self.closer(self.at) + 1) + 1
            self.tokens[end:end] = moved
        opening = self.peek(1).text
        above, bottom = self.argument(self.number), self.argument(self.number)
        return make("mul", *(above.args if above.op == "mul" and opening != r"\frac" else [above]), inv(bottom))

    def _root(self) -> Term:
        if not self.sees("["):
            return call("sqrt", self.argument(self.number))
        index, inner = self.bracketed(self.number), self.argument(self.number)
        if self.hypothesis and index.op == "num" and index.value % 2 == 1:  # a power would rule out a negative number
            return template("if(u >= 0, u^(1/v), -(-u)^(1/v))", inner, index)
        return make("pow", inner, make("mul", ONE, inv(index)))

    def _function(self, name: str, start: Token) -> Term:
        base, power, primes = None, None, 0
        while self.next.text in ("_", "^", r"\prime"):
            mark = self.pop().text
            if mark == "_" and name == "log" and base is None:
                base = self.argument(self.number)
            elif mark == r"\prime":
                primes += 1
            elif mark == "^" and {token.text for token in self.argument_tokens()} == {r"\prime"}:
                primes += len(self.argument_tokens())
                self.at = self.closer(self.at) + 1
            elif mark == "^" and power is None and "(" not in [token.text for token in self.argument_tokens()][:1]:
                power = self.exponent()
            else:
                self.fail(f"this script on {name} is not read", start)
        if power is MINUS_ONE:
            self.two_readings(
                start, f"1/{name}(...)", f"the inverse of {name}", "write a fraction, or name the inverse"
            )
        self.unwrap()
        if self.next.text in BRACKETS:
            inner = self.bracketed(self.number)
            if name == "log" and not is_simple(inner) and self.next.text in ("^", "!"):
                self.two_readings(start, f"{name}({text(inner)}), then the power or factorial", f"{name} of that")
            if name == "log" and inner.op == "add" and self.sees("(") and not self.next.spaced:
                self.two_readings(start, f"log({text(inner)}) times the bracket", "log of the product", r"write \cdot")
        else:
            inner = self._operand(name, start)
        if primes:
            term = make("apply", inner, value=name + "'" * primes)
        else:
            term = template(RECIPROCALS[name], inner) if name in RECIPROCALS else call(name, inner)
        term = term if base is None else make("mul", term, inv(call("log", base)))
        return term if power is None else make("pow", term, power)

    def _operand(self, name: str, start: Token) -> Term:
        """The argument of a function or a moment that has no brackets."""
        if self.sees("{") and not self._holds_symbol():
            shown = self.closer(self.at + 1) == self.closer(self.at) - 1
            inner = self.argument(self.number)
            if (inner.op == "add" and name != "exp" and not shown) or self.next.text in ("^", "!"):
                self.two_readings(start, f"{name}({text(inner)})", "less than that, since braces do not show")
            return inner
        nested, factors = self.next.text in FUNCTIONS, [self.as_number(self.factor(), start)]

        def is_plain(term: Term) -> bool:
            return is_simple(term.args[0] if term.op == "pow" else term)

        while self.starts_factor() and self.next.text not in (*FUNCTIONS, *LARGE) and not self.sees("E", "["):
            token = self.next
            self._refuse_adjacent(factors[-1])
            factor, inner = self.as_number(self.factor(), start), product_of(factors)
            plain = all(map(is_plain, [*factors, factor])) and token.text not in BRACKETS
            if nested or token.spaced or not plain or not inner.free.isdisjoint(factor.free):
                self.two_readings(
                    start, f"{name}({text(make('mul', inner, factor))})", f"{name}({text(inner)})*{text(factor, 6)}"
                )
            factors.append(factor)
        inner = product_of(factors)
        if self.sees("/") and self.peek(1).text not in FUNCTIONS:
            place = self.at
            self.pop()
            divisor, self.at = self.factor(), place
            constant = name == "E" and not any(free[0].isupper() for free in divisor.free)
            if not constant and not (inner.free and inner.free <= divisor.free):
                below = make("mul", inner, inv(divisor))
                self.two_readings(start, f"{name}({text(inner)})/{text(divisor, 6)}", f"{name}({text(below)})")
        return inner

    def _extremum(self, name: str, start: Token) -> Term:
        self.unwrap()
        args = self.bracketed(self.listed) if self.next.text in BRACKETS else []
        if not 2 <= len(args) <= MAX_DEPTH:
            self.fail(f"{name} takes from 2 to {MAX_DEPTH} arguments, in brackets", start)
        return reduce(lambda left, right: call(name, left, right), args)

    def _moment(self, name: str, start: Token) -> Term:
        law = "".join(token.text for token in self.argument_tokens()) if self.take("_") else ""
        self.at = self.closer(self.at) + 1 if law else self.at
        self.laws.add(law)
        if law or len(self.laws) > 1:
            refusal = f"{name} with a subscript is not read: there is one probability"
            self.presume("the subscript names one fixed law", refusal, start)
            if len(self.laws - {""}) > 1 and not self.surveying:
                self.fail("means under several laws are not read", start)
        power = self.exponent() if self.take("^") else None
        if self.sees("{") and self.peek(1).text in BRACKETS:
            self.unwrap()

        def inside() -> list[Term]:
            if name == "P" and not self._has_relation() and not any(t.kind == "word" for t in self.tokens[self.at :]):
                raise NotScalar("an event is read only as a relation, and not as a set")
            args = [self.conditions()] if name == "P" else self.listed()
            if self.take("|", r"\mid"):
                given = self.conditions() if self._has_relation() else self.arguments()
                if isinstance(given, list) and given[1:]:
                    self.fail("one condition is read, and not a list", start)
                args.append(make("given", given[0] if isinstance(given, list) else given))
            return args

        if (opening := self.next.text) in BRACKETS:
            args = self.bracketed(inside)
            grouping = args[0].op == "add" or (opening == "(" and args[0].op in ("mul", "neg"))
            if name in ("E", "Var") and grouping and self.sees("^"):
                if name == "E" and self.names.manuscript and power is None and not args[1:]:
                    self.names.presumed.add("a power after E(...) is inside the mean")
                    self.pop()
                    args = [make("pow", args[0], self.exponent())]
                else:
                    self.two_readings(start, f"a power of {name}[{text(args[0])}]", f"{name} of the power")
            if name == "E" and grouping and self.sees(opening) and not self.next.spaced:
                self.two_readings(start, f"E[{text(args[0])}] times the bracket", "E of the product")
        elif name in ("E", "Var"):
            args = [self._body([], start) if self.next.text in LARGE else self._operand(name, start)]
        else:
            self.fail(f"{name} needs brackets", start)
        if sum(arg.op != "given" for arg in args) != 1 + (name == "Cov"):
            raise NotScalar(f"{name} takes {1 + (name == 'Cov')} argument(s)")
        term = make("moment", *args, value=name)
        return term if power is None else make("pow", term, power)

    def _has_relation(self) -> bool:
        place = self.at
        while place < len(self.tokens) and self.tokens[place].text not in (")", "]", r"\}", "}"):
            inside = self.tokens[place : self.closer(place) + 1 if self.tokens[place].text in "(" else place + 1]
            if any(token.text in (*NEGATIONS, r"\in", r"\notin", r"\forall", r"\exists") for token in inside):
                return True
            place = self.closer(place) + 1
        return False

    def _relates(self, end: int) -> bool:
        return any(token.text in (*NEGATIONS, r"\in") for token in self.tokens[self.at : end])

    def _indicator(self, start: Token) -> Term:
        if self.take("_"):
            self.brace()
            end = self.closer(self.at)
            if self.peek(1).text in ("(", "[") and self.peek(end - self.at + 1).text == "(" and not self._relates(end):
                last, sign = self.closer(end + 1), Token("sign", r"\in", start.start)  # as in 1_{[0, 1]}(x)
                point, interval = self.tokens[end + 2 : last], self.tokens[self.at + 1 : end + 1]
                self.tokens[self.at + 1 : last + 1] = [*point, sign, *interval]
        self.unwrap()
        if self.next.text not in (*BRACKETS, "{"):
            raise NotScalar("an indicator needs its condition, in brackets")
        return make("apply", self.bracketed(self.conditions), value="indicator")

    def _cases(self) -> Term:
        start = self.next
        closing = self.pop().text.replace("begin", "end")

        def rows() -> list[tuple[Term, Term | None]]:
            found: list[tuple[Term, Term | None]] = []
            while not self.sees(closing) and (not found or found[-1][1] is not None):
                value = self.number()
                while self.take(",", "&", r"\quad", "if", "for", "when"):
                    pass
                final = not self.skip("else if") and self.take("otherwise", "else")
                found.append((value, None if final else self.conditions()))
                while self.take(",", ".", ";", "\\\\"):
                    pass
            return found

        *others, (value, last) = self.enclosed(rows, closing) or self.fail("there are no cases", start)
        opposite = [c for _, c in others if c and last and (NEGATIONS.get(c.op), c.args) == (last.op, last.args)]
        term = value if last is None or opposite else make("if", last, value, make("mul", ONE, inv(ZERO)))
        for value, condition in others[::-1]:
            term = make("if", condition or term, value, term)
        return term
