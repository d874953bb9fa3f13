"""Times that have no baseline: the corners of the range, and the large jobs."""

import statistics

from clock import in_new_process, print_head, print_row, shown, timed

from binseq_sym import Model

DENSITIES = [
    ("normal", "normal"),
    ("logistic", "normal"),
    ("laplace", "t(5)"),
    ("t(5)", "gumbel"),
    ("gumbel", "laplace"),
]
CORNERS = {
    "n = 10^3": {},
    "n = 10": {"n": 10, "k": 3},
    "n = 10^18": {"n": 10**18, "k": 3 * 10**17},
    "k = 0": {"k": 0},
    "a = 10^-6": {"a": "0.000001"},
    "a = 1 - 10^-6": {"a": "0.999999"},
    "500 places": {"digits": 500},
}
SETUP = """
import numpy as np
from binseq_sym import Model, progress
progress.QUIET_SECONDS = 86_400
"""
JOBS = {
    "The first value in a process, 50 places": 'Model(tau="0.4").log_likelihood("0.3", 1000, 300, 50)',
    "`kl`, n = 10^3, 30 digits": 'Model(tau="0.4").kl("0.3", "0.7", 1000)',
    "`kl`, n = 10^5, doubles": 'Model(tau="0.4").kl("0.3", "0.7", 10**5, None)',
    "`kl`, n = 10^6, doubles": 'Model(tau="0.4").kl("0.3", "0.7", 10**6, None)',
    "A table of 10,001 by 999, doubles": "Model().log_likelihood_table(np.arange(1, 1000) / 1000, 10**4).shape",
    "1,001 by 99, tau = 300": "Model(tau=300).log_likelihood_table(np.arange(1, 100) / 100, 1000).shape",
    "`mle`, n = 10^9, one k": "Model().mle(10**9, 9 * 10**8)",
    "`mle`, n = 10^3, every k": "Model().mle(1000, range(1001)).shape",
}


def corners() -> None:
    """`log_likelihood` at a = 0.3, n = 1000, k = 300 and 50 places, with one thing changed in each column."""
    print_head("Noise, factor", *CORNERS)
    for noise, factor in DENSITIES:
        print_row(f"{noise}, {factor}", *(shown(_median(noise, factor, change)) for change in CORNERS.values()))


def _median(noise: str, factor: str, change: dict[str, object]) -> float:
    arguments = {"a": "0.3", "n": 1000, "k": 300, "digits": 50, **change}
    models = (Model(noise, factor, tau) for tau in ("0.4", "0.41", "0.42"))
    return statistics.median(timed(model.log_likelihood, *arguments.values())[1] for model in models)


def jobs() -> None:
    print_head("Job, in a new process", "Time", "Peak memory")
    for job, expression in JOBS.items():
        _, seconds, peak = in_new_process(SETUP, expression)
        print_row(job, shown(seconds), f"{peak:.0f} MB")


COSTS = {"corners": corners, "jobs": jobs}
