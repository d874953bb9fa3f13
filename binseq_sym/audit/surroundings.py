"""What the rest of a manuscript shows of a link's symbols. It guides the reading, and never makes a proof."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from binseq_sym.audit.chains import Link
from binseq_sym.audit.displays import Display
from binseq_sym.audit.source import written
from binseq_sym.proof.language.latex import Context, survey
from binseq_sym.proof.language.latex.names import Names
from binseq_sym.proof.language.notation import FUNCTIONS
from binseq_sym.proof.language.parser import links
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.scope import head_parts
from binseq_sym.proof.language.terms import RELATIONS, Term, subterms

Shown = tuple[Display, list[Link]]
_MATRIX = re.compile(
    r"(?<![\\A-Za-z])\\?([A-Za-z]+) *(?:\^[{ ]*\\(?:top|intercal|mathsf\{T)|\\in *\\mathbb[{ ]*R[} ]*\^[{ ]*[2-9a-z])"
    r"|(?<![\\A-Za-z_])([A-Z])\^\{?T\}? *[A-Za-z]|\\(?:det|(?:mathrm|operatorname) *\{(?:tr|Tr|rank)\}) *\(? *\\?(\w+)"
)
_ARITHMETIC = ("var", "num", "const", "add", "mul", "neg", "inv", "pow", "call")


@dataclass(frozen=True)
class Surroundings:
    lead: str  # the last words before the display
    sequel: str  # and the first after it
    numbers: frozenset[str]  # the symbols that stand alone nearby
    functions: frozenset[str]  # and those that take arguments
    matrices: frozenset[str]  # or vectors
    ties: tuple[frozenset[str], ...]  # the symbols of each definition or constraint
    definitions: tuple[str, ...]  # as plain text, of the variables that the section defines in one way only


def surroundings(manuscript: list[Shown]) -> Iterator[Surroundings]:
    """Those of each display. An equation such as `q = 1 - p` counts everywhere, and other evidence in its section."""
    sections: dict[int, list[Shown]] = {}
    for shown in manuscript:
        sections.setdefault(id(shown[0].section), []).append(shown)
    read = cache(_relations)
    sources = [source for display, _ in manuscript[:1] for source in display.section.everywhere] + _openings(manuscript)
    constraints = {part.free for source in sources for part in read(source) if part.op == "=" and _is_constraint(part)}
    for section in sections.values():
        stated = [part for source in (*section[0][0].section.inline, *_openings(section)) for part in read(source)]
        yield from _within(section, stated, constraints)


def defined_symbol(link: Link) -> Term | None:
    """The left side, if the link has the form `c = ...` or `F(z) = ...`."""
    if link.first and link.relation in ("=", r"\equiv", r"\sim"):
        left = re.split(r"\||\\mid\b", link.left)[0] if link.relation == r"\sim" else link.left  # as in X | Y ~ ...
        with suppress(ValueError):
            head = Context(Names(manuscript=True)).term(f"${left}$")
            stem = head.args[0] if head.op == "item" else head
            named = stem.op == "var" or (stem.op == "apply" and stem.value not in FUNCTIONS and "'" not in stem.value)
            if named and all(arg.op in ("var", "item") for arg in stem.args):
                return head
    return None


def _within(section: list[Shown], stated: list[Term], constraints: set[frozenset[str]]) -> Iterator[Surroundings]:
    inline = section[0][0].section.inline
    found = [link for _, chain in section for link in chain]
    nearby = [_evidence(f"${side}$" for link in chain for side in (link.left, link.right)) for _, chain in section]
    whole = _evidence(source for source in inline if re.search(r"[-+=<>(/^]|\\[lg]e", source))
    numbers = whole.numbers.union(*(names.numbers for names in nearby)) - set("fghFG")
    applied = whole.applied.union(*(names.applied for names in nearby))
    sources = [*inline, *(link.source for link in found)]
    matrices = frozenset("".join(groups) for source in sources for groups in _MATRIX.findall(source))
    definitions: dict[str, set[Term]] = {}
    for part in stated:
        if part.op == "=" and part.args[0].op == "var" and part.args[1].free and _is_constraint(part):
            definitions.setdefault(part.args[0].value, set()).add(part)
    heads = {head_parts(head)[0] for link in found if (head := defined_symbol(link)) is not None}
    ties = constraints | {part.free for part in stated if _is_constraint(part)}
    ties |= {frozenset([name]) for name in heads | definitions.keys()}
    plain = {
        name: text(next(iter(parts)))
        for name, parts in definitions.items()
        if len(parts) == 1
        and all(part.args[1].args for part in parts)  # z = w is more often a case than a definition
        and all(part.op in ("=", *_ARITHMETIC) for part in subterms(*parts))
    }
    for (display, _), own in zip(section, nearby, strict=True):
        seen = own.numbers | own.applied
        yield Surroundings(
            display.lead,
            written(display.sequel[:60]),
            frozenset((own.numbers - own.applied) | (numbers - applied)),
            frozenset(own.applied | (applied - own.numbers)),
            matrices & seen,
            tuple(sorted((tie for tie in ties if tie <= seen), key=sorted)),
            tuple(plain[name] for name in sorted(seen & plain.keys())),
        )


def _evidence(sources: Iterable[str]) -> Names:
    names = Names()
    for source in dict.fromkeys(sources):
        own = Names(manuscript=True)
        survey(source, own)
        names.numbers |= own.numbers
        names.applied |= own.applied
    return names


def _openings(shown: list[Shown]) -> list[str]:
    """The links that open a chain with a short side, as a definition does."""
    return [f"${link.source}$" for _, chain in shown for link in chain if link.first and len(link.left) < 20]


def _relations(source: str) -> list[Term]:
    if re.search(r"[=<>]|\\([lgn]e|in)", source):
        with suppress(ValueError):
            return links(Context(Names(manuscript=True)).formula(source.replace(":=", "=")))
    return []


def _is_constraint(statement: Term) -> bool:
    """Whether it ties its symbols, as `q = 1 - p` and `a < b` do, or lists their values. An identity does not."""
    if statement.op in RELATIONS:
        return len(statement.free) > 1 and statement.args[0].free.isdisjoint(statement.args[1].free)
    return statement.op == "or" or (statement.op == "member" and len(statement.free) == 1)
