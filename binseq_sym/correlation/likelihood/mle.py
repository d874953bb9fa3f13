"""The maximum likelihood estimate of a from k ones in n bits.

The search runs in u = log sqrt(a / (1 - a)). A table over a coarse lattice in u shows the local maxima of every k at
once. Each is then followed on finer lattices, until two interpolating polynomials agree on its place.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from binseq_sym.correlation.densities import Distribution, is_mirrored
from binseq_sym.correlation.likelihood.integrand import Weight, feature_crossing, kernel_bump
from binseq_sym.correlation.likelihood.integrand_float import log_kernels
from binseq_sym.correlation.likelihood.table_float import relative_logs
from binseq_sym.correlation.likelihood.tile import Tile
from binseq_sym.numeric.arithmetic import PrecisionError, multiprecision
from binseq_sym.numeric.lock import locked
from binseq_sym.numeric.sweep import sweep

ROWS = 128
"""Values of k that share a table."""
TIE = 1e-12
"""Log-likelihoods that are closer than this are not told apart."""
DEPTH = 40
"""See `relative_logs`."""
HIGHEST = 17
"""The last u, at which 1 - a is 2e-15."""
STEP = 1 / 4
"""The coarse lattice's spacing. A narrower peak is still found, by the two points beside it."""
LEAST_STEP = 1 / 256
"""The finest spacing. A factor with several modes needs one that resolves them, made of interleaved coarse lattices."""
ZOOM, MAX_ZOOMS, REACH = 4, 16, 4
TOLERANCE, ACCURACY = 1e-9, 1e-7
"""The error in u that the search aims for, and the error in a beyond which there is no estimate."""
ROUNDING = 1e-14
"""If a window's values vary by s, rounding moves its maximum by about ROUNDING / s of a step."""


@locked
def mle(noise: Distribution, factor: Distribution, tau: Fraction, n: Any, counts: Any) -> Any:
    """The estimate for each of the integers `counts`, out of one n for all or one for each: see `Model.mle`."""
    if is_mirrored(noise, factor, tau):
        counts = np.minimum(counts, n - counts)
    pairs = np.stack([np.broadcast_to(n, counts.shape).ravel(), counts.ravel()])
    (sizes, ones), places = np.unique(pairs, axis=1, return_inverse=True)
    # Sizes within a factor of 2 share their tables.
    bands = np.frexp(sizes)[1]
    order = np.lexsort((ones / sizes, bands))
    runs = np.split(order, np.flatnonzero(np.diff(bands[order])) + 1)
    tasks = [(sizes[run[i : i + ROWS]], ones[run[i : i + ROWS]]) for run in runs for i in range(0, len(run), ROWS)]
    estimates = np.empty(len(order))
    estimates[order] = np.concatenate([[], *sweep(partial(_block, noise, factor, tau), tasks, "MLE")])
    return estimates[places].reshape(counts.shape)


def _block(noise: Distribution, factor: Distribution, tau: Fraction, sizes: Any, counts: Any) -> Any:
    """The estimates for rows in which k/n ascends."""
    fine, n = multiprecision(160), int(sizes.max())

    def table(rows: Any, u: Any) -> Any:
        loadings = [fine.exp(fine.number(x)) for x in u]
        weights = [Weight(factor, fine.number(tau) * fine.context.hypot(1, c), c, fine) for c in loadings]
        return relative_logs(Tile(noise, weights, sizes[rows], counts[rows], fine), DEPTH)

    # The likelihood leaves its value at a = 0 when the density of w grows as wide as the kernel.
    width = min(float(kernel_bump(noise, int(sizes[i]), int(counts[i]), fine).width) for i in (0, -1))
    step = 2.0 ** math.floor(math.log2(min(STEP, feature_crossing(factor, tau))))
    if step < LEAST_STEP:
        raise PrecisionError("the factor's modes are too narrow for the highest maximum of the likelihood to be found")
    lattice = np.arange(math.floor(math.log(min(width, n**-0.5) / 2000) / step), HIGHEST / step + 1)
    logs, runs = np.empty((len(counts), len(lattice))), round(STEP / step)
    for first in range(runs):
        logs[:, first::runs] = table(slice(None), lattice[first::runs] * step)
    logs = np.maximum(logs, 2 * logs.max(axis=1, keepdims=True) - DEPTH)
    start = log_kernels(noise.log_tails_float(np.array([float(tau)])), sizes, counts)[:, 0]
    # As a -> 1 all the bits are equal, and the factor alone decides them.
    below, above = factor.log_tails_float(np.array([float(tau)]))[:, 0]
    end = np.where(counts == 0, below, np.where(counts == sizes, above, -np.inf))
    end = np.where((counts > 0) & (counts < sizes) & (logs.argmax(axis=1) == len(lattice) - 1), logs[:, -1], end)

    middle, left, right = logs[:, 1:-1], logs[:, :-2], logs[:, 2:]
    rows, columns = np.nonzero((middle > left) & (middle >= right) & (2 * middle - left - right > TIE / 4))
    u, heights, errors = _climb(table, rows, lattice[columns + 1], step)
    places = 1 / (1 + np.exp(-2 * u))
    places[2 * places * (1 - places) * errors > ACCURACY] = math.nan

    estimates = np.empty(len(counts))
    for row in range(len(counts)):
        found = zip(heights[rows == row], places[rows == row], strict=True)
        estimates[row] = _best([(start[row], 0.0), (end[row], 1.0), *found])
    return estimates


def _best(candidates: list[tuple[float, float]]) -> float:
    """The a of the highest (log-likelihood, a), or NaN if a distant one is as high.

    >>> _best([(-2.0, 0.0), (-1.0, 0.3)]), _best([(-1.0, 0.0), (-1.0, 1.0)])
    (0.3, nan)
    """
    top = max(height for height, _ in candidates)
    tied = [a for height, a in candidates if height >= top - TIE * max(1, abs(top))]
    return tied[0] if np.ptp(tied) < 100 * ACCURACY else math.nan


def _climb(table: Callable[[Any, Any], Any], rows: Any, centres: Any, step: float) -> tuple[Any, Any, Any]:
    """The places, heights and errors of the maxima that lie within a step of `centres * step`, in `rows` of `table`."""
    (places, heights, errors), active = np.empty((3, len(rows))), np.arange(len(rows))
    offsets = np.arange(-REACH, REACH + 1)
    for _ in range(MAX_ZOOMS):
        if not active.size:
            return places, heights, errors
        centres, step = centres * ZOOM, step / ZOOM
        # Neighbouring k have neighbouring maxima, so on a lattice they share most of their columns.
        columns, where = np.unique(centres[:, None] + offsets, return_inverse=True)
        chosen, which = np.unique(rows[active], return_inverse=True)
        logs = table(chosen, columns * step)[which[:, None], where.reshape(len(active), -1)]
        (fine, top), (coarse, _) = _vertex(logs), _vertex(logs[:, 1:-1])
        # Once rounding is the larger error, a finer window could only do worse.
        span = np.ptp(logs, axis=1)
        blur = ROUNDING * np.maximum(1, abs(top)) / (span + ROUNDING)
        # At a near-kink both polynomials err alike. A high difference shows it.
        doubt = np.maximum(abs(fine - coarse), abs(np.diff(logs, 2 * REACH - 1)).max(axis=1) / (4 * span + ROUNDING))
        done = (doubt < np.maximum(TOLERANCE / step, 4 * blur)) & (abs(fine) < REACH - 1)
        # A window that reaches the cells which were not computed is no guide to the peak's shape.
        done = (done & (span < (DEPTH + abs(top)) / 2)) | (blur > 0.1)
        places[active], heights[active] = (centres + fine) * step, top
        errors[active] = (abs(fine - coarse) + blur) * step
        active, centres = active[~done], (centres + offsets[logs.argmax(axis=1)])[~done]
    raise PrecisionError("the maximum of the likelihood was not located")


@cache
def _interpolation(reach: int) -> Any:
    """The matrix that turns values at -reach..reach into the coefficients of their polynomial in x / reach."""
    return np.linalg.inv(np.vander(np.linspace(-1, 1, 2 * reach + 1), increasing=True))


def _vertex(values: Any) -> tuple[Any, Any]:
    """For each row, the maximum of its interpolating polynomial beside its highest value: its offset and height."""
    reach, poly, top = values.shape[1] // 2, np.polynomial.polynomial, values.max(axis=1)
    curve = _interpolation(reach) @ (values.T - top)
    slope, best = poly.polyder(curve), values.argmax(axis=1) / reach - 1
    low, high = np.maximum(best - 1 / reach, -1), np.minimum(best + 1 / reach, 1)
    # scipy's root finder would add about a fifth to each estimate, and its import far more to the first.
    for _ in range(40):
        middle = (low + high) / 2
        rising = poly.polyval(middle, slope, tensor=False) > 0
        low, high = np.where(rising, middle, low), np.where(rising, high, middle)
    return low * reach, top + poly.polyval(low, curve, tensor=False)
