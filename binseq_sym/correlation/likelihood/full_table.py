"""The log-likelihood for every k and several a, a tile at a time.

In w the kernel does not depend on a, so with shared nodes a tile is kernel[k][node] @ weight[node][a].
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.likelihood import table_arb, table_float
from binseq_sym.correlation.likelihood.integral import TooFewBits, cutoff_for, log_likelihood, with_enough_bits
from binseq_sym.correlation.likelihood.integrand import Weight, log_kernel, sharpness
from binseq_sym.correlation.likelihood.integrand_float import log_kernels, log_peaks
from binseq_sym.correlation.likelihood.tile import Tile
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError, multiprecision, to_mpf
from binseq_sym.numeric.sweep import sweep

ROWS, COLUMNS = 2048, 128
"""A tile's size. The kernel is banded, so a tile needs fine nodes only near its own modes."""
DOUBLE_PLACES = 14


def log_likelihood_table(
    noise: Distribution, factor: Distribution, tau: Fraction, grid: Sequence[Fraction], n: int, places: int | None
) -> Any:
    """The array [k][a] of log L_n: of mpf right to `places` places, or of doubles if that is None."""
    table = np.empty((n + 1, len(grid)), dtype=object if places else float)
    # Neighbouring correlations need the same nodes.
    order = sorted(range(len(grid)), key=lambda j: float(grid[j]))
    tiles = [(rows, order[j : j + COLUMNS]) for rows in blocks(n) for j in range(0, len(grid), COLUMNS)]
    tasks = [([grid[j] for j in columns], n, rows, places) for rows, columns in tiles]
    for (rows, columns), logs in zip(tiles, sweep(partial(tile, noise, factor, tau), tasks, "Table"), strict=True):
        table[rows.start : rows.stop, columns] = logs if places else logs + log_peaks(n, np.array(rows))[:, None]
    return table


def blocks(n: int) -> Iterator[range]:
    """0..n in runs of at most `ROWS`, of nearly equal lengths."""
    length = math.ceil((n + 1) / math.ceil((n + 1) / ROWS))
    return (range(first, min(first + length, n + 1)) for first in range(0, n + 1, length))


def tile(
    noise: Distribution,
    factor: Distribution,
    tau: Fraction,
    grid: list[Fraction],
    n: int,
    rows: range,
    places: int | None,
) -> Any:
    """The table's `rows`. Doubles have `log_peaks` subtracted, which keeps more of their places."""
    counts = np.arange(rows.start, rows.stop)
    logs = np.empty((len(rows), len(grid)), dtype=object if places else float)

    def fill(columns: list[int]) -> None:
        chosen = [grid[j] for j in columns]
        try:
            compute = partial(_shared, noise, factor, tau, chosen, n, counts, places)
            logs[:, columns] = with_enough_bits(compute, places or 0, n, tau, chosen, sharpness(noise, factor))
        except PrecisionError:
            # A column is beyond the range of doubles, or its peaks are too far apart to share nodes. Find which.
            if len(columns) > 1:
                for column in columns:
                    fill([column])
            else:
                values = [log_likelihood(noise, factor, tau, chosen[0], n, k, places or DOUBLE_PLACES) for k in rows]
                logs[:, columns[0]] = as_cells(values, n, counts, places)

    for columns in ([j for j, a in enumerate(grid) if a], *([j] for j, a in enumerate(grid) if not a)):
        if columns:
            fill(columns)
    return logs


def _shared(
    noise: Distribution,
    factor: Distribution,
    tau: Fraction,
    grid: list[Fraction],
    n: int,
    counts: Any,
    places: int | None,
    fine: Multiprecision,
    size: Any,
) -> Any:
    """Rows on shared nodes, for correlations that are all positive or for 0 alone."""
    if grid == [0]:
        return independent(noise, tau, n, counts, places, fine, size)[:, None]
    cells = Tile(noise, [Weight.of(factor, a, tau, fine) for a in grid], n, counts, fine)
    relative = table_float.relative_logs(cells)
    if places is None:
        return relative
    if (largest := fine.number(n - relative.min())) > size:
        raise TooFewBits(largest)
    return table_arb.logs(cells, relative, cutoff_for(places))


def independent(
    noise: Distribution, tau: Fraction, n: Any, counts: Any, places: int | None, fine: Multiprecision, size: Any
) -> Any:
    """The column a = 0, which is the kernel at tau."""
    tails = noise.log_tails(fine)(fine.number(tau))
    if places is None and min(tails) > -1e200:
        return log_kernels([np.array([float(tail)]) for tail in tails], n, counts)[:, 0]
    values = [log_kernel(tails, zeros, k) for zeros, k in zip((n - counts).tolist(), counts.tolist(), strict=True)]
    if places and -min(values) > size:
        raise TooFewBits(-min(values))
    return as_cells(values, n, counts, places)


def as_cells(values: list[Any], n: Any, counts: Any, places: int | None) -> Any:
    """Log-likelihoods in mpmath, as `tile` returns them."""
    if places:
        return np.fromiter(map(to_mpf, values), dtype=object)
    if min(values) < -1e300:
        raise PrecisionError("the log-likelihood is beyond the range of doubles: ask for digits")
    fine = multiprecision(128)
    pairs = zip(counts.tolist(), (n - counts).tolist(), strict=True)
    peaks = (sum(m * fine.log(fine.number(m) / sum(pair)) for m in pair if m) for pair in pairs)
    return np.array([float(value - peak) for value, peak in zip(values, peaks, strict=True)])
