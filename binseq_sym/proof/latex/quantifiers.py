"""The quantifiers that open a statement, in words, as a theorem has them."""

import re

from binseq_sym.proof.claims.widths import COLON, QUANTIFIERS, Atom, atoms, depths
from binseq_sym.proof.language.prose import Formula, Prose, Span

_IMPLIES, _AND, _OR = r"\Rightarrow", r"\text{ and }", r"\text{ or }"
_OBJECT = re.compile(r"\\text\{ ([a-z ]*(?:function|family)) \} (.*)", re.DOTALL)


def spoken(formula: Span) -> Prose:
    r"""The statement with its opening quantifiers, and the conditions among them, in words. The last span is the rest.

    >>> tex = r"\exists C \colon \forall n \ge 1 \colon x > 0 \Rightarrow y \le C"
    >>> print(*(f"${span.tex}$" if span.tex else span.text for span in spoken(Span("", tex))), sep="")
    there is $C$ such that, for all $n \ge 1$, if $x > 0$, then $y \le C$
    """
    words: Prose = []
    tex = formula.tex or ""
    while cut := _opening(tex, bool(words)):
        before, after = tex[: cut.start].strip(), tex[cut.end :].strip()
        if cut.head == COLON:
            words += _quantifier(before)
        elif cut.head == _IMPLIES:
            words += [Span("if "), Span("", before), Span(", then ")]
        else:
            words += [Span("", before), Span(" and ")]
        tex = after
    # A comma sets off a clause that interrupts another.
    for index, span in enumerate(words[:-1]):
        if span.text.endswith((" such that ", " and ")) and words[index + 1].text.startswith(("for ", "if ")):
            words[index] = Span(span.text.rstrip() + ", ")
    return [*words, Span(formula.text, tex)] if words else [formula]


def opened(formula: Formula) -> tuple[Prose, Formula]:
    """The words that `spoken` gives, and the rest of the statement."""
    *words, rest = spoken(formula.span)
    return words, Formula(formula.text, [rest.tex or ""]) if words else formula


def _opening(tex: str, begun: bool) -> Atom | None:
    """The sign that ends a statement's first clause, if all that follows is within that clause's reach."""
    run = atoms(tex)
    outer = [atom for atom, depth in zip(run, depths(run), strict=True) if depth <= 0]
    first = next((index for index, atom in enumerate(outer) if atom.head in QUANTIFIERS), len(outer))
    heads = [atom.head for atom in outer[:first]]
    if r"\quad" in heads:
        return None
    if not heads:
        return next((atom for atom in outer if atom.head == COLON), None)
    if _IMPLIES in heads:
        return outer[heads.index(_IMPLIES)]
    return outer[first - 1] if begun and heads[-1] == _AND and first < len(outer) and _OR not in heads else None


def _quantifier(tex: str) -> Prose:
    sign = next(sign for sign in QUANTIFIERS if tex.startswith(sign))
    bound = tex.removeprefix(sign).strip()
    kind = _OBJECT.fullmatch(bound)
    if sign == r"\forall":
        return [Span(f"for every {kind[1]} " if kind else "for all "), Span("", kind[2] if kind else bound), Span(", ")]
    if sign != r"\exists":
        return [Span("for all large "), Span("", bound), Span(", ")]
    run = atoms(bound)
    several = any(atom.head == "," and depth <= 0 for atom, depth in zip(run, depths(run), strict=True))
    opening = f"there is a {kind[1]} " if kind else "there are " if several else "there is "
    return [Span(opening), Span("", kind[2] if kind else bound), Span(" such that ")]
