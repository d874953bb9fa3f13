"""The histogram (4.1) at any depth, and the product-limit estimator that it becomes for words of differing lengths."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from binseq_sym.density.arithmetic import Arithmetic
from binseq_sym.density.cylinders import checked
from binseq_sym.density.depth import best_depth, deepest_tried, scores
from binseq_sym.density.intervals import clopper_pearson
from binseq_sym.density.measures import Measure, measure
from binseq_sym.density.tally import Tally, tally
from binseq_sym.density.words import LIMB, MAX_DEPTH, Words
from binseq_sym.numeric.exact import whole

MAX_SPLIT = 2**12
"""Cylinders that no word continues are listed cell by cell, unless they have more cells than this in all."""


class Intervals(NamedTuple):
    mass_low: NDArray[np.float64]
    mass_high: NDArray[np.float64]
    density_low: NDArray[np.float64]
    density_high: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Histogram:
    """A row for each cylinder with mass, in dictionary order. They are disjoint, and their masses sum to 1.

    A row is shorter than `depth` only where no word goes further, and the estimate is constant all over it.
    """

    depth: int
    cylinders: Words
    counts: NDArray[np.int64]
    """How many words were seen to begin with each cylinder's word."""
    masses: NDArray[Any]
    densities: NDArray[Any]
    reference_masses: NDArray[Any]
    reaching: NDArray[np.int64]
    """For k from 0 to `depth`, the number of words with k bits or more."""
    arithmetic: Arithmetic
    scores: dict[int, Any] | None
    """The leave-one-out score of each depth that was tried; None if the depth was given."""

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        return f"<Histogram of {self.size:,} words at depth {self.depth} against {self.reference}: {len(self):,} rows>"

    @property
    def size(self) -> int:
        return int(self.reaching[0])

    @property
    def short(self) -> int:
        """How many words end before `depth`. With none, this is the plain histogram."""
        return self.size - int(self.reaching[-1])

    @property
    def reference(self) -> Measure:
        return self.arithmetic.reference

    def labels(self, rows: slice | NDArray[Any] = slice(None)) -> NDArray[np.str_]:
        """The cylinders as text, such as [0010]."""
        return np.strings.add(np.strings.add("[", self.cylinders[rows].strings()), "]")

    def mass(self, word: str) -> Any:
        """The estimate for any cylinder. Below a row, the reference measure shares out its mass."""
        if len(checked(word)) > MAX_DEPTH:
            raise ValueError(f"a cylinder has at most {MAX_DEPTH:,} bits")
        # The rows that meet the cylinder are one that is a prefix of the word, or else a run that extends it.
        start = bisect_left(range(len(self)), word, key=self.cylinders.string)
        if start and word.startswith(self.cylinders.string(start - 1)):
            return self.densities[start - 1] * self.arithmetic.masses(Words.of([word]))[0]
        stop = bisect_left(range(len(self)), word + "2", key=self.cylinders.string)
        return self.masses[start:stop].sum(initial=0 * self.masses[0])

    def density(self, word: str) -> Any:
        """The mean of the estimate over any cylinder: its value at a point, if the word has `depth` bits or more."""
        mass, size = self.mass(word), self.arithmetic.masses(Words.of([word]))[0]
        if size == 0:
            raise ValueError(f"{self.reference} gives [{word}] no mass, so it has no density")
        return mass / size

    def intervals(self, level: Any = 0.95) -> Intervals:
        """For each row's mass and mean density. Each covers at `level` or more, if the depth was fixed in advance.

        They are Clopper and Pearson's, from the words that are long enough to lie in the row or miss it. Shorter words
        can move the estimate out of that interval, which is then stretched to hold it.
        """
        low, high, lengths = np.empty(len(self)), np.empty(len(self)), self.cylinders.lengths
        for length in np.flatnonzero(np.bincount(lengths)):
            rows = lengths == length
            low[rows], high[rows] = clopper_pearson(self.counts[rows], int(self.reaching[length]), level)
        low[lengths == 0] = 1  # the whole space has all the mass
        masses, sizes = self.masses.astype(float), self.reference_masses.astype(float)
        low, high = np.minimum(low, masses), np.maximum(high, masses)
        return Intervals(low, high, low / sizes, high / sizes)


def histogram(words: Any, depth: Any = None, reference: str | Measure = "fair", *, exact: bool = False) -> Histogram:
    """Estimate the density of `words`, which is anything that `Words.of` reads. With no depth, leave-one-out picks it.

    The numbers are doubles, or sympy's with `exact`. Words may differ in length, if that is independent of their bits.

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
    if tree.extended.any():
        leaves = ~tree.extended
        cylinders, counts, masses = cylinders[leaves], counts[leaves], (masses * _inherited(tree, arithmetic))[leaves]
    sizes = arithmetic.masses(cylinders)
    found = Histogram(depth, cylinders, counts, masses, masses / sizes, sizes, words.reaching(), arithmetic, tried)
    return _split(found) if cylinders.ragged else found


def leave_one_out(
    words: Any, deepest: Any = None, reference: str | Measure = "fair", *, exact: bool = False
) -> dict[int, Any]:
    """The score of each depth up to `deepest`: an estimate of its integrated risk, less the squared norm of f.

    >>> leave_one_out(["00", "00", "01", "11"], exact=True)
    {0: -1, 1: -3/4, 2: 1/6}
    """
    words, arithmetic = _sample(words, reference, exact)
    return scores(words, deepest_tried(words) if deepest is None else _reached(words, deepest), arithmetic)


def _sample(words: Any, reference: str | Measure, exact: bool) -> tuple[Words, Arithmetic]:
    arithmetic, words = Arithmetic(measure(reference), exact), Words.of(words)
    if not len(words):
        raise ValueError("there are no words")
    arithmetic.require_mass(words)
    return words, arithmetic


def _reached(words: Words, depth: Any) -> int:
    depth = whole(depth, "the depth", 0, MAX_DEPTH)
    if depth > words.longest:
        raise ValueError(f"no word reaches depth {depth}: the longest has length {words.longest}")
    return depth


def _inherited(tree: Tally, arithmetic: Arithmetic) -> NDArray[Any]:
    """The weight of each word, once those that end at its prefixes have passed theirs to those that go on.

    The product of seen/going_on along a path is what remains of the product-limit formula when it telescopes.
    """
    weights = arithmetic.ratios(tree.counts, tree.counts)
    for length in np.unique(tree.words.lengths[tree.extended]):
        first, last, seen, going_on = tree.nodes(length)
        passing = (going_on > 0) & (going_on < seen)
        spans = (last - first + 1)[passing]
        heirs = np.repeat(first[passing], spans) + _offsets(spans)
        weights[heirs] *= np.repeat(arithmetic.ratios(seen[passing], going_on[passing]), spans)
    return weights


def _offsets(spans: NDArray[Any]) -> NDArray[np.intp]:
    """0, 1, ..., span - 1, for each span in turn."""
    return np.arange(spans.sum()) - np.repeat(spans.cumsum() - spans, spans)


def _split(found: Histogram) -> Histogram:
    """Each short row as its cells of the full depth, if those are few."""
    gaps = found.depth - found.cylinders.lengths
    if np.ldexp(1.0, gaps[gaps > 0]).sum() > MAX_SPLIT:
        return found
    spans = 1 << gaps.astype(np.intp)
    rows, endings = np.repeat(np.arange(len(found)), spans), _offsets(spans).astype(np.uint64)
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
    )
