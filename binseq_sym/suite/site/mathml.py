"""Formulas as MathML, which browsers typeset. A browser never breaks one, so a long one is split into pieces."""

import re

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from binseq_sym.proof.claims.widths import COLON, atoms, width
from binseq_sym.proof.language.prose import Prose
from binseq_sym.proof.latex.line_breaks import terms, with_thin_spaces

_UNBROKEN = 11  # ems
# These commands apply to the rest of their formula, which therefore cannot be split.
_UNSPLITTABLE = re.compile(
    r"\\(over|choose|atop|color|rm|bf|it|sf|tt|cal|\w+style|\w+set|stackrel|\w*command|def|let)(?![A-Za-z])|%"
)
# A font's prime is already small and raised, and Chromium does both again. The style sheet undoes that.
_PRIMES = re.compile("<mo[^>]*>([\u2032-\u2034\u2057])</mo>")
_MARKED = r'<mo class="prime" lspace="0" rspace="0">\1</mo>'
# What Jupyter and sympy write, and math-core knows by another name.
_MACROS = {"mbox": r"\text{#1}", "hbox": r"\text{#1}", "substack": r"\begin{subarray}{c}#1\end{subarray}"}
_ENVIRONMENTS = {"{split}": "{aligned}", "{eqnarray}": "{align}", "{eqnarray*}": "{align*}"}
RAW = '<code class="raw">'
_LAST_BEFORE_A_STOP = re.compile(r"<math(?:(?!<math).)*?</math>[.,;:)]+", re.DOTALL)


class Mathematics:
    """The formulas of one page, in order, so that a macro that one defines serves the rest."""

    def __init__(self) -> None:
        self._converter = LatexToMathML(macros=_MACROS, global_group=True, allow_unreliable_rendering=True)

    def formula(self, tex: str, large: bool = False, continues: bool = False) -> Markup:
        """TeX that cannot be converted is shown as it is. `continues` says that it starts with a relation."""
        tex = re.sub(r"(\\begin|\\end)(\{[a-z*]+\})", lambda m: m[1] + _ENVIRONMENTS.get(m[2], m[2]), tex)
        if re.search(r"\\(tag|label)\b", tex) and not re.search(r"\\begin\{(equation|align|gather|multline)\*?\}", tex):
            tex = rf"\begin{{equation}}{tex}\end{{equation}}"
        whole = width(atoms(tex, large)) < _UNBROKEN or _UNSPLITTABLE.search(tex)
        pieces = [with_thin_spaces(tex)] if whole else terms(tex, large, products=False)
        try:
            converted = [self._piece(piece, large, continues or n > 0) for n, piece in enumerate(pieces)]
        except LatexError:
            return Markup(RAW + "{}</code>").format(tex)
        return Markup("<wbr>".join(converted))

    def prose(self, spans: Prose) -> Markup:
        """Running text as HTML, with its formulas in the line."""
        return keep_punctuation(
            Markup().join(span.text if span.tex is None else self.formula(span.tex) for span in spans)
        )

    def _piece(self, tex: str, large: bool, continues: bool) -> str:
        tex = tex.replace(COLON + " ", COLON + r"\; ") + r"\;" * tex.endswith(COLON)  # it would get no space after it
        converted = self._converter.convert_with_global_state("{}" * continues + tex, displaystyle=large)
        converted = _PRIMES.sub(_MARKED, converted)
        if r'style="width: 100%"' in converted:  # a numbered equation takes the line
            return converted
        # Firefox shifts what is under a root, but not its bar, if the root is a child of <math> itself.
        converted = re.sub(r"(?s)^(<math[^>]*>)(.*<msqrt>.*)</math>$", r"\1<mrow>\2</mrow></math>", converted)
        return converted.replace('<math display="block"', '<math displaystyle="true"', 1)


def keep_punctuation(html: str) -> Markup:
    """HTML in which no line starts with the stop or comma that follows a formula."""
    return Markup(_LAST_BEFORE_A_STOP.sub(r'<span class="tied">\g<0></span>', str(html)))
