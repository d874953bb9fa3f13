"""A claim as a notebook shows it: its statement, its verdict, and then its proof."""

import re
from collections.abc import Iterable, Iterator, Sequence

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.markdown import displayed, markdown, sentence, step_page
from binseq_sym.proof.claims.record import Grade, Record, Step
from binseq_sym.proof.language.prose import Formula, Prose, Span, plain
from binseq_sym.proof.latex import wording
from binseq_sym.proof.latex.hypotheses import in_words, series
from binseq_sym.proof.latex.line_breaks import AND
from binseq_sym.proof.latex.notation import defined
from binseq_sym.proof.latex.quantifiers import spoken
from binseq_sym.proof.latex.typeset import fits_inline
from binseq_sym.proof.latex.wording import capitalised

_FEW = 3  # hypotheses, up to which a repeated list is not set apart
_SHORT = 18  # ems, up to which a formula stands in the line


def claim_page(entry: Entry, earlier: Sequence[Record] = ()) -> str:
    """What the `earlier` claims of the notebook have said is played down, unless this one is a numbered result.

    A repeated hypothesis is in small print, and never hidden. A repeated definition is folded.
    """
    record, stated = entry.record, wording.statement(entry.record)
    above = [] if _is_main(record, earlier) else earlier
    known = list({defined(formula): formula for other in earlier for formula in other.definitions}.values())
    setting = [
        list(_notation(stated.definitions, known if above else [])),
        list(_hypotheses(stated.given, {plain(words) for other in above for words in other.given})),
    ]
    opening = [block for part in (setting if stated.definitions_first else setting[::-1]) for block in part]
    place = f", {markdown([Span(record.place)])}" if record.place else ""
    blocks = [f"#### {markdown(record.title)}", f"`{record.id}`{place}", *opening]
    label = "**False as stated:**" if record.erratum else "**Then**" if opening else "**Statement:**"
    if stated.formula:
        blocks.append(f"{label} {_asserted([], stated.formula, display=True)}")
    elif record.steps:
        blocks.append(f"{label if record.erratum else '**In words:**'} {sentence(record.conclusion)}")
    blocks.append("\n>\n".join(f"> {words}" for words in _verdict(entry)))
    if record.steps:
        blocks += [_proof_heading(record), *_notation(stated.later, known), *_steps(record)]
    return re.sub(r" +\n", "\n", "\n\n".join([*blocks, *_remarks(record)]))


def standing(entry: Entry) -> tuple[str, str]:
    """The verdict and the basis, in words that claim nothing of what was not run."""
    if entry.record.faults:
        return entry.verdict, "none"
    if entry.conditional and entry.record.states and set(entry.not_run) <= entry.record.recalled.keys():
        return f"{entry.verdict} if what it uses holds", f"{entry.basis} from {', '.join(entry.not_run)}"
    if entry.conditional:
        return f"{entry.verdict} if what it uses holds", f"at best {entry.basis}"
    return entry.verdict, entry.basis


def _is_main(record: Record, earlier: Sequence[Record]) -> bool:
    """Whether it is a numbered result. Of several claims in one place, that is the first, and any of that name."""
    named = plain(record.title).startswith(record.place.partition(",")[0])
    return bool(wording.kind(record)) and (named or all(other.place != record.place for other in earlier))


def _hypotheses(given: Sequence[Prose], repeated: set[str]) -> Iterator[str]:
    old = [words for words in given if plain(words) in repeated]
    old = old if len(old) > _FEW else []
    if old:
        yield f"**Assume**, as before: <small>{sentence(series(in_words(old)))}</small>"
    if new := [words for words in given if words not in old]:
        yield f"**Assume{' also' * bool(old)}** {sentence(series(in_words(new)))}"


def _notation(formulas: Sequence[Formula], known: Sequence[Formula]) -> Iterator[str]:
    old = [formula for formula in formulas if formula in known]
    old = old if old[1:] or not _are_short(old) else []
    if old:
        heads = markdown(series([[Span("", formula.tex[0])] for formula in old]))
        yield f"<details><summary>With {heads} as before.</summary>\n\n{_definitions(old).strip()}\n\n</details>"
    if new := [formula for formula in formulas if formula not in old]:
        yield f"**Let** {_definitions(new)}"


def _are_short(formulas: Sequence[Formula]) -> bool:
    return len(formulas) < 4 and all(fits_inline(" ".join(formula.tex), _SHORT) for formula in formulas)


def _definitions(formulas: Sequence[Formula]) -> str:
    if _are_short(formulas):
        return sentence(series([[formula.span] for formula in formulas]))
    return "\n\n" + displayed([" ".join(formula.tex) for formula in formulas], ".")


def _asserted(lead: Prose, formula: Formula, display: bool = False) -> str:
    """These words, the formula's opening quantifiers in words, and the rest of it: in the line if it is short."""
    *words, last = spoken(formula.span)
    if display:
        return f"{markdown([*lead, *words])}\n\n{displayed([last.tex or ''], '.')}"
    parts = (last.tex or "").split(f" {AND}")
    if fits_inline(last.tex or "", _SHORT) and len(parts) < 4:
        return sentence([*capitalised([*lead, *words]), *series([[Span("", tex)] for tex in parts])])
    return f"{markdown(capitalised([*lead, *words] or [Span('We have')]))}\n\n{displayed([last.tex or ''], '.')}"


def _verdict(entry: Entry) -> Iterator[str]:
    record, (verdict, basis) = entry.record, standing(entry)
    basis, _, sources = basis.partition(" from ")
    absent = _ids(entry.not_run)
    if sources:
        yield f"**Verdict: {verdict}. Basis: {basis}** from {absent}, which only `binseq verify` runs with it."
    else:
        pending = f" Not run here, and joined by `binseq verify`: {absent}." if entry.conditional else ""
        yield f"**Verdict: {verdict}. Basis: {basis}.**{pending}"
    typeset = record.faults if any(step.failed for step in record.steps + record.confirmations) else []
    causes = ("a step below failed" if fault in typeset else fault[1] for fault in entry.faults)
    yield from (f"**Not settled:** {sentence([Span(cause)])}" for cause in dict.fromkeys(causes))
    if (record.states and entry.gaps) or record.admitted or entry.with_gaps:
        yield f"**Gaps:** {'; '.join(entry.gaps_in_brief(markdown, '`{}`'.format))}."
    if erratum := record.erratum:
        yield f"**Erratum ({erratum.severity}).** {sentence(wording.counterexample(erratum.witness))}"
        yield f"What survives: {sentence(erratum.survives)} Corrected by `{erratum.corrected_by}`."


def _ids(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _proof_heading(record: Record) -> str:
    grades = {step.grade for step in record.steps}
    notices = ["The machine proved each step that is not marked."] * (Grade.PROVED in grades and len(grades) > 1)
    notices += ["Comments in italics are not checked."] * wording.is_commented(record)
    notice = f" <small>{' '.join(notices)}</small>" if notices else ""
    uses = f" It uses {_ids(record.uses)}." if record.uses else ""
    return f"**{'Refutation' if record.erratum else 'Proof'}.**{uses}{notice}"


def _steps(record: Record) -> Iterator[str]:
    for number, step in enumerate(record.steps, 1):
        if step.failed:
            yield step_page(step, f"Step {number}")
        else:
            yield f"**{number}.** " * bool(record.steps[1:]) + _step(step, record)


def _step(step: Step, record: Record) -> str:
    method, remark = wording.account(step, record)
    mark = wording.mark(step) and f"**{wording.mark(step)} ({step.grade}):**"
    why, after = map(_remark, wording.comments(step, record))
    if not step.formula:
        return " ".join(filter(None, [mark, "the statement." if record.concludes(step) else why, _remark(remark)]))
    comment, after = (f"<i>{words}</i>" if words and not step.is_gap else words for words in (why, after))
    if step.breaks:
        body, remark = "The counterexample meets the hypotheses, and breaks the statement.", []
    elif record.concludes(step):
        body = sentence([*method, Span("the statement follows" if method else "This gives the statement")])
    else:
        body = _asserted([*(method or [Span("Thus ")] * step.is_gap), *wording.premises(step, record)], step.formula)
    body = _with_ids(" ".join(filter(None, [mark, comment, body])), record.uses)
    return ("\n\n" if body.endswith("$$") else " ").join(filter(None, [body, f"{_remark(remark)} {after}".strip()]))


def _remark(words: Prose) -> str:
    return sentence(capitalised(words)) if words else ""


def _with_ids(words: str, names: Sequence[str]) -> str:
    """Set as code each id of a claim that follows "By", or another such id."""
    for name in (name for name in names if "." in name):
        inert = re.escape(markdown([Span(name)]))
        words = re.sub(rf"((?:By|,|and) ){inert}(?=, | and )", rf"\1`{name}`", words)
    return words


def _remarks(record: Record) -> Iterator[str]:
    for step in record.confirmations:
        words = f"**Confirmed numerically.** {_remark(step.why)} {_remark(step.detail)}"
        yield step_page(step, "Confirmation") if step.failed else words
    for index, note in enumerate(record.notes):
        yield f"**{'A gap in the printed proof' if index in record.gap_notes else 'Note'}.** {sentence(note)}"
