"""The log-likelihood for every k and several a, as a product of two matrices.

In w the kernel does not depend on a, so with shared nodes the table is kernel[k][node] @ weight[node][a].
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, repeat
from operator import mul
from typing import Any

import numpy as np

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.integrand import Weight, kernel_bump, kinks, log_kernel, log_tails
from binseq_sym.correlation.likelihood import TooFewBits, cutoff_for, log_likelihood, with_enough_bits
from binseq_sym.numeric.arithmetic import DOUBLES, Arithmetic, Multiple, PrecisionError, multiple, public
from binseq_sym.numeric.matrices import BallMatrix, LogMatrix, ball_precision
from binseq_sym.numeric.quadrature import integrate
from binseq_sym.numeric.survey import cuts, whole_line

BLOCK = 1024
"""Rows that share their nodes. The kernel is banded, so a block needs fine nodes only near its own modes."""
WIDTHS_PER_CUT = 24
HALVINGS = 8
MAX_WIDTHS_FROM_ZERO = 500
DOUBLE_CUTOFF, DOUBLE_PLACES = 36.0, 14


def log_likelihood_table(
    noise: Distribution, factor: Distribution, tau: Fraction, grid: Sequence[Fraction], n: int, places: int | None
) -> Any:
    """The array [k][a] of log L_n: of mpf right to `places` places, or of doubles if that is None."""
    table = np.empty((n + 1, len(grid)), dtype=object if places else float)

    def fill(rows: range, columns: list[int], places: int | None) -> None:
        chosen = [grid[j] for j in columns]
        try:
            table[rows.start : rows.stop, columns] = with_enough_bits(
                partial(_block, noise, factor, tau, chosen, n, rows, places), places or 0, n, tau, chosen
            )
        except PrecisionError:
            # A peak that is narrow and far from 0 defeats doubles; one far from every cut defeats shared nodes.
            if len(columns) > 1:
                fill(rows, columns[::2], places)
                fill(rows, columns[1::2], places)
            elif places is None:
                fill(rows, columns, DOUBLE_PLACES)
            else:
                for k in rows:
                    table[k, columns[0]] = public(log_likelihood(noise, factor, tau, chosen[0], n, k, places))

    for first in range(0, n + 1, BLOCK):
        for columns in ([j for j, a in enumerate(grid) if a], *([j] for j, a in enumerate(grid) if not a)):
            if columns:
                fill(range(first, min(first + BLOCK, n + 1)), columns, places)
    if not places and not np.isfinite(table).all():
        raise PrecisionError("the log-likelihood is beyond the range of doubles: ask for digits")
    return table


def _block(
    noise: Distribution,
    factor: Distribution,
    tau: Fraction,
    grid: list[Fraction],
    n: int,
    rows: range,
    places: int | None,
    fine: Multiple,
    size: Any,
) -> Any:
    """The table's `rows`, for correlations that are all positive or for 0 alone."""
    if grid == [0]:
        tails = log_tails(noise, fine)(fine.number(tau))
        logs = np.array([[public(log_kernel(tails, n - k, k))] for k in rows])
    else:
        logs = _integrals(noise, [Weight.of(factor, a, tau, fine) for a in grid], n, rows, places, fine)
    if places and (largest := -fine.number(logs.min())) > size:
        raise TooFewBits(largest)
    return logs


def _integrals(
    noise: Distribution, weights: list[Weight], n: int, rows: range, places: int | None, fine: Multiple
) -> Any:
    bumps = [*(kernel_bump(noise, n, k, fine) for k in _spaced(n, rows)), *(weight.bump for weight in weights)]
    points = cuts([*kinks(noise, fine), *(kink for weight in weights for kink in weight.kinks)], bumps)

    def run(weighted_sum: Any, settled: Any, cutoff: float, arithmetic: Arithmetic) -> Any:
        pieces = whole_line(weighted_sum, settled, points, bumps, arithmetic)
        return integrate(weighted_sum, settled, pieces, cutoff, arithmetic, HALVINGS)

    if places is None:
        if any(abs(weight.bump.centre) > MAX_WIDTHS_FROM_ZERO * weight.bump.width for weight in weights):
            raise PrecisionError("rounding a node to a double would move it too far along the factor's density")
        return run(_double_sum(noise, weights, n, rows), LogMatrix.settled, DOUBLE_CUTOFF, DOUBLES).logarithms()
    cutoff = cutoff_for(places)
    with ball_precision(fine.bits):
        return run(
            _ball_sum(noise, weights, n, rows, fine), BallMatrix.settled_within(cutoff), cutoff, fine
        ).logarithms()


def _spaced(n: int, rows: range) -> set[int]:
    """The first and last of `rows`, and others whose kernels are `WIDTHS_PER_CUT` widths apart."""
    # In the angle 2 asin(sqrt(k/n)), every kernel has the width 1/sqrt(n).
    low, high = (2 * math.asin(math.sqrt(k / n)) for k in (rows[0], rows[-1]))
    angles = np.linspace(low, high, math.ceil((high - low) * math.sqrt(n) / WIDTHS_PER_CUT) + 1)
    return {round(n * math.sin(angle / 2) ** 2) for angle in angles}


def _double_sum(noise: Distribution, weights: list[Weight], n: int, rows: range) -> Callable[[Any, Any], LogMatrix]:
    tails, log_weights = log_tails(noise, DOUBLES), [weight.logarithm(DOUBLES) for weight in weights]
    counts = np.array([(n - k, k) for k in rows], dtype=float)

    def weighted_sum(nodes: Any, steps: Any) -> LogMatrix:
        columns = np.array([log_weight(nodes) for log_weight in log_weights]) + np.log(steps)
        return LogMatrix.product(counts @ np.maximum(tails(nodes), LogMatrix.LOWEST), columns.T)

    return weighted_sum


def _ball_sum(
    noise: Distribution, weights: list[Weight], n: int, rows: range, fine: Multiple
) -> Callable[[Any, Any], BallMatrix]:
    tails, log_weights = log_tails(noise, fine), [weight.logarithm(fine) for weight in weights]
    ball, lowest = BallMatrix.entry, -(multiple(64).number(2) ** 4000)

    def kernels(w: Any) -> list[Any]:
        # Each further 1 multiplies the kernel by the odds. Start from the larger end, which cannot underflow.
        below, above = pair = tuple(max(tail, lowest) for tail in tails(w))
        k = rows[0] if below > above else rows[-1]
        start, odds = fine.exp(log_kernel(pair, n - k, k)), fine.exp(-abs(above - below))
        values = list(accumulate(repeat(ball(odds), len(rows) - 1), mul, initial=ball(start)))
        return values if below > above else values[::-1]

    def weighted_sum(nodes: Any, steps: Any) -> BallMatrix:
        columns = [
            [ball(step * fine.exp(log_weight(w))) for log_weight in log_weights]
            for w, step in zip(nodes, steps, strict=True)
        ]
        return BallMatrix.product([kernels(w) for w in nodes], columns)

    return weighted_sum
