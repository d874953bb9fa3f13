"""Seeded samples from the model. Given the factor the units are independent, so their counts are drawn directly."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.model import MAX_CELLS, MAX_N, correlation
from binseq_sym.correlation.thresholds import Floats, as_density, as_factors, as_thresholds, cuts, log_sides
from binseq_sym.numeric.exact import whole

Seed = int | np.random.Generator
Density = str | Distribution


def counts(
    a: Any,
    n: Any,
    thresholds: Any,
    size: Any,
    *,
    seed: Seed,
    noise: Density = "normal",
    factor: Density = "normal",
    y: ArrayLike | None = None,
) -> NDArray[np.int64]:
    """The array [sample][interval] of how many of n units fall in each interval, the lowest first.

    Each sample draws its own factor, unless `y` gives one for all or one for each. The time does not depend on n.
    With one threshold, the second column is the number of ones.

    >>> counts("1/2", 10**15, thresholds=[-1, 1], size=2, seed=1).sum(axis=1)
    array([1000000000000000, 1000000000000000])
    """
    a, n, taus = float(correlation(a)), whole(n, "n", 1, MAX_N), as_thresholds(thresholds)
    rng, factors = draw_factors(seed, size, len(taus) + 1, factor, y)
    # The units above a threshold are a binomial share of those above the one before.
    passing = np.minimum(np.diff(log_sides(as_density(noise), cuts(a, factors, taus))[1], prepend=0), 0)
    above = [np.full(len(factors), n)]
    for log_chance in passing.T:
        # Drawing the rarer side keeps a chance's digits when it is near 1.
        rare = log_chance < -np.log(2)
        drawn = rng.binomial(above[-1], np.where(rare, np.exp(log_chance), -np.expm1(log_chance)))
        above.append(np.where(rare, drawn, above[-1] - drawn))
    return -np.diff(np.transpose(above), append=0)


def latent(
    a: Any,
    n: Any,
    size: Any,
    *,
    seed: Seed,
    noise: Density = "normal",
    factor: Density = "normal",
    y: ArrayLike | None = None,
) -> Floats:
    """The array [sample][unit] of the latent variables themselves, for the estimators that need them.

    >>> latent("1/2", n=5, size=2, seed=1).shape
    (2, 5)
    """
    a, n = float(correlation(a)), whole(n, "n", 1, MAX_CELLS)
    rng, factors = draw_factors(seed, size, n, factor, y)
    return np.sqrt(1 - a) * as_density(noise).sample(rng, (len(factors), n)) + np.sqrt(a) * factors[:, None]


def draw_factors(
    seed: Seed, size: Any, width: int, factor: Density, y: ArrayLike | None
) -> tuple[np.random.Generator, Floats]:
    """The generator, and a factor for each of `size` samples that have `width` numbers each."""
    size = whole(size, "size", 1, MAX_CELLS // width)
    rng = seed if isinstance(seed, np.random.Generator) else np.random.default_rng(whole(seed, "seed", 0, 2**128))
    if y is None:
        return rng, as_density(factor).sample(rng, size)
    if (given := as_factors(y)).shape not in ((), (size,)):
        raise ValueError("y must be one number, or one for each sample")
    return rng, np.broadcast_to(given, size)
