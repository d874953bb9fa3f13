"""Matrices of positive numbers far beyond the range of doubles: the partial sums of a table of integrals."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import mpmath
import numpy as np
from flint import arb, arb_mat, ctx

from binseq_sym.numeric.arithmetic import SMALLEST_DOUBLE, PrecisionError

DOUBLE_TOLERANCE = 1e-13
"""The error allowed in a logarithm held as a double, relative to its size, or to 1 if that is more."""


@dataclass(frozen=True)
class LogMatrix:
    """A positive matrix, held as the doubles `logs`."""

    logs: Any
    LOWEST: ClassVar[float] = -1e280
    """Stands for log 0, so that differences and multiples of logarithms are never NaN."""

    @classmethod
    def product(cls, left: Any, right: Any) -> "LogMatrix":
        """exp(left) @ exp(right).

        >>> LogMatrix.product(np.array([[0.0, -2000.0]]), np.array([[-3000.0], [0.0]])).logs
        array([[-2000.]])
        """
        right = np.maximum(right, cls.LOWEST)
        rows, columns = left.max(axis=1, keepdims=True), right.max(axis=0, keepdims=True)
        scaled = _exp(left - rows) @ _exp(right - columns)
        logs = np.log(np.maximum(scaled, SMALLEST_DOUBLE)) + rows + columns
        # Where a row and a column peak far apart, the product has dropped terms. Such a cell gets its own scale.
        lost = scaled < 1e-120
        for j in np.flatnonzero(lost.any(axis=0)):
            terms = left[lost[:, j]] + right[:, j]
            top = terms.max(axis=1, keepdims=True)
            logs[lost[:, j], j] = np.log(_exp(terms - top).sum(axis=1)) + top[:, 0]
        return cls(logs)

    def __add__(self, other: "LogMatrix") -> "LogMatrix":
        return LogMatrix(np.maximum(self.logs, other.logs) + np.log1p(_exp(-np.abs(self.logs - other.logs))))

    def __truediv__(self, divisor: int) -> "LogMatrix":
        return LogMatrix(self.logs - np.log(divisor))

    @staticmethod
    def settled(coarse: "LogMatrix", fine: "LogMatrix", total: "LogMatrix") -> bool:
        """Whether |coarse - fine| is within `DOUBLE_TOLERANCE` of the logarithm of `total`, in every cell."""
        gap = np.abs(_exp(np.minimum(coarse.logs - total.logs, 1)) - _exp(np.minimum(fine.logs - total.logs, 1)))
        # However large the logarithm, the rules must agree roughly, or neither may have seen the peak.
        return bool((gap <= np.clip(-total.logs * DOUBLE_TOLERANCE, DOUBLE_TOLERANCE, 1e-3)).all())

    def logarithms(self) -> Any:
        """`logs`, unless one is so large that its rounding could have hidden a disagreement between two rules."""
        if not (self.logs > -1e11).all():
            raise PrecisionError("a logarithm is too large to be checked in doubles")
        return self.logs


def _exp(x: Any) -> Any:
    """exp(x), held above 1e-150: products then never underflow, which is slow."""
    return np.exp(np.maximum(x, -345.0))


def ball_precision(bits: int) -> Any:
    """The context in which to use `BallMatrix`. It restores the caller's precision."""
    return ctx.workprec(bits)


@dataclass(frozen=True)
class BallMatrix:
    """A positive matrix in Arb, whose products run in C. The radii cover its own rounding, and no more."""

    balls: Any

    @staticmethod
    def entry(x: Any) -> Any:
        """A finite mpf that is not negative, as a ball."""
        return arb((int(x._mpf_[1]), int(x._mpf_[2])))

    @classmethod
    def product(cls, left: list[list[Any]], right: list[list[Any]]) -> "BallMatrix":
        """The transpose of `left`, times `right`."""
        return cls(arb_mat(left).transpose() * arb_mat(right))

    def __add__(self, other: "BallMatrix") -> "BallMatrix":
        return BallMatrix(self.balls + other.balls)

    def __truediv__(self, divisor: int) -> "BallMatrix":
        return BallMatrix(self.balls / divisor)

    @staticmethod
    def settled_within(cutoff: float) -> Callable[["BallMatrix", "BallMatrix", "BallMatrix"], bool]:
        """The test that |coarse - fine| <= exp(-cutoff) total in every cell, radii included."""
        scale = arb(cutoff).exp()

        def settled(coarse: BallMatrix, fine: BallMatrix, total: BallMatrix) -> bool:
            gaps = ((coarse.balls - fine.balls) * scale).entries()
            return all(abs(gap) <= cell for gap, cell in zip(gaps, total.balls.entries(), strict=True))

        return settled

    def logarithms(self) -> Any:
        """The logarithms of the midpoints, as an array of `mpmath.mpf`."""
        if not all(ball > 0 for ball in self.balls.entries()):
            raise PrecisionError("a cell of the table is too small to be represented")
        pairs = (ball.log().mid().man_exp() for ball in self.balls.entries())
        logs = (mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(man), int(exp))) for man, exp in pairs)
        return np.fromiter(logs, dtype=object).reshape(self.balls.nrows(), self.balls.ncols())
