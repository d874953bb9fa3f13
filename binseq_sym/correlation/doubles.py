"""A block of the likelihood's table in doubles."""

from fractions import Fraction
from typing import Any

import numpy as np

from binseq_sym.correlation.densities import Distribution
from binseq_sym.correlation.integrand import Weight, kernel_bump, kinks, log_pdf, log_tails
from binseq_sym.numeric.arithmetic import DOUBLES, multiple
from binseq_sym.numeric.matrices import LogMatrix
from binseq_sym.numeric.quadrature import integrate
from binseq_sym.numeric.survey import Bump, cuts, whole_line


def relative_logs(noise: Distribution, factor: Distribution, tau: Fraction, loadings: Any, n: int, counts: Any) -> Any:
    """The array [k][loading] of log L_n, less the logarithm of the kernel's peak."""
    fine, origin = multiple(128), float(tau)
    tails, density = log_tails(noise, DOUBLES), log_pdf(factor, DOUBLES)
    ones, zeros = counts[:, None].astype(float), (n - counts)[:, None].astype(float)

    def kernel(w: Any) -> Any:
        total = 0
        for tail, count in zip(np.maximum(tails(w), -1e250), (zeros, ones), strict=True):
            excess = tail - np.log(np.maximum(count, 1) / n)
            total = total + np.where(count > 0, count * (excess - np.expm1(excess)), -n * np.exp(tail))
        return total

    positive = loadings[loadings > 0]
    shifts = origin * positive**2 / (1 + np.sqrt(1 + positive**2))

    def weighted_sum(nodes: Any, steps: Any) -> LogMatrix:
        z = (shifts - nodes[:, None]) / positive
        columns = density(z.ravel()).reshape(z.shape) + np.log(steps[:, None] / positive)
        return LogMatrix.product(kernel(nodes + origin), columns)

    weights = [Weight(factor, fine.number(s), fine.number(c), fine) for s, c in zip(shifts, positive, strict=True)]
    kernels = [kernel_bump(noise, n, int(k), fine) for k in counts]
    bumps = [*(Bump(b.centre - origin, b.width) for b in kernels), *(weight.bump for weight in weights)]
    points = cuts([*(x - origin for x in kinks(noise, fine)), *(x for w in weights for x in w.kinks)], bumps)

    def settled(coarse: LogMatrix, finer: LogMatrix, total: LogMatrix) -> bool:
        gap = np.abs(np.exp(np.minimum(coarse.logs - total.logs, 1)) - np.exp(np.minimum(finer.logs - total.logs, 1)))
        return bool(((gap <= 1e-13 * max(1, n**0.5 / 10)) | (total.logs < total.logs.max(axis=1)[:, None] - 60)).all())

    pieces = whole_line(weighted_sum, settled, points, bumps, DOUBLES)
    logs = np.empty((len(counts), len(loadings)))
    logs[:, loadings > 0] = integrate(weighted_sum, settled, pieces, 36.0, DOUBLES, 8).logs
    logs[:, loadings == 0] = kernel(np.array([origin]))
    return logs
