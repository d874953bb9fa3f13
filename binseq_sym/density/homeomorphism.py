"""A homeomorphism under which the coin with chance 1/3 has a bounded density against the fair coin (Theorem 1).

It reads code words and writes blocks. A block of n bits with a zeros has mass 2^a/3^n, so if 2^L is just above 3^n, a
code word of L - a fair bits has almost the same mass. The blocks grow from stage to stage, and the mismatch shrinks.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import comb
from typing import NamedTuple

import sympy

from binseq_sym.density.cylinders import checked_word
from binseq_sym.numeric.exact import whole

MAX_STAGES = 8
MAX_BLOCK = 2_000
"""The longest block for which a code is built."""


class Group(NamedTuple):
    """Blocks with one number of zeros whose code words have one length. In order, they get consecutive code words."""

    zeros: int
    first_rank: int
    size: int
    length: int
    first_code: int


@dataclass(frozen=True)
class Code:
    """A complete prefix code for the blocks of one length.

    Parameters
    ----------
    block : int
        The bits in a block.
    budget : int
        The least L with 2^L > 3^block. A block with a zeros gets a code word of L - a bits, or of one fewer.

    Examples
    --------
    >>> Code(5, 8).encode("00011"), Code(5, 8).decode("0111" + "00")
    ('0111', ('00011', '00'))
    """

    block: int
    budget: int

    def __post_init__(self) -> None:
        if self.block < 1 or self.budget != (3**self.block).bit_length():
            raise ValueError("a code needs a block of at least one bit, and the least budget with 2^budget > 3^block")

    @cached_property
    def groups(self) -> list[Group]:
        """The code words, in groups of one length.

        Lengths of budget - zeros would leave the code incomplete. Shortening a word by one bit fills 2^zeros of the
        unused places, so words are shortened until none is left.
        """
        whole(self.block, "the length of a coded block", 1, MAX_BLOCK)
        unused, used, groups = 2**self.budget - 3**self.block, 0, []
        for zeros in range(self.block, -1, -1):
            blocks, length = comb(self.block, zeros), self.budget - zeros
            short = min(blocks, unused >> zeros)
            unused -= short << zeros
            for rank, size, bits in [(0, short, length - 1), (short, blocks - short, length)]:
                if size:
                    groups.append(Group(zeros, rank, size, bits, used >> (self.budget - bits)))
                    used += size << (self.budget - bits)
        return groups

    def encode(self, block: str) -> str:
        """The code word of a block.

        Parameters
        ----------
        block : str
            A word of `self.block` bits.
        """
        if len(checked_word(block)) != self.block:
            raise ValueError(f"a block has {self.block} bits, not {len(block)}")
        rank, zeros = _rank(block), block.count("0")
        group = next(g for g in self.groups if g.zeros == zeros and rank < g.first_rank + g.size)
        return f"{group.first_code + rank - group.first_rank:0{group.length}b}"

    def decode(self, word: str) -> tuple[str, str] | None:
        """Read one code word from the start of a word.

        Parameters
        ----------
        word : str
            A string of 0 and 1.

        Returns
        -------
        tuple of str, or None
            The block, and the rest of the word. None if the word is too short to hold a code word.
        """
        for group in self.groups:
            if group.length > len(checked_word(word)):
                break
            if (offset := int(word[: group.length], 2) - group.first_code) < group.size:
                return _unrank(group.first_rank + offset, self.block, group.zeros), word[group.length :]
        return None


def _rank(block: str) -> int:
    """How many blocks with as many ones come before this one: the combinatorial number system."""
    places = [place for place, bit in enumerate(reversed(block)) if bit == "1"]
    return sum(comb(place, ones) for ones, place in enumerate(places, 1))


def _unrank(rank: int, length: int, zeros: int) -> str:
    bits, ones = [], length - zeros
    for place in reversed(range(length)):
        before = comb(place, ones)
        bits.append("1" if rank >= before else "0")
        if rank >= before:
            rank, ones = rank - before, ones - 1
    return "".join(bits)


def stages(count: int) -> list[Code]:
    """The codes of the homeomorphism's first stages.

    Their ratios budget/block are the convergents of log2(3) that lie above it.

    Parameters
    ----------
    count : int
        The number of stages, from 0 to 8. Only blocks of up to 2,000 bits can be coded.

    Returns
    -------
    list of Code
        In order.

    Examples
    --------
    >>> stages(3)
    [Code(block=1, budget=2), Code(block=5, budget=8), Code(block=41, budget=65)]
    """
    count = whole(count, "the number of stages", 0, MAX_STAGES)
    convergents = sympy.continued_fraction_convergents(sympy.continued_fraction_iterator(sympy.log(3, 2)))
    return [Code(above.q, above.p) for above in islice(convergents, 1, 2 * count, 2)]


def forward(word: str, codes: Iterable[Code]) -> str:
    """Apply the homeomorphism h to the start of a sequence.

    Parameters
    ----------
    word : str
        The start of x.
    codes : iterable of Code
        The stages to use, from `stages`.

    Returns
    -------
    str
        As much of h(x) as the word and these stages determine.
    """
    blocks = []
    for code in codes:
        if not (read := code.decode(word)):
            break
        block, word = read
        blocks.append(block)
    return "".join(blocks)


def backward(word: str, codes: Iterable[Code]) -> str:
    """Apply the inverse of h to the start of a sequence.

    Parameters
    ----------
    word : str
        The start of h(x).
    codes : iterable of Code
        The stages to use, from `stages`.

    Returns
    -------
    str
        As much of x as the word and these stages determine.
    """
    coded = []
    for code in codes:
        if len(checked_word(word)) < code.block:
            break
        coded.append(code.encode(word[: code.block]))
        word = word[code.block :]
    return "".join(coded)
