"""`binseq estimate`: the daily correlation of stocks, from their prices."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from binseq_sym.cli.output import Job, Output, Plot, Sheet, grid

if TYPE_CHECKING:
    import pandas as pd

    from binseq_sym.correlation.period import PeriodCorrelation
    from binseq_sym.plots.picture import Picture


def estimate(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Prices: CSV or .xlsx files, or folders of them.")
    ] = None,
    window: Annotated[int, typer.Option(min=2, metavar="W", help="The returns that standardise the next one.")] = 100,
    output: Output = None,
    plot: Plot = None,
    complete: Annotated[bool, typer.Option("--complete", help="Drop each date on which a stock has no price.")] = False,
    date_order: Annotated[str | None, typer.Option(metavar="dmy|mdy|ymd", help="For dates like 01/02/2024.")] = None,
    decimal: Annotated[str | None, typer.Option(metavar="point|comma", help="For prices like 1,234.")] = None,
    price: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of prices.")] = None,
    stock: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that names each row's stock.")] = None,
    sheet: Sheet = None,
    example: Annotated[bool, typer.Option("--example", help="Use the made-up prices that ship.")] = False,
) -> None:
    """Estimate each day's correlation between stocks: from their returns, from three classes, and from their signs."""
    from binseq_sym.data import EXAMPLE_PRICES
    from binseq_sym.data.prices import price_files, read_prices

    if bool(files) == example:
        raise ValueError("give files of prices, or else --example")
    job = Job(price_files(files or EXAMPLE_PRICES), output, plot)
    with job.progress("Reading") as show:
        prices = read_prices(
            job.inputs, date_order=date_order, decimal=decimal, price=price, stock=stock, sheet=sheet, progress=show
        )
    table = prices.table.dropna() if complete else prices.table
    if table.shape[1] < 2:
        raise ValueError(f"a correlation needs two stocks or more, and there is only {table.columns[0]!r}")
    if len(table) < window + 2:
        days = f"{len(table):,} {'days with every price' if complete else 'days'}"
        raise ValueError(f"--window {window} needs prices on {window + 2:,} days, and there are {days}")

    from binseq_sym.correlation.daily import estimates, standardise
    from binseq_sym.correlation.period import period_correlation
    from binseq_sym.correlation.returns import from_prices

    with job.progress("Estimating"):
        returns = from_prices(table)
        period = period_correlation(returns)
        returns = standardise(returns, window)
        found = estimates(returns)
    if found["n"].max() < 2:
        cause = f"no day has two stocks with prices that move, on it and on the {window + 1:,} days before it"
        raise ValueError(f"{cause}. If their markets close on different days, give --complete")

    def picture() -> "Picture":
        from binseq_sym.plots.daily import daily

        return daily(found)

    columns = {"date": found.index.strftime("%Y-%m-%d").to_numpy()} | {name: found[name].to_numpy() for name in found}
    notes = prices.notes + _gaps(prices.table, table, returns)
    job.finish([columns], len(found), picture, _summary(table, window, found, period), notes)


def _gaps(read: Any, used: Any, returns: Any) -> list[str]:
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
    if len(unused := returns.columns[returns.count() == 0]):
        notes.append(f"no day uses {listed(list(unused))}, for want of a whole window of prices that move")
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
    return f"the 95% interval {low:.3f} to {high:.3f}" if low <= high else "no interval: too little data"
