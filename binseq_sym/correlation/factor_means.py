"""Integrals over the factor in doubles, by Gauss's rule on panels that many integrands share.

These integrands are smooth on each panel and costly at each node. With the tanh-sinh nodes of the likelihood's tables,
the exact mean error at n = 3,000 takes 1.3 to 1.7 times as long, so this rule is kept beside those.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.thresholds import Floats, quantile
from binseq_sym.numeric.arithmetic import PrecisionError

ORDERS = (8, 11, 16, 24, 36)
TOLERANCE = 1e-9
LOG_ODDS = np.r_[0:4, 4:48:2, 48:91:6]
"""Where a density's panels end: closely until the chance is 1/n for the largest n, and then far beyond."""
_gauss = cache(np.polynomial.legendre.leggauss)


def edges(noise: Distribution, factor: Distribution, a: float, thresholds: Floats, n: int = 1) -> Floats:
    """Values of the factor between which its density changes gently, as does the law of any count among n units."""
    if not a:
        return np.unique(_marks(factor, 1))
    # Each of the noise's marks, where a threshold's cut passes it.
    passed = (thresholds[:, None] - math.sqrt(1 - a) * _marks(noise, n)) / math.sqrt(a)
    # Between two distant cuts, a sample that fits neither has its narrow peak.
    between = np.linspace(thresholds[0], thresholds[-1], math.ceil(np.ptp(thresholds) * math.sqrt(n / (1 - a)) / 4) + 1)
    return np.unique(np.r_[_marks(factor, 1), passed.ravel(), between / math.sqrt(a)])


@lru_cache(maxsize=64)
def _marks(density: Distribution, n: int) -> Floats:
    """The kinks, the quantiles at `LOG_ODDS`, and quantiles 4 standard errors of a share of n apart."""
    angles = np.linspace(0, math.pi / 2, math.ceil(math.pi * math.sqrt(n) / 4) + 1)[1:-1]
    odds = np.r_[np.tan(angles) ** 2, np.exp(LOG_ODDS), np.exp(-LOG_ODDS)]
    return np.r_[quantile(density, odds, 1), [float(kink) for kink in density.kinks]]


def rule(factor: Distribution, ends: Floats, order: int) -> tuple[Floats, Floats]:
    """The nodes for a mean over the factor between the first and last of `ends`, and their weights' logarithms."""
    halves, (offsets, weights) = np.diff(ends)[:, None] / 2, _gauss(order)
    nodes = (ends[:-1, None] + halves * (1 + offsets)).ravel()
    return nodes, (np.log(halves) + np.log(weights)).ravel() + factor.log_pdf_float(nodes)


def mean_over_factor(compute: Callable[..., Any], factor: Distribution, ends: Floats, negligible: float = 0) -> Floats:
    """`compute(*rule)` at rising orders, until two agree to `TOLERANCE` or differ by a `negligible` amount.

    >>> from binseq_sym.correlation.densities import distribution
    >>> normal = distribution("normal")
    >>> print(mean_over_factor(lambda y, weights: np.exp(weights) @ y**4, normal, np.arange(-12.0, 13.0)).round(9))
    3.0
    """
    before: Any = np.nan
    for order in ORDERS:
        result = np.asarray(compute(*rule(factor, ends, order)))
        if np.allclose(before, result, rtol=TOLERANCE, atol=negligible):
            return result
        before = result
    raise PrecisionError("the mean over the factor did not settle")
