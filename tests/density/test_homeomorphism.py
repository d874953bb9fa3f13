from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binseq_sym.density.cylinders import partition
from binseq_sym.density.homeomorphism import Code, backward, forward, stages

FOUR = stages(4)


@pytest.mark.parametrize("block", range(1, 13))
def test_each_code_is_complete_and_keeps_its_ratio(block):
    code = Code(block, (3**block).bit_length())
    words = {word: code.encode(word) for word in partition(block)}
    assert sum(Fraction(1, 2 ** len(word)) for word in words.values()) == 1
    assert not any(after.startswith(before) for before, after in pairwise(sorted(words.values())))
    assert {code.budget - len(word) - source.count("0") for source, word in words.items()} <= {0, 1}
    assert all(code.decode(word + "1") == (source, "1") for source, word in words.items())
    assert not any(code.decode(word[:-1]) for word in words.values())


def test_the_stages():
    assert [(code.budget, code.block) for code in stages(5)] == [(2, 1), (8, 5), (65, 41), (485, 306), (24727, 15601)]
    assert [FOUR[1].encode(block) for block in ("00000", "00001", "11111")] == ["000", "0010", "1111111"]


@settings(max_examples=30, deadline=None)
@given(st.integers(0, 2**353 - 1), st.integers(0, 353))
def test_the_two_maps_invert_each_other_and_keep_prefixes(number, cut):
    word = f"{number:0353b}"
    origin = backward(word, FOUR)
    assert forward(origin, FOUR) == word
    assert origin.startswith(backward(word[:cut], FOUR)) and word.startswith(forward(origin[:cut], FOUR))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Code(5, 7), "budget"),
        (lambda: Code(5, 8).encode("0000"), "5 bits"),
        (lambda: forward("012", FOUR), "only 0 and 1"),
        (lambda: stages(5)[4].groups, "2,000"),
        (lambda: stages(100), "stages"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
