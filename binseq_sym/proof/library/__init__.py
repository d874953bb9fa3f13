"""Textbook theorems, as data. Trusted: the kernel takes each as true.

Each TOML file holds one subject. An entry has a `title`, its premises in `given`, what it `states`, and the `source`
where a reader finds it. In an entry, X, Y and Z are random variables, and X[i] a family of them; A and B are events,
and C(x) is any condition. A function or a family may be partial, so an entry says where one must be defined.

These keys only guide the search:

    use      `rewrite` the left side; add it for the terms that it is `about`, when a goal is hard, or `always`; work
             `backward` from a goal; or work `forward` from a known first premise. With none, it is used by name
    about    the terms that call for it, if not those of its conclusion
    known    how many of its first premises are looked up among the known facts, to find its variables

`infinite` names ends of a range that may also be -oo (the first) or oo (the last). Relations with it then drop out.
"""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import product

from binseq_sym.proof.language.formulas import TRUE, fresh_outcome
from binseq_sym.proof.language.meaning import Place, Reader
from binseq_sym.proof.language.parser import parse_statement, parse_term
from binseq_sym.proof.language.scope import Scope
from binseq_sym.proof.language.terms import INFINITIES, INFINITY, MINUS_INFINITY, RELATIONS, Term, rebuild, substitute

SUBJECTS = ("sums", "calculus", "limits", "expectation", "laws", "convergence")
RANDOM = {"X", "Y", "Z", "X[]", "Y[]", "Z[]", "A", "B"}
EVENTS = ("A", "B", "C")


@dataclass(frozen=True, eq=False)
class Entry:
    """One theorem of the library."""

    name: str
    subject: str
    title: str
    states: str
    source: str
    given: tuple[str, ...] = ()
    use: str = ""
    known: int = 0
    infinite: tuple[str, ...] = ()
    about: tuple[str, ...] = ()

    @cached_property
    def typed(self) -> tuple[list[list[Term]], list[Term]]:
        return [list(_parsed(premise)) for premise in self.given], list(_parsed(self.states))

    @cached_property
    def versions(self) -> list[tuple[list[Term], list[Term]]]:
        """The premises and the conclusions, with finite ends and then with each choice of infinite ones."""
        return [self._version(ends) for ends in self._ends]

    def triggers(self, version: int) -> list[Term]:
        """The terms of `about`."""
        reader, place = _reader(), Place(fresh_outcome())
        return [reader.read(substitute(parse_term(term), self._ends[version]), place) for term in self.about]

    @cached_property
    def _ends(self) -> list[dict[str, Term]]:
        signs = (MINUS_INFINITY, INFINITY)[-len(self.infinite) :]
        choices = product(*([{}, {end: sign}] for end, sign in zip(self.infinite, signs, strict=False)))
        return [{end: sign for part in choice for end, sign in part.items()} for choice in choices]

    def _version(self, ends: dict[str, Term]) -> tuple[list[Term], list[Term]]:
        reader = _reader()

        def dropped(part: Term) -> Term:
            sides = (side.args if side.op == "add" else [side] for side in part.args)
            signs = [sum(INFINITIES.get(term, 0) for term in side) for side in sides]
            if part.op not in (*RELATIONS, "integer") or not any(signs):
                return part
            if part.op != "integer" and (signs[0] > signs[1]) - (signs[0] < signs[1]) not in RELATIONS[part.op] - {0}:
                raise ValueError(f"{self.name} has a relation that is not true of an infinite end")
            return TRUE

        def read(links: list[Term]) -> list[Term]:
            return reader.statements([rebuild(substitute(link, ends), dropped) if ends else link for link in links])

        return [formula for premise in self.typed[0] for formula in read(premise)], read(self.typed[1])


@cache
def _parsed(statement: str) -> tuple[Term, ...]:
    """Many entries share their premises."""
    return tuple(parse_statement(statement, EVENTS))


def _reader() -> Reader:
    reader = Reader(Scope(), partial=True)
    reader.random |= RANDOM
    return reader


@cache
def entries() -> dict[str, Entry]:
    """The whole library, by name."""
    found = {}
    for subject in SUBJECTS:
        for name, fields in tomllib.loads((files(__package__) / f"{subject}.toml").read_text("utf-8")).items():
            lists = {key: tuple(fields.pop(key, ())) for key in ("given", "infinite", "about")}
            found[name] = Entry(name, subject, **fields, **lists)  # type: ignore[arg-type]
    return found
