"""The grade of one link. It is `proved` only from what the manuscript's comments state, and seldom called false."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum

from binseq_sym.audit import doubts, rescue
from binseq_sym.audit.surroundings import defined_symbol
from binseq_sym.audit.trial import Task, Trial
from binseq_sym.proof.checker import Result, chains
from binseq_sym.proof.language.budget import BudgetExceeded, pooled, scaled
from binseq_sym.proof.language.latex.tokens import NotScalar, Unreadable
from binseq_sym.proof.language.printer import formula, text
from binseq_sym.proof.language.prose import plain
from binseq_sym.proof.language.scope import head_parts
from binseq_sym.proof.language.terms import BINDERS, INFINITIES, Term, subterms

IN_ALL = 2  # times the budget of one attempt, for all the attempts at a link
_DEFINING = re.compile(r":=|=:|\\(coloneqq?|triangleq|eqqcolon|defeq)|\\(overset|stackrel).*(def|Delta|triangle).*")


class Kind(StrEnum):
    PROVED = "proved"
    FALSE = "false"
    NEEDS = "needs"  # proved, but only with a further hypothesis
    UNDECIDED = "undecided"
    SKIPPED = "skipped"
    DEFINITION = "definition"  # or a formula with no relation: it claims nothing


@dataclass(frozen=True)
class Finding:
    """What became of a link. `statement` is how it was read, in the statement language, or None if it was not."""

    file: str
    line: int
    latex: str
    grade: Kind
    detail: str
    statement: str | None = None
    given: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    witness: dict[str, str] | None = None
    scalar: bool = True  # unless it was seen to be about vectors, matrices or sets


def grade(task: Task, budget: float) -> Finding:
    """`budget` is a share of that of one `check`."""
    link = task.link
    finding = Finding(link.place.file, link.place.line, link.source, Kind.SKIPPED, link.unread)
    try:
        if words := defines(task):
            return replace(finding, grade=Kind.DEFINITION, detail=words)
        if link.unread:
            return finding
        with scaled(budget), pooled(IN_ALL * budget):
            trial = Trial(task)
            finding = replace(finding, statement=formula(trial.goal).text, given=_shown(trial.given))
            return _graded(trial, finding, budget)
    except Unreadable as error:
        return replace(finding, detail=error.reason, scalar=not isinstance(error, NotScalar))
    except ValueError as error:
        return replace(finding, detail=str(error))
    except (BudgetExceeded, RecursionError):
        return replace(finding, grade=Kind.UNDECIDED, detail="The budget ran out")


def defines(task: Task) -> str:
    """Why the link is no claim, if it is none."""
    link = task.link
    if not link.relation and not link.unread:
        try:
            task.scope(f"${link.left}$").term(f"${link.left}$")
        except ValueError:  # a command that was not read, or a bracket that is not closed, may hide one
            if re.search(r"[=<>]|\\(?![lc]?dots|frac|left|right)[A-Za-z]", link.left):
                return ""
        return "it has no relation"
    if _DEFINING.fullmatch(link.relation):
        return "it defines " + (link.right if link.relation in ("=:", r"\eqqcolon") else link.left)
    if (head := defined_symbol(link)) is None:
        return ""
    name = head_parts(head)[0].removesuffix("[]")
    scope = task.scope(f"${link.right}$")
    spoken = {part.value for chain in chains(scope, task.premises.given) for part in subterms(*chain)}
    with suppress(ValueError):
        spoken |= {part.value for part in subterms(scope.term(f"${link.right}$"))} if head.op != "item" else set()
    known = {name, scope.context.names.spelled(name)} & {
        *spoken,
        *(key.removesuffix("[]") for key in scope.definitions),
    }
    return "" if known - {None} else f"it defines {text(head)}"


def _graded(trial: Trial, finding: Finding, budget: float) -> Finding:
    result, needed = _where_defined(trial, [])
    fails = result.witness is not None or rescue.is_undefined(result)
    if fails and (definitions := trial.suggested()):
        with suppress(ValueError):  # they may contradict the hypotheses
            defined, more = _where_defined(trial, definitions)
            result, needed = (defined, more) if defined else (result, needed)
    unknown = doubts.unknown(trial)
    search = rescue.Search(lambda more: trial.tentative([*needed, *more]), trial.reals(), trial.integers())
    endless = not INFINITIES.keys().isdisjoint(subterms(*trial.goal)) and not trial.symbols <= trial.known
    rescued = False
    if result.witness is not None or rescue.is_undefined(result) or (endless and not result and not unknown):
        search.witnesses += filter(None, [result.witness])
        abstract = trial.assumed or any(part.op == "property" for part in trial.tacit)
        hopeless = result.witness is not None and unknown and (abstract or _is_smooth_equation(trial))
        with scaled(budget / 3):
            ranges = None if hopeless else search.run()
        if ranges is not None:
            more = rescue.hypotheses(ranges)
            needed, rescued = [c for c in needed if not trial.follows(c, more)] + more, True
    if result or rescued:
        if needs := [*trial.presumed, *_shown([*trial.assumed, *needed])]:
            return replace(finding, grade=Kind.NEEDS, detail=", ".join(needs), needs=needs)
        beside = ", ".join(_shown([*(c for c in trial.beside if c in trial.given), *trial.tacit]))
        return replace(finding, grade=Kind.PROVED, detail=plain(result.detail) + f", for {beside}" * bool(beside))
    result = search.usual or result
    detail = plain(result.detail)
    if search.plausible:
        detail = f"No counterexample, and no proof, for {', '.join(_shown(rescue.hypotheses(search.plausible)))}"
    elif result.witness is not None and unknown:
        detail = f"It does not hold as it stands, but {unknown}"
    elif result.witness is not None and (doubt := doubts.other(trial, search)):
        detail = f"It fails{detail.removeprefix('False')}; but {doubt}"
    elif result.witness is not None:
        return replace(finding, grade=Kind.FALSE, detail=detail, witness=result.witness)
    return replace(finding, grade=Kind.UNDECIDED, detail=detail)


def _where_defined(trial: Trial, more: list[Term]) -> tuple[Result, list[Term]]:
    """The result with further hypotheses, and those with any that the sides need in order to have a value."""
    needed = trial.missing(trial.ends())
    result = trial.attempt([*more, *needed])
    if not result and rescue.is_undefined(result):
        needed = trial.missing([*needed, *trial.domain()])
        second = trial.tentative([*more, *needed])
        result = result if second is None else second
    return result, [*more, *needed]


def _is_smooth_equation(trial: Trial) -> bool:
    """Whether it is an equation that no range could make true, since it has no kink and nothing that may diverge."""
    kinked = any(
        part.op in ("if", *BINDERS) or (part.op == "call" and part.value.name in ("abs", "sqrt", "max", "min"))
        for part in trial.parts(*trial.goal)
    )
    return [part.op for part in trial.goal] == ["="] and not kinked


def _shown(hypotheses: list[Term]) -> list[str]:
    return [text(hypothesis) for hypothesis in hypotheses]
