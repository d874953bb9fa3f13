"""Made-up prices, for the example that ships and for benchmarks."""

import numpy as np
import pandas as pd


def made_up_prices(days: int = 250, stocks: int = 40, a: float = 0.5, seed: int = 1) -> pd.DataFrame:
    """Prices in cents on weekdays, whose log returns follow the Gaussian model (10) with the correlation `a`.

    Parameters
    ----------
    days, stocks : int
        The rows and the columns of the table.
    a : float
        From 0 to 1.
    seed : int
        The same seed gives the same prices.

    Returns
    -------
    DataFrame
    """
    rng = np.random.default_rng(seed)
    x = np.sqrt(1 - a) * rng.standard_normal((days, stocks)) + np.sqrt(a) * rng.standard_normal((days, 1))
    prices = rng.uniform(20, 200, stocks) * np.exp(np.cumsum(x * rng.uniform(0.008, 0.02, stocks), axis=0))
    names = [f"S{j:0{len(str(stocks))}}" for j in range(1, stocks + 1)]
    return pd.DataFrame(prices.round(2).clip(0.01), pd.bdate_range("2024-01-01", periods=days, name="date"), names)
