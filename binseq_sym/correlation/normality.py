"""Does a day's cross-section of returns look normal, as model (10) says that it is?"""

import numpy as np
import pandas as pd
from scipy import stats

MAX_STOCKS = 5000
"""Beyond this, Shapiro and Wilk's p-value is not known to be accurate."""


def normality(returns: pd.DataFrame) -> pd.DataFrame:
    """Test whether each day's cross-section of returns looks normal.

    Under model (10) a row is a shifted and scaled normal sample. So the kurtosis has the mean 0 and the p-value is
    uniform, whatever the correlation and the factor.

    Parameters
    ----------
    returns : pandas.DataFrame
        A row for each day and a column for each of 4 to 5,000 stocks.

    Returns
    -------
    pandas.DataFrame
        For each row: its `mean`, its excess `kurtosis`, and the `p_value` of the Shapiro-Wilk test.

    Raises
    ------
    ValueError
        If a row has a gap, or is constant.

    Examples
    --------
    >>> normality(pd.DataFrame([[-1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 8.0]])).round(3)
       mean  kurtosis  p_value
    0   0.0       1.5    0.683
    1   2.0       4.0    0.001
    """
    x = returns.to_numpy(dtype=float)
    if not 4 <= x.shape[1] <= MAX_STOCKS:
        raise ValueError(f"the test of normality needs 4 to {MAX_STOCKS:,} stocks, not {x.shape[1]:,}")
    if (bad := ~np.isfinite(x).all(axis=1) | (x == x[:, :1]).all(axis=1)).any():
        raise ValueError(f"the returns of {returns.index[bad.argmax()]} have a gap, or are all equal")
    columns = {
        "mean": x.mean(axis=1),
        "kurtosis": stats.kurtosis(x, axis=1, bias=False),
        "p_value": stats.shapiro(x, axis=1).pvalue,
    }
    return pd.DataFrame(columns, index=returns.index)
