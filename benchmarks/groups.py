"""`fit_groups` beside lme4 and beside a few lines of numpy; and its cost with other densities and sizes."""

import random
import shutil
import statistics
import subprocess
from functools import partial
from typing import Any

import numpy as np
from clock import Unavailable, print_head, print_row, shown, timed
from comparisons import Comparison
from scipy import optimize, special

from binseq_sym import fit_groups
from binseq_sym.correlation.densities import distribution

CALLS = 9
AGREEMENT = 2e-4
"""In a and in the rate. The baselines' optimisers stop at about a tenth of this."""
GLMER = """
suppressMessages(library(lme4))
for (groups in split(table <- read.csv(file("stdin")), table$set)) {
    groups$group <- factor(seq_len(nrow(groups)))
    time <- system.time(fit <- glmer(cbind(k, n - k) ~ (1 | group), groups, binomial("probit"), nAGQ = 25))
    cat(sprintf("%.12g", c(-fixef(fit), getME(fit, "theta"), time[["user.self"]] + time[["sys.self"]])), "\\n")
}
"""
GRID, LEAST_GRID = np.linspace(-8, 8, 801)[:, None], np.linspace(-7, 7, 141)[:, None]
"""One grid that serves groups of up to about 10,000, and one that only just serves those of `_draw`."""


def _draw(
    rng: random.Random, groups: int, sizes: tuple[int, int] = (20, 500), noise: str = "normal", factor: str = "normal"
) -> tuple[Any, Any]:
    numbers, a, tau = np.random.default_rng(rng.getrandbits(64)), rng.uniform(0.05, 0.3), rng.uniform(0.5, 2)
    n, z = numbers.integers(*sizes, groups), distribution(factor).sample(numbers, groups)
    chances = np.exp(distribution(noise).log_tails_float((tau - a**0.5 * z) / (1 - a) ** 0.5)[1])
    return numbers.binomial(n, chances), n


def _ours(k: Any, n: Any, shift: float, loading: float) -> float:
    """The seconds of our fit, which must agree with the baseline's."""
    fit, seconds = timed(fit_groups, k, n)
    a, rate = loading**2 / (1 + loading**2), special.ndtr(-shift / np.hypot(1, loading))
    if not max(abs(fit.a - a), abs(fit.rate - rate)) < AGREEMENT:
        raise SystemExit(f"The fits differ: a = {fit.a} and {a}, rate = {fit.rate} and {rate}")
    return seconds


def _medians(times: list[tuple[float, float]]) -> tuple[float, float]:
    """The first fit is left out, since it loads each side's libraries."""
    ours, theirs = map(statistics.median, zip(*times[1:], strict=True))
    return ours, theirs


def beside_glmer(groups: int, calls: int, rng: random.Random) -> tuple[float, float]:
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(lme4)"], capture_output=True).returncode
    ):
        raise Unavailable("needs R with lme4")
    samples = [_draw(rng, size) for size in (20, *[groups] * calls)]
    rows = (f"{j},{k},{n}\n" for j, sample in enumerate(samples) for k, n in zip(*sample, strict=True))
    output = subprocess.check_output(["Rscript", "-e", GLMER], input="set,k,n\n" + "".join(rows), text=True)
    fits = np.loadtxt(output.splitlines())
    return _medians([(_ours(*sample, *fit[:2]), float(fit[2])) for sample, fit in zip(samples, fits, strict=True)])


def fixed_grid(k: Any, n: Any, z: Any) -> Any:
    """The shift and the loading. It has no error test."""

    def depth(x: Any) -> float:
        w = x[0] - x[1] * z
        logs = (n - k) * special.log_ndtr(w) + k * special.log_ndtr(-w) - z**2 / 2
        top = logs.max(axis=0)
        return -(top + np.log(np.exp(logs - top).sum(axis=0))).sum()

    return optimize.minimize(depth, [-special.ndtri(k.sum() / n.sum()), 0.5], method="L-BFGS-B").x


def beside_numpy(grid: Any, rng: random.Random) -> tuple[float, float]:
    times = []
    for _ in range(1 + 3 * CALLS):
        sample = _draw(rng, 20)
        fit, seconds = timed(fixed_grid, *sample, grid)
        times.append((_ours(*sample, *fit), seconds))
    return _medians(times)


def groups() -> None:
    """In each cell the fit, and then both intervals."""
    cases = {
        "20 of about 100": (20, (20, 200)),
        "20 of 10^9": (20, (10**9, 2 * 10**9)),
        "1,000 of 100": (1000, (20, 200)),
    }
    cases["1,000 of 10^9"] = 1000, (10**9, 2 * 10**9)
    print_head("Noise, factor: a fit; its intervals", *cases)
    for pair in (("normal", "normal"), ("logistic", "t(5)"), ("laplace", "t(5)"), ("gumbel", "laplace")):
        rng, cells = random.Random(0), []
        repr(fit_groups([1, 5], 9, *pair))
        for case in cases.values():
            fit, seconds = timed(fit_groups, *_draw(rng, *case, *pair), *pair)
            cells.append(f"{shown(seconds)}; {shown(timed(repr, fit)[1])}")
        print_row(", ".join(pair), *cells)


_GLMER = "`glmer`, with `nAGQ = 25`"
COMPARISONS = {
    "fit-glmer": Comparison("A fit of 20 groups", _GLMER, 5, partial(beside_glmer, 20, CALLS)),
    "fit-glmer-1e4": Comparison("A fit of 10,000 groups", _GLMER, 5, partial(beside_glmer, 10**4, 1)),
    "fit-numpy": Comparison(
        "A fit of 20 groups", "A fixed grid in numpy, under scipy's optimiser", 2, partial(beside_numpy, GRID)
    ),
    "fit-numpy-least": Comparison(
        "The same", "The coarsest grid that serves these groups", 0.5, partial(beside_numpy, LEAST_GRID)
    ),
}
COSTS = {"groups": groups}
