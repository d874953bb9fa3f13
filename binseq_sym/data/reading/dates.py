"""Dates in any common spelling. The whole column decides the order of day and month, or nothing does."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from binseq_sym.data.reading.table import clean, quoted

ORDERS, STAMPS = ("dmy", "mdy", "ymd"), ("next-day", "same-day")
EPOCH, SPREADSHEET_EPOCH = date(1970, 1, 1).toordinal(), date(1899, 12, 30).toordinal()
_LANGUAGES = (
    "january february march april may june july august september october november december",
    "januar februar marz april mai juni juli august september oktober november dezember",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_MONTHS = {
    name[:size]: month for names in _LANGUAGES for month, name in enumerate(names.split(), 1) for size in range(3, 11)
} | {"mrz": 3, "mrt": 3, "maj": 5, "des": 12}
del _MONTHS["jui"]  # juin or juillet
_TIME = re.compile(r"(t|,?\s+)(\d\d?:\d\d|\d{6}\b)(.*(?=\s\d{4}$)|.*)")
_WORDS = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b(of|de)\b|(?<=\d)(st|nd|rd|th|er)\b|[年月日]")
_EVENING = re.compile(r"[t\s](1\d|2[0-3]):[03]0(?::00(?:\.0+)?)?\s*(?:(z|utc|gmt|[-+]00(?::?00)?)|[-+][\d:]+)?\s*$")
LAST_DAY = 10**6
"""No reading is so late."""

Readings = tuple[int, int, int]


@lru_cache(maxsize=2**16)
def readings(cell: str) -> Readings:
    """The ordinal of the day that a cell names in each of the `ORDERS`, or 0. A time and its zone are ignored.

    >>> [day and str(date.fromordinal(day)) for day in readings("01/02/2024 16:00")]
    ['2024-02-01', '2024-01-02', 0]
    """
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", clean(cell).lower()))
    if len(text) > 60:
        return 0, 0, 0
    if re.fullmatch(r"[\d,]*(\.\d*)?", text):
        day = _from_number(text)
        return day, day, day
    parts = re.findall(r"\d+|[^\W\d]+|[^\w\s,./-]", _WORDS.sub(" ", _TIME.sub("", text)))
    if len(parts) == 1 and parts[0].isdecimal():
        return readings(parts[0])
    if len(parts) != 3 or not all(part.isdecimal() or part in _MONTHS for part in parts):
        return 0, 0, 0
    a, b, c = parts
    dmy, mdy, ymd = _ordinal(c, b, a), _ordinal(c, a, b), _ordinal(a, b, c)
    if (len(a) == 4 and a.isdecimal()) or a in _MONTHS or (b in _MONTHS and len(c) == 4):
        day = dmy or mdy or ymd
        return day, day, day
    return dmy, mdy, ymd


@lru_cache(maxsize=4)
def all_readings(cells: tuple[str, ...]) -> NDArray[np.int32]:
    """The `readings` as [order][cell]. The files of one market repeat the same column."""
    return np.fromiter(chain.from_iterable(map(readings, cells)), np.int32).reshape(-1, len(ORDERS)).T.copy()


def _ordinal(year: str, month: str, day: str) -> int:
    if len(year) in (2, 4) and len(day) <= 2 and (len(month) <= 2 or month in _MONTHS):  # 1.012,05 is a price
        with suppress(ValueError, OverflowError):
            number = int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100  # as strptime reads %y
            if 1700 <= number <= 2200:
                return date(number, _MONTHS.get(month) or int(month), int(day)).toordinal()
    return 0


def _from_number(text: str) -> int:
    """20240131; a spreadsheet's count of days; or seconds or milliseconds since 1970, in UTC."""
    whole = re.split("[.,]", text)[0]
    if len(whole) == 8:
        return _ordinal(whole[:4], whole[4:6], whole[6:])
    if len(whole) == 5:
        return SPREADSHEET_EPOCH + int(whole)
    if len(whole) in (9, 10, 12, 13):
        return EPOCH + int(whole) // (86400 if len(whole) < 12 else 86400_000)
    return 0


def decide(cells: Sequence[str], order: str | None, fault: Callable[[int, str], ValueError]) -> NDArray[np.int32]:
    """The ordinals of a column's dates. `fault` makes the error for the cell at an index."""
    days = all_readings(tuple(cells))
    fits = {name: column for name, column in zip(ORDERS, days, strict=True) if column.all()}
    if order:
        if order not in fits:
            i = int(days[ORDERS.index(order)].argmin())
            raise fault(i, f"{quoted(cells[i])} is not a date in the order {order}")
        return fits[order]
    if not fits:
        *_, j, i = sorted(days.argmin(axis=1).tolist())
        raise fault(i, f"the dates {quoted(cells[j])} and {quoted(cells[i])} order their day and month differently")
    # Read as ymd, 16/03/21 and the days after it would be scattered over many years.
    if "ymd" in fits and any(np.ptp(column) + 366 < np.ptp(fits["ymd"]) for column in fits.values()):
        del fits["ymd"]
    (first, chosen), *others = fits.items()
    for name, column in others:
        if (column != chosen).any():
            i = int((column != chosen).argmax())
            one, other = (date.fromordinal(reading[i]) for reading in (chosen, column))
            cause = f"{quoted(cells[i])} may be {one} or {other}, and no date in the column decides"
            raise fault(i, f"{cause}: give --date-order {first} or --date-order {name}")
    # A spreadsheet that expects the other order converts the dates that it can, wrongly, and leaves the rest as text.
    converted, doubtful = (days == days[0]).all(axis=0), (days[:2] > 0).all(axis=0) & (days[0] != days[1])
    if not converted.all() and not doubtful.any():
        turned = [date.fromordinal(day) for day in chosen[converted]]
        if any(day.day != day.month for day in turned) and all(day.day <= 12 for day in turned):
            cause = f"{quoted(cells[i := int(converted.argmax())])} stands among dates like"
            cause += f" {quoted(cells[converted.argmin()])}, so a spreadsheet may have swapped its day and month"
            raise fault(i, f"{cause}. If it is right, give --date-order {first}")
    return chosen


def _evening(cell: str) -> tuple[int, bool] | None:
    """The hour of a time stamp that could be tomorrow's midnight further east, and whether it is known to be in UTC."""
    if unix := re.fullmatch(r"\s*(\d{9,10})(?:000)?(?:\.0*)?\s*", cell):
        hour, seconds = divmod(int(unix[1]) % 86400, 3600)
        return (hour, True) if hour >= 10 and not seconds % 1800 else None
    return (int(match[1]), bool(match[2])) if (match := _EVENING.search(cell.lower())) else None


def day_early(
    cells: Sequence[str], days: NDArray[np.int32], stamps: str | None, fault: Callable[[int, str], ValueError]
) -> NDArray[np.bool_]:
    """Which time stamps are local midnights that were moved to UTC, and so name the day before their own.

    At such an hour there are rows on a weekend, and hardly any on a Friday. Daylight saving moves the hour by one.
    """
    early = np.zeros(len(cells), bool)
    weekdays = (days - 1) % 7  # Monday is 0
    if stamps == "same-day" or not (stamps or (weekdays >= 5).any()):
        return early
    hours, utc = np.array([_evening(cell) or (0, False) for cell in cells]).T
    if stamps:
        return hours > 0
    excess = {
        hour: (weekdays[hours == hour] >= 5).sum() - 4 * (weekdays[hours == hour] == 4).sum()
        for hour in set(hours.tolist()) - {0}
    }
    free, shown = ([hour for hour, more in excess.items() if more >= least] for least in (0, 1))
    early = np.isin(hours, [hour for hour in free if {hour - 1, hour, hour + 1} & set(shown)])
    # Otherwise this may be the close of a market that trades from Sunday to Thursday.
    for i in np.flatnonzero(early & (weekdays >= 5) & ((utc == 0) | ~np.isin(hours, range(13, 24))))[:1]:
        cause = f"{quoted(cells[i])} is on a weekend, and may be the next day's midnight in the market's own time"
        raise fault(int(i), f"{cause}: give --stamps next-day if so, or else --stamps same-day")
    return early
