"""`fit_groups` and its result."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from binseq_sym.correlation.counts import MAX_N, Integers, sizes_and_counts
from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.groups import new_group
from binseq_sym.correlation.groups.surface import Surface
from binseq_sym.correlation.model import Model
from binseq_sym.numeric.exact import Number, rational, whole
from binseq_sym.numeric.lock import locked, locked_methods

if TYPE_CHECKING:
    from binseq_sym.correlation.groups.profiles import Profiles

EXTREME_LEVEL = 1e-12


@locked
def fit_groups(
    k: ArrayLike,
    n: ArrayLike,
    noise: str | Distribution = "normal",
    factor: str | Distribution = "normal",
    *,
    level: Number = 0.95,
) -> "GroupFit":
    """The maximum likelihood estimates of a and tau, from independent groups that each have a factor of their own.

    With normal densities this is Vasicek's model of yearly defaults, and the probit model with a random intercept.

    Parameters
    ----------
    k : array_like
        The number of ones in each group, such as each year's defaults.
    n : array_like or int
        The size of each group, or one size for all: up to 10^18. A group of size 0 is left out.
    noise, factor : str or Distribution, default "normal"
        The densities, as for `Model`.
    level : Number, default 0.95
        The confidence level of the intervals, from 0.01 to 0.999999.

    Returns
    -------
    GroupFit
        It has `a`, `tau`, `rate`, `a_interval`, `rate_interval` and `quantile`.

    Raises
    ------
    ValueError
        If the counts are not whole numbers with 0 <= k <= n, or cannot show a correlation: there is only one group, or
        no group has both a 0 and a 1.

    Examples
    --------
    Cases of pleuropneumonia in 15 herds of cattle (Lesnoff and others, 2004):

    >>> cases = [9, 5, 12, 4, 6, 4, 12, 12, 2, 4, 9, 3, 3, 11, 3]
    >>> cattle = [40, 61, 74, 35, 71, 72, 40, 34, 29, 84, 96, 29, 87, 26, 64]
    >>> fit = fit_groups(cases, cattle)
    >>> round(fit.a, 5), round(fit.rate, 5)
    (0.15742, 0.13931)
    """
    model, confidence = Model(noise, factor), float(rational(level, "level"))
    if not 0.01 <= confidence <= 0.999999:
        raise ValueError(f"level must be from 0.01 to 0.999999, such as 0.95, not {str(level)[:40]}")
    return GroupFit(Surface(model.noise, model.factor, *_groups(k, n)), confidence)


def _groups(k: ArrayLike, n: ArrayLike) -> tuple[Integers, Integers]:
    """The sizes and counts of the groups that have bits, if those can show a correlation."""
    sizes, counts = sizes_and_counts(n, k, least=0)
    if sizes.ndim > 1:
        raise ValueError(
            f"k and n must each have one number for each group, but together they have the shape {sizes.shape}"
        )
    if np.size(k) < sizes.size:
        raise ValueError(f"k must have a count for each group, but it has 1 and n has {sizes.size:,}")
    sizes, counts = sizes[sizes > 0], counts[sizes > 0]
    if sizes.size == 0:
        raise ValueError("there are no groups with any bits")
    if sizes.size == 1:
        raise ValueError(
            "one group cannot show its correlation, however large it is: its count shows one draw of the factor, and"
            " not how far the factor varies (the paper's Theorem 1). Give the counts of two or more groups"
        )
    if not counts.any() or (counts == sizes).all():
        bit = int(counts.any())
        raise ValueError(f"every bit is {bit}, so the rate's estimate is {bit}, and the counts say nothing of a")
    if sizes.max() == 1:
        raise ValueError("groups of one bit show the rate but no correlation: some group needs two bits or more")
    if ((counts == 0) | (counts == sizes)).all():
        raise ValueError(
            "no group has both a 0 and a 1, so the likelihood rises all the way to a = 1, outside the model"
        )
    return sizes, counts


def _with_interval(value: float, low: float, high: float) -> str:
    """To four digits, or as many as tell the three numbers apart, and from 1.

    >>> _with_interval(0.3000012, 0.2999931, 0.3000094)
    '0.3 (0.29999 to 0.30001)'
    """
    numbers = {value, low, high, 1.0}
    digits = next(j for j in range(4, 18) if len({f"{x:.{j}g}" for x in numbers}) == len(numbers))
    return f"{value:.{digits}g} ({low:.{digits}g} to {high:.{digits}g})"


@locked_methods
class GroupFit:
    """What `fit_groups` found. The intervals are computed when they are first read.

    Attributes
    ----------
    a : float
        The correlation of two latent variables of one group. It is exactly 0 if the likelihood is greatest there.
    tau : float
        The threshold. A bit is 1 above it, so with normal densities it is minus the normal quantile of the rate.
    rate : float
        The probability that a bit is 1, before its group's factor is known.
    log_likelihood : float
        The sum of `Model.log_likelihood` over the groups, at the estimates. It has no binomial coefficients.
    groups : int
        The number of groups that have bits.
    level : float
        The confidence level of the intervals.
    """

    def __init__(self, _surface: Surface, level: float) -> None:
        self._surface = surface = _surface
        self._maxima, self.level = surface.maxima(), level
        best = self._maxima[0]
        self.a = surface.correlation(best.spread)
        self.tau = best.shift / math.hypot(1, surface.loading(best.spread))
        self.rate = 1 / (1 + math.exp(-surface.log_odds_at(best)))
        self.log_likelihood, self.groups = surface.log_likelihood(best), int(surface.repeats.sum())

    def __repr__(self) -> str:
        return (
            f"{self.groups:,} groups, {self._surface.noise.name} noise, {self._surface.factor.name} factor;"
            f" {100 * self.level:g}% profile intervals\n"
            f"a    = {_with_interval(self.a, *self.a_interval)}\n"
            f"rate = {_with_interval(self.rate, *self.rate_interval)}\n"
            f"tau  = {self.tau:.4g}"
        )

    @property
    def model(self) -> Model:
        """The `Model` with the fit's densities and threshold."""
        return Model(self._surface.noise, self._surface.factor, self.tau)

    @property
    def a_interval(self) -> tuple[float, float]:
        """The least and greatest a that a likelihood-ratio test does not reject, at `level`."""
        low, high = map(self._surface.correlation, self._spreads)
        return low, high

    @cached_property
    def rate_interval(self) -> tuple[float, float]:
        """The least and greatest rate that a likelihood-ratio test does not reject, at `level`."""
        return self._profiles.rates(self._spreads[1])

    def quantile(self, q: Number | ArrayLike, n: Number) -> int | Integers:
        """Quantiles of the number of ones in a new group, at the estimates. They leave out the estimates' own error.

        Parameters
        ----------
        q : Number or array_like
            Probabilities, from 1e-12 to 1 - 1e-12.
        n : Number
            The new group's size, from 1 to 10^18.

        Returns
        -------
        int or numpy.ndarray
            For each q, the least count that is exceeded with a probability of at most 1 - q.
        """
        size, given = whole(n, "n", 1, MAX_N), np.asarray(q, dtype=object)
        levels = [float(rational(x, "q")) for x in given.flat]
        if not all(EXTREME_LEVEL <= x <= 1 - EXTREME_LEVEL for x in levels):
            raise ValueError("q must be a probability from 1e-12 to 1 - 1e-12, such as 0.999")
        surface, best = self._surface, self._maxima[0]
        law = surface.noise, surface.factor, best.shift, float(surface.loading(best.spread)), size
        counts = [new_group.quantile(*law, x) for x in levels]
        return np.array(counts, dtype=np.int64).reshape(given.shape) if given.ndim else counts[0]

    @cached_property
    def _spreads(self) -> tuple[float, float]:
        return self._profiles.spreads()

    @cached_property
    def _profiles(self) -> "Profiles":
        # Imported here, since scipy's root finder takes far longer to load than a fit does to run.
        from binseq_sym.correlation.groups.profiles import Profiles

        return Profiles(self._surface, self._maxima, self.level)
