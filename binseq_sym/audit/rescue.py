"""The hypothesis that a link lacks. A paper states `x > 0` in its prose, so a witness with `x = -1` shows no error."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from binseq_sym.proof.checker import Result
from binseq_sym.proof.claims.record import Grade
from binseq_sym.proof.language.parser import conditions
from binseq_sym.proof.language.terms import BINDERS, ZERO, Term, make, subterms, var

MAX_ATTEMPTS = 24
MAX_UNDECIDED = 2  # these are the slow ones
INFINITY = float("inf")
# The usual ranges, the commonest first, with their ends.
RANGES = {
    "u > 0": (0, INFINITY),
    "0 < u < 1": (0, 1),
    "u >= 1": (0.999, INFINITY),
    "u >= 2": (1.999, INFINITY),
    "-1 < u < 1": (-1, 1),
    "u < 0": (-INFINITY, 0),
    "0 < u < 1/2": (0, 0.5),
}
COUNT = "integer(u) and u >= 1"  # tried for the letters that usually count
Ranges = dict[str, str]


def domain(*terms: Term) -> list[Term]:
    """What must hold for the terms to have a value, as far as it concerns their free variables."""
    found = []
    parts = list(subterms(*terms))
    guarded = {inner for part in parts if part.op in ("if", "quantifier", "implies", "or") for inner in subterms(part)}
    bound = {part.value for part in parts if part.op in BINDERS}
    for part in (part for part in parts[::-1] if part not in guarded and part.args):
        first, name = part.args[0], getattr(part.value, "name", "")
        if part.op == "inv" or (part.op == "pow" and part.args[1].op == "neg" and _is_whole(part.args[1])):
            found += [make("!=", factor, ZERO) for factor in _factors(first)]
        elif part.op == "pow" and not _is_whole(part.args[1]):
            found.append(make(">", first, ZERO))
        elif name in ("sqrt", "factorial"):
            found.append(make(">=", first, ZERO))
        elif name == "binomial":
            found += [make(">=", part.args[1], ZERO), make("<=", part.args[1], first)]
        elif part.op == "call":
            found += conditions(part.value.domain, u=first)
    return [c for c in dict.fromkeys(found) if c.free and c.free.isdisjoint(bound) and not _is_indexed(c, bound)]


def _is_indexed(term: Term, bound: set[str]) -> bool:
    return any(name.rpartition("_")[2] in bound for name in term.free)


def _is_whole(exponent: Term) -> bool:
    """Whether it is an integer, or looks like one."""
    parts = list(subterms(exponent))
    whole = all(p.op in ("var", "add", "mul", "neg") or (p.op == "num" and p.value.denominator == 1) for p in parts)
    return whole and not exponent.free


def _factors(term: Term) -> list[Term]:
    """What must not be 0 for this not to be."""
    if term.op in ("mul", "neg"):
        return [factor for arg in term.args if arg.op != "inv" for factor in _factors(arg)]
    if term.op == "pow" or (term.op == "call" and term.value.name in ("sqrt", "abs")):
        return _factors(term.args[0])
    return [] if term.op == "call" and term.value.name in ("exp", "Gamma", "factorial") else [term]


def hypotheses(ranges: Ranges) -> list[Term]:
    return [_within(text, name) for name, text in ranges.items()]


def _within(text: str, name: str) -> Term:
    parts = conditions((text,), u=var(name))
    return make("and", *parts) if parts[1:] else parts[0]


@dataclass
class Search:
    """Tries ranges of the variables. Each witness rules out, at no cost, every range that holds it."""

    attempt: Callable[[list[Term]], Result | None]  # None where the hypotheses contradict each other
    names: list[str]
    integers: set[str]
    witnesses: list[dict[str, str]] = field(default_factory=list)
    plausible: Ranges | None = None  # in which neither a proof nor a counterexample was found
    usual: Result | None = None  # a refutation at positive values
    attempts: int = 0
    undecided: int = 0
    finished: bool = False  # whether every range was ruled out

    def run(self) -> Ranges | None:
        """Ranges in which the link is proved."""
        for ranges in self._candidates():
            if self.attempts >= MAX_ATTEMPTS or self.undecided >= MAX_UNDECIDED:
                return None
            if self._proves(ranges):
                for name in list(ranges) if len(ranges) > 1 else ():
                    fewer = {other: text for other, text in ranges.items() if other != name}
                    if fewer and self.undecided < MAX_UNDECIDED and self._proves(fewer):
                        ranges = fewer
                return ranges
        self.finished = True
        return None

    def _candidates(self) -> Iterator[Ranges]:
        positive = dict.fromkeys(self.names, "u > 0")
        yield positive
        if counts := dict.fromkeys(sorted(set("ijklmn").intersection(self.names)), COUNT):
            yield positive | counts
        yield from (positive | {name: text} for text in list(RANGES)[1:4] for name in self.names)
        yield dict.fromkeys(self.names, "0 < u < 1")
        yield from ({name: text} for text in RANGES for name in self.names)

    def _proves(self, ranges: Ranges) -> bool:
        if not ranges or any(_lies_in(witness, ranges) for witness in self.witnesses) or ranges == self.plausible:
            return False
        if any(text != COUNT and RANGES[text][1] <= 1 for name, text in ranges.items() if name in self.integers):
            return False
        self.attempts += 1
        result = self.attempt(hypotheses(ranges))
        if result is None or result.grade == Grade.PROVED:
            return result is not None
        if result.witness is not None:
            self.witnesses.append(result.witness)
            self.usual = self.usual or result
        elif not is_undefined(result):
            self.undecided += 1
            self.plausible = self.plausible or ranges
        return False


def is_undefined(result: Result) -> bool:
    return any("not defined" in span.text for span in result.detail)


def _lies_in(witness: dict[str, str], ranges: Ranges) -> bool:
    with suppress(KeyError, ValueError):
        return all(_meets(Fraction(witness[name]), text) for name, text in ranges.items())
    return False


def _meets(value: Fraction, text: str) -> bool:
    return value.denominator == 1 and value >= 1 if text == COUNT else RANGES[text][0] < value < RANGES[text][1]
