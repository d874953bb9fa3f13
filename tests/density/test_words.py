"""Every way into `Words` gives the same words, or names the one at fault."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym.density import MAX_DEPTH, BadWord, Words

CONTAINERS = {
    "list": list,
    "generator": iter,
    "unicode": np.array,
    "strided": lambda words: np.repeat(np.array(words), 2)[::2],
    "big-endian": lambda words: np.array(words, ">U140"),
    "bytes": lambda words: np.char.encode(words),
    "objects": lambda words: np.array(words, object),
    "variable": lambda words: np.array(words, np.dtypes.StringDType()),
    "series": pd.Series,
    "categories": lambda words: pd.Series(words, dtype="category"),
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
@settings(deadline=None, max_examples=25, derandomize=True)
@given(st.lists(st.text("01", max_size=5) | st.text("01", min_size=60, max_size=135), min_size=1), st.integers(0, 140))
def test_strings_come_back(container, words, depth):
    packed = Words.of(container(words))
    assert packed.strings().tolist() == words
    assert packed.cut(depth).strings().tolist() == [word[:depth] for word in words]
    assert packed.reaching().tolist() == [sum(len(word) >= k for word in words) for k in range(packed.longest + 1)]


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
@pytest.mark.parametrize("bad", ["012", "0 1", "0\x001", "0/", "1é", "\u01310"])
def test_a_symbol_that_is_not_a_bit_is_found_in_any_block(container, bad):
    with pytest.raises(BadWord, match=r"word 9,001 has .* not a bit") as caught:
        Words.of(container(["011"] * 9000 + [bad]))
    assert caught.value.index == 9000


@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64, float])
@pytest.mark.parametrize("width", [1, 64, 70])
@pytest.mark.parametrize("order", "CF")
def test_a_matrix_of_bits(kind, width, order):
    bits = np.random.default_rng(0).integers(0, 2, (9000, width)).astype(kind, order=order)
    assert np.array_equal(Words.of(bits).bits(), bits)


def test_tables_and_lists_of_bits():
    for bits in ([[0, 1], [1, 1]], pd.DataFrame({"a": [0, 1], "b": [1, 1]})):
        assert Words.of(bits).strings().tolist() == ["01", "11"]


def test_what_stands_past_the_end_is_not_read():
    assert Words.from_bits([[1, np.nan], [0, 1], [1, 1]], [1, 2, 0]).strings().tolist() == ["1", "01", ""]


def test_a_long_word_is_cut_but_checked_whole():
    words = Words.of(["1"] * 9000 + ["10" * 10**5])
    assert (words.string(0), words.string(9000)) == ("1", "10" * (MAX_DEPTH // 2))
    with pytest.raises(BadWord, match="'x'"):
        Words.of(["1" * 5000 + "x"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("0110", "a list or an array"),
        (None, "a list or an array"),
        ({"01": 5, "10": 1}, "a list or an array"),
        (np.ma.masked_equal([[0, 1]], 1), "mask"),
        ([10, 11], "leading zeros"),
        (np.array([10, 11]), "leading zeros"),
        (pd.Series(["01", None]), "word 2 is nan"),
        ([[0, 1], [0, 2]], "word 2 has 2"),
        ([[0, -1]], "has -1"),
        ([[0.5]], "has 0.5"),
        ([[np.nan]], "has nan"),
        ([[0, 1], [0]], "one length"),
        ([["0", "1"]], "matrix of numbers"),
        (np.zeros((2, 2, 2)), "one axis"),
        (np.array("01"), "one axis"),
    ],
)
def test_bad_words(words, cause):
    with pytest.raises(ValueError, match=cause):
        Words.of(words)


@pytest.mark.parametrize("lengths", [[1], [1, 3], [1, -1], [1, 0.5]])
def test_bad_lengths(lengths):
    with pytest.raises(ValueError, match="length from 0 to 2"):
        Words.from_bits([[0, 1], [1, 1]], lengths)
