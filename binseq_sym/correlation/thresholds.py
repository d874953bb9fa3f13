"""A density cut into intervals, on arrays of doubles: the chance of each, and the quantile that undoes it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.model import MAX_N, MAX_THRESHOLD
from binseq_sym.distributions.base import Floats
from binseq_sym.distributions.inversion import float_quantiles
from binseq_sym.numeric.exact import rational
from binseq_sym.numeric.lock import locked
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST


def as_thresholds(values: Any) -> Floats:
    """One number, or a list that increases, as an array."""
    exact = [rational(value, "a threshold") for value in np.atleast_1d(np.asarray(values, dtype=object))]
    if any(abs(value) > MAX_THRESHOLD for value in exact):
        raise ValueError("a threshold must be from -10^18 to 10^18")
    thresholds = np.array(exact, dtype=float)
    if not len(thresholds) or (np.diff(thresholds) <= 0).any():
        raise ValueError("the thresholds must be one or more numbers, each above the last")
    return thresholds


def as_counts(values: ArrayLike, name: str) -> NDArray[np.int64]:
    """An array of any shape, of whole numbers."""
    given = np.asarray(values)
    if given.dtype.kind not in "iuf" or not ((given >= 0) & (given <= MAX_N) & (given == np.floor(given))).all():
        raise ValueError(f"{name} must be whole numbers from 0 to 10^18")
    return given.astype(np.int64)


def as_factors(values: ArrayLike) -> Floats:
    """An array of any shape, of values of the factor."""
    given = np.asarray(values)
    if given.dtype.kind not in "iuf" or not np.isfinite(given).all():
        raise ValueError("y must be finite numbers")
    return given.astype(float)


def cuts(a: float, y: Floats, thresholds: Floats) -> Floats:
    """The noise at which the latent variable meets each threshold (the last axis), when the factor is `y`."""
    return (thresholds - np.sqrt(a) * y[..., None]) / np.sqrt(1 - a)


@locked
def pdf(density: Distribution, x: Floats) -> Floats:
    return np.exp(density.log_pdf_float(x.ravel())).reshape(x.shape)


@locked
def log_sides(density: Distribution, x: Floats) -> Floats:
    """log G(x) and log(1 - G(x)), along a new first axis."""
    return np.maximum(density.log_tails_float(x.ravel()), LOWEST).reshape(2, *x.shape)


def log_chances(density: Distribution, x: Floats) -> Floats:
    """The logarithm of the mass of each interval that the cuts `x` make. A cut may be infinite, or be repeated.

    Each is a difference of the two smaller tails, so it keeps its digits however far out it is.

    >>> from binseq_sym.correlation.densities import distribution
    >>> np.exp(log_chances(distribution("normal"), np.array([0.0, 30.0])))
    array([5.00000000e-001, 5.00000000e-001, 4.90671393e-198])
    """
    edges = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(1, 1)], constant_values=(-np.inf, np.inf))
    below, above = np.where([edges < 0, edges > 0], LOWEST, 0.0)
    below[np.isfinite(edges)], above[np.isfinite(edges)] = log_sides(density, edges[np.isfinite(edges)])
    left = below[..., 1:] < above[..., :-1]
    whole, part = np.where(left, below[..., 1:], above[..., :-1]), np.where(left, below[..., :-1], above[..., 1:])
    with np.errstate(divide="ignore"):
        return np.maximum(whole + np.log(-np.expm1(np.minimum(part - whole, 0))), LOWEST)


@locked
def quantile(density: Distribution, below: ArrayLike, above: ArrayLike) -> Floats:
    """Quantiles of a density, in doubles. Each level is given as odds, so that both tails keep their digits.

    Parameters
    ----------
    density : Distribution
        Named, or by formula.
    below, above : array_like
        Weights that are not negative, such as counts. The level is below / (below + above).

    Returns
    -------
    numpy.ndarray
        The quantiles. One is infinite if either weight is 0, and NaN if both are.

    Examples
    --------
    >>> from binseq_sym.correlation.densities import distribution
    >>> quantile(distribution("t(5)"), [0, 1, 39], [1, 1, 1]).round(6)
    array([    -inf, 0.      , 1.991164])
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        x = np.array(np.log(np.divide(below, above)))
    distinct, places = np.unique(x[np.isfinite(x)], return_inverse=True)
    x[np.isfinite(x)] = float_quantiles(density, distinct)[places]
    return x
