"""Sections of prose and formulas as a LaTeX fragment that needs only amsmath. Its lines are broken here, not by TeX."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from binseq_sym.proof.claims.widths import LINE_WIDTH, atoms, width
from binseq_sym.proof.language.prose import Formula, Prose
from binseq_sym.proof.latex.abbreviations import Names
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.line_breaks import rows, terms, with_thin_spaces

_OPENING = r"""% Written by binseq derive. It needs \usepackage{amsmath}.
\begingroup\allowdisplaybreaks\raggedright\def\binseqbreak{\allowbreak}"""


def fragment(sections: Iterable[tuple[str, Sequence[Formula | Prose]]]) -> str:
    """Write titled sections as LaTeX that needs only amsmath.

    A part of a formula that is too wide for a line gets a name, which is defined below it.

    Parameters
    ----------
    sections : iterable of (str, sequence)
        Each title with its formulas and paragraphs, as in the `sections` of what `derive` returns.

    Returns
    -------
    str
        The LaTeX, to paste or to input.
    """
    names, lines = Names(), [_OPENING]
    for title, blocks in sections:
        lines.append(f"\n\\subsection*{{{escape(title)}}}")
        for displayed, run in groupby(blocks, lambda block: isinstance(block, Formula)):
            if displayed:
                lines += _display([row for block in run if isinstance(block, Formula) for row in _rows(block, names)])
            else:
                lines.append("\\par\n".join(_paragraph(block) for block in run if not isinstance(block, Formula)))
    return "\n".join([*lines, r"\par\endgroup", ""])


def _paragraph(spans: Prose) -> str:
    return "".join(escape(span.text) if span.tex is None else f"${with_thin_spaces(span.tex)}$" for span in spans)


def _display(lines: list[str]) -> list[str]:
    return [r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"]


def _rows(formula: Formula, names: Names) -> Iterator[str]:
    yield from _broken(formula, names)
    for name, part in names.definitions():
        yield from _broken(Formula("", [name, f"= {part}"]), names)


def _broken(formula: Formula, names: Names) -> Iterator[str]:
    """Rows that start at the left margin, each filled with as many terms as fit."""
    pieces = [piece for row in rows(formula) for side in row for piece in terms(names.shortened(side))]
    line, indent = pieces[0], ""
    for piece in pieces[1:]:
        if width(atoms(f"{line} {piece}")) > LINE_WIDTH:
            yield f"&{indent}{line}"
            line, indent = piece, r"\quad {}"
        else:
            line = f"{line} {piece}"
    yield f"&{indent}{line}"
