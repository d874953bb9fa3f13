"""A test that a word was drawn from a measure, by its running likelihood ratio against an alternative.

Under the null the ratio is a martingale, of mean at most 1, so it ever reaches c with chance at most 1/c (Ville).
The level holds at any length, and however one decides when to stop. The alternative must not be fitted to the word.
"""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from sympy import Expr

from binseq_sym.density.bits import bit_array
from binseq_sym.density.cylinders import checked
from binseq_sym.density.measures import Measure, measure
from binseq_sym.numeric.exact import rational, whole

MAX_EXACT_LENGTH = 1_000
_BLOCK_BITS = 2**20


def log_ratios(bits: ArrayLike, alternative: str | Measure, null: str | Measure = "fair") -> NDArray[np.float64]:
    """The log of the likelihood ratio after each bit, as [word][bit]. It is infinite once the null is impossible."""
    above, below = (measure(side).running_log_mass(bits) for side in (alternative, null))
    return np.subtract(above, below, out=np.full_like(above, np.inf), where=np.isfinite(below))


def p_values(bits: ArrayLike, alternative: str | Measure, null: str | Measure = "fair") -> NDArray[np.float64]:
    """For each row of a [word][bit] array, the reciprocal of the largest ratio that it reaches.

    It is in doubles, so a ratio that equals a threshold exactly may fall on either side of it.
    """
    bits = bit_array(bits)
    blocks = np.array_split(bits, max(1, min(len(bits), bits.size // _BLOCK_BITS)))
    return np.exp(-np.concatenate([log_ratios(block, alternative, null).max(axis=1, initial=0) for block in blocks]))


def p_value(word: str, alternative: str | Measure, null: str | Measure = "fair") -> float:
    """The same for one word.

    >>> round(p_value("0000011", "bernoulli(1/3)"), 6), round((3 / 4) ** 5, 6)
    (0.237305, 0.237305)
    """
    return float(p_values([np.frombuffer(checked(word).encode(), np.uint8) - ord("0")], alternative, null)[0])


def rejection_chance(truth: Any, alternative: Any, null: Any, length: int, level: Any) -> Expr:
    """The exact chance of a p-value of at most `level`, for three coins given by their chances of a 1.

    It is the test's size if the `truth` is the `null`, and otherwise its power.

    >>> rejection_chance("1/2", "1/3", "1/2", length=10, level="1/4")
    77/1024
    """
    p, p1, p0 = rational(truth, "truth"), rational(alternative, "alternative"), rational(null, "null")
    level = rational(level, "level")
    if not (0 <= p <= 1 and 0 <= p1 <= 1 and 0 < p0 < 1 and 0 < level < 1):
        raise ValueError("each chance must be from 0 to 1, and the null's and the level strictly between them")
    # The ratio depends only on the number of ones, so count the words that have not been rejected, by that number.
    paths, rejected = Counter({0: 1}), Fraction()
    for depth in range(1, whole(length, "length", 0, MAX_EXACT_LENGTH) + 1):
        paths += Counter({ones + 1: count for ones, count in paths.items()})
        # The ratio is monotone in the number of ones, so those to reject are at one end.
        for ones in sorted(paths, reverse=p1 > p0):
            if (p1 / p0) ** ones * ((1 - p1) / (1 - p0)) ** (depth - ones) * level < 1:
                break
            rejected += paths.pop(ones) * p**ones * (1 - p) ** (depth - ones)
    return sympy.Rational(rejected)
