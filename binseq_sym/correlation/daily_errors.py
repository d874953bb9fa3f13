"""The error of a day's estimate of the correlation, including that of the window which standardised its returns.

A window of W returns sees the common factor with the variance V, a chi-squared over its W - 1 degrees of freedom. All
stocks share that error, so no number of stocks averages it away. The standardised returns then have the noise variance

    theta = (1 - a) / (1 - a + a V).

A day's estimate of theta is theta times a second chi-squared over its degrees of freedom, from the day's own sample.
By Satterthwaite's approximation, 1 - a + a V is a chi-squared too, with (W - 1)/a^2 degrees. So the estimate, divided
by 1 - a, follows an F distribution. The intervals and the standard errors here all come from inverting that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtr, ndtri

from binseq_sym.correlation.estimators import LEVEL, Estimate
from binseq_sym.correlation.thresholds import Floats

MIN_WINDOW = 5
"""With a shorter window the standardised returns have tails too heavy for these approximations."""
HISTORY = 250
"""The days, up to and including the current one, on which the weight of the tails is measured."""
MAX_KURTOSIS = 6
"""The most that is allowed for in the factor: that of t(5). One crash would leave the window no degrees of freedom."""
MAX_SQUARE = 3
"""In measuring the tails, a square counts for at most so many windows. One bad price would outweigh a year."""
_MEAN_LOG_CHI2 = -np.euler_gamma - np.log(2)
"""The mean of the logarithm of a standard normal's square."""
_INFINITE = 10**7
"""So many degrees of freedom are as good as infinitely many."""
_TOLERANCE = 1e-11
"""The relative error of a root."""
_SECANT_STEPS = 12
_MONOTONE_DF = 10
"""With under about 8 degrees of freedom in the window, the confidence can dip as a rises from 0 to 1. An equation then
has three roots, and all but the outermost leave out correlations that are not rejected."""
_PROBES = np.linspace(0, 1, 34)[1:-1, None] ** 2
"""The values of 1 - a at which such a dip is sought."""


class _Search(NamedTuple):
    """Where to seek each day's root x."""

    scale: Floats
    """The root is within a factor e^20 of this."""
    guess: Floats
    slope: Floats
    """Roughly that of the chance's normal quantile against log x."""
    probes: Floats
    """The array [probe][day] of x at `_PROBES`."""
    outward: int
    """1 if a larger x widens the interval, and -1 if a smaller one does."""


@dataclass(frozen=True)
class _NoiseShare:
    """Each day's estimate of theta, with the degrees of freedom of the day's sample and of the window."""

    theta: Floats
    sample_df: Floats
    window_df: Floats

    def limit(self, chance: float) -> Floats:
        """The correlation below which the truth lies, with the confidence `chance`."""
        guess = self._rough_share(z := ndtri(chance), self.theta)
        guess = self._rough_share(z, guess)
        slope = 0.1 / np.log(self._rough_share(z + 0.1, guess) / self._rough_share(z, guess))
        search = _Search(self.theta, guess, slope, _PROBES, outward=-np.sign(z))
        return 1 - self._solve(_confidence, chance, search)

    def error(self, estimate: Floats) -> Floats:
        """The standard error with which `estimate` +- 1.96 errors has 95% confidence. It includes the bias."""

        def within(reach: Floats, centre: Floats, *law: Floats) -> Floats:
            return _confidence(centre - reach, *law) - _confidence(centre + reach, *law)

        # The reach is a little more than that of the further one-sided limit.
        centre, z = 1 - estimate, ndtri(LEVEL)
        low, high = self._rough_share(z, self.theta), self._rough_share(-z, self.theta)
        spread, further = (high - low) / (2 * z), np.maximum(high - centre, centre - low)
        guess = further + 0.3 * spread * np.exp(2 * (z - further / spread))
        reach = self._solve(within, LEVEL, _Search(centre, guess, guess / spread, centre - _PROBES, outward=1), centre)
        return reach / ndtri((1 + LEVEL) / 2)

    def _rough_share(self, z: float, near: Floats) -> Floats:
        """About the 1 - a at which the confidence is Phi(z), if that is `near`. By Cornish and Fisher's series."""
        sample, window = 1 / self.sample_df, np.maximum(1 - near, 0) ** 2 / self.window_df
        return self.theta * np.exp((sample - window) * (z**2 + 2) / 3 - z * np.sqrt(2 * (sample + window)))

    def _solve(self, chance: Callable[..., Floats], target: float, search: _Search, *args: Floats) -> Floats:
        """For each day, the outermost x at which chance(x, *args, *law) is `target`.

        The chance's normal quantile is nearly linear in log x, so the secant method needs few steps. A bracketing
        method takes the days that it leaves, and those that may have several roots.
        """
        scale, guess, slope, probes, outward = search

        def miss(log_ratio: Floats, scale: Floats, *args: Floats) -> Floats:
            return ndtri(chance(scale * np.exp(log_ratio), *args).clip(1e-300, 1 - 1e-16)) - ndtri(target)

        given, roots = np.array([scale, *args, self.theta, self.sample_df, self.window_df]), np.full(len(scale), np.nan)
        defined = ~np.isnan(given).any(axis=0)
        days = np.flatnonzero(defined & (self.window_df >= _MONOTONE_DF))
        before = miss(x := np.log(guess / scale)[days], *given[:, days])
        step = (-before / slope[days]).clip(-1, 1)
        for _ in range(_SECANT_STEPS):
            if not days.size:
                break
            now = miss(x := x + step, *given[:, days])
            last, step = step, np.where(now == 0, 0, step * now / (before - now)).clip(-1, 1)
            done = abs(step * last) + now**2 < _TOLERANCE  # the error is about the product of the last two steps
            roots[days[done]] = (x + step)[done]
            days, x, step, before = (values[~done] for values in (days, x, step, now))
        if (left := defined & np.isnan(roots)).any():
            from scipy.optimize.elementwise import find_root  # only on use, since it is slow to import

            # The bracket starts at the outermost probe that is still inside the interval.
            rest, outer, tried = given[:, left], 20.0 * outward, np.log(probes / scale)[:, left]
            inside = miss(tried, *rest) * miss(np.array(outer), *rest) < 0
            inner = outward * np.fmax.reduce(outward * tried, where=inside, initial=-20)
            bracket = np.minimum(inner, outer), np.maximum(inner, outer)
            roots[left] = find_root(miss, bracket, args=tuple(rest), tolerances={"xatol": _TOLERANCE}).x
        return scale * np.exp(roots)


def _confidence(share: Floats, theta: Floats, sample_df: Floats, window_df: Floats) -> Floats:
    """The chance of an estimate below `theta`, if 1 - a is `share`. A negative a has no common factor."""
    denominator_df = np.minimum(window_df / np.maximum(1 - share, 0) ** 2, _INFINITE)
    return np.where(share > 0, fdtr(sample_df, denominator_df, theta / share), 1)


@np.errstate(divide="ignore", invalid="ignore")
def daily_errors(days: pd.DataFrame, trinary: Estimate, cut: float, window: int | None) -> dict[str, Floats]:
    """Compute each day's standard errors, and its corrected estimate with a 95% interval.

    Parameters
    ----------
    days : DataFrame
        A row a day, in order. The columns `n`, `mean` and `kurtosis` (the excess over a normal's) describe its
        standardised returns, and `full` is 1 less their variance. It also has the columns of `tail_sums`.
    trinary : Estimate
        Each day's estimate from three classes, with its sampling error.
    cut : float
        The classes are cut at `-cut` and `cut`.
    window : int or None
        How many returns gave each mean and standard deviation. None if those were known exactly.

    Returns
    -------
    dict of ndarray
        `full_se`, `trinary_se`, `corrected`, `corrected_low` and `corrected_high`. All are NaN if the window is shorter
        than `MIN_WINDOW`.
    """
    n, mean, full = (days[name].to_numpy(dtype=float) for name in ("n", "mean", "full"))
    variance = (1 - full) / _tail_inflation(days)
    df = _INFINITE if window is None else window - 1 if window >= MIN_WINDOW else np.nan
    inflation = 1 + 1 / (df + 1)  # subtracting the window's mean adds this much variance

    # Each stock is divided by its own noisy standard deviation. That inflates its noise, and spreads the common move.
    move = np.maximum(mean**2 - variance / n, 0)
    theta = variance
    for _ in range(8):
        k = _stock_df(theta, df)
        theta = variance / (inflation * k / (k - 2) + move / (2 * k - 4.5) / theta)

    # Even normal returns come out with the kurtosis of Student's t. Heavier tails cost degrees of freedom.
    noise_kurtosis = np.fmax(_student_kurtosis(k), _noise_kurtosis(days))
    window_df = df / (1 + np.fmax(0, _factor_kurtosis(days) - _student_kurtosis(df)).clip(max=MAX_KURTOSIS) / 2)
    by_variance = _NoiseShare(theta, 2 / (2 / (n - 1) + noise_kurtosis / n), window_df)

    # A noisy standard deviation moves a stock's thresholds, which blurs the classes a little.
    spread = 1 - trinary.value
    blur = 1 / (2 * _stock_df(spread, df))
    class_theta = spread * (1 - blur) / (inflation + cut**2 * blur / spread)
    by_classes = _NoiseShare(class_theta, 2 * (spread / trinary.error) ** 2 + 2, window_df)
    # The classes assume normal noise. Any other shape biases them, by an amount that changes with the common move. It
    # shows as gaps from the variance that are one-sided or too large. The error is then also judged by the variance.
    gap = np.log(class_theta / theta) - 1 / by_variance.sample_df
    chance = 2 / by_classes.sample_df - 1 / by_variance.sample_df  # a bound on the variance of a gap
    biased = (abs(_t_statistic(gap)) > 2) | (_t_statistic(np.log(gap**2 / chance) - _MEAN_LOG_CHI2) > 2)
    trinary_se, judged = by_classes.error(trinary.value), by_variance.error(np.where(biased, trinary.value, np.nan))
    return {
        "full_se": by_variance.error(full),
        "trinary_se": np.where(biased, np.maximum(trinary_se, judged), trinary_se),
        "corrected": 1 - theta / (1 + 2 * np.maximum(1 - theta, 0) ** 2 / df),  # the mean of 1/(1 - a + a V)
        "corrected_low": by_variance.limit((1 - LEVEL) / 2),
        "corrected_high": by_variance.limit((1 + LEVEL) / 2),
    }


def tail_sums(squares: Floats, n: Floats, window: int | None) -> dict[str, Floats]:
    """Each day's sum of squared deviations, and what it would be if they were normal.

    A heavy-tailed stock's variance in a window is more often too small, and dividing by it inflates the returns. That
    can be measured with no law assumed. By symmetry, a day's share of the squares of W + 1 days has the mean 1/(W + 1),
    so z^2/(1 + z^2/W) has one mean whatever the tails. Of normal returns, z^2 exceeds that by a factor 1 + 3 E[z^2]/W.

    Parameters
    ----------
    squares : ndarray
        A row a day: each standardised return's squared distance from the day's mean, with 0 for a gap.
    n : ndarray
        The number of returns on each day.
    window : int or None
        How many returns gave each standard deviation. None if those were known exactly.

    Returns
    -------
    dict of ndarray
        `squares` and `normal_squares`.
    """
    size = window or np.inf
    squares = np.minimum(squares, MAX_SQUARE * size)
    total, damped = squares.sum(axis=1), (squares / (1 + squares / size)).sum(axis=1)
    # A normal sample's mean fourth power is 3 (n - 1)/(n + 1) times the square of its mean square.
    return {"squares": total, "normal_squares": damped * (1 + 3 * (n - 1) / (n + 1) * total / np.maximum(n, 1) / size)}


def _tail_inflation(days: pd.DataFrame) -> Floats:
    """The factor by which the recent days' tails inflate the variance, beyond what a normal's would."""
    recent = days[["n", "squares", "normal_squares"]].rolling(HISTORY, min_periods=1).sum()
    # The noise makes only its own share of a stock's variance.
    share = np.minimum(recent["squares"] / recent["n"], 1)
    return 1 + np.fmax(share * (recent["squares"] / recent["normal_squares"] - 1), 0).to_numpy()


def _stock_df(theta: Floats, df: float) -> Floats:
    """The degrees of freedom of one stock's variance in the window, given the common factor (Patnaik's formula)."""
    return df / (1 - np.maximum(1 - theta, 0) ** 2)


def _student_kurtosis(df: Floats | float) -> Floats:
    """The excess kurtosis of Student's t, capped where it grows without bound."""
    return 6 / np.maximum(df - 4, 2)


def _noise_kurtosis(days: pd.DataFrame) -> Floats:
    """The mean kurtosis within the recent days."""
    weights = (days["n"] - 3).where(days["kurtosis"].notna())
    total, size = (values.rolling(HISTORY, min_periods=1).sum() for values in (weights * days["kurtosis"], weights))
    return _beyond_chance(total / size, size)


def _factor_kurtosis(days: pd.DataFrame) -> Floats:
    """The kurtosis of the recent days' means."""
    means = days["mean"].rolling(HISTORY, min_periods=4)
    return _beyond_chance(means.kurt(), means.count())


def _beyond_chance(kurtosis: pd.Series, size: pd.Series) -> Floats:
    """A sample's kurtosis less one standard error, so that normal returns seldom widen an interval."""
    return (kurtosis - np.sqrt(24 / size)).to_numpy()


def _t_statistic(values: Floats) -> Floats:
    """The mean of the recent days' values, over its standard error."""
    recent = pd.Series(values).rolling(HISTORY, min_periods=5)
    return (recent.mean() / recent.sem()).to_numpy()
