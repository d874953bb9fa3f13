"""The tree of a sample's prefixes, held as a sorted list of its distinct words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from binseq_sym.density.words import LIMB, Words

_LENGTH_BITS = 6
"""A word that leaves so many bits of its limb free is sorted with its length in them."""


class Nodes(NamedTuple):
    """The prefixes of one length that occur in a sample. The words under each are a run of the tally."""

    first: NDArray[np.intp]
    last: NDArray[np.intp]
    """The rows of the tally at which each run starts and ends."""
    seen: NDArray[np.int64]
    """How many words begin with the prefix."""
    going_on: NDArray[np.int64]
    """How many of those have a further bit: the number at risk."""


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct words with their counts, in dictionary order: a word stands just before those that extend it."""

    words: Words
    counts: NDArray[np.int64]

    @cached_property
    def shared(self) -> NDArray[np.int16]:
        """The length of the prefix that each word shares with the one before; -1 for the first."""
        packed, lengths = self.words.packed, self.words.lengths
        common = np.minimum(lengths[1:], lengths[:-1])
        for limb, column in enumerate(packed.T):
            differing = column[1:] ^ column[:-1]
            for shift in (1, 2, 4, 8, 16, 32):
                differing |= differing >> shift
            place = LIMB * (limb + 1) - np.bitwise_count(differing).astype(np.int16)
            np.minimum(common, place, out=common, where=differing != 0)
        return np.concatenate(([-1], common), dtype=np.int16)

    @cached_property
    def extended(self) -> NDArray[np.bool_]:
        """Whether each word is a prefix of another."""
        if not self.words.ragged:
            return np.zeros(len(self.words), np.bool_)
        return np.append(self.shared[1:] == self.words.lengths[:-1], False)

    @cached_property
    def _before(self) -> NDArray[np.int64]:
        return np.concatenate(([0], self.counts.cumsum()))

    def nodes(self, length: int) -> Nodes:
        """List the prefixes of one length that occur.

        Parameters
        ----------
        length : int
            The number of bits in a prefix.

        Returns
        -------
        Nodes
        """
        lengths = self.words.lengths
        starts = np.flatnonzero(np.append(self.shared < length, True))
        long_enough = np.flatnonzero(lengths[starts[:-1]] >= length)
        first, stop = starts[long_enough], starts[1:][long_enough]
        seen, last = self._before[stop] - self._before[first], stop - 1
        return Nodes(first, last, seen, seen - self.counts[first] * (lengths[first] == length))


def tally(words: Words) -> Tally:
    """Sort a sample, and count each distinct word.

    Parameters
    ----------
    words : Words
        The sample.

    Returns
    -------
    Tally

    Examples
    --------
    >>> found = tally(Words.of(["10", "0", "1", "10", "00"]))
    >>> found.words.strings().tolist(), found.counts.tolist(), found.extended.tolist()
    (['0', '00', '1', '10'], [1, 1, 1, 2], [True, False, True, False])
    """
    depth, ragged = words.longest, words.ragged
    if not ragged and depth <= LIMB:
        keys, counts = _distinct(words.packed[:, 0], depth)
        return Tally(Words(keys[:, None], np.full(len(keys), depth, np.int16)), counts)
    if depth <= LIMB - _LENGTH_BITS:
        keys, counts = _distinct(words.packed[:, 0] | words.lengths.astype(np.uint64), LIMB)
        lengths = keys % 2**_LENGTH_BITS
        return Tally(Words((keys - lengths)[:, None], lengths.astype(np.int16)), counts)
    words = words[_order(words)]
    first, counts = _runs((words.packed[1:] != words.packed[:-1]).any(axis=1) | (np.diff(words.lengths) != 0))
    return Tally(words[first], counts)


def _distinct(keys: NDArray[np.uint64], width: int) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """Count keys that use only their highest `width` bits: in a table if that is small, and otherwise by sorting."""
    if width and 2**width <= len(keys) // 4:
        counts = np.bincount((keys >> (LIMB - width)).view(np.int64))
        found = np.flatnonzero(counts)
        return found.astype(np.uint64) << np.uint64(LIMB - width), counts[found]
    keys = np.sort(keys)
    changes = keys[1:] != keys[:-1]
    if changes.all():
        return keys, np.ones(len(keys), np.int64)
    first, counts = _runs(changes)
    return keys[first], counts


def _runs(changes: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    edges = np.flatnonzero(np.concatenate(([True], changes, [True])))
    return edges[:-1], np.diff(edges)


def _order(words: Words) -> NDArray[np.intp]:
    """Sort by the first 64 bits, and then only the ties by the rest, which is faster than a full lexsort."""
    order = np.argsort(words.packed[:, 0])
    same = np.diff(words.packed[order, 0]) == 0
    tied = np.append(same, False) | np.append(False, same)
    rest = words[order[tied]]
    order[tied] = order[tied][np.lexsort((rest.lengths, *rest.packed.T[::-1]))]
    return order
