"""Why a witness may show no error.

A display may be a condition, or a fact about quantities that the prose introduces, and a witness refutes neither. So a
link is false only if each of its symbols has a hypothesis, or if it has the form of an identity in plain letters.
"""

import re
from fractions import Fraction

from binseq_sym.audit import rescue
from binseq_sym.audit.trial import Trial
from binseq_sym.proof.claims.record import Grade
from binseq_sym.proof.language.parser import template
from binseq_sym.proof.language.terms import BINDERS, Term, make, num, rebuild, subterms

_PLAIN = re.compile(r"[a-z]|(?!mu|sigma)[a-z]{2,7}(?<!bar)(?<!hat)(?<!tilde)|[abxyz]\[\]")
_DUMMIES = ("xyz", "abc", "uv", "st")  # letters that an identity takes together, and a model seldom ties
_OPPOSITES = {"=": "!=", "<": ">=", "<=": ">=", ">": "<=", ">=": "<="}
_ABSURD = re.compile(r"^[^.]*(contradict|absurd|impossible|false|wrong|fails|not (true|hold))")
_SUPPOSING = re.compile(
    r"\b(if|suppose|assum\w+|solv\w+|solutions?( \w+)?|satisf\w+|such|provided|when(ever)?|conditions?|equations?"
    r"|set(ting)?|requir\w+|want|choose|unless)( that| of| to)?\W*$",
    re.IGNORECASE,
)


def unknown(trial: Trial) -> str:
    """That a symbol may have a meaning which no hypothesis gives."""
    sides = [trial.symbols_of(side) for part in trial.goal for side in part.args] or [frozenset()]
    functions = {part.args[0].value for part in trial.tacit if part.op == "property"}
    counts = {part.args[0].value for part in trial.tacit if part.op == "integer"}
    tied = {name for names in trial.task.around.ties if names <= trial.symbols for name in names}
    free = (frozenset.intersection(*sides) | counts) - functions - tied
    names = sorted(n for n in trial.symbols - trial.known if trial.assumed or n not in free or not _PLAIN.fullmatch(n))
    return f"nothing is known of {', '.join(name.removesuffix('[]') for name in names)}" if names else ""


def other(trial: Trial, search: rescue.Search) -> str:
    """Any other reason not to call it false."""
    if trial.doubt or trial.assumed:
        return trial.doubt or "nothing is known of its random variables"
    if trial.presumed:
        return f"it was read on the guess that {trial.presumed[0]}"
    if not search.finished:
        return "the search for a missing hypothesis ran out of budget"
    if not trial.symbols <= trial.known and _SUPPOSING.search(trial.task.around.lead):
        return "the words before it make it a condition"
    if not trial.symbols <= trial.known and not _is_identity(trial) and not _always_fails(trial):
        return "it may be a condition, or rest on one that no comment gives"
    if _ABSURD.search(trial.task.around.sequel) or re.search(r"\bwould\b[^.]*$", trial.task.around.lead):
        return "the words round it may mean it to be false"
    if re.search(r"\\(sin|cos|tan)\W*\d\d", trial.task.link.source):
        return "the angle may be in degrees"
    if any(map(_derivative_may_reach, subterms(*trial.goal))):
        return "the derivative may be meant of the terms after it too"
    if _is_rounded(trial):
        return "it holds to the digits shown"
    return next((f"it may hold for log to base {base}" for base in (2, 10) if _holds_in_base(trial, base)), "")


def _is_identity(trial: Trial) -> bool:
    """Whether it is an equation that nobody would state as a condition on its symbols."""
    loose = trial.symbols - trial.known
    dummies = any(loose <= set(letters) for letters in _DUMMIES) and len(loose) > 1
    worked = len(loose) == 1 and any(part.op in ("diff", *BINDERS) for part in subterms(*trial.goal))
    return [part.op for part in trial.goal] == ["="] and (dummies or worked)


def _always_fails(trial: Trial) -> bool:
    """Whether its opposite holds for all positive values, so that no hypothesis that is usual could make it true."""
    first, *rest = trial.goal
    return not rest and first.op in _OPPOSITES and _holds_if_positive(trial, make(_OPPOSITES[first.op], *first.args))


def _holds_if_positive(trial: Trial, *goal: Term) -> bool:
    positive = rescue.hypotheses(dict.fromkeys(sorted(set(trial.reals()) - trial.known), "u > 0"))
    return bool(trial.tentative([*positive, *trial.domain()], list(goal)))


def _derivative_may_reach(term: Term) -> bool:
    """Whether it is a sum of a derivative and plain terms in its variable, as d/dx x^2 + x is."""
    if term.op != "add" or term.args[0].op != "diff":
        return False
    first, *rest = term.args
    return all(part.op != "diff" for part in subterms(*rest)) and any(first.value in part.free for part in rest)


def _is_rounded(trial: Trial) -> bool:
    """Whether it is an equation that holds to the last digit of a side that is a numeral, or else of its decimals."""
    link = trial.task.link
    places = [len(digits) for digits in re.findall(r"\.(\d+)", link.source)]
    if [part.op for part in trial.goal] != ["="]:
        return False
    if trial.symbols:  # as in x/3 = 0.333x
        return max(places, default=0) > 1
    numerals = filter(None, (re.fullmatch(r"-?(\d*)\.?(\d*)", side.strip()) for side in (link.left, link.right)))
    places = [len(found[2]) for found in numerals if found[2] or places or found[1][1:]] or places
    if not places:
        return False
    unit = Fraction(1, 10 ** min(places)) if min(places) else Fraction(1, 2)
    close = make("<=", template("abs(u - v)", *trial.goal[0].args), num(unit))
    return trial.attempt([], [close]).grade != Grade.REFUTED


def _holds_in_base(trial: Trial, base: int) -> bool:
    def rebased(part: Term) -> Term:
        is_log = part.op == "call" and part.value.name == "log"
        return template("u/log(v)", part, num(base)) if is_log else part

    if not re.search(r"\\log(?!\s*_)", trial.task.link.source) or re.search(r"\\ln|\\exp|e\^", trial.task.link.source):
        return False
    goal = [rebuild(part, rebased) for part in trial.goal]
    return [part.op for part in goal] == ["="] and _holds_if_positive(trial, *goal)
