from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.density.cylinders import (
    Point,
    contains,
    d1,
    d2,
    digit,
    expansion,
    first_difference,
    partition,
    words_up_to,
)

words = st.text("01", max_size=6)
points = st.builds(Point, words, st.text("01", min_size=1, max_size=5))


@given(words, st.text("01", min_size=1, max_size=6))
def test_shortening_keeps_the_sequence(prefix, period):
    assert Point(prefix, period).word(40) == (prefix + period * 40)[:40]


@given(points, points)
def test_points_are_equal_when_their_bits_are(x, y):
    differences = [i for i, (a, b) in enumerate(zip(x.word(200), y.word(200), strict=True), 1) if a != b]
    assert first_difference(x, y) == min(differences, default=None)
    assert (x == y) == (not differences)


@given(points, points, points)
def test_the_metrics_are_ultrametrics(x, y, z):
    for d in (d1, d2):
        assert d(x, y) == d(y, x) and (d(x, y) == 0) == (x == y)
        assert d(x, z) <= max(d(x, y), d(y, z))


@given(words)
def test_diameters(word):
    assert (d1.diameter(word), d2.diameter(word)) == (Fraction(1, len(word) + 1), Fraction(1, 2 ** (len(word) + 1)))


@given(points)
def test_expansion_of_a_point(x):
    repeated = Fraction(int(x.period, 2), 2 ** len(x.period) - 1)
    assert x.expansion == (int("0" + x.prefix, 2) + repeated) / 2 ** len(x.prefix)
    assert 0 <= x.expansion - expansion(x.word(20)) <= Fraction(1, 2**20)


def test_partition_and_nesting():
    assert partition(0) == words_up_to(0) == [""]
    assert words_up_to(2) == ["", "0", "1", "00", "01", "10", "11"]
    assert partition(5) == [f"{n:05b}" for n in range(32)]
    assert contains("0", "01") and contains("", "1") and not contains("0", "11") and not contains("01", "0")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: expansion("0121"), "symbol 3"),
        (lambda: expansion(101), "a string"),
        (lambda: Point("0", ""), "period"),
        (lambda: partition(64), "from 0 to 20"),
        (lambda: partition(-1), "from 0 to 20"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@given(st.text("01", max_size=8), st.text("01", min_size=1, max_size=4))
def test_an_expansion_is_the_sum_of_its_digits(prefix, period):
    assert Point(prefix, period).expansion == Point(prefix, period).fold(digit)
    assert expansion(prefix) == sum(digit(i, int(bit)) for i, bit in enumerate(prefix, 1))
