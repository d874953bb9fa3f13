"""An author's own TeX, between dollars. Only plain mathematics is passed on, and the rest prints as text."""

import re

from math_core import LatexError, LatexToMathML

from binseq_sym.proof.claims.widths import atoms, groups
from binseq_sym.proof.language.prose import Prose, Span

_SYMBOLS = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell infty partial
    nabla ast star prime circ emptyset varnothing forall exists le leq ge geq ne lt gt sim simeq approx asymp equiv
    propto ll gg in ni subset subseteq supset supseteq to mapsto rightarrow leftarrow Rightarrow uparrow downarrow pm mp
    times cdot cap cup setminus otimes oplus wedge vee mid perp top prec preceq"""
_COMMANDS = """text left right big bigl bigr Big Bigl Bigr lbrace rbrace lvert rvert lVert rVert vert Vert lfloor rfloor
    lceil rceil langle rangle sum prod int bigcup bigcap lim liminf limsup inf sup min max arg exp log ln sin cos tan
    arcsin arccos arctan sinh cosh tanh det Pr neq notin iff implies dots ldots cdots quad qquad thinspace colon"""
_UNARY = "sqrt bar hat tilde widehat overline dot mathrm mathbf mathbb mathcal mathsf operatorname"
_ARGUMENTS = dict.fromkeys(_UNARY.split(), 1) | dict.fromkeys(("frac", "tfrac", "dfrac", "binom"), 2)
SYMBOLS = _SYMBOLS.split()
COMMANDS = [*_COMMANDS.split(), *_ARGUMENTS]
_KNOWN = {*SYMBOLS, *COMMANDS, *",;:! {}|%"}
_MATHML = LatexToMathML()
# What MathJax takes and TeX does not: other characters, mathematics within words, and large signs that are no brackets.
_NOT_TEX = re.compile(
    r"[^ -~]|(?<!\\)[%#&$]|\\text(?![A-Za-z])(?!\{[^{}_^\\]*\})"
    r"|\\(left|right|[bB]ig[lr]?)(?![A-Za-z])(?![][()|./]|\\[{}|]|\\[lr]?(brace|[vV]ert|floor|ceil|angle))"
)
# A space stays round a sign, and in words. Any other would be taken for a product, and the line might be cut there.
_SPACE = re.compile(
    r"(\\text\{[^{}]*\}| (?:[=<>+-]|\\(?:[lgn]eq?|to|in|sim|approx)) |\\[A-Za-z]+ (?=[A-Za-z])|\\[^A-Za-z])| "
)
# In "costs $5 or $6", and in "$a or $b", the dollars enclose no formula.
_DOLLARS = re.compile(r"(?<!\\)\$(\s[^$]+?\s|[^\s$](?:(?:\\\$|[^$])*?[^\s$])??)(?<!\\)\$(?!\d)")


def formula(source: str) -> Span:
    r"""A formula that TeX is sure to take, or else its source as text.

    >>> formula(r"\bar A \lt 1").tex, formula(r"\input{x}").tex
    ('\\bar A < 1', None)
    """
    tex = re.sub(r"\\([lg])t(?![A-Za-z])", lambda sign: "<" if sign[1] == "l" else ">", " ".join(source.split()))
    tex = _SPACE.sub(lambda match: match[1] or "", tex)
    known = _KNOWN.issuperset(re.findall(r"\\([A-Za-z]+|.?)", tex))
    try:
        _MATHML.convert_with_local_state(tex, displaystyle=False)
    except LatexError:
        known = False
    return (
        Span(source, tex) if tex and known and not _NOT_TEX.search(tex) and _has_arguments(tex) else Span(f"${source}$")
    )


def _has_arguments(tex: str) -> bool:
    """Whether each command and script has arguments that TeX reads as such: groups, or single signs."""
    whole = atoms(tex)
    for run in (whole, *(group.inside for group in groups(whole))):
        for index, atom in enumerate(run):
            script = atom.head in ("^", "_")
            count = 1 if script else _ARGUMENTS.get(atom.head[1:], 0)
            heads = [argument.head for argument in run[index + 1 : index + 1 + count]]
            pattern = r"[{A-Za-z\d*+-]|\\(math\w+|text\{.*)" if script else r"[{A-Za-z\d]"
            if sum(bool(re.fullmatch(pattern, head)) or head[1:] in SYMBOLS for head in heads) < count:
                return False
    return True


def parse_dollars(words: str) -> Prose:
    """Text with formulas between dollars, as in a matplotlib label."""
    pieces = enumerate(_DOLLARS.split(words))
    return [formula(piece) if index % 2 else Span(piece.replace(r"\$", "$")) for index, piece in pieces if piece]
