"""Prices as people, spreadsheets and price sites save them give the clean table, or a message that names the cause."""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from binseq_sym.data import EXAMPLE_PRICES
from binseq_sym.data.prices import read_prices
from binseq_sym.data.reading.numbers import number
from binseq_sym.data.sets.made_up import made_up_prices

CASES = Path(__file__).parents[1] / "fixtures" / "prices"
WIDE, LONG, LEVELS = ((CASES / f"{name}.csv").read_text() for name in ("wide", "long", "three_header_rows"))
CLEAN = pd.read_csv(CASES / "wide.csv", index_col=0, parse_dates=True)
FIELDS = pd.concat(
    {"Adj Close": CLEAN, "Close": CLEAN * 2 + 1, "Volume": CLEAN * 0 + 500}, axis=1, names=["Price", "Ticker"]
)
STACKED = CLEAN.reset_index().melt("date")


@pytest.fixture
def read(tmp_path):
    def read(content, name="prices.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_prices(tmp_path / name, **options)

    return read


def assert_clean(prices, expected=CLEAN):
    assert sorted(prices.table) == sorted(expected)
    assert list(prices.table.index) == list(expected.index)
    np.testing.assert_array_equal(prices.table[expected.columns], expected)


def dated(form, text=WIDE):
    spell = form if callable(form) else lambda day: day.strftime(form)
    return re.sub(r"2021-\d\d-\d\d", lambda match: str(spell(pd.Timestamp(match[0]))), text)


def priced(spell, separator=";"):
    return re.sub(r"\d+\.\d\d", lambda match: spell(float(match[0])), WIDE.replace(",", separator))


def swapped(text):
    return text.translate(str.maketrans(".,", ",."))


def flat(join):
    return FIELDS.set_axis([join(field, stock) for field, stock in FIELDS], axis=1).to_csv()


SAME = {
    "Windows": "\ufeff" + WIDE.replace("\n", "\r\n"),
    "old Mac": WIDE.replace("\n", "\r"),
    "UTF-16": WIDE.replace(",", "\t").encode("utf-16"),
    "Windows-1252": priced(lambda x: swapped(f"{x:,.2f}").replace(".", "\xa0") + " €").encode("cp1252"),
    "bars": WIDE.replace(",", "|"),
    "Markdown": re.sub(r"(?m)^(.+)$", r"| \1 |", WIDE.replace(",", " | ")).replace("\n", "\n" + "|---" * 9 + "|\n", 1),
    "aligned": CLEAN.reset_index().to_string(index=False),
    "declared separator": "sep=;\n" + WIDE.replace(",", ";"),
    "empty rows": "\n\n" + WIDE.replace("\n", "\n\n,,\n \n"),
    "titles": 'Prices, daily; in USD\n"Made by ""us"", 5" wide\nDate:,2021-04-10\nFrom,2021-03-01\nStocks,8\n\n' + WIDE,
    "title with commas over semicolons": "Prices, daily, close\nSource: a, b\n" + priced(lambda x: swapped(f"{x:.2f}")),
    "title that is a field": "Close\n" + WIDE,
    "field over the stocks": ",Close\n" + WIDE,
    "title over an unnamed date": "Exported,2021-04-10\n" + WIDE.removeprefix("date"),
    "units": WIDE.replace("\n", "\n" + ",USD" * 8 + "\n", 1),
    "footer": WIDE + "Total" + ",5" * 8 + "\n\nSource: somewhere, 2021 edition\n",
    "fence": f"```csv\n{WIDE}```\n",
    "header as a comment": "# " + WIDE,
    "twice over": WIDE + WIDE,
    "holiday": WIDE + "2021-03-06" + ",null" * 8 + "\n",
    "row numbers": CLEAN.reset_index().to_csv(),
    "named row numbers": CLEAN.reset_index().rename_axis("No").to_csv(),
    "date last": CLEAN.reset_index().iloc[::-1, ::-1].to_csv(index=False),
    "calendar": CLEAN.assign(Year=2021, Tag=CLEAN.index.day_name()).to_csv(),
    "omitted remarks": WIDE.replace("TRUE", "TRUE,Remarks").replace("87.39", '87.39,"two\nlines"'),
    "R's row names": WIDE.removeprefix("date,"),
    "dollars": priced(lambda x: f'" ${x:,.2f} "', ","),
    "Swiss": priced(lambda x: f"CHF {x:,.2f}".replace(",", "'")),
    "German": priced(lambda x: swapped(f"{x:,.2f}")),
    "French": priced(lambda x: swapped(f"{x:,.2f}").replace(".", "\u202f")),
    "quoted decimal comma": priced(lambda x: swapped(f'"{x:.2f}"'), ","),
    "exponents": priced(lambda x: swapped(f"{x:.5E}")),
    "kept as text": priced(lambda x: f'="{x}"'),
    **{
        form: dated(f'"{form}"')
        for form in (
            *(
                "%d/%m/%Y",
                "%m/%d/%Y",
                "%d.%m.%y",
                "%m/%d/%y",
                "%Y%m%d",
                "%Y/%m/%d",
                "%Y年%m月%d日",
                "%d-%b-%y",
                "%d%b%Y",
            ),
            *("%b %d, %Y", "%A, %B %dth, %Y", "%Y-%m-%dT00:00:00Z", "%Y-%m-%d 23:00:00-05:00", "%m/%d/%Y 4:00 PM"),
        )
    },
    "offset that changes": dated(lambda day: day.tz_localize("Europe/Berlin")),
    "serial numbers": dated(lambda day: (day - pd.Timestamp("1899-12-30")).days),
    "seconds": dated(lambda day: int(day.timestamp()) + 52200),
    "milliseconds": dated(lambda day: int(day.timestamp()) * 1000),
    "French months": dated(lambda day: f"{day.day} {'mars' if day.month == 3 else 'avr.'} {day.year}"),
    "Portuguese months": dated(lambda day: f"{day.day} de {'março' if day.month == 3 else 'abril'} de {day.year}"),
    "Java's dates": dated("%a %b %d 00:00:00 EST %Y"),
    "parts of the date": CLEAN.assign(Month=CLEAN.index.month, Day=CLEAN.index.day, Time="16:00").to_csv(),
    "R's row numbers": CLEAN.reset_index().to_csv(sep=" ").lstrip(),
    "long without a header": STACKED.to_csv(index=False, header=False),
    "long with identifiers": STACKED.set_axis(["trade_date", "stock_id", "closing_price"], axis=1).to_csv(),
    "long with omitted remarks": LONG.replace("Name", "Name,Source").replace("AAA", "AAA,a site", 3),
    "melted": STACKED.sample(frac=1, random_state=0).to_csv(index=False),
    "long with a title": "Close,\nTicker,all\n" + LONG,
    "Stooq": "<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>,<VOL>\n"
    + "".join(f"{s},D,{d:%Y%m%d},000000,{p},20210301\n" for d, s, p in STACKED.to_numpy()),
    "ticker before name": STACKED.assign(Name="A bank").rename(columns={"variable": "Symbol"}).to_csv(index=False),
    "yfinance": FIELDS.to_csv(),
    "yfinance by ticker": FIELDS.swaplevel(axis=1).sort_index(axis=1).to_csv(),
    "yfinance unlabelled": FIELDS.rename_axis([None, None], axis=1).to_csv(),
    "yfinance by ticker, unlabelled": FIELDS.swaplevel(axis=1).rename_axis([None, None], axis=1).to_csv(),
    "yfinance reset": FIELDS.reset_index().to_csv(index=False),
    "yfinance reset, numbered": FIELDS.reset_index().to_csv(),
    "yfinance with an empty adjusted close": pd.concat({"Adj Close": CLEAN * np.nan, "Close": CLEAN}, axis=1).to_csv(),
    "yfinance with remarks": FIELDS.to_csv().replace("\n", ",seen\n"),
    "one field": WIDE.replace("date", "Ticker").replace("\n", "\nDate\n", 1),
    "quantmod": flat(lambda field, stock: f"{stock}.{field.replace('Adj Close', 'Adjusted')}"),
    "joined headings": flat(lambda field, stock: f"{field}_{stock}"),
    "tuples": flat(lambda *both: str(both)),
}


@pytest.mark.parametrize("name", SAME)
def test_a_way_of_saving_gives_the_clean_table(read, name):
    assert_clean(read(SAME[name]))


def mangled(day):
    """What an American spreadsheet makes of day-first dates."""
    return f"{day:%Y-%d-%m}" if day.day <= 12 else f"{day:%d/%m/%Y}"


EARLY = "".join(WIDE.splitlines(keepends=True)[:9])
REFUSED = {
    "line 3: the price '0' of 'AAA' is not a positive": WIDE.replace("1236.35", "0"),
    "line 3: the price '-$5'": WIDE.replace("1236.35", "-$5"),
    "line 3: the price '1e999'": WIDE.replace("1236.35", "1e999"),
    "line 2: the price 'halted' of 'AAA'": WIDE.replace("1221.24", "halted"),
    "line 3: the price '1.2M'": WIDE.replace("1236.35", "1.2M"),
    "line 3: the price '12,36.35'": WIDE.replace("1236.35", '"12,36.35"'),
    "line 6: the price '#REF!'": '"A title\nof two lines"\n\n' + WIDE.replace("1236.35", "#REF!"),
    "line 3: '1236,35' has another decimal mark than '1221.24'": WIDE.replace("1236.35", '"1236,35"'),
    "line 3: '87.39' has no heading": WIDE.replace("1236.35", "1,236.35"),
    "line 3: 'AAA' has no heading": LONG.replace("1236.35", "1,236.35"),
    "line 3: the row has 8 cells, and the header 9": WIDE.replace("1236.35,", ""),
    "line 3: the row has 9 cells, and most have 10": WIDE.replace("\n", ",\n").replace("1236.35,", ""),
    "line 3: the row has 3 cells, and most have 4": "Date,Open,Close,Volume\n2021-03-01,1,2,30\n2021-03-02,2,30\n",
    "line 1: '2021-02-30' is not a date": "2021-02-30,1.5\n2021-03-01,1.5\n2021-03-02,2.5\n",
    "line 31: the row has 4 cells": WIDE[:-37],
    "line 3: the row has 3 cells": "Date Open Close Volume\n2021-03-01 1 2 30\n2021-03-02   2 30\n",
    "line 2: '2021-02-30' is not a date": WIDE.replace("2021-03-01", "2021-02-30"),
    "line 2: '2021-02-31' is not a date": WIDE.replace("2021-03-01", "2021-02-31").removeprefix("date"),
    "line 2: 'Q1' is not a date": dated("Q1"),
    "line 3: the row has a price, but no date": WIDE.replace("2021-03-02", ""),
    "line 32: '2021-04-12;1;2' is not a date": WIDE + "2021-04-12;1;2\n",
    "line 3: the row names no stock": LONG.replace("1236.35,1000,AAA", "1236.35,1000,"),
    "line 3: 'AAA' has two prices on 2021-03-02: 1236.35 here, and 7 in": LONG + "2021-03-02,1,7,1,aaa\n",
    "'AAA' has two prices on 2021-03-01": WIDE.replace("BBB", "AAA"),
    "2021-03-01 or 2021-01-03, and no date in the column decides: give --date-order dmy or --date-order mdy": dated(
        "%d/%m/%Y", EARLY
    ),
    "--date-order dmy or --date-order ymd": dated("%y/%m/%d"),
    "order their day and month differently": dated("%d/%m/%Y").replace("16/03", "03/16"),
    "a spreadsheet may have swapped its day and month": dated(mangled),
    "--decimal point or --decimal comma": "date;A;B\n2021-03-01;1.002;5\n2021-03-02;998;6\n",
    "may be 1002 or 1.002": 'date,A,B\n2021-03-01,"1,002",5\n2021-03-02,998,6\n',
    "line 32: a second header": WIDE + CLEAN.iloc[:, ::-1].to_csv(),
    "line 1: the table has no header": WIDE.split("\n", 1)[1],
    "column 3 holds numbers, but has no heading": WIDE.replace("BBB", ""),
    "Transpose": CLEAN.T.to_csv(),
    "several columns of dates": "Date,A,Date,B\n2021-03-01,1,2021-03-01,2\n2021-03-02,1,2021-03-03,2\n",
    "line 2: there are several": "A,,B,\nDate,PX_LAST,Date,PX_LAST\n2021-03-01,1,2021-03-02,2\n",
    "no column of closing prices among 'Open', 'High', 'Low'": "Date,Open,High,Low\n2021-03-01,1,2,1\n",
    "no 'close' for 'BBB'": FIELDS.drop(columns=[("Close", "BBB"), ("Adj Close", "BBB")]).to_csv(),
    "line 31: a quote is never closed": WIDE.replace("79.71", '"79.71'),
    "line 2: a quote is not closed on its line": LONG.replace("AAA", '"AAA', 2),
    "line 301: a quote is not closed": "date,A,B,Notes\n" + "2021-03-01,1,2,\n" * 299 + '2021-03-02,1,2,"x\n' * 2,
    "line 4: the row has 24 cells": FIELDS.to_csv().replace("1221.24,", "", 1),
    "column 8 is headed 'date'": CLEAN.reset_index().iloc[:, ::-1].to_csv(index=False).removeprefix("TRUE,"),
    r"the price '\x017.98'": WIDE.replace("97.98", "\x017.98"),
    "line 3: '111": WIDE.replace("2021-03-02", "1" * 70 + "-"),
    "line 3: a NUL character": WIDE.replace("1236.35", "12\x0036.35"),
    "is empty": " \n,,\n",
    "no column of dates": "date,A,B\n",
    "old or encrypted Excel": b"\xd0\xcf\x11\xe0" + bytes(100),
    "no sound .xlsx": b"PK\3\4 and no more",
    r"'\x1b]0;x\x07'": WIDE.replace("1236.35", "\x1b]0;x\x07"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_faulty_or_ambiguous_file_is_refused_with_its_cause(read, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read(REFUSED[cause])


@pytest.mark.parametrize("name", ["wide", "long", "three_header_rows", "wide_european_newest_first"])
def test_blocks_do_not_change_the_result(name, monkeypatch):
    monkeypatch.setattr("binseq_sym.data.reading.table.BLOCK", 1)
    monkeypatch.setattr("binseq_sym.data.reading.table.FEWEST_ROWS", 2)
    assert_clean(read_prices(CASES / f"{name}.csv"))


def test_options_settle_what_the_file_cannot(read):
    assert_clean(read(dated("%d/%m/%Y", EARLY), date_order="dmy"), CLEAN[:8])
    assert_clean(read(dated("%y/%m/%d"), date_order="ymd"))
    assert_clean(read(STACKED.set_axis(["date", "firm", "mid"], axis=1).to_csv(), price="MID", stock="firm"))
    assert_clean(read(FIELDS.to_csv(), price="close"), CLEAN * 2 + 1)
    assert read("date;A\n2021-03-01;1.002\n2021-03-02;998\n", decimal="comma").table["A"].tolist() == [1002, 998]
    with pytest.raises(ValueError, match="line 12: '15/03/2021' is not a date in the order mdy"):
        read(dated("%d/%m/%Y"), date_order="mdy")


def test_tickers_stay_text(read):
    names = ["0700.HK", "007", "1E5", "=SUM(A1)", "LOW", "OPEN", "DAY", "T. Rowe Price"]
    expected = CLEAN.set_axis(names, axis=1)
    assert_clean(read(expected.to_csv()), expected)
    assert_clean(read(expected.reset_index().melt("date").to_csv()), expected)
    numbered = CLEAN.set_axis([str(7201 + j) for j in range(8)], axis=1)
    assert_clean(read(numbered.rename_axis(None).to_csv()), numbered)


@pytest.mark.parametrize("heading", ["Date", "When", ""])
@pytest.mark.parametrize("price", ["24603.19", "1.012,05", "1 012,05"])
def test_neither_a_ticker_nor_a_price_passes_for_a_date_or_a_detail(read, heading, price):
    other = "2.5" if price == "24603.19" else "2,5"
    rows = "".join(f"2021-03-0{day};{price};{other}\n" for day in (1, 2))
    table = read(f"Source;a site\nSaved;2021-05-01\n{heading};DAY;7203\n{rows}").table
    assert table.to_dict("list") == {"DAY": [24603.19 if other == "2.5" else 1012.05] * 2, "7203": [2.5] * 2}
    assert list(table.index) == list(CLEAN.index[:2])


@pytest.mark.parametrize(
    ("names", "months"),
    [
        ("janv. févr. juin juil. août déc.", [1, 2, 6, 7, 8, 12]),
        ("Jän Mrz Mai Okt Dez", [1, 3, 5, 10, 12]),
        ("ene abr ago dic gen mag giu lug set ott out mrt mei", [1, 4, 8, 12, 1, 5, 6, 7, 9, 10, 10, 3, 5]),
    ],
)
def test_months_in_other_languages(read, names, months):
    for name, month in zip(names.split(), months, strict=True):
        assert list(read(f"date,A\n5 {name} 2021,1\n").table.index) == [pd.Timestamp(2021, month, 5)]


def test_one_stock_needs_no_header_and_its_dividends_are_no_prices(read):
    rows = "2021-03-01,1,2,30\n2021-03-02,0.24 Dividend\n2021-03-02,1,3,30\n"
    for text in ("2021-03-01,2\n2021-03-02,3\n", f"Date,Open,Close,Volume\n{rows}"):
        assert read(text, "X.csv").table.to_dict("list") == {"X": [2, 3]}


@pytest.mark.parametrize(
    "header",
    [
        "timestamp,1. open,4. close,5. adjusted close",
        "Date,Open,Close*,Adj Close**",
        "date,open,close,adjClose",
        "Date,Price,Close,Close (adj)",
        "Date,Prev Close,Open Price,Close Price",
        "Data,Otwarcie,Wolumen,Zamkniecie",
        "Index,X.Volume,X.Close,X.Adjusted",
    ],
)
def test_the_best_close_is_taken(read, header):
    assert read(f"{header}\n2021-03-01,1,2,3\n2021-03-02,1,2,4\n", "X.csv").table.to_dict("list") == {"X": [3, 4]}


def test_files_of_two_periods_are_joined(tmp_path):
    CLEAN[:20].to_csv(tmp_path / "early.csv")
    STACKED[STACKED.date > "2021-03-20"].to_csv(tmp_path / "late.CSV")
    (tmp_path / "~$early.xlsx").write_text("a lock")
    assert_clean(read_prices(tmp_path))


def test_what_is_left_out_or_doubled_is_noted(read):
    notes = read(
        CLEAN.assign(Empty=np.nan, Copy=CLEAN.AAA, Tag="x", Year=2021).to_csv() + "2021-03-06" + "," * 12
    ).notes
    for part in ("'Empty', 'Tag': no prices", "'AAA', 'Copy' have the same", "'Year': not", "1 date(s) with no price"):
        assert sum(part in note for note in notes) == 1


def test_workbooks(tmp_path):
    book = tmp_path / "book.xlsx"
    FIELDS.to_excel(book, startrow=2, startcol=1)
    shares = []
    assert_clean(read_prices(book, progress=shares.append))
    assert len({share for share in shares if 0 < share < 1}) >= len(CLEAN)
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"About": ["Some prices"]}).to_excel(writer, sheet_name="Notes")
        for name in CLEAN:
            CLEAN[name].rename("Close").to_excel(writer, sheet_name=name)
    assert_clean(read_prices(book))
    assert_clean(read_prices(book, sheet="NA"), CLEAN[["NA"]].set_axis(["book"], axis=1))
    CLEAN.replace(1236.35, -1).to_excel(book)
    with pytest.raises(ValueError, match="sheet 'Sheet1', row 3: the price '-1'"):
        read_prices(book)
    pd.DataFrame({"A": [1.002, 2]}, CLEAN.index[:2]).to_excel(book)
    assert read_prices(book).table["A"].tolist() == [1.002, 2]


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="no /dev/fd")
def test_a_pipe():
    source, sink = os.pipe()
    os.write(sink, WIDE.encode())
    os.close(sink)
    assert_clean(read_prices(f"/dev/fd/{source}"))
    os.close(source)


@pytest.mark.parametrize(
    "limit", ["prices.MAX_PRICES", "reading.files.MAX_BYTES", "reading.table.MAX_COLUMNS", "reading.table.MAX_CELLS"]
)
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(f"binseq_sym.data.{limit}", 8)
    with pytest.raises(ValueError, match="limit"):
        read(WIDE)


@given(st.lists(st.integers(1, 10**12), min_size=1), st.sampled_from(["", ",", "'", " "]), st.sampled_from(".,"))
def test_any_amount_is_read_as_written(cents, thousands, mark):
    cells = [f"{cent // 100:,}.{cent % 100:02}".replace(",", thousands) for cent in cents]
    cells = cells if mark == "." else list(map(swapped, cells))
    assert [number(cell, mark) for cell in cells] == [cent / 100 for cent in cents]


@given(st.integers(0, len(WIDE) - 1), st.text(',;"\n -.x#\t', max_size=2), st.integers(0, 2))
def test_a_slip_never_moves_a_price_to_another_stock_or_crashes(tmp_path_factory, place, text, length):
    path = tmp_path_factory.getbasetemp() / "slip.csv"
    path.write_text(WIDE[:place] + text + WIDE[place + length :])
    try:
        table = read_prices(path).table
    except ValueError as error:
        assert "slip.csv" in str(error)
    else:
        table, clean = table.align(CLEAN, join="inner")
        assert (table != clean).to_numpy().sum() <= 2


def test_the_example_is_what_its_credit_says():
    assert_clean(read_prices(EXAMPLE_PRICES), made_up_prices())
