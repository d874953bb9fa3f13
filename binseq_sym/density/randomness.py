"""A test that a word was drawn from a measure, by its running likelihood ratio against an alternative.

Under the null the ratio is a martingale, of mean at most 1, so it ever reaches c with chance at most 1/c (Ville).
The level holds at any length, and however one decides when to stop. The alternative must not be fitted to the word.
"""

from collections import Counter
from fractions import Fraction

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from sympy import Expr

from binseq_sym.density.bits import bit_array
from binseq_sym.density.cylinders import checked_word
from binseq_sym.density.measures import Measure, measure
from binseq_sym.numeric.exact import Number, rational, whole

MAX_EXACT_LENGTH = 1_000
_BLOCK_BITS = 2**20


def log_ratios(bits: ArrayLike, alternative: str | Measure, null: str | Measure = "fair") -> NDArray[np.float64]:
    """The logarithm of the likelihood ratio, of the alternative to the null, after each bit.

    Parameters
    ----------
    bits : array_like, shape (words, bits)
        A word of 0 and 1 in each row.
    alternative : str or Measure
        The measure to compare with. It must not be fitted to the same data.
    null : str or Measure
        The measure under test.

    Returns
    -------
    numpy.ndarray, shape (words, bits)
        It is infinite from the first bit that is impossible under the null.
    """
    above, below = (measure(side).running_log_mass(bits) for side in (alternative, null))
    return np.subtract(above, below, out=np.full_like(above, np.inf), where=np.isfinite(below))


def p_values(bits: ArrayLike, alternative: str | Measure, null: str | Measure = "fair") -> NDArray[np.float64]:
    """The p-value of each of many words: the reciprocal of the largest likelihood ratio that it reaches.

    Parameters
    ----------
    bits : array_like, shape (words, bits)
        A word of 0 and 1 in each row.
    alternative : str or Measure
        The measure to compare with. It must not be fitted to the same data.
    null : str or Measure
        The measure under test.

    Returns
    -------
    numpy.ndarray, shape (words,)
        In doubles, so a p-value that equals a level exactly may fall on either side of it.
    """
    bits = bit_array(bits)
    blocks = np.array_split(bits, max(1, min(len(bits), bits.size // _BLOCK_BITS)))
    return np.exp(-np.concatenate([log_ratios(block, alternative, null).max(axis=1, initial=0) for block in blocks]))


def p_value(word: str, alternative: str | Measure, null: str | Measure = "fair") -> float:
    """The p-value of one word: the reciprocal of the largest likelihood ratio that it reaches.

    Parameters
    ----------
    word : str
        A string of 0 and 1.
    alternative : str or Measure
        The measure to compare with. It must not be fitted to the same data.
    null : str or Measure
        The measure under test.

    Returns
    -------
    float
        Valid at any length, and under any rule for stopping.

    Examples
    --------
    >>> round(p_value("0000011", "bernoulli(1/3)"), 6), round((3 / 4) ** 5, 6)
    (0.237305, 0.237305)
    """
    return float(p_values([np.frombuffer(checked_word(word).encode(), np.uint8) - ord("0")], alternative, null)[0])


def rejection_chance(truth: Number, alternative: Number, null: Number, length: int, level: Number) -> Expr:
    """The exact chance that the test rejects, for independent bits.

    It is the test's size if `truth` equals `null`, and otherwise its power.

    Parameters
    ----------
    truth, alternative, null : number or str
        The chance of a 1 in the data, under the alternative, and under the null.
    length : int
        The bits in the word, up to 1,000.
    level : number or str
        The test rejects at a p-value of at most this.

    Returns
    -------
    sympy.Rational
        The chance.

    Examples
    --------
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
