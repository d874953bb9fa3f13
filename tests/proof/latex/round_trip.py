"""The exported LaTeX of a formula, read back. The reader is told what each name is, and nothing of the structure."""

import re
from collections.abc import Iterable, Iterator

from binseq_sym.proof.claims.record import Record
from binseq_sym.proof.language.formulas import TRUE
from binseq_sym.proof.language.latex import Context
from binseq_sym.proof.language.parser import parse_statement
from binseq_sym.proof.language.printer import text
from binseq_sym.proof.language.prose import Span
from binseq_sym.proof.language.terms import ONE, ZERO, Term, make, rebuild, var
from binseq_sym.proof.latex.quantifiers import spoken
from binseq_sym.proof.latex.typeset import Typesetter, fits_inline

_NAME = r"\\mathcal\{T\}_(?:\d|\{\d+\})"


def faults(records: Iterable[Record]) -> list[str]:
    """Each formula of these claims that does not read back, with the reason. One that they share is read once."""
    seen: set[Span] = set()
    return [found for record in records for found in _faults(record, seen)]


def _faults(record: Record, seen: set[Span]) -> Iterator[str]:
    steps = [formula for step in record.steps for formula in (step.formula, *step.given) if formula]
    spans = [formula.span for formula in (record.states, *record.definitions, *steps) if formula]
    spans += [words[0] for words in record.given if words not in record.assumed and len(words) == 1 and words[0].tex]
    context = Context()
    for span in spans:
        context.expect(span.text)
    for definition in record.definitions:
        context.expect_head(definition.text.partition(" = ")[0])
    for span in dict.fromkeys(spans):
        if span not in seen and (reason := fault(span, context)):
            yield f"{record.id}: {span.text}: {reason}"
        seen.add(span)


def fault(span: Span, context: Context) -> str:
    """Why a formula does not read back, from a display or from a sentence; or nothing."""
    checked = normal(make("and", *parse_statement(span.text)))
    words = spoken(span)
    for source in [Typesetter().display([span.tex])] + [Typesetter().prose(words)] * (
        span not in words or fits_inline(span.tex)
    ):
        try:
            found = make("and", *context.statement(unfolded(source), hypothesis=True))
        except ValueError as error:
            return f"{source} is refused: {error}"
        if normal(found) is not checked:
            return f"{source} reads as {text(found)}"
    return ""


def unfolded(source: str) -> str:
    """The source on one line, with each abbreviation written out in brackets."""
    source = re.sub(r"\\(begin|end)\{(align|gather)\*\}|\\[\[\]]", "$", source)
    cases = 0

    def without_layout(found: re.Match[str]) -> str:
        nonlocal cases
        cases += (found[0] == r"\begin{cases}") - (found[0] == r"\end{cases}")
        return found[0] if cases or "cases" in found[0] else " "

    source = re.sub(r"\\(begin|end)\{cases\}|(\\\\\s*)?&(\\q?quad )*|\\\\", without_layout, source)
    source, *named = re.split(r",?\s*\$\s*where\s*(?=\$)", source)
    for block in named:
        _, *pieces = re.split(rf"(?:^\$|,\s*(?:\\qquad)?)\s*({_NAME})\s*(?:=|\\text\{{ stands for \}})", block)
        parts = dict(zip(pieces[::2], (part.strip("\n $") for part in pieces[1::2]), strict=True))
        source += "$"
        while found := re.search(_NAME, source):
            source = rf"{source[: found.start()]}\left({parts[found[0]]}\right){source[found.end() :]}"
    return source


def normal(term: Term) -> Term:
    """One form for terms that differ only in how sums, products and conjunctions associate, or where a minus stands."""
    return rebuild(term, _normal_part)


def _normal_part(term: Term) -> Term:
    if term is var("euler"):  # Euler's constant, which only sympy can bring in, is typeset as the paper has it
        return var("gamma_0")
    if term.op == "if" and term.args[1:] == (ONE, ZERO):
        return make("apply", term.args[0], value="indicator")
    if term.op in ("add", "and", "or"):
        parts = [part for arg in term.args for part in (arg.args if arg.op == term.op else [arg])]
        parts = [part for part in parts if part is not TRUE or term.op != "and"] or [TRUE]
        return term.with_args(parts) if parts[1:] else parts[0]
    if term.op in ("mul", "neg", "inv"):
        negative = (term.op == "neg") ^ (sum(arg.op == "neg" for arg in term.args) % 2 == 1)
        unsigned = [arg.args[0] if arg.op == "neg" else arg for arg in term.args]
        factors = [f for arg in unsigned for f in (arg.args if arg.op == "mul" else [arg]) if f is not ONE]
        factors = [make("inv", factor) for factor in factors] if term.op == "inv" else factors
        product = make("mul", *factors) if factors[1:] else factors[0] if factors else ONE
        return make("neg", product) if negative else product
    return term
