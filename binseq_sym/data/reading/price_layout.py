"""The layout of a table of prices, from its first rows: where its dates, its stocks and their prices are."""

import re
from dataclasses import dataclass, field

from binseq_sym.data.reading.amounts import is_amount
from binseq_sym.data.reading.dates import readings
from binseq_sym.data.reading.fields import ASIDES, CLOSES, DATES, FIELDS, STOCKS, TICKERS, are_fields, pair
from binseq_sym.data.reading.table import Table, extent, is_counter, key, listed, quoted

TOP = 60
"""A header is sought in so many rows."""


class NoDates(ValueError):
    """The table is not one of prices."""


@dataclass(frozen=True)
class Layout:
    start: int
    """The first row below the header."""
    names: list[str]
    """The headings, as far as the last column that has one."""
    date: int
    prices: dict[int, str]
    """The stock of each column of prices, or "" if the row or the file names it."""
    stock: int | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Header:
    table: Table
    row: int
    names: list[str]
    """Blank over the dates."""
    date: int
    body: list[list[str]]
    """The first rows that have a date."""


def recognise(table: Table, price: str | None, stock: str | None) -> Layout:
    """`price` and `stock` name columns whose headings are not known."""
    date, top = _dates(table)
    dated = {row: cells for row, cells in table.head.items() if row > top and any(readings(cells[date]))}
    first, body = min(dated), list(dated.values())
    above = {row: _but(cells, date) for row, cells in table.head.items() if row < first and any(_but(cells, date))}
    if not above:
        return _headless(table, first, date, body)
    with_close = [row for row in list(above)[-3:] if any(key(name) in CLOSES for name in above[row])]
    if with_close and (levels := _levels(table, above, with_close[-1], date)):
        start, fields, stocks = levels
        return _best_fields(table, start, date, fields, stocks, price)
    row = top if top in above else (with_close or list(above))[-1]
    names = table.head[row]
    if names[date][:1].isdecimal() and any(map(is_amount, _but(names, date))):
        raise table.fault(row, f"{quoted(names[date])} is not a date")
    if _lacks_first_heading(names, body, date):
        names = ["", *names]
    header = _Header(table, row, _but(names, date)[: max(extent(names), date + 1)], date, body)
    keys = list(map(key, header.names))
    if not (stock or are_fields(keys) or (price and key(price) in keys)):
        fields, stocks = map(list, zip(*map(pair, header.names), strict=True))
        if 2 * sum(map(bool, stocks)) > sum(map(bool, keys)) and not set(map(key, fields)).isdisjoint(CLOSES):
            fields = [part or name for part, name in zip(fields, header.names, strict=True)]
            return _best_fields(table, row + 1, date, fields, stocks, price)
        if not price:
            return _wide(header)
    return _single(header, price, stock)


def _but(cells: list[str], column: int) -> list[str]:
    return [*cells[:column], "", *cells[column + 1 :]]


def _is_date(cell: str) -> bool:
    """Without a heading to vouch for it, a plain number is a date only if it is like 20240131."""
    return (not re.fullmatch(r"[\d,]*(\.\d*)?", cell) or (len(cell) == 8 and cell.isdecimal())) and any(readings(cell))


def _dates(table: Table) -> tuple[int, int]:
    """The column of dates, and the row of the header if that is plain, or else -1."""
    rows = list(table.head.items())
    named = sorted(
        (DATES.index(name), i, j)
        for i, (_, cells) in enumerate(rows[:TOP])
        for j, cell in enumerate(cells)
        if not cell[:1].isdecimal() and cell and (name := key(cell)) in DATES and not any(map(_is_date, cells))
    )
    for rank, i, j in named:
        below = (cells[j] for _, cells in rows[i + 1 :])
        if DATES[rank] in TICKERS:  # 24603.19 is then a price, and not a spreadsheet's count of days
            below = (cell for cell in below if not re.fullmatch(r"\d+[.,]\d\d", cell))
        if any(any(readings(cell)) for cell in below):
            return j, rows[i][0]
    columns = {*range(min(table.width, 20)), *(extent(cells) - 1 for _, cells in rows)}
    counts = {j: sum(_is_date(cells[j]) for _, cells in rows) for j in sorted(columns)}
    date = max(counts, key=counts.__getitem__)
    for row, cells in rows[:TOP]:
        if sum(map(_is_date, cells[:50])) > max(2, counts[date]):
            raise table.fault(row, "the dates run along a row. Transpose the table, so that each day has a row")
    priced = [row for row, cells in rows if _is_date(cells[date]) and any(map(is_amount, _but(cells, date)))]
    if not priced:
        for _, i, j in named[:1]:
            for row, cells in rows[i + 1 : i + 2]:
                if not _is_date(cells[j]) and any(map(is_amount, cells)):
                    raise table.fault(row, f"{quoted(cells[j])} is not a date: write it like 2024-01-31")
        raise NoDates(f"{table.name} has no column of dates with prices beside them")
    # Details of the export, such as "From, 2024-01-31", may stand above the header.
    worded = [row for row, cells in rows if row < priced[0] and not _is_date(cells[date])]
    first = _but(table.head[priced[0]], date)
    return date, max((row for row in worded if _may_head(table.head[row], date, first)), default=-1)


def _may_head(cells: list[str], date: int, prices: list[str]) -> bool:
    """A header has no numbers, but for tickers such as 7203 and 1E5 over prices that are written otherwise."""
    numbers = list(filter(is_amount, cells))
    codes = all(map(str.isalnum, numbers)) and not any(map(str.isdecimal, [*prices, *cells[date]]))
    return codes or not numbers


def _headless(table: Table, first: int, date: int, body: list[list[str]]) -> Layout:
    """A header is needless if one column holds numbers, and at most one other holds text."""
    filled = [j for j in range(table.width) if j != date and any(cells[j] for cells in body)]
    numeric = [j for j in filled if 2 * sum(is_amount(cells[j]) for cells in body) > len(body)]
    if len(numeric) != 1 or len(filled) > 2:
        raise table.fault(first, "the table has no header. Add a row that names its columns")
    stock = next((j for j in filled if j not in numeric), None)
    return Layout(0, [""] * (max(date, *filled) + 1), date, {numeric[0]: ""}, stock)


def _lacks_first_heading(names: list[str], body: list[list[str]], date: int) -> bool:
    """R writes no heading over its row names. Thousands commas without quotes also add a cell, but a whole number."""
    if date:
        return key(names[date - 1]) in DATES and key(names[date]) not in DATES and is_counter([row[0] for row in body])
    if not names[0] or key(names[0]) in DATES + STOCKS or max(map(extent, body)) != extent(names) + 1:
        return False
    last = [cells[extent(names)] for cells in body]
    return any(map(is_amount, last)) and not any(cell.isdecimal() and len(cell) < 3 for cell in body[0][1:])


def _levels(table: Table, above: dict[int, list[str]], row: int, date: int) -> tuple[int, list[str], list[str]] | None:
    """If a row of stocks adjoins this `row` of fields, as yfinance writes: the header's end, and the two rows."""
    rows = list(above)
    i = rows.index(row)
    near = rows[i + 1 : i + 2] + rows[max(0, i - 1) : i]
    labelled = [r for r in near if key(table.head[r][date]) in STOCKS and key(table.head[row][date]) not in DATES]
    named = [key(name) for name in above[row] if name]
    repeated = any(named.count(name) > 1 for name in set(named) & set(CLOSES))
    merged = row != rows[-1] and set(named) <= FIELDS and extent(above[row]) < extent(above[near[0]])
    if not near or not (labelled or repeated or merged):
        return None
    other = (labelled or near)[0]
    end = max(extent(above[row]), extent(above[other]))
    fields, stocks = (_but(_unmerged(above[r]), date)[:end] for r in (row, other))
    if key(stocks[0]) in STOCKS:  # the rows' own labels, where the dates are not first
        fields[0] = stocks[0] = ""
    return max(row, other) + 1, fields, stocks


def _unmerged(cells: list[str]) -> list[str]:
    """A merged cell has its text in its first column only."""
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled


def _best_fields(
    table: Table, start: int, date: int, fields: list[str], stocks: list[str], price: str | None
) -> Layout:
    """Each column is one field of one stock."""
    ranks = {name: rank for rank, name in enumerate([key(price)] if price else CLOSES)}
    keys = list(map(key, fields))
    if any(name in DATES for name in _but(keys, date)):
        raise table.fault(start - 1, "there are several columns of dates. Give each stock a file of its own")
    known = [j for j, name in enumerate(keys) if stocks[j] and (name in FIELDS or name in ranks)]
    # yfinance leaves a stock's adjusted close empty if it has only a close.
    body = [cells for row, cells in table.head.items() if row >= start]
    closes = {j: (not any(is_amount(cells[j]) for cells in body), ranks[keys[j]]) for j in known if keys[j] in ranks}
    best = {stocks[j]: closes[j] for j in sorted(closes, key=closes.__getitem__, reverse=True)}
    if not best or (missing := sorted({stocks[j] for j in known} - set(best))):
        raise ValueError(f"{table.name} has no {quoted(price or 'close')} for {listed(missing) if best else 'a stock'}")
    loose = [fields[j] for j, name in enumerate(_but(keys, date)[: len(stocks)]) if name and not stocks[j]]
    notes = [f"left out {listed(loose)}: not both a stock and a field"] * bool(loose)
    prices = {j: stocks[j] for j in closes if closes[j] == best[stocks[j]]}
    if len(used := sorted({keys[j] for j in prices if not closes[j][0]})) > 1:
        notes.append(f"the stocks' prices come from different fields: {listed(used)}")
    return Layout(start, fields, date, prices, notes=notes)


def _single(header: _Header, price: str | None, stock: str | None) -> Layout:
    """One column of prices: of one stock, or of the stock that each row names."""
    table, names, keys = header.table, header.names, list(map(key, header.names))
    closes, notes = [keys.index(name) for name in CLOSES if name in keys], []
    if price:
        column = table.column(names, price)
    else:
        filled = [j for j in closes if any(any(map(str.isdecimal, cells[j])) for cells in header.body)]
        column = (filled or closes or [-1])[0]
        if not closes or keys.count(keys[column]) > 1:
            cause = f"{'more than one' if closes else 'no'} column of closing prices"
            raise table.fault(header.row, f"{cause} among {listed([*filter(None, names)], 12)}. Name one with --price")
        if column != closes[0]:
            notes.append(f"{quoted(names[closes[0]])} starts empty, so the prices are those of {quoted(names[column])}")
    known = next((keys.index(name) for name in STOCKS if name in keys), None)
    return Layout(
        header.row + 1, names, header.date, {column: ""}, table.column(names, stock) if stock else known, notes
    )


def _is_aside(name: str, column: list[str]) -> bool:
    """Row numbers, remarks or a part of the date."""
    if key(name) in TICKERS:
        return all(re.fullmatch(r"\d\d?|\d\d?:\d\d.*", cell) for cell in column)
    return key(name) in ASIDES or is_counter(column)


def _wide(header: _Header) -> Layout:
    """A column of prices for each stock."""
    table, row, date, prices, ignored = header.table, header.row, header.date, {}, []
    days = [set(readings(cells[date])) - {0} for cells in header.body]
    for j, name in enumerate(header.names):
        column = [cells[j] for cells in header.body]
        if j == date:
            continue
        if any(map(_is_date, column[:3])) and (key(name) in DATES or not any(map(is_amount, column[:3]))):
            if any(day.isdisjoint(readings(cell)) for day, cell in zip(days, column, strict=True)) or j > date + 1:
                raise table.fault(row, "there are several columns of dates. Give each stock a file of its own")
        elif key(name) == "date":
            raise table.fault(row, f"column {j + 1} is headed {quoted(name)}, but the dates are in column {date + 1}")
        elif _is_aside(name, column) or (j == 0 and not name and all(map(str.isdecimal, column))):
            ignored.append(name or f"column {j + 1}")
        elif name:
            prices[j] = name
        elif any(map(is_amount, column)):
            raise table.fault(row, f"column {j + 1} holds numbers, but has no heading")
    if not prices:
        raise table.fault(row, "the header names no column of prices")
    return Layout(
        row + 1, header.names, date, prices, notes=[f"left out {listed(ignored)}: not prices"] * bool(ignored)
    )
