"""Arrays of bits, and sums over their positions that take one table look-up for each byte."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from binseq_sym.numeric.exact import whole

MAX_SAMPLE_BITS = 2 * 10**9


def bit_array(bits: ArrayLike) -> NDArray[np.uint8]:
    """`bits` as a [word][bit] array of 0 and 1."""
    array = np.asarray(bits)
    if array.ndim != 2 or array.dtype.kind not in "buif":
        raise ValueError("bits come as a two-dimensional array of numbers, with a word in each row")
    if array.max(initial=0) > 1 if array.dtype.kind in "bu" else not np.isin(array, (0, 1)).all():
        raise ValueError("an array of bits has only 0 and 1")
    return array.astype(np.uint8, copy=False)


def empty_sample(size: int, depth: int) -> NDArray[np.uint8]:
    """An empty array [bit][word] for a sample, which is drawn one position at a time."""
    size, depth = whole(size, "size", 0, MAX_SAMPLE_BITS), whole(depth, "depth", 0, 10**6)
    if size * depth > MAX_SAMPLE_BITS:
        raise ValueError(f"a sample has at most {MAX_SAMPLE_BITS:,} bits, not {size * depth:,}")
    return np.empty((depth, size), dtype=np.uint8)


def sum_over_pairs(
    packed: NDArray[np.uint8], depth: int, term: Callable[[int], tuple[int, NDArray[np.float64]]]
) -> NDArray[np.float64]:
    """For each packed word, the sum over its first `depth` positions of table[parent's bit][bit].

    `term(position)` gives the parent and the table; a parent of 0 reads as a 0. A byte's eight terms are summed ahead,
    for each value of the byte and of the parents outside it, so that a word costs one look-up a byte.
    """
    if not isinstance(packed, np.ndarray) or packed.ndim != 2 or packed.dtype != np.uint8:
        raise ValueError("packed words come as a two-dimensional array of bytes, with a word in each row")
    depth = whole(depth, "depth", 0, 8 * packed.shape[1])
    total = np.zeros(len(packed))
    for start in range(0, depth, 8):
        terms = {position: term(position) for position in range(start + 1, min(start + 8, depth) + 1)}
        outside = sorted({parent for parent, _ in terms.values() if 0 < parent <= start})
        index = packed[:, start // 8].astype(np.uint16)
        for place, parent in enumerate(outside, 8):
            byte, offset = divmod(parent - 1, 8)
            index |= (packed[:, byte] >> (7 - offset) & 1).astype(np.uint16) << place
        # The position that each bit of the index holds, from its lowest.
        held = [*range(start + 8, start, -1), *outside]
        cases = np.arange(1 << len(held))
        bit = {position: cases >> place & 1 for place, position in enumerate(held)}
        total += np.sum([table[bit.get(parent, 0), bit[i]] for i, (parent, table) in terms.items()], axis=0)[index]
    return total
