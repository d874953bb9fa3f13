"""Quantiles without a closed form. Each solves for the log-odds log(G / (1 - G)), which is gentle in both tails."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, ctx
from sympy import Expr, Rational, S

from binseq_sym.distributions.base import Distribution, Floats
from binseq_sym.numeric.arithmetic import Multiprecision, PrecisionError
from binseq_sym.numeric.ball_arithmetic import Balls, balls
from binseq_sym.numeric.formula.evaluate import constant

MAX_NEWTON_STEPS, FLOAT_NEWTON_STEPS = 500, 12
GRID_STEP, GRID_STEPS = 1 / 16, 11_000
"""Roots in doubles are bracketed on the grid sinh(j GRID_STEP), which reaches past 10^298."""


def float_quantiles(density: Distribution, log_odds: Floats) -> Floats:
    """The x at which the log-odds take each of these finite values, by scipy's root finder."""
    from scipy.optimize.elementwise import find_root

    def miss(x: Floats, target: Any = 0) -> Floats:
        return density.log_odds_float(x) - target

    def reach(side: int) -> int:
        """The steps of the grid that pass every root on one side. Values further out would be costly."""
        steps, furthest = 16, (side * log_odds).max(initial=0)
        while steps < GRID_STEPS and side * miss(np.sinh([side * steps * GRID_STEP]))[0] <= furthest:
            steps = min(steps + 8 + steps // 4, GRID_STEPS)
        return steps

    if not (targets := log_odds.ravel()).size:
        return log_odds
    grid = np.sinh(np.arange(-reach(-1), reach(1) + 1) * GRID_STEP)
    upper = np.searchsorted(np.maximum.accumulate(miss(grid)), targets).clip(1, len(grid) - 1)
    root = find_root(miss, (grid[upper - 1], grid[upper]), args=(targets,), tolerances={"xatol": 1e-17})
    if not root.success.all():
        raise PrecisionError(f"a quantile of {density.name} was not found")
    return root.x.reshape(log_odds.shape)


@lru_cache(maxsize=64)
def _odds_table(density: Distribution) -> tuple[Floats, Floats]:
    """The log-odds on a grid of 10 standard deviations each way, and that grid."""
    grid = np.sinh(np.arange(-192, 193) / 64)
    return np.maximum.accumulate(density.log_odds_float(grid)), grid


def near_quantiles(density: Distribution, log_odds: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """`newton_quantile` on vectors of doubles. On short ones it takes a twentieth of the time of `float_quantiles`."""
    x = np.interp(log_odds, *_odds_table(density))
    for step in range(FLOAT_NEWTON_STEPS + 1):
        if step == FLOAT_NEWTON_STEPS:
            x = float_quantiles(density, log_odds)
        below, above = density.log_tails_float(x)
        # Where the density is near 0, its height says nothing of how far G has to go.
        miss, run = log_odds - (below - above), np.exp(np.minimum(below + above - density.log_pdf_float(x), 30))
        run = np.minimum(run, 1 + abs(x))
        if step < FLOAT_NEWTON_STEPS:
            x = x + np.clip(miss, -2, 2) * run
        if (abs(miss) < scale / 10).all():
            break
    return x, scale * run


def newton_quantile(
    density: Distribution, log_odds: Any, scale: Any, arithmetic: Multiprecision | Balls, start: Any = 0
) -> tuple[Any, Any]:
    """A point whose log-odds are within `scale` / 10 of `log_odds`, and the distance that changes them by `scale`.

    No bracket is known beforehand, and the likelihood needs this in a few evaluations. So it is Newton's method,
    with steps that cannot jump over a mode or leave the bracket found so far.
    """
    tails, log_pdf, marks = density.log_tails(arithmetic), density.log_pdf(arithmetic), density.landmarks(arithmetic)
    point, x, low, high = arithmetic.point, arithmetic.number(start), -math.inf, math.inf
    for step in range(MAX_NEWTON_STEPS):
        below, above = tails(x)
        miss, run = log_odds - (below - above), arithmetic.exp(point(below + above - log_pdf(x)))
        if marks:
            # Between two modes G is level, and its slope says nothing of where it next rises.
            reach = min(point(abs(x - centre) + width) for centre, width in marks)
            run = min(point(run), 2 * reach / max(point(abs(miss)), scale))
        if abs(miss) < scale / 10:
            return point(x + miss * run), point(scale * run)
        low, high = (x, high) if miss > 0 else (low, x)
        x = point(x + miss * run)
        if not low < x < high or (step > 20 and step % 2 and -math.inf < low and high < math.inf):
            x = point((low + high) / 2)
    raise PrecisionError(f"a quantile of {density.name} was not found")


def exact_quantile(density: Distribution, level: Rational) -> Expr | None:
    """The point at which G is `level`, if it has a closed form."""
    if density.cdf(0) == level:
        return S.Zero
    return None if density.inverse is None else density.quantile(level)


def enclosed_quantile(density: Distribution, level: Rational) -> arb:
    """A ball for the point at which G is `level`, at flint's precision, or `PrecisionError`.

    Without a closed form, Newton's method proposes the ball and a change of sign proves it.
    """
    if (exact := exact_quantile(density, level)) is not None:
        return constant(exact, ctx.prec)
    with (arithmetic := balls(ctx.prec)).precision():
        target = arithmetic.number(Fraction(level.p, level.q - level.p)).log()
        x, _ = newton_quantile(density, target, 1e-10, arithmetic)
        # A second run starts so near the root that it converges quadratically, before any bisection sets in.
        share = arb((1, -3 * ctx.prec // 4))
        x, width = newton_quantile(density, target, share, arithmetic, start=x)
        low, high = ((x + side * (width + abs(x) * share)).mid() for side in (-1, 1))
        before, after = (below - above for below, above in map(density.log_tails(arithmetic), (low, high)))
        if not before < target < after:
            raise PrecisionError("the quantile could not be enclosed")
        return low.union(high)
