"""Prose and formulas as LaTeX that fits the line. We mark where a formula may break; the preamble measures it."""

from collections.abc import Iterable

from binseq_sym.proof.claims.widths import atoms, clause_starts, width
from binseq_sym.proof.language.prose import Formula, Prose, Span, plain
from binseq_sym.proof.latex.abbreviations import Names
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.line_breaks import rows, terms, with_thin_spaces

_UNBROKEN = 11  # ems, below which a formula in prose reads best in one piece


class Typesetter:
    """Sets the parts of one claim, in order, so that a name for a wide part is defined once."""

    def __init__(self) -> None:
        self._names = Names()

    def prose(self, spans: Prose) -> str:
        """Running text, with its formulas in the line."""
        return "".join(escape(span.text) if span.tex is None else self._inline(span.tex) for span in spans)

    def sentence(self, spans: Prose) -> str:
        """Running text that ends in a full stop."""
        return self.prose(with_full_stop(spans))

    def display(self, formula: Formula) -> str:
        """The formula on lines of its own, a link to a line, aligned at the relations."""
        lines: list[str] = []
        for left, right in rows(formula):
            turn = "" if not lines else r"\binseqand" if left else r"\binseqnext"
            lines.append(rf"{turn}{self._side(left, False)}\binseqlink{self._side(right, True)}")
        return "\\binseqdisplay{%\n  " + "%\n  ".join(lines) + "}"

    def side_by_side(self, formulas: Iterable[Formula]) -> str:
        """Short formulas, displayed as many to a line as fit."""
        boxes = (rf"\binseqmath{{\displaystyle {with_thin_spaces(' '.join(formula.tex))}}}" for formula in formulas)
        return "\\binseqseveral{" + ",\\binseqgap\n  ".join(boxes) + "}"

    def where(self) -> str:
        """The definitions of the names that were given since the last call."""
        lines = []
        for name, part in self._names.definitions():
            sign = r"\text{ stands for }" if clause_starts(atoms(part)) else "="
            lines.append(self.display(Formula("", [name, f"{sign} {part}"])))
        return "\\binseqwhere\n" + "\\par\n".join(lines) if lines else ""

    def _side(self, tex: str, continues: bool) -> str:
        return _marked(terms(self._names.shortened(tex)), r"\binseqterm", "%\n    ", continues)

    def _inline(self, tex: str) -> str:
        short = width(atoms(tex, display=False)) < _UNBROKEN
        pieces = [with_thin_spaces(tex)] if short else terms(self._names.shortened(tex, display=False), display=False)
        return _marked(pieces, r"\binseqmath", r"\allowbreak")


def with_full_stop(spans: Prose) -> Prose:
    """Add a full stop, unless the words end in punctuation. The ! of a factorial is not punctuation."""
    words = plain(spans).rstrip()
    return spans if not words or (words[-1] in ".:!?" and spans[-1].tex is None) else [*spans, Span(".")]


def _marked(pieces: list[str], command: str, between: str, continues: bool = False) -> str:
    # An empty group before an operator keeps it spaced as one, when its term is set in a box of its own.
    return between.join(
        f"{command}{{{'{}' if number or continues else ''}{piece}}}" for number, piece in enumerate(pieces)
    )
