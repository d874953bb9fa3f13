import io
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

CASES = Path(__file__).parents[1] / "fixtures" / "prices"
EXPECTED = pd.read_csv(CASES / "expected_window_10.csv", index_col=0)
PRICES = pd.read_csv(CASES / "wide.csv", index_col=0)


def table(outcome):
    assert outcome.status == 0
    return pd.read_csv(io.StringIO(outcome.out), index_col=0, keep_default_na=False, na_values=[""])


@pytest.mark.parametrize(
    "layout", ["wide.csv", "long.csv", "three_header_rows.csv", "wide_european_newest_first.csv", "one_file_per_stock"]
)
def test_each_layout_gives_the_reference(binseq, layout):
    outcome = binseq("estimate", CASES / layout, "--window", 10, "-o", "-")
    assert outcome.out.startswith("date,n,full,trinary,binary,full_se,trinary_se,")
    assert outcome.err == ""
    pd.testing.assert_frame_equal(table(outcome).iloc[:, :4], EXPECTED, rtol=0, atol=1e-6)


def test_a_gap_costs_one_stock_or_with_complete_one_date(binseq):
    prices = PRICES.copy()
    prices.iloc[13, 2] = np.nan
    prices.to_csv("gap.csv")
    prices.dropna().to_csv("dropped.csv")
    outcome = binseq("estimate", "gap.csv", "--window", 10, "-o", "-")
    assert table(outcome)["n"].tolist() == [8] * 2 + [7] * 12 + [8] * 5
    assert "1 price(s) missing, of 'CCC'" in outcome.err
    complete = binseq("estimate", "gap.csv", "--window", 10, "-o", "-", "--complete")
    assert complete.out == binseq("estimate", "dropped.csv", "--window", 10, "-o", "-").out
    assert "dropped 1 date(s)" in complete.err


def test_a_date_that_few_stocks_have_is_pointed_out(binseq):
    Path("in.csv").write_text(PRICES.to_csv() + "2021-03-06,1200" + "," * 7)
    assert "most stocks have no price on '2021-03-06'" in binseq("estimate", "in.csv", "--window", 10).err


def test_the_example_has_a_short_summary_near_its_true_correlation(binseq):
    lines = binseq("estimate", "--example").out.splitlines()
    assert len(lines) < 16
    assert max(map(len, lines)) <= 80
    value, low, high = map(float, re.findall(r"-?\d\.\d+", lines[1]))
    assert low < 0.5 < high < low + 0.15
    assert lines[2] == f"Mean pairwise correlation:  {value:.3f}."
    assert any(line.startswith("binary does not converge") for line in lines)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("prices", "arguments", "cause"),
    [
        (PRICES, [], "--window 100 needs prices on 102 days, and there are 30"),
        (PRICES, ["--window", 1], "--window"),
        (PRICES, ["--example"], "or else --example"),
        (PRICES, ["--date-order", "ydm"], "dmy, mdy, ymd"),
        (PRICES, ["absent.csv"], "absent.csv"),
        (PRICES[["AAA"]], ["--window", 10], "two stocks"),
        (PRICES * 0 + 5, ["--window", 10], "no day has two stocks"),
    ],
)
def test_bad_input_writes_nothing(binseq, prices, arguments, cause):
    prices.to_csv("in.csv")
    outcome = binseq("estimate", "in.csv", "-o", "out.csv", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_a_ticker_gives_the_terminal_no_instruction(binseq):
    PRICES.rename(columns={"AAA": "\x1b]0;$x^$\x07[red]"}).to_csv("in.csv")
    outcome = binseq("estimate", "in.csv", "--window", 10, "--plot", "out.svg")
    assert r"'\x1b]0;$x^$\x07[red]'" in outcome.out
    assert Path("out.svg").read_text().startswith("<?xml")


@pytest.mark.skipif("BINSEQ_PRICES" not in os.environ, reason="BINSEQ_PRICES does not name the real prices")
def test_the_real_prices(binseq):
    found = table(binseq("estimate", os.environ["BINSEQ_PRICES"], "--complete", "-o", "-"))
    assert (len(found), set(found["n"]), *found[["trinary", "binary"]].isna().sum()) == (1153, {63}, 223, 50)
    first = found.loc["2013-07-08", ["full", "trinary", "binary"]]
    np.testing.assert_allclose(first, [0.5840697075, 0.5718225239, 0.1113137225], atol=1e-6)
