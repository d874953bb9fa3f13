"""Words with their formulas, as LaTeX. A short formula stands in the line, and a long one is displayed."""

import re
from collections.abc import Callable, Sequence

from binseq_sym.proof.claims.widths import COLON, CONNECTIVES, LINE_WIDTH, PAGE_WIDTH, RELATIONS, atoms, depths, width
from binseq_sym.proof.language.prose import Prose, Span
from binseq_sym.proof.latex import displays
from binseq_sym.proof.latex.abbreviations import Names
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.idioms import is_tall, respelled, sized
from binseq_sym.proof.latex.line_breaks import AND, with_thin_spaces

_LONGEST_INLINE = 24  # ems
LIST = r", \qquad "


class Typesetter:
    """Sets the parts of one claim, in order, so that a name for a wide part is defined once.

    No line of a display is wider than `page` ems. `text` turns words into LaTeX.
    """

    def __init__(self, page: float = PAGE_WIDTH, text: Callable[[str], str] = escape) -> None:
        self._page, self._text = page, text
        self._names = Names(LINE_WIDTH + page - PAGE_WIDTH)

    def prose(self, spans: Prose) -> str:
        """Running text. A display takes in the punctuation that follows it."""
        pieces, taken = [], 0
        for span, following in zip(spans, [*spans[1:], Span("")], strict=False):
            if span.tex is None:
                pieces.append(_code(span) or self._text(span.text[taken:]))
                taken = 0
            elif fits_inline(span.tex):
                pieces.append(inline(span.tex))
            else:
                end = re.match(r"[).,;:]*", following.text * (following.tex is None))[0]  # type: ignore[index]
                pieces.append(self.display([span.tex], end))
                taken = len(end)
        return "".join(pieces)

    def sentence(self, spans: Prose) -> str:
        """Running text that ends in a full stop."""
        return self.prose(with_full_stop(spans))

    def display(self, formulas: Sequence[str], end: str = "", joint: str = AND) -> str:
        """One display of these formulas, and then one of any names that it gave to their wide parts."""
        shown = self._chains(formulas)
        named = []
        for name, part in self._names.definitions():
            sign = r"\text{ stands for }" if _is_statement(part) else "="
            named.append([name, f"{sign} {self._fitted(part)}"])
        blocks = [displays.display(shown, self._page, "," if named else end, joint)]
        blocks += ["where", displays.display(named, self._page, end, LIST)] if named else []
        return "\n" + "\n".join(blocks) + "\n"

    def _chains(self, formulas: Sequence[str]) -> list[displays.Chain]:
        return [[self._fitted(side) for side in chain] for tex in formulas for chain in displays.chains(tex)]

    def _fitted(self, tex: str) -> str:
        return sized(self._names.shortened(sized(tex, LINE_WIDTH - 6)), LINE_WIDTH - 6)


def has_clauses(tex: str) -> bool:
    """Whether it has a quantifier, a connective or a comma outside all brackets."""
    return bool({COLON, ",", r"\quad", *CONNECTIVES} & _outer(tex))


def _is_statement(tex: str) -> bool:
    return has_clauses(tex) or any(head in RELATIONS or head.startswith(r"\text{") for head in _outer(tex))


def _outer(tex: str) -> set[str]:
    run = atoms(tex)
    return {atom.head for atom, depth in zip(run, depths(run), strict=True) if depth <= 0}


def fits_inline(tex: str, most: float = _LONGEST_INLINE) -> bool:
    """Whether a formula reads well in a line of text: each of its statements is low, and at most `most` ems wide."""
    parts = sized(tex, 0, display=False).split(AND)
    return not is_tall(tex) and all(width(atoms(part, display=False)) <= most for part in parts)


def inline(tex: str) -> str:
    r"""A formula between dollars, with its words outside them.

    >>> print(inline(r"x_{1} > 0 \quad \text{and} \quad f \text{ is convex}"))
    $x_1 > 0$ and $f$ is convex
    """
    *others, last = sized(tex, 0, display=False).split(f" {AND}")
    if others:
        commas = ", " if not any(map(has_clauses, others)) else " and "
        return f"{commas.join(map(inline, others))} and {inline(last)}"
    tex = last
    run, pieces, start = atoms(tex), [], 0
    for index, (atom, depth) in enumerate(zip(run, depths(run), strict=True)):
        # The printer's words have a space at one end at least. An author's may be a script, or an argument.
        words = re.fullmatch(r"\\text\{( [\w .]+)\}", atom.head)
        if words and depth <= 0 and tex[atom.start - 1] == " " and index and run[index - 1].head != r"\forall":
            pieces += [_dollars(tex[start : atom.start]), words[1].strip()]
            start = atom.end
    return " ".join(filter(None, [*pieces, _dollars(tex[start:])]))


def _dollars(tex: str) -> str:
    tex = tex.strip() + " " * tex.strip().endswith("\\")
    return tex and f"${respelled(with_thin_spaces(tex))}$"


def _code(span: Span) -> str:
    """What stood between backquotes and did not parse is shown as code, so that nobody takes it for a formula."""
    return rf"\texttt{{{escape(span.text)}}}" if span.error else ""


def heading(spans: Prose) -> str:
    """A title or a caption, in which every formula stands in the line."""
    return "".join(_code(span) or escape(span.text) if span.tex is None else inline(span.tex) for span in spans)


def with_full_stop(spans: Prose) -> Prose:
    """Add a full stop, unless the words end in punctuation. The ! of a factorial is not punctuation."""
    last = next((span for span in reversed(spans) if span.tex or span.text.strip()), None)
    if not last or (last.tex.endswith(".}") if last.tex else last.text.rstrip()[-1] in ".:!?"):
        return spans
    return [*spans, Span(".")]
