"""The layout of a table of prices, from its first rows: where its dates, its stocks and their prices are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from binseq_sym.data.reading import fields
from binseq_sym.data.reading.dates import readings
from binseq_sym.data.reading.fields import ALSO_TICKERS, ASIDES, CLOSES, DATES, IDENTIFIERS, NAMES, RETURNS
from binseq_sym.data.reading.numbers import is_number
from binseq_sym.data.reading.table import Table, extent, is_counter, key, listed, quoted

TOP = 60
"""A header is sought in so many rows."""
AS_STOCKS = "--as-stocks if each column is a stock's prices"
_SEVERAL_DATES = "there are several columns of dates. Give each stock a file of its own"


class NoDates(ValueError):
    """The table is not one of prices."""


@dataclass(frozen=True)
class Options:
    """The options of `read_prices` that bear on each table."""

    date_order: str | None
    decimal: str | None
    price: str | None
    stock: str | None
    returns: str | None
    stamps: str | None
    ignore: Sequence[str]
    where: Sequence[str]
    as_stocks: bool

    @property
    def wanted(self) -> list[str]:
        """The fields that may be read, the best first."""
        return [key(self.price)] if self.price else [*RETURNS, "value"] if self.returns else CLOSES


@dataclass
class Layout:
    """What each column of a table is. A column is known by its number from 0."""

    table: Table
    start: int
    """The first row below the header."""
    names: list[str]
    """The headings, as far as the last column that has one."""
    date: int
    prices: dict[int, str] = field(default_factory=dict)
    """The stock of each column of prices, or "" if the row or the file names it."""
    extras: dict[str, list[int]] = field(default_factory=dict)
    """For some of `fields.EXTRAS`, the column that goes with each column of prices."""
    stock: list[int] = field(default_factory=list)
    """The column that identifies each row's stock, and then perhaps that of its ticker."""
    labelled: bool = True
    """Whether a heading or an option says that the numbers are prices."""
    notes: list[str] = field(default_factory=list)

    def sample(self, column: int) -> list[str]:
        """A column's cells in the first rows that have a date."""
        rows = self.table.head.items()
        return [cells[column] for row, cells in rows if row >= self.start and any(readings(cells[self.date]))]

    def fault(self, cause: str) -> ValueError:
        """An error about the header."""
        return self.table.fault(self.start - 1, cause)


def recognise(table: Table, options: Options) -> Layout:
    """The layout of a table, or an error that names the option which would settle it."""
    date, top = _dates(table)
    dated = {row: cells for row, cells in table.head.items() if row > top and any(readings(cells[date]))}
    first = min(dated)
    rows = {row: _but(cells, date) for row, cells in table.head.items() if row < first and ":" not in cells[date][1:3]}
    if not (above := {row: cells for row, cells in rows.items() if any(cells)}):
        return _headless(table, first, date, options)
    with_close = [row for row in list(above)[-3:] if not {*CLOSES, *options.wanted}.isdisjoint(map(key, above[row]))]
    if with_close and (levels := _levels(table, above, with_close[-1], date)):
        start, names, stocks = levels
        pairs = {j: (names[j], stocks[j]) for j in _columns(names, date, options) if names[j] and stocks[j]}
        return _paired(Layout(table, start, names, date), pairs, options)
    row = top if top in above else (with_close or list(above))[-1]
    names = table.head[row]
    if names[date][:1].isdecimal() and any(map(is_number, _but(names, date))):
        raise table.fault(row, f"{quoted(names[date])} is not a date")
    if _lacks_first_heading(names, list(dated.values()), date):
        names = ["", *names]
    layout = Layout(table, row + 1, names[: max(extent(names), date + 1)], date)
    columns = _columns(layout.names, date, options)
    named = list(filter(None, columns.values()))
    if options.as_stocks:
        return _wide(layout, _not_asides(layout, columns))
    if options.stock or fields.are_fields(named) or (options.price and key(options.price) in map(key, named)):
        return _single(layout, columns, options)
    pairs = {j: pair for j, name in columns.items() if (pair := fields.field_and_stock(name, options.price))}
    closes = sum(key(name) in options.wanted for name, _ in pairs.values())
    if closes > 1 or (closes and 2 * len(pairs) > len(named)):
        _check_loose(layout, {j: name for j, name in columns.items() if j not in pairs}, pairs)
        return _paired(layout, pairs, options)
    if options.price:
        return _single(layout, columns, options)
    columns = _not_asides(layout, columns)
    _check_stocks(layout, columns, pairs)
    layout.labelled = False
    return _wide(layout, columns)


def _but(cells: list[str], column: int) -> list[str]:
    return [*cells[:column], "", *cells[column + 1 :]]


def _columns(names: list[str], date: int, options: Options) -> dict[int, str]:
    """The heading of each column but that of the dates, and those of --ignore."""
    ignored = {j for pattern in options.ignore for j in matching(names, pattern)}
    return {j: name for j, name in enumerate(names) if j != date and j not in ignored}


def matching(names: list[str], pattern: str) -> list[int]:
    """The columns whose heading fits a pattern, in which * is any text, or else the column of that number."""
    fits = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.IGNORECASE).fullmatch
    return [j for j, name in enumerate(names) if fits(name)] or [j for j in range(len(names)) if str(j + 1) == pattern]


def _is_date(cell: str) -> bool:
    """Without a heading to vouch for it, a plain number is a date only if it is like 20240131."""
    return not re.fullmatch(r"(?!\d{8}(\.0+)?$)[\d,]*(\.\d*)?", cell) and any(readings(cell))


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
        if DATES[rank] in ALSO_TICKERS:  # 24603.19 is then a price, and not a spreadsheet's count of days
            below = (cell for cell in below if not re.fullmatch(r"\d+[.,]\d\d", cell))
        if any(any(readings(cell)) for cell in below):
            return j, rows[i][0]
    columns = {*range(min(table.width, 20)), *(extent(cells) - 1 for _, cells in rows)}
    counts = {j: sum(_is_date(cells[j]) for _, cells in rows) for j in sorted(columns)}
    date = max(counts, key=counts.__getitem__)
    for row, cells in rows[:TOP]:
        if sum(map(_is_date, cells[:50])) > max(2, counts[date]):
            raise table.fault(row, "the dates run along a row. Transpose the table, so that each day has a row")
    priced = [row for row, cells in rows if _is_date(cells[date]) and any(map(is_number, _but(cells, date)))]
    if not priced:
        for _, i, j in named[:1]:
            for row, cells in rows[i + 1 : i + 2]:
                if not _is_date(cells[j]) and any(map(is_number, cells)):
                    raise table.fault(row, f"{quoted(cells[j])} is not a date: write it like 2024-01-31")
        advice = "Write dates like 2024-01-31, or head their column 'date' if they are counts of days or seconds"
        raise NoDates(f"{table.name} has no column of dates with prices beside them. {advice}")
    # Details of the export, such as "From, 2024-01-31", may stand above the header.
    worded = [row for row, cells in rows if row < priced[0] and not _is_date(cells[date])]
    first = _but(table.head[priced[0]], date)
    return date, max((row for row in worded if _may_head(table.head[row], date, first)), default=-1)


def _may_head(cells: list[str], date: int, prices: list[str]) -> bool:
    """A header has no numbers, but for tickers such as 7203 and 1E5 over prices that are written otherwise."""
    numbers = list(filter(is_number, cells))
    codes = all(map(str.isalnum, numbers)) and not any(map(str.isdecimal, [*prices, *cells[date]]))
    return codes or not numbers


def _headless(table: Table, first: int, date: int, options: Options) -> Layout:
    """One column of prices, with or without one of stocks."""
    layout = Layout(table, table.kept.start, [""] * extent(table.head[first]), date, labelled=bool(options.price))
    filled = [j for j in _columns(layout.names, date, options) if any(layout.sample(j))]
    numeric = [j for j in filled if any(map(is_number, layout.sample(j)))]
    if not options.price and len(numeric) != 1:
        cause = "the table has no header. Add one, or give --price and the number of its column of closes"
        hint = f": --price {numeric[3] + 1} if the numbers are open, high, low and close" if len(numeric) > 3 else ""
        raise table.fault(first, cause + hint)
    layout.prices = {table.column(layout.names, options.price) if options.price else numeric[0]: ""}
    worded = [j for j in filled if j not in numeric and any(map(str.isalpha, layout.sample(j)[0]))]
    layout.stock = [table.column(layout.names, options.stock)] if options.stock else worded[:1]
    return layout


def _lacks_first_heading(names: list[str], body: list[list[str]], date: int) -> bool:
    """R writes no heading over its row names. Thousands commas without quotes also add a cell, but a whole number."""
    if date:
        return key(names[date - 1]) in DATES and key(names[date]) not in DATES and is_counter([row[0] for row in body])
    if not names[0] or key(names[0]) in DATES + NAMES or max(map(extent, body)) != extent(names) + 1:
        return False
    last = [cells[extent(names)] for cells in body]
    return any(map(is_number, last)) and not any(cell.isdecimal() and len(cell) < 3 for cell in body[0][1:])


def _levels(table: Table, above: dict[int, list[str]], row: int, date: int) -> tuple[int, list[str], list[str]] | None:
    """If a row of stocks adjoins this `row` of fields, as yfinance writes: the header's end, and the two rows."""
    rows = list(above)
    i = rows.index(row)
    near = rows[i + 1 : i + 2] + rows[max(0, i - 1) : i]
    labelled = [r for r in near if key(table.head[r][date]) in NAMES and key(table.head[row][date]) not in DATES]
    named = Counter(name for name in above[row] if name)
    repeated = any(
        count > 1 and (key(name) in CLOSES or len(named) * count == named.total()) for name, count in named.items()
    )
    merged = row != rows[-1] and all(map(fields.is_field, named)) and extent(above[row]) < extent(above[near[0]])
    if not near or not (labelled or repeated or merged):
        return None
    other = (labelled or near)[0]
    end = max(extent(above[row]), extent(above[other]))
    names, stocks = (_but(_unmerged(above[r]), date)[:end] for r in (row, other))
    if key(stocks[0]) in NAMES:  # the rows' own labels, where the dates are not first
        names[0] = stocks[0] = ""
    return max(row, other) + 1, names, stocks


def _unmerged(cells: list[str]) -> list[str]:
    """A merged cell has its text in its first column only."""
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled


def _paired(layout: Layout, pairs: dict[int, tuple[str, str]], options: Options) -> Layout:
    """Each column is one field of one stock. Of each stock, take the best."""
    keys, wanted = {j: key(name) for j, (name, _) in pairs.items()}, options.wanted
    if any(name in DATES for name in keys.values()):
        raise layout.fault(_SEVERAL_DATES)
    # yfinance leaves a stock's adjusted close empty if it has only a close.
    ranks = {j: (not any(map(is_number, layout.sample(j))), wanted.index(keys[j])) for j in keys if keys[j] in wanted}
    best = {pairs[j][1]: ranks[j] for j in sorted(ranks, key=ranks.__getitem__, reverse=True)}
    if missing := sorted({stock for name, stock in pairs.values() if fields.is_field(name)} - set(best)):
        sought = quoted(options.price or ("return" if options.returns else "close"))
        raise layout.fault(f"there is no {sought} for {listed(missing)}. Name another field with --price")
    if not best:
        raise layout.fault("the header names no column of prices")
    layout.prices = {j: pairs[j][1] for j in ranks if ranks[j] == best[pairs[j][1]]}
    if len(used := sorted({keys[j] for j in layout.prices if not ranks[j][0]})) > 1:
        layout.notes.append(f"the stocks' prices come from different fields: {listed(used)}")
    if not options.returns and set(used).isdisjoint(fields.ADJUSTED):
        for extra, names in fields.EXTRAS.items():
            found = {stock: j for j, (_, stock) in pairs.items() if keys[j] in names}
            if found.keys() >= best.keys():
                layout.extras[extra] = [found[stock] for stock in layout.prices.values()]
    return layout


def _check_loose(layout: Layout, loose: dict[int, str], pairs: dict[int, tuple[str, str]]) -> None:
    """Beside headings such as Close_AAA, another column of numbers must be a further field of one of those stocks."""
    stocks = {stock for _, stock in pairs.values()}
    for j, name in _not_asides(layout, loose).items():
        if stocks.isdisjoint(part for part, _ in fields.halves(name)) and any(map(is_number, layout.sample(j))):
            cause = f"{quoted(name)} names no stock and field, as {quoted(layout.names[min(pairs)])} seems to"
            raise layout.fault(f"{cause}. Give --ignore {j + 1} to leave it out, or {AS_STOCKS}")


def _single(layout: Layout, columns: dict[int, str], options: Options) -> Layout:
    """One column of prices: of one stock, or of the stock that each row names."""
    keys = {j: key(name) for j, name in columns.items()}

    def find(names: list[str]) -> list[int]:
        return [j for name in names for j in keys if keys[j] == name]

    # NSE gives a share a new ISIN when it splits, and lists bonds and block deals as further series of a symbol.
    identifiers = [] if find(["series", "sctysrs"]) else find(IDENTIFIERS)
    layout.stock = (
        [layout.table.column(layout.names, options.stock)] if options.stock else identifiers[:1] + find(NAMES)[:1]
    )
    found = [layout.table.column(layout.names, options.price)] if options.price else find(options.wanted)
    if not found and (options.stock or options.returns):
        found = [j for j in keys if j not in layout.stock and any(map(is_number, layout.sample(j)))]
        found = found if len(found) == 1 and not fields.is_field(columns[found[0]]) else []
    column = next((j for j in found if any(map(is_number, layout.sample(j)))), found[0] if found else -1)
    if not found or (len(find([keys.get(column, "")])) > 1 and not options.price):
        raise layout.fault(_no_close(layout, columns, options, twice=bool(found)))
    name = layout.names[column] if column < len(layout.names) else ""
    if column != found[0]:
        layout.notes.append(f"{quoted(columns[found[0]])} starts empty, so the prices are those of {quoted(name)}")
    if not options.returns and key(name) not in fields.ADJUSTED:
        for extra, names in fields.EXTRAS.items():
            if js := [j for j in find(names) if j != column and any(map(is_number, layout.sample(j)))]:
                layout.extras[extra] = js[:1]
    layout.prices, layout.labelled = {column: ""}, bool(options.price) or key(name) != "value"
    return layout


def _no_close(layout: Layout, columns: dict[int, str], options: Options, twice: bool) -> str:
    names = list(filter(None, columns.values()))
    cause = f"{'more than one' if twice else 'no'} column of {'returns' if options.returns else 'closing prices'}"
    cause += f" among {listed(names, 12)}"
    if not options.returns and (returns := [name for name in names if key(name) in RETURNS]):
        return f"{cause}. To use {quoted(returns[0])}, give --returns simple, or percent, log or gross"
    if closes := [name for name in names if re.fullmatch(r"\w*close\w*", name.lower()) and not twice]:
        return f"{cause}. Name one, as in --price {closes[0]}"
    odd = [j for j, name in columns.items() if fields.is_field(name)]
    if not layout.stock and 0 < 2 * len(odd) < len(names):
        ignore = " ".join(f"--ignore {j + 1}" for j in odd)
        advice = f"give {ignore} to leave out {listed([columns[j] for j in odd])}, or {AS_STOCKS}"
        return f"{cause}. If the others are stocks, {advice}. If not, name one with --price"
    return f"{cause}. Name one with --price"


def _not_asides(layout: Layout, columns: dict[int, str]) -> dict[int, str]:
    """The columns without those of row numbers, remarks or a part of the date, which a note names."""
    kept, asides = {}, []
    days = [set(readings(cell)) - {0} for cell in layout.sample(layout.date)]
    for j, name in columns.items():
        cells = layout.sample(j)
        if any(map(_is_date, cells[:3])) and (key(name) in DATES or not any(map(is_number, cells[:3]))):
            if j > layout.date + 1 or any(day.isdisjoint(readings(c)) for day, c in zip(days, cells, strict=True)):
                raise layout.fault(_SEVERAL_DATES)
        elif key(name) == "date":
            raise layout.fault(
                f"column {j + 1} is headed {quoted(name)}, but the dates are in column {layout.date + 1}"
            )
        elif (
            key(name) in ASIDES
            or is_counter(cells)
            or (key(name) in ALSO_TICKERS and all(re.fullmatch(r"\d\d?|\d\d?:\d\d.*", cell) for cell in cells))
            or (j == 0 and not name and all(map(str.isdecimal, cells)))
        ):
            asides.append(name or f"column {j + 1}")
        elif name:
            kept[j] = name
        elif any(map(is_number, cells)):
            raise layout.fault(f"column {j + 1} holds numbers, but has no heading. Give it one, or --ignore {j + 1}")
    layout.notes += [f"left out {listed(asides)}: not prices"] * bool(asides)
    return kept


def _check_stocks(layout: Layout, columns: dict[int, str], pairs: dict[int, tuple[str, str]]) -> None:
    """Headings such as AAA and AAA_cap, or AAA_bid, AAA_ask, BBB_bid and BBB_ask, are not all stocks."""
    names = set(columns.values())
    cuts = {j: cuts for j, name in columns.items() if (cuts := fields.halves(name))}
    for j, name in columns.items():
        extra = [part for stock, part in cuts.get(j, []) if stock in names and (len(part) > 2 or part.isdecimal())]
        extra += [part for part in pairs.get(j, ())[:1] if "volume" in key(part)]
        if extra:
            size = len(extra[0]) + 1
            pattern = f"{name[:size]}*" if name.startswith(extra[0]) else f"*{name[name.rindex(extra[0]) - 1 :]}"
            cause = f"{quoted(name)} seems to be a second field of a stock"
            raise layout.fault(f"{cause}. Give --ignore {quoted(pattern)} to leave out its like, or {AS_STOCKS}")
    splits = [[both[end] for both in cuts.values()] for end in (0, 1, -2, -1) if len(cuts) == len(names) > 3]
    grids = [split for split in splits if len({a for a, _ in split}) * len({b for _, b in split}) == len(names)]
    known = [list(pairs.values())] if 2 * len(pairs) > len(names) > len({stock for _, stock in pairs.values()}) else []
    for split in known + sorted(grids, key=lambda split: len({part for part, _ in split})):
        found, stocks = (list(dict.fromkeys(side)) for side in zip(*split, strict=True))
        if 1 < len(found) < len(names):
            cause = f"the headings seem to join the stocks {listed(stocks, 3)} to the fields {listed(found)}"
            raise layout.fault(f"{cause}. Name the field of prices, as in --price {found[0]}, or give {AS_STOCKS}")


def _wide(layout: Layout, columns: dict[int, str]) -> Layout:
    """A column of prices for each stock."""
    if not columns:
        raise layout.fault("the header names no column of prices")
    layout.prices = columns
    return layout
