"""Rebuild the stock results that ship, from the prices: `python -m binseq_sym.data.rebuild PRICES FOLDER`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from binseq_sym.correlation.daily import estimates, standardised_returns
from binseq_sym.correlation.normality import normality
from binseq_sym.data.prices import read_prices
from binseq_sym.data.reading.table import listed
from binseq_sym.data.stocks import DAYS, RETURNS

TICKERS = """
    AFL AIG AIZ AJG ALL AMG AMP AON AXP BAC BBT BEN BK BLK BRK.B C CB CBOE CINF CMA CME COF DFS ETFC FITB GS HBAN HIG
    HRB ICE IVZ JPM KEY L LNC LUK MCO MET MMC MS MTB NDAQ NTRS PBCT PFG PGR PNC PRU RE RF RJF SCHW SPGI STI STT TMK
    TROW TRV UNM USB WFC XL ZION
""".split()  # noqa: SIM905
"""The paper lists none. These are the index's Financials whose prices span its period, and they number 63 too."""
FIRST, LAST = "2013-02-08", "2018-02-07"
SHOWN = 6


def closes(source: Path) -> pd.DataFrame:
    """The 63 stocks over the paper's period, on the dates when each has a price.

    Parameters
    ----------
    source : Path
        A folder with a file such as `AFL_data.csv` for each stock, or one table. Other stocks are ignored.

    Returns
    -------
    DataFrame
        A row a day, and a column a stock.
    """
    table = read_prices([source / f"{ticker}_data.csv" for ticker in TICKERS] if source.is_dir() else source).table
    if missing := [ticker for ticker in TICKERS if ticker not in table]:
        raise ValueError(f"{source} has no prices of {listed(missing)}")
    table = table[TICKERS].dropna()
    for day in (FIRST, LAST):
        if day not in table.index:
            raise ValueError(f"{source} lacks a price on {day}, and the period is {FIRST} to {LAST}")
    return table.loc[FIRST:LAST]


def middles(rows: int, parts: int) -> list[int]:
    """The place of the middle row in each of `parts` equal runs. The choice cannot depend on what the rows hold.

    >>> middles(30, 6)
    [2, 7, 12, 17, 22, 27]
    """
    if rows < parts:
        raise ValueError(f"{parts} days cannot be chosen from {rows}")
    return [(2 * part + 1) * rows // (2 * parts) for part in range(parts)]


def rebuild(source: Path, folder: Path) -> list[Path]:
    """Write the two tables into `folder`, once both are computed, and return their paths."""
    if not folder.is_dir():
        raise ValueError(f"there is no folder {folder}")
    if any(path.exists() and path.samefile(source) for path in (folder / DAYS, folder / RETURNS)):
        raise ValueError(f"the results would overwrite {source}: choose another folder")
    returns = standardised_returns(closes(source), keep_jumps=True)  # as in the paper
    tables = {
        folder / DAYS: estimates(returns).join(normality(returns)),
        folder / RETURNS: returns.iloc[middles(len(returns), SHOWN)],
    }
    for path, table in tables.items():
        table.to_csv(path, float_format="%.10g", lineterminator="\n")
    return list(tables)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m binseq_sym.data.rebuild", description="Rebuild the stock results.")
    parser.add_argument("prices", type=Path, help="the source's folder individual_stocks_5yr, or one table of prices")
    parser.add_argument("folder", type=Path, help=f"where to write {DAYS} and {RETURNS}")
    given = parser.parse_args(arguments)
    try:
        print("Wrote", " and ".join(map(str, rebuild(given.prices, given.folder))))
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
