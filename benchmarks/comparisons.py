"""The package beside its baselines. Every timed call has new arguments, and its answer is compared with theirs."""

import random
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import baselines
import mpmath
import sympy
from baselines import Problem
from clock import in_new_process, timed

from binseq_sym import Model

CASES = [("normal", "normal"), ("logistic", "normal"), ("laplace", "t(5)")]
"""The noise and the factor in the paper's three cases."""
CALLS, CELLS = 5, 60

Baseline = Callable[[Problem, list[float]], Any]


class Comparison(NamedTuple):
    work: str
    baseline: str
    target: float
    measure: Callable[[random.Random], tuple[float, float]]
    """Our seconds, and the baseline's."""


def compare(ours: Any, theirs: Any, places: int) -> None:
    """Stop the run unless the two agree to all but the last two places, which the baselines do not promise."""
    with mpmath.workdps(places + 30):
        if not abs(mpmath.mpf(ours) - mpmath.mpf(theirs)) < mpmath.mpf(10) ** (2 - places):
            raise SystemExit(f"The answers differ: {ours} and {theirs}")


def _draw(rng: random.Random, n: int) -> tuple[str, int, int]:
    return f"{rng.uniform(0.15, 0.85):.4f}", n, rng.randint(n // 10, n - n // 10)


def one_value(method: str, baseline: Baseline, n: int, rng: random.Random) -> tuple[float, float]:
    medians = []
    for noise, factor in CASES:
        tau, times = f"{rng.uniform(-1, 1):.2f}", []
        function = getattr(Model(noise, factor, tau), method)
        for _ in range(1 + CALLS):
            problem = Problem(noise, factor, tau, *_draw(rng, n), digits=50)
            theirs, slow = timed(baseline, problem, problem.window())
            ours, fast = timed(function, problem.a, n, problem.k, problem.digits)
            compare(ours, theirs, problem.digits)
            times.append((fast, slow))
        medians.append([statistics.median(side) for side in zip(*times[1:], strict=True)])
    ours, theirs = map(statistics.geometric_mean, zip(*medians, strict=True))
    return ours, theirs


def growth(rng: random.Random) -> tuple[float, float]:
    """No baseline reaches n = 10^15, so the answer is compared with L(n+1, k) + L(n+1, k+1)."""
    function = partial(Model(tau=f"{rng.uniform(-1, 1):.2f}").log_likelihood, digits=50)

    def seconds(a: str, n: int, k: int) -> float:
        value, spent = timed(function, a, n, k)
        with mpmath.workdps(90):
            compare(value, mpmath.log(sum(mpmath.exp(function(a, n + 1, j)) for j in (k, k + 1))), 50)
        return spent

    large, small = (statistics.median(seconds(*_draw(rng, n)) for _ in range(9)) for n in (10**15, 10**3))
    return large, small


def table(baseline: Baseline, digits: int | None, rng: random.Random) -> tuple[float, float]:
    """The baseline's time is that of its median cell, times the number of cells."""
    n, tau, grid = 1000, f"{rng.uniform(-0.5, 0.5):.2f}", [f"0.{j:02}" for j in range(1, 100)]
    model, places, cells = Model(tau=tau), digits or 11, []
    model.log_likelihood_table(["0.5"], 3, digits)
    values, ours = timed(model.log_likelihood_table, grid, n, digits)
    for _ in range(CELLS):
        k, j = rng.randint(100, 900), rng.randint(15, 85)
        problem = Problem("normal", "normal", tau, grid[j], n, k, digits or 14)
        theirs, seconds = timed(baseline, problem, problem.window())
        compare(values[k, j], theirs, places)
        cells.append(seconds)
    # The rows and columns at the edges are beyond the baselines' windows, but each column is a law.
    with mpmath.workdps(60):
        for column in values.T[[0, -1]]:
            compare(sum(mpmath.binomial(n, k) * mpmath.exp(x) for k, x in enumerate(column)), 1, places)
    return ours, statistics.median(cells) * values.size


def coefficient(_: random.Random) -> tuple[float, float]:
    """Each in a new process, where sympy's cache is empty."""
    ours, fast, _ = in_new_process("from binseq_sym import laplace_coefficient", "laplace_coefficient(4)")
    theirs, slow, _ = in_new_process("import baselines", "baselines.series_coefficient(4)")
    if sympy.expand(sympy.sympify(ours) - sympy.sympify(theirs)) != 0:
        raise SystemExit("The two fourth coefficients differ")
    return fast, slow


_ARB = "Arb's integrator"
COMPARISONS = {
    "value-mpmath": Comparison(
        "One value, 50 places, n = 10^3",
        "Tuned `mpmath.quad`",
        8,
        partial(one_value, "log_likelihood", baselines.mpmath_quad, 10**3),
    ),
    "value-arb": Comparison("The same", _ARB, 1, partial(one_value, "log_likelihood", baselines.arb_integral, 10**3)),
    "growth": Comparison("One value, n = 10^15", "Our own at n = 10^3", 1 / 3, growth),
    **{
        f"enclosure-1e{power}": Comparison(
            f"An enclosure, 50 places, n = 10^{power}",
            _ARB,
            target,
            partial(one_value, "certified_log_likelihood", baselines.arb_integral, 10**power),
        )
        for power, target in ((3, 6), (6, 50))
    },
    "table": Comparison(
        "A table of 1,001 by 99, doubles", "`scipy.integrate.quad`", 100, partial(table, baselines.scipy_quad, None)
    ),
    "table-30": Comparison("The same, 30 places", _ARB, 50, partial(table, baselines.arb_integral, 30)),
    "coefficient": Comparison("The fourth Laplace coefficient", "`sympy.series`", 100, coefficient),
}
