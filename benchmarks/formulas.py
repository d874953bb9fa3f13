"""Densities by formula: the first value in a process, and later values beside a named density's."""

import random
import statistics
from functools import partial

import mpmath
from clock import in_new_process, print_head, print_row, shown, timed
from comparisons import Comparison, compare

from binseq_sym import Model

DIGITS, CALLS = 25, 9
FORMULAS = [
    "1/cosh(z)",
    "exp(-z^4)",
    "exp(-(z - 3)^2) + exp(-(z + 3)^2)/2",
    "z^2*exp(-z^2)",
    "exp(-abs(z - 1000)^1.5)",
    "phi(z)*Phi(3*z)",
    "1/(1 + z^4)",
]


def _twins(rng: random.Random) -> dict[str, str]:
    """The named densities as formulas, shifted and scaled at random."""
    u = f"((z - {rng.randint(1, 10**4)})/{rng.uniform(0.01, 9):.3f})"
    return {
        "normal": f"exp(-{u}^2)",
        "logistic": f"1/cosh({u})^2",
        "laplace": f"exp(-abs({u}))",
        "t(5)": f"(1 + {u}^2)^(-3)",
        "gumbel": f"exp(-{u} - exp(-{u}))",
    }


def _draw(rng: random.Random, n: int) -> tuple[str, int, int, int]:
    return f"{rng.uniform(0.15, 0.85):.4f}", n, rng.randint(n // 10, n - n // 10), DIGITS


def later(n: int, rng: random.Random) -> tuple[float, float]:
    """With formulas in both roles. It is the pair of densities with the worst ratio."""
    twins, medians = _twins(rng), []
    for noise, factor in (("normal", "normal"), ("logistic", "normal"), ("laplace", "t(5)"), ("t(5)", "gumbel")):
        tau, times = f"{rng.uniform(-1, 1):.2f}", []
        models = Model(twins[noise], twins[factor], tau), Model(noise, factor, tau)
        for _ in range(1 + CALLS):
            arguments = _draw(rng, n)
            (ours, slow), (theirs, fast) = (timed(model.log_likelihood, *arguments) for model in models)
            compare(ours, theirs, DIGITS + 2)
            times.append((slow, fast))
        medians.append(tuple(statistics.median(side) for side in zip(*times[1:], strict=True)))
    return max(medians, key=lambda pair: pair[0] / pair[1])


def hardest(rng: random.Random) -> tuple[float, float]:
    """At n = 20, the worst of `FORMULAS` in both roles, beside the normal pair on the same arguments."""
    medians = []
    for formula in FORMULAS:
        tau, times = f"{rng.uniform(-1, 1):.2f}", []
        models = Model(formula, formula, tau), Model(tau=tau)
        for _ in range(1 + CALLS):
            a, n, k, digits = arguments = _draw(rng, 20)
            (value, slow), (_, fast) = (timed(model.log_likelihood, *arguments) for model in models)
            times.append((slow, fast))
        with mpmath.workdps(50):
            compare(value, mpmath.log(sum(models[0].likelihood(a, n + 1, j, digits) for j in (k, k + 1))), digits + 1)
        medians.append(tuple(statistics.median(side) for side in zip(*times[1:], strict=True)))
    return max(medians, key=lambda pair: pair[0] / pair[1])


def formulas() -> None:
    """Each formula in both roles. The value is checked against L(n+1, k) + L(n+1, k+1)."""
    print_head("Noise and factor", "First value, new process", "Later, n = 10^3", "Later, n = 20", "Table, 1,001 by 99")
    for formula in FORMULAS:
        call = f'Model("{formula}", "{formula}", "0.4").log_likelihood("0.3", 1000, 300, {DIGITS})'
        first = in_new_process("from binseq_sym import Model", call)[1]
        model, rng = Model(formula, formula, "0.4"), random.Random(0)
        with mpmath.workdps(50):
            whole = sum(model.likelihood("0.3", 1001, k, DIGITS) for k in (300, 301))
            compare(model.log_likelihood("0.3", 1000, 300, DIGITS), mpmath.log(whole), DIGITS + 1)
        times = [[timed(model.log_likelihood, *_draw(rng, n))[1] for _ in range(CALLS)] for n in (1000, 20)]
        table = timed(model.log_likelihood_table, [j / 100 for j in range(1, 100)], 1000)[1]
        print_row(f"`{formula}`", *map(shown, (first, *map(statistics.median, times), table)))


COMPARISONS = {
    "formula": Comparison(
        "One value by formulas, 25 places, n = 10^3", "The named densities", 0.1, partial(later, 1000)
    ),
    "formula-small": Comparison("The same, n = 20", "The named densities", 0.1, partial(later, 20)),
    "formula-hard": Comparison("The hardest of seven formulas, n = 20", "The normal pair", 0.1, hardest),
}
COSTS = {"formulas": formulas}
