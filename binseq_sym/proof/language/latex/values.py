r"""A symbol as a number or as a function. `n(n + 1)` is a product because `n` also stands alone.

`f(x)` is a function's value, since no product needs those brackets. With no evidence, or both kinds, it is refused.
"""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

from binseq_sym.proof.language.functions import BUILTINS
from binseq_sym.proof.language.latex.symbols import CLOSING, Symbol, Symbols
from binseq_sym.proof.language.latex.tokens import SPELLINGS, NotScalar, Token
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    ONE,
    Term,
    make,
    neg,
)

BRACKETS = ("(", "[", r"\{")
_BARE_WORDS = re.compile(r"(arcsin|arccos|arctan|sinh|cosh|tanh|exp|log|ln|sin|cos|tan|max|min|erf|[vV]ar|[cC]ov|Pr)$")
ORDERS = {"O": "O", "Ocal": "O", "o": "o", "O_p": "O_p", "O_P": "O_p", "Ocal_p": "O_p", "o_p": "o_p", "o_P": "o_p"}
_ONE_SYMBOL = re.compile(r"(\\(bar|hat|tilde) )?(\w+|\{ \w+ \})( _ (\w+|\{[\w ]*\}))?( \^ (\{ )?\\ast( \})?)?|[\d. ]+")
_WORD = re.compile("(?!ABC|XYZ|abcd|xyzw|wxyz|pqrs)([A-Z]{3}|[A-Za-z][a-z]{3})")
NAMED = {"logit": "log(u/(1 - u))", "log1p": "log(1 + u)", "expm1": "exp(u) - 1"}
NAMED |= dict.fromkeys(("sgn", "sign"), "if(u > 0, 1, if(u < 0, -1, 0))")
NAMED |= dict.fromkeys(("arsinh", "arcsinh"), "log(u + sqrt(u^2 + 1))")
NAMED |= dict.fromkeys(("artanh", "arctanh"), "log((1 + u)/(1 - u))/2")
MINUS_ONE = neg(ONE)


def call(name: str, *args: Term) -> Term:
    return make("call", *args, value=BUILTINS[name])


T = TypeVar("T")


class Values(Symbols):
    bars = 0  # how many absolute values between plain bars are open, inside the present bracket
    integrals = 0  # likewise of integrals that await their dx
    reaching: tuple[Term, ...] = ()  # the sums and limits whose bodies ended where the last product did

    @abstractmethod
    def arguments(self) -> list[Term]: ...

    def enclosed(self, rule: Callable[[], T], closing: str) -> T:
        before, self.bars, self.integrals = (self.bars, self.integrals), 0, 0
        try:
            with self.deeper():
                result = rule()
        finally:
            (self.bars, self.integrals), self.reaching = before, ()
        self.need(closing)
        return result

    def bracketed(self, rule: Callable[[], T]) -> T:
        return self.enclosed(rule, CLOSING[self.pop().text])

    def unwrap(self) -> None:
        r"""Drop braces that hold just one bracket, as in `\log{(1 + x)}`."""
        if self.sees("{") and self.peek(1).text in BRACKETS and self.closer(self.at + 1) == self.closer(self.at) - 1:
            del self.tokens[self.closer(self.at)], self.tokens[self.at]

    def _at_remark(self) -> bool:
        r"""Whether something such as `(x \to 0)` comes next."""
        return self.sees("(") and self.peek(2).text == r"\to"

    def _join_letters(self) -> None:
        """Letters that touch are a product, unless they spell a function, or a name that plain text has."""
        count, start = 0, self.next
        while (
            (token := self.peek(count)).kind == "letter" and token.start == start.start + count and not token.text[1:]
        ):
            count += 1
        word = self.source[start.start :][:count]
        if count < 2 or (self.integrals and "d" in word):
            return
        if self.names.spellings.get(rf"\mathrm{{{word}}}") and not self.names.stated.issuperset(word):
            self.tokens[self.at : self.at + count] = [Token("name", word, start.start, start.spaced)]
        elif (function := _BARE_WORDS.search(word)) and not self.names.stated.issuperset(function[0]):
            if not function.start():
                sign = SPELLINGS.get(f"\\{word}", f"\\{word}")
                self.tokens[self.at : self.at + count] = [Token("sign", sign, start.start, start.spaced)]
        elif (
            self.names.manuscript
            and re.fullmatch(r"[A-Z]{3,}|LL|KL|SE|SD", word)
            and not self.names.stated.issuperset(word)
        ):
            self.tokens[self.at : self.at + count] = [Token("name", word, start.start, start.spaced)]
        elif _WORD.search(word) and not self.names.stated.issuperset(word):
            self.two_readings(start, "*".join(word), f"one name {word}", rf"write \mathrm{{{word}}}, or \cdot")

    def _holds_symbol(self) -> bool:
        """Whether the braces that come next hold one symbol, and nothing else."""
        place, end = self.at + 1, self.closer(self.at)
        while self.tokens[place].text in (r"\bar", r"\hat", r"\tilde"):
            place += 1
        if not (
            (self.starts_symbol(1) and self.tokens[place].kind in ("letter", "name")) or self.tokens[place].text == "{"
        ):
            return False
        if self.peek(1).text == "{":
            return False
        place = self.closer(place) + 1
        while self.tokens[place].text in ("_", "^"):
            inside = [token.text for token in self.tokens[place + 1 : self.closer(place + 1) + 1]]
            inverse = inside == list("{-1}") and self.peek(end + 1 - self.at).text in (r"\prime", "^", "_")
            if self.tokens[place].text == "^" and r"\ast" not in inside and not (inverse and self._names_inverse()):
                return False
            place += 1 + len(inside)
        return place == end

    def _names_inverse(self) -> bool:
        return any(name.endswith("_inv") for name in self.names.functions)

    def _value(self, symbol: Symbol) -> Term:
        """A symbol as a number, or as a function at the bracket that follows it."""
        self.unwrap()
        if symbol.key == "e" and not symbol.primes and not self._is_variable("e"):
            return self.exponential(symbol)
        own = f"var{symbol.key}"
        if (symbol.key == "pi" and own in self.names.stated) or (
            symbol.key in (*BUILTINS, "pi") and own in self.names.defined
        ):
            symbol.name = own
        if self.next.text in BRACKETS and not self._at_remark():
            return self._before_bracket(symbol)
        self._refuse_operator(symbol)
        if symbol.key == "d" and self.starts_symbol() and symbol.power is None and "d" not in self.names.stated:
            self.two_readings(symbol.start, "a product with d", "a differential", r"write d \cdot x for a product")
        if not self.indexing:
            self.names.numbers.add(symbol.key)
            if symbol.name in self.subscripts:
                self.names.numbers.add(f"{self.subscripts[symbol.name][0]}[]")
            if self.hypothesis and symbol.name not in self.bound:
                self.names.stated.add(symbol.key)
        return self._raised(symbol)

    def _refuse_operator(self, symbol: Symbol) -> None:
        r"""Refuse `\Delta x` and `\operatorname{tr} A`, unless the first name is known to be a number."""
        worded = symbol.start.kind == "name" and not re.fullmatch("[A-Za-z](rm|cal|bb|frak)", symbol.start.text)
        operand = self.starts_symbol() or self.next.text in (r"\frac", r"\lvert", r"\sqrt")
        known = self._is_variable(symbol.key) or symbol.key in self.names.defined
        change = symbol.key == "Delta" and self.starts_symbol()
        if (change or (worded and operand)) and not known and not (self.integrals and self.next.text == "d"):
            self.two_readings(symbol.start, f"a product with {symbol.name}", "an operator", r"write \cdot or brackets")

    def _is_variable(self, name: str) -> bool:
        return name in self.bound or name in self.names.stated or name in self.names.functions

    def exponential(self, symbol: Symbol) -> Term:
        power = ONE if symbol.power is None else symbol.power
        if symbol.power is None and symbol.start.text == "e" and self.names.numbers.issuperset("abcd"):
            self.two_readings(symbol.start, "exp(1)", "a variable e", r"write \mathrm{e}, or a hypothesis on e")
        if symbol.power is None and self.sees("(") and self.peek(2).text in (")", ","):
            self.two_readings(symbol.start, "a product with exp(1)", "a function e", r"write \cdot for a product")
        return call("exp", power)

    def _raised(self, symbol: Symbol) -> Term:
        if symbol.primes and self.names.manuscript and not symbol.indices and symbol.name not in self.names.defined:
            if self.starts_symbol() and symbol.power is None:
                raise NotScalar("a prime before a letter may be a transpose")
            symbol.name, symbol.primes = symbol.name + "_prime" * symbol.primes, 0
        if symbol.primes:
            self.fail("a prime is read only as the derivative of a function, with its argument", symbol.start)
        term = make("const", value="pi") if symbol.key == "pi" else symbol.term
        return term if symbol.power is None else make("pow", term, symbol.power)

    def _before_bracket(self, symbol: Symbol) -> Term:
        names, key = self.names, symbol.key
        usual = (key in ORDERS or key in NAMED) and key not in names.stated
        if (key in names.functions and key not in self.bound) or symbol.primes or usual:
            return self._applied(symbol)
        start, end = self.at + 1, self.closer(self.at)
        marks = [token.text for token in self.outermost(start, end)]
        listing = not {",", ";", r"\mid"}.isdisjoint(marks) or marks.count("|") % 2 == 1
        needless = listing or bool(_ONE_SYMBOL.fullmatch(" ".join(token.text for token in self.tokens[start:end])))
        needless |= len(marks) in (2, 4) and marks[-1] == "(" and marks[1] in ("(", "_") and marks[0] in names.applied
        raised = [token.text for token in self.tokens[end - 4 : end + 2]].count("^") == 2  # as in c (z^*)^2
        needless &= listing or not (raised and self.peek(end + 1 - self.at).text == "^")
        if needless:
            names.applied.add(key)
        own = not needless and not symbol.indices and self._stands_in(symbol, start, end)
        number = own or key in (*self.bound, "pi") or key in names.numbers
        if not number and (key in names.applied or key in ("Gamma", "Phi", "phi")):
            return self._applied(symbol)
        spaced = self.next.spaced and not {"+", "-"}.isdisjoint(marks)
        certain = own or key in names.defined or (key in self.bound and not (needless and names.manuscript))
        if not listing and (certain or ((number or spaced) and key not in names.applied)):
            return self._raised(symbol)
        if self.surveying or (key == "pi" and needless):
            return self._applied(symbol)
        before = next((token.text for token in self.tokens[: self.at][::-1] if token.start < symbol.start.start), "")
        free = before != "/" and self.peek(end + 1 - self.at).text not in ("^", "!")
        outcome = self.peek(1).text == "omega" and needless and symbol.name[0].isupper() and number
        if names.manuscript and outcome:  # a random variable's value, beside the variable itself
            symbol.name, number = f"{symbol.name}_at", False
        term = self._applied(symbol)
        # What holds of every function holds of a multiple too, so this reading proves no more than the other.
        if listing or (names.manuscript and free and not number and symbol.power is None):
            return term
        value = term.args[0] if term.op == "pow" else term
        advice = rf"write \cdot for a product, or the hypothesis function({symbol.name})"
        self.two_readings(
            symbol.start, make("mul", self._raised(symbol), *value.args), f"the value {text(term)}", advice
        )
        return term

    def _stands_in(self, symbol: Symbol, start: int, end: int) -> bool:
        """Whether the letter stands alone in its own bracket, as in p(1 - p)."""
        pairs = zip(
            self.tokens[start:end], self.tokens[start + 1 : end + 1], self.tokens[start - 1 : end], strict=False
        )
        return any(
            token.text == symbol.name and after.text not in (*BRACKETS, "_", "^", "}") and before.kind == "sign"
            and before.text in ("+", "-", "(")
            for token, after, before in pairs
        )  # fmt: skip

    def _apart(self, name: str, symbol: Symbol, args: list[Term]) -> tuple[str, list[Term]]:
        """`f_i(x)` is an unknown function of i and x, and `f(x, y)` is neither `f(x)` nor a number `f`."""
        if symbol.indices and not symbol.primes:
            name, args, symbol.indices = f"{name}_sub", [*args, *symbol.indices], []
        arity = BUILTINS[name].arity if name in BUILTINS else self.names.arities.setdefault(name, len(args))
        if name not in ORDERS and (arity != len(args) or (args[1:] and name in self.names.numbers)):
            name += f"_of{len(args)}"
        return name, args

    def _applied(self, symbol: Symbol) -> Term:
        name, power = symbol.name, symbol.power
        bars = [t for t in self.outermost(self.at + 1, self.closer(self.at)) if t.text in ("|", r"\mid", ",")]
        if self.names.manuscript and [t.text for t in bars if t.text != ","] in (["|"], [r"\mid"]):  # as in p(x | y)
            count, bar = next((count, token) for count, token in enumerate(bars, 1) if token.text != ",")
            self.tokens[self.tokens.index(bar)] = Token("sign", ",", bar.start)
            name += f"_given{count}"
        args = self.bracketed(self.arguments)
        if power is MINUS_ONE:
            if name == "Phi" and len(args) == 1:
                return template("sqrt(2)*erfinv(2*u - 1)", *args)
            if not self.names.manuscript:
                advice = f"write a fraction, or define {name}_inv"
                self.two_readings(symbol.start, f"1/{name}(...)", f"the inverse of {name}", advice)
            name, power = f"{name}_inv", None
        name = "prior" if name == "pi" and self.names.manuscript else name
        if name == "pi" or (symbol.indices and symbol.primes):
            self.fail(f"{name} cannot be a function here", symbol.start)
        if self.names.manuscript and self.names.defined.isdisjoint((name, f"{name}[]")):
            name, args = self._apart(name, symbol, args)
        standard = not (symbol.primes or symbol.indices or name in self.names.defined)
        if standard and name in NAMED and len(args) == 1 and name not in self.names.functions:
            term = template(NAMED[name], self.as_number(args[0], symbol.start))
        elif standard and name in BUILTINS and len(args) == BUILTINS[name].arity:
            term = call(name, *(self.as_number(arg, symbol.start) for arg in args))
        else:
            term = make("apply", *args, value=name + "'" * symbol.primes)
        term = make("item", term, *symbol.indices) if symbol.indices else term
        return term if power is None else make("pow", term, power)
