"""The histogram (4.1) at any depth, and the product-limit estimator that it becomes for words of differing lengths."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sympy import Expr

from binseq_sym.density.arithmetic import Arithmetic, Numbers
from binseq_sym.density.cylinders import checked_word
from binseq_sym.density.depth import best_depth, deepest_tried, scores
from binseq_sym.density.intervals import Floats, binomial_limits, tail_probability
from binseq_sym.density.measures import Measure, measure
from binseq_sym.density.short_words import offsets, short_words
from binseq_sym.density.tally import tally
from binseq_sym.density.words import LIMB, MAX_DEPTH, Words
from binseq_sym.numeric.exact import Number, whole

Sample: TypeAlias = Words | Iterable[str] | ArrayLike

MAX_SPLIT = 2**12
"""Cylinders that no word continues are listed cell by cell, unless they have more cells than this in all."""
LENGTH_TEST_LEVEL = 0.01
"""Below this p-value, the lengths are taken to depend on the bits."""
MIN_DEPTH_PENALTY = 20
"""For a chosen depth, the error rate is divided by the number of depths tried, and by at least this.

Leave-one-out prefers depth 1 to depth 0 for 16% of a fair coin's samples, and every miss is among those. Bonferroni's
division by a few depths bounds the misses over all samples, but would leave too many among those 16%.
"""


class Intervals(NamedTuple):
    """The ends of the confidence intervals for each row's mass, and for its mean density."""

    mass_low: Floats
    mass_high: Floats
    density_low: Floats
    density_high: Floats


@dataclass(frozen=True, eq=False)
class Histogram:
    """A row for each cylinder with mass, in dictionary order. They are disjoint, and their masses sum to 1.

    A row is shorter than `depth` only where no word goes further, and the estimate is constant all over it.

    Attributes
    ----------
    depth : int
        The number of bits in a cylinder.
    cylinders : Words
        Each row's word.
    counts : ndarray of int
        How many words were seen to begin with it.
    masses, densities, reference_masses : ndarray
        Each row's estimated mass and density, and its mass under the reference measure.
    reaching : ndarray of int
        For k from 0 to `depth`, the number of words with k bits or more.
    arithmetic : Arithmetic
        The reference measure, and whether the numbers are doubles or exact.
    scores : dict or None
        The leave-one-out score of each depth that was tried; None if the depth was given.
    prefixes : ndarray of int, or None
        For each row, the words that are a proper prefix of its word, and so may or may not lie in it. None if every
        word reaches the depth.
    length_p_value : float
        Of the hypothesis that whether a word ends before the depth is independent of its bits; 1 if none does.
    """

    depth: int
    cylinders: Words
    counts: NDArray[np.int64]
    masses: Numbers
    densities: Numbers
    reference_masses: Numbers
    reaching: NDArray[np.int64]
    arithmetic: Arithmetic
    scores: dict[int, float | Expr] | None
    prefixes: NDArray[np.int64] | None
    length_p_value: float

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        return f"<Histogram of {self.size:,} words at depth {self.depth} against {self.reference}: {len(self):,} rows>"

    @property
    def size(self) -> int:
        """The number of words."""
        return int(self.reaching[0])

    @property
    def short(self) -> int:
        """How many words end before `depth`. With none, this is the plain histogram."""
        return self.size - int(self.reaching[-1])

    @property
    def lengths_depend_on_bits(self) -> bool:
        """Whether `length_p_value` is below 0.01."""
        return self.length_p_value < LENGTH_TEST_LEVEL

    @property
    def reference(self) -> Measure:
        """The measure against which the density is taken."""
        return self.arithmetic.reference

    def labels(self, rows: slice | NDArray[np.intp] = slice(None)) -> NDArray[np.str_]:
        """Write the cylinders as text, such as [0010].

        Parameters
        ----------
        rows : slice or ndarray of int
            The rows to write; by default, all.

        Returns
        -------
        ndarray of str
        """
        return np.strings.add(np.strings.add("[", self.cylinders[rows].strings()), "]")

    def mass(self, word: str) -> float | Expr:
        """Estimate the mass of any cylinder. Within a row, the reference measure shares out its mass.

        Parameters
        ----------
        word : str
            The cylinder's word, of at most 1,000 bits.

        Returns
        -------
        float or Expr
        """
        if len(checked_word(word)) > MAX_DEPTH:
            raise ValueError(f"a cylinder has at most {MAX_DEPTH:,} bits")
        # The rows that meet the cylinder are one that is a prefix of the word, or else a run that extends it.
        start = bisect_left(range(len(self)), word, key=self.cylinders.string)
        if start and word.startswith(self.cylinders.string(start - 1)):
            return self.densities[start - 1] * self.arithmetic.masses(Words.of([word]))[0]
        stop = bisect_left(range(len(self)), word + "2", key=self.cylinders.string)
        return self.masses[start:stop].sum(initial=0 * self.masses[0])

    def density(self, word: str) -> float | Expr:
        """Average the estimated density over any cylinder.

        Parameters
        ----------
        word : str
            The cylinder's word. With `depth` bits or more, the result is the estimate's value at a point.

        Returns
        -------
        float or Expr

        Raises
        ------
        ValueError
            If the reference measure gives the cylinder no mass.
        """
        mass, size = self.mass(word), self.arithmetic.masses(Words.of([word]))[0]
        if size == 0:
            raise ValueError(f"{self.reference} gives [{word}] no mass, so it has no density")
        return mass / size

    def intervals(self, level: Number = 0.95, *, worst_case: bool = False) -> Intervals:
        """Compute a confidence interval for each row's mass and mean density.

        They are Clopper and Pearson's, widened to allow for a depth chosen from the data, for a table that lists only
        a few of the cylinders, and for words that end before the depth.

        Parameters
        ----------
        level : number or str
            The confidence of each interval, between 0 and 1.
        worst_case : bool
            Assume nothing about how a short word would have gone on. That is done anyway if `lengths_depend_on_bits`.

        Returns
        -------
        Intervals

        Raises
        ------
        ValueError
            If the level is out of range.
        """
        tail = tail_probability(level) / (max(MIN_DEPTH_PENALTY, *self.scores) if self.scores else 1)
        # If most cylinders have no row, those that have one were lucky, and their counts overstate their masses.
        sparse = 2 * len(self) < 2**self.depth
        if self.prefixes is None:
            low, high = binomial_limits(self.counts, self.size, tail, nonzero=sparse)
        elif worst_case or self.lengths_depend_on_bits:
            low, _ = binomial_limits(self.counts, self.size, tail, nonzero=sparse)
            _, high = binomial_limits(self.counts + self.prefixes, self.size, tail)
        else:
            low, high = self._limits_from_long_words(tail, sparse)
            unseen = self.counts == 0
            _, high[unseen] = binomial_limits(self.prefixes[unseen], self.size, tail)
        low[self.cylinders.lengths == 0] = 1  # the whole space has all the mass
        sizes = self.reference_masses.astype(float)
        return Intervals(low, high, low / sizes, high / sizes)

    def _limits_from_long_words(self, tail: float, sparse: bool) -> tuple[Floats, Floats]:
        """From the words that are long enough to lie in a row or miss it, whose count is binomial.

        Lengths that depend on the bits, too weakly for the test to see, bias that count but not the product-limit
        estimate. So each interval is extended to the same relative error around the estimate.
        """
        low, high, lengths = np.empty(len(self)), np.empty(len(self)), self.cylinders.lengths
        for length in np.flatnonzero(np.bincount(lengths)):
            rows, size = np.flatnonzero(lengths == length), int(self.reaching[length])
            counts = self.counts[rows]
            least, most = binomial_limits(counts, size, tail, nonzero=sparse)
            shift = self.masses[rows].astype(float) * size / np.maximum(counts, 1)
            low[rows], high[rows] = least * np.minimum(shift, 1), np.minimum(most * np.maximum(shift, 1), 1)
        return low, high


def histogram(
    words: Sample, depth: int | None = None, reference: str | Measure = "fair", *, exact: bool = False
) -> Histogram:
    """Estimate the density of binary words by their shares in the cylinders of one depth.

    Parameters
    ----------
    words : Words, iterable of str, or array_like
        Strings of 0 and 1, or a matrix with a row of bits for each word. If some end before the depth, the masses are
        product-limit estimates, which assume that a word's ending says nothing of the bits that would have followed.
    depth : int, optional
        The number of bits in a cylinder, up to 1,000. By default leave-one-out chooses it.
    reference : str or Measure
        The measure against which the density is taken, such as "bernoulli(1/3)".
    exact : bool
        Compute with sympy's numbers in place of doubles.

    Returns
    -------
    Histogram

    Raises
    ------
    BadWord
        If a word has a symbol that is not a bit, or has no mass under the reference.
    ValueError
        If there are no words, or none reaches the depth.

    Examples
    --------
    >>> found = histogram(["0", "01", "10", "11", "110"], depth=2, exact=True)
    >>> found.labels().tolist(), found.masses.tolist(), found.densities.tolist()
    (['[01]', '[10]', '[11]'], [2/5, 1/5, 2/5], [8/5, 4/5, 8/5])
    """
    words, arithmetic = _sample(words, reference, exact)
    tried = scores(words, deepest_tried(words), arithmetic) if depth is None else None
    depth = best_depth(tried) if tried else _reached(words, depth)
    words = words.cut(depth)
    tree = tally(words)
    cylinders, counts, masses = tree.words, tree.counts, arithmetic.ratios(tree.counts, len(words))
    prefixes, p_value = None, 1.0
    if words.ragged:
        weights, prefixes, p_value = short_words(tree, arithmetic)
        leaves = ~tree.extended
        masses *= weights
        cylinders, counts, masses, prefixes = cylinders[leaves], counts[leaves], masses[leaves], prefixes[leaves]
    sizes = arithmetic.masses(cylinders)
    found = Histogram(
        depth, cylinders, counts, masses, masses / sizes, sizes, words.reaching(), arithmetic, tried, prefixes, p_value
    )
    return _split(found) if cylinders.ragged else found


def leave_one_out(
    words: Sample, deepest: int | None = None, reference: str | Measure = "fair", *, exact: bool = False
) -> dict[int, float | Expr]:
    """Score each depth by leave-one-out: an estimate of its integrated risk, less the squared norm of the density.

    Parameters
    ----------
    words, reference, exact
        As for `histogram`.
    deepest : int, optional
        The last depth to score. By default, the largest k such that 2^k words have k bits.

    Returns
    -------
    dict
        The score of each depth from 0. The least is the best.

    Examples
    --------
    >>> leave_one_out(["00", "00", "01", "11"], exact=True)
    {0: -1, 1: -3/4, 2: 1/6}
    """
    words, arithmetic = _sample(words, reference, exact)
    return scores(words, deepest_tried(words) if deepest is None else _reached(words, deepest), arithmetic)


def _sample(words: Sample, reference: str | Measure, exact: bool) -> tuple[Words, Arithmetic]:
    arithmetic, words = Arithmetic(measure(reference), exact), Words.of(words)
    if not len(words):
        raise ValueError("there are no words")
    arithmetic.require_mass(words)
    return words, arithmetic


def _reached(words: Words, depth: int | None) -> int:
    depth = whole(depth, "the depth", 0, MAX_DEPTH)
    if depth > words.longest:
        raise ValueError(f"no word reaches depth {depth}: the longest has length {words.longest}")
    return depth


def _split(found: Histogram) -> Histogram:
    """Each short row as its cells of the full depth, if those are few."""
    gaps = found.depth - found.cylinders.lengths
    if found.prefixes is None or np.ldexp(1.0, gaps[gaps > 0]).sum() > MAX_SPLIT:
        return found
    spans = 1 << gaps.astype(np.intp)
    rows, endings = np.repeat(np.arange(len(found)), spans), offsets(spans).astype(np.uint64)
    packed = found.cylinders.packed[rows]
    for back in range(gaps.max()):
        limb, place = divmod(found.depth - 1 - back, LIMB)
        packed[:, limb] |= (endings >> back & 1) << (LIMB - 1 - place)
    cells = Words(packed, np.full(len(rows), found.depth, np.int16))
    sizes = found.arithmetic.masses(cells)
    live = sizes != 0
    rows, sizes = rows[live], sizes[live]
    return replace(
        found,
        cylinders=cells[live],
        counts=found.counts[rows] * (gaps[rows] == 0),
        masses=found.masses[rows] * (sizes / found.reference_masses[rows]),
        densities=found.densities[rows],
        reference_masses=sizes,
        prefixes=found.prefixes[rows] + found.counts[rows] * (gaps[rows] > 0),
    )
