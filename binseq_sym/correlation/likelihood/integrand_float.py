"""The two factors of the likelihood's integrand on arrays of doubles: the kernel, and the factor's density."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy

from binseq_sym.correlation.densities import Distribution, X
from binseq_sym.correlation.likelihood.integrand import log_pdf, logarithms
from binseq_sym.numeric.arithmetic import DOUBLES, compiled
from binseq_sym.numeric.quadrature.shared_nodes import LOWEST


def log_peaks(n: int, counts: Any) -> Any:
    """The logarithm of each kernel's peak: -n times the entropy of k/n."""
    fewer = np.minimum(counts, n - counts)
    return fewer * np.log(np.maximum(fewer, 1) / n) + (n - fewer) * np.log1p(-fewer / n)


def log_kernels(tails: Any, n: int, counts: Any) -> Any:
    """The array [k][w] of the kernel's logarithm, less that of its peak, given log G(w) and log(1 - G(w)).

    With x = log(G / G*), for each of G and 1 - G, it is the sum of count * (x - expm1(x)). The two expm1 terms
    cancel exactly, and take with them the part of the rounding that would grow like n.
    """
    sides = []
    for tail, count in zip(np.maximum(tails, LOWEST), (n - counts, counts), strict=True):
        side = tail - np.log(np.maximum(count, 1) / n)[:, None]
        side -= np.expm1(side)
        side *= count.astype(float)[:, None]
        side[count == 0] = -n * np.exp(tail)
        sides.append(side)
    return np.add(sides[0], sides[1], out=sides[0])


def log_densities(density: Distribution, z: Any) -> Any:
    """`log_pdf` on an array of any shape, held above `LOWEST`, with no slow path in the tails of a named density."""
    if density.standard:
        return np.maximum(log_pdf(density, DOUBLES)(z), LOWEST)
    with np.errstate(all="ignore"):
        logs = _without_overflow(density)(z)[0]
    if not (finite := np.isfinite(logs)).all():
        careful = log_pdf(density, DOUBLES)
        for far in (~finite & (z < 0), ~finite & (z >= 0)):
            # With one mode, a density that is beyond the range of doubles stays so further out.
            if far.any():
                beyond = careful(z[far][[abs(z[far]).argmin()]])[0] < LOWEST
                logs[far] = LOWEST if beyond else careful(z[far])
    return np.maximum(logs, LOWEST, out=logs)


@lru_cache(maxsize=64)
def _without_overflow(density: Distribution) -> Callable[[Any], Any]:
    """The log-density, with the larger term taken out of each log(e^u + e^v)."""
    formula = logarithms(density, 0)[0]
    for call in formula.atoms(sympy.log):
        terms = sympy.Add.make_args(call.args[0])
        if [term.func for term in terms] == [sympy.exp, sympy.exp]:
            u, v = (term.args[0] for term in terms)
            formula = formula.xreplace({call: (u + v + abs(u - v)) / 2 + sympy.log(1 + sympy.exp(-abs(u - v)))})
    return compiled((formula,), X, DOUBLES)
