"""The simulations and the estimators of the correlation."""

import random

import numpy as np
from clock import in_new_process, print_head, print_row, shown, timed
from comparisons import CASES, Comparison
from scipy import stats

from binseq_sym import Model
from binseq_sym.correlation import simulation
from binseq_sym.correlation.densities import distribution
from binseq_sym.correlation.estimators import binary

N, SAMPLES, CHUNK = 3000, 5000, 20
"""One point of Figure 3. The baseline works a few samples at a time, so that its arrays stay in the cache."""


def direct(a: float, noise: str, factor: str, rng: np.random.Generator) -> np.ndarray:
    """Every unit's noise is drawn, and compared with the two cuts."""
    cuts = (np.array([-1, 1])[:, None] - a**0.5 * distribution(factor).sample(rng, SAMPLES)) / (1 - a) ** 0.5
    outer = []
    for low, high in np.split(cuts[..., None], SAMPLES // CHUNK, axis=1):
        units = distribution(noise).sample(rng, (CHUNK, N))
        outer.append([np.count_nonzero(units <= low, axis=1), np.count_nonzero(units > high, axis=1)])
    below, above = np.concatenate(outer, axis=1)
    return np.transpose([below, N - below - above, above])


def counts(rng: random.Random) -> tuple[float, float]:
    """The paper's three cases in all. Each count must have the same law both ways."""
    ours = theirs = 0.0
    for noise, factor in CASES:
        a, generator = rng.uniform(0.2, 0.8), np.random.default_rng(rng.getrandbits(32))

        def draw(size: int, a: float = a, noise: str = noise, factor: str = factor, seed=generator) -> np.ndarray:
            return simulation.counts(a, N, [-1, 1], size, seed=seed, noise=noise, factor=factor)

        draw(1)
        (drawn, fast), (expected, slow) = timed(draw, SAMPLES), timed(direct, a, noise, factor, generator)
        if stats.ks_2samp(drawn, expected).pvalue.min() < 1e-6:
            raise SystemExit(f"The two simulations differ, for {noise} noise")
        ours, theirs = ours + fast, theirs + slow
    return ours, theirs


def many_sizes(rng: random.Random) -> tuple[float, float]:
    """Ten years of days, each with its own n. The baseline's time is scaled up from one day in 25."""
    generator, model = np.random.default_rng(rng.getrandbits(32)), Model()
    n = generator.integers(2000, 5000, 2500)
    k = generator.integers(1, n)
    model.mle(5, 2)
    estimate, fast = timed(binary, k, n, model)
    alone, slow = timed(lambda: [model.mle(*pair) for pair in zip(n[::25], k[::25], strict=True)])
    if not np.allclose(estimate.value[::25], alone, rtol=0, atol=1e-7):
        raise SystemExit("The estimates differ")
    return fast, 25 * slow


SETUP = """
import numpy as np
import scipy.optimize.elementwise
from binseq_sym.correlation import simulation
from binseq_sym.correlation.estimators import intervals, trinary
from binseq_sym.correlation.trinomial import Trinary
"""
JOBS = {
    "10^6 trinary samples, n = 10^12": "simulation.counts(0.5, 10**12, [-1, 1], 10**6, seed=1).shape",
    "10^6 at n = 3,000, and their estimates": (
        "trinary(simulation.counts(0.5, 3000, [-1, 1], 10**6, seed=1), [-1, 1]).value.shape"
    ),
    "10^4 with 100 intervals, and their estimates": (
        "intervals(simulation.counts(0.5, 3000, t := np.linspace(-3, 3, 99), 10**4, seed=1), t).value.shape"
    ),
    "The exact mean error, n = 3,000": "Trinary([-1, 1]).risk(0.5, 3000)",
    "The exact mean error, n = 10^4": "Trinary([-1, 1]).risk(0.5, 10**4)",
}


def jobs() -> None:
    print_head("Job, in a new process", "Time", "Peak memory")
    for job, expression in JOBS.items():
        _, seconds, peak = in_new_process(SETUP, expression)
        print_row(job, shown(seconds), f"{peak:.0f} MB")


COMPARISONS = {
    "simulation": Comparison("5,000 trinary samples, n = 3,000, in three cases", "numpy, unit by unit", 20, counts),
    "binary-sizes": Comparison("2,500 binary estimates, each with its own n", "Our own, one by one", 10, many_sizes),
}
COSTS = {"estimators": jobs}
