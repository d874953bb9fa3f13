"""An author's words, with the formulas that stand between backquotes in them."""

import re

from binseq_sym.proof.language.parser import PREDICATES, STATEMENTS, parse_formula, parse_statement, parse_term
from binseq_sym.proof.language.printer import formula, span
from binseq_sym.proof.language.prose import Prose, Span


def prose(words: str) -> Prose:
    """Text, with each formula between backquotes typeset. Whatever does not parse stays text."""
    spans = []
    for index, piece in enumerate(re.split(r"`([^`]+)`", str(words))):
        spans.append(_formula_span(piece) if index % 2 else Span(piece))
    return [span for span in spans if span.text]


def _formula_span(source: str) -> Span:
    try:
        return formula(parse_statement(source)).span if _is_statement(source) else span(parse_term(source))
    except ValueError:
        return Span(source)


def _is_statement(source: str) -> bool:
    term = parse_formula(source)
    return term.op in STATEMENTS or (term.op == "apply" and term.value in PREDICATES)
