"""A notebook's own text, for the book: its heading and its opening cell."""

import html
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from nbconvert.filters.markdown_mistune import MarkdownWithMath

from binseq_sym.proof.claims.widths import atoms, depths
from binseq_sym.proof.language.prose import Prose, Span
from binseq_sym.proof.latex.dollars import formula
from binseq_sym.proof.latex.escape import escape
from binseq_sym.proof.latex.idioms import wrapped
from binseq_sym.proof.latex.typeset import LIST, Typesetter
from binseq_sym.suite.latex.chapter import BOOK_WIDTH
from binseq_sym.suite.runner.notebook import Notebook

_STYLES = {"strong": r"\textbf", "emphasis": r"\emph"}

Token = dict[str, Any]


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
    setter = Typesetter(BOOK_WIDTH - 3)  # a list is indented
    for token in tokens:
        if token["type"] == "paragraph":
            yield wrapped(_inline(token["children"], setter)) + "\n"
        elif token["type"] == "list":
            kind = "enumerate" if token["attrs"]["ordered"] else "itemize"
            items = (wrapped(rf"\item {_inline(item['children'], setter)}", "  ") for item in token["children"])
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
            pieces.append(setter.display(_statements(tex), joint=LIST))
        else:
            pieces.append(setter.prose(list(_spans([token]))))
    return "".join(pieces)


def _statements(tex: str) -> list[str]:
    """A display, cut at each comma that a wide space follows."""
    run = atoms(tex)
    pairs = zip(pairwise(run), depths(run), strict=False)
    cuts = [(a.start, b.end) for (a, b), depth in pairs if not depth and a.head == "," and b.head.endswith("quad")]
    bounds = [0, *(place for cut in cuts for place in cut), len(tex)]
    return [tex[start:end].strip() for start, end in zip(bounds[::2], bounds[1::2], strict=True)]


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
