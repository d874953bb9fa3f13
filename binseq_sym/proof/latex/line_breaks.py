"""Where a formula may break: into the rows of a statement, and between the terms of each."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from binseq_sym.proof.claims.widths import (
    BRACKETS,
    COLON,
    CONNECTIVES,
    LINE_WIDTH,
    OPERATORS,
    QUANTIFIERS,
    RELATIONS,
    Atom,
    atoms,
    clause_starts,
    depths,
    factors,
    groups,
    width,
)
from binseq_sym.proof.language.prose import Formula

_SHORT = 20  # a statement this narrow stays on one line
AND = r"\quad \text{and} \quad "
_NOTHING = "{}"  # the left of a statement that is no relation
_BEFORE_A_SIGN = OPERATORS | {",", "^", "_", r"\not", r"\quad", COLON, r"\mid", r"\text{not }"}
_BEFORE_A_SIGN |= CONNECTIVES | QUANTIFIERS | {head for head, change in BRACKETS.items() if change > 0}
_NO_FACTOR = {COLON, r"\dots"}
_LETTER = re.compile(r" (?:[A-Za-z]|\\(?!left|right|bigg|[lgn]e\b|cdot|quad|thinspace)[A-Za-z])")
_SPACED = r"sim|[lgn]e|in|to|cdot|times|colon|mid|Rightarrow|q?quad|l(?:brace|vert|floor|ceil)|thinspace"
_BEFORE_A_NAME = rf"(\\(?:{_SPACED}) )|(?<=[\w}})]) (?=\\mathrm\{{)"
_TAKES_AN_OPERAND = re.compile(r"\\(int|sum|prod|sup|inf_|lim|frac\{d[}^]|text|thinspace|quad|mid|Rightarrow)")


def rows(formula: Formula) -> list[tuple[str, str]]:
    r"""The left and right of each line of a statement. A link that continues a chain has no left.

    >>> rows(Formula("", ["a", "= b", "< c"]))
    [('a', '= b < c')]
    """
    first, *links = formula.tex
    if not links:
        return [(_NOTHING, first)]
    if (len(links) < 2 and not links[0].startswith(AND)) or width(atoms(" ".join(formula.tex))) < _SHORT:
        return [(first, " ".join(links))]
    chains = [[first]]
    for link in links:
        if link.startswith(AND):
            chains.append(_sides(link.removeprefix(AND)))
        else:
            chains[-1].append(link)
    if len(chains) > 1:
        return [row for chain in chains for row in rows(Formula("", chain))]
    return [(first, links[0]), *(("", link) for link in links[1:])]


def _sides(tex: str) -> list[str]:
    """A statement, cut before its relation or its verb. One of several clauses stays whole."""
    run = atoms(tex)
    outer = [atom for atom, depth in zip(run, depths(run), strict=True) if depth <= 0]
    cut = next((atom.start for atom in outer if atom.head in RELATIONS or atom.head.startswith(r"\text{")), 0)
    return [tex[:cut].rstrip(), tex[cut:]] if cut and not clause_starts(run) else [tex]


def terms(tex: str, display: bool = True, products: bool = True, dot: str = r"\cdot") -> list[str]:
    r"""The formula, cut before each outermost operator. A term too wide for a line is cut again, where it can be.

    `products` allows cuts between factors, which only our printer is sure to mark by spaces. Each gets a `dot`.

    >>> print(*terms(r"= - \frac{a + b}{2} + (1 - m) \left(c - d\right) < e"), sep=" | ")
    = - \frac{a + b}{2} | + (1 - m) \left(c - d\right) | < e
    """
    whole = atoms(tex, display)
    ranks = [0, 1, 2, 3, 4] if products else [0, 2]
    return list(map(with_thin_spaces, _pieces(tex, whole, ranks, dot))) if whole else []


def _pieces(tex: str, run: Sequence[Atom], ranks: list[int], dot: str) -> Iterator[str]:
    """Cut at the first kind of place in `ranks`, and at the next kinds in any piece that is still too wide.

    The kinds are 0, between terms; 1, between factors; 2 and 3, the same within plain brackets; 4, between digits.
    """
    if not ranks or (ranks[0] and width(run) <= LINE_WIDTH):
        yield tex[run[0].start : run[-1].end]
        return
    rank, cuts, clauses, aside = ranks[0], [0], set(clause_starts(run)), False
    for index, ((last, atom), depth) in enumerate(zip(pairwise(run), depths(run), strict=False), 1):
        # What a quantifier ranges over, and what tends to a limit, read best in one piece.
        aside = index not in clauses and (aside or last.head in QUANTIFIERS or last.head.endswith(" as }"))
        operator = atom.head in OPERATORS and last.head not in _BEFORE_A_SIGN
        space = last.end < atom.start and last.head not in _BEFORE_A_SIGN and not last.head[1:].isalpha()
        space = space and atom.head not in _NO_FACTOR | OPERATORS and BRACKETS.get(atom.head, 0) >= 0
        listing = last.head in (",", COLON) and atom.head not in OPERATORS
        term = operator and not aside and not _is_name(run, cuts[-1], index)
        allowed = (
            index in clauses or (depth <= 0 and (_starts_statement(last, atom) or term)),
            space and depth <= 0,
            operator or atom.head in {*CONNECTIVES, r"\mid"} or listing,
            space,
            last.head.isdigit() and atom.head.isdigit(),
        )
        if allowed[rank]:
            cuts.append(index)
    stretches = [run[start:end] for start, end in pairwise([*cuts, len(run)])]
    previous = ""
    for stretch in _packed(stretches) if rank not in (0, 2) else stretches:
        first, *rest = _pieces(tex, stretch, ranks[1:], dot)
        product = rank in (1, 3) and previous and not any(map(_TAKES_AN_OPERAND.match, (previous, first)))
        yield from [f"{dot} {first}" if product else first, *rest]
        previous = tex[factors(stretch)[-1][0].start : stretch[-1].end].lstrip("+-=<> ")


def _starts_statement(last: Atom, atom: Atom) -> bool:
    return last.head == r"\quad" and atom.head not in OPERATORS and not atom.head.startswith((r"\text", r"\q"))


def _is_name(run: Sequence[Atom], start: int, end: int) -> bool:
    """Whether this stretch is a short left side, which reads badly at the end of a line."""
    return run[end].head in RELATIONS and run[start].head not in OPERATORS and width(run[start:end]) < 3


def _packed(stretches: Sequence[Sequence[Atom]]) -> list[list[Atom]]:
    lines = [list(stretch) for stretch in stretches[:1]]
    for stretch in stretches[1:]:
        if width(lines[-1]) + width(stretch) > LINE_WIDTH - 2:
            lines.append([])
        lines[-1] += stretch
    return lines


def with_thin_spaces(tex: str) -> str:
    """Add a thin space after a root, lest the next factor seem to be under it, and before a name such as erf."""
    whole = atoms(tex) if r"\sqrt" in tex else []
    pairs = (pair for run in (whole, *(group.inside for group in groups(whole))) for pair in pairwise(run))
    for end in sorted((group.end for root, group in pairs if (root.head, group.head) == (r"\sqrt", "{")), reverse=True):
        if _LETTER.match(tex, end):
            tex = rf"{tex[:end]}\,{tex[end:]}"
    return re.sub(_BEFORE_A_NAME, lambda match: match[1] or r"\,", tex)
