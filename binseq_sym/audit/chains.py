r"""A display as links: each relation, with its two sides and the conditions that are written beside its chain."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from binseq_sym.audit.displays import Display
from binseq_sym.audit.source import Mark, written
from binseq_sym.proof.language.latex.tokens import SPELLINGS
from binseq_sym.proof.language.parser import MAX_LENGTH

MAX_PIECES = 200  # of a row. One with more, as a table has, stays whole
EXACT = ("=", "!=", "<", "<=", ">", ">=", r"\in", r"\notin", r"\to", r"\xrightarrow", r"\sim", r"\equiv", ":=", "=:")
_LOOSE = re.compile(
    r"\\(approx|approxeq|simeq|cong|propto|asymp|lesssim|gtrsim|ll|gg|doteq|su[bp]set(eq)?|succ(eq)?|prec(eq)?|perp"
    r"|leftarrow|gets|rightsquigarrow|leadsto|mapsto|nless|ngtr|nleq|ngeq)"
)
_LOGIC = (r"\Rightarrow", r"\iff")
_OPERATORS = ("+", "-", r"\cdot", "/", r"\pm", r"\ast")
_LAYOUT = re.compile(r"\\(begin|end)\{(split|aligned|alignedat|gathered|multlined)\}")
_IGNORED = re.compile(r"\\(nonumber|notag|displaystyle|qedhere|qed|square|blacksquare|Box|hfill|allowdisplaybreaks)")
_WITH_ARGUMENT = re.compile(r"\\(label|tag|[hv]?phantom|vspace|intertext|shortintertext|eqno|footnote|color)")
_TRANSPARENT = (r"\lefteqn", r"\shoveleft", r"\shoveright", r"\boxed", r"\ensuremath")
_TEXT = re.compile(r"\\(text(rm|it|normal|up|bf)?|mbox|hbox|mathrm)")
_SPACE = re.compile(r"\\[,;:! \n]|~")
_OPENING, _CLOSING = ("(", "[", "{", r"\{", r"\langle"), (")", "]", "}", r"\}", r"\rangle")
_CONDITION = re.compile(
    r"\W*(for (all|any|every|each)|for|if|when(ever)?|where|with|provided( that)?|since|because)\b(?! some)", re.I
)
_REASON = re.compile(r"^\W*(by|using|from|via|see)\b|^\{?\s*[(\[]")
_QUALIFYING = re.compile(r"\$|\b(some|if|or|for|in|mod|a\.\s?[se]|probability|large|small|order)\b|approx|contradict")
_PROSE = re.compile(r"\s.*|.*[\s(),.].*|and|or|for|if|as|where|with|when|by|since|so|then", re.I | re.DOTALL)


@dataclass(frozen=True)
class Link:
    """Two sides and their relation, as LaTeX. With no relation, `left` is all there is."""

    place: Mark
    left: str
    relation: str = ""
    right: str = ""
    first: bool = True  # of its chain
    conditions: tuple[str, ...] = ()
    limit: str = ""  # as in "as x tends to 0"
    remarked: bool = False  # whether words beside it may qualify it
    unread: str = ""  # why it cannot be read, if that is already known

    @property
    def source(self) -> str:
        return " ".join(filter(None, (self.left, self.relation, self.right)))


@dataclass
class _Unit:
    """A mark, or a whole bracket or text, at the top level of a display."""

    marks: list[Mark]
    kind: str = "term"  # or relation, logic, operator, words, pause, comma, tab or row

    @property
    def sign(self) -> str:
        return SPELLINGS.get(self.marks[0].text, self.marks[0].text)


@dataclass
class _Chain:
    units: list[_Unit] = field(default_factory=list)
    asides: list[list[_Unit]] = field(default_factory=list)
    broken: set[int] = field(default_factory=set)  # the sides that may or may not go on in the next row


def joined(found: Iterable[Display]) -> list[Display]:
    """With each display that only goes on from the one just before it made part of that."""
    merged: list[Display] = []
    for display in found:
        last = merged[-1] if merged else None
        adjacent = (
            last and last.marks and last.premises == display.premises and not re.search("[A-Za-z$]", display.lead)
        )
        if last and adjacent and last.section is display.section and len(last.marks) < MAX_LENGTH // 4:
            edges = _solid(_units(_without_layout(last)))[-1:] + _solid(_units(_without_layout(display)))[:1]
            if any(unit.kind in ("relation", "logic") or unit.sign == "+" for unit in edges):
                rows = [*last.marks, display.start._replace(text="\\\\"), *display.marks]
                merged[-1] = replace(last, marks=rows, sequel=display.sequel)
                continue
        merged.append(display)
    return merged


def links_of(display: Display) -> list[Link]:
    if not display.environment:
        return [Link(display.start, "", unread=display.lead)]
    if len(display.marks) > 3 * MAX_LENGTH:
        return [Link(display.start, "", unread=f"a display may have {3 * MAX_LENGTH:,} marks")]
    found: list[_Chain] = []
    for row in _rows(display):
        main, *asides = _pieces(row)
        last = found[-1] if found else None
        if last and (not main or _continues(last, main, row, display.environment)):
            ending, opening = _solid(last.units)[-1:], _solid(main)[:1]
            if ending and opening and ending[0].sign == opening[0].sign and opening[0].sign in (*EXACT, "+", r"\cdot"):
                main.remove(opening[0])  # a sign that ends a row is often repeated
            last.units += main
        elif last and _relations(last.units) and _is_doubtful(main, row) and last.units[-1].kind != "comma":
            last.broken.add(len(_relations(last.units)))
            last.units += main if not _relations(main) else []
            found += [_Chain(main, broken={0})] if _relations(main) else []
        else:
            found.append(_Chain(main))
        owner = found[-1]
        for aside in asides:
            if _is_claim(aside):
                found.append(_Chain([unit for unit in aside if unit.kind != "words"], owner.asides))
            else:
                owner.asides.append(aside)
    return [link for chain in found for link in _links(chain, display.start)]


def _end(marks: list[Mark], start: int) -> int:
    """The place after the bracket or the environment that starts here. Any closing bracket will do, as in [0, 1)."""
    depth = 0
    for place in range(start, len(marks)):
        text, sized = marks[place].text, place > 0 and marks[place - 1].text in (r"\left", r"\right")
        text = SPELLINGS.get(text, text)
        depth += (text in (*_OPENING, r"\left") or text.startswith(r"\begin{")) and not sized
        depth -= (text in _CLOSING or text.startswith(r"\end{")) and not sized
        depth -= sized and marks[place - 1].text == r"\right"
        if depth <= 0:
            return place + 1
    return len(marks)


def _without_layout(display: Display) -> list[Mark]:
    """The marks, less labels and the environments that only arrange rows."""
    marks, kept, place = list(display.marks), list[Mark](), 0
    if display.environment in ("alignat", "IEEEeqnarray"):
        place = _end(marks, 0)
    while place < len(marks):
        text = marks[place].text
        if (
            text == r"\begin{array}"
            and not kept
            and r"\end{array}" in [m.text for m in marks[_end(marks, place) - 1 :]]
        ):
            del marks[_end(marks, place) - 1]
            place = _end(marks, place + 1)
        elif _LAYOUT.fullmatch(text) or text in ("\\\\", r"\displaybreak"):
            kept += [marks[place]] * (text == "\\\\")
            place += 1 + (written(marks[place + 1 : place + 2]) == "*")
            if re.match(r"\[\s*([tbc0-4]|-?[\d.]+\s*([a-z]{2}|\\\w+))\s*\]", written(marks[place : place + 12])):
                place = _end(marks, place)
            place = _end(marks, place) if text == r"\begin{alignedat}" else place
        elif _WITH_ARGUMENT.fullmatch(text) or text == r"\hspace":
            kept += [marks[place]._replace(text=r"\quad")] * (text == r"\hspace")
            place = _end(marks, place + 1 + (written(marks[place + 1 : place + 2]) == "*"))
        elif text in _TRANSPARENT and written(marks[place + 1 : place + 2]) == "{" and not _is_inside(kept):
            del marks[_end(marks, place + 1) - 1]
            place += 2
        else:
            kept += [marks[place]] * (not _IGNORED.fullmatch(text))
            place += 1
    return kept


def _is_inside(before: list[Mark]) -> bool:
    """Whether what comes next is part of a side, and not the start of one."""
    return bool(before) and before[-1].text not in ("&", "\\\\", "=")


def _units(marks: list[Mark]) -> list[_Unit]:
    units: list[_Unit] = []
    place = 0
    while place < len(marks):
        text = marks[place].text
        sign, end, kind = SPELLINGS.get(text, text), _end(marks, place), "term"
        following = written(marks[place + 1 : place + 3])
        if sign == r"\overset" or text == r"\underset":
            middle = _end(marks, place + 1)
            end = _end(marks, middle)
            under = written(marks[middle:end]).strip("{} ")
            kind = "relation" if _is_relation(SPELLINGS.get(under, under)) else kind
        elif sign == r"\xrightarrow":
            end, kind = _end(marks, _end(marks, place + 1) if following[:1] == "[" else place + 1), "relation"
        elif sign + following[:1] in (":=", "=:", r"\not=", "<=", ">="):
            end, kind = place + 2, "relation"
        elif _TEXT.fullmatch(text):
            end = _end(marks, place + 1)
            inside = marks[place + 2 : end]
            words = re.sub(r"~|\\[ ,;]", " ", "".join(" " * mark.blank + mark.text for mark in inside)[:-1])
            words = words.replace("{}", "")
            is_name = text == r"\mathrm" and not re.search(r"\b(and|or|for|if|as|where|by)\b", words)
            kind = "words" if _PROSE.fullmatch(words) and not is_name else kind
        elif sign in ("_", "^"):
            end = _end(marks, place + 1)
        elif _is_relation(sign) or sign in (*_LOGIC, *_OPERATORS):
            kind = "logic" if sign in _LOGIC else "operator" if sign in _OPERATORS else "relation"
        else:
            kinds = {r"\quad": "pause", r"\forall": "words", "&": "tab", "\\\\": "row", ",": "comma", ";": "comma"}
            stop = sign == "." and not following[:1].isdigit()
            grouping = sign == "," and re.fullmatch(r"\d,\d", written(marks[place - 1 : place + 2]))  # as in 10,000
            kinds = {} if grouping and not re.search(r"dots", written(marks[place : place + 12])) else kinds
            kind = "comma" if stop else "space" if _SPACE.fullmatch(sign) else kinds.get(sign, kind)
        inner = marks[place:end]
        if kind == "term" and not any(mark.text.startswith(r"\begin") for mark in inner):  # a bracket may span rows
            inner = [mark for mark in inner if mark.text not in ("&", "\\\\", r"\quad", r"\qquad")]
        wide = kind == "space" and sign not in (r"\,", r"\!") and bool(units) and units[-1].sign == sign
        units += [_Unit(inner, "pause" if wide else kind)] * (written(inner) != "{}")
        place = end
    return units


def _is_relation(sign: str) -> bool:
    return sign in EXACT or bool(_LOOSE.fullmatch(sign))


def _rows(display: Display) -> list[list[_Unit]]:
    """Every second tab of an alignment starts a new column, and so is a pause."""
    rows: list[list[_Unit]] = [[]]
    columns = "eqnarray" not in display.environment and r"\begin{array}" not in written(_first_marks(display))
    tabs = 0
    for unit in _units(_without_layout(display)):
        if unit.kind == "row":
            rows.append([])
            tabs = 0
            continue
        tabs += unit.kind == "tab"
        rows[-1].append(_Unit(unit.marks, "pause") if unit.kind == "tab" and not (columns and tabs % 2) else unit)
    return [row for row in rows if _solid(row)]


def _first_marks(display: Display) -> list[Mark]:
    labelled = written(display.marks[:1]) == r"\label"
    return display.marks[_end(display.marks, 1) if labelled else 0 :][:1]


def _solid(units: list[_Unit]) -> list[_Unit]:
    return [unit for unit in units if unit.kind not in ("space", "pause", "tab", "comma")]


def _relations(units: list[_Unit]) -> list[_Unit]:
    return [unit for unit in units if unit.kind in ("relation", "logic")]


def _pieces(row: list[_Unit]) -> list[list[_Unit]]:
    """The formula of a row, and then each thing that is written beside it."""
    pieces: list[list[_Unit]] = [[]]
    if sum(unit.kind in ("pause", "tab", "comma", "words") for unit in row) > MAX_PIECES:
        return [row]
    for place, unit in enumerate(row):
        if unit.kind in ("term", "relation", "logic", "operator", "space"):
            pieces[-1].append(unit)
            continue
        current, ahead = _solid(pieces[-1]), _solid(row[place + 1 :])
        open_ended = not current or current[-1].kind in ("relation", "logic", "operator", "words")
        worded = bool(current) and current[0].kind == "words"
        joins = open_ended or (ahead and ahead[0].kind in ("relation", "logic"))
        if unit.kind == "words" and pieces[1:] == [] and not current:  # words that lead into the formula
            pieces.append([unit]) if not _relations(ahead) else pieces[0].append(_Unit(unit.marks, "lead"))
        elif unit.kind == "words":
            pieces += [[]] * (not open_ended or pieces[1:] == [])
            pieces[-1].append(unit)
        elif unit.kind == "pause" and not joins and ahead and (ahead[0].kind != "operator" or unit.sign == "&"):
            pieces.append([])
        elif unit.kind == "comma" and ahead and _relations(current) and not (worded or _lists(row, place, pieces[1:])):
            pieces[-1].append(unit)
            pieces.append([])
        elif unit.kind not in ("pause", "tab"):
            pieces[-1].append(unit)
    return [pieces[0], *filter(_solid, pieces[1:])]


def _lists(row: list[_Unit], comma: int, asides: list[list[_Unit]]) -> bool:
    r"""Whether this comma is inside a list of values, as in `k = 1, 2, \dots, n`."""
    near = takewhile(lambda unit: unit.kind != "relation", row[comma - 1 : comma + 8])
    return any(unit.sign == r"\dots" for unit in near) or (bool(asides) and not _relations(row[comma:]))


def _continues(chain: _Chain, main: list[_Unit], row: list[_Unit], environment: str) -> bool:
    before, solid = _solid(chain.units), _solid(main)
    if not before or not solid or before[-1].kind in ("relation", "logic", "operator"):
        return True
    if solid[0].kind in ("relation", "logic") or (environment == "multline" and chain.units[-1].kind != "comma"):
        return True
    indented = row[0].kind in ("tab", "pause")
    return solid[0].kind == "operator" and (solid[0].sign != "-" or indented or not _relations(main))


def _is_doubtful(main: list[_Unit], row: list[_Unit]) -> bool:
    """Whether a row may go on with the last side, though nothing shows that it does."""
    return not _relations(main) or (_solid(main)[0].sign == "-" and not any(unit.sign == "&" for unit in row))


def _text(units: list[_Unit]) -> str:
    while units and units[-1].kind in ("comma", "space"):
        units = units[:-1]
    return written(mark for unit in units for mark in unit.marks)


def _words(aside: list[_Unit]) -> str:
    first = _solid(aside)[0]
    return "for all" if first.sign == r"\forall" else written(first.marks[1:]) if first.kind == "words" else ""


def _is_claim(aside: list[_Unit]) -> bool:
    """Whether what is beside a formula is another, and not a condition such as x > 0 or a remark."""
    solid, words = _solid(aside), _words(aside).strip("{} ,")
    signs = [unit.sign for unit in _relations(aside)]
    if not signs or words not in ("", "and") or any(unit.kind == "words" for unit in solid[1:]):
        return False
    plain = all(len(unit.marks) == 1 or unit.sign in "_^" for unit in solid if unit.kind != "words")
    ranged = "=" not in signs and plain and sum(unit.kind == "operator" for unit in solid) < 2 and len(solid) < 10
    return not (ranged or r"\in" in signs or any(unit.sign in (r"\dots", ",") for unit in solid))


def _links(chain: _Chain, start: Mark) -> list[Link]:
    conditions, limit, remarked = [], "", False
    for aside in chain.asides:
        words, solid = _words(aside), _solid(aside)
        whole = _text(aside)
        if re.search(r"\\(to|rightarrow|downarrow|uparrow)\b", whole) and re.match(r"\W*(as\b|$)", words):
            limit = whole
        elif (opening := _CONDITION.match(words)) or (not words and re.search(r"[=<>]|\\(in|[lgn]eq?)", whole)):
            rest = words[opening.end() : -1].strip(" )") if opening else ""
            formula = _text(aside[aside.index(solid[0]) + 1 :] if opening else aside)
            formula = re.sub(r"^\((.*)\)$", r"\1", formula.strip())
            conditions += [f"{rest} ${formula}$" if formula else rest] * bool(rest or _relations(aside) or not opening)
        elif not words and solid[0].sign not in ("(", "[") and not re.search(r"ref|dots", whole):
            chain.broken.add(len(_relations(chain.units)))
        else:
            remarked |= not _REASON.search(words) or bool(_QUALIFYING.search(words))
    leads = [unit for unit in chain.units if unit.kind == "lead"]
    units = [unit for unit in chain.units if unit.kind != "lead"]
    logical = any(unit.kind == "logic" for unit in units)
    cuts = [place for place, unit in enumerate(units) if unit.kind == ("logic" if logical else "relation")]
    sides = [_text(units[low + 1 : high]) for low, high in pairwise([-1, *cuts, len(units)])]
    if not cuts:
        return [Link(units[0].marks[0] if units else start, sides[0])] * bool(sides[0])
    found = []
    for index, cut in enumerate(cuts):
        unread = "" if sides[index] and sides[index + 1] else "a side of it is not in this display"
        if not chain.broken.isdisjoint((index, index + 1)):
            unread = "its side may go on after a gap or in the next row, or not: put an operator or a comma there"
        relation = _text([units[cut]])
        if _LOOSE.search(relation) and not unread:
            unread = f"{relation} is not an exact relation between numbers"
        details = index == 0, tuple(conditions), limit, remarked or bool(leads), unread
        found.append(Link(units[cut].marks[0], sides[index], relation, sides[index + 1], *details))
    return found
