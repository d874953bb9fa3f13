"""The stock results that ship, and their rebuilding. stock_estimates.csv was computed by other code."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.data import FOLDER
from binseq_sym.data.rebuild import FIRST, LAST, TICKERS, closes, main, middles, rebuild
from binseq_sym.data.sets.made_up import made_up_prices
from binseq_sym.data.stocks import DAYS, RETURNS, stock_days, stock_returns

REFERENCE = pd.read_csv(Path(__file__).parents[1] / "fixtures/stock_estimates.csv", index_col="date", parse_dates=True)
REAL = os.environ.get("BINSEQ_PRICES")


def assert_close(found, expected, **tolerances):
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, **tolerances)


@pytest.fixture(scope="module")
def prices():
    """Made up, with a stranger among the stocks, a gap, and a day past the period."""
    table = made_up_prices(days=121, stocks=64).set_axis([*TICKERS, "AAPL"], axis=1)
    table.index = pd.DatetimeIndex([*pd.bdate_range(FIRST, periods=119), LAST, "2018-02-08"], name="date")
    table.loc["2013-04-26", "ICE"] = table.loc["2013-04-29", "AAPL"] = np.nan
    return table


def test_the_shipped_estimates_are_the_reference():
    assert_close(stock_days()[REFERENCE.columns], REFERENCE, rtol=0, atol=1e-6)


def test_the_shipped_returns_follow_the_rule():
    assert list(stock_returns().index) == list(stock_days().index[[96, 288, 480, 672, 864, 1056]])
    assert list(stock_returns().columns) == TICKERS


def test_the_sources_list_the_tickers():
    listing = re.search(r"```text\n(.*?)```", (FOLDER.parent / "SOURCES.md").read_text(encoding="utf-8"), re.DOTALL)
    assert listing[1].split() == TICKERS
    assert len(set(TICKERS)) == 63


@pytest.mark.skipif(not REAL, reason="the prices do not ship: set BINSEQ_PRICES, as binseq_sym/data/SOURCES.md says")
def test_the_real_prices_give_the_shipped_files(tmp_path):
    rebuild(Path(REAL), tmp_path)
    found, shipped = stock_days(tmp_path), stock_days()
    assert_close(found[REFERENCE.columns], REFERENCE, rtol=0, atol=1e-6)
    # A maximum is found to half the digits of a double, and a tiny p-value magnifies rounding.
    rough = ["binary", "p_value"]
    assert_close(found[rough], shipped[rough], rtol=1e-4, atol=0)
    assert_close(found.drop(columns=rough), shipped.drop(columns=rough), rtol=1e-8, atol=1e-10)
    assert_close(stock_returns(tmp_path), stock_returns(), rtol=1e-8, atol=1e-10)


def test_the_sources_folder_and_one_table_give_the_same_files(prices, tmp_path):
    for name in ("source", "first", "second"):
        (tmp_path / name).mkdir()
    for ticker, close in prices.items():
        columns = {"open": 1, "high": 2, "low": 1, "close": close.dropna(), "volume": 100, "Name": ticker}
        pd.DataFrame(columns).to_csv(tmp_path / "source" / f"{ticker}_data.csv")
    prices.iloc[::-1, ::-1].to_csv(tmp_path / "wide.csv")
    first, second = (
        rebuild(tmp_path / "source", tmp_path / "first"),
        rebuild(tmp_path / "wide.csv", tmp_path / "second"),
    )
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]

    returns = np.log(prices[TICKERS].drop(pd.to_datetime(["2013-04-26", "2018-02-08"]))).diff()
    expected = ((returns - returns.shift().rolling(100).mean()) / returns.shift().rolling(100).std()).dropna()
    assert_close(stock_returns(tmp_path / "first"), expected.iloc[1::3], rtol=1e-8, check_index_type=False)
    days = stock_days(tmp_path / "first")
    assert list(days.columns) == list(stock_days().columns)
    np.testing.assert_allclose(days["full"], 1 - expected.var(axis=1), rtol=1e-8)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.drop(columns="JPM"), "no prices of 'JPM'"),
        (lambda table: table.iloc[1:], f"lacks a price on {FIRST}"),
        (lambda table: table.iloc[:-2], f"lacks a price on {LAST}"),
        (lambda table: table.drop(table.index[1:15]), "6 days cannot be chosen from 4"),
    ],
)
def test_other_prices_are_refused_and_nothing_is_written(prices, tmp_path, capsys, change, cause):
    change(prices).to_csv(source := tmp_path / "prices.csv")
    with pytest.raises(SystemExit, match="2"):
        main([str(source), str(tmp_path)])
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source]


def test_bad_paths_are_named(prices, tmp_path):
    with pytest.raises(OSError, match="AFL_data"):
        closes(tmp_path)
    prices.to_csv(source := tmp_path / RETURNS)
    with pytest.raises(ValueError, match="no folder"):
        rebuild(source, tmp_path / "absent")
    with pytest.raises(ValueError, match="would overwrite"):
        rebuild(source, tmp_path)


def test_the_command(prices, tmp_path):
    prices.to_csv(tmp_path / "prices.csv")
    command = [sys.executable, "-m", "binseq_sym.data.rebuild", "prices.csv", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == f"Wrote {DAYS} and {RETURNS}\n"
    assert len(stock_days(tmp_path)) == 18


@given(st.integers(1, 20), st.integers(0, 5000))
def test_each_chosen_row_holds_the_middle_of_its_run(parts, more):
    rows = parts + more
    chosen = middles(rows, parts)
    assert len(set(chosen)) == parts
    assert all(row * parts <= (part + 0.5) * rows < (row + 1) * parts for part, row in enumerate(chosen))
