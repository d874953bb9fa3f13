"""The headings that price sites and programs use, as `table.key` spells them. Each list is in order of preference."""

import re
from functools import lru_cache

from binseq_sym.data.reading.table import key


def _keys(*lines: str) -> list[str]:
    return [key(name) for line in lines for name in line.split(",")]


DATES = _keys(
    "date,trade date,trading date,price date,datadate,dlycaldt,dates,datum,data,fecha,日期,日付,дата,dtyyyymmdd",
    "caldt,traddt,datetime,date time,timestamp,day,time",
)
ALSO_TICKERS = _keys("data,day,time")
"""Headings of dates that are also tickers, so that their cells must decide."""
ADJUSTED = _keys(
    "adj close,adjclose,adjusted close,adjustedclose,close adj,closeadj,close adjusted,adjusted closing price",
    "adj close price,adjusted close price,split adjusted close,adj price,adjusted price,price adjusted,adjusted",
)
CLOSES = ADJUSTED + _keys(
    "close,close/last,close price,closing price,closeprice,closing,clspric,px last,prccd,last,last price",
    "schlusskurs,schluss,zuletzt,clôture,dernier,cierre,último,chiusura,fechamento,zamknięcie,закрытие,收盘,收盘价,終値",
    "price,prc,dlyprc,kurs,cours,precio,цена,value",
)
CRSP_PRICES = _keys("prc,dlyprc")
"""Here a minus sign marks the mean of bid and ask, and 0 is a gap."""
RETURNS = _keys("ret,dlyret,return,returns,daily return,simple return,log return,log ret,logret,retx,dlyretx")
EXTRAS = {
    "return": RETURNS,
    "divisor": _keys("cfacpr,dlycumfacpr,ajexdi"),
    "multiplier": _keys("adj factor"),
    "split": _keys("stock splits,split ratio,split coefficient,splitfactor,split factor,split,splits"),
}
"""The fields that can mend a close which is not adjusted."""
IDENTIFIERS = _keys("permno,lpermno,secid,security id,stock id,asset id,instrument id,figi,isin")
"""These outlast a change of ticker, and pass to no other stock."""
NAMES = _keys(
    "ticker,tickers,symbol,symbols,ticker symbol,stock symbol,tckrsymb,tic,ric,stock code,code,sym,ts code",
    "代码,股票代码,cusip,sedol,wkn,gvkey,company id,stock,security,instrument,asset,stock name,name,company",
    "company name,firm,aktie,variable",
)
REMARKS = _keys("remark,remarks,notes,comment,comments")
ASIDES = REMARKS + _keys("year,month,week,weekday,quarter,unnamed 0")
"""Columns that may stand beside the stocks' own."""
_KNOWN = {*CLOSES, *(name for names in EXTRAS.values() for name in names), "capital gains", "market cap"}
_WORDS = set(
    _keys(
        "open,high,low,close,last,price,px,bid,ask,mid,vwap,adj,adjusted,prev,previous,volume,volumen,vol,turnover",
        "return,returns,ret,change,chg,pct,dividend,dividends,total,average,mean",
    )
)


@lru_cache(maxsize=2**12)
def is_field(name: str) -> bool:
    """Whether a heading could be one field of a quote.

    >>> [is_field(name) for name in ("BidClose", "Change %", "LOW", "Open Text")]
    [True, True, True, False]
    """
    words = key(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)).split()
    return key(name) in _KNOWN or (bool(words) and _WORDS.issuperset(words))


def are_fields(names: list[str]) -> bool:
    """Whether these columns are the parts of one quote, and not stocks. OPEN, HIGH and LOW are also tickers."""
    fields = [name for name in names if is_field(name) or key(name) in ("ticker", "symbol", "permno")]
    closes = len(names) < 12 and any(key(name) in CLOSES + RETURNS for name in fields)
    return closes or 2 * len(fields) > len(names) or any(len(key(name)) > 4 or name.istitle() for name in fields)


def halves(name: str) -> list[tuple[str, str]]:
    """Each way to cut a heading in two at its punctuation, in both orders."""
    text = name[:100].strip("()'")
    cuts = [(text[: cut.start()], text[cut.end() :]) for cut in re.finditer(r"[\s_.:,'(|-]+", text)]
    return [both for cut in cuts if all(cut) for both in (cut[::-1], cut)]


def field_and_stock(name: str, price: str | None = None) -> tuple[str, str] | None:
    """The two parts of a heading that has both. `price` is a field beside those that are known.

    >>> field_and_stock("BRK.B.Adjusted"), field_and_stock("('Adj Close', 'NA')"), field_and_stock("LOW")
    (('Adjusted', 'BRK.B'), ('Adj Close', 'NA'), None)
    """
    pairs = [both for both in halves(name) if is_field(both[0]) or (price and key(both[0]) == key(price))]
    # In LOW_Close, either part could be the field.
    best = max(pairs, key=lambda both: (key(both[0]) in CLOSES, len(both[0])), default=None)
    return None if key(name) in _KNOWN else best
