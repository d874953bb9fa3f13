r"""The printer's TeX, respelled as an author types it.

The printer writes F_{n}^{\prime}, \ast and \lbrace, which survive Markdown. A manuscript has F_n', * and \{.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import accumulate

from binseq_sym.proof.claims.widths import Atom, atoms, width

COLUMNS = 88
_WIDEST_FRACTION = 9  # ems, in display style
_TALL = re.compile(r"\\(frac|dfrac|binom|int|sum|prod|begin)(?![A-Za-z])")
_RIGHT = re.compile(r"\s*\\right\s*(\\[A-Za-z]+|\\.|\S)$")
_PLAIN = {"(": ")", "[": "]"} | {rf"\l{name}": rf"\r{name}" for name in ("brace", "vert", "floor", "ceil")}
_RELATION = re.compile(r" (&?[=<>]|&?\\([lgn]e|to|Rightarrow|text|quad)\b)")
_SPELLINGS = [
    (r"(\\text\{[ a-z]*\b(?:if|and|or|not) \}) -", r"\1 {-}"),
    (r"\^\{(-?)\\frac\{(\w+)\}\{(\d+)\}\}", r"^{\1\2/\3}"),
    (r"(?:\\,)?\\mathrm\{a(sin|cos|tan)\}(?=\(|\\left\(|\\biggl\()", r" \\arc\1"),
    (r"\^\{((?:\\prime){4,})\}", lambda match: f"^{{({match[1].count('prime')})}}"),
    (r"\^\{((?:\\prime)+)\}", lambda match: "'" * match[1].count("prime")),
    (r"\^\{\\ast\}", "^*"),
    (r"([_^])\{([A-Za-z0-9])\}(?![A-Za-z0-9])", r"\1\2"),
    (r"([_^])\{(\\(?:infty|alpha|beta|gamma|delta|epsilon|theta|lambda|mu|nu|sigma|tau|ell))\}(?![A-Za-z])", r"\1\2"),
    (r"\\(bar|hat|tilde)\{([A-Za-z])\}", r"\\\1 \2"),
    (r"(?<=\{d)\{([A-Za-z]|\\[a-z]+)\}(?=[}^])", r"\1"),
    (r" ?\\thinspace(?![A-Za-z]) ?", r"\\, "),
    (r"\\lbrace(?![A-Za-z]) ?", r"\\{"),
    (r"(?:(?<!\\) )?\\rbrace(?![A-Za-z])", r"\\}"),
    (r"\\quad \\text\{and\} \\quad", r"\\quad\\text{and}\\quad"),
]


def respelled(tex: str) -> str:
    r"""The same formula, with no brace that TeX does not need, and with x^{1/2} and f^{(4)} as they are usually set.

    >>> print(respelled(r"F_{n}^{\prime\prime}(z^{\ast}) = \int_{0}^{\infty} \bar{A}^{12} \thinspace dz"))
    F_n''(z^*) = \int_0^\infty \bar A^{12}\, dz
    """
    for pattern, spelling in _SPELLINGS:
        tex = re.sub(pattern, spelling, tex)  # type: ignore[call-overload]
    return tex


def sized(tex: str, widest: float, display: bool = True) -> str:
    r"""The formula, with \left and \right only round what is tall.

    TeX cannot break a line between those two, so outermost brackets wider than `widest` ems get a fixed size.

    >>> print(sized(r"R\left(\left\lvert x \right\rvert\right) + \left(\frac{1}{2} + y\right)", 2))
    R(\lvert x\rvert) + \biggl(\frac{1}{2} + y\biggr)
    """

    def edits(run: Sequence[Atom], outermost: bool) -> Iterator[tuple[int, int, str]]:
        for group in (atom for atom in run if atom.inside):
            opening, closing = group.head.removeprefix(r"\left"), _RIGHT.search(tex, group.start, group.end)
            paired = closing and _PLAIN.get(opening) == closing[1]
            tall = set(_signs(group.inside))
            low = not tall or not (display or r"\begin" in tall)
            opened = paired and (low or (outermost and width([group]) > widest and r"\begin" not in tall))
            if opened and closing:
                left, right = ("", "") if low else (r"\biggl", r"\biggr")
                yield group.start, group.start + len(r"\left"), left
                yield closing.start(), group.end, right + closing[1]
            yield from edits(group.inside, outermost and bool(opened))

    for start, end, text in sorted(edits(atoms(tex, display), True), reverse=True):
        tex = tex[:start] + text + tex[end:]
    return tex


def is_tall(tex: str) -> bool:
    """Whether it has cases, or a fraction that is wide or holds another, and so reads badly in a line of text."""
    run = atoms(tex)
    stacked = (run[index + 1 : index + 3] for index, atom in enumerate(run) if atom.head == r"\frac")
    return r"\begin" in tex or any(any(_signs(parts)) or width(parts) > _WIDEST_FRACTION for parts in stacked)


def _signs(run: Sequence[Atom]) -> Iterator[str]:
    """The tall signs among these atoms, at any depth but that of a script."""
    for index, atom in enumerate(run):
        if found := _TALL.match(atom.head):
            yield found[0]
        if not index or run[index - 1].head not in ("^", "_"):
            yield from _signs(atom.inside)


def wrapped(source: str, indent: str = "") -> str:
    """LaTeX in short lines. A line that is already indented is a row of a display."""
    lines: list[str] = []
    for line in filter(str.strip, source.split("\n")):
        lines += _row(line.strip(), f"{indent}  ") if line.startswith("  ") else _text(line.strip(), indent)
    return "\n".join(lines)


def _text(words: str, margin: str) -> list[str]:
    """A short formula between dollars stays on one line."""

    def tied(match: re.Match[str]) -> str:
        return match[0].replace(" ", "\0") if match[0][0] == "$" and len(match[0]) < COLUMNS - 24 else match[0]

    words = re.sub(r"\\.|\$(?:\\.|[^$\\])*\$", tied, words)
    lines = textwrap.wrap(words, COLUMNS - len(margin), break_long_words=False, break_on_hyphens=False)
    return [margin + line.replace("\0", " ") for line in lines]


def _row(tex: str, margin: str) -> Iterator[str]:
    """Cut at the space that is least deep in brackets, and there best before a sign."""
    start, hanging = 0, ""
    levels = list(accumulate((sign in "{([") - (sign in "})]") for sign in tex))

    def awkwardness(cut: int) -> tuple[int, int]:
        ends = tex.endswith((r"\qquad", r"\quad", r"\colon", ","), 0, cut) and not tex.startswith(r" \q", cut)
        kind = 0 if ends else 1 if _RELATION.match(tex, cut) else 2 if tex[cut + 1] in "+-" else 4
        return 2 * levels[cut] + kind, -cut

    while len(tex) - start > (room := COLUMNS - len(margin + hanging)) + 3:
        spaces = [cut for cut in range(start + room // 4, len(tex) - 3) if tex[cut] == " " and tex[cut - 1] != "\\"]
        if not spaces:
            break
        cut = min([cut for cut in spaces if cut <= start + room] or spaces[:1], key=awkwardness)
        yield margin + hanging + tex[start:cut]
        start, hanging = cut + 1, "  "
    yield margin + hanging + tex[start:]
