"""Numerical tests for a claim. Each states a threshold that was met, and never a residual, whose digits vary."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import mpmath
import numpy as np

from binseq_sym.numeric.exact import MAX_DIGITS, rational, whole

_mp = mpmath.MPContext()
_mp.dps = 1_100
MAX_ERRORS = 4.5  # standard errors: a true mean is rejected at about one seed in 150,000


@dataclass(frozen=True)
class Evidence:
    passed: bool
    summary: str

    def __bool__(self) -> bool:
        return self.passed


def _numbers(values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        if hasattr(values, "_mpf_") and mpmath.isfinite(values):
            return [_mp.mpf(values)]
        value = rational(values, "a value")
        return [_mp.mpf(value.numerator) / value.denominator]
    if isinstance(values, Mapping):
        raise ValueError("give the values as a list, not a mapping")
    return [number for value in values for number in _numbers(value)]


def _pairs(first: Any, second: Any) -> list[tuple[Any, Any]]:
    if first is second:
        raise ValueError("a value cannot be tested against itself")
    left, right = _numbers(first), _numbers(second)
    if not left or len(left) != len(right):
        raise ValueError(f"there must be equally many values on each side, and some: not {len(left)} and {len(right)}")
    return list(zip(left, right, strict=True))


def _verdict(pairs: list[tuple[Any, Any]], good: list[bool], success: str) -> Evidence:
    if all(good):
        return Evidence(True, success + (f", in all {len(good)} cases" if good[1:] else ""))
    left, right = (_mp.nstr(value, 20) for value in pairs[good.index(False)])
    return Evidence(False, f"Case {good.index(False) + 1} has {left} against {right}")


def agree(values: Any, references: Any, digits: int) -> Evidence:
    """Each value equals its reference to `digits` significant digits.

    >>> agree([1 / 3], ["1/3"], digits=15).passed, agree([1e-50], [2e-50], digits=15).passed
    (True, False)
    """
    tolerance = _mp.mpf(10) ** -whole(digits, "digits", 1, MAX_DIGITS)
    pairs = _pairs(values, references)
    return _verdict(
        pairs,
        [abs(x - y) <= tolerance * abs(y) for x, y in pairs],
        f"They agree to {digits} digit{'s' * (digits != 1)}",
    )


def below(values: Any, bounds: Any, digits: int) -> Evidence:
    """Each value is under its bound, by more than the error of numbers that are right to `digits` digits."""
    error = _mp.mpf(10) ** -whole(digits, "digits", 1, MAX_DIGITS)
    pairs = _pairs(values, bounds)
    good = [y - x > error * (abs(x) + abs(y)) for x, y in pairs]
    return _verdict(pairs, good, "The inequality holds beyond the numerical error")


def decays(remainders: Any, order: Any, constant: Any = None) -> Evidence:
    """A remainder is of exact order n^-order: scaled by n^order it settles, at `constant` if that is given.

    `remainders` maps four or more n, in equal ratios over at least three decades, to the remainder. With a list of
    such maps, `constant` is a list too. The scaled values must move by at most half as much each time. If they go on
    so, the limit is within one last move of the last value; the test allows two, which must be under 1% of it.

    >>> remainders = {n: 3 / n + 5 / n**2 for n in (10**2, 10**3, 10**4, 10**5)}
    >>> [decays(remainders, *claim).passed for claim in [(1, 3), (1, 3.01), ("1/2",), (2,)]]
    [True, False, False, False]
    """
    series = [remainders] if isinstance(remainders, Mapping) else list(remainders)
    constants = [None] * len(series) if constant is None else _numbers(constant)
    if not series or len(constants) != len(series):
        raise ValueError("give at least one sequence of remainders, and one constant for each")
    for case, (values, target) in enumerate(zip(series, constants, strict=True), 1):
        sizes = sorted(values)
        if len(sizes) < 4 or sizes[-1] < 1000 * sizes[0] or len({round(b / a, 6) for a, b in pairwise(sizes)}) > 1:
            raise ValueError("a rate needs four or more n, in equal ratios, over at least three decades")
        scaled = [_numbers(values[n])[0] * _numbers(n)[0] ** _numbers(order)[0] for n in sizes]
        moves = [abs(b - a) for a, b in pairwise(scaled)]
        # A floor for rounding, without which a remainder that is exactly c/n would never seem to settle.
        floor = abs(scaled[-1]) * 1e-12
        error = 2 * moves[-1] + floor
        settles = all(b <= a / 2 + floor for a, b in pairwise(moves)) and error < abs(scaled[-1]) / 100
        if not settles or (target is not None and abs(scaled[-1] - target) > error):
            aim = "" if target is None else f", and should settle at {_mp.nstr(target, 8)}"
            return Evidence(False, f"Case {case}: the scaled remainders are {_mp.nstr(scaled, 8)}{aim}")
    limit = "settles" if constant is None else "settles at the predicted constant"
    cases = f", in all {len(series)} cases" if series[1:] else ""
    return Evidence(True, f"The scaled remainder {limit}, to better than 1%{cases}")


def averages(draws: Any, mean: Any) -> Evidence:
    """Independent draws of a seeded simulation have the given mean, as far as their standard error can tell.

    With a list of samples, `mean` is a list too. A sample too noisy to tell the mean within 10% of it fails,
    so shift draws whose mean is 0 by a number of the size that matters.
    """
    means = [float(value) for value in _numbers(mean)]
    samples = [np.asarray(sample, dtype=float) for sample in ([draws] if np.ndim(draws[0]) == 0 else draws)]
    if len(samples) != len(means) or any(sample.ndim != 1 or sample.size < 100 for sample in samples):
        raise ValueError("give one mean for each sample, and at least 100 draws in each")
    errors = [MAX_ERRORS * sample.std(ddof=1) / np.sqrt(sample.size) for sample in samples]
    pairs = [(sample.mean(), target) for sample, target in zip(samples, means, strict=True)]
    good = [bool(abs(x - y) <= e and e < abs(y) / 10) for (x, y), e in zip(pairs, errors, strict=True)]
    return _verdict(pairs, good, f"The simulation agrees within {MAX_ERRORS} standard errors")
