"""`binseq estimate` beside a loop over days, and both commands on large files."""

import math
import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from clock import in_new_process, print_head, print_row, shown, timed
from comparisons import Comparison
from scipy import integrate, optimize, special

from binseq_sym.correlation.daily import daily_estimates
from binseq_sym.data.prices import read_prices
from binseq_sym.data.sets.made_up import made_up_prices

REAL = os.environ.get("BINSEQ_PRICES")
WINDOW, TEN_YEARS, BITS = 100, 2520, 32
QUIET = """
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from binseq_sym.cli import main
def quiet(arguments):
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        return main(arguments)
"""


def _fit(k: int, n: int) -> float:
    """The binary estimate, by adaptive quadrature inside Brent's search."""

    def loss(a: float) -> float:
        c, top = math.sqrt(a / (1 - a)), k * math.log(k / n) + (n - k) * math.log(1 - k / n)
        peak = float(np.clip(special.ndtri(k / n) / c, -8, 8))

        def integrand(y: float) -> float:
            return math.exp(k * special.log_ndtr(c * y) + (n - k) * special.log_ndtr(-c * y) - y * y / 2 - top)

        return -math.log(integrate.quad(integrand, -10, 10, points=[peak])[0])

    return optimize.minimize_scalar(loss, bounds=(0, 0.99), method="bounded", options={"xatol": 1e-6}).x


def daily_loop(prices: pd.DataFrame) -> list[tuple[float, float, float]]:
    returns, rows = np.diff(np.log(prices.to_numpy()), axis=0), []
    for day in range(WINDOW, len(returns)):
        past = returns[day - WINDOW : day]
        x = (returns[day] - past.mean(axis=0)) / past.std(axis=0, ddof=1)
        n, k, low, high = len(x), (x > 1e-12).sum(), (x <= -0.5).sum(), (x > 0.5).sum()
        trinary = math.nan
        if low and high and low + high < n:
            trinary = 1 - (special.ndtri(low / n) - special.ndtri(1 - high / n)) ** -2
        rows.append((1 - x.var(ddof=1), trinary, _fit(int(k), n) if 0 < k < n else math.nan))
    return rows


def daily(rng: random.Random) -> tuple[float, float]:
    prices = read_prices(REAL).table.dropna() if REAL else made_up_prices(1254, 63, seed=rng.randrange(10**6))
    daily_estimates(prices.iloc[: WINDOW + 2, :5])  # a model's first use generates its functions
    ours, fast = timed(daily_estimates, prices)
    theirs, slow = timed(daily_loop, prices)
    if not np.allclose(ours[["full", "trinary", "binary"]], theirs, rtol=0, atol=1e-5, equal_nan=True):
        raise SystemExit("The daily estimates differ")
    return fast, slow


def _price_files(stocks: int, folder: Path) -> Iterator[tuple[str, Path]]:
    prices = made_up_prices(TEN_YEARS, stocks)
    prices.index = prices.index.strftime("%Y-%m-%d")
    prices.to_csv(path := folder / "wide.csv")
    yield "A column a stock", path
    listed = np.arange(TEN_YEARS)[:, None] >= np.random.default_rng(0).integers(-TEN_YEARS, TEN_YEARS, stocks)
    prices.where(listed).to_csv(path)
    yield "The same, half of them listed late", path
    (each := folder / "each").mkdir()
    with (path := folder / "long.csv").open("w") as long:
        long.write("date,close,volume,ticker\n")
        for name, column in prices.items():
            quotes = list(zip(prices.index.tolist(), map(str, column.tolist()), strict=True))
            long.writelines(f"{day},{p},100000,{name}\n" for day, p in quotes)
            rows = "".join(f"{day},{p},{p},{p},{p},{p},100000\n" for day, p in quotes)
            (each / f"{name}.csv").write_text(f"Date,Open,High,Low,Close,Adj Close,Volume\n{rows}")
    yield "A row a stock and day", path
    yield "A file a stock, of seven columns", each


def _word_files(size: int, folder: Path) -> Iterator[tuple[str, Path, list[str]]]:
    rng, path = np.random.default_rng(0), folder / "words.csv"

    def write(line: bytes, places: slice, ragged: bool = False) -> Path:
        with path.open("wb") as file:
            for _ in range(size // 10**5):
                text = np.tile(np.frombuffer(line, np.uint8), (10**5, 1))
                text[:, places] += rng.random((10**5, BITS)) < 0.4
                kept = np.arange(len(line))[::-1] <= (rng.integers(4, BITS + 1, (10**5, 1)) if ragged else len(line))
                file.write(text[np.broadcast_to(kept, text.shape)].tobytes())
        return path

    yield "A word a line", write(b"0" * BITS + b"\n", slice(BITS)), []
    yield "The same at depth 32, nearly a row a word", path, ["--depth", "32"]
    yield "The same, of 4 to 32 bits", write(b"0" * BITS + b"\n", slice(BITS), ragged=True), []
    yield "A column of a table", write(b"2024-05," + b"0" * BITS + b"\n", slice(8, 8 + BITS)), []
    yield "A bit a cell", write(b"0," * (BITS - 1) + b"0\n", slice(0, None, 2)), []


def _run(command: str, path: Path, *options: str) -> list[str]:
    """The input's size, and the whole command's time and memory, with its imports and its output."""
    arguments = [command, str(path), *options, "-o", str(path.with_name("out.csv"))]
    status, seconds, peak = in_new_process(QUIET, f"quiet({arguments!r})")
    if status != "0":
        sys.exit(f"binseq {' '.join(arguments)} failed")
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    return [f"{size / 10**6:.0f} MB", shown(seconds), f"{peak:.0f} MB"]


def price_files() -> None:
    print_head("`binseq estimate`, ten years", "Stocks", "Input", "Time", "Peak memory")
    for stocks in (500, 5000):
        with TemporaryDirectory() as folder:
            for layout, path in _price_files(stocks, Path(folder)):
                print_row(layout, f"{stocks:,}", *_run("estimate", path))


def word_files() -> None:
    print_head("`binseq density`, 32 bits", "Words", "Input", "Time", "Peak memory")
    for power in (6, 7):
        with TemporaryDirectory() as folder:
            for layout, path, options in _word_files(10**power, Path(folder)):
                print_row(layout, f"10^{power}", *_run("density", path, *options))


_WORK = f"Daily estimates for 63 stocks over five years, {'real' if REAL else 'made-up'} prices"
COMPARISONS = {"daily": Comparison(_WORK, "A scipy fit for each day", 10, daily)}
COSTS = {"price-files": price_files, "word-files": word_files}
