"""Readers of users' tables (`prices`, `words`), and the small data sets that ship, which SOURCES.md credits."""

import csv
from pathlib import Path

FOLDER = Path(__file__).parent / "sets"
SEATTLE = FOLDER / "seattle_wet_days.csv"
EXAMPLE_PRICES = FOLDER / "example_prices.csv"


def seattle_wet_days() -> dict[str, str]:
    """The word of each month of 2012 to 2015: a bit a day, 1 if it was wet in Seattle (NOAA, public domain).

    Returns
    -------
    dict of str to str
        From a month, such as "2012-02", to its word.

    Examples
    --------
    >>> seattle_wet_days()["2012-02"]
    '10000011111111011101110101011'
    """
    _, *rows = csv.reader(SEATTLE.read_text(encoding="utf-8").splitlines())
    return dict(rows)
