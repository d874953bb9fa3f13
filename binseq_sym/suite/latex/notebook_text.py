"""A notebook's own text, for the book: its heading, its opening cell and its captions.

Their formulas are a user's TeX. One is passed on only if it is plain mathematics, and otherwise prints as text.
"""

import html
import re
from collections.abc import Iterator
from typing import Any

from math_core import LatexError, LatexToMathML
from nbconvert.filters.markdown_mistune import MarkdownWithMath

from binseq_sym.proof.claims.widths import atoms, groups
from binseq_sym.proof.language.prose import Formula, Prose, Span
from binseq_sym.suite.latex.escape import escape
from binseq_sym.suite.latex.typeset import Typesetter
from binseq_sym.suite.runner.notebook import Notebook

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
# Any other space would be taken for a product, and the line might be cut there.
_SPACE = re.compile(r"(\\text\{[^{}]*\}|\\[A-Za-z]+ (?=[A-Za-z])|\\[^A-Za-z])| ")
_STYLES = {"strong": r"\textbf", "emphasis": r"\emph"}

Token = dict[str, Any]


def formula(source: str) -> Span:
    r"""A formula that TeX is sure to take, or else its source as text.

    >>> formula(r"\bar A \lt 1").tex, formula(r"\input{x}").tex
    ('\\bar A<1', None)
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
    pieces = enumerate(re.split(r"(?<!\\)\$(.+?)(?<!\\)\$", words))
    return [formula(piece) if index % 2 else Span(piece.replace(r"\$", "$")) for index, piece in pieces if piece]


def heading(notebook: Notebook) -> Prose:
    """A notebook's title without Markdown's marks, or else its name."""
    titles = [token["children"] for token in _parsed(f"# {notebook.heading}")]
    return list(_spans(titles[0])) or [Span(notebook.name if notebook.in_suite else notebook.path.stem)]


def opening(notebook: Notebook, headings: int = 0) -> Iterator[str]:
    """The paragraphs and lists under a notebook's title, as LaTeX.

    It stops at the first block of any other kind, but first skips as many further headings as `headings` says.
    """
    first = notebook.document[0] if notebook.document else None
    tokens = _parsed(first.source)[1:] if first and first.cell_type == "markdown" and notebook.heading else []
    setter = Typesetter()
    for token in tokens:
        if token["type"] == "paragraph":
            yield _inline(token["children"], setter) + setter.where() + r"\par"
        elif token["type"] == "list":
            kind = "enumerate" if token["attrs"]["ordered"] else "itemize"
            items = (rf"\item {_inline(item['children'], setter)}{setter.where()}" for item in token["children"])
            yield from (rf"\begin{{{kind}}}", *items, rf"\end{{{kind}}}")
        elif token["type"] == "heading" and headings:
            headings -= 1
        else:
            return


def _parsed(markdown: str) -> list[Token]:
    tokens: Any = MarkdownWithMath(renderer=None)(markdown)  # type: ignore[arg-type]
    return [token for token in tokens if token["type"] != "blank_line"]


def _inline(tokens: list[Token], setter: Typesetter) -> str:
    pieces = []
    for token in tokens:
        if token["type"] in _STYLES:
            pieces.append(f"{_STYLES[token['type']]}{{{_inline(token['children'], setter)}}}")
        elif token["type"] == "codespan":
            pieces.append(rf"\texttt{{{escape(token['raw'])}}}")
        elif token["type"] == "block_math" and (tex := formula(token["raw"]).tex):
            pieces.append(rf"\begin{{binseqlist}}\item {setter.display(Formula('', [tex]))}\end{{binseqlist}}")
        else:
            pieces.append(setter.prose(list(_spans([token]))))
    return "".join(pieces)


def _spans(tokens: list[Token]) -> Iterator[Span]:
    for token in tokens:
        match token["type"]:
            case "inline_math" | "block_math":
                yield formula(token["raw"])
            case "latex_environment":
                yield Span(token["attrs"]["body"])
            case "text" | "codespan":
                yield Span(html.unescape(token["raw"]))
            case "softbreak" | "linebreak":
                yield Span(" ")
            case kind:
                yield from [Span(" ")] * kind.startswith(("list", "paragraph"))
                yield from _spans(token.get("children", []))
