"""Prose and formulas as LaTeX that fits the line. We mark where a formula may break; the preamble measures it."""

import re

from binseq_sym.proof.record import Formula, Prose
from binseq_sym.suite.escape import escape

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_OPENING = {"{", r"\left", r"\begin"}
_CLOSING = {"}", r"\right", r"\end"}
_OPERATORS = {"+", "-", "=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq", r"\to", r"\cdot"}
_BEFORE_A_SIGN = _OPERATORS | {"", "(", "[", ",", "^", "_", r"\not"}
_SHORT = 40  # characters of TeX, below which a formula in prose reads best unbroken
_LONG = 150  # and above which a term is cut even between plain brackets, rather than shrunk


def terms(tex: str) -> list[str]:
    r"""The formula, cut before each operator that no group encloses.

    >>> print(*terms(r"= - \frac{a + b}{2} + (1 - m) \left(c - d\right) < e"), sep=" | ")
    = - \frac{a + b}{2} | + (1 - m) \left(c - d\right) | < e
    """
    cuts, depth, brackets, previous = [0], 0, 0, ""
    for match in _TOKEN.finditer(tex):
        token = match[0]
        reads_well = brackets <= 0 or match.start() - cuts[-1] > _LONG
        if depth == 0 and reads_well and token in _OPERATORS and previous not in _BEFORE_A_SIGN:
            cuts.append(match.start())
        depth += (token in _OPENING) - (token in _CLOSING)
        if depth == 0 and previous != r"\right":
            brackets += (token in "([") - (token in ")]")
        previous = token
    return [tex[start:end].rstrip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def prose(spans: Prose) -> str:
    return "".join(escape(span.text) if span.tex is None else _inline(span.tex) for span in spans)


def display(formula: Formula) -> str:
    """The formula on lines of its own, a link to a line, aligned at the relations."""
    first, *links = formula.tex
    lines = [_marked(terms(first), r"\binseqterm", "%\n    ")]
    for number, link in enumerate(links):
        turn = r"\binseqnextlink" if number else r"\binseqlink"
        lines.append(turn + _marked(terms(link), r"\binseqterm", "%\n    ", continues=True))
    return "\\binseqdisplay{%\n  " + "%\n  ".join(lines) + "}"


def _inline(tex: str) -> str:
    return _marked([tex] if len(tex) < _SHORT else terms(tex), r"\binseqmath", r"\allowbreak")


def _marked(pieces: list[str], command: str, between: str, continues: bool = False) -> str:
    # An empty group before an operator keeps it spaced as one, when its term is set in a box of its own.
    return between.join(
        f"{command}{{{'{}' if number or continues else ''}{piece}}}" for number, piece in enumerate(pieces)
    )
