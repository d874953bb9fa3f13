"""The integrals of a tile to many places, by Arb's products of matrices.

The tile is first computed in doubles, which shows the terms that matter. The two results must agree.
The radii of the balls cover their own rounding and no more, so only the midpoints are returned.
"""

import math
from itertools import accumulate as running
from itertools import repeat
from operator import mul
from typing import Any

import numpy as np
from flint import arb, arb_mat

from binseq_sym.correlation.likelihood import table_float
from binseq_sym.correlation.likelihood.integrand import log_kernel
from binseq_sym.correlation.likelihood.integrand_float import log_peaks
from binseq_sym.correlation.likelihood.tile import Tile
from binseq_sym.numeric.arithmetic import PrecisionError, log_of, to_mpf
from binseq_sym.numeric.ball_arithmetic import balls
from binseq_sym.numeric.quadrature.shared_nodes import Box, Part, SplitNodes, accumulate, log_product, tightened

CHUNK = 48
"""Nodes that share a band of rows and columns."""
MARGIN = 12
"""Terms are dropped only this far below the cutoff, which allows for 100,000 chunks and for the guide's error."""


def logs(tile: Tile, relative: Any, cutoff: float) -> Any:
    """The array [k][a] of log L_n as mpf, with an error of exp(-cutoff), given the tile's `relative_logs`."""
    guide = relative + log_peaks(tile.n, tile.counts)[:, None]
    with balls(tile.fine.bits).precision():
        sums = _ArbSums(tile, relative, guide, cutoff)
        accumulate(sums, tile.layout(cutoff)[0], tile.shape)
        middles = [total.log().mid() for total in sums.total.flat]
    if not np.allclose(np.array(middles, dtype=float), guide.ravel(), rtol=1e-11, atol=1e-11):
        raise PrecisionError("the table in doubles and the table in Arb disagree")
    return _objects(map(to_mpf, middles), tile.shape)


def _objects(values: Any, shape: Any) -> Any:
    return np.fromiter(values, dtype=object, count=math.prod(shape)).reshape(shape)


class _ArbSums:
    """See `shared_nodes.Sums`. The rows must be consecutive values of k."""

    first_level = 2

    def __init__(self, tile: Tile, relative: Any, guide: Any, cutoff: float) -> None:
        self.tile, self.cutoff, self.least = tile, cutoff, relative - cutoff - MARGIN
        powers = np.floor((guide - cutoff) / math.log(2)).astype(np.int64)
        self.limits = _objects((arb((1, power)) for power in powers.ravel().tolist()), tile.shape)
        self.total = np.full(tile.shape, arb(0), dtype=object)
        self.tails = tile.noise.log_tails(tile.fine)
        self.density = tile.weights[0].factor.log_pdf(balls(tile.fine.bits))
        self.columns = [(arb(weight.shift), 1 / arb(weight.loading)) for weight in tile.weights]

    def band(self, part: Part, box: Box) -> Any:
        return table_float.band(self.tile, part, box, self.least[box])

    def rule(self, part: Part, levels: range, box: Box, wanted: Any) -> Any:
        offsets, steps = part.rule(levels, self.cutoff, self.tile.fine)
        order = np.argsort(rough := offsets.astype(float))
        values = np.full(wanted.shape, arb(0), dtype=object)
        for chunk in np.array_split(order, math.ceil(len(order) / CHUNK)):
            nodes = SplitNodes.at(part.origin, rough[chunk])
            densities = self.tile.densities(nodes, box[1])
            densities += np.array([log_of(step) for step in steps[chunk]])[:, None]
            live = wanted & (log_product(self.tile.kernels(nodes, box[0]), densities, wanted) > self.least[box])
            if live.any():
                outer, inner = tightened(box, live)
                values[inner] += self._product([part.origin + x for x in offsets[chunk]], steps[chunk], outer)
        return values

    def _product(self, nodes: list[Any], steps: Any, box: Box) -> Any:
        counts, columns, density = self.tile.counts[box[0]].tolist(), self.columns[box[1]], self.density
        kernels = arb_mat([self._kernels(w, step, counts) for w, step in zip(nodes, steps, strict=True)])
        densities = [[density((shift - w) * slope).exp() * slope for shift, slope in columns] for w in map(arb, nodes)]
        return _objects((kernels.transpose() * arb_mat(densities)).entries(), (len(counts), len(columns)))

    def _kernels(self, w: Any, step: Any, counts: list[int]) -> list[Any]:
        """`step` times the kernels at `w`. Each further 1 multiplies the kernel by the odds."""
        fine = self.tile.fine
        below, above = (max(tail, -1e300) for tail in self.tails(w))
        # Start from the larger end, which cannot underflow.
        k = counts[0] if below > above else counts[-1]
        start = arb(fine.number(log_kernel((below, above), self.tile.n - k, k))).exp() * arb(step)
        odds = arb(fine.number(-abs(above - below))).exp()
        values = list(running(repeat(odds, len(counts) - 1), mul, initial=start))
        return values if below > above else values[::-1]

    def halved(self, coarse: Any, new: Any) -> Any:
        return coarse * arb(0.5) + new

    def settled(self, coarse: Any, fine: Any, box: Box) -> Any:
        return abs(coarse - fine) <= self.limits[box]

    def add(self, values: Any, where: Any, box: Box) -> None:
        self.total[box][where] += values[where]
