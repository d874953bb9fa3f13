"""How a claim is told, in a notebook and in LaTeX alike: what its statement needs, and each step's reason."""

import re
from itertools import pairwise
from typing import NamedTuple

from binseq_sym.proof.claims.record import Grade, Record, Step
from binseq_sym.proof.language.prose import Formula, Prose, Span, plain
from binseq_sym.proof.latex.hypotheses import in_words, series
from binseq_sym.proof.latex.notation import needed

KINDS = ("theorem", "proposition", "lemma", "corollary")
_MARKS = {
    **dict.fromkeys((Grade.ARGUED, Grade.CITED), "Taken on trust"),
    Grade.CERTIFIED: "At instances only",
    Grade.SUPPORTED: "Numerically",
}
_ROUTINE = re.compile(r"(^By |, | and )(exact algebra( and z3)?|z3|logic)$")  # these end a list of methods


class Statement(NamedTuple):
    """A claim's result. Without `states` it is the last step, whose own premises then join the hypotheses."""

    given: list[Prose]
    definitions: list[Formula]  # those that it uses
    later: list[Formula]  # the others, which wait for the proof
    definitions_first: bool  # whether the hypotheses use one
    formula: Formula | None  # None if it is only in words


def statement(record: Record) -> Statement:
    last = record.steps[-1] if record.steps else None
    given = [*record.given, *([formula.span] for formula in (last.given if last and not record.states else ()))]
    texts = [span.text for words in given for span in words if span.tex]
    others = [span.text for span in (*record.title, *record.conclusion) if span.tex]
    definitions = needed(record.definitions, [*texts, *others])
    later = [formula for formula in record.definitions if formula not in definitions]
    formula = record.states or (last.formula if last else None)
    return Statement(given, definitions, later, bool(needed(definitions, texts)), formula)


def kind(record: Record) -> str | None:
    """Which kind of numbered result the claim is, if its place is one and not a part of its proof."""
    word = record.place.partition(" ")[0].lower()
    return word if word in KINDS and "proof" not in record.place else None


def mark(step: Step) -> str:
    """The words that warn of a step which the machine did not prove."""
    return "" if step.grade == Grade.PROVED else _MARKS.get(step.grade, "Not proved")


def account(step: Step, record: Record) -> tuple[Prose, Prose]:
    """How a step was decided: the words that can open its sentence, as "By linearity," does, and those left over.

    Mere algebra and logic go without saying, unless they are the whole proof.
    """
    first, *rest = step.detail or [Span("")]
    if step.grade != Grade.PROVED or first.tex or not first.text.startswith("By ") or ". " in first.text:
        return [], step.detail
    if rest and not rest[0].text.startswith("; "):
        return [], step.detail
    named = first.text
    if (routine := _ROUTINE.search(named)) and (routine.start() or record.steps[1:]):
        named = " and ".join(named[: routine.start()].rsplit(", ", 1))
    method = [Span(named), Span(", ")] if named else []
    return method, [Span(rest[0].text[2:]), *rest[1:]] if rest else []


def premises(step: Step, record: Record) -> Prose:
    """The words that put a step's own premises before its formula. A list is not repeated from the step before."""
    before = next((one for one, other in pairwise(record.steps) if other is step), None)
    if step.given[1:] and before and before.given == step.given and not before.failed:
        return [Span("in the same case, ")]
    given = series(in_words([formula.span] for formula in step.given))
    return [Span("if "), *given, Span(", then ")] if given else []


def comments(step: Step, record: Record) -> tuple[Prose, Prose]:
    """The author's words before the step's formula, and those after it, which draw a conclusion from it."""
    checked = step.formula and not step.is_gap and not record.concludes(step)
    follows = checked and re.match(r"(?i)(so|hence|thus)\b", plain(step.why))
    return ([], capitalised(step.why)) if follows else (capitalised(step.why), [])


def counterexample(witness: Prose) -> Prose:
    """An erratum's witness, as a sentence."""
    if plain(witness).startswith("False") and witness[0].tex is None:
        return [Span(f"The statement is f{witness[0].text[1:]}"), *witness[1:]]
    return [Span("A counterexample: "), *witness]


def is_commented(record: Record) -> bool:
    """Whether the author's own words stand beside a checked formula."""
    return any(step.why and step.formula and not step.is_gap for step in record.steps)


def capitalised(words: Prose) -> Prose:
    """With a capital, unless the first word is a name such as sympy or z3, or may be a symbol."""
    first = words[0] if words else Span("")
    common = (
        first.tex is None
        and not first.error
        and re.match(r"(?!sympy|scipy|numpy|mpmath)[a-z]{2,}([ ,:]|$)", first.text)
    )
    return [Span(first.text[0].upper() + first.text[1:]), *words[1:]] if common else words
