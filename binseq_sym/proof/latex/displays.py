"""Formulas as one of amsmath's displays. TeX never breaks a display, so its lines are chosen here."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from binseq_sym.proof.claims.widths import COLON, RELATIONS, atoms, clause_starts, depths, width
from binseq_sym.proof.latex.idioms import COLUMNS, respelled
from binseq_sym.proof.latex.line_breaks import AND, terms, with_thin_spaces

Chain = list[str]
"""A statement: its first side, then a piece for each link."""

_CUT = r"\times"  # stands between factors where a line is cut, and nowhere else
_GAP = r", \qquad "  # between statements on one line
_LINE = 10  # the cost of one more line, against which a bad place for a break is weighed


def chains(tex: str) -> list[Chain]:
    r"""The statements that a formula joins by "and", each cut before its relations. One of several clauses stays whole.

    >>> chains(r"a = b < (c = d) \quad \text{and} \quad e")
    [['a', '= b', '< (c = d)'], ['e']]
    """
    found = []
    for statement in tex.split(f" {AND}"):
        run = atoms(statement)
        outer = (atom for atom, depth in zip(run[1:], depths(run), strict=False) if depth <= 0)
        cuts = [] if clause_starts(run) else [atom.start for atom in outer if atom.head in RELATIONS]
        cuts = [cut for cut in cuts if not statement[:cut].rstrip().endswith(("^", "_"))]
        found.append([statement[start:end].strip() for start, end in pairwise([0, *cuts, len(statement)])])
    return found


def display(statements: Sequence[Chain], page: float, end: str = "", joint: str = AND) -> str:
    r"""Statements on as few lines as read well, none wider than `page` ems.

    `end` is the punctuation, and `joint` stands between the last two if all share one line.

    >>> print(display([["y", "= a + b + c", "< d"]], page=8, end="."))
    \begin{align*}
      y &= a + b + c \\
      &< d.
    \end{align*}
    """
    page -= 0.4  # for the punctuation
    *others, last = [" ".join(chain) for chain in statements]
    line = _GAP.join(others) + (f" {joint}" if joint == AND else joint) * bool(others) + last
    if _width(line) <= page:
        line = _ended(_finished(line), end)
        return rf"\[ {line} \]" if len(line) < COLUMNS - 10 and "\n" not in line else f"\\[\n  {line}\n\\]"
    return _environment(*layout(statements, page), end)


def layout(statements: Sequence[Chain], page: float) -> tuple[str, list[list[str]]]:
    """For what is wider than one line: "gather" or "align", and the rows, in groups that each end a statement."""
    whole = [" ".join(chain) for chain in statements]
    centred = _side_by_side(whole, page) if max(map(_width, whole)) <= page else None
    flush = [list(_flush(chain, page)) for chain in statements]
    aligned = _aligned(statements, page)
    best = aligned if aligned and _count(aligned) <= _count(flush) + (_count(flush) > 3) else flush
    if centred and (len(centred) < _count(best) or best is flush):
        return "gather", [[row] for row in centred]
    return "align", best


def _width(tex: str) -> float:
    return width(atoms(tex))


def _count(statements: list[list[str]]) -> int:
    return sum(map(len, statements))


def _finished(tex: str) -> str:
    """A row as it is typed, with each of its cases on a line of the source."""
    return re.sub(r"(\\begin\{cases\}|\\\\) | (?=\\end\{cases\})", r"\1\n  ", respelled(with_thin_spaces(tex)))


def _ended(tex: str, end: str) -> str:
    """With its punctuation, which goes inside a closing brace of cases."""
    return re.sub(r"(\s*\\end\{cases\})*$", lambda tail: end + tail[0], tex, count=1)


def _environment(name: str, statements: list[list[str]], end: str) -> str:
    turn, ends = " \\\\\n  ", [","] * (len(statements) - 1) + [end]
    body = turn.join(_ended(turn.join(map(_finished, rows)), mark) for rows, mark in zip(statements, ends, strict=True))
    return f"\\begin{{{name}*}}\n  {body}\n\\end{{{name}*}}"


def _side_by_side(statements: list[str], page: float) -> list[str]:
    rows = statements[:1]
    for statement in statements[1:]:
        if _width(longer := rows[-1] + _GAP + statement) <= page:
            rows[-1] = longer
        else:
            rows.append(statement)
    return rows


def _aligned(statements: Sequence[Chain], page: float) -> list[list[str]] | None:
    """The rows of each statement, aligned at the relations; or None if the first sides leave too little room."""
    room = page - max(_width(chain[0]) for chain in statements)
    if room < page / 2 or not all(chain[1:] for chain in statements):
        return None
    found = []
    for first, *links in statements:
        lines = _links(links, room)
        if max(map(_width, lines)) > room:
            return None
        found.append([f"{first} &{lines[0]}", *(f"&{line}" for line in lines[1:])])
    return found


def _flush(chain: Chain, page: float) -> Iterator[str]:
    """Rows that start at the left, with each link indented under the first side."""
    count = len(chain) if _width(" ".join(chain)) <= page else 2 if _width(chain[0]) < 4 else 1
    first, links = " ".join(chain[:count]), chain[count:]
    yield from (f"&{line}" for line in _filled(first, page, r"\qquad " if links else r"\quad "))
    yield from (rf"&\quad {line}".replace(r"\quad \quad", r"\qquad") for line in _links(links, page - 1))


def _links(links: Sequence[str], room: float) -> list[str]:
    """Each link starts a line, unless it is short and there is room for it after a link that was not broken."""
    lines: list[str] = []
    for link in links:
        whole = bool(lines) and not lines[-1].startswith(r"\quad")
        if whole and _width(link) < room / 3 and _width(f"{lines[-1]} {link}") <= room:
            lines[-1] += f" {link}"
        else:
            lines += _filled(link, room)
    return lines


def _filled(tex: str, room: float, indent: str = r"\quad ") -> list[str]:
    """Break a formula where it costs least: between clauses, else at a relation, else at a sign, else in brackets."""
    if _width(tex) <= room:
        return [tex]
    pieces = terms(tex, dot=_CUT)
    runs = [atoms(piece) for piece in pieces]
    ends = [0, *accumulate(map(width, runs))]
    open_brackets = [0, *accumulate(depths(run)[-1] for run in runs)]
    cheapest: list[tuple[float, int]] = [(0, 0)]  # for the first so many pieces: the cost, and the last line's start
    for end in range(1, len(pieces) + 1):
        options: list[tuple[float, int]] = []
        for start in range(end - 1, -1, -1):
            spare = room - ends[end] + ends[start] - _width(indent) * bool(start)
            if spare < 0 and options:
                break
            place = _awkwardness(pieces[start - 1], runs[start][0].head) + 4 * open_brackets[start] if start else 0
            options.append((cheapest[start][0] + _LINE + place + (spare / room) ** 2, start))
        cheapest.append(min(options))
    cuts = [len(pieces)]
    while cuts[-1]:
        cuts.append(cheapest[cuts[-1]][1])
    joined = [piece.removeprefix(f"{_CUT} ") for piece in pieces]
    return [
        indent * bool(start) + " ".join([pieces[start], *joined[start + 1 : end]])
        for start, end in pairwise(cuts[::-1])
    ]


def _awkwardness(before: str, head: str) -> int:
    if before.endswith(COLON) or head == r"\Rightarrow" or head.startswith(r"\text"):
        return 0
    return 2 if head in RELATIONS or before.endswith(",") else 6 if head in ("+", "-") else 9
