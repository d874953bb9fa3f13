"""The integrals of a tile, as logarithms in doubles."""

import math
from typing import Any

import numpy as np

from binseq_sym.correlation.likelihood.tile import SLACK, Tile
from binseq_sym.numeric.arithmetic import PrecisionError
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST, Box, Part, accumulate, clipped_exp, log_product, log_sum

CUTOFF = 36.0
TOLERANCE = 1e-13
LARGEST = 1e11
"""Beyond this a logarithm's rounding could hide a disagreement between two rules."""


def allowed_error(n: Any, counts: Any, logs: Any) -> Any:
    """The error that `relative_logs` allows in its result `logs`. Rounding a node costs about sqrt(k) of its ulps."""
    size = np.maximum(1, -logs)
    return TOLERANCE * np.maximum(size, np.sqrt(size * (np.minimum(counts, n - counts)[:, None] / 100)))


def rules_agree(coarse: Any, fine: Any, whole: Any, n: Any, counts: Any) -> Any:
    """Where two rules differ by no more than the `allowed_error` of the integral `whole`. All three are logarithms."""
    gap = np.abs(clipped_exp(np.minimum(coarse - whole, 1)) - clipped_exp(fine - whole))
    # However large the logarithm, the rules must agree roughly, or neither may have seen the peak.
    return gap <= np.minimum(allowed_error(n, counts, whole), 1e-3)


def relative_logs(tile: Tile, depth: float | None = None) -> Any:
    """The array [k][a] of log L_n less `log_peaks`.

    With a `depth`, only cells near the top of their row are computed: the rest are raised to 2 top - depth.
    """

    def raised(logs: Any) -> Any:
        return logs if depth is None else np.maximum(logs, 2 * logs.max(axis=1, keepdims=True) - depth)

    parts, floor = tile.layout(CUTOFF)
    sums = _FloatSums(tile, raised(floor))
    accumulate(sums, parts, tile.shape)
    logs = raised(sums.total)
    if not (logs > -LARGEST).all():
        raise PrecisionError("a logarithm is too large to be checked in doubles")
    if (logs < floor - 1).any():
        raise PrecisionError("the nodes missed a peak that the mesh saw")
    return logs


def band(tile: Tile, part: Part, box: Box, least: Any) -> Any:
    """The cells of `box` to which `part` may add more than exp(`least`)."""
    nodes, steps = part.doubles(range(2), CUTOFF)
    masses = (tile.densities(nodes, box[1]) + steps[:, None]).max(axis=0) + math.log(len(steps))
    return tile.kernels(nodes, box[0]).max(axis=1)[:, None] + (masses + SLACK) > least


class _FloatSums:
    """See `shared_nodes.Sums`. `floor` is a lower bound on each whole integral, which rises as parts are added."""

    first_level = 1

    def __init__(self, tile: Tile, floor: Any) -> None:
        self.tile, self.floor, self.total = tile, floor.copy(), np.full(tile.shape, LOWEST)

    def band(self, part: Part, box: Box) -> Any:
        return band(self.tile, part, box, self.floor[box] - CUTOFF)

    def rule(self, part: Part, levels: range, box: Box, wanted: Any) -> Any:
        nodes, steps = part.doubles(levels, CUTOFF)
        return log_product(
            self.tile.kernels(nodes, box[0]), self.tile.densities(nodes, box[1]) + steps[:, None], wanted
        )

    def halved(self, coarse: Any, new: Any) -> Any:
        return log_sum(coarse - math.log(2), new)

    def settled(self, coarse: Any, fine: Any, box: Box) -> Any:
        whole = np.maximum(self.floor[box], fine)
        return rules_agree(coarse, fine, whole, self.tile.sizes[box[0]], self.tile.counts[box[0]])

    def add(self, values: Any, where: Any, box: Box) -> None:
        total, floor = self.total[box], self.floor[box]
        total[where] = log_sum(total[where], values[where])
        np.maximum(floor, total, out=floor)
