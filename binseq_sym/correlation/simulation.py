"""Seeded samples from the model. Given the factor the units are independent, so their counts are drawn directly."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from binseq_sym.correlation.densities import Distribution, distribution
from binseq_sym.correlation.estimators import Thresholds
from binseq_sym.correlation.model import MAX_CELLS, MAX_N, correlation
from binseq_sym.correlation.thresholds import Floats, as_factors, as_thresholds, cuts, log_sides
from binseq_sym.numeric.exact import Number, whole

Seed = int | np.random.Generator
Density = str | Distribution


def counts(
    a: Number,
    n: Number,
    thresholds: Thresholds,
    size: Number,
    *,
    seed: Seed,
    noise: Density = "normal",
    factor: Density = "normal",
    y: ArrayLike | None = None,
) -> NDArray[np.int64]:
    """Draw how many units fall in each interval. The time does not depend on n.

    Parameters
    ----------
    a : number or str
        The correlation, between 0 and 1.
    n : int
        The units in a sample, up to 10^18.
    thresholds : number, or sequence of numbers
        The cuts, in increasing order.
    size : int
        The number of samples. The result may hold 10^8 numbers.
    seed : int or numpy.random.Generator
        The source of randomness.
    noise, factor : str or Distribution
        The densities of each unit's own noise, and of the common factor.
    y : array_like, optional
        The factor's value: one for all samples, or one for each. By default each sample draws its own.

    Returns
    -------
    ndarray of int
        A row a sample, and a column an interval, the lowest first. With one threshold, column 1 counts the ones.

    Examples
    --------
    >>> counts("1/2", 10**15, thresholds=[-1, 1], size=2, seed=1).sum(axis=1)
    array([1000000000000000, 1000000000000000])
    """
    a, n, taus = float(correlation(a)), whole(n, "n", 1, MAX_N), as_thresholds(thresholds)
    rng, factors = draw_factors(seed, size, len(taus) + 1, factor, y)
    # The units above a threshold are a binomial share of those above the one before.
    passing = np.minimum(np.diff(log_sides(distribution(noise), cuts(a, factors, taus))[1], prepend=0), 0)
    above = [np.full(len(factors), n)]
    for log_chance in passing.T:
        # Drawing the rarer side keeps a chance's digits when it is near 1.
        rare = log_chance < -np.log(2)
        drawn = rng.binomial(above[-1], np.where(rare, np.exp(log_chance), -np.expm1(log_chance)))
        above.append(np.where(rare, drawn, above[-1] - drawn))
    return -np.diff(np.transpose(above), append=0)


def latent(
    a: Number,
    n: Number,
    size: Number,
    *,
    seed: Seed,
    noise: Density = "normal",
    factor: Density = "normal",
    y: ArrayLike | None = None,
) -> Floats:
    """Draw the latent variables themselves.

    Parameters
    ----------
    a, size, seed, noise, factor, y
        As for `counts`.
    n : int
        The units in a sample.

    Returns
    -------
    ndarray
        A row a sample, and a column a unit.

    Examples
    --------
    >>> latent("1/2", n=5, size=2, seed=1).shape
    (2, 5)
    """
    a, n = float(correlation(a)), whole(n, "n", 1, MAX_CELLS)
    rng, factors = draw_factors(seed, size, n, factor, y)
    return np.sqrt(1 - a) * distribution(noise).sample(rng, (len(factors), n)) + np.sqrt(a) * factors[:, None]


def draw_factors(
    seed: Seed, size: Number, width: int, factor: Density, y: ArrayLike | None
) -> tuple[np.random.Generator, Floats]:
    """Start a simulation: check its size, and draw each sample's factor.

    Parameters
    ----------
    seed, size, factor, y
        As for `counts`.
    width : int
        The numbers in one sample, which limits `size`.

    Returns
    -------
    rng : numpy.random.Generator
    factors : ndarray
    """
    size = whole(size, "size", 1, MAX_CELLS // width)
    rng = seed if isinstance(seed, np.random.Generator) else np.random.default_rng(whole(seed, "seed", 0, 2**128))
    if y is None:
        return rng, distribution(factor).sample(rng, size)
    if (given := as_factors(y)).shape not in ((), (size,)):
        raise ValueError("y must be one number, or one for each sample")
    return rng, np.broadcast_to(given, size)
