"""The kernel G(w)^(n-k) (1 - G(w))^k of the likelihood's integrand, on arrays of doubles."""

from typing import Any

import numpy as np

from binseq_sym.numeric.quadrature.shared_nodes import LOWEST


def log_peaks(n: Any, counts: Any) -> Any:
    """The logarithm of each kernel's peak: -n times the entropy of k/n."""
    fewer = np.minimum(counts, n - counts)
    return fewer * np.log(np.maximum(fewer, 1) / n) + (n - fewer) * np.log1p(-fewer / n)


def log_kernels(tails: Any, n: Any, counts: Any) -> Any:
    """The array [k][w] of the kernel's logarithm, less that of its peak, given log G(w) and log(1 - G(w)).

    There is one n for all of `counts` or one for each, and likewise one run of points w.
    With x = log(G / G*), for each of G and 1 - G, it is the sum of count * (x - expm1(x)). The two expm1 terms
    cancel exactly, and take with them the part of the rounding that would grow like n.
    """
    sides = []
    for tail, count in zip(np.maximum(tails, LOWEST), (n - counts, counts), strict=True):
        side = tail - np.log(np.maximum(count, 1) / n)[:, None]
        side -= np.expm1(side)
        side *= count.astype(float)[:, None]
        if (none := count == 0).any():
            side[none] = -(n + count)[none, None] * np.exp(tail[none] if tail.ndim > 1 else tail)
        sides.append(side)
    return np.add(sides[0], sides[1], out=sides[0])
