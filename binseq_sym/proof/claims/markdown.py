"""Words, formulas and steps as Markdown, which Jupyter and GitHub both typeset."""

import re
from collections.abc import Sequence

from binseq_sym.proof.claims.record import Step
from binseq_sym.proof.claims.widths import LINE_WIDTH, atoms, width
from binseq_sym.proof.language.prose import Prose, Span, listed
from binseq_sym.proof.latex.displays import chains, layout
from binseq_sym.proof.latex.idioms import sized
from binseq_sym.proof.latex.line_breaks import AND

WIDE = 44  # ems, past which a display is broken
_SIGNS = {"<": "< ", "]": "] ", r"\|": r"\Vert ", "|": r"\vert ", "`": "'"}


def markdown(prose: Prose) -> str:
    """Formulas between dollars, and all else inert."""
    return "".join(_inert(span.text) if span.tex is None else f"${_guarded(span.tex)}$" for span in prose)


def _guarded(tex: str) -> str:
    """An author's TeX, with no sign that Markdown would take for a tag, a link, a table's rule or code."""
    return re.sub(r"<(?=\S)|\](?=\()|\\\||\||`", lambda sign: _SIGNS[sign[0]], tex).rstrip()


def _inert(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>&#|~]", lambda match: f"&#{ord(match[0])};", re.sub(r"\s+", " ", text))
    # MathJax pairs dollars even after entities are decoded, but never across an element.
    return escaped.replace("$", "<span>&#36;</span>").replace("&#92;", "<span>&#92;</span>")


def displayed(formulas: Sequence[str], end: str = "") -> str:
    """One display of these formulas, on as many lines as they need. `end` is its punctuation."""
    end = end * (not formulas[-1].endswith(".}"))
    *others, last = (part for tex in formulas for part in tex.split(f" {AND}"))
    line = r", \qquad ".join(others) + (r", \qquad " if formulas[1:] else f" {AND}") * bool(others) + last
    if width(atoms(line)) <= WIDE:
        return f"$${line}{end}$$"
    name, groups = layout([chain for tex in formulas for chain in chains(sized(tex, LINE_WIDTH))], WIDE)
    body = r", \\ ".join(r" \\ ".join(rows) for rows in groups).replace(r"\,", r"\thinspace ")  # Markdown eats a \,
    return rf"$$\begin{{{name}ed}} {body}{end} \end{{{name}ed}}$$"


def step_page(step: Step, label: str) -> str:
    """A paragraph for the step's grade and reason, then its formula."""
    given = [Span("For "), *listed([hypothesis.span] for hypothesis in step.given)] if step.given else []
    grade = f"{step.grade} false" if step.breaks else step.grade
    words, premises, how = (sentence(part) if part else "" for part in (step.comment, given, step.detail))
    how = how and f"*{how}*"
    parts = [premises, how, words] if step.formula else [words, how]
    head = " ".join(filter(None, [f"**{label}, {grade}.**", *parts]))
    return f"{head}\n\n{displayed([' '.join(step.formula.tex)])}" if step.formula else head


def sentence(prose: Prose) -> str:
    """With a full stop, unless it has one."""
    words = markdown(prose).strip()
    return words if words.endswith((".", "?", "!", ".}$")) else f"{words}."
