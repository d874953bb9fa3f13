"""What is said of a term: a chain of relations, membership of a set, a law, convergence, or a word such as convex."""

import re

from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.latex.operators import Operators
from binseq_sym.proof.language.latex.tokens import NotScalar, Token
from binseq_sym.proof.language.latex.values import ORDERS
from binseq_sym.proof.language.parser import PREDICATES, PROPERTIES
from binseq_sym.proof.language.print_forms import is_slice
from binseq_sym.proof.language.terms import (
    INFINITIES,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    make,
    num,
    substitute,
    subterms,
    var,
)

# Over a relation, a reference or a word gives a reason. A letter, as the d of equality in law, changes the meaning.
_REASON = re.compile(
    r"\(.*\)|\\ref.*|(?!def|law|dist|approx|asymp|iid|ind|set|want|a\.?[se]$)[A-Za-z][A-Za-z' -]{2,}|CS"
)
_MODES = {"almost surely": "almost surely", "as": "almost surely", "in probability": "in probability"}
_MODES |= {"in law": "in law", "in distribution": "in law"}
_ARROWS = {"as": "almost surely", "p": "in probability", "P": "in probability", r"\P": "in probability"}
_ARROWS |= dict.fromkeys(("d", r"\d", "D", "Dcal", "L", "Lcal"), "in law")
_LAWS = dict.fromkeys(("N", "Ncal", "Nrm", "Normal"), "Normal") | dict.fromkeys(("Ber", "Bern"), "Bernoulli")
_LAWS |= dict.fromkeys(("Bin", "Binom"), "Binomial") | dict.fromkeys(("Poi", "Pois", "Po"), "Poisson")
# What each set's script says of a member: its relation to 0, or None where authors differ on 0.
_SIGNED = {">0": ">", "++": ">", r"\ast": ">", ">=0": ">=", "0": ">=", "+": None, "<0": "<", "<=0": "<="}


def joined(parts: list[Term], word: str = "and") -> Term:
    parts = [part for part in parts if part is not TRUE or word != "and"] or [TRUE]
    return make(word, *parts) if parts[1:] else parts[0]


def at_index(item: Term, index: Term) -> Term | None:
    """A term of a family, with this for its last index."""
    return item.with_args([*item.args[:-1], index]) if item.op == "item" else None


class Relations(Operators):
    def _pause(self, *phrases: str) -> str:
        """Pass commas and wide spaces, and then one of the phrases. The empty phrase asks only for such a pause."""
        place = self.at
        while self.take(",", ";", r"\quad"):
            pass
        found = self.skip(*filter(None, phrases)) or (" " if "" in phrases and self.at > place else "")
        self.at = self.at if found else place
        return found

    def _said_of(self, subjects: list[Term], restricting: bool = False) -> Term:
        """The relation or the words that follow one or more terms. A single term may have none."""
        start, left = self.next, subjects[-1]
        if self.take("is", "are") or self.next.text in ("iid", "independent"):
            denied = not subjects[1:] and self.take("not")
            return make("not", self._described(subjects)) if denied else self._described(subjects)
        if self.next.text not in (*RELATIONS, r"\in", r"\notin", r"\sim", r"\to", r"\xrightarrow", r"\overset"):
            return self.expected("a relation") if subjects[1:] else left
        slot = var("#") if subjects[1:] or is_slice(left) else self.as_number(left, start)
        said = self._relation(slot, restricting)
        if slot is left or (is_slice(left) and said.op in ("=", "!=") and is_slice(said.args[1])):
            return substitute(said, {"#": left})
        parts = []
        for subject in subjects:
            whole = subject in self.tuples or not self.hypothesis
            if is_slice(subject) and not (said.op in ("=", "!=") and said.args[1].op == "var" and whole):
                index = var(next(name for name in "ijkl#" if name not in said.free | subject.free))
                each = substitute(said, {"#": subject.with_args([*subject.args[:-1], index])})
                parts.append(make("quantifier", each, make("member", index, subject.args[-1]), index, value="forall"))
            else:
                parts.append(substitute(said, {"#": subject}))
        for noted in (self.names.from_zero, self.names.declared_real):
            if "#" in noted:
                noted.remove("#")
                noted.update(subject.value for subject in subjects if subject.op == "var")
        return joined(parts)

    def _relation(self, left: Term, restricting: bool) -> Term:
        start = self.next
        if word := self.take(r"\in", r"\notin"):
            member = self._membership(left)
            return member if word == r"\in" else make("not", member)
        if self.take(r"\sim"):
            return make("law", left, self._law(start))
        over = self._over()
        if over is not None:
            return self._convergence(left, over, start)
        parts: list[Term] = []
        while (relation := self.take(*RELATIONS)) or (
            self.sees(r"\overset") and self._over() is None and (relation := self.take(*RELATIONS))
        ):
            right = self.number()
            if relation == "=" and not parts and self.sees(",") and self._counts():
                return make("member", left, self._integers(right, ""))
            empty = relation == "<" and (left, right.op) == (MINUS_INFINITY, "var")  # as in -oo < x < oo
            empty |= bool(parts) and parts[-1] is TRUE and (relation, right) == ("<", INFINITY)
            parts.append(TRUE if empty else self._ordered(make(relation, left, right), start))
            left = right
        return joined(parts) if parts[1:] else parts[0] if parts else self.expected("a relation")

    def _counts(self) -> bool:
        r"""Whether the rest of `1, 2, \dots` comes next."""
        ahead = 1
        while self.peek(ahead).kind == "digit" or self.peek(ahead).text == ",":
            ahead += 1
        return self.peek(ahead).text == r"\dots"

    def _over(self) -> str | None:
        """What is written over the arrow that comes next. A label such as (a) over a relation is dropped."""
        if self.take(r"\to"):
            return ""
        if not (word := self.take(r"\xrightarrow", r"\overset")):
            return None
        if self.sees("["):
            self.at = self.closer(self.at) + 1
        label = "".join(token.text for token in self.argument_tokens() if token.text not in "{}.")
        self.at = self.closer(self.at) + 1
        if word == r"\overset":
            sign = [token.text for token in self.argument_tokens()]
            if sign != [r"\to"]:
                if len(sign) != 1 or sign[0] not in RELATIONS or not _REASON.fullmatch(label):
                    self.fail(f"a relation marked {label} is not read")
                del self.tokens[self.at + 2], self.tokens[self.at]
                return None
            self.at += 3
        return _ARROWS.get(label) or (
            "" if label == r"n\to\infty" else self.fail(f"an arrow marked {label} is not read")
        )

    def _as(self) -> tuple[str, Term, str] | None:
        r"""The remark `as x \to 0`, if it comes next."""
        place = self.at
        if self._pause("as") or (self._pause("") and self.peek(1).text == r"\to"):
            return self.approach()
        self.at = place
        self._pause("")
        if self._at_remark():
            return self.bracketed(self.approach)
        self.at = place
        return None

    def _ordered(self, relation: Term, start: Token) -> Term:
        """Give a last term O(g) its variable and point, from the remark after it."""
        left, right = relation.args
        *known, last = right.args if right.op == "add" else [right]
        if last.op != "apply" or last.value not in ORDERS or last.value in self.names.defined or last.args[1:]:
            return relation
        name = ORDERS[last.value]
        remark = self._as() or (("n", INFINITY, "") if name.endswith("_p") and "n" in relation.free else None)
        if remark is None and "n" in relation.free and self.names.manuscript:
            self.names.presumed.add("n tends to infinity")
            remark = "n", INFINITY, ""
        if remark is None or remark[2] or (name.endswith("_p") and remark[1] is not INFINITY):
            self.fail(rf"{name}(...) needs its limit: add \text{{ as }} x \to 0, or the like", start)
        if name.endswith("_p"):
            self.bind_late(remark[0], relation)
        last = make("apply", last.args[0], var(remark[0]), *[remark[1]] * (not name.endswith("_p")), value=name)
        return relation.with_args([left, make("add", *known, last) if known else last])

    def _convergence(self, sequence: Term, mode: str, start: Token) -> Term:
        limit = self._law(start) if self.next.text in _LAWS and self.peek(1).text == "(" else self.number()
        if not self.sees("as") or self.peek(1).text in ("as", "", ",", r"\quad"):
            mode = _MODES.get(self._pause(*list(_MODES)[: None if self.sees("as") else 1], *list(_MODES)[2:]), mode)
        remark = self._as() or (
            ("n", INFINITY, "") if mode or (self.mentions(sequence, "n") and "n" not in limit.free) else None
        )
        if remark is None:
            self.fail(r"an arrow needs its limit: add \text{ as } n \to \infty, or the like", start)
        name, point, side = remark
        self.bind_late(name, sequence)
        if mode or (point is INFINITY and (name[0] in "ijklmnKN" or any(p.op == "item" for p in subterms(sequence)))):
            if point is not INFINITY:
                self.fail(f"convergence {mode} is read only as n tends to infinity", start)
            return make("tends", sequence, limit, var(name), value=mode)
        return make("=", make(f"limit{side}", sequence, point, value=name), limit)

    def _law(self, start: Token) -> Term:
        name = self.next.text
        if self.next.kind not in ("name", "letter") or self.peek(1).text != "(" or (len(name) == 1 and name != "N"):
            self.fail(r"\sim is read only before a law such as N(\mu, \sigma^2)", start)
        self.pop()
        law = make("apply", *self.bracketed(self.arguments), value=_LAWS.get(name, name))
        self.names.declare(make("law", ZERO, law))
        return law

    def _membership(self, x: Term) -> Term:
        start = self.next
        if name := self.take(r"\R", r"\N", r"\Z"):
            return self._in_set(x, name, start)
        if self.take(r"\{"):
            if self.skip("0 , 1 \\} ^"):
                return make("member", x, make("apply", self.argument(self.number), value="words"))
            if self.skip(r"\dots , - 1 , 0 , 1 , \dots \}"):
                return make("member", x, make("range", MINUS_INFINITY, INFINITY))
            if self.skip(r"\dots ,"):
                return make("member", x, make("range", MINUS_INFINITY, self.enclosed(self.number, r"\}")))
            first = self.number()
            if self.sees(",") and self._counts():
                return make("member", x, self._integers(first, r"\}"))
            values = [first, *(self.listed() if self.take(",") else [])]
            self.need(r"\}")
            if first.op == "num" and first.value.denominator == 1 and values[1:] == [num(first.value + 1)]:
                return make("member", x, make("range", *values))
            return joined([make("=", x, value) for value in values], "or")
        if not (opening := self.take("(", "[", "]")):
            raise NotScalar("membership is read only of an interval, a list, or the reals or integers")
        low = self.number()
        if opening == "[" and self.take("]"):
            if self.sees("_"):
                raise NotScalar("a bracket with a subscript is a set")
            return make("member", x, make("range", ONE, low))
        if not self.take(";"):
            self.need(",")
        # A reversed bracket would be taken for the start of a factor.
        if (
            (place := next((n for n in range(self.at, len(self.tokens)) if self.tokens[n].text in "()[]"), None))
            is not None
            and self.tokens[place].text == "["
            and self.peek(place - self.at + 1).text in ("", ",", "}", ":")
        ):
            self.tokens[place] = Token("sign", ")", self.tokens[place].start)
        high = self.number()
        closing = self.take(")", "]") or self.expected("the end of the interval")
        if self.next.text in ("^", r"\cdot"):
            raise NotScalar("a product of intervals is a set of vectors")
        above = make("<=" if opening == "[" else "<", low, x)
        below = make("<=" if closing == "]" else "<", x, high)
        if high is INFINITY and low is not MINUS_INFINITY:
            return make(">=" if opening == "[" else ">", x, low)
        return joined([part for part, end in ((above, low), (below, high)) if end not in INFINITIES])

    def _in_set(self, x: Term, name: str, start: Token) -> Term:
        scripts = []
        while self.take("_", "^"):
            scripts.append("".join(token.text for token in self.argument_tokens()))
            self.at = self.closer(self.at) + 1
        script = "".join(scripts)
        if script and (script not in _SIGNED or (script in (r"\ast", "0") and name != r"\N")):
            raise NotScalar("a power of a set is a set of vectors")
        relation = _SIGNED[script] if script else None if name == r"\N" else ""
        if script == "+" and name != r"\R" and (name == r"\N" or self.tokens[self.at - 4].text == "^"):
            relation = ">"
        if relation is None:  # the wider reading is taken, and no counterexample at 0 is accepted
            if not self.hypothesis or self.indexing or self.depth > 0 or x.op != "var":
                self.two_readings(start, "a set with 0", "one without", r"write \{1, 2, \dots\} or the like")
            self.names.from_zero.add(x.value)
            relation = ">="
        if name == r"\R":
            self.names.declared_real |= x.free if self.hypothesis else set()
            return make(relation, x, ZERO) if relation else TRUE
        if self.indexing and relation[:1] == ">":
            return make("member", x, make("range", ONE if relation == ">" else ZERO, INFINITY))
        bounds = [make(">=", x, ONE) if relation == ">" else make(relation, x, ZERO)] if relation else []
        return joined([make("integer", x), *bounds])

    def _integers(self, low: Term, closing: str) -> Term:
        r"""The rest of `1, 2, \dots, n`, as a range."""
        start, steps = self.next, 0
        while self.take(",") and not self.take(r"\dots"):
            steps += 1
            if low.op != "num" or self.number().value != low.value + steps:
                self.fail("dots are read only between integers that go up by 1", start)
        following = self.peek(self.sees(","))
        more = following.kind in ("letter", "digit", "name") or following.text in (
            "(",
            r"\lfloor",
            r"\lceil",
            r"\frac",
            r"\min",
            r"\max",
            "-",
        )
        high = (self.take(","), self.number())[1] if more else INFINITY
        if closing:
            self.need(closing)
        return make("range", low, high)

    def _described(self, subjects: list[Term]) -> Term:
        """What words say of one or more things: `is convex`, `are independent`, `is continuous at 0`."""
        start = self.next
        if self.next.kind != "word" or self.next.text.isdigit():
            order = self.number()
            self.skip("times differentiable") or self.expected("the words 'times differentiable'")
            return self._predicate("differentiable", [*subjects, order])
        self.take("a", "an", "any", "mutually")
        strict = self.take("strictly")
        word = self.take(*PREDICATES, *PROPERTIES, "integer", "integers") or self.expected("a word such as convex")
        if (word in ("increasing", "decreasing")) != bool(strict) or word == "positive":
            if word != "positive":
                self.two_readings(start, f"strictly {word}", f"weakly {word}", f"write {word}(f), which is strict")
            elif not all(subject.value in self.names.functions | self.names.applied for subject in subjects):
                return joined([make(">", subject, ZERO) for subject in subjects])
        self.take("variable", "variables", "function")
        if word.startswith("integer"):
            return joined([make("integer", subject) for subject in subjects])
        if word == "continuous" and self.take("at"):
            point = [self.number(), *([self.number()] if self.take("=") else [])]
            return self._predicate(word, [*subjects, *point])
        if word in ("iid", "independent") and len(subjects) == 1 and is_slice(subjects[0]):
            head, *indices = subjects[0].args
            if len(indices) == 1 and (word == "iid" or indices[0].args[1] is INFINITY):
                subjects = [head]
        if word in (*PROPERTIES, "continuous", "differentiable"):
            return joined([self._predicate(word, [subject]) for subject in subjects])
        return self._predicate(word, subjects)

    def _predicate(self, word: str, args: list[Term]) -> Term:
        if word in PROPERTIES and [arg.op for arg in args] != ["var"]:
            self.fail(f"write {word}(f), with the name of a function")
        term = make("property" if word in PROPERTIES else "predicate", *args, value=word)
        self.names.declare(term)
        return term
