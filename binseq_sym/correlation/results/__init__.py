"""The paper's results for any pair of densities, as `binseq derive` prints them."""

from functools import partial
from typing import Any

from binseq_sym.correlation.model import Model
from binseq_sym.correlation.results import sections, trials
from binseq_sym.correlation.results.request import Request, request
from binseq_sym.correlation.results.sheet import Sheet
from binseq_sym.correlation.symbolic.derivation import RANGES
from binseq_sym.distributions.base import Distribution
from binseq_sym.numeric.arbs import exact
from binseq_sym.numeric.exact import Number
from binseq_sym.numeric.lock import locked
from binseq_sym.proof.claims.record import Grade
from binseq_sym.proof.language.prose import Span

NEEDS = {
    "Lemma 1(iii)": "B",
    "Proposition 1": "AB",
    "Proposition 2": "AB",
    "the bound on the divergence": "C",
    "Theorem 1": "C",
}
"""The conditions that each of the paper's proofs uses."""
ZEROS = {
    "noise": (
        ["Lemma 1", "Proposition 1", "Proposition 2"],
        "Where `p(q) = 0`, the peak has no curvature and Laplace's method does not apply",
    ),
    "factor": (
        ["Proposition 1", "Proposition 2", "the bound on the divergence", "Theorem 1"],
        "Where `gamma(z_0) = 0` the leading term vanishes, and `ell` may be infinite",
    ),
}
"""The proofs that need each density to be positive, and why."""


@locked
def derive(
    noise: str | Distribution = "normal",
    factor: str | Distribution = "normal",
    *,
    a: Number | None = None,
    tau: Number | None = None,
    mean: Number | None = None,
    n: Number | None = None,
    k: Number | None = None,
    a1: Number | None = None,
    a2: Number | None = None,
    order: int = 1,
    digits: int = 12,
) -> Sheet:
    """The paper's results for one noise and factor: F_n, its peak, Laplace's series, the KL bound and the conditions.

    A parameter that is left out stays symbolic. With `a` and a mean, the series is tested against the exact likelihood.
    With `a1` and `a2`, the bound is tested against the exact divergence.

    Parameters
    ----------
    noise, factor : str or Distribution, default "normal"
        The densities, as for `Model`.
    a : Number, optional
        The correlation, with 0 < a < 1.
    tau : Number, optional
        The threshold. Without it, the tests use 0.
    mean : Number, optional
        The mean of the bits, with 0 < mean < 1.
    n, k : Number, optional
        The numbers of bits and of ones. `k` needs `n`, and takes the place of `mean`.
    a1, a2 : Number, optional
        The correlations of the bound, with 0 < a1 < a2 < 1.
    order : int, default 1
        The number of terms of the series after the first, from 0 to 12.
    digits : int, default 12
        The significant digits of each number, from 1 to 50.

    Returns
    -------
    Sheet
        A page that prints as text and displays in a notebook. Its `faults` list what a test did not confirm,
        and its `value` evaluates a formula in the page's names.

    Examples
    --------
    >>> sheet = derive(noise="logistic", a="0.3", tau=0, mean="0.3")
    >>> round(float(sheet.value("z_star")), 6), sheet.faults
    (-0.713568, [])
    """
    asked = request(noise, factor, order, digits, a=a, tau=tau, mean=mean, n=n, k=k, a1=a1, a2=a2)
    numbers = {name: partial(exact, value) for name, value in asked.numbers.items()}
    sheet = Sheet(numbers, asked.digits, f"{RANGES} and P > 0", folded=["c_a"])
    sections.densities(sheet, asked)
    sections.phase(sheet, asked)
    sections.peak(sheet, asked)
    coefficients, trouble = _coefficients(asked)
    if asked.order:
        sections.series(sheet, asked, coefficients if asked.tau is not None and coefficients[1:] else [])
        if trouble:
            sheet.say([Span(f"With these numbers the coefficients have no values: {trouble}.")])
    sections.divergence(sheet, asked)
    _conditions(sheet, asked.model)
    _trials(sheet, asked, coefficients)
    return sheet


def _coefficients(asked: Request) -> tuple[list[Any], str]:
    """[1, K_1, ...] if there are numbers for them, or only [1] with the reason why there is no more."""
    if not (asked.a and asked.mean and asked.order):
        return [1], ""
    try:
        return asked.model.expansion(asked.a, asked.mean, asked.order, digits=max(asked.digits + 3, 20)), ""
    except ValueError as error:
        return [1], str(error)


def _conditions(sheet: Sheet, model: Model) -> None:
    found = model.conditions()
    sheet.begin("The conditions")
    for letter, condition in found.items():
        role = "noise" if letter == "B" else "factor"
        sheet.say([Span(f"Condition {letter}, of the {role}: {condition.grade}. "), *condition.detail, Span(".")])
    for letter, condition in found.items():
        results = _joined([result for result, needs in NEEDS.items() if letter in needs])
        if condition.grade == Grade.REFUTED:
            sheet.say(f"Condition {letter} fails, so {results} lose their proofs. They may still be true.")
        elif condition.grade != Grade.PROVED:
            sheet.say(f"Condition {letter} is not proved, and the proofs of {results} rest on it.")
    vanishing = [role for role in ("noise", "factor") if getattr(model, role).zeros]
    for role in vanishing:
        lost, reason = ZEROS[role]
        sheet.say(f"The {role}'s density has a zero, so {_joined(lost)} lose their proofs. {reason}.")
    if not vanishing and all(condition.grade == Grade.PROVED for condition in found.values()):
        sheet.say("So Lemma 1, both propositions and Theorem 1 hold for these densities.")


def _joined(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _trials(sheet: Sheet, asked: Request, coefficients: list[Any]) -> None:
    sheet.begin("Against the exact likelihood")
    series, bound = asked.a and asked.mean, asked.a1 and asked.a2
    if asked.tau is None and (series or bound):
        sheet.say("No threshold was given, so the tests are at `tau = 0`.")
    for wanted, name, needs, trial in (
        (series, "series", "`a` and the mean `Abar`", partial(trials.likelihood, coefficients=coefficients)),
        (bound, "bound", "`a1` and `a2`", trials.divergence),
    ):
        try:
            trial(sheet, asked) if wanted else sheet.say(f"To test the {name}, give {needs}.")
        except ValueError as error:
            sheet.say([Span(f"NOT CONFIRMED: the {name} could not be tested, since {error}.")])
            sheet.faults.append(f"the {name} could not be tested: {error}")
