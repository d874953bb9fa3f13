from pathlib import Path

import pytest
from scipy.stats import binomtest

SAMPLE = "0110 1001 1010 1100 1101 1110 1111 1011"


@pytest.fixture
def density(binseq):
    def density(words, *arguments):
        Path("words.txt").write_text(words.replace(" ", "\n"))
        return binseq("density", "words.txt", *arguments)

    return density


def rows(outcome):
    return [",".join(line.split(",")[:4]) for line in outcome.out.splitlines()]


def test_a_histogram_keeps_leading_zeros(density):
    outcome = density("0010 0011 0000 1111", "--depth", 3, "-o", "-")
    assert rows(outcome) == ["cylinder,count,mass,density", "[000],1,0.25,2", "[001],2,0.5,4", "[111],1,0.25,2"]


def test_intervals_at_another_level(density):
    head, row = density("00 01", "--depth", 1, "--level", "0.5", "-o", "-").out.splitlines()
    assert head.endswith(",mass_low,mass_high,density_low,density_high")
    assert row == "[0],2,1,2,0.5,1,1,2"  # two of two has the chance 1/4 when the mass is 1/2


def test_differing_lengths_get_the_product_limit(density):
    assert rows(density("0 01 10 11 110", "--depth", 2, "-o", "-"))[1:] == [
        "[01],1,0.4,1.6",
        "[10],1,0.2,0.8",
        "[11],2,0.4,1.6",
    ]
    assert "product-limit" in density("0 01 10 11 110", "--depth", 2).out


def test_lengths_that_depend_on_the_bits_get_worst_case_intervals(density):
    matches = "word,count 11,110 00,50 011,28 101,25 100,20 010,17"
    outcome = density(matches, "--count", "count", "--depth", 3, "-o", "-")
    assert "length depends on its bits (p < 1e-6)" in outcome.err
    ends = {row[:5]: list(map(float, row.split(",")[4:6])) for row in outcome.out.splitlines()[1:]}
    assert ends["[011]"] == pytest.approx(binomtest(28, 250).proportion_ci())
    assert ends["[111]"] == pytest.approx([0, binomtest(110, 250).proportion_ci().high])


def test_the_summary_says_what_the_intervals_assume(density):
    assert "independent of bits" in density("0 01 10 11 110", "--depth", 2).out
    assert "however the short words" in density("0 01 10 11 110", "--depth", 2, "--worst-case").out


def test_a_column_of_counts(density):
    outcome = density("00,3 11,1", "--count", 2, "--depth", 1, "-o", "-")
    assert rows(outcome)[1:] == ["[0],3,0.75,1.5", "[1],1,0.25,0.5"]


def test_another_reference(density):
    outcome = density(SAMPLE, "--depth", 1, "--reference", "bernoulli(1/3)", "-o", "-")
    assert rows(outcome)[1:] == ["[0],1,0.125,0.1875", "[1],7,0.875,2.625"]


def test_the_summary_says_which_depth_was_chosen(density):
    assert "Depth 1, chosen by leave-one-out from 0 to 3" in density(SAMPLE).out


def test_a_deep_histogram_is_written_in_blocks_under_one_header(density):
    words = [f"{i:01000b}" for i in range(2500)]
    assert rows(density(" ".join(words), "--depth", 1000, "-o", "-"))[1:] == [
        f"[{word}],1,0.0004,{2**1000 / 2500:.10g}" for word in words
    ]


def test_the_example_has_a_short_summary(binseq):
    lines = binseq("density", "--example").out.splitlines()
    assert lines[0] == "48 word(s) of length 28 to 31, from column 'sequence'."
    assert len(lines) <= 24


@pytest.mark.parametrize(
    ("words", "arguments", "cause"),
    [
        ("01 02", [], "words.txt, line 2: '2'"),
        ("word 01  11", ["--reference", "golden-mean"], "words.txt, line 4: the word"),
        (SAMPLE, ["--depth", 5], "no word reaches depth 5"),
        (SAMPLE, ["--depth", -1], "--depth"),
        (SAMPLE, ["--level", 95], "level"),
        (SAMPLE, ["--reference", "fiar"], "Did you mean fair?"),
        (SAMPLE, ["--sheet", "A"], "not a workbook"),
    ],
)
def test_bad_input_writes_nothing(density, words, arguments, cause):
    outcome = density(words, "-o", "out.csv", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err
    assert not Path("out.csv").exists()
