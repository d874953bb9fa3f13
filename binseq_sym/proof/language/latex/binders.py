r"""Sums, products, integrals, limits, suprema and derivatives, and how far to the right each reaches.

An integral ends at its differential. The others take the product that follows them. Where a factor or a term might be
inside or outside, and it matters, the formula is refused.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.latex.arithmetic import LARGE, Arithmetic, product_of
from binseq_sym.proof.language.latex.tokens import NotScalar, Token
from binseq_sym.proof.language.latex.values import BRACKETS
from binseq_sym.proof.language.parser import MAX_ORDER, links
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    Term,
    make,
    neg,
    num,
    subterms,
    var,
)

DIFFERENTIALS = ("d", r"\d", r"\partial")

T = TypeVar("T")


class Binders(Arithmetic):
    @abstractmethod
    def restriction(self) -> tuple[list[str], Term]: ...

    def _order(self, start: Token) -> Term:
        order = self.exponent() if self.take("^") else ONE
        if order not in map(num, range(1, MAX_ORDER + 1)):
            self.fail(f"the order of a derivative is a whole number from 1 to {MAX_ORDER}", start)
        return order

    def _leibniz(self, start: Token) -> Term:
        def top() -> tuple[Term, Term | None]:
            self.pop()
            order = self._order(start)
            return order, None if self.sees("}") else self.as_number(product_of(self.product()), start)

        def bottom() -> list[tuple[str, Term]]:
            found = []
            while self.take(*DIFFERENTIALS):
                found.append((self.variable(), self._order(start)))
            return found

        (order, body), variables = self.argument(top), self.argument(bottom)
        if order.value != sum(count.value for _, count in variables):
            self.fail("the orders above and below differ: a derivative is taken in a variable, not in its power", start)
        return self._derivative(variables, body, start)

    def _derivative(self, variables: list[tuple[str, Term]], body: Term | None, start: Token) -> Term:
        self.names.numbers.update(name for name, _ in variables)
        constant = body is None  # d/dx may be put before a constant, but nobody writes dc/dx of one
        if body is None:
            self.unwrap()
            opening, first = self.next, self.at
            factors = self.product()
            marks = {token.text for token in self.outermost(first, self.at)}
            grouped = opening.text in BRACKETS and self.tokens[self.closer(first) + 1 :][:1] != [] and factors[1:]
            several = any(factor.op == "diff" for factor in factors[1:]) or r"\cdot" in marks
            moving = any(name in f.free or f.free & self.names.defined for f in factors[1:] for name, _ in variables)
            if (several or (grouped and self.tokens[self.closer(first) + 1].text != "^")) and moving:
                self.two_readings(start, f"the derivative of {text(product_of(factors))}", "that of its first factor")
            body = self.as_number(product_of(factors), start)
        hidden, stated = self._hides(body), self.names.stated | self.names.families.keys()
        for name, order in variables[::-1]:
            if body.free and name not in body.free and not hidden and not (constant and body.free <= stated):
                advice = f"write it as a function of {name}, or define it"
                self.two_readings(start, f"{text(body)} as a constant", f"as a function of {name}", advice)
            body = make("diff", body, order, value=name)
        return body

    def _scripts(self, lower: Callable[[], T]) -> tuple[T | None, Term | None]:
        low, high = None, None
        for _ in range(2):
            if low is None and self.take("_"):
                low = self.argument(lower)
            elif high is None and self.take("^"):
                high = self.argument(self.number)
        return low, high

    def _body(self, names: list[str], start: Token, linear: bool = True) -> Term:
        """The product that a sum or its like takes. A like operator on the same variable starts a new factor."""

        def ends() -> bool:
            again = self.next.text in LARGE and self.next.text != r"\int" and self.sees(self.next.text, "_", "{")
            return again and self.peek(3).text in names

        with self.binding(*names):
            self.take(r"\cdot")
            negated = self.take("-")
            factors = self.product(ends)
        last = factors[-1].args[0] if factors[-1].op == "inv" else factors[-1]
        outside = factors[1:] and last.free.isdisjoint(names) and not self._hides(last)
        fraction = self.peek(-1).text == "}" and factors[-1].op == "inv"
        if not linear and outside and not fraction and (last.op != "num" or start.text == r"\prod"):
            self.two_readings(start, f"{text(last)} inside the {start.text[1:]}", "outside it")
        body = self.as_number(product_of(factors), start)
        return neg(body) if negated else body

    def _reaches(self, term: Term) -> Term:
        self.reaching = (*self.reaching, term)
        return term

    def _series(self, name: str, start: Token) -> Term:
        if self.sees("_") and "".join(token.text for token in self.tokens[self.at + 1 :][:3]).lstrip("{")[:1].isdigit():
            self._name_index(name, start)
        below, high = self._scripts(self.restriction)
        names, condition = below or ([], ZERO)
        parts = links(condition)
        ends: tuple[Term, ...] | None = None
        if high is not None:
            ends = (condition.args[1], high) if condition.op == "=" else None
        elif condition.op == "member":
            ends = condition.args[1].args if condition.args[1].op == "range" else condition.args[1:]
        elif condition.op == ">=" and condition.args[1].op == "num":
            ends = condition.args[1], INFINITY
        elif condition.op == "integer":
            ends = MINUS_INFINITY, INFINITY
        elif [part.op for part in parts] == ["<=", "<="]:
            ends = parts[0].args[0], parts[1].args[1]
        if ends is None or (len(ends) == 1 and name == "prod"):
            refusal = rf"the range of this {name} is not stated: write \{name}_{{i=1}}^{{n}}"
            names = names or self._index_ahead()
            if not names or condition not in (ZERO, TRUE):
                self.fail(refusal, start)
            self.presume(f"each {name} over {names[0]} has one finite range", refusal, start)
            ends = ONE, high or var(f"{names[0]}last")
        if len(ends) == 1:
            self.names.families.update(dict.fromkeys(names, 1))
        term = self._body(names, start, linear=name == "sum")
        for index in names[::-1]:
            term = self._reaches(make(name, term, *ends, value=index))
        return term

    def _name_index(self, name: str, start: Token) -> None:
        r"""Put its index into `\sum_0^n`, if just one letter that follows is of the usual ones."""
        place = self.at
        self.pop()
        if len(self.argument_tokens()) == 1 and self.peek(3).text == "^":
            self.at += 4
            ends = {token.text for token in self.argument_tokens()}
            seen = {token.text for token in self.tokens[self.at :]}
            letters = seen.intersection("ijkr") - ends - set(self.bound)
            refusal = rf"the index of this {name} is not stated: write \{name}_{{i=1}}^{{n}}"
            if len(letters) != 1:
                self.fail(refusal, start)
            self.presume(f"the {name} is over {min(letters)}", refusal, start)
            self.tokens[place + 2 : place + 2] = [
                Token("letter", min(letters), start.start),
                Token("sign", "=", start.start),
            ]
        self.at = place

    def _index_ahead(self) -> list[str]:
        """The index of a sum that shows none: the one letter such as i in the subscripts that follow."""
        marks = [place for place in range(self.at, len(self.tokens) - 1) if self.tokens[place].text == "_"]
        lowered = {token.text for place in marks for token in self.tokens[place + 1 : self.closer(place + 1) + 1]}
        letters = lowered.intersection("ijk") - set(self.bound)
        return list(letters) if len(letters) == 1 else []

    def _supremum(self, name: str, start: Token) -> Term:
        if not self.take("_"):
            self.fail(f"write \\{name}_{{x > 0}}, with the variable below it", start)
        names, condition = self.argument(self.restriction)
        if len(names) != 1:
            self.fail(f"\\{name} is read over one variable", start)
        body, parts = self._body(names, start, linear=False), links(condition)
        if name in ("max", "min"):  # it says too that the bound is attained
            finite = condition.op == "member" and INFINITIES.keys().isdisjoint(condition.args[1].args)
            rough = any(p.op in ("if", "apply", "item") or p.value in self.names.defined for p in subterms(body))
            closed = [part.op for part in parts] == ["<=", "<="]
            if closed and any(part.op == "item" and names[0] in part.free for part in subterms(body)):
                condition = make("member", var(names[0]), make("range", parts[0].args[0], parts[1].args[1]))
            elif not finite and (rough or not closed):
                refusal = f"\\{name} is read only where it is surely attained: write \\sup or \\inf"
                self.presume(f"the {name} is attained", refusal, start)
        stated = [condition] * (condition is not TRUE)
        word = {"max": "sup", "min": "inf"}.get(name, name)
        return self._reaches(make("apply", body, var(names[0]), *stated, value=word))

    def _integral(self, start: Token) -> Term:
        def lower() -> Term | tuple[Term, Term]:
            if self.take(r"\R"):
                return MINUS_INFINITY, INFINITY
            if self.next.text in ("[", "(") and "," in [
                token.text for token in self.tokens[self.at : self.closer(self.at)]
            ]:
                self.pop()
                ends = self.listed()
                if not self.take("]", ")") or len(ends) != 2 or (ends[0].free | ends[1].free):  # it may be empty
                    raise NotScalar("an integral over an interval is read only if its ends are numbers")
                return ends[0], ends[1]
            if self.starts_symbol() and self.peek(1).text == "=":
                self.at += 2
            return self.number()

        low, high = self._scripts(lower)
        ends = low if isinstance(low, tuple) and high is None else (low, high)
        if not all(isinstance(end, Term) for end in ends):
            if low is not None or high is not None:
                raise NotScalar("an integral is read between two ends, and not over a set")
            self.presume("the integral is over the whole line", "the ends of this integral are not stated", start)
            ends = MINUS_INFINITY, INFINITY
        self.integrals += 1
        try:
            self.take(r"\cdot")
            bare = self.at_differential()
            body = ONE if bare else self.number()
            if not self.at_differential():
                self.expected("the dx of an integral")
        finally:
            self.integrals -= 1
        self.pop()
        name = self.variable()
        self.names.numbers.add(name)
        self.names.stated.update({name} & {"e", "i"})
        self.reaching = ()
        if (self.next.text in ("^", "(") and not self.next.spaced) or (bare and self.starts_factor()):
            self.fail(f"an integral is read only with a plain d{name} at its end", start)
        return make("integral", body, *ends, value=name)  # type: ignore[arg-type]

    def approach(self) -> tuple[str, Term, str]:
        r"""`x \to 0^+`, as the variable, the point and the side."""
        name = self.variable()
        side = {r"\to": "", r"\uparrow": " left", r"\downarrow": " right"}.get(self.next.text)
        if side is None:
            self.expected(r"\to")
        self.pop()
        end = self.at
        while end < len(self.tokens) and self.tokens[end].text not in ("}", ")", r"\quad", ","):
            end = self.closer(end) + 1
        written = " ".join(token.text for token in self.tokens[self.at : end])
        for ending in (form.replace("s", sign) for form in ("^ { s }", "^ s", "_ { s }", "_ s", "s") for sign in "+-"):
            if written.endswith(f" {ending}"):
                side = " right" if "+" in ending else " left"
                del self.tokens[end - len(ending.split()) : end]
                break
        point = self.number()
        return name, point, "" if point in INFINITIES else side

    def _limit(self, start: Token) -> Term:
        if not self.take("_"):
            self.fail(r"write \lim_{x \to a}, with the variable below it", start)
        name, point, side = self.argument(self.approach)
        return self._reaches(make(f"limit{side}", self._body([name], start), point, value=name))
