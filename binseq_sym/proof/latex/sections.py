"""Sections of prose and formulas as a LaTeX fragment that needs only amsmath."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from binseq_sym.proof.language.prose import Formula, Prose
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.typeset import LIST, Typesetter

_OPENING = r"""% Written by binseq derive. It needs \usepackage{amsmath}.
\begingroup\allowdisplaybreaks\raggedright"""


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
    setter, lines = Typesetter(), [_OPENING]
    for title, blocks in sections:
        lines.append(f"\n\\subsection*{{{escape(title)}}}")
        for _, (*run,) in groupby(blocks, lambda block: isinstance(block, Formula)):
            if formulas := [" ".join(block.tex) for block in run if isinstance(block, Formula)]:
                lines.append(wrapped(setter.display(formulas, ".", LIST)))
            else:
                lines.append("\n\n".join(wrapped(setter.prose(block)) for block in run if isinstance(block, list)))
    return "\n".join([*lines, r"\par\endgroup", ""])
