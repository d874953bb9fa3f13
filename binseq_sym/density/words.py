"""Many binary words, packed 64 bits to an integer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_DEPTH = 1000
"""The bits that are kept of each word. At this depth the fair coin's masses and densities are still doubles."""
LIMB = 64
_BLOCK = 2**13
"""Words are read so many at a time, which keeps the work in the processor's cache."""
_ZERO, _ONE = b"01"
_LEADING = np.array([2**LIMB - 2 ** (LIMB - count) for count in range(LIMB + 1)], np.uint64)
"""The masks of a limb's first 0, 1, ..., 64 bits."""

Block = tuple[NDArray[Any], NDArray[Any] | int]
"""A matrix [word][bit] that is 0 past each word's end, and the words' lengths."""


class BadWord(ValueError):
    """A word of a sample cannot be used.

    Parameters
    ----------
    index : int
        Its place in the sample, counted from 0.
    cause : str
        What is wrong with it.
    """

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"word {index + 1:,} {cause}")
        self.index, self.cause = index, cause


@dataclass(frozen=True, eq=False)
class Words:
    """Many words of any lengths, packed. Each is cut to `MAX_DEPTH` bits. `of` and `from_bits` make one.

    Attributes
    ----------
    packed : numpy.ndarray of uint64, shape (words, limbs)
        A limb holds 64 bits, the first in its highest place. Bits past a word's end are 0.
    lengths : numpy.ndarray of int16, shape (words,)
        The bits in each word.

    Examples
    --------
    >>> words = Words.of(["0010", "1"])
    >>> words.lengths.tolist(), words.cut(3).strings().tolist()
    ([4, 1], ['001', '1'])
    """

    packed: NDArray[np.uint64]
    lengths: NDArray[np.int16]

    @staticmethod
    def of(words: "Words | Iterable[str] | ArrayLike") -> "Words":
        """Pack words, so that several calls can share the work.

        Parameters
        ----------
        words : iterable of str, or array_like
            Strings of 0 and 1, in a list, an array or a pandas column; or a matrix with a word in each row.

        Raises
        ------
        BadWord
            If one has a symbol that is not a bit.
        """
        if isinstance(words, Words):
            return words
        if isinstance(words, str | bytes | Mapping) or not isinstance(words, Iterable):
            raise ValueError("the words must be a list or an array, such as ['0110', '1001'], or a matrix of bits")
        items: Any = _unmasked(words) if hasattr(words, "__array__") else list(words)
        axes = np.ndim(items if isinstance(items, np.ndarray) else items[:1])
        if axes == 2:
            return Words.from_bits(items)
        if axes != 1:
            raise ValueError("an array of words must have one axis, or two if it holds bits")
        read = _from_array if isinstance(items, np.ndarray) and items.dtype.kind in "SU" else _from_strings
        return _gather(len(items), (read(items[start : start + _BLOCK], start) for start in _starts(items)))

    @staticmethod
    def from_bits(bits: ArrayLike, lengths: ArrayLike | None = None) -> "Words":
        """Pack the rows of a matrix of bits.

        Parameters
        ----------
        bits : array_like, shape (words, bits)
            A word of 0 and 1 in each row.
        lengths : array_like of int, optional
            The bits in each word. What stands past a word's end is not read.

        Raises
        ------
        BadWord
            If one has a number that is not a bit.
        """
        bits = _unmasked(bits)
        if bits.ndim != 2 or bits.dtype.kind not in "biuf":
            raise ValueError("the bits must be a matrix of numbers, with a row for each word")
        if lengths is not None:
            lengths = np.asarray(lengths)
            if lengths.shape != (len(bits),) or not _are_lengths(lengths, bits.shape[1]):
                raise ValueError(f"each of the {len(bits):,} words needs a whole length from 0 to {bits.shape[1]:,}")
        return _gather(len(bits), (_from_numbers(bits, lengths, start) for start in _starts(bits)))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Words":
        return Words(self.packed[rows], self.lengths[rows])

    def __repr__(self) -> str:
        return f"<{len(self):,} words of up to {self.longest} bits>"

    @cached_property
    def longest(self) -> int:
        """The bits in the longest word."""
        return int(self.lengths.max(initial=0))

    @cached_property
    def ragged(self) -> bool:
        """Whether the lengths differ."""
        return bool(len(self) and self.lengths.min() < self.longest)

    def reaching(self) -> NDArray[np.int64]:
        """For k from 0 to the longest length, the number of words with k bits or more."""
        if not self.ragged:
            return np.full(self.longest + 1, len(self))
        return np.bincount(self.lengths)[::-1].cumsum()[::-1]

    def cut(self, depth: int) -> "Words":
        """Keep the start of each word.

        Parameters
        ----------
        depth : int
            The bits to keep. A shorter word stays whole.
        """
        limbs = min(_limbs(depth), self.packed.shape[1])
        masks = _LEADING[[min(max(depth - LIMB * limb, 0), LIMB) for limb in range(limbs)]]
        return Words(self.packed[:, :limbs] & masks, np.minimum(self.lengths, min(depth, MAX_DEPTH)))

    def bytes(self) -> NDArray[np.uint8]:
        """The matrix [word][byte], as `numpy.packbits` makes it."""
        return self.packed.astype(">u8", order="C").view(np.uint8)

    def bits(self) -> NDArray[np.uint8]:
        """The matrix [word][bit], with 0 past a word's end."""
        return np.unpackbits(self.bytes(), axis=1, count=self.longest)

    def strings(self) -> NDArray[np.str_]:
        """An array of strings. It takes four bytes a bit, so slice many long words first."""
        codes = np.zeros((len(self), max(self.longest, 1)), np.uint32)
        codes[:, : self.longest] = (self.bits() + _ZERO) * _inside(self.lengths, self.longest)
        return codes.view(f"U{codes.shape[1]}")[:, 0]

    def string(self, index: int) -> str:
        """One word, as a string.

        Parameters
        ----------
        index : int
            Its place, counted from 0.
        """
        return "".join(f"{limb:0{LIMB}b}" for limb in self.packed[index].tolist())[: self.lengths[index]]


def _unmasked(items: Any) -> NDArray[Any]:
    if np.ma.isMaskedArray(items) and items.mask.any():
        raise ValueError("a mask is not read: drop the masked words, or give the lengths to Words.from_bits")
    try:
        return np.asarray(items)
    except ValueError:
        raise ValueError("rows of bits must have one length: give words of differing lengths as strings") from None


def _are_lengths(lengths: NDArray[Any], most: int) -> bool:
    if lengths.dtype.kind in "iu":
        return bool(lengths.min(initial=0) >= 0 and lengths.max(initial=0) <= most)
    return bool(np.isin(lengths, range(most + 1)).all())


def _limbs(depth: int) -> int:
    return max(1, -(-depth // LIMB))


def _starts(items: Any) -> range:
    return range(0, len(items), _BLOCK)


def _inside(lengths: NDArray[Any], width: int) -> NDArray[np.bool_]:
    return np.arange(width, dtype=np.int32) < lengths.astype(np.int32)[:, None]


def _gather(size: int, blocks: Iterable[Block]) -> Words:
    packed, lengths = np.zeros((size, 1), np.uint64), np.empty(size, np.int16)
    for number, (bits, block_lengths) in enumerate(blocks):
        rows = slice(number * _BLOCK, (number + 1) * _BLOCK)
        limbs = _pack(bits[:, :MAX_DEPTH])
        if limbs.shape[1] > packed.shape[1]:
            packed = np.pad(packed, ((0, 0), (0, limbs.shape[1] - packed.shape[1])))
        packed[rows, : limbs.shape[1]], lengths[rows] = limbs, np.minimum(block_lengths, MAX_DEPTH)
    return Words(packed, lengths)


def _pack(bits: NDArray[Any]) -> NDArray[Any]:
    """Rows are padded to whole limbs, since `packbits` is many times faster on one long row than on short ones."""
    size, width = bits.shape
    if width != LIMB * _limbs(width):
        padded = np.zeros((size, LIMB * _limbs(width)), np.uint8)
        padded[:, :width] = bits
        bits = padded
    return np.packbits(bits).view(">u8").reshape(size, -1)


def _from_numbers(bits: NDArray[Any], lengths: NDArray[Any] | None, start: int) -> Block:
    block = bits[start : start + _BLOCK]
    if lengths is not None:
        lengths = lengths[start : start + _BLOCK]
        block = np.where(_inside(lengths, block.shape[1]), block, 0)
    ones = block == 1
    if np.count_nonzero(ones) != np.count_nonzero(block):
        row, column = np.argwhere(block != ones)[0]
        raise BadWord(start + int(row), f"has {block[row, column]}, which is not a bit")
    return ones, block.shape[1] if lengths is None else lengths


def _from_array(block: NDArray[Any], start: int) -> Block:
    """numpy pads its strings with zeros, so their characters already form a matrix."""
    block = np.ascontiguousarray(block, block.dtype.newbyteorder("="))
    codes: NDArray[Any] = block.view(np.uint32 if block.dtype.kind == "U" else np.uint8).reshape(len(block), -1)
    if codes.min() >= _ZERO and codes.max() <= _ONE:
        return codes == _ONE, codes.shape[1]
    lengths = np.strings.str_len(block)
    if np.count_nonzero(codes | 1 == _ONE) != lengths.sum():
        raise _first_fault([word.decode("latin-1") if isinstance(word, bytes) else word for word in block], start)
    return codes[:, : lengths.max()] == _ONE, lengths


def _from_strings(block: Any, start: int) -> Block:
    block = block.tolist() if isinstance(block, np.ndarray) else block
    try:
        codes = np.frombuffer("".join(block).encode("ascii"), np.uint8)
    except (TypeError, UnicodeEncodeError):
        raise _first_fault(block, start) from None
    if (codes | 1 != _ONE).any():
        raise _first_fault(block, start)
    lengths = np.fromiter(map(len, block), np.int64, len(block))
    width = int(lengths.max())
    if width > MAX_DEPTH:
        return _from_strings([word[:MAX_DEPTH] for word in block], start)
    if lengths.min() == width:
        return (codes == _ONE).reshape(len(block), width), width
    bits = np.zeros((len(block), width), np.bool_)
    bits[_inside(lengths, width)] = codes == _ONE
    return bits, lengths


def _first_fault(block: list[Any], start: int) -> BadWord:
    index, word = next(
        (i, word) for i, word in enumerate(block, start) if not isinstance(word, str) or word.strip("01")
    )
    if isinstance(word, str):
        return BadWord(index, f"has {word.lstrip('01')[0]!r}, which is not a bit")
    return BadWord(index, f"is {word!r:.40}, not a string: read words as text, which keeps their leading zeros")
