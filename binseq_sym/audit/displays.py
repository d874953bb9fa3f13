"""The displays of a manuscript, each with the hypotheses and definitions that its comments put in force."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from binseq_sym.audit.source import UNREAD, Mark, written
from binseq_sym.proof.checker import chains
from binseq_sym.proof.language.latex import Context
from binseq_sym.proof.language.latex.names import Names
from binseq_sym.proof.language.scope import Scope

ENVIRONMENTS = re.compile(
    r"\\begin\{(equation|align|gather|multline|eqnarray|flalign|alignat|displaymath|dmath|IEEEeqnarray)\*?\}"
)
_HEADINGS = [rf"\{name}" for name in ("part", "chapter", "section", "subsection", "subsubsection")]
_PROOF = len(_HEADINGS)  # the level of a proof, which is inside any section
_COMMENT = re.compile(r"%+\s*(given|let)\s*:(.*)", re.IGNORECASE)
_CLOSING = {"$$": "$$", r"\[": r"\]"}
_ENDS_INLINE = re.compile(rf"{ENVIRONMENTS.pattern}|\\(\[|(sub)*section$|chapter$|(begin|end)\{{proof)")


@dataclass(frozen=True)
class Premises:
    """The hypotheses and definitions that are in force."""

    given: tuple[str, ...] = ()
    let: tuple[tuple[str, str], ...] = ()

    def adding(self, word: str, sources: list[str]) -> "Premises":
        """These and more. Raises `ValueError` for one that cannot be read."""
        if word == "given":
            more = Premises((*self.given, *sources), self.let)
        else:
            definitions = dict(map(_definition, sources))
            kept = [(head, body) for head, body in self.let if _name(head) not in map(_name, definitions)]
            more = Premises(self.given, (*kept, *definitions.items()))
        return more

    def verify(self) -> None:
        chains(Scope(dict(self.let), None, self.given, Context(Names(manuscript=True))), self.given)


@dataclass
class Section:
    """What a section's prose shows of its symbols."""

    inline: list[str] = field(default_factory=list)  # its formulas between single dollars
    everywhere: list[str] = field(default_factory=list)  # those of the whole manuscript


@dataclass(frozen=True)
class Display:
    """`environment` is empty for a file that could not be read, and `lead` then says why."""

    environment: str
    start: Mark
    marks: list[Mark]
    premises: Premises
    section: Section
    lead: str  # the last words before it
    sequel: list[Mark] = field(default_factory=list)  # the prose after it, which is added as it is read


def displays(source: Iterable[Mark], premises: Premises) -> Iterator[Display]:
    """Raises `ValueError` for a display that is not closed, and for a comment that cannot be read."""
    scopes = [(-1, premises)]  # each open section or proof, with its level
    section, prose, stream = Section(), list[Mark](), iter(source)
    unverified: list[Mark] = []  # comments are read together, since a later one may say what an earlier one's names are

    def note(comment: Mark) -> None:
        if found := _COMMENT.match(comment.text):
            try:
                scopes[-1] = scopes[-1][0], scopes[-1][1].adding(found[1].lower(), _parts(found[2]))
            except ValueError as error:
                raise ValueError(f"{comment.place}: {error}") from None
            unverified.append(comment)

    def verify() -> None:
        try:
            if unverified:
                scopes[-1][1].verify()
        except ValueError as error:
            lines = f" (or the {len(unverified) - 1} after it)" * bool(unverified[1:])
            raise ValueError(f"{unverified[0].place}: this comment{lines} cannot be read: {error}") from None
        unverified.clear()

    def formula(start: Mark, closing: str) -> list[Mark]:
        inside: list[Mark] = []
        for mark in stream:
            if mark.text == closing:
                return inside
            if mark.text[0] == "%":
                note(mark)
            else:
                inside.append(mark)
        raise ValueError(f"{start.place}: this {start.text} is not closed")

    inline: list[Mark] | None = None  # the formula in the prose that is open
    for mark in stream:
        text = mark.text
        if inline and (mark.line > inline[-1].line + 1 or _ENDS_INLINE.match(text)):
            inline = None  # its dollar was a stray one, as in a macro for code
        if text.startswith(UNREAD):
            yield Display("", mark, [], scopes[-1][1], section, text.removeprefix(UNREAD))
        elif text[0] == "%":
            note(mark)
        elif (
            inline
            and text in ("$", "$$", r"\)")
            and (text != "$$" or (mark.line == inline[-1].line and not mark.blank))
        ):
            section.inline.append(f"${written(inline[1:])}$")
            section.everywhere.append(section.inline[-1])
            prose.append(mark._replace(text="$", blank=True))
            inline = [mark] if text == "$$" else None
        elif inline and text != "$$":
            inline.append(mark)
        elif text in ("$", r"\("):
            inline = [mark]
        elif text in _CLOSING or (text[0] == "\\" and ENVIRONMENTS.fullmatch(text)):
            inline = None
            inside = formula(mark, _CLOSING.get(text) or text.replace("begin", "end"))
            verify()
            name = "equation" if text in _CLOSING else text[7:-1].rstrip("*")
            lead, prose = written(prose[-60:]), []
            yield Display(name, mark, inside, scopes[-1][1], section, lead, prose)
        elif text in _HEADINGS or text in (r"\begin{proof}", r"\end{proof}"):
            verify()
            level = _HEADINGS.index(text) if text in _HEADINGS else _PROOF
            while text != r"\begin{proof}" and scopes[-1][0] >= level:
                if scopes.pop()[0] == level == _PROOF:
                    break
            if text != r"\end{proof}":
                scopes.append((level, scopes[-1][1]))
            section, prose = Section([], section.everywhere) if level <= _HEADINGS.index(r"\section") else section, []
        else:
            prose.append(mark)
    verify()


def _parts(comment: str) -> list[str]:
    """What the semicolons outside dollars separate."""
    return [part.strip().rstrip(".") for part in re.findall(r"(?:\$[^$]*\$|[^;])+", comment) if part.strip(" .")]


def _definition(source: str) -> tuple[str, str]:
    found = re.fullmatch(r"(\$?)([^=$]+?)\s*(?::?=|\\coloneqq|\\triangleq|\\equiv)(.+?)\1", source)
    if not found:
        raise ValueError(rf"write a definition as $c = \sqrt{{a}}$ or $F(z) = cz$, and not {source}")
    return f"{found[1]}{found[2].strip()}{found[1]}", f"{found[1]}{found[3]}{found[1]}"


def _name(head: str) -> str:
    return re.sub(r"[$\\{}\s]|\(.*", "", head)
