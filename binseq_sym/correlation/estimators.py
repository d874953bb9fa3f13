"""Estimates of the correlation a from one sample of n units, for many samples at once.

A standard error is that of the estimate given the sample's factor Y, for large n.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from binseq_sym.correlation.densities import Distribution, distribution
from binseq_sym.correlation.likelihood.mle import mle
from binseq_sym.correlation.model import MAX_N, Model, correlation
from binseq_sym.correlation.thresholds import (
    Floats,
    as_counts,
    as_factors,
    as_thresholds,
    cuts,
    log_chances,
    log_sides,
    pdf,
    quantile,
)
from binseq_sym.numeric.exact import Number

Thresholds = Number | Sequence[Number] | Floats

LEVEL = 0.95
"""The confidence of every interval for a correlation."""
BLOCK = 200_000
"""The counts that are fitted at once, which bounds the memory that a fit takes."""
ONE_THRESHOLD = "one threshold cannot estimate the correlation: give two or more"


@dataclass(frozen=True)
class Estimate:
    """An estimate for each sample, with its standard error.

    Attributes
    ----------
    value, error : ndarray
        Either is NaN where it is undefined.
    """

    value: Floats
    error: Floats

    @property
    def or_one(self) -> Floats:
        """The values with the paper's convention, by which a degenerate sample gives 1."""
        return np.where(np.isnan(self.value), 1.0, self.value)


def _where(defined: NDArray[np.bool_], value: ArrayLike, error: ArrayLike) -> Estimate:
    return Estimate(np.where(defined, value, np.nan), np.where(defined, error, np.nan))


@np.errstate(divide="ignore", invalid="ignore")
def full(x: ArrayLike) -> Estimate:
    """Estimate the correlation by equation 11: 1 less the sample variance.

    Parameters
    ----------
    x : array_like
        The latent variables, with a sample's units along the last axis. NaN entries are left out.

    Returns
    -------
    Estimate
        The value needs two units. The error needs four: it uses the fourth moment, so the noise need not be normal.

    Examples
    --------
    >>> full([[0.5, 1.5, 1.0], [0.5, np.nan, np.nan]]).value
    array([0.75,  nan])
    """
    x = _latent(x)
    n = np.isfinite(x).sum(axis=-1)
    squares = (x - (np.nansum(x, axis=-1) / n)[..., None]) ** 2
    spread, fourth = np.nansum(squares, axis=-1) / (n - 1), np.nansum(squares**2, axis=-1) / n
    error = np.sqrt((fourth - spread**2 * (n - 3) / (n - 1)) / n)
    return _where(n > 1, 1 - spread, np.where(n > 3, error, np.nan))


@np.errstate(divide="ignore", invalid="ignore")
def differences(x: ArrayLike) -> Estimate:
    """Estimate the correlation as in Remark 1: 1 less half the mean square of x1 - x2, x3 - x4, ....

    Parameters
    ----------
    x : array_like
        The latent variables, with a sample's units along the last axis. NaN entries are left out.

    Returns
    -------
    Estimate
        An odd last unit is not used. The value needs two units, and the error four.

    Examples
    --------
    >>> float(differences([0.5, np.nan, 1.5, 1.0, 1.0, 9.0]).value)
    0.75
    """
    x = _latent(x)
    x = np.take_along_axis(x, np.isnan(x).argsort(axis=-1, kind="stable"), axis=-1)
    halves = (x[..., :-1:2] - x[..., 1::2]) ** 2 / 2
    pairs = (~np.isnan(halves)).sum(axis=-1)
    mean = np.nansum(halves, axis=-1) / pairs
    error = np.sqrt(np.nansum((halves - mean[..., None]) ** 2, axis=-1) / (pairs - 1) / pairs)
    return _where(pairs > 0, 1 - mean, error)


def _latent(x: ArrayLike) -> Floats:
    values = np.asarray(x)
    if values.dtype.kind not in "iuf" or not values.ndim or np.isinf(values).any():
        raise ValueError("x must be an array of finite numbers, with NaN for a missing one")
    return values.astype(float, copy=False)


def trinary(counts: ArrayLike, thresholds: Thresholds, noise: str | Distribution = "normal") -> Estimate:
    """Estimate the correlation by equation 9, from the counts in three intervals.

    Parameters
    ----------
    counts : array_like of int
        The units in each interval, along the last axis, the lowest interval first.
    thresholds : sequence of numbers
        The two cuts, in increasing order.
    noise : str or Distribution
        The density of each unit's own noise.

    Returns
    -------
    Estimate
        It may be negative, and is NaN if an interval is empty.

    Examples
    --------
    >>> estimate = trinary([[80, 840, 80], [0, 900, 100]], thresholds=[-1, 1])
    >>> estimate.value.round(4), estimate.error.round(4)
    (array([0.4935,    nan]), array([0.0281,    nan]))
    """
    if len(as_thresholds(thresholds)) != 2:
        raise ValueError("the trinary estimator needs two thresholds")
    # A line fits two points exactly, whatever their weights.
    return intervals(counts, thresholds, noise)


def intervals(counts: ArrayLike, thresholds: Thresholds, noise: str | Distribution = "normal") -> Estimate:
    """Estimate the correlation efficiently, from the counts in three or more intervals.

    G^-1 of the share below a threshold is nearly linear in that threshold, with the slope 1/sqrt(1 - a). The line is
    fitted twice: with a weight for each point, and then by generalised least squares, with the covariance that the
    first fit implies. A threshold with no unit on one side is left out.

    Parameters
    ----------
    counts : array_like of int
        The units in each interval, along the last axis, the lowest interval first.
    thresholds : sequence of numbers
        Two or more cuts, in increasing order.
    noise : str or Distribution
        The density of each unit's own noise.

    Returns
    -------
    Estimate
        NaN if under three intervals are occupied, or if the counts are so far from the model that the line falls.

    Examples
    --------
    >>> print(intervals([80, 420, 420, 80], thresholds=[-1, 0, 1]).value.round(4))
    0.4935
    """
    density, taus, counts = distribution(noise), as_thresholds(thresholds), as_counts(counts, "counts")
    if len(taus) < 2:
        raise ValueError(ONE_THRESHOLD)
    if counts.shape[-1:] != (len(taus) + 1,):
        raise ValueError(f"{len(taus)} thresholds need {len(taus) + 1} counts along the last axis")
    if (counts.sum(axis=-1, dtype=float) > MAX_N).any():
        raise ValueError("a sample may have at most 10^18 units")
    defined = (counts > 0).sum(axis=-1) >= 3
    slope, error = np.full(defined.shape, np.nan), np.full(defined.shape, np.nan)
    blocks = np.array_split(counts[defined], 1 + counts.size // BLOCK)
    slope[defined], error[defined] = np.concatenate([_fit(density, block, taus) for block in blocks], axis=1)
    return _where(slope > 0, 1 - slope**-2, 2 * error / slope**3)


def _fit(noise: Distribution, counts: NDArray[np.int64], thresholds: Floats) -> tuple[Floats, Floats]:
    """For each row of counts, the line's slope and its standard error."""
    below, n = counts.cumsum(axis=1)[:, :-1], counts.sum(axis=1, keepdims=True)
    x = quantile(noise, below, n - below)
    seen = np.isfinite(x)
    heights = np.where(seen, x, 0)
    weights = seen * pdf(noise, heights) ** 2 / np.exp(log_sides(noise, heights).sum(axis=0))
    across, up = (
        np.average(v, axis=1, weights=weights, keepdims=True) for v in np.broadcast_arrays(thresholds, heights)
    )
    run, rise = thresholds - across, heights - up
    first = (weights * run * rise).sum(axis=1, keepdims=True) / (weights * run**2).sum(axis=1, keepdims=True)
    fitted = up + first * run
    weight, residual = _slope_weights(noise, np.where(seen, fitted, x), run, heights - fitted)
    return first[:, 0] + residual / weight, (n[:, 0] * weight) ** -0.5


def _slope_weights(noise: Distribution, x: Floats, run: Floats, rise: Floats) -> tuple[Floats, Floats]:
    """run' V^-1 run and run' V^-1 rise with the intercept projected out, where V/n is the covariance of the quantiles.

    V is that of a Brownian bridge at the cuts `x`, over the density. So its inverse is a sum over the intervals.
    """
    density = np.isfinite(x) * pdf(noise, np.where(np.isfinite(x), x, 0))
    chances = np.exp(log_chances(noise, x))
    scales = np.divide(1, np.sqrt(chances), out=np.zeros_like(chances), where=chances > 0)
    level, run, rise = (np.diff(density * v, prepend=0, append=0) * scales for v in (1, run, rise))
    run -= level * (np.vecdot(level, run) / np.vecdot(level, level))[..., None]
    return np.vecdot(run, run), np.vecdot(run, rise)


@np.errstate(divide="ignore", invalid="ignore")
def asymptotic_variance(
    a: Number, y: ArrayLike, thresholds: Thresholds, noise: str | Distribution = "normal"
) -> Floats:
    """Compute the limit of n times the variance of `intervals`, given the factor.

    Parameters
    ----------
    a : number or str
        The correlation, between 0 and 1.
    y : array_like
        Values of the factor.
    thresholds : sequence of numbers
        Two or more cuts, in increasing order.
    noise : str or Distribution
        The density of each unit's own noise.

    Returns
    -------
    ndarray
        The variance for each value of `y`.

    Examples
    --------
    >>> asymptotic_variance("1/2", [0, 1], thresholds=[-1, 1]).round(6)
    array([0.76927 , 2.212406])
    """
    a, taus = float(correlation(a)), as_thresholds(thresholds)
    if len(taus) < 2:
        raise ValueError(ONE_THRESHOLD)
    x = cuts(a, as_factors(y), taus)
    # Measured from the cut that is nearest the noise's centre, the projection cancels little.
    run = taus - taus[abs(x).argmin(axis=-1), None]
    weight, _ = _slope_weights(distribution(noise), x, run, run)
    return np.where(weight > 0, 4 * (1 - a) ** 3 / weight, np.inf)


def binary(k: ArrayLike, n: ArrayLike, model: Model) -> Estimate:
    """Estimate the correlation from bits, by maximum likelihood. This does not converge to the truth as n grows.

    Parameters
    ----------
    k, n : array_like of int
        Each sample has k ones in n bits.
    model : Model
        The densities and the threshold.

    Returns
    -------
    Estimate
        The value is NaN where the likelihood has no single maximum below a = 1, as is usual when all the bits agree.
        The error is always NaN.

    Examples
    --------
    >>> binary(k=[0, 2, 5, 20], n=[10, 10, 10, 63], model=Model()).value.round(4)
    array([   nan, 0.3564, 0.    , 0.1672])
    """
    if not isinstance(model, Model):
        raise ValueError('model must be a Model, such as Model(noise="logistic")')
    k, n = np.broadcast_arrays(as_counts(k, "k"), as_counts(n, "n"))
    if (k > n).any():
        raise ValueError("k must be at most n")
    value = np.full(k.shape, np.nan)
    value[n > 0] = mle(model.noise, model.factor, model.tau, n[n > 0], k[n > 0])
    return _where(value < 1, value, np.nan)
