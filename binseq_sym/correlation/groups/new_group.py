"""Quantiles of the number of ones in a new group."""

from bisect import bisect_left
from typing import Any

import numpy as np
from scipy.special import betainc, betaincc, ndtr

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood.peak_rule import Kernels, features
from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.interpolant import graded_mesh

FARTHEST = 1e9
"""By Chebyshev's inequality, the factor is beyond this with a probability of at most 1e-18."""
NEGLIGIBLE = -46
"""A node whose weight has a lower logarithm is left out."""
KINK_WIDTH = 1e-9
NORMAL_FROM = 10**8
"""With so many ones and zeros, the normal law with a correction for skewness is right to a hundredth of a count.
scipy's incomplete beta function grows slow there, and then fails."""
ROUNDING = 1e-12
"""A probability that is within this share of the level counts as reaching it."""
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(10)


def quantile(noise: Distribution, factor: Distribution, shift: float, loading: float, n: int, level: float) -> int:
    """The least k for which at most k of n bits are 1 with a probability of at least `level`."""

    def reached(k: int) -> bool:
        w, weights = _rule(noise, factor, shift, loading, n, k)
        upper = level > 0.5
        zero, one = np.exp(noise.log_tails_float(w))
        tail = weights @ _binomial_tails(k, n, zero, one, upper)
        if np.isnan(tail):
            raise PrecisionError("a binomial tail could not be computed in doubles")
        return bool(tail <= (1 - level) * (1 + ROUNDING) if upper else tail >= level * (1 - ROUNDING))

    return bisect_left(range(n), True, key=reached)


def _binomial_tails(k: int, n: int, zero: Any, one: Any, upper: bool) -> Any:
    """The chance of more than k ones if `upper`, or else of at most k, when a bit has the chances `zero` and `one`."""
    # Of two complementary probabilities, the smaller has the digits.
    tails, rare = np.empty(len(one)), one < 0.5
    if min(k, n - k) < NORMAL_FROM:
        tails[rare] = (betainc if upper else betaincc)(k + 1, n - k, one[rare])
        tails[~rare] = (betaincc if upper else betainc)(n - k, k + 1, zero[~rare])
        return tails
    deviation = np.sqrt(np.maximum(n * zero * one, 1e4))
    z = np.clip(np.where(rare, k + 0.5 - n * one, n * zero - (n - k - 0.5)) / deviation, -40, 40)
    z -= (zero - one) * (z * z - 1) / (6 * deviation)
    return ndtr(-z if upper else z)


def _rule(noise: Distribution, factor: Distribution, shift: float, loading: float, n: int, k: int) -> tuple[Any, Any]:
    """Values of w and their probabilities: Gauss's rule on panels that shrink towards each feature of the integrand.

    Given w, the chance of at most k ones rises from 0 to 1 across the kernel.
    """
    if loading == 0:
        return np.array([shift]), np.ones(1)
    kernel, (places, widths) = Kernels.of(noise, np.array([n]), np.array([k])), features(noise, landmarks=True)
    own_places, own_widths = features(factor)
    places = np.r_[own_places, (shift - np.r_[kernel.centres, places]) / loading]
    widths = np.r_[own_widths, np.r_[kernel.widths, widths] / loading]
    edges = graded_mesh(list(zip(places, np.where(widths > 0, widths, KINK_WIDTH), strict=True)))
    edges = edges[abs(edges) < 2 * FARTHEST]
    radii = np.diff(edges)[:, None] / 2
    z = (edges[:-1, None] + radii * (1 + _NODES)).ravel()
    logs = factor.log_pdf_float(z) + np.log(radii * _WEIGHTS).ravel()
    return shift - loading * z[logs > NEGLIGIBLE], np.exp(logs[logs > NEGLIGIBLE])
