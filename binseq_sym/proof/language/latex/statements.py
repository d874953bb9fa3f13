"""Whole statements: lists, connectives and quantifiers, in signs or in words."""

from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.latex.relations import Relations, at_index, joined
from binseq_sym.proof.language.parser import PREDICATES, PROPERTIES, STATEMENTS, links
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.terms import (
    INFINITY,
    ONE,
    RELATIONS,
    Term,
    make,
    var,
)

_QUANTIFIERS = {"for all large": "eventually", "for all sufficiently large": "eventually", "for large": "eventually"}
_QUANTIFIERS |= dict.fromkeys((r"\forall", "for all", "for every", "for each", "for any", "forall"), "forall")
_QUANTIFIERS |= dict.fromkeys(
    (r"\exists", "there exists", "there exist", "there is", "there are", "for some", "exists"), "exists"
)


class Statements(Relations):
    def statement(self) -> Term:
        return self.as_statement(self.either())

    def as_statement(self, term: Term) -> Term:
        if term.op == "apply" and term.value in (*PREDICATES, *PROPERTIES):
            return self._predicate(term.value, list(term.args))
        return term if term.op in STATEMENTS else self.expected(r"one of = \ne < \le > \ge")

    def whole(self) -> Term:
        """All the tokens, as a statement or a term. A stop at the end is punctuation."""
        while self.tokens and self.tokens[-1].text in (".", ",", ";", r"\quad"):
            self.tokens.pop()
        term = self.conditions() if self.hypothesis else self.either()
        if self.next.text in (",", r"\quad") and term.op in STATEMENTS:
            self.two_readings(self.next, "a further statement", "a condition", r"write \text{and} or \text{for}")
        if self.next.kind != "end":
            self.expected("an operator")
        return term

    def conditions(self) -> Term:
        """Statements with commas between them, which all hold."""
        parts = [self._listing()]
        while self._pause(""):
            self.take("and")
            start, last, plain = self.next, links(parts[-1])[-1], self.peek(-1).text == ","
            parts.append(self._listing())
            first = links(parts[-1])[0]
            meeting = {last.op, first.op} <= {"<", "<="} and last.args[1].op == first.args[0].op == "var"
            if plain and meeting and not last.args[0].free and (last, first) == tuple(parts[-2:]):  # as in 0 < a, b < 1
                self.two_readings(start, f"{text(last)} and {text(first)}", "both bounds on each", "write two chains")
        return joined(parts)

    def _listing(self) -> Term:
        """A statement, which may be said of several things at once, as in `x, y > 0`."""
        subjects = self._subjects()
        if subjects is None:
            return self.statement()
        return self._connected(self._said_of(subjects))

    def _subjects(self) -> list[Term] | None:
        """Two or more terms with commas between them, if they come next."""
        place = self.at
        while place < len(self.tokens) and self.tokens[place].text != ",":
            token = self.tokens[place]
            if token.kind == "word" or token.text in (
                *RELATIONS,
                r"\in",
                r"\sim",
                r"\to",
                *_QUANTIFIERS,
                *")]}",
                r"\}",
            ):
                return None
            place = self.closer(place) + 1
        if place == len(self.tokens) or place == self.at:
            return None
        start, first = self.at, self.sum()
        if first.op in STATEMENTS or (first.op == "apply" and first.value in (*PREDICATES, *PROPERTIES)):
            self.at = start
            return None
        return self._further([first])

    def arguments(self) -> list[Term]:
        args = self._further([self.either()])
        if self.next.text in ("|", r"\mid"):
            self.fail("a bar in the arguments of a function, as of a conditional density, is not read")
        return args

    def _further(self, found: list[Term]) -> list[Term]:
        """The rest of a list, in which `x_1, \\dots, x_n` is several terms of a family."""
        while self.take(",", ";"):
            start = self.next
            if not self.take(r"\dots"):
                found.append(self.sum())
                continue
            for stem, _ in list(self.subscripts.values()):
                self.names.families.setdefault(stem, 0)
            last = self.sum() if self.take(",") or self.starts_symbol() else None
            if found[1:] and at_index(found[-1], ONE) is found[-2] and found[-1].args[-1].value == 2:
                found.pop()
            if at_index(found[-1], ONE) is found[-1] and (last is None or at_index(last, ONE) is found[-1]):
                found[-1] = found[-1].with_args(
                    [*found[-1].args[:-1], make("range", ONE, last.args[-1] if last else INFINITY)]
                )
            elif not self.surveying:
                self.fail(r"dots in a list are read only as in x_1, \dots, x_n", start)
        return found

    def either(self) -> Term:
        """A statement, or else a term."""
        return self._connected(self._negated())

    def _connected(self, first: Term) -> Term:
        left = self._disjunction(first)
        if word := self._pause(r"\Rightarrow", "implies", r"\iff", "if and only if", "iff"):
            with self.deeper():
                left, right = self.as_statement(left), self.as_statement(self._disjunction(self._negated()))
            if self.next.text in (r"\Rightarrow", r"\iff"):
                self.two_readings(self.next, "(A implies B) and (B implies C)", "A implies (B implies C)")
            forward = make("implies", left, right)
            left = (
                forward if word in (r"\Rightarrow", "implies") else make("and", forward, make("implies", right, left))
            )
        while left.op in STATEMENTS:
            start = self.next
            if self._opens_statement():
                break
            if phrase := self._pause(*_QUANTIFIERS):
                if left.op == "quantifier" and left.value != _QUANTIFIERS[phrase]:
                    self.two_readings(start, "forall before exists", "after it", "put the quantifiers first")
                names, restriction = self.restriction()
                for name in names:
                    self.bind_late(name, left)
                left = make("quantifier", left, restriction, *map(var, names), value=_QUANTIFIERS[phrase])
            elif self._pause("for", "if", "when", "whenever", "provided that", "provided"):
                condition = self.conditions()
                if condition.op == "member" and condition.args[0].op == "var":
                    self.bind_late(condition.args[0].value, left)
                    left = make("quantifier", left, condition, condition.args[0], value="forall")
                elif self.hypothesis:
                    self.two_readings(
                        start, "for all such values", "for the present ones", r"write \forall or \Rightarrow"
                    )
                else:
                    left = make("implies", condition, left)
            else:
                break
        return left

    def _opens_statement(self) -> bool:
        """Whether a quantifier comes next that has its own colon and body."""
        place = self.at
        found = self._pause(*_QUANTIFIERS) and ":" in [t.text for t in self.outermost(self.at, len(self.tokens))]
        self.at = place
        return bool(found)

    def _disjunction(self, first: Term) -> Term:
        def conjunction(first: Term) -> Term:
            parts = [first]
            while self._pause("and", r"\land", r"\wedge"):
                self._pause("")
                if self.peek(1).text in ("is", "are") and first.op == "var":  # as in "X and Y are independent"
                    return self._said_of([*parts, self.number()])
                parts = [*map(self.as_statement, parts), self.as_statement(self._negated())]
            return joined(parts)

        parts = [conjunction(first)]
        while self._pause("or", r"\lor", r"\vee"):
            self.take(r"\quad")
            parts = [*map(self.as_statement, parts), self.as_statement(conjunction(self._negated()))]
        return joined(parts, "or")

    def _negated(self) -> Term:
        with self.deeper():
            if self.take("not", r"\neg"):
                return make("not", self.as_statement(self._negated()))
            if self.sees("if"):
                self.pop()
                condition = self.as_statement(self._disjunction(self._negated()))
                return make("implies", condition, self.statement()) if self._pause("then") else self.expected("then")
            if phrase := self.skip(*_QUANTIFIERS):
                return self._quantified(_QUANTIFIERS[phrase])
            if self.next.kind == "word" and self.next.text in (*PREDICATES, *PROPERTIES) and self.peek(1).text == "(":
                return self._predicate(self.pop().text, self.bracketed(self.arguments))
        subjects = self._subjects() if self._lists_subjects() else None
        return self._said_of(subjects or [self.sum()])

    def _lists_subjects(self) -> bool:
        """Whether a list such as `X, Y are independent` comes next, or `X_1, \\dots, X_n = w`."""
        place = self.at
        while place < len(self.tokens):
            token = self.tokens[place]
            if token.kind == "word" or token.text in (*RELATIONS, *")]}", r"\}", r"\in", r"\quad"):
                return token.text == "are"
            place = self.closer(place) + 1
        return False

    def _quantified(self, word: str) -> Term:
        self.take(r"\quad")
        start = self.next
        names: list[str] = []
        self.at += self.next.kind == "word" and self.next.text in ("a", "an")
        if self.next.kind == "word" and self.next.text != "family":
            self.take("strictly")
            kind = self.take(*PROPERTIES[1:]) or "function"
            self.need("function")
            name = self.variable()
            self.names.functions.add(name)
            variables, restriction = [var(name)], make("property", var(name), value=kind)
        elif self.take("family"):
            name = self.variable()
            self.names.families.setdefault(name, 0)
            self.names.numbers.add(f"{name}[]")
            variables, restriction = [make("item", var(name))], TRUE
        else:
            names, restriction = self.restriction(before_body=True)
            variables = list(map(var, names))
        if not (self._pause(":", "such that", "st", ".", "") or self.next.text in (*_QUANTIFIERS, "(")):
            self.fail(r"write a colon after the variables, as in \forall x > 0 \colon ...", start)
        self._pause("")
        with self.binding(*names):
            return make("quantifier", self.statement(), restriction, *variables, value=word)

    def restriction(self, before_body: bool = False) -> tuple[list[str], Term]:
        """The variables that are being bound, and what is said of the last, as in `s, t > 0` or `0 < t < 1`."""
        start = self.next
        names: list[str] = []
        self.indexing += 1
        try:
            while self.starts_symbol() and self._is_listed():
                names.append(self.variable())
                place = self.at
                over = before_body and self.sees(",") and not self._restricts()
                self.at = place
                if over:
                    return names, TRUE
                if not self.take(","):
                    if not before_body and self.take(":"):
                        return names, self.conditions()
                    return names, TRUE
            first = self.sum()
            condition = self._said_of([first], restricting=True)
        finally:
            self.indexing -= 1
        parts = links(condition)
        chained = len(parts) == 2 and parts[0].args[1:] == parts[1].args[:1]
        subject = parts[0].args[1] if chained else first
        if subject.op != "var" or condition.op not in STATEMENTS or not condition.free.isdisjoint(names):
            self.fail(r"write the variable as in t > 0, 0 < t < 1 or i \in \{1, \dots, n\}", start)
        if condition.op == "member" and condition.args[1].op == "apply":
            self.names.families.update(dict.fromkeys([*names, subject.value], 1))
        return [*names, subject.value], condition

    def _is_listed(self) -> bool:
        """Whether a bare variable comes next, with nothing said of it."""
        place = self.at
        self.symbol(powers=False)
        following, self.at = self.next, place
        if following.text == "is":  # it opens the body, as in "for all t, f is continuous at t"
            return False
        return following.kind in ("end", "word") or following.text in (",", ":", "}", ".", r"\quad", *_QUANTIFIERS)

    def _restricts(self) -> bool:
        r"""Whether the list of variables goes on, as it does in `\forall x, y > 0: ...` but not `\forall x, x > 0`."""
        self.pop()
        if not self.starts_symbol():
            return False
        if self._is_listed():
            return True
        name = self.next.text
        self.symbol(powers=False)
        if self.next.text not in (*RELATIONS, r"\in") or name == self.peek(-3).text:
            return False
        return any(token.text in (":", ",", r"\quad") for token in self.outermost(self.at, len(self.tokens)))
