"""Numerical tests for a claim. Each states a threshold that was met, and never a residual, whose digits vary."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import mpmath
import numpy as np
from flint import arb

from binseq_sym.numeric.exact import MAX_DIGITS, Number, rational, whole
from binseq_sym.numeric.lock import locked

Numbers: TypeAlias = Number | Iterable[Any]
"""One number, or a list or array of them. Each may also be an mpmath number or an Arb ball."""

_mp = mpmath.MPContext()
_mp.dps = 1_100
ROUNDING = 1e-12
MAX_ERRORS = 4.5  # standard errors: a true mean is rejected at about one seed in 150,000


@dataclass(frozen=True)
class Evidence:
    passed: bool
    summary: str

    def __bool__(self) -> bool:
        return self.passed


class _Ball(NamedTuple):
    """Any number but an Arb ball has the radius 0."""

    middle: Any
    radius: Any = 0

    def __str__(self) -> str:
        return _mp.nstr(self.middle, 20) + (f" +/- {_mp.nstr(self.radius, 3)}" if self.radius else "")


def _balls(values: Any) -> list[_Ball]:
    if isinstance(values, arb):
        if not values.is_finite():
            raise ValueError(f"a value must be a finite number, not {values}")
        return [_Ball(_mp.mpf(values.mid()), _mp.mpf(values.rad()))]
    if isinstance(values, str) or not isinstance(values, Iterable):
        if hasattr(values, "_mpf_") and mpmath.isfinite(values):
            return [_Ball(_mp.mpf(values))]
        value = rational(values, "a value")
        return [_Ball(_mp.mpf(value.numerator) / value.denominator)]
    if isinstance(values, Mapping):
        raise ValueError("give the values as a list, not a mapping")
    return [ball for value in values for ball in _balls(value)]


def _numbers(values: Any) -> list[Any]:
    """For a test that takes its numbers to be right but for rounding."""
    balls = _balls(values)
    if wide := [ball for ball in balls if ball.radius > abs(ball.middle) * ROUNDING]:
        raise ValueError(f"the ball {wide[0]} is too wide: this test needs 12 digits")
    return [ball.middle for ball in balls]


def _number(value: Any) -> Any:
    numbers = _numbers(value)
    if len(numbers) != 1:
        raise ValueError(f"one number is needed here, not {len(numbers)}")
    return numbers[0]


def _pairs(first: Any, second: Any) -> list[tuple[_Ball, _Ball]]:
    # Python and sympy share equal exact values, even those that were computed apart.
    if first is second and not (isinstance(first, int | str) or hasattr(first, "free_symbols")):
        raise ValueError("a value cannot be tested against itself")
    left, right = _balls(first), _balls(second)
    if not left or len(left) != len(right):
        raise ValueError(f"there must be equally many values on each side, and some: not {len(left)} and {len(right)}")
    return list(zip(left, right, strict=True))


def _verdict(pairs: list[tuple[_Ball, _Ball]], good: list[bool], success: str) -> Evidence:
    if all(good):
        return Evidence(True, success + (f", in all {len(good)} cases" if good[1:] else ""))
    left, right = pairs[good.index(False)]
    return Evidence(False, f"Case {good.index(False) + 1} has {left} against {right}")


@locked
def agree(values: Numbers, references: Numbers, digits: int) -> Evidence:
    """Each value equals its reference to `digits` significant digits.

    Parameters
    ----------
    values, references : number or list of numbers
        Equally many, computed independently. An Arb ball passes only if all of it does.
    digits : int
        From 1 to 1,000.

    Returns
    -------
    Evidence
        For `Claim.confirm` or `Claim.support`. It is truthy if the test passed.

    Examples
    --------
    >>> agree([1 / 3], ["1/3"], digits=15).passed, agree([1e-50], [2e-50], digits=15).passed
    (True, False)
    """
    tolerance = _mp.mpf(10) ** -whole(digits, "digits", 1, MAX_DIGITS)
    pairs = _pairs(values, references)
    return _verdict(
        pairs,
        [abs(x - y) + r + s <= tolerance * (abs(y) - s) for (x, r), (y, s) in pairs],
        f"They agree to {digits} digit{'s' * (digits != 1)}",
    )


@locked
def below(values: Numbers, bounds: Numbers, digits: int) -> Evidence:
    """Each value is under its bound, by more than the error of numbers that are right to `digits` digits.

    Parameters
    ----------
    values, bounds : number or list of numbers
        Equally many. An Arb ball passes only if all of it does.
    digits : int
        How many significant digits of each are right.

    Returns
    -------
    Evidence
        For `Claim.confirm` or `Claim.support`. It is truthy if the test passed.
    """
    error = _mp.mpf(10) ** -whole(digits, "digits", 1, MAX_DIGITS)
    pairs = _pairs(values, bounds)
    good = [y - x > r + s + error * (abs(x) + abs(y)) for (x, r), (y, s) in pairs]
    return _verdict(pairs, good, "The inequality holds beyond the numerical error")


@locked
def decays(
    remainders: Mapping[Any, Any] | Iterable[Mapping[Any, Any]], order: Number, constant: Numbers | None = None
) -> Evidence:
    """A remainder is of exact order n^-order: scaled by n^order it settles, at `constant` if that is given.

    The scaled values must move by at most half as much each time. If they go on so, the limit is within one last move
    of the last value; the test allows two, which must be under 1% of it.

    Parameters
    ----------
    remainders : dict or list of dict
        Maps four or more n, in equal ratios over at least three decades, to the remainder.
    order : number
        The exponent, such as 1 or "3/2".
    constant : number or list of numbers, optional
        The limit of the scaled remainder, with one for each dict.

    Returns
    -------
    Evidence
        For `Claim.confirm` or `Claim.support`. It is truthy if the test passed.

    Examples
    --------
    >>> remainders = {n: 3 / n + 5 / n**2 for n in (10**2, 10**3, 10**4, 10**5)}
    >>> [decays(remainders, *claim).passed for claim in [(1, 3), (1, 3.01), ("1/2",), (2,)]]
    [True, False, False, False]
    """
    several = isinstance(remainders, Iterable) and not isinstance(remainders, Mapping)
    series: list[Any] = list(remainders) if several else [remainders]
    if not all(
        isinstance(values, Mapping) and all(isinstance(n, Real) and not n <= 0 for n in values) for values in series
    ):
        raise ValueError("remainders map each n, a positive number, to its remainder")
    constants = [None] * len(series) if constant is None else _numbers(constant)
    if not series or len(constants) != len(series):
        raise ValueError("give at least one sequence of remainders, and one constant for each")
    for case, (values, target) in enumerate(zip(series, constants, strict=True), 1):
        sizes = sorted(values)
        if len(sizes) < 4 or sizes[-1] < 1000 * sizes[0] or len({round(b / a, 6) for a, b in pairwise(sizes)}) > 1:
            raise ValueError("a rate needs four or more n, in equal ratios, over at least three decades")
        scaled = [_number(values[n]) * _number(n) ** _number(order) for n in sizes]
        moves = [abs(b - a) for a, b in pairwise(scaled)]
        # A floor for rounding, without which a remainder that is exactly c/n would never seem to settle.
        floor = abs(scaled[-1]) * ROUNDING
        error = 2 * moves[-1] + floor
        settles = all(b <= a / 2 + floor for a, b in pairwise(moves)) and error < abs(scaled[-1]) / 100
        if not settles or (target is not None and abs(scaled[-1] - target) > error):
            aim = "" if target is None else f", and should settle at {_mp.nstr(target, 8)}"
            return Evidence(False, f"Case {case}: the scaled remainders are {_mp.nstr(scaled, 8)}{aim}")
    limit = "settles" if constant is None else "settles at the predicted constant"
    cases = f", in all {len(series)} cases" if series[1:] else ""
    return Evidence(True, f"The scaled remainder {limit}, to better than 1%{cases}")


@locked
def averages(draws: Iterable[Any], mean: Numbers) -> Evidence:
    """Independent draws of a seeded simulation have the given mean, as far as their standard error can tell.

    A sample too noisy to tell the mean within 10% of it fails, so shift draws whose mean is 0 by a number of the size
    that matters.

    Parameters
    ----------
    draws : list of numbers, or list of such lists
        Each sample has at least 100.
    mean : number or list of numbers
        The true mean of each sample.

    Returns
    -------
    Evidence
        For `Claim.confirm` or `Claim.support`. It is truthy if the test passed.
    """
    means = [float(value) for value in _numbers(mean)]
    try:
        several = np.ndim(next(iter(draws), 0)) > 0
        samples = [np.asarray(sample, dtype=float) for sample in (draws if several else [draws])]
    except (TypeError, ValueError):
        raise ValueError("draws are a list of numbers, or a list of such lists") from None
    if len(samples) != len(means) or any(sample.ndim != 1 or sample.size < 100 for sample in samples):
        raise ValueError("give one mean for each sample, and at least 100 draws in each")
    errors = [MAX_ERRORS * sample.std(ddof=1) / np.sqrt(sample.size) for sample in samples]
    pairs = [(_Ball(sample.mean()), _Ball(target)) for sample, target in zip(samples, means, strict=True)]
    good = [bool(abs(x - y) <= e and e < abs(y) / 10) for ((x, _), (y, _)), e in zip(pairs, errors, strict=True)]
    return _verdict(pairs, good, f"The simulation agrees within {MAX_ERRORS} standard errors")
