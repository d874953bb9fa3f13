r"""Symbols: a letter with its accent, subscript, star and primes, and the name that it has in the statement language.

`\hat\theta_n` is `thetahat_n`, as the printer has it. A subscript is part of the name, unless it is arithmetic, or
something binds it, or the letter is known as a family: then it is an index.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

from binseq_sym.proof.language.latex.names import Names
from binseq_sym.proof.language.latex.tokens import NotScalar, Token, Unreadable, place_in, tokenize
from binseq_sym.proof.language.parser import MAX_DEPTH, MAX_ORDER, STATEMENTS
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import ZERO, Term, make, num, rebuild, var

ACCENTS = (r"\bar", r"\hat", r"\tilde", r"\check", r"\breve")
CLOSING = {
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    "{": "}",
    r"\lvert": r"\rvert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
_NOT_SCALAR = re.compile(
    r"\\(\||top|intercal|vec|nabla|langle|det|otimes|oplus|succeq|preceq|succ|prec|dagger|perp|odot|norm|"
    r"(big)?cup|(big)?cap|su[bp]set(eq)?|setminus|emptyset|varnothing|mapsto|begin\{(\w*matrix|array)\})"
)
T = TypeVar("T")


@dataclass
class Symbol:
    name: str
    start: Token
    indices: list[Term] = field(default_factory=list)
    primes: int = 0
    power: Term | None = None

    @property
    def key(self) -> str:
        return self.name + "[]" * bool(self.indices)

    @property
    def term(self) -> Term:
        return make("item", var(self.name), *self.indices) if self.indices else var(self.name)


class Symbols(ABC):
    """A place in the tokens. While `surveying`, it only gathers evidence on names, and guesses where it must."""

    def __init__(self, source: str, names: Names, hypothesis: bool = False, surveying: bool = False) -> None:
        self.source, self.names, self.hypothesis, self.surveying = source, names, hypothesis, surveying
        self.tokens, self.at = list(tokenize(source)), 0
        self.depth, self.indexing = 0, 0
        self.bound: list[str] = []
        self.tuples: set[Term] = set()  # several terms of a family, which stood in brackets as one object
        self.laws: set[str] = set()  # the subscripts seen on E and P
        self.subscripts: dict[str, tuple[str, set[str]]] = {}  # of each name read so far: its stem, and its letters

    @abstractmethod
    def sum(self) -> Term: ...

    @abstractmethod
    def enclosed(self, rule: Callable[[], T], closing: str) -> T: ...

    def peek(self, ahead: int = 0) -> Token:
        place = self.at + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else Token("end", "", len(self.source))

    @property
    def next(self) -> Token:
        return self.peek()

    def pop(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def sees(self, *texts: str) -> bool:
        """Whether these tokens come next, in this order."""
        return all(self.peek(ahead).text == wanted for ahead, wanted in enumerate(texts))

    def take(self, *texts: str) -> str:
        """The next token, if it is one of these."""
        return self.pop().text if self.next.text in texts else ""

    def skip(self, *phrases: str) -> str:
        """The first of these runs of tokens that comes next. Blanks part the tokens of a run."""
        first = self.next.text
        found = next((phrase for phrase in phrases if phrase.startswith(first) and self.sees(*phrase.split())), "")
        self.at += len(found.split())
        return found

    def need(self, wanted: str) -> None:
        if not self.take(wanted):
            self.expected(wanted)

    def fail(self, problem: str, token: Token | None = None) -> NoReturn:
        raise Unreadable(problem, place_in(self.source, (token or self.next).start))

    def expected(self, what: str) -> NoReturn:
        found = self.next
        if _NOT_SCALAR.fullmatch(found.text):
            raise NotScalar(f"{found.text} is for vectors, matrices or sets", place_in(self.source, found.start))
        if found.kind == "word":
            self.fail(f"the word '{found.text}' is not read here")
        if found.text == r"\dots":
            self.fail(r"dots are not read here: write \sum or \prod")
        if re.match(r"\\[A-Za-z]", found.text):
            self.fail(f"{found.text} is not read here")
        self.fail(f"expected {what} but found {found.text or 'the end'}")

    def two_readings(self, start: Token, one: Term | str, other: Term | str, advice: str = "add brackets") -> None:
        if not self.surveying:
            first, second = (reading if isinstance(reading, str) else text(reading) for reading in (one, other))
            self.fail(f"two readings, {first} and {second}: {advice}", start)

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        try:
            if self.depth > MAX_DEPTH:
                self.fail(f"a statement may be nested {MAX_DEPTH} deep")
            yield
        finally:
            self.depth -= 1

    @contextmanager
    def binding(self, *names: str) -> Iterator[None]:
        self.names.numbers.update(names)
        self.bound += names
        try:
            yield
        finally:
            del self.bound[len(self.bound) - len(names) :]

    def bind_late(self, name: str, body: Term) -> None:
        """Note the families of a variable that is bound after its body, as in `x_i > 0 for all i`."""
        self.names.numbers.add(name)
        self.names.stated.add(name)
        for stem, letters in (self.subscripts[free] for free in body.free & self.subscripts.keys()):
            if name in letters:
                self.names.families.setdefault(stem, 0)

    def mentions(self, term: Term, name: str) -> bool:
        """Whether the variable is free in the term, if only in a subscript."""
        extrema = [("apply", word, (var(name),)) for word in ("sup", "inf")]  # these bind it
        term = rebuild(term, lambda part: ZERO if (part.op, part.value, part.args[1:2]) in extrema else part)
        return any(free == name or name in self.subscripts.get(free, ("", ()))[1] for free in term.free)

    def as_number(self, term: Term, start: Token) -> Term:
        if term.op in STATEMENTS:
            self.fail(r"a statement is not a number: write \mathbf{1}\{...\} for its value 1 or 0", start)
        return term

    def number(self) -> Term:
        start = self.next
        return self.as_number(self.sum(), start)

    def closer(self, place: int) -> int:
        """The place of the token that closes the bracket at this one."""
        if self.tokens[place].text not in CLOSING:
            return place
        depth = 0
        for index in range(place, len(self.tokens)):
            depth += (self.tokens[index].text in CLOSING) - (self.tokens[index].text in CLOSING.values())
            if not depth:
                return index
        return self.fail("this bracket is not closed", self.tokens[place])

    def outermost(self, start: int, end: int) -> list[Token]:
        """The tokens between two places that no bracket there encloses."""
        found = []
        while start < end:
            found.append(self.tokens[start])
            start = self.closer(start) + 1
        return found

    def brace(self) -> None:
        r"""Put the next token in braces, if it has none: the argument in `x^2` or `\frac12` is one token."""
        if self.next.text != "{":
            start, end = self.next.start, self.at + 1
            if self.next.text in (*ACCENTS, r"\sqrt", r"\frac") or self.next.kind == "end":
                for _ in range(1 + (self.next.text == r"\frac")):
                    end = self.closer(end) + 1 if end < len(self.tokens) else self.expected("an argument")
            self.tokens[self.at : end] = [
                Token("sign", "{", start),
                *self.tokens[self.at : end],
                Token("sign", "}", start),
            ]

    def argument(self, rule: Callable[[], T]) -> T:
        self.brace()
        self.pop()
        return self.enclosed(rule, "}")

    def argument_tokens(self) -> list[Token]:
        """The tokens of the argument that comes next, which is not passed."""
        self.brace()
        return self.tokens[self.at + 1 : self.closer(self.at)]

    def starts_symbol(self, ahead: int = 0) -> bool:
        return self.peek(ahead).kind in ("letter", "name") or self.peek(ahead).text in ACCENTS

    def variable(self) -> str:
        """The name of a variable that is being bound."""
        symbol = self.symbol(powers=False)
        if symbol.indices or symbol.primes:
            self.fail("this cannot be a bound variable", symbol.start)
        return symbol.name

    def symbol(self, powers: bool = True) -> Symbol:
        with self.deeper():
            symbol = self._stem()
            lowered = starred = False
            while True:
                if self.next.text == "_" and not lowered and not symbol.indices:
                    self.pop()
                    lowered = True
                    self._subscript(symbol, starred)
                elif self.take(r"\prime"):
                    symbol.primes += 1
                elif self.next.text == "^" and symbol.power is None:
                    self.pop()
                    raised = [token.text for token in self.argument_tokens() if token.text not in ("{", "}", "^")]
                    stars = raised[:1] == [r"\ast"] and not starred and symbol.name != "e"
                    if stars and raised[1:]:  # as in a^{*2}
                        del self.tokens[self.at + 1 : self.at + 1 + (self.peek(1).text == r"\ast")]
                    elif stars or (raised and set(raised) == {r"\prime"}):
                        self.at = self.closer(self.at) + 1
                        symbol.primes += raised.count(r"\prime")
                    elif raised == ["-", "1"] and self._is_inverse(symbol):
                        self.at = self.closer(self.at) + 1
                        symbol.name += "_inv"
                    elif not powers:
                        self.at -= 1
                        break
                    if stars:
                        symbol.name, starred = f"{symbol.name}_star", True
                    if self.peek(-1).text == "^":
                        self._superscript(symbol, raised)
                else:
                    break
        symbol.name = self.names.spelled(symbol.name) or symbol.name
        return symbol

    def _is_inverse(self, symbol: Symbol) -> bool:
        """Whether a hypothesis or a definition has named its inverse, as G_inv."""
        inverse = f"{self.names.spelled(symbol.name) or symbol.name}_inv"
        return inverse in self.names.functions or inverse in self.names.stated

    def _stem(self) -> Symbol:
        start = self.next
        if start.text == "{":
            return self.argument(lambda: self.symbol(powers=False))
        if accent := self.take(*ACCENTS):
            if not self.starts_symbol(self.next.text == "{"):
                self.fail("an accent is read only on one symbol", start)
            self.brace()
            self.pop()
            inner = self.symbol(powers=False)
            if not self.take("}"):
                self.fail("an accent is read only on one symbol", start)
            inner.name = re.sub(r"\d*(_.*)?$", lambda rest: accent[1:] + rest[0], inner.name, count=1)
            return inner
        if not self.starts_symbol():
            self.expected("a symbol")
        name = self.pop().text.removeprefix("var") if start.kind == "letter" else self.pop().text
        if start.kind == "letter" and self.names.glyphs.setdefault(name, start.text) != start.text:
            self.two_readings(start, rf"one symbol for \{name} and \var{name}", "two", "use one of them")
        return Symbol(name, start)

    def _subscript(self, symbol: Symbol, starred: bool) -> None:
        inside, stem = self.argument_tokens(), symbol.name
        texts = [token.text for token in inside]
        if texts[:1] == ["("] and self.closer(self.at + 1) == self.at + len(texts):
            if not self.names.manuscript:
                self.fail("a subscript in brackets, as of an order statistic, is not read", symbol.start)
            del self.tokens[self.at + len(texts)], self.tokens[self.at + 1]
            symbol.name += "sorted"
            self._subscript(symbol, starred)
            return
        label = self._label(inside)
        letters = {token.text for token in inside if token.kind == "letter"}
        name = f"{stem.removesuffix('_star')}_{label}_star" if starred else f"{stem}_{label}"
        worded = any(token.kind in ("name", "word") or token.text in (r"\max", r"\min") for token in inside)
        known = self.names.spelled(name) if label else None
        stem = self.names.spelled(stem) or stem
        self.names.subscripts.setdefault(stem, set()).add(label or "".join(texts))
        twin = next((i for i in "ijklmn" if f"{stem}_{i}" in self.names.defined), "")
        if twin and not known and not self.names.families.get(stem) and re.fullmatch(r"[i-n]|\d*", label):
            advice = f"define {stem}[{twin}] for a family"
            self.two_readings(symbol.start, f"{stem}_{twin} at another {twin}", "a new symbol", advice)
        indexed = stem in self.names.families or not letters.isdisjoint(self.bound)
        if label and (known or not indexed or (worded and stem not in self.names.families)):
            self.at = self.closer(self.at) + 1
            symbol.name = known or name
            self.subscripts[symbol.name] = stem, letters
            return
        symbol.name = stem
        count = self.names.families.setdefault(stem, 0)
        self.indexing += 1
        try:
            symbol.indices = self.argument(self.listed)
        finally:
            self.indexing -= 1
        if len(symbol.indices) == 1 and symbol.indices[0].op == "mul" and label and count != 1:
            if inside[0].kind == "digit" and not count:
                self.two_readings(symbol.start, "one index", "two", r"write a comma or \cdot")
            symbol.indices = list(symbol.indices[0].args)

    def _label(self, inside: list[Token]) -> str:
        """A subscript as part of a name, if it can be: letters and digits, with commas between them."""
        words = [{",": "_", r"\max": "max", r"\min": "min", r"\infty": "infty"}.get(t.text, t.text) for t in inside]
        words = ["ast"] if words == [r"\ast"] else words
        label = "".join(word.removeprefix("var") or word for word in words)
        label = re.sub(r"\^\{?\\ast\}?", "star", label) if self.names.manuscript else label
        label = re.sub(r"\\(bar|hat|tilde)\{?([A-Za-z]+)\}?", r"\2\1", label)
        return label if re.fullmatch(r"[A-Za-z0-9]+(_[A-Za-z0-9]+)*", label) else ""

    def listed(self) -> list[Term]:
        terms = [self.number()]
        while self.take(","):
            terms.append(self.number())
        return terms

    def presume(self, assumption: str, refusal: str, start: Token) -> None:
        """In a manuscript, note what a reading takes for granted. Elsewhere, refuse."""
        if not (self.names.manuscript or self.surveying):
            self.fail(refusal, start)
        self.names.presumed.add(assumption)

    def _superscript(self, symbol: Symbol, raised: list[str]) -> None:
        label = re.fullmatch(r"\((\w+)\)", "".join(raised))
        if label and self.names.manuscript and symbol.name != "e" and self.peek(len(raised) + 2).text != "(":
            self.at = self.closer(self.at) + 1
            symbol.name += f"_up_{label[1]}"
            if label[1] in self.bound:
                self.fail("a superscript in brackets is not read as an index", symbol.start)
            return
        if raised[:1] == ["("] and self.closer(self.at + 1) == self.closer(self.at) - 1 and symbol.name != "e":
            order = self.argument(self.number)
            if symbol.key in self.names.functions and order in map(num, range(1, MAX_ORDER + 1)):
                symbol.primes += int(order.value)
                return
            self.two_readings(
                symbol.start, make("pow", symbol.term, order), "a label or a derivative", "drop the brackets"
            )
            symbol.power = order
        else:
            symbol.power = self.exponent()

    def exponent(self) -> Term:
        raised = [token.text for token in self.argument_tokens()]
        doubtful = raised == ["T"] and "T" not in self.names.stated and self.peek(-2).text != "e"
        if doubtful or raised in (["Trm"], [r"\top"], [r"\intercal"]):
            raise NotScalar("^T is a transpose, unless a hypothesis speaks of T")
        return self.argument(self.number)
