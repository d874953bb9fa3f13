"""The curves of Figures 1 and 2 for bits: for each sample, summed over all samples, and in the limit."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import gammaln

from binseq_sym.correlation.factor_means import edges, mean_over_factor
from binseq_sym.correlation.likelihood.integrand_float import log_peaks
from binseq_sym.correlation.model import Model, correlation
from binseq_sym.correlation.thresholds import Floats, cuts, log_sides
from binseq_sym.numeric.exact import Number, rational
from binseq_sym.numeric.lock import locked

MAX_REACH = 1000


class Curves:
    """The likelihood of n bits at several correlations, for each count of ones: the data of Figures 1 and 2.

    Parameters
    ----------
    model : Model
        The densities and the threshold.
    a : iterable of Number
        The correlations at which the likelihood is computed.
    a_star : Number
        The true correlation.
    n : int
        The number of bits.

    Attributes
    ----------
    law : numpy.ndarray
        The chance of each k under `a_star`. So `law @ per_bit` is the expected curve.
    per_bit : numpy.ndarray
        log(L_n)/n, with a row for each k and a column for each a.
    scaled : numpy.ndarray
        Likewise, sqrt(n) times the left side of (7).

    Examples
    --------
    >>> Curves(Model(), a=["1/2"], a_star="1/2", n=3).law
    array([0.25, 0.25, 0.25, 0.25])
    """

    def __init__(self, model: Model, a: Iterable[Number], a_star: Number, n: int) -> None:
        table = model.log_likelihood_table([correlation(a_star, "a_star"), *a], n).astype(float)
        n, k = len(table) - 1, np.arange(len(table))
        self.law: Floats = np.exp(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1) + table[:, 0])
        self.per_bit: Floats = table[:, 1:] / n
        self.scaled: Floats = np.sqrt(n) * np.exp(table[:, 1:] - log_peaks(n, k)[:, None])


@locked
def first_limit(model: Model, a_star: Number) -> float:
    """The mean, over the factor, of the limit (6) of log(L_n)/n. It is the same at every a.

    Parameters
    ----------
    model : Model
        The densities and the threshold.
    a_star : Number
        The true correlation.

    Returns
    -------
    float
        The mean, to about nine digits.

    Examples
    --------
    >>> round(first_limit(Model(), "1/2"), 9)
    -0.5
    """
    truth, tau = float(correlation(a_star, "a_star")), np.array([float(model.tau)])

    def compute(y: Floats, weights: Floats) -> Any:
        sides = log_sides(model.noise, cuts(truth, y, tau)[:, 0])
        return (sides * np.exp(sides + weights)).sum()

    return float(mean_over_factor(compute, model.factor, edges(model.noise, model.factor, truth, tau)))


@locked
def second_limit(model: Model, a: Iterable[Number], a_star: Number, reach: Number) -> Floats:
    """The mean, over the factor, of sqrt(n) times the term of (7).

    Parameters
    ----------
    model : Model
        The densities and the threshold.
    a : iterable of Number
        The correlations at which the term is taken, each more than 0.
    a_star : Number
        The true correlation, more than 0.
    reach : Number
        Only factors from -reach to reach count, with reach up to 1,000. The mean over all factors may be
        infinite, so there is no default.

    Returns
    -------
    numpy.ndarray
        The mean at each a, to about nine digits.

    Examples
    --------
    >>> second_limit(Model(), ["1/2"], "1/2", reach=12).round(6)
    array([0.984351])
    """
    truth, tau = float(correlation(a_star, "a_star")), np.array([float(model.tau)])
    grid, end = np.array([float(correlation(x)) for x in a])[:, None], float(rational(reach, "reach"))
    if not (truth and grid.all()):
        raise ValueError("a and a_star must be more than 0")
    if not 0 < end <= MAX_REACH:
        raise ValueError(f"reach must be more than 0, and at most {MAX_REACH:,}")

    def compute(y: Floats, weights: Floats) -> Floats:
        x = cuts(truth, y, tau)[:, 0]
        width = (np.log(2 * np.pi) + log_sides(model.noise, x).sum(axis=0)) / 2 - model.noise.log_pdf_float(x)
        # At each a, the factor that gives the same cut.
        density = model.factor.log_pdf_float((tau - np.sqrt(1 - grid) * x) / np.sqrt(grid))
        return np.exp(density + np.log(1 / grid - 1) / 2 + width + weights).sum(axis=1)

    # At each a, the factor's own panels are stretched and moved.
    own = edges(model.noise, model.factor, 0, tau)
    moved = (tau - np.sqrt((1 - truth) / (1 - grid)) * (tau - np.sqrt(grid) * own)) / np.sqrt(truth)
    ends = np.r_[edges(model.noise, model.factor, truth, tau), moved.ravel(), np.arange(-end, end), end]
    return mean_over_factor(compute, model.factor, np.unique(ends.clip(-end, end)))
