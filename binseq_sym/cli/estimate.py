"""`binseq estimate`: the daily correlation of stocks, from their prices."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from binseq_sym.cli.output import Encoding, Job, Output, Plot, Sheet, grid

if TYPE_CHECKING:
    import pandas as pd

    from binseq_sym.correlation.period import PeriodCorrelation
    from binseq_sym.plots.picture import Picture

READING = "If a message asks for them"


def _reading(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=READING)


def estimate(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Prices: CSV or .xlsx files, or folders of them.")
    ] = None,
    window: Annotated[int, typer.Option(min=2, metavar="W", help="The returns that standardise the next one.")] = 100,
    output: Output = None,
    plot: Plot = None,
    complete: Annotated[bool, typer.Option("--complete", help="Drop each date on which a stock has no price.")] = False,
    keep_gaps: Annotated[
        bool, typer.Option("--keep-gaps", help="Go on without a stock that missing prices drop from every day.")
    ] = False,
    keep_jumps: Annotated[
        bool, typer.Option("--keep-jumps", help="Keep overnight changes that look like splits.")
    ] = False,
    returns: Annotated[
        str | None, typer.Option(metavar="KIND", help="The files hold returns: simple, percent, log or gross.")
    ] = None,
    price: Annotated[str | None, _reading("COLUMN", "The column of prices, or of returns.")] = None,
    stock: Annotated[str | None, _reading("COLUMN", "The column that names each row's stock.")] = None,
    ignore: Annotated[list[str] | None, _reading("COLUMN", "Leave out a column. * is any text.")] = None,
    as_stocks: Annotated[
        bool, typer.Option("--as-stocks", help="Each column of numbers is a stock.", rich_help_panel=READING)
    ] = False,
    where: Annotated[list[str] | None, _reading("COLUMN=VALUE", "Keep only such rows.")] = None,
    rows: Annotated[str | None, _reading("FIRST:LAST", "Read only these rows.")] = None,
    date_order: Annotated[str | None, _reading("dmy|mdy|ymd", "For dates like 01/02/2024.")] = None,
    stamps: Annotated[str | None, _reading("next-day|same-day", "For times like Sunday 23:00.")] = None,
    decimal: Annotated[str | None, _reading("point|comma", "For prices like 1,234.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    example: Annotated[bool, typer.Option("--example", help="Use the made-up prices that ship.")] = False,
) -> None:
    """Estimate each day's correlation between stocks.

    It is estimated from their returns, from three classes, and from their signs.
    """
    from binseq_sym.data import EXAMPLE_PRICES
    from binseq_sym.data.prices import price_files, read_prices
    from binseq_sym.data.reading.table import listed

    if bool(files) == example:
        raise ValueError("give files of prices, or else --example")
    job = Job(price_files(files or EXAMPLE_PRICES), output, plot)
    with job.progress("Reading") as show:
        prices = read_prices(
            job.inputs,
            returns=returns,
            price=price,
            stock=stock,
            ignore=ignore or (),
            as_stocks=as_stocks,
            where=where or (),
            rows=rows,
            date_order=date_order,
            stamps=stamps,
            decimal=decimal,
            sheet=sheet,
            encoding=encoding,
            progress=show,
        )
    table = prices.table.dropna() if complete else prices.table
    _check_size(table, window, window + (1 if returns else 2), complete, keep_gaps)
    log_returns, jumps = prices.log_returns(complete=complete, keep_jumps=keep_jumps)
    notes = prices.notes + jumps + _gaps(prices.table, table)
    table = table.notna()  # the summary needs only the days and the stocks
    del prices

    from binseq_sym.correlation.daily import estimates, standardise
    from binseq_sym.correlation.period import period_correlation

    with job.progress("Estimating"):
        period = period_correlation(log_returns)
        standardised = standardise(log_returns, window)
        del log_returns  # as large as the prices
        found = estimates(standardised)
    if found["n"].max() < 2:
        cause = f"no day has two stocks with prices that move, on it and on the {window + 1:,} days before it"
        raise ValueError(". ".join([cause, *jumps, "If their markets close on different days, give --complete"]))

    def picture() -> "Picture":
        from binseq_sym.plots.daily import daily

        return daily(found)

    columns = {"date": found.index.strftime("%Y-%m-%d").to_numpy()} | {name: found[name].to_numpy() for name in found}
    if len(unused := standardised.columns[standardised.count() == 0]):
        notes.append(f"no day uses {listed(list(unused))}, for want of a whole window of prices that move")
    job.finish([columns], len(found), picture, _summary(table, window, found, period), notes)


def _check_size(table: "pd.DataFrame", window: int, needed: int, complete: bool, keep_gaps: bool) -> None:
    """A stock counts on a day only if it has values on so many days in a row."""
    from binseq_sym.data.reading.table import listed

    if table.shape[1] < 2:
        cause = f"a correlation needs two stocks or more, and there is only {table.columns[0]!r}"
        raise ValueError(f"{cause}. Give more files, or --as-stocks if each column is a stock's prices")
    if len(table) < needed:
        days = f"{len(table):,} {'days with every price' if complete else 'days'}"
        raise ValueError(f"--window {window} needs prices on {needed:,} days, and there are {days}")
    gappy = table.columns[table.count().between(needed, len(table) - 1)]
    if not keep_gaps and (lost := [name for name in gappy if table[name].rolling(needed).count().max() < needed]):
        cause = f"missing prices drop {listed(lost)} from every day, since each costs a stock {needed:,} days"
        advice = f"Give --complete to use the {len(table.dropna()):,} dates on which every stock has a price"
        raise ValueError(f"{cause}. {advice}, or --keep-gaps to go on with the other stocks")


def _gaps(read: "pd.DataFrame", used: "pd.DataFrame") -> list[str]:
    from binseq_sym.data.reading.table import listed

    notes = []
    if len(used) < len(read):
        notes.append(f"dropped {len(read) - len(used):,} date(s) on which a price is missing")
    if (gaps := used.isna().sum()).any():
        stocks = listed(list(gaps[gaps > 0].sort_values(ascending=False, kind="stable").index))
        notes.append(f"{gaps.sum():,} price(s) missing, of {stocks}. The column n counts the stocks that each day has")
    counts = used.count(axis=1)
    if len(thin := counts.index[2 * counts < counts.rolling(5, center=True, min_periods=1).median()]):
        days = listed(list(thin.strftime("%Y-%m-%d")))
        notes.append(f"most stocks have no price on {days}. Each such date costs them a window of days: try --complete")
    return notes


def _summary(table: "pd.DataFrame", window: int, found: "pd.DataFrame", period: "PeriodCorrelation") -> str:
    from binseq_sym.data.reading.table import listed

    n, last = found["n"], found.iloc[-1]
    sizes = " to ".join(f"{size:,}" for size in dict.fromkeys((n.min(), n.max())))
    values = found[["corrected", "full", "trinary", "binary"]]
    columns = {"estimate": values.columns, "last day": values.iloc[-1], "days undefined": values.isna().sum()}
    lines = [
        f"{table.shape[1]:,} stocks on {len(table):,} days: {listed(list(table.columns))}.",
        f"Correlation for the period: {period.value:.3f}, with {_interval(period.low, period.high)}.",
        f"Mean pairwise correlation:  {period.mean_pairwise:.3f}{'' if period.all_pairs else ' (a sample of pairs)'}.",
        "",
        f"Window {window}: {len(found):,} day(s) from {found.index[0]:%Y-%m-%d} to {found.index[-1]:%Y-%m-%d},"
        f" with {sizes} stocks each.",
        grid({name: column.to_numpy() for name, column in columns.items()}),
        f"On the last day, corrected has {_interval(last['corrected_low'], last['corrected_high'])}.",
        "binary does not converge to the correlation, however many stocks there are.",
    ]
    return "\n".join(lines) + "\n"


def _interval(low: float, high: float) -> str:
    return f"the 95% interval {low:.3f} to {high:.3f}" if low <= high else "no interval"
