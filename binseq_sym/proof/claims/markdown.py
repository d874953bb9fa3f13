"""A claim as Markdown with formulas, which Jupyter and GitHub both typeset."""

import re
from itertools import pairwise

from binseq_sym.proof.claims.ledger import Entry
from binseq_sym.proof.claims.record import Step
from binseq_sym.proof.claims.widths import atoms, clause_starts, width
from binseq_sym.proof.language.prose import Formula, Prose, Span, listed

LONG = 70  # characters of a chain's text, past which it is aligned link by link
WIDE = 44  # ems, past which a statement is broken between its clauses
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


def _display(formula: Formula) -> str:
    first, *links = formula.tex
    if len(links) < 2 or len(formula.text) < LONG:
        first, links = "", [" ".join(formula.tex)]
    lines = [r" \\ & \quad ".join(_lines(link)) for link in links]
    if not first and lines == links:
        return f"$${links[0]}$$"
    rows = r" \\ ".join(f"& {line}" for line in lines)
    return rf"$$\begin{{aligned}} {first} {rows} \end{{aligned}}$$"


def _lines(tex: str) -> list[str]:
    """A statement, with as many of its clauses on each line as fit."""
    run = atoms(tex)
    starts = [0]
    for start, end in pairwise([*clause_starts(run), len(run)]):
        if width(run[starts[-1] : end]) > WIDE:
            starts.append(start)
    return [tex[run[start].start : run[end - 1].end] for start, end in pairwise([*starts, len(run)])]


def step_page(step: Step, label: str) -> str:
    """A paragraph for the step's grade and reason, then its formula."""
    given = [Span("For "), *listed([hypothesis.span] for hypothesis in step.given)] if step.given else []
    grade = f"{step.grade} false" if step.breaks else step.grade
    words, premises, how = (_sentence(part) if part else "" for part in (step.comment, given, step.detail))
    how = how and f"*{how}*"
    parts = [premises, how, words] if step.formula else [words, how]
    head = " ".join(filter(None, [f"**{label}, {grade}.**", *parts]))
    return f"{head}\n\n{_display(step.formula)}" if step.formula else head


def claim_page(entry: Entry) -> str:
    record = entry.record
    place = f", {_inert(record.place)}" if record.place else ""
    blocks = [f"#### {markdown(record.title)}", f"`{record.id}`{place}"]
    if record.given:
        blocks.append(f"**Given** {_sentence(listed(record.given, '; '))}")
    if record.definitions:
        blocks.append(f"**Where** {_sentence(listed(([d.span] for d in record.definitions), '; '))}")
    if record.states:
        blocks.append(f"**{'As stated' if record.erratum else 'Then'}**\n\n{_display(record.states)}")
    if record.uses:
        blocks.append("**Uses** " + ", ".join(f"`{name}`" for name in record.uses) + ".")
    blocks += [step_page(step, f"Step {number}") for number, step in enumerate(record.steps, 1)]
    blocks += [step_page(step, "Confirmation") for step in record.confirmations]
    blocks += [f"**Note.** {_sentence(note)}" for note in record.notes]
    if erratum := record.erratum:
        blocks.append(
            f"**Erratum ({erratum.severity}).** Witness: {_sentence(erratum.witness)} "
            f"What survives: {_sentence(erratum.survives)} Corrected by `{erratum.corrected_by}`."
        )
    verdict = "> **Verdict: {}. Basis: {}.**".format(*standing(entry))
    conclusion = f" {'False as stated: ' if erratum else ''}{_sentence(record.conclusion)}" if record.steps else ""
    if (record.states and entry.gaps) or record.admitted or entry.with_gaps:
        blocks.append(f"**Gaps:** {'; '.join(entry.gaps_in_brief(markdown, '`{}`'.format))}.")
    faults = "".join(f" **Not settled:** {_sentence([Span(cause)])}" for _, cause in entry.faults)
    absent = ", ".join(f"`{name}`" for name in entry.not_run)
    pending = f" *Not run here, and joined by* `binseq verify`: {absent}." if absent else ""
    return "\n\n".join([*blocks, verdict + conclusion + faults + pending])


def standing(entry: Entry) -> tuple[str, str]:
    """The verdict and the basis, in words that claim nothing of what was not run."""
    if entry.conditional and entry.record.states and set(entry.not_run) <= entry.record.recalled.keys():
        return f"{entry.verdict} if what it uses holds", f"{entry.basis} from {', '.join(entry.not_run)}"
    if entry.conditional:
        return f"{entry.verdict} if what it uses holds", f"at best {entry.basis}"
    return entry.verdict, entry.basis


def _sentence(prose: Prose) -> str:
    words = markdown(prose).strip()
    return words if words.endswith((".", "?", "!")) else f"{words}."
