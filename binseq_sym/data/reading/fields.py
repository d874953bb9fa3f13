"""The headings that price sites and programs use, as `table.key` spells them. Each list is in order of preference."""

import re

from binseq_sym.data.reading.table import key


def _keys(*lines: str) -> list[str]:
    return [key(name) for line in lines for name in line.split(",")]


DATES = _keys(
    "date,trade date,trading date,price date,datadate,dates,datum,data,fecha,日期,日付,дата,dtyyyymmdd",
    "datetime,date time,timestamp,day,time",
)
TICKERS = _keys("data,day,time")
"""Headings of dates that are also tickers, so that their cells must decide."""
CLOSES = _keys(
    "adj close,adjclose,adjusted close,adjustedclose,close adj,closeadj,close adjusted,adjusted closing price",
    "adj close price,adjusted close price,split adjusted close,adj price,adjusted price,price adjusted,adjusted",
    "close,close/last,close price,closing price,closeprice,closing,px last,prccd,last,last price",
    "schlusskurs,schluss,zuletzt,clôture,dernier,cierre,último,chiusura,fechamento,zamknięcie,收盘,收盘价,終値",
    "price,prc,kurs,cours,precio,value",
)
OTHERS = _keys(
    "open,high,low,volume,vol,volumen,open price,high price,low price,adj open,adj high,adj low,adj volume",
    "dividends,stock splits,capital gains",
)
STOCKS = _keys(
    "ticker,tickers,symbol,symbols,ticker symbol,stock symbol,tic,ric,isin,permno,secid,stock code,code",
    "sym,cusip,sedol,wkn,gvkey,ts code,stock id,security id,asset id,company id,instrument id,代码,股票代码",
    "stock,security,instrument,asset,stock name,name,company,company name,firm,aktie,variable",
)
ASIDES = _keys("year,month,week,weekday,quarter,remarks,notes,comment,comments,unnamed 0")
"""Columns that may stand beside the stocks' own."""
FIELDS = {*CLOSES, *OTHERS}


def are_fields(keys: list[str]) -> bool:
    """Whether these columns are the parts of one quote, and not stocks. OPEN, HIGH and LOW are also tickers."""
    found = set(keys) & {*CLOSES, "volume", "volumen", "high price", "ticker", "symbol"}
    return any(len(name) > 4 for name in found) or (len(keys) < 12 and (bool(found) or {"high", "low"} <= set(keys)))


def pair(name: str) -> tuple[str, str]:
    """The field and the stock in a heading that has both.

    >>> pair("BRK.B.Adjusted"), pair("('Adj Close', 'NA')"), pair("LOW")
    (('Adjusted', 'BRK.B'), ('Adj Close', 'NA'), ('', ''))
    """
    text = name[:100].strip("()'")
    cuts = [(text[: cut.start()], text[cut.end() :]) for cut in re.finditer(r"[\s_.:,'(-]+", text)]
    pairs = [both for cut in cuts for both in (cut[::-1], cut) if key(both[0]) in FIELDS]
    # In LOW_Close, either part could be the field.
    best = max(pairs, key=lambda both: (key(both[0]) in CLOSES, len(both[0])), default=("", ""))
    return ("", "") if key(name) in FIELDS else best
