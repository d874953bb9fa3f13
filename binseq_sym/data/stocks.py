"""What the project computed from the prices of 63 financial stocks. The prices do not ship: see SOURCES.md."""

from pathlib import Path

import pandas as pd

from binseq_sym.data import FOLDER

DAYS, RETURNS = "stock_days.csv", "stock_returns.csv"


def stock_days(folder: Path = FOLDER) -> pd.DataFrame:
    """The estimates and the tests of normality for each of the paper's 1,153 days.

    Parameters
    ----------
    folder : Path, optional
        Where `binseq_sym.data.rebuild` wrote its tables, if not those that ship.

    Returns
    -------
    DataFrame
        A row a day, with the columns of `correlation.daily.estimates` and `correlation.normality.normality`.

    Examples
    --------
    >>> stock_days().loc["2013-07-08", ["full", "trinary", "binary"]].round(3).tolist()
    [0.584, 0.572, 0.111]
    """
    return _read(folder / DAYS)


def stock_returns(folder: Path = FOLDER) -> pd.DataFrame:
    """The standardised returns of six days: the middle one of each sixth of the period.

    Parameters
    ----------
    folder : Path, optional
        Where `binseq_sym.data.rebuild` wrote its tables, if not those that ship.

    Returns
    -------
    DataFrame
        A row a day, and a column a stock.

    Examples
    --------
    >>> stock_returns().shape
    (6, 63)
    """
    return _read(folder / RETURNS)


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, index_col="date", parse_dates=True)
