"""How often the 95% intervals hold a known truth. The seeds are fixed, and differ from those of the tests."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np
import pandas as pd
from clock import print_head, print_row
from numpy.typing import NDArray

from binseq_sym import Model, fit_groups
from binseq_sym.correlation import estimators, network, simulation
from binseq_sym.correlation.daily import daily_estimates, estimates
from binseq_sym.correlation.period import period_correlation
from binseq_sym.density import Words, histogram

SEED = 20_270
LEAST = 300
"""A setting is left out if fewer of its samples have an interval."""


def print_ranges(label: str, settings: Iterable[list[NDArray[np.bool_]]]) -> None:
    """A row with the least and the greatest coverage of each kind of interval, over the settings."""
    shares = [[100 * hits.mean() for hits in kind if len(hits) >= LEAST] for kind in zip(*settings, strict=True)]
    print_row(label, *(f"{min(kind):.1f}% to {max(kind):.1f}%" if kind else "" for kind in shares))


def inside(truth: float, low: NDArray, high: NDArray) -> NDArray[np.bool_]:
    return np.asarray((low <= truth) & (truth <= high))[np.isfinite(low)]


def within_error(truth: float, value: NDArray, error: NDArray) -> NDArray[np.bool_]:
    return inside(truth, value - 1.96 * error, value + 1.96 * error)


def daily() -> None:
    rng = np.random.default_rng(SEED)

    def hits(found: pd.DataFrame, a: float) -> list[NDArray[np.bool_]]:
        errors = [within_error(a, found[name], found[f"{name}_se"]) for name in ("full", "trinary")]
        return [inside(a, found["corrected_low"], found["corrected_high"]), *errors]

    def normal(a: float, n: int, window: int, days: int = 4000) -> list[NDArray[np.bool_]]:
        """Each day has a window of its own. Given the factor, a stock's variance in it is a noncentral chi-squared."""
        df = window - 1
        variances = (1 - a) * rng.noncentral_chisquare(df, a / (1 - a) * rng.chisquare(df, (days, 1)), (days, n)) / df
        x = simulation.latent(a, n, days, seed=rng) * np.sqrt((1 + 1 / window) / variances)
        return hits(estimates(pd.DataFrame(x), window), a)

    def heavy(a: float, n: int, window: int) -> list[NDArray[np.bool_]]:
        x = simulation.latent(a, n, 10_000, seed=rng, noise="t(5)", factor="t(5)")
        return hits(daily_estimates(log_returns=pd.DataFrame(x / 100), window=window), a)

    correlations = (0.02, 0.3, 0.6, 0.8)
    print_head("Returns, stocks, windows", "`corrected`", "`full`", "`trinary`")
    for sizes, windows in [
        ((10, 25), (20, 60, 250)),
        ((63, 200), (20, 60, 250)),
        ((700, 2000), (20, 60, 250)),
        ((2, 5), (20, 60, 250)),
        ((15, 200), (5, 12)),
    ]:
        label = f"Normal, {sizes[0]} and {sizes[1]:,}, {windows[0]} to {windows[-1]}"
        print_ranges(label, (normal(*setting) for setting in product(correlations, sizes, windows)))
    for sizes in ((15, 63), (200, 700)):
        label = f"t(5), {sizes[0]} and {sizes[1]}, 20 and 100"
        print_ranges(label, (heavy(*setting) for setting in product((0.3, 0.6), sizes, (20, 100))))


def period() -> None:
    rng = np.random.default_rng(SEED)

    def hits(kind: str, a: float, n: int, days: int) -> NDArray[np.bool_]:
        law, ends = "t(5)" if kind == "t(5)" else "normal", []
        for _ in range(1000):
            x = simulation.latent(a, n, days, seed=rng, noise=law, factor=law)
            if kind == "Changing volatility":
                x *= np.exp(np.repeat(rng.standard_normal(days), 20)[:days, None] / 2)
            if kind == "Half listed late":
                x[: days // 2, : n // 2] = np.nan
            found = period_correlation(pd.DataFrame(x))
            ends.append((found.low, found.high))
        return inside(a, *np.transpose(ends))

    kinds = ("Normal", "t(5)", "Changing volatility", "Half listed late")
    print_head("The period's correlation", *kinds)
    for days in (40, 500):
        settings = product((0.02, 0.35, 0.75), (2, 25))
        print_ranges(f"{days} days", ([hits(kind, a, n, days) for kind in kinds] for a, n in settings))


def one_sample() -> None:
    rng = np.random.default_rng(SEED)

    def hits(a: float, n: int) -> list[NDArray[np.bool_]]:
        x = simulation.latent(a, n, 4000, seed=rng)
        fits = [estimators.full(x), estimators.differences(x)]
        fits += [
            estimators.intervals(simulation.counts(a, n, cuts, 4000, seed=rng), cuts) for cuts in ([-1, 1], [-1, 0, 1])
        ]
        return [within_error(a, fit.value, fit.error) for fit in fits]

    print_head("Units", "`full`", "`differences`", "`trinary`", "`intervals`")
    for n in (10, 100, 1000):
        print_ranges(f"{n:,}", (hits(a, n) for a in (0.1, 0.4, 0.7)))


def graphs() -> None:
    rng = np.random.default_rng(SEED)

    def hits(r: float, b: float, m: int) -> list[NDArray[np.bool_]]:
        found = [network.ratio(network.graph(round(b + r * (1 - b), 9), b, m, seed=rng)) for _ in range(500)]
        value, error, low, high = np.transpose([(fit.value, fit.error, fit.low, fit.high) for fit in found])
        return [inside(r, low, high), within_error(r, value, error)]

    print_head("r", "`low` to `high`", "`value` ± 1.96 `error`")
    for r in (0, 0.1, 0.25, 0.4, 0.49):
        print_ranges(f"{r}", (hits(r, b, m) for b, m in product((0, 0.5), (20, 90, 300))))


def words() -> None:
    rng = np.random.default_rng(SEED)

    def hits(size: int, chance: float, depth: int | None, lengths: Callable) -> list[NDArray[np.bool_]]:
        """One row, picked at random, from each table that has a depth above 0."""
        covered: list[bool] = []
        while len(covered) < 1000:
            bits = rng.random((size, 16)) < chance
            if (found := histogram(Words.from_bits(bits, lengths(bits)), depth)).depth:
                row, ends = rng.integers(len(found)), found.intervals()
                truth = np.prod([chance if bit == "1" else 1 - chance for bit in found.cylinders.string(row)])
                covered.append(ends.mass_low[row] <= truth <= ends.mass_high[row])
        return [np.array(covered)]

    print_head("Words", "Coverage")
    for label, *case in [
        ("A biased coin, at depth 3", 0.4, 3, lambda bits: None),
        ("A fair coin, when leave-one-out picks a depth above 0", 0.5, None, lambda bits: None),
        ("A biased coin, at depth 14, where few cylinders have a row", 0.3, 14, lambda bits: None),
        ("Lengths independent of the bits, at depth 4", 0.4, 4, lambda bits: rng.integers(1, 17, len(bits))),
        ("Best-of-three matches, at depth 3", 0.55, 3, lambda bits: 2 + (bits[:, 0] != bits[:, 1])),
        (
            "Words that end at their first 1, at depth 4",
            0.3,
            4,
            lambda bits: 1 + (bits.cumsum(axis=1)[:, :-1] == 0).sum(1),
        ),
    ]:
        print_ranges(label, (hits(size, *case) for size in (40, 300, 2000)))


def groups() -> None:
    def hits(m: int, n: int, a: float, tau: float) -> list[NDArray[np.bool_]]:
        ones = simulation.counts(a, n, tau, 400 * m, seed=SEED + m + n)[:, 1].reshape(400, m)
        fits = [fit_groups(k, n) for k in ones if k.any()]
        rate = float(Model(tau=tau).likelihood(a, 1, 1))
        ends = np.array([(fit.a_interval, fit.rate_interval) for fit in fits])
        return [inside(a, *ends[:, 0].T), inside(rate, *ends[:, 1].T)]

    print_head("Groups", "`a_interval`", "`rate_interval`")
    for m in (5, 10, 20, 100):
        print_ranges(str(m), (hits(m, *case) for case in ((50, 0.2, 1), (1000, 0.05, 2.5), (10**6, 0.3, 2))))


COSTS = {
    f"coverage-{report.__name__.replace('_', '-')}": report
    for report in (daily, period, one_sample, graphs, words, groups)
}
