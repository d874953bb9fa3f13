"""An author's words, with the formulas that stand between backquotes or dollars in them."""

import re
import warnings
from collections.abc import Iterator

from binseq_sym.proof.claims.record import Record
from binseq_sym.proof.language.parser import PREDICATES, STATEMENTS, parse_formula, parse_statement, parse_term
from binseq_sym.proof.language.printer import formula, span
from binseq_sym.proof.language.prose import Prose, Span
from binseq_sym.proof.latex.dollars import parse_dollars


def prose(words: str) -> Prose:
    """Text, with each formula between backquotes typeset. One that does not parse stays text, with a warning."""
    spans = []
    for index, piece in enumerate(re.split(r"`([^`]+)`", str(words))):
        spans.append(_formula_span(piece) if index % 2 else Span(piece))
    return [span for span in spans if span.text]


def reason(words: str) -> Prose:
    r"""As `prose`, and an author's own TeX between dollars is typeset too, if it is plain mathematics.

    >>> [span.tex for span in reason(r"`a1` is $\alpha$, at $5 or $6")]
    ['a_{1}', None, '\\alpha', None]
    """
    return [part for span in prose(words) for part in ([span] if span.tex or span.error else parse_dollars(span.text))]


def misprints(record: Record) -> Iterator[str]:
    """A sentence for each formula between backquotes, in the claim's words, that did not parse."""
    erratum = [record.erratum.witness, record.erratum.survives] if record.erratum else []
    reasons = [step.why for step in record.steps + record.confirmations]
    for words in (record.title, *record.given, *reasons, *record.notes, *erratum):
        yield from (_complaint(span) for span in words if span.error)


def _complaint(span: Span) -> str:
    words = f"`{span.text[:200]}` is not a formula, so it is printed as text: {span.error}"
    return "".join(character if character.isprintable() else " " for character in words)


def parsed(source: str) -> Span:
    """A statement or a term of the language, typeset. Raises ValueError if it is neither."""
    return formula(parse_statement(source)).span if _is_statement(source) else span(parse_term(source))


def _formula_span(source: str) -> Span:
    try:
        return parsed(source)
    except ValueError as error:
        unread = Span(source, error=str(error).partition("\n")[0].rstrip(":") or "it does not parse")
    warnings.warn(_complaint(unread), stacklevel=1)
    return unread


def _is_statement(source: str) -> bool:
    term = parse_formula(source)
    return term.op in STATEMENTS or (term.op == "apply" and term.value in PREDICATES)
