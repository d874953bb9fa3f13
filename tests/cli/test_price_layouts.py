"""Each layout that real sources use gives the clean file's estimates, or stops with an option that then does."""

import io
import shlex
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from binseq_sym.data.prices import read_prices
from binseq_sym.data.sets.made_up import made_up_prices

CASES = Path(__file__).parents[1] / "fixtures" / "layouts"
CLEAN = pd.read_csv(CASES / "clean_wide.csv", index_col=0, parse_dates=True)
SIMPLE = CLEAN.pct_change()
VOLUME = CLEAN * 0 + np.random.default_rng(0).lognormal(10, 1.5, CLEAN.shape).round()
LATER = pd.DataFrame({name: (CLEAN.index >= "2024-03-14") & (name == "BBB") for name in CLEAN}, CLEAN.index)
"""BBB, from the day of its split."""
PERMNO = CLEAN * 0 + [10001, 10002, 10003, 10004]


def long(date="date", stock="ticker", form="%Y-%m-%d", **fields):
    table = pd.DataFrame({name: field.stack() for name, field in fields.items()}).rename_axis([date, stock])
    return table.to_csv(date_format=form, float_format="%.12g")


def beside(**fields):
    """Each keyword is a heading, with S for the stock."""
    parts = [field.rename(columns=lambda stock, name=name: name.replace("S", stock)) for name, field in fields.items()]
    return pd.concat(parts, axis=1).to_csv()


def each(write):
    return {f"{name}.csv": write(CLEAN[name]) for name in CLEAN}


def quote(close, *names):
    return pd.DataFrame(dict(zip(names, [close * 1.002, close * 1.01, close * 0.99, close], strict=True)))


def split(ratio):
    return CLEAN.where(LATER | (CLEAN.columns != "BBB"), CLEAN * ratio)


def in_utc(close, zone):
    return close.rename("Close").tz_localize(zone).tz_convert("UTC")


def french(returns):
    return (100 * returns[1:]).rename_axis(None).to_csv(date_format="%Y%m%d")


ZONES = dict(zip(CLEAN, ["Asia/Tokyo", "Europe/Berlin", "America/New_York", "Asia/Kolkata"], strict=True))
LAYOUTS = {
    "close_and_ret.csv": (None, ""),
    "fxcm": (None, "--price BidClose"),
    "gross_returns.csv": (None, "--returns gross"),
    "french_returns.csv": (None, "--returns percent"),
    "crsp_split.csv": (None, ""),
    "crsp_ticker_reused.csv": (None, ""),
    "crsp_blank_ticker.csv": (None, ""),
    "crsp_negative.csv": (None, ""),
    "nse_bhavcopy_series.csv": (None, "--where SERIES=EQ"),
    "metatrader4": (None, "--price 6"),
    "nasdaq_old": (None, ""),
    "utc_shifted": (None, ""),
    "simple returns": (SIMPLE.to_csv(), "--returns simple"),
    "losses in brackets": (SIMPLE[1:].map(lambda r: f"({-r:.10f})" if r < 0 else r).to_csv(), "--returns simple"),
    "units below an unknown heading": (CLEAN.rename_axis("Tag").to_csv().replace("\n", "\n-,USD,USD,-,-\n", 1), ""),
    "dates with a decimal point": (CLEAN.rename_axis("Tag").to_csv(date_format="%Y%m%d.0"), ""),
    "prices that start at 1": ((CLEAN / CLEAN.iloc[0]).to_csv(), ""),
    "one ISIN on two markets": (long(close=CLEAN, isin=PERMNO // 2), "--stock ticker"),
    "stocks with no ISIN": (long(close=CLEAN, isin=PERMNO.where(PERMNO > 10002, "N/A")), ""),
    "log returns": (np.log(CLEAN).diff().to_csv(), "--returns log"),
    "per cent signs": (SIMPLE[1:].map("{:.8%}".format).to_csv(), "--returns percent"),
    "gross returns, melted": (long(value=1 + SIMPLE), "--returns gross"),
    "returns by heading": (beside(ret_S=SIMPLE), "--returns simple"),
    "French's two tables": (
        f"Missing data are -99.99.\n\n  Value Weighted\n{french(SIMPLE.assign(EEE=-0.9999))}\n"
        f"  Equal Weighted\n{french(SIMPLE.assign(EEE=-0.9999) / 2)}\nCopyright 2024\n",
        "--returns percent; --rows 1:21",
    ),
    "CRSP's returns alone": (long(PERMNO=PERMNO, RET=SIMPLE.astype(object).fillna("C")), "--returns simple"),
    "CRSP's returns, and a 3:2 split": (long(PERMNO=PERMNO, PRC=split(1.5), RET=SIMPLE), ""),
    "CRSP's new format": (long("DlyCalDt", "Ticker", PERMNO=PERMNO, DlyPrc=split(4), DlyRet=SIMPLE), ""),
    "Compustat": (long("datadate", "tic", "%Y%m%d", gvkey=PERMNO, prccd=split(2), ajexdi=split(2) / CLEAN), ""),
    "Tushare": (long("trade_date", "ts_code", "%Y%m%d", close=split(2), adj_factor=CLEAN / split(2)), ""),
    "a split ratio": (long(close=split(4), split_ratio=1 + 3 * LATER.astype(int).diff()), ""),
    "Yahoo's splits, already applied": (long(Close=CLEAN, **{"Stock Splits": 4 * LATER.astype(int).diff()}), ""),
    "returns of the next day": (long(close=CLEAN, ret=SIMPLE.shift(-1) * 9), ""),
    "returns in per cent beside a split": (beside(S_close=split(4), S_return=100 * SIMPLE), ""),
    "NSE's full file": (long("DATE1", "SYMBOL", "%d-%b-%Y", PREV_CLOSE=CLEAN.shift(), CLOSE_PRICE=CLEAN), ""),
    "NSE's new file": (long("TradDt", "TckrSymb", OpnPric=CLEAN + 1, ClsPric=CLEAN, LastPric=CLEAN + 2), ""),
    "unknown headings": (long("Tag", "Titel", Notierung=CLEAN), "--stock Titel"),
    "a numbered stock": (PERMNO.stack().to_frame("id").assign(close=CLEAN.stack()).droplevel(1).to_csv(), "--stock id"),
    "a row a field": (
        pd.concat({"open": CLEAN + 1, "close": CLEAN})
        .stack()
        .rename_axis(["field", "date", "ticker"])
        .to_csv(header=["value"]),
        "--where field=close",
    ),
    "MetaStock": (long(form="%Y%m%d", o=CLEAN + 1, h=CLEAN + 2, l=CLEAN - 1, c=CLEAN).split("\n", 1)[1], "--price 6"),
    "MetaTrader 5": (each(lambda x: quote(x, "<OPEN>", "<HIGH>", "<LOW>", "<CLOSE>").to_csv(sep="\t")), ""),
    "one letter a field": (each(lambda x: quote(x, *"ohlc").to_csv()), "--price c"),
    "one unknown field": (each(lambda x: x.rename("nav").to_csv()), "--price nav"),
    "Russian": (each(lambda x: quote(x, "Откр.", "Макс.", "Мин.", "Цена").rename_axis("Дата").to_csv()), ""),
    "Windows-1251": (
        CLEAN.set_axis(["Газпром", "Лукойл", "Магнит", "Яндекс"], axis=1).to_csv().encode("cp1251"),
        "--encoding cp1251",
    ),
    "bid and ask": (beside(S_bid=CLEAN, S_ask=CLEAN + 1), "--price bid"),
    "unknown fields": (beside(S_geld=CLEAN, S_brief=CLEAN + 1), "--price geld"),
    "unknown fields in two rows": (pd.concat({"geld": CLEAN, "brief": CLEAN + 1}, axis=1).to_csv(), "--price geld"),
    "an unknown field beside the close": (beside(S_close=CLEAN, S_cap=CLEAN * 7, S_pe=CLEAN / 3), ""),
    "a field beside bare stocks": (beside(S=CLEAN, S_umsatz=CLEAN * 7), "--ignore '*_umsatz'"),
    "returns beside bare stocks": (beside(S=CLEAN, ret_S=SIMPLE), "--ignore 'ret_*'"),
    "pandas' second columns": (beside(**{"S": CLEAN, "S.1": CLEAN + 1}), "--ignore '*.1'"),
    "a volume among stocks": (CLEAN.assign(Volume=VOLUME.AAA).to_csv(), "--ignore 6"),
    "an unknown volume among stocks": (CLEAN.assign(Umsatz=VOLUME.AAA).to_csv(), "--ignore 6"),
    "a mean among stocks": (CLEAN.assign(Average=CLEAN.mean(axis=1)).to_csv(), "--ignore 6"),
    "stocks named like fields": (
        CLEAN.set_axis(["Value", "Growth", "Size", "Quality"], axis=1).to_csv(),
        "--as-stocks",
    ),
    "two markets of two firms": (
        CLEAN.set_axis(["RIO.L", "RIO.AX", "BHP.L", "BHP.AX"], axis=1).to_csv(),
        "--as-stocks",
    ),
    "share classes": (CLEAN.set_axis(["BRK.A", "BRK.B", "LOW", "BAC"], axis=1).to_csv(), ""),
    "Unix midnights": (
        each(
            lambda x: (y := in_utc(x, ZONES[x.name])).set_axis(y.index.as_unit("s").asi8).rename_axis("time").to_csv()
        ),
        "",
    ),
    "midnights of four zones in one table": (
        pd.concat({name: in_utc(CLEAN[name], zone) for name, zone in ZONES.items()}, axis=1, sort=True).to_csv(),
        "",
    ),
    "midnights with no zone": (
        each(lambda x: in_utc(x, ZONES[x.name]).tz_localize(None).to_csv()),
        "--stamps next-day",
    ),
    "midnights seen from New York": (
        each(lambda x: in_utc(x, "Europe/Berlin").tz_convert("America/New_York").to_csv()),
        "--stamps next-day",
    ),
    "midnights in Auckland": (each(lambda x: in_utc(x, "Pacific/Auckland").to_csv()), "--stamps next-day"),
    "New York's close in UTC": (CLEAN.shift(21, freq="h").tz_localize("UTC").to_csv(), ""),
}


def estimates(binseq, path, *options):
    outcome = binseq("estimate", path, "--window", 5, "-o", "-", *options)
    assert outcome.status == 0, outcome.err
    return pd.read_csv(io.StringIO(outcome.out), index_col=0)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_the_clean_result_once_its_questions_are_answered(binseq, name):
    content, answers = LAYOUTS[name]
    path, options = CASES / name if content is None else Path(), []
    for file, text in (content if isinstance(content, dict) else {"in.csv": content} if content else {}).items():
        Path(file).write_bytes(text if isinstance(text, bytes) else text.encode())
    for answer in filter(None, answers.split("; ")):
        outcome = binseq("estimate", path, "--window", 5, *options)
        assert outcome.status == 2
        assert (answer.split()[0] if answer in ("--price c", "--price geld") else answer) in outcome.err
        options += shlex.split(answer)
    expected = estimates(binseq, CASES / "clean_wide.csv")
    pd.testing.assert_frame_equal(estimates(binseq, path, *options), expected, rtol=1e-4, atol=1e-5)


def test_a_jump_is_a_gap_and_is_named(binseq):
    path = CASES / "pence_to_pounds.csv"
    assert "'BBB' on 2024-03-14 (x 0.01)" in binseq("estimate", path, "--window", 5).err
    SIMPLE.mask(LATER.astype(int).diff() == 1).to_csv("gap.csv")
    expected = estimates(binseq, "gap.csv", "--returns", "simple")
    assert expected["n"].tolist() == [4] * 3 + [3] * 6 + [4]
    pd.testing.assert_frame_equal(estimates(binseq, path), expected)
    assert estimates(binseq, path, "--keep-jumps")["full"].min() < -(10**5)


def test_a_crash_that_the_files_own_return_confirms_is_kept(binseq):
    Path("in.csv").write_text(long(PRC=split(3), RET=split(3).pct_change()))
    assert set(estimates(binseq, "in.csv")["n"]) == {4}
    assert "'BBB' on 2024-03-14" in binseq("estimate", "in.csv", "--window", 5).err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--ignore EEE", "'EEE' fits no column"),
        ("--where AAA", "needs a column and its value"),
        ("--where AAA=x", "no price in the rows of --where"),
        ("--returns percent", "Are they prices"),
        ("--rows 5", "FIRST:LAST"),
        ("--rows 90:", "is empty"),
        ("--returns net", "simple, percent, log, gross"),
        ("--encoding klingon", "unknown encoding"),
        ("--encoding utf-32", "cannot be read with --encoding"),
    ],
)
def test_a_wrong_option_is_named(binseq, options, cause):
    outcome = binseq("estimate", CASES / "clean_wide.csv", "--window", 5, *options.split())
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err


def test_one_saturday_session_does_not_hide_midnights_in_utc(tmp_path):
    close = made_up_prices(60, 1)["S1"]
    close[pd.Timestamp("2024-01-20")] = 50
    in_utc(close, "Asia/Kolkata").to_csv(tmp_path / "in.csv")
    assert list(read_prices(tmp_path / "in.csv").table.index) == sorted(close.index)


def test_a_stock_keeps_its_last_ticker_as_its_name():
    assert list(read_prices(CASES / "crsp_ticker_reused.csv").table) == ["BBB", "BBBL", "CCC", "DDD"]


def test_holidays_that_drop_a_stock_from_every_day_stop_the_command(binseq):
    prices = CLEAN.copy()
    prices.iloc[[5, 11], 1] = np.nan
    prices.to_csv("in.csv")
    outcome = binseq("estimate", "in.csv", "--window", 5)
    assert outcome.status == 2
    assert all(part in outcome.err for part in ("'BBB'", "--complete to use the 14 dates", "--keep-gaps"))
    assert set(estimates(binseq, "in.csv", "--complete")["n"]) == {4}
    assert set(estimates(binseq, "in.csv", "--keep-gaps")["n"]) == {3}
    prices.iloc[:11, 1] = np.nan  # listed late
    prices.to_csv("in.csv")
    assert set(estimates(binseq, "in.csv")["n"]) == {3}


def test_a_formula_with_no_stored_value_stops_the_command(binseq):
    CLEAN.to_excel("in.xlsx")
    book = openpyxl.load_workbook("in.xlsx")
    book.active.append(["Total", "=SUM(B2:B17)"])
    book.save("in.xlsx")
    assert len(estimates(binseq, "in.xlsx")) == 10
    book.active["C9"] = "=C8*1.01"
    book.save("in.xlsx")
    assert "cell C9: the formula has no stored value" in binseq("estimate", "in.xlsx").err


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_an_accent_far_into_a_file_is_read(tmp_path, encoding):
    prices = made_up_prices(400, 40).rename(columns={"S40": "Nestlé"})
    (tmp_path / "in.csv").write_text(prices.reset_index().melt("date").to_csv(), encoding=encoding)
    assert read_prices(tmp_path / "in.csv").table.columns[-1] == "Nestlé"


def test_plain_stocks_are_not_taken_for_anything_else(tmp_path):
    for seed in range(30):
        made_up_prices(30, 8, seed=seed).to_csv(tmp_path / "in.csv")
        assert read_prices(tmp_path / "in.csv").table.shape == (30, 8)
